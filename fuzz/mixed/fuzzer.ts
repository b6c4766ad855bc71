/** Random testbenches round hardware with derived clocks: as a netlist beside processes, as processes alone, and on Icarus. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildIn, type WithProcesses } from '../../src/built-in.ts';
import { PinbenchError } from '../../src/index.ts';
import { firstDifference, inScratchFolder, kindOf, type Outcome, type Verdict } from '../fuzzer.ts';
import { printedByIcarus, requireIcarus } from '../icarus.ts';
import { shrink } from '../shrink.ts';
import { changesIn, inOrder, printedBy } from '../transcripts.ts';
import { type Code, smallerCode, textOf } from '../verilog/code.ts';
import { randomMixedDesign } from './generate.ts';

/** A netlist keeps no signal for the variables of routines and of unnamed blocks. */
function waveformDifference(ofProcesses: string, ofMixed: string): string | undefined {
  const [expected, ours] = [ofProcesses, ofMixed].map(changesIn);
  return firstDifference(
    [...ours.keys()].flatMap((name) => expected.get(name) ?? []),
    [...ours.values()].flat(),
  );
}

/** With no Icarus, processes alone give the answer. */
const compare = (icarus: string | undefined, source: Code, isRecorded: boolean): Promise<Verdict> =>
  inScratchFolder(async (cwd) => {
    const text = textOf(source);
    if (!text.includes('$finish')) return { result: 'skipped', detail: 'it never ends' };
    for (const name of ['test.v', 'test.sv']) writeFileSync(join(cwd, name), text);
    const build = (processes: boolean) =>
      buildIn({ sources: ['test.sv'], cwd, cache: false }, { fourState: false, processes, always: true });
    let designs: WithProcesses[];
    try {
      designs = [await build(true), await build(false)] as WithProcesses[];
    } catch (error) {
      return { result: error instanceof PinbenchError ? 'refused' : 'differs', detail: (error as Error).message };
    }
    const [alone, mixed] = designs;
    if (mixed.cause) return { result: 'refused', detail: mixed.cause };
    try {
      const [first, second] = ['alone.vcd', 'mixed.vcd'].map((name) => (isRecorded ? join(cwd, name) : undefined));
      const expected = inOrder(await printedBy(alone, { vcd: first }));
      const ours =
        firstDifference(expected, inOrder(await printedBy(mixed, { vcd: second }))) ??
        (first && second && waveformDifference(first, second));
      if (ours) return { result: 'differs', detail: `from processes: ${ours}` };
      const peer = icarus && printedByIcarus(icarus, cwd, true);
      if (typeof peer === 'string') return { result: 'skipped', detail: peer };
      const theirs = peer && firstDifference(inOrder(peer), expected);
      return theirs ? { result: 'differs', detail: `from Icarus: ${theirs}` } : { result: 'agrees' };
    } catch (error) {
      return { result: 'differs', detail: `threw ${(error as Error).message}` };
    }
  });

export async function* compareMixed(seeds: readonly number[], icarus?: string): AsyncIterable<Outcome> {
  for (const seed of seeds) {
    const source = randomMixedDesign(seed);
    const verdictFor = (code: Code): Promise<Verdict> => compare(icarus, code, seed % 3 === 0);
    const verdict = await verdictFor(source);
    const shrunk = async (seconds: number): Promise<string> => {
      const failsAlike = async (some: Code): Promise<boolean> => kindOf(await verdictFor(some)) === kindOf(verdict);
      const small = await shrink(source, smallerCode, failsAlike, seconds);
      return `${textOf(small)}${(await verdictFor(small)).detail}`;
    };
    yield { seed, ...verdict, shrunk };
  }
}

export const fuzzMixed = (seeds: readonly number[]): AsyncIterable<Outcome> => compareMixed(seeds, requireIcarus());
