import { fault } from '../diagnostics/diagnostic.ts';
import { joinBits } from './buses.ts';
import { Trace } from './trace.ts';
import { type VcdDeclaration, type VcdListener, VcdParser } from './vcd-parser.ts';
import { signalOf, Waves } from './waves.ts';

/** Keeps what a VCD says in memory. */
export class WavesBuilder implements VcdListener<Trace> {
  readonly waves = new Waves();
  #stamped = false;
  #origin = 0;

  timescale(femtoseconds: bigint): void {
    this.waves.tick = femtoseconds;
  }

  declare(declaration: VcdDeclaration, sameAs: Trace | undefined): Trace {
    const trace = sameAs ?? new Trace(declaration.kind, declaration.width);
    this.waves.signals.push(signalOf({ ...declaration, kind: trace.kind, width: trace.width }, () => trace));
    return trace;
  }

  time(ticks: number | bigint): string | undefined {
    const { waves } = this;
    if (!this.#stamped) [waves.origin, this.#origin, this.#stamped] = [BigInt(ticks), Number(ticks), true];
    const time = typeof ticks === 'number' ? ticks - this.#origin : Number(ticks - waves.origin);
    if (time > Number.MAX_SAFE_INTEGER) return 'more than 2^53 units of time';
    waves.end = time;
    return undefined;
  }

  number(trace: Trace, value: number): void {
    trace.addNumber(this.waves.end, value);
  }

  bytes(trace: Trace, bytes: Uint8Array, start: number, end: number): void {
    trace.addBytes(this.waves.end, bytes, start, end);
  }

  dumping(on: boolean): void {
    this.waves.setDumping(on, this.waves.end);
  }
}

/** Reads a whole VCD, from pieces that may be cut anywhere. */
export class VcdReader {
  readonly #name: string;
  readonly #builder = new WavesBuilder();
  readonly #parser: VcdParser<Trace>;

  /** `name` is for messages. */
  constructor(name: string) {
    this.#name = name;
    this.#parser = new VcdParser(name, this.#builder);
  }

  push(piece: Uint8Array): void {
    this.#parser.push(piece);
  }

  finish(): Waves {
    const { waves } = this.#builder;
    this.#parser.finish();
    if (waves.signals.length === 0)
      throw fault('bad-waveform', `${this.#name} declares no signals`, 'dump some, and let the simulation end');
    waves.notes.push(...this.#parser.notes);
    waves.signals = joinBits(waves.signals);
    return waves;
  }
}

export function readVcd(bytes: Uint8Array, name: string): Waves {
  const reader = new VcdReader(name);
  reader.push(bytes);
  return reader.finish();
}
