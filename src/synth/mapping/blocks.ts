/** Which memories and multipliers go into a device's hard blocks, and what each costs. */
import { bitsIn, numberIn, type RtlilCell, type Sig, widthOf } from '../rtlil/parse.ts';
import type { Family } from './families.ts';
import { bitKeys } from './flat.ts';

export interface Cost {
  readonly luts?: number;
  readonly registers?: number;
  readonly memoryBlocks?: number;
  readonly multipliers?: number;
  /** Why a large memory is not in blocks. */
  readonly note?: string;
}

export const SMALLEST_BLOCK_RAM = 256;
/** Past these, making a memory out of gates takes long, and its cost is reckoned instead. */
const MOST_MAPPED_BITS = { ram: 4096, rom: 16_384 };
const SMALLEST_MULTIPLIER = 5;
const SHORTEST_CARRY_CHAIN = 5;

const PRIMITIVES: readonly (readonly [RegExp, Cost])[] = [
  [/^\\(LUT\d|SRL)/, { luts: 1 }],
  [/^\\RAMB18/, { memoryBlocks: 1 }],
  [/^\\RAMB36/, { memoryBlocks: 2 }],
  [/^\\DSP48/, { multipliers: 1 }],
];

/** Intel's functions are built by Quartus, and reckoned here from their sizes. */
function intelCost(name: string, size: (parameter: string) => number, family: Family): Cost | undefined {
  const width = size('lpm_width');
  if (/^[sd]cfifo/.test(name)) return { memoryBlocks: blocksFor(size('lpm_numwords'), width, family) };
  if (name === 'altshift_taps')
    return { memoryBlocks: blocksFor(size('tap_distance'), size('width') * size('number_of_taps'), family) };
  const [a, b] = family.multiplier.inputs;
  return new Map<string, Cost>([
    ['lpm_counter', { luts: width, registers: width }],
    ['lpm_ff', { registers: width }],
    ['lpm_shiftreg', { registers: width }],
    ['lpm_add_sub', { luts: width }],
    ['lpm_compare', { luts: width }],
    ['lpm_mux', { luts: width * (size('lpm_size') - 1) }],
    ['lpm_decode', { luts: size('lpm_decodes') }],
    ['lpm_divide', { luts: size('lpm_widthn') * size('lpm_widthd') }],
    ['lpm_mult', { multipliers: Math.ceil(size('lpm_widtha') / a) * Math.ceil(size('lpm_widthb') / b) }],
  ]).get(name);
}

/** The cost of a cell that stays whole, or nothing if it is to become LUTs and registers. */
export function costOf(cell: RtlilCell, family: Family, isRegistered: (bit: string) => boolean): Cost | undefined {
  const number = (name: string): number => numberIn(cell.parameters[name]);
  if (cell.type === '$mem_v2') return memoryCost(cell, family, isRegistered);
  if (cell.type === '\\altsyncram') {
    return {
      memoryBlocks: blocksFor(number('numwords_a') || 2 ** number('widthad_a'), number('width_a') || 1, family),
    };
  }
  if (/^\\(lpm_|[sd]cfifo|altshift_taps)/.test(cell.type))
    return intelCost(cell.type.slice(1), (name) => number(name) || 1, family);
  const primitive = PRIMITIVES.find(([name]) => name.test(cell.type));
  if (primitive) return primitive[1];
  if (cell.type === '$add' || cell.type === '$sub') {
    // On a carry chain, a sum takes one LUT a bit.
    return number('Y_WIDTH') >= SHORTEST_CARRY_CHAIN ? { luts: number('Y_WIDTH') } : undefined;
  }
  if (cell.type !== '$mul') return undefined;
  const operands = ['A', 'B'].map((name) => cell.connections.get(name) as Sig);
  const [wide, narrow] = operands.map(widthOf).sort((a, b) => b - a);
  if (narrow < SMALLEST_MULTIPLIER || operands.some((sig) => !bitsIn(sig).includes('.'))) return undefined;
  const {
    inputs: [long, short],
    halves,
  } = family.multiplier;
  if (halves && wide <= long / 2) return { multipliers: 0.5 };
  let multipliers = 0;
  for (let a = 0; a < wide; a += long)
    for (let b = 0; b < narrow && a + b < number('Y_WIDTH'); b += short) multipliers++;
  return { multipliers, luts: ((multipliers - 1) * number('Y_WIDTH')) >> 1 };
}

const blocksFor = (depth: number, width: number, { memoryBlock }: Family): number =>
  Math.min(...memoryBlock.shapes.map(([deep, wide]) => Math.ceil(depth / deep) * Math.ceil(width / wide)));

function memoryCost(cell: RtlilCell, family: Family, isRegistered: (bit: string) => boolean): Cost | undefined {
  const [width, depth, addressBits] = ['WIDTH', 'SIZE', 'ABITS'].map((name) => numberIn(cell.parameters[name]));
  const addresses = (side: string): string[][] => {
    const bits = bitKeys(cell.connections.get(`${side}_ADDR`));
    return Array.from({ length: numberIn(cell.parameters[`${side}_PORTS`]) }, (_, port) =>
      bits.slice(port * addressBits, (port + 1) * addressBits),
    );
  };
  const reads = addresses('RD');
  const writes = new Set(addresses('WR').map(String));
  const bits = width * depth;
  const clocked = reads.every(
    (address, port) => cell.parameters.RD_CLK_ENABLE.at(-1 - port) === '1' || address.every(isRegistered),
  );
  const { memoryBlock, lutRamBits, lutInputs } = family;
  const inLuts = lutRamBits !== undefined && writes.size === 1 && (!clocked || depth <= lutRamBits);
  if (inLuts) return { luts: Math.ceil(depth / lutRamBits) * width * reads.length };

  const ports = memoryBlock.trueDualPort ? 2 : 1;
  if (clocked && writes.size <= ports && bits >= SMALLEST_BLOCK_RAM) {
    const own = reads.filter((address) => !memoryBlock.trueDualPort || !writes.has(String(address))).length;
    const copies = Math.max(1, writes.size === 0 ? Math.ceil(own / ports) : own);
    return { memoryBlocks: blocksFor(depth, width, family) * copies };
  }
  if (bits <= MOST_MAPPED_BITS[writes.size > 0 ? 'ram' : 'rom']) return undefined;
  const choicesPerLut = lutInputs >= 6 ? 3 : 1.5;
  const leaves = writes.size > 0 ? bits : bits / 2 ** lutInputs;
  const luts = Math.ceil(reads.length * (leaves / choicesPerLut + (writes.size > 0 ? 0 : leaves)));
  const note = clocked ? 'has more write ports than a block' : 'is read without a clock';
  return { luts, registers: writes.size > 0 ? bits : 0, note };
}
