import type { Driver, ElaboratedDesign, Expression, TopPort, Variable } from '../../compiler/design/design.ts';
import { sizeOf } from '../../compiler/design/types.ts';
import { elementAt, read } from '../../compiler/elaborate/nodes.ts';
import type { SynthesisReading } from './reading.ts';

function wordsOf(value: Expression, name: string): { readonly name: string; readonly value: Expression }[] {
  const { type } = value;
  if (type.kind !== 'array') return [{ name, value }];
  const { left, right } = type.range;
  return Array.from({ length: sizeOf(type.range) }, (_, position) =>
    wordsOf(elementAt(value, position, type.element), `${name}[${left <= right ? left + position : left - position}]`),
  ).flat();
}

/** A port of the top that is an array becomes a port for each word, as the vendors name its pins. */
export function withPlainPorts(design: ElaboratedDesign, { definitions }: SynthesisReading): ElaboratedDesign {
  const [scope] = design.roots;
  const arrays = design.variables.filter(
    (variable) =>
      variable.scope === scope &&
      variable.type.kind === 'array' &&
      /^(input|output|inout)$/.test(variable.direction ?? ''),
  );
  if (arrays.length === 0) return design;
  const [ports, variables, drivers]: [TopPort[], Variable[], Driver[]] = [[...design.ports], [], []];
  const links = [...design.links];
  for (const array of arrays) {
    const { at } = array;
    const direction = array.direction as TopPort['direction'];
    const words = wordsOf(read(array), array.name);
    if (words.some(({ value }) => value.type.kind !== 'integral')) continue;
    Object.assign(array, { direction: undefined });
    for (const { name, value } of words) {
      const variable: Variable = { name, type: value.type, scope, at, storage: 'static', netType: 'wire', direction };
      variables.push(variable);
      ports.push({ name, direction, variable });
      const [target, source] = direction === 'input' ? [value, read(variable)] : [read(variable), value];
      if (direction === 'inout') links.push({ ends: [target, source], scope, at });
      else drivers.push({ target, value: source, scope, at });
    }
  }
  const header = definitions.get(scope)?.ports.map(({ name }) => name?.text) ?? [];
  const position = ({ name }: TopPort): number => header.indexOf(name.replace(/(\[-?\d+\])+$/, ''));
  return {
    ...design,
    ports: ports.sort((a, b) => position(a) - position(b)),
    variables: [...design.variables, ...variables],
    drivers: [...design.drivers, ...drivers],
    links,
  };
}
