/** Calls that tell an observer of each run of a statement. Only a design that is run again to be explained has any. */
import type { Expression, Statement, Variable } from '../../../compiler/design/design.ts';
import type { Value } from '../../../compiler/values/value.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import type { CodeUnit } from './unit.ts';

export interface ExpressionProbe {
  /** Automatic variables that are in scope there. */
  readonly locals: readonly Variable[];
  /** Gives what one run of the design calls just before the statement, with the values of `locals`. */
  link(machine: ProcessMachine): (...locals: Value[]) => void;
}

/** To be set before the design is compiled. An expression may be a loop's test or step, or the copy of an output. */
export const probes = new WeakMap<Statement | Expression, ExpressionProbe>();

/** `end` parts the call from what follows it. */
export function probeText(node: Statement | Expression, unit: CodeUnit, end = ';'): string {
  const probe = probes.get(node);
  return probe ? `${unit.link(probe.link)}(${probe.locals.map((local) => unit.local(local)).join()})${end}` : '';
}
