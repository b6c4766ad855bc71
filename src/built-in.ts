/** The built-in engine when nothing is cached: the compiler reads the design, which then runs as a netlist, as processes, or as both. */
import { diskFiles } from './engines/files/disk.ts';
import type { HandoverOptions } from './engines/four-state/handover.ts';
import type { DividedDesign } from './engines/mixed/design.ts';
import { encodeSaved } from './engines/saved/format.ts';
import { recording } from './engines/saved/sources.ts';
import { type Elaborated, flattenAndCache } from './frontend/elaborate.ts';
import type { SourceOptions } from './frontend/options.ts';
import { namedFiles, readDesign } from './frontend/read.ts';

export interface BuiltInOptions extends HandoverOptions {
  readonly fourState: boolean;
  /** Run it all as processes, even what could be a netlist. */
  readonly processes: boolean;
}

export type WithProcesses = DividedDesign & {
  readonly files: readonly string[];
  save(): Uint8Array;
};

export async function buildIn(options: SourceOptions, mode: BuiltInOptions): Promise<Elaborated | WithProcesses> {
  const { fourState, processes } = mode;
  const read = readDesign(options, fourState, recording);
  // A top with no ports is a testbench, whose `initial` blocks run as they are written.
  if (!fourState && !processes && read.design.ports.length > 0) {
    const built = (await import('./frontend/build.ts')).lowerDesign(read);
    if (built.hierarchy) return flattenAndCache(built, read.files, options);
  }
  const named = namedFiles(read);
  const disk = diskFiles(read.files.cwd, read.dataDirs, named);
  return {
    ...(processes
      ? {
          ...(await import('./engines/processes/design.ts')).processDesign(read.design, fourState, disk),
          cause: 'that was asked for',
        }
      : fourState
        ? (await import('./engines/four-state/design.ts')).fourStateDesign(read.design, disk, mode)
        : (await import('./engines/mixed/design.ts')).dividedDesign(read.design, disk, mode)),
    files: [...new Set([...read.relevantFiles, ...named.values()])],
    save() {
      const { sources, texts } = read.sources.saved(read.options);
      const files = [...named.keys()];
      const sections = [
        ...files.map((name) => disk.read(name) as Uint8Array),
        ...texts.map((text) => new TextEncoder().encode(text)),
      ];
      return encodeSaved({ contents: { engine: 'wasm', sources: { ...sources, processes }, files }, sections });
    },
  };
}
