import { closeSync, openSync, rmSync } from 'node:fs';
import { BackgroundWriter } from './background-writer.ts';
import { draftIn } from './destination.ts';
import { writeAll } from './files.ts';

/** A smaller file is written before a thread could start. */
const BACKGROUND_FROM_BYTES = 1 << 21;

/** A file that is not yet whole, and has a name of its own until it is. */
export class DraftFile {
  readonly path: string;
  size = 0;
  #descriptor: number | undefined;
  #background: BackgroundWriter | undefined;

  constructor(folder: string) {
    this.path = draftIn(folder);
    this.#descriptor = openSync(this.path, 'wx');
  }

  write(bytes: Uint8Array): void {
    const descriptor = this.#descriptor as number;
    if (this.#background?.ready) this.#background.write(bytes);
    else writeAll(descriptor, bytes);
    this.size += bytes.length;
    if (this.size > BACKGROUND_FROM_BYTES) this.#background ??= new BackgroundWriter(descriptor);
  }

  /** Closes it, lends it to `use`, and removes it if it is still there. */
  end<T>(use: (path: string) => T): T {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    try {
      try {
        if (descriptor !== undefined) this.#background?.end();
      } finally {
        if (descriptor !== undefined) closeSync(descriptor);
      }
      return use(this.path);
    } finally {
      rmSync(this.path, { force: true });
    }
  }
}
