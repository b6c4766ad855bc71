/** Chooses an engine. The wasm engine's warm path loads nothing of the others. */

import { resolve } from 'node:path';
import { hashOf, readCache, writeCache } from './cache/cache.ts';
import { type Diagnostic, fault, PinbenchError } from './diagnostics/diagnostic.ts';
import { checkOptions } from './diagnostics/known-keys.ts';
import { lockstep } from './engines/lockstep/lockstep.ts';
import { encodeSaved, SAVED_EXTENSION } from './engines/saved/format.ts';
import { wasmDesign } from './engines/wasm/design.ts';
import type { ProgramStore } from './engines/wasm/programs/library.ts';
import { rememberFiles } from './frontend/design-source.ts';
import { cachedNetlist, type SourceOptions } from './frontend/elaborate.ts';
import { ownCode } from './frontend/fingerprint.ts';
import type { Design } from './kernel/logic.ts';
import { checkedDpi, type DpiFunctions } from './values/dpi.ts';
import { type Plusargs, plusargList } from './values/plusargs.ts';

const ENGINES = ['auto', 'wasm', 'verilator', 'cross-check'] as const;

const OPTIONS = [
  'sources',
  'fileLists',
  'top',
  'parameters',
  'defines',
  'includeDirs',
  'cwd',
  'cache',
  'coverage',
  'engine',
  'fourState',
  'processes',
  'plusargs',
  'dpi',
  'postSynthesis',
  'onProgress',
] as const;

export interface CompileOptions extends SourceOptions {
  /**
   * Default: `PINBENCH_ENGINE`, else `auto`, which is wasm unless the design has a construct that wasm cannot do.
   * `cross-check` runs both engines in lockstep, and fails at the first difference.
   */
  readonly engine?: (typeof ENGINES)[number];
  /** Simulate `x` and `z` as the standard does. Default: `PINBENCH_FOUR_STATE`, else two states. */
  readonly fourState?: boolean;
  /** Run the whole design as event-driven processes, even if it could be a netlist. Default: `PINBENCH_PROCESSES`. */
  readonly processes?: boolean;
  /** For every run of this design. Those of a simulation come first. */
  readonly plusargs?: Plusargs;
  /** The functions of `import "DPI-C"`, for every run of this design. Those of a simulation come first. */
  readonly dpi?: DpiFunctions;
  /**
   * Run the synthesised circuit in place of the source: `true`, or the name of an FPGA board.
   * Default: `PINBENCH_POST_SYNTHESIS`, which is `1` or a board's name.
   */
  readonly postSynthesis?: boolean | string;
  /** Takes a line when `auto` turns to Verilator, and before each slow step. Default: standard error. */
  readonly onProgress?: (message: string) => void;
}

export interface CompiledDesign<Handle = unknown> extends Design<Handle> {
  /** The engine that runs it. */
  readonly engine: 'wasm' | 'verilator' | 'cross-check';
  readonly warnings: readonly Diagnostic[];
  /** Every file that it was made from, as absolute paths. */
  readonly files: readonly string[];
  /** The design as one file, for `loadDesign`. */
  save(): Uint8Array;
}

/** Compiles Verilog into a design that `sim.add` puts on a board. A saved design may stand in for the sources. */
export async function compile<Handle = unknown>(options: CompileOptions): Promise<CompiledDesign<Handle>> {
  checkOptions('compile', options, OPTIONS);
  const plusargs = plusargList(options.plusargs);
  const dpi = checkedDpi(options.dpi);
  const coverage = options.coverage ?? isSet('PINBENCH_COVERAGE');
  const design = await onChosenEngine<Handle>({ ...options, coverage });
  const warnings = coverage && design.engine === 'verilator' ? [...design.warnings, UNMEASURED] : design.warnings;
  return { ...design, warnings, ...(plusargs.length > 0 && { plusargs }), ...(dpi && withDpi(design, dpi)) };
}

const UNMEASURED: Diagnostic = {
  severity: 'warning',
  code: 'no-line-coverage',
  message: 'this design runs on Verilator, so the coverage leaves out its lines, branches and cover statements',
  mend: 'run it on the wasm engine to measure them',
};

const withDpi = (design: Design, dpi: DpiFunctions): Pick<Design, 'instantiate'> => ({
  instantiate(host) {
    const settings = { ...host.settings, dpi: host.settings.dpi ? { ...dpi, ...host.settings.dpi } : dpi };
    return design.instantiate(Object.create(host, { settings: { value: settings } }));
  },
});

const isSet = (name: string): boolean => !['', '0', 'false'].includes(process.env[name] ?? '');
const wantsFourStates = ({ fourState }: CompileOptions): boolean => fourState ?? isSet('PINBENCH_FOUR_STATE');

async function onChosenEngine<Handle>(options: CompileOptions): Promise<CompiledDesign<Handle>> {
  const engine = options.engine ?? (process.env.PINBENCH_ENGINE || 'auto');
  const chosen = ENGINES.find((known) => known === engine);
  if (!chosen) {
    const given = options.engine ?? `PINBENCH_ENGINE=${engine}`;
    throw fault('bad-argument', `${given} is not an engine`, `choose from ${ENGINES.join(', ')}`);
  }
  const saved = Array.isArray(options.sources) && options.sources.find((path) => `${path}`.endsWith(SAVED_EXTENSION));
  const onEngine = { auto: onEither, wasm: onWasm, verilator: onVerilator, 'cross-check': onBoth }[chosen];
  const board = options.postSynthesis ?? process.env.PINBENCH_POST_SYNTHESIS;
  if (board && board !== '0') {
    if (saved) throw fault('bad-argument', `${saved} is already built, and cannot be synthesised`, 'give its sources');
    const { synthesise } = await import('./synth/post-synthesis.ts');
    const { circuit, files } = await synthesise(options, board === true || board === '1' ? undefined : board);
    const { onProgress, fourState, processes } = options;
    const design = await onEngine({ ...circuit, onProgress, fourState, processes });
    return { ...design, files, warnings: [] } as CompiledDesign<Handle>;
  }
  if (saved) return (await fromSaved(saved, options)) as CompiledDesign<Handle>;
  return withSource(await onEngine(options), options) as CompiledDesign<Handle>;
}

function withSource(design: CompiledDesign, options: CompileOptions): CompiledDesign {
  const [unchanged, fourState] = [rememberFiles(options, design.files), wantsFourStates(options)];
  return { ...design, source: async () => (await import('./read-again.ts')).readAgain(unchanged(), fourState) };
}

let engineFingerprint: string | undefined;

function programStore(netlistKey: string): ProgramStore {
  engineFingerprint ??= hashOf(...ownCode(['engines/wasm', 'engines/mixed', 'netlist', 'values']));
  const prefix = `wasm ${engineFingerprint} ${netlistKey} `;
  return { get: (key) => readCache(prefix + key), put: (key, bytes) => writeCache(prefix + key, bytes) };
}

async function onWasm(options: CompileOptions): Promise<CompiledDesign> {
  const mode = { fourState: wantsFourStates(options), processes: options.processes ?? isSet('PINBENCH_PROCESSES') };
  const cached = mode.fourState || mode.processes ? undefined : cachedNetlist(options);
  const storeFor =
    options.cache === false ? undefined : (...parts: (Uint8Array | string)[]) => programStore(hashOf(...parts));
  const built = cached ?? (await (await import('./built-in.ts')).buildIn(options, { ...mode, storeFor }));
  if (!('encoded' in built)) return { ...built, engine: 'wasm' };
  const { netlist, encoded, key, warnings, files } = built;
  const store = options.cache === false ? undefined : programStore(key);
  const save = (): Uint8Array => encodeSaved({ contents: { engine: 'wasm' }, sections: [encoded] });
  return { ...wasmDesign(netlist, { store }), engine: 'wasm', warnings, files, save };
}

const progressOf = ({ onProgress }: CompileOptions): ((message: string) => void) =>
  onProgress ?? ((message) => void process.stderr.write(`${message}\n`));

async function onVerilator(options: CompileOptions): Promise<CompiledDesign> {
  if (wantsFourStates(options))
    throw fault('bad-argument', 'Verilator has only two states', 'use the wasm engine for four');
  const { compileWithVerilator } = await import('./engines/verilator/index.ts');
  const { design, ...rest } = await compileWithVerilator(options, progressOf(options));
  return { ...design, engine: 'verilator', ...rest };
}

async function onEither(options: CompileOptions): Promise<CompiledDesign> {
  let refusal: Diagnostic;
  try {
    return await onWasm(options);
  } catch (error) {
    const errors =
      error instanceof PinbenchError ? error.diagnostics.filter(({ severity }) => severity === 'error') : [];
    const unsupported = errors.find(({ code }) => code === 'unsupported-construct');
    if (!unsupported || wantsFourStates(options)) throw error;
    refusal = unsupported;
  }
  const { place, message } = refusal;
  progressOf(options)(
    `${place ? `${place.file}:${place.line}: ` : ''}note: ${message}, so this design runs on Verilator`,
  );
  try {
    return await onVerilator(options);
  } catch (error) {
    // Without the tools, the construct is half of the story: the user may rather take it out.
    if (error instanceof PinbenchError && error.code === 'missing-tool')
      throw new PinbenchError([...error.diagnostics, refusal]);
    throw error;
  }
}

async function onBoth(options: CompileOptions): Promise<CompiledDesign> {
  const wasm = await onWasm(options);
  const verilator = await onVerilator(options);
  return {
    ...lockstep(wasm, verilator, { names: ['the wasm engine', 'the verilator engine'], reports: true }),
    engine: 'cross-check',
    warnings: [...wasm.warnings, ...verilator.warnings],
    files: wasm.files,
    names: wasm.names,
    save() {
      throw fault('bad-argument', 'a cross-check cannot be saved', 'choose the wasm or the verilator engine');
    },
  };
}

async function fromSaved(path: string, options: CompileOptions): Promise<CompiledDesign> {
  const { sources, fileLists = [], parameters = {}, defines = {}, top, engine = 'auto', cwd = '.' } = options;
  const { loadBytes, readSaved } = await import('./load.ts');
  const bytes = readSaved(path, cwd);
  const design = await loadBytes(bytes, path, cwd);
  const changes = sources.length - 1 + fileLists.length + Object.keys({ ...parameters, ...defines }).length;
  const isOtherwise = (options.fourState ?? design.fourState) !== design.fourState;
  if (changes > 0 || isOtherwise || (top ?? design.name) !== design.name || ![design.engine, 'auto'].includes(engine)) {
    const message = `${path} is ${design.name} as built for the ${design.engine} engine, and takes no other sources or settings`;
    throw fault('bad-argument', message, 'give it alone, or build it again');
  }
  return { ...design, warnings: [], files: [resolve(cwd, path)], save: () => bytes };
}
