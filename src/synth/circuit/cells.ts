/** Each operator on words as nodes. A bit depends only on the bits that can change it, or false loops would appear. */
import type { DraftNode } from '../../netlist/hierarchy.ts';
import type { BitNode, NodeKind } from './circuit.ts';

export interface Maker {
  readonly zero: BitNode;
  readonly one: BitNode;
  readonly floating: BitNode;
  /** Whether the bit is anything but `z`. */
  isDriven(bit: BitNode): BitNode;
  make(kind: NodeKind, inputs?: BitNode[]): BitNode;
}

/** For an operator whose value follows from its arguments alone. */
export function bitsOfOperator(
  { op, width, index, value }: DraftNode,
  args: readonly BitNode[][],
  maker: Maker,
): BitNode[] {
  const { zero, one, make } = maker;
  const [a, b, c] = args;
  const each = (bit: (at: number) => BitNode): BitNode[] => Array.from({ length: width }, (_, at) => bit(at));
  const not = (node: BitNode): BitNode => (node.value === undefined ? make('not', [node]) : node.value ? zero : one);
  const gate = (kind: 'and' | 'or', inputs: BitNode[]): BitNode => {
    const [deciding, idle] = kind === 'and' ? [zero, one] : [one, zero];
    const open = inputs.filter((input) => input !== idle);
    return open.includes(deciding) ? deciding : open.length > 1 ? make(kind, open) : (open[0] ?? idle);
  };
  const differ = (x: BitNode, y: BitNode): BitNode => {
    if (x.value !== undefined) return x.value ? not(y) : y;
    return y.value === undefined ? make('xor', [x, y]) : differ(y, x);
  };

  switch (op) {
    case 'const': {
      const digits = value.toString(2);
      return each((at) => (digits[digits.length - 1 - at] === '1' ? one : zero));
    }
    case 'floating':
      return each(() => maker.floating);
    case 'driven':
      return a.map((bit) => maker.isDriven(bit));
    case 'slice':
      return a.slice(index, index + width);
    case 'concat':
      return args.flat();
    case 'sext':
      return each((at) => a[Math.min(at, a.length - 1)]);
    case 'not':
      return a.map(not);
    case 'and':
    case 'or':
      return each((at) => gate(op, [a[at], b[at]]));
    case 'xor':
      return each((at) => differ(a[at], b[at]));
    case 'mux':
      return each((at) => (b[at] === c[at] ? b[at] : make('mux', [a[0], b[at], c[at]])));
    case 'eq':
      return [
        not(
          gate(
            'or',
            a.map((bit, at) => differ(bit, b[at])),
          ),
        ),
      ];
    case 'ltu':
    case 'lts':
      return [
        a.reduce((below, _, at) => {
          const [x, y] = op === 'lts' && at === a.length - 1 ? [b[at], a[at]] : [a[at], b[at]];
          return gate('or', [gate('and', [not(x), y]), gate('and', [gate('or', [not(x), y]), below])]);
        }, zero),
      ];
    case 'add':
    case 'sub':
    case 'mul': {
      let lower = zero;
      return each((at) => {
        lower = make(op === 'mul' ? 'logic' : 'sum', [a[at], b[at], lower]);
        return lower;
      });
    }
  }
  if (op.startsWith('sh') && b.every((bit) => bit.value !== undefined)) {
    const amount = b.reduceRight((sum, bit) => 2 * sum + Number(bit.value), 0);
    return each((at) => a[op === 'shl' ? at - amount : at + amount] ?? (op === 'shrs' ? a[width - 1] : zero));
  }
  const all = make('logic', args.flat());
  return each(() => all);
}

const BUFFERS = /^(BUFG|BUFH|IBUFG?|OBUF|SB_GB)$/;

export interface BoxPort {
  readonly name: string;
  readonly direction: 'input' | 'output' | 'inout';
  readonly nodes: readonly BitNode[];
}

/** Drives the outputs of a vendor's block, of which only the ports are known. Gives the nodes that keep its inputs live. */
export function driveFromBox(module: string, ports: readonly BoxPort[], { make, floating }: Maker): BitNode[] {
  const bits = (wanted: (port: BoxPort) => boolean): BitNode[] => ports.filter(wanted).flatMap(({ nodes }) => nodes);
  const [inputs, outputs, pads] = ['input', 'output', 'inout'].map((way) => bits(({ direction }) => direction === way));
  if (BUFFERS.test(module)) {
    for (const output of outputs) output.inputs.push(...inputs.slice(0, 1));
    return [];
  }
  const [clock] = bits(({ name, direction }) => direction !== 'output' && /cl(oc)?k|PACKAGEPIN|^[CI]$/i.test(name));
  const box = Object.assign(make('box'), { held: { clock, data: inputs, controls: [] } });
  for (const output of outputs) output.inputs.push(box);
  for (const pad of pads) pad.inputs.push(make('mux', [box, box, floating]));
  return [box];
}
