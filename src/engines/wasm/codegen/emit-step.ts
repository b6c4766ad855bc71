/** Writes a planned step into a function. */

import * as wasm from '../../../wasm/opcodes.ts';
import type { Action } from '../circuit/step.ts';
import { type Expr, isConst, PRIVATE, type Storage } from '../graph/expr.ts';
import { emitAction } from './emit-action.ts';
import { ExprEmitter } from './emit-expr.ts';
import type { FunctionBuilder } from './function-builder.ts';
import type { ModuleBuilder } from './module-builder.ts';
import type { PlannedStep } from './prepare-step.ts';
import { CodeBranch, type CodeOperand, type CodeScope, Computation, type Store } from './tree.ts';

/** Follows what a step changes, as it is emitted. */
export interface Observer {
  /** Returns whether it has made the store itself. */
  assign(slot: Expr, push: () => void): boolean;
  acted(action: Action): void;
}

/** Slots through which a step tells the loop around it what it did. */
export interface Signals {
  /** Set by an effect. */
  readonly stop?: Expr;
  /** Made non-zero by a change to any of the storage. */
  readonly dirty?: { readonly slot: Expr; readonly storage: ReadonlySet<Storage> };
  readonly observer?: Observer;
}

export class StepEmitter {
  readonly #module: ModuleBuilder;
  readonly #fn: FunctionBuilder;
  readonly #signals: Signals;
  readonly #expressions: ExprEmitter;
  #flags = new Map<CodeScope, { word: number; bit: number }>();

  constructor(module: ModuleBuilder, fn: FunctionBuilder, signals: Signals) {
    this.#module = module;
    this.#fn = fn;
    this.#signals = signals;
    this.#expressions = new ExprEmitter(module, fn);
  }

  /** A planned step can be emitted once. */
  emit({ plan, temporaries, deferred }: PlannedStep): void {
    const fn = this.#fn;
    const pushKept = (e: Expr): unknown => (isConst(e) ? fn.constant(e.value, e.width) : fn.getSlot(e));
    for (const slot of temporaries) fn.setSlot(slot, () => fn.constant(0, slot.width));
    this.#withPostponed(plan.stores, () => this.#scope(plan.root));
    for (let start = 0, end = 0; start < deferred.length; start = end) {
      const { condition } = deferred[start];
      while (deferred[end]?.condition === condition) end++;
      const first = deferred[start];
      if (first.kind === 'put' && end === start + 1 && this.#module.style === 'straight' && !this.#signals.dirty) {
        // With no branch: a write that is not enabled goes to a spare slot.
        const [address, data] = first.operands;
        pushKept(address);
        fn.base().constant(this.#module.reserve(8, this)).numeric('add');
        pushKept(condition);
        fn.op(wasm.SELECT);
        pushKept(data);
        fn.store(data.width > 32 ? 8 : 4, 0);
        continue;
      }
      pushKept(condition);
      fn.block(wasm.IF, () => {
        for (const action of deferred.slice(start, end)) this.#act(action, (i) => pushKept(action.operands[i]));
      });
    }
  }

  /** Each scope with postponed stores sets a flag, by which they are made once the rest is done. */
  #withPostponed(stores: readonly Store[], body: () => void): void {
    const fn = this.#fn;
    const byScope = new Map<CodeScope, Expr[]>();
    for (const { postponed, scope, target } of stores) {
      if (postponed && !byScope.get(scope)?.push(target as Expr)) byScope.set(scope, [target as Expr]);
    }
    const words = Array.from({ length: Math.ceil(byScope.size / 32) }, () => fn.local(wasm.I32));
    for (const word of words) fn.constant(0).set(word);
    this.#flags = new Map([...byScope.keys()].map((scope, i) => [scope, { word: words[i >> 5], bit: 1 << i }]));
    body();
    for (const word of words) {
      fn.get(word).block(wasm.IF, () => {
        for (const [scope, flag] of this.#flags) {
          if (flag.word !== word) continue;
          fn.get(word).constant(flag.bit).numeric('and');
          fn.block(wasm.IF, () => {
            for (const slot of byScope.get(scope) ?? []) this.#assign(slot, () => fn.getSlot(this.#asideFor(slot)));
          });
        }
      });
      fn.free(word);
    }
  }

  #asideFor(slot: Expr): Expr {
    return this.#module.graph.load(this.#module.reserve(8, slot), slot.width, PRIVATE);
  }

  #scope(scope: CodeScope): void {
    const { items } = scope;
    const flag = this.#flags.get(scope);
    if (flag) this.#fn.get(flag.word).constant(flag.bit).numeric('or').set(flag.word);
    for (const item of items) {
      if (item instanceof CodeBranch) this.#branch(item);
      else if (!(item instanceof Computation)) this.#store(item);
      else if (!item.branched) {
        this.#expressions.compute(item);
        item.local = this.#fn.local(wasm.typeFor(item.expr.width));
        this.#fn.set(item.local);
      }
    }
  }

  #branch({ operands, arms, changesState }: CodeBranch): void {
    const fn = this.#fn;
    // Before the arms, so that neither can use these locals for something else.
    for (const item of changesState ? [] : arms[0].items) {
      if ('target' in item && item.target instanceof Computation)
        item.target.local = fn.local(wasm.typeFor(item.target.expr.width));
    }
    const [first, second] = arms[0].items.length > 0 ? arms : [arms[1], arms[0]];
    fn.block(wasm.BLOCK, () => {
      fn.block(wasm.BLOCK, () => {
        this.#leaveIf(operands[0], first !== arms[0], 0);
        this.#scope(first);
        fn.op(wasm.BR, 1);
      });
      this.#scope(second);
    });
  }

  /** Leaves the block `depth` out if the condition is `truth`, stopping at the first term that decides it. */
  #leaveIf(condition: CodeOperand, truth: boolean, depth: number): void {
    const fn = this.#fn;
    const { computation } = condition;
    const op = computation?.holder ? computation.expr.op : undefined;
    const [a, b] = computation?.operands ?? [];
    if (op === 'not') this.#leaveIf(a, !truth, depth);
    else if (op === (truth ? 'or' : 'and')) for (const term of [a, b]) this.#leaveIf(term, truth, depth);
    else if (op === 'or' || op === 'and') {
      fn.block(wasm.BLOCK, () => {
        this.#leaveIf(a, !truth, 0);
        this.#leaveIf(b, truth, depth + 1);
      });
    } else {
      this.#expressions.push(condition);
      if (!truth) fn.numeric('eqz');
      fn.op(wasm.BR_IF, depth);
    }
  }

  #store({ target, operands, postponed }: Store): void {
    const push = (operand = 0): void => this.#expressions.push(operands[operand]);
    if (target instanceof Computation) {
      push();
      this.#fn.set(target.local as number);
    } else if ('kind' in target) this.#act(target, push);
    else this.#assign(postponed ? this.#asideFor(target) : target, push);
  }

  #assign(slot: Expr, push: () => void): void {
    const fn = this.#fn;
    const { dirty, observer } = this.#signals;
    if (observer?.assign(slot, push)) return;
    if (!dirty?.storage.has(slot)) {
      fn.setSlot(slot, push);
      return;
    }
    push();
    const value = fn.local(wasm.typeFor(slot.width));
    const change = slot.width > 32 ? 'ne' : 'xor';
    fn.set(value);
    fn.setSlot(dirty.slot, () =>
      fn.get(value).getSlot(slot).numeric(change, slot.width).getSlot(dirty.slot).numeric('or'),
    );
    fn.setSlot(slot, () => fn.get(value)).free(value);
  }

  #act(action: Action, push: (operand: number) => void): void {
    const fn = this.#fn;
    const { stop, dirty, observer } = this.#signals;
    emitAction(this.#module, fn, action, push);
    observer?.acted(action);
    const written = action.kind === 'write' ? [action.memory] : action.kind === 'put' ? action.slots : [];
    const flag =
      action.kind === 'effect' ? stop : written.some((storage) => dirty?.storage.has(storage)) && dirty?.slot;
    if (flag) fn.setSlot(flag, () => fn.constant(1));
  }
}
