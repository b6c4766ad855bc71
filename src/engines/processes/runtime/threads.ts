/**
 * Processes that can wait (9.3, 9.6). Each is a generator: it says what it is waiting for, and then yields.
 *
 * To `disable` a block from outside is to throw that block's `Target` into each thread that is inside it. The code of
 * the block catches it and goes on after its end.
 */

import type { Token } from '../../../compiler/sources/tokens.ts';
import type { Cell } from './cell.ts';
import { Reaction, type Scheduler, type Ticks } from './scheduler.ts';
import { Stream } from './stream.ts';

export type Code = Generator<undefined, unknown, undefined>;

/** Thrown to end the running process where it is. */
export const HALT = Symbol('halt');

/** A thread that nothing waits for holds memory, so a loop that only starts them must run out of fuel first. */
const UNJOINED_COST = 1000;

/** What is the same for a process and all that it starts. */
export interface Lineage {
  readonly at: Token | undefined;
  /** It is a program's, and so runs in the reactive region. */
  readonly isReactive: boolean;
}

export class Thread {
  readonly code: Code | undefined;
  readonly parent: Thread | undefined;
  readonly lineage: Lineage;
  /** The order in which it was made. */
  readonly serial: number;
  /** Those that are still running, or that have children that are. */
  readonly children = new Set<Thread>();
  /** What its next wait will queue. To cancel a wait is to replace this. */
  wakeup: Reaction = undefined as never;
  isOver = false;
  thrown: Target | undefined = undefined;
  onEnd: (() => void) | undefined = undefined;
  /** While it is in `wait fork`. */
  awaitsChildren = false;
  /** The event control that it waits at. */
  trigger: WaitQueue | undefined = undefined;
  /** Where its random numbers begin (18.14.1). */
  seed = 0;
  stream: Stream | undefined = undefined;
  /** Present once `process::self` has been called in it. */
  control: Control | undefined = undefined;

  constructor(code: Code | undefined, parent: Thread | undefined, serial: number, lineage: Lineage) {
    this.code = code;
    this.parent = parent;
    this.serial = serial;
    this.lineage = lineage;
  }
}

/** What the class `process` adds to a thread (9.7). */
export interface Control {
  isSuspended: boolean;
  /** Its wait has ended while it was suspended. */
  isDue: boolean;
  isKilled: boolean;
  onEnd(): void;
}

interface Visit {
  readonly thread: Thread;
  /** Threads with this serial or a later one were started inside the block. */
  readonly firstSerial: number;
  /** Set when the thread has left the block. Its children may still be in it. */
  lastSerial?: number;
}

/** A named block or a task that can be disabled. */
export class Target {
  readonly visits = new Set<Visit>();
}

/** How many more events a waiting thread would only count. Whoever skips some takes them off. */
export interface Countdown {
  left: number;
}

/** The threads that wait at one event control. */
export class WaitQueue {
  waiting: Reaction[] = [];
  /** That of the only thread that waits. */
  countdown: Countdown | undefined = undefined;
  readonly reaction: Reaction;

  constructor(scheduler: Scheduler) {
    this.reaction = new Reaction('eager', () => {
      const { waiting } = this;
      for (let at = 0; at < waiting.length; at++) scheduler.activate(waiting[at]);
      while (waiting.length > 0) waiting.pop();
    });
    this.reaction.trigger = this;
  }
}

export class Threads {
  readonly #scheduler: Scheduler;
  #serial = 0;
  /** Stands for every process that never waits. */
  readonly #plain = new Thread(undefined, undefined, -1, { at: undefined, isReactive: false });
  #current = this.#plain;

  constructor(scheduler: Scheduler, seed: number) {
    this.#scheduler = scheduler;
    this.#plain.seed = seed;
  }

  get current(): Thread {
    return this.#current;
  }

  /** The random number generator of the running thread. */
  get stream(): Stream {
    return this.#current.stream ?? streamOf(this.#current);
  }

  #create(code: Code, parent: Thread | undefined, lineage: Lineage): Thread {
    const thread = new Thread(code, parent, this.#serial++, lineage);
    this.#renewWakeup(thread);
    parent?.children.add(thread);
    return thread;
  }

  #renewWakeup(thread: Thread): void {
    const { at, isReactive } = thread.lineage;
    if (!isReactive) {
      thread.wakeup = new Reaction('never', () => this.#resume(thread), at);
      return;
    }
    const resume = new Reaction('never', () => thread.wakeup === wakeup && this.#resume(thread), at);
    const wakeup = new Reaction('never', () => this.#scheduler.react(resume), at);
    wakeup.leadsToReactive = true;
    thread.wakeup = wakeup;
  }

  /** Makes a thread, which starts when its `wakeup` is queued. */
  spawn(code: Code, lineage: Lineage, seed: number): Thread {
    const thread = this.#create(code, undefined, lineage);
    thread.seed = seed;
    return thread;
  }

  /** Runs a thread of its own up to its first wait, at once. */
  detach(code: Code): void {
    this.#resume(this.#create(code, undefined, this.#current.lineage));
  }

  #resume(thread: Thread): void {
    const outer = this.#current;
    const { thrown, control } = thread;
    if (control?.isSuspended) {
      // An event that comes now is missed, and a delay that ends is not.
      if (thread.trigger) thread.trigger.waiting.push(thread.wakeup);
      else control.isDue = true;
      return;
    }
    thread.trigger = undefined;
    this.#current = thread;
    let isDone = true;
    try {
      const code = thread.code as Code;
      thread.thrown = undefined;
      isDone = (thrown === undefined ? code.next() : code.throw(thrown)).done === true;
    } catch (error) {
      if (error !== HALT) throw error;
    } finally {
      this.#current = outer;
    }
    if (isDone) this.#end(thread);
  }

  #end(thread: Thread): void {
    if (thread.isOver) return;
    thread.isOver = true;
    thread.onEnd?.();
    thread.control?.onEnd();
    const { parent } = thread;
    for (let gone: Thread | undefined = thread; gone?.isOver && gone.children.size === 0; gone = gone.parent)
      gone.parent?.children.delete(gone);
    if (!parent?.awaitsChildren || hasRunningChild(parent)) return;
    parent.awaitsChildren = false;
    this.#scheduler.activate(parent.wakeup);
  }

  #cancelWait(thread: Thread): void {
    thread.wakeup.run = () => {};
    thread.wakeup.isBusy = true;
    thread.trigger = undefined;
    this.#renewWakeup(thread);
    thread.awaitsChildren = false;
  }

  /** Ends a thread and all that it has started, which may take in the one that is running. */
  kill(thread: Thread): void {
    if (thread.code) this.#kill(thread);
    if (this.#current.isOver || thread === this.#current) throw HALT;
  }

  #kill(thread: Thread): void {
    if (thread.control && !thread.isOver) thread.control.isKilled = true;
    this.#cancelWait(thread);
    this.#end(thread);
    for (const child of thread.children) this.#kill(child);
  }

  delay(ticks: Ticks): void {
    this.#scheduler.after(ticks, this.#current.wakeup);
  }

  waitAt(trigger: WaitQueue, countdown?: Countdown): void {
    trigger.countdown = trigger.waiting.length === 0 ? countdown : undefined;
    this.#current.trigger = trigger;
    trigger.waiting.push(this.#current.wakeup);
  }

  waitOn(cells: readonly Cell[], guard?: number): void {
    const { wakeup } = this.#current;
    const once = new Reaction('never', () => wakeup.run(), wakeup.at);
    once.guard = guard;
    once.leadsToReactive = wakeup.leadsToReactive;
    for (const cell of cells) cell.listenOnce(once);
  }

  /** 9.3.2: the branches start once their parent waits. It is woken when `needed` of them have ended. */
  fork(branches: readonly Code[], needed: number): void {
    const parent = this.#current;
    const { wakeup } = parent;
    let left = needed;
    if (needed === 0) this.#scheduler.fuel -= UNJOINED_COST * branches.length;
    const onEnd = (): void => {
      if (--left === 0) this.#scheduler.activate(wakeup);
    };
    for (const code of branches) {
      const child = this.#create(code, parent, parent.lineage);
      child.seed = this.stream.next();
      child.onEnd = onEnd;
      this.#scheduler.activate(child.wakeup);
    }
  }

  /** The last branch that this thread began is no longer its child, to wait for or to disable. */
  disown(): void {
    const { children } = this.#current;
    children.delete([...children].at(-1) as Thread);
  }

  /** Whether there is anything to wait for (9.6.1). */
  waitFork(): boolean {
    this.#current.awaitsChildren = hasRunningChild(this.#current);
    return this.#current.awaitsChildren;
  }

  disableFork(): void {
    for (const child of this.#current.children) this.#kill(child);
  }

  enter(target: Target): Visit {
    const visit = { thread: this.#current, firstSerial: this.#serial };
    target.visits.add(visit);
    return visit;
  }

  leave(target: Target, visit: Visit): void {
    visit.lastSerial = this.#serial;
    for (const each of target.visits)
      if (each.lastSerial !== undefined && startedIn(each).length === 0) target.visits.delete(each);
  }

  /** 9.6.2: ends every activation of the block, and all the threads that they started. */
  disable(target: Target): void {
    const current = this.#current;
    let isInside = false;
    for (const visit of [...target.visits]) {
      const { thread } = visit;
      const isThere = visit.lastSerial === undefined && !thread.isOver;
      if (isThere && thread === current) isInside = true;
      else if (isThere && thread.code) {
        this.#cancelWait(thread);
        thread.thrown = target;
        this.#scheduler.activate(thread.wakeup);
      }
      for (const child of startedIn(visit)) this.#kill(child);
      if (thread.isOver) target.visits.delete(visit);
    }
    if (current.isOver) throw HALT;
    if (isInside) throw target;
  }
}

export function streamOf(thread: Thread): Stream {
  thread.stream ??= new Stream(thread.seed);
  return thread.stream;
}

const hasRunningChild = ({ children }: Thread): boolean => [...children].some(({ isOver }) => !isOver);

const startedIn = ({ thread, firstSerial, lastSerial = Number.POSITIVE_INFINITY }: Visit): Thread[] =>
  [...thread.children].filter(({ serial }) => serial >= firstSerial && serial < lastSerial);
