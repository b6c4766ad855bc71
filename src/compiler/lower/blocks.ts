/** What kind of hardware a process is, from its event control (IEEE 1364.1, clause 5). */
import type { EventTerm, Expression, Process, Statement, Variable } from '../design/design.ts';
import {
  accessesOf,
  baseOf,
  eachStatement,
  expressionsOf,
  isStaticSelect,
  operandsOf,
  rootOf,
} from '../design/walk.ts';
import { NotStatic } from './reasons.ts';

export interface SurveyedBlock {
  readonly kind: 'initial' | 'clocked' | 'combinational';
  readonly process: Process;
  /** Without its event control. */
  readonly body: Statement;
  readonly terms: readonly EventTerm[];
}

/** The event control that a process begins with, and all that follows it. */
function splitControl(body: Statement): Extract<Statement, { kind: 'timed' }> | undefined {
  if (body.kind === 'timed') return body;
  const first = body.kind === 'block' && body.body.length > 0 ? splitControl(body.body[0]) : undefined;
  if (!first || body.kind !== 'block') return undefined;
  return { ...first, body: { ...body, body: [first.body, ...body.body.slice(1)] } };
}

export function blockOf(process: Process): SurveyedBlock {
  const { kind, at } = process;
  if (kind === 'final') throw new NotStatic(at, 'a final block');
  const control = kind === 'always' ? splitControl(process.body) : undefined;
  if (!control) return { kind: kind === 'initial' ? kind : 'combinational', process, body: process.body, terms: [] };
  const { timing, body } = control;
  if (timing.kind === 'delay') throw new NotStatic(control.at, 'a delay');
  const terms = timing.kind === 'event' ? timing.terms : [];
  const stranger = terms.find(({ value }) => !['integral', 'array', 'struct'].includes(value.type.kind));
  if (stranger) throw new NotStatic(stranger.value.at, `a wait on a value of type ${stranger.value.type.kind}`);
  const edges = terms.filter(({ edge }) => edge !== 'change');
  if (edges.length > 0 && edges.length < terms.length)
    throw new NotStatic(control.at, 'a sensitivity list of both edges and levels');
  if (terms.some(({ iff }) => iff)) return { kind: 'clocked', process, ...withoutIff(terms, body) };
  if (edges.length > 0) return { kind: 'clocked', process, body, terms };
  const listed = new Set(terms.map(({ value }) => rootOf(value)));
  if (terms.length === 0 || !countsChanges(body, listed)) return { kind: 'combinational', process, body, terms };
  if (terms.some(({ value: { type } }) => type.kind !== 'integral' || type.width > 1))
    throw new NotStatic(control.at, 'a block that counts the changes of a vector');
  return { kind: 'clocked', process, body, terms: terms.map(({ value }) => ({ edge: 'edge', value })) };
}

/** The condition of the only edge is an enable. */
function withoutIff(terms: readonly EventTerm[], body: Statement): Pick<SurveyedBlock, 'body' | 'terms'> {
  const [{ edge, value, iff }] = terms;
  if (!iff || terms.length > 1 || edge === 'change') throw new NotStatic(value.at, 'iff in a list of several events');
  return { terms: [{ edge, value }], body: { kind: 'if', at: iff.at, arms: [{ test: iff, body }] } };
}

function assignmentIn(statement: Statement): { target: Expression; value: Expression } | undefined {
  if (statement.kind === 'nonBlocking') return statement;
  return statement.kind === 'evaluate' && statement.value.kind === 'assign' ? statement.value : undefined;
}

function isSamePlace(a: Expression, b: Expression): boolean {
  if (a.kind === 'variable' && b.kind === 'variable') return a.variable === b.variable;
  const where = (node: Expression): number | false =>
    node.kind === 'slice' ? node.offset.bias : node.kind === 'element' && node.position.bias;
  return a.kind === b.kind && where(a) !== false && where(a) === where(b) && isSamePlace(...basesOf(a, b));
}

const basesOf = (a: Expression, b: Expression) => [baseOf(a), baseOf(b)] as [Expression, Expression];

/** Whether a value is worked out from its target, as against merely keeping it, as a latch does. */
function feedsBack(target: Expression, value: Expression): boolean {
  let rest = value;
  for (; rest.kind === 'conditional' || rest.kind === 'convert'; rest = operandsOf(rest).at(-1) as Expression)
    if (rest.kind === 'conditional' && feedsBack(target, rest.whenTrue)) return true;
  return !isStaticSelect(rest) && accessesOf([rest]).reads.some((read) => isSamePlace(read, target));
}

/** `always @(clk) n <= n + 1` would be a loop in hardware, but in a simulator it counts both edges. */
function countsChanges(body: Statement, listed: ReadonlySet<Variable | undefined>): boolean {
  const assigned = new Set(listed);
  let counts = false;
  eachStatement(body, (statement) => {
    const { target, value } = assignmentIn(statement) ?? {};
    if (!target || !value) return;
    if (rootOf(target)?.storage === 'static' && !assigned.has(rootOf(target)) && isStaticSelect(target))
      counts ||= feedsBack(target, value);
    if (statement.kind === 'evaluate') for (const each of accessesOf(statement).writes) assigned.add(rootOf(each));
  });
  return counts;
}

/** The variables that a combinational block reads and only later assigns, with no entry in its list to run it again. */
export function readBeforeWrite({ body, terms }: SurveyedBlock): Variable[] {
  const settled = new Set(terms.map(({ value }) => rootOf(value)));
  const read = new Set<Variable | undefined>();
  const stale: Variable[] = [];
  eachStatement(body, (statement) => {
    if (statement.kind === 'block' || (statement.kind === 'evaluate' && statement.value.kind === 'builtin')) return;
    const { reads, writes } = accessesOf(expressionsOf(statement));
    for (const written of writes) {
      const variable = rootOf(written) as Variable;
      const isWhole = written.kind === 'variable' && written.type.kind === 'integral';
      if (isWhole && variable.storage === 'static' && read.has(variable) && !settled.has(variable))
        stale.push(variable);
      settled.add(variable);
    }
    for (const each of reads) read.add(rootOf(each));
  });
  return stale;
}

/** The assignment of `q = #1 d`, which elaboration spells as a copy, a wait and a store (9.4.5). */
export function delayedAssignment(statement: Statement): Statement | undefined {
  if (statement.kind !== 'block' || statement.variables.length !== 1 || statement.variables[0].name !== '')
    return undefined;
  const [copy, wait, store] = statement.body;
  return wait?.kind === 'timed' && wait.timing.kind === 'delay' ? { ...statement, body: [copy, store] } : undefined;
}
