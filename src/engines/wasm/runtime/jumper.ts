import { FOREVER, FRACTION_BITS } from '../jump/motion.ts';
import type { JumpDetails } from '../programs/jump.ts';
import type { RunRequest } from '../programs/run.ts';
import { ClockEdges } from './clock-edges.ts';
import type { Linked, WasmMachine } from './machine.ts';

const LONGEST_JUMP = 2 ** 30;
/** The steps that an attempt is worth: some for its own logic, and more for the calls around it, by the design's size. */
const WORTHWHILE = 16;
const ATTEMPT_IN_EXPRESSIONS = 200_000;
const DEAREST_ATTEMPT = 1000;
/** What long jumps have saved pays for this many attempts that lose. */
const MOST_CREDIT = 32;
const LONGEST_PAUSE = 200_000;
const STEPS_BETWEEN_LOOKS = 8;
const MOST_UNEVEN_REGISTERS = 2;
/** A large design's jump takes seconds to compile, and gains little unless the design is mostly idle. */
const IDLE_LOOKS_IN_PARTS = 8;

/** Decides when to try a jump, so that a busy design pays next to nothing for the attempts. */
export class Jumper {
  /** Steps to run before the next attempt. */
  due = 0;
  /** The last attempt found that nothing will ever change. */
  forever = false;
  readonly #machine: WasmMachine;
  readonly #request: RunRequest;
  #program: Linked<JumpDetails> | undefined;
  #samples: Uint32Array[] = [];
  readonly #price: number;
  /** By how many the looks that find it idle must outnumber the others before the jump is compiled, and how many do. */
  readonly #idleNeeded: number;
  #idle = 0;
  #pause: number;
  #credit = 0;
  #toggles: Uint32Array | undefined;
  /** For each clock, in the present run's pattern. */
  #edges: readonly ClockEdges[] | undefined;

  constructor(machine: WasmMachine, request: RunRequest, expressions: number) {
    const { inParts } = machine.library;
    const price = Math.min(DEAREST_ATTEMPT, WORTHWHILE + ATTEMPT_IN_EXPRESSIONS / expressions);
    this.#price = inParts ? DEAREST_ATTEMPT : price;
    this.#idleNeeded = inParts ? IDLE_LOOKS_IN_PARTS : 1;
    this.#pause = inParts ? DEAREST_ATTEMPT : 2;
    this.#machine = machine;
    this.#request = request;
  }

  beginRun(toggles: Uint32Array | undefined): void {
    this.#toggles = toggles;
    this.#edges = undefined;
  }

  /** After `done` steps of the run: skips up to `steps` more, and returns how many. */
  attempt(done: number, steps: number): number {
    const machine = this.#machine;
    const { optimisations, layout } = machine.library;
    const toggles = this.#toggles;
    this.forever = false;
    if (steps < (optimisations.eager ? 2 : WORTHWHILE)) return 0;
    if (!toggles && machine.read(layout.inputs[this.#request.clocks[0].port], 1)) return 0;
    if (!this.#program && !optimisations.eager && !this.#looksIdle()) return 0;
    this.#program ??= machine.program('jump', this.#request);
    const { exports, base, details } = this.#program;
    if (toggles && !this.#edges) {
      this.#edges = details.map(({ bit }) => new ClockEdges(toggles, bit));
      for (const [i, { cycle, jitter }] of this.#edges.entries()) {
        machine.write(base + details[i].cycle, 32, Math.floor(cycle * 2 ** FRACTION_BITS));
        machine.write(base + details[i].jitter, 32, jitter);
      }
    }
    const horizon = exports.horizon();
    const stepsAUnit = toggles ? 1 : 2;
    const units = Math.min(horizon - 1, Math.floor(steps / stepsAUnit), LONGEST_JUMP);
    const skipped = stepsAUnit * units;
    this.forever = horizon === FOREVER;
    this.#credit = Math.max(0, Math.min(this.#credit + (stepsAUnit * horizon) / this.#price - 1, MOST_CREDIT));
    if (optimisations.eager) this.#pause = 2;
    else if (horizon > WORTHWHILE && this.#credit > 0) this.#pause = 2 * Math.ceil(this.#price / 32);
    if (horizon - 1 === units) this.#wait();
    if (skipped === 0) return 0;
    machine.parts.leave();
    for (const [i, { edges }] of details.entries()) {
      const clock = this.#edges?.[i];
      machine.write(base + edges, 32, clock ? clock.before(done + skipped) - clock.before(done) : skipped);
    }
    exports.skip();
    return skipped;
  }

  #wait(): void {
    this.due = this.#pause;
    // Not doubled exactly, so that the attempts do not keep landing on the same phase of a short period.
    this.#pause = Math.min(this.#pause + 2 * Math.ceil(this.#pause / 3), LONGEST_PAUSE + (this.#pause % 14) + 2);
  }

  /** Compiling the jump is put off until three cycles in a row show registers that stand still or count evenly. */
  #looksIdle(): boolean {
    const { words, library } = this.#machine;
    if (this.#samples.push(words.slice(0, library.layout.registersEnd >>> 2)) < 3) {
      this.due = this.#toggles ? STEPS_BETWEEN_LOOKS : 2;
      return false;
    }
    const [a, b, c] = this.#samples.splice(0);
    // Among several clocks, a counter may take a step more in one stretch than in the next.
    const slack = this.#toggles ? 1 : 0;
    const uneven = a.reduce((count, first, i) => count + Number(Math.abs(2 * b[i] - first - c[i]) > slack), 0);
    const isIdle = uneven <= MOST_UNEVEN_REGISTERS;
    this.#idle = Math.max(0, this.#idle + (isIdle ? 1 : -1));
    if (this.#idle >= this.#idleNeeded) return true;
    this.#wait();
    return false;
  }
}
