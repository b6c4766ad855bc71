import { fault } from '../diagnostics/diagnostic.ts';
import type { Pin } from '../kernel/pin.ts';
import type { TaskScheduler } from '../kernel/scheduler.ts';
import type { Wait } from '../kernel/wait.ts';
import { BoardPin } from '../kernel/wiring.ts';
import { toWord, type Word } from '../values/bits.ts';
import { fitValue } from '../values/fit.ts';
import { type ReadonlySignal, SignalView } from './signal.ts';

/** What a task can watch. */
export type Watchable = ReadonlySignal | Pin;

/** A signal or a pin, seen alike. A pin that floats or is in contention has no value, nor has a signal with an x. */
export interface Watched {
  readonly name: string;
  readonly width: number;
  level(): Word | undefined;
  watch(listener: (value: Word | undefined) => void): () => void;
}

export function watched(target: Watchable): Watched {
  if (target instanceof SignalView) return target;
  if (!(target instanceof BoardPin)) {
    throw fault('bad-argument', `${String(target)} is not a signal or a pin`, 'pass the signal itself, not its .value');
  }
  const level = (): Word | undefined => (typeof target.level === 'number' ? target.level : undefined);
  return {
    name: target.name,
    width: 1,
    level,
    watch: (listener) => {
      let last = target.level;
      return target.onChange((now) => {
        if (now === last) return;
        last = now;
        listener(level());
      });
    },
  };
}

export function oneBit(target: Watchable, use: string): Watched {
  const subject = watched(target);
  if (subject.width === 1) return subject;
  throw fault(
    'bad-argument',
    `${subject.name} is ${subject.width} bits wide, and ${use} needs one`,
    'choose one with .bit(index)',
  );
}

/** The value that a level wait looks for: the one given, or 1 on a single bit. */
export function wanted(
  target: Watchable,
  value: number | bigint | boolean | undefined,
): { subject: Watched; goal: Word } {
  const subject = value === undefined ? oneBit(target, 'a wait with no value') : watched(target);
  return { subject, goal: toWord(fitValue(value ?? 1, subject.width, subject.name), subject.width) };
}

/** Wakes on the first change to `goal`, or on any change if there is none. */
export function changeOf(
  scheduler: TaskScheduler,
  subject: Watched,
  goal: Word | undefined,
  description: string,
): Wait<void> {
  const wait = scheduler.wait<void>(description);
  wakeOnChange(wait, subject, goal);
  return wait;
}

function wakeOnChange(wait: Wait<void>, subject: Watched, goal: Word | undefined): void {
  const stop = subject.watch((value) => {
    if (goal === undefined || value === goal) wait.wake();
  });
  if (wait.state === 'pending') wait.disarm = stop;
  else stop();
}

/** Resumes only while the value is there: a glitch, or a value that an earlier task has taken away, does not count. */
export function levelOf(scheduler: TaskScheduler, subject: Watched, goal: Word): Wait<void> {
  const wait = scheduler.wait<void>(`${subject.name} = ${goal}`);
  wait.confirm = () => {
    if (subject.level() === goal) return true;
    wait.state = 'pending';
    wakeOnChange(wait, subject, goal);
    return false;
  };
  if (subject.level() === goal) wait.wake();
  else wakeOnChange(wait, subject, goal);
  return wait;
}

/** How tasks signal each other. */
export interface SimEvent<T = void> {
  /** Wakes every task that is waiting now. */
  fire(value: T): void;
  /** The value of the next `fire`. */
  next(): Promise<T>;
}

export function createEvent<T>(scheduler: TaskScheduler, name: string): SimEvent<T> {
  const waiting = new Set<Wait<T>>();
  return {
    fire(value) {
      scheduler.kernel.guard();
      for (const wait of [...waiting]) wait.wake(value);
    },
    next() {
      const wait = scheduler.wait<T>(name);
      waiting.add(wait);
      wait.disarm = () => waiting.delete(wait);
      return wait;
    },
  };
}
