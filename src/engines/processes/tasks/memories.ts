/** `$readmemh`, `$readmemb`, `$writememh` and `$writememb` (21.4, 21.5). */
import type { Builtin } from '../../../compiler/design/design.ts';
import { type Integral, leafCount, leafOf, type Type } from '../../../compiler/design/types.ts';
import { rootOf } from '../../../compiler/design/walk.ts';
import { placedAt } from '../../../compiler/faults.ts';
import { type BuiltinTable, implement } from '../../../compiler/values/builtin-table.ts';
import { decoded, textOf, toDigits } from '../../../compiler/values/format.ts';
import {
  convert,
  Dictionary,
  defaultValue,
  type Reference,
  toNumber,
  type Value,
} from '../../../compiler/values/value.ts';
import { fromDigits, known, onesOf, type Vector } from '../../../compiler/values/vector.ts';
import { readMemoryBytes } from '../../../frontend/memory-files/memory-file.ts';
import type { MemoryTarget } from '../../../frontend/memory-files/target.ts';
import type { ProcessMachine } from '../runtime/machine.ts';

/** A memory as a row of words, by flat address. In every dimension the lowest index comes first (21.4.3). */
interface Memory extends Omit<MemoryTarget, 'radix'> {
  readonly word: Integral;
  get(address: number): Vector | undefined;
  set(address: number, value: Vector): void;
}

function memoryOf(call: Builtin, machine: ProcessMachine, contents: Value, start: Value, end: Value): Memory {
  const [, reference] = call.args;
  const type = reference.type as Type & { element: Type };
  const name = (reference.kind === 'reference' && rootOf(reference.target)?.name) || 'the memory';
  const [word, row] = [leafOf(type.element) as Integral, leafCount(type.element)];
  const lowest = type.kind === 'array' ? Math.min(type.range.left, type.range.right) : 0;
  const highest =
    contents instanceof Dictionary ? Number.MAX_SAFE_INTEGER - 1 : lowest + (contents as Value[]).length - 1;
  const [from = lowest, to = highest] = [start, end].map((value, at) =>
    value === null ? undefined : Math.round(toNumber(value, call.args[2 + at].type)),
  );
  const stray = [from, to].find((address) => !(address >= lowest && address <= highest));
  if (stray !== undefined)
    machine.fail(
      call.at,
      'bad-memory-range',
      `the address ${stray} is outside ${name}`,
      `give addresses from ${lowest} to ${highest}`,
    );
  const locate = (address: number): [Value[], number] => {
    let [items, level, rest] = [contents as Value[], type as Type & { element: Type }, address - lowest * row];
    for (;;) {
      const size = leafCount(level.element);
      const index = Math.floor(rest / size);
      const at = level.kind === 'array' && level.range.left > level.range.right ? items.length - 1 - index : index;
      if (level.element.kind !== 'array') return [items, at];
      [items, level, rest] = [items[at] as Value[], level.element, rest % size];
    }
  };
  const key = (address: number): Value =>
    known(BigInt(address), type.kind === 'associative' ? (type.key as Integral).width : 0);
  return {
    name,
    word,
    width: word.width,
    row,
    first: from * row + (from > to ? row - 1 : 0),
    last: to * row + (from > to ? 0 : row - 1),
    get(address) {
      if (contents instanceof Dictionary) return contents.get(key(address)) as Vector | undefined;
      const [items, at] = locate(address);
      return (items[at] ?? defaultValue(word, machine.fourState)) as Vector;
    },
    set(address, value) {
      if (contents instanceof Dictionary) contents.set(key(address), value);
      else {
        const [items, at] = locate(address);
        items[at] = value;
      }
    },
  };
}

const reading =
  (radix: 2 | 16): BuiltinTable<ProcessMachine>[string] =>
  (call, machine) =>
    implement((file: Value, reference: Reference, start: Value = null, end: Value = null) => {
      const name = decoded(textOf(file, call.args[0]));
      const bytes = name === '' ? undefined : placedAt(call.at, () => machine.files.read(name));
      if (!bytes)
        machine.fail(
          call.at,
          'missing-file',
          `cannot find the memory file ${name}`,
          'put it beside the source, or name its folder with -I',
        );
      const contents = reference.get();
      const memory = memoryOf(call, machine, contents, start, end);
      const { word } = memory;
      for (const [address, bits, digits] of readMemoryBytes(
        name,
        bytes as Uint8Array,
        { ...memory, radix },
        (warning) => machine.host.warn({ severity: 'warning', ...warning }),
      ))
        memory.set(
          address,
          digits && machine.fourState
            ? (convert(fromDigits(digits, Math.log2(radix), word.width), word, word) as Vector)
            : known(bits, word.width),
        );
      reference.set(contents);
    });

const writing =
  (bits: number): BuiltinTable<ProcessMachine>[string] =>
  (call, machine) =>
    implement((file: Value, reference: Reference, start: Value = null, end: Value = null) => {
      const contents = reference.get();
      const { first, last, get, width } = memoryOf(call, machine, contents, start, end);
      const descriptor = placedAt(call.at, () =>
        machine.files.open(decoded(textOf(file, call.args[0])), 'w'),
      ) as number;
      const write = (line: string): void => machine.files.get(descriptor)?.writeText(`${line}\n`);
      if (contents instanceof Dictionary) {
        const addresses = Array.from(contents.keys(), (key) => Number(onesOf(key as Vector))).sort((a, b) => a - b);
        for (const address of addresses.filter((each) => each >= first && each <= last))
          write(`@${address.toString(16)}\n${toDigits(get(address) as Vector, width, bits)}`);
      } else {
        for (let count = 0; count <= Math.abs(last - first); count++) {
          if (count % 16 === 0) write(`// 0x${count.toString(16).padStart(8, '0')}`);
          write(toDigits(get(first + (last < first ? -count : count)) as Vector, width, bits));
        }
      }
      machine.files.close(descriptor);
    });

export const MEMORY_TASKS: BuiltinTable<ProcessMachine> = {
  $readmemh: reading(16),
  $readmemb: reading(2),
  $writememh: writing(4),
  $writememb: writing(1),
};
