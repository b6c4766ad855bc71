/** Groups the traced signals of a small design by the slots that they depend on, so that logic whose inputs stand still is not looked at. */
import { groupBy } from '../../../values/lists.ts';
import { operandsOf, type Traced } from '../codegen/signal-log.ts';
import { coneOf, type Expr } from '../graph/expr.ts';

export interface TraceGroups<T> {
  /** The number of each slot's bit. */
  readonly bits: ReadonlyMap<Expr, number>;
  /** Logic that need only be looked at if a slot with a bit in `mask` has changed. */
  readonly groups: readonly { readonly mask: bigint; readonly members: readonly T[] }[];
  readonly always: readonly T[];
}

/** Bit 0 is no slot's. It is set for logic that reads a memory, which is too large to compare. */
const ALWAYS = 1n;
const SLOT_BITS = 63;
/** Less logic than this is quicker to compute than to call. */
const SMALLEST_GROUP = 24;
/** Each group computes all that it needs, so logic is repeated: this many times over at most. */
const MOST_REPEATS = 12;

export const ungrouped = <T>(always: readonly T[]): TraceGroups<T> => ({ bits: new Map(), groups: [], always });

/** Neighbouring slots share a bit once the bits run out. */
export function groupByActivity<T extends Traced>(traced: readonly T[]): TraceGroups<T> {
  const cone = coneOf(operandsOf(traced));
  const slots = cone.filter(({ op }) => op === 'load').sort((a, b) => a.index - b.index);
  const sharing = Math.max(1, slots.length / SLOT_BITS);
  const bits = new Map(slots.map((slot, i) => [slot, 1 + Math.floor(i / sharing)]));
  const masks = new Map(slots.map((slot) => [slot, 1n << BigInt(bits.get(slot) as number)]));
  const maskOf = (some: readonly Expr[]): bigint => some.reduce((mask, e) => mask | (masks.get(e) ?? 0n), 0n);
  for (const e of cone) if (e.op !== 'load') masks.set(e, e.op === 'read' ? ALWAYS : maskOf(e.args));
  const byMask = groupBy(traced, ({ operands }) => maskOf(operands));

  const groups: { mask: bigint; members: T[] }[] = [];
  const always: T[] = [];
  let budget = MOST_REPEATS * cone.length;
  for (const [mask, members] of byMask) {
    const size = mask & ALWAYS ? 0 : coneOf(operandsOf(members)).length;
    budget -= size;
    if (budget < 0) return ungrouped(traced);
    if (size + members.length >= SMALLEST_GROUP && !(mask & ALWAYS)) groups.push({ mask, members });
    else for (const member of members) always.push(member);
  }
  const needed = groups.reduce((all, { mask }) => all | mask, 0n);
  return { bits: new Map([...bits].filter(([, bit]) => (needed >> BigInt(bit)) & 1n)), groups, always };
}
