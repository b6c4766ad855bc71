/** A netlist as expressions over the slots of its layout, grouped by what triggers each change. */
import type { AcyclicNodes, Hold } from '../../../netlist/loops/break-loops.ts';
import type { Netlist, NodeId, Trigger } from '../../../netlist/netlist.ts';
import type { Expr } from '../graph/expr.ts';
import { Graph } from '../graph/graph.ts';
import * as limbs from '../graph/limbs.ts';
import { type Layout, SlotAllocator } from './layout.ts';
import { lower } from './lower.ts';
import { type PlacedMemory, readPort, runsOf, type WritePort, writeRun } from './memories.ts';
import type { Action, Assign } from './step.ts';

type Limbs = limbs.Limbs;

/** What can be read: a node, or a word of a memory. */
export type Probe = NodeId | readonly [memory: number, word: number];

/** Something that can be forced. At `address` lie the mask of its forced bits and then their value. */
export interface Force {
  readonly probe: Probe;
  readonly address: number;
}

export interface Edge {
  readonly signal: Expr;
  /** The level that the edge goes to. */
  readonly to: 0 | 1;
  readonly asynchronous: boolean;
}

/** One sensitivity list. Equal lists are one object. */
export type Domain = readonly Edge[];

export const forceValueAddress = (address: number, width: number): number => address + 8 * Math.ceil(width / 64);

export class Circuit {
  readonly graph: Graph = new Graph();
  readonly netlist: Netlist;
  readonly acyclic: AcyclicNodes;
  readonly layout: Layout;
  readonly forces: readonly Force[];
  readonly assigns: (Assign & { readonly domain: Domain })[] = [];
  readonly actions: { readonly action: Action; readonly domain: Domain | 'start' }[] = [];
  readonly latches: Assign[] = [];
  readonly feedback: Assign[][] = [];
  /** For each signal that makes edges, the slot that remembers its level. */
  readonly history = new Map<Expr, Expr>();
  /** Effects that wait for time to pass, each with slots for the condition and operands as last seen. */
  readonly settled: { readonly action: Action; readonly seen: readonly Expr[] }[] = [];
  readonly holds: readonly (Hold & { readonly address: number })[];
  /** Where the state ends. It does not depend on what is forced. */
  readonly stateSize: number;
  readonly #values: readonly Limbs[];
  readonly #domains = new Map<string, Domain>();

  constructor(netlist: Netlist, acyclic: AcyclicNodes, layout: Layout, forces: readonly Force[], shortestFill: number) {
    const g = this.graph;
    this.netlist = netlist;
    this.acyclic = acyclic;
    this.layout = layout;
    this.forces = forces;
    const allocator = new SlotAllocator(layout.end);
    this.holds = acyclic.holds.map((hold) => ({ ...hold, address: allocator.slot(hold.width) }));
    const stored = [
      ...netlist.registers.map(({ width }, i) => ({ width, address: layout.registers[i] })),
      ...this.holds,
    ];
    const triggers = triggersOf(netlist);
    this.#values = lower(g, acyclic, rootsOf(netlist, triggers, acyclic.holds), {
      input: (port) => this.slotsAt(layout.inputs[port], netlist.ports[port].width),
      register: (index) => this.slotsAt(stored[index].address, stored[index].width),
      read: (memory, address) => this.#read(memory, address),
      wire: (id, driver) => {
        const { wire, low } = acyclic.origins.get(id) ?? { wire: id, low: 0 };
        const force = forces.find(({ probe }) => probe === wire);
        return force ? this.#overridden(driver, force, netlist.nodes[wire].width, low) : driver;
      },
    });

    for (const [index, { width, next, triggers, scope }] of netlist.registers.entries()) {
      const domain = this.domainOf(triggers);
      for (const { slot, value } of this.#assignsTo(layout.registers[index], width, next))
        this.assigns.push({ slot, value, scope, domain });
    }
    for (const { kind, address, width, next } of this.holds) {
      if (kind === 'latch') this.latches.push(...this.#assignsTo(address, width, next));
      else this.feedback.push(this.#assignsTo(address, width, next));
    }
    for (const memory of netlist.memories.keys()) this.#addWrites(memory, shortestFill);
    for (const [effect, { when, condition, args }] of netlist.effects.entries()) {
      const operands = args.flatMap((arg) => this.#values[arg]);
      const action: Action = { kind: 'effect', effect, condition: this.#values[condition][0], operands };
      if (when !== 'settled') this.actions.push({ action, domain: when === 'start' ? when : this.domainOf(when) });
      else
        this.settled.push({
          action,
          seen: [action.condition, ...operands].map(({ width }) => g.load(allocator.slot(width), width)),
        });
    }
    const historyAddress = allocator.bytes(4 * new Set(triggers.map(({ node }) => node)).size);
    for (const { signal } of [...this.#domains.values()].flat()) {
      if (!this.history.has(signal)) this.history.set(signal, g.load(historyAddress + 4 * this.history.size, 1));
    }
    this.stateSize = allocator.bytes(0);
  }

  slotsAt(address: number, width: number): Limbs {
    return limbs.byLimb(width, (low, bits) => this.graph.load(address + low / 8, bits));
  }

  valueOf(probe: Probe): Limbs {
    return typeof probe === 'number' ? this.#values[probe] : this.#read(probe[0], this.graph.constant(probe[1], 32));
  }

  #assignsTo(address: number, width: number, next: NodeId): Assign[] {
    return this.slotsAt(address, width).map((slot, i) => ({ slot, value: this.#values[next][i] }));
  }

  domainOf(triggers: readonly Trigger[]): Domain {
    const edges = triggers.map(({ node, edge, asynchronous }): Edge => {
      const [value] = this.#values[node];
      const inverted = value.op === 'not';
      return { signal: inverted ? value.args[0] : value, to: (edge === 'rise') === inverted ? 0 : 1, asynchronous };
    });
    const key = edges.map(({ signal, to, asynchronous }) => `${signal.id}/${to}/${asynchronous}`).join();
    if (!this.#domains.has(key)) this.#domains.set(key, edges);
    return this.#domains.get(key) as Domain;
  }

  #overridden(driver: Limbs, { address }: Force, width: number, low: number): Limbs {
    const g = this.graph;
    const [mask, value] = [address, forceValueAddress(address, width)].map((at) =>
      limbs.slice(g, this.slotsAt(at, width), low, limbs.widthOf(driver)),
    );
    return driver.map((limb, i) => g.or(g.and(limb, g.not(mask[i])), value[i]));
  }

  placed(memory: number): PlacedMemory {
    const { width, depth } = this.netlist.memories[memory];
    return { memory, width, depth, ...this.layout.memories[memory] };
  }

  #read(memory: number, address: Expr): Limbs {
    return readPort(this.graph, this.placed(memory), address);
  }

  #addWrites(memory: number, shortestFill: number): void {
    const g = this.graph;
    const { writes, width, scope } = this.netlist.memories[memory];
    const ports = writes.map((write): WritePort => {
      const word = limbs.saturated(g, this.#values[write.address]);
      let masks = this.#values[write.mask];
      // A forced word holds its value in the memory itself, and writes leave its forced bits alone.
      for (const { probe, address } of this.forces) {
        if (typeof probe === 'number' || probe[0] !== memory) continue;
        const hit = g.eq(g.resize(word, 32), g.constant(probe[1], 32));
        masks = this.slotsAt(address, width).map((forced, i) =>
          g.and(masks[i], g.not(g.and(forced, g.sext(hit, forced.width)))),
        );
      }
      return { word, data: this.#values[write.data], masks, domain: this.domainOf(write.triggers) };
    });
    const placed = this.placed(memory);
    for (const run of runsOf(placed, ports, shortestFill))
      for (const action of writeRun(g, placed, run))
        this.actions.push({ action: { ...action, scope }, domain: run[0].domain });
  }
}

function triggersOf({ registers, memories, effects }: Netlist): Trigger[] {
  return [
    ...[...registers, ...memories.flatMap(({ writes }) => writes)].flatMap(({ triggers }) => triggers),
    ...effects.flatMap(({ when }) => (typeof when === 'string' ? [] : when)),
  ];
}

function rootsOf(netlist: Netlist, triggers: readonly Trigger[], holds: readonly Hold[]): NodeId[] {
  return [
    ...triggers.map(({ node }) => node),
    ...[...netlist.registers, ...holds].map(({ next }) => next),
    ...netlist.memories.flatMap(({ writes }) => writes.flatMap(({ address, data, mask }) => [address, data, mask])),
    ...netlist.effects.flatMap(({ condition, args }) => [condition, ...args]),
    ...netlist.signals.flatMap(({ node, driven }) => (driven === undefined ? [node] : [node, driven])),
    ...netlist.ports.flatMap(({ drive }) => (drive ? [drive.enable, drive.value] : [])),
  ];
}
