/** What a system task, a method or a `ref` argument is given to reach a variable. */
import type { Expression, Variable } from '../../../compiler/design/design.ts';
import { isResizable } from '../../../compiler/design/types.ts';
import { baseOf } from '../../../compiler/design/walk.ts';
import { choiceText, dependenciesText, pin, positionText, store } from './access.ts';
import type { CodeUnit } from './unit.ts';

type Binding = readonly [name: string, value: string];

const withNames = (bindings: readonly Binding[], text: string): string =>
  bindings.length === 0
    ? text
    : `((${bindings.map(([name]) => name).join()})=>${text})(${bindings.map(([, value]) => value).join()})`;

function accessorsText(target: Expression, unit: CodeUnit): string {
  const isPlace = target.kind !== 'constant' && target.kind !== 'call' && target.kind !== 'builtin';
  const set = isPlace ? unit.body(() => store(target, 'value', unit, true)) : '{}';
  return `get:${unit.thunk(() => unit.emit(target).text)},set:(value)=>${set}`;
}

/** A `Reference`, whose indices are those of this moment. */
export function referenceText(given: Expression, unit: CodeUnit): string {
  const { target, values } = pin(given, unit);
  return withNames(
    values,
    unit.hoisted(() => `({${accessorsText(target, unit)}})`),
  );
}

/** The same for a `ref` argument, which outlasts changes to the arrays that it is in, and has `cells` to wait on. */
export function argumentText(given: Expression, isConstant: boolean, unit: CodeUnit): string {
  if (given.kind === 'choice') return choiceText(given, (option) => argumentText(option, isConstant, unit), unit);
  const { target, values } = pin(given, unit);
  const elements: Binding[] = [];
  const followed = (node: Expression): Expression => {
    const whole = baseOf(node);
    if (!whole) return node;
    const base = followed(whole);
    if ((node.kind !== 'element' && node.kind !== 'entry') || !isResizable(whole.type))
      return base === whole ? node : ({ ...node, base } as Expression);
    const { type, at } = node;
    const position = node.kind === 'entry' ? unit.emit(node.key).text : positionText(node.position, unit);
    const onWrite = isConstant ? undefined : `()=>${unit.body(() => store(base, unit.emit(base).text, unit, true))}`;
    const made = `new ElementReference(${unit.emit(base).text},${position},${unit.fixed(whole.type)},${unit.around.fourState},${onWrite})`;
    const variable: Variable = { name: '', type, scope: unit.around.design.roots[0], at, storage: 'reference' };
    elements.push([unit.local(variable), made]);
    return { kind: 'variable', type, at, variable };
  };
  const object = `({${accessorsText(followed(target), unit)},cells:${dependenciesText([target], unit)}})`;
  return withNames(
    values,
    elements.reduceRight((inner, element) => withNames([element], inner), object),
  );
}
