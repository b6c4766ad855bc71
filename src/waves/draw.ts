/**
 * Draws waveforms with a pen, so that the screen and an SVG show the same picture.
 *
 * A row is walked a pixel at a time wherever changes are denser than that, with a binary search for each pixel. So a
 * picture costs the same for a thousand changes as for a million, and a pulse too short to see still leaves a mark.
 */
import { formatFemtoseconds, formatValue, type Radix } from './format.ts';
import type { Trace } from './trace.ts';
import type { WaveSignal, Waves } from './waves.ts';

export type Ink = 'wave' | 'unknown' | 'floating' | 'text' | 'faint' | 'grid';

export interface Pen {
  /** Through points given as x, y, x, y. */
  line(ink: Ink, points: readonly number[]): void;
  shade(ink: Ink, x: number, y: number, width: number, height: number, opacity: number): void;
  /** Starting at x, and centred on y. */
  text(ink: Ink, text: string, x: number, y: number): void;
}

export interface WaveRow {
  readonly signal: WaveSignal;
  radix: Radix;
}

/** The times that are shown, across this many pixels. */
export interface Viewport {
  readonly from: number;
  readonly to: number;
  readonly width: number;
}

export const ROW_HEIGHT = 28;
export const FONT_SIZE = 12;
export const FONT_FAMILY = 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace';
export const CHARACTER_WIDTH = 7.3;
const MARGIN = 6;
const NOT_RECORDED = 'not recorded';

export const xOf = ({ from, to, width }: Viewport, time: number): number => ((time - from) / (to - from)) * width;
export const timeOf = ({ from, to, width }: Viewport, x: number): number => from + (x / width) * (to - from);

/** A stretch of one value, or a `busy` one with more changes than can be told apart. */
interface Span {
  readonly left: number;
  right: number;
  readonly index: number;
  readonly busy: boolean;
}

/** Times that were recorded without a break. An open one leaves out the changes at its very end. */
interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly isOpen: boolean;
}

function spansOf(trace: Trace, view: Viewport, { from, to, isOpen }: Stretch): Span[] {
  const spans: Span[] = [];
  const last = Math.min(view.to, isOpen ? to - 1 : to);
  const endOf = (index: number): number => Math.min(to, index + 1 < trace.length ? trace.times[index + 1] : to);
  let index = Math.max(0, trace.indexAt(from));
  if (trace.kind === 'event' && trace.times[index] < from) index++;
  for (let x = from > view.from ? xOf(view, from) : -MARGIN; index < trace.length && trace.times[index] <= last; ) {
    const left = Math.max(x, xOf(view, trace.times[index]));
    const next = trace.indexAt(Math.min(last, timeOf(view, left + 2)));
    const busy = next > index + (spans.length === 0 ? 1 : 0);
    x = Math.min(
      view.width + MARGIN,
      busy ? Math.min(left + 2, xOf(view, trace.times[next])) : xOf(view, endOf(index)),
    );
    const before = spans.at(-1);
    if (busy && before?.busy) before.right = x;
    else spans.push({ left, right: x, index, busy });
    index = busy ? next : index + 1;
  }
  return spans;
}

function inkOf(trace: Trace, index: number): Ink {
  if (trace.kind === 'real' && Number.isNaN(trace.value(index))) return 'unknown';
  const value = trace.kind === 'bits' ? (trace.value(index) as string) : '';
  return value.includes('x') ? 'unknown' : value.includes('z') ? 'floating' : 'wave';
}

/** Whether a value that has no room keeps its last digits, which are those that tell one value from the next. */
export const keepsItsEnd = ({ signal, radix }: WaveRow): boolean =>
  signal.kind === 'bits' && radix !== 'ascii' && radix !== 'name';

/** A value that is cut short says so, and one digit alone would mislead. */
function fitted(text: string, pixels: number, keepEnd: boolean): string {
  const room = Math.floor(pixels / CHARACTER_WIDTH);
  if (text.length <= room) return text;
  return room < 2 ? '' : keepEnd ? `…${text.slice(1 - room)}` : `${text.slice(0, room - 1)}…`;
}

/** Draws what was recorded, and shades what was not. */
export function drawRow(pen: Pen, row: WaveRow, view: Viewport, waves: Pick<Waves, 'end' | 'gaps'>, top: number): void {
  const trace = row.signal.trace();
  const last = Math.min(view.to, waves.end);
  let from = view.from;
  for (const gap of [{ from: 0, to: trace.knownFrom }, ...waves.gaps]) {
    if (gap.to <= from || gap.to <= gap.from || gap.from > last) continue;
    if (gap.from > from) drawChanges(pen, row, view, { from, to: gap.from, isOpen: true }, top);
    const [left, right] = [Math.max(from, gap.from), Math.min(gap.to, last)].map((time) => xOf(view, time));
    pen.shade('faint', left, top + MARGIN, Math.max(1, right - left), ROW_HEIGHT - 2 * MARGIN, 0.14);
    if (right - left > (NOT_RECORDED.length + 1) * CHARACTER_WIDTH)
      pen.text('faint', NOT_RECORDED, left + 4, top + ROW_HEIGHT / 2);
    from = gap.to;
  }
  if (from <= last) drawChanges(pen, row, view, { from, to: waves.end, isOpen: false }, top);
}

function drawChanges(pen: Pen, row: WaveRow, view: Viewport, stretch: Stretch, top: number): void {
  const trace = row.signal.trace();
  const [high, middle, low] = [top + MARGIN, top + ROW_HEIGHT / 2, top + ROW_HEIGHT - MARGIN];
  const heightOf = (index: number): number => ({ 0: low, 1: high })[trace.value(index)] ?? middle;
  for (const { left, right, index, busy } of spansOf(trace, view, stretch)) {
    if (busy) {
      pen.shade('wave', left, high - 0.5, Math.max(1, right - left), low - high + 1, 0.6);
      continue;
    }
    const ink = inkOf(trace, index);
    const slant = Math.min(3, (right - left) / 2);
    if (trace.kind === 'event')
      pen.line(ink, [left, low, left, high, left - 3, high + 4, left + 3, high + 4, left, high]);
    else if (trace.kind === 'bits' && trace.width === 1 && !(row.radix === 'name' && row.signal.labels)) {
      const level = trace.value(index);
      const y = heightOf(index);
      if (level === '1' || level === 'x')
        pen.shade(ink, left, high, right - left, low - high, level === 'x' ? 0.3 : 0.12);
      pen.line(ink, [left, heightOf(Math.max(0, index - 1)), left, y, right, y]);
    } else {
      for (const y of [high, low]) pen.line(ink, [left, middle, left + slant, y, right - slant, y, right, middle]);
      const [start, stop] = [Math.max(0, left) + 4, Math.min(view.width, right) - 3];
      if (stop - start < CHARACTER_WIDTH) continue;
      const text = fitted(formatValue(row.signal, trace.value(index), row.radix), stop - start, keepsItsEnd(row));
      if (text) pen.text(ink === 'wave' ? 'text' : ink, text, start, middle);
    }
  }
}

/** Round times, as close together as their labels allow. */
function marksOf(waves: Waves, view: Viewport): { x: number; label: string }[] {
  const [from, to] = [waves.absolute(view.from), waves.absolute(view.to)];
  for (let decade = 1n; ; decade *= 10n) {
    for (const step of [decade, 2n * decade, 5n * decade]) {
      if (step < waves.tick || Number((to - from) / step) > view.width / 50) continue;
      const marks = [];
      for (let time = ((from + step - 1n) / step) * step; time <= to; time += step)
        marks.push({ x: xOf(view, waves.relative(time)), label: formatFemtoseconds(time) });
      const room = marks.length < 2 ? Number.POSITIVE_INFINITY : marks[1].x - marks[0].x;
      if (marks.every(({ label }) => (label.length + 2) * CHARACTER_WIDTH < room)) return marks;
    }
  }
}

/** The scale of time in the first row, and its lines down to `bottom`. */
export function drawScale(pen: Pen, waves: Waves, view: Viewport, bottom: number): void {
  for (const { x, label } of marksOf(waves, view)) {
    if (x < 0) continue;
    pen.line('grid', [x, MARGIN, x, bottom]);
    if (x + 4 + label.length * CHARACTER_WIDTH <= view.width) pen.text('faint', label, x + 4, ROW_HEIGHT / 2);
  }
}

/** The signals of the outermost scope that has any, clocks first. */
export function firstSignals({ signals }: Waves, most: number): WaveSignal[] {
  const depth = signals.reduce((least, { scopes }) => Math.min(least, scopes.length), Number.POSITIVE_INFINITY);
  const isClock = ({ name, width }: WaveSignal): number => Number(width === 1 && /cl(oc)?k/i.test(name));
  return signals
    .filter(({ scopes }) => scopes.length === depth)
    .sort((a, b) => isClock(b) - isClock(a))
    .slice(0, most);
}

/** Names for rows, without the scopes that they all share. */
export function labelsOf(signals: readonly WaveSignal[]): string[] {
  const [first] = signals;
  let shared = 0;
  while (shared < first?.scopes.length && signals.every(({ scopes }) => scopes[shared] === first.scopes[shared]))
    shared++;
  return signals.map(({ scopes, name, range }) => [...scopes.slice(shared), name].join('.') + range);
}
