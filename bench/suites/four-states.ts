import { BenchError, progress } from '../child.ts';
import type { Design } from '../designs/index.ts';
import { atLeast, count, geometricMean, median, type Rounds, ratios } from '../figures.ts';
import { icarusRunner } from '../peers/icarus.ts';
import { pinbenchRunner } from '../pinbench.ts';
import { type CheckingRunner, checkSum, cyclesFor, interleave, type Method, type Runner } from '../race.ts';
import type { Suite } from '../suite.ts';
import { ourRunner, SMALLER, testbenchFile } from './verilog-testbench.ts';

/** By then a netlist has taken over each of these designs. */
const FIRST_CYCLES = 200_000;
const SECONDS = 2;

/** It times only the cycles that follow the first ones. Its sum is that after all of them. */
function afterStart(runner: Runner): Runner {
  const [start] = [runner.run(FIRST_CYCLES), runner.run(FIRST_CYCLES)].sort((a, b) => a.wall - b.wall);
  return {
    name: runner.name,
    run(cycles) {
      const { sum, wall, cpu } = runner.run(FIRST_CYCLES + cycles);
      return { sum, wall: wall - start.wall, cpu: cpu - start.cpu };
    },
  };
}

/** Gives the cycles a second of each. */
function raceThree(four: CheckingRunner, two: Runner, icarus: Runner, { rounds, clock }: Method): Rounds[] {
  const runners = [afterStart(four), afterStart(two), icarus];
  const ours = cyclesFor(runners[0], SECONDS, clock, FIRST_CYCLES);
  const cycles = [ours, ours, cyclesFor(icarus, 1, clock)];
  const outcomes = interleave(
    rounds,
    runners.map((runner, at) => () => runner.run(cycles[at])),
  );
  checkSum('in two states, pinbench', outcomes[1][0].sum, outcomes[0][0].sum);
  checkSum(`after ${cycles[2]} cycles, ${icarus.name}`, outcomes[2][0].sum, four.sumsAt([cycles[2]])[0]);
  return outcomes.map((own, at) => own.map((outcome) => cycles[at] / outcome[clock]));
}

const TESTBENCHES: Readonly<Record<string, (design: Design, fourState: boolean) => CheckingRunner>> = {
  Verilog: (design, fourState) => ourRunner(design, testbenchFile(design, 'waits'), fourState ? ['--four-state'] : []),
  TypeScript: (design, fourState) => pinbenchRunner(design, { fourState }),
};

export const fourStates: Suite = {
  name: 'four-states',
  title: 'Four states, against two and against Icarus',
  designs: SMALLER,
  run(context) {
    const { icarus } = context.peers;
    if (!icarus) throw new BenchError('this needs Icarus Verilog');
    const cells = (ofTwo: Rounds, ofIcarus: Rounds): string[] => [...atLeast(0.5, ofTwo), ...atLeast(50, ofIcarus)];
    const rows = Object.entries(TESTBENCHES).flatMap(([language, runnerOf]) => {
      const all: Rounds[][] = [];
      const own = context.designs.map((design) => {
        progress(`  ${design.name}, from ${language}`);
        const [four, two] = [true, false].map((fourState) => runnerOf(design, fourState));
        const [ours, ...peers] = raceThree(four, two, icarusRunner(icarus, design), context);
        const [ofTwo, ofIcarus] = peers.map((peer) => ratios(ours, peer));
        all.push([ofTwo, ofIcarus]);
        return [
          design.name,
          language,
          ...[ours, ...peers].map((each) => count(median(each))),
          ...cells(ofTwo, ofIcarus),
        ];
      });
      const mean = (peer: number): Rounds =>
        all[0][peer].map((_, round) => geometricMean(all.map((each) => each[peer][round])));
      return [...own, ['geometric mean', language, '', '', '', ...cells(mean(0), mean(1))]];
    });
    return {
      method:
        'Cycles a second, with no jumps, under a testbench that makes the clock and waits. The time of a run of ' +
        `${count(FIRST_CYCLES)} cycles is taken off ours, and that of no cycles off Icarus's. Each sum is checked.`,
      head: [
        'Design',
        'Testbench',
        'Four states',
        'Two states',
        icarus.name,
        'Of two',
        'Target',
        'Of Icarus',
        'Target',
      ],
      rows,
    };
  },
};
