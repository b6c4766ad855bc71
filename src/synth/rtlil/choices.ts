/**
 * Finds a `case`, or a read of a row of registers, in the chain of multiplexers that lowering makes of it. As a chain
 * it would be deep and large; as one choice it can be a table, a tree or a parallel multiplexer.
 */
import type { Node, NodeId } from '../../netlist/netlist.ts';
import { bitLength, ones } from '../../values/bits.ts';

export interface ParallelChoice {
  readonly subject: NodeId;
  /** No two have a value of the subject in common. */
  readonly arms: readonly { readonly test: NodeId; readonly labels: readonly bigint[]; readonly value: NodeId }[];
  readonly otherwise: NodeId;
}

const FEWEST_ARMS = 2;

/** The constants that a test compares one subject with. */
function labelsOf(nodes: readonly Node[], test: NodeId): { subject: NodeId; labels: bigint[] } | undefined {
  const { op, args } = nodes[test];
  if (op === 'eq')
    return nodes[args[1]].op === 'const' ? { subject: args[0], labels: [nodes[args[1]].value] } : undefined;
  if (op !== 'or') return undefined;
  const first = labelsOf(nodes, args[0]);
  const second = first && labelsOf(nodes, args[1]);
  return first && first.subject === second?.subject
    ? { ...first, labels: [...first.labels, ...second.labels] }
    : undefined;
}

/** `users` counts the nodes that read each node: a link that another reads as well ends the chain. */
export function choiceAt(nodes: readonly Node[], first: NodeId, users: Uint32Array): ParallelChoice | undefined {
  const arms: ParallelChoice['arms'][number][] = [];
  const taken = new Set<bigint>();
  let [link, subject] = [first, -1];
  for (; nodes[link].op === 'mux' && (link === first || users[link] === 1); link = nodes[link].args[2]) {
    const [test, value] = nodes[link].args;
    const found = labelsOf(nodes, test);
    if (!found || (subject >= 0 && found.subject !== subject) || found.labels.some((label) => taken.has(label))) break;
    subject = found.subject;
    for (const label of found.labels) taken.add(label);
    arms.push({ test, labels: found.labels, value });
  }
  return arms.length >= FEWEST_ARMS ? { subject, arms, otherwise: link } : undefined;
}

/** A table is worth it if it has this many labels, and they are this large a part of its rows. */
const [FEWEST_LABELS, LEAST_DENSITY] = [7, 0.2];

/** The value for each setting of the low bits of the subject that the labels use, if they fill enough of those. */
export function tableOf({
  arms,
  otherwise,
}: ParallelChoice): { readonly bits: number; readonly rows: NodeId[] } | undefined {
  const labels = arms.flatMap((arm) => arm.labels);
  const bits = bitLength(labels.reduce((all, label) => all | label, 0n));
  if (labels.length < FEWEST_LABELS || labels.length < LEAST_DENSITY * Number(ones(bits))) return undefined;
  const rows = new Array<NodeId>(2 ** bits).fill(otherwise);
  for (const arm of arms) for (const label of arm.labels) rows[Number(label)] = arm.value;
  return { bits, rows };
}
