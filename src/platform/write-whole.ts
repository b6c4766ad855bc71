import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fault } from '../diagnostics/diagnostic.ts';
import { destinationOf, draftIn } from './destination.ts';

const RETRY_MS = [10, 30, 100, 300, 600];

/** Windows refuses to rename over a file while a viewer or a virus scanner is reading it. */
export function replaceFile(draft: string, path: string): void {
  for (const pause of process.platform === 'win32' ? RETRY_MS : []) {
    try {
      renameSync(draft, path);
      return;
    } catch {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  renameSync(draft, path);
}

/** Has `fill` write a draft beside the file, which then takes its place. */
export function replaceWith(path: string, fill: (draft: string) => void): void {
  const draft = draftIn(dirname(path));
  try {
    fill(draft);
    replaceFile(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Gives any failure as one to write this file. */
export function whileWriting<T>(path: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw fault(
      'cannot-write',
      `cannot write ${path}: ${(error as Error).message}`,
      'check the path and your rights to it',
    );
  }
}

/** Writes a file, and its folders, so that a reader sees the old content or the new and never a part. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  whileWriting(path, () => {
    const destination = destinationOf(path);
    if (destination.direct) appendFileSync(destination.path, content);
    else replaceWith(destination.path, (draft) => writeFileSync(draft, content));
  });
}
