/**
 * What the kernel asks of word-level logic: a compiled design from any engine, or a TypeScript model of one.
 *
 * The kernel writes every input that changed, then calls `evaluate`, and only when all logic due has evaluated does
 * it pass outputs on. So logic never needs to guard against seeing another's output from the same edge.
 */

import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type { Word } from '../values/bits.ts';
import type { DpiFunctions } from '../values/dpi.ts';
import type { Random } from '../values/random.ts';
import type { Datum } from '../values/shapes.ts';

export interface LogicSignal {
  /** The dotted name from below the top module. */
  readonly name: string;
  readonly width: number;
  /** As declared; `[width - 1:0]` when absent. */
  readonly range?: { readonly left: number; readonly right: number };
  /** `input`: a port that the outside sets. `stored`: holds what is written to it. `computed`: can only be forced. */
  readonly kind: 'input' | 'stored' | 'computed';
  /** For a tri-state signal: which of its bits have a driver. */
  readonly driven?: LogicSignal;
  /** In four states: which of its bits are x. They read as 0. */
  readonly unknown?: LogicSignal;
  /** Its 64 bits are those of a floating-point number. */
  readonly isReal?: boolean;
  /** Equal for signals that are names of one net, and so have one value unless one of them is forced. */
  readonly net?: number;
  /** The same object for signals that have one value whatever is forced. */
  readonly home?: object;
  read(): Word;
  /**
   * Sets an input or inout port from outside, or replaces a stored value. `evaluate` follows. A signal that has `unknown`
   * is also told which bits float, and that those outside `mask` are to stay as they are, x included. A bit that is
   * set in both `value` and `floating` is x.
   */
  write(value: Word, floating?: bigint, mask?: bigint): void;
  /** Holds the bits in `mask` at `value` until they are released. `evaluate` follows. */
  force(value: bigint, mask: bigint): void;
  release(mask: bigint): void;
}

export interface LogicMemory {
  readonly name: string;
  readonly firstIndex: number;
  readonly depth: number;
  /** By declared index, which the caller has checked. */
  readonly word: (index: number) => LogicSignal;
}

export interface PortShape {
  readonly name: string;
  readonly direction: 'input' | 'output' | 'inout';
  readonly width: number;
}

export interface LogicPort extends PortShape {
  readonly signal: LogicSignal;
  /** What the logic alone does to a port that can float. Without it an output always drives `signal`. */
  readonly drive?: {
    readonly enable: LogicSignal;
    readonly value: LogicSignal;
    readonly pullUp: bigint;
    readonly pullDown: bigint;
  };
}

/** An input that the kernel clocks at a multiple of the clock on `reference`, as a PLL does. */
export interface DerivedClockPort {
  readonly signal: LogicSignal;
  /** An oscillator has none, and is a multiple of 1 MHz. */
  readonly reference: string | undefined;
  readonly multiply: number;
  readonly divide: number;
  readonly phasePs: number;
  readonly duty: number;
  /** More phase, in periods of the reference. */
  readonly lag?: number;
  /** The least and the most that its PLL is set up to be fed, and what it is fed as a multiple of the reference. */
  readonly expects?: { readonly megahertz: readonly [number, number]; readonly ratio: number };
  /** The path of its PLL. */
  readonly name?: string;
}

export interface ClockInput {
  readonly signal: LogicSignal;
  /** The bit of each entry of `toggles` that stands for this input's clock. */
  readonly clock: number;
}

/**
 * Collects the changes of some signals without a call into JavaScript for each.
 *
 * A change is the signal's position in the list, then its value in `ceil(width / 32)` entries, low first.
 */
export interface Tap {
  /** The changes since the last look; every signal the first time. Valid until the next call into the logic. */
  poll(): Uint32Array;
  /**
   * What the last `run` logged, for each of its steps but the last: blocks of the step's number from 0, the number of
   * entries that follow, and the changes.
   */
  drain(): Uint32Array;
  close(): void;
}

/** The bytes before the text of each block in a `TextTap`'s log: room enough to put a time stamp in their place. */
export const TEXT_BLOCK_HEAD = 32;

/** The times of evenly spaced steps, in picoseconds. All have 9 to 16 digits. */
export interface Pace {
  readonly first: number;
  readonly gap: number;
}

/** A variable of a VCD: a signal, or those of its bits that are a member of a struct. Bits that float are written as z. */
export interface TextVariable {
  readonly signal: LogicSignal;
  readonly low: number;
  readonly width: number;
  /** Its identifier, of at most five characters. */
  readonly code: string;
}

/**
 * A `Tap` whose changes are already the lines of a Value Change Dump. A block's head starts with the step's number and
 * the length of its text, as little-endian 32-bit numbers. In a run that was given a `Pace`, each block has its time
 * stamp instead. The reader may overwrite the log.
 */
export interface TextTap {
  poll(): Uint8Array;
  drain(): Uint8Array;
  close(): void;
}

/** When each step of a run of edges falls, in picoseconds. Inside the kernel they count from its epoch. */
export interface Schedule {
  /** The time between steps, if that is always the same; else 0 or absent. */
  readonly gap?: number;
  timeOf(step: number): number;
}

/** The most entries that the `toggles` of a run can have: enough for a watch crystal beside 50 MHz to come round. */
export const LONGEST_PATTERN = 2 ** 20;

/** Runs many clock edges in one call. */
export interface EdgeEngine {
  /** Names the inputs that `run` toggles. Each is one bit wide. */
  bind(inputs: readonly ClockInput[]): void;
  /**
   * Takes up to `steps` steps and returns how many it took, at least one. A step toggles the inputs named by the next
   * entry of `toggles`, which repeats, or all bound inputs if there is none. It returns straight after a step that
   * changed a watched signal or has something to report, and may return early at will, though never when it
   * repeats part of a run after going back to a checkpoint. It tells the host nothing:
   * reports wait for the `evaluate` that follows, when the kernel's time is right.
   */
  run(steps: number, toggles?: Uint32Array): number;
  /**
   * For an input that no state depends on: a test of whether, just now, nothing that is watched or tapped does either.
   * Such an input may be left unbound, and written after each run.
   */
  inattention?(input: LogicSignal): (() => boolean) | undefined;
  /** The last `run` showed that the clocks alone will never change a watched signal or report anything. */
  readonly stalled?: boolean;
  /** Remembers the present state. The function returned goes back to it, taps and pending reports included. */
  checkpoint?(): () => void;
}

/** The state of some logic at one moment. */
export interface LogicSnapshot {
  readonly bytes: number;
  /** New logic in that state, which tells no host anything. */
  revive(): Logic;
  /** Whether that logic, or a revived copy of it, is in this state now. */
  matches(logic: Logic): boolean;
}

export interface Logic {
  readonly ports: readonly LogicPort[];
  readonly derivedClocks?: readonly DerivedClockPort[];
  /** Every signal's name, ports included and memories not. */
  signalNames(): readonly string[];
  /** The signals that the compiler has added for coverage, which are not among those. */
  probeNames?(): readonly string[];
  /** The same object each time for one name. */
  signal(name: string): LogicSignal | undefined;
  memories?(): readonly LogicMemory[];
  /** The value of a whole variable, which serves for those that are no signals: strings, queues and their kin. */
  datum?(name: string): Datum | undefined;
  /** Power-up is over: initial blocks run, and asynchronous resets that are active take hold. `evaluate` follows. */
  start?(): void;
  /** Reacts to what was written, until nothing changes, and reports to the host. */
  evaluate(): void;
  /** Whether `evaluate` would do nothing just now. */
  readonly atRest?: boolean;
  /** Time is about to pass: the values now are the ones that last. */
  finishInstant?(): void;
  /** The simulation is over. */
  close?(): void;
  /** The signals whose change must end a run of edges. */
  watch?(signals: readonly LogicSignal[]): void;
  /** Without it the kernel delivers each clock edge as a write. */
  readonly edges?: EdgeEngine;
  /** Without it the kernel watches the signals and reads them itself. */
  tap?(signals: readonly LogicSignal[]): Tap;
  /** `pace` is asked before each run. */
  textTap?(variables: readonly TextVariable[], pace: () => Pace | undefined): TextTap;
  /**
   * Whether `textTap` takes this signal. Logic that has this logs no run of edges to any other tap, so a waveform
   * may have one of each.
   */
  readonly hasText?: (signal: LogicSignal) => boolean;
  /** For showing what led up to a failure, with `tap`. It may take over the storage of `spare`. */
  snapshot?(spare?: LogicSnapshot): LogicSnapshot | undefined;
}

export interface LogicSettings {
  /** What registers and memories with no initial value start as. */
  readonly powerUp: 'zero' | 'random';
  /** With `random`: which of them, by full name, are drawn. The rest start at 0. Asked once for each. */
  readonly randomises?: (name: string) => boolean;
  /** Whether cycles in which only counters change may be skipped. */
  readonly jump: boolean;
  readonly dpi?: DpiFunctions;
  /** Each without its plus sign. */
  readonly plusargs?: readonly string[];
  /** While coverage is collected, it takes a function that gives the counts of a design's covergroups so far. */
  readonly onBins?: (counts: () => readonly BinCounts[]) => void;
}

/** Of one coverpoint or cross. */
export interface BinCounts {
  readonly name: string;
  /** The hits that cover a bin. */
  readonly atLeast: number;
  readonly bins: readonly { readonly name: string; readonly hits: number; readonly isGoal: boolean }[];
}

/** A waveform that a design has asked for. */
export interface WaveControl {
  /** `$dumpoff` and `$dumpon`, which act at the end of the instant. */
  setPaused(isPaused: boolean): void;
}

/** What logic may ask of the kernel. */
export interface LogicHost {
  /** The instance's name on the board. */
  readonly name: string;
  readonly now: bigint;
  readonly random: Random;
  readonly settings: LogicSettings;
  /** What inputs hold from before power-up, by port name; the others hold 0. */
  readonly inputs: ReadonlyMap<string, bigint>;
  /** Asks for `evaluate` at that time, in place of any earlier request. */
  wakeAt(time: bigint | undefined): void;
  /**
   * In the `evaluate` that `wakeAt` asked for: a time before which nothing else happens and nothing is looking. The logic
   * may run its own later instants that fall before it, and then says with `ranAheadTo` which it has reached.
   */
  aloneUntil?(): bigint | undefined;
  ranAheadTo?(time: bigint): void;
  /** If so, logic that runs alone must call `recordInstant` as it leaves each instant, with a time that is exact. */
  isRecorded?(): boolean;
  recordInstant?(picoseconds: number): void;
  /** Or else it has `run` take a run of edges, whose logs are then read. Gives what `run` does. */
  recordRun?(schedule: Schedule, run: () => number): number;
  /** During a run of edges, the time of one of its steps, counting from 0. */
  timeOfStep?(step: number): bigint;
  /** `$dumpvars`: records these signals, or all of them, to a VCD file from now on. */
  record?(path: string, signals: readonly string[] | undefined): WaveControl | undefined;
  print(text: string): void;
  /** What a design writes to standard error. */
  printError?(text: string): void;
  warn(diagnostic: Diagnostic): void;
  /** `$finish`. To fail the run, throw. */
  finish(): void;
}

/** Logic that can be put on a board any number of times. */
export interface Design<Handle = unknown> {
  readonly name: string;
  /** Never present: it carries the type of the handle that `sim.add` returns. */
  readonly handleType?: () => Handle;
  readonly ports: readonly PortShape[];
  /** @internal Those that `compile` was given. */
  readonly plusargs?: readonly string[];
  /** @internal The source's types and parameters, encoded as `NameTable` reads them. */
  readonly names?: string;
  /** @internal Loads the sources that it was made from. Call it through `sourceOf`. */
  readonly source?: () => Promise<unknown>;
  /** @internal The engines' side, which may change. */
  instantiate(host: LogicHost): Logic;
}
