import { type Force, forceValueAddress, type Probe } from '../circuit/circuit.ts';
import type { WasmMachine } from './machine.ts';

export interface ForcingOwner {
  readonly machine: WasmMachine;
  /** Goes over to the programs for these forces, which must give the same values as the present ones. */
  useForces(forces: readonly Force[]): void;
  disturbed(): void;
}

/**
 * Forcing costs nothing until it is used: a force brings in programs in which that one wire has an override. Its mask
 * and value lie in memory, so that forcing another value needs no new code.
 */
export class Forcing {
  readonly #owner: ForcingOwner;
  readonly #known = new Map<string, Force>();
  readonly #released = new Set<Force>();

  constructor(owner: ForcingOwner) {
    this.#owner = owner;
  }

  maskOf(probe: Probe, width: number): bigint {
    const force = this.#known.get(String(probe));
    return force ? BigInt(this.#owner.machine.read(force.address, width)) : 0n;
  }

  force(probe: Probe, width: number, value: bigint, mask: bigint): void {
    const { machine } = this.#owner;
    const force = this.#known.get(String(probe)) ?? {
      probe,
      address: machine.allocate(2 * forceValueAddress(0, width)),
    };
    this.#known.set(String(probe), force);
    this.#released.delete(force);
    if (!machine.forces.includes(force)) this.#owner.useForces([...machine.forces, force]);
    this.#set(force, width, this.maskOf(probe, width) | mask, (this.#valueOf(force, width) & ~mask) | value);
  }

  /** Returns the bits that were forced, and their values. */
  release(probe: Probe, width: number, mask: bigint): { mask: bigint; value: bigint } {
    const force = this.#known.get(String(probe));
    if (!force) return { mask: 0n, value: 0n };
    const [forced, value] = [this.maskOf(probe, width), this.#valueOf(force, width)];
    this.#set(force, width, forced & ~mask, value & ~mask);
    if ((forced & ~mask) === 0n) this.#released.add(force);
    return { mask: forced & mask, value };
  }

  /** Once the circuit has settled, goes back to programs without the overrides that are no longer in use. */
  dropReleased(): void {
    if (this.#released.size === 0) return;
    const kept = this.#owner.machine.forces.filter((force) => !this.#released.has(force));
    this.#released.clear();
    this.#owner.useForces(kept);
  }

  #valueOf({ address }: Force, width: number): bigint {
    return BigInt(this.#owner.machine.read(forceValueAddress(address, width), width));
  }

  #set({ address }: Force, width: number, mask: bigint, value: bigint): void {
    this.#owner.machine.write(address, width, mask);
    this.#owner.machine.write(forceValueAddress(address, width), width, value);
    this.#owner.disturbed();
  }
}
