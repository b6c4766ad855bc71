/**
 * A design that runs as processes is saved as what the compiler read, and is compiled again when it is loaded. So the
 * file holds data and no JavaScript, and the compiler's own forms are free to change.
 */
import type { CompilerOptions } from '../../compiler/compile.ts';
import { SourceFile } from '../../compiler/sources/source-file.ts';
import type { SourceSet } from '../../compiler/sources/source-set.ts';

/** Files are numbered by their place in `names`. */
export interface SavedSources extends CompilerOptions {
  /** None of it is to be netlist. */
  readonly processes?: boolean;
  readonly names: readonly string[];
  /** The first `listed` of `names` were given as sources, and the last `libraries` of those only as libraries. */
  readonly listed: number;
  readonly libraries: number;
  readonly defines: readonly (readonly [name: string, value: string])[];
  readonly includes: readonly (readonly [from: number, name: string, file: number])[];
  readonly models: readonly (readonly [module: string, file: number])[];
}

/** A set that notes all that the compiler asks of it. `saved` then gives that, with the text of each file. */
export function recording(
  set: SourceSet,
): SourceSet & { saved(options: CompilerOptions): { sources: SavedSources; texts: string[] } } {
  const numbers = new Map(set.files.map((file, index) => [file, index]));
  const numberOf = (file: SourceFile): number => numbers.get(file) ?? numbers.set(file, numbers.size).size - 1;
  const includes = new Map<string, SavedSources['includes'][number]>();
  const models = new Map<string, number>();
  return {
    ...set,
    include(name, from, place) {
      const file = set.include(name, from, place);
      if (file) includes.set(`${numberOf(from)} ${name}`, [numberOf(from), name, numberOf(file)]);
      return file;
    },
    model(name, place) {
      const file = set.model?.(name, place);
      if (file) models.set(name, numberOf(file));
      return file;
    },
    saved: (options) => ({
      sources: {
        ...options,
        names: Array.from(numbers.keys(), ({ name }) => name),
        listed: set.files.length,
        libraries: set.libraryCount ?? 0,
        defines: [...set.defines],
        includes: [...includes.values()],
        models: [...models],
      },
      texts: Array.from(numbers.keys(), ({ text }) => text),
    }),
  };
}

export function replaying(
  { names, listed, libraries, defines, includes, models }: SavedSources,
  texts: readonly string[],
): SourceSet {
  const files = names.map((name, index) => new SourceFile(name, name, texts[index]));
  return {
    files: files.slice(0, listed),
    libraryCount: libraries,
    defines: new Map(defines),
    include: (name, from) =>
      files[includes.find((each) => each[1] === name && files[each[0]]?.name === from.name)?.[2] ?? -1],
    model: (name) => files[new Map(models).get(name) ?? -1],
  };
}
