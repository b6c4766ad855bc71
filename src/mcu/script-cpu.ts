/**
 * Runs firmware that is a TypeScript function: its waits and its interrupts.
 *
 * Firmware takes no time between awaits, and kernel events happen only while every task is at one. So all that is due
 * is done in `serve`, from an event: pending interrupts are taken in order of priority, and then the wait, if it is
 * over, is woken. A plain handler is called there and then, which costs far less than a task; an async one gets a task,
 * and the main loop stands still until it returns.
 */
import { fault, PinbenchError } from '../diagnostics/diagnostic.ts';
import { suggestName } from '../diagnostics/nearest.ts';
import type { Site } from '../kernel/component.ts';
import type { Task } from '../kernel/scheduler.ts';
import type { Core } from './core.ts';
import { Cpu, type InterruptVector } from './cpu.ts';
import { Alarm, type CpuClock, NEVER } from './cpu-clock.ts';
import { firmwareFault, notModelled } from './faults.ts';

interface HandledVector extends InterruptVector {
  handler?: () => unknown;
  isAsync?: boolean;
  /** The first cycle at which it can be taken again. */
  notBefore?: number;
}

interface Waiter {
  /** The cycle before which it does not end. */
  from: number;
  readonly condition: (() => unknown) | undefined;
  readonly wake: () => void;
}

/** Entering a handler and returning take four cycles each. It is what lets time pass under a level interrupt. */
const REENTRY_CYCLES = 8;
const MOST_ACCESSES = 200_000;

export class ScriptCpu extends Cpu {
  readonly synchronisesPins = false;
  lastWdr = 0;
  /** The I bit. */
  interruptsOn = false;
  readonly #site: Site;
  readonly #clock: CpuClock;
  readonly #alarm: Alarm;
  #nextLook = NEVER;
  #waiter: Waiter | undefined;
  /** The handler that is running. */
  #inside: HandledVector | undefined;
  #mainTask: Task<unknown> | undefined;
  #handlerTask: Task<unknown> | undefined;
  #serving = false;
  #halted = false;
  #taken = 0;
  #accesses = 0;

  constructor(core: Core) {
    super(core);
    this.#site = core.site;
    this.#clock = core.clock;
    this.#alarm = new Alarm(core.clock, () => this.serve());
  }

  whereabouts(): string {
    return this.#inside ? `, in the ${this.#inside.name} handler` : '';
  }

  setHandler(name: string, handler: () => unknown): void {
    const vector: HandledVector | undefined = this.vectors.find((candidate) => candidate.name === name);
    if (!vector) {
      const names = this.vectors.map((candidate) => candidate.name);
      throw firmwareFault('unknown-name', `${this.#site.name} has no vector ${name}`, suggestName(name, names));
    }
    if (!vector.source) throw notModelled(`the ${name} interrupt`);
    vector.handler = handler;
    vector.isAsync = Object.prototype.toString.call(handler) === '[object AsyncFunction]';
  }

  start(main: () => unknown): void {
    this.#mainTask = this.#site.spawn(async () => {
      try {
        await main();
      } catch (error) {
        throw this.#blame(error, 'main loop');
      }
      this.poke();
    }, `the firmware of ${this.#site.name}`);
  }

  halt(): void {
    this.#halted = true;
    this.#mainTask?.cancel();
    this.#handlerTask?.cancel();
    this.#alarm.set(NEVER);
  }

  /** Counts one use of a register. */
  access(register: string): void {
    if (this.#halted) {
      throw firmwareFault(
        'stale-firmware',
        `${register} is used by firmware from before the last reset`,
        'keep nothing from one call of the firmware function to the next',
      );
    }
    if (++this.#accesses < MOST_ACCESSES) return;
    throw firmwareFault(
      'busy-loop',
      `the firmware keeps using ${register} and lets no time pass`,
      'time passes only at an await: write await avr.until(() => condition), or put a delay in the loop',
    );
  }

  override lookAgainAt(cycle: number): void {
    if (cycle < this.#nextLook) this.#nextLook = cycle;
  }

  /** Serves as soon as the board has settled. */
  poke(): void {
    if (this.#serving || this.#halted) return;
    if (this.#waiter?.condition || this.#pending()) this.#alarm.set(this.#clock.cycle);
  }

  /** Waits at least so many cycles, and then until the condition holds. */
  wait(description: string, cycles: number, condition?: () => unknown): Promise<void> {
    if (this.#serving) {
      throw firmwareFault(
        'wait-in-handler',
        `${this.#inside ? `the ${this.#inside.name} handler` : 'a condition'} of ${this.#site.name} tries to wait`,
        this.#inside ? 'declare the handler async' : 'let the condition only look',
      );
    }
    if (this.#waiter) {
      throw firmwareFault(
        'forgotten-await',
        `the firmware of ${this.#site.name} starts a wait while another is under way`,
        'a CPU does one thing at a time: put await before each wait and each helper that waits',
      );
    }
    this.#accesses = 0;
    return this.#site.waitFor(description, (wake) => {
      const now = this.#clock.cycle;
      this.#waiter = { from: now + cycles, condition, wake };
      this.#alarm.set(this.#pending() ? now : now + cycles);
      return undefined;
    });
  }

  sleep(untilReset: boolean): Promise<void> {
    if (!untilReset && (!this.interruptsOn || this.enabled.length === 0)) {
      throw firmwareFault(
        'sleep-for-ever',
        `${this.#site.name} goes to sleep with no interrupt that could wake it`,
        'enable one, and call avr.sei() first',
      );
    }
    const taken = this.#taken;
    this.core.power.sleep();
    return this.wait('an interrupt', 0, () => this.#taken !== taken);
  }

  #pending(): HandledVector | undefined {
    if (!this.interruptsOn || this.#inside) return undefined;
    return this.firstPending();
  }

  serve(): void {
    if (this.#halted || (this.#handlerTask && !this.#inside)) return;
    const now = this.#clock.cycle;
    this.#serving = true;
    this.#nextLook = NEVER;
    for (let vector = this.#pending(); vector; vector = this.#pending()) {
      if (vector.notBefore !== undefined && vector.notBefore > now) {
        this.#nextLook = vector.notBefore;
        break;
      }
      if (vector.isAsync) {
        this.#handlerTask = this.#site.spawn(() => this.#runAsync(), `an interrupt handler of ${this.#site.name}`);
        break;
      }
      this.#run(vector);
    }
    if (this.#inside || !this.#handlerTask) this.#wakeIfDue(now);
    this.#serving = false;
    this.#alarm.set(this.#nextLook);
  }

  #wakeIfDue(now: number): void {
    const waiter = this.#waiter;
    if (!waiter) return;
    if (waiter.from > now) this.lookAgainAt(waiter.from);
    else if (!waiter.condition || this.#holds(waiter.condition)) {
      this.#waiter = undefined;
      this.#accesses = 0;
      waiter.wake();
    }
  }

  #holds(condition: () => unknown): unknown {
    this.testing = true;
    this.#accesses = 0;
    try {
      return condition();
    } catch (error) {
      throw this.#blame(error, 'condition');
    } finally {
      this.testing = false;
    }
  }

  #enter(vector: HandledVector): () => unknown {
    if (!vector.handler) {
      throw fault(
        'no-handler',
        `the ${vector.name} interrupt of ${this.#site.name} is taken but has no handler`,
        `call avr.interrupt('${vector.name}', handler), or leave it disabled`,
      );
    }
    this.core.power.wake();
    this.#inside = vector;
    this.interruptsOn = false;
    this.#accesses = 0;
    vector.source?.taken?.();
    return vector.handler;
  }

  #leave(vector: HandledVector): void {
    vector.notBefore = this.#clock.cycle + REENTRY_CYCLES;
    this.#inside = undefined;
    this.interruptsOn = true;
    this.#taken++;
  }

  #run(vector: HandledVector): void {
    const handler = this.#enter(vector);
    let result: unknown;
    try {
      result = handler();
    } catch (error) {
      throw this.#blame(error, `${vector.name} handler`);
    }
    if (result instanceof Promise) {
      result.catch(() => {});
      throw fault(
        'wait-in-handler',
        `the ${vector.name} handler of ${this.#site.name} returns a promise`,
        'declare the handler async',
      );
    }
    this.#leave(vector);
  }

  async #runAsync(): Promise<void> {
    // The main loop may have had a turn since this task was made, so look afresh.
    const vector = this.#pending();
    if (vector) {
      const interrupted = this.#waiter;
      const entered = this.#clock.cycle;
      const handler = this.#enter(vector);
      this.#waiter = undefined;
      try {
        await handler();
      } catch (error) {
        throw this.#blame(error, `${vector.name} handler`);
      }
      if (this.#waiter) {
        throw fault(
          'forgotten-await',
          `the ${vector.name} handler of ${this.#site.name} returns while a wait is under way`,
          'put await before each wait and each helper that waits',
        );
      }
      this.#leave(vector);
      // A delay counts cycles of its own, so the handler's are added to it.
      if (interrupted) interrupted.from += this.#clock.cycle - entered;
      this.#waiter = interrupted;
    }
    this.#handlerTask = undefined;
    this.#alarm.set(this.#clock.cycle);
  }

  /** For `sei`. */
  enableInterrupts(): void {
    if (this.#inside?.isAsync) throw notModelled('a nested interrupt (sei in a handler that waits)');
    this.interruptsOn = true;
    this.poke();
  }

  #blame(error: unknown, part: string): unknown {
    if (error instanceof PinbenchError) return error;
    const blamed = fault('firmware-threw', `the ${part} of ${this.#site.name} threw ${String(error)}`);
    blamed.cause = error;
    return blamed;
  }
}
