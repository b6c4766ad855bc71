/** Adapts the processes that Verilator would run otherwise than the standard says. */
import { placeOf } from '../../../../compiler/sources/tokens.ts';
import type { Diagnostic } from '../../../../diagnostics/diagnostic.ts';
import { type AnySyntax, nodesIn, ofKind } from './nodes.ts';
import type { Rewriter } from './rewriter.ts';

/**
 * Verilator 5.006 runs `<=` in an initial block as `=`, which makes a testbench race its design. In an always block
 * it does not, so an initial block that takes time becomes one that waits for ever at its end.
 */
export function keepNonBlocking(rewriter: Rewriter, tasks: ReadonlySet<string>): void {
  for (const process of rewriter.all('process')) {
    const nodes = process.keyword === 'initial' ? nodesIn(process.body) : [];
    const callsTask = ofKind(nodes, 'name', 'member', 'scoped').some(({ name }) => tasks.has(name.text));
    const waits = ofKind(nodes, 'delay', 'event', 'wait').length > 0;
    if (!callsTask && !(waits && ofKind(nodes, 'assignment').some(({ blocking }) => !blocking))) continue;
    const never = `pinbench_never_${rewriter.spanAt(process.at)[0]}`;
    rewriter.replace(rewriter.spanAt(process.at), 'always');
    rewriter.wrap(rewriter.spanOf(process.body), 'begin', `@(posedge ${never}); end`);
    rewriter.declareBeside(process, 'before', `reg ${never} = 0;`);
  }
}

/** Verilator 5.006 puts a task's statements in place of its call, and in a `fork` would then run them all at once. */
export function encloseBranches(rewriter: Rewriter): void {
  for (const { join, body } of rewriter.all('block'))
    for (const branch of join ? body : [])
      if (branch.kind !== 'block') rewriter.wrap(rewriter.spanOf(branch), 'begin', 'end');
}

/** IEEE 1800 (12.4.2) makes a broken `unique` or `priority` a warning, and excuses a glitch. Verilator would stop the run. */
export function dropUniqueChecks(rewriter: Rewriter): void {
  for (const { at } of rewriter.all('if', 'case')) {
    const before = rewriter.spanAt(at, -1);
    if (/^(unique0?|priority)$/.test(rewriter.textOf(before))) rewriter.replace(before, '');
  }
}

/** Verilator 5.006 runs an `assign` inside a block as a plain assignment, and does not say so. */
export const warnOfProceduralAssigns = (nodes: readonly AnySyntax[]): Diagnostic[] =>
  ofKind(nodes, 'hold')
    .filter(({ verb }) => verb === 'assign')
    .map(({ at }) => ({
      severity: 'warning',
      code: 'procedural-assign',
      message: 'an assign inside a block may act only once, and not follow its value',
      mend: 'leave out the word assign, or move it out of the block',
      place: placeOf(at),
    }));
