/**
 * A copy of a netlist that can be wound to any step of its journal. A step is a clock edge, or the writes that were
 * evaluated together; step 0 is the oldest snapshot. Each segment must end in the next snapshot, or it is not used.
 */
import { entriesOf, Follower, type JournalEntry, type RunEntry, timesOf } from '../kernel/entries.ts';
import type { Act, Journal, JournalContext, JournalSegment } from '../kernel/journal.ts';
import type { Logic, LogicSignal, LogicSnapshot } from '../kernel/logic.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import { type Budget, Unknowable } from './past.ts';

/** Some entries and an evaluation, or a run of edges. */
interface Chunk {
  /** The number of the last step before this chunk. */
  readonly after: number;
  readonly steps: number;
  readonly time: bigint;
  readonly segment: number;
  readonly entries: readonly JournalEntry[];
  readonly run?: RunEntry;
  /** The forces that are in effect at the end of this chunk. */
  readonly forced: JournalContext['forced'];
}

interface Mark {
  readonly step: number;
  readonly setting: JournalContext;
  readonly rewind: () => void;
}

const MOST_MARKS = 48;
/** Up to this many steps are taken one by one, which spares compiling a loop that watches. */
const FEW_STEPS = 256;
/** A scan that finds more changes than this skips ahead. */
const MANY_CHANGES = 32;

/** The last index that passes, of those below `length`, which pass up to some point. */
export function lastPassing(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class Tape {
  readonly last: number;
  /** The step in which power-up ended. */
  readonly start: number | undefined;
  readonly acts: (Act & { readonly step: number; readonly name: string })[] = [];
  readonly #original: Logic;
  readonly #budget: Budget;
  readonly #segments: readonly JournalSegment[];
  /** The step and the state at the start of each segment of the journal, and last those of the present. */
  readonly #starts: { readonly step: number; readonly snapshot: LogicSnapshot }[] = [];
  readonly #chunks: Chunk[] = [];
  readonly #checked = new Set<number>();
  readonly #firstTime: bigint;
  #copy: Follower;
  #step = 0;
  #marks: Mark[] = [];

  constructor({ logic, kernel, birth }: MountedLogic, journal: Journal, budget: Budget) {
    this.#original = logic;
    this.#budget = budget;
    this.#segments = journal.lend();
    const lists = this.#segments.map(entriesOf);
    const times = timesOf(lists.flat(), kernel.now);
    let [step, index] = [0, 0];
    for (const [segment, { snapshot, setting }] of this.#segments.entries()) {
      this.#starts.push({ step, snapshot: snapshot as LogicSnapshot });
      let [entries, { forced }]: [JournalEntry[], JournalContext] = [[], setting];
      let isStirred = false;
      for (const entry of lists[segment]) {
        const time = times[index++];
        if (entry.kind === 'run' || (entry.kind === 'evaluate' && isStirred)) {
          const run = entry.kind === 'run' ? entry : undefined;
          this.#chunks.push({ after: step, steps: run?.steps ?? 1, time, segment, entries, run, forced });
          [step, entries, isStirred] = [step + (run?.steps ?? 1), [], false];
        } else if (entry.kind !== 'evaluate' && entry.kind !== 'instant') {
          entries.push(entry);
          isStirred ||= entry.kind !== 'setting';
          if (entry.kind === 'setting') forced = entry.change.forced ?? forced;
          if (entry.kind === 'start') this.start = step + 1;
          if (entry.kind === 'signal' && entry.act)
            this.acts.push({ ...entry.act, step: step + 1, name: entry.signal.name });
        }
      }
      // What was set at the very end of a segment holds from the next on.
      if (entries.length > 0)
        this.#chunks.push({ after: step++, steps: 1, time: times[index - 1], segment, entries, forced });
    }
    this.last = step;
    this.#starts.push({ step, snapshot: logic.snapshot?.() as LogicSnapshot });
    this.#firstTime = journal.reachesPowerUp ? birth.time : (this.#chunks[0]?.time ?? kernel.now);
    this.#copy = this.#revived(0);
  }

  #revived(segment: number): Follower {
    [this.#step, this.#marks] = [this.#starts[segment].step, []];
    return new Follower(this.#original, this.#starts[segment].snapshot.revive(), this.#segments[segment].setting);
  }

  /** The chunk that holds a step. Steps count from 1. */
  #chunkOf(step: number): Chunk {
    return this.#chunks[lastPassing(this.#chunks.length, (at) => this.#chunks[at].after < step)];
  }

  timeOf(step: number): bigint {
    if (step === 0) return this.#firstTime;
    const { run, time, after } = this.#chunkOf(step);
    return run ? this.#copy.timeOf(run, step - after - 1) : time;
  }

  /** The last step at or before a time. Below 0 if there is none. */
  stepAt(time: bigint): number {
    return lastPassing(this.last + 1, (step) => this.timeOf(step) <= time);
  }

  forcedAt(step: number): JournalContext['forced'] {
    return step === 0 ? this.#segments[0].setting.forced : this.#chunkOf(step).forced;
  }

  /** Goes on towards a later step, but perhaps not all the way. */
  #advance(to: number): void {
    this.#budget.check();
    const { after, steps, entries, run } = this.#chunkOf(this.#step + 1);
    const done = this.#step - after;
    for (const entry of done === 0 ? entries : []) {
      // A mark holds no forces.
      if (entry.kind === 'signal' && entry.act && entry.act.verb !== 'write') this.#marks = [];
      this.#copy.follow(entry);
    }
    this.#step += run ? this.#copy.take(run, done, Math.min(steps - done, to - this.#step)) : 1;
    this.#copy.evaluate();
  }

  #check(segment: number): void {
    if (this.#checked.has(segment)) return;
    const { step, snapshot } = this.#starts[segment + 1];
    if (this.#step !== this.#starts[segment].step) this.#copy = this.#revived(segment);
    this.#mark();
    while (this.#step < step) this.#advance(step);
    if (!snapshot.matches(this.#copy.logic)) throw new Unknowable('a replay ended in another state than the design');
    this.#checked.add(segment);
  }

  #mark(): void {
    const rewind = this.#copy.logic.edges?.checkpoint?.();
    if (!rewind || this.#marks.some(({ step }) => step === this.#step)) return;
    this.#marks = [...this.#marks.slice(1 - MOST_MARKS), { step: this.#step, setting: this.#copy.setting, rewind }];
  }

  /** The copy, as it is after a step. It is valid until the tape next moves. */
  at(step: number): Logic {
    const segment = step === 0 ? 0 : this.#chunkOf(step).segment;
    this.#check(segment);
    const start = this.#starts[segment].step;
    const reached = this.#step <= step ? this.#step : -1;
    const [mark] = this.#marks.filter((each) => each.step <= step).sort((a, b) => b.step - a.step);
    if (mark && mark.step > reached && mark.step >= start) {
      mark.rewind();
      this.#copy.set(mark.setting);
      this.#step = mark.step;
    } else if (reached < start) this.#copy = this.#revived(segment);
    // Marks lie closer together near the goal, since what is asked next is mostly a little earlier.
    while (this.#step < step) {
      this.#mark();
      const stop = step - Math.floor((step - this.#step) / 16);
      while (this.#step < stop) this.#advance(stop);
    }
    return this.#copy.logic;
  }

  /**
   * The last step after `from`, up to `to`, in which `look` came to give something else. It reads the signals that
   * `watched` gives.
   */
  lastChange(
    from: number,
    to: number,
    watched: (logic: Logic) => LogicSignal[],
    look: (logic: Logic) => string,
  ): number | undefined {
    for (let [end, span] = [to, 4]; end > from; span *= 8) {
      const start = Math.max(from, end - span, this.#starts[this.#chunkOf(end).segment].step);
      const found = this.#scan(start, end, watched, look);
      if (found !== undefined) return found;
      end = start;
    }
    return undefined;
  }

  #scan(
    from: number,
    to: number,
    watched: (logic: Logic) => LogicSignal[],
    look: (logic: Logic) => string,
  ): number | undefined {
    this.#check(this.#chunkOf(to).segment);
    const logic = this.at(from);
    const isLong = to - from > FEW_STEPS;
    let [seen, changes] = [look(logic), 0];
    let found: number | undefined;
    if (isLong) logic.watch?.(watched(logic));
    try {
      while (this.#step < to && changes < MANY_CHANGES) {
        this.#advance(isLong ? to : this.#step + 1);
        const now = look(logic);
        if (now !== seen) [seen, found, changes] = [now, this.#step, changes + 1];
      }
    } finally {
      if (isLong) logic.watch?.([]);
    }
    const reached = this.#step;
    if (reached === to) return found;
    const middle = reached + Math.floor((to - reached) / 2);
    return (
      this.#scan(middle, to, watched, look) ??
      (middle > reached ? this.#scan(reached, middle, watched, look) : undefined) ??
      found
    );
  }
}
