import { fault } from '../../diagnostics/diagnostic.ts';

/** The start of a long file, on its way to the disk. It gets the file's name only once it is whole. */
export interface Spool {
  append(bytes: Uint8Array): void;
  /** Gives all that it has taken, and ends. */
  recall(): Uint8Array;
  finish(): void;
}

const LARGEST_HELD = 2 ** 30;
/** A file that is only being added to is held in memory up to this size. */
const SPOOLED_FROM = 2 ** 19;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset);

/** The bytes of a file, which all its handles share. */
export class Content {
  /** What follows the spooled bytes: the first `length` of these. */
  bytes: Uint8Array;
  /** Of `bytes`. */
  view: DataView;
  length: number;
  readonly #name: string;
  #spooled = 0;
  #spool: Spool | undefined;
  #openSpool: (() => Spool | undefined) | undefined;

  constructor(name: string, bytes: Uint8Array, openSpool?: () => Spool | undefined) {
    this.#name = name;
    this.bytes = bytes;
    this.view = viewOf(bytes);
    this.length = bytes.length;
    this.#openSpool = openSpool;
  }

  get size(): number {
    return this.#spooled + this.length;
  }

  /** From now on it is all held in memory. */
  whole(): Uint8Array {
    const spool = this.#spool;
    this.#openSpool = undefined;
    if (spool) {
      this.#checkSize(this.size);
      spool.append(this.bytes.subarray(0, this.length));
      [this.#spool, this.#spooled, this.length] = [undefined, 0, this.size];
      this.bytes = spool.recall();
      this.view = viewOf(this.bytes);
    }
    return this.bytes.subarray(0, this.length);
  }

  /** Sees that so many bytes fit after `length`. */
  makeRoom(count: number): void {
    if (this.length + count > this.bytes.length) this.#spoolOrGrow(count);
  }

  #spoolOrGrow(count: number): void {
    if (this.length >= SPOOLED_FROM && this.#openSpool) this.#spoolHeld(this.#openSpool);
    const end = this.length + count;
    if (end <= this.bytes.length) return;
    this.#checkSize(end);
    const larger = new Uint8Array(Math.min(2 * end, LARGEST_HELD));
    larger.set(this.bytes.subarray(0, this.length));
    this.bytes = larger;
    this.view = viewOf(larger);
  }

  /** Makes so many bytes from a position part of the file, and gives where in `bytes` they begin. */
  reserve(position: number, count: number): number {
    if (position !== this.size) {
      this.whole();
      this.makeRoom(position + count - this.length);
      this.bytes.fill(0, this.length, position);
    } else this.makeRoom(count);
    const start = position - this.#spooled;
    this.length = Math.max(this.length, start + count);
    return start;
  }

  /** Ends a file that is being spooled. Gives false, and does nothing, for any other. */
  finishSpool(): boolean {
    const spool = this.#spool;
    this.#spool = undefined;
    spool?.append(this.bytes.subarray(0, this.length));
    spool?.finish();
    return spool !== undefined;
  }

  #spoolHeld(open: () => Spool | undefined): void {
    this.#spool ??= open();
    if (!this.#spool) {
      this.#openSpool = undefined;
      return;
    }
    this.#spool.append(this.bytes.subarray(0, this.length));
    this.#spooled += this.length;
    this.length = 0;
  }

  #checkSize(size: number): void {
    if (size > LARGEST_HELD) throw fault('over-limit', `${this.#name} would be larger than 1 GB`, 'write less to it');
  }
}
