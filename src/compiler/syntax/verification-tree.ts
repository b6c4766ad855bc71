/** The syntax tree of concurrent assertions (clause 16) and covergroups (clause 19). */
import type { Token } from '../sources/tokens.ts';
import type {
  DataDeclaration,
  DataType,
  Declarator,
  Expression,
  Identifier,
  Statement,
  Timing,
  TreeNode,
} from './tree.ts';

/** An operator of clause 16 and what it joins. `@` with no operand is an event that is given as an argument. */
export type Rule = TreeNode<
  'rule',
  { operator: string; operands: readonly Expression[]; bounds?: readonly Expression[]; clock?: Timing }
>;

export type ConcurrentAssertion = TreeNode<
  'concurrent',
  { verb: string; isSequence: boolean; property: Expression; pass?: Statement; fail?: Statement }
>;

/** `value` is its default. With no `type` it stands for whatever it is given. */
export interface PropertyFormal extends Declarator {
  readonly type?: DataType;
  /** For a `local` one. */
  readonly direction?: string;
}

export type NamedProperty = TreeNode<
  'property',
  {
    name: Identifier;
    isSequence: boolean;
    formals: readonly PropertyFormal[];
    locals: readonly DataDeclaration[];
    body: Expression;
  }
>;

/** `option.name = value`, or `type_option.name = value`. */
export interface CoverOption {
  readonly isOfType: boolean;
  readonly name: Identifier;
  readonly value: Expression;
}

/** `values`, or `values [* bounds]` and its kin. */
export interface TransitionStep {
  readonly values: readonly Expression[];
  readonly repetition?: { readonly operator: string; readonly bounds: readonly Expression[] };
}

/** Which bins of a cross (19.6.1). */
export type CrossSelection =
  | TreeNode<'binsof', { point: Identifier; bin?: Identifier; values?: readonly Expression[] }>
  | TreeNode<'!' | '&&' | '||', { operands: readonly CrossSelection[] }>
  | TreeNode<'with', { operand: CrossSelection; test: Expression; matches?: Expression }>
  /** The name of the cross, for all of it, or a queue of tuples. */
  | TreeNode<'set', { value: Expression }>;

export type BinContents =
  | TreeNode<'values', { values: readonly Expression[] }>
  /** The name of the coverpoint, for all its values, or an array of them. */
  | TreeNode<'set', { value: Expression }>
  | TreeNode<'transitions', { lists: readonly (readonly TransitionStep[])[] }>
  | TreeNode<'default', { isSequence: boolean }>
  | TreeNode<'selection', { selection: CrossSelection }>;

export interface BinsDeclaration {
  readonly keyword: string;
  readonly isWildcard: boolean;
  readonly name: Identifier;
  /** `each` is `[]`. */
  readonly size?: Expression | 'each';
  readonly contents: BinContents;
  readonly filter?: Expression;
  readonly iff?: Expression;
}

/** A coverpoint has one expression, and a cross has the names of several. */
export interface CoverItem {
  readonly at: Token;
  readonly isCross: boolean;
  readonly label?: Identifier;
  readonly type?: DataType;
  readonly values: readonly Expression[];
  readonly iff?: Expression;
  readonly options: readonly CoverOption[];
  readonly bins: readonly BinsDeclaration[];
}

export type Covergroup = TreeNode<
  'covergroup',
  {
    name: Identifier;
    formals: readonly DataDeclaration[];
    event?: Timing;
    /** The arguments of `with function sample`. */
    sampled: readonly DataDeclaration[];
    options: readonly CoverOption[];
    items: readonly CoverItem[];
    /** What it has that is not implemented. */
    refusal?: { readonly at: Token; readonly construct: string };
  }
>;

export type Verification = NamedProperty | Covergroup | TreeNode<'defaultDisable', { condition: Expression }>;
