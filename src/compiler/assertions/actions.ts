/** What an assertion does when an attempt ends (16.14.1), and when that may be done. */
import type { Builtin, Expression, Statement } from '../design/design.ts';
import { withExpressions } from '../design/rewrite.ts';
import { BYTE, LOGIC, VOID } from '../design/types.ts';
import { accessesOf, someExpression, someStatement } from '../design/walk.ts';
import { stringConstant } from '../elaborate/literals.ts';
import { repeatLoop } from '../elaborate/loops.ts';
import { binary, builtin, evaluation, sequence, widthOf } from '../elaborate/nodes.ts';
import type { AssertionLogic } from './logic.ts';
import type { EndedAttempts } from './property.ts';

/** The call, if the action is only a `$error` or a `$fatal`. Either ends the run, so no later attempt matters. */
export function fatalCallOf(action: Statement): Builtin | undefined {
  if (action.kind === 'block')
    return action.body.length === 1 && action.variables.length === 0 ? fatalCallOf(action.body[0]) : undefined;
  const call = action.kind === 'evaluate' ? action.value : undefined;
  return call?.kind === 'builtin' && (call.name === '$error' || call.name === '$fatal') ? call : undefined;
}

export const waits = (action: Statement): boolean =>
  [action, ...Array.from(accessesOf(action, true).routines, ({ body }) => body)].some((body) =>
    someStatement(body, ({ kind }) => ['timed', 'wait', 'waitFork', 'fork'].includes(kind)),
  );

/** Whether it is more than messages, and so must be a thread of its own. */
export function acts(action: Statement): boolean {
  const { writes, routines } = accessesOf(action);
  const isPlain = ({ kind }: Statement): boolean => ['block', 'evaluate', 'if', 'case'].includes(kind);
  return writes.length + routines.size > 0 || someStatement(action, (each) => !isPlain(each));
}

/** Whether it could tell the reactive region from the moment of the tick. */
export const needsReactiveRegion = (action: Statement): boolean =>
  !fatalCallOf(action) && (acts(action) || accessesOf(action).reads.length > 0);

export const errorCall = (text: string | undefined, { at, names }: AssertionLogic): Statement =>
  evaluation(builtin('$error', text ? [stringConstant(text, at, names)] : [], VOID, at, names));

/** A failure that ends the run shows the values that the assertion saw, which `sample` gives. */
export function withSampledArguments(action: Statement, sample: (value: Expression) => Expression): Statement {
  const call = fatalCallOf(action);
  const isSignal = (node: Expression): boolean => node.kind === 'variable';
  const change = (arg: Expression): Expression =>
    arg.kind === 'builtin' && arg.name === '$sformatf'
      ? { ...arg, args: arg.args.map(change) }
      : arg.type.kind === 'integral' &&
          someExpression(arg, isSignal) &&
          !(arg.kind === 'builtin' && arg.name === 'enum.name')
        ? sample(arg)
        : arg.kind === 'builtin' && arg.name === 'enum.name'
          ? { ...arg, args: arg.args.map(sample) }
          : arg;
  return call ? withExpressions(action, () => ({ ...call, args: call.args.map(change) })) : action;
}

/** A failure that ends the run says which instance it is in, whatever else its message says. */
export function withName(action: Statement, noun: string, { names }: AssertionLogic): Statement {
  const call = fatalCallOf(action);
  if (!call) return action;
  const text = (value: string): Expression => stringConstant(value, call.at, names);
  const args = call.args.flatMap((arg, at) =>
    arg.type.kind === 'string' && at === call.args.length - 1 && (at === 0 || (at === 1 && call.name === '$fatal'))
      ? [text('%s'), arg]
      : arg,
  );
  const hasMessage = args.some((arg) => arg.kind !== 'constant' || arg.text !== undefined);
  const phrase = `${hasMessage ? '; ' : ''}${noun} failed in %m`;
  return withExpressions(action, () => ({ ...call, args: [...args, text(phrase)] }));
}

/** With the start of the attempt added to its message. */
function withAge(call: Builtin, age: Expression, logic: AssertionLogic): Builtin {
  const plural = logic.only(binary('!=', age, logic.number(1), LOGIC), logic.number('s'.charCodeAt(0), BYTE));
  const phrase = stringConstant('; the attempt began %0d clock tick%0s earlier', call.at, logic.names);
  return { ...call, args: [...call.args, phrase, age, plural] };
}

/** The action, once for each attempt of the tally. `captured` are the automatic variables that it may read. */
export function performed(action: Statement, tally: EndedAttempts, logic: AssertionLogic, mayFork: boolean): Statement {
  const { at } = logic;
  const { count, age, recall = [] } = tally;
  const captured = accessesOf(sequence(recall, at)).writes.flatMap((each) =>
    each.kind === 'variable' ? each.variable : [],
  );
  const call = fatalCallOf(action);
  const isTimeless = age.kind === 'constant' && !age.value;
  const body: Statement = call
    ? withExpressions(action, () => (isTimeless ? call : withAge(call, age, logic)))
    : mayFork && acts(action)
      ? { kind: 'fork', at, join: 'none', branches: [action] }
      : action;
  const once = sequence([...recall, body], at, captured);
  return call || widthOf(count) === 1 ? once : repeatLoop(count, once, at, logic.names);
}
