/** What a design was made from, kept so that a cached result can be checked without reading any Verilog. */
import { accessSync, constants, readdirSync, readFileSync, statSync } from 'node:fs';
import { hashOf } from '../cache/cache.ts';
import { LIMITS } from '../compiler/limits.ts';

/** A path and its state, which may be that nothing was there. */
export type Dependency = readonly [path: string, state: string];

export type FileOnDisk =
  | { readonly kind: 'absent' | 'unreadable' | 'huge' }
  | { readonly kind: 'file'; readonly size: number; readonly bytes: Uint8Array }
  | { readonly kind: 'folder'; readonly names: readonly string[] };

/** Paths are absolute, so `$NAME` can stand for a variable of the environment. */
export function inspect(path: string): FileOnDisk {
  const variable = path[0] === '$' ? process.env[path.slice(1)] : undefined;
  if (variable !== undefined) return { kind: 'file', size: variable.length, bytes: Buffer.from(variable) };
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return { kind: 'folder', names: readdirSync(path).sort() };
    if (!stats.isFile()) return { kind: 'unreadable' };
    const { size } = stats;
    if (size <= LIMITS.fileBytes) return { kind: 'file', size, bytes: readFileSync(path) };
    return size > LIMITS.dataFileBytes ? { kind: 'huge' } : largeFile(path, size);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return { kind: code === 'EACCES' || code === 'EPERM' ? 'unreadable' : 'absent' };
  }
}

/** Only data may be so large, so it is not read until it is known to be wanted as that. */
function largeFile(path: string, size: number): FileOnDisk {
  accessSync(path, constants.R_OK);
  let bytes: Uint8Array | undefined;
  return {
    kind: 'file',
    size,
    get bytes(): Uint8Array {
      bytes ??= readFileSync(path);
      return bytes;
    },
  };
}

export function stateOf(found: FileOnDisk): string {
  if (found.kind === 'file') return hashOf(found.bytes);
  return found.kind === 'folder' ? `folder ${hashOf(...found.names)}` : found.kind;
}

export const unchanged = (dependencies: readonly Dependency[]): boolean =>
  dependencies.every(([path, state]) => stateOf(inspect(path)) === state);
