/** The instances of covergroups, their methods (19.8) and their percentages (19.11). */
import { type CovergroupCall, OPTIONS, TYPE_OPTIONS } from '../../../compiler/cover/plan.ts';
import { type BuiltinTable, implement, type Lambda } from '../../../compiler/values/builtin-table.ts';
import { decoded } from '../../../compiler/values/format.ts';
import type { ClassObject, Value } from '../../../compiler/values/value.ts';
import type { BinCounts } from '../../../kernel/logic.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import { Coverpoint, type CoverpointBin } from './coverpoint.ts';
import { Cross } from './cross.ts';
import type { Operands } from './value-sets.ts';

const MOST_BINS = 2 ** 18;

interface Score {
  readonly covered: number;
  readonly total: number;
  readonly percent: number;
}

/** An instance of a covergroup, or one of its coverpoints or crosses. */
class Part {
  isStopped = false;
  readonly #object: ClassObject;
  readonly #typeOptions: Lambda;

  constructor(object: ClassObject, typeOptions: Lambda) {
    this.#object = object;
    this.#typeOptions = typeOptions;
  }

  option(name: keyof typeof OPTIONS): number {
    return (this.#object.properties[0] as number[])[Object.keys(OPTIONS).indexOf(name)];
  }

  typeOption(name: keyof typeof TYPE_OPTIONS): number {
    return (this.#typeOptions() as number[])[Object.keys(TYPE_OPTIONS).indexOf(name)];
  }
}

function scoreOf(hits: readonly number[], atLeast: number): Score {
  const covered = hits.filter((count) => count >= atLeast).length;
  return { covered, total: hits.length, percent: hits.length === 0 ? 0 : (100 * covered) / hits.length };
}

/** What has no bins takes no part. */
function average(parts: readonly (readonly [score: Score, weight: number])[]): Score {
  const sum = (of: (score: Score, weight: number) => number): number =>
    parts.reduce((total, [score, weight]) => total + (score.total > 0 ? of(score, weight) : 0), 0);
  const weights = sum((_, weight) => weight);
  const percent = weights > 0 ? sum((score, weight) => score.percent * weight) / weights : 0;
  return { covered: sum(({ covered }) => covered), total: sum(({ total }) => total), percent };
}

const goalsOf = (bins: readonly CoverpointBin[]): CoverpointBin[] => bins.filter(({ role }) => role === 'goal');

class Instance {
  readonly self: Part;
  /** For each coverpoint, and then each cross. */
  readonly parts: readonly Part[];
  readonly items: readonly (Coverpoint | Cross)[];
  isDue = false;
  readonly #name: string;
  readonly #points: readonly Coverpoint[];
  readonly #crosses: readonly Cross[];

  constructor(
    { group, points = [], crosses = [], args }: CovergroupCall,
    values: readonly unknown[],
    machine: ProcessMachine,
  ) {
    const count = 1 + points.length + crosses.length;
    const parts = values
      .slice(0, count)
      .map((object, at) => new Part(object as ClassObject, values[count + at] as Lambda));
    const operands: Operands = {
      call: (operand, ...given) => (values[2 * count + operand] as Lambda)(...given),
      typeOf: (operand) => args[2 * count + operand].type,
      limit(size, what, at) {
        const message = `this has too many ${what}: the limit is ${MOST_BINS.toLocaleString('en-US')}`;
        if (size > MOST_BINS) machine.fail(at, 'over-limit', message, 'use fewer, wider bins');
      },
      fail: (at, message) => machine.fail(at, 'design-error', message),
    };
    [this.self, ...this.parts] = parts;
    this.#name = group.name;
    const distributesFirst = this.self.typeOption('distribute_first') !== 0;
    this.#points = points.map((plan, at) => {
      const point = new Coverpoint(
        plan,
        { mostAutomatic: this.parts[at].option('auto_bin_max'), distributesFirst },
        operands,
      );
      const [one, other] = (this.parts[at].option('detect_overlap') ? point.overlap : undefined) ?? [];
      if (one && other)
        machine.warn(plan, `the bins ${one.name} and ${other.name} of ${group.name}.${plan.name} overlap`);
      return point;
    });
    this.#crosses = crosses.map(
      (plan, at) =>
        new Cross(plan, this.#points, this.parts[points.length + at].option('cross_retain_auto_bins') !== 0, operands),
    );
    this.items = [...this.#points, ...this.#crosses];
  }

  sample(args: readonly Value[]): void {
    if (this.self.isStopped) return;
    const hit = this.#points.map((point, at) => (this.parts[at].isStopped ? [] : point.sample(args, this.#name)));
    for (const [at, cross] of this.#crosses.entries())
      if (!this.parts[hit.length + at].isStopped) cross.sample(hit, args, this.#name);
  }

  score(item: number | undefined): Score {
    if (item === undefined) return average(this.parts.map((part, at) => [this.score(at), part.option('weight')]));
    return scoreOf(
      goalsOf(this.items[item].bins).map(({ hits }) => hits),
      this.parts[item].option('at_least'),
    );
  }

  counts(): BinCounts[] {
    const own = this.self.option('per_instance') ? decoded(`${this.self.option('name')}`) : '';
    return this.items.map(({ plan, bins }, at) => {
      const part = this.parts[at];
      const isWanted = [this.self, part].every((each) => each.option('weight') > 0 && each.typeOption('weight') > 0);
      return {
        name: `${this.#name}${own && ` (${own})`}.${plan.name}`,
        atLeast: part.option('at_least'),
        bins: bins.flatMap(({ name, role, hits }) =>
          role === 'goal' || role === 'other' ? { name, hits, isGoal: isWanted && role === 'goal' } : [],
        ),
      };
    });
  }
}

/** 19.11.3: the average of the instances, or with `merge_instances` the union of their bins. */
function typeScore(instances: readonly Instance[], item: number | undefined): Score {
  const [first] = instances;
  if (!first?.self.typeOption('merge_instances'))
    return average(
      instances.map((each) => [each.score(item), (item === undefined ? each.self : each.parts[item]).option('weight')]),
    );
  if (item === undefined)
    return average(first.parts.map((part, at) => [typeScore(instances, at), part.typeOption('weight')]));
  const hits = new Map<string, number>();
  for (const { items } of instances)
    for (const bin of goalsOf(items[item].bins)) hits.set(bin.name, (hits.get(bin.name) ?? 0) + bin.hits);
  return scoreOf([...hits.values()], Math.max(...instances.map(({ parts }) => parts[item].option('at_least'))));
}

class Groups {
  readonly byType = new Map<object, Instance[]>();
  /** By the object of an instance, or of one of its items. */
  readonly byObject = new Map<Value | undefined, Instance>();

  constructor({ host }: ProcessMachine) {
    host.settings.onBins?.(() => [...this.byType.values()].flat().flatMap((instance) => instance.counts()));
  }

  instancesOf({ group }: CovergroupCall): Instance[] {
    return this.byType.get(group) ?? (this.byType.set(group, []).get(group) as Instance[]);
  }
}

type Body = (groups: Groups, call: CovergroupCall, machine: ProcessMachine) => (...args: never[]) => unknown;

const method =
  (body: Body): BuiltinTable<ProcessMachine>[string] =>
  (call, machine) =>
    implement(
      body(
        machine.shared(Groups, () => new Groups(machine)),
        call as CovergroupCall,
        machine,
      ),
    );

const switching =
  (isStopped: boolean): Body =>
  (groups, { item }) =>
  (object: Value) => {
    const { self, parts } = groups.byObject.get(object) as Instance;
    (item === undefined ? self : parts[item]).isStopped = isStopped;
  };

/** With no object, of the type. So it is too for merged instances, unless they are tracked singly (Table 19-1). */
const scoring =
  (field: keyof Score): Body =>
  (groups, call) =>
  (object?: Value) => {
    const instance = groups.byObject.get(object);
    const isOwn =
      instance && (!instance.self.typeOption('merge_instances') || instance.self.option('get_inst_coverage'));
    return (isOwn ? instance.score(call.item) : typeScore(groups.instancesOf(call), call.item))[field];
  };

export const COVERGROUP_TASKS: BuiltinTable<ProcessMachine> = {
  'covergroup.new': method((groups, call, machine) => (...values: Value[]) => {
    const instance = new Instance(call, values, machine);
    groups.instancesOf(call).push(instance);
    for (const object of values.slice(0, 1 + instance.parts.length)) groups.byObject.set(object, instance);
  }),
  'covergroup.sample': method((groups, call, machine) => (object: Value, ...args: Value[]) => {
    const instance = groups.byObject.get(object);
    if (!instance) machine.fail(call.at, 'design-error', 'this covergroup is null', 'construct it with new first');
    instance?.sample(args);
  }),
  /** The clocking event has come, for one instance or for all. With `strobe`, the sample waits for the postponed region. */
  'covergroup.tick': method((groups, call, { scheduler }) => (object?: Value) => {
    for (const instance of object ? [groups.byObject.get(object) as Instance] : groups.instancesOf(call)) {
      if (!instance.self.typeOption('strobe')) instance.sample([]);
      else if (!instance.isDue) {
        instance.isDue = true;
        scheduler.postponed.push(() => {
          instance.isDue = false;
          instance.sample([]);
        });
      }
    }
  }),
  'covergroup.disown': (_, { threads }) => implement(() => threads.disown()),
  'covergroup.start': method(switching(false)),
  'covergroup.stop': method(switching(true)),
  'covergroup.covered': method(scoring('covered')),
  'covergroup.total': method(scoring('total')),
  'covergroup.percent': method(scoring('percent')),
  $get_coverage: method(({ byType }) => () => {
    const types = [...byType.values()].filter(({ length }) => length > 0);
    return types.length === 0
      ? 100
      : average(types.map((all) => [typeScore(all, undefined), all[0].self.typeOption('weight')])).percent;
  }),
};
