/**
 * Line and branch coverage, as a pass over the elaborated design: each run of statements that cannot be left part way
 * sets a probe. The result is an ordinary design, which any engine runs.
 *
 * A run that always comes to a choice needs no probe of its own, since one of that choice's will be set.
 */
import type { ProbePoint } from '../../values/probes.ts';
import type { Driver, ElaboratedDesign, Expression, Process, Routine, Scope, Statement } from '../design/design.ts';
import { hardwareScopes, isCombinational, unwrapped } from '../design/hardware.ts';
import { rewritten, withOperands, withParts } from '../design/rewrite.ts';
import { accessesOf, rootOf, someExpression, someStatement } from '../design/walk.ts';
import { constantTruth, evaluation, sequence } from '../elaborate/nodes.ts';
import { blockOf, delayedAssignment } from '../lower/blocks.ts';
import { NotStatic } from '../lower/reasons.ts';
import { isInRoutine } from '../lower/storage.ts';
import type { SourceFile } from '../sources/source-file.ts';
import type { Token } from '../sources/tokens.ts';
import { Probes, type Reached } from './probes.ts';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

/** Statements that are all reached if the first is. */
interface Run {
  readonly reached: Reached[];
  /** The statements at the start of this straight run of code. The probe that marks it as reached is added here. */
  readonly start: Statement[];
  /**
   * The branches of an `if` or a `case` that it always reaches. If any has run, so has this, which then needs no probe.
   */
  heirs?: readonly Run[];
}

/** Keeps the probes of a generated chain of thousands of arms from growing as its square. */
const MOST_ARMS_BACK = 64;

const WAITS: readonly Statement['kind'][] = ['timed', 'wait', 'waitFork', 'fork'];
const JUMPS: readonly Statement['kind'][] = ['break', 'continue', 'return', 'disable'];

const calls = (root: Expression): boolean => someExpression(root, ({ kind }) => kind === 'call');

const waits = (body: Statement): boolean => someStatement(body, ({ kind }) => WAITS.includes(kind));

function mayNotEnd(statement: Statement): boolean {
  if (statement.kind !== 'evaluate') return WAITS.includes(statement.kind) || JUMPS.includes(statement.kind);
  const { value } = statement;
  return value.kind === 'call'
    ? value.routine.isTask
    : value.kind === 'builtin' && /^\$(finish|stop|fatal|error)$/.test(value.name);
}

function isLogic(process: Process): boolean {
  try {
    const { kind, body } = blockOf(process);
    const { routines } = accessesOf(body, true);
    return kind === 'combinational' && ![body, ...Array.from(routines, (routine) => routine.body)].some(waits);
  } catch (error) {
    if (!(error instanceof NotStatic)) throw error;
    const top = unwrapped(process.body);
    if (process.kind !== 'always' || top.kind !== 'timed' || top.timing.kind !== 'event') return false;
    return (
      top.timing.terms.every(({ edge, value }) => edge === 'change' && value.type.kind !== 'event') &&
      isCombinational(top.body)
    );
  }
}

/** With some statements put just after the event control that it begins with, if it has one. */
function afterControl(body: Statement, first: readonly Statement[]): Statement {
  if (body.kind === 'timed') return { ...body, body: sequence([...first, body.body], body.at) };
  if (body.kind !== 'block' || !waits(body)) return sequence([...first, body], body.at);
  return { ...body, body: [afterControl(body.body[0], first), ...body.body.slice(1)] };
}

/** Instruments one process, with copies of the routines that it calls, so that each probe has one writer. */
class Meter {
  readonly #probes: Probes;
  readonly #counts: (file: SourceFile) => boolean;
  readonly #runs: Run[] = [];
  readonly #routines = new Map<Routine, Routine>();
  #scope: Scope;
  /** The straight run of code being walked. A statement that may not return ends it, and the next begins another. */
  #run: Run | undefined;

  constructor(probes: Probes, scope: Scope, counts: (file: SourceFile) => boolean) {
    this.#probes = probes;
    this.#scope = scope;
    this.#counts = counts;
  }

  process(body: Statement): Statement {
    const measured = this.#statement(body);
    for (const run of this.#runs) {
      for (const heir of run.heirs ?? []) heir.reached.push(...run.reached);
      if (!run.heirs) run.start.push(...this.#probes.mark(run.reached));
    }
    return measured;
  }

  #begin(reached: readonly Reached[]): Run {
    this.#run = { reached: [...reached], start: [] };
    this.#runs.push(this.#run);
    return this.#run;
  }

  #at({ file, line }: Token, ...branch: [] | [number, number, string]): Reached[] {
    const points: ProbePoint[] = branch.length > 0 ? [[line], [line, ...branch]] : [[line]];
    return this.#counts(file) ? points.map((point) => ({ file: file.path, point })) : [];
  }

  /** Code that begins a run of its own, whatever run it stands in. */
  #apart(body: Statement, reached: readonly Reached[] = [], runs: Run[] = []): Statement {
    const outer = this.#run;
    const run = this.#begin(reached);
    const measured = this.#statement(body);
    runs.push(run);
    this.#run = outer;
    return sequence([sequence(run.start, body.at), measured], body.at);
  }

  readonly #expression = (root: Expression): Expression =>
    calls(root)
      ? rewritten(root, (node) =>
          node.kind === 'call'
            ? withOperands({ ...node, routine: this.#routine(node.routine) }, this.#expression)
            : undefined,
        )
      : root;

  /** Methods are a testbench's. A function that gives a real or a string must stay one that can be worked out early. */
  #routine(routine: Routine): Routine {
    const gives = routine.result?.type.kind;
    if (routine.scope.parent?.kind === 'class' || gives === 'real' || gives === 'string') return routine;
    let copy = this.#routines.get(routine);
    if (copy) return copy;
    const whole = routine.body as Of<'block'>;
    const body: Statement[] = [];
    copy = { ...routine, body: { ...whole, body } };
    this.#routines.set(routine, copy);
    body.push(this.#apart(sequence(whole.body, whole.at)));
    return copy;
  }

  #statement(statement: Statement): Statement {
    const { at } = statement;
    const isAtomic = statement.kind !== 'block' || delayedAssignment(statement) !== undefined;
    if (statement.kind === 'block' && !isAtomic) {
      const outer = this.#scope;
      this.#scope = statement.scope ?? outer;
      const measured = statement.isChecker
        ? statement
        : withParts(statement, (each) => this.#statement(each), this.#expression);
      this.#scope = outer;
      return measured;
    }
    if (statement.kind === 'timed' && !this.#run) return { ...statement, body: this.#statement(statement.body) };
    const fresh = this.#run ? undefined : this.#begin([]);
    const run = this.#run as Run;
    run.reached.push(...this.#at(at));
    const measured = this.#inside(statement, run);
    if (statement.kind !== 'block' && someStatement(statement, mayNotEnd)) this.#run = undefined;
    return fresh ? sequence([sequence(fresh.start, at), measured], at) : measured;
  }

  #inside(statement: Statement, run: Run): Statement {
    if (statement.kind === 'block') return statement;
    if (statement.kind === 'if') return statement.assertion ? this.#assertion(statement) : this.#if(statement, run);
    if (statement.kind === 'case') return this.#case(statement, run);
    return withParts(statement, (child) => this.#apart(child), this.#expression);
  }

  /** An assertion's `else` is not counted, since it is meant never to run. */
  #assertion(statement: Of<'if'>): Statement {
    const { assertion, arms, at } = statement;
    if (assertion !== 'cover') return statement;
    return {
      ...statement,
      arms: [{ ...arms[0], body: sequence([this.#probes.count(at, this.#scope), arms[0].body], at) }],
    };
  }

  /** What a parameter rules out is not counted. */
  #if(statement: Of<'if'>, run: Run): Statement {
    const { at, otherwise } = statement;
    const decided = statement.arms.findIndex(({ test }) => constantTruth(test) === 1);
    const isLive = (index: number): boolean =>
      decided < 0 || index < decided ? statement.arms[index].test.kind !== 'constant' : index === decided;
    const last = statement.arms.findLast((_, index) => isLive(index) && index !== decided)?.test.at;
    const heirs: Run[] = [];
    // The test of an arm is reached by that arm, and by each that comes after it.
    const tested = (index: number): Reached[] =>
      statement.arms
        .slice(Math.max(1, index - MOST_ARMS_BACK), index)
        .flatMap(({ test }) => (test.kind === 'constant' ? [] : this.#at(test.at)));
    const branch = (body: Statement, where: Token | undefined, index: number, phrase: string): Statement =>
      this.#apart(body, where ? [...tested(index), ...this.#at(where, at.column, index, phrase)] : [], heirs);
    const failing = (body: Statement): Statement => branch(body, last, statement.arms.length, 'false');
    const arms = statement.arms.map(({ test, body }, index) => ({
      test: this.#expression(test),
      body: !isLive(index) ? body : index === decided ? failing(body) : branch(body, test.at, index, 'true'),
    }));
    const isChecked = otherwise?.kind === 'block' && otherwise.isChecker;
    if (isChecked || decided >= 0) {
      if (!isChecked) run.heirs ??= heirs;
      return { ...statement, arms };
    }
    run.heirs ??= heirs;
    return { ...statement, arms, otherwise: failing(otherwise ?? sequence([], at)) };
  }

  /** That no item matches is a branch only if the case has a `default`. */
  #case(statement: Of<'case'>, run: Run): Statement {
    const { at, subject, otherwise } = statement;
    const isFixed =
      subject.kind === 'constant' &&
      statement.items.every(({ labels }) => labels.every(({ kind }) => kind === 'constant'));
    if (isFixed) return statement;
    const heirs: Run[] = [];
    const items = statement.items.map(({ labels, body }, index) => ({
      labels,
      body: this.#apart(body, this.#at(labels[0].at, at.column, index, 'item'), heirs),
    }));
    const measured = { ...statement, subject: this.#expression(subject), items };
    if (!otherwise || (otherwise.kind === 'block' && otherwise.isChecker)) return measured;
    run.heirs ??= heirs;
    return {
      ...measured,
      otherwise: this.#apart(otherwise, this.#at(otherwise.at, at.column, items.length, 'default'), heirs),
    };
  }
}

/** A driver can set no probe, so the functions that it calls are called again by a process, if that does no harm. */
function shadowOf({ value, scope, at }: Driver): Process[] {
  if (!calls(value)) return [];
  const { writes, routines } = accessesOf([value], true);
  const speaks = (statement: Statement): boolean =>
    statement.kind === 'evaluate' && statement.value.kind === 'builtin' && statement.value.type.kind === 'void';
  const isPure =
    writes.map(rootOf).every((variable) => variable?.storage !== 'static' || isInRoutine(variable.scope)) &&
    [...routines].every(({ body }) => !someStatement(body, speaks));
  return isPure ? [{ kind: 'combinational', body: evaluation(value), scope, at }] : [];
}

/** `isOwn` says which files are the user's. In a module with no ports, which is a testbench, only `cover` counts. */
export function withCoverage(design: ElaboratedDesign, isOwn: (file: SourceFile) => boolean): ElaboratedDesign {
  const isHardware = hardwareScopes(design);
  const [variables, initialisers] = [[...design.variables], [...design.initialisers]];
  const serials = new Map<Scope, number>();
  const covers = (statement: Statement): boolean => statement.kind === 'if' && statement.assertion === 'cover';
  const measured = (process: Process): Process => {
    const { body, scope, at } = process;
    const hasLines = isHardware(process);
    if (process.isChecker || !isOwn(at.file) || !(hasLines || someStatement(body, covers))) return process;
    const flags = isLogic(process);
    const probes = new Probes(scope, at, flags);
    const marked = new Meter(probes, scope, (file) => hasLines && isOwn(file)).process(body);
    const made = probes.close(() => serials.set(scope, (serials.get(scope) ?? 0) - 1).get(scope) as number);
    for (const { variable, clear } of made) {
      variables.push(variable);
      initialisers.push({ kind: 'initial', body: clear, scope, at });
    }
    const clears = made.map(({ clear }) => clear);
    return made.length === 0 ? process : { ...process, body: flags ? afterControl(marked, clears) : marked };
  };
  const shadows = design.drivers
    .flatMap(shadowOf)
    .flatMap((shadow) => [measured(shadow)].filter((each) => each !== shadow));
  return { ...design, processes: [...design.processes.map(measured), ...shadows], variables, initialisers };
}
