import { type BitCircuit, type BitNode, type CircuitNet, describe, pathOf } from '../circuit/circuit.ts';
import { at, distinct, type Finding, finding } from '../finding.ts';
import type { DesignSource } from '../source/design.ts';

const MOST_SHOWN = 8;

/** A two-way pin is read only while it is not driven, so no loop closes through one. */
const inputsOf = (node: BitNode): readonly BitNode[] =>
  node.net?.direction === 'inout' && !node.net.instance.parent ? [] : node.inputs;

/** Bit by bit, so that a vector whose bits feed each other, as a carry chain's do, is no loop. */
export function loops({ nodes }: BitCircuit, source: DesignSource): Finding[] {
  const findings = cyclicGroups(nodes.filter(({ live }) => live)).flatMap((group) => {
    const depth = ({ net }: BitNode): number => net?.instance.prefix.length ?? 0;
    const outermost = distinct(
      [...group].filter(({ net }) => net),
      ({ net }) => net,
    ).sort((a, b) => depth(a) - depth(b));
    const start = outermost.find(({ net }) => source.driversOf(net as CircuitNet).length > 0) ?? outermost[0];
    if (!start?.net) return [];
    const cycle = shortestCycle(start, group);
    const named = cycle.filter(({ net }) => net);
    const nets = [...new Set(named.map(({ net }) => net as CircuitNet))];
    const names = named.map((node) => describe([node]));
    const path = names.length > MOST_SHOWN ? [...names.slice(0, MOST_SHOWN), '...'] : names;
    const places = nets.flatMap((net) => source.driversOf(net));
    return finding('combinational-loop', {
      message: `${names[0]} depends on itself with no register between, a combinational loop: ${[...path, names[0]].join(' -> ')}`,
      mend: 'break the loop with a register; a value that is kept or counted belongs in always @(posedge CLOCK)',
      place: places[0] ?? start.net.place,
      signals: nets.map(pathOf),
      related: [...places, start.net.place],
    });
  });
  return distinct(findings, ({ place, signals }) => `${at(place)} ${signals[0].replace(/^.*\./, '')}`);
}

/** The strongly connected components that hold a cycle: Tarjan's algorithm, without recursion. */
function cyclicGroups(nodes: readonly BitNode[]): Set<BitNode>[] {
  const groups: Set<BitNode>[] = [];
  const order = new Map<BitNode, number>();
  const open: BitNode[] = [];
  for (const root of nodes) {
    const path: { node: BitNode; next: number; low: number }[] = [];
    const enter = (node: BitNode): void => {
      order.set(node, open.length);
      path.push({ node, next: 0, low: open.length });
      open.push(node);
    };
    if (!order.has(root)) enter(root);
    while (path.length > 0) {
      const step = path[path.length - 1];
      const input = inputsOf(step.node)[step.next++];
      if (input) {
        if (order.has(input)) step.low = Math.min(step.low, order.get(input) as number);
        else enter(input);
        continue;
      }
      path.pop();
      if (path.length > 0) path[path.length - 1].low = Math.min(path[path.length - 1].low, step.low);
      if (step.low < (order.get(step.node) as number)) continue;
      const group = open.splice(step.low);
      for (const node of group) order.set(node, Infinity);
      if (group.length > 1 || inputsOf(step.node).includes(step.node)) groups.push(new Set(group));
    }
  }
  return groups;
}

/** From `start`, in the direction that values flow. */
function shortestCycle(start: BitNode, group: ReadonlySet<BitNode>): BitNode[] {
  const feeds = new Map<BitNode, BitNode>();
  const reached = [start];
  for (const node of reached) {
    for (const input of inputsOf(node)) {
      if (!group.has(input) || feeds.has(input)) continue;
      feeds.set(input, node);
      reached.push(input);
    }
  }
  const cycle = [start];
  for (let node = feeds.get(start) as BitNode; node !== start; node = feeds.get(node) as BitNode) cycle.push(node);
  return cycle;
}
