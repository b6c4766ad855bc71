/**
 * An automaton as registers. Every attempt runs in the one vector, which has a bit for each state, and the transitions
 * that have one condition and one distance are a single shift of it. So `##[1:60]` costs no more than `##1`.
 */
import { bitLength } from '../../values/bits.ts';
import type { Expression, Statement } from '../design/design.ts';
import { BIT, INT, LOGIC } from '../design/types.ts';
import {
  binary,
  bitsOf,
  builtin,
  concatenation,
  conditional,
  constant,
  converted,
  sharing,
  widthOf,
} from '../elaborate/nodes.ts';
import { known } from '../values/vector.ts';
import { type AutomatonState, type Decision, type Outcome, outcomesOf } from './automaton.ts';
import { type AssertionLogic, bits, byHalves, COUNT, negated, setLater, truth } from './logic.ts';
import type { AttemptKeeper, AttemptVerdict, EndedAttempts, Tick, TickInputs } from './property.ts';
import { verdictAtEnd } from './terms.ts';

/** Guards with one key are one condition. */
interface Guard {
  readonly key: string;
  value(): Expression;
}

interface Edge {
  readonly from: AutomatonState;
  readonly guard: Guard;
}

export interface CircuitOptions {
  /** Whether to know how many attempts are in a state, and how old the oldest is. */
  readonly counts: boolean;
  readonly ages: boolean;
}

function grouped<T>(items: readonly T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups.values()];
}

export class AutomatonCircuit implements AttemptKeeper {
  readonly hasState: boolean;
  readonly #states: readonly AutomatonState[];
  readonly #logic: AssertionLogic;
  /** A register with a bit for each state that holds an attempt. State 0 needs none, so bit 0 is state 1. */
  readonly #active: Expression | undefined;
  readonly #counts = new Map<AutomatonState, Expression>();
  readonly #ages = new Map<AutomatonState, Expression>();

  constructor(states: readonly AutomatonState[], logic: AssertionLogic, { counts, ages }: CircuitOptions) {
    this.#states = states;
    this.#logic = logic;
    this.hasState = states.length > 1;
    this.#active = this.hasState ? logic.register(bits(states.length - 1)) : undefined;
    for (const state of states) {
      if (counts && state.isShared) this.#counts.set(state, logic.register(COUNT));
      if (ages && state.isShared) this.#ages.set(state, logic.register(COUNT));
      for (const slot of state.slots) if (slot.kind === 'variable') logic.declare(slot.variable);
    }
  }

  /** A bit for each state, state 0 included: whether an attempt is in it at this tick. */
  #live(begins: Expression, clears: Expression): Expression {
    const active = this.#active;
    return active ? concatenation([this.#logic.only(negated(clears), active), begins], this.#logic.at) : begins;
  }

  #masked(live: Expression, edges: readonly Edge[]): Expression {
    const mask = edges.reduce((sum, { from }) => sum | (1n << BigInt(from.index)), 0n);
    return binary('&', live, constant(known(mask, widthOf(live)), live.type, live.at));
  }

  #isTaken(live: Expression, edges: readonly Edge[]): Expression {
    const isThere = (group: readonly Edge[]): Expression =>
      group.length === 1 ? bitsOf(live, group[0].from.index, BIT) : truth(this.#masked(live, group));
    const groups = grouped(edges, ({ guard }) => guard.key);
    return this.#logic.any(...groups.map((group) => this.#logic.all(isThere(group), group[0].guard.value())));
  }

  #tally(live: Expression, edges: readonly Edge[]): EndedAttempts {
    const logic = this.#logic;
    const any = this.#isTaken(live, edges);
    const [crowded, single] = [true, false].map((is) => edges.filter(({ from }) => this.#counts.has(from) === is));
    const type = crowded.length > 0 ? COUNT : bits(bitLength(Math.max(1, edges.length)));
    const terms = [
      ...crowded.map((edge) => logic.only(this.#isTaken(live, [edge]), this.#counts.get(edge.from) as Expression)),
      ...grouped(single, ({ guard }) => guard.key).map((group) => {
        if (group.length === 1) return converted(this.#isTaken(live, group), type);
        const ones = builtin('$countones', [this.#masked(live, group)], INT, logic.at, logic.names);
        return logic.only(group[0].guard.value(), converted(ones, type));
      }),
    ];
    const older = (a: Expression, b: Expression): Expression =>
      sharing(a, logic.names, (mine) =>
        sharing(b, logic.names, (other) => conditional(binary('>', mine, other, LOGIC), mine, other)),
      );
    const ageOf = ({ from }: Edge): Expression => this.#ages.get(from) ?? logic.number(from.age);
    const fixed = edges
      .filter(({ from }) => !this.#ages.has(from))
      .sort((a, b) => a.from.age - b.from.age)
      .reduce(
        (younger: Expression | undefined, edge) =>
          younger ? conditional(this.#isTaken(live, [edge]), ageOf(edge), younger) : ageOf(edge),
        edges.some(({ from }) => this.#ages.has(from)) ? logic.number(0) : undefined,
      );
    const varying = edges.filter(({ from }) => this.#ages.has(from));
    const ages = varying.map((edge) => logic.only(this.#isTaken(live, [edge]), ageOf(edge)));
    return {
      any,
      count: terms.length > 0 ? byHalves(terms, (a, b) => binary('+', a, b)) : any,
      age: byHalves([fixed ?? logic.number(0), ...ages], older),
    };
  }

  tick({ begins, clears, ticks }: TickInputs, hold: (value: Expression) => Expression): Tick {
    const logic = this.#logic;
    const live = hold(this.#live(begins, clears));
    const made = new Map<string, Expression>();
    const once = (key: string, make: () => Expression): Expression =>
      made.get(key) ?? (made.set(key, make()).get(key) as Expression);
    const guardOf = (decision: Decision, wanted: (outcome: Outcome) => boolean): Guard => {
      if (!('question' in decision)) {
        const bit = Number(wanted(decision));
        return { key: `${bit}`, value: () => logic.number(bit, BIT) };
      }
      const { question } = decision;
      const [yes, no] = [guardOf(decision.yes, wanted), guardOf(decision.no, wanted)];
      if (yes.key === no.key) return yes;
      const key = `${decision.key}?${yes.key}:${no.key}`;
      const make = (): Expression => {
        const answer = typeof question === 'number' ? ticks[question] : once(decision.key, () => hold(question));
        const either = logic.any(logic.all(answer, yes.value()), logic.all(negated(answer), no.value()));
        return either.kind === 'binary' ? hold(either) : either;
      };
      return { key, value: () => once(key, make) };
    };
    const edge = (from: AutomatonState, wanted: (outcome: Outcome) => boolean): Edge => ({
      from,
      guard: guardOf(from.next as Decision, wanted),
    });
    const incoming = this.#states.map((): Edge[] => []);
    const statements: Statement[] = [];
    for (const from of this.#states) {
      const outcomes = outcomesOf(from.next as Decision);
      for (const to of new Set(outcomes.flatMap(({ targets }) => targets)))
        incoming[to.index].push(edge(from, ({ targets }) => targets.includes(to)));
      for (const [{ key, targets, values }] of grouped(outcomes, (outcome) => outcome.key)) {
        if (values.length === 0) continue;
        const moves = values.map((value, at) => setLater(targets[0].slots[at], value));
        statements.push(...logic.when(this.#isTaken(live, [edge(from, (other) => other.key === key)]), moves));
      }
    }
    if (this.#active) statements.push(setLater(this.#active, this.#next(live, incoming)));
    for (const to of this.#states.filter(({ isShared }) => isShared)) {
      const [count, age] = [this.#counts.get(to), this.#ages.get(to)];
      const tally = this.#tally(live, incoming[to.index]);
      const updates = [
        ...(count ? [setLater(count, converted(tally.count, COUNT))] : []),
        ...(age ? [setLater(age, binary('+', tally.age, logic.number(1)))] : []),
      ];
      statements.push(...logic.when(tally.any, updates));
    }
    const ended = (verdict: AttemptVerdict): EndedAttempts => {
      const edges = this.#states.map((from) => edge(from, (outcome) => outcome.verdict === verdict));
      return this.#tally(
        live,
        edges.filter(({ guard }) => guard.key !== '0'),
      );
    };
    return { statements, ended };
  }

  #next(live: Expression, incoming: readonly (readonly Edge[])[]): Expression {
    const logic = this.#logic;
    const shifted = (value: Expression, by: number): Expression =>
      by === 0 ? value : binary(by > 0 ? '<<' : '>>', value, logic.number(Math.abs(by)));
    const all = incoming.flatMap((edges, to) => edges.map((edge) => ({ ...edge, to, by: to - edge.from.index })));
    const runs = grouped(all, ({ guard, by }) => `${by} ${guard.key}`);
    const moved = runs
      .filter(({ length }) => length > 1)
      .map((run) => logic.only(run[0].guard.value(), shifted(this.#masked(live, run), run[0].by)));
    const entered = grouped(runs.filter(({ length }) => length === 1).flat(), ({ to }) => `${to}`).map((edges) =>
      shifted(converted(this.#isTaken(live, edges), live.type), edges[0].to),
    );
    const next = byHalves([...moved, ...entered], (a, b) => binary('|', a, b));
    return bitsOf(next, 1, bits(this.#states.length - 1));
  }

  unfinished(): EndedAttempts | undefined {
    const logic = this.#logic;
    const guard = { key: '1', value: () => logic.number(1, BIT) };
    const open = this.#states.filter(({ index, term }) => index > 0 && verdictAtEnd(term) === false);
    if (open.length === 0) return undefined;
    const none = logic.number(0, BIT);
    return this.#tally(
      this.#live(none, none),
      open.map((from) => ({ from, guard })),
    );
  }
}
