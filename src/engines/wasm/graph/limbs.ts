/** Values of any width as lists of expressions: one if it has at most 64 bits, else limbs of 32, low first. */
import { type Expr, isConst, WIDE_OPS } from './expr.ts';
import type { Graph } from './graph.ts';
import { piecesOf } from './simplify.ts';

export type Limbs = readonly Expr[];

const LIMB = 32;
/** Past this many limbs a product is left to the host, since its expansion grows with the square. */
const MOST_LIMBS_MULTIPLIED = 16;

export const widthOf = (value: Limbs): number => (value.length - 1) * LIMB + value[value.length - 1].width;

/** Calls `make` for each limb of a value of this width. */
export function byLimb<T>(width: number, make: (low: number, width: number) => T): T[] {
  if (width <= 64) return [make(0, width)];
  return Array.from({ length: Math.ceil(width / LIMB) }, (_, i) => make(i * LIMB, Math.min(LIMB, width - i * LIMB)));
}

export function constant(g: Graph, value: bigint, width: number): Limbs {
  return byLimb(width, (low, bits) => g.constant(value >> BigInt(low), bits));
}

export function slice(g: Graph, value: Limbs, low: number, width: number): Limbs {
  if (value.length === 1) return [g.slice(value[0], low, width)];
  return byLimb(width, (offset, bits) => {
    const first = Math.floor((low + offset) / LIMB);
    return g.concat(piecesOf(g, value.slice(first, first + 3), low + offset - first * LIMB, bits));
  });
}

/** Pieces of any widths, least significant first, cut into limbs. */
export function concat(g: Graph, pieces: readonly Expr[]): Limbs {
  let next = 0;
  let used = 0;
  const total = pieces.reduce((sum, piece) => sum + piece.width, 0);
  return byLimb(total, (_, width) => {
    const parts: Expr[] = [];
    for (let missing = width; missing > 0; ) {
      const taken = Math.min(missing, pieces[next].width - used);
      parts.push(g.slice(pieces[next], used, taken));
      missing -= taken;
      used = (used + taken) % pieces[next].width;
      if (used === 0) next++;
    }
    return g.concat(parts);
  });
}

const signOf = (g: Graph, value: Limbs): Expr => g.top(value[value.length - 1]);

/** Extended with copies of one bit. */
function padded(g: Graph, value: Limbs, width: number, fill: Expr): Limbs {
  const missing = width - widthOf(value);
  return missing === 0 ? value : concat(g, [...value, ...byLimb(missing, (_, bits) => g.sext(fill, bits))]);
}

export function sext(g: Graph, value: Limbs, width: number): Limbs {
  return width <= 64 ? [g.sext(value[0], width)] : padded(g, value, width, signOf(g, value));
}

export const mux = (g: Graph, select: Expr, a: Limbs, b: Limbs): Limbs => a.map((limb, i) => g.mux(select, limb, b[i]));

export const isZero = (g: Graph, value: Limbs): Expr => g.not(g.any(value.map((limb) => g.not(g.isZero(limb)))));

export const differs = (g: Graph, a: Limbs, b: Limbs): Expr => g.any(a.map((limb, i) => g.differs(limb, b[i])));

export function less(g: Graph, a: Limbs, b: Limbs, signed: boolean): Expr {
  const compare = (i: number): Expr => g.binary(signed && i === a.length - 1 ? 'lts' : 'ltu', a[i], b[i]);
  return a.reduce((below, limb, i) => (i === 0 ? below : g.mux(g.eq(limb, b[i]), below, compare(i))), compare(0));
}

export function add(g: Graph, a: Limbs, b: Limbs, subtract: boolean): Limbs {
  if (a.length === 1) return [g.binary(subtract ? 'sub' : 'add', a[0], b[0])];
  let carry = g.bit(subtract);
  return a.map((limb, i) => {
    const terms = [limb, subtract ? g.not(b[i]) : b[i], carry].map((term) => g.resize(term, 64));
    const sum = g.add(g.add(terms[0], terms[1]), terms[2]);
    carry = g.slice(sum, LIMB, 1);
    return g.slice(sum, 0, limb.width);
  });
}

function onHost(g: Graph, op: (typeof WIDE_OPS)[number], a: Limbs, b: Limbs): Limbs {
  const call = g.intern('wide', 32, [...a, ...b], WIDE_OPS.indexOf(op), widthOf(a));
  return a.map((limb, i) => g.intern('fetch', limb.width, [call], i));
}

export function multiply(g: Graph, a: Limbs, b: Limbs): Limbs {
  if (a.length === 1) return [g.binary('mul', a[0], b[0])];
  if (a.length > MOST_LIMBS_MULTIPLIED) return onHost(g, 'mul', a, b);
  const zero = g.constant(0n, 64);
  const sums = a.map(() => zero);
  for (let i = 0; i < a.length; i++) {
    let carry = zero;
    for (let j = 0; i + j < a.length; j++) {
      // At most (2^32 - 1)^2 + 2 (2^32 - 1), which just fits.
      const sum = g.add(g.add(g.binary('mul', g.resize(a[i], 64), g.resize(b[j], 64)), sums[i + j]), carry);
      sums[i + j] = g.resize(g.slice(sum, 0, LIMB), 64);
      carry = g.resize(g.slice(sum, LIMB, LIMB), 64);
    }
  }
  return a.map((limb, i) => g.slice(sums[i], 0, limb.width));
}

/** 1 in place of 0, on which WebAssembly would trap. */
export const safeDivisor = (g: Graph, divisor: Expr): Expr => g.or(divisor, g.resize(g.isZero(divisor), divisor.width));

export function divide(g: Graph, op: 'divu' | 'modu', a: Limbs, b: Limbs, signed: boolean): Limbs {
  const zero = constant(g, 0n, widthOf(a));
  if (signed) {
    const negated = (value: Limbs, when: Expr): Limbs => mux(g, when, add(g, zero, value, true), value);
    const [signA, signB] = [signOf(g, a), signOf(g, b)];
    const magnitude = divide(g, op, negated(a, signA), negated(b, signB), false);
    return negated(magnitude, op === 'modu' ? signA : g.binary('xor', signA, signB));
  }
  if (a.length > 1) return onHost(g, op, a, b);
  return [g.mux(g.isZero(b[0]), zero[0], g.binary(op, a[0], safeDivisor(g, b[0])))];
}

/** A count or an address in at most 32 bits: one that is larger becomes the largest that 32 bits hold. */
export function saturated(g: Graph, value: Limbs): Expr {
  const width = widthOf(value);
  if (width <= LIMB) return value[0];
  return g.mux(isZero(g, slice(g, value, LIMB, width - LIMB)), slice(g, value, 0, LIMB)[0], g.allOnes(LIMB));
}

export function shift(g: Graph, op: 'shl' | 'shru' | 'shrs', value: Limbs, by: Limbs): Limbs {
  const amount = saturated(g, by);
  if (value.length === 1) return [g.binary(op, value[0], amount)];
  const width = widthOf(value);
  const fill = op === 'shrs' ? signOf(g, value) : g.bit(0);
  if (isConst(amount)) {
    const count = Math.min(Number(amount.value), width);
    if (count === 0) return value;
    if (op === 'shl') return slice(g, concat(g, [...constant(g, 0n, count), ...value]), 0, width);
    return slice(g, padded(g, value, width + count, fill), count, width);
  }
  const outside = g.sext(fill, LIMB);
  const direction = op === 'shl' ? -1 : 1;
  const whole = g.resize(amount, LIMB);
  // Whole limbs move first, a power of two a stage; then each limb takes its bits from itself and a neighbour.
  const stages = Math.ceil(Math.log2(value.length));
  let limbs = padded(g, value, value.length * LIMB, fill);
  for (let stage = 0; stage < stages; stage++) {
    const moved = limbs.map((_, i) => limbs[i + direction * 2 ** stage] ?? outside);
    limbs = mux(g, g.slice(whole, 5 + stage, 1), moved, limbs);
  }
  const inRange = g.isZero(g.slice(whole, 5 + stages, LIMB - 5 - stages));
  const bits = g.slice(whole, 0, 5);
  return value.map((limb, i) => {
    const neighbour = limbs[i + direction] ?? outside;
    const shifted =
      op === 'shl'
        ? g.slice(g.binary('shl', g.concat([neighbour, limbs[i]]), bits), LIMB, limb.width)
        : g.slice(g.binary('shru', g.concat([limbs[i], neighbour]), bits), 0, limb.width);
    return g.mux(inRange, shifted, g.slice(outside, 0, limb.width));
  });
}
