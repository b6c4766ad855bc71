/**
 * Divides a step among the instances that it comes from. The modes of the whole would be every combination of theirs,
 * so each gets modes of its own.
 */
import type { Netlist } from '../../../netlist/netlist.ts';
import { expressionsOf, type Step, writtenBy } from '../circuit/step.ts';
import { merged, scopeOf, unitsOf } from '../codegen/split.ts';
import { coneOf, supportOf } from '../graph/expr.ts';

export const TOP = 0;
/** In expressions. Less logic stays with the instance around it. */
const SMALLEST_MACHINE = 40;

/** The scopes to give modes of their own: the top, its instances, and those of any that holds over half of the logic. */
export function machinesIn({ scopes }: Netlist, step: Step, eager: boolean): number[] {
  const inside = scopes.map((): Step[] => []);
  for (const unit of unitsOf(step))
    for (let at = scopeOf(unit); at > TOP; at = scopes[at].parent) inside[at].push(unit);
  const sizeOf = (some: Step): number => coneOf(expressionsOf(some)).length;
  const [least, most] = [eager ? 1 : SMALLEST_MACHINE, sizeOf(step) / 2];
  const machines = [TOP];
  const opened = new Set([TOP]);
  for (const [scope, { parent, module }] of scopes.entries()) {
    const size = opened.has(parent) ? sizeOf(merged(inside[scope])) : 0;
    if (size < least) continue;
    if (module === undefined || size > most) opened.add(scope);
    if (module !== undefined) machines.push(scope);
  }
  return machines;
}

/** The share of the step that falls to each machine. None reads a memory that an earlier one writes. */
export function stepsOf({ scopes }: Netlist, step: Step, machines: readonly number[]): Step[] {
  if (machines.length === 1) return [step];
  const owners: number[] = [];
  for (const [scope, { parent }] of scopes.entries())
    owners.push(machines.includes(scope) ? machines.indexOf(scope) : owners[parent]);
  const units = unitsOf(step).map((unit) => ({ unit, owner: owners[Math.max(TOP, scopeOf(unit))] }));
  for (;;) {
    const steps = machines.map((_, i) => merged(units.flatMap(({ unit, owner }) => (owner === i ? unit : []))));
    const supports = steps.map((each) => supportOf(expressionsOf(each)));
    let hasMoved = false;
    for (const placed of units) {
      const [memory] = placed.unit.actions.length > 0 ? writtenBy(placed.unit) : [];
      const lastReader = supports.findLastIndex((support) => support.has(memory));
      hasMoved ||= lastReader > placed.owner;
      placed.owner = Math.max(placed.owner, lastReader);
    }
    if (!hasMoved) return steps;
  }
}
