/** Concurrent assertions inside procedures (16.14.6), and `expect` (16.17). */
import type { Expression, Process, Statement } from '../design/design.ts';
import { unwrapped } from '../design/hardware.ts';
import { BIT, LOGIC } from '../design/types.ts';
import { accessesOf, childrenOf, rootOf, someExpression, someStatement } from '../design/walk.ts';
import { binary, read, sequence, temporary } from '../elaborate/nodes.ts';
import { errorCall } from './actions.ts';
import type { CheckedAssertion } from './checker.ts';
import { isSameClock } from './clocks.ts';
import { type AssertionLogic, COUNT, edgesOf, negated, set, setLater, toggle, truth } from './logic.ts';
import type { Monitor } from './monitor.ts';
import type { ElaboratedProperty } from './property.ts';
import { clockOfBlock } from './races.ts';
import { automaticsIn, type Sampling } from './sampling.ts';

/** The conditions under which control goes from `from` to `place`, if only branches lie between. */
function conditionsTo(place: Statement, from: Statement, logic: AssertionLogic): Expression[] | undefined {
  if (from === place) return [];
  const children = childrenOf(from);
  const at = children.findIndex((child) => someStatement(child, (each) => each === place));
  const rest = at < 0 ? undefined : conditionsTo(place, children[at], logic);
  if (!rest || from.kind === 'block') return rest;
  if (from.kind !== 'if' && from.kind !== 'case') return undefined;
  const isPlain = (label: Expression): boolean =>
    from.kind === 'if' || from.ignores === 'nothing' || (label.kind === 'constant' && typeof label.value !== 'object');
  if (from.kind === 'case' && !from.items.every(({ labels }) => labels.every(isPlain))) return undefined;
  const tests =
    from.kind === 'if'
      ? from.arms.map(({ test }) => truth(test))
      : from.items.map(({ labels }) =>
          logic.any(...labels.map((label) => truth(binary('===', from.subject, label, LOGIC)))),
        );
  return [...tests.slice(0, at).map(negated), ...tests.slice(at, at + 1), ...rest];
}

/** At which ticks the procedure reaches `place`, if plain logic can tell. */
export function enabling(
  place: Statement,
  { kind, body }: Process,
  { clocks, captured }: ElaboratedProperty,
  logic: AssertionLogic,
  sampling: Sampling,
): Pick<CheckedAssertion, 'begins' | 'upkeep'> | undefined {
  const top = unwrapped(body);
  const clock = kind === 'always' ? clockOfBlock(body) : undefined;
  const inner = kind === 'always' && top.kind === 'timed' && top.timing.kind !== 'delay' ? top.body : body;
  const strays = ({ kind: each }: Statement): boolean => ['timed', 'wait', 'fork', 'disable'].includes(each);
  if (captured > 0 || clocks.length > 1 || someStatement(inner, strays)) return undefined;
  const conditions = conditionsTo(place, inner, logic);
  if (!conditions || (clock && !isSameClock(clock, clocks[0]))) return undefined;
  const begins = logic.all(...conditions);
  if (kind === 'initial') {
    if (begins.kind !== 'constant' || accessesOf(inner).routines.size > 0) return undefined;
    const hasBegun = logic.register();
    return { begins: logic.all(begins, negated(hasBegun)), upkeep: [setLater(hasBegun, logic.all())] };
  }
  if (automaticsIn(begins).length > 0 || someExpression(begins, (node) => node.kind === 'assign')) return undefined;
  if (!clock) return { begins: sampling.sampled(begins, logic) };
  const assigned = new Set<unknown>();
  someStatement(inner, (statement) => {
    if (statement.kind === 'evaluate')
      for (const each of accessesOf(statement, true).writes) assigned.add(rootOf(each));
    return false;
  });
  return accessesOf([begins]).reads.some((each) => assigned.has(rootOf(each))) ? undefined : { begins };
}

/** The statement that waits for one attempt, and what the assertion must do at each tick to wake it. */
export function expectation(
  monitor: Monitor,
  { pass, fail }: Pick<CheckedAssertion, 'pass' | 'fail'>,
  logic: AssertionLogic,
): { statement: Statement; upkeep: Statement[] } {
  const { at, names } = logic;
  const [ticked, ticket] = [logic.register(BIT), temporary(COUNT, at, names)];
  const test = negated(monitor.isOver(read(ticket)));
  const waiting: Statement = {
    kind: 'loop',
    at,
    test,
    testFirst: false,
    steps: [],
    body: logic.wait([edgesOf(ticked)]),
  };
  const arms = [{ test: negated(monitor.hasFailed(read(ticket))), body: pass ?? sequence([], at) }];
  const verdict: Statement = {
    kind: 'if',
    at,
    arms,
    otherwise: fail ?? errorCall('an expectation failed in %m', logic),
    assertion: 'expect',
  };
  return {
    statement: sequence([set(read(ticket), monitor.expect()), waiting, verdict], at, [ticket]),
    upkeep: [toggle(ticked)],
  };
}
