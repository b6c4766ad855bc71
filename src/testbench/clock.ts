import { fault } from '../diagnostics/diagnostic.ts';
import type { ClockSource } from '../kernel/clock-source.ts';
import type { Timer } from '../kernel/event-queue.ts';
import type { Pin } from '../kernel/pin.ts';
import type { TaskScheduler } from '../kernel/scheduler.ts';
import type { Wait, WaitKind } from '../kernel/wait.ts';
import type { Duration } from '../values/time.ts';
import { SignalView } from './signal.ts';
import { type Watchable, wanted, watched } from './triggers.ts';

export interface ClockOptions {
  /** The part of each period that is high. Default 0.5. */
  readonly duty?: number;
  /** Extra time before the first rising edge. */
  readonly phase?: Duration;
}

export interface Clock {
  /** Rising edges so far. */
  readonly cycles: number;
  /** For wiring it to more inputs. */
  readonly pins: readonly Pin[];
  /** Waits for this many rising edges, and for the last of them to settle. */
  tick(cycles?: number): Promise<void>;
  /** Waits for the next falling edge. */
  fall(): Promise<void>;
  /** Waits for the next rising edge, and gives what a flip-flop saw: the value just before it. */
  sample(target: Watchable): Promise<number>;
  sample<T extends readonly Watchable[] | []>(targets: T): Promise<{ -readonly [K in keyof T]: number }>;
  sample<T>(read: () => T): Promise<T>;
  /** Waits for the first rising edge that sees the value, which is 1 unless given. No JavaScript runs per cycle. */
  until(target: Watchable, value?: number | bigint | boolean): Promise<void>;
  /** Calls `read` just before each rising edge, and gives its first truthy result once that edge has settled. */
  until<T>(read: () => T): Promise<Exclude<T, false | 0 | '' | null | undefined>>;
  /** Holds the present level. */
  stop(): void;
  /** The next edge comes half a period from now. */
  start(): void;
}

function numberOf(target: Watchable): () => number {
  watched(target);
  return target instanceof SignalView ? () => target.value : () => (target as Pin).sample();
}

export class RunningClock implements Clock {
  readonly #scheduler: TaskScheduler;
  readonly #source: ClockSource;
  readonly #name: string;
  readonly #risingEdge: string;

  constructor(scheduler: TaskScheduler, source: ClockSource, name: string) {
    this.#scheduler = scheduler;
    this.#source = source;
    this.#name = name;
    this.#risingEdge = `a rising edge of ${name}`;
  }

  get cycles(): number {
    return Math.ceil(this.#source.edges / 2);
  }

  get pins(): readonly Pin[] {
    return [this.#source.pin];
  }

  /** The number, among all edges, of the nth rising one from now. */
  #rising(nth: number): number {
    return 2 * (this.cycles + nth) - 1;
  }

  #afterEdge(edge: number, description: string): Wait<void> {
    const wait = this.#scheduler.wait<void>(description, 'cycles');
    wait.timer = this.#source.after.set(edge, wait);
    return wait;
  }

  tick(cycles = 1): Promise<void> {
    if (!Number.isSafeInteger(cycles) || cycles < 0) {
      throw fault(
        'bad-argument',
        `cannot wait for ${String(cycles)} cycles of ${this.#name}`,
        'give a whole number that is not negative',
      );
    }
    if (cycles === 0) return this.#scheduler.delay(0);
    return this.#afterEdge(this.#rising(cycles), cycles === 1 ? this.#risingEdge : `${cycles} cycles of ${this.#name}`);
  }

  fall(): Promise<void> {
    return this.#afterEdge(this.#source.edges + 2 - this.#source.level, `a falling edge of ${this.#name}`);
  }

  sample(target: Watchable): Promise<number>;
  sample<T extends readonly Watchable[] | []>(targets: T): Promise<{ -readonly [K in keyof T]: number }>;
  sample<T>(read: () => T): Promise<T>;
  sample(what: Watchable | readonly Watchable[] | (() => unknown)): Promise<unknown> {
    let read: () => unknown;
    if (typeof what === 'function') read = what;
    else if (Array.isArray(what)) {
      const readers = what.map(numberOf);
      read = () => readers.map((reader) => reader());
    } else read = numberOf(what as Watchable);
    const { wait, look } = this.#lookBeforeEdges(this.#risingEdge, read, () => true, 'cycles');
    look();
    return wait;
  }

  until(target: Watchable, value?: number | bigint | boolean): Promise<void>;
  until<T>(read: () => T): Promise<Exclude<T, false | 0 | '' | null | undefined>>;
  until(what: Watchable | (() => unknown), value?: number | bigint | boolean): Promise<unknown> {
    if (typeof what === 'function') {
      const description = (): string =>
        `${this.#risingEdge} that sees ${String(what).replace(/\s+/g, ' ').slice(0, 100)}`;
      const { wait, look } = this.#lookBeforeEdges(description, what, truthy, 'open', true);
      look();
      return wait;
    }
    const { subject, goal } = wanted(what, value);
    const matches = (): boolean => subject.level() === goal;
    const description = `${this.#risingEdge} that sees ${subject.name} = ${goal}`;
    const { wait, look } = this.#lookBeforeEdges(description, () => undefined, matches, 'open');
    // Only while the value matches is any edge looked at.
    const unwatch = subject.watch((now) => now === goal && look());
    const { disarm } = wait;
    wait.disarm = () => {
      unwatch();
      disarm?.();
    };
    if (matches()) look();
    return wait;
  }

  /** `look` has `read` called before the next rising edge; if the result is accepted, the wait ends after that edge. */
  #lookBeforeEdges(
    description: string | (() => string),
    read: () => unknown,
    accept: (result: unknown) => boolean,
    kind: WaitKind,
    retry = false,
  ): { wait: Wait<unknown>; look: () => void } {
    const wait = this.#scheduler.wait<unknown>(description, kind);
    const source = this.#source;
    let alarm: Timer | undefined;
    const lookAt = (edge: number): void => {
      const wake = (): void => {
        alarm = undefined;
        try {
          const result = read();
          if (accept(result)) alarm = source.after.set(edge, { wake: () => wait.wake(result) });
          else if (retry) lookAt(edge + 2);
        } catch (error) {
          wait.fail(error);
        }
      };
      alarm = source.before.set(edge, { wake });
    };
    wait.disarm = () => alarm?.cancel();
    return { wait, look: () => alarm ?? lookAt(this.#rising(1)) };
  }

  stop(): void {
    this.#scheduler.kernel.guard();
    this.#scheduler.kernel.edgeRunner.setRunning(this.#source, false);
  }

  start(): void {
    this.#scheduler.kernel.guard();
    this.#scheduler.kernel.edgeRunner.setRunning(this.#source, true);
  }
}

function truthy(result: unknown): boolean {
  if (result instanceof SignalView)
    throw fault('bad-argument', `the condition gave the signal ${result.name}`, 'read its .value');
  if (result instanceof Promise)
    throw fault('bad-argument', 'the condition is async, but it is read between two instants', 'drop async');
  return Boolean(result);
}
