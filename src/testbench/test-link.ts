import type { Coverage } from '../coverage/data.ts';
import { collectProbes } from '../coverage/probes.ts';
import { collectToggles } from '../coverage/toggles.ts';
import { captureCallSite, placeOfCaller, thrownFrom } from '../diagnostics/call-site.ts';
import { fault } from '../diagnostics/diagnostic.ts';
import { addNote } from '../diagnostics/note.ts';
import type { Board } from '../kernel/board.ts';
import { describeHang } from '../kernel/hangs.ts';
import type { TaskScheduler } from '../kernel/scheduler.ts';
import type { FileNotes, RunningTest } from './platform.ts';

/** For each test, how to stop its simulations that are still running. */
const running = new WeakMap<RunningTest, Set<() => Error>>();

/**
 * Ties a simulation to its test: a test that times out says what it was waiting for and stops the simulation, and one
 * that ends first fails. Returns a function to call when the simulation is over.
 */
export function linkToTest(scheduler: TaskScheduler, test: RunningTest | undefined): () => void {
  const signal = test?.signal;
  if (!test || !signal) return () => {};
  const site = captureCallSite();
  const giveUp = (): void => {
    if (signal.reason instanceof Error) addNote(signal.reason, describeHang(scheduler));
    scheduler.fail(signal.reason);
  };
  const outlived = (): Error => {
    const message = 'the test ended before its simulation did';
    const error = fault('forgotten-await', message, 'await or return simulate()', placeOfCaller(site));
    scheduler.abandon();
    return thrownFrom(site, error);
  };
  const simulations = running.get(test) ?? watchEnd(test);
  simulations.add(outlived);
  signal.addEventListener('abort', giveUp);
  return () => {
    simulations.delete(outlived);
    signal.removeEventListener('abort', giveUp);
  };
}

export function noteFiles(notes: FileNotes | undefined, files: readonly string[] = []): void {
  if (!notes) return;
  const known = new Set(notes.files);
  notes.files.push(...files.filter((file) => !known.has(file)));
}

/** Notes each design that is put on the board, and collects its coverage if there is somewhere to put that. */
export function takeNotes(
  board: Board,
  notes: FileNotes | undefined,
  coverage: Coverage | undefined,
  withToggles: boolean,
): void {
  if (!notes && !coverage) return;
  board.onMount = (mounted) => {
    noteFiles(notes, (mounted.design as { files?: string[] }).files);
    if (coverage) collectProbes(mounted, coverage);
    if (coverage && withToggles) collectToggles(mounted, coverage);
  };
}

function watchEnd(test: RunningTest): Set<() => Error> {
  const simulations = new Set<() => Error>();
  running.set(test, simulations);
  test.onEnd(() => {
    running.delete(test);
    const [error] = [...simulations].map((stop) => stop());
    if (error && !test.signal?.aborted) throw error;
  });
  return simulations;
}
