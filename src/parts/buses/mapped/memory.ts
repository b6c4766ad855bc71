/** The storage behind the memory of every bus. */
import { fault } from '../../../diagnostics/diagnostic.ts';
import type { Site } from '../../../kernel/component.ts';
import { inRange, wholeInRange } from '../../options.ts';
import { fittedWord, hex, type Words, wordsOf } from '../common.ts';
import { alignedDown, bytesOf, safeNumber, wordOf } from './burst.ts';
import type { Beat, BusMonitor } from './monitor.ts';
import type { BusOptions } from './ports.ts';

export interface BusMemoryOptions extends BusOptions {
  /** The first address. Default 0. */
  readonly base?: number;
  /** In bytes. Default: all addresses from `base` up. A transfer outside gets an error response. */
  readonly size?: number;
  /** The chance, drawn from the seed, of a wait on each cycle of each handshake. Default 0. */
  readonly stall?: number;
}

/** A test reads and fills it at once, without the bus. It starts as zeros. */
export interface BusMemory extends BusMonitor {
  /** A word as wide as the bus. */
  read(address: number): number;
  readBig(address: number): bigint;
  write(address: number, value: number | bigint): void;
  readBytes(address: number, count: number): Uint8Array;
  writeBytes(address: number, bytes: Words): void;
}

const PAGE = 4096;
export const MOST_BYTES = 2 ** 28;

export class BusMemoryStorage {
  readonly #site: Site;
  readonly #lanes: number;
  readonly #base: number;
  readonly #end: number;
  readonly #stall: number;
  /** Only those that have been written. */
  readonly #pages = new Map<number, Uint8Array>();

  constructor(site: Site, lanes: number, { base = 0, size, stall = 0 }: BusMemoryOptions) {
    const most = Number.MAX_SAFE_INTEGER;
    this.#site = site;
    this.#lanes = lanes;
    this.#base = wholeInRange(`the base of ${site.name}`, base, 0, most);
    this.#end = size === undefined ? most : base + wholeInRange(`the size of ${site.name}`, size, 1, most - base);
    this.#stall = inRange(`the stall of ${site.name}`, stall, 0, 1);
    if (base % lanes !== 0 || (size ?? 0) % lanes !== 0) {
      throw fault(
        'bad-argument',
        `${site.name} must hold whole words`,
        `give a base and a size in multiples of ${lanes}`,
      );
    }
  }

  stalls(): boolean {
    return this.#site.random.chance(this.#stall);
  }

  holds(address: number, count = 1): boolean {
    return address >= this.#base && address + count <= this.#end;
  }

  /** For a transfer outside the memory, on a bus that has no wire to say so. */
  outside(address: number): [cause: string, mend: string] {
    return [`${hex(address)} is outside the memory, and the bus has no error response`, 'check its base and its size'];
  }

  /** The whole word of the bus that holds this address. */
  load(address: number): bigint {
    return wordOf(this.#get(alignedDown(address, this.#lanes), this.#lanes));
  }

  store(address: number, { data, strobes }: Beat): void {
    const start = alignedDown(address, this.#lanes);
    for (const [lane, byte] of bytesOf(data, this.#lanes).entries()) {
      if ((strobes >> BigInt(lane)) & 1n) this.#set(start + lane, byte);
    }
  }

  #get(address: number, count: number): Uint8Array {
    const byteAt = (at: number): number => this.#pages.get(Math.floor(at / PAGE))?.[at % PAGE] ?? 0;
    return Uint8Array.from({ length: count }, (_, offset) => byteAt(address + offset));
  }

  #set(address: number, byte: number): void {
    const index = Math.floor(address / PAGE);
    const page = this.#pages.get(index) ?? new Uint8Array(PAGE);
    this.#pages.set(index, page);
    page[address % PAGE] = byte;
  }

  handle(monitor: BusMonitor): BusMemory {
    const site = this.#site;
    const check = (address: number, count: number): void => {
      wholeInRange(`an address of ${site.name}`, address, 0, Number.MAX_SAFE_INTEGER);
      if (this.holds(address, wholeInRange(`a count of bytes of ${site.name}`, count, 0, MOST_BYTES))) return;
      const message = `${site.name} does not hold ${count} bytes at ${hex(address)}`;
      throw fault('bad-argument', message, `its addresses are ${hex(this.#base)} to ${hex(this.#end - 1)}`);
    };
    const readBytes = (address: number, count: number): Uint8Array => {
      check(address, count);
      return this.#get(address, count);
    };
    const writeBytes = (address: number, given: Words): void => {
      const bytes = wordsOf(site, given, 8);
      check(address, bytes.length);
      for (const [offset, byte] of bytes.entries()) this.#set(address + offset, byte);
    };
    const readBig = (address: number): bigint => wordOf(readBytes(address, this.#lanes));
    return {
      ...monitor,
      read: (address) => safeNumber(readBig(address), `the word at ${hex(address)}`, 'use readBig'),
      readBig,
      write: (address, value) =>
        writeBytes(address, bytesOf(fittedWord(value, 8 * this.#lanes, site.name), this.#lanes)),
      readBytes,
      writeBytes,
    };
  }
}
