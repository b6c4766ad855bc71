/**
 * The registers of the peripherals by address, for a CPU that runs ahead of them.
 *
 * A read that has no effect is answered from what the peripheral foresees. Each new value is logged, so that the same
 * run can be repeated, as far as some cycle, after the peripherals have moved on.
 */
import type { Core } from '../core.ts';
import { NEVER } from '../cpu-clock.ts';
import { firmwareFault } from '../faults.ts';
import { hex } from '../program/image.ts';
import type { FlashProgram } from '../program/program.ts';
import { type IoRegister, type RegisterFile, UNKNOWN } from '../registers.ts';
import type { Bus } from './machine.ts';
import type { Reads } from './runner.ts';

/** An entry of the log: the cycle, the address, the value, and what the register's latch held before. */
const ENTRY = 4;

export function registersByAddress(
  { memory }: Pick<FlashProgram, 'memory'>,
  file: RegisterFile,
): (IoRegister | undefined)[] {
  const registers = new Array<IoRegister | undefined>(memory.ramStart).fill(undefined);
  for (const [first, names] of Object.entries(memory.addresses)) {
    let address = Number(first);
    for (const name of names.split(' ')) {
      for (const part of file.byName.get(name)?.layout === 16 ? [`${name}L`, `${name}H`] : [name]) {
        if (address < registers.length) registers[address] = file.byName.get(part) ?? registers[address];
        address++;
      }
    }
  }
  return registers;
}

export class IoBus implements Bus, Reads {
  steadyUntil = 0;
  /** The last cycle of this run at which anything is read. */
  lastRead = -1;
  /** The board is at the cycle of the read, so it can be done whatever its effect. */
  inStep = false;
  readonly #core: Core;
  readonly #wholeBitWrites: boolean;
  readonly #registers: (IoRegister | undefined)[];
  /** The last value logged for each address. */
  readonly #values: Int16Array;
  /** The cycle up to which that value is known to hold, and the mask that it was read with. */
  readonly #until: Float64Array;
  readonly #masks: Int16Array;
  #log: Float64Array = new Float64Array(64 * ENTRY);
  #logged = 0;
  /** While a run is repeated: the next entry of the log. */
  #replayed: number | undefined;
  #horizon = 0;

  constructor(core: Core, program: FlashProgram) {
    this.#core = core;
    this.#wholeBitWrites = program.memory.family === 'AT90S';
    this.#registers = registersByAddress(program, core.registers);
    this.#values = new Int16Array(this.#registers.length).fill(UNKNOWN);
    this.#until = new Float64Array(this.#registers.length);
    this.#masks = new Int16Array(this.#registers.length);
  }

  /** Nothing in the chip changes before `horizon` unless it is poked. */
  begin(horizon: number): void {
    for (let at = 0; at < this.#logged; at += ENTRY) this.#values[this.#log[at + 1]] = UNKNOWN;
    this.#logged = 0;
    this.#replayed = undefined;
    this.#horizon = horizon;
    this.lastRead = -1;
  }

  /** Takes back the reads from this cycle on, and gives the earlier ones again. */
  repeat(horizon: number): void {
    const log = this.#log;
    while (this.#logged > 0 && log[this.#logged - ENTRY] >= horizon) {
      this.#logged -= ENTRY;
      const address = log[this.#logged + 1];
      const { latch } = this.#registers[address] as IoRegister;
      this.#values[address] = UNKNOWN;
      if (latch) latch.value = log[this.#logged + 3];
    }
    this.#replayed = 0;
    this.#horizon = horizon;
    this.lastRead = Math.min(this.lastRead, horizon - 1);
  }

  repeatedUntil(cycle: number): void {
    if (this.lastRead >= 0) this.lastRead = Math.max(this.lastRead, cycle - 1);
  }

  read(address: number, cycle: number, mask: number): number {
    if (this.inStep) return this.#registerAt(address).read(mask);
    if (cycle >= this.#horizon) return UNKNOWN;
    if (this.#replayed !== undefined) return this.#readAgain(address, cycle, this.#replayed);
    const known = this.#values[address] !== UNKNOWN && cycle < this.#until[address] && mask === this.#masks[address];
    if (!known && !this.#foresee(address, cycle, mask)) return UNKNOWN;
    this.steadyUntil = Math.min(this.steadyUntil, this.#until[address]);
    this.lastRead = cycle;
    return this.#values[address];
  }

  #foresee(address: number, cycle: number, mask: number): boolean {
    const register = this.#registers[address];
    if (!register) return false;
    const latched = register.latch?.value;
    let until = NEVER;
    for (const forecast of register.forecasts) until = Math.min(until, forecast(cycle));
    const value = cycle < until ? register.foresee(cycle, mask) : UNKNOWN;
    if (value === UNKNOWN) return false;
    const movesLatch = latched !== register.latch?.value;
    if (movesLatch || value !== this.#values[address]) this.#record(cycle, address, value, latched ?? 0);
    this.#until[address] = until;
    // What depends on a latch is asked afresh each time.
    this.#masks[address] = register.latch ? UNKNOWN : mask;
    if (movesLatch) this.steadyUntil = Math.min(this.steadyUntil, cycle);
    return true;
  }

  #record(cycle: number, address: number, value: number, latched: number): void {
    if (this.#logged === this.#log.length) {
      const longer = new Float64Array(2 * this.#logged);
      longer.set(this.#log);
      this.#log = longer;
    }
    this.#log[this.#logged++] = cycle;
    this.#log[this.#logged++] = address;
    this.#log[this.#logged++] = value;
    this.#log[this.#logged++] = latched;
    this.#values[address] = value;
  }

  #readAgain(address: number, cycle: number, from: number): number {
    const log = this.#log;
    let at = from;
    for (; at < this.#logged && log[at] <= cycle; at += ENTRY) this.#values[log[at + 1]] = log[at + 2];
    this.#replayed = at;
    if (at < this.#logged) this.steadyUntil = Math.min(this.steadyUntil, log[at]);
    return this.#values[address];
  }

  ignores(address: number, value: number, mask: number): boolean {
    const register = this.#registers[address];
    return register?.onlyHolds === true && (register.value & mask) === value;
  }

  /** Only at the cycle of the write. */
  write(address: number, value: number, mask: number): void {
    const register = this.#registerAt(address);
    if (mask === 0xff) register.write(value);
    // The AT90S datasheets warn that `sbi` and `cbi` write back all the bits, and so clear the flags that are set.
    else if (this.#wholeBitWrites) register.write((register.read() & ~mask) | value);
    else register.writeBit(mask, value !== 0);
  }

  #registerAt(address: number): IoRegister {
    const register = this.#registers[address];
    if (register) return register;
    const message = `the ${this.#core.chip.name} has no register at ${hex(address)}`;
    throw firmwareFault('bad-address', message, 'check the pointer, and that the program is built for this chip');
  }
}
