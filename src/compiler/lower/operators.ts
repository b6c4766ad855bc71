/** Operators on vectors (clause 11), in two states. Their operands already have the width and sign that they work at. */

import type { Builder } from '../../netlist/builder.ts';
import type { NodeId } from '../../netlist/netlist.ts';
import { bitLength } from '../../values/bits.ts';
import type { BinaryOperator, Expression, UnaryOperator } from '../design/design.ts';
import type { Integral } from '../design/types.ts';
import { type Vector, xOf } from '../values/vector.ts';
import { bit, joined, mayFloat, solid, widthOf } from './nodes.ts';

export function unaryNode(builder: Builder, operator: UnaryOperator, a: NodeId): NodeId {
  const width = builder.width(a);
  switch (operator) {
    case '-':
      return builder.binary('sub', builder.constant(width, 0n), a);
    case '~':
      return builder.not(a);
    case '!':
      return builder.isZero(a);
    case '&':
      return builder.eq(a, builder.constant(width, -1n));
    case '|':
      return solid(builder, builder.any(a));
    case '^':
      return builder.make('parity', 1, [a]);
    default:
      return builder.not(unaryNode(builder, operator[1] as UnaryOperator, a));
  }
}

/** A value, with the bits that its source spells as `x` or `z`. */
export interface MaskedNode {
  readonly node: NodeId;
  readonly x: bigint;
  readonly z: bigint;
}

function spelledAs(node: Expression, pick: (value: Vector) => bigint): bigint {
  if (node.type.kind !== 'integral' || !node.type.fourState) return 0n;
  if (node.kind === 'constant') return pick(node.value as Vector);
  if (node.kind === 'convert') return BigInt.asUintN(widthOf(node), spelledAs(node.operand, pick));
  if (node.kind !== 'concat') return 0n;
  return node.parts.reduce((mask, part) => (mask << BigInt(widthOf(part))) | spelledAs(part, pick), 0n);
}

/** The bits that always float, as those of a constant do when it has come through a variable. */
function floatingIn(builder: Builder, id: NodeId): bigint {
  const { op, width, args } = builder.nodes[id];
  if (op === 'floating') return BigInt.asUintN(width, -1n);
  if (op !== 'concat') return 0n;
  return args.reduceRight((mask, part) => (mask << BigInt(builder.width(part))) | floatingIn(builder, part), 0n);
}

export const operandOf = (builder: Builder, source: Expression, node: NodeId): MaskedNode => ({
  node,
  x: spelledAs(source, xOf),
  z: floatingIn(builder, node),
});

/** As `case` and `===` compare, leaving out some bits. No signal is ever `x`, so only a constant can match one. */
export function matchNode(
  builder: Builder,
  a: MaskedNode,
  b: MaskedNode,
  ignored: bigint,
  seesFloating: boolean,
): NodeId {
  if ((a.x ^ b.x) & ~ignored) return bit(builder, false);
  const cared = builder.constant(builder.width(a.node), ~ignored);
  const masked = (node: NodeId): NodeId => builder.and(node, cared);
  const equal = builder.eq(masked(withoutZ(builder, a)), masked(withoutZ(builder, b)));
  const mayDiffer = seesFloating ? [a, b].some(({ node }) => mayFloat(builder, node)) : (a.z | b.z) & ~ignored;
  if (!mayDiffer) return equal;
  const driven = ({ node }: MaskedNode): NodeId => masked(builder.make('driven', builder.width(node), [node]));
  return builder.and(equal, builder.eq(driven(a), driven(b)));
}

/** Lets a constant with a `z` fold. */
export function withoutZ(builder: Builder, { node, z }: MaskedNode): NodeId {
  if (z === 0n) return node;
  const { op, args } = builder.nodes[node];
  const part = (id: NodeId): NodeId => (builder.nodes[id].op === 'floating' ? solid(builder, id) : id);
  return op === 'concat' ? builder.concat(args.map(part)) : part(node);
}

/** Where the standard gives `x`, as for `a == 1'bx`, this gives 0. */
export function equalityNode(builder: Builder, operator: BinaryOperator, a: MaskedNode, b: MaskedNode): NodeId {
  const isNegated = operator[0] === '!';
  const unknown = operator[2] === '?' ? b.x | b.z : a.x | a.z | b.x | b.z;
  if (operator === '==' && unknown) return bit(builder, false);
  const isExact = operator[2] === '=';
  const equal = matchNode(builder, a, b, isExact ? 0n : unknown, isExact);
  return isNegated ? builder.not(equal) : equal;
}

export const lessNode = (builder: Builder, a: NodeId, b: NodeId, signed: boolean): NodeId =>
  signed ? builder.make('lts', 1, [a, b]) : builder.ltu(a, b);

export function binaryNode(
  builder: Builder,
  operator: BinaryOperator,
  [a, b]: readonly [NodeId, NodeId],
  { signed }: Integral,
  right: Integral,
): NodeId {
  switch (operator) {
    case '+':
      return builder.binary('add', a, b);
    case '-':
      return builder.binary('sub', a, b);
    case '*':
      return builder.binary('mul', a, b);
    case '/':
      return builder.binary(signed ? 'divs' : 'divu', a, b);
    case '%':
      return builder.binary(signed ? 'mods' : 'modu', a, b);
    case '**':
      return powerNode(builder, a, b, signed, right.signed);
    case '&':
      return solid(builder, builder.and(a, b));
    case '|':
      return solid(builder, builder.or(a, b));
    case '^':
      return builder.binary('xor', a, b);
    case '~^':
      return builder.not(builder.binary('xor', a, b));
    case '&&':
      return solid(builder, builder.and(builder.any(a), builder.any(b)));
    case '||':
      return solid(builder, builder.or(builder.any(a), builder.any(b)));
    case '<<':
      return builder.binary('shl', a, builder.unpadded(b));
    case '>>':
    case '>>>':
      return builder.binary(operator === '>>>' && signed ? 'shrs' : 'shru', a, builder.unpadded(b));
    case '<':
      return lessNode(builder, a, b, signed);
    case '>':
      return lessNode(builder, b, a, signed);
    case '<=':
      return builder.not(lessNode(builder, b, a, signed));
    case '>=':
      return builder.not(lessNode(builder, a, b, signed));
    default:
      throw new Error(`${operator} needs to know of x and z`);
  }
}

/** Table 11-4, by repeated squaring. */
function powerNode(
  builder: Builder,
  base: NodeId,
  exponent: NodeId,
  isSigned: boolean,
  mayBeNegative: boolean,
): NodeId {
  const width = builder.width(base);
  const constant = (value: bigint): NodeId => builder.constant(width, value);
  const bitAt = (index: number): NodeId => builder.slice(exponent, index, 1);
  let result = constant(1n);
  if (builder.valueOf(base) === 2n) result = builder.binary('shl', result, exponent);
  else {
    for (let index = 0, square = base; index < builder.width(exponent); index++) {
      const product = builder.valueOf(result) === 1n ? solid(builder, square) : builder.binary('mul', result, square);
      result = builder.mux(bitAt(index), product, result);
      square = builder.binary('mul', square, square);
    }
  }
  if (!mayBeNegative) return result;
  const isMinusOne = isSigned ? builder.eq(base, constant(-1n)) : bit(builder, false);
  const ofOthers = builder.resize(builder.eq(base, constant(1n)), width);
  const reciprocal = builder.mux(isMinusOne, builder.mux(bitAt(0), constant(-1n), constant(1n)), ofOthers);
  return builder.mux(bitAt(builder.width(exponent) - 1), reciprocal, result);
}

/** A vector against a real constant, which is exact as a comparison with the integers on either side of it. */
export function realComparison(
  builder: Builder,
  operator: BinaryOperator,
  a: NodeId,
  { width, signed }: Integral,
  real: number,
): NodeId {
  const limit = 2 ** width;
  const wide = builder.resize(a, width + 2, signed);
  const constant = (value: number): NodeId =>
    builder.constant(width + 2, BigInt(Math.max(-limit, Math.min(limit, value))));
  const below = lessNode(builder, wide, constant(Math.ceil(real)), true);
  const above = lessNode(builder, constant(Math.floor(real)), wide, true);
  if (operator[0] === '<') return operator === '<' ? below : builder.not(above);
  if (operator[0] === '>') return operator === '>' ? above : builder.not(below);
  const differs = builder.or(below, above);
  return operator[0] === '!' ? differs : builder.not(differs);
}

export function onesCount(builder: Builder, a: NodeId): NodeId {
  const size = bitLength(builder.width(a));
  const bits = Array.from({ length: builder.width(a) }, (_, at) => builder.resize(builder.slice(a, at, 1), size));
  return solid(
    builder,
    joined(bits, (x, y) => builder.binary('add', x, y)),
  );
}
