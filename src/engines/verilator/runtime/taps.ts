/** Taps, as blocks in the design's memory that its cycle loop fills (`PbTap` in cpp/pinbench.h). */
import type { Tap } from '../../../kernel/logic.ts';
import { entriesFor } from '../../../values/bits.ts';
import type { VerilatorMachine } from './machine.ts';
import type { StoredSignal } from './signals.ts';

const LOGGED = 2;
const LOG_WORDS = 1 << 16;

export class Taps {
  readonly #machine: VerilatorMachine;
  /** The length in words of each block, by its address. */
  readonly #blocks = new Map<number, number>();

  constructor(machine: VerilatorMachine) {
    this.#machine = machine;
  }

  get any(): boolean {
    return this.#blocks.size > 0;
  }

  open(signals: readonly StoredSignal[]): Tap {
    const machine = this.#machine;
    const probes = signals.flatMap(({ address, wordMask, width }) => {
      const words = entriesFor(width);
      return [address, wordMask, words, ...new Array<number>(words).fill(0)];
    });
    const log = machine.allocate(4 * (LOG_WORDS + probes.length + 2));
    const content = [signals.length, 1, 0, LOG_WORDS, log].concat(probes);
    const block = machine.allocate(4 * content.length);
    machine.words.set(content, block >>> 2);
    this.#blocks.set(block, content.length);
    this.#publish();
    const logged = (length: number): Uint32Array => machine.words.subarray(log >>> 2, (log >>> 2) + length);
    return {
      poll: () => logged(machine.exports.poll(block)),
      drain: () => logged(machine.words[(block >>> 2) + LOGGED]),
      close: () => {
        this.#blocks.delete(block);
        this.#publish();
        machine.exports.free(block);
        machine.exports.free(log);
      },
    };
  }

  #publish(): void {
    this.#machine.setList('taps', this.#blocks.size, [...this.#blocks.keys()]);
  }

  clearLogs(): void {
    for (const block of this.#blocks.keys()) this.#machine.words[(block >>> 2) + LOGGED] = 0;
  }

  checkpoint(): () => void {
    const machine = this.#machine;
    const saved = [...this.#blocks].map(([block, length]) => {
      const at = block >>> 2;
      return { at, words: machine.words.slice(at, at + length) };
    });
    return () => {
      for (const { at, words } of saved) machine.words.set(words, at);
    };
  }
}
