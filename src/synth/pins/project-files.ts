/** The files that Quartus needs for a design. */
import { dirname, resolve, sep } from 'node:path';
import type { SourceFile } from '../../compiler/sources/source-file.ts';
import type { LoweredLogic } from '../logic/logic.ts';
import type { DesignSource } from '../source/design.ts';
import type { QsfSetting } from './constraints.ts';
import type { QuartusProject } from './quartus.ts';

/** Macros and packages come first, each after the packages that it uses. A file that another includes is left out. */
function sourcesOf({ read, reading: { trees, definitions } }: DesignSource): SourceFile[] {
  const used = new Set(Array.from(definitions.values(), ({ at }) => at));
  const defined = (file: SourceFile) => trees.get(file)?.items.filter((item) => item.kind === 'definition') ?? [];
  const packagesIn = (file: SourceFile): string[] =>
    defined(file).flatMap(({ keyword, name }) => (keyword === 'package' ? name.text : []));
  const isShared = (file: SourceFile): boolean =>
    read.relevantFiles.includes(file.path) && (defined(file).length === 0 || packagesIn(file).length > 0);
  const needed = read.sources.files.filter((file) => isShared(file) || defined(file).some(({ at }) => used.has(at)));
  const tokensOf = (file: SourceFile) => trees.get(file)?.tokens ?? [];
  const included = new Set(
    needed.flatMap((file) => [...new Set(tokensOf(file).map((token) => token.file))].filter((other) => other !== file)),
  );
  const [entered, sorted] = [new Set<SourceFile>(), new Set<SourceFile>()];
  const enter = (file: SourceFile): void => {
    if (entered.has(file)) return;
    entered.add(file);
    const names = new Set(tokensOf(file).map(({ text }) => text));
    for (const other of needed) if (packagesIn(other).some((name) => names.has(name))) enter(other);
    sorted.add(file);
  };
  needed.filter(isShared).forEach(enter);
  return [...new Set([...sorted, ...needed])].filter((file) => !included.has(file));
}

export function projectFilesOf(
  { source, circuit, files: all }: LoweredLogic,
  own: readonly QsfSetting[],
): Pick<QuartusProject, 'files' | 'searchPaths' | 'hasInitialisedMemory'> {
  const { read, reading, files, cells } = source;
  const listed = own.flatMap(({ name: kind, value, folder, words: [command] }) => {
    const path = command === 'set_global_assignment' && kind.endsWith('_FILE') && files.find(value, [folder]);
    return path ? { path, kind } : [];
  });
  const sources = sourcesOf(source).map((file) => {
    const { path } = file;
    const isNew =
      reading.isSystemVerilog(file) || listed.some((each) => each.path === path && each.kind === 'SYSTEMVERILOG_FILE');
    return { path, kind: isNew ? 'SYSTEMVERILOG_FILE' : 'VERILOG_FILE' };
  });
  const models = Array.from(reading.models, ({ path }) => path);
  const headers = read.relevantFiles.filter(
    (path) => /\.(s?vh?|h|inc)$/i.test(path) && !models.includes(path) && !sources.some((each) => each.path === path),
  );
  const contents = [
    ...all.filter((path) => !read.relevantFiles.includes(path)),
    ...[...cells.values()].flatMap((cell) =>
      [...cell.parameters.keys()].flatMap((name) => source.fileNamedBy(cell, name) ?? []),
    ),
  ];
  // A source names its files from a folder, which Quartus is to look in.
  const folderOf = (path: string): string => {
    const name = [...read.design.strings].find(
      (text) => text.includes('/') && path.endsWith(sep + text.replace(/^\.\//, '').replaceAll('/', sep)),
    );
    return name
      ? resolve(
          path,
          ...name
            .replace(/^\.\//, '')
            .split('/')
            .map(() => '..'),
        )
      : dirname(path);
  };
  return {
    files: [
      ...sources,
      ...contents.map((path) => ({ path })),
      ...listed.filter(({ kind }) => !/^((SYSTEM)?VERILOG|BDF)_FILE$/.test(kind)),
    ],
    searchPaths: [
      ...own.flatMap(({ name, value, folder }) =>
        name === 'SEARCH_PATH' ? resolve(folder, value.replaceAll('\\', '/')) : [],
      ),
      ...headers.map((path) => dirname(path)),
      ...contents.map(folderOf),
    ],
    hasInitialisedMemory: contents.length > 0 || circuit.memories.some(({ initialised, live }) => initialised && live),
  };
}
