/**
 * From an elaborated design to the netlist's `Hierarchy`.
 *
 * A survey finds who writes each variable, and so which arrays are memories. The `initial` blocks are run for their
 * values. Then each `always` block and each driver is executed symbolically into the draft of its instance, and equal
 * instances come to share a module. Code that cannot be shown static gives a reason, and never an error: the errors
 * here are mistakes in the design, such as a missing memory file.
 */
import { type Diagnostic, PinbenchError, type SourcePlace } from '../../diagnostics/diagnostic.ts';
import type { Hierarchy, Module } from '../../netlist/hierarchy.ts';
import type { Driver, ElaboratedDesign, Link, Process, Variable } from '../design/design.ts';
import { hardwareScopes } from '../design/hardware.ts';
import { rootOf } from '../design/walk.ts';
import { LIMITS } from '../limits.ts';
import type { SourceFile } from '../sources/source-file.ts';
import { placeOf, type Token } from '../sources/tokens.ts';
import { blockOf, type SurveyedBlock } from './blocks.ts';
import type { Context, LowerOptions } from './context.ts';
import { Draft } from './draft.ts';
import { checkDriver, lowerDriver, lowerLink } from './drivers.ts';
import { ModuleWriter } from './module.ts';
import { bit } from './nodes.ts';
import { CLOCK_MODULE, clockOf, isLeftAside } from './pll.ts';
import { PowerUp } from './power-up.ts';
import { holdUnassigned, lowerBlock } from './processes.ts';
import { NotStatic, type Reason } from './reasons.ts';
import { race, settleWriters } from './scratch.ts';
import { Modules } from './sharing.ts';
import { type InstanceSite, isInRoutine, type Slot, StoragePlan } from './storage.ts';
import { Survey } from './survey.ts';

export type { LowerOptions, Reason };

export type Lowered =
  | { readonly hierarchy: Hierarchy; readonly warnings: readonly Diagnostic[] }
  | { readonly hierarchy?: undefined; readonly reasons: readonly Reason[]; readonly failures: readonly Failure[] };

/** A reason, with whose it is. */
export interface Failure extends NotStatic {
  readonly owner: Process | Driver | Link | undefined;
}

/** Said once for a whole design. */
const SAID_ONCE = ['ignored-delay', 'ignored-dump'];

export function lower(design: ElaboratedDesign, options: LowerOptions): Lowered {
  const lowering = new Lowering(design, options);
  // After one reason the design is divided and lowered again, so the later stages would be wasted work.
  for (const stage of [() => lowering.survey(), () => lowering.powerUp(), () => lowering.build()]) {
    stage();
    if (lowering.reasons.size > 0) return { reasons: [...lowering.reasons.values()], failures: lowering.failures };
  }
  return lowering.result();
}

class Lowering {
  readonly reasons = new Map<string, Reason>();
  readonly failures: Failure[] = [];
  readonly #design: ElaboratedDesign;
  readonly #options: LowerOptions;
  readonly #survey = new Survey();
  readonly #blocks: SurveyedBlock[] = [];
  readonly #warnings = new Map<string, Diagnostic>();
  /**
   * Faults found in the design. They are thrown only if it becomes a netlist, since the process engine has its own
   * checks.
   */
  readonly #mistakes: PinbenchError[] = [];
  readonly #places = new Map<SourceFile, SourcePlace[]>();
  readonly #modules = new Modules();
  readonly #scratch: Slot[] = [];
  #size = 0;
  #context!: Context;
  #powerUp!: PowerUp;

  constructor(design: ElaboratedDesign, options: LowerOptions) {
    this.#design = design;
    this.#options = options;
  }

  survey(): void {
    const { roots, ports, variables, initialisers, processes, drivers, links, primitives } = this.#design;
    const survey = this.#survey;
    const { beside } = this.#options;
    for (const { at, name } of roots.slice(1)) this.#note(at as Token, `a second top module, ${name}`);
    for (const { at } of primitives) this.#note(at, 'a user-defined primitive');
    const visible = new Set(ports.map(({ name, variable }) => name === variable.name && variable));
    for (const variable of variables) {
      const { at, netType, delays, direction, scope } = variable;
      if ((delays || netType === 'trireg') && !beside) this.#note(at, delays ? 'a delay' : 'a trireg');
      if (direction && scope === roots[0] && !visible.has(variable) && !beside)
        this.#note(at, 'a port of the top module that is not one whole vector');
    }
    for (const { body } of initialisers) {
      const variable = body.kind === 'evaluate' && body.value.kind === 'assign' && rootOf(body.value.target);
      if (variable && isInRoutine(variable.scope)) survey.lasting.add(variable);
    }
    for (const process of [...initialisers, ...processes.filter((each) => !isLeftAside(each))]) {
      this.#attempt(process, () => {
        const block = blockOf(process);
        survey.addBlock(block, beside?.escapes.has(process));
        this.#blocks.push(block);
      });
    }
    // A circuit has no processes to fall back on, so what a task assigns with `<=` is a register.
    for (const variable of this.#options.synthesis ? variables : [])
      if (isInRoutine(variable.scope) && survey.writersOf(variable).nonBlocking) survey.lasting.add(variable);
    for (const driver of drivers) {
      this.#attempt(driver, () => {
        checkDriver(driver);
        survey.addDriver(driver);
      });
    }
    for (const link of links) {
      if (link.switch) this.#note(link.at, 'a tran switch');
      for (const end of link.ends) survey.addLinked(end);
    }
    for (const variable of variables)
      if (variable.netType?.startsWith('supply') && survey.writersOf(variable).continuously)
        this.#note(variable.at, 'a supply net that has a driver', variable);
  }

  powerUp(): void {
    this.#throwMistakes();
    const [design, survey] = [this.#design, this.#survey];
    const { synthesis, beside } = this.#options;
    const warn: Context['warn'] = (warning) => {
      const { code, message, place } = warning;
      const identity = SAID_ONCE.includes(code) ? code : `${place?.file}:${place?.line} ${message}`;
      if (!this.#warnings.has(identity)) this.#warnings.set(identity, { severity: 'warning', ...warning });
    };
    this.#context = {
      design,
      options: this.#options,
      survey,
      storage: new StoragePlan(
        design.roots[0],
        design.variables,
        survey,
        synthesis?.isMemory ??
          ((array) => (beside?.rows.has(array) ? false : beside?.memories.has(array) || undefined)),
      ),
      powerUp: new Map(),
      builtins: {
        fourState: false,
        timeFormat: { unit: design.precision, digits: 0, suffix: '', width: 20 },
        warn: ({ at }, message) => warn({ code: 'design-warning', message, place: placeOf(at) }),
      },
      isHardware: beside?.isHardware ?? hardwareScopes(design),
      placeOf: (at) => this.#placeOf(at),
      warn,
    };
    for (const array of this.#context.storage.tooLarge)
      this.#note(array.at, 'so large an array that is no memory', array);
    const powerUp = new PowerUp(this.#context);
    this.#powerUp = powerUp;
    const initials = design.processes.filter((process) => process.kind === 'initial' && !isLeftAside(process));
    for (const process of design.initialisers) this.#attempt(process, () => powerUp.declare(process));
    for (const process of initials) this.#attempt(process, () => powerUp.start(process));
    if (initials.length > 0) this.#attempt(initials[0], () => powerUp.finish());
  }

  build(): void {
    const { storage } = this.#context;
    const work = new Map<InstanceSite, (SurveyedBlock | Driver | Link)[]>();
    const always = this.#blocks.filter(({ kind }) => kind !== 'initial');
    for (const item of [...always, ...this.#design.drivers, ...this.#design.links]) {
      const site = storage.siteOf(ownerOf(item).scope);
      if (!work.get(site)?.push(item)) work.set(site, [item]);
    }
    this.#module(storage.top, work);
    for (const slot of this.#scratch) if (slot.isAliased) this.#note(race(slot).at, race(slot).what, slot.variable);
  }

  result(): Lowered {
    this.#throwMistakes();
    const modules = this.#modules.list;
    return { hierarchy: { modules, top: modules.length - 1 }, warnings: [...this.#warnings.values()] };
  }

  #module(site: InstanceSite, work: ReadonlyMap<InstanceSite, readonly (SurveyedBlock | Driver | Link)[]>): number {
    const context = this.#context;
    const children = site.children.map((child) => this.#module(child, work));
    const draft = new Draft(site);
    for (const message of site.parent ? [] : this.#powerUp.messages)
      draft.effects.push({ ...message, when: 'start', condition: bit(draft.builder, true), args: [] });
    for (const item of work.get(site) ?? []) {
      this.#attempt(ownerOf(item), () => {
        if ('process' in item) lowerBlock(item, draft, context);
        else if ('ends' in item) lowerLink(item, draft, context);
        else lowerDriver(item, draft, context);
      });
    }
    this.#attempt(site.scope.at as Token, () => this.#scratch.push(...settleWriters(draft, context)));
    if (this.reasons.size + this.#mistakes.length > 0) return -1;
    holdUnassigned(draft, context);
    const module: Omit<Module, 'id'> = new ModuleWriter(draft, context).write(children);
    this.#size += module.nodes.length;
    if (this.#size > LIMITS.flatNodes) this.#note(site.scope.at as Token, 'so much logic');
    return this.#modules.indexOf(
      module.name === CLOCK_MODULE && !this.#options.beside
        ? { ...module, clock: clockOf(site, context.powerUp, this.#design) }
        : module,
    );
  }

  #attempt(subject: Process | Driver | Link | Token, work: () => void): void {
    const owner = 'scope' in subject ? subject : undefined;
    try {
      work();
    } catch (error) {
      if (error instanceof NotStatic) this.#note(error.at, error.what, error.variable, owner);
      else if (error instanceof PinbenchError) this.#mistakes.push(error);
      else if (error instanceof RangeError && /call stack/.test(error.message))
        this.#note(owner?.at ?? (subject as Token), 'code that nests so deeply', undefined, owner);
      else throw error;
    }
  }

  #throwMistakes(): void {
    if (this.#mistakes.length > 0) throw this.#mistakes[0];
  }

  #note(at: Token, what: string, variable?: Variable, owner?: Failure['owner']): void {
    this.failures.push({ at, what, variable, owner });
    const place = this.#placeOf(at);
    this.reasons.set(`${place.file}:${place.line} ${what}`, { what, place });
  }

  #placeOf(at: Token): SourcePlace {
    const lines = this.#places.get(at.file) ?? [];
    this.#places.set(at.file, lines);
    lines[at.line] ??= placeOf(at);
    return lines[at.line];
  }
}

const ownerOf = (item: SurveyedBlock | Driver | Link): Process | Driver | Link =>
  'process' in item ? item.process : item;
