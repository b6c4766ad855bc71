import type {
  Effect,
  Memory,
  NamedNode,
  Netlist,
  NetlistScope,
  Node,
  NodeId,
  Op,
  Port,
  Register,
} from '../../src/netlist/netlist.ts';

/**
 * A netlist in the making. Unlike the front end's builder it simplifies nothing, so the engine meets every shape.
 * Arguments come before their users, except for the drivers of wires that close a loop.
 */
export class Sketch implements Netlist {
  readonly name = 'top';
  readonly nodes: Node[] = [];
  readonly ports: Port[] = [];
  readonly registers: Register[] = [];
  readonly memories: Memory[] = [];
  readonly scopes: NetlistScope[] = [{ name: 'top', parent: -1 }];
  readonly signals: NamedNode[] = [];
  readonly effects: Effect[] = [];
  readonly derivedClocks = [];

  width(id: NodeId): number {
    return this.nodes[id].width;
  }

  node(op: Op, width: number, args: readonly NodeId[] = [], index = 0, value = 0n): NodeId {
    return this.nodes.push({ op, width, args, index, value }) - 1;
  }

  constant(width: number, value: bigint | number): NodeId {
    return this.node('const', width, [], 0, BigInt.asUintN(width, BigInt(value)));
  }

  op(op: Op, ...args: NodeId[]): NodeId {
    const oneBit = op === 'eq' || op === 'ltu' || op === 'lts' || op === 'parity';
    return this.node(op, oneBit ? 1 : this.width(args[op === 'mux' ? 1 : 0]), args);
  }

  slice(a: NodeId, low: number, width: number): NodeId {
    return width === this.width(a) ? a : this.node('slice', width, [a], low);
  }

  concat(...parts: NodeId[]): NodeId {
    const width = parts.reduce((sum, part) => sum + this.width(part), 0);
    return parts.length === 1 ? parts[0] : this.node('concat', width, parts);
  }

  resize(a: NodeId, width: number, signed = false): NodeId {
    const extra = width - this.width(a);
    if (extra <= 0) return this.slice(a, 0, width);
    return signed ? this.node('sext', width, [a]) : this.concat(a, this.constant(extra, 0));
  }

  /** A named wire. Without a driver, `drive` closes it later. */
  wire(name: string, scope: number, width: number, driver?: NodeId, initial = 0n): NodeId {
    const node = this.node('wire', width, driver === undefined ? [] : [driver], 0, initial);
    const stored = driver !== undefined && this.nodes[driver].op === 'register';
    this.signals.push({ name, scope, node, range: { left: width - 1, right: 0 }, stored });
    return node;
  }

  drive(wire: NodeId, driver: NodeId): void {
    this.nodes[wire] = { ...this.nodes[wire], args: [driver] };
  }

  output(name: string, width: number): NodeId {
    this.ports.push({ name, direction: 'output', width, signal: this.signals.length });
    return this.wire(name, 0, width);
  }

  input(name: string, width: number): NodeId {
    const node = this.node('input', width, [], this.ports.length);
    this.ports.push({ name, direction: 'input', width, signal: this.signals.length });
    return this.wire(name, 0, width, node);
  }
}
