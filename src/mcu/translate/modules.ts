/**
 * The modules of translated code. A region is one function, from the number of a block to the word at which it left.
 * The dispatcher goes from one region to the next for as long as there is one.
 */
import { type Bytes, joined, name, PREAMBLE, section, sized, unsigned } from '../../wasm/encoding.ts';
import * as wasm from '../../wasm/opcodes.ts';
import { BUDGET, entriesAt } from '../machine/layout.ts';
import type { FlashProgram } from '../program/program.ts';
import { type BlockExits, BlockWriter, LOCALS } from './block-writer.ts';
import { type BasicBlock, isTranslated } from './blocks.ts';
import { and, branch, get, less, load, not, set, shl, shr, store, sub, when } from './code.ts';
import { EMITTERS } from './emit.ts';

/** Set in the result if the instruction there is for the interpreter. */
export const HANDED_BACK = 1 << 31;

const FUNCTION_REFERENCE = 0x70;
const MEMORY = [name('chip'), name('memory'), [2, 0, 0]];
const READ = [name('chip'), name('read'), [0, 1]];
const REGIONS = [name('chip'), name('regions'), [1, FUNCTION_REFERENCE, 0, 0]];

/** It exports one function from an i32 to an i32. */
function moduleOf(imports: readonly Bytes[][], body: readonly Bytes[]): WebAssembly.Module {
  const locals = [1, LOCALS.count - 1, wasm.I32];
  return new WebAssembly.Module(
    joined([
      PREAMBLE,
      ...section(1, [[[0x60, 1, wasm.I32, 1, wasm.I32]], [[0x60, 3, wasm.I32, wasm.I32, wasm.I32, 1, wasm.I32]]]),
      ...section(2, imports),
      ...section(3, [[[0]]]),
      ...section(7, [[name('run'), [0, imports.includes(READ) ? 1 : 0]]]),
      ...section(10, [sized([locals, ...body, [wasm.END]])]),
    ]),
  );
}

export function dispatcherModule({ flash }: FlashProgram): WebAssembly.Module {
  const [pc, entry] = [LOCALS.target, LOCALS.firstTemporary];
  const finish = [...get(pc), wasm.RETURN];
  return moduleOf(
    [MEMORY, REGIONS],
    [
      [wasm.LOOP, wasm.NO_RESULT],
      set(entry, load(4, entriesAt(flash.length), shl(get(pc), 2))),
      when(not(get(entry)), finish),
      set(pc, [...and(get(entry), 0xffff), ...shr(get(entry), 16), wasm.CALL_INDIRECT, 0, 0]),
      when(less(get(pc), 0), finish),
      branch(0),
      [wasm.END, ...get(pc)],
    ],
  );
}

/**
 * Each block is a loop of its own, and follows the end of a WebAssembly block that holds all earlier ones. So a jump
 * forwards or to its own start is a plain branch, and only another jump backwards goes through the table.
 */
function blockCode(
  program: FlashProgram,
  blocks: readonly BasicBlock[],
  numbers: ReadonlyMap<number, number>,
  own: number,
): Bytes {
  const { pc: start, steps, next } = blocks[own];
  const toTable = blocks.length - own;
  const exits: BlockExits = {
    leave: (pc, nesting) => [...set(LOCALS.target, pc), ...branch(nesting + toTable + 1)],
    handBack: (pc, nesting) => exits.leave(pc | HANDED_BACK, nesting),
    goTo(pc, nesting) {
      const number = numbers.get(pc);
      if (number === undefined)
        return (isTranslated(program, program.at(pc)) ? exits.leave : exits.handBack)(pc, nesting);
      return number >= own
        ? branch(nesting + number - own)
        : [...set(LOCALS.target, number), ...branch(nesting + toTable)];
    },
  };
  const cycles = steps.reduce((sum, { instruction }) => sum + instruction.cycles, 0);
  const out = new BlockWriter(program, exits, cycles);
  out.emit([wasm.LOOP, wasm.NO_RESULT]);
  out.emit(when(less(get(LOCALS.budget), cycles), exits.handBack(start, 1)));
  out.emit(set(LOCALS.budget, sub(get(LOCALS.budget), cycles)));
  for (const step of steps) {
    const emit = EMITTERS[step.instruction.name];
    if (!emit) throw new Error(`${step.instruction.name} is not translated`);
    out.begin(step);
    emit(out, step.instruction);
  }
  if (!out.ended) out.jump(next);
  out.emit([wasm.END]);
  return out.code;
}

export function regionModule(program: FlashProgram, blocks: readonly BasicBlock[]): WebAssembly.Module {
  const numbers = new Map(blocks.map(({ pc }, number) => [pc, number]));
  return moduleOf(
    [MEMORY, READ],
    [
      set(LOCALS.budget, load(4, BUDGET)),
      [wasm.BLOCK, wasm.NO_RESULT, wasm.LOOP, wasm.NO_RESULT],
      blocks.flatMap(() => [wasm.BLOCK, wasm.NO_RESULT]),
      [
        ...get(LOCALS.target),
        wasm.BR_TABLE,
        ...unsigned(blocks.length - 1),
        ...blocks.flatMap((_, at) => unsigned(at)),
      ],
      ...blocks.flatMap((_, number) => [[wasm.END], blockCode(program, blocks, numbers, number)]),
      [wasm.END, wasm.END],
      store(4, BUDGET, get(LOCALS.budget)),
      get(LOCALS.target),
    ],
  );
}
