import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { LIMITS, overLimit } from '../../compiler/limits.ts';
import { SourceFile } from '../../compiler/sources/source-file.ts';
import { fault, type SourcePlace } from '../../diagnostics/diagnostic.ts';
import { nearest } from '../../diagnostics/nearest.ts';
import { type Dependency, type FileOnDisk, inspect, stateOf } from '../dependencies.ts';
import { decodeText } from './decode.ts';

export { SourceFile };

/** All that the front end reads goes through here, which remembers each path that it looked at. */
export class Files {
  readonly cwd: string;
  private readonly seen = new Map<string, FileOnDisk>();
  private readonly decoded = new Map<string, SourceFile>();

  constructor(cwd = '.') {
    this.cwd = resolve(cwd);
  }

  look(path: string): FileOnDisk {
    const found = this.seen.get(path) ?? inspect(path);
    this.seen.set(path, found);
    return found;
  }

  /** A path as messages show it. */
  shown(path: string): string {
    const short = relative(this.cwd, path);
    return short.startsWith('..') || isAbsolute(short) ? path : short || '.';
  }

  /** `from` is where the file was asked for. */
  read(path: string, from?: SourcePlace): SourceFile {
    const known = this.decoded.get(path);
    if (known) return known;
    const file = new SourceFile(this.shown(path), path, decodeText(this.bytes(path, from, LIMITS.fileBytes)));
    this.decoded.set(path, file);
    return file;
  }

  /** The bytes of a data file, which may be larger than a source. */
  bytes(path: string, from?: SourcePlace, most: number = LIMITS.dataFileBytes): Uint8Array {
    const found = this.look(path);
    const name = this.shown(path);
    if (found.kind === 'huge' || (found.kind === 'file' && found.size > most))
      throw overLimit(`${name} has too many bytes`, most, 'split it', from);
    if (found.kind === 'absent') throw fault('missing-file', `there is no file ${name}`, this.mendFor(path), from);
    if (found.kind !== 'file') {
      throw fault('unreadable-file', `${name} cannot be read`, 'check that it is a plain file that you may read', from);
    }
    return found.bytes;
  }

  /**
   * The first of these folders that has a file named in a source. A name written on Windows may have backslashes,
   * the wrong case, or a drive that is not here.
   */
  find(name: string, folders: readonly string[]): string | undefined {
    const portable = name.replaceAll('\\', '/');
    const spellings = [name, portable, ...(/^[a-z]:\//i.test(portable) ? [basename(portable)] : [])];
    const paths = spellings.flatMap((spelling) => folders.map((folder) => resolve(folder, spelling)));
    const isFile = (path: string): boolean => !['absent', 'folder'].includes(this.look(path).kind);
    return paths.find(isFile) ?? paths.map((path) => this.inAnyCase(path)).find(isFile);
  }

  /** A variable of the environment. It is remembered as a file is, so that the cache notices a change. */
  variable(name: string): string | undefined {
    const found = this.look(`$${name}`);
    return found.kind === 'file' ? new TextDecoder().decode(found.bytes) : undefined;
  }

  dependencies(): Dependency[] {
    return [...this.seen].map(([path, found]) => [path, stateOf(found)]);
  }

  filesRead(): string[] {
    return [...this.decoded.keys()];
  }

  private inAnyCase(path: string): string {
    if (this.look(path).kind !== 'absent' || dirname(path) === path) return path;
    const folder = this.inAnyCase(dirname(path));
    const wanted = basename(path).normalize().toLowerCase();
    const name = this.namesIn(folder).find((other) => other.normalize().toLowerCase() === wanted);
    return name === undefined ? path : join(folder, name);
  }

  private namesIn(folder: string): readonly string[] {
    const found = this.look(folder);
    return found.kind === 'folder' ? found.names : [];
  }

  private mendFor(path: string): string {
    const near = nearest(basename(path), this.namesIn(dirname(path)));
    return near
      ? `did you mean ${this.shown(join(dirname(path), near))}?`
      : `check the path, which starts from ${this.cwd}`;
  }
}
