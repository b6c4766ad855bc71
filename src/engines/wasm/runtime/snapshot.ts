import type { Logic, LogicSnapshot } from '../../../kernel/logic.ts';
import { forceValueAddress, type Probe } from '../circuit/circuit.ts';
import type { Forcing } from './forcing.ts';
import type { WasmMachine } from './machine.ts';

/** Copying more than this at the start of every simulation would be felt. */
export const LARGEST_SNAPSHOT = 1 << 24;

interface Instance extends Logic {
  readonly machine: WasmMachine;
  readonly forcing: Forcing;
}

/** A design's whole state is the start of its memory, and the forces on it. */
export class WasmSnapshot implements LogicSnapshot {
  readonly #words: Uint32Array;
  readonly #forces: readonly { probe: Probe; width: number; mask: bigint; value: bigint }[];
  readonly #another: () => Instance;

  constructor(machine: WasmMachine, another: () => Instance, spare: LogicSnapshot | undefined) {
    const { nodes, memories } = machine.library.netlist;
    this.#another = another;
    this.#words = spare instanceof WasmSnapshot ? spare.#words : new Uint32Array(Math.ceil(machine.stateSize / 4));
    this.#words.set(machine.state());
    this.#forces = machine.forces.map(({ probe, address }) => {
      const { width } = typeof probe === 'number' ? nodes[probe] : memories[probe[0]];
      const [mask, value] = [address, forceValueAddress(address, width)].map((at) => BigInt(machine.read(at, width)));
      return { probe, width, mask, value };
    });
  }

  get bytes(): number {
    return this.#words.byteLength;
  }

  revive(): Logic {
    const copy = this.#another();
    for (const { probe, width, mask, value } of this.#forces) copy.forcing.force(probe, width, value, mask);
    // Whatever the forces have stirred up comes to rest now, and is then overwritten.
    try {
      copy.evaluate();
    } catch {}
    copy.machine.restore(this.#words);
    return copy;
  }

  /** By inputs, registers and memories. What lies beyond them serves reports, which a copy does not make. */
  matches(logic: Logic): boolean {
    const { words, library } = (logic as Instance).machine;
    return words.subarray(0, library.layout.end >>> 2).every((word, i) => word === this.#words[i]);
  }
}
