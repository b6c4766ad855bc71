/** Encodings and cycle counts, from the AVR Instruction Set Manual, for the AVR and AVRe+ cores. */
import type { MemoryConfig } from '../chip.ts';
import { I, IO_START, POINTER, SPH, SPL, SREG } from './layout.ts';

// biome-ignore format: a table
/** Instructions that differ only in how they give an address share a name: `jmp` is also `rjmp`, and `load` is `in` and `lds`. */
export type Mnemonic =
  | 'add' | 'adc' | 'sub' | 'sbc' | 'and' | 'or' | 'eor' | 'cp' | 'cpc' | 'mov' | 'movw'
  | 'subi' | 'sbci' | 'andi' | 'ori' | 'cpi' | 'ldi' | 'adiw' | 'sbiw'
  | 'com' | 'neg' | 'swap' | 'inc' | 'dec' | 'asr' | 'lsr' | 'ror'
  | 'mul' | 'muls' | 'mulsu' | 'fmul' | 'fmuls' | 'fmulsu'
  | 'bset' | 'bclr' | 'bst' | 'bld' | 'sbi' | 'cbi'
  | 'load' | 'store' | 'ld' | 'st' | 'lpm' | 'elpm' | 'push' | 'pop'
  | 'jmp' | 'ijmp' | 'eijmp' | 'call' | 'icall' | 'eicall' | 'ret' | 'reti'
  | 'brbs' | 'brbc' | 'cpse' | 'sbrc' | 'sbrs' | 'sbic' | 'sbis'
  | 'nop' | 'sleep' | 'wdr' | 'spm' | 'illegal';

export interface Instruction {
  name: Mnemonic;
  /** The register that it writes, or stores. */
  d: number;
  /** The other register, the pointer, or the number of a bit. */
  r: number;
  /** A constant, a displacement, a data address, or the word that it may go to. */
  k: number;
  /** What it adds to its pointer: 1 afterwards, or -1 first. */
  step: number;
  words: number;
  /** If it neither branches nor skips. */
  cycles: number;
  next: number;
  /** It is a write to SPH or SPL by which a compiled function makes room for its variables, or gives it back. */
  movesFrame: boolean;
  /** It starts a loop that only counts down to zero. */
  countdown: DelayLoop | undefined;
}

export interface DelayLoop {
  /** The counter, lowest byte first. */
  readonly registers: readonly number[];
  /** Of each turn but the last. */
  readonly cycles: number;
}

export interface ProgramMemory {
  readonly memory: MemoryConfig;
  readonly lastWord: number;
  readonly pcBytes: number;
  word(pc: number): number;
}

type Fields = Partial<Instruction>;
type Operands = (word: number, second: number, pc: number) => Fields;
/** The least chip that has the instruction: any ATmega, or one with more than so many kilobytes of flash. */
type Needs = 'ATmega' | 8 | 64 | 128;

const signed = (value: number, bits: number): number => (value << (32 - bits)) >> (32 - bits);
const d5 = (word: number): number => (word >> 4) & 31;
const none: Operands = () => ({});
const one: Operands = (word) => ({ d: d5(word) });
const two: Operands = (word) => ({ d: d5(word), r: (word & 15) | ((word >> 5) & 16) });
const immediate: Operands = (word) => ({ d: 16 + (d5(word) & 15), k: (word & 15) | ((word >> 4) & 0xf0) });
const pairs: Operands = (word) => ({ d: 2 * (d5(word) & 15), r: 2 * (word & 15) });
const upper: Operands = (word) => ({ d: 16 + (d5(word) & 15), r: 16 + (word & 15) });
const middle: Operands = (word) => ({ d: 16 + (d5(word) & 7), r: 16 + (word & 7) });
const wordImmediate: Operands = (word) => ({ d: 24 + 2 * (d5(word) & 3), k: (word & 15) | ((word >> 2) & 0x30) });
const flag: Operands = (word) => ({ r: d5(word) & 7 });
const registerBit: Operands = (word) => ({ d: d5(word), r: word & 7 });
const ioBit: Operands = (word) => ({ k: IO_START + ((word >> 3) & 31), r: word & 7 });
const io: Operands = (word) => ({ d: d5(word), k: IO_START + ((word & 15) | ((word >> 5) & 0x30)) });
const direct: Operands = (word, second) => ({ d: d5(word), k: second, words: 2 });
const relative: Operands = (word, _, pc) => ({ k: pc + 1 + signed(word, 12) });
const branch: Operands = (word, _, pc) => ({ r: word & 7, k: pc + 1 + signed(word >> 3, 7) });
const absolute: Operands = (word, second) => ({ k: (((d5(word) << 1) | (word & 1)) << 16) | second, words: 2 });
const displaced: Operands = (word) => ({
  d: d5(word),
  r: word & 8 ? POINTER.Y : POINTER.Z,
  k: (word & 7) | ((word >> 7) & 0x18) | ((word >> 8) & 0x20),
});
const through =
  (r: number, step: number): Operands =>
  (word) => ({ d: d5(word), r, step });

type Form = readonly [pattern: string, name: Mnemonic, cycles: number, operands: Operands, needs?: Needs];

const POINTER_MODES = [
  ['0001', POINTER.Z, 1],
  ['0010', POINTER.Z, -1],
  ['1001', POINTER.Y, 1],
  ['1010', POINTER.Y, -1],
  ['1100', POINTER.X, 0],
  ['1101', POINTER.X, 1],
  ['1110', POINTER.X, -1],
] as const;

const FORMS: readonly Form[] = [
  ['0000 0000 0000 0000', 'nop', 1, none],
  ['0000 0001 .... ....', 'movw', 1, pairs, 'ATmega'],
  ['0000 0010 .... ....', 'muls', 2, upper, 'ATmega'],
  ['0000 0011 0... 0...', 'mulsu', 2, middle, 'ATmega'],
  ['0000 0011 0... 1...', 'fmul', 2, middle, 'ATmega'],
  ['0000 0011 1... 0...', 'fmuls', 2, middle, 'ATmega'],
  ['0000 0011 1... 1...', 'fmulsu', 2, middle, 'ATmega'],
  ['0000 01.. .... ....', 'cpc', 1, two],
  ['0000 10.. .... ....', 'sbc', 1, two],
  ['0000 11.. .... ....', 'add', 1, two],
  ['0001 00.. .... ....', 'cpse', 1, two],
  ['0001 01.. .... ....', 'cp', 1, two],
  ['0001 10.. .... ....', 'sub', 1, two],
  ['0001 11.. .... ....', 'adc', 1, two],
  ['0010 00.. .... ....', 'and', 1, two],
  ['0010 01.. .... ....', 'eor', 1, two],
  ['0010 10.. .... ....', 'or', 1, two],
  ['0010 11.. .... ....', 'mov', 1, two],
  ['0011 .... .... ....', 'cpi', 1, immediate],
  ['0100 .... .... ....', 'sbci', 1, immediate],
  ['0101 .... .... ....', 'subi', 1, immediate],
  ['0110 .... .... ....', 'ori', 1, immediate],
  ['0111 .... .... ....', 'andi', 1, immediate],
  ['10.0 ..0. .... ....', 'ld', 2, displaced],
  ['10.0 ..1. .... ....', 'st', 2, displaced],
  ['1001 000. .... 0000', 'load', 2, direct],
  ['1001 001. .... 0000', 'store', 2, direct],
  ...POINTER_MODES.flatMap(([bits, pointer, step]): Form[] => [
    [`1001 000. .... ${bits}`, 'ld', 2, through(pointer, step)],
    [`1001 001. .... ${bits}`, 'st', 2, through(pointer, step)],
  ]),
  ['1001 000. .... 0100', 'lpm', 3, through(POINTER.Z, 0), 'ATmega'],
  ['1001 000. .... 0101', 'lpm', 3, through(POINTER.Z, 1), 'ATmega'],
  ['1001 000. .... 0110', 'elpm', 3, through(POINTER.Z, 0), 64],
  ['1001 000. .... 0111', 'elpm', 3, through(POINTER.Z, 1), 64],
  ['1001 000. .... 1111', 'pop', 2, one],
  ['1001 001. .... 1111', 'push', 2, one],
  ['1001 010. .... 0000', 'com', 1, one],
  ['1001 010. .... 0001', 'neg', 1, one],
  ['1001 010. .... 0010', 'swap', 1, one],
  ['1001 010. .... 0011', 'inc', 1, one],
  ['1001 010. .... 0101', 'asr', 1, one],
  ['1001 010. .... 0110', 'lsr', 1, one],
  ['1001 010. .... 0111', 'ror', 1, one],
  ['1001 010. .... 1010', 'dec', 1, one],
  ['1001 010. .... 110.', 'jmp', 3, absolute, 8],
  ['1001 010. .... 111.', 'call', 4, absolute, 8],
  ['1001 0100 0... 1000', 'bset', 1, flag],
  ['1001 0100 1... 1000', 'bclr', 1, flag],
  ['1001 0100 0000 1001', 'ijmp', 2, none],
  ['1001 0100 0001 1001', 'eijmp', 2, none, 128],
  ['1001 0101 0000 1001', 'icall', 3, none],
  ['1001 0101 0001 1001', 'eicall', 3, none, 128],
  ['1001 0101 0000 1000', 'ret', 4, none],
  ['1001 0101 0001 1000', 'reti', 4, none],
  ['1001 0101 1000 1000', 'sleep', 1, none],
  // With no debugger, `break` does nothing.
  ['1001 0101 1001 1000', 'nop', 1, none, 'ATmega'],
  ['1001 0101 1010 1000', 'wdr', 1, none],
  ['1001 0101 1100 1000', 'lpm', 3, () => ({ r: POINTER.Z })],
  ['1001 0101 1101 1000', 'elpm', 3, () => ({ r: POINTER.Z }), 64],
  ['1001 0101 1110 1000', 'spm', 1, none, 'ATmega'],
  ['1001 0110 .... ....', 'adiw', 2, wordImmediate],
  ['1001 0111 .... ....', 'sbiw', 2, wordImmediate],
  ['1001 1000 .... ....', 'cbi', 2, ioBit],
  ['1001 1001 .... ....', 'sbic', 1, ioBit],
  ['1001 1010 .... ....', 'sbi', 2, ioBit],
  ['1001 1011 .... ....', 'sbis', 1, ioBit],
  ['1001 11.. .... ....', 'mul', 2, two, 'ATmega'],
  ['1011 0... .... ....', 'load', 1, io],
  ['1011 1... .... ....', 'store', 1, io],
  ['1100 .... .... ....', 'jmp', 2, relative],
  ['1101 .... .... ....', 'call', 3, relative],
  ['1110 .... .... ....', 'ldi', 1, immediate],
  ['1111 00.. .... ....', 'brbs', 1, branch],
  ['1111 01.. .... ....', 'brbc', 1, branch],
  ['1111 100. .... 0...', 'bld', 1, registerBit],
  ['1111 101. .... 0...', 'bst', 1, registerBit],
  ['1111 110. .... 0...', 'sbrc', 1, registerBit],
  ['1111 111. .... 0...', 'sbrs', 1, registerBit],
];

const bitsOf = (text: string): number => Number.parseInt(text.replaceAll(' ', ''), 2);
const MATCHERS = FORMS.map((form) => ({
  form,
  mask: bitsOf(form[0].replaceAll('0', '1').replaceAll('.', '0')),
  value: bitsOf(form[0].replaceAll('.', '0')),
}));

const STACKS_PC = new Set<Mnemonic>(['call', 'icall', 'eicall', 'ret', 'reti']);
const GOES_TO_K = new Set<Mnemonic>(['jmp', 'call', 'brbs', 'brbc']);

function has({ family, flashBytes }: MemoryConfig, needs: Needs | undefined): boolean {
  return typeof needs === 'number' ? flashBytes > needs * 1024 : needs === undefined || family === needs;
}

function decodeAlone(code: ProgramMemory, pc: number): Instruction {
  const word = code.word(pc);
  const form = MATCHERS.find(({ mask, value }) => (word & mask) === value)?.form;
  const [, named, cycles, operands] = form && has(code.memory, form[4]) ? form : (['', 'illegal', 1, none] as const);
  const { d = 0, r = 0, k = 0, step = 0, words = 1 } = operands(word, code.word(pc + 1), pc);
  // The manual leaves the result undefined if the pointer that is stepped is also the data.
  const name = step !== 0 && (d & ~1) === r ? 'illegal' : named;
  return {
    name,
    d,
    r,
    k: GOES_TO_K.has(name) ? k & code.lastWord : k,
    step,
    words,
    cycles: cycles + (STACKS_PC.has(name) ? code.pcBytes - 2 : 0),
    next: (pc + words) & code.lastWord,
    movesFrame: false,
    countdown: undefined,
  };
}

/** `dec`, `sbiw` or `subi` by one and any `sbci` after it, with instructions that only take time, and `brne`. */
function countdownAt(code: ProgramMemory, pc: number): DelayLoop | undefined {
  const LONGEST = 12;
  const ZERO_FLAG = 1;
  const registers: number[] = [];
  let borrows = false;
  let cycles = 0;
  for (let at = pc, count = 0; count < LONGEST; count++) {
    const { name, d, r, k, next, cycles: own } = decodeAlone(code, at);
    cycles += own;
    at = next;
    if (name === 'nop' || (name === 'jmp' && k === next)) continue;
    if (registers.length === 0 && (name === 'dec' || ((name === 'subi' || name === 'sbiw') && k === 1))) {
      registers.push(...(name === 'sbiw' ? [d, d + 1] : [d]));
      borrows = name !== 'dec';
    } else if (borrows && name === 'sbci' && k === 0 && !registers.includes(d) && registers.length < 6)
      registers.push(d);
    else if (name === 'brbc' && r === ZERO_FLAG && k === pc && registers.length > 0)
      return { registers, cycles: cycles + 1 };
    else break;
  }
  return undefined;
}

/** GCC moves the stack pointer by saving SREG, `cli`, and writes to SPH, SREG and SPL. A task switch does not. */
function movesFrameAt(code: ProgramMemory, pc: number): boolean {
  const [save, disable, ...writes] = [-2, -1, 0, 1, 2].map((offset) => decodeAlone(code, pc + offset));
  const inOrder = [SPH, SREG, SPL].every((address, at) => writes[at].name === 'store' && writes[at].k === address);
  return inOrder && save.name === 'load' && save.k === SREG && disable.name === 'bclr' && disable.r === I;
}

export function decode(code: ProgramMemory, pc: number): Instruction {
  const instruction = decodeAlone(code, pc);
  const { name, k } = instruction;
  if (name === 'store' && (k === SPH || k === SPL))
    instruction.movesFrame = movesFrameAt(code, k === SPH ? pc : pc - 2);
  else if (['dec', 'subi', 'sbiw', 'nop', 'jmp'].includes(name)) instruction.countdown = countdownAt(code, pc);
  return instruction;
}

/** The bits of a register that outlast this instruction: a constant, or what another register holds. */
export function maskAfter({ name, d, r, k }: Instruction, register: number): { constant: number; by?: number } {
  const masks = d === register;
  return { constant: masks && name === 'andi' ? k : 0xff, by: masks && name === 'and' && r !== d ? r : undefined };
}
