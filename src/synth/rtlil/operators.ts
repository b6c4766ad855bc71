/** The netlist's operators as Yosys's cells. Each operand has its width and sign already, so Yosys decides nothing. */
import type { Node, NodeId } from '../../netlist/netlist.ts';
import { choiceAt, type ParallelChoice, tableOf } from './choices.ts';
import { bits, joined, type ModuleText, part, quoted } from './text.ts';

type Operand = readonly [signal: string, width: number];

const PLAIN: Readonly<Record<string, string>> = {
  not: '$not',
  and: '$and',
  or: '$or',
  xor: '$xor',
  eq: '$eq',
  parity: '$reduce_xor',
};
const SHIFTS: Readonly<Record<string, string>> = { shl: '$shl', shru: '$shr', shrs: '$sshr' };
const ARITHMETIC: Readonly<Record<string, string>> = { add: '$add', sub: '$sub', mul: '$mul' };
const BY_SIGN: Readonly<Record<string, string>> = { div: '$div', mod: '$mod', lt: '$lt' };

export class OperatorWriter {
  readonly #nodes: readonly Node[];
  readonly #text: ModuleText;
  readonly #signal: (id: NodeId) => string;
  readonly #users: Uint32Array;
  #tables = 0;

  constructor(nodes: readonly Node[], text: ModuleText, signal: (id: NodeId) => string, users: Uint32Array) {
    this.#nodes = nodes;
    this.#text = text;
    this.#signal = signal;
    this.#users = users;
  }

  /** Drives `Y` with the value of a node. */
  drive(id: NodeId, Y: string): void {
    const text = this.#text;
    const { op, width, args } = this.#nodes[id];
    const operands = (): Operand[] => args.map((arg) => this.#whole(arg));
    if (op === 'wire') text.connect(Y, args.length > 0 ? this.#signal(args[0]) : bits(width, 0n));
    else if (op === 'concat') text.connect(Y, joined(args.map(this.#signal)));
    else if (op === 'sext') {
      const [signal, size] = this.#whole(args[0]);
      text.connect(Y, joined([signal, ...new Array(width - size).fill(part(signal, size - 1))]));
    } else if (op === 'mux') this.#mux(id, Y);
    else if (op in PLAIN) text.operator(PLAIN[op], width, operands(), false, Y);
    else if (op in SHIFTS) text.operator(SHIFTS[op], width, operands(), op === 'shrs', Y);
    else if (op in ARITHMETIC) {
      // The low bits are the same either way, but Yosys can only shed an extension of the kind that it is told of.
      const signed = args.some((arg) => this.#nodes[arg].op === 'sext');
      text.operator(
        ARITHMETIC[op],
        width,
        args.map((arg) => this.#narrowed(arg, signed)),
        signed,
        Y,
      );
    } else this.#bySign(id, Y);
  }

  #whole(id: NodeId): Operand {
    return [this.#signal(id), this.#nodes[id].width];
  }

  #narrowed(id: NodeId, signed: boolean): Operand {
    const { op, args } = this.#nodes[id];
    return this.#whole(signed && op === 'sext' ? args[0] : id);
  }

  #bySign(id: NodeId, Y: string): void {
    const text = this.#text;
    const { op, width, args } = this.#nodes[id];
    const [type, signed] = [BY_SIGN[op.slice(0, -1)], op.endsWith('s')];
    const operands = args.map((arg) => this.#narrowed(arg, signed && type === '$lt'));
    const divisor = this.#nodes[args[1]];
    if (type === '$lt' || (divisor.op === 'const' && divisor.value !== 0n)) {
      text.operator(type, width, operands, signed, Y);
      return;
    }
    // A division by 0 gives 0, as it does in simulation.
    const isSound = text.operator('$reduce_bool', 1, [operands[1]]);
    text.mux(width, isSound, text.operator(type, width, operands, signed), bits(width, 0n), Y);
  }

  #mux(id: NodeId, Y: string): void {
    const { width, args } = this.#nodes[id];
    const choice = choiceAt(this.#nodes, id, this.#users);
    if (!choice) {
      const [select, whenSet, whenClear] = args.map(this.#signal);
      this.#text.mux(width, select, whenSet, whenClear, Y);
    } else if (!this.#table(choice, width, Y)) {
      const { arms, otherwise } = choice;
      const [S, B] = [arms.map(({ test }) => test), arms.map(({ value }) => value)].map((ids) =>
        joined(ids.map(this.#signal)),
      );
      this.#text.cell('$pmux', { WIDTH: width, S_WIDTH: arms.length }, { A: this.#signal(otherwise), B, S, Y });
    }
  }

  /** Constants make a ROM, which may go into a block of memory. Signals make a tree. */
  #table(choice: ParallelChoice, width: number, Y: string): boolean {
    const [nodes, text] = [this.#nodes, this.#text];
    const table = tableOf(choice);
    const isRom = table?.rows.every((row) => nodes[row].op === 'const');
    const isRow = choice.arms.every(({ value }) => nodes[value].op === 'wire' || nodes[value].op === 'slice');
    if (!table || !(isRom || isRow)) return false;
    const [subject, size] = this.#whole(choice.subject);
    const address = part(subject, 0, table.bits);
    const data = size > table.bits ? text.wire(width) : Y;
    const content = joined(table.rows.map(this.#signal));
    if (isRom) {
      const name = `$rom${this.#tables++}`;
      text.declare(`memory width ${width} size ${table.rows.length} ${name}`);
      fillMemory(text, name, width, 0, table.rows.length, content);
      readMemory(text, name, width, [address, table.bits], data);
    } else text.cell('$bmux', { WIDTH: width, S_WIDTH: table.bits }, { A: content, S: address, Y: data });
    if (size > table.bits) {
      const isBeyond = text.operator('$reduce_bool', 1, [
        [part(subject, table.bits, size - table.bits), size - table.bits],
      ]);
      text.mux(width, isBeyond, this.#signal(choice.otherwise), data, Y);
    }
    return true;
  }
}

/** Of two for one word, the later wins. */
export function fillMemory(
  text: ModuleText,
  memory: string,
  WIDTH: number,
  first: number,
  WORDS: number,
  DATA: string,
  PRIORITY = 0,
): void {
  text.cell(
    '$meminit_v2',
    { MEMID: quoted(memory), ABITS: 32, WIDTH, WORDS, PRIORITY },
    { ADDR: bits(32, BigInt(first)), DATA, EN: `${WIDTH}'${'1'.repeat(WIDTH)}` },
  );
}

export function readMemory(
  text: ModuleText,
  memory: string,
  WIDTH: number,
  [ADDR, ABITS]: Operand,
  DATA: string,
): void {
  const unclocked = { CLK_ENABLE: 0, CLK_POLARITY: 0, TRANSPARENT: 0 };
  text.cell('$memrd', { MEMID: quoted(memory), ABITS, WIDTH, ...unclocked }, { CLK: "1'0", EN: "1'1", ADDR, DATA });
}
