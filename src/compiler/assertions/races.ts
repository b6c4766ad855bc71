/**
 * Which variables can change in the time step of a clock's tick before a block on that clock has run.
 *
 * For all others, the value that such a block reads is the sampled one (16.5.1), so an assertion needs nothing but
 * plain clocked logic. That is the usual case: registers on the same clock, inputs of the top, and logic made of those.
 */
import type { ElaboratedDesign, EventTerm, Expression, Statement, Variable } from '../design/design.ts';
import { asynchronousTerms, isCombinational, unwrapped } from '../design/hardware.ts';
import { accessesOf, expressionsOf, rootOf, someStatement, targetsIn, visitDesign } from '../design/walk.ts';
import { read } from '../elaborate/nodes.ts';
import { ClockTree } from './clock-tree.ts';
import type { ClockingEvent } from './property.ts';

const variablesOf = (places: readonly Expression[]): Variable[] =>
  places.flatMap((place) => rootOf(place) ?? []).filter(({ storage }) => storage === 'static');

const readBy = (code: Statement | readonly Expression[]): Variable[] => variablesOf(accessesOf(code, true).reads);

const writtenBy = (target: Expression): Variable[] => variablesOf(targetsIn(target));

function isOwnedByRoutine({ scope: innermost }: Variable): boolean {
  let scope = innermost;
  while (scope.kind === 'block' && scope.parent) scope = scope.parent;
  return scope.kind === 'routine';
}

/** For `always @(...)`, the edges that are its clock, as against a reset. */
export function clockOfBlock(body: Statement): ClockingEvent | undefined {
  const top = unwrapped(body);
  if (top.kind !== 'timed' || top.timing.kind !== 'event') return undefined;
  const { terms } = top.timing;
  const resets = asynchronousTerms(terms, top.body);
  return terms.every(({ edge }) => edge !== 'change') ? terms.filter((term) => !resets.includes(term)) : undefined;
}

export class Races {
  /** For each variable, the outputs of each piece of combinational logic that reads it. */
  readonly #followers = new Map<Variable, (readonly Variable[])[]>();
  readonly #tree: ClockTree;
  /** The variables that are written with `=` after a delay or an event control. */
  readonly #afterDelay: Variable[] = [];
  readonly #afterEvent: Variable[] = [];
  readonly #nonBlocking: { readonly variables: readonly Variable[]; readonly clock: ClockingEvent | undefined }[] = [];
  readonly #cones = new Map<string, ReadonlySet<Variable>>();
  readonly #numbers = new Map<object, number>();

  constructor(design: ElaboratedDesign) {
    const writers = new Map<Variable, object | 'several'>();
    const noteWriter = (variables: readonly Variable[], writer: object | 'several'): void => {
      for (const variable of variables)
        writers.set(variable, (writers.get(variable) ?? writer) === writer ? writer : 'several');
    };
    for (const { target, value, enable, delays } of design.drivers) {
      noteWriter(writtenBy(target), target);
      if (delays) this.#afterDelay.push(...writtenBy(target));
      this.#follow(readBy(enable ? [value, enable] : [value]), writtenBy(target));
    }
    for (const { ends } of design.links) {
      const joined = ends.flatMap(writtenBy);
      this.#follow(joined, joined);
      noteWriter(joined, 'several');
    }
    for (const { inputs, state } of design.primitives) this.#follow(readBy(inputs), [state]);
    for (const variable of design.variables) if (variable.delays) this.#afterDelay.push(variable);
    const lists = new Map<Statement, Variable[] | undefined>(design.initialisers.map(({ body }) => [body, undefined]));
    const starts = new Set(lists.keys());
    const clocks = new Map<Statement, ClockingEvent | undefined>();
    for (const { kind, body } of design.processes) {
      const top = unwrapped(body);
      const clock = kind === 'always' ? clockOfBlock(body) : undefined;
      const isLevel = kind === 'always' && !clock && top.kind === 'timed' && top.timing.kind !== 'delay';
      const isLogic = kind === 'combinational' || (isLevel && isCombinational(top.body));
      const waits = someStatement(body, (each) => each.kind === 'timed' || each.kind === 'wait');
      const waitsForEvent = someStatement(
        body,
        (each) => each.kind === 'wait' || (each.kind === 'timed' && each.timing.kind !== 'delay'),
      );
      const { reads, writes, routines } = accessesOf(body, true);
      if (isLogic) this.#follow(variablesOf(reads), variablesOf(writes));
      const isOver = kind === 'final' || (kind === 'initial' && !waits && routines.size === 0);
      lists.set(
        body,
        isLogic || isOver ? undefined : waitsForEvent || routines.size > 0 ? this.#afterEvent : this.#afterDelay,
      );
      if (top.kind === 'timed' && !someStatement(top.body, (each) => each.kind === 'timed')) clocks.set(body, clock);
    }
    visitDesign(design, {
      statement: (statement, owner) => {
        const list = lists.has(owner) ? lists.get(owner) : this.#afterEvent;
        const written = statement.kind === 'hold' ? writtenBy(statement.target) : [];
        if (statement.kind === 'evaluate' || statement.kind === 'loop' || statement.kind === 'if')
          written.push(...variablesOf(accessesOf(expressionsOf(statement)).writes));
        list?.push(...written.filter((variable) => !isOwnedByRoutine(variable)));
        const later = statement.kind === 'nonBlocking' ? writtenBy(statement.target) : [];
        if (statement.kind === 'nonBlocking')
          this.#nonBlocking.push({ variables: later, clock: statement.timing ? undefined : clocks.get(owner) });
        if (!starts.has(owner)) noteWriter([...written, ...later], owner);
      },
    });
    this.#tree = new ClockTree(design, (variable) => writers.get(variable) !== 'several' && !variable.delays);
  }

  #follow(sources: readonly Variable[], followers: readonly Variable[]): void {
    for (const source of new Set(sources))
      if (!this.#followers.get(source)?.push(followers)) this.#followers.set(source, [followers]);
  }

  /** Whether the value is made of any of some variables, which are listed only once for each name. */
  #dependsOn(value: Expression, name: string, sources: () => readonly Variable[]): boolean {
    if (!this.#cones.has(name)) {
      const [cone, seen] = [new Set(sources()), new Set<readonly Variable[]>()];
      for (const variable of cone)
        for (const group of this.#followers.get(variable) ?? [])
          if (seen.size < seen.add(group).size) for (const follower of group) cone.add(follower);
      this.#cones.set(name, cone);
    }
    return readBy([value]).some((variable) => this.#cones.get(name)?.has(variable));
  }

  #originOf({ value }: EventTerm): Expression {
    return value.kind === 'variable' ? read(this.#tree.rootOf(value.variable), value.at) : value;
  }

  /** Equal for the edges of one net, by whatever name. */
  #keyOf(clock: ClockingEvent): string {
    const numberOf = (thing: object): number =>
      this.#numbers.get(thing) ?? this.#numbers.set(thing, this.#numbers.size).size - 1;
    const keyOf = ({ value }: EventTerm): number =>
      numberOf(value.kind === 'variable' ? this.#tree.rootOf(value.variable) : value);
    return clock.map(keyOf).join();
  }

  #isBlocking(value: Expression): boolean {
    return this.#dependsOn(value, 'blocking', () => [...this.#afterDelay, ...this.#afterEvent]);
  }

  #isNonBlocking(value: Expression): boolean {
    return this.#dependsOn(value, 'non-blocking', () => this.#nonBlocking.flatMap(({ variables }) => variables));
  }

  /** Whether only the outside changes it, and so never as a result of a tick. */
  isExternal(value: Expression): boolean {
    return !this.#isBlocking(value) && !this.#isNonBlocking(value);
  }

  /** Whether a block that the clock wakes reads the value from before the time step. */
  isSteady(value: Expression, clock: ClockingEvent): boolean {
    const [key, edges] = [this.#keyOf(clock), clock.map((term) => this.#originOf(term))];
    const origins = (): Variable[] => readBy(edges).map((variable) => this.#tree.rootOf(variable));
    if (this.#isBlocking(value) || this.#dependsOn(value, `clock ${key}`, origins)) return false;
    const isLate = (edge: Expression): boolean =>
      edge.type.kind === 'event' || this.#isNonBlocking(edge) || this.#dependsOn(edge, 'event', () => this.#afterEvent);
    if (!edges.some(isLate)) return true;
    const others = (): Variable[] =>
      this.#nonBlocking.flatMap((each) => (each.clock && this.#keyOf(each.clock) === key ? [] : each.variables));
    return !this.#dependsOn(value, `not ${key}`, others);
  }
}
