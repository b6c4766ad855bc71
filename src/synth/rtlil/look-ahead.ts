/** A `disable iff` takes its condition from after the clock's tick, and not from the sampled values (16.12). */

import type { Netlist, NodeId, Trigger } from '../../netlist/netlist.ts';
import { groupBy } from '../../values/lists.ts';
import { traced } from './traced.ts';

/** Makes each of these wires, which a register drives, what that would be given after a tick of its clock. */
export function withLookAheads(netlist: Netlist, wires: readonly NodeId[]): Netlist {
  const { registers } = netlist;
  const nodes = [...netlist.nodes];
  const edgeOf = ({ node, edge }: Trigger): string => `${edge} ${traced(nodes, node)}`;
  for (const wire of wires) {
    const { op, index } = nodes[traced(nodes, wire)[0]];
    if (op !== 'register') continue;
    const { next, triggers } = registers[index];
    const cone = new Set([next]);
    for (const id of cone) for (const arg of nodes[id].args) cone.add(arg);
    const after = new Map<NodeId, NodeId>();
    for (const id of cone) {
      const register = nodes[id].op === 'register' ? registers[nodes[id].index] : undefined;
      if (register && edgeOf(register.triggers[0]) === edgeOf(triggers[0])) after.set(id, register.next);
    }
    const uses = [...cone].flatMap((user) => nodes[user].args.map((arg) => ({ user, arg })));
    const users = groupBy(uses, ({ arg }) => arg);
    const copies: NodeId[] = [];
    for (const id of after.keys())
      for (const { user } of users.get(id) ?? [])
        if (!after.has(user)) after.set(user, nodes.length + copies.push(user) - 1);
    for (const id of copies) nodes.push({ ...nodes[id], args: nodes[id].args.map((arg) => after.get(arg) ?? arg) });
    nodes[wire] = { ...nodes[wire], args: [after.get(next) ?? next] };
  }
  return { ...netlist, nodes };
}
