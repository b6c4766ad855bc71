/**
 * A `case` with no default that is still no latch: it names every member of an enumeration or every state of a state
 * machine, or it is marked `unique`, `priority` or `full_case` (12.5.3). For the values that cannot occur, what it
 * assigns is 0, unless that has had a default.
 */
import type { Expression, Statement, Variable } from '../../compiler/design/design.ts';
import type { Integral } from '../../compiler/design/types.ts';
import { accessesOf, rootOf } from '../../compiler/design/walk.ts';
import { assignment, constant, evaluation, sequence } from '../../compiler/elaborate/nodes.ts';
import { isInRoutine } from '../../compiler/lower/storage.ts';
import { placeOf } from '../../compiler/sources/tokens.ts';
import { defaultValue } from '../../compiler/values/value.ts';
import { onesOf, Unknown, type Vector } from '../../compiler/values/vector.ts';
import type { SynthesisReading } from './reading.ts';
import type { StateValues } from './states.ts';
import { withChildren } from './walk.ts';

const MARKS = ['unique', 'priority', 'full_case'];
const MARK_IN_COMMENT = /\/[/*]\s*(synthesis|synopsys|pragma)\s.*\bfull_case\b/;

type Case = Extract<Statement, { kind: 'case' }>;

const labelsOf = ({ items }: Case, width: number): Set<bigint> =>
  new Set(
    items.flatMap(({ labels }) =>
      labels.flatMap((label) =>
        label.kind === 'constant' && !(label.value instanceof Unknown)
          ? BigInt.asUintN(width, onesOf(label.value as Vector))
          : [],
      ),
    ),
  );

function namesEveryMember(statement: Case): boolean {
  let { subject } = statement;
  while (subject.kind === 'convert' && !(subject.type as Integral).enumeration) subject = subject.operand;
  const { enumeration, width } = subject.type as Integral;
  const listed = labelsOf(statement, width);
  return enumeration?.members.every(({ value }) => listed.has(onesOf(value))) ?? false;
}

function namesEveryState(statement: Case, states: StateValues): boolean {
  const given = states.valuesOf(statement.subject);
  const listed = labelsOf(statement, (statement.subject.type as Integral).width);
  return given !== undefined && [...given].every((value) => listed.has(value));
}

/** For the body of a combinational block. */
export function withFullCases(body: Statement, reading: SynthesisReading, states: StateValues): Statement {
  const isFull = (statement: Statement): boolean =>
    reading.attributesAt(statement.at).some(({ name }) => MARKS.includes(name)) ||
    MARK_IN_COMMENT.test(placeOf(statement.at).text ?? '') ||
    (statement.kind === 'case' && namesEveryMember(statement));
  const cleared = (target: Expression): Statement =>
    evaluation(assignment(target, constant(defaultValue(target.type, false), target.type, target.at)));

  /** `assigned` are the variables that have surely been given a whole value by then. */
  const complete = (statement: Statement, assigned: Set<Variable | undefined>): Statement => {
    if (statement.kind === 'evaluate' || statement.kind === 'nonBlocking')
      for (const target of accessesOf(statement).plainWrites)
        if (target.kind === 'variable') assigned.add(target.variable);
    const isSequence = statement.kind === 'block' || statement.kind === 'timed';
    const done = withChildren(statement, (child) => complete(child, isSequence ? assigned : new Set(assigned)));
    if (done.kind !== 'case' && done.kind !== 'if') return done;
    const { otherwise } = done;
    // Where every state is named, a default never runs, and so need not assign all.
    if (!(!otherwise && isFull(done)) && !(done.kind === 'case' && namesEveryState(done, states))) return done;
    const byDefault = new Set(otherwise && accessesOf(otherwise, true).writes.map(rootOf));
    const open = accessesOf(done, true).writes.filter((target) => {
      const variable = rootOf(target) as Variable;
      const isGiven = assigned.has(variable) || byDefault.has(variable);
      return !isGiven && variable.storage === 'static' && !isInRoutine(variable.scope);
    });
    return { ...done, otherwise: sequence([...open.map(cleared), ...(otherwise ? [otherwise] : [])], done.at) };
  };
  return complete(body, new Set());
}
