/** Cells that follow the netlist's outputs. */
import type { Output } from '../../compiler/partition/boundary.ts';
import type { Value } from '../../compiler/values/value.ts';
import { fromMasks, maskOf, type Vector } from '../../compiler/values/vector.ts';
import type { LogicSignal } from '../../kernel/logic.ts';
import { entriesFor, readEntries, type Word } from '../../values/bits.ts';
import type { Cell } from '../processes/runtime/cell.ts';
import type { WasmMachine } from '../wasm/runtime/machine.ts';
import type { NodeSignal } from '../wasm/runtime/signals.ts';
import type { Commits } from './commits.ts';
import { fromPlanes, knownPlane, onlyPlane, valuePlane, vectorOf } from './planes.ts';

export class Mirror {
  readonly output: Output;
  /** Among the outputs. */
  readonly index: number;
  readonly cell: Cell;
  /** As a window last showed it. */
  readonly #entries: Uint32Array;
  /** Their number, and the first of them, for the usual look that finds nothing new. */
  readonly size: number;
  first = 0;
  /** The cell may not hold that. */
  isStale = true;
  /** Called when a process first writes it. */
  onFirstWrite: (() => void) | undefined = undefined;
  readonly #floats: boolean;
  #isFollowing = false;

  constructor(output: Output, index: number, cell: Cell, floats: boolean) {
    this.index = index;
    this.output = output;
    this.cell = cell;
    this.#floats = floats;
    this.size = entriesFor(output.width) * (floats ? 2 : 1);
    this.#entries = new Uint32Array(this.size);
  }

  /** What the netlist compares it with, to tell whether there is news. */
  get seen(): Word {
    return readEntries(this.#entries, 0, this.#floats ? 32 * this.size : this.output.width);
  }

  differsFrom(words: Uint32Array, start: number): boolean {
    for (let at = 0; at < this.size; at++) if (this.#entries[at] !== words[start + at]) return true;
    return false;
  }

  follow(words: Uint32Array, start: number): void {
    for (let at = 0; at < this.size; at++) this.#entries[at] = words[start + at];
    this.first = words[start] | 0;
    this.isStale = false;
    this.#isFollowing = true;
    this.cell.set(this.#shown());
    this.#isFollowing = false;
  }

  #shown(): Vector {
    const entries = this.#entries;
    const { width, rail } = this.output;
    if (width <= 32 && !this.#floats) return this.first;
    const word = readEntries(entries, 0, width);
    if (!this.#floats) return vectorOf(word, width);
    const second = readEntries(entries, entries.length / 2, width);
    if (rail !== undefined) return fromPlanes(word, second, width);
    const floating = maskOf(width) ^ BigInt(second);
    return fromMasks(width, BigInt(word) & ~floating, 0n, floating);
  }

  /** Has what processes write to the cell go into a register too. */
  depositIn(register: LogicSignal, rail: LogicSignal | undefined, commits: Commits, fourState: boolean): void {
    const { width, isEscaped } = this.output;
    let pending: Value | undefined;
    const deposit = (value: Value): void => {
      commits.deposit(register, rail ? valuePlane(value, width) : onlyPlane(value, width, fourState), isEscaped);
      if (rail) commits.deposit(rail, knownPlane(value, width), isEscaped);
    };
    const depositPending = (): void => {
      const value = pending as Value;
      pending = undefined;
      deposit(value);
    };
    this.cell.filter = {
      get under(): Value {
        if (pending !== undefined) return pending;
        return rail ? fromPlanes(register.read(), rail.read(), width) : vectorOf(register.read(), width);
      },
      pass: (value) => {
        if (this.#isFollowing) return value;
        this.isStale = true;
        // A block that has escaped may count a loop in it, and only the last value matters.
        if (pending !== undefined || (isEscaped && commits.defer(depositPending))) pending = value;
        else deposit(value);
        const { onFirstWrite } = this;
        this.onFirstWrite = undefined;
        onFirstWrite?.();
        return value;
      },
    };
  }
}

/** Reads many outputs with one call, and passes on those that have changed. */
export class WindowReader {
  readonly #signal: NodeSignal;
  readonly #machine: WasmMachine;
  readonly #mirrors: readonly Mirror[];

  constructor(signal: NodeSignal, machine: WasmMachine, mirrors: readonly Mirror[]) {
    this.#signal = signal;
    signal.isReadOften = true;
    this.#machine = machine;
    this.#mirrors = mirrors;
  }

  refresh(): void {
    const mirrors = this.#mirrors;
    if (mirrors.length === 0) return;
    let at = this.#signal.compute() >>> 2;
    let { words } = this.#machine;
    for (let index = 0; index < mirrors.length; index++) {
      const mirror = mirrors[index];
      const next = at + mirror.size;
      if (mirror.isStale || mirror.first !== (words[at] | 0) || (mirror.size > 1 && mirror.differsFrom(words, at))) {
        mirror.follow(words, at);
        ({ words } = this.#machine);
      }
      at = next;
    }
  }

  /** For a window of single bits: gives the cells their values, and wakes nothing. `isLeftOut` is by output. */
  catchUp(isLeftOut: Uint8Array): void {
    if (this.#mirrors.length === 0) return;
    let next = this.#signal.compute() >>> 2;
    for (const mirror of this.#mirrors) {
      const at = next;
      next += mirror.output.rail === undefined ? 1 : 2;
      if (isLeftOut[mirror.index] === 1) continue;
      const { words } = this.#machine;
      mirror.cell.value = mirror.output.rail === undefined ? words[at] : fromPlanes(words[at], words[at + 1], 1);
      mirror.isStale = true;
    }
  }
}
