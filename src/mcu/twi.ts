/**
 * The two-wire interface, as controller and as peripheral.
 *
 * Bits are counted on the edges that SCL really has, whoever makes them, so clock stretching, clock synchronisation
 * and arbitration need no case of their own. As controller it adds only the timing of its own pulls on the lines.
 */
import type { TwiConfig } from './chip.ts';
import type { Core } from './core.ts';
import { type Alarm, NEVER } from './cpu-clock.ts';
import type { Pad } from './pad.ts';
import type { ClockDomain } from './power.ts';
import { type Bit, type IoRegister, numberOf } from './registers.ts';

/** The datasheets' status codes. Where a pair differs by an acknowledge, the second is 8 more than the first. */
const STATUS = {
  busError: 0x00,
  start: 0x08,
  repeatedStart: 0x10,
  writeAddressSent: 0x18,
  dataSent: 0x28,
  arbitrationLost: 0x38,
  readAddressSent: 0x40,
  dataReceived: 0x50,
  addressedToWrite: 0x60,
  generalCall: 0x70,
  dataReceivedAsPeripheral: 0x80,
  generalCallData: 0x90,
  stopReceived: 0xa0,
  addressedToRead: 0xa8,
  dataSentAsPeripheral: 0xb8,
  lastDataSent: 0xc8,
  none: 0xf8,
} as const;
const OTHERWISE = 8;
const STATUS_BITS = 0xf8;
const ACKNOWLEDGE_BIT = 9;

/** `listening` is to an address that another controller sends. */
type Role = 'idle' | 'listening' | 'controller' | 'peripheral';

export class Twi {
  readonly #core: Core;
  readonly #config: TwiConfig;
  readonly #clock: ClockDomain;
  readonly #control: Record<'TWINT' | 'TWEA' | 'TWSTA' | 'TWSTO' | 'TWWC' | 'TWEN', Bit>;
  readonly #registers: Record<'TWBR' | 'TWAR' | 'TWAMR' | 'TWDR' | 'TWSR', IoRegister>;
  readonly #prescaler: Bit[];
  readonly #alarm: Alarm;
  #step: () => void = () => {};
  /** Looked up when it is first enabled. */
  #pads: Record<keyof TwiConfig, Pad> | undefined;
  #enabled = false;
  #high = { scl: false, sda: false };
  #busBusy = false;
  #role: Role = 'idle';
  /** What the controller is making of the present pulse of SCL. */
  #making: 'bit' | 'start' | 'repeatedStart' | 'stop' | undefined;
  #onAddress = false;
  #sending = false;
  #lostArbitration = false;
  #generalCall = false;
  /** Rising edges of SCL so far in this byte. */
  #bits = 0;
  #shift = 0;
  #acknowledged = false;

  constructor(core: Core, config: TwiConfig) {
    const { registers, cpu } = core;
    this.#core = core;
    this.#config = config;
    this.#clock = core.power.domain('PRTWI');
    const TWINT = registers.bit('TWINT', 'flag');
    const [TWEA, TWSTA, TWSTO, TWEN] = ['TWEA', 'TWSTA', 'TWSTO', 'TWEN'].map((name) => registers.bit(name));
    this.#control = { TWINT, TWEA, TWSTA, TWSTO, TWEN, TWWC: registers.bit('TWWC', 'status') };
    this.#prescaler = registers.field('TWPS');
    const [TWBR, TWAR, TWAMR] = ['TWBR', 'TWAR', 'TWAMR'].map((name) => registers.whole(name));
    const [TWDR, TWSR] = [registers.whole('TWDR', 'strobe'), this.#prescaler[0].register];
    this.#registers = { TWBR, TWAR, TWAMR, TWDR, TWSR };
    TWSR.claim(STATUS_BITS, 'status');
    [TWSR.value, TWAR.value, TWDR.value] = [STATUS.none, 0xfe, 0xff];
    this.#alarm = this.#clock.alarm(() => this.#step());
    cpu.addSource('TWI', { enable: registers.bit('TWIE'), pending: () => TWINT.on });

    TWDR.afterWrite.push((byte) => {
      this.#control.TWWC.on = !TWINT.on;
      if (TWINT.on) TWDR.value = byte;
    });
    TWINT.register.afterWrite.push(() => this.#command());
    this.#clock.holds([TWINT.register, ...Object.values(this.#registers)]);
  }

  #pull(line: keyof TwiConfig, low: boolean): void {
    const pad = (this.#pads as Record<keyof TwiConfig, Pad>)[line];
    pad.forcedOutput = this.#enabled ? low : undefined;
    pad.forcedLevel = this.#enabled ? false : undefined;
    pad.update();
  }

  /** SCL has a period of 16 + 2 TWBR 4^TWPS cycles. */
  #afterHalfPeriod(step: () => void): void {
    this.#step = step;
    this.#alarm.set(this.#clock.cycle + 8 + this.#registers.TWBR.value * 4 ** numberOf(this.#prescaler));
  }

  #report(status: number): void {
    const { TWSR } = this.#registers;
    TWSR.value = (TWSR.value & ~STATUS_BITS) | status;
    this.#control.TWINT.on = status !== STATUS.none;
    this.#core.cpu.poke();
  }

  #letGo(): void {
    this.#role = 'idle';
    this.#making = undefined;
    this.#sending = false;
    this.#alarm.set(NEVER);
    this.#pull('sda', false);
    this.#pull('scl', false);
  }

  #connect(): Record<keyof TwiConfig, Pad> {
    const core = this.#core;
    const pads = { scl: core.pad(this.#config.scl), sda: core.pad(this.#config.sda) };
    this.#high = { scl: pads.scl.high, sda: pads.sda.high };
    for (const pad of [pads.scl, pads.sda]) core.edgeDetector(pad, () => this.#linesChanged(pads)).start();
    return pads;
  }

  #command(): void {
    const { TWEN, TWINT, TWSTO } = this.#control;
    if (TWEN.on !== this.#enabled) {
      this.#pads ??= this.#connect();
      this.#enabled = TWEN.on;
      this.#busBusy = false;
      this.#letGo();
    }
    if (TWINT.on) return;
    const waiting = (this.#registers.TWSR.value & STATUS_BITS) !== STATUS.none;
    this.#report(STATUS.none);
    if (!this.#enabled) return;
    if (this.#role === 'controller') {
      if (waiting) this.#continueAsController();
      return;
    }
    if (TWSTO.on) {
      TWSTO.on = false;
      this.#letGo();
    } else if (waiting) this.#continueAsPeripheral();
    this.#startIfFree();
  }

  #continueAsController(): void {
    const { TWSTO, TWSTA } = this.#control;
    this.#making = TWSTO.on ? 'stop' : TWSTA.on ? 'repeatedStart' : 'bit';
    if (this.#making === 'bit') this.#presentBit();
    else this.#pull('sda', this.#making === 'stop');
    this.#afterHalfPeriod(() => this.#pull('scl', false));
  }

  #continueAsPeripheral(): void {
    if (this.#role !== 'peripheral' || !this.#sending) {
      this.#pull('scl', false);
      return;
    }
    this.#presentBit();
    // The first bit needs its set-up time before the stretch ends.
    this.#step = () => this.#pull('scl', false);
    this.#alarm.set(this.#clock.cycle + 4);
  }

  #startIfFree(): void {
    const { TWSTA, TWINT } = this.#control;
    if (!TWSTA.on || TWINT.on || this.#busBusy || this.#making) return;
    const { scl, sda } = this.#pads as Record<keyof TwiConfig, Pad>;
    // Sampling reports a line that has no pull-up.
    if (!(scl.pin.sample() & sda.pin.sample())) return;
    this.#making = 'start';
    this.#afterHalfPeriod(() => {
      this.#role = 'controller';
      this.#pull('sda', true);
    });
  }

  #presentBit(): void {
    this.#pull('sda', this.#sending && !((this.#registers.TWDR.value << this.#bits) & 0x80));
  }

  #linesChanged({ scl, sda }: Record<keyof TwiConfig, Pad>): void {
    const before = this.#high;
    this.#high = { scl: scl.high, sda: sda.high };
    if (!this.#enabled || this.#clock.shutDown) return;
    if (scl.high !== before.scl) {
      if (scl.high) this.#clockRose(sda.high);
      else this.#clockFell();
    } else if (scl.high && sda.high !== before.sda) this.#condition(sda.high ? 'stop' : 'start');
    if (scl.high && sda.high) this.#startIfFree();
  }

  #condition(kind: 'start' | 'stop'): void {
    // Two controllers that start in the same cycle both go on, until one loses the arbitration.
    if (kind === 'start' && this.#making === 'start' && this.#alarm.cycle <= this.#clock.cycle) this.#step();
    const own = this.#role === 'controller' && this.#making !== 'bit';
    if (!own) {
      // The pulse that a condition is made in counts as one bit.
      if (this.#role === 'controller' || (this.#role === 'peripheral' && this.#bits > 1)) this.#report(STATUS.busError);
      else if (this.#role === 'peripheral' && !this.#sending) this.#report(STATUS.stopReceived);
      this.#letGo();
    }
    this.#busBusy = kind === 'start';
    this.#onAddress = true;
    this.#sending = own;
    this.#lostArbitration = false;
    this.#bits = 0;
    if (kind === 'start' && own) this.#afterHalfPeriod(() => this.#pull('scl', true));
    else if (kind === 'start') this.#role = 'listening';
    else if (own) {
      this.#control.TWSTO.on = false;
      this.#letGo();
      this.#core.cpu.poke();
    }
  }

  #clockRose(sda: boolean): void {
    if (this.#role === 'idle') return;
    if (this.#role === 'controller' && this.#making !== 'bit') {
      this.#afterHalfPeriod(() => this.#pull('sda', this.#making !== 'stop'));
      return;
    }
    if (++this.#bits === ACKNOWLEDGE_BIT) this.#acknowledged = !sda;
    else this.#shift = ((this.#shift << 1) | Number(sda)) & 0xff;
    if (this.#role !== 'controller') return;
    const ownBit = this.#sending === this.#bits < ACKNOWLEDGE_BIT;
    if (ownBit && !sda && !this.#pads?.sda.forcedOutput) this.#loseArbitration();
    else this.#afterHalfPeriod(() => this.#pull('scl', true));
  }

  #loseArbitration(): void {
    this.#letGo();
    this.#lostArbitration = true;
    // The winner may be sending this chip's own address.
    if (this.#onAddress) this.#role = 'listening';
    else this.#report(STATUS.arbitrationLost);
  }

  #clockFell(): void {
    if (this.#role === 'idle') return;
    const controller = this.#role === 'controller';
    if (controller && this.#making !== 'bit') {
      this.#report(this.#making === 'start' ? STATUS.start : STATUS.repeatedStart);
    } else if (this.#bits === ACKNOWLEDGE_BIT) this.#endByte();
    else if (this.#bits === ACKNOWLEDGE_BIT - 1) this.#acknowledge();
    else this.#presentBit();

    const { on: waiting } = this.#control.TWINT;
    if (controller || (waiting && !this.#lostArbitration)) this.#pull('scl', true);
    if (controller && waiting) this.#alarm.set(NEVER);
    else if (controller) this.#afterHalfPeriod(() => this.#pull('scl', false));
  }

  #acknowledge(): void {
    const { TWAR, TWAMR } = this.#registers;
    const { on: willing } = this.#control.TWEA;
    if (this.#role === 'listening') {
      this.#generalCall = this.#shift === 0 && (TWAR.value & 1) === 1;
      const matches = ((this.#shift ^ TWAR.value) & ~TWAMR.value & 0xfe) === 0 && this.#shift > 1;
      this.#role = willing && (matches || this.#generalCall) ? 'peripheral' : 'idle';
      if (this.#role === 'idle' && this.#lostArbitration) this.#report(STATUS.arbitrationLost);
    }
    this.#pull('sda', this.#role !== 'idle' && !this.#sending && willing);
  }

  #endByte(): void {
    const status = this.#role === 'controller' ? this.#endAsController() : this.#endAsPeripheral();
    this.#registers.TWDR.value = this.#shift;
    this.#onAddress = this.#lostArbitration = false;
    this.#bits = 0;
    this.#report(status);
    this.#pull('sda', false);
  }

  #endAsController(): number {
    const refused = this.#acknowledged ? 0 : OTHERWISE;
    if (!this.#onAddress) return (this.#sending ? STATUS.dataSent : STATUS.dataReceived) + refused;
    this.#sending = (this.#shift & 1) === 0;
    return (this.#sending ? STATUS.writeAddressSent : STATUS.readAddressSent) + refused;
  }

  #endAsPeripheral(): number {
    if (this.#onAddress) {
      this.#sending = (this.#shift & 1) === 1;
      const writing = this.#generalCall ? STATUS.generalCall : STATUS.addressedToWrite;
      return (this.#sending ? STATUS.addressedToRead : writing) + (this.#lostArbitration ? OTHERWISE : 0);
    }
    if (!this.#sending) {
      // What counts is this chip's own answer: another may have acknowledged a general call.
      const refused = !this.#pads?.sda.forcedOutput;
      if (refused) this.#role = 'idle';
      return (this.#generalCall ? STATUS.generalCallData : STATUS.dataReceivedAsPeripheral) + (refused ? OTHERWISE : 0);
    }
    if (this.#acknowledged && this.#control.TWEA.on) return STATUS.dataSentAsPeripheral;
    this.#role = 'idle';
    return this.#acknowledged ? STATUS.lastDataSent : STATUS.dataSentAsPeripheral + OTHERWISE;
  }
}
