import { entriesAt } from '../machine/layout.ts';
import type { AvrMachine } from '../machine/machine.ts';
import type { FlashProgram } from '../program/program.ts';
import { blocksFrom, isTranslated } from './blocks.ts';
import { dispatcherModule, HANDED_BACK, regionModule } from './modules.ts';

type Run = (argument: number) => number;

interface Region {
  readonly module: WebAssembly.Module;
  /** The word at which each block starts. */
  readonly starts: readonly number[];
}

/** What has been translated of a program, which every chip that runs it shares. */
interface Translation {
  readonly dispatcher: WebAssembly.Module;
  readonly regionAt: Map<number, Region>;
  /** How often the interpreter has arrived at each word. */
  readonly heat: Uint16Array;
}

const translations = new WeakMap<FlashProgram, Translation>();

/** Translates the code that one machine uses much, and runs it. */
export class Translator {
  /** The last `run` ended at an instruction that the interpreter must take. */
  handedBack = false;
  readonly #machine: AvrMachine;
  readonly #program: FlashProgram;
  readonly #hot: number;
  readonly #translation: Translation;
  readonly #entries: Int32Array;
  readonly #regions = new WebAssembly.Table({ element: 'anyfunc', initial: 1 });
  readonly #imports: WebAssembly.Imports;
  readonly #dispatch: Run;
  /** The cycle at which the budget runs out. */
  #end = 0;

  constructor(machine: AvrMachine, hot: number) {
    const { program, memory } = machine;
    const words = program.lastWord + 1;
    this.#machine = machine;
    this.#program = program;
    this.#hot = hot;
    this.#translation = translations.get(program) ?? {
      dispatcher: dispatcherModule(program),
      regionAt: new Map(),
      heat: new Uint16Array(words),
    };
    translations.set(program, this.#translation);
    this.#entries = new Int32Array(memory.buffer, entriesAt(program.flash.length), words);
    const read = (address: number, left: number, mask: number): number =>
      machine.readAhead(address, this.#end - left - 1, mask);
    this.#imports = { chip: { memory, read, regions: this.#regions } };
    this.#dispatch = this.#instantiate(this.#translation.dispatcher);
  }

  /** Whether a block starts at this word. `arrived` counts towards making one. */
  enters(pc: number, arrived: boolean): boolean {
    if (this.#entries[pc] !== 0) return true;
    if (!arrived) return false;
    const { heat } = this.#translation;
    if (heat[pc] < this.#hot) {
      heat[pc]++;
      return false;
    }
    if (!isTranslated(this.#program, this.#program.at(pc))) return false;
    this.#install(this.#translation.regionAt.get(pc) ?? this.#translate(pc));
    return true;
  }

  /** Runs blocks while the budget covers them, and returns the word at which that ended. */
  run(pc: number, end: number): number {
    this.#end = end;
    const result = this.#dispatch(pc);
    this.handedBack = result < 0;
    return result & ~HANDED_BACK;
  }

  #translate(entry: number): Region {
    const { regionAt } = this.#translation;
    // Code that has never run would cost as much to translate as the rest, and may never be needed.
    const leftOut = (pc: number): boolean => regionAt.has(pc) || (pc !== entry && !this.#machine.hasInterpreted(pc));
    const blocks = blocksFrom(this.#program, entry, leftOut);
    const region = { module: regionModule(this.#program, blocks), starts: blocks.map(({ pc }) => pc) };
    for (const pc of region.starts) regionAt.set(pc, region);
    return region;
  }

  #instantiate(module: WebAssembly.Module): Run {
    return new WebAssembly.Instance(module, this.#imports).exports.run as Run;
  }

  #install({ module, starts }: Region): void {
    const number = this.#regions.grow(1);
    this.#regions.set(number, this.#instantiate(module));
    for (const [block, pc] of starts.entries()) this.#entries[pc] = (number << 16) | block;
  }
}
