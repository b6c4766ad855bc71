/** Reads an FST file. Only the signals that are shown are unpacked, so a large file opens as quickly as a small one. */
import { fault } from '../../diagnostics/diagnostic.ts';
import { joinBits } from '../buses.ts';
import { labelsOfWords } from '../enumerations.ts';
import { Trace, type TraceKind } from '../trace.ts';
import { kindOf, WIDEST } from '../vcd-parser.ts';
import { signalOf, Waves } from '../waves.ts';
import { FstByteReader } from './bytes.ts';
import { ChangeBlock, type FstVariable } from './changes.ts';
import { BLOCK, ENUM_TABLE, HEADER, HEADER_BYTES, RECORD, VARIABLE_TYPES } from './format.ts';
import { gunzip, unlz4 } from './unpack.ts';

interface Block {
  readonly type: number;
  readonly body: Uint8Array;
}

const CHANGES: readonly number[] = [BLOCK.changes, BLOCK.aliasedChanges, BLOCK.signedAliasedChanges];
const HIERARCHIES: readonly number[] = [BLOCK.gzipHierarchy, BLOCK.lz4Hierarchy, BLOCK.doubleLz4Hierarchy];

/** By its first bytes: no text starts so. */
export const isFst = (bytes: Uint8Array): boolean =>
  (bytes[0] === BLOCK.header || bytes[0] === BLOCK.gzipWrapper) && bytes[1] === 0 && bytes[2] === 0;

function unwrapped(bytes: Uint8Array): Uint8Array {
  if (bytes[0] !== BLOCK.gzipWrapper) return bytes;
  const reader = new FstByteReader(bytes, 9);
  const length = reader.uint64();
  return gunzip(reader.take(), length);
}

/** As far as they are whole. */
function blocksOf(bytes: Uint8Array): Block[] {
  const blocks: Block[] = [];
  for (const reader = new FstByteReader(bytes); reader.at + 9 <= bytes.length; ) {
    const [type, length] = [reader.byte(), reader.uint64() - 8];
    if (length < 0 || reader.at + length > bytes.length) break;
    blocks.push({ type, body: reader.take(length) });
  }
  return blocks;
}

function hierarchyOf({ type, body }: Block): FstByteReader {
  const reader = new FstByteReader(body);
  const length = reader.uint64();
  if (type !== BLOCK.doubleLz4Hierarchy)
    return new FstByteReader((type === BLOCK.gzipHierarchy ? gunzip : unlz4)(reader.take(), length));
  const middleLength = reader.varint();
  return new FstByteReader(unlz4(unlz4(reader.take(), middleLength), length));
}

class FstReader {
  readonly waves = new Waves();
  readonly #name: string;
  readonly #blocks: ChangeBlock[] = [];
  readonly #variables: { kind: TraceKind; width: number; trace: () => Trace }[] = [];
  #frameBytes = 0;

  constructor(bytes: Uint8Array, name: string) {
    const { waves } = this;
    this.#name = name;
    const blocks = blocksOf(bytes);
    const hierarchy = blocks.find(({ type }) => HIERARCHIES.includes(type));
    if (!hierarchy) {
      const mend = 'let the simulation end, since FST has them last';
      throw fault('bad-waveform', `${name} is cut off before the names of its signals`, mend);
    }
    const header = new DataView(new FstByteReader(bytes).take(HEADER_BYTES).buffer, bytes.byteOffset);
    const littleEndian = header.getFloat64(HEADER.e, true) === Math.E;
    const exponent = header.getInt8(HEADER.timescale);
    if (exponent < -15) throw new RangeError('its unit of time is under a femtosecond');
    const start = header.getBigUint64(HEADER.start);
    waves.tick = 10n ** BigInt(15 + exponent);
    waves.origin = start + header.getBigInt64(HEADER.timeZero);
    for (const { type, body } of blocks) {
      if (type === BLOCK.blackouts) this.#readBlackouts(new FstByteReader(body), start);
      if (!CHANGES.includes(type) || waves.notes.length > 0) continue;
      this.#attempt('it is shown only up to there', () => {
        const block = new ChangeBlock(type, body, start, littleEndian);
        this.#blocks.push(block);
        waves.end = block.end;
      });
    }
    this.#readNames(hierarchyOf(hierarchy));
  }

  /** Gives whether it went well. */
  #attempt(consequence: string, step: () => void): boolean {
    try {
      step();
      return true;
    } catch (error) {
      this.waves.notes.push(`${this.#name}: part of the file cannot be read (${causeOf(error)}), so ${consequence}`);
      return false;
    }
  }

  #readBlackouts(reader: FstByteReader, start: bigint): void {
    for (let [count, time] = [reader.varint(), 0n]; count > 0; count--) {
      const on = reader.byte() !== 0;
      time += reader.bigVarint();
      this.waves.setDumping(on, Number(time - start));
    }
  }

  #readNames(reader: FstByteReader): void {
    let scopes: readonly string[] = [];
    const tables = new Map<number, readonly string[]>();
    let table: readonly string[] = [];
    while (!reader.done) {
      const tag = reader.byte();
      if (tag === RECORD.endOfScope) scopes = scopes.slice(0, -1);
      else if (tag === RECORD.scope) {
        reader.skip(1);
        scopes = [...scopes, reader.text()];
        reader.text();
      } else if (tag === RECORD.attribute) {
        const [type, subtype, text, number] = [reader.byte(), reader.byte(), reader.text(), reader.varint()];
        if (type !== ENUM_TABLE.type || subtype !== ENUM_TABLE.subtype) continue;
        if (text) tables.set(number, text.split(' ').slice(1));
        else table = tables.get(number) ?? [];
      } else if (tag !== RECORD.endOfAttribute) {
        reader.skip(1);
        const [reference, length, alias] = [reader.text(), reader.varint(), reader.varint()];
        if (tag >= VARIABLE_TYPES.length || length > WIDEST || alias > this.#variables.length)
          throw new RangeError('a signal is declared wrongly');
        if (alias === 0) this.#addVariable(VARIABLE_TYPES[tag], length, reference);
        const { kind, width, trace } = this.#variables[(alias || this.#variables.length) - 1];
        this.waves.signals.push(
          signalOf({ scopes, reference, kind, width, labels: labelsOfWords(table, width) }, trace),
        );
        table = [];
      }
    }
  }

  #addVariable(type: string, length: number, name: string): void {
    const kind = length === 0 && kindOf(type) !== 'real' ? 'text' : kindOf(type);
    const width = kind === 'real' ? 64 : Math.max(1, length);
    const [index, place] = [this.#variables.length, this.#frameBytes];
    this.#frameBytes += kind === 'real' ? 8 : kind === 'text' ? 0 : length;
    let made: Trace | undefined;
    const trace = (): Trace => (made ??= this.#load({ index, place, trace: new Trace(kind, width) }, name));
    this.#variables.push({ kind, width, trace });
  }

  #load(variable: FstVariable, name: string): Trace {
    const isWhole = this.#attempt(`${name} is left empty`, () => {
      this.#blocks[0]?.addStart(variable);
      for (const block of this.#blocks) block.addChanges(variable);
    });
    if (!isWhole) variable.trace.clear();
    return variable.trace;
  }
}

/** Wrong bytes give a RangeError here, and in fflate an error with a number for its code. */
function causeOf(error: unknown): string {
  if (error instanceof RangeError || typeof (error as { code?: unknown }).code === 'number')
    return (error as Error).message;
  throw error;
}

export function readFst(bytes: Uint8Array, name: string): Waves {
  let waves: Waves;
  try {
    ({ waves } = new FstReader(unwrapped(bytes), name));
  } catch (error) {
    throw fault('bad-waveform', `${name} is a damaged FST file: ${causeOf(error)}`, 'write it again');
  }
  if (waves.signals.length === 0) throw fault('bad-waveform', `${name} declares no signals`, 'dump some');
  waves.signals = joinBits(waves.signals);
  return waves;
}
