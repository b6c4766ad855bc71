import { DESIGNS } from '../designs/index.ts';
import { icarusRunner } from '../peers/icarus.ts';
import { verilatorRunner } from '../peers/verilator.ts';
import { pinbenchRunner } from '../pinbench.ts';
import { cyclesFor, race } from '../race.ts';
import { speedTable } from '../speed-table.ts';
import type { Suite } from '../suite.ts';

/** One run this long leaves the quickest variant in the cache. Otherwise each round would meet the trials at another stage. */
const SETTLING_SECONDS = 3;

export const cycles: Suite = {
  name: 'cycles',
  title: 'Cycles a second',
  designs: DESIGNS,
  run(context) {
    const { verilators, icarus } = context.peers;
    const table = speedTable(
      context,
      { otherPeers: icarus && [icarus.name], each: 2.5, mean: 6, apart: 'gates' },
      (design) => {
        const runners = verilators.map((peer) => verilatorRunner(peer, design));
        if (icarus) runners.push(icarusRunner(icarus, design));
        const ours = pinbenchRunner(design);
        ours.run(cyclesFor(ours, SETTLING_SECONDS, context.clock));
        return race(ours, runners, context);
      },
    );
    return {
      method:
        'Every cycle is simulated, with no jumps. Verilator runs a bare C++ loop, built with `-O3 -march=native`. ' +
        'Our time includes warming up; compiling is left out for all. Each sum is checked against ours.',
      ...table,
    };
  },
};
