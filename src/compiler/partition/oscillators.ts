/** `always #5 clk = ~clk` and its other spellings, which the engine then runs by arithmetic. */
import type { Builtin, Delay, Expression, Process, Statement, Variable } from '../design/design.ts';
import { VOID } from '../design/types.ts';
import { accessesOf, rootOf, someExpression } from '../design/walk.ts';
import { constantTruth } from '../elaborate/nodes.ts';

export const OSCILLATE = 'netlist.oscillate';

export interface ClockLoop {
  readonly variable: Variable;
  readonly reads: readonly (Variable | undefined)[];
  readonly isNonBlocking: boolean;
  /** Whether the loop begins with an assignment, as against a delay. */
  readonly assignsFirst: boolean;
  /** One or two. The call's arguments are a function for each of these, and then one for each value. */
  readonly delays: readonly Delay[];
}

type Part = Delay | { readonly target: Expression; readonly value: Expression; readonly isNonBlocking: boolean };

/** The delays and the assignments of some code, if it is nothing else. */
function partsOf(statement: Statement): Part[] | undefined {
  if (statement.kind === 'nonBlocking') return statement.timing ? undefined : [{ ...statement, isNonBlocking: true }];
  if (statement.kind === 'evaluate' && statement.value.kind === 'assign')
    return [{ ...statement.value, isNonBlocking: false }];
  if (statement.kind === 'timed' && statement.timing.kind === 'delay') {
    const rest = partsOf(statement.body);
    return rest && [statement.timing, ...rest];
  }
  if (statement.kind !== 'block' || statement.variables.length > 0) return undefined;
  const parts = statement.body.map(partsOf);
  return parts.includes(undefined) ? undefined : (parts as Part[][]).flat();
}

export class Oscillators {
  /** By the call that runs each. */
  readonly found = new Map<Builtin, ClockLoop>();
  readonly #isSteady: (variable: Variable) => boolean;
  readonly #canBeDisabled: (block: Statement) => boolean;

  /** A variable is steady if only a process can change it. */
  constructor(isSteady: (variable: Variable) => boolean, canBeDisabled: (block: Statement) => boolean) {
    this.#isSteady = isSteady;
    this.#canBeDisabled = canBeDisabled;
  }

  /** The process, with a call in place of its loop if that is a clock. */
  rewritten(process: Process): Process {
    const { kind, body } = process;
    if (process.program) return process;
    const call = kind === 'always' ? this.#loop(body, process) : kind === 'initial' && this.#tail(body, process);
    return call ? { ...process, kind: 'initial', body: call } : process;
  }

  #tail(statement: Statement, process: Process): Statement | undefined {
    if (statement.kind === 'loop') {
      const isEndless = statement.steps.length === 0 && (!statement.test || constantTruth(statement.test) === 1);
      return isEndless ? this.#loop(statement.body, process) : undefined;
    }
    if (statement.kind === 'timed') {
      const body = this.#tail(statement.body, process);
      return body && { ...statement, body };
    }
    if (statement.kind !== 'block' || statement.body.length === 0 || this.#canBeDisabled(statement)) return undefined;
    const last = this.#tail(statement.body[statement.body.length - 1], process);
    return last && { ...statement, body: [...statement.body.slice(0, -1), last] };
  }

  #loop(body: Statement, { scope }: Process): Statement | undefined {
    const parts = partsOf(body) ?? [];
    const delays = parts.filter((part) => 'timescale' in part);
    const assignments = parts.filter((part) => 'target' in part);
    const alternates = parts.every((part, at) => at === 0 || 'target' in part !== 'target' in parts[at - 1]);
    if (!alternates || (parts.length !== 2 && parts.length !== 4) || this.#canBeDisabled(body)) return undefined;
    const [{ target, isNonBlocking }] = assignments;
    if (target.kind !== 'variable' || target.type.kind !== 'integral' || target.type.width !== 1) return undefined;
    const { variable } = target;
    const isAlike = assignments.every(
      (each) =>
        each.isNonBlocking === isNonBlocking && each.target.kind === 'variable' && each.target.variable === variable,
    );
    const varies = (node: Expression): boolean =>
      ['call', 'builtin', 'assign', 'property'].includes(node.kind) ||
      (node.kind === 'variable' && !this.#isSteady(node.variable));
    const values = [...delays, ...assignments].map(({ value }) => value);
    const readsClock = (node: Expression): boolean => node.kind === 'variable' && node.variable === variable;
    if (!isAlike || [target, ...values].some((value) => someExpression(value, varies))) return undefined;
    if (delays.some(({ value }) => someExpression(value, readsClock))) return undefined;
    const { at } = body;
    const args = values.map(
      (value): Expression => ({ kind: 'lambda', type: value.type, at, parameters: [], body: value }),
    );
    const call: Builtin = { kind: 'builtin', type: VOID, at, name: OSCILLATE, args, scope };
    const reads = accessesOf(values).reads.map(rootOf);
    this.found.set(call, { variable, reads, isNonBlocking, assignsFirst: 'target' in parts[0], delays });
    return { kind: 'evaluate', at, value: call };
  }
}
