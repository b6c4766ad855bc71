/** Lays out a circuit's parts and transfers, and writes a function for each word of their flags. */
import { inRunsOf } from '../../../values/lists.ts';
import * as wasm from '../../../wasm/opcodes.ts';
import type { Circuit } from '../circuit/circuit.ts';
import { SlotAllocator } from '../circuit/layout.ts';
import { assigning, expressionsOf, mapStep } from '../circuit/step.ts';
import { StepEmitter } from '../codegen/emit-step.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { prepareStep } from '../codegen/prepare-step.ts';
import type { Expr, Storage } from '../graph/expr.ts';
import { type Activity, shareOf } from './activity.ts';
import { draftParts } from './draft.ts';
import { type FlaggedPart, PartWriter } from './emit-part.ts';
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
import { UsualLogic } from './usual.ts';
import { emitFlagged, type Flagged, flagsOf, maskOf, noteRead, type StorageReader, Waker } from './waking.ts';
import { type NodeInput, NodeWiring, portsOf, sourceOf } from './wiring.ts';

/** The share of cycles past which a part is worth no call. */
const INLINED = 0.1;

/** A word of bits, and those of them that are in use. */
interface Bits {
  readonly word: Expr;
  readonly all: number;
}

/** A word of flags, and the function that does the work that they stand for. */
export interface FlagWord extends Bits {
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
  /** The kept nodes that are computed only when a part that is out of its mode asks for them. */
  readonly dormant: ReadonlySet<Expr>;
  /** The words that say which parts are out of their modes. */
  readonly modes: readonly Bits[];
  /** Set by a change to any state that is read by logic which a mode shuts out. */
  readonly stirred: Expr;
  /** Counts the expressions that have been computed out of a mode. */
  readonly detours: Expr;
  /** The function that brings every part up to date. */
  readonly evaluate: number;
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
    const usual = new UsualLogic(wiring, activity, module.optimisations);
    const ordered = (activity.measured ? partition : draftParts)(usual, activity, module.optimisations.largestFunction);
    const awake = ordered.filter(({ results }) => results.some((node) => usual.isAwake(node)));
    const partWords = inRunsOf(FLAGS_A_WORD, awake).map((some) =>
      this.#withModes(
        this.#flag(some, ({ work }) => work),
        usual,
      ),
    );
    const groupWords = words.map((groups) => this.#flag(groups, ({ assigns }) => TRANSFER * (assigns.length + 1)));
    this.stop = this.slot(1);
    this.stirred = this.slot(1);
    for (const part of ordered) for (const node of part.results) this.kept.set(node, this.slot(node.width));
    this.dormant = new Set([...this.kept.keys()].filter((node) => !usual.isAwake(node)));
    for (const part of partWords.flat()) this.#notePart(part, usual);
    for (const group of groupWords.flat()) this.#noteGroup(group);
    const stirring = { word: this.stirred, bit: 1, active: activity.none(), work: 0 };
    for (const storage of usual.unwatched)
      noteRead(this.#readers, stirring, storage, typeof storage === 'number' ? undefined : storage);

    const cost = [...partWords, ...groupWords]
      .flat()
      .reduce((sum, one) => sum + expectedCost(shareOf(one.active), one.work), 0);
    this.load = cost / (mesh.cone.length + 1);
    const describe = (some: readonly Flagged[], index: number): FlagWord => ({
      word: some[0].word,
      all: -1 >>> (FLAGS_A_WORD - some.length),
      index,
    });
    const epoch = module.slot(64);
    this.detours = module.slot(64);
    const setting = {
      module,
      circuit,
      activity,
      usual,
      epoch,
      detours: this.detours,
      kept: this.kept,
      readers: this.#readers,
    };
    const writer = new PartWriter(setting, ordered);
    this.parts = partWords.map((some) => describe(some, this.#addParts(writer, some)));
    this.evaluate = this.#addEvaluate(partWords, usual, epoch);
    this.modes = partWords.flatMap((some) => {
      const [{ unusual }] = some;
      return unusual ? { word: unusual, all: maskOf(some.filter(({ assumed }) => assumed.size > 0)) } : [];
    });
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
      const slot = this.dormant.has(e) ? undefined : this.kept.get(e);
      if (!done.has(e)) done.set(e, slot ?? this.#module.graph.remake(e, e.args.map(rewrite)));
      return done.get(e) as Expr;
    };
    return rewrite;
  }

  #flag<T extends Pick<Flagged, 'active'>>(some: readonly T[], workOf: (one: T) => number): (T & Flagged)[] {
    const word = this.slot(FLAGS_A_WORD);
    return some.map((one, i) => Object.assign({}, one, { word, bit: 1 << i, work: workOf(one) }));
  }

  #notePort(flagged: Flagged, port: NodeInput): void {
    noteRead(this.#readers, flagged, this.kept.get(sourceOf(port)) ?? sourceOf(port), port);
  }

  #noteHolder(flagged: Flagged, slot: Expr): void {
    if (!this.#holders.get(slot)?.push(flagged)) this.#holders.set(slot, [flagged]);
  }

  #withModes(parts: readonly (Part & Flagged)[], usual: UsualLogic): FlaggedPart[] {
    const modes = parts.map((part) => usual.modeOf(part));
    const unusual = modes.some(({ size }) => size > 0) ? this.slot(FLAGS_A_WORD) : undefined;
    return parts.map((part, i) => ({ ...part, assumed: modes[i], unusual }));
  }

  #notePart(part: FlaggedPart, usual: UsualLogic): void {
    const own = new Set(part.nodes);
    const awake = part.nodes.filter((node) => usual.isAwake(node));
    const inputs = new Set(awake.flatMap((node) => usual.portsOf(node)).filter((port) => !own.has(sourceOf(port))));
    for (const port of inputs) if (!part.assumed.has(port)) this.#notePort(part, port);
    for (const node of awake) {
      const held = usual.wiring.holders.get(node);
      if (node.op === 'read') noteRead(this.#readers, part, node.aux);
      // An arm that is kept for another part would go stale while it is not chosen.
      else if (held && part.results.includes(held.value)) this.#noteHolder(part, held.slot);
      else if (held) this.#notePort(part, held.slot);
    }
    for (const word of part.assumed.size > 0 ? [part.word, part.unusual as Expr] : []) {
      const alarm = { ...part, word, isAlarm: true };
      for (const port of inputs) if (part.assumed.has(port)) this.#notePort(alarm, port);
    }
  }

  #noteGroup(group: Group & Flagged): void {
    const { assigns, actions } = group;
    const conditions = actions.map(({ condition }) => condition);
    for (const port of portsOf([...expressionsOf(assigning(assigns)), ...conditions])) this.#notePort(group, port);
    for (const { slot } of assigns) this.#noteHolder(group, slot);
  }

  /**
   * Only the busiest parts are written out in their word's function. V8 optimises a whole function once any of it is
   * hot, at a cost that grows faster than its size.
   */
  #addParts(writer: PartWriter, parts: readonly FlaggedPart[]): number {
    const fn = new FunctionBuilder(1);
    const [{ word }] = parts;
    fn.setSlot(word, () => fn.constant(0)).cached.set(word, 0);
    emitFlagged(fn, 0, parts, (part) =>
      shareOf(part.active) > INLINED ? writer.emit(fn, part) : writer.emitCall(fn, part),
    );
    return this.#module.add(fn);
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
      const emitter = new StepEmitter(this.#module, fn, { stop: this.stop, observer: waker });
      waker.around(() => emitter.emit(prepareStep(this.#module, step, false)));
      // An action is taken again at each edge for as long as its condition holds.
      const again = step.actions.at(0)?.condition;
      if (!again) return;
      const g = this.#module.graph;
      const value = g.mux(again, g.or(word, g.constant(group.bit, FLAGS_A_WORD)), word);
      new StepEmitter(this.#module, fn, {}).emit(prepareStep(this.#module, assigning([{ slot: word, value }])));
    });
    return this.#module.add(fn);
  }

  #addEvaluate(words: readonly (readonly FlaggedPart[])[], usual: UsualLogic, epoch: Expr): number {
    const fn = new FunctionBuilder();
    const flags = fn.freshLocal(wasm.I32);
    if (usual.unwatched.size > 0) {
      fn.getSlot(this.stirred).block(wasm.IF, () => {
        fn.setSlot(this.stirred, () => fn.constant(0));
        fn.setSlot(epoch, () => fn.getSlot(epoch).constant(1, 64).numeric('add', 64));
        for (const parts of words) {
          const [{ word, unusual }] = parts;
          const mask = maskOf(parts.filter(({ nodes }) => nodes.some((node) => usual.shutsOut(node))));
          if (mask === 0) continue;
          fn.setSlot(word, () =>
            fn
              .getSlot(unusual as Expr)
              .constant(mask)
              .numeric('and')
              .getSlot(word)
              .numeric('or'),
          );
        }
      });
    }
    for (const { word, index } of this.parts)
      fn.getSlot(word)
        .tee(flags)
        .block(wasm.IF, () => fn.get(flags).op(wasm.CALL, index));
    return this.#module.add(fn, 'evaluate');
  }
}
