/** The types of an elaborated design (IEEE 1800-2017, clauses 6 and 7). */

import type { Vector } from '../values/vector.ts';
import type { Expression, Routine, Variable } from './design.ts';

/** `[left:right]`, as declared. */
export interface Range {
  readonly left: number;
  readonly right: number;
}

export interface PackedMember {
  readonly name: string;
  readonly type: Integral;
  /** Of its least significant bit. */
  readonly offset: number;
}

export interface Enumeration {
  readonly members: readonly { readonly name: string; readonly value: Vector }[];
}

/** Whatever is a vector of bits: a scalar, a packed array, structure or union, or an enumeration. */
export interface Integral {
  readonly kind: 'integral';
  readonly width: number;
  readonly signed: boolean;
  readonly fourState: boolean;
  /** Its outermost dimension, which a scalar lacks. */
  readonly range?: Range;
  /** What an index selects. One bit when absent. */
  readonly element?: Integral;
  readonly members?: readonly PackedMember[];
  readonly enumeration?: Enumeration;
  /** Of a packed tagged union: the tag is in the top bits, and each member in the lowest (7.3.2). */
  readonly tags?: readonly Tag[];
  /** That of its typedef or keyword. */
  readonly name?: string;
}

/** Its value holds the element at `range.left` first. */
export interface FixedArray {
  readonly kind: 'array';
  readonly element: Type;
  readonly range: Range;
}

export interface DynamicArray {
  readonly kind: 'dynamic' | 'queue';
  readonly element: Type;
  /** The most elements of a bounded queue. */
  readonly capacity?: number;
}

export interface AssociativeArray {
  readonly kind: 'associative';
  readonly element: Type;
  readonly key: Type;
}

export interface Tag {
  readonly name: string;
  readonly type: Type;
}

export interface Structure {
  readonly kind: 'struct';
  /** Of a tagged union. Its first member is then the tag, and each other is an array of one element: see tagged.ts. */
  readonly tags?: readonly Tag[];
  readonly members: readonly {
    readonly name: string;
    readonly type: Type;
    readonly initial?: Expression;
    readonly random?: Variable['random'];
  }[];
}

export interface ClassType {
  readonly kind: 'class';
  readonly name: string;
  readonly isAbstract: boolean;
  readonly isInterface: boolean;
  readonly isCovergroup?: boolean;
  readonly base: ClassType | undefined;
  /** The interface classes that it implements, or extends. */
  readonly interfaces: readonly ClassType[];
  /** Inherited ones first. A property's position here is its `slot`. */
  readonly properties: readonly Variable[];
  /** The virtual methods, inherited ones included. */
  readonly virtuals: ReadonlyMap<string, Routine>;
}

/** A virtual interface (25.9). Its value is null, or the number of an instance among those of its `family`. */
export interface InterfaceType {
  readonly kind: 'interface';
  readonly name: string;
  /** Stands for the interface with one set of parameters. */
  readonly family: object;
  readonly modport?: string;
}

export type Type =
  | Integral
  | { readonly kind: 'real'; readonly isShort: boolean }
  | { readonly kind: 'string' }
  | { readonly kind: 'event' }
  | { readonly kind: 'void' }
  /** Of `null`, and of a `chandle`. */
  | { readonly kind: 'null' }
  | FixedArray
  | DynamicArray
  | AssociativeArray
  | Structure
  | InterfaceType
  | ClassType;

const vectors = new Map<number, Integral>();

/** `[width-1:0]`; one bit is a scalar. */
export function vector(width: number, signed = false, fourState = true): Integral {
  const key = 4 * width + (signed ? 2 : 0) + (fourState ? 1 : 0);
  let type = vectors.get(key);
  if (!type) {
    type = { kind: 'integral', width, signed, fourState, range: width > 1 ? { left: width - 1, right: 0 } : undefined };
    vectors.set(key, type);
  }
  return type;
}

export const LOGIC = vector(1);
export const BIT = vector(1, false, false);
export const BYTE = vector(8, true, false);
export const INT = vector(32, true, false);
export const INTEGER = vector(32, true);
export const TIME = vector(64);
export const REAL: Type = { kind: 'real', isShort: false };
export const SHORT_REAL: Type = { kind: 'real', isShort: true };
export const STRING: Type = { kind: 'string' };
export const EVENT: Type = { kind: 'event' };
export const VOID: Type = { kind: 'void' };
export const NULL: Type = { kind: 'null' };

export const CHANDLE: Type = { kind: 'null' };
/** The messages of a mailbox that has no parameter, which carry their type with them (15.4.9). */
export const ANY: Type = { kind: 'null' };

export const isHandle = ({ kind }: Type): boolean =>
  kind === 'class' || kind === 'interface' || kind === 'null' || kind === 'event';

export const sizeOf = ({ left, right }: Range): number => Math.abs(left - right) + 1;

export const isList = (type: Type): type is FixedArray | DynamicArray =>
  type.kind === 'array' || type.kind === 'dynamic' || type.kind === 'queue';

export const isResizable = (type: Type): type is DynamicArray | AssociativeArray =>
  type.kind === 'dynamic' || type.kind === 'queue' || type.kind === 'associative';

/** Whether its value has parts, and so is copied when it is assigned. */
export const isAggregate = (type: Type): boolean =>
  isList(type) || type.kind === 'associative' || type.kind === 'struct';

export const isNumeric = (type: Type): boolean => type.kind === 'integral' || type.kind === 'real';

/** What is left of an array once all its fixed unpacked dimensions are selected. */
export const leafOf = (type: Type): Type => (type.kind === 'array' ? leafOf(type.element) : type);

export const leafCount = (type: Type): number =>
  type.kind === 'array' ? sizeOf(type.range) * leafCount(type.element) : 1;

/** `$bits`, if the size is fixed. */
export function bitsIn(type: Type): number | undefined {
  if (type.kind === 'integral') return type.width;
  if (type.kind === 'real') return type.isShort ? 32 : 64;
  const parts =
    type.kind === 'array' ? [type.element] : type.kind === 'struct' ? type.members.map((each) => each.type) : [];
  const total = parts.reduce((sum, part) => sum + (bitsIn(part) ?? Number.NaN), 0);
  return total > 0 ? total * (type.kind === 'array' ? sizeOf(type.range) : 1) : undefined;
}

/** 6.22.2. */
export function isEquivalent(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind === 'integral' && b.kind === 'integral')
    return (
      a.width === b.width && a.signed === b.signed && a.fourState === b.fourState && a.enumeration === b.enumeration
    );
  if (a.kind === 'real' && b.kind === 'real') return a.isShort === b.isShort;
  if (a.kind === 'array' && b.kind === 'array')
    return sizeOf(a.range) === sizeOf(b.range) && isEquivalent(a.element, b.element);
  if (a.kind === 'associative' && b.kind === 'associative')
    return isEquivalent(a.key, b.key) && isEquivalent(a.element, b.element);
  if (a.kind === 'struct' && b.kind === 'struct') return a.members === b.members;
  return isList(a) && isList(b) && a.kind === b.kind && isEquivalent(a.element, b.element);
}

const isSameRange = (a: Range | undefined, b: Range | undefined): boolean =>
  a?.left === b?.left && a?.right === b?.right;

/** 6.22.1, which also asks for the same bounds and the same packed structure. */
export function isMatching(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (!isEquivalent(a, b)) return false;
  if (a.kind === 'integral' && b.kind === 'integral') {
    const [mine, other] = [a.element, b.element];
    const hasSameElements = mine && other ? isMatching(mine, other) : mine === other;
    return a.members === b.members && a.tags === b.tags && isSameRange(a.range, b.range) && hasSameElements;
  }
  if (a.kind === 'array' && !isSameRange(a.range, (b as FixedArray).range)) return false;
  return !('element' in a) || isMatching(a.element as Type, (b as DynamicArray).element);
}

export const extendsClass = (derived: ClassType | undefined, base: ClassType): boolean =>
  derived !== undefined &&
  (derived === base ||
    extendsClass(derived.base, base) ||
    (base.isInterface && derived.interfaces.some((each) => extendsClass(each, base))));

/** As a message names it. */
export function describeType(type: Type): string {
  switch (type.kind) {
    case 'integral': {
      if (type.name) return type.name;
      if (type.enumeration || type.members) return type.members ? 'a packed struct' : 'an enum';
      let dimensions = '';
      for (let part: Integral | undefined = type; part?.range; part = part.element)
        dimensions += `[${part.range.left}:${part.range.right}]`;
      return `${type.fourState ? 'logic' : 'bit'}${type.signed ? ' signed' : ''}${dimensions}`;
    }
    case 'real':
      return type.isShort ? 'shortreal' : 'real';
    case 'array':
      return `an array [${type.range.left}:${type.range.right}] of ${describeType(type.element)}`;
    case 'queue':
      return `a queue of ${describeType(type.element)}`;
    case 'dynamic':
    case 'associative':
      return `${type.kind === 'dynamic' ? 'a' : 'an'} ${type.kind} array of ${describeType(type.element)}`;
    case 'struct':
      return 'an unpacked struct';
    case 'class':
      return `class ${type.name}`;
    case 'interface':
      return `virtual ${type.name}${type.modport ? `.${type.modport}` : ''}`;
    default:
      return type === CHANDLE ? 'chandle' : type.kind;
  }
}
