/** What a design was compiled from. It is read only when somebody asks why a signal has its value. */
import type { Design } from '../../kernel/logic.ts';
import type { FileSystem } from '../files/open-files.ts';
import type { SavedSources } from './sources.ts';

export interface SavedDesignSource {
  readonly sources: SavedSources;
  readonly texts: readonly string[];
  /** Where its data files are. */
  readonly disk?: FileSystem;
}

export const sourceOf = (design: Design): Promise<SavedDesignSource> | undefined =>
  design.source?.() as Promise<SavedDesignSource> | undefined;
