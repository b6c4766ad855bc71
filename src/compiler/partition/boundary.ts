/**
 * The two halves of a divided design, and what crosses between them.
 *
 * The netlist gets a hidden input for each vector that only processes write, and a hidden output for each that it
 * writes and they use. Their names begin with a space, which no identifier can.
 */
import type {
  Builtin,
  Driver,
  ElaboratedDesign,
  Expression,
  Process,
  Scope,
  Statement,
  Timing,
  TopPort,
  Variable,
} from '../design/design.ts';
import { asynchronousTerms, hardwareScopes, sourceOf, unwrapped } from '../design/hardware.ts';
import { BIT, type Integral, leafOf, sizeOf, type Type, VOID, vector } from '../design/types.ts';
import { accessesOf, rootOf, someExpression, someStatement, visitDesign } from '../design/walk.ts';
import { bitsOf, converted, elementAt, integer, read, unary } from '../elaborate/nodes.ts';
import type { Beside, Escape } from '../lower/context.ts';
import { isInRoutine } from '../lower/storage.ts';
import { Obstacles } from './obstacles.ts';
import { type ClockLoop, Oscillators } from './oscillators.ts';
import type { Claims, Sides } from './sides.ts';
import { type DesignItem, designOf, type Uses } from './uses.ts';
import { guardedWait } from './waits.ts';

export const [ENTER, LEAVE] = ['netlist.enter', 'netlist.leave'];

/** One vector, which is a variable or a word of an array that is no memory. */
export interface Crossing {
  readonly variable: Variable;
  readonly path: readonly number[];
  readonly width: number;
  /** Of its hidden port or signal. */
  readonly name: string;
  /**
   * In four states, if it may hold an x or a z: the name of a second port or signal, with a 1 for each bit that is
   * known.
   */
  readonly rail?: string;
}

export interface Input extends Crossing {
  /** The port that says which of its bits are not `z`, if any can be. */
  readonly driven?: string;
}

export interface Output extends Crossing {
  /** Processes may read it at any time. Otherwise only escaping blocks do. */
  readonly isWatched: boolean;
  readonly isHeard: boolean;
  /** Only the host waits for it, and so no clock need be held while it has news. */
  readonly canWait?: boolean;
  /** It is a register that processes also write. */
  readonly isWritten: boolean;
  /** Guarded waits take their edges from it. */
  readonly isGuardedClock: boolean;
  /** An escaping block writes it. */
  readonly isEscaped: boolean;
}

export interface EscapeCrossing {
  /** Indices into `guards`, `inputs` and `outputs`. */
  readonly guard: number;
  readonly busy: number;
  readonly reads: readonly number[];
  /** Until these have had their first value, the block runs as a process. */
  readonly firstWrites: readonly number[];
}

/** All that a boundary tells others. */
export type Crossings = Pick<Boundary, keyof Boundary>;

export class Boundary {
  readonly inputs: Input[] = [];
  readonly outputs: Output[] = [];
  /** The memories that both sides use. Each has a hidden output, which reads its first word. */
  readonly memories: Crossing[] = [];
  /** The outputs that say whether an escaping block, or a guarded wait, has anything to do. */
  readonly guards: number[] = [];
  readonly guardOf = new Map<Statement | Timing, number>();
  readonly escapes: EscapeCrossing[] = [];
  readonly oscillators: ReadonlyMap<Builtin, ClockLoop>;
  /** The variables whose values are in the netlist. */
  readonly foreign = new Set<Variable>();
  readonly netlist: ElaboratedDesign;
  readonly processes: ElaboratedDesign;
  readonly beside: Beside;
  /** The drivers of guards. If one cannot be lowered, its wait goes without. */
  readonly optional = new Map<DesignItem, Statement | Timing>();
  readonly #design: ElaboratedDesign;
  readonly #sides: Sides;
  readonly #hidden: Variable[] = [];
  readonly #drivers: Driver[] = [];
  readonly #ports: TopPort[];
  readonly #outputsOf = new Map<Variable, number[]>();
  /** Whether all the guarded waits on a variable take it as a clock. */
  readonly #clocks = new Map<Variable, boolean>();

  constructor(design: ElaboratedDesign, sides: Sides, unguarded: ReadonlySet<Statement | Timing>) {
    this.#design = design;
    this.#sides = sides;
    const inNetlist = (item: DesignItem): boolean => sides.isNetlist(item);
    const used = new Set<Variable>();
    for (const [variable, claims] of sides.claims) {
      if (claims.users.some(inNetlist)) used.add(variable);
      if (used.has(variable) && (sides.rolesOf(claims).length > 0 || (claims.isTouched && sides.isMemory(variable))))
        this.foreign.add(variable);
    }
    this.#ports = design.ports.filter(({ variable }) => this.foreign.has(variable));
    const guards = this.#findGuards(unguarded, used);
    for (const process of sides.escaping.keys()) {
      const { timing, body } = controlOf(process);
      const resets = asynchronousTerms(timing.terms, body);
      for (const term of timing.terms) this.#noteClock(term.value, !resets.includes(term));
    }
    for (const variable of used) this.#cross(variable, sides.claimsOn(variable));
    for (const { site, condition } of guards) {
      const driver = this.#driver(this.#guard(site), converted(unary('|', condition), BIT));
      this.optional.set(driver, site);
    }
    const escapes = new Map(Array.from(sides.escaping.keys(), (process) => [process, this.#escape(process)]));
    const memories = new Set(this.memories.map(({ variable }) => variable));
    const rows = new Set(
      this.outputs.flatMap(({ variable, path, isWritten }) => (isWritten && path.length > 0 ? variable : [])),
    );
    this.beside = { isHardware: hardwareScopes(design), escapes, memories, rows, exposed: sides.exposed };
    this.netlist = {
      ...design,
      roots: design.roots.slice(0, 1),
      ports: this.#ports,
      variables: [...design.variables.filter((variable) => used.has(variable)), ...this.#hidden],
      initialisers: design.initialisers.filter(inNetlist),
      processes: design.processes.filter(inNetlist),
      drivers: [...design.drivers.filter(inNetlist), ...this.#drivers],
      links: design.links.filter(inNetlist),
      primitives: [],
    };
    const oscillators = this.#oscillators();
    this.oscillators = oscillators.found;
    this.processes = this.#processes(oscillators);
  }

  #processes(oscillators: Oscillators): ElaboratedDesign {
    const [design, sides] = [this.#design, this.#sides];
    const outside = (item: DesignItem): boolean => !sides.isNetlist(item);
    const escaping = new Map(Array.from(sides.escaping.keys(), (process, index) => [process, index]));
    const routines = new Set<Scope | undefined>();
    const half = {
      ...design,
      initialisers: design.initialisers.filter(outside),
      processes: design.processes.flatMap((process) => {
        const index = escaping.get(process);
        return index !== undefined ? escaped(process, index) : outside(process) ? oscillators.rewritten(process) : [];
      }),
      drivers: design.drivers.filter((driver) => outside(driver) || sides.copied.has(driver)),
      links: design.links.filter(outside),
    };
    visitDesign(half, { expression: (node) => void (node.kind === 'call' && routines.add(node.routine.scope)) });
    // The netlist keeps no signal for these, and a process would show one that never changes.
    const isLost = ({ scope }: Variable, isForeign: boolean): boolean => {
      let routine: Scope | undefined = scope;
      while (routine?.kind === 'block') routine = routine.parent;
      return isInRoutine(scope) ? !routines.has(routine) : isForeign && scope.kind === 'block' && !scope.name;
    };
    return { ...half, variables: design.variables.filter((each) => !isLost(each, this.foreign.has(each))) };
  }

  #oscillators(): Oscillators {
    const disabled = new Set([...this.#sides.uses.values()].flatMap(({ details }) => [...(details?.disabled ?? [])]));
    return new Oscillators(
      (variable) => variable.storage === 'static' && !variable.netType && !this.foreign.has(variable),
      (block) => someStatement(block, (each) => each.kind === 'block' && !!each.scope && disabled.has(each.scope)),
    );
  }

  /** The variable that a second name stands for, among the processes. */
  #rootOf(variable: Variable): Variable {
    const seen = new Set([variable]);
    let root = variable;
    for (root of seen) {
      const [driver] = this.#sides.claimsOn(root).writers as Driver[];
      if (this.#sides.copied.has(driver)) seen.add(rootOf(sourceOf(driver)) as Variable);
    }
    return root;
  }

  #noteClock(term: Expression, isClock: boolean): void {
    if (term.kind !== 'variable' || (term.type as Integral).width !== 1) return;
    const root = this.#rootOf(term.variable);
    this.#clocks.set(root, isClock && this.#clocks.get(root) !== false);
  }

  #findGuards(
    unguarded: ReadonlySet<Statement | Timing>,
    used: Set<Variable>,
  ): NonNullable<ReturnType<typeof guardedWait>>[] {
    const sides = this.#sides;
    const guards: NonNullable<ReturnType<typeof guardedWait>>[] = [];
    const isOutOfReach = (node: Expression): boolean =>
      ['call', 'assign', 'property', 'choice'].includes(node.kind) ||
      (node.kind === 'variable' &&
        (!sides.finder.isState(node.variable) ||
          isInRoutine(node.variable.scope) ||
          (node.type.kind !== 'integral' && !this.foreign.has(node.variable))));
    visitDesign(designOf(this.#design, [...sides.processes.keys()]), {
      statement: (statement) => {
        const wait = guardedWait(statement);
        if (wait?.condition.type.kind !== 'integral' || unguarded.has(wait.site)) return;
        const obstacles = new Obstacles('clocked', 0);
        obstacles.expression(wait.condition);
        if (obstacles.first || someExpression(wait.condition, isOutOfReach)) return;
        guards.push(wait);
        for (const each of accessesOf([wait.condition]).reads) used.add(rootOf(each) as Variable);
        if (wait.site.kind === 'event') this.#noteClock(wait.site.terms[0].value, true);
      },
    });
    return guards;
  }

  #variable(type: Type, direction?: 'input'): Variable {
    const [scope] = this.#design.roots;
    const name = ` ${this.#hidden.length}`;
    const variable: Variable = { name, type, scope, at: scope.at as Variable['at'], storage: 'static', direction };
    this.#hidden.push(variable);
    if (direction) this.#ports.push({ name, direction, variable });
    return variable;
  }

  #driver(target: Expression, value: Expression, enable?: Expression): Driver {
    const driver = { target, value, enable, scope: this.#design.roots[0], at: target.at };
    this.#drivers.push(driver);
    return driver;
  }

  #cross(variable: Variable, claims: Claims): void {
    const sides = this.#sides;
    const isForeign = this.foreign.has(variable);
    if (isForeign ? !claims.isTouched || sides.copied.has(claims.writers[0] as Driver) : !claims.isWritten) return;
    const isMemory = isForeign && sides.isMemory(variable);
    for (const { path, place } of vectorsIn(read(variable), isMemory)) {
      const hidden = this.#variable(leafOf(variable.type), isForeign ? undefined : 'input');
      const crossing = { variable, path, width: (hidden.type as Integral).width, name: hidden.name };
      if (!isForeign) {
        const mayFloat = !sides.running && (sides.floating.has(variable) || !!variable.delays);
        this.inputs.push({ ...crossing, driven: this.#feed(place, hidden, mayFloat) });
        continue;
      }
      this.#driver(read(hidden), place);
      if (isMemory) this.memories.push(crossing);
      else this.#addOutput(crossing, claims);
    }
  }

  #feed(place: Expression, port: Variable, mayFloat: boolean): string | undefined {
    const { width, fourState } = port.type as Integral;
    const driven = mayFloat && fourState ? this.#variable(vector(width), 'input') : undefined;
    const bitOf = (whole: Expression, at: number): Expression => bitsOf(whole, at, vector(1));
    if (!driven) this.#driver(place, read(port));
    else
      for (let at = 0; at < width; at++) this.#driver(bitOf(place, at), bitOf(read(port), at), bitOf(read(driven), at));
    return driven?.name;
  }

  #addOutput(crossing: Crossing, { isWatched, isHeard, isHeardAtOnce, isWritten, writers }: Claims): void {
    const { variable } = crossing;
    const index = this.outputs.push({
      ...crossing,
      isWatched: isWatched || isHeard,
      isHeard,
      canWait: isHeard && !isHeardAtOnce,
      isWritten,
      isGuardedClock: this.#clocks.get(variable) === true,
      isEscaped: writers.some((item) => this.#sides.escaping.has(item as Process)),
    });
    if (!this.#outputsOf.get(variable)?.push(index - 1)) this.#outputsOf.set(variable, [index - 1]);
  }

  #guard(site: Statement | Timing): Expression {
    const variable = this.#variable(BIT);
    const flags = { isWatched: true, isHeard: false, isWritten: false, isGuardedClock: false, isEscaped: false };
    this.guardOf.set(site, this.guards.push(this.outputs.length) - 1);
    this.outputs.push({ variable, path: [], width: 1, name: variable.name, ...flags });
    return read(variable);
  }

  #escape(process: Process): Escape {
    const { touched, written } = this.#sides.uses.get(process) as Uses;
    const [guard, busy] = [this.#guard(controlOf(process).timing), this.#variable(BIT, 'input')];
    const outputsOf = (variables: Iterable<Variable>): number[] => [
      ...new Set(Array.from(variables, (variable) => this.#outputsOf.get(this.#rootOf(variable)) ?? []).flat()),
    ];
    this.escapes.push({
      guard: this.guards.length - 1,
      busy: this.inputs.push({ variable: busy, path: [], width: 1, name: busy.name }) - 1,
      reads: outputsOf(touched),
      firstWrites: outputsOf([...written].filter((variable) => this.#sides.awaitsFirstWrite(variable))),
    });
    return { guard: rootOf(guard) as Variable, busy };
  }
}

function controlOf({ body }: Process): Extract<Statement, { kind: 'timed' }> & { timing: { kind: 'event' } } {
  return unwrapped(body) as ReturnType<typeof controlOf>;
}

/** The block as the processes have it: its body runs only on the edges that the netlist leaves to it. */
export function escaped(process: Process, index: number): Process {
  const control = controlOf(process);
  const { at, scope } = process;
  const call = (name: string, type: Type): Builtin => ({
    kind: 'builtin',
    type,
    at,
    name,
    args: [integer(index, at)],
    scope,
  });
  const leave: Statement = { kind: 'evaluate', at, value: call(LEAVE, VOID) };
  const body: Statement = { kind: 'block', at, variables: [], body: [control.body, leave] };
  return { ...process, body: { ...control, body: { kind: 'if', at, arms: [{ test: call(ENTER, BIT), body }] } } };
}

export function vectorsIn(
  place: Expression,
  firstOnly: boolean,
  path: number[] = [],
): { path: number[]; place: Expression }[] {
  const { type } = place;
  if (type.kind !== 'array') return [{ path, place }];
  return Array.from({ length: firstOnly ? 1 : sizeOf(type.range) }, (_, at) =>
    vectorsIn(elementAt(place, at, type.element), firstOnly, [...path, at]),
  ).flat();
}
