/** The type that each operator has by itself (11.4, Table 11-21). sizing.ts finishes the work. */

import type { BinaryOperator, Expression, UnaryOperator } from '../design/design.ts';
import {
  BIT,
  describeType,
  isAggregate,
  isList,
  isNumeric,
  LOGIC,
  REAL,
  STRING,
  sizeOf,
  type Type,
} from '../design/types.ts';
import { illegal, notImplemented } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import type { Names } from './names.ts';
import {
  anyOf,
  binary,
  builtin,
  conditional,
  constant,
  constantTruth,
  elementAt,
  integer,
  read,
  sharing,
  temporary,
  unary,
} from './nodes.ts';
import {
  asCondition,
  assignedTo,
  commonType,
  comparison,
  integralValue,
  isAssignable,
  propagate,
  selfDetermined,
} from './sizing.ts';
import { Matcher } from './tagged.ts';

const COMPARISONS = ['<', '<=', '>', '>=', '==', '!=', '===', '!==', '==?', '!=?'];
/** Table 11-1, with `%`, which tools also take. */
const FOR_REALS = ['+', '-', '*', '/', '**', '%'];

function checkOperand({ type, at }: Expression, operator: string, takesReals: boolean): void {
  if (type.kind === 'integral' || (takesReals && type.kind === 'real')) return;
  throw illegal(
    at,
    `${operator} cannot take ${describeType(type)}`,
    type.kind === 'array' ? 'select one of its words' : 'convert it with a cast',
  );
}

export function unaryOperation(operator: string, operand: Expression): Expression {
  if (operator === '!') return unary('!', asCondition(operand));
  checkOperand(operand, operator, operator === '+' || operator === '-');
  if (operator === '+') return operand;
  if (operator !== '-' && operator !== '~') return unary(operator as UnaryOperator, selfDetermined(operand));
  return { kind: 'unary', type: commonType([operand.type]), at: operand.at, operator, operand };
}

export function binaryOperation(operator: string, left: Expression, right: Expression, names: Names): Expression {
  if (COMPARISONS.includes(operator)) return comparison(operator as BinaryOperator, left, right, names);
  if (operator === '&&' || operator === '||') return binary(operator, asCondition(left), asCondition(right), LOGIC);
  // 11.4.7.
  if (operator === '->') return binary('||', unary('!', asCondition(left)), asCondition(right), LOGIC);
  if (operator === '<->') return binary('==', unary('!', asCondition(left)), unary('!', asCondition(right)), LOGIC);
  const takesReals = FOR_REALS.includes(operator);
  checkOperand(left, operator, takesReals);
  checkOperand(right, operator, takesReals);
  const node = (type: Type, operand: Expression): Expression => ({
    kind: 'binary',
    type,
    at: left.at,
    operator: (operator === '<<<' ? '<<' : operator) as BinaryOperator,
    left,
    right: operand,
  });
  const both = commonType([left.type, right.type]);
  if (operator === '**' && both.kind === 'real') return node(REAL, propagate(right, REAL));
  if (operator === '**' || operator[0] === '<' || operator[0] === '>')
    return node(commonType([left.type]), selfDetermined(right));
  return node(both, right);
}

function conditionalOperation(test: Expression, whenTrue: Expression, whenFalse: Expression, names: Names): Expression {
  const [a, b] = [whenTrue.type, whenFalse.type];
  if (isNumeric(a) && isNumeric(b))
    return {
      kind: 'conditional',
      type: a === b && a.kind === 'integral' && (a.enumeration || a.fourState) ? a : commonType([a, b]),
      at: test.at,
      test,
      whenTrue,
      whenFalse,
    };
  let type = a === STRING || b === STRING ? STRING : isAssignable(b, a) ? a : b;
  while (type.kind === 'class' && type.base && !isAssignable(a, type)) type = type.base;
  return conditional(test, assignedTo(whenTrue, type, names), assignedTo(whenFalse, type, names), type);
}

/** A chain is bound in a loop, so that its length is not a depth. */
export function conditionalChain(syntax: Syntax.Expression, names: Names, wanted?: Type): Expression {
  if (syntax.kind === 'conditional' && syntax.test.kind === 'matches') {
    const matcher = new Matcher(names);
    const [test, whenTrue] = [matcher.all(syntax.test.predicates), matcher.names.bind(syntax.whenTrue, wanted)];
    const own = conditionalOperation(test, whenTrue, names.bind(syntax.whenFalse, wanted), names);
    // The width of its context cannot pass the variables, so it is carried in now.
    const isWider = wanted?.kind === 'integral' && own.type.kind === 'integral' && wanted.width > own.type.width;
    return matcher.round(isWider ? assignedTo(own, wanted, names) : selfDetermined(own));
  }
  const arms: [test: Expression, value: Expression][] = [];
  const { elaboration } = names;
  let [rest, isDecided] = [syntax, false];
  for (; rest.kind === 'conditional' && rest.test.kind !== 'matches'; rest = rest.whenFalse) {
    const { test, whenTrue } = rest;
    const bound = asCondition(elaboration.inBranch(isDecided, () => names.bind(test)));
    arms.push([
      bound,
      elaboration.inBranch(isDecided || constantTruth(bound) === 0, () => names.bind(whenTrue, wanted)),
    ]);
    isDecided ||= constantTruth(bound) === 1;
  }
  const last = elaboration.inBranch(isDecided, () => names.bind(rest, wanted));
  return arms.reduceRight(
    (whenFalse, [test, whenTrue]) => conditionalOperation(test, whenTrue, whenFalse, names),
    last,
  );
}

/** A value, or the bounds of a range, of which an open one is missing. */
type Choice = { readonly value: Expression } | { readonly low?: Expression; readonly high?: Expression };

function choicesIn(syntax: Syntax.Expression, names: Names, wanted: Type): Choice[] {
  const bound = (end: Syntax.Expression): Expression | undefined =>
    end.kind === 'name' && end.name.text === '$' ? undefined : names.bind(end);
  if (syntax.kind === 'interval') return [{ low: bound(syntax.low), high: bound(syntax.high) }];
  const spread = (value: Expression): Choice[] => {
    const { type } = value;
    if (type.kind !== 'array' || isList(wanted)) return [{ value }];
    return Array.from({ length: sizeOf(type.range) }, (_, at) => spread(elementAt(value, at, type.element))).flat();
  };
  return spread(names.bind(syntax, syntax.kind === 'pattern' ? wanted : undefined));
}

export interface SetMatch {
  /** Sized, to be worked out once. */
  readonly subject: Expression;
  /** For each group of the set, whether the subject is in it. */
  tests(subject: Expression): Expression[];
}

/** `inside`, and a `case` that is not on plain vectors (11.4.13, 12.5). The subject and all the values size each other. */
export function matchSets(
  subject: Expression,
  groups: readonly (readonly Syntax.Expression[])[],
  equality: BinaryOperator,
  names: Names,
): SetMatch {
  const choices = groups.map((group) => group.flatMap((syntax) => choicesIn(syntax, names, subject.type)));
  const isPool = ({ type }: Expression): boolean =>
    isAggregate(type) && type.kind !== 'struct' && !isAggregate(subject.type);
  const values = choices.flat().flatMap((choice) => Object.values(choice).filter((value) => value !== undefined));
  const types = [subject, ...values].map((value) =>
    isPool(value) ? (value.type as { element: Type }).element : value.type,
  );
  const common = types.every(isNumeric) ? commonType(types) : undefined;
  const test = (shared: Expression, choice: Choice): Expression => {
    const { at } = shared;
    if (!('value' in choice)) {
      const ends = [
        choice.low && comparison('>=', shared, choice.low, names),
        choice.high && comparison('<=', shared, choice.high, names),
      ];
      return binary('&&', ends[0] ?? constant(1, BIT, at), ends[1] ?? constant(1, BIT, at), LOGIC);
    }
    if (!isPool(choice.value))
      return comparison(common?.kind === 'integral' ? equality : '==', shared, choice.value, names);
    const { element } = choice.value.type as { element: Type };
    if (isAggregate(element)) throw notImplemented(at, 'inside with an array of arrays');
    const item = temporary(element, at, names);
    const body = test(shared, { value: read(item) });
    return builtin(
      'array.or',
      [choice.value, { kind: 'lambda', type: body.type, at, parameters: [item], body }],
      LOGIC,
      at,
      names,
    );
  };
  return {
    subject: common ? propagate(subject, common) : selfDetermined(subject),
    tests: (shared) =>
      choices.map((group) =>
        group.length === 0 ? integer(0, shared.at, BIT) : anyOf(group.map((choice) => test(shared, choice))),
      ),
  };
}

export function inside(subject: Expression, set: readonly Syntax.Expression[], names: Names): Expression {
  const match = matchSets(subject, [set], '==?', names);
  return sharing(match.subject, names, (shared) => integralValue(match.tests(shared)[0], 'a test'));
}
