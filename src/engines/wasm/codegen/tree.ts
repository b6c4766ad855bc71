/** The structured program that a step becomes: nested branches that hold computations and stores. */
import type { Action } from '../circuit/step.ts';
import type { Expr } from '../graph/expr.ts';
import type { Facts } from '../graph/facts.ts';
import { likelihoodOf } from './costs.ts';

/** An operand: a constant, or the computation that gives it here. */
export interface CodeOperand {
  readonly expr: Expr;
  /** One of the loads of a `pick`, which reads memory at the very time that it is computed. */
  readonly picked?: boolean;
  computation?: Computation;
}

abstract class ItemBase {
  readonly scope: CodeScope;
  /** How many branches lie between it and the stores of its scope. Items depend only on those of no lower rank. */
  rank = 0;
  readonly operands: CodeOperand[] = [];
  /** Items of the same scope that must come before it. */
  readonly needs: CodeItem[] = [];
  /** Items of the same scope that read a slot which it overwrites. */
  readonly readers: { readonly item: CodeItem; readonly load: Computation; readonly stores: readonly Store[] }[] = [];
  progress: 'unseen' | 'open' | 'done' = 'unseen';

  constructor(scope: CodeScope) {
    this.scope = scope;
  }
}

/** One place at which an expression is computed. */
export class Computation extends ItemBase {
  readonly expr: Expr;
  uses = 0;
  /** The item into whose operands it is written out, if it needs no local. */
  holder: CodeItem | undefined;
  nesting = 0;
  /** Its value is stored by the arms of a branch. */
  branched = false;
  /** For a load that would come too late: an earlier copy. */
  snapshot: Computation | undefined;
  local: number | undefined;

  constructor(scope: CodeScope, expr: Expr) {
    super(scope);
    this.expr = expr;
  }
}

export class Store extends ItemBase {
  readonly target: Expr | Computation | Action;
  /** The value is put aside until the end of the step, because something later still reads the old one. */
  postponed = false;

  constructor(scope: CodeScope, target: Store['target']) {
    super(scope);
    this.target = target;
  }
}

export class CodeBranch extends ItemBase {
  /** For a condition that holds, and one that does not. */
  readonly arms: readonly [CodeScope, CodeScope];
  /** It stores to slots, rather than giving values. */
  readonly changesState: boolean;

  constructor(scope: CodeScope, condition: Expr, changesState: boolean) {
    super(scope);
    const likelihood = Math.min(0.99, Math.max(0.01, likelihoodOf(condition)));
    const arm = (holds: boolean): CodeScope =>
      new CodeScope(
        scope.facts.given(condition, holds),
        this,
        scope.likelihood * (holds ? likelihood : 1 - likelihood),
      );
    this.arms = [arm(true), arm(false)];
    this.changesState = changesState;
  }
}

export type CodeItem = Computation | Store | CodeBranch;

export class CodeScope {
  readonly facts: Facts;
  readonly branch: CodeBranch | undefined;
  readonly depth: number;
  readonly likelihood: number;
  /** At first the stores and the branches that hold them; once ordered, everything. */
  items: CodeItem[] = [];
  /** Branches that give values, by rank and condition, for multiplexers to share. */
  readonly choices = new Map<string, CodeBranch>();

  constructor(facts: Facts, branch?: CodeBranch, likelihood = 1) {
    this.facts = facts;
    this.branch = branch;
    this.depth = branch ? branch.scope.depth + 1 : 0;
    this.likelihood = likelihood;
  }
}

/** The item of `scope` that is, or holds, this one. */
export function liftedTo(scope: CodeScope, item: CodeItem): CodeItem {
  let lifted = item;
  while (lifted.scope !== scope) lifted = lifted.scope.branch as CodeBranch;
  return lifted;
}

export const holderOf = (item: CodeItem): CodeItem => (item instanceof Computation && item.holder) || item;

/** How far a concatenation rotates a whole machine word to the right, if that is what it does. */
export function rotationOf({ op, width, args }: Expr): number | undefined {
  if (op !== 'concat' || args.length !== 2 || (width !== 32 && width !== 64)) return undefined;
  const [low, high] = args;
  const whole =
    low.op === 'slice' && high.op === 'slice' && low.args[0] === high.args[0] && low.args[0].width === width;
  return whole && high.index === 0 && low.index === high.width ? low.index : undefined;
}

/** What must be on hand to compute an expression. A concatenation takes its slices straight from their sources. */
export function operandsOf(e: Expr): readonly Expr[] {
  if (e.op !== 'concat') return e.args;
  const sources = e.args.map((part) => (part.op === 'slice' ? part.args[0] : part));
  return rotationOf(e) === undefined ? sources : [sources[0]];
}
