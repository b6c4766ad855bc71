/** The methods that class testbenches call most, as plain JavaScript. values/array-methods.ts has them all. */
import type { Builtin } from '../../../compiler/design/design.ts';
import { isAggregate } from '../../../compiler/design/types.ts';
import { implementationOf } from '../tasks/index.ts';
import { store } from './access.ts';
import { referenceText } from './references.ts';
import type { CodeUnit } from './unit.ts';

export function inlineMethod(node: Builtin, unit: CodeUnit): string | undefined {
  const { name, args } = node;
  const [first, second] = args;
  if (name === 'array.size') return `${unit.emit(first).text}.${first.type.kind === 'associative' ? 'size' : 'length'}`;
  if (name === 'array.exists') return `(${unit.emit(first).text}.has(${unit.emit(second).text})?1:0)`;
  if (name !== 'array.push_back' && name !== 'array.pop_front') return undefined;
  const queue = first.kind === 'reference' ? first.target : first;
  const isSimple = queue.kind === 'variable' || (queue.kind === 'property' && queue.base.kind === 'variable');
  if (!isSimple || queue.type.kind !== 'queue' || queue.type.capacity !== undefined) return undefined;
  const [items, item] = [unit.temporary(), unit.temporary()];
  const [taken, changed] = [`${items}=${unit.emit(queue).text}`, store(queue, items, unit, true)];
  if (second) {
    const { text } = unit.emit(second);
    return `(${item}=${isAggregate(second.type) ? `copyOf(${text})` : text},${taken},${items}.push(${item}),${changed})`;
  }
  const whenEmpty = `${unit.link((machine) => implementationOf(node, machine), node)}(${referenceText(queue, unit)})`;
  // Only a queue that a `ref` points into has markers to move.
  const front = `${items}.markers===undefined?${items}.shift():takeFirst(${items})`;
  return `((${taken}).length>0?(${item}=${front},${changed},${item}):${whenEmpty})`;
}
