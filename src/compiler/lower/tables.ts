/**
 * For synthesis: strings, reals, arrays of no fixed size, and structures that hold them.
 *
 * A circuit cannot work these out, but it can choose among constants. So such a value is one vector, a tree of
 * multiplexers whose leaves are numbers in a table of constants. An operation on it is done to each leaf, now.
 */
import type { NodeId } from '../../netlist/netlist.ts';
import type { Expression, Position, Variable } from '../design/design.ts';
import { withOperands } from '../design/rewrite.ts';
import { describeType, type Integral, isHandle, type Type } from '../design/types.ts';
import { operandsOf } from '../design/walk.ts';
import type { Token } from '../sources/tokens.ts';
import { Interpreter, NotConstant } from '../values/interpreter.ts';
import { Dictionary, defaultValue, type Value } from '../values/value.ts';
import { known, onesOf, type Vector } from '../values/vector.ts';
import type { Context } from './context.ts';
import type { Draft } from './draft.ts';
import { candidatesOf, indexOf } from './indices.ts';
import { constantNode, firstOf } from './nodes.ts';
import { NotStatic } from './reasons.ts';
import type { ValueLowering } from './references.ts';
import { vectorAt, vectorCount } from './storage.ts';

export const NUMBER_BITS = 32;
/** For one block or driver. A sum of reals under conditions doubles its leaves with each term. */
const MOST_EVALUATIONS = 65_536;

export const isTabled = (type: Type): boolean =>
  type.kind !== 'void' && !isHandle(type) && Number.isNaN(vectorCount(type));

/** What an operation gives for each value of its last operand, if few of those matter. `before` are the other operands. */
function resultsByKey(node: Expression, [before]: readonly Value[]): Dictionary | undefined {
  if (node.kind === 'entry') return before as Dictionary;
  if (node.kind !== 'builtin') return undefined;
  if (node.name === 'array.exists') return new Dictionary(Array.from((before as Dictionary).keys(), (key) => [key, 1]));
  const enumeration = node.name === 'enum.name' ? (node.args[0].type as Integral).enumeration : undefined;
  return enumeration && new Dictionary(enumeration.members.map(({ value, name }) => [value, name]));
}

export class Tables {
  readonly #draft: Draft;
  readonly #context: Context;
  readonly #evaluator: ValueLowering;
  /** Number 0 is the default of any type. What has no value is an obstacle only if logic comes to need it. */
  readonly #entries: (Value | NotStatic)[] = [null];
  #evaluations = 0;

  constructor(draft: Draft, context: Context, evaluator: ValueLowering) {
    this.#draft = draft;
    this.#context = context;
    this.#evaluator = evaluator;
  }

  numberOf(entry: Value | NotStatic): NodeId {
    return this.#draft.builder.constant(NUMBER_BITS, BigInt(this.#entries.push(entry) - 1));
  }

  /** What a static variable holds as a block begins, which is known if only `initial` code assigns it. */
  startOf(variable: Variable, at: Token): NodeId {
    const { survey, powerUp } = this.#context;
    const { type } = variable;
    const { clocked, continuously } = survey.writersOf(variable);
    const varies = clocked.size > 0 || continuously;
    return this.numberOf(
      varies
        ? new NotStatic(at, `a variable of type ${describeType(type)} that changes`)
        : (powerUp.get(variable) ?? defaultValue(type, false)),
    );
  }

  constantOf(node: Expression): Value | undefined {
    const number = this.#draft.builder.valueOf(this.#evaluator.vectors(node)[0]);
    const isKnown = number !== undefined && !(this.#entries[Number(number)] instanceof NotStatic);
    return isKnown ? this.#entry(number, node.type) : undefined;
  }

  /** The vectors of a select, an operator or a pure builtin whose operand or result is tabled. */
  operate(node: Expression): NodeId[] {
    if (node.kind === 'constant') return [this.numberOf(node.value)];
    if (node.kind === 'builtin' && node.name === 'string.getc') {
      const [base, index] = node.args;
      return this.operate({ ...node, kind: 'element', base, position: { index, scale: 1, bias: 0 } });
    }
    if (node.kind === 'builtin' && node.args.some(({ kind }) => kind === 'reference' || kind === 'lambda'))
      throw new NotStatic(node.at, node.name);
    const operands = operandsOf(node);
    const vectors = operands.map((operand) => this.#evaluator.vectors(operand));
    const given = (values: readonly Value[]): NodeId[] => {
      const [operand, ids] = [operands[values.length], vectors[values.length]];
      if (!operand) return this.#evaluate(node, values);
      if (isTabled(operand.type)) return this.#atLeaves(ids[0], operand.type, (value) => given([...values, value]));
      const value = this.#fixedValue(ids, operand.type);
      if (value !== undefined) return given([...values, value]);
      if (node.kind === 'element' && values.length === 1) return this.#element(node, values[0], ids[0], node.position);
      const keyed = resultsByKey(node, values);
      if (keyed) return this.#lookUp(node, keyed, ids[0]);
      const type = [node, ...operands].find((each) => isTabled(each.type))?.type ?? node.type;
      throw new NotStatic(
        node.at,
        node.kind === 'builtin' ? node.name : `logic on a value of type ${describeType(type)}`,
      );
    };
    try {
      return given([]);
    } catch (error) {
      // The name of a state, kept for the waveform, is no fault.
      if (error instanceof NotStatic && isTabled(node.type)) return [this.numberOf(error)];
      throw error;
    }
  }

  #entry(number: bigint, type: Type): Value {
    const entry = number === 0n ? defaultValue(type, false) : this.#entries[Number(number)];
    if (entry instanceof NotStatic) throw entry;
    return entry;
  }

  /** The same tree, with the vectors that `use` makes of each leaf. */
  #atLeaves(root: NodeId, type: Type, use: (value: Value) => NodeId[]): NodeId[] {
    const { builder } = this.#draft;
    const done = new Map<NodeId, NodeId[]>();
    const visit = (id: NodeId): NodeId[] => {
      if (!done.has(id)) {
        const { op, args, value } = builder.nodes[id];
        const [these, those] = op === 'mux' ? args.slice(1).map(visit) : [use(this.#entry(value, type))];
        done.set(id, those ? these.map((each, at) => builder.mux(args[0], each, those[at])) : these);
      }
      return done.get(id) as NodeId[];
    };
    return visit(root);
  }

  /** The value of some vectors, if they are all constant. */
  #fixedValue(ids: readonly NodeId[], type: Type): Value | undefined {
    const bits = ids.map((id) => this.#draft.builder.valueOf(id));
    if (bits.includes(undefined)) return undefined;
    let next = 0;
    const filled = (shape: Value): Value =>
      Array.isArray(shape) ? shape.map(filled) : known(bits[next] as bigint, vectorAt(type, next++).type.width);
    return filled(defaultValue(type, false));
  }

  #vectorsOf(value: Value, type: Type): NodeId[] {
    if (isTabled(type)) return [this.numberOf(value)];
    const vectors = ([value] as unknown[]).flat(Number.MAX_SAFE_INTEGER) as Vector[];
    return vectors.map((each, leaf) => constantNode(this.#draft.builder, each, vectorAt(type, leaf).type.width));
  }

  #evaluate(node: Expression, values: readonly Value[]): NodeId[] {
    if (++this.#evaluations > MOST_EVALUATIONS) throw new NotStatic(node.at, 'a choice among so many constants');
    const operands = operandsOf(node);
    const fixed = withOperands(node, (operand) => {
      const { type, at } = operand;
      return operand.kind === 'constant'
        ? operand
        : { kind: 'constant', type, at, value: values[operands.indexOf(operand)] };
    });
    try {
      return this.#vectorsOf(new Interpreter(this.#context.builtins, false).kept(fixed), node.type);
    } catch (error) {
      throw error instanceof NotConstant ? new NotStatic(error.at, error.what) : error;
    }
  }

  /** An index outside gives the default (6.16, 7.4.6). */
  #element({ type }: Expression, whole: Value, index: NodeId, position: Position): NodeId[] {
    const { builder, ranges } = this.#draft;
    const items = typeof whole === 'string' ? Array.from(whole, (each) => each.charCodeAt(0)) : (whole as Value[]);
    if (items.length === 0) return this.#vectorsOf(defaultValue(type, false), type);
    const { signed } = (position.index as Expression).type as Integral;
    const candidates = candidatesOf(builder, indexOf(builder, ranges, index, signed, position), items.length);
    const cases = candidates.map(({ test, position }) => [test, items[position]] as const);
    return this.#chosen(cases, defaultValue(type, false), type);
  }

  #lookUp({ type }: Expression, entries: Dictionary, key: NodeId): NodeId[] {
    const { builder } = this.#draft;
    const isAt = (at: Value): NodeId => builder.eq(key, builder.constant(builder.width(key), onesOf(at as Vector)));
    const cases = Array.from(entries, ([at, item]) => [isAt(at), item] as const);
    return this.#chosen(cases, entries.fallback ?? defaultValue(type, false), type);
  }

  #chosen(cases: readonly (readonly [test: NodeId, value: Value])[], otherwise: Value, type: Type): NodeId[] {
    const tests = cases.map(([test]) => test);
    const rows = cases.map(([, value]) => this.#vectorsOf(value, type));
    const column = (leaf: number): NodeId[] => rows.map((row) => row[leaf]);
    return this.#vectorsOf(otherwise, type).map((last, leaf) =>
      firstOf(this.#draft.builder, tests, column(leaf), last),
    );
  }
}
