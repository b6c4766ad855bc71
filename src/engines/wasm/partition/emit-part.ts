/**
 * Writes the code of a part. One that has a mode is written twice: for the usual values of its selects and enables,
 * and in general. Its bit of `unusual` chooses between them. Whatever changes such a value sets that bit, and only the
 * general code clears it. What is shut out wakes nothing, so while the bit is set the part runs after any change of state
 * that could reach it that way.
 */
import * as wasm from '../../../wasm/opcodes.ts';
import type { Circuit } from '../circuit/circuit.ts';
import { wordToRead } from '../circuit/memories.ts';
import { type Assign, assigning } from '../circuit/step.ts';
import { measuredLikelihoods } from '../codegen/costs.ts';
import { StepEmitter } from '../codegen/emit-step.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { prepareStep } from '../codegen/prepare-step.ts';
import { coneOf, type Expr, isConst, LOCAL } from '../graph/expr.ts';
import { safeDivisor } from '../graph/limbs.ts';
import type { Activity } from './activity.ts';
import { emitDraft } from './draft.ts';
import type { Part } from './partition.ts';
import type { UsualLogic } from './usual.ts';
import { type Flagged, type Readers, Waker } from './waking.ts';
import { type NodeInput, sourceOf } from './wiring.ts';

export interface FlaggedPart extends Part, Flagged {
  /** Its mode: the value of each input or node that it takes as a constant. */
  readonly assumed: ReadonlyMap<NodeInput, bigint>;
  /** A word with the same bits as that of its flag, if any of those parts has a mode. */
  readonly unusual: Expr | undefined;
}

export interface PartSetting {
  readonly module: ModuleBuilder;
  readonly circuit: Circuit;
  readonly activity: Activity;
  readonly usual: UsualLogic;
  readonly kept: ReadonlyMap<Expr, Expr>;
  readonly readers: Readers;
  /** Counts the changes to what dormant logic reads, so that it is computed once after each. */
  readonly epoch: Expr;
  /** Counts the expressions that have been computed out of a mode. */
  readonly detours: Expr;
}

/** The local that holds the flags of the part's own word. */
const FLAGS = 0;

export class PartWriter {
  readonly #setting: PartSetting;
  /** For each dormant result, the function that brings it up to date. */
  readonly #refreshers = new Map<Expr, number>();

  /** Each part comes after all that it reads. */
  constructor(setting: PartSetting, parts: readonly Part[]) {
    this.#setting = setting;
    for (const part of parts) this.#addRefresher(part);
  }

  /** Writes it as a function of its own, and a call of that. */
  emitCall(fn: FunctionBuilder, part: FlaggedPart): void {
    this.#call(fn, part, (own) => this.emit(own, part));
  }

  emit(fn: FunctionBuilder, part: FlaggedPart): void {
    const { assumed, unusual, bit } = part;
    if (!this.#setting.activity.measured) this.#emitGeneral(fn, part);
    else if (assumed.size === 0) this.#emitPlanned(fn, part);
    else {
      fn.block(wasm.BLOCK, () => {
        fn.block(wasm.BLOCK, () => {
          fn.getSlot(unusual as Expr)
            .constant(bit)
            .numeric('and')
            .op(wasm.BR_IF, 0);
          const isBroken = this.#emitPlanned(fn, part);
          if (isBroken) fn.getSlot(isBroken).numeric('eqz').op(wasm.BR_IF, 1);
          else fn.op(wasm.BR, 1);
        });
        this.#call(fn, part, (own) => this.#emitGeneral(own, part));
      });
    }
  }

  #call(fn: FunctionBuilder, { word }: Flagged, body: (own: FunctionBuilder) => void): void {
    const own = new FunctionBuilder(1, true);
    own.cached.set(word, FLAGS);
    body(own);
    fn.get(FLAGS)
      .op(wasm.CALL, this.#setting.module.add(own.get(FLAGS)))
      .set(FLAGS);
  }

  #awakeResults({ results }: Part): Expr[] {
    return results.filter((node) => this.#setting.usual.isAwake(node));
  }

  #wakerFor(fn: FunctionBuilder, { active }: Part, results: readonly Expr[]): Waker {
    const { readers, activity, kept } = this.#setting;
    const waker = new Waker(fn, readers, activity, active);
    for (const node of results) waker.expect(kept.get(node) as Expr, node, false);
    return waker;
  }

  /** Returns the slot that says whether one of its own nodes has broken the mode, if one can. */
  #emitPlanned(fn: FunctionBuilder, part: FlaggedPart): Expr | undefined {
    const { module, kept } = this.#setting;
    const g = module.graph;
    const { copies, broken } = this.#inMode(part);
    // The general code has stored what the mode makes constant.
    const results = this.#awakeResults(part).filter(
      (node) => part.assumed.size === 0 || !isConst(copies.get(node) as Expr),
    );
    const assigns = results.map((node): Assign => ({ slot: kept.get(node) as Expr, value: copies.get(node) as Expr }));
    const isBroken = broken === g.bit(0) ? undefined : g.load(0, 1, LOCAL);
    if (isBroken) assigns.push({ slot: isBroken, value: broken });
    const waker = this.#wakerFor(fn, part, results);
    const emitter = new StepEmitter(module, fn, { observer: waker });
    waker.around(() => emitter.emit(prepareStep(module, assigning(assigns), false)));
    measuredLikelihoods.clear();
    return isBroken;
  }

  /** The part's logic in terms of its inputs' slots and its mode, and the condition on which its own nodes break that. */
  #inMode(part: FlaggedPart): { copies: Map<Expr, Expr>; broken: Expr } {
    const { module, kept, activity } = this.#setting;
    const { assumed, active } = part;
    const g = module.graph;
    const own = new Set(part.nodes);
    const isInput = (e: Expr): boolean => kept.has(e) && !own.has(e);
    const copies = new Map<Expr, Expr>();
    let broken = g.bit(0);
    for (const e of coneOf([...this.#awakeResults(part), ...assumed.keys()], isInput)) {
      const args = e.args.map((arg) => (e.op === 'pick' && arg !== e.args[0] ? arg : (copies.get(arg) as Expr)));
      let copy = isInput(e) ? (kept.get(e) as Expr) : g.remake(e, isConst(broken) ? args : this.#harmless(e, args));
      const usual = assumed.get(e);
      if (usual !== undefined) {
        if (own.has(sourceOf(e))) broken = g.or(broken, g.differs(copy, g.constant(usual, e.width)));
        copy = g.constant(usual, e.width);
      }
      copies.set(e, copy);
      const likelihood = activity.likelihoodOf(e, active);
      if (likelihood !== undefined) measuredLikelihoods.set(copy, likelihood);
    }
    return { copies, broken };
  }

  /** A broken mode is found only afterwards, and may have dropped the test of an address or a divisor. */
  #harmless({ op, aux }: Expr, args: readonly Expr[]): readonly Expr[] {
    const { circuit } = this.#setting;
    if (op === 'divu' || op === 'modu') return [args[0], safeDivisor(circuit.graph, args[1])];
    return op === 'read' ? [wordToRead(circuit.graph, circuit.placed(aux), args[0])] : args;
  }

  #emitGeneral(fn: FunctionBuilder, part: FlaggedPart): void {
    const { module, kept } = this.#setting;
    const { assumed, unusual, bit } = part;
    const results = this.#awakeResults(part);
    const nodes = this.#setting.activity.measured
      ? this.#gather(fn, part, [...results, ...assumed.keys()])
      : part.nodes;
    const waker = this.#wakerFor(fn, part, results);
    waker.around(() => {
      const push = emitDraft(module, fn, { nodes, results }, kept, waker);
      if (assumed.size === 0) return;
      fn.setSlot(unusual as Expr, () => {
        fn.constant(0);
        for (const [port, value] of assumed) {
          push(port);
          fn.constant(value, port.width).numeric('ne', port.width).numeric('or');
        }
        fn.constant(bit).numeric('mul');
        fn.getSlot(unusual as Expr)
          .constant(~bit)
          .numeric('and')
          .numeric('or');
      });
    });
  }

  /** Gives the part's nodes that some expressions need, and calls for the dormant logic that those read in other parts. */
  #gather(fn: FunctionBuilder, { nodes }: Part, roots: readonly Expr[]): Expr[] {
    const own = new Set(nodes);
    const { kept, detours } = this.#setting;
    const cone = coneOf(roots, (e) => kept.has(e) && !own.has(e));
    fn.setSlot(detours, () => fn.getSlot(detours).constant(cone.length, 64).numeric('add', 64));
    const refreshers = cone.flatMap((e) => (own.has(e) ? [] : (this.#refreshers.get(e) ?? [])));
    for (const index of new Set(refreshers)) fn.op(wasm.CALL, index);
    return cone.filter((e) => own.has(e));
  }

  #addRefresher(part: Part): void {
    const { module, kept, usual, epoch } = this.#setting;
    const results = part.results.filter((node) => !usual.isAwake(node));
    if (results.length === 0) return;
    const last = module.slot(64);
    const fn = new FunctionBuilder();
    fn.getSlot(last).getSlot(epoch).numeric('eq', 64).op(wasm.BR_IF, 0);
    fn.setSlot(last, () => fn.getSlot(epoch));
    emitDraft(module, fn, { nodes: this.#gather(fn, part, results), results }, kept);
    const index = module.add(fn);
    for (const node of results) this.#refreshers.set(node, index);
  }
}
