/**
 * Runs clock edges with the best program for what is being watched.
 *
 * A program that checks the watched signals and feeds the taps inside its loop is compiled only once enough steps have
 * been asked for to repay that. Until then the plain program takes a step at a time and the checks are made here.
 */
import type { ClockInput, EdgeEngine } from '../../../kernel/logic.ts';
import { wallClock } from '../../../kernel/turns.ts';
import type { Force } from '../circuit/circuit.ts';
import type { PartsDetails } from '../programs/parts.ts';
import type { RunDetails, RunRequest, Variant } from '../programs/run.ts';
import { inattention } from './audience.ts';
import { Jumper } from './jumper.ts';
import type { Linked, WasmMachine } from './machine.ts';
import type { ProbedSignal } from './signals.ts';
import type { WasmTap } from './tap.ts';
import { type Trials, trialsFor } from './trials.ts';
import type { Tuner } from './tuner.ts';

export interface EdgeOwner {
  readonly machine: WasmMachine;
  readonly expressions: number;
  portOf(signal: ClockInput['signal']): number;
  /** A run has changed the state; `settled` is false if its last step did not come to rest. */
  ran(settled: boolean): void;
}

/** What the steps are run with, for one request. */
interface Setup {
  readonly request: RunRequest;
  readonly trials: Trials;
  /** By variant or, in the `parts` style, by the parts that they call. */
  readonly programs: Map<Variant | Linked<PartsDetails>, Linked<RunDetails>>;
  jumper?: Jumper;
}

/** V8 swaps in optimised code only between calls, so a call does about this many operations. */
const SLICE_OPERATIONS = 20_000_000;
/** The load of parts past which computing everything may be quicker. */
const BUSY = 1.6;
const LARGEST_CHECKPOINT = 1 << 18;

export class EdgeLoop implements EdgeEngine {
  stalled = false;
  readonly #owner: EdgeOwner;
  readonly #machine: WasmMachine;
  readonly #jumps: boolean;
  readonly #slice: number;
  #clocks: RunRequest['clocks'] = [];
  #watched: readonly ProbedSignal[] = [];
  #taps: readonly WasmTap[] = [];
  /** By key. Programs are linked to taps and compiled for forces, so a change of either empties it. */
  readonly #setups = new Map<string, Setup>();
  #forces: readonly Force[] | undefined;
  #setup: Setup | undefined;
  /**
   * A short cut for a test that waits for each cycle: the program to call directly, once it needs no more checks first.
   */
  #oneCycle: Linked<RunDetails> | undefined;
  /** The parts that it calls, if any. */
  #oneCycleParts: Linked<PartsDetails> | undefined;
  #patternAddress = 0;
  #patternRoom = 0;
  #repeating = false;

  constructor(owner: EdgeOwner, jumps: boolean) {
    this.#owner = owner;
    this.#machine = owner.machine;
    this.#jumps = jumps;
    this.#slice = Math.min(100_000, Math.max(200, Math.round(SLICE_OPERATIONS / (owner.expressions + 1))));
  }

  bind(inputs: readonly ClockInput[]): void {
    this.#clocks = inputs.map(({ signal, clock }) => ({ port: this.#owner.portOf(signal), clock }));
    this.#setup = undefined;
  }

  watch(signals: readonly ProbedSignal[]): void {
    this.#watched = signals;
    this.#setup = undefined;
    this.stalled = false;
  }

  inattention(input: ClockInput['signal']): (() => boolean) | undefined {
    const machine = this.#machine;
    const port = this.#owner.portOf(input);
    return inattention(machine.library.netlist, port, () => [this.#watched, this.#taps, machine.forces.length > 0]);
  }

  get taps(): readonly WasmTap[] {
    return this.#taps;
  }

  set taps(taps: readonly WasmTap[]) {
    this.#taps = taps;
    this.#forces = undefined;
  }

  get checkpoint(): (() => () => void) | undefined {
    const machine = this.#machine;
    if (this.#taps.length > 0 || machine.stateSize > LARGEST_CHECKPOINT) return undefined;
    return () => {
      const saved = machine.state().slice();
      return () => {
        machine.restore(saved);
        machine.effects = [];
        this.#repeating = true;
      };
    };
  }

  #setupFor(patterned: boolean, watched: readonly ProbedSignal[], taps: readonly WasmTap[]): Setup {
    const probes = [...new Map(watched.map(({ probe }) => [String(probe), probe]))].sort().map(([, probe]) => probe);
    const clocks = this.#clocks.map(({ port, clock }) => `${port}:${clock}`);
    const tapped = taps.map(({ request }) => request.probes.length);
    const key = `${patterned}/${clocks}/${probes.join(';')}/${tapped}/${this.#machine.forces.map(({ probe }) => probe)}`;
    let setup = this.#setups.get(key);
    if (!setup) {
      setup = {
        trials: trialsFor(this.#machine.library, key, this.#owner.expressions),
        programs: new Map(),
        request: { clocks: this.#clocks, patterned, watched: probes, taps: taps.map((tap) => tap.request.probes) },
      };
      this.#setups.set(key, setup);
    }
    return setup;
  }

  /** It is to be called next, so the parts take charge of the state or give it up. */
  #programOf(setup: Setup, variant: Variant = setup.trials.best): Linked<RunDetails> {
    const machine = this.#machine;
    const parts = variant.style === 'parts' ? machine.parts.enter() : undefined;
    if (!parts) machine.parts.leave();
    const known = setup.programs.get(parts ?? variant);
    if (known) return known;
    if (parts?.details.tuned && parts.details.load > BUSY) setup.trials.widen();
    const imports = setup.request.taps.flatMap((_, i) =>
      ['log', 'logInputs'].map((name) => [`${name}${i}`, this.#taps[i].program.exports[name]]),
    );
    const loaded = machine.library.get(
      'run',
      { ...setup.request, ...variant, parts: parts && this.#hooksInto(parts.details, setup.request) },
      machine.forces,
    );
    if (variant.style === 'vector' && !loaded.details.vectorised)
      setup.trials.drop(({ style, modes }) => style === 'branching' && !modes);
    const program = machine.link(loaded, { ...Object.fromEntries(imports), settle: parts?.exports.settle });
    setup.programs.set(parts ?? variant, program);
    return program;
  }

  #hooksInto({ wakes, kept }: PartsDetails, { clocks, watched }: RunRequest): RunRequest['parts'] {
    const { layout, netlist } = this.#machine.library;
    const watches = watched.length > 0 || netlist.effects.some(({ when }) => when === 'settled');
    return { wakes: clocks.map(({ port }) => wakes[layout.inputs[port]] ?? []), kept: watches ? kept : {} };
  }

  run(steps: number, toggles?: Uint32Array): number {
    const program = this.#oneCycle;
    const { forces, parts } = this.#machine;
    if (steps > 2 || toggles || !program || !this.#setup || this.#forces !== forces)
      return this.#runSlices(steps, toggles);
    if (parts.entered !== this.#oneCycleParts || (parts.entered && (parts.tuner as Tuner).due < steps))
      return this.#runSlices(steps, toggles);
    this.stalled = false;
    this.#repeating = false;
    return Math.abs(this.#call(program, steps, 0, undefined));
  }

  #runSlices(steps: number, toggles: Uint32Array | undefined): number {
    const machine = this.#machine;
    if (this.#forces !== machine.forces) {
      this.#forces = machine.forces;
      this.#setups.clear();
      this.#setup = undefined;
    }
    if (this.#setup?.request.patterned !== (toggles !== undefined))
      this.#setup = this.#setupFor(toggles !== undefined, this.#watched, this.#taps);
    const setup = this.#setup as Setup;
    for (const tap of this.#taps) tap.beginRun();
    setup.jumper?.beginRun(toggles);
    if (toggles) {
      if (toggles.length > this.#patternRoom) {
        this.#patternRoom = 4 * toggles.length;
        this.#patternAddress = machine.allocate(4 * this.#patternRoom);
      }
      machine.words.set(toggles, this.#patternAddress >>> 2);
    }
    let budget = this.#repeating ? Number.POSITIVE_INFINITY : this.#slice;
    const repeating = this.#repeating;
    this.#repeating = false;
    this.stalled = false;
    let done = 0;
    while (done < steps && budget > 0) {
      if (done > 0 && this.#logStep(done - 1)) budget = 1;
      const wanted = Math.min(steps - done, budget, this.#slice);
      const skipped = setup.jumper && setup.jumper.due <= 0 ? setup.jumper.attempt(done, steps - done) : 0;
      if (skipped > 0) {
        done += skipped;
        budget -= 20;
        this.stalled = setup.jumper?.forever === true;
        if (this.stalled && !repeating) break;
        continue;
      }
      const count = setup.jumper && steps > 2 ? Math.min(wanted, Math.max(1, setup.jumper.due)) : wanted;
      const taken = this.#take(setup, count, done, toggles);
      done += Math.abs(taken);
      if (taken < 0) break;
      budget -= taken;
      if (setup.jumper) setup.jumper.due -= taken;
    }
    const direct = setup.trials.hot && !toggles && this.#taps.length === 0 && !machine.library.optimisations.eager;
    const { best } = setup.trials;
    this.#oneCycleParts = best.style === 'parts' ? machine.parts.entered : undefined;
    this.#oneCycle = direct ? setup.programs.get(this.#oneCycleParts ?? best) : undefined;
    return done;
  }

  /** Returns whether a log is full. */
  #logStep(step: number): boolean {
    let full = false;
    for (const tap of this.#taps) full = tap.log(step) || full;
    return full;
  }

  /** Takes up to `count` steps, and returns how many; negated if the run must end there. */
  #take(setup: Setup, count: number, first: number, toggles: Uint32Array | undefined): number {
    const { trials } = setup;
    if (trials.hot && !setup.jumper && this.#jumps) {
      setup.jumper = new Jumper(this.#machine, setup.request, this.#owner.expressions);
      setup.jumper.beginRun(toggles);
    }
    const checks = this.#watched.length + this.#taps.length;
    if (checks > 0 && !trials.hot) {
      const taken = this.#takeChecked(count, first, toggles);
      trials.warm(Math.abs(taken) * checks + 4);
      return taken;
    }
    trials.warm(count);
    if (count > 2 && !toggles && trials.sampler.due) {
      const taken = this.#call(this.#programOf(setup), 2, first, toggles);
      trials.sampler.take(this.#machine, setup.request);
      return taken;
    }
    const timed = 2 * count >= this.#slice;
    const variant = timed ? trials.next() : trials.best;
    const program = this.#programOf(setup, variant);
    const tuner = variant.style === 'parts' ? this.#machine.parts.tuner : undefined;
    if (tuner && tuner.due <= 0) {
      tuner.before(this.#machine);
      const taken = this.#call(program, 1, first, toggles);
      tuner.after(this.#machine);
      return taken;
    }
    const most = Math.min(count, tuner?.due ?? count);
    if (!timed) return this.#call(program, most, first, toggles);
    const start = wallClock();
    const taken = this.#call(program, most, first, toggles);
    if (taken === most) trials.reportPiece(variant, wallClock() - start, most, count);
    return taken;
  }

  #takeChecked(most: number, first: number, toggles: Uint32Array | undefined): number {
    const program = this.#programOf(this.#setupFor(toggles !== undefined, [], []));
    const watched = this.#watched;
    const before = watched.map((signal) => signal.read());
    const count = Math.min(most, 1000);
    for (let taken = 1, full = false; ; taken++) {
      const stopped = this.#call(program, 1, first + taken - 1, toggles) < 0;
      if (stopped || full || watched.some((signal, i) => signal.read() !== before[i])) return -taken;
      if (taken === count) return taken;
      full = this.#logStep(first + taken - 1);
    }
  }

  #call(
    { exports, base, details }: Linked<RunDetails>,
    count: number,
    first: number,
    toggles: Uint32Array | undefined,
  ): number {
    const machine = this.#machine;
    if (toggles) {
      const entries = [first % toggles.length, 0, toggles.length];
      for (const [i, offset] of details.pattern.entries())
        machine.write(base + offset, 32, this.#patternAddress + 4 * entries[i]);
    }
    const taken = count - exports.run(count, first);
    if (machine.parts.entered) (machine.parts.tuner as Tuner).due -= taken;
    const stopped = machine.words[(base + details.stop) >>> 2] !== 0;
    this.#owner.ran(!stopped || machine.words[(base + details.unsettled) >>> 2] === 0);
    return stopped ? -taken : taken;
  }
}
