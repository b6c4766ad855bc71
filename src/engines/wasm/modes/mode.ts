/**
 * Most of a design's logic chooses what to do, by a few narrow registers: a state, an opcode, an enable. Those take few
 * of their combinations. A mode is one that a run was seen to use, and its step has all those choices already made.
 */
import { expressionsOf, mapStep, type Step } from '../circuit/step.ts';
import { withAdders } from '../graph/adders.ts';
import { type Expr, STATE } from '../graph/expr.ts';
import type { Graph } from '../graph/graph.ts';
import { withTables } from '../graph/tables.ts';
import type { Optimisations } from '../optimisations.ts';

/** Some bits of a slot in the design's state. */
export type SlotField = readonly [address: number, slotWidth: number, low: number, width: number];

export type Fact = readonly [field: SlotField, value: number];

/** A decision tree. A cycle that it has no branch for takes the general step, so any tree gives the right result. */
export interface Modes {
  /** What always held at this point. */
  readonly steady: Fact[];
  choice?: { readonly field: SlotField; readonly cases: readonly (readonly [value: number, modes: Modes])[] };
}

/** The modes of one instance and what is in it, less those inner instances that have their own. */
export interface MachineModes {
  /** Which step of the rising edge's cascade they are for. */
  readonly stage: number;
  readonly scope: number;
  readonly modes: Modes;
}

/** Of a wider register, a mode assumes only that it is all zeros or all ones, as the rail of a known value is. */
export const WIDEST_CHOICE = 8;

export function fieldOf(e: Expr): SlotField | undefined {
  const slot = e.op === 'slice' ? e.args[0] : e;
  if (slot.op !== 'load' || slot.aux !== STATE || slot.width > 32) return undefined;
  if (e !== slot && e.width > WIDEST_CHOICE) return undefined;
  return [slot.index, slot.width, e === slot ? 0 : e.index, e.width];
}

export function assuming(g: Graph, step: Step, facts: readonly Fact[]): Step {
  if (facts.length === 0) return step;
  const known = new Map(
    facts.map(([[address, slotWidth, low, width], value]) => [
      g.slice(g.load(address, slotWidth), low, width),
      g.constant(value, width),
    ]),
  );
  const { assigns, actions } = mapStep(step, g.substitution(known));
  return { assigns: assigns.filter(({ slot, value }) => known.get(slot) !== value), actions };
}

/** A table this many times as good as the least is a ROM, and hides nothing that a mode would fold. */
const ROM = 12;

/** The step with what all modes would otherwise find for themselves. */
export function forModes(g: Graph, given: Step, { adders, tables }: Optimisations): Step {
  const step = adders ? mapStep(given, withAdders(g, expressionsOf(given))) : given;
  return tables ? mapStep(step, withTables(g, expressionsOf(step), ROM)) : step;
}
