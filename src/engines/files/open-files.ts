/** The only files that a design can reach. One that it writes appears whole, when it is closed. */
import { Content, type Spool } from './content.ts';

export interface FileSystem {
  read(name: string): Uint8Array | undefined;
  /** Where a file of this name would go, if there is a disk. Throws if the design may not write there. */
  target(name: string): string | undefined;
  write(name: string, bytes: Uint8Array): void;
  spool?(name: string): Spool | undefined;
  /** Lets the design read a file of this name wherever it is, since the user has named it. */
  allow?(name: string): void;
}

export class OpenFile {
  readonly name: string;
  /** As for C's `fopen`. */
  readonly mode: string;
  readonly isWritable: boolean;
  isOpen = true;
  position = 0;
  /** A read has run past the end. */
  isAtEnd = false;
  /** Bytes that `$ungetc` has put back, the next to be read last. */
  readonly returned: number[] = [];
  readonly #content: Content;
  readonly #appends: boolean;

  constructor(name: string, mode: string, content: Content) {
    this.name = name;
    this.mode = mode;
    this.isWritable = /[wa+]/.test(mode);
    this.#content = content;
    this.#appends = mode[0] === 'a';
  }

  get content(): Uint8Array {
    return this.#content.whole();
  }

  get size(): number {
    return this.#content.size;
  }

  read(most: number): Uint8Array {
    const part = this.content.subarray(this.position, this.position + most);
    this.position += part.length;
    return part;
  }

  /** -1 at the end. */
  readByte(): number {
    if (this.returned.length > 0) return this.returned.pop() as number;
    this.isAtEnd = this.position >= this.#content.length;
    return this.isAtEnd ? -1 : this.#content.bytes[this.position++];
  }

  write(part: Uint8Array): void {
    const start = this.#reserve(part.length);
    this.#content.bytes.set(part, start);
  }

  /** Each character is a byte. */
  writeText(text: string): void {
    const start = this.#reserve(text.length);
    const { bytes } = this.#content;
    for (let at = 0; at < text.length; at++) bytes[start + at] = text.charCodeAt(at);
  }

  /** For a writer that fills in up to `most` bytes itself, and then calls `endAt`. None unless it is at the file's end. */
  roomAtEnd(most: number): Content | undefined {
    const content = this.#content;
    if (!this.#appends && this.position !== content.size) return undefined;
    content.makeRoom(most);
    return content;
  }

  endAt(length: number): void {
    this.#content.length = length;
    this.position = this.#content.size;
  }

  /** Moves past so many bytes, and gives where they go. */
  #reserve(length: number): number {
    const position = this.#appends ? this.#content.size : this.position;
    this.position = position + length;
    return this.#content.reserve(position, length);
  }

  /** Gives whether its content is now on the disk alone. */
  close(system: FileSystem): boolean {
    this.isOpen = false;
    if (this.#content.finishSpool()) return true;
    if (this.isWritable) system.write(this.name, this.content);
    return false;
  }
}

/** Past standard input, output and error. */
const FIRST_DESCRIPTOR = 3;

export class OpenFiles {
  readonly #system: FileSystem;
  readonly #open = new Map<number, OpenFile>();
  /** What this run has written, which it reads back in place of what was there. */
  readonly #written = new Map<string, Content>();

  constructor(system: FileSystem) {
    this.#system = system;
  }

  read(name: string): Uint8Array | undefined {
    return this.#written.get(keyOf(name))?.whole() ?? this.#system.read(name);
  }

  /**
   * With the modes of C's `fopen`. Gives the lowest free descriptor, or none if there is no such file. `memory`:
   * Verilator is to fill an associative array from it.
   */
  open(name: string, mode: string, memory = false): number | undefined {
    const writes = /[wa+]/.test(mode);
    if (writes) this.#system.target(name);
    let content = memory ? undefined : this.#written.get(keyOf(name));
    content?.whole();
    if (content && mode[0] === 'w') content.length = 0;
    if (!content) {
      const found = mode[0] === 'w' ? undefined : this.read(name);
      if (!found && mode[0] === 'r') return undefined;
      const isOnlyWritten = writes && !mode.includes('+');
      const openSpool = isOnlyWritten ? () => this.#system.spool?.(name) : undefined;
      content = new Content(name, new Uint8Array(found ?? []), openSpool);
    }
    const file = new OpenFile(name, mode, content);
    if (mode[0] === 'a') file.position = content.length;
    if (memory) {
      // Verilator drops a last word that no line end follows.
      file.position = content.length;
      file.write(Uint8Array.of(10));
      file.position = 0;
    }
    if (writes) this.#written.set(keyOf(name), content);
    let descriptor = FIRST_DESCRIPTOR;
    while (this.#open.has(descriptor)) descriptor++;
    this.#open.set(descriptor, file);
    return descriptor;
  }

  get(descriptor: number): OpenFile | undefined {
    return this.#open.get(descriptor);
  }

  close(descriptor: number): void {
    const file = this.#open.get(descriptor);
    this.#open.delete(descriptor);
    if (file?.close(this.#system)) this.#written.delete(keyOf(file.name));
  }

  closeAll(): void {
    for (const descriptor of this.#open.keys()) this.close(descriptor);
  }
}

/** `./log.txt` and `log.txt` are one file. */
const keyOf = (name: string): string => name.replaceAll('\\', '/').replace(/(^|\/)(\.\/+)+/g, '$1');
