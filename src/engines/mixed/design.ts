/**
 * A design that is partly static: its hardware as a netlist, and the rest as processes, which keep the time.
 * compiler/partition divides it, and docs/engine.md says how the halves meet.
 */
import { netWarnings } from '../../compiler/checks/nets.ts';
import type { ElaboratedDesign, Process, Statement, Timing, Variable } from '../../compiler/design/design.ts';
import { ignorableDelay } from '../../compiler/design/hardware.ts';
import { withinNestingLimit } from '../../compiler/limits.ts';
import { lower, type Reason } from '../../compiler/lower/lower.ts';
import { NotStatic } from '../../compiler/lower/reasons.ts';
import { Boundary, type Crossings } from '../../compiler/partition/boundary.ts';
import { Sides } from '../../compiler/partition/sides.ts';
import { type DesignItem, isProcess } from '../../compiler/partition/uses.ts';
import { placeOf } from '../../compiler/sources/tokens.ts';
import { type Diagnostic, PinbenchError } from '../../diagnostics/diagnostic.ts';
import { encodeHierarchy } from '../../netlist/encode.ts';
import { type Flattened, flatten } from '../../netlist/flatten.ts';
import type { Hierarchy } from '../../netlist/hierarchy.ts';
import type { FileSystem } from '../files/open-files.ts';
import { type ProcessDesign, processDesign } from '../processes/design.ts';
import { Profile } from '../processes/profile.ts';
import { ProcessProgram } from '../processes/program.ts';
import { wasmDesign } from '../wasm/design.ts';
import type { ProgramStore } from '../wasm/programs/library.ts';
import { isStored } from '../wasm/runtime/signals.ts';
import type { Division } from './accelerator.ts';
import { MixedLogic } from './logic.ts';
import { moveMisfits } from './misfits.ts';
import { Wiring } from './wiring.ts';

export interface DividedDesign extends ProcessDesign {
  /** Why all of it runs as processes, if it does. */
  readonly cause?: string;
  /** What runs as a process, and why. */
  readonly reasons?: readonly Reason[];
  /** The clocked blocks that do so only on the edges at which they reach these lines. */
  readonly escapes?: readonly Reason[];
}

export interface DivideOptions {
  /** Where the programs of a netlist are kept between runs, given all that they depend on. */
  readonly storeFor?: (...parts: (Uint8Array | string)[]) => ProgramStore;
  /** Make a netlist even of so little that it would not pay. */
  readonly always?: boolean;
}

/** Each round lowers the design again, with more of it left to the processes. */
const MOST_ROUNDS = 12;
/** With no register, a netlist takes longer to compile than this many drivers take to run. */
const FEWEST_DRIVERS = 200;
const TOO_LITTLE = 'too little of it is static';

/** The netlist's half as it is to be lowered. */
export interface Translated {
  readonly boundary: Crossings;
  /** What its items and variables were made from, where they are not the design's own. */
  readonly origins?: ReadonlyMap<DesignItem | Variable, DesignItem | Variable>;
}

type Translate = (boundary: Boundary, sides: Sides) => Translated;

export interface Divided {
  readonly sides: Sides;
  readonly boundary: Crossings;
  readonly hierarchy: Hierarchy;
  readonly wiring: Wiring;
  readonly warnings: readonly Diagnostic[];
}

function isWorthwhile({ processes, drivers }: ElaboratedDesign, sides: Sides): boolean {
  const logic = [...processes, ...drivers].filter((item) => sides.isNetlist(item) && !sides.isInitial(item));
  return logic.length >= FEWEST_DRIVERS || logic.some((item) => sides.isClocked(item));
}

/** Processes run what a netlist refuses, such as two drivers of one net that always agree. */
function flattenOrMove(hierarchy: Hierarchy, sides: Sides): Flattened | undefined {
  try {
    return flatten(hierarchy, true);
  } catch (error) {
    const faults = error instanceof PinbenchError ? error.diagnostics : [];
    const moved = faults.filter(
      ({ place, code }) =>
        code === 'multiple-drivers' && place && sides.moveItemsAt(place, 'one of several drivers of a net'),
    );
    if (moved.length === 0) throw error;
    return undefined;
  }
}

/** Gives why not, if the design cannot be divided. */
function divide(design: ElaboratedDesign, sides: Sides, always: boolean, translate: Translate): Divided | string {
  const unguarded = new Set<Statement | Timing>();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (!always && !isWorthwhile(design, sides)) return TOO_LITTLE;
    const { boundary, origins } = translate(new Boundary(design, sides, unguarded), sides);
    const lowered = lower(boundary.netlist, { readMemory: () => [], beside: boundary.beside });
    const flat = lowered.hierarchy && flattenOrMove(lowered.hierarchy, sides);
    if (lowered.hierarchy && flat) {
      const { netlist, warnings } = flat;
      const wiring = new Wiring(netlist, boundary, sides.delay > 0);
      const moved = sides.processes.size;
      const nodes = new Map(wiring.netlist.signals.map(({ name, node }) => [name, node]));
      for (const { variable, name, rail = name, isWritten } of boundary.outputs)
        if (isWritten && ![name, rail].every((each) => isStored(wiring.netlist, nodes.get(each) as number)))
          sides.moveWriters(variable, `${variable.name}, which a process also writes`);
      // What such a clock clocks sees the values from before that instant's `<=` (4.4.2).
      for (const { code, place } of warnings)
        if (code === 'blocking-clock' && place) sides.moveBlockingAt(place, 'a clock that is assigned with =');
      moveMisfits(design, sides, wiring);
      if (sides.processes.size === moved)
        return { sides, boundary, wiring, hierarchy: lowered.hierarchy, warnings: lowered.warnings };
    }
    for (const failure of lowered.hierarchy ? [] : lowered.failures) {
      const { what, at } = failure;
      const owner = failure.owner && ((origins?.get(failure.owner) as DesignItem) ?? failure.owner);
      const variable = failure.variable && ((origins?.get(failure.variable) as Variable) ?? failure.variable);
      const site = boundary.optional.get(owner as DesignItem);
      if (site) unguarded.add(site);
      else if (variable) sides.moveUsers(variable, what);
      else if (!owner || !sides.uses.has(owner)) return `a netlist cannot hold ${what}`;
      else if (isProcess(owner)) sides.escape(owner as Process, new NotStatic(at, what));
      else sides.move(owner, new NotStatic(at, what));
    }
    sides.settle();
  }
  return 'its static part could not be told from the rest';
}

/** `sidesFor` makes a first division, given whether the netlist may delay its `<=`. */
export function attemptDivision(
  design: ElaboratedDesign,
  always: boolean,
  sidesFor: (mayDelay: boolean) => Sides,
  translate: Translate = (boundary) => ({ boundary }),
): Divided | string {
  const hasLogic = design.processes.some(({ kind }) => kind === 'always') || design.drivers.length >= FEWEST_DRIVERS;
  if (!always && !hasLogic) return TOO_LITTLE;
  try {
    const divided = divide(design, sidesFor(true), always, translate);
    // Edges of two clocks may fall within the delay of each other, and the netlist can hold back only one.
    const hasSeveralClocks = (wiring: Wiring): boolean => wiring.inputs.filter(({ isClock }) => isClock).length > 1;
    if (typeof divided === 'string' || divided.sides.delay === 0 || !hasSeveralClocks(divided.wiring)) return divided;
    return divide(design, sidesFor(false), always, translate);
  } catch (error) {
    // The processes find the design's mistakes for themselves, and run some that a netlist may not have.
    if (error instanceof PinbenchError) return error.diagnostics[0].message;
    throw error;
  }
}

export function divisionOf(divided: Divided, tick: number, { storeFor }: DivideOptions): Division {
  const { sides, boundary, wiring, hierarchy } = divided;
  const outputs = boundary.outputs.map(({ canWait }, at) => ({ ...wiring.outputs[at], canWait }));
  const settings = JSON.stringify([
    wiring.inputs,
    outputs,
    wiring.watched,
    wiring.escapes,
    wiring.held,
    sides.delay > 0,
  ]);
  const netlist = wasmDesign(wiring.netlist, { store: storeFor?.(encodeHierarchy(hierarchy), settings) });
  return { boundary, wiring, netlist, delay: sides.delay * 10 ** (boundary.netlist.precision - tick) };
}

export function reasonsOf(whys: Iterable<NotStatic>): Reason[] {
  const reasons = new Map<string, Reason>();
  for (const { at, what } of whys) reasons.set(`${at.file.name}:${at.line} ${what}`, { what, place: placeOf(at) });
  return [...reasons.values()];
}

/** In two states. */
export function dividedDesign(design: ElaboratedDesign, disk: FileSystem, options: DivideOptions = {}): DividedDesign {
  const sidesFor = (mayDelay: boolean): Sides =>
    new Sides(design, !mayDelay ? 'refused' : ignorableDelay(design) ? 'ignored' : 'shared');
  const divided = withinNestingLimit(() => attemptDivision(design, options.always ?? false, sidesFor));
  if (typeof divided === 'string') return { ...processDesign(design, false, disk), cause: divided };
  const { sides, boundary } = divided;
  const { foreign, guardOf: guards } = boundary;
  const crossings = [...boundary.inputs, ...boundary.outputs];
  const memories = new Set(boundary.memories.map(({ variable }) => variable));
  const split = new Set(crossings.flatMap(({ variable, path }) => (path.length > 0 ? variable : [])));
  const program = withinNestingLimit(
    () => new ProcessProgram(boundary.processes, false, { whole: design, foreign, guards, split, memories }),
  );
  const division = divisionOf(divided, program.tick, options);
  let profile: Profile | undefined;
  const ofNetlist = divided.warnings.filter(
    ({ code, place }) =>
      code === 'incomplete-sensitivity' &&
      !program.warnings.some((other) => other.place?.file === place?.file && other.place?.line === place?.line),
  );
  return {
    name: design.roots[0].name,
    ports: program.ports,
    names: design.names,
    warnings: [...design.warnings, ...netWarnings(design), ...program.warnings, ...ofNetlist],
    reasons: reasonsOf(sides.processes.values()),
    escapes: reasonsOf(sides.escaping.values()),
    instantiate: (host) => new MixedLogic(program, division, host, disk, profile),
    startProfile() {
      profile = new Profile();
      return profile;
    },
  };
}
