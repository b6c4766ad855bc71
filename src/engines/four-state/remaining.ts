/** What is left of a design part of the way through a run, and which of that must stay processes. */
import type {
  Driver,
  ElaboratedDesign,
  Expression,
  Process,
  Statement,
  Variable,
} from '../../compiler/design/design.ts';
import { unwrapped } from '../../compiler/design/hardware.ts';
import { leafOf } from '../../compiler/design/types.ts';
import {
  accessesOf,
  baseOf,
  eachStatement,
  isStaticSelect,
  rootOf,
  targetsIn,
  visitDesign,
} from '../../compiler/design/walk.ts';
import { assignment, evaluation, read, sequence, widthOf } from '../../compiler/elaborate/nodes.ts';
import { NotStatic } from '../../compiler/lower/reasons.ts';
import { isInRoutine } from '../../compiler/lower/storage.ts';
import { Sides } from '../../compiler/partition/sides.ts';
import { designOf } from '../../compiler/partition/uses.ts';
import type { Token } from '../../compiler/sources/tokens.ts';
import { PURE_BUILTINS } from '../../compiler/values/builtins.ts';
import { Reaction } from '../processes/runtime/scheduler.ts';
import type { Thread } from '../processes/runtime/threads.ts';
import type { Prepared } from './prepare.ts';
import { movePulseMakers } from './pulses.ts';

/** What a test, or a waveform, has done to a variable so far. It has at least asked for it. */
export interface HostUse {
  isHeard: boolean;
  isWritten: boolean;
  isGivenUnknowns: boolean;
  isForced: boolean;
}

export interface HandoverMoment {
  readonly prepared: Prepared;
  /** The reaction or the thread that runs a process or a driver of the source. */
  runnerOf(item: Process | Driver): Reaction | Thread | undefined;
  readonly host: ReadonlyMap<Variable, HostUse>;
}

/** The system tasks that are over when they return. */
const BRIEF =
  /^\$(f?(display|write)[bho]?|(read|write)mem[hb]|(test|value)\$plusargs|u?random|urandom_range|dump\w+|f(open|close|read|scanf|getc|gets|eof|flush)|s(scanf|formatf?|write)|(s|real)?time|timeformat|info|warning|error|fatal|finish|stop)$/;

/** Whether nothing that it starts can outlast it. */
function leavesNothing(process: Process, design: ElaboratedDesign): boolean {
  let lasts = false;
  visitDesign(designOf(design, [process]), {
    statement(statement) {
      lasts ||= statement.kind === 'fork' || statement.kind === 'hold';
      lasts ||= statement.kind !== 'timed' && 'timing' in statement && statement.timing !== undefined;
    },
    expression(node) {
      lasts ||= node.kind === 'builtin' && !BRIEF.test(node.name) && !Object.hasOwn(PURE_BUILTINS, node.name);
    },
  });
  return !lasts;
}

/** Without the `initial` blocks that are over. */
export function remainingDesign({ prepared: { design, compiled }, runnerOf }: HandoverMoment): ElaboratedDesign {
  const isOver = (process: Process): boolean =>
    process.kind === 'initial' &&
    (runnerOf(process) as Thread).isOver &&
    leavesNothing(compiled.get(process) as Process, design);
  return {
    ...design,
    initialisers: design.initialisers.filter((each) => !leavesNothing(each, design)),
    processes: design.processes.filter((process) => !isOver(process)),
  };
}

/** A process that stands for all that acts on variables from outside the code: the host, and the resolving of nets. */
export function outsideOf({ prepared, host }: HandoverMoment): Process {
  const { design, program, oscillators } = prepared;
  const [scope] = design.roots;
  const at = scope.at as Token;
  const clocks = [...oscillators.values()].flatMap(({ variable, reads }) => [variable, ...reads]) as Variable[];
  const uses = (flag?: keyof HostUse): Expression[] =>
    [...host].flatMap(([variable, use]) => (!flag || use[flag] ? read(variable) : []));
  const held = [...[...program.layout.resolved, ...clocks].map((variable) => read(variable)), ...uses('isForced')];
  const wait = (value: Expression): Statement => {
    return { kind: 'timed', at, timing: { kind: 'event', terms: [{ edge: 'change', value }] }, body: sequence([], at) };
  };
  const body: Statement[] = [
    ...uses().map(evaluation),
    ...uses('isWritten').map((target) => evaluation(assignment(target, target))),
    ...held.map((target): Statement => ({ kind: 'letGo', verb: 'force', at, target })),
    ...uses('isHeard').map(wait),
  ];
  return { kind: 'final', scope, at, body: sequence(body, at) };
}

/** Whether a change of `part` is one of `whole`. Both are static selects. */
function covers(whole: Expression, part: Expression): boolean {
  const isSame = (a: Expression, b: Expression): boolean => {
    if (a.kind === 'element' && b.kind === 'element')
      return a.position.bias === b.position.bias && isSame(a.base, b.base);
    return a.kind === 'variable' && b.kind === 'variable' && a.variable === b.variable;
  };
  if (whole.kind === 'slice' && part.kind === 'slice' && isSame(whole.base, part.base)) {
    const low = part.offset.bias - whole.offset.bias;
    return low >= 0 && low + widthOf(part) <= widthOf(whole);
  }
  const base = baseOf(part);
  return isSame(whole, part) || (base !== undefined && covers(whole, base));
}

/** A netlist runs a block on any change of what it reads. In four states a block runs only as its list says (9.4.2). */
function unheardBy(process: Process, sides: Sides): Variable | undefined {
  const top = unwrapped(process.body);
  const { reads, writes, plainWrites } = accessesOf(process.body, true);
  const wholly = new Set(plainWrites.filter(({ kind }) => kind === 'variable').map(rootOf));
  const deferred = new Set<Variable | undefined>();
  eachStatement(process.body, (each) => {
    if (each.kind === 'nonBlocking') for (const part of targetsIn(each.target)) deferred.add(rootOf(part));
  });
  // Lowering sees to it that what the block assigns with `=` is assigned before it is read.
  const isAlone = (variable: Variable): boolean =>
    wholly.has(variable) || sides.claimsOn(variable).writers.length === 1;
  const own = new Set((writes.map(rootOf) as Variable[]).filter((each) => !deferred.has(each) && isAlone(each)));
  const isConstant = (variable: Variable): boolean =>
    !variable.direction && sides.claimsOn(variable).writers.length === 0;
  const wholeVector = (node: Expression): Expression => (node.kind === 'slice' ? wholeVector(node.base) : node);
  const heard = new Map<Variable | undefined, Expression[]>();
  const listed =
    process.kind !== 'always' || top.kind !== 'timed'
      ? reads.filter((each) => !wholly.has(rootOf(each)))
      : top.timing.kind === 'event'
        ? top.timing.terms.map(({ value }) => value)
        : accessesOf(top.body).reads.map(wholeVector);
  for (const each of listed.filter(isStaticSelect))
    if (!heard.get(rootOf(each))?.push(each)) heard.set(rootOf(each), [each]);
  const isUnheard = (part: Expression, variable = rootOf(part) as Variable): boolean =>
    variable.storage === 'static' &&
    !isInRoutine(variable.scope) &&
    !own.has(variable) &&
    !isConstant(variable) &&
    !heard.get(variable)?.some((whole) => covers(whole, part));
  const unheard = reads.find((part) => isUnheard(part));
  return unheard && rootOf(unheard);
}

/** Whether the netlist would have a signal by which its value could be put in and taken out. */
const hasName = ({ name, scope, type }: Variable): boolean =>
  name !== '' &&
  leafOf(type).kind === 'integral' &&
  !isInRoutine(scope) &&
  (scope.kind !== 'block' || scope.name !== '');

/** `pinned` has variables whose writers are to stay processes, and why. */
export function sidesOf(
  design: ElaboratedDesign,
  { prepared, runnerOf }: HandoverMoment,
  mayDelay: boolean,
  pinned: ReadonlyMap<Variable, string>,
): Sides {
  const { layout } = prepared.program;
  const escapes = new Set(prepared.escapes);
  const running = {
    isSplit: (array: Variable) => layout.isSplit(array),
    mayEscape: (block: Process) => escapes.has(block),
  };
  const sides = new Sides(design, mayDelay ? 'shared' : 'refused', running);
  for (const process of [...design.initialisers, ...design.processes]) {
    if (!sides.isNetlist(process) || sides.escaping.has(process)) continue;
    const move = (what: string): void => sides.move(process, new NotStatic(process.at, what));
    const top = unwrapped(process.body);
    const isLevel = top.kind === 'timed' && top.timing.kind === 'event' && top.timing.terms[0]?.edge === 'change';
    const unheard = sides.isClocked(process) ? undefined : unheardBy(process, sides);
    if (!(runnerOf(process) instanceof Reaction) || escapes.has(process)) move('a block that runs as a thread');
    else if (unheard) move(`a sensitivity list that leaves out ${unheard.name}`);
    else if (isLevel && sides.isClocked(process)) move('a block that counts changes');
  }
  movePulseMakers(design, sides);
  for (const variable of sides.claims.keys())
    if (!hasName(variable))
      sides.moveUsers(variable, `${variable.name || 'a value'}, which a netlist cannot take over`);
  for (const [variable, why] of pinned) {
    const hasWriters = sides.rolesOf(sides.claimsOn(variable)).length > 0;
    sides[hasWriters ? 'moveWriters' : 'moveUsers'](variable, `${variable.name}, which ${why}`);
  }
  sides.settle();
  return sides;
}
