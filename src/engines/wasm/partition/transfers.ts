/**
 * Groups the transfers, and works out when each group is triggered.
 *
 * A group has a flag that says that it has something new. The flags of 32 groups share a word, and so do the levels of
 * their triggers, so hundreds of gated clocks cost a few operations an edge, and a group with nothing new costs none.
 */
import { inRunsOf } from '../../../values/lists.ts';
import { type Action, type Assign, expressionsOf, type Step } from '../circuit/step.ts';
import { type Expr, isConst } from '../graph/expr.ts';
import type { Graph } from '../graph/graph.ts';
import { type Activity, type Cycles, include, shareOf } from './activity.ts';
import { isFree, type Mesh, type Transfer, type TransferCause, type TransferTrigger } from './mesh.ts';
import { expectedCost, QUIET } from './partition.ts';

export const FLAGS_A_WORD = 32;
/** The instructions that it takes to copy a register and to wake its readers. */
export const TRANSFER = 10;
const LARGEST_GROUP = 32;
const GROUPS_TRIED = 24;
/** A cause with this many groups has words of its own, which one bit triggers. */
const MANY_GROUPS = 16;
const DEEPEST_GATING = 12;

export interface Group extends Step {
  readonly cause: TransferCause;
  readonly enable?: Expr;
  readonly active: Cycles;
}

function groupAssigns(cause: TransferCause, assigns: readonly Transfer[], activity: Activity): Group[] {
  const byEnable = new Map<Expr, (Group & { assigns: Assign[] })[]>();
  for (const assign of assigns) {
    const { enable } = assign;
    const groups = byEnable.get(enable) ?? [];
    byEnable.set(enable, groups);
    const changes = activity.changesOf(assign.slot);
    let best: (typeof groups)[number] | undefined;
    let least = expectedCost(shareOf(changes), TRANSFER);
    for (const group of groups.slice(-GROUPS_TRIED)) {
      const work = TRANSFER * group.assigns.length;
      const extra =
        expectedCost(shareOf(group.active, changes), work + TRANSFER) - expectedCost(shareOf(group.active), work);
      if (extra < least && group.assigns.length < LARGEST_GROUP) [best, least] = [group, extra];
    }
    best ??= groups[groups.push({ cause, enable, assigns: [], actions: [], active: activity.none() }) - 1];
    best.assigns.push(assign);
    include(best.active, changes);
  }
  // Neighbours in the source stay together, as their enables tend to come from the same logic.
  const isBusy = ({ active }: Group): number => Number(shareOf(active) > QUIET);
  return [...byEnable.values()].flat().sort((a, b) => isBusy(b) - isBusy(a));
}

/** Actions keep their order, so only neighbours share a group. */
function groupActions({ actions }: Mesh, activity: Activity): Group[] {
  const groups: (Group & { actions: Action[] })[] = [];
  for (const { action, cause } of actions) {
    const last = groups.at(-1);
    const joins = last?.cause === cause && last.actions[0].condition === action.condition;
    if (joins && last.actions.length < LARGEST_GROUP) last.actions.push(action);
    else groups.push({ cause, assigns: [], actions: [action], active: activity.changesOf(action.condition) });
  }
  return groups;
}

/** The groups of each word of flags, in the order in which they are taken. */
export function groupTransfers(mesh: Mesh, activity: Activity): Group[][] {
  const byCause = [...mesh.assigns].map(([cause, assigns]) => groupAssigns(cause, assigns, activity));
  const isApart = (groups: readonly Group[]): boolean =>
    groups.length >= MANY_GROUPS || groups[0].cause.kind === 'feedback';
  const others = byCause.filter((groups) => !isApart(groups)).flat();
  const runs = [
    ...byCause.filter(isApart),
    others.filter(({ cause }) => cause.kind === 'latch'),
    [...others.filter(({ cause }) => cause.kind !== 'latch'), ...groupActions(mesh, activity)],
  ];
  return runs.flatMap((groups) => inRunsOf(FLAGS_A_WORD, groups));
}

export const operandsOfGroups = (words: readonly (readonly Group[])[]): Expr[] => words.flat().flatMap(expressionsOf);

/** A bit for each group: whether it is enabled. */
export function enablesOf(g: Graph, groups: readonly Group[], activity: Activity): Expr {
  const enables = groups.map(({ enable }) => enable ?? g.bit(1));
  // The quietest first, so that they can be a part of their own.
  const word = packed(g, enables, (enable) => shareOf(activity.changesOf(enable)));
  return isConst(word) || !isFree(word) ? word : g.intern('concat', FLAGS_A_WORD, [word]);
}

/** One trigger of each group in a word. */
export interface TriggerRow {
  /** Whether each is at its active level: one bit for all if they are the same, else a bit for each group. */
  readonly level: Expr;
  readonly triggers: readonly (TransferTrigger | undefined)[];
}

const isGate = ({ op, width }: Expr): boolean => width === 1 && (op === 'and' || op === 'or' || op === 'not');

function gatedBy(signal: Expr, found = new Set<Expr>(), depth = DEEPEST_GATING): Set<Expr> {
  if (found.has(signal) || found.size > 4 * DEEPEST_GATING) return found;
  found.add(signal);
  if (isGate(signal) && depth > 0) for (const arg of signal.args) gatedBy(arg, found, depth - 1);
  return found;
}

/**
 * A gated clock is taken apart into its root clock and what it would be at either level of that. Only the enables are
 * then logic in parts, which the root's edges do not wake.
 */
export class TriggerLevels {
  /** What the levels read, which parts are to keep. */
  readonly operands: Expr[] = [];
  readonly #graph: Graph;
  readonly #roots = new Map<Expr, Expr | undefined>();
  readonly #cofactors = new Map<Expr, [Map<Expr, Expr>, Map<Expr, Expr>]>();

  constructor(graph: Graph, words: readonly (readonly Group[])[]) {
    this.#graph = graph;
    const signals = new Set(words.flat().flatMap(({ cause }) => cause.triggers.map(({ signal }) => signal)));
    const sources = [...signals].map((signal) => [...gatedBy(signal)].filter((e) => !isGate(e) && !isConst(e)));
    const counts = new Map<Expr, number>();
    for (const source of sources.flat()) counts.set(source, (counts.get(source) ?? 0) + 1);
    const countOf = (e: Expr): number => counts.get(e) as number;
    for (const [i, signal] of [...signals].entries()) {
      const [commonest] = sources[i].sort((a, b) => countOf(b) - countOf(a));
      this.#roots.set(signal, commonest && countOf(commonest) > 1 ? commonest : undefined);
    }
  }

  rowsOf(groups: readonly Group[]): TriggerRow[] {
    const length = Math.max(...groups.map(({ cause }) => cause.triggers.length));
    return Array.from({ length }, (_, i) => {
      const triggers = groups.map(({ cause }) => cause.triggers.at(i));
      return { triggers, level: this.#levelOf(triggers) };
    });
  }

  #levelOf(triggers: readonly (TransferTrigger | undefined)[]): Expr {
    const g = this.#graph;
    const kept = (e: Expr): Expr => this.operands[this.operands.push(e) - 1];
    const [first] = triggers;
    if (first && triggers.every((trigger) => trigger === first)) return kept(activeLevel(g, first, first.signal));
    const roots = new Set(triggers.flatMap((trigger) => (trigger ? [this.#roots.get(trigger.signal)] : [])));
    return [...roots].reduce(
      (all: Expr, root) => {
        const own = triggers.map((trigger) =>
          trigger && this.#roots.get(trigger.signal) === root ? trigger : undefined,
        );
        const at = (level: 0 | 1): Expr =>
          kept(wordOf(g, own, ({ signal }) => (root ? this.#given(signal, root, level, DEEPEST_GATING) : signal)));
        return g.or(all, root ? g.mux(kept(root), at(1), at(0)) : at(0));
      },
      g.constant(0, FLAGS_A_WORD),
    );
  }

  #given(e: Expr, root: Expr, level: 0 | 1, depth: number): Expr {
    const g = this.#graph;
    if (e === root) return g.bit(level);
    if (depth === 0 || !(isGate(e) || e.op === 'mux')) return e;
    if (!this.#cofactors.has(root)) this.#cofactors.set(root, [new Map(), new Map()]);
    const known = (this.#cofactors.get(root) as Map<Expr, Expr>[])[level];
    if (!known.has(e)) {
      const args = e.args.map((arg) => this.#given(arg, root, level, depth - 1));
      known.set(e, g.remake(e, args));
    }
    return known.get(e) as Expr;
  }
}

export const activeLevel = (g: Graph, { to }: TransferTrigger, signal: Expr): Expr => (to ? signal : g.not(signal));

/** A bit for each trigger: whether it is active if its signal is as given. */
export function wordOf(
  g: Graph,
  triggers: readonly (TransferTrigger | undefined)[],
  signalOf: (trigger: TransferTrigger) => Expr,
): Expr {
  return packed(
    g,
    triggers.map((trigger) => (trigger ? activeLevel(g, trigger, signalOf(trigger)) : g.bit(0))),
  );
}

function packed(g: Graph, bits: readonly Expr[], rankOf = (_: Expr): number => 0): Expr {
  const masks = new Map<Expr, number>();
  for (const [i, bit] of bits.entries()) masks.set(bit, (masks.get(bit) ?? 0) | (1 << i));
  const word = (value: number): Expr => g.constant(value, FLAGS_A_WORD);
  return [...masks]
    .sort(([a], [b]) => rankOf(a) - rankOf(b))
    .reduce((all, [bit, mask]) => g.or(all, g.binary('mul', g.resize(bit, FLAGS_A_WORD), word(mask))), word(0));
}
