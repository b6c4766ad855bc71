import type { Stream } from '../runtime/stream.ts';

/** How far a `randc` variable has gone through its values (18.4.2). */
export class Cycle {
  #used = new Set<bigint>();
  /** The values of `#source` that this cycle has not used yet. */
  #left: bigint[] = [];
  #source: readonly bigint[] | undefined;

  pick(values: readonly bigint[], stream: Stream): bigint {
    const isSame =
      this.#source?.length === values.length &&
      (this.#source === values || this.#source.every((value, at) => value === values[at]));
    if (!isSame) this.#left = values.filter((value) => !this.#used.has(value));
    this.#source = values;
    if (this.#left.length === 0) {
      this.#used.clear();
      this.#left = [...values];
    }
    const left = this.#left;
    const at = stream.int(0, left.length - 1);
    [left[at], left[left.length - 1]] = [left[left.length - 1], left[at]];
    return left[left.length - 1];
  }

  /** Picks an unused value where there are too many to list. If many draws find none, a new cycle begins. */
  pickFrom(draw: () => bigint): bigint {
    for (let tries = 0; tries < 1000; tries++) {
      const value = draw();
      if (!this.#used.has(value)) return value;
    }
    this.#used.clear();
    return draw();
  }

  /** Takes a value out of the cycle. Call it once the `randomize` that picked it has succeeded. */
  use(value: bigint): void {
    this.#used.add(value);
    if (this.#left.at(-1) === value) this.#left.pop();
    else this.#source = undefined;
  }

  copy(): Cycle {
    const copy = new Cycle();
    copy.#used = new Set(this.#used);
    return copy;
  }
}
