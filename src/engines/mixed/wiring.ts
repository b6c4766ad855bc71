/**
 * Adds to a netlist what it takes to run beside processes.
 *
 * - **Windows**: wide signals that hold many outputs, so that one call reads them all.
 * - **News**: one bit that ends a run of edges, when an armed output differs from what the processes last saw or an armed
 *   guard holds. What is armed is data, so one compiled loop serves every wait of a testbench.
 * - **Held clocks**: a clock that a register makes stands still while there is news. The processes then see the instant
 *   between the two edges, as the standard's regions have it (4.5).
 * - **Echoes**: an asynchronous reset that registers make acts only once an input repeats it, and is news until then. So it
 *   is sampled and committed as a testbench's reset is, a region or a delay after the registers.
 */
import type { Crossing, Crossings } from '../../compiler/partition/boundary.ts';
import { Builder } from '../../netlist/builder.ts';
import type { DraftNode } from '../../netlist/hierarchy.ts';
import { cyclesIn } from '../../netlist/loops/cycles.ts';
import {
  type Memory,
  type NamedNode,
  type Netlist,
  type Node,
  type NodeId,
  type Port,
  pathOf,
  type Register,
  type Trigger,
} from '../../netlist/netlist.ts';
import { entriesFor } from '../../values/bits.ts';
import { ClockCones, Fanout, originsOf, sourcesOf } from './cones.ts';

export interface Window {
  readonly signal: string;
  /** Each takes whole 32-bit entries, in this order. */
  readonly outputs: readonly number[];
}

export interface InputWiring {
  readonly port: number;
  readonly drivenPort: number | undefined;
  readonly isClock: boolean;
  readonly feedsOutputs: boolean;
}

export interface OutputWiring {
  /** In a window, its value is followed by which of its bits are driven, or by its rail. */
  readonly floats: boolean;
  /** Its bit among the `armed` ports. */
  readonly alarm: number | undefined;
  /** The port for the value that the processes last saw. A guard has none. */
  readonly seenPort: number | undefined;
}

/** For a shared memory whose `<=` have a delay. */
export interface WritePortWiring {
  /** The signal that has the address and then the mask of each port. */
  readonly operands: string;
  /** `fired` is a register that each edge of the port sets. */
  readonly ports: readonly { readonly addressWidth: number; readonly fired: string }[];
}

export class Wiring {
  readonly netlist: Netlist;
  readonly inputs: readonly InputWiring[];
  readonly outputs: readonly OutputWiring[];
  readonly memories: readonly { readonly value: number; readonly rail: number | undefined }[];
  /** By memory of the netlist. */
  readonly writePorts = new Map<number, WritePortWiring>();
  /** The signal that has a bit for each reset that registers make, and the port that is to repeat it. */
  readonly echo: { readonly signal: string; readonly port: number } | undefined;
  readonly watched: Window;
  /** By escaping block: what only it reads. */
  readonly escapes: readonly Window[];
  /** The clocks of guarded waits, as they were when news came. */
  readonly held: Window;
  readonly armedPorts: number[] = [];
  /** Whether registers make clocks. */
  readonly hasLaterClocks: boolean;
  /** The names of the registers and memories that have such a clock, or a reset made of both registers and inputs. */
  readonly onLaterEdges: readonly string[];
  /** Latches or loops of gates, which could tell whether a register or an input changed first. */
  readonly hasLoops: boolean;
  /** By node: whether it reaches an output with no register between. */
  readonly feedsOutputs: Uint8Array;
  /** Whether it has reports of its own to make when time passes. */
  readonly reports: boolean;
  readonly #builder: Builder;
  readonly #ports: Port[];
  readonly #signals: NamedNode[];
  readonly #outputNodes: readonly NodeId[];
  readonly #inputNodes = new Map<number, NodeId>();
  readonly #triggers: readonly (readonly Trigger[])[];
  readonly #latches = new Map<NodeId, NodeId>();
  #fanout: Fanout | undefined;

  constructor(given: Netlist, { inputs, outputs, memories, guards, escapes }: Crossings, hasDelay: boolean) {
    const builder = new Builder(given.nodes as DraftNode[]);
    const { nodes } = given;
    this.#builder = builder;
    this.#ports = [...given.ports];
    const deposits = new Set(outputs.flatMap(({ name, rail, isWritten }) => (isWritten ? [name, rail] : [])));
    this.#signals = given.signals.map((signal) => (deposits.has(signal.name) ? { ...signal, stored: true } : signal));
    const hidden = new Map(this.#signals.flatMap((signal) => (signal.name[0] === ' ' ? [[signal.name, signal]] : [])));
    const signalOf = ({ name }: { name: string }): NamedNode => hidden.get(name) as NamedNode;
    const railOf = ({ rail }: Crossing): NodeId | undefined => (rail ? signalOf({ name: rail }).node : undefined);
    // A guard is a condition, for which a z that it copies is just false.
    const conditions = new Set<Crossing>(guards.map((index) => outputs[index]));
    const secondPlaneOf = (output: Crossing): NodeId | undefined =>
      railOf(output) ?? (conditions.has(output) ? undefined : signalOf(output).driven);
    const portOf = new Map(given.ports.map(({ name }, index) => [name, index]));
    for (const [id, { op, index }] of nodes.entries()) if (op === 'input') this.#inputNodes.set(index, id);

    this.#outputNodes = outputs.map((each) => this.#aligned([signalOf(each).node, secondPlaneOf(each) ?? []].flat()));
    const news: NodeId[] = [];
    this.outputs = outputs.map((output, index) => {
      const floats = secondPlaneOf(output) !== undefined;
      if (!output.isHeard && !conditions.has(output)) return { floats, alarm: undefined, seenPort: undefined };
      const node = floats ? this.#outputNodes[index] : signalOf(output).node;
      if (news.length % 32 === 0) this.armedPorts.push(this.#addPort(32));
      const armed = builder.slice(this.#inputNodeOf(this.armedPorts[news.length >> 5]), news.length % 32, 1);
      const seenPort = conditions.has(output) ? undefined : this.#addPort(builder.width(node));
      const isNew = seenPort === undefined ? node : builder.not(builder.eq(node, this.#inputNodeOf(seenPort)));
      return { floats, seenPort, alarm: news.push(builder.mux(armed, isNew, builder.constant(1, 0n))) - 1 };
    });
    const anyOf = (bits: NodeId[]): NodeId =>
      bits.reduce((sum, each) => builder.or(sum, each), builder.constant(1, 0n));
    const madeByState = resetsOf(given)
      .map((root) => ({ root, ...originsOf(nodes, root) }))
      .filter(({ state }) => state);
    const laterResets = madeByState.map(({ root }) => root);
    const mixedResets = new Set(madeByState.flatMap(({ root, inputs }) => (inputs ? root : [])));
    const unechoed: NodeId[] = [];
    if (laterResets.length > 0) {
      const [levels, port] = [builder.concat(laterResets), this.#addPort(laterResets.length)];
      this.echo = { signal: this.#nameFor(levels), port };
      unechoed.push(builder.not(builder.eq(levels, this.#inputNodeOf(port))));
    }
    const anyNews = anyOf([...news, ...unechoed]);
    const urgent = anyOf([
      ...this.outputs.flatMap(({ alarm }, at) => (alarm === undefined || outputs[at].canWait ? [] : news[alarm])),
      ...unechoed,
    ]);

    this.hasLoops = cyclesIn(nodes).length > 0;
    const cones = new ClockCones(nodes);
    const clockInputs = new Set<NodeId>();
    const isLater = new Map<NodeId, boolean>();
    const held = (clock: NodeId): NodeId => {
      const root = behindWires(nodes, clock);
      if (!isLater.has(root)) {
        const sources = cones.inputsOf(root);
        for (const input of sources ?? []) clockInputs.add(input);
        isLater.set(root, sources === undefined);
      }
      // Each name has a latch of its own, since a test may force it.
      return isLater.get(root) ? this.#latch(clock, urgent) : clock;
    };
    const echoed = ({ node, edge }: Trigger): NodeId => {
      const root = behindWires(nodes, node);
      const bit = laterResets.indexOf(root);
      if (bit < 0) return node;
      // It stays in terms of its own name, since a test may force that.
      const echo = builder.slice(this.#inputNodeOf(this.echo?.port as number), bit, 1);
      return edge === 'rise'
        ? builder.and(node, builder.or(echo, builder.not(root)))
        : builder.or(node, builder.and(echo, builder.not(root)));
    };
    const lists = new Map<readonly Trigger[], readonly Trigger[]>();
    const rewired = <Owner extends { readonly triggers: readonly Trigger[] }>(owner: Owner): Owner => {
      const triggers =
        lists.get(owner.triggers) ??
        owner.triggers.map((trigger) => ({
          ...trigger,
          node: trigger.asynchronous ? echoed(trigger) : held(trigger.node),
        }));
      lists.set(owner.triggers, triggers);
      return { ...owner, triggers };
    };
    const registers = given.registers.map(rewired);
    const withWrites = given.memories.map((memory) => ({ ...memory, writes: memory.writes.map(rewired) }));
    this.#triggers = [...lists.values()];

    const where = (test: (output: (typeof outputs)[number]) => boolean): number[] =>
      [...outputs.keys()].filter((index) => test(outputs[index]));
    const window = (indices: number[]): Window => this.#window(indices, (index) => this.#outputNodes[index]);
    this.watched = window(where(({ isWatched }) => isWatched));
    this.escapes = escapes.map(({ reads }) => window(reads.filter((index) => !outputs[index].isWatched)));
    this.held = this.#window(
      where(({ isGuardedClock }) => isGuardedClock),
      (index) => this.#aligned([signalOf(outputs[index]).node, railOf(outputs[index]) ?? []].flat().map(held)),
    );
    const later = [...isLater.keys()].filter((root) => isLater.get(root));
    this.hasLaterClocks = later.length > 0;
    const isOnLater = ({ triggers }: { readonly triggers: readonly Trigger[] }): boolean =>
      triggers.some(({ node, asynchronous }) => {
        const root = behindWires(nodes, node);
        return asynchronous ? mixedResets.has(root) : isLater.get(root);
      });
    this.onLaterEdges = [
      ...given.registers.filter(isOnLater).map(({ name }) => name),
      ...given.memories.filter(({ writes }) => writes.some(isOnLater)).map((memory) => pathOf(given, memory)),
    ];

    const [ofOutputs, ofClocks] = [sourcesOf(nodes, this.#outputNodes), sourcesOf(nodes, later)];
    const ofResets = sourcesOf(nodes, laterResets);
    this.feedsOutputs = ofOutputs;
    this.inputs = inputs.map(({ name, rail, driven = rail }) => {
      const port = portOf.get(name) as number;
      const node = this.#inputNodeOf(port);
      const isClock = clockInputs.has(node) || ofClocks[node] === 1;
      const feedsOutputs = ofOutputs[node] === 1 || ofResets[node] === 1;
      return { port, drivenPort: portOf.get(driven ?? ''), isClock, feedsOutputs };
    });
    const memoryOf = (name: string): number => nodes[behindWires(nodes, signalOf({ name }).node)].index;
    this.memories = memories.map(({ name, rail }) => ({
      value: memoryOf(name),
      rail: rail ? memoryOf(rail) : undefined,
    }));
    for (const { value, rail } of hasDelay ? this.memories : [])
      for (const memory of rail === undefined ? [value] : [value, rail])
        if (withWrites[memory].writes.length > 0)
          this.writePorts.set(memory, this.#writePortsOf(withWrites[memory], registers));
    this.reports = given.effects.length > 0;
    const effects = [
      ...given.effects,
      { kind: 'print', when: 'settled', condition: anyNews, args: [], message: [] } as const,
    ];
    this.netlist = { ...given, ports: this.#ports, signals: this.#signals, registers, memories: withWrites, effects };
  }

  #inputNodeOf(port: number): NodeId {
    return this.#inputNodes.get(port) as NodeId;
  }

  #addSignal(driver: NodeId): number {
    const width = this.#builder.width(driver);
    const node = this.#builder.fresh('wire', width, [driver]);
    const name = ` s${this.#signals.length}`;
    return this.#signals.push({ name, scope: 0, node, range: { left: width - 1, right: 0 }, stored: false }) - 1;
  }

  #nameFor(driver: NodeId): string {
    return this.#signals[this.#addSignal(driver)].name;
  }

  /** Adds a register for each list of triggers. */
  #writePortsOf({ writes }: Memory, registers: Register[]): WritePortWiring {
    const builder = this.#builder;
    const fired = new Map<readonly Trigger[], string>();
    for (const triggers of new Set(writes.map(({ triggers }) => triggers))) {
      const index = this.#addSignal(builder.fresh('register', 1, [], registers.length));
      const { name } = this.#signals[index];
      this.#signals[index] = { ...this.#signals[index], stored: true };
      const next = builder.constant(1, 1n);
      registers.push({ width: 1, triggers, next, initial: 0n, uninitialised: 0n, name, scope: 0 });
      fired.set(triggers, name);
    }
    return {
      operands: this.#nameFor(builder.concat(writes.flatMap(({ address, mask }) => [address, mask]))),
      ports: writes.map(({ address, triggers }) => ({
        addressWidth: builder.width(address),
        fired: fired.get(triggers) as string,
      })),
    };
  }

  #addPort(width: number): number {
    const port = this.#ports.length;
    const node = this.#builder.fresh('input', width, [], port);
    const signal = this.#addSignal(node);
    this.#inputNodes.set(port, node);
    return this.#ports.push({ name: this.#signals[signal].name, direction: 'input', width, signal }) - 1;
  }

  #aligned(parts: readonly NodeId[]): NodeId {
    const builder = this.#builder;
    return builder.concat(parts.map((part) => builder.resize(part, 32 * entriesFor(builder.width(part)))));
  }

  #window(outputs: number[], nodeOf: (output: number) => NodeId): Window {
    const node = outputs.length === 0 ? this.#builder.constant(1, 0n) : this.#aligned(outputs.map(nodeOf));
    return { outputs, signal: this.#nameFor(node) };
  }

  #latch(clock: NodeId, isClosed: NodeId): NodeId {
    const builder = this.#builder;
    if (builder.valueOf(isClosed) === 0n) return clock;
    if (!this.#latches.has(clock)) {
      // The engine looks for latches among signals.
      const latch = this.#signals[this.#addSignal(clock)].node;
      builder.nodes[latch].args = [builder.mux(isClosed, latch, clock)];
      this.#latches.set(clock, latch);
    }
    return this.#latches.get(clock) as NodeId;
  }

  #dependentsOf(inputs: readonly number[]): Set<NodeId> {
    this.#fanout ??= new Fanout(this.netlist.nodes);
    return this.#fanout.dependentsOf(inputs.map((input) => this.#inputNodeOf(this.inputs[input].port)));
  }

  /** By output: whether a change of these inputs can reach it with no register between. */
  outputsFedBy(inputs: readonly number[]): boolean[] {
    const dependents = this.#dependentsOf(inputs.filter((input) => this.inputs[input].feedsOutputs));
    return this.#outputNodes.map((node) => dependents.has(node));
  }

  /** False if an input goes only to what waits for it to rise. */
  hearsFall(input: number): boolean {
    const dependents = this.#dependentsOf([input]);
    return (
      this.inputs[input].feedsOutputs ||
      [...dependents].slice(1).some((id) => this.netlist.nodes[id].op !== 'wire') ||
      this.#triggers.some((list) => list.some(({ node, edge }) => edge === 'fall' && dependents.has(node)))
    );
  }
}

/** What is behind the wires of each asynchronous trigger. */
function resetsOf({ nodes, registers, memories }: Netlist): NodeId[] {
  const lists = new Set([...registers, ...memories.flatMap(({ writes }) => writes)].map(({ triggers }) => triggers));
  const resets = [...lists].flat().filter(({ asynchronous }) => asynchronous);
  return [...new Set(resets.map(({ node }) => behindWires(nodes, node)))];
}

/** Wires can form a ring. */
function behindWires(nodes: readonly Node[], start: NodeId): NodeId {
  let id = start;
  for (let hops = 0; nodes[id].op === 'wire' && hops < 10_000; hops++) id = nodes[id].args[0];
  return id;
}
