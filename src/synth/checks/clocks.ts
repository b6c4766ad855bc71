import { groupBy } from '../../values/lists.ts';
import {
  type BitCircuit,
  type BitNode,
  coneOf,
  describe,
  isClocked,
  leafOf,
  pathOf,
  sourceOf,
  traceBack,
} from '../circuit/circuit.ts';
import { at, distinct, type Finding, finding, listed } from '../finding.ts';
import { ONE_CLOCK } from '../logic/stores.ts';
import type { DesignSource } from '../source/design.ts';

export const clockOf = (node: BitNode): BitNode => sourceOf(node.held?.clock as BitNode);

export const nameOfStore = ({ net, memory }: BitNode): string =>
  net ? pathOf(net) : memory ? pathOf(memory) : 'a register';

export function otherEdges({ nodes }: BitCircuit): Finding[] {
  const stores = nodes.filter((node) => node.live && isClocked(node) && node.held?.otherEdge);
  return Array.from(groupBy(stores, ({ place, held }) => at(place) + held?.otherEdge).values(), (group) => {
    const [{ place, held }] = group;
    const signals = [...new Set(group.map(nameOfStore))];
    const names = listed(signals, 3);
    if (held?.otherEdge === 'clash') {
      const message = `this block changes ${names} at more than one edge, which no flip-flop can do`;
      return { severity: 'error', code: 'bad-verilog', message, mend: ONE_CLOCK, place, signals, related: [] };
    }
    return finding('ignored-in-synthesis', {
      message: `this block assigns ${names} outside the test of its reset: a simulator does so at the reset's edge too, and the circuit only at the clock's`,
      mend: 'move that into the else of the reset, or into a block of its own',
      place,
      signals,
    });
  });
}

export function logicClocks({ nodes }: BitCircuit, source: DesignSource): Finding[] {
  const users = groupBy(
    nodes.filter((node) => node.live && isClocked(node)),
    clockOf,
  );
  const findings = [...users].flatMap(([maker, clocked]) => {
    if (['input', 'box', 'constant', 'wire'].includes(maker.kind)) return [];
    const named = traceBack(clocked[0].held?.clock as BitNode).filter(({ net }) => net);
    const inner = named.filter(({ net }) => net?.direction !== 'input');
    const names = [...new Set([inner[0], inner.at(-1)].flatMap((node) => (node ? [describe([node])] : [])))];
    const made = named.at(-1)?.net;
    const clock = names.length > 1 ? `${names[0]} (from ${names[1]})` : (names[0] ?? 'an expression');
    return finding('logic-clock', {
      message: `${clock} is made by ${maker.kind === 'register' ? 'a register' : 'logic'}, but is the clock of ${listed(clocked.map(nameOfStore), 3)}`,
      mend: 'keep the main clock, and use a one-cycle enable: always @(posedge clk) if (tick) ...',
      place: clocked[0].place,
      signals: inner.flatMap(({ net }) => (net ? [pathOf(net)] : [])),
      related: made ? [...source.driversOf(made), made.place] : [],
    });
  });
  return distinct(findings, ({ place, related }) => at(place) + at(related[0]));
}

/**
 * The pin that a clock comes from. Clocks that a PLL, a divider or a gate makes from one pin keep time with each
 * other, so they are one domain.
 */
export function domainOf(clock: BitNode): BitNode {
  const path = new Set([clock]);
  for (const node of path) {
    if (node.held?.clock) path.add(clockOf(node));
    else if (node.inputs.length > 0) {
      const cone = [...coneOf([node])];
      const namedAsClock = cone.find(({ kind, net }) => kind === 'input' && net && /cl(oc)?k/i.test(leafOf(net)));
      path.add(
        namedAsClock ??
          cone.find(({ kind }) => kind === 'register' || kind === 'box') ??
          cone.find(({ kind }) => kind === 'input') ??
          node,
      );
    }
  }
  return [...path].pop() as BitNode;
}
