import { compileSources } from '../../compiler/compile.ts';
import type { Design } from '../../kernel/logic.ts';
import type { FileSystem } from '../files/open-files.ts';
import { fourStateDesign } from '../four-state/design.ts';
import { dividedDesign } from '../mixed/design.ts';
import { processDesign } from '../processes/design.ts';
import type { SavedDesignSource } from './source.ts';
import { replaying, type SavedSources } from './sources.ts';

/** Its warnings were given when it was built. */
export function fromSavedSources(saved: SavedSources, texts: readonly string[], disk: FileSystem): Design {
  const { design } = compileSources(replaying(saved, texts), saved);
  const { fourState = false, processes = false } = saved;
  const { name, ports, instantiate } = processes
    ? processDesign(design, fourState, disk)
    : (fourState ? fourStateDesign : dividedDesign)(design, disk);
  const source = async (): Promise<SavedDesignSource> => ({ sources: saved, texts, disk });
  return { name, ports, instantiate, names: design.names, source };
}
