/** What generated code calls by name. */
import type { EventTerm } from '../../../compiler/design/design.ts';
import { type FixedArray, sizeOf, type Type } from '../../../compiler/design/types.ts';
import { itemAt, setItem } from '../../../compiler/values/array-methods.ts';
import { ElementReference } from '../../../compiler/values/element-reference.ts';
import { takeFirst } from '../../../compiler/values/markers.ts';
import { countOnes, mergeArms } from '../../../compiler/values/operators.ts';
import { withCharacter } from '../../../compiler/values/string-methods.ts';
import {
  copyOf,
  type Dictionary,
  defaultValue,
  isIdentical,
  toNumber,
  type Value,
} from '../../../compiler/values/value.ts';
import {
  insert,
  isSame,
  type Known,
  matches,
  slice,
  toKnown,
  truthOf,
  type Vector,
  withoutX,
} from '../../../compiler/values/vector.ts';
import { Cell, type Cells, edgeBetween } from '../runtime/cell.ts';

function parity(bits: Known): number {
  if (typeof bits === 'bigint') return countOnes(bits) & 1;
  let folded = bits ^ (bits >>> 16);
  folded ^= folded >>> 8;
  return (0x6996 >>> ((folded ^ (folded >>> 4)) & 15)) & 1;
}

/** Whether a condition holds: an x does not (12.4). */
const isTrue = (value: Vector): boolean => (typeof value === 'object' ? value.ones !== 0n : Boolean(value));

/** The value of an array that has a cell for each element. */
function gather(cells: Cells | undefined, type: Type, fourState: boolean): Value {
  if (cells === undefined) return defaultValue(type, fourState);
  return cells instanceof Cell
    ? copyOf(cells.value)
    : Array.from(cells, (each) => gather(each, (type as FixedArray).element, fourState));
}

function scatter(cells: Cells | undefined, value: Value): void {
  if (cells instanceof Cell) cells.set(value);
  else if (cells) for (let at = 0; at < cells.length; at++) scatter(cells[at], (value as Value[])[at]);
}

const part = <T>(items: readonly T[] | undefined, from: number, type: FixedArray): (T | undefined)[] =>
  Array.from({ length: sizeOf(type.range) }, (_, at) => items?.[from + at]);

/** Says whether anything changed. */
function putWord(items: Value[], at: number, item: Value): boolean {
  const before = items[at];
  if (!(at >= 0 && at < items.length) || before === item) return false;
  items[at] = item;
  return typeof item !== 'object' || !isIdentical(before, item);
}

function putItem(items: Value[] | Dictionary, at: Value, item: Value, type: Type): boolean {
  setItem(items, at, item, type);
  return true;
}

/** An entry whose parts are to be written is made if it is missing (7.8.7). */
function entryToWrite(items: Dictionary, key: Value, type: Type & { element: Type }, fourState: boolean): Value {
  if (!items.has(key)) setItem(items, key, copyOf(itemAt(items, key, type.element, fourState)), type);
  return itemAt(items, key, type.element, fourState);
}

function hasHappened(edge: EventTerm['edge'], before: Value, after: Value): boolean {
  if (edge === 'change') return !isIdentical(before, after);
  const direction = edgeBetween(before, after);
  return edge === 'edge' ? direction !== 0 : direction === (edge === 'posedge' ? 1 : -1);
}

/** A list of arms whose conditions were unknown, with one more. */
const mergeInto = (merged: Value | undefined, arm: Value, type: Type): Value =>
  merged === undefined ? arm : mergeArms(merged, arm, type);

export const SUPPORT = {
  copyOf,
  defaultValue,
  ElementReference,
  entryToWrite,
  gather,
  hasHappened,
  insert,
  isSame,
  isTrue,
  itemAt,
  matches,
  mergeInto,
  parity,
  part,
  putItem,
  putWord,
  scatter,
  slice,
  takeFirst,
  toKnown,
  toNumber,
  truthOf,
  withCharacter,
  withoutX,
};
