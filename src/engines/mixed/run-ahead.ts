/** Hands a testbench's clocks to the netlist's cycle loop, up to the next time at which a process has anything to do. */
import { LONGEST_PATTERN, type LogicHost } from '../../kernel/logic.ts';
import type { ProcessMachine } from '../processes/runtime/machine.ts';
import type { Reaction, Scheduler } from '../processes/runtime/scheduler.ts';
import type { WasmLogic } from '../wasm/runtime/instance.ts';
import type { Commits } from './commits.ts';
import { EdgePlan, type PlannedClock } from './edge-plan.ts';
import type { ClockCell, Interest } from './interest.ts';

export interface OwnClock extends PlannedClock {
  readonly clock: ClockCell;
}

/** Fewer steps are quicker one at a time. */
const FEWEST_STEPS = 3;
const MOST_STEPS = 2 ** 30;
const LONGEST_PAUSE = 255;

/** Some of the clocks, in the forms that a run wants them in. */
class ClockSet {
  /** Those that toggle steadily and can be moved on together. */
  readonly steady: readonly OwnClock[];
  /** Those of them that the netlist uses. None, if they cannot be run. */
  readonly bound: readonly OwnClock[];
  readonly clocks: readonly ClockCell[];
  readonly reactions: readonly Reaction[];

  constructor(toggling: readonly OwnClock[]) {
    const bound = toggling.filter(({ bit }) => bit !== undefined);
    // An edge that is made with `=` comes a region before one of the same time that is made with `<=`.
    const isAlike = ({ oscillator }: OwnClock): boolean =>
      oscillator.isNonBlocking === bound[0]?.oscillator.isNonBlocking;
    this.bound = bound.every(isAlike) ? bound : [];
    this.steady = toggling.filter((clock) => isAlike(clock) || !clock.oscillator.isNonBlocking);
    this.clocks = this.steady.map(({ clock }) => clock);
    this.reactions = this.steady.map(({ oscillator }) => oscillator.reaction);
  }
}

export class RunAhead {
  readonly #logic: WasmLogic;
  readonly #scheduler: Scheduler;
  readonly #host: LogicHost;
  readonly #commits: Commits;
  readonly #interest: Interest;
  readonly #clocks: readonly OwnClock[];
  readonly #isPatterned: boolean;
  readonly #delay: number;
  readonly #plan = new EdgePlan();
  /** By clock: whether it toggled steadily when `#set` was made. */
  readonly #toggles: boolean[];
  #set = new ClockSet([]);
  /** Attempts to let pass, and how many after the next failure. So a testbench that acts on each cycle pays little. */
  #pause = 0;
  #nextPause = 0;
  /** How far to plan: about as far as the last run went. */
  #window = 16;

  constructor(
    logic: WasmLogic,
    { scheduler, host }: ProcessMachine,
    commits: Commits,
    interest: Interest,
    clocks: readonly OwnClock[],
    delay: number,
  ) {
    this.#logic = logic;
    this.#scheduler = scheduler;
    this.#host = host;
    this.#commits = commits;
    this.#interest = interest;
    this.#clocks = clocks;
    this.#toggles = clocks.map(() => false);
    this.#isPatterned = clocks.filter(({ bit }) => bit !== undefined).length > 1;
    this.#delay = delay;
  }

  /** Moves time on to some edge before `end`, and gives how many steps that took; perhaps none. */
  attempt(end: number): number {
    if (this.#pause-- > 0) return 0;
    const steps = this.#run(end);
    const hasPaid = steps >= (this.#commits.takesLoneEdges ? 4 * FEWEST_STEPS : 1);
    this.#pause = hasPaid ? 0 : this.#nextPause >> 3;
    this.#nextPause = steps >= 4 * FEWEST_STEPS ? 0 : Math.min(this.#nextPause + 1, LONGEST_PAUSE << 3);
    return steps;
  }

  /**
   * Takes the next time step, if it is nothing but an edge that no process is waiting for. Nobody could then tell the
   * netlist's sampling from its commit, so it needs no regions.
   */
  takeLoneEdge(): boolean {
    const reaction = this.#scheduler.loneNext;
    const clocks = this.#clocks;
    for (let at = 0; at < clocks.length; at++) {
      const { oscillator, clock } = clocks[at];
      if (oscillator.reaction !== reaction) continue;
      const { feed } = clock;
      const level = oscillator.nextLevel();
      if (level < 0 || !this.#interest.ignoresEdge(clock, level)) return false;
      if (feed !== undefined && !this.#commits.canTakeEdge(feed)) return false;
      this.#scheduler.dropNextStep();
      oscillator.pass(level);
      if (feed !== undefined) this.#commits.takeEdge(feed, level);
      return true;
    }
    return false;
  }

  #togglingNow(): ClockSet {
    const [clocks, toggles] = [this.#clocks, this.#toggles];
    let isSame = true;
    for (let at = 0; at < clocks.length; at++) {
      const isToggling = clocks[at].oscillator.measure();
      isSame &&= isToggling === toggles[at];
      toggles[at] = isToggling;
    }
    if (!isSame) this.#set = new ClockSet(clocks.filter((_, at) => toggles[at]));
    return this.#set;
  }

  #run(end: number): number {
    const scheduler = this.#scheduler;
    const delay = this.#delay;
    const { steady, bound, clocks, reactions } = this.#togglingNow();
    if (bound.length === 0 || !this.#canLog() || !this.#interest.survey(clocks)) return 0;
    const { half, period } = bound[0].oscillator;
    if (delay > 0 && (this.#isPatterned || Math.min(half, period - half) <= delay)) return 0;
    let last = end;
    for (const { oscillator, clock } of steady) last = Math.min(last, oscillator.timeOf(clock.budget));
    last -= 1 + delay;
    let edges = 0;
    for (const { oscillator } of bound) edges += oscillator.edgesUntil(last);
    if (edges < FEWEST_STEPS) return 0;

    const taken = scheduler.withdraw(reactions).map((reaction) => steady[reactions.indexOf(reaction)]);
    last = Math.min(last, Number(scheduler.nextTime ?? end) - 1 - delay);
    const wanted = this.#plan.make(bound, last, Math.min(this.#window, LONGEST_PATTERN));
    const steps = wanted > 0 ? this.#handOver(Math.min(wanted, MOST_STEPS)) : 0;
    if (steps > 0) {
      scheduler.moveTo(this.#plan.timeOf(steps - 1) + delay);
      this.#window = 16 + 4 * steps;
    }
    this.#putBack(taken, scheduler.now as number);
    return steps;
  }

  /** Each goes back in the order in which its thread would have begun to wait. */
  #putBack(taken: OwnClock[], now: number): void {
    const lastEdge = ({ oscillator }: OwnClock): number => {
      const edges = oscillator.edgesUntil(now);
      return edges && oscillator.timeOf(edges - 1);
    };
    if (taken.length > 1) taken.sort((a, b) => lastEdge(a) - lastEdge(b));
    for (const { oscillator, clock } of taken) {
      const edges = oscillator.edgesUntil(now);
      clock.pass(edges);
      oscillator.skip(edges);
    }
  }

  #handOver(wanted: number): number {
    const logic = this.#logic;
    this.#commits.payFall();
    this.#interest.arm();
    logic.evaluate();
    const steps = logic.edges.taps.length === 0 ? this.#runEdges(wanted) : this.#recordEdges(wanted);
    this.#interest.disarm();
    return steps;
  }

  #runEdges(wanted: number): number {
    return this.#logic.edges.run(wanted, this.#isPatterned ? this.#plan.pattern : undefined);
  }

  #recordEdges(wanted: number): number {
    return (this.#host.recordRun as NonNullable<LogicHost['recordRun']>)(this.#plan, () => this.#runEdges(wanted));
  }

  /** A log gives each step one time, and a waveform can take the log of only one tap, which is its tap of text. */
  #canLog(): boolean {
    const { taps } = this.#logic.edges;
    return taps.length === 0 || (this.#delay === 0 && taps.every(({ request }) => request.lines !== undefined));
  }
}
