/**
 * A whole design as processes that a netlist can later join. The changes are those of compiler/partition/boundary.ts,
 * made wherever they might be wanted, since code that is running cannot be changed. None of them alters a result.
 */
import type { Builtin, ElaboratedDesign, Process, Scope, Statement, Timing } from '../../compiler/design/design.ts';
import { unwrapped } from '../../compiler/design/hardware.ts';
import { someStatement, visitDesign } from '../../compiler/design/walk.ts';
import { escaped } from '../../compiler/partition/boundary.ts';
import { Obstacles } from '../../compiler/partition/obstacles.ts';
import { type ClockLoop, Oscillators } from '../../compiler/partition/oscillators.ts';
import { waitsForEdges } from '../../compiler/partition/sides.ts';
import { guardedWait } from '../../compiler/partition/waits.ts';
import { ProcessProgram } from '../processes/program.ts';

export interface Prepared {
  readonly design: ElaboratedDesign;
  readonly program: ProcessProgram;
  /** For each process of the source, the rewritten form in which it was compiled. */
  readonly compiled: ReadonlyMap<Process, Process>;
  readonly guards: ReadonlyMap<Statement | Timing, number>;
  /**
   * The clocked blocks that can escape from the netlist to the processes. Generated calls name one by its index here.
   */
  readonly escapes: readonly Process[];
  readonly oscillators: ReadonlyMap<Builtin, ClockLoop>;
}

function hasObstacle(body: Statement, precision: number): boolean {
  const obstacles = new Obstacles('clocked', precision);
  obstacles.statement(body);
  return obstacles.first !== undefined;
}

export function prepare(design: ElaboratedDesign): Prepared {
  const guards = new Map<Statement | Timing, number>();
  const disabled = new Set<Scope | undefined>();
  visitDesign(design, {
    statement(statement) {
      const site = guardedWait(statement)?.site;
      if (site && !guards.has(site)) guards.set(site, guards.size);
      if (statement.kind === 'disable') disabled.add(statement.target);
    },
  });
  const oscillators = new Oscillators(
    ({ storage, netType }) => storage === 'static' && !netType,
    (block) => someStatement(block, (each) => each.kind === 'block' && disabled.has(each.scope)),
  );
  const escapes: Process[] = [];
  const rewritten = (process: Process): Process => {
    const top = unwrapped(process.body);
    if (process.kind !== 'always' || top.kind !== 'timed' || !waitsForEdges(process))
      return oscillators.rewritten(process);
    if (!hasObstacle(top.body, design.precision)) return process;
    if (!guards.has(top.timing)) guards.set(top.timing, guards.size);
    return escaped(process, escapes.push(process) - 1);
  };
  const compiled = new Map(design.processes.map((process) => [process, rewritten(process)]));
  const partner = { whole: design, foreign: new Set<never>(), split: new Set<never>(), guards };
  const program = new ProcessProgram({ ...design, processes: [...compiled.values()] }, true, partner);
  return { design, program, compiled, guards, escapes, oscillators: oscillators.found };
}
