import { ones } from '../values/bits.ts';
import { bitsOf, evaluate } from './evaluate.ts';
import type { DraftNode } from './hierarchy.ts';
import type { NodeId } from './netlist.ts';

const NO_ARGS: readonly NodeId[] = [];

/**
 * Makes nodes. It shares equal ones and folds the plainest cases, so that a module is small before it is copied for
 * each instance. It never looks through a `wire`, which a testbench may force.
 */
export class Builder {
  readonly nodes: DraftNode[];
  private readonly known = new Map<number, NodeId>();

  constructor(nodes: DraftNode[] = []) {
    this.nodes = nodes;
  }

  width(id: NodeId): number {
    return this.nodes[id].width;
  }

  valueOf(id: NodeId): bigint | undefined {
    const node = this.nodes[id];
    return node.op === 'const' ? node.value : undefined;
  }

  /** A node that is equal to no other. */
  fresh(op: DraftNode['op'], width: number, args: readonly NodeId[] = NO_ARGS, index = 0): NodeId {
    return this.nodes.push({ op, width, args, index, value: 0n }) - 1;
  }

  constant(width: number, value: bigint): NodeId {
    return this.shared({ op: 'const', width, args: NO_ARGS, index: 0, value: BigInt.asUintN(width, value) });
  }

  floating(width: number): NodeId {
    return this.shared({ op: 'floating', width, args: NO_ARGS, index: 0, value: 0n });
  }

  /** Any op whose value follows from its arguments. */
  make(op: DraftNode['op'], width: number, args: readonly NodeId[], index = 0): NodeId {
    const node: DraftNode = { op, width, args, index, value: 0n };
    if (!args.every((arg) => this.nodes[arg].op === 'const')) return this.shared(node);
    const values = args.map((arg) => this.nodes[arg].value);
    return this.constant(width, op === 'driven' ? -1n : evaluate(node, values, this.nodes));
  }

  /** An op whose result is as wide as its first argument. */
  binary(op: DraftNode['op'], a: NodeId, b: NodeId): NodeId {
    return this.make(op, this.width(a), [a, b]);
  }

  not(a: NodeId): NodeId {
    return this.make('not', this.width(a), [a]);
  }

  /** This and `or` may yield an argument as it is, `z` and all: a gate in the source is a `binary`. */
  and(a: NodeId, b: NodeId): NodeId {
    if (this.valueOf(a) === 0n || this.isOnes(b)) return a;
    if (this.valueOf(b) === 0n || this.isOnes(a)) return b;
    return this.binary('and', a, b);
  }

  or(a: NodeId, b: NodeId): NodeId {
    if (this.valueOf(b) === 0n || this.isOnes(a)) return a;
    if (this.valueOf(a) === 0n || this.isOnes(b)) return b;
    return this.binary('or', a, b);
  }

  eq(a: NodeId, b: NodeId): NodeId {
    if (this.valueOf(a) !== undefined && this.valueOf(b) === undefined) return this.eq(b, a);
    const wanted = this.valueOf(b);
    if (wanted === undefined || this.valueOf(a) !== undefined) return this.make('eq', 1, [a, b]);
    const narrow = this.unpadded(a);
    const width = this.width(narrow);
    if (wanted > ones(width)) return this.constant(1, 0n);
    return this.make('eq', 1, [narrow, this.constant(width, wanted)]);
  }

  ltu(a: NodeId, b: NodeId): NodeId {
    const bound = this.valueOf(b);
    if (bound === 0n) return this.constant(1, 0n);
    if (bound !== undefined && bound > ones(this.width(this.unpadded(a)))) return this.constant(1, 1n);
    const floor = this.valueOf(a);
    if (floor !== undefined && floor >= ones(this.width(this.unpadded(b)))) return this.constant(1, 0n);
    return this.make('ltu', 1, [a, b]);
  }

  isZero(a: NodeId): NodeId {
    return this.width(a) === 1 ? this.not(a) : this.eq(a, this.constant(this.width(a), 0n));
  }

  /** One bit, to be used as a condition: whether any bit is set. */
  any(a: NodeId): NodeId {
    const narrow = this.unpadded(a);
    return this.width(narrow) === 1 ? narrow : this.not(this.isZero(narrow));
  }

  mux(select: NodeId, whenSet: NodeId, whenClear: NodeId): NodeId {
    const chosen = this.valueOf(select);
    if (chosen !== undefined) return chosen ? whenSet : whenClear;
    return whenSet === whenClear ? whenSet : this.make('mux', this.width(whenSet), [select, whenSet, whenClear]);
  }

  slice(a: NodeId, offset: number, width: number): NodeId {
    const node = this.nodes[a];
    if (width === node.width) return a;
    if (node.op === 'const') return this.constant(width, bitsOf(node.value, offset, width));
    if (node.op === 'floating') return this.floating(width);
    if (node.op === 'slice') return this.slice(node.args[0], node.index + offset, width);
    if (node.op === 'sext' && offset + width <= this.width(node.args[0]))
      return this.slice(node.args[0], offset, width);
    if (node.op !== 'concat') return this.make('slice', width, [a], offset);
    const parts: NodeId[] = [];
    let start = 0;
    for (const part of node.args) {
      const from = Math.max(offset, start);
      const to = Math.min(offset + width, start + this.width(part));
      if (from < to) parts.push(this.slice(part, from - start, to - from));
      start += this.width(part);
    }
    return this.concat(parts);
  }

  /** Least significant first. */
  concat(parts: readonly NodeId[]): NodeId {
    const joined: NodeId[] = [];
    for (const part of parts.flatMap((id) => (this.nodes[id].op === 'concat' ? this.nodes[id].args : id))) {
      const merged = joined.length > 0 ? this.merge(joined[joined.length - 1], part) : undefined;
      if (merged === undefined) joined.push(part);
      else joined[joined.length - 1] = merged;
    }
    if (joined.length === 1) return joined[0];
    const width = joined.reduce((sum, part) => sum + this.width(part), 0);
    return this.make('concat', width, joined);
  }

  /** Cuts or extends to a width. */
  resize(a: NodeId, width: number, signed = false): NodeId {
    const extra = width - this.width(a);
    if (extra <= 0) return this.slice(a, 0, width);
    return signed ? this.make('sext', width, [a]) : this.concat([a, this.constant(extra, 0n)]);
  }

  /** `a` without any constant zeros at its top. */
  unpadded(a: NodeId): NodeId {
    const { op, args } = this.nodes[a];
    return op === 'concat' && this.valueOf(args[args.length - 1]) === 0n ? this.concat(args.slice(0, -1)) : a;
  }

  private isOnes(a: NodeId): boolean {
    const value = this.valueOf(a);
    return value !== undefined && value === ones(this.width(a));
  }

  /** One node for two neighbours, if there is one. */
  private merge(lowId: NodeId, highId: NodeId): NodeId | undefined {
    const low = this.nodes[lowId];
    const high = this.nodes[highId];
    const width = low.width + high.width;
    if (low.op === 'const' && high.op === 'const') return this.make('concat', width, [lowId, highId]);
    if (low.op === 'floating' && high.op === 'floating') return this.floating(width);
    if (low.op === 'slice' && high.op === 'slice' && low.args[0] === high.args[0]) {
      if (low.index + low.width === high.index) return this.slice(low.args[0], low.index, width);
    }
    const core = low.op === 'sext' ? low.args[0] : lowId;
    return this.isTopBit(highId, core) ? this.make('sext', width, [core]) : undefined;
  }

  private isTopBit(bitId: NodeId, wordId: NodeId): boolean {
    const bit = this.nodes[bitId];
    const word = this.nodes[wordId];
    if (bit.width !== 1) return false;
    if (bitId === wordId) return true;
    const [base, offset] = word.op === 'slice' ? [word.args[0], word.index] : [wordId, 0];
    return bit.op === 'slice' && bit.args[0] === base && bit.index === offset + word.width - 1;
  }

  private shared(node: DraftNode): NodeId {
    const { op, width, index, value, args } = node;
    let hash = Math.imul(op.charCodeAt(0) + 131 * op.charCodeAt(op.length - 1) + 65599 * width, 0x9e3779b1) ^ index;
    if (value !== 0n) hash = Math.imul(hash, 31) + Number(value % 1000000007n);
    for (const arg of args) hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35) + arg;
    // One whose hash is taken by another has the next that is free.
    for (hash &= 0x3fffffff; ; hash++) {
      const id = this.known.get(hash);
      if (id === undefined) break;
      if (isSameNode(this.nodes[id], node)) return id;
    }
    this.known.set(hash, this.nodes.length);
    return this.nodes.push(node) - 1;
  }
}

function isSameNode(a: DraftNode, b: DraftNode): boolean {
  if (a.op !== b.op || a.width !== b.width || a.index !== b.index || a.value !== b.value) return false;
  if (a.args.length !== b.args.length) return false;
  for (let at = 0; at < a.args.length; at++) if (a.args[at] !== b.args[at]) return false;
  return true;
}
