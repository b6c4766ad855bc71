/**
 * Delivers clock edges, as many at a time as is safe.
 *
 * A clock whose net holds nothing but inputs of logic that can run edges by itself is handed over in runs. Any other
 * clock is driven onto its net an edge at a time, and bounds the runs of the rest. Several designs take the same run
 * in turn; if a later one stops sooner, the earlier ones go back to a checkpoint and repeat the shorter run.
 *
 * Of several clocks, one that a design pays no attention to is left out of its runs, and only has its level written
 * after each. So a design that uses one of a board's clocks, or one output of a PLL, runs as if there were no others.
 */
import type { ClockSource } from './clock-source.ts';
import { EdgePattern } from './edge-pattern.ts';
import type { ClockInput, EdgeEngine, LogicSignal, Schedule } from './logic.ts';
import type { MountedLogic, MountHost } from './mounted-logic.ts';

interface Consumer {
  readonly mounted: MountedLogic;
  readonly engine: EdgeEngine;
}

/** A clock input that no state depends on. */
interface IdleInput {
  readonly clock: ClockSource;
  readonly mounted: MountedLogic;
  readonly signal: LogicSignal;
  /** Its place among the ports, or -1. */
  readonly port: number;
  readonly isIgnored: () => boolean;
  readonly isLeftOut: boolean;
}

/** The most clocks that a pattern has bits for. */
const MOST_BATCHED = 32;
const LEAST_FORESIGHT = 256;
/** Steps are numbered in 32 bits in a tap's log. */
const MOST_TAPPED_STEPS = 2 ** 31;

const hasChanged = ({ isIgnored, isLeftOut }: IdleInput): boolean => isIgnored() !== isLeftOut;

export class EdgeRunner {
  readonly clocks: ClockSource[] = [];
  /** When the steps of the run that is being handed over fall. */
  schedule: Schedule = { timeOf: () => 0 };
  /**
   * Set if nobody will ask for the past of a signal that is not recorded. Until then a design with a journal gets every
   * edge.
   */
  onlyRecordedIsRecalled = false;
  readonly #kernel: MountHost;
  #pattern: EdgePattern | undefined;
  #plannedVersion = -1;
  #running: ClockSource[] = [];
  /** The running clocks whose edges designs take many at a time. */
  #batched: ClockSource[] = [];
  /** The running clocks that are driven on their nets, an edge at a time. */
  #stepped: ClockSource[] = [];
  #consumers: Consumer[] = [];
  #idle: IdleInput[] = [];
  /** The clock, if only one runs and only one design takes it. */
  #lone: ClockSource | undefined;
  /** How many steps one design may take before the others catch up. It doubles while none of them stops early. */
  #window = 1;
  /** How many steps to plan when the clocks' edges form no repeating pattern: about as many as recent runs took. */
  #foresight = LEAST_FORESIGHT;

  constructor(kernel: MountHost) {
    this.#kernel = kernel;
  }

  get nextTime(): number {
    if (this.#plannedVersion !== this.#kernel.wiring.version || this.#idle.some(hasChanged)) this.#plan();
    let time = Number.POSITIVE_INFINITY;
    for (const clock of this.#running) if (clock.next < time) time = clock.next;
    return time;
  }

  /** Whether the clocks, left to themselves, will never again cause anything that a task could see. */
  get stalled(): boolean {
    return (
      this.#stepped.length === 0 &&
      this.#running.every((clock) => clock.edgesToAlarm === Number.POSITIVE_INFINITY) &&
      this.#consumers.every(({ engine }) => engine.stalled)
    );
  }

  /** Whether no edge reaches anything at all, which is known without running any. */
  get unheard(): boolean {
    return this.#consumers.length === 0 && this.stalled;
  }

  add(clock: ClockSource): void {
    this.clocks.push(clock);
    clock.pin.drive(0);
    this.setRunning(clock, true);
  }

  setRunning(clock: ClockSource, running: boolean): void {
    if (clock.running === running) return;
    clock.running = running;
    if (running) clock.startAt(this.#kernel.offset);
    this.#plannedVersion = -1;
    for (const follower of clock.followers) this.setRunning(follower, running);
  }

  #plan(): void {
    const { wiring, clockInputs } = this.#kernel;
    this.#plannedVersion = wiring.version;
    this.#running = this.clocks.filter((clock) => clock.running);
    this.#batched = [];
    this.#stepped = [];
    this.#idle = [];
    const bound = new Map<MountedLogic, ClockInput[]>();
    for (const clock of this.#running) {
      const { pins, links } = clock.pin.net;
      const inputs = pins.flatMap((pin) => clockInputs.get(pin) ?? []);
      const heard = pins.some(
        (pin) => pin.listeners.length > (clockInputs.has(pin) ? 1 : 0) || (pin !== clock.pin && pin.driving !== 'z'),
      );
      if (heard || links.length > 0 || this.#batched.length === MOST_BATCHED) this.#stepped.push(clock);
      else {
        const attended = inputs.filter(({ mounted, signal }) => !this.#leavesOut(clock, mounted, signal));
        if (attended.length > 0) this.#batched.push(clock);
        for (const { mounted, signal } of attended)
          bound.set(mounted, [...(bound.get(mounted) ?? []), { signal, clock: this.#batched.length - 1 }]);
      }
    }
    this.#consumers = [...bound].map(([mounted, inputs]) => {
      const engine = mounted.logic.edges as EdgeEngine;
      engine.bind(inputs);
      mounted.journal?.set({ clocks: this.#batched, inputs });
      return { mounted, engine };
    });
    this.#lone = this.#running.length === 1 && this.#consumers.length === 1 ? this.#batched[0] : undefined;
  }

  #leavesOut(clock: ClockSource, mounted: MountedLogic, signal: LogicSignal): boolean {
    const needsEveryEdge = mounted.journal && !this.onlyRecordedIsRecalled;
    const isIgnored = this.#running.length > 1 && !needsEveryEdge && mounted.logic.edges?.inattention?.(signal);
    if (!isIgnored) return false;
    const port = mounted.logic.ports.findIndex((each) => each.signal === signal);
    this.#idle.push({ clock, mounted, signal, port, isIgnored, isLeftOut: isIgnored() });
    return isIgnored();
  }

  /** Moves time on over one or more edges, none later than `limit`. At least one must be due by then. */
  run(limit: number): void {
    const kernel = this.#kernel;
    const first = this.nextTime;
    kernel.offset = first;
    for (const clock of this.#running) if (clock.next === first) clock.before.ring(clock.edges + 1);
    let last = limit;
    for (const clock of this.#stepped) last = Math.min(last, clock.next - 1);
    for (const clock of this.#running) {
      const edges = clock.edgesToAlarm;
      if (edges === Number.POSITIVE_INFINITY) continue;
      // A run ends on the edge of an `after` alarm, but short of the very instant of a `before` alarm.
      const alarm = clock.edges + edges === clock.after.next ? clock.timeOf(edges - 1) : clock.timeOf(edges) - 1;
      if (alarm < last) last = alarm;
    }
    if (last < first) this.#stepAll(first);
    else this.#runUntil(last);
    for (const clock of this.#running) clock.after.ring(clock.edges);
  }

  /** Whether one clock drives one design, and the next thing to happen is that a task wakes after one or two of its edges. */
  isCycleAway(events: { readonly nextTime: number }): boolean {
    const clock = this.#lone;
    if (clock === undefined || this.#plannedVersion !== this.#kernel.wiring.version) return false;
    const alarm = clock.after.next;
    const wanted = alarm - clock.edges;
    return (
      wanted <= 2 &&
      clock.before.next > alarm &&
      clock.next > this.#kernel.offset &&
      clock.timeOf(wanted > 1 ? 1 : 0) < events.nextTime
    );
  }

  /** Delivers those one or two edges, and wakes the task. It is `run` with the planning left out, for `await clk.tick()`. */
  runCycle(): void {
    const kernel = this.#kernel;
    const clock = this.#lone as ClockSource;
    const wanted = clock.after.next - clock.edges > 1 ? 2 : 1;
    kernel.offset = clock.next;
    const { mounted, engine } = this.#consumers[0];
    this.schedule = clock;
    const steps = engine.run(wanted);
    const end = clock.timeOf(steps - 1);
    mounted.journal?.ran(steps, end);
    if (kernel.tapCount > 0) mounted.replayTaps(clock);
    this.#passEdges(clock, steps);
    kernel.offset = end;
    mounted.changed();
    clock.after.ring(clock.edges);
  }

  /** The logic has had these edges already, so the net takes the level without telling anyone. */
  #passEdges(clock: ClockSource, edges: number): void {
    clock.skip(edges);
    clock.pin.driving = clock.level;
    clock.pin.net.assume(clock.level);
  }

  #stepAll(time: number): void {
    this.#kernel.together(() => {
      for (const clock of this.#running) {
        if (clock.next !== time) continue;
        clock.skip(1);
        clock.pin.drive(clock.level);
      }
    });
  }

  #runUntil(last: number): void {
    const kernel = this.#kernel;
    const batched = this.#batched;
    let end = last;
    if (batched.length === 1) {
      const steps = batched[0].edgesUntil(last);
      if (steps > 0) end = this.#handOver(batched[0], steps, undefined);
    } else if (batched.length > 1) {
      this.#pattern ??= new EdgePattern();
      const most = this.#consumers.length > 1 ? this.#window : Number.POSITIVE_INFINITY;
      this.#pattern.plan(batched, last, most, this.#foresight);
      if (this.#pattern.steps > 0) end = this.#handOver(this.#pattern, this.#pattern.steps, this.#pattern.toggles);
    }
    for (const clock of this.#running) {
      const edges = clock.edgesUntil(end);
      if (edges === 0) continue;
      kernel.offset = Math.max(kernel.offset, clock.timeOf(edges - 1));
      this.#passEdges(clock, edges);
    }
    for (const { clock, mounted, signal, port, isLeftOut } of this.#idle) {
      if (!isLeftOut || signal.read() === clock.level) continue;
      mounted.journal?.wrote(port, signal, clock.level);
      signal.write(clock.level);
    }
    kernel.settle();
  }

  /** Has the designs take a run of steps. Returns the time of the last, which is where the kernel's time must stop. */
  #handOver(schedule: Schedule, wanted: number, toggles: Uint32Array | undefined): number {
    const consumers = this.#consumers;
    const kernel = this.#kernel;
    this.schedule = schedule;
    const most = kernel.tapCount > 0 ? Math.min(wanted, MOST_TAPPED_STEPS) : wanted;
    const steps = consumers.length === 1 ? consumers[0].engine.run(most, toggles) : this.#runTogether(most, toggles);
    kernel.work += steps / 64;
    this.#foresight = Math.max(LEAST_FORESIGHT, steps < most ? 1.25 * steps : Math.max(this.#foresight, 2 * steps));
    const end = schedule.timeOf(steps - 1);
    for (const { mounted } of consumers) {
      mounted.journal?.ran(steps, end);
      if (kernel.tapCount > 0) mounted.replayTaps(schedule);
      mounted.invalidate();
    }
    return end;
  }

  #runTogether(wanted: number, toggles: Uint32Array | undefined): number {
    const consumers = this.#consumers;
    // Two logs would have to be merged by time, so two recorded designs keep in step.
    const mayRunAhead =
      consumers.every(({ engine }, i) => engine.checkpoint || i === consumers.length - 1) &&
      consumers.filter(({ mounted }) => mounted.tapped).length < 2;
    const planned = mayRunAhead ? Math.min(wanted, this.#window) : 1;
    let steps = planned;
    const rewinds: ((() => void) | undefined)[] = [];
    const taken = consumers.map(({ engine }, i) => {
      if (steps > 1 && i < consumers.length - 1) rewinds[i] = engine.checkpoint?.();
      steps = engine.run(steps, toggles);
      return steps;
    });
    for (const [i, { engine }] of consumers.entries()) {
      if (taken[i] === steps) continue;
      rewinds[i]?.();
      if (engine.run(steps, toggles) !== steps) throw new Error('a repeated run of edges ended sooner than the first');
    }
    if (mayRunAhead) this.#window = steps < planned ? steps : Math.max(this.#window, steps * 2);
    return steps;
  }
}
