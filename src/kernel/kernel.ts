/**
 * One step of a board. The scheduler calls `advance` whenever no task is ready to run:
 *
 * 1. End power-up for designs that are new, and start the clocks of their PLLs.
 * 2. If nothing more is due at this instant, run one deadline and return, or else leave the instant: check the nets, and
 *    let designs and recorders report the values that last.
 * 3. Move to the next clock edge or event. Edges go first, as many in one run as nothing needs to see (edge-runner.ts).
 * 4. Run the events of that instant (timeline.ts).
 *
 * After each run of edges and each event the board settles (settler.ts). A task that any of them has woken resumes only
 * when `advance` has returned (scheduler.ts), so it sees a settled board.
 */
import { LONGEST_SPAN } from './clock-source.ts';
import { DerivedClocks } from './derived-clocks.ts';
import { EdgeRunner } from './edge-runner.ts';
import type { MountedLogic, MountHost } from './mounted-logic.ts';
import type { RecentUse } from './recent-use.ts';
import { Settler, type SettlerOptions } from './settler.ts';

export interface KernelOptions extends SettlerOptions {
  /** Given when a failure is to be explained. */
  readonly recentUse?: RecentUse;
}

export class Kernel extends Settler implements MountHost {
  readonly recentUse: RecentUse | undefined;
  readonly edgeRunner: EdgeRunner = new EdgeRunner(this);
  readonly derivedClocks: DerivedClocks = new DerivedClocks(this);
  readonly mounted: MountedLogic[] = [];
  readonly clockInputs: MountHost['clockInputs'] = new Map();

  constructor(options: KernelOptions) {
    super(options);
    this.recentUse = options.recentUse;
  }

  /** Moves to the next instant at which anything happens. Returns false if there is none. */
  advance(): boolean {
    return this.#stepOneCycle() || this.#step();
  }

  #step(): boolean {
    const { events, edgeRunner } = this;
    // 1
    this.start();
    if (this.finishedBy !== undefined) return true;
    if (this.offset > LONGEST_SPAN) this.#rebase();
    this.derivedClocks.lock();
    const nextEdge = edgeRunner.nextTime;
    this.work++;
    // 2
    if (Math.min(nextEdge, events.nextTime) > this.offset) {
      if (this.deadlinesDue.size > 0) {
        this.runOneDeadline();
        return true;
      }
      this.#leaveInstant();
      if (this.finishedBy !== undefined) return true;
      if (this.onlyMarkersLeft() && edgeRunner.unheard) return false;
    }
    // 3
    const isEdgeNext = nextEdge <= events.nextTime;
    if (isEdgeNext) edgeRunner.run(Math.min(events.nextTime, nextEdge + LONGEST_SPAN));
    else this.offset = events.nextTime;
    // 4
    this.runEvents(isEdgeNext);
    return true;
  }

  /**
   * A short cut for the commonest step: a test waits for the next cycle of the only clock, and no event comes first, so
   * parts 1 and 4 have nothing to do. Returns false, having done nothing, if this is not such a step.
   */
  #stepOneCycle(): boolean {
    const { edgeRunner } = this;
    const isPlain =
      this.unstarted.length === 0 &&
      this.finishedBy === undefined &&
      this.offset <= LONGEST_SPAN &&
      this.deadlinesDue.size === 0 &&
      this.derivedClocks.allLocked;
    if (!isPlain || !edgeRunner.isCycleAway(this.events)) return false;
    this.work++;
    this.#leaveInstant();
    // Leaving the instant may have scheduled an event.
    if (this.finishedBy === undefined && edgeRunner.isCycleAway(this.events)) edgeRunner.runCycle();
    return true;
  }

  #leaveInstant(): void {
    this.wiring.checkContention();
    for (const mounted of this.mounted) mounted.checkInputs();
    this.finishInstant();
  }

  finishInstant(): void {
    for (const mounted of this.mounted) mounted.finishInstant();
    this.tellObservers();
  }

  tellObservers(): void {
    const { waveforms } = this;
    for (let at = 0; at < waveforms.length; at++) waveforms[at].finishInstant();
    if (this.instantObservers.size > 0) for (const observer of this.instantObservers) observer();
  }

  #rebase(): void {
    for (const clock of this.edgeRunner.clocks) clock.next -= this.offset;
    this.moveOffsetIntoEpoch();
    for (const { journal } of this.mounted) journal?.set({ epoch: this.epoch });
  }

  mount(mounted: MountedLogic): void {
    this.mounted.push(mounted);
    this.unstarted.push(mounted);
    this.derivedClocks.add(mounted);
  }

  /** The last run of edges showed that nothing a task could see will happen again. */
  get stalled(): boolean {
    return this.onlyMarkersLeft() && this.edgeRunner.stalled;
  }

  get quietUntil(): number | undefined {
    if (this.mounted.length > 1 || this.instantObservers.size > 0 || this.deadlinesDue.size > 0) return undefined;
    if (!this.waveforms.every(({ isPassive }) => isPassive)) return undefined;
    return Math.min(this.events.nextTime, this.edgeRunner.nextTime, this.offset + LONGEST_SPAN);
  }

  warnOfUnusedInputs(): void {
    for (const { ports } of this.mounted) for (const port of ports.values()) port.warnIfUnused();
  }
}
