import { BenchError, type Finished, printed, type Times } from './child.ts';
import type { Rounds } from './figures.ts';

export interface Outcome extends Times {
  readonly sum: number;
}

/** One simulator, ready to run one design from power-up. Its times leave out compiling and starting. */
export interface Runner {
  readonly name: string;
  run(cycles: number): Outcome;
}

/** Our runner, which can also give the sums at several cycle counts in one untimed run. */
export interface CheckingRunner extends Runner {
  sumsAt(cycles: readonly number[]): number[];
}

export interface Method {
  readonly rounds: number;
  readonly clock: keyof Times;
}

/** Reads `sum=1 wall=2 cpu=3`, which is how every driver ends. */
export const outcomeOf = (child: Finished): Outcome => ({
  sum: printed(child, 'sum'),
  wall: printed(child, 'wall'),
  cpu: printed(child, 'cpu'),
});

/** Takes each measure in turn, round after round, so that a change in the machine's load hits all alike. */
export function interleave<T>(rounds: number, measures: readonly ((round: number) => T)[]): T[][] {
  const results = measures.map((): T[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, measure] of measures.entries()) results[at].push(measure(round));
  }
  return results;
}

export function checkSum(what: string, theirs: number, ours: number): void {
  if (theirs !== ours) throw new BenchError(`results differ: ${what} gives sum=${theirs}, but pinbench sum=${ours}`);
}

/** How many cycles keep a runner busy for about this long. The search begins at `fewest`. */
export function cyclesFor(runner: Runner, seconds: number, clock: keyof Times, fewest = 20): number {
  // The first run may have a cache to fill.
  const before = Math.min(runner.run(10)[clock], runner.run(10)[clock]);
  let cycles = fewest;
  for (;;) {
    // The difference of two runs, as a simulator's start may be in its time. A short run may be mostly warming up.
    const taken = runner.run(cycles + 10)[clock] - before;
    if (taken > seconds / 2) return Math.ceil((cycles * seconds) / taken);
    cycles = Math.ceil(cycles * Math.min(30, (0.75 * seconds) / Math.max(taken, 1e-6)));
  }
}

/**
 * Races us against peers whose speeds lie orders of magnitude apart. Each runs as many cycles as take it
 * `seconds`, and we no fewer than any. Every sum must equal ours at the same cycle.
 * Gives cycles a second.
 */
export function race(
  ours: CheckingRunner,
  peers: readonly Runner[],
  { rounds, clock }: Method,
  seconds = 1,
): { ours: Rounds; peers: Rounds[] } {
  const peerCycles = peers.map((peer) => cyclesFor(peer, seconds, clock));
  const ourCycles = Math.max(cyclesFor(ours, seconds, clock), ...peerCycles);
  const runners = [ours, ...peers];
  const cycles = [ourCycles, ...peerCycles];
  const outcomes = interleave(
    rounds,
    runners.map((runner, at) => () => runner.run(cycles[at])),
  );

  const shorter = [...new Set(cycles)].filter((count) => count < ourCycles).sort((a, b) => a - b);
  const sums = shorter.length > 0 ? ours.sumsAt(shorter) : [];
  const [ourSpeeds, ...peerSpeeds] = runners.map(({ name }, at): Rounds => {
    const expected = sums[shorter.indexOf(cycles[at])] ?? outcomes[0][0].sum;
    for (const { sum } of outcomes[at]) checkSum(`after ${cycles[at]} cycles, ${name}`, sum, expected);
    return outcomes[at].map((outcome) => cycles[at] / outcome[clock]);
  });
  return { ours: ourSpeeds, peers: peerSpeeds };
}
