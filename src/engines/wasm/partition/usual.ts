/**
 * What the logic comes to while the selects and enables that a run has never been seen to change keep their usual values.
 * Busy logic that they shut out is dormant: nothing wakes it, and it is computed only for a part that has left its mode.
 */
import { ones } from '../../../values/bits.ts';
import { ownCostOf } from '../codegen/costs.ts';
import { type Expr, type Storage, supportOf } from '../graph/expr.ts';
import type { Optimisations } from '../optimisations.ts';
import { type Activity, shareOf } from './activity.ts';
import type { Part } from './partition.ts';
import { type NodeInput, type NodeWiring, portsOf, sourceOf } from './wiring.ts';

/** Logic that is at work in fewer of the cycles costs too little to be worth shutting out. */
const BUSY = 0.1;
/** The nodes a cycle that a mode must save. */
const LEAST_SAVING = 0.5;

/** How a multiplexer or a gate is decided. */
interface Decision {
  /** The select or the input that has a usual value. */
  readonly by: Expr;
  /** The argument that then has no say, if any. */
  readonly ignored?: Expr;
}

export class UsualLogic {
  readonly wiring: NodeWiring;
  /** The state that is read by whatever has been shut out. */
  readonly unwatched: ReadonlySet<Storage>;
  readonly #activity: Activity;
  readonly #leastSaving: number;
  /** These are by id. */
  readonly #decisions: (Decision | undefined)[] = [];
  readonly #ports: (readonly NodeInput[])[] = [];
  /** The greatest share of the cycles in which anything that the node needs changes. */
  readonly #stir: number[] = [];
  /** Undefined if nothing is shut out, as in a draft, which must be quick to make. */
  readonly #awake: ReadonlySet<Expr> | undefined;

  /** With no samples, or no `partModes`, all the logic is awake and as it was given. */
  constructor(wiring: NodeWiring, activity: Activity, { partModes, eager }: Optimisations) {
    this.#leastSaving = eager ? 0 : LEAST_SAVING;
    this.wiring = wiring;
    this.#activity = activity;
    for (const node of partModes && activity.measured ? wiring.nodes : []) this.#study(node);
    this.#awake = this.#ports.length > 0 ? this.#needed() : undefined;
    const shutting = wiring.nodes.filter((node) => this.shutsOut(node));
    this.unwatched = supportOf(shutting.map(({ id }) => this.#decisions[id]?.ignored as Expr));
  }

  isAwake(node: Expr): boolean {
    return this.#awake?.has(node) ?? true;
  }

  /** What an awake node needs to be kept up to date. */
  portsOf(node: Expr): readonly NodeInput[] {
    return this.#ports[node.id] ?? this.wiring.ports[node.id];
  }

  /** Whether an awake node is not woken by one of its arguments, so that its part must have a mode. */
  shutsOut(node: Expr): boolean {
    return this.isAwake(node) && node.id in this.#ports;
  }

  /** The input that decides the node, if it has one with a usual value. */
  assumedBy(node: Expr): NodeInput | undefined {
    const decision = this.#decisions[node.id];
    return decision && portsOf([decision.by])[0];
  }

  /** The inputs and nodes that a part takes as constants, with their values. None, if that would not repay its code. */
  modeOf({ nodes, active }: Pick<Part, 'nodes' | 'active'>): Map<NodeInput, bigint> {
    const awake = nodes.filter((node) => this.isAwake(node));
    const ports = awake.flatMap((node) => this.assumedBy(node) ?? []);
    const pays = shareOf(active) * ports.length >= this.#leastSaving || nodes.some((node) => this.shutsOut(node));
    return new Map(pays ? ports.map((port) => [port, this.#activity.usualOf(port) as bigint]) : []);
  }

  /** The instructions that it takes in the usual mode. */
  costOf(node: Expr): number {
    if (!this.isAwake(node) || this.#decisions[node.id]) return 0;
    return ownCostOf(node) + node.args.filter(({ op }) => op === 'slice' || op === 'not').length;
  }

  /** Whether it is a constant in the usual mode. */
  isFixed(node: Expr): boolean {
    return node.op !== 'mux' && this.#decisions[node.id]?.ignored !== undefined;
  }

  #needed(): Set<Expr> {
    const needed = new Set(this.wiring.results);
    for (const node of this.wiring.nodes.toReversed())
      if (needed.has(node)) for (const port of this.portsOf(node)) needed.add(sourceOf(port));
    return needed;
  }

  #stirOf(ports: readonly NodeInput[]): number {
    let most = 0;
    for (const port of ports)
      most = Math.max(most, this.#stir[sourceOf(port).id] ?? shareOf(this.#activity.changesOf(port)));
    return most;
  }

  #study(node: Expr): void {
    const decision = this.#decide(node);
    const ignored = decision?.ignored;
    this.#decisions[node.id] = decision;
    if (ignored && this.#stirOf(portsOf([ignored])) > BUSY) {
      const held = this.wiring.holders.get(node)?.slot;
      this.#ports[node.id] = portsOf(node.args.filter((arg) => arg !== ignored && arg !== held));
    }
    this.#stir[node.id] = Math.max(shareOf(this.#activity.changesOf(node)), this.#stirOf(this.portsOf(node)));
  }

  #decide({ op, args, width }: Expr): Decision | undefined {
    const activity = this.#activity;
    if (op === 'mux') {
      const select = activity.usualOf(args[0]);
      return select === undefined ? undefined : { by: args[0], ignored: args[select ? 2 : 1] };
    }
    if (op !== 'and' && op !== 'or') return undefined;
    const quietestAt = (value: bigint): Expr | undefined =>
      args
        .filter((arg) => activity.usualOf(arg) === value)
        .sort((a, b) => this.#stirOf(portsOf([a])) - this.#stirOf(portsOf([b])))[0];
    const deciding = quietestAt(op === 'and' ? 0n : ones(width));
    if (deciding) return { by: deciding, ignored: args[args[0] === deciding ? 1 : 0] };
    const passing = quietestAt(op === 'and' ? ones(width) : 0n);
    return passing && { by: passing };
  }
}
