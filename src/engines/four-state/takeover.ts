/** A netlist for as long as it runs in place of some processes, which sleep. */
import type { Builtin, Driver, Process, Variable } from '../../compiler/design/design.ts';
import type { Crossings } from '../../compiler/partition/boundary.ts';
import { type DesignItem, isProcess, type Uses } from '../../compiler/partition/uses.ts';
import { MAY_FLOAT } from '../../compiler/rails/sources.ts';
import { bitsOf } from '../../netlist/evaluate.ts';
import type { NodeId } from '../../netlist/netlist.ts';
import { NetlistAccelerator } from '../mixed/accelerator.ts';
import { type DivideOptions, divisionOf } from '../mixed/design.ts';
import { BoardEdges } from '../mixed/logic.ts';
import type { Oscillator } from '../mixed/oscillator.ts';
import type { Cell } from '../processes/runtime/cell.ts';
import type { ProcessMachine } from '../processes/runtime/machine.ts';
import { Reaction } from '../processes/runtime/scheduler.ts';
import type { HandoverPlan } from './plan.ts';
import type { Prepared } from './prepare.ts';
import type { HandoverMoment, HostUse } from './remaining.ts';

/** With its guards and its clocks as the running code numbers and names them. */
function asPrepared(boundary: Crossings, { guards: numbers, oscillators }: Prepared): Crossings {
  const guards: number[] = [];
  const renumbered: number[] = [];
  for (const [site, guard] of boundary.guardOf) {
    renumbered[guard] = numbers.get(site) as number;
    guards[renumbered[guard]] = boundary.guards[guard];
  }
  const escapes = boundary.escapes.map((each) => ({ ...each, guard: renumbered[each.guard] }));
  return { ...boundary, guards, escapes, oscillators };
}

export class Takeover {
  readonly accelerator: NetlistAccelerator;
  readonly edges: BoardEdges;
  /** For each of `Prepared.escapes`, its index in the accelerator. Undefined if the block stays a process. */
  readonly escapes: readonly (number | undefined)[];
  readonly #plan: HandoverPlan;
  readonly #machine: ProcessMachine;
  /** How the host had used each variable when this netlist was planned. */
  readonly #host: ReadonlyMap<Variable, HostUse>;
  readonly #used: ReadonlySet<Variable>;
  readonly #sleepers = new Set<Reaction>();
  #restorers: (() => void)[] = [];

  constructor(
    plan: HandoverPlan,
    moment: HandoverMoment,
    machine: ProcessMachine,
    oscillators: ReadonlyMap<Builtin, Oscillator>,
    options: DivideOptions,
  ) {
    const { sides, boundary } = plan;
    const { prepared, host, runnerOf } = moment;
    const division = divisionOf(plan, prepared.program.tick, options);
    this.#plan = plan;
    this.#machine = machine;
    this.#host = new Map(Array.from(host, ([variable, use]) => [variable, { ...use }]));
    this.#used = new Set(boundary.netlist.variables);
    const escaping = [...sides.escaping.keys()];
    this.escapes = prepared.escapes.map((block) => (sides.escaping.has(block) ? escaping.indexOf(block) : undefined));
    for (const item of sides.uses.keys()) {
      const isAsleep =
        sides.isNetlist(item) && !sides.escaping.has(item as Process) && !sides.copied.has(item as Driver);
      const runner = isAsleep ? runnerOf(item as Process | Driver) : undefined;
      if (runner instanceof Reaction) this.#sleepers.add(runner);
    }
    this.accelerator = new NetlistAccelerator(
      { ...division, boundary: asPrepared(boundary, prepared) },
      machine,
      oscillators,
    );
    this.edges = new BoardEdges(this.accelerator, division.delay === 0);
  }

  /** Puts the netlist in charge, unless there are variables that it would get wrong. It gives those, and why. */
  begin(): ReadonlyMap<Variable, string> {
    let faults: ReadonlyMap<Variable, string> | undefined;
    try {
      faults = this.#faults(this.#load());
      return faults;
    } finally {
      if (faults?.size === 0) this.#putToSleep();
      else this.#detach();
    }
  }

  /** Gives the wires that close loops of gates. */
  #load(): Set<NodeId> {
    const { state, wiring } = this.#plan;
    const wires = state.wires();
    const { nodes } = wiring.netlist;
    const loops = new Set<NodeId>();
    const levelOf = (wire: NodeId, hops = 0): bigint =>
      wires.has(wire) || nodes[wire].op !== 'wire' || hops > 100
        ? BigInt(wires.get(wire) ?? 0)
        : levelOf(nodes[wire].args[0], hops + 1);
    state.load(this.accelerator.logic);
    this.accelerator.powerUp((hold) => {
      if (hold.kind === 'feedback') loops.add(hold.wire);
      return bitsOf(levelOf(hold.wire), hold.low, hold.width);
    });
    this.accelerator.logic.evaluate();
    return loops;
  }

  /** The netlist has worked out every net afresh, so each can be checked against its cell. */
  #faults(loops: ReadonlySet<NodeId>): Map<Variable, string> {
    const { state, sides } = this.#plan;
    const faults = new Map<Variable, string>();
    // The planes of a loop settle one after the other, and so pass through values that it never has.
    for (const { variable, signals } of state.vectors)
      if (signals.length > 1 && signals.some(({ node }) => loops.has(node)))
        faults.set(variable, 'is in a loop of gates, and may be unknown');
    const unlike = new Set<Variable>();
    state.eachChange(this.accelerator.logic, (variable) => this.#isScratch(variable) || unlike.add(variable), false);
    const readsUnlike = (item: DesignItem, { touched, written } = sides.uses.get(item) as Uses): boolean =>
      [...touched].some((other) => unlike.has(other) && !written.has(other));
    const first = [...unlike].filter((variable) => !sides.claimsOn(variable).writers.some((item) => readsUnlike(item)));
    for (const variable of first.length > 0 ? first : unlike)
      faults.set(variable, 'does not hold what its logic gives');
    return faults;
  }

  /** Several blocks may count with one `i`, of which a netlist keeps what any one of them left. */
  #isScratch(variable: Variable): boolean {
    const { writers, isTouched } = this.#plan.sides.claimsOn(variable);
    return !isTouched && writers.filter(isProcess).length > 1;
  }

  #putToSleep(): void {
    const { inputs, outputs } = this.#plan.boundary;
    for (const sleeper of this.#sleepers) sleeper.isBusy = true;
    const cells = new Set(
      [...inputs, ...outputs].map(({ variable, path }) => this.#machine.cellsAt(variable, path) as Cell),
    );
    this.#restorers = Array.from(cells, (cell) => cell.setAside(this.#sleepers));
  }

  #detach(): void {
    this.accelerator.detach();
    for (const { words } of this.#plan.state.memories) words.restoreList();
  }

  /** Whether the netlist can stay, now that the host has done this much to a variable. */
  allows(variable: Variable, use: HostUse): boolean {
    const { doubts, boundary } = this.#plan;
    const planned = this.#host.get(variable);
    if (use.isGivenUnknowns && doubts.get(variable) !== MAY_FLOAT) return false;
    if (use.isForced && !planned?.isForced) return false;
    if (!this.#used.has(variable)) return true;
    if (use.isWritten && !planned?.isWritten) return false;
    return !boundary.foreign.has(variable) || (planned !== undefined && (planned.isHeard || !use.isHeard));
  }

  /** Brings every cell up to date, in the middle of a time step. */
  show(): void {
    const { boundary, state } = this.#plan;
    const { accelerator } = this;
    const shared = new Set([...boundary.outputs, ...boundary.memories].map(({ variable }) => variable));
    accelerator.commits.spill();
    accelerator.refreshEscapes();
    state.eachChange(
      accelerator.logic,
      (variable, home, value) => shared.has(variable) || !this.#isOwn(variable) || home.set(value),
    );
  }

  #isOwn(variable: Variable): boolean {
    return this.#plan.boundary.foreign.has(variable) && !this.#machine.setting.layout.aliases.has(variable);
  }

  /** Gives the state back, and wakes the processes. The time step must be done. */
  end(): void {
    const { state, sides } = this.#plan;
    const { logic, commits } = this.accelerator;
    const { scheduler } = this.#machine;
    commits.spill();
    this.#detach();
    state.eachChange(logic, (variable, home, value) => !this.#isOwn(variable) || home.set(value));
    scheduler.settleDrivers();
    // What a delayed `<=` has yet to assign goes back on the schedule.
    const isRegister = (variable: Variable): boolean => sides.rolesOf(sides.claimsOn(variable)).includes('clocked');
    commits.drain((early) =>
      state.eachChange(logic, (variable, home, value) => {
        if (isRegister(variable)) scheduler.updateAfter(early, () => home.set(value));
      }),
    );
    for (const restore of this.#restorers) restore();
    for (const sleeper of this.#sleepers) sleeper.isBusy = false;
  }
}
