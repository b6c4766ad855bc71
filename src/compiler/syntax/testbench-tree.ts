/** The part of the syntax tree that only testbenches have: constraints, productions, clocking blocks and patterns. */
import type {
  Argument,
  CaseItem,
  DataDeclaration,
  DataType,
  Expression,
  Identifier,
  Item,
  Statement,
  Timing,
  TreeNode,
} from './tree.ts';

/** One entry of a `dist`. `isShared`: the weight is that of the whole range (`:/`), and not of each value (`:=`). */
export interface Weighted {
  readonly value: Expression;
  readonly weight?: Expression;
  readonly isShared: boolean;
}

export interface ForeachHead {
  readonly array: Expression;
  readonly indices: readonly (Identifier | undefined)[];
}

export type Constraint =
  | TreeNode<'holds', { value: Expression; isSoft: boolean; distribution?: readonly Weighted[] }>
  | TreeNode<'when', { test: Expression; whenTrue: readonly Constraint[]; whenFalse: readonly Constraint[] }>
  | TreeNode<'foreach', ForeachHead & { body: readonly Constraint[] }>
  | TreeNode<'unique', { set: readonly Expression[] }>
  | TreeNode<'order', { first: readonly Expression[]; second: readonly Expression[] }>
  | TreeNode<'disableSoft', { value: Expression }>;

/** A prototype has no `constraints`, and what completes it outside the class has an `owner`. */
export type ConstraintBlock = TreeNode<
  'constraint',
  { name: Identifier; owner?: Identifier; qualifiers: readonly string[]; constraints?: readonly Constraint[] }
>;

/** 18.17. A step is a statement in which a production stands as a call. */
export interface ProductionRule {
  readonly steps: readonly Statement[];
  readonly weight?: Expression;
  /** For `rand join`. */
  readonly join?: { readonly bias?: Expression };
}

export interface Production {
  readonly name: Identifier;
  readonly result?: DataType;
  readonly ports: readonly DataDeclaration[];
  readonly rules: readonly ProductionRule[];
}

/** 12.6. */
export type MatchPattern =
  | TreeNode<'anything', { name?: Identifier }>
  | TreeNode<'equal', { value: Expression }>
  | TreeNode<'tagged', { name: Identifier; inner?: MatchPattern }>
  | TreeNode<'members', { members: readonly { readonly name?: Identifier; readonly pattern: MatchPattern }[] }>;

/** One of the terms that `&&&` joins. */
export interface Predicate {
  readonly value: Expression;
  readonly pattern?: MatchPattern;
}

export type TestbenchStatement =
  | TreeNode<'randcase', { items: readonly CaseItem<Statement>[] }>
  | TreeNode<'randsequence', { first?: Identifier; productions: readonly Production[] }>
  | TreeNode<'produce', { name: Identifier; args: readonly Argument[] }>
  | TreeNode<'cycleDelay', { count: Expression; body: Statement }>
  | TreeNode<'waitOrder', { events: readonly Expression[]; pass?: Statement; fail?: Statement }>
  | TreeNode<
      'caseMatches',
      {
        keyword: string;
        subject: Expression;
        /** `default` has no pattern. */
        items: readonly { readonly pattern?: MatchPattern; readonly guard?: Expression; readonly body: Statement }[];
      }
    >;

/** 14.4. */
export interface Skew {
  readonly edge?: 'posedge' | 'negedge' | 'edge';
  readonly delay?: Expression | 'step';
}

export interface Skews {
  readonly input?: Skew;
  readonly output?: Skew;
}

/** With no `event`, it only makes the block of that name the default. */
export type Clocking = TreeNode<
  'clocking',
  {
    name?: Identifier;
    role?: 'default' | 'global';
    event?: Timing;
    defaults: Skews;
    signals: readonly (Skews & { readonly name: Identifier; readonly value?: Expression })[];
    /** Its properties, sequences and `let`s. */
    items: readonly Item[];
  }
>;
