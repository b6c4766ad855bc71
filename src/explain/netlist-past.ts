/**
 * The past of a netlist, from a replay. That gives the values that each step settled at. Inside a step, inputs change
 * first; then the registers whose edge that makes all take their new values, in round 1; then those whose edge *they*
 * make, and so on. What a block saw in between is worked out from the source.
 */
import type { EventTerm, Expression, Variable } from '../compiler/design/design.ts';
import { asynchronousTerms } from '../compiler/design/hardware.ts';
import { accessesOf, rootOf } from '../compiler/design/walk.ts';
import { isIdentical, type Value } from '../compiler/values/value.ts';
import { blend, insert, maskOf, onesOf, type Vector, zOf } from '../compiler/values/vector.ts';
import { baseOf, type Journal } from '../kernel/journal.ts';
import type { Logic, LogicSignal } from '../kernel/logic.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import { formatTime } from '../values/time.ts';
import { type Budget, type CodeRun, type Moment, type Past, signalOf, Unknowable, valueIn } from './past.ts';
import {
  bitsFrom,
  type LeafPlace,
  leafCountIn,
  leafOf,
  leavesIn,
  maskIn,
  overlaps,
  staticPlaceOf,
  wholeOf,
} from './places.ts';
import { Rerun } from './rerun.ts';
import type { ExplainedDesign, Writer } from './subject.ts';
import { Tape } from './tape.ts';

/** All that logic makes a value from, without passing a register. */
interface Cone {
  readonly inputs: ReadonlySet<Variable>;
  readonly blocks: ReadonlySet<Writer>;
}

const MOST_ROUNDS = 64;
const MOST_WATCHED = 256;

const follows = ({ kind }: Writer): boolean => kind === 'driver' || kind === 'combinational';

const variablesIn = (values: readonly Expression[]): Variable[] =>
  accessesOf(values, true).reads.map((node) => rootOf(node) as Variable);

function remembered<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as V;
}

export class NetlistPast implements Past {
  readonly now: Moment;
  readonly ignoresDelays = true;
  readonly writers: Past['writers'];
  readonly #subject: ExplainedDesign;
  readonly #original: Logic;
  readonly #tape: Tape;
  readonly #reachesPowerUp: boolean;
  readonly #meddled: ReadonlySet<string>;
  readonly #values = new Map<Variable, Map<string, Value | undefined>>();
  readonly #cones = new Map<Variable | Writer, Cone>();
  readonly #reads = new Map<Writer, Variable[]>();
  readonly #fired = new Map<Writer, Map<string, boolean>>();
  readonly #rounds = new Map<Writer, number>();

  constructor(mounted: MountedLogic, journal: Journal, subject: ExplainedDesign, budget: Budget) {
    this.#subject = subject;
    this.#original = mounted.logic;
    this.#tape = new Tape(mounted, journal, budget);
    this.#reachesPowerUp = journal.reachesPowerUp;
    this.#meddled = new Set(journal.meddled);
    this.now = { at: this.#tape.last, time: mounted.kernel.now };
    this.writers = subject.asHardware;
  }

  #settled(at: number): Moment {
    return { at, time: this.#tape.timeOf(at) };
  }

  #forgotten(what: string): Unknowable {
    const since = formatTime(this.#tape.timeOf(0));
    return new Unknowable(`${what} before ${since}, which is as far back as the history goes`);
  }

  momentAt(time: bigint): Moment {
    const at = this.#tape.stepAt(time);
    if (at < 0) throw this.#forgotten('that is');
    return { at, time };
  }

  before({ at }: Moment): Moment {
    return this.#settled(at - 1);
  }

  #nameOf(leaf: LeafPlace): string {
    return signalOf(leaf, this.#original, this.#subject)?.name ?? '';
  }

  forced(leaf: LeafPlace, { at }: Moment): bigint {
    const forced = this.#tape.forcedAt(at);
    return forced.size === 0 ? 0n : (forced.get(this.#nameOf(leaf)) ?? 0n);
  }

  lastAct(place: LeafPlace, moment: Moment): ReturnType<Past['lastAct']> {
    const name = this.#nameOf(place);
    const act = this.#tape.acts.findLast(
      (each) => each.name === name && each.step <= moment.at && each.verb !== 'force' && each.mask & maskIn(place),
    );
    return act && { ...this.#settled(act.step), round: -1, verb: act.verb, mask: act.mask };
  }

  read(leaf: LeafPlace, moment: Moment): Value | undefined {
    const values = remembered(this.#values, leaf.variable, () => new Map<string, Value | undefined>());
    const key = `${leaf.path} ${moment.at} ${moment.round}`;
    if (values.has(key)) return values.get(key);
    if (moment.round === undefined) {
      const signal = signalOf(leaf, this.#tape.at(moment.at), this.#subject);
      return values.set(key, signal && valueIn(signal)).get(key);
    }
    // A loop or a latch reads its own value from before.
    const earlier = moment.round === 0 ? this.before(moment) : { ...moment, round: moment.round - 1 };
    const before = this.read(leaf, earlier);
    values.set(key, before);
    try {
      return values.set(key, before === undefined ? before : this.#inside(leaf, moment, earlier, before)).get(key);
    } catch (error) {
      values.delete(key);
      throw error;
    }
  }

  #isInput(variable: Variable): boolean {
    const direction = this.#subject.directionOf(variable);
    return (
      direction === 'input' || direction === 'inout' || this.writers(variable).some(({ kind }) => kind === 'obscure')
    );
  }

  #inside(leaf: LeafPlace, moment: Moment, earlier: Moment, before: Value): Value | undefined {
    const { variable } = leaf;
    const after = (): Value => this.read(leaf, this.#settled(moment.at)) as Value;
    const isLogic = this.writers(variable).some(follows) || this.#subject.linksOf(variable).length > 0;
    if (!isLogic && this.#isInput(variable)) return after();
    const { inputs, blocks } = this.#coneOf(variable, () => [variable]);
    const isStirred =
      moment.round === 0
        ? [...inputs].some((input) => this.#differs([wholeOf(input)], this.#settled(moment.at), earlier))
        : [...blocks].some((block) => this.#firesAfter(block, earlier));
    if (!isStirred) return before;
    // Nothing here follows a value through an inout.
    if (this.#isInput(variable) || this.#subject.linksOf(variable).length > 0)
      return isIdentical(before, after()) ? before : undefined;
    let value = before as Vector;
    let driven = 0n;
    for (const writer of this.writers(variable)) {
      const isDue =
        follows(writer) || (writer.kind === 'clocked' && moment.round !== 0 && this.#firesAfter(writer, earlier));
      if (!isDue || !writer.places.some((place) => overlaps(place, leaf))) continue;
      const { writes } = new Rerun(
        this.#subject,
        this,
        { moment: follows(writer) ? moment : earlier },
        writer,
        variable,
      );
      for (const { place, value: bits } of writes.toSorted((a, b) => +!!a.isNonBlocking - +!!b.isNonBlocking)) {
        if (!overlaps(place, leaf)) continue;
        if (bits === undefined) return undefined;
        const floating = zOf(bits as Vector) << BigInt(place.low);
        value = blend(
          insert(value, leaf.width, place.low, bits as Vector, place.width),
          value,
          floating & driven,
          leaf.width,
        );
        if (writer.driver) driven |= maskIn(place) & ~floating;
      }
    }
    const forced = this.forced(leaf, moment) & maskOf(leaf.width);
    return forced === 0n ? value : blend(value, after() as Vector, forced, leaf.width);
  }

  #coneOf(key: Variable | Writer, roots: () => Variable[]): Cone {
    return remembered(this.#cones, key, () => {
      const cone = { inputs: new Set<Variable>(), blocks: new Set<Writer>() };
      const seen = new Set(roots());
      for (const variable of seen) {
        if (this.#isInput(variable)) cone.inputs.add(variable);
        for (const { ends } of this.#subject.linksOf(variable)) for (const other of variablesIn(ends)) seen.add(other);
        for (const writer of this.writers(variable)) {
          if (writer.kind === 'clocked') cone.blocks.add(writer);
          if (!follows(writer)) continue;
          const reads = (): Variable[] => accessesOf(writer.body, true).reads.map((node) => rootOf(node) as Variable);
          for (const other of remembered(this.#reads, writer, reads)) seen.add(other);
        }
      }
      return cone;
    });
  }

  #levelOf({ value }: EventTerm, moment: Moment): bigint {
    const level = new Rerun(this.#subject, this, { moment }).evaluate(value).value;
    if (level === undefined) throw new Unknowable(`the edge on line ${value.at.line} cannot be worked out again`);
    return onesOf(level as Vector) & 1n;
  }

  /** Whether it runs on seeing the values of a moment inside a step. */
  #firesAfter(block: Writer, moment: Moment): boolean {
    const { terms = [], body } = block;
    const { at, round = 0 } = moment;
    if (round >= this.#roundsOf(block)) return false;
    const earlier = round === 0 ? this.before(moment) : { ...moment, round: round - 1 };
    const resets = at === this.#tape.start && round === 0 ? asynchronousTerms(terms, body) : [];
    const fires = (term: EventTerm): boolean => {
      const level = this.#levelOf(term, moment);
      const isActive = term.edge === 'edge' || level === (term.edge === 'posedge' ? 1n : 0n);
      return isActive && (resets.includes(term) || level !== this.#levelOf(term, earlier));
    };
    const known = remembered(this.#fired, block, () => new Map<string, boolean>());
    return remembered(known, `${at} ${round}`, () => terms.some(fires));
  }

  /** The most rounds in which it can run: one, and one for each block that its edges can come through. */
  #roundsOf(block: Writer): number {
    return remembered(this.#rounds, block, () => {
      const sourcesOf = (each: Writer): Cone['blocks'] =>
        this.#coneOf(each, () => variablesIn(each.terms?.map(({ value }) => value) ?? [])).blocks;
      const through = new Set(sourcesOf(block));
      for (const each of through)
        if (through.size < MOST_ROUNDS) for (const other of sourcesOf(each)) through.add(other);
      return Math.min(MOST_ROUNDS, 1 + through.size * (through.has(block) ? 2 : 1));
    });
  }

  #differs(places: readonly LeafPlace[], a: Moment, b: Moment): boolean {
    const [first, second] = [a, b].map((moment) =>
      places.map((place) => {
        const whole = this.read(leafOf(place), moment);
        return whole === undefined ? null : bitsFrom(whole, leafOf(place), place);
      }),
    );
    return !isIdentical(first, second);
  }

  lastChange(places: readonly LeafPlace[], moment: Moment, floor?: Moment): Moment | undefined {
    const isInside = moment.round !== undefined;
    if (isInside && this.#differs(places, moment, this.before(moment))) return moment;
    const signals = new Map<Logic, (LogicSignal | undefined)[]>();
    const signalsIn = (logic: Logic): (LogicSignal | undefined)[] =>
      remembered(signals, logic, () => places.map((place) => signalOf(place, logic, this.#subject)));
    const planesOf = (signal?: LogicSignal): LogicSignal[] =>
      [signal, signal?.driven].filter((each) => each !== undefined);
    const masks = places.map(maskIn);
    const step = this.#tape.lastChange(
      Math.max(0, floor ? floor.at - 1 : 0),
      moment.at - Number(isInside),
      (logic) => signalsIn(logic).flatMap(planesOf),
      (logic) =>
        `${signalsIn(logic).map((signal, at) => planesOf(signal).map((plane) => BigInt(plane.read()) & masks[at]))}`,
    );
    if (step !== undefined) return this.#settled(step);
    if (floor || this.#reachesPowerUp || places.every((place) => this.#isConstant(place))) return undefined;
    throw this.#forgotten('it last changed');
  }

  #isConstant(place: LeafPlace): boolean {
    const { variable } = place;
    const isLeftAlone = !this.#isInput(variable) && !this.#meddled.has(baseOf(this.#nameOf(place)));
    return isLeftAlone && this.writers(variable).every(({ kind }) => kind === 'initial');
  }

  lastRun(writer: Writer, moment: Moment, floor?: Moment): CodeRun | undefined {
    if (writer.kind !== 'clocked') return undefined;
    const edges = accessesOf(writer.terms?.map(({ value }) => value) ?? [], true)
      .reads.flatMap((node) => staticPlaceOf(node) ?? [])
      .flatMap((place) => (leafCountIn(place.type) <= MOST_WATCHED ? leavesIn(place) : []));
    const { start = -1 } = this.#tape;
    for (let { at, round: below } = moment; at > 0 && at >= (floor?.at ?? 0); below = undefined) {
      const { time } = this.#settled(at);
      for (let round = Math.min(below ?? MOST_ROUNDS, this.#roundsOf(writer)) - 1; round >= 0; round--)
        if (this.#firesAfter(writer, { at, time, round })) return { moment: { at, time, round } };
      const change = this.lastChange(edges, this.#settled(at - 1), floor ?? this.#settled(0))?.at ?? 0;
      at = start < at ? Math.max(change, start) : change;
    }
    if (floor || this.#reachesPowerUp) return undefined;
    throw this.#forgotten('its block last ran');
  }
}
