/** What each instruction does, in WebAssembly. Tests hold it to the interpreter in machine/operations.ts. */
import { type Instruction, type Mnemonic, maskAfter } from '../machine/decode.ts';
import {
  C,
  DATA,
  EIND,
  FLASH,
  H,
  I,
  N,
  POINTER,
  RAMPZ,
  S,
  SPH,
  SPL,
  SREG,
  T,
  UNWATCHED,
  V,
  Z,
} from '../machine/layout.ts';
import type { BlockWriter } from './block-writer.ts';
import {
  add,
  and,
  below,
  bit,
  type CodeValue,
  equal,
  load,
  mul,
  not,
  or,
  sar,
  shl,
  shr,
  store,
  sub,
  xor,
} from './code.ts';

type Emitter = (out: BlockWriter, instruction: Instruction) => void;
/** Sets the flags, and gives the result. */
type Arithmetic = (out: BlockWriter, a: CodeValue, b: CodeValue) => CodeValue;

function setResult(
  out: BlockWriter,
  result: CodeValue,
  overflow: CodeValue,
  signBit = 7,
  zero: CodeValue = not(result),
): CodeValue {
  out.setFlag(Z, zero);
  out.setFlag(N, shr(result, signBit));
  out.setFlag(V, overflow);
  out.setFlag(S, xor(shr(result, signBit), overflow));
  return result;
}

const carrying =
  (subtracts: boolean, chained: boolean): Arithmetic =>
  (out, a, b) => {
    const operate = subtracts ? sub : add;
    const wide = out.hold(chained ? operate(operate(a, b), out.flag(C)) : operate(a, b));
    const result = out.hold(and(wide, 0xff));
    const zero = subtracts && chained ? and(not(result), out.flag(Z)) : not(result);
    out.setFlag(C, bit(wide, 8));
    out.setFlag(H, bit(xor(xor(a, b), result), 4));
    return setResult(out, result, shr(and(xor(a, result), xor(b, subtracts ? a : result)), 7), 7, zero);
  };
const [subtract, subtractMore] = [carrying(true, false), carrying(true, true)];

const logic =
  (operate: (a: CodeValue, b: CodeValue) => CodeValue): Arithmetic =>
  (out, a, b) =>
    setResult(out, out.hold(operate(a, b)), 0);

const counting =
  (by: number, overflowsAt: number): Arithmetic =>
  (out, a) =>
    setResult(out, out.hold(and(add(a, by), 0xff)), equal(a, overflowsAt));

function shiftRight(out: BlockWriter, a: CodeValue, top: CodeValue): CodeValue {
  const result = out.hold(or(top, shr(a, 1)));
  out.setFlag(C, and(a, 1));
  return setResult(out, result, xor(shr(result, 7), and(a, 1)));
}

const withRegister =
  (compute: Arithmetic): Emitter =>
  (out, { d, r }) =>
    out.setRegister(d, compute(out, out.register(d), out.register(r)));

const withConstant =
  (compute: Arithmetic): Emitter =>
  (out, { d, k }) =>
    out.setRegister(d, compute(out, out.register(d), k));

const onWord =
  (subtracts: boolean): Emitter =>
  (out, { d, k }) => {
    const before = out.hold(out.pair(d));
    const wide = out.hold(add(before, subtracts ? -k : k));
    const after = out.hold(and(wide, 0xffff));
    out.setFlag(C, bit(wide, 16));
    setResult(out, after, shr(and(xor(before, after), subtracts ? before : after), 15), 15);
    out.setPair(d, after);
  };

const multiply =
  (signedFactors: 0 | 1 | 2, shift: 0 | 1): Emitter =>
  (out, { d, r }) => {
    const [a, b] = [d, r].map((number, at) =>
      at < signedFactors ? sar(shl(out.register(number), 24), 24) : out.register(number),
    );
    const product = out.hold(mul(a, b));
    const result = out.hold(and(shl(product, shift), 0xffff));
    out.setFlag(C, bit(product, 15));
    out.setFlag(Z, not(result));
    out.setPair(0, result);
  };

function bitsKept(out: BlockWriter, { d, next }: Instruction): CodeValue {
  const { constant, by } = maskAfter(out.program.at(next), d);
  return by === undefined ? constant : out.register(by);
}

const throughPointer =
  (stores: boolean): Emitter =>
  (out, instruction) => {
    const { d, r, k, step } = instruction;
    const address = out.hold(and(add(out.pair(r), Math.min(step, 0) + k), 0xffff));
    if (stores) {
      out.handBackIf(or(out.outsideRam(address), below(address, load(4, UNWATCHED))));
      out.emit(store(1, DATA, out.register(d), address));
    } else out.setRegister(d, out.read(address, bitsKept(out, instruction)));
    if (step !== 0) out.setPair(r, add(address, Math.max(step, 0)));
  };

const readFlash =
  (extended: boolean): Emitter =>
  (out, { d, step }) => {
    const pointer = out.pair(POINTER.Z);
    const address = out.hold(extended ? or(pointer, shl(load(1, DATA + RAMPZ), 16)) : pointer);
    out.setRegister(d, load(1, FLASH, and(address, out.program.flash.length - 1)));
    if (step === 0) return;
    out.setPair(POINTER.Z, add(address, 1));
    if (extended) out.emit(store(1, DATA + RAMPZ, shr(add(address, 1), 16)));
  };

const indirect = (out: BlockWriter, extended: boolean): CodeValue =>
  extended ? or(out.pair(POINTER.Z), shl(load(1, DATA + EIND), 16)) : out.pair(POINTER.Z);

function call(out: BlockWriter, next: number, target: CodeValue): void {
  out.push(Array.from({ length: out.program.pcBytes }, (_, byte) => (next >> (8 * byte)) & 0xff));
  out.jump(target);
}

const returnAddress = (out: BlockWriter): CodeValue =>
  out.pop(out.program.pcBytes).reduce((address, byte) => or(shl(address, 8), byte));

const skipIf =
  (condition: (out: BlockWriter, instruction: Instruction) => CodeValue): Emitter =>
  (out, instruction) => {
    const { next, words } = out.program.at(instruction.next);
    out.branchIf(condition(out, instruction), next, words);
  };

const FLAGS = [C, Z, N, V, S, H, T, I];

function loadDirect(out: BlockWriter, instruction: Instruction): void {
  const { d, k } = instruction;
  if (k === SREG)
    out.setRegister(
      d,
      FLAGS.map((flag) => shl(out.flag(flag), flag)).reduce((all, flag) => or(all, flag)),
    );
  else if (k >= out.program.memory.ramStart || k === SPL || k === SPH) out.setRegister(d, load(1, DATA + k));
  else out.setRegister(d, out.read(k, bitsKept(out, instruction)));
}

function storeDirect(out: BlockWriter, { d, k }: Instruction): void {
  const value = out.register(d);
  if (k === SREG) {
    out.handBackIfPending();
    out.shieldIf(below(out.flag(I), shr(value, I)));
    for (const flag of FLAGS) out.assign(flag, bit(value, flag));
    return;
  }
  if (k === SPL) out.guardStack(out.hold(add(or(value, shl(load(1, DATA + SPH), 8)), 1)), 1);
  else if (k !== SPH) out.handBackIf(below(k, load(4, UNWATCHED)));
  out.emit(store(1, DATA + k, value));
}

export const EMITTERS: Readonly<Partial<Record<Mnemonic, Emitter>>> = {
  add: withRegister(carrying(false, false)),
  adc: withRegister(carrying(false, true)),
  sub: withRegister(subtract),
  sbc: withRegister(subtractMore),
  and: withRegister(logic(and)),
  or: withRegister(logic(or)),
  eor: withRegister(logic(xor)),
  cp: (out, { d, r }) => subtract(out, out.register(d), out.register(r)),
  cpc: (out, { d, r }) => subtractMore(out, out.register(d), out.register(r)),
  cpi: (out, { d, k }) => subtract(out, out.register(d), k),
  mov: (out, { d, r }) => out.setRegister(d, out.register(r)),
  movw: (out, { d, r }) => {
    for (const byte of [0, 1]) out.setRegister(d + byte, out.register(r + byte));
  },
  subi: withConstant(subtract),
  sbci: withConstant(subtractMore),
  andi: withConstant(logic(and)),
  ori: withConstant(logic(or)),
  ldi: (out, { d, k }) => out.setRegister(d, k),
  adiw: onWord(false),
  sbiw: onWord(true),
  com: withConstant((out, a) => {
    out.setFlag(C, 1);
    return logic(xor)(out, a, 0xff);
  }),
  neg: withConstant((out, a) => subtract(out, 0, a)),
  swap: withConstant((_, a) => and(or(shl(a, 4), shr(a, 4)), 0xff)),
  inc: withConstant(counting(1, 0x7f)),
  dec: withConstant(counting(-1, 0x80)),
  asr: withConstant((out, a) => shiftRight(out, a, and(a, 0x80))),
  lsr: withConstant((out, a) => shiftRight(out, a, 0)),
  ror: withConstant((out, a) => shiftRight(out, a, shl(out.flag(C), 7))),
  mul: multiply(0, 0),
  muls: multiply(2, 0),
  mulsu: multiply(1, 0),
  fmul: multiply(0, 1),
  fmuls: multiply(2, 1),
  fmulsu: multiply(1, 1),

  bset: (out, { r }) => {
    if (r === I) {
      out.handBackIfPending();
      out.shieldIf(1);
    }
    out.assign(r, 1);
  },
  bclr: (out, { r }) => out.assign(r, 0),
  bst: (out, { d, r }) => out.setFlag(T, bit(out.register(d), r)),
  bld: (out, { d, r }) => out.setRegister(d, or(and(out.register(d), ~(1 << r)), shl(out.flag(T), r))),

  load: loadDirect,
  store: storeDirect,
  ld: throughPointer(false),
  st: throughPointer(true),
  lpm: readFlash(false),
  elpm: readFlash(true),
  push: (out, { d }) => out.push([out.register(d)]),
  pop: (out, { d }) => out.setRegister(d, out.pop(1)[0]),

  jmp: (out, { k }) => out.jump(k),
  ijmp: (out) => out.jump(indirect(out, false)),
  eijmp: (out) => out.jump(indirect(out, true)),
  call: (out, { next, k }) => call(out, next, k),
  icall: (out, { next }) => call(out, next, indirect(out, false)),
  eicall: (out, { next }) => call(out, next, indirect(out, true)),
  ret: (out) => out.jump(returnAddress(out)),
  reti: (out) => {
    out.handBackIfPending();
    const target = returnAddress(out);
    out.shieldIf(1);
    out.assign(I, 1);
    out.jump(target);
  },
  brbs: (out, { r, k }) => out.branchIf(out.flag(r), k, 1),
  brbc: (out, { r, k }) => out.branchIf(not(out.flag(r)), k, 1),
  cpse: skipIf((out, { d, r }) => equal(out.register(d), out.register(r))),
  sbrc: skipIf((out, { d, r }) => not(bit(out.register(d), r))),
  sbrs: skipIf((out, { d, r }) => bit(out.register(d), r)),
  sbic: skipIf((out, { k, r }) => not(bit(out.read(k, 1 << r), r))),
  sbis: skipIf((out, { k, r }) => bit(out.read(k, 1 << r), r)),
  nop: () => {},
};
