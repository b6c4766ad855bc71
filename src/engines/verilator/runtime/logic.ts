/** A design that Verilator compiled, as the kernel sees it. */
import { fault } from '../../../diagnostics/diagnostic.ts';
import type { EdgeEngine, Logic, LogicHost, LogicMemory, LogicPort, LogicSignal, Tap } from '../../../kernel/logic.ts';
import { entriesFor, toWord } from '../../../values/bits.ts';
import { type FileSystem, OpenFiles } from '../../files/open-files.ts';
import { Dump } from './dump.ts';
import { Edges } from './edges.ts';
import { VerilatorMachine } from './machine.ts';
import { loadMemory } from './memory-files.ts';
import { bytesFor, type VerilatedLayout, type VerilatedPort, type VerilatedVariable } from './model.ts';
import { Reports, UNWIND } from './reports.ts';
import { SignalStore, StoredSignal } from './signals.ts';
import { Taps } from './taps.ts';
import { systemCalls } from './wasi.ts';

export class VerilatedLogic implements Logic {
  readonly ports: readonly LogicPort[];
  readonly edges: EdgeEngine | undefined;
  readonly #layout: VerilatedLayout;
  readonly #host: LogicHost;
  readonly #machine: VerilatorMachine;
  readonly #store: SignalStore;
  readonly #reports: Reports;
  readonly #dump: Dump;
  readonly #files: OpenFiles;
  readonly #taps: Taps;
  readonly #variables: ReadonlyMap<string, VerilatedVariable>;
  readonly #signals = new Map<string, StoredSignal>();
  #memories: readonly LogicMemory[] | undefined;
  /** Picoseconds in a tick, and ticks in a picosecond. At least one of them is 1. */
  readonly #tick: bigint;
  readonly #ticks: bigint;
  #started = false;
  /** The code was left in mid-call, and is not to be entered again. */
  #broken = false;
  /** When the design's next delay ends, in ticks, or -1. */
  #nextEvent = -1n;

  constructor(layout: VerilatedLayout, module: WebAssembly.Module, system: FileSystem, host: LogicHost) {
    this.#layout = layout;
    this.#host = host;
    this.#tick = 10n ** BigInt(Math.max(0, layout.precision + 12));
    this.#ticks = 10n ** BigInt(Math.max(0, -12 - layout.precision));
    this.#variables = new Map(layout.variables.map((variable) => [variable.name, variable]));
    this.#dump = new Dump(layout, host, system);
    this.#reports = new Reports(layout, host, (letter, text) => this.#dump.obey(letter, text));
    this.#files = new OpenFiles(system);
    this.#machine = new VerilatorMachine(module, this.#imports(module));
    this.#store = new SignalStore(this.#machine);
    this.#taps = new Taps(this.#machine);
    this.ports = layout.ports.map((port) => this.#port(port));
    if (host.timeOfStep || !(layout.hasDelays || layout.readsTime)) {
      const guarded = (step: () => void): void => this.#guarded(step);
      const parts = { taps: this.#taps, reports: this.#reports, jump: host.settings.jump, guarded };
      this.edges = new Edges(this.#store, layout, parts);
    }
    this.#guarded(() => this.#powerUp());
  }

  #imports(module: WebAssembly.Module): WebAssembly.Imports {
    const text = (address: number): string => this.#machine.text(address);
    const attend = (): Reports => {
      this.#machine.set('attention', 1);
      return this.#reports;
    };
    const open = (path: number, mode: number, memory: number): number => {
      const descriptor = this.#files.open(text(path), text(mode), memory !== 0);
      if (descriptor === undefined && !memory)
        attend().warn({
          code: 'missing-file',
          message: `$fopen cannot find ${text(path)}`,
          mend: 'put it beside the source or in the working folder',
        });
      return descriptor ?? -1;
    };
    return {
      host: {
        open,
        // biome-ignore format: these are the arguments of one C function
        readMemory: (name: number, hex: number, address: number, width: number, firstIndex: number, depth: number, first: number, last: number) => {
          const file = { name: text(name), bytes: this.#files.read(text(name)), radix: hex ? 16 : 2 } as const;
          const load = { ...file, address: address >>> 0, width, firstIndex, depth, first, last };
          loadMemory(this.#store, load, (warning) => attend().warn(warning));
        },
        report: (kind: number, file: number, line: number, message: number) =>
          attend().report(kind, text(file), line, text(message)),
        timeOfStep: (step: number) => this.#toTicks(this.#host.timeOfStep?.(step) ?? this.#host.now),
      },
      wasi_snapshot_preview1: systemCalls(
        module,
        () => this.#machine,
        this.#files,
        (bytes) => attend().print(bytes),
      ),
    };
  }

  #toTicks(picoseconds: bigint): bigint {
    return (picoseconds * this.#ticks) / this.#tick;
  }

  /** Calls into the design. What stops it is kept for the next `evaluate` to throw. */
  #guarded(step: () => void): void {
    if (this.#broken) return;
    try {
      step();
    } catch (error) {
      this.#broken = true;
      this.#machine.set('running', 0);
      if (error === UNWIND) return;
      const crashed = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
      const mend = 'look for endless recursion, or for a queue or an array that grows without bound';
      this.#reports.fail(() =>
        crashed ? fault('design-crashed', `${this.#host.name} crashed: ${error.message}`, mend) : error,
      );
    }
  }

  #port({ name, direction, width, drive }: VerilatedPort): LogicPort {
    const signal = this.signal(name) as StoredSignal;
    if (!drive) return { name, direction, width, signal };
    const machine = this.#machine;
    const enable = new StoredSignal(this.#store, { name, width, kind: 'computed' }, machine.addressOf(drive.enable));
    const [pullUp, pullDown] = [drive.pullUp, drive.pullDown].map((bits) => BigInt(`0x${bits}`));
    if (drive.outside !== undefined) signal.writeAddress = machine.addressOf(drive.outside);
    else if ((pullUp | pullDown) === 0n) signal.driven = enable;
    return { name, direction, width, signal, drive: { enable, value: signal, pullUp, pullDown } };
  }

  #powerUp(): void {
    const { exports } = this.#machine;
    const { random, settings, inputs, name } = this.#host;
    exports._initialize();
    exports.create(random.fork('$urandom').int(1, 2 ** 31 - 1));
    for (const variable of settings.powerUp === 'random' ? this.#layout.variables : []) {
      if (!variable.unset || settings.randomises?.(`${name}.${variable.name}`) === false) continue;
      const { slot, width, words } = variable;
      const draws = random.fork(variable.name);
      for (let word = 0; word < (words?.depth ?? 1); word++)
        this.#store.put(this.#machine.addressOf(slot) + word * bytesFor(width), width, draws.big(width));
    }
    for (const { signal, width, name: port } of this.ports)
      if (inputs.has(port)) signal.write(toWord(inputs.get(port) as bigint, width));
    this.#machine.now = this.#toTicks(this.#host.now);
    exports.declare();
    // Initial blocks that take no time give the values that the rest of the board powers up with.
    if (!this.#layout.hasDelays) exports.initial();
    this.#settleQuietly();
  }

  #settleQuietly(): void {
    this.#reports.muted = true;
    this.#machine.exports.settle();
    this.#reports.muted = false;
  }

  signalNames(): readonly string[] {
    return this.#layout.variables.filter(({ words }) => !words).map(({ name }) => name);
  }

  signal(name: string): LogicSignal | undefined {
    const variable = this.#variables.get(name);
    return variable && !variable.words ? this.#signalAt(variable, 0) : undefined;
  }

  #signalAt(variable: VerilatedVariable, offset: number): StoredSignal {
    if (variable.overridden && !this.#signals.has(variable.name)) {
      const message = `while the design's own force holds ${variable.name}, tests and waveforms see the value under it`;
      this.#host.warn({ severity: 'warning', code: 'hidden-force', message, mend: 'look at a wire that it drives' });
    }
    const signal =
      this.#signals.get(variable.name) ??
      new StoredSignal(this.#store, variable, this.#machine.addressOf(variable.slot) + offset);
    this.#signals.set(variable.name, signal);
    return signal;
  }

  memories(): readonly LogicMemory[] {
    this.#memories ??= this.#layout.variables.flatMap((variable) => {
      const { name, width, words } = variable;
      if (!words) return [];
      const word = (index: number): LogicSignal =>
        this.#signalAt({ ...variable, name: `${name}[${index}]` }, (index - words.firstIndex) * bytesFor(width));
      return [{ name, ...words, word }];
    });
    return this.#memories;
  }

  start(): void {
    const { exports } = this.#machine;
    this.#started = true;
    this.#store.inputChanged = true;
    this.#guarded(() => {
      this.#machine.now = this.#toTicks(this.#host.now);
      this.#settleQuietly();
      if (this.#layout.hasDelays) exports.initial();
      exports.settle();
      exports.arm();
      this.#store.disturbed = false;
    });
  }

  evaluate(): void {
    if (!this.#started) {
      this.#guarded(() => this.#settleQuietly());
      return;
    }
    if (!this.#reports.ended) this.#guarded(this.#react);
    this.#reports.tell();
  }

  readonly #react = (): void => {
    const [store, machine] = [this.#store, this.#machine];
    const { exports } = machine;
    const { hasDelays, readsTime } = this.#layout;
    const now = hasDelays || readsTime ? this.#toTicks(this.#host.now) : 0n;
    if (store.inputChanged || store.disturbed) {
      if (hasDelays) this.#runDelaysUpTo(now - 1n);
      if (hasDelays || readsTime) machine.now = now;
      if (store.disturbed) exports.settle();
      store.inputChanged = false;
      store.disturbed = false;
      exports.evaluate();
    }
    if (!hasDelays) return;
    const asked = this.#nextEvent;
    this.#nextEvent = this.#runDelaysUpTo(now);
    if (this.#nextEvent === asked) return;
    const wake = (this.#nextEvent * this.#tick + this.#ticks - 1n) / this.#ticks;
    this.#host.wakeAt(this.#nextEvent < 0n ? undefined : wake);
  };

  /** Gives the time of the first delay that ends later, or -1. */
  #runDelaysUpTo(ticks: bigint): bigint {
    const { exports } = this.#machine;
    while (!this.#reports.ended) {
      const next = exports.nextEvent();
      if (next < 0n || next > ticks) return next;
      this.#machine.now = next;
      exports.evaluate();
    }
    return -1n;
  }

  finishInstant(): void {
    this.#reports.finishInstant();
    this.#dump.finishInstant();
  }

  close(): void {
    const { exports } = this.#machine;
    const finishing = this.#started && !this.#reports.failed;
    try {
      if (finishing) {
        // Only a loop that was left after `$finish` breaks off a call without a failure.
        this.#broken = false;
        this.#reports.reopen();
        this.#machine.now = this.#toTicks(this.#host.now);
        this.#guarded(() => exports.final());
      }
      exports.flush();
    } finally {
      this.#files.closeAll();
    }
    if (finishing) this.#reports.tell();
  }

  watch(signals: readonly LogicSignal[]): void {
    const list: number[] = [];
    for (const { address, width, wordMask } of signals as readonly StoredSignal[])
      for (let word = 0; word < entriesFor(width); word++) list.push(address + 4 * word, wordMask, 0);
    this.#machine.setList('watched', list.length / 3, list);
  }

  tap(signals: readonly LogicSignal[]): Tap {
    return this.#taps.open(signals as readonly StoredSignal[]);
  }
}
