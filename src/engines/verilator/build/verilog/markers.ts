/**
 * What Verilator's table of names does not say of a signal is said by a marker: an idle register, in the signal's scope
 * or one inside it, whose name is a prefix and the signal's name. Verilator elaborates it, so it holds for each instance.
 */
import type { DataDeclaration, EventTerm, Statement } from '../../../../compiler/syntax/tree.ts';
import { type NodeOf, nodesIn, ofKind } from './nodes.ts';
import { escaped, type Rewriter } from './rewriter.ts';

/** It is two bits wide if the vector counts upwards. */
export const RANGE_MARKER = 'pinbench_up_';

/** Of an asynchronous reset, by the level at which it is active. */
export const RESET_MARKERS = ['pinbench_low_', 'pinbench_high_'] as const;

/** This prefix and the number of a unit mark each instance of it. */
export const UNIT_MARKER = 'pinbench_unit_';

export const markUnit = (rewriter: Rewriter, number: number): void => rewriter.append(`reg ${UNIT_MARKER}${number};`);

/** Verilator 5.006 lists `[0:7]` as `[7:0]`. */
export function markRanges(rewriter: Rewriter): void {
  if (rewriter.unit.definition?.keyword === 'package') return;
  const inRoutines = new Set(nodesIn(rewriter.all('routine', 'class')));
  const own = new Set(rewriter.all('data'));
  for (const scope of rewriter.all('definition', 'generate', 'block')) {
    if (inRoutines.has(scope)) continue;
    const marked = new Set<string>();
    for (const data of ofKind(scope.kind === 'block' ? scope.declarations : scope.items, 'data')) {
      const bounds = own.has(data) ? boundsThatMayAscend(data, rewriter) : undefined;
      for (const { name } of bounds ? data.declarators : []) {
        if (marked.has(name.text)) continue;
        marked.add(name.text);
        rewriter.declareBeside(data, 'after', `reg [${bounds}:0] ${escaped(RANGE_MARKER + name.text)};`);
      }
    }
  }
}

/** The comparison of its bounds, as Verilog. */
function boundsThatMayAscend({ type }: DataDeclaration, rewriter: Rewriter): string | undefined {
  const [range, another] = type.kind === 'builtin' ? type.dimensions : [];
  if (range?.kind !== 'range' || another) return undefined;
  const [left, right] = [range.left, range.right].map((bound) => rewriter.textOf(rewriter.spanOf(bound)));
  return right === '0' ? undefined : `(${left}) < (${right})`;
}

/** A reset that is active at power-up must take hold, though it has made no edge. */
export function markResets(rewriter: Rewriter): void {
  let wires = 0;
  for (const scope of rewriter.all('definition', 'generate')) {
    const marked = new Set<string>();
    for (const process of ofKind(scope.items, 'process')) {
      for (const { edge, value } of resetsOf(process, rewriter)) {
        const name = value.kind === 'name' ? value.name.text : `pinbench_reset_${wires++}`;
        if (value.kind !== 'name') {
          const span = rewriter.spanOf(value);
          rewriter.declareBeside(process, 'before', `wire ${name} = ${rewriter.textOf(span)};`);
          rewriter.replace(span, name);
        }
        const marker = RESET_MARKERS[edge === 'posedge' ? 1 : 0] + name;
        if (!marked.has(marker)) rewriter.declareBeside(process, 'before', `reg ${escaped(marker)};`);
        marked.add(marker);
      }
    }
  }
}

/** Of a block's edges, the clock is the one that it tests last, or not at all. */
function resetsOf({ keyword, body }: NodeOf<'process'>, rewriter: Rewriter): EventTerm[] {
  if (!keyword.startsWith('always') || body.kind !== 'timed' || body.timing.kind !== 'event') return [];
  const edges = body.timing.terms.filter(({ edge }) => edge === 'posedge' || edge === 'negedge');
  if (edges.length < 2 || ofKind(nodesIn(body), 'assignment').length === 0) return [];
  const spelled = (node: Statement | EventTerm['value']): string =>
    `\n${rewriter
      .tokensIn(rewriter.spanOf(node))
      .map(({ text }) => text)
      .join('\n')}\n`;
  const statement = spelled(body.body);
  return edges
    .map((term) => ({ term, firstUse: statement.indexOf(spelled(term.value)) }))
    .filter(({ firstUse }) => firstUse >= 0)
    .sort((a, b) => a.firstUse - b.firstUse)
    .slice(0, edges.length - 1)
    .map(({ term }) => term);
}
