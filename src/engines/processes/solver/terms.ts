/**
 * Constraints as terms over vectors of known bits. Equal terms are one object, so a problem that comes up again is known
 * by the numbers of its terms. A condition is a term of one bit.
 */
import { maskOf } from '../../../compiler/values/vector.ts';

// biome-ignore format: a line for each group
const OPERATORS = [
  'constant', 'variable',
  'not', 'and', 'or', 'xor', 'choose',
  'add', 'subtract', 'multiply', 'divide', 'remainder', 'signedDivide', 'signedRemainder',
  'shiftLeft', 'shiftRight', 'signedShiftRight',
  'equal', 'less', 'signedLess',
  'join', 'extract', 'signExtend',
] as const;

export type Operator = (typeof OPERATORS)[number];

const CODES = new Map(OPERATORS.map((operator, code) => [operator, code]));
const COMMUTATIVE: readonly Operator[] = ['and', 'or', 'xor', 'add', 'multiply', 'equal'];
const NONE: readonly SolverTerm[] = [];

/** By the number of each variable. */
export type Solution = bigint[];

export class SolverTerm {
  readonly id: number;
  readonly operator: Operator;
  readonly width: number;
  readonly operands: readonly SolverTerm[];
  /** The number of a variable, or the lowest bit that is extracted. */
  readonly index: number;
  /** The value, if the term is a constant. */
  readonly value: bigint | undefined;
  /** The next that has the same hash. */
  sibling: SolverTerm | undefined = undefined;
  #variables: readonly SolverTerm[] | undefined = undefined;

  constructor(
    id: number,
    operator: Operator,
    width: number,
    operands: readonly SolverTerm[],
    index: number,
    value?: bigint,
  ) {
    this.id = id;
    this.operator = operator;
    this.width = width;
    this.operands = operands;
    this.index = index;
    this.value = value;
  }

  get variables(): readonly SolverTerm[] {
    if (this.#variables) return this.#variables;
    const reached = new Set<SolverTerm>([this]);
    for (const term of reached) for (const operand of term.operands) reached.add(operand);
    this.#variables = [...reached].filter(({ operator }) => operator === 'variable');
    return this.#variables;
  }
}

export const variablesOf = (terms: readonly SolverTerm[]): SolverTerm[] =>
  [...new Set(terms.flatMap(({ variables }) => variables))].sort((a, b) => a.index - b.index);

/** A division by zero gives 0. */
function compute(
  { operator, width, operands, index }: Omit<SolverTerm, 'id' | 'value' | 'sibling' | 'variables'>,
  a: bigint,
  b: bigint,
): bigint {
  const signed = (value: bigint): bigint => BigInt.asIntN(operands[0].width, value);
  switch (operator) {
    case 'not':
      return a ^ maskOf(width);
    case 'and':
      return a & b;
    case 'or':
      return a | b;
    case 'xor':
      return a ^ b;
    case 'add':
      return BigInt.asUintN(width, a + b);
    case 'subtract':
      return BigInt.asUintN(width, a - b);
    case 'multiply':
      return BigInt.asUintN(width, a * b);
    case 'divide':
      return b && a / b;
    case 'remainder':
      return b && a % b;
    case 'signedDivide':
      return b && BigInt.asUintN(width, signed(a) / signed(b));
    case 'signedRemainder':
      return b && BigInt.asUintN(width, signed(a) % signed(b));
    case 'shiftLeft':
      return b < width ? BigInt.asUintN(width, a << b) : 0n;
    case 'shiftRight':
      return b < width ? a >> b : 0n;
    case 'signedShiftRight':
      return BigInt.asUintN(width, signed(a) >> (b < width ? b : BigInt(width)));
    case 'equal':
      return a === b ? 1n : 0n;
    case 'less':
      return a < b ? 1n : 0n;
    case 'signedLess':
      return signed(a) < signed(b) ? 1n : 0n;
    case 'join':
      return (a << BigInt(operands[1].width)) | b;
    case 'extract':
      return BigInt.asUintN(width, a >> BigInt(index));
    default:
      return BigInt.asUintN(width, signed(a));
  }
}

export function evaluate(term: SolverTerm, solution: Solution, known = new Map<SolverTerm, bigint>()): bigint {
  if (term.operator === 'variable') return solution[term.index];
  let value = term.value ?? known.get(term);
  if (value !== undefined) return value;
  const [a, b, c] = term.operands;
  const first = evaluate(a, solution, known);
  value =
    term.operator === 'choose'
      ? evaluate(first ? b : c, solution, known)
      : compute(term, first, b ? evaluate(b, solution, known) : 0n);
  known.set(term, value);
  return value;
}

/** Makes terms, folding what it can. */
export class Terms {
  count = 0;
  readonly #constants = new Map<number, Map<bigint, SolverTerm>>();
  readonly #byHash = new Map<number, SolverTerm>();
  readonly no = this.constant(0n, 1);
  readonly yes = this.constant(1n, 1);

  constant(value: bigint, width: number): SolverTerm {
    let known = this.#constants.get(width);
    if (!known) {
      known = new Map();
      this.#constants.set(width, known);
    }
    let term = known.get(value);
    if (!term) {
      term = new SolverTerm(this.count++, 'constant', width, NONE, 0, value);
      known.set(value, term);
    }
    return term;
  }

  variable(index: number, width: number): SolverTerm {
    return this.#intern('variable', width, NONE, index);
  }

  #intern(operator: Operator, width: number, operands: readonly SolverTerm[], index: number): SolverTerm {
    let hash = Math.imul(width + (index << 11), 0x9e3779b1) + (CODES.get(operator) as number);
    for (const { id } of operands) hash = Math.imul(hash ^ id, 0x85ebca6b) + (hash >>> 13);
    hash &= 0x3fffffff;
    const first = this.#byHash.get(hash);
    for (let term = first; term; term = term.sibling) {
      const isAlike = term.operator === operator && term.width === width && term.index === index;
      const own = term.operands;
      if (isAlike && own[0] === operands[0] && own[1] === operands[1] && own[2] === operands[2]) return term;
    }
    const term = new SolverTerm(this.count++, operator, width, operands, index);
    term.sibling = first;
    this.#byHash.set(hash, term);
    return term;
  }

  #make(operator: Operator, width: number, operands: readonly SolverTerm[], index = 0): SolverTerm {
    const [a, b] = [operands[0].value, operands.length > 1 ? operands[1].value : 0n];
    if (a === undefined || b === undefined) return this.#intern(operator, width, operands, index);
    return this.constant(compute({ operator, width, operands, index }, a, b), width);
  }

  not(a: SolverTerm): SolverTerm {
    return a.operator === 'not' ? a.operands[0] : this.#make('not', a.width, [a]);
  }

  binary(operator: Operator, a: SolverTerm, b: SolverTerm): SolverTerm {
    if (a.value !== undefined && b.value === undefined && COMMUTATIVE.includes(operator))
      return this.binary(operator, b, a);
    const isComparison = operator === 'equal' || operator === 'less' || operator === 'signedLess';
    if (isComparison && a === b) return operator === 'equal' ? this.yes : this.no;
    const simpler =
      b.value === undefined || a.value !== undefined ? undefined : this.#withConstant(operator, a, b.value);
    return (
      simpler ?? this.#make(operator, isComparison ? 1 : operator === 'join' ? a.width + b.width : a.width, [a, b])
    );
  }

  #withConstant(operator: Operator, a: SolverTerm, b: bigint): SolverTerm | undefined {
    const { width, operands } = a;
    switch (operator) {
      case 'and':
        return b === 0n ? this.constant(b, width) : b === maskOf(width) ? a : undefined;
      case 'or':
        return b === 0n ? a : b === maskOf(width) ? this.constant(b, width) : undefined;
      case 'add': {
        const inner = a.operator === 'add' ? operands[1].value : undefined;
        if (inner === undefined) return b === 0n ? a : undefined;
        return this.binary('add', operands[0], this.constant(BigInt.asUintN(width, inner + b), width));
      }
      case 'remainder':
        return b !== 0n && (b & (b - 1n)) === 0n ? this.and(a, this.constant(b - 1n, width)) : undefined;
      case 'equal': {
        if (width === 1) return b ? a : this.not(a);
        if (a.operator !== 'join' && a.operator !== 'signExtend') return undefined;
        const whole = this.constant(b, width);
        const low = operands[operands.length - 1];
        const bits = this.extract(whole, 0, low.width);
        const rest =
          a.operator === 'join'
            ? this.equal(operands[0], this.extract(whole, low.width, width - low.width))
            : this.equal(this.resize(bits, width, true), whole);
        return this.and(rest, this.equal(low, bits));
      }
      default:
        return undefined;
    }
  }

  and(a: SolverTerm, b: SolverTerm): SolverTerm {
    return this.binary('and', a, b);
  }

  or(a: SolverTerm, b: SolverTerm): SolverTerm {
    return this.binary('or', a, b);
  }

  equal(a: SolverTerm, b: SolverTerm): SolverTerm {
    return this.binary('equal', a, b);
  }

  atMost(a: SolverTerm, b: SolverTerm, signed: boolean): SolverTerm {
    return this.not(this.binary(signed ? 'signedLess' : 'less', b, a));
  }

  /** Whether any bit is 1. */
  any(a: SolverTerm): SolverTerm {
    return a.width === 1 ? a : this.not(this.equal(a, this.constant(0n, a.width)));
  }

  choose(test: SolverTerm, whenTrue: SolverTerm, whenFalse: SolverTerm): SolverTerm {
    if (test.value !== undefined || whenTrue === whenFalse) return test.value ? whenTrue : whenFalse;
    return this.#intern('choose', whenTrue.width, [test, whenTrue, whenFalse], 0);
  }

  extract(a: SolverTerm, low: number, width: number): SolverTerm {
    if (width === a.width) return a;
    const last = a.operands[a.operands.length - 1];
    if ((a.operator === 'join' || a.operator === 'signExtend') && low + width <= last.width)
      return this.extract(last, low, width);
    return this.#make('extract', width, [a], low);
  }

  resize(a: SolverTerm, width: number, signed: boolean): SolverTerm {
    if (width <= a.width) return this.extract(a, 0, width);
    return signed ? this.#make('signExtend', width, [a]) : this.binary('join', this.constant(0n, width - a.width), a);
  }

  /** By halves, so that a long list makes no deep term. The list is not empty. */
  reduce(operator: Operator, items: readonly SolverTerm[]): SolverTerm {
    const middle = items.length >>> 1;
    if (middle === 0) return items[0];
    return this.binary(
      operator,
      this.reduce(operator, items.slice(0, middle)),
      this.reduce(operator, items.slice(middle)),
    );
  }

  distinct(items: readonly SolverTerm[]): SolverTerm {
    return this.reduce(
      'and',
      items.flatMap((a, at) => items.slice(0, at).map((b) => this.not(this.equal(a, b)))),
    );
  }

  /** What takes the place of a variable may hold others that are to be replaced. */
  substitute(
    term: SolverTerm,
    replacements: ReadonlyMap<SolverTerm, SolverTerm>,
    done = new Map<SolverTerm, SolverTerm>(),
  ): SolverTerm {
    if (term.value !== undefined) return term;
    let result = done.get(term);
    if (result) return result;
    const replacement = replacements.get(term);
    const [a, b, c] = term.operands.map((operand) => this.substitute(operand, replacements, done));
    const { operator, operands, width } = term;
    if (replacement) result = this.substitute(replacement, replacements, done);
    else if (a === operands[0] && b === operands[1] && c === operands[2]) result = term;
    else if (operator === 'choose') result = this.choose(a, b, c);
    else if (operator === 'extract') result = this.extract(a, term.index, width);
    else if (operator === 'signExtend') result = this.resize(a, width, true);
    else result = operator === 'not' ? this.not(a) : this.binary(operator, a, b);
    done.set(term, result);
    return result;
  }
}

/** Adds the conditions that together make up one, less those that always hold. */
export function addConjuncts(condition: SolverTerm, into: SolverTerm[]): SolverTerm[] {
  if (condition.operator === 'and') for (const operand of condition.operands) addConjuncts(operand, into);
  else if (condition.value !== 1n) into.push(condition);
  return into;
}

/** Divides items so that no two groups share a variable. Those that have no variable are a group too. */
export function independent<T>(items: readonly T[], variablesIn: (item: T) => readonly SolverTerm[]): T[][] {
  const leaders: number[] = [];
  const leaderOf = (index: number): number => {
    let leader = index;
    while ((leaders[leader] ?? leader) !== leader) leader = leaders[leader];
    leaders[index] = leader;
    return leader;
  };
  const firsts = items.map((item) => {
    const variables = variablesIn(item);
    for (let at = 1; at < variables.length; at++) leaders[leaderOf(variables[at].index)] = leaderOf(variables[0].index);
    return variables[0];
  });
  const groups = new Map<number, T[]>();
  for (const [at, first] of firsts.entries()) {
    const leader = first ? leaderOf(first.index) : -1;
    if (!groups.get(leader)?.push(items[at])) groups.set(leader, [items[at]]);
  }
  return [...groups.values()];
}
