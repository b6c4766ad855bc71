import type { SlotField } from './mode.ts';

/** The inputs and registers of a design in some cycles, which mostly follow one another. */
export class Samples {
  count = 0;
  readonly #words: number;
  readonly #states: Uint32Array;
  readonly #columns = new Map<number, Uint32Array>();

  /** Keeps the first `bytes` of the state. */
  constructor(bytes: number, capacity: number) {
    this.#words = bytes >>> 2;
    this.#states = new Uint32Array(this.#words * capacity);
  }

  add(state: Uint32Array): void {
    this.#states.set(state.subarray(0, this.#words), this.#words * this.count++);
  }

  /** The field's value in each sample; none if it is not in them. */
  of([address, , low, width]: SlotField): Uint32Array | undefined {
    if (address >= 4 * this.#words) return undefined;
    const key = (address * 32 + low) * 64 + width;
    let column = this.#columns.get(key);
    if (!column) {
      column = new Uint32Array(this.count);
      for (let i = 0, at = address >>> 2; i < column.length; i++, at += this.#words)
        column[i] = (this.#states[at] >>> low) & (-1 >>> (32 - width));
      this.#columns.set(key, column);
    }
    return column;
  }
}
