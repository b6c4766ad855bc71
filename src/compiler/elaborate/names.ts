/**
 * Scopes, and what names mean in them (3.13, 23.9, 26.3).
 *
 * A declaration is worked out when it is first needed. So a parameter may call a function that is written after it, a
 * name may be used before its declaration, and a hierarchical name may reach into an instance that is not yet built.
 */

import { PinbenchError } from '../../diagnostics/diagnostic.ts';
import type { ConstraintBlock } from '../design/constraints.ts';
import type { Expression, Routine, Scope, Statement, Timescale, Variable } from '../design/design.ts';
import type { ClassType, Range, Type } from '../design/types.ts';
import { beyondLimit, errorAt, illegal } from '../faults.ts';
import { LIMITS } from '../limits.ts';
import type * as Syntax from '../syntax/tree.ts';
import type { Elaboration, Override } from './elaboration.ts';

export interface RoutineMeaning {
  readonly kind: 'routine';
  readonly routine: Routine;
  /** The scope inside it. */
  readonly names: Names;
  /** For each formal. */
  readonly defaults: readonly (Syntax.Expression | undefined)[];
  /** Its first formal is `this`. */
  readonly isMethod: boolean;
  readonly receiver?: Expression;
  /** Reached through `super` or a class's name, and so not dispatched. */
  readonly isExact?: boolean;
}

/** What makes its own expression where it is used or called: a named sequence, or a method of a covergroup. */
export interface Intrinsic {
  readonly kind: 'intrinsic';
  use(args: readonly Syntax.Argument[], at: Syntax.Identifier['at'], names: Names): Expression;
}

export type Meaning =
  | { readonly kind: 'value'; readonly value: Expression }
  | { readonly kind: 'type'; readonly type: Type }
  | { readonly kind: 'scope'; readonly names: Names }
  /** An array of instances, or a generate loop. */
  | { readonly kind: 'scopes'; readonly members: ReadonlyMap<number, Meaning>; readonly range?: Range }
  | RoutineMeaning
  /** A built-in method of a value. */
  | { readonly kind: 'method'; readonly receiver: Expression; readonly name: Syntax.Identifier }
  | { readonly kind: 'property'; readonly property: Variable }
  | { readonly kind: 'class'; specialise(parameters: readonly Syntax.Argument[], names: Names): ClassType }
  | { readonly kind: 'let'; readonly syntax: Extract<Syntax.Declaration, { kind: 'let' }>; readonly names: Names }
  | Intrinsic
  /** A scope or a routine that is reached through a virtual interface: see choices.ts. */
  | {
      readonly kind: 'among';
      readonly handle: Expression;
      readonly model: Meaning;
      readonly members: readonly Meaning[];
    }
  | { readonly kind: 'constraint'; readonly block: ConstraintBlock; readonly receiver?: Expression }
  | { readonly kind: 'genvar' };

/** Works something out once. A fault is thrown again at each use, and a cycle is an error. */
export function once<T>(name: Syntax.Identifier, work: () => T): () => T {
  let state: 'waiting' | 'working' | 'done' | PinbenchError = 'waiting';
  let result: T;
  return () => {
    if (state === 'done') return result;
    if (state === 'working') throw illegal(name.at, `${name.text} is defined in terms of itself`, 'break the cycle');
    if (state !== 'waiting') throw state;
    state = 'working';
    try {
      result = work();
    } catch (error) {
      state = error instanceof PinbenchError ? error : 'waiting';
      throw error;
    }
    state = 'done';
    return result;
  };
}

interface Entry {
  readonly name: Syntax.Identifier;
  /** Works out what the name means. Undefined for a generate block that was not chosen. */
  readonly meaning: () => Meaning | undefined;
}

/** For a name that is visible throughout its scope, as those of routines, instances and blocks are. */
export const hoisted = (name: Syntax.Identifier): Syntax.Identifier => ({ ...name, order: -1 });

export class Names {
  readonly elaboration: Elaboration;
  readonly scope: Scope;
  /** The scope round it in the source. */
  readonly outer: Names | undefined;
  /** For an instance, the scope that holds it. */
  holder: Names | undefined;
  /** What else its members come from: a base class, or the interface of a modport. */
  inherits: (() => Names | undefined) | undefined;
  /** For an interface class, those that it extends. */
  mixins: (() => readonly Names[]) | undefined;
  /** For the view that a modport gives of its interface, its name. */
  modport: string | undefined;
  /** For a clocking block, its event. */
  asValue: (() => Expression) | undefined;
  /** It is in an instance that is not part of the design, and only tells the types of a virtual interface's members. */
  isModel: boolean;
  isAutomatic: boolean;
  netType: string;
  /** The routine that it is in. */
  routine: Routine | undefined;
  /** For an instance or a class, what was given for its parameters and its interface and `ref` ports. */
  overrides: ReadonlyMap<string, Override> | undefined;
  connected: ReadonlyMap<string, () => Meaning> | undefined;
  definition: Syntax.Definition | undefined;
  readonly entries = new Map<string, Entry>();
  /** For a covergroup in a class, what `new` is given besides its arguments. */
  implicitArguments: readonly Syntax.Argument[] | undefined;
  /** Its parameters that are not local. */
  readonly settable = new Set<string>();
  /** The modules that are defined inside it. */
  readonly nested = new Map<string, Syntax.Definition>();
  readonly imports: Syntax.Import[] = [];
  /** For each instantiation or generate construct in this scope, a function that elaborates its child scopes. */
  readonly branches: (() => readonly Names[])[] = [];
  /** Binds what its items do, once the hierarchy is there. */
  readonly work: (() => void)[] = [];
  /** The scopes of the blocks that stand directly in it. */
  readonly blocks = new Map<Syntax.Block, () => Names>();
  /** Its automatic variables, and the assignments of their initial values. */
  readonly locals: Variable[] = [];
  readonly prologue: Statement[] = [];

  constructor(elaboration: Elaboration, scope: Scope, outer?: Names) {
    this.elaboration = elaboration;
    this.scope = scope;
    this.outer = outer;
    this.isAutomatic = outer?.isAutomatic ?? false;
    this.isModel = outer?.isModel ?? false;
    this.netType = outer?.netType ?? 'wire';
    this.routine = outer?.routine;
  }

  get timescale(): Timescale {
    return this.scope.timescale;
  }

  /** With no kind, it holds names but is no scope of the design. */
  child(kind?: Scope['kind'], name = ''): Names {
    const scope = kind ? { kind, name, parent: this.scope, timescale: this.timescale } : this.scope;
    return new Names(this.elaboration, scope, this);
  }

  count(at: Syntax.Identifier['at'], scopes = 1): void {
    this.elaboration.scopeCount += scopes;
    if (this.elaboration.scopeCount > LIMITS.scopes)
      throw beyondLimit(
        at,
        'the design has too many instances and generate blocks',
        LIMITS.scopes,
        'simulate a part of it',
      );
  }

  /** Gives a function that works the meaning out. */
  declare<M extends Meaning | undefined>(name: Syntax.Identifier, work: () => M): () => M {
    const meaning = once(name, work);
    const earlier = this.entries.get(name.text)?.name.at;
    if (!earlier) this.entries.set(name.text, { name, meaning });
    // A header that is included twice gives the same declaration twice.
    else if (earlier.line !== name.at.line || earlier.column !== name.at.column || earlier.file !== name.at.file)
      this.elaboration.report(
        errorAt(
          name.at,
          'declared-twice',
          `${name.text} is declared twice: here and on line ${earlier.line}`,
          'rename one',
        ),
      );
    return meaning;
  }

  define(name: Syntax.Identifier, meaning: Meaning): void {
    this.entries.set(name.text, { name: hoisted(name), meaning: () => meaning });
  }

  /** As `scope.name` or `scope::name` finds it. */
  member(text: string): Meaning | undefined {
    const isPackage = this.scope.kind === 'package';
    const entry = this.#own(text) ?? (isPackage ? this.#imported(text, Number.POSITIVE_INFINITY, true) : undefined);
    return entry?.meaning();
  }

  #own(text: string): Entry | undefined {
    let entry = this.entries.get(text);
    if (entry) return entry;
    const base = this.inherits?.();
    if (base) return base.#own(text);
    for (const mixin of this.mixins?.() ?? []) entry ??= mixin.#own(text);
    return entry;
  }

  /** An import of one name comes before those of `*`. `exported`: only what this package passes on (26.6). */
  #imported(text: string, order: number, exported = false, depth = 0): Entry | undefined {
    const fits = (each: Syntax.Import, source: string): boolean =>
      each.isExport && [text, '*'].includes(each.name.text) && [source, '*'].includes(each.package.text);
    for (const wanted of [text, '*']) {
      for (const { package: source, name, isExport } of this.imports) {
        if (name.text !== wanted || name.order > order || (isExport && wanted === '*')) continue;
        if (exported && !this.imports.some((each) => fits(each, source.text))) continue;
        const names = depth < LIMITS.includeDepth ? this.elaboration.library.package(source.text) : undefined;
        const entry = names && (names.#own(text) ?? names.#imported(text, Number.POSITIVE_INFINITY, true, depth + 1));
        if (entry) return entry;
      }
    }
    return undefined;
  }

  /** The declarations that a simple name could mean: those before it, innermost first, and then those after it. */
  *#candidates({ text, order }: Syntax.Identifier): Generator<Entry> {
    for (const limit of [order, Number.POSITIVE_INFINITY]) {
      for (let names: Names | undefined = this; names; names = names.outer) {
        const own = names.#own(text);
        if (own && (own.name.order <= limit || names.scope.kind === 'class')) yield own;
        const imported = names.imports.length > 0 ? names.#imported(text, limit) : undefined;
        if (imported) yield imported;
      }
    }
  }

  /** The first candidate, where that is plainly a declaration in a block or a module round this one. */
  #outerEntry({ text, order }: Syntax.Identifier): Entry | undefined {
    for (let names: Names | undefined = this; names; names = names.outer) {
      const entry = names.entries.get(text);
      if (entry) return entry.name.order <= order ? entry : undefined;
      if (names.inherits || names.mixins || names.imports.length > 0) return undefined;
    }
    return undefined;
  }

  has(name: Syntax.Identifier): boolean {
    return !this.#candidates(name).next().done;
  }

  lookup(name: Syntax.Identifier, accepts?: (meaning: Meaning) => boolean): Meaning | undefined {
    const near = this.entries.get(name.text);
    if (near && near.name.order <= name.order && !accepts) return near.meaning();
    const usual = near || accepts ? undefined : this.#outerEntry(name)?.meaning();
    if (usual) return usual;
    for (const entry of this.#candidates(name)) {
      const meaning = entry.meaning();
      if (meaning && (accepts?.(meaning) ?? true)) return meaning;
    }
    return undefined;
  }

  visibleNames(): string[] {
    return [...this.entries.keys(), ...(this.outer?.visibleNames() ?? [])];
  }

  /** Does the work that its items have left. */
  flush(): void {
    for (const work of this.work.splice(0)) this.elaboration.attempt(work);
  }

  bind(syntax: Syntax.Expression, wanted?: Type): Expression {
    return this.elaboration.areas.expression(syntax, this, wanted);
  }

  typeOf(syntax: Syntax.DataType): Type {
    return this.elaboration.areas.type(syntax, this);
  }

  packageNamed({ text, at }: Syntax.Identifier): Names {
    const found = this.elaboration.library.package(text);
    if (found) return found;
    throw errorAt(
      at,
      'undeclared-name',
      `there is no package or class ${text}`,
      'add the file that defines it to the sources',
    );
  }
}
