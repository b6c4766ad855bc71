/** From the syntax of an expression to a typed one, which sizing.ts then fits to its context. */

import type { Expression } from '../design/design.ts';
import {
  describeType,
  INT,
  type Integral,
  isAggregate,
  isList,
  isMatching,
  NULL,
  STRING,
  type Type,
  vector,
} from '../design/types.ts';
import { someExpression } from '../design/walk.ts';
import { illegal, notImplemented } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import { toNumber } from '../values/value.ts';
import { callRoutine, construct, expandLet } from './calls.ts';
import { choice } from './choices.ts';
import { checkReadable, globalClock } from './clocking.ts';
import { constantOf, numberOf, simplified } from './constants.ts';
import { interfaceValue } from './interfaces.ts';
import { numberConstant, realConstant, stringConstant } from './literals.ts';
import { callMethod } from './methods.ts';
import type { Meaning, Names } from './names.ts';
import {
  after,
  assignment,
  builtin,
  checkedWidth,
  concatenation,
  constant,
  constantTruth,
  converted,
  fold,
  integer,
  sharing,
  widthOf,
} from './nodes.ts';
import { binaryOperation, conditionalChain, inside, unaryOperation } from './operators.ts';
import { resolve, spellPath, typeNamedBy } from './paths.ts';
import { pattern, unpackedConcatenation } from './patterns.ts';
import { randomMethod } from './randomize.ts';
import { asCondition, assignedTo, integralValue, isAssignable, wholeNumber } from './sizing.ts';
import { bitStreamCast, pack, streamedPart } from './streams.ts';
import { systemCall } from './system-calls.ts';
import { Matcher, taggedValue } from './tagged.ts';
import { assign, bindSides, pinned, proceduralTarget } from './targets.ts';

type Of<Kind> = Extract<Syntax.Expression, { kind: Kind }>;

export function bindExpression(syntax: Syntax.Expression, names: Names, wanted?: Type): Expression {
  const { at } = syntax;
  switch (syntax.kind) {
    case 'number':
      return numberConstant(syntax, names);
    case 'real':
      return realConstant(syntax, names);
    case 'string':
      return stringConstant(syntax.bytes, at, names);
    case 'name':
      if (syntax.name.text === 'null') return constant(null, NULL, at);
      if (syntax.name.text === '$' && !names.has(syntax.name)) throw notImplemented(at, '$ as a value');
      return randomMethod(syntax, { args: [] }, names) ?? used(resolve(syntax, names), syntax, names);
    case 'scoped':
    case 'specialised':
    case 'member':
    case 'index':
    case 'range':
    case 'type':
      return randomMethod(syntax, { args: [] }, names) ?? used(resolve(syntax, names), syntax, names);
    case 'call': {
      const random = randomMethod(syntax.callee, syntax, names);
      if (!random && syntax.inline) throw illegal(at, 'only randomize takes constraints', 'remove the with');
      return random ?? used(resolve(syntax.callee, names, 'call'), syntax.callee, names, syntax);
    }
    case 'system':
      if (syntax.name === '$global_clock') return globalClock(at, names);
      return names.elaboration.synthesis?.systemCall(syntax, names, wanted) ?? systemCall(syntax, names);
    case 'unary':
      return unaryOperation(syntax.operator, names.bind(syntax.operand));
    case 'binary':
      return binaryChain(syntax, names);
    case 'conditional':
      return conditionalChain(syntax, names, wanted);
    case 'inside':
      return inside(names.bind(syntax.subject), syntax.set, names);
    case 'assign':
    case 'step':
      return update(syntax, names);
    case 'concat':
    case 'replicate': {
      if (syntax.kind === 'concat' && wanted && isList(wanted))
        return unpackedConcatenation(syntax.parts, wanted, at, names);
      const dropped: Expression[] = [];
      const joined = braces(syntax, names, wanted === STRING, dropped);
      if (!joined) {
        const mend = 'put it in one that has some, or give a count of 1 or more';
        names.elaboration.warn(at, 'nonstandard', 'this concatenation has no bits, and is taken as 0', mend);
      }
      return dropped.reduceRight((rest, effect) => after(effect, rest, names), joined ?? constant(0, vector(1), at));
    }
    case 'stream':
      return pack(syntax, names, wanted);
    case 'pattern':
      return pattern(syntax, wanted, names);
    case 'cast':
      return cast(syntax, names);
    case 'new':
      return construct(syntax, wanted, names);
    case 'rule':
      throw illegal(at, 'a sequence, a property or an event stands where a value is wanted', 'check the parentheses');
    case 'interval':
      throw illegal(at, 'a range of values belongs in inside, or in case inside', 'add inside');
    case 'tagged':
      return taggedValue(syntax, wanted, names);
    case 'matches': {
      const matcher = new Matcher(names);
      return matcher.round(matcher.all(syntax.predicates));
    }
    case 'streamed':
      return streamedPart(syntax.select, names);
    case 'unsupported':
      throw notImplemented(at, syntax.construct);
  }
}

const NOT_VALUES: Readonly<Partial<Record<Meaning['kind'], string>>> = {
  type: 'a type',
  class: 'a class',
  scope: 'an instance or a block',
  scopes: 'an array of instances or blocks',
  constraint: 'a constraint',
  genvar: 'a genvar outside its loop',
};

/** A function or a method is called whether or not it has parentheses (13.5.5). */
function used(meaning: Meaning, path: Syntax.Expression, names: Names, call?: Of<'call'>): Expression {
  const args = call?.args ?? [];
  if (meaning.kind === 'routine') return callRoutine(meaning, args, path.at, names);
  if (meaning.kind === 'method') return callMethod(meaning.receiver, meaning.name, args, call?.filter, names);
  if (meaning.kind === 'intrinsic') return meaning.use(args, path.at, names);
  if (meaning.kind === 'let') return expandLet(meaning, args, path.at, names);
  if (meaning.kind === 'value' && !call)
    return names.elaboration.hasClocking ? checkReadable(meaning.value) : meaning.value;
  if (meaning.kind === 'among') {
    const [model, ...options] = [meaning.model, ...meaning.members].map((each) => used(each, path, names, call));
    return choice(meaning.handle, model.type, options);
  }
  const scopeValue = (meaning.kind === 'scope' && meaning.names.asValue?.()) || interfaceValue(meaning, path.at);
  if (scopeValue && !call) return scopeValue;
  const name = path.kind === 'type' ? 'this' : spellPath(path);
  throw illegal(
    path.at,
    call ? `${name} is not a task or a function` : `${name} is ${NOT_VALUES[meaning.kind]}, and not a value`,
    'check the name',
  );
}

const LONGEST_CHAIN = 64;
const ASSOCIATIVE = ['+', '*', '&', '|', '^', '&&', '||'];

/** A long chain of one operator on vectors is regrouped, which changes no value, so that its length is not a depth. */
function binaryChain(syntax: Of<'binary'>, names: Names): Expression {
  const steps: Of<'binary'>[] = [];
  let first: Syntax.Expression = syntax;
  for (; first.kind === 'binary'; first = first.left) steps.push(first);
  if (steps.length === 1 && first.kind === 'type' && first.type.kind === 'typeOf') return typeComparison(syntax, names);
  const { operator: outermost } = syntax;
  if (steps.length > LONGEST_CHAIN && ASSOCIATIVE.includes(outermost)) {
    const count = steps.findIndex(({ operator }) => operator !== outermost);
    const run = count < 0 ? steps : steps.slice(0, count);
    const terms =
      run.length > LONGEST_CHAIN
        ? [run[run.length - 1].left, ...run.map(({ right }) => right).reverse()].map((term) => names.bind(term))
        : [];
    const byHalves = (list: readonly Expression[]): Expression =>
      list.length === 1
        ? list[0]
        : binaryOperation(
            outermost,
            byHalves(list.slice(0, list.length >> 1)),
            byHalves(list.slice(list.length >> 1)),
            names,
          );
    if (terms.length > 0 && terms.every(({ type }) => type.kind === 'integral')) return byHalves(terms);
  }
  const isPatternFirst = first.kind === 'pattern' && steps.length === 1;
  return steps.reduceRight(
    (left: Expression, { operator, right }) => {
      const decided = operator === '&&' ? 0 : operator === '||' ? 1 : undefined;
      const isDead =
        decided !== undefined && left.type.kind === 'integral' && constantTruth(asCondition(left)) === decided;
      const hint = right.kind === 'pattern' || isList(left.type) ? left.type : undefined;
      return binaryOperation(
        operator,
        left,
        isDead ? names.elaboration.inBranch(true, () => names.bind(right, hint)) : names.bind(right, hint),
        names,
      );
    },
    names.bind(first, isPatternFirst ? names.bind(syntax.right).type : undefined),
  );
}

/** 6.23. */
function typeComparison({ left, right, operator, at }: Of<'binary'>, names: Names): Expression {
  const [a, b] = [left, right].map((side) => typeNamedBy(side, names));
  if (!a || !b || !/^[=!]==?$/.test(operator))
    throw illegal(at, 'a type can only be compared with a type, for equality', 'write type(a) == type(b)');
  return integer(Number(isMatching(a, b) === (operator[0] === '=')), at, vector(1));
}

function update(syntax: Of<'assign' | 'step'>, names: Names): Expression {
  const { operator } = syntax;
  if (syntax.kind === 'assign' && !operator) {
    const { target, value } = bindSides(syntax.target, syntax.value, names);
    return assignment(target, value);
  }
  const operand = syntax.kind === 'assign' ? names.bind(syntax.value) : integer(1, syntax.at);
  return pinned(proceduralTarget(syntax.target, names), names, (target) => {
    const from = (old: Expression): Expression =>
      assign(target, binaryOperation(operator as string, old, operand, names), names);
    return syntax.kind === 'step' && syntax.postfix
      ? sharing(target, names, (old) => after(from(old), old, names))
      : from(target);
  });
}

/** A concatenation or a replication, or nothing if it has no bits. Its calls are then still made (11.4.12.1): see `dropped`. */
function braces(
  syntax: Of<'concat' | 'replicate'>,
  names: Names,
  wantsString: boolean,
  dropped: Expression[],
): Expression | undefined {
  const { at } = syntax;
  const bindParts = (): Expression[] =>
    syntax.parts.flatMap((part) =>
      part.kind === 'concat' || part.kind === 'replicate'
        ? (braces(part, names, wantsString, dropped) ?? [])
        : names.bind(part),
    );
  const count =
    syntax.kind === 'replicate' ? simplified(wholeNumber(names.bind(syntax.count), 'a count'), names) : undefined;
  const parts = names.elaboration.inBranch(count?.kind === 'constant' && count.value === 0, bindParts);
  if (wantsString || parts.some(({ type }) => type === STRING)) {
    const text = builtin(
      'string.concat',
      parts.map((part) => assignedTo(part, STRING, names)),
      STRING,
      at,
      names,
    );
    return count ? builtin('string.repeat', [text, converted(count, INT)], STRING, at, names) : text;
  }
  if (parts.length === 0) return undefined;
  const operand = concatenation(
    parts.map((part) => integralValue(part, 'a part of a concatenation')),
    at,
  );
  if (!count) return operand;
  const times = toNumber(constantOf(count, names, 'the count of a replication').value, count.type);
  if (!(times >= 0) && names.elaboration.deadDepth === 0)
    throw illegal(
      count.at,
      `the count of this replication is ${Number.isNaN(times) ? 'unknown' : times}`,
      'give 0 or more',
    );
  if (times === 0 && someExpression(operand, ({ kind }) => kind === 'call' || kind === 'builtin'))
    dropped.push(operand);
  if (!(times > 0)) return times === 0 ? undefined : operand;
  const type = vector(checkedWidth(times * widthOf(operand), at), false, (operand.type as Integral).fourState);
  return fold({ kind: 'replicate', type, at, count: times, operand });
}

/** 6.24.1: the operand is worked out as if it were assigned to a variable of the type. */
function cast({ to, operand, at }: Of<'cast'>, names: Names): Expression {
  const signing =
    to.kind === 'type' && to.type.kind === 'builtin' && to.type.keyword === '' ? to.type.signed : undefined;
  let type = signing === undefined ? typeNamedBy(to, names) : undefined;
  const value = names.bind(operand, type);
  if (!type) {
    const own =
      value.type.kind === 'real' && signing === undefined
        ? vector(1, true)
        : (integralValue(value, 'the operand of this cast').type as Integral);
    const width = signing === undefined ? checkedWidth(numberOf(to, names, 'the size of a cast'), at) : own.width;
    if (width < 1) throw illegal(at, `a cast cannot give ${width} bits`, 'give a size of 1 or more');
    type = vector(width, signing ?? own.signed, own.fourState);
  }
  if (isAssignable(value.type, type)) return converted(assignedTo(value, type, names), type);
  if (isAggregate(type) || isAggregate(value.type)) return bitStreamCast(value, type, names);
  throw illegal(at, `${describeType(value.type)} cannot be cast to ${describeType(type)}`, 'use $cast for an object');
}
