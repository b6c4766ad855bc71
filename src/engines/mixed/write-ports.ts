/** Tells which bits of a shared memory an edge writes, even with the values that they already hold. */
import type { LogicSignal } from '../../kernel/logic.ts';
import { bitsOf } from '../../netlist/evaluate.ts';
import type { WasmLogic } from '../wasm/runtime/instance.ts';
import type { WritePortWiring } from './wiring.ts';

export class WritePorts {
  readonly #wiring: WritePortWiring;
  readonly #width: number;
  readonly #operands: LogicSignal;
  readonly #fired: readonly LogicSignal[];
  #sampled = 0n;

  constructor(wiring: WritePortWiring, width: number, logic: WasmLogic) {
    this.#wiring = wiring;
    this.#width = width;
    this.#operands = logic.signal(wiring.operands) as LogicSignal;
    this.#fired = wiring.ports.map(({ fired }) => logic.signal(fired) as LogicSignal);
  }

  /** Just before the edge. */
  sample(): void {
    this.#sampled = BigInt(this.#operands.read());
    for (const fired of this.#fired) fired.write(0);
  }

  /** Just after it. */
  maskAt(word: number): bigint {
    let [mask, low] = [0n, 0];
    for (const [at, { addressWidth }] of this.#wiring.ports.entries()) {
      if (this.#fired[at].read() && bitsOf(this.#sampled, low, addressWidth) === BigInt(word))
        mask |= bitsOf(this.#sampled, low + addressWidth, this.#width);
      low += addressWidth + this.#width;
    }
    return mask;
  }
}
