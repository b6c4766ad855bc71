/**
 * Trees of operators, which run as plain two-state JavaScript whenever they can.
 *
 * The leaves of a tree are read first. If none has an x or a z, the tree is one expression on numbers or bigints.
 * Otherwise the leaves go to the four-state operators that constants also use.
 */
import type { Expression } from '../../../compiler/design/design.ts';
import type { Integral } from '../../../compiler/design/types.ts';
import { operandsOf, someExpression } from '../../../compiler/design/walk.ts';
import { operate, type PureOperation } from '../../../compiler/values/operators.ts';
import type { Value } from '../../../compiler/values/value.ts';
import { type Known, known, maskOf, onesOf, unknownOf, type Vector } from '../../../compiler/values/vector.ts';
import { widthOf } from '../places.ts';
import type { CodeUnit, ExpressionCode, MachineLink } from './unit.ts';

const isWide = (node: Expression): boolean => widthOf(node) > 32;

export const literal = (value: Known): string =>
  typeof value === 'bigint'
    ? `0x${value.toString(16)}n`
    : value < 0 || Object.is(value, -0)
      ? `(-${-value})`
      : `${value}`;

export const hasEffects = (node: Expression): boolean =>
  someExpression(node, ({ kind }) => kind === 'call' || kind === 'assign' || kind === 'builtin' || kind === 'property');

const isKnownConstant = (node: Expression): boolean => node.kind === 'constant' && typeof node.value !== 'object';

/** Whether known operands give a known result, all of them being worked out. */
export function isPlain(node: Expression): node is PureOperation {
  if (node.type.kind !== 'integral') return false;
  switch (node.kind) {
    case 'unary':
    case 'concat':
    case 'replicate':
      return true;
    case 'convert':
      return node.operand.type.kind === 'integral';
    case 'slice':
      return !node.offset.index && node.offset.bias >= 0 && node.offset.bias + widthOf(node) <= widthOf(node.base);
    case 'binary': {
      const { operator, left, right } = node;
      if (left.type.kind !== 'integral' || operator === '**' || operator === '===' || operator === '!==') return false;
      if (operator === '&&' || operator === '||') return !hasEffects(right);
      if (operator === '/' || operator === '%')
        return isKnownConstant(right) && right.kind === 'constant' && Boolean(right.value);
      return !operator.endsWith('?') || right.kind === 'constant';
    }
    default:
      return false;
  }
}

const cut = (text: string, width: number): string =>
  width > 32 ? `BigInt.asUintN(${width},${text})` : width === 32 ? `(${text}|0)` : `(${text}&${2 ** width - 1})`;

/** The integer that the bits stand for. */
export function integerOf(text: string, { width, signed }: Pick<Integral, 'width' | 'signed'>): string {
  if (width > 32) return signed ? `BigInt.asIntN(${width},${text})` : text;
  if (width === 32) return signed ? text : `(${text}>>>0)`;
  return signed ? `(${text}<<${32 - width}>>${32 - width})` : text;
}

const unsigned = (text: string, width: number): string => integerOf(text, { width, signed: false });
const narrowed = (text: string, width: number): string =>
  `Number(BigInt.${width === 32 ? 'asIntN' : 'asUintN'}(${width},${text}))`;
const allOnes = (width: number): string => (width > 256 ? `BigInt.asUintN(${width},-1n)` : literal(known(-1n, width)));

function resized(text: string, from: Integral, to: number): string {
  if (to === from.width) return text;
  if (to < from.width) return from.width > 32 && to <= 32 ? narrowed(text, to) : cut(text, to);
  if (to <= 32) return from.signed ? cut(integerOf(text, from), to) : text;
  const big = from.width > 32 ? integerOf(text, from) : `BigInt(${integerOf(text, from)})`;
  return from.signed ? cut(big, to) : big;
}

/** Narrow neighbours are joined as numbers first, since each step on a bigint makes a new one. */
function joined(parts: readonly { text: string; width: number }[]): string {
  const total = parts.reduce((sum, { width }) => sum + width, 0);
  if (parts.length === 1) return parts[0].text;
  if (total <= 32) {
    const below = (at: number): number => parts.slice(at + 1).reduce((sum, { width }) => sum + width, 0);
    return `(${parts.map(({ text }, at) => (below(at) > 0 ? `${text}<<${below(at)}` : text)).join('|')})`;
  }
  const groups: { text: string; width: number }[][] = [];
  let room = 0;
  for (const part of parts) {
    if (part.width > room) {
      groups.push([]);
      room = 32;
    }
    groups[groups.length - 1].push(part);
    room -= part.width;
  }
  const halves = (list: typeof groups): { text: string; width: number } => {
    if (list.length > 1) {
      const [high, low] = [halves(list.slice(0, list.length >> 1)), halves(list.slice(list.length >> 1))];
      return { text: `(${high.text}<<${low.width}n|${low.text})`, width: high.width + low.width };
    }
    const width = list[0].reduce((sum, part) => sum + part.width, 0);
    return { text: width > 32 ? joined(list[0]) : `BigInt(${unsigned(joined(list[0]), width)})`, width };
  };
  return halves(groups).text;
}

function shifted(
  { operator, left, right, type }: Extract<Expression, { kind: 'binary' }>,
  a: string,
  b: string,
  unit: CodeUnit,
): string {
  const { width, signed } = type as Integral;
  const isArithmetic = operator === '>>>' && signed;
  const by = (amount: string): string => {
    if (operator === '<<') return cut(`${a}<<${amount}`, width);
    if (isArithmetic) return cut(`${integerOf(a, type as Integral)}>>${amount}`, width);
    return width === 32 ? `(${a}>>>${amount}|0)` : `(${a}>>${amount})`;
  };
  const [zero, suffix] = isWide(left) ? ['0n', 'n'] : ['0', ''];
  if (isKnownConstant(right) && right.kind === 'constant') {
    const amount = onesOf(right.value as Vector);
    return amount < width ? by(`${amount}${suffix}`) : isArithmetic ? by(`${width - 1}${suffix}`) : zero;
  }
  const count = isWide(right) ? `Number(${b})` : unsigned(b, widthOf(right));
  const wrap = (amount: string): string => (isWide(left) ? `BigInt(${amount})` : amount);
  if (isArithmetic) return by(wrap(`Math.min(${count},${width - 1})`));
  const amount = unit.temporary();
  return `((${amount}=${count})<${width}?${by(wrap(amount))}:${zero})`;
}

function binary(node: Extract<Expression, { kind: 'binary' }>, a: string, b: string, unit: CodeUnit): string {
  const { operator, left, right } = node;
  const type = left.type as Integral;
  const { width } = type;
  switch (operator) {
    case '+':
    case '-':
      return cut(`${a}${operator}${b}`, width);
    case '*':
      return cut(width > 32 ? `${a}*${b}` : `Math.imul(${a},${b})`, width);
    case '/':
    case '%':
      return cut(`${integerOf(a, type)}${operator}${integerOf(b, type)}`, width);
    case '&':
    case '|':
    case '^':
      return `(${a}${operator}${b})`;
    case '~^':
      return `(${a}^${b}^${allOnes(width)})`;
    case '&&':
    case '||':
      return `(${a}${operator}${b}?1:0)`;
    case '==':
    case '!=':
      return `(${a}${operator}=${b}?1:0)`;
    case '==?':
    case '!=?': {
      const pattern = (right as Extract<Expression, { kind: 'constant' }>).value as Vector;
      return `((${a}&${literal(known(maskOf(width) & ~unknownOf(pattern), width))})${operator[0]}==${literal(known(onesOf(pattern), width))}?1:0)`;
    }
    case '<<':
    case '>>':
    case '>>>':
      return shifted(node, a, b, unit);
    default:
      return `(${integerOf(a, type)}${operator}${integerOf(b, type)}?1:0)`;
  }
}

function twoState(node: PureOperation, operands: readonly string[], unit: CodeUnit): string {
  const [a, b] = operands;
  const width = widthOf(node);
  switch (node.kind) {
    case 'binary':
      return binary(node, a, b, unit);
    case 'convert':
      return resized(a, node.operand.type as Integral, width);
    case 'concat':
      return joined(node.parts.map((part, at) => ({ text: operands[at], width: widthOf(part) })));
    case 'slice': {
      const { bias } = node.offset;
      if (!isWide(node.base)) return width === widthOf(node.base) ? a : cut(bias > 0 ? `${a}>>${bias}` : a, width);
      return (width > 32 ? cut : narrowed)(bias > 0 ? `${a}>>${bias}n` : a, width);
    }
    case 'replicate': {
      const each = widthOf(node.operand);
      if (each === 1) return `(${a}?${allOnes(width)}:${width > 32 ? '0n' : 0})`;
      const pattern = known(maskOf(width) / maskOf(each), width);
      return width <= 32
        ? `Math.imul(${a},${literal(pattern)})`
        : `(${each > 32 ? a : `BigInt(${unsigned(a, each)})`}*${unit.fixed(pattern)})`;
    }
    case 'unary': {
      const { operator, operand } = node;
      if (operator === '-') return cut(`-${a}`, width);
      if (operator === '~') return `(${a}^${allOnes(width)})`;
      const [yes, no] = operator.length === 2 || operator === '!' ? [0, 1] : [1, 0];
      if (operator.endsWith('^')) return `(parity(${a})^${no})`;
      return `(${operator.endsWith('&') ? `${a}===${allOnes(widthOf(operand))}` : a}?${yes}:${no})`;
    }
  }
}

/** The pattern of a wildcard comparison is part of the operator, and no leaf. */
const isBuiltIn = (parent: PureOperation, index: number): boolean =>
  index === 1 && parent.kind === 'binary' && parent.operator.endsWith('?');

/** The tree in four states. `slots` gives, for each leaf in order, which argument it is. */
function fourStateTree(root: PureOperation, slots: readonly number[], fourState: boolean): MachineLink {
  type Step = (leaves: readonly Value[]) => Value;
  let next = 0;
  const stepFor = (node: Expression, isFixed: boolean): Step => {
    if (node.kind === 'constant' && (isFixed || isKnownConstant(node))) return () => node.value;
    if (!isPlain(node)) {
      const slot = slots[next++];
      return (leaves) => leaves[slot];
    }
    const steps = operandsOf(node).map((operand, index) => stepFor(operand, isBuiltIn(node, index)));
    return (leaves) =>
      operate(
        node,
        steps.map((step) => step(leaves)),
        fourState,
      );
  };
  let step: Step | undefined;
  return ({ scheduler }) =>
    (...leaves: Value[]): Value => {
      step ??= stepFor(root, false);
      scheduler.slowOperands += slots.length;
      return step(leaves);
    };
}

export function emitTree(root: PureOperation, unit: CodeUnit): ExpressionCode {
  const leaves = new Map<string, number>();
  const [names, reads, checks, slots]: [string[], string[], string[], number[]] = [[], [], [], []];
  // Reads of one variable can be shared only if nothing between them can write it.
  const sharesReads = !hasEffects(root);
  const textOf = (node: Expression, isFixed: boolean): string => {
    if (isFixed || (node.kind === 'constant' && isKnownConstant(node))) return isFixed ? '' : unit.emit(node).text;
    if (isPlain(node))
      return twoState(
        node,
        operandsOf(node).map((operand, index) => textOf(operand, isBuiltIn(node, index))),
        unit,
      );
    const { text, isKnown } = unit.emit(node);
    let slot = sharesReads ? leaves.get(text) : undefined;
    if (slot === undefined) {
      const isName = sharesReads && /^\w+$/.test(text);
      const name = isName ? text : unit.temporary();
      slot = names.push(name) - 1;
      leaves.set(text, slot);
      if (!isName) reads.push(`${name}=${text},`);
      if (!isKnown) checks.push(`typeof ${name}==="${isWide(node) ? 'bigint' : 'number'}"`);
    }
    slots.push(slot);
    return names[slot];
  };
  const quick = textOf(root, false);
  const isKnown = checks.length === 0 || (root.kind === 'convert' && !(root.type as Integral).fourState);
  if (checks.length === 0) return { text: reads.length > 0 ? `(${reads.join('')}${quick})` : quick, isKnown };
  const general = unit.link(fourStateTree(root, slots, unit.fourState));
  return { text: `(${reads.join('')}${checks.join('&&')}?${quick}:${general}(${names.join()}))`, isKnown };
}
