/** Lays out a circuit's parts and transfers, and writes a function for each word of their flags. */
import * as wasm from '../../../wasm/opcodes.ts';
import type { Circuit } from '../circuit/circuit.ts';
import { SlotAllocator } from '../circuit/layout.ts';
import { assigning, expressionsOf, mapStep, type Step } from '../circuit/step.ts';
import { measuredLikelihoods } from '../codegen/costs.ts';
import { StepEmitter } from '../codegen/emit-step.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { prepareStep } from '../codegen/prepare-step.ts';
import { coneOf, type Expr, type Storage } from '../graph/expr.ts';
import { type Activity, shareOf } from './activity.ts';
import { draftParts, emitDraft } from './draft.ts';
import type { Mesh } from './mesh.ts';
import { expectedCost, type Part, partition } from './partition.ts';
import {
  enablesOf,
  FLAGS_A_WORD,
  type Group,
  groupTransfers,
  operandsOfGroups,
  TRANSFER,
  TriggerLevels,
  type TriggerRow,
} from './transfers.ts';
import { emitFlagged, type Flagged, flagsOf, type StorageReader, Waker } from './waking.ts';
import { type NodeInput, NodeWiring, portsOf, sourceOf } from './wiring.ts';

/** The share of cycles past which a part is worth no call. */
const INLINED = 0.1;

/** A word of flags, and the function that does the work that they stand for. */
export interface FlagWord {
  readonly word: Expr;
  readonly all: number;
  readonly index: number;
}

/** Its function takes the flags of the groups to transfer. */
export interface TransferWord extends FlagWord {
  readonly groups: readonly Group[];
  readonly rows: readonly TriggerRow[];
  /** A bit for each group. */
  readonly enabled: Expr;
}

export class PartsBuilder {
  readonly parts: FlagWord[];
  readonly transfers: TransferWord[];
  /** Set by an effect. */
  readonly stop: Expr;
  /** The slot of each node that is kept. */
  readonly kept = new Map<Expr, Expr>();
  /** The predicted cost of a cycle, as a share of computing everything. */
  readonly load: number;
  readonly #module: ModuleBuilder;
  readonly #activity: Activity;
  readonly #allocator: SlotAllocator;
  readonly #limit: number;
  readonly #readers = new Map<Storage, StorageReader[]>();
  /** Those that a write from outside must wake, though a transfer need not. */
  readonly #holders = new Map<Storage, Flagged[]>();

  constructor(module: ModuleBuilder, circuit: Circuit, mesh: Mesh, activity: Activity) {
    this.#module = module;
    this.#activity = activity;
    this.#allocator = new SlotAllocator(circuit.stateSize);
    this.#limit = circuit.stateSize + circuit.layout.keptBytes;
    const words = groupTransfers(mesh, activity);
    const levels = new TriggerLevels(module.graph, words);
    const rows = words.map((groups) => levels.rowsOf(groups));
    const enabled = words.map((groups) => enablesOf(module.graph, groups, activity));
    const roots = [...operandsOfGroups(words), ...levels.operands, ...enabled];
    const wiring = new NodeWiring(roots, [...mesh.assigns.values()].flat());
    const ordered = (activity.measured ? partition : draftParts)(
      wiring,
      activity,
      module.optimisations.largestFunction,
    );
    const partWords = Array.from({ length: Math.ceil(ordered.length / FLAGS_A_WORD) }, (_, i) =>
      this.#flag(ordered.slice(i * FLAGS_A_WORD, (i + 1) * FLAGS_A_WORD), ({ work }) => work),
    );
    const groupWords = words.map((groups) => this.#flag(groups, ({ assigns }) => TRANSFER * (assigns.length + 1)));
    this.stop = this.slot(1);
    for (const part of ordered) for (const node of part.results) this.kept.set(node, this.slot(node.width));
    for (const part of partWords.flat()) this.#notePart(part, wiring);
    for (const group of groupWords.flat()) this.#noteGroup(group);

    const cost = [...partWords, ...groupWords]
      .flat()
      .reduce((sum, one) => sum + expectedCost(shareOf(one.active), one.work), 0);
    this.load = cost / (mesh.cone.length + 1);
    const describe = (some: readonly Flagged[], index: number): FlagWord => ({
      word: some[0].word,
      all: -1 >>> (FLAGS_A_WORD - some.length),
      index,
    });
    this.parts = partWords.map((some) => describe(some, this.#addParts(some)));
    this.transfers = groupWords.map((groups, i) => ({
      ...describe(groups, this.#addGroups(groups)),
      groups,
      rows: rows[i],
      enabled: enabled[i],
    }));
  }

  /** At a fixed address, which is quicker to reach than the program's own area, while there is room. */
  slot(width: number): Expr {
    const address = this.#allocator.slot(width);
    return this.#allocator.end <= this.#limit ? this.#module.graph.load(address, width) : this.#module.slot(width);
  }

  /** The flags that a write from outside must set, for all storage that has any. */
  *wakes(): Iterable<readonly [Storage, Map<Expr, number>]> {
    const keptSlots = new Set<Storage>(this.kept.values());
    for (const storage of new Set([...this.#readers.keys(), ...this.#holders.keys()])) {
      const readers = (this.#readers.get(storage) ?? []).map(({ flagged }) => flagged);
      if (!keptSlots.has(storage)) yield [storage, flagsOf([...readers, ...(this.#holders.get(storage) ?? [])])];
    }
  }

  /** Returns a function that gives an expression in terms of the slots that are kept. */
  fromKept(): (e: Expr) => Expr {
    const done = new Map<Expr, Expr>();
    const rewrite = (e: Expr): Expr => {
      if (!done.has(e)) done.set(e, this.kept.get(e) ?? this.#module.graph.remake(e, e.args.map(rewrite)));
      return done.get(e) as Expr;
    };
    return rewrite;
  }

  #flag<T extends Pick<Flagged, 'active'>>(some: readonly T[], workOf: (one: T) => number): (T & Flagged)[] {
    const word = this.slot(FLAGS_A_WORD);
    return some.map((one, i) => Object.assign({}, one, { word, bit: 1 << i, work: workOf(one) }));
  }

  #noteRead(flagged: Flagged, storage: Storage, port?: NodeInput): void {
    const readers = this.#readers.get(storage) ?? [];
    this.#readers.set(storage, readers);
    if (readers.at(-1)?.flagged !== flagged) readers.push({ flagged, ports: [] });
    if (port) readers[readers.length - 1].ports.push(port);
  }

  #notePort(flagged: Flagged, port: NodeInput): void {
    this.#noteRead(flagged, this.kept.get(sourceOf(port)) ?? sourceOf(port), port);
  }

  #noteHolder(flagged: Flagged, slot: Expr): void {
    if (!this.#holders.get(slot)?.push(flagged)) this.#holders.set(slot, [flagged]);
  }

  #notePart(part: Part & Flagged, { holders }: NodeWiring): void {
    for (const port of part.inputs) this.#notePort(part, port);
    for (const node of part.nodes) {
      const held = holders.get(node);
      if (node.op === 'read') this.#noteRead(part, node.aux);
      // An arm that is kept for another part would go stale while it is not chosen.
      else if (held && part.results.includes(held.value)) this.#noteHolder(part, held.slot);
      else if (held) this.#notePort(part, held.slot);
    }
  }

  #noteGroup(group: Group & Flagged): void {
    const { assigns, actions } = group;
    const conditions = actions.map(({ condition }) => condition);
    for (const port of portsOf([...expressionsOf(assigning(assigns)), ...conditions])) this.#notePort(group, port);
    for (const { slot } of assigns) this.#noteHolder(group, slot);
  }

  #emit(fn: FunctionBuilder, step: Step, waker: Waker): void {
    const module = this.#module;
    const emitter = new StepEmitter(module, fn, { stop: this.stop, observer: waker });
    waker.around(() => emitter.emit(prepareStep(module, step, false)));
  }

  /** The part's results in terms of its inputs' slots. */
  #stepOf({ nodes, results, active }: Part): Step {
    const g = this.#module.graph;
    const own = new Set(nodes);
    const isInput = (e: Expr): boolean => this.kept.has(e) && !own.has(e);
    const copies = new Map<Expr, Expr>();
    for (const e of coneOf(results, isInput)) {
      const copy = isInput(e)
        ? (this.kept.get(e) as Expr)
        : g.remake(
            e,
            e.args.map((arg) => copies.get(arg) as Expr),
          );
      copies.set(e, copy);
      const likelihood = this.#activity.likelihoodOf(e, active);
      if (likelihood !== undefined) measuredLikelihoods.set(copy, likelihood);
    }
    return assigning(results.map((node) => ({ slot: this.kept.get(node) as Expr, value: copies.get(node) as Expr })));
  }

  /**
   * Only the busiest parts are written out in their word's function. V8 optimises a whole function once any of it is
   * hot, at a cost that grows faster than its size.
   */
  #addParts(parts: readonly (Part & Flagged)[]): number {
    const fn = new FunctionBuilder(1);
    const [{ word }] = parts;
    fn.setSlot(word, () => fn.constant(0)).cached.set(word, 0);
    emitFlagged(fn, 0, parts, (part) => {
      if (shareOf(part.active) > INLINED) return this.#emitPart(fn, part);
      const own = new FunctionBuilder(1, true);
      own.cached.set(word, 0);
      this.#emitPart(own, part);
      fn.get(0)
        .op(wasm.CALL, this.#module.add(own.get(0)))
        .set(0);
    });
    return this.#module.add(fn);
  }

  #emitPart(fn: FunctionBuilder, part: Part & Flagged): void {
    const waker = new Waker(fn, this.#readers, this.#activity, part.active);
    for (const node of part.results) waker.expect(this.kept.get(node) as Expr, node, false);
    if (this.#activity.measured) this.#emit(fn, this.#stepOf(part), waker);
    else waker.around(() => emitDraft(this.#module, fn, part, this.kept, waker));
    measuredLikelihoods.clear();
  }

  #addGroups(groups: readonly (Group & Flagged)[]): number {
    const fn = new FunctionBuilder(1);
    const [{ word }] = groups;
    const fromKept = this.fromKept();
    fn.setSlot(word, () => fn.getSlot(word).get(0).numeric('xor'));
    emitFlagged(fn, 0, groups, (group) => {
      const waker = new Waker(fn, this.#readers, this.#activity, group.active);
      // Exact, or a transfer and its logic could keep each other awake for ever.
      for (const { slot } of group.assigns) waker.expect(slot, slot, true);
      const step = mapStep(group, fromKept);
      this.#emit(fn, step, waker);
      // An action is taken again at each edge for as long as its condition holds.
      const again = step.actions.at(0)?.condition;
      if (!again) return;
      const g = this.#module.graph;
      const value = g.mux(again, g.or(word, g.constant(group.bit, FLAGS_A_WORD)), word);
      new StepEmitter(this.#module, fn, {}).emit(prepareStep(this.#module, assigning([{ slot: word, value }])));
    });
    return this.#module.add(fn);
  }
}

/** Adds a function that brings every part up to date. */
export function addEvaluate(module: ModuleBuilder, parts: readonly FlagWord[]): number {
  const fn = new FunctionBuilder();
  const flags = fn.freshLocal(wasm.I32);
  for (const { word, index } of parts)
    fn.getSlot(word)
      .tee(flags)
      .block(wasm.IF, () => fn.get(flags).op(wasm.CALL, index));
  return module.add(fn, 'evaluate');
}
