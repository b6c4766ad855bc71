/** What each instruction does, as the AVR Instruction Set Manual has it. translate/emit.ts is the same in WebAssembly. */
import type { Instruction, Mnemonic } from './decode.ts';
import { C, DATA, EIND, H, I, N, POINTER, RAMPZ, S, T, V, Z } from './layout.ts';
import type { AvrMachine } from './machine.ts';

/** The program counter and the cycle count have already moved past the instruction. */
export type InstructionAction = (machine: AvrMachine, instruction: Instruction) => void;

function setResult(state: Uint8Array, result: number, overflow: number, sign = result >> 7): number {
  state[Z] = result === 0 ? 1 : 0;
  state[N] = sign;
  state[V] = overflow;
  state[S] = sign ^ overflow;
  return result;
}

function add(state: Uint8Array, a: number, b: number, carry: number): number {
  const sum = a + b + carry;
  state[C] = sum >> 8;
  state[H] = ((a & 15) + (b & 15) + carry) >> 4;
  return setResult(state, sum & 0xff, (((a ^ sum) & (b ^ sum)) >> 7) & 1);
}

function subtract(state: Uint8Array, a: number, b: number, borrow = 0): number {
  const difference = a - b - borrow;
  state[C] = difference < 0 ? 1 : 0;
  state[H] = (a & 15) - (b & 15) - borrow < 0 ? 1 : 0;
  return setResult(state, difference & 0xff, (((a ^ b) & (a ^ difference)) >> 7) & 1);
}

/** Z stays set only if every byte so far was zero. */
function subtractMore(state: Uint8Array, a: number, b: number): number {
  const zero = state[Z];
  const result = subtract(state, a, b, state[C]);
  state[Z] &= zero;
  return result;
}

function shiftRight(state: Uint8Array, a: number, top: number): number {
  state[C] = a & 1;
  return setResult(state, (top << 7) | (a >> 1), top ^ (a & 1));
}

type Arithmetic = (state: Uint8Array, a: number, b: number) => number;

const withRegister =
  (compute: Arithmetic): InstructionAction =>
  ({ state }, { d, r }) => {
    state[DATA + d] = compute(state, state[DATA + d], state[DATA + r]);
  };

const withConstant =
  (compute: Arithmetic): InstructionAction =>
  ({ state }, { d, k }) => {
    state[DATA + d] = compute(state, state[DATA + d], k);
  };

const onWord =
  (direction: 1 | -1): InstructionAction =>
  (machine, { d, k }) => {
    const before = machine.pair(d);
    const after = (before + direction * k) & 0xffff;
    const [rose, fell] = [(~before & after) >> 15, (before & ~after) >> 15];
    machine.state[C] = direction > 0 ? fell : rose;
    machine.setPair(d, setResult(machine.state, after, direction > 0 ? rose : fell, after >> 15));
  };

const signedByte = (byte: number): number => (byte << 24) >> 24;

const multiply =
  (signedFactors: 0 | 1 | 2, shift: 0 | 1): InstructionAction =>
  (machine, { d, r }) => {
    const { state } = machine;
    const a = signedFactors > 0 ? signedByte(state[DATA + d]) : state[DATA + d];
    const b = signedFactors > 1 ? signedByte(state[DATA + r]) : state[DATA + r];
    const result = ((a * b) << shift) & 0xffff;
    state[C] = ((a * b) >> 15) & 1;
    state[Z] = result === 0 ? 1 : 0;
    machine.setPair(0, result);
  };

function branchIf(machine: AvrMachine, taken: boolean, target: number): void {
  if (!taken) return;
  machine.pc = target;
  machine.cycle++;
}

function skipIf(machine: AvrMachine, skipped: boolean): void {
  if (!skipped) return;
  const { next, words } = machine.program.at(machine.pc);
  machine.pc = next;
  machine.cycle += words;
}

const skipOnIoBit =
  (set: boolean): InstructionAction =>
  (machine, { k, r }) => {
    const value = machine.load(k, 1 << r);
    skipIf(machine, value >= 0 && (((value >> r) & 1) === 1) === set);
  };

const readFlash =
  (extended: boolean): InstructionAction =>
  (machine, { d, step }) => {
    const { state, program } = machine;
    const address = machine.pair(POINTER.Z) | (extended ? state[DATA + RAMPZ] << 16 : 0);
    state[DATA + d] = program.flash[address & (program.flash.length - 1)];
    if (step === 0) return;
    machine.setPair(POINTER.Z, address + 1);
    if (extended) state[DATA + RAMPZ] = (address + 1) >> 16;
  };

const indirect = (machine: AvrMachine, extended: boolean): number =>
  (machine.pair(POINTER.Z) | (extended ? machine.state[DATA + EIND] << 16 : 0)) & machine.program.lastWord;

const and: Arithmetic = (state, a, b) => setResult(state, a & b, 0);
const or: Arithmetic = (state, a, b) => setResult(state, a | b, 0);

export const OPERATIONS: Readonly<Record<Mnemonic, InstructionAction>> = {
  add: withRegister((state, a, b) => add(state, a, b, 0)),
  adc: withRegister((state, a, b) => add(state, a, b, state[C])),
  sub: withRegister(subtract),
  sbc: withRegister(subtractMore),
  and: withRegister(and),
  or: withRegister(or),
  eor: withRegister((state, a, b) => setResult(state, a ^ b, 0)),
  cp: ({ state }, { d, r }) => subtract(state, state[DATA + d], state[DATA + r]),
  cpc: ({ state }, { d, r }) => subtractMore(state, state[DATA + d], state[DATA + r]),
  cpi: ({ state }, { d, k }) => subtract(state, state[DATA + d], k),
  mov: ({ state }, { d, r }) => {
    state[DATA + d] = state[DATA + r];
  },
  movw: (machine, { d, r }) => machine.setPair(d, machine.pair(r)),
  subi: withConstant(subtract),
  sbci: withConstant(subtractMore),
  andi: withConstant(and),
  ori: withConstant(or),
  ldi: ({ state }, { d, k }) => {
    state[DATA + d] = k;
  },
  adiw: onWord(1),
  sbiw: onWord(-1),
  com: withConstant((state, a) => {
    state[C] = 1;
    return setResult(state, a ^ 0xff, 0);
  }),
  neg: withConstant((state, a) => subtract(state, 0, a)),
  swap: withConstant((_, a) => (a << 4) | (a >> 4)),
  inc: withConstant((state, a) => setResult(state, (a + 1) & 0xff, a === 0x7f ? 1 : 0)),
  dec: withConstant((state, a) => setResult(state, (a - 1) & 0xff, a === 0x80 ? 1 : 0)),
  asr: withConstant((state, a) => shiftRight(state, a, a >> 7)),
  lsr: withConstant((state, a) => shiftRight(state, a, 0)),
  ror: withConstant((state, a) => shiftRight(state, a, state[C])),
  mul: multiply(0, 0),
  muls: multiply(2, 0),
  mulsu: multiply(1, 0),
  fmul: multiply(0, 1),
  fmuls: multiply(2, 1),
  fmulsu: multiply(1, 1),

  bset: (machine, { r }) => {
    machine.state[r] = 1;
    machine.shielded = r === I;
  },
  bclr: ({ state }, { r }) => {
    state[r] = 0;
  },
  bst: ({ state }, { d, r }) => {
    state[T] = (state[DATA + d] >> r) & 1;
  },
  bld: ({ state }, { d, r }) => {
    state[DATA + d] = (state[DATA + d] & ~(1 << r)) | (state[T] << r);
  },
  sbi: (machine, { k, r }) => machine.storeBit(k, 1 << r, true),
  cbi: (machine, { k, r }) => machine.storeBit(k, 1 << r, false),

  load: (machine, { d, k }) => machine.loadInto(d, k),
  store: (machine, { d, k, movesFrame }) => machine.store(k, machine.state[DATA + d], movesFrame),
  ld: (machine, { d, r, k, step }) => {
    const pointer = machine.pair(r);
    if (machine.loadInto(d, (pointer + Math.min(step, 0) + k) & 0xffff) && step !== 0)
      machine.setPair(r, pointer + step);
  },
  st: (machine, { d, r, k, step }) => {
    const pointer = machine.pair(r);
    machine.store((pointer + Math.min(step, 0) + k) & 0xffff, machine.state[DATA + d], false);
    if (step !== 0) machine.setPair(r, pointer + step);
  },
  lpm: readFlash(false),
  elpm: readFlash(true),
  push: (machine, { d }) => machine.push(machine.state[DATA + d]),
  pop: (machine, { d }) => {
    machine.state[DATA + d] = machine.pop();
  },

  jmp: (machine, { k }) => {
    machine.pc = k;
  },
  ijmp: (machine) => {
    machine.pc = indirect(machine, false);
  },
  eijmp: (machine) => {
    machine.pc = indirect(machine, true);
  },
  call: (machine, { k }) => machine.call(k),
  icall: (machine) => machine.call(indirect(machine, false)),
  eicall: (machine) => machine.call(indirect(machine, true)),
  ret: (machine) => machine.return(),
  reti: (machine) => {
    machine.return();
    machine.state[I] = 1;
    machine.shielded = true;
  },
  brbs: (machine, { r, k }) => branchIf(machine, machine.state[r] === 1, k),
  brbc: (machine, { r, k }) => branchIf(machine, machine.state[r] === 0, k),
  cpse: (machine, { d, r }) => skipIf(machine, machine.state[DATA + d] === machine.state[DATA + r]),
  sbrc: (machine, { d, r }) => skipIf(machine, ((machine.state[DATA + d] >> r) & 1) === 0),
  sbrs: (machine, { d, r }) => skipIf(machine, ((machine.state[DATA + d] >> r) & 1) === 1),
  sbic: skipOnIoBit(false),
  sbis: skipOnIoBit(true),

  nop: () => {},
  sleep: (machine) => {
    machine.stop = 'sleep';
  },
  wdr: (machine) => {
    machine.lastWdr = machine.cycle;
  },
  spm: (machine) => machine.fail({ kind: 'spm', pc: machine.lastPc }),
  illegal: (machine) => machine.fail({ kind: 'illegal', pc: machine.lastPc }),
};
