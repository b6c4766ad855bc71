/** What assertions need that is no logic: sampling, deferred reports, and monitors (compiler/assertions/monitor.ts). */
import type { Ending, MonitorCall } from '../../../compiler/assertions/monitor.ts';
import { progress, type Sample } from '../../../compiler/assertions/progress.ts';
import type { ElaboratedProperty } from '../../../compiler/assertions/property.ts';
import {
  FALSE,
  type Locals,
  type LocalValue,
  type Term,
  TRUE,
  verdictAtEnd,
} from '../../../compiler/assertions/terms.ts';
import type { Builtin } from '../../../compiler/design/design.ts';
import { type BuiltinTable, implement, type Lambda } from '../../../compiler/values/builtin-table.ts';
import { copyOf, defaultValue, type Value } from '../../../compiler/values/value.ts';
import { truthOf, type Vector } from '../../../compiler/values/vector.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import type { Ticks } from '../runtime/scheduler.ts';

/** An attempt that never ends, begun at every tick, must not fill memory. */
const MOST_ATTEMPTS = 100_000;

/** Attempts that have become alike are kept as one. */
interface Attempt {
  term: Term;
  isReal: boolean;
  count: number;
  age: number;
  readonly captured: readonly Value[];
  readonly ticket?: number;
}

class Attempts {
  /** By ticket, for those that are over, whether they failed. */
  readonly verdicts = new Map<number, boolean>();
  readonly #call: MonitorCall;
  readonly #machine: ProcessMachine;
  readonly #property: ElaboratedProperty;
  readonly #defaults: readonly Value[];
  readonly #canMerge: boolean;
  #running: Attempt[] = [];
  #queued: { readonly attempt: Attempt; readonly after?: Ticks }[] = [];
  #ended: Partial<Record<Ending, Attempt[]>> = {};
  #recalled: Partial<Record<Ending, Value[]>> = {};
  #serial = 0;

  constructor(call: MonitorCall, machine: ProcessMachine) {
    const { locals, items, captured } = call.property;
    this.#call = call;
    this.#machine = machine;
    this.#property = call.property;
    this.#defaults = locals.map(({ type }) => defaultValue(type, machine.fourState));
    this.#canMerge = captured === 0 && items.every(({ local }) => local !== undefined);
  }

  #attempt(captured: readonly Value[], ticket?: number): Attempt {
    return { term: this.#property.term, isReal: false, count: 1, age: 0, captured: captured.map(copyOf), ticket };
  }

  queue(captured: readonly Value[], isExpected: boolean): number {
    const attempt = this.#attempt(captured, isExpected ? ++this.#serial : undefined);
    this.#queued.push({ attempt, after: isExpected ? this.#machine.scheduler.now : undefined });
    return attempt.ticket ?? 0;
  }

  #held(value: Value): LocalValue {
    return { key: typeof value === 'object' ? `#${++this.#serial}` : JSON.stringify(`${value}`), value };
  }

  #sample(ticks: readonly Value[], functions: readonly Lambda[]): Sample {
    const { conditions, items } = this.#property;
    const valuesOf = (locals: Locals): Value[] =>
      locals.map((held, at) => (held ? (held.value as Value) : this.#defaults[at]));
    return {
      holds: (condition, locals) => functions[condition](...valuesOf(locals)) === 1,
      ticks: (clock) => ticks[clock] === 1,
      perform: (item, locals) => {
        const value = functions[conditions.length + item](...valuesOf(locals));
        const { local } = items[item];
        return local === undefined ? locals : locals.with(local, this.#held(copyOf(value)));
      },
    };
  }

  tick(begins: Value, clears: Value, rest: readonly (Value | Lambda)[]): void {
    const { clocks, locals, captured } = this.#property;
    const ticks = rest.slice(0, clocks.length) as Value[];
    const sample = this.#sample(ticks, rest.slice(clocks.length) as Lambda[]);
    const due = clears ? [] : this.#running;
    for (const { ticket } of clears ? this.#running : []) if (ticket) this.verdicts.set(ticket, false);
    if (begins) due.push(this.#attempt([]));
    if (ticks[0] && this.#queued.length > 0) {
      const { now } = this.#machine.scheduler;
      for (const { attempt, after } of this.#queued) if (after !== now) due.push(attempt);
      this.#queued = this.#queued.filter(({ after }) => after === now);
    }
    [this.#running, this.#ended, this.#recalled] = [[], {}, {}];
    const alike = new Map<string, Attempt>();
    for (const attempt of due) {
      const own = locals.length - captured;
      const start = locals.map((_, at) => (at < own ? undefined : this.#held(attempt.captured[at - own])));
      const { rest: term, isReal, hasMatched } = progress(attempt.term, start, sample);
      attempt.isReal ||= isReal;
      if (hasMatched) this.#end('passed', { ...attempt });
      if (term === TRUE || term === FALSE) {
        this.#end(term === FALSE ? 'failed' : attempt.isReal ? 'passed' : 'vacuous', attempt);
        if (attempt.ticket) this.verdicts.set(attempt.ticket, term === FALSE);
        continue;
      }
      const key = `${attempt.isReal}${term.key}`;
      const older = this.#canMerge && !attempt.ticket ? alike.get(key) : undefined;
      if (older) older.count += attempt.count;
      else {
        attempt.term = term;
        attempt.age++;
        alike.set(key, attempt);
        this.#running.push(attempt);
      }
    }
    if (this.#running.length <= MOST_ATTEMPTS) return;
    const message = `too many attempts of this assertion are open: the limit is ${MOST_ATTEMPTS.toLocaleString('en-US')}`;
    this.#machine.fail(this.#call.at, 'over-limit', message, 'give its delays an upper bound');
  }

  #end(ending: Ending, attempt: Attempt): void {
    this.#ended[ending] ??= [];
    this.#ended[ending].push(attempt);
  }

  /** The attempts that ended in this way, oldest first. */
  ended(ending: Ending): readonly Attempt[] {
    if (ending === 'unfinished') return this.#running.filter(({ term }) => verdictAtEnd(term) === false);
    return this.#ended[ending] ?? [];
  }

  /** The captured values of those attempts, one after another. */
  recall(ending: Ending): Value {
    this.#recalled[ending] ??= this.ended(ending).flatMap(({ captured }) => captured);
    return this.#recalled[ending].shift() as Value;
  }
}

function ofMonitor(
  body: (attempts: Attempts, ending: Ending, ...args: never[]) => unknown,
): BuiltinTable<ProcessMachine>[string] {
  return (given, machine) => {
    const call = given as MonitorCall;
    const attempts = machine.shared(call.property, () => new Attempts(call, machine));
    return implement((...args: never[]) => body(attempts, call.ending as Ending, ...args));
  };
}

/** 16.4.2: a report is made once the time step has settled, unless its process has run again by then. */
function defer(report: () => void, { scheduler }: ProcessMachine): void {
  const { running } = scheduler;
  let isFlushed = false;
  if (running) {
    const { run } = running;
    running.run = () => {
      [running.run, isFlushed] = [run, true];
      run();
    };
  }
  scheduler.postponed.push(() => isFlushed || report());
}

const bodyOf = (arg: Builtin['args'][number]): unknown => (arg.kind === 'lambda' ? arg.body : arg);

export const ASSERTION_TASKS: BuiltinTable<ProcessMachine> = {
  /** A deferred assertion (16.4). Where it has no pass or fail action, the test is passed in that place. */
  'assert.deferred': ({ args: [test, ...actions] }, machine) => {
    const [hasPass, hasFail] = actions.map((action) => bodyOf(action) !== bodyOf(test));
    return implement((holds: () => Vector, pass: () => void, fail: () => void) => {
      const isTrue = truthOf(holds()) === 1;
      if (isTrue ? hasPass : hasFail) defer(isTrue ? pass : fail, machine);
    });
  },
  /** The values at the end of one time step are those of the next one's preponed region (4.4.2.1). */
  'sample.keep': (_, { scheduler }) => {
    let isDue = false;
    return implement((keep: () => void) => {
      if (isDue) return;
      isDue = true;
      scheduler.postponed.push(() => {
        isDue = false;
        keep();
      });
    });
  },
  'property.tick': ofMonitor((attempts, _, begins: Value, clears: Value, ...rest: Lambda[]) =>
    attempts.tick(begins, clears, rest),
  ),
  'property.queue': ofMonitor((attempts, _, ...captured: Value[]) => attempts.queue(captured, false)),
  'property.expect': ofMonitor((attempts, _, ...captured: Value[]) => attempts.queue(captured, true)),
  'property.isOver': ofMonitor(({ verdicts }, _, ticket: number) => Number(verdicts.has(ticket))),
  'property.hasFailed': ofMonitor(({ verdicts }, _, ticket: number) => {
    const hasFailed = verdicts.get(ticket);
    verdicts.delete(ticket);
    return Number(hasFailed);
  }),
  'property.count': ofMonitor(
    (attempts, ending) => attempts.ended(ending).reduce((sum, { count }) => sum + count, 0) | 0,
  ),
  'property.age': ofMonitor((attempts, ending) => attempts.ended(ending)[0]?.age ?? 0),
  'property.recall': ofMonitor((attempts, ending) => attempts.recall(ending)),
};
