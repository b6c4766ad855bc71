/** JavaScript for an expression. It obeys the types that elaboration gave, and works out none. */

import type { Builtin, Expression } from '../../../compiler/design/design.ts';
import { type Integral, isAggregate, isHandle } from '../../../compiler/design/types.ts';
import { operandsOf } from '../../../compiler/design/walk.ts';
import { operate, type PureOperation } from '../../../compiler/values/operators.ts';
import type { Value } from '../../../compiler/values/value.ts';
import { type Known, Unknown, withoutX } from '../../../compiler/values/vector.ts';
import { widthOf } from '../places.ts';
import type { Cell } from '../runtime/cell.ts';
import { Dispatch } from '../runtime/dispatch.ts';
import { pastOf } from '../tasks/clocking.ts';
import { implementationOf, isDeferred, isMonitor } from '../tasks/index.ts';
import { choiceText, isAlwaysKnown, positionText, readText, storeText } from './access.ts';
import { triggerLink } from './events.ts';
import { inlineMethod } from './methods.ts';
import { emitTree, integerOf, isPlain, literal } from './operators.ts';
import { probeText } from './probes.ts';
import { argumentText, referenceText } from './references.ts';
import type { CodeUnit, ExpressionCode, MachineLink } from './unit.ts';

type Of<Kind> = Extract<Expression, { kind: Kind }>;

/** Past this many arms, nested parentheses would be too deep for JavaScript's parser. */
const LONGEST_NESTED_CHAIN = 32;
const LONGEST_LITERAL = 256;

export function emitExpression(node: Expression, unit: CodeUnit): ExpressionCode {
  if (node.kind === 'convert' && isWiring(node)) return unit.emit(node.operand);
  if (isPlain(node as Expression)) return emitTree(node as PureOperation, unit);
  const code = (text: string): ExpressionCode => ({ text, isKnown: isAlwaysKnown(node.type) });
  switch (node.kind) {
    case 'constant': {
      const value = unit.fourState ? node.value : inTwoStates(node.value, node.type);
      const isShort = typeof value === 'number' || (typeof value === 'bigint' && widthOf(node) <= LONGEST_LITERAL);
      return { text: isShort ? literal(value as Known) : unit.fixed(value), isKnown: !(value instanceof Unknown) };
    }
    case 'conditional':
      return conditional(node, unit);
    case 'slice':
      return code(varyingSlice(node, unit));
    case 'unary':
    case 'binary':
    case 'convert':
    case 'concat':
    case 'replicate':
      return otherOperation(node, unit);
    case 'aggregate':
      return code(`[${node.items.map((item) => ownedText(item, unit)).join()}]`);
    case 'assign': {
      const held = unit.temporary();
      return code(`(${held}=${ownedText(node.value, unit)},${storeText(node.target, held, unit)},${held})`);
    }
    case 'let': {
      const value = unit.emit(node.value).text;
      const name = unit.alias(node.variable, unit.temporary());
      const { text, isKnown } = unit.emit(node.body);
      return { text: `(${name}=${value},${text})`, isKnown };
    }
    case 'choice':
      return code(choiceText(node, (option) => unit.emit(option).text, unit));
    case 'call':
      return code(call(node, unit));
    case 'builtin':
      return code(inlineMethod(node, unit) ?? builtin(node, unit));
    case 'reference':
      return code(referenceText(node.target, unit));
    case 'lambda':
      return code(
        unit.hoisted(
          () =>
            `(${node.parameters.map((parameter) => unit.local(parameter)).join()})=>${unit.body(() => `return ${unit.emit(node.body).text}`)}`,
        ),
      );
    case 'scope':
      return code('null');
    default:
      return readText(node, unit);
  }
}

const isWiring = ({ type, operand }: Of<'convert'>): boolean =>
  type.kind === 'integral' &&
  widthOf(operand) === type.width &&
  (type.fourState || !(operand.type as Integral).fourState);

function inTwoStates(value: Value, type: Expression['type']): Value {
  if (value instanceof Unknown) return withoutX(value, widthOf({ type }));
  if (!Array.isArray(value)) return value;
  return value.map((item, at) =>
    inTwoStates(item, type.kind === 'struct' ? type.members[at].type : (type as { element: typeof type }).element),
  );
}

/** A value that nothing else holds, so that it can be stored. */
export function ownedText(node: Expression, unit: CodeUnit): string {
  const { text } = unit.emit(node);
  return isAggregate(node.type) && node.kind !== 'aggregate' && node.kind !== 'call' ? `copyOf(${text})` : text;
}

/** An expression whose value is not wanted. */
export function effectText(node: Expression, unit: CodeUnit): string {
  return node.kind === 'assign' ? storeText(node.target, ownedText(node.value, unit), unit) : unit.emit(node).text;
}

/** Something that JavaScript takes as true if the condition is. */
export function conditionText(node: Expression, unit: CodeUnit): string {
  const { text, isKnown } = unit.emit(node);
  return isKnown ? text : `isTrue(${text})`;
}

/** In two states, an x that a value is compared with must not become a 0 that it could equal. */
export function patternText(node: Expression, unit: CodeUnit): ExpressionCode {
  const { keepsX } = unit;
  unit.keepsX ||= node.kind === 'constant' || node.kind === 'concat';
  const code = unit.emit(node);
  unit.keepsX = keepsX;
  return code;
}

export function sameText(a: ExpressionCode, b: ExpressionCode): string {
  return a.isKnown || b.isKnown ? `${a.text}===${b.text}` : `isSame(${a.text},${b.text})`;
}

function conditional(node: Of<'conditional'>, unit: CodeUnit): ExpressionCode {
  const writes: (() => { test: ExpressionCode; value: ExpressionCode })[] = [];
  const [merged, truth] = [unit.temporary(), unit.temporary()];
  let rest: Expression = node;
  for (; rest.kind === 'conditional'; rest = rest.whenFalse) {
    const { test, whenTrue } = rest;
    writes.push(() => ({ test: unit.emit(test), value: unit.emit(whenTrue) }));
  }
  // Each arm is over before the next begins.
  const arms = unit.inTurn(writes);
  const last = unit.emit(rest);
  const merges = unit.fourState && arms.some(({ test }) => !test.isKnown);
  const isKnown = isAlwaysKnown(node.type) || (!merges && last.isKnown && arms.every(({ value }) => value.isKnown));
  if (!merges && arms.length <= LONGEST_NESTED_CHAIN)
    return {
      text: `(${arms.map(({ test, value }) => `${test.isKnown ? test.text : `isTrue(${test.text})`}?${value.text}:`).join('')}${last.text})`,
      isKnown,
    };
  // An arm whose condition is unknown is merged with what follows it, up to the first whose condition is true.
  const type = unit.fixed(node.type);
  const tries = arms.map(({ test, value }) => {
    const known = test.isKnown || !unit.fourState;
    return known
      ? `(${test.isKnown ? test.text : `isTrue(${test.text})`})&&(${merged}=mergeInto(${merged},${value.text},${type}),true)`
      : `(${truth}=truthOf(${test.text}))!==0&&(${merged}=mergeInto(${merged},${value.text},${type}),${truth}===1)`;
  });
  return {
    text: `(${merged}=undefined,${tries.join('||')}?${merged}:mergeInto(${merged},${last.text},${type}))`,
    isKnown,
  };
}

function varyingSlice(node: Of<'slice'>, unit: CodeUnit): string {
  const [from, width] = [widthOf(node.base), widthOf(node)];
  const [bits, offset] = [unit.temporary(), unit.temporary()];
  let general = `slice(${bits},${from},${offset},${width})`;
  if (!(node.type as Integral).fourState) general = `toKnown(${general},${width})`;
  else if (!unit.fourState) general = `withoutX(${general},${width})`;
  const start = `${bits}=${unit.emit(node.base).text},${offset}=${positionText(node.offset, unit)}`;
  if (from > 32 || width === 32) return `(${start},${general})`;
  return `(${start},typeof ${bits}==="number"&&${offset}>=0&&${offset}<=${from - width}?${bits}>>${offset}&${2 ** width - 1}:${general})`;
}

/** What is not plain: it has reals, strings or arrays in it, or can give an x of its own, or may skip an operand. */
function otherOperation(node: PureOperation, unit: CodeUnit): ExpressionCode {
  const { fourState } = unit;
  const code = (text: string, isKnown = isAlwaysKnown(node.type)): ExpressionCode => ({ text, isKnown });
  const general = (...operands: string[]): string =>
    `${unit.fixed((...values: Value[]) => operate(node, values, fourState))}(${operands.join()})`;
  const isDouble = node.type.kind === 'real' && !node.type.isShort;
  if (node.kind === 'unary') return code(`(-${unit.emit(node.operand).text})`);
  if (node.kind !== 'binary') {
    const [operand] = operandsOf(node);
    const { text, isKnown } = unit.emit(operand);
    return code(
      isDouble && isKnown && operand.type.kind === 'integral' && operand.type.width <= 32
        ? integerOf(text, operand.type)
        : general(text),
    );
  }
  const { operator, left, right } = node;
  if (left.type.kind === 'integral' && (operator === '===' || operator === '!=='))
    return code(
      `(${sameText(patternText(left, unit), patternText(right, unit))}?${operator === '===' ? '1:0' : '0:1'})`,
      true,
    );
  const [a, b] = [unit.emit(left).text, (operator.endsWith('?') ? patternText(right, unit) : unit.emit(right)).text];
  if (isHandle(left.type) || left.type.kind === 'string')
    return code(`(${a}${operator[0] === '=' || operator[0] === '!' ? `${operator[0]}==` : operator}${b}?1:0)`, true);
  if (left.type.kind === 'real' && operator !== '**') {
    if (node.type.kind === 'real') return code(`${isDouble ? '' : 'Math.fround'}(${a}${operator}${b})`);
    return code(`(${a}${operator}${b}?1:0)`, true);
  }
  const [first, second] = [unit.temporary(), unit.temporary()];
  if (operator === '&&' || operator === '||') {
    const rest = `(${second}=${b},typeof ${first}!=="object"&&typeof ${second}!=="object"?(${second}?1:0):${general(first, second)})`;
    return code(operator === '&&' ? `((${first}=${a})?${rest}:0)` : `(isTrue(${first}=${a})?1:${rest})`);
  }
  const width = widthOf(node);
  if ((operator !== '/' && operator !== '%') || width > 32) return code(general(a, b));
  const quick = `${integerOf(first, node.type as Integral)}${operator}${integerOf(second, node.type as Integral)}${width === 32 ? '|0' : `&${2 ** width - 1}`}`;
  return code(
    `(${first}=${a},${second}=${b},typeof ${first}==="number"&&typeof ${second}==="number"&&${second}!==0?${quick}:${general(first, second)})`,
  );
}

/** The values of outputs come back in a list, which is one more argument. */
function call({ routine, args, isVirtual, at }: Of<'call'>, unit: CodeUnit): string {
  const { around } = unit;
  const texts = args.map(({ value }, index) =>
    !value
      ? 'undefined'
      : value.kind === 'reference'
        ? argumentText(value.target, routine.formals[index].isConstant === true, unit)
        : ownedText(value, unit),
  );
  let callee = unit.nested.get(routine) ?? (isVirtual ? '' : unit.link(around.callable(routine), routine));
  if (isVirtual) {
    const object = unit.temporary();
    const dispatch = unit.link(
      (machine) => new Dispatch(routine.name, at, (method) => around.callable(method)(machine), machine),
    );
    [callee, texts[0]] = [`${dispatch}.on(${object}=${texts[0]})`, object];
  }
  const outputs = args.some(({ copyOut }) => copyOut) ? unit.temporary() : undefined;
  const invocation = `${around.isTimed(routine) ? 'yield*' : ''}${callee}.run(${[...texts, ...(outputs ? [`${outputs}=[]`] : [])].join()})`;
  if (!outputs) return `(${invocation})`;
  const result = unit.temporary();
  const copies = args.flatMap(({ copyOut }, index) => {
    if (!copyOut) return [];
    unit.alias(copyOut.from, `${outputs}[${index}]`);
    return probeText(copyOut.assignment, unit, ',') + effectText(copyOut.assignment, unit);
  });
  return `(${result}=${invocation},${copies.join()},${result})`;
}

function builtin(node: Builtin, unit: CodeUnit): string {
  if (node.name === 'clocking.past') {
    const [signal] = node.args;
    const isCell = signal.kind === 'variable' && signal.type.kind === 'integral';
    const cell: MachineLink = isCell ? (machine) => machine.cellsOf(signal.variable) : unit.around.follower(signal);
    return `${unit.link((machine) => pastOf(cell(machine) as Cell, node, machine))}()`;
  }
  const implementation = unit.link((machine) => implementationOf(node, machine), node);
  const values = (): string => node.args.map((arg) => unit.emit(arg).text).join();
  if (!isDeferred(node)) return `${implementation}(${values()})`;
  // 21.2.3: the time alone does not make a monitor print.
  const watched = node.args.filter(
    (arg) => arg.kind !== 'constant' && !(arg.kind === 'builtin' && arg.name.endsWith('time')),
  );
  const trigger = isMonitor(node)
    ? `,${triggerLink(
        watched.map((value) => ({ edge: 'change', value })),
        unit,
      )}`
    : '';
  return `${implementation}(${unit.thunk(() => `[${values()}]`)}${trigger})`;
}
