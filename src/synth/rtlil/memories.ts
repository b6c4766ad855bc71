/** A memory and its ports, in the form from which Yosys finds block RAM. */
import type { Memory, Netlist, Node, NodeId } from '../../netlist/netlist.ts';
import { bitLength, entriesFor } from '../../values/bits.ts';
import { SMALLEST_BLOCK_RAM } from '../mapping/blocks.ts';
import { fillMemory, readMemory } from './operators.ts';
import { bits, type ModuleText, part, quoted } from './text.ts';

/** The reads that a register takes, past any enable and reset. */
export function registeredReads({ nodes, registers }: Netlist): Set<NodeId> {
  const reached = new Set(registers.map(({ next }) => next));
  for (const id of reached) {
    const { op, args } = nodes[id];
    if (op === 'mux' || op === 'wire' || op === 'slice' || op === 'concat')
      for (const arg of op === 'mux' ? args.slice(1) : args) reached.add(arg);
  }
  return new Set([...reached].filter((id) => nodes[id].op === 'read'));
}

export class MemoryText {
  readonly #memory: Memory;
  readonly #name: string;
  readonly #text: ModuleText;
  readonly #nodes: readonly Node[];
  readonly #signal: (id: NodeId) => string;
  readonly #addressBits: number;
  readonly #reads = new Map<NodeId, string>();

  constructor(memory: Memory, name: string, text: ModuleText, nodes: readonly Node[], signal: (id: NodeId) => string) {
    this.#memory = memory;
    this.#name = name;
    this.#text = text;
    this.#nodes = nodes;
    this.#signal = signal;
    this.#addressBits = Math.max(1, bitLength(memory.depth - 1));
  }

  /** `isZeroed`: the words that have no initial value are 0. */
  declare(attributes: readonly string[], isZeroed: boolean): void {
    const [text, name] = [this.#text, this.#name];
    const { width, depth, initial, writes } = this.#memory;
    text.declare(`memory width ${width} size ${depth} ${name}`, attributes);
    if (isZeroed) fillMemory(text, name, width, 0, depth, `${width * depth}'0`);
    const entries = entriesFor(width);
    for (const [at, { address, words }] of initial.entries()) {
      const count = words.length / entries;
      const digits = Array.from({ length: count }, (_, word) =>
        Array.from(words.subarray(word * entries, (word + 1) * entries), (entry) => entry.toString(2).padStart(32, '0'))
          .reverse()
          .join('')
          .slice(-width),
      );
      fillMemory(text, name, width, address, count, `${width * count}'${digits.reverse().join('')}`, at + 1);
    }
    for (const [port, { triggers, address, data, mask }] of writes.entries()) {
      const [clock] = triggers;
      const isInside = this.#isInside(address);
      const enable = this.#signal(mask);
      // A later write wins over each earlier one of its clock.
      const earlier = writes
        .slice(0, port)
        .map(({ triggers: [other] }) => Number(other.node === clock.node && other.edge === clock.edge));
      text.cell(
        '$memwr_v2',
        {
          MEMID: quoted(name),
          ABITS: this.#addressBits,
          WIDTH: width,
          CLK_ENABLE: 1,
          CLK_POLARITY: Number(clock.edge === 'rise'),
          PORTID: port,
          PRIORITY_MASK: `${port}'${earlier.reverse().join('')}`,
        },
        {
          CLK: this.#signal(clock.node),
          ADDR: this.#address(address),
          DATA: this.#signal(data),
          EN: isInside ? text.mux(width, isInside, enable, bits(width, 0n)) : enable,
        },
      );
    }
  }

  /**
   * A read port, which gives 0 past the end. A large registered read skips that test, which would rule out block RAM.
   */
  read(address: NodeId, isRegistered: boolean): string {
    const { width, depth } = this.#memory;
    let word = this.#reads.get(address);
    if (!word) {
      word = this.#text.wire(width);
      readMemory(this.#text, this.#name, width, [this.#address(address), this.#addressBits], word);
      this.#reads.set(address, word);
    }
    const isInside = !(isRegistered && width * depth >= SMALLEST_BLOCK_RAM) && this.#isInside(address);
    return isInside ? this.#text.mux(width, isInside, word, bits(width, 0n)) : word;
  }

  #address(id: NodeId): string {
    const spare = this.#addressBits - this.#nodes[id].width;
    return spare > 0 ? `{ ${bits(spare, 0n)} ${this.#signal(id)} }` : part(this.#signal(id), 0, this.#addressBits);
  }

  /** A signal that says whether an address is inside the memory. Undefined if it always is. */
  #isInside(id: NodeId): string | undefined {
    const { depth } = this.#memory;
    const { op, width, value } = this.#nodes[id];
    if (op === 'const' ? value < depth : 2 ** width <= depth) return undefined;
    return this.#text.operator('$lt', 1, [
      [this.#signal(id), width],
      [bits(width, BigInt(depth)), width],
    ]);
  }
}
