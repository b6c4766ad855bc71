/** Signals as places in a design's memory. A force is a mask that the design's slower copy applies after each write. */
import { fault } from '../../../diagnostics/diagnostic.ts';
import type { LogicSignal } from '../../../kernel/logic.ts';
import { entriesFor, ones, readEntries, toWord, type Word, writeEntries } from '../../../values/bits.ts';
import type { VerilatorMachine } from './machine.ts';
import { bytesFor, type VerilatedVariable } from './model.ts';

interface Force {
  readonly width: number;
  readonly mask: bigint;
  readonly value: bigint;
  /** For an input or a constant, the address at which its own value waits until the force is released. */
  readonly aside: number | undefined;
}

/** The values of one design, and what is owed to the writes and forces since it was last evaluated. */
export class SignalStore {
  readonly machine: VerilatorMachine;
  /** An input was written. */
  inputChanged = false;
  /** Something inside was changed, which the design's own triggers cannot know of. */
  disturbed = false;
  /** Rises whenever the set of forced signals changes. */
  forceVersion = 0;
  readonly #forces = new Map<number, Force>();

  constructor(machine: VerilatorMachine) {
    this.machine = machine;
  }

  read(address: number, width: number): Word {
    const { machine } = this;
    if (width <= 8) return machine.bytes[address];
    if (width <= 16) return machine.view.getUint16(address, true);
    return readEntries(machine.words, address >>> 2, width);
  }

  put(address: number, width: number, value: Word): void {
    const { machine } = this;
    if (width <= 8) machine.bytes[address] = Number(value);
    else if (width <= 16) machine.view.setUint16(address, Number(value), true);
    else writeEntries(machine.words, address >>> 2, width, value);
  }

  write(address: number, width: number, value: Word): void {
    const force = this.#forces.size > 0 ? this.#forces.get(address) : undefined;
    if (force?.aside) this.put(force.aside, width, value);
    this.put(address, width, force ? (BigInt(value) & ~force.mask) | force.value : value);
  }

  /** Where the outside's value of an input goes. */
  drivenAt(address: number): number {
    return this.#forces.get(address)?.aside ?? address;
  }

  /** Forces the bits in `mask`, or releases them if there is no value. `undriven`: no logic would restore them. */
  force(address: number, width: number, mask: bigint, value: bigint | undefined, undriven: boolean): void {
    const { machine } = this;
    const before = this.#forces.get(address);
    const unforced = this.read(before?.aside ?? address, width);
    const force = {
      width,
      mask: value === undefined ? (before?.mask ?? 0n) & ~mask : (before?.mask ?? 0n) | mask,
      value: ((before?.value ?? 0n) & ~mask) | ((value ?? 0n) & mask),
      aside: before?.aside ?? (undriven ? machine.allocate(bytesFor(width)) : undefined),
    };
    this.#forces.set(address, force);
    this.write(address, width, unforced);
    if (force.mask === 0n) {
      this.#forces.delete(address);
      machine.exports.free(force.aside ?? 0);
    }
    const list = [...this.#forces].flatMap(([at, held]) =>
      Array.from({ length: entriesFor(held.width) }, (_, word) => {
        const part = (bits: bigint): number => Number(BigInt.asUintN(32, bits >> BigInt(32 * word)));
        return [at + 4 * word, part(held.mask), part(held.value)];
      }),
    );
    machine.setList('forced', list.length, list.flat());
    this.forceVersion++;
    this.disturbed = true;
  }
}

export class StoredSignal implements LogicSignal {
  readonly name: string;
  readonly width: number;
  readonly range: LogicSignal['range'];
  readonly kind: LogicSignal['kind'];
  readonly address: number;
  driven: LogicSignal | undefined;
  /** Where a write goes: for an inout port, not the net itself but the board's driver on it. */
  writeAddress: number;
  readonly #store: SignalStore;
  readonly #origin: VerilatedVariable['kind'];

  constructor(store: SignalStore, { name, width, range, kind }: Omit<VerilatedVariable, 'slot'>, address: number) {
    this.name = name;
    this.width = width;
    this.range = range;
    this.kind = kind === 'constant' || kind === 'bypassed' ? 'computed' : kind;
    this.address = address;
    this.writeAddress = address;
    this.#store = store;
    this.#origin = kind;
  }

  /** The bits that count in each 32-bit word read at its address. */
  get wordMask(): number {
    return Number(ones(Math.min(32, 8 * bytesFor(this.width))));
  }

  read(): Word {
    return this.#store.read(this.address, this.width);
  }

  write(value: Word): void {
    const store = this.#store;
    store.write(this.writeAddress, this.width, toWord(value, this.width));
    if (this.kind === 'input') store.inputChanged = true;
    else store.disturbed = true;
  }

  force(value: bigint, mask: bigint): void {
    if (this.#origin === 'bypassed') {
      const message = `Verilator has put the value of ${this.name} straight into its readers, so it cannot be forced`;
      throw fault('cannot-force', message, 'force a signal that it is made from, or use the wasm engine');
    }
    this.#setForce(mask, value);
  }

  release(mask: bigint): void {
    this.#setForce(mask, undefined);
  }

  #setForce(mask: bigint, value: bigint | undefined): void {
    const undriven = this.#origin === 'constant' || (this.kind === 'input' && this.writeAddress === this.address);
    this.#store.force(this.address, this.width, mask, value, undriven);
  }
}
