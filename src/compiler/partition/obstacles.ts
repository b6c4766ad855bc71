/**
 * A first guess at what keeps some code from being netlist. Lowering has the last word; each obstacle that is found
 * here saves a round of it.
 */
import type { Expression, Routine, Statement } from '../design/design.ts';
import { describeType } from '../design/types.ts';
import { childrenOf, expressionsOf, operandsOf } from '../design/walk.ts';
import { constantTruth } from '../elaborate/nodes.ts';
import type { SurveyedBlock } from '../lower/blocks.ts';
import { BUILTINS } from '../lower/builtins.ts';
import { dynamicConstruct, NotStatic } from '../lower/reasons.ts';
import { vectorCount } from '../lower/storage.ts';
import { PURE_BUILTINS } from '../values/builtins.ts';
import { toNumber } from '../values/value.ts';

/** What combinational logic may report by itself. All else that is printed keeps its order by running as a process. */
const REPORTS = ['$warning', '$error', '$fatal'];

export class Obstacles {
  first: NotStatic | undefined;
  /** How many `<=` have each delay, in units of the design's precision. One that varies is NaN. */
  readonly delays = new Map<number, number>();
  readonly #kind: SurveyedBlock['kind'];
  readonly #precision: number;
  readonly #routines = new Set<Routine>();

  constructor(kind: SurveyedBlock['kind'], precision: number) {
    this.#kind = kind;
    this.#precision = precision;
  }

  statement(statement: Statement): void {
    // Only a clocked block has any use for the rest.
    if (this.first && this.#kind !== 'clocked') return;
    const construct = dynamicConstruct(statement);
    if (construct) this.first ??= new NotStatic(statement.at, construct);
    if (statement.kind === 'nonBlocking') {
      this.#countDelay(statement);
      this.expression(statement.target);
    }
    if (statement.kind !== 'if') {
      for (const each of expressionsOf(statement)) this.expression(each);
      for (const child of childrenOf(statement)) this.statement(child);
      return;
    }
    for (const { test, body } of statement.arms) {
      const truth = constantTruth(test);
      this.expression(test);
      if (truth === undefined || truth === 1) this.statement(body);
      if (truth === 1) return;
    }
    if (statement.otherwise) this.statement(statement.otherwise);
  }

  #countDelay({ timing, at }: Extract<Statement, { kind: 'nonBlocking' }>): void {
    let delay = 0;
    if (timing?.kind === 'delay') {
      const { value, timescale } = timing;
      const units = value.kind === 'constant' ? toNumber(value.value, value.type) : Number.NaN;
      const steps = Math.round(units * 10 ** (timescale.unit - timescale.precision));
      delay = steps < 0 ? Number.NaN : steps * 10 ** (timescale.precision - this.#precision);
      if (this.#kind !== 'clocked') this.first ??= new NotStatic(at, 'a delay');
    }
    this.delays.set(delay, (this.delays.get(delay) ?? 0) + 1);
  }

  expression(root: Expression): void {
    const pending = [root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.kind === 'variable' && Number.isNaN(vectorCount(node.type)) && node.variable.storage === 'static')
        this.first ??= new NotStatic(node.at, `a variable of type ${describeType(node.type)}`);
      if (node.kind === 'builtin') {
        if (this.#kind === 'combinational' && REPORTS.includes(node.name)) continue;
        const isPure = Object.hasOwn(BUILTINS, node.name) || Object.hasOwn(PURE_BUILTINS, node.name);
        const isTask = node.type.kind === 'void' && this.#kind !== 'combinational';
        if (isTask || (node.name[0] === '$' && !isPure)) this.first ??= new NotStatic(node.at, node.name);
      }
      if (node.kind === 'call' && !this.#routines.has(node.routine)) {
        this.#routines.add(node.routine);
        this.statement(node.routine.body);
      }
      for (const operand of operandsOf(node)) pending.push(operand);
    }
  }
}
