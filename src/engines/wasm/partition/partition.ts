/**
 * Cuts logic into parts, each of which runs only when one of its inputs has changed.
 *
 * A small part wastes little work, but costs a test, a branch that may be mispredicted, and a comparison for each
 * result. So every node starts alone, and neighbours merge while that lowers the cost that their activity predicts.
 * The parts stay acyclic, so one pass in order brings them all up to date.
 */
import type { Expr } from '../graph/expr.ts';
import { type Activity, type Cycles, include, shareOf } from './activity.ts';
import type { UsualLogic } from './usual.ts';
import { type NodeInput, type NodeWiring, sourceOf } from './wiring.ts';

/** In machine instructions: to test a flag, to enter a part, to keep and compare a result, and to read an input. */
const TEST = 1;
const ENTRY = 8;
const RESULT = 10;
const INPUT = 1.5;
/** To keep a result that hardly ever changes, and one that only dormant logic reads. */
const STEADY_RESULT = 4;
const STORE = 2;
/** What a branch that is taken half of the time loses to mispredictions. */
const UNCERTAINTY = 20;
const LARGEST_PART = 150;
/** Dormant logic is in no part's usual code, but is computed a whole part at a time. */
const DORMANT_SIZE = 0.5;
/** Merges that need little overhead to justify them are made first, so that quiet logic is not absorbed gate by gate. */
const OVERHEADS = [0.03, 0.1, 0.3, 0.6, 1, 1, 1];
const LONGEST_SEARCH = 150;
/** A part that runs more rarely is laid out with its like, so that one test skips many. */
export const QUIET = 0.03;

/** The instructions a cycle that some work costs behind a flag, if it is due in this share of the cycles. */
export function expectedCost(share: number, work: number, overhead = 1): number {
  return (share + 0.001) * work + overhead * (TEST + share * ENTRY + 4 * share * (1 - share) * UNCERTAINTY);
}

export interface Part {
  readonly nodes: readonly Expr[];
  /** The nodes that are read from outside it. */
  readonly results: readonly Expr[];
  readonly active: Cycles;
  readonly work: number;
}

class Cluster implements Part {
  nodes: Expr[];
  results: Expr[];
  inputs: Set<NodeInput>;
  readonly active: Cycles;
  share: number;
  logic: number;
  /** What it costs to keep its results. */
  keeping = 0;
  /** In awake nodes. */
  size: number;
  /** Its place in an order in which producers come first. */
  position: number;
  readonly producers = new Set<Cluster>();
  readonly consumers = new Set<Cluster>();
  visit = 0;

  constructor(node: Expr, usual: UsualLogic, activity: Activity) {
    const isAwake = usual.isAwake(node);
    const ports = isAwake ? usual.portsOf(node) : [];
    this.size = isAwake ? 1 : DORMANT_SIZE;
    this.nodes = [node];
    this.results = [node];
    this.inputs = new Set(usual.isFixed(node) ? [] : ports);
    this.inputs.delete(usual.assumedBy(node) as NodeInput);
    this.active = activity.none();
    for (const port of ports) include(this.active, activity.changesOf(port));
    if (isAwake && node.op === 'read') include(this.active, activity.changesOf(node));
    this.share = shareOf(this.active);
    this.logic = usual.costOf(node);
    this.position = node.id;
  }

  get work(): number {
    return this.logic + this.keeping + INPUT * this.inputs.size;
  }
}

class Partitioner {
  readonly #wiring: NodeWiring;
  readonly #usual: UsualLogic;
  readonly #activity: Activity;
  /** By node id. */
  readonly #owners: Cluster[] = [];
  #clusters: Cluster[] = [];
  readonly #largest: number;
  #visits = 0;

  constructor(usual: UsualLogic, activity: Activity, largest: number) {
    const { wiring } = usual;
    this.#usual = usual;
    this.#activity = activity;
    this.#wiring = wiring;
    this.#largest = largest;
    for (const node of wiring.nodes) {
      const cluster = new Cluster(node, usual, activity);
      this.#owners[node.id] = cluster;
      this.#clusters.push(cluster);
      cluster.keeping = this.#keeping(node, cluster, cluster);
      for (const port of wiring.ports[node.id]) {
        const producer = this.#owners[sourceOf(port).id];
        producer?.consumers.add(cluster);
        if (producer) cluster.producers.add(producer);
      }
    }
  }

  /** A producer with one consumer can always join it, with no search for a cycle. */
  mergeTrees(): void {
    for (const node of this.#wiring.nodes) {
      for (const port of this.#wiring.ports[node.id]) {
        const [producer, consumer] = [this.#owners[sourceOf(port).id], this.#owners[node.id]];
        if (!producer || producer === consumer || producer.consumers.size > 1) continue;
        if (this.#gain(producer, consumer, OVERHEADS[0]) > 0) this.#merge(producer, consumer, consumer.position);
      }
    }
  }

  mergeNeighbours(overhead: number): void {
    const clusters = this.#living().sort((a, b) => a.share - b.share || a.active[0] - b.active[0]);
    const offers: { gain: number; a: Expr; b: Expr }[] = [];
    const lastReader: Cluster[] = [];
    for (const [i, cluster] of clusters.entries()) {
      const visit = ++this.#visits;
      const offer = (other: Cluster | undefined): void => {
        if (!other || other.visit === visit) return;
        other.visit = visit;
        const gain = this.#gain(other, cluster, overhead);
        if (gain > 0) offers.push({ gain, a: other.nodes[0], b: cluster.nodes[0] });
      };
      for (const producer of cluster.producers) offer(producer);
      // Of those that read the same thing, the one that is most like it.
      for (const port of cluster.inputs) {
        const { id } = sourceOf(port);
        if (lastReader[id] !== cluster) offer(lastReader[id]);
        lastReader[id] = cluster;
      }
      offer(clusters[i - 1]);
    }
    for (const { gain, a, b } of offers.sort((x, y) => y.gain - x.gain)) {
      const [first, second] = [this.#owners[a.id], this.#owners[b.id]];
      if (first === second || this.#gain(first, second, overhead) < gain / 2) continue;
      const position =
        first.position < second.position ? this.#bringTogether(first, second) : this.#bringTogether(second, first);
      if (position !== undefined) this.#merge(first, second, position);
    }
  }

  /** Producers first, and busy and quiet parts in runs as long as can be. */
  inOrder(): Part[] {
    const clusters = this.#living().sort((a, b) => b.position - a.position);
    const ready: Cluster[][] = [[], []];
    const release = (cluster: Cluster): unknown => ready[Number(cluster.share > QUIET)].push(cluster);
    for (const cluster of clusters) {
      cluster.visit = cluster.producers.size;
      if (cluster.visit === 0) release(cluster);
    }
    const ordered: Cluster[] = [];
    for (let kind = 0; ordered.length < clusters.length; kind = 1 - kind) {
      for (let next = ready[kind].pop(); next; next = ready[kind].pop()) {
        ordered.push(next);
        for (const consumer of next.consumers) if (--consumer.visit === 0) release(consumer);
      }
    }
    return ordered;
  }

  #living(): Cluster[] {
    this.#clusters = this.#clusters.filter(({ nodes }) => nodes.length > 0);
    return this.#clusters;
  }

  #staysResult(node: Expr, a: Cluster, b: Cluster): boolean {
    if (this.#wiring.results.has(node)) return true;
    for (const user of this.#wiring.users[node.id]) {
      const owner = this.#owners[user.id];
      if (owner !== a && owner !== b) return true;
    }
    return false;
  }

  /** What it costs to keep a node's value if these two clusters are one. */
  #keeping(node: Expr, a: Cluster, b: Cluster): number {
    const usual = this.#usual;
    if (!usual.isAwake(node) || usual.isFixed(node)) return 0;
    const whole = this.#activity.usualOf(node) === undefined ? RESULT : STEADY_RESULT;
    if (this.#wiring.results.has(node)) return whole;
    let cost = 0;
    for (const user of this.#wiring.users[node.id]) {
      const owner = this.#owners[user.id];
      if (owner === a || owner === b) continue;
      if (usual.isAwake(user)) return whole;
      cost = STORE;
    }
    return cost;
  }

  #gain(a: Cluster, b: Cluster, overhead: number): number {
    if (a.size + b.size > this.#largest) return 0;
    let work = a.work + b.work;
    const small = a.inputs.size < b.inputs.size ? a : b;
    const large = small === a ? b : a;
    for (const port of small.inputs) if (large.inputs.has(port)) work -= INPUT;
    const producer = a.consumers.has(b) ? a : b.consumers.has(a) ? b : undefined;
    for (const node of producer?.results ?? []) {
      const saving = this.#keeping(node, producer as Cluster, producer as Cluster) - this.#keeping(node, a, b);
      if (saving > 0) work -= saving + INPUT;
    }
    const apart = expectedCost(a.share, a.work, overhead) + expectedCost(b.share, b.work, overhead);
    return apart - expectedCost(shareOf(a.active, b.active), work, overhead);
  }

  /**
   * Reorders what lies between two clusters so that they can be one (Pearce and Kelly), and returns its position.
   * Undefined if a third lies on a path between them, or if finding out would take long.
   */
  #bringTogether(early: Cluster, late: Cluster): number | undefined {
    const visit = ++this.#visits;
    const reached = (from: Cluster, links: 'consumers' | 'producers', goal: Cluster): Cluster[] | undefined => {
      const found = [from];
      let budget = 10 * LONGEST_SEARCH;
      for (const cluster of found) {
        budget -= cluster[links].size;
        if (budget < 0 || found.length > LONGEST_SEARCH) return undefined;
        for (const next of cluster[links]) {
          if (next === goal && cluster !== from) return undefined;
          if (next.visit === visit || next.position <= early.position || next.position >= late.position) continue;
          next.visit = visit;
          found.push(next);
        }
      }
      return found.sort((a, b) => a.position - b.position);
    };
    const after = reached(early, 'consumers', late);
    const before = after && reached(late, 'producers', early);
    if (!after || !before) return undefined;
    const moved = [...before, ...after];
    const positions = moved.map(({ position }) => position).sort((a, b) => a - b);
    for (const [i, cluster] of moved.entries()) cluster.position = positions[i];
    return late.position;
  }

  #merge(a: Cluster, b: Cluster, position: number): void {
    const [kept, gone] = a.nodes.length > b.nodes.length ? [a, b] : [b, a];
    for (const node of gone.nodes) {
      this.#owners[node.id] = kept;
      kept.nodes.push(node);
    }
    gone.nodes = [];
    kept.results = [...kept.results, ...gone.results].filter((node) => this.#staysResult(node, kept, kept));
    kept.keeping = kept.results.reduce((sum, node) => sum + this.#keeping(node, kept, kept), 0);
    kept.size += gone.size;
    if (kept.producers.has(gone))
      for (const port of kept.inputs) if (this.#owners[sourceOf(port).id] === kept) kept.inputs.delete(port);
    for (const port of gone.inputs) if (this.#owners[sourceOf(port).id] !== kept) kept.inputs.add(port);
    for (const [links, back] of [
      ['producers', 'consumers'],
      ['consumers', 'producers'],
    ] as const) {
      for (const other of gone[links]) {
        other[back].delete(gone);
        if (other === kept) continue;
        other[back].add(kept);
        kept[links].add(other);
      }
    }
    kept.share = shareOf(include(kept.active, gone.active));
    kept.logic += gone.logic;
    kept.position = position;
  }
}

/** `largest` is in nodes. Each part comes after all that it reads. */
export function partition(usual: UsualLogic, activity: Activity, largest: number): Part[] {
  const partitioner = new Partitioner(usual, activity, Math.min(largest, LARGEST_PART));
  partitioner.mergeTrees();
  for (const overhead of OVERHEADS) partitioner.mergeNeighbours(overhead);
  return partitioner.inOrder();
}
