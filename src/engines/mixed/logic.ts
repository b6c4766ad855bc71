/** A divided design as the kernel sees it: its processes, which can also take the board's clocks in runs. */
import type { ClockInput, EdgeEngine, Logic, LogicHost, LogicSignal, Tap } from '../../kernel/logic.ts';
import { entriesFor } from '../../values/bits.ts';
import type { FileSystem } from '../files/open-files.ts';
import { ProcessLogic } from '../processes/logic.ts';
import type { Profile } from '../processes/profile.ts';
import type { ProcessProgram } from '../processes/program.ts';
import type { Cell } from '../processes/runtime/cell.ts';
import { ReadOnlySignal, VariableSignal } from '../processes/signals.ts';
import { type Division, NetlistAccelerator } from './accelerator.ts';
import type { ClockCell } from './interest.ts';

const isOfProcesses = (signal: LogicSignal): signal is ReadOnlySignal => signal instanceof ReadOnlySignal;

const NOTHING = new Uint32Array(0);

/** One step of a run of edges. The `evaluate` that follows does the work. */
export function toggleByHand(inputs: readonly ClockInput[], toggles: Uint32Array | undefined): 1 {
  for (const { signal, clock } of inputs)
    if (!toggles || (toggles[0] >>> clock) & 1) signal.write(signal.read() ? 0 : 1);
  return 1;
}

export class BoardEdges implements EdgeEngine {
  /** The last `run` was the netlist's, whose taps have logged it. */
  ranAhead = false;
  watched: readonly Cell[] = [];
  readonly #accelerator: NetlistAccelerator;
  readonly #mayRunAhead: boolean;
  #clocks: { readonly clock: ClockCell; readonly bit: number }[] = [];
  #inputs: readonly ClockInput[] = [];

  constructor(accelerator: NetlistAccelerator, mayRunAhead: boolean) {
    this.#accelerator = accelerator;
    this.#mayRunAhead = mayRunAhead;
  }

  bind(inputs: readonly ClockInput[]): void {
    const accelerator = this.#accelerator;
    this.#clocks = inputs.map(({ signal, clock: bit }) => {
      return { bit, clock: accelerator.clockOf((signal as ReadOnlySignal).cell) };
    });
    this.#inputs = inputs;
    accelerator.bind(this.#clocks);
  }

  get stalled(): boolean {
    const isCounted = this.#clocks.some(({ clock }) => clock.budget < Number.POSITIVE_INFINITY);
    return this.ranAhead && !isCounted && this.#accelerator.logic.edges.stalled;
  }

  run(wanted: number, toggles?: Uint32Array): number {
    const { logic, interest, commits } = this.#accelerator;
    const most = this.#mostSteps(wanted, toggles);
    this.ranAhead = most > 0;
    if (most === 0) return toggleByHand(this.#inputs, toggles);
    interest.arm();
    logic.evaluate();
    const steps = logic.edges.run(most, toggles);
    interest.disarm();
    for (const { clock, bit } of this.#clocks) clock.pass(edgesIn(steps, toggles, bit));
    commits.outputsChanged();
    return steps;
  }

  #mostSteps(wanted: number, toggles: Uint32Array | undefined): number {
    const accelerator = this.#accelerator;
    const clocks = this.#clocks.map(({ clock }) => clock);
    const isClear =
      this.#mayRunAhead &&
      accelerator.canRunAhead &&
      clocks.some(({ feed }) => feed) &&
      !clocks.some(({ cell }) => this.watched.includes(cell)) &&
      accelerator.interest.survey(clocks);
    let most = isClear ? wanted : 0;
    for (const { clock, bit } of this.#clocks) {
      // The longest run that stays within the budget.
      for (let least = 0; least < most && edgesIn(most, toggles, bit) > clock.budget; ) {
        const middle = Math.ceil((least + most) / 2);
        if (edgesIn(middle, toggles, bit) > clock.budget) most = middle - 1;
        else least = middle;
      }
    }
    return most;
  }
}

function edgesIn(steps: number, toggles: Uint32Array | undefined, bit: number): number {
  if (!toggles) return steps;
  const [rounds, rest] = [Math.floor(steps / toggles.length), steps % toggles.length];
  return toggles.reduce((sum, toggled, at) => sum + ((toggled >>> bit) & 1) * (rounds + Number(at < rest)), 0);
}

export class MixedLogic extends ProcessLogic {
  readonly edges: BoardEdges;
  readonly textTap: Logic['textTap'];
  readonly hasText: Logic['hasText'];
  readonly #accelerator: NetlistAccelerator;

  constructor(program: ProcessProgram, division: Division, host: LogicHost, disk: FileSystem, profile?: Profile) {
    super(program, host, disk, profile, (machine) => new NetlistAccelerator(division, machine));
    this.#accelerator = this.accelerator as NetlistAccelerator;
    this.edges = new BoardEdges(this.#accelerator, division.delay === 0);
    if (this.ports.length > 0) return;
    this.hasText = (signal) => !isOfProcesses(this.#inNetlist(signal));
    this.textTap = (variables, pace) =>
      this.#accelerator.logic.textTap(
        variables.map((variable) => ({ ...variable, signal: this.#inNetlist(variable.signal) })),
        pace,
      );
  }

  /** A clock that the processes make is recorded at its port, where it also moves during a run of edges. */
  #inNetlist(signal: LogicSignal): LogicSignal {
    const feed =
      signal instanceof VariableSignal && signal.home ? this.#accelerator.clockFeedOf(signal.cell) : undefined;
    return feed?.signal.width === signal.width ? feed.signal : signal;
  }

  watch(signals: readonly LogicSignal[]): void {
    this.edges.watched = signals.filter(isOfProcesses).map(({ cell }) => cell);
    this.#accelerator.logic.watch(signals.filter((signal) => !isOfProcesses(signal)));
  }

  /** The netlist's signals come first, so that its log of a run needs only their numbers changed. */
  override tap(given: readonly LogicSignal[]): Tap {
    const signals = given.map((signal) => this.#inNetlist(signal));
    const [own, others] = [false, true].map((side) =>
      [...signals.keys()].filter((at) => isOfProcesses(signals[at]) === side),
    );
    if (own.length === 0) return super.tap(signals);
    const netlist = this.#accelerator.logic.tap(own.map((at) => signals[at]));
    const processes = super.tap(others.map((at) => signals[at]));
    const sizes = signals.map(({ width }) => 1 + entriesFor(width));
    const joined = new Uint32Array(sizes.reduce((sum, size) => sum + size, 0));
    const renumber = (changes: Uint32Array, start: number, end: number, positions: readonly number[]): void => {
      for (let at = start; at < end; at += sizes[changes[at]]) changes[at] = positions[changes[at]];
    };
    return {
      poll() {
        const first = netlist.poll();
        joined.set(first);
        const second = processes.poll();
        joined.set(second, first.length);
        renumber(joined, 0, first.length, own);
        renumber(joined, first.length, first.length + second.length, others);
        return joined.subarray(0, first.length + second.length);
      },
      drain: () => {
        const log = this.edges.ranAhead ? netlist.drain() : NOTHING;
        for (let at = 0; at < log.length; at += 2 + log[at + 1]) renumber(log, at + 2, at + 2 + log[at + 1], own);
        return log;
      },
      close() {
        netlist.close();
        processes.close();
      },
    };
  }
}
