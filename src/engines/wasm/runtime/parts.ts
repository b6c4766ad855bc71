import { entriesFor } from '../../../values/bits.ts';
import type { Force } from '../circuit/circuit.ts';
import type { LoadedProgram } from '../programs/library.ts';
import { type PartsDetails, UNSETTLED } from '../programs/parts.ts';
import type { Linked, WasmMachine } from './machine.ts';
import { type Tuner, tunerFor } from './tuner.ts';

/** Sees to it that what a machine's parts keep is valid whenever they run (programs/parts.ts). */
export class Parts {
  /** While the parts are in charge of the state. */
  entered: Linked<PartsDetails> | undefined;
  /** Once they have been entered. */
  tuner: Tuner | undefined;
  readonly #machine: WasmMachine;
  #forces: readonly Force[] | undefined;
  #tunings = 0;
  /** The `wakes` of what is loaded, as a map: an array with such gaps is slow to look up. */
  #wakes = new Map<number, readonly number[]>();
  #loaded: LoadedProgram<PartsDetails> | undefined;

  constructor(machine: WasmMachine) {
    this.#machine = machine;
  }

  /** The best program for the present forces, ready to be called. */
  enter(): Linked<PartsDetails> {
    const machine = this.#machine;
    const { library, forces } = machine;
    if (!this.#loaded || this.#forces !== forces || this.#tunings !== library.tunings) {
      const loaded = library.parts(forces);
      if (loaded !== this.#loaded) {
        this.leave();
        this.tuner ??= tunerFor(library, loaded.details);
        if (!loaded.details.tuned) this.tuner.hasten();
        this.#wakes = new Map(Object.entries(loaded.details.wakes).map(([address, pairs]) => [Number(address), pairs]));
      }
      [this.#loaded, this.#forces, this.#tunings] = [loaded, forces, library.tunings];
    }
    if (!this.entered) {
      this.entered = machine.linkOnce(this.#loaded);
      this.entered.exports.enter();
    }
    return this.entered;
  }

  /**
   * Settles after a write from outside. That counts as a step, since a testbench may make every edge by hand. With
   * `mayFinish`, a further round that would change nothing is not asked for.
   */
  readonly settle = (rounds?: number, mayFinish?: number): number => {
    const { settle, finish } = this.enter().exports;
    const tuner = this.tuner as Tuner;
    const isSampled = tuner.due <= 0;
    if (isSampled) tuner.before(this.#machine);
    const outcome = settle(rounds);
    if (outcome & UNSETTLED && (!mayFinish || finish() & UNSETTLED)) return outcome;
    if (isSampled) tuner.after(this.#machine);
    else tuner.due--;
    return outcome & ~UNSETTLED;
  };

  /** How many times over the whole design has been computed out of a mode, since the last call. */
  takeDetours(): number {
    if (!this.entered) return 0;
    const { base, details } = this.entered;
    const count = Number(this.#machine.read(base + details.detours, 64));
    this.#machine.write(base + details.detours, 64, 0n);
    return count / details.expressions;
  }

  /** Before the state is copied. */
  flush(): void {
    this.entered?.exports.leave();
  }

  /** Before another program changes the state, or it is replaced. */
  leave(): void {
    this.flush();
    this.entered = undefined;
  }

  /** Something has written to the slots or the memory at this address. */
  written(address: number, width: number): void {
    const { words } = this.#machine;
    for (let limb = 0; this.entered && limb < entriesFor(width); limb++) {
      const pairs = this.#wakes.get(address + 4 * limb);
      for (let i = 0; pairs && i < pairs.length; i += 2) words[pairs[i] >>> 2] |= pairs[i + 1];
    }
  }
}
