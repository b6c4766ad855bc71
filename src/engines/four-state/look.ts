/** Works out every node of a running netlist from its state. For one look, that is far quicker than to compile a program. */
import { evaluate } from '../../netlist/evaluate.ts';
import type { AcyclicNodes } from '../../netlist/loops/break-loops.ts';
import type { Node } from '../../netlist/netlist.ts';
import type { Word } from '../../values/bits.ts';
import type { WasmMachine } from '../wasm/runtime/machine.ts';

/** By node. */
export function valuesIn(machine: WasmMachine, { nodes, order }: AcyclicNodes): bigint[] {
  const { netlist, layout, inParts } = machine.library;
  const { holds } = machine.program('powerUp', inParts).details;
  const registers = [...layout.registers, ...holds.map(({ address }) => address)];
  const values = new Array<bigint>(nodes.length).fill(0n);
  const valueOfNode = (node: Node): Word => {
    const { op, index, width } = node;
    const args = node.args.map((arg) => values[arg]);
    if (op === 'input' || op === 'register')
      return machine.read((op === 'input' ? layout.inputs : registers)[index], width);
    if (op !== 'read') return evaluate(node, args, nodes);
    return args[0] < netlist.memories[index].depth ? machine.readWord(index, Number(args[0])) : 0n;
  };
  machine.parts.flush();
  for (const id of order) values[id] = BigInt(valueOfNode(nodes[id]));
  return values;
}
