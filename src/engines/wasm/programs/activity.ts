/** Groups traced signals by the slots that they depend on, so that logic whose inputs stand still is not looked at. */
import { coneOf, type Expr } from '../graph/expr.ts';

interface Traced {
  readonly operands: readonly Expr[];
}

/** State that is compared with a copy at each look: a slot, or the `BLOCK_BYTES` from an address on. */
export type Region = Expr | number;

export const BLOCK_BYTES = 64;

export interface TraceGroups<T> {
  /** The number of each region's bit. */
  readonly bits: ReadonlyMap<Region, number>;
  /** Logic that need only be looked at if a region with a bit in `mask` has changed. */
  readonly groups: readonly { readonly mask: bigint; readonly members: readonly T[] }[];
  readonly always: readonly T[];
}

/** Bit 0 is no region's. It is set for logic that reads a memory, which is too large to compare. */
const ALWAYS = 1n;
const BITS_IN_A_BUSY_DESIGN = 63;
/** Less logic than this is quicker to compute than to call. */
const SMALLEST_GROUP = 24;
/** Each group computes all that it needs, so logic is repeated: this many times over at most. */
const MOST_REPEATS = 12;
/** A slot with this many readers would wake too much if it shared a bit with a busy neighbour. */
const MANY_READERS = 16;
/** In operations, with shared ones counted each time. */
const LARGE_LOGIC = 200;

export const ungrouped = <T>(always: readonly T[]): TraceGroups<T> => ({ bits: new Map(), groups: [], always });

export const operandsOf = (some: readonly Traced[]): Expr[] => some.flatMap(({ operands }) => operands);

/** Gives the block of each slot of the cone, or the slot itself if it may be a clock or has many readers. */
function inBlocks(cone: readonly Expr[], clocks: ReadonlySet<Expr>): (slot: Expr) => Region {
  const readers = new Map<Expr, number>();
  for (const e of cone.toReversed()) {
    const count = e.op === 'slice' || e.op === 'not' ? (readers.get(e) ?? 0) : 1;
    for (const arg of e.args) readers.set(arg, (readers.get(arg) ?? 0) + count);
  }
  return (slot) =>
    clocks.has(slot) || (readers.get(slot) ?? 0) >= MANY_READERS ? slot : slot.index - (slot.index % BLOCK_BYTES);
}

/**
 * For large logic that other traced logic needs, the last traced value that does. It is computed once in that one's
 * group, or else each link of a chain would compute all the links before it.
 */
function hostsIn(cone: readonly Expr[], traced: readonly Traced[]): Map<Expr, Expr> {
  const sizes = new Map<Expr, number>();
  for (const e of cone)
    sizes.set(
      e,
      Math.min(
        LARGE_LOGIC,
        e.args.reduce((sum, arg) => sum + (sizes.get(arg) as number), 1),
      ),
    );
  const values = new Set(operandsOf(traced));
  const hosts = new Map<Expr, Expr>();
  for (const e of cone.toReversed()) {
    const host = hosts.get(e) ?? (values.has(e) ? e : undefined);
    for (const arg of e.args) if (host && !hosts.has(arg) && sizes.get(arg) === LARGE_LOGIC) hosts.set(arg, host);
  }
  return hosts;
}

/**
 * `clocks` are the inputs that may be clocks. A design that `isQuiet` is compared a block at a time, with a bit for each,
 * and its small groups are kept. In any other, neighbouring slots share a bit once the bits run out.
 */
export function groupByActivity<T extends Traced>(
  traced: readonly T[],
  clocks: ReadonlySet<Expr>,
  isQuiet: boolean,
): TraceGroups<T> {
  const cone = coneOf(operandsOf(traced));
  const regionOf = isQuiet ? inBlocks(cone, clocks) : (slot: Expr): Region => slot;
  const slots = cone.filter(({ op }) => op === 'load').sort((a, b) => a.index - b.index);
  const regions = [...new Set(slots.map(regionOf))];
  const sharing = isQuiet ? 1 : Math.max(1, regions.length / BITS_IN_A_BUSY_DESIGN);
  const bits = new Map(regions.map((region, i) => [region, 1 + Math.floor(i / sharing)]));
  const masks = new Map(slots.map((slot) => [slot, 1n << BigInt(bits.get(regionOf(slot)) as number)]));
  const maskOf = (some: readonly Expr[]): bigint => some.reduce((mask, e) => mask | (masks.get(e) ?? 0n), 0n);
  for (const e of cone) if (e.op !== 'load') masks.set(e, e.op === 'read' ? ALWAYS : maskOf(e.args));
  const byMask = new Map<string, { mask: bigint; members: T[] }>();
  const hosts = isQuiet ? hostsIn(cone, traced) : undefined;
  for (const one of traced) {
    const host = hosts?.get(one.operands[0]);
    const mask = maskOf(host && !(maskOf([host]) & ALWAYS) ? [host, ...one.operands] : one.operands);
    // As text, since a map hashes only the lowest word of a bigint.
    const key = mask.toString(32);
    if (!byMask.get(key)?.members.push(one)) byMask.set(key, { mask, members: [one] });
  }

  const groups: { mask: bigint; members: T[] }[] = [];
  const always: T[] = [];
  const clocked = maskOf([...clocks]);
  let budget = MOST_REPEATS * cone.length;
  for (const { mask, members } of byMask.values()) {
    const size = mask & ALWAYS ? 0 : coneOf(operandsOf(members)).length;
    budget -= size;
    if (budget < 0) return ungrouped(traced);
    const pays = size + members.length >= SMALLEST_GROUP || (isQuiet && !(mask & clocked));
    if (pays && !(mask & ALWAYS)) groups.push({ mask, members });
    else for (const member of members) always.push(member);
  }
  const needed = groups.reduce((all, { mask }) => all | mask, 0n);
  return { bits: new Map([...bits].filter(([, bit]) => (needed >> BigInt(bit)) & 1n)), groups, always };
}
