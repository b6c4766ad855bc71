/**
 * What one tick makes of an attempt: the derivative of its term (Brzozowski; Bacchus and Kabanza for properties).
 *
 * This is the one statement of what clause 16 means. An automaton is made by asking it about every way that a tick can
 * go, and a monitor asks it about the way that the tick did go.
 */
import * as T from './terms.ts';

/** What a tick is like. */
export interface Sample {
  holds(condition: number, locals: T.Locals): boolean;
  ticks(clock: number): boolean;
  perform(item: number, locals: T.Locals): T.Locals;
}

export interface Progress {
  /** `TRUE` or `FALSE` once the attempt is over. */
  readonly rest: T.Term;
  /** The attempt has tested a sequence as a property, and so is not vacuous (16.14.8). */
  readonly isReal: boolean;
  /** The sequence of an `each` term, whose every match counts, has matched. */
  readonly hasMatched: boolean;
}

/** Of a sequence. */
interface Advance {
  /** The values of the local variables, for each match that ends at this tick. */
  readonly ends: readonly T.Locals[];
  /** What matches from the next tick on. It has no empty match. */
  readonly rest: T.Term;
}

const NOTHING: Advance = { ends: [], rest: T.NEVER };
const ENDLESS = T.repeat(T.tick(T.ANY), 1, T.UNBOUNDED);

function union(advances: readonly Advance[]): Advance {
  if (advances.length === 1) return advances[0];
  const ends = new Map(advances.flatMap((each) => each.ends).map((locals) => [T.keyOfLocals(locals), locals]));
  return { ends: [...ends.values()], rest: T.either(advances.map(({ rest }) => rest)) };
}

const eachChoice = (sequence: T.Term, map: (choice: T.Term) => T.Term): T.Term =>
  T.either(T.choicesOf(sequence).map(map));

export function progress(term: T.Term, locals: T.Locals, sample: Sample): Progress {
  let [isReal, hasMatched] = [false, false];
  const ticks = (clock: number): boolean => clock === T.ANY || sample.ticks(clock);

  const followed = ({ ends, rest }: Advance, next: T.Term): Advance => ({
    ends: next.isNullable ? ends : [],
    rest: T.either([eachChoice(rest, (choice) => T.cat(choice, next)), ...ends.map((end) => T.bound(end, next))]),
  });

  const pair = ({ kind, parts, numbers }: T.Term, from: T.Locals): Advance => {
    const a = advance(parts[0], from);
    const b = a === NOTHING && kind === 'intersect' ? NOTHING : advance(parts[1], from);
    const merged = (mine: T.Locals, other: T.Locals): T.Locals =>
      mine.map((held, at) => (numbers.includes(at) ? other[at] : held));
    const together = {
      ends: a.ends.flatMap((mine) => b.ends.map((other) => merged(mine, other))),
      rest: T.paired(kind as 'both', a.rest, b.rest, numbers),
    };
    if (kind === 'intersect') return union([together, NOTHING]);
    const outlasting = (left: T.Term, right: T.Term): T.Term => T.paired('intersect', left, right, numbers);
    const alone = [
      ...a.ends.map((end) => (end.length > 0 ? outlasting(T.bound(end, ENDLESS), b.rest) : b.rest)),
      ...b.ends.map((end) => (end.length > 0 ? outlasting(a.rest, T.bound(end, ENDLESS)) : a.rest)),
    ];
    return union([
      together,
      { ends: [], rest: T.either(alone) },
      parts[0].isNullable ? b : NOTHING,
      parts[1].isNullable ? a : NOTHING,
    ]);
  };

  const advance = (sequence: T.Term, from: T.Locals): Advance => {
    const { parts, numbers } = sequence;
    switch (sequence.kind) {
      case 'test':
        if (!ticks(numbers[2])) return { ends: [], rest: T.bound(from, sequence) };
        return numbers[0] === T.ANY || sample.holds(numbers[0], from) === Boolean(numbers[1])
          ? { ends: [from], rest: T.NEVER }
          : NOTHING;
      case 'then': {
        const onward = followed(advance(parts[0], from), parts[1]);
        return parts[0].isNullable ? union([onward, advance(parts[1], from)]) : onward;
      }
      case 'fuse': {
        const { ends, rest } = advance(parts[0], from);
        const waiting = { ends: [], rest: eachChoice(rest, (choice) => T.fuse(choice, parts[1])) };
        return union([waiting, ...ends.map((end) => advance(parts[1], end))]);
      }
      case 'repeat':
        return followed(advance(parts[0], from), T.repeat(parts[0], Math.max(numbers[0] - 1, 0), numbers[1] - 1));
      case 'either':
        return union(parts.map((part) => advance(part, from)));
      case 'both':
      case 'intersect':
        return pair(sequence, from);
      case 'first': {
        const { ends, rest } = advance(parts[0], from);
        return { ends, rest: ends.length > 0 ? T.NEVER : T.first(rest) };
      }
      case 'after': {
        const { ends, rest } = advance(parts[0], from);
        return {
          ends: ends.map((end) => sample.perform(numbers[0], end)),
          rest: T.performing('after', numbers[0], rest),
        };
      }
      case 'before':
        return advance(parts[0], sample.perform(numbers[0], from));
      case 'bound':
        return advance(parts[0], sequence.locals as T.Locals);
      default:
        return NOTHING;
    }
  };

  const step = (property: T.Term, from: T.Locals): T.Term => {
    const { kind, parts, numbers } = property;
    switch (kind) {
      case 'holds':
      case 'each': {
        const { ends, rest } = advance(parts[0], from);
        isReal = true;
        if (kind === 'each') hasMatched = ends.length > 0;
        else if (ends.length > 0) return T.TRUE;
        return rest === T.NEVER ? T.FALSE : kind === 'each' ? T.each(rest) : T.holds(rest, numbers[0]);
      }
      case 'not':
        return T.not(step(parts[0], from));
      case 'and':
      case 'or':
        return T.junction(
          kind,
          parts.map((part) => step(part, from)),
        );
      case 'implies': {
        const { ends, rest } = advance(parts[0], from);
        const waiting = rest === T.NEVER ? T.TRUE : T.implies(rest, parts[1]);
        return T.junction('and', [waiting, ...ends.map((end) => step(parts[1], end))]);
      }
      case 'until': {
        const again = T.bound(from, property);
        if (!ticks(numbers[1])) return again;
        return T.junction('or', [step(parts[1], from), T.junction('and', [step(parts[0], from), again])]);
      }
      case 'accept': {
        const [now, later, clock] = numbers;
        if (ticks(clock) && sample.holds(now, from)) return T.TRUE;
        const rest = step(parts[0], from);
        return rest === T.TRUE || rest === T.FALSE ? rest : T.accept(rest, later, later, clock);
      }
      case 'before':
        return step(parts[0], sample.perform(numbers[0], from));
      case 'bound':
        return step(parts[0], property.locals as T.Locals);
      default:
        return property;
    }
  };

  const rest = step(term, locals);
  return { rest, isReal, hasMatched };
}
