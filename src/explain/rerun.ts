/** Runs a piece of code again from the values that it saw, as far as that bears on one variable. */
import type { Expression, Scope, Statement, Variable } from '../compiler/design/design.ts';
import {
  accessesOf,
  childrenOf,
  eachStatement,
  expressionsOf,
  rootOf,
  someStatement,
} from '../compiler/design/walk.ts';
import { isSame, matches, type Vector } from '../compiler/values/vector.ts';
import { Evaluator, type Occasion } from './evaluator.ts';
import { type CodeRun, type Past, Unknowable } from './past.ts';
import { type ExplainedDesign, placesIn, type Writer } from './subject.ts';
import type { ExpressionTrace } from './trace.ts';

type Exit = 'break' | 'continue' | 'return' | Scope | undefined;
/** What a run is wanted for: a variable, or the `$error` that ended the simulation. */
export type Goal = Variable | 'failure';

const MOST_STATEMENTS = 300_000;
const DEEPEST_CALL = 200;
const JUMPS: readonly Statement['kind'][] = ['break', 'continue', 'return', 'disable'];
const FAILED = Symbol('failed');

const isFailure = (statement: Statement): boolean =>
  statement.kind === 'evaluate' && statement.value.kind === 'builtin' && /^\$(error|fatal)$/.test(statement.value.name);

export const canFail = (body: Statement): boolean =>
  [body, ...Array.from(accessesOf(body, true).routines, (routine) => routine.body)].some((each) =>
    someStatement(each, isFailure),
  );

const slices = new WeakMap<Statement, Map<Goal, ReadonlySet<Statement>>>();

/** The statements that reach the goal, those that work out what they read, and those round them. */
function sliceOf(body: Statement, goal: Goal): ReadonlySet<Statement> {
  const known = slices.get(body) ?? new Map<Goal, ReadonlySet<Statement>>();
  slices.set(body, known);
  if (known.has(goal)) return known.get(goal) as ReadonlySet<Statement>;
  const effects = new Map<Statement, { reads: (Variable | undefined)[]; writes: (Variable | undefined)[] }>();
  eachStatement(body, (statement) => {
    const own = childrenOf(statement).length > 0 ? expressionsOf(statement) : statement;
    const writes = placesIn(own).map(({ variable }) => variable);
    effects.set(statement, { reads: accessesOf(own, true).reads.map(rootOf), writes });
  });
  const [needed, wanted] = [new Set<Statement>(), new Set<Goal | undefined>([goal])];
  const mark = (statement: Statement): boolean => {
    const { reads = [], writes = [] } = effects.get(statement) ?? {};
    const matters =
      childrenOf(statement).filter(mark).length > 0 ||
      JUMPS.includes(statement.kind) ||
      writes.some((variable) => (statement.kind === 'nonBlocking' ? variable === goal : wanted.has(variable))) ||
      (goal === 'failure' && statement.kind === 'evaluate' && canFail(statement));
    if (matters) needed.add(statement);
    for (const variable of matters ? reads : []) wanted.add(variable);
    return matters;
  };
  for (let size = 0; size < wanted.size; mark(body)) size = wanted.size;
  known.set(goal, needed);
  return needed;
}

export class Rerun extends Evaluator {
  /** The conditions and the indices of targets that were worked out, outside any function. */
  readonly choices: ExpressionTrace[] = [];
  /** The conditions that led to an `$error`, and its arguments. */
  failure: readonly ExpressionTrace[] | undefined;
  readonly #goal: Goal | undefined;
  #needed: ReadonlySet<Statement> | undefined;
  #statements = 0;
  #depth = 0;

  /** With no goal, nothing runs: it is there to work out expressions. */
  constructor(subject: ExplainedDesign, past: Past, run: CodeRun, writer?: Writer, goal?: Goal) {
    super(subject, past, run);
    this.#goal = goal;
    if (!writer || !goal) return;
    this.guards = (writer.within ?? []).flatMap((outer) => {
      const choice = past.lastRun(outer, run.moment);
      const tests = choice && new Rerun(subject, past, choice);
      return tests
        ? childrenOf(outer.body)
            .flatMap(expressionsOf)
            .map((test) => tests.evaluate(test))
        : [];
    });
    this.#needed = sliceOf(writer.body, goal);
    try {
      this.#run(writer.body);
    } catch (error) {
      if (error !== FAILED) throw error;
    }
  }

  protected override sawIndices(indices: readonly ExpressionTrace[]): void {
    if (this.#depth === 0) this.choices.push(...indices);
  }

  /** Gives automatic variables a life of their own while `work` is done. */
  #withFresh<T>(variables: readonly (Variable | undefined)[], work: () => T): T {
    const fresh = variables.filter((variable): variable is Variable => variable?.storage === 'automatic');
    const outer = fresh.map((variable) => this.assigned.get(variable));
    for (const variable of fresh) this.assigned.set(variable, new Map());
    const result = work();
    for (const [at, variable] of fresh.entries()) this.assigned.set(variable, outer[at] ?? new Map());
    return result;
  }

  protected override call(node: Extract<Expression, { kind: 'call' }>): ExpressionTrace {
    const { routine, args, isVirtual, at } = node;
    const { formals, result, body } = routine;
    if (isVirtual || args.some(({ value }) => value?.kind === 'reference')) return this.opaque(node);
    if (this.#depth === DEEPEST_CALL) throw new Unknowable(`${routine.name} calls itself too deeply to follow`);
    const given = args.map(({ value }) => value && this.evaluate(value));
    const lastOf = (variable: Variable): ExpressionTrace =>
      this.evaluate({ kind: 'variable', type: variable.type, at, variable });
    const [returned, ...outputs] = this.#withFresh([...formals, result], () => {
      for (const [index, trace] of given.entries()) if (trace) this.define(formals[index], trace, at);
      const { guards } = this;
      if (result) this.guards = [];
      this.#depth++;
      this.#run(body);
      this.guards = guards;
      this.#depth--;
      return [result && lastOf(result), ...args.map(({ copyOut }, index) => copyOut && lastOf(formals[index]))];
    });
    for (const [index, { copyOut }] of args.entries()) {
      if (!copyOut) continue;
      this.define(copyOut.from, outputs[index] as ExpressionTrace, at);
      this.evaluate(copyOut.assignment);
    }
    const operands = [returned, ...given].filter((trace) => trace !== undefined);
    return { node, operands, value: returned ? returned.value : null, items: returned?.items };
  }

  #decide(test: Expression, tests?: ExpressionTrace[]): ExpressionTrace {
    const trace = this.evaluate(test);
    if (trace.value === undefined)
      throw new Unknowable(`the condition on line ${test.at.line} cannot be worked out again`);
    tests?.push(trace);
    if (tests && this.#depth === 0) this.choices.push(trace);
    return trace;
  }

  #guarded(tests: readonly ExpressionTrace[], body: Statement | undefined): Exit {
    const outer = this.guards;
    this.guards = [...outer, ...tests];
    const exit = this.#run(body);
    this.guards = outer;
    return exit;
  }

  #run(statement: Statement | undefined): Exit {
    if (!statement || (this.#depth === 0 && !this.#needed?.has(statement))) return undefined;
    if (++this.#statements > MOST_STATEMENTS) throw new Unknowable('the code that sets it runs too long to follow');
    const tests: ExpressionTrace[] = [];
    switch (statement.kind) {
      case 'block':
        return this.#withFresh(statement.variables, () => {
          for (const each of statement.body) {
            const exit = this.#run(each);
            if (exit) return exit === statement.scope ? undefined : exit;
          }
          return undefined;
        });
      case 'evaluate': {
        const { operands } = this.evaluate(statement.value);
        if (this.#goal !== 'failure' || !isFailure(statement)) return undefined;
        this.failure = [...this.guards.toReversed(), ...operands];
        throw FAILED;
      }
      case 'nonBlocking': {
        const { at, timing } = statement;
        const delay: Occasion['delay'] =
          timing?.kind === 'delay' ? { delay: timing, value: this.evaluate(timing.value).value } : timing && 'event';
        this.store(statement.target, this.evaluate(statement.value), { at, isNonBlocking: true, delay });
        return undefined;
      }
      case 'if': {
        const arm = statement.arms.find(({ test }) => this.truth(this.#decide(test, tests)) === 1);
        return this.#guarded(tests, arm?.body ?? statement.otherwise);
      }
      case 'case': {
        const subject = this.#decide(statement.subject, tests).value as Vector;
        const fits = (label: Expression): boolean => {
          const value = this.#decide(label, label.kind === 'constant' ? undefined : tests).value as Vector;
          return statement.ignores === 'nothing'
            ? isSame(subject, value)
            : matches(subject, value, statement.ignores === 'xz');
        };
        const item = statement.items.find(({ labels }) => labels.some(fits));
        return this.#guarded(tests, item?.body ?? statement.otherwise);
      }
      case 'loop': {
        const { test, body, steps } = statement;
        for (let isDue = statement.testFirst; !isDue || !test || this.truth(this.#decide(test)) === 1; isDue = true) {
          if (++this.#statements > MOST_STATEMENTS) return this.#run(statement);
          const exit = this.#run(body);
          if (exit && exit !== 'continue') return exit === 'break' ? undefined : exit;
          for (const step of steps) this.evaluate(step);
        }
        return undefined;
      }
      case 'break':
      case 'continue':
      case 'return':
        return statement.kind;
      case 'disable':
        return statement.target;
      case 'timed':
        // Only a netlist has these here, and it ignores them.
        return this.#run(statement.body);
      case 'trigger':
        return undefined;
      default:
        throw new Unknowable(`the statement on line ${statement.at.line} cannot be run again`);
    }
  }
}
