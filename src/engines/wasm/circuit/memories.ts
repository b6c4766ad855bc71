/** Memory ports as expressions and actions. */
import { ones } from '../../../values/bits.ts';
import { type Expr, isConst, isOnes, isZero } from '../graph/expr.ts';
import { Facts } from '../graph/facts.ts';
import type { Graph } from '../graph/graph.ts';
import { byLimb, type Limbs } from '../graph/limbs.ts';
import type { Domain } from './circuit.ts';
import type { Action } from './step.ts';

/** A memory, where it lies. */
export interface PlacedMemory {
  readonly memory: number;
  readonly width: number;
  readonly depth: number;
  readonly address: number;
  readonly stride: number;
  /** A number of words to add to every address once it has been checked. */
  readonly displacement?: Expr;
}

function inRange(g: Graph, { depth }: PlacedMemory, word: Expr): Expr {
  return depth > ones(word.width) ? g.bit(1) : g.less(word, g.constant(depth, word.width));
}

const displaced = (g: Graph, { displacement }: PlacedMemory, word: Expr): Expr =>
  displacement ? g.add(g.resize(word, 32), displacement) : word;

/** The address, or that of the spare word if it is past the end. */
export const wordToRead = (g: Graph, placed: PlacedMemory, address: Expr): Expr =>
  g.mux(inRange(g, placed, address), address, g.constant(placed.depth, address.width));

export function readPort(g: Graph, placed: PlacedMemory, address: Expr): Limbs {
  const word = displaced(g, placed, wordToRead(g, placed, address));
  return byLimb(placed.width, (low, bits) =>
    g.intern('read', bits, [word], placed.address + low / 8, placed.memory, BigInt(placed.stride)),
  );
}

export function writePort(g: Graph, placed: PlacedMemory, address: Expr, data: Limbs, masks: Limbs): Action[] {
  const { memory, stride } = placed;
  return data.map((limb, i) => {
    const { enable, bits } = splitMask(g, masks[i]);
    const facts = new Facts(g).given(enable, true);
    const word = facts.resolve(address);
    const operands = [displaced(g, placed, word), facts.resolve(limb), ...(isOnes(bits) ? [] : [bits])];
    return {
      kind: 'write',
      memory,
      address: placed.address + 4 * i,
      stride,
      condition: g.and(enable, inRange(g, placed, word)),
      operands,
    };
  });
}

export interface WritePort {
  readonly word: Expr;
  readonly data: Limbs;
  readonly masks: Limbs;
  readonly domain: Domain;
}

const same = (a: Limbs, b: Limbs): boolean => a.every((limb, i) => limb === b[i]);

/** The ports in order: alone, or as a run of at least `shortest` that write neighbouring words alike, lowest first. */
export function runsOf({ depth }: PlacedMemory, ports: readonly WritePort[], shortest: number): WritePort[][] {
  const wordAt = (i: number): number => {
    const word = ports[i]?.word;
    return word && isConst(word) && word.value < depth ? Number(word.value) : Number.NaN;
  };
  const runs: WritePort[][] = [];
  for (let start = 0, end = 0; start < ports.length; start = end) {
    const first = ports[start];
    const step = wordAt(start + 1) - wordAt(start);
    const isFixed = first.data.every(isConst);
    const follows = ({ data, masks, domain }: WritePort): boolean =>
      domain === first.domain && same(masks, first.masks) && (isFixed ? data.every(isConst) : same(data, first.data));
    end = start + 1;
    while (Math.abs(step) === 1 && wordAt(end) === wordAt(end - 1) + step && follows(ports[end])) end++;
    if (end - start < shortest) end = start + 1;
    runs.push(step < 0 ? ports.slice(start, end).reverse() : ports.slice(start, end));
  }
  return runs;
}

export function writeRun(g: Graph, placed: PlacedMemory, run: readonly WritePort[]): Action[] {
  const [{ word, data, masks }] = run;
  const actions = writePort(g, placed, word, data, masks);
  if (run.length === 1) return actions;
  return actions.map((action, limb) => {
    const differ = run.some((port) => port.data[limb] !== data[limb]);
    const table = differ ? g.tables.push(run.map((port) => port.data[limb].value)) - 1 : undefined;
    return { ...action, fill: { count: run.length, table } };
  });
}

/** Whether any bit is written, and which bits are when any is. The second is mostly a constant. */
function splitMask(g: Graph, mask: Expr, budget = { left: 200 }): { enable: Expr; bits: Expr } {
  if (isConst(mask)) return { enable: g.bit(!isZero(mask)), bits: mask };
  const spread = mask.op === 'sext' ? mask.args[0] : mask;
  if (spread.width === 1) return { enable: spread, bits: g.allOnes(mask.width) };
  if (mask.op !== 'mux' || budget.left-- <= 0) return { enable: g.not(g.isZero(mask)), bits: mask };
  const [select] = mask.args;
  const [a, b] = [splitMask(g, mask.args[1], budget), splitMask(g, mask.args[2], budget)];
  const bits = isZero(a.enable) ? b.bits : isZero(b.enable) ? a.bits : g.mux(select, a.bits, b.bits);
  return { enable: g.mux(select, a.enable, b.enable), bits };
}
