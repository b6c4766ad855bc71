/** From parsed sources to a model: adapt, verilate, weave, compile. */

import type { Definition } from '../../../compiler/syntax/tree.ts';
import { type Diagnostic, fault, PinbenchError } from '../../../diagnostics/diagnostic.ts';
import type { SourceOptions } from '../../../frontend/options.ts';
import type { Model } from '../runtime/model.ts';
import { compileCpp } from './clang.ts';
import { warmClang } from './clang-process.ts';
import { diagnose, readComplaints } from './complaints.ts';
import { readSymbols } from './generated/symbols.ts';
import { layOut, type VerilatorOutput } from './layout.ts';
import type { Verilator } from './verilator.ts';
import { adaptSources } from './verilog/adapt.ts';
import { alwaysDriven, OUTER_MODULE, unseenPulls, wrappers } from './verilog/pins.ts';
import type { Sources } from './verilog/units.ts';

export interface BuiltModel extends Model {
  readonly warnings: readonly Diagnostic[];
}

/** For a loop that gives an array's words `<=`, which Verilator 5.006 can run only once it is unrolled. */
const UNROLLING = ['--unroll-count', '8192', '--unroll-stmts', '1000000'];

export async function buildModel(
  sources: Sources,
  options: SourceOptions,
  verilator: Verilator,
  progress: (message: string) => void,
): Promise<BuiltModel> {
  warmClang();
  const { warnings, ...verilated } = await verilate(sources, options, verilator);
  const { layout, source } = layOut(verilated);
  const headers = Object.fromEntries([...verilated.files].filter(([name]) => name.endsWith('.h')));
  const code = await compileCpp({
    name: layout.name,
    source,
    headers,
    verilator,
    cache: options.cache !== false,
    progress,
  });
  return { layout, code, warnings };
}

/** Runs Verilator again whenever what it says, or the ports that it finds, call for another text. */
export async function verilate(
  sources: Sources,
  { parameters }: SourceOptions,
  verilator: Verilator,
): Promise<VerilatorOutput & Pick<BuiltModel, 'warnings'>> {
  const { top, syntaxErrors } = sources;
  const name = top.definition.name.text;
  let adapted = adaptSources(sources, parameters, false);
  let initialDelays = false;
  let flags: readonly string[] = [];
  let wrappedPorts: VerilatorOutput['ports'] | undefined;
  let plain = new Set<number>();
  for (;;) {
    const text = wrappedPorts ? adapted.text + wrappers(name, wrappedPorts, plain) : adapted.text;
    const { files, log } = await verilator.verilate(text, wrappedPorts ? OUTER_MODULE : name, flags);
    const complaints = readComplaints(log);
    const said = (wanted: string): boolean => complaints.some(({ code }) => code === wanted);
    if (said('INITIALDLY') && !initialDelays) {
      initialDelays = true;
      const before = adapted.text;
      adapted = adaptSources(sources, parameters, true);
      if (adapted.text !== before) continue;
    }
    if (said('BLKLOOPINIT') && flags !== UNROLLING) {
      flags = UNROLLING;
      continue;
    }
    const diagnostics = diagnose(complaints, adapted);
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    if (!files && syntaxErrors.length > 0) throw new PinbenchError(syntaxErrors);
    if (errors.length > 0) throw new PinbenchError(errors);
    if (!files) throw fault('verilator-error', `Verilator failed: ${log.trim().slice(0, 2000)}`);
    const ports = wrappedPorts ?? inDeclaredOrder(readSymbols(files, name).ports, top.definition);
    if (!wrappedPorts && adapted.survey.mayFloat && ports.some(({ direction }) => direction !== 'input')) {
      wrappedPorts = ports;
      continue;
    }
    if (wrappedPorts && plain.size === 0) {
      plain = alwaysDriven(files, ports);
      if (plain.size > 0) continue;
    }
    const loops = complaints.flatMap((each) => (each.code === 'UNOPTFLAT' && each.name ? [each.name] : []));
    const warnings = [
      ...diagnostics,
      ...adapted.warnings,
      ...(wrappedPorts ? unseenPulls(sources) : []),
      ...warningsOfReading(sources),
    ];
    return { files, top, adapted, ports, wrapped: wrappedPorts !== undefined, plain, loops, warnings };
  }
}

function inDeclaredOrder(ports: VerilatorOutput['ports'], top: Definition): VerilatorOutput['ports'] {
  const names = top.ports.map(({ name }) => name?.text);
  return ports.toSorted((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
}

function warningsOfReading({ top, otherTops, syntaxErrors }: Sources): Diagnostic[] {
  const unread = syntaxErrors.slice(0, 1).map((error) => ({
    ...error,
    message: `only Verilator can read this, so pinbench's mends to Verilator may be missing here: ${error.message}`,
  }));
  const unrun = otherTops.map((name) => ({
    code: 'second-top',
    message: `the verilator engine runs one top, ${top.definition.name.text}, and leaves out ${name}`,
    mend: `make an instance of ${name} in it, or name the top (--top)`,
  }));
  return [...unread, ...unrun].map((each) => ({ ...each, severity: 'warning' }));
}
