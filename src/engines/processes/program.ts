/** A design as compiled code, and the order in which a run of it starts. */
import type { Driver, ElaboratedDesign, Process, Variable } from '../../compiler/design/design.ts';
import { hardwareScopes, ignorableDelay } from '../../compiler/design/hardware.ts';
import { reassignedBy } from '../../compiler/design/pulses.ts';
import { type Integral, leafOf } from '../../compiler/design/types.ts';
import { accessesOf, rootOf, visitDesign } from '../../compiler/design/walk.ts';
import { diagnosticAt } from '../../compiler/faults.ts';
import { LIMITS } from '../../compiler/limits.ts';
import type { Value } from '../../compiler/values/value.ts';
import { known, type Vector, zOf } from '../../compiler/values/vector.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import type { PortShape } from '../../kernel/logic.ts';
import type { Partner } from './accelerator.ts';
import { CodeCompiler, type CompiledUnit } from './codegen/compiler.ts';
import { compileDriver, compileNets, compilePrimitive, compileSwitch } from './drivers.ts';
import { CellLayout } from './layout.ts';
import { nameOf } from './names.ts';
import { compileFunction, compileProcess, type Started } from './processes.ts';
import { leavesOf } from './runtime/cell.ts';
import type { ProcessMachine, Setting } from './runtime/machine.ts';
import { REACTION_COST, Reaction } from './runtime/scheduler.ts';
import type { Thread } from './runtime/threads.ts';

const PICOSECOND = -12;
/** How often each reaction may run in one time step, over and above the limit on loops. */
const RUNS_A_STEP = 100;

/** What is left to do once a run has been built. */
export interface Phases {
  /** Power-up is over: `initial` blocks begin. */
  start(): void;
  /** `final` blocks. */
  finish(): void;
  /** What runs each driver that has code of its own, and each `initial` and `always` block. */
  runners(): Map<Driver | Process, Reaction | Thread>;
}

/** Whether anything but an undriven net can give a z. */
function drivesZ(design: ElaboratedDesign): boolean {
  let found =
    design.links.length > 0 ||
    design.drivers.some(({ enable, strength }) => enable || strength) ||
    design.ports.some(({ direction }) => direction === 'inout');
  const patterns = new Set<unknown>();
  visitDesign(design, {
    statement: (statement) => {
      if (statement.kind === 'case')
        for (const { labels } of statement.items) for (const label of labels) patterns.add(label);
    },
    expression: (node) => {
      found ||=
        node.kind === 'constant' &&
        node.type.kind === 'integral' &&
        zOf(node.value as Vector) !== 0n &&
        !patterns.has(node);
    },
  });
  return found;
}

export class ProcessProgram implements Setting {
  readonly design: ElaboratedDesign;
  readonly layout: CellLayout;
  readonly fourState: boolean;
  readonly tick: number;
  /** Whether signals can float, and so must say which of their bits are driven. */
  readonly canFloat: boolean;
  readonly warnings: Diagnostic[] = [];
  readonly #nets: CompiledUnit<void>;
  readonly #continuous: CompiledUnit<Reaction | undefined>[];
  readonly #initialisers: CompiledUnit<() => void>[];
  readonly #processes: CompiledUnit<Started>[];
  readonly #finals: CompiledUnit<() => void>[];
  /** In two states: the variables that hide their pulses of no width. */
  readonly #reassigned: readonly Variable[];

  constructor(design: ElaboratedDesign, fourState: boolean, partner?: Partner) {
    const whole = partner?.whole ?? design;
    const hasZ = drivesZ(whole);
    const floating = design.ports.filter(({ direction }) => direction === 'inout').map(({ variable }) => variable);
    this.design = design;
    this.fourState = fourState;
    this.canFloat = fourState || hasZ;
    this.tick = Math.min(design.precision, PICOSECOND);
    this.layout = new CellLayout(design, floating, partner);
    const ignored = fourState ? undefined : ignorableDelay(whole);
    if (ignored)
      this.#warn(
        diagnosticAt(
          'warning',
          ignored.at,
          'ignored-delay',
          'delays on the right of <= are ignored, since the design has no other',
          'use --four-state to simulate them',
        ),
      );
    const compiler = new CodeCompiler(this, ignored !== undefined);
    const isHardware = hardwareScopes(whole);
    this.#nets = compileNets(compiler);
    this.#continuous = [
      ...design.links.filter((link) => link.switch).map((link) => compileSwitch(link, compiler)),
      ...design.primitives.map((primitive) => compilePrimitive(primitive, compiler)),
      ...design.drivers.filter((driver) => this.layout.runs(driver)).map((driver) => compileDriver(driver, compiler)),
    ];
    this.#initialisers = design.initialisers.map(({ body }) => compileFunction(body, compiler));
    this.#processes = design.processes
      .filter(({ kind }) => kind !== 'final')
      .map((process) => compileProcess(process, compiler, isHardware(process), (warning) => this.#warn(warning)));
    this.#finals = design.processes
      .filter(({ kind }) => kind === 'final')
      .map(({ body }) => compileFunction(body, compiler));
    compiler.finish();
    this.#reassigned = fourState ? [] : design.processes.flatMap((process) => [...reassignedBy(process)]);
  }

  get ports(): PortShape[] {
    return this.design.ports.map(({ name, direction, variable }) => ({
      name,
      direction,
      width: (variable.type as Integral).width,
    }));
  }

  #warn(warning: Diagnostic): void {
    const isSame = ({ code, place }: Diagnostic): boolean =>
      code === warning.code && place?.file === warning.place?.file && place?.line === warning.place?.line;
    if (!this.warnings.some(isSame)) this.warnings.push(warning);
  }

  /**
   * The standard leaves the order at time 0 open (4.7), and testbenches lean on their simulator's, so this is that of
   * Icarus. Blocks that wait for any change come first. Then constants reach their nets, and the other blocks begin in
   * order. A declaration's value is a change in Verilog, and in SystemVerilog is there from the start (6.8).
   */
  build(machine: ProcessMachine, connect: () => void): Phases {
    const { scheduler, resolver } = machine;
    const { design, fourState } = this;
    scheduler.fuelPerStep =
      LIMITS.passesWithNoTime + RUNS_A_STEP * REACTION_COST * (this.#continuous.length + this.#processes.length);
    scheduler.fuel = scheduler.fuelPerStep;
    this.#nets(machine);
    for (const variable of this.#reassigned)
      for (const cell of leavesOf(machine.cellsOf(variable))) cell.hidesPulses = true;
    if (machine.host.settings.powerUp === 'random') this.#randomise(machine);
    const continuous = this.#continuous.flatMap((compiled) => compiled(machine) ?? []);
    const processes = this.#processes.map((compiled) => compiled(machine));
    const initialisers = this.#initialisers.map((compiled) => compiled(machine));
    const [early, late] = [true, false].map((isEarly) => processes.filter((process) => process.isEarly === isEarly));
    const initialise = (): void => {
      for (const initialiser of initialisers) initialiser();
    };
    const beginAll = (list: readonly Started[]): void => {
      for (const { begin } of list) begin();
    };
    const settleNets = (): void => {
      for (const net of machine.nets.values()) {
        for (const node of net.nodes) resolver.resolve(node);
        resolver.mark(net, -1);
      }
      resolver.flush();
      for (const reaction of continuous) scheduler.wake(reaction);
      scheduler.settleDrivers();
    };
    // With ports, what a test writes before power-up is over must already be an edge.
    const isOnBoard = design.ports.length > 0;
    const valuesComeFirst = design.isSystemVerilog || isOnBoard;
    const powerUp = (): void => {
      connect();
      // In four states only a change runs `always @*`, so the values must not get through its ports before it waits.
      if (valuesComeFirst && fourState) scheduler.withWiringQueued(initialise);
      else if (valuesComeFirst) initialise();
      beginAll(early);
      settleNets();
      if (!valuesComeFirst) {
        for (const { begin, at } of late) scheduler.activate(new Reaction('never', begin, at));
        initialise();
        if (!fourState) scheduler.settleDrivers();
      }
    };
    if (isOnBoard) {
      powerUp();
      beginAll(late.filter(({ isThread }) => !isThread));
    }
    return {
      start: () => {
        if (!isOnBoard) powerUp();
        if (valuesComeFirst)
          for (const { begin, isThread, at } of late)
            if (isThread || !isOnBoard) scheduler.activate(new Reaction('never', begin, at));
        scheduler.after(
          0,
          new Reaction('never', () => {
            for (const { follow } of processes) follow?.();
          }),
        );
      },
      finish: () => {
        // 9.2.3: a `$finish` in one of them ends the run at once.
        for (const compiled of this.#finals) if (!machine.isFinished) compiled(machine)();
      },
      runners: () => {
        const drivers = design.drivers.filter((driver) => this.layout.runs(driver));
        const blocks = design.processes.filter(({ kind }) => kind !== 'final');
        return new Map<Driver | Process, Reaction | Thread>([
          ...drivers.map((driver, at) => [driver, continuous[continuous.length - drivers.length + at]] as const),
          ...blocks.map((block, at) => [block, processes[at].runner] as const),
        ]);
      },
    };
  }

  /** Registers and memories that the source gives no value. */
  #randomise(machine: ProcessMachine): void {
    const { design, layout } = this;
    const { random, settings, name: instance } = machine.host;
    const valued = new Set(design.initialisers.flatMap(({ body }) => accessesOf(body).writes.map(rootOf)));
    const stored = new Set(
      (layout.partner?.whole ?? design).processes.flatMap(({ kind, body }) =>
        kind === 'always' ? accessesOf(body, true).writes.map(rootOf) : [],
      ) as Variable[],
    );
    for (const variable of design.variables) {
      const word = leafOf(variable.type);
      const name = nameOf(variable, design);
      const isDrawn =
        (stored.has(variable) ||
          (variable.type.kind === 'array' && !variable.netType && (word as Integral).fourState)) &&
        !valued.has(variable) &&
        !layout.isForeign(variable) &&
        !layout.driven.has(variable) &&
        variable.scope.kind !== 'routine';
      if (!isDrawn || word.kind !== 'integral' || settings.randomises?.(`${instance}.${name}`) === false) continue;
      const stream = random.fork(name);
      const draw = (value: Value): Value =>
        Array.isArray(value) ? Array.from(value, draw) : known(BigInt(stream.big(word.width)), word.width);
      for (const cell of leavesOf(machine.cellsOf(variable))) cell.value = draw(cell.value);
    }
  }
}
