import type { Core } from './core.ts';
import { type Alarm, NEVER } from './cpu-clock.ts';
import { firmwareFault, notModelled } from './faults.ts';
import { type Bit, type IoRegister, numberOf } from './registers.ts';

const MICROSECOND = 1_000_000n;
/** By the EEPM bits: erase and write, erase only, write only. */
const MODES = [
  { microseconds: 3400n, result: (_: number, data: number) => data },
  { microseconds: 1800n, result: () => 0xff },
  { microseconds: 1800n, result: (old: number, data: number) => old & data },
];
const AT90S_MICROSECONDS = 2500n;
const ENABLE_CYCLES = 4;
const STALL = { read: 4, write: 2 };

/** The EEPROM's registers, around contents that outlast a reset. */
export class Eeprom {
  readonly #core: Core;
  readonly #bytes: Uint8Array;
  readonly #data: IoRegister;
  readonly #armed: Bit;
  readonly #busy: Bit;
  readonly #read: Bit;
  readonly #mode: Bit[];
  readonly #disarm: Alarm;
  readonly #done: Alarm;
  #address = 0;
  #store: (() => void) | undefined;

  constructor(core: Core, bytes: Uint8Array) {
    const { registers, cpu, chip } = core;
    this.#core = core;
    this.#bytes = bytes;
    this.#data = registers.whole('EEDR');
    this.#armed = registers.optionalBit('EEMWE', 'status') ?? registers.bit('EEMPE', 'status');
    this.#busy = registers.optionalBit('EEWE', 'status') ?? registers.bit('EEPE', 'status');
    this.#read = registers.bit('EERE', 'strobe');
    this.#mode = registers.field('EEPM', 'status');
    this.#disarm = core.alarm(() => {
      this.#armed.on = false;
    });
    this.#done = core.alarm(() => this.#finish());
    // A write that has begun is completed even through a reset.
    core.atHalt(() => this.#finish());
    this.#read.register.afterWrite.push((written) => this.#control(written));
    this.#addAddress('EEAR', 0, 0xffff);
    this.#addAddress('EEARL', 0, 0xff);
    this.#addAddress('EEARH', 8, 0xff);
    const vector = chip.vectors.find((name) => name === 'EE_READY' || name === 'EE_RDY');
    if (vector) cpu.addSource(vector, { enable: registers.bit('EERIE'), pending: () => !this.#busy.on });
  }

  #addAddress(name: string, shift: number, mask: number): void {
    const register = this.#core.registers.whole(name, 'strobe');
    register.reader = () => (this.#address >> shift) & mask;
    register.afterWrite.push((written) => {
      if (!this.#busy.on)
        this.#address = ((this.#address & ~(mask << shift)) | (written << shift)) % this.#bytes.length;
    });
  }

  #control(written: number): void {
    const { clock, cpu, site } = this.#core;
    const has = (bit: Bit): boolean => (written & bit.mask) !== 0;
    if (this.#busy.on) {
      if (!has(this.#read)) return;
      const message = `the EEPROM of ${site.name} is read while it is being written`;
      throw firmwareFault('eeprom-busy', message, 'wait until the write has ended');
    }
    for (const bit of this.#mode) bit.on = has(bit);
    if (has(this.#busy) && this.#armed.on) this.#program();
    else if (has(this.#read)) {
      this.#data.value = this.#bytes[this.#address];
      cpu.stall(STALL.read);
    }
    if (!has(this.#armed) || this.#armed.on) return;
    this.#armed.on = true;
    this.#disarm.set(clock.cycle + ENABLE_CYCLES + 1);
  }

  #program(): void {
    const { clock, cpu } = this.#core;
    const mode = MODES[numberOf(this.#mode)];
    if (!mode) throw notModelled('the reserved EEPROM mode EEPM = 3');
    const [address, data] = [this.#address, this.#data.value];
    this.#store = () => {
      this.#bytes[address] = mode.result(this.#bytes[address], data);
    };
    this.#busy.on = true;
    const microseconds = this.#mode.length > 0 ? mode.microseconds : AT90S_MICROSECONDS;
    this.#done.set(clock.cycle + clock.cyclesOver(microseconds * MICROSECOND));
    cpu.stall(STALL.write);
  }

  #finish(): void {
    this.#store?.();
    this.#store = undefined;
    this.#busy.on = false;
    this.#done.set(NEVER);
  }
}
