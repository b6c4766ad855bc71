/** The Verilator engine's entry. On a cache hit it runs neither tool. */
import { dirname } from 'node:path';
import { hashOf, readCache, writeCache } from '../../cache/cache.ts';
import { decoded } from '../../compiler/values/format.ts';
import { type Diagnostic, PinbenchError } from '../../diagnostics/diagnostic.ts';
import { frontEndFingerprint, ownCode } from '../../frontend/fingerprint.ts';
import type { SourceOptions } from '../../frontend/options.ts';
import type { Design } from '../../kernel/logic.ts';
import { splitHeader, withHeader } from '../../values/framing.ts';
import { diskFiles } from '../files/disk.ts';
import { encodeSaved } from '../saved/format.ts';
import { ownCpp } from './build/clang.ts';
import type { BuiltModel } from './build/model.ts';
import { Verilator } from './build/verilator.ts';
import { ofKind } from './build/verilog/nodes.ts';
import { readSources, type Sources } from './build/verilog/units.ts';
import { verilatedDesign } from './runtime/design.ts';

export interface Verilated {
  readonly design: Design;
  readonly warnings: readonly Diagnostic[];
  /** Every source and named data file, as absolute paths. */
  readonly files: readonly string[];
  /** The design as one file, with the data files that the sources name. */
  save(): Uint8Array;
}

export async function compileWithVerilator(
  options: SourceOptions,
  progress: (message: string) => void,
): Promise<Verilated> {
  const loaded = readSources(options);
  const verilator = new Verilator();
  const key = options.cache === false ? undefined : keyOf(loaded, options, verilator);
  let built = key === undefined ? undefined : decode(readCache(key));
  if (!built) {
    const { buildModel } = await import('./build/model.ts');
    built = await buildModel(loaded, options, verilator, progress);
    built = { ...built, layout: { ...built.layout, names: await namesIn(options) } };
    if (key !== undefined) writeCache(key, encode(built));
  }
  const sources = loaded.files.filesRead();
  const sourceFolders = loaded.units.map(({ source, span }) => dirname(source.tokens[span[0]].file.path));
  const folders = [...new Set([...loaded.dataDirs, ...sourceFolders])];
  const named = filesNamed(loaded, options, folders);
  const disk = diskFiles(loaded.files.cwd, folders, named);
  const { layout, code, warnings } = built;
  const save = (): Uint8Array => {
    const files = [...named.keys()];
    const sections = files.map((name) => disk.read(name) as Uint8Array);
    return encodeSaved({ contents: { engine: 'verilator', layout, files }, sections: [code, ...sections] });
  };
  return {
    design: await verilatedDesign(built, disk),
    warnings,
    files: [...new Set([...sources, ...named.values()])],
    save,
  };
}

/** Verilator tells nothing of types, so they come from pinbench's compiler, if that can read the design. */
async function namesIn(options: SourceOptions): Promise<string | undefined> {
  const { readDesign } = await import('../../frontend/read.ts');
  try {
    return readDesign(options, false, (sources) => sources).design.names;
  } catch (error) {
    if (error instanceof PinbenchError) return undefined;
    throw error;
  }
}

/** A file is looked for beside the source that names it, and then in the other folders. */
function filesNamed(
  { units, files }: Sources,
  { parameters = {} }: SourceOptions,
  folders: readonly string[],
): Map<string, string> {
  const named = new Map<string, string>();
  const consider = (name: string, beside: readonly string[]): void => {
    const path = /^[^%\n\0]*\w$/.test(name) && !named.has(name) ? files.find(name, [...beside, ...folders]) : undefined;
    if (path) named.set(name, path);
  };
  for (const value of Object.values(parameters))
    if (typeof value === 'string') consider(value.replace(/^"(.*)"$/, '$1'), []);
  const nodes = units.flatMap((unit) => unit.nodes);
  const isInput = new Map<unknown, boolean>();
  for (const { name, args } of ofKind(nodes, 'system')) {
    const [file, mode] = args.map(({ value }) => value);
    // What the design is to write is no input, even if an earlier run left it there.
    if (/^\$(readmem|writemem|fopen|dumpfile)/.test(name))
      isInput.set(file, name.startsWith('$readmem') || (mode?.kind === 'string' && mode.bytes.startsWith('r')));
  }
  for (const node of ofKind(nodes, 'string'))
    if (isInput.get(node) ?? /\.\w+$/.test(node.bytes)) consider(decoded(node.bytes), [dirname(node.at.file.path)]);
  return named;
}

function keyOf(
  { top, otherTops, files }: Sources,
  { parameters, defines, sources, fileLists, includeDirs }: SourceOptions,
  verilator: Verilator,
): string {
  const request = [
    top.definition.name.text,
    otherTops,
    parameters,
    defines,
    sources,
    fileLists,
    includeDirs,
    files.cwd,
  ];
  const exact = (_: string, value: unknown): unknown =>
    typeof value === 'bigint' || typeof value === 'number' ? [String(value)] : value;
  const texts = files.filesRead().flatMap((path) => [path, files.read(path).text]);
  return `verilator model ${hashOf(fingerprint(), verilator.identity, JSON.stringify(request, exact), ...texts)}`;
}

let ownHash: string | undefined;

/** Changes whenever this engine's code does. */
function fingerprint(): string {
  ownHash ??= hashOf(frontEndFingerprint(), ...ownCode(['engines/verilator']), ...Object.values(ownCpp()));
  return ownHash;
}

const encode = ({ code, ...rest }: BuiltModel): Uint8Array => withHeader(JSON.stringify(rest), code);

function decode(entry: Uint8Array<ArrayBuffer> | undefined): BuiltModel | undefined {
  if (!entry) return undefined;
  const { line, body } = splitHeader(entry);
  return { ...JSON.parse(line), code: body };
}
