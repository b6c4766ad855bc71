/**
 * Works out expressions from the values of a moment, and notes what each was made from. The operators are the
 * compiler's own. What cannot be worked out again has no value, and nor has anything that is made from it.
 */
import type { Expression, Position, Variable } from '../compiler/design/design.ts';
import { accessesOf, operandsOf, rootOf, targetsIn } from '../compiler/design/walk.ts';
import { itemAt } from '../compiler/values/array-methods.ts';
import { PURE_BUILTINS } from '../compiler/values/builtins.ts';
import { mergeArms, operate } from '../compiler/values/operators.ts';
import { convert, copyOf, defaultValue, toNumber, type Value } from '../compiler/values/value.ts';
import {
  insert,
  maskOf,
  slice,
  toKnown,
  truthOf,
  Unknown,
  type Vector,
  withoutX,
  zeroOf,
} from '../compiler/values/vector.ts';
import { type CodeRun, type Moment, type Past, Unknowable } from './past.ts';
import {
  bitsFrom,
  childrenOf,
  isLeaf,
  type LeafPlace,
  type Located,
  leafCountIn,
  leafOf,
  locate,
  maskIn,
  overlaps,
  staticPlaceOf,
  widthIn,
} from './places.ts';
import { type ExplainedDesign, isPure } from './subject.ts';
import type { ExpressionTrace, Write } from './trace.ts';

type Of<Kind> = Extract<Expression, { kind: Kind }>;
export type Occasion = Pick<Write, 'at' | 'isNonBlocking' | 'delay' | 'isDoubtful'>;

/** An array that is read or assigned whole is followed only up to this many leaves. */
const MOST_LEAVES = 4096;

export abstract class Evaluator {
  /** To static variables, in order. */
  readonly writes: Write[] = [];
  /** The leaves that were read as they were at the moment. */
  readonly inputs: LeafPlace[] = [];
  /** Whether all that it did follows from `inputs`. */
  isRepeatable = true;
  protected readonly subject: ExplainedDesign;
  protected guards: readonly ExpressionTrace[] = [];
  /** By variable and path, what has been assigned with `=` since the last assignment of the whole leaf. */
  protected readonly assigned = new Map<Variable, Map<string, readonly Write[]>>();
  readonly #past: Past;
  readonly #moment: Moment;
  readonly #locals: CodeRun['locals'];

  constructor(subject: ExplainedDesign, past: Past, { moment, locals }: CodeRun) {
    this.subject = subject;
    this.#past = past;
    this.#moment = moment;
    this.#locals = locals;
  }

  protected abstract call(node: Of<'call'>): ExpressionTrace;

  /** The value of an operand. In two states its z bits read as 0. */
  #level({ node, value }: ExpressionTrace): Value | undefined {
    return value instanceof Unknown && !this.subject.fourState ? toKnown(value, widthIn(node.type)) : value;
  }

  protected truth(trace: ExpressionTrace): ReturnType<typeof truthOf> | undefined {
    const level = this.#level(trace);
    return level === undefined ? undefined : truthOf(level as Vector);
  }

  /** NaN for an index with an x. The trace of one that has no value is left in `indices` for the caller to see. */
  #position({ index, scale, bias }: Position, indices: ExpressionTrace[]): number {
    if (!index) return bias;
    const trace = this.evaluate(index);
    const level = this.#level(trace);
    indices.push(trace);
    return level === undefined ? Number.NaN : bias + scale * toNumber(level, index.type);
  }

  evaluate(node: Expression): ExpressionTrace {
    const { fourState } = this.subject;
    const made = (
      operands: readonly ExpressionTrace[],
      work: (values: Value[]) => Value | undefined,
    ): ExpressionTrace => {
      const values = operands.map(({ value }) => value);
      return { node, operands, value: values.includes(undefined) ? undefined : work(values as Value[]) };
    };
    const all = (): ExpressionTrace[] => operandsOf(node).map((operand) => this.evaluate(operand));
    switch (node.kind) {
      case 'constant':
        return { node, operands: [], value: node.value };
      case 'variable':
      case 'slice':
      case 'element':
      case 'member':
      case 'entry':
        return this.#select(node);
      case 'conditional': {
        const test = this.evaluate(node.test);
        const truth = this.truth(test);
        if (typeof truth !== 'number') {
          const arms = [node.whenTrue, node.whenFalse].map((arm) => this.evaluate(arm));
          return made([test, ...arms], ([, a, b]) => mergeArms(a, b, node.type));
        }
        const arm = this.evaluate(truth ? node.whenTrue : node.whenFalse);
        return { node, operands: [test, arm], value: arm.value, items: arm.items };
      }
      case 'binary': {
        const left = this.evaluate(node.left);
        const decided = node.operator === '&&' ? 0 : node.operator === '||' ? 1 : undefined;
        if (decided !== undefined && this.truth(left) === decided) return { node, operands: [left], value: decided };
        return made([left, this.evaluate(node.right)], (values) => operate(node, values, fourState));
      }
      case 'unary':
      case 'concat':
      case 'replicate':
      case 'convert':
        return made(all(), (values) => operate(node, values, fourState));
      case 'choice': {
        const option = node.options[this.evaluate(node.handle).value as number];
        return option ? this.evaluate(option) : { node, operands: [], value: undefined };
      }
      case 'aggregate': {
        const items = all();
        return { ...made(items, (values) => values), items };
      }
      case 'assign': {
        const source = this.evaluate(node.value);
        this.store(node.target, source, { at: node.at });
        return source;
      }
      case 'let':
        this.define(node.variable, this.evaluate(node.value), node.at);
        return this.evaluate(node.body);
      case 'call':
        return this.call(node);
      case 'builtin': {
        const { unit } = node.scope.timescale;
        const time = Number(this.#moment.time) / 10 ** (unit + 12);
        this.isRepeatable &&= isPure(node) || node.type.kind === 'void';
        if (node.name === '$time') return made([], () => BigInt(Math.round(time)));
        if (!isPure(node) || node.args.some(({ kind }) => kind === 'reference' || kind === 'lambda')) break;
        const timeFormat = { unit, digits: 0, suffix: '', width: 20 };
        const run = PURE_BUILTINS[node.name](node, { fourState, timeFormat, warn() {} });
        return made(all(), (values) => run(...values.map(copyOf)));
      }
    }
    return this.opaque(node);
  }

  /** Traces a call that cannot be run again: its arguments are read, and all that it could assign becomes unknown. */
  protected opaque(node: Expression): ExpressionTrace {
    const readable = operandsOf(node).filter(({ kind }) => !['reference', 'lambda', 'scope', 'assign'].includes(kind));
    const source = { node, value: undefined, operands: readable.map((operand) => this.evaluate(operand)) };
    this.isRepeatable = false;
    for (const target of accessesOf([node], true).writes) this.#doubt(target, source, { at: node.at });
    return source;
  }

  /** Notes that a call may have assigned all or part of the target, whose value is therefore no longer known. */
  #doubt(target: Expression, source: ExpressionTrace, occasion: Occasion): void {
    const prefix = accessesOf([target]).reads.findLast((read) => rootOf(read) === rootOf(target));
    const place = prefix && staticPlaceOf(prefix);
    this.isRepeatable = false;
    if (place) this.#write(place, undefined, source, Number.NaN, [], { ...occasion, isDoubtful: true });
  }

  #select(node: Of<'variable' | 'slice' | 'element' | 'member' | 'entry'>): ExpressionTrace {
    const { fourState } = this.subject;
    const operands: ExpressionTrace[] = [];
    const found = locate(node, (position) => this.#position(position, operands));
    if (operands.some(({ value }) => value === undefined)) return { node, operands, value: undefined };
    if (found === 'outside') return { node, operands, value: defaultValue(node.type, fourState) };
    if (found && !found.isVague) {
      const whole = this.#read(node, found.place, operands);
      if (found.place.width === widthIn(node.type) || whole.value === undefined) return whole;
      const padded = slice(whole.value as Vector, found.place.width, -found.skipped, widthIn(node.type));
      return { node, operands: [whole], value: fourState ? padded : withoutX(padded, widthIn(node.type)) };
    }
    if (node.kind === 'variable') return this.opaque(node);
    const base = this.evaluate(node.base);
    const rest = [base];
    let at: Value | undefined;
    if (node.kind === 'entry') at = rest[rest.push(this.evaluate(node.key)) - 1].value;
    else
      at =
        node.kind === 'member' ? node.index : this.#position(node.kind === 'slice' ? node.offset : node.position, rest);
    if (rest.some(({ value }) => value === undefined)) return { node, operands: rest, value: undefined };
    const [whole, index] = [base.value as Value, at as Value];
    const value =
      node.kind === 'slice' ? operate(node, [whole, index], fourState) : itemAt(whole, index, node.type, fourState);
    return { node, operands: rest, value };
  }

  #read(node: Expression, place: LeafPlace, operands: readonly ExpressionTrace[] = []): ExpressionTrace {
    if (!isLeaf(place)) {
      if (leafCountIn(place.type) > MOST_LEAVES) return { node, operands, value: undefined };
      const items = childrenOf(place).map((child) => this.#read({ ...node, type: child.type }, child));
      const values = items.map(({ value }) => value);
      return { node, operands, items, value: values.includes(undefined) ? undefined : (values as Value[]) };
    }
    const own = this.assigned.get(place.variable);
    const doubts = [...(own?.get('*') ?? [])].filter((write) => overlaps(write.place, place));
    const writes = [...(own?.get(place.path.join()) ?? []).filter((write) => overlaps(write.place, place)), ...doubts];
    const covered = writes.reduce((mask, write) => mask | maskIn(write.place), 0n);
    const leaf = leafOf(place);
    let whole = (maskIn(place) & ~covered) === 0n ? zeroOf(leaf.width) : this.#outside(place, own !== undefined);
    for (const { place: part, value } of writes) {
      if (value === undefined || part.width === leaf.width) whole = value;
      else if (whole !== undefined) whole = insert(whole as Vector, leaf.width, part.low, value as Vector, part.width);
    }
    let value = whole === undefined ? undefined : bitsFrom(whole, leaf, place);
    if (value instanceof Unknown && node.type.kind === 'integral' && !node.type.fourState)
      value = toKnown(value, place.width);
    return { node, operands, value, reading: { place, moment: this.#moment, value, writes } };
  }

  #outside(place: LeafPlace, isDeclaredHere: boolean): Value | undefined {
    const { variable, path, type } = place;
    if (variable.storage === 'static') {
      this.inputs.push(place);
      return this.#past.read(leafOf(place), this.#moment);
    }
    const given = this.#locals?.get(variable);
    if (given === undefined && isDeclaredHere) return defaultValue(type, this.subject.fourState);
    this.isRepeatable = false;
    return path.reduce((value: Value | undefined, at) => (value as Value[] | undefined)?.[at], given);
  }

  /** Gives a variable a value, as a call does its argument. */
  protected define(variable: Variable, source: ExpressionTrace, at: Occasion['at']): void {
    this.store({ kind: 'variable', type: variable.type, at, variable }, source, { at });
  }

  protected store(
    target: Expression,
    source: ExpressionTrace,
    occasion: Occasion,
    value = source.value,
    from = 0,
  ): void {
    if (target.kind === 'concat') {
      let low = widthIn(target.type);
      for (const part of target.parts) {
        const width = widthIn(part.type);
        low -= width;
        const bits = value === undefined ? value : slice(value as Vector, widthIn(target.type), low, width);
        this.store(part, source, occasion, bits === undefined ? bits : convert(bits, part.type, part.type), from + low);
      }
      return;
    }
    if (target.kind === 'aggregate') {
      for (const [at, item] of target.items.entries()) this.store(item, itemOf(source, at), occasion);
      return;
    }
    if (target.kind === 'choice') {
      const option = target.options[this.evaluate(target.handle).value as number];
      if (option) this.store(option, source, occasion, value, from);
      else for (const each of targetsIn(target)) this.#doubt(each, source, occasion);
      return;
    }
    const indices: ExpressionTrace[] = [];
    const found = locate(target, (position) => this.#position(position, indices));
    if (indices.some((index) => index.value === undefined))
      throw new Unknowable(`the index on line ${occasion.at.line} cannot be worked out again`);
    this.sawIndices(indices);
    if (found && found !== 'outside') this.#assign(found, widthIn(target.type), value, source, from, indices, occasion);
  }

  protected abstract sawIndices(indices: readonly ExpressionTrace[]): void;

  #assign(
    { place, skipped, isVague }: Located,
    width: number,
    value: Value | undefined,
    source: ExpressionTrace,
    from: number,
    indices: readonly ExpressionTrace[],
    occasion: Occasion,
  ): void {
    if (isVague || leafCountIn(place.type) > MOST_LEAVES)
      this.#write(place, undefined, source, Number.NaN, indices, { ...occasion, isDoubtful: isVague });
    else if (isLeaf(place)) {
      const isClipped = value !== undefined && place.width !== width;
      let bits = isClipped ? slice(value as Vector, width, skipped, place.width) : value;
      if (bits instanceof Unknown && !this.subject.fourState) bits = withoutX(bits, place.width);
      this.#write(place, bits, source, from + skipped, indices, occasion);
    } else {
      for (const [at, child] of childrenOf(place).entries()) {
        const item = itemOf(source, at);
        const start = source.items || source.node.kind === 'constant' ? from : Number.NaN;
        this.#assign({ place: child, skipped: 0 }, child.width, item.value, item, start, indices, occasion);
      }
    }
  }

  #write(
    place: LeafPlace,
    value: Value | undefined,
    source: ExpressionTrace,
    from: number,
    indices: readonly ExpressionTrace[],
    occasion: Occasion,
  ): void {
    const write = { place, value, source, from, indices, guards: this.guards, moment: this.#moment, ...occasion };
    if (place.variable.storage === 'static') this.writes.push(write);
    if (occasion.isNonBlocking) return;
    const own = this.assigned.get(place.variable) ?? new Map<string, readonly Write[]>();
    const key = isLeaf(place) ? place.path.join() : '*';
    const isWhole = key !== '*' && (place.width === 0 || maskIn(place) === maskOf(widthIn(place.type)));
    this.assigned.set(place.variable, own.set(key, [...((isWhole ? undefined : own.get(key)) ?? []), write]));
  }
}

const itemOf = (whole: ExpressionTrace, at: number): ExpressionTrace =>
  whole.items?.[at] ?? { ...whole, value: (whole.value as Value[] | undefined)?.[at] };
