/**
 * Runs a machine up to a cycle, by the quickest exact means: a count-down loop in one subtraction, a loop that comes
 * back to the same state in whole turns, code that is used much as WebAssembly, and the rest by the interpreter.
 */
import { MOST_BLOCK_CYCLES } from '../translate/blocks.ts';
import { Translator } from '../translate/translator.ts';
import type { DelayLoop } from './decode.ts';
import { BUDGET, DATA, I, PENDING, SHIELDED_AT, SREG } from './layout.ts';
import type { AvrMachine } from './machine.ts';

/** The cycles between two looks for an idle loop, which grow while none is found, and the least instructions of a look. */
const GAP = { least: 32, most: 1 << 22 };
const LOOK_INSTRUCTIONS = 256;
/** A look after a long gap may be longer, and so find a longer loop. */
const GAP_AN_INSTRUCTION = 2048;
/** A look is worth its cost if it skips so many cycles for each instruction. */
const WORTHWHILE = 4;
const NOT_SHIELDED = 0x7fff_ffff;
/** Everything but the RAM: flags, registers and the CPU's own I/O registers. */
const CPU_WORDS = (DATA + SREG + 1) >> 2;

export interface Reads {
  /** Set by the runner, and lowered by each read to the cycle at which it may give something else. */
  steadyUntil: number;
  /** Says that an idle loop was skipped up to this cycle, so its reads count as repeated until then. */
  repeatedUntil(cycle: number): void;
}

export interface RunnerOptions {
  /** How often code is reached before it is translated. */
  readonly hot?: number;
  readonly skipLoops?: boolean;
  /** Caps the `work` of a run that is not a repeat. */
  readonly mostWork?: number;
}

export class Runner {
  /** An enabled interrupt is pending. It does not change during a run. */
  pending = false;
  reads: Reads = { steadyUntil: 0, repeatedUntil: () => {} };
  readonly machine: AvrMachine;
  readonly mostWork: number;
  readonly #translator: Translator;
  readonly #skipLoops: boolean;
  readonly #snapshot: Uint8Array;
  readonly #stateBytes: Uint8Array;
  readonly #saved = { pc: 0, cycle: 0, shielded: false, lastWdr: 0, lastPc: 0, gap: 0, untilLook: 0 };
  readonly #anchor = new Int32Array(CPU_WORDS);
  readonly #journal: number[] = [];
  readonly #oldRam: Uint8Array;
  /** The instructions of a turn of the last idle loop, which is likely to be met again. */
  #turn = 0;
  #gap = GAP.least;
  #untilLook = GAP.least;

  constructor(machine: AvrMachine, { hot = 200, skipLoops = true, mostWork = 1 << 18 }: RunnerOptions = {}) {
    this.machine = machine;
    this.mostWork = mostWork;
    this.#translator = new Translator(machine, hot);
    this.#skipLoops = skipLoops;
    this.#stateBytes = machine.state.subarray(0, DATA + machine.program.ramEnd);
    this.#snapshot = new Uint8Array(this.#stateBytes.length);
    this.#oldRam = new Uint8Array(machine.program.ramEnd);
  }

  save(): void {
    const { machine } = this;
    const saved = this.#saved;
    this.#snapshot.set(this.#stateBytes);
    saved.pc = machine.pc;
    saved.cycle = machine.cycle;
    saved.shielded = machine.shielded;
    saved.lastWdr = machine.lastWdr;
    saved.lastPc = machine.lastPc;
    saved.gap = this.#gap;
    saved.untilLook = this.#untilLook;
  }

  restore(): void {
    const { machine } = this;
    const saved = this.#saved;
    this.#stateBytes.set(this.#snapshot);
    machine.pc = saved.pc;
    machine.cycle = saved.cycle;
    machine.shielded = saved.shielded;
    machine.lastWdr = saved.lastWdr;
    machine.lastPc = saved.lastPc;
    machine.lastStore.ends = 0;
    this.#gap = saved.gap;
    this.#untilLook = saved.untilLook;
  }

  /**
   * Runs each instruction that starts before `limit`, unless the machine stops, an interrupt is due, or more than
   * `work` cycles have been run one by one. An idle loop with no limit leaves the cycle count infinite.
   */
  run(limit: number, work: number): void {
    const { machine } = this;
    machine.stop = undefined;
    machine.words[PENDING >> 2] = this.pending ? 1 : 0;
    for (let left = work; left > 0 && !this.#stopped(limit); ) {
      if (this.#untilLook <= 0 && this.#skipLoops) this.#lookForIdleLoop(limit);
      else {
        const worked = this.#runBusy(limit, Math.min(left, this.#skipLoops ? this.#untilLook : GAP.most));
        left -= worked;
        this.#untilLook -= worked;
      }
    }
    machine.stop ??= 'limit';
  }

  get #interruptible(): boolean {
    return this.pending && this.machine.state[I] === 1;
  }

  #stopped(limit: number): boolean {
    const { machine } = this;
    return machine.stop !== undefined || machine.cycle >= limit || (this.#interruptible && !machine.shielded);
  }

  /** Returns the cycles that it ran one by one, which are about `work`. */
  #runBusy(limit: number, work: number): number {
    const { machine } = this;
    const { program, words } = machine;
    const translator = this.#translator;
    let end = machine.cycle + work;
    /** Control has not just run on from the instruction before, so a block could start here. */
    let arrived = false;
    while (machine.cycle < end && !this.#stopped(limit)) {
      if (translator.enters(machine.pc, arrived) && !this.#interruptible) {
        const budget = Math.min(limit, end + MOST_BLOCK_CYCLES) - machine.cycle;
        words[BUDGET >> 2] = budget;
        words[SHIELDED_AT >> 2] = NOT_SHIELDED;
        machine.pc = translator.run(machine.pc, machine.cycle + budget);
        const left = words[BUDGET >> 2];
        if (left !== budget) {
          machine.cycle += budget - left;
          machine.shielded = words[SHIELDED_AT >> 2] === left;
          machine.lastPc = machine.pc;
          if (machine.cycle >= limit) break;
          if (!translator.handedBack) {
            arrived = true;
            continue;
          }
        }
      }
      const instruction = program.at(machine.pc);
      if (instruction.countdown) end += this.#skipCountdown(instruction.countdown, limit);
      machine.step(instruction);
      // A block that was only too long for the budget is no reason to start another inside it.
      arrived = machine.pc !== instruction.next || (translator.handedBack && words[BUDGET >> 2] >= MOST_BLOCK_CYCLES);
      translator.handedBack = false;
    }
    return Math.max(1, machine.cycle - (end - work));
  }

  /** Leaves a whole turn to be run before the limit, which sets the flags. Returns the cycles skipped. */
  #skipCountdown({ registers, cycles }: DelayLoop, limit: number): number {
    const { machine } = this;
    if (!this.#skipLoops || this.#interruptible) return 0;
    let count = 0;
    for (let at = registers.length - 1; at >= 0; at--) count = 256 * count + machine.state[DATA + registers[at]];
    count ||= 256 ** registers.length;
    const turns = Math.min(count, Math.floor((limit - machine.cycle) / cycles)) - 1;
    if (turns <= 0) return 0;
    count -= turns;
    for (const register of registers) {
      machine.state[DATA + register] = count % 256;
      count = Math.floor(count / 256);
    }
    machine.cycle += turns * cycles;
    return turns * cycles;
  }

  /** Brent's search for a cycle: the state is compared with an anchor, which moves on after twice as many steps each time. */
  #lookForIdleLoop(limit: number): void {
    const { machine, reads } = this;
    const journal = this.#journal;
    let [steps, skipped] = [0, 0];
    let [pc, cycle, shielded, lastWdr] = [0, 0, false, 0];
    const most = Math.max(LOOK_INSTRUCTIONS, 4 * this.#turn, this.#gap / GAP_AN_INSTRUCTION);
    machine.journal = journal;
    for (let moveAt = 0, anchoredAt = 0; steps < most && !this.#stopped(limit); steps++) {
      if (steps === moveAt) {
        anchoredAt = steps;
        moveAt = steps + Math.max(8, steps, this.#turn);
        ({ pc, cycle, shielded, lastWdr } = machine);
        for (let at = 0; at < CPU_WORDS; at++) this.#anchor[at] = machine.words[at];
        journal.length = 0;
        reads.steadyUntil = limit;
      }
      const instruction = machine.program.at(machine.pc);
      if (instruction.countdown) this.#skipCountdown(instruction.countdown, limit);
      machine.step(instruction);
      if (machine.pc !== pc || machine.shielded !== shielded || this.#stopped(limit) || !this.#isAtAnchor()) continue;
      const period = machine.cycle - cycle;
      skipped = Math.floor((reads.steadyUntil - machine.cycle) / period) * period;
      if (skipped <= 0) continue;
      this.#turn = steps + 1 - anchoredAt;
      machine.cycle += skipped;
      if (machine.lastWdr !== lastWdr) machine.lastWdr += skipped;
      reads.repeatedUntil(machine.cycle);
      break;
    }
    machine.journal = undefined;
    this.#gap = skipped > WORTHWHILE * steps ? Math.max(GAP.least, this.#gap >> 4) : Math.min(GAP.most, 2 * this.#gap);
    this.#untilLook = this.#gap;
  }

  #isAtAnchor(): boolean {
    const { words, state } = this.machine;
    const journal = this.#journal;
    for (let at = 0; at < CPU_WORDS; at++) if (words[at] !== this.#anchor[at]) return false;
    for (let at = journal.length - 2; at >= 0; at -= 2) this.#oldRam[journal[at]] = journal[at + 1];
    for (let at = 0; at < journal.length; at += 2)
      if (state[DATA + journal[at]] !== this.#oldRam[journal[at]]) return false;
    return true;
  }
}
