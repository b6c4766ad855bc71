/** Expressions as nodes. */
import type { Builder } from '../../netlist/builder.ts';
import type { NodeId } from '../../netlist/netlist.ts';
import type { Builtin, Expression, Statement, Variable } from '../design/design.ts';
import { describeType, type FixedArray, type Integral, isList, sizeOf } from '../design/types.ts';
import { operandsOf, rootOf, someExpression, targetsIn } from '../design/walk.ts';
import { PURE_BUILTINS } from '../values/builtins.ts';
import { Interpreter, NotConstant } from '../values/interpreter.ts';
import { operate } from '../values/operators.ts';
import type { Value } from '../values/value.ts';
import { known, Unknown, type Vector, withoutX } from '../values/vector.ts';
import { BUILTINS, REDUCTIONS } from './builtins.ts';
import type { Context } from './context.ts';
import type { Draft } from './draft.ts';
import type { Flow } from './flow.ts';
import { anyOf, constantNode, firstOf, joined, solid, widthOf } from './nodes.ts';
import { binaryNode, equalityNode, operandOf, realComparison, unaryNode } from './operators.ts';
import type { Local, Place, Places } from './places.ts';
import { NotStatic } from './reasons.ts';
import { type Frame, References, type ValueLowering } from './references.ts';
import { vectorCount } from './storage.ts';
import { isTabled } from './tables.ts';

type Of<Kind> = Extract<Expression, { kind: Kind }>;

/** Whether working it out may write a variable or give a message. */
export const acts = (root: Expression): boolean =>
  someExpression(root, ({ kind }) => kind === 'call' || kind === 'assign');

const DEEPEST_CALL = 100;

const isEquality = (operator: string): boolean => /^[=!]=/.test(operator);

export class Expressions implements ValueLowering {
  readonly references: References;
  readonly #builder: Builder;
  readonly #context: Context;
  readonly #flow: Flow;
  readonly #places: Places;
  readonly #run: (body: Statement) => void;
  #depth = 0;

  /** `run` carries out the body of a routine. */
  constructor(draft: Draft, context: Context, flow: Flow, places: Places, run: (body: Statement) => void) {
    this.references = new References(draft, context, this);
    this.#builder = draft.builder;
    this.#context = context;
    this.#flow = flow;
    this.#places = places;
    this.#run = run;
  }

  /** One bit. */
  condition(node: Expression): NodeId {
    return this.#builder.any(this.vector(node));
  }

  vector(node: Expression): NodeId {
    const builder = this.#builder;
    switch (node.kind) {
      case 'constant':
        return constantNode(builder, node.value as Vector, widthOf(node));
      case 'variable':
      case 'slice':
      case 'element':
      case 'member':
        return this.#places.read(this.references.placeOf(node));
      case 'unary':
        return unaryNode(builder, node.operator, this.vector(node.operand));
      case 'binary':
        return this.#binary(node);
      case 'concat':
        return builder.concat(node.parts.map((part) => this.vector(part)).reverse());
      case 'replicate': {
        const part = this.vector(node.operand);
        const isFill = builder.width(part) === 1 && node.count > 1 && builder.nodes[part].op !== 'floating';
        return isFill ? builder.resize(part, node.count, true) : builder.concat(new Array(node.count).fill(part));
      }
      case 'convert': {
        const { type } = node.operand;
        if (type.kind !== 'integral') return this.#folded(node);
        const sized = builder.resize(this.vector(node.operand), widthOf(node), type.signed);
        return type.fourState && !(node.type as Integral).fourState ? solid(builder, sized) : sized;
      }
      case 'builtin':
        return this.#builtin(node);
      default:
        return this.vectors(node)[0];
    }
  }

  vectors(node: Expression): NodeId[] {
    const { type, at } = node;
    const { tables } = this.references;
    if (tables && isTabled(type)) {
      if (node.kind === 'variable') return [this.#places.read(this.references.placeOf(node))];
      const result = node.kind === 'call' && !operandsOf(node).some(acts) ? this.#constantResult(node) : undefined;
      if (result !== undefined) return [tables.numberOf(result)];
      if (!['conditional', 'call', 'assign', 'let'].includes(node.kind)) return tables.operate(node);
    } else if (type.kind !== 'void' && Number.isNaN(vectorCount(type)))
      throw new NotStatic(at, `a value of type ${describeType(type)}`);
    switch (node.kind) {
      case 'conditional':
        return this.#conditional(node);
      case 'aggregate':
        return node.items.flatMap((item) => this.vectors(item));
      case 'call':
        return this.#call(node);
      case 'assign': {
        const values = this.vectors(node.value);
        this.assign(node.target, values, false);
        return values;
      }
      case 'let':
        this.references.declare(node.variable, this.vectors(node.value));
        return this.vectors(node.body);
      case 'constant':
      case 'variable':
      case 'element':
      case 'member':
      case 'subarray':
        if (type.kind === 'integral') return [this.vector(node)];
        return this.references.placesIn(node).map((place) => this.#places.read(place));
      case 'choice':
        throw new NotStatic(at, 'a virtual interface');
      case 'entry':
        if (tables) return tables.operate(node);
        throw new NotStatic(at, 'an associative array');
      case 'property':
        throw new NotStatic(at, 'an object');
      default:
        if (type.kind === 'integral') return [this.vector(node)];
        if (node.kind === 'convert') return this.vectors(node.operand);
        if (node.kind === 'builtin' && node.name === 'array.fit') return this.#spliced(node);
        if (node.kind === 'builtin' && node.name === 'array.fill' && type.kind === 'array')
          return new Array(sizeOf(type.range)).fill(this.vectors(node.args[0])).flat();
        throw new NotStatic(at, node.kind === 'builtin' ? node.name : describeType(type));
    }
  }

  /** A list as an array of a fixed size, which a constant has. There is none if it is empty. */
  #sized(list: Expression): Expression | undefined {
    const { type, at } = list;
    if (type.kind === 'array' && !isTabled(type)) return list;
    const value = isList(type) && !isTabled(type.element) ? this.constantOf(list) : undefined;
    if (!isList(type) || !Array.isArray(value)) throw new NotStatic(at, `a value of type ${describeType(type)}`);
    const range = { left: 0, right: value.length - 1 };
    return value.length > 0
      ? { kind: 'constant', type: { kind: 'array', element: type.element, range }, at, value }
      : undefined;
  }

  /** An unpacked concatenation (10.10) of parts whose sizes are fixed. */
  #spliced(fit: Builtin): NodeId[] {
    const itemsOf = (list: Expression): NodeId[] => {
      if (list.type.kind === 'array') return this.vectors(list);
      if (list.kind === 'aggregate') return list.items.flatMap((item) => this.vectors(item));
      if (list.kind === 'builtin' && list.name === 'array.splice') return list.args.flatMap(itemsOf);
      if (list.kind === 'convert') return itemsOf(list.operand);
      const sized = this.#sized(list);
      return sized ? this.vectors(sized) : [];
    };
    const values = itemsOf(fit.args[0]);
    if (values.length === vectorCount(fit.type)) return values;
    throw new NotStatic(fit.at, 'an array that is assigned one of another size');
  }

  /** The places of a target, each with its share of a value. Every index is worked out before anything is written. */
  shares(target: Expression, values: readonly NodeId[]): { place: Place; data: NodeId }[] {
    if (target.kind === 'aggregate') {
      let used = 0;
      return target.items.flatMap((item) => {
        used += vectorCount(item.type);
        return this.shares(item, values.slice(used - vectorCount(item.type), used));
      });
    }
    if (target.kind !== 'concat')
      return this.references.placesIn(target).map((place, at) => ({ place, data: values[at] }));
    let low = widthOf(target);
    return targetsIn(target).map((part) => {
      low -= widthOf(part);
      return { place: this.references.placeOf(part), data: this.#builder.slice(values[0], low, widthOf(part)) };
    });
  }

  assign(target: Expression, values: readonly NodeId[], isDeferred: boolean): void {
    const root = this.references.tables && (rootOf(target) ?? target);
    if (root && isTabled(root.type)) {
      // A block cannot read what it assigns with `<=`, and no other block can read a tabled variable that changes.
      if (isDeferred) return;
      if (target.kind !== 'variable')
        throw new NotStatic(target.at, `a change to a part of ${describeType(root.type)}`);
    }
    for (const { place, data } of this.shares(target, values)) {
      const variable = place.source.kind === 'static' && !isDeferred ? place.source.slot.variable : undefined;
      if (variable && this.#context.options.beside?.exposed.has(variable))
        throw new NotStatic(target.at, `${variable.name}, which is assigned with = at an edge and read by a process`);
      this.#places.write(place, data, isDeferred, target.at);
    }
  }

  /** The value of something that is no logic, such as a real, if it is constant once loops are unrolled. */
  constantOf(node: Expression): Value | undefined {
    if (node.kind === 'constant')
      return node.value instanceof Unknown ? withoutX(node.value, widthOf(node)) : node.value;
    const { tables } = this.references;
    if (tables && isTabled(node.type)) return tables.constantOf(node);
    if (node.type.kind !== 'integral') return this.#constantResult(node);
    const value = this.#builder.valueOf(this.vector(node));
    return value === undefined ? undefined : known(value, node.type.width);
  }

  #constantResult(node: Expression): Value | undefined {
    if (node.kind === 'conditional') {
      const test = this.#builder.valueOf(this.condition(node.test));
      return test === undefined ? undefined : this.constantOf(test ? node.whenTrue : node.whenFalse);
    }
    const isPure = node.kind === 'builtin' && Object.hasOwn(PURE_BUILTINS, node.name) && !node.name.includes('object.');
    if (!isPure && !['unary', 'binary', 'convert', 'call'].includes(node.kind)) return undefined;
    const operands = operandsOf(node);
    const values = operands.map((operand) => this.constantOf(operand));
    if (!values.every((value) => value !== undefined)) return undefined;
    if (node.kind === 'builtin') return PURE_BUILTINS[node.name](node, this.#context.builtins)(...values);
    if (node.kind !== 'call') return operate(node as Of<'convert'>, values, false);
    if (node.args.some(({ copyOut }) => copyOut)) return undefined;
    const args = operands.map(({ type, at }, index) => ({
      value: { kind: 'constant', type, at, value: values[index] } as const,
    }));
    try {
      return new Interpreter(this.#context.builtins, false).evaluate({ ...node, args });
    } catch (error) {
      if (error instanceof NotConstant) return undefined;
      throw error;
    }
  }

  #folded(node: Expression): NodeId {
    const { tables } = this.references;
    if (tables && operandsOf(node).some(({ type }) => isTabled(type))) return tables.operate(node)[0];
    const value = this.#constantResult(node);
    if (value !== undefined)
      return constantNode(this.#builder, withoutX(value as Vector, widthOf(node)), widthOf(node));
    const what =
      node.kind === 'builtin' ? node.name : `logic on a value of type ${describeType(operandsOf(node)[0].type)}`;
    throw new NotStatic(node.at, what);
  }

  #builtin(call: Builtin): NodeId {
    if (Object.hasOwn(REDUCTIONS, call.name)) return this.#reduction(call);
    if (!Object.hasOwn(BUILTINS, call.name)) return this.#folded(call);
    const args = call.args.map((arg) => this.vector(arg));
    const node = BUILTINS[call.name](this.#builder, args, call);
    if (node === undefined) throw new NotStatic(call.at, `${call.name} with an argument that varies`);
    return node;
  }

  /** An array reduction method, such as `sum` (7.12.3). */
  #reduction({ name, type, args: [given, lambda] }: Builtin): NodeId {
    const builder = this.#builder;
    const array = this.#sized(given);
    if (!array) return builder.constant((type as Integral).width, 0n);
    const values = this.vectors(array);
    const { range, element } = array.type as FixedArray;
    const { parameters, body } = lambda as Of<'lambda'>;
    const stride = vectorCount(element);
    const terms = Array.from({ length: sizeOf(range) }, (_, at) => {
      const index = builder.constant(32, BigInt(range.left + (range.left <= range.right ? at : -at)));
      const given = [values.slice(at * stride, (at + 1) * stride), [index]];
      for (const [position, parameter] of parameters.entries()) this.references.declare(parameter, given[position]);
      return this.vector(body);
    });
    return solid(
      builder,
      joined(terms, (a, b) => builder.binary(REDUCTIONS[name], a, b)),
    );
  }

  #binary(node: Of<'binary'>): NodeId {
    const builder = this.#builder;
    const { operator, left, right } = node;
    if (left.type.kind === 'real') return this.#againstReal(node);
    if (left.type.kind === 'string' || isTabled(left.type)) return this.#folded(node);
    if (left.type.kind !== 'integral') {
      const [these, those] = [this.vectors(left), this.vectors(right)];
      const operand = (id: NodeId) => operandOf(builder, left, id);
      const unequal = `!${operator.slice(1)}` as typeof operator;
      const differences = these.map((a, at) => equalityNode(builder, unequal, operand(a), operand(those[at])));
      const differs = anyOf(builder, differences);
      return operator[0] === '!' ? differs : builder.not(differs);
    }
    const a = this.vector(left);
    if (isEquality(operator))
      return equalityNode(
        builder,
        operator,
        operandOf(builder, left, a),
        operandOf(builder, right, this.vector(right)),
      );
    let b = a;
    if (operator !== '&&' && operator !== '||') b = this.vector(right);
    else {
      // 11.4.7: the second operand is worked out only if the first does not decide.
      const test = operator === '&&' ? builder.any(a) : builder.isZero(a);
      const run = (): void => {
        b = this.vector(right);
      };
      if (builder.valueOf(test) !== undefined || acts(right)) this.#flow.choose([{ test, run }]);
      else run();
    }
    return binaryNode(builder, operator, [a, b], left.type, right.type as Integral);
  }

  #againstReal(node: Of<'binary'>): NodeId {
    const { operator, left, right } = node;
    const mirrored = operator.replace(/[<>]/, (sign) => (sign === '<' ? '>' : '<')) as typeof operator;
    for (const [side, other, relation] of [[left, right, operator] as const, [right, left, mirrored] as const]) {
      if (side.kind !== 'convert' || side.type.kind !== 'real' || side.type.isShort || acts(node)) continue;
      const { type } = side.operand;
      const real = type.kind === 'integral' ? this.constantOf(other) : undefined;
      if (type.kind === 'integral' && typeof real === 'number' && Math.abs(real) < Number.MAX_SAFE_INTEGER)
        return realComparison(this.#builder, relation, this.vector(side.operand), type, real);
    }
    return this.#folded(node);
  }

  /** A chain of them is taken as a list, since it may be thousands long. */
  #conditional(first: Of<'conditional'>): NodeId[] {
    const builder = this.#builder;
    const tests: NodeId[] = [];
    const arms: NodeId[][] = [];
    let rest: Expression = first;
    let last: NodeId[] | undefined;
    const isPlain = !acts(first);
    while (!last && rest.kind === 'conditional') {
      const { whenTrue, whenFalse }: Of<'conditional'> = rest;
      const test = this.condition(rest.test);
      const decided = builder.valueOf(test);
      rest = decided ? whenTrue : whenFalse;
      if (decided !== undefined) continue;
      tests.push(test);
      if (isPlain) arms.push(this.vectors(whenTrue));
      else
        this.#flow.choose([{ test, run: () => void arms.push(this.vectors(whenTrue)) }], () => {
          last = this.vectors(whenFalse);
        });
    }
    const column = (leaf: number): NodeId[] => arms.map((values) => values[leaf]);
    return (last ?? this.vectors(rest)).map((otherwise, leaf) => firstOf(builder, tests, column(leaf), otherwise));
  }

  #call({ routine, args, at, isVirtual }: Of<'call'>): NodeId[] {
    const { references } = this;
    if (isVirtual) throw new NotStatic(at, 'an object');
    if (this.#depth === DEEPEST_CALL) throw new NotStatic(at, 'a recursion with no constant bound');
    const given = args.map(({ value }) =>
      value?.kind === 'reference' ? references.placeOf(value.target) : value && this.vectors(value),
    );
    const caller = { frame: references.frame, routine: references.routine };
    const frame: Frame = new Map();
    Object.assign(references, { frame, routine: routine.scope });
    for (const [index, formal] of routine.formals.entries()) {
      const actual = given[index];
      if (actual && !Array.isArray(actual)) frame.set(formal, actual);
      else references.declare(formal, actual);
    }
    this.#depth++;
    this.#flow.within('return', () => this.#run(routine.body));
    this.#depth--;
    const last = (variable: Variable): NodeId[] =>
      this.vectors({ kind: 'variable', type: variable.type, at, variable });
    const result = routine.result ? last(routine.result) : [];
    const outputs = args.map(({ copyOut }, index) => copyOut && last(routine.formals[index]));
    for (const local of frame.values()) this.forget(local);
    Object.assign(references, caller);
    for (const [index, { copyOut }] of args.entries()) {
      if (!copyOut) continue;
      references.declare(copyOut.from, outputs[index]);
      this.vectors(copyOut.assignment);
    }
    return result;
  }

  forget(local: Local | Place): void {
    if ('holders' in local) for (const holder of local.holders) this.#flow.forget(holder);
  }
}
