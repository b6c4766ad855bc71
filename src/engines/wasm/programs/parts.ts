/**
 * Settling at a cost that follows what changes.
 *
 * The logic is cut into parts (partition/partition.ts). Each keeps its results in memory and has a flag, which is set when
 * something that it reads changes. A round runs the flagged parts in order, finds the edges, and makes the transfers
 * that are both triggered and flagged, which flags more parts. The rounds are those of `settle.ts`, with the same results.
 *
 * What is kept is valid only from `enter()` to `leave()`, and in between only this program may change the state, except
 * for writes that also set the flags that `wakes` lists.
 */
import * as wasm from '../../../wasm/opcodes.ts';
import type { Circuit } from '../circuit/circuit.ts';
import { type Assign, assigning, mapStep } from '../circuit/step.ts';
import { compileStep, stepFunction } from '../codegen/compile-step.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { coneOf, type Expr, isConst, isZero, STATE } from '../graph/expr.ts';
import type { Activity } from '../partition/activity.ts';
import { PartsBuilder, type TransferWord } from '../partition/emit-parts.ts';
import type { Mesh, TransferTrigger } from '../partition/mesh.ts';
import { activeLevel, FLAGS_A_WORD, type TriggerRow, wordOf } from '../partition/transfers.ts';

/** The bits of what `settle` returns. */
export const UNSETTLED = 1;
export const CHANGED = 2;
export const HAD_EFFECT = 4;

export interface PartsDetails {
  /** By the address of a slot or a memory: pairs of the address of a word of flags, and the flags to set in it. */
  readonly wakes: Readonly<Record<number, readonly number[]>>;
  /** By the id of an expression of the circuit: the address at which it is kept. */
  readonly kept: Readonly<Record<number, number>>;
  /** The predicted cost of a cycle, as a share of computing everything. */
  readonly load: number;
  readonly tuned: boolean;
  readonly expressions: number;
  /** The offset in the program's own area of a 64-bit count of the expressions computed out of a mode. */
  readonly detours: number;
}

/** The circuit's expressions in terms of what is kept, which holds once `evaluate()` or `settle` has run. */
export function fromKept({ graph }: Circuit, values: readonly Expr[], kept: PartsDetails['kept']): Expr[] {
  const isKept = ({ id }: Expr): boolean => id in kept;
  const known = coneOf(values, isKept).filter(isKept);
  return values.map(graph.substitution(known.map((e) => [e, graph.load(kept[e.id], e.width)])));
}

class RoundsBuilder {
  readonly #module: ModuleBuilder;
  readonly #parts: PartsBuilder;
  readonly #evaluate: number;
  /** For each level that makes edges, the slot that remembers it, and one of the rows that it is the level of. */
  readonly #before = new Map<Expr, { readonly slot: Expr; readonly row: TriggerRow }>();
  readonly #edgeRows: TriggerRow[];

  constructor(module: ModuleBuilder, parts: PartsBuilder) {
    this.#module = module;
    this.#parts = parts;
    this.#evaluate = parts.evaluate;
    this.#edgeRows = parts.transfers.flatMap(({ groups, rows }) => (groups[0].cause.kind === 'latch' ? [] : rows));
  }

  /** Two rows may have one level and yet other histories, as when a signal has become a constant. */
  #slotBefore(row: TriggerRow): Expr {
    const key = this.#remembered(row);
    if (!this.#before.has(key)) this.#before.set(key, { slot: this.#parts.slot(key.width), row });
    return this.#before.get(key)?.slot as Expr;
  }

  /** A row's level as other programs remember it. */
  #remembered({ level, triggers }: TriggerRow): Expr {
    const g = this.#module.graph;
    const historyOf = ({ history }: TransferTrigger): Expr => history as Expr;
    const first = triggers[0] as TransferTrigger;
    return level.width === 1 ? activeLevel(g, first, historyOf(first)) : wordOf(g, triggers, historyOf);
  }

  #anyRow(rows: readonly TriggerRow[], bitsOf: (row: TriggerRow) => Expr): Expr {
    const g = this.#module.graph;
    return rows.reduce((all, row) => g.or(all, g.sext(bitsOf(row), FLAGS_A_WORD)), g.constant(0, FLAGS_A_WORD));
  }

  #open({ groups, rows }: TransferWord): Expr {
    return this.#anyRow(groups[0].cause.kind === 'latch' ? rows : [], ({ level }) => level);
  }

  #triggered(transfers: TransferWord): Expr {
    const g = this.#module.graph;
    if (transfers.groups[0].cause.kind === 'latch') return this.#open(transfers);
    return this.#anyRow(transfers.rows, (row) => g.and(row.level, g.not(this.#slotBefore(row))));
  }

  #starting({ groups, rows }: TransferWord): Expr {
    const g = this.#module.graph;
    const mask = (bits: readonly (boolean | undefined)[]): Expr =>
      g.constant(
        bits.reduce((all, bit, i) => (bit ? all | (1 << i) : all), 0),
        FLAGS_A_WORD,
      );
    const resets = this.#anyRow(rows, ({ level, triggers }) =>
      g.and(g.sext(level, FLAGS_A_WORD), mask(triggers.map((trigger) => trigger?.asynchronous))),
    );
    return g.or(resets, mask(groups.map(({ cause }) => cause.kind === 'start')));
  }

  /** Calls `act` for each word that has flagged transfers among those that `due` gives, with their flags in a local. */
  #eachDue(
    fn: FunctionBuilder,
    due: (transfers: TransferWord) => Expr,
    alongside: readonly Assign[],
    act: (word: TransferWord, flags: number) => void,
  ): void {
    const parts = this.#parts;
    const fromKept = parts.fromKept();
    // Runs of words with one mask, since actions must keep their order.
    const runs: { mask: Expr; words: TransferWord[] }[] = [];
    for (const word of parts.transfers) {
      const mask = due(word);
      if (runs.at(-1)?.mask === mask) runs.at(-1)?.words.push(word);
      else if (!isZero(mask)) runs.push({ mask, words: [word] });
    }
    const assigns: Assign[] = runs.map(({ mask }) => ({ slot: parts.slot(FLAGS_A_WORD), value: mask }));
    compileStep(this.#module, mapStep(assigning([...assigns, ...alongside]), fromKept)).emit(fn);
    const flags = fn.local(wasm.I32);
    for (const [i, { words }] of runs.entries()) {
      fn.getSlot(assigns[i].slot).block(wasm.IF, () => {
        for (const transfers of words) {
          const mask = fromKept(transfers.enabled);
          if (isConst(mask)) fn.constant(mask.value);
          else fn.getSlot(mask);
          fn.getSlot(transfers.word).numeric('and').getSlot(assigns[i].slot).numeric('and').tee(flags);
          fn.block(wasm.IF, () => act(transfers, flags));
        }
      });
    }
    fn.free(flags);
  }

  /** Takes the present levels as those that the next edges start from. */
  #remembering(): Assign[] {
    const levels = new Map(this.#edgeRows.map((row) => [this.#slotBefore(row), row.level]));
    return [...levels].map(([slot, value]) => ({ slot, value }));
  }

  /** Makes the flagged transfers among those that `due` gives, and sets the local if there were any. */
  #transfer(fn: FunctionBuilder, due: (transfers: TransferWord) => Expr, remembers: boolean, any: number): void {
    this.#eachDue(fn, due, remembers ? this.#remembering() : [], ({ index }, flags) =>
      fn.get(flags).op(wasm.CALL, index).constant(CHANGED).set(any),
    );
  }

  /** Takes a round if that would change nothing, and otherwise only says so. */
  #finish(fn: FunctionBuilder): void {
    const giveUp = (): unknown => fn.constant(UNSETTLED).op(wasm.RETURN);
    fn.op(wasm.CALL, this.#evaluate);
    for (const { word, groups } of this.#parts.transfers)
      if (groups[0].cause.kind === 'feedback') fn.getSlot(word).block(wasm.IF, giveUp);
    this.#eachDue(fn, (word) => this.#triggered(word), [], giveUp);
    compileStep(this.#module, mapStep(assigning(this.#remembering()), this.#parts.fromKept())).emit(fn);
  }

  /** Repeats `body` while it sets its local. Returns from the function after as many rounds as its parameter. */
  #repeat(fn: FunctionBuilder, changed: number, body: (again: number) => void): void {
    const [rounds, again] = [fn.freshLocal(wasm.I32), fn.freshLocal(wasm.I32)];
    fn.get(0).set(rounds);
    fn.block(wasm.LOOP, () => {
      fn.constant(0).set(again);
      body(again);
      fn.get(again).block(wasm.IF, () => {
        fn.constant(CHANGED).set(changed);
        fn.get(rounds).constant(1).numeric('sub').tee(rounds).op(wasm.BR_IF, 1);
        fn.constant(UNSETTLED | CHANGED).op(wasm.RETURN);
      });
    });
  }

  /** Runs the parts, and brings gate loops to rest. */
  #update(fn: FunctionBuilder, changed: number): void {
    fn.op(wasm.CALL, this.#evaluate);
    const loops = this.#parts.transfers.filter(({ groups }) => groups[0].cause.kind === 'feedback');
    if (loops.length === 0) return;
    this.#repeat(fn, changed, (again) => {
      for (const [i, { word, index, groups }] of loops.entries()) {
        fn.getSlot(word).block(wasm.IF, () => fn.getSlot(word).op(wasm.CALL, index).constant(1).set(again));
        if (loops[i + 1]?.groups[0].cause !== groups[0].cause)
          fn.get(again).block(wasm.IF, () => fn.op(wasm.CALL, this.#evaluate));
      }
    });
  }

  #add(name: string, body: (fn: FunctionBuilder, changed: number) => void): void {
    const fn = new FunctionBuilder(1, true);
    const changed = fn.freshLocal(wasm.I32);
    const { stop } = this.#parts;
    fn.setSlot(stop, () => fn.constant(0));
    body(fn, changed);
    this.#module.add(fn.getSlot(stop).constant(HAD_EFFECT).numeric('mul').get(changed).numeric('or'), name);
  }

  build(): void {
    const module = this.#module;
    const g = module.graph;
    this.#add('settle', (fn, changed) =>
      this.#repeat(fn, changed, (again) => {
        this.#update(fn, changed);
        this.#transfer(fn, (word) => this.#triggered(word), true, again);
      }),
    );
    this.#add('finish', (fn) => this.#finish(fn));
    this.#add('prime', (fn, changed) => {
      this.#update(fn, changed);
      this.#transfer(fn, (word) => this.#open(word), true, changed);
    });
    this.#add('start', (fn, changed) => {
      fn.op(wasm.CALL, this.#evaluate);
      this.#transfer(fn, (word) => this.#starting(word), false, changed);
    });

    const { parts, transfers, modes, stirred } = this.#parts;
    const flagged = [...parts, ...transfers, ...modes, { word: stirred, all: 1 }].map(({ word, all }) => ({
      slot: word,
      value: g.constant(all, word.width),
    }));
    const recalled = [...this.#before].map(([value, { slot }]) => ({ slot, value }));
    stepFunction(module, assigning([...flagged, ...recalled]), 'enter');
    const histories = new Map<Expr, Expr>();
    for (const { slot, row } of this.#before.values()) {
      for (const [i, trigger] of row.triggers.entries()) {
        const bit = trigger && g.slice(slot, slot.width > 1 ? i : 0, 1);
        if (trigger && bit) histories.set(trigger.history as Expr, activeLevel(g, trigger, bit));
      }
    }
    stepFunction(module, assigning([...histories].map(([slot, value]) => ({ slot, value }))), 'leave');
  }
}

/** Adds `enter()`, `leave()`, `finish()`, `evaluate()`, which runs the flagged parts, and `settle(rounds)`, `prime(rounds)` and `start()` as in `settle.ts`. */
export function addParts(module: ModuleBuilder, circuit: Circuit, mesh: Mesh, activity: Activity): PartsDetails {
  module.style = 'straight';
  const parts = new PartsBuilder(module, circuit, mesh, activity);
  new RoundsBuilder(module, parts).build();
  const wakes: Record<number, number[]> = {};
  for (const [storage, flags] of parts.wakes()) {
    const address = typeof storage === 'number' ? circuit.layout.memories[storage].address : storage.index;
    wakes[address] = [...(wakes[address] ?? []), ...[...flags].flatMap(([word, mask]) => [word.index, mask])];
  }
  const kept: Record<number, number> = {};
  for (const [{ id }, e] of mesh.originals) {
    const slot = parts.kept.get(e);
    if (slot?.aux === STATE && !parts.dormant.has(e)) kept[id] = slot.index;
  }
  return {
    wakes,
    kept,
    load: parts.load,
    tuned: activity.measured,
    expressions: mesh.cone.length,
    detours: parts.detours.index,
  };
}
