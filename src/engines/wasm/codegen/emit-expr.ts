/**
 * The instructions for one expression. A value of up to 32 bits is an i32 and a wider one an i64. Bits above its
 * width are 0, except where the caller says that it does not need them `clean`.
 */
import { ones } from '../../../values/bits.ts';
import * as wasm from '../../../wasm/opcodes.ts';
import { strideFor } from '../circuit/layout.ts';
import { type Expr, isConst, isOnes, isZero } from '../graph/expr.ts';
import type { FunctionBuilder } from './function-builder.ts';
import { HOST_WIDE, type ModuleBuilder } from './module-builder.ts';
import { type CodeOperand, type Computation, rotationOf } from './tree.ts';

const containerOf = (width: number): number => (width > 32 ? 64 : 32);

/** The bytes in which a limb of a memory word is kept. */
export const limbSize = (width: number, stride: number): number => (width > 32 ? 8 : Math.min(stride, 4));

export class ExprEmitter {
  readonly #module: ModuleBuilder;
  readonly #fn: FunctionBuilder;

  constructor(module: ModuleBuilder, fn: FunctionBuilder) {
    this.#module = module;
    this.#fn = fn;
  }

  push({ expr, computation }: CodeOperand, clean = true): void {
    if (!computation) this.#fn.constant(expr.value, expr.width);
    else if (computation.holder) this.compute(computation, clean);
    else this.#take(computation);
  }

  #take(computation: Computation): void {
    this.#fn.get(computation.local as number);
    if (--computation.uses === 0) this.#fn.free(computation.local as number);
  }

  #mask(width: number, clean: boolean): void {
    if (clean && width !== containerOf(width)) this.#fn.constant(ones(width), width).numeric('and', width);
  }

  /** With its sign bit at the top of the machine word. */
  #pushAtTop(operand: CodeOperand, container: number): number {
    const spare = container - operand.expr.width;
    this.push(operand, false);
    this.#fn.convert(operand.expr.width, container);
    if (spare > 0) this.#fn.constant(spare, container).numeric('shl', container);
    return spare;
  }

  compute(computation: Computation, clean = true): void {
    const fn = this.#fn;
    const { expr: e, operands, snapshot } = computation;
    const { op, width } = e;
    const [a, b] = operands;
    switch (op) {
      case 'const':
        throw new Error('a constant is never a computation');
      case 'load':
        if (snapshot) this.#take(snapshot);
        else fn.getSlot(e);
        return;
      case 'read': {
        const stride = Number(e.value);
        if (a.computation) this.#pushScaled(a, stride);
        else fn.constant(0);
        fn.load(limbSize(width, stride), e.index + (a.computation ? 0 : Number(a.expr.value) * stride));
        return;
      }
      case 'table': {
        const size = strideFor(width);
        this.#pushScaled(a, size);
        fn.base().numeric('add').load(size, this.#module.constants(this.#module.graph.tables[e.aux], size));
        return;
      }
      case 'pick':
        this.#pick(width, operands);
        return;
      case 'wide':
        this.#wide(computation);
        return;
      case 'fetch':
        this.push(a);
        fn.load(4, 4 * e.index);
        return;
      case 'not':
        this.push(a, clean);
        fn.constant(ones(width), width).numeric('xor', width);
        return;
      case 'and':
      case 'or':
      case 'xor':
        this.push(a, clean && op !== 'and');
        this.push(b, clean);
        fn.numeric(op, width);
        return;
      case 'add':
      case 'sub':
      case 'mul':
        this.push(a, false);
        this.push(b, false);
        fn.numeric(op, width);
        this.#mask(width, clean);
        return;
      case 'divu':
      case 'modu':
      case 'eq':
      case 'ltu':
        this.push(a);
        this.push(b);
        fn.numeric(op, a.expr.width);
        return;
      case 'lts':
        for (const operand of operands) this.#pushAtTop(operand, containerOf(a.expr.width));
        fn.numeric(op, a.expr.width);
        return;
      case 'shl':
      case 'shru':
      case 'shrs':
        this.#shift(op, a, b, clean);
        return;
      case 'parity':
        this.push(a);
        fn.numeric('popcnt', a.expr.width).convert(a.expr.width, 1);
        this.#mask(1, clean);
        return;
      case 'mux':
        this.#mux(a, b, operands[2], clean);
        return;
      case 'concat':
        this.#concat(e, operands);
        return;
      case 'slice': {
        const reachesTop = e.index + width === a.expr.width;
        this.push(a, clean && reachesTop);
        if (e.index > 0) fn.constant(e.index, a.expr.width).numeric('shru', a.expr.width);
        fn.convert(a.expr.width, width);
        this.#mask(width, clean && !reachesTop);
        return;
      }
      case 'sext':
        fn.constant(this.#pushAtTop(a, containerOf(width)), width).numeric('shrs', width);
        this.#mask(width, clean);
    }
  }

  #pushScaled(index: CodeOperand, size: number): void {
    this.push(index);
    if (size > 1) this.#fn.constant(size).numeric('mul');
  }

  #pick(width: number, [address, ...registers]: readonly CodeOperand[]): void {
    const fn = this.#fn;
    this.push(address);
    if (registers.every(({ computation }) => !computation?.snapshot)) {
      fn.load(width > 32 ? 8 : 4, 0);
      return;
    }
    // Some of them have been overwritten already, and are taken from their copies.
    const at = fn.local(wasm.I32);
    fn.set(at);
    for (const [i, register] of registers.entries()) {
      this.push(register);
      if (i > 0) fn.get(at).constant(register.expr.index).numeric('ne').op(wasm.SELECT);
    }
    fn.free(at);
  }

  #wide({ expr, operands }: Computation): void {
    const fn = this.#fn;
    // The result, then the two operands.
    const area = this.#module.reserve(6 * operands.length, expr);
    for (const [i, operand] of operands.entries()) {
      fn.base();
      this.push(operand);
      fn.store(4, area + 2 * operands.length + 4 * i);
    }
    fn.constant(expr.index).constant(expr.aux).base().constant(area).numeric('add').op(wasm.CALL, HOST_WIDE);
    fn.base().constant(area).numeric('add');
  }

  #shift(op: 'shl' | 'shru' | 'shrs', value: CodeOperand, amount: CodeOperand, clean: boolean): void {
    const fn = this.#fn;
    const { width } = value.expr;
    const container = containerOf(width);
    if (op !== 'shrs') this.push(value, op === 'shru');
    else fn.constant(this.#pushAtTop(value, container), width).numeric('shrs', width);
    this.push(amount);
    if (2 ** amount.expr.width <= container) fn.convert(32, width).numeric(op, width);
    else {
      // WebAssembly takes the amount modulo the word's size, and Verilog does not.
      const count = fn.local(wasm.I32);
      const ifSmall = (): FunctionBuilder => fn.get(count).constant(container).numeric('ltu').op(wasm.SELECT);
      fn.tee(count);
      if (op === 'shrs') {
        fn.constant(container - 1);
        ifSmall().convert(32, width).numeric(op, width);
      } else {
        fn.convert(32, width).numeric(op, width).constant(0, width);
        ifSmall();
      }
      fn.free(count);
    }
    this.#mask(width, clean && op !== 'shru');
  }

  #mux(select: CodeOperand, whenSet: CodeOperand, whenClear: CodeOperand, clean: boolean): void {
    const fn = this.#fn;
    const fixed = whenSet.expr.width > 1 ? undefined : [whenSet, whenClear].find(({ expr }) => isConst(expr));
    if (!fixed) {
      this.push(whenSet, clean);
      this.push(whenClear, clean);
      this.push(select);
      fn.op(wasm.SELECT);
      return;
    }
    this.push(fixed === whenSet ? whenClear : whenSet, clean);
    this.push(select);
    if ((fixed === whenSet) === isZero(fixed.expr)) fn.constant(1).numeric('xor');
    fn.numeric(isOnes(fixed.expr) ? 'or' : 'and');
  }

  #concat(e: Expr, operands: readonly CodeOperand[]): void {
    const fn = this.#fn;
    const { width } = e;
    const rotation = rotationOf(e);
    if (rotation !== undefined) {
      this.push(operands[0]);
      fn.constant(rotation, width).numeric('rotr', width);
      return;
    }
    let fixed = 0n;
    let terms = 0;
    let offset = 0;
    for (const [i, part] of e.args.entries()) {
      const source = operands[i];
      const from = part.op === 'slice' ? part.index : 0;
      if (!source.computation) fixed |= ((source.expr.value >> BigInt(from)) & ones(part.width)) << BigInt(offset);
      else {
        const working = Math.max(containerOf(width), containerOf(source.expr.width));
        const strayBelow = from > 0 && offset > 0;
        const strayAbove = from + part.width < source.expr.width && offset + part.width < containerOf(width);
        const masked = strayBelow || strayAbove;
        this.push(source, !masked);
        fn.convert(source.expr.width, working);
        if (from !== offset)
          fn.constant(Math.abs(from - offset), working).numeric(from > offset ? 'shru' : 'shl', working);
        fn.convert(working, width);
        if (masked) fn.constant(ones(part.width) << BigInt(offset), width).numeric('and', width);
        if (terms++ > 0) fn.numeric('or', width);
      }
      offset += part.width;
    }
    if (fixed === 0n && terms > 0) return;
    fn.constant(fixed, width);
    if (terms > 0) fn.numeric('or', width);
  }
}
