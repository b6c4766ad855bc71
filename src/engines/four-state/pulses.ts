/** In four states a pulse of no width is an event (10.4.2), so a block that can make one that is heard stays a process. */
import type { ElaboratedDesign, Expression, Variable } from '../../compiler/design/design.ts';
import { isCombinational } from '../../compiler/design/hardware.ts';
import { reassignedBy } from '../../compiler/design/pulses.ts';
import { accessesOf, rootOf, visitDesign } from '../../compiler/design/walk.ts';
import { NotStatic } from '../../compiler/lower/reasons.ts';
import type { Sides } from '../../compiler/partition/sides.ts';
import { isDriver } from '../../compiler/partition/uses.ts';
import { isWiring } from '../processes/codegen/compiler.ts';
import { isMonitor } from '../processes/tasks/index.ts';

/** The variables whose every change counts, as against only the value that they come to. */
function eventSources(design: ElaboratedDesign, sides: Sides): Set<Variable> {
  const sources = new Set<Variable>();
  const add = (values: readonly Expression[]): void => {
    for (const read of accessesOf(values).reads) sources.add(rootOf(read) as Variable);
  };
  visitDesign(design, {
    statement(statement) {
      if (!('timing' in statement) || statement.timing?.kind !== 'event') return;
      const { terms } = statement.timing;
      const isLevel = terms.every(({ edge }) => edge === 'change');
      if (!isLevel || statement.kind !== 'timed' || !isCombinational(statement.body))
        add(terms.map(({ value }) => value));
    },
    expression(node) {
      if (node.kind === 'builtin' && isMonitor(node)) add(node.args);
    },
  });
  for (const variable of sources)
    for (const writer of sides.claims.get(variable)?.writers ?? [])
      if (isDriver(writer) && isWiring(writer.value)) add([writer.value]);
  return sources;
}

export function movePulseMakers(design: ElaboratedDesign, sides: Sides): void {
  const sources = eventSources(design, sides);
  for (const process of design.processes) {
    const pulsed = sides.isNetlist(process) && [...reassignedBy(process)].find((variable) => sources.has(variable));
    if (pulsed) sides.move(process, new NotStatic(process.at, `two <= to ${pulsed.name}, whose changes are awaited`));
  }
}
