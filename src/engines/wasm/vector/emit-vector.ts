/**
 * A loop that takes a template's step for four instances at a time, with no branches.
 *
 * A value is a vector of 32-bit lanes. A one-bit value is a mask, all ones or all zeros, as `select` wants it. What
 * SIMD has no instruction for is done lane by lane by the scalar emitter.
 */
import { ones } from '../../../values/bits.ts';
import * as wasm from '../../../wasm/opcodes.ts';
import { LANES } from '../circuit/layout.ts';
import type { Action, Step, WriteAction } from '../circuit/step.ts';
import { emitAction } from '../codegen/emit-action.ts';
import { ExprEmitter } from '../codegen/emit-expr.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { CodeScope, Computation, operandsOf } from '../codegen/tree.ts';
import { type Expr, isConst, isOnes, isZero, LANE } from '../graph/expr.ts';
import { Facts } from '../graph/facts.ts';

/** Where a parameter lies in the program's own area: one value for all instances, or one for each. */
export interface ParameterPlace {
  readonly offset: number;
  readonly shared: boolean;
}

const NATIVE = new Set([
  'load',
  'read',
  'not',
  'and',
  'or',
  'xor',
  'add',
  'sub',
  'mul',
  'eq',
  'ltu',
  'lts',
  'mux',
  'concat',
  'slice',
  'sext',
]);
const EACH_LANE = Array.from({ length: LANES }, (_, lane) => lane);

export const isNative = (e: Expr): boolean =>
  NATIVE.has(e.op) && e.width <= 32 && e.args.every(({ width }) => width <= 32);

const sizeOf = (stride: number): 1 | 2 | 4 => Math.min(stride, 4) as 1 | 2 | 4;

class VectorEmitter {
  readonly fn = new FunctionBuilder();
  readonly #module: ModuleBuilder;
  readonly #places: readonly ParameterPlace[];
  /** Four times the number of the first instance of this round. */
  readonly #offset = this.fn.freshLocal(wasm.I32);
  /** One local for a vector, or one for each lane. */
  readonly #locals = new Map<Expr, readonly number[]>();

  constructor(module: ModuleBuilder, places: readonly ParameterPlace[]) {
    this.#module = module;
    this.#places = places;
  }

  emit({ assigns, actions }: Step, lanes: number): void {
    const { fn } = this;
    fn.block(wasm.LOOP, () => {
      for (const { condition, operands } of actions) for (const e of [...operands, condition]) this.#computeCone(e);
      for (const { value } of assigns) this.#computeCone(value);
      for (const action of actions) this.#write(action as Action & WriteAction);
      for (const { slot, value } of assigns) {
        fn.get(this.#offset);
        this.#push(value).simd('store', 0, slot.index);
      }
      fn.get(this.#offset)
        .constant(4 * LANES)
        .numeric('add')
        .tee(this.#offset);
      fn.constant(4 * lanes)
        .numeric('ltu')
        .op(wasm.BR_IF, 0);
    });
  }

  /** Depth first, and the later arm of a choice before the earlier, which keeps few values alive along a `case`. */
  #computeCone(root: Expr): void {
    for (const stack = [root]; stack.length > 0; ) {
      const e = stack[stack.length - 1];
      const missing = e.args.findLast((arg) => !isConst(arg) && !this.#locals.has(arg));
      if (missing && !this.#locals.has(e)) stack.push(missing);
      else if (!isConst(stack.pop() as Expr) && !this.#locals.has(e)) this.#locals.set(e, this.#compute(e));
    }
  }

  #compute(e: Expr): number[] {
    const kept = (type: wasm.ValueType): number => {
      const local = this.fn.freshLocal(type);
      this.fn.set(local);
      return local;
    };
    if (isNative(e)) {
      this.#native(e);
      return [kept(wasm.V128)];
    }
    const scope = new CodeScope(new Facts(this.#module.graph));
    return EACH_LANE.map((lane) => {
      const computation = new Computation(scope, e);
      for (const expr of operandsOf(e)) {
        const operand = isConst(expr) ? undefined : new Computation(scope, expr);
        if (operand) {
          this.#pushLane(expr, lane);
          operand.local = kept(wasm.typeFor(expr.width));
        }
        computation.operands.push({ expr, computation: operand });
      }
      new ExprEmitter(this.#module, this.fn).compute(computation);
      return kept(wasm.typeFor(e.width));
    });
  }

  /** V8 makes this once, outside the loop. It would build a vector constant each time, and spill one that was loaded. */
  #splat(value: bigint): FunctionBuilder {
    return this.fn.constant(value).simd('splat');
  }

  #shift(op: 'shl' | 'shru' | 'shrs', by: number): FunctionBuilder {
    return by === 0 ? this.fn : this.fn.constant(by).simd(op);
  }

  #pushLane(e: Expr, lane: number): void {
    const locals = this.#locals.get(e);
    if (!locals) this.fn.constant(e.value, e.width);
    else if (locals.length > 1) this.fn.get(locals[lane]);
    else this.#push(e).simd('extract', lane);
  }

  /** As it is kept: a mask if it is one bit wide. */
  #pushKept(e: Expr): FunctionBuilder {
    const { fn } = this;
    const locals = this.#locals.get(e);
    if (!locals) return this.#splat(e.width === 1 ? e.value * 0xffffffffn : e.value);
    fn.get(locals[0]);
    if (locals.length === 1) return fn;
    fn.simd('splat');
    for (const lane of EACH_LANE.slice(1)) fn.get(locals[lane]).simd('replace', lane);
    return e.width === 1 ? fn.simd('negate') : fn;
  }

  /** As a number. */
  #push(e: Expr): FunctionBuilder {
    this.#pushKept(e);
    return this.#shift('shru', e.width === 1 ? 31 : 0);
  }

  #native(e: Expr): void {
    const { fn } = this;
    const { op, width } = e;
    const [a, b, c] = e.args;
    const cut = (): unknown => width < 32 && this.#splat(ones(width)).simd('and');
    const toMask = (): unknown => width === 1 && fn.simd('negate');
    switch (op) {
      case 'load': {
        const place = e.aux === LANE ? this.#places[e.index] : undefined;
        if (!place) fn.get(this.#offset).simd('load', 0, e.index);
        else if (place.shared) fn.base().simd('loadSplat', 0, place.offset);
        else fn.base().get(this.#offset).numeric('add').simd('load', 0, place.offset);
        toMask();
        return;
      }
      case 'read': {
        const size = sizeOf(Number(e.value));
        const addresses = this.#addresses(a, Number(e.value));
        for (const lane of EACH_LANE.toReversed()) fn.get(addresses).simd('extract', lane);
        this.#splat(0n);
        for (const lane of EACH_LANE) fn.simd(`loadLane${size}`, 0, e.index, (4 * lane) / size);
        toMask();
        return;
      }
      case 'not':
        this.#pushKept(a);
        if (width === 1) fn.simd('not');
        else this.#splat(ones(width)).simd('xor');
        return;
      case 'and':
      case 'or':
      case 'xor':
      case 'add':
      case 'sub':
      case 'mul':
        this.#pushKept(a);
        this.#pushKept(b);
        if (op === 'and' || op === 'or' || op === 'xor') fn.simd(op);
        else if (width === 1) fn.simd(op === 'mul' ? 'and' : 'xor');
        else {
          fn.simd(op);
          cut();
        }
        return;
      case 'eq':
      case 'ltu':
      case 'lts':
        for (const arg of e.args) {
          this.#push(arg);
          this.#shift('shl', op === 'lts' ? 32 - a.width : 0);
        }
        // The processor compares only signed numbers in one instruction.
        fn.simd(op === 'ltu' && a.width < 32 ? 'lts' : op);
        return;
      case 'mux':
        if (isZero(c) || (width === 1 && isOnes(b))) {
          this.#pushKept(a);
          this.#pushKept(isZero(c) ? b : c).simd(isZero(c) ? 'and' : 'or');
          return;
        }
        if (isZero(b)) {
          this.#pushKept(c);
          this.#pushKept(a).simd('andNot');
          return;
        }
        for (const arg of [b, c, a]) this.#pushKept(arg);
        fn.simd('select');
        return;
      case 'slice':
        this.#push(a);
        if (e.index + width === a.width && width > 1) this.#shift('shru', e.index);
        else {
          this.#shift('shl', 32 - e.index - width);
          this.#shift(width === 1 ? 'shrs' : 'shru', 32 - width);
        }
        return;
      case 'sext':
        this.#pushKept(a);
        this.#shift('shl', a.width > 1 ? 32 - a.width : 0);
        this.#shift('shrs', a.width > 1 ? 32 - a.width : 0);
        cut();
        return;
      default: {
        let offset = 0;
        let terms = 0;
        for (const part of e.args) {
          if (!isZero(part)) {
            this.#push(part);
            this.#shift('shl', offset);
            if (terms++ > 0) fn.simd('or');
          }
          offset += part.width;
        }
      }
    }
  }

  /** A local that holds each lane's word number times the stride. */
  #addresses(word: Expr, stride: number): number {
    const local = this.fn.freshLocal(wasm.V128);
    this.#push(word);
    if (Number.isInteger(Math.log2(stride))) this.#shift('shl', Math.log2(stride));
    else this.#splat(BigInt(stride)).simd('mul');
    this.fn.set(local);
    return local;
  }

  #write(action: Action & WriteAction): void {
    const { fn } = this;
    const { condition, operands, stride, address } = action;
    const [word, data, mask] = operands;
    if (mask || data.width > 32) {
      for (const lane of EACH_LANE) {
        this.#pushLane(condition, lane);
        fn.block(wasm.IF, () => emitAction(this.#module, fn, action, (i) => this.#pushLane(operands[i], lane)));
      }
      return;
    }
    // A lane that does not write stores to a spare word instead, which is quicker than asking.
    const addresses = this.#addresses(word, stride);
    fn.get(addresses);
    this.#splat(BigInt(address)).simd('add');
    fn.base().constant(this.#module.reserve(4, this)).numeric('add').simd('splat');
    this.#pushKept(condition).simd('select').set(addresses);
    const size = sizeOf(stride);
    for (const lane of EACH_LANE) {
      fn.get(addresses).simd('extract', lane);
      this.#push(data).simd(`storeLane${size}`, 0, 0, (4 * lane) / size);
    }
  }
}

/** Returns the function's index. */
export function addVectorLoop(
  module: ModuleBuilder,
  step: Step,
  lanes: number,
  places: readonly ParameterPlace[],
): number {
  const emitter = new VectorEmitter(module, places);
  emitter.emit(step, lanes);
  return module.add(emitter.fn);
}
