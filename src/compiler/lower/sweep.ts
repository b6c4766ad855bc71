/** Keeps the nodes that something uses, in an order that depends only on the logic. */
import type { DraftNode } from '../../netlist/hierarchy.ts';
import type { NodeId } from '../../netlist/netlist.ts';
import { ones } from '../../values/bits.ts';
import type { Draft } from './draft.ts';

export class Sweep {
  readonly nodes: DraftNode[] = [];
  /** For each net, the bits that logic reads. The nets' nodes come first, so this is also by node. */
  readonly read: bigint[];
  readonly #draft: Draft;
  readonly #moved: Int32Array;

  constructor(draft: Draft) {
    this.#draft = draft;
    this.#moved = new Int32Array(draft.builder.nodes.length).fill(-1);
    for (const { node } of draft.nets) this.#moved[node] = this.nodes.push(draft.builder.nodes[node]) - 1;
    this.read = draft.nets.map(() => 0n);
  }

  /** The new number of a node. */
  keep(root: NodeId): NodeId {
    const { builder, standIns } = this.#draft;
    const moved = this.#moved;
    for (const pending = moved[root] < 0 ? [root] : []; pending.length > 0; ) {
      const id = pending[pending.length - 1];
      const node = builder.nodes[id];
      const waiting = pending.length;
      if (moved[id] < 0) for (const arg of node.args) if (moved[arg] < 0) pending.push(arg);
      if (pending.length > waiting) continue;
      pending.pop();
      if (moved[id] >= 0) continue;
      const { op, width, index, value } = node;
      const args = node.args.map((arg) => moved[arg]);
      for (const arg of args) this.#note(arg, node.op === 'slice' ? node : undefined);
      moved[id] = node.op === 'wire' && standIns.has(id) ? args[0] : this.add({ op, width, args, index, value });
    }
    this.#note(moved[root], undefined);
    return moved[root];
  }

  add(node: DraftNode): NodeId {
    return this.nodes.push(node) - 1;
  }

  #note(id: NodeId, slice: DraftNode | undefined): void {
    if (id >= this.read.length) return;
    this.read[id] |= slice ? ones(slice.width) << BigInt(slice.index) : ones(this.nodes[id].width);
  }
}
