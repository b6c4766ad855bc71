/**
 * Turns a step's expressions back into the `if`s that they came from, so that logic runs only when it matters.
 *
 * First the stores: registers whose next values hang on one select share a branch, and one that keeps its value is
 * not stored at all. Then each expression, users first, goes into the innermost scope that holds all its uses, or is
 * repeated in a few rarely taken ones. A multiplexer with costly arms opens a branch of its own.
 */
import { type Action, type Assign, expressionsOf } from '../circuit/step.ts';
import { coneOf, type Expr, isCase, isConst } from '../graph/expr.ts';
import { Facts } from '../graph/facts.ts';
import type { Graph } from '../graph/graph.ts';
import { Costs, likelihoodOf } from './costs.ts';
import { orderItems } from './order.ts';
import {
  CodeBranch,
  type CodeItem,
  type CodeOperand,
  CodeScope,
  Computation,
  holderOf,
  liftedTo,
  operandsOf,
  Store,
} from './tree.ts';

export interface Plan {
  readonly root: CodeScope;
  readonly loads: readonly Computation[];
  readonly stores: readonly Store[];
  /** Memories that could not be written after all their reads. A plan with any must not be used. */
  readonly misplaced: ReadonlySet<number>;
}

type Choice = readonly [select: Expr, whenSet: Expr, whenClear: Expr];

interface Use {
  readonly user: CodeItem;
  readonly operand: CodeOperand;
}

const DEEPEST_BRANCH = 80;
const DEEPEST_INLINING = 40;
const MOST_COPIES = 8;
const MOST_UNFOLDINGS = 8;
/** Instructions that a branch must be expected to save, to pay for the times that it is mispredicted. */
const STORE_BRANCH_COST = 3;
const VALUE_BRANCH_COST = 4;
/** A gate's inputs are more often data than control, and data does not predict. */
const GATE_BRANCH_COST = 12;

class Planner {
  readonly loads: Computation[] = [];
  readonly stores: Store[] = [];
  readonly #graph: Graph;
  readonly #costs: Costs;
  readonly #deepest: number;
  readonly #toll: number;
  readonly #unfolded = new Map<Expr, number>();
  readonly #uses = new Map<Expr, Use[]>();

  constructor(graph: Graph, roots: readonly Expr[], toll: number) {
    this.#graph = graph;
    this.#costs = new Costs(roots);
    this.#deepest = Number.isFinite(toll) ? DEEPEST_BRANCH : 0;
    this.#toll = toll;
  }

  use(user: CodeItem, expression: Expr): void {
    const picked = user instanceof Computation && user.expr.op === 'pick' && user.operands.length > 0;
    const operand: CodeOperand = { expr: picked ? expression : user.scope.facts.resolve(expression), picked };
    user.operands.push(operand);
    if (isConst(operand.expr)) return;
    if (!this.#uses.get(operand.expr)?.push({ user, operand })) this.#uses.set(operand.expr, [{ user, operand }]);
  }

  store(scope: CodeScope, target: Store['target'], values: readonly Expr[]): Store {
    const store = new Store(scope, target);
    scope.items.push(store);
    for (const value of values) this.use(store, value);
    return store;
  }

  #saving([select, whenSet, whenClear]: Choice): number {
    const likelihood = likelihoodOf(select);
    return likelihood * this.#costs.shareOf(whenClear) + (1 - likelihood) * this.#costs.shareOf(whenSet);
  }

  #tollOn(select: Expr): number {
    const likelihood = likelihoodOf(select);
    return this.#toll * 2 * Math.min(likelihood, 1 - likelihood);
  }

  /** A register's next value as a choice, even where only some of its bits are chosen. */
  #asChoice(value: Expr, facts: Facts): Choice | undefined {
    const g = this.#graph;
    if (value.op === 'mux') return value.args as Choice;
    if (value.op === 'slice' && value.args[0].op === 'mux' && this.#costs.shareOf(value.args[0]) < 20) {
      const [select, ...arms] = value.args[0].args;
      return [select, ...(arms.map((arm) => g.slice(arm, value.index, value.width)) as [Expr, Expr])];
    }
    if (value.op !== 'concat') return undefined;
    const parts = value.args.map((part) => facts.resolve(part));
    const select = parts.find((part) => part.op === 'mux')?.args[0];
    const chosen = (part: Expr): boolean => part.op === 'mux' && part.args[0] === select;
    const plain = (part: Expr): boolean => isConst(part) || (part.op === 'slice' && part.args[0].op === 'load');
    if (!select || !parts.every((part) => chosen(part) || plain(part))) return undefined;
    const arm = (i: number): Expr => g.concat(parts.map((part) => (chosen(part) ? part.args[i] : part)));
    return [select, arm(1), arm(2)];
  }

  planStores(scope: CodeScope, assigns: readonly Assign[]): void {
    const groups = new Map<Expr, { slot: Expr; value: Expr; choice: Choice }[]>();
    for (const { slot, value: given } of assigns) {
      const value = scope.facts.resolve(given);
      if (value === slot || value === scope.facts.resolve(slot)) continue;
      // One `if` after another shares the earlier value between both arms, and unfolding that would double each time.
      const unfolded = this.#unfolded.get(value) ?? 0;
      this.#unfolded.set(value, unfolded + 1);
      const choice =
        scope.depth < this.#deepest && unfolded < MOST_UNFOLDINGS ? this.#asChoice(value, scope.facts) : undefined;
      if (!choice) this.stores.push(this.store(scope, slot, [value]));
      else if (!groups.get(choice[0])?.push({ slot, value, choice })) groups.set(choice[0], [{ slot, value, choice }]);
    }
    for (const [select, members] of groups) {
      groups.delete(select);
      const lopsided = Math.abs(likelihoodOf(select) - 0.5) > 0.4;
      const saving = members.reduce(
        (sum, { slot, choice }) => sum + this.#saving(choice) + (choice.includes(slot) ? 1.5 : 1),
        0,
      );
      if (saving < STORE_BRANCH_COST + this.#tollOn(select) && !lopsided) {
        for (const { slot, value } of members) this.stores.push(this.store(scope, slot, [value]));
        continue;
      }
      const branch = new CodeBranch(scope, select, true);
      scope.items.push(branch);
      this.use(branch, select);
      const arms = [1, 2].map((arm) => members.map(({ slot, choice }) => ({ slot, value: choice[arm] })));
      // Other cases of the same `case` join this chain, so that it stops at the first that matches.
      for (const [other, joining] of select.op === 'eq' ? groups : []) {
        const { facts } = branch.arms[0];
        if (!sameCase(select, other) || !joining.every(({ value }) => facts.resolve(value).args.length === 0)) continue;
        for (const arm of arms) for (const member of joining) arm.push(member);
        groups.delete(other);
      }
      for (const [i, arm] of arms.entries()) this.planStores(branch.arms[i], arm);
    }
  }

  /** Actions with one condition, done where they stand. */
  planActions(root: CodeScope, actions: readonly Action[]): void {
    let scope = root;
    if (!isConst(actions[0].condition)) {
      const branch = new CodeBranch(root, actions[0].condition, true);
      root.items.push(branch);
      this.use(branch, actions[0].condition);
      scope = branch.arms[0];
    }
    for (const action of actions) this.stores.push(this.store(scope, action, action.operands));
  }

  placeExpressions(): void {
    for (const e of coneOf(this.#uses.keys()).reverse()) {
      const uses = this.#uses.get(e);
      if (uses)
        for (const { scope, served } of (e.op === 'load' || (isCase(e) && e.args[0].op === 'load')
          ? loadSites
          : sitesFor)(uses))
          this.#place(e, scope, served);
    }
  }

  #place(e: Expr, scope: CodeScope, uses: readonly Use[]): void {
    const computation = new Computation(scope, e);
    const choice = scope.depth < this.#deepest ? this.#worthBranching(e) : undefined;
    const [{ user: first, operand: firstOperand }] = uses;
    const nesting = first instanceof Computation ? first.nesting + 1 : 0;
    if (uses.length === 1 && !choice && (nesting < DEEPEST_INLINING || firstOperand.picked)) {
      computation.holder = holderOf(first);
      computation.nesting = nesting;
    }
    computation.uses = uses.length;
    for (const { user, operand } of uses) {
      operand.computation = computation;
      const item = liftedTo(scope, holderOf(user));
      computation.rank = Math.max(computation.rank, item.rank + (item instanceof CodeBranch ? 1 : 0));
      if (!computation.holder) item.needs.push(computation);
    }
    if (e.op === 'load' || e.op === 'read') this.loads.push(computation);
    if (!choice) {
      for (const operand of operandsOf(e)) this.use(computation, operand);
      return;
    }
    // Multiplexers of one rank cannot depend on each other, so they can share a branch.
    const key = `${computation.rank}/${choice[0].id}`;
    let branch = scope.choices.get(key);
    if (!branch) {
      branch = new CodeBranch(scope, choice[0], false);
      branch.rank = computation.rank;
      scope.choices.set(key, branch);
      this.use(branch, choice[0]);
    }
    computation.branched = true;
    computation.needs.push(branch);
    for (const [i, arm] of branch.arms.entries()) this.store(arm, computation, [choice[i + 1]]);
  }

  #worthBranching(e: Expr): Choice | undefined {
    const ifItSaves = (choice: Choice, cost: number): Choice | undefined =>
      this.#saving(choice) >= cost + this.#tollOn(choice[0]) ? choice : undefined;
    if (e.op === 'mux') return ifItSaves(e.args as Choice, e.width > 1 ? VALUE_BRANCH_COST : 2 * VALUE_BRANCH_COST);
    if (e.width > 1 || (e.op !== 'and' && e.op !== 'or')) return undefined;
    const [cheap, costly] = e.args.toSorted((a, b) => this.#costs.shareOf(a) - this.#costs.shareOf(b));
    const choice: Choice = e.op === 'and' ? [cheap, costly, this.#graph.bit(0)] : [cheap, this.#graph.bit(1), costly];
    return ifItSaves(choice, GATE_BRANCH_COST);
  }
}

const sameCase = (a: Expr, b: Expr): boolean => isCase(a) && isCase(b) && a.args[0] === b.args[0];

function commonScope(a: CodeScope, b: CodeScope): CodeScope {
  let [x, y] = [a, b];
  while (x !== y) {
    if (x.depth < y.depth) y = (y.branch as CodeBranch).scope;
    else x = (x.branch as CodeBranch).scope;
  }
  return x;
}

type Site = { scope: CodeScope; served: readonly Use[] };

/** Each statement loads a slot afresh: a value kept from an earlier one would mostly be spilled to the stack. */
function loadSites(uses: readonly Use[]): Site[] {
  const byHolder = new Map<CodeItem | Use, Use[]>();
  for (const use of uses) {
    const statement = use.operand.picked ? use : holderOf(use.user);
    if (!byHolder.get(statement)?.push(use)) byHolder.set(statement, [use]);
  }
  return [...byHolder.values()].map((served) => ({ scope: holderOf(served[0].user).scope, served }));
}

/** Where to compute an expression: once where all its uses see it, or in a few places that together run less often. */
function sitesFor(uses: readonly Use[]): Site[] {
  const scope = uses.reduce((common, { user }) => commonScope(common, user.scope), uses[0].user.scope);
  const once = [{ scope, served: uses }];
  if (uses.some(({ user }) => user.scope === scope)) return once;
  const byArm = new Map<CodeScope, Use[]>();
  for (const use of uses) {
    let arm = use.user.scope;
    while (arm.depth > scope.depth + 1) arm = (arm.branch as CodeBranch).scope;
    if (!byArm.get(arm)?.push(use)) byArm.set(arm, [use]);
  }
  const copies = [...byArm.values()].flatMap((inArm) => sitesFor(inArm));
  const likelihood = copies.reduce((sum, site) => sum + site.scope.likelihood, 0);
  return copies.length <= MOST_COPIES && likelihood <= 0.8 * scope.likelihood ? copies : once;
}

/** `actions` are in groups that share a condition, and may be done in any order. `toll` is added to a branch's cost. */
export function planStep(
  graph: Graph,
  assigns: readonly Assign[],
  actions: readonly (readonly Action[])[],
  toll: number,
): Plan {
  const planner = new Planner(graph, expressionsOf({ assigns, actions: actions.flat() }), toll);
  const root = new CodeScope(new Facts(graph));
  // First, so that ordering starts from the memory writes: a register's old value can be copied, and a memory's cannot.
  for (const group of actions) planner.planActions(root, group);
  planner.planStores(root, assigns);
  planner.placeExpressions();
  const { loads, stores } = planner;
  return { root, loads, stores, misplaced: orderItems(root, loads, stores) };
}
