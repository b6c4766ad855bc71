/** A first, quick pass over all the code: who writes each variable, and what plainly is not static. */
import { ones } from '../../values/bits.ts';
import type { Driver, Expression, Routine, Scope, Statement, Variable } from '../design/design.ts';
import { baseOf, childrenOf, expressionsOf, rootOf, someExpression, targetsIn } from '../design/walk.ts';
import { truthOf, type Vector, zOf } from '../values/vector.ts';
import { delayedAssignment, type SurveyedBlock } from './blocks.ts';
import { cannotEnd, endless } from './loops.ts';
import { widthOf } from './nodes.ts';
import { dynamicConstruct, NotStatic } from './reasons.ts';

/** How a variable is written. */
export class Writers {
  readonly clocked = new Set<SurveyedBlock>();
  /** By a driver or a combinational block. */
  continuously = false;
  nonBlocking = false;
  /** At an element that a signal chooses. */
  indexed = false;
  /** With a constant that has a `z`. */
  floats = false;
  /** By code that a constant condition rules out. */
  inDeadCode = false;
  /** The bits that `initial` blocks and its declaration may assign; all of them, for an array. */
  initially = 0n;
}

const NO_WRITERS = new Writers();

/** An `#0` only lets the other `initial` blocks go first. */
export const isZeroDelay = (statement: Statement): statement is Extract<Statement, { kind: 'timed' }> =>
  statement.kind === 'timed' &&
  statement.timing.kind === 'delay' &&
  statement.timing.value.kind === 'constant' &&
  !statement.timing.value.value;

export class Survey {
  readonly #writers = new Map<Variable, Writers>();
  /** What each clocked block assigns with `=`. */
  readonly blocking = new Map<SurveyedBlock, Set<Variable>>();
  /** The blocks and tasks that a `disable` names. */
  readonly disabled = new Set<Scope>();
  /** The static variables of routines that have a value in their declaration, and so last from call to call. */
  readonly lasting = new Set<Variable>();
  #block: SurveyedBlock | undefined;
  /** Those that this block calls, and those that any dead code does. */
  readonly #routines = new Set<Routine>();
  readonly #deadRoutines = new Set<Routine>();
  /** The counters of the loops round the code that is being looked at. */
  readonly #counters: (Variable | undefined)[] = [];
  #isDead = false;
  #mayEscape = false;

  writersOf(variable: Variable): Readonly<Writers> {
    return this.#writers.get(variable) ?? NO_WRITERS;
  }

  addBlock(block: SurveyedBlock, mayEscape = false): void {
    this.#begin(block);
    this.#mayEscape = mayEscape;
    if (block.kind === 'clocked') this.blocking.set(block, new Set());
    this.#statement(block.body);
  }

  addDriver({ target, value, enable }: Driver): void {
    this.#begin(undefined);
    this.#write(target, true);
    this.#expression(value);
    if (enable) this.#expression(enable);
  }

  /** One end of an inout port. */
  addLinked(end: Expression): void {
    this.#begin(undefined);
    this.#write(end, true);
  }

  #begin(block: SurveyedBlock | undefined): void {
    this.#block = block;
    if (this.#routines.size > 0) this.#routines.clear();
    this.#counters.length = 0;
    this.#isDead = false;
    this.#mayEscape = false;
  }

  #statement(given: Statement): void {
    const kind = this.#block?.kind;
    const statement = (kind === 'clocked' && delayedAssignment(given)) || given;
    const isDelayed = statement.kind === 'nonBlocking' && statement.timing && kind !== 'clocked';
    const construct = dynamicConstruct(statement) ?? (isDelayed ? 'a delay' : undefined);
    if (construct && !this.#isDead && !this.#mayEscape && !(kind === 'initial' && isZeroDelay(statement)))
      throw new NotStatic(statement.at, construct);
    if (statement.kind === 'loop' && !this.#isDead && cannotEnd(statement)) throw endless(statement);
    if (statement.kind === 'disable') this.disabled.add(statement.target);
    if (statement.kind === 'nonBlocking') {
      this.#write(statement.target, false, statement.value);
      this.#expression(statement.target);
    }
    for (const each of expressionsOf(statement)) this.#expression(each);
    if (statement.kind === 'if') {
      this.#arms(statement);
      return;
    }
    const steps = statement.kind === 'loop' ? statement.steps : [];
    for (const step of steps) this.#counters.push(step.kind === 'assign' ? rootOf(step.target) : undefined);
    for (const child of childrenOf(statement)) this.#statement(child);
    this.#counters.length -= steps.length;
  }

  #arms({ arms, otherwise }: Extract<Statement, { kind: 'if' }>): void {
    const wasDead = this.#isDead;
    let isDecided = wasDead;
    for (const { test, body } of arms) {
      const isConstant = test.kind === 'constant';
      const holds = isConstant && truthOf(test.value as Vector) === 1;
      this.#isDead = isDecided || (isConstant && !holds);
      this.#statement(body);
      isDecided ||= holds;
    }
    this.#isDead = isDecided;
    if (otherwise) this.#statement(otherwise);
    this.#isDead = wasDead;
  }

  #expression(root: Expression): void {
    someExpression(root, this.#node);
  }

  readonly #node = (node: Expression): boolean => {
    if (node.kind === 'assign') this.#write(node.target, true, node.value);
    else if (node.kind === 'builtin') {
      for (const arg of node.args) if (arg.kind === 'reference') this.#write(arg.target, true);
    } else if (node.kind === 'call') this.#call(node);
    return false;
  };

  #call({ routine, args }: Extract<Expression, { kind: 'call' }>): void {
    for (const [at, { value }] of args.entries())
      if (value?.kind === 'reference' && !routine.formals[at].isConstant) this.#write(value.target, true);
    const seen = this.#isDead ? this.#deadRoutines : this.#routines;
    if (seen.has(routine)) return;
    seen.add(routine);
    this.#statement(routine.body);
  }

  #write(target: Expression, isBlocking: boolean, value?: Expression): void {
    const block = this.#block;
    for (const part of targetsIn(target)) {
      const variable = rootOf(part);
      if (variable?.storage !== 'static') continue;
      const writers = this.#writers.get(variable) ?? new Writers();
      this.#writers.set(variable, writers);
      writers.inDeadCode ||= this.#isDead;
      if (block?.kind === 'initial') {
        writers.initially |= bitsWritten(part);
        continue;
      }
      if (block?.kind === 'clocked') writers.clocked.add(block);
      else writers.continuously ||= !this.#isDead;
      if (block && isBlocking) this.blocking.get(block)?.add(variable);
      writers.nonBlocking ||= !isBlocking;
      if (variable.type.kind !== 'array') continue;
      writers.indexed ||= this.#isIndexed(part);
      writers.floats ||= value !== undefined && someExpression(value, hasZ);
    }
  }

  #isIndexed(target: Expression): boolean {
    const varies = (node: Expression): boolean => node.kind === 'variable' && !this.#counters.includes(node.variable);
    for (let node: Expression | undefined = target; node; node = baseOf(node))
      if (node.kind === 'element' && node.position.index && someExpression(node.position.index, varies)) return true;
    return false;
  }
}

const hasZ = (node: Expression): boolean =>
  node.kind === 'constant' && node.type.kind === 'integral' && zOf(node.value as Vector) !== 0n;

function bitsWritten(target: Expression): bigint {
  if (target.kind !== 'slice' || target.base.kind !== 'variable' || target.offset.index) return -1n;
  const { bias } = target.offset;
  return bias >= 0 && bias < widthOf(target.base) ? ones(widthOf(target)) << BigInt(bias) : -1n;
}
