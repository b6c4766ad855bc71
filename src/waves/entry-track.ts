import type { LogicSignal } from '../kernel/logic.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import { entriesFor } from '../values/bits.ts';
import type { Shape } from '../values/shapes.ts';
import { CompositeTrack } from './composite-track.ts';
import type { VcdVariable, VcdWriter } from './vcd-writer.ts';

/** Records the signals of logic that logs their values as numbers. Those with one home share an identifier. */
export class EntryTrack {
  readonly #writer: VcdWriter;
  readonly #mounted: MountedLogic;
  readonly #stamp: () => void;
  readonly #plain: LogicSignal[] = [];
  /** Of the plain signals. */
  readonly #variables: VcdVariable[] = [];
  readonly #composite: CompositeTrack[] = [];
  readonly #homes = new Map<object, { readonly signal: LogicSignal; readonly variable: VcdVariable }>();

  /** `stamp` writes the present time, unless that has been done. */
  constructor(writer: VcdWriter, mounted: MountedLogic, stamp: () => void) {
    this.#writer = writer;
    this.#mounted = mounted;
    this.#stamp = stamp;
  }

  declare(path: string, signal: LogicSignal, shape: Shape | undefined): void {
    const { home = signal, width, isReal, range, driven } = signal;
    const known = this.#homes.get(home);
    const isSame = known?.signal.width === width && !known.signal.driven === !driven;
    const variable = this.#writer.declare(
      path,
      isReal ? 'real' : width,
      { range, shape },
      isSame ? known.variable : undefined,
    );
    if (isSame) return;
    this.#homes.set(home, { signal, variable });
    if (driven || isReal) this.#composite.push(new CompositeTrack(this.#writer, variable, signal));
    else this.#variables[this.#plain.push(signal) - 1] = variable;
  }

  /** Returns a function that stops it. */
  start(): () => void {
    const writer = this.#writer;
    const variables = this.#variables;
    const planes = this.#composite.flatMap((track) => track.planes.map((signal, plane) => ({ track, signal, plane })));
    const signals = [...this.#plain, ...planes.map(({ signal }) => signal)];
    if (signals.length === 0) return () => {};
    const sizes = Uint32Array.from(signals, ({ width }) => 1 + entriesFor(width));
    const changed: CompositeTrack[] = [];
    const sink = (entries: Uint32Array, start: number, end: number): void => {
      this.#stamp();
      let count = 0;
      for (let at = start; at < end; at += sizes[entries[at]]) {
        const index = entries[at];
        if (index < variables.length) writer.entries(variables[index], entries, at + 1);
        else {
          const { track, plane } = planes[index - variables.length];
          if (track.take(plane, entries, at + 1)) changed[count++] = track;
        }
      }
      for (let at = 0; at < count; at++) changed[at].write();
    };
    for (const track of this.#composite) track.forget();
    const stop = this.#mounted.record(signals, sink, { isPassive: true });
    this.#mounted.pollTaps();
    return stop;
  }
}
