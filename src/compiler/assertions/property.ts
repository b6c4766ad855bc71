/** A property with all its names resolved: what binding gives, and what an automaton or a monitor is made from. */
import type { EventTerm, Expression, Statement, Variable } from '../design/design.ts';
import type { Term } from './terms.ts';

export type ClockingEvent = readonly EventTerm[];

/** An assignment to the local variable of that number, or with none a call (16.10, 16.11). */
export interface MatchItem {
  readonly local?: number;
  readonly value: Expression;
}

/** Terms refer to these by number. */
export interface ElaboratedProperty {
  readonly term: Term;
  /** Bits, made of sampled values and local variables. */
  readonly conditions: readonly Expression[];
  readonly items: readonly MatchItem[];
  /** Each attempt takes the last `captured` of them from the procedure that begins it (16.14.6.1). */
  readonly locals: readonly Variable[];
  readonly captured: number;
  /** The first is the leading clock. */
  readonly clocks: readonly ClockingEvent[];
  readonly disable?: Expression;
  /** Extra statements to run at each tick. */
  readonly upkeep: readonly Statement[];
}

/** What a tick is given, as bits. */
export interface TickInputs {
  readonly begins: Expression;
  /** The attempts that began at earlier ticks are dropped. */
  readonly clears: Expression;
  /** For each clock, whether this is a tick of it. */
  readonly ticks: readonly Expression[];
}

/** An attempt of a `cover sequence` has `passed` at each of its matches. */
export type AttemptVerdict = 'failed' | 'passed' | 'vacuous';

/** Attempts that have come to one end. */
export interface EndedAttempts {
  readonly any: Expression;
  /** How many attempts ended, in as few bits as that needs. */
  readonly count: Expression;
  /** How many ticks ago the oldest began. */
  readonly age: Expression;
  /** Gives the captured variables the values of the next of these attempts. */
  readonly recall?: readonly Statement[];
}

export interface Tick {
  /** Takes the attempts on to the next tick. */
  readonly statements: readonly Statement[];
  ended(verdict: AttemptVerdict): EndedAttempts;
}

/** Keeps the attempts of one assertion. */
export interface AttemptKeeper {
  /** Whether an attempt can outlast its tick. */
  readonly hasState: boolean;
  /** The results hold after the statements, in the block that `hold` belongs to. */
  tick(inputs: TickInputs, hold: (value: Expression) => Expression): Tick;
  /** The open attempts that would fail if the run ended now. Undefined if the property can have none. */
  unfinished(): EndedAttempts | undefined;
}
