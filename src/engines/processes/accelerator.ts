/** What processes need to know of a netlist that runs beside them, as engines/mixed has one. */
import type { Builtin, ElaboratedDesign, Statement, Timing, Variable } from '../../compiler/design/design.ts';
import type { Implementation } from '../../compiler/values/builtin-table.ts';
import type { Value } from '../../compiler/values/value.ts';
import type { LogicPort, LogicSignal } from '../../kernel/logic.ts';
import type { SignalStorage } from './signals.ts';

/** It is the same for every run. */
export interface Partner {
  /** The design of which the processes are a part. */
  readonly whole: ElaboratedDesign;
  /** The variables whose values the netlist keeps. */
  readonly foreign: ReadonlySet<Variable>;
  /** The arrays that cross word by word, and so must have a cell for each. */
  readonly split: ReadonlySet<Variable>;
  /** The arrays that are memories of the netlist throughout the run. */
  readonly memories?: ReadonlySet<Variable>;
  /** By `wait` statement or event control: the number of a condition without which being woken does nothing. */
  readonly guards: ReadonlyMap<Statement | Timing, number>;
}

/** The words of such a memory, by their positions from the left. */
export interface ForeignWords {
  /** Nothing, outside the array. */
  get(position: number): Value | undefined;
  /** Gives whether anything changed. */
  put(position: number, value: Value): boolean;
}

export interface Accelerator {
  /** The code of a built-in call that the partition has added to the processes. */
  implement(call: Builtin): Implementation;
  /** Called once the nets have their first values. */
  connect(): void;
  /** Called once the variables have their first values too. From here on, changes are edges. */
  powerUp(): void;
  /** Just before the `initial` blocks begin. */
  start(): void;
  /**
   * `resume` is called when the processes take over from the test, and `pause` when they hand back. Between those the
   * test may use the netlist's signals.
   */
  resume(): void;
  pause(): void;
  /** Between time steps: may move time on, to before `end`. Gives the work done, in the scheduler's fuel. */
  runAhead(end: number): number;
  endStep(): void;
  /** Between time steps: makes any edge that has been put off, so that the netlist's signals can be recorded. */
  payEdges(): void;
  /** The signal of a variable that the netlist holds. `path` has the positions of elements and members. */
  signalOf(variable: Variable, path: readonly number[]): LogicSignal | undefined;
  /** Wraps the storage of a variable that the processes hold, to see the host's reads and writes of it. */
  around?(storage: SignalStorage, variable: Variable): SignalStorage;
  wordsOf?(memory: Variable): ForeignWords;
  portOf(name: string): LogicPort | undefined;
}
