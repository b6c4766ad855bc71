import { thrownFrom } from '../diagnostics/call-site.ts';
import { fault } from '../diagnostics/diagnostic.ts';
import type { TaskScheduler } from '../kernel/scheduler.ts';
import { SpawnedTask } from '../kernel/task.ts';
import { Wait } from '../kernel/wait.ts';
import { type Duration, formatTime, parseDuration } from '../values/time.ts';
import type { Branch } from './sim.ts';

interface Started {
  readonly result: PromiseLike<unknown>;
  readonly cancel: () => void;
  readonly describe: () => string;
}

function start(scheduler: TaskScheduler, branch: Branch, index: number): Started {
  if (typeof branch === 'function') return startTask(scheduler, branch, branch.name || `branch ${index}`);
  // Calling off the wait for a task leaves the task itself running.
  const wait = branch instanceof SpawnedTask ? branch.join() : branch;
  if (wait instanceof Wait) return { result: wait, cancel: () => wait.cancel(), describe: () => wait.describe() };
  if (typeof wait?.then === 'function') return { result: wait, cancel: () => {}, describe: () => 'a helper' };
  throw fault('bad-argument', `${String(branch)} is not a wait, a task or a function`, 'drop any await before it');
}

function startTask(scheduler: TaskScheduler, body: () => unknown, name: string): Started {
  let cancel = (): void => {};
  const result = new Promise((resolve, reject) => {
    let ended = false;
    // A branch's error goes to whoever awaits the branches, who may catch it.
    const task = scheduler.spawn(async () => {
      try {
        resolve(await body());
      } catch (error) {
        reject(error);
      }
      ended = true;
    }, name);
    // What a finished branch started, such as a monitor, lives on as it would after a plain call.
    cancel = () => ended || task.cancel();
  });
  return { result, cancel, describe: () => name };
}

/** Waits as the calling task, so that it, and not the branch that ended last, owns the turn that follows. */
function join<T>(
  scheduler: TaskScheduler,
  started: readonly Started[],
  word: string,
  outcome: PromiseLike<T>,
): Wait<T> {
  const wait = scheduler.wait<T>(() => started.map((branch) => branch.describe()).join(` ${word} `), 'span');
  wait.disarm = () => {
    for (const branch of started) branch.cancel();
  };
  outcome.then(
    (value) => wait.wake(value),
    (error: unknown) => wait.fail(error),
  );
  return wait;
}

function startAll(scheduler: TaskScheduler, branches: readonly Branch[]): Started[] {
  if (!Array.isArray(branches)) throw fault('bad-argument', 'the branches are not a list', 'put them in [ ]');
  return branches.map((branch, index) => start(scheduler, branch, index));
}

export function all(scheduler: TaskScheduler, branches: readonly Branch[]): Promise<unknown[]> {
  const started = startAll(scheduler, branches);
  return join(scheduler, started, 'and', Promise.all(started.map(({ result }) => result)));
}

export function race(
  scheduler: TaskScheduler,
  branches: readonly Branch[],
): Promise<{ index: number; value: unknown }> {
  const started = startAll(scheduler, branches);
  if (started.length === 0) throw fault('bad-argument', 'a race needs a branch', 'give at least one');
  const tagged = started.map(({ result }, index) => result.then((value) => ({ index, value })));
  return join(scheduler, started, 'or', Promise.race(tagged));
}

export function within(scheduler: TaskScheduler, limit: Duration, branch: Branch): Promise<unknown> {
  const span = parseDuration(limit);
  const started = start(scheduler, branch, 0);
  const wait = join(scheduler, [started], '', started.result);
  const timer = scheduler.kernel.deadline(span, () => {
    const message = `${started.describe()} did not come within ${formatTime(span)}`;
    wait.fail(thrownFrom(wait.callSite, fault('timeout', message, 'see why, or allow more time')));
  });
  const { disarm } = wait;
  wait.disarm = () => {
    timer.cancel();
    disarm?.();
  };
  return wait;
}
