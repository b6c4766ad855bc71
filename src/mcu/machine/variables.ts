import { fault } from '../../diagnostics/diagnostic.ts';
import type { Site } from '../../kernel/component.ts';
import type { VariablePlace } from '../program/symbols.ts';
import { DATA, UNWATCHED } from './layout.ts';
import type { AvrMachine } from './machine.ts';

/** A global or static variable of a compiled program. Each member is what it holds now. */
export interface FirmwareVariable {
  /** Unsigned, for up to four bytes. */
  readonly value: number;
  readonly signed: number;
  /** Unsigned, at any size. */
  readonly big: bigint;
  readonly float: number;
  /** A copy, for an array or a structure. */
  readonly bytes: Uint8Array;
  /** The characters before the first zero. */
  readonly text: string;
}

/** Larger ones are arrays or structures, which would only crowd a waveform. */
const MOST_SHOWN_BYTES = 8;

const bigOf = (bytes: Uint8Array): bigint => bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);

/** Reads a program's variables for tests and for waveforms. */
export class Variables {
  readonly #machine: AvrMachine;
  readonly #catchUp: () => number;
  /** Writes to watched variables since a waveform last looked at any. */
  #unseenWrites = 0;

  constructor(site: Site, machine: AvrMachine, catchUp: () => number) {
    this.#machine = machine;
    this.#catchUp = catchUp;
    for (const place of machine.program.symbols.variables) {
      if (place.size > MOST_SHOWN_BYTES || place.name.startsWith('__')) continue;
      site.variable(place.name.replaceAll('::', '.').replace(/\.(?=\w*:)|[:@]/g, '_'), 8 * place.size, () =>
        this.#show(place),
      );
    }
  }

  /** A variable that is watched is written only as the board reaches that cycle, so it is never ahead. */
  #show(place: VariablePlace): number | bigint {
    const { watched, words, state } = this.#machine;
    const { address, size } = place;
    this.#unseenWrites = 0;
    if (!watched[address]) {
      this.#catchUp();
      watched.fill(1, address, address + size);
      words[UNWATCHED >> 2] = Math.max(words[UNWATCHED >> 2], address + size);
    }
    return size === 1 ? state[DATA + address] : bigOf(state.subarray(DATA + address, DATA + address + size));
  }

  /**
   * Notes a write to a watched variable. A waveform would have looked since the last, so if none has, watching stops.
   */
  written(): void {
    if (this.#unseenWrites++ === 0) return;
    this.#machine.watched.fill(0);
    this.#machine.words[UNWATCHED >> 2] = this.#machine.program.memory.ramStart;
  }

  named(name: string): FirmwareVariable {
    const { program } = this.#machine;
    const place = program.symbols.variable(name, program.name);
    const read = (): Uint8Array => this.#machine.ramAt(this.#catchUp(), place.address, place.size);
    const readAs = (kind: string, fits: boolean): Uint8Array => {
      if (fits) return read();
      throw fault('bad-argument', `${name} has ${place.size} bytes, so it is not ${kind}`, 'read its bytes, or big');
    };
    return {
      get value() {
        return Number(bigOf(readAs('a number', place.size <= 4)));
      },
      get signed() {
        return Number(BigInt.asIntN(8 * place.size, bigOf(readAs('a number', place.size <= 4))));
      },
      get big() {
        return bigOf(read());
      },
      get float() {
        return new DataView(readAs('a float', place.size === 4).buffer).getFloat32(0, true);
      },
      get bytes() {
        return read();
      },
      get text() {
        return new TextDecoder().decode(read()).split('\0')[0];
      },
    };
  }
}
