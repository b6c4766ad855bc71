import type { LogicSignal, Pace, TextTap } from '../kernel/logic.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import type { Shape } from '../values/shapes.ts';
import { stampBlocks } from './stamps.ts';
import type { VcdVariable, VcdWriter } from './vcd-writer.ts';

interface Net {
  readonly names: LogicSignal[];
  readonly variable: VcdVariable;
}

/**
 * Records the signals of logic that writes the lines of a VCD itself. The names of one net share an identifier, and so
 * a line for each change, until one of them is forced.
 */
export class TextTrack {
  readonly #writer: VcdWriter;
  readonly #mounted: MountedLogic;
  readonly #stamp: () => void;
  readonly #nets = new Map<number | object, Net>();
  readonly #forcedNets: ReadonlySet<number | undefined>;
  #stopTap: (() => void) | undefined;

  /** `stamp` writes the present time, unless that has been done. */
  constructor(writer: VcdWriter, mounted: MountedLogic, stamp: () => void) {
    this.#writer = writer;
    this.#mounted = mounted;
    this.#stamp = stamp;
    this.#forcedNets = new Set([...mounted.forced].map(({ net }) => net));
    mounted.forceObservers.add(({ net }) => net !== undefined && this.#separate(net));
  }

  declare(path: string, signal: LogicSignal, shape: Shape | undefined): void {
    const { net, home = signal, width, range, driven } = signal;
    // Names with one value may differ in where they float.
    const isShared = net !== undefined && !driven && this.#writer.canSeparate && !this.#forcedNets.has(net);
    const key = isShared ? net : home;
    const known = this.#nets.get(key);
    const variable = this.#writer.declare(path, width, { range, shape }, known?.variable);
    if (known) known.names.push(signal);
    else this.#nets.set(key, { names: [signal], variable });
  }

  /** Returns a function that stops it. */
  start(): () => void {
    if (this.#nets.size === 0) return () => {};
    this.#openTap();
    this.#mounted.pollTaps();
    return () => {
      this.#stopTap?.();
      this.#stopTap = undefined;
    };
  }

  #openTap(): void {
    const { kernel, logic } = this.#mounted;
    const nets = [...this.#nets.values()];
    let pace: Pace | undefined;
    const paceOfRun = (): Pace | undefined => {
      const { schedule } = kernel.edgeRunner;
      const [first, gap] = [schedule.timeOf(0), schedule.gap];
      pace = gap && kernel.epoch === 0n && first >= 1e8 ? { first, gap } : undefined;
      return pace;
    };
    const variables = nets.flatMap(({ names: [signal], variable }) =>
      this.#writer.withMembers(variable).map((bits) => ({ ...bits, signal })),
    );
    const tap = logic.textTap?.(variables, paceOfRun) as TextTap;
    this.#stopTap = this.#mounted.addRecording({
      isPassive: true,
      poll: () => {
        const lines = tap.poll();
        if (lines.length === 0) return;
        this.#stamp();
        this.#writer.text(lines);
      },
      // Each logged step is an instant of its own, later than the last stamp and earlier than the next.
      replay: (schedule) => this.#writer.text(pace ? tap.drain() : stampBlocks(tap.drain(), schedule, kernel.epoch)),
      close: () => tap.close(),
    });
  }

  #separate(key: number): void {
    const net = this.#nets.get(key);
    if (!net || net.names.length === 1) return;
    this.#nets.delete(key);
    for (const [i, variable] of this.#writer.separate(net.variable).entries())
      this.#nets.set(net.names[i], { names: [net.names[i]], variable });
    if (!this.#stopTap) return;
    this.#stopTap();
    this.#openTap();
  }
}
