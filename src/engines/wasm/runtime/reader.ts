import type { Probe } from '../circuit/circuit.ts';
import type { PartsDetails } from '../programs/parts.ts';
import type { Linked, WasmMachine } from './machine.ts';

/** By then the logic that a program saves has cost about as much as compiling it. */
const READS_BEFORE_SHORTCUT = 300;

/** Computes one signal under the present forces. One that is read often starts from what the parts keep. */
export class ProbeReader {
  readonly #machine: WasmMachine;
  readonly #probe: Probe;
  readonly #readsBeforeShortcut: number;
  #whole: Linked<number> | undefined;
  #shortcut: Linked<number> | undefined;
  /** The parts that `#shortcut` is for, or is about to be. */
  #parts: Linked<PartsDetails> | undefined;
  #reads = 0;

  constructor(machine: WasmMachine, probe: Probe, isReadOften: boolean) {
    this.#machine = machine;
    this.#probe = probe;
    const { inParts, optimisations } = machine.library;
    this.#readsBeforeShortcut = optimisations.eager || (inParts && isReadOften) ? 0 : READS_BEFORE_SHORTCUT;
  }

  /** Gives the address at which its present value then lies. */
  compute(): number {
    const parts = this.#machine.parts.entered;
    const program = (parts && this.#shortcutFrom(parts)) ?? this.#whole ?? this.#linkWhole();
    program.exports.read();
    return program.base + program.details;
  }

  #linkWhole(): Linked<number> {
    this.#whole = this.#machine.program('read', this.#probe);
    return this.#whole;
  }

  #shortcutFrom(parts: Linked<PartsDetails>): Linked<number> | undefined {
    const machine = this.#machine;
    if (parts !== this.#parts) [this.#parts, this.#shortcut, this.#reads] = [parts, undefined, 0];
    if (!this.#shortcut && ++this.#reads < this.#readsBeforeShortcut) return undefined;
    this.#shortcut ??= machine.program('readKept', { probe: this.#probe, kept: parts.details.kept });
    parts.exports.evaluate();
    return this.#shortcut;
  }
}
