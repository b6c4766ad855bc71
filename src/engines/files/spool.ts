import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { destinationOf } from '../../platform/destination.ts';
import { DraftFile } from '../../platform/draft.ts';
import { beforeProcessEnds } from '../../platform/hang-up.ts';
import { replaceFile, whileWriting } from '../../platform/write-whole.ts';
import type { Spool } from './content.ts';

/** Nothing for a device or a pipe, which has no place for a draft. */
export function spoolFor(path: string): Spool | undefined {
  const destination = whileWriting(path, () => destinationOf(path));
  if (destination.direct) return undefined;
  const draft = whileWriting(path, () => new DraftFile(dirname(destination.path)));
  const end = <T>(use: (draft: string) => T): T => {
    forget();
    return whileWriting(path, () => draft.end(use));
  };
  const forget = beforeProcessEnds(() => end(() => {}));
  return {
    append: (bytes) => whileWriting(path, () => draft.write(bytes)),
    recall: () => end((written) => readFileSync(written)),
    finish: () => end((written) => replaceFile(written, destination.path)),
  };
}
