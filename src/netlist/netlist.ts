/**
 * The flat, word-level, two-state form of a design: what a front end hands to an engine.
 *
 * It is plain data. Nodes are pure functions of inputs, registers and memories. They may refer to each other in any
 * order and may form cycles, but every cycle passes through a `wire` node. A latch is such a cycle: a wire whose
 * multiplexers can select the wire itself.
 */
import type { SourcePlace } from '../diagnostics/diagnostic.ts';

/** An index into `Netlist.nodes`. */
export type NodeId = number;

/**
 * Values are unsigned bit patterns of one bit or more. Unless noted, each argument is as wide as the result.
 *
 * | op | args | result |
 * | --- | --- | --- |
 * | `const` | | `value` |
 * | `input` | | what the outside puts on `ports[index]` |
 * | `register` | | the content of `registers[index]` |
 * | `wire` | driver | the driver; forcing a signal cuts here. In a cycle, it holds `value` before it first settles |
 * | `read` | address (any width) | that word of `memories[index]`, or 0 past the end |
 * | `divu` `divs` `modu` `mods` | a, b | rounds towards zero; 0 when b is 0 |
 * | `shl` `shru` `shrs` | a, amount (any width, unsigned) | an amount past the width gives 0 or the sign |
 * | `eq` `ltu` `lts` | a, b of one width | one bit |
 * | `parity` | a (any width) | one bit |
 * | `mux` | select (one bit), whenSet, whenClear | |
 * | `concat` | parts, least significant first | |
 * | `slice` | a | `width` bits of a, from bit `index` |
 * | `sext` | a (narrower) | a, sign-extended |
 */
export type Op =
  | 'const'
  | 'input'
  | 'register'
  | 'wire'
  | 'read'
  | 'not'
  | 'and'
  | 'or'
  | 'xor'
  | 'add'
  | 'sub'
  | 'mul'
  | 'divu'
  | 'divs'
  | 'modu'
  | 'mods'
  | 'shl'
  | 'shru'
  | 'shrs'
  | 'eq'
  | 'ltu'
  | 'lts'
  | 'parity'
  | 'mux'
  | 'concat'
  | 'slice'
  | 'sext';

export interface Node {
  readonly op: Op;
  readonly width: number;
  readonly args: readonly NodeId[];
  /** See `Op`; 0 where it has no meaning. */
  readonly index: number;
  /** See `Op`; 0 where it has no meaning. */
  readonly value: bigint;
}

/** One entry of a sensitivity list. */
export interface Trigger {
  /** One bit wide. */
  readonly node: NodeId;
  readonly edge: 'rise' | 'fall';
  /** An asynchronous set, reset or load: it also fires at power-up if it is then at its active level. */
  readonly asynchronous: boolean;
}

/** Takes `next` whenever any trigger fires, as an `always` block does; so `next` includes the reset. */
export interface Register {
  readonly width: number;
  readonly triggers: readonly Trigger[];
  readonly next: NodeId;
  readonly initial: bigint;
  /** The bits that the source gives no initial value; they are 0 in `initial`. */
  readonly uninitialised: bigint;
  /** The hierarchical name, with a bit range if the register is part of a variable. */
  readonly name: string;
  readonly scope: number;
}

export interface MemoryWrite {
  readonly triggers: readonly Trigger[];
  /** Counts from word 0. A write past the end is dropped. */
  readonly address: NodeId;
  readonly data: NodeId;
  /** As wide as a word: which bits are written. */
  readonly mask: NodeId;
}

/** An index range as declared: `[left:right]`. */
export interface DeclaredRange {
  readonly left: number;
  readonly right: number;
}

export interface Memory {
  /** The name within its scope. */
  readonly name: string;
  readonly scope: number;
  readonly width: number;
  readonly depth: number;
  /** The declared index of word 0. */
  readonly firstIndex: number;
  /** In program order: of writes to one bit at one instant, the last wins. */
  readonly writes: readonly MemoryWrite[];
  /** Runs of initial words, applied in order; a word takes `ceil(width / 32)` entries, least significant first. */
  readonly initial: readonly { readonly address: number; readonly words: Uint32Array }[];
}

/** A module instance or a named block. Scope 0 is the top module, and a parent comes before its children. */
export interface NetlistScope {
  readonly name: string;
  /** -1 for the top. */
  readonly parent: number;
  /** For an instance, its module with its parameters: instances with one `module` hold the same logic. */
  readonly module?: string;
}

/** Something that the user named. */
export interface NamedNode {
  /** The name within its scope. */
  readonly name: string;
  readonly scope: number;
  /** A `wire` node of this signal's own, through which all logic that reads this name reads it. */
  readonly node: NodeId;
  /** For a tri-state signal, which bits have a driver. The others read 0. */
  readonly driven?: NodeId;
  readonly range: DeclaredRange;
  /** Declared as a variable and held in registers, as against a net or combinational logic. */
  readonly stored: boolean;
  readonly place?: SourcePlace;
}

export interface Port {
  readonly name: string;
  readonly direction: 'input' | 'output' | 'inout';
  readonly width: number;
  /** Index into `signals`. For an inout, that is the resolved net: the design's own drive, else the `input` node. */
  readonly signal: number;
  /**
   * What the design alone does to a tri-state output or an inout: the bits that it drives and their values, and the
   * bits that it pulls weakly. Absent on inputs and on outputs that are always driven.
   */
  readonly drive?: {
    readonly enable: NodeId;
    readonly value: NodeId;
    readonly pullUp: bigint;
    readonly pullDown: bigint;
  };
}

/** A piece of a message. `arg` indexes `Effect.args`. */
export type MessagePart =
  | string
  | { readonly kind: 'scope'; readonly scope: number }
  | {
      readonly kind: 'value';
      /** An argument, or the simulated time in units of `timeUnit` picoseconds; with a `scale`, rounded and multiplied. */
      readonly arg: number | { readonly timeUnit: number; readonly scale?: number };
      /** The format specifier as in Verilog, without the `%`: `d`, `0h`, `-8s`, `t`. */
      readonly format: string;
      readonly signed: boolean;
      /** For a real constant, its value with its fraction. */
      readonly real?: number;
    };

/** Something that a design does besides computing values. Effects of one instant happen in the order listed. */
export interface Effect {
  /** `error` and `fatal` fail the run; `fatal` and `finish` end it. `print` writes its message as it is. */
  readonly kind: 'print' | 'warning' | 'error' | 'fatal' | 'finish';
  /**
   * `start`: once, at power-up. A list of triggers: when one fires, with the values from just before. `settled`: when
   * time is about to pass and the condition has become true or an argument has changed.
   */
  readonly when: 'start' | 'settled' | readonly Trigger[];
  readonly condition: NodeId;
  readonly args: readonly NodeId[];
  readonly message: readonly MessagePart[];
  readonly place?: SourcePlace;
}

/** The `reference` of a clock that has none. It is a multiple of 1 MHz. */
export const OSCILLATOR = -1;

/** A clock that the design makes by itself, as a PLL does. The kernel drives it into `ports[port]`. */
export interface DerivedClock {
  /** An input port that is hidden from the user. */
  readonly port: number;
  /** The top-level input whose clock is multiplied. */
  readonly reference: number;
  readonly multiply: number;
  readonly divide: number;
  readonly phasePs: number;
  /** The part of the period that is high, from 0 to 1. */
  readonly duty: number;
  /** More phase, in periods of the reference. */
  readonly lag?: number;
  /** The least and the most that its PLL is set up to be fed, and what it is fed as a multiple of the reference. */
  readonly expects?: { readonly megahertz: readonly [number, number]; readonly ratio: number };
  /** The path of its PLL. */
  readonly name: string;
}

export interface Netlist {
  readonly name: string;
  readonly nodes: readonly Node[];
  readonly ports: readonly Port[];
  readonly registers: readonly Register[];
  readonly memories: readonly Memory[];
  readonly scopes: readonly NetlistScope[];
  readonly signals: readonly NamedNode[];
  readonly effects: readonly Effect[];
  readonly derivedClocks: readonly DerivedClock[];
  /** The source's types and parameters, encoded as `NameTable` reads them. */
  readonly names?: string;
}

/** The dotted name of something in a scope, from below the top module. */
export function pathOf(netlist: Pick<Netlist, 'scopes'>, item: { name: string; scope: number }): string {
  let path = item.name;
  for (let scope = item.scope; scope > 0; scope = netlist.scopes[scope].parent) {
    path = `${netlist.scopes[scope].name}.${path}`;
  }
  return path;
}
