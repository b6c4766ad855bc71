/** From a `Hierarchy` to a `Netlist`: copies the modules, gives each net its one value, and checks the drivers. */
import { type Diagnostic, PinbenchError } from '../diagnostics/diagnostic.ts';
import { suggestName } from '../diagnostics/nearest.ts';
import { ones } from '../values/bits.ts';
import { deriveClocks } from './clock-sources.ts';
import { runsIn } from './evaluate.ts';
import type { Hierarchy, ModuleNet, SliceDriver } from './hierarchy.ts';
import { type FlatNet, Instances } from './instantiate.ts';
import { type NamedNode, type Netlist, type Node, type NodeId, type Port, pathOf } from './netlist.ts';
import { bindReferences, blockingClocks } from './references.ts';
import { type SharedNet, TriStates } from './tristate.ts';

export interface Flattened {
  readonly netlist: Netlist;
  readonly warnings: readonly Diagnostic[];
}

/** `undrivenFloats`: as in processes, the bits of a net that nothing drives are `z`, and it need not be declared. */
export function flatten(hierarchy: Hierarchy, undrivenFloats = false): Flattened {
  const { netlist, warnings } = new Flattener(hierarchy, undrivenFloats).run();
  return { netlist: { ...netlist, names: hierarchy.names }, warnings };
}

class Flattener {
  private readonly design: Instances;
  private readonly name: string;
  private readonly undrivenFloats: boolean;
  private readonly ports: { readonly direction: Port['direction']; readonly net: FlatNet }[];
  private readonly outside = new Map<FlatNet, NodeId>();
  private readonly shared = new Map<NodeId, SharedNet>();
  private readonly sharedNets = new Map<FlatNet, NodeId>();
  /** One for each net of the source, however many instances share the fault. */
  private readonly diagnostics = new Map<ModuleNet, Diagnostic>();

  constructor(hierarchy: Hierarchy, undrivenFloats: boolean) {
    this.undrivenFloats = undrivenFloats;
    const top = hierarchy.modules[hierarchy.top];
    this.name = top.name;
    this.design = new Instances(hierarchy);
    this.ports = top.ports.map(({ direction, net }) => ({ direction, net: this.design.topNets[net] }));
  }

  run(): Flattened {
    const { builder, nets, registers, memories, scopes, effects } = this.design;
    bindReferences(this.design);
    this.ports.forEach(({ direction, net }, index) => {
      if (direction === 'output') net.read = ones(net.width);
      else if (direction === 'inout') this.outside.set(net, builder.fresh('input', net.width, [], index));
      else {
        net.drivers.push({ offset: 0, node: builder.fresh('input', net.width, [], index) });
        // A pull on an input acts only when nothing is wired to it, and the outside always is.
        net.pullUp = net.pullDown = 0n;
      }
    });
    for (const net of nets) builder.nodes[net.node].args = [this.valueOf(net)];
    const triStates = new TriStates(builder, registers, this.shared);
    for (const [net, node] of this.sharedNets) this.checkSharing(net, node, triStates);
    const diagnostics = [...this.diagnostics.values()];
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    if (errors.length > 0) throw new PinbenchError(errors);

    for (const { clock } of this.design.clockSources) this.ports.push({ direction: 'input', net: clock });
    const visible = nets.filter((net) => !net.declared.hidden);
    const signals = visible.map((net) => signalOf(net, triStates));
    const ports = this.ports.map(({ direction, net }, index): Port => {
      const derived = index >= this.ports.length - this.design.clockSources.length;
      const port = { name: derived ? pathOf(this.design, net) : net.name, direction, width: net.width };
      const drive = direction === 'input' ? undefined : this.driveOf(net, triStates);
      return { ...port, signal: visible.indexOf(net), ...(drive && { drive }) };
    });
    const derivedClocks = deriveClocks(this.design, ports);
    const nodes = builder.nodes as Node[];
    return {
      netlist: { name: this.name, nodes, ports, registers, memories, scopes, signals, effects, derivedClocks },
      warnings: [...diagnostics, ...blockingClocks(this.design)],
    };
  }

  private valueOf(net: FlatNet): NodeId {
    const { builder } = this.design;
    const { drivers, width, pullUp, pullDown } = net;
    const outside = this.outside.get(net);
    if (net.declared.kept) this.keep(net, net.declared.kept);
    const plain = !pullUp && !pullDown && outside === undefined;
    if (plain && drivers.length === 1 && builder.width(drivers[0].node) === width) return drivers[0].node;
    const layers = this.layersOf(drivers);
    if (!net.bidirectional && outside === undefined) this.checkDriven(net);
    const floats = !plain || layers.length > 1 || net.bidirectional || this.undrivenFloats;
    const values = layers.map((layer) => this.fillGaps(layer, width, floats));
    if (plain && layers.length === 1) return values[0];
    const node = builder.fresh('resolve', width, values);
    this.shared.set(node, { pullUp, pullDown, wired: net.declared.wired, outside });
    this.sharedNets.set(net, node);
    return node;
  }

  /** Drives with their power-up value the bits that nothing else drives. */
  private keep({ drivers }: FlatNet, { given, value, floating }: NonNullable<ModuleNet['kept']>): void {
    const { builder } = this.design;
    const left = drivers.reduce((mask, driver) => mask & ~this.maskOf(driver), given);
    for (const { low, width } of runsIn(left & floating)) drivers.push({ offset: low, node: builder.floating(width) });
    for (const { low, width } of runsIn(left & ~floating))
      drivers.push({ offset: low, node: builder.constant(width, value >> BigInt(low)) });
  }

  /** Sorts drivers into as few lists as can be, in each of which no two overlap. */
  private layersOf(drivers: readonly SliceDriver[]): SliceDriver[][] {
    const layers: SliceDriver[][] = [[]];
    for (const driver of drivers.toSorted((a, b) => a.offset - b.offset)) {
      const room = layers.find((layer) => {
        const last = layer.at(-1);
        return !last || last.offset + this.design.builder.width(last.node) <= driver.offset;
      });
      if (room) room.push(driver);
      else layers.push([driver]);
    }
    return layers;
  }

  private fillGaps(layer: readonly SliceDriver[], width: number, floats: boolean): NodeId {
    const { builder } = this.design;
    const parts: NodeId[] = [];
    let end = 0;
    const fillTo = (offset: number): void => {
      if (offset > end) parts.push(floats ? builder.floating(offset - end) : builder.constant(offset - end, 0n));
    };
    for (const { offset, node } of layer) {
      fillTo(offset);
      parts.push(node);
      end = offset + builder.width(node);
    }
    fillTo(width);
    return builder.concat(parts);
  }

  private maskOf({ offset, node }: SliceDriver): bigint {
    return ones(this.design.builder.width(node)) << BigInt(offset);
  }

  private checkDriven(net: FlatNet): void {
    const { declared } = net;
    if (declared.hidden || this.diagnostics.has(declared)) return;
    const driven = net.drivers.reduce((mask, driver) => mask | this.maskOf(driver), net.pullUp | net.pullDown);
    if ((net.read & ~driven) === 0n) return;
    const { place } = declared;
    const path = pathOf(this.design, net);
    if (declared.implicit && !this.undrivenFloats) {
      const known = this.design.nets.filter((other) => other.scope === net.scope && !other.declared.implicit);
      const names = known.filter((other) => !other.declared.hidden).map((other) => other.name);
      const message = `${net.name} is read, but it is never declared or driven`;
      const mend = `declare and drive it, or mend the name: ${suggestName(net.name, names)}`;
      this.diagnostics.set(declared, { severity: 'error', code: 'undeclared-name', message, mend, place });
    } else if (net.openAt) {
      const message = `the input ${path} is not connected, so it reads 0`;
      const mend = 'connect it, to a constant if it is not needed';
      this.diagnostics.set(declared, { severity: 'warning', code: 'open-input', message, mend, place: net.openAt });
    } else {
      const message = `nothing drives ${driven ? 'some bits of ' : ''}${path}, so ${driven ? 'they read' : 'it reads'} 0`;
      this.diagnostics.set(declared, {
        severity: 'warning',
        code: 'undriven',
        message,
        mend: 'assign it a value',
        place,
      });
    }
  }

  /** Two drivers that never let go are a mistake in the source; others may fight only while the design runs. */
  private checkSharing(net: FlatNet, node: NodeId, triStates: TriStates): void {
    const { builder, effects } = this.design;
    const contention = triStates.resolutions.get(node)?.contention;
    if (contention === undefined || net.declared.wired || net.drivers.length < 2) return;
    const path = net.declared.hidden ? 'a port connection' : pathOf(this.design, net);
    const firm = net.drivers.map(
      (driver) => this.maskOf(driver) & ~(triStates.floats(driver.node) << BigInt(driver.offset)),
    );
    const placesOf = (drivers: readonly SliceDriver[]): string =>
      [...new Set(drivers.flatMap(({ place }) => (place ? `${place.file}:${place.line}` : [])))].join(', ');
    // An open drain that a parameter holds low cannot be told from a plain 0, and any number of those agree.
    const isLow = ({ node }: SliceDriver): boolean => builder.valueOf(node) === 0n;
    let taken = 0n;
    for (const mask of firm) {
      const rivals = taken & mask ? net.drivers.filter((_, other) => firm[other] & mask) : [];
      if (!rivals.every(isLow)) {
        const places = placesOf(rivals);
        this.diagnostics.set(net.declared, {
          severity: 'error',
          code: 'multiple-drivers',
          message: `${path} has more than one driver${places && ` (${places})`}`,
          mend: 'drive it from one place, or have each driver let go with z',
          place: rivals.findLast(({ place }) => place)?.place ?? net.declared.place,
        });
        return;
      }
      taken |= mask;
    }
    if (builder.valueOf(contention) === 0n) return;
    const places = placesOf(net.drivers);
    const message = [`contention on ${path}: its drivers${places && ` (${places})`} drive 0 and 1 at once`];
    effects.push({
      kind: 'error',
      when: 'settled',
      condition: contention,
      args: [],
      message,
      place: net.declared.place,
    });
  }

  private driveOf(net: FlatNet, triStates: TriStates): Port['drive'] {
    const { pullUp, pullDown } = net;
    const resolution = triStates.resolutions.get(this.sharedNets.get(net) ?? -1);
    if (resolution && (pullUp || pullDown || this.outside.has(net))) {
      return { enable: resolution.enable, value: resolution.value, pullUp, pullDown };
    }
    if (!triStates.floats(net.node)) return undefined;
    return { enable: triStates.driven(net.node), value: net.node, pullUp, pullDown };
  }
}

function signalOf({ name, scope, node, stored, declared }: FlatNet, triStates: TriStates): NamedNode {
  const { range, place } = declared;
  const signal = { name, scope, node, range, stored, place };
  return triStates.floats(node) ? { ...signal, driven: triStates.driven(node) } : signal;
}
