/** Makes a netlist acyclic by giving its latches and its gate loops state of their own. */
import type { Netlist, Node, NodeId } from '../netlist.ts';
import { componentsOf, cyclesIn } from './cycles.ts';
import { splitVectors, type WireOrigin } from './split-vectors.ts';

/**
 * State that follows `next` with no clock. A latch's logic reads it only while closed, so one update is enough.
 * A feedback's readers see the state and not `next`, so it is updated until it stops changing.
 */
export interface Hold extends WireOrigin {
  readonly kind: 'latch' | 'feedback';
  readonly width: number;
  readonly next: NodeId;
  readonly initial: bigint;
}

export interface AcyclicNodes {
  /** The netlist's nodes under their old ids, and more. `register` nodes past the netlist's registers are holds. */
  readonly nodes: readonly Node[];
  /** Arguments before their users. */
  readonly order: readonly NodeId[];
  /** Feedbacks come in the order in which changes flow. */
  readonly holds: readonly Hold[];
  readonly origins: ReadonlyMap<NodeId, WireOrigin>;
}

/** The nodes through which `wire` can select itself, users first; empty if it cannot. */
function selfSelectingPath(nodes: readonly Node[], wire: NodeId, passes: (id: NodeId) => boolean): NodeId[] {
  const users = new Map<NodeId, NodeId[]>();
  const reached = new Set([wire]);
  for (const id of reached) {
    for (const arm of nodes[id].args.slice(nodes[id].op === 'mux' ? 1 : 0)) {
      if (arm !== wire && !passes(arm)) continue;
      reached.add(arm);
      if (!users.get(arm)?.push(id)) users.set(arm, [id]);
    }
  }
  const path = new Set(users.get(wire));
  for (const id of path) if (id !== wire) for (const user of users.get(id) ?? []) path.add(user);
  return [...path];
}

/** Wires that close the cycles of one component, as a depth-first walk meets them. */
function closingWires(
  nodes: readonly Node[],
  component: readonly NodeId[],
  preferred: (id: NodeId) => boolean,
): Set<NodeId> {
  const wires = component.filter((id) => nodes[id].op === 'wire');
  const unseen = new Set(component);
  const onPath = new Map<NodeId, number>();
  const closing = new Set<NodeId>();
  const path: { id: NodeId; next: number }[] = [];
  const enter = (id: NodeId): void => {
    unseen.delete(id);
    onPath.set(id, path.push({ id, next: 0 }) - 1);
  };
  for (enter(wires.find(preferred) ?? wires[0]); path.length > 0; ) {
    const top = path[path.length - 1];
    const arg = nodes[top.id].args[top.next++];
    if (arg === undefined) onPath.delete((path.pop() as { id: NodeId }).id);
    else if (unseen.has(arg)) enter(arg);
    else if (onPath.has(arg)) {
      let at = onPath.get(arg) as number;
      while (nodes[path[at].id].op !== 'wire') at++;
      closing.add(path[at].id);
    }
  }
  return closing;
}

const broken = new WeakMap<Netlist, AcyclicNodes>();

/** It is worked out once for each netlist. */
export function breakLoops(netlist: Netlist): AcyclicNodes {
  if (!broken.has(netlist)) broken.set(netlist, withoutLoops(netlist));
  return broken.get(netlist) as AcyclicNodes;
}

function withoutLoops(netlist: Netlist): AcyclicNodes {
  const origins = new Map<NodeId, WireOrigin>();
  const holds: Hold[] = [];
  const nodes = [...netlist.nodes];
  const given = componentsOf(nodes);
  const onCycles = given.cycles.flat();
  if (onCycles.length > 0) {
    const named = new Set(netlist.signals.map(({ node }) => node));
    const isNamed = (id: NodeId): boolean => named.has(origins.get(id)?.wire ?? id);
    const hold = (kind: Hold['kind'], wire: NodeId, next: NodeId): NodeId => {
      const { width } = nodes[wire];
      const index = netlist.registers.length + holds.length;
      const origin = origins.get(wire) ?? { wire, low: 0 };
      const initial = BigInt.asUintN(width, netlist.nodes[origin.wire].value >> BigInt(origin.low));
      holds.push({ kind, width, next, initial, ...origin });
      return nodes.push({ op: 'register', width, args: [], index, value: 0n }) - 1;
    };

    const suspects = cyclesIn(nodes, splitVectors(nodes, onCycles, origins)).flat();
    const cyclic = new Set(suspects);
    // A named wire on the way could be forced, so a latch does not reach past one.
    const passes = (id: NodeId): boolean => {
      const { op, args } = nodes[id];
      return (
        cyclic.has(id) && (op === 'mux' || (op === 'concat' && args.length === 1) || (op === 'wire' && !isNamed(id)))
      );
    };
    for (const wire of suspects.filter((id) => nodes[id].op === 'wire' && isNamed(id))) {
      const path = selfSelectingPath(nodes, wire, passes);
      if (path.length === 0) continue;
      // The path is copied, so that other logic that shares it goes on seeing the wire's new value.
      const copies = new Map(
        path.map((id) => [id, id === wire ? hold('latch', wire, wire) : nodes.push(nodes[id]) - 1]),
      );
      for (const [id, copy] of copies) {
        const { op, args } = nodes[id];
        const target = id === wire ? wire : copy;
        nodes[target] = {
          ...nodes[id],
          args: args.map((arg, i) => (op === 'mux' && i === 0 ? arg : (copies.get(arg) ?? arg))),
        };
        cyclic.add(target);
      }
    }

    for (const pending = cyclesIn(nodes, cyclic).reverse(); pending.length > 0; ) {
      const component = pending.pop() as NodeId[];
      for (const wire of closingWires(nodes, component, isNamed)) {
        nodes[wire] = { ...nodes[wire], args: [hold('feedback', wire, nodes[wire].args[0])] };
      }
      if (component.length > 2) pending.push(...cyclesIn(nodes, component).reverse());
    }
  }
  return { nodes, order: (onCycles.length > 0 ? componentsOf(nodes) : given).order, holds, origins };
}
