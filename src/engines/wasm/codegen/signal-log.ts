import type { Expr } from '../graph/expr.ts';
import type { Limbs } from '../graph/limbs.ts';
import type { FunctionBuilder } from './function-builder.ts';

/** A signal's value, with whatever its log needs to name it. */
export interface Traced {
  readonly operands: Limbs;
}

/** Some signals, and how their changes are written down. */
export interface SignalLog<T> {
  readonly traced: readonly T[];
  /** Returns what emits the code that computes some of them, and logs those that have changed. */
  compile(some: readonly T[]): (fn: FunctionBuilder) => void;
}

export const operandsOf = (some: readonly Traced[]): Expr[] => some.flatMap(({ operands }) => operands);
