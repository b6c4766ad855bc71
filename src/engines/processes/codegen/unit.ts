/**
 * One piece of generated JavaScript: a process, a driver or a routine.
 *
 * Its text names nothing of the source. Variables, strings and whatever else it needs are numbered links, which are
 * handed to it when a run begins. So no text of the user's becomes code, and the instances of a module, whose texts
 * are equal, share one compiled function.
 */
import type { Expression, Routine, Scope, Variable } from '../../../compiler/design/design.ts';
import type { ProcessMachine, Setting } from '../runtime/machine.ts';

export type MachineLink = (machine: ProcessMachine) => unknown;

export interface ExpressionCode {
  readonly text: string;
  /** It cannot have an x or a z. */
  readonly isKnown: boolean;
}

/** What a unit needs to know of the rest of the design. */
export interface UnitContext extends Setting {
  /** Whether a call of it can wait, and so must be made with `yield*`. */
  isTimed(routine: Routine): boolean;
  /** Whether a block is disabled other than by a plain jump, and so must keep track of who is in it. */
  isTarget(scope: Scope): boolean;
  /** An object whose `run` is the routine's code. */
  callable(routine: Routine): MachineLink;
  /** The text of a function for it. */
  routineText(routine: Routine, unit: CodeUnit): string;
  /** A cell that follows the value of an expression. */
  follower(value: Expression): MachineLink;
  /** Whether `<= #1` is taken as `<=`. */
  readonly ignoresDelays: boolean;
  /** Generates an expression. It is passed in so that the modules for reads and writes need not import each other. */
  readonly emit: (node: Expression, unit: CodeUnit) => ExpressionCode;
}

export class CodeUnit {
  readonly around: UnitContext;
  readonly links: MachineLink[] = [];
  /** Automatic variables that a thread waits on, whose writes must therefore be told. */
  readonly watched = new Set<Variable>();
  /** The names of the routines that are written inside it. */
  readonly nested = new Map<Routine, string>();
  /** Set while it emits what `x` is compared with, which keeps its x even in two states. */
  keepsX = false;
  readonly #linkNames = new Map<unknown, string>();
  readonly #locals = new Map<Variable, string>();
  readonly #hoisted: string[] = [];
  #usesOfLocals = 0;
  #nextTemporary = 0;
  #temporaries = 0;
  /** How deeply functions are nested here. Each depth has its own names for temporaries, so none hides an outer one. */
  #depth = 0;
  #names = 0;

  constructor(around: UnitContext) {
    this.around = around;
  }

  get fourState(): boolean {
    return this.around.fourState || this.keepsX;
  }

  emit(node: Expression): ExpressionCode {
    return this.around.emit(node, this);
  }

  /** Links that have one key are one link. */
  link(make: MachineLink, key: unknown = make): string {
    let name = this.#linkNames.get(key);
    if (name === undefined) {
      name = `a${this.links.push(make) - 1}`;
      this.#linkNames.set(key, name);
    }
    return name;
  }

  /** A name by which generated code reaches a value that is the same in every run. */
  fixed(value: unknown): string {
    return this.link(() => value, value);
  }

  fresh(prefix: string): string {
    return `${prefix}${this.#names++}`;
  }

  local(variable: Variable): string {
    this.#usesOfLocals++;
    if (!this.#locals.has(variable)) this.#locals.set(variable, this.fresh('v'));
    return this.#locals.get(variable) as string;
  }

  /** Makes a name stand for a variable. */
  alias(variable: Variable, name: string): string {
    this.#locals.set(variable, name);
    return name;
  }

  /** A name that lasts to the end of the statement. */
  temporary(): string {
    this.#temporaries = Math.max(this.#temporaries, this.#nextTemporary + 1);
    return `t${this.#depth}_${this.#nextTemporary++}`;
  }

  /** Frees the temporaries that `write` took. Fewer are quicker: a generator saves every one at each `yield`. */
  briefly<T>(write: () => T): T {
    const first = this.#nextTemporary;
    const text = write();
    this.#nextTemporary = first;
    return text;
  }

  /** Parts of an expression that share their temporaries with each other, and with nothing else in the statement. */
  inTurn<T>(writes: readonly (() => T)[]): T[] {
    const first = this.#nextTemporary;
    let end = first;
    const parts = writes.map((write) => {
      this.#nextTemporary = first;
      const part = write();
      end = Math.max(end, this.#nextTemporary);
      return part;
    });
    this.#nextTemporary = end;
    return parts;
  }

  /** The braces of a function, with its own temporaries. */
  body(write: () => string): string {
    const outer = [this.#nextTemporary, this.#temporaries];
    [this.#nextTemporary, this.#temporaries] = [0, 0];
    this.#depth++;
    const text = write();
    const names = Array.from({ length: this.#temporaries }, (_, index) => `t${this.#depth}_${index}`);
    this.#depth--;
    [this.#nextTemporary, this.#temporaries] = outer;
    return `{${names.length > 0 ? `var ${names.join()};` : ''}${text}}`;
  }

  /** A generator function. V8 is slow to start each new one. */
  generator(write: () => string): string {
    return this.hoisted(() => `(function*()${this.body(write)})`);
  }

  /** A function, or an object of them. One that needs no local is made only once. */
  hoisted(write: () => string): string {
    const uses = this.#usesOfLocals;
    const text = write();
    if (uses !== this.#usesOfLocals) return text;
    const name = this.fresh('hoisted');
    this.#hoisted.push(`${name}=${text}`);
    return name;
  }

  /** `()=>value`. */
  thunk(value: () => string): string {
    return `()=>${this.body(() => `return ${value()}`)}`;
  }

  /** A function from the machine, its scheduler, its threads and the links to `result`. */
  factory(result: string): string {
    const names = [...this.links.map((_, index) => `a${index}=links[${index}]`), ...this.#hoisted];
    return `(M,S,T,links)=>{${names.length > 0 ? `const ${names.join()};` : ''}return ${result}}`;
  }
}
