/** What depends on what in a netlist, within one instant: a register ends every path. */
import { bitsOf } from '../../netlist/evaluate.ts';
import type { Node, NodeId } from '../../netlist/netlist.ts';
import { ones } from '../../values/bits.ts';

/** Marks the nodes that these are computed from, and themselves. */
export function sourcesOf(nodes: readonly Node[], roots: readonly NodeId[]): Uint8Array {
  const marks = new Uint8Array(nodes.length);
  const pending = [...roots];
  for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
    if (marks[id]) continue;
    marks[id] = 1;
    for (const arg of nodes[id].args) if (!marks[arg]) pending.push(arg);
  }
  return marks;
}

/** Which kinds of thing it is computed from. */
export function originsOf(nodes: readonly Node[], root: NodeId): { state: boolean; inputs: boolean } {
  const cone = new Set([root]);
  for (const id of cone) for (const arg of nodes[id].args) cone.add(arg);
  const ops = new Set(Array.from(cone, (id) => nodes[id].op));
  return { state: ops.has('register') || ops.has('read'), inputs: ops.has('input') };
}

export class Fanout {
  readonly #firstUse: Int32Array;
  readonly #users: Int32Array;

  constructor(nodes: readonly Node[]) {
    const firstUse = new Int32Array(nodes.length + 2);
    for (const { args } of nodes) for (const arg of args) firstUse[arg + 2]++;
    for (let id = 2; id < firstUse.length; id++) firstUse[id] += firstUse[id - 1];
    this.#users = new Int32Array(firstUse[nodes.length + 1]);
    for (let id = 0; id < nodes.length; id++) for (const arg of nodes[id].args) this.#users[firstUse[arg + 1]++] = id;
    this.#firstUse = firstUse;
  }

  /** The nodes that are computed from these, and themselves. */
  dependentsOf(roots: readonly NodeId[]): Set<NodeId> {
    const found = new Set(roots);
    for (const id of found)
      for (let use = this.#firstUse[id]; use < this.#firstUse[id + 1]; use++) found.add(this.#users[use]);
    return found;
  }
}

/** A clock's path through gates is short. Past this, a node counts as unknown. */
const DEEPEST = 100;
const MOST_CANDIDATES = 4;
const MOST_SEARCHED = 2000;

/** A netlist while one input is at one level. */
class AtLevel {
  readonly #nodes: readonly Node[];
  readonly #values: Map<NodeId, bigint | undefined>;

  constructor(nodes: readonly Node[], input: NodeId, level: bigint) {
    this.#nodes = nodes;
    this.#values = new Map([[input, level]]);
  }

  #valueOf(id: NodeId, depth: number): bigint | undefined {
    if (this.#values.has(id) || depth > DEEPEST) return this.#values.get(id);
    this.#values.set(id, undefined);
    const value = this.#compute(this.#nodes[id], depth + 1);
    this.#values.set(id, value);
    return value;
  }

  #compute({ op, args, width, value, index }: Node, depth: number): bigint | undefined {
    if (op === 'const') return value;
    if (!['wire', 'not', 'slice', 'eq', 'and', 'or', 'mux'].includes(op)) return undefined;
    const first = this.#valueOf(args[0], depth);
    if (op === 'and' || op === 'or') {
      const decisive = op === 'and' ? 0n : ones(width);
      const second = first === decisive ? first : this.#valueOf(args[1], depth);
      if (second === decisive) return second;
      return first === undefined || second === undefined ? undefined : op === 'and' ? first & second : first | second;
    }
    if (first === undefined || op === 'wire') return first;
    if (op === 'mux') return this.#valueOf(args[first ? 1 : 2], depth);
    if (op !== 'eq') return bitsOf(op === 'not' ? ~first : first, op === 'not' ? 0 : index, width);
    const second = this.#valueOf(args[1], depth);
    return second === undefined ? undefined : BigInt(first === second);
  }

  /** The other inputs that can change it; nothing if a register or a memory can. A closed latch keeps them out. */
  inputsOf(root: NodeId): NodeId[] | undefined {
    const inputs: NodeId[] = [];
    const reached = new Set([root]);
    for (const id of reached) {
      const { op, args } = this.#nodes[id];
      if (op === 'register' || op === 'read') return undefined;
      if (this.#valueOf(id, 0) !== undefined) continue;
      if (op === 'input') inputs.push(id);
      const select = op === 'mux' ? this.#valueOf(args[0], 0) : undefined;
      for (const arg of select === undefined ? args : [args[select ? 1 : 2]]) reached.add(arg);
    }
    return inputs;
  }
}

/** Tells the clocks that tick with an input, as a gated one does, from those that a register makes a moment later. */
export class ClockCones {
  readonly #nodes: readonly Node[];
  readonly #levels = new Map<NodeId, AtLevel[]>();

  constructor(nodes: readonly Node[]) {
    this.#nodes = nodes;
  }

  /** The inputs that it ticks with. Nothing if registers can make it tick. */
  inputsOf(clock: NodeId): NodeId[] | undefined {
    // With -1, no input is held at a level.
    for (const input of [-1, ...this.#inputsNear(clock)]) {
      const levels = this.#levels.get(input) ?? [0n, 1n].map((level) => new AtLevel(this.#nodes, input, level));
      this.#levels.set(input, levels);
      const [low, high] = levels.map((level) => level.inputsOf(clock));
      if (low && high) return [input, ...low, ...high];
    }
    return undefined;
  }

  #inputsNear(clock: NodeId): NodeId[] {
    const inputs: NodeId[] = [];
    const seen = new Set([clock]);
    for (const id of seen) {
      const { op, width, args } = this.#nodes[id];
      if (op === 'input' && width === 1 && inputs.push(id) === MOST_CANDIDATES) break;
      if (seen.size < MOST_SEARCHED) for (const arg of args) seen.add(arg);
    }
    return inputs;
  }
}
