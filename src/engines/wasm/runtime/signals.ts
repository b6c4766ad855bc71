import type { LogicSignal } from '../../../kernel/logic.ts';
import type { DeclaredRange, Netlist, NodeId } from '../../../netlist/netlist.ts';
import { ones, toWord, type Word } from '../../../values/bits.ts';
import type { Force, Probe } from '../circuit/circuit.ts';
import type { Forcing } from './forcing.ts';
import type { WasmMachine } from './machine.ts';
import { ProbeReader } from './reader.ts';

/** What a signal needs of the instance that it belongs to. */
export interface SignalOwner {
  readonly machine: WasmMachine;
  readonly forcing: Forcing;
  /** Whether a change of the input, register or memory at this address can set off a register or a latch, under the present forces. */
  isSensitiveTo(address: number): boolean;
  /** Something has changed, which unless `stirs` is false may set off more. */
  disturbed(stirs?: boolean): void;
}

export interface ProbedSignal extends LogicSignal {
  readonly probe: Probe;
}

/** Some bits of a signal, from `low`, that are the bits of a register from `from`. */
interface StoredPiece {
  readonly register: number;
  readonly from: number;
  readonly low: number;
  readonly width: number;
}

/** The registers that hold some bits of a node; undefined if anything else does. */
function storedPieces(
  netlist: Netlist,
  id: NodeId,
  from: number,
  width: number,
  low: number,
  depth = 0,
): StoredPiece[] | undefined {
  const { op, args, index } = netlist.nodes[id];
  if (op === 'register') return [{ register: index, from, low, width }];
  if (depth > 100) return undefined;
  if (op === 'wire' || op === 'slice')
    return storedPieces(netlist, args[0], from + (op === 'slice' ? index : 0), width, low, depth + 1);
  if (op !== 'concat') return undefined;
  const pieces: StoredPiece[] = [];
  let offset = 0;
  for (const arg of args) {
    const [start, end] = [Math.max(from, offset), Math.min(from + width, offset + netlist.nodes[arg].width)];
    const inner =
      start < end ? storedPieces(netlist, arg, start - offset, end - start, low + start - from, depth + 1) : [];
    if (!inner) return undefined;
    pieces.push(...inner);
    offset += netlist.nodes[arg].width;
  }
  return pieces;
}

/** Whether registers hold all of a node, so that it can be written. */
export const isStored = (netlist: Netlist, id: NodeId): boolean =>
  storedPieces(netlist, id, 0, netlist.nodes[id].width, 0) !== undefined;

export interface NodeSignalShape {
  readonly name: string;
  readonly node: NodeId;
  readonly range?: DeclaredRange;
  readonly stored?: boolean;
  readonly driven?: NodeId;
  /** For an input or inout port, the address at which the outside's value lies. */
  readonly input?: number;
}

export class NodeSignal implements ProbedSignal {
  readonly name: string;
  readonly width: number;
  readonly range: DeclaredRange | undefined;
  readonly kind: LogicSignal['kind'];
  readonly driven: LogicSignal | undefined;
  readonly probe: NodeId;
  /** A promise, made before the first read, that spares compiling all the logic behind it. */
  isReadOften = false;
  readonly #owner: SignalOwner;
  readonly #machine: WasmMachine;
  /** The address of the input, or of the one register, that holds just this. */
  readonly #home: number | undefined;
  readonly #pieces: readonly StoredPiece[] | undefined;
  /**
   * The forces for which `#reader` and `#address` were worked out. A read asks the reader, if any, or else looks at the
   * address.
   */
  #forces: readonly Force[] | undefined;
  #reader: ProbeReader | undefined;
  #address = 0;
  /** Whether a write of it can trigger a register or a latch, and the forces for which that was worked out. */
  #stirs = true;
  #stirsUnder: readonly Force[] | undefined;

  constructor(owner: SignalOwner, { name, node, range, stored, driven, input }: NodeSignalShape) {
    const { netlist, layout } = owner.machine.library;
    this.#owner = owner;
    this.#machine = owner.machine;
    this.name = name;
    this.range = range;
    this.probe = node;
    this.width = netlist.nodes[node].width;
    this.#pieces = stored ? storedPieces(netlist, node, 0, this.width, 0) : undefined;
    const [piece, another] = this.#pieces ?? [];
    const isWhole = piece && !another && netlist.registers[piece.register].width === this.width;
    this.#home = input ?? (isWhole ? layout.registers[piece.register] : undefined);
    this.kind = input !== undefined ? 'input' : this.#pieces ? 'stored' : 'computed';
    this.driven = driven === undefined ? undefined : new NodeSignal(owner, { name, node: driven });
  }

  get net(): NodeId | undefined {
    const { nodes } = this.#machine.library.netlist;
    let id = this.probe;
    // Wires can form a ring.
    for (let hops = 0; nodes[id].op === 'wire' && hops < 100; hops++) id = nodes[id].args[0];
    return nodes[id].op === 'wire' ? undefined : id;
  }

  #locate(): void {
    const machine = this.#machine;
    const { netlist, layout } = machine.library;
    this.#forces = machine.forces;
    const node = netlist.nodes[(machine.forces.length === 0 ? this.net : undefined) ?? this.probe];
    if (node.op === 'register' || node.op === 'input') {
      this.#reader = undefined;
      this.#address = (node.op === 'input' ? layout.inputs : layout.registers)[node.index];
      return;
    }
    this.#reader = new ProbeReader(machine, this.probe, this.isReadOften);
  }

  /** Gives the address at which its present value then lies. */
  compute(): number {
    if (this.#forces !== this.#machine.forces) this.#locate();
    return this.#reader ? this.#reader.compute() : this.#address;
  }

  read(): Word {
    return this.#machine.read(this.compute(), this.width);
  }

  write(value: Word): void {
    const home = this.#home;
    const machine = this.#machine;
    if (home === undefined) this.#deposit(BigInt(value), ones(this.width));
    else if (machine.read(home, this.width) !== value) {
      machine.write(home, this.width, value);
      if (this.#stirsUnder !== machine.forces) {
        this.#stirsUnder = machine.forces;
        this.#stirs = this.#owner.isSensitiveTo(home);
      }
      this.#owner.disturbed(this.#stirs);
    }
  }

  #deposit(value: bigint, mask: bigint): void {
    const machine = this.#machine;
    const { netlist, layout } = machine.library;
    for (const { register, from, low, width } of this.#pieces ?? []) {
      const move = (bits: bigint): bigint => ((bits >> BigInt(low)) & ones(width)) << BigInt(from);
      const [address, size] = [layout.registers[register], netlist.registers[register].width];
      machine.write(address, size, (BigInt(machine.read(address, size)) & ~move(mask)) | move(value & mask));
    }
    const stirs = this.#pieces?.some(({ register }) => this.#owner.isSensitiveTo(layout.registers[register]));
    this.#owner.disturbed(stirs);
  }

  force(value: bigint, mask: bigint): void {
    this.#owner.forcing.force(this.probe, this.width, value, mask);
  }

  release(mask: bigint): void {
    const held = this.#owner.forcing.release(this.probe, this.width, mask);
    this.#deposit(held.value, held.mask);
  }
}

export class WordSignal implements ProbedSignal {
  readonly name: string;
  readonly width: number;
  readonly kind = 'stored';
  readonly probe: readonly [memory: number, word: number];
  readonly #owner: SignalOwner;

  constructor(owner: SignalOwner, name: string, memory: number, word: number) {
    this.#owner = owner;
    this.name = name;
    this.width = owner.machine.library.netlist.memories[memory].width;
    this.probe = [memory, word];
  }

  read(): Word {
    return this.#owner.machine.readWord(...this.probe);
  }

  write(value: Word): void {
    this.#deposit(BigInt(value), ~this.#owner.forcing.maskOf(this.probe, this.width));
  }

  #deposit(value: bigint, mask: bigint): void {
    this.#owner.machine.writeWord(...this.probe, toWord((BigInt(this.read()) & ~mask) | (value & mask), this.width));
    const { address } = this.#owner.machine.library.layout.memories[this.probe[0]];
    this.#owner.disturbed(this.#owner.isSensitiveTo(address));
  }

  force(value: bigint, mask: bigint): void {
    this.#owner.forcing.force(this.probe, this.width, value, mask);
    this.#deposit(value, mask);
  }

  release(mask: bigint): void {
    this.#owner.forcing.release(this.probe, this.width, mask);
  }
}
