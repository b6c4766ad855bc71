/** Joins the worker's recordings into one waveform, which names every signal of the board, recorded or not. */
import { Trace, type TraceKind } from '../../waves/trace.ts';
import { type VcdDeclaration, type VcdListener, VcdParser } from '../../waves/vcd-parser.ts';
import { WavesBuilder } from '../../waves/vcd-reader.ts';
import { signalOf, type WaveSignal, type Waves } from '../../waves/waves.ts';
import type { Recordable } from '../protocol.ts';

interface Variable {
  readonly kind: TraceKind;
  readonly width: number;
  /** One for each of its names. */
  readonly traces: Trace[];
}

const MOST_CHANGES = 2_000_000;

function signalFor({ name, width: size, range, labels }: Recordable): WaveSignal {
  // As a VCD has it.
  const scopes = name.replace(/\s/g, '_').split('.');
  const [kind, width] = size === 'real' ? (['real', 64] as const) : (['bits', size] as const);
  const select = size === 'real' || size === 1 ? '' : ` [${range?.left ?? size - 1}:${range?.right ?? 0}]`;
  let trace: Trace | undefined;
  const reference = scopes.pop() + select;
  return signalOf({ scopes, reference, kind, width, labels }, () => (trace ??= new Trace(kind, width)));
}

export class LiveHistory implements VcdListener<Variable> {
  readonly #builder = new WavesBuilder();
  readonly #byName: ReadonlyMap<string, WaveSignal>;
  readonly #names: ReadonlyMap<WaveSignal, string>;
  readonly #byPath: ReadonlyMap<string, WaveSignal>;
  readonly #mostChanges: number;
  #parser: VcdParser<Variable> | undefined;
  #recorded = new Set<WaveSignal>();
  /** The signals that a new recording has declared, until its first time stamp arrives. */
  #declared: Set<WaveSignal> | undefined;

  constructor(recordables: readonly Recordable[], mostChanges = MOST_CHANGES) {
    this.#byName = new Map(recordables.map((recordable) => [recordable.name, signalFor(recordable)]));
    this.#names = new Map([...this.#byName].map(([name, signal]) => [signal, name]));
    this.waves.signals = [...this.#byName.values()];
    this.#byPath = new Map(this.waves.signals.map((signal) => [signal.path, signal]));
    this.#mostChanges = mostChanges;
  }

  get waves(): Waves {
    return this.#builder.waves;
  }

  /** Those that change so often that their older changes have been dropped. */
  get shortened(): WaveSignal[] {
    return [...this.#recorded].filter((signal) => signal.trace().keptFrom > 0);
  }

  signalNamed(name: string): WaveSignal | undefined {
    return this.#byName.get(name);
  }

  /** What the worker must record for this to be shown. */
  nameOf(signal: WaveSignal): string {
    return this.#names.get(signal.partOf ?? signal) as string;
  }

  beginRecording(): void {
    this.#parser = new VcdParser('the recording', this);
    this.#declared = new Set();
  }

  /** The busiest signals alone lose their past, so that a clock does not push out the press of a key. */
  feed(bytes: Uint8Array): void {
    this.#parser?.push(bytes);
    this.waves.notes.push(...(this.#parser?.notes.splice(0) ?? []));
    const traces = [...this.#recorded].map((signal) => signal.trace());
    while (traces.reduce((sum, { length }) => sum + length, 0) > Math.max(this.#mostChanges, traces.length)) {
      const longest = traces.reduce((a, b) => (b.length > a.length ? b : a));
      longest.forgetBefore(longest.times[longest.length >> 1]);
    }
  }

  timescale(femtoseconds: bigint): void {
    this.#builder.timescale(femtoseconds);
  }

  declare(declaration: VcdDeclaration, sameAs: Variable | undefined): Variable {
    const { kind, width } = declaration;
    const variable = sameAs ?? { kind, width, traces: [] };
    const signal = this.#byPath.get(signalOf(declaration, () => new Trace(kind, width)).path);
    if (!signal) return variable;
    variable.traces.push(signal.trace());
    this.#declared?.add(signal);
    return variable;
  }

  time(ticks: number | bigint): string | undefined {
    const [declared, { waves }] = [this.#declared, this];
    if (!declared) return this.#builder.time(ticks);
    // What is no longer recorded would seem to hold its last value.
    for (const signal of this.#recorded) if (!declared.has(signal)) signal.trace().clear();
    [this.#recorded, this.#declared] = [declared, undefined];
    waves.setDumping(false, waves.end);
    const problem = this.#builder.time(ticks);
    waves.setDumping(true, waves.end);
    return problem;
  }

  number({ traces }: Variable, value: number): void {
    for (const trace of traces) this.#builder.number(trace, value);
  }

  bytes({ traces }: Variable, bytes: Uint8Array, start: number, end: number): void {
    for (const trace of traces) this.#builder.bytes(trace, bytes, start, end);
  }

  dumping(on: boolean): void {
    this.#builder.dumping(on);
  }
}
