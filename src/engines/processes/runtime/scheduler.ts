/**
 * The event scheduler of IEEE 1800-2017, clause 4: a queue for each region of the present time step, and a heap of the
 * steps to come.
 *
 * Time counts in ticks, which are picoseconds or the design's precision if that is finer. It is a number while that is
 * exact, and a bigint beyond.
 */
import { exactPlaceOf, type Token } from '../../../compiler/sources/tokens.ts';
import type { Value } from '../../../compiler/values/value.ts';
import type { Vector } from '../../../compiler/values/vector.ts';
import type { SourcePlace } from '../../../diagnostics/diagnostic.ts';
import type { Cell } from './cell.ts';
import { Future, type Ticks, type TimeStep } from './future.ts';
import type { WaitQueue } from './threads.ts';

export type { Ticks };

export const asTicks = (time: bigint): Ticks => (time <= Number.MAX_SAFE_INTEGER ? Number(time) : time);

/**
 * When a reaction can be woken again.
 *
 * - `before` it runs: a continuous assignment, which must see its own effect on its inputs.
 * - `after` it runs: an `always` block, which is not waiting while it runs.
 * - `never`: one wait of a thread.
 * - `eager`: plain wiring, which runs inside the write that woke it, so that no process sees the two ends differ.
 */
export type Rearming = 'before' | 'after' | 'never' | 'eager';

/** Something that can be put in the active region. */
export class Reaction {
  run: () => void;
  readonly rearms: Rearming;
  readonly at: Token | undefined;
  /** It is queued, running or not yet started, so waking it does nothing. */
  isBusy = false;
  /** It wakes a process of a program, and only puts that in the reactive region. */
  leadsToReactive = false;
  /** If it stands for the threads that wait at one event control. */
  trigger: WaitQueue | undefined = undefined;
  /** Beside a netlist: the number of a condition without which waking it does nothing. */
  guard: number | undefined = undefined;

  constructor(rearms: Rearming, run: () => void, at?: Token) {
    this.run = run;
    this.rearms = rearms;
    this.at = at;
  }
}

/** Wiring that chains deeper than this goes on through the queue, so that the stack stays shallow. */
const DEEPEST_EAGER = 64;
/** What running one reaction costs, where a pass of a loop costs 1. */
export const REACTION_COST = 20;
/** A non-blocking assignment takes five entries: the cell, the value, and for some bits of it three numbers. */
const STRIDE = 5;

export class Scheduler {
  now: Ticks = 0;
  /** How much more work may be done before time must pass. It catches loops that never wait. */
  fuel = 0;
  fuelPerStep = 0;
  /** How many operands have gone the slow way, in expressions that met an x or a z. That burns no fuel. */
  slowOperands = 0;
  /** Called when the fuel has run out. It throws. */
  onStuck: (at: Token | undefined) => never;
  profile: { run(reaction: Reaction): void } | undefined = undefined;
  readonly #active: (Reaction | undefined)[] = [];
  #activeCount = 0;
  #inactive: Reaction[] = [];
  readonly #updates: unknown[] = [];
  #updateCount = 0;
  #isUpdating = false;
  readonly #muted: Cell[] = [];
  /** Runs once, as the next non-blocking region begins. */
  firstUpdate: (() => void) | undefined = undefined;
  readonly #observed: Reaction[] = [];
  readonly #reactive: Reaction[] = [];
  /** Whether anything waits in the observed or the reactive region. */
  #hasLate = false;
  /** For the postponed region. */
  postponed: (() => void)[] = [];
  readonly #future = new Future<Reaction>();
  #eagerDepth = 0;
  #running: Reaction | undefined;

  constructor(onStuck: Scheduler['onStuck']) {
    this.onStuck = onStuck;
  }

  activate(reaction: Reaction): void {
    this.#active[this.#activeCount++] = reaction;
  }

  wake(reaction: Reaction): void {
    if (reaction.isBusy) return;
    if (reaction.rearms === 'eager' && this.#eagerDepth < DEEPEST_EAGER) {
      this.#eagerDepth++;
      reaction.run();
      this.#eagerDepth--;
      return;
    }
    reaction.isBusy = true;
    this.#active[this.#activeCount++] = reaction;
  }

  /** Runs a block that may read what it drives through wiring. That must wait its turn, or the block would miss it. */
  withWiringQueued(run: () => void): void {
    this.#eagerDepth = DEEPEST_EAGER;
    run();
    this.#eagerDepth = 0;
  }

  /** `#0` goes to the inactive region (4.4.2.3). */
  after(delay: Ticks, reaction: Reaction): void {
    if (delay === 0) this.#inactive.push(reaction);
    else {
      const step = this.#stepAfter(delay);
      step.active[step.count++] = reaction;
    }
  }

  /** For the observed region, which begins once the design has settled (4.4.2.5). */
  observe(reaction: Reaction): void {
    this.#observed.push(reaction);
    this.#hasLate = true;
  }

  /** For the reactive region, which follows that. A `<=` in it lands before the design runs again (4.4.2.6 to 4.4.2.8). */
  react(reaction: Reaction): void {
    this.#reactive.push(reaction);
    this.#hasLate = true;
  }

  /** `cell <= value`. */
  update(cell: Cell | undefined, value: Value): void {
    this.updateBits(cell, value, 0, 0, 0);
  }

  /** With `width` 0, the whole cell. */
  updateBits(
    cell: Cell | undefined,
    value: Value | (() => void),
    cellWidth: number,
    offset: number,
    width: number,
  ): void {
    const updates = this.#updates;
    const at = this.#updateCount;
    updates[at] = cell;
    updates[at + 1] = value;
    updates[at + 2] = cellWidth;
    updates[at + 3] = offset;
    updates[at + 4] = width;
    this.#updateCount = at + STRIDE;
  }

  /** Any other non-blocking assignment, in this time step or a later one. */
  updateAfter(delay: Ticks, store: () => void): void {
    if (delay === 0) this.updateBits(undefined, store, 0, 0, -1);
    else {
      const step = this.#stepAfter(delay);
      step.nonBlocking ??= [];
      step.nonBlocking.push(store);
    }
  }

  /** Runs the regions of this time step until all are empty (4.5). */
  settle(): void {
    for (;;) {
      if (this.#activeCount > 0) this.#runActive();
      if (this.#inactive.length > 0) for (const reaction of this.#inactive.splice(0)) this.activate(reaction);
      else if (this.#updateCount > 0 || this.firstUpdate !== undefined) {
        const { firstUpdate } = this;
        this.firstUpdate = undefined;
        if (firstUpdate !== undefined) firstUpdate();
        this.#runUpdates();
      } else if (this.#hasLate) this.#runLate();
      else return;
    }
  }

  #runLate(): void {
    const observed = this.#observed;
    const reactive = this.#reactive;
    const active = this.#active;
    for (let at = 0; at < observed.length; at++) this.#runOne(observed[at]);
    while (observed.length > 0) observed.pop();
    // What the observed region woke in the design runs first.
    if (reactive.length === 0 || this.#activeCount > 0) {
      this.#hasLate = reactive.length > 0;
      return;
    }
    let kept = 0;
    for (let at = 0; at < reactive.length; at++) {
      this.#runOne(reactive[at]);
      for (let next = kept; next < this.#activeCount; next++) {
        const woken = active[next] as Reaction;
        if (woken.leadsToReactive) woken.run();
        else active[kept++] = woken;
      }
      this.#activeCount = kept;
    }
    while (reactive.length > 0) reactive.pop();
    this.#hasLate = observed.length > 0;
    this.#runUpdates();
  }

  /** Lets continuous assignments settle, and keeps every process waiting its turn. */
  settleDrivers(): void {
    const held: Reaction[] = [];
    while (this.#activeCount > 0) {
      const batch = this.#active.slice(0, this.#activeCount) as Reaction[];
      this.#activeCount = 0;
      for (const reaction of batch) {
        if (reaction.rearms === 'before' || reaction.rearms === 'eager') this.#runOne(reaction);
        else held.push(reaction);
      }
    }
    for (const reaction of held) this.activate(reaction);
  }

  #runOne(reaction: Reaction): void {
    const { rearms } = reaction;
    this.#running = reaction;
    this.fuel -= REACTION_COST;
    if (this.fuel < 0 && reaction.at) this.onStuck(reaction.at);
    if (rearms === 'before' || rearms === 'eager') reaction.isBusy = false;
    if (this.profile === undefined) reaction.run();
    else this.profile.run(reaction);
    if (rearms === 'after') reaction.isBusy = false;
  }

  get running(): Reaction | undefined {
    return this.#running;
  }

  /** Of the process that ran last. */
  get place(): SourcePlace | undefined {
    return this.#running?.at && exactPlaceOf(this.#running.at);
  }

  #runActive(): void {
    const active = this.#active;
    let next = 0;
    try {
      while (next < this.#activeCount) {
        this.#runOne(active[next++] as Reaction);
        if (next > 4096 && 2 * next > this.#activeCount) next = this.#dropDone(next);
      }
    } finally {
      this.#dropDone(next);
      this.#eagerDepth = 0;
    }
  }

  #dropDone(count: number): 0 {
    if (count < this.#activeCount) this.#active.copyWithin(0, count, this.#activeCount);
    this.#activeCount -= count;
    return 0;
  }

  #runUpdates(): void {
    const updates = this.#updates;
    this.#isUpdating = true;
    for (let at = 0; at < this.#updateCount; at += STRIDE) {
      const cell = updates[at] as Cell | undefined;
      const width = updates[at + 4] as number;
      if (width === 0) cell?.set(updates[at + 1] as Value);
      else if (width > 0)
        cell?.setBits(updates[at + 2] as number, updates[at + 3] as number, updates[at + 1] as Vector, width);
      else (updates[at + 1] as () => void)();
    }
    this.#updateCount = 0;
    this.#isUpdating = false;
    const muted = this.#muted;
    for (let at = 0; at < muted.length; at++) muted[at].unmute();
    while (muted.length > 0) muted.pop();
  }

  /** Gives false, and does nothing, outside the non-blocking region. */
  unmuteAfterUpdates(cell: Cell): boolean {
    if (this.#isUpdating) this.#muted.push(cell);
    return this.#isUpdating;
  }

  runPostponed(): void {
    if (this.postponed.length > 0) for (const report of this.postponed.splice(0)) report();
  }

  /** Whether this time step is done, and no `<=` has yet to land in a later one. */
  get isQuiet(): boolean {
    const pending = this.#activeCount + this.#inactive.length + this.#updateCount;
    return pending === 0 && !this.#hasLate && !this.#future.hasNonBlocking;
  }

  /** Whether the non-blocking region of this time step holds anything. */
  get hasUpdates(): boolean {
    return this.#updateCount > 0;
  }

  get nextTime(): Ticks | undefined {
    return this.#future.nextTime;
  }

  /** Takes the next time steps off the schedule for as long as they hold only these, and gives what they held. */
  withdraw(reactions: readonly Reaction[]): Reaction[] {
    const taken: Reaction[] = [];
    for (let step = this.#future.next; step && !step.nonBlocking; step = this.#future.next) {
      const { active, count } = step;
      for (let at = 0; at < count; at++) if (!reactions.includes(active[at])) return taken;
      for (let at = 0; at < count; at++) taken.push(active[at]);
      this.#future.recycle(this.#future.takeNext());
    }
    return taken;
  }

  /** What the next time step holds, if that is one thing. */
  get loneNext(): Reaction | undefined {
    const step = this.#future.next;
    return step !== undefined && step.count === 1 && step.nonBlocking === undefined ? step.active[0] : undefined;
  }

  /** Moves to the next time step, and leaves its regions empty. */
  dropNextStep(): void {
    const step = this.#future.takeNext();
    this.moveTo(step.time);
    this.#future.recycle(step);
  }

  moveTo(time: Ticks): void {
    this.now = time;
    this.fuel = this.fuelPerStep;
  }

  /** Moves to the next time step, and fills its regions. */
  beginNextStep(): void {
    const step = this.#future.takeNext();
    this.moveTo(step.time);
    for (let at = 0; at < step.count; at++) this.activate(step.active[at]);
    if (step.nonBlocking) for (const store of step.nonBlocking) this.updateAfter(0, store);
    this.#future.recycle(step);
  }

  #stepAfter(delay: Ticks): TimeStep<Reaction> {
    const { now } = this;
    const sum = typeof now === 'number' && typeof delay === 'number' ? now + delay : Number.POSITIVE_INFINITY;
    return this.#future.stepAt(sum <= Number.MAX_SAFE_INTEGER ? sum : BigInt(now) + BigInt(delay));
  }
}
