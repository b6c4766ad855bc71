/** Random two-state Verilog on Icarus, as a netlist, as processes alone, and divided: under a Verilog testbench, and on a board. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { buildIn } from '../../src/built-in.ts';
import { diskFiles } from '../../src/engines/files/disk.ts';
import { dividedDesign } from '../../src/engines/mixed/design.ts';
import { wasmDesign } from '../../src/engines/wasm/design.ts';
import { readDesign } from '../../src/frontend/read.ts';
import { compile, PinbenchError } from '../../src/index.ts';
import { firstDifference, inScratchFolder, kindOf, type Outcome, type Verdict } from '../fuzzer.ts';
import { requireIcarus } from '../icarus.ts';
import { shorter, shrink } from '../shrink.ts';
import { printedBy } from '../transcripts.ts';
import { smallerCode } from './code.ts';
import { runOnEngine } from './engine.ts';
import { PRELUDE, randomSample, type Sample, sourceOf } from './generate.ts';
import { runOnIcarus } from './icarus.ts';

/** One line for each output at each look. */
function itemised(lines: readonly string[], { shown }: Sample): string[] {
  let looks = 0;
  return lines.flatMap((line) => {
    const [, verb, ...values] = line.split(' ');
    if (verb !== 'shows') return line;
    const when = `${looks % 2 ? 'after' : 'before'} the changes of step ${looks++ >> 1}`;
    return values.map((value, i) => `${shown[i].name} = ${value} ${when}`);
  });
}

type Way = () => Promise<string[]>;

/** By name. A design that is no netlist is as good as refused, since everything here is static. */
async function waysOf(sample: Sample, cwd: string): Promise<Record<string, Way> | string> {
  writeFileSync(join(cwd, 'design.v'), PRELUDE + sourceOf(sample));
  const options = { sources: ['design.v'], cwd, top: sample.name, cache: false };
  const mode = { fourState: false, processes: false };
  try {
    const chosen = await buildIn(options, mode);
    if (!('encoded' in chosen)) return `no netlist: ${chosen.reasons?.[0].what} in ${chosen.reasons?.[0].place.text}`;
    const processes = await compile({ ...options, ...mode, engine: 'wasm', processes: true });
    const mixed = await buildIn(
      { ...options, sources: ['test.v'], top: `${sample.name}_test` },
      { ...mode, always: true },
    );
    if ('encoded' in mixed || mixed.cause) return `not divided: ${'cause' in mixed && mixed.cause}`;
    const read = readDesign(options, false, (files) => files);
    const divided = dividedDesign(read.design, diskFiles(cwd, [], new Map()), { always: true });
    return {
      netlist: () => runOnEngine(wasmDesign(chosen.netlist, sample.run), sample),
      processes: () => runOnEngine(processes, sample),
      divided: () => runOnEngine(divided, sample),
      mixed: () => printedBy(mixed, { jump: sample.run.jump }),
    };
  } catch (error) {
    if (error instanceof PinbenchError) return error.message;
    throw error;
  }
}

async function verdictOf(icarus: string, sample: Sample, folder: string): Promise<Verdict> {
  const expected = runOnIcarus(icarus, sample, folder);
  if (typeof expected === 'string') return { result: 'skipped', detail: expected };
  const unknown = expected.find((line) => /[xz]/i.test(line));
  if (unknown)
    return {
      result: 'skipped',
      detail: `Icarus gives ${itemised([unknown], sample).find((line) => /[xz]/i.test(line))}`,
    };
  let stage = 'compiling';
  try {
    const ways = await waysOf(sample, folder);
    if (typeof ways === 'string') return { result: 'refused', detail: ways };
    const differences: string[] = [];
    for (const [way, transcript] of Object.entries(ways)) {
      stage = way;
      const actual = await transcript();
      const difference = firstDifference(itemised(expected, sample), itemised(actual, sample));
      if (difference) differences.push(`${way}: ${difference}`);
    }
    if (differences.length === 0) return { result: 'agrees' };
    return { result: 'differs', detail: `${differences.length > 1 ? 'several, ' : ''}${differences.join('\n')}` };
  } catch (error) {
    return { result: 'differs', detail: `${stage} threw ${(error as Error).message}` };
  }
}

const compare = (icarus: string, sample: Sample): Promise<Verdict> =>
  inScratchFolder((folder) => verdictOf(icarus, sample, folder));

function* smallerSamples(sample: Sample): Generator<Sample> {
  for (const shown of shorter(sample.shown)) yield { ...sample, shown };
  for (const body of smallerCode(sample.body)) yield { ...sample, body };
  for (const submodules of smallerCode(sample.submodules)) yield { ...sample, submodules };
}

async function shrunk(icarus: string, failing: Sample, verdict: Verdict, seconds: number): Promise<string> {
  const failsAlike = async (sample: Sample): Promise<boolean> =>
    kindOf(await compare(icarus, sample)) === kindOf(verdict);
  const [, name, step] = /expected (\S+) = .* step (\d+)/.exec(verdict.detail ?? '') ?? [];
  const start = name
    ? {
        ...failing,
        shown: failing.shown.filter((each) => each.name === name),
        steps: failing.steps.slice(0, Number(step) + 1),
      }
    : failing;
  const small = await shrink(start, smallerSamples, failsAlike, seconds);
  const { detail: last = '' } = await compare(icarus, small);
  const steps = small.steps.slice(0, Number(/step (\d+)/.exec(last)?.[1] ?? -1) + 1);
  return `${sourceOf(small)}${inspect({ run: small.run, steps }, { depth: null, breakLength: 400, compact: 5 })}\n${last}`;
}

export async function* fuzzVerilog(seeds: readonly number[]): AsyncIterable<Outcome> {
  const icarus = requireIcarus();
  for (const seed of seeds) {
    const sample = randomSample(seed);
    const verdict = await compare(icarus, sample);
    yield { seed, ...verdict, shrunk: (seconds) => shrunk(icarus, sample, verdict, seconds) };
  }
}
