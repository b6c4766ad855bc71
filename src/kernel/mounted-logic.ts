import { entriesFor, type Word, writeEntries } from '../values/bits.ts';
import { NameTable } from '../values/name-table.ts';
import type { VectorShape } from '../values/shapes.ts';
import type { Timer } from './event-queue.ts';
import { Journal } from './journal.ts';
import type { Design, Logic, LogicHost, LogicSignal, Schedule, Tap } from './logic.ts';
import { PortBinding, type PortOwner } from './port-binding.ts';
import type { Settler } from './settler.ts';
import type { BoardPin } from './wiring.ts';

/** Enough for the scheduler to look at the wall clock afterwards. */
const RUN_AHEAD_WORK = 100;

interface Watcher {
  readonly signal: LogicSignal;
  last: Word;
  readonly listener: (value: Word, before: Word) => void;
}

/** Takes the changes of one instant, laid out as `Tap` says, while the kernel's time is that instant's. */
export type ChangeSink = (entries: Uint32Array, start: number, end: number) => void;

/** What reads a `Tap` of the logic, for a waveform or for a part. */
export interface TapReader {
  /** It only writes a waveform, and so may be polled from inside the logic. */
  readonly isPassive: boolean;
  /** Takes the changes of the present instant. */
  poll(): void;
  /** Takes what a run of edges has logged. */
  replay(schedule: Schedule): void;
  close(): void;
}

/** Some bits of a design's signal. */
export interface UsedSignal {
  readonly name: string;
  readonly width: number;
  readonly declaredAs?: VectorShape;
  readonly origin: { readonly mounted: MountedLogic; readonly source: LogicSignal; readonly low: number };
}

/** The kernel, as a design on it sees it. */
export interface MountHost extends Settler {
  readonly recentUse: { note(signal: UsedSignal): void } | undefined;
  /** The pins of the inputs that can take a run of edges. */
  readonly clockInputs: Map<BoardPin, { mounted: MountedLogic; signal: LogicSignal }>;
  readonly edgeRunner: { schedule: Schedule };
  /** The offset of the next event or edge, if the board is one design that nothing but waveforms looks at. */
  readonly quietUntil: number | undefined;
  mount(mounted: MountedLogic): void;
  tellObservers(): void;
}

/** One instance of a design on a board: its ports' pins, and whoever watches or records it. */
export class MountedLogic implements PortOwner {
  readonly kernel: MountHost;
  readonly name: string;
  readonly design: Design;
  readonly logic: Logic;
  /** The time, settings and inputs with which it was put on the board, from which its run can be repeated. */
  readonly birth: { readonly time: bigint } & Pick<LogicHost, 'settings' | 'inputs'>;
  readonly journal: Journal | undefined;
  readonly ports = new Map<LogicSignal, PortBinding>();
  /** Inputs that have changed on their nets, and have yet to be written. */
  readonly changedInputs: PortBinding[] = [];
  /** Inputs whose nets may be floating. */
  readonly doubtfulInputs = new Set<PortBinding>();
  /** Wired outputs that can be x, until they have been warned of. */
  readonly unknownOutputs = new Set<PortBinding>();
  /** Every signal that has ever been forced. */
  readonly forced = new Set<LogicSignal>();
  /** Called before a signal is forced for the first time. */
  readonly forceObservers = new Set<(signal: LogicSignal) => void>();
  /** Differs whenever something has been done to the logic. */
  revision = 0;
  #watchers: readonly Watcher[] = [];
  #recordings: readonly TapReader[] = [];
  #dirty = false;
  /** It is being evaluated for its own `wakeAt`, before anything else at this instant. */
  #isWokenAlone = false;
  #wake: Timer | undefined;

  constructor(kernel: MountHost, design: Design, name: string, inputs: ReadonlyMap<string, bigint>) {
    this.kernel = kernel;
    this.name = name;
    this.design = design;
    const { random, settings, print, printError, warn, historyBytes } = kernel.options;
    const plusargs = design.plusargs && { plusargs: [...(settings.plusargs ?? []), ...design.plusargs] };
    const ownSettings = { ...settings, ...plusargs };
    this.logic = design.instantiate({
      name,
      get now(): bigint {
        return kernel.now;
      },
      random: random.fork(name),
      settings: ownSettings,
      inputs,
      print,
      printError,
      warn,
      finish: () => kernel.finish(name),
      wakeAt: (time) => this.#wakeAt(time),
      aloneUntil: () => {
        const isUnwatched = this.#watchers.length === 0 && this.#recordings.every(({ isPassive }) => isPassive);
        const offset = this.#isWokenAlone && isUnwatched ? kernel.quietUntil : undefined;
        return offset === undefined ? undefined : kernel.epoch + BigInt(offset);
      },
      isRecorded: () => kernel.waveforms.length > 0,
      recordInstant: (time) => {
        kernel.offset = time - kernel.roughEpoch;
        this.pollTaps();
        kernel.tellObservers();
      },
      recordRun: (times, run) => {
        const { roughEpoch } = kernel;
        const schedule = { gap: times.gap, timeOf: (step: number) => times.timeOf(step) - roughEpoch };
        kernel.edgeRunner.schedule = schedule;
        const steps = run();
        this.replayTaps(schedule);
        return steps;
      },
      ranAheadTo: (time) => {
        kernel.offset = Number(time - kernel.epoch);
        kernel.work += RUN_AHEAD_WORK;
      },
      timeOfStep: (step) => kernel.epoch + BigInt(kernel.edgeRunner.schedule.timeOf(step)),
      record: (path, signals) => kernel.options.record?.(path, signals?.map((signal) => `${name}.${signal}`) ?? [name]),
    });
    // A design may wrap another, and start it with inputs of its own choosing.
    const started = this.logic.ports.filter(({ direction }) => direction === 'input');
    const values = new Map(started.map((port) => [port.name, BigInt(port.signal.read())]));
    this.birth = { time: kernel.now, settings: ownSettings, inputs: values };
    const canRunAgain = this.logic.snapshot || design.source;
    this.journal = historyBytes && canRunAgain ? new Journal(this.logic, kernel.epoch, historyBytes) : undefined;
    for (const port of this.logic.ports)
      this.ports.set(port.signal, new PortBinding(this, port, inputs.get(port.name)));
    kernel.mount(this);
    kernel.closers.push(() => this.logic.close?.());
  }

  get tapped(): boolean {
    return this.#recordings.length > 0;
  }

  /** The type of one of its signals, if there is more to it than a width. */
  shapeOf({ name, width }: LogicSignal): VectorShape | undefined {
    const shape = NameTable.of(this.design).shapeOf(name);
    return shape?.kind === 'vector' && shape.width === width ? shape : undefined;
  }

  #wakeAt(time: bigint | undefined): void {
    this.#wake?.cancel();
    this.#wake = time === undefined ? undefined : this.kernel.after(time - this.kernel.now, () => this.#woken());
  }

  #woken(): void {
    this.#isWokenAlone = this.kernel.isFirstEvent;
    try {
      this.changed();
    } finally {
      this.#isWokenAlone = false;
    }
  }

  start(): void {
    this.journal?.call({ kind: 'start' });
    this.logic.start?.();
    this.invalidate();
  }

  offerClockInput(pin: BoardPin, signal: LogicSignal): void {
    if (this.logic.edges) this.kernel.clockInputs.set(pin, { mounted: this, signal });
  }

  willForce(signal: LogicSignal): void {
    if (this.forced.has(signal)) return;
    this.forced.add(signal);
    for (const observer of this.forceObservers) observer(signal);
  }

  /** Has it evaluated in the next delta. */
  invalidate(): void {
    if (this.#dirty) return;
    this.#dirty = true;
    this.kernel.needsEvaluating(this);
  }

  /** Something in the logic was written: settle the board. */
  changed(): void {
    this.revision = (this.revision + 1) | 0;
    if (this.#watchers.length === 0 && this.logic.atRest) this.journal?.evaluated();
    else this.invalidate();
    this.kernel.changed();
  }

  evaluate(): void {
    this.#dirty = false;
    this.revision = (this.revision + 1) | 0;
    for (let port = this.changedInputs.pop(); port; port = this.changedInputs.pop()) port.readNets();
    try {
      this.logic.evaluate();
    } finally {
      this.journal?.evaluated();
    }
    for (const watcher of this.#watchers) {
      const value = watcher.signal.read();
      if (value === watcher.last) continue;
      const before = watcher.last;
      watcher.last = value;
      watcher.listener(value, before);
    }
  }

  /** Calls back on each change. Returns a function that stops it. */
  watch(signal: LogicSignal, listener: Watcher['listener']): () => void {
    const watcher = { signal, last: signal.read(), listener };
    this.#setWatchers([...this.#watchers, watcher]);
    return () => this.#setWatchers(this.#watchers.filter((other) => other !== watcher));
  }

  #setWatchers(watchers: readonly Watcher[]): void {
    this.#watchers = watchers;
    this.logic.watch?.(watchers.map(({ signal }) => signal));
  }

  /**
   * Sends the values that last at each instant to `sink`, without breaking up runs of edges; with `atReads`, also the
   * present values and those that a task could be reading. Returns a stop function.
   */
  record(signals: readonly LogicSignal[], sink: ChangeSink, { atReads = false, isPassive = false } = {}): () => void {
    const { kernel } = this;
    const tap = this.logic.tap?.(signals) ?? this.#tapByWatching(signals);
    const poll = (): void => {
      const changes = tap.poll();
      if (changes.length > 0) sink(changes, 0, changes.length);
    };
    if (atReads) {
      kernel.readObservers.add(poll);
      poll();
    }
    return this.addRecording({
      isPassive,
      poll,
      replay: (schedule) => {
        const { offset } = kernel;
        const log = tap.drain();
        for (let at = 0; at < log.length; at += 2 + log[at + 1]) {
          kernel.offset = schedule.timeOf(log[at]);
          sink(log, at + 2, at + 2 + log[at + 1]);
        }
        kernel.offset = offset;
      },
      close: () => {
        kernel.readObservers.delete(poll);
        tap.close();
      },
    });
  }

  /** Returns a function that stops it. */
  addRecording(recording: TapReader): () => void {
    this.#recordings = [...this.#recordings, recording];
    this.kernel.tapCount++;
    return () => {
      if (!this.#recordings.includes(recording)) return;
      this.#recordings = this.#recordings.filter((other) => other !== recording);
      this.kernel.tapCount--;
      recording.close();
    };
  }

  #tapByWatching(signals: readonly LogicSignal[]): Tap {
    const entries = new Uint32Array(signals.reduce((sum, { width }) => sum + 1 + entriesFor(width), 0));
    const logged: Word[] = [];
    const watchers = signals.map((signal): Watcher => ({ signal, last: signal.read(), listener: () => {} }));
    const own = new Set(watchers);
    this.#setWatchers([...this.#watchers, ...watchers]);
    return {
      poll: () => {
        let length = 0;
        for (const [index, { signal, last }] of watchers.entries()) {
          if (logged[index] === last) continue;
          logged[index] = last;
          entries[length] = index;
          writeEntries(entries, length + 1, signal.width, last);
          length += 1 + entriesFor(signal.width);
        }
        return entries.subarray(0, length);
      },
      drain: () => entries.subarray(0, 0),
      close: () => this.#setWatchers(this.#watchers.filter((watcher) => !own.has(watcher))),
    };
  }

  replayTaps(schedule: Schedule): void {
    for (const recording of this.#recordings) recording.replay(schedule);
  }

  /** Time is about to pass: warns of inputs that float and of outputs that are x. */
  checkInputs(): void {
    if (this.unknownOutputs.size > 0) for (const port of this.unknownOutputs) port.warnIfUnknown();
    if (this.doubtfulInputs.size === 0) return;
    for (const port of this.doubtfulInputs) port.warnIfFloating();
    this.doubtfulInputs.clear();
  }

  finishInstant(): void {
    this.journal?.finishInstant(this.kernel.offset);
    try {
      this.logic.finishInstant?.();
    } finally {
      this.pollTaps();
    }
  }

  pollTaps(): void {
    const recordings = this.#recordings;
    for (let at = 0; at < recordings.length; at++) recordings[at].poll();
  }
}
