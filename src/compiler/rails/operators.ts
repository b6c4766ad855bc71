/**
 * The four-state operators of clause 11, spelled in two-state ones. values/operators.ts is what they must agree with.
 *
 * A vector is two planes: its value, and a rail that is 1 where the bit is known. Off the rail, a value of 0 is an x and
 * one of 1 is a z. So what a netlist reads as zeros, such as a select out of range, is an x with no more said.
 */
import type { BinaryOperator, Expression, UnaryOperator, Variable } from '../design/design.ts';
import { type Integral, LOGIC, sizeOf, type Type, vector } from '../design/types.ts';
import { binary, concatenation, constant, constantTruth, converted, read, unary, widthOf } from '../elaborate/nodes.ts';
import type { Value } from '../values/value.ts';
import { known } from '../values/vector.ts';
import { boundsOf, mayBeZero } from './sources.ts';

export interface Planes {
  readonly value: Expression;
  /** Missing if every bit is always known. */
  readonly rail?: Expression;
  readonly mayFloat?: boolean;
  /** A shorter way for arithmetic: whether all bits are known, and the value if so. With `isUniform`, all or none are. */
  readonly summary?: { readonly isKnown: Expression; readonly raw: Expression; readonly isUniform: boolean };
}

function filled(type: Type, bits: bigint): Value {
  if (type.kind !== 'array') return known(bits, (type as Integral).width);
  return new Array<Value>(sizeOf(type.range)).fill(filled(type.element, bits));
}

export const zeroLike = ({ type, at }: Expression): Expression => constant(filled(type, 0n), type, at);
export const onesLike = ({ type, at }: Expression): Expression => constant(filled(type, -1n), type, at);

export const and = (a: Expression, b: Expression): Expression => binary('&', a, b);
export const or = (a: Expression, b: Expression): Expression => binary('|', a, b);
export const xor = (a: Expression, b: Expression): Expression => binary('^', a, b);
export const not = (a: Expression): Expression => unary('~', a);
export const any = (a: Expression): Expression => (widthOf(a) === 1 ? a : unary('|', a));
const all = (a: Expression): Expression => (widthOf(a) === 1 ? a : unary('&', a));

/** Of rails or conditions, where one that is missing is all ones. */
export const both = (a?: Expression, b?: Expression): Expression | undefined => (a && b ? and(a, b) : (a ?? b));

export function choice(test: Expression, whenTrue: Expression, whenFalse: Expression): Expression {
  const truth = constantTruth(test);
  if (truth !== undefined) return truth ? whenTrue : whenFalse;
  return { kind: 'conditional', type: whenTrue.type, at: test.at, test, whenTrue, whenFalse };
}

export const masked = (isKept: Expression, bits: Expression): Expression =>
  widthOf(bits) === 1 ? and(bits, isKept) : choice(isKept, bits, zeroLike(bits));

/** The same bits, to be read by another sign. */
export const typed = (node: Expression, type: Type): Expression => (node.type === type ? node : { ...node, type });

export const railOf = ({ value, rail }: Planes): Expression => rail ?? onesLike(value);
/** The bits that are 1. */
export const onesIn = ({ value, rail, mayFloat }: Planes): Expression => (rail && mayFloat ? and(value, rail) : value);
const zerosIn = (planes: Planes): Expression => (planes.rail ? xor(onesIn(planes), planes.rail) : not(planes.value));
export const rawOf = ({ value, summary }: Planes): Expression => typed(summary?.raw ?? value, value.type);
export const isKnownOf = ({ rail, summary }: Planes): Expression | undefined => summary?.isKnown ?? (rail && all(rail));
/** As `if` reads it. */
export const isTrue = (planes: Planes): Expression => any(onesIn(planes));

/** Past this many, steps are nested by halves, so that the stack stays shallow. */
const LONGEST_CHAIN = 8;

/** The operators of one expression. What they use twice is worked out once, in a step that comes before. */
export class RailOperators {
  readonly #steps: { readonly variable: Variable; readonly value: Expression }[] = [];
  readonly #scope: Variable['scope'];

  constructor(scope: Variable['scope']) {
    this.#scope = scope;
  }

  temporary({ type, at }: Pick<Expression, 'type' | 'at'>): Variable {
    return { name: '', type, scope: this.#scope, at, storage: 'automatic' };
  }

  /** Adds a step that computes `value` into a temporary, and returns a read of that. */
  step(value: Expression): Expression {
    if (value.kind === 'constant') return value;
    const variable = this.temporary(value);
    this.#steps.push({ variable, value });
    return read(variable);
  }

  share(node: Expression): Expression {
    return node.kind === 'variable' ? node : this.step(node);
  }

  shared(planes: Planes): Planes {
    return { ...planes, value: this.share(planes.value), rail: planes.rail && this.share(planes.rail) };
  }

  /** An expression that runs the steps from `from` to `to`, and then gives `result`. */
  before(result: Expression, from = 0, to = this.#steps.length): Expression {
    const chained = (body: Expression, step: { variable: Variable; value: Expression }): Expression => ({
      kind: 'let',
      type: body.type,
      at: body.at,
      ...step,
      body,
    });
    if (to - from <= LONGEST_CHAIN) return this.#steps.slice(from, to).reduceRight(chained, result);
    const middle = (from + to) >>> 1;
    const value = this.before(constant(0, LOGIC, result.at), from, middle);
    return chained(this.before(result, middle, to), { variable: this.temporary(value), value });
  }

  /** All x, unless `given` holds. */
  allOrNothing(raw: Expression, given: Expression | undefined): Planes {
    if (!given) return { value: raw };
    const [isKnown, shared] = [typed(this.share(given), LOGIC), this.share(raw)];
    const rail = widthOf(raw) === 1 ? isKnown : converted(typed(isKnown, vector(1, true)), raw.type);
    return { value: masked(isKnown, shared), rail, summary: { isKnown, raw: shared, isUniform: true } };
  }

  /** The planes as they are if `given` holds, and otherwise all x. */
  onlyIf(planes: Planes, given: Expression | undefined): Planes {
    if (!given || !planes.rail) return given ? this.allOrNothing(planes.value, given) : planes;
    const isKept = this.share(given);
    return { value: masked(isKept, planes.value), rail: masked(isKept, planes.rail), mayFloat: planes.mayFloat };
  }

  resize(a: Planes, type: Integral): Planes {
    if (!type.fourState || !a.rail) return { value: converted(typed(onesIn(a), a.value.type), type) };
    const { value, rail, mayFloat, summary } = this.shared(a);
    const from = value.type as Integral;
    const raw = converted(rawOf({ value, summary }), type);
    const isPadded = type.width > from.width && !from.signed;
    if (summary?.isUniform && !isPadded) return this.allOrNothing(raw, summary.isKnown);
    const own = typed(rail as Expression, from);
    return {
      value: converted(value, type),
      rail: isPadded ? not(converted(not(own), type)) : converted(own, type),
      mayFloat,
      summary: isPadded
        ? { isKnown: isKnownOf({ value, rail, summary }) as Expression, raw, isUniform: false }
        : undefined,
    };
  }

  concatenation(parts: readonly Planes[], { at, type }: Expression): Planes {
    const joined = (planes: Expression[]): Expression => concatenation(planes, at, type);
    const value = joined(parts.map((part) => part.value));
    if (!parts.some(({ rail }) => rail)) return { value };
    return { value, rail: joined(parts.map(railOf)), mayFloat: parts.some(({ mayFloat }) => mayFloat) };
  }

  /** 1 if a bit is 1, 0 if all are 0, and otherwise x. */
  #truth(given: Planes): Planes {
    if (!given.rail) return { value: any(given.value) };
    const a = this.shared(given);
    const value = this.share(isTrue(a));
    return { value, rail: widthOf(a.value) === 1 ? a.rail : or(value, isKnownOf(a) as Expression) };
  }

  unary(operator: UnaryOperator, given: Planes): Planes {
    if (!given.rail) return { value: unary(operator, given.value) };
    const a = this.shared(given);
    switch (operator) {
      case '-':
      case '^':
        return this.allOrNothing(unary(operator, rawOf(a)), isKnownOf(a));
      case '~':
        return { value: zerosIn(a), rail: a.rail };
      case '|':
        return this.#truth(a);
      case '!':
        return this.unary('~', this.#truth(a));
      case '&':
        return this.unary('!', this.unary('~', a));
      default:
        return this.unary('~', this.unary(operator[1] as UnaryOperator, a));
    }
  }

  binary(operator: BinaryOperator, left: Planes, right: Planes, type: Type): Planes {
    if (!left.rail && !right.rail && !['/', '%', '**'].includes(operator))
      return { value: binary(operator, left.value, right.value, type) };
    const [a, b] = [this.shared(left), this.shared(right)];
    const rail = both(a.rail, b.rail) as Expression;
    switch (operator) {
      case '&': {
        const value = this.share(and(onesIn(a), onesIn(b)));
        return { value, rail: or(value, or(zerosIn(a), zerosIn(b))) };
      }
      case '|': {
        const value = this.share(or(onesIn(a), onesIn(b)));
        return { value, rail: or(value, rail) };
      }
      case '^':
      case '~^':
        return { value: and(binary(operator, a.value, b.value), rail), rail };
      case '&&':
      case '||':
        return this.binary(operator[0] as BinaryOperator, this.#truth(a), this.#truth(b), type);
      case '==':
      case '==?': {
        const differs = this.share(any(and(xor(a.value, b.value), rail)));
        const isKnown = this.share(
          operator === '==?' && b.rail
            ? all(or(railOf(a), not(b.rail)))
            : (both(isKnownOf(a), isKnownOf(b)) as Expression),
        );
        const value = and(isKnown, not(differs));
        return operator === '==?' && !a.rail ? { value } : { value, rail: or(isKnown, differs) };
      }
      case '===':
        return { value: not(any(this.differences(a, b))) };
      case '!=':
      case '!=?':
      case '!==':
        return this.unary('~', this.binary(`=${operator.slice(1)}` as BinaryOperator, a, b, type));
      case '<<':
      case '>>':
      case '>>>': {
        const shifted = (bits: Expression): Expression => binary(operator, typed(bits, a.value.type), rawOf(b), type);
        const planes = { value: shifted(a.value), rail: a.rail && not(shifted(not(a.rail))), mayFloat: a.mayFloat };
        return this.onlyIf(planes, isKnownOf(b));
      }
      default: {
        const isDefined = definedness(
          operator,
          [left, right].map(({ value }) => value),
          [rawOf(a), rawOf(b)],
        );
        const raw = binary(operator, rawOf(a), rawOf(b), type);
        // Constants fold in four states, and the zero that this divides by may stand for an x.
        const isUndefined = raw.kind === 'constant' && typeof raw.value === 'object';
        return this.allOrNothing(isUndefined ? zeroLike(raw) : raw, both(both(isKnownOf(a), isKnownOf(b)), isDefined));
      }
    }
  }

  /** The bits in which `===` would find them unlike. */
  differences(a: Planes, b: Planes): Expression {
    const values = xor(a.value, b.value);
    return a.rail || b.rail ? or(values, xor(railOf(a), railOf(b))) : values;
  }

  /** `?:`. With an unknown test, only the bits on which both sides agree are known (11.4.11). */
  conditional(test: Planes, whenTrue: Planes, whenFalse: Planes): Planes {
    const mayFloat = whenTrue.mayFloat || whenFalse.mayFloat;
    if (!test.rail && !whenTrue.rail && !whenFalse.rail)
      return { value: choice(test.value, whenTrue.value, whenFalse.value) };
    const { value: holds, rail: isSure } = this.shared(this.#truth(test));
    const [a, b] = isSure ? [this.shared(whenTrue), this.shared(whenFalse)] : [whenTrue, whenFalse];
    const [value, rail] = [choice(holds, a.value, b.value), choice(holds, railOf(a), railOf(b))];
    if (!isSure) return { value, rail, mayFloat };
    const agreed = this.share(not(this.differences(a, b)));
    return {
      value: choice(isSure, value, and(a.value, agreed)),
      rail: choice(isSure, rail, both(a.rail, agreed) as Expression),
      mayFloat,
    };
  }
}

/** When a division or a power of known operands is known (11.4.2, Table 11-4), if that is not always. */
function definedness(
  operator: BinaryOperator,
  [left, right]: readonly Expression[],
  [a, b]: readonly Expression[],
): Expression | undefined {
  if (operator === '/' || operator === '%') return mayBeZero(right) ? any(b) : undefined;
  if (operator !== '**' || !mayBeZero(left) || boundsOf(right)[0] >= 0n) return undefined;
  return or(any(a), binary('>=', b, zeroLike(b), LOGIC));
}
