/** The random variables of one call of `randomize`: a shadow of each, whose vectors are the variables of the solver. */
import type { Variable } from '../../../compiler/design/design.ts';
import { type Integral, isList, type Type } from '../../../compiler/design/types.ts';
import { type Container, carryMarkers } from '../../../compiler/values/markers.ts';
import { ClassObject, Dictionary, defaultValue, type Value } from '../../../compiler/values/value.ts';
import { known, onesOf } from '../../../compiler/values/vector.ts';
import { Stream } from '../runtime/stream.ts';
import { Cycle } from './cycle.ts';
import type { Demand } from './solve.ts';
import type { Solution, SolverTerm, Terms } from './terms.ts';

/** What an object, or a static variable, keeps from one call to the next. A path is a slot, and then keys. */
export class RandomState {
  stream: Stream | undefined = undefined;
  inactive: Set<string> | undefined = undefined;
  disabled: Set<string> | undefined = undefined;
  cycles: Map<string, Cycle> | undefined = undefined;

  copy(): RandomState {
    const copy = new RandomState();
    copy.stream = this.stream && Stream.restored(this.stream.state);
    copy.inactive = this.inactive && new Set(this.inactive);
    copy.disabled = this.disabled && new Set(this.disabled);
    copy.cycles = this.cycles && new Map(Array.from(this.cycles, ([path, cycle]) => [path, cycle.copy()]));
    return copy;
  }
}

export function stateOf(object: ClassObject): RandomState {
  object.state ??= new RandomState();
  return object.state as RandomState;
}

export function streamOfObject(object: ClassObject): Stream {
  const state = stateOf(object);
  state.stream ??= new Stream(object.seed);
  return state.stream;
}

export const pathTo = (path: string, key: Value): string => `${path}/${typeof key === 'object' ? '' : key}`;

/** What the shadows of one attempt share. */
export class Unknowns {
  readonly terms: Terms;
  readonly fourState: boolean;
  /** What holds of a variable by its type, and so in every round. */
  readonly demands: Demand[] = [];
  /** The values that earlier rounds have settled. */
  readonly solution: Solution = [];
  /** The arrays whose size has been asked for, and is not settled. */
  readonly sized = new Set<Shadow>();
  readonly #variables: SolverTerm[] = [];

  constructor(terms: Terms, fourState: boolean) {
    this.terms = terms;
    this.fourState = fourState;
  }

  fresh(width: number): SolverTerm {
    return this.#variables[this.#variables.push(this.terms.variable(this.#variables.length, width)) - 1];
  }

  /** A condition that holds when every variable has its value in `values`. */
  asCondition(values: Solution): SolverTerm {
    const { terms } = this;
    return values.reduce((all, value, index) => {
      const variable = this.#variables[index];
      return terms.and(all, terms.equal(variable, terms.constant(value, variable.width)));
    }, terms.yes);
  }
}

export class Shadow {
  readonly type: Type;
  /** What it holds before the call. */
  readonly before: Value;
  /** For a dynamic array or a queue: how many elements it will have, once that is settled, and the variable for that. */
  length: number | undefined;
  size: SolverTerm | undefined = undefined;
  readonly #unknowns: Unknowns;
  readonly #state: RandomState;
  readonly #path: string;
  /** `part`: only the parts that have been named are random. */
  random: Variable['random'] | 'part';
  #variable: SolverTerm | undefined = undefined;
  #parts: Map<Value, Shadow> | undefined = undefined;

  constructor(
    type: Type,
    before: Value,
    random: Shadow['random'],
    state: RandomState,
    path: string,
    unknowns: Unknowns,
  ) {
    this.type = type;
    this.before = before;
    this.random = random;
    this.#state = state;
    this.#path = path;
    this.#unknowns = unknowns;
    this.length = isList(type) && (type.kind === 'array' || random === 'part') ? (before as Value[]).length : undefined;
  }

  /** The solver's term for a shadow that is a vector. */
  get term(): SolverTerm {
    const { terms, solution, demands } = this.#unknowns;
    const { width, enumeration } = this.type as Integral;
    if (!this.#variable) {
      const variable = this.#unknowns.fresh(width);
      this.#variable = variable;
      // 18.3: an enum takes only its members.
      const members = enumeration?.members.map(({ value }) =>
        terms.equal(variable, terms.constant(onesOf(value), width)),
      );
      if (members) demands.push({ kind: 'hard', condition: terms.reduce('or', members) });
      if (this.random === 'randc') demands.push({ kind: 'cycle', variable, cycle: this.#cycle });
    }
    const settled = solution[this.#variable.index];
    return settled === undefined ? this.#variable : terms.constant(settled, width);
  }

  get #cycle(): Cycle {
    this.#state.cycles ??= new Map();
    const cycle = this.#state.cycles.get(this.#path) ?? new Cycle();
    this.#state.cycles.set(this.#path, cycle);
    return cycle;
  }

  /** The solver's term for the size of a shadow that is an array. */
  get count(): SolverTerm {
    const unknowns = this.#unknowns;
    const length = this.before instanceof Dictionary ? this.before.size : this.length;
    if (length !== undefined) return unknowns.terms.constant(BigInt(length), 32);
    this.size ??= unknowns.fresh(31);
    unknowns.sized.add(this);
    return unknowns.terms.resize(this.size, 32, false);
  }

  /** The keys of its parts. A list that has no new size keeps its old one. */
  get keys(): Value[] {
    const { before, type } = this;
    if (before instanceof Dictionary) return type.kind === 'associative' ? before.sortedKeys(type.key) : [];
    return Array.from({ length: this.length ?? (before as Value[]).length }, (_, at) => at);
  }

  /** An element, an entry or a member: a shadow if it is random, and otherwise its value. `named` makes it random. */
  part(key: Value, named?: Shadow['random']): Shadow | Value {
    const known = this.#parts?.get(key);
    if (known) return known;
    const { type, before } = this;
    const member = type.kind === 'struct' ? type.members[key as number] : undefined;
    const inner = member?.type ?? (type as { element: Type }).element;
    const old = before instanceof Dictionary ? before.get(key) : (before as Value[])[key as number];
    const value = old === undefined ? defaultValue(inner, this.#unknowns.fourState) : old;
    const exists =
      before instanceof Dictionary
        ? old !== undefined
        : (key as number) >= 0 && (key as number) < (this.length ?? (before as Value[]).length);
    const random = named ?? (this.random === 'part' ? undefined : member ? member.random : this.random);
    if (!exists || !random) return value;
    const path = this.#state.inactive || random === 'randc' || inner.kind !== 'integral' ? pathTo(this.#path, key) : '';
    if (!named && this.#state.inactive?.has(path)) return value;
    const part = new Shadow(inner, value, random, this.#state, path, this.#unknowns);
    this.#parts ??= new Map();
    this.#parts.set(key, part);
    return part;
  }

  /** Has the solver told of each `randc` vector in it, even one that no constraint names. */
  enrolCycles(): void {
    if (this.type.kind === 'integral') void (this.random === 'randc' && this.term);
    else if (this.type.kind !== 'class' && (this.random !== 'rand' || hasStructure(this.type)))
      for (const part of this.keys.map((key) => this.part(key))) if (part instanceof Shadow) part.enrolCycles();
  }

  /** Its value after the call. What no constraint has named is drawn now. */
  outcome(stream: Stream): Value {
    const { type, before } = this;
    if (type.kind === 'class') return before;
    if (type.kind === 'integral') {
      const value = this.#variable && this.#unknowns.solution[this.#variable.index];
      if (value === undefined) return anyValueOf(type, stream);
      if (this.random === 'randc') this.#cycle.use(value);
      return known(value, type.width);
    }
    const after = this.#partsAfter(stream);
    // 18.4: a dynamic array whose size is constrained is made anew, which outdates the references into it.
    if (type.kind !== 'dynamic' || !this.size) carryMarkers(before as Container, after);
    return after;
  }

  #partsAfter(stream: Stream): Container {
    const { type, before } = this;
    const isPlain = isList(type) && this.random === 'rand' && !this.#parts && !this.#state.inactive;
    const { keys } = this;
    if (isPlain && type.element.kind === 'integral')
      return keys.map(() => anyValueOf(type.element as Integral, stream));
    const parts = keys.map((key) => {
      const part = this.part(key);
      return part instanceof Shadow ? part.outcome(stream) : part;
    });
    if (!(before instanceof Dictionary)) return parts;
    return Object.assign(new Dictionary(keys.map((key, at) => [key, parts[at]])), { fallback: before.fallback });
  }
}

const hasStructure = (type: Type): boolean =>
  type.kind === 'struct' || (type.kind !== 'integral' && 'element' in type && hasStructure(type.element));

export function anyValueOf({ width, enumeration }: Integral, stream: Stream): Value {
  return enumeration ? enumeration.members[stream.int(0, enumeration.members.length - 1)].value : stream.bits(width);
}

/** Calls back with each object that a random value holds, and whose `rand_mode` is on. */
export function eachObjectIn(
  value: Value,
  type: Type,
  state: RandomState,
  path: string,
  visit: (object: ClassObject) => void,
): void {
  if (type.kind === 'integral' || state.inactive?.has(path)) return;
  if (value instanceof ClassObject) visit(value);
  else if (type.kind === 'struct') {
    for (const [at, member] of type.members.entries())
      if (member.random) eachObjectIn((value as Value[])[at], member.type, state, pathTo(path, at), visit);
  } else if ('element' in type && type.element.kind !== 'integral')
    for (const [key, item] of (value as Value[] | Dictionary).entries())
      eachObjectIn(item, type.element, state, pathTo(path, key), visit);
}
