/**
 * Sequences and properties in the few forms that Annex F reduces clause 16 to.
 *
 * A term also stands for what is left of an attempt after some ticks (progress.ts). The makers here simplify, so that
 * terms that differ only in order or repetition have one key, and a property with no local variables has finitely many.
 */

/** The value of a local variable: an expression while an automaton is built, and a plain value while a monitor runs. */
export interface LocalValue {
  readonly key: string;
  readonly value: unknown;
}

/** By the number of the variable. It is empty if the assertion has none. */
export type Locals = readonly (LocalValue | undefined)[];

/**
 * | kind | parts | numbers |
 * | --- | --- | --- |
 * | `test` | | condition, the truth that it must have, clock |
 * | `then`, `fuse` | the operands of `##1`, `##0` | |
 * | `either`, `both`, `intersect`, `first` | those of `or`, `and`, `intersect`, `first_match` | the locals that the second assigns |
 * | `repeat` | a sequence | least, most |
 * | `before`, `after` | a term | the match item that is performed as it begins, or as it matches |
 * | `bound` | a term, which goes on with `locals`. As a sequence it has no empty match | |
 * | `holds` | a sequence | its `Strength` |
 * | `each` | a sequence, all of whose matches count | |
 * | `implies` | the operands of `\|->` | |
 * | `until` | its operands | whether it is strong, clock |
 * | `accept` | a property | the condition now, the one for later ticks, clock |
 */
export interface Term {
  // biome-ignore format: sequences, either, and properties
  readonly kind:
    | 'never' | 'empty' | 'test' | 'then' | 'fuse' | 'either' | 'both' | 'intersect' | 'first' | 'repeat' | 'after'
    | 'before' | 'bound'
    | 'true' | 'false' | 'holds' | 'each' | 'not' | 'and' | 'or' | 'implies' | 'until' | 'accept';
  readonly parts: readonly Term[];
  readonly numbers: readonly number[];
  readonly locals?: Locals;
  /** Whether it is a sequence that has an empty match. */
  readonly isNullable: boolean;
  readonly key: string;
}

export const UNBOUNDED = Number.POSITIVE_INFINITY;
/** For a condition, one that always holds. For a clock, any. */
export const ANY = -1;
export const Strength = { unmarked: 0, weak: 1, strong: 2 } as const;

export const keyOfLocals = (locals: Locals): string => locals.map((held) => held?.key ?? '').join('\0');

function make(
  kind: Term['kind'],
  parts: readonly Term[] = [],
  numbers: readonly number[] = [],
  isNullable = false,
  locals?: Locals,
): Term {
  const key = `${kind}${numbers.join()}(${parts.map((part) => part.key).join()}${locals ? keyOfLocals(locals) : ''})`;
  return { kind, parts, numbers, locals, isNullable, key };
}

export const NEVER = make('never');
export const EMPTY = make('empty', [], [], true);
export const TRUE = make('true');
export const FALSE = make('false');

const distinct = (terms: readonly Term[]): Term[] =>
  terms.length < 2
    ? [...terms]
    : [...new Map(terms.map((term) => [term.key, term])).values()].sort((a, b) => (a.key < b.key ? -1 : 1));

export const test = (condition: number, truth: boolean, clock: number): Term =>
  make('test', [], [condition, Number(truth), clock]);

export const tick = (clock: number): Term => test(ANY, true, clock);

export function cat(first: Term, second: Term): Term {
  if (first === NEVER || second === NEVER) return NEVER;
  if (first === EMPTY || second === EMPTY) return first === EMPTY ? second : first;
  if (first.kind === 'then') return cat(first.parts[0], cat(first.parts[1], second));
  return make('then', [first, second], [], first.isNullable && second.isNullable);
}

const takesNoTick = (sequence: Term): boolean => sequence === NEVER || sequence === EMPTY;

export const fuse = (first: Term, second: Term): Term =>
  takesNoTick(first) || takesNoTick(second) ? NEVER : make('fuse', [first, second]);

export function repeat(body: Term, least: number, most: number): Term {
  if (most === 0 || takesNoTick(body)) return least > 0 && body === NEVER ? NEVER : EMPTY;
  if (least === 1 && most === 1) return body;
  return make('repeat', [body], [body.isNullable ? 0 : least, most], least === 0 || body.isNullable);
}

/** Threads that wait in one range of delays are one thread with a wider range. That keeps automata small. */
function withRangesJoined(choices: readonly Term[]): Term[] {
  const isWaiting = ({ kind, parts }: Term): boolean => kind === 'then' && parts[0].kind === 'repeat';
  const kept = choices.filter((choice) => !isWaiting(choice));
  const open = new Map<string, number>();
  for (const choice of choices.filter(isWaiting).sort((a, b) => a.parts[0].numbers[0] - b.parts[0].numbers[0])) {
    const [{ parts, numbers }, rest] = choice.parts;
    const family = parts[0].key + rest.key;
    const at = open.get(family) ?? -1;
    const [least, most] = kept[at]?.parts[0].numbers ?? [];
    if (numbers[0] <= most + 1) kept[at] = cat(repeat(parts[0], least, Math.max(most, numbers[1])), rest);
    else open.set(family, kept.push(choice) - 1);
  }
  const immediate = new Set(
    kept.flatMap((each) => (isWaiting(each) && each.parts[0].isNullable ? each.parts[1].key : [])),
  );
  return kept.filter(({ key }) => !immediate.has(key));
}

export const choicesOf = (sequence: Term): readonly Term[] =>
  sequence.kind === 'either' ? sequence.parts : sequence === NEVER ? [] : [sequence];

export function either(sequences: readonly Term[]): Term {
  const all = sequences.flatMap(choicesOf);
  const choices = all.length < 2 ? all : distinct(withRangesJoined(all));
  if (choices.length < 2) return choices[0] ?? NEVER;
  const isNullable = choices.some((choice) => choice.isNullable);
  return make('either', choices, [], isNullable);
}

/** `assigned` are the locals that flow out of the second. */
export function paired(kind: 'both' | 'intersect', a: Term, b: Term, assigned: readonly number[]): Term {
  if (a === NEVER || b === NEVER) return NEVER;
  const isNullable = a.isNullable && b.isNullable;
  if (a !== EMPTY && b !== EMPTY) return make(kind, [a, b], assigned, isNullable);
  return kind === 'both' ? (a === EMPTY ? b : a) : isNullable ? EMPTY : NEVER;
}

export const first = (sequence: Term): Term =>
  sequence.isNullable ? EMPTY : sequence === NEVER ? NEVER : make('first', [sequence]);

export const performing = (when: 'before' | 'after', item: number, term: Term): Term =>
  takesNoTick(term) ? term : make(when, [term], [item], term.isNullable);

export function bound(locals: Locals, term: Term): Term {
  if (takesNoTick(term)) return NEVER;
  const { kind, parts, numbers } = term;
  if (locals.length === 0 && kind === 'repeat' && numbers[0] === 0 && !parts[0].isNullable)
    return repeat(parts[0], 1, numbers[1]);
  return locals.length === 0 && !term.isNullable ? term : make('bound', [term], [], false, locals);
}

export const holds = (sequence: Term, strength: number): Term => make('holds', [sequence], [strength]);

export const each = (sequence: Term): Term => make('each', [sequence]);

export function not(property: Term): Term {
  if (property === TRUE || property === FALSE) return property === TRUE ? FALSE : TRUE;
  return property.kind === 'not' ? property.parts[0] : make('not', [property]);
}

/** In `a or (b and (a or c))` the inner `a` may be taken as false. Without that, nested `until`s would grow for ever. */
function assuming(property: Term, keys: ReadonlySet<string>, value: Term): Term {
  if (keys.has(property.key)) return value;
  const { kind, parts } = property;
  if (kind !== 'and' && kind !== 'or' && kind !== 'not') return property;
  const inner = parts.map((part) => assuming(part, keys, value));
  if (inner.every((part, at) => part === parts[at])) return property;
  return kind === 'not' ? not(inner[0]) : junction(kind, inner);
}

export function junction(kind: 'and' | 'or', properties: readonly Term[]): Term {
  const [neutral, decisive] = kind === 'and' ? [TRUE, FALSE] : [FALSE, TRUE];
  if (properties.includes(decisive)) return decisive;
  const parts = distinct(
    properties.flatMap((part) => (part.kind === kind ? part.parts : part === neutral ? [] : part)),
  );
  if (parts.length < 2) return parts[0] ?? neutral;
  const isCompound = (part: Term): boolean =>
    part.kind === 'not' ? isCompound(part.parts[0]) : part.kind === 'and' || part.kind === 'or';
  const given = new Set(parts.filter((part) => !isCompound(part)).map(({ key }) => key));
  const simpler = parts.map((part) => (isCompound(part) ? assuming(part, given, neutral) : part));
  return simpler.every((part, at) => part === parts[at]) ? make(kind, parts) : junction(kind, simpler);
}

export const implies = (antecedent: Term, consequent: Term): Term => make('implies', [antecedent, consequent]);

export const until = (held: Term, goal: Term, isStrong: boolean, clock: number): Term =>
  make('until', [held, goal], [Number(isStrong), clock]);

export const accept = (property: Term, now: number, later: number, clock: number): Term =>
  make('accept', [property], [now, later, clock]);

/** The same term, with each value of a local variable replaced. */
export function withHeld(term: Term, replace: (held: LocalValue) => LocalValue): Term {
  const parts = term.parts.map((part) => withHeld(part, replace));
  const locals = term.locals?.map((held) => held && replace(held));
  const isSame = !locals && parts.every((part, at) => part === term.parts[at]);
  return isSame ? term : make(term.kind, parts, term.numbers, term.isNullable, locals);
}

/** The match items in it. */
export const itemsIn = ({ kind, numbers, parts }: Term): number[] => [
  ...(kind === 'after' || kind === 'before' ? numbers : []),
  ...parts.flatMap(itemsIn),
];

/**
 * Whether an attempt that is left at this when the run ends has met its obligations (F.5.3.2). A sequence that is marked
 * neither strong nor weak gives no verdict, so that `not (a ##1 b)` does not fail because the run ended after `a`.
 */
export function verdictAtEnd({ kind, parts, numbers }: Term): boolean | undefined {
  switch (kind) {
    case 'holds':
      return numbers[0] === Strength.unmarked ? undefined : numbers[0] === Strength.weak;
    case 'until':
      return !numbers[0];
    case 'not': {
      const inner = verdictAtEnd(parts[0]);
      return inner === undefined ? undefined : !inner;
    }
    case 'and':
    case 'or': {
      const [verdicts, decisive] = [parts.map(verdictAtEnd), kind === 'or'];
      return verdicts.includes(decisive) ? decisive : verdicts.includes(undefined) ? undefined : !decisive;
    }
    case 'accept':
    case 'before':
    case 'bound':
      return verdictAtEnd(parts[0]);
    default:
      return kind !== 'false';
  }
}
