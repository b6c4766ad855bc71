/** One four-state expression or assignment as two-state code on planes. */
import type { Actual, Builtin, Expression, Position, Routine, Scope, Variable } from '../design/design.ts';
import { withOperands } from '../design/rewrite.ts';
import { type FixedArray, type Integral, LOGIC, leafOf, sizeOf } from '../design/types.ts';
import { accessesOf, baseOf, operandsOf, rootOf, someExpression, targetsIn } from '../design/walk.ts';
import { assignment, binary, bitsOf, concatenation, constant, integer, read, widthOf } from '../elaborate/nodes.ts';
import { NotStatic } from '../lower/reasons.ts';
import { isInRoutine } from '../lower/storage.ts';
import type { Value } from '../values/value.ts';
import { known, onesOf, unknownOf, type Vector, zOf } from '../values/vector.ts';
import {
  both,
  choice,
  isKnownOf,
  masked,
  not,
  onesIn,
  type Planes,
  RailOperators,
  railOf,
  rawOf,
  typed,
  zeroLike,
} from './operators.ts';
import { boundsOf, doubtBornIn, hasFourStates, KNOWN, MAY_FLOAT } from './sources.ts';

type Of<Kind> = Extract<Expression, { kind: Kind }>;

export interface RailContext {
  readonly scope: Scope;
  railOf(variable: Variable): Variable | undefined;
  mayFloat(variable: Variable): boolean;
  /** The two-state form of a routine. After its own arguments it takes their rails, and then the rail of its result. */
  routine(routine: Routine): Routine;
}

/** For a row of an array: `isThere` says whether the indices so far are known and in range. */
type Selected = Planes & { readonly isThere?: Expression };

/** A two-state assignment, which is made only if `isPlaced` holds: an unknown index writes nothing (7.4.6). */
export interface RailAssignment {
  readonly target: Expression;
  readonly value: Expression;
  readonly isPlaced?: Expression;
}

const COUNTS_ONES = ['$countones', '$onehot', '$onehot0'];

/** Whether a call can be made early, or made although its value is not wanted. */
function isPure({ routine, args }: Of<'call'>): boolean {
  const isOwn = (variable?: Variable): boolean => variable?.storage === 'automatic' || isInRoutine(variable?.scope);
  return !args.some(({ copyOut }) => copyOut) && accessesOf(routine.body, true).writes.map(rootOf).every(isOwn);
}

const hasNoSelect = (root: Expression): boolean => !someExpression(root, (node) => baseOf(node) !== undefined);

function planeOf(value: Value, type: Expression['type'], pick: (vector: Vector) => bigint): Value {
  if (type.kind === 'array') return (value as Value[]).map((item) => planeOf(item, type.element, pick));
  return known(pick(value as Vector), (type as Integral).width);
}

/** It throws `NotStatic` for what it has no spelling for. */
export class RailedExpression {
  readonly operators: RailOperators;
  readonly #context: RailContext;
  /** The variables of `let` expressions, and those that calls copy out from. */
  readonly #bound = new Map<Variable, Planes>();

  constructor(context: RailContext) {
    this.#context = context;
    this.operators = new RailOperators(context.scope);
  }

  /**
   * The value and the rail of an expression. `mayAct` allows side effects: set it only if no earlier read is pending.
   */
  planesOf(node: Expression, mayAct = false): Planes {
    const planes = this.#selected(node, mayAct);
    if (planes.isThere) throw new NotStatic(node.at, 'a row of an array whose index may be unknown');
    return planes;
  }

  #selected(node: Expression, mayAct: boolean): Selected {
    const { type, at } = node;
    if (leafOf(type).kind !== 'integral' && type.kind !== 'void')
      throw new NotStatic(at, `a value of type ${leafOf(type).kind}, beside one that may be unknown`);
    const planes = this.#planesOf(node, mayAct);
    return { ...planes, value: typed(planes.value, type), rail: planes.rail && typed(planes.rail, type) };
  }

  #planesOf(node: Expression, mayAct: boolean): Selected {
    const { operators } = this;
    const { type, at } = node;
    switch (node.kind) {
      case 'constant': {
        const doubt = doubtBornIn(node);
        if (doubt === KNOWN) return { value: node };
        const plane = (pick: (vector: Vector) => bigint): Expression =>
          constant(planeOf(node.value, type, pick), type, at);
        const [value, rail] = [plane((each) => onesOf(each) | zOf(each)), plane((each) => ~unknownOf(each))];
        return { value, rail, mayFloat: doubt === MAY_FLOAT };
      }
      case 'variable': {
        const rail = this.#context.railOf(node.variable);
        const mayFloat = this.#context.mayFloat(node.variable);
        return this.#bound.get(node.variable) ?? { value: node, rail: rail && read(rail, at), mayFloat };
      }
      case 'unary':
        return operators.unary(node.operator, this.#vector(node.operand));
      case 'binary':
        return operators.binary(node.operator, this.#vector(node.left), this.#vector(node.right), type);
      case 'conditional':
        return this.#conditional(node);
      case 'concat':
        return operators.concatenation(
          node.parts.map((part) => this.planesOf(part)),
          node,
        );
      case 'convert':
        if (type.kind === 'integral') return operators.resize(this.planesOf(node.operand, mayAct), type);
        if (hasFourStates(type)) return this.#wiring(node);
        throw new NotStatic(at, 'an array that is converted to two states');
      case 'replicate':
      case 'aggregate':
        return this.#wiring(node);
      case 'slice':
        return this.#slice(node);
      case 'element':
        return this.#element(node);
      case 'builtin':
        return this.#builtin(node);
      case 'call':
        if (mayAct || isPure(node)) return this.#call(node);
        break;
      case 'let': {
        this.#bound.set(node.variable, this.#held(this.planesOf(node.value, mayAct)));
        return this.planesOf(node.body, mayAct);
      }
      case 'assign': {
        if (!mayAct) break;
        const planes = this.#held(this.planesOf(node.value, true));
        for (const store of this.stores(node.target, planes)) {
          const made = assignment(store.target, store.value);
          operators.step(store.isPlaced ? choice(store.isPlaced, made, zeroLike(made)) : made);
        }
        return planes;
      }
    }
    throw new NotStatic(at, 'this expression, on values that may be unknown');
  }

  #vector(node: Expression): Planes {
    if (node.type.kind !== 'integral') throw new NotStatic(node.at, 'an operator on arrays that may be unknown');
    return this.planesOf(node);
  }

  /** Copies the planes into temporaries, so that later writes do not change them. */
  #held({ value, rail, mayFloat }: Planes): Planes {
    return { value: this.operators.step(value), rail: rail && this.operators.step(rail), mayFloat };
  }

  /** For a node that only moves bits about, and so does the same to each plane. */
  #wiring(node: Expression): Planes {
    const operands = operandsOf(node).map((operand) => this.planesOf(operand));
    const plane = (pick: (planes: Planes) => Expression): Expression => {
      let next = 0;
      return withOperands(node, () => pick(operands[next++]));
    };
    const value = plane((each) => each.value);
    if (!operands.some(({ rail }) => rail)) return { value };
    return { value, rail: plane(railOf), mayFloat: operands.some(({ mayFloat }) => mayFloat) };
  }

  /** A chain of them is taken as a list, since it may be thousands long. */
  #conditional(first: Of<'conditional'>): Planes {
    const arms: [test: Planes, whenTrue: Planes][] = [];
    let rest: Expression = first;
    for (; rest.kind === 'conditional'; rest = rest.whenFalse)
      arms.push([this.#vector(rest.test), this.planesOf(rest.whenTrue)]);
    if (first.type.kind !== 'integral' && arms.some(([test]) => test.rail))
      throw new NotStatic(first.at, 'a choice of arrays whose test may be unknown');
    return arms.reduceRight((whenFalse, arm) => this.operators.conditional(...arm, whenFalse), this.planesOf(rest));
  }

  #position(position: Position): { position: Position; isKnown?: Expression } {
    if (!position.index) return { position };
    const index = this.#vector(position.index);
    // One that is left as it was lets lowering see that it follows a loop's counter.
    const planes = index.rail || !hasNoSelect(index.value) ? this.operators.shared(index) : index;
    return { position: { ...position, index: rawOf(planes) }, isKnown: isKnownOf(planes) };
  }

  #slice(node: Of<'slice'>): Planes {
    const { operators } = this;
    const base = this.planesOf(node.base);
    const { position: offset, isKnown } = this.#position(node.offset);
    const part = (whole: Expression): Expression => ({ ...node, base: typed(whole, node.base.type), offset });
    if (!hasFourStates(node.type)) return { value: isKnown ? masked(isKnown, part(onesIn(base))) : part(onesIn(base)) };
    const isInside = doubtBornIn(node) === KNOWN;
    if (isInside && base.summary?.isUniform)
      return operators.allOrNothing(part(base.summary.raw), both(base.summary.isKnown, isKnown));
    const rail = base.rail || !isInside ? part(railOf(base)) : undefined;
    return operators.onlyIf({ value: part(base.value), rail, mayFloat: base.mayFloat }, isKnown);
  }

  #element(node: Of<'element'>): Selected {
    const base = this.#selected(node.base, false);
    const { position, isKnown } = this.#position(node.position);
    const part = (whole: Expression): Expression => ({ ...node, base: whole, position });
    const planes = { value: part(base.value), rail: base.rail && part(base.rail), mayFloat: base.mayFloat };
    const needsCheck = !base.rail && doubtBornIn(node) !== KNOWN;
    const isInside = needsCheck ? insideOf(position, node.base.type as FixedArray, node) : undefined;
    const isThere = both(base.isThere, both(isKnown, isInside));
    if (node.type.kind !== 'integral') return { ...planes, isThere };
    if (node.type.fourState) return this.operators.onlyIf(planes, isThere);
    return { value: isThere ? masked(isThere, planes.value) : planes.value };
  }

  #builtin(call: Builtin): Planes {
    const { name, args, at } = call;
    if (name === 'array.fill') return this.#wiring(call);
    if (![...COUNTS_ONES, '$isunknown', '$clog2'].includes(name)) throw new NotStatic(at, `a call of ${name}`);
    const argument = this.operators.shared(this.#vector(args[0]));
    const isKnown = isKnownOf(argument);
    if (name === '$isunknown') return { value: isKnown ? not(isKnown) : zeroLike(call) };
    const value = { ...call, args: [onesIn(argument)] };
    return name === '$clog2' ? this.operators.allOrNothing(value, isKnown) : { value };
  }

  #call(call: Of<'call'>): Planes {
    const { operators } = this;
    const { formals, result } = call.routine;
    const context = this.#context;
    const routine = context.routine(call.routine);
    const copied = (like: Variable): NonNullable<Actual['copyOut']> => {
      const from = operators.temporary(like);
      return { from, assignment: read(from) };
    };
    const [values, rails]: Actual[][] = [[], []];
    for (const [at, { value, copyOut }] of call.args.entries()) {
      const [formal, planes] = [formals[at], value && this.planesOf(value)];
      const own = { value: planes?.value, copyOut: copyOut && copied(formal) };
      const rail = context.railOf(formal) && { value: planes && railOf(planes), copyOut: copyOut && copied(formal) };
      values.push(own);
      if (rail) rails.push(rail);
      if (!copyOut || !own.copyOut) continue;
      const mayFloat = context.mayFloat(formal);
      this.#bound.set(copyOut.from, { value: own.copyOut.assignment, rail: rail?.copyOut?.assignment, mayFloat });
    }
    const copyOut = result && context.railOf(result) && copied(result);
    const made: Expression = { ...call, routine, args: [...values, ...rails, ...(copyOut ? [{ copyOut }] : [])] };
    // A step needs a value, which a task lacks.
    const value = operators.step(made.type.kind === 'void' ? withValue(made) : made);
    for (const each of call.args) if (each.copyOut) this.planesOf(each.copyOut.assignment, true);
    return { value, rail: copyOut?.assignment, mayFloat: result && context.mayFloat(result) };
  }

  /** The assignments that put these planes in a target. Those of an array are two, and with `apart` so are those of one vector. */
  stores(target: Expression, given: Planes, apart = false): RailAssignment[] {
    const parts = target.kind === 'concat' ? targetsIn(target) : [target];
    const places = parts.map((part) => this.#place(part));
    const [{ value: place, rail, isPlaced }] = places;
    if (target.type.kind !== 'integral' || (apart && parts.length === 1)) {
      const store = { target: place, value: given.value, isPlaced };
      return rail ? [store, { target: rail, value: railOf(given), isPlaced }] : [store];
    }
    if (parts.length > 1 && places.some((each) => each.isPlaced))
      throw new NotStatic(target.at, 'a concatenation with an index that may be unknown');
    const planes = parts.length > 1 ? this.operators.shared(given) : given;
    const [targets, values]: Expression[][] = [[], []];
    let low = widthOf(target);
    for (const [at, { value, rail: ownRail }] of places.entries()) {
      const type = parts[at].type as Integral;
      low -= type.width;
      const cut = (bits: Expression): Expression => (parts.length > 1 ? bitsOf(bits, low, type) : bits);
      targets.push(value, ...(ownRail ? [ownRail] : []));
      values.push(cut(type.fourState ? planes.value : onesIn(planes)));
      if (ownRail) values.push(cut(railOf(type.fourState ? planes : { value: planes.value })));
    }
    const joined = (list: Expression[]): Expression => (list.length > 1 ? concatenation(list, target.at) : list[0]);
    return [{ target: joined(targets), value: joined(values), isPlaced }];
  }

  #place(node: Expression): { value: Expression; rail?: Expression; isPlaced?: Expression } {
    if (node.kind === 'variable' && !this.#bound.has(node.variable)) {
      const rail = this.#context.railOf(node.variable);
      return { value: node, rail: rail && read(rail, node.at) };
    }
    if (node.kind !== 'slice' && node.kind !== 'element')
      throw new NotStatic(node.at, 'this target, for a value that may be unknown');
    const whole = this.#place(baseOf(node) as Expression);
    const given = node.kind === 'slice' ? node.offset : node.position;
    const { position, isKnown } = this.#position(given);
    const part = (base: Expression): Expression =>
      node.kind === 'slice' ? { ...node, base, offset: position } : { ...node, base, position };
    return { value: part(whole.value), rail: whole.rail && part(whole.rail), isPlaced: both(whole.isPlaced, isKnown) };
  }
}

/** A call of a task, as one of a function that gives a bit. */
function withValue(call: Of<'call'>): Expression {
  const { routine, at } = call;
  const result: Variable = { name: '', type: LOGIC, scope: routine.scope, at, storage: 'automatic' };
  return { ...call, type: LOGIC, routine: { ...routine, result } };
}

/** Whether a position is within an array. Each step of its index moves by one element. */
function insideOf({ index, scale, bias }: Position, { range }: FixedArray, { at }: Expression): Expression | undefined {
  const ends = [-bias / scale, (sizeOf(range) - 1 - bias) / scale];
  const [first, last] = [Math.ceil(Math.min(...ends)), Math.floor(Math.max(...ends))];
  const [low, high] = index ? boundsOf(index) : [];
  if (!index || first > (high as bigint) || last < (low as bigint)) return constant(0, LOGIC, at);
  const against = (operator: '>=' | '<=', end: number): Expression =>
    binary(operator, index, integer(end, at, index.type as Integral), LOGIC);
  return both(
    first > (low as bigint) ? against('>=', first) : undefined,
    last < (high as bigint) ? against('<=', last) : undefined,
  );
}
