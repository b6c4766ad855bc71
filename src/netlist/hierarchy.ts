/**
 * The hierarchical form of a design: each module once, however often it is used. This is what is cached and saved;
 * `flatten` turns it into a `Netlist`. Node, scope, register and memory numbers count within their module.
 */
import type { SourcePlace } from '../diagnostics/diagnostic.ts';
import type { DeclaredRange, DerivedClock, Effect, Memory, NetlistScope, NodeId, Op, Register } from './netlist.ts';

/**
 * A node while a graph is being built. Three more ops stand for the third state until `flatten` removes them:
 *
 * | op | args | result |
 * | --- | --- | --- |
 * | `floating` | | `z`; it reads as 0, and passes through `wire`, `mux`, `concat`, `slice`, `sext` and registers |
 * | `driven` | a | which bits of a are not `z` |
 * | `resolve` | drivers | the net that they share |
 */
export interface DraftNode {
  op: Op | 'floating' | 'driven' | 'resolve';
  readonly width: number;
  args: readonly NodeId[];
  index: number;
  value: bigint;
}

/** Drives as many bits of a net as the node is wide. */
export interface SliceDriver {
  readonly offset: number;
  readonly node: NodeId;
  readonly place?: SourcePlace;
}

/** A net or a memory of another instance: so many levels up, then down by the indices of instances. */
export interface Alias {
  readonly up: number;
  readonly down: readonly number[];
  readonly index: number;
}

/** A net or a variable. */
export interface ModuleNet {
  readonly name: string;
  readonly scope: number;
  /** The user did not name it. */
  readonly hidden?: boolean;
  /** Its `wire` node, whose argument `flatten` fills in from the drivers. */
  readonly node: NodeId;
  /** The drivers within the module, other than instances. */
  readonly drivers: readonly SliceDriver[];
  readonly range: DeclaredRange;
  /** Written by procedural code. */
  readonly variable?: boolean;
  readonly stored?: boolean;
  readonly signed?: boolean;
  /** Used with no declaration. */
  readonly implicit?: boolean;
  /** The bits that logic reads. */
  readonly read: bigint;
  readonly pullUp?: bigint;
  readonly pullDown?: bigint;
  /** For `wand` and `wor`. */
  readonly wired?: 'and' | 'or';
  /** The bits that keep a power-up value where nothing drives them, that value, and which of them are `z`. */
  readonly kept?: { readonly given: bigint; readonly value: bigint; readonly floating: bigint };
  /** It stands for another net, which takes its drivers. */
  readonly alias?: Alias;
  /** In designs that version 0.1 saved: the dotted name of a net that it reads. */
  readonly refersTo?: string;
  readonly place?: SourcePlace;
}

export interface NetSlice {
  readonly net: number;
  readonly offset: number;
  readonly width: number;
}

export interface Connection {
  /** Index into the instantiated module's `ports`. */
  readonly port: number;
  /** What the parent puts on an input, or on an inout that is tied to something other than nets. */
  readonly value?: NodeId;
  /** The parent's nets on an output or an inout, least significant first. */
  readonly targets?: readonly NetSlice[];
}

export interface Submodule {
  readonly name: string;
  readonly scope: number;
  /** Index into `Hierarchy.modules`. */
  readonly module: number;
  readonly connections: readonly Connection[];
  readonly place?: SourcePlace;
}

export interface ModulePort {
  readonly direction: 'input' | 'output' | 'inout';
  readonly net: number;
}

export interface ModuleRegister extends Register {
  /** The bits whose initial value is `z`. */
  readonly floatsAtStart?: bigint;
  /** Where it is declared, if it is assigned with `=` and never with `<=`. */
  readonly blockingAt?: SourcePlace;
}

export interface ModuleMemory extends Memory {
  /** It stands for another memory, which takes its writes. These come after the module's own. */
  readonly alias?: Alias;
}

export interface Module {
  readonly name: string;
  /** Unique in a design. */
  readonly id: string;
  readonly nodes: readonly DraftNode[];
  readonly nets: readonly ModuleNet[];
  readonly ports: readonly ModulePort[];
  readonly instances: readonly Submodule[];
  readonly registers: readonly ModuleRegister[];
  readonly memories: readonly ModuleMemory[];
  /** Scope 0 is the module itself; the rest are its named blocks. */
  readonly scopes: readonly NetlistScope[];
  readonly effects: readonly Effect[];
  /** For the primitive that makes a clock: port 0 is the reference and port 1 the clock. */
  readonly clock?: Pick<DerivedClock, 'multiply' | 'divide' | 'phasePs' | 'duty' | 'lag'> & {
    readonly oscillates?: boolean;
    readonly megahertz?: readonly [lowest: number, highest: number];
  };
}

export interface Hierarchy {
  readonly modules: readonly Module[];
  readonly top: number;
  /** The source's types and parameters, encoded as `NameTable` reads them. */
  readonly names?: string;
}
