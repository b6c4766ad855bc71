import { fault } from '../diagnostics/diagnostic.ts';
import { bitsOf, type ChipConfig, type RegisterLayout } from './chip.ts';
import { firmwareFault, notModelled } from './faults.ts';

/** What a write from firmware does to a bit: sets it, nothing, clears it if a one, or acts once and reads as zero. */
export type Access = 'control' | 'status' | 'flag' | 'strobe';

/** In place of a value that cannot be known ahead of time, or whose read has an effect. */
export const UNKNOWN = -1;

export class IoRegister {
  /** With the MCU's name in front. */
  readonly name: string;
  readonly layout: RegisterLayout;
  readonly max: number;
  value = 0;
  /** Called before each read and each write, so that a peripheral can catch up with the time. */
  readonly beforeAccess: (() => void)[] = [];
  /** Called with what the firmware wrote, once `value` has taken it. */
  readonly afterWrite: ((written: number) => void)[] = [];
  /** Gives what firmware reads, if that is not `value`. `mask` has the bits that it is known to want. */
  reader: ((mask: number) => number) | undefined;
  /** Gives what a read at a cycle to come would, as long as no alarm rings and the CPU is not poked before then. */
  peek: ((cycle: number, mask: number) => number) | undefined;
  /** Given a cycle, each says when the value that `peek` gives may next change by itself, as a timer's count does. */
  readonly forecasts: ((cycle: number) => number)[] = [];
  /** Where the high half of a 16-bit value waits, from a read or a peek of the low half. */
  latch: { value: number } | undefined;
  /** Writing the value that it has does nothing. */
  onlyHolds = false;
  ignoresWrites: (() => boolean) | undefined;
  readonly #masks: Record<Access, number> = { control: 0, status: 0, flag: 0, strobe: 0 };
  /** The bits that exist but that no peripheral has taken up. */
  #unclaimed: number;
  #modelled = false;

  constructor(name: string, layout: RegisterLayout) {
    this.name = name;
    this.layout = layout;
    this.max = layout === 16 ? 0xffff : 0xff;
    this.#unclaimed = bitsOf(layout).reduce((mask, [, bit]) => mask | (1 << bit), 0);
  }

  claim(mask: number, access: Access): void {
    this.#masks[access] |= mask;
    this.#unclaimed &= ~mask;
    this.#modelled = true;
  }

  read(mask = 0xff): number {
    if (!this.#modelled) throw notModelled(this.name);
    for (const hook of this.beforeAccess) hook();
    return this.reader ? this.reader(mask) : this.value;
  }

  foresee(cycle: number, mask: number): number {
    if (this.peek) return this.peek(cycle, mask);
    return this.reader || !this.#modelled ? UNKNOWN : this.value;
  }

  /** As `sbi` and `cbi` do on an ATmega: the other bits keep their values, and no other flag is cleared. */
  writeBit(mask: number, on: boolean): void {
    const { control, status, flag } = this.#masks;
    const holdsData = control === this.max && this.reader;
    const others = holdsData ? this.read() : this.value & (control | status) & ~flag;
    this.write((others & ~mask) | (on ? mask : 0));
  }

  write(given: number): void {
    if (!this.#modelled) throw notModelled(this.name);
    // A negative number is let through for the sake of `~mask`.
    if (!Number.isInteger(given) || given > this.max || given < ~this.max) {
      throw firmwareFault(
        'bad-value',
        `${String(given)} does not fit ${this.name}`,
        `write a whole number from 0 to ${this.max}, masking it if the rest is meant to be dropped`,
      );
    }
    const written = given & this.max;
    if (written & this.#unclaimed) {
      const names = bitsOf(this.layout).filter(([, bit]) => written & this.#unclaimed & (1 << bit));
      throw notModelled(`${names[0][0]} in ${this.name}`);
    }
    const { control, flag, status } = this.#masks;
    if (status === this.max) throw firmwareFault('read-only', `${this.name} is read-only`, 'take the write out');
    if (this.ignoresWrites?.()) return;
    for (const hook of this.beforeAccess) hook();
    this.value = (this.value & ~control & ~(written & flag)) | (written & control);
    for (const hook of this.afterWrite) hook(written);
  }
}

/** One named bit, as its peripheral sees it. */
export class Bit {
  readonly register: IoRegister;
  readonly mask: number;

  constructor(register: IoRegister, bit: number) {
    this.register = register;
    this.mask = 1 << bit;
  }

  get on(): boolean {
    return (this.register.value & this.mask) !== 0;
  }

  set on(on: boolean) {
    if (on) this.register.value |= this.mask;
    else this.register.value &= ~this.mask;
  }
}

/** The number that some bits make, the first being the lowest. */
export function numberOf(bits: readonly Bit[]): number {
  let value = 0;
  for (let i = 0; i < bits.length; i++) if (bits[i].on) value |= 1 << i;
  return value;
}

/** All registers of a chip. A peripheral takes up the ones that it models by asking for them. */
export class RegisterFile {
  readonly byName = new Map<string, IoRegister>();
  readonly #bits = new Map<string, Bit>();
  readonly #chip: string;

  constructor(chip: ChipConfig, owner: string) {
    this.#chip = chip.name;
    const add = (name: string, layout: RegisterLayout): void => {
      const register = new IoRegister(`${owner}.${name}`, layout);
      this.byName.set(name, register);
      for (const [bitName, bit] of bitsOf(layout)) this.#bits.set(bitName, new Bit(register, bit));
      if (layout === 16) for (const half of 'LH') add(name + half, 8);
    };
    for (const [name, layout] of Object.entries(chip.registers)) add(name, layout);
    for (const port of chip.ports) for (const kind of ['PIN', 'DDR', 'PORT']) add(kind + port, 8);
  }

  #missing(name: string): never {
    throw fault('bad-chip', `a peripheral of the ${this.#chip} needs ${name}`, 'add it to the registers of the chip');
  }

  /** Takes up a whole register. */
  whole(name: string, access: Access = 'control'): IoRegister {
    const register = this.byName.get(name) ?? this.#missing(name);
    register.claim(register.max, access);
    return register;
  }

  bit(name: string, access: Access = 'control'): Bit {
    return this.optionalBit(name, access) ?? this.#missing(name);
  }

  hasBit(name: string): boolean {
    return this.#bits.has(name);
  }

  /** Takes up a bit that only some chips have. */
  optionalBit(name: string, access: Access = 'control'): Bit | undefined {
    const bit = this.#bits.get(name);
    bit?.register.claim(bit.mask, access);
    return bit;
  }

  /** Takes up `CS10`, `CS11` and so on, given `CS1`. */
  field(stem: string, access: Access = 'control'): Bit[] {
    const bits: Bit[] = [];
    while (this.hasBit(stem + bits.length)) bits.push(this.bit(stem + bits.length, access));
    return bits;
  }
}

/** The registers that hold these bits, each once. */
export function registersOf(bits: readonly (Bit | undefined)[]): Set<IoRegister> {
  return new Set(bits.flatMap((bit) => (bit ? [bit.register] : [])));
}
