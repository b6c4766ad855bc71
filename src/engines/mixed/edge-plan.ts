/** The edges to come of a testbench's clocks, in the order of time, as steps for the cycle loop. */
import type { Schedule } from '../../kernel/logic.ts';
import type { Oscillator } from './oscillator.ts';

export interface PlannedClock {
  readonly oscillator: Oscillator;
  /** Its bit in a step, if the netlist uses it. */
  readonly bit: number | undefined;
}

/** It is made again for each run, which may be only a few cycles long, and so allocates next to nothing. */
export class EdgePlan implements Schedule {
  #times = new Float64Array(0);
  #toggles = new Uint32Array(0);
  #length = 0;
  /** The steps come again after this long, if it is finite. */
  #period = Number.POSITIVE_INFINITY;
  /** By clock: how many of its edges are planned, and the time of the next. */
  readonly #passed: number[] = [];
  readonly #next: number[] = [];

  /** Plans up to `most` steps, and gives how many fall by the time `last`, repeats included. */
  make(clocks: readonly PlannedClock[], last: number, most: number): number {
    if (this.#times.length < most) [this.#times, this.#toggles] = [new Float64Array(most), new Uint32Array(most)];
    const [times, toggles, passed, next] = [this.#times, this.#toggles, this.#passed, this.#next];
    for (let at = 0; at < clocks.length; at++) {
      passed[at] = 0;
      next[at] = clocks[at].oscillator.next;
    }
    let length = 0;
    this.#period = Number.POSITIVE_INFINITY;
    for (; length < most; length++) {
      let time = next[0];
      for (let at = 1; at < clocks.length; at++) time = Math.min(time, next[at]);
      if (length > 0 && this.#repeatsAfter(clocks, time - times[0])) this.#period = time - times[0];
      if (time > last || this.#period < Number.POSITIVE_INFINITY) break;
      let toggled = 0;
      for (let at = 0; at < clocks.length; at++) {
        if (next[at] !== time) continue;
        const { oscillator, bit = 0 } = clocks[at];
        toggled |= 1 << bit;
        next[at] += passed[at]++ % 2 === 0 ? oscillator.half : oscillator.period - oscillator.half;
      }
      times[length] = time;
      toggles[length] = toggled;
    }
    this.#length = length;
    if (this.#period === Number.POSITIVE_INFINITY) return length;
    const rounds = Math.floor((last - times[0]) / this.#period);
    let rest = 0;
    while (rest < length && times[rest] + rounds * this.#period <= last) rest++;
    return rounds * length + rest;
  }

  #repeatsAfter(clocks: readonly PlannedClock[], period: number): boolean {
    for (let at = 0; at < clocks.length; at++)
      if (this.#passed[at] % 2 !== 0 || this.#next[at] !== clocks[at].oscillator.next + period) return false;
    return true;
  }

  /** For each step, the clocks that toggle. */
  get pattern(): Uint32Array {
    return this.#toggles.subarray(0, this.#length);
  }

  /** The time between steps, if that is always the same; else 0. */
  get gap(): number {
    const [times, gap] = [this.#times, this.#period / this.#length];
    for (let step = 1; step < this.#length; step++) if (times[step] - times[step - 1] !== gap) return 0;
    return Number.isFinite(gap) ? gap : 0;
  }

  timeOf(step: number): number {
    const round = Math.floor(step / this.#length);
    return this.#times[step - round * this.#length] + (round && round * this.#period);
  }
}
