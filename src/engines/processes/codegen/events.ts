/** What wakes a process: sensitivity lists, implicit and explicit (9.2.2.2, 9.4.2). */
import type { EventTerm, Expression, Statement, Timing, Variable } from '../../../compiler/design/design.ts';
import { accessesOf, eachStatement, isStaticSelect, rootOf, someExpression } from '../../../compiler/design/walk.ts';
import type { Cell } from '../runtime/cell.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import type { Reaction } from '../runtime/scheduler.ts';
import { WaitQueue } from '../runtime/threads.ts';
import { cellsIn } from './access.ts';
import type { CodeUnit, UnitContext } from './unit.ts';

/** Has a reaction woken by something. */
export type Sensitivity = (machine: ProcessMachine, reaction: Reaction) => void;

/** Whether it can be listened to once and for all: it is the same thing each time that it is waited for. */
export function isStaticTerm({ value, iff }: EventTerm): boolean {
  const varies = (node: Expression): boolean =>
    node.kind === 'property' ||
    node.kind === 'choice' ||
    (node.kind === 'call' && accessesOf([node], true).properties.size > 0) ||
    node.type.kind === 'event' ||
    (node.kind === 'variable' && node.variable.storage !== 'static' && node.variable.name !== '');
  return !iff && !someExpression(value, varies);
}

/** What reads only part of a vector is spared the changes of its other bits (9.2.2.2.1). */
export const toChangesOf =
  (reads: readonly Expression[]): Sensitivity =>
  (machine, reaction) => {
    const spans = new Map<Cell, [low: number, high: number]>();
    for (const read of reads) {
      const [place] = (read.kind === 'slice' && machine.setting.layout.placesOf(read)) || [];
      const isPart = place !== undefined && place.width < place.cellWidth;
      const [from, to] = isPart ? [place.offset, place.offset + place.width] : [0, Number.POSITIVE_INFINITY];
      for (const cell of cellsIn([read], machine)) {
        const [low, high] = spans.get(cell) ?? [from, to];
        spans.set(cell, [Math.min(low, from), Math.max(high, to)]);
      }
    }
    for (const [cell, [low, high]] of spans)
      if (Number.isFinite(high)) cell.listenToBits(reaction, low, high);
      else cell.listen(reaction);
  };

/** An expression that is not a whole cell gets one of its own, so that only its own changes count. */
export function toTerms(terms: readonly EventTerm[], around: UnitContext): Sensitivity {
  const sources = terms.map(({ value }): ((machine: ProcessMachine) => Cell[]) => {
    const isCell =
      value.kind === 'variable' || (value.kind === 'element' && isStaticSelect(value) && around.layout.placesOf(value));
    if (isCell) return (machine) => cellsIn([value], machine);
    const follower = around.follower(value);
    return (machine) => [follower(machine) as Cell];
  });
  return (machine, reaction) => {
    for (const [index, source] of sources.entries())
      for (const cell of source(machine)) cell.listen(reaction, terms[index].edge);
  };
}

/** Tells a netlist beside the processes that this event control has a guard. */
export function guarded(sensitivity: Sensitivity, site: Timing, { layout }: UnitContext): Sensitivity {
  const guard = layout.partner?.guards.get(site);
  if (guard === undefined) return sensitivity;
  return (machine, reaction) => {
    reaction.guard = guard;
    sensitivity(machine, reaction);
  };
}

/** 9.4.2.2: `@*` hears every bit of a vector, whichever it reads. */
const wholeVector = (read: Expression): Expression => (read.kind === 'slice' ? wholeVector(read.base) : read);

/** In two states `@*` also hears what the functions that it calls read, as the hardware would. */
export function sensitivityOf(timing: Timing, body: Statement, around: UnitContext): Sensitivity | undefined {
  if (timing.kind === 'event')
    return timing.terms.every(isStaticTerm) ? guarded(toTerms(timing.terms, around), timing, around) : undefined;
  if (timing.kind === 'delay') return undefined;
  const own = new Set(accessesOf(body).reads.map(rootOf));
  // Blocks often share a loop's counter, and would wake each other for ever. Icarus leaves it out too.
  const counters = new Set<Variable | undefined>();
  eachStatement(body, (each) => {
    if (each.kind === 'loop') for (const step of accessesOf(each.steps).writes) counters.add(rootOf(step));
  });
  const isInput = (variable: Variable | undefined): boolean =>
    !counters.has(variable) && (own.has(variable) || variable?.scope.kind !== 'routine');
  const inputs = accessesOf(body, !around.fourState).reads.filter((read) => isInput(rootOf(read)));
  return toChangesOf(inputs.map(wholeVector));
}

export function triggerFor(sensitivity: Sensitivity, unit: CodeUnit): string {
  return unit.link((machine) => {
    const trigger = new WaitQueue(machine.scheduler);
    sensitivity(machine, trigger.reaction);
    return trigger;
  });
}

export const triggerLink = (terms: readonly EventTerm[], unit: CodeUnit): string =>
  triggerFor(toTerms(terms.filter(isStaticTerm), unit.around), unit);
