/**
 * Runs of clock edges, in slices: V8 optimises a function only between calls, and the kernel needs its turns.
 *
 * If a whole slice leaves a self-contained design as it found it, every later one will too, so they are skipped.
 */
import type { ClockInput, EdgeEngine } from '../../../kernel/logic.ts';
import type { VerilatedLayout } from './model.ts';
import type { Reports } from './reports.ts';
import type { SignalStore, StoredSignal } from './signals.ts';
import type { Taps } from './taps.ts';

const LARGEST_COPIED_STATE = 1 << 20;

export class Edges implements EdgeEngine {
  stalled = false;
  readonly checkpoint: (() => () => void) | undefined;
  readonly #store: SignalStore;
  readonly #layout: VerilatedLayout;
  readonly #taps: Taps;
  readonly #jump: boolean;
  readonly #guarded: (step: () => void) => void;
  #inputs: readonly ClockInput[] = [];
  #boundVersion = -1;

  constructor(
    store: SignalStore,
    layout: VerilatedLayout,
    parts: { taps: Taps; reports: Reports; jump: boolean; guarded: (step: () => void) => void },
  ) {
    this.#store = store;
    this.#layout = layout;
    this.#taps = parts.taps;
    this.#jump = parts.jump;
    this.#guarded = parts.guarded;
    if (!layout.selfContained || this.#state.length > LARGEST_COPIED_STATE) return;
    this.checkpoint = () => {
      const state = this.#state.slice();
      const levels = this.#inputs.map(({ signal }) => store.machine.bytes[this.#levelOf(signal as StoredSignal)]);
      const others = [parts.taps.checkpoint(), parts.reports.checkpoint()];
      return () => {
        this.#state.set(state);
        for (const [at, { signal }] of this.#inputs.entries())
          store.machine.bytes[this.#levelOf(signal as StoredSignal)] = levels[at];
        for (const rewind of others) rewind();
      };
    };
  }

  get #state(): Uint32Array {
    const { exports, words } = this.#store.machine;
    return words.subarray(exports.state() >>> 2, (exports.state() + exports.stateBytes()) >>> 2);
  }

  #levelOf(signal: StoredSignal): number {
    return this.#store.drivenAt(signal.address);
  }

  bind(inputs: readonly ClockInput[]): void {
    this.#inputs = inputs;
    this.#boundVersion = -1;
    this.stalled = false;
  }

  run(steps: number, toggles?: Uint32Array): number {
    const { machine, forceVersion } = this.#store;
    if (this.#boundVersion !== forceVersion) {
      this.#boundVersion = forceVersion;
      const clocks = this.#inputs.flatMap(({ signal, clock }) => [this.#levelOf(signal as StoredSignal), 2 ** clock]);
      machine.setList('clocks', this.#inputs.length, clocks);
    }
    machine.setList('toggles', toggles?.length ?? 0, toggles ?? []);
    if (this.#taps.any) this.#taps.clearLogs();
    this.stalled = false;
    const period = 2 * (toggles?.length ?? 1);
    const slice = period * Math.ceil(this.#layout.slice / period);
    if (steps <= slice) return this.#take(steps);

    const before = this.checkpoint && !this.#layout.readsTime ? this.#state.slice() : undefined;
    const taken = this.#take(slice);
    if (taken < slice || !before || machine.get('attention') || !same(before, this.#state)) return taken;
    this.stalled = true;
    if (!this.#jump || this.#taps.any) return taken;
    if (steps % slice > 0) this.#take(steps % slice);
    return steps;
  }

  #take(steps: number): number {
    const { machine } = this.#store;
    this.#guarded(() => machine.exports.run(0, steps));
    return machine.get('step') + 1;
  }
}

function same(a: Uint32Array, b: Uint32Array): boolean {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
