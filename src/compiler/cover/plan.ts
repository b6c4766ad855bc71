/** What the engine is told of a covergroup. Each `OperandIndex` is the position of a function among a call's arguments. */
import type { Builtin } from '../design/design.ts';
import type { Integral } from '../design/types.ts';
import type { Token } from '../sources/tokens.ts';

export type OperandIndex = number;

/** One value, an array of them, or a range whose missing ends are `$`. */
export type BinValues =
  { readonly value: OperandIndex } | { readonly low?: OperandIndex; readonly high?: OperandIndex };

export interface PlannedTransitionStep {
  readonly values: readonly BinValues[];
  readonly repetition?: { readonly operator: string; readonly least: OperandIndex; readonly most: OperandIndex };
}

export type Selector =
  | { readonly kind: 'all' }
  /** `member` is a position among the coverpoints of the cross. */
  | { readonly kind: 'binsof'; readonly member: number; readonly bin?: string; readonly values?: readonly BinValues[] }
  | { readonly kind: '!' | '&&' | '||'; readonly operands: readonly Selector[] }
  /** `test` takes a value for each member. With no `matches`, all values must pass. */
  | {
      readonly kind: 'with';
      readonly operand: Selector;
      readonly test: OperandIndex;
      readonly matches?: OperandIndex | 'one';
    };

export interface BinsPlan {
  readonly at: Token;
  readonly name: string;
  readonly role: 'goal' | 'ignored' | 'illegal';
  readonly isWildcard: boolean;
  readonly size?: OperandIndex | 'each';
  readonly contents:
    | { readonly kind: 'values'; readonly values: readonly BinValues[]; readonly filter?: OperandIndex }
    | { readonly kind: 'transitions'; readonly lists: readonly (readonly PlannedTransitionStep[])[] }
    | { readonly kind: 'default'; readonly isSequence: boolean }
    | { readonly kind: 'selection'; readonly selector: Selector };
  readonly iff?: OperandIndex;
}

/** The functions for `value` and each `iff` take the arguments of `sample`. */
export interface ItemPlan {
  readonly at: Token;
  readonly name: string;
  readonly iff?: OperandIndex;
  readonly bins: readonly BinsPlan[];
}

export type PointPlan = ItemPlan & { readonly value: OperandIndex; readonly type: Integral };

/** `members` are positions among the coverpoints. */
export type CrossPlan = ItemPlan & { readonly members: readonly number[] };

/** The members of `option` and `type_option`, in order, each with its declaration (19.10). */
export const OPTIONS = {
  name: 'string name',
  weight: 'int weight = 1',
  goal: 'int goal = 100',
  comment: 'string comment',
  at_least: 'int at_least = 1',
  auto_bin_max: 'int auto_bin_max = 64',
  cross_num_print_missing: 'int cross_num_print_missing',
  cross_retain_auto_bins: 'bit cross_retain_auto_bins = 1',
  detect_overlap: 'bit detect_overlap',
  per_instance: 'bit per_instance',
  get_inst_coverage: 'bit get_inst_coverage',
};
export const TYPE_OPTIONS = {
  weight: 'int weight = 1',
  goal: 'int goal = 100',
  comment: 'string comment',
  strobe: 'bit strobe',
  merge_instances: 'bit merge_instances',
  distribute_first: 'bit distribute_first',
};

/**
 * The calls for one covergroup share a `group`, which stands for its type. `item` is a position among its coverpoints
 * and then its crosses. The call that makes an instance has the plans. Its arguments are the instance, the object of
 * each item, functions that give `type_option` for each of those, and then the operands.
 */
export type CovergroupCall = Builtin & {
  readonly group: { readonly name: string };
  readonly item?: number;
  readonly points?: readonly PointPlan[];
  readonly crosses?: readonly CrossPlan[];
};
