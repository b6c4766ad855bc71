import type { Optimisations } from '../optimisations.ts';
import { Findings, type SurveyDetails } from '../partition/survey.ts';
import type { PartsDetails } from '../programs/parts.ts';
import type { Linked, WasmMachine } from './machine.ts';

/** Cycles come in bursts, since each must be compared with the one before. Two steps count as a cycle. */
const BURSTS = 128;
const STEPS_A_BURST = 8;
const EAGER_BURSTS = 3;
/** Compiling and running both take time in proportion to the design, so the steps that repay it do not depend on size. */
const FIRST_TUNING = 200_000;
const LATER_TUNING = 3;
/** Parts that an earlier process has tuned run this many steps at a load of 1, which take twice as long as tuning. */
const SECOND_CHANCE = 3_000_000;
/** Parts cut for a design that was idle must be cut again in time if it is busy now. */
const LEAST_LOAD = 0.2;
/** Less new activity than this does not repay compiling. */
const NOVELTY = 0.06;
/** Computing the whole design this many times takes about as long as tuning. */
const TUNING_COST = 60_000;
/** The most steps between two looks at what broken modes have cost. */
const LONGEST_REST = 10_000;

/** Watches a long run in parts, and has them cut again to suit what it does. Shared by the instances of a design. */
export class Tuner {
  /** Steps to run before the next that is to be taken alone, between `before` and `after`. */
  due = 0;
  readonly #bursts: number;
  #span: number;
  #steps = 0;
  /** Steps from the next that is due to the next burst. */
  #rest = 0;
  /** What broken modes have cost since the last tuning, and the cost past which the next is made at once. */
  #detours = 0;
  #mostDetours = TUNING_COST;
  #findings: Findings | undefined;
  /** What the present parts were cut for. */
  #used: Findings | undefined;
  #survey: Linked<SurveyDetails> | undefined;
  #machine: WasmMachine | undefined;
  #forces: WasmMachine['forces'] | undefined;

  constructor({ eager, tuning }: Optimisations, { tuned, load }: PartsDetails) {
    this.#bursts = eager ? EAGER_BURSTS : BURSTS;
    this.#span = eager ? EAGER_BURSTS : FIRST_TUNING * (tuned ? LATER_TUNING : 1);
    const first = tuned && !eager ? SECOND_CHANCE / Math.max(load, LEAST_LOAD) : this.#span / 4;
    if (tuning) this.#wait(Math.floor(first));
    else this.due = Number.POSITIVE_INFINITY;
  }

  #wait(steps: number): void {
    this.due = Math.min(steps, LONGEST_REST);
    this.#rest = steps - this.due;
  }

  get #isUrgent(): boolean {
    return this.#detours > this.#mostDetours / 2;
  }

  /** Parts that are only a draft have come into use, as they do after a new force. */
  hasten(): void {
    if (this.#span <= FIRST_TUNING || this.due === Number.POSITIVE_INFINITY) return;
    this.#span = FIRST_TUNING;
    this.#used = undefined;
    this.#wait(Math.min(this.due + this.#rest, FIRST_TUNING / 4));
  }

  before(machine: WasmMachine): void {
    if (this.#rest > 0) return;
    if (this.#steps % STEPS_A_BURST > 0 && this.#machine === machine && this.#forces === machine.forces) return;
    this.#forces = machine.forces;
    this.#machine = machine;
    this.#survey = machine.linkOnce(machine.library.survey(machine.forces));
    const { details } = this.#survey;
    // Other forces make other expressions.
    if (this.#findings?.survey !== details) [this.#findings, this.#steps] = [new Findings(details), 0];
    this.#findings.begin(this.#look(machine), this.#steps >> 1);
  }

  after(machine: WasmMachine): void {
    this.#detours += machine.parts.takeDetours();
    if (this.#rest > 0) {
      this.#wait(this.#isUrgent ? 0 : this.#rest);
      return;
    }
    const findings = this.#findings as Findings;
    findings.add(this.#look(machine), this.#steps++ >> 1);
    this.due = 0;
    if (this.#steps % STEPS_A_BURST > 0) return;
    // Uneven, so that the bursts do not keep landing on the same phase of a loop.
    const gap = (0.375 * (this.#isUrgent ? Math.min(this.#span, FIRST_TUNING) : this.#span)) / this.#bursts;
    this.#wait(2 * Math.floor(gap * (0.5 + ((this.#steps * 0.618) % 1))));
    this.#machine = this.#survey = undefined;
    if (this.#steps < this.#bursts * STEPS_A_BURST) return;
    const used = this.#used?.survey === findings.survey ? this.#used : undefined;
    if (!used || this.#isUrgent || findings.noveltyAfter(used) > NOVELTY) {
      if (this.#isUrgent) this.#mostDetours *= 2;
      this.#detours = 0;
      if (used) findings.recall(used);
      this.#used = findings;
      machine.library.tune(machine.forces, findings.activity());
    }
    this.#findings = undefined;
    this.#steps = 0;
    this.#span = Math.max(this.#span, FIRST_TUNING) * LATER_TUNING;
    this.#wait(0);
  }

  #look({ words }: WasmMachine): Int32Array {
    const { exports, base, details } = this.#survey as Linked<SurveyDetails>;
    exports.look();
    return new Int32Array(words.buffer, base + details.offset, details.words.length);
  }
}

const known = new WeakMap<WasmMachine['library'], Tuner>();

export function tunerFor(library: WasmMachine['library'], first: PartsDetails): Tuner {
  if (!known.has(library)) known.set(library, new Tuner(library.optimisations, first));
  return known.get(library) as Tuner;
}
