/** Clocking blocks as they run: sampling (14.13) and drives (14.16). */

import type { Builtin, Constant } from '../../../compiler/design/design.ts';
import { type BuiltinTable, implement } from '../../../compiler/values/builtin-table.ts';
import type { EventObject, Reference, Value } from '../../../compiler/values/value.ts';
import { copyOf } from '../../../compiler/values/value.ts';
import type { Cell } from '../runtime/cell.ts';
import { ticksOf } from '../runtime/delays.ts';
import type { EventState } from '../runtime/event.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import { Reaction, type Scheduler, type Ticks } from '../runtime/scheduler.ts';

const skewOf = (value: Constant, { scope }: Builtin, { setting }: ProcessMachine): Ticks =>
  ticksOf({ value, timescale: scope.timescale }, setting.tick)(value.value);

/** Gives what the cell held at the end of the time step that lies a skew before now. With no skew, `#1step`. */
export function pastOf(cell: Cell, call: Builtin, machine: ProcessMachine): () => Value {
  const { scheduler } = machine;
  const listen = (note: () => void): void => cell.listen(new Reaction('eager', note));
  if (call.args.length === 1) {
    // In an object, since a closure's variable would allocate for each time past 2^31.
    const last = { before: cell.value, value: cell.value, changedAt: -1 as Ticks };
    listen(() => {
      if (last.changedAt !== scheduler.now) last.before = last.value;
      last.changedAt = scheduler.now;
      last.value = cell.value;
    });
    // The value in a declaration is there before time 0.
    return () => (last.changedAt === scheduler.now && last.changedAt !== 0 ? last.before : last.value);
  }
  const skew = BigInt(skewOf(call.args[1] as Constant, call, machine));
  const changes = [{ seenAt: 0n, value: cell.value }];
  const forget = (): void => {
    while (changes.length > 1 && changes[1].seenAt <= scheduler.now) changes.shift();
  };
  listen(() => {
    forget();
    changes.push({ seenAt: scheduler.now === 0 ? 0n : BigInt(scheduler.now) + skew, value: cell.value });
  });
  return () => {
    forget();
    return changes[0].value;
  };
}

interface Drive {
  readonly target: Reference;
  readonly value: Value;
  readonly skew: Ticks;
  readonly issuedAt: Ticks;
  cycles: number;
  /** For a skew that is another edge of the clock, that edge. */
  next: Edge | undefined;
}

/** One edge of the clock of a clocking block, and the drives that wait for it. */
class Edge {
  sample: () => void = () => {};
  readonly tick: Reaction;
  readonly #scheduler: Scheduler;
  readonly #event: EventState;
  readonly #waiting: Drive[] = [];
  /** The first `#dueCount` of each list are for the Re-NBA region. */
  readonly #dueTargets: Reference[] = [];
  readonly #dueValues: Value[] = [];
  #dueCount = 0;
  readonly #land: Reaction;

  constructor(event: EventState, scheduler: Scheduler) {
    this.#scheduler = scheduler;
    this.#event = event;
    this.tick = new Reaction('never', () => this.#observe());
    const store = (): void => {
      for (let at = 0; at < this.#dueCount; at++) this.#dueTargets[at].set(this.#dueValues[at]);
      this.#dueCount = 0;
    };
    this.#land = new Reaction('never', () => scheduler.updateAfter(0, store));
  }

  get isNow(): boolean {
    return this.#event.wasTriggered;
  }

  add(drive: Drive): void {
    if (drive.cycles <= 0 && this.isNow) this.#mature(drive);
    else this.#waiting.push(drive);
  }

  #observe(): void {
    const waiting = this.#waiting;
    this.sample();
    this.#event.fire();
    let kept = 0;
    for (let at = 0; at < waiting.length; at++) {
      const drive = waiting[at];
      if (drive.issuedAt !== this.#scheduler.now) drive.cycles--;
      if (drive.cycles > 0) waiting[kept++] = drive;
      else this.#mature(drive);
    }
    while (waiting.length > kept) waiting.pop();
  }

  #mature(drive: Drive): void {
    const { next, skew, target, value } = drive;
    drive.next = undefined;
    if (next) next.add(drive);
    else if (skew === 0) this.schedule(target, value);
    else this.#scheduler.after(skew, new Reaction('never', () => this.schedule(target, value)));
  }

  schedule(target: Reference, value: Value): void {
    const at = this.#dueCount++;
    this.#dueTargets[at] = target;
    this.#dueValues[at] = value;
    if (at === 0) this.#scheduler.react(this.#land);
  }
}

function edgeOf(event: EventObject, machine: ProcessMachine): Edge {
  const state = machine.eventState(event);
  state.clocking ??= new Edge(state, machine.scheduler);
  return state.clocking as Edge;
}

export const CLOCKING_TASKS: BuiltinTable<ProcessMachine> = {
  'clocking.tick': (_, machine) =>
    implement((event: EventObject, sample: () => void) => {
      const edge = edgeOf(event, machine);
      edge.sample = sample;
      machine.scheduler.observe(edge.tick);
    }),
  'clocking.drive': (call, machine) => {
    const skew = skewOf(call.args[3] as Constant, call, machine);
    return implement(
      (event: EventObject, skewed: EventObject, cycles: number, _: Value, target: Reference, given: Value) => {
        const edge = edgeOf(event, machine);
        const next = skewed === event ? undefined : edgeOf(skewed, machine);
        const value = typeof given === 'object' ? copyOf(given) : given;
        if (cycles <= 0 && skew === 0 && next === undefined && edge.isNow) edge.schedule(target, value);
        else edge.add({ target, value, skew, issuedAt: machine.scheduler.now, cycles, next });
      },
    );
  },
};
