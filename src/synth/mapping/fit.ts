import type { FpgaBoard } from '../boards/board.ts';
import { type BitCircuit, type CircuitMemory, pathOf } from '../circuit/circuit.ts';
import { counted, type Finding, finding } from '../finding.ts';
import type { DesignSource } from '../source/design.ts';
import { FAMILIES } from './families.ts';
import { type DeepestPath, deepestPath } from './flat.ts';
import type { Mapped, Usage } from './map.ts';

export interface Share {
  readonly used: number;
  readonly available: number;
}

export interface Fit {
  readonly fits: boolean;
  /** The vendor's own tool will give other figures. */
  readonly estimate: boolean;
  /** `false` if the design is so much too large that synthesis stopped early: the figures are then too low. */
  readonly complete: boolean;
  readonly luts: Share;
  readonly registers: Share;
  readonly memoryBlocks: Share;
  readonly largeMemoryBlocks?: Share;
  readonly multipliers: Share;
  readonly pins: Share;
  readonly deepestPath?: DeepestPath;
}

const LARGE_BLOCK_BITS = 256 * 1024;

/** A verdict without synthesis, for a memory so large that even Yosys would run out of room. */
export function hopelessMemory({ memories }: BitCircuit, { family, resources }: FpgaBoard): Mapped | undefined {
  const blockBits = Math.max(...FAMILIES[family].memoryBlock.shapes.map(([depth, width]) => depth * width));
  const room = resources.memoryBlocks * blockBits + (resources.largeMemoryBlocks ?? 0) * LARGE_BLOCK_BITS;
  const live = memories.filter(({ live }) => live);
  // Synthesis drops the bits of a word that nothing reads, so being somewhat over is no proof.
  if (!live.some(({ bits }) => bits > 4 * room)) return undefined;
  const costs = live.map((memory) => ({
    name: pathOf(memory),
    cost: { memoryBlocks: Math.ceil(memory.bits / blockBits) },
  }));
  const memoryBlocks = costs.reduce((sum, { cost }) => sum + cost.memoryBlocks, 0);
  return { usage: { luts: 0, registers: 0, memoryBlocks, multipliers: 0, largeMemoryBlocks: 0 }, memories: costs };
}

export function resourceNames({ family }: Pick<FpgaBoard, 'family'>): Record<keyof Usage, string> {
  const { lutInputs, memoryBlock, multiplier } = FAMILIES[family];
  return {
    luts: `logic cells (${lutInputs}-input LUTs)`,
    registers: 'registers',
    memoryBlocks: `memory blocks (${memoryBlock.name})`,
    largeMemoryBlocks: 'large memory blocks (SPRAM)',
    multipliers: `multipliers (${multiplier.name})`,
  };
}

const MENDS: Readonly<Record<keyof Usage, string>> = {
  luts: 'share or narrow the arithmetic, or choose a larger board',
  registers: 'keep bulk data in a memory that is read on a clock edge, or choose a larger board',
  memoryBlocks: "make the memories smaller, or use the board's external RAM",
  largeMemoryBlocks: 'make the memories smaller',
  multipliers: 'narrow the operands, or take turns with fewer multipliers',
};

export function judgeFit(
  mapped: Mapped,
  board: FpgaBoard,
  circuit: BitCircuit,
  source: DesignSource,
): { fit: Fit; findings: Finding[] } {
  const { usage, module } = mapped;
  const share = (resource: keyof Usage): Share => ({
    used: usage[resource],
    available: board.resources[resource] ?? 0,
  });
  const names = resourceNames(board);
  const findings = (Object.keys(names) as (keyof Usage)[]).flatMap((resource) => {
    const { used, available } = share(resource);
    if (used <= available) return [];
    const taken = ({ cost }: Mapped['memories'][number]): number =>
      cost[resource === 'largeMemoryBlocks' ? 'memoryBlocks' : resource] ?? 0;
    const [largest] = mapped.memories.filter((memory) => taken(memory) > used / 10).sort((a, b) => taken(b) - taken(a));
    const memory: CircuitMemory | undefined = circuit.memories.find((other) => pathOf(other) === largest?.name);
    const why = largest?.cost.note ? `, which ${largest.cost.note}, so that it cannot go into block RAM` : '';
    const figures = `it needs ${used.toLocaleString('en-US')} ${names[resource]}, and there are ${available.toLocaleString('en-US')}`;
    return finding('does-not-fit', {
      message: `${source.top} does not fit the ${board.name}: ${figures}${memory ? `; most goes to the memory ${largest.name}${why}` : ''}`,
      mend: why ? `give ${largest.name} one write port, and read it in a clocked block` : MENDS[resource],
      place: memory?.place ?? source.topPlace,
      signals: memory ? [largest.name] : [],
    });
  });
  const pins = {
    used: circuit.ports.reduce((sum, { nodes }) => sum + nodes.length, 0),
    available: board.resources.pins,
  };
  const stored = new Set(circuit.nodes.flatMap(({ kind, net }) => (kind === 'register' && net ? [pathOf(net)] : [])));
  const fit = {
    fits: findings.length === 0,
    estimate: FAMILIES[board.family].vendorTool !== undefined || !module,
    complete: module !== undefined,
    luts: share('luts'),
    registers: share('registers'),
    memoryBlocks: share('memoryBlocks'),
    largeMemoryBlocks: board.resources.largeMemoryBlocks ? share('largeMemoryBlocks') : undefined,
    multipliers: share('multipliers'),
    pins,
    deepestPath: module && deepestPath(module, (name) => stored.has(name)),
  };
  if (pins.used > pins.available) {
    const message = `${source.top} has ${counted(pins.used, 'port bit')}, but the ${board.name} has ${pins.available} pins, so it cannot be the top there`;
    findings.push(
      finding('too-many-ports', {
        message,
        mend: 'put it inside a top module that brings out fewer signals',
        place: source.topPlace,
      }),
    );
  }
  return { fit, findings };
}
