import type { LogicHost } from '../../../kernel/logic.ts';
import { pathOf } from '../../../netlist/netlist.ts';
import { entriesFor, ones, readEntries, type Word, writeEntries } from '../../../values/bits.ts';
import type { Force } from '../circuit/circuit.ts';
import { SlotAllocator } from '../circuit/layout.ts';
import { PAGE } from '../codegen/module-builder.ts';
import { WIDE_OPS } from '../graph/expr.ts';
import type { DetailsOf, LoadedProgram, ProgramKind, ProgramLibrary, RequestOf } from '../programs/library.ts';
import type { Summary } from '../programs/settle.ts';
import { Parts } from './parts.ts';

export type WasmFunction = (a?: number, b?: number) => number;

export interface Linked<Details> {
  readonly exports: Readonly<Record<string, WasmFunction>>;
  /** The address of the program's own area. */
  readonly base: number;
  readonly details: Details;
}

export interface PendingEffect {
  readonly effect: number;
  readonly args: readonly Word[];
}

/** Untouched pages cost nothing, and growing is slow. */
const SPARE_PAGES = 32;

/** The memory of one instance of a design, and the programs linked to it. */
export class WasmMachine {
  readonly library: ProgramLibrary;
  /** Replaced when the memory grows. */
  words: Uint32Array;
  bytes: Uint8Array;
  /** Replaced and never edited: programs are linked for one list. */
  forces: readonly Force[] = [];
  effects: PendingEffect[] = [];
  readonly stateSize: number;
  readonly parts: Parts = new Parts(this);
  readonly #memory: WebAssembly.Memory;
  readonly #allocator: SlotAllocator;
  readonly #linked = new Map<LoadedProgram<unknown>, Linked<unknown>>();

  constructor(library: ProgramLibrary) {
    this.library = library;
    const { stateSize, holds }: Summary = library.get('powerUp', library.inParts, []).details;
    this.stateSize = stateSize;
    this.#allocator = new SlotAllocator(stateSize + library.layout.keptBytes);
    this.#memory = new WebAssembly.Memory({ initial: Math.ceil(this.#allocator.end / PAGE) + SPARE_PAGES });
    this.words = new Uint32Array(this.#memory.buffer);
    this.bytes = new Uint8Array(this.#memory.buffer);
    for (const { address, width, initial } of holds) this.write(address, width, BigInt(initial));
  }

  allocate(bytes: number): number {
    const address = this.#allocator.bytes(bytes);
    const missing = this.#allocator.end - this.words.byteLength;
    if (missing > 0) {
      this.#memory.grow(Math.ceil(missing / PAGE) + SPARE_PAGES);
      this.words = new Uint32Array(this.#memory.buffer);
      this.bytes = new Uint8Array(this.#memory.buffer);
    }
    return address;
  }

  /** A program for the present forces, linked once. */
  program<K extends ProgramKind>(kind: K, request: RequestOf<K>): Linked<DetailsOf<K>> {
    return this.linkOnce(this.library.get(kind, request, this.forces));
  }

  linkOnce<Details>(loaded: LoadedProgram<Details>): Linked<Details> {
    if (!this.#linked.has(loaded)) this.#linked.set(loaded, this.link(loaded));
    return this.#linked.get(loaded) as Linked<Details>;
  }

  /** A copy of a program with an area of its own. */
  link<Details>(
    { module, privateBytes, details }: LoadedProgram<Details>,
    imports: Record<string, WasmFunction | undefined> = {},
  ): Linked<Details> {
    const base = this.allocate(privateBytes);
    const effect = (index: number, address: number): void => this.#queueEffect(index, address);
    const wide = (op: number, width: number, address: number): void => this.#wide(op, width, address);
    const { exports } = new WebAssembly.Instance(module, {
      host: { memory: this.#memory, base, effect, wide, ...imports } as WebAssembly.ModuleImports,
    });
    return { exports: exports as Record<string, WasmFunction>, base, details };
  }

  read(address: number, width: number): Word {
    return readEntries(this.words, address >>> 2, width);
  }

  write(address: number, width: number, value: Word): void {
    writeEntries(this.words, address >>> 2, width, value);
    if (this.parts.entered) this.parts.written(address, width);
  }

  /** A view of the whole state, to be copied at once. */
  state(): Uint32Array {
    this.parts.flush();
    return this.words.subarray(0, this.stateSize >>> 2);
  }

  restore(state: Uint32Array): void {
    this.parts.leave();
    this.words.set(state);
  }

  readWord(memory: number, word: number): Word {
    const { address, stride } = this.library.layout.memories[memory];
    const at = address + word * stride;
    const { width } = this.library.netlist.memories[memory];
    return stride < 4 ? (this.words[at >>> 2] >>> (8 * (at & 3))) & ((1 << width) - 1) : this.read(at, width);
  }

  writeWord(memory: number, word: number, value: Word): void {
    const { address, stride } = this.library.layout.memories[memory];
    const at = address + word * stride;
    if (stride >= 4) this.write(at, this.library.netlist.memories[memory].width, value);
    else this.words[at >>> 2] ^= ((this.readWord(memory, word) as number) ^ Number(value)) << (8 * (at & 3));
    this.parts.written(address, 1);
  }

  /** Sets registers and memories as they are at power-up. */
  powerUp({ name, random, settings }: LogicHost): void {
    const { netlist, layout } = this.library;
    // A stream for each, so that leaving one at 0 does not change what the others draw.
    const streamFor = (path: string): typeof random | undefined =>
      (settings.randomises?.(`${name}.${path}`) ?? true) ? random.fork(path) : undefined;
    const drawing = settings.powerUp === 'random';
    for (const [i, { width, initial, uninitialised, name: path }] of netlist.registers.entries()) {
      const drawn = drawing && uninitialised !== 0n ? (streamFor(path)?.big(width) ?? 0n) & uninitialised : 0n;
      if (initial !== 0n || drawn !== 0n) this.write(layout.registers[i], width, initial | drawn);
    }
    for (const [i, memory] of netlist.memories.entries()) {
      const { width, depth, initial } = memory;
      const entries = entriesFor(width);
      const full = initial.some(({ words }) => words.length === depth * entries);
      const stream = drawing && !full ? streamFor(pathOf(netlist, memory)) : undefined;
      for (let word = 0; stream && word < depth; word++) this.writeWord(i, word, stream.big(width));
      const { address, stride } = layout.memories[i];
      const View = stride === 1 ? Uint8Array : stride === 2 ? Uint16Array : Uint32Array;
      const cells = new View(this.words.buffer as ArrayBuffer, address, depth * entries);
      for (const run of initial) cells.set(run.words, run.address * entries);
    }
  }

  #queueEffect(effect: number, address: number): void {
    const { nodes, effects } = this.library.netlist;
    let next = address;
    const args = effects[effect].args.map((arg) => {
      const value = this.read(next, nodes[arg].width);
      next += 4 * entriesFor(nodes[arg].width);
      return value;
    });
    this.effects.push({ effect, args });
  }

  #wide(op: number, width: number, address: number): void {
    const bytes = 4 * entriesFor(width);
    const [a, b] = [1, 2].map((operand) => BigInt(this.read(address + operand * bytes, width)));
    const kind = WIDE_OPS[op];
    this.write(
      address,
      width,
      kind === 'mul' ? (a * b) & ones(width) : b === 0n ? 0n : kind === 'divu' ? a / b : a % b,
    );
  }
}
