/** Makes typed nodes, folding those whose operands are constant. */
import type { BinaryOperator, Constant, Expression, Statement, UnaryOperator, Variable } from '../design/design.ts';
import { type FixedArray, INT, type Integral, LOGIC, sizeOf, type Type, vector } from '../design/types.ts';
import { operandsOf } from '../design/walk.ts';
import { beyondLimit } from '../faults.ts';
import { LIMITS } from '../limits.ts';
import type { Token } from '../sources/tokens.ts';
import { operate, type PureOperation } from '../values/operators.ts';
import type { Value } from '../values/value.ts';
import { known, truthOf, type Vector } from '../values/vector.ts';
import type { Names } from './names.ts';

export const widthOf = ({ type }: Expression): number => (type as Integral).width;

export function checkedWidth(width: number, at: Token): number {
  if (width <= LIMITS.vectorBits) return width;
  throw beyondLimit(at, 'this vector has too many bits', LIMITS.vectorBits, 'make it an array of narrower words');
}

export const constant = (value: Value, type: Type, at: Token): Constant => ({ kind: 'constant', type, at, value });

export const integer = (value: number, at: Token, type: Integral = INT): Constant =>
  constant(known(BigInt(value), type.width), type, at);

export const read = (variable: Variable, at = variable.at): Expression => ({
  kind: 'variable',
  type: variable.type,
  at,
  variable,
});

/** 1, 0 or x, if the test is constant. */
export const constantTruth = (test: Expression): Vector | undefined =>
  test.kind === 'constant' ? truthOf(test.value as Vector) : undefined;

export function fold(node: PureOperation): Expression {
  const operands = operandsOf(node);
  if (node.kind === 'binary' && (node.operator === '&&' || node.operator === '||')) {
    const decided = node.operator === '&&' ? 0 : 1;
    if (constantTruth(node.left) === decided) return constant(decided, node.type, node.at);
  }
  if (!operands.every((operand) => operand.kind === 'constant')) return node;
  return constant(
    operate(
      node,
      operands.map(({ value }) => value),
      true,
    ),
    node.type,
    node.at,
  );
}

/** A conversion, even to the same type: it also keeps the width of its context from reaching the operand. */
export const converted = (operand: Expression, type: Type): Expression =>
  fold({ kind: 'convert', type, at: operand.at, operand });

/** The next three take operands that are already sized. */
export const unary = (operator: UnaryOperator, operand: Expression): Expression =>
  fold({
    kind: 'unary',
    type: operator === '~' || operator === '-' ? operand.type : LOGIC,
    at: operand.at,
    operator,
    operand,
  });

export const binary = (operator: BinaryOperator, left: Expression, right: Expression, type = left.type): Expression =>
  fold({ kind: 'binary', type, at: left.at, operator, left, right });

export function conditional(
  test: Expression,
  whenTrue: Expression,
  whenFalse: Expression,
  type = whenTrue.type,
): Expression {
  const truth = constantTruth(test);
  if (typeof truth === 'number') return converted(truth ? whenTrue : whenFalse, type);
  return { kind: 'conditional', type, at: test.at, test, whenTrue, whenFalse };
}

/** Joins by halves, so that thousands of tests make no deep tree. */
export function anyOf(tests: readonly Expression[]): Expression {
  const middle = tests.length >>> 1;
  return middle === 0 ? tests[0] : binary('||', anyOf(tests.slice(0, middle)), anyOf(tests.slice(middle)), LOGIC);
}

export function concatenation(parts: readonly Expression[], at: Token, type?: Type): Expression {
  const width = checkedWidth(
    parts.reduce((sum, part) => sum + widthOf(part), 0),
    at,
  );
  const fourState = parts.some((part) => (part.type as Integral).fourState);
  return fold({ kind: 'concat', type: type ?? vector(width, false, fourState), at, parts });
}

export const bitsOf = (base: Expression, offset: number, type: Integral): Expression =>
  fold({ kind: 'slice', type, at: base.at, base, offset: { scale: 1, bias: offset } });

export function elementAt(base: Expression, position: number, type: Type): Expression {
  const item = base.kind === 'constant' && Array.isArray(base.value) ? base.value[position] : undefined;
  return item !== undefined
    ? constant(item, type, base.at)
    : { kind: 'element', type, at: base.at, base, position: { scale: 1, bias: position } };
}

export const memberAt = (base: Expression, index: number, type: Type): Expression =>
  base.kind === 'constant'
    ? constant((base.value as Value[])[index], type, base.at)
    : { kind: 'member', type, at: base.at, base, index };

/** The elements of a fixed array, the members of a structure, or the parts of a concatenation, from the left. */
export function partsOf(node: Expression): readonly Expression[] {
  const { type } = node;
  if (node.kind === 'aggregate' || node.kind === 'concat') return operandsOf(node);
  if (type.kind === 'struct') return type.members.map((member, index) => memberAt(node, index, member.type));
  const { range, element } = type as FixedArray;
  const [base, first] = node.kind === 'subarray' && !node.position.index ? [node.base, node.position.bias] : [node, 0];
  return Array.from({ length: sizeOf(range) }, (_, at) => elementAt(base, first + at, element));
}

export const aggregate = (items: readonly Expression[], type: Type, at: Token): Expression =>
  items.every((item) => item.kind === 'constant')
    ? constant(
        items.map(({ value }) => value),
        type,
        at,
      )
    : { kind: 'aggregate', type, at, items };

export const builtin = (
  name: string,
  args: readonly Expression[],
  type: Type,
  at: Token,
  { scope }: Names,
): Expression => ({
  kind: 'builtin',
  type,
  at,
  name,
  args,
  scope,
});

export const assignment = (target: Expression, value: Expression): Expression => ({
  kind: 'assign',
  type: target.type,
  at: target.at,
  target,
  value,
});

export const reference = (target: Expression): Expression => ({
  kind: 'reference',
  type: target.type,
  at: target.at,
  target,
});

export const lambda = (parameters: readonly Variable[], body: Expression): Expression => ({
  kind: 'lambda',
  type: body.type,
  at: body.at,
  parameters,
  body,
});

/** An automatic variable that the user did not name. */
export const temporary = (type: Type, at: Token, { scope }: Names): Variable => ({
  name: '',
  type,
  scope,
  at,
  storage: 'automatic',
});

/** For code that uses a value more than once, which must not be worked out more than once. */
export function sharing(value: Expression, names: Names, use: (shared: Expression) => Expression): Expression {
  if (value.kind === 'constant') return use(value);
  const variable = temporary(value.type, value.at, names);
  const body = use(read(variable));
  return { kind: 'let', type: body.type, at: value.at, variable, value, body };
}

/** `effect`, and then `result`. */
export const after = (effect: Expression, result: Expression, names: Names): Expression =>
  sharing(effect, names, () => result);

export const evaluation = (value: Expression): Statement => ({ kind: 'evaluate', at: value.at, value });

export const sequence = (body: readonly Statement[], at: Token, variables: readonly Variable[] = []): Statement => ({
  kind: 'block',
  at,
  variables,
  body,
});
