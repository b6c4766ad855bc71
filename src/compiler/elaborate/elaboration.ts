/** What one elaboration of a design shares: what it has made so far, and what it has found wrong. */

import { type Diagnostic, PinbenchError } from '../../diagnostics/diagnostic.ts';
import type {
  Constant,
  Driver,
  Expression,
  ForeignFunction,
  Link,
  Primitive,
  Process,
  Routine,
  Scope,
  Statement,
  Variable,
} from '../design/design.ts';
import type { ClassType, Type } from '../design/types.ts';
import { diagnosticAt } from '../faults.ts';
import type { Token } from '../sources/tokens.ts';
import type * as Syntax from '../syntax/tree.ts';
import type { Synthesis } from '../synthesis.ts';
import type { InterfaceFamily } from './interfaces.ts';
import type { Names } from './names.ts';

/** Types hold expressions and expressions hold types, and so on. The areas call each other through this. */
export interface Areas {
  /** The result has yet to be sized: see sizing.ts. `wanted` is the type that a pattern or a `new` takes. */
  expression(syntax: Syntax.Expression, names: Names, wanted?: Type): Expression;
  type(syntax: Syntax.DataType, names: Names): Type;
  virtualInterface(syntax: Extract<Syntax.DataType, { kind: 'interface' }>, names: Names): Type;
  declare(items: readonly Syntax.Item[], names: Names): void;
}

/** Finds what is global by name. */
export interface Library {
  definition(name: Syntax.Identifier): { syntax: Syntax.Definition; outer: Names } | undefined;
  /** What to say of a module that nothing defines. */
  missing(name: string): [message: string, mend: string];
  package(name: string): Names | undefined;
  /** A top module. One that nothing instantiates becomes a top if a hierarchical name begins with it. */
  root(name: string): Names | undefined;
}

/** A value for a parameter, and the scope that it is written in. */
export interface Override {
  readonly value: Syntax.Expression;
  readonly names: () => Names;
}

const MOST_ERRORS = 20;
/** After these, going on could take for ever. */
const FATAL = ['over-limit', 'recursive-module', 'endless-loop'];

/** Ends an elaboration early. Its errors have been recorded. */
export const GIVE_UP = Symbol('give up');

export class Elaboration {
  readonly areas: Areas;
  readonly library: Library;
  readonly fourState: boolean;
  /** By the path of the parameter. */
  readonly defparams: ReadonlyMap<string, Override>;
  readonly variables: Variable[] = [];
  readonly parameters: { name: string; scope: Scope; value: Constant }[] = [];
  readonly initialisers: Process[] = [];
  readonly initials = new Map<Variable, Expression>();
  readonly processes: Process[] = [];
  readonly drivers: Driver[] = [];
  readonly links: Link[] = [];
  readonly primitives: Primitive[] = [];
  readonly strings = new Set<string>();
  readonly instances: Names[] = [];
  /** Items that reach into other scopes, and so wait until the hierarchy is there. */
  readonly reaching: { item: Extract<Syntax.Item, { kind: 'defparam' | 'bind' }>; names: Names }[] = [];
  readonly classes = new Map<ClassType, Names>();
  readonly families: InterfaceFamily[] = [];
  /** Where each initialiser stands among all the tokens. */
  readonly initialiserOrder = new Map<Process, number>();
  globalClocking: Names | undefined;
  hasClocking = false;
  /** The nets that are outputs of a clocking block. */
  readonly clockedNets = new Set<Variable | undefined>();
  readonly foreignFunctions: ForeignFunction[] = [];
  /** The virtual method by which each class describes its random members to the solver: see random-members.ts. */
  describe: Routine | undefined;
  /** Statements that are not implemented. They are refused only if they can run. */
  readonly refusals = new Map<Statement, PinbenchError>();
  readonly errors = new Map<string, Diagnostic>();
  readonly warnings = new Map<string, Diagnostic>();
  /** Inputs that their instance leaves unconnected, with the place of the instance. */
  readonly openInputs = new Map<Variable, Token>();
  synthesis: Synthesis | undefined;
  hasGivenUp = false;
  precision = 0;
  scopeCount = 0;
  /** Above 0 in a branch that a constant rules out, where nothing is warned of. */
  deadDepth = 0;

  constructor(areas: Areas, library: Library, fourState: boolean, defparams: ReadonlyMap<string, Override>) {
    this.areas = areas;
    this.library = library;
    this.fourState = fourState;
    this.defparams = defparams;
  }

  /** Records a fault in the design and goes on, so that one run shows several. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof PinbenchError)) throw error;
      this.report(error);
      return undefined;
    }
  }

  report(error: PinbenchError): void {
    for (const diagnostic of error.diagnostics) this.errors.set(identityOf(diagnostic), diagnostic);
    this.hasGivenUp ||= this.errors.size >= MOST_ERRORS || FATAL.includes(error.code ?? '');
    if (this.hasGivenUp) throw GIVE_UP;
  }

  warn(at: Token, code: string, message: string, mend?: string): void {
    if (this.deadDepth > 0) return;
    const warning = diagnosticAt('warning', at, code, message, mend);
    if (!this.warnings.has(identityOf(warning))) this.warnings.set(identityOf(warning), warning);
  }

  inBranch<T>(isDead: boolean, work: () => T): T {
    this.deadDepth += Number(isDead);
    try {
      return work();
    } finally {
      this.deadDepth -= Number(isDead);
    }
  }
}

/** The instances of one module have one fault between them. */
const identityOf = ({ place, code }: Diagnostic): string => `${place?.file}:${place?.line}:${place?.column} ${code}`;

export const isRefusal = (error: unknown): error is PinbenchError =>
  error instanceof PinbenchError && error.code === 'unsupported-construct';
