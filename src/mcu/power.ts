/** Sleep modes and power reduction: which clocks run, and what can wake the CPU. */
import type { Core } from './core.ts';
import { Alarm, type CpuClock, NEVER } from './cpu-clock.ts';
import { notModelled } from './faults.ts';
import { type Bit, type IoRegister, numberOf } from './registers.ts';

type SleepMode = 'idle' | 'adc' | 'power-down' | 'power-save';

/** By the SM bits. The standby modes differ from their neighbours only in start-up time. */
const MODES: Readonly<Record<number, readonly (SleepMode | undefined)[]>> = {
  1: ['idle', 'power-down'],
  // Without its asynchronous clock, the AT90S8535's timer 2 stops in power-save too.
  2: ['idle', undefined, 'power-down', 'power-down'],
  3: ['idle', 'adc', 'power-down', 'power-save', undefined, undefined, 'power-down', 'power-save'],
};

/** The datasheets' table "Active Clock Domains and Wake-up Sources in the Different Sleep Modes". */
const ALWAYS_WAKES = /^(INT\d|PCINT\d|TWI|WDT)$/;
const WAKES: Readonly<Record<SleepMode, RegExp>> = {
  idle: /./,
  adc: /^(ADC|EE_READY)$/,
  'power-down': ALWAYS_WAKES,
  'power-save': /^TIMER2_/,
};

/** A peripheral's clock: the CPU's, less the cycles for which it has been stopped. */
export class ClockDomain {
  readonly #core: Core;
  readonly #clock: CpuClock;
  readonly #reduction: Bit | undefined;
  readonly #reductionName: string;
  readonly #alarms: Alarm[] = [];
  #lag = 0;
  #stoppedAt: number | undefined;
  #warned = false;

  constructor(core: Core, reductionName: string) {
    this.#core = core;
    this.#clock = core.clock;
    this.#reductionName = reductionName;
    this.#reduction = core.registers.optionalBit(reductionName);
  }

  get running(): boolean {
    return this.#stoppedAt === undefined;
  }

  /** Its bit in a power reduction register is set. */
  get shutDown(): boolean {
    return this.#reduction?.on ?? false;
  }

  get cycle(): number {
    return this.fromCpu(this.#clock.cycle);
  }

  fromCpu(cycle: number): number {
    return (this.#stoppedAt ?? cycle) - this.#lag;
  }

  toCpu(cycle: number): number {
    return this.running ? cycle + this.#lag : NEVER;
  }

  /** As `Core.alarm`, in this clock's cycles. */
  alarm(action: () => void): Alarm {
    return this.#keep(this.#core.alarm(action));
  }

  /** An event that moves only pins, so that the CPU need not stop for it. */
  pinAlarm(action: () => void): Alarm {
    const alarm = new Alarm(this.#clock, action);
    this.#core.atHalt(() => alarm.set(NEVER));
    return this.#keep(alarm);
  }

  #keep(alarm: Alarm): Alarm {
    this.#alarms.push(alarm);
    return alarm;
  }

  /** These registers take no writes while it is shut down. */
  holds(registers: Iterable<IoRegister>): void {
    if (this.#reduction) for (const register of registers) register.ignoresWrites = () => this.#ignores(register);
  }

  #ignores(register: IoRegister): boolean {
    if (this.shutDown && !this.#warned) {
      this.#warned = true;
      const message = `a write to ${register.name} is ignored ${this.#core.when()}: ${this.#reductionName} is set`;
      this.#core.site.warn('powered-down', message, `clear ${this.#reductionName} first`);
    }
    return this.shutDown;
  }

  setRunning(running: boolean): void {
    if (running === this.running) return;
    const now = this.#clock.cycle;
    this.#lag += now - (this.#stoppedAt ?? now);
    this.#stoppedAt = running ? undefined : now;
    for (const alarm of this.#alarms) alarm.delayAllBy(running ? this.#lag : NEVER);
  }
}

export class Power {
  /** Undefined while the CPU is awake. */
  mode: SleepMode | undefined;
  /** Called as the CPU falls asleep. */
  readonly onSleep: (() => void)[] = [];
  readonly #core: Core;
  readonly #enable: Bit | undefined;
  readonly #select: Bit[];
  readonly #domains: { readonly clock: ClockDomain; readonly alsoIn: SleepMode | undefined }[] = [];

  constructor(core: Core) {
    const { registers } = core;
    this.#core = core;
    this.#enable = registers.optionalBit('SE');
    const lone = registers.optionalBit('SM');
    this.#select = lone ? [lone] : registers.field('SM');
    for (const [name, register] of registers.byName) {
      if (!/^PRR\d?$/.test(name)) continue;
      registers.whole(name);
      register.afterWrite.push(() => this.#gate());
    }
  }

  /** The SE bit. */
  get sleepEnabled(): boolean {
    return this.#enable?.on ?? true;
  }

  /** The I/O clock is stopped. */
  get deeplyAsleep(): boolean {
    return this.mode !== undefined && this.mode !== 'idle';
  }

  /** A clock that runs in idle sleep and in one more mode, unless the named power reduction bit is set. */
  domain(reductionName: string, alsoIn?: SleepMode): ClockDomain {
    const clock = new ClockDomain(this.#core, reductionName);
    this.#domains.push({ clock, alsoIn });
    return clock;
  }

  /** Whether this vector's interrupt reaches the CPU as it is now. */
  lets(vector: string): boolean {
    return !this.deeplyAsleep || ALWAYS_WAKES.test(vector) || WAKES[this.mode as SleepMode].test(vector);
  }

  sleep(): void {
    const selected = numberOf(this.#select);
    this.mode = selected === 0 ? 'idle' : MODES[this.#select.length]?.[selected];
    if (!this.mode) throw notModelled(`the reserved sleep mode SM = ${selected}`);
    if (this.deeplyAsleep) this.#gate();
    for (const listener of this.onSleep) listener();
  }

  wake(): void {
    const { deeplyAsleep } = this;
    this.mode = undefined;
    if (deeplyAsleep) this.#gate();
  }

  #gate(): void {
    for (const { clock, alsoIn } of this.#domains) {
      clock.setRunning(!clock.shutDown && (!this.deeplyAsleep || this.mode === alsoIn));
    }
  }
}
