/** `$readmemh` and `$readmemb`, with the front end's reader, so that both engines take the same files alike. */

import { fault, type PinbenchError } from '../../../diagnostics/diagnostic.ts';
import { readMemoryBytes } from '../../../frontend/memory-files/memory-file.ts';
import type { Warn } from '../../../frontend/memory-files/target.ts';
import { bytesFor } from './model.ts';
import type { SignalStore } from './signals.ts';

export interface MemoryLoad {
  readonly name: string;
  readonly bytes: Uint8Array | undefined;
  readonly radix: 2 | 16;
  readonly address: number;
  readonly width: number;
  readonly firstIndex: number;
  readonly depth: number;
  /** The indices to fill. `last` is negative if the call gave none. */
  readonly first: number;
  readonly last: number;
}

export const missingMemoryFile = (name: string): PinbenchError =>
  fault('missing-file', `cannot find the memory file ${name}`, 'put it beside the source or in the working folder');

export function loadMemory(store: SignalStore, load: MemoryLoad, warn: Warn): void {
  const { name, bytes, radix, address, width, firstIndex, depth } = load;
  if (!bytes) throw missingMemoryFile(name);
  const lastIndex = firstIndex + depth - 1;
  // A call with no start gives 0.
  const [first, last] = [load.first === 0 ? firstIndex : load.first, load.last < 0 ? lastIndex : load.last];
  if (Math.min(first, last) < firstIndex || Math.max(first, last) > lastIndex) {
    const message = `${name} is to fill words ${first} to ${last} of a memory that has ${firstIndex} to ${lastIndex}`;
    throw fault('bad-memory-file', message, 'give addresses that the memory has');
  }
  const target = { name: 'the memory', radix, width, first, last, row: 1 };
  for (const [index, value] of readMemoryBytes(name, bytes, target, warn))
    store.put(address + (index - firstIndex) * bytesFor(width), width, value);
}
