/** The parsed sources: their definitions by name, and which of them are the tops (3.13, 23.3.1). */
import { type Diagnostic, fault, PinbenchError, type SourcePlace } from '../diagnostics/diagnostic.ts';
import { suggestName } from '../diagnostics/nearest.ts';
import { errorAt } from './faults.ts';
import { hasOutputs, isBlackBox, isShell } from './shells.ts';
import { preprocess } from './sources/preprocess.ts';
import type { SourceFile } from './sources/source-file.ts';
import type { SourceSet } from './sources/source-set.ts';
import type { Token } from './sources/tokens.ts';
import { NO_DIRECTIVES, parse } from './syntax/parse.ts';
import type { Spans } from './syntax/parser.ts';
import type { Definition, Item, SourceTree } from './syntax/tree.ts';

export interface ParsedSource extends SourceTree {
  readonly file: SourceFile;
  readonly isLibrary: boolean;
  readonly tokens: readonly Token[];
}

/** For a caller that hands the sources on to another simulator. */
export interface LibraryOptions {
  readonly spans?: Spans;
  /** Takes the syntax errors of a definition that is used, which are otherwise thrown. */
  readonly onErrors?: (errors: readonly Diagnostic[]) => void;
}

export interface Defined {
  readonly definition: Definition;
  readonly source: ParsedSource;
}

const isSystemVerilog = ({ path }: SourceFile): boolean => /\.svh?$/i.test(path);

/** Without the places, so that two copies of one module are equal. */
const contentOf = ({ items, ports }: Definition): string =>
  JSON.stringify([items, ports], (key, value) =>
    ['at', 'secondDefault', 'order', 'directives', 'errors'].includes(key) ? undefined : value,
  );

const usesOf = (item: Item): string[] =>
  item.kind === 'bind'
    ? [item.instantiation.definition.text]
    : item.kind === 'definition'
      ? [...item.uses, ...item.items.flatMap(usesOf)].filter((name) => name !== item.name.text)
      : [];

export class SourceLibrary {
  readonly sources: ParsedSource[] = [];
  /** The files that hold what the design has used. */
  readonly used = new Set<ParsedSource>();
  readonly #set: SourceSet;
  readonly #options: LibraryOptions;
  /** Packages have names of their own, which here end in `::`. */
  readonly #byName = new Map<string, Defined[]>();
  readonly #checked = new Map<string, Defined | undefined>();
  #order = 0;

  constructor(set: SourceSet, options: LibraryOptions = {}) {
    this.#options = options;
    this.#set = set;
    this.#add(set, set.files.length - (set.libraryCount ?? 0));
  }

  get synthesis(): SourceSet['synthesis'] {
    return this.#set.synthesis;
  }

  get isSystemVerilog(): boolean {
    return this.sources.some(({ file, isLibrary }) => !isLibrary && isSystemVerilog(file));
  }

  #add(set: SourceSet, firstLibrary: number): void {
    const { streams, included } = preprocess(set, set.synthesis?.hidesSimulation);
    let { timescale } = NO_DIRECTIVES;
    for (const [index, file] of set.files.entries()) {
      // `timescale carries on into the next file, and `default_nettype ends with its own.
      const tree = parse(streams[index], {
        directives: { ...NO_DIRECTIVES, timescale },
        firstOrder: this.#order,
        mayBeVerilog: !isSystemVerilog(file) || file.text.includes('`begin_keywords'),
        spans: this.#options.spans,
      });
      timescale = tree.directives.timescale;
      this.#order += streams[index].length;
      // A file that another includes may be a fragment, which means nothing by itself.
      const isIncluded = included.has(file);
      const all = set.synthesis?.itemsOf(tree, file) ?? tree.items;
      const items = isIncluded ? all.filter(({ kind }) => kind === 'definition') : all;
      const errors = isIncluded ? [] : tree.errors;
      const source = {
        items,
        errors,
        warnings: tree.warnings,
        file,
        isLibrary: index >= firstLibrary,
        tokens: tree.tokens,
        attributes: tree.attributes,
        checkers: tree.checkers,
      };
      this.sources.push(source);
      for (const definition of items.filter((item) => item.kind === 'definition')) {
        const key = definition.name.text + (definition.keyword === 'package' ? '::' : '');
        const others = this.#byName.get(key) ?? [];
        if (!source.isLibrary || others.length === 0) this.#byName.set(key, [...others, { definition, source }]);
      }
    }
  }

  get names(): string[] {
    return [...this.#byName.keys()].filter((name) => !name.endsWith('::'));
  }

  /** Throws its syntax errors, which count only now that it is used. `from` lets a model of a vendor's module stand in. */
  find(name: string, from?: SourcePlace): Defined | undefined {
    if (this.#checked.has(name)) return this.#checked.get(name);
    const [first, ...others] = this.#definitionsOf(name, from);
    if (!first) return undefined;
    if (from && !this.synthesis && hasOutputs(first) && isBlackBox(first)) {
      const message = `${name} is only a black box in ${first.source.file.name}, and pinbench has no model of it`;
      throw fault('missing-module', message, 'give a module of that name that does what the design needs of it', from);
    }
    if (first.source.file.faults.length > 0) throw new PinbenchError(first.source.file.faults);
    const errors = [...first.source.errors, ...first.definition.errors].sort(
      (a, b) => Number(b.code === 'missing-file') - Number(a.code === 'missing-file'),
    );
    if (errors.length > 0 && !this.#options.onErrors) throw new PinbenchError(errors);
    this.#options.onErrors?.(errors);
    // Projects often hold two copies of one file.
    const second = others.find(({ definition }) => contentOf(definition) !== contentOf(first.definition))?.definition;
    if (second) {
      const { file, line } = first.definition.at;
      const message = `${second.keyword} ${second.name.text} is defined twice: here and at ${file.name}:${line}`;
      throw errorAt(second.at, 'duplicate-module', message, 'leave one of the two files out, or rename one');
    }
    this.used.add(first.source);
    this.#checked.set(name, first);
    return first;
  }

  /** Whether a module or anything under it has a delay, other than one of `<=`. */
  hasDelay(top: Definition): boolean {
    const under = new Set([top]);
    for (const { uses } of under)
      for (const name of uses) for (const { definition } of this.#byName.get(name) ?? []) under.add(definition);
    return [...under].some(({ hasDelay }) => hasDelay);
  }

  /** An empty module gives way to a model, and a black box also to a whole module of its name. */
  #definitionsOf(name: string, from: SourcePlace | undefined): readonly Defined[] {
    const given = this.#byName.get(name) ?? [];
    if (!given.every(isShell)) return given.filter((each) => !isBlackBox(each));
    const model = from && this.#set.model?.(name, from);
    if (!model) return given;
    this.#byName.delete(name);
    this.#add({ ...this.#set, files: [model] }, 0);
    return this.#byName.get(name) ?? [];
  }

  /** What to say of a module that nothing defines. */
  missing(name: string): [message: string, mend: string] {
    const vendor = this.#set.vendorOf?.(name);
    const { gone = [] } = this.#set;
    const likeliest = gone.find((path) => path.toLowerCase().includes(name.toLowerCase())) ?? gone[0];
    if (likeliest && !vendor)
      return [
        `there is no module ${name} in the sources; the project lists ${likeliest}, which is not there`,
        'restore that file, or add the one that defines the module',
      ];
    if (!vendor)
      return [
        `there is no module ${name} in the sources`,
        `add its file to the sources, or ${suggestName(name, this.names)}`,
      ];
    return [
      `there is no module ${name} in the sources, and pinbench has no model of this block of ${vendor}'s`,
      'give a module of that name that does what the design needs of it; docs/vendor-blocks.md lists the models',
    ];
  }

  /** The modules that nothing instantiates. */
  get candidates(): Definition[] {
    const given = this.sources.filter(({ isLibrary }) => !isLibrary);
    const used = new Set(given.flatMap(({ items }) => items.flatMap(usesOf)));
    return [...this.#byName.values()]
      .filter(
        ([{ definition, source }]) =>
          !source.isLibrary && ['module', 'program'].includes(definition.keyword) && !used.has(definition.name.text),
      )
      .map(([{ definition }]) => definition);
  }

  /** The first gives the design its name. With several candidates, all those that have no ports run. */
  roots(top: string | undefined): string[] {
    const { candidates, names } = this;
    const all = [...this.#byName.values()].map(([{ definition }]) => definition);
    const raiseErrors = (definitions: readonly Definition[]): void => {
      const errors = [...this.sources, ...definitions].flatMap((each) => each.errors);
      if (errors.length > 0) throw new PinbenchError(errors.slice(0, 20));
    };
    if (top !== undefined) {
      if (this.#byName.has(top) || this.#set.model?.(top, { file: '', line: 1 })) return [top];
      raiseErrors([]);
      throw fault('unknown-top', `there is no module ${top} in the sources`, suggestName(top, names));
    }
    // 23.3.1: a module with a parameter that has no default is no top.
    const isComplete = ({ items }: Definition): boolean =>
      items.every((item) => item.kind !== 'parameter' || item.declarators.every(({ value }) => value));
    const benches = candidates.filter((each) => each.ports.length === 0 && isComplete(each));
    const acts = ({ items, uses }: Definition): boolean =>
      uses.size > 0 || items.some(({ kind }) => kind === 'process' || kind.startsWith('generate'));
    if (
      candidates.length === 1 ||
      benches.some(acts) ||
      (benches.length > 0 && candidates.every(({ ports }) => ports.length === 0))
    ) {
      const chosen = candidates.length === 1 ? candidates : benches;
      const main = chosen.find(({ uses }) => uses.size > 0) ?? chosen.find(acts) ?? chosen[0];
      return [main, ...chosen.filter((each) => each !== main)].map(({ name }) => name.text);
    }
    // A syntax error may have hidden the instance that would have settled it.
    raiseErrors(all);
    if (!all.some(({ keyword }) => keyword === 'module'))
      throw fault(
        'no-modules',
        'the sources hold no Verilog module',
        'name the .v or .sv files of the design, or their folder',
      );
    const listed = candidates.map(({ name }) => name.text).join(', ');
    throw fault(
      'ambiguous-top',
      listed ? `several modules could be the top: ${listed}` : 'every module is inside another',
      'name the top module (--top)',
    );
  }
}
