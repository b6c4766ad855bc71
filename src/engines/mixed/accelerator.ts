/** One instance of a netlist, joined to the cells of the processes that run beside it. */
import type { Builtin, Variable } from '../../compiler/design/design.ts';
import { type FixedArray, leafCount, leafOf } from '../../compiler/design/types.ts';
import { leafAt, runsBackwards, vectorAt } from '../../compiler/lower/storage.ts';
import { type Crossings, ENTER, LEAVE } from '../../compiler/partition/boundary.ts';
import type { Token } from '../../compiler/sources/tokens.ts';
import { type Implementation, implement, type Lambda } from '../../compiler/values/builtin-table.ts';
import { defaultValue, type Value } from '../../compiler/values/value.ts';
import { allZ } from '../../compiler/values/vector.ts';
import type { Design, LogicHost, LogicPort, LogicSignal } from '../../kernel/logic.ts';
import type { Accelerator } from '../processes/accelerator.ts';
import { nameOf } from '../processes/names.ts';
import type { Cell } from '../processes/runtime/cell.ts';
import type { ProcessMachine } from '../processes/runtime/machine.ts';
import { Reaction } from '../processes/runtime/scheduler.ts';
import type { HeldLevel, WasmLogic } from '../wasm/runtime/instance.ts';
import type { NodeSignal } from '../wasm/runtime/signals.ts';
import { Commits, Feed } from './commits.ts';
import { ClockCell, Interest } from './interest.ts';
import { copyInto, viewOf } from './memory-view.ts';
import { Mirror, WindowReader } from './mirrors.ts';
import { type Oscillator, oscillatorsOf } from './oscillator.ts';
import { knownPlane, onlyPlane, valuePlane } from './planes.ts';
import { type OwnClock, RunAhead } from './run-ahead.ts';
import { SharedMemory } from './shared-memory.ts';
import type { Window, Wiring } from './wiring.ts';

/** What is the same for every run of a divided design. */
export interface Division {
  readonly boundary: Crossings;
  readonly wiring: Wiring;
  readonly netlist: Design;
  /** Of every `<=` in the netlist, in ticks. */
  readonly delay: number;
}

/** A clocked block that runs as a process on some edges. */
interface Escape {
  readonly guard: Cell;
  readonly busy: LogicSignal;
  readonly window: WindowReader;
  isRunning: boolean;
  unwritten: number;
  /** Gives its registers back to the netlist, unless it is running again. */
  release(): void;
}

/** The most clocks that a pattern has bits for. */
const MOST_BOUND = 31;
/** In the scheduler's fuel. */
const [RUN_COST, EDGE_COST] = [200, 40];
const EXPRESSIONS_A_UNIT = 20;

export class NetlistAccelerator implements Accelerator {
  readonly logic: WasmLogic;
  readonly commits: Commits;
  readonly interest: Interest;
  readonly #division: Division;
  readonly #machine: ProcessMachine;
  readonly #mirrors: readonly Mirror[];
  readonly #watched: WindowReader;
  readonly #escapes: readonly Escape[];
  readonly #running: Escape[] = [];
  readonly #memories = new Map<Variable, SharedMemory>();
  readonly #inputs = new Map<Cell, { readonly index: number; readonly feed: Feed; readonly reaction: Reaction }>();
  readonly #oscillators: ReadonlyMap<Builtin, Oscillator>;
  readonly #echo: { readonly levels: LogicSignal; readonly feed: Feed } | undefined;
  #ahead: RunAhead | undefined;
  #unwritten = 0;
  /** The cells that it has put a filter on. */
  readonly #filtered: Cell[] = [];
  #isDetached = false;

  /** `oscillators`: those of a run that is already under way. */
  constructor(division: Division, machine: ProcessMachine, oscillators?: ReadonlyMap<Builtin, Oscillator>) {
    const { boundary, wiring, delay } = division;
    this.#division = division;
    this.#machine = machine;
    const logic = division.netlist.instantiate(hostFor(machine)) as WasmLogic;
    this.logic = logic;
    const ports = logic.ports.map(({ signal }) => signal);
    this.#echo = wiring.echo && {
      levels: logic.signal(wiring.echo.signal) as LogicSignal,
      feed: new Feed(ports[wiring.echo.port], true, false, false),
    };
    const owner = {
      echoResets: () => this.#echoResets(),
      refresh: () => this.#refresh(),
      edgesAreTooClose: () => this.#warnOfDelay(),
      neverSettles: () => {
        // The netlist names the registers, unless the loop passes through the echo of a reset.
        logic.evaluate();
        machine.stuck(boundary.netlist.roots[0].at);
      },
    };
    this.commits = new Commits(logic, machine.scheduler, owner, delay, wiring);
    this.#mirrors = boundary.outputs.map((output, index) => {
      const { variable, path, width, name, rail, isWritten } = output;
      const mirror = new Mirror(output, index, machine.cellsAt(variable, path) as Cell, wiring.outputs[index].floats);
      if (variable.netType && !machine.fourState) mirror.cell.value = allZ(width);
      if (!isWritten) return mirror;
      const register = logic.signal(name) as LogicSignal;
      mirror.depositIn(register, rail ? logic.signal(rail) : undefined, this.commits, machine.fourState);
      this.#filtered.push(mirror.cell);
      return mirror;
    });
    this.#watched = this.#reader(wiring.watched);
    this.interest = new Interest(wiring, this.#mirrors, boundary.guards, ports, this.#reader(wiring.held));
    for (const index of boundary.inputs.keys()) this.#feed(index, ports);
    for (const [index, { variable }] of boundary.memories.entries())
      this.#shareMemory(variable, wiring.memories[index]);
    this.#escapes = boundary.escapes.map(({ guard, busy, firstWrites }, index) => {
      const block: Escape = {
        guard: this.#mirrors[boundary.guards[guard]].cell,
        busy: ports[wiring.inputs[busy].port],
        window: this.#reader(wiring.escapes[index]),
        isRunning: false,
        unwritten: 0,
        release: () => void (block.isRunning || block.busy.write(0)),
      };
      for (const output of firstWrites) this.#awaitFirstWrite(this.#mirrors[output], block);
      return block;
    });
    this.#oscillators = oscillators ?? oscillatorsOf(boundary.oscillators, machine);
    this.#bindOwnClocks();
    this.commits.outputsChanged();
  }

  #reader({ signal, outputs }: Window): WindowReader {
    const mirrors = outputs.map((output) => this.#mirrors[output]);
    return new WindowReader(this.logic.signal(signal) as NodeSignal, this.logic.machine, mirrors);
  }

  #feed(index: number, ports: readonly LogicSignal[]): void {
    const { logic, commits } = this;
    const { variable, path, width, rail } = this.#division.boundary.inputs[index];
    const { fourState } = this.#machine;
    const { port, drivenPort, isClock, feedsOutputs } = this.#division.wiring.inputs[index];
    const cell = this.#machine.cellsAt(variable, path) as Cell;
    const feedOf = (at: number, feeds: boolean): Feed =>
      new Feed(ports[at], logic.isSensitiveTo(logic.machine.library.layout.inputs[at]), isClock, feeds);
    const [feed, driven] = [
      feedOf(port, feedsOutputs),
      drivenPort === undefined ? undefined : feedOf(drivenPort, true),
    ];
    const send = (): void => {
      const { value } = cell;
      commits.send(feed, rail === undefined ? onlyPlane(value, width, fourState) : valuePlane(value, width));
      if (driven) commits.send(driven, knownPlane(value, width));
    };
    const reaction = new Reaction('eager', send);
    cell.listen(reaction);
    this.#inputs.set(cell, { index, feed, reaction });
  }

  #shareMemory(variable: Variable, memory: Wiring['memories'][number]): void {
    const { fourState } = this.#machine;
    const { writePorts } = this.#division.wiring;
    const type = variable.type as FixedArray;
    const words = new SharedMemory(type, memory, this.logic, this.commits, fourState, writePorts);
    const view = viewOf(words, type, defaultValue(leafOf(type), fourState));
    this.#memories.set(variable, words);
    const cell = this.#machine.cellsOf(variable) as Cell;
    this.#filtered.push(cell);
    cell.value = view;
    cell.filter = {
      under: view,
      pass(value: Value): Value {
        if (value !== view) {
          copyInto(view, value as Value[], defaultValue(leafOf(variable.type), fourState));
          cell.touch();
        }
        return view;
      },
    };
  }

  /** In two states the first write to a register that had no value is a change, and only a process can tell of it. */
  #awaitFirstWrite(mirror: Mirror, block: Escape): void {
    const others = mirror.onFirstWrite;
    block.unwritten++;
    this.#unwritten++;
    mirror.onFirstWrite = () => {
      block.unwritten--;
      this.#unwritten--;
      if (others) others();
      else mirror.cell.touch();
    };
  }

  #bindOwnClocks(): void {
    const { boundary, delay } = this.#division;
    const clocks: OwnClock[] = [];
    const variables = Array.from(boundary.oscillators.values(), ({ variable }) => variable);
    for (const [call, { variable, reads }] of boundary.oscillators) {
      const oscillator = this.#oscillators.get(call) as Oscillator;
      const isAlone = variables.filter((other) => other === variable || reads.includes(other)).length === 1;
      const clock = this.clockOf(oscillator.cell);
      const bit = clock.feed && clocks.filter((other) => other.clock.feed).length;
      if (isAlone && (bit ?? 0) < MOST_BOUND) clocks.push({ oscillator, clock, bit });
    }
    const bound = clocks.flatMap(({ clock, bit }) => (bit === undefined ? [] : { clock, bit }));
    const byHand = [...this.#inputs].filter(([, { feed }]) => feed.isClock && feed.signal.width === 1);
    this.bind(bound.length === 0 && byHand.length === 1 ? [{ clock: this.clockOf(byHand[0][0]), bit: 0 }] : bound);
    if (bound.length > 0)
      this.#ahead = new RunAhead(this.logic, this.#machine, this.commits, this.interest, clocks, delay);
  }

  clockOf(cell: Cell): ClockCell {
    const input = this.#inputs.get(cell);
    return new ClockCell(cell, input?.feed, input?.reaction);
  }

  /** The port of a clock that never floats. */
  clockFeedOf(cell: Cell): Feed | undefined {
    const input = this.#inputs.get(cell);
    const isPlain = input?.feed.isClock && this.#division.wiring.inputs[input.index].drivenPort === undefined;
    return isPlain ? input.feed : undefined;
  }

  /** Names the clocks that the netlist's cycle loop makes. */
  bind(clocks: readonly { readonly clock: ClockCell; readonly bit: number }[]): void {
    const { wiring } = this.#division;
    const bound = clocks.flatMap(({ clock, bit }) => {
      const input = this.#inputs.get(clock.cell);
      return input ? { ...input, bit } : [];
    });
    this.#ahead = undefined;
    for (const { feed, index } of bound) feed.hearsFall = wiring.hearsFall(index);
    this.interest.followsClocks = wiring.outputsFedBy(bound.map(({ index }) => index));
    this.commits.bind(bound);
  }

  /** Whether the netlist has nothing in hand that a run of edges would overtake. */
  get canRunAhead(): boolean {
    return this.#unwritten === 0 && this.commits.isIdle;
  }

  /** Leaves the cells to the processes. A shared memory's is left holding a view, which the caller must replace. */
  detach(): void {
    this.#isDetached = true;
    for (const cell of this.#filtered) cell.filter = undefined;
    for (const [cell, { reaction }] of this.#inputs) cell.stopListening(reaction);
  }

  /** Brings up to date the cells that only escaping blocks read. */
  refreshEscapes(): void {
    this.commits.makeDeposits();
    for (const { window } of this.#escapes) window.refresh();
  }

  #echoResets(): void {
    const echo = this.#echo;
    if (echo !== undefined && !this.#isDetached) this.commits.echo(echo.feed, echo.levels.read());
  }

  #refresh(): void {
    if (this.#isDetached) return;
    this.#watched.refresh();
    if (this.#running.length > 0) for (const { window } of this.#running) window.refresh();
  }

  #warnOfDelay(): void {
    const at = this.#division.boundary.netlist.roots[0].at as Token;
    const message = 'an edge comes within the delay of <= after another, and sees what that one assigned';
    this.#machine.warn({ at }, message, 'ignored-delay', 'move the edges apart, or run with --processes');
  }

  implement(call: Builtin): Implementation {
    if (call.name === ENTER) return implement((index: number) => this.enter(index));
    if (call.name === LEAVE) return implement((index: number) => this.leave(index));
    return implement((...parts: Lambda[]) => this.#oscillators.get(call)?.begin(parts));
  }

  /** Whether an escaping block is to run as a process on this edge. */
  enter(index: number): number {
    const block = this.#escapes[index];
    if (block.guard.value === 0 && block.unwritten === 0) return 0;
    this.occupy(index);
    return 1;
  }

  /** The block is running as a process. */
  occupy(index: number): void {
    const block = this.#escapes[index];
    if (!block.isRunning) this.#running.push(block);
    block.isRunning = true;
    block.busy.write(1);
    this.commits.makeDeposits();
    block.window.refresh();
  }

  leave(index: number): void {
    const block = this.#escapes[index];
    const running = this.#running;
    if (block.isRunning) running[running.indexOf(block)] = running[running.length - 1];
    if (block.isRunning) running.pop();
    block.isRunning = false;
    this.commits.afterPending(block.release);
  }

  connect(): void {
    for (const { reaction } of this.#inputs.values()) reaction.run();
  }

  powerUp(levelOf?: HeldLevel): void {
    this.connect();
    this.logic.takeLevels(levelOf);
    // A reset may come through a latch, which has only now got its level.
    this.#echoResets();
    if (this.#echo) this.logic.takeLevels(levelOf);
    this.commits.isPoweredUp = true;
  }

  start(): void {
    this.#machine.scheduler.after(0, new Reaction('never', () => this.commits.endPowerUp()));
  }

  resume(): void {
    this.commits.resume();
  }

  pause(): void {
    this.payEdges();
  }

  payEdges(): void {
    this.commits.spill();
  }

  runAhead(end: number): number {
    const ahead = this.#ahead;
    if (ahead === undefined || !this.canRunAhead) return 0;
    const steps = ahead.attempt(end);
    if (steps === 0) return ahead.takeLoneEdge() ? EDGE_COST : 0;
    this.commits.stir();
    return RUN_COST + (steps * this.logic.expressions) / EXPRESSIONS_A_UNIT;
  }

  endStep(): void {
    if (this.#division.wiring.reports) this.logic.finishInstant();
  }

  signalOf(variable: Variable, path: readonly number[]): LogicSignal | undefined {
    if (!this.#division.boundary.foreign.has(variable)) return undefined;
    const { type } = variable;
    const leaf = leafAt(type, path);
    const name = nameOf(variable, this.#machine.setting.design);
    const memory = type.kind === 'array' ? this.logic.memories().find((each) => each.name === name) : undefined;
    if (!memory) return this.logic.signal(name + vectorAt(type, leaf).suffix);
    return memory.word(memory.firstIndex + (runsBackwards(type) ? leafCount(type) - 1 - leaf : leaf));
  }

  wordsOf(variable: Variable): SharedMemory {
    return this.#memories.get(variable) as SharedMemory;
  }

  portOf(name: string): LogicPort | undefined {
    return this.logic.ports.find((port) => port.name === name);
  }
}

/** The netlist lives in the processes' time, and speaks in turn with them. */
function hostFor(machine: ProcessMachine): LogicHost {
  const { host } = machine;
  return {
    name: host.name,
    random: host.random,
    settings: host.settings,
    inputs: new Map(),
    get now(): bigint {
      return machine.picoseconds;
    },
    wakeAt() {},
    finish() {},
    print() {},
    warn(diagnostic) {
      machine.flushPrinted();
      host.warn(diagnostic);
    },
  };
}
