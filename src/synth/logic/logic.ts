/** The circuit that is simulated, as words: what the checks, the mapping and the proofs all start from. */
import type { Reason } from '../../compiler/lower/lower.ts';
import { placeOf } from '../../compiler/sources/tokens.ts';
import { type Diagnostic, PinbenchError } from '../../diagnostics/diagnostic.ts';
import { lowerDesign } from '../../frontend/build.ts';
import type { Hierarchy } from '../../netlist/hierarchy.ts';
import { buildCircuit } from '../circuit/build.ts';
import type { BitCircuit } from '../circuit/circuit.ts';
import { at } from '../finding.ts';
import { type DesignSource, inReportTerms } from '../source/design.ts';
import { isMemory } from './arrays.ts';
import { ONE_CLOCK, withExplicitStores } from './stores.ts';

export interface LoweredLogic {
  readonly source: DesignSource;
  /** Its nets may have several drivers, and its registers are of the form that `stores.ts` gives. */
  readonly hierarchy: Hierarchy;
  readonly circuit: BitCircuit;
  /** All that it was made from, memory files too. */
  readonly files: readonly string[];
}

const REASONS: readonly (readonly [what: RegExp, code: string, mend: string])[] = [
  [/loop|recursion/, 'bad-verilog', 'a loop is unrolled, so write it as a for loop with constant bounds'],
  [/sensitivity list|iff/, 'bad-verilog', ONE_CLOCK],
  [/initial value/, 'simulation-only', 'give it a constant, or use assign if it is to follow that signal'],
  [/port of the top/, 'unsupported-port', 'put a module round it whose ports are vectors'],
];

function refusal({ what, place }: Reason): Diagnostic {
  const [, code = 'simulation-only', mend = 'rewrite it, or put it inside `ifndef SYNTHESIS'] =
    REASONS.find(([pattern]) => pattern.test(what)) ?? [];
  return { severity: 'error', code, message: `a circuit cannot hold ${what}`, mend, place };
}

export function logicOf(source: DesignSource): LoweredLogic {
  if (source.unbuildable) throw new PinbenchError(source.findings.filter(({ severity }) => severity === 'error'));
  const { hardware } = source;
  const lowered = inReportTerms(() => lowerDesign({ ...source.read, design: hardware }, { isMemory }));
  if (!lowered.hierarchy) throw new PinbenchError(lowered.reasons.map(refusal));
  const blocks = new Set(hardware.processes.map((process) => at(placeOf(process.at))));
  const modules = lowered.hierarchy.modules.map((module) =>
    withExplicitStores(module, ({ place }) => blocks.has(at(place))),
  );
  const hierarchy = { ...lowered.hierarchy, modules };
  return { source, hierarchy, circuit: buildCircuit(hierarchy, source), files: lowered.files };
}
