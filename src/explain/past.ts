/** What an explanation needs to know of a design's earlier values, whichever way they are come by. */
import type { Variable } from '../compiler/design/design.ts';
import { shapeOf } from '../compiler/design/shapes.ts';
import type { Value } from '../compiler/values/value.ts';
import { fromMasks, maskOf } from '../compiler/values/vector.ts';
import type { Act } from '../kernel/journal.ts';
import type { Logic, LogicSignal } from '../kernel/logic.ts';
import { signalAt } from '../kernel/lookup.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import { wallClock } from '../kernel/turns.ts';
import { realOfBits } from '../values/bits.ts';
import type { LeafPlace } from './places.ts';
import type { ExplainedDesign, Writer } from './subject.ts';

/** The cause cannot be known. The message says why, and follows "cannot tell:". */
export class Unknowable extends Error {}

/** A point in a run. Several have one time, and a greater `at` is later. */
export interface Moment {
  readonly at: number;
  readonly time: bigint;
  /** Set for a moment inside an instant. In a netlist, this many rounds of registers have taken their new values. */
  readonly round?: number;
}

/** One run of a piece of code. */
export interface CodeRun {
  /** The moment whose values it read. */
  readonly moment: Moment;
  readonly locals?: ReadonlyMap<Variable, Value>;
  /** When its non-blocking assignments took effect, where that is a later moment. Infinity if they have not. */
  readonly landed?: number;
}

export interface Past {
  readonly now: Moment;
  /** Whether `<= #1` is taken as `<=`. */
  readonly ignoresDelays: boolean;
  readonly writers: (variable: Variable) => readonly Writer[];
  /** The end of that instant. */
  momentAt(time: bigint): Moment;
  /** The value of a whole leaf at a moment. Undefined if the engine does not show it. */
  read(leaf: LeafPlace, moment: Moment): Value | undefined;
  /** The first moment at which they all had the values of this one. Nothing, if they had them before `floor`, or at power-up. */
  lastChange(places: readonly LeafPlace[], moment: Moment, floor?: Moment): Moment | undefined;
  /** The moment just before a change. */
  before(change: Moment): Moment;
  /** The writer's latest run that began before the moment. The search may stop at `floor`. */
  lastRun(writer: Writer, moment: Moment, floor?: Moment): CodeRun | undefined;
  /** The last time that the test wrote or released any of these bits. */
  lastAct(place: LeafPlace, moment: Moment): (Moment & Pick<Act, 'verb' | 'mask'>) | undefined;
  /** The bits of a leaf that the test holds. */
  forced(leaf: LeafPlace, moment: Moment): bigint;
}

/** Bounds the time that one question may take. */
export class Budget {
  readonly #milliseconds: number;
  #start = wallClock();

  constructor(milliseconds: number) {
    this.#milliseconds = milliseconds;
  }

  renew(): void {
    this.#start = wallClock();
  }

  /** From 0 to 1. */
  get spent(): number {
    return (wallClock() - this.#start) / this.#milliseconds;
  }

  check(): void {
    if (this.spent > 1) throw new Unknowable('going back through the run takes too long');
  }
}

export function signalOf(
  { variable, path }: LeafPlace,
  logic: Logic,
  subject: ExplainedDesign,
): LogicSignal | undefined {
  const name = subject.signalName(variable);
  return name === undefined ? undefined : signalAt(logic, name, shapeOf(variable.type), path);
}

export function valueIn(signal: LogicSignal): Value {
  const { width, isReal, driven, unknown } = signal;
  const bits = BigInt(signal.read());
  if (isReal) return realOfBits(bits);
  const z = driven ? maskOf(width) ^ BigInt(driven.read()) : 0n;
  return fromMasks(width, bits & ~z, BigInt(unknown?.read() ?? 0), z);
}

/** All that there is of a design whose past cannot be had: its values, until they next change. */
export class Present implements Past {
  readonly now: Moment;
  readonly ignoresDelays = false;
  readonly writers: Past['writers'];
  readonly #mounted: MountedLogic;
  readonly #subject: ExplainedDesign;
  readonly #revision: number;
  readonly #lack: string;

  constructor(mounted: MountedLogic, subject: ExplainedDesign, lack: string) {
    this.now = { at: 0, time: mounted.kernel.now };
    this.writers = subject.asHardware;
    this.#mounted = mounted;
    this.#subject = subject;
    this.#revision = mounted.revision;
    this.#lack = lack;
  }

  momentAt(time: bigint): Moment {
    return time === this.now.time ? this.now : this.lastChange();
  }

  #signalOf(leaf: LeafPlace): LogicSignal | undefined {
    const { kernel, logic, revision } = this.#mounted;
    if (revision !== this.#revision || kernel.now !== this.now.time)
      throw new Unknowable(`the simulation has gone on since it was asked, and ${this.#lack}`);
    return signalOf(leaf, logic, this.#subject);
  }

  read(leaf: LeafPlace): Value | undefined {
    const signal = this.#signalOf(leaf);
    return signal && valueIn(signal);
  }

  lastChange(): never {
    throw new Unknowable(this.#lack);
  }

  before = this.lastChange;
  lastRun = this.lastChange;
  lastAct = this.lastChange;

  forced(leaf: LeafPlace): bigint {
    const { journal, forced } = this.#mounted;
    const name = this.#signalOf(leaf)?.name;
    if (journal) return journal.forced.get(name ?? '') ?? 0n;
    if ([...forced].some((signal) => signal.name === name))
      throw new Unknowable(`it has been forced, and ${this.#lack}`);
    return 0n;
  }
}
