import type { SpiConfig } from './chip.ts';
import type { Core } from './core.ts';
import { type Alarm, NEVER } from './cpu-clock.ts';
import type { Pad } from './pad.ts';
import type { ClockDomain } from './power.ts';
import { type Bit, type IoRegister, numberOf, UNKNOWN } from './registers.ts';

/** CPU cycles from one edge of SCK to the next, by the SPR bits. SPI2X halves them. */
const HALF_PERIODS = [2, 8, 32, 64];
const EDGES = 16;

type Role = 'off' | 'controller' | 'peripheral';

/** The SPI. One shift register serves both roles, which differ in who makes the edges of SCK. */
export class Spi {
  readonly #core: Core;
  readonly #config: SpiConfig;
  readonly #clock: ClockDomain;
  readonly #control: Record<'SPE' | 'MSTR' | 'DORD' | 'CPOL' | 'CPHA', Bit>;
  readonly #rate: Bit[];
  readonly #double: Bit | undefined;
  readonly #done: Bit;
  readonly #collision: Bit;
  readonly #data: IoRegister;
  readonly #nextEdge: Alarm;
  readonly #lastEdge: Alarm;
  /** Looked up when it is first enabled. */
  #pads: Record<keyof SpiConfig, Pad> | undefined;
  #role: Role = 'off';
  #shift = 0;
  /** Edges of SCK so far in this byte. */
  #edges = 0;
  #halfPeriod = 0;
  /** The flags that a read of SPSR has shown, which the next use of SPDR clears. */
  #seen = 0;

  constructor(core: Core, config: SpiConfig) {
    const { registers, cpu } = core;
    this.#core = core;
    this.#config = config;
    this.#clock = core.power.domain('PRSPI');
    const [SPE, MSTR, DORD, CPOL, CPHA] = ['SPE', 'MSTR', 'DORD', 'CPOL', 'CPHA'].map((name) => registers.bit(name));
    this.#control = { SPE, MSTR, DORD, CPOL, CPHA };
    this.#rate = registers.field('SPR');
    this.#double = registers.optionalBit('SPI2X');
    this.#done = registers.bit('SPIF', 'status');
    this.#collision = registers.bit('WCOL', 'status');
    this.#data = registers.whole('SPDR', 'strobe');
    this.#nextEdge = this.#clock.pinAlarm(() => this.#makeEdge());
    this.#lastEdge = this.#clock.alarm(() => this.#makeEdge());
    cpu.addFlagSource('SPI_STC', registers.bit('SPIE'), this.#done);

    const status = this.#done.register;
    const flags = this.#done.mask | this.#collision.mask;
    status.reader = () => {
      this.#seen = status.value & flags;
      return status.value;
    };
    status.peek = () => ((status.value & flags) === this.#seen ? status.value : UNKNOWN);
    this.#data.peek = () => (this.#seen === 0 ? this.#data.value : UNKNOWN);
    this.#data.beforeAccess.push(() => {
      status.value &= ~this.#seen;
      this.#seen = 0;
    });
    this.#data.afterWrite.push((byte) => this.#load(byte));
    SPE.register.afterWrite.push(() => this.#configure());
    this.#clock.holds([SPE.register, status, this.#data]);
  }

  #connect(): Record<keyof SpiConfig, Pad> {
    const core = this.#core;
    const { ss, sck, mosi, miso } = this.#config;
    const pads = { ss: core.pad(ss), sck: core.pad(sck), mosi: core.pad(mosi), miso: core.pad(miso) };
    core.atHalt(pads.ss.pin.onChange(() => this.#selectChanged()));
    core.edgeDetector(pads.sck, (high) => this.#followEdge(high)).start();
    return pads;
  }

  #configure(): void {
    const { SPE, MSTR, CPOL } = this.#control;
    if (SPE.on) this.#pads ??= this.#connect();
    if (!this.#pads) return;
    const { ss, sck, mosi, miso } = this.#pads;
    // An input SS that is low means that another controller has taken the bus.
    if (SPE.on && MSTR.on && !ss.output && ss.pin.sample() === 0 && ss.pin.level === 0) {
      MSTR.on = false;
      this.#done.on = true;
    }
    const role = !SPE.on ? 'off' : MSTR.on ? 'controller' : 'peripheral';
    if (role !== this.#role) {
      this.#role = role;
      this.#abandon();
      for (const pad of [ss, sck, mosi]) pad.forcedOutput = role === 'peripheral' ? false : undefined;
      mosi.forcedLevel = role === 'controller' ? false : undefined;
      miso.forcedLevel = role === 'peripheral' ? this.#outgoing : undefined;
    }
    if (this.#edges === 0) sck.forcedLevel = role === 'controller' ? CPOL.on : undefined;
    miso.forcedOutput = role === 'controller' || (role === 'peripheral' && ss.high) ? false : undefined;
    this.#core.site.together(() => {
      for (const pad of [ss, sck, mosi, miso]) pad.update();
    });
  }

  #abandon(): void {
    this.#edges = 0;
    this.#nextEdge.set(NEVER);
    this.#lastEdge.set(NEVER);
  }

  #selectChanged(): void {
    const { ss, miso } = this.#pads as Record<keyof SpiConfig, Pad>;
    if (this.#role === 'peripheral') {
      if (ss.high) this.#abandon();
      miso.forcedLevel = this.#outgoing;
    } else if (this.#role === 'off' || ss.output || ss.pin.level !== 0) return;
    this.#configure();
    this.#core.cpu.poke();
  }

  get #outgoing(): boolean {
    return (this.#shift & (this.#control.DORD.on ? 1 : 0x80)) !== 0;
  }

  #present(): void {
    const pads = this.#pads as Record<keyof SpiConfig, Pad>;
    const pad = this.#role === 'controller' ? pads.mosi : pads.miso;
    pad.forcedLevel = this.#outgoing;
    pad.update();
  }

  #load(byte: number): void {
    if (this.#edges > 0 || this.#lastEdge.cycle !== NEVER) {
      this.#collision.on = true;
      return;
    }
    this.#shift = byte;
    if (this.#role === 'off') return;
    // Just after a peripheral's last sample, the first bit waits for the trailing edge.
    const midPulse = this.#role === 'peripheral' && this.#pads?.sck.high !== this.#control.CPOL.on;
    if (!this.#control.CPHA.on && !midPulse) this.#present();
    if (this.#role !== 'controller') return;
    const now = this.#clock.cycle;
    this.#halfPeriod = HALF_PERIODS[numberOf(this.#rate)] >> (this.#double?.on ? 1 : 0);
    this.#nextEdge.set(now + this.#halfPeriod);
    this.#lastEdge.set(now + EDGES * this.#halfPeriod);
  }

  /** Odd edges lead. With CPHA clear they sample and the others set up; with it set, the reverse. */
  get #sampling(): boolean {
    return (this.#edges & 1) === (this.#control.CPHA.on ? 0 : 1);
  }

  #takeIn(bit: number): void {
    this.#shift = this.#control.DORD.on ? (this.#shift >> 1) | (bit << 7) : ((this.#shift << 1) | bit) & 0xff;
  }

  #finish(): void {
    this.#data.value = this.#shift;
    this.#done.on = true;
  }

  readonly #setUpEdge = (): void => {
    this.#pads?.sck.update();
    this.#present();
  };

  #makeEdge(): void {
    const { sck, miso } = this.#pads as Record<keyof SpiConfig, Pad>;
    const edge = ++this.#edges;
    const sampling = this.#sampling;
    // MISO often floats while a controller only writes, so that is not reported.
    if (sampling) this.#takeIn(miso.high ? 1 : 0);
    if (edge < EDGES - 1) this.#nextEdge.set(this.#clock.cycle + this.#halfPeriod);
    if (edge === EDGES) {
      this.#edges = 0;
      this.#finish();
    }
    sck.forcedLevel = this.#control.CPOL.on !== ((edge & 1) === 1);
    if (sampling || edge === EDGES) sck.update();
    else this.#core.site.together(this.#setUpEdge);
  }

  #followEdge(high: boolean): void {
    const { ss, mosi } = this.#pads as Record<keyof SpiConfig, Pad>;
    if (this.#role !== 'peripheral' || !this.#clock.running || ss.pin.sample() === 1) return;
    if (this.#edges === 0 && high === this.#control.CPOL.on) {
      // The trailing edge that follows the last sample: the next byte's first bit goes out.
      if (!this.#control.CPHA.on) this.#present();
      return;
    }
    this.#edges++;
    if (!this.#sampling) {
      this.#present();
      return;
    }
    this.#takeIn(mosi.pin.sample());
    if (this.#edges < EDGES - 1) return;
    this.#edges = 0;
    this.#finish();
    this.#core.cpu.poke();
  }
}
