/** The front end's slow path: an elaborated design is lowered, with the disk behind its memory files. */
import { dirname } from 'node:path';
import { type Lowered, type LowerOptions, lower } from '../compiler/lower/lower.ts';
import { placeOf } from '../compiler/sources/tokens.ts';
import { fault, PinbenchError } from '../diagnostics/diagnostic.ts';
import type { Hierarchy } from '../netlist/hierarchy.ts';
import { readMemoryBytes } from './memory-files/memory-file.ts';
import type { SourceOptions } from './options.ts';
import { type ReadDesign, readDesign } from './read.ts';

export type BuiltNetlist =
  | (Extract<Lowered, { hierarchy: Hierarchy }> & { readonly files: readonly string[] })
  | Exclude<Lowered, { hierarchy: Hierarchy }>;

export function lowerDesign(
  { design, files, dataDirs, relevantFiles: sources }: ReadDesign,
  synthesis?: LowerOptions['synthesis'],
): BuiltNetlist {
  const loaded: string[] = [];
  const lowered = lower(design, {
    synthesis,
    readMemory(name, at, target, warn) {
      const path = name === '' ? undefined : files.find(name, [dirname(at.file.path), ...dataDirs]);
      if (path === undefined) {
        const message =
          name === '' ? `the name of the file for ${target.name} is empty` : `cannot find the memory file ${name}`;
        throw fault('missing-file', message, 'put the file beside the source, or in the working folder', placeOf(at));
      }
      loaded.push(path);
      return readMemoryBytes(files.shown(path), files.bytes(path, placeOf(at)), target, warn);
    },
  });
  if (!lowered.hierarchy) return lowered;
  const warnings = [...design.warnings, ...lowered.warnings];
  const hierarchy = { ...lowered.hierarchy, names: design.names };
  return { hierarchy, warnings, files: [...new Set([...sources, ...loaded])] };
}

/** For a caller that has no use for processes: what is not static is an `unsupported-construct`. */
export function buildHierarchy(
  options: SourceOptions,
): Extract<BuiltNetlist, { hierarchy: Hierarchy }> & { read: ReadDesign } {
  const read = readDesign(options, false, (sources) => sources);
  const built = lowerDesign(read);
  if (built.hierarchy) return { ...built, read };
  throw new PinbenchError(
    built.reasons.map(({ what, place }) => ({
      severity: 'error',
      code: 'unsupported-construct',
      message: `a netlist cannot hold ${what}`,
      place,
    })),
  );
}
