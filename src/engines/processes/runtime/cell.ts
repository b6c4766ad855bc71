import type { EventTerm } from '../../../compiler/design/design.ts';
import { isIdentical, type Value } from '../../../compiler/values/value.ts';
import { bitAt, insert, onesOf, type Vector, xOf, zOf } from '../../../compiler/values/vector.ts';
import { bitLength } from '../../../values/bits.ts';
import type { Reaction, Scheduler } from './scheduler.ts';

/** Stands between a cell and what is written to it, as a `force` does. */
export interface Filter {
  /** What the cell would hold if no `force` or procedural `assign` held it. */
  readonly under: Value;
  pass(value: Value): Value;
}

/** 0, 1, or 2 for x and z, of the least significant bit. */
function levelOf(value: Value): number {
  if (typeof value === 'number') return value & 1;
  const bit = bitAt(value as Vector, 0);
  return typeof bit === 'number' ? bit : 2;
}

/** Table 9-2: 1 for a rising edge, -1 for a falling one, and otherwise 0. */
export function edgeBetween(before: Value, after: Value): number {
  const from = levelOf(before);
  const to = levelOf(after);
  return from === to ? 0 : from === 0 || to === 1 ? 1 : -1;
}

export type Listening = 'change' | 'posedge' | 'negedge' | 'once';

/** A reaction to the bits from `low` up to, but without, `high`. */
interface BitsListener {
  readonly reaction: Reaction;
  readonly low: number;
  readonly high: number;
}

/** Where the value of a static variable or a net is kept, with whatever waits for it to change. */
export class Cell {
  value: Value;
  filter: Filter | undefined = undefined;
  /** It tells only of what a whole non-blocking region has done to it, as a flip-flop would. */
  hidesPulses = false;
  readonly #scheduler: Scheduler;
  #isHeard = false;
  #isMuted = false;
  #before: Value = 0;
  #onChange: Reaction[] | undefined = undefined;
  #onRise: Reaction[] | undefined = undefined;
  #onFall: Reaction[] | undefined = undefined;
  #onBits: BitsListener[] | undefined = undefined;
  /** These are woken once, and forgotten. */
  #waiting: Reaction[] | undefined = undefined;

  constructor(value: Value, scheduler: Scheduler) {
    this.value = value;
    this.#scheduler = scheduler;
  }

  set(written: Value): void {
    const value = this.filter === undefined ? written : this.filter.pass(written);
    const before = this.value;
    // A real -0 equals 0, and is still to be kept. So is an equal list, as that outdates references into the old one.
    if (value === 0 || typeof value === 'object') this.value = value;
    if (before === value || (typeof value === 'object' && isIdentical(before, value))) return;
    this.value = value;
    if (!this.#isHeard) return;
    if (this.hidesPulses && this.#scheduler.unmuteAfterUpdates(this)) this.mute(before);
    else this.#tell(before, value);
  }

  setBits(cellWidth: number, offset: number, bits: Vector, width: number): void {
    this.set(
      insert((this.filter === undefined ? this.value : this.filter.under) as Vector, cellWidth, offset, bits, width),
    );
  }

  /** For a value with parts, which may be the one that is there, changed in place. */
  replace(value: Value): void {
    if (value === this.value && typeof value === 'object') this.touch();
    else this.set(value);
  }

  /** A part of the value has been changed in place. */
  touch(): void {
    this.filter?.pass(this.value);
    if (this.#isHeard) this.#tell(0, 0);
  }

  /** Its changes are not told until `unmute`. */
  mute(before: Value = this.value): void {
    this.#before = before;
    this.#isMuted = this.#isHeard;
    this.#isHeard = false;
  }

  /** Tells of the change as a whole, if there has been one. */
  unmute(): void {
    if (!this.#isMuted) return;
    this.#isHeard = true;
    const before = this.#before;
    if (before !== this.value && !(typeof before === 'object' && isIdentical(before, this.value)))
      this.#tell(before, this.value);
  }

  #tell(before: Value, value: Value): void {
    const scheduler = this.#scheduler;
    const changed = this.#onChange;
    if (changed !== undefined) for (let at = 0; at < changed.length; at++) scheduler.wake(changed[at]);
    if (this.#onBits !== undefined) this.#tellBits(this.#onBits, before as Vector, value as Vector);
    if (this.#onRise !== undefined || this.#onFall !== undefined) {
      const edge = edgeBetween(before, value);
      const woken = edge > 0 ? this.#onRise : edge < 0 ? this.#onFall : undefined;
      if (woken !== undefined) for (let at = 0; at < woken.length; at++) scheduler.wake(woken[at]);
    }
    const waiting = this.#waiting;
    if (waiting === undefined) return;
    this.#waiting = undefined;
    for (const reaction of waiting) scheduler.wake(reaction);
  }

  #tellBits(listeners: readonly BitsListener[], before: Vector, value: Vector): void {
    let first = 0;
    let end = Number.POSITIVE_INFINITY;
    if (typeof before !== 'number' || typeof value !== 'number') {
      const changed = (onesOf(before) ^ onesOf(value)) | (xOf(before) ^ xOf(value)) | (zOf(before) ^ zOf(value));
      first = bitLength(changed & -changed) - 1;
      end = bitLength(changed);
    } else if (before !== value) {
      const changed = before ^ value;
      first = 31 - Math.clz32(changed & -changed);
      end = 32 - Math.clz32(changed);
    }
    for (let at = 0; at < listeners.length; at++) {
      const { reaction, low, high } = listeners[at];
      if (low < end && high > first) this.#scheduler.wake(reaction);
    }
  }

  /** For a cell that holds a vector. Changes on both sides of the bits may wake it too. */
  listenToBits(reaction: Reaction, low: number, high: number): void {
    this.#isHeard = true;
    this.#onBits ??= [];
    this.#onBits.push({ reaction, low, high });
  }

  listen(reaction: Reaction, edge: EventTerm['edge'] = 'change'): void {
    this.#isHeard = true;
    if (edge === 'change') this.#onChange = withAdded(this.#onChange, reaction);
    if (edge === 'posedge' || edge === 'edge') this.#onRise = withAdded(this.#onRise, reaction);
    if (edge === 'negedge' || edge === 'edge') this.#onFall = withAdded(this.#onFall, reaction);
  }

  eachListener(visit: (reaction: Reaction, listening: Listening) => void): void {
    if (!this.#isHeard) return;
    if (this.#onChange) for (const reaction of this.#onChange) visit(reaction, 'change');
    if (this.#onBits) for (const { reaction } of this.#onBits) visit(reaction, 'change');
    if (this.#onRise) for (const reaction of this.#onRise) visit(reaction, 'posedge');
    if (this.#onFall) for (const reaction of this.#onFall) visit(reaction, 'negedge');
    if (this.#waiting) for (const reaction of this.#waiting) visit(reaction, 'once');
  }

  /** Whether nothing else listens to it, except for an edge. */
  isHeardOnlyBy(reaction: Reaction | undefined): boolean {
    const changed = this.#onChange;
    if (this.#onBits !== undefined || this.#waiting !== undefined) return false;
    return changed === undefined || changed.length === 0 || (changed.length === 1 && changed[0] === reaction);
  }

  edgeListeners(level: number): readonly Reaction[] | undefined {
    return level === 1 ? this.#onRise : this.#onFall;
  }

  /** Takes some lasting listeners off. The function that it gives puts them back in their places. */
  setAside(absent: ReadonlySet<Reaction>): () => void {
    const [onChange, onRise, onFall, onBits] = [this.#onChange, this.#onRise, this.#onFall, this.#onBits];
    const isAbsent = (listener: Reaction | BitsListener): boolean =>
      absent.has('reaction' in listener ? listener.reaction : listener);
    const without = <T extends Reaction | BitsListener>(all?: T[]): T[] | undefined => {
      const rest = all?.filter((listener) => !isAbsent(listener));
      return rest?.length ? rest : undefined;
    };
    const restored = <T extends Reaction | BitsListener>(before?: T[], now: T[] = []): T[] | undefined => {
      const all = [...new Set([...(before ?? []).filter((each) => isAbsent(each) || now.includes(each)), ...now])];
      return all.length > 0 ? all : undefined;
    };
    [this.#onChange, this.#onRise, this.#onFall] = [onChange, onRise, onFall].map(without);
    this.#onBits = without(onBits);
    return () => {
      this.#onChange = restored(onChange, this.#onChange);
      this.#onRise = restored(onRise, this.#onRise);
      this.#onFall = restored(onFall, this.#onFall);
      this.#onBits = restored(onBits, this.#onBits);
    };
  }

  stopListening(reaction: Reaction): void {
    this.#onChange = this.#onChange?.filter((other) => other !== reaction);
  }

  listenOnce(reaction: Reaction): void {
    this.#isHeard = true;
    const count = this.#waiting?.length ?? 0;
    // Those that another cell has woken would pile up on one that never changes.
    if (count >= 16 && (count & (count - 1)) === 0) this.#waiting = this.#waiting?.filter(({ isBusy }) => !isBusy);
    this.#waiting = withAdded(this.#waiting, reaction);
  }
}

function withAdded(list: Reaction[] | undefined, reaction: Reaction): Reaction[] {
  if (!list) return [reaction];
  if (list[list.length - 1] !== reaction) list.push(reaction);
  return list;
}

/** An array that has a cell for each element, or one of those cells. */
export type Cells = Cell | readonly Cells[];

export const leavesOf = (cells: Cells | undefined): Cell[] =>
  cells instanceof Cell ? [cells] : (cells ?? []).flatMap(leavesOf);
