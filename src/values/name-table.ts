/**
 * What the source says of a design's names, beyond those of its signals: types that have parts, parameters, and
 * interfaces. It is JSON text until somebody asks. Saved designs hold it, so every later release must read this form.
 */
import type { Datum, Shape } from './shapes.ts';

export type NameEntry =
  /** With a value, it is a parameter. */
  | { readonly shape: number; readonly value?: Datum }
  | { readonly scope: number; readonly isInterface?: boolean }
  /** An interface port, and the name from the top of what it is connected to. */
  | { readonly alias: string };

/** Equal shapes and equal scopes stand once. The top module is the last scope. */
export interface StoredNames {
  readonly shapes: readonly Shape[];
  readonly scopes: readonly (readonly (readonly [name: string, entry: NameEntry])[])[];
}

/** What the start of a dotted name means. */
export interface FoundName {
  /** The part of the path that the table knows, with each interface port replaced by what it is connected to. */
  readonly name: string;
  /** The members and selects that follow. */
  readonly rest: string;
  readonly shape?: Shape;
  /** Of a parameter. */
  readonly value?: Datum;
  readonly isInterface?: boolean;
}

const tables = new WeakMap<object, NameTable>();

export class NameTable {
  readonly #stored: StoredNames;
  readonly #scopes: ReadonlyMap<string, NameEntry>[] = [];

  /** A design that has none, such as a model or one that an early release saved, gets an empty table. */
  static of(design: { readonly names?: string }): NameTable {
    const table = tables.get(design) ?? new NameTable(JSON.parse(design.names ?? '{"shapes":[],"scopes":[[]]}'));
    tables.set(design, table);
    return table;
  }

  private constructor(stored: StoredNames) {
    this.#stored = stored;
  }

  #scope(index = this.#stored.scopes.length - 1): ReadonlyMap<string, NameEntry> {
    this.#scopes[index] ??= new Map(this.#stored.scopes[index]);
    return this.#scopes[index];
  }

  /** A name that it does not know comes back whole, with no shape. */
  find(path: string): FoundName {
    let scope = this.#scope();
    for (let start = 0, end = 1; end <= path.length; end++) {
      if (end < path.length && path[end] !== '.' && path[end] !== '[') continue;
      const entry = scope.get(path.slice(start, end));
      if (!entry) continue;
      const [name, rest] = [path.slice(0, end), path.slice(end)];
      if ('shape' in entry) return { name, rest, shape: this.#stored.shapes[entry.shape], value: entry.value };
      if ('alias' in entry) return this.find(entry.alias + rest);
      if (rest === '') return { name, rest, isInterface: entry.isInterface };
      if (rest[0] === '.') [scope, start] = [this.#scope(entry.scope), end + 1];
    }
    return { name: path, rest: '' };
  }

  /** The names that it knows directly in a scope. The top's path is empty. */
  namesIn(path: string): string[] {
    let scope = this.#scope();
    for (const name of path === '' ? [] : path.split('.')) {
      const entry = scope.get(name);
      if (!entry || !('scope' in entry)) return [];
      scope = this.#scope(entry.scope);
    }
    return [...scope.keys()];
  }

  /** Of a signal or a word, by the engine's name for it. A netlist gives an array of several dimensions one index. */
  shapeOf(signal: string): Shape | undefined {
    let { shape, rest } = this.find(signal);
    while (shape && rest !== '') {
      const [step, member] = /^(?:(?:\[-?\d+\])+|\.([^.[]+))/.exec(rest) ?? [rest];
      if (shape.kind === 'struct') shape = shape.members.find(({ name }) => name === member)?.shape;
      else if (shape.kind !== 'array') return undefined;
      else while (shape.kind === 'array') shape = shape.element;
      rest = rest.slice(step.length);
    }
    return shape;
  }
}
