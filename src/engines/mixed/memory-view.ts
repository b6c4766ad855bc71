/** A memory of the netlist as the list of words that processes take it for. Nothing is copied. */
import { type FixedArray, leafCount, sizeOf } from '../../compiler/design/types.ts';
import type { Value } from '../../compiler/values/value.ts';
import type { SharedMemory } from './shared-memory.ts';

export function viewOf(words: SharedMemory, whole: FixedArray, blank: Value): Value[] {
  const view = ({ range, element }: FixedArray, first: number): Value[] => {
    const [length, stride] = [sizeOf(range), leafCount(element)];
    const rows: Value[][] = [];
    const positionOf = (key: string | symbol): number => {
      const position = typeof key === 'string' ? Number(key) : Number.NaN;
      return position >= 0 && position < length ? position : -1;
    };
    const itemAt = (position: number): Value => {
      if (element.kind !== 'array') return words.get(first + position) as Value;
      rows[position] ??= view(element, first + position * stride);
      return rows[position];
    };
    return new Proxy<Value[]>([], {
      has: (list, key) => positionOf(key) >= 0 || key in list,
      get(list, key) {
        const position = positionOf(key);
        return position >= 0 ? itemAt(position) : key === 'length' ? length : Reflect.get(list, key);
      },
      set(_, key, value: Value) {
        const position = positionOf(key);
        if (position >= 0 && element.kind === 'array') copyInto(itemAt(position) as Value[], value as Value[], blank);
        else if (position >= 0) words.put(first + position, value);
        return true;
      },
    });
  };
  return view(whole, 0);
}

/** A very long array has holes where it has not been written, which are `blank`. */
export function copyInto(view: Value[], items: readonly Value[], blank: Value): void {
  if (items !== view) for (let at = 0; at < view.length; at++) view[at] = items[at] ?? blank;
}
