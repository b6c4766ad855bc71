/**
 * The deterministic automaton of one attempt. A state is a term, and its transitions are found by asking progress.ts
 * about each way that the conditions which matter there can go.
 *
 * A state that holds the values of local variables has a slot for each, and is only ever reached at one age, so no two
 * attempts can want the same slot.
 */
import type { Expression } from '../design/design.ts';
import { rewritten } from '../design/rewrite.ts';
import type { Type } from '../design/types.ts';
import { someExpression } from '../design/walk.ts';
import { constant, constantTruth, read } from '../elaborate/nodes.ts';
import { defaultValue } from '../values/value.ts';
import type { AssertionLogic } from './logic.ts';
import { type Progress, progress, type Sample } from './progress.ts';
import type { AttemptVerdict, ElaboratedProperty, MatchItem } from './property.ts';
import { automaticsIn } from './sampling.ts';
import * as T from './terms.ts';

/** Past these, a monitor is the better way. */
const MOST_STATES = 2048;
const MOST_TRANSITIONS = 16_384;
/** In characters of their keys. */
const MOST_TERMS = 2_000_000;

export interface AutomatonState {
  /** State 0 is that of an attempt which is just beginning. */
  readonly index: number;
  readonly term: T.Term;
  readonly isReal: boolean;
  /** The fewest ticks in which an attempt can reach this state. */
  readonly age: number;
  /** Attempts of different ages can reach this state, so it may hold several at once. */
  isShared: boolean;
  readonly slots: readonly Expression[];
  next?: Decision;
}

export interface Outcome {
  /** Equal for outcomes that are the same. */
  readonly key: string;
  readonly verdict?: AttemptVerdict;
  readonly targets: readonly AutomatonState[];
  /** The values that the state which it leads to will hold, one for each of its slots. */
  readonly values: readonly Expression[];
}

/** A `question` is a bit, or the number of a clock. */
export type Decision =
  | Outcome
  | { readonly key: string; readonly question: Expression | number; readonly yes: Decision; readonly no: Decision };

export interface AutomatonOptions {
  /** Only the first failure matters, so the obligations of an attempt may go their own ways, which needs far fewer states. */
  readonly splits: boolean;
  readonly tellsVacuous: boolean;
}

export const outcomesOf = (decision: Decision): Outcome[] =>
  'question' in decision ? [...outcomesOf(decision.yes), ...outcomesOf(decision.no)] : [decision];

/** An automaton copies the value of an assignment to each place that uses it. */
const mustRunOnce = ({ local, value }: MatchItem): boolean =>
  local === undefined ||
  someExpression(value, (node) => node.kind === 'builtin' && /random|^\$(dist_|f[a-z]+$)/.test(node.name));

const TOO_LARGE = Symbol('too large');

/** Nothing, if it would be too large or has no end. */
export function automatonOf(
  property: ElaboratedProperty,
  logic: AssertionLogic,
  options: AutomatonOptions,
): AutomatonState[] | undefined {
  if (property.captured > 0 || property.items.some(mustRunOnce)) return undefined;
  try {
    return new Explorer(property, logic, options).explore();
  } catch (error) {
    if (error === TOO_LARGE) return undefined;
    throw error;
  }
}

class Explorer {
  readonly #property: ElaboratedProperty;
  readonly #logic: AssertionLogic;
  readonly #options: AutomatonOptions;
  readonly #states: AutomatonState[] = [];
  readonly #byKey = new Map<string, AutomatonState>();
  readonly #types = new Map<Type, number>();
  /** For each condition, the locals that it reads. */
  readonly #reads: readonly (readonly number[])[];
  #transitions = 0;
  #terms = 0;

  constructor(property: ElaboratedProperty, logic: AssertionLogic, options: AutomatonOptions) {
    const { conditions, locals } = property;
    this.#property = property;
    this.#logic = logic;
    this.#options = options;
    this.#reads = conditions.map((condition) =>
      [...locals.keys()].filter((at) =>
        someExpression(condition, (node) => node.kind === 'variable' && node.variable === locals[at]),
      ),
    );
  }

  explore(): AutomatonState[] {
    const states = this.#states;
    states.push({ index: 0, term: this.#property.term, isReal: false, age: 0, isShared: false, slots: [] });
    for (const state of states) state.next = this.#decide(state, new Map());
    const successors = states.map(({ next }) => outcomesOf(next as Decision).flatMap(({ targets }) => targets));
    const shared = new Set(states.flatMap(({ age, index }) => successors[index].filter((to) => to.age !== age + 1)));
    for (const state of shared) {
      state.isShared = true;
      for (const to of successors[state.index]) shared.add(to);
    }
    return states;
  }

  #filledIn(expression: Expression, locals: T.Locals): Expression {
    if (automaticsIn(expression).length === 0) return expression;
    const { fourState } = this.#logic.names.elaboration;
    return rewritten(expression, (node) => {
      const at = node.kind === 'variable' ? this.#property.locals.indexOf(node.variable) : -1;
      if (at < 0) return undefined;
      return (locals[at]?.value as Expression) ?? constant(defaultValue(node.type, fourState), node.type, node.at);
    });
  }

  /** Tries the tick with the answers so far, taking yes for each new question, and then goes back over those. */
  #decide(state: AutomatonState, given: ReadonlyMap<string, boolean>): Decision {
    this.#terms += state.term.key.length;
    if (++this.#transitions > MOST_TRANSITIONS || this.#terms > MOST_TERMS) throw TOO_LARGE;
    const { conditions, items, locals, clocks } = this.#property;
    const answers = new Map(given);
    const asked: { key: string; question: Expression | number }[] = [];
    const ask = (key: string, question: () => Expression | number): boolean => {
      if (!answers.has(key)) {
        answers.set(key, true);
        asked.push({ key, question: question() });
      }
      return answers.get(key) as boolean;
    };
    const sample: Sample = {
      holds: (condition, from) => {
        const known = constantTruth(conditions[condition]);
        const key = `${condition}(${this.#reads[condition].map((at) => from[at]?.key)})`;
        return known === undefined ? ask(key, () => this.#filledIn(conditions[condition], from)) : known === 1;
      },
      ticks: (clock) => clocks.length === 1 || ask(`@${clock}`, () => clock),
      perform: (item, from) => {
        const { local, value } = items[item];
        const key = `${item}(${T.keyOfLocals(from)})`;
        if (key.length > MOST_STATES) throw TOO_LARGE;
        return from.with(local as number, { key, value: this.#filledIn(value, from) });
      },
    };
    const start = locals.map(() => undefined);
    const outcome = this.#outcome(state, progress(state.term, start, sample));
    return asked.reduceRight((yes: Decision, { key, question }) => {
      answers.delete(key);
      const no = this.#decide(state, new Map(answers).set(key, false));
      // A question about a slot is another question in each state.
      const identity =
        typeof question === 'number' || question === conditions[Number.parseInt(key, 10)] ? '' : state.index;
      return { key: `${key}${identity}`, question, yes, no };
    }, outcome);
  }

  #outcome(from: AutomatonState, { rest, isReal: hasTested, hasMatched }: Progress): Outcome {
    const { splits, tellsVacuous } = this.#options;
    const isReal = !tellsVacuous || from.isReal || hasTested;
    if (rest === T.TRUE || rest === T.FALSE) {
      const verdict = hasMatched || (rest === T.TRUE && isReal) ? 'passed' : rest === T.TRUE ? 'vacuous' : 'failed';
      return { key: verdict, verdict, targets: [], values: [] };
    }
    const held = new Map<string, T.LocalValue>();
    const values: Expression[] = [];
    const slots: Expression[] = [];
    const renamed = T.withHeld(rest, ({ key, value }) => {
      const { type } = value as Expression;
      if (!this.#types.has(type)) this.#types.set(type, this.#types.size);
      if (!held.has(key)) {
        values.push(value as Expression);
        slots.push(read(this.#logic.variable(type)));
        held.set(key, { key: `${slots.length}:${this.#types.get(type)}`, value: slots.at(-1) });
      }
      return held.get(key) as T.LocalValue;
    });
    const terms = splits && slots.length === 0 && renamed.kind === 'and' ? renamed.parts : [renamed];
    const targets = terms.map((term) => this.#stateOf(term, isReal, from.age + 1, slots));
    const key = `${targets.map(({ index }) => index)} ${[...held.keys()]} ${hasMatched}`;
    return { key, verdict: hasMatched ? 'passed' : undefined, targets, values };
  }

  #stateOf(term: T.Term, isReal: boolean, age: number, slots: readonly Expression[]): AutomatonState {
    const key = `${term.key} ${isReal} ${this.#property.locals.length > 0 ? age : ''}`;
    let state = this.#byKey.get(key);
    if (!state) {
      if (this.#states.length === MOST_STATES) throw TOO_LARGE;
      state = { index: this.#states.length, term, isReal, age, isShared: false, slots };
      this.#states.push(state);
      this.#byKey.set(key, state);
    }
    return state;
  }
}
