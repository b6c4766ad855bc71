/** Starting `initial` and `always` threads, and the end of programs (24.3, 24.7). */
import { type Process, pathOf, type Scope } from '../../../compiler/design/design.ts';
import type { ProcessMachine } from './machine.ts';
import { Reaction } from './scheduler.ts';
import type { Code, Thread } from './threads.ts';

const PROGRAMS = {};
const COUNTS = {};

/** The threads of each program that has not ended. */
const programsOf = (machine: ProcessMachine): Map<Scope, Thread[]> => machine.shared(PROGRAMS, () => new Map());

export function spawn(code: Code, { at, scope, program }: Process, machine: ProcessMachine): Thread {
  // By its place in its scope, so that a change to another module does not change its random numbers.
  const counts = machine.shared(COUNTS, () => new Map<Scope, number>());
  const count = counts.get(scope) ?? 0;
  counts.set(scope, count + 1);
  const seed = machine.host.random.fork(`${pathOf(scope)} ${count}`).int(0, 2 ** 32 - 1);
  const thread = machine.threads.spawn(code, { at, isReactive: program !== undefined }, seed);
  if (!program) return thread;
  const programs = programsOf(machine);
  const own = programs.get(program) ?? [];
  programs.set(program, own);
  own.push(thread);
  const end = new Reaction('never', () => {
    if (!own.every(({ isOver }) => isOver) || !programs.delete(program)) return;
    for (const each of own) machine.threads.kill(each);
    machine.isFinished ||= programs.size === 0;
  });
  thread.onEnd = () => machine.scheduler.react(end);
  return thread;
}

/** `$exit`. It returns only if the running thread is no program's. */
export function exitProgram(machine: ProcessMachine): void {
  let root = machine.threads.current;
  while (root.parent) root = root.parent;
  const own = [...programsOf(machine).values()].find((threads) => threads.includes(root));
  if (own) for (const thread of [...own.filter((each) => each !== root), root]) machine.threads.kill(thread);
}
