/** What the managers of all buses share: a test's reads and writes, cut into bursts, and their endings. */

import { fault, type PinbenchError } from '../../../diagnostics/diagnostic.ts';
import { bitLength } from '../../../values/bits.ts';
import { inRange, oneOf, wholeInRange } from '../../options.ts';
import type { ClockedBus } from '../clocked.ts';
import { fittedWord, hex, spanText, type Words, wordsOf } from '../common.ts';
import {
  alignedDown,
  BOUNDARY,
  type BurstKind,
  type BurstShape,
  beatLanes,
  bytesOf,
  LONGEST_FIXED,
  safeNumber,
  strobesOf,
  WRAP_LENGTHS,
  wordOf,
} from './burst.ts';
import { MOST_BYTES } from './memory.ts';
import type { BusMonitor, BusResponse } from './monitor.ts';
import type { BusOptions } from './ports.ts';

export interface BusManagerOptions extends BusOptions {
  /** The chance, drawn from the seed, of a wait on each cycle of each handshake. Default 0. */
  readonly stall?: number;
  /** After this many cycles with no response, the calls that are waiting fail. Default 10,000. */
  readonly timeout?: number;
}

/** Each needs its wire on the bus. */
export interface AccessOptions {
  /** AxPROT or PPROT. Default 0. */
  readonly prot?: number;
  /** AXI4. Default 0. */
  readonly id?: number;
  /** AXI4. Default `'incr'`. */
  readonly burst?: BurstKind;
  /** AXI4: the bytes of a beat. Default: all of the bus. */
  readonly size?: number;
}

/** Addresses count bytes. Each call ends on the edge that takes its last response, and throws if one is an error. */
export interface BusManager extends BusMonitor {
  /** A word as wide as the bus, at a multiple of its size. */
  read(address: number, options?: AccessOptions): Promise<number>;
  readBig(address: number, options?: AccessOptions): Promise<bigint>;
  /** `strobes` has a bit for each byte to write. */
  write(
    address: number,
    value: number | bigint,
    options?: AccessOptions & { readonly strobes?: number | bigint },
  ): Promise<void>;
  /** Any count at any address, in as many transfers or bursts as it takes. */
  readBytes(address: number, count: number, options?: AccessOptions): Promise<Uint8Array>;
  writeBytes(address: number, bytes: Words, options?: AccessOptions): Promise<void>;
}

/** What the wires of one direction of a bus can express. */
export interface Reach {
  readonly addressBits: number;
  readonly partialWords: boolean;
  readonly protBits?: number;
  readonly idBits?: number;
  readonly longestBurst?: number;
  readonly kinds?: readonly BurstKind[];
  readonly narrow?: boolean;
}

export interface Burst extends BurstShape {
  readonly operation: BusOperation;
  /** One for each beat. A read fills them in. */
  readonly data: bigint[];
  readonly strobes: bigint[];
}

/** One call of a test. */
export interface BusOperation {
  readonly write: boolean;
  readonly description: string;
  readonly prot: number;
  readonly id: number;
  readonly bursts: Burst[];
  /** Some of it has been on the wires. */
  started: boolean;
  /** How many of its bursts have had their response. */
  done: number;
  error?: PinbenchError;
  settle(): void;
}

export class Operations {
  /** Those that have not ended, oldest first. */
  readonly pending: BusOperation[] = [];
  /** Says what the bus is waiting for, when time is up. */
  waitingFor: () => string = () => 'a response';
  /** Called for an operation that a reset has ended, or whose time is up. Says whether it is off the wires now. */
  abandon: (operation: BusOperation) => boolean = () => true;
  readonly #bus: ClockedBus;
  readonly #lanes: number;
  readonly #stall: number;
  readonly #timeout: number;
  #quietCycles = 0;

  constructor(bus: ClockedBus, lanes: number, { stall = 0, timeout = 10_000 }: BusManagerOptions) {
    this.#bus = bus;
    this.#lanes = lanes;
    this.#stall = inRange(`the stall of ${bus.site.name}`, stall, 0, 0.999);
    this.#timeout = inRange(`the timeout of ${bus.site.name}`, timeout, 1, Number.POSITIVE_INFINITY);
    bus.onEdge.push(() => this.#watch());
  }

  stalls(): boolean {
    return this.#bus.site.random.chance(this.#stall);
  }

  /** Something has passed on the bus. */
  progress(): void {
    this.#quietCycles = 0;
  }

  /** Notes a response. An error fails the operation when that ends. */
  answer(operation: BusOperation, address: number, response: BusResponse): void {
    this.progress();
    if (response === 'okay' || response === 'exokay') return;
    const cause = `was answered with ${response.toUpperCase()} at ${hex(address)}`;
    this.#fail(operation, 'bus-error', cause, 'check the address, and what the subordinate allows there');
  }

  end(operation: BusOperation): void {
    this.pending.splice(this.pending.indexOf(operation), 1);
    operation.settle();
  }

  #fail(operation: BusOperation, code: string, cause: string, mend: string): void {
    const { name, now } = this.#bus.site;
    operation.error ??= fault(code, `${name} at ${spanText(now)}: ${operation.description} ${cause}`, mend);
  }

  #watch(): void {
    const { inReset } = this.#bus;
    for (const operation of inReset ? this.pending.filter(({ started }) => started) : []) {
      this.#fail(operation, 'bus-reset', 'was cut short by a reset', 'await it before the reset');
      this.end(operation);
    }
    if (this.pending.length === 0) this.progress();
    else if (++this.#quietCycles > this.#timeout) {
      const cause = `has waited ${this.#timeout} cycles for ${inReset ? 'the reset to end' : this.waitingFor()}`;
      for (const operation of [...this.pending]) {
        this.#fail(operation, 'bus-timeout', cause, 'check the address and the reset, or raise timeout');
        if (!operation.started || this.abandon(operation)) this.end(operation);
        else operation.settle();
      }
      this.progress();
    }
  }

  /** Cuts bytes into bursts, and gives each beat the lanes that it uses. */
  #plan(operation: BusOperation, start: number, count: number, reach: Reach, options: AccessOptions): void {
    const lanes = this.#lanes;
    const { name } = this.#bus.site;
    const sizes = Array.from({ length: reach.narrow ? Math.log2(lanes) + 1 : 1 }, (_, halvings) => lanes >> halvings);
    const size = oneOf(`the size of a beat on ${name}`, options.size ?? lanes, sizes);
    const kind = oneOf<BurstKind>(`a burst on ${name}`, options.burst ?? 'incr', reach.kinds ?? ['incr']);
    const longest = Math.min(reach.longestBurst ?? 1, kind === 'incr' ? Number.POSITIVE_INFINITY : LONGEST_FIXED);
    if (kind === 'wrap' && (start % size !== 0 || !WRAP_LENGTHS.includes(count / size) || count / size > longest)) {
      const mend = `give 2, 4, 8 or 16 beats of ${size} bytes, at a multiple of ${size}`;
      throw fault('bad-argument', `${operation.description} cannot be a wrapping burst`, mend);
    }
    if (start + (kind === 'incr' ? count : 1) > 2 ** reach.addressBits) {
      const mend = `its last address is ${hex(2 ** reach.addressBits - 1)}`;
      throw fault('bad-argument', `${operation.description} is outside the addresses of ${name}`, mend);
    }
    for (let done = 0; done < count; ) {
      const address = kind === 'incr' ? start + done : start;
      const skipped = address % size;
      const wanted = kind === 'fixed' ? (count - done) / (size - skipped) : (skipped + count - done) / size;
      const room = kind === 'incr' ? (BOUNDARY - (alignedDown(address, size) % BOUNDARY)) / size : longest;
      const shape = { address, size, kind, beats: Math.min(Math.ceil(wanted), longest, room) };
      const strobes = Array.from({ length: shape.beats }, (_, beat) => {
        const [first, most] = beatLanes(shape, beat, lanes);
        const used = Math.min(most, count - done);
        done += used;
        return strobesOf(first, used);
      });
      operation.bursts.push({ ...shape, operation, strobes, data: [] });
    }
  }

  /** Calls back with each beat's first lane, and with the place of its bytes among all of the operation's. */
  #eachBeat(
    operation: BusOperation,
    visit: (burst: Burst, beat: number, shift: bigint, from: number, to: number) => void,
  ): void {
    let done = 0;
    for (const burst of operation.bursts) {
      for (const [beat, strobes] of burst.strobes.entries()) {
        const [first] = beatLanes(burst, beat, this.#lanes);
        const used = bitLength(strobes) - first;
        visit(burst, beat, BigInt(8 * first), done, done + used);
        done += used;
      }
    }
  }

  handle(monitor: BusMonitor, reaches: { readonly read?: Reach; readonly write?: Reach }): BusManager {
    const { site } = this.#bus;
    const lanes = this.#lanes;

    const prepare = (
      direction: 'read' | 'write',
      address: number,
      count: number,
      options: AccessOptions,
    ): BusOperation => {
      const reach = reaches[direction];
      if (!reach)
        throw fault('bad-argument', `${site.name} cannot ${direction}`, `give it the bus's ${direction} wires`);
      wholeInRange(`an address on ${site.name}`, address, 0, Number.MAX_SAFE_INTEGER);
      wholeInRange(`a count of bytes on ${site.name}`, count, 0, MOST_BYTES);
      const operation: BusOperation = {
        write: direction === 'write',
        description: `the ${direction} of ${count} byte${count === 1 ? '' : 's'} at ${hex(address)}`,
        prot: wholeInRange(`prot on ${site.name}`, options.prot ?? 0, 0, 2 ** (reach.protBits ?? 0) - 1),
        id: wholeInRange(`an id on ${site.name}`, options.id ?? 0, 0, 2 ** (reach.idBits ?? 0) - 1),
        bursts: [],
        started: false,
        done: 0,
        settle: () => {},
      };
      this.#plan(operation, address, count, reach, options);
      return operation;
    };
    const run = (operation: BusOperation): Promise<void> =>
      site.waitFor(`${operation.description} on ${site.name}`, (wake, fail) => {
        operation.settle = () => {
          operation.settle = () => {};
          if (operation.error) fail(operation.error);
          else wake();
        };
        if (operation.bursts.length === 0) wake();
        else this.pending.push(operation);
        return undefined;
      });
    const aligned = (address: number): number => {
      if (wholeInRange(`an address on ${site.name}`, address, 0, Number.MAX_SAFE_INTEGER) % lanes === 0) return address;
      const mend = `addresses count bytes: give a multiple of ${lanes}, or use readBytes and writeBytes`;
      throw fault('bad-argument', `no word of ${site.name} starts at ${hex(address)}`, mend);
    };
    const write = (address: number, bytes: Uint8Array, options: AccessOptions, mask = -1n): Promise<void> => {
      const operation = prepare('write', address, bytes.length, options);
      this.#eachBeat(operation, (burst, beat, shift, from, to) => {
        burst.data[beat] = wordOf(bytes.subarray(from, to)) << shift;
      });
      for (const { strobes } of operation.bursts) {
        for (const beat of strobes.keys()) strobes[beat] &= mask;
        if (reaches.write?.partialWords || strobes.every((used) => used === strobesOf(0, lanes))) continue;
        const mend = 'write whole words, or give the bus its byte strobes';
        throw fault('bad-argument', `${site.name} cannot write part of a word`, mend);
      }
      return run(operation);
    };
    const readBytes = async (address: number, count: number, options: AccessOptions = {}): Promise<Uint8Array> => {
      const operation = prepare('read', address, count, options);
      await run(operation);
      const bytes = new Uint8Array(count);
      this.#eachBeat(operation, ({ data }, beat, shift, from, to) =>
        bytes.set(bytesOf(data[beat] >> shift, to - from), from),
      );
      return bytes;
    };
    const readBig = async (address: number, options?: AccessOptions): Promise<bigint> =>
      wordOf(await readBytes(aligned(address), lanes, options));

    return {
      ...monitor,
      read: async (address, options) =>
        safeNumber(await readBig(address, options), `the word at ${hex(address)}`, 'use readBig'),
      readBig,
      write(address, value, options = {}) {
        const bytes = bytesOf(fittedWord(value, 8 * lanes, site.name), lanes);
        const mask = fittedWord(options.strobes ?? strobesOf(0, lanes), lanes, `the strobes of ${site.name}`);
        return write(aligned(address), bytes, options, mask);
      },
      readBytes,
      writeBytes: (address, bytes, options = {}) => write(address, Uint8Array.from(wordsOf(site, bytes, 8)), options),
    };
  }
}
