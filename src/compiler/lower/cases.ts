/** The tests of a `case` (12.5), and whether they rule each other out or leave no value over. */
import type { Builder } from '../../netlist/builder.ts';
import type { NodeId } from '../../netlist/netlist.ts';
import { ones } from '../../values/bits.ts';
import type { Statement } from '../design/design.ts';
import { anyOf, bit } from './nodes.ts';
import { type MaskedNode, matchNode, withoutZ } from './operators.ts';

export interface Decoding {
  /** One for each item. */
  readonly tests: readonly NodeId[];
  readonly isExclusive: boolean;
}

/** Labels with wildcards are counted out value by value, up to this many bits of them. */
const MOST_WILDCARDS = 10;

function valuesMatching(value: bigint, wildcards: bigint): bigint[] | undefined {
  let values = [value & ~wildcards];
  for (let rest = wildcards; rest > 0n; rest &= rest - 1n) {
    if (values.length === 2 ** MOST_WILDCARDS) return undefined;
    const lowest = rest & -rest;
    values = values.flatMap((each) => [each, each | lowest]);
  }
  return values;
}

export function decode(
  builder: Builder,
  subject: MaskedNode,
  items: readonly (readonly MaskedNode[])[],
  ignores: Extract<Statement, { kind: 'case' }>['ignores'],
): Decoding {
  const wildcardsIn = ({ x, z }: MaskedNode): bigint => (ignores === 'nothing' ? 0n : ignores === 'z' ? z : x | z);
  const { op, args } = builder.nodes[subject.node];
  const width = builder.width(op === 'sext' ? args[0] : builder.unpadded(subject.node));
  const covered = new Set<bigint>();
  let isExclusive = true;
  const testOf = (label: MaskedNode): NodeId => {
    const ignored = wildcardsIn(subject) | wildcardsIn(label);
    const test = matchNode(builder, subject, label, ignored, false);
    if (builder.valueOf(test) === 0n) return test;
    const value = label.z & ~ignored || subject.z ? undefined : builder.valueOf(withoutZ(builder, label));
    if (op !== 'sext' && ((value ?? 0n) & ~ignored) > ones(width)) return bit(builder, false);
    const isReachable =
      op !== 'sext' ||
      (ignored === 0n && BigInt.asIntN(width, value ?? 0n) === BigInt.asIntN(builder.width(label.node), value ?? 0n));
    const values = value !== undefined && isReachable && valuesMatching(value & ones(width), ignored & ones(width));
    const before = covered.size;
    for (const each of values || []) covered.add(each);
    isExclusive &&= Boolean(values && covered.size === before + values.length);
    return test;
  };
  const tests = items.map((labels) => {
    const any = anyOf(builder, labels.map(testOf));
    // A case that lists every value is no latch, even with no default.
    return covered.size === 2 ** width ? bit(builder, true) : any;
  });
  return { tests, isExclusive };
}
