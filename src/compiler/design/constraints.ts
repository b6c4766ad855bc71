/** Constraints (18.5), as the solver takes them. Their expressions are typed as any others are. */
import type { Token } from '../sources/tokens.ts';
import type { Expression, Variable } from './design.ts';
import type { Integral } from './types.ts';

/** Its bounds have the type of the value. `isShared`: the weight is that of the whole range. */
export interface WeightedRange {
  readonly low: Expression;
  readonly high: Expression;
  readonly weight: Expression;
  readonly isShared: boolean;
}

export type Constraint = { readonly at: Token } & (
  | { readonly kind: 'holds'; readonly test: Expression; readonly isSoft: boolean }
  | {
      readonly kind: 'dist';
      readonly value: Expression;
      readonly ranges: readonly WeightedRange[];
      readonly isSoft: boolean;
    }
  | {
      readonly kind: 'when';
      readonly test: Expression;
      readonly whenTrue: readonly Constraint[];
      readonly whenFalse: readonly Constraint[];
    }
  /** Over one dimension: that of `range`, or else the outermost of `array`, which has no fixed size. */
  | {
      readonly kind: 'foreach';
      readonly index: Variable;
      readonly range?: { readonly left: number; readonly right: number };
      readonly array?: Expression;
      readonly body: readonly Constraint[];
    }
  /** Vectors and arrays of them, which are compared as `type`. */
  | { readonly kind: 'unique'; readonly items: readonly Expression[]; readonly type: Integral }
  | { readonly kind: 'order'; readonly first: readonly Expression[]; readonly second: readonly Expression[] }
  | { readonly kind: 'disableSoft'; readonly value: Expression }
);

export interface ConstraintBlock {
  readonly name: string;
  readonly isStatic: boolean;
  readonly constraints: readonly Constraint[];
}

/**
 * What one class declares, or one call of `randomize` adds. The solver reaches nothing outside the objects by itself:
 * each variable and each call in the constraints is an argument of the builtin that has this, and so is seen by the walks.
 */
export interface ConstraintSet {
  readonly kind: 'constraints';
  /** The variable by which the constraints refer to the object being randomised. */
  readonly subject?: Variable;
  readonly blocks: readonly ConstraintBlock[];
  /** For a class, its static random variables. For a call, those that it names, if it names any or `null`. */
  readonly random?: readonly Expression[];
  /** The position of an argument: for a variable a `reference` or a `lambda`, and for a call a `lambda` of its arguments. */
  readonly outside: ReadonlyMap<Variable | Expression, number>;
}

/** What a call of `rand_mode` or `constraint_mode` is about, if not the whole object. */
export interface ModeTarget {
  readonly kind: 'mode';
  readonly variable?: Variable;
  readonly block?: ConstraintBlock;
}

/** The virtual method that gives the solver a class's `ConstraintSet`. No source can spell its name. */
export const DESCRIBE = 'its constraints';
