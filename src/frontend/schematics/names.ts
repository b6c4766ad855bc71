/** Quartus's names of nodes and buses, such as `carry`, `d[7..0]` and `a, b[WIDTH-1..0]`. Case does not count in them. */
import type { DrawnParameter } from './drawing.ts';

/** One bit of a name. */
export interface NameBit {
  /** As written, without its last index. */
  readonly base: string;
  readonly index?: number;
  /** It came from a range that counts up. */
  readonly ascending?: boolean;
}

export const MOST_BITS = 65_536;

export const keyOf = ({ base, index }: NameBit): string =>
  `${base.toLowerCase()}${index === undefined ? '' : `[${index}]`}`;
export const familyOf = ({ base, index }: NameBit): string => `${base.toLowerCase()}${index === undefined ? '' : '[]'}`;
/** What a name has before its first bracket. */
export const stemOf = (name: string): string => name.replace(/\s*\[.*/s, '');

type Operator = readonly [precedence: number, apply: (left: number, right: number) => number];
const OPERATORS = new Map<string, Operator>([
  ['+', [1, (left, right) => left + right]],
  ['-', [1, (left, right) => left - right]],
  ['*', [2, (left, right) => left * right]],
  ['/', [2, (left, right) => Math.trunc(left / right)]],
  ['^', [3, (left, right) => left ** right]],
]);
const MOST_TOKENS = 100;

/** Whole-number arithmetic on a symbol's parameters. Anything else gives undefined. */
export function evaluate(text: string, parameters: readonly DrawnParameter[]): number | undefined {
  const tokens: string[] = text.toLowerCase().match(/\w+|\S/g) ?? [];
  if (tokens.length > MOST_TOKENS) return undefined;
  const operand = (): number => {
    const token = tokens.shift() ?? '';
    if (token === '-') return -operand();
    if (/^\d+$/.test(token)) return Number(token);
    if (token === '(') {
      const value = above(0);
      return tokens.shift() === ')' ? value : Number.NaN;
    }
    const found = parameters.find(({ name }) => name.toLowerCase() === token);
    return (
      (found &&
        evaluate(
          found.value,
          parameters.filter((other) => other !== found),
        )) ??
      Number.NaN
    );
  };
  const above = (least: number): number => {
    let value = operand();
    for (let next = OPERATORS.get(tokens[0]); next && next[0] > least; next = OPERATORS.get(tokens[0])) {
      tokens.shift();
      value = next[1](value, above(next[0]));
    }
    return value;
  };
  const value = above(0);
  return tokens.length === 0 && Number.isSafeInteger(value) ? value : undefined;
}

/** The bits of a name, from the left. Undefined if it is malformed, too wide, or has a range that is not known. */
export function membersOf(name: string, parameters: readonly DrawnParameter[] = []): NameBit[] | undefined {
  const all: NameBit[][] = [];
  let count = 0;
  for (const piece of name.split(',').filter((text) => text.trim() !== '')) {
    const [stem, ...ranges] = piece.split('[').map((text) => text.trim());
    if (stem === '' || stem.includes(']')) return undefined;
    let members: NameBit[] = [{ base: stem }];
    for (const range of ranges) {
      const ends = range.endsWith(']')
        ? range
            .slice(0, -1)
            .split('..')
            .map((end) => evaluate(end, parameters) ?? -1)
        : [-1];
      const [left, right = left] = ends;
      const length = Math.abs(left - right) + 1;
      if (
        ends.length > 2 ||
        left < 0 ||
        right < 0 ||
        Math.max(left, right, count + members.length * length) > MOST_BITS
      )
        return undefined;
      members = members.flatMap(({ base, index }) =>
        Array.from({ length }, (_, at) => ({
          base: index === undefined ? base : `${base}[${index}]`,
          index: left < right ? left + at : left - at,
          ascending: left < right,
        })),
      );
    }
    count += members.length;
    all.push(members);
  }
  return count > 0 ? all.flat() : undefined;
}
