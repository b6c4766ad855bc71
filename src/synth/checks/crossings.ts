/**
 * Signals that a register samples although they do not keep time with its clock.
 *
 * What is accepted: two registers in a row with no logic between; and data that is taken only under a select that such
 * a synchroniser decides, which is how a handshake or a FIFO looks. Memories carry no clock from writer to reader.
 */
import { groupBy } from '../../values/lists.ts';
import {
  type BitCircuit,
  type BitNode,
  type CircuitNet,
  describe,
  isClocked,
  isNamedAsReset,
  pathOf,
  sourceOf,
} from '../circuit/circuit.ts';
import { at, distinct, type Finding, finding, listed } from '../finding.ts';
import { clockOf, domainOf, nameOfStore } from './clocks.ts';

/** How many registers after a synchroniser still count as told by it. */
const HANDSHAKE_STAGES = 3;

/** Each node that follows these without a clock, and the first that it follows. The registers reached are included. */
function spread(
  sources: readonly BitNode[],
  passes: (from: BitNode, to: BitNode) => boolean = () => true,
): Map<BitNode, BitNode> {
  const reached = new Map<BitNode, BitNode>();
  const frontier: [BitNode, BitNode][] = sources.map((source) => [source, source]);
  for (const [node, origin] of frontier) {
    for (const reader of node.readers) {
      if (reached.has(reader) || !passes(node, reader)) continue;
      reached.set(reader, origin);
      if (!reader.held) frontier.push([reader, origin]);
    }
  }
  return reached;
}

const samplers = (reached: ReadonlyMap<BitNode, BitNode>): BitNode[] => [...reached.keys()].filter(isClocked);

/** What a register copies, past its resets and enables; and whether it has an enable. */
function copied(register: BitNode): { source?: BitNode; enabled: boolean } {
  let enabled = false;
  if (register.kind !== 'register') return { enabled };
  const path = new Set([sourceOf(register.held?.data[0] as BitNode)]);
  for (const node of path) {
    if (node.kind !== 'mux') return { source: node, enabled };
    const [select, ...arms] = node.inputs.map(sourceOf);
    enabled ||= arms.includes(register);
    const others = arms.filter((arm) => arm !== register && arm.kind !== 'constant');
    if (others.length < 2) path.add(others[0] ?? (arms.includes(register) ? register : select));
  }
  return { enabled };
}

/** The registers that sample this one, if all of them simply copy it. */
function nextStage(first: BitNode): BitNode[] | undefined {
  const next = samplers(spread([first])).filter((node) => node !== first);
  return next.every((node) => copied(node).source === first) ? next : undefined;
}

const MEND = 'pass it through two registers in a row first: always @(posedge clk) {synced, meta} <= {meta, signal};';
/** Two registers on each bit would let the bits of one word arrive in different cycles. */
const MEND_FOR_A_BUS =
  'if its bits make one value, take it in with a handshake or a FIFO; if they are separate switches, pass each through two registers';

export function unsynchronisedInputs({ ports }: BitCircuit): Finding[] {
  // The lines of a two-way bus keep time with a clock or a strobe that the design sends out.
  const inputs = ports.filter(
    ({ direction, nodes }) => direction === 'input' || (direction === 'inout' && nodes.length === 1),
  );
  return inputs.flatMap((port) => {
    const pins = port.nodes.flatMap((node) => node.inputs.filter(({ kind }) => kind === 'input'));
    const reached = spread(pins, (_, to) => !isNamedAsReset(to));
    const exposed = samplers(reached).filter((node) => {
      const { source, enabled } = copied(node);
      const pin = source?.net === port ? source : undefined;
      return !(pin && (enabled || nextStage(node)));
    });
    if (exposed.length === 0) return [];
    const bits = pins.filter(
      (pin) => pins.length === 1 || exposed.some((node) => reached.get(node) === pin) || reachesAny(pin, exposed),
    );
    return finding('unsynchronised-input', {
      message: `the input ${describe(bits)} may change at any time, but reaches ${listed(exposed.map(nameOfStore), 3)} unsynchronised`,
      mend: bits.length > 1 ? MEND_FOR_A_BUS : MEND,
      place: exposed[0].place,
      signals: [port.name],
      related: [port.place],
    });
  });
}

function reachesAny(source: BitNode, targets: readonly BitNode[]): boolean {
  const reached = spread([source], (_, to) => !isNamedAsReset(to));
  return targets.some((target) => reached.has(target));
}

export function clockCrossings({ nodes }: BitCircuit): Finding[] {
  const domains = new Map<BitNode, BitNode>();
  for (const [clock, clocked] of groupBy(
    nodes.filter((node) => node.live && isClocked(node)),
    clockOf,
  )) {
    const domain = domainOf(clock);
    for (const node of clocked) domains.set(node, domain);
  }
  const members = groupBy(domains.keys(), (node) => domains.get(node) as BitNode);
  if (members.size < 2) return [];
  const clockName = (node: BitNode): string => {
    const domain = domains.get(node) as BitNode;
    return domain.net ? describe([domain]) : 'another clock';
  };

  const findings = [...members].flatMap(([domain, sources]) => {
    const foreign = (reached: ReadonlyMap<BitNode, BitNode>): BitNode[] =>
      samplers(reached).filter((node) => domains.get(node) !== domain);
    const synchronisers = foreign(spread(sources)).filter((node) => {
      const { source } = copied(node);
      const next = source && domains.get(source) === domain ? nextStage(node) : undefined;
      return next?.length && next.every((second) => domains.get(second) === domains.get(node));
    });
    const told = new Set<BitNode>();
    for (let stage = 0, front = synchronisers; stage <= HANDSHAKE_STAGES; stage++) {
      const reached = spread(front);
      for (const node of reached.keys()) told.add(node);
      front = foreign(reached);
    }
    const isQualified = (from: BitNode, { kind, inputs, held }: BitNode): boolean =>
      kind === 'mux'
        ? from !== inputs[0] && told.has(inputs[0])
        : kind === 'write' && told.has(held?.data[0] as BitNode);
    const reached = spread(sources, (from, to) => !isQualified(from, to));
    const safe = new Set(synchronisers);
    const exposed = groupBy(
      foreign(reached).filter((node) => !safe.has(node)),
      (node) => reached.get(node)?.net,
    );
    const counters = groupBy(synchronisers, (node) => copied(node).source?.net);
    const report = (net: CircuitNet, targets: readonly BitNode[], how: string, mend: string): Finding => {
      const from = reached.get(targets[0]) ?? net.nodes[0].inputs[0];
      return finding('clock-crossing', {
        message: `${pathOf(net)} crosses from ${clockName(from)} to ${listed(targets.map(nameOfStore), 3)} on ${clockName(targets[0])} ${how}`,
        mend,
        place: targets[0].place,
        signals: [...new Set([pathOf(net), ...targets.map(nameOfStore)])],
        related: [net.place],
      });
    };
    return [
      ...[...exposed].flatMap(([net, targets]) =>
        net
          ? report(
              net,
              targets,
              'unsynchronised',
              net.nodes.length > 1 ? 'use a handshake, a Gray code or a dual-clock FIFO' : MEND,
            )
          : [],
      ),
      ...[...counters].flatMap(([net, targets]) =>
        net && targets.length > 1 && isCounter(copied(targets[0]).source as BitNode)
          ? report(
              net,
              targets,
              'bit by bit, so a count that never was may be seen',
              'send it as a Gray code, or with a handshake',
            )
          : [],
      ),
    ];
  });
  return distinct(findings, ({ place, signals }) => `${at(place)} ${signals[0].replace(/^.*\./, '')}`);
}

/** Its next value comes straight from an adder. A Gray code's comes from an exclusive or. */
function isCounter(register: BitNode): boolean {
  const reached = new Set([sourceOf(register.held?.data[0] as BitNode)]);
  for (const { kind, inputs } of reached)
    if (kind === 'mux') for (const arm of inputs.slice(1)) reached.add(sourceOf(arm));
  return [...reached].some(({ kind }) => kind === 'sum');
}
