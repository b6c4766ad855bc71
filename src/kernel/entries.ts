/** Reads a journal back, and does to a copy of a design what was done to the design. */
import { PinbenchError } from '../diagnostics/diagnostic.ts';
import type { ClockSource } from './clock-source.ts';
import { EdgePattern } from './edge-pattern.ts';
import { CALL, type Call, EVALUATE, INSTANT, type JournalContext, type JournalSegment, RUN } from './journal.ts';
import type { EdgeEngine, Logic, LogicSignal } from './logic.ts';
import { signalNamed } from './lookup.ts';

/** A run of edges. `states` has `next`, `remainder` and `edges` of each clock before it. */
export interface RunEntry {
  readonly kind: 'run';
  readonly steps: number;
  readonly end: number;
  readonly states: Float64Array;
  readonly setting: JournalContext;
}

export type JournalEntry =
  | Call
  | RunEntry
  | { readonly kind: 'write'; readonly port: number; readonly value: number }
  | { readonly kind: 'evaluate' }
  | { readonly kind: 'instant'; readonly time: bigint };

const EVALUATED: JournalEntry = { kind: 'evaluate' };

export function entriesOf({ entries, calls, setting: first }: JournalSegment): JournalEntry[] {
  const list: JournalEntry[] = [];
  let setting = first;
  for (let at = 0, called = 0; at < entries.length; ) {
    const code = entries[at++];
    if (code === EVALUATE) list.push(EVALUATED);
    else if (code === INSTANT) list.push({ kind: 'instant', time: setting.epoch + BigInt(entries[at++]) });
    else if (code === CALL) {
      const call = calls[called++];
      if (call.kind === 'setting') setting = { ...setting, ...call.change };
      list.push(call);
    } else if (code === RUN) {
      const next = at + 2 + 3 * setting.clocks.length;
      const states = entries.subarray(at + 2, next);
      list.push({ kind: 'run', steps: entries[at], end: entries[at + 1], states, setting });
      at = next;
    } else list.push({ kind: 'write', port: code, value: entries[at++] });
  }
  return list;
}

/** When each entry was made, and when each run began. The last are of the present instant. */
export function timesOf(entries: readonly JournalEntry[], now: bigint): bigint[] {
  const times = new Array<bigint>(entries.length);
  for (let [at, time] = [entries.length - 1, now]; at >= 0; at--) {
    const entry = entries[at];
    if (entry.kind === 'instant') time = entry.time;
    else if (entry.kind === 'run')
      time = entry.setting.epoch + BigInt(Math.min(...entry.states.filter((_, index) => index % 3 === 0)));
    times[at] = time;
  }
  return times;
}

/** The board's own clocks do the arithmetic: they are set back to the start of the run, and afterwards put as they were. */
export function withClocksOf<T>(
  { setting: { clocks }, states }: RunEntry,
  use: (clocks: readonly ClockSource[]) => T,
): T {
  const present = clocks.map(({ next, remainder, edges }) => ({ next, remainder, edges }));
  for (const [i, clock] of clocks.entries())
    Object.assign(clock, { next: states[3 * i], remainder: states[3 * i + 1], edges: states[3 * i + 2] });
  try {
    return use(clocks);
  } finally {
    for (const [i, clock] of clocks.entries()) Object.assign(clock, present[i]);
  }
}

/** A copy of a design, which tells no host anything. */
export class Follower {
  readonly logic: Logic;
  setting: JournalContext;
  readonly #original: Logic;
  readonly #pattern = new EdgePattern();
  #timed: { run: RunEntry; pattern: EdgePattern } | undefined;

  constructor(original: Logic, copy: Logic, setting: JournalContext) {
    this.#original = original;
    this.logic = copy;
    this.setting = setting;
    this.#bind();
  }

  copyOf(signal: LogicSignal): LogicSignal {
    const derived = this.#original.derivedClocks?.findIndex((clock) => clock.signal === signal) ?? -1;
    const copy = this.logic.derivedClocks?.[derived]?.signal ?? signalNamed(this.logic, signal.name);
    if (!copy) throw new Error(`its copy has no ${signal.name}`);
    return copy;
  }

  #bind(): void {
    this.logic.edges?.bind(this.setting.inputs.map(({ signal, clock }) => ({ signal: this.copyOf(signal), clock })));
  }

  set(change: Partial<JournalContext>): void {
    const { inputs } = this.setting;
    this.setting = { ...this.setting, ...change };
    if (this.setting.inputs !== inputs) this.#bind();
  }

  /** Repeats an entry of the journal on the copy. Runs of edges and the ends of instants are the caller's to repeat. */
  follow(entry: JournalEntry): void {
    if (entry.kind === 'write') this.logic.ports[entry.port].signal.write(entry.value);
    else if (entry.kind === 'evaluate') this.evaluate();
    else if (entry.kind === 'start') this.logic.start?.();
    else if (entry.kind === 'signal') entry.action(this.copyOf(entry.signal));
    else if (entry.kind === 'setting') this.set(entry.change);
  }

  evaluate(): void {
    try {
      this.logic.evaluate();
    } catch (error) {
      // The design's own $error comes again. It is raised after the values have settled.
      if (!(error instanceof PinbenchError && error.code === 'design-error')) throw error;
    }
  }

  #offsetOf(run: RunEntry, step: number, clocks: readonly ClockSource[]): number {
    if (clocks.length === 1) return clocks[0].timeOf(step);
    if (this.#timed?.run !== run) {
      this.#timed = { run, pattern: this.#timed?.pattern ?? new EdgePattern() };
      this.#timed.pattern.plan(clocks, run.end, run.steps);
    }
    return this.#timed.pattern.timeOf(step);
  }

  /** Steps count from 0. */
  timeOf(run: RunEntry, step: number): bigint {
    return run.setting.epoch + BigInt(withClocksOf(run, (clocks) => this.#offsetOf(run, step, clocks)));
  }

  /** Takes up to `most` of a run's steps, after the `done` that it has taken, and returns how many. `evaluate` follows. */
  take(run: RunEntry, done: number, most: number): number {
    return withClocksOf(run, (clocks) => {
      const reached = done > 0 ? this.#offsetOf(run, done - 1, clocks) : -1;
      for (const clock of clocks) clock.skip(clock.edgesUntil(reached));
      const pattern = clocks.length > 1 ? this.#pattern : undefined;
      pattern?.plan(clocks, run.end, most);
      return (this.logic.edges as EdgeEngine).run(pattern?.steps ?? most, pattern?.toggles);
    });
  }
}
