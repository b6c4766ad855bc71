/**
 * Verilator 5.006 starts a process for a delayed `assign` or gate whenever its input might have changed, and lets each
 * one write. So a short pulse gets through, and the design never comes to rest. Here a process that brings no new value
 * ends at once, and only the latest writes.
 */
import { type CppFunction, isCoroutine, MEMBER, unfamiliar } from './code.ts';

export function withInertia(routine: CppFunction): CppFunction {
  const { statements } = routine;
  const wait = statements.findIndex((statement) => statement.startsWith('co_await '));
  if (!isCoroutine(routine) || wait < 0) return routine;
  const writing = statements.slice(wait + 1).join('\n');
  const net = writing.match(MEMBER)?.find((member) => member.includes('__VassignWtmp'));
  const value = /(?<![.>\w])__Vintraval\w+/.exec(writing)?.[0];
  // Later versions count the changes themselves.
  if (!net || /co_await|__VassignWgen/.test(writing)) return routine;
  if (!value) throw unfamiliar(`the value of a delayed assignment is not in ${routine.name}`);
  return {
    ...routine,
    statements: [
      ...statements.slice(0, wait),
      `const uint32_t pb_change = pb_announce(&${net}, &${value}, sizeof(${value}));`,
      'if (!pb_change) co_return;',
      statements[wait],
      `if (pb_change != pb_latest(&${net})) co_return;`,
      ...statements.slice(wait + 1),
    ],
  };
}
