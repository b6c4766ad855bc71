/** Flattens the modules into a `BitCircuit`. Each driver and each port stays as the source has it, right or wrong. */
import { placeOf } from '../../compiler/sources/tokens.ts';
import type { SourcePlace } from '../../diagnostics/diagnostic.ts';
import type { Alias, Hierarchy, Module, ModuleRegister } from '../../netlist/hierarchy.ts';
import { pathOf as nameIn, type Trigger } from '../../netlist/netlist.ts';
import { loadIn, roleIn } from '../logic/stores.ts';
import type { DesignSource } from '../source/design.ts';
import { bitsOfOperator, driveFromBox, type Maker } from './cells.ts';
import {
  type BitCircuit,
  BitNode,
  type CircuitInstance,
  type CircuitMemory,
  type CircuitNet,
  type NodeKind,
  type StateElement,
} from './circuit.ts';
import { foldConstants, markLive } from './simplify.ts';

/** One instance of a module. */
interface Copy {
  readonly module: Module;
  readonly instance: CircuitInstance;
  readonly parent?: Copy;
  /** Among its parent's instances. */
  readonly position: number;
  readonly children: Copy[];
  /** For each net and each memory, made when first needed. */
  readonly wires: BitNode[][];
  readonly nets: CircuitNet[];
  readonly memories: CircuitMemory[];
}

function follow(from: Copy, { up, down }: Alias): Copy {
  let copy = from;
  for (let level = 0; level < up; level++) copy = copy.parent as Copy;
  return down.reduce((parent, index) => parent.children[index], copy);
}

const isSet = (mask: bigint | undefined, at: number): boolean =>
  mask !== undefined && ((mask >> BigInt(at)) & 1n) === 1n;

class CircuitBuilder implements Maker {
  readonly nodes: BitNode[] = [];
  readonly nets: CircuitNet[] = [];
  readonly memories: CircuitMemory[] = [];
  readonly roots: BitNode[] = [];
  readonly copies: Copy[] = [];
  readonly make = (kind: NodeKind, inputs?: BitNode[]): BitNode =>
    this.nodes[this.nodes.push(new BitNode(kind, inputs)) - 1];
  readonly zero = Object.assign(this.make('constant'), { value: false });
  readonly one = Object.assign(this.make('constant'), { value: true });
  readonly floating = this.make('floating');
  readonly #drivenTests: BitNode[] = [];
  readonly #modules: readonly Module[];
  readonly #source: DesignSource;

  constructor({ modules }: Hierarchy, source: DesignSource) {
    this.#modules = modules;
    this.#source = source;
  }

  isDriven(bit: BitNode): BitNode {
    return this.#drivenTests[this.#drivenTests.push(this.make('logic', [bit])) - 1];
  }

  /** `===` also asks whether its operands are driven, as they are unless wires and choices can pass them a `z`. */
  foldDrivenTests(): void {
    for (const test of this.#drivenTests) {
      const sources = new Set(test.inputs);
      for (const { kind, inputs, held } of sources)
        for (const source of kind === 'wire' ? inputs : kind === 'mux' ? inputs.slice(1) : (held?.data ?? []))
          sources.add(source);
      if (!sources.has(this.floating)) Object.assign(test, { kind: 'wire', inputs: [this.one] });
    }
  }

  copy(module: Module, instance: CircuitInstance, parent?: Copy, position = 0): Copy {
    const copy: Copy = { module, instance, parent, position, children: [], wires: [], nets: [], memories: [] };
    this.copies.push(copy);
    for (const [at, child] of module.instances.entries()) {
      const inner = this.#modules[child.module];
      const prefix = `${instance.prefix}${nameIn(module, child)}.`;
      copy.children.push(
        this.copy(inner, { prefix, module: inner.name, place: child.place, parent: instance }, copy, at),
      );
    }
    return copy;
  }

  /** Both sides of an inout port are one wire. */
  wire(copy: Copy, index: number): BitNode[] {
    if (copy.wires[index]) return copy.wires[index];
    const { module, parent, instance } = copy;
    const declared = module.nets[index];
    const { alias, range, hidden, place, implicit = false } = declared;
    if (alias) return this.wire(follow(copy, alias), alias.index);
    const port = module.ports.findIndex(({ net }) => net === index);
    const direction = module.ports[port]?.direction;
    const connections = direction === 'inout' ? parent?.module.instances[copy.position].connections : undefined;
    const outside = connections
      ?.find((connection) => connection.port === port)
      ?.targets?.flatMap(({ net, offset, width }) => this.wire(parent as Copy, net).slice(offset, offset + width));
    const nodes = outside ?? Array.from({ length: module.nodes[declared.node].width }, () => this.make('wire'));
    copy.wires[index] = nodes;
    if (hidden) return nodes;
    const indices = nodes.map((_, at) => (range.left >= range.right ? range.right + at : range.right - at));
    const net = { name: nameIn(module, declared), instance, direction, nodes, indices, place, implicit };
    for (const [offset, node] of nodes.entries()) if (!node.net) Object.assign(node, { net, offset });
    copy.nets[index] = net;
    this.nets.push(net);
    return nodes;
  }

  #memory(copy: Copy, index: number): CircuitMemory {
    const { module, instance } = copy;
    const declared = module.memories[index];
    if (declared.alias) return this.#memory(follow(copy, declared.alias), declared.alias.index);
    if (!copy.memories[index]) {
      const name = nameIn(module, declared);
      const variable = this.#source.variableAt(instance.prefix + name);
      const [bits, initialised] = [declared.width * declared.depth, declared.initial.length > 0];
      copy.memories[index] = {
        name,
        instance,
        bits,
        place: variable && placeOf(variable.at),
        writes: [],
        initialised,
        live: false,
      };
      this.memories.push(copy.memories[index]);
    }
    return copy.memories[index];
  }

  fill(copy: Copy): void {
    const { module, instance } = copy;
    const values: BitNode[][] = [];
    for (const [index, { node }] of module.nets.entries()) values[node] = this.wire(copy, index);
    for (const [id, node] of module.nodes.entries()) {
      const args = node.args.map((arg) => values[arg]);
      if (node.op === 'register') values[id] = Array.from({ length: node.width }, () => this.make('register'));
      else if (node.op === 'read') {
        const read = Object.assign(this.make('logic', args[0]), { memory: this.#memory(copy, node.index) });
        values[id] = new Array(node.width).fill(read);
      } else values[id] ??= bitsOfOperator(node, args, this);
    }
    const drive = (targets: readonly BitNode[], offset: number, drivers: readonly BitNode[]): void => {
      for (const [at, driver] of drivers.entries()) targets[offset + at].inputs.push(driver);
    };
    const clocking = (triggers: readonly Trigger[]): Omit<StateElement, 'data' | 'controls'> => ({
      clock: values[triggers[0].node][0],
      positive: triggers[0].edge === 'rise',
      otherEdge: (['clash', 'ignored'] as const).find((role) => roleIn(triggers, role)),
    });
    const store = (bits: BitNode[], register: ModuleRegister, wires: readonly BitNode[], place?: SourcePlace): void => {
      const { triggers, next, uninitialised } = register;
      const load = loadIn(triggers);
      const [, loaded, clocked] = load === undefined ? [next, undefined, next] : module.nodes[next].args;
      const kind = roleIn(triggers, 'enable') ? 'latch' : 'register';
      const name = instance.prefix + nameIn(module, register);
      for (const [at, bit] of bits.entries()) {
        const controls = load === undefined ? [] : [values[load][0], values[loaded as number][at]];
        const held = { ...clocking(triggers), name, data: [values[clocked as number][at]], controls };
        const { net, offset } = wires[at];
        Object.assign(bit, { kind, net, offset, place, held, initialised: !isSet(uninitialised, at) });
      }
    };

    for (const { node: wire, drivers } of module.nets) {
      for (const { offset, node, place } of drivers) {
        const { op, index } = module.nodes[node];
        if (op === 'register') store(values[node], module.registers[index], values[wire].slice(offset), place);
        drive(values[wire], offset, values[node]);
      }
    }
    for (const [index, { writes }] of module.memories.entries()) {
      const memory = this.#memory(copy, index);
      const block = this.#source.writesOf(memory.instance.prefix + memory.name)[0]?.owner;
      for (const { triggers, mask, address, data } of writes) {
        const sampled = [this.make('or', [...new Set(values[mask])]), ...values[address], ...values[data]];
        const held = { ...clocking(triggers), data: sampled, controls: [] };
        memory.writes.push(Object.assign(this.make('write'), { memory, held, place: block && placeOf(block.at) }));
      }
    }
    for (const { when, condition } of module.effects) {
      this.roots.push(...values[condition]);
      if (typeof when === 'string') continue;
      this.make('check').held = {
        ...clocking(when.filter(({ asynchronous }) => !asynchronous)),
        data: [],
        controls: [],
      };
    }
    for (const child of copy.children)
      for (const { port, value } of module.instances[child.position].connections)
        if (value !== undefined) drive(this.wire(child, child.module.ports[port].net), 0, values[value]);
    const cell = this.#source.cells.get(instance.prefix.slice(0, -1));
    if (!cell) return;
    const ports = module.ports.map(({ direction, net }) => ({
      name: module.nets[net].name,
      direction,
      nodes: this.wire(copy, net),
    }));
    const used = ports.filter(({ name, direction }) => direction === 'output' || cell.connected.has(name));
    this.roots.push(...driveFromBox(cell.module, used, this));
  }

  /** An output that nothing drives is joined to what is outside, and so may be driven from there (23.3.3.1). */
  joinOutputs(): void {
    const open: (() => void)[] = [];
    for (const child of this.copies.slice(1).reverse()) {
      const parent = child.parent as Copy;
      for (const { port, targets = [] } of parent.module.instances[child.position].connections) {
        const { direction, net } = child.module.ports[port];
        if (direction === 'inout' || targets.length === 0) continue;
        const inside = this.wire(child, net);
        const outside = targets.flatMap((each) =>
          this.wire(parent, each.net).slice(each.offset, each.offset + each.width),
        );
        const join = (mayTurn: boolean): void => {
          for (const [at, outer] of outside.entries()) {
            if (!mayTurn || outer.inputs.length === 0) outer.inputs.push(inside[at]);
            else Object.assign(inside[at], { inputs: [outer], isTurned: true });
          }
        };
        if (child.module.nets[net].kept || inside.some(({ inputs }) => inputs.length > 0)) join(false);
        else open.unshift(() => join(true));
      }
    }
    for (const join of open) join();
  }

  /** Applies each net's pulls, its wired logic, and the value that it keeps where nothing drives it. */
  finish(copy: Copy): void {
    for (const [index, { kept, pullUp, pullDown, wired }] of copy.module.nets.entries()) {
      if (!kept && !pullUp && !pullDown && !wired) continue;
      for (const [at, node] of this.wire(copy, index).entries()) {
        node.initialised ||= isSet(pullUp, at) || isSet(pullDown, at);
        if (wired && node.inputs.length > 1) node.inputs = [this.make('logic', node.inputs)];
        if (node.inputs.length > 0 || !isSet(kept?.given, at)) continue;
        node.inputs.push(isSet(kept?.floating, at) ? this.floating : isSet(kept?.value, at) ? this.one : this.zero);
      }
    }
  }
}

export function buildCircuit(hierarchy: Hierarchy, source: DesignSource): BitCircuit {
  const builder = new CircuitBuilder(hierarchy, source);
  const { nodes, nets, memories, roots, copies } = builder;
  const top = builder.copy(hierarchy.modules[hierarchy.top], { prefix: '', module: source.top });
  for (const copy of copies) builder.fill(copy);
  const ports = top.module.ports.map(({ net }) => top.nets[net]);
  for (const net of ports) {
    for (const [offset, node] of net.nodes.entries()) {
      if (net.direction !== 'output') node.inputs.push(Object.assign(builder.make('input'), { net, offset }));
      if (net.direction !== 'input') roots.push(node);
    }
  }
  builder.joinOutputs();
  for (const copy of copies) builder.finish(copy);
  builder.foldDrivenTests();
  foldConstants(nodes);
  markLive(roots);
  return { nodes, nets, ports, memories };
}
