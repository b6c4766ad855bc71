/** One instance of a design's WebAssembly module, and the block of controls that it shares with us (cpp/pinbench.h). */
import { fault } from '../../../diagnostics/diagnostic.ts';

interface Exports {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;
  create(seed: number): void;
  /** Gives variables the values in their declarations. */
  declare(): void;
  initial(): void;
  /** Computes all combinational logic afresh, and fires no clocked block. */
  settle(): void;
  /** Takes the present levels as those that edges are measured from, but for resets that are active. */
  arm(): void;
  evaluate(): void;
  run(first: number, end: number): number;
  /** In ticks, or -1. */
  nextEvent(): bigint;
  final(): void;
  flush(): void;
  poll(tap: number): number;
  control(): number;
  state(): number;
  stateBytes(): number;
  offsets(): number;
  allocate(bytes: number): number;
  free(block: number): void;
}

const FIELDS = { running: 2, step: 3, attention: 4 } as const;
const LISTS = { clocks: 6, toggles: 8, watched: 10, forced: 12, taps: 14 } as const;

export class VerilatorMachine {
  readonly exports: Exports;
  readonly #control: number;
  readonly #capacities = new Map<string, number>();
  #bytes: Uint8Array<ArrayBuffer>;
  #words: Uint32Array;
  #view: DataView;

  constructor(module: WebAssembly.Module, imports: WebAssembly.Imports) {
    this.exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.#control = this.exports.control() >>> 2;
    this.#bytes = new Uint8Array(0);
    this.#words = new Uint32Array(0);
    this.#view = new DataView(this.#bytes.buffer);
  }

  /** Growing the memory empties every view of it. */
  #refresh(): void {
    const { buffer } = this.exports.memory;
    this.#bytes = new Uint8Array(buffer);
    this.#words = new Uint32Array(buffer);
    this.#view = new DataView(buffer);
  }

  get bytes(): Uint8Array<ArrayBuffer> {
    if (this.#bytes.length === 0) this.#refresh();
    return this.#bytes;
  }

  get words(): Uint32Array {
    if (this.#bytes.length === 0) this.#refresh();
    return this.#words;
  }

  get view(): DataView {
    if (this.#bytes.length === 0) this.#refresh();
    return this.#view;
  }

  set now(ticks: bigint) {
    this.view.setBigUint64(4 * this.#control, ticks, true);
  }

  get(field: keyof typeof FIELDS): number {
    return this.words[this.#control + FIELDS[field]];
  }

  set(field: keyof typeof FIELDS, value: number): void {
    this.words[this.#control + FIELDS[field]] = value;
  }

  /** Replaces a list of `count` items, given as their words. */
  setList(list: keyof typeof LISTS, count: number, words: ArrayLike<number>): void {
    const at = this.#control + LISTS[list];
    if (words.length > (this.#capacities.get(list) ?? 0)) {
      this.exports.free(this.words[at]);
      const block = this.allocate(8 * words.length);
      this.words[at] = block;
      this.#capacities.set(list, 2 * words.length);
    }
    this.words.set(words, this.words[at] >>> 2);
    this.words[at + 1] = count;
  }

  allocate(bytes: number): number {
    const block = this.exports.allocate(bytes) >>> 0;
    if (block === 0)
      throw fault('over-limit', 'the design has used up its 4 GB of memory', 'make its memories smaller');
    return block;
  }

  addressOf(slot: number): number {
    return this.exports.state() + this.words[(this.exports.offsets() >>> 2) + slot];
  }

  text(address: number): string {
    const start = address >>> 0;
    return start === 0 ? '' : new TextDecoder().decode(this.bytes.subarray(start, this.bytes.indexOf(0, start)));
  }
}
