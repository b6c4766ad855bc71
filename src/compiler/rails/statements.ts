/**
 * Four-state statements as two-state ones. Code that cannot meet an x or a z is left as it is. What has no spelling
 * becomes a call that lowering will refuse by that name, so that it runs as a process.
 */
import type { Expression, Routine, Scope, Statement, Variable } from '../design/design.ts';
import { withParts } from '../design/rewrite.ts';
import { type Integral, LOGIC, type Type, vector } from '../design/types.ts';
import { someExpression } from '../design/walk.ts';
import { anyOf, assignment, concatenation, constant, evaluation, sequence, widthOf } from '../elaborate/nodes.ts';
import { NotStatic } from '../lower/reasons.ts';
import { fromMasks, maskOf, onesOf, unknownOf, type Vector, xOf, zOf } from '../values/vector.ts';
import type { Doubts } from './doubts.ts';
import { type RailContext, RailedExpression } from './expressions.ts';
import { and, any, isKnownOf, isTrue, not, or, type Planes, railOf, rawOf, zeroLike } from './operators.ts';
import { doubtBornIn, KNOWN, MAY_FLOAT } from './sources.ts';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

/** What follows a variable's name in that of its rail. No identifier has a space. */
export const RAIL = ' rail';

export class RailedCode implements RailContext {
  readonly scope: Scope;
  readonly #doubts: Doubts;
  readonly #rails = new Map<Variable, Variable>();
  /** The two-state form of each routine. Undefined while that routine is still being converted. */
  readonly #routines = new Map<Routine, Routine | undefined>();
  #changes = 0;

  constructor(doubts: Doubts, scope: Scope) {
    this.#doubts = doubts;
    this.scope = scope;
  }

  railOf(variable: Variable): Variable | undefined {
    if (!this.#doubts.has(variable)) return undefined;
    const rail = this.#rails.get(variable) ?? { ...variable, name: variable.name && variable.name + RAIL };
    this.#rails.set(variable, rail);
    return rail;
  }

  mayFloat(variable: Variable): boolean {
    return this.#doubts.get(variable) === MAY_FLOAT;
  }

  withRails(variables: readonly Variable[]): Variable[] {
    return [...variables, ...variables.flatMap((variable) => this.railOf(variable) ?? [])];
  }

  routine(routine: Routine): Routine {
    if (this.#routines.has(routine)) {
      const done = this.#routines.get(routine);
      if (!done) throw new NotStatic(routine.at, 'a recursion, in four states');
      return done;
    }
    this.#routines.set(routine, undefined);
    const before = this.#changes;
    const body = this.statement(routine.body);
    const result = routine.result && this.railOf(routine.result);
    const formals = [...this.withRails(routine.formals), ...(result ? [result] : [])];
    const isSame = this.#changes === before && formals.length === routine.formals.length;
    this.#routines.set(routine, isSame ? routine : { ...routine, formals, body });
    return this.#routines.get(routine) as Routine;
  }

  /** Whether two states already give it the right value. */
  isPlain(root: Expression): boolean {
    const needsRails = (node: Expression): boolean => {
      if (node.kind === 'variable') return this.#doubts.has(node.variable);
      if (node.kind === 'builtin' && node.type.kind === 'void') return true;
      if (node.kind !== 'call') return doubtBornIn(node) !== KNOWN;
      const isRecursive = this.#routines.has(node.routine) && !this.#routines.get(node.routine);
      return isRecursive || this.routine(node.routine) !== node.routine;
    };
    const isPlain = !someExpression(root, needsRails);
    if (!isPlain) this.#changes++;
    return isPlain;
  }

  /** Builds an expression with `make`, and puts in front of it the temporaries that it needs. */
  expression(type: Type, make: (railed: RailedExpression) => Expression): Expression {
    const railed = new RailedExpression(this);
    try {
      return railed.operators.before(make(railed));
    } catch (error) {
      if (!(error instanceof NotStatic)) throw error;
      return this.#refusal(error, type);
    }
  }

  #refusal({ at, what }: NotStatic, type: Type): Expression {
    return { kind: 'builtin', type, at, name: what, args: [], scope: this.scope };
  }

  #test(test: Expression): Expression {
    return this.isPlain(test) ? test : this.expression(LOGIC, (railed) => isTrue(railed.planesOf(test)));
  }

  #effect(node: Expression): Expression {
    if (this.isPlain(node)) return node;
    return this.expression(LOGIC, (railed) => {
      railed.planesOf(node, true);
      return constant(0, LOGIC, node.at);
    });
  }

  statement(statement: Statement): Statement {
    const child = (each: Statement): Statement => this.statement(each);
    switch (statement.kind) {
      case 'block':
        return { ...statement, variables: this.withRails(statement.variables), body: statement.body.map(child) };
      case 'evaluate': {
        const { value } = statement;
        if (value.kind !== 'assign') return { ...statement, value: this.#effect(value) };
        return this.#assignment(statement, value, (target, given) => evaluation(assignment(target, given)));
      }
      case 'nonBlocking':
        return this.#assignment(statement, statement, (target, value) => ({ ...statement, target, value }));
      case 'if':
        return withParts(statement, child, (test) => this.#test(test));
      case 'case':
        return this.#case(withParts(statement, child, (same) => same) as Of<'case'>);
      case 'loop': {
        const { test, steps, body } = statement;
        return {
          ...statement,
          test: test && this.#test(test),
          steps: steps.map((step) => this.#effect(step)),
          body: child(body),
        };
      }
      default:
        return withParts(statement, child, (same) => same);
    }
  }

  /** Builds a statement with `make`, and puts in front of it the temporaries that it needs. */
  #statement(
    at: Statement['at'],
    make: (railed: RailedExpression) => Statement,
    refused: (call: Expression) => Statement,
  ): Statement {
    const railed = new RailedExpression(this);
    try {
      const made = make(railed);
      const steps = railed.operators.before(constant(0, LOGIC, at));
      return steps.kind === 'constant' ? made : sequence([evaluation(steps), made], at);
    } catch (error) {
      if (!(error instanceof NotStatic)) throw error;
      return refused(this.#refusal(error, LOGIC));
    }
  }

  #assignment(
    whole: Statement,
    { target, value }: { target: Expression; value: Expression },
    assign: (target: Expression, value: Expression) => Statement,
  ): Statement {
    if (this.isPlain(target) && this.isPlain(value)) return whole;
    const { at } = whole;
    const stored = (railed: RailedExpression, planes: Planes): Statement => {
      const stores = railed.stores(target, planes).map((store): Statement => {
        const body = assign(store.target, store.value);
        return store.isPlaced ? { kind: 'if', at, arms: [{ test: store.isPlaced, body }] } : body;
      });
      return stores.length === 1 ? stores[0] : sequence(stores, at);
    };
    const make = (railed: RailedExpression): Statement => {
      const planes = railed.planesOf(value, true);
      return stored(railed, target.type.kind === 'integral' ? planes : railed.operators.shared(planes));
    };
    // The target is still named, so that a block that escapes here has a register for what the process writes.
    const refused = (call: Expression): Statement => {
      const named = this.#statement(at, (railed) => stored(railed, { value: zeroLike(target) }), evaluation);
      return sequence([evaluation(call), ...(target.type.kind === 'integral' ? [named] : [])], at);
    };
    return this.#statement(at, make, refused);
  }

  /** Converts the subject and the labels of a `case` whose branches have been converted already. */
  #case(statement: Of<'case'>): Statement {
    const { subject, items, at } = statement;
    const labels = items.flatMap((item) => item.labels);
    const areConstant = labels.every(({ kind }) => kind === 'constant');
    if (this.isPlain(subject) && labels.every((label) => label.kind === 'constant' || this.isPlain(label)))
      return statement;
    const make = (railed: RailedExpression): Statement => {
      const planes = railed.operators.shared(railed.planesOf(subject));
      const hasWildcards = statement.ignores === 'xz' || (statement.ignores === 'z' && planes.mayFloat);
      if (!areConstant || (planes.rail && hasWildcards)) return asTests(statement, planes, railed);
      return planes.rail ? onPlanes(statement, planes) : { ...statement, subject: planes.value };
    };
    return this.#statement(at, make, (call) => sequence([evaluation(call), statement], at));
  }
}

/** 12.5, label by label. */
function asTests({ items, otherwise, ignores, at }: Of<'case'>, subject: Planes, railed: RailedExpression): Statement {
  const { operators } = railed;
  const wildcardsIn = ({ value, rail, mayFloat }: Planes): Expression[] =>
    !rail || ignores === 'nothing' ? [] : ignores === 'xz' ? [not(rail)] : mayFloat ? [and(value, not(rail))] : [];
  const matches = (node: Expression): Expression => {
    const label = operators.shared(railed.planesOf(node));
    const [wildcards, differences] = [[subject, label].flatMap(wildcardsIn), operators.differences(subject, label)];
    return not(any(wildcards.length > 0 ? and(differences, not(wildcards.reduce(or))) : differences));
  };
  const arms = items.map(({ labels, body }) => ({ test: anyOf(labels.map(matches)), body }));
  return arms.length > 0 ? { kind: 'if', at, arms, otherwise } : (otherwise ?? sequence([], at));
}

/** For constant labels, and a subject none of whose bits can be a wildcard. It is still a `case`, and so can be a table. */
function onPlanes(statement: Of<'case'>, subject: Planes): Statement {
  const { items, otherwise, ignores, at } = statement;
  const width = widthOf(subject.value);
  const bitsIn = (label: Expression): Vector => (label as Extract<Expression, { kind: 'constant' }>).value as Vector;
  const relabelled = (parts: Expression[], change: (label: Vector, type: Integral) => Vector): Statement => {
    const whole = concatenation(parts, at, vector(parts.reduce((sum, part) => sum + widthOf(part), 0)));
    const label = (node: Expression): Expression =>
      constant(change(bitsIn(node), whole.type as Integral), whole.type, node.at);
    return {
      ...statement,
      subject: whole,
      items: items.map(({ labels, body }) => ({ labels: labels.map(label), body })),
    };
  };
  if (items.some(({ labels }) => labels.some((label) => unknownOf(bitsIn(label)) !== 0n))) {
    const doubled = (value: bigint, rail: bigint): bigint => (value << BigInt(width)) | rail;
    return relabelled([subject.value, railOf(subject)], (label, type) => {
      const wild = ignores === 'z' ? zOf(label) : 0n;
      const set = doubled((onesOf(label) | zOf(label)) & ~wild, maskOf(width) ^ (xOf(label) | zOf(label)));
      return fromMasks(type.width, set, 0n, doubled(wild, wild));
    });
  }
  const isKnown = isKnownOf(subject) as Expression;
  if (otherwise)
    return relabelled([rawOf(subject), isKnown], (label, type) =>
      fromMasks(type.width, (onesOf(label) << 1n) | 1n, 0n, 0n),
    );
  // Lowering can then still see that the labels leave no known value out.
  return { kind: 'if', at, arms: [{ test: isKnown, body: { ...statement, subject: rawOf(subject) } }] };
}
