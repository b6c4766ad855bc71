/**
 * Settles a board within one instant. A delta resolves the nets that were driven, tells their listeners, and evaluates
 * the logic whose inputs changed. Deltas repeat until nothing changes.
 */
import { type Diagnostic, fault } from '../diagnostics/diagnostic.ts';
import type { Random } from '../values/random.ts';
import { formatTime } from '../values/time.ts';
import { LARGE_ZERO } from './clock-source.ts';
import type { LogicSettings, WaveControl } from './logic.ts';
import { Timeline } from './timeline.ts';
import { BoardWiring } from './wiring.ts';

export interface SettlerOptions {
  readonly random: Random;
  readonly settings: LogicSettings;
  readonly print: (text: string) => void;
  readonly printError?: (text: string) => void;
  readonly warn: (diagnostic: Diagnostic) => void;
  /** Starts a waveform that a design has asked for. */
  readonly record?: (path: string, signals: readonly string[]) => WaveControl;
  /** How much of its past each design keeps in a journal, if any. */
  readonly historyBytes?: number;
}

/** What settling needs of a design on the board. */
interface Evaluated {
  start(): void;
  evaluate(): void;
}

export interface WaveformWriter {
  /** It looks at nothing but the taps of designs, and so may be called from inside one. */
  readonly isPassive: boolean;
  finishInstant(): void;
}

const MOST_DELTAS = 10_000;
const MOST_READS_IN_A_ROW = 20_000_000;

export class Settler extends Timeline {
  readonly options: SettlerOptions;
  readonly wiring: BoardWiring = new BoardWiring(this);
  /** The waveforms that are being written. They are told of each instant ahead of `instantObservers`. */
  readonly waveforms: WaveformWriter[] = [];
  /** Called when time is about to pass, and once at the end, after all logic has reported. */
  readonly instantObservers = new Set<() => void>();
  /** Called when a task reads the settled board for the first time since it changed. */
  readonly readObservers = new Set<() => void>();
  /** Called once, in this order, when the simulation ends. */
  readonly closers: (() => void)[] = [];
  /** Called on a design's `$finish`. */
  readonly finishObservers = new Set<() => void>();
  /** Throws if the board may not be changed just now. */
  guard: () => void = () => {};
  /** The scheduler has yielded to the event loop, so no task should be looking at the board. */
  isInEventLoop = false;
  /** A rough count of effort, so that the scheduler knows when to look at the wall clock. */
  work: number = LARGE_ZERO;
  /** Rises with each change to the board. */
  changes = 0;
  /** How many recordings of designs are open. */
  tapCount = 0;
  /** The design that called `$finish`. */
  finishedBy: string | undefined;
  /** The designs that are still in power-up. */
  protected unstarted: Evaluated[] = [];
  readonly #dirty: Evaluated[] = [];
  /** How many callers are putting off settling. */
  #holds = 0;
  #readsInARow = 0;
  #changesAtRead = -1;

  constructor(options: SettlerOptions) {
    super();
    this.options = options;
  }

  warn(code: string, message: string, mend?: string): void {
    this.options.warn({ severity: 'warning', code, message, mend });
  }

  /** A design has called `$finish`. */
  finish(by: string): void {
    this.finishedBy ??= by;
    for (const observer of this.finishObservers) observer();
  }

  /** Ends power-up for all logic that is still in it. */
  start(): void {
    if (this.unstarted.length > 0 && this.#holds === 0) this.#startNow();
  }

  #startNow(): void {
    const unstarted = this.unstarted;
    this.unstarted = [];
    for (const mounted of unstarted) mounted.start();
    this.settle();
  }

  /** A task is about to read this signal. Ends power-up, and catches a loop that polls it without waiting. */
  observe(name: string): void {
    if (this.isInEventLoop) this.guard();
    this.start();
    if (this.#changesAtRead !== this.changes) {
      this.#changesAtRead = this.changes;
      this.#readsInARow = 0;
      if (this.readObservers.size > 0 && this.#holds === 0) for (const observer of this.readObservers) observer();
    } else if (++this.#readsInARow > MOST_READS_IN_A_ROW) {
      const mend = 'await a clock or a span of time in the loop';
      throw fault('never-settles', `${name} is read over and over, and no time passes`, mend);
    }
  }

  /** Queues logic for the next delta. */
  needsEvaluating(mounted: Evaluated): void {
    this.#dirty.push(mounted);
  }

  /** Makes several changes land at once. */
  together(change: () => void): void {
    this.#holds++;
    try {
      change();
    } finally {
      this.#holds--;
    }
    this.changed();
  }

  /** Something was driven or written: settles the board, unless that is under way or `together` is holding it back. */
  changed(): void {
    if (this.#holds > 0) return;
    this.guard();
    this.settle();
  }

  settle(): void {
    this.changes++;
    if (this.#dirty.length > 0 || this.wiring.unsettled) this.#runDeltas();
  }

  #runDeltas(): void {
    const { wiring } = this;
    this.#holds++;
    try {
      for (let deltas = 0; wiring.unsettled || this.#dirty.length > 0; deltas++) {
        if (deltas === MOST_DELTAS) throw this.#neverSettles();
        if (wiring.unsettled) wiring.propagate();
        // What logic drives now lands in the next delta, after all of it has sampled its inputs.
        const dirty = this.#dirty;
        for (let mounted = dirty.shift(); mounted; mounted = dirty.shift()) mounted.evaluate();
      }
    } finally {
      this.#holds--;
    }
  }

  #neverSettles(): Error {
    return fault(
      'never-settles',
      `the board never settles at ${formatTime(this.now)}: ${this.wiring.unsettledNames.slice(0, 6).join(', ')} keeps changing`,
      'break the loop with a register or a delay',
    );
  }
}
