/**
 * Follows a few words for a component that only listens. Wiring a design's output ends a run of clock edges at each
 * change of it. So words that all come from one design are taken from its log, and are never wired.
 */
import { fault } from '../diagnostics/diagnostic.ts';
import type { Kernel } from './kernel.ts';
import type { LogicSignal } from './logic.ts';
import type { MountedLogic } from './mounted-logic.ts';
import type { Wirable } from './pin.ts';

/** Takes the value of every word, and the picoseconds since the recording began. The array is used again. */
export type RecordSink = (values: Uint32Array, time: number) => void;

/** What a handle to bits of a design's signal has, besides pins. */
interface View {
  readonly width: number;
  readonly origin: { readonly mounted: MountedLogic; readonly source: LogicSignal; readonly low: number };
}

const WIDEST = 32;

const partsOf = (wirable: Wirable): Wirable[] => (Array.isArray(wirable) ? wirable.flatMap(partsOf) : [wirable]);

function isLoggable(part: Wirable | View): boolean {
  const origin = (part as Partial<View> | undefined)?.origin;
  if (!origin) return false;
  const { source, mounted } = origin;
  const port = mounted.ports.get(source)?.port;
  return source.width <= WIDEST && !source.driven && !source.isReal && !port?.drive && port?.direction !== 'inout';
}

/** Returns the width of each word. */
export function recordWords(kernel: Kernel, words: readonly Wirable[], sink: RecordSink): number[] {
  const parts = words.map(partsOf);
  const all = parts.flat();
  const logged =
    all.every(isLoggable) && new Set(all.map((part) => (part as unknown as View).origin.mounted)).size === 1;
  const views = logged ? (parts as unknown as View[][]) : undefined;
  const widths =
    views?.map((word) => word.reduce((sum, { width }) => sum + width, 0)) ??
    words.map((word) => kernel.wiring.pinsOf(word).length);
  if (Math.max(...widths) > WIDEST) {
    throw fault(
      'over-limit',
      `a word of ${Math.max(...widths)} bits cannot be recorded`,
      `cut it into words of ${WIDEST}`,
    );
  }

  const start = kernel.now;
  const values = new Uint32Array(words.length);
  let epoch = kernel.epoch;
  let base = Number(epoch - start);
  const report = (): void => {
    if (kernel.epoch !== epoch) {
      epoch = kernel.epoch;
      base = Number(epoch - start);
    }
    sink(values, base + kernel.offset);
  };
  if (views) followLog(views, values, report);
  else followPins(kernel, words, values, report);
  return widths;
}

function followLog(words: readonly View[][], values: Uint32Array, report: () => void): void {
  // One entry in the log for each part, so that a change says by its index where its bits go.
  const parts = words.flatMap((word, index) => {
    let shift = 0;
    return word.map(({ width, origin: { mounted, source, low } }) => {
      shift += width;
      return { mounted, source, low, word: index, shift: shift - width, mask: (2 ** width - 1) | 0 };
    });
  });
  let first = true;
  parts[0].mounted.record(
    parts.map(({ source }) => source),
    (entries, start, end) => {
      let changed = 0;
      for (let at = start; at < end; at += 2) {
        const { word, low, shift, mask } = parts[entries[at]];
        const flipped = ((entries[at + 1] >>> low) ^ (values[word] >>> shift)) & mask;
        values[word] ^= flipped << shift;
        changed |= flipped;
      }
      if (changed !== 0 || first) report();
      first = false;
    },
  );
}

function followPins(kernel: Kernel, words: readonly Wirable[], values: Uint32Array, report: () => void): void {
  const pins = words.map((word) => kernel.wiring.pinsOf(word));
  let touched = true;
  let first = true;
  const touch = (): void => {
    touched = true;
  };
  for (const pin of pins.flat()) pin.onChange(touch);
  kernel.instantObservers.add(() => {
    if (!touched) return;
    touched = false;
    let changed = first;
    first = false;
    for (const [index, word] of pins.entries()) {
      const value = word.reduce((bits, pin, bit) => bits | (pin.sample() << bit), 0) >>> 0;
      changed ||= value !== values[index];
      values[index] = value;
    }
    if (changed) report();
  });
}
