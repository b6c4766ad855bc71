/** What the constraints of a call demand, in one round of solving. */
import type { Constraint } from '../../../compiler/design/constraints.ts';
import type { Expression } from '../../../compiler/design/design.ts';
import type { Integral } from '../../../compiler/design/types.ts';
import type { Token } from '../../../compiler/sources/tokens.ts';
import type { Value } from '../../../compiler/values/value.ts';
import { Shadow } from './shadows.ts';
import type { Demand, WeightedInterval } from './solve.ts';
import { NoValue, type SymbolicReader, Waiting } from './symbolic.ts';
import { addConjuncts, type SolverTerm, type Terms, variablesOf } from './terms.ts';

type Of<Kind> = Extract<Constraint, { kind: Kind }>;

export class Demands {
  list: Demand[] = [];
  /** Why some constraints have been left for a later round. */
  readonly waiting: Waiting[] = [];
  readonly #terms: Terms;
  readonly #orders: { first: readonly SolverTerm[]; second: readonly SolverTerm[]; at: Token }[] = [];

  constructor(terms: Terms) {
    this.#terms = terms;
  }

  /** `guard` is when they apply. */
  add(constraints: readonly Constraint[], reader: SymbolicReader, guard = this.#terms.yes): void {
    for (const constraint of constraints) {
      try {
        this.#add(constraint, reader, guard);
      } catch (error) {
        if (!(error instanceof Waiting)) throw error;
        this.waiting.push(error);
      }
    }
  }

  require(condition: SolverTerm, guard = this.#terms.yes, isSoft = false): void {
    const terms = this.#terms;
    const guarded = (each: SolverTerm): SolverTerm => (guard === terms.yes ? each : terms.or(terms.not(guard), each));
    if (isSoft) this.list.push({ kind: 'soft', condition: guarded(condition) });
    else for (const each of addConjuncts(condition, [])) this.list.push({ kind: 'hard', condition: guarded(each) });
  }

  #add(constraint: Constraint, reader: SymbolicReader, guard: SolverTerm): void {
    const terms = this.#terms;
    switch (constraint.kind) {
      case 'holds':
        this.require(reader.condition(constraint.test), guard, constraint.isSoft);
        return;
      case 'dist':
        this.#dist(constraint, reader, guard);
        return;
      case 'when': {
        const test = reader.condition(constraint.test);
        if (test !== terms.no) this.add(constraint.whenTrue, reader, terms.and(guard, test));
        if (test !== terms.yes && constraint.whenFalse.length > 0)
          this.add(constraint.whenFalse, reader, terms.and(guard, terms.not(test)));
        return;
      }
      case 'foreach':
        for (const index of indicesOf(constraint, reader)) {
          reader.bound.set(constraint.index, index);
          this.add(constraint.body, reader, guard);
        }
        return;
      case 'unique': {
        const { width, signed } = constraint.type;
        const leaves = constraint.items.flatMap((item) => reader.leaves(reader.read(item), item));
        const widest = leaves.reduce((most, leaf) => Math.max(most, leaf.width), 0);
        const items = leaves.map((leaf) => terms.resize(leaf, Math.min(width, widest), signed));
        if (items.length > 2 ** widest) this.require(terms.no, guard);
        else if (items.length > 1) this.require(terms.distinct(items), guard);
        return;
      }
      case 'order': {
        const [first, second] = [constraint.first, constraint.second].map((list) =>
          list.flatMap((each) => namedBy(each, reader)).filter(({ value }) => value === undefined),
        );
        this.#orders.push({ first, second, at: constraint.at });
        return;
      }
      case 'disableSoft': {
        const variables = variablesOf(namedBy(constraint.value, reader));
        const names = (term: SolverTerm): boolean => term.variables.some((variable) => variables.includes(variable));
        if (guard.value === undefined) throw new Waiting(guard.variables, false);
        this.list = this.list.filter((demand) =>
          demand.kind === 'soft'
            ? !names(demand.condition)
            : demand.kind !== 'dist' || !demand.isSoft || !names(demand.value),
        );
      }
    }
  }

  #dist({ value: subject, ranges: given, isSoft }: Of<'dist'>, reader: SymbolicReader, guard: SolverTerm): void {
    const terms = this.#terms;
    const value = reader.term(subject);
    const { signed } = subject.type as Integral;
    const integerOf = (node: Expression): bigint => {
      const term = reader.term(node);
      if (term.value === undefined) throw new Waiting(term.variables, false);
      return (node.type as Integral).signed ? BigInt.asIntN(term.width, term.value) : term.value;
    };
    const ranges: WeightedInterval[] = [];
    for (const range of given) {
      const [low, high, each] = [integerOf(range.low), integerOf(range.high), Number(integerOf(range.weight))];
      if (each < 0) throw new NoValue(range.weight.at, `this weight is ${each}`);
      if (each === 0 || low > high) continue;
      const [from, to] = [low, high].map((end) => terms.constant(BigInt.asUintN(value.width, end), value.width));
      const contains =
        from === to
          ? terms.equal(value, from)
          : terms.and(terms.atMost(from, value, signed), terms.atMost(value, to, signed));
      ranges.push({ low, high, contains, weight: range.isShared ? each : each * Number(high - low + 1n) });
    }
    this.require(
      ranges.length > 0
        ? terms.reduce(
            'or',
            ranges.map(({ contains }) => contains),
          )
        : terms.no,
      guard,
      isSoft,
    );
    this.list.push({ kind: 'dist', guard, value, ranges, isSoft });
  }

  /** Turns each `solve before` into ranks. A variable is solved as late as it may be (18.5.10). */
  rankOrders(): void {
    const orders = this.#orders;
    if (orders.length === 0) return;
    const ranks = new Map<SolverTerm, number>();
    for (let pass = 0, isSettled = false; !isSettled; pass++) {
      isSettled = true;
      for (const { first, second, at } of orders) {
        const rank = second.reduce((least, variable) => Math.min(least, ranks.get(variable) ?? 0), 0) - 1;
        for (const variable of first) {
          if ((ranks.get(variable) ?? 0) <= rank) continue;
          if (pass > orders.length) throw new NoValue(at, 'these orders of solving go round in a circle');
          ranks.set(variable, rank);
          isSettled = false;
        }
      }
    }
    for (const [variable, rank] of ranks) this.list.push({ kind: 'early', variable, rank });
  }
}

function indicesOf({ range, array }: Of<'foreach'>, reader: SymbolicReader): Value[] {
  if (!range) {
    const { type } = array as Expression;
    return reader.entries(reader.read(array as Expression), type).map(([key]) => key);
  }
  const { left, right } = range;
  return Array.from({ length: Math.abs(left - right) + 1 }, (_, at) => (left <= right ? left + at : left - at));
}

/** The vectors that a name stands for. Until a list has its size, they are not known. */
function namedBy(node: Expression, reader: SymbolicReader): SolverTerm[] {
  const value = reader.read(node);
  const isOpen =
    value instanceof Shadow &&
    (node.type.kind === 'dynamic' || node.type.kind === 'queue') &&
    value.length === undefined;
  return isOpen && value.size ? [value.size] : reader.leaves(value, node);
}
