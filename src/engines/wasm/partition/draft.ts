/**
 * The parts that a design starts with, before anything is known of its activity. They are quick to make rather than to
 * run: the logic is cut in the order of the source, and written out with no plan.
 */
import { inRunsOf } from '../../../values/lists.ts';
import * as wasm from '../../../wasm/opcodes.ts';
import { ExprEmitter } from '../codegen/emit-expr.ts';
import type { Observer } from '../codegen/emit-step.ts';
import type { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { type CodeOperand, CodeScope, Computation, operandsOf } from '../codegen/tree.ts';
import { type Expr, isConst } from '../graph/expr.ts';
import { Facts } from '../graph/facts.ts';
import type { Activity } from './activity.ts';
import type { Part } from './partition.ts';
import type { UsualLogic } from './usual.ts';

const NODES_A_PART = 32;

/** `largest` is in nodes. Each part comes after all that it reads. */
export function draftParts(
  { wiring: { nodes: all, users, results } }: UsualLogic,
  activity: Activity,
  largest: number,
): Part[] {
  return inRunsOf(Math.min(largest, NODES_A_PART), all).map((nodes) => {
    const last = nodes[nodes.length - 1].id;
    const isResult = (node: Expr): boolean => results.has(node) || users[node.id].some(({ id }) => id > last);
    return { nodes, results: nodes.filter(isResult), active: activity.none(), work: nodes.length };
  });
}

/**
 * Computes every node of the part into a local, and then stores its results in the slots that `kept` gives.
 * Returns a function that pushes any of the part's inputs or nodes.
 */
export function emitDraft(
  module: ModuleBuilder,
  fn: FunctionBuilder,
  { nodes, results }: Pick<Part, 'nodes' | 'results'>,
  kept: ReadonlyMap<Expr, Expr>,
  observer?: Observer,
): (e: Expr) => void {
  const scope = new CodeScope(new Facts(module.graph));
  const emitter = new ExprEmitter(module, fn);
  const inLocals = new Map<Expr, Computation>();
  const computationOf = (e: Expr): Computation => {
    const computation = new Computation(scope, e);
    for (const arg of operandsOf(e)) computation.operands.push(operandOf(arg));
    return computation;
  };
  const intoLocal = (e: Expr): Computation => {
    const computation = computationOf(e);
    emitter.compute(computation);
    computation.local = fn.freshLocal(wasm.typeFor(e.width));
    computation.uses = Number.POSITIVE_INFINITY;
    fn.set(computation.local);
    inLocals.set(e, computation);
    return computation;
  };
  const operandOf = (expr: Expr): CodeOperand => {
    if (isConst(expr)) return { expr };
    const known = inLocals.get(expr) ?? (expr.op === 'wide' ? intoLocal(expr) : undefined);
    const computation = known ?? computationOf(kept.get(expr) ?? expr);
    if (!known) computation.holder = computation;
    return { expr, computation };
  };
  for (const node of nodes) {
    const { local } = intoLocal(node);
    const slot = results.includes(node) ? kept.get(node) : undefined;
    const push = (): unknown => fn.get(local as number);
    if (slot && !observer?.assign(slot, push)) fn.setSlot(slot, push);
  }
  return (e) => emitter.push(operandOf(e));
}
