/**
 * What has lately been done to one design, so that a copy of it can be taken through the same moments again.
 *
 * A segment is a snapshot and the calls that followed it. The oldest are dropped, so memory is bounded, but two are always
 * kept, so there is a stretch of history behind the present. A run of edges is one entry however long it is, and no
 * signal is looked at, so keeping a journal slows nothing but the calls themselves, by a few stores each.
 *
 * Logic that cannot be copied has no snapshots, so its journal is of use only while it reaches back to power-up. It
 * leaves out the instants in which nothing came from outside, so a Verilog testbench adds nothing to it.
 */
import type { Word } from '../values/bits.ts';
import type { ClockSource } from './clock-source.ts';
import type { ClockInput, Logic, LogicSignal, LogicSnapshot } from './logic.ts';
import type { Pin } from './pin.ts';
import { wallClock } from './turns.ts';

/** The most instants that a replay shows, and the fewest clock edges that a segment holds unless it is full. */
export const REMEMBERED_INSTANTS = 1000;

/** An entry starts with one of these, or with the index of a port and then the value written to it. */
export const EVALUATE = -1;
/** Then the kernel's offset. Time is about to pass. */
export const INSTANT = -2;
/** Then the number of steps, the time of the last, and `next`, `remainder` and `edges` of each clock before them. */
export const RUN = -3;
/** The next of the segment's `calls`. */
export const CALL = -4;

/** What the entries are to be read against. */
export interface JournalContext {
  epoch: bigint;
  clocks: readonly ClockSource[];
  inputs: readonly ClockInput[];
  /** What the board has on the nets of inout ports, which the design itself knows only as 0 and 1. */
  levels: ReadonlyMap<LogicSignal, string>;
  /** The bits that a test holds, by the signal's name. */
  forced: ReadonlyMap<string, bigint>;
}

/** What a test does to some bits of a signal, other than through a port. */
export interface Act {
  readonly verb: 'write' | 'force' | 'release';
  readonly mask: bigint;
}

/** Whatever is too rare to deserve an entry of its own. */
export type Call =
  | { readonly kind: 'start' }
  | { readonly kind: 'setting'; readonly change: Partial<JournalContext> }
  | {
      readonly kind: 'signal';
      readonly signal: LogicSignal;
      readonly action: (copy: LogicSignal) => void;
      readonly act?: Act;
    };

export interface JournalSegment {
  /** None for logic that cannot be copied. */
  readonly snapshot: LogicSnapshot | undefined;
  readonly setting: JournalContext;
  readonly entries: Float64Array;
  readonly calls: readonly Call[];
}

const FEWEST_ENTRIES = 1 << 14;
/** Long runs of edges. Finding out a deadlock takes a few, and must not push out what led to it. */
const FEWEST_STRETCHES = 24;
/** Room for the longest entry. */
const SLACK = 128;
/** Roughly, with its closure. */
const CALL_BYTES = 256;

const bytesOf = ({ snapshot, entries, calls }: JournalSegment): number =>
  (snapshot?.bytes ?? 0) + entries.buffer.byteLength + calls.length * CALL_BYTES;

/** The name of a word's memory; any other name as it is. */
export const baseOf = (name: string): string => (name.endsWith(']') ? name.slice(0, name.lastIndexOf('[')) : name);

export class Journal {
  /** The signals and memories that have ever been written or forced other than through a port. */
  readonly meddled = new Set<string>();
  readonly #logic: Logic;
  readonly #mostBytes: number;
  /** A large state is copied less often, so that copying never takes more than a small share of the time. */
  readonly #mostEntries: number;
  readonly #mostMs: number;
  readonly #earlier: JournalSegment[] = [];
  #earlierBytes = 0;
  /** The segments that `lend` has given out, each known by its list of calls. Their storage must not be reused. */
  readonly #lent = new WeakSet<JournalSegment['calls']>();
  #hasDropped = false;
  #snapshot: LogicSnapshot | undefined;
  #firstSetting: JournalContext;
  #setting: JournalContext;
  #entries: Float64Array = new Float64Array(2 * SLACK);
  #calls: Call[] = [];
  #length = 0;
  #lengthAtInstant = -1;
  #steps = 0;
  #stretches = 0;
  #dueAt: number;

  constructor(logic: Logic, epoch: bigint, mostBytes: number) {
    const first = logic.snapshot?.();
    this.#logic = logic;
    this.#mostBytes = mostBytes;
    this.#snapshot = first;
    this.#mostEntries = Math.max(FEWEST_ENTRIES, (first?.bytes ?? 0) >> 2);
    this.#mostMs = first ? 10 + (first.bytes >> 15) : Number.POSITIVE_INFINITY;
    this.#dueAt = wallClock() + this.#mostMs;
    this.#setting = { epoch, clocks: [], inputs: [], levels: new Map(), forced: new Map() };
    this.#firstSetting = this.#setting;
  }

  get hasSnapshots(): boolean {
    return this.#snapshot !== undefined;
  }

  get reachesPowerUp(): boolean {
    return !this.#hasDropped;
  }

  get forced(): JournalContext['forced'] {
    return this.#setting.forced;
  }

  get #latest(): JournalSegment {
    const entries = this.#entries.subarray(0, this.#length);
    return { snapshot: this.#snapshot, setting: this.#firstSetting, entries, calls: this.#calls };
  }

  /** Oldest first. They are valid until the simulation goes on. */
  get segments(): JournalSegment[] {
    return [...this.#earlier, this.#latest];
  }

  /** The segments, oldest first, in a form that stays valid as the simulation goes on. */
  lend(): JournalSegment[] {
    const { segments } = this;
    for (const segment of segments) this.#lent.add(segment.calls);
    return segments.with(-1, { ...this.#latest, entries: this.#entries.slice(0, this.#length) });
  }

  /** Returns where the entry's operands go. */
  #add(code: number, operands: number): number {
    const at = this.#length;
    if (at + SLACK > this.#entries.length) this.#grow();
    this.#entries[at] = code;
    this.#length = at + 1 + operands;
    return at + 1;
  }

  #grow(): void {
    const larger = new Float64Array(2 * this.#entries.length);
    larger.set(this.#entries);
    this.#entries = larger;
  }

  /** `port` is the signal's place among the ports, or -1. */
  wrote(port: number, signal: LogicSignal, value: Word, floating?: bigint): void {
    if (typeof value === 'number' && port >= 0 && !floating) {
      const at = this.#add(port, 1);
      this.#entries[at] = value;
    } else this.#wroteOther(signal, value, floating);
  }

  /**
   * Records a write to an inner signal. It is not part of `wrote`, where its closure would slow every write of a port.
   */
  #wroteOther(signal: LogicSignal, value: Word, floating: bigint | undefined): void {
    this.call({ kind: 'signal', signal, action: (copy) => copy.write(value, floating) });
  }

  did(signal: LogicSignal, action: (copy: LogicSignal) => void, act: Act): void {
    const { name } = signal;
    const held = this.forced.get(name) ?? 0n;
    const mask = act.verb === 'release' ? act.mask & held : act.mask;
    this.meddled.add(baseOf(name));
    this.call({ kind: 'signal', signal, action, act: { verb: act.verb, mask } });
    const forced = act.verb === 'force' ? held | mask : act.verb === 'release' ? held & ~mask : held;
    if (forced !== held) this.set({ forced: new Map(this.forced).set(name, forced) });
  }

  call(call: Call): void {
    this.#add(CALL, 0);
    this.#calls.push(call);
  }

  set(change: Partial<JournalContext>): void {
    this.#setting = { ...this.#setting, ...change };
    this.call({ kind: 'setting', change });
  }

  setLevels(signal: LogicSignal, pins: readonly Pin[]): void {
    const digits = pins.reduce((lower, { level }) => level + lower, '');
    this.set({ levels: new Map(this.#setting.levels).set(signal, digits) });
  }

  evaluated(): void {
    this.#add(EVALUATE, 0);
    // A test may try millions of inputs and let no time pass.
    if (this.#length > 2 * this.#mostEntries) this.#turn();
  }

  /** Records a run of edges. Call it while the clocks are still as they were at its start. */
  ran(steps: number, end: number): void {
    const { clocks } = this.#setting;
    let at = this.#add(RUN, 2 + 3 * clocks.length);
    const entries = this.#entries;
    entries[at++] = steps;
    entries[at++] = end;
    for (let i = 0; i < clocks.length; i++) {
      entries[at++] = clocks[i].next;
      entries[at++] = clocks[i].remainder;
      entries[at++] = clocks[i].edges;
    }
    this.#steps += steps;
  }

  finishInstant(offset: number): void {
    if (this.#length === this.#lengthAtInstant || (!this.#snapshot && this.#forgetIfAlone())) return;
    const at = this.#add(INSTANT, 1);
    this.#entries[at] = offset;
    if (this.#length > this.#mostEntries || (this.#steps > REMEMBERED_INSTANTS && this.#overdue())) this.#turn();
    this.#lengthAtInstant = this.#length;
  }

  /**
   * Drops this instant's entries if they are only the logic's own wake-ups, which a replay repeats anyway. True if so.
   */
  #forgetIfAlone(): boolean {
    const start = this.#lengthAtInstant;
    if (start < 0) return false;
    for (let at = start; at < this.#length; at++) if (this.#entries[at] !== EVALUATE) return false;
    this.#length = start;
    return true;
  }

  /** A segment is ended after a while even if it has room, so that replaying it stays quick. */
  #overdue(): boolean {
    this.#steps = 0;
    return ++this.#stretches > FEWEST_STRETCHES && wallClock() > this.#dueAt;
  }

  /** Puts the latest segment among the earlier ones. Gives one that has been dropped for it, if its storage is free. */
  #retire(): JournalSegment | undefined {
    const earlier = this.#earlier;
    let dropped: JournalSegment | undefined;
    this.#earlierBytes += bytesOf(this.#latest);
    earlier.push(this.#latest);
    while (earlier.length > 1 && this.#earlierBytes > this.#mostBytes) {
      dropped = earlier.shift() as JournalSegment;
      this.#earlierBytes -= bytesOf(dropped);
      this.#hasDropped = true;
    }
    return dropped && !this.#lent.has(dropped.calls) ? dropped : undefined;
  }

  #turn(): void {
    const spare = this.#retire();
    this.#snapshot &&= this.#logic.snapshot?.(spare?.snapshot);
    this.#firstSetting = this.#setting;
    this.#entries = spare ? new Float64Array(spare.entries.buffer) : new Float64Array(this.#length + 2 * SLACK);
    this.#calls = [];
    this.#length = 0;
    this.#lengthAtInstant = -1;
    this.#steps = 0;
    this.#stretches = 0;
    this.#dueAt = wallClock() + this.#mostMs;
  }
}
