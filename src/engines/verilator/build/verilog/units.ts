/**
 * Reads the sources with the compiler's preprocessor and parser, and keeps what the top needs. Nothing is elaborated,
 * so a design that the compiler refuses still reaches Verilator.
 */
import { dirname } from 'node:path';
import { type Defined, type ParsedSource, SourceLibrary } from '../../../../compiler/library.ts';
import type { SourceFile } from '../../../../compiler/sources/source-file.ts';
import { nameOf, placeOf, type Token } from '../../../../compiler/sources/tokens.ts';
import type { Spans, TokenSpan } from '../../../../compiler/syntax/parser.ts';
import type { Definition, Item } from '../../../../compiler/syntax/tree.ts';
import { type Diagnostic, PinbenchError } from '../../../../diagnostics/diagnostic.ts';
import type { SourceOptions } from '../../../../frontend/options.ts';
import { expandSources } from '../../../../frontend/sources/expand.ts';
import { Files } from '../../../../frontend/sources/files.ts';
import { refuseIfOnlyForeign, sourceSetOf } from '../../../../frontend/sources/source-set.ts';
import { type AnySyntax, namesOf, nodesIn, ofKind } from './nodes.ts';

/** A module, a package or the like, or what stands between two of them in a file. */
export interface SourceUnit {
  readonly definition: Definition | undefined;
  readonly source: ParsedSource;
  /** In the tokens of its source. */
  readonly span: TokenSpan;
  readonly nodes: readonly AnySyntax[];
}

export interface Sources {
  readonly top: SourceUnit & { readonly definition: Definition };
  /** Other modules that would run beside the top on the built-in engine. */
  readonly otherTops: readonly string[];
  /** In the order of the sources, but with packages first. */
  readonly units: readonly SourceUnit[];
  readonly spans: Spans;
  /** What our parser could not read. Verilator may be able to. */
  readonly syntaxErrors: readonly Diagnostic[];
  /** Where data files are looked for, after the folder of the source that names them. */
  readonly dataDirs: readonly string[];
  readonly files: Files;
}

export const tokensOf = ({ source, span }: SourceUnit): Token[] => source.tokens.slice(...span);

export function readSources(options: SourceOptions): Sources {
  const files = new Files(options.cwd);
  const expanded = expandSources(options, files);
  const listed = [...expanded.verilog, ...expanded.libraries];
  if (listed.length === 0) refuseIfOnlyForeign(expanded);
  const spans: Spans = new Map();
  const errors = new Set<Diagnostic>();
  const library = new SourceLibrary(
    { ...sourceSetOf(listed, expanded, files), libraryCount: expanded.libraries.length },
    {
      spans,
      onErrors(found) {
        // Any other error is of the text itself, such as a missing include or a curly quote.
        if (found.some(({ code }) => code !== 'syntax')) throw new PinbenchError(found);
        for (const error of found) errors.add(error);
      },
    },
  );
  const [name, ...otherTops] = library.roots(options.top ?? expanded.top);
  const needed = neededUnits(library, spans, library.find(name, { file: '', line: 1 }) as Defined);
  const units = withoutRepeatedIncludes(inOrder(needed, library));
  const folders = units.map(({ source }) => dirname(source.file.path));
  return {
    top: needed[0] as Sources['top'],
    otherTops,
    units,
    spans,
    syntaxErrors: [...errors],
    dataDirs: [...new Set([...expanded.projectDirs, files.cwd, ...expanded.includeDirs, ...folders])],
    files,
  };
}

/** The top comes first. */
function neededUnits(library: SourceLibrary, spans: Spans, top: Defined): SourceUnit[] {
  const interfaces = new Set(
    library.sources.flatMap(({ items }) =>
      ofKind(items, 'definition').flatMap(({ keyword, name }) => (keyword === 'interface' ? [name.text] : [])),
    ),
  );
  const unused = new Map(library.sources.map((source) => [source, looseUnits(source, spans)]));
  const needed: SourceUnit[] = [];
  const taken = new Set<Definition>();
  const mentioned = new Set<string>();
  const take = (found: Defined | undefined): void => {
    if (!found || taken.has(found.definition)) return;
    taken.add(found.definition);
    needed.push({ ...found, span: spans.get(found.definition) as TokenSpan, nodes: nodesIn(found.definition) });
  };
  take(top);
  for (const unit of needed) {
    for (const { definition, isGate } of ofKind(unit.nodes, 'instantiation'))
      if (!isGate) take(library.find(definition.text, placeOf(definition.at)));
    // The tree leaves out the names in what is refused whole, and in what could not be read.
    const isPartial = (unit.definition ?? unit.source).errors.length > 0;
    const tokens = tokensOf(unit);
    for (const [at, token] of tokens.entries()) {
      if (token.kind !== 'name') continue;
      const name = nameOf(token);
      mentioned.add(name);
      if (tokens[at + 1]?.text === '::') take(library.find(`${name}::`));
      else if (isPartial || interfaces.has(name)) take(library.find(name));
    }
    for (const [source, loose] of unused) {
      if (source !== unit.source && (source.isLibrary || !source.items.some((item) => serves(item, source, mentioned))))
        continue;
      unused.delete(source);
      needed.push(...loose);
    }
  }
  return needed;
}

/** Whether something outside any module bears on a design that has these names in it (IEEE 1800, 3.12.1). */
function serves(item: Item, { items }: ParsedSource, mentioned: ReadonlySet<string>): boolean {
  if (item.kind === 'definition') return false;
  if (item.kind === 'bind') return mentioned.has(nameOf(item.target.at));
  if (item.kind === 'import') return items.every(({ kind }) => kind !== 'definition');
  const own =
    item.kind === 'data' || item.kind === 'parameter' ? namesOf(item) : 'name' in item ? [item.name?.text] : [];
  const labels = ofKind(nodesIn('type' in item && item.type), 'enum').flatMap(({ members }) => members);
  return [...own, ...labels.map(({ name }) => name.text)].some((name) => name && mentioned.has(name));
}

function looseUnits(source: ParsedSource, spans: Spans): SourceUnit[] {
  const loose = source.items.filter(({ kind }) => kind !== 'definition');
  if (loose.length === 0 && source.errors.length === 0) return [];
  const defined = ofKind(source.items, 'definition').flatMap((definition) => spans.get(definition) as TokenSpan);
  const bounds = [0, ...defined, source.tokens.length];
  return bounds.flatMap((start, at): SourceUnit[] => {
    const end = bounds[at + 1];
    if (at % 2 === 1 || start === end) return [];
    const inside = loose.filter(
      (item) => (spans.get(item) as TokenSpan)[0] >= start && (spans.get(item) as TokenSpan)[0] < end,
    );
    return [{ definition: undefined, source, span: [start, end], nodes: nodesIn(inside) }];
  });
}

/** Packages come first, each after those that it uses. */
function inOrder(needed: readonly SourceUnit[], { sources }: SourceLibrary): SourceUnit[] {
  const listed = needed.toSorted(
    (a, b) => sources.indexOf(a.source) - sources.indexOf(b.source) || a.span[0] - b.span[0],
  );
  const packages = listed.filter(({ definition }) => definition?.keyword === 'package');
  const entered = new Set<SourceUnit>();
  const withUsed = (unit: SourceUnit): SourceUnit[] => {
    if (entered.has(unit)) return [];
    entered.add(unit);
    const names = new Set(tokensOf(unit).map(nameOf));
    return [...packages.filter(({ definition }) => names.has(definition?.name.text ?? '')).flatMap(withUsed), unit];
  };
  return [...packages.flatMap(withUsed), ...listed.filter((unit) => !packages.includes(unit))];
}

/** Verilator reads one file, so what two sources both include outside a module must come once. */
function withoutRepeatedIncludes(units: readonly SourceUnit[]): SourceUnit[] {
  const owners = new Map<SourceFile, ParsedSource>();
  return units.flatMap((unit): SourceUnit[] => {
    if (unit.definition) return [unit];
    const { source, span } = unit;
    const runs: [number, number][] = [];
    for (let at = span[0]; at < span[1]; at++) {
      const { file } = source.tokens[at];
      if (!owners.has(file)) owners.set(file, source);
      if (owners.get(file) !== source) continue;
      if (runs.at(-1)?.[1] === at) runs[runs.length - 1][1]++;
      else runs.push([at, at + 1]);
    }
    return runs.map((run) => {
      const kept = new Set(source.tokens.slice(...run));
      return { ...unit, span: run, nodes: unit.nodes.filter(({ at }) => kept.has(at)) };
    });
  });
}
