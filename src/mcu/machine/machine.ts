/** The state of a CPU and its RAM, and the interpreter, which takes one instruction at a time. */
import type { FlashProgram } from '../program/program.ts';
import { type Instruction, maskAfter } from './decode.ts';
import { bytesFor, DATA, EIND, FLASH, I, IO_START, RAMPZ, SPH, SPL, SREG, STACK_FLOOR, UNWATCHED } from './layout.ts';
import { type InstructionAction, OPERATIONS } from './operations.ts';

const PAGE = 0x1_0000;

/** The peripherals, as a CPU that is ahead of them may see them. */
export interface Bus {
  /** Negative if the read has to wait until the board has reached that cycle. */
  read(address: number, cycle: number, mask: number): number;
  /** Whether a write of these bits would change nothing. */
  ignores(address: number, value: number, mask: number): boolean;
}

/**
 * Why a run has ended. `write` is done but for its effect, which falls at the end of the instruction. `read` and
 * `fault` are before theirs.
 */
export type Stop = 'limit' | 'read' | 'write' | 'sleep' | 'fault';

export type Fault =
  | { readonly kind: 'illegal' | 'spm'; readonly pc: number }
  | { readonly kind: 'overflow' | 'stack' | 'address'; readonly address: number };

export class AvrMachine {
  readonly program: FlashProgram;
  readonly memory: WebAssembly.Memory;
  readonly state: Uint8Array;
  readonly words: Int32Array;
  /** Not 0 for the addresses whose changes a waveform shows. */
  readonly watched: Uint8Array;
  bus: Bus = { read: () => -1, ignores: () => false };
  pc = 0;
  cycle = 0;
  /** One more instruction runs before any interrupt. */
  shielded = false;
  lastWdr = 0;
  /** The instruction that the interpreter began last. */
  lastPc = 0;
  stop: Stop | undefined;
  fault: Fault | undefined;
  /** `mask` is 0xff unless it is of one bit. */
  readonly write = { address: 0, value: 0, mask: 0 };
  /** The byte of RAM that the interpreter wrote last, and the cycle at which that instruction ends. */
  readonly lastStore = { address: 0, old: 0, ends: 0 };
  /** The cycle at which the `read` that has stopped the run falls. */
  readCycle = 0;
  /** If set, takes the address and old value of each byte of RAM that the interpreter writes. */
  journal: number[] | undefined;
  readonly #operations: (InstructionAction | undefined)[];
  readonly #ramStart: number;
  readonly #ramEnd: number;

  constructor(program: FlashProgram) {
    this.program = program;
    this.memory = new WebAssembly.Memory({ initial: Math.ceil(bytesFor(program.flash.length) / PAGE) });
    this.state = new Uint8Array(this.memory.buffer);
    this.words = new Int32Array(this.memory.buffer);
    this.state.set(program.flash, FLASH);
    this.watched = new Uint8Array(program.ramEnd);
    this.#operations = new Array(program.lastWord + 1).fill(undefined);
    this.#ramStart = program.memory.ramStart;
    this.#ramEnd = program.ramEnd;
    this.words[UNWATCHED >> 2] = this.#ramStart;
    this.reset();
  }

  /** The registers and the RAM keep their values. */
  reset(): void {
    this.pc = this.lastPc = this.cycle = this.lastWdr = this.lastStore.ends = 0;
    this.shielded = false;
    this.stop = undefined;
    this.status = 0;
    this.setPair(RAMPZ, 0);
    this.setPair(SPL, this.program.memory.family === 'ATmega' ? this.#ramEnd - 1 : 0);
    this.#chooseFloor();
  }

  get status(): number {
    let value = 0;
    for (let bit = 0; bit < 8; bit++) value |= this.state[bit] << bit;
    return value;
  }

  set status(value: number) {
    for (let bit = 0; bit < 8; bit++) this.state[bit] = (value >> bit) & 1;
  }

  pair(address: number): number {
    return this.state[DATA + address] | (this.state[DATA + address + 1] << 8);
  }

  setPair(address: number, value: number): void {
    this.state[DATA + address] = value;
    this.state[DATA + address + 1] = value >> 8;
  }

  /** A copy of some RAM at a cycle within the last instruction, whose store has no effect until it ends. */
  ramAt(cycle: number, start: number, size: number): Uint8Array {
    const bytes = this.state.slice(DATA + start, DATA + start + size);
    const { address, old, ends } = this.lastStore;
    if (ends > cycle && address >= start && address < start + size) bytes[address - start] = old;
    return bytes;
  }

  hasInterpreted(pc: number): boolean {
    return this.#operations[pc] !== undefined;
  }

  step(instruction: Instruction): void {
    const { pc, cycle } = this;
    let operation = this.#operations[pc];
    if (!operation) {
      operation = OPERATIONS[instruction.name];
      this.#operations[pc] = operation;
    }
    this.lastPc = pc;
    this.pc = instruction.next;
    this.cycle = cycle + instruction.cycles;
    this.shielded = false;
    operation(this, instruction);
    if (this.stop === undefined || (this.stop !== 'read' && this.stop !== 'fault')) return;
    this.pc = pc;
    this.cycle = cycle;
    // The instruction has begun, so it is finished before any interrupt.
    this.shielded = true;
  }

  fail(fault: Fault): void {
    if (this.stop === 'fault') return;
    this.stop = 'fault';
    this.fault = fault;
  }

  /** The CPU's own registers, apart from SREG. */
  #holds(address: number): boolean {
    if (address < IO_START || address === SPL || address === SPH) return true;
    const { flash, pcBytes } = this.program;
    return (address === RAMPZ && flash.length > PAGE) || (address === EIND && pcBytes > 2);
  }

  /** Negative if the run has stopped. An access falls in the instruction's last cycle. */
  load(address: number, mask: number): number {
    if (address >= this.#ramEnd) {
      this.fail({ kind: 'address', address });
      return -1;
    }
    if (address >= this.#ramStart || this.#holds(address)) return this.state[DATA + address];
    if (address === SREG) return this.status;
    const value = this.bus.read(address, this.cycle - 1, mask);
    if (value < 0) {
      this.stop = 'read';
      this.readCycle = this.cycle - 1;
    }
    return value;
  }

  /** For translated code: negative unless a peripheral can answer ahead of time. */
  readAhead(address: number, cycle: number, mask: number): number {
    return address >= this.#ramStart || address === SREG || this.#holds(address)
      ? -1
      : this.bus.read(address, cycle, mask);
  }

  loadInto(register: number, address: number): boolean {
    const value = this.load(address, address < this.#ramStart ? this.#bitsKept(register) : 0xff);
    if (value >= 0) this.state[DATA + register] = value;
    return value >= 0;
  }

  #bitsKept(register: number): number {
    const { constant, by } = maskAfter(this.program.at(this.pc), register);
    return by === undefined ? constant : this.state[DATA + by];
  }

  store(address: number, value: number, movesFrame: boolean): void {
    if (address >= this.#ramEnd) this.fail({ kind: 'address', address });
    else if (address >= this.#ramStart) {
      if (this.watched[address] && this.state[DATA + address] !== value) this.#post(address, value, 0xff);
      else this.#setRam(address, value);
    } else if (address === SREG) {
      this.shielded = value >> I > this.state[I];
      this.status = value;
    } else if (this.#holds(address)) {
      this.state[DATA + address] = value;
      if (address === SPL && movesFrame) this.#checkFrame();
      else if ((address === SPL || address === SPH) && !movesFrame) this.#chooseFloor();
    } else if (!this.bus.ignores(address, value, 0xff)) this.#post(address, value, 0xff);
  }

  storeBit(address: number, mask: number, on: boolean): void {
    if (!this.bus.ignores(address, on ? mask : 0, mask)) this.#post(address, on ? mask : 0, mask);
  }

  #post(address: number, value: number, mask: number): void {
    this.stop = 'write';
    this.write.address = address;
    this.write.value = value;
    this.write.mask = mask;
  }

  #setRam(address: number, value: number): void {
    const { lastStore } = this;
    lastStore.address = address;
    lastStore.old = this.state[DATA + address];
    lastStore.ends = this.cycle;
    this.journal?.push(address, lastStore.old);
    this.state[DATA + address] = value;
  }

  /** The end of the variables and of the heap. */
  get #usedEnd(): number {
    const { dataEnd, heapEndAt } = this.program;
    // Until the start-up code has cleared it, the end of the heap may be anything.
    const heapEnd = heapEndAt === undefined ? 0 : this.pair(heapEndAt);
    return heapEnd < this.#ramEnd ? Math.max(dataEnd, heapEnd) : dataEnd;
  }

  /** A stack that the program itself has put among the variables, as a task's is, is bounded only by the RAM. */
  #chooseFloor(): void {
    this.words[STACK_FLOOR >> 2] = this.pair(SPL) >= this.#usedEnd ? this.program.dataEnd : this.#ramStart;
  }

  get #floor(): number {
    const floor = this.words[STACK_FLOOR >> 2];
    return floor === this.program.dataEnd ? this.#usedEnd : floor;
  }

  #checkFrame(): void {
    const lowest = this.pair(SPL) + 1;
    if (lowest < this.#floor || lowest > this.#ramEnd) this.fail({ kind: 'overflow', address: this.#floor - 1 });
  }

  push(value: number): void {
    const address = this.pair(SPL);
    if (address >= this.#ramEnd || address < this.#ramStart - 1) this.fail({ kind: 'stack', address });
    else if (address < this.#floor) this.fail({ kind: 'overflow', address });
    else {
      this.#setRam(address, value);
      this.setPair(SPL, address - 1);
    }
  }

  pop(): number {
    const address = this.pair(SPL) + 1;
    if (address >= this.#ramEnd || address < this.#ramStart) this.fail({ kind: 'stack', address });
    else this.setPair(SPL, address);
    return this.state[DATA + address];
  }

  call(target: number): void {
    for (let byte = 0; byte < this.program.pcBytes; byte++) this.push((this.pc >> (8 * byte)) & 0xff);
    this.pc = target;
  }

  return(): void {
    let target = 0;
    for (let byte = 0; byte < this.program.pcBytes; byte++) target = (target << 8) | this.pop();
    this.pc = target & this.program.lastWord;
  }

  /** Takes four cycles, or five with three bytes to push. */
  interrupt(number: number): void {
    this.lastPc = this.pc;
    this.call(this.program.vectorAddress(number));
    this.state[I] = 0;
    this.cycle += this.program.pcBytes + 2;
  }
}
