/** The record of a piece of code that has been run again: each value, and what it was made from. */
import type { Delay, Expression } from '../compiler/design/design.ts';
import type { Token } from '../compiler/sources/tokens.ts';
import type { Value } from '../compiler/values/value.ts';
import type { Moment } from './past.ts';
import type { LeafPlace } from './places.ts';

/** Some bits of a leaf, as they were at a moment. */
export interface Reading {
  readonly place: LeafPlace;
  readonly moment: Moment;
  /** Nothing, if it cannot be had. */
  readonly value: Value | undefined;
  /** The writes that the reading code had itself made to these bits by then, in order. */
  readonly writes?: readonly Write[];
}

export interface ExpressionTrace {
  readonly node: Expression;
  /** Nothing, if it cannot be worked out again, as that of `$random` cannot. */
  readonly value: Value | undefined;
  /** The operands that were evaluated. For a read of a variable, its indices. */
  readonly operands: readonly ExpressionTrace[];
  readonly reading?: Reading;
  /** The elements or members, if the value is an unpacked array or struct. */
  readonly items?: readonly ExpressionTrace[];
}

/** An assignment to some bits of one leaf. */
export interface Write {
  readonly place: LeafPlace;
  readonly value: Value | undefined;
  readonly at: Token;
  /** When its code began. */
  readonly moment: Moment;
  readonly source: ExpressionTrace;
  /** Where its bits begin in those of `source`. NaN if they are not simply some of those. */
  readonly from: number;
  /** The indices of its target. */
  readonly indices: readonly ExpressionTrace[];
  /** The conditions that led to it. */
  readonly guards: readonly ExpressionTrace[];
  readonly isNonBlocking?: boolean;
  readonly delay?: { readonly delay: Delay; readonly value: Value | undefined } | 'event';
  /** A task or a method was given the variable, and may have left it as it was. */
  readonly isDoubtful?: boolean;
}

/** Each once, in the order of reading. A variable that the compiler made up gives way to what it was made from. */
export function readingsIn(traces: readonly ExpressionTrace[]): Reading[] {
  const found: Reading[] = [];
  const seen = new Set<ExpressionTrace | string>();
  const numbers = new Map<unknown, number>();
  const numberOf = (thing: unknown): number => numbers.get(thing) ?? numbers.set(thing, numbers.size).size - 1;
  const visit = (trace: ExpressionTrace): void => {
    if (seen.has(trace)) return;
    seen.add(trace);
    const { reading, operands, items = [] } = trace;
    if (reading?.place.variable.name === '' && reading.place.variable.storage !== 'static')
      for (const { source } of reading.writes ?? []) visit(source);
    else if (reading) {
      const { variable, path, low, width } = reading.place;
      const key = `${numberOf(variable)} ${path} ${low} ${width} ${numberOf(reading.writes?.at(-1))}`;
      if (!seen.has(key)) found.push(reading);
      seen.add(key);
    }
    for (const inner of [...operands, ...items]) visit(inner);
  };
  traces.forEach(visit);
  return found;
}
