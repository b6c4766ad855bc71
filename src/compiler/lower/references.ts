/** Finds the place that a variable, or a select of one, names. Its indices are worked out once, here. */
import type { NodeId } from '../../netlist/netlist.ts';
import type { Expression, Position, Scope, Variable } from '../design/design.ts';
import { describeType, type FixedArray, type Integral, type Structure, sizeOf, type Type } from '../design/types.ts';
import { baseOf } from '../design/walk.ts';
import { defaultValue, type Value } from '../values/value.ts';
import type { Vector } from '../values/vector.ts';
import { whole } from './bits.ts';
import type { Context } from './context.ts';
import type { Draft } from './draft.ts';
import { type Index, indexOf } from './indices.ts';
import { constantNode } from './nodes.ts';
import type { Local, Place, Source } from './places.ts';
import { NotStatic } from './reasons.ts';
import { hasMemberDefaults, vectorAt, vectorCount } from './storage.ts';
import { isTabled, NUMBER_BITS, Tables } from './tables.ts';

export interface ValueLowering {
  vector(node: Expression): NodeId;
  /** Every vector of a value, from the left. */
  vectors(node: Expression): NodeId[];
}

/** The variables of one call. A `ref` argument is the place that it was given. */
export type Frame = Map<Variable, Local | Place>;

const flattened = new WeakMap<Value[], Vector[]>();

function vectorsOfConstant(value: Value[]): Vector[] {
  if (!flattened.has(value)) flattened.set(value, (value as unknown[]).flat(Number.MAX_SAFE_INTEGER) as Vector[]);
  return flattened.get(value) as Vector[];
}

const widthIn = (type: Type): number => (type.kind === 'integral' ? type.width : isTabled(type) ? NUMBER_BITS : 0);

const leavesOf =
  (values: readonly NodeId[]) =>
  (leaf: number): NodeId =>
    values[leaf];

const wholeOf = (source: Source, type: Type): Place => ({
  source,
  leaf: 0,
  choices: [],
  low: 0,
  width: widthIn(type),
  selects: [],
});

export class References {
  frame: Frame = new Map();
  /** The routine whose call this is, if any. */
  routine: Scope | undefined;
  /** Only synthesis has them: a simulation leaves such values to processes, where a testbench can see them. */
  readonly tables: Tables | undefined;
  /** The static variables that are tabled. They are no state, so each block has its own. */
  readonly #tabled = new Map<Variable, Local>();
  readonly #draft: Draft;
  readonly #context: Context;
  readonly #evaluator: ValueLowering;

  constructor(draft: Draft, context: Context, evaluator: ValueLowering) {
    this.#draft = draft;
    this.#context = context;
    this.#evaluator = evaluator;
    this.tables = context.options.synthesis && new Tables(draft, context, evaluator);
  }

  /** Makes a variable afresh, with these values or with its default. */
  declare(variable: Variable, values?: readonly NodeId[]): Local {
    const { builder } = this.#draft;
    const { type, at, storage } = variable;
    const isNumber = this.tables && isTabled(type);
    if (Number.isNaN(vectorCount(type)) && !isNumber)
      throw new NotStatic(at, `a variable of type ${describeType(type)}`);
    const hasDefaults = !values && !isNumber && hasMemberDefaults(type);
    const initial = hasDefaults
      ? this.#computed({ kind: 'constant', type, at, value: defaultValue(type, false) })
      : (leaf: number) => builder.constant(isNumber ? NUMBER_BITS : vectorAt(type, leaf).type.width, 0n);
    const start = (leaf: number) =>
      values ? whole(values[leaf], 'all') : whole(initial(leaf), storage === 'static' ? 'none' : 'all');
    const local: Local = { kind: 'local', variable, holders: [], start };
    this.frame.set(variable, local);
    return local;
  }

  placeOf(node: Expression): Place {
    if (this.tables && isTabled((baseOf(node) ?? node).type) && node.kind !== 'variable')
      return wholeOf({ kind: 'value', at: leavesOf(this.tables.operate(node)) }, node.type);
    switch (node.kind) {
      case 'variable':
        return this.#variable(node);
      case 'slice':
        return this.#slice(node);
      case 'element':
        return this.#element(this.#arrayAt(node.base), node.base.type as FixedArray, this.#position(node.position));
      case 'member': {
        const before = (node.base.type as Structure).members.slice(0, node.index);
        const base = this.placeOf(node.base);
        const leaf = before.reduce((sum, { type }) => sum + vectorCount(type), base.leaf);
        return { ...base, leaf, width: widthIn(node.type) };
      }
      default:
        return wholeOf({ kind: 'value', at: this.#computed(node) }, node.type);
    }
  }

  /** The place of each vector in it, from the left. */
  placesIn(node: Expression): Place[] {
    if (node.type.kind === 'integral' || (this.tables && isTabled(node.type))) return [this.placeOf(node)];
    if (node.kind !== 'subarray' || (this.tables && isTabled(node.base.type)))
      return vectorsAt(this.placeOf(node), node.type);
    const [base, first] = [this.#arrayAt(node.base), this.#position(node.position)];
    const { range, element } = node.type as FixedArray;
    return Array.from({ length: sizeOf(range) }, (_, at) => {
      const position = typeof first === 'number' ? first + at : { ...first, bias: first.bias + at };
      return vectorsAt(this.#element(base, node.base.type as FixedArray, position), element);
    }).flat();
  }

  #computed(node: Expression): (leaf: number) => NodeId {
    if (node.kind !== 'constant' || !Array.isArray(node.value)) return leavesOf(this.#evaluator.vectors(node));
    if (Number.isNaN(vectorCount(node.type))) throw new NotStatic(node.at, describeType(node.type));
    const values = vectorsOfConstant(node.value);
    return (leaf) => constantNode(this.#draft.builder, values[leaf], vectorAt(node.type, leaf).type.width);
  }

  #variable({ variable, at }: Extract<Expression, { kind: 'variable' }>): Place {
    const { storage } = this.#context;
    const slot = storage.slotOf(variable);
    if (slot) return wholeOf({ kind: 'static', slot }, variable.type);
    if (!storage.isLocal(variable) && this.tables && isTabled(variable.type)) {
      const start = whole(this.tables.startOf(variable, at), 'all');
      if (!this.#tabled.has(variable))
        this.#tabled.set(variable, { kind: 'local', variable, holders: [], start: () => start });
      return wholeOf(this.#tabled.get(variable) as Local, variable.type);
    }
    if (!storage.isLocal(variable)) throw new NotStatic(at, `a variable of type ${describeType(variable.type)}`);
    const known = this.frame.get(variable) ?? this.#firstUse(variable, at);
    return 'source' in known ? known : wholeOf(known, variable.type);
  }

  #firstUse(variable: Variable, at: Expression['at']): Local {
    let scope: Scope | undefined = variable.scope;
    while (scope?.kind === 'block') scope = scope.parent;
    if (variable.storage === 'static' && scope !== this.routine)
      throw new NotStatic(at, 'a use of a variable of a task or a function from outside it');
    return this.declare(variable);
  }

  #arrayAt(base: Expression): Place {
    if (base.type.kind !== 'array') throw new NotStatic(base.at, `an element of ${describeType(base.type)}`);
    return this.placeOf(base);
  }

  #element(base: Place, { range, element }: FixedArray, position: Index | number): Place {
    const [size, stride, width] = [sizeOf(range), vectorCount(element), widthIn(element)];
    if (typeof position !== 'number')
      return { ...base, width, choices: [...base.choices, { index: position, size, stride }] };
    return { ...base, width, leaf: position >= 0 && position < size ? base.leaf + position * stride : Number.NaN };
  }

  #slice(node: Extract<Expression, { kind: 'slice' }>): Place {
    const base = this.placeOf(node.base);
    const offset = this.#position(node.offset);
    const [width, from] = [widthIn(node.type), widthIn(node.base.type)];
    const isPlain = typeof offset === 'number' && offset >= 0 && offset + width <= from && base.selects.length === 0;
    return isPlain
      ? { ...base, low: base.low + offset, width }
      : { ...base, selects: [...base.selects, { offset, width, from }] };
  }

  #position(position: Position): Index | number {
    const { index, scale, bias } = position;
    if (!index) return bias;
    const { builder, ranges } = this.#draft;
    const { width, signed } = index.type as Integral;
    const node = this.#evaluator.vector(index);
    const value = builder.valueOf(node);
    if (value === undefined) return indexOf(builder, ranges, node, signed, position);
    return bias + scale * Number(signed ? BigInt.asIntN(width, value) : value);
  }
}

const vectorsAt = (place: Place, type: Type): Place[] =>
  Array.from({ length: vectorCount(type) }, (_, at) => ({
    ...place,
    leaf: place.leaf + at,
    width: vectorAt(type, at).type.width,
  }));
