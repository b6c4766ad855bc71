/**
 * `initial` and `always` blocks. A block that waits only at its top is a plain function, which is called each time that
 * it is woken. Any other is a thread.
 */

import type { EventTerm, Expression, Process, Statement } from '../../compiler/design/design.ts';
import { asynchronousTerms, isCombinational, missingFrom, unwrapped } from '../../compiler/design/hardware.ts';
import { accessesOf, rootOf, someExpression, someStatement } from '../../compiler/design/walk.ts';
import { diagnosticAt, errorAt } from '../../compiler/faults.ts';
import { onesOf, Unknown, type Vector } from '../../compiler/values/vector.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { cellsIn } from './codegen/access.ts';
import type { CodeCompiler, CompiledUnit } from './codegen/compiler.ts';
import { type Sensitivity, sensitivityOf, toChangesOf } from './codegen/events.ts';
import { emitStatement, NO_EXITS, spendFuel } from './codegen/statements.ts';
import type { Cell } from './runtime/cell.ts';
import type { ProcessMachine } from './runtime/machine.ts';
import { spawn } from './runtime/programs.ts';
import { Reaction } from './runtime/scheduler.ts';
import { type Code, HALT, type Thread } from './runtime/threads.ts';

export interface Started {
  /** The process waits for any change of its inputs, so it must start before anything changes. */
  readonly isEarly: boolean;
  readonly isThread: boolean;
  readonly at: Process['at'];
  /** Starts the thread, or has the function wait. */
  readonly begin: () => void;
  /** A second step of starting, run once every process has begun. */
  readonly follow?: () => void;
  readonly runner: Reaction | Thread;
}

export function compileFunction(body: Statement, compiler: CodeCompiler): CompiledUnit<() => void> {
  compiler.refuseWaits(body, body.at, 'this block cannot wait, and');
  return compiler.compile(
    (unit) =>
      `()=>${unit.body(() => `try{${emitStatement(body, unit, NO_EXITS)}}catch(thrown){if(thrown!==${unit.fixed(HALT)})throw thrown}`)}`,
    body,
  );
}

function compileThread(process: Process, isEarly: boolean, compiler: CodeCompiler): CompiledUnit<Started> {
  const { kind, body, at } = process;
  const code = compiler.compile<() => Code>((unit) => {
    const text = (): string => emitStatement(body, unit, NO_EXITS);
    return `function*()${unit.body(() => (kind === 'initial' ? text() : `for(;;){${spendFuel(at, unit)}${text()}}`))}`;
  }, body);
  return (machine) => {
    const thread = spawn(code(machine)(), process, machine);
    return { isEarly, isThread: true, at, begin: thread.wakeup.run, runner: thread };
  };
}

export function isImplicit(body: Statement): boolean {
  const top = unwrapped(body);
  return top.kind === 'timed' && top.timing.kind === 'implicit';
}

/**
 * Combinational blocks give a default and then override it. Were each such write an event, blocks that read each other's
 * outputs would wake each other for ever. So only what has changed by the end of the block is told.
 */
function withoutGlitches(run: () => void, written: readonly Cell[]): () => void {
  const cells = written.filter(({ value }) => typeof value !== 'object' || value instanceof Unknown);
  if (cells.length === 0) return run;
  return () => {
    for (let at = 0; at < cells.length; at++) cells[at].mute();
    run();
    for (let at = 0; at < cells.length; at++) cells[at].unmute();
  };
}

/** `runsAtStart` says whether it is to run once without being woken. */
function compileReaction(
  { at, kind, body: whole }: Process,
  body: Statement,
  sensitivity: Sensitivity,
  isEarly: boolean,
  runsAtStart: CompiledUnit<() => boolean> | undefined,
  compiler: CodeCompiler,
): CompiledUnit<Started> {
  const code = compileFunction(body, compiler);
  const written = kind === 'combinational' || isImplicit(whole) ? accessesOf(body).writes : [];
  return (machine) => {
    const run = withoutGlitches(code(machine), cellsIn(written, machine));
    const reaction = new Reaction('after', isEarly ? () => machine.scheduler.withWiringQueued(run) : run, at);
    const isDue = runsAtStart?.(machine);
    reaction.isBusy = true;
    sensitivity(machine, reaction);
    const begin = (): void => {
      reaction.isBusy = false;
    };
    return {
      isEarly,
      isThread: false,
      at,
      begin,
      runner: reaction,
      follow: isDue && (() => isDue() && machine.scheduler.wake(reaction)),
    };
  };
}

/** A block that waits on such a thing starts in its turn, since an earlier one may be about to set the handle. */
const needsHandle = ({ kind }: Expression): boolean => kind === 'property' || kind === 'choice';

const ALWAYS: CompiledUnit<() => boolean> = () => () => true;

/** 9.2.2.2.1: what it reads, functions included, less what it writes whole. Another process may write the rest. */
function inputsOf(body: Statement): Sensitivity {
  const { reads, plainWrites } = accessesOf(body, true);
  const whole = new Set(plainWrites.filter(({ kind }) => kind === 'variable').map(rootOf));
  return toChangesOf(reads.filter((read) => !whole.has(rootOf(read)) && rootOf(read)?.scope.kind !== 'routine'));
}

function anyIsActive(terms: readonly EventTerm[], compiler: CodeCompiler): CompiledUnit<() => boolean> {
  const values = terms.map(({ value }) => compiler.value(value));
  return (machine) => {
    const reads = values.map((value) => value(machine));
    return () => reads.some((read, at) => (onesOf(read() as Vector) & 1n) === (terms[at].edge === 'posedge' ? 1n : 0n));
  };
}

/** Those whose declaration gives them a value before any block begins (6.8). */
function cellsWithValues(machine: ProcessMachine): ReadonlySet<Cell> {
  const { design, layout } = machine.setting;
  const { initialisers, isSystemVerilog, ports } = layout.partner?.whole ?? design;
  const valued = isSystemVerilog || ports.length > 0 ? initialisers : [];
  const writes = (): Expression[] => valued.flatMap(({ body }) => accessesOf(body).writes);
  return machine.shared(cellsWithValues, () => new Set(cellsIn(writes(), machine)));
}

/** In two states, the first write to a variable that had no value counts as a change, even if it is of 0. */
function tellFirstWrite(cell: Cell): void {
  cell.filter ??= {
    under: cell.value,
    pass(value) {
      cell.filter = undefined;
      if (value === cell.value) cell.touch();
      return value;
    },
  };
}

export function compileProcess(
  process: Process,
  compiler: CodeCompiler,
  isHardware: boolean,
  warn: (warning: Diagnostic) => void,
): CompiledUnit<Started> {
  const { kind, at } = process;
  const { fourState } = compiler;
  if (kind === 'initial') return compileThread(process, false, compiler);
  if (kind === 'combinational')
    return compileReaction(process, process.body, inputsOf(process.body), true, ALWAYS, compiler);
  const top = unwrapped(process.body);
  const asHardware = (body: Statement, problem: string): CompiledUnit<Started> => {
    const message = `${problem}; the block runs as it would in hardware, on any change, and other simulators will differ`;
    warn(diagnosticAt('warning', at, 'incomplete-sensitivity', message, 'write always @*'));
    return compileReaction(process, body, inputsOf(body), true, ALWAYS, compiler);
  };
  if (!compiler.waits(top)) {
    if (!fourState && isCombinational(top)) return asHardware(top, 'this block has no sensitivity list');
    const canEnd = (statement: Statement): boolean =>
      statement.kind === 'disable' || (statement.kind === 'evaluate' && statement.value.kind !== 'assign');
    if (!someStatement(top, canEnd))
      throw errorAt(
        at,
        'endless-loop',
        'this always block never waits, so no time could pass',
        'add @(...), @* or a delay',
      );
  }
  if (top.kind !== 'timed' || top.timing.kind === 'delay') return compileThread(process, false, compiler);
  const { timing, body } = top;
  const terms = timing.kind === 'event' ? timing.terms : [];
  const isLevel = terms.every(({ edge }) => edge === 'change');
  const isPlain = !compiler.waits(body) && !compiler.needsThread(body);
  const isLogic =
    !fourState &&
    isLevel &&
    isPlain &&
    terms.every(({ value }) => value.type.kind !== 'event') &&
    isCombinational(body);
  const missing = isLogic && isHardware && timing.kind === 'event' ? missingFrom(terms, body) : [];
  if (missing.length > 0)
    return asHardware(body, `the sensitivity list leaves out ${missing.map(({ name }) => name).join(', ')}`);
  const sensitivity = isPlain ? sensitivityOf(timing, body, compiler) : undefined;
  // On a board, inputs have their first values before any block waits, so a reset that starts active has no edge.
  const resets = fourState && compiler.design.ports.length === 0 ? [] : asynchronousTerms(terms, body);
  const startsItself = isLogic || (!fourState && timing.kind === 'implicit');
  const runsAtStart = startsItself ? ALWAYS : resets.length > 0 ? anyIsActive(resets, compiler) : undefined;
  const compiled = sensitivity
    ? compileReaction(process, body, sensitivity, isLevel, runsAtStart, compiler)
    : compileThread(process, isLevel && !terms.some(({ value }) => someExpression(value, needsHandle)), compiler);
  if (fourState || !isLevel || (startsItself && sensitivity)) return compiled;
  const { reads } = accessesOf(timing.kind === 'event' ? terms.map(({ value }) => value) : body);
  const fresh = reads.filter(({ type }) => type.kind === 'integral' && type.fourState);
  return (machine) => {
    const started = compiled(machine);
    const begin = (): void => {
      for (const cell of cellsIn(fresh, machine)) if (!cellsWithValues(machine).has(cell)) tellFirstWrite(cell);
      started.begin();
    };
    return { ...started, begin };
  };
}
