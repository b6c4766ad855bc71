/**
 * The commonest formats, straight into bytes. A testbench that logs on every cycle would otherwise spend most of its time
 * on joining strings. It gives what format.ts does, or nothing.
 */
import { type FormatStep, type NumberStep, naturalColumns, RADIX_BITS } from './format.ts';
import type { Value } from './value.ts';

const [SPACE, MINUS, ZERO] = [32, 45, 48];
const DIGITS = Uint8Array.from('0123456789abcdef', (digit) => digit.charCodeAt(0));
/** Of a number of up to 32 bits, in any radix. */
const MOST_DIGITS = 32;

const HEX_PAIRS = Uint16Array.from({ length: 256 }, (_, byte) => DIGITS[byte >> 4] | (DIGITS[byte & 15] << 8));

/** It is written four bytes at a time, and so up to three past its end. */
class Text {
  readonly length: number;
  readonly #words: number[] = [];

  constructor(text: string) {
    this.length = text.length;
    for (let at = 0; at < text.length; at++) this.#words[at >> 2] |= (text.charCodeAt(at) & 255) << (8 * (at & 3));
  }

  write(bytes: DataView, start: number): number {
    const words = this.#words;
    for (let at = 0; at < words.length; at++) bytes.setInt32(start + 4 * at, words[at], true);
    return start + this.length;
  }
}

/** A number, with the text that comes before it. */
class Field {
  readonly before: Text;
  readonly index: number;
  /** Of a digit; 0 for decimal. */
  readonly #bits: number;
  readonly #digits: number;
  /** What extends the sign. */
  readonly #shift: number | undefined;
  readonly columns: number;
  readonly #fill: number;
  readonly #isTrimmed: boolean;

  constructor(before: Text, { index, type, specifier }: NumberStep) {
    const { letter, hasZero, width } = specifier;
    this.before = before;
    this.index = index;
    this.#bits = RADIX_BITS[letter] ?? 0;
    this.#digits = this.#bits && Math.ceil(type.width / this.#bits);
    this.#shift = type.signed ? 32 - type.width : undefined;
    this.columns = width ?? (hasZero || this.#bits > 0 ? 0 : naturalColumns(type));
    this.#fill = hasZero ? ZERO : SPACE;
    this.#isTrimmed = hasZero && width === undefined;
  }

  write(value: number, bytes: DataView, start: number): number {
    const bits = this.#bits;
    if (bits === 0) return this.#writeDecimal(value, bytes, start);
    const digits = this.#isTrimmed ? Math.ceil((32 - Math.clz32(value | 1)) / bits) : this.#digits;
    let at = start;
    for (let pad = this.columns - digits; pad > 0; pad--) bytes.setUint8(at++, this.#fill);
    const mask = (1 << bits) - 1;
    let low = (digits - 1) * bits;
    for (; bits === 4 && low >= 4; low -= 8, at += 2) bytes.setUint16(at, HEX_PAIRS[(value >>> (low - 4)) & 255], true);
    for (; low >= 0; low -= bits) bytes.setUint8(at++, DIGITS[(value >>> low) & mask]);
    return at;
  }

  #writeDecimal(value: number, bytes: DataView, start: number): number {
    const shift = this.#shift;
    const number = shift === undefined ? value >>> 0 : (value << shift) >> shift;
    let size = Math.abs(number) >>> 0;
    let digits = 1;
    for (let power = 10; power <= size; power *= 10) digits++;
    let at = start;
    const fill = this.#fill;
    if (number < 0 && fill === ZERO) bytes.setUint8(at++, MINUS);
    for (let pad = this.columns - digits - (number < 0 ? 1 : 0); pad > 0; pad--) bytes.setUint8(at++, fill);
    if (number < 0 && fill !== ZERO) bytes.setUint8(at++, MINUS);
    for (let place = at + digits - 1; place >= at; place--, size = (size / 10) >>> 0)
      bytes.setUint8(place, ZERO + (size % 10));
    return at + digits;
  }
}

export class ByteFormat {
  /** The most that it writes. */
  readonly most: number;
  readonly #fields: readonly Field[];
  readonly #after: Text;

  constructor(fields: readonly Field[], after: Text) {
    this.#fields = fields;
    this.#after = after;
    this.most = fields.reduce(
      (sum, { before, columns }) => sum + before.length + columns + MOST_DIGITS,
      after.length + 3,
    );
  }

  /** Gives where it has ended, or -1 if a value has an x or a z. */
  write(values: readonly Value[], bytes: DataView, start: number): number {
    const fields = this.#fields;
    let at = start;
    for (let next = 0; next < fields.length; next++) {
      const field = fields[next];
      const value = values[field.index];
      if (typeof value !== 'number') return -1;
      at = field.write(value, bytes, field.before.write(bytes, at));
    }
    return this.#after.write(bytes, at);
  }
}

/** Nothing, unless the steps are all text and plain numbers of up to 32 bits. */
export function byteFormatOf(steps: readonly FormatStep[]): ByteFormat | undefined {
  const fields: Field[] = [];
  let text = '';
  for (const step of steps) {
    if (typeof step === 'string') text += step;
    else if (typeof step === 'function' || step.type.width > 32 || step.specifier.isLeft || step.specifier.hasPlus)
      return undefined;
    else {
      fields.push(new Field(new Text(text), step));
      text = '';
    }
  }
  return new ByteFormat(fields, new Text(text));
}
