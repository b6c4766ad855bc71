/** Turns the draft of an instance into a `Module`. */
import { bitsOf } from '../../netlist/evaluate.ts';
import type {
  Alias,
  Module,
  ModuleMemory,
  ModuleNet,
  ModuleRegister,
  SliceDriver,
  Submodule,
} from '../../netlist/hierarchy.ts';
import type { DeclaredRange, Effect, NetlistScope, NodeId, Trigger } from '../../netlist/netlist.ts';
import { ones } from '../../values/bits.ts';
import type { Scope, Variable } from '../design/design.ts';
import { type FixedArray, type Integral, leafCount, leafOf } from '../design/types.ts';
import { onesOf, type Vector, zOf } from '../values/vector.ts';
import type { Context } from './context.ts';
import type { AssignedBits, Draft, DraftMemory, DraftNet } from './draft.ts';
import { eachVector, memoryImage } from './images.ts';
import { hasMemberDefaults, type InstanceSite, type Slot, vectorAt } from './storage.ts';
import { Sweep } from './sweep.ts';

const WIRED: Readonly<Record<string, ModuleNet['wired']>> = { wand: 'and', triand: 'and', wor: 'or', trior: 'or' };

const NO_VALUE = { value: 0n, given: 0n, floating: 0n };

const rangeOf = ({ range, element, members, width }: Integral): DeclaredRange =>
  range && !members && (element?.width ?? 1) === 1
    ? { left: range.left, right: range.right }
    : { left: width - 1, right: 0 };

/** The slots of an instance that are its ports. Those of the top are in the order of its header. */
export function portsOf(site: InstanceSite, { design, storage }: Context): Slot[] {
  if (!site.parent) return design.ports.map(({ variable }) => storage.slotOf(variable) as Slot);
  return site.slots.filter(
    ({ variable: { direction, scope, type } }) => direction && scope === site.scope && type.kind === 'integral',
  );
}

function aliasOf(from: InstanceSite, to: InstanceSite, index: number): Alias {
  const pathTo = (site: InstanceSite): number[] => (site.parent ? [...pathTo(site.parent), site.index] : []);
  const [here, there] = [pathTo(from), pathTo(to)];
  let common = 0;
  while (common < here.length && here[common] === there[common]) common++;
  return { up: here.length - common, down: there.slice(common), index };
}

export class ModuleWriter {
  readonly #draft: Draft;
  readonly #context: Context;
  readonly #sweep: Sweep;
  readonly #scopes: NetlistScope[] = [{ name: '', parent: -1 }];
  readonly #scopeIndex = new Map<Scope, number>();
  readonly #registers: ModuleRegister[] = [];
  readonly #triggers = new Map<readonly Trigger[], readonly Trigger[]>();
  readonly #startingVectors = new Map<Variable, Vector[]>();

  constructor(draft: Draft, context: Context) {
    this.#draft = draft;
    this.#context = context;
    this.#sweep = new Sweep(draft);
  }

  /** `children` are the numbers of the modules of its instances. */
  write(children: readonly number[]): Omit<Module, 'id'> {
    const { site, nets, memories, effects } = this.#draft;
    const drivers = nets.map((net) => this.#driversOf(net));
    const rest = {
      instances: site.children.map((child) => this.#instance(child, children[child.index])),
      memories: memories.map((memory) => this.#memory(memory)),
      effects: effects.map((effect) => this.#effect(effect)),
    };
    return {
      name: site.scope.definition ?? site.scope.name,
      nodes: this.#sweep.nodes,
      nets: nets.map((net) => this.#net(net, drivers[net.index])),
      ports: portsOf(site, this.#context).map(({ variable: { direction }, index }) => ({
        direction: direction === 'input' || direction === 'output' ? direction : 'inout',
        net: index,
      })),
      registers: this.#registers,
      scopes: this.#scopes,
      ...rest,
    };
  }

  /** A block with no name is no scope of the netlist. */
  #scopeOf(scope: Scope | undefined): number {
    if (!scope || scope.kind === 'instance' || scope.kind === 'unit') return 0;
    let index = this.#scopeIndex.get(scope);
    if (index === undefined) {
      const parent = this.#scopeOf(scope.parent);
      index = scope.name ? this.#scopes.push({ name: scope.name, parent }) - 1 : parent;
      this.#scopeIndex.set(scope, index);
    }
    return index;
  }

  #identityOf({ variable: { name, scope }, site }: Slot): { name: string; scope: number } {
    return { name, scope: site === this.#draft.site ? this.#scopeOf(scope) : 0 };
  }

  #startOf({ variable }: Slot, leaf: number, width: number): typeof NO_VALUE {
    const whole = this.#context.powerUp.get(variable);
    if (whole === undefined) return NO_VALUE;
    let vectors = this.#startingVectors.get(variable);
    if (!vectors) {
      const found: Vector[] = [];
      eachVector(whole, variable.type, (vector, at) => {
        found[at] = vector;
      });
      this.#startingVectors.set(variable, found);
      vectors = found;
    }
    if (vectors[leaf] === undefined) return NO_VALUE;
    const given =
      (hasMemberDefaults(variable.type) ? -1n : this.#context.survey.writersOf(variable).initially) & ones(width);
    return { value: onesOf(vectors[leaf]), given, floating: zOf(vectors[leaf]) };
  }

  #kept(triggers: readonly Trigger[]): readonly Trigger[] {
    const kept =
      this.#triggers.get(triggers) ?? triggers.map((each) => ({ ...each, node: this.#sweep.keep(each.node) }));
    this.#triggers.set(triggers, kept);
    return kept;
  }

  #driversOf(net: DraftNet): SliceDriver[] {
    const sweep = this.#sweep;
    return [
      ...net.drivers.map((driver) => ({ ...driver, node: sweep.keep(driver.node) })),
      ...net.assignments.map((assignment) => ({
        offset: assignment.low,
        node: assignment.triggers ? this.#register(net, assignment) : sweep.keep(assignment.node),
        place: this.#context.placeOf(assignment.at),
      })),
    ];
  }

  #register(net: DraftNet, { low, node, triggers = [] }: AssignedBits): NodeId {
    const slot = net.slot as Slot;
    const { variable } = slot;
    const { type, suffix } = vectorAt(variable.type, net.leaf);
    const width = this.#draft.builder.width(node);
    const { value, given, floating } = this.#startOf(slot, net.leaf, type.width);
    const { left, right } = rangeOf(type);
    const index = (bit: number): number => (left >= right ? right + bit : right - bit);
    const part = width === type.width ? '' : `[${width > 1 ? `${index(low + width - 1)}:` : ''}${index(low)}]`;
    const { name, scope } = this.#identityOf(slot);
    const count = this.#registers.push({
      width,
      triggers: this.#kept(triggers),
      next: this.#sweep.keep(node),
      initial: bitsOf(value, low, width),
      uninitialised: bitsOf(~given, low, width),
      name: name + suffix + part,
      scope,
      floatsAtStart: bitsOf(floating, low, width) || undefined,
      blockingAt: this.#context.survey.writersOf(variable).nonBlocking ? undefined : this.#context.placeOf(variable.at),
    });
    return this.#sweep.add({ op: 'register', width, args: [], index: count - 1, value: 0n });
  }

  #net(net: DraftNet, drivers: readonly SliceDriver[]): ModuleNet {
    const { slot, leaf, index: node, assignments } = net;
    const { nodes } = this.#sweep;
    const { width } = nodes[node];
    const stored = assignments.some(({ triggers }) => triggers) || undefined;
    const read = this.#sweep.read[node];
    const [pullUp, pullDown] = [net.pullUp || undefined, net.pullDown || undefined];
    if (slot?.site !== this.#draft.site) {
      const alias = slot && aliasOf(this.#draft.site, slot.site, slot.index + leaf);
      const range = { left: width - 1, right: 0 };
      return { name: '', scope: 0, hidden: true, range, alias, node, drivers, read, pullUp, pullDown, stored };
    }
    const { variable } = slot;
    const { netType = '', scope: home, at } = variable;
    const { type, suffix } = vectorAt(variable.type, leaf);
    const { name, scope } = this.#identityOf(slot);
    const start = this.#startOf(slot, leaf, width);
    const { inDeadCode, initially } = this.#context.survey.writersOf(variable);
    // What a latch starts from. Some bits of a variable may be latches and others registers.
    if (!stored || assignments.some(({ triggers }) => !triggers)) nodes[node].value = start.value;
    // Beside processes a net that nothing drives floats, and a variable does not.
    const isSolid = this.#context.options.beside && !netType && variable.direction !== 'input';
    const given =
      isSolid || netType.startsWith('supply') || inDeadCode || initially === -1n ? ones(width) : start.given;
    const value = netType === 'supply1' ? given : start.value;
    return {
      name: name + suffix,
      node,
      drivers,
      read,
      stored,
      scope,
      hidden: (home.kind === 'block' && !home.name) || !name || undefined,
      range: rangeOf(type),
      variable: assignments.length > 0 || undefined,
      signed: type.signed || undefined,
      implicit: variable.isImplicit,
      pullUp: netType === 'tri1' ? ones(width) : pullUp,
      pullDown: netType === 'tri0' ? ones(width) : pullDown,
      wired: WIRED[netType],
      kept: given ? { given, value, floating: start.floating } : undefined,
      place: this.#context.placeOf(at),
    };
  }

  #memory({ slot, writes }: DraftMemory): ModuleMemory {
    const sweep = this.#sweep;
    const { variable, site } = slot;
    const { range, element } = variable.type as FixedArray;
    const { width } = leafOf(element) as Integral;
    const isOwn = site === this.#draft.site;
    return {
      ...this.#identityOf(slot),
      width,
      depth: leafCount(variable.type),
      firstIndex: element.kind === 'array' ? 0 : Math.min(range.left, range.right),
      writes: writes.map(({ triggers, address, data, mask }) => ({
        triggers: this.#kept(triggers),
        address: sweep.keep(address),
        data: sweep.keep(data),
        mask: sweep.keep(mask),
      })),
      initial: memoryImage(isOwn ? this.#context.powerUp.get(variable) : undefined, variable.type, width),
      alias: isOwn ? undefined : aliasOf(this.#draft.site, site, slot.index),
    };
  }

  #effect(effect: Effect): Effect {
    const { when, condition, args } = effect;
    return {
      ...effect,
      when: typeof when === 'string' ? when : this.#kept(when),
      condition: this.#sweep.keep(condition),
      args: args.map((arg) => this.#sweep.keep(arg)),
    };
  }

  #instance(child: InstanceSite, module: number): Submodule {
    const ports = new Map(portsOf(child, this.#context).map(({ index }, port) => [index, port]));
    const connections = (this.#draft.connections.get(child) ?? []).map(({ port, value, targets }) => ({
      port: ports.get(port) as number,
      ...(value === undefined ? { targets } : { value: this.#sweep.keep(value) }),
    }));
    const { name, parent, at } = child.scope;
    return { name, scope: this.#scopeOf(parent), module, connections, place: at && this.#context.placeOf(at) };
  }
}
