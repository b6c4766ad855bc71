/**
 * Finds what gave some bits their value. Each answer comes from running the code again with the values that it saw, and
 * stands only if that gives the value in question.
 */
import type { Delay, Expression, Statement } from '../compiler/design/design.ts';
import { accessesOf, childrenOf, eachStatement, targetsIn } from '../compiler/design/walk.ts';
import type { Token } from '../compiler/sources/tokens.ts';
import { isIdentical, type Value } from '../compiler/values/value.ts';
import { maskOf, onesOf, type Vector, xOf, zOf } from '../compiler/values/vector.ts';
import { delayTo, ticksOf } from '../engines/processes/runtime/delays.ts';
import { formatTime } from '../values/time.ts';
import { type CodeRun, type Moment, type Past, Unknowable } from './past.ts';
import { bitsFrom, cutsBy, type LeafPlace, leafOf, maskIn, overlaps, staticPlaceOf, widthIn } from './places.ts';
import { Rerun } from './rerun.ts';
import type { ExplainedDesign, Writer } from './subject.ts';
import type { ExpressionTrace, Reading, Write } from './trace.ts';
import type { WhyKind } from './why.ts';

export interface Cause {
  readonly kind: WhyKind;
  /** What the line does not say. */
  readonly note?: string;
  readonly at?: Token;
  /** When that line ran, unless it follows its inputs all the time. */
  readonly time?: bigint;
  readonly write?: Write;
  /** Its bits in pieces, or each of its drivers. */
  readonly parts?: readonly Reading[];
  /** What kept the code that sets it from doing so, when that last ran. */
  readonly held?: { readonly time: bigint; readonly tests: readonly ExpressionTrace[] };
}

/** When an assignment takes effect: a time, and then numbers that order those of one instant. */
type Order = readonly [time: bigint, ...rest: number[]];

interface Found {
  readonly write: Write;
  readonly order: Order;
}

/** Past this many runs that assigned nothing, it is the last change that is looked for. */
const MOST_RUNS = 200;
const PICOSECOND = -12;

function compare(a: Order, b: Order): number {
  const at = a.findIndex((step, index) => step !== b[index]);
  return at < 0 ? 0 : a[at] < (b[at] ?? 0) ? -1 : 1;
}

const orderOf = ({ time, at, round = Number.POSITIVE_INFINITY }: Moment): Order => [time, at, round];

const MISMATCH = 'running its code again gives another value, as a race or a pulse of no width can';

export class Causes {
  readonly subject: ExplainedDesign;
  readonly past: Past;
  readonly #isRandom: boolean;

  constructor(subject: ExplainedDesign, past: Past, isRandom: boolean) {
    this.subject = subject;
    this.past = past;
    this.#isRandom = isRandom;
  }

  reading(place: LeafPlace, moment: Moment): Reading {
    const whole = this.past.read(leafOf(place), moment);
    return { place, moment, value: whole === undefined ? undefined : bitsFrom(whole, leafOf(place), place) };
  }

  of(reading: Reading): Cause {
    try {
      return this.#find(reading);
    } catch (error) {
      if (error instanceof Unknowable) return { kind: 'unknown', note: error.message };
      throw error;
    }
  }

  #find(reading: Reading): Cause {
    const { place, moment } = reading;
    const { variable } = place;
    const own = reading.writes?.findLast((write) => overlaps(write.place, place));
    if (own) return this.#split(reading, cutsBy(own.place, place)) ?? { kind: 'assigned', at: own.at, write: own };
    if (variable.storage !== 'static') throw new Unknowable('it is automatic, and its earlier values are not kept');
    const forced = this.past.forced(leafOf(place), moment);
    if (forced & maskIn(place))
      return this.#split(reading, cutsIn(forced, place)) ?? { kind: 'forced', note: 'the test forces it' };
    const writers = this.past.writers(variable).filter(({ places }) => places.some((each) => overlaps(each, place)));
    const hold = this.#holder(reading, writers);
    if (hold) return hold;
    const direction = this.subject.directionOf(variable);
    if (direction === 'input') return { kind: 'input', note: 'an input' };
    const isDriven = writers.some(({ driver }) => driver) || this.subject.linksOf(variable).length > 0;
    const isAssigned = writers.some(({ kind }) => kind !== 'driver' && kind !== 'hold' && kind !== 'letGo');
    if (isDriven || (variable.netType && !isAssigned)) return this.#driven(reading);
    return this.#assigned(reading, writers);
  }

  #split(reading: Reading, cuts: readonly number[]): Cause | undefined {
    if (cuts.length === 0) return undefined;
    const { place, value } = reading;
    const ends = [...new Set([place.low, ...cuts, place.low + place.width])].sort((a, b) => b - a);
    const parts = ends.slice(1).map((low, at): Reading => {
      const part = { ...place, low, width: ends[at] - low };
      return { ...reading, place: part, value: value === undefined ? value : bitsFrom(value, place, part) };
    });
    return { kind: 'several', note: 'its bits have causes of their own', parts };
  }

  /** Whether a write accounts for the value that was read. In two states, z and 0 count as equal. */
  #gives({ value, place: written }: Write, { place, value: wanted }: Reading): boolean {
    if (value === undefined || wanted === undefined) return true;
    const bits = bitsFrom(value, written, place);
    const isPlain = place.width > 0 && !this.subject.fourState;
    return isPlain
      ? onesOf(bits as Vector) === onesOf(wanted as Vector)
      : Object.is(bits, wanted) || isIdentical(bits, wanted);
  }

  #rerun(writer: Writer, run: CodeRun, place: LeafPlace): { rerun: Rerun; writes: Write[] } {
    const rerun = new Rerun(this.subject, this.past, run, writer, place.variable);
    return { rerun, writes: rerun.writes.filter((write) => overlaps(write.place, place)) };
  }

  /** A `force` or a procedural `assign` that has not been undone. */
  #holder(reading: Reading, writers: readonly Writer[]): Cause | undefined {
    const { place, moment } = reading;
    for (const verb of ['force', 'assign']) {
      const [last] = writers
        .filter(({ probe }) => probe && 'verb' in probe.node && probe.node.verb === verb)
        .map((writer) => ({ writer, run: this.past.lastRun(writer, moment) }))
        .filter(({ run }) => run)
        .sort((a, b) => (b.run as CodeRun).moment.at - (a.run as CodeRun).moment.at);
      if (!last) continue;
      const pieces = this.#split(
        reading,
        last.writer.places.filter((each) => overlaps(each, place)).flatMap((each) => cutsBy(each, place)),
      );
      if (pieces) return pieces;
      if (last.writer.kind !== 'hold') continue;
      const [write] = this.#rerun(last.writer, { moment }, place).writes;
      if (!write || !this.#gives(write, reading)) throw new Unknowable(MISMATCH);
      return { kind: 'forced', at: write.at, time: last.run?.moment.time, write };
    }
    return undefined;
  }

  /** The bits that are one net with these, through inout ports and aliases, and where that makes these fall apart. */
  #netOf(place: LeafPlace): { places: LeafPlace[]; cuts: number[] } {
    const [places, cuts] = [[place], [] as number[]];
    const piecesOf = (end: Expression): { piece: LeafPlace | undefined; from: number }[] => {
      let from = widthIn(end.type);
      return targetsIn(end).map((part) => {
        from -= widthIn(part.type);
        return { piece: staticPlaceOf(part), from };
      });
    };
    for (const here of places) {
      for (const link of this.subject.linksOf(here.variable)) {
        for (const [near, far] of [link.ends, link.ends.toReversed()]) {
          for (const { piece, from } of piecesOf(near)) {
            if (!piece || !overlaps(piece, here)) continue;
            if (link.switch) throw new Unknowable(`it is joined to a switch, on line ${link.at.line}`);
            cuts.push(...cutsBy(piece, here).map((bit) => bit - here.low + place.low));
            for (const other of piecesOf(far)) {
              const there = other.piece && {
                ...other.piece,
                low: here.low - piece.low + from - other.from + other.piece.low,
                width: here.width,
              };
              if (!there || !other.piece || !overlaps(other.piece, there)) continue;
              cuts.push(...cutsBy(other.piece, there).map((bit) => bit - there.low + place.low));
              if (cuts.length === 0 && !places.some((each) => overlaps(each, there))) places.push(there);
            }
          }
        }
      }
    }
    return { places, cuts };
  }

  #driven(reading: Reading): Cause {
    const { place, moment, value } = reading;
    const { places, cuts } = this.#netOf(place);
    const drivers = places.flatMap((here) =>
      this.past.writers(here.variable).flatMap((writer) => {
        const near = writer.driver ? writer.places.filter((each) => overlaps(each, here)) : [];
        cuts.push(...near.flatMap((each) => cutsBy(each, here)).map((bit) => bit - here.low + place.low));
        return near.length > 0 ? [{ writer, here }] : [];
      }),
    );
    const pieces = this.#split(reading, cuts);
    if (pieces) return pieces;
    const outputs = drivers.map(({ writer, here }): Reading & { writes: [Write]; writer: Writer } => {
      const write = this.#output(writer, { ...reading, place: here }, drivers.length === 1);
      const bits = write.value === undefined ? undefined : bitsFrom(write.value, write.place, here);
      return { place: here, moment, value: bits, writes: [write], writer };
    });
    const floats = (bits: Value | undefined): boolean =>
      place.width > 0 && bits !== undefined && zOf(bits as Vector) === maskOf(place.width);
    const active = outputs.filter((output) => !floats(output.value));
    const isOutside = places.some(({ variable }) => /^in/.test(this.subject.directionOf(variable) ?? ''));
    if (active.length > 1) return { kind: 'several', note: `${active.length} drivers drive it at once`, parts: active };
    if (active.length === 0 && isOutside && !floats(value))
      return { kind: 'input', note: 'nothing in the design drives it, so it has the level of the board' };
    const [only] = active.length === 1 ? active : outputs.length === 1 ? outputs : [];
    if (only && this.#gives(only.writes[0], { ...reading, place: only.place })) {
      const [write] = only.writes;
      const time = write.moment.time === moment.time ? undefined : write.moment.time;
      return { kind: only.writer.driver?.port ? 'connected' : 'assigned', at: write.at, time, write };
    }
    const { netType, at } = place.variable;
    const hasStrengths = netType?.startsWith('supply') || outputs.some(({ writer }) => writer.driver?.strength);
    if (active.length > 0)
      throw new Unknowable(isOutside ? 'the board drives it too' : hasStrengths ? 'strengths decide it' : MISMATCH);
    const idle = netType && /^(supply|tri[01]|trireg)/.test(netType) ? `, and it is a ${netType}` : '';
    if (outputs.length === 0) return { kind: 'undriven', note: `nothing drives it${idle}`, at };
    return { kind: 'undriven', note: `each of its drivers gives z${idle}`, at, parts: outputs };
  }

  #picoseconds(delay: Delay, value: Value | undefined): bigint {
    if (value === undefined) throw new Unknowable('its delay cannot be worked out again');
    const tick = Math.min(PICOSECOND, delay.timescale.precision);
    return BigInt(ticksOf(delay, tick)(value)) / 10n ** BigInt(PICOSECOND - tick);
  }

  /** What a driver gives just now. A sole one may still be giving what it worked out earlier. */
  #output(writer: Writer, reading: Reading, isSole: boolean): Write {
    const { past } = this;
    const { place, moment } = reading;
    const outputAt = (when: Moment): Write => this.#rerun(writer, { moment: when }, place).writes.at(-1) as Write;
    const lists = [writer.driver?.delays, place.variable.delays].filter((list) => list !== undefined);
    const now = outputAt(moment);
    if (lists.length === 0 || !isSole || this.#gives(now, reading)) {
      // Inside an instant, a process may read a net before its driver has caught up.
      const isStale = isSole && moment.round !== undefined && moment.time > 0n && !this.#gives(now, reading);
      return isStale && !past.lastChange([place], moment, past.momentAt(moment.time - 1n))
        ? outputAt(past.momentAt(moment.time - 1n))
        : now;
    }
    const change = past.lastChange([place], moment);
    if (!change) throw new Unknowable(`the delay on line ${writer.at.line} has let no value through yet`);
    const values = new Rerun(this.subject, past, { moment });
    const lengthOf = (list: readonly Delay[]): bigint => {
      const lengths = list.map((delay) => this.#picoseconds(delay, values.evaluate(delay.value).value));
      return BigInt(delayTo(past.read(leafOf(place), moment) as Value, widthIn(place.type), lengths));
    };
    return outputAt(past.momentAt(change.time - lists.reduce((sum, list) => sum + lengthOf(list), 0n)));
  }

  /** When a write took effect. Undefined if that is after the moment of the reading. */
  #landing(write: Write, { moment: began, landed }: CodeRun, { place, moment }: Reading): Order | undefined {
    const { isNonBlocking, delay } = write;
    const { time, at, round = 0 } = began;
    if (!isNonBlocking || landed === undefined) return [time, at, round, Number(isNonBlocking ?? false)];
    if (delay === 'event') throw new Unknowable(`the assignment on line ${write.at.line} waits for an event`);
    const later = delay && !this.past.ignoresDelays ? this.#picoseconds(delay.delay, delay.value) : 0n;
    if (later === 0n) return landed < moment.at ? [time, landed, 1, at] : undefined;
    const isDue =
      time + later === moment.time &&
      (moment.round === undefined || this.past.lastChange([place], moment)?.time === moment.time);
    return time + later < moment.time || isDue ? [time + later, Number.MAX_VALUE, at] : undefined;
  }

  /** Goes back through the runs of one writer. `held` takes the tests of the latest, if that assigned nothing. */
  #lastWrite(
    writer: Writer,
    reading: Reading,
    from: Moment,
    floor: Moment | undefined,
    held: NonNullable<Cause['held']>[],
  ): Found | undefined {
    const { past } = this;
    const follows = writer.kind === 'combinational';
    for (let [moment, count] = [from, 0]; count < MOST_RUNS; count++) {
      const run = follows ? { moment } : past.lastRun(writer, moment, floor);
      if (!run) return undefined;
      const { rerun, writes } = this.#rerun(writer, run, reading.place);
      const landed = writes.flatMap((write): Found[] => {
        const order = this.#landing(write, run, reading);
        return order ? [{ write, order }] : [];
      });
      if (landed.length > 0) return landed.sort((a, b) => compare(a.order, b.order)).at(-1);
      moment = run.moment;
      if (writes.length > 0) continue;
      if (count === 0 && rerun.choices.length > 0) held.push({ time: moment.time, tests: rerun.choices });
      if (!rerun.isRepeatable) continue;
      // Until something that it read was different, it did the same.
      const change = rerun.inputs.length > 0 ? past.lastChange(rerun.inputs, moment, floor) : undefined;
      if (!change) return undefined;
      moment = follows ? past.before(change) : change;
    }
    throw new Unknowable('its code has run too often since');
  }

  #madeLastChange({ write, order: [time, at] }: Found, { place, moment }: Reading): boolean {
    const change = this.past.lastChange([place], moment);
    // Several runs in one instant may each have set it, or left it alone.
    return change?.time === time && (!write.isDoubtful || change.at === at + 1);
  }

  #assigned(reading: Reading, all: readonly Writer[]): Cause {
    const { past } = this;
    const { place, moment } = reading;
    const writers = all.filter(({ kind }) => kind === 'combinational' || kind === 'clocked' || kind === 'probed');
    const isLogic = writers.length > 0 && writers.every(({ kind }) => kind === 'combinational');
    const act = isLogic ? undefined : past.lastAct(place, moment);
    const obscure = all.find(({ kind }) => kind === 'obscure');
    if (obscure) return { kind: 'unknown', note: `${obscure.what} can set it`, at: obscure.at };
    const helds: NonNullable<Cause['held']>[] = [];
    const latest = (from: Moment, floor: Moment | undefined): Found | undefined =>
      writers.reduce((best: Found | undefined, writer) => {
        const found = this.#lastWrite(writer, reading, from, best?.write.moment ?? floor, from === moment ? helds : []);
        return found && (!best || compare(found.order, best.order) > 0) ? found : best;
      }, undefined);
    let found: Found | undefined;
    let note: string | undefined;
    try {
      found = latest(moment, act);
      if (found?.write.isDoubtful && !this.#madeLastChange(found, reading)) throw new Unknowable(MISMATCH);
    } catch (error) {
      if (!(error instanceof Unknowable)) throw error;
      try {
        const change = past.lastChange([place], moment, act);
        found = change && latest(change, change);
        if (found && !this.#madeLastChange(found, reading)) throw new Unknowable(MISMATCH);
        note = found && 'that is its last change; any later assignment gave the same value';
      } catch (inner) {
        if (inner instanceof Unknowable) return { kind: 'unknown', note: inner.message, held: helds[0] };
        throw inner;
      }
    }
    const [held] = helds
      .filter(({ time }) => time > (found?.write.moment.time ?? -1n))
      .sort((a, b) => Number(b.time - a.time));
    const isKept = act?.verb === 'release' && found && this.#gives(found.write, reading);
    if (act && !isKept && (!found || compare(orderOf(act), found.order) > 0)) {
      const pieces = this.#split(reading, cutsIn(act.mask, place));
      if (!pieces && past.lastChange([place], moment, { ...act, at: act.at + 1 })) throw new Unknowable(MISMATCH);
      const what = act.verb === 'write' ? 'wrote it' : 'released it, with the value that it had forced,';
      return pieces ?? { kind: 'written', note: `the test ${what} at ${formatTime(act.time)}`, time: act.time, held };
    }
    if (!found) return { ...this.poweredUp(reading), held };
    const { write, order } = found;
    const pieces = this.#split(reading, cutsBy(write.place, place));
    if (pieces) return pieces;
    const isOvertaken = write.value === undefined && (past.lastChange([place], moment)?.time ?? -1n) > order[0];
    if (isOvertaken || !this.#gives(write, reading)) throw new Unknowable(MISMATCH);
    const time = isLogic && write.moment === moment ? undefined : write.moment.time;
    return { kind: 'assigned', at: write.at, time, write, note, held };
  }

  /** The cause of bits that have kept their value since power-up. */
  poweredUp({ place, moment, value }: Reading): Cause {
    const change = this.past.lastChange([place], moment);
    if (change) throw new Unknowable(`it changed at ${formatTime(change.time)}, and no assignment accounts for that`);
    const statements: Statement[] = [];
    const sets = (statement: Statement): boolean =>
      childrenOf(statement).length === 0 &&
      accessesOf(statement, true).writes.some((node) =>
        overlaps(staticPlaceOf(node) ?? { ...place, path: [-1] }, place),
      );
    for (const { kind, body } of this.past.writers(place.variable))
      if (kind === 'initial') eachStatement(body, (statement) => sets(statement) && statements.push(statement));
    const note = 'it has had this value since power-up';
    if (statements.length === 1 && statements[0].at === place.variable.at)
      return { kind: 'power-up', note, at: statements[0].at };
    const lines = [...new Set(statements.map(({ at }) => at.line))];
    const isUnknown = value !== undefined && place.width > 0 && xOf(value as Vector) !== 0n;
    const more =
      lines.length > 0
        ? `; initial blocks can set it on line${lines.length > 1 ? 's' : ''} ${lines.join(', ')}`
        : isUnknown
          ? ': give it a reset or an initial value'
          : this.#isRandom
            ? ', which is random'
            : '';
    return { kind: 'power-up', note: note + more, at: place.variable.at };
  }
}

/** Where a mask begins or ends inside a place. */
function cutsIn(mask: bigint, { low, width }: LeafPlace): number[] {
  const edges = mask ^ (mask << 1n);
  return Array.from({ length: Math.max(0, width - 1) }, (_, at) => low + 1 + at).filter(
    (bit) => (edges >> BigInt(bit)) & 1n,
  );
}
