/** Reads what Yosys's `sat` says, and draws its counter-examples. */

import { PinbenchError } from '../../diagnostics/diagnostic.ts';
import { openFileSink } from '../../platform/file-sink.ts';
import { VcdWriter } from '../../waves/vcd-writer.ts';
import { at } from '../finding.ts';
import type { Effort } from '../yosys.ts';

export interface ProofOptions extends Effort {
  readonly depth: number;
  /** A path for the next counter-example. */
  nextVcd(): string;
}

/** What stopped a proof, if that is no fault of the design's. */
export function whyUndecided(error: unknown, { timeLimitSeconds }: Effort): string {
  if (!(error instanceof PinbenchError) || error.code === 'cannot-write') throw error;
  if (error.code === 'time-limit') return `the time limit of ${timeLimitSeconds} s ran out`;
  const [{ message, place }] = error.diagnostics;
  return place ? `${message} (${at(place)})` : message;
}

/** For each step from power-up, each signal's bits. */
export type CounterExample = readonly ReadonlyMap<string, string>[];

export interface SatVerdict {
  /** `proved` needs both a base case and an induction step; `bounded` has only the base case. */
  readonly status: 'proved' | 'failed' | 'bounded';
  /** A run from power-up if it failed; if bounded, one from any state that defeats the induction. */
  readonly trace: CounterExample;
}

/** The command whose `out.sat` is for `readVerdict`. */
export const induction = (steps: number, options = ''): string =>
  `tee -q -o out.sat sat -tempinduct -prove-asserts -set-assumes -maxsteps ${steps} ${options}`;

export function readVerdict(log: string): SatVerdict {
  const ending =
    /^(Induction step proven: SUCCESS!|SAT temporal induction proof finished - model found for base case: FAIL!|Reached maximum number of time steps)/m.exec(
      log,
    )?.[1];
  if (!ending) throw new Error(`sat ended in an unknown way:\n${log.slice(-500)}`);
  if (ending.startsWith('Induction')) return { status: 'proved', trace: [] };
  const trace: Map<string, string>[] = [];
  const table = log.slice(log.lastIndexOf('Time Signal Name'));
  for (const [, step, name, bits] of table.matchAll(/^ +(\d+) \\(\S+) +\S+ +\S+ +([01x]+)$/gm)) {
    trace[Number(step) - 1] ??= new Map();
    trace[Number(step) - 1].set(name, bits);
  }
  return { status: ending.startsWith('SAT') ? 'failed' : 'bounded', trace };
}

const STEP_PS = 10_000;

/** `clocks` are the names of a clock that the proof left out, because each step is one of its cycles. */
export function writeTrace(
  path: string,
  top: string,
  trace: CounterExample,
  clocks: ReadonlySet<string> = new Set(),
): void {
  const writer = new VcdWriter(openFileSink(path));
  const shown = [...trace[0]].filter(([name]) => !clocks.has(name) && !/pinbench_|\$/.test(name));
  const signals = shown.map(([name, bits]) => [name, writer.declare(`${top}.${name}`, bits.length)] as const);
  const ticks = [...clocks].map((name) => writer.declare(`${top}.${name}`, 1));
  for (const [step, values] of trace.entries()) {
    writer.time(0n, step * STEP_PS);
    for (const clock of ticks) writer.digits(clock, step === 0 ? '0' : '1');
    for (const [name, variable] of signals) {
      if (values.get(name) !== trace[step - 1]?.get(name)) writer.digits(variable, values.get(name) as string);
    }
    if (step === 0 || ticks.length === 0) continue;
    writer.time(0n, (step + 0.5) * STEP_PS);
    for (const clock of ticks) writer.digits(clock, '0');
  }
  writer.time(0n, trace.length * STEP_PS);
  writer.close();
}
