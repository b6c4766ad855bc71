/** Grows the tree of modes from samples, always at the place that saves the most work for the code that it adds. */
import type { Circuit } from '../circuit/circuit.ts';
import type { Delta } from '../circuit/deltas.ts';
import type { Step } from '../circuit/step.ts';
import { type Expr, isZero } from '../graph/expr.ts';
import type { Graph } from '../graph/graph.ts';
import type { Optimisations } from '../optimisations.ts';
import { machinesIn, stepsOf, TOP } from './machines.ts';
import { assuming, fieldOf, forModes, type MachineModes, type Modes, type SlotField, WIDEST_CHOICE } from './mode.ts';
import type { Samples } from './samples.ts';
import { type Estimate, Workload } from './workload.ts';

/** In operations, as `Workload` counts them. */
const TEST_COST = 4;
const MISPREDICTION = 15;
const CODE_A_CHOICE = 300;
const MOST_CODE = 10_000;
/** Operations saved in every cycle for each one of code. */
const LEAST_WORTH = 0.002;
/** Below this many samples, what did not change may only have been lucky. */
const FEWEST_FOR_STEADY = 30;
const FEWEST_FOR_A_CASE = 2;
const MOST_CASES = 64;
/** The estimates do not know how much the general step saves by branching. */
const LEAST_GAIN = 2;
const EAGER_CHOICES = 4;
/** The code of more would not stay in the processor's cache. */
const MOST_MACHINES = 32;

interface Candidate {
  readonly e: Expr;
  readonly field: SlotField;
  readonly column: Uint32Array;
  /** How many samples have each value. */
  readonly counts: ReadonlyMap<number, number>;
}

interface Split {
  readonly candidate: Candidate;
  readonly values: readonly number[];
  readonly growth: number;
  readonly worth: number;
}

interface Leaf extends Estimate {
  readonly modes: Modes;
  readonly step: Step;
  readonly rows: readonly number[];
  /** How many choices lead to it. */
  readonly depth: number;
  readonly split: Split | undefined;
}

/** How often a value differs from the one that last followed the same two, as a branch predictor would find. */
function surprises(column: Uint32Array, rows: readonly number[]): number {
  const followers = new Map<number, number>();
  let [count, history] = [0, 0];
  for (const row of rows) {
    const value = column[row];
    const expected = followers.get(history);
    if (expected !== value) followers.set(history, value);
    if (expected !== value && expected !== undefined) count++;
    history = ((history << 8) | value) & 0xffff;
  }
  return count;
}

class Chooser {
  readonly general: Estimate;
  readonly #graph: Graph;
  readonly #samples: Samples;
  readonly #eager: boolean;
  readonly #tally = new Uint32Array(256);

  constructor(graph: Graph, step: Step, samples: Samples, eager: boolean) {
    this.#graph = graph;
    this.#samples = samples;
    this.#eager = eager;
    this.general = new Workload(graph, step).given([]);
  }

  leaf(given: Step, rows: readonly number[], depth = 0): Leaf {
    const modes: Modes = { steady: [] };
    let step = given;
    let workload = new Workload(this.#graph, step);
    let candidates = this.#candidates(workload, rows);
    modes.steady.push(
      ...this.#steady(workload, candidates, rows).map(({ field, column }) => [field, column[rows[0]]] as const),
    );
    if (modes.steady.length > 0) {
      step = assuming(this.#graph, step, modes.steady);
      workload = new Workload(this.#graph, step);
      candidates = this.#candidates(workload, rows);
    }
    const now = workload.given([]);
    const couldPay = (now.work * rows.length) / this.#samples.count > LEAST_WORTH * 2 * CODE_A_CHOICE;
    const splits =
      couldPay || this.#eager ? candidates.flatMap((each) => this.#split(workload, now, each, rows) ?? []) : [];
    return { ...now, modes, step, rows, depth, split: splits.sort((a, b) => b.worth - a.worth)[0] };
  }

  #candidates({ cone }: Workload, rows: readonly number[]): Candidate[] {
    const tally = this.#tally;
    return cone.flatMap((e) => {
      const field = fieldOf(e);
      const column = field && this.#samples.of(field);
      if (!field || !column) return [];
      if (e.width > WIDEST_CHOICE) {
        const first = column[rows[0]];
        const isSolid = (first === 0 || first === 2 ** e.width - 1) && rows.every((row) => column[row] === first);
        return isSolid ? { e, field, column, counts: new Map([[first, rows.length]]) } : [];
      }
      for (let i = 0; i < rows.length; i++) tally[column[rows[i]]]++;
      const counts = new Map<number, number>();
      for (let value = 0; value < 1 << e.width; value++) if (tally[value] > 0) counts.set(value, tally[value]);
      tally.fill(0);
      return { e, field, column, counts };
    });
  }

  #steady(workload: Workload, candidates: readonly Candidate[], rows: readonly number[]): Candidate[] {
    if (rows.length < FEWEST_FOR_STEADY && !this.#eager) return [];
    const workGiven = (some: readonly Candidate[]): number =>
      workload.given(some.map(({ e, column }) => [e, column[rows[0]]])).work;
    // The next cycle is as likely to break the rule as one of the samples is to be the only one that does.
    const price = this.#eager ? 0 : TEST_COST + this.general.work / rows.length;
    let work = workGiven([]);
    const promising = candidates
      .filter(({ counts }) => counts.size === 1)
      .map((candidate) => ({ candidate, gain: work - workGiven([candidate]) }))
      .filter(({ gain }) => gain > price)
      .sort((a, b) => b.gain - a.gain);
    const taken: Candidate[] = [];
    for (const { candidate } of promising) {
      const less = workGiven([...taken, candidate]);
      if (work - less <= price) continue;
      work = less;
      taken.push(candidate);
    }
    return taken;
  }

  #split(workload: Workload, now: Estimate, candidate: Candidate, rows: readonly number[]): Split | undefined {
    const { e, column, counts } = candidate;
    if (counts.size < 2 || counts.size > MOST_CASES) return undefined;
    const cases = [...counts].filter(([, count]) => count >= FEWEST_FOR_A_CASE).sort((a, b) => b[1] - a[1]);
    // For each value that was seen only once, there is likely to be another that was not seen.
    let gain = (now.work - TEST_COST) * rows.length - 2 * (counts.size - cases.length) * this.general.work;
    let growth = -now.size;
    for (const [value, count] of cases) {
      const { work, size } = workload.given([[e, value]]);
      gain -= work * count;
      growth += size;
    }
    if (gain > 0) gain -= MISPREDICTION * surprises(column, rows);
    const worth = gain / this.#samples.count / (Math.max(0, growth) + CODE_A_CHOICE);
    if (cases.length === 0 || (worth < LEAST_WORTH && !this.#eager)) return undefined;
    return { candidate, values: cases.map(([value]) => value), growth, worth };
  }
}

/** Gives the work of a cycle too. With `eager` it makes a few choices whatever they gain, so that tests meet them. */
function growTree(
  g: Graph,
  step: Step,
  samples: Samples,
  mostCode: number,
  eager: boolean,
): { modes: Modes; work: number } {
  const chooser = new Chooser(g, step, samples, eager);
  const root = chooser.leaf(
    step,
    Array.from({ length: samples.count }, (_, row) => row),
  );
  const leaves = new Set([root]);
  const total = (figure: (leaf: Leaf) => number): number => [...leaves].reduce((sum, leaf) => sum + figure(leaf), 0);
  for (let choices = 0; !eager || choices < EAGER_CHOICES; choices++) {
    const room = mostCode - total(({ size }) => size);
    const [best] = [...leaves]
      .flatMap((leaf) => (leaf.split && leaf.split.growth < room ? { leaf, ...leaf.split } : []))
      .sort((a, b) => b.worth - a.worth);
    if (!best) break;
    const { leaf, candidate, values } = best;
    const { field, column } = candidate;
    leaves.delete(leaf);
    const cases = values.map((value) => {
      const rows = leaf.rows.filter((row) => column[row] === value);
      const inner = chooser.leaf(assuming(g, leaf.step, [[field, value]]), rows, leaf.depth + 1);
      leaves.add(inner);
      return [value, inner.modes] as const;
    });
    leaf.modes.choice = { field, cases };
  }
  return {
    modes: root.modes,
    work: total((leaf) => (leaf.work + TEST_COST * leaf.depth) * leaf.rows.length) / samples.count,
  };
}

/** For the whole step or for each of its machines, whichever is less work. */
function chooseForStage(
  { graph: g, netlist }: Circuit,
  step: Step,
  stage: number,
  samples: Samples,
  eager: boolean,
): { machines: MachineModes[]; work: number } {
  const forMachines = (scopes: readonly number[]): { machines: MachineModes[]; work: number } => {
    // Several machines get more code in all than one does, but less for each.
    const room = MOST_CODE / Math.sqrt(scopes.length);
    const trees = stepsOf(netlist, step, scopes).map((own) => growTree(g, own, samples, room, eager));
    return {
      machines: trees.map(({ modes }, i) => ({ stage, scope: scopes[i], modes })),
      work: trees.reduce((sum, { work }) => sum + work, 0),
    };
  };
  const scopes = machinesIn(netlist, step, eager);
  const divisions = [[TOP]];
  if (scopes.length > (eager ? 1 : 2) && scopes.length <= MOST_MACHINES) divisions.push(scopes);
  return divisions.map(forMachines).sort((a, b) => a.work - b.work)[0];
}

/**
 * For the first step of a cascade, and any later one in which only latches follow. The samples are of a circuit at rest,
 * and so say nothing of the instant at which a derived clock has its edge. None if they would gain too little.
 */
export function chooseModes(
  circuit: Circuit,
  deltas: readonly Delta[],
  samples: Samples,
  optimisations: Optimisations,
): MachineModes[] | undefined {
  const { eager } = optimisations;
  const chosen: MachineModes[] = [];
  let [before, after] = [0, 0];
  for (const [stage, delta] of deltas.entries()) {
    if (stage > 0 && !isZero(delta.fired)) continue;
    const step = forModes(circuit.graph, delta.step, optimisations);
    const general = new Workload(circuit.graph, step).given([]).work;
    const { machines, work } = chooseForStage(circuit, step, stage, samples, eager);
    if (eager || work < general) chosen.push(...machines);
    before += general;
    after += Math.min(work, general);
  }
  return eager || after * LEAST_GAIN < before ? chosen : undefined;
}
