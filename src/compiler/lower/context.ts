import type { Diagnostic, SourcePlace } from '../../diagnostics/diagnostic.ts';
import type { ElaboratedDesign, Process, Variable } from '../design/design.ts';
import type { Token } from '../sources/tokens.ts';
import type { BuiltinContext } from '../values/builtin-table.ts';
import type { Value } from '../values/value.ts';
import type { StoragePlan } from './storage.ts';
import type { Survey, Writers } from './survey.ts';

/** The memory that a file is read into. */
export interface MemoryTarget {
  readonly name: string;
  readonly radix: 2 | 16;
  readonly width: number;
  /** The addresses to fill, in the order of filling. */
  readonly first: number;
  readonly last: number;
  /** How many words an address in the file stands for: 1, but for an array of several dimensions. */
  readonly row: number;
}

/** A clocked block that a process runs on the edges at which it would do what a netlist cannot. */
export interface Escape {
  /** Lowering drives this with the condition under which the block must run as a process. */
  readonly guard: Variable;
  /** An input that is set while the process is running. */
  readonly busy: Variable;
}

/** For a netlist that is part of a design. It takes only what it can run as processes would. */
export interface Beside {
  isHardware(process: Process): boolean;
  readonly escapes: ReadonlyMap<Process, Escape>;
  /** What a process reads, and so would see at once if it were assigned with `=`. A block escapes to do that. */
  readonly exposed: ReadonlySet<Variable>;
  /** The arrays that processes use too. */
  readonly memories: ReadonlySet<Variable>;
  /** Those that they write word by word, which must be registers. */
  readonly rows: ReadonlySet<Variable>;
  /** In four states: a block that is not clocked may read no bit that it goes on to assign. */
  readonly isStrict?: boolean;
}

export interface LowerOptions {
  readonly beside?: Beside;
  /** For synthesis: several writers of a bit stay as its drivers, and this says which clocked arrays are memories. */
  readonly synthesis?: { isMemory(array: Variable, writers: Readonly<Writers>): boolean };
  /** The words of the memory file that a `$readmemh` or a `$readmemb` at this token names. */
  readMemory(
    file: string,
    at: Token,
    target: MemoryTarget,
    warn: (warning: Omit<Diagnostic, 'severity'>) => void,
  ): Iterable<readonly [address: number, value: bigint, digits?: string]>;
}

/** What all the parts of one lowering share. */
export interface Context {
  readonly design: ElaboratedDesign;
  readonly options: LowerOptions;
  readonly survey: Survey;
  readonly storage: StoragePlan;
  /** What declarations and `initial` blocks leave in the variables. */
  readonly powerUp: Map<Variable, Value>;
  readonly builtins: BuiltinContext;
  /** Whether a process is in a module that has ports, as against a testbench. */
  isHardware(process: Process): boolean;
  /** One object for each line, so that equal modules are quick to compare. */
  placeOf(at: Token): SourcePlace;
  warn(warning: Omit<Diagnostic, 'severity'>): void;
}
