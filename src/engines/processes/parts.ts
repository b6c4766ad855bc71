/** The variables that are neither signals nor memories: unpacked structs, strings, queues and their kin. */
import type { Variable } from '../../compiler/design/design.ts';
import { datumOf } from '../../compiler/design/shapes.ts';
import { leafOf, sizeOf, type Type } from '../../compiler/design/types.ts';
import type { Value } from '../../compiler/values/value.ts';
import { type Datum, indexAt } from '../../values/shapes.ts';
import { Cell, type Cells } from './runtime/cell.ts';
import type { ProcessMachine } from './runtime/machine.ts';
import { cellStorage, type SignalStorage, wordStorage } from './signals.ts';

/** A vector or a real in a variable. `path` counts elements from the left, and members in order. */
export interface VariablePart {
  readonly variable: Variable;
  readonly path: readonly number[];
  readonly type: Type;
}

/** A struct with more vectors in it than this has no signals. */
const MOST_PARTS = 65_536;

function countIn(type: Type): number {
  if (type.kind === 'array') return sizeOf(type.range) * countIn(type.element);
  return type.kind === 'struct' ? type.members.reduce((sum, member) => sum + countIn(member.type), 0) : 1;
}

/** The members of an unpacked struct or of an array of them, by their names. */
export function membersIn(variable: Variable, name: string): [string, VariablePart][] {
  const below = (type: Type, prefix: string, path: readonly number[]): [string, VariablePart][] => {
    if (type.kind === 'struct')
      return type.members.flatMap((member, at) => below(member.type, `${prefix}.${member.name}`, [...path, at]));
    if (type.kind === 'array')
      return Array.from({ length: sizeOf(type.range) }, (_, at) =>
        below(type.element, `${prefix}[${indexAt(type.range, at)}]`, [...path, at]),
      ).flat();
    return type.kind === 'integral' || type.kind === 'real' ? [[prefix, { variable, path, type }]] : [];
  };
  const { type, scope } = variable;
  const hasMembers = variable.name !== '' && scope.kind !== 'class' && leafOf(type).kind === 'struct';
  return hasMembers && countIn(type) <= MOST_PARTS ? below(type, name, []) : [];
}

export function storageOf({ variable, path, type }: VariablePart, machine: ProcessMachine): SignalStorage {
  const width = type.kind === 'integral' ? type.width : 0;
  let [cells, depth] = [machine.cellsOf(variable), 0];
  while (!(cells instanceof Cell)) cells = cells[path[depth++]];
  if (depth === path.length)
    return cellStorage(machine.spansOf([{ variable, path, cellWidth: width, offset: 0, width, from: 0 }])[0], machine);
  return wordStorage(
    cells,
    path.slice(depth),
    type,
    machine.fourState,
    machine.shared(cells, () => new Map()),
  );
}

const valueIn = (cells: Cells): Value => (cells instanceof Cell ? cells.value : cells.map(valueIn));

export const datumIn = (variable: Variable, machine: ProcessMachine): Datum =>
  datumOf(valueIn(machine.cellsOf(variable)), variable.type, machine.fourState);
