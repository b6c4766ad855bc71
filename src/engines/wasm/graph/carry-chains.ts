/** Finds ripple-carry chains among one-bit gates, by what the gates compute and not by how they are wired. */
import { type Expr, isConst } from './expr.ts';

/** A bit, or its inverse; with no `bit`, the constant 0 or its inverse. */
export interface Literal {
  readonly bit: Expr | undefined;
  readonly inverted: boolean;
}

/** One bit of an adder. `carry` gives its carry out, and each of `sums` its sum. */
export interface AdderStage {
  readonly addends: readonly [Literal, Literal];
  readonly carry: Literal;
  readonly sums: readonly Literal[];
}

export interface CarryChain {
  readonly carryIn: Literal;
  readonly stages: AdderStage[];
}

/** A gate as a function of up to three bits: bit `i` of `truth` is its value where leaf `k` is bit `k` of `i`. */
interface Cut {
  readonly leaves: readonly Expr[];
  readonly truth: number;
}

const GATES = new Set(['not', 'and', 'or', 'xor', 'mux']);
const MOST_CUTS = 10;
const LONGEST_CHAIN = 63;
const LEAF_TRUTHS = [0xaa, 0xcc, 0xf0];

const majority = (a: number, b: number, c: number): number => (a & b) | (a & c) | (b & c);

function truthOver({ leaves, truth }: Cut, all: readonly Expr[]): number {
  if (leaves.length === all.length) return truth;
  let result = 0;
  for (let row = 0; row < 2 ** leaves.length; row++) {
    let rows = (truth >> row) & 1 ? 0xff : 0;
    for (let k = 0; rows && k < leaves.length; k++)
      rows &= LEAF_TRUTHS[all.indexOf(leaves[k])] ^ ((row >> k) & 1 ? 0 : 0xff);
    result |= rows;
  }
  return result;
}

/** In order; undefined if there are more than three. */
function unionOf(a: readonly Expr[], b: readonly Expr[]): Expr[] | undefined {
  const union: Expr[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (union.length === 3) return undefined;
    const next = j === b.length || (i < a.length && a[i].id < b[j].id) ? a[i] : b[j];
    if (a[i] === next) i++;
    if (b[j] === next) j++;
    union.push(next);
  }
  return union;
}

function gateTruth({ op }: Expr, [a, b, c]: readonly number[]): number {
  if (op === 'not') return a ^ 0xff;
  return op === 'and' ? a & b : op === 'or' ? a | b : op === 'xor' ? a ^ b : (a & b) | (~a & c);
}

function cutsOf(gate: Expr, below: readonly (readonly Cut[])[]): Cut[] {
  const found: Cut[] = [];
  const chosen: Cut[] = [];
  const choose = (input: number, leaves: readonly Expr[]): void => {
    if (input < below.length) {
      for (const cut of below[input]) {
        const union = found.length < MOST_CUTS && unionOf(leaves, cut.leaves);
        chosen[input] = cut;
        if (union) choose(input + 1, union);
      }
    } else if (!found.some(({ leaves: [a, b, c] }) => a === leaves[0] && b === leaves[1] && c === leaves[2])) {
      const truths = chosen.map((cut) => truthOver(cut, leaves));
      found.push({ leaves, truth: gateTruth(gate, truths) });
    }
  };
  choose(0, []);
  return found;
}

const keyOf = (leaves: readonly Expr[]): string => leaves.map(({ id }) => id).join();

/** The literals of which this is the majority, if it is one. With two leaves the third is a constant. */
function asMajority({ leaves, truth }: Cut): Literal[] | undefined {
  for (let flips = 0; flips < 8; flips++) {
    const inputs = LEAF_TRUTHS.map((leaf, k) => (k < leaves.length ? leaf : 0) ^ ((flips >> k) & 1 ? 0xff : 0));
    if (majority(inputs[0], inputs[1], inputs[2]) !== truth) continue;
    return inputs.map((_, k) => ({ bit: leaves[k], inverted: ((flips >> k) & 1) === 1 }));
  }
  return undefined;
}

const MAJORITIES = new Set(
  Array.from({ length: 8 }, (_, flips) => {
    const [a, b, c] = LEAF_TRUTHS.map((leaf, k) => ((flips >> k) & 1 ? leaf ^ 0xff : leaf));
    return majority(a, b, c);
  }),
);

/** `cone` has arguments before their users. */
export function findCarryChains(cone: readonly Expr[]): CarryChain[] {
  const cuts = new Map<Expr, Cut[]>();
  const depths = new Map<Expr | undefined, number>();
  const parities = new Map<string, Literal[]>();
  const inFullAdders = new Set<Expr | undefined>();
  const gates = cone.filter((e) => e.width === 1 && GATES.has(e.op));
  for (const gate of gates) {
    const below = gate.args.map((arg): Cut[] => {
      if (isConst(arg)) return [{ leaves: [], truth: arg.value ? 0xff : 0 }];
      // An inverter is never a leaf, so that gates on either side of one have the same leaves.
      return [...(arg.op === 'not' ? [] : [{ leaves: [arg], truth: LEAF_TRUTHS[0] }]), ...(cuts.get(arg) ?? [])];
    });
    cuts.set(gate, cutsOf(gate, below));
    depths.set(gate, 1 + Math.max(...gate.args.map((arg) => depths.get(arg) ?? 0)));
    for (const { leaves, truth } of gate.op === 'not' ? [] : (cuts.get(gate) as Cut[])) {
      const difference = LEAF_TRUTHS.slice(0, leaves.length).reduce((a, b) => a ^ b, truth);
      if (leaves.length < 2 || (difference !== 0 && difference !== 0xff)) continue;
      parities.set(keyOf(leaves), [...(parities.get(keyOf(leaves)) ?? []), { bit: gate, inverted: difference !== 0 }]);
    }
  }

  for (const cut of [...cuts.values()].flat()) {
    if (cut.leaves.length === 3 && MAJORITIES.has(cut.truth) && parities.has(keyOf(cut.leaves)))
      for (const leaf of cut.leaves) inFullAdders.add(leaf);
  }

  const chains: CarryChain[] = [];
  /** Chains that can still grow, by the gate that gives their last carry. */
  const open = new Map<Expr | undefined, CarryChain>();
  for (const gate of gates) {
    for (const cut of gate.op === 'not'
      ? []
      : (cuts.get(gate) as Cut[]).toSorted((a, b) => b.leaves.length - a.leaves.length)) {
      const sums = cut.leaves.length < 3 || MAJORITIES.has(cut.truth) ? parities.get(keyOf(cut.leaves)) : undefined;
      const given = sums && asMajority(cut);
      if (!sums || !given) continue;
      const rank = ({ bit }: Literal): number =>
        bit ? (depths.get(bit) ?? 0) + (open.has(bit) ? cone.length : 0) : -1;
      const [carryIn, ...addends] = given.toSorted((a, b) => rank(b) - rank(a));
      // Inside every full adder is a half adder, which must not take its place in the chain.
      if (cut.leaves.length < 3 && (!open.has(carryIn.bit) || inFullAdders.has(carryIn.bit))) continue;
      const chain = open.get(carryIn.bit) ?? { carryIn, stages: [] };
      if (chain.stages.length === 0) chains.push(chain);
      // A majority of inverses is the inverse of the majority, so the stage can be turned to match the chain.
      const turned = (chain.stages.at(-1)?.carry ?? chain.carryIn).inverted !== carryIn.inverted;
      const [a, b] = addends.map(({ bit, inverted }) => ({ bit, inverted: inverted !== turned }));
      const odd = (a.inverted !== b.inverted) !== (carryIn.inverted !== turned);
      chain.stages.push({
        addends: [a, b],
        carry: { bit: gate, inverted: turned },
        sums: sums.map(({ bit, inverted }) => ({ bit, inverted: inverted !== odd })),
      });
      open.delete(carryIn.bit);
      if (chain.stages.length < LONGEST_CHAIN) open.set(gate, chain);
      break;
    }
  }
  return chains;
}
