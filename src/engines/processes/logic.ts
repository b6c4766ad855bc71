/** One instance of a design that runs as processes. Its regions stay inside: the kernel sees only settled values. */
import type { TopPort, Variable } from '../../compiler/design/design.ts';
import { leafOf, sizeOf, type Type } from '../../compiler/design/types.ts';
import { accessesOf, rootOf } from '../../compiler/design/walk.ts';
import { errorAt } from '../../compiler/faults.ts';
import { onesOf } from '../../compiler/values/vector.ts';
import { fault } from '../../diagnostics/diagnostic.ts';
import type { Logic, LogicHost, LogicMemory, LogicPort, LogicSignal, Tap } from '../../kernel/logic.ts';
import { toWord } from '../../values/bits.ts';
import { isProbe } from '../../values/probes.ts';
import type { Datum } from '../../values/shapes.ts';
import type { FileSystem } from '../files/open-files.ts';
import type { Accelerator } from './accelerator.ts';
import { isShown, nameOf } from './names.ts';
import { datumIn, membersIn, storageOf, type VariablePart } from './parts.ts';
import { isImplicit } from './processes.ts';
import type { Profile } from './profile.ts';
import type { Phases, ProcessProgram } from './program.ts';
import { ProcessMachine } from './runtime/machine.ts';
import { isStrong, type NetBit, vectorOf } from './runtime/nets.ts';
import { asTicks, type Ticks } from './runtime/scheduler.ts';
import { bitOfLevel, combine, FLOATING } from './runtime/strengths.ts';
import { HALT } from './runtime/threads.ts';
import { ReadOnlySignal, type SignalSetting, type SignalStorage, tapOf, VariableSignal } from './signals.ts';

/** In the scheduler's fuel: a few milliseconds, so that output flows and Ctrl-C works. */
const MOST_WORK_ALONE = 1_000_000;

export class ProcessLogic implements Logic {
  readonly ports: readonly LogicPort[];
  protected readonly accelerator: Accelerator | undefined;
  readonly #program: ProcessProgram;
  readonly #host: LogicHost;
  readonly #machine: ProcessMachine;
  readonly #phases: Phases;
  readonly #setting: SignalSetting;
  readonly #ticksPerPicosecond: bigint;
  readonly #signals = new Map<string, LogicSignal>();
  #variables: ReadonlyMap<string, Variable> | undefined;
  #parts: ReadonlyMap<string, VariablePart> | undefined;
  #combinational: ReadonlySet<Variable | undefined> | undefined;
  #memories: readonly LogicMemory[] | undefined;
  #isStarted = false;
  #hasFailed = false;
  #hasToldFinish = false;
  /** The time step that the host has been asked to wake it for. */
  #wakesFor: Ticks | undefined;

  constructor(
    program: ProcessProgram,
    host: LogicHost,
    disk: FileSystem,
    profile?: Profile,
    accelerate?: (machine: ProcessMachine, runners: Phases['runners']) => Accelerator,
  ) {
    const machine = new ProcessMachine(program, host, disk);
    machine.scheduler.profile = profile;
    this.#program = program;
    this.#host = host;
    this.#machine = machine;
    this.#ticksPerPicosecond = 10n ** BigInt(-12 - program.tick);
    this.#setting = { fourState: program.fourState, canFloat: program.canFloat, prepare: () => this.#catchUp() };
    this.#catchUp();
    const { ports } = program.design;
    const accelerator = accelerate?.(machine, () => this.#phases.runners());
    this.accelerator = accelerator;
    machine.accelerator = accelerator;
    this.#phases = program.build(machine, () => {
      for (const { name, direction, variable } of ports)
        if (direction === 'input') this.#signalOf(variable).write(host.inputs.get(name) ?? 0n);
      accelerator?.connect();
    });
    if (ports.length > 0) accelerator?.powerUp();
    this.ports = ports.map((port) => accelerator?.portOf(port.name) ?? this.#portOf(port));
  }

  #portOf({ name, direction, variable }: TopPort): LogicPort {
    const signal = this.#signalOf(variable) as VariableSignal;
    const { width, driven } = signal;
    const nodes = this.#machine.nets.get(signal.cell)?.nodes;
    const port = { name, direction, width, signal };
    if (direction === 'input' || !(nodes || driven)) return port;
    if (!nodes) return { ...port, drive: { enable: driven as LogicSignal, value: signal, pullUp: 0n, pullDown: 0n } };
    // What is weak at power-up is a pull, which the board resolves for itself.
    const pulls = new Map(
      nodes.map((node) => [
        node,
        node.drives.filter((level) => !isStrong(level)).reduce((a, b) => combine(a, b, 'plain'), FLOATING),
      ]),
    );
    const where = (test: (node: NetBit) => boolean): bigint => onesOf(vectorOf(nodes, (node) => Number(test(node))));
    const view = (test: (node: NetBit) => boolean): LogicSignal =>
      new ReadOnlySignal(name, width, signal.cell, () => toWord(where(test), width));
    const pulled = (bit: number): bigint => where((node) => bitOfLevel(pulls.get(node) as number) === bit);
    const enable = view((node) => node.inside !== FLOATING && node.inside !== pulls.get(node));
    return {
      ...port,
      drive: { enable, value: view(({ inside }) => bitOfLevel(inside) === 1), pullUp: pulled(1), pullDown: pulled(0) },
    };
  }

  #kindOf(variable: Variable): LogicSignal['kind'] {
    const { design, layout } = this.#program;
    if (design.ports.some((port) => port.variable === variable && port.direction !== 'output')) return 'input';
    this.#combinational ??= new Set(
      design.processes
        .filter(({ kind, body }) => kind === 'combinational' || isImplicit(body))
        .flatMap(({ body }) => accessesOf(body).writes.map(rootOf)),
    );
    return variable.netType || layout.driven.has(variable) || this.#combinational.has(variable) ? 'computed' : 'stored';
  }

  #signalOf(
    variable: Variable,
    name = nameOf(variable, this.#program.design),
    path: readonly number[] = [],
    type = leafOf(variable.type),
  ): LogicSignal {
    const signal =
      this.#signals.get(name) ??
      this.accelerator?.signalOf(variable, path) ??
      new VariableSignal(name, type, this.#kindOf(variable), this.#storageOf({ variable, path, type }), this.#setting);
    this.#signals.set(name, signal);
    return signal;
  }

  #storageOf(part: VariablePart): SignalStorage {
    const storage = storageOf(part, this.#machine);
    return this.accelerator?.around?.(storage, part.variable) ?? storage;
  }

  get #byName(): ReadonlyMap<string, Variable> {
    const { design } = this.#program;
    this.#variables ??= new Map(
      design.variables
        .filter((each) => isShown(each) || isProbe(each.name))
        .map((variable) => [nameOf(variable, design), variable]),
    );
    return this.#variables;
  }

  get #members(): ReadonlyMap<string, VariablePart> {
    const { design } = this.#program;
    this.#parts ??= new Map(
      design.variables.flatMap((variable) => (isShown(variable) ? [] : membersIn(variable, nameOf(variable, design)))),
    );
    return this.#parts;
  }

  signalNames(): readonly string[] {
    return [...this.#byName.keys(), ...this.#members.keys()].filter((name) => !isProbe(name));
  }

  probeNames(): readonly string[] {
    return [...this.#byName.keys()].filter(isProbe);
  }

  signal(name: string): LogicSignal | undefined {
    const variable = this.#program.design.ports.find((port) => port.name === name)?.variable ?? this.#byName.get(name);
    if (variable) return this.#signalOf(variable);
    const member = this.#members.get(name);
    return member && this.#signalOf(member.variable, name, member.path, member.type);
  }

  datum(name: string): Datum | undefined {
    const { design } = this.#program;
    const variable = design.variables.find((each) => name.endsWith(each.name) && nameOf(each, design) === name);
    return variable && !this.#program.layout.isForeign(variable) ? datumIn(variable, this.#machine) : undefined;
  }

  /** Each row of an array of several dimensions is a memory of its own. */
  memories(): readonly LogicMemory[] {
    const { design } = this.#program;
    const rowsOf = (variable: Variable, type: Type, name: string, path: readonly number[]): LogicMemory[] => {
      if (type.kind !== 'array') return [];
      const { left, right } = type.range;
      const [firstIndex, depth] = [Math.min(left, right), sizeOf(type.range)];
      const pathTo = (index: number): number[] => [...path, Math.abs(index - left)];
      if (type.element.kind === 'array')
        return Array.from({ length: depth }, (_, at) =>
          rowsOf(variable, type.element, `${name}[${firstIndex + at}]`, pathTo(firstIndex + at)),
        ).flat();
      return [
        { name, firstIndex, depth, word: (index) => this.#signalOf(variable, `${name}[${index}]`, pathTo(index)) },
      ];
    };
    const isMemory = (variable: Variable): boolean =>
      leafOf(variable.type).kind === 'integral' && isShown({ ...variable, type: leafOf(variable.type) });
    this.#memories ??= design.variables
      .filter(isMemory)
      .flatMap((variable) => rowsOf(variable, variable.type, nameOf(variable, design), []));
    return this.#memories;
  }

  tap(signals: readonly LogicSignal[]): Tap {
    return tapOf(signals as readonly ReadOnlySignal[]);
  }

  /** Moves the scheduler on to the host's time. No event is skipped: the host would have woken it for one. */
  #catchUp(): void {
    const { scheduler } = this.#machine;
    const now =
      this.#ticksPerPicosecond === 1n ? asTicks(this.#host.now) : asTicks(this.#host.now * this.#ticksPerPicosecond);
    if (now > scheduler.now) scheduler.moveTo(now);
  }

  start(): void {
    this.#isStarted = true;
    this.#guarded(() => {
      this.#catchUp();
      this.accelerator?.start();
      this.#phases.start();
      if (this.ports.length === 0) this.accelerator?.powerUp();
    });
  }

  #guarded(work: () => void): void {
    const machine = this.#machine;
    try {
      work();
    } catch (error) {
      if (error === HALT) return;
      this.#hasFailed = true;
      if (!(error instanceof RangeError && /call stack/.test(error.message))) throw error;
      const mend = 'give the recursion an end, and make the task or function automatic';
      throw fault(
        'never-settles',
        `a task or a function calls itself too deeply ${machine.whereAndWhen}`,
        mend,
        machine.scheduler.place,
      );
    } finally {
      machine.flushPrinted();
    }
  }

  evaluate(): void {
    if (this.#hasFailed) return;
    this.#catchUp();
    this.accelerator?.resume();
    if (this.#isStarted) this.#guarded(this.#run);
    else this.#guarded(() => this.#machine.scheduler.settleDrivers());
    this.accelerator?.pause();
  }

  readonly #run = (): void => {
    const machine = this.#machine;
    const { scheduler } = machine;
    const host = this.#host;
    scheduler.settle();
    if (!this.#hasToldFinish) this.#runSteps();
    if (machine.isFinished && !this.#hasToldFinish) {
      this.#hasToldFinish = true;
      machine.flushPrinted();
      host.finish();
    }
    const next = machine.isFinished ? undefined : scheduler.nextTime;
    if (next === this.#wakesFor) return;
    this.#wakesFor = next;
    host.wakeAt(next === undefined ? undefined : BigInt(next) / this.#ticksPerPicosecond);
  };

  /**
   * Runs the time steps within the host's present picosecond, and then later ones for as long as nothing else is due.
   */
  #runSteps(): void {
    const machine = this.#machine;
    const { scheduler } = machine;
    const host = this.#host;
    const isRecorded = host.isRecorded?.() === true;
    const end = this.#aloneUntil(isRecorded);
    const endOfNow = asTicks((host.now + 1n) * this.#ticksPerPicosecond);
    const { accelerator } = this;
    const endAsNumber = Math.min(Number(end), Number.MAX_SAFE_INTEGER);
    let work = 0;
    try {
      for (let next = scheduler.nextTime; next !== undefined; next = scheduler.nextTime) {
        if (next > scheduler.now) {
          if (machine.isFinished || (next >= endOfNow && (next >= end || work > MOST_WORK_ALONE || machine.needsHost)))
            break;
          this.#endStep();
          if (isRecorded && next >= endOfNow) {
            accelerator?.payEdges();
            host.recordInstant?.(scheduler.now as number);
          }
        }
        const mayRunAhead = accelerator !== undefined && next > scheduler.now && next < end;
        const ahead = mayRunAhead ? accelerator.runAhead(endAsNumber) : 0;
        if (ahead === 0) scheduler.beginNextStep();
        scheduler.settle();
        work += scheduler.fuelPerStep - scheduler.fuel + 1 + ahead;
      }
    } finally {
      machine.needsHost = false;
      if (scheduler.now >= endOfNow) host.ranAheadTo?.(machine.picoseconds);
    }
  }

  /** The time, in ticks, before which it may take steps of its own accord. */
  #aloneUntil(isRecorded: boolean): Ticks {
    const end = asTicks((this.#host.aloneUntil?.() ?? 0n) * this.#ticksPerPicosecond);
    return isRecorded && (this.#ticksPerPicosecond !== 1n || typeof end !== 'number') ? 0 : end;
  }

  #endStep(): void {
    const machine = this.#machine;
    this.accelerator?.endStep();
    machine.scheduler.runPostponed();
    if (machine.resolver.contended.size === 0) return;
    const [{ bits }] = machine.resolver.contended;
    const { variable } = bits[0].net;
    const message = `the drivers of ${nameOf(variable, this.#program.design)} disagree ${machine.whereAndWhen}`;
    throw errorAt(
      variable.at,
      'contention',
      message,
      'let only one drive it at a time, or use --four-state to see an x',
    );
  }

  finishInstant(): void {
    const { scheduler, resolver } = this.#machine;
    if (!this.#hasFailed && (this.accelerator || scheduler.postponed.length > 0 || resolver.contended.size > 0))
      this.#guarded(() => this.#endStep());
  }

  close(): void {
    try {
      this.#machine.isFinished = false;
      if (this.#isStarted && !this.#hasFailed) this.#guarded(() => this.#phases.finish());
    } finally {
      this.#machine.files.closeAll();
    }
  }
}
