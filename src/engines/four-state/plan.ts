/** Divides a four-state design as it stands part of the way through its run. */
import type { ElaboratedDesign, Process, Variable } from '../../compiler/design/design.ts';
import { leafOf } from '../../compiler/design/types.ts';
import { accessesOf, rootOf, targetsIn, visitDesign } from '../../compiler/design/walk.ts';
import { designOf } from '../../compiler/partition/uses.ts';
import { type Doubts, doubtsOf } from '../../compiler/rails/doubts.ts';
import { type Doubt, doubtIn, hasFourStates, KNOWN, MAY_FLOAT } from '../../compiler/rails/sources.ts';
import { RAIL } from '../../compiler/rails/statements.ts';
import type { NodeId } from '../../netlist/netlist.ts';
import { attemptDivision, type Divided } from '../mixed/design.ts';
import { leavesOf } from '../processes/runtime/cell.ts';
import type { ProcessMachine } from '../processes/runtime/machine.ts';
import { anything, exactly, type Levels, levelsIn } from './always-known.ts';
import { type HandoverMoment, outsideOf, remainingDesign, sidesOf } from './remaining.ts';
import { KeptState } from './state.ts';
import { translated } from './translate.ts';

export interface HandoverPlan extends Divided {
  readonly state: KeptState;
  readonly doubts: Doubts;
  /**
   * The variables that the run has left with an x or a z. `doubts` adds all that these or the code can spread one to.
   */
  readonly seeds: Doubts;
  /** A made-up process that stands for the host's reads and writes. */
  readonly outside: Process;
}

/** Lowering again pays if it does away with this share of the rails. */
const WORTH_LOWERING_AGAIN = 0.1;
/** In a larger design, one that has any unknowns keeps most of its rails, and following each bit takes long. */
const MOST_NODES_FOLLOWED = 30_000;

function seedsOf(
  { variables }: ElaboratedDesign,
  { host }: HandoverMoment,
  machine: ProcessMachine,
): Map<Variable, Doubt> {
  const seeds = new Map<Variable, Doubt>();
  for (const variable of variables.filter(({ type }) => hasFourStates(type))) {
    const use = host.get(variable);
    const isSplit = machine.setting.layout.isSplit(variable);
    const isOpen = machine.setting.layout.resolved.has(variable) || use?.isForced || use?.isGivenUnknowns;
    const held = (most: Doubt, { value }: { value: Parameters<typeof doubtIn>[0] }): Doubt =>
      Math.max(most, doubtIn(value, isSplit ? leafOf(variable.type) : variable.type)) as Doubt;
    const doubt = isOpen ? MAY_FLOAT : leavesOf(machine.cellsOf(variable)).reduce(held, KNOWN);
    if (doubt !== KNOWN) seeds.set(variable, doubt);
  }
  return seeds;
}

/** What a block assigns with `=` and also reads. A netlist shows only the last of the values that it takes. */
function intermediatesIn(design: ElaboratedDesign): Set<Variable | undefined> {
  const found = new Set<Variable | undefined>();
  for (const process of design.processes) {
    const read = new Set(accessesOf(process.body, true).reads.map(rootOf));
    visitDesign(designOf(design, [process]), {
      expression(node) {
        if (node.kind !== 'assign' && node.kind !== 'reference') return;
        for (const variable of targetsIn(node.target).map(rootOf)) if (read.has(variable)) found.add(variable);
      },
    });
  }
  return found;
}

/** Of the variables that have rails, those that do not need them. */
function alwaysKnown({ wiring: { netlist }, sides, state, seeds }: HandoverPlan): Set<Variable> {
  const wires = new Map<NodeId, Levels>();
  const now = state.wires();
  for (const { variable, width, signals } of state.vectors)
    for (const { node } of signals)
      wires.set(
        node,
        sides.claimsOn(variable).isWritten ? anything(width) : exactly(BigInt(now.get(node) ?? 0), width),
      );
  const memories = netlist.memories.map(({ width }) => anything(width));
  for (const { variable, width, rail } of state.memories)
    if (rail !== undefined && !seeds.has(variable) && !sides.claimsOn(variable).isWritten)
      memories[rail] = [0n, anything(width)[1]];
  const levels = levelsIn(netlist, wires, memories);
  const railed = [
    ...state.vectors.flatMap(({ variable, signals: [, rail] }) =>
      rail ? { variable, levels: levels[rail.node] } : [],
    ),
    ...state.memories.flatMap(({ variable, rail }) => (rail === undefined ? [] : { variable, levels: memories[rail] })),
  ];
  const doubtful = new Set(railed.filter(({ levels: [zeros] }) => zeros !== 0n).map(({ variable }) => variable));
  return new Set(railed.map(({ variable }) => variable).filter((variable) => !doubtful.has(variable)));
}

/** Gives why not, if it cannot be divided. The writers of what is `pinned` stay processes. */
export function planOf(
  moment: HandoverMoment,
  machine: ProcessMachine,
  pinned: ReadonlyMap<Variable, string>,
  always: boolean,
): HandoverPlan | string {
  const remaining = remainingDesign(moment);
  const outside = outsideOf(moment);
  const design = { ...remaining, processes: [...remaining.processes, outside] };
  const seeds = seedsOf(design, moment, machine);
  const planWith = (doubts: Doubts): HandoverPlan | string => {
    const divided = attemptDivision(
      design,
      always,
      (mayDelay) => sidesOf(design, moment, mayDelay, pinned),
      (boundary, sides) => translated(boundary, sides, doubts, machine),
    );
    if (typeof divided === 'string') return divided;
    const { variables } = divided.boundary.netlist;
    const own = variables.filter(({ name }) => name[0] !== ' ' && !name.endsWith(RAIL));
    const state = new KeptState(own, divided.wiring.netlist, machine);
    return { ...divided, state, doubts, seeds, outside };
  };
  const first = planWith(doubtsOf(remaining, seeds));
  if (typeof first === 'string' || first.state.lost.size > 0) return first;
  const railed = first.boundary.netlist.variables.filter(({ name }) => name.endsWith(RAIL)).length;
  const hasUnknowns = first.boundary.netlist.variables.some((variable) => seeds.has(variable));
  if (railed === 0 || (hasUnknowns && first.wiring.netlist.nodes.length > MOST_NODES_FOLLOWED)) return first;
  const intermediates = intermediatesIn(remaining);
  const known = new Set([...alwaysKnown(first)].filter((variable) => !intermediates.has(variable)));
  return known.size > (always ? 0 : WORTH_LOWERING_AGAIN * railed)
    ? planWith(doubtsOf(remaining, seeds, known))
    : first;
}
