/**
 * The hardware in a design (IEEE 1364.1, clause 7). Delays and messages are left out, as a synthesiser leaves them,
 * and each has a finding. What has no meaning in a circuit makes the design unbuildable.
 */

import type {
  Driver,
  ElaboratedDesign,
  Expression,
  Process,
  Routine,
  Scope,
  Statement,
  Timing,
  Variable,
} from '../../compiler/design/design.ts';
import { VOID } from '../../compiler/design/types.ts';
import { expressionsOf, rootOf, someExpression, someStatement, targetsIn } from '../../compiler/design/walk.ts';
import { evaluation, read, sequence } from '../../compiler/elaborate/nodes.ts';
import { delayedAssignment } from '../../compiler/lower/blocks.ts';
import { isInRoutine } from '../../compiler/lower/storage.ts';
import { placeOf, type Token } from '../../compiler/sources/tokens.ts';
import { Unknown } from '../../compiler/values/vector.ts';
import { groupBy } from '../../values/lists.ts';
import { at, distinct, type Finding, finding } from '../finding.ts';
import { withFullCases } from './full-cases.ts';
import { withNetsJoined } from './joined-nets.ts';
import type { SynthesisReading } from './reading.ts';
import { HIGH_Z, leaves, PULL, STRONG, withEnable, withOpenDrain, withoutForever } from './spellings.ts';
import { StateValues } from './states.ts';
import { withPlainPorts } from './top-ports.ts';
import { logicOfPrimitive } from './user-primitives.ts';
import { controlOf, instanceOf, isEdgeControl, liveChildrenOf, withChildren } from './walk.ts';

const HIDE = 'move it to a testbench, or put it inside `ifndef SYNTHESIS';
const COUNT = 'count clock cycles instead';
const WAITS = 'use a state machine that tests the condition at each clock edge';
const BRANCHES = 'give each branch an always block of its own';

const STATEMENT_MENDS: Readonly<Partial<Record<Statement['kind'], string>>> = {
  hold: HIDE,
  letGo: HIDE,
  trigger: HIDE,
  fork: BRANCHES,
  waitFork: BRANCHES,
  disableFork: BRANCHES,
  wait: WAITS,
};
const SIMULATOR_FUNCTIONS =
  /^\$(u?random(_range)?|(s|real)?time|dist_\w+|f(open|getc|gets|read|scanf|eof)|(test|value)\$plusargs)$/;

/** What stands round a statement. */
interface Setting {
  readonly scope: Scope;
  readonly process?: Process;
  readonly control?: Statement;
  readonly isClocked?: boolean;
  readonly isGuarded?: boolean;
  /** A constant condition rules it out. */
  readonly isDead?: boolean;
}

const isUnknown = (node: Expression): boolean => node.kind === 'constant' && node.value instanceof Unknown;

const isZero = (timing: Timing): boolean =>
  timing.kind === 'delay' && timing.value.kind === 'constant' && !timing.value.value;

/** The system task that a statement calls. Elaboration spells `$sformat` as an assignment. */
function taskIn(statement: Statement): Extract<Expression, { kind: 'builtin' }> | undefined {
  if (statement.kind !== 'evaluate') return undefined;
  const { value } = statement;
  if (value.kind === 'builtin') return value.name[0] === '$' ? value : undefined;
  let text = value.kind === 'assign' ? value.value : undefined;
  while (text?.kind === 'convert') text = text.operand;
  return text?.kind === 'builtin' && /^\$s(format|write[boh]?)$/.test(text.at.text) ? text : undefined;
}

const isAssertion = (statement: Statement): boolean => statement.kind === 'if' && statement.assertion !== undefined;

/** Whether it makes one, or calls a method of one. Coverage is left out of a circuit, as assertions are. */
function usesCovergroup(statement: Statement): boolean {
  const value = statement.kind === 'evaluate' ? statement.value : undefined;
  const object = value?.kind === 'call' ? value.args[0]?.value : value;
  return object?.type.kind === 'class' && object.type.isCovergroup === true;
}

const isSampler = ({ isChecker, at }: Process): boolean => isChecker === true && at.text === 'covergroup';

class Pruner {
  readonly findings: Finding[] = [];
  unbuildable = false;
  /** The variables that pruning has added to the design. */
  readonly variables: Variable[] = [];
  readonly #reading: SynthesisReading;
  readonly #states: StateValues;
  readonly #routines = new Set<Routine>();
  readonly #lateVariables = new Set<Variable>();
  readonly #delayedModules = new Set<string>();

  constructor(reading: SynthesisReading, states: StateValues) {
    this.#reading = reading;
    this.#states = states;
  }

  refuse(at: Token, message: string, mend: string, isFatal = true): void {
    this.findings.push(finding('simulation-only', { message, mend, place: placeOf(at) }));
    this.unbuildable ||= isFatal;
  }

  ignore(at: Token, what: string): void {
    const mend = 'none is needed; to silence this, put it inside `ifndef SYNTHESIS or waive it';
    const message = `${what} does nothing on the board`;
    this.findings.push(finding('ignored-in-synthesis', { message, mend, place: placeOf(at) }));
  }

  delay(timing: Timing, at: Token, isFatal = false): void {
    if (isZero(timing)) this.ignore(at, 'the delay #0');
    else
      this.refuse(
        at,
        'this delay exists only in simulation: the circuit will not wait',
        `remove it, or ${COUNT}`,
        isFatal,
      );
  }

  process(process: Process): Process[] {
    const { kind, at, scope } = process;
    if (kind === 'final') {
      this.ignore(at, 'a final block');
      return [];
    }
    const control = kind === 'always' ? controlOf(process.body) : undefined;
    const isClocked = isEdgeControl(control);
    const setting = { scope, process, control, isClocked };
    if (kind !== 'initial') {
      const body = this.#statement(process.body, setting);
      return [{ ...process, body: isClocked ? body : withFullCases(body, this.#reading, this.#states) }];
    }
    const without = (statement: Statement): Statement =>
      isAssertion(statement) ? sequence([], statement.at) : withChildren(statement, without);
    if (!someStatement(process.body, isAssertion))
      return [{ ...process, body: this.#statement(process.body, setting) }];
    // What an initial block claims is claimed of the first step.
    const first = this.#reading.freeValue('initstate', 1, scope, at);
    this.variables.push(first);
    const only = (statement: Statement): Statement => {
      if (isAssertion(statement)) return statement;
      return someStatement(statement, isAssertion) ? withChildren(statement, only) : sequence([], statement.at);
    };
    const claims: Statement = { kind: 'if', at, arms: [{ test: read(first), body: only(process.body) }] };
    const rest = without(process.body);
    const assigns = someStatement(rest, (each) => each.kind === 'evaluate' || each.kind === 'nonBlocking');
    return [
      ...(assigns ? [{ ...process, body: this.#statement(rest, setting) }] : []),
      { ...process, kind: 'combinational', body: this.#statement(claims, setting) },
    ];
  }

  /** `hasRival`: something else may drive its net too. */
  driver(driver: Driver, hasRival: boolean): Driver {
    const { delays, strength, value, enable, scope, at } = driver;
    if (delays) this.delay({ kind: 'delay', ...delays[0] }, at);
    for (const each of enable ? [value, enable] : [value]) this.#expression(each, { scope });
    const plain = { ...driver, value: withOpenDrain(driver), delays: undefined, strength: undefined };
    if (!strength) return plain;
    const isLevel = !enable && plain.value.kind === 'constant' && !isUnknown(plain.value);
    const isWeak = strength.every((level) => level < STRONG);
    const isPull = at.text.startsWith('pull') || strength.every((level) => level === PULL);
    if (isLevel && isWeak && (hasRival || isPull)) return { ...plain, strength: [PULL, PULL] };
    if (!strength.includes(HIGH_Z)) this.ignore(at, 'a drive strength');
    return plain;
  }

  #statement(given: Statement, setting: Setting): Statement {
    const { process, control, isClocked, isDead } = setting;
    const undelayed = isClocked ? delayedAssignment(given) : undefined;
    if (undelayed && !isDead) this.#clockedDelay(given.at, setting);
    const statement = undelayed ?? given;
    const { at } = statement;
    const nothing = sequence([], at);
    if (usesCovergroup(statement)) return nothing;
    const task = taskIn(statement);
    // At start-up, `$sformat` may be making the name of a memory file.
    const isNeeded = task?.name.startsWith('$readmem') || (process?.kind === 'initial' && task?.type.kind === 'string');
    if (task && !isNeeded) {
      // A message under an `if` at start-up checks parameters.
      if (isDead || (process?.kind === 'initial' && setting.isGuarded)) return nothing;
      if (/^\$(finish|stop)$/.test(task.name))
        this.refuse(at, `${task.name} stops a simulator, but cannot stop a circuit`, HIDE, false);
      else this.ignore(at, task.at.text);
      return nothing;
    }
    const isEndless = statement.kind === 'loop' && at.text === 'forever' && !someStatement(statement, leaves);
    const mend = isEndless ? 'use an always block with a clock' : STATEMENT_MENDS[statement.kind];
    if (mend) {
      if (!isDead) this.refuse(at, `${at.text} exists only in simulation`, mend);
      return nothing;
    }
    if (statement.kind === 'if' && statement.assertion) return this.#assertion(statement, setting);
    const targets = statement.kind === 'nonBlocking' ? [statement.target] : [];
    if (!isDead) for (const target of targets.flatMap(targetsIn)) this.#lateInRoutine(rootOf(target), at);
    if (!isDead) for (const each of [...expressionsOf(statement), ...targets]) this.#expression(each, setting);
    if ('timing' in statement && statement.timing && statement !== control) {
      if (!isDead) this.#timing(statement.timing, statement, setting);
      return statement.kind === 'timed'
        ? this.#statement(statement.body, setting)
        : { ...statement, timing: undefined };
    }
    const live = new Set(liveChildrenOf(statement));
    const isGuarded = setting.isGuarded || statement.kind === 'if' || statement.kind === 'case';
    const pruned = withChildren(statement, (child) =>
      this.#statement(child, { ...setting, isGuarded, isDead: isDead || !live.has(child) }),
    );
    // Logic follows all that it reads, whatever its list says.
    return pruned.kind === 'timed' && !isClocked ? { ...pruned, timing: { kind: 'implicit' } } : pruned;
  }

  #timing(timing: Timing, { kind, at }: Statement, setting: Setting): void {
    if (timing.kind !== 'delay') this.refuse(at, 'a circuit cannot wait for an event in the middle of a block', WAITS);
    else if (kind === 'nonBlocking' && setting.isClocked && !isZero(timing)) this.#clockedDelay(at, setting);
    else this.delay(timing, at, setting.process?.kind === 'always' && !setting.control);
  }

  /** An output is copied out on return (13.5), which is before a `<=` takes effect. */
  #lateInRoutine(variable: Variable | undefined, at: Token): void {
    if (!variable || !isInRoutine(variable.scope) || this.#lateVariables.has(variable)) return;
    this.#lateVariables.add(variable);
    this.findings.push(
      finding('nonblocking-in-task', {
        message: `<= gives ${variable.name} its value only after ${variable.scope.name || 'the task'} has returned, so a call sees what an earlier one left; a vendor's tool may build otherwise`,
        mend: 'write = here',
        place: placeOf(at),
        signals: [variable.name],
      }),
    );
  }

  #clockedDelay(at: Token, { scope }: Setting): void {
    const module = instanceOf(scope).definition ?? '';
    if (!this.#delayedModules.has(module)) this.ignore(at, 'this delay, like any other on a clocked assignment,');
    this.#delayedModules.add(module);
  }

  /** Rewrites an `assert` as an `$error`, and an `assume` as a `$warning`, so that they survive into the netlist. */
  #assertion({ at, arms: [{ test }], assertion }: Extract<Statement, { kind: 'if' }>, setting: Setting): Statement {
    const { scope } = setting;
    if (assertion === 'cover') return sequence([], at);
    if (!setting.isDead) this.#expression(test, setting);
    const name = assertion === 'assert' ? '$error' : '$warning';
    const otherwise = evaluation({ kind: 'builtin', type: VOID, at, name, args: [], scope });
    return { kind: 'if', at, arms: [{ test, body: sequence([], at) }], otherwise };
  }

  #expression(root: Expression, setting: Setting): void {
    someExpression(root, (node) => {
      if (node.kind === 'builtin' && SIMULATOR_FUNCTIONS.test(node.name)) {
        const mend = /random/.test(node.name)
          ? 'use a linear-feedback shift register'
          : /time/.test(node.name)
            ? COUNT
            : HIDE;
        this.refuse(node.at, `${node.name} exists only in simulation`, mend);
      } else if (node.kind === 'binary' && /^[=!]==$/.test(node.operator) && [node.left, node.right].some(isUnknown)) {
        const message = `a circuit cannot tell x or z from 0 and 1, so this ${node.operator} works only in simulation`;
        this.refuse(node.at, message, HIDE, false);
      } else if (node.kind === 'call' && !this.#routines.has(node.routine)) {
        this.#routines.add(node.routine);
        // Calls are all over the design's expressions, so the routine itself is changed. Nothing else shares it.
        const body = this.#statement(node.routine.body, { ...setting, control: undefined });
        Object.defineProperty(node.routine, 'body', { value: body });
      }
      return false;
    });
  }
}

export function hardwareOf(
  design: ElaboratedDesign,
  reading: SynthesisReading,
): { design: ElaboratedDesign; findings: Finding[]; unbuildable: boolean } {
  const pruner = new Pruner(reading, new StateValues(design));
  const [root] = design.roots;
  const isUnderTop = (scope: Scope): boolean =>
    scope.parent ? isUnderTop(scope.parent) : scope === root || scope.kind !== 'instance';
  const own = <T extends { readonly scope: Scope }>(items: readonly T[]): T[] =>
    items.filter(({ scope }) => isUnderTop(scope));

  const variables = own(design.variables);
  const processes = own(design.processes)
    .filter((process) => !isSampler(process))
    .flatMap(withoutForever)
    .map((process) => ({ ...process, body: withEnable(process.body) }));
  const ends = [...design.drivers.map(({ target }) => target), ...design.links.flatMap((link) => link.ends)];
  const driven = groupBy(design.drivers.some(({ strength }) => strength) ? ends.flatMap(targetsIn) : [], rootOf);
  const hasRival = ({ target }: Driver): boolean =>
    rootOf(target)?.direction === 'inout' || (driven.get(rootOf(target))?.length ?? 0) > 1;
  for (const variable of variables) {
    const { at, delays } = variable;
    if (!delays) continue;
    pruner.delay({ kind: 'delay', ...delays[0] }, at);
    Object.assign(variable, { delays: undefined });
  }
  const tables = own(design.primitives).map((primitive) => [primitive, logicOfPrimitive(primitive)] as const);
  const hardware = {
    ...design,
    roots: [root],
    initialisers: own(design.initialisers).flatMap((process) => pruner.process(process)),
    processes: [
      ...processes.flatMap((process) => pruner.process(process)),
      ...tables.flatMap(([, built]) => built?.processes ?? []),
    ],
    drivers: [
      ...own(design.drivers).map((driver) => pruner.driver(driver, hasRival(driver))),
      ...tables.flatMap(([, built]) => built?.drivers ?? []),
    ],
    links: own(design.links),
    primitives: tables.flatMap(([primitive, built]) => (built ? [] : primitive)),
    variables: [...variables, ...pruner.variables],
  };
  return {
    design: withNetsJoined(withPlainPorts(hardware, reading)),
    findings: distinct(pruner.findings, ({ place, message }) => at(place) + message),
    unbuildable: pruner.unbuildable,
  };
}
