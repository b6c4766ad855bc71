/** Measures activity: a program stores the value of every expression, and successive looks are compared. */
import { entriesFor, readEntries } from '../../../values/bits.ts';
import * as wasm from '../../../wasm/opcodes.ts';
import { ExprEmitter } from '../codegen/emit-expr.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { CodeScope, Computation, operandsOf } from '../codegen/tree.ts';
import { type Expr, isConst, PRIVATE } from '../graph/expr.ts';
import { Facts } from '../graph/facts.ts';
import { Activity, bitsIn } from './activity.ts';
import type { Mesh } from './mesh.ts';

/** Logic that has become this many times as busy may be in the wrong part. */
const NOVEL = 3;
const VALUES_A_FUNCTION = 2000;

export interface SurveyDetails {
  /** Where the values start in the program's own area. */
  readonly offset: number;
  /** The expression that each word belongs to. */
  readonly words: readonly Expr[];
}

/** Adds `look()`. */
export function addSurvey(module: ModuleBuilder, { cone }: Mesh): SurveyDetails {
  const g = module.graph;
  const values = cone.filter((e) => !isConst(e));
  const words = values.flatMap((e) => (e.width > 32 ? [e, e] : [e]));
  const offset = module.reserve(4 * words.length);
  const slots: Expr[] = [];
  for (const [i, e] of words.entries())
    slots[e.id] ??= { ...e, op: 'load', args: [], index: offset + 4 * i, aux: PRIVATE };
  const scope = new CodeScope(new Facts(g));
  const look = new FunctionBuilder();
  for (let start = 0; start < values.length; start += VALUES_A_FUNCTION) {
    const fn = new FunctionBuilder();
    const emitter = new ExprEmitter(module, fn);
    for (const e of values.slice(start, start + VALUES_A_FUNCTION)) {
      const computation = new Computation(scope, e);
      for (const expr of operandsOf(e)) {
        const load = isConst(expr) ? undefined : new Computation(scope, slots[expr.id]);
        if (load) load.holder = computation;
        computation.operands.push({ expr, computation: load });
      }
      fn.setSlot(slots[e.id], () => emitter.compute(computation));
    }
    look.op(wasm.CALL, module.add(fn));
  }
  module.add(look, 'look');
  return { offset, words };
}

/** What the looks have shown so far. */
export class Findings {
  readonly survey: SurveyDetails;
  readonly #last: Int32Array;
  /** 1 for each word that has had two values, whether or not in successive looks. */
  readonly #varied: Uint8Array;
  /** For each 32 cycles, an entry for each word. */
  readonly #changes: Int32Array[] = [];
  readonly #levels: Int32Array[] = [];

  constructor(survey: SurveyDetails) {
    this.survey = survey;
    this.#last = new Int32Array(survey.words.length);
    this.#varied = new Uint8Array(survey.words.length);
  }

  /** The look from which the next one, in that cycle, is a step on. */
  begin(values: Int32Array, cycle: number): void {
    this.#compare(values, cycle, 0);
  }

  add(values: Int32Array, cycle: number): void {
    this.#compare(values, cycle, 1 << cycle);
  }

  /** A level is written for all the cycles to come, so only the few words that change need any work. */
  #compare(values: Int32Array, cycle: number, mark: number): void {
    const last = this.#last;
    const varied = this.#varied;
    if (this.#changes.length === 0) last.set(values);
    this.#changes[cycle >> 5] ??= new Int32Array(last.length);
    this.#levels[cycle >> 5] ??= last.map((value) => -(value & 1));
    const changes = this.#changes[cycle >> 5];
    const levels = this.#levels[cycle >> 5];
    for (let i = 0; i < last.length; i++) {
      const difference = values[i] ^ last[i];
      if (difference === 0) continue;
      varied[i] = 1;
      changes[i] |= mark;
      levels[i] ^= -(difference & 1) << cycle;
      last[i] ^= difference;
    }
  }

  /** The share of the changes seen here that `earlier` did not prepare for. */
  noveltyAfter(earlier: Findings): number {
    let [all, novel] = [0, 0];
    for (let i = 0; i < this.#last.length; i++) {
      const share = this.#shareOf(i);
      all += share;
      novel += Math.max(0, share - NOVEL * earlier.#shareOf(i));
    }
    return novel / (all + 1);
  }

  #shareOf(word: number): number {
    let count = 0;
    for (const row of this.#changes) count += bitsIn(row[word]);
    return count / (32 * this.#changes.length);
  }

  /** Takes in half of what was found earlier, since a program may come back to it. */
  recall(earlier: Findings): void {
    for (let i = 0; i < this.#last.length; i++)
      if (earlier.#varied[i] || earlier.#last[i] !== this.#last[i]) this.#varied[i] = 1;
    for (let row = 0; row < earlier.#changes.length; row += 2) {
      this.#changes.push(earlier.#changes[row]);
      this.#levels.push(earlier.#levels[row]);
    }
  }

  activity(): Activity {
    const activity = new Activity(this.#changes.length);
    const { words } = this.survey;
    const values = new Uint32Array(this.#last.buffer);
    for (const [i, e] of words.entries()) {
      const changes = words[i - 1] === e ? activity.changesOf(e) : activity.none();
      const levels = e.width === 1 ? activity.none() : undefined;
      for (let row = 0; row < changes.length; row++) {
        changes[row] |= this.#changes[row][i];
        if (levels) levels[row] = this.#levels[row][i];
      }
      activity.note(e, changes, levels);
      const end = i + entriesFor(e.width);
      if (words[i - 1] !== e && !this.#varied[i] && !this.#varied[end - 1])
        activity.noteUsual(e, BigInt(readEntries(values, i, e.width)));
    }
    return activity;
  }
}
