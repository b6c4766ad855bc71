/**
 * Decides when a four-state run goes to a netlist, and when it comes back. docs/engine.md has the whole story.
 *
 * The processes run everything at first. Once they have done enough work to pay for it, what is left of the design is
 * divided as it then stands. The netlist stays for as long as the host does only what it had done before.
 */
import type { Builtin, Driver, Process, Variable } from '../../compiler/design/design.ts';
import { visitDesign } from '../../compiler/design/walk.ts';
import { withinNestingLimit } from '../../compiler/limits.ts';
import { ENTER, LEAVE } from '../../compiler/partition/boundary.ts';
import { placeOf } from '../../compiler/sources/tokens.ts';
import { type Implementation, implement, type Lambda } from '../../compiler/values/builtin-table.ts';
import type { Value } from '../../compiler/values/value.ts';
import { Unknown } from '../../compiler/values/vector.ts';
import { PinbenchError } from '../../diagnostics/diagnostic.ts';
import type { ClockInput, EdgeEngine } from '../../kernel/logic.ts';
import { formatTime } from '../../values/time.ts';
import { type DivideOptions, reasonsOf } from '../mixed/design.ts';
import { toggleByHand } from '../mixed/logic.ts';
import { type Oscillator, oscillatorsOf } from '../mixed/oscillator.ts';
import type { Accelerator } from '../processes/accelerator.ts';
import { nameOf } from '../processes/names.ts';
import type { Profile, Sharing } from '../processes/profile.ts';
import type { Phases } from '../processes/program.ts';
import type { Cell } from '../processes/runtime/cell.ts';
import type { ProcessMachine } from '../processes/runtime/machine.ts';
import { REACTION_COST, Reaction } from '../processes/runtime/scheduler.ts';
import type { SignalStorage } from '../processes/signals.ts';
import { type HandoverPlan, planOf } from './plan.ts';
import type { Prepared } from './prepare.ts';
import type { HandoverMoment, HostUse } from './remaining.ts';
import { Takeover } from './takeover.ts';

export interface HandoverOptions extends DivideOptions {
  /** For tests: the times, in picoseconds, at which a netlist is to take over afresh, whatever that costs. */
  readonly turns?: readonly number[];
}

/** Processes that have done less work than this are not even measured against the cost of a netlist. In their fuel. */
const LEAST_WORK = 100_000;
/** In fuel too. Before its reset, most of a large design is unknown. */
const SLOW_OPERAND_COST = 20;
/** In nanoseconds, roughly: what a reaction takes, and what making a netlist does; and more of each for each expression. */
const [RUN_COST, BUILD_COST] = [
  { fixed: 60, each: 4 },
  { fixed: 60_000_000, each: 5000 },
];
/** Each netlist waits so many times as long as the last, so that one that never stays costs only a share of the run. */
const BACK_OFF = 4;
const MOST_ATTEMPTS = 4;
/** Each must be copied out of the netlist at every step. */
const MOST_HEARD = 256;

export class Handover implements Accelerator, EdgeEngine {
  readonly #moment: HandoverMoment;
  readonly #machine: ProcessMachine;
  readonly #options: HandoverOptions;
  readonly #profile: Profile | undefined;
  readonly #oscillators: ReadonlyMap<Builtin, Oscillator>;
  readonly #host = new Map<Variable, HostUse>();
  readonly #variables = new Map<Cell, Variable>();
  /** For each block that can escape from the netlist to the processes: whether its body is running now. */
  readonly #isInside: boolean[] = [];
  /** An empty reaction on the watched signals. A run of edges ends whenever it would be woken. */
  readonly #watcher = new Reaction('eager', () => {});
  #watched: readonly Cell[] = [];
  #clocks: readonly ClockInput[] | undefined;
  #takeover: Takeover | undefined;
  /** The host's writes since the last `evaluate`. They are held back, in case one of them forces the netlist to end. */
  #writes: (() => void)[] = [];
  #isEvaluating = false;
  #ranInNetlist = false;
  /** Why the netlist must go as soon as the time step is done. */
  #dismissal: string | undefined;
  #work = 0;
  #workThatPays: number | undefined;
  #attempts = 0;

  constructor(
    prepared: Prepared,
    machine: ProcessMachine,
    runners: Phases['runners'],
    options: HandoverOptions,
    profile?: Profile,
  ) {
    let found: ReturnType<Phases['runners']> | undefined;
    const runnerOf = (item: Process | Driver) => {
      found ??= runners();
      return found.get(prepared.compiled.get(item as Process) ?? item);
    };
    this.#moment = { prepared, host: this.#host, runnerOf };
    this.#machine = machine;
    this.#options = options;
    this.#profile = profile;
    this.#oscillators = oscillatorsOf(prepared.oscillators, machine);
    if (profile) profile.sharing = { cause: 'the run was over before a netlist would have paid' };
  }

  implement(call: Builtin): Implementation {
    if (call.name !== ENTER && call.name !== LEAVE)
      return implement((...parts: Lambda[]) => this.#oscillators.get(call)?.begin(parts));
    const isEntering = call.name === ENTER;
    return implement((block: number) => {
      const takeover = this.#takeover;
      const index = takeover?.escapes[block];
      if (takeover && index !== undefined && isEntering && !takeover.accelerator.enter(index)) return 0;
      if (takeover && index !== undefined && !isEntering) takeover.accelerator.leave(index);
      this.#isInside[block] = isEntering;
      return 1;
    });
  }

  connect(): void {}
  powerUp(): void {}
  start(): void {}

  portOf(): undefined {
    return undefined;
  }

  signalOf(): undefined {
    return undefined;
  }

  resume(): void {
    this.#isEvaluating = true;
    this.#makeWrites();
    this.#takeover?.accelerator.resume();
  }

  pause(): void {
    this.#isEvaluating = false;
    if (this.#dismissal) this.#takeBack(this.#dismissal);
    this.#takeover?.accelerator.pause();
  }

  payEdges(): void {
    this.#takeover?.accelerator.payEdges();
  }

  runAhead(end: number): number {
    return this.#takeover?.accelerator.runAhead(end) ?? 0;
  }

  endStep(): void {
    const { scheduler, isFinished } = this.#machine;
    const isDue = this.#isDue();
    if (this.#takeover && (this.#dismissal || isDue)) {
      this.#takeBack(this.#dismissal ?? 'that was asked for');
      scheduler.settle();
    } else if (isDue && !isFinished && scheduler.isQuiet) this.#attempt();
  }

  #isDue(): boolean {
    const { scheduler } = this.#machine;
    const { turns } = this.#options;
    if (turns) return this.#machine.picoseconds >= (turns[this.#attempts] ?? Number.POSITIVE_INFINITY);
    if (this.#takeover) return false;
    this.#work += REACTION_COST + scheduler.fuelPerStep - scheduler.fuel + SLOW_OPERAND_COST * scheduler.slowOperands;
    scheduler.slowOperands = 0;
    if (this.#work < LEAST_WORK) return false;
    this.#workThatPays ??= workThatPays(this.#moment.prepared);
    return this.#work >= this.#workThatPays * BACK_OFF ** this.#attempts;
  }

  #attempt(): void {
    this.#work = 0;
    this.#attempts++;
    let sharing: Sharing;
    try {
      sharing = withinNestingLimit(() => this.#handOver());
    } catch (error) {
      // Processes run some designs that a netlist may not have.
      if (!(error instanceof PinbenchError)) throw error;
      sharing = { cause: error.diagnostics[0].message };
    }
    this.#machine.scheduler.settle();
    if (this.#profile) this.#profile.sharing = sharing;
  }

  #handOver(): Sharing {
    const [moment, machine, options] = [this.#moment, this.#machine, this.#options];
    if ([...this.#host.values()].filter(({ isHeard }) => isHeard).length > MOST_HEARD)
      return { cause: `more than ${MOST_HEARD} of its signals are read or recorded` };
    const pinned = new Map<Variable, string>();
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const plan = planOf(moment, machine, pinned, options.always ?? false);
      if (typeof plan === 'string') return { cause: plan };
      for (const variable of plan.state.lost) pinned.set(variable, 'has no name of its own');
      if (plan.state.lost.size > 0) continue;
      const takeover = new Takeover(plan, moment, machine, this.#oscillators, options);
      const faults = takeover.begin();
      for (const [variable, why] of faults) pinned.set(variable, why);
      if (faults.size > 0) continue;
      this.#begin(takeover);
      return sharingOf(plan, machine);
    }
    const [[variable, why]] = [...pinned].slice(-1);
    return { cause: `${nameOf(variable, moment.prepared.design)} ${why}` };
  }

  #begin(takeover: Takeover): void {
    this.#takeover = takeover;
    takeover.edges.watched = this.#watched;
    if (this.#clocks) takeover.edges.bind(this.#clocks);
    for (const [block, index] of takeover.escapes.entries())
      if (index !== undefined && this.#isInside[block]) takeover.accelerator.occupy(index);
  }

  #takeBack(why: string): void {
    const takeover = this.#takeover;
    this.#dismissal = undefined;
    this.#takeover = undefined;
    this.#machine.scheduler.slowOperands = 0;
    takeover?.end();
    this.#profile?.returns.push(`at ${formatTime(this.#machine.picoseconds)}, ${why}`);
    this.#makeWrites();
  }

  #makeWrites(): void {
    if (this.#writes.length === 0) return;
    const writes = this.#writes;
    this.#writes = [];
    for (const write of writes) write();
  }

  /** Records how the host is about to use a variable, and ends the netlist if that was not planned for it. */
  note(given: Variable, flag?: keyof HostUse): void {
    const { design, program } = this.#moment.prepared;
    const variable = program.layout.aliases.get(given) ?? given;
    const isHeard = variable.type.kind !== 'array' || program.layout.isSplit(variable);
    const use = this.#host.get(variable) ?? {
      isHeard,
      isWritten: design.ports.some((port) => port.variable === variable && port.direction !== 'output'),
      isGivenUnknowns: false,
      isForced: false,
    };
    this.#host.set(variable, use);
    if (flag) use[flag] = true;
    if (this.#dismissal || this.#takeover?.allows(variable, use) !== false) return;
    const why = `${nameOf(given, design)} was first ${VERBS[flag ?? 'isHeard']}`;
    if (!this.#isEvaluating) this.#takeBack(why);
    else {
      this.#dismissal = why;
      this.#takeover.show();
    }
  }

  around(storage: SignalStorage, variable: Variable): SignalStorage {
    this.note(variable);
    this.#variables.set(storage.cell, variable);
    let [isWritten, pending]: [boolean, Value | undefined] = [false, undefined];
    const act = (action: () => void): void => {
      if (this.#takeover && (this.#dismissal || !this.#isEvaluating)) this.#writes.push(action);
      else action();
    };
    return {
      cell: storage.cell,
      isWhole: storage.isWhole,
      get: () => pending ?? storage.get(),
      set: (value) => {
        if (!isWritten) this.note(variable, 'isWritten');
        isWritten = true;
        if (value instanceof Unknown) this.note(variable, 'isGivenUnknowns');
        pending = value;
        act(() => {
          pending = undefined;
          storage.set(value);
        });
      },
      force: (value, mask) => {
        this.note(variable, 'isForced');
        act(() => storage.force(value, mask));
      },
      release: (mask) => act(() => storage.release(mask)),
    };
  }

  /** Records that the host watches these cells for changes. */
  hear(cells: readonly Cell[]): void {
    for (const cell of cells) {
      const variable = this.#variables.get(cell);
      if (variable?.type.kind === 'array') this.note(variable, 'isHeard');
    }
  }

  watch(cells: readonly Cell[]): void {
    this.hear(cells);
    for (const cell of this.#watched) cell.stopListening(this.#watcher);
    for (const cell of cells) cell.listen(this.#watcher);
    this.#watched = cells;
    if (this.#takeover) this.#takeover.edges.watched = cells;
  }

  bind(inputs: readonly ClockInput[]): void {
    this.#clocks = inputs;
    this.#takeover?.edges.bind(inputs);
  }

  get stalled(): boolean {
    return this.#ranInNetlist && (this.#takeover?.edges.stalled ?? false);
  }

  run(steps: number, toggles?: Uint32Array): number {
    const edges = this.#writes.length === 0 ? this.#takeover?.edges : undefined;
    this.#ranInNetlist = edges !== undefined;
    return edges ? edges.run(steps, toggles) : toggleByHand(this.#clocks ?? [], toggles);
  }

  /** Leaves the present evaluation after an error, which may have come in the middle of a time step. */
  stop(): void {
    this.#isEvaluating = false;
  }
}

const VERBS = {
  isHeard: 'read or recorded',
  isWritten: 'written',
  isGivenUnknowns: 'given an x or a z',
  isForced: 'forced',
};

/** As much as it takes to make a netlist, so that no run takes more than twice as long for having made one. */
function workThatPays({ design }: Prepared): number {
  let expressions = 0;
  visitDesign(design, { expression: () => void expressions++ });
  const items = design.processes.length + design.drivers.length;
  const reaction = RUN_COST.fixed + (RUN_COST.each * expressions) / Math.max(items, 1);
  return (REACTION_COST * (BUILD_COST.fixed + BUILD_COST.each * expressions)) / reaction;
}

function sharingOf({ sides, seeds, outside, boundary }: HandoverPlan, machine: ProcessMachine): Sharing {
  const used = new Set(boundary.netlist.variables);
  const isSource = (variable: Variable): boolean =>
    used.has(variable) && !sides.rolesOf(sides.claimsOn(variable)).includes('continuous');
  return {
    reasons: reasonsOf([...sides.processes].flatMap(([item, why]) => (item === outside ? [] : why))),
    escapes: reasonsOf(sides.escaping.values()),
    unknowns: [...seeds.keys()]
      .filter(isSource)
      .map((variable) => ({ what: nameOf(variable, machine.setting.design), place: placeOf(variable.at) })),
  };
}
