import type { Style } from '../optimisations.ts';
import type { ProgramLibrary } from '../programs/library.ts';
import type { Variant } from '../programs/run.ts';
import { Sampler } from './sampler.ts';

/** Steps checked from JavaScript that cost about as much as compiling one expression. */
const STEPS_AN_EXPRESSION = 50;
/** What the loop that calls the parts costs to compile, in expressions. */
const LOOP_AROUND_PARTS = 200;
/** Less logic than this is quicker to compute than to keep track of. */
const FEWEST_FOR_PARTS = 400;
/** Running time before another style is compiled: several times what compiling it will take. */
const FIRST_TRIAL_MS = 60;
const TRIAL_MS_AN_EXPRESSION = 0.1;
/** In compilations of the loop: the running time by which every variant has had its chance. */
const SETTLED = 12;
/** How much later the others are tried when the winner is known. */
const SECOND_CHANCE = 8;

interface Challenger {
  readonly variant: Variant;
  /** The running time at which it next gets a slice. */
  due: number;
  /** Between trials the best variant runs this many times as long as a trial takes. */
  patience: number;
  wins: number;
}

/**
 * Finds the quickest variant of one cycle loop by trying them. How well branches predict depends on the data, which no
 * cost model knows. Every variant gives the same results, so timing never changes a simulation. The winner is kept
 * with the programs, and the next process starts from it.
 */
export class Trials {
  best: Variant;
  /** The loop has been used enough to repay specialised code. */
  hot: boolean;
  /** The running time so far. */
  spentMs = 0;
  /** About what it takes to compile the loop once. */
  readonly compileMs: number;
  /** A run has been sampled for modes, in this process or an earlier one. */
  isSampled: boolean;
  readonly sampler: Sampler;
  readonly #library: ProgramLibrary;
  readonly #key: string;
  readonly #untried: Style[];
  /** An earlier process has tried the styles. */
  readonly #isRecalled: boolean;
  #cold: number;
  #challengers: Challenger[] = [];
  /** Milliseconds a step in the best variant's latest slices. */
  readonly #recent = [0, 0];
  #pieces: { readonly variant: Variant; milliseconds: number; steps: number } | undefined;

  constructor(library: ProgramLibrary, key: string, expressions: number) {
    const { styles, eager } = library.optimisations;
    const recalled = library.recall(key);
    this.#library = library;
    this.#key = key;
    this.compileMs = FIRST_TRIAL_MS + TRIAL_MS_AN_EXPRESSION * expressions;
    this.best = recalled?.best ?? { style: library.inParts ? 'parts' : styles[0] };
    this.#isRecalled = recalled !== undefined;
    this.isSampled = recalled?.isSampled ?? false;
    this.sampler = new Sampler(library, this, expressions);
    this.hot = eager;
    this.#cold = STEPS_AN_EXPRESSION * (library.inParts ? Math.min(expressions, LOOP_AROUND_PARTS) : expressions);
    this.#untried = styles.filter(
      (style) =>
        (this.best.modes || style !== this.best.style) && (style !== 'parts' || expressions >= FEWEST_FOR_PARTS),
    );
    if (!library.inParts) this.widen();
    if (recalled?.hopeful) this.#enter(recalled.hopeful, this.compileMs);
  }

  /** Enters the other styles. They are slow to compile for a design in parts, so that waits until it proves busy. */
  widen(): void {
    const due = this.spentMs + this.compileMs * (this.#isRecalled ? SECOND_CHANCE : 1);
    for (const style of this.#untried.splice(0)) this.#enter({ style }, due);
  }

  warm(work: number): void {
    this.#cold -= work;
    this.hot ||= this.#cold < 0;
  }

  /** Takes what a sampling has found, in place of any earlier modes that have not won. */
  sampled(withModes: Variant | undefined): void {
    this.isSampled = true;
    if (withModes) {
      this.drop(({ modes }) => modes !== undefined);
      this.#enter(withModes, this.spentMs);
    }
    this.#remember();
  }

  #remember(): void {
    const hopeful = this.#challengers.find(({ variant }) => variant.modes)?.variant;
    this.#library.remember(this.#key, { best: this.best, isSampled: this.isSampled, hopeful });
  }

  #enter(variant: Variant, due: number): void {
    this.#challengers.push({ variant, due, patience: 4, wins: 0 });
  }

  drop(test: (variant: Variant) => boolean): void {
    this.#challengers = this.#challengers.filter(({ variant }) => !test(variant));
  }

  next(): Variant {
    return this.#challengers.find(({ due }) => due <= this.spentMs)?.variant ?? this.best;
  }

  /** The tuner cuts a slice of parts into pieces, which are judged together once they have `slice` steps. */
  reportPiece(variant: Variant, milliseconds: number, steps: number, slice: number): void {
    const sum = this.#pieces?.variant === variant ? this.#pieces : { variant, milliseconds: 0, steps: 0 };
    sum.milliseconds += milliseconds;
    sum.steps += steps;
    this.#pieces = sum.steps < slice ? sum : undefined;
    if (!this.#pieces) this.report(variant, sum.milliseconds, sum.steps);
  }

  report(variant: Variant, milliseconds: number, steps: number): void {
    const pace = milliseconds / steps;
    const settledAt = SETTLED * this.compileMs;
    if (this.spentMs < settledAt && this.spentMs + milliseconds >= settledAt) this.#remember();
    this.spentMs += milliseconds;
    const challenger = this.#challengers.find((each) => each.variant === variant);
    if (!challenger) {
      this.#recent.splice(0, 2, this.#recent[1], pace);
      return;
    }
    challenger.wins = pace < 0.97 * Math.min(...this.#recent) ? challenger.wins + 1 : 0;
    // V8 optimises a new program only after it has run, so early losses count for little.
    challenger.patience = challenger.wins > 0 ? 3 : Math.min(challenger.patience * 1.4, 400);
    challenger.due = this.spentMs + milliseconds * challenger.patience;
    if (challenger.wins < 3) return;
    this.drop((other) => other === variant);
    this.#challengers.push({ ...challenger, variant: this.best, wins: 0 });
    this.best = variant;
    this.#remember();
  }
}

const known = new WeakMap<ProgramLibrary, Map<string, Trials>>();

/** Shared by all instances of a design, so that each test does not start from nothing. */
export function trialsFor(library: ProgramLibrary, key: string, expressions: number): Trials {
  const byKey = known.get(library) ?? new Map<string, Trials>();
  const trials = byKey.get(key) ?? new Trials(library, key, expressions);
  known.set(library, byKey.set(key, trials));
  return trials;
}
