/** What a name means in the source: a variable or a parameter, or a member or an element of one, at any depth. */
import { fault, type PinbenchError } from '../diagnostics/diagnostic.ts';
import { suggestName } from '../diagnostics/nearest.ts';
import type { LogicSignal } from '../kernel/logic.ts';
import { signalAt } from '../kernel/lookup.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import { bitsOfReal, toWord } from '../values/bits.ts';
import type { FoundName } from '../values/name-table.ts';
import {
  boundsOf,
  type Datum,
  digitsIn,
  fieldsOf,
  indexAt,
  lengthOf,
  positionOf,
  type Shape,
  textOf,
  type VectorShape,
} from '../values/shapes.ts';
import { formatTime } from '../values/time.ts';
import { SignalView } from './signal.ts';

/** A value of the design as JavaScript has it. */
export type Data = number | bigint | string | Data[] | Map<Data, Data> | { [member: string]: Data };

/** A string, a queue, or a dynamic or associative array. */
export interface ReadonlyVariable<T = Data> {
  readonly name: string;
  readonly value: T;
  /** As the source would write it. */
  readonly text: string;
}

const EXACT_BITS = 53;

/** A parameter, or a part of a string or a queue: it can be read, and is no signal of the engine's. */
class ValueView extends SignalView {
  #refusal(act: string): PinbenchError {
    return fault('bad-argument', `${this.name} is no signal, so it cannot be ${act}`, 'read it');
  }

  protected override noteUse(): void {}

  protected override writeLevels(): never {
    throw fault('bad-write', `${this.name} is no signal, so it cannot be written`, 'read it');
  }

  override force(): never {
    throw this.#refusal('forced');
  }

  override release(): never {
    throw this.#refusal('released');
  }

  override watch(): never {
    throw this.#refusal('waited on');
  }

  override get origin(): never {
    throw this.#refusal('followed');
  }
}

function signalFor(name: string, shape: Shape, datum: () => Datum): LogicSignal {
  const width = shape.kind === 'vector' ? shape.width : 64;
  const idle = { name, width, kind: 'computed', write() {}, force() {}, release() {} } as const;
  if (shape.kind !== 'vector') return { ...idle, isReal: true, read: () => bitsOfReal(Number(datum())) };
  const plane = (levels: string): LogicSignal => ({
    ...idle,
    read: () =>
      toWord(BigInt(`0b${Array.from(datum() as string, (digit) => +levels.includes(digit)).join('')}`), width),
  });
  return { ...plane('1'), unknown: plane('x'), driven: plane('01x') };
}

export class Named {
  readonly mounted: MountedLogic;
  /** From below the top module. */
  readonly name: string;
  readonly shape: Shape;
  readonly #root: FoundName;
  /** Where it lies in its variable: the position of each element, counted from the left, and of each member. */
  readonly #path: readonly number[];
  /** Reads its value, for what the engine has no signal for, such as an element of a queue. */
  readonly #datum: (() => Datum) | undefined;
  #view: SignalView | undefined;

  private constructor(
    mounted: MountedLogic,
    root: FoundName,
    name: string,
    shape: Shape,
    path: readonly number[],
    datum?: () => Datum,
  ) {
    this.mounted = mounted;
    this.name = name;
    this.shape = shape;
    this.#root = root;
    this.#path = path;
    this.#datum = datum ?? (['string', 'list', 'map', 'other'].includes(shape.kind) ? () => this.#fetch() : undefined);
  }

  /** Undefined if the design's table of names lacks the first part of the name. */
  static find(mounted: MountedLogic, root: FoundName): Named | undefined {
    const { name, shape, value } = root;
    if (!shape) return undefined;
    let named = new Named(mounted, root, name, shape, [], value === undefined ? undefined : () => value);
    for (let { rest } = root; rest !== ''; ) {
      const [step, member, key] = /^(?:\.([^.[]+)|\[\s*("[^"]*"|[^\]]*?)\s*\])/.exec(rest) ?? [];
      if (!step) return undefined;
      named = named.part(member ?? key);
      rest = rest.slice(step.length);
    }
    return named;
  }

  get #fullName(): string {
    return `${this.mounted.name}.${this.name}`;
  }

  #unreachable(): PinbenchError {
    const message = `the engine that runs ${this.mounted.name} does not show ${this.name}`;
    return fault('unknown-signal', message, 'run it on the wasm engine, as processes');
  }

  #fetch(): Datum {
    this.mounted.kernel.observe(this.#fullName);
    const whole = this.mounted.logic.datum?.(this.#root.name);
    if (whole === undefined) throw this.#unreachable();
    return this.#path.reduce((datum: Datum, step) => datum[step], whole);
  }

  /** A vector or a real, as a signal. */
  get view(): SignalView | undefined {
    const { mounted, name, shape } = this;
    if (this.#view || (shape.kind !== 'vector' && shape.kind !== 'real')) return this.#view;
    const source = this.#datum
      ? signalFor(name, shape, this.#datum)
      : signalAt(mounted.logic, this.#root.name, this.#root.shape as Shape, this.#path);
    if (!source) throw this.#unreachable();
    const field = shape.kind === 'vector' ? { name: this.#fullName, low: 0, shape, range: boundsOf(shape) } : undefined;
    this.#view = new (this.#datum ? ValueView : SignalView)(mounted, source, false, field);
    return this.#view;
  }

  /** The names of its members, or the indices of its elements, if it has a fixed number. */
  get keys(): string[] {
    const { shape } = this;
    if (shape.kind === 'struct') return shape.members.map(({ name }) => name);
    if (shape.kind !== 'array') return [];
    return Array.from({ length: lengthOf(shape.range) }, (_, at) => `${indexAt(shape.range, at)}`);
  }

  /** A member by its name, or an element by its index or key. Of a vector, also `left:right`. */
  part(key: string): Named {
    const { shape } = this;
    const isIndex = /^-?\d+$/.test(key);
    const datum = this.#datum;
    const fixed = (suffix: string, inner: Shape, at: number): Named =>
      new Named(this.mounted, this.#root, this.name + suffix, inner, [...this.#path, at], datum && (() => datum()[at]));
    const varying = (inner: Shape, find: (items: readonly Datum[]) => Datum | undefined): Named =>
      new Named(this.mounted, this.#root, `${this.name}[${key}]`, inner, [], () => {
        const items = this.datum() as readonly Datum[];
        const mend = `at ${formatTime(this.mounted.kernel.now)} it holds ${items.length}`;
        return find(items) ?? thrown(fault('bad-index', `${this.#fullName} has no element [${key}]`, mend));
      });
    if (shape.kind === 'vector') return this.#bits(shape, key);
    if (shape.kind === 'struct') {
      const at = shape.members.findIndex(({ name }) => name === key);
      return at < 0 ? thrown(this.#noMember(key, this.keys)) : fixed(`.${key}`, shape.members[at].shape, at);
    }
    if (shape.kind === 'array') {
      const { left, right } = shape.range;
      const at = isIndex ? positionOf(shape.range, Number(key)) : undefined;
      if (at !== undefined) return fixed(`[${key}]`, shape.element, at);
      throw fault('bad-index', `${this.#fullName} has no element [${key}]`, `choose one from ${left} to ${right}`);
    }
    if (shape.kind === 'list' && (isIndex || key === '$'))
      return varying(shape.element, (items) => (key === '$' ? items.at(-1) : items[Number(key)]));
    if (shape.kind !== 'map') throw this.#noMember(key, []);
    const isKey = (other: Datum): boolean =>
      textOf(shape.key, other) === key || `${dataOf(shape.key, other, () => key)}` === key;
    return varying(shape.element, (items) => items.find(([other]) => isKey(other))?.[1]);
  }

  #noMember(key: string, names: readonly string[]): PinbenchError {
    return fault('unknown-signal', `${this.#fullName} has no member ${key}`, suggestName(key, names));
  }

  #bits(shape: VectorShape, key: string): Named {
    const { members, element, width, range = { left: width - 1, right: 0 } } = shape;
    const [, left, right = left] = /^(-?\d+)(?:\s*:\s*(-?\d+))?$/.exec(key) ?? [];
    let field = members && fieldsOf(shape).find(({ suffix }) => suffix === `.${key}`);
    if (left !== undefined) {
      const [first, last] = [left, right].map((index) => positionOf(range, Number(index)));
      if (first === undefined || last === undefined || last < first) {
        const mend = `it is declared [${range.left}:${range.right}]`;
        throw fault('bad-index', `${this.#fullName} has no ${element ? 'element' : 'bits'} [${key}]`, mend);
      }
      const size = element?.width ?? 1;
      const bounds = { left: Number(left), right: Number(right) };
      const some: VectorShape = { kind: 'vector', width: (last - first + 1) * size, range: bounds, element };
      field = { suffix: `[${key}]`, low: width - (last + 1) * size, shape: (!key.includes(':') && element) || some };
    }
    if (!field) throw this.#noMember(key, members?.map(({ name }) => name) ?? []);
    const part = new Named(this.mounted, this.#root, this.name + field.suffix, field.shape, this.#path);
    part.#view = this.view?.viewOfField(field);
    return part;
  }

  datum(): Datum {
    if (this.#datum) return this.#datum();
    const { view, shape } = this;
    if (view) return shape.kind === 'real' ? `${view.value}` : view.bits;
    return this.keys.map((key) => this.part(key).datum());
  }

  get data(): Data {
    const datum = this.datum();
    return dataOf(this.shape, datum, () => {
      const at = formatTime(this.mounted.kernel.now);
      const message = `${this.#fullName} is ${textOf(this.shape, datum)} at ${at}, which has a part that is no number`;
      throw fault('unknown-value', message, 'reset it or give it an initial value; or read its parts');
    });
  }
}

function thrown(error: Error): never {
  throw error;
}

/** An enumeration is its name, and an array starts at its lowest index. `unknown` is called for a number with an x. */
export function dataOf(shape: Shape, datum: Datum, unknown: () => Data): Data {
  const items = datum as readonly Datum[];
  const inOrder = (list: Data[], { left, right } = { left: 0, right: 0 }): Data[] =>
    left > right ? list.reverse() : list;
  switch (shape.kind) {
    case 'vector': {
      const digits = datum as string;
      const fields = shape.labels ? [] : fieldsOf(shape);
      const parts = fields.map(({ low, shape: inner }) => dataOf(inner, digitsIn(digits, low, inner.width), unknown));
      if (parts.length > 0 && shape.members)
        return Object.fromEntries(shape.members.map(({ name }, at) => [name, parts[at]]));
      if (parts.length > 0) return inOrder(parts, shape.range);
      if (digits.includes('x')) return shape.labels?.[digits] ?? unknown();
      const bits = BigInt(`0b${digits.replaceAll('z', '0')}`);
      const number = shape.signed ? BigInt.asIntN(shape.width, bits) : bits;
      return shape.labels?.[digits] ?? (shape.width <= EXACT_BITS ? Number(number) : number);
    }
    case 'array':
    case 'list':
      return inOrder(
        items.map((item) => dataOf(shape.element, item, unknown)),
        shape.kind === 'array' ? shape.range : undefined,
      );
    case 'struct':
      return Object.fromEntries(shape.members.map((each, at) => [each.name, dataOf(each.shape, items[at], unknown)]));
    case 'map':
      return new Map(
        items.map(([key, item]) => [dataOf(shape.key, key, unknown), dataOf(shape.element, item, unknown)]),
      );
    default:
      return shape.kind === 'real' ? Number(datum) : (datum as string);
  }
}
