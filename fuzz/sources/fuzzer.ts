/** Any text gives a design or a `PinbenchError`, and never another exception. Nothing is run, and no file is touched. */
import { compileSources } from '../../src/compiler/compile.ts';
import { lower } from '../../src/compiler/lower/lower.ts';
import { SourceFile } from '../../src/compiler/sources/source-file.ts';
import type { SourceSet } from '../../src/compiler/sources/source-set.ts';
import { PinbenchError } from '../../src/diagnostics/diagnostic.ts';
import { ProcessProgram } from '../../src/engines/processes/program.ts';
import { flatten } from '../../src/netlist/flatten.ts';
import type { Outcome } from '../fuzzer.ts';
import { shorter, shrink } from '../shrink.ts';
import { piecesOf, randomText } from './mutate.ts';

/** One file, which is also all that it can include. */
export function sourceSetWith(text: string, name = 'top.sv'): SourceSet {
  const file = new SourceFile(name, name, text);
  return { files: [file], defines: new Map(), include: (wanted) => (wanted === name ? file : undefined) };
}

/** The exception and where it came from, if it is not a diagnostic. */
export function crashOf(text: string, seed: number): string | undefined {
  const fourState = seed % 2 === 0;
  try {
    const { design } = compileSources(sourceSetWith(text, seed % 3 === 0 ? 'top.v' : 'top.sv'), { fourState });
    const { hierarchy } = fourState ? { hierarchy: undefined } : lower(design, { readMemory: () => [] });
    if (hierarchy) flatten(hierarchy);
    new ProcessProgram(design, fourState);
    return undefined;
  } catch (error) {
    if (error instanceof PinbenchError) return undefined;
    return error instanceof Error ? error.stack?.split('\n').slice(0, 3).join('\n') : `threw ${String(error)}`;
  }
}

export async function* fuzzSources(seeds: readonly number[]): AsyncIterable<Outcome> {
  for (const seed of seeds) {
    const text = randomText(seed);
    const detail = crashOf(text, seed);
    const failsAlike = async (pieces: string[]): Promise<boolean> => crashOf(pieces.join(''), seed) === detail;
    const shrunk = async (seconds: number): Promise<string> =>
      (await shrink(piecesOf(text), shorter, failsAlike, seconds)).join('');
    yield { seed, result: detail ? 'differs' : 'agrees', detail, shrunk };
  }
}
