import type { LogicSignal } from '../kernel/logic.ts';
import { entriesFor, readEntries, realOfBits } from '../values/bits.ts';
import type { VcdVariable, VcdWriter } from './vcd-writer.ts';

/** A signal that is more than one word of 0s and 1s: one that can float or be unknown, or a real. */
export class CompositeTrack {
  /** Its value, and then which bits are driven and which are unknown, as far as it has those. */
  readonly planes: readonly LogicSignal[];
  readonly #writer: VcdWriter;
  readonly #variable: VcdVariable;
  /** The entries of each plane. */
  readonly #size: number;
  readonly #entries: Uint32Array;
  /** Its last line, as `VcdWriter.fourStates` takes it. A value may change under an x or a z. */
  readonly #shown: Uint32Array;
  #isShown = false;
  #hasNews = false;

  constructor(writer: VcdWriter, variable: VcdVariable, signal: LogicSignal) {
    this.#writer = writer;
    this.#variable = variable;
    this.planes = [signal, signal.driven, signal.unknown].filter((plane) => plane !== undefined);
    this.#size = entriesFor(signal.width);
    this.#entries = new Uint32Array(3 * this.#size);
    this.#shown = new Uint32Array(2 * this.#size);
  }

  /** Gives whether this is its first change since it was last written. */
  take(plane: number, entries: Uint32Array, start: number): boolean {
    const size = this.#size;
    for (let at = 0; at < size; at++) this.#entries[plane * size + at] = entries[start + at];
    const isFirst = !this.#hasNews;
    this.#hasNews = true;
    return isFirst;
  }

  /** Has its next value written even if that is the last one again. */
  forget(): void {
    this.#isShown = false;
  }

  write(): void {
    const entries = this.#entries;
    const shown = this.#shown;
    const size = this.#size;
    const { width, isReal } = this.planes[0];
    this.#hasNews = false;
    if (isReal) {
      this.#writer.real(this.#variable, realOfBits(BigInt(readEntries(entries, 0, width))));
      return;
    }
    let isNew = !this.#isShown;
    let isKnown = true;
    for (let at = 0; at < size; at++) {
      const unknown = entries[2 * size + at];
      const odd = (~entries[size + at] | unknown) & (at === size - 1 ? -1 >>> -width : -1);
      const level = (entries[at] & ~odd) | unknown;
      isNew ||= level !== (shown[at] | 0) || odd !== (shown[size + at] | 0);
      isKnown &&= odd === 0;
      shown[at] = level;
      shown[size + at] = odd;
    }
    this.#isShown = true;
    if (isNew && isKnown) this.#writer.entries(this.#variable, shown, 0);
    else if (isNew) this.#writer.fourStates(this.#variable, shown);
  }
}
