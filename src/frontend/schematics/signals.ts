/** The ports and wires of the module that a schematic becomes, and how each bit is written in Verilog. */
import { SYSTEMVERILOG_KEYWORDS, VERILOG_KEYWORDS } from '../../compiler/sources/keywords.ts';
import type { DrawnDirection, Refuse } from './drawing.ts';
import { familyOf, keyOf, type NameBit } from './names.ts';
import type { Nets } from './nets.ts';
import { append, type Name } from './runs.ts';

/** A line of Verilog, and the line of the schematic that it stands for. */
export type Line = readonly [text: string, line: number];

export interface SchematicSignal {
  /** As in the schematic, but unique. */
  readonly name: string;
  readonly line: number;
  readonly direction?: DrawnDirection;
  readonly range?: readonly [left: number, right: number];
}

interface Bit {
  readonly signal: SchematicSignal;
  readonly index?: number;
}

/** Escaped if it must be. */
export function identifier(name: string): string {
  if (/^[A-Za-z_]\w*$/.test(name) && !VERILOG_KEYWORDS.has(name) && !SYSTEMVERILOG_KEYWORDS.has(name)) return name;
  return `\\${name.replace(/[^!-~]/gu, (character) => (character === ' ' ? '_' : `u${character.codePointAt(0)?.toString(16)}`))} `;
}

function rangeOf(members: readonly NameBit[]): SchematicSignal['range'] {
  if (members[0].index === undefined) return undefined;
  const indices = members.map(({ index }) => index as number).sort((a, b) => a - b);
  const [low, high] = [indices[0], indices[indices.length - 1]];
  return members.some(({ ascending }) => ascending) ? [low, high] : [high, low];
}

const ORDER: readonly (DrawnDirection | undefined)[] = ['input', 'bidir', 'output', undefined];

export class SchematicSignals {
  readonly ports: SchematicSignal[] = [];
  /** Declares the wires, and joins those that share a net. */
  readonly lines: Line[] = [];
  readonly #taken = new Set<string>();
  /** The bit that stands for each net. */
  readonly #carriers = new Map<string, Bit>();

  constructor(nets: Nets, refuse: Refuse) {
    const families = new Map<string, { member: NameBit; name: Name }[]>();
    for (const name of nets.names)
      for (const member of name.members) append(families, familyOf(member), { member, name });
    const onNets = new Map<string, Bit[]>();
    const declare = (uses: readonly { member: NameBit; name: Name }[]): void => {
      const [{ member, name }] = uses;
      const other = uses.find((use) => use.name.pin?.direction !== name.pin?.direction);
      if (other)
        throw refuse(other.name.line, `the pins ${name.text} and ${other.name.text} go different ways`, 'rename one');
      const signal = {
        name: this.unique(member.base.replace(/\[(\d+)\]/g, '_$1')),
        line: name.line,
        direction: name.pin?.direction,
        range: rangeOf(uses.map((use) => use.member)),
      };
      if (signal.direction) this.ports.push(signal);
      else this.#declareWire(signal);
      for (const [key, index] of new Map(uses.map((use) => [keyOf(use.member), use.member.index]))) {
        append(onNets, nets.root(key), { signal, index });
      }
    };
    for (const uses of families.values()) if (uses[0].name.pin) declare(uses.filter(({ name }) => name.pin));
    // A label may go beyond the range of the pins of its name.
    for (const uses of families.values()) {
      const pinned = new Set(uses.filter(({ name }) => name.pin).map(({ member }) => member.index));
      const rest = uses.filter(({ member }) => !pinned.has(member.index));
      if (rest.length > 0) declare(rest);
    }

    for (const [net, bits] of onNets) {
      const [carrier, ...others] = bits.toSorted(
        (a, b) => ORDER.indexOf(a.signal.direction) - ORDER.indexOf(b.signal.direction),
      );
      this.#carriers.set(net, carrier);
      for (const bit of others) {
        const { direction, line } = bit.signal;
        if (direction !== 'output' && direction !== undefined && direction === carrier.signal.direction) {
          throw refuse(line, `the pins ${carrier.signal.name} and ${bit.signal.name} are joined`, 'part them');
        }
        this.lines.push([`assign ${this.#spell([bit])} = ${this.#spell([carrier])};`, line]);
      }
    }
    for (const { hint, line, bits } of nets.unnamed) {
      const bare = [...new Set(bits.map((bit) => nets.root(bit)))].filter((net) => !this.#carriers.has(net));
      if (bare.length === 0) continue;
      const signal: SchematicSignal = {
        name: this.unique(hint),
        line,
        range: bare.length > 1 ? [bare.length - 1, 0] : undefined,
      };
      this.#declareWire(signal);
      for (const [at, net] of bare.entries())
        this.#carriers.set(net, { signal, index: signal.range && bare.length - 1 - at });
    }
  }

  #declareWire(signal: SchematicSignal): void {
    this.lines.unshift([`wire ${declarationOf(signal)};`, signal.line]);
  }

  unique(wanted: string): string {
    let name = wanted || 'inst';
    for (let count = 2; this.#taken.has(identifier(name)); count++) name = `${wanted}_${count}`;
    this.#taken.add(identifier(name));
    return name;
  }

  /** Nets, from the left, as one expression that can also be assigned to. */
  expression(nets: readonly string[]): string {
    return this.#spell(nets.map((net) => this.#carriers.get(net) as Bit));
  }

  #spell(bits: readonly Bit[]): string {
    const slices: { signal: SchematicSignal; from?: number; to?: number }[] = [];
    for (const { signal, index } of bits) {
      const last = slices.at(-1);
      const step = signal.range && signal.range[0] < signal.range[1] ? 1 : -1;
      if (last?.signal === signal && last.to !== undefined && last.to + step === index) last.to = index;
      else slices.push({ signal, from: index, to: index });
    }
    const parts = slices.map(({ signal: { name, range }, from, to }) => {
      if (!range || (from === range[0] && to === range[1])) return identifier(name);
      return `${identifier(name)}[${from === to ? from : `${from}:${to}`}]`;
    });
    return parts.length === 1 ? parts[0] : `{${parts.join(', ')}}`;
  }
}

export const declarationOf = ({ name, range }: Pick<SchematicSignal, 'name' | 'range'>): string =>
  `${range ? `[${range.join(':')}] ` : ''}${identifier(name)}`;
