/** A design's variables as the kernel sees them: to read, write, force and record. */
import type { Range, Type } from '../../compiler/design/types.ts';
import { defaultValue, type Value } from '../../compiler/values/value.ts';
import { bitAt, blend, fromMasks, known, maskOf, type Vector, xOf, zOf } from '../../compiler/values/vector.ts';
import type { LogicSignal, Tap } from '../../kernel/logic.ts';
import { bitsOfReal, entriesFor, realOfBits, toWord, type Word, writeEntries } from '../../values/bits.ts';
import type { Cell } from './runtime/cell.ts';
import { follow, letGo, type Span, seize } from './runtime/holds.ts';
import type { ProcessMachine } from './runtime/machine.ts';
import { Reaction } from './runtime/scheduler.ts';
import { driven, STRONG } from './runtime/strengths.ts';

/** Where a signal's value is kept. */
export interface SignalStorage {
  /** The cell to watch for changes of this value. */
  readonly cell: Cell;
  /** The cell holds nothing else. */
  readonly isWhole: boolean;
  get(): Value;
  set(value: Value): void;
  force(value: Vector, mask: bigint): void;
  release(mask: bigint): void;
}

/** The owner of what a test forces. */
const TEST = {};

export function cellStorage(span: Span, machine: ProcessMachine): SignalStorage {
  const { cell, width } = span;
  const net = machine.nets.get(cell);
  return {
    cell,
    isWhole: true,
    get: () => cell.value,
    set(value) {
      if (!net) cell.set(value);
      for (const [bit, node] of net?.nodes.entries() ?? []) {
        node.outside = driven(bitAt(value as Vector, bit), STRONG);
        machine.resolver.resolve(node);
      }
      machine.resolver.flush();
    },
    force(value, mask) {
      seize(span, 'force', TEST, width === 0 ? 1n : mask);
      follow(span, 'force', TEST, value, width, width === 0 ? 1n : mask);
    },
    release: (mask) => letGo(span, 'force', width === 0 ? 1n : mask),
  };
}

/** A word of a memory that is kept as one list. `forced` is shared by the memory's words, and is put back after each write. */
export function wordStorage(
  cell: Cell,
  path: readonly number[],
  type: Type,
  fourState: boolean,
  forced: Map<string, () => void>,
): SignalStorage {
  const width = type.kind === 'integral' ? type.width : 0;
  const at = path[path.length - 1];
  const row = (value = cell.value): Value[] =>
    path.slice(0, -1).reduce((items, position) => items[position] as Value[], value as Value[]);
  const get = (): Value => row()[at] ?? defaultValue(type, fourState);
  let [heldBits, held] = [0n, 0 as Vector];
  const reapply = (): void => {
    if (heldBits !== 0n) row()[at] = width === 0 ? held : blend(get() as Vector, held, heldBits, width);
  };
  return {
    cell,
    isWhole: false,
    get,
    set(value) {
      row()[at] = value;
      cell.touch();
    },
    force(value, mask) {
      [held, heldBits] = [width === 0 ? value : blend(held, value, mask, width), heldBits | mask];
      forced.set(path.join(), reapply);
      cell.filter = {
        under: cell.value,
        pass(whole) {
          cell.value = whole;
          for (const each of forced.values()) each();
          return whole;
        },
      };
      cell.touch();
    },
    release(mask) {
      heldBits &= ~mask;
    },
  };
}

/** With x and z as 0. */
export function wordOf(value: Value, width: number): Word {
  return typeof value === 'number'
    ? value >>> 0
    : typeof value === 'bigint'
      ? value
      : toWord((value as Vector & object).ones, width);
}

/** Something to read that follows a cell. */
export class ReadOnlySignal implements LogicSignal {
  readonly name: string;
  readonly width: number;
  readonly kind: LogicSignal['kind'] = 'computed';
  readonly cell: Cell;
  readonly read: () => Word;

  constructor(name: string, width: number, cell: Cell, read: () => Word) {
    this.name = name;
    this.width = width;
    this.cell = cell;
    this.read = read;
  }

  write(_value: Word): void {}
  force(_value: bigint, _mask: bigint): void {}
  release(_mask: bigint): void {}
}

export interface SignalSetting {
  readonly fourState: boolean;
  readonly canFloat: boolean;
  /** Called before each change from outside. */
  readonly prepare: () => void;
}

export class VariableSignal extends ReadOnlySignal {
  override readonly kind: LogicSignal['kind'];
  readonly range: Range | undefined;
  readonly home: Cell | undefined;
  readonly isReal: boolean;
  readonly driven: LogicSignal | undefined;
  readonly unknown: LogicSignal | undefined;
  readonly #storage: SignalStorage;
  readonly #prepare: () => void;

  constructor(
    name: string,
    type: Type,
    kind: LogicSignal['kind'],
    storage: SignalStorage,
    { fourState, canFloat, prepare }: SignalSetting,
  ) {
    const { cell, get } = storage;
    const width = type.kind === 'integral' ? type.width : 64;
    super(name, width, cell, type.kind === 'integral' ? () => wordOf(get(), width) : () => bitsOfReal(get() as number));
    const hasStates = type.kind === 'integral' && type.fourState;
    const [none, all] = [toWord(0, width), toWord(maskOf(width), width)];
    const plane = (of: (value: Vector) => bigint, usual: Word): LogicSignal =>
      new ReadOnlySignal(name, width, cell, () =>
        typeof get() === 'object' ? toWord(of(get() as Vector), width) : usual,
      );
    this.kind = kind;
    this.home = storage.isWhole ? cell : undefined;
    this.isReal = type.kind === 'real';
    this.range = type.kind === 'integral' && !type.element ? type.range : undefined;
    this.driven = hasStates && canFloat ? plane((value) => maskOf(width) ^ zOf(value), all) : undefined;
    this.unknown = hasStates && fourState ? plane(xOf, none) : undefined;
    this.#storage = storage;
    this.#prepare = prepare;
  }

  #valueOf(word: Word): Vector {
    return this.isReal
      ? realOfBits(BigInt(word))
      : typeof word === 'number' && this.width <= 32
        ? word | 0
        : known(BigInt(word), this.width);
  }

  override write(value: Word, floating = 0n, mask?: bigint): void {
    this.#prepare();
    const bits = floating === 0n ? 0n : BigInt(value);
    const given =
      floating === 0n
        ? this.#valueOf(value)
        : fromMasks(this.width, bits & ~floating, bits & floating, floating & ~bits);
    const before = this.#storage.get() as Vector;
    const keepsUnknowns = mask !== undefined && typeof before === 'object';
    this.#storage.set(keepsUnknowns ? blend(before, given, mask, this.width) : given);
  }

  override force(value: bigint, mask: bigint): void {
    this.#prepare();
    this.#storage.force(this.#valueOf(value), mask);
  }

  override release(mask: bigint): void {
    this.#prepare();
    this.#storage.release(mask);
  }
}

/** Looks only at the signals whose cells have been touched since the last look. */
export function tapOf(signals: readonly ReadOnlySignal[]): Tap {
  const entries = new Uint32Array(signals.reduce((sum, { width }) => sum + 1 + entriesFor(width), 0));
  const none = entries.subarray(0, 0);
  const logged: (Word | undefined)[] = signals.map(() => undefined);
  const touched = Int32Array.from(signals.keys());
  let count = signals.length;
  const listeners = signals.map(({ cell }, index) => {
    const listener: Reaction = new Reaction('eager', () => {
      listener.isBusy = true;
      touched[count++] = index;
    });
    listener.isBusy = true;
    cell.listen(listener);
    return listener;
  });
  return {
    poll() {
      let length = 0;
      for (let at = 0; at < count; at++) {
        const index = touched[at];
        const { read, width } = signals[index];
        const word = read();
        listeners[index].isBusy = false;
        if (word === logged[index]) continue;
        logged[index] = word;
        entries[length] = index;
        writeEntries(entries, length + 1, width, word);
        length += 1 + entriesFor(width);
      }
      count = 0;
      return length === 0 ? none : entries.subarray(0, length);
    },
    drain: () => none,
    close() {
      for (const [index, { cell }] of signals.entries()) cell.stopListening(listeners[index]);
    },
  };
}
