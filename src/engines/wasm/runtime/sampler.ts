import { Samples } from '../modes/samples.ts';
import type { RunRequest, Variant } from '../programs/run.ts';
import type { WasmMachine } from './machine.ts';

/** Cycles come in bursts, so that the samples also show what is predictable. */
const BURSTS = 64;
const CYCLES_A_BURST = 32;
const EAGER_SAMPLES = 16;
/** The running time, in compilations of the loop, at which modes are first chosen; and how much later each next time. */
const FIRST_CHOICE = 3;
const LATER_CHOICE = 12;
/** The code for modes is capped, so what they cost to compile stops growing with the design. */
const LATEST_FIRST_MS = 1000;
/** A larger design is many machines, whose modes would multiply. */
const MOST_STATE_BYTES = 1 << 12;
const MOST_EXPRESSIONS = 40_000;

/** What the sampler needs of the trials. */
interface Trials {
  best: Variant;
  readonly spentMs: number;
  readonly compileMs: number;
  readonly isSampled: boolean;
  sampled(withModes: Variant | undefined): void;
}

/** Looks at what a long run does, and enters modes that suit it for the trials. */
export class Sampler {
  readonly #trials: Trials;
  /** The running time by which the samples are to be complete. */
  #deadline: number;
  #samples: Samples | undefined;
  #eager: boolean;

  constructor({ optimisations, layout, inParts }: WasmMachine['library'], trials: Trials, expressions: number) {
    const suits =
      optimisations.modes && !inParts && layout.registersEnd <= MOST_STATE_BYTES && expressions <= MOST_EXPRESSIONS;
    const first = Math.min(FIRST_CHOICE * trials.compileMs, LATEST_FIRST_MS) * (trials.isSampled ? LATER_CHOICE : 1);
    this.#trials = trials;
    this.#eager = suits && optimisations.eager;
    this.#deadline = suits ? first : Number.POSITIVE_INFINITY;
  }

  /** Whether the next cycle is to be run alone, and then given to `take`. */
  get due(): boolean {
    const bursts = Math.floor((this.#samples?.count ?? 0) / CYCLES_A_BURST);
    return this.#eager || this.#trials.spentMs >= (this.#deadline * (bursts + 8)) / (BURSTS + 8);
  }

  take(machine: WasmMachine, { clocks }: RunRequest): void {
    const { library } = machine;
    const wanted = this.#eager ? EAGER_SAMPLES : BURSTS * CYCLES_A_BURST;
    this.#samples ??= new Samples(library.layout.registersEnd, wanted);
    this.#samples.add(machine.words);
    if (this.#samples.count < wanted) return;
    const trials = this.#trials;
    const modes = library.modesFor(clocks, this.#samples, machine.forces);
    const variant = { style: trials.best.style === 'straight' ? 'straight' : 'branching', modes } as const;
    if (this.#eager) trials.best = variant;
    else trials.sampled(modes && variant);
    this.#samples = undefined;
    this.#eager = false;
    this.#deadline *= LATER_CHOICE;
  }
}
