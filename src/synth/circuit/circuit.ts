/**
 * A design as a flat graph of single bits, for the checks to walk.
 *
 * Unlike the simulator's netlist it can hold what is wrong: a wire may have no driver or several. Nothing has been
 * optimised, so each of the user's names is still there. It keeps only as much of a gate's function as the checks need.
 */

import type { SourcePlace } from '../../diagnostics/diagnostic.ts';
import { groupBy } from '../../values/lists.ts';
import { bitsOf } from '../finding.ts';

/**
 * | kind | inputs |
 * | --- | --- |
 * | `constant`, `floating` (z), `input` | none |
 * | `wire` | its drivers |
 * | `not`, `and`, `or`, `xor` | the operands |
 * | `mux` | select, when set, when clear |
 * | `sum` (a bit of an adder), `logic` | whatever it depends on |
 * | `register`, `latch`, `write` (a memory's write port), `check` (a clocked assertion), `box` (an output of a vendor's block) | none: see `held` |
 */
export type NodeKind =
  | 'constant'
  | 'floating'
  | 'input'
  | 'wire'
  | 'not'
  | 'and'
  | 'or'
  | 'xor'
  | 'mux'
  | 'sum'
  | 'logic'
  | 'register'
  | 'latch'
  | 'write'
  | 'check'
  | 'box';

export class BitNode {
  kind: NodeKind;
  /** What it follows without waiting for a clock. */
  inputs: BitNode[];
  /** Set if it never changes. */
  value?: boolean;
  /** For a wire that has a name, and for the node that a register or a latch is stored in. */
  net?: CircuitNet;
  offset = 0;
  place?: SourcePlace;
  held?: StateElement;
  /** The memory that it reads or writes. */
  memory?: CircuitMemory;
  /** The source gives it a value at power-up. */
  initialised = false;
  /** A bit of an output that is driven only from outside its module. */
  isTurned = false;
  /** It can affect a pin, a vendor's block or an assertion. */
  live = false;
  /** The live nodes that have it as an input or as data. */
  readonly readers: BitNode[] = [];

  constructor(kind: NodeKind, inputs: BitNode[] = []) {
    this.kind = kind;
    this.inputs = inputs;
  }
}

export interface StateElement {
  /** For a latch, its enable; for a box, the clock that it is fed. */
  readonly clock?: BitNode;
  /** The clock acts when high, or on rising. */
  readonly positive?: boolean;
  /** Its block runs at another edge too: one that is a second clock, or a reset that it takes no notice of. */
  readonly otherEdge?: 'clash' | 'ignored';
  /** Of its register in the netlist. */
  readonly name?: string;
  readonly data: readonly BitNode[];
  /** What resets it without a clock, and the value that it then takes. */
  readonly controls: readonly BitNode[];
}

export interface CircuitInstance {
  /** `core.alu.`, and empty for the top. */
  readonly prefix: string;
  /** The module's name in the source. */
  readonly module: string;
  /** Where it is instantiated. */
  readonly place?: SourcePlace;
  readonly parent?: CircuitInstance;
}

export interface CircuitNet {
  readonly name: string;
  readonly instance: CircuitInstance;
  readonly direction?: 'input' | 'output' | 'inout';
  readonly nodes: BitNode[];
  /** The declared index of each node. */
  readonly indices: readonly number[];
  /** Where it is declared or, if it never is, first used. */
  readonly place?: SourcePlace;
  readonly implicit: boolean;
}

export interface CircuitMemory {
  readonly name: string;
  readonly instance: CircuitInstance;
  readonly bits: number;
  readonly place?: SourcePlace;
  readonly writes: BitNode[];
  initialised: boolean;
  live: boolean;
}

export interface BitCircuit {
  readonly nodes: readonly BitNode[];
  readonly nets: readonly CircuitNet[];
  readonly ports: readonly CircuitNet[];
  readonly memories: readonly CircuitMemory[];
}

export const pathOf = ({ instance, name }: CircuitNet | CircuitMemory): string => instance.prefix + name;

/** A name without the generate blocks around it and without an array index. */
export const leafOf = ({ name }: CircuitNet): string => name.replace(/(\[\d+\])+$/, '').replace(/^.*\./, '');

/** These bits of one net, as the user would write them. */
export function describe(nodes: readonly BitNode[]): string {
  const { net, memory } = nodes[0];
  if (!net) return memory ? pathOf(memory) : 'a register';
  return bitsOf(
    pathOf(net),
    nodes.map(({ offset }) => net.indices[offset]),
    net.nodes.length,
  );
}

/** The named ones among these nodes, by net. The instances of a module are told of once, by the first. */
export function byNet(nodes: readonly BitNode[]): [CircuitNet, BitNode[]][] {
  const groups = groupBy(
    nodes.filter(({ net }) => net),
    ({ net }) => net as CircuitNet,
  );
  const once = groupBy(
    groups,
    ([{ instance, name, direction }]) =>
      `${direction === 'input' ? instance.place?.line : ''} ${instance.module} ${name}`,
  );
  return Array.from(once.values(), ([first]) => first);
}

/** From a node back through wires and inverters, to what really makes the signal. That comes last. */
export function traceBack(node: BitNode): BitNode[] {
  const path = new Set([node]);
  for (const { kind, inputs } of path)
    if ((kind === 'wire' || kind === 'not') && inputs.length === 1) path.add(inputs[0]);
  return [...path];
}

export const sourceOf = (node: BitNode): BitNode => traceBack(node).pop() as BitNode;

/** These nodes and all that they follow without a clock. */
export function coneOf(nodes: Iterable<BitNode>): Set<BitNode> {
  const cone = new Set(nodes);
  for (const { inputs } of cone) for (const input of inputs) cone.add(input);
  return cone;
}

export const isClocked = ({ kind }: BitNode): boolean => kind === 'register' || kind === 'write';

/** What a driver chooses among, past wires, multiplexers and registers. */
function choicesOf(driver: BitNode): BitNode[] {
  const passed = ({ kind, inputs, held }: BitNode): readonly BitNode[] => {
    if (kind === 'register' || kind === 'latch')
      return [...(held as StateElement).data, ...(held as StateElement).controls.slice(1)];
    return kind === 'wire' ? inputs : kind === 'mux' ? inputs.slice(1) : [];
  };
  const reached = new Set([driver]);
  for (const node of reached) for (const next of passed(node)) reached.add(next);
  return [...reached].filter((node) => passed(node).length === 0);
}

const isOpen = ({ kind }: BitNode): boolean => kind === 'floating' || kind === 'wire';

/** Whether it is high-impedance at times. */
export const mayFloat = (driver: BitNode): boolean => choicesOf(driver).some(isOpen);

export const alwaysFloats = (driver: BitNode): boolean => choicesOf(driver).every(({ kind }) => kind === 'floating');

export const neverDrivesHigh = (driver: BitNode): boolean =>
  choicesOf(driver).every((choice) => isOpen(choice) || choice.value === false);

const RESET_NAME = /(?<!fi|bu|wo)rst(?!a)|reset|cl(ea)?r/i;

export const isNamedAsReset = ({ net }: BitNode): boolean => net?.nodes.length === 1 && RESET_NAME.test(leafOf(net));
