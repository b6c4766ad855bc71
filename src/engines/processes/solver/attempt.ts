/**
 * One try at a call of `randomize`. It goes in rounds: constraints that wait for the size of an array, or for the
 * arguments of a function, are left out until a round has settled those.
 */
import type { ConstraintBlock, ConstraintSet } from '../../../compiler/design/constraints.ts';
import type { Builtin, Expression, Variable } from '../../../compiler/design/design.ts';
import type { DynamicArray } from '../../../compiler/design/types.ts';
import { baseOf } from '../../../compiler/design/walk.ts';
import type { Implementation } from '../../../compiler/values/builtin-table.ts';
import type { ClassObject, Reference, Value } from '../../../compiler/values/value.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import type { Stream } from '../runtime/stream.ts';
import { Demands } from './demands.ts';
import type { Plans } from './plans.ts';
import { TOO_HARD } from './sat.ts';
import { RandomState, Shadow, stateOf, Unknowns } from './shadows.ts';
import { type Demand, NEEDED, solve } from './solve.ts';
import { type SymbolicContext, SymbolicReader } from './symbolic.ts';
import type { SolverTerm } from './terms.ts';

/** A size that may pass this has no bound to speak of, and is kept under `USUAL_SIZE` if it can be. */
export const LARGEST_SIZE = 2 ** 20;
const USUAL_SIZE = 256;

/** Some constraints, with the arguments through which they reach outside, and the object that they are about. */
export interface ConstraintSource {
  readonly set: ConstraintSet;
  readonly args: readonly unknown[];
  readonly blocks: readonly ConstraintBlock[];
  readonly subject: ClassObject | null;
}

/** A random variable: a property of an object, or else one that a reference reaches. */
export interface Root {
  readonly variable: Variable;
  readonly holder: ClassObject | Reference;
}

export interface Problem {
  readonly machine: ProcessMachine;
  readonly plans: Plans;
  readonly stream: Stream;
  readonly roots: readonly Root[];
  /** Lowest priority first. The last is the call's own. */
  readonly sources: readonly ConstraintSource[];
  implementationOf(call: Builtin): Implementation;
}

export const staticState = (variable: Variable, machine: ProcessMachine): RandomState => {
  const states = machine.shared(RandomState, () => new Map<Variable, RandomState>());
  return states.get(variable) ?? (states.set(variable, new RandomState()).get(variable) as RandomState);
};

export class Attempt implements SymbolicContext {
  readonly unknowns: Unknowns;
  /** How many rounds have settled something, and what the first one chose. */
  rounds = 0;
  firstChoice: SolverTerm | undefined;
  /** The variables were solved in an order that the standard also prescribes, so a failure is a true contradiction. */
  isStandard = true;
  readonly #problem: Problem;
  readonly #holders = new Map<ClassObject | Variable, (Shadow | undefined)[]>();
  readonly #roots: [Root, Shadow][] = [];

  constructor(problem: Problem) {
    this.#problem = problem;
    this.unknowns = new Unknowns(problem.plans.terms, problem.machine.fourState);
    for (const root of problem.roots) this.#add(root, root.variable.random ?? 'rand');
    const own = problem.sources[problem.sources.length - 1];
    for (const place of own.set.random ?? []) this.#name(place, this.#readerOf(own), own, 'rand');
  }

  #add(root: Root, random: Shadow['random']): Shadow {
    const { variable, holder } = root;
    const { slot = 0, type } = variable;
    const key = 'get' in holder ? variable : holder;
    const shadows = this.#holders.get(key) ?? [];
    this.#holders.set(key, shadows);
    const known = shadows[slot];
    if (known) return known;
    const [before, state] =
      'get' in holder
        ? [holder.get(), staticState(variable, this.#problem.machine)]
        : [holder.properties[slot], stateOf(holder)];
    const shadow = new Shadow(type, before, random, state, `${slot}`, this.unknowns);
    shadows[slot] = shadow;
    this.#roots.push([root, shadow]);
    return shadow;
  }

  /** Makes a place random that the call names (18.11, 18.12). */
  #name(place: Expression, reader: SymbolicReader, source: ConstraintSource, random: 'rand' | 'part'): Shadow | Value {
    const base = baseOf(place);
    if (base) {
      const whole = this.#name(base, reader, source, 'part');
      const key =
        place.kind === 'member'
          ? place.index
          : place.kind === 'entry'
            ? reader.known([place.key])[0]
            : reader.position((place as Extract<Expression, { kind: 'element' }>).position);
      return whole instanceof Shadow ? whole.part(key as Value, random) : null;
    }
    const variable =
      place.kind === 'property' ? place.property : (place as Extract<Expression, { kind: 'variable' }>).variable;
    const holder =
      place.kind === 'property'
        ? reader.object(place.base)
        : (source.args[source.set.outside.get(variable) as number] as Reference);
    // 18.12: to std::randomize, a randc variable is as any other.
    return this.#add({ variable, holder }, random === 'rand' && source.subject ? (variable.random ?? random) : random);
  }

  shadowOf(holder: ClassObject | Variable, slot: number): Shadow | undefined {
    return this.#holders.get(holder)?.[slot];
  }

  implementationOf(call: Builtin): Implementation {
    return this.#problem.implementationOf(call);
  }

  #readerOf({ set, args, subject }: ConstraintSource): SymbolicReader {
    const reader = new SymbolicReader(this, set, args);
    if (set.subject) reader.bound.set(set.subject, subject);
    return reader;
  }

  #gather(): Demands {
    const { terms, solution } = this.unknowns;
    const demands = new Demands(terms);
    for (const source of this.#problem.sources) {
      const reader = source.blocks.length > 0 && this.#readerOf(source);
      if (reader) for (const { constraints } of source.blocks) demands.add(constraints, reader);
    }
    demands.rankOrders();
    for (const [, shadow] of this.#roots) shadow.enrolCycles();
    for (const demand of this.unknowns.demands) {
      const [variable] =
        'condition' in demand ? demand.condition.variables : 'variable' in demand ? [demand.variable] : [];
      if (!variable || solution[variable.index] === undefined) demands.list.push(demand);
    }
    return demands;
  }

  /** Keeps a size that nothing bounds from being in the billions. */
  #boundSizes(demands: Demands): void {
    const { terms, sized } = this.unknowns;
    const hard = demands.list.flatMap((demand) => (demand.kind === 'hard' ? demand.condition : []));
    for (const { size, type } of sized) {
      const atMost = (most: number): SolverTerm =>
        terms.atMost(size as SolverTerm, terms.constant(BigInt(most), 31), false);
      const { capacity } = type as DynamicArray;
      if (capacity !== undefined) demands.require(atMost(capacity));
      else if (this.#problem.plans.planFor([...hard, terms.not(atMost(LARGEST_SIZE))]).isSatisfiable)
        demands.list.unshift(
          ...[USUAL_SIZE, LARGEST_SIZE].map((most): Demand => ({ kind: 'soft', condition: atMost(most) })),
        );
    }
  }

  /** Whether it found a solution. `excluded` are first choices that have led nowhere. */
  run(excluded: readonly SolverTerm[]): boolean {
    const { plans, stream } = this.#problem;
    const { terms, sized, solution } = this.unknowns;
    for (;;) {
      const demands = this.#gather();
      const { waiting } = demands;
      const needed = new Set([
        ...Array.from(sized, ({ size }) => size as SolverTerm),
        ...waiting.flatMap(({ variables }) => variables),
      ]);
      if (needed.size === 0 && waiting.length > 0) {
        // 18.4: an array whose size is not constrained keeps it.
        for (const { array } of waiting) if (array) array.length = (array.before as Value[]).length;
        continue;
      }
      if (this.rounds === 0) for (const choice of excluded) demands.require(terms.not(choice));
      if (sized.size > 0) this.#boundSizes(demands);
      for (const variable of needed) demands.list.push({ kind: 'early', variable, rank: NEEDED });
      const found = solve(demands.list, plans, stream);
      if (!found) return false;
      found.forEach((value, index) => {
        solution[index] = value;
      });
      if (needed.size === 0) return true;
      if (this.rounds++ === 0) this.firstChoice = this.unknowns.asCondition(found);
      this.isStandard &&= waiting.every(({ isStandard }) => isStandard);
      for (const array of sized) {
        array.length = Number(solution[(array.size as SolverTerm).index]);
        if (array.length > LARGEST_SIZE) throw TOO_HARD;
      }
      sized.clear();
    }
  }

  assign(): void {
    const { machine, stream } = this.#problem;
    for (const [{ variable, holder }, shadow] of this.#roots) {
      if (variable.type.kind === 'class') continue;
      if ('get' in holder) holder.set(shadow.outcome(stream));
      else {
        holder.properties[variable.slot as number] = shadow.outcome(stream);
        machine.propertyCell(variable).touch();
      }
    }
  }
}
