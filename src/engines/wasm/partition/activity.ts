/** When each expression changes, as seen in a sample of cycles. It steers speed, and never a result. */
import { type Expr, fold } from '../graph/expr.ts';

/** A bit for each cycle of the sample. */
export type Cycles = Int32Array;

export function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The share of the cycles that are in either set. */
export function shareOf(a: Cycles, b: Cycles = a): number {
  let count = 0;
  for (let i = 0; i < a.length; i++) count += bitsIn(a[i] | b[i]);
  return count && count / (32 * a.length);
}

export function include(all: Cycles, more: Cycles): Cycles {
  for (let i = 0; i < all.length; i++) all[i] |= more[i];
  return all;
}

const UNSAMPLED: Cycles = new Int32Array(0);
const BLOCK_WORDS = 1 << 14;

export class Activity {
  readonly measured: boolean;
  readonly #words: number;
  readonly #changes: Cycles[] = [];
  readonly #levels: Cycles[] = [];
  readonly #usual: bigint[] = [];
  #block = new Int32Array(0);
  #used = 0;

  /** With no words, nothing has been sampled, and all sets are empty. */
  constructor(words = 0) {
    this.#words = words;
    this.measured = words > 0;
  }

  /** A new, empty set. */
  none(): Cycles {
    if (!this.measured) return UNSAMPLED;
    if (this.#used + this.#words > this.#block.length) [this.#block, this.#used] = [new Int32Array(BLOCK_WORDS), 0];
    this.#used += this.#words;
    return this.#block.subarray(this.#used - this.#words, this.#used);
  }

  note(e: Expr, changes: Cycles, levels?: Cycles): void {
    this.#changes[e.id] = changes;
    if (levels) this.#levels[e.id] = levels;
  }

  noteUsual(e: Expr, value: bigint): void {
    this.#usual[e.id] = value;
  }

  /** The value of an expression that was never seen with another. */
  usualOf(e: Expr): bigint | undefined {
    if (e.op !== 'not' && e.op !== 'sext') return this.#usual[e.id];
    const inner = this.usualOf(e.args[0]);
    return inner === undefined ? undefined : fold(e, [inner]);
  }

  /** An expression that was not sampled is taken to change with any of its arguments. */
  changesOf(e: Expr): Cycles {
    if (!this.measured) return UNSAMPLED;
    this.#changes[e.id] ??= e.args.reduce((all, arg) => include(all, this.changesOf(arg)), this.none());
    return this.#changes[e.id];
  }

  /** How often a bit was set in these cycles, if that was measured. */
  likelihoodOf(e: Expr, during: Cycles): number | undefined {
    const levels = this.#levels[e.id];
    const share = levels && shareOf(during);
    if (!share) return undefined;
    const set = (shareOf(levels) + share - shareOf(levels, during)) / share;
    // A few cycles prove little.
    const doubt = 1 / (32 * this.#words * share + 1);
    return set * (1 - doubt) + doubt / 2;
  }
}
