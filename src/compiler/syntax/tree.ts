/** The syntax tree: plain data that knows no type and no name's meaning. Clauses are those of IEEE 1800-2017. */

import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import type { Token } from '../sources/tokens.ts';
import type {
  Clocking,
  Constraint,
  ConstraintBlock,
  ForeachHead,
  Predicate,
  TestbenchStatement,
} from './testbench-tree.ts';
import type { ConcurrentAssertion, Rule, Verification } from './verification-tree.ts';

export type TreeNode<Kind extends string, Fields = unknown> = {
  readonly kind: Kind;
  readonly at: Token;
} & Readonly<Fields>;

export interface Identifier {
  readonly text: string;
  readonly at: Token;
  /** Its position among all tokens, which says whether a declaration comes before a use. */
  readonly order: number;
}

/** Sound code that is parsed but cannot run yet. It is refused, by this name, only if the design uses it. */
export type Unsupported = TreeNode<'unsupported', { construct: string }>;

/** Of a call, a port or a parameter. With no value it is left empty. */
export interface Argument {
  readonly at: Token;
  readonly name?: Identifier;
  readonly value?: Expression;
  /** `.name`, with no parentheses. */
  readonly implicit?: boolean;
}

export interface PatternEntry {
  readonly key?: Expression | 'default';
  readonly value: Expression;
}

/** What follows `randomize with`. If there is an `only`, no other name is the object's (18.7). */
export interface InlineConstraints {
  readonly constraints: readonly Constraint[];
  readonly only?: readonly Identifier[];
}

export type Expression =
  /** `base` is empty for a plain decimal, and `'` for a fill such as `'1`. */
  | TreeNode<'number', { size?: string; signed: boolean; base: string; digits: string }>
  /** For a time literal, `exponent` is its unit as a power of ten of a second. */
  | TreeNode<'real', { value: number; exponent?: number }>
  /** One character a byte. */
  | TreeNode<'string', { bytes: string }>
  /** Also `this`, `super`, `null`, `$`, `$root` and `$unit`. */
  | TreeNode<'name', { name: Identifier }>
  | TreeNode<'scoped', { base: Expression; name: Identifier }>
  | TreeNode<'specialised', { base: Expression; parameters: readonly Argument[] }>
  | TreeNode<'member', { base: Expression; name: Identifier }>
  | TreeNode<'index', { base: Expression; index: Expression }>
  | TreeNode<'range', { base: Expression; mode: ':' | '+:' | '-:'; left: Expression; right: Expression }>
  | TreeNode<'call', { callee: Expression; args: readonly Argument[]; filter?: Expression; inline?: InlineConstraints }>
  | TreeNode<'system', { name: string; args: readonly Argument[] }>
  | TreeNode<'unary', { operator: string; operand: Expression }>
  | TreeNode<'binary', { operator: string; left: Expression; right: Expression }>
  | TreeNode<'conditional', { test: Expression; whenTrue: Expression; whenFalse: Expression }>
  /** `operator` is that of a compound assignment, such as `+` for `+=`. */
  | TreeNode<'assign', { target: Expression; operator?: string; value: Expression }>
  | TreeNode<'step', { target: Expression; operator: '+' | '-'; postfix: boolean }>
  | TreeNode<'inside', { subject: Expression; set: readonly Expression[] }>
  | TreeNode<'interval', { low: Expression; high: Expression }>
  | TreeNode<'concat', { parts: readonly Expression[] }>
  | TreeNode<'replicate', { count: Expression; parts: readonly Expression[] }>
  | TreeNode<'stream', { reversed: boolean; slice?: Expression; parts: readonly Expression[] }>
  | TreeNode<'pattern', { count?: Expression; entries: readonly PatternEntry[] }>
  | TreeNode<'cast', { to: Expression; operand: Expression }>
  | TreeNode<'type', { type: DataType }>
  | TreeNode<'tagged', { name: Identifier; value?: Expression }>
  /** The condition of an `if` or a `?:` that has `matches` or `&&&`. */
  | TreeNode<'matches', { predicates: readonly Predicate[] }>
  /** A part of a stream that has a `with`. `select` is that part of the array. */
  | TreeNode<'streamed', { select: Expression }>
  | TreeNode<'new', { class?: Expression; size?: Expression; args: readonly Argument[]; copy?: Expression }>
  /** Only in an assertion, or as an argument. */
  | Rule
  | Unsupported;

export type Dimension =
  | TreeNode<'range', { left: Expression; right: Expression }>
  /** A size, or the key type of an associative array: only elaboration can tell. */
  | TreeNode<'single', { value: Expression }>
  | TreeNode<'queue', { bound?: Expression }>
  | TreeNode<'dynamic'>
  | TreeNode<'wildcard'>;

export interface EnumMember {
  readonly name: Identifier;
  readonly range?: Dimension;
  readonly value?: Expression;
}

type Packed = { dimensions: readonly Dimension[] };

export type DataType =
  /** `keyword` is empty for an implicit type. */
  | TreeNode<'builtin', Packed & { keyword: string; signed?: boolean }>
  | TreeNode<'named', Packed & { name: Expression }>
  | TreeNode<'enum', Packed & { base?: DataType; members: readonly EnumMember[] }>
  | TreeNode<
      'struct',
      Packed & {
        isUnion: boolean;
        isTagged: boolean;
        isPacked: boolean;
        signed: boolean;
        members: readonly DataDeclaration[];
      }
    >
  | TreeNode<'interface', { name: Identifier; parameters: readonly Argument[]; modport?: Identifier }>
  | TreeNode<'typeOf', { operand: Expression }>
  | Unsupported;

export interface Declarator {
  readonly name: Identifier;
  readonly dimensions: readonly Dimension[];
  readonly value?: Expression;
}

export type Direction = 'input' | 'output' | 'inout' | 'ref';

/** The levels of Table 28-7 for driving a 0 and a 1. */
export type Strength = readonly [zero: number, one: number];

export interface Attribute {
  readonly name: string;
  readonly value?: Expression;
}

/** Variables, nets, ports, arguments and properties. */
export type DataDeclaration = TreeNode<
  'data',
  {
    type: DataType;
    declarators: readonly Declarator[];
    direction?: Direction;
    netType?: string;
    /** Such as `var`, `const`, `static`, `automatic` and `rand`. */
    qualifiers: readonly string[];
    strength?: Strength;
    delays?: readonly Expression[];
    attributes?: readonly Attribute[];
  }
>;

/** With no `type`, it declares type parameters. */
export type Parameter = TreeNode<
  'parameter',
  {
    isLocal: boolean;
    type?: DataType;
    declarators: readonly Declarator[];
  }
>;

export type Import = TreeNode<'import', { isExport: boolean; package: Identifier; name: Identifier }>;

export type Declaration =
  | DataDeclaration
  | Parameter
  | Import
  | TreeNode<'typedef', { name: Identifier; type: DataType; dimensions: readonly Dimension[] }>
  | TreeNode<'let', { name: Identifier; ports: readonly DataDeclaration[]; value: Expression }>;

export interface EventTerm {
  readonly edge?: 'posedge' | 'negedge' | 'edge';
  readonly value: Expression;
  readonly iff?: Expression;
}

export type Timing =
  | TreeNode<'delay', { value: Expression }>
  /** With no terms, `@*`. */
  | TreeNode<'event', { terms: readonly EventTerm[]; repeat?: Expression }>;

export interface CaseItem<Body> {
  /** None for `default`. */
  readonly labels: readonly Expression[];
  readonly body: Body;
}

export type Block = TreeNode<
  'block',
  {
    name?: Identifier;
    /** For a `fork`. */
    join?: 'all' | 'any' | 'none';
    /** It has no `begin`, but starts at a declaration that follows a statement. */
    isLate?: boolean;
    declarations: readonly Declaration[];
    body: readonly Statement[];
  }
>;

export type Assertion = TreeNode<
  'assertion',
  { verb: string; test: Expression; deferred: boolean; pass?: Statement; fail?: Statement }
>;

export type Statement =
  | Block
  | TreeNode<'empty'>
  | TreeNode<'expression', { value: Expression }>
  | TreeNode<
      'assignment',
      { target: Expression; value: Expression; blocking: boolean; timing?: Timing; cycles?: Expression }
    >
  | TreeNode<'hold', { verb: 'force' | 'assign'; target: Expression; value: Expression }>
  | TreeNode<'letGo', { verb: 'release' | 'deassign'; target: Expression }>
  /** `check` is `unique`, `unique0` or `priority`. */
  | TreeNode<'if', { test: Expression; whenTrue: Statement; whenFalse?: Statement; check?: string }>
  | TreeNode<
      'case',
      {
        /** Against the standard. Of the defaults, only the last is in `items`. */
        secondDefault?: Token;
        keyword: string;
        inside: boolean;
        subject: Expression;
        items: readonly CaseItem<Statement>[];
        check?: string;
      }
    >
  | TreeNode<
      'for',
      {
        start: readonly (DataDeclaration | Expression)[];
        test?: Expression;
        steps: readonly Expression[];
        body: Statement;
      }
    >
  | TreeNode<'foreach', ForeachHead & { body: Statement }>
  | TreeNode<'while', { test?: Expression; testFirst: boolean; body: Statement }>
  | TreeNode<'repeat', { count: Expression; body: Statement }>
  | TreeNode<'break'>
  | TreeNode<'continue'>
  | TreeNode<'return', { value?: Expression }>
  | TreeNode<'timed', { timing: Timing; body: Statement }>
  | TreeNode<'wait', { test: Expression; body: Statement }>
  | TreeNode<'waitFork'>
  | TreeNode<'disableFork'>
  | TreeNode<'disable', { target: Expression }>
  | TreeNode<'trigger', { event: Expression; blocking: boolean; timing?: Timing }>
  | Assertion
  | ConcurrentAssertion
  | TestbenchStatement
  | Unsupported;

export type Routine = TreeNode<
  'routine',
  {
    isTask: boolean;
    name: Identifier;
    /** For a method that is defined outside its class. */
    owner?: Identifier;
    lifetime?: string;
    qualifiers: readonly string[];
    result?: DataType;
    /** The arguments are the declarations that have a direction. */
    declarations: readonly Declaration[];
    /** None for a prototype. */
    body?: readonly Statement[];
    /** For a DPI import, its name in the other language. */
    foreign?: string;
  }
>;

export type Class = TreeNode<
  'class',
  {
    name: Identifier;
    isVirtual: boolean;
    isInterface: boolean;
    isCovergroup?: boolean;
    /** What it implements or, for an interface class, extends. */
    interfaces: readonly Expression[];
    parameters: readonly Parameter[];
    base?: Expression;
    baseArguments?: readonly Argument[];
    items: readonly Item[];
  }
>;

export interface Instance {
  readonly at: Token;
  readonly name?: Identifier;
  readonly dimensions: readonly Dimension[];
  readonly connections: readonly Argument[];
  /** `.*` */
  readonly wildcard: boolean;
}

/** Of a module, an interface, a program, a primitive or a gate. For the last two, `parameters` are delays. */
export type Instantiation = TreeNode<
  'instantiation',
  {
    definition: Identifier;
    isGate: boolean;
    strength?: Strength;
    parameters: readonly Argument[];
    instances: readonly Instance[];
  }
>;

/** `bare`: one item with no `begin`. */
export type GenerateBlock = TreeNode<'generate', { name?: Identifier; bare: boolean; items: readonly Item[] }>;

export interface Assignment {
  readonly target: Expression;
  readonly value: Expression;
}

export interface ModportPort {
  readonly name: Identifier;
  readonly direction?: Direction;
  readonly value?: Expression;
}

export type Item =
  | Declaration
  | Routine
  | Class
  | Instantiation
  | GenerateBlock
  | Definition
  | Verification
  | ConstraintBlock
  | Clocking
  /** For a concurrent assertion outside any block, `keyword` is `assert`. */
  | TreeNode<'process', { keyword: string; body: Statement }>
  | TreeNode<'continuous', { strength?: Strength; delays?: readonly Expression[]; assignments: readonly Assignment[] }>
  | TreeNode<'defparam', { assignments: readonly Assignment[] }>
  | TreeNode<'alias', { nets: readonly Expression[] }>
  | TreeNode<'genvar', { names: readonly Identifier[] }>
  | TreeNode<
      'generateFor',
      { genvar: Identifier; start: Expression; test: Expression; step: Expression; body: GenerateBlock }
    >
  | TreeNode<'generateIf', { test: Expression; whenTrue: GenerateBlock; whenFalse?: GenerateBlock }>
  | TreeNode<'generateCase', { subject: Expression; items: readonly CaseItem<GenerateBlock>[] }>
  | TreeNode<'modport', { name: Identifier; ports: readonly ModportPort[] }>
  | TreeNode<'bind', { target: Expression; instances: readonly Expression[]; instantiation: Instantiation }>
  | TreeNode<'timeUnits', { unit?: number; precision?: number }>
  | TreeNode<'elaborationTask', { call: Expression }>
  | TreeNode<'specify'>
  | Unsupported;

/** Powers of ten of a second. */
export interface Timescale {
  readonly unit: number;
  readonly precision: number;
}

/** The compiler directives in force. */
export interface Directives {
  readonly timescale?: Timescale;
  /** A net type, or `none`. */
  readonly netType: string;
  /** What `` `unconnected_drive `` pulls an input to. */
  readonly openInputs?: 0 | 1;
}

export interface HeaderPort {
  readonly at: Token;
  readonly name?: Identifier;
  /** What it is inside the module. */
  readonly value?: Expression;
  /** For an interface port. `interface` is a name here too. */
  readonly interface?: {
    readonly name: Identifier;
    readonly modport?: Identifier;
    readonly dimensions: readonly Dimension[];
  };
}

export interface TableRow {
  readonly at: Token;
  /** One symbol of Table 29-1, or two for an edge such as `(01)`. */
  readonly inputs: readonly string[];
  readonly state?: string;
  readonly output: string;
}

export type Definition = TreeNode<
  'definition',
  {
    keyword: 'module' | 'interface' | 'program' | 'package' | 'primitive';
    name: Identifier;
    lifetime?: string;
    directives: Directives;
    /** Whether the ports are declared in the header. */
    isAnsi: boolean;
    ports: readonly HeaderPort[];
    /** Those of the header come first. */
    items: readonly Item[];
    table?: readonly TableRow[];
    /** The names that it instantiates, anywhere inside. */
    uses: ReadonlySet<string>;
    /** Whether it has a delay, other than one of `<=`. */
    hasDelay: boolean;
    /** Its syntax errors, which count only if the design uses it. */
    errors: readonly Diagnostic[];
  }
>;

export interface SourceTree {
  /** Definitions, and what stands outside them. */
  readonly items: readonly Item[];
  /** Those outside any definition. */
  readonly errors: readonly Diagnostic[];
  /** Breaches of the grammar that leave the meaning clear. */
  readonly warnings?: readonly Diagnostic[];
  /** The names of the checkers that it declares, which are passed over. */
  readonly checkers?: ReadonlySet<string>;
  /** By the token that follows them. `unique` and `priority` count as attributes. */
  readonly attributes?: ReadonlyMap<Token, readonly Attribute[]>;
}
