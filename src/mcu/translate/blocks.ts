/** Cuts the code that can be reached from one place into basic blocks, and finds the flags that each must compute. */
import type { Instruction, Mnemonic } from '../machine/decode.ts';
import { C, H, I, N, S, SPH, SPL, SREG, T, V, Z } from '../machine/layout.ts';
import type { FlashProgram } from '../program/program.ts';

/** Bounds the time that the engine takes to optimise a region. */
const MOST_INSTRUCTIONS = 300;
/** Bounds what is left to the interpreter when a run has to stop inside a block. */
const LONGEST_BLOCK = 24;
export const MOST_BLOCK_CYCLES = 3 * LONGEST_BLOCK + 2;

export interface BlockInstruction {
  readonly pc: number;
  readonly instruction: Instruction;
  /** The flags that something reads before they are written again, a bit each. */
  live: number;
}

export interface BasicBlock {
  readonly pc: number;
  readonly steps: readonly BlockInstruction[];
  /** Where control goes unless its last instruction says otherwise. */
  readonly next: number;
}

const maskOf = (...flags: number[]): number => flags.reduce((mask, flag) => mask | (1 << flag), 0);
const each = (names: string, mask: number): [string, number][] => names.split(' ').map((name) => [name, mask]);
const ALL = 0xff;

const WRITES = new Map([
  ...each('add adc sub sbc cp cpc subi sbci cpi neg', maskOf(C, Z, N, V, S, H)),
  ...each('adiw sbiw com asr lsr ror', maskOf(C, Z, N, V, S)),
  ...each('and or eor andi ori inc dec', maskOf(Z, N, V, S)),
  ...each('mul muls mulsu fmul fmuls fmulsu', maskOf(C, Z)),
  ...each('bst', maskOf(T)),
]);

// What may hand over to the interpreter needs every flag in place.
const READS = new Map([
  ...each('adc ror', maskOf(C)),
  ...each('sbc sbci cpc', maskOf(C, Z)),
  ...each('bld', maskOf(T)),
  ...each('load store sbic sbis ld st push pop call icall eicall ret reti bset', ALL),
]);

const NEVER_TRANSLATED = new Set<Mnemonic>(['sbi', 'cbi', 'sleep', 'wdr', 'spm', 'illegal']);
const SKIPS = new Set<Mnemonic>(['cpse', 'sbrc', 'sbrs', 'sbic', 'sbis']);
const CALLS = new Set<Mnemonic>(['call', 'icall', 'eicall']);
const LEAVES = new Set<Mnemonic>(['ijmp', 'eijmp', 'ret', 'reti', 'illegal']);

export function isTranslated(
  { memory, ramEnd }: FlashProgram,
  { name, k, movesFrame, countdown }: Instruction,
): boolean {
  if (name !== 'load' && name !== 'store') return !NEVER_TRANSLATED.has(name) && !countdown;
  if (name === 'load') return k < ramEnd;
  if (k === SPL || k === SPH) return movesFrame;
  return k === SREG || (k >= memory.ramStart && k < ramEnd);
}

/** Where blocks start after this instruction, if it ends one. A function that it calls is a region of its own. */
function successors(program: FlashProgram, instruction: Instruction): number[] | undefined {
  const { name, k, next } = instruction;
  if (LEAVES.has(name)) return [];
  if (name === 'jmp') return [k];
  if (name === 'brbs' || name === 'brbc') return [next, k];
  if (SKIPS.has(name)) return [next, program.at(next).next];
  return CALLS.has(name) || !isTranslated(program, instruction) ? [next] : undefined;
}

function findStarts(program: FlashProgram, entry: number, taken: (pc: number) => boolean): Set<number> {
  const starts = new Set<number>();
  const seen = new Set<number>();
  const waiting = [entry];
  while (waiting.length > 0 && seen.size < MOST_INSTRUCTIONS) {
    const start = waiting.shift() as number;
    if (starts.has(start) || taken(start)) continue;
    starts.add(start);
    for (let pc = start, length = 1; !seen.has(pc); pc = program.at(pc).next, length++) {
      seen.add(pc);
      const instruction = program.at(pc);
      const after = successors(program, instruction) ?? (length === LONGEST_BLOCK ? [instruction.next] : undefined);
      if (!after) continue;
      waiting.push(...after);
      break;
    }
  }
  return starts;
}

function markLiveFlags(steps: readonly BlockInstruction[]): void {
  // A run may stop after any block, so all flags are live there.
  let live = ALL;
  for (const step of steps.toReversed()) {
    const { name, r } = step.instruction;
    step.live = live;
    live = (live & ~(WRITES.get(name) ?? 0)) | (name === 'bset' && r !== I ? 0 : (READS.get(name) ?? 0));
  }
}

/** In order of address. `taken` says where another region has a block already. */
export function blocksFrom(program: FlashProgram, entry: number, taken: (pc: number) => boolean): BasicBlock[] {
  const starts = findStarts(program, entry, taken);
  const blocks = [...starts].map((start): BasicBlock => {
    const steps: BlockInstruction[] = [];
    let pc = start;
    while (isTranslated(program, program.at(pc))) {
      const instruction = program.at(pc);
      steps.push({ pc, instruction, live: ALL });
      pc = instruction.next;
      if (successors(program, instruction) || starts.has(pc) || steps.length === LONGEST_BLOCK) break;
    }
    markLiveFlags(steps);
    return { pc: start, steps, next: pc };
  });
  return blocks.filter(({ steps }) => steps.length > 0).sort((a, b) => a.pc - b.pc);
}
