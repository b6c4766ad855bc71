/** The netlist's half of a run that is under way, in two states. */
import type { Driver, Expression, Process, Variable } from '../../compiler/design/design.ts';
import { type Integral, vector } from '../../compiler/design/types.ts';
import { accessesOf, rootOf, targetsIn } from '../../compiler/design/walk.ts';
import { bitsOf, constant, read } from '../../compiler/elaborate/nodes.ts';
import { type Boundary, type Crossing, vectorsIn } from '../../compiler/partition/boundary.ts';
import type { Sides } from '../../compiler/partition/sides.ts';
import { type DesignItem, isDriver } from '../../compiler/partition/uses.ts';
import { withRails } from '../../compiler/rails/design.ts';
import type { Doubts } from '../../compiler/rails/doubts.ts';
import { RAIL } from '../../compiler/rails/statements.ts';
import { maskOf, slice, type Vector } from '../../compiler/values/vector.ts';
import { runsIn } from '../../netlist/evaluate.ts';
import type { Translated } from '../mixed/design.ts';
import type { Cell } from '../processes/runtime/cell.ts';
import type { ProcessMachine } from '../processes/runtime/machine.ts';

const writesOf = (item: DesignItem): readonly Expression[] =>
  isDriver(item) ? targetsIn(item.target) : accessesOf((item as Process).body, true).writes;

/** What nothing writes any more keeps the value that it has: that of a block that is over, or an x or a z. */
function constantsOf(variable: Variable, sides: Sides, machine: ProcessMachine): Driver[] {
  const { writers, isWritten } = sides.claimsOn(variable);
  const { type, netType, direction, scope, at } = variable;
  const isMemory = type.kind === 'array' && !netType && !direction && writers.length === 0;
  if (isWritten || isMemory || writers.some((item) => sides.isClocked(item))) return [];
  const driven = new Map<string, bigint>();
  for (const part of writers.flatMap(writesOf).filter((each) => rootOf(each) === variable)) {
    const places = machine.setting.layout.placesOf(part);
    if (!places) return [];
    for (const { path, offset, width } of places)
      driven.set(path.join(), (driven.get(path.join()) ?? 0n) | (maskOf(width) << BigInt(offset)));
  }
  return vectorsIn(read(variable), false).flatMap(({ path, place }) => {
    const whole = (place.type as Integral).width;
    const rest = maskOf(whole) & ~(driven.get(path.join()) ?? 0n);
    const value = rest === 0n ? undefined : (machine.cellsAt(variable, path) as Cell | undefined)?.value;
    return (value === undefined ? [] : runsIn(rest)).map(({ low, width }) => {
      const target = width === whole ? place : bitsOf(place, low, vector(width));
      return { target, value: constant(slice(value as Vector, whole, low, width), target.type, at), scope, at };
    });
  });
}

export function translated(boundary: Boundary, sides: Sides, given: Doubts, machine: ProcessMachine): Translated {
  const { netlist, inputs, outputs, memories } = boundary;
  const hidden = new Map(netlist.variables.flatMap((each) => (each.name[0] === ' ' ? [[each.name, each]] : [])));
  const doubts = new Map(given);
  const railed = <Each extends Crossing>(crossing: Each): Each => {
    const doubt = given.get(crossing.variable);
    if (!doubt) return crossing;
    doubts.set(hidden.get(crossing.name) as Variable, doubt);
    return { ...crossing, rail: crossing.name + RAIL };
  };
  const crossings = { inputs: inputs.map(railed), outputs: outputs.map(railed), memories: memories.map(railed) };
  const constants = netlist.variables.flatMap((each) =>
    hidden.has(each.name) ? [] : constantsOf(each, sides, machine),
  );
  const { design, beside, origins } = withRails(
    { ...netlist, drivers: [...netlist.drivers, ...constants] },
    boundary.beside,
    doubts,
  );
  return { boundary: { ...boundary, ...crossings, netlist: design, beside }, origins };
}
