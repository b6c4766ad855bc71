/** From the syntax of a type to the type (clauses 6 and 7), and the constants of enumerations. */

import type { Constant } from '../design/design.ts';
import {
  bitsIn,
  CHANDLE,
  describeType,
  type Enumeration,
  EVENT,
  INT,
  type Integral,
  leafCount,
  type PackedMember,
  type Range,
  REAL,
  SHORT_REAL,
  STRING,
  sizeOf,
  type Type,
  VOID,
  vector,
} from '../design/types.ts';
import { beyondLimit, illegal, notImplemented } from '../faults.ts';
import { LIMITS } from '../limits.ts';
import type * as Syntax from '../syntax/tree.ts';
import { toDigits } from '../values/format.ts';
import { known, onesOf, Unknown, type Vector } from '../values/vector.ts';
import { constantOf, numberOf } from './constants.ts';
import type { Names } from './names.ts';
import { checkedWidth, constant } from './nodes.ts';
import { requireType, typeNamedBy } from './paths.ts';
import { assignedTo } from './sizing.ts';
import { taggedUnion } from './tagged.ts';

type EnumSyntax = Extract<Syntax.DataType, { kind: 'enum' }>;

/** Table 6-8: width, sign and number of states. */
const INTEGERS: Readonly<Record<string, readonly [number, boolean, boolean]>> = {
  '': [1, false, true],
  reg: [1, false, true],
  logic: [1, false, true],
  bit: [1, false, false],
  byte: [8, true, false],
  shortint: [16, true, false],
  int: [32, true, false],
  longint: [64, true, false],
  integer: [32, true, true],
  time: [64, false, true],
};
const OTHERS: Readonly<Record<string, Type>> = {
  real: REAL,
  realtime: REAL,
  shortreal: SHORT_REAL,
  string: STRING,
  event: EVENT,
  void: VOID,
  chandle: CHANDLE,
};
/** The key of `[*]`, which takes any vector (7.8.1). */
const ANY_INDEX: Integral = { ...vector(64), name: '*' };

export function rangeOf(dimension: Syntax.Dimension, names: Names): Range {
  const boundOf = (bound: Syntax.Expression): number => numberOf(bound, names, 'a range', 'varying-range');
  if (dimension.kind === 'range') return { left: boundOf(dimension.left), right: boundOf(dimension.right) };
  const size = dimension.kind === 'single' ? numberOf(dimension.value, names, 'a size') : 0;
  if (size < 1) throw illegal(dimension.at, 'this dimension needs a size of 1 or more', 'write [size] or [left:right]');
  return { left: 0, right: size - 1 };
}

/** `signed` applies to the whole, and not to its elements (7.4.1). */
function packed(element: Type, dimensions: readonly Syntax.Dimension[], names: Names, signed = false): Type {
  return dimensions.reduceRight((inner: Type, dimension, at): Integral => {
    if (inner.kind !== 'integral')
      throw illegal(dimension.at, `${describeType(inner)} cannot be packed`, 'put the dimension after the name');
    if (dimension.kind !== 'range')
      throw illegal(dimension.at, 'a packed dimension needs both of its bounds', 'write [left:right]');
    const range = rangeOf(dimension, names);
    const width = checkedWidth(inner.width * sizeOf(range), dimension.at);
    const isBit = inner.width === 1 && !inner.range && !inner.enumeration && !inner.members && !inner.signed;
    return {
      kind: 'integral',
      width,
      signed: signed && at === 0,
      fourState: inner.fourState,
      range,
      element: isBit ? undefined : inner,
    };
  }, element);
}

export function unpacked(element: Type, dimensions: readonly Syntax.Dimension[], names: Names): Type {
  return dimensions.reduceRight((inner: Type, dimension): Type => {
    if (dimension.kind === 'dynamic') return { kind: 'dynamic', element: inner };
    if (dimension.kind === 'queue')
      return {
        kind: 'queue',
        element: inner,
        capacity: dimension.bound && numberOf(dimension.bound, names, 'the bound of a queue') + 1,
      };
    const key =
      dimension.kind === 'wildcard'
        ? ANY_INDEX
        : dimension.kind === 'single'
          ? typeNamedBy(dimension.value, names)
          : undefined;
    if (key && !['integral', 'string', 'class', 'interface', 'null'].includes(key.kind))
      throw notImplemented(dimension.at, `an array whose keys are ${describeType(key)}`);
    if (key) return { kind: 'associative', element: inner, key };
    const type: Type = { kind: 'array', element: inner, range: rangeOf(dimension, names) };
    if ((bitsIn(type) ?? 64 * leafCount(type)) <= LIMITS.memoryBits) return type;
    throw beyondLimit(dimension.at, 'this array has too many bits', LIMITS.memoryBits, 'use an associative array');
  }, element);
}

export const randomnessOf = ({ qualifiers }: Syntax.DataDeclaration): 'rand' | 'randc' | undefined =>
  qualifiers.find((word) => word === 'rand' || word === 'randc');

function structure(syntax: Extract<Syntax.DataType, { kind: 'struct' }>, names: Names): Type {
  const members = syntax.members.flatMap((data) => {
    const [base, random] = [resolveType(data.type, names), randomnessOf(data)];
    return data.declarators.map(({ name, dimensions, value }) => ({
      name,
      type: unpacked(base, dimensions, names),
      value,
      random,
    }));
  });
  const twice = members.find(({ name }, at) => members.findIndex((other) => other.name.text === name.text) !== at);
  if (twice) throw illegal(twice.name.at, `there is already a member ${twice.name.text}`, 'rename one');
  if (syntax.isTagged)
    return taggedUnion(
      members.map(({ name, type }) => ({ name: name.text, type })),
      syntax.isPacked,
      syntax.signed,
      syntax.at,
    );
  const loose = members.find(({ type }) => type.kind !== 'integral');
  if (!syntax.isPacked && !syntax.isUnion) {
    const initial = (value: Syntax.Expression, type: Type): Constant =>
      constantOf(assignedTo(names.bind(value, type), type, names), names, 'the default of a member');
    return {
      kind: 'struct',
      members: members.map(({ name, type, value, random }) => ({
        random,
        name: name.text,
        type,
        initial: value && initial(value, type),
      })),
    };
  }
  if (loose && !syntax.isPacked)
    throw notImplemented(loose.name.at, 'an unpacked union with a member that is not packed');
  if (loose)
    throw illegal(
      loose.name.at,
      `${loose.name.text} is ${describeType(loose.type)}, which cannot be packed`,
      'remove packed',
    );
  const types = members.map(({ type }) => type as Integral);
  const total = types.reduce((sum, { width }) => (syntax.isUnion ? Math.max(sum, width) : sum + width), 0);
  if (syntax.isUnion && syntax.isPacked && types.some(({ width }) => width !== total))
    throw illegal(syntax.at, 'the members of a packed union must have one width', 'pad the narrower ones');
  let offset = checkedWidth(total, syntax.at);
  const laidOut = members.map(({ name }, at): PackedMember => {
    offset = syntax.isUnion ? 0 : offset - types[at].width;
    return { name: name.text, type: types[at], offset };
  });
  return {
    ...vector(
      total,
      syntax.signed,
      types.some(({ fourState }) => fourState),
    ),
    members: laidOut,
  };
}

/** Gives the type, with all its members worked out. */
type DeclaredEnum = () => Integral;

const declaredEnums = new WeakMap<Names, Map<EnumSyntax, DeclaredEnum>>();

/** Table 6-10: `name[3]` and `name[2:4]` each stand for three names. */
function spelledOut({ name, range }: Syntax.EnumMember, names: Names): Syntax.Identifier[] {
  if (!range) return [name];
  const { left, right } = rangeOf(range, names);
  return Array.from({ length: checkedWidth(sizeOf({ left, right }), name.at) }, (_, step) => ({
    ...name,
    text: `${name.text}${left < right ? left + step : left - step}`,
  }));
}

/** 6.19: the constants of an enum belong to the scope round it, so they are declared before the type is worked out. */
export function declareEnums(syntax: Syntax.DataType | undefined, names: Names): void {
  if (syntax?.kind === 'struct') for (const { type } of syntax.members) declareEnums(type, names);
  if (syntax?.kind !== 'enum') return;
  const declared = declaredEnums.get(names) ?? new Map<EnumSyntax, DeclaredEnum>();
  if (declared.has(syntax)) return;
  const members: Enumeration['members'][number][] = [];
  const entries = syntax.members.flatMap((member) =>
    spelledOut(member, names).map((name, at) => ({ name, value: at === 0 ? member.value : undefined })),
  );
  let type: Integral | undefined;
  const enumType = (): Integral => {
    const base = type ?? (syntax.base ? resolveType(syntax.base, names) : INT);
    if (base.kind !== 'integral')
      throw illegal(syntax.at, `an enum cannot be made of ${describeType(base)}`, 'use a vector');
    type ??= { ...base, name: undefined, enumeration: { members } };
    return type;
  };
  const taken = new Map<string, string>();
  let isWorking = false;
  const workOut = (count: number): void => {
    if (isWorking) return;
    isWorking = true;
    try {
      while (members.length < count)
        members.push(nextMember(entries[members.length], members.at(-1)?.value, enumType(), taken, names));
    } finally {
      isWorking = false;
    }
  };
  declaredEnums.set(
    names,
    declared.set(syntax, () => {
      workOut(entries.length);
      return enumType();
    }),
  );
  for (const [at, { name }] of entries.entries()) {
    names.declare(name, () => {
      workOut(at + 1);
      if (at >= members.length)
        throw illegal(name.at, `${name.text} is used before it has a value`, 'reorder the members');
      return { kind: 'value', value: constant(members[at].value, enumType(), name.at) };
    });
  }
}

function nextMember(
  { name, value: given }: { name: Syntax.Identifier; value?: Syntax.Expression },
  previous: Vector | undefined,
  type: Integral,
  taken: Map<string, string>,
  names: Names,
): Enumeration['members'][number] {
  if (!given && previous instanceof Unknown)
    throw illegal(name.at, `${name.text} follows a member that has an x or a z`, 'give it a value');
  const value = given
    ? (constantOf(assignedTo(names.bind(given), type, names), names, 'the value of an enum').value as Vector)
    : known(previous === undefined ? 0n : onesOf(previous) + 1n, type.width);
  if (!given && previous !== undefined && onesOf(value) === 0n && !type.signed)
    throw illegal(name.at, `${name.text} does not fit in the ${type.width} bits of its enum`, 'widen the enum');
  const digits = toDigits(value, type.width, 1);
  if (taken.has(digits))
    throw illegal(name.at, `${name.text} has the same value as ${taken.get(digits)}`, 'change one, or widen the enum');
  taken.set(digits, name.text);
  return { name: name.text, value };
}

export function resolveType(syntax: Syntax.DataType, names: Names): Type {
  switch (syntax.kind) {
    case 'builtin': {
      if (syntax.keyword in OTHERS) return packed(OTHERS[syntax.keyword], syntax.dimensions, names);
      const [width, usuallySigned, fourState] = INTEGERS[syntax.keyword];
      const signed = syntax.signed ?? usuallySigned;
      if (syntax.dimensions.length === 0)
        return width === 1
          ? vector(1, signed, fourState)
          : { ...vector(width, signed, fourState), name: syntax.keyword };
      if (width > 1)
        throw illegal(syntax.at, `${syntax.keyword} has a width of its own`, 'remove the range, or use logic');
      return packed(vector(1, false, fourState), syntax.dimensions, names, signed);
    }
    case 'named':
      return packed(requireType(syntax.name, names), syntax.dimensions, names);
    case 'struct':
      return packed(structure(syntax, names), syntax.dimensions, names);
    case 'enum': {
      let owner: Names | undefined = names;
      while (owner && !declaredEnums.get(owner)?.has(syntax)) owner = owner.outer;
      if (!owner) declareEnums(syntax, names);
      const declared = declaredEnums.get(owner ?? names)?.get(syntax) as DeclaredEnum;
      return packed(declared(), syntax.dimensions, names);
    }
    case 'typeOf':
      return typeNamedBy(syntax.operand, names) ?? names.bind(syntax.operand).type;
    case 'interface':
      return names.elaboration.areas.virtualInterface(syntax, names);
    case 'unsupported':
      throw notImplemented(syntax.at, syntax.construct);
  }
}
