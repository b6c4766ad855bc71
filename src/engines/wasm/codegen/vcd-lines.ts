/**
 * Writes the changes of signals as the lines of a Value Change Dump, several times quicker than JavaScript can.
 *
 * The generated logic only stores each value beside the others of its kind, single bits packed into words. Small
 * functions compare many at once with a copy, and loop over those that differ, taking each line's end from a table. So
 * a signal that stands still costs a store, and the code stays small enough for the processor's cache.
 */

import { entriesFor } from '../../../values/bits.ts';
import { inRunsOf } from '../../../values/lists.ts';
import * as wasm from '../../../wasm/opcodes.ts';
import type { Assign } from '../circuit/step.ts';
import { type Expr, isOnes, PRIVATE } from '../graph/expr.ts';
import type { Graph } from '../graph/graph.ts';
import { type Limbs, widthOf } from '../graph/limbs.ts';
import { compileStep } from './compile-step.ts';
import { FunctionBuilder } from './function-builder.ts';
import type { ModuleBuilder } from './module-builder.ts';

export interface CodedValue {
  /** Its limbs. If it may float, those bits are 0 in them, and as many limbs follow in which those are 1. */
  readonly operands: Limbs;
  readonly width: number;
  readonly mayFloat: boolean;
  /** The VCD identifier, of at most five characters. */
  readonly code: string;
}

export function codedValue(g: Graph, code: string, value: Limbs, driven: Limbs | undefined): CodedValue {
  const width = widthOf(value);
  if (!driven || driven.every(isOnes)) return { code, width, mayFloat: false, operands: value };
  const operands = [...value.map((limb, i) => g.and(limb, driven[i])), ...driven.map((limb) => g.not(limb))];
  return { code, width, mayFloat: true, operands };
}

/** Stores are eight bytes at a time, so this much past the text's end may be overwritten. */
export const TEXT_OVERRUN = 40;

export const lineBytes = ({ width, code }: CodedValue): number => (width === 1 ? 2 : width + 3) + code.length;

const littleEndian = (text: string): bigint =>
  [...text].reduceRight((rest, letter) => (rest << 8n) | BigInt(letter.charCodeAt(0)), 0n);

/** A table's entry: up to seven characters, and their number in the top byte. */
const entryOf = (text: string): bigint => littleEndian(text) | (BigInt(text.length) << 56n);

const sixteen = (byteAt: (index: number) => number): bigint[] =>
  Array.from({ length: 16 }, (_, index) => BigInt(byteAt(index)));

/** Vectors that spell a word: the byte of each of its first 16 digits, of the last 16, the bit in it, and the digit 0. */
const SPELLING = [
  ...sixteen((digit) => 3 - (digit >> 3)),
  ...sixteen((digit) => 1 - (digit >> 3)),
  ...sixteen((digit) => 128 >> (digit & 7)),
  ...sixteen(() => '0'.charCodeAt(0)),
];

/** Each function's parameters: where the values lie, where their table does, and how many there are. */
const [VALUES, TABLE, COUNT] = [0, 1, 2];
const BITS_A_CALL = 64;
const VECTORS_A_CALL = 32;
/** The copy of a call's vectors lies this far after them. */
const VECTOR_COPY = 4 * VECTORS_A_CALL;

export class VcdLines {
  readonly #module: ModuleBuilder;
  readonly #everything: Expr;
  readonly #spelling: number;
  readonly #functions: Record<'bits' | 'vectors' | 'wide' | 'floating', number>;

  /** The slots hold the address of the text's end, and whether every value is to be written, changed or not. */
  constructor(module: ModuleBuilder, end: Expr, everything: Expr) {
    this.#module = module;
    this.#everything = everything;
    this.#spelling = module.constants(SPELLING, 1);
    const add = (body: (fn: FunctionBuilder, at: number) => void): number => {
      const fn = new FunctionBuilder(3);
      const at = fn.freshLocal(wasm.I32);
      body.call(this, fn.getSlot(end).set(at), at);
      return module.add(fn.setSlot(end, () => fn.get(at)));
    };
    this.#functions = {
      bits: add(this.#bits),
      vectors: add(this.#vectors),
      wide: add(this.#wide),
      floating: add(this.#floating),
    };
  }

  /** Returns what emits the code that computes these values and writes those that have changed. */
  compile(values: readonly CodedValue[]): (fn: FunctionBuilder) => void {
    const module = this.#module;
    const g = module.graph;
    const assigns: Assign[] = [];
    const calls: { index: number; area: number; table: number; count: number }[] = [];
    const call = (index: number, bytes: number, stored: readonly Expr[], lines: string[], count: number): void => {
      const table = module.constants(lines.map(entryOf), 8);
      let offset = module.reserve(bytes);
      calls.push({ index, area: offset, table, count });
      for (const value of stored) {
        assigns.push({ slot: g.load(offset, value.width, PRIVATE), value });
        offset += value.width > 32 ? 8 : 4;
      }
    };
    const between = (least: number, most: number): CodedValue[] =>
      values.filter(({ width, mayFloat }) => !mayFloat && width >= least && width <= most);
    const valuesOf = (some: readonly CodedValue[]): Expr[] => some.map(({ operands }) => operands[0]);
    for (const bits of inRunsOf(BITS_A_CALL, between(1, 1))) {
      const lines = bits.map(({ code }) => `0${code}\n`);
      call(this.#functions.bits, 16, [g.concat(valuesOf(bits))], lines, bits.length);
    }
    for (const vectors of inRunsOf(VECTORS_A_CALL, between(2, 32))) {
      const lines = vectors.map(({ code }) => ` ${code}\n`);
      call(this.#functions.vectors, 2 * VECTOR_COPY, valuesOf(vectors), lines, vectors.length);
    }
    for (const { operands, width, code } of between(33, Number.POSITIVE_INFINITY))
      call(this.#functions.wide, 8 * entriesFor(width), operands, [` ${code}\n`], entriesFor(width));
    for (const { operands, width, code } of values.filter(({ mayFloat }) => mayFloat))
      call(this.#functions.floating, 16 * entriesFor(width), operands, [`${width > 1 ? ' ' : ''}${code}\n`], width);
    const step = compileStep(module, { assigns, actions: [] });
    return (fn) => {
      step.emit(fn);
      for (const { index, area, table, count } of calls) {
        for (const offset of [area, table]) fn.base().constant(offset).numeric('add');
        fn.constant(count).op(wasm.CALL, index);
      }
    };
  }

  /** Takes a mask from the stack, and repeats `body` with the number of each bit that is set in it. */
  #forEachChange(fn: FunctionBuilder, width: 32 | 64, body: (index: number) => void): void {
    const [mask, index] = [fn.freshLocal(wasm.typeFor(width)), fn.freshLocal(wasm.I32)];
    fn.set(mask).constant(-1, width).constant(width).get(COUNT).numeric('sub').convert(32, width);
    fn.numeric('shru', width).get(mask).getSlot(this.#everything).op(wasm.SELECT).tee(mask);
    fn.numeric('eqz', width).block(wasm.IF, () => fn.op(wasm.RETURN));
    fn.block(wasm.LOOP, () => {
      fn.get(mask).numeric('ctz', width).convert(width, 32).set(index);
      body(index);
      fn.get(mask).get(mask).constant(1, width).numeric('sub', width).numeric('and', width).tee(mask);
      fn.constant(0, width).numeric('ne', width).op(wasm.BR_IF, 0);
    });
  }

  /** Takes a table's entry from the stack. */
  #append(fn: FunctionBuilder, at: number): void {
    const entry = fn.freshLocal(wasm.I64);
    fn.set(entry).get(at).get(entry).store(8, 0);
    fn.get(entry).constant(56, 64).numeric('shru', 64).convert(64, 32).get(at).numeric('add').set(at);
  }

  #pushEntry(fn: FunctionBuilder, index: number): FunctionBuilder {
    return fn.get(index).constant(3).numeric('shl').get(TABLE).numeric('add').load(8, 0);
  }

  /** Takes a word from the stack, and writes its digits. The first of a number has a `b`, and no leading zeros. */
  #appendDigits(fn: FunctionBuilder, at: number, first: boolean): void {
    const [word, skipped] = [fn.freshLocal(wasm.I32), fn.freshLocal(wasm.I32)];
    fn.set(word);
    if (first) {
      fn.get(word).get(word).constant(1).numeric('or').numeric('clz').tee(skipped).numeric('shl').set(word);
      fn.get(at).constant('b'.charCodeAt(0)).store(1, 0);
    }
    const spelling = (vector: number): FunctionBuilder => fn.base().simd('load', 0, this.#spelling + 16 * vector);
    for (const half of [0, 1]) {
      fn.get(at);
      spelling(3).get(word).simd('splat');
      spelling(half).simd('swizzle');
      spelling(2).simd('and');
      spelling(2).simd('eqBytes').simd('subBytes');
      fn.simd('store', 0, Number(first) + 16 * half);
    }
    fn.get(at).constant(first ? 33 : 32);
    fn.numeric('add').get(skipped).numeric('sub').set(at);
  }

  #bits(fn: FunctionBuilder, at: number): void {
    const word = fn.freshLocal(wasm.I64);
    fn.get(VALUES).load(8, 0).tee(word).get(VALUES).load(8, 8).numeric('xor', 64);
    fn.get(VALUES).get(word).store(8, 8);
    this.#forEachChange(fn, 64, (index) => {
      this.#pushEntry(fn, index).get(word).get(index).convert(32, 64).numeric('shru', 64);
      fn.constant(1, 64).numeric('and', 64).numeric('add', 64);
      this.#append(fn, at);
    });
  }

  #vectors(fn: FunctionBuilder, at: number): void {
    const [changed, four] = [fn.freshLocal(wasm.I32), fn.freshLocal(wasm.V128)];
    fn.block(wasm.BLOCK, () => {
      for (let first = 0; first < VECTORS_A_CALL; first += 4) {
        const [now, before] = [4 * first, 4 * first + VECTOR_COPY];
        if (first > 0) fn.get(COUNT).constant(first).numeric('gts').numeric('eqz').op(wasm.BR_IF, 0);
        fn.get(VALUES).simd('load', 0, now).tee(four).get(VALUES).simd('load', 0, before).simd('ne').simd('bitmask');
        fn.constant(first).numeric('shl').get(changed).numeric('or').set(changed);
        fn.get(VALUES).get(four).simd('store', 0, before);
      }
    });
    this.#forEachChange(fn.get(changed), 32, (index) => {
      fn.get(index).constant(2).numeric('shl').get(VALUES).numeric('add').load(4, 0);
      this.#appendDigits(fn, at, true);
      this.#append(this.#pushEntry(fn, index), at);
    });
  }

  /** Returns from the function if some words are as their copy, which follows them. Otherwise it renews the copy. */
  #returnIfSame(fn: FunctionBuilder, pushBytes: () => FunctionBuilder): void {
    const [word, end, copy, changed] = [0, 0, 0, 0].map(() => fn.freshLocal(wasm.I32));
    fn.get(VALUES).set(word).getSlot(this.#everything).set(changed);
    pushBytes().get(VALUES).numeric('add').tee(end).set(copy);
    fn.block(wasm.LOOP, () => {
      fn.get(word).load(4, 0).get(copy).load(4, 0).numeric('xor').get(changed).numeric('or').set(changed);
      fn.get(copy).get(word).load(4, 0).store(4, 0);
      for (const address of [word, copy]) fn.get(address).constant(4).numeric('add').set(address);
      fn.get(word).get(end).numeric('ne').op(wasm.BR_IF, 0);
    });
    fn.get(changed).numeric('eqz');
    fn.block(wasm.IF, () => fn.op(wasm.RETURN));
  }

  /** Writes the number whose words lie from `VALUES` on, low first. */
  #appendNumber(fn: FunctionBuilder, at: number, pushBytes: () => FunctionBuilder): void {
    const top = fn.freshLocal(wasm.I32);
    const stepDown = (): FunctionBuilder => fn.get(top).constant(4).numeric('sub').tee(top);
    pushBytes().get(VALUES).numeric('add').set(top);
    fn.block(wasm.LOOP, () => {
      stepDown().load(4, 0).numeric('eqz');
      fn.get(top).get(VALUES).numeric('ne').numeric('and').op(wasm.BR_IF, 0);
    });
    this.#appendDigits(fn.get(top).load(4, 0), at, true);
    fn.block(wasm.LOOP, () => {
      fn.get(top).get(VALUES).numeric('ne');
      fn.block(wasm.IF, () => {
        this.#appendDigits(stepDown().load(4, 0), at, false);
        fn.op(wasm.BR, 1);
      });
    });
  }

  /** One value of `COUNT` words. */
  #wide(fn: FunctionBuilder, at: number): void {
    const pushBytes = (): FunctionBuilder => fn.get(COUNT).constant(2).numeric('shl');
    this.#returnIfSame(fn, pushBytes);
    this.#appendNumber(fn, at, pushBytes);
    this.#append(fn.get(TABLE).load(8, 0), at);
  }

  /** One value of `COUNT` bits: its words, and then as many that mark the bits that are z. */
  #floating(fn: FunctionBuilder, at: number): void {
    const [size, word, floats] = [0, 0, 0].map(() => fn.freshLocal(wasm.I32));
    fn.get(COUNT).constant(31).numeric('add').constant(5).numeric('shru').constant(2).numeric('shl').set(size);
    this.#returnIfSame(fn, () => fn.get(size).constant(1).numeric('shl'));
    fn.get(COUNT).constant(1).numeric('eq').set(floats);
    fn.block(wasm.LOOP, () => {
      fn.get(VALUES).get(size).numeric('add').get(word).numeric('add').load(4, 0).get(floats).numeric('or').set(floats);
      fn.get(word).constant(4).numeric('add').tee(word).get(size).numeric('ne').op(wasm.BR_IF, 0);
    });
    fn.get(floats).numeric('eqz');
    fn.block(wasm.IF, () => this.#appendNumber(fn, at, () => fn.get(size)));
    fn.get(floats).block(wasm.IF, () => this.#appendStates(fn, at, size));
    this.#append(fn.get(TABLE).load(8, 0), at);
  }

  /** Writes `COUNT` digits one by one. The local `size` has the bytes from a bit to that which says whether it is z. */
  #appendStates(fn: FunctionBuilder, at: number, size: number): void {
    const word = fn.freshLocal(wasm.I32);
    const bitOfWord = (): FunctionBuilder => fn.load(4, 0).get(COUNT).numeric('shru').constant(1).numeric('and');
    fn.get(at).constant('b'.charCodeAt(0)).store(1, 0);
    fn.get(COUNT).constant(1).numeric('ne').get(at).numeric('add').set(at);
    fn.block(wasm.LOOP, () => {
      fn.get(COUNT).constant(1).numeric('sub').tee(COUNT).constant(5).numeric('shru').constant(2).numeric('shl');
      fn.get(VALUES).numeric('add').set(word);
      fn.get(at).constant('z'.charCodeAt(0)).get(word);
      bitOfWord().constant('0'.charCodeAt(0)).numeric('add').get(word).get(size).numeric('add');
      bitOfWord().op(wasm.SELECT).store(1, 0);
      fn.get(at).constant(1).numeric('add').set(at);
      fn.get(COUNT).op(wasm.BR_IF, 0);
    });
  }
}
