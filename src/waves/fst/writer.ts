/** Writes what a VCD says as FST, a block at a time. */
import { wordsOfLabels } from '../enumerations.ts';
import type { TraceKind } from '../trace.ts';
import type { VcdDeclaration, VcdListener } from '../vcd-parser.ts';
import { FstByteWriter } from './bytes.ts';
import { BLOCK, ENUM_TABLE, GEOMETRY, HEADER_BYTES, OTHER_LEVELS, RECORD, VARIABLE_TYPES } from './format.ts';

export type Compressors = Readonly<Record<'zlib' | 'gzip', (bytes: Uint8Array) => Uint8Array>>;

interface Variable {
  readonly kind: TraceKind;
  readonly width: number;
  /** From 1. */
  readonly handle: number;
  chain: FstByteWriter;
  /** The place in the block's table of times of its last change. */
  timeIndex: number;
  /** A character for each bit. */
  readonly levels: Uint8Array;
  /** A number, or `levels`. */
  value: number | Uint8Array;
}

const USUAL_BLOCK_BYTES = 1 << 24;
/** A chain shorter than this is not worth a call of zlib. */
const SHORTEST_COMPRESSED = 32;
const [ZERO, ONE, X] = [...'01x'].map((level) => level.charCodeAt(0));
const LOWER_CASE = 32;

const realBytes = (value: number): Uint8Array => new Uint8Array(Float64Array.of(value).buffer);

export class FstWriter implements VcdListener<Variable> {
  readonly #write: (bytes: Uint8Array) => void;
  readonly #compress: Compressors;
  readonly #blockBytes: number;
  readonly #variables: Variable[] = [];
  readonly #hierarchy = new FstByteWriter();
  readonly #tables = new Map<string, number>();
  readonly #blackouts: { readonly time: bigint; readonly on: boolean }[] = [];
  readonly #counts = { scopes: 0, names: 0, blocks: 0 };
  #scopes: readonly string[] = [];
  /** A tick is ten to this power of a second. */
  #exponent = -9;
  #start: number | bigint | undefined;
  #now: number | bigint = 0;
  #block:
    | { start: number | bigint; frame: Uint8Array; times: FstByteWriter; timeIndex: number; size: number }
    | undefined;

  /** The file starts with room for the header that `finish` returns. */
  constructor(write: (bytes: Uint8Array) => void, compress: Compressors, blockBytes = USUAL_BLOCK_BYTES) {
    this.#write = write;
    this.#compress = compress;
    this.#blockBytes = blockBytes;
    write(new Uint8Array(HEADER_BYTES));
  }

  timescale(femtoseconds: bigint): void {
    if (!/^10*$/.test(`${femtoseconds}`)) throw new RangeError('FST takes only a power of ten as its unit of time');
    this.#exponent = `${femtoseconds}`.length - 16;
  }

  declare({ scopes, reference, type, kind, width, labels }: VcdDeclaration, sameAs: Variable | undefined): Variable {
    this.#enter(scopes);
    if (labels) this.#nameValues(wordsOfLabels(labels).join(' '));
    // A `port` would promise the strengths of an extended VCD.
    const typeNumber = VARIABLE_TYPES.indexOf(VARIABLE_TYPES.includes(type) && type !== 'port' ? type : 'wire');
    const length = kind === 'real' ? 8 : kind === 'text' ? 0 : width;
    // The byte after the type is a port's direction, which a VCD does not give.
    this.#hierarchy.byte(typeNumber).byte(0).text(reference).varint(length);
    this.#hierarchy.varint(sameAs?.handle ?? 0);
    this.#counts.names++;
    if (sameAs) return sameAs;
    const [levels, handle] = [new Uint8Array(length).fill(X), this.#variables.length + 1];
    const value = kind === 'real' ? Number.NaN : levels;
    const variable = { kind, width, handle, chain: new FstByteWriter(), timeIndex: 0, levels, value };
    this.#variables.push(variable);
    return variable;
  }

  /** Gives the next variable an enumeration's names. Each table is written once, and then referred to by its number. */
  #nameValues(table: string): void {
    const attribute = (text: string): unknown =>
      this.#hierarchy
        .byte(RECORD.attribute)
        .byte(ENUM_TABLE.type)
        .byte(ENUM_TABLE.subtype)
        .text(text)
        .varint(this.#tables.get(table) as number);
    if (!this.#tables.has(table)) attribute(`enum${this.#tables.set(table, this.#tables.size + 1).size} ${table}`);
    attribute('');
  }

  #enter(scopes: readonly string[]): void {
    let shared = 0;
    while (shared < scopes.length && scopes[shared] === this.#scopes[shared]) shared++;
    for (let depth = this.#scopes.length; depth > shared; depth--) this.#hierarchy.byte(RECORD.endOfScope);
    // Each is a module, with no name for its kind.
    for (const name of scopes.slice(shared)) this.#hierarchy.byte(RECORD.scope).byte(0).text(name).text('');
    this.#counts.scopes += scopes.length - shared;
    this.#scopes = scopes;
  }

  time(ticks: number | bigint): string | undefined {
    if (typeof ticks === 'bigint' && ticks >= 2n ** 64n) return 'more than 2^64 units of time';
    if (this.#block && ticks === this.#now) return undefined;
    if (this.#block && this.#block.size >= this.#blockBytes) this.#endBlock();
    const before = this.#block ? this.#now : 0;
    this.#start ??= ticks;
    this.#now = ticks;
    this.#block ??= { start: ticks, frame: this.#frame(), times: new FstByteWriter(), timeIndex: -1, size: 0 };
    if (typeof ticks === 'number') this.#block.times.varint(ticks - (before as number));
    else this.#block.times.bigVarint(ticks - BigInt(before));
    this.#block.timeIndex++;
    this.#block.size += 2;
    return undefined;
  }

  /** Books a change, and gives how many times have passed since the variable's last. */
  #change(variable: Variable, value: Variable['value'], size: number): number {
    const block = this.#block as { timeIndex: number; size: number };
    const passed = block.timeIndex - variable.timeIndex;
    block.size += 1 + size;
    variable.timeIndex = block.timeIndex;
    variable.value = value;
    return passed;
  }

  number(variable: Variable, value: number): void {
    const { kind, width, chain } = variable;
    if (kind === 'text') {
      const digits = new TextEncoder().encode(value.toString(2));
      this.bytes(variable, digits, 0, digits.length);
      return;
    }
    const passed = this.#change(variable, value, width >> 3);
    if (kind === 'real') chain.varint(2 * passed + 1).bytes(realBytes(value));
    else if (width === 1) chain.varint(4 * passed + 2 * value);
    else {
      chain.varint(2 * passed);
      // Eight bits a byte from the left, so that it is the last byte which may be short.
      const high = (value / 2 ** 32) >>> 0;
      const low = value >>> 0;
      for (let below = width - 8; below > -8; below -= 8) {
        if (below <= 0) chain.byte(low << -below);
        else if (below < 32) chain.byte((low >>> below) | (high << (32 - below)));
        else chain.byte(below < 64 ? high >>> (below - 32) : 0);
      }
    }
  }

  bytes(variable: Variable, bytes: Uint8Array, start: number, end: number): void {
    const { kind, width, chain } = variable;
    if (kind === 'text') {
      const passed = this.#change(variable, variable.value, end - start);
      chain.varint(2 * passed).varint(end - start);
      chain.bytes(bytes.subarray(start, end));
      return;
    }
    // IEEE 1364-2005 18.2.2: a short value is extended with 0, unless it starts with x or z.
    const { levels } = variable;
    const extension = bytes[start] === ONE ? ZERO : bytes[start];
    let others = 0;
    for (let bit = 0, at = end - width; bit < width; bit++, at++) {
      levels[bit] = (at < start ? extension : bytes[at]) | LOWER_CASE;
      others |= (levels[bit] ^ ZERO) >> 1;
    }
    const plain = others === 0;
    const passed = this.#change(variable, levels, plain ? width >> 3 : width);
    if (width === 1 && plain) chain.varint(4 * passed + 2 * (levels[0] & 1));
    else if (width === 1) chain.varint(16 * passed + 2 * OTHER_LEVELS.indexOf(String.fromCharCode(levels[0])) + 1);
    else if (!plain) chain.varint(2 * passed + 1).bytes(levels);
    else {
      chain.varint(2 * passed);
      for (let at = 0; at < width; at += 8) {
        let byte = 0;
        for (let bit = at; bit < at + 8; bit++) byte = (byte << 1) | (bit < width ? levels[bit] & 1 : 0);
        chain.byte(byte);
      }
    }
  }

  dumping(on: boolean): void {
    const [time, last] = [BigInt(this.#now), this.#blackouts.at(-1)];
    if (on === (last?.on ?? true)) return;
    // Readers take one at most for each time.
    if (last?.time === time) this.#blackouts.pop();
    else this.#blackouts.push({ time, on });
  }

  #frame(): Uint8Array {
    const frame = new FstByteWriter();
    for (const { kind, width, value } of this.#variables) {
      if (typeof value !== 'number') frame.bytes(value);
      else if (kind === 'real') frame.bytes(realBytes(value));
      else for (const digit of value.toString(2).padStart(width, '0')) frame.byte(digit.charCodeAt(0));
    }
    return frame.written;
  }

  /** A reader takes equal lengths to mean that it is stored as it is. */
  #packed(bytes: Uint8Array): Uint8Array {
    const packed = bytes.length < SHORTEST_COMPRESSED ? bytes : this.#compress.zlib(bytes);
    return packed.length < bytes.length ? packed : bytes;
  }

  #emit(type: number, { written }: FstByteWriter): void {
    this.#write(new FstByteWriter().byte(type).uint64(8 + written.length).written);
    this.#write(written);
  }

  #endBlock(): void {
    if (!this.#block) return;
    const { start, frame, times, timeIndex } = this.#block;
    const variables = this.#variables;
    const [body, packedFrame] = [new FstByteWriter(), this.#packed(frame)];
    body.uint64(start).uint64(this.#now);
    body.uint64(variables.reduce((sum, { chain }) => sum + chain.length, 0));
    body.varint(frame.length).varint(packedFrame.length).varint(variables.length).bytes(packedFrame);
    body.varint(variables.length);
    const index = this.#addChains(body);
    body.bytes(index).uint64(index.length);
    const packedTimes = this.#packed(times.written);
    body.bytes(packedTimes).uint64(times.length).uint64(packedTimes.length);
    this.#emit(BLOCK.changes, body.uint64(timeIndex + 1));
    this.#counts.blocks++;
    this.#block = undefined;
  }

  /** Gives their index: an odd entry is the distance from the chain before, and an even one passes over variables. */
  #addChains(body: FstByteWriter): Uint8Array {
    const index = new FstByteWriter();
    let [previous, unchanged] = [body.length, 0];
    body.byte('Z'.charCodeAt(0));
    for (const variable of this.#variables) {
      const chain = variable.chain.written;
      if (chain.length === 0) {
        unchanged++;
        continue;
      }
      if (unchanged > 0) index.varint(2 * unchanged);
      index.varint(2 * (body.length - previous) + 1);
      [previous, unchanged] = [body.length, 0];
      const packed = this.#packed(chain);
      body.varint(packed === chain ? 0 : chain.length).bytes(packed);
      variable.chain = new FstByteWriter();
      variable.timeIndex = 0;
    }
    if (unchanged > 0) index.varint(2 * unchanged);
    return index.written;
  }

  /** Writes the rest, and returns the bytes that belong at the start of the file. */
  finish(): Uint8Array {
    const variables = this.#variables;
    if (this.#start === undefined) this.time(0);
    if (variables.length > 0) this.#endBlock();
    const widths = new FstByteWriter();
    for (const { kind, width } of variables) widths.varint(kind === 'real' || kind === 'text' ? GEOMETRY[kind] : width);
    const geometry = new FstByteWriter().uint64(widths.length).uint64(variables.length);
    this.#emit(BLOCK.geometry, geometry.bytes(this.#packed(widths.written)));
    const blackouts = new FstByteWriter().varint(this.#blackouts.length);
    for (const [i, { time, on }] of this.#blackouts.entries())
      blackouts.byte(Number(on)).bigVarint(time - (this.#blackouts[i - 1]?.time ?? 0n));
    if (this.#blackouts.length > 0) this.#emit(BLOCK.blackouts, blackouts);
    this.#enter([]);
    const names = this.#hierarchy.written;
    this.#emit(BLOCK.gzipHierarchy, new FstByteWriter().uint64(names.length).bytes(this.#compress.gzip(names)));
    return this.#header();
  }

  #header(): Uint8Array {
    const { scopes, names, blocks } = this.#counts;
    const header = new FstByteWriter().byte(BLOCK.header).uint64(HEADER_BYTES - 1);
    header.uint64(this.#start ?? 0).uint64(this.#now);
    header.bytes(realBytes(Math.E)).uint64(this.#blockBytes);
    for (const count of [scopes, names, this.#variables.length, blocks]) header.uint64(count);
    header.byte(this.#exponent).text('pinbench');
    return header.bytes(new Uint8Array(HEADER_BYTES - header.length)).written;
  }
}
