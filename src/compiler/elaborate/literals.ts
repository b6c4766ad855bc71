/** The types and values of literals (5.7 to 5.9). */
import { bitLength } from '../../values/bits.ts';
import type { Constant } from '../design/design.ts';
import { LOGIC, REAL, vector } from '../design/types.ts';
import { illegal } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import { roundHalfAway } from '../values/value.ts';
import { fromBytes, fromDigits, known } from '../values/vector.ts';
import type { Names } from './names.ts';
import { checkedWidth, constant } from './nodes.ts';

const DIGIT_BITS: Readonly<Record<string, number>> = { b: 1, o: 3, h: 4 };
const UNSIZED = 32;

/** Those of binary, octal or hexadecimal digits, less the zeros on the left. An x or a z there fits any size. */
function significantBits(digits: string, bitsPerDigit: number): number {
  const kept = digits.replace(/^(0+|[xz?]+)/, '');
  const first = Number.parseInt(kept[0], 16);
  return (kept.length - 1) * bitsPerDigit + (Number.isNaN(first) ? Number(kept !== '') : 32 - Math.clz32(first));
}

export function numberConstant(
  { at, size, signed, base, digits }: Extract<Syntax.Expression, { kind: 'number' }>,
  { elaboration }: Names,
): Constant {
  if (base === "'") return { kind: 'constant', type: LOGIC, at, value: fromDigits(digits, 1, 1), fills: true };
  if (size !== undefined && Number(size) === 0)
    throw illegal(at, 'a number cannot have no bits', 'give it a size of 1 or more');
  const startsUnknown = /^[xz?]/.test(digits);
  const bits = DIGIT_BITS[base] ?? (startsUnknown ? 1 : undefined);
  checkedWidth(digits.length, at);
  const decimal = bits ? 0n : BigInt(digits);
  // A number with no size has at least 32 bits, and here as many as its value needs.
  const needed = bits ? digits.replace(/^0+/, '').length * bits : bitLength(decimal) + (base === '' ? 1 : 0);
  const isShort = bits === 3 && needed === 33 && /^0*[0-3]/.test(digits);
  const width = checkedWidth(size === undefined ? (isShort ? UNSIZED : Math.max(UNSIZED, needed)) : Number(size), at);
  const given = bits && needed > width ? significantBits(digits, bits) : needed;
  if (given > width) {
    const message = `this number needs ${given} bits and is given ${width}, so its top bits are lost`;
    // Yosys gave this warning in the first release, and programs may know it by that code.
    elaboration.warn(at, 'yosys', message, 'mend its size or its digits');
  }
  const value = bits ? fromDigits(digits, bits, width) : known(decimal, width);
  return { kind: 'constant', type: vector(width, signed), at, value, fills: size === undefined && startsUnknown };
}

/** A time is scaled to the unit of its scope, and rounded to its precision (5.8). */
export function realConstant(
  { at, value, exponent }: Extract<Syntax.Expression, { kind: 'real' }>,
  { timescale }: Names,
): Constant {
  if (exponent === undefined) return constant(value, REAL, at);
  const steps = roundHalfAway(Number(`${value.toFixed(20)}e${exponent - timescale.precision}`));
  return constant(steps / 10 ** (timescale.unit - timescale.precision), REAL, at);
}

export function stringConstant(text: string, at: Constant['at'], { elaboration }: Names): Constant {
  const width = checkedWidth(8 * Math.max(1, text.length), at);
  elaboration.strings.add(text);
  return { kind: 'constant', type: vector(width), at, value: fromBytes(text, width), text };
}
