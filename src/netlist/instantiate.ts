/** The first half of flattening: a copy of each module for each of its instances, with the ports joined up. */
import type { SourcePlace } from '../diagnostics/diagnostic.ts';
import { Builder } from './builder.ts';
import { bitsOf } from './evaluate.ts';
import type {
  Alias,
  Hierarchy,
  Module,
  ModuleNet,
  ModuleRegister,
  NetSlice,
  SliceDriver,
  Submodule,
} from './hierarchy.ts';
import {
  type Effect,
  type Memory,
  type MemoryWrite,
  type NetlistScope,
  type NodeId,
  pathOf,
  type Trigger,
} from './netlist.ts';

/** One instance's copy of a net. */
export interface FlatNet {
  readonly declared: ModuleNet;
  readonly name: string;
  readonly scope: number;
  readonly node: NodeId;
  readonly width: number;
  drivers: SliceDriver[];
  stored: boolean;
  pullUp: bigint;
  pullDown: bigint;
  /** The bits that are read, here or through a port. */
  read: bigint;
  /** Joined to an inout port, so that having no driver is no mistake. */
  bidirectional: boolean;
  /** For an input that its instance leaves open, where that instance is. */
  openAt?: SourcePlace;
}

/** An instance of the primitive that makes a clock. */
export interface ClockInstance {
  readonly module: Module;
  readonly scope: number;
  readonly reference: FlatNet;
  readonly clock: FlatNet;
}

/** One instance's copy of a module. Each `base` is added to the module's own numbers. */
interface Copy {
  readonly module: Module;
  readonly parent: Copy | undefined;
  readonly children: Copy[];
  readonly nets: FlatNet[];
  readonly base: number;
  readonly memoryBase: number;
  /** For each memory that stands for another, its writes. */
  readonly aliasWrites: Map<number, MemoryWrite[]>;
}

function follow(from: Copy, { up, down }: Alias): Copy {
  let copy = from;
  for (let level = 0; level < up; level++) copy = copy.parent as Copy;
  return down.reduce((parent, index) => parent.children[index], copy);
}

export class Instances {
  readonly builder = new Builder();
  readonly nets: FlatNet[] = [];
  readonly registers: ModuleRegister[] = [];
  readonly memories: Memory[] = [];
  readonly scopes: NetlistScope[] = [];
  readonly effects: Effect[] = [];
  readonly clockSources: ClockInstance[] = [];
  /** The top module's nets. */
  readonly topNets: readonly FlatNet[];
  private readonly modules: readonly Module[];
  private readonly topPorts: number;

  constructor({ modules, top }: Hierarchy) {
    this.modules = modules;
    this.topPorts = modules[top].ports.length;
    const root = this.copy(modules[top], modules[top].name, -1, undefined);
    this.topNets = root.nets;
    this.bindAliases(root);
    this.connectAll(root);
  }

  private copy(module: Module, name: string, scope: number, parent: Copy | undefined): Copy {
    const base = this.builder.nodes.length;
    const scopeBase = this.scopes.length;
    const memoryBase = this.memories.length;
    this.scopes.push({ name, parent: scope, module: module.id });
    for (const scope of module.scopes.slice(1)) this.scopes.push({ ...scope, parent: scope.parent + scopeBase });
    this.copyNodes(module);
    const aliasWrites = this.copyState(module, base, scopeBase);
    const nets = module.nets.map(
      (net): FlatNet => ({
        declared: net,
        name: net.name,
        scope: net.scope + scopeBase,
        node: net.node + base,
        width: module.nodes[net.node].width,
        drivers: net.drivers.map(({ offset, node, place }) => ({ offset, node: node + base, place })),
        stored: net.stored ?? false,
        pullUp: net.pullUp ?? 0n,
        pullDown: net.pullDown ?? 0n,
        read: net.read,
        bidirectional: false,
      }),
    );
    for (const net of nets) if (!net.declared.alias) this.nets.push(net);
    if (module.clock) {
      const [reference, clock] = module.ports.map((port) => nets[port.net]);
      // Its clock comes in by a hidden port, after those of the top module.
      const input = this.builder.fresh('input', 1, [], this.topPorts + this.clockSources.length);
      clock.drivers.push({ offset: 0, node: input });
      this.clockSources.push({ module, scope: scopeBase, reference, clock });
    }
    const copy: Copy = { module, parent, children: [], nets, base, memoryBase, aliasWrites };
    for (const instance of module.instances)
      copy.children.push(this.copy(this.modules[instance.module], instance.name, instance.scope + scopeBase, copy));
    return copy;
  }

  /** Hands what each alias drives, pulls, reads and writes to the net or the memory that it stands for. */
  private bindAliases(copy: Copy): void {
    const { module, nets, base, memoryBase, aliasWrites } = copy;
    const { nodes } = this.builder;
    for (const [index, net] of nets.entries()) {
      const { alias } = net.declared;
      if (!alias) continue;
      const target = follow(copy, alias).nets[alias.index];
      for (const driver of net.drivers) target.drivers.push(driver);
      target.stored ||= net.stored;
      target.pullUp |= net.pullUp;
      target.pullDown |= net.pullDown;
      target.read |= net.read;
      nodes[net.node].args = [target.node];
      nets[index] = target;
    }
    const targets = module.memories.map(({ alias }, index) =>
      alias ? follow(copy, alias).memoryBase + alias.index : memoryBase + index,
    );
    for (const [index, writes] of aliasWrites) {
      const target = this.memories[targets[index]];
      this.memories[targets[index]] = { ...target, writes: [...target.writes, ...writes] };
    }
    for (const [id, { op, index }] of aliasWrites.size > 0 ? module.nodes.entries() : [])
      if (op === 'read') nodes[base + id].index = targets[index];
    for (const child of copy.children) this.bindAliases(child);
  }

  /** Inner instances first, since a shared net's drivers move outwards. */
  private connectAll({ module, children, nets, base }: Copy): void {
    for (const [index, child] of children.entries()) {
      this.connectAll(child);
      this.connect(module.instances[index], child.nets, nets, base);
    }
  }

  private copyNodes(module: Module): void {
    const { nodes } = this.builder;
    const base = nodes.length;
    for (const node of module.nodes) {
      if (node.op === 'const') {
        nodes.push(node);
        continue;
      }
      const { op, width, value } = node;
      const index = node.index + (op === 'register' ? this.registers.length : op === 'read' ? this.memories.length : 0);
      nodes.push({ op, width, args: node.args.map((arg) => arg + base), index, value });
    }
  }

  private copyState(module: Module, base: number, scopeBase: number): Copy['aliasWrites'] {
    const aliasWrites: Copy['aliasWrites'] = new Map();
    // Things of one `always` block go on sharing one list of triggers.
    const copies = new Map<readonly Trigger[], readonly Trigger[]>();
    const moved = (triggers: readonly Trigger[]): readonly Trigger[] => {
      const copy = copies.get(triggers) ?? triggers.map((trigger) => ({ ...trigger, node: trigger.node + base }));
      copies.set(triggers, copy);
      return copy;
    };
    for (const register of module.registers) {
      const scope = register.scope + scopeBase;
      const name = pathOf(this, { name: register.name, scope });
      this.registers.push({ ...register, triggers: moved(register.triggers), next: register.next + base, name, scope });
    }
    for (const [index, { alias, ...memory }] of module.memories.entries()) {
      const writes = memory.writes.map(({ triggers, address, data, mask }) => ({
        triggers: moved(triggers),
        address: address + base,
        data: data + base,
        mask: mask + base,
      }));
      if (alias) aliasWrites.set(index, writes);
      else this.memories.push({ ...memory, scope: memory.scope + scopeBase, writes });
    }
    for (const effect of module.effects) {
      this.effects.push({
        ...effect,
        when: typeof effect.when === 'string' ? effect.when : moved(effect.when),
        condition: effect.condition + base,
        args: effect.args.map((arg) => arg + base),
        message: effect.message.map((part) =>
          typeof part !== 'string' && part.kind === 'scope' ? { ...part, scope: part.scope + scopeBase } : part,
        ),
      });
    }
    return aliasWrites;
  }

  private connect(instance: Submodule, inner: readonly FlatNet[], outer: readonly FlatNet[], base: number): void {
    const { ports } = this.modules[instance.module];
    const { place } = instance;
    for (const port of ports) {
      if (port.direction === 'input') inner[port.net].openAt = place;
      if (port.direction === 'inout') inner[port.net].bidirectional = true;
    }
    for (const { port, value, targets } of instance.connections) {
      const net = inner[ports[port].net];
      net.openAt = undefined;
      if (value !== undefined) net.drivers.push({ offset: 0, node: value + base, place });
      if (!targets) continue;
      if (this.isShared(net)) {
        this.join(net, targets, outer);
        continue;
      }
      let offset = 0;
      for (const target of targets) {
        const node = this.builder.slice(net.node, offset, target.width);
        outer[target.net].drivers.push({ offset: target.offset, node, place });
        offset += target.width;
      }
    }
  }

  /** Whether a port's net is one with the net outside, as against a driver of it. */
  private isShared(net: FlatNet): boolean {
    if (net.declared.kept) return false;
    if (net.bidirectional || net.pullUp || net.pullDown || net.drivers.length === 0) return true;
    if (net.declared.variable) return false;
    return net.drivers.some(({ node }) => {
      const { op, args } = this.builder.nodes[node];
      return op === 'mux' && args.some((arg) => this.builder.nodes[arg].op === 'floating');
    });
  }

  /** Moves a net's drivers and pulls out to its parent's nets, and has it follow them. */
  private join(net: FlatNet, targets: readonly NetSlice[], outer: readonly FlatNet[]): void {
    const { builder } = this;
    const followed: SliceDriver[] = [];
    let start = 0;
    for (const { net: index, offset, width } of targets) {
      const target = outer[index];
      for (const driver of net.drivers) {
        const from = Math.max(driver.offset, start);
        const to = Math.min(driver.offset + builder.width(driver.node), start + width);
        if (from >= to) continue;
        const node = builder.slice(driver.node, from - driver.offset, to - from);
        target.drivers.push({ offset: offset + from - start, node, place: driver.place });
      }
      target.pullUp |= bitsOf(net.pullUp, start, width) << BigInt(offset);
      target.pullDown |= bitsOf(net.pullDown, start, width) << BigInt(offset);
      target.read |= bitsOf(net.read, start, width) << BigInt(offset);
      target.bidirectional ||= net.bidirectional;
      followed.push({ offset: start, node: builder.slice(target.node, offset, width) });
      start += width;
    }
    net.drivers = followed;
    net.pullUp = 0n;
    net.pullDown = 0n;
  }
}
