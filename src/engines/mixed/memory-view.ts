/** A memory of the netlist as the list of words that processes take it for. Nothing is copied. */
import { type FixedArray, type Integral, leafCount, leafOf, sizeOf } from '../../compiler/design/types.ts';
import { runsBackwards } from '../../compiler/lower/storage.ts';
import { defaultValue, type Value } from '../../compiler/values/value.ts';
import type { Word } from '../../values/bits.ts';
import type { WasmLogic } from '../wasm/runtime/instance.ts';
import type { Commits } from './commits.ts';
import { fromPlanes, knownPlane, onlyPlane, valuePlane, vectorOf } from './planes.ts';
import type { Wiring } from './wiring.ts';
import { WritePorts } from './write-ports.ts';

export function memoryView(
  whole: FixedArray,
  { value: values, rail }: Wiring['memories'][number],
  logic: WasmLogic,
  commits: Commits,
  fourState: boolean,
  writePorts: Wiring['writePorts'],
): Value[] {
  const { machine } = logic;
  const { width } = leafOf(whole) as Integral;
  const { firstIndex, depth } = logic.memories()[values];
  const blank = defaultValue(leafOf(whole), fourState);
  const addressOf = runsBackwards(whole) ? (leaf: number) => depth - 1 - leaf : (leaf: number) => leaf;
  const portsOf = new Map<number, WritePorts>();
  for (const [memory, wiring] of writePorts)
    if (memory === values || memory === rail) portsOf.set(memory, new WritePorts(wiring, width, logic));
  const writePlane = (memory: number, address: number, word: Word): void => {
    if (commits.logsDeposits || machine.forces.length > 0) {
      const ports = portsOf.get(memory);
      commits.deposit(logic.memories()[memory].word(firstIndex + address), word, false, ports && { ports, address });
      return;
    }
    commits.payFall();
    machine.writeWord(memory, address, word);
    logic.disturbed(logic.isSensitiveTo(machine.library.layout.memories[memory].address));
    commits.stir();
  };
  const write = (address: number, value: Value): void => {
    writePlane(values, address, rail === undefined ? onlyPlane(value, width, fourState) : valuePlane(value, width));
    if (rail !== undefined) writePlane(rail, address, knownPlane(value, width));
  };
  const read = (address: number): Value => {
    const word = machine.readWord(values, address);
    return rail === undefined ? vectorOf(word, width) : fromPlanes(word, machine.readWord(rail, address), width);
  };
  const view = ({ range, element }: FixedArray, first: number): Value[] => {
    const [length, stride] = [sizeOf(range), leafCount(element)];
    const rows: Value[][] = [];
    const positionOf = (key: string | symbol): number => {
      const position = typeof key === 'string' ? Number(key) : Number.NaN;
      return position >= 0 && position < length ? position : -1;
    };
    const itemAt = (position: number): Value => {
      if (element.kind !== 'array') return read(addressOf(first + position));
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
        else if (position >= 0) write(addressOf(first + position), value);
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
