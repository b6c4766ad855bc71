/** Takes a value apart into the condition under which it merely keeps what a net holds, and what it is otherwise. */
import type { Builder } from '../../netlist/builder.ts';
import type { NodeId } from '../../netlist/netlist.ts';

export interface HoldingBits {
  readonly low: number;
  readonly width: number;
  /** A one-bit node: whether these bits keep their value. */
  readonly holds: NodeId;
  /** What they take otherwise. Undefined if they always keep their value. */
  readonly data: NodeId | undefined;
}

/** A node, and the bit of the net that its bit 0 would have to be. */
type Aligned = readonly [id: NodeId, shift: number];

/** `value` is for the bits of `net` from `offset` up. Gives nothing if no bit of it can be the net's own. */
export function holdsOf(builder: Builder, value: NodeId, net: NodeId, offset: number): HoldingBits[] | undefined {
  const { nodes } = builder;
  const [never, always] = [builder.constant(1, 0n), builder.constant(1, 1n)];

  /** A write at an index that varies is `old & ~mask | data & mask`, or with data 0 only the first half. */
  const patchOf = (id: NodeId): { old: NodeId; mask: NodeId; data?: NodeId } | undefined => {
    const { op, args } = nodes[id];
    if (op === 'and') return nodes[args[1]].op === 'not' ? { old: args[0], mask: nodes[args[1]].args[0] } : undefined;
    const kept = op === 'or' && nodes[args[0]].op === 'and' ? patchOf(args[0]) : undefined;
    const isMasked =
      kept && (args[1] === kept.mask || (nodes[args[1]].op === 'and' && nodes[args[1]].args[1] === kept.mask));
    return isMasked ? { ...kept, data: args[1] } : undefined;
  };
  const sourcesOf = ([id, shift]: Aligned): Aligned[] => {
    const { op, args, index } = nodes[id];
    if (op === 'mux')
      return [
        [args[1], shift],
        [args[2], shift],
      ];
    if (op === 'slice') return [[args[0], shift - index]];
    const patch = patchOf(id);
    if (patch) return [[patch.old, shift]];
    let next = shift;
    return (op === 'concat' ? args : []).map((part) => {
      next += builder.width(part);
      return [part, next - builder.width(part)];
    });
  };

  const cone = new Map<string, Aligned>([[`${value},${offset}`, [value, offset]]]);
  for (const item of cone.values()) for (const source of sourcesOf(item)) cone.set(String(source), source);
  if (!cone.has(`${net},0`)) return undefined;

  const found = new Map<string, HoldingBits[]>([
    [`${net},0`, [{ low: 0, width: builder.width(net), holds: always, data: undefined }]],
  ]);
  const runsOf = (item: Aligned): HoldingBits[] =>
    found.get(String(item)) ?? [{ low: 0, width: builder.width(item[0]), holds: never, data: item[0] }];
  const between = (runs: readonly HoldingBits[], from: number, size: number): HoldingBits[] =>
    runs.flatMap((run) => {
      const low = Math.max(from, run.low);
      const width = Math.min(from + size, run.low + run.width) - low;
      if (width <= 0) return [];
      const data = run.data === undefined ? undefined : builder.slice(run.data, low - run.low, width);
      return { low, width, holds: run.holds, data };
    });
  const chosen = (select: NodeId, set: HoldingBits, clear: HoldingBits): HoldingBits => ({
    ...set,
    holds: builder.mux(select, set.holds, clear.holds),
    data:
      set.data === undefined || clear.data === undefined
        ? (set.data ?? clear.data)
        : builder.mux(select, set.data, clear.data),
  });
  const combined = (id: NodeId, sources: readonly HoldingBits[][]): HoldingBits[] => {
    const { op, args, index, width } = nodes[id];
    if (op === 'slice') return between(sources[0], index, width).map((run) => ({ ...run, low: run.low - index }));
    if (op === 'mux')
      return sources[0].flatMap((set) =>
        between(sources[1], set.low, set.width).map((clear) =>
          chosen(args[0], between([set], clear.low, clear.width)[0], clear),
        ),
      );
    const patch = patchOf(id);
    if (patch)
      return Array.from({ length: width }, (_, low) => {
        const data = patch.data === undefined ? never : builder.slice(patch.data, low, 1);
        return chosen(
          builder.slice(patch.mask, low, 1),
          { low, width: 1, holds: never, data },
          between(sources[0], low, 1)[0],
        );
      });
    let low = 0;
    return sources.flat().map((run) => {
      low += run.width;
      return { ...run, low: low - run.width };
    });
  };
  // A node's arguments come before it.
  for (const item of [...cone.values()].sort(([a], [b]) => a - b)) {
    const sources = sourcesOf(item);
    if (sources.some((source) => found.has(String(source))))
      found.set(String(item), combined(item[0], sources.map(runsOf)));
  }
  const runs = found.get(`${value},${offset}`);
  return runs?.some(({ holds }) => holds !== never) ? runs : undefined;
}
