/**
 * Runs async tasks against the kernel.
 *
 * A turn resumes one task and lasts until JavaScript has no promise continuation left, so whatever the task does
 * through helpers belongs to that turn. Only when no task is ready does the kernel advance.
 */
import { captureCallSite } from '../diagnostics/call-site.ts';
import { fault } from '../diagnostics/diagnostic.ts';
import { formatTime } from '../values/time.ts';
import { LARGE_ZERO } from './clock-source.ts';
import {
  deadlock,
  forgottenAwait,
  outsideWork,
  spinning,
  stoppedWhileWaiting,
  tooManyWaits,
  warnOfLongWaits,
} from './hangs.ts';
import type { Kernel } from './kernel.ts';
import { beginTask, SpawnedTask, type Task } from './task.ts';
import { afterEventLoop, wallClock, whenPromisesRest } from './turns.ts';
import { TaskState, Wait, type WaitKind } from './wait.ts';

export type { Task };

const SLICE_MS = 25;
const LONG_WAIT_MS = 10_000;
const MOST_TURNS_AN_INSTANT = 1_000_000;
const MOST_WAITS_A_TASK = 100_000;

/**
 * Capturing a stack costs as much as twenty cycles, so only the first waits of each kind know their line. Those that
 * may never end get the most, and firmware has an allowance of its own.
 */
const linesAllowed = (): Record<WaitKind, number> => ({ cycles: 100, span: 100, open: 1000 });

const isWaiting = (task: TaskState): boolean => task.waits.some((wait) => wait.state === 'pending');

export class TaskScheduler {
  readonly kernel: Kernel;
  readonly main: TaskState = new TaskState('the test', false, undefined);
  /** The parent of tasks that belong to components. */
  readonly board: TaskState = new TaskState('the board', true, undefined);
  current: TaskState = this.main;
  /** Called about forty times a second of wall time. It may throw to end the run. */
  onSlice: (() => void) | undefined;
  /** The tasks are over, and recorders and components are finishing up. */
  closing = false;
  /** When a task last ran, if the run ended in a deadlock. Under a running clock that is found only much later. */
  stalledSince: bigint | undefined;
  /** `yielded`: the event loop has control, and no task should be running. */
  #state: 'running' | 'yielded' | 'over' = 'running';
  /** The next to resume is last. */
  readonly #ready: Wait<unknown>[] = [];
  #sorted = true;
  #waitsMade = 0;
  readonly #testLines = linesAllowed();
  readonly #boardLines = linesAllowed();
  #turn = 0;
  #turnOffset: number = LARGE_ZERO;
  #turnEpoch = 0n;
  #turnsThisInstant = 0;
  /** How many pieces of outside work are under way. */
  #externals = 0;
  #paused = false;
  #standstill: Wait<void> | undefined;
  #sliceEnd = 0;
  #workAtNextClockCheck = 0;
  #longWaitCheck = { at: wallClock() + LONG_WAIT_MS, before: 0 };
  #end: (failure?: { error: unknown }) => void = () => {};
  readonly #endTurn = whenPromisesRest(() => this.#resumeNext());

  constructor(kernel: Kernel) {
    this.kernel = kernel;
    kernel.guard = () => this.#guard();
  }

  #guard(): void {
    if (this.#state === 'running' || this.closing) return;
    if (this.#state === 'over') {
      const mend = 'await every helper inside simulate(), and share no handle between two';
      throw fault('simulation-over', 'this simulation has ended', mend);
    }
    const error = outsideWork(this.kernel);
    this.fail(error);
    throw error;
  }

  /** Runs `body` as the main task, until it ends or any task fails. */
  run<T>(body: () => T | PromiseLike<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#end = (failure) => (failure ? reject(failure.error) : resolve(this.main.result as T));
      this.#sliceEnd = wallClock() + SLICE_MS;
      beginTask(this, this.main, body);
      this.#endTurn();
    });
  }

  fail(error: unknown): void {
    if (this.#state === 'over') return;
    this.#state = 'over';
    this.kernel.isInEventLoop = false;
    this.#end({ error });
  }

  /** Stops the run for good, with no result and no error: nobody is listening for either. */
  abandon(): void {
    this.#state = 'over';
  }

  /** A wait of the present task. The caller arranges for it to be woken. */
  wait<T>(description: string | (() => string), kind: WaitKind = 'open', owner: TaskState = this.current): Wait<T> {
    if (this.#state !== 'running') this.#guard();
    const wait = new Wait<T>(this, owner, this.#waitsMade++, description, kind, this.#turn);
    const lines = owner.background ? this.#boardLines : this.#testLines;
    if ((kind === 'cycles' ? lines.cycles-- : kind === 'span' ? lines.span-- : lines.open--) > 0) {
      wait.callSite = captureCallSite();
    } else if (this.#turnsThisInstant > MOST_TURNS_AN_INSTANT - 100) wait.callSite = captureCallSite();
    if (owner.waits.push(wait) > MOST_WAITS_A_TASK) throw tooManyWaits(owner);
    if (owner.state === 'cancelled') wait.cancel();
    return wait;
  }

  /** A wait for a span of time. */
  delay(picoseconds: number | bigint): Wait<void> {
    const wait = this.wait<void>(() => `a span of ${formatTime(BigInt(picoseconds))}`, 'span');
    wait.timer = this.kernel.after(picoseconds, () => wait.wake());
    return wait;
  }

  /** A wait that ends when nothing more can happen, which would otherwise be a deadlock. */
  standstill(): Wait<void> {
    this.#standstill = this.wait<void>('the end of all activity', 'span');
    return this.#standstill;
  }

  makeReady(wait: Wait<unknown>): void {
    if (this.#ready.push(wait) > 1) this.#sorted = false;
  }

  spawn<T>(body: () => T | PromiseLike<T>, name: string, parent: TaskState = this.current): Task<T> {
    return new SpawnedTask(this, body, name, parent);
  }

  checkEnd(task: TaskState): void {
    if (this.#state === 'yielded') this.#guard();
    // The second kind is a helper called without `await` as the test's last step. The loser of a race is older.
    const forgotten = task.waits.find(
      (wait) => !wait.awaited || (task === this.main && wait.state === 'pending' && wait.turn === this.#turn),
    );
    if (forgotten) throw forgottenAwait(forgotten);
  }

  /** Holds time still until the work is done. */
  external<T>(work: PromiseLike<T>): Wait<T> {
    const wait = this.wait<T>('outside work');
    this.#externals++;
    const done = (settle: () => void): void => {
      settle();
      if (--this.#externals === 0 && this.#paused) {
        this.#paused = false;
        this.#endTurn();
      }
    };
    work.then(
      (value) => done(() => wait.wake(value)),
      (error: unknown) => done(() => wait.fail(error)),
    );
    return wait;
  }

  #resumeNext(): void {
    if (this.#takeTurn()) this.#endTurn();
  }

  /** Whether a task was resumed. */
  #takeTurn(): boolean {
    if (this.#state === 'over') return false;
    try {
      const wait = this.#next();
      if (!wait) return false;
      this.#turn++;
      this.#turnOffset = this.kernel.offset;
      this.#turnEpoch = this.kernel.epoch;
      this.kernel.changes++;
      this.kernel.work++;
      if (++this.#turnsThisInstant > MOST_TURNS_AN_INSTANT) throw spinning(wait, this.kernel);
      this.current = wait.owner;
      wait.resume();
      return true;
    } catch (error) {
      this.fail(error);
      return false;
    }
  }

  /** The next wait to resume; none if the run is over or `#resumeNext` will be called again by other means. */
  #next(): Wait<unknown> | undefined {
    const { kernel } = this;
    const ready = this.#ready;
    // All outside work ends before any task resumes, so that the order does not depend on which was quicker.
    if (this.#externals > 0) {
      this.#paused = true;
      return undefined;
    }
    for (let checked = false; this.#state === 'running'; ) {
      if (kernel.work > this.#workAtNextClockCheck && this.#yieldIfDue()) return undefined;
      if (ready.length > 0) {
        if (!this.#sorted) ready.sort((a, b) => b.order - a.order);
        this.#sorted = true;
        const wait = ready.pop() as Wait<unknown>;
        if (wait.state === 'ready' && (wait.confirm === undefined || wait.confirm())) return wait;
      } else if (this.main.state !== 'running') {
        kernel.start();
        this.#state = 'over';
        this.#end();
      } else {
        if (!checked && !this.#anyoneWaits()) throw deadlock(this);
        checked = true;
        this.#advance();
      }
    }
    return undefined;
  }

  #advance(): void {
    const { kernel } = this;
    if (kernel.finishedBy !== undefined) {
      throw stoppedWhileWaiting(this, 'finished', `${kernel.finishedBy} called $finish`);
    }
    const { offset } = kernel;
    const moved = kernel.advance();
    if (kernel.offset !== offset) this.#turnsThisInstant = 0;
    if (this.#ready.length > 0 || kernel.finishedBy !== undefined || (moved && !kernel.stalled)) return;
    if (this.#standstill?.state === 'pending') this.#standstill.wake();
    else {
      if (moved) this.stalledSince = this.#turnEpoch + BigInt(this.#turnOffset);
      throw deadlock(this);
    }
  }

  #anyoneWaits(): boolean {
    const { waits } = this.main;
    return (waits.length > 0 && waits[0].state === 'pending') || this.main.family().some(isWaiting);
  }

  #yieldIfDue(): boolean {
    this.#workAtNextClockCheck = this.kernel.work + 64;
    const now = wallClock();
    if (now < this.#sliceEnd) return false;
    if (now > this.#longWaitCheck.at) {
      warnOfLongWaits(this, this.#longWaitCheck.before);
      this.#longWaitCheck = { at: now + LONG_WAIT_MS, before: this.#waitsMade };
    }
    this.onSlice?.();
    if (this.#state === 'over') return true;
    this.#state = 'yielded';
    this.kernel.isInEventLoop = true;
    afterEventLoop(() => {
      this.kernel.isInEventLoop = false;
      if (this.#state !== 'yielded') return;
      this.#state = 'running';
      this.#sliceEnd = wallClock() + SLICE_MS;
      this.#resumeNext();
    });
    return true;
  }
}
