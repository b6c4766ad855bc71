/** The bins of one coverpoint of one instance (19.5). */
import { progress } from '../../../compiler/assertions/progress.ts';
import * as T from '../../../compiler/assertions/terms.ts';
import type { BinsPlan, PlannedTransitionStep, PointPlan } from '../../../compiler/cover/plan.ts';
import type { Value } from '../../../compiler/values/value.ts';
import { known, toInteger, truthOf, type Vector } from '../../../compiler/values/vector.ts';
import {
  has,
  isEmptiedBy,
  type Operands,
  overlaps,
  part,
  rangeOf,
  sizeOf,
  type ValueSet,
  valueSet,
  valuesIn,
} from './value-sets.ts';

export interface CoverpointBin {
  readonly name: string;
  /** Missing for an automatic one. */
  readonly plan?: BinsPlan;
  /** An `other` is a default bin, which is listed and does not count. */
  readonly role: BinsPlan['role'] | 'other';
  hits: number;
}

export interface PointBin extends CoverpointBin {
  /** For transitions, the values that they end with. */
  readonly values: ValueSet;
  readonly transition?: Transition;
}

const MOST_REMEMBERED = 4096;

export const passes = (guard: number | undefined, args: readonly Value[], operands: Operands): boolean =>
  guard === undefined || truthOf(operands.call(guard, ...args) as Vector) === 1;

/** Transitions are sequences whose ticks are samples (19.5.2). */
class Transition {
  readonly #whole: T.Term;
  readonly #sets: readonly ValueSet[];
  #rest = T.NEVER;

  constructor(whole: T.Term, sets: readonly ValueSet[]) {
    this.#whole = whole;
    this.#sets = sets;
  }

  /** Equal for transitions that are written alike. */
  get key(): string {
    return this.#whole.key + this.#sets.map((set) => set.map(({ low, high }) => `${low}:${high}`)).join(' ');
  }

  get isUnderWay(): boolean {
    return this.#rest !== T.NEVER;
  }

  /** Whether one ends with this sample. */
  advance(value: bigint | undefined): boolean {
    const { rest, hasMatched } = progress(T.each(T.either([this.#whole, this.#rest])), [], {
      holds: (set) => value !== undefined && has(this.#sets[set], value),
      ticks: () => true,
      perform: (_, locals) => locals,
    });
    this.#rest = rest.parts[0] ?? T.NEVER;
    return hasMatched;
  }
}

/** `auto_bin_max` and `distribute_first`. */
interface PointOptions {
  readonly mostAutomatic: number;
  readonly distributesFirst: boolean;
}

export class Coverpoint {
  readonly plan: PointPlan;
  readonly bins: readonly PointBin[];
  readonly #operands: Operands;
  readonly #transitions: readonly PointBin[];
  readonly #defaults: readonly PointBin[];
  readonly #binsByValue = new Map<Value, readonly PointBin[]>();
  #hasSampled = false;

  constructor(plan: PointPlan, { mostAutomatic, distributesFirst }: PointOptions, operands: Operands) {
    this.plan = plan;
    this.#operands = operands;
    const own = plan.bins.flatMap((bins) => this.#binsOf(bins, distributesFirst));
    const all = plan.bins.some(({ role }) => role === 'goal') ? own : [...this.#automatic(mostAutomatic), ...own];
    const removed = all.filter(({ role }) => role === 'ignored' || role === 'illegal');
    const values = removed.flatMap((bin) => (bin.transition || bin.plan?.iff !== undefined ? [] : bin.values));
    const isEmpty = ({ transition, values: set }: PointBin): boolean =>
      transition ? removed.some((other) => other.transition?.key === transition.key) : isEmptiedBy(set, values);
    this.bins = all.filter((bin) => bin.role !== 'goal' || !isEmpty(bin));
    this.#transitions = this.bins.filter(({ transition }) => transition);
    this.#defaults = this.bins.filter((bin) => bin.plan?.contents.kind === 'default');
  }

  /** The first two goals that have a value in common, or the same transitions. */
  get overlap(): readonly [PointBin, PointBin] | undefined {
    const goals = this.bins.filter(({ role, plan }) => plan && role === 'goal');
    const meet = (a: PointBin, b: PointBin): boolean =>
      a.transition || b.transition ? a.transition?.key === b.transition?.key : overlaps(a.values, b.values);
    for (const [at, bin] of goals.entries()) {
      const earlier = goals.find((other, position) => position < at && meet(other, bin));
      if (earlier) return [earlier, bin];
    }
    return undefined;
  }

  #spelt(value: bigint): string {
    const { type } = this.plan;
    return type.enumeration?.members.find((member) => toInteger(member.value, type) === value)?.name ?? `${value}`;
  }

  /** Makes the automatic bins (19.5.3). */
  #automatic(most: number): PointBin[] {
    const { type, at } = this.plan;
    const members = type.enumeration?.members.map(({ value }) => toInteger(value, type));
    if (!members && most < 1) this.#operands.fail(at, `auto_bin_max is ${most}, and must be 1 or more`);
    const sets = members?.map((value) => [{ low: value, high: value }]) ?? this.#shares([rangeOf(type)], most, at);
    return sets.map((values) => {
      const [{ low, high }] = values;
      return { name: `auto[${low === high ? this.#spelt(low) : `${low}:${high}`}]`, role: 'goal', hits: 0, values };
    });
  }

  /** Equal shares, of which the last takes what is left over. */
  #shares(set: ValueSet, most: number, at: PointPlan['at']): ValueSet[] {
    const total = sizeOf(set);
    const count = total < most ? Number(total) : most;
    this.#operands.limit(count, 'bins', at);
    const each = total / BigInt(count || 1);
    return Array.from({ length: count }, (_, index) =>
      part(set, each * BigInt(index), index === count - 1 ? total : each),
    );
  }

  #binsOf(plan: BinsPlan, distributesFirst: boolean): PointBin[] {
    const { name, role, size, contents, isWildcard, at } = plan;
    const [operands, { type }] = [this.#operands, this.plan];
    const bin = (suffix: string | undefined, values: ValueSet, transition?: Transition): PointBin => ({
      name: suffix === undefined ? name : `${name}[${suffix}]`,
      plan,
      role: contents.kind === 'default' && role === 'goal' ? 'other' : role,
      hits: 0,
      values,
      transition,
    });
    if (contents.kind === 'transitions') {
      const lists = contents.lists.map((steps) => steps.map((step) => this.#step(step, plan)));
      const made = size ? lists.flatMap((steps) => this.#spread(steps, plan)) : [{ suffix: undefined, lists }];
      return made.map(({ suffix, lists: own }) =>
        bin(
          suffix,
          own.flatMap((steps) => steps[steps.length - 1].set),
          transitionOf(own),
        ),
      );
    }
    if (contents.kind !== 'values') return [bin(undefined, [])];
    const singles = (values: readonly bigint[]): ValueSet => values.map((value) => ({ low: value, high: value }));
    const { filter } = contents;
    const filtered = (values: ValueSet): ValueSet =>
      filter === undefined
        ? values
        : singles(
            valuesIn(values, operands, at).filter((value) => passes(filter, [known(value, type.width)], operands)),
          );
    // 19.5.1.1: a `with` applies before the values are shared among the bins, unless the option says after.
    const filtersLast = distributesFirst && typeof size === 'number';
    let set = valueSet(contents.values, type, isWildcard, operands);
    if (size !== undefined && set.some(({ cared }) => cared !== undefined)) set = singles(valuesIn(set, operands, at));
    if (!filtersLast) set = filtered(set);
    if (size === undefined) return [bin(undefined, set)];
    if (size === 'each')
      return singles([...new Set(valuesIn(set, operands, at))]).map((span) => bin(this.#spelt(span.low), [span]));
    const count = operands.call(size) as number;
    if (count < 1) operands.fail(at, `${name} has ${count} bins, and must have 1 or more`);
    return this.#shares(set, count, at).map((values, index) =>
      bin(`${index}`, filtersLast ? filtered(values) : values),
    );
  }

  #step({ values, repetition }: PlannedTransitionStep, { isWildcard, at }: BinsPlan): Repeated {
    const operands = this.#operands;
    const [least, most] = repetition
      ? [repetition.least, repetition.most].map((each) => operands.call(each) as number)
      : [1, 1];
    if (least < 1 || most < least) operands.fail(at, 'a transition repeats 1 time or more, with the lower bound first');
    return {
      set: valueSet(values, this.plan.type, isWildcard, operands),
      operator: repetition?.operator ?? '*',
      least,
      most,
    };
  }

  /** Each run of single values that some steps stand for. */
  #spread(steps: readonly Repeated[], { at }: BinsPlan): { suffix: string; lists: Repeated[][] }[] {
    const operands = this.#operands;
    let runs: bigint[][] = [[]];
    for (const { set, operator, least, most } of steps) {
      if (operator !== '*') operands.fail(at, 'an array of bins cannot hold transitions that have no fixed length');
      const values = valuesIn(set, operands, at);
      const done: bigint[][] = [];
      for (let count = 1; count <= most; count++) {
        operands.limit(done.length + runs.length * values.length, 'bins', at);
        runs = runs.flatMap((run) => values.map((value) => [...run, value]));
        if (count >= least) for (const run of runs) done.push(run);
      }
      runs = done;
    }
    return runs.map((run) => ({
      suffix: run.map((value) => this.#spelt(value)).join('=>'),
      lists: [run.map((value) => ({ set: [{ low: value, high: value }], operator: '*', least: 1, most: 1 }))],
    }));
  }

  #holding(sampled: Vector): readonly PointBin[] {
    if (typeof sampled === 'object') return [];
    let found = this.#binsByValue.get(sampled);
    if (!found) {
      const value = toInteger(sampled, this.plan.type);
      found = this.bins.filter((bin) => !bin.transition && has(bin.values, value));
      if (this.#binsByValue.size < MOST_REMEMBERED) this.#binsByValue.set(sampled, found);
    }
    return found;
  }

  /** Gives the goals that the sample falls in. */
  sample(args: readonly Value[], owner: string): readonly PointBin[] {
    const operands = this.#operands;
    const { value: operand, iff, type, name } = this.plan;
    if (!passes(iff, args, operands)) return [];
    const sampled = operands.call(operand, ...args) as Vector;
    const held = this.#holding(sampled);
    const value = (): bigint | undefined => (typeof sampled === 'object' ? undefined : toInteger(sampled, type));
    const ended = this.#transitions.filter(({ transition }) => transition?.advance(value()));
    const isLeftOver = ({ plan }: PointBin): boolean =>
      plan?.contents.kind === 'default' && plan.contents.isSequence
        ? this.#hasSampled && ended.length === 0 && !this.#transitions.some(({ transition }) => transition?.isUnderWay)
        : held.length === 0;
    const hit: PointBin[] = [];
    for (const found of [held, ended, this.#defaults.filter(isLeftOver)]) {
      const counted = found.filter(({ plan }) => passes(plan?.iff, args, operands));
      const illegal = counted.find(({ role }) => role === 'illegal');
      if (illegal)
        operands.fail(
          illegal.plan?.at ?? this.plan.at,
          `${owner}.${name} is ${value() === undefined ? 'unknown' : this.#spelt(value() as bigint)}, which is in the illegal bin ${illegal.name}`,
        );
      if (counted.some(({ role }) => role === 'ignored')) continue;
      for (const bin of counted) {
        bin.hits++;
        if (bin.role === 'goal') hit.push(bin);
      }
    }
    this.#hasSampled = true;
    return hit;
  }
}

interface Repeated {
  readonly set: ValueSet;
  readonly operator: string;
  readonly least: number;
  readonly most: number;
}

function transitionOf(lists: readonly (readonly Repeated[])[]): Transition {
  const sets: ValueSet[] = [];
  const termOf = ({ set, operator, least, most }: Repeated): T.Term => {
    const index = sets.push(set) - 1;
    const [hit, gap] = [T.test(index, true, T.ANY), T.repeat(T.test(index, false, T.ANY), 0, T.UNBOUNDED)];
    const hits = T.repeat(operator === '*' ? hit : T.cat(gap, hit), least, most);
    return operator === '=' ? T.cat(hits, gap) : hits;
  };
  return new Transition(T.either(lists.map((steps) => steps.map(termOf).reduce(T.cat))), sets);
}
