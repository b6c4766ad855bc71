/**
 * Reads the probes that the compiler has put in a design. Records and counters are read once, at the end. The flags of
 * combinational logic are recorded as a waveform's signals are, and dropped once they have been seen.
 */
import type { BinCounts, LogicSignal } from '../kernel/logic.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import { type CoverageProbe, type ProbePoint, probeOf } from '../values/probes.ts';
import { type Coverage, count, groupOf, notePoint, raiseAtLeast } from './data.ts';

/** A new choice of flags has to be compiled, which this many changes of those that are seen already outweigh. */
const CHANGES_A_REVIEW = 1_000_000;

/** Each watched flag is read at every step of a test. */
const MOST_WATCHED = 16;

class Flag {
  readonly signal: LogicSignal;
  readonly isOpen: () => boolean;
  /** Every rise is counted, so it must be watched to the end of the run. */
  readonly counts: boolean;
  readonly #raised: () => void;
  #level = 0;

  constructor(signal: LogicSignal, raised: () => void, isOpen?: () => boolean) {
    this.signal = signal;
    this.isOpen = isOpen ?? (() => true);
    this.counts = !isOpen;
    this.#raised = raised;
  }

  /** Takes a settled value, and says whether the flag is still open. */
  see(level: number): boolean {
    if (level > this.#level) this.#raised();
    this.#level = level;
    return this.isOpen();
  }
}

export function collectProbes(mounted: MountedLogic, coverage: Coverage): void {
  const { kernel, logic } = mounted;
  const flags: Flag[] = [];
  const readings: (() => void)[] = [];
  for (const name of logic.probeNames?.() ?? []) {
    const [probe, signal] = [probeOf(name), logic.signal(name) as LogicSignal];
    if ('bits' in probe) {
      const { file, bits, kind } = probe;
      const note = (points: readonly ProbePoint[], isReached: boolean): void => {
        for (const point of points) notePoint(coverage, file, JSON.stringify(point), isReached);
      };
      const isOpen = (): boolean => bits[0].some((point) => !coverage.code[file][JSON.stringify(point)]);
      note(bits.flat(), false);
      if (kind === 'flag') flags.push(new Flag(signal, () => note(bits[0], true), isOpen));
      else readings.push(() => note(bits.filter((_, bit) => (Number(signal.read()) >>> bit) & 1).flat(), true));
    } else {
      const add = counterOf(probe, coverage);
      add(0);
      if (probe.kind === 'match') flags.push(new Flag(signal, () => add(1)));
      else readings.push(() => add(Number(signal.read())));
    }
  }
  follow(mounted, flags);
  kernel.closers.push(...readings);
}

/** The `cover` statements of a module are one group. */
function counterOf(
  { module, label, line }: Extract<CoverageProbe, { line: number }>,
  coverage: Coverage,
): (hits: number) => void {
  const { goals } = groupOf(coverage, `${module} cover statements`.trimStart());
  return (hits) => count(goals, label || `line ${line}`, hits);
}

/** Logs every change of the flags, and gives a function that stops. */
function recording(mounted: MountedLogic, flags: readonly Flag[], onChanges: (count: number) => void): () => void {
  const isDone = flags.map(() => false);
  const take = (entries: Uint32Array, start: number, end: number): void => {
    onChanges((end - start) >>> 1);
    for (let at = start; at < end; at += 2) {
      const index = entries[at];
      if (!isDone[index]) isDone[index] = !flags[index].see(entries[at + 1]);
    }
  };
  return mounted.record(
    flags.map(({ signal }) => signal),
    take,
    { atReads: true },
  );
}

/** Has a run of edges stop where one of the flags changes, which costs less on each edge than a log does. */
function watching(mounted: MountedLogic, flags: readonly Flag[], onChanges: (count: number) => void): () => void {
  const { instantObservers, readObservers } = mounted.kernel;
  const changed = new Set(flags);
  const look = (): void => {
    for (const flag of changed) if (!flag.see(Number(flag.signal.read()))) onChanges(CHANGES_A_REVIEW);
    changed.clear();
  };
  const stops = flags.map((flag) => mounted.watch(flag.signal, () => changed.add(flag)));
  for (const observers of [instantObservers, readObservers]) observers.add(look);
  look();
  return () => {
    for (const observers of [instantObservers, readObservers]) observers.delete(look);
    for (const stop of stops) stop();
  };
}

function follow(mounted: MountedLogic, all: readonly Flag[]): void {
  const { kernel } = mounted;
  let followed: readonly Flag[] | undefined;
  let stop: (() => void) | undefined;
  let changes = 0;
  const onChanges = (count: number): void => {
    changes += count;
  };
  const review = (): void => {
    if (followed && changes < CHANGES_A_REVIEW) return;
    changes = 0;
    const open = (followed ?? all).filter((flag) => flag.isOpen());
    if (open.length === followed?.length) return;
    // Those that a long run has left open seldom change.
    const areRare = followed !== undefined && open.length <= MOST_WATCHED && !open.some(({ counts }) => counts);
    stop?.();
    followed = open;
    stop = open.length > 0 ? (areRare ? watching : recording)(mounted, open, onChanges) : undefined;
  };
  if (all.length === 0) return;
  kernel.instantObservers.add(review);
  // A test of combinational logic may let no time pass at all.
  kernel.readObservers.add(() => followed || review());
}

export function addBins(coverage: Coverage, all: readonly BinCounts[]): void {
  for (const { name, atLeast, bins } of all) {
    const group = groupOf(coverage, name);
    raiseAtLeast(group, atLeast);
    for (const bin of bins)
      if (bin.isGoal || bin.hits > 0) count(bin.isGoal ? group.goals : group.others, bin.name, bin.hits);
  }
}
