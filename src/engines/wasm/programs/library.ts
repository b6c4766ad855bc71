import type { Bank } from '../../../netlist/banks.ts';
import { breakLoops } from '../../../netlist/loops/break-loops.ts';
import type { Netlist } from '../../../netlist/netlist.ts';
import { splitHeader, withHeader } from '../../../values/framing.ts';
import { Circuit, type Force, type Probe } from '../circuit/circuit.ts';
import { cascade, edgesTo } from '../circuit/deltas.ts';
import { type Layout, layoutOf } from '../circuit/layout.ts';
import { ModuleBuilder, type Program } from '../codegen/module-builder.ts';
import { chooseModes } from '../modes/choose.ts';
import type { MachineModes } from '../modes/mode.ts';
import type { Samples } from '../modes/samples.ts';
import type { Optimisations } from '../optimisations.ts';
import { Activity } from '../partition/activity.ts';
import { type Mesh, meshOf } from '../partition/mesh.ts';
import { addSurvey, type SurveyDetails } from '../partition/survey.ts';
import { addJump } from './jump.ts';
import { addReader, addTap, type TapRequest } from './observe.ts';
import { addParts, type PartsDetails } from './parts.ts';
import { addRun, clockSlots, type RunRequest, type Variant } from './run.ts';
import { addPowerUp, addSettle } from './settle.ts';

/** Keeps programs between processes. It is given keys that are unique within one netlist and one version of this code. */
export interface ProgramStore {
  get(key: string): Uint8Array | undefined;
  put(key: string, bytes: Uint8Array): void;
}

const GENERATORS = {
  powerUp: (module: ModuleBuilder, circuit: Circuit, inParts: boolean) => addPowerUp(module, circuit, inParts),
  settle: (module: ModuleBuilder, circuit: Circuit, _: null) => addSettle(module, circuit),
  read: (module: ModuleBuilder, circuit: Circuit, probe: Probe) => addReader(module, circuit, probe),
  readKept: (module: ModuleBuilder, circuit: Circuit, { probe, kept }: { probe: Probe; kept: PartsDetails['kept'] }) =>
    addReader(module, circuit, probe, kept),
  tap: (module: ModuleBuilder, circuit: Circuit, request: TapRequest & { inParts: boolean }) =>
    addTap(module, circuit, request, request.inParts),
  run: (module: ModuleBuilder, circuit: Circuit, request: RunRequest) => addRun(module, circuit, request),
  jump: (module: ModuleBuilder, circuit: Circuit, request: RunRequest) => addJump(module, circuit, request),
};

export type ProgramKind = keyof typeof GENERATORS;
export type RequestOf<K extends ProgramKind> = Parameters<(typeof GENERATORS)[K]>[2];
export type DetailsOf<K extends ProgramKind> = ReturnType<(typeof GENERATORS)[K]>;

export interface LoadedProgram<Details> extends Omit<Program<Details>, 'bytes'> {
  readonly module: WebAssembly.Module;
}

/** What the trials of a cycle loop have found, for the next process to start from. */
export interface Standing {
  readonly best: Variant;
  /** A run has been sampled for modes, whether or not it had any worth trying. */
  readonly isSampled: boolean;
  /** Modes that have been chosen, and have not won. A short run may end before they can. */
  readonly hopeful?: Variant;
}

/** What has been worked out for one list of forces. */
interface Analysis {
  readonly circuit: Circuit;
  mesh?: Mesh;
  survey?: LoadedProgram<SurveyDetails>;
}

/** From this many nodes on, most of a design is quiet in most cycles. */
const LARGE_DESIGN = 6000;
/** A bank of smaller modules is a row of cells, such as flip-flops, with its logic outside. */
const FEWEST_IN_A_MACHINE = 4;

/** Whether to start in parts, which then also do all that `settle` and `powerUp` would. */
function suitsParts({ nodes, registers, memories }: Netlist, { banks }: Layout, { styles }: Optimisations): boolean {
  const isMostOfIt = (bank: Bank): boolean => {
    const each = bank.registers.length + bank.memories.length;
    return each >= FEWEST_IN_A_MACHINE && 2 * each * bank.lanes > registers.length + memories.length;
  };
  const isArray = styles.includes('vector') && banks.some(isMostOfIt);
  return styles[0] === 'parts' || (styles.includes('parts') && nodes.length >= LARGE_DESIGN && !isArray);
}

const load = <Details>({ bytes, privateBytes, details }: Program<Details>): LoadedProgram<Details> => ({
  module: new WebAssembly.Module(bytes),
  privateBytes,
  details,
});

/** These passes wait until a run is long enough to be tuned. */
const FOR_A_DRAFT = { adders: false, gates: false, tables: false, arrays: false };

const SHORTEST_FILL = 8;
const CIRCUITS_KEPT = 4;
/** A test that reads every signal in turn should not fill the store with tiny programs. */
const MOST_STORED = 64;

const pack = ({ bytes, ...rest }: Program<unknown>): Uint8Array => withHeader(JSON.stringify(rest), bytes);

function unpack(packed: Uint8Array): Program<unknown> {
  const { line, body } = splitHeader(packed);
  return { ...JSON.parse(line), bytes: new Uint8Array(body) };
}

/** All the programs of one netlist. Each is generated when it is first needed, and shared by all instances. */
export class ProgramLibrary {
  readonly netlist: Netlist;
  readonly layout: Layout;
  readonly optimisations: Optimisations;
  readonly inParts: boolean;
  /** How many times parts have been cut again. */
  tunings = 0;
  readonly #store: ProgramStore | undefined;
  readonly #loaded = new Map<string, LoadedProgram<unknown>>();
  readonly #analyses = new Map<string, Analysis>();

  constructor(netlist: Netlist, optimisations: Optimisations, store?: ProgramStore) {
    this.netlist = netlist;
    this.layout = layoutOf(netlist);
    this.optimisations = optimisations;
    this.#store = store;
    this.inParts = suitsParts(netlist, this.layout, optimisations);
  }

  get<K extends ProgramKind>(kind: K, request: RequestOf<K>, forces: readonly Force[]): LoadedProgram<DetailsOf<K>> {
    const store = this.#loaded.size < MOST_STORED || !kind.startsWith('read') ? this.#store : undefined;
    const generate = (module: ModuleBuilder, { circuit }: Analysis): unknown =>
      GENERATORS[kind](module, circuit, request as never);
    return this.#find([kind, request, forces], store, () => this.#generate(forces, generate)) as LoadedProgram<
      DetailsOf<K>
    >;
  }

  /** The parts as they were last cut, in any process. */
  parts(forces: readonly Force[]): LoadedProgram<PartsDetails> {
    return this.#find(['parts', forces], this.#store, () => this.#generateParts(forces));
  }

  tune(forces: readonly Force[], activity: Activity): void {
    this.#keep(JSON.stringify(['parts', forces]), this.#store, this.#generateParts(forces, activity));
    this.tunings++;
  }

  /** It names expressions of this process, and so is not stored. */
  survey(forces: readonly Force[]): LoadedProgram<SurveyDetails> {
    const analysis = this.#analysisWith(forces);
    analysis.survey ??= load(this.#generate(forces, (module) => addSurvey(module, this.#meshOf(analysis))));
    return analysis.survey;
  }

  /** How the trials of this cycle loop last stood, in any process. */
  recall(loop: string): Standing | undefined {
    const stored = this.#store?.get(`best ${loop}`);
    return stored && JSON.parse(new TextDecoder().decode(stored));
  }

  remember(loop: string, standing: Standing): void {
    this.#store?.put(`best ${loop}`, new TextEncoder().encode(JSON.stringify(standing)));
  }

  modesFor(clocks: RunRequest['clocks'], samples: Samples, forces: readonly Force[]): MachineModes[] | undefined {
    const { circuit } = this.#analysisWith(forces);
    const deltas = cascade(circuit, edgesTo(clockSlots(circuit, { clocks }), 1));
    return deltas && chooseModes(circuit, deltas, samples, this.optimisations);
  }

  #find<D>(name: unknown, store: ProgramStore | undefined, generate: () => Program<D>): LoadedProgram<D> {
    const key = JSON.stringify(name);
    if (!this.#loaded.has(key)) {
      const stored = store?.get(key);
      if (stored) this.#loaded.set(key, load(unpack(stored)));
      else this.#keep(key, store, generate());
    }
    return this.#loaded.get(key) as LoadedProgram<D>;
  }

  #keep(key: string, store: ProgramStore | undefined, program: Program<unknown>): void {
    this.#loaded.set(key, load(program));
    store?.put(key, pack(program));
  }

  #analysisWith(forces: readonly Force[]): Analysis {
    const key = JSON.stringify(forces);
    const analyses = this.#analyses;
    const { fills, eager } = this.optimisations;
    const shortestFill = !fills ? Number.POSITIVE_INFINITY : eager ? 2 : SHORTEST_FILL;
    const analysis = analyses.get(key) ?? {
      circuit: new Circuit(this.netlist, breakLoops(this.netlist), this.layout, forces, shortestFill),
    };
    analyses.delete(key);
    analyses.set(key, analysis);
    if (analyses.size > CIRCUITS_KEPT) analyses.delete(analyses.keys().next().value as string);
    return analysis;
  }

  #meshOf(analysis: Analysis): Mesh {
    analysis.mesh ??= meshOf(analysis.circuit, this.optimisations);
    return analysis.mesh;
  }

  #generateParts(forces: readonly Force[], activity?: Activity): Program<PartsDetails> {
    return this.#generate(forces, (module, analysis) => {
      const { circuit } = analysis;
      if (activity) return addParts(module, circuit, this.#meshOf(analysis), activity);
      return addParts(module, circuit, meshOf(circuit, { ...this.optimisations, ...FOR_A_DRAFT }), new Activity());
    });
  }

  #generate<D>(forces: readonly Force[], add: (module: ModuleBuilder, analysis: Analysis) => D): Program<D> {
    const analysis = this.#analysisWith(forces);
    const { graph, stateSize } = analysis.circuit;
    const module = new ModuleBuilder(graph, this.optimisations, stateSize + this.layout.keptBytes);
    return module.finish(add(module, analysis));
  }
}
