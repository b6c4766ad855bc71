/** What the ports of instances and the terminals of gates are connected to (23.3). */
import type { Expression, Link } from '../design/design.ts';
import { describeType, type Integral, isList, sizeOf, type Type, vector } from '../design/types.ts';
import { isStaticSelect, rootOf, targetsIn } from '../design/walk.ts';
import { errorAt, illegal } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import { rangeOf } from './data-types.ts';
import type { Names } from './names.ts';
import { bitsOf, concatenation, elementAt, partsOf, widthOf } from './nodes.ts';
import { selfDetermined } from './sizing.ts';
import { isWritable } from './targets.ts';

/** Where one instance stands in an array of them, counting from the left of each dimension. */
export interface ArrayPosition {
  readonly suffix: string;
  readonly positions: readonly number[];
  readonly sizes: readonly number[];
}

export const ALONE: ArrayPosition = { suffix: '', positions: [], sizes: [] };

/** The slots of the next dimension, by index. */
export function slotsIn(
  dimension: Syntax.Dimension,
  { suffix, positions, sizes }: ArrayPosition,
  names: Names,
): Map<number, ArrayPosition> {
  const range = rangeOf(dimension, names);
  names.count(dimension.at, sizeOf(range));
  const slots = new Map<number, ArrayPosition>();
  for (let position = 0; position < sizeOf(range); position++) {
    const index = range.left <= range.right ? range.left + position : range.left - position;
    slots.set(index, {
      suffix: `${suffix}[${index}]`,
      positions: [...positions, position],
      sizes: [...sizes, sizeOf(range)],
    });
  }
  return slots;
}

export const allSlots = (dimensions: readonly Syntax.Dimension[], names: Names): ArrayPosition[] =>
  dimensions.reduce(
    (slots, dimension) => slots.flatMap((slot) => [...slotsIn(dimension, slot, names).values()]),
    [ALONE],
  );

/** Some bits of a vector, in a form that can still be assigned to if the vector can. */
function partOf(whole: Expression, offset: number, width: number): Expression {
  if (offset === 0 && width === widthOf(whole)) return whole;
  if (whole.kind !== 'concat') return bitsOf(whole, offset, vector(width, false, (whole.type as Integral).fourState));
  let low = widthOf(whole);
  const parts = whole.parts.flatMap((part) => {
    low -= widthOf(part);
    const [from, to] = [Math.max(offset, low), Math.min(offset + width, low + widthOf(part))];
    return from < to ? [partOf(part, from - low, to - from)] : [];
  });
  return concatenation(parts, whole.at);
}

const depthOf = (type: Type): number => (isList(type) ? 1 + depthOf(type.element) : 0);

/** 23.3.3.5: what fits one port goes to every instance, and otherwise each takes its share, the leftmost the highest. */
export function shareFor(connected: Expression, port: Type, { positions, sizes }: ArrayPosition): Expression {
  let value = connected;
  let used = 0;
  for (; used < sizes.length && value.type.kind === 'array' && depthOf(value.type) > depthOf(port); used++) {
    if (sizeOf(value.type.range) !== sizes[used])
      throw illegal(
        value.at,
        `${describeType(value.type)} is connected to ${sizes[used]} instances`,
        'make the sizes agree',
      );
    value = elementAt(value, positions[used], value.type.element);
  }
  if (used === sizes.length || value.type.kind !== 'integral' || port.kind !== 'integral') return value;
  const count = sizes.slice(used).reduce((product, size) => product * size);
  const isUnsized =
    value.kind === 'constant' && (value.fills || (value.type.width === 32 && value.type.width !== count * port.width));
  if (value.type.width === port.width || isUnsized) return value;
  if (value.type.width !== count * port.width)
    throw illegal(
      value.at,
      `${value.type.width} bits are connected to ${count} ports of ${port.width}`,
      `give ${port.width} bits, or ${count * port.width}`,
    );
  const position = positions.reduce(
    (sum, each, dimension) => (dimension < used ? sum : sum * sizes[dimension] + each),
    0,
  );
  return partOf(selfDetermined(value), (count - 1 - position) * port.width, port.width);
}

export const isNetTarget = (node: Expression): boolean =>
  targetsIn(node).every((part) => isStaticSelect(part) && rootOf(part)?.netType !== undefined);

/** The ends of a link for each vector of two nets that are joined both ways. */
export function joinedVectors(one: Expression, other: Expression): Link['ends'][] {
  if (one.type.kind === 'integral' && other.type.kind === 'integral') return [[one, other]];
  const [these, those] = [one, other].map((net) => (net.type.kind === 'integral' ? [] : partsOf(net)));
  if (these.length === those.length) return these.flatMap((part, at) => joinedVectors(part, those[at]));
  throw illegal(
    other.at,
    `${describeType(other.type)} cannot be joined to ${describeType(one.type)}`,
    'give them one shape',
  );
}

/** 10.3: what is driven continuously has constant selects. */
export function checkDrivable(target: Expression, what: string): Expression {
  if (!isWritable(target))
    throw errorAt(
      target.at,
      'output-on-expression',
      `${what} is connected to something that cannot be driven`,
      'connect it to a wire',
    );
  const varying = targetsIn(target).find((part) => !isStaticSelect(part));
  if (varying)
    throw illegal(
      target.at,
      `${rootOf(varying)?.name ?? 'this'} is driven at an index that varies`,
      'assign it in an always block',
    );
  return target;
}
