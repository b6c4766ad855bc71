/** Reading values from text: `$fscanf`, `$sscanf` (21.3.4.3) and plusargs (21.6). */
import { pathOf, type Scope } from '../../../compiler/design/design.ts';
import { REAL, STRING, type Type, vector } from '../../../compiler/design/types.ts';
import type { TimeFormat } from '../../../compiler/values/format.ts';
import { convert, type Reference, roundHalfAway, type Value } from '../../../compiler/values/value.ts';
import { fromDigits, fromMasks, known, maskOf, type Vector, withoutX } from '../../../compiler/values/vector.ts';

export interface ScanSource {
  /** -1 at the end. */
  next(): number;
  putBack(byte: number): void;
}

export function sourceOfText(text: string): ScanSource {
  let at = 0;
  return { next: () => (at < text.length ? text.charCodeAt(at++) : -1), putBack: () => void at-- };
}

export interface ScanTarget {
  readonly type: Type;
  readonly reference: Reference;
}

export interface ScanSetting {
  readonly scope: Scope;
  readonly timeFormat: TimeFormat;
  readonly fourState: boolean;
}

export function assignTo({ type, reference }: ScanTarget, value: Value, from: Type, fourState: boolean): void {
  const converted = convert(value, from, type);
  reference.set(fourState || type.kind !== 'integral' ? converted : withoutX(converted as Vector, type.width));
}

/** Each matches every start of a field, so that a field can be read a character at a time. */
const FIELDS: Readonly<Record<string, RegExp>> = {
  b: /^[01xz?][01xz?_]*$/i,
  o: /^[0-7xz?][0-7xz?_]*$/i,
  h: /^[\da-fxz?][\da-fxz?_]*$/i,
  d: /^([xz?]|[-+]?(\d[\d_]*)?)$/i,
  f: /^[-+]?(\d*\.?\d*|(\d+\.?\d*|\.\d+)e[-+]?\d*)$/i,
  s: /^\S+$/,
  c: /^[\s\S]$/,
};
const ALIASES: Readonly<Record<string, string>> = { x: 'h', e: 'f', g: 'f', t: 'f' };
const DIGIT_BITS: Readonly<Record<string, number>> = { b: 1, o: 3, h: 4, d: 1 };

function take(source: ScanSource, pattern: RegExp, most: number): string {
  let text = '';
  while (text.length < most) {
    const byte = source.next();
    if (byte < 0) break;
    if (!pattern.test(text + String.fromCharCode(byte))) {
      source.putBack(byte);
      break;
    }
    text += String.fromCharCode(byte);
  }
  return text;
}

const skipSpace = (source: ScanSource): string => take(source, /\s$/, Number.POSITIVE_INFINITY);

/** `%u` and `%z`: words of 32 bits, as `$fwrite` writes them. */
function rawField(source: ScanSource, width: number, planes: number): [Value, Type] | undefined {
  const bits = [0n, 0n];
  for (let low = 0; low < width; low += 32) {
    for (let plane = 0; plane < planes; plane++) {
      for (let shift = low; shift < low + 32; shift += 8) {
        const byte = source.next();
        if (byte < 0) return undefined;
        bits[plane] |= BigInt(byte) << BigInt(shift);
      }
    }
  }
  const [a, b] = bits.map((plane) => plane & maskOf(width));
  return [fromMasks(width, a & ~b, a & b, ~a & b), vector(width)];
}

function field(
  source: ScanSource,
  letter: string,
  most: number,
  width: number,
  { scope, timeFormat }: ScanSetting,
): [Value, Type] | undefined {
  if (letter === 'm') return [pathOf(scope), STRING];
  if (letter === 'u' || letter === 'z')
    return rawField(source, Number.isFinite(most) ? most : width, letter === 'u' ? 1 : 2);
  const kind = ALIASES[letter] ?? letter;
  if (kind !== 'c') skipSpace(source);
  const text = kind in FIELDS ? take(source, FIELDS[kind], most) : '';
  if (text === '') return undefined;
  if (kind === 's') return [text, STRING];
  if (kind === 'c') return [text.charCodeAt(0), vector(8)];
  const digits = text.replaceAll('_', '').replaceAll('?', 'x').toLowerCase();
  if (kind === 'f') {
    // As in C, an exponent with no digits spoils the whole field.
    let real = /e[+-]?$/.test(digits) ? Number.NaN : Number.parseFloat(digits);
    if (letter === 't')
      real =
        (roundHalfAway(real * 10 ** timeFormat.digits) / 10 ** timeFormat.digits) *
        10 ** (timeFormat.unit - scope.timescale.unit);
    return Number.isNaN(real) ? undefined : [real, REAL];
  }
  const size = Math.max(width, 4 * digits.length + 1);
  if (kind !== 'd' || /[xz?]/.test(digits)) return [fromDigits(digits, DIGIT_BITS[kind], size), vector(size)];
  return /\d/.test(digits) ? [known(BigInt(digits), size), vector(size, true)] : undefined;
}

/** Gives how many outputs were assigned, or -1 if the input ended before anything could be. */
export function scan(source: ScanSource, format: string, outputs: readonly ScanTarget[], setting: ScanSetting): number {
  let count = 0;
  const first = source.next();
  if (first < 0) return -1;
  source.putBack(first);
  for (const [piece, skips, most, letter] of format.matchAll(/%(\*?)(\d*)([a-zA-Z])|%%|[\s\S]/g)) {
    if (/^\s/.test(piece)) skipSpace(source);
    else if (!letter) {
      const byte = source.next();
      if (byte === piece.charCodeAt(0)) continue;
      if (byte >= 0) source.putBack(byte);
      return count;
    } else {
      const output = skips ? undefined : outputs[count];
      const width = output?.type.kind === 'integral' ? output.type.width : 32;
      const found =
        skips || output
          ? field(source, letter.toLowerCase(), Number(most) || Number.POSITIVE_INFINITY, width, setting)
          : undefined;
      if (!found) {
        const next = source.next();
        if (next >= 0) source.putBack(next);
        return count === 0 && next < 0 ? -1 : count;
      }
      if (output) assignTo(output, found[0], found[1], setting.fourState);
      if (output) count++;
    }
  }
  return count;
}
