import { formatFemtoseconds, parseFemtoseconds } from '../../waves/format.ts';
import { TIMES, type ViewTimes } from '../../waves/saved-view.ts';
import type { Trace } from '../../waves/trace.ts';
import type { Waves } from '../../waves/waves.ts';

const NARROWEST = 4;

/** Which times are in view and where the cursors are. */
export class TimeAxis {
  cursor: number | undefined;
  marker: number | undefined;
  readonly #waves: Waves;
  /** Unset while everything is shown. */
  #span: number | undefined;
  /** Unset while the view keeps to the end. */
  #from: number | undefined;

  /** Cursors at times that the waveform does not have are left out. */
  constructor(waves: Waves, saved: ViewTimes = {}) {
    this.#waves = waves;
    const [from, to, ...cursors] = TIMES.map((key) => {
      const time = parseFemtoseconds(saved[key] ?? '');
      return time === undefined ? time : waves.relative(time);
    });
    if ((from ?? to) !== undefined) this.show(from ?? 0, to ?? waves.end);
    [this.cursor, this.marker] = cursors.map((time = -1) => (time >= 0 && time <= waves.end ? time : undefined));
  }

  /** A view of everything has no window, so that it grows with the waveform. */
  get saved(): ViewTimes {
    const isWindow = this.span < this.#whole;
    const times = { ...(isWindow && { from: this.from, to: this.to }), cursor: this.cursor, marker: this.marker };
    const textOf = (time: number): string => formatFemtoseconds(this.#waves.absolute(time)).replace(' ', '');
    return Object.fromEntries(
      Object.entries(times).flatMap(([key, time]) => (time === undefined ? [] : [[key, textOf(time)]])),
    );
  }

  /** The time whose values are shown: the cursor's, or else the last that can be seen. */
  get reading(): number {
    return this.cursor ?? Math.min(this.#waves.end, Math.ceil(this.to) - 1);
  }

  /** A little room on the right shows the changes at the very last time. */
  get #whole(): number {
    return Math.max(NARROWEST, this.#waves.end * 1.02);
  }

  get span(): number {
    return Math.min(this.#span ?? this.#whole, this.#whole);
  }

  get #latestFrom(): number {
    return Math.max(0, this.#waves.end - this.span / 1.02);
  }

  get from(): number {
    return Math.max(0, Math.min(this.#from ?? this.#latestFrom, this.#latestFrom));
  }

  get to(): number {
    return this.from + this.span;
  }

  get following(): boolean {
    return this.#from === undefined;
  }

  show(from: number, to: number): void {
    this.#span = Math.max(NARROWEST, to - from);
    this.#from = from;
  }

  fit(): void {
    this.#span = undefined;
    this.#from = undefined;
  }

  follow(): void {
    this.#from = undefined;
    this.cursor = undefined;
  }

  /** Stays on the present times, though more come. */
  hold(): void {
    this.show(this.from, this.to);
  }

  pan(ticks: number): void {
    this.show(this.from + ticks, this.to + ticks);
  }

  /** Makes the view `factor` times as long. The time `about` stays where it is; without one, the end does. */
  zoom(factor: number, about: number | undefined): void {
    const { from, span } = this;
    this.#span = Math.min(this.#whole, Math.max(NARROWEST, span * factor));
    if (about !== undefined) this.#from = about - ((about - from) * this.#span) / span;
  }

  /** Puts the cursor at a time, and brings that into view. */
  goTo(time: number): void {
    this.cursor = Math.max(0, Math.min(time, this.#waves.end));
    if (this.cursor < this.from || this.cursor > this.to) this.pan(this.cursor - this.from - this.span / 2);
  }

  /** Moves the cursor to the next or the previous change of any of these. */
  step(traces: readonly Trace[], direction: 1 | -1): void {
    const now = this.cursor ?? (direction > 0 ? this.from : this.to);
    const times = traces.flatMap((trace) => {
      const index = direction > 0 ? trace.indexAt(now) + 1 : trace.indexAt(Math.ceil(now) - 1);
      return index >= 0 && index < trace.length ? [trace.times[index]] : [];
    });
    if (times.length > 0) this.goTo((direction > 0 ? Math.min : Math.max)(...times));
  }
}

/** The change of a trace that is nearest to a time, if it is within reach; or else the nearest whole tick. */
export function snapped(trace: Trace | undefined, time: number, reach: number): number {
  const index = trace?.indexAt(time) ?? 0;
  const near = [...(trace?.times.subarray(Math.max(0, index), Math.min(index + 2, trace.length)) ?? [])]
    .filter((change) => Math.abs(change - time) <= reach)
    .sort((a, b) => Math.abs(a - time) - Math.abs(b - time));
  return near[0] ?? Math.round(time);
}
