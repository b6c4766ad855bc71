/** What each operator gives, in four states (clause 11). Constants and processes both come here. */
import type { BinaryOperator, Expression, UnaryOperator } from '../design/design.ts';
import type { Integral, Type } from '../design/types.ts';
import { convert, defaultValue, isIdentical, type Value } from './value.ts';
import {
  allX,
  concat,
  fromMasks,
  isSame,
  known,
  mapMasks,
  maskOf,
  merge,
  onesOf,
  replicate,
  slice,
  toInteger,
  toKnown,
  truthOf,
  Unknown,
  unknownOf,
  type Vector,
  withoutX,
  X,
} from './vector.ts';

/** A node whose value depends on nothing but those of its operands, all of which are always worked out. */
export type PureOperation = Extract<
  Expression,
  { kind: 'unary' | 'binary' | 'concat' | 'replicate' | 'convert' | 'slice' }
>;

const not = (bit: Vector): Vector => (typeof bit === 'object' ? X : bit ? 0 : 1);

export function countOnes(bits: bigint): number {
  return bits.toString(2).replaceAll('0', '').length;
}

function unary(operator: UnaryOperator, value: Vector, width: number): Vector {
  const [set, unknown] = [onesOf(value), unknownOf(value)];
  switch (operator) {
    case '-':
      return unknown ? allX(width) : known(-set, width);
    case '~':
      return fromMasks(width, maskOf(width) & ~(set | unknown), unknown, 0n);
    case '&':
      return (set | unknown) !== maskOf(width) ? 0 : unknown ? X : 1;
    case '|':
      return truthOf(value);
    case '^':
      return unknown ? X : countOnes(set) & 1;
    case '!':
      return not(truthOf(value));
    default:
      return not(unary(operator[1] as UnaryOperator, value, width));
  }
}

/** Table 11-4. */
function power(base: bigint, exponent: bigint, width: number): Vector {
  if (exponent < 0n) {
    if (base === 0n) return allX(width);
    return known(base === 1n || base === -1n ? (exponent & 1n ? base : 1n) : 0n, width);
  }
  let [result, square] = [1n, base];
  for (let rest = exponent; rest > 0n && result !== 0n; rest >>= 1n) {
    if (rest & 1n) result = (result * square) & maskOf(width);
    square = (square * square) & maskOf(width);
  }
  return known(result, width);
}

function equality(a: Vector, b: Vector, ignored = 0n): Vector {
  const unknown = (unknownOf(a) | unknownOf(b)) & ~ignored;
  return (onesOf(a) ^ onesOf(b)) & ~(unknown | ignored) ? 0 : unknown ? X : 1;
}

function vectorBinary(operator: BinaryOperator, a: Vector, b: Vector, type: Integral, rightType: Integral): Vector {
  const { width } = type;
  switch (operator) {
    case '&': {
      const set = onesOf(a) & onesOf(b);
      return fromMasks(width, set, (onesOf(a) | unknownOf(a)) & (onesOf(b) | unknownOf(b)) & ~set, 0n);
    }
    case '|': {
      const set = onesOf(a) | onesOf(b);
      return fromMasks(width, set, (unknownOf(a) | unknownOf(b)) & ~set, 0n);
    }
    case '^':
    case '~^': {
      const unknown = unknownOf(a) | unknownOf(b);
      const differing = onesOf(a) ^ onesOf(b);
      return fromMasks(width, (operator === '^' ? differing : maskOf(width) ^ differing) & ~unknown, unknown, 0n);
    }
    case '&&':
    case '||':
      return vectorBinary(operator[0] as BinaryOperator, truthOf(a), truthOf(b), { ...type, width: 1 }, rightType);
    case '==':
      return equality(a, b);
    case '==?':
      return equality(a, b, unknownOf(b));
    case '===':
      return isSame(a, b) ? 1 : 0;
    case '!=':
    case '!=?':
    case '!==':
      return not(vectorBinary(`=${operator.slice(1)}` as BinaryOperator, a, b, type, rightType));
    case '<<':
    case '>>':
    case '>>>': {
      if (b instanceof Unknown) return allX(width);
      const amount = onesOf(b) < width ? onesOf(b) : BigInt(width);
      const extended = (mask: bigint): bigint =>
        operator === '>>>' && type.signed ? BigInt.asIntN(width, mask) : mask;
      return mapMasks(a, width, (mask) => (operator === '<<' ? mask << amount : extended(mask) >> amount));
    }
  }
  const isComparison = operator[0] === '<' || operator[0] === '>';
  if (a instanceof Unknown || b instanceof Unknown) return isComparison ? X : allX(width);
  const [left, right] = [toInteger(a, type), toInteger(b, rightType)];
  if (operator === '**') return power(left, right, width);
  if (right === 0n && (operator === '/' || operator === '%')) return allX(width);
  const result = plainBinary(operator, left as unknown as number, right as unknown as number);
  return isComparison ? result : known(result as unknown as bigint, width);
}

/** JavaScript's own operators, which also serve for bigints and strings. */
function plainBinary(operator: BinaryOperator, a: number, b: number): number {
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return a / b;
    case '%':
      return a % b;
    case '**':
      return a === 1 ? 1 : a ** b;
    case '<':
      return Number(a < b);
    case '<=':
      return Number(a <= b);
    case '>':
      return Number(a > b);
    case '>=':
      return Number(a >= b);
    default:
      return Number((a === b) === (operator[0] === '='));
  }
}

/** `==` on anything but vectors: x if only unknown bits stand in the way. */
function deepEquality(a: Value, b: Value): Vector {
  if (a instanceof Unknown || b instanceof Unknown) return equality(a as Vector, b as Vector);
  if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return Number(isIdentical(a, b));
  const results = a.map((item, at) => deepEquality(item, b[at]));
  return results.includes(0) ? 0 : results.includes(X) ? X : 1;
}

function binary({ operator, left, right }: Extract<Expression, { kind: 'binary' }>, a: Value, b: Value): Value {
  if (left.type.kind === 'integral')
    return vectorBinary(operator, a as Vector, b as Vector, left.type, right.type as Integral);
  if (left.type.kind === 'real' || left.type.kind === 'string') return plainBinary(operator, a as number, b as number);
  const equal = operator.length === 3 ? Number(isIdentical(a, b)) : deepEquality(a, b);
  return operator[0] === '=' ? equal : not(equal);
}

const widthOf = ({ type }: Expression): number => (type as Integral).width;

function inFourStates(node: PureOperation, operands: readonly Value[]): Value {
  const first = operands[0] as Vector;
  switch (node.kind) {
    case 'unary':
      return node.operand.type.kind === 'real'
        ? -(first as number)
        : unary(node.operator, first, widthOf(node.operand));
    case 'binary':
      return binary(node, first, operands[1]);
    case 'concat':
      return concat(operands as Vector[], node.parts.map(widthOf));
    case 'replicate':
      return replicate(first, widthOf(node.operand), node.count);
    case 'convert':
      return convert(first, node.operand.type, node.type);
    case 'slice': {
      const part = slice(
        first,
        widthOf(node.base),
        (operands[1] as number | undefined) ?? node.offset.bias,
        widthOf(node),
      );
      return (node.type as Integral).fourState ? part : toKnown(part, widthOf(node));
    }
  }
}

/**
 * The second operand of a slice that varies is its offset, as a number. With `fourState` false there is no x, and a z
 * passes through wiring and `===`, but reads as 0 in logic.
 */
export function operate(node: PureOperation, operands: readonly Value[], fourState: boolean): Value {
  if (fourState) return inFourStates(node, operands);
  let inputs = operands;
  if (node.kind === 'unary') inputs = [readAsLogic(operands[0], node.operand.type)];
  else if (node.kind === 'binary' && node.operator !== '===' && node.operator !== '!==') {
    const isWildcard = node.operator.endsWith('?');
    inputs = [
      readAsLogic(operands[0], node.left.type),
      isWildcard ? operands[1] : readAsLogic(operands[1], node.right.type),
    ];
  }
  const result = inFourStates(node, inputs);
  return result instanceof Unknown ? withoutX(result, widthOf(node)) : result;
}

const readAsLogic = (value: Value, type: Type): Value =>
  value instanceof Unknown ? toKnown(value, (type as Integral).width) : value;

/** Both arms of a `?:` whose condition is unknown (11.4.11). */
export function mergeArms(a: Value, b: Value, type: Type): Value {
  if (type.kind === 'integral') return convert(merge(a as Vector, b as Vector, type.width), type, type);
  if (isIdentical(a, b)) return a;
  if (type.kind !== 'array') return defaultValue(type, true);
  return (a as Value[]).map((item, at) =>
    isIdentical(item, (b as Value[])[at]) ? item : defaultValue(type.element, true),
  );
}
