/** Parts of variables: what is asked about, read and assigned. */
import type { ElaboratedDesign, Expression, Position, Variable } from '../compiler/design/design.ts';
import { shapeOf } from '../compiler/design/shapes.ts';
import { sizeOf, type Type } from '../compiler/design/types.ts';
import type { Value } from '../compiler/values/value.ts';
import { maskOf, slice, type Vector } from '../compiler/values/vector.ts';
import { nameOf } from '../engines/processes/names.ts';
import { suffixOf } from '../kernel/lookup.ts';
import { boundsOf, fieldsOf, indexAt, positionOf, type Shape, type VectorShape } from '../values/shapes.ts';

/** A leaf is what is left when every fixed array and unpacked struct has been selected from. */
export interface LeafPlace {
  readonly variable: Variable;
  /** Elements counted from the left, and members in order. */
  readonly path: readonly number[];
  /** Of all that the path leads to. */
  readonly type: Type;
  /** Of a vector, some bits. For anything else the width is 0. */
  readonly low: number;
  readonly width: number;
}

export const widthIn = (type: Type): number => (type.kind === 'integral' ? type.width : 0);

export const isLeaf = ({ type }: Pick<LeafPlace, 'type'>): boolean => type.kind !== 'array' && type.kind !== 'struct';

export const wholeOf = (variable: Variable): LeafPlace => leafOf({ variable, path: [], type: variable.type });

export const leafOf = ({ variable, path, type }: Pick<LeafPlace, 'variable' | 'path' | 'type'>): LeafPlace => ({
  variable,
  path,
  type,
  low: 0,
  width: widthIn(type),
});

export const countIn = (type: Type): number =>
  type.kind === 'array' ? sizeOf(type.range) : type.kind === 'struct' ? type.members.length : 0;

export function leafCountIn(type: Type): number {
  if (type.kind === 'array') return sizeOf(type.range) * leafCountIn(type.element);
  return type.kind === 'struct' ? type.members.reduce((sum, member) => sum + leafCountIn(member.type), 0) : 1;
}

export function childOf({ variable, path, type }: LeafPlace, at: number): LeafPlace {
  const inner = type.kind === 'struct' ? type.members[at].type : (type as Type & { element: Type }).element;
  return leafOf({ variable, path: [...path, at], type: inner });
}

export const childrenOf = (place: LeafPlace): LeafPlace[] =>
  Array.from({ length: countIn(place.type) }, (_, at) => childOf(place, at));

export const leavesIn = (place: LeafPlace): LeafPlace[] =>
  isLeaf(place) ? [place] : childrenOf(place).flatMap(leavesIn);

export const maskIn = ({ low, width }: LeafPlace): bigint => (width === 0 ? -1n : maskOf(width) << BigInt(low));

export function overlaps(a: LeafPlace, b: LeafPlace): boolean {
  if (a.variable !== b.variable || a.path.some((step, at) => at < b.path.length && step !== b.path[at])) return false;
  return a.width === 0 || b.width === 0 || (a.low < b.low + b.width && b.low < a.low + a.width);
}

/** Where `inner` would have to be cut for `outer`, which overlaps it, to cover a piece whole. */
export const cutsBy = (outer: LeafPlace, inner: LeafPlace): number[] =>
  [outer.low, outer.low + outer.width].filter(
    (bit) => outer.width > 0 && bit > inner.low && bit < inner.low + inner.width,
  );

/** The bits of `inner`, from the value of `outer`. */
export const bitsFrom = (value: Value, outer: LeafPlace, inner: LeafPlace): Value =>
  inner.width === outer.width ? value : slice(value as Vector, outer.width, inner.low - outer.low, inner.width);

/** What an expression names. Bits outside a vector are left out, and `skipped` says how many of its lowest are. */
export interface Located {
  readonly place: LeafPlace;
  readonly skipped: number;
  /** It is some part of a string, a queue or the like, or a range of elements, and `place` is the whole. */
  readonly isVague?: boolean;
}

/** Nothing, if it is no part of a variable. `outside`, if an index is unknown or out of range. */
export function locate(node: Expression, positionAt: (position: Position) => number): Located | 'outside' | undefined {
  if (node.kind === 'variable') return { place: wholeOf(node.variable), skipped: 0 };
  if (!('base' in node) || node.kind === 'property') return undefined;
  const base = locate(node.base, positionAt);
  if (!base || base === 'outside' || base.isVague) return base;
  const { place } = base;
  if (node.kind === 'member') return { place: childOf(place, node.index), skipped: 0 };
  if (node.kind === 'element' && place.type.kind === 'array') {
    const at = positionAt(node.position);
    return at >= 0 && at < countIn(place.type) ? { place: childOf(place, at), skipped: 0 } : 'outside';
  }
  if (node.kind !== 'slice') return { ...base, isVague: true };
  const start = place.low - base.skipped + positionAt(node.offset);
  const [low, high] = [Math.max(start, place.low), Math.min(start + widthIn(node.type), place.low + place.width)];
  return low < high ? { place: { ...place, low, width: high - low }, skipped: low - start } : 'outside';
}

/** Of a select whose indices are constant. */
export function staticPlaceOf(node: Expression): LeafPlace | undefined {
  const found = locate(node, ({ bias }) => bias);
  return found === 'outside' ? undefined : found?.place;
}

function fieldAt(shape: VectorShape, low: number, width: number): { suffix: string; shape: VectorShape } {
  if (width === shape.width) return { suffix: '', shape };
  const around = fieldsOf(shape).find((field) => field.low <= low && low + width <= field.low + field.shape.width);
  if (around) {
    const inner = fieldAt(around.shape, low - around.low, width);
    return { suffix: around.suffix + inner.suffix, shape: inner.shape };
  }
  const size = shape.element?.width ?? 1;
  const isAligned = low % size === 0 && width % size === 0;
  const range = (shape.element && isAligned ? shape.range : boundsOf(shape)) ?? { left: shape.width - 1, right: 0 };
  const indexOf = (bit: number): number => indexAt(range, Math.floor((shape.width - 1 - bit) / (isAligned ? size : 1)));
  const bits = width === 1 ? `${indexOf(low)}` : `${indexOf(low + width - 1)}:${indexOf(low)}`;
  return { suffix: isAligned ? `[${bits}]` : ` bits ${bits}`, shape: { kind: 'vector', width } };
}

/** As the source would name it, and its type there. */
export function describePlace(place: LeafPlace, design: ElaboratedDesign): { name: string; shape: Shape } {
  const { variable, path } = place;
  const isResult = variable.scope.kind === 'routine' && variable.scope.name === variable.name;
  const whole = nameOf(variable, design);
  const name =
    (isResult ? `${whole.slice(0, -variable.name.length - 1)}()` : whole) + suffixOf(shapeOf(variable.type), path);
  const shape = shapeOf(place.type);
  if (shape.kind !== 'vector') return { name, shape };
  const field = fieldAt(shape, place.low, place.width);
  return { name: name + field.suffix, shape: field.shape };
}

/** The leaf that an engine's signal is. A netlist gives an array of several dimensions one index. */
export function placeOfSignal(name: string, variables: ReadonlyMap<string, Variable>): LeafPlace | undefined {
  let end = name.length;
  while (end > 0 && !(variables.has(name.slice(0, end)) && /^$|^[.[]/.test(name.slice(end)))) end--;
  if (end === 0) return undefined;
  let place = wholeOf(variables.get(name.slice(0, end)) as Variable);
  const steps = Array.from(name.slice(end).matchAll(/\[(-?\d+)\]|\.([^.[]+)/g), ([, index, member]) =>
    member === undefined ? Number(index) : member,
  );
  for (const [at, step] of steps.entries()) {
    const { type } = place;
    if (type.kind === 'array' && type.element.kind === 'array' && at === steps.length - 1) {
      for (let flat = step as number; !isLeaf(place); flat %= leafCountIn(place.type))
        place = childOf(place, Math.floor(flat / (leafCountIn(place.type) / countIn(place.type))));
      continue;
    }
    const position =
      type.kind === 'struct'
        ? type.members.findIndex((member) => member.name === step)
        : type.kind === 'array' && positionOf(type.range, step as number);
    if (typeof position !== 'number' || position < 0) return undefined;
    place = childOf(place, position);
  }
  return isLeaf(place) ? place : undefined;
}
