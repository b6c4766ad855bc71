import { type Coverage, emptyCoverage } from '../coverage/data.ts';
import { addBins } from '../coverage/probes.ts';
import { type Diagnostic, fault, formatDiagnostic } from '../diagnostics/diagnostic.ts';
import { checkOptions } from '../diagnostics/known-keys.ts';
import { addNote } from '../diagnostics/note.ts';
import { Board } from '../kernel/board.ts';
import { reportAbandonedWaits, stoppedWhileWaiting } from '../kernel/hangs.ts';
import { Kernel } from '../kernel/kernel.ts';
import type { BinCounts, LogicSettings } from '../kernel/logic.ts';
import { RecentUse } from '../kernel/recent-use.ts';
import { TaskScheduler } from '../kernel/scheduler.ts';
import { checkedDpi, type DpiFunctions } from '../values/dpi.ts';
import { type Plusargs, plusargList } from '../values/plusargs.ts';
import { Random } from '../values/random.ts';
import { type Duration, formatTime, parseDuration } from '../values/time.ts';
import { recordVcd, type WaveOptions } from '../waves/recorder.ts';
import { assertionBehind } from './assertions.ts';
import { createCover } from './cover.ts';
import { explain, isMisuse } from './explain.ts';
import type { FileNotes, Platform, RunningTest } from './platform.ts';
import type { Sim } from './sim.ts';
import { linkToTest, takeNotes } from './test-link.ts';
import { unknownsBehind } from './unknowns.ts';
import { World } from './world.ts';

export interface VcdOptions extends WaveOptions {
  readonly path: string;
}

export interface SimulateOptions {
  /** Where to write a waveform. */
  readonly vcd?: string | VcdOptions;
  /** Default: `PINBENCH_SEED`, else 1. */
  readonly seed?: number;
  /** The simulation fails if it would run past this much simulated time. */
  readonly timeLimit?: Duration;
  /** What registers and memories with no initial value start as. Default `zero`. */
  readonly powerUp?: 'zero' | 'random';
  /** Whether cycles in which only counters change may be skipped, which changes no result. Default true. */
  readonly jump?: boolean;
  /** For `$test$plusargs` and `$value$plusargs`. */
  readonly plusargs?: Plusargs;
  /** The functions of `import "DPI-C"`. */
  readonly dpi?: DpiFunctions;
  /** Whether a failure shows the cycles that led up to it. Default true, unless `PINBENCH_EXPLAIN` is 0. */
  readonly explain?: boolean;
  /** How many megabytes of its past each design keeps for `sim.why`. Default 8, or none if `explain` is off. */
  readonly history?: number;
  /** Stops the simulation, which rejects with the signal's reason. A waveform stays valid. */
  readonly signal?: AbortSignal;
  /** Takes what designs print. Default: standard output. */
  readonly onPrint?: (text: string) => void;
  /** Takes each warning, and may throw to make it an error. Default: standard error. */
  readonly onWarning?: (warning: Diagnostic) => void;
  /** Called about forty times a second of wall time, with the simulated time in picoseconds. */
  readonly onProgress?: (now: bigint) => void;
}

export interface InternalOptions extends SimulateOptions, Pick<LogicSettings, 'randomises'> {
  /** Nothing is added once time has passed, so a wrong name in the waveform's list can be refused at once. */
  readonly wholeBoardAtStart?: boolean;
  /** One run of many in a search: it leaves no waveform and no coverage. */
  readonly quiet?: boolean;
  /** Where coverage goes, when there is no test runner to take it. It then has no toggles. */
  readonly coverage?: Coverage;
}

const KNOWN: Record<keyof SimulateOptions, 0> = {
  vcd: 0,
  seed: 0,
  timeLimit: 0,
  powerUp: 0,
  jump: 0,
  plusargs: 0,
  dpi: 0,
  explain: 0,
  history: 0,
  signal: 0,
  onPrint: 0,
  onWarning: 0,
  onProgress: 0,
};

/** Refuses an option that is neither one of `simulate`'s nor among those of the function that wraps it. */
export function checkSimulateOptions<T extends SimulateOptions>(
  owner: string,
  options: T,
  own: readonly (keyof T & string)[] = [],
): void {
  checkOptions(owner, options, [...own, ...(Object.keys(KNOWN) as (keyof SimulateOptions)[])]);
}

export function seedOf(platform: Platform, options: SimulateOptions): number {
  const fromEnvironment = platform.environment('PINBENCH_SEED') || undefined;
  const seed = options.seed ?? Number(fromEnvironment ?? 1);
  if (Number.isSafeInteger(seed)) return seed;
  throw fault(
    'bad-argument',
    `${options.seed ?? `PINBENCH_SEED=${fromEnvironment}`} is not a seed`,
    'give a whole number',
  );
}

const isOn = (platform: Platform, name: string): boolean =>
  !['', '0', 'false'].includes(platform.environment(name) ?? '');

function explains(platform: Platform, { explain, quiet }: InternalOptions): boolean {
  if (quiet || !platform.keepLeadUp) return false;
  return explain ?? !['0', 'false'].includes(platform.environment('PINBENCH_EXPLAIN') ?? '');
}

const USUAL_HISTORY = 8;

function historyBytesOf(platform: Platform, options: InternalOptions): number {
  const { history = explains(platform, options) ? USUAL_HISTORY : 0 } = options;
  if (typeof history === 'number' && history >= 0 && history <= 4096) return Math.ceil(history * 2 ** 20);
  throw fault('bad-argument', `${history} is not a size of history`, 'give a number of megabytes, up to 4096');
}

function waveformOf(platform: Platform, { vcd, quiet }: InternalOptions): VcdOptions | undefined {
  if (quiet) return undefined;
  if (vcd !== undefined) {
    const chosen = typeof vcd === 'string' ? { path: vcd } : vcd;
    if (typeof chosen?.path !== 'string' || !Array.isArray(chosen.signals ?? [])) {
      throw fault('bad-argument', 'that is not a waveform', "give a path, or { path, signals: ['name'], from, to }");
    }
    checkOptions('a waveform', chosen, ['path', 'signals', 'from', 'to']);
    return chosen;
  }
  return isOn(platform, 'PINBENCH_VCD') ? { path: platform.waveformPath() } : undefined;
}

function coverageOf(
  platform: Platform,
  test: RunningTest | undefined,
  { quiet, coverage }: InternalOptions,
): Coverage | undefined {
  if (quiet || !test || !isOn(platform, 'PINBENCH_COVERAGE')) return coverage;
  test.notes.coverage ??= emptyCoverage();
  return test.notes.coverage;
}

const printedFor = new WeakMap<FileNotes, Set<string>>();

/** A test file that simulates one design a hundred times need not say the same thing a hundred times. */
function printOnce(platform: Platform, test: RunningTest | undefined, text: string): void {
  const printed = (test && printedFor.get(test.notes)) ?? new Set();
  if (test) printedFor.set(test.notes, printed);
  if (!printed.has(text)) platform.printError(`${text}\n`);
  printed.add(text);
}

/** `simulate` itself, whose options are the user's. */
export async function simulateChecked<T>(
  platform: Platform,
  body: (sim: Sim) => T | PromiseLike<T>,
  options: SimulateOptions = {},
): Promise<T> {
  checkSimulateOptions('simulate', options);
  return simulateOn(platform, body, options);
}

export async function simulateOn<T>(
  platform: Platform,
  body: (sim: Sim) => T | PromiseLike<T>,
  options: InternalOptions = {},
): Promise<T> {
  const { timeLimit, powerUp = 'zero', jump = true, randomises, signal, onWarning } = options;
  if (powerUp !== 'zero' && powerUp !== 'random')
    throw fault('bad-argument', `${powerUp} is not a power-up`, "give 'zero' or 'random'");
  if (typeof body !== 'function')
    throw fault('bad-argument', 'simulate takes a function', 'write simulate(async (sim) => { ... })');
  signal?.throwIfAborted();
  const seed = seedOf(platform, options);
  const test = platform.runningTest?.();
  const warnings: Diagnostic[] = [];
  const coverage = coverageOf(platform, test, options);
  const covergroups: (() => readonly BinCounts[])[] = [];
  const onBins = coverage && ((counts: (typeof covergroups)[number]) => void covergroups.push(counts));
  const kernel: Kernel = new Kernel({
    random: new Random(seed),
    settings: {
      powerUp,
      jump,
      randomises,
      onBins,
      plusargs: plusargList(options.plusargs),
      dpi: checkedDpi(options.dpi),
    },
    recentUse: explains(platform, options) ? new RecentUse() : undefined,
    historyBytes: historyBytesOf(platform, options),
    print: options.onPrint ?? platform.print,
    printError: platform.printError,
    record: (path, signals) => recordVcd(board, () => platform.openFile(path), { signals }),
    warn: (warning) => {
      warnings.push(warning);
      if (onWarning) onWarning(warning);
      else printOnce(platform, test, formatDiagnostic(warning));
    },
  });
  const scheduler = new TaskScheduler(kernel);
  const board = new Board(scheduler);
  scheduler.onSlice = () => options.onProgress?.(kernel.now);
  if (timeLimit !== undefined) limitTime(scheduler, parseDuration(timeLimit));
  const waveform = waveformOf(platform, options);
  if (waveform) recordVcd(board, () => platform.openFile(waveform.path), waveform, options.wholeBoardAtStart);

  const abort = (): void => scheduler.fail(signal?.reason);
  signal?.addEventListener('abort', abort);
  takeNotes(board, test?.notes, coverage, !options.coverage && platform.environment('PINBENCH_COVERAGE') !== 'source');
  const unlink = linkToTest(scheduler, test);
  const failures: unknown[] = [];
  const attempt = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      failures.push(error);
    }
  };
  const result = await scheduler
    .run(() => body(new World(board, seed, warnings, createCover(coverage))))
    .catch((error) => void failures.push(error));
  signal?.removeEventListener('abort', abort);
  unlink();
  if (failures.length === 0) attempt(() => reportAbandonedWaits(scheduler, isOn(platform, 'PINBENCH_STRICT')));
  const [first] = failures;
  const isExplained = first instanceof Error && first !== signal?.reason && first !== test?.signal?.reason;
  const search = isExplained && kernel.recentUse && !isMisuse(first) ? unknownsBehind(kernel, first) : undefined;
  const origins = search ? await search : [];
  const drawing = isExplained && kernel.recentUse ? assertionBehind(kernel, first, test !== undefined) : undefined;
  const diagram = drawing ? await drawing : [];
  attempt(() => kernel.warnOfUnusedInputs());
  // The last instant has to be reported and recorded too, however the run ended.
  scheduler.closing = true;
  for (const step of [() => kernel.finishInstant(), ...kernel.closers]) attempt(step);
  scheduler.closing = false;
  if (coverage) for (const counts of covergroups) addBins(coverage, counts());
  if (failures.length === 0) return result as T;
  const [error] = failures;
  if (error instanceof Error && error !== signal?.reason && error !== test?.signal?.reason) {
    addNote(error, `  (at ${formatTime(scheduler.stalledSince ?? kernel.now)} with seed ${seed})`);
    const lines = kernel.recentUse ? explain(platform, kernel, error, scheduler.stalledSince, diagram) : [];
    for (const line of [...origins, ...lines]) addNote(error, `  ${line}`);
  }
  throw error;
}

function limitTime(scheduler: TaskScheduler, limit: bigint): void {
  const { kernel } = scheduler;
  const stop = (): never => {
    throw stoppedWhileWaiting(scheduler, 'time-limit', 'the time limit was reached');
  };
  kernel.marker(limit, () => kernel.deadline(0, stop));
}
