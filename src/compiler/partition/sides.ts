/**
 * Decides which items of a design are netlist and which stay processes.
 *
 * All begin as netlist. Those with an obstacle move to the processes, and take with them whatever could then not give
 * the answer that processes alone would. A clocked block with an obstacle stays in the netlist and *escapes*: on an
 * edge at which it would reach the obstacle, it runs as a process instead.
 */
import type { SourcePlace } from '../../diagnostics/diagnostic.ts';
import type { Driver, ElaboratedDesign, Process, Scope, Statement, Variable } from '../design/design.ts';
import { sourceOf, unwrapped } from '../design/hardware.ts';
import { leafCount, leafOf } from '../design/types.ts';
import { accessesOf, rootOf, targetsIn } from '../design/walk.ts';
import { blockOf } from '../lower/blocks.ts';
import { checkDriver } from '../lower/drivers.ts';
import { NotStatic } from '../lower/reasons.ts';
import { isInRoutine } from '../lower/storage.ts';
import { floatingVariables, isSpecialNet } from './floating.ts';
import { Obstacles } from './obstacles.ts';
import { earlyEdges } from './time-zero.ts';
import { type DesignItem, isDriver, isLink, isProcess, UseFinder, type Uses } from './uses.ts';

/** An array that is no memory is shared word by word, up to this many. */
const MOST_SHARED_WORDS = 1024;

type Role = 'initial' | 'clocked' | 'continuous';

/** What the processes do to one variable. */
export class Claims {
  readonly users: DesignItem[] = [];
  readonly writers: DesignItem[] = [];
  isTouched = false;
  /** By a process that may run at any moment, as against an escaping block. */
  isWatched = false;
  isHeard = false;
  /** By more than the host, which sees only the end of a time step. */
  isHeardAtOnce = false;
  isMonitored = false;
  isWritten = false;
  /** By a driver, a force or the board, which leaves no room for another writer. */
  isDriven = false;
  isReadAtPowerUp = false;
  isReadWhileRunning = false;
}

/** A four-state run that is under way as processes. Time 0 is past, and how its arrays are kept is settled. */
export interface Running {
  /** Whether an array has a cell for each word. */
  isSplit(array: Variable): boolean;
  /** Whether a clocked block was compiled so that it can escape. */
  mayEscape(process: Process): boolean;
}

/** Whether it begins with a plain list of edges, as a block that escapes must. */
export function waitsForEdges({ body }: Process): boolean {
  const top = unwrapped(body);
  return (
    top.kind === 'timed' &&
    top.timing.kind === 'event' &&
    top.timing.terms.every(({ edge, iff }) => edge !== 'change' && !iff)
  );
}

export class Sides {
  /** The items that run as processes, and why. */
  readonly processes = new Map<DesignItem, NotStatic>();
  readonly escaping = new Map<Process, NotStatic>();
  /** Drivers that only give a variable a second name. Both sides have them. */
  readonly copied = new Set<Driver>();
  /** What clocked blocks assign with `=`, where a process that the same edge wakes would see it. */
  readonly exposed = new Set<Variable>();
  readonly claims = new Map<Variable, Claims>();
  readonly uses = new Map<DesignItem, Uses>();
  readonly finder: UseFinder;
  readonly floating: ReadonlySet<Variable>;
  readonly running: Running | undefined;
  /** The delay of every `<=` in the netlist, in units of the design's precision. */
  delay = 0;
  readonly #design: ElaboratedDesign;
  readonly #roles = new Map<DesignItem, Role>();
  readonly #initialisers: ReadonlySet<DesignItem>;
  readonly #runners = new Map<Scope, DesignItem[]>();
  readonly #doubtful = new Set<Variable>();

  /** `delays` says what becomes of the delays of `<=`. */
  constructor(design: ElaboratedDesign, delays: 'ignored' | 'shared' | 'refused', running?: Running) {
    const { initialisers, processes, drivers, links, primitives } = design;
    this.#design = design;
    this.#initialisers = new Set(initialisers);
    this.finder = new UseFinder(design);
    this.running = running;
    this.floating = running ? new Set() : floatingVariables(design);
    const calling = new Set(initialisers.filter(({ body }) => this.#callsAsProcess(body)));
    const items = [
      ...initialisers.filter((each) => !calling.has(each)),
      ...processes,
      ...drivers,
      ...links,
      ...primitives,
    ];
    for (const item of items) this.#enter(item);
    this.#moveTogether([...calling]);
    const clocked = new Map<Process, Obstacles>();
    for (const item of items) {
      try {
        this.#classify(item, clocked);
      } catch (error) {
        if (!(error instanceof NotStatic)) throw error;
        this.move(item, error);
      }
    }
    if (delays !== 'ignored') this.#chooseDelay(clocked, delays === 'shared');
    for (const [process, { first }] of clocked) if (first) this.escape(process, first);
    for (const [process, why] of running ? [] : earlyEdges(design)) this.move(process, why);
    for (const { direction, variable } of design.ports) if (direction !== 'output') this.#drive(variable);
    for (const variable of design.variables)
      if (variable.delays || variable.netType === 'trireg') this.#drive(variable);
    for (const driver of drivers) if (this.#drivesBackwards(driver)) this.#drive(rootOf(driver.target) as Variable);
    this.settle();
  }

  claimsOn(variable: Variable): Claims {
    let claims = this.claims.get(variable);
    if (!claims) {
      claims = new Claims();
      this.claims.set(variable, claims);
    }
    return claims;
  }

  #enter(item: DesignItem, code = item): void {
    const uses = this.finder.usesOf(code);
    this.uses.set(item, uses);
    for (const variable of uses.touched) this.claimsOn(variable).users.push(item);
    for (const variable of uses.written) this.claimsOn(variable).writers.push(item);
    for (const scope of uses.details?.scopes ?? [])
      if (!this.#runners.get(scope)?.push(item)) this.#runners.set(scope, [item]);
  }

  /** Whether it calls a method, or a function whose value no netlist could keep. */
  #callsAsProcess(body: Statement): boolean {
    const { routines, writes } = accessesOf(body);
    if ([...routines].some(({ scope }) => scope.parent?.kind === 'class')) return true;
    return routines.size > 0 && !writes.some((place) => this.finder.isState(rootOf(place)));
  }

  /** A class library has thousands of initialisers that each call into all of it, so they are looked at as one. */
  #moveTogether(initialisers: readonly Process[]): void {
    const [first, ...others] = initialisers;
    if (!first) return;
    const why = new NotStatic(first.at, 'a value that a function gives');
    this.#enter(first, {
      ...first,
      body: { kind: 'block', at: first.at, variables: [], body: initialisers.map(({ body }) => body) },
    });
    this.move(first, why);
    for (const other of others) this.processes.set(other, why);
  }

  #classify(item: DesignItem, clocked: Map<Process, Obstacles>): void {
    const { precision } = this.#design;
    this.#roles.set(item, isProcess(item) ? 'initial' : 'continuous');
    if (isLink(item)) {
      if (item.switch) throw new NotStatic(item.at, 'a tran switch');
      return;
    }
    if (!isDriver(item) && !isProcess(item)) throw new NotStatic(item.at, 'a user-defined primitive');
    if (isProcess(item) && item.program) throw new NotStatic(item.at, 'a program');
    const block = isProcess(item) ? blockOf(item) : undefined;
    const obstacles = new Obstacles(block?.kind ?? 'combinational', precision);
    if (isDriver(item)) {
      checkDriver(item);
      if (
        item.passes ||
        (item.strength && targetsIn(item.target).some((part) => isSpecialNet(rootOf(part) as Variable)))
      )
        throw new NotStatic(item.at, 'a drive strength');
      for (const root of [item.target, item.value]) obstacles.expression(root);
    } else if (block) {
      this.#roles.set(item, block.kind === 'combinational' ? 'continuous' : block.kind);
      if (block.kind === 'clocked' && this.uses.get(item)?.details?.monitored.size)
        throw new NotStatic(item.at, 'a block that counts changes');
      for (const { value } of block.terms) obstacles.expression(value);
      if (obstacles.first) throw obstacles.first;
      obstacles.statement(block.body);
    }
    if (block?.kind === 'clocked') clocked.set(block.process, obstacles);
    else if (obstacles.first) throw obstacles.first;
  }

  /** The netlist lands all its `<=` together, so it takes the blocks that have the commonest delay. */
  #chooseDelay(clocked: ReadonlyMap<Process, Obstacles>, mayDelay: boolean): void {
    const counts = new Map([[0, 0]]);
    for (const { delays } of clocked.values())
      for (const [delay, count] of delays.size === 1 ? delays : []) counts.set(delay, (counts.get(delay) ?? 0) + count);
    for (const [delay, count] of counts)
      if (mayDelay && Number.isSafeInteger(delay) && count > (counts.get(this.delay) as number)) this.delay = delay;
    for (const [process, { delays }] of clocked) {
      const isAlike = delays.size === 0 ? this.delay === 0 : delays.size === 1 && delays.has(this.delay);
      if (!isAlike) this.move(process, new NotStatic(process.at, 'assignments whose delay is not that of the netlist'));
    }
  }

  isNetlist(item: DesignItem): boolean {
    return !this.processes.has(item);
  }

  isInitial(item: DesignItem): boolean {
    return this.#roles.get(item) === 'initial';
  }

  isClocked(item: DesignItem): boolean {
    return this.#roles.get(item) === 'clocked';
  }

  /** How the netlist writes a variable. */
  rolesOf({ writers }: Claims): Role[] {
    return writers.flatMap((item) => (this.isNetlist(item) ? (this.#roles.get(item) as Role) : []));
  }

  /** For an obstacle in a clocked block. One that has escaped in vain, or cannot, becomes a process. */
  escape(process: Process, why: NotStatic): void {
    const isPlain = this.isClocked(process) && (this.running?.mayEscape(process) ?? waitsForEdges(process));
    if (!isPlain || this.escaping.has(process)) this.move(process, why);
    else if (this.isNetlist(process)) {
      this.escaping.set(process, why);
      this.#claim(process, false);
    }
  }

  move(item: DesignItem, why: NotStatic): void {
    if (this.processes.has(item)) return;
    this.processes.set(item, why);
    this.escaping.delete(item as Process);
    this.copied.delete(item as Driver);
    this.#claim(item, true);
  }

  moveWriters(variable: Variable, what: string): void {
    for (const item of this.claimsOn(variable).writers) this.move(item, new NotStatic(item.at, what));
  }

  moveUsers(variable: Variable, what: string): void {
    for (const item of this.claimsOn(variable).users) this.move(item, new NotStatic(item.at, what));
  }

  /** For the variables that are declared at this line, and that clocked blocks assign with `=`. */
  moveBlockingAt({ file, line }: SourcePlace, what: string): void {
    for (const [variable, { writers }] of this.claims) {
      if (variable.at.line !== line || variable.at.file.name !== file) continue;
      if (writers.some((item) => this.#assignsAtEdge(item, variable))) this.moveWriters(variable, what);
    }
  }

  /** For a fault that is known only by its line. Gives whether anything of the netlist begins there. */
  moveItemsAt({ file, line }: SourcePlace, what: string): boolean {
    const items = [...this.uses.keys()].filter(
      (item) => item.at.line === line && item.at.file.name === file && this.isNetlist(item),
    );
    for (const item of items) this.move(item, new NotStatic(item.at, what));
    return items.length > 0;
  }

  #assignsAtEdge(item: DesignItem, variable: Variable): boolean {
    return this.isNetlist(item) && this.isClocked(item) && !!this.uses.get(item)?.details?.blocking.has(variable);
  }

  #drive(variable: Variable): void {
    Object.assign(this.claimsOn(variable), { isTouched: true, isWritten: true, isDriven: true });
    this.#doubtful.add(variable);
  }

  #claim(item: DesignItem, isWhole: boolean): void {
    const { touched, written, details } = this.uses.get(item) as Uses;
    for (const variable of touched) {
      const claims = this.claimsOn(variable);
      claims.isTouched = true;
      claims.isWatched ||= isWhole;
      claims.isHeard ||= details?.heard.has(variable) ?? true;
      claims.isHeardAtOnce ||= (item as Process).kind !== 'final' && (details?.heard.has(variable) ?? true);
      claims.isMonitored ||= details?.monitored.has(variable) ?? false;
      claims.isWritten ||= written.has(variable);
      claims.isDriven ||= details ? details.forced.has(variable) : written.has(variable);
      claims.isReadAtPowerUp ||= this.#initialisers.has(item);
      claims.isReadWhileRunning ||= isWhole && !this.#initialisers.has(item) && (item as Process).kind !== 'final';
      this.#doubtful.add(variable);
    }
    for (const scope of details?.disabled ?? [])
      for (const runner of this.#runners.get(scope) ?? [])
        if (runner !== item) this.move(runner, new NotStatic(runner.at, 'a block that another process disables'));
  }

  /** Follows up what has been moved, until nothing more has to be. */
  settle(): void {
    for (const variable of this.#doubtful) {
      this.#doubtful.delete(variable);
      const claims = this.claimsOn(variable);
      const what = this.#conflict(variable, claims);
      if (what) this.moveWriters(variable, `${variable.name}, which ${what}`);
      if (!this.#isShareable(variable, claims))
        this.moveUsers(variable, `${variable.name}, whose type a netlist cannot share with a process`);
      if (variable.netType && claims.isWritten && this.floating.has(variable)) this.#joinPorts(claims);
      this.#copyWiring(variable, claims);
      this.#expose(variable, claims);
      for (const item of this.awaitsFirstWrite(variable) ? (claims.writers as Process[]) : [])
        if (!this.escaping.has(item)) this.escape(item, new NotStatic(item.at, `the first write to ${variable.name}`));
    }
  }

  /**
   * Whether a process waits for a register to leave x. In two states its first write must count as a change, even if it
   * is of 0.
   */
  awaitsFirstWrite(variable: Variable): boolean {
    const claims = this.claimsOn(variable);
    const { type } = variable;
    if (this.running || !claims.isMonitored || type.kind !== 'integral' || !type.fourState) return false;
    const roles = this.rolesOf(claims);
    return roles.length > 0 && roles.length === claims.writers.length && roles.every((role) => role === 'clocked');
  }

  #expose(variable: Variable, { isReadWhileRunning, writers }: Claims): void {
    if (!isReadWhileRunning || variable.type.kind === 'array') return;
    for (const item of writers.filter((each) => this.#assignsAtEdge(each, variable)) as Process[]) {
      const what = `${variable.name}, which is assigned with = at an edge and read by a process`;
      this.exposed.add(variable);
      if (!this.escaping.has(item)) this.escape(item, new NotStatic(item.at, what));
    }
  }

  /** Why the netlist may not write it. */
  #conflict(variable: Variable, claims: Claims): string | undefined {
    const roles = this.rolesOf(claims);
    if (roles.length === 0) return undefined;
    if (claims.isDriven) return 'is also driven or forced from outside the netlist';
    if (claims.isWritten && roles.includes('continuous')) return 'a process also writes';
    if (roles.every((role) => role === 'initial')) return 'a process uses';
    // The netlist could not tell whether a `<=` that it has yet to land overwrites the process's value.
    const isDeposit = (item: DesignItem): boolean => !this.isNetlist(item) && !this.#initialisers.has(item);
    if (this.delay > 0 && variable.type.kind !== 'array' && claims.writers.some(isDeposit))
      return 'has a delay of <=, and a process also writes';
    if (claims.isReadAtPowerUp)
      for (const item of claims.writers)
        if (this.#initialisers.has(item)) this.move(item, new NotStatic(item.at, 'a value that a process starts from'));
    if (this.running?.isSplit(variable)) return undefined;
    return variable.type.kind === 'array' && !this.isMemory(variable) && claims.isWritten
      ? 'a process both writes and waits for'
      : undefined;
  }

  #isShareable(variable: Variable, claims: Claims): boolean {
    const { type, scope } = variable;
    if (isInRoutine(scope) || leafOf(type).kind !== 'integral') return false;
    const isAlone = this.rolesOf(claims).length === 0 && !claims.isWritten;
    const hasCells = type.kind !== 'array' || (this.running?.isSplit(variable) ?? true);
    return isAlone || (hasCells && leafCount(type) <= MOST_SHARED_WORDS) || this.isMemory(variable);
  }

  /** Whether an array that both sides use can be one memory, which tells nobody of what the netlist writes to it. */
  isMemory(variable: Variable): boolean {
    const { type, netType, direction } = variable;
    const claims = this.claimsOn(variable);
    const roles = this.rolesOf(claims);
    const isPlain = type.kind === 'array' && !netType && !direction && !claims.isDriven;
    if (this.running?.isSplit(variable)) return false;
    return isPlain && !roles.includes('continuous') && !(claims.isHeard && roles.includes('clocked'));
  }

  /** An input that is pulled or driven inside also gives that to an outer net that floats (23.3.3.1). */
  #drivesBackwards(driver: Driver): boolean {
    const inner = driver.port?.direction === 'input' ? rootOf(driver.target) : undefined;
    if (!inner || !(isSpecialNet(inner) || this.claimsOn(inner).writers.length > 1)) return false;
    return targetsIn(sourceOf(driver))
      .map(rootOf)
      .some((outer) => outer?.netType && (this.floating.has(outer) || this.claimsOn(outer).writers.length === 0));
  }

  /** Nets that a port joins are one net (23.3.3), and strengths do not cross to the netlist. */
  #joinPorts({ users }: Claims): void {
    for (const item of users) {
      if (!isDriver(item) || !item.port) continue;
      const ends = [item.target, sourceOf(item)].flatMap(targetsIn).map(rootOf);
      const mayFloat = (end: Variable): boolean => this.floating.has(end) || this.claimsOn(end).writers.length === 0;
      if (!ends.every((end) => end?.netType && mayFloat(end))) continue;
      for (const end of ends as Variable[]) if (!this.claimsOn(end).isDriven) this.#drive(end);
    }
  }

  /**
   * A process that reads a second name reads the first, as it would with no netlist. So a clock stays one thing all
   * the way down. A design with ports has no such aliases, since a test may force any one name.
   */
  #copyWiring(variable: Variable, claims: Claims): void {
    const [driver, other] = claims.writers;
    if (this.#design.ports.length > 0 || !driver || other || !isDriver(driver) || !this.isNetlist(driver)) return;
    const [target, source] = [sourceOf({ value: driver.target }), sourceOf(driver)];
    const isPlain = !driver.strength && !driver.enable && !isSpecialNet(variable) && variable.type.kind === 'integral';
    if (!isPlain || target.kind !== 'variable' || source.kind !== 'variable') return;
    if (source.variable === variable) return;
    this.copied.add(driver);
    const root = this.claimsOn(source.variable);
    for (const flag of [
      'isTouched',
      'isWatched',
      'isHeard',
      'isHeardAtOnce',
      'isMonitored',
      'isReadWhileRunning',
    ] as const) {
      if (!claims[flag] || root[flag]) continue;
      root[flag] = true;
      this.#doubtful.add(source.variable);
    }
  }
}
