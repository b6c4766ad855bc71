/** What a testbench prints, as lines that each begin with a speaker and a time. */
import { readFileSync } from 'node:fs';
import { run } from '../src/index.ts';
import type { Design } from '../src/kernel/logic.ts';
import { readVcd } from '../src/waves/vcd-reader.ts';

const speakerOf = (line: string): string => line.slice(0, line.indexOf(' '));
const timeOf = (line: string): number => Number(line.split(' ')[1]);

/** The standard leaves open which of two processes prints first in an instant. */
export const inOrder = (lines: readonly string[]): string[] =>
  lines.toSorted((a, b) => timeOf(a) - timeOf(b) || speakerOf(a).localeCompare(speakerOf(b)));

export async function printedBy(design: Design, options: { jump?: boolean; vcd?: string } = {}): Promise<string[]> {
  let printed = '';
  const onPrint = (text: string): void => {
    printed += text;
  };
  await run(design, { onPrint, onWarning: () => {}, explain: false, ...options });
  return printed.split('\n').slice(0, -1);
}

/** A line for each change in a waveform, by signal. */
export function changesIn(vcd: string): Map<string, string[]> {
  const { signals } = readVcd(readFileSync(vcd), vcd);
  return new Map(
    signals.map((signal) => {
      const trace = signal.trace();
      return [
        signal.path,
        Array.from({ length: trace.length }, (_, at) => `${signal.path} ${trace.times[at]} ${trace.value(at)}`),
      ];
    }),
  );
}
