/**
 * Which variables can ever hold an x or a z, given those that hold one now. It follows values through assignments, and
 * errs towards doubt. An unknown test of an `if` or a `case` spreads nothing, since it only chooses a branch (12.4).
 */
import type { ElaboratedDesign, Expression, Routine, Statement, Variable } from '../design/design.ts';
import { calleesOf, operandsOf, rootOf, someStatement, targetsIn, visitDesign } from '../design/walk.ts';
import { type Doubt, doubtBornIn, hasFourStates, hidesDoubt, KNOWN, MAY_BE_X, MAY_FLOAT } from './sources.ts';

export type Doubts = ReadonlyMap<Variable, Doubt>;

interface Flow {
  readonly targets: readonly Variable[];
  /** The worst doubt that can reach the targets: an operator turns a z into an x. */
  readonly most: Doubt;
}

const rootsOf = (target: Expression): Variable[] => targetsIn(target).flatMap((part) => rootOf(part) ?? []);

/** Whether a z in this operand can come out as a z. */
function passesZ(node: Expression, operand: Expression): boolean {
  if (node.kind === 'unary') return false;
  if (node.kind === 'binary') return operand === node.left && /^(<<|>>)/.test(node.operator);
  if (node.kind === 'conditional') return operand === node.whenTrue || operand === node.whenFalse;
  return !('base' in node) || operand === node.base;
}

class Spread {
  readonly doubts = new Map<Variable, Doubt>();
  readonly #flows = new Map<Variable, Flow[]>();
  readonly #pending: Variable[] = [];
  readonly #automatics = new Set<Variable>();
  /** The automatic variables that are given a value as they are made, and that no waiting thread can be holding. */
  readonly #given = new Set<Variable>();
  readonly #routines = new Set<Routine>();

  readonly #known: ReadonlySet<Variable>;

  constructor(known: ReadonlySet<Variable>) {
    this.#known = known;
  }

  raise(variables: readonly Variable[], doubt: Doubt): void {
    for (const variable of variables) {
      if (doubt <= (this.doubts.get(variable) ?? KNOWN) || !hasFourStates(variable.type) || this.#known.has(variable))
        continue;
      this.doubts.set(variable, doubt);
      this.#pending.push(variable);
    }
  }

  #link(source: Variable, flow: Flow): void {
    if (!this.#flows.get(source)?.push(flow)) this.#flows.set(source, [flow]);
  }

  flow(value: Expression, targets: readonly Variable[]): void {
    const [asWiring, asLogic]: Flow[] = [MAY_FLOAT, MAY_BE_X].map((most) => ({ targets, most }));
    const pending: [Expression, Flow][] = [[value, asWiring]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [node, flow] = next;
      if (hidesDoubt(node)) continue;
      this.raise(targets, Math.min(doubtBornIn(node), flow.most) as Doubt);
      const source = node.kind === 'variable' ? node.variable : node.kind === 'call' ? node.routine.result : undefined;
      if (source) this.#link(source, flow);
      else for (const operand of operandsOf(node)) pending.push([operand, passesZ(node, operand) ? flow : asLogic]);
    }
  }

  expression(node: Expression): void {
    if (node.kind === 'variable' && node.variable.storage !== 'static') this.#automatics.add(node.variable);
    else if (node.kind === 'assign') this.flow(node.value, rootsOf(node.target));
    else if (node.kind === 'reference') this.raise(rootsOf(node.target), MAY_FLOAT);
    else if (node.kind === 'lambda') this.raise(node.parameters, MAY_FLOAT);
    else if (node.kind === 'let') {
      this.#given.add(node.variable);
      this.flow(node.value, [node.variable]);
    } else if (node.kind === 'call') for (const routine of calleesOf(node)) this.#call(node, routine);
  }

  #call({ args }: Extract<Expression, { kind: 'call' }>, routine: Routine): void {
    const { formals, result, isTask, body } = routine;
    for (const [at, { value, copyOut }] of args.entries()) {
      if (value) this.flow(value, [formals[at]]);
      if (!copyOut) continue;
      this.#given.add(copyOut.from);
      this.#link(formals[at], { targets: [copyOut.from], most: MAY_FLOAT });
    }
    if (this.#routines.has(routine)) return;
    this.#routines.add(routine);
    if (result && result.storage !== 'static') this.raise([result], MAY_BE_X);
    const lasts = isTask || someStatement(body, ({ kind }) => kind === 'fork');
    for (const formal of formals.filter(({ storage }) => storage !== 'static')) {
      if (lasts || formal.storage === 'reference') this.raise([formal], MAY_FLOAT);
      else if (formal.direction === 'output') this.raise([formal], MAY_BE_X);
      this.#given.add(formal);
    }
  }

  /** `mayBeHeld`: whether a thread that is waiting could have put a z in such a variable long ago. */
  finish(mayBeHeld: (automatic: Variable) => boolean): void {
    for (const variable of this.#automatics)
      if (!this.#given.has(variable)) this.raise([variable], mayBeHeld(variable) ? MAY_FLOAT : MAY_BE_X);
    for (let source = this.#pending.pop(); source; source = this.#pending.pop()) {
      const doubt = this.doubts.get(source) as Doubt;
      for (const { targets, most } of this.#flows.get(source) ?? [])
        this.raise(targets, Math.min(doubt, most) as Doubt);
    }
  }
}

/**
 * `now` has what each static variable holds, or may be given by something other than the design's code. `known` has
 * those that a closer look has cleared.
 */
export function doubtsOf(
  design: ElaboratedDesign,
  now: Iterable<readonly [Variable, Doubt]>,
  known: ReadonlySet<Variable> = new Set(),
): Doubts {
  const spread = new Spread(known);
  for (const [variable, doubt] of now) spread.raise([variable], doubt);
  for (const { target, value, enable, strength, delays } of design.drivers) {
    if (enable || strength || delays) spread.raise(rootsOf(target), MAY_FLOAT);
    else spread.flow(value, rootsOf(target));
  }
  for (const { ends } of design.links) spread.raise(ends.flatMap(rootsOf), MAY_FLOAT);
  for (const { state } of design.primitives) spread.raise([state], MAY_BE_X);

  const declared = new Map<Variable, Statement>();
  visitDesign(design, {
    expression: (node) => spread.expression(node),
    statement(statement) {
      if (statement.kind === 'block') for (const variable of statement.variables) declared.set(variable, statement);
      // What these are holding back cannot be seen in any variable.
      const isHeldBack = statement.kind === 'nonBlocking' && statement.timing && statement.timing.kind !== 'delay';
      if (isHeldBack || statement.kind === 'hold' || statement.kind === 'letGo')
        spread.raise(rootsOf(statement.target), MAY_FLOAT);
      else if (statement.kind === 'nonBlocking') spread.flow(statement.value, rootsOf(statement.target));
    },
  });
  spread.finish((automatic) => {
    const block = declared.get(automatic);
    return block !== undefined && someStatement(block, mayWait);
  });
  return spread.doubts;
}

const mayWait = (statement: Statement): boolean =>
  ['timed', 'wait', 'fork', 'waitFork'].includes(statement.kind) ||
  (statement.kind === 'evaluate' && statement.value.type.kind === 'void');
