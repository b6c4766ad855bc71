/** Intel's Memory Initialization File: settings, then `CONTENT BEGIN`, `address : words;` entries, and `END;`. */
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

const WORD = /(--[^\n]*|%[^%]*%)|-?\w+|\.\.|[^\s\0]/g;
const RADIXES = new Map([
  ['BIN', { digits: /^[01]+$/, prefix: '0b' }],
  ['OCT', { digits: /^[0-7]+$/, prefix: '0o' }],
  ['HEX', { digits: /^[\dA-F]+$/, prefix: '0x' }],
  ['UNS', { digits: /^\d+$/, prefix: '' }],
  ['DEC', { digits: /^-?\d+$/, prefix: '' }],
]);
const SETTINGS = ['DEPTH', 'WIDTH', 'ADDRESS_RADIX', 'DATA_RADIX'];

export function* readMif(file: SourceFile, target: MemoryTarget, warn: Warn): FileWords {
  const words = wordsOf(file, WORD);
  let [word, line] = ['', 1];
  const take = (): string => {
    const taken = word;
    const next = words.next().value;
    [word, line] = next ? [next.text.toUpperCase(), next.line] : ['', line];
    return taken;
  };
  const refuse = (wanted: string): Error => {
    const message = `${file.name} has ${word ? quoted(word) : 'its end'} where ${wanted} should be`;
    return badFile(file, line, message, 'a .mif reads: DEPTH = 4; WIDTH = 8; CONTENT BEGIN 0 : 1F; [1..3] : 0; END;');
  };
  const accept = (text: string): boolean => word === text && Boolean(take());
  const expect = (text: string): void => {
    if (!accept(text)) throw refuse(text);
  };
  const settings: Record<string, string> = { ADDRESS_RADIX: 'HEX', DATA_RADIX: 'HEX' };
  const number = (radixName: string): bigint => {
    const radix = RADIXES.get(radixName);
    if (!radix?.digits.test(word)) throw refuse(`a number in radix ${radixName}`);
    return BigInt(radix.prefix + take());
  };

  take();
  while (!accept('CONTENT')) {
    if (!SETTINGS.includes(word)) throw refuse(`${SETTINGS.join(', ')} or CONTENT`);
    const name = take();
    expect('=');
    const isRadix = name.endsWith('RADIX');
    if (isRadix && !RADIXES.has(word)) throw refuse([...RADIXES.keys()].join(', '));
    settings[name] = isRadix ? take() : String(number('UNS'));
    expect(';');
  }
  expect('BEGIN');
  const width = Number(settings.WIDTH ?? target.width);
  if (width !== target.width) {
    const message = `${file.name} has words of ${width} bits, and ${target.name} has words of ${target.width}`;
    warn({ code: 'memory-file-width', message, mend: 'make the two agree', place: file.placeAt(line) });
  }
  let cutShort = false;
  while (!accept('END')) {
    const entryLine = line;
    const ranged = accept('[');
    const from = Number(number(settings.ADDRESS_RADIX));
    if (ranged) expect('..');
    const to = ranged ? Number(number(settings.ADDRESS_RADIX)) : undefined;
    if (ranged) expect(']');
    expect(':');
    const values = [number(settings.DATA_RADIX)];
    while (!accept(';')) values.push(number(settings.DATA_RADIX));
    const last = to ?? from + values.length - 1;
    if (from < 0 || last < from || last >= Number(settings.DEPTH ?? Number.MAX_SAFE_INTEGER)) {
      throw badFile(
        file,
        entryLine,
        `this entry of ${file.name} is outside its DEPTH, or runs backwards`,
        'mend the address',
      );
    }
    if (values.some((value) => (value < 0n ? ~value << 1n : value) >> BigInt(Math.min(width, 2 ** 24)))) {
      throw badFile(
        file,
        entryLine,
        `a word in ${file.name} is wider than its WIDTH of ${width}`,
        'check DATA_RADIX and WIDTH',
      );
    }
    let address = from;
    for (; address <= last && holds(target, target.first + address); address++) {
      yield [
        target.first + address,
        BigInt.asUintN(Math.min(width, target.width), values[(address - from) % values.length]),
      ];
    }
    if (address > last || cutShort) continue;
    cutShort = true;
    const message = `${file.name} has more words than fit in ${describeRange(target)}; the rest are left out`;
    warn({ code: 'memory-file-too-long', message, mend: 'make the two agree', place: file.placeAt(entryLine) });
  }
}
