/** What the processes are waiting for, and so how far the netlist may run without them. */
import type { LogicSignal } from '../../kernel/logic.ts';
import type { Cell, Listening } from '../processes/runtime/cell.ts';
import type { Reaction } from '../processes/runtime/scheduler.ts';
import type { Countdown } from '../processes/runtime/threads.ts';
import type { Feed } from './commits.ts';
import type { Mirror, WindowReader } from './mirrors.ts';
import type { Wiring } from './wiring.ts';

/** A one-bit variable of the processes that toggles while they are away. */
export class ClockCell {
  readonly cell: Cell;
  /** Missing if the netlist does not use it. */
  readonly feed: Feed | undefined;
  /** What passes its value to the netlist. */
  readonly sender: Reaction | undefined;
  /** After a survey: how many of its edges may pass. */
  budget = 0;
  /** The waits that count its edges, and whether the very next edge is one of theirs. */
  readonly countdowns: { readonly countdown: Countdown; readonly isNext: boolean }[] = [];

  constructor(cell: Cell, feed: Feed | undefined, sender: Reaction | undefined) {
    this.cell = cell;
    this.sender = sender;
    this.feed = feed;
  }

  /** The netlist has had these edges already, and nothing else wanted them. */
  pass(edges: number): void {
    for (const { countdown, isNext } of this.countdowns) countdown.left -= Math.floor((edges + Number(isNext)) / 2);
    const level = (this.cell.value as number) ^ (edges % 2);
    this.cell.value = level;
    if (this.feed) this.feed.word = level;
  }
}

const isIdle = ({ trigger, rearms, isBusy }: Reaction): boolean =>
  trigger === undefined ? rearms === 'never' && isBusy : trigger.waiting.length === 0;

export class Interest {
  /** By output: whether the clocks reach it with no register between. A process may have to act before that edge lands. */
  followsClocks: readonly boolean[] = [];
  readonly #wiring: Wiring;
  readonly #mirrors: readonly Mirror[];
  readonly #guards: readonly number[];
  readonly #ports: readonly LogicSignal[];
  readonly #held: WindowReader;
  readonly #watched: readonly number[];
  /** The outputs that are to end a run, as a list and by index. */
  readonly #armed: number[] = [];
  readonly #isArmed: Uint8Array;
  readonly #alarms: Int32Array;
  /** What `survey` is looking at. */
  #output = 0;
  #clock: ClockCell | undefined;
  #isClear = true;

  constructor(
    wiring: Wiring,
    mirrors: readonly Mirror[],
    guards: readonly number[],
    ports: readonly LogicSignal[],
    held: WindowReader,
  ) {
    this.#wiring = wiring;
    this.#mirrors = mirrors;
    this.#guards = guards;
    this.#ports = ports;
    this.#held = held;
    this.#watched = wiring.watched.outputs;
    this.#isArmed = new Uint8Array(mirrors.length);
    this.#alarms = new Int32Array(wiring.armedPorts.length);
  }

  /** Gives each clock its budget. False if the processes must see the very next edge of any. */
  survey(clocks: readonly ClockCell[]): boolean {
    const armed = this.#armed;
    while (armed.length > 0) this.#isArmed[armed.pop() as number] = 0;
    this.#isClear = true;
    for (const clock of clocks) {
      const { cell, countdowns } = clock;
      clock.budget = cell.filter === undefined && typeof cell.value === 'number' ? Number.POSITIVE_INFINITY : 0;
      while (countdowns.length > 0) countdowns.pop();
      this.#clock = clock;
      cell.eachListener(this.#surveyClock);
    }
    const watched = this.#watched;
    for (let at = 0; at < watched.length && this.#isClear; at++) {
      this.#output = watched[at];
      this.#mirrors[watched[at]].cell.eachListener(this.#surveyOutput);
    }
    return this.#isClear;
  }

  readonly #surveyOutput = (reaction: Reaction, listening: Listening): void => {
    if (isIdle(reaction)) return;
    const output = this.#output;
    const guard = this.#guardOf(reaction);
    if (guard !== undefined) this.#armGuard(guard);
    if (guard === undefined || !(listening === 'once' || this.#mirrors[output].output.isGuardedClock))
      this.#arm(output);
  };

  readonly #surveyClock = (reaction: Reaction, listening: Listening): void => {
    const clock = this.#clock as ClockCell;
    if (reaction === clock.sender || isIdle(reaction)) return;
    const guard = this.#guardOf(reaction);
    if (guard !== undefined && listening !== 'once') {
      this.#armGuard(guard);
      return;
    }
    const isNext = listening !== (clock.cell.value ? 'posedge' : 'negedge');
    const countdown = reaction.trigger?.countdown;
    if (countdown) clock.countdowns.push({ countdown, isNext });
    clock.budget = Math.min(clock.budget, 2 * (countdown?.left ?? 0) + Number(!isNext));
  };

  /** Whether no process would do anything if a clock that reaches no output went to this level. */
  ignoresEdge({ cell, sender }: ClockCell, level: number): boolean {
    if (!cell.isHeardOnlyBy(sender)) return false;
    const listeners = cell.edgeListeners(level);
    for (let at = 0; listeners !== undefined && at < listeners.length; at++) {
      const reaction = listeners[at];
      if (isIdle(reaction)) continue;
      const guard = this.#guardOf(reaction);
      if (guard === undefined || this.#mirrors[guard].cell.value !== 0) return false;
    }
    return true;
  }

  /** Its output. In four states waits are numbered before it is known which of them the netlist can guard. */
  #guardOf({ guard }: Reaction): number | undefined {
    return guard === undefined ? undefined : this.#guards[guard];
  }

  #armGuard(output: number): void {
    this.#isClear &&= this.#mirrors[output].cell.value === 0;
    this.#arm(output);
  }

  #arm(output: number): void {
    this.#isClear &&= this.#wiring.outputs[output].alarm !== undefined && !this.followsClocks[output];
    if (this.#isArmed[output] === 0) this.#armed.push(output);
    this.#isArmed[output] = 1;
  }

  /** Tells the netlist what the survey found. */
  arm(): void {
    const { outputs, armedPorts } = this.#wiring;
    const words = this.#alarms;
    for (let at = 0; at < words.length; at++) words[at] = 0;
    for (const output of this.#armed) {
      const { alarm = 0, seenPort } = outputs[output];
      words[alarm >> 5] |= 1 << alarm;
      if (seenPort !== undefined) this.#ports[seenPort].write(this.#mirrors[output].seen);
    }
    for (let at = 0; at < words.length; at++) this.#ports[armedPorts[at]].write(words[at] >>> 0);
  }

  /** The edges that guarded waits have slept through must not wake them now. */
  disarm(): void {
    this.#held.catchUp(this.#isArmed);
    for (const port of this.#wiring.armedPorts) this.#ports[port].write(0);
  }
}
