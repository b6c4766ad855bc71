/** Reads the sources of a design that is already built, on whichever engine it runs. */
import { diskFiles } from './engines/files/disk.ts';
import type { SavedDesignSource } from './engines/saved/source.ts';
import { recording } from './engines/saved/sources.ts';
import type { SourceOptions } from './frontend/options.ts';
import { namedFiles, readDesign } from './frontend/read.ts';

export function readAgain(options: SourceOptions, fourState: boolean): SavedDesignSource {
  const read = readDesign({ ...options, coverage: false }, fourState, recording);
  const disk = diskFiles(read.files.cwd, read.dataDirs, namedFiles(read));
  return { ...read.sources.saved(read.options), disk };
}
