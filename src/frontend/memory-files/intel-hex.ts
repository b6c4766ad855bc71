/** Intel HEX for a memory. A word begins with its top byte, and addresses count words or bytes. */
import type { SourceFile } from '../../compiler/sources/source-file.ts';
import { badFile, describeRange, type FileWords, holds, type MemoryTarget } from './target.ts';

const [DATA, END, SEGMENT, LINEAR, LAST_TYPE] = [0, 1, 2, 4, 5];
const WRITE_AGAIN = 'write the file again from its source';

interface DataRecord {
  readonly line: number;
  readonly address: number;
  /** In bytes. */
  readonly length: number;
  readonly digits: string;
}

function dataRecordsOf(file: SourceFile): DataRecord[] {
  const records: DataRecord[] = [];
  const lines = file.text.trimEnd().split('\n');
  let base = 0;
  for (const [index, source] of lines.entries()) {
    const text = source.trim();
    if (text === '') continue;
    const refuse = (message: string): Error => badFile(file, index + 1, message, WRITE_AGAIN);
    const pairs = /^:([\da-f]{2}){5,260}$/i.test(text) ? text.slice(1).match(/../g) : undefined;
    const bytes = pairs?.map((pair) => Number.parseInt(pair, 16));
    if (!bytes || bytes.length !== bytes[0] + 5) throw refuse(`this line of ${file.name} is not an Intel HEX record`);
    if (bytes.reduce((sum, byte) => sum + byte) & 0xff)
      throw refuse(`this record of ${file.name} has the wrong checksum`);
    const [length, high, low, type] = bytes;
    const digits = text.slice(9, -2);
    if (type === END) return records;
    if (type > LAST_TYPE) throw refuse(`this record of ${file.name} has the unknown type ${type}`);
    if (type === SEGMENT || type === LINEAR) base = Number.parseInt(`0${digits}`, 16) * (type === SEGMENT ? 16 : 65536);
    if (type === DATA && length > 0)
      records.push({ line: index + 1, address: base + 256 * high + low, length, digits });
  }
  throw badFile(
    file,
    lines.length,
    `${file.name} has no end record (:00000001FF), so it may be cut short`,
    WRITE_AGAIN,
  );
}

/**
 * How many addresses a word takes up. Intel's model counts bytes if the second record is one word's bytes in. It would
 * scatter any other file that counts bytes, and such a file does not say in which order a word's bytes come.
 */
function strideOf(file: SourceFile, records: readonly DataRecord[], { name, width }: MemoryTarget): number {
  const wordBytes = Math.ceil(width / 8);
  if (wordBytes === 1) return 1;
  const isOneWord = ({ address, length }: DataRecord): boolean => length === wordBytes && address % wordBytes === 0;
  if (records[1]?.address === wordBytes && records.every(isOneWord)) return wordBytes;
  const adjoining = records.slice(1).filter(({ address }, at) => address === records[at].address + records[at].length);
  if (2 * adjoining.length < records.length || adjoining.length === 0) return 1;
  throw badFile(
    file,
    adjoining[0].line,
    `the addresses of ${file.name} count bytes, as objcopy's do, and ${name} has words of ${width} bits whose byte order it does not give`,
    `write one word a record from address 0, top byte first; for $readmemh, use objcopy -O verilog --verilog-data-width=${wordBytes}`,
  );
}

export function* readIntelHex(file: SourceFile, target: MemoryTarget): FileWords {
  const wordDigits = 2 * Math.ceil(target.width / 8);
  const records = dataRecordsOf(file);
  const stride = strideOf(file, records, target);
  for (const { line, address: start, digits } of records) {
    if (digits.length % wordDigits !== 0)
      throw badFile(file, line, `this record does not hold whole words of ${target.width} bits`, WRITE_AGAIN);
    for (let at = 0; at < digits.length; at += wordDigits) {
      const address = target.first + start / stride + at / wordDigits;
      if (!holds(target, address)) {
        const mend = 'make the memory deeper, or have the file start at address 0';
        throw badFile(file, line, `address ${address} is outside ${describeRange(target)}`, mend);
      }
      yield [address, BigInt.asUintN(target.width, BigInt(`0x${digits.slice(at, at + wordDigits)}`))];
    }
  }
}
