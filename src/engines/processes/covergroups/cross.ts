/** The bins of one cross of one instance (19.6). */
import type { CrossPlan, Selector } from '../../../compiler/cover/plan.ts';
import type { Value } from '../../../compiler/values/value.ts';
import { known } from '../../../compiler/values/vector.ts';
import { type Coverpoint, type CoverpointBin, type PointBin, passes } from './coverpoint.ts';
import { type Operands, overlaps, valueSet, valuesIn } from './value-sets.ts';

type Tuple = readonly PointBin[];

const product = <Item>(lists: readonly (readonly Item[])[]): Item[][] =>
  lists.reduce((tuples: Item[][], list) => tuples.flatMap((tuple) => list.map((item) => [...tuple, item])), [[]]);

export class Cross {
  readonly plan: CrossPlan;
  readonly bins: readonly CoverpointBin[];
  readonly #points: readonly Coverpoint[];
  readonly #operands: Operands;
  /** A tuple of bins is numbered by the sum of their offsets. This has the offsets of each coverpoint's bins. */
  readonly #offsets: readonly ReadonlyMap<PointBin, number>[];
  readonly #byTuple: readonly (readonly CoverpointBin[])[];

  constructor(plan: CrossPlan, all: readonly Coverpoint[], keepsAutomatic: boolean, operands: Operands) {
    this.plan = plan;
    this.#points = plan.members.map((member) => all[member]);
    this.#operands = operands;
    const goals = this.#points.map(({ bins }) => bins.filter(({ role }) => role === 'goal'));
    const countFrom = (first: number): number => goals.slice(first).reduce((count, { length }) => count * length, 1);
    operands.limit(countFrom(0), 'bins', plan.at);
    this.#offsets = goals.map((bins, member) => new Map(bins.map((bin, at) => [bin, at * countFrom(member + 1)])));
    const own = plan.bins.map((bins) => ({
      bin: { name: bins.name, plan: bins, role: bins.role, hits: 0 },
      selects: this.#test((bins.contents as { selector: Selector }).selector),
    }));
    const isAutomatic = keepsAutomatic || !own.some(({ bin }) => bin.role === 'goal');
    this.#byTuple = product(goals).map((tuple): CoverpointBin[] => {
      const found = own.filter(({ selects }) => selects(tuple)).map(({ bin }) => bin);
      const removed = found.filter(({ role, plan: bins }) => role !== 'goal' && bins.iff === undefined);
      if (removed.length > 0) return found.filter(({ role }) => role !== 'goal');
      const needsOne = isAutomatic && !found.some(({ role }) => role === 'goal');
      return needsOne ? [...found, { name: `<${tuple.map(({ name }) => name)}>`, role: 'goal', hits: 0 }] : found;
    });
    const reached = new Set(this.#byTuple.flat());
    this.bins = [...new Set([...own.map(({ bin }) => bin).filter((bin) => reached.has(bin)), ...reached])];
  }

  #test(selector: Selector): (tuple: Tuple) => boolean {
    const operands = this.#operands;
    switch (selector.kind) {
      case 'all':
        return () => true;
      case 'binsof': {
        const { member, bin, values } = selector;
        const set = values && valueSet(values, this.#points[member].plan.type, false, operands);
        return (tuple) =>
          (bin === undefined || (tuple[member].plan?.name ?? 'auto') === bin) &&
          (!set || overlaps(tuple[member].values, set));
      }
      case 'with': {
        const { operand, test, matches } = selector;
        const isCandidate = this.#test(operand);
        const least = matches === 'one' ? 1 : matches === undefined ? undefined : (operands.call(matches) as number);
        return (tuple) => {
          if (!isCandidate(tuple)) return false;
          const { at } = this.plan;
          const lists = tuple.map(({ values }, member) =>
            valuesIn(values, operands, at).map((value) => known(value, this.#points[member].plan.type.width)),
          );
          operands.limit(
            lists.reduce((count, { length }) => count * length, 1),
            'values to go through',
            at,
          );
          const all = product(lists);
          return all.filter((values) => passes(test, values, operands)).length >= (least ?? all.length);
        };
      }
      default: {
        const tests = selector.operands.map((operand) => this.#test(operand));
        if (selector.kind === '!') return (tuple) => !tests[0](tuple);
        return (tuple) => tests[selector.kind === '&&' ? 'every' : 'some']((test) => test(tuple));
      }
    }
  }

  /** `hit` holds the goals of each coverpoint that this sample has fallen in. */
  sample(hit: readonly Tuple[], args: readonly Value[], owner: string): void {
    const { members, iff, name, at } = this.plan;
    const operands = this.#operands;
    if (!passes(iff, args, operands)) return;
    const counted = new Set<CoverpointBin>();
    for (const tuple of product(members.map((member) => hit[member]))) {
      const number = tuple.reduce((sum, bin, member) => sum + (this.#offsets[member].get(bin) as number), 0);
      const found = this.#byTuple[number].filter(({ plan }) => passes(plan?.iff, args, operands));
      const illegal = found.find(({ role }) => role === 'illegal');
      if (illegal)
        operands.fail(
          illegal.plan?.at ?? at,
          `${owner}.${name} is <${tuple.map((bin) => bin.name)}>, which is in the illegal bin ${illegal.name}`,
        );
      if (!found.some(({ role }) => role === 'ignored')) for (const bin of found) counted.add(bin);
    }
    for (const bin of counted) bin.hits++;
  }
}
