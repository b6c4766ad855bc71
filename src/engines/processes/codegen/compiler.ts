/** Turns the pieces of a design into JavaScript, and makes functions of it: one for each distinct text. */
import type { Expression, Routine, Scope, Statement } from '../../../compiler/design/design.ts';
import { isAggregate } from '../../../compiler/design/types.ts';
import {
  accessesOf,
  childrenOf,
  eachStatement,
  expressionsOf,
  operandsOf,
  rootOf,
  someExpression,
  someStatement,
  targetsIn,
  timingExpressions,
  visitDesign,
} from '../../../compiler/design/walk.ts';
import { illegal } from '../../../compiler/faults.ts';
import { defaultValue, type Value } from '../../../compiler/values/value.ts';
import { Cell } from '../runtime/cell.ts';
import type { ProcessMachine, Setting } from '../runtime/machine.ts';
import { Reaction } from '../runtime/scheduler.ts';
import { defaultText, store } from './access.ts';
import { toChangesOf } from './events.ts';
import { emitExpression, ownedText } from './expressions.ts';
import { emitStatement, NO_EXITS } from './statements.ts';
import { SUPPORT } from './support.ts';
import { CodeUnit, type MachineLink, type UnitContext } from './unit.ts';

type Factory = (
  machine: ProcessMachine,
  scheduler: ProcessMachine['scheduler'],
  threads: ProcessMachine['threads'],
  links: unknown[],
) => unknown;

/** Gives the code's value for one run. */
export type CompiledUnit<T> = (machine: ProcessMachine) => T;

/** Whether an expression only routes bits. */
export const isWiring = (value: Expression): boolean =>
  !someExpression(
    value,
    (node) =>
      !['variable', 'constant', 'concat', 'replicate', 'convert'].includes(node.kind) &&
      !((node.kind === 'slice' || node.kind === 'element') && operandsOf(node).length === 1),
  );

export class CodeCompiler implements UnitContext {
  readonly design: Setting['design'];
  readonly layout: Setting['layout'];
  readonly fourState: boolean;
  readonly tick: number;
  readonly ignoresDelays: boolean;
  readonly emit = emitExpression;
  readonly #texts = new Map<string, number>();
  readonly #factories: Factory[] = [];
  readonly #routines = new Map<Routine, CompiledUnit<unknown> | undefined>();
  readonly #timed = new Map<Routine, boolean>();
  readonly #targets = new Set<Scope>();
  readonly #overridden = new Set<Routine>();

  constructor(setting: Setting, ignoresDelays: boolean) {
    ({ design: this.design, layout: this.layout, fourState: this.fourState, tick: this.tick } = setting);
    this.ignoresDelays = ignoresDelays;
    const owners = new Set<Statement>();
    visitDesign(this.design, {
      statement: ({ kind }, owner) => void (kind === 'disable' && owners.add(owner)),
      expression: (node) => {
        if (node.kind === 'builtin' && node.name === 'object.new' && node.type.kind === 'class')
          for (const routine of node.type.virtuals.values()) this.#overridden.add(routine);
      },
    });
    for (const owner of owners) this.#findTargets(owner, new Map(), isRoutineBody(owner));
    for (const routine of this.#overridden) this.callable(routine);
  }

  /** A `disable` is a plain jump if it stands inside its block, and no other thread can be in there too. */
  #findTargets(statement: Statement, around: ReadonlyMap<Scope, Statement>, inRoutine: boolean): void {
    if (statement.kind === 'disable') {
      const block = around.get(statement.target);
      const isShared = block && (inRoutine ? this.waits(block) : false);
      const isNamed = statement.target.name !== '';
      if (!block || (isNamed && (isShared || someStatement(block, ({ kind }) => kind === 'fork'))))
        this.#targets.add(statement.target);
    }
    const inside =
      statement.kind === 'fork'
        ? new Map()
        : statement.kind === 'block' && statement.scope
          ? new Map(around).set(statement.scope, statement)
          : around;
    for (const child of childrenOf(statement)) this.#findTargets(child, inside, inRoutine);
  }

  isTarget(scope: Scope): boolean {
    return this.#targets.has(scope);
  }

  /** Whether the thread that runs it can wait there. */
  waits(statement: Statement, isTimed = (routine: Routine): boolean => this.isTimed(routine)): boolean {
    if (statement.kind === 'fork') return statement.join !== 'none';
    if (statement.kind === 'timed' || statement.kind === 'wait' || statement.kind === 'waitFork') return true;
    if (statement.kind === 'evaluate')
      return targetsIn(statement.value).some((value) => value.kind === 'call' && isTimed(value.routine));
    return childrenOf(statement).some((child) => this.waits(child, isTimed));
  }

  /** Whether it asks what process it is in, or what that has started, and so must have one of its own. */
  needsThread(body: Statement): boolean {
    const asks = (statement: Statement): boolean =>
      statement.kind === 'fork' ||
      statement.kind === 'disableFork' ||
      expressionsOf(statement).some((value) =>
        someExpression(value, (node) => node.kind === 'builtin' && node.name === '$std_self'),
      );
    return [{ body }, ...accessesOf(body, true).routines].some((each) => someStatement(each.body, asks));
  }

  /** Throws if `body` calls a task that can wait. Waits in the body itself were refused during elaboration. */
  refuseWaits(body: Statement, at: Routine['at'], what: string): void {
    if (this.waits(body))
      throw illegal(at, `${what} calls a task that can wait`, 'call the task from an initial or a plain always block');
  }

  /** The versions of a virtual method are called in one way, so all wait if any does. */
  isTimed(routine: Routine): boolean {
    if (!routine.isTask) return false;
    const known = this.#timed.get(routine);
    if (known !== undefined) return known;
    const reached = new Set([routine]);
    const reach = (task: Routine): boolean => {
      if (task.isTask && !this.#timed.has(task)) reached.add(task);
      return this.#timed.get(task) === true;
    };
    for (const { body, overriders, overridden } of reached) {
      if (!this.waits(body, reach) && ![...overriders, ...overridden].some(reach)) continue;
      this.#timed.set(routine, true);
      return true;
    }
    for (const task of reached) this.#timed.set(task, false);
    return false;
  }

  /** `write` gives a JavaScript expression. `body` is the statement in it, if there is one. */
  compile<T>(write: (unit: CodeUnit) => string, body?: Statement): CompiledUnit<T> {
    const unit = new CodeUnit(this);
    if (body && someStatement(body, ({ kind }) => kind === 'fork')) {
      eachStatement(body, (statement) => {
        const awaited =
          statement.kind === 'wait'
            ? expressionsOf(statement)
            : statement.kind === 'timed' && statement.timing.kind === 'event'
              ? timingExpressions(statement.timing)
              : [];
        const passed =
          statement.kind === 'evaluate' && statement.value.kind === 'call'
            ? operandsOf(statement.value).filter(({ kind }) => kind === 'reference')
            : [];
        for (const variable of accessesOf([...awaited, ...passed]).reads.map(rootOf))
          if (variable?.storage === 'automatic') unit.watched.add(variable);
      });
    }
    const text = unit.factory(write(unit));
    const index = this.#texts.get(text) ?? this.#texts.size;
    this.#texts.set(text, index);
    const { links } = unit;
    return (machine) =>
      this.#factories[index](
        machine,
        machine.scheduler,
        machine.threads,
        links.map((link) => link(machine)),
      ) as T;
  }

  value(node: Expression): CompiledUnit<() => Value> {
    return this.compile((unit) => unit.thunk(() => ownedText(node, unit)));
  }

  callable(routine: Routine): MachineLink {
    if (!this.#routines.has(routine)) this.#routines.set(routine, undefined);
    return (machine) => {
      // It is there before its code is linked, since that may call it.
      const callable = machine.shared(routine, (): { run?: unknown; isLinked?: boolean } => ({
        run: undefined,
        isLinked: false,
      }));
      if (!callable.isLinked) {
        callable.isLinked = true;
        // In turn, and not by recursion, since a class library's calls chain deeper than the stack.
        const unlinked = machine.shared(this, (): (() => void)[] => []);
        const link = (): void => {
          callable.run = this.#routines.get(routine)?.(machine);
        };
        if (unlinked.push(link) === 1) {
          for (const each of unlinked) each();
          unlinked.length = 0;
        }
      }
      return callable;
    };
  }

  follower(value: Expression): MachineLink {
    const compiled = this.value(value);
    const { reads } = accessesOf([value]);
    return (machine) => {
      const evaluate = compiled(machine);
      const isSafe = !someExpression(value, ({ kind }) => kind === 'call' || kind === 'builtin');
      const cell = new Cell(isSafe ? evaluate() : defaultValue(value.type, this.fourState), machine.scheduler);
      toChangesOf(reads)(
        machine,
        new Reaction(isWiring(value) ? 'eager' : 'before', () => cell.set(evaluate()), value.at),
      );
      return cell;
    };
  }

  routineText(routine: Routine, unit: CodeUnit): string {
    const { formals, result, body, at } = routine;
    if (!routine.isTask) this.refuseWaits(body, at, `the function ${routine.name}`);
    const variable = (each: (typeof formals)[number]): Expression => ({
      kind: 'variable',
      type: each.type,
      at,
      variable: each,
    });
    const parameters = formals.map((formal) => (formal.storage === 'static' ? unit.fresh('p') : unit.local(formal)));
    const text = unit.body(() => {
      const copiesIn = formals.map((formal, index) => {
        if (formal.direction === 'output')
          return formal.storage === 'static' ? '' : `${parameters[index]}=${defaultText(formal.type, unit)};`;
        return formal.storage === 'static' ? `${store(variable(formal), parameters[index], unit)};` : '';
      });
      const local =
        result?.storage === 'automatic' ? `let ${unit.local(result)}=${defaultText(result.type, unit)};` : '';
      const copiesOut = formals.map((formal, index) =>
        formal.direction === 'output' || formal.direction === 'inout'
          ? `outputs[${index}]=${unit.emit(variable(formal)).text};`
          : '',
      );
      const returned = !result
        ? ''
        : result.storage === 'static' && isAggregate(result.type)
          ? ownedText(variable(result), unit)
          : unit.emit(variable(result)).text;
      return `${copiesIn.join('')}${local}body:{${emitStatement(body, unit, { ...NO_EXITS, routine: 'body' })}}${copiesOut.join('')}return ${returned}`;
    });
    return `function${this.isTimed(routine) ? '*' : ''}(${[...parameters, 'outputs'].join()})${text}`;
  }

  /** Must come after the last `compile`, and before any of their results is used. */
  finish(): void {
    for (const routine of this.#routines.keys())
      this.#routines.set(
        routine,
        this.compile((unit) => this.routineText(routine, unit), routine.body),
      );
    const source = `"use strict";const{${Object.keys(SUPPORT).join()}}=support;return[\n${[...this.#texts.keys()].join(',\n')}]`;
    for (const factory of new Function('support', source)(SUPPORT)) this.#factories.push(factory);
    this.#texts.clear();
  }
}

const isRoutineBody = (body: Statement): boolean => body.kind === 'block' && body.scope?.kind === 'routine';
