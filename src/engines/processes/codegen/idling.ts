/** A wait that tells a netlist beside it how many edges it only counts, so that it can take those by itself. */
import type { Statement } from '../../../compiler/design/design.ts';
import { countedWait } from '../../../compiler/partition/waits.ts';
import { sensitivityOf, triggerFor } from './events.ts';
import type { CodeUnit } from './unit.ts';

/** The body of `repeat (n) @(posedge clk);`, which takes from its counter the edges that it has slept through. */
export function countedWaitText(loop: Extract<Statement, { kind: 'loop' }>, unit: CodeUnit): string | undefined {
  const wait = unit.around.layout.partner && countedWait(loop);
  const sensitivity = wait && sensitivityOf(wait.event, loop.body, unit.around);
  if (!wait || !sensitivity) return undefined;
  const [counter, countdown] = [unit.local(wait.counter), unit.fresh('p')];
  const start = `const ${countdown}={left:(${counter}>>>0)-1};`;
  return `${start}T.waitAt(${triggerFor(sensitivity, unit)},${countdown});yield;${counter}=${countdown}.left+1|0;`;
}
