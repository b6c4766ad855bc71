/** A clock that a testbench makes. It takes its place in each time step as its thread would, and can also skip edges. */
import type { Builtin } from '../../compiler/design/design.ts';
import type { ClockLoop } from '../../compiler/partition/oscillators.ts';
import type { Token } from '../../compiler/sources/tokens.ts';
import type { Lambda } from '../../compiler/values/builtin-table.ts';
import type { Value } from '../../compiler/values/value.ts';
import type { Cell } from '../processes/runtime/cell.ts';
import { ticksOf } from '../processes/runtime/delays.ts';
import type { ProcessMachine } from '../processes/runtime/machine.ts';
import { Reaction, type Scheduler, type Ticks } from '../processes/runtime/scheduler.ts';

export class Oscillator {
  readonly cell: Cell;
  readonly reaction: Reaction;
  readonly isNonBlocking: boolean;
  /** When its next edge falls. */
  next = Number.NaN;
  /** After `measure`: from the next edge to the one after it, and to the one after that. */
  half = 0;
  period = 0;
  readonly #scheduler: Scheduler;
  readonly #description: ClockLoop;
  readonly #toTicks: readonly ((value: Value) => Ticks)[];
  /** The delays that are constants. */
  readonly #fixed: readonly (Ticks | undefined)[];
  #delays: readonly Lambda[] = [];
  #values: readonly Lambda[] = [];
  /** Which assignment of its loop comes next. */
  #phase = 0;

  constructor(description: ClockLoop, at: Token, machine: ProcessMachine) {
    this.cell = machine.cellsOf(description.variable) as Cell;
    this.reaction = new Reaction('never', () => this.#assign(), at);
    this.isNonBlocking = description.isNonBlocking;
    this.#scheduler = machine.scheduler;
    this.#description = description;
    this.#toTicks = description.delays.map((delay) => ticksOf(delay, machine.setting.tick));
    this.#fixed = description.delays.map(({ value }, at) =>
      value.kind === 'constant' ? this.#toTicks[at](value.value) : undefined,
    );
  }

  begin(parts: readonly Lambda[]): void {
    this.#delays = parts.slice(0, parts.length / 2);
    this.#values = parts.slice(parts.length / 2);
    if (this.#description.assignsFirst) this.#assign();
    else this.#wait(this.#delayAfter(this.#values.length - 1));
  }

  #delayAfter(phase: number): Ticks {
    const index = (this.#description.assignsFirst ? phase : phase + 1) & (this.#delays.length - 1);
    return this.#fixed[index] ?? this.#toTicks[index](this.#delays[index]());
  }

  #assign(): void {
    const value = this.#values[this.#phase]();
    if (this.isNonBlocking) this.#scheduler.update(this.cell, value);
    else this.cell.set(value);
    this.#goOn();
  }

  /** The level that its next assignment gives, or -1 if that is not simply an edge. */
  nextLevel(): number {
    const { value, filter } = this.cell;
    if (typeof value !== 'number' || filter !== undefined) return -1;
    return this.#values[this.#phase]() === 1 - value ? 1 - value : -1;
  }

  /** Its time step has been taken off the schedule. This makes the edge, and wakes nothing. */
  pass(level: number): void {
    this.cell.value = level;
    this.#goOn();
  }

  #goOn(): void {
    const phase = this.#phase;
    this.#phase = (phase + 1) & (this.#values.length - 1);
    this.#wait(this.#delayAfter(phase));
  }

  #wait(delay: Ticks): void {
    const { now } = this.#scheduler;
    this.next = typeof now === 'number' && typeof delay === 'number' ? now + delay : Number.NaN;
    this.#scheduler.after(delay, this.reaction);
  }

  /** Gives whether it toggles steadily for as long as no process runs. */
  measure(): boolean {
    const { cell } = this;
    const level = cell.value;
    const next = Number.isSafeInteger(this.next) ? this.nextLevel() : -1;
    if (next < 0) return false;
    const later = (this.#phase + 1) & (this.#values.length - 1);
    cell.value = next;
    const toggles = this.#values[later]() === level;
    cell.value = level;
    const first = Number(this.#delayAfter(this.#phase));
    const second = Number(this.#delayAfter(later));
    this.half = first;
    this.period = first + second;
    return toggles && first > 0 && second > 0 && Number.isSafeInteger(this.period);
  }

  /** Of the edge that comes so many after the next. */
  timeOf(ahead: number): number {
    return ahead === Number.POSITIVE_INFINITY
      ? ahead
      : this.next + Math.floor(ahead / 2) * this.period + (ahead % 2 === 0 ? 0 : this.half);
  }

  edgesUntil(time: number): number {
    if (time < this.next) return 0;
    const rest = (time - this.next) % this.period;
    return (2 * (time - this.next - rest)) / this.period + (rest >= this.half ? 2 : 1);
  }

  /** Its reaction has been taken off the schedule. This puts it back, so many edges on. */
  skip(edges: number): void {
    this.#phase = (this.#phase + (edges % 2)) & (this.#values.length - 1);
    this.#wait(this.timeOf(edges) - (this.#scheduler.now as number));
  }
}

export const oscillatorsOf = (
  loops: ReadonlyMap<Builtin, ClockLoop>,
  machine: ProcessMachine,
): ReadonlyMap<Builtin, Oscillator> =>
  new Map(Array.from(loops, ([call, loop]) => [call, new Oscillator(loop, call.at, machine)]));
