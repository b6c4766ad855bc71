/**
 * An elaborated design: what processes, the netlist and synthesis all start from.
 *
 * Every name is resolved, every parameter is a constant, and every expression has its final type. Each extension,
 * truncation and cast is a `convert` node, so the operands of an operator already have the width and sign that it works
 * at, and the value of an assignment has the type of its target. Nothing that reads this works out a width or a sign.
 */

import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import type { Token } from '../sources/tokens.ts';
import type { Direction, Strength, TableRow, Timescale } from '../syntax/tree.ts';
import type { Value } from '../values/value.ts';
import type { ConstraintSet, ModeTarget } from './constraints.ts';
import type { Type } from './types.ts';

export type { Direction, Strength, TableRow, Timescale };

export interface Scope {
  readonly kind: 'unit' | 'package' | 'instance' | 'generate' | 'block' | 'routine' | 'class';
  /** With its index, if it is one of an array. Empty for a block with no name. */
  readonly name: string;
  readonly parent: Scope | undefined;
  readonly timescale: Timescale;
  /** For an instance, the name of its module. */
  readonly definition?: string;
  /** For an instance, where it is made; for a top module, where it is defined. */
  readonly at?: Token;
}

/** A variable or a net. */
export interface Variable {
  readonly name: string;
  readonly type: Type;
  readonly scope: Scope;
  readonly at: Token;
  /** A `reference` is a `ref` argument, and a `property` belongs to an object. */
  readonly storage: 'static' | 'automatic' | 'reference' | 'property';
  /** `wire`, `tri1`, `wand` and so on. */
  readonly netType?: string;
  /** The delays of a net, which apply to all its drivers (28.16). */
  readonly delays?: readonly Delay[];
  readonly direction?: Direction;
  readonly isConstant?: boolean;
  /** A net that was used with no declaration. */
  readonly isImplicit?: boolean;
  readonly slot?: number;
  readonly random?: 'rand' | 'randc';
}

/** `bias + scale * index`, where the index is read by its own sign. An unknown index selects nothing. */
export interface Position {
  readonly index?: Expression;
  readonly scale: number;
  readonly bias: number;
}

type Typed<Kind extends string, Fields = unknown> = {
  readonly kind: Kind;
  readonly type: Type;
  readonly at: Token;
} & Readonly<Fields>;

export type UnaryOperator = '-' | '~' | '!' | '&' | '|' | '^' | '~&' | '~|' | '~^';

// biome-ignore format: a line for each group
export type BinaryOperator =
  | '+' | '-' | '*' | '/' | '%' | '**'
  | '&' | '|' | '^' | '~^' | '&&' | '||'
  | '<<' | '>>' | '>>>'
  | '<' | '<=' | '>' | '>=' | '==' | '!=' | '===' | '!==' | '==?' | '!=?';

export type Constant = Typed<
  'constant',
  {
    value: Value;
    /** Of a string literal, which is a vector that can also be a format or a string. */
    text?: string;
    /** A literal whose top bit extends to the width of its context: `'1`, or an unsized one that begins with x or z. */
    fills?: boolean;
  }
>;

/** One argument of a call. An `inout` has both a value and a copy. */
export interface Actual {
  /** For a `ref` argument, a `reference`. */
  readonly value?: Expression;
  /** On return, `from` takes the formal's value and `assignment` runs. */
  readonly copyOut?: { readonly from: Variable; readonly assignment: Expression };
}

/** A system task or function, or a built-in method such as `queue.push_back`, whose object is its first argument. */
export type Builtin = Typed<
  'builtin',
  { name: string; args: readonly Expression[]; scope: Scope; detail?: ConstraintSet | ModeTarget | ForeignFunction }
>;

export type Expression =
  | Constant
  | Typed<'variable', { variable: Variable }>
  | Typed<'unary', { operator: UnaryOperator; operand: Expression }>
  | Typed<'binary', { operator: BinaryOperator; left: Expression; right: Expression }>
  | Typed<'conditional', { test: Expression; whenTrue: Expression; whenFalse: Expression }>
  /** Most significant first. */
  | Typed<'concat', { parts: readonly Expression[] }>
  | Typed<'replicate', { count: number; operand: Expression }>
  /** A vector is extended by its own sign. */
  | Typed<'convert', { operand: Expression }>
  /** Bits of a vector, from `offset` up. Those outside it read as unknown and are not written (11.5.1). */
  | Typed<'slice', { base: Expression; offset: Position }>
  /** Of a fixed or dynamic array, a queue or a string, counting from the left. */
  | Typed<'element', { base: Expression; position: Position }>
  /** As many elements as its type has. */
  | Typed<'subarray', { base: Expression; position: Position }>
  | Typed<'entry', { base: Expression; key: Expression }>
  /** Of an unpacked structure. */
  | Typed<'member', { base: Expression; index: number }>
  | Typed<'property', { base: Expression; property: Variable }>
  /**
   * What is reached through a virtual interface: the option, one for each instance, whose number `handle` holds. Selects
   * stand inside the options, so it is never the base of one.
   */
  | Typed<'choice', { handle: Expression; options: readonly Expression[] }>
  /** The elements of an unpacked array, or the members of an unpacked structure. */
  | Typed<'aggregate', { items: readonly Expression[] }>
  /** A method's object is its first argument. */
  | Typed<'call', { routine: Routine; args: readonly Actual[]; isVirtual: boolean }>
  | Builtin
  /** It gives the value assigned. */
  | Typed<'assign', { target: Expression; value: Expression }>
  /** `body`, with `value` worked out once, first. */
  | Typed<'let', { variable: Variable; value: Expression; body: Expression }>
  /** The next three are only ever arguments. */
  | Typed<'reference', { target: Expression }>
  | Typed<'lambda', { parameters: readonly Variable[]; body: Expression }>
  | Typed<'scope', { scope: Scope }>;

/** In the time unit of its scope. */
export interface Delay {
  readonly value: Expression;
  readonly timescale: Timescale;
}

export interface EventTerm {
  readonly edge: 'posedge' | 'negedge' | 'edge' | 'change';
  readonly value: Expression;
  readonly iff?: Expression;
}

export type Timing =
  | ({ readonly kind: 'delay' } & Delay)
  | { readonly kind: 'event'; readonly terms: readonly EventTerm[]; readonly repeat?: Expression }
  /** `@*`: a change of anything that the statement reads. */
  | { readonly kind: 'implicit' };

type Action<Kind extends string, Fields = unknown> = { readonly kind: Kind; readonly at: Token } & Readonly<Fields>;

/** Its automatic variables take their default values each time it is entered. `isChecker` is as for a process. */
export type Block = Action<
  'block',
  {
    scope?: Scope;
    variables: readonly Variable[];
    /** The productions of a `randsequence`, which may use the automatic variables round them. */
    routines?: readonly Routine[];
    isChecker?: boolean;
    body: readonly Statement[];
  }
>;

export interface Arm {
  readonly test: Expression;
  readonly body: Statement;
}

export type Statement =
  | Block
  | Action<'evaluate', { value: Expression }>
  | Action<'nonBlocking', { target: Expression; value: Expression; timing?: Timing }>
  /** The first arm whose test is true. An `assertion` is its verb, such as `assume`; its one test is the claim. */
  | Action<'if', { arms: readonly Arm[]; otherwise?: Statement; assertion?: string }>
  /** The subject and the labels are vectors of one type. `ignores` names the bits that match anything. */
  | Action<
      'case',
      {
        subject: Expression;
        ignores: 'nothing' | 'z' | 'xz';
        items: readonly { readonly labels: readonly Expression[]; readonly body: Statement }[];
        otherwise?: Statement;
      }
    >
  | Action<'loop', { test?: Expression; testFirst: boolean; body: Statement; steps: readonly Expression[] }>
  | Action<'break'>
  | Action<'continue'>
  | Action<'return'>
  | Action<'timed', { timing: Timing; body: Statement }>
  | Action<'wait', { test: Expression }>
  | Action<'trigger', { event: Expression; blocking: boolean; timing?: Timing }>
  | Action<'fork', { join: 'all' | 'any' | 'none'; branches: readonly Statement[] }>
  | Action<'waitFork'>
  | Action<'disableFork'>
  | Action<'disable', { target: Scope }>
  | Action<'hold', { verb: 'force' | 'assign'; target: Expression; value: Expression }>
  | Action<'letGo', { verb: 'force' | 'assign'; target: Expression }>;

export interface Routine {
  readonly name: string;
  readonly at: Token;
  readonly scope: Scope;
  readonly isTask: boolean;
  readonly formals: readonly Variable[];
  /** What a function returns is the last value of this. */
  readonly result?: Variable;
  /** For a virtual method: its overrides in direct subclasses. `overridden` leads the other way. */
  readonly overriders: Routine[];
  readonly overridden: Routine[];
  readonly body: Statement;
}

/** What `import "DPI-C"` declares (35.5). */
export interface ForeignFunction {
  readonly kind: 'foreign';
  /** The function's C name. */
  readonly name: string;
  readonly formals: readonly Variable[];
  readonly result: Type;
  readonly at: Token;
}

export interface Process {
  /** `combinational` is `always_comb` or `always_latch`. */
  readonly kind: 'initial' | 'always' | 'combinational' | 'final';
  /** For an `initial` block of a program, that program. It runs in the reactive region (24.3.1). */
  readonly program?: Scope;
  /** The compiler made it, for an assertion or a covergroup, so it is none of the source's lines. */
  readonly isChecker?: boolean;
  readonly body: Statement;
  readonly scope: Scope;
  readonly at: Token;
}

/** A continuous assignment, a gate, or the connection of an input or an output. */
export interface Driver {
  readonly target: Expression;
  readonly value: Expression;
  /** For a rise, a fall and a turning off. */
  readonly delays?: readonly Delay[];
  readonly strength?: Strength;
  /** Of a three-state gate, which drives nothing while this is 0. */
  readonly enable?: Expression;
  /** A MOS switch passes on the strength of `value`; a resistive one weakens it (28.13). */
  readonly passes?: 'direct' | 'resistive';
  /** For a port. Where both sides are nets they may be joined instead (23.3.3). */
  readonly port?: Variable;
  readonly scope: Scope;
  readonly at: Token;
}

/** Nets joined both ways, bit for bit from the least significant: an inout port, an `alias` or a `tran` switch. */
export interface Link {
  readonly ends: readonly [Expression, Expression];
  readonly switch?: { readonly isResistive: boolean; readonly enable?: Expression; readonly delays?: readonly Delay[] };
  readonly scope: Scope;
  readonly at: Token;
}

/** An instance of a user-defined primitive (clause 29). A `Driver` takes `state` to its output. */
export interface Primitive {
  readonly table: readonly TableRow[];
  readonly inputs: readonly Expression[];
  readonly state: Variable;
  readonly initial?: Value;
  readonly scope: Scope;
  readonly at: Token;
}

export interface TopPort {
  readonly name: string;
  readonly direction: 'input' | 'output' | 'inout';
  readonly variable: Variable;
}

/** A concurrent assertion whose failure ends the run. `at` and `scope` are those of its message. */
export interface AssertionSite {
  readonly at: Token;
  readonly scope: Scope;
  /** The signals that it looks at, its clocks first. */
  readonly reads: readonly Expression[];
}

export interface ElaboratedDesign {
  /** Top modules. The first gives the design its name and its ports. */
  readonly roots: readonly Scope[];
  readonly ports: readonly TopPort[];
  /** The static variables and the nets. Automatic ones belong to their blocks. */
  readonly variables: readonly Variable[];
  /** The values in declarations of static variables, which are assigned before any process starts (6.8). */
  readonly initialisers: readonly Process[];
  /** In the order in which they start: those of an instance before those of its parent. */
  readonly processes: readonly Process[];
  readonly drivers: readonly Driver[];
  readonly links: readonly Link[];
  readonly primitives: readonly Primitive[];
  /** The finest time precision, as a power of ten of a second. */
  readonly precision: number;
  /** Whether a source is named `.sv`. In Verilog, a declaration's value is an event at time 0; in SystemVerilog, not. */
  readonly isSystemVerilog: boolean;
  readonly foreignFunctions?: readonly ForeignFunction[];
  readonly assertions?: readonly AssertionSite[];
  /** Every string literal, any of which may name a file. */
  readonly strings: ReadonlySet<string>;
  /** The source's types and parameters, encoded as `NameTable` reads them. */
  readonly names?: string;
  readonly warnings: readonly Diagnostic[];
}

/** Its dotted name, as `%m` gives it. */
export function pathOf(scope: Scope): string {
  const above = scope.parent ? pathOf(scope.parent) : '';
  if (scope.kind === 'unit') return '';
  return above && scope.name ? `${above}.${scope.name}` : above || scope.name;
}
