/** The expressions of constraints as terms. What is not random is worked out as it stands now, and becomes a constant. */
import type { ConstraintSet } from '../../../compiler/design/constraints.ts';
import type { Builtin, Expression, Position, Variable } from '../../../compiler/design/design.ts';
import { type Integral, isAggregate, isList, sizeOf, type Type } from '../../../compiler/design/types.ts';
import { operandsOf } from '../../../compiler/design/walk.ts';
import type { Token } from '../../../compiler/sources/tokens.ts';
import { itemAt } from '../../../compiler/values/array-methods.ts';
import type { Implementation, Lambda } from '../../../compiler/values/builtin-table.ts';
import { operate, type PureOperation } from '../../../compiler/values/operators.ts';
import {
  type ClassObject,
  Dictionary,
  defaultValue,
  type Reference,
  type Value,
} from '../../../compiler/values/value.ts';
import { known, maskOf, onesOf, Unknown, unknownOf, type Vector } from '../../../compiler/values/vector.ts';
import { widthOf } from '../places.ts';
import { Shadow, type Unknowns } from './shadows.ts';
import { type Operator, SolverTerm, type Terms, variablesOf } from './terms.ts';

type Of<Kind> = Extract<Expression, { kind: Kind }>;

/** A vector that may be random is a term, and a list may hold those. */
export type Symbolic = Value | SolverTerm | Shadow | readonly Symbolic[];

/** Thrown by an expression that cannot be read until some variables, or the size of an array, are settled. */
export class Waiting {
  readonly variables: readonly SolverTerm[];
  readonly array: Shadow | undefined;
  /** The standard, too, solves these first (18.5.8.1, 18.5.12), so that it may fail where there is a solution. */
  readonly isStandard: boolean;

  constructor(variables: readonly SolverTerm[], isStandard: boolean, array?: Shadow) {
    this.variables = variables;
    this.isStandard = isStandard;
    this.array = array;
  }
}

/** Thrown for what has no value, such as a property of a null handle. A guard may still rule it out (18.5.13). */
export class NoValue {
  readonly at: Token;
  readonly message: string;

  constructor(at: Token, message: string) {
    this.at = at;
    this.message = message;
  }
}

export interface SymbolicContext {
  readonly unknowns: Unknowns;
  shadowOf(holder: ClassObject | Variable, slot: number): Shadow | undefined;
  implementationOf(call: Builtin): Implementation;
}

/** Unsigned, and signed if that differs. */
const OPERATORS: Readonly<Record<string, readonly Operator[]>> = {
  '+': ['add'],
  '-': ['subtract'],
  '*': ['multiply'],
  '/': ['divide', 'signedDivide'],
  '%': ['remainder', 'signedRemainder'],
  '&': ['and'],
  '|': ['or'],
  '^': ['xor'],
  '<<': ['shiftLeft'],
  '>>': ['shiftRight'],
  '>>>': ['shiftRight', 'signedShiftRight'],
};
const REDUCTIONS: Readonly<Record<string, Operator>> = {
  'array.sum': 'add',
  'array.product': 'multiply',
  'array.and': 'and',
  'array.or': 'or',
  'array.xor': 'xor',
};
const LONGEST_CHOICE = 1024;

export class SymbolicReader {
  /** What the indices of loops, and the like, stand for. */
  readonly bound = new Map<Variable, Symbolic>();
  readonly #terms: Terms;
  readonly #around: SymbolicContext;
  readonly #outside: ConstraintSet['outside'];
  readonly #args: readonly unknown[];
  /** True where no divisor is 0 and no index is outside its array. The enclosing comparison is false otherwise. */
  #isSound: SolverTerm;

  constructor(around: SymbolicContext, { outside }: ConstraintSet, args: readonly unknown[]) {
    this.#terms = around.unknowns.terms;
    this.#around = around;
    this.#outside = outside;
    this.#args = args;
    this.#isSound = this.#terms.yes;
  }

  term(node: Expression): SolverTerm {
    return this.asTerm(this.read(node), node);
  }

  asTerm(value: Symbolic, { type, at }: Pick<Expression, 'type' | 'at'>): SolverTerm {
    if (value instanceof SolverTerm) return value;
    if (value instanceof Shadow) return value.term;
    if (value instanceof Unknown && this.#around.unknowns.fourState)
      throw new NoValue(at, 'this has an x or a z, which no constraint can hold');
    return this.#terms.constant(onesOf(value as Vector), widthOf({ type }));
  }

  condition(node: Expression): SolverTerm {
    return this.#soundly(() => this.#terms.any(this.term(node)));
  }

  #soundly(read: () => SolverTerm): SolverTerm {
    const outer = this.#isSound;
    this.#isSound = this.#terms.yes;
    try {
      const result = read();
      return this.#terms.and(result, this.#isSound);
    } finally {
      this.#isSound = outer;
    }
  }

  /** The values of expressions that must not be random, or no longer. */
  known(nodes: readonly Expression[], isStandard = false): Value[] {
    const open: SolverTerm[] = [];
    const settle = (value: Symbolic, type: Type): Value => {
      if (value instanceof SolverTerm || (value instanceof Shadow && type.kind === 'integral')) {
        const term = value instanceof SolverTerm ? value : value.term;
        if (term.value === undefined) open.push(term);
        return known(term.value ?? 0n, term.width);
      }
      if (!isAggregate(type)) return value instanceof Shadow ? value.before : (value as Value);
      const entries = this.entries(value, type).map(([key, part]): [Value, Value] => [
        key,
        settle(part, type.kind === 'struct' ? type.members[key as number].type : (type as { element: Type }).element),
      ]);
      return type.kind === 'associative' ? new Dictionary(entries) : entries.map(([, part]) => part);
    };
    const values = nodes.map((node) => settle(this.read(node), node.type));
    if (open.length > 0) throw new Waiting(variablesOf(open), isStandard);
    return values;
  }

  /** The parts of an array or a structure, by position or by key. */
  entries(whole: Symbolic, type: Type): (readonly [Value, Symbolic])[] {
    if (whole instanceof Shadow) return this.#sized(whole).keys.map((key) => [key, whole.part(key)]);
    if (whole instanceof Dictionary)
      return whole.sortedKeys((type as { key: Type }).key).map((key) => [key, whole.get(key) as Value]);
    return Array.from(whole as Value[], (part, at) => [at, part]);
  }

  #sized(shadow: Shadow): Shadow {
    if (isList(shadow.type) && shadow.length === undefined) throw new Waiting([], true, shadow);
    return shadow;
  }

  /** The vectors in a value. */
  leaves(value: Symbolic, { type, at }: Pick<Expression, 'type' | 'at'>): SolverTerm[] {
    if (type.kind === 'integral') return [this.asTerm(value, { type, at })];
    if (!isAggregate(type)) return [];
    return this.entries(value, type).flatMap(([key, part]) =>
      this.leaves(part, {
        at,
        type: type.kind === 'struct' ? type.members[key as number].type : (type as { element: Type }).element,
      }),
    );
  }

  #part(whole: Symbolic, key: Value, type: Type): Symbolic {
    return whole instanceof Shadow
      ? this.#sized(whole).part(key)
      : itemAt(whole as Value, key, type, this.#around.unknowns.fourState);
  }

  /**
   * The position that an index selects: a number if it is constant, and otherwise a signed term too wide to overflow.
   */
  position({ index, scale, bias }: Position): number | SolverTerm {
    if (!index) return bias;
    const terms = this.#terms;
    const [term, { width, signed }] = [this.term(index), index.type as Integral];
    if (term.value !== undefined) return bias + scale * Number(signed ? BigInt.asIntN(width, term.value) : term.value);
    const wide = Math.max(width, 32) + 34;
    const constant = (value: number): SolverTerm => terms.constant(BigInt.asUintN(wide, BigInt(value)), wide);
    return terms.binary(
      'add',
      terms.binary('multiply', terms.resize(term, wide, signed), constant(scale)),
      constant(bias),
    );
  }

  #element(node: Of<'element'>): Symbolic {
    const terms = this.#terms;
    const [whole, at] = [this.read(node.base), this.position(node.position)];
    if (typeof at === 'number') return this.#part(whole, at, node.type);
    const entries = typeof whole === 'string' ? undefined : this.entries(whole, node.base.type);
    if (!entries || entries.length > LONGEST_CHOICE || node.type.kind !== 'integral')
      throw new Waiting(at.variables, false);
    this.#isSound = terms.and(
      this.#isSound,
      terms.binary('less', at, terms.constant(BigInt(entries.length), at.width)),
    );
    return entries.reduce(
      (rest, [key, part]) =>
        terms.choose(terms.equal(at, terms.constant(BigInt(key as number), at.width)), this.asTerm(part, node), rest),
      terms.constant(0n, node.type.width),
    );
  }

  #slice(node: Of<'slice'>): SolverTerm {
    const terms = this.#terms;
    const [whole, at, width] = [this.term(node.base), this.position(node.offset), widthOf(node)];
    if (typeof at !== 'number') {
      const last = terms.constant(BigInt(Math.max(0, whole.width - width)), at.width);
      this.#isSound = terms.and(this.#isSound, terms.atMost(at, last, false));
      return terms.resize(
        terms.binary('shiftRight', whole, terms.extract(at, 0, 32 - Math.clz32(whole.width))),
        width,
        false,
      );
    }
    if (at >= 0 && at + width <= whole.width) return terms.extract(whole, at, width);
    const moved = terms.binary(
      at < 0 ? 'shiftLeft' : 'shiftRight',
      terms.resize(whole, whole.width + width, false),
      terms.constant(BigInt(Math.abs(at)), 64),
    );
    return terms.extract(moved, 0, width);
  }

  read(node: Expression): Symbolic {
    const terms = this.#terms;
    switch (node.kind) {
      case 'constant':
        return node.value;
      case 'variable': {
        const held = this.bound.get(node.variable);
        if (held !== undefined) return held;
        const source = this.#args[this.#outside.get(node.variable) as number] as Reference | Lambda;
        return this.#around.shadowOf(node.variable, 0) ?? (typeof source === 'function' ? source() : source.get());
      }
      case 'property': {
        const object = this.object(node.base);
        const slot = node.property.slot as number;
        return this.#around.shadowOf(object, slot) ?? object.properties[slot];
      }
      case 'element':
        return this.#element(node);
      case 'entry':
        return this.#part(this.read(node.base), this.known([node.key])[0], node.type);
      case 'member':
        return this.#part(this.read(node.base), node.index, node.type);
      case 'subarray': {
        const [whole, from] = [this.read(node.base), this.position(node.position)];
        if (typeof from !== 'number') throw new Waiting(from.variables, false);
        const { range, element } = node.type as Extract<Type, { kind: 'array' }>;
        return Array.from({ length: sizeOf(range) }, (_, at) => this.#part(whole, from + at, element));
      }
      case 'aggregate':
        return node.items.map((item) => this.read(item));
      case 'slice':
        return this.#slice(node);
      case 'choice':
        return this.read(node.options[this.object(node.handle) as unknown as number]);
      case 'reference':
        return this.read(node.target);
      case 'let':
        this.bound.set(node.variable, this.read(node.value));
        return this.read(node.body);
      case 'conditional': {
        const test = this.condition(node.test);
        if (test.value !== undefined) return this.read(test.value ? node.whenTrue : node.whenFalse);
        if (node.type.kind !== 'integral') throw new Waiting(test.variables, false);
        const outer = this.#isSound;
        const [[a, aIsSound], [b, bIsSound]] = [node.whenTrue, node.whenFalse].map((arm) => {
          this.#isSound = terms.yes;
          return [this.term(arm), this.#isSound];
        });
        this.#isSound = terms.and(outer, terms.choose(test, aIsSound, bIsSound));
        return terms.choose(test, a, b);
      }
      case 'call':
        return (this.#args[this.#outside.get(node) as number] as Lambda)(...this.known(operandsOf(node), true));
      case 'builtin':
        return this.#builtin(node);
      default:
        return (
          this.#operation(node as PureOperation) ??
          operate(node as PureOperation, this.known(operandsOf(node)), this.#around.unknowns.fourState)
        );
    }
  }

  object(handle: Expression): ClassObject {
    const held = this.read(handle);
    const object = held instanceof Shadow ? held.before : held;
    if (object === null) throw new NoValue(handle.at, 'this handle is null');
    return object as ClassObject;
  }

  #bitsOf(term: SolverTerm): SolverTerm[] {
    return Array.from({ length: term.width }, (_, at) => this.#terms.extract(term, at, 1));
  }

  #operation(node: Exclude<PureOperation, { kind: 'slice' }> | PureOperation): Symbolic | undefined {
    const terms = this.#terms;
    const [first] = operandsOf(node);
    if (node.kind === 'convert' && isList(node.type) && isList(first.type)) return this.read(first);
    if (node.kind === 'binary' && isAggregate(first.type) && first.type.kind !== 'associative') {
      const [a, b] = [node.left, node.right].map((side) => this.leaves(this.read(side), side));
      if (a.length + b.length === 0) return undefined;
      const same =
        a.length === b.length
          ? terms.reduce(
              'and',
              a.map((leaf, at) => terms.equal(leaf, b[at])),
            )
          : terms.no;
      return node.operator[0] === '=' ? same : terms.not(same);
    }
    if (node.type.kind !== 'integral' || first.type.kind !== 'integral') return undefined;
    if (node.kind === 'binary') return this.#binary(node);
    if (node.kind === 'concat')
      return terms.reduce(
        'join',
        node.parts.map((part) => this.term(part)),
      );
    if (node.kind === 'unary' && node.operator === '!') return terms.not(this.condition(first));
    const a = this.term(first);
    if (node.kind === 'replicate') return terms.reduce('join', new Array(node.count).fill(a));
    if (node.kind !== 'unary') return terms.resize(a, node.type.width, first.type.signed);
    const { operator } = node;
    if (operator === '-') return terms.binary('subtract', terms.constant(0n, a.width), a);
    if (operator === '~') return terms.not(a);
    const reduced = operator.endsWith('^')
      ? terms.reduce('xor', this.#bitsOf(a))
      : operator.endsWith('|')
        ? terms.any(a)
        : terms.not(terms.any(terms.not(a)));
    return operator.length === 2 ? terms.not(reduced) : reduced;
  }

  /** `&&` or `||`. One operand can decide the result even if the other cannot be evaluated. */
  #logical({ operator, left, right }: Of<'binary'>): SolverTerm {
    const terms = this.#terms;
    const decisive = operator === '&&' ? terms.no : terms.yes;
    let first: SolverTerm;
    try {
      first = this.condition(left);
    } catch (error) {
      if (error instanceof NoValue && this.condition(right) === decisive) return decisive;
      throw error;
    }
    return first === decisive ? first : terms.binary(operator === '&&' ? 'and' : 'or', first, this.condition(right));
  }

  #comparison({ operator, left, right }: Of<'binary'>): SolverTerm {
    const terms = this.#terms;
    const [subject, { signed, width }] = [this.read(left), left.type as Integral];
    const other = this.read(right);
    if (operator[0] === '<' || operator[0] === '>') {
      const [a, b] = [this.asTerm(subject, left), this.asTerm(other, right)];
      if (operator[1]) return operator[0] === '<' ? terms.atMost(a, b, signed) : terms.atMost(b, a, signed);
      return terms.not(operator === '<' ? terms.atMost(b, a, signed) : terms.atMost(a, b, signed));
    }
    const a = this.asTerm(subject, left);
    const same =
      operator.endsWith('?') && other instanceof Unknown
        ? terms.equal(
            terms.and(a, terms.constant(maskOf(width) & ~unknownOf(other), width)),
            terms.constant(other.ones, width),
          )
        : terms.equal(a, this.asTerm(other, right));
    return operator[0] === '=' ? same : terms.not(same);
  }

  #binary(node: Of<'binary'>): SolverTerm | undefined {
    const terms = this.#terms;
    const { operator, left, right } = node;
    if (operator === '&&' || operator === '||') return this.#logical(node);
    if (!OPERATORS[operator] && operator !== '~^' && operator !== '**')
      return this.#soundly(() => this.#comparison(node));
    const [a, b] = [this.term(left), this.term(right)];
    if (operator === '~^') return terms.not(terms.binary('xor', a, b));
    if (operator === '**') return a.value !== undefined && b.value !== undefined ? undefined : this.#power(a, b, node);
    if (operator === '/' || operator === '%')
      this.#isSound = terms.and(this.#isSound, b.value === undefined ? terms.any(b) : terms.yes);
    const [plain, signed = plain] = OPERATORS[operator];
    return terms.binary((left.type as Integral).signed ? signed : plain, a, b);
  }

  /** By squaring, and for a negative exponent by Table 11-4. */
  #power(base: SolverTerm, exponent: SolverTerm, { left, right }: Of<'binary'>): SolverTerm {
    const terms = this.#terms;
    const bits = this.#bitsOf(exponent);
    const [zero, one, ones] = [0n, 1n, maskOf(base.width)].map((value) => terms.constant(value, base.width));
    const isNegative = (right.type as Integral).signed ? bits[bits.length - 1] : terms.no;
    const isUnit = terms.or(
      terms.equal(base, one),
      (left.type as Integral).signed ? terms.equal(base, ones) : terms.no,
    );
    const inverse = terms.choose(isUnit, terms.choose(bits[0], base, one), zero);
    this.#isSound = terms.and(this.#isSound, terms.or(terms.not(isNegative), terms.any(base)));
    if (base.value === 2n) return terms.choose(isNegative, zero, terms.binary('shiftLeft', one, exponent));
    let [result, square] = [one, base];
    for (const bit of bits) {
      result = terms.choose(bit, terms.binary('multiply', result, square), result);
      square = terms.binary('multiply', square, square);
    }
    return terms.choose(isNegative, inverse, result);
  }

  #apply({ parameters, body }: Of<'lambda'>, values: readonly Symbolic[]): Expression {
    for (const [at, parameter] of parameters.entries()) this.bound.set(parameter, values[at]);
    return body;
  }

  #builtin(node: Builtin): Symbolic {
    const terms = this.#terms;
    const { name, args, type } = node;
    if (name === 'array.size' || name === 'array.exists') {
      const whole = this.read(args[0]);
      if (whole instanceof Shadow && name === 'array.size') return whole.count;
      if (Array.isArray(whole)) return whole.length;
      const items = (whole instanceof Shadow ? whole.before : whole) as Dictionary;
      return name === 'array.size' ? items.size : Number(items.has(this.known([args[1]])[0]));
    }
    if (name in REDUCTIONS && type.kind === 'integral') {
      const list = args[0].type;
      const { left, right } = list.kind === 'array' ? list.range : { left: 0, right: 1 };
      const items = this.entries(this.read(args[0]), list).map(([key, item]) => {
        const index = list.kind === 'associative' ? key : left + (left <= right ? 1 : -1) * (key as number);
        return this.term(this.#apply(args[1] as Of<'lambda'>, [item, index]));
      });
      return items.length > 0 ? terms.reduce(REDUCTIONS[name], items) : defaultValue(type, false);
    }
    if (name === 'array.range') {
      const [from, to] = this.known(args.slice(1)) as number[];
      return this.entries(this.read(args[0]), args[0].type)
        .slice(Math.max(from, 0), Math.max(to + 1, 0))
        .map(([, item]) => item);
    }
    if (name === '$countones' || name === '$onehot' || name === '$onehot0') {
      const a = this.term(args[0]);
      const width = 32 - Math.clz32(a.width);
      const count = terms.resize(
        terms.reduce(
          'add',
          this.#bitsOf(a).map((bit) => terms.resize(bit, width, false)),
        ),
        32,
        false,
      );
      const one = terms.constant(1n, 32);
      return name === '$countones'
        ? count
        : name === '$onehot'
          ? terms.equal(count, one)
          : terms.atMost(count, one, false);
    }
    const values = this.known(args.filter(({ kind }) => kind !== 'lambda'));
    const given = args.map((arg): Value | Lambda =>
      arg.kind === 'lambda' ? (...inner) => this.known([this.#apply(arg, inner)])[0] : (values.shift() as Value),
    );
    return this.#around.implementationOf(node)(...given) ?? null;
  }
}
