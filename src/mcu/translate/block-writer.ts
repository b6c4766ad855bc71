/** Writes the code of one block. State is kept in locals from its first use, and each change is also stored at once. */
import type { Bytes } from '../../wasm/encoding.ts';
import { CALL } from '../../wasm/opcodes.ts';
import { DATA, PENDING, SHIELDED_AT, SPL, STACK_FLOOR } from '../machine/layout.ts';
import type { FlashProgram } from '../program/program.ts';
import type { BlockInstruction } from './blocks.ts';
import {
  add,
  and,
  below,
  bytesOf,
  type CodeValue,
  get,
  less,
  load,
  or,
  set,
  shl,
  shr,
  store,
  sub,
  when,
} from './code.ts';

/** `target` is the parameter: the block to enter, and in the end the result. */
export const LOCALS = { target: 0, budget: 1, firstTemporary: 2, firstState: 10, count: 10 + DATA + 32 } as const;

/** The one function that a region imports: from an address, the budget after the read, and a mask, to a byte or -1. */
const READ_FUNCTION = 0;

/** How a block leaves, from inside so many `if`s. */
export interface BlockExits {
  goTo(pc: number, nesting: number): Bytes;
  /** To a word that is known only as it runs. */
  leave(pc: CodeValue, nesting: number): Bytes;
  /** To the interpreter, for the instruction there. */
  handBack(pc: number, nesting: number): Bytes;
}

export class BlockWriter {
  readonly program: FlashProgram;
  readonly code: number[] = [];
  /** The last instruction has said where control goes. */
  ended = false;
  readonly #exits: BlockExits;
  readonly #held = new Set<number>();
  #step: BlockInstruction | undefined;
  /** The cycles of the block from the present instruction on, which have been taken from the budget already. */
  #cyclesAhead: number;
  #temporaries = 0;

  constructor(program: FlashProgram, exits: BlockExits, cycles: number) {
    this.program = program;
    this.#exits = exits;
    this.#cyclesAhead = cycles;
  }

  begin(step: BlockInstruction): void {
    this.#cyclesAhead -= this.#step?.instruction.cycles ?? 0;
    this.#step = step;
    this.#temporaries = 0;
  }

  emit(statement: Bytes): void {
    this.code.push(...statement);
  }

  /** Works a value out now, for use until the end of the instruction. */
  hold(value: CodeValue): CodeValue {
    if (typeof value === 'number') return value;
    const local = LOCALS.firstTemporary + this.#temporaries++;
    this.emit(set(local, value));
    return get(local);
  }

  /** A flag, by its number, or a register, by its address in the state. */
  flag(address: number): Bytes {
    if (!this.#held.has(address)) this.emit(set(LOCALS.firstState + address, load(1, address)));
    this.#held.add(address);
    return get(LOCALS.firstState + address);
  }

  /** The value must fit a byte. */
  assign(address: number, value: CodeValue): void {
    this.emit(set(LOCALS.firstState + address, value));
    this.emit(store(1, address, get(LOCALS.firstState + address)));
    this.#held.add(address);
  }

  setFlag(flag: number, value: CodeValue): void {
    if ((this.#step as BlockInstruction).live & (1 << flag)) this.assign(flag, value);
  }

  register(number: number): Bytes {
    return this.flag(DATA + number);
  }

  setRegister(number: number, value: CodeValue): void {
    this.assign(DATA + number, value);
  }

  pair(number: number): Bytes {
    return or(this.register(number), shl(this.register(number + 1), 8));
  }

  setPair(number: number, value: CodeValue): void {
    const held = this.hold(value);
    this.setRegister(number, and(held, 0xff));
    this.setRegister(number + 1, and(shr(held, 8), 0xff));
  }

  /** Leaves the present instruction to the interpreter, so it must come before any of its effects. */
  handBackIf(condition: CodeValue): void {
    this.emit(this.#handBackIf(condition, 0));
  }

  #handBackIf(condition: CodeValue, nesting: number): Bytes {
    const refund = set(LOCALS.budget, add(get(LOCALS.budget), this.#cyclesAhead));
    return when(condition, [...refund, ...this.#exits.handBack((this.#step as BlockInstruction).pc, nesting + 1)]);
  }

  /** What is left of the budget once the present instruction has ended. */
  get #budgetAfter(): Bytes {
    return add(get(LOCALS.budget), this.#cyclesAhead - (this.#step as BlockInstruction).instruction.cycles);
  }

  /** A byte of the data space, which is asked of the peripherals if it is not in the RAM. */
  read(address: CodeValue, mask: CodeValue): CodeValue {
    const local = LOCALS.firstTemporary + this.#temporaries++;
    const asked = [...[address, this.#budgetAfter, mask].flatMap(bytesOf), CALL, READ_FUNCTION];
    this.emit(set(local, load(1, DATA, address)));
    this.emit(when(this.outsideRam(address), [...set(local, asked), ...this.#handBackIf(less(get(local), 0), 1)]));
    return get(local);
  }

  /** True unless so many bytes from this address are all RAM. */
  outsideRam(address: CodeValue, bytes = 1): Bytes {
    const { ramStart, ramBytes } = this.program.memory;
    return below(ramBytes - bytes, sub(address, ramStart));
  }

  /** The interpreter decides about a stack that comes near anything else. */
  guardStack(lowest: CodeValue, bytes: number): void {
    const { heapEndAt } = this.program;
    const doubtful = or(this.outsideRam(lowest, bytes), below(lowest, load(4, STACK_FLOOR)));
    this.handBackIf(heapEndAt === undefined ? doubtful : or(doubtful, below(lowest, load(2, DATA + heapEndAt))));
  }

  push(bytes: readonly CodeValue[]): void {
    const lowest = this.hold(sub(load(2, DATA + SPL), bytes.length - 1));
    this.guardStack(lowest, bytes.length);
    for (const [index, byte] of bytes.entries()) this.emit(store(1, DATA + bytes.length - 1 - index, byte, lowest));
    this.emit(store(2, DATA + SPL, sub(lowest, 1)));
  }

  pop(count: number): Bytes[] {
    const lowest = this.hold(add(load(2, DATA + SPL), 1));
    this.handBackIf(this.outsideRam(lowest, count));
    this.emit(store(2, DATA + SPL, add(lowest, count - 1)));
    return Array.from({ length: count }, (_, index) => load(1, DATA + index, lowest));
  }

  /** Before an instruction that may set the I bit. */
  handBackIfPending(): void {
    this.handBackIf(load(4, PENDING));
  }

  shieldIf(condition: CodeValue): void {
    this.emit(when(condition, store(4, SHIELDED_AT, this.#budgetAfter)));
  }

  branchIf(condition: CodeValue, pc: number, extraCycles: number): void {
    const pay = set(LOCALS.budget, sub(get(LOCALS.budget), extraCycles));
    this.emit(when(condition, [...pay, ...this.#exits.goTo(pc, 1)]));
  }

  jump(pc: CodeValue): void {
    this.emit(typeof pc === 'number' ? this.#exits.goTo(pc, 0) : this.#exits.leave(and(pc, this.program.lastWord), 0));
    this.ended = true;
  }
}
