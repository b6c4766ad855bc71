/**
 * Nets whose value has to be resolved (6.6, 28.12): those with several drivers, strengths, switches or a special type.
 *
 * They work bit by bit. Bits that ports and aliases join are one `Node`, and nodes that `tran` switches connect form an
 * island, which is solved as a whole. A net with one plain driver needs none of this, and is only a cell.
 */
import type { Variable } from '../../../compiler/design/design.ts';
import { bitAt, fromMasks, insert, type Unknown, type Vector, X, Z } from '../../../compiler/values/vector.ts';
import type { Reaction, Scheduler } from './scheduler.ts';
import {
  bitOfLevel,
  combine,
  type DriveLevel,
  driven,
  FLOATING,
  highOf,
  levelOf,
  lowOf,
  PULL,
  perhaps,
  STRONG,
  SUPPLY,
  through,
  type WiredLogic,
} from './strengths.ts';

const BUILT_IN_DRIVES: Readonly<Record<string, DriveLevel>> = {
  tri0: levelOf(-PULL, -PULL),
  tri1: levelOf(PULL, PULL),
  supply0: levelOf(-SUPPLY, -SUPPLY),
  supply1: levelOf(SUPPLY, SUPPLY),
};
const WIRINGS: Readonly<Record<string, WiredLogic>> = { wand: 'and', triand: 'and', wor: 'or', trior: 'or' };
/** The strength of the charge on a `trireg`. */
const MEDIUM = 2;

export const needsResolving = (netType: string): boolean => netType in BUILT_IN_DRIVES || netType === 'trireg';

export interface PassSwitch {
  readonly ends: readonly [NetBit, NetBit];
  readonly isResistive: boolean;
  conducts: number | Unknown;
}

export class NetBit {
  /** What each of its drivers gives it. */
  readonly drives: DriveLevel[] = [];
  bits: { net: ResolvedNet; bit: number }[] = [];
  readonly switches: PassSwitch[] = [];
  /** Woken when the level changes, even if the value does not. */
  readonly listeners: Reaction[] = [];
  wiring: WiredLogic = 'plain';
  holdsCharge = false;
  forced: DriveLevel | undefined = undefined;
  /** For a port of the top: the level on the board, which wins over anything weaker than a strong driver. */
  outside: DriveLevel = FLOATING;
  /** What the design alone makes of it. */
  inside: DriveLevel = FLOATING;
  level: DriveLevel = FLOATING;
  island: NetBit[] | undefined = undefined;

  get own(): DriveLevel {
    let level = FLOATING;
    for (const drive of this.drives) level = combine(level, drive, this.wiring);
    return this.forced ?? level;
  }
}

export class ResolvedNet {
  readonly variable: Variable;
  readonly nodes: NetBit[];
  /** Takes the resolved value. */
  publish: (value: Vector) => void;
  /** The one bit that has changed since it was last published, -1 if several have, or nothing. */
  changed: number | undefined = undefined;
  last: Vector | undefined = undefined;

  constructor(variable: Variable, width: number, publish: ResolvedNet['publish']) {
    this.variable = variable;
    this.publish = publish;
    const { netType = '' } = variable;
    this.nodes = Array.from({ length: width }, (_, bit) => {
      const node = new NetBit();
      node.bits.push({ net: this, bit });
      if (netType in BUILT_IN_DRIVES) node.drives.push(BUILT_IN_DRIVES[netType]);
      return Object.assign(node, { wiring: WIRINGS[netType] ?? 'plain', holdsCharge: netType === 'trireg' });
    });
  }
}

/** Makes two nodes one. It must come before they have drivers of their own, or switches. */
export function join(a: NetBit, b: NetBit): void {
  if (a === b) return;
  const [kept, gone] = a.bits.length >= b.bits.length ? [a, b] : [b, a];
  for (const each of gone.bits) each.net.nodes[each.bit] = kept;
  kept.bits.push(...gone.bits);
  kept.drives.push(...gone.drives);
  kept.holdsCharge ||= gone.holdsCharge;
  if (kept.wiring === 'plain') kept.wiring = gone.wiring;
}

/** Nets whose bits are the same nodes have one value, so the first works it out for the rest. It comes after every `join`. */
export function shareTwins(nets: Iterable<ResolvedNet>): void {
  const twins = new Set<ResolvedNet>();
  for (const net of nets) {
    if (twins.has(net)) continue;
    const { nodes, publish } = net;
    const isTwin = (other: ResolvedNet): boolean =>
      other !== net && other.nodes.length === nodes.length && other.nodes.every((node, bit) => node === nodes[bit]);
    const own = [...new Set(nodes[0].bits.map((each) => each.net))].filter(isTwin);
    if (own.length === 0) continue;
    for (const twin of own) twins.add(twin);
    for (const node of nodes) node.bits = node.bits.filter((each) => !twins.has(each.net));
    net.publish = (value) => {
      publish(value);
      for (const twin of own) twin.publish(value);
    };
  }
}

export function addSwitch(added: PassSwitch): void {
  const [a, b] = added.ends.map((node) => {
    node.switches.push(added);
    node.island ??= [node];
    return node.island;
  });
  if (a === b) return;
  const [kept, gone] = a.length >= b.length ? [a, b] : [b, a];
  for (const node of gone) {
    node.island = kept;
    kept.push(node);
  }
}

/** A vector of one bit from each node. */
export function vectorOf(nodes: readonly NetBit[], bitOf: (node: NetBit) => number | Unknown): Vector {
  let [set, x, z] = [0n, 0n, 0n];
  for (let low = 0; low < nodes.length; low += 32) {
    let ones = 0;
    let xs = 0;
    let zs = 0;
    for (let at = Math.min(low + 32, nodes.length) - 1; at >= low; at--) {
      const bit = bitOf(nodes[at]);
      ones = (ones << 1) | (bit === 1 ? 1 : 0);
      xs = (xs << 1) | (bit === X ? 1 : 0);
      zs = (zs << 1) | (bit === Z ? 1 : 0);
    }
    if (nodes.length <= 32 && xs === 0 && zs === 0) return ones;
    if (nodes.length <= 32) return fromMasks(nodes.length, BigInt(ones >>> 0), BigInt(xs >>> 0), BigInt(zs >>> 0));
    const shift = BigInt(low);
    set |= BigInt(ones >>> 0) << shift;
    x |= BigInt(xs >>> 0) << shift;
    z |= BigInt(zs >>> 0) << shift;
  }
  return fromMasks(nodes.length, set, x, z);
}

export const isStrong = (level: DriveLevel): boolean => Math.max(-lowOf(level), highOf(level)) > PULL;

export class Resolver {
  /** In two states, the nodes whose drivers disagree. */
  readonly contended = new Set<NetBit>();
  readonly #scheduler: Scheduler;
  readonly #fourState: boolean;
  readonly #changedNets: ResolvedNet[] = [];

  constructor(scheduler: Scheduler, fourState: boolean) {
    this.#scheduler = scheduler;
    this.#fourState = fourState;
  }

  readonly #bitOf = ({ level }: NetBit): number | Unknown => {
    const bit = bitOfLevel(level);
    return bit === X && !this.#fourState ? 0 : bit;
  };

  /** Works a node out again. `flush` then passes the changes on. */
  resolve(node: NetBit): void {
    if (node.island) for (const [each, level] of solve(node.island)) this.#settle(each, level);
    else this.#settle(node, node.own);
  }

  #settle(node: NetBit, inside: DriveLevel): void {
    node.inside = inside;
    let level = node.outside !== FLOATING && !isStrong(inside) ? node.outside : inside;
    if (level === FLOATING && node.holdsCharge)
      level = driven(node.level === FLOATING && this.#fourState ? X : this.#bitOf(node), [MEDIUM, MEDIUM]);
    if (level === node.level) return;
    node.level = level;
    if (!this.#fourState && bitOfLevel(level) === X) this.contended.add(node);
    else if (this.contended.size > 0) this.contended.delete(node);
    for (const { net, bit } of node.bits) this.mark(net, bit);
    for (const listener of node.listeners) this.#scheduler.wake(listener);
  }

  mark(net: ResolvedNet, bit: number): void {
    if (net.changed === undefined) this.#changedNets.push(net);
    net.changed = net.changed === undefined && net.last !== undefined ? bit : -1;
  }

  flush(): void {
    for (let net = this.#changedNets.pop(); net; net = this.#changedNets.pop()) {
      const { nodes, changed = -1, last = 0 } = net;
      net.changed = undefined;
      net.last =
        changed < 0
          ? vectorOf(nodes, this.#bitOf)
          : nodes.length === 1
            ? this.#bitOf(nodes[0])
            : insert(last, nodes.length, changed, this.#bitOf(nodes[changed]), 1);
      net.publish(net.last);
    }
  }

  /** The bits in `mask` are held at `value`, and the others that this net had forced are let go. */
  force(net: ResolvedNet, before: bigint, mask: bigint, value: Vector): void {
    for (const [bit, node] of net.nodes.entries()) {
      if (!(((before | mask) >> BigInt(bit)) & 1n)) continue;
      node.forced = (mask >> BigInt(bit)) & 1n ? driven(bitAt(value, bit), STRONG) : undefined;
      this.resolve(node);
    }
    this.mark(net, -1);
    this.flush();
  }
}

/** Carries what drives each node through every switch that may conduct, weakening it on the way. */
function solve(island: readonly NetBit[]): Map<NetBit, DriveLevel> {
  const levels = new Map(island.map((node) => [node, node.own]));
  for (const [source, own] of [...levels]) {
    const reached = new Map([[source, own]]);
    const pending = own === FLOATING ? [] : [source];
    for (let node = pending.pop(); node; node = pending.pop()) {
      for (const { ends, isResistive, conducts } of node.switches) {
        const other = ends[0] === node ? ends[1] : ends[0];
        if (conducts === 0 || other === source || other.forced !== undefined) continue;
        const passed = through(reached.get(node) as DriveLevel, isResistive);
        const before = reached.get(other) ?? FLOATING;
        const level = combine(before, conducts === 1 ? passed : perhaps(passed), 'plain');
        if (level === before) continue;
        reached.set(other, level);
        pending.push(other);
      }
    }
    for (const [node, level] of reached)
      if (node !== source) levels.set(node, combine(levels.get(node) as DriveLevel, level, node.wiring));
  }
  return levels;
}
