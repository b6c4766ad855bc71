/**
 * `q <= 0; if (go) q <= 1;` takes `q` through 0 and back within one region (10.4.2). A flip-flop has no such pulse, and
 * nor has a netlist.
 */
import type { Process, Statement, Variable } from './design.ts';
import { unwrapped } from './hardware.ts';
import { childrenOf, expressionsOf, rootOf, targetsIn } from './walk.ts';

/** Gives what the statement assigns with `<=`, and adds to `twice` what one pass through it may assign again. */
function assignedIn(statement: Statement, twice: Set<Variable>, calls: Set<Statement>): Set<Variable> {
  if (statement.kind === 'nonBlocking') return new Set(targetsIn(statement.target).flatMap((to) => rootOf(to) ?? []));
  const tasks = expressionsOf(statement).flatMap((node) =>
    node.kind === 'call' && !calls.has(node.routine.body) ? node.routine.body : [],
  );
  const isChoice = statement.kind === 'if' || statement.kind === 'case';
  const assigned = new Set<Variable>();
  for (const task of tasks) calls.add(task);
  for (const child of [...childrenOf(statement), ...tasks]) {
    for (const variable of assignedIn(child, twice, calls)) {
      if (statement.kind === 'loop' || (!isChoice && assigned.has(variable))) twice.add(variable);
      assigned.add(variable);
    }
  }
  for (const task of tasks) calls.delete(task);
  return assigned;
}

/** What an `always` block may assign more than once with `<=` each time that it runs. */
export function reassignedBy({ kind, body }: Process): Set<Variable> {
  const twice = new Set<Variable>();
  const top = unwrapped(body);
  if (kind === 'combinational' || (kind === 'always' && top.kind === 'timed' && top.timing.kind !== 'delay'))
    assignedIn(top, twice, new Set());
  return twice;
}
