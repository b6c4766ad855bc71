/** Continuous assignments, gates, pulls and the connections of ports (10.3, 23.3.3, clause 28). */
import type { NetSlice } from '../../netlist/hierarchy.ts';
import type { NodeId } from '../../netlist/netlist.ts';
import { ones } from '../../values/bits.ts';
import type { Driver, Expression, Link, Variable } from '../design/design.ts';
import { targetsIn } from '../design/walk.ts';
import type { Context } from './context.ts';
import type { Draft, DraftNet } from './draft.ts';
import { acts } from './expressions.ts';
import { patchesThrough } from './indices.ts';
import { widthOf } from './nodes.ts';
import type { Place } from './places.ts';
import { commit } from './processes.ts';
import { NotStatic } from './reasons.ts';
import { Executor } from './statements.ts';
import type { Slot } from './storage.ts';

const [PULL, STRONG] = [5, 6];

const isPull = ({ strength, value, enable }: Driver): boolean =>
  !enable &&
  value.kind === 'constant' &&
  typeof value.value !== 'object' &&
  !!strength?.every((level) => level === PULL);

/** Throws if a driver plainly needs what a netlist lacks. */
export function checkDriver(driver: Driver): void {
  const { delays, strength, passes, at } = driver;
  if (delays) throw new NotStatic(at, 'a delay');
  if (passes === 'resistive') throw new NotStatic(at, 'a resistive switch');
  if (strength?.some((level) => level !== STRONG) && !isPull(driver)) throw new NotStatic(at, 'a drive strength');
}

/** The slot of a vector that is a whole port of one of this instance's children. */
function portOfChild(node: Expression, draft: Draft, context: Context): Slot | undefined {
  const isPort = node.kind === 'variable' && node.variable.direction && node.type.kind === 'integral';
  const slot = isPort ? context.storage.slotOf(node.variable) : undefined;
  return slot?.site.parent === draft.site && slot.variable.scope === slot.site.scope ? slot : undefined;
}

function netAt({ source, leaf }: Place, draft: Draft): DraftNet | undefined {
  return source.kind === 'static' && !Number.isNaN(leaf) ? draft.netOf(source.slot, leaf) : undefined;
}

/** The bits of nets that a target names, lowest first, if it is all within them. */
function slicesOf(target: Expression, { expressions }: Executor, draft: Draft): NetSlice[] | undefined {
  const slices = targetsIn(target).map((part) => {
    const place = expressions.references.placeOf(part);
    const net = place.selects.length === 0 ? netAt(place, draft) : undefined;
    // Another instance's port may be joined outwards before this connection is made.
    if (!net || (net.slot?.site !== draft.site && net.slot?.variable.direction)) return undefined;
    return { net: net.index, offset: place.low, width: place.width };
  });
  return slices.every((slice) => slice !== undefined) ? slices.reverse() : undefined;
}

function warnOfImplicitBit(outer: Expression, port: Variable, at: Driver['at'], context: Context): void {
  const width = port.type.kind === 'integral' ? port.type.width : 1;
  if (outer.kind !== 'variable' || !outer.variable.isImplicit || width === 1) return;
  const { name } = outer.variable;
  const message = `${name} is never declared, so it has one bit, and the port ${port.name} has ${width}`;
  const mend = `declare wire [${width - 1}:0] ${name};`;
  context.warn({ code: 'implicit-bit', message, mend, place: context.placeOf(at) });
}

const readers = new WeakMap<Draft, Executor>();

/** Drivers that only read leave nothing in an executor, so those of one instance share one. */
function readerFor(draft: Draft, context: Context): Executor {
  if (!readers.has(draft)) readers.set(draft, new Executor(draft, context));
  return readers.get(draft) as Executor;
}

/** A port that is not one whole vector on both sides is a plain driver, which names the child's net from outside. */
export function lowerDriver(driver: Driver, draft: Draft, context: Context): void {
  const { target, value, enable, port, at } = driver;
  const { builder } = draft;
  const hasEffects = acts(value) || acts(target) || (enable !== undefined && acts(enable));
  const executor = hasEffects ? new Executor(draft, context) : readerFor(draft, context);
  const { expressions } = executor;
  if (port?.direction === 'output') {
    warnOfImplicitBit(target, port, at, context);
    const slot = portOfChild(value, draft, context);
    const targets = slot?.variable === port ? slicesOf(target, executor, draft) : undefined;
    if (slot && targets) {
      draft.connect(slot.site, { port: slot.index, targets });
      return;
    }
  }
  let values = expressions.vectors(value);
  if (enable) {
    const isOn = expressions.condition(enable);
    values = values.map((node) => builder.mux(isOn, node, builder.floating(builder.width(node))));
  }
  const input = port && port.direction !== 'output' ? portOfChild(target, draft, context) : undefined;
  const shares = input ? [] : expressions.shares(target, values);
  if (hasEffects) commit(executor, draft, context, at);
  if (input) draft.connect(input.site, { port: input.index, value: values[0] });
  for (const { place, data } of shares) {
    const net = netAt(place, draft);
    const patches = place.selects.reduceRight(
      (inner, select) => inner.flatMap((patch) => patchesThrough(builder, patch, select)),
      [{ low: 0, data }],
    );
    if (net) for (const patch of patches) drive(net, place.low + patch.low, patch.data, driver, draft, context);
  }
}

function drive(
  net: DraftNet,
  offset: number,
  node: NodeId,
  driver: Driver,
  { builder }: Draft,
  context: Context,
): void {
  if (!isPull(driver)) {
    net.drivers.push({ offset, node, place: context.placeOf(driver.at) });
    return;
  }
  const high = builder.valueOf(node) ?? 0n;
  net.pullUp |= high << BigInt(offset);
  net.pullDown |= (ones(builder.width(node)) ^ high) << BigInt(offset);
  if (net.pullUp & net.pullDown) throw new NotStatic(driver.at, 'a net that is pulled both ways');
}

/** An inout port. */
export function lowerLink({ ends: [own, outer], at }: Link, draft: Draft, context: Context): void {
  const slot = portOfChild(own, draft, context);
  const slices = slot && slicesOf(outer, new Executor(draft, context), draft);
  if (!slot || !slices) throw new NotStatic(at, 'an alias, or an inout port that is not one whole vector');
  if (draft.connections.get(slot.site)?.some(({ port }) => port === slot.index))
    throw new NotStatic(at, 'a net that is more than one port');
  warnOfImplicitBit(outer, slot.variable, at, context);
  let left = widthOf(own);
  const targets = slices.flatMap((slice) => {
    const width = Math.min(left, slice.width);
    left -= width;
    return width > 0 ? { ...slice, width } : [];
  });
  if (left > 0) targets.push({ net: draft.padding(left).index, offset: 0, width: left });
  draft.connect(slot.site, { port: slot.index, targets });
}
