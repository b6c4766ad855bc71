/** Numbers, times and strings (5.7 to 5.9). */
import { stringValue, type Token } from '../sources/tokens.ts';
import type { Parser } from './parser.ts';
import type { Expression } from './tree.ts';

export const TIME_UNITS: ReadonlyMap<string, number> = new Map([
  ['s', 0],
  ['ms', -3],
  ['us', -6],
  ['ns', -9],
  ['ps', -12],
  ['fs', -15],
]);

const BASED = /^'([sS]?)([bodhBODH])(.*)$/;
const DIGITS: Readonly<Record<string, RegExp>> = {
  b: /^[01xz?]+$/,
  o: /^[0-7xz?]+$/,
  d: /^(\d+|[xz?])$/,
  h: /^[\da-fxz?]+$/,
};
const BASE_NAMES: Readonly<Record<string, string>> = { b: 'binary', o: 'octal', d: 'decimal', h: 'hexadecimal' };

const plain = (text: string): string => text.replaceAll('_', '').toLowerCase();

/** `sizeless`: in a delay, where `#1 'b0` is two numbers. */
export function numberLiteral(p: Parser, sizeless = false): Expression {
  const at = p.take();
  if (BASED.test(at.text)) return based(p, at, at.text);
  if (at.text[0] === "'") return { kind: 'number', at, signed: false, base: "'", digits: plain(at.text[1]) };
  const text = plain(at.text);
  const exponent = p.token.gap === 'none' ? TIME_UNITS.get(p.text) : undefined;
  if (exponent !== undefined) p.take();
  if (exponent !== undefined || /[.e]/.test(text)) return { kind: 'real', at, value: Number(text), exponent };
  if (!sizeless && p.token.kind === 'number' && BASED.test(p.text)) return based(p, at, p.take().text, text);
  return { kind: 'number', at, signed: true, base: '', digits: text };
}

function based(p: Parser, at: Token, text: string, size?: string): Expression {
  const [, signed, letter, given] = BASED.exec(text) as RegExpExecArray;
  const base = letter.toLowerCase();
  let digits = given;
  // A macro may give the digits, which then arrive as tokens of their own.
  while ((digits === '' || p.token.gap === 'none') && /^\w+$/.test(p.text) && (digits === '' || p.token.macro))
    digits += p.take().text;
  digits = plain(digits);
  if (!DIGITS[base].test(digits)) {
    p.report(
      at,
      `${size ?? ''}${text} is not a ${BASE_NAMES[base]} number`,
      'check its digits and its base',
      'bad-verilog',
    );
    digits = '0';
  }
  return { kind: 'number', at, size, signed: signed !== '', base, digits };
}

export function stringExpression(at: Token): Expression {
  // Text is UTF-8 to a design, and an escape stands for one byte.
  const text = at.text.replace(/[^\0-\x7f]+/g, (run) =>
    Array.from(new TextEncoder().encode(run), (byte) => String.fromCharCode(byte)).join(''),
  );
  return { kind: 'string', at, bytes: stringValue({ ...at, text }) };
}
