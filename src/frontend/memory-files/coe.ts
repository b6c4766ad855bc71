/** Xilinx's coefficient file (PG058): `memory_initialization_radix = 16;` then `memory_initialization_vector = 1, 2;`. */
import type { SourceFile } from '../../compiler/sources/source-file.ts';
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

/** A semicolon ends a setting, and the rest of its line is a comment unless it is the next setting. */
const WORD = /([,\0])|;(?![ \t]*memory_initialization_\w+\s*=)[^\n]*|[;=]|[^\s,;=\0]+/gi;
const RADIXES = new Map([
  ['2', { digits: /^[01]+$/, prefix: '0b' }],
  ['10', { digits: /^-?\d+$/, prefix: '' }],
  ['16', { digits: /^[\da-f]+$/i, prefix: '0x' }],
]);
const FORM = 'a .coe reads: memory_initialization_radix = 16; memory_initialization_vector = 1f, 20;';

export const isCoe = ({ text, path }: SourceFile): boolean =>
  /\.coe$/i.test(path) ? text.includes('=') : /^[ \t]*memory_initialization_\w+\s*=/im.test(text);

export function* readCoe(file: SourceFile, target: MemoryTarget, warn: Warn): FileWords {
  const words = wordsOf(file, WORD);
  const take = (): { text: string; line: number } | undefined => words.next().value;
  let radix: string | undefined;
  for (let word = take(); word; word = take()) {
    if (word.text[0] === ';') continue;
    const name = /^memory_initialization_(radix|vector)$/.exec(word.text.toLowerCase())?.[1];
    if (!name || take()?.text !== '=')
      throw badFile(file, word.line, `${file.name} has ${quoted(word.text)} where a setting should be`, FORM);
    if (name === 'radix') radix = take()?.text;
    if (!RADIXES.has(radix ?? ''))
      throw badFile(file, word.line, `${file.name} must give its radix, 2, 10 or 16, before its words`, FORM);
    if (name === 'vector') return yield* vectorOf(file, words, radix as string, target, warn);
  }
  throw badFile(file, 1, `${file.name} has no memory_initialization_vector`, FORM);
}

function* vectorOf(
  file: SourceFile,
  words: ReturnType<typeof wordsOf>,
  radix: string,
  target: MemoryTarget,
  warn: Warn,
): FileWords {
  const { digits, prefix } = RADIXES.get(radix) as { digits: RegExp; prefix: string };
  const step = target.last < target.first ? -1 : 1;
  let [address, isEnded, wasCut] = [target.first, false, false];
  for (const { text, line } of words) {
    if (text[0] === ';') isEnded ||= address !== target.first && !/^\s*;/.test(file.placeAt(line).text ?? '');
    if (text[0] === ';') continue;
    if (isEnded) throw badFile(file, line, `${file.name} goes on after the semicolon that ends its words`, FORM);
    if (!digits.test(text))
      throw badFile(file, line, `${quoted(text)} in ${file.name} is not a number in radix ${radix}`, FORM);
    if (!holds(target, address)) {
      const message = `${file.name} has more words than fit in ${describeRange(target)}; the rest are left out`;
      return warn({ code: 'memory-file-too-long', message, mend: 'make the two agree', place: file.placeAt(line) });
    }
    const value = BigInt(prefix + text);
    if (!wasCut && (value < 0n ? ~value << 1n : value) >> BigInt(target.width)) {
      wasCut = true;
      const message = `${quoted(text)} is wider than the ${target.width} bits of ${target.name}, so its top is cut off`;
      const mend = 'make the memory wider, or check the radix';
      warn({ code: 'memory-word-too-wide', message, mend, place: file.placeAt(line) });
    }
    yield [address, BigInt.asUintN(target.width, value)];
    address += step;
  }
  if (address !== target.first) return;
  const message = `${file.name} holds no words for ${target.name}`;
  warn({ code: 'memory-file-empty', message, mend: 'make the file again', place: file.placeAt(1) });
}
