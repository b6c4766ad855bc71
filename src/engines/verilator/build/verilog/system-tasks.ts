/** Adapts the system tasks that Verilator treats otherwise than an event-driven simulator does. */

import { placeOf } from '../../../../compiler/sources/tokens.ts';
import type { Expression } from '../../../../compiler/syntax/tree.ts';
import { fault } from '../../../../diagnostics/diagnostic.ts';
import { MARK } from '../../runtime/model.ts';
import { type AnySyntax, type NodeOf, ofKind } from './nodes.ts';
import { escaped, type Rewriter } from './rewriter.ts';

const mark = [...MARK].map((character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`).join('');
const message = (letter: string, format: string): string => `"${mark}${letter}${format}${mark}."`;

/** `$monitor` watches this count of its own calls and of `$monitoron`'s, since each prints whether or not anything changed. */
const MONITOR_CALLS = 'pinbench_monitor.pinbench_calls';
/** A monitor of Verilator 5.052 does not watch a hierarchical name, so its module has a copy of the count. */
const OWN_COPY = 'pinbench_monitor_calls';
const STARTS_A_MONITOR = /^\$monitor([bho]|on)?$/;

/** The count is in a block of the top, which any module can name. Verilator 5.032 crashes on one in a package. */
export function declareMonitorCalls(top: Rewriter, nodes: readonly AnySyntax[]): void {
  if (ofKind(nodes, 'system').some(({ name }) => STARTS_A_MONITOR.test(name)))
    top.append('if (1) begin : pinbench_monitor int pinbench_calls; end');
}

export function adaptSystemTasks(rewriter: Rewriter, top: string): void {
  const isInstance = (rewriter.unit.definition?.keyword ?? 'package') !== 'package';
  const calls = isInstance ? MONITOR_CALLS : `${escaped(top)}.${MONITOR_CALLS}`;
  const hasCopy = isInstance && rewriter.all('system').some(({ name }) => STARTS_A_MONITOR.test(name));
  if (hasCopy) rewriter.append(`wire [31:0] ${OWN_COPY} = ${calls};`);
  for (const call of rewriter.all('system')) adapt(call, rewriter, hasCopy ? OWN_COPY : calls);
  for (const statement of rewriter.all('expression')) {
    if (statement.value.kind !== 'system' || !STARTS_A_MONITOR.test(statement.value.name)) continue;
    rewriter.wrap(rewriter.spanOf(statement), `begin ${calls} = ${calls} + 1;`, 'end');
  }
}

function adapt({ at, name, args }: NodeOf<'system'>, rewriter: Rewriter, calls: string): void {
  const { entries, whole } = rewriter.listAfter(rewriter.spanAt(at));
  const textOf = (position: number): string | undefined => entries[position] && rewriter.textOf(entries[position]);
  const replace = (text: string): void => rewriter.replace(whole, text);
  switch (name) {
    case '$system': {
      const mend = 'do that work in a TypeScript test';
      throw fault('refused-construct', 'a design may not run programs with $system', mend, placeOf(at));
    }
    case '$stop':
      replace('$finish');
      break;
    case '$random':
      if (args.length === 0) replace('$signed($c32("pb_random()"))');
      break;
    // Verilator 5.006 crashes as it tries to work these out for a constant descriptor, such as standard input's.
    case '$fgetc':
    case '$feof':
    case '$ungetc':
      if (args.length > 0) rewriter.wrap(entries[entries.length - 1], '$c32("(",', ', ")")');
      break;
    case '$monitor':
    case '$monitorb':
    case '$monitorh':
    case '$monitoro': {
      if (args.length === 0) break;
      const timeless = entries.map((_, position) =>
        /^\$(s|real)?time\b/.test(textOf(position) ?? '') ? '0' : textOf(position),
      );
      const before = `"${mark}m", ${calls}, ${timeless.join(', ')}, "${mark}=",`;
      rewriter.wrap([whole[0] + 2, whole[1] - 1], before, `, "${mark}."`);
      break;
    }
    case '$dumpfile':
      replace(`$write(${message('f', '%0s')}, ${textOf(0) ?? '"dump.vcd"'})`);
      break;
    case '$dumpvars': {
      const indices: Expression[] = [];
      const names = args.slice(1).map(({ value }) => ` ${value ? pathFormat(value, indices) : ''}`);
      const values = [textOf(0) ?? '0', ...indices.map((index) => rewriter.textOf(rewriter.spanOf(index)))];
      replace(`$write(${message('v', `%m %0d${names.join('')}`)}, ${values.join(', ')})`);
      break;
    }
    case '$dumpoff':
    case '$dumplimit':
      replace(`$write(${message('o', name)})`);
      break;
    case '$dumpon':
    case '$dumpall':
    case '$dumpflush':
      replace('$write("")');
  }
}

/** A hierarchical name as a format, since its indices are known only when the design runs. They are added to `indices`. */
function pathFormat(path: Expression, indices: Expression[]): string {
  const plain = (name: string): string => name.replace(/[%"\\]/g, '');
  if (path.kind === 'member') return `${pathFormat(path.base, indices)}.${plain(path.name.text)}`;
  if (path.kind === 'range') return pathFormat(path.base, indices);
  if (path.kind !== 'index') return path.kind === 'name' ? plain(path.name.text) : '';
  const base = pathFormat(path.base, indices);
  indices.push(path.index);
  return `${base}[%0d]`;
}
