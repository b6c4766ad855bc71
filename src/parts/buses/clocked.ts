/** What the models of clocked buses stand on: wires that are sampled as flip-flops would, and ready/valid channels. */
import type { Site } from '../../kernel/component.ts';
import type { Level, Pin, Wirable } from '../../kernel/pin.ts';
import type { Random } from '../../values/random.ts';
import { type CheckOptions, hex, type Violate, violator, wireBus, wirePin } from './common.ts';

export interface ClockWires {
  readonly clock: Wirable;
  /** Edges that see a reset active are ignored. */
  readonly reset?: Wirable;
  readonly resetN?: Wirable;
}

/** One signal of a bus. Its value is the one that the latest clock edge saw, while that edge is being handled. */
export class BusWire {
  readonly name: string;
  readonly pins: readonly Pin[];
  /** The levels from before the present change, which may have come together with the clock's. */
  readonly #levels: Level[];
  readonly #bus: ClockedBus;
  #undriven: number;
  #value: bigint | undefined;

  constructor(bus: ClockedBus, name: string, pins: readonly Pin[]) {
    this.#bus = bus;
    this.name = name;
    this.pins = pins;
    const levels = pins.map((pin) => pin.level);
    this.#levels = levels;
    this.#undriven = levels.filter((level) => typeof level !== 'number').length;
    for (const [bit, pin] of pins.entries()) {
      pin.onChange((level) => {
        bus.lookAtClock();
        this.#undriven += Number(typeof level !== 'number') - Number(typeof levels[bit] !== 'number');
        levels[bit] = level;
        this.#value = undefined;
      });
    }
  }

  get width(): number {
    return this.pins.length;
  }

  /** Of the lowest bit. Looking is never reported. */
  get level(): Level {
    return this.#levels[0];
  }

  get high(): boolean {
    this.#check();
    return this.#levels[0] === 1;
  }

  get number(): number {
    return Number(this.read());
  }

  read(): bigint {
    this.#check();
    if (this.#value === undefined) {
      const levels = this.#levels;
      let value = 0n;
      for (let low = (levels.length - 1) & ~31; low >= 0; low -= 32) {
        let chunk = 0;
        for (let bit = Math.min(levels.length, low + 32) - 1; bit >= low; bit--) {
          chunk = (chunk << 1) | (levels[bit] === 1 ? 1 : 0);
        }
        value = (value << 32n) | BigInt(chunk >>> 0);
      }
      this.#value = value;
    }
    return this.#value;
  }

  #check(): void {
    if (this.#undriven === 0) return;
    const bit = this.#levels.findIndex((level) => typeof level !== 'number');
    const state = this.#levels[bit] === 'z' ? 'floats' : 'is in contention';
    this.#bus.violate('undriven', `${this.pins[bit].name} ${state} at a clock edge`, 'give it one driver');
  }

  drive(value: bigint | number | boolean): void {
    const { pins } = this;
    for (let low = 0; low < pins.length; low += 32) {
      const chunk = Number(BigInt.asUintN(32, BigInt(value) >> BigInt(low)));
      const end = Math.min(pins.length, low + 32);
      for (let bit = low; bit < end; bit++) pins[bit].drive((chunk >>> bit) & 1 ? 1 : 0);
    }
  }

  /** For a wire that means nothing just now. It shows up a design that reads it all the same. */
  driveNoise(): void {
    this.drive(this.#bus.noise.big(this.width));
  }
}

export class ClockedBus {
  readonly site: Site;
  /** Takes the end of an error code, which starts with the protocol's name. */
  readonly violate: Violate;
  /** Apart from the model's own stream, so that the width of a bus does not move its stalls. */
  readonly noise: Random;
  /** Called in this order on each rising edge. */
  readonly onEdge: (() => void)[] = [];
  /** Whether the latest edge saw a reset active. */
  inReset = false;
  readonly #clock: Pin;
  readonly #resets: [wire: BusWire, active: Level][] = [];
  #clockLevel: Level;

  constructor(site: Site, protocol: string, wires: ClockWires, options: CheckOptions) {
    const violate = violator(site, options);
    this.site = site;
    this.violate = (kind, cause, mend) => violate(`${protocol}-${kind}`, cause, mend);
    this.noise = site.random.fork('noise');
    this.#clock = wirePin(site, 'clock', wires.clock);
    this.#clockLevel = this.#clock.level;
    this.#clock.onChange(() => this.lookAtClock());
    if (wires.reset) this.#resets.push([this.bit('reset', wires.reset), 1]);
    if (wires.resetN) this.#resets.push([this.bit('resetN', wires.resetN), 0]);
  }

  bit(name: string, to: Wirable): BusWire {
    return new BusWire(this, name, [wirePin(this.site, name, to)]);
  }

  word(name: string, to: Wirable): BusWire {
    return new BusWire(this, name, wireBus(this.site, name, to));
  }

  lookAtClock(): void {
    const { level } = this.#clock;
    if (level === this.#clockLevel) return;
    const rose = level === 1 && this.#clockLevel === 0;
    this.#clockLevel = level;
    if (!rose) return;
    this.inReset = this.#resets.some(([wire, active]) => wire.level === active);
    for (const handle of this.onEdge) handle();
  }
}

export type Payload<Field extends string> = { readonly [name in Field]?: bigint };

/** A ready/valid handshake. It checks that an offer stands until it is taken. */
export class Channel<Field extends string> {
  readonly valid: BusWire;
  readonly ready: BusWire;
  readonly wires: { readonly [name in Field]?: BusWire };
  /** What the latest edge saw on offer. */
  offer: Payload<Field> | undefined;
  /** The edge before it saw that offer too. */
  stood = false;
  taken = false;
  readonly #bus: ClockedBus;
  readonly #fields: readonly (readonly [Field, BusWire])[];

  constructor(bus: ClockedBus, valid: BusWire, ready: BusWire, fields: { readonly [name in Field]?: BusWire }) {
    this.#bus = bus;
    this.valid = valid;
    this.ready = ready;
    this.wires = fields;
    this.#fields = Object.entries(fields).filter(([, wire]) => wire) as [Field, BusWire][];
    bus.onEdge.push(() => this.#sample());
  }

  /** Offers a payload, in which a missing field is 0, or else nothing, with noise on its wires. */
  drive(payload: Payload<Field> | undefined): void {
    this.valid.drive(payload !== undefined);
    for (const [name, wire] of this.#fields) {
      if (payload) wire.drive(payload[name] ?? 0n);
      else wire.driveNoise();
    }
  }

  #sample(): void {
    const bus = this.#bus;
    const waiting = this.taken || bus.inReset ? undefined : this.offer;
    let offer: { [name in Field]?: bigint } | undefined;
    if (!bus.inReset && this.valid.high) {
      offer = {};
      for (const [name, wire] of this.#fields) offer[name] = wire.read();
    }
    this.offer = offer;
    this.stood = waiting !== undefined && offer !== undefined;
    this.taken = offer !== undefined && this.ready.high;
    if (!waiting) return;
    const [name, wire] = offer
      ? (this.#fields.find(([at]) => offer[at] !== waiting[at]) ?? [])
      : (this.#fields[0] ?? []);
    const before = name ? hex(waiting[name] as bigint) : 'its offer';
    const mend = `hold ${this.valid.name} and ${wire?.name ?? 'all else'} until an edge sees ${this.ready.name}`;
    if (!offer) bus.violate('withdrawn', `${this.valid.name} fell before ${before} was taken`, mend);
    else if (name && wire) {
      bus.violate(
        'unstable',
        `${wire.name} went from ${before} to ${hex(offer[name] as bigint)} before it was taken`,
        mend,
      );
    }
  }
}
