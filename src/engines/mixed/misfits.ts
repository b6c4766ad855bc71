/** Static logic that shows only once it is flattened to be wrong beside processes, and so goes back to them. */
import type { ElaboratedDesign, Variable } from '../../compiler/design/design.ts';
import { NotStatic } from '../../compiler/lower/reasons.ts';
import type { Sides } from '../../compiler/partition/sides.ts';
import { breakLoops, type Hold } from '../../netlist/loops/break-loops.ts';
import { pathOf } from '../../netlist/netlist.ts';
import { nameOf } from '../processes/names.ts';
import type { Wiring } from './wiring.ts';

/** The names of some of the wires that are latches or that close gate loops. */
function namesOfHolds({ netlist, hasLoops }: Wiring, isWanted: (hold: Hold) => boolean): string[] {
  if (!hasLoops) return [];
  const wires = new Set(
    breakLoops(netlist)
      .holds.filter(isWanted)
      .map(({ wire }) => wire),
  );
  return netlist.signals.filter(({ node }) => wires.has(node)).map((signal) => pathOf(netlist, signal));
}

/** A name may be of a word or of some bits. */
function variablesNamed(names: readonly string[], design: ElaboratedDesign, sides: Sides): Variable[] {
  if (names.length === 0) return [];
  const wanted = new Set(names.flatMap((name) => [name, name.replace(/(\[[-\d:]+\])+$/, '')]));
  return [...sides.claims.keys()].filter((variable) => wanted.has(nameOf(variable, design)));
}

export function moveMisfits(design: ElaboratedDesign, sides: Sides, wiring: Wiring): void {
  const moveHolds = (isWanted: (hold: Hold) => boolean, what: string): void => {
    for (const variable of variablesNamed(namesOfHolds(wiring, isWanted), design, sides))
      sides.moveWriters(variable, `${variable.name}, which ${what}`);
  };
  // The netlist settles a loop only when it commits, which is after the inactive region (4.4.2).
  const isReadLoop = ({ kind, wire }: Hold): boolean => kind === 'feedback' && !!wiring.feedsOutputs[wire];
  moveHolds(isReadLoop, 'closes a loop of gates that a process reads');
  if (sides.delay === 0) return;

  // A latch too follows only at a commit, which would be that delay late.
  moveHolds(() => true, 'is a latch beside a delay of <=');

  // It holds back the `<=` of one edge at a time, and an edge of such a clock or reset comes while another may be held.
  if (!wiring.hasLaterClocks && wiring.onLaterEdges.length === 0) return;
  const what = 'a delay of <= on a clock or a reset that a register makes';
  const before = sides.processes.size;
  for (const variable of variablesNamed(wiring.onLaterEdges, design, sides)) sides.moveWriters(variable, what);
  if (sides.processes.size > before) return;
  // The registers have no names to tell which blocks they are of.
  for (const process of design.processes)
    if (sides.isClocked(process)) sides.move(process, new NotStatic(process.at, what));
}
