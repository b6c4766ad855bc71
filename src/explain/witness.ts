/**
 * The past of logic that cannot be copied. The design is run again from power-up as processes, silently, and is given
 * what the journal says came from outside. That run notes each change of the variables near the question, and each run
 * of the code that assigns them. It has to end with the values of the real design, or it is not used.
 *
 * A moment's `at` counts the statements that have been probed, the time steps and the acts from outside, so it is the
 * same in every run. A run is repeated when a question leads to something that it did not note, or no longer holds.
 */
import type { Variable } from '../compiler/design/design.ts';
import { ignorableDelay } from '../compiler/design/hardware.ts';
import { accessesOf, rootOf } from '../compiler/design/walk.ts';
import { isIdentical, type Value } from '../compiler/values/value.ts';
import { onesOf, type Vector } from '../compiler/values/vector.ts';
import { PinbenchError } from '../diagnostics/diagnostic.ts';
import { entriesOf, type JournalEntry, type RunEntry, timesOf, withClocksOf } from '../kernel/entries.ts';
import type { Journal } from '../kernel/journal.ts';
import type { Logic, LogicHost, LogicSignal } from '../kernel/logic.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import { type Budget, type CodeRun, type Moment, type Past, signalOf, Unknowable, valueIn } from './past.ts';
import {
  bitsFrom,
  isLeaf,
  type LeafPlace,
  leafCountIn,
  leafOf,
  leavesIn,
  maskIn,
  placeOfSignal,
  wholeOf,
} from './places.ts';
import { instantiateFor, type Key, Recording, type Track, type TrackEntry } from './recording.ts';
import type { ExplainedDesign, Writer } from './subject.ts';
import { lastPassing } from './tape.ts';

const NEAREST_VARIABLES = 300;
const SMALL_ARRAY = 64;
const MOST_RECORDINGS = 3;
const MOST_COMPARED = 20_000;
/** The share of its budget after which a run that will not be done in time is given up. */
const TRIAL_SHARE = 0.05;

export class Witness implements Past {
  readonly now: Moment;
  readonly ignoresDelays: boolean;
  readonly writers: Past['writers'];
  /** The code that ran last of all. */
  readonly latest: Writer | undefined;
  readonly #mounted: MountedLogic;
  readonly #subject: ExplainedDesign;
  readonly #budget: Budget;
  readonly #entries: readonly JournalEntry[];
  readonly #times: readonly bigint[];
  readonly #end: bigint;
  readonly #acts: Recording['acts'];
  readonly #numbers: ReadonlyMap<Variable, number>;
  readonly #logic: Logic;
  #recordings: Recording[] = [];

  /** `first` is what will be asked about first. */
  constructor(
    mounted: MountedLogic,
    journal: Journal,
    subject: ExplainedDesign,
    budget: Budget,
    first: readonly LeafPlace[],
  ) {
    this.#mounted = mounted;
    this.#subject = subject;
    this.#budget = budget;
    this.#end = mounted.kernel.now;
    this.#entries = journal.lend().flatMap(entriesOf);
    this.#times = timesOf(this.#entries, this.#end);
    this.#numbers = new Map(subject.design.variables.map((variable, number) => [variable, number]));
    this.writers = subject.asProcesses.index;
    this.ignoresDelays = !subject.fourState && ignorableDelay(subject.design) !== undefined;
    const { recording, logic } = this.#record(first, []);
    this.#compare(logic, recording, first);
    this.#logic = logic;
    this.#acts = recording.acts;
    this.latest = recording.latest;
    this.now = { at: recording.count + 1, time: this.#end };
  }

  #keyOf({ variable, path }: LeafPlace): string {
    return `${this.#numbers.get(variable)} ${path}`;
  }

  /** Reruns the design, and records these places and writers, and the nearest that they depend on. */
  #record(
    places: readonly LeafPlace[],
    given: readonly Writer[],
    until?: number,
  ): { recording: Recording; logic: Logic } {
    const [variables, writers] = [new Set(places.map(({ variable }) => variable)), new Set<Writer>()];
    const add = (writer: Writer): void => {
      if (writers.has(writer)) return;
      writers.add(writer);
      writer.within?.forEach(add);
      for (const node of accessesOf(writer.body, true).reads) variables.add(rootOf(node) as Variable);
    };
    given.forEach(add);
    let visited = 0;
    for (const variable of variables) {
      if (++visited > NEAREST_VARIABLES) break;
      this.writers(variable).forEach(add);
      for (const { ends } of this.#subject.linksOf(variable))
        for (const node of accessesOf(ends).reads) variables.add(rootOf(node) as Variable);
    }
    const near = [...variables]
      .filter((variable) => this.#numbers.has(variable) && leafCountIn(variable.type) <= SMALL_ARRAY)
      .flatMap((variable) => leavesIn(wholeOf(variable)))
      .filter(({ type }) => type.kind === 'integral' || type.kind === 'real');
    const leaves = new Map([...near, ...places.map(leafOf)].map((leaf) => [this.#keyOf(leaf), leaf]));
    const recording = new Recording(
      leaves,
      [...writers].filter(({ probe }) => probe),
      this.#mounted.birth.time,
    );
    const logic = this.#play(recording, until === undefined ? undefined : () => recording.count > until);
    this.#recordings = [recording, ...this.#recordings.slice(0, MOST_RECORDINGS - 1)];
    return { recording, logic };
  }

  /** Runs a copy from power-up to the present, or until `isFarEnough` accepts the time of the next step. */
  #play(recording: Recording, isFarEnough?: (next: bigint) => boolean): Logic {
    const { name, kernel, birth, logic: original } = this.#mounted;
    const { powerUp, jump, plusargs } = birth.settings;
    const ignore = (): void => {};
    let wake: bigint | undefined;
    const host: LogicHost = {
      name,
      get now() {
        return recording.now;
      },
      random: kernel.options.random.fork(name),
      settings: { powerUp, jump, plusargs },
      inputs: birth.inputs,
      wakeAt: (time) => {
        wake = time;
      },
      print: ignore,
      printError: ignore,
      warn: ignore,
      finish: ignore,
    };
    const logic = instantiateFor(recording, this.#subject, host);
    const copyOfSignal = (signal: LogicSignal): LogicSignal => {
      const leaf = placeOfSignal(signal.name, this.#subject.variables);
      const copy = leaf && signalOf(leaf, logic, this.#subject);
      if (!copy) throw new Unknowable(`${signal.name} is not in the design as processes`);
      return copy;
    };
    const ports = original.ports.map((port) => logic.signal(port.name) as LogicSignal);
    const spentBefore = this.#budget.spent;
    let steps = 0;
    const step = (time: bigint): void => {
      if (time === recording.now) return;
      logic.finishInstant?.();
      if (isFarEnough?.(time)) throw recording;
      recording.moveTo(time);
      if (++steps % 256 > 0) return;
      const [spent, share] = [
        this.#budget.spent - spentBefore,
        Number(time - birth.time) / Number(this.#end - birth.time),
      ];
      this.#budget.check();
      if (!isFarEnough && spent > TRIAL_SHARE && spent > 1.5 * share)
        throw new Unknowable('running the design again from power-up would take too long');
    };
    const reach = (time: bigint): void => {
      while (wake !== undefined && wake < time) {
        step(wake);
        logic.evaluate();
      }
      step(time);
    };
    const toggle = (run: RunEntry): void =>
      withClocksOf(run, (clocks) => {
        const inputs = run.setting.inputs.map(({ signal, clock }) => ({
          copy: copyOfSignal(signal),
          clock: clocks[clock],
        }));
        for (let done = 0; done < run.steps; done++) {
          const offset = Math.min(...clocks.map(({ next }) => next));
          reach(run.setting.epoch + BigInt(offset));
          for (const clock of clocks) if (clock.next === offset) clock.skip(1);
          for (const { copy, clock } of inputs) copy.write(clock.level);
          logic.evaluate();
        }
      });
    try {
      for (const [index, entry] of this.#entries.entries()) {
        if (entry.kind === 'setting' || entry.kind === 'instant') continue;
        reach(this.#times[index]);
        recording.count++;
        if (entry.kind === 'run') toggle(entry);
        else if (entry.kind === 'write') ports[entry.port].write(entry.value);
        else if (entry.kind === 'evaluate') logic.evaluate();
        else if (entry.kind === 'start') logic.start?.();
        else {
          const copy = copyOfSignal(entry.signal);
          if (entry.act)
            recording.acts.push({ ...entry.act, at: recording.count, time: recording.now, name: copy.name });
          entry.action(copy);
        }
      }
      reach(this.#end);
      if (wake === this.#end) logic.evaluate();
    } catch (error) {
      // The design's own failure comes again, and leaves the values as it did the first time.
      if (error !== recording && !(error instanceof PinbenchError && recording.now === this.#end)) throw error;
    }
    return logic;
  }

  /** Checks the copy's ports, registers and `asked` against the real design. Scratch variables may differ by engine. */
  #compare(copy: Logic, recording: Recording, asked: readonly LeafPlace[]): void {
    const { logic } = this.#mounted;
    const subject = this.#subject;
    const isState = (variable: Variable): boolean =>
      variable.scope.kind !== 'routine' &&
      variable.scope.kind !== 'block' &&
      !(variable.type.kind === 'integral' && variable.type.signed) &&
      subject.asHardware(variable).some(({ kind }) => kind !== 'driver' && kind !== 'combinational');
    const wholes = [
      ...subject.design.ports.map(({ variable }) => variable),
      ...subject.design.variables.filter(isState),
    ];
    for (const leaf of [...asked.map(leafOf), ...wholes.slice(0, MOST_COMPARED).map(wholeOf).filter(isLeaf)]) {
      const signals = [logic, copy].map((each) => signalOf(leaf, each, subject));
      if (signals.includes(undefined)) continue;
      const [real, again] = (signals as LogicSignal[]).map(valueIn);
      const isVector = leaf.width > 0 && !subject.fourState;
      if (
        isVector
          ? onesOf(real as Vector) === onesOf(again as Vector)
          : Object.is(real, again) || isIdentical(real, again)
      )
        continue;
      this.#recordings = this.#recordings.filter((other) => other !== recording);
      throw new Unknowable(`when the design is run again as processes, ${signals[0]?.name} ends with another value`);
    }
  }

  /**
   * A track that is recorded up to this moment, and the index of its last note by then, which is below 0 if it has
   * none.
   */
  #trackAt(key: Key, at: number, places: readonly LeafPlace[] = []): { track: Track; index: number } {
    for (let tries = 0; ; tries++) {
      for (const { tracks, count } of this.#recordings) {
        const track = tracks.get(key);
        const index = track?.indexAt(at) ?? -1;
        if (track && count + 1 >= at && (index >= 0 || track.isWhole)) return { track, index };
      }
      if (tries > 0) throw new Unknowable('too much happens in that instant to follow');
      this.#record(places, typeof key === 'string' ? [] : [key], at);
    }
  }

  momentAt(time: bigint): Moment {
    for (let { at } = this.now; ; ) {
      const { track, index } = this.#trackAt('steps', at);
      const earlier = lastPassing(index + 1, (each) => track.notes[each].time <= time);
      if (earlier >= 0 || track.isWhole) return { at: earlier < index ? track.notes[earlier + 1].at : at, time };
      at = this.#countAt(time);
    }
  }

  /** The number of the moment just after a time, found by running the design again. */
  #countAt(time: bigint): number {
    const recording = new Recording(new Map(), [], this.#mounted.birth.time);
    this.#play(recording, (next) => next > time);
    this.#recordings = [...this.#recordings.slice(0, MOST_RECORDINGS - 1), recording];
    return recording.count + 1;
  }

  read(leaf: LeafPlace, { at }: Moment): Value | undefined {
    if (!this.#numbers.has(leaf.variable)) return undefined;
    const { track, index } = this.#trackAt(this.#keyOf(leaf), at, [leaf]);
    return track.notes[index].value;
  }

  #lastChangeOf(place: LeafPlace, moment: Moment, floor: number): TrackEntry | undefined {
    const leaf = leafOf(place);
    const bitsIn = ({ value }: TrackEntry): Value => bitsFrom(value as Value, leaf, place);
    let later: TrackEntry | undefined;
    for (let { at } = moment; ; at = (later as TrackEntry).at) {
      const { track, index } = this.#trackAt(this.#keyOf(leaf), at, [leaf]);
      for (let each = index; each >= 0; each--) {
        const note = track.notes[each];
        if (later && !isIdentical(bitsIn(note), bitsIn(later))) return later;
        if (note.at < floor) return undefined;
        later = note;
      }
    }
  }

  lastChange(places: readonly LeafPlace[], moment: Moment, floor?: Moment): Moment | undefined {
    let latest: TrackEntry | undefined;
    for (const place of places) latest = this.#lastChangeOf(place, moment, latest?.at ?? floor?.at ?? 0) ?? latest;
    return latest && { at: latest.at + 1, time: latest.time, round: 0 };
  }

  before({ at, time }: Moment): Moment {
    return { at: at - 1, time, round: 0 };
  }

  lastRun(writer: Writer, moment: Moment): CodeRun | undefined {
    if (!writer.probe) return undefined;
    const { track, index } = this.#trackAt(writer, moment.at);
    if (index < 0) return undefined;
    const { at, time, locals = [], landed } = track.notes[index];
    return {
      moment: { at, time, round: 0 },
      locals: new Map(writer.probe.locals.map((variable, each) => [variable, locals[each]])),
      landed,
    };
  }

  #actsOn(place: LeafPlace, moment: Moment): Recording['acts'] {
    const name = this.#acts.length > 0 ? signalOf(place, this.#logic, this.#subject)?.name : undefined;
    return this.#acts.filter((act) => act.name === name && act.at < moment.at);
  }

  lastAct(place: LeafPlace, moment: Moment): ReturnType<Past['lastAct']> {
    return this.#actsOn(place, moment).findLast(({ verb, mask }) => verb !== 'force' && mask & maskIn(place));
  }

  forced(leaf: LeafPlace, moment: Moment): bigint {
    return this.#actsOn(leaf, moment).reduce(
      (held, { verb, mask }) => (verb === 'force' ? held | mask : verb === 'release' ? held & ~mask : held),
      0n,
    );
  }
}
