import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CORE_ARRAYS, DESIGNS } from '../designs/index.ts';
import { count } from '../figures.ts';
import { verilatorRunner } from '../peers/verilator.ts';
import { pinbenchRunner, withEmptyFolder } from '../pinbench.ts';
import { type Outcome, type Runner, race } from '../race.ts';
import { speedTable } from '../speed-table.ts';
import type { Suite } from '../suite.ts';

const SAMPLE_CYCLES = 20_000;

/**
 * Or else replacing the last run's file would be in the time. A run that writes one is timed after another, whose pages it gets: a
 * virtual machine hands out fresh ones up to ten times more slowly, which would count against whoever writes the most.
 */
export function intoNewFile<T extends Runner>(runner: T, vcd: string): T {
  const run = (cycles: number): Outcome => {
    rmSync(vcd, { force: true });
    return runner.run(cycles);
  };
  const runAgain = (cycles: number): Outcome => {
    const first = run(cycles);
    return existsSync(vcd) ? run(cycles) : first;
  };
  return { ...runner, run: runAgain };
}

function bytesACycle(runner: Runner, vcd: string): string {
  runner.run(SAMPLE_CYCLES);
  return count(statSync(vcd).size / SAMPLE_CYCLES);
}

export const trace: Suite = {
  name: 'trace',
  title: 'Cycles a second with every signal traced to VCD',
  designs: DESIGNS.filter((design) => !CORE_ARRAYS.slice(1).some((large) => large === design)),
  run: (context) => ({
    method: 'Both clock edges go to a file, with memories of up to 32 words. In brackets, the bytes written a cycle.',
    ...speedTable(context, { each: 1.5, mean: 1.5 }, (design) =>
      withEmptyFolder((folder) => {
        const vcd = join(folder, 'trace.vcd');
        const ours = intoNewFile(pinbenchRunner(design, { vcd }), vcd);
        const peers = context.peers.verilators.map((peer) => intoNewFile(verilatorRunner(peer, design, { vcd }), vcd));
        const notes = [ours, ...peers].map((runner) => bytesACycle(runner, vcd));
        return { ...race(ours, peers, context, 0.7), notes };
      }),
    ),
  }),
};
