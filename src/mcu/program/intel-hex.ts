/** Intel's Hexadecimal Object File Format Specification, revision A. */
import { damaged, type Image, type ImageSegment } from './image.ts';

const [DATA, END, SEGMENT, SEGMENT_START, LINEAR, LINEAR_START] = [0, 1, 2, 3, 4, 5];
/** A count, two bytes of address, a type and a checksum. */
const OVERHEAD = 5;
const DOS_END_OF_FILE = '\x1a';

export function readIntelHex(text: string, name: string): Image {
  const segments: ImageSegment[] = [];
  let base = 0;
  let ended = false;
  for (const [index, untrimmed] of text.split(/\r\n?|\n/).entries()) {
    const line = untrimmed.trim();
    if (line === '' || (ended && line === DOS_END_OF_FILE)) continue;
    const refuse = (cause: string): Error => damaged(name, cause, index + 1);
    if (ended) throw refuse('it goes on after its end record');
    if (!/^:[\da-f]*$/i.test(line) || line.length % 2 === 0) {
      throw refuse('this line is not a colon and pairs of hexadecimal digits');
    }
    const record = Uint8Array.from(line.slice(1).match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
    const [count, high, low, type] = record;
    if (record.length !== count + OVERHEAD) throw refuse('this record is not as long as it says');
    if (record.reduce((sum, byte) => sum + byte) % 256 !== 0) throw refuse('the checksum of this record is wrong');
    const bytes = record.subarray(4, -1);
    if (type === DATA) segments.push({ address: base + ((high << 8) | low), bytes });
    else if (type === END) ended = true;
    else if ((type === SEGMENT || type === LINEAR) && count === 2) {
      base = ((bytes[0] << 8) | bytes[1]) * (type === SEGMENT ? 16 : 0x1_0000);
    } else if (type !== SEGMENT_START && type !== LINEAR_START) {
      throw refuse(`there is no record of type ${type} with ${count} bytes`);
    }
  }
  if (!ended) throw damaged(name, 'it has no end record, so it may have been cut short');
  return { segments, symbols: [] };
}
