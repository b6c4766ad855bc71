/** One `always` block as logic: registers if it is clocked, and otherwise drivers, which may be latches. */
import type { NodeId, Trigger } from '../../netlist/netlist.ts';
import type { Variable } from '../design/design.ts';
import { asynchronousTerms, missingFrom } from '../design/hardware.ts';
import type { Token } from '../sources/tokens.ts';
import { readBeforeWrite, type SurveyedBlock } from './blocks.ts';
import type { Context, Escape } from './context.ts';
import type { Draft } from './draft.ts';
import { acts } from './expressions.ts';
import { anyOf } from './nodes.ts';
import { NotStatic } from './reasons.ts';
import { Executor } from './statements.ts';
import type { Slot } from './storage.ts';

export function lowerBlock(block: SurveyedBlock, draft: Draft, context: Context): void {
  const executor = new Executor(draft, context, block);
  const { at } = block.process;
  const triggers = block.kind === 'clocked' ? triggersOf(block, executor, draft) : undefined;
  if (triggers) draft.triggers.set(block, triggers);
  else checkSensitivity(block, context);
  executor.run(block.body);
  const stale = triggers ? [] : readBeforeWrite(block);
  const { beside } = context.options;
  if (beside && stale.length > 0) throw new NotStatic(at, `a read of ${stale[0].name} before this block assigns it`);
  const hatch = beside?.escapes.get(block.process);
  commit(executor, draft, context, at, triggers, hatch && lowerEscape(hatch, executor, draft, context));
  for (const { name } of stale) {
    const message = `${name} is read before this block assigns it; it reads the new value, as in hardware, and other simulators may read the old`;
    context.warn({ code: 'read-before-write', message, mend: `assign ${name} first`, place: context.placeOf(at) });
  }
}

/** Gives the condition under which the block is left to its process, and so changes nothing here. */
function lowerEscape({ guard, busy }: Escape, executor: Executor, draft: Draft, { storage }: Context): NodeId {
  const condition = anyOf(draft.builder, executor.escapes ?? []);
  if (draft.builder.valueOf(condition)) throw executor.lastObstacle;
  const [guardNet, busyNet] = [guard, busy].map((variable) => draft.netOf(storage.slotOf(variable) as Slot, 0));
  guardNet.drivers.push({ offset: 0, node: condition });
  return draft.builder.or(busyNet.node, condition);
}

/** The netlist runs a block on any change of what it reads, as the hardware does. */
function checkSensitivity({ process, body, terms }: SurveyedBlock, context: Context): void {
  const hasNoList = process.kind === 'always' && body === process.body;
  const missing = terms.length > 0 ? missingFrom(terms, body).map(({ name }) => name) : [];
  if (!hasNoList && missing.length === 0) return;
  if (!hasNoList && !context.isHardware(process))
    throw new NotStatic(process.at, 'an incomplete sensitivity list in a module that has no ports');
  const problem = hasNoList
    ? 'this block has no sensitivity list'
    : `the sensitivity list leaves out ${missing.join(', ')}`;
  const message = `${problem}; the block runs as it would in hardware, on any change, and other simulators will differ`;
  context.warn({
    code: 'incomplete-sensitivity',
    message,
    mend: 'write always @*',
    place: context.placeOf(process.at),
  });
}

/** Hands over what some code has done. Until now it has changed nothing that the module keeps. */
export function commit(
  { places, effects }: Executor,
  draft: Draft,
  context: Context,
  at: Token,
  triggers?: readonly Trigger[],
  isHeld?: NodeId,
): void {
  const { builder } = draft;
  const [unset] = context.options.beside ? places.readUnset : [];
  if (unset) throw new NotStatic(at, `${unset.name}, which a call may leave as the last call did`);
  const unlessHeld = (node: NodeId, held: () => NodeId): NodeId =>
    isHeld === undefined ? node : builder.mux(isHeld, held(), node);
  const assignments = [...places.assignments()];
  const counting = assignments.find(({ net }) => net.slot && context.survey.lasting.has(net.slot.variable));
  if (counting && !triggers) throw new NotStatic(at, 'a routine that keeps a static variable from call to call');
  for (const { net, low, node } of assignments) {
    const next = unlessHeld(node, () => builder.slice(net.node, low, builder.width(node)));
    net.assignments.push({ low, node: next, triggers, at });
  }
  for (const { memory, address, data, mask } of places.memoryWrites()) {
    const written = unlessHeld(mask, () => builder.constant(builder.width(mask), 0n));
    memory.writes.push({ triggers: triggers ?? [], address, data, mask: written });
  }
  for (const effect of effects) draft.effects.push({ ...effect, when: triggers ?? 'settled' });
  for (const variable of places.readUnset) warnOfUnset(variable, context);
}

function warnOfUnset({ name, scope, at }: Variable, context: Context): void {
  let routine = scope;
  while (routine.kind !== 'routine' && routine.parent) routine = routine.parent;
  const what = name === routine.name ? 'its result' : name;
  const message = `${routine.name} may leave ${what} unassigned; that reads 0 here, where other simulators keep what the last call left`;
  context.warn({ code: 'unset-in-function', message, mend: 'assign it on every path', place: context.placeOf(at) });
}

/** An edge of a vector is one of its lowest bit (9.4.2). */
function triggersOf({ terms, body }: SurveyedBlock, { expressions }: Executor, { builder }: Draft): Trigger[] {
  const resets = asynchronousTerms(terms, body);
  return terms.flatMap((term) => {
    const { edge, value } = term;
    if (acts(value)) throw new NotStatic(value.at, 'a call in a sensitivity list');
    const node = builder.slice(expressions.vector(value), 0, 1);
    const edges: Trigger['edge'][] = edge === 'edge' ? ['rise', 'fall'] : [edge === 'posedge' ? 'rise' : 'fall'];
    return edges.map((each) => ({ node, edge: each, asynchronous: resets.includes(term) }));
  });
}

/** Bits that a clocked block assigns only where a constant rules it out are still a register. */
export function holdUnassigned({ nets, site, triggers, builder }: Draft, { survey }: Context): void {
  for (const { slot, leaf, node, assignments, drivers } of nets) {
    if (slot?.site !== site || (slot.isAliased && slot.claimed.length > 0) || drivers.length > 0) continue;
    const { clocked, continuously } = survey.writersOf(slot.variable);
    const lists = Array.from(clocked, (block) => triggers.get(block));
    if (continuously || lists.length === 0 || lists.includes(undefined)) continue;
    const width = builder.width(node);
    const claimed = (slot.claimed[leaf] ?? 0n).toString(2).padStart(width, '0');
    for (const { 0: run, index } of claimed.matchAll(/0+/g)) {
      const low = width - index - run.length;
      assignments.push({ low, node: builder.slice(node, low, run.length), triggers: lists[0], at: slot.variable.at });
    }
  }
}
