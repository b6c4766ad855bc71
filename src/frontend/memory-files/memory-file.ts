import { SourceFile } from '../../compiler/sources/source-file.ts';
import type { SourcePlace } from '../../diagnostics/diagnostic.ts';
import { decodeText } from '../sources/decode.ts';
import { isCoe, readCoe } from './coe.ts';
import { readIntelHex } from './intel-hex.ts';
import { readMif } from './mif.ts';
import {
  badFile,
  describeRange,
  type FileWords,
  holds,
  type MemoryTarget,
  quoted,
  type Warn,
  wordsOf,
} from './target.ts';

/** The words of a `$readmemh` or `$readmemb` file, a `.mif`, a `.coe` or an Intel HEX file, told apart by content. */
export function readMemoryFile(file: SourceFile, target: MemoryTarget, warn: Warn): FileWords {
  if (/^\s*:[\da-f]{10}/i.test(file.text)) return readIntelHex(file, target);
  if (isCoe(file)) return readCoe(file, target, warn);
  // Xilinx tools give the name `.mif` to plain `$readmemb` files.
  if (/^[^/\n]{0,200}?\b(depth|width)\s{0,200}=/im.test(file.text) && /\bcontent\b/i.test(file.text))
    return readMif(file, target, warn);
  return readPlain([file], target, warn);
}

/** The text of the largest memory is longer than a string can be, so a file of more bytes than this is read in pieces. */
const PIECE_BYTES = 2 ** 27;
const NEWLINE = 10;

/** As `readMemoryFile`, for a file of any size. One that is read in pieces must be for `$readmemh` or `$readmemb`. */
export function readMemoryBytes(
  name: string,
  bytes: Uint8Array,
  target: MemoryTarget,
  warn: Warn,
  most = PIECE_BYTES,
): FileWords {
  return bytes.length <= most
    ? readMemoryFile(new SourceFile(name, name, decodeText(bytes)), target, warn)
    : readPlain(piecesOf(name, bytes, most), target, warn);
}

/** A piece of a file, whose lines are numbered as in the whole. */
class Piece extends SourceFile {
  linesBefore = 0;

  override placeAt(line: number): SourcePlace {
    return { ...super.placeAt(line), line: line + this.linesBefore };
  }
}

/** Each ends with a line, and outside a comment. */
function* piecesOf(name: string, bytes: Uint8Array, most: number): Generator<SourceFile> {
  let [linesBefore, text] = [0, ''];
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, start + most) + 1 || bytes.length;
    text += decodeText(bytes.subarray(start, end));
    start = end;
    if (end < bytes.length && text.replace(COMMENT, '').includes('/*')) continue;
    yield Object.assign(new Piece(name, name, text), { linesBefore });
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) linesBefore++;
    text = '';
  }
}

const COMMENT = /\/\/[^\n]*|\/\*[\s\S]*?\*\//g;
const WORD = /(\/\/[^\n]*|\/\*[\s\S]*?\*\/)|\/\*[\s\S]*|[^\s/\0]+|\//g;
const DIGITS = { 2: /^[01xz?][01xz?_]*$/i, 16: /^[\da-fxz?][\da-fxz?_]*$/i };

function* readPlain(pieces: Iterable<SourceFile>, target: MemoryTarget, warn: Warn): FileWords {
  const { radix, width, first, last } = target;
  const step = last < first ? -1 : 1;
  let address = first;
  let isEmpty = true;
  let file!: SourceFile;
  const warned = new Set<string>();
  const warnOnce = (code: string, line: number, message: string, mend: string): void => {
    if (!warned.has(code)) warn({ code, message, mend, place: file.placeAt(line) });
    warned.add(code);
  };
  for (file of pieces)
    for (const { text, line } of wordsOf(file, WORD)) {
      if (text.startsWith('/*')) throw badFile(file, line, 'this comment never ends', 'add */');
      if (/^@[\da-f][\da-f_]*$/i.test(text)) {
        address = Number.parseInt(text.slice(1).replaceAll('_', ''), 16) * target.row;
        if (holds(target, address)) continue;
        const mend = 'addresses in the file are hexadecimal, and count words';
        throw badFile(file, line, `the address ${quoted(text)} is outside ${describeRange(target)}`, mend);
      }
      // `0x1f` would read as a number with an unknown digit, which no one means.
      const prefixed = /^0x[\da-f]+$/i.test(text) && (text.length - 1) * Math.log2(radix) >= width;
      if (prefixed || !DIGITS[radix].test(text)) {
        const [kind, digits] = radix === 16 ? ['hexadecimal', '0-9 and a-f'] : ['binary', '0 and 1'];
        const mend = `write bare digits (${digits}), parted by spaces or lines, with // before a comment`;
        throw badFile(file, line, `${quoted(text)} in ${file.name} is not a ${kind} number`, mend);
      }
      if (!holds(target, address)) {
        const message = `${file.name} has more words than fit in ${describeRange(target)}; the rest are left out`;
        warnOnce('memory-file-too-long', line, message, 'make the memory deeper, or the file shorter');
        continue;
      }
      const value = BigInt(`${radix === 16 ? '0x' : '0b'}${text.replaceAll('_', '').replace(/[xz?]/gi, '0')}`);
      if (value >> BigInt(width)) {
        const message = `${quoted(text)} is wider than the ${width} bits of ${target.name}, so its top is cut off`;
        warnOnce('memory-word-too-wide', line, message, 'make the memory wider, or check the radix');
      }
      yield [
        address,
        BigInt.asUintN(width, value),
        /[xz?]/i.test(text) ? text.replaceAll('_', '').toLowerCase() : undefined,
      ];
      address += step;
      isEmpty = false;
    }
  if (isEmpty)
    warnOnce('memory-file-empty', 1, `${file.name} holds no words for ${target.name}`, 'make the file again');
}
