import { type Pace, type Tap, TEXT_BLOCK_HEAD, type TextTap } from '../../../kernel/logic.ts';
import type { Force } from '../circuit/circuit.ts';
import type { TapDetails, TapRequest } from '../programs/observe.ts';
import type { Linked, WasmMachine } from './machine.ts';

/** Small enough to stay in the processor's cache between being written and being read. */
const LOG_BYTES = 1 << 17;

function putWhole(words: Uint32Array, address: number, value: number): void {
  words[address >>> 2] = value;
  words[(address >>> 2) + 1] = value / 2 ** 32;
}

/** A log in the design's memory, and the program that writes to it. */
export class WasmTap {
  readonly request: TapRequest;
  readonly #machine: WasmMachine;
  #program: Linked<TapDetails> | undefined;
  #forces: readonly Force[] | undefined;
  #start = 0;
  #pace: (() => Pace | undefined) | undefined;

  constructor(machine: WasmMachine, request: TapRequest) {
    this.#machine = machine;
    this.request = request;
  }

  /** Linked for the present forces. A new program reports every signal at its first look. */
  get program(): Linked<TapDetails> {
    const machine = this.#machine;
    if (this.#program && this.#forces === machine.forces) return this.#program;
    const { library } = machine;
    const program = machine.link(library.get('tap', { ...this.request, inParts: library.inParts }, machine.forces));
    const { base, details, exports } = program;
    this.#start ||= machine.allocate(LOG_BYTES + 2 * details.blockBytes);
    this.#program = program;
    this.#forces = machine.forces;
    machine.write(base + details.limit, 32, this.#start + LOG_BYTES);
    machine.write(base + details.everything, 1, 1);
    this.#clear();
    exports.log(0);
    for (let at = base + details.shadows[0]; at < base + details.shadows[1]; at += 4) machine.words[at >>> 2] ^= 1;
    this.#clear();
    return program;
  }

  beginRun(): void {
    this.#clear(this.#pace?.());
  }

  #clear(pace?: Pace): void {
    const { base, details } = this.program;
    const { words } = this.#machine;
    words[(base + details.end) >>> 2] = this.#start;
    putWhole(words, base + details.gap, pace?.gap ?? 0);
    if (pace) putWhole(words, base + details.first, pace.first);
  }

  /** Returns whether the log is full. */
  log(step: number): boolean {
    const { base, details, exports } = this.program;
    const full = exports.log(step) !== 0;
    this.#machine.write(base + details.everything, 1, 0);
    return full;
  }

  asEntries(close: () => void): Tap {
    const view = (skip: number): Uint32Array =>
      this.#machine.words.subarray((this.#start + skip) >>> 2, this.#end() >>> 2);
    return this.#through(view, 8, close);
  }

  asText(pace: () => Pace | undefined, close: () => void): TextTap {
    this.#pace = pace;
    const view = (skip: number): Uint8Array => this.#machine.bytes.subarray(this.#start + skip, this.#end());
    return this.#through(view, TEXT_BLOCK_HEAD, close);
  }

  #through<View>(
    view: (skip: number) => View,
    head: number,
    close: () => void,
  ): { poll(): View; drain(): View; close(): void } {
    const poll = (): View => {
      this.#clear();
      this.log(0);
      return view(head);
    };
    return { poll, drain: () => view(0), close };
  }

  #end(): number {
    const { base, details } = this.program;
    return this.#machine.words[(base + details.end) >>> 2];
  }
}
