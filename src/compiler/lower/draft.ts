/** The logic of one instance while it is being made. */
import { Builder } from '../../netlist/builder.ts';
import type { Connection, SliceDriver } from '../../netlist/hierarchy.ts';
import type { Effect, MemoryWrite, NodeId, Trigger } from '../../netlist/netlist.ts';
import type { Token } from '../sources/tokens.ts';
import type { SurveyedBlock } from './blocks.ts';
import { Ranges } from './ranges.ts';
import { type InstanceSite, type Slot, vectorAt, vectorCount } from './storage.ts';

/** Bits of a variable that one process assigns. With triggers, they are a register and `node` is its next value. */
export interface AssignedBits {
  readonly low: number;
  readonly node: NodeId;
  readonly triggers?: readonly Trigger[];
  readonly at: Token;
}

export interface DraftNet {
  /** Missing for one that only pads a port. */
  readonly slot?: Slot;
  readonly leaf: number;
  readonly index: number;
  readonly node: NodeId;
  readonly drivers: SliceDriver[];
  readonly assignments: AssignedBits[];
  pullUp: bigint;
  pullDown: bigint;
}

export interface DraftMemory {
  readonly slot: Slot;
  readonly index: number;
  readonly writes: MemoryWrite[];
}

export class Draft {
  readonly site: InstanceSite;
  readonly builder = new Builder();
  readonly ranges = new Ranges(this.builder);
  /** Its own come first, and then those that stand for variables of other instances. */
  readonly nets: DraftNet[] = [];
  readonly memories: DraftMemory[] = [];
  readonly effects: Effect[] = [];
  /** For each child. In place of the index of a port stands that of its net. */
  readonly connections = new Map<InstanceSite, Connection[]>();
  readonly triggers = new Map<SurveyedBlock, readonly Trigger[]>();
  /** Nameless wires that stood in for a node until it was known. */
  readonly standIns = new Set<NodeId>();
  readonly #foreign = new Map<Slot, (DraftNet | DraftMemory)[]>();

  constructor(site: InstanceSite) {
    this.site = site;
    for (const slot of site.slots) {
      if (slot.isMemory) this.#addMemory(slot);
      else for (let leaf = 0, count = vectorCount(slot.variable.type); leaf < count; leaf++) this.#addNet(slot, leaf);
    }
  }

  netOf(slot: Slot, leaf: number): DraftNet {
    if (slot.site === this.site) return this.nets[slot.index + leaf];
    const aliases = this.#aliasesOf(slot);
    aliases[leaf] ??= this.#addNet(slot, leaf);
    return aliases[leaf] as DraftNet;
  }

  memoryOf(slot: Slot): DraftMemory {
    if (slot.site === this.site) return this.memories[slot.index];
    const aliases = this.#aliasesOf(slot);
    aliases[0] ??= this.#addMemory(slot);
    return aliases[0] as DraftMemory;
  }

  padding(width: number): DraftNet {
    return this.#addNet(undefined, 0, width);
  }

  connect(child: InstanceSite, connection: Connection): void {
    if (!this.connections.get(child)?.push(connection)) this.connections.set(child, [connection]);
  }

  #aliasesOf(slot: Slot): (DraftNet | DraftMemory)[] {
    const aliases = this.#foreign.get(slot) ?? [];
    this.#foreign.set(slot, aliases);
    slot.isAliased = true;
    return aliases;
  }

  #addNet(slot: Slot | undefined, leaf: number, width = slot ? vectorAt(slot.variable.type, leaf).type.width : 1) {
    const node = this.builder.fresh('wire', width);
    const index = this.nets.length;
    const net: DraftNet = { slot, leaf, index, node, drivers: [], assignments: [], pullUp: 0n, pullDown: 0n };
    this.nets.push(net);
    return net;
  }

  #addMemory(slot: Slot): DraftMemory {
    const memory = { slot, index: this.memories.length, writes: [] };
    this.memories.push(memory);
    return memory;
  }
}
