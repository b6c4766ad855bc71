/** Ways to walk a flat, cleaned module, in which each bit has one name among the cells' connections. */
import type { RtlilCell, RtlilModule, Sig } from '../rtlil/parse.ts';

/** A key for each bit, the least significant first. A constant's key is its digit. */
export const bitKeys = (sig: Sig = []): string[] =>
  sig.flatMap((chunk) =>
    chunk.wire
      ? Array.from({ length: chunk.width }, (_, at) => `${chunk.wire.name} ${chunk.offset + at}`)
      : [...chunk.bits].reverse(),
  );

const isRegister = ({ type }: RtlilCell): boolean => /^\$.*(dff|dlatch)|^\\(SB_DFF|FD[A-Z]+$)/i.test(type);

export const registerBits = ({ cells }: RtlilModule): string[] =>
  cells.filter(isRegister).flatMap(({ connections }) => bitKeys(connections.get('Q')));

export interface DeepestPath {
  /** LUTs on the path. A carry chain, a multiplier or a read without a clock counts as one. */
  readonly levels: number;
  readonly from: string;
  readonly to: string;
}

/** The ports through which a cell answers without a clock, and the levels that it adds. */
function through({
  type,
  parameters,
}: RtlilCell): { outputs: string[]; inputs?: string[]; levels: number } | undefined {
  if (type === '\\SB_LUT4') return { outputs: ['O'], levels: 1 };
  if (type === '\\SB_CARRY') return { outputs: ['CO'], levels: 0 };
  if (type === '$mem_v2')
    return /'.*0/.test(parameters.RD_CLK_ENABLE) ? { outputs: ['RD_DATA'], inputs: ['RD_ADDR'], levels: 1 } : undefined;
  return /^\$(lut|add|sub|mul|_TBUF_|_NOT_|not)$/.test(type)
    ? { outputs: ['Y'], levels: /tbuf|not/i.test(type) ? 0 : 1 }
    : undefined;
}

/** `isStored` tells a register's own name from the others that its output has. */
export function deepestPath(module: RtlilModule, isStored: (name: string) => boolean): DeepestPath | undefined {
  const aliases = new Map<string, string[]>();
  const canonical = new Map<string, string>();
  for (const { target, value } of module.connections) {
    const values = bitKeys(value);
    for (const [at, key] of bitKeys(target).entries()) {
      canonical.set(key, values[at]);
      aliases.set(values[at], [...(aliases.get(values[at]) ?? []), key]);
    }
  }
  // An iCE40 register that starts at 1 is stored inverted, so its name is on the inverter after it.
  const inverses = new Map<string, string>();
  const nameOf = (key: string): string | undefined => {
    const named = [key, inverses.get(key) ?? key]
      .flatMap((one) => [one, ...(aliases.get(one) ?? [])])
      .filter((other) => other[0] === '\\')
      .map((other) => other.split(' '));
    const [name, offset] =
      named.find(([other]) => isStored(other.slice(1))) ??
      named.find(([other]) => module.wires.get(other)?.port) ??
      named[0] ??
      [];
    const wire = module.wires.get(name);
    if (!wire || wire.width === 1) return wire?.name.slice(1);
    return `${name.slice(1)}[${wire.offset + (wire.upto ? wire.width - 1 - Number(offset) : Number(offset))}]`;
  };

  interface Gate {
    readonly inputs: string[];
    readonly levels: number;
    best?: { levels: number; from: string };
    entered?: boolean;
  }
  const gates = new Map<string, Gate>();
  const owners = new Map<string, string>();
  const ends: [key: string, name: () => string | undefined][] = [];
  for (const cell of module.cells) {
    const way = through(cell);
    const keysOf = (ports: string[]): string[] => ports.flatMap((port) => bitKeys(cell.connections.get(port)));
    const others = [...cell.connections.keys()].filter((port) => !way?.outputs.includes(port));
    const gate = way && { inputs: keysOf(way.inputs ?? others), levels: way.levels };
    if (gate) for (const key of keysOf(way.outputs)) gates.set(key, gate);
    const varying = gate?.inputs.filter((key) => key.length > 1);
    if (cell.type === '\\SB_LUT4' && varying?.length === 1) inverses.set(varying[0], keysOf(['O'])[0]);
    if (way && cell.type !== '$mem_v2') continue;
    const name = (): string | undefined =>
      isRegister(cell) ? nameOf(keysOf(['Q'])[0]) : cell.name.slice(1).replace(/(\.\d+)+$/, '');
    for (const key of keysOf(others)) {
      ends.push([key, name]);
      if (!isRegister(cell)) owners.set(key, name() as string);
    }
  }
  for (const wire of module.wires.values()) {
    if (!wire.port || wire.port.direction === 'input') continue;
    for (const key of bitKeys([{ wire, offset: 0, width: wire.width }]))
      ends.push([canonical.get(key) ?? key, () => nameOf(canonical.get(key) ?? key)]);
  }

  const depthOf = (key: string): { levels: number; from: string } =>
    gates.get(key)?.best ?? { levels: key.length > 1 ? 0 : -1, from: key };
  const stack = [...gates.values()];
  while (stack.length > 0) {
    const gate = stack[stack.length - 1];
    const waiting = gate.entered
      ? []
      : gate.inputs.flatMap((key) => gates.get(key) ?? []).filter(({ entered }) => !entered);
    gate.entered = true;
    if (waiting.length > 0) stack.push(...waiting);
    else {
      const deepest = gate.inputs.map(depthOf).reduce((a, b) => (b.levels > a.levels ? b : a));
      gate.best ??= { levels: deepest.levels + gate.levels, from: deepest.from };
      stack.pop();
    }
  }
  if (ends.length === 0) return undefined;
  const [key, name] = ends.reduce((a, b) => (depthOf(b[0]).levels > depthOf(a[0]).levels ? b : a));
  const { levels, from } = depthOf(key);
  return levels > 0
    ? { levels, from: nameOf(from) ?? owners.get(from) ?? 'a register', to: name() ?? 'a register' }
    : undefined;
}
