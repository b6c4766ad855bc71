/**
 * Keeps a compiled program in step with the board.
 *
 * The CPU runs ahead, up to the chip's next event or its own next effect, and sets an alarm for that cycle. If a pin
 * changes something that it has relied on before then, it goes back to where it started and repeats the run as far as
 * the present. So its result is that of taking one instruction at a time, and nothing on the board is ever undone.
 */
import { fault, PinbenchError } from '../../diagnostics/diagnostic.ts';
import type { Core } from '../core.ts';
import { Cpu, type InterruptVector } from '../cpu.ts';
import { Alarm, NEVER } from '../cpu-clock.ts';
import { explain } from './explain.ts';
import { IoBus } from './io-bus.ts';
import { DATA, I } from './layout.ts';
import type { AvrMachine } from './machine.ts';
import type { Runner } from './runner.ts';

const LEAST_STAKE = 64;

export class ProgramCpu extends Cpu {
  readonly synchronisesPins = true;
  /** Called before a variable that is being watched is written. */
  onWatchedWrite: (() => void) | undefined;
  readonly #runner: Runner;
  readonly #machine: AvrMachine;
  readonly #bus: IoBus;
  readonly #alarm: Alarm;
  /**
   * How many cycles the CPU may run ahead of the board. It grows while that goes well, and shrinks when a run has to be
   * repeated.
   */
  #stake = 16 * LEAST_STAKE;
  /** The present run has started no instruction and read nothing from this cycle on. */
  #horizon = 0;
  /** The board's time has caught up with the CPU, which is now acting on the board. */
  #meeting = false;
  #halted = false;
  /** The cycle in which a pin last made an interrupt pending. The CPU sees that in the next. */
  #raisedAt = -1;
  #pending = false;

  constructor(core: Core, runner: Runner) {
    super(core);
    this.#runner = runner;
    this.#machine = runner.machine;
    this.#bus = new IoBus(core, runner.machine.program);
    this.#machine.bus = runner.reads = this.#bus;
    this.#alarm = new Alarm(core.clock, () => this.#meet());
    this.#machine.reset();
    runner.pending = false;
  }

  start(): void {
    this.#alarm.set(0);
  }

  get lastWdr(): number {
    this.catchUp();
    return this.#machine.lastWdr;
  }

  override stall(cycles: number): void {
    this.#machine.cycle += cycles;
  }

  whereabouts(): string {
    this.catchUp();
    const { program, lastPc } = this.#machine;
    return `, in ${program.describe(lastPc)}`;
  }

  halt(): void {
    this.catchUp();
    this.#halted = true;
    this.#alarm.set(NEVER);
  }

  /** Brings the registers and the RAM back to the present, and returns its cycle. */
  catchUp(): number {
    const now = this.core.clock.cycle;
    if (!this.#meeting && !this.#halted) this.#goBackTo(now);
    return now;
  }

  poke(): void {
    if (this.#halted || this.core.ringing) return;
    const now = this.core.clock.cycle;
    const wasPending = this.#pending;
    if (this.#look() && !wasPending) this.#raisedAt = now;
    if (!this.#meeting) this.#changedFrom(now + 1);
  }

  serve(): void {
    if (this.#halted) return;
    this.#look();
    if (!this.#meeting) this.#changedFrom(this.core.clock.cycle);
  }

  #look(): InterruptVector | undefined {
    const vector = this.firstPending();
    this.#pending = vector !== undefined;
    return vector;
  }

  #changedFrom(cycle: number): void {
    if (this.core.power.mode !== undefined) {
      if (this.#pending && cycle < this.#alarm.cycle) this.#alarm.set(cycle);
    } else if (this.#pending !== this.#runner.pending || this.#bus.lastRead >= cycle) this.#goBackTo(cycle);
  }

  #goBackTo(horizon: number): void {
    if (horizon >= this.#horizon) return;
    this.#horizon = horizon;
    this.#stake = Math.max(LEAST_STAKE, this.#stake >> 2);
    this.#bus.repeat(horizon);
    this.#runner.restore();
    this.#runner.run(horizon, NEVER);
    this.#awaitBoard();
  }

  #awaitBoard(): void {
    const machine = this.#machine;
    this.#alarm.set(machine.stop === 'read' ? machine.readCycle : machine.cycle);
  }

  #meet(): void {
    this.#meeting = true;
    this.#horizon = 0;
    try {
      this.#act(this.core.clock.cycle);
    } catch (error) {
      throw this.#located(error);
    } finally {
      this.#meeting = false;
    }
  }

  #act(now: number): void {
    const machine = this.#machine;
    const { core } = this;
    let horizon = core.ringAlarms(now);
    if (this.#halted) return;
    const { stop } = machine;
    machine.stop = undefined;
    if (stop === 'fault') throw this.#explainFault();
    if (stop === 'write') {
      this.#write();
      horizon = core.ringAlarms(now);
    } else if (stop === 'sleep' && core.power.sleepEnabled) core.power.sleep();
    else if (stop === 'limit') this.#stake = Math.min(this.#runner.mostWork, 2 * this.#stake);
    if (this.#halted) return;

    const vector = this.#look();
    const seen = vector !== undefined && this.#raisedAt !== now;
    if (core.power.mode !== undefined) {
      if (seen) this.#wake(now);
      else if (vector) this.#alarm.set(now + 1);
      return;
    }
    if (machine.cycle > now) {
      this.#alarm.set(machine.cycle);
      return;
    }
    if (vector && !seen) machine.shielded = true;
    if (vector && machine.state[I] === 1 && !machine.shielded) this.#enter(vector);
    this.#runAhead(horizon, stop === 'read');
  }

  #explainFault(): Error {
    const machine = this.#machine;
    const error = explain(machine, this.core.site.name);
    const { cycle, pc } = machine;
    if (machine.program.word(pc) !== 0xffff) return error;
    // Erased flash is in no function, so the run is repeated to find the instruction that led there.
    this.#bus.repeat(cycle);
    this.#runner.restore();
    this.#runner.run(cycle - 1, NEVER);
    if (machine.cycle < cycle) machine.lastPc = machine.pc;
    return error;
  }

  #write(): void {
    const { write, program, state } = this.#machine;
    if (write.address < program.memory.ramStart) this.#bus.write(write.address, write.value, write.mask);
    else {
      this.onWatchedWrite?.();
      state[DATA + write.address] = write.value;
    }
  }

  /** Waking takes as many cycles as entering a handler does. */
  #wake(now: number): void {
    const machine = this.#machine;
    this.core.power.wake();
    machine.cycle = now + machine.program.pcBytes + 2;
    this.#alarm.set(machine.cycle);
  }

  #enter({ name, number, source }: InterruptVector): void {
    const machine = this.#machine;
    const owner = this.core.site.name;
    machine.lastPc = machine.pc;
    if (!machine.program.handles(number)) {
      const message = `the ${name} interrupt of ${owner} has no handler, but is taken`;
      throw fault('no-handler', message, `write ISR(${name}_vect), or leave it disabled`);
    }
    source?.taken?.();
    machine.interrupt(number);
    if (machine.stop === 'fault') throw explain(machine, owner);
  }

  #runAhead(horizon: number, reads: boolean): void {
    const runner = this.#runner;
    const machine = this.#machine;
    const bus = this.#bus;
    bus.begin(horizon);
    // A read that has an effect is done before the snapshot, so that no repeat takes it back.
    if (reads) {
      bus.inStep = true;
      machine.step(machine.program.at(machine.pc));
      bus.inStep = false;
    }
    runner.pending = this.#look() !== undefined;
    runner.save();
    runner.run(horizon, Math.min(this.#stake, runner.mostWork));
    this.#horizon = Math.min(horizon, (machine.stop === 'read' ? machine.readCycle : machine.cycle) + 1);
    this.#awaitBoard();
  }

  /** Adds the time and the firmware's function to a peripheral's error, which knows nothing of the compiled program. */
  #located(error: unknown): unknown {
    if (!(error instanceof PinbenchError) || error.diagnostics.length !== 1) return error;
    const [{ code, message, mend }] = error.diagnostics;
    const hasTime = / at [\d.]+ [mnpu]?s\b/.test(message);
    return fault(code, hasTime ? `${message}${this.whereabouts()}` : `${message} ${this.core.when()}`, mend);
  }
}
