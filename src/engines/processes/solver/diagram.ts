/**
 * Binary decision diagrams, with inverted edges. One that can be built tells how many solutions lie down each branch, so a
 * walk from its root draws every solution with the same chance.
 */
import type { Stream } from '../runtime/stream.ts';
import type { Gates } from './bits.ts';

/** Thrown when the steps have run out. What was built before is still sound. */
export const TOO_LARGE = Symbol('too large');

const BOTTOM = 2 ** 30;

const hashOf = (a: number, b: number, c: number): number => {
  const mixed = Math.imul(a, 0x9e3779b1) + Math.imul(b, 0x85ebca6b) + Math.imul(c, 0xc2b2ae35);
  return mixed ^ (mixed >>> 15);
};

export class Diagrams implements Gates {
  stepsLeft = 0;
  /** Three numbers a node: its level, and its low and high edges. The low one is never inverted. */
  #nodes = new Int32Array(3 * 64).fill(BOTTOM, 0, 1);
  #count = 1;
  #table = new Int32Array(128);
  /** Four numbers an entry: three operands and their result. */
  #cache = new Int32Array(4 * 64);

  levelOf(bit: number): number {
    return this.#nodes[3 * (bit >> 1)];
  }

  /** What is left of a bit once the input at `level`, which is not below its own, is known. */
  branch(bit: number, level: number, value: number): number {
    const at = 3 * (bit >> 1);
    return this.#nodes[at] === level ? this.#nodes[at + 1 + value] ^ (bit & 1) : bit;
  }

  node(level: number, low: number, high: number): number {
    if (low === high) return low;
    if (low & 1) return this.node(level, low ^ 1, high ^ 1) ^ 1;
    if (3 * this.#count === this.#nodes.length) this.#grow();
    const slot = this.#slotOf(level, low, high);
    if (this.#table[slot] === 0) {
      const at = 3 * this.#count;
      this.#nodes[at] = level;
      this.#nodes[at + 1] = low;
      this.#nodes[at + 2] = high;
      this.#table[slot] = this.#count++;
    }
    return 2 * this.#table[slot];
  }

  #slotOf(level: number, low: number, high: number): number {
    const nodes = this.#nodes;
    const table = this.#table;
    for (let slot = hashOf(level, low, high); ; slot++) {
      slot &= table.length - 1;
      const at = 3 * table[slot];
      if (at === 0 || (nodes[at] === level && nodes[at + 1] === low && nodes[at + 2] === high)) return slot;
    }
  }

  #grow(): void {
    const nodes = new Int32Array(4 * this.#nodes.length);
    nodes.set(this.#nodes);
    this.#nodes = nodes;
    this.#table = new Int32Array(4 * this.#table.length);
    this.#cache = new Int32Array(4 * this.#cache.length);
    for (let node = 1; node < this.#count; node++)
      this.#table[this.#slotOf(nodes[3 * node], nodes[3 * node + 1], nodes[3 * node + 2])] = node;
  }

  choose(test: number, a: number, b: number): number {
    if (test < 2 || a === b) return test ? a : b;
    if (test & 1) return this.choose(test ^ 1, b, a);
    if (a === 1 && b === 0) return test;
    if (b & 1) return this.choose(test, a ^ 1, b ^ 1) ^ 1;
    const cache = this.#cache;
    const at = (hashOf(test, a, b) << 2) & (cache.length - 1);
    if (cache[at] === test && cache[at + 1] === a && cache[at + 2] === b) return cache[at + 3];
    if (--this.stepsLeft < 0) throw TOO_LARGE;
    const level = Math.min(this.levelOf(test), this.levelOf(a), this.levelOf(b));
    const low = this.choose(this.branch(test, level, 0), this.branch(a, level, 0), this.branch(b, level, 0));
    const high = this.choose(this.branch(test, level, 1), this.branch(a, level, 1), this.branch(b, level, 1));
    const result = this.node(level, low, high);
    cache[at] = test;
    cache[at + 1] = a;
    cache[at + 2] = b;
    cache[at + 3] = result;
    return result;
  }

  /** Quantifies away the inputs that `keeps` rejects: the result is 1 where some value of them makes `root` 1. */
  project(root: number, keeps: (level: number) => boolean, done = new Map<number, number>()): number {
    let result = root < 2 ? root : done.get(root);
    if (result !== undefined) return result;
    const level = this.levelOf(root);
    const [low, high] = [0, 1].map((value) => this.project(this.branch(root, level, value), keeps, done));
    result = keeps(level) ? this.node(level, low, high) : this.choose(low, 1, high);
    done.set(root, result);
    return result;
  }
}

/** One diagram by itself, with the chance of each branch. Nodes 0 and 1 are the constants. */
export class Paths {
  readonly root: number;
  readonly levels = [BOTTOM, BOTTOM];
  readonly lows = [0, 1];
  readonly highs = [0, 1];
  /** Of all values of the inputs, the share that are solutions, as a power of 2: it can be too small for a number. */
  readonly shares = [Number.NEGATIVE_INFINITY, 0];
  readonly #chances = [0, 0];

  constructor(diagrams: Diagrams, root: number) {
    const numbers = new Map<number, number>();
    const copy = (bit: number): number => {
      const known = bit < 2 ? bit : numbers.get(bit);
      if (known !== undefined) return known;
      const level = diagrams.levelOf(bit);
      const low = copy(diagrams.branch(bit, level, 0));
      const high = copy(diagrams.branch(bit, level, 1));
      const larger = Math.max(this.shares[low], this.shares[high]);
      const lowWeight = 2 ** (this.shares[low] - larger);
      const highWeight = 2 ** (this.shares[high] - larger);
      this.lows.push(low);
      this.highs.push(high);
      this.shares.push(larger + Math.log2(lowWeight + highWeight) - 1);
      this.#chances.push(highWeight / (lowWeight + highWeight));
      numbers.set(bit, this.levels.push(level) - 1);
      return this.levels.length - 1;
    };
    this.root = copy(root);
  }

  /** Sets the inputs that matter, by level. The others are to be random already. */
  walk(stream: Stream, set: (level: number, value: boolean) => void): void {
    for (let node = this.root; node > 1; ) {
      const chance = this.#chances[node];
      const isHigh = chance === 1 || (chance > 0 && stream.float() < chance);
      set(this.levels[node], isHigh);
      node = isHigh ? this.highs[node] : this.lows[node];
    }
  }
}
