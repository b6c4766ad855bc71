/** A design that Verilator and clang have compiled: all that the run-time half needs, and nothing of either tool. */
import type { SourcePlace } from '../../../diagnostics/diagnostic.ts';
import type { LogicSignal, PortShape } from '../../../kernel/logic.ts';

export interface VerilatedVariable extends Pick<LogicSignal, 'name' | 'width' | 'range'> {
  /** Its entry in the module's table of offsets. Ports that are joined share one. */
  readonly slot: number;
  /** `constant` is a net that never changes. `bypassed` is one whose readers compute its value for themselves. */
  readonly kind: LogicSignal['kind'] | 'constant' | 'bypassed';
  /** No declaration or initial block gives it a value. */
  readonly unset?: boolean;
  /** The design has a `force` on it, whose value Verilator keeps apart. */
  readonly overridden?: boolean;
  readonly words?: { readonly firstIndex: number; readonly depth: number };
}

export interface VerilatedPort extends PortShape {
  /** For a port that can float: the slots of the design's enable and of what the board gives it, and pulls in hex. */
  readonly drive?: {
    readonly enable: number;
    readonly outside?: number;
    readonly pullUp: string;
    readonly pullDown: string;
  };
}

export interface VerilatedLayout {
  readonly name: string;
  readonly ports: readonly VerilatedPort[];
  readonly variables: readonly VerilatedVariable[];
  /** A tick of the design's time is ten to this power seconds. */
  readonly precision: number;
  readonly hasDelays: boolean;
  readonly readsTime: boolean;
  /** All its state is in one block: it has no processes that wait, strings, queues, files or random numbers. */
  readonly selfContained: boolean;
  /** How many steps take a few milliseconds. */
  readonly slice: number;
  /** The signals in combinational loops. */
  readonly loops: readonly string[];
  /** Where the lines that can report came from, by their number in the text that Verilator read. */
  readonly places: Readonly<Record<number, SourcePlace>>;
  /** The source's types and parameters, encoded as `NameTable` reads them. */
  readonly names?: string;
}

export interface Model {
  readonly layout: VerilatedLayout;
  readonly code: Uint8Array<ArrayBuffer>;
}

/** The name of the one file that Verilator reads. */
export const DESIGN_FILE = 'design.sv';

/** Begins a message that adapted system tasks send among the design's output. A letter that says which follows. */
export const MARK = '\x1e\x1f';

/** How many bytes Verilator gives a value. */
export const bytesFor = (width: number): number => (width <= 8 ? 1 : width <= 16 ? 2 : 4 * Math.ceil(width / 32));
