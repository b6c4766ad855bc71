import { fault, type PinbenchError } from '../../../diagnostics/diagnostic.ts';
import type {
  DerivedClockPort,
  Logic,
  LogicHost,
  LogicMemory,
  LogicPort,
  LogicSignal,
  LogicSnapshot,
  Pace,
  Tap,
  TextTap,
  TextVariable,
} from '../../../kernel/logic.ts';
import { pathOf } from '../../../netlist/netlist.ts';
import { isProbe } from '../../../values/probes.ts';
import { formatTime } from '../../../values/time.ts';
import type { Force } from '../circuit/circuit.ts';
import type { ProgramLibrary } from '../programs/library.ts';
import type { TapRequest } from '../programs/observe.ts';
import { UNSETTLED } from '../programs/parts.ts';
import { MOST_ROUNDS, type Summary } from '../programs/settle.ts';
import { EdgeLoop } from './edge-loop.ts';
import { Forcing } from './forcing.ts';
import { type Linked, type WasmFunction, WasmMachine } from './machine.ts';
import { formatMessage } from './messages.ts';
import { NodeSignal, type ProbedSignal, WordSignal } from './signals.ts';
import { LARGEST_SNAPSHOT, WasmSnapshot } from './snapshot.ts';
import { WasmTap } from './tap.ts';

/** What a latch or a loop of gates is to hold, for some bits of a wire. */
export type HeldLevel = (hold: Summary['holds'][number]) => bigint;

/** One instance of a compiled design. */
export class WasmLogic implements Logic {
  readonly machine: WasmMachine;
  readonly forcing: Forcing = new Forcing(this);
  readonly edges: EdgeLoop;
  readonly ports: readonly LogicPort[];
  readonly derivedClocks: readonly DerivedClockPort[];
  readonly expressions: number;
  readonly #host: LogicHost;
  readonly #names: () => ReadonlyMap<string, number>;
  readonly #signals = new Map<number, NodeSignal>();
  readonly #reportsWhenSettled: boolean;
  #memories: readonly LogicMemory[] | undefined;
  #powerUp: Linked<Summary>;
  #settle: WasmFunction | undefined;
  #sensitive: ReadonlySet<number> | undefined;
  #unsettled = false;
  #unreported = true;

  constructor(library: ProgramLibrary, names: () => ReadonlyMap<string, number>, host: LogicHost) {
    const { netlist, layout } = library;
    this.#host = host;
    this.#names = names;
    this.#reportsWhenSettled = netlist.effects.some(({ when }) => when === 'settled');
    this.machine = new WasmMachine(library);
    this.machine.powerUp(host);
    const hidden = new Set(netlist.derivedClocks.map(({ port }) => port));
    const ports = netlist.ports.map(({ name, direction, width, signal, drive }, i): LogicPort => {
      const input = direction === 'output' ? undefined : layout.inputs[i];
      if (input !== undefined) this.machine.write(input, width, host.inputs.get(name) ?? 0n);
      const own = (node: number): NodeSignal => new NodeSignal(this, { name, node });
      return {
        name,
        direction,
        width,
        signal: this.#signalAt(signal, input),
        drive: drive && { ...drive, enable: own(drive.enable), value: own(drive.value) },
      };
    });
    this.ports = ports.filter((_, i) => !hidden.has(i));
    this.derivedClocks = netlist.derivedClocks.map((clock) => ({
      ...clock,
      signal: ports[clock.port].signal,
      reference: ports[clock.reference]?.name,
    }));
    this.#powerUp = this.#prime();
    this.expressions = this.#powerUp.details.expressions;
    this.edges = new EdgeLoop(this, host.settings.jump);
  }

  #signalAt(index: number, input?: number): NodeSignal {
    const { netlist } = this.machine.library;
    const signal =
      this.#signals.get(index) ??
      new NodeSignal(this, { ...netlist.signals[index], name: pathOf(netlist, netlist.signals[index]), input });
    this.#signals.set(index, signal);
    return signal;
  }

  signalNames(): readonly string[] {
    return [...this.#names().keys()].filter((name) => !isProbe(name));
  }

  probeNames(): readonly string[] {
    return [...this.#names().keys()].filter(isProbe);
  }

  signal(name: string): LogicSignal | undefined {
    const index = this.ports.find((port) => port.name === name)?.signal ?? this.#names().get(name);
    return typeof index === 'number' ? this.#signalAt(index) : index;
  }

  memories(): readonly LogicMemory[] {
    const { netlist } = this.machine.library;
    this.#memories ??= netlist.memories.map((memory, index) => {
      const { firstIndex, depth } = memory;
      const name = pathOf(netlist, memory);
      return {
        name,
        firstIndex,
        depth,
        word: (word) => new WordSignal(this, `${name}[${word}]`, index, word - firstIndex),
      };
    });
    return this.#memories;
  }

  portOf(signal: LogicSignal): number {
    return this.machine.library.netlist.ports.findIndex((port) => this.#signals.get(port.signal) === signal);
  }

  isSensitiveTo(address: number): boolean {
    this.#sensitive ??= new Set(this.#powerUp.details.sensitive);
    return this.#sensitive.has(address);
  }

  disturbed(stirs = true): void {
    if (stirs) this.#unsettled = true;
    this.#unreported = true;
    this.edges.stalled = false;
  }

  ran(settled: boolean): void {
    this.#unsettled ||= !settled;
    this.#unreported = true;
  }

  #prime(): Linked<Summary> {
    const program = this.machine.program('powerUp', this.machine.library.inParts);
    const { prime } = this.#inCharge(program).exports;
    if (prime(MOST_ROUNDS) & UNSETTLED) throw this.#neverSettles(prime, program.details);
    return program;
  }

  /** The program that is about to change the state: this one, or the parts of a design that is in parts. */
  #inCharge(program: Linked<unknown>): Linked<unknown> {
    const { parts, library } = this.machine;
    if (library.inParts) return parts.enter();
    parts.leave();
    return program;
  }

  useForces(forces: readonly Force[]): void {
    this.#comeToRest();
    this.machine.forces = forces;
    this.#settle = undefined;
    this.#sensitive = undefined;
    this.#powerUp = this.#prime();
  }

  start(): void {
    this.#comeToRest();
    this.#inCharge(this.#powerUp).exports.start();
    this.#unsettled = this.#powerUp.details.startStirs;
  }

  /** At power-up: latches go back to their initial values, and edges start from the present levels. */
  takeLevels(levelOf: HeldLevel = ({ initial }) => BigInt(initial)): void {
    for (const hold of this.#powerUp.details.holds) this.machine.write(hold.address, hold.width, levelOf(hold));
    this.#prime();
    this.disturbed();
  }

  /** One round of settling, if any is due. Returns whether more may follow. `isAlone`: no input is to change with it. */
  takeRound(isAlone: boolean): boolean {
    if (!this.#unsettled) return false;
    this.#unsettled = (this.#settler()(1, isAlone ? 1 : 0) & UNSETTLED) !== 0;
    if (!this.#unsettled) this.forcing.dropReleased();
    return this.#unsettled;
  }

  #settler(): WasmFunction {
    const { parts, library } = this.machine;
    if (library.inParts || parts.entered) return parts.settle;
    this.#settle ??= this.machine.program('settle', null).exports.settle;
    return this.#settle;
  }

  #comeToRest(): void {
    if (!this.#unsettled) return;
    this.#unsettled = false;
    const settle = this.#settler();
    if (settle(MOST_ROUNDS) & UNSETTLED) throw this.#neverSettles(settle, this.#powerUp.details);
  }

  get atRest(): boolean {
    return !this.#unsettled && this.machine.effects.length === 0;
  }

  evaluate(): void {
    if (this.#unsettled) {
      this.#comeToRest();
      this.forcing.dropReleased();
    }
    if (this.machine.effects.length > 0) this.#report();
  }

  finishInstant(): void {
    if (!this.#reportsWhenSettled || !this.#unreported) return;
    this.#unreported = false;
    this.#powerUp.exports.report();
    this.#report();
  }

  #report(): void {
    const host = this.#host;
    const { netlist } = this.machine.library;
    for (const { effect, args } of this.machine.effects.splice(0)) {
      const { kind, place } = netlist.effects[effect];
      const text = formatMessage(netlist, effect, args, host.now);
      const message = (): string => `${text.trimEnd() || `$${kind}`} (in ${host.name} at ${formatTime(host.now)})`;
      if (kind === 'print') host.print(text);
      else if (kind === 'finish') host.finish();
      else if (kind === 'warning')
        host.warn({ severity: 'warning', code: 'design-warning', message: message(), place });
      else throw fault('design-error', message(), undefined, place);
    }
  }

  /** Takes a few more rounds, and names what changes in them. */
  #neverSettles(round: WasmFunction, { holds }: Summary): PinbenchError {
    const { machine } = this;
    const { netlist, layout } = machine.library;
    const named = new Map(netlist.signals.map((signal) => [signal.node, signal]));
    const suspects = [
      ...holds.map(({ wire, address, width }) => ({
        address,
        width,
        name: named.has(wire) ? pathOf(netlist, named.get(wire) ?? netlist.signals[0]) : 'a wire',
        place: named.get(wire)?.place,
      })),
      ...netlist.registers.map(({ name, width }, i) => ({
        address: layout.registers[i],
        width,
        name,
        place: undefined,
      })),
    ];
    const moving = new Set<(typeof suspects)[number]>();
    for (let i = 0; i < 8; i++) {
      const before = suspects.map(({ address, width }) => machine.read(address, width));
      round(1);
      for (const [j, suspect] of suspects.entries())
        if (machine.read(suspect.address, suspect.width) !== before[j]) moving.add(suspect);
    }
    const names = [...new Set([...moving].map(({ name }) => name))].slice(0, 6).join(', ');
    return fault(
      'never-settles',
      `${this.#host.name} never settles at ${formatTime(this.#host.now)}: a loop through ${names} keeps changing`,
      'break the loop with a clocked register',
      [...moving].find(({ place }) => place)?.place,
    );
  }

  snapshot(spare?: LogicSnapshot): LogicSnapshot | undefined {
    const { machine } = this;
    if (machine.stateSize > LARGEST_SNAPSHOT) return undefined;
    const ignore = (): void => {};
    const settings = { powerUp: 'zero', jump: this.#host.settings.jump } as const;
    const silent = { settings, print: ignore, warn: ignore, finish: ignore, wakeAt: ignore, record: undefined };
    const another = (): WasmLogic => new WasmLogic(machine.library, this.#names, { ...this.#host, ...silent });
    return new WasmSnapshot(machine, another, spare);
  }

  watch(signals: readonly LogicSignal[]): void {
    this.edges.watch(signals as readonly ProbedSignal[]);
  }

  tap(signals: readonly LogicSignal[]): Tap {
    const tap = this.#openTap(signals);
    return tap.asEntries(() => this.#closeTap(tap));
  }

  textTap(variables: readonly TextVariable[], pace: () => Pace | undefined): TextTap {
    const tap = this.#openTap(
      variables.flatMap(({ signal }) => (signal.driven ? [signal, signal.driven] : signal)),
      variables.map(({ signal, ...bits }) => ({ ...bits, mayFloat: signal.driven !== undefined })),
    );
    return tap.asText(pace, () => this.#closeTap(tap));
  }

  #openTap(signals: readonly LogicSignal[], lines?: TapRequest['lines']): WasmTap {
    const tap = new WasmTap(this.machine, {
      probes: (signals as readonly ProbedSignal[]).map(({ probe }) => probe),
      lines,
    });
    this.edges.taps = [...this.edges.taps, tap];
    return tap;
  }

  #closeTap(tap: WasmTap): void {
    this.edges.taps = this.edges.taps.filter((other) => other !== tap);
  }
}
