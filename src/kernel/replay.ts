/**
 * Takes a silent copy of a design through its journal, and notes what some signals did in the last instants.
 *
 * No code of the user's runs, and the design on the board is not touched. The copy has to arrive at each later
 * snapshot, and at last at the design's present state, bit for bit: if it does not, there is no history at all.
 */
import { entriesFor, readEntries, type Word } from '../values/bits.ts';
import { entriesOf, Follower, type JournalEntry, type RunEntry } from './entries.ts';
import type { Journal, JournalSegment } from './journal.ts';
import type { Logic, LogicSignal, LogicSnapshot, Tap } from './logic.ts';
import { wallClock } from './turns.ts';

/** A value is a string of `0`, `1`, `z` and `x`. */
export type Change = readonly [time: bigint, digits: string];

const LONGEST_REPLAY_MS = 20_000;

/** The last step of a run belongs to the instant that is finished after it. */
const instantsIn = (entry: JournalEntry): number =>
  entry.kind === 'run' ? entry.steps - 1 : Number(entry.kind === 'instant');

const digitsOf = (value: Word, width: number): string => value.toString(2).padStart(width, '0');

class Replay {
  readonly changes: Change[][];
  readonly #copy: Follower;
  readonly #signals: readonly LogicSignal[];
  readonly #deadline = wallClock() + LONGEST_REPLAY_MS;
  /** The wanted signals, followed by the `driven` signal of each that can float. */
  readonly #tapped: LogicSignal[];
  /** For each signal that can float: the index of its `driven` signal in `#tapped`, and the bits that are pulled. */
  readonly #floating: ({ enable: number | undefined; pulled: string } | undefined)[];
  readonly #digits: string[] = [];
  #tap: Tap | undefined;
  /** How many instants are still to be skipped, and how many to record after those. */
  #unseen: number;
  #wanted: number;
  /** The last instant that was looked at, once more have been passed over. */
  end: bigint | undefined;
  #lastLook = 0n;

  constructor(original: Logic, first: JournalSegment, signals: readonly LogicSignal[], unseen: number, wanted: number) {
    this.#copy = new Follower(original, (first.snapshot as LogicSnapshot).revive(), first.setting);
    this.#signals = signals;
    this.#unseen = unseen;
    this.#wanted = wanted;
    this.changes = signals.map(() => []);
    const copies = signals.map((signal) => this.#copy.copyOf(signal));
    const inouts = new Map(
      this.logic.ports.filter(({ direction }) => direction === 'inout').map((port) => [port.signal, port]),
    );
    this.#tapped = [...copies];
    this.#floating = copies.map((copy) => {
      const port = inouts.get(copy);
      const enable = port ? port.drive?.enable : copy.driven;
      if (!port && !enable) return undefined;
      const pulled = port?.drive ? port.drive.pullUp | port.drive.pullDown : 0n;
      return { enable: enable && this.#tapped.push(enable) - 1, pulled: digitsOf(pulled, copy.width) };
    });
  }

  follow(entry: JournalEntry): void {
    if (entry.kind === 'instant') this.#look(entry.time);
    else if (entry.kind === 'run') this.#run(entry);
    else this.#copy.follow(entry);
  }

  #run(run: RunEntry): void {
    for (let done = 0; ; ) {
      if (wallClock() > this.#deadline) throw new Error('the replay takes too long');
      const taken = this.#copy.take(run, done, Math.max(1, Math.min(run.steps - done, this.#unseen)));
      done += taken;
      this.#unseen -= taken - 1;
      if (done === run.steps) return;
      this.#copy.evaluate();
      this.#look(this.#copy.timeOf(run, done - 1));
    }
  }

  #look(time: bigint): void {
    if (this.#unseen-- > 0) return;
    if (this.#wanted-- === 0) {
      this.end = this.#lastLook;
      this.#unseen = Number.POSITIVE_INFINITY;
      this.#tap?.close();
      return;
    }
    this.#tap ??= this.logic.tap?.(this.#tapped) as Tap;
    const entries = this.#tap.poll();
    for (let at = 0; at < entries.length; ) {
      const { width } = this.#tapped[entries[at]];
      this.#digits[entries[at]] = digitsOf(readEntries(entries, at + 1, width), width);
      at += 1 + entriesFor(width);
    }
    this.#lastLook = time;
    for (const [i, signal] of this.#signals.entries()) {
      const digits = this.#copy.setting.levels.get(signal) ?? this.#withFloating(i);
      const changes = this.changes[i];
      if (changes.at(-1)?.[0] === time) changes.pop();
      if (changes.at(-1)?.[1] !== digits) changes.push([time, digits]);
    }
  }

  #withFloating(index: number): string {
    const floating = this.#floating[index];
    if (!floating) return this.#digits[index];
    const enabled = floating.enable === undefined ? '' : this.#digits[floating.enable];
    return this.#digits[index].replace(/./g, (bit, at) =>
      enabled[at] === '1' || floating.pulled[at] === '1' ? bit : 'z',
    );
  }

  get logic(): Logic {
    return this.#copy.logic;
  }
}

/** How many instants there are up to a time; 0 if the journal starts later. */
function instantsUntil(entries: readonly JournalEntry[], time: bigint): number {
  let [count, found] = [0, 0];
  for (const entry of entries) {
    count += instantsIn(entry);
    if (entry.kind === 'instant' && entry.time <= time) found = count;
  }
  return found;
}

export interface Replayed {
  /** For each signal, starting with its value at the first instant. */
  readonly changes: Change[][];
  /** Where they stop, if that is short of the present. */
  readonly end: bigint | undefined;
}

/** Over the last instants, or those `around` a time if the journal still has it. Throws if the values are in doubt. */
export function replay(
  logic: Logic,
  journal: Journal,
  signals: readonly LogicSignal[],
  instants: number,
  around?: bigint,
): Replayed {
  const segments = journal.segments.slice(-2);
  const lists = segments.map(entriesOf);
  const all = lists.flat();
  const total = all.reduce((sum, entry) => sum + instantsIn(entry), 0);
  const middle = around === undefined ? 0 : instantsUntil(all, around);
  const unseen = Math.min(total - instants, middle > 0 ? middle - (instants >> 1) : total);
  const copy = new Replay(logic, segments[0], signals, unseen, instants);
  for (const [i, entries] of lists.entries()) {
    for (const entry of entries) copy.follow(entry);
    const expected = segments[i + 1]?.snapshot ?? logic.snapshot?.();
    if (!expected?.matches(copy.logic)) throw new Error('the replay ended in another state than the design');
  }
  return copy;
}
