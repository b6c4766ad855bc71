/** The values of a bin (19.5.1, 19.5.4, 19.5.7). */
import type { BinValues, OperandIndex } from '../../../compiler/cover/plan.ts';
import { type Integral, isList, type Type } from '../../../compiler/design/types.ts';
import type { Token } from '../../../compiler/sources/tokens.ts';
import type { Value } from '../../../compiler/values/value.ts';
import { maskOf, onesOf, toInteger, unknownOf, type Vector } from '../../../compiler/values/vector.ts';

/** With `cared`, only those of its values that have the same bits there as `low`. */
export interface ValueSpan {
  readonly low: bigint;
  readonly high: bigint;
  readonly cared?: bigint;
}

export type ValueSet = readonly ValueSpan[];

/** The functions that an instance was made with. */
export interface Operands {
  call(operand: OperandIndex, ...args: Value[]): Value;
  typeOf(operand: OperandIndex): Type;
  /** Fails the run if there are more of something than a covergroup can have. */
  limit(count: number | bigint, what: string, at: Token): void;
  fail(at: Token, message: string): never;
}

/** Up to this many scattered wildcards are counted out. */
const MOST_SPREAD = 10;

export const rangeOf = ({ width, signed }: Integral): ValueSpan =>
  signed ? { low: -(1n << BigInt(width - 1)), high: maskOf(width - 1) } : { low: 0n, high: maskOf(width) };

export const has = (set: ValueSet, value: bigint): boolean =>
  set.some(({ low, high, cared = 0n }) => value >= low && value <= high && ((value ^ low) & cared) === 0n);

export const sizeOf = (set: ValueSet): bigint => set.reduce((sum, { low, high }) => sum + high - low + 1n, 0n);

export function overlaps(a: ValueSet, b: ValueSet): boolean {
  const meet = (x: ValueSpan, y: ValueSpan): boolean =>
    x.low === x.high ? has([y], x.low) : y.low === y.high ? has([x], y.low) : x.low <= y.high && y.low <= x.high;
  return a.some((x) => b.some((y) => meet(x, y)));
}

export function valuesIn(set: ValueSet, operands: Operands, at: Token): bigint[] {
  operands.limit(sizeOf(set), 'values to go through', at);
  return set.flatMap((span) =>
    Array.from({ length: Number(span.high - span.low) + 1 }, (_, step) => span.low + BigInt(step)).filter((value) =>
      has([span], value),
    ),
  );
}

/** Whether `removed` leaves nothing of it. Of scattered wildcards, only single values are known to be removed. */
export function isEmptiedBy(set: ValueSet, removed: ValueSet): boolean {
  const plain = removed.filter(({ cared }) => cared === undefined).sort((a, b) => Number(a.low - b.low));
  return set.every(({ low, high }) => {
    if (low === high) return has(removed, low);
    return plain.reduce((next, span) => (span.low <= next && span.high >= next ? span.high + 1n : next), low) > high;
  });
}

/** The `count` values from position `from`, in the order that they were written. */
export function part(set: ValueSet, from: bigint, count: bigint): ValueSet {
  let passed = 0n;
  return set.flatMap(({ low, high }) => {
    const first = from > passed ? low + from - passed : low;
    const last = low + from + count - passed - 1n;
    passed += high - low + 1n;
    return first <= high && first <= last ? [{ low: first, high: last < high ? last : high }] : [];
  });
}

function wildcards(ones: bigint, free: bigint, type: Integral): ValueSpan[] {
  const fitted = (bits: bigint): bigint => (type.signed ? BigInt.asIntN(type.width, bits) : bits);
  const sign = type.signed ? free & (1n << BigInt(type.width - 1)) : 0n;
  if (sign) return [...wildcards(ones | sign, free ^ sign, type), ...wildcards(ones, free ^ sign, type)];
  const run = (free ^ (free + 1n)) >> 1n;
  let starts = [ones];
  for (let rest = free ^ run; rest > 0n; rest &= rest - 1n) {
    if (starts.length === 2 ** MOST_SPREAD) return [{ low: fitted(ones), high: fitted(ones | free), cared: ~free }];
    const lowest = rest & -rest;
    starts = [...starts, ...starts.map((start) => start | lowest)];
  }
  return starts.map((start) => ({ low: fitted(start), high: fitted(start | run) }));
}

/** What the coverpoint's type cannot hold is left out, and so is a value with an x or a z that is no wildcard. */
export function valueSet(
  choices: readonly BinValues[],
  type: Integral,
  isWildcard: boolean,
  operands: Operands,
): ValueSet {
  const whole = rangeOf(type);
  const numberOf = (value: Vector, own: Integral): bigint => {
    const number = toInteger(value, own);
    return type.signed && !own.signed && number <= maskOf(type.width) ? BigInt.asIntN(type.width, number) : number;
  };
  const single = (value: Vector, own: Integral): ValueSpan[] => {
    const free = unknownOf(value) & maskOf(type.width);
    if (free === 0n) return [{ low: numberOf(value, own), high: numberOf(value, own) }];
    return isWildcard && onesOf(value) <= maskOf(type.width) ? wildcards(onesOf(value), free, type) : [];
  };
  const end = (operand: OperandIndex | undefined, fallback: bigint, fill: bigint): bigint => {
    if (operand === undefined) return fallback;
    const [value, own] = [operands.call(operand) as Vector, operands.typeOf(operand) as Integral];
    return numberOf(value, own) | (unknownOf(value) & fill);
  };
  const spans = choices.flatMap((choice): ValueSpan[] => {
    if (!('value' in choice)) return [{ low: end(choice.low, whole.low, 0n), high: end(choice.high, whole.high, -1n) }];
    const [value, own] = [operands.call(choice.value), operands.typeOf(choice.value)];
    if (!isList(own)) return single(value as Vector, own as Integral);
    return (value as Vector[]).flatMap((item) => single(item, own.element as Integral));
  });
  const from = (span: ValueSpan): ValueSpan => (span.low < whole.low ? { ...span, low: whole.low } : span);
  const upTo = (span: ValueSpan): ValueSpan => (span.high > whole.high ? { ...span, high: whole.high } : span);
  return spans
    .map(from)
    .map(upTo)
    .filter(({ low, high }) => low <= high);
}
