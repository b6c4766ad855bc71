/**
 * The part of the disk that a design may reach. It reads the files that its sources name, and whatever is under the
 * working folder and the folders of its sources. It writes only under the working folder.
 */
import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fault } from '../../diagnostics/diagnostic.ts';
import { Files } from '../../frontend/sources/files.ts';
import { writeWhole } from '../../platform/write-whole.ts';
import type { FileSystem } from './open-files.ts';
import { spoolFor } from './spool.ts';

/** As Linux has it. */
const MOST_LINKS = 40;

/** With links followed, even to a file that is yet to be made: one that came with a design must not plant a file elsewhere. */
function realPath(path: string, links = 0): string {
  if (existsSync(path) || dirname(path) === path) return realpathSync(path);
  const folder = realPath(dirname(path), links);
  const real = join(folder, relative(dirname(path), path));
  return links < MOST_LINKS && isLink(real) ? realPath(resolve(folder, readlinkSync(real)), links + 1) : real;
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

function isUnder(folder: string, path: string): boolean {
  const rest = relative(realPath(folder), realPath(path));
  return !isAbsolute(rest) && rest.split(sep)[0] !== '..';
}

/** `named`: the paths of the files that the sources name, by those names. */
export function diskFiles(cwd: string, folders: readonly string[], named: ReadonlyMap<string, string>): FileSystem {
  const target = (name: string): string => {
    const path = resolve(cwd, name.replaceAll('\\', '/'));
    if (isUnder(cwd, path) && path !== cwd) return path;
    throw fault(
      'refused-file',
      `the design may not write ${name}, which is outside the working folder`,
      `give a path under ${cwd}`,
    );
  };
  const allowed = new Set<string>();
  return {
    target,
    allow: (name) => void allowed.add(name),
    read(name) {
      const files = new Files(cwd);
      const path = named.get(name) ?? files.find(name, folders);
      if (path === undefined) return undefined;
      if (!named.has(name) && !allowed.has(name) && !folders.some((folder) => isUnder(folder, path))) {
        const message = `the design may not read ${name}, which is outside its folders`;
        throw fault('refused-file', message, 'name the file in one plain string, or name its folder with -I');
      }
      return files.bytes(path);
    },
    write: (name, bytes) => writeWhole(target(name), bytes),
    spool: (name) => spoolFor(target(name)),
  };
}
