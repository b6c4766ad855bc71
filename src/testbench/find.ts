/** From a dotted name to a signal, or to whatever else the source calls by it. */
import { fault, PinbenchError } from '../diagnostics/diagnostic.ts';
import { suggestName } from '../diagnostics/nearest.ts';
import type { LogicSignal } from '../kernel/logic.ts';
import { memoryNamed } from '../kernel/lookup.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import { type FoundName, NameTable } from '../values/name-table.ts';
import { presentName } from './former-names.ts';
import { type Data, Named } from './named.ts';
import { SignalView } from './signal.ts';

/** A whole signal, which knows its members and the names of its values. */
export function viewOf(mounted: MountedLogic, source: LogicSignal, isOutput = false): SignalView {
  const shape = mounted.shapeOf(source);
  const name = `${mounted.name}.${source.name}`;
  return new SignalView(mounted, source, isOutput, shape && { name, low: 0, shape, range: source.range });
}

/** By the engine's names, in which every select of a vector is one of bits. */
function findBits(mounted: MountedLogic, path: string): SignalView {
  const { logic } = mounted;
  const source = logic.signal(path);
  if (source) return viewOf(mounted, source);
  const select = /^(.+)\[\s*(-?\d+)\s*(?::\s*(-?\d+)\s*)?\]$/.exec(path);
  if (!select) throw unknownName(mounted, path);
  const [, base, left, right] = select;
  const memory = memoryNamed(logic, base);
  if (!memory) return findBits(mounted, base).slice(Number(left), Number(right ?? left));
  const last = memory.firstIndex + memory.depth - 1;
  if (right !== undefined || Number(left) < memory.firstIndex || Number(left) > last) {
    throw fault(
      'bad-index',
      `${mounted.name} has no word ${path}`,
      `choose one word of ${base} from ${memory.firstIndex} to ${last}`,
    );
  }
  return viewOf(mounted, memory.word(Number(left)));
}

function attempt<T>(find: () => T): T | PinbenchError {
  try {
    return find();
  } catch (error) {
    if (error instanceof PinbenchError) return error;
    throw error;
  }
}

export const lookUp = (mounted: MountedLogic, path: string): FoundName =>
  NameTable.of(mounted.design).find(`${path}`.replace('::', '.'));

const warned = new WeakMap<MountedLogic, Set<string>>();

function isFirstWarning(mounted: MountedLogic, name: string): boolean {
  const said = warned.get(mounted) ?? new Set();
  if (said.has(name)) return false;
  warned.set(mounted, said.add(name));
  return true;
}

function warnIfOtherwise(mounted: MountedLogic, found: FoundName, bits: SignalView): void {
  if (!found.shape || !found.rest.includes('[') || warned.get(mounted)?.has(found.name)) return;
  const meant = attempt(() => Named.find(mounted, found)?.view);
  if (!(meant instanceof SignalView)) return;
  const [a, b] = [bits.origin, meant.origin];
  if (a.source.name === b.source.name && a.low === b.low && bits.width === meant.width) return;
  if (!isFirstWarning(mounted, found.name)) return;
  mounted.kernel.warn(
    'bits-not-element',
    `${found.name + found.rest} is taken as bits of the vector ${a.source.name}, which is not what the source means by it`,
    `write ${found.name + found.rest.replace(/\[([^\]]*)\]/g, '.$1')} for that, or use .bit() or .slice() for the bits`,
  );
}

/** A name that selects bits of an engine's signal means those bits. Any other means what it does in the source. */
export function findNamed(mounted: MountedLogic, path: string): SignalView | Named {
  const source = mounted.logic.signal(path);
  if (source) return viewOf(mounted, source);
  const found = lookUp(mounted, path);
  const bits = attempt(() => findBits(mounted, found.name + found.rest));
  if (bits instanceof SignalView) {
    warnIfOtherwise(mounted, found, bits);
    return bits;
  }
  const named = attempt(() => Named.find(mounted, found));
  if (named instanceof Named) return named.view ?? named;
  const present = presentName(mounted, path);
  if (present !== undefined) {
    if (isFirstWarning(mounted, path))
      mounted.kernel.warn('former-name', `${path} is now named ${present}, as the standard has it`, 'use that name');
    return findNamed(mounted, present);
  }
  throw named && (bits.code === 'unknown-signal' || named.code === 'unknown-signal') ? named : bits;
}

/** A signal, a memory word, a member or a parameter by its name from the top module, with any select. */
export function findSignal(mounted: MountedLogic, path: string): SignalView {
  const found = findNamed(mounted, path);
  if (found instanceof SignalView) return found;
  throw notASignal(mounted, found);
}

export function notASignal(mounted: MountedLogic, named: Named): PinbenchError {
  const whole = `sim.read(dut, '${named.name}')`;
  const { kind } = named.shape;
  if (kind !== 'array' && kind !== 'struct')
    return fault('unknown-signal', `${mounted.name}.${named.name} is not a vector`, `read it with ${whole}`);
  const first = named.part(
    kind === 'array' ? `${Math.min(named.shape.range.left, named.shape.range.right)}` : named.keys[0],
  );
  const mend = `name one: sim.signal(dut, '${first.name}'); or read it all with ${whole}`;
  return fault('unknown-signal', `${mounted.name}.${named.name} holds signals but is not one`, mend);
}

/** Every select means what it does in the source. */
export function readData(mounted: MountedLogic, path: string): Data {
  const found = lookUp(mounted, path);
  const named = Named.find(mounted, found);
  if (named) return named.data;
  const view = findBits(mounted, found.name + found.rest);
  return view.width > 53 && !view.origin.source.isReal ? view.big : view.value;
}

export function unknownName({ name, logic, design }: MountedLogic, path: string): PinbenchError {
  const memories = logic.memories?.() ?? [];
  const names = [...logic.signalNames(), ...memories.map((memory) => `${memory.name}[${memory.firstIndex}]`)];
  const inside = names.find((other) => other.startsWith(`${path}.`) || other.startsWith(`${path}[`));
  if (inside) {
    return fault(
      'unknown-signal',
      `${name}.${path} holds signals but is not one`,
      `name one: sim.signal(dut, '${inside}')`,
    );
  }
  const ports = logic.ports.map((port) => port.name);
  const scope = path.slice(0, path.lastIndexOf('.') + 1);
  const others = NameTable.of(design)
    .namesIn(scope.slice(0, -1))
    .map((other) => scope + other);
  const known = [...new Set([...ports, ...logic.signalNames(), ...memories.map((memory) => memory.name), ...others])];
  const relative = [name, design.name].find((top) => path.startsWith(`${top}.`));
  return fault(
    'unknown-signal',
    `${name} has no signal ${path}`,
    suggestName(relative ? path.slice(relative.length + 1) : path, known),
  );
}
