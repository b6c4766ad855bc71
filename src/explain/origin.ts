/** Follows one unknown bit back, through only those operands that made it unknown, to where it began. */

import { toNumber, type Value } from '../compiler/values/value.ts';
import { maskOf, onesOf, slice, Unknown, unknownOf, type Vector } from '../compiler/values/vector.ts';
import { bitLength } from '../values/bits.ts';
import type { Cause, Causes } from './causes.ts';
import { type Moment, Unknowable } from './past.ts';
import { type LeafPlace, widthIn } from './places.ts';
import { type ExpressionTrace, type Reading, readingsIn, type Write } from './trace.ts';

export interface UnknownOrigin {
  readonly reading: Reading;
  readonly cause: Cause;
  /** What it came through, nearest to the origin first. */
  readonly through: readonly Reading[];
}

/** A bit of what was read. */
type Lead = { readonly reading: Reading; readonly bit: number };

const MOST_STEPS = 5000;
/** An x may cross a shared bus or an ALU several times without going round a loop. */
const MOST_LAPS = 8;
const LITERAL = 'the x is written in the source';

const unknownsIn = (value: Value | undefined): bigint => (value instanceof Unknown ? unknownOf(value) : 0n);

const lowestIn = (mask: bigint): number => bitLength(mask & -mask) - 1;

/** An x rather than a z, if there is one. */
export const firstUnknownIn = (value: Value | undefined): number | undefined =>
  value instanceof Unknown ? lowestIn(value.x || value.z) : undefined;

/** The first x that was read for any of them, even by a comparison such as `!==`, which hides it. */
export function unknownReadIn(traces: readonly ExpressionTrace[]): Reading | undefined {
  const lead = blameAny(traces);
  return typeof lead === 'object'
    ? lead.reading
    : readingsIn(traces).find(({ value }) => value instanceof Unknown && value.x);
}

/** The first of them that is unknown in some bit. */
function blameAny(traces: readonly ExpressionTrace[]): Lead | string | undefined {
  const culprit = traces.find(({ value }) => value instanceof Unknown);
  return culprit && blame(culprit, firstUnknownIn(culprit.value) as number);
}

/** What was read that made a bit of this unknown; or else, in words, how the expression did so itself. */
function blame(trace: ExpressionTrace, bit: number): Lead | string {
  const { node, operands, reading } = trace;
  if (reading) return { reading, bit };
  const [first, second] = operands;
  const at = (operand: ExpressionTrace | undefined, index: number): Lead | string | undefined =>
    operand && index >= 0 && (unknownsIn(operand.value) >> BigInt(index)) & 1n ? blame(operand, index) : undefined;
  const orElse = (found: Lead | string | undefined, otherwise?: string): Lead | string => {
    const lead = found ?? otherwise;
    if (lead === undefined) throw new Unknowable(`the x cannot be followed through line ${node.at.line}`);
    return lead;
  };
  switch (node.kind) {
    case 'constant':
      return unknownsIn(node.value) === (node.value as Unknown).z ? 'this drives z, which logic reads as x' : LITERAL;
    case 'conditional':
      return orElse(operands.length === 2 ? at(second, bit) : blameAny([first]));
    case 'convert':
      return orElse(at(first, Math.min(bit, widthIn(node.operand.type) - 1)));
    case 'replicate':
      return orElse(at(first, bit % widthIn(node.operand.type)));
    case 'call':
      return orElse(node.routine.result && at(first, bit));
    case 'concat': {
      let low = widthIn(node.type);
      const part = operands.find((operand) => {
        low -= widthIn(operand.node.type);
        return low <= bit;
      });
      return orElse(at(part, bit - low));
    }
    case 'unary':
      return orElse(node.operator === '~' ? at(first, bit) : blameAny(operands));
    case 'binary': {
      const { operator } = node;
      if (['&', '|', '^', '~^'].includes(operator)) return orElse(at(first, bit) ?? at(second, bit));
      if (operator === '&&' || operator === '||')
        return orElse(blameAny(operands.filter(({ value }) => onesOf(value as Vector) === 0n)));
      if (!['<<', '>>', '>>>'].includes(operator) || second.value instanceof Unknown)
        return orElse(blameAny(/^[<>]{2}/.test(operator) ? [second] : operands), 'this divides by zero');
      const amount = Number(onesOf(second.value as Vector));
      return orElse(at(first, operator === '<<' ? bit - amount : Math.min(bit + amount, widthIn(node.type) - 1)));
    }
    case 'slice':
    case 'element':
    case 'entry':
    case 'member': {
      const OUTSIDE = 'this reads outside the range of a vector or an array';
      // A select that is partly inside a variable has that part as its operand.
      if (first?.node === node) {
        const inside = unknownsIn(first.value) === 0n ? OUTSIDE : undefined;
        return orElse(blameAny(first.operands), inside);
      }
      if (first?.node !== node.base) return orElse(blameAny(operands), OUTSIDE);
      if (node.kind !== 'slice' || second?.value instanceof Unknown) return orElse(blameAny(operands.slice(1)));
      const index =
        node.offset.bias + (second ? node.offset.scale * toNumber(second.value as Value, second.node.type) : 0) + bit;
      return orElse(at(first, index), OUTSIDE);
    }
    default:
      return orElse(blameAny(operands));
  }
}

function behind(write: Write, { place }: Reading): Lead | string {
  const bit = write.from + place.low - write.place.low;
  if (write.value === undefined) return 'this gave it the x';
  if (Number.isNaN(bit)) throw new Unknowable(`the x cannot be followed through line ${write.at.line}`);
  const lead = blame(write.source, bit);
  // `default: y = 'x` is reached because the subject is unknown.
  return (lead === LITERAL && blameAny(write.guards.toReversed())) || lead;
}

function narrowed({ reading, bit }: Lead): Reading {
  const { place, value } = reading;
  return {
    ...reading,
    place: { ...place, low: place.low + bit, width: 1 },
    value: slice(value as Vector, place.width, bit, 1),
  };
}

const isSameLeaf = (a: LeafPlace, b: LeafPlace): boolean => a.variable === b.variable && `${a.path}` === `${b.path}`;

/**
 * As a process, a combinational block does not run when one x takes the place of another. So the x that matters is the
 * one on its input at the moment when its output was read, and not the one that was there when it last ran.
 */
function broughtUpTo(moment: Moment, lead: Lead, causes: Causes, trail: readonly Reading[]): Lead {
  const { place, moment: ran, writes = [] } = lead.reading;
  const isLoop = trail.some((seen) => isSameLeaf(seen.place, place) && seen.moment.at === moment.at);
  if (writes.length > 0 || ran.at >= moment.at || isLoop) return lead;
  if (causes.past.lastChange([place], moment, ran)) return lead;
  return { ...lead, reading: causes.reading(place, moment) };
}

export function originOf(causes: Causes, start: Reading): UnknownOrigin | undefined {
  const firstBit = firstUnknownIn(start.value);
  if (firstBit === undefined) return undefined;
  let lead: Lead = { reading: start, bit: firstBit };
  const trail: Reading[] = [];
  const end = (cause: Cause): UnknownOrigin => {
    const isAllUnknown = unknownsIn(lead.reading.value) === maskOf(lead.reading.place.width);
    const whole =
      cause.kind === 'unknown' || (cause.kind === 'power-up' && isAllUnknown) ? undefined : causes.of(lead.reading);
    const isAlike = !whole || (whole.kind === cause.kind && whole.at === cause.at);
    return { reading: isAlike ? lead.reading : narrowed(lead), cause, through: trail.toReversed() };
  };
  /** When the output of the combinational block that the trail is in was read. */
  let readAt: Moment | undefined;
  try {
    for (let steps = 0; steps < MOST_STEPS; steps++) {
      const { place, moment, writes = [] } = lead.reading;
      const laps = trail.filter((seen) => isSameLeaf(seen.place, place) && seen.moment.at > moment.at);
      // It has gone round a loop of registers, as it may have a million times: go to when it became unknown.
      if (laps.length >= MOST_LAPS && writes.length === 0) {
        const change = causes.past.lastChange([narrowed(lead).place], moment);
        trail.length = trail.indexOf(laps[0]);
        if (!change) return end(causes.poweredUp(narrowed(lead)));
        lead = { ...lead, reading: causes.reading(place, change) };
      }
      let bit = narrowed(lead);
      let cause = causes.of(bit);
      const driver = cause.kind === 'several' ? cause.parts?.find(({ value }) => value instanceof Unknown) : undefined;
      if (driver) [bit, cause] = [driver, causes.of(driver)];
      if (!cause.write) return end(cause);
      const next = behind(cause.write, bit);
      if (typeof next === 'string') return end({ ...cause, note: next });
      trail.push(lead.reading);
      if (writes.length === 0) {
        const isLogic = causes.subject.asHardware(place.variable).every(({ kind }) => kind === 'combinational');
        readAt = isLogic && !cause.held && !cause.note ? lead.reading.moment : undefined;
      }
      lead = readAt ? broughtUpTo(readAt, next, causes, trail) : next;
    }
    throw new Unknowable('the x goes round a loop of logic, or comes from too far to follow');
  } catch (error) {
    if (error instanceof Unknowable) return end({ kind: 'unknown', note: error.message });
    throw error;
  }
}
