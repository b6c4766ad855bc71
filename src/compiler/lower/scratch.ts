/** Variables that several blocks assign. */
import { fault, type PinbenchError } from '../../diagnostics/diagnostic.ts';
import type { NodeId } from '../../netlist/netlist.ts';
import { ones } from '../../values/bits.ts';
import type { Context } from './context.ts';
import type { AssignedBits, Draft, DraftNet } from './draft.ts';
import { NotStatic } from './reasons.ts';
import type { Slot } from './storage.ts';

const maskOf = ({ builder }: Draft, { low, node }: AssignedBits): bigint => ones(builder.width(node)) << BigInt(low);

/** Those that do not overlap an earlier one. */
function apart(draft: Draft, { assignments }: DraftNet): AssignedBits[] {
  let taken = 0n;
  return assignments.filter((assignment) => {
    const mask = maskOf(draft, assignment);
    if (taken & mask) return false;
    taken |= mask;
    return true;
  });
}

function nodesRead(draft: Draft, contested: ReadonlySet<DraftNet>): Set<NodeId> {
  const { nets, memories, effects, connections, builder } = draft;
  const assignments = nets.flatMap((net) => (contested.has(net) ? [] : net.assignments));
  const writes = memories.flatMap((memory) => memory.writes);
  const read = new Set([
    ...[...assignments, ...nets.flatMap(({ drivers }) => drivers)].map(({ node }) => node),
    ...[...assignments, ...writes].flatMap(({ triggers = [] }) => triggers.map(({ node }) => node)),
    ...writes.flatMap(({ address, data, mask }) => [address, data, mask]),
    ...effects.flatMap(({ condition, args, when }) => [
      condition,
      ...args,
      ...(typeof when === 'string' ? [] : when.map(({ node }) => node)),
    ]),
    ...[...connections.values()].flat().flatMap(({ value }) => value ?? []),
  ]);
  for (const id of read) for (const arg of builder.nodes[id].args) read.add(arg);
  return read;
}

export const race = ({ variable }: Slot, at = variable.at): NotStatic =>
  new NotStatic(at, `${variable.name}, which blocks of several modules assign`, variable);

function twoWriters({ variable }: Slot, assignments: readonly AssignedBits[], context: Context): PinbenchError {
  const places = assignments.map(({ at }) => context.placeOf(at)).sort((a, b) => a.line - b.line);
  const where = [...new Set(places.map(({ file, line }) => `${file}:${line}`))].join(', ');
  const message = `${variable.name} is written by more than one block (${where})`;
  return fault('multiple-drivers', message, 'write it from one always block only', places.at(-1));
}

/**
 * A netlist has one writer for each bit. Blocks may still share mere scratch, as a loop's `i` is: each assigns it with
 * `=`, and no logic reads what it was left holding. This keeps one writer of each such variable, and gives them.
 */
export function settleWriters(draft: Draft, context: Context): Slot[] {
  const contested = new Set(
    draft.nets.filter((net) => net.assignments.length > 1 && apart(draft, net).length < net.assignments.length),
  );
  const read = contested.size > 0 ? nodesRead(draft, contested) : undefined;
  for (const net of contested) {
    const slot = net.slot as Slot;
    const isScratch =
      !read?.has(net.node) && !slot.variable.direction && !context.survey.writersOf(slot.variable).nonBlocking;
    if (isScratch) net.assignments.splice(0, net.assignments.length, ...apart(draft, net));
    else if (context.options.synthesis) contested.delete(net);
    else if (!context.options.beside) throw twoWriters(slot, net.assignments, context);
    else throw new NotStatic(slot.variable.at, `${slot.variable.name}, which several blocks assign`, slot.variable);
  }
  for (const { slot, leaf, assignments } of draft.nets) {
    for (const assignment of slot ? assignments : []) {
      const { claimed } = slot as Slot;
      if ((claimed[leaf] ?? 0n) & maskOf(draft, assignment) && !context.options.synthesis)
        throw race(slot as Slot, assignment.at);
      claimed[leaf] = (claimed[leaf] ?? 0n) | maskOf(draft, assignment);
    }
  }
  return Array.from(contested, ({ slot }) => slot as Slot);
}
