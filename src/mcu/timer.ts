/**
 * A timer/counter: its registers, pins and interrupts around a `Counter`.
 *
 * The counter catches up with the time whenever one of its registers is used. An event is scheduled only for a tick
 * that can raise an enabled interrupt or move a pin.
 */
import type { TimerConfig } from './chip.ts';
import type { Core } from './core.ts';
import { type CompareUnit, Counter } from './counter.ts';
import { type Alarm, NEVER } from './cpu-clock.ts';
import { notModelled } from './faults.ts';
import type { Pad } from './pad.ts';
import type { ClockDomain } from './power.ts';
import { type Bit, type IoRegister, numberOf, registersOf, UNKNOWN } from './registers.ts';
import { modeSelector } from './timer-modes.ts';

interface Channel extends CompareUnit {
  readonly letter: string;
  readonly pad: Pad;
  readonly enable: Bit;
  readonly outputMode: readonly Bit[];
  /** What it last put on the pin, which another peripheral may share. */
  forced: boolean | undefined;
}

const ACTIONS = ['none', 'toggle', 'clear', 'set'] as const;
const FALLING_EDGES = 6;
const RISING_EDGES = 7;

export class TimerCounter {
  readonly #core: Core;
  readonly #config: TimerConfig;
  readonly #clock: ClockDomain;
  readonly #counter: Counter;
  readonly #channels: Channel[];
  readonly #select: Bit[];
  readonly #modes: ReturnType<typeof modeSelector>;
  /** The enable bits of the overflow and capture interrupts. */
  readonly #enables: Bit[];
  readonly #alarm: Alarm;
  readonly #clockPin: { start(): void } | undefined;
  #capturePin: { start(): void } | undefined;
  #captureBits: { readonly rising: Bit; readonly flag: Bit } | undefined;
  /** Zero when it is stopped or counts edges. */
  #divisor = 0;
  /** The prescaler runs freely from reset, so its ticks can be numbered. This is the last one counted. */
  #tick = 0;
  #watched: boolean[] = [];
  #needsEvents = false;
  #warned = false;
  /** The high byte of a 16-bit access. */
  readonly #temp = { value: 0 };

  constructor(core: Core, config: TimerConfig) {
    const { registers, cpu } = core;
    const n = config.number;
    this.#core = core;
    this.#config = config;
    this.#clock = core.power.domain(`PRTIM${n}`, n === 2 ? 'power-save' : undefined);
    this.#alarm = this.#clock.alarm(() => this.#update());
    this.#select = registers.field(`CS${n}`);
    this.#channels = Object.entries(config.outputs ?? {}).map(([letter, pin]) => this.#makeChannel(letter, pin));

    const count = registers.whole(`TCNT${n}`);
    const overflow = registers.bit(`TOV${n}`, 'flag');
    const captureFlag = config.capturePin ? registers.bit(`ICF${n}`, 'flag') : undefined;
    const counter = new Counter(count.max, this.#channels, overflow, captureFlag);
    this.#counter = counter;
    this.#modes = modeSelector(registers, n, count.max > 0xff);
    this.#enables = [registers.bit(`TOIE${n}`)];
    cpu.addFlagSource(`TIMER${n}_OVF`, this.#enables[0], overflow);
    if (config.capturePin && captureFlag) this.#addCapture(core.pad(config.capturePin), captureFlag);
    if (config.clockPin) this.#clockPin = core.edgeDetector(core.pad(config.clockPin), (high) => this.#countEdge(high));

    const readCount = (): number => {
      if (cpu.testing) cpu.lookAgainAt(this.#clock.toCpu(this.#cycleIn(1)));
      return counter.count;
    };
    this.#addValue(`TCNT${n}`, true, readCount, (value) => {
      counter.count = value;
      counter.blocked = true;
    });
    this.#foreseeCount(count);

    const channelBits = this.#channels.flatMap(({ enable, outputMode }) => [enable, ...outputMode]);
    const controls = registersOf([...this.#select, ...this.#modes.bits, ...this.#enables, ...channelBits]);
    this.#clock.holds(controls);
    for (const register of controls) {
      register.onlyHolds = true;
      register.beforeAccess.push(() => this.#catchUp());
      register.afterWrite.push(() => this.#configure());
    }
    for (const channel of this.#channels) this.#addForcing(channel);
    overflow.register.beforeAccess.push(() => {
      this.#catchUp();
      if (cpu.testing) cpu.lookAgainAt(this.#nextEvent);
    });
    overflow.register.forecasts.push(() => this.#nextEvent);
  }

  /** The CPU's cycle at the next tick that may do anything but count. */
  get #nextEvent(): number {
    return this.#divisor === 0 ? NEVER : this.#clock.toCpu(this.#cycleIn(this.#counter.ticksToEvent()));
  }

  /** Lets the CPU read the count ahead of time: until the timer's next event, it follows from the cycle. */
  #foreseeCount(count: IoRegister): void {
    const ticksBy = (cycle: number): number =>
      this.#divisor === 0 ? 0 : Math.floor(this.#clock.fromCpu(cycle) / this.#divisor) - this.#tick;
    const low = count.max > 0xff ? this.#core.registers.whole(`TCNT${this.#config.number}L`) : count;
    low.forecasts.push((cycle) => this.#clock.toCpu(this.#cycleIn(ticksBy(cycle) + 1)));
    low.peek = (cycle) => {
      const value = this.#counter.countAfter(ticksBy(cycle));
      if (value === undefined) return UNKNOWN;
      if (low !== count) this.#temp.value = value >> 8;
      return value & 0xff;
    };
  }

  #makeChannel(letter: string, pin: string): Channel {
    const { registers, cpu, chip } = this.#core;
    const n = this.#config.number;
    const channel: Channel = {
      letter,
      pad: this.#core.pad(pin),
      flag: registers.bit(`OCF${n}${letter}`, 'flag'),
      enable: registers.bit(`OCIE${n}${letter}`),
      outputMode: registers.field(`COM${n}${letter}`),
      value: 0,
      buffer: 0,
      action: 'none',
      level: false,
      forced: undefined,
    };
    // A pin of its own has no DDR bit to wait for.
    channel.pad.output = chip.otherPins.includes(pin);
    cpu.addFlagSource(`TIMER${n}_COMP${letter}`, channel.enable, channel.flag);
    const write = (value: number): void => {
      const { top } = this.#counter.mode;
      channel.buffer = typeof top === 'number' ? value & top : value;
      if (!this.#counter.isPwm) channel.value = value;
    };
    this.#addValue(`OCR${n}${letter}`, false, () => channel.buffer, write);
    return channel;
  }

  #addForcing(channel: Channel): void {
    const force = this.#core.registers.optionalBit(`FOC${this.#config.number}${channel.letter}`, 'strobe');
    force?.register.afterWrite.push((written) => {
      if (!(written & force.mask) || this.#counter.isPwm) return;
      this.#catchUp();
      this.#counter.act(channel, false);
      this.#driveOutputs();
    });
  }

  #addCapture(pad: Pad, flag: Bit): void {
    const { registers, cpu } = this.#core;
    const n = this.#config.number;
    const counter = this.#counter;
    const rising = registers.bit(`ICES${n}`);
    const enable = registers.optionalBit(`TICIE${n}`) ?? registers.bit(`ICIE${n}`);
    this.#enables.push(enable);
    cpu.addFlagSource(`TIMER${n}_CAPT`, enable, flag);
    const write = (value: number): void => {
      if (counter.mode.top !== 'ICR') throw notModelled(`a write to ICR${n} before a mode with it as TOP is chosen`);
      counter.capture = value;
    };
    this.#addValue(`ICR${n}`, true, () => counter.capture, write);
    this.#captureBits = { rising, flag };
    const byComparator = n === 1 && registers.hasBit('ACIC') ? registers.bit('ACIC') : undefined;
    this.#capturePin = this.#core.edgeDetector(pad, (high) => byComparator?.on || this.capture(high));
  }

  /** An edge on the capture pin, or of the comparator. */
  capture(high: boolean): void {
    const counter = this.#counter;
    if (high !== this.#captureBits?.rising.on || counter.mode.top === 'ICR' || !this.#clock.running) return;
    this.#catchUp();
    counter.capture = counter.count;
    this.#captureBits.flag.on = true;
    this.#core.cpu.poke();
  }

  /** A count or a compare value. Byte by byte, the high one is written first and read last, through `#temp`. */
  #addValue(name: string, latched: boolean, read: () => number, write: (value: number) => void): void {
    const add = (suffix: string, reader: () => number, writer: (value: number) => void): IoRegister => {
      const register = this.#core.registers.whole(name + suffix);
      register.beforeAccess.push(() => this.#catchUp());
      register.reader = reader;
      this.#clock.holds([register]);
      register.afterWrite.push(writer, () => this.#schedule());
      return register;
    };
    if (add('', read, write).max === 0xff) return;
    const readLow = (): number => {
      if (latched) this.#temp.value = read() >> 8;
      return read() & 0xff;
    };
    const readHigh = (): number => (latched ? this.#temp.value : read() >> 8);
    add('L', readLow, (low) => write((this.#temp.value << 8) | low)).latch = this.#temp;
    const high = add('H', readHigh, (byte) => {
      this.#temp.value = byte;
    });
    high.peek = readHigh;
    high.latch = this.#temp;
  }

  #configure(): void {
    const { number, prescalers } = this.#config;
    const counter = this.#counter;
    const select = numberOf(this.#select);
    const mode = this.#modes.chosen();
    // The mode bits lie in two registers, so a stopped timer may pass through a reserved mode.
    if (mode) counter.mode = mode;
    else if (select !== 0) throw notModelled(`the reserved mode ${numberOf(this.#modes.bits)} of timer ${number}`);
    this.#divisor = prescalers[select - 1] ?? 0;
    if (this.#divisor > 0) this.#tick = Math.floor(this.#clock.cycle / this.#divisor);
    else if (select >= FALLING_EDGES && this.#clockPin) this.#clockPin.start();
    else if (select !== 0) throw notModelled(`clock select ${select} of timer ${number}`);
    this.#capturePin?.start();
    if (counter.mode.kind === 'ctc' && this.#divisor > 1) this.#warnOfEarlyClear();

    for (const channel of this.#channels) {
      if (!counter.isPwm) channel.value = channel.buffer;
      channel.action = ACTIONS[numberOf(channel.outputMode)];
      const mayToggle = !counter.isPwm || (channel === this.#channels[0] && typeof counter.mode.top !== 'number');
      if (channel.action === 'toggle' && !mayToggle) channel.action = 'none';
    }
    this.#watched = this.#channels.map(({ enable, action }) => enable.on || action !== 'none');
    this.#needsEvents = this.#watched.includes(true) || this.#enables.some((enable) => enable.on);
    this.#driveOutputs();
    this.#schedule();
  }

  /** The chips with a CTC bit clear the count one CPU cycle after a match, and not one tick after. */
  #warnOfEarlyClear(): void {
    const { site, chip, registers } = this.#core;
    if (this.#warned || !registers.optionalBit(`CTC${this.#config.number}`)) return;
    this.#warned = true;
    site.warn(
      'timer-period',
      `timer ${this.#config.number} of ${site.name} has a period of N (OCR + 1) cycles here, but N OCR on a real ${chip.name}`,
      'clear on compare only with no prescaler, or preload the count in the overflow handler',
    );
  }

  #countEdge(high: boolean): void {
    if (!this.#clock.running) return;
    if (this.#divisor > 0 || numberOf(this.#select) !== (high ? RISING_EDGES : FALLING_EDGES)) return;
    this.#counter.advance(1);
    this.#driveOutputs();
    this.#core.cpu.poke();
  }

  #catchUp(): void {
    if (this.#divisor === 0) return;
    const tick = Math.floor(this.#clock.cycle / this.#divisor);
    if (tick === this.#tick) return;
    const ticks = tick - this.#tick;
    this.#tick = tick;
    this.#counter.advance(ticks);
    if (this.#needsEvents) this.#driveOutputs();
  }

  #update(): void {
    this.#catchUp();
    this.#schedule();
  }

  #cycleIn(ticks: number): number {
    return this.#divisor === 0 ? NEVER : (this.#tick + ticks) * this.#divisor;
  }

  #schedule(): void {
    // An event that is due now stays, for the sake of the interrupts that are taken after it.
    if (this.#alarm.cycle <= this.#clock.cycle) return;
    this.#alarm.set(this.#needsEvents ? this.#cycleIn(this.#counter.ticksToEvent(this.#watched)) : NEVER);
  }

  #driveOutputs(): void {
    for (const channel of this.#channels) {
      const { pad, action, level } = channel;
      const forced = action === 'none' ? undefined : level;
      if (forced === channel.forced) continue;
      if (channel.forced === undefined && pad.forcedLevel !== undefined) {
        throw notModelled(`driving ${pad.pin.name} from two peripherals at once`);
      }
      pad.forcedLevel = channel.forced = forced;
      pad.update();
    }
  }
}
