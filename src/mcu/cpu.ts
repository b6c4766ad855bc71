import { fault } from '../diagnostics/diagnostic.ts';
import type { Core } from './core.ts';
import type { Bit } from './registers.ts';

export interface InterruptSource {
  readonly enable: Bit;
  pending(): boolean;
  /** Called as the handler is entered. */
  taken?(): void;
}

export interface InterruptVector {
  readonly name: string;
  /** Its place in the vector table, where the reset is 0. */
  readonly number: number;
  source?: InterruptSource;
}

/** What the peripherals know of the CPU, whether it runs a function or a compiled program. */
export abstract class Cpu {
  /** The condition of an `until` is being tested, so what it reads must say when it may next change. */
  testing = false;
  /** Code takes time, so a pin shows in PIN only from the cycle after it changes. */
  abstract readonly synchronisesPins: boolean;
  /** The cycle of the last watchdog reset instruction. */
  abstract readonly lastWdr: number;
  protected readonly core: Core;
  protected readonly vectors: readonly InterruptVector[];
  protected enabled: InterruptVector[] = [];

  constructor(core: Core) {
    this.core = core;
    this.vectors = core.chip.vectors.map((name, index) => ({ name, number: index + 1, source: undefined }));
  }

  addSource(name: string, source: InterruptSource): void {
    const vector = this.vectors.find((candidate) => candidate.name === name);
    if (!vector) throw fault('bad-chip', `a peripheral needs the vector ${name}`, 'add it to the vectors of the chip');
    vector.source = source;
    source.enable.register.afterWrite.push(() => {
      if (source.enable.on === this.enabled.includes(vector)) return;
      this.enabled = this.vectors.filter((candidate) => candidate.source?.enable.on);
    });
  }

  /** An interrupt whose flag is cleared as its handler is entered. */
  addFlagSource(name: string, enable: Bit, flag: Bit): void {
    const taken = (): void => {
      flag.on = false;
    };
    this.addSource(name, { enable, pending: () => flag.on, taken });
  }

  /** The first enabled interrupt that is pending and can reach the CPU, whatever the I bit says. */
  protected firstPending(): InterruptVector | undefined {
    for (const vector of this.enabled) {
      if (vector.source?.pending() && this.core.power.lets(vector.name)) return vector;
    }
    return undefined;
  }

  /** Something has changed outside an event of the MCU's own. */
  abstract poke(): void;
  /** An event of the MCU's own has just happened. */
  abstract serve(): void;
  abstract halt(): void;
  /** Where the firmware is, in words to follow a time: `, in main`. */
  abstract whereabouts(): string;
  /** While `testing`: what has just been read may change at this cycle. */
  lookAgainAt(_cycle: number): void {}
  /** The write under way stops the CPU for so many cycles. */
  stall(_cycles: number): void {}
}
