/**
 * Toggle coverage: which bits have been seen to rise and to fall, among the values that last or that a test reads.
 *
 * Signals are recorded as a waveform's are. Those that are fully covered are dropped as the run goes on, and are not
 * taken up by later simulations, so clocks and busy datapaths soon cost nothing.
 */
import type { LogicSignal } from '../kernel/logic.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import { entriesFor, ones, readEntries } from '../values/bits.ts';
import { addToggles, type Coverage, maskOf, type Toggles, togglesOf } from './data.ts';

/** A new choice of signals may have to be compiled, which this many logged entries outweigh. */
const ENTRIES_A_REVIEW = 2_000_000;

interface Tracked {
  readonly signal: LogicSignal;
  readonly toggles: Toggles;
}

const isOpen = ({ signal, toggles }: Tracked): boolean =>
  (maskOf(toggles.rose) & maskOf(toggles.fell)) !== ones(signal.width);

export function collectToggles(mounted: MountedLogic, coverage: Coverage): void {
  const { kernel, logic, design } = mounted;
  let tracked = logic.signalNames().map((name): Tracked => {
    const signal = logic.signal(name) as LogicSignal;
    const { left, right } = signal.range ?? { left: signal.width - 1, right: 0 };
    return { signal, toggles: togglesOf(coverage, design.name, name, left, right) };
  });
  let recording: Recording | undefined;
  let started = false;
  const review = (): void => {
    if (started && !(recording && recording.entriesSeen > ENTRIES_A_REVIEW)) return;
    started = true;
    recording?.save();
    const open = tracked.filter(isOpen);
    if (recording && open.length === tracked.length) return;
    recording?.stop();
    tracked = open;
    recording = open.length > 0 ? new Recording(mounted, open) : undefined;
  };
  kernel.instantObservers.add(review);
  // A test of combinational logic may let no time pass at all.
  kernel.readObservers.add(() => started || review());
  kernel.closers.push(() => recording?.save());
}

class Recording {
  entriesSeen = 0;
  readonly stop: () => void;
  readonly #tracked: readonly Tracked[];
  /** Where each signal's entries begin in the three arrays below; one more marks the end. */
  readonly #starts: Uint32Array;
  readonly #last: Uint32Array;
  readonly #rose: Uint32Array;
  readonly #fell: Uint32Array;

  constructor(mounted: MountedLogic, tracked: readonly Tracked[]) {
    this.#tracked = tracked;
    this.#starts = new Uint32Array(tracked.length + 1);
    for (const [i, { signal }] of tracked.entries()) this.#starts[i + 1] = this.#starts[i] + entriesFor(signal.width);
    [this.#last, this.#rose, this.#fell] = [0, 1, 2].map(() => new Uint32Array(this.#starts[tracked.length]));
    const signals = tracked.map(({ signal }) => signal);
    this.stop = mounted.record(signals, (entries, start, end) => this.#take(entries, start, end), { atReads: true });
    // The first values are where the signals start from, not changes.
    this.#rose.fill(0);
  }

  #take(entries: Uint32Array, start: number, end: number): void {
    this.entriesSeen += end - start;
    const starts = this.#starts;
    const last = this.#last;
    for (let at = start; at < end; ) {
      const index = entries[at++];
      for (let slot = starts[index]; slot < starts[index + 1]; slot++, at++) {
        this.#rose[slot] |= entries[at] & ~last[slot];
        this.#fell[slot] |= last[slot] & ~entries[at];
        last[slot] = entries[at];
      }
    }
  }

  save(): void {
    this.entriesSeen = 0;
    for (const [i, { signal, toggles }] of this.#tracked.entries()) {
      const [rose, fell] = [this.#rose, this.#fell].map((bits) => readEntries(bits, this.#starts[i], signal.width));
      if (rose || fell) addToggles(toggles, BigInt(rose), BigInt(fell));
    }
  }
}
