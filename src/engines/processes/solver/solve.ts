/**
 * Solves one set of constraints, in the order that gives the standard's probabilities: soft constraints by priority
 * (18.5.14), `randc` variables (18.4.2), `solve before` (18.5.10), `dist` (18.5.4), and then all that is left, evenly.
 */
import type { Stream } from '../runtime/stream.ts';
import type { Cycle } from './cycle.ts';
import { anyValue, type Plans } from './plans.ts';
import { addConjuncts, evaluate, independent, type Solution, type SolverTerm, variablesOf } from './terms.ts';

export interface WeightedInterval {
  /** As integers, with their sign. */
  readonly low: bigint;
  readonly high: bigint;
  /** Of the whole range. */
  readonly weight: number;
  readonly contains: SolverTerm;
}

export type Demand =
  | { readonly kind: 'hard' | 'soft'; readonly condition: SolverTerm }
  /** The weights of a `dist`. A separate demand keeps the value inside the ranges. */
  | {
      readonly kind: 'dist';
      readonly guard: SolverTerm;
      readonly value: SolverTerm;
      readonly ranges: readonly WeightedInterval[];
      readonly isSoft: boolean;
    }
  | { readonly kind: 'cycle'; readonly variable: SolverTerm; readonly cycle: Cycle }
  /** Variables, or parts of them, of a lower rank are drawn sooner. */
  | { readonly kind: 'early'; readonly variable: SolverTerm; readonly rank: number };

type Of<Kind> = Extract<Demand, { kind: Kind }>;

/** The rank of what the rest of the constraints wait for. It comes after every `dist`. */
export const NEEDED = Number.POSITIVE_INFINITY;
/** How often a value of a `dist` may turn out to be ruled out, before its ranges are looked at as wholes. */
const DIST_TRIES = 16;

const variablesIn = (demand: Demand): readonly SolverTerm[] =>
  'condition' in demand
    ? demand.condition.variables
    : 'variable' in demand
      ? demand.variable.variables
      : variablesOf([demand.guard, demand.value]);

const pickWeighted = (ranges: readonly WeightedInterval[], stream: Stream): WeightedInterval =>
  ranges[stream.weighted(ranges.map(({ weight }) => weight))];

/** Conditions that have a solution, and are narrowed a step at a time. */
class Narrowing {
  conditions: readonly SolverTerm[];
  /** The variables that have their values. */
  decided: ReadonlyMap<SolverTerm, SolverTerm> = new Map();
  readonly #plans: Plans;
  readonly #stream: Stream;

  constructor(conditions: readonly SolverTerm[], plans: Plans, stream: Stream) {
    this.conditions = conditions;
    this.#plans = plans;
    this.#stream = stream;
  }

  now(term: SolverTerm): SolverTerm {
    return this.decided.size === 0 ? term : this.#plans.terms.substitute(term, this.decided);
  }

  /** Adds a condition, unless that would leave no solution. */
  narrow(condition: SolverTerm, isSure = false): boolean {
    const { terms } = this.#plans;
    const added = addConjuncts(this.now(condition), []);
    let conditions = [...this.conditions, ...added];
    const decided = new Map(this.decided);
    for (const each of added) {
      const [a, b] = each.operands;
      if (each.operator === 'variable') decided.set(each, terms.yes);
      else if (each.operator === 'not' && a.operator === 'variable') decided.set(a, terms.no);
      else if (each.operator === 'equal' && a.operator === 'variable' && b.value !== undefined) decided.set(a, b);
    }
    if (decided.size > this.decided.size) {
      const [done, before] = [new Map<SolverTerm, SolverTerm>(), conditions];
      conditions = [];
      for (const each of before) addConjuncts(terms.substitute(each, decided, done), conditions);
    }
    if (!isSure && conditions.length > 0 && !this.#plans.planFor(conditions).isSatisfiable) return false;
    [this.conditions, this.decided] = [conditions, decided];
    return true;
  }

  #settle(term: SolverTerm, value: bigint, isSure = true): boolean {
    const { terms } = this.#plans;
    return this.narrow(terms.equal(term, terms.constant(BigInt.asUintN(term.width, value), term.width)), isSure);
  }

  /** Its value in one solution. With `isEven`, each value that its variables can take is as likely. */
  #sample(term: SolverTerm, isEven: boolean, conditions = this.conditions): bigint {
    const solution: Solution = [];
    for (const variable of term.variables) solution[variable.index] = anyValue(variable, this.#stream);
    this.#plans.planFor(conditions, isEven ? term.variables : undefined).draw(this.#stream, solution);
    return evaluate(term, solution);
  }

  decide(variables: readonly SolverTerm[]): void {
    const open = variables.map((variable) => this.now(variable)).filter(({ value }) => value === undefined);
    if (open.length === 0) return;
    const all = this.#plans.terms.reduce('join', open);
    this.#settle(all, this.#sample(all, true));
  }

  followCycle({ variable, cycle }: Of<'cycle'>): void {
    if (this.decided.has(variable)) return;
    const { values } = this.#plans.planFor(this.conditions, [variable]);
    this.#settle(
      variable,
      values ? cycle.pick(values, this.#stream) : cycle.pickFrom(() => this.#sample(variable, true)),
    );
  }

  followDist(dist: Of<'dist'>): void {
    const guard = this.now(dist.guard);
    const applies = guard.value ?? this.#sample(guard, false);
    if (guard.value === undefined) this.#settle(guard, applies);
    const value = this.now(dist.value);
    if (!applies || value.value !== undefined || dist.ranges.length === 0) return;
    for (let tries = 0; tries < DIST_TRIES; tries++) {
      const { low, high } = pickWeighted(dist.ranges, this.#stream);
      if (this.#settle(value, low === high ? low : low + this.#stream.below(high - low + 1n), false)) return;
    }
    const within = ({ contains }: WeightedInterval): SolverTerm[] =>
      addConjuncts(this.now(contains), [...this.conditions]);
    const open = dist.ranges.filter((range) => this.#plans.planFor(within(range)).isSatisfiable);
    if (open.length > 0) this.#settle(value, this.#sample(value, true, within(pickWeighted(open, this.#stream))));
  }
}

const only = <Kind extends Demand['kind']>(demands: readonly Demand[], kind: Kind): (Demand & { kind: Kind })[] =>
  demands.filter((demand): demand is Demand & { kind: Kind } => demand.kind === kind);

function narrowed(demands: readonly Demand[], hard: readonly SolverTerm[], plans: Plans, stream: Stream): Narrowing {
  const state = new Narrowing(hard, plans, stream);
  for (const { condition } of only(demands, 'soft').reverse()) state.narrow(condition);
  for (const cycle of only(demands, 'cycle')) state.followCycle(cycle);
  const dists = new Set(only(demands, 'dist'));
  const early = only(demands, 'early');
  for (const rank of [...new Set(early.map((each) => each.rank))].sort((a, b) => a - b)) {
    const parts = early.filter((each) => each.rank === rank).map(({ variable }) => variable);
    const variables = variablesOf(parts);
    for (const dist of dists)
      if (
        (rank === NEEDED || dist.value.variables.some((variable) => variables.includes(variable))) &&
        dists.delete(dist)
      )
        state.followDist(dist);
    state.decide(parts);
  }
  for (const dist of dists) state.followDist(dist);
  return state;
}

/**
 * Nothing, if there is no solution. Soft demands come lowest priority first. If some variables are `NEEDED`, it gives only
 * those and what has to be drawn before them.
 */
export function solve(demands: readonly Demand[], plans: Plans, stream: Stream): Solution | undefined {
  const solution: Solution = [];
  const conditionsOf = (group: readonly Demand[]): SolverTerm[] =>
    only(group, 'hard').map(({ condition }) => condition);
  const isPlain = (group: readonly Demand[]): boolean => group.every(({ kind }) => kind === 'hard');
  const hasNeeded = (group: readonly Demand[]): boolean =>
    group.some((each) => each.kind === 'early' && each.rank === NEEDED);
  const isPartial = hasNeeded(demands);
  for (const group of isPlain(demands) ? [demands] : independent(demands, variablesIn)) {
    let conditions: readonly SolverTerm[] = conditionsOf(group);
    if ((isPartial || !isPlain(group)) && !plans.planFor(conditions).isSatisfiable) return undefined;
    if (isPartial && !hasNeeded(group)) continue;
    if (!isPlain(group)) {
      const state = narrowed(group, conditions, plans, stream);
      for (const [{ index }, { value }] of state.decided) solution[index] = value as bigint;
      conditions = state.conditions;
    }
    if (!isPartial && conditions.length > 0 && !plans.planFor(conditions).draw(stream, solution)) return undefined;
  }
  return solution;
}
