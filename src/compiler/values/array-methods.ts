/** Dynamic arrays, queues and associative arrays, and the methods of all unpacked arrays (7.5, 7.9, 7.10, 7.12). */
import type { BinaryOperator, Builtin, Expression } from '../design/design.ts';
import {
  type AssociativeArray,
  type DynamicArray,
  type FixedArray,
  isList,
  sizeOf,
  type Type,
} from '../design/types.ts';
import { beyondLimit, errorAt } from '../faults.ts';
import { LIMITS } from '../limits.ts';
import { type BuiltinContext, type BuiltinTable, implement, type Lambda } from './builtin-table.ts';
import { beforeDeleting, beforeInserting, beforeRemoving, type Container, takeFirst, truncate } from './markers.ts';
import { operate } from './operators.ts';
import {
  comparerOf,
  convert,
  copyOf,
  Dictionary,
  defaultValue,
  filledList,
  isIdentical,
  type Reference,
  type Value,
} from './value.ts';
import { truthOf, Unknown, type Vector } from './vector.ts';

type Entry = readonly [index: Value, item: Value];

const resultOf = (lambda: Expression): Type => (lambda.kind === 'lambda' ? lambda.body.type : lambda.type);
const sortedKeys = (items: Dictionary, type: Type): Value[] => items.sortedKeys((type as AssociativeArray).key);

/** Each item, with the index that the source knows it by. */
function entriesOf(items: Container, type: Type): Entry[] {
  if (items instanceof Dictionary) return sortedKeys(items, type).map((key) => [key, items.get(key) as Value]);
  const { left, right } = type.kind === 'array' ? type.range : { left: 0, right: 1 };
  return items.map((item, at) => [left <= right ? left + at : left - at, item]);
}

/** A method that changes a list in place, and may give a result. */
const changing =
  (
    change: (items: Value[], args: Value[], call: Builtin, context: BuiltinContext) => Value | undefined,
  ): BuiltinTable[string] =>
  (call, context) =>
    implement((list: Reference, ...args: Value[]) => {
      const items = list.get() as Value[];
      const result = change(items, args, call, context);
      const { capacity = items.length } = call.args[0].type as DynamicArray;
      if (items.length > capacity) {
        truncate(items, capacity);
        context.warn(call, 'the queue is full, so its last item is dropped');
      }
      list.set(items);
      return result;
    });

const taking = (take: (items: Value[]) => Value | undefined): BuiltinTable[string] =>
  changing((items, _, call, context) => {
    if (items.length > 0) return take(items);
    context.warn(call, 'the queue is empty');
    return defaultValue(call.type, context.fourState);
  });

/** Whether an index is from 0 to `last`. If not, the call is warned of. */
function isWithin(index: Value, last: number, call: Builtin, context: BuiltinContext): index is number {
  const fits = typeof index === 'number' && index >= 0 && index <= last;
  if (!fits) context.warn(call, 'the index is outside the queue, so nothing is changed');
  return fits;
}

/** `first`, `last`, `next` and `prev`. `countWhile` gives how many keys pass a test of their order against the index. */
const walking =
  (
    choose: (keys: Value[], countWhile: (test: (order: number) => boolean) => number) => Value | undefined,
  ): BuiltinTable[string] =>
  ({ args }) => {
    const { key } = args[0].type as AssociativeArray;
    const compare = comparerOf(key);
    const { type } = args[1];
    return implement((items: Dictionary, index: Reference) => {
      const keys = sortedKeys(items, args[0].type);
      const found = choose(keys, (test) => {
        const current = convert(index.get(), type, key);
        let [low, high] = [0, keys.length];
        while (low < high) {
          const middle = (low + high) >>> 1;
          if (test(compare(keys[middle], current))) low = middle + 1;
          else high = middle;
        }
        return low;
      });
      if (found === undefined) return 0;
      index.set(convert(found, key, type));
      // 7.9.8.
      return type.kind === 'integral' && key.kind === 'integral' && key.name !== '*' && type.width < key.width ? -1 : 1;
    });
  };

const locating =
  (
    choose: (entries: Entry[], value: (entry: Entry) => Value, type: Type) => Entry[],
    givesIndices = false,
  ): BuiltinTable[string] =>
  ({ args }) =>
    implement((items: Container, lambda: Lambda) =>
      choose(entriesOf(items, args[0].type), ([index, item]) => lambda(item, index), resultOf(args[1])).map(
        ([index, item]) => (givesIndices ? index : copyOf(item)),
      ),
    );

const matching =
  (from: number, to?: number) =>
  (entries: Entry[], value: (entry: Entry) => Value): Entry[] =>
    entries.filter((entry) => truthOf(value(entry) as Vector) === 1).slice(from, to);

function inOrder(entries: Entry[], value: (entry: Entry) => Value, type: Type, direction = 1): Entry[] {
  const compare = comparerOf(type);
  return entries
    .map((entry) => ({ entry, key: value(entry) }))
    .sort((a, b) => direction * compare(a.key, b.key))
    .map(({ entry }) => entry);
}

function distinct(entries: Entry[], value: (entry: Entry) => Value): Entry[] {
  const [plain, compound]: [Set<Value>, Value[]] = [new Set(), []];
  return entries.filter((entry) => {
    const key = value(entry);
    if (typeof key !== 'object') return plain.size < plain.add(key).size;
    return !compound.some((other) => isIdentical(other, key)) && compound.push(key);
  });
}

const sorting =
  (direction: number): BuiltinTable[string] =>
  ({ args }) =>
    implement((list: Reference, lambda: Lambda) => {
      const items = list.get() as Value[];
      const entries = entriesOf(items, args[0].type);
      const sorted = inOrder(entries, ([index, item]) => lambda(item, index), resultOf(args[1]), direction);
      for (const [at, [, item]] of sorted.entries()) items[at] = item;
      list.set(items);
    });

const reducing =
  (operator: BinaryOperator): BuiltinTable[string] =>
  (call, { fourState }) =>
    implement((items: Container, lambda: Lambda) => {
      const [first = defaultValue(call.type, false), ...rest] = entriesOf(items, call.args[0].type).map(
        ([index, item]) => lambda(item, index),
      );
      const node = { kind: 'binary', at: call.at, type: call.type, operator, left: call, right: call } as const;
      return rest.reduce((sum, item) => operate(node, [sum, item], fourState), first);
    });

function checkSize({ at }: Builtin, size: number): void {
  if (size > LIMITS.dynamicItems)
    throw beyondLimit(at, 'this array has too many items', LIMITS.dynamicItems, 'use an associative array');
}

export const ARRAY_METHODS: BuiltinTable = {
  'array.size': () => implement((items: Container) => (items instanceof Dictionary ? items.size : items.length)),
  'array.new': (call, { fourState }) =>
    implement((size: number, old: Value[] = []) => {
      if (size < 0)
        throw errorAt(call.at, 'design-error', `new[] is given the size ${size}`, 'give a size of 0 or more');
      checkSize(call, size);
      return Object.assign(
        filledList(size, (call.type as DynamicArray).element, fourState),
        old.slice(0, size).map(copyOf),
      );
    }),
  'array.fill': ({ type }) =>
    implement((item: Value) =>
      Array.from({ length: type.kind === 'array' ? sizeOf(type.range) : 0 }, () => copyOf(item)),
    ),
  /** An unpacked concatenation (10.10), of lists. */
  'array.splice': () => implement((...lists: Value[][]) => copyOf(([] as Value[]).concat(...lists))),
  /** A dynamic array or a queue, on its way to a fixed array (7.6). */
  'array.fit': (call) =>
    implement((items: Value[]) => {
      const size = call.type.kind === 'array' ? sizeOf(call.type.range) : items.length;
      if (items.length === size) return copyOf(items);
      throw errorAt(
        call.at,
        'design-error',
        `${items.length} items are assigned to an array of ${size}`,
        'make the sizes agree',
      );
    }),
  'array.range': () =>
    implement((items: Value[], from: Value, to: Value) =>
      typeof from === 'number' && typeof to === 'number'
        ? copyOf(items.slice(Math.max(from, 0), Math.max(to + 1, 0)))
        : [],
    ),
  'array.span': (call, { fourState }) =>
    implement((items: Value[], from: number, count: number) => {
      checkSize(call, count);
      return Array.from({ length: count }, (_, at) =>
        itemAt(items, from + at, (call.type as DynamicArray).element, fourState),
      );
    }),
  /** Assigns to a range. As in any select, what falls outside the list is dropped. */
  'array.put': changing((items, [from, count, given], call) => {
    const part = copyOf(given) as Value[];
    if (part.length !== count)
      throw errorAt(
        call.at,
        'design-error',
        `${part.length} items are assigned to a range of ${count}`,
        'make the sizes agree',
      );
    for (const [at, item] of part.entries()) setItem(items, (from as number) + at, item, call.args[0].type);
    return undefined;
  }),
  /** The same for a stream, after which a dynamic array or a queue ends with the range (11.4.14.4). */
  'array.resize_with': changing((items, [from, given], call, { fourState }) => {
    const { kind, element } = call.args[0].type as DynamicArray | FixedArray;
    const end = (from as number) + (given as Value[]).length;
    checkSize(call, end);
    if ((from as number) < 0 || (kind === 'array' && end > items.length))
      throw errorAt(call.at, 'design-error', 'the range after with is outside its array', 'check its bounds');
    while (items.length < end) items.push(defaultValue(element, fourState));
    if (kind !== 'array') truncate(items, end);
    for (const [at, item] of (given as Value[]).entries()) items[(from as number) + at] = item;
    return undefined;
  }),
  'array.delete': (call, context) =>
    implement((container: Reference, index?: Value) => {
      const items = container.get() as Container;
      if (items instanceof Dictionary) {
        beforeDeleting(items, index);
        items.remove(index);
      } else if (index === undefined) truncate(items, 0);
      else if (isWithin(index, items.length - 1, call, context)) {
        beforeRemoving(items, index, 1);
        items.splice(index, 1);
      }
      container.set(items);
    }),
  'array.push_back': changing((items, [item]) => void items.push(copyOf(item))),
  'array.push_front': changing((items, [item]) => {
    beforeInserting(items, 0);
    items.unshift(copyOf(item));
    return undefined;
  }),
  'array.pop_back': taking((items) => {
    beforeRemoving(items, items.length - 1, 1);
    return items.pop();
  }),
  'array.pop_front': taking(takeFirst),
  'array.insert': changing((items, [index, item], call, context) => {
    if (!isWithin(index, items.length, call, context)) return undefined;
    beforeInserting(items, index);
    items.splice(index, 0, copyOf(item));
    return undefined;
  }),
  'array.reverse': changing((items) => void items.reverse()),
  'array.sort': sorting(1),
  'array.rsort': sorting(-1),
  /** Keys and items in turn, and then perhaps a default. */
  'array.entries': () =>
    implement((...parts: Value[]) => {
      const items = new Dictionary();
      for (let at = 0; at + 1 < parts.length; at += 2) items.set(parts[at], copyOf(parts[at + 1]));
      if (parts.length % 2) items.fallback = parts[parts.length - 1];
      return items;
    }),
  'array.keys': ({ args }) => implement((items: Dictionary) => sortedKeys(items, args[0].type)),
  'array.exists': () => implement((items: Dictionary, key: Value) => Number(items.has(key))),
  'array.first': walking((keys) => keys[0]),
  'array.last': walking((keys) => keys.at(-1)),
  'array.next': walking((keys, countWhile) => keys[countWhile((order) => order <= 0)]),
  'array.prev': walking((keys, countWhile) => keys[countWhile((order) => order < 0) - 1]),
  'array.find': locating(matching(0)),
  'array.find_first': locating(matching(0, 1)),
  'array.find_last': locating(matching(-1)),
  'array.find_index': locating(matching(0), true),
  'array.find_first_index': locating(matching(0, 1), true),
  'array.find_last_index': locating(matching(-1), true),
  'array.min': locating((entries, value, type) => inOrder(entries, value, type).slice(0, 1)),
  'array.max': locating((entries, value, type) => inOrder(entries, value, type, -1).slice(0, 1)),
  'array.unique': locating(distinct),
  'array.unique_index': locating(distinct, true),
  'array.sum': reducing('+'),
  'array.product': reducing('*'),
  'array.and': reducing('&'),
  'array.or': reducing('|'),
  'array.xor': reducing('^'),
};

/** A missing entry, or one outside a list, reads as the default (Table 7-1). */
export function itemAt(items: Value, position: Value, type: Type, fourState: boolean): Value {
  if (typeof items === 'string') return items.charCodeAt(position as number) || 0;
  if (items instanceof Dictionary) {
    const item = items.get(position);
    return item === undefined ? (items.fallback ?? defaultValue(type, fourState)) : item;
  }
  return (items as Value[])[position as number] ?? defaultValue(type, fourState);
}

/** A write outside a list, or at an unknown key, is dropped. One just past the end of a queue adds to it (7.10.1). */
export function setItem(items: Container, position: Value, item: Value, type: Type): void {
  if (items instanceof Dictionary) {
    if (!(position instanceof Unknown)) items.set(position, item);
    return;
  }
  const room =
    isList(type) && type.kind === 'queue'
      ? Math.min(items.length + 1, type.capacity ?? Number.POSITIVE_INFINITY)
      : items.length;
  if ((position as number) >= 0 && (position as number) < room) items[position as number] = item;
}
