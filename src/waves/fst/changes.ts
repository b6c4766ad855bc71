/** One block of changes of an FST file. A variable's chain is unpacked only when it is asked for. */
import type { Trace } from '../trace.ts';
import { FstByteReader } from './bytes.ts';
import { BLOCK, OTHER_LEVELS } from './format.ts';
import { stored, type Unpack, unfastlz, unlz4, unzlib } from './unpack.ts';

export interface FstVariable {
  /** From 0. */
  readonly index: number;
  /** Where its value lies in a frame. */
  readonly place: number;
  readonly trace: Trace;
}

const UNPACKERS: Readonly<Record<string, Unpack | undefined>> = { 4: unlz4, F: unfastlz };
const LEVELS = new TextEncoder().encode(OTHER_LEVELS);
const ZERO = 48;
/** The lengths of the table of times, packed and not, and its count. */
const TAIL_BYTES = 24;

/** Gives each variable's chain, in any of the three forms of the index. Variables with equal chains may share one. */
function chainsOf(type: number, index: FstByteReader, chains: Uint8Array, count: number): (Uint8Array | undefined)[] {
  const starts: number[] = [];
  /** For each variable, its place in `starts`. */
  const places: (number | undefined)[] = [];
  let alias = 0;
  const addChain = (distance: number): unknown => places.push(starts.push((starts.at(-1) ?? 0) + distance) - 1);
  while (!index.done) {
    if (type === BLOCK.signedAliasedChanges && index.bytes[index.at] & 1) {
      const entry = Math.floor(index.signedVarint() / 2);
      // Zero repeats the last alias.
      if (entry < 0) alias = -entry;
      if (entry > 0) addChain(entry);
      else places.push(places[alias - 1]);
      continue;
    }
    const entry = index.varint();
    if (entry % 2 === 1) addChain((entry - 1) / 2);
    else if (entry === 0) places.push(places[index.varint() - 1]);
    else places.length = Math.min(count, places.length + entry / 2);
  }
  return places.map((place) => (place === undefined ? undefined : chains.subarray(starts[place], starts[place + 1])));
}

function addPacked(trace: Trace, time: number, chain: FstByteReader): void {
  const { width } = trace;
  const [bytes, start] = [chain.bytes, chain.skip(Math.ceil(width / 8))];
  if (width <= 48) {
    let value = 0;
    for (let at = start; at < chain.at; at++) value = 256 * value + bytes[at];
    trace.addNumber(time, value / (1 << (-width & 7)));
    return;
  }
  const digits = new Uint8Array(width);
  for (let bit = 0; bit < width; bit++) digits[bit] = ZERO | ((bytes[start + (bit >> 3)] >> (~bit & 7)) & 1);
  trace.addLevels(time, digits);
}

export class ChangeBlock {
  /** In ticks since the origin. */
  readonly end: number;
  readonly #start: number;
  readonly #littleEndian: boolean;
  readonly #frame: () => Uint8Array;
  readonly #times: () => Float64Array;
  readonly #chains: readonly (Uint8Array | undefined)[];
  readonly #unpack: Unpack;

  constructor(type: number, body: Uint8Array, origin: bigint, littleEndian: boolean) {
    const head = new FstByteReader(body);
    [this.#start, this.end] = [head.bigUint64(), head.bigUint64()].map((time) => Number(time - origin));
    if (this.#start < 0 || this.end < this.#start) throw new RangeError('a time is wrong');
    if (this.end > Number.MAX_SAFE_INTEGER) throw new RangeError('it spans more than 2^53 units of time');
    this.#littleEndian = littleEndian;
    head.skip(8);
    const [frameLength, packedFrameLength] = [head.varint(), head.varint(), head.varint()];
    const packedFrame = head.take(packedFrameLength);
    let frame: Uint8Array | undefined;
    this.#frame = () => (frame ??= stored(packedFrame, frameLength));
    const count = head.varint();
    this.#unpack = UNPACKERS[String.fromCharCode(body[head.at])] ?? unzlib;

    const tail = new FstByteReader(body, body.length - TAIL_BYTES);
    const [timesLength, packedTimesLength, timeCount] = [tail.uint64(), tail.uint64(), tail.uint64()];
    const indexEnd = body.length - TAIL_BYTES - packedTimesLength - 8;
    const middle = new FstByteReader(body, indexEnd);
    const indexLength = middle.uint64();
    const packedTimes = middle.take(packedTimesLength);
    let times: Float64Array | undefined;
    this.#times = () => (times ??= timesOf(stored(packedTimes, timesLength), timeCount, origin));
    const chains = head.take(indexEnd - indexLength - head.at);
    this.#chains = chainsOf(type, new FstByteReader(head.take(indexLength)), chains, count);
  }

  /** Adds the value that the variable has as the block starts. */
  addStart({ place, trace }: FstVariable): void {
    // Where changes come at that very time, the frame is only what was there before anything was recorded.
    if (trace.kind === 'text' || trace.kind === 'event' || this.#times()[0] === this.#start) return;
    const frame = new FstByteReader(this.#frame(), place);
    if (trace.kind === 'real') trace.addNumber(this.#start, this.#real(frame));
    else trace.addLevels(this.#start, frame.take(trace.width));
  }

  addChanges({ index, trace }: FstVariable): void {
    const packed = new FstByteReader(this.#chains[index] ?? new Uint8Array(0));
    if (packed.done) return;
    const length = packed.varint();
    const chain = new FstByteReader(length === 0 ? packed.take() : this.#unpack(packed.take(), length));
    const [times, { kind, width }] = [this.#times(), trace];
    const isBit = width === 1 && (kind === 'bits' || kind === 'event');
    for (let timeIndex = 0; !chain.done; ) {
      // The low bit tells 0s and 1s from other levels. A single bit's level follows, and then the times passed.
      const code = chain.varint();
      const isPlain = (code & 1) === 0;
      timeIndex += code >>> (isBit ? (isPlain ? 2 : 4) : 1);
      if (timeIndex >= times.length) throw new RangeError('a time is wrong');
      const [time, level] = [times[timeIndex], (code >> 1) & 7];
      if (isBit && isPlain) trace.addNumber(time, level & 1);
      else if (isBit) trace.addBytes(time, LEVELS, level, level + 1);
      else if (kind === 'text') trace.addBytes(time, chain.bytes, chain.skip(chain.varint()), chain.at);
      else if (kind === 'real') trace.addNumber(time, this.#real(chain));
      else if (isPlain) addPacked(trace, time, chain);
      else trace.addLevels(time, chain.take(width));
    }
  }

  #real(reader: FstByteReader): number {
    const { buffer, byteOffset } = reader.take(8);
    return new DataView(buffer, byteOffset).getFloat64(0, this.#littleEndian);
  }
}

/** The table holds the first time, and then the steps. */
function timesOf(table: Uint8Array, count: number, origin: bigint): Float64Array {
  const reader = new FstByteReader(table);
  const times = new Float64Array(Math.min(count, table.length));
  for (let i = 0; i < times.length; i++)
    times[i] = i === 0 ? Number(reader.bigVarint() - origin) : times[i - 1] + reader.varint();
  return times;
}
