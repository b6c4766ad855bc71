/**
 * Sampled values (16.5.1), and the functions of them (16.9.3).
 *
 * A sampled value is at first a read of a variable that stands for it. Once the whole design is there, the reads that
 * cannot race become the expression itself, and each variable that is still read gets a process that keeps it.
 */
import type { Expression, Statement, Variable } from '../design/design.ts';
import { rewritten, withExpressions } from '../design/rewrite.ts';
import { BIT, type Integral, LOGIC, VOID, vector } from '../design/types.ts';
import { accessesOf, rootOf, someExpression } from '../design/walk.ts';
import { simplified } from '../elaborate/constants.ts';
import {
  assignment,
  binary,
  bitsOf,
  builtin,
  checkedWidth,
  concatenation,
  constant,
  converted,
  evaluation,
  fold,
  read,
  sequence,
} from '../elaborate/nodes.ts';
import { comparison } from '../elaborate/sizing.ts';
import { PURE_BUILTINS } from '../values/builtins.ts';
import { defaultValue } from '../values/value.ts';
import { type AssertionLogic, lambda, setLater, truth } from './logic.ts';

/** The automatic variables that it reads, less those that it makes itself. */
export function automaticsIn(root: Expression): Variable[] {
  const [found, own] = [new Set<Variable>(), new Set<Variable>()];
  someExpression(root, (node) => {
    if (node.kind === 'variable' && node.variable.storage !== 'static') found.add(node.variable);
    else if (node.kind === 'let') own.add(node.variable);
    else if (node.kind === 'lambda') for (const parameter of node.parameters) own.add(parameter);
    else if (node.kind === 'call') for (const { copyOut } of node.args) if (copyOut) own.add(copyOut.from);
    return false;
  });
  return [...found].filter((variable) => !own.has(variable));
}

/** Objects, events and the time are taken as they are at the tick. */
const isUnsampled = (node: Expression): boolean =>
  ['class', 'event', 'void'].includes(node.type.kind) ||
  node.kind === 'assign' ||
  (node.kind === 'builtin' && !Object.hasOwn(PURE_BUILTINS, node.name));

export class Sampling {
  readonly #stoodFor = new Map<Variable, { readonly value: Expression; readonly logic: AssertionLogic }>();
  /** From a register of `past` to the value whose past it holds. */
  readonly #pastOf = new Map<Variable, Expression>();

  /** What a node stands for, if it is a sampled value. */
  sourceOf(node: Expression): Expression | undefined {
    return node.kind === 'variable' ? this.#stoodFor.get(node.variable)?.value : undefined;
  }

  /** The sampled value of an expression, which must already have its width and sign. */
  sampled(value: Expression, logic: AssertionLogic): Expression {
    return rewritten(value, (node) => {
      if (node.kind === 'constant' || node.kind === 'reference' || this.sourceOf(node)) return node;
      if (node.kind === 'lambda' || automaticsIn(node).length > 0 || someExpression(node, isUnsampled))
        return undefined;
      const variable = logic.variable(node.type);
      this.#stoodFor.set(variable, { value: rewritten(node, (part) => this.sourceOf(part)), logic });
      return read(variable, node.at);
    });
  }

  /** Before time 0, a variable has the value in its declaration, or the default of its type. */
  #atStart(value: Expression, { names }: AssertionLogic): Expression {
    const { initials, fourState } = names.elaboration;
    const fallback = ({ type, at }: Expression): Expression => constant(defaultValue(type, fourState), type, at);
    const settled = (node: Expression | undefined): Expression | undefined => {
      const result = node && simplified(node, names);
      return result?.kind === 'constant' ? result : undefined;
    };
    const first = (root: Expression): Expression =>
      rewritten(root, (node) => {
        if (node.kind !== 'variable' || node.variable.storage !== 'static') return undefined;
        const source = this.sourceOf(node);
        return source ? first(source) : (settled(initials.get(node.variable)) ?? fallback(node));
      });
    return settled(first(value)) ?? fallback(value);
  }

  /**
   * The sampled value of so many ticks ago, counting only those at which `gate` held. `shift` adds its registers, once
   * all declarations have their values, and gives what a tick must do to them.
   */
  past(
    value: Expression,
    ticks: number,
    gate: Expression | undefined,
    logic: AssertionLogic,
  ): { past: Expression; shift(): Statement } {
    const { type, at } = value;
    const { width, fourState } = type as Integral;
    const whole = type.kind === 'integral' ? vector(checkedWidth(width * ticks, at), false, fourState) : undefined;
    const stages = whole
      ? [logic.variable(whole)]
      : Array.from({ length: checkedWidth(ticks, at) }, () => logic.variable(type));
    const [newest, oldest] = [read(stages[0]), read(stages[stages.length - 1])];
    this.#pastOf.set(stages[stages.length - 1], value);
    const shift = (): Statement => {
      const [now, first] = [this.sampled(value, logic), this.#atStart(value, logic)];
      const start = whole ? fold({ kind: 'replicate', type: whole, at, count: ticks, operand: first }) : first;
      for (const stage of stages) {
        logic.declare(stage, start);
        logic.names.elaboration.initials.set(stage, start);
      }
      const next = whole
        ? [converted(concatenation([newest, now], at), whole)]
        : [now, ...stages.map((each) => read(each))];
      const shifts = stages.map((stage, position) => setLater(read(stage), next[position]));
      return sequence(logic.when(gate ? this.sampled(truth(gate), logic) : logic.all(), shifts), at);
    };
    const past = whole ? converted(bitsOf(oldest, width * (ticks - 1), vector(width, false, fourState)), type) : oldest;
    return { past, shift };
  }

  /** The parts of the source's own variables that these are made of, now or at earlier ticks. */
  signalsIn(values: readonly Expression[]): Expression[] {
    return accessesOf(values).reads.flatMap((place) => {
      const variable = rootOf(place) as Variable;
      const behind = this.#stoodFor.get(variable)?.value ?? this.#pastOf.get(variable);
      if (behind) return this.signalsIn([behind]);
      return variable.name !== '' && variable.storage === 'static' ? place : [];
    });
  }

  readsSample(root: Expression): boolean {
    return someExpression(root, (node) => this.sourceOf(node) !== undefined);
  }

  /** Rewrites the sampled values in `body`. Where `replace` returns undefined, the sampled value stays. */
  resolved(body: Statement, replace: (source: Expression, sample: Expression) => Expression | undefined): Statement {
    const change = (node: Expression): Expression | undefined => {
      const source = this.sourceOf(node);
      return source && replace(source, node);
    };
    return withExpressions(body, (root) => (this.readsSample(root) ? rewritten(root, change) : root));
  }

  get isUsed(): boolean {
    return this.#stoodFor.size > 0;
  }

  /** Makes the variable that a node reads hold its sampled value, if it stands for one. */
  keep(node: Expression): void {
    const kept = node.kind === 'variable' && this.#stoodFor.get(node.variable);
    if (!kept) return;
    const { value, logic } = kept;
    const target = logic.declare(node.variable, this.#atStart(value, logic));
    this.#stoodFor.delete(node.variable);
    const call = builtin('sample.keep', [lambda(assignment(target, value))], VOID, logic.at, logic.names);
    logic.process('combinational', evaluation(call));
  }
}

/** `$rose`, `$fell`, `$stable` or `$changed`, from the values at this tick and the last. */
export function changeOf(name: string, now: Expression, before: Expression, logic: AssertionLogic): Expression {
  if (name === '$stable' || name === '$changed') {
    const [same, other] = now.type.kind === 'integral' ? (['===', '!=='] as const) : (['==', '!='] as const);
    return converted(comparison(name === '$stable' ? same : other, now, before, logic.names), BIT);
  }
  const level = logic.number(Number(name === '$rose'), LOGIC);
  return converted(binary('&', binary('===', now, level, LOGIC), binary('!==', before, level, LOGIC)), BIT);
}
