/** Grows the tree of instances from its tops, with what reaches across it: `defparam` (23.10.1) and `bind` (23.11). */

import { pathOf, type Timescale } from '../design/design.ts';
import { ANY } from '../design/types.ts';
import { errorAt, illegal, notImplemented } from '../faults.ts';
import type { ParsedSource, SourceLibrary } from '../library.ts';
import { placeOf } from '../sources/tokens.ts';
import type * as Syntax from '../syntax/tree.ts';
import { resolveType } from './data-types.ts';
import { Elaboration, type Library, type Override } from './elaboration.ts';
import { bindExpression } from './expressions.ts';
import { scopeFor, timescaleOf } from './instances.ts';
import { virtualInterface } from './interfaces.ts';
import { declareItems } from './items.ts';
import { Names } from './names.ts';
import { overridesFor, parameterNamed } from './overrides.ts';
import { resolve, spellPath } from './paths.ts';
import { stdPackage } from './std.ts';

/** A `defparam`, in terms that hold from one elaboration to the next. */
export interface Defparam {
  readonly value: Syntax.Expression;
  /** The names of the scopes from the top down to the one that it stands in. */
  readonly from: readonly string[];
}

export interface HierarchyOptions {
  readonly roots: readonly string[];
  /** Parameter values for the first top module. */
  readonly parameters: readonly Syntax.Argument[];
  readonly fourState: boolean;
}

const NANOSECOND: Timescale = { unit: -9, precision: -9 };

export class ScopeTree implements Library {
  readonly elaboration: Elaboration;
  readonly roots = new Map<string, Names>();
  readonly #sources: SourceLibrary;
  readonly #options: HierarchyOptions;
  /** Holds what every file declares outside its modules. A file's own declarations come first. */
  readonly #shared: Names;
  readonly #units = new Map<ParsedSource, Names>();
  readonly #packages = new Map<string, Names>();
  readonly #children = new Map<Names, Names[]>();

  constructor(sources: SourceLibrary, options: HierarchyOptions, defparams: ReadonlyMap<string, Defparam>) {
    this.#sources = sources;
    this.#options = options;
    const overrides = Array.from(defparams, ([path, { value, from }]): [string, Override] => [
      path,
      { value, names: () => this.#scopeAt(from, value) },
    ]);
    this.elaboration = new Elaboration(
      { expression: bindExpression, type: resolveType, virtualInterface, declare: declareItems },
      this,
      options.fourState,
      new Map(overrides),
    );
    this.elaboration.synthesis = sources.synthesis;
    // 3.14.2.3 leaves the default to the tool. Where the design keeps time itself, it is the time scale of the top.
    const top = sources.find(options.roots[0])?.definition;
    const keepsTime = top && (top.ports.length === 0 || sources.hasDelay(top));
    const timescale = keepsTime ? timescaleOf(top.items, top.directives.timescale, NANOSECOND) : NANOSECOND;
    this.#shared = new Names(this.elaboration, { kind: 'unit', name: '', parent: undefined, timescale });
  }

  #unitOf(source: ParsedSource): Names {
    let unit = this.#units.get(source);
    if (unit) return unit;
    const shared = this.#shared;
    const timescale = timescaleOf(source.items, undefined, shared.timescale);
    unit = new Names(this.elaboration, { ...shared.scope, timescale }, shared);
    this.#units.set(source, unit);
    const isLoose = ({ kind }: Syntax.Item): boolean =>
      ['process', 'continuous', 'instantiation', 'defparam'].includes(kind) || kind.startsWith('generate');
    const stray = source.items.find(isLoose);
    if (stray)
      unit.work.push(() =>
        this.elaboration.report(
          errorAt(stray.at, 'syntax', 'this stands outside any module', 'check for an endmodule that comes too soon'),
        ),
      );
    declareItems(
      source.items.filter((item) => !isLoose(item) && item.kind !== 'unsupported'),
      unit,
    );
    for (const [text, entry] of unit.entries) {
      const meaning = (): ReturnType<typeof entry.meaning> => {
        this.#sources.used.add(source);
        return entry.meaning();
      };
      if (!shared.entries.has(text)) shared.entries.set(text, { name: entry.name, meaning });
    }
    shared.imports.push(...unit.imports);
    return unit;
  }

  definition(name: Syntax.Identifier): ReturnType<Library['definition']> {
    const found = this.#sources.find(name.text, placeOf(name.at));
    if (!found && this.#sources.sources.some(({ checkers }) => checkers?.has(name.text)))
      throw notImplemented(name.at, 'a checker');
    return found && { syntax: found.definition, outer: this.#unitOf(found.source) };
  }

  missing(name: string): [message: string, mend: string] {
    return this.#sources.missing(name);
  }

  package(name: string): Names | undefined {
    const found = this.#packages.has(name) ? undefined : this.#sources.find(`${name}::`);
    if (found) {
      const names = scopeFor(found.definition, name, this.#unitOf(found.source));
      this.#packages.set(name, names);
      declareItems(found.definition.items, names);
    }
    if (name === 'std' && !this.#packages.has(name)) {
      const definition = stdPackage();
      const names = scopeFor(definition, name, new Names(this.elaboration, this.#shared.scope));
      this.#packages.set(name, names);
      names.define({ ...definition.name, text: 'any_type' }, { kind: 'type', type: ANY });
      declareItems(definition.items, names);
    }
    return this.#packages.get(name);
  }

  root(name: string): Names | undefined {
    const { roots, parameters } = this.#options;
    if (
      this.roots.has(name) ||
      !(roots.includes(name) || this.#sources.candidates.some((each) => each.name.text === name))
    )
      return this.roots.get(name);
    const found = this.#sources.find(name, { file: '', line: 1 });
    if (!found) return undefined;
    const unit = this.#unitOf(found.source);
    const names = scopeFor(found.definition, name, unit);
    names.overrides = overridesFor(found.definition.items, name === roots[0] ? parameters : [], unit, `module ${name}`);
    this.roots.set(name, names);
    declareItems(found.definition.items, names);
    return names;
  }

  #scopeAt(path: readonly string[], { at }: Syntax.Expression): Names {
    const found = path.slice(1).reduce((names: Names | undefined, step) => {
      const [, text, indices] = /^(.*?)((?:\[-?\d+\])*)$/.exec(step) as RegExpExecArray;
      let meaning = names?.member(step) ?? names?.member(text);
      for (const index of indices.match(/-?\d+/g) ?? [])
        meaning = meaning?.kind === 'scopes' ? meaning.members.get(Number(index)) : meaning;
      return meaning?.kind === 'scope' ? meaning.names : undefined;
    }, this.root(path[0]));
    if (found) return found;
    throw illegal(at, 'this defparam changes the hierarchy that it stands in', 'set the parameter in the instance');
  }

  #grow(names: Names): void {
    const children = this.#children.get(names) ?? [];
    this.#children.set(names, children);
    for (const branch of names.branches.splice(0)) {
      for (const child of this.elaboration.attempt(branch) ?? []) {
        children.push(child);
        this.#grow(child);
      }
    }
  }

  grow(): void {
    const { elaboration } = this;
    for (const source of [...this.#sources.sources]) this.#unitOf(source);
    for (const name of this.#options.roots) elaboration.attempt(() => this.root(name));
    for (const root of this.roots.values()) this.#grow(root);
    for (const { item, names } of elaboration.reaching)
      if (item.kind === 'bind') elaboration.attempt(() => this.#bind(item, names));
  }

  #bind({ target, instances, instantiation }: Extract<Syntax.Item, { kind: 'bind' }>, names: Names): void {
    const isModule = target.kind === 'name' && this.#sources.names.includes(target.name.text);
    const instanceAt = (path: Syntax.Expression): Names => {
      const meaning = resolve(path, names, 'scope');
      if (meaning.kind === 'scope') return meaning.names;
      throw illegal(path.at, `${spellPath(path)} is not an instance`, 'bind to a module or to an instance');
    };
    const all = (): Names[] => this.elaboration.instances.filter(({ scope }) => scope.definition === spellPath(target));
    for (const holder of !isModule ? [instanceAt(target)] : instances.length > 0 ? instances.map(instanceAt) : all()) {
      declareItems([instantiation], holder);
      this.#grow(holder);
    }
  }

  /**
   * Every `defparam` met so far, by the path of its parameter. Of two for one parameter, the later in the source wins.
   */
  defparams(): Map<string, Defparam> {
    const found = new Map<string, Defparam>();
    const pathTo = ({ name, parent }: Names['scope']): string[] => (parent ? [...pathTo(parent), name] : [name]);
    const listed = this.elaboration.reaching.flatMap(({ item, names }) =>
      item.kind === 'defparam' ? item.assignments.map((each) => ({ ...each, names })) : [],
    );
    const orderOf = ({ target }: Syntax.Assignment): number =>
      'name' in target && typeof target.name === 'object' ? target.name.order : 0;
    for (const { target, value, names } of listed.sort((a, b) => orderOf(a) - orderOf(b))) {
      this.elaboration.attempt(() => {
        const owner =
          target.kind === 'member' ? resolve(target.base, names, 'scope') : ({ kind: 'scope', names } as const);
        const written = target.kind === 'member' || target.kind === 'name' ? target.name.text : '';
        const text = parameterNamed(written, (owner.kind === 'scope' && owner.names.definition?.items) || []);
        if (!(owner.kind === 'scope' || owner.kind === 'routine') || !owner.names.settable.has(text))
          throw errorAt(
            target.at,
            'unknown-parameter',
            `${spellPath(target)} is not a parameter that can be set`,
            'check its name',
          );
        found.set(`${pathOf(owner.names.scope)}.${text}`, { value, from: pathTo(names.scope) });
      });
    }
    return found;
  }

  #fill(names: Names): void {
    this.#grow(names);
    for (const child of this.#children.get(names) ?? []) this.#fill(child);
    while (names.work.length > 0) names.flush();
  }

  /** Binds all that the scopes do. That may bring in more packages, classes and tops. */
  fill(): void {
    const all = (): Names[] => [
      ...this.roots.values(),
      ...this.#packages.values(),
      ...[...this.#sources.used].map((source) => this.#unitOf(source)),
      ...this.elaboration.classes.values(),
    ];
    const done = new Set<Names>();
    for (let left = all(); left.length > 0; left = all().filter((names) => !done.has(names))) {
      for (const names of left) {
        done.add(names);
        this.#fill(names);
      }
    }
  }
}
