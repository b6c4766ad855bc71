/**
 * Estimates what a step would cost if some narrow values were known, without making that step. It is asked thousands
 * of times, so expressions are positions in typed arrays, arguments before their users.
 */
import { ones } from '../../../values/bits.ts';
import { expressionsOf, type Step } from '../circuit/step.ts';
import { coneOf, type Expr, fold, isConst } from '../graph/expr.ts';
import type { Graph } from '../graph/graph.ts';

const OPAQUE = new Set(['read', 'wide', 'fetch']);
/** How much of its user's work an arm of a multiplexer is taken to be. Over a half, as cheap arms are both computed. */
const ARM_SHARE = 0.7;

export interface Estimate {
  /** Operations a cycle. */
  readonly work: number;
  /** Operations in the code. */
  readonly size: number;
}

export class Workload {
  readonly cone: readonly Expr[];
  readonly #graph: Graph;
  readonly #positions = new Map<Expr, number>();
  /** Those of expression `i` lie from `#firstArg[i]` to `#firstArg[i + 1]`, each with its share of the work. */
  readonly #args: Int32Array;
  readonly #shares: Float32Array;
  readonly #firstArg: Int32Array;
  readonly #users: readonly number[][];
  /** Pairs of a value and its slot, or -1 for a slot that is not read. */
  readonly #assigns: Int32Array;
  readonly #actions: readonly (readonly number[])[];
  readonly #values: bigint[];
  readonly #known: Uint8Array;
  /** The expression that each comes to: itself, or an argument that it only passes on. */
  readonly #same: Int32Array;
  readonly #stirred: Uint8Array;
  readonly #touched: number[] = [];
  readonly #weights: Float32Array;

  constructor(graph: Graph, step: Step) {
    const cone = coneOf(expressionsOf(step));
    const at = (e: Expr): number => this.#positions.get(e) ?? -1;
    const [args, shares]: number[][] = [[], []];
    this.cone = cone;
    this.#graph = graph;
    this.#firstArg = new Int32Array(cone.length + 1);
    this.#users = cone.map(() => []);
    this.#known = new Uint8Array(cone.length);
    this.#same = new Int32Array(cone.length);
    for (let i = 0; i < cone.length; i++) {
      const e = cone[i];
      this.#positions.set(e, i);
      for (let k = 0; k < e.args.length; k++) {
        this.#users[at(e.args[k])].push(i);
        args.push(at(e.args[k]));
        shares.push(e.op === 'mux' && k > 0 ? ARM_SHARE : 1);
      }
      this.#firstArg[i + 1] = args.length;
      this.#known[i] = isConst(e) ? 1 : 0;
      this.#same[i] = i;
    }
    this.#args = new Int32Array(args);
    this.#shares = new Float32Array(shares);
    this.#assigns = new Int32Array(step.assigns.flatMap(({ value, slot }) => [at(value), at(slot)]));
    this.#actions = step.actions.map(({ condition, operands }) => [condition, ...operands].map(at));
    this.#values = cone.map(({ value }) => value);
    this.#stirred = new Uint8Array(cone.length);
    this.#weights = new Float32Array(cone.length);
  }

  given(facts: readonly (readonly [Expr, number])[]): Estimate {
    for (const [e, value] of facts) this.#learn(this.#positions.get(e) as number, BigInt(value));
    const stirred = this.#stirred;
    for (let i = stirred.indexOf(1); i >= 0; i = stirred.indexOf(1, i + 1)) {
      stirred[i] = 0;
      if (!this.#known[i]) this.#simplify(i);
    }
    const estimate = this.#weigh();
    for (const i of this.#touched.splice(0)) {
      this.#known[i] = 0;
      this.#same[i] = i;
    }
    return estimate;
  }

  #learn(i: number, value: bigint | undefined): void {
    if (value !== undefined) {
      this.#known[i] = 1;
      this.#values[i] = value;
    }
    this.#touched.push(i);
    for (const user of this.#users[i]) this.#stirred[user] = 1;
  }

  #simplify(i: number): void {
    const e = this.cone[i];
    const first = this.#firstArg[i];
    const passed = this.#passedOn(e, first);
    if (passed >= 0) {
      this.#same[i] = this.#same[passed];
      this.#learn(i, this.#known[passed] ? this.#values[passed] : undefined);
      return;
    }
    for (let k = 0; k < e.args.length; k++) if (!this.#known[this.#args[first + k]]) return;
    if (OPAQUE.has(e.op)) return;
    const values = e.args.map((_, k) => this.#values[this.#args[first + k]]);
    this.#learn(i, e.op === 'table' ? this.#graph.tables[e.aux][Number(values[0])] : fold(e, values));
  }

  #equal(a: number, b: number): boolean {
    return this.#known[a] && this.#known[b] ? this.#values[a] === this.#values[b] : this.#same[a] === this.#same[b];
  }

  /** The argument that an expression equals, or -1. */
  #passedOn({ op, width }: Expr, first: number): number {
    if (op !== 'mux' && op !== 'and' && op !== 'or') return -1;
    const a = this.#args[first];
    const b = this.#args[first + 1];
    if (op === 'mux') {
      const c = this.#args[first + 2];
      if (this.#known[a]) return this.#values[a] === 0n ? c : b;
      return this.#equal(b, c) ? b : -1;
    }
    const fixed = this.#known[a] ? a : b;
    const isZero = this.#values[fixed] === 0n;
    if (!this.#known[fixed] || (width > 1 && !isZero && this.#values[fixed] !== ones(width))) return -1;
    return isZero === (op === 'and') ? fixed : a + b - fixed;
  }

  #weigh(): Estimate {
    const same = this.#same;
    const known = this.#known;
    const weights = this.#weights.fill(0);
    let work = 0;
    let size = 0;
    for (let i = 0; i < this.#assigns.length; i += 2) {
      const value = this.#assigns[i];
      const slot = this.#assigns[i + 1];
      if (slot >= 0 && this.#equal(value, slot)) continue;
      weights[same[value]] = 1;
      work += ARM_SHARE;
      size++;
    }
    for (const parts of this.#actions) {
      const condition = parts[0];
      if (known[condition] && this.#values[condition] === 0n) continue;
      for (const part of parts) weights[same[part]] += known[condition] || part === condition ? 1 : ARM_SHARE;
    }
    const args = this.#args;
    const shares = this.#shares;
    const firstArg = this.#firstArg;
    for (let i = weights.length - 1; i >= 0; i--) {
      if (weights[i] === 0 || known[i]) continue;
      const weight = Math.min(weights[i], 1);
      for (let k = firstArg[i]; k < firstArg[i + 1]; k++) weights[same[args[k]]] += weight * shares[k];
      work += weight;
      size++;
    }
    return { work, size };
  }
}
