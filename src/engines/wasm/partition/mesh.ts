/** A circuit as parts see it: one graph of logic, and the transfers that copy its results into the state. */
import type { Circuit, Domain } from '../circuit/circuit.ts';
import { inWaves } from '../circuit/deltas.ts';
import { type Action, type Assign, expressionsOf } from '../circuit/step.ts';
import { withIndexedReads } from '../codegen/arrays.ts';
import { Costs } from '../codegen/costs.ts';
import { withAdders } from '../graph/adders.ts';
import { coneOf, type Expr, isConst } from '../graph/expr.ts';
import { withWordOperations } from '../graph/gates.ts';
import type { Graph } from '../graph/graph.ts';
import { withTables } from '../graph/tables.ts';
import type { Optimisations } from '../optimisations.ts';

/** One reason for a transfer: a signal that goes to a level or, for a latch, is at it. */
export interface TransferTrigger {
  readonly signal: Expr;
  readonly to: 0 | 1;
  readonly asynchronous: boolean;
  /** The slot in which other programs remember its level. None for a latch's gate. */
  readonly history?: Expr;
}

/** When some transfers are made. Equal causes are one object. */
export interface TransferCause {
  readonly kind: 'edge' | 'latch' | 'feedback' | 'start';
  readonly triggers: readonly TransferTrigger[];
}

/** It is made only if `enable` holds as well. */
export interface Transfer extends Assign {
  readonly enable: Expr;
}

export interface Mesh {
  /** Those of gate loops come in the order in which they are updated. */
  readonly assigns: ReadonlyMap<TransferCause, readonly Transfer[]>;
  readonly actions: readonly { readonly action: Action; readonly cause: TransferCause }[];
  /** All the logic, arguments first. */
  readonly cone: readonly Expr[];
  /** The circuit's own expressions, each with what stands for it here. */
  readonly originals: readonly (readonly [Expr, Expr])[];
}

/** So cheap that each reader does it again. The result of `wide` is no value that could be kept. */
export const isFree = ({ op }: Expr): boolean =>
  op === 'const' || op === 'load' || op === 'slice' || op === 'not' || op === 'sext' || op === 'wide';

/** A transfer must not read the state, which others are changing, so it gets a copy. */
function apartFromState(g: Graph, value: Expr): Expr {
  let source = value;
  while (source.args.length === 1 && isFree(source)) [source] = source.args;
  return source.op === 'load' ? g.intern('concat', value.width, [value]) : value;
}

function latchParts(g: Graph, { slot, value }: Assign): { gate: Expr; to: 0 | 1; data: Expr } {
  const [select, whenSet, whenClear] = value.op === 'mux' ? value.args : [];
  if (whenClear === slot) return { gate: select, to: 1, data: whenSet };
  return whenSet === slot ? { gate: select, to: 0, data: whenClear } : { gate: g.bit(1), to: 1, data: value };
}

const DEEPEST_ENABLE = 4;
/** Costlier logic is left under its enable, which saves computing it. */
const CHEAP_DATA = 5;

/** A register's next value as an enable and the data to take then, with what that data costs. */
function splitEnable(
  g: Graph,
  slot: Expr,
  value: Expr,
  costs: Costs,
  depth = DEEPEST_ENABLE,
): { enable: Expr; data: Expr | undefined; cost: number } {
  if (value === slot) return { enable: g.bit(0), data: undefined, cost: 0 };
  const whole = { enable: g.bit(1), data: value, cost: costs.shareOf(value) };
  if (value.op !== 'mux' || depth === 0) return whole;
  const [select] = value.args;
  const [a, b] = [1, 2].map((arm) => splitEnable(g, slot, value.args[arm], costs, depth - 1));
  if (a.enable === whole.enable && b.enable === whole.enable) return whole;
  const data = a.data && b.data ? g.mux(select, a.data, b.data) : (a.data ?? b.data);
  return { enable: g.mux(select, a.enable, b.enable), data, cost: a.cost + b.cost };
}

export function meshOf(circuit: Circuit, { adders, gates, arrays, tables, enables }: Optimisations): Mesh {
  const g = circuit.graph;
  const latches = circuit.latches.map((latch) => ({ slot: latch.slot, ...latchParts(g, latch) }));
  const given = [
    ...expressionsOf({
      assigns: [...circuit.assigns, ...circuit.feedback.flat()],
      actions: circuit.actions.map(({ action }) => action),
    }),
    ...latches.flatMap(({ gate, data }) => [gate, data]),
    ...circuit.history.keys(),
  ];
  let rewrite = (e: Expr): Expr => e;
  for (const [isOn, pass] of [
    [adders, withAdders],
    [gates, withWordOperations],
    [tables, withTables],
    [arrays, withIndexedReads],
  ] as const) {
    if (!isOn) continue;
    const before = rewrite;
    const next = pass(g, given.map(before));
    rewrite = (e) => next(before(e));
  }

  const roots: Expr[] = [];
  const kept = (e: Expr): Expr => roots[roots.push(apartFromState(g, e)) - 1];
  const causes = new Map<Domain | string, TransferCause>([['start', { kind: 'start', triggers: [] }]]);
  const causeOf = (
    key: Domain | string,
    kind: TransferCause['kind'],
    triggers: () => TransferTrigger[],
  ): TransferCause => {
    if (!causes.has(key)) causes.set(key, { kind, triggers: triggers() });
    return causes.get(key) as TransferCause;
  };
  const onEdges = (domain: Domain | 'start'): TransferCause =>
    causeOf(domain, 'edge', () =>
      (domain as Domain).map((edge) => ({
        ...edge,
        signal: rewrite(edge.signal),
        history: circuit.history.get(edge.signal),
      })),
    );
  let costs: Costs | undefined;
  const assigns = new Map<TransferCause, Transfer[]>();
  const add = (cause: TransferCause, { slot, value, scope }: Assign): void => {
    const whole = { enable: g.bit(1), data: rewrite(value) };
    const splits = enables && cause.kind === 'edge' && whole.data.op === 'mux';
    if (splits) costs ??= new Costs(given.map(rewrite));
    const split = splits ? splitEnable(g, slot, whole.data, costs as Costs) : undefined;
    const { enable, data } = split?.data && split.cost <= CHEAP_DATA ? { ...split, data: split.data } : whole;
    const assign = { slot, value: kept(data), scope, enable };
    roots.push(enable);
    if (!assigns.get(cause)?.push(assign)) assigns.set(cause, [assign]);
  };
  for (const assign of circuit.assigns) add(onEdges(assign.domain), assign);
  for (const { slot, gate, to, data } of latches) {
    const cause = causeOf(`${gate.id}/${to}`, 'latch', () => [{ signal: rewrite(gate), to, asynchronous: false }]);
    add(cause, { slot, value: data });
  }
  for (const wave of inWaves(circuit.feedback)) {
    const cause: TransferCause = { kind: 'feedback', triggers: [] };
    for (const assign of wave) add(cause, assign);
  }
  const actions = circuit.actions.map(({ action, domain }) => {
    const condition = rewrite(action.condition);
    // Under the condition, so that an operand's logic need not run, and does not change, while nothing takes it.
    const operands = action.operands
      .map(rewrite)
      .map((operand) => (isConst(operand) ? operand : kept(g.mux(condition, operand, g.constant(0, operand.width)))));
    return { action: { ...action, condition: kept(condition), operands }, cause: onEdges(domain) };
  });
  for (const { triggers } of causes.values()) for (const { signal } of triggers) roots.push(signal);
  return { assigns, actions, cone: coneOf(roots), originals: coneOf(given).map((e) => [e, rewrite(e)]) };
}
