/** Expressions whose value is needed now. */
import type { Constant, Expression } from '../design/design.ts';
import { errorAt, illegal } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import { Interpreter, NotConstant } from '../values/interpreter.ts';
import { toNumber, type Value } from '../values/value.ts';
import type { Names } from './names.ts';
import { constant } from './nodes.ts';
import { wholeNumber } from './sizing.ts';

export function interpreterFor({ elaboration }: Names): Interpreter {
  const timeFormat = { unit: elaboration.precision, digits: 0, suffix: '', width: 20 };
  return new Interpreter(
    { fourState: true, timeFormat, warn: ({ at }, message) => elaboration.warn(at, 'design-warning', message) },
    elaboration.fourState,
    undefined,
    elaboration.initials,
  );
}

function attempt(node: Expression, names: Names): Value | NotConstant {
  try {
    return interpreterFor(names).evaluate(node);
  } catch (error) {
    if (error instanceof NotConstant) return error;
    throw error;
  }
}

/** `node` is sized. `purpose` is what it is for, such as "a range". */
export function constantOf(node: Expression, names: Names, purpose: string, code = 'bad-verilog'): Constant {
  if (node.kind === 'constant') return node;
  const value = attempt(node, names);
  if (!(value instanceof NotConstant)) return constant(value, node.type, node.at);
  throw errorAt(
    node.at,
    code,
    `${purpose} must be constant, and ${value.what} is not`,
    code === 'varying-range'
      ? 'use parameters and numbers, or select with [start +: width]'
      : 'use parameters and numbers',
  );
}

/** The node as a constant if it is one, and otherwise as it is. */
export function simplified(node: Expression, names: Names): Expression {
  const value = node.kind === 'constant' ? node.value : attempt(node, names);
  return value instanceof NotConstant ? node : constant(value, node.type, node.at);
}

/** NaN if it has an unknown bit. */
export function numberOrUnknown(syntax: Syntax.Expression, names: Names, purpose: string, code?: string): number {
  const { value, type } = constantOf(wholeNumber(names.bind(syntax), purpose), names, purpose, code);
  return toNumber(value, type);
}

export function numberOf(syntax: Syntax.Expression, names: Names, purpose: string, code?: string): number {
  const value = numberOrUnknown(syntax, names, purpose, code);
  if (Number.isNaN(value))
    throw illegal(syntax.at, `${purpose} has an x or a z in it`, 'check the parameters that it is made of');
  return value;
}
