/** Continuous assignments, gates, switches and primitives, as reactions to what they read (10.3, clauses 28 and 29). */
import type { Delay, Driver, Expression, Link, Primitive, Variable } from '../../compiler/design/design.ts';
import { sourceOf } from '../../compiler/design/hardware.ts';
import { leafOf } from '../../compiler/design/types.ts';
import { accessesOf, rootOf, targetsIn } from '../../compiler/design/walk.ts';
import { notImplemented } from '../../compiler/faults.ts';
import { defaultValue, isIdentical, type Value } from '../../compiler/values/value.ts';
import {
  allX,
  allZ,
  bitAt,
  onesOf,
  slice,
  type Unknown,
  type Vector,
  X,
  xOf,
  Z,
  zOf,
} from '../../compiler/values/vector.ts';
import { storeText } from './codegen/access.ts';
import { type CodeCompiler, type CompiledUnit, isWiring } from './codegen/compiler.ts';
import { toChangesOf } from './codegen/events.ts';
import { ownedText } from './codegen/expressions.ts';
import { delayText } from './codegen/statements.ts';
import { widthOf } from './places.ts';
import { type Cell, leavesOf } from './runtime/cell.ts';
import { delayTo, InertialDelay } from './runtime/delays.ts';
import type { ProcessMachine } from './runtime/machine.ts';
import { addSwitch, join, type NetBit, type PassSwitch, ResolvedNet, shareTwins } from './runtime/nets.ts';
import { primitiveLogic } from './runtime/primitives.ts';
import { Reaction, type Ticks } from './runtime/scheduler.ts';
import { bitOfLevel, type DriveLevel, driven, FLOATING, perhaps, STRONG, through } from './runtime/strengths.ts';

type Output = (value: Value) => void;

function compileDelays(
  delays: readonly Delay[] | undefined,
  compiler: CodeCompiler,
): CompiledUnit<() => Ticks[]> | undefined {
  return (
    delays && compiler.compile((unit) => unit.thunk(() => `[${delays.map((delay) => delayText(delay, unit)).join()}]`))
  );
}

/** `shown` gives the value that chooses the delay, if that is not the one that is passed on. */
function delayed(
  output: Output,
  delays: CompiledUnit<() => Ticks[]> | undefined,
  width: number,
  machine: ProcessMachine,
  shown = (value: Value): Value => value,
): Output {
  if (!delays) return output;
  const [lengths, delay] = [delays(machine), new InertialDelay(machine.scheduler, output)];
  return (value) => delay.set(value, delayTo(shown(value), width, lengths()));
}

function reacting(
  run: () => void,
  inputs: readonly Expression[],
  at: Driver['at'],
  machine: ProcessMachine,
  isEager = false,
): Reaction {
  const reaction = new Reaction(isEager ? 'eager' : 'before', run, at);
  const { reads, properties } = accessesOf(inputs);
  toChangesOf(reads)(machine, reaction);
  for (const property of properties) machine.propertyCell(property).listen(reaction);
  return reaction;
}

/** Gives the resolved nets their nodes, joined as ports and aliases say, and every other net its value before time 0. */
export function compileNets(compiler: CodeCompiler): CompiledUnit<void> {
  const { design, layout, fourState } = compiler;
  const delays = new Map([...layout.resolved].map((net) => [net, compileDelays(net.delays, compiler)]));
  const assigned = new Set(design.processes.flatMap(({ body }) => accessesOf(body).writes.map(rootOf)));
  const inputs = new Set(design.ports.filter(({ direction }) => direction === 'input').map(({ variable }) => variable));
  const widthOfLeaf = ({ type }: Variable): number => widthOf({ type: leafOf(type) });
  return (machine) => {
    for (const net of design.variables) {
      const width = widthOfLeaf(net);
      if (layout.aliases.has(net) || layout.isForeign(net)) continue;
      if (
        !net.netType ||
        (!layout.resolved.has(net) && (inputs.has(net) || (assigned.has(net) && !layout.driven.has(net))))
      )
        continue;
      for (const cell of leavesOf(machine.cellsOf(net))) {
        if (!Array.isArray(cell.value) && !net.delays) cell.value = allZ(width);
        if (layout.resolved.has(net))
          machine.nets.set(
            cell,
            new ResolvedNet(
              net,
              width,
              delayed((value) => cell.set(value), delays.get(net), width, machine),
            ),
          );
      }
    }
    // Bits that have a driver are unknown, and not floating, until it has run.
    for (const { target } of design.drivers.filter((driver) => layout.runs(driver))) {
      for (const { cell, cellWidth, offset, width } of machine.spansOf(layout.placesOf(target) ?? []))
        if (cellWidth > 0 && !machine.nets.has(cell) && typeof cell.value === 'object')
          cell.setBits(cellWidth, offset, fourState ? allX(width) : width > 32 ? 0n : 0, width);
      for (const part of targetsIn(target)) {
        const variable = rootOf(part) as Variable;
        if (part.kind === 'variable' && part.type.kind === 'array' && !layout.resolved.has(variable))
          for (const cell of leavesOf(machine.cellsOf(variable)))
            cell.value = defaultValue(leafOf(part.type), fourState);
      }
    }
    const pairs = [
      ...design.links.filter((link) => !link.switch).map(({ ends }) => ends),
      ...Array.from(layout.joined, (driver) => [driver.target, sourceOf(driver)]),
    ];
    for (const [first, second] of pairs) {
      // A join changes which node a bit has, so each is looked up afresh.
      const [a, b] = [machine.bitsOf(first), machine.bitsOf(second)];
      for (const [at, one] of a.entries()) if (one && b[at]) join(one.net.nodes[one.bit], b[at].net.nodes[b[at].bit]);
    }
    shareTwins(machine.nets.values());
  };
}

/** Each sets what one driver gives some nodes. */
function driveOf(
  nodes: readonly (NetBit | undefined)[],
  first: DriveLevel,
  { resolver }: ProcessMachine,
): (levelAt: (bit: number) => DriveLevel) => void {
  const slots = Array.from(nodes, (node) => node && node.drives.push(first) - 1);
  return (levelAt) => {
    for (let bit = 0; bit < nodes.length; bit++) {
      const node = nodes[bit];
      const level = levelAt(bit);
      if (node === undefined || node.drives[slots[bit] as number] === level) continue;
      node.drives[slots[bit] as number] = level;
      resolver.resolve(node);
    }
    resolver.flush();
  };
}

/** The bits of a vector one at a time, without a bigint for each. */
function bitReader(value: Vector, width: number): (bit: number) => number | Unknown {
  if (typeof value === 'number') return (bit) => (value >>> bit) & 1;
  const planeOf = (mask: bigint): number[] => {
    const entries: number[] = [];
    for (let low = 0; low < width; low += 32)
      entries.push(mask === 0n ? 0 : Number(width <= 32 ? mask : BigInt.asUintN(32, mask >> BigInt(low))));
    return entries;
  };
  const [ones, x, z] = [planeOf(onesOf(value)), planeOf(xOf(value)), planeOf(zOf(value))];
  return (bit) => ((z[bit >> 5] >>> bit) & 1 ? Z : (x[bit >> 5] >>> bit) & 1 ? X : (ones[bit >> 5] >>> bit) & 1);
}

/** A three-state gate or a MOS switch, whose output is a level and not only a value. */
function compileGate(
  { target, value, enable, passes, strength = STRONG, delays, at }: Driver,
  compiler: CodeCompiler,
): CompiledUnit<Reaction> {
  const [data, control, lengths] = [
    compiler.value(value),
    compiler.value(enable as Expression),
    compileDelays(delays, compiler),
  ];
  return (machine) => {
    const [readData, readControl] = [data(machine), control(machine)];
    const nodes = machine.nodesOf(target);
    const [source] = passes ? machine.nodesOf(sourceOf({ value })) : [];
    const drive = driveOf(nodes.slice(0, 1), machine.fourState ? driven(X, strength) : FLOATING, machine);
    const [span] = nodes[0] ? [] : machine.spansOf(compiler.layout.placesOf(target) ?? []);
    const apply: Output = (level) =>
      span
        ? span.cell.setBits(span.cellWidth, span.offset, bitOfLevel(level as DriveLevel), 1)
        : drive(() => level as DriveLevel);
    const output = delayed(apply, lengths, 1, machine, (level) => bitOfLevel(level as DriveLevel));
    const run = (): void => {
      const conducts = readControl();
      let level = source ? source.level : driven(bitAt(readData() as Vector, 0), strength);
      if (passes) level = through(level, passes === 'resistive');
      output(conducts === 1 ? level : conducts === 0 || !machine.fourState ? FLOATING : perhaps(level));
    };
    const reaction = reacting(run, [value, enable as Expression], at, machine);
    source?.listeners.push(reaction);
    return reaction;
  };
}

export function compileDriver(driver: Driver, compiler: CodeCompiler): CompiledUnit<Reaction> {
  if (driver.enable) return compileGate(driver, compiler);
  const { target, value, strength = STRONG, delays, at } = driver;
  const { resolved } = compiler.layout;
  const parts = targetsIn(target);
  const isResolved = (part: Expression): boolean => resolved.has(rootOf(part) as Variable);
  if (!delays && !parts.some(isResolved)) {
    const assign = compiler.compile<() => void>(
      (unit) => `()=>${unit.body(() => storeText(target, ownedText(value, unit), unit))}`,
    );
    const isEager = isWiring(value);
    return (machine) => reacting(assign(machine), [value], at, machine, isEager);
  }
  if (target.type.kind === 'array' && parts.some(isResolved))
    throw notImplemented(at, 'a whole array of nets as one of several drivers');
  const [evaluate, lengths] = [compiler.value(value), compileDelays(delays, compiler)];
  const store = parts.some(isResolved)
    ? undefined
    : compiler.compile<Output>((unit) => `(value)=>${unit.body(() => storeText(target, 'value', unit))}`);
  return (machine) => {
    const drive = driveOf(machine.nodesOf(target), machine.fourState ? driven(X, strength) : FLOATING, machine);
    const plain = machine.spansOf(compiler.layout.placesOf(target) ?? []).filter(({ cell }) => !machine.nets.has(cell));
    let last: Value | undefined;
    const toNodes: Output = (bits) => {
      if (last !== undefined && isIdentical(last, bits)) return;
      last = bits;
      const read = bitReader(bits as Vector, widthOf(target));
      drive((bit) => driven(read(bit), strength));
      for (const { cell, cellWidth, offset, width, from } of plain)
        cell.setBits(cellWidth, offset, slice(bits as Vector, widthOf(target), from, width), width);
    };
    const [output, read] = [delayed(store?.(machine) ?? toNodes, lengths, widthOf(target), machine), evaluate(machine)];
    return reacting(() => output(read()), [value], at, machine);
  };
}

export function compileSwitch(
  { ends, switch: given, at }: Link,
  compiler: CodeCompiler,
): CompiledUnit<Reaction | undefined> {
  const { enable, delays, isResistive } = given as NonNullable<Link['switch']>;
  const [control, lengths] = [enable && compiler.value(enable), compileDelays(delays, compiler)];
  return (machine) => {
    const [[a], [b]] = ends.map((end) => machine.nodesOf(end));
    if (!a || !b) return undefined;
    const added: PassSwitch = { ends: [a, b], isResistive, conducts: !control ? 1 : machine.fourState ? X : 0 };
    addSwitch(added);
    if (!control || !enable) return undefined;
    const turn: Output = (conducts) => {
      added.conducts = typeof conducts === 'number' ? conducts : machine.fourState ? X : 0;
      machine.resolver.resolve(a);
      machine.resolver.flush();
    };
    const [output, read] = [
      delayed(turn, lengths, 1, machine, (conducts) => (conducts === Z ? X : conducts)),
      control(machine),
    ];
    return reacting(() => output(read()), [enable], at, machine);
  };
}

export function compilePrimitive(
  { table, inputs, state, initial, at }: Primitive,
  compiler: CodeCompiler,
): CompiledUnit<Reaction> {
  const values = compiler.compile<() => Value[]>((unit) =>
    unit.thunk(() => `[${inputs.map((input) => unit.emit(input).text).join()}]`),
  );
  return (machine) => {
    const cell = machine.cellsOf(state) as Cell;
    const [logic, read] = [primitiveLogic(table, initial ?? cell.value, machine.fourState), values(machine)];
    // It sees each change of an input as it happens. Its output goes through the queue, so no clock can race its data.
    let latest = cell.value;
    const output = new Reaction('before', () => cell.set(latest), at);
    const run = (): void => {
      latest = logic(read());
      machine.scheduler.wake(output);
    };
    return reacting(run, inputs, at, machine, true);
  };
}
