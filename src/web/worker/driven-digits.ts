import type { SevenSegment } from '../../parts/seven-segment.ts';

const SEGMENTS = 8;
/** How long an eye holds a digit that the scan has left, in picoseconds. */
const PERSISTENCE = 25_000_000_000n;
/** A pattern that is this many times shorter than the digit's last is a ghost of its neighbour's. */
const GHOST = 8n;
/** The duty at which a digit is drawn while the scan is on another. */
const RESTING = 0.1;

/**
 * What each digit of a display is driven with, for a board that stands still. An eye's view would be frozen too, and
 * blend all that a quick digit has lately shown into an 8.
 */
export class DrivenDigits {
  readonly #part: SevenSegment;
  readonly #now: () => bigint;
  readonly #present: number[];
  readonly #since: bigint[];
  /** Each digit's last turn in the scan. */
  readonly #turns: { pattern: number; length: bigint; end: bigint }[];

  constructor(part: SevenSegment, now: () => bigint) {
    const { commons, segments, point } = part;
    this.#part = part;
    this.#now = now;
    this.#present = commons.map((_, digit) => this.#patternOf(digit));
    this.#since = commons.map(now);
    this.#turns = commons.map(() => ({ pattern: 0, length: 0n, end: 0n }));
    if (commons.length > 1) for (const pin of [...commons, ...segments, point]) pin.onChange(() => this.#look());
  }

  #patternOf(digit: number): number {
    let pattern = 0;
    for (let bit = 0; bit < SEGMENTS; bit++) if (this.#part.lights[SEGMENTS * digit + bit].on) pattern |= 1 << bit;
    return pattern;
  }

  #look(): void {
    for (const [digit, before] of this.#present.entries()) {
      this.#present[digit] = this.#patternOf(digit);
      if (this.#present[digit] === before) continue;
      const end = this.#now();
      const length = end - this.#since[digit];
      this.#since[digit] = end;
      if (before !== 0 && this.#isTurn(digit, length, end)) this.#turns[digit] = { pattern: before, length, end };
    }
  }

  #isTurn(digit: number, length: bigint, now: bigint): boolean {
    const last = this.#turns[digit];
    return length > 0n && (GHOST * length >= last.length || now - last.end > PERSISTENCE);
  }

  /** The display's own text if it shows what is driven, and otherwise the lit segments of each digit. */
  get text(): string {
    const { duties } = this;
    if (this.#part.lights.every(({ lit }, i) => lit === duties[i] > 0)) return this.#part.text;
    const namesOf = (digit: number): string =>
      [...'abcdefg.'].filter((_, bit) => duties[SEGMENTS * digit + bit]).join('');
    return `segments ${this.#turns.map((_, digit) => namesOf(digit) || 'none').join(', ')}`;
  }

  /** For each light. */
  get duties(): number[] {
    const now = this.#now();
    return this.#turns.flatMap(({ pattern: last, end }, digit) => {
      const present = this.#patternOf(digit);
      const [pattern, duty] = present !== 0 ? [present, 1] : [now - end > PERSISTENCE ? 0 : last, RESTING];
      return Array.from({ length: SEGMENTS }, (_, bit) => ((pattern >> bit) & 1) * duty);
    });
  }
}
