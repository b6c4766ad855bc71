/**
 * Cuts a large step into steps that run one after another and together do the same, since V8 compiles a huge function
 * slowly and badly. Changes are grouped by where they come from in the hierarchy. What two groups both need, or what
 * a group reads after an earlier one has overwritten it, is computed first into scratch slots.
 */
import { type Action, type Assign, assigning, expressionsOf, mapStep, type Step, writtenBy } from '../circuit/step.ts';
import { coneOf, type Expr, isConst, type Storage, storageOf } from '../graph/expr.ts';
import type { ModuleBuilder } from './module-builder.ts';

export const scopeOf = (unit: Step): number => (unit.assigns[0] ?? unit.actions[0]).scope ?? -1;

/** The smallest parts that can be moved: an assignment, all writes to one memory, all effects, one log entry. */
export function unitsOf({ assigns, actions }: Step): Step[] {
  const grouped = new Map<unknown, Action[]>();
  for (const action of actions) {
    const key = action.kind === 'write' ? action.memory : action.kind === 'effect' ? 'effects' : action;
    if (!grouped.get(key)?.push(action)) grouped.set(key, [action]);
  }
  const units = [
    ...assigns.map((assign) => assigning([assign])),
    ...[...grouped.values()].map((group) => ({ assigns: [], actions: group })),
  ];
  return units.sort((a, b) => scopeOf(a) - scopeOf(b));
}

export const merged = (steps: readonly Step[]): Step => ({
  assigns: steps.flatMap(({ assigns }) => assigns),
  actions: steps.flatMap(({ actions }) => actions),
});

/** Groups units up to a size, and notes what must be computed beforehand. */
function partition(step: Step, size: number, early: Set<Expr>): Step[] {
  const groupOf = new Map<Expr, number>();
  const groups: Step[][] = [[]];
  let filled = 0;
  for (const unit of unitsOf(step)) {
    const fresh = coneOf(expressionsOf(unit), (e) => groupOf.has(e)).filter((e) => !groupOf.has(e));
    const reusesGroup = filled > 0 && fresh.length < 3;
    if (filled + fresh.length > (reusesGroup ? 2 * size : size) && filled > 0) {
      groups.push([]);
      filled = 0;
    }
    groups[groups.length - 1].push(unit);
    filled += fresh.length + 1;
    for (const e of fresh) groupOf.set(e, groups.length - 1);
    if (fresh.length > 4 * size) for (const e of expressionsOf(unit)) if (!isConst(e)) early.add(e);
  }
  const written = new Set<Storage>();
  return groups.map((units, index) => {
    const group = merged(units);
    const foreign = (e: Expr): boolean => e.args.length > 0 && groupOf.get(e) !== index;
    for (const e of coneOf(expressionsOf(group), foreign))
      if (foreign(e) || written.has(storageOf(e) ?? -1)) early.add(e);
    for (const storage of writtenBy(group)) written.add(storage);
    return group;
  });
}

/** Steps that compute these expressions into slots, adding slots for the values that cross from one to the next. */
function computeEarly(module: ModuleBuilder, slots: Map<Expr, Expr>, size: number): Step[] {
  const cone = coneOf(slots.keys());
  const position = new Map(cone.map((e, i) => [e, Math.floor(i / size)]));
  const passedOn = new Map(slots);
  for (const e of cone) {
    for (const arg of e.args) {
      if (arg.args.length > 0 && position.get(arg) !== position.get(e) && !passedOn.has(arg))
        passedOn.set(arg, module.slot(arg.width));
    }
  }
  const steps: Step[] = [];
  for (let start = 0; start < cone.length; start += size) {
    const local = new Map<Expr, Expr>();
    const assigns: Assign[] = [];
    for (const e of cone.slice(start, start + size)) {
      const args = e.args.map((arg) => local.get(arg) ?? (arg.args.length > 0 ? (passedOn.get(arg) as Expr) : arg));
      const value = module.graph.remake(e, args);
      local.set(e, value);
      if (passedOn.has(e)) assigns.push({ slot: passedOn.get(e) as Expr, value });
    }
    steps.push(assigning(assigns));
  }
  return steps;
}

export function splitStep(module: ModuleBuilder, step: Step): Step[] {
  const size = Math.ceil(module.optimisations.largestFunction / 4);
  const early = new Set<Expr>();
  const groups = partition(step, size, early);
  const slots = new Map([...early].map((e) => [e, module.slot(e.width)]));
  const first = computeEarly(module, slots, size);
  const written = new Set<Storage>();
  const rest = groups.map((group) => {
    // A slot that nothing has overwritten yet is still read in place, so that a register can be seen to hold its value.
    const isReplaced = (e: Expr): boolean => slots.has(e) && (e.op !== 'load' || written.has(e));
    const replaced = coneOf(expressionsOf(group), isReplaced).filter(isReplaced);
    for (const storage of writtenBy(group)) written.add(storage);
    return mapStep(group, module.graph.substitution(replaced.map((e) => [e, slots.get(e) as Expr])));
  });
  return [...first, ...rest];
}
