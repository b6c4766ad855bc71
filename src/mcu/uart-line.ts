/** The two shift registers of a UART, which know of bits and cycles but not of registers. */
import type { Core } from './core.ts';
import { type Alarm, NEVER } from './cpu-clock.ts';
import type { Pad } from './pad.ts';
import type { ClockDomain } from './power.ts';

export interface FrameFormat {
  readonly dataBits: number;
  /** 0 for even and 1 for odd. */
  readonly parity: number | undefined;
  readonly stopBits: number;
  readonly cyclesASample: number;
  readonly samplesABit: number;
}

export interface ReceivedFrame {
  readonly data: number;
  readonly framingError: boolean;
  readonly parityError: boolean;
}

function parityOf(data: number): number {
  let parity = 0;
  for (let rest = data; rest > 0; rest >>= 1) parity ^= rest & 1;
  return parity;
}

export class Transmitter {
  readonly #clock: ClockDomain;
  readonly #pad: Pad;
  readonly #alarm: Alarm;
  /** The bits still to go, the next one lowest, under a one that marks their end. Zero when idle. */
  #bits = 0;
  #cyclesABit = 0;

  constructor(clock: ClockDomain, pad: Pad, onSent: () => void) {
    this.#clock = clock;
    this.#pad = pad;
    this.#alarm = clock.alarm(() => {
      if (this.#bits > 1) this.#shift();
      else {
        this.#bits = 0;
        onSent();
      }
    });
  }

  get busy(): boolean {
    return this.#bits !== 0;
  }

  /** Takes over the pin, idling high, or hands it back to the port. */
  own(owned: boolean): void {
    if (owned === (this.#pad.forcedOutput === true)) return;
    this.#pad.forcedOutput = this.#pad.forcedLevel = owned || undefined;
    this.#pad.update();
  }

  /** The frame starts on the next beat of the baud clock, which has run since the cycle `origin`. */
  send(word: number, format: FrameFormat, origin: number): void {
    const { dataBits, parity, stopBits } = format;
    const data = word & ((1 << dataBits) - 1);
    const stops = (2 << stopBits) - 1;
    const tail = parity === undefined ? stops : (stops << 1) | (parityOf(data) ^ parity);
    this.#bits = ((tail << dataBits) | data) << 1;
    this.#cyclesABit = format.cyclesASample * format.samplesABit;
    this.#alarm.set(origin + Math.ceil((this.#clock.cycle - origin) / this.#cyclesABit) * this.#cyclesABit);
  }

  #shift(): void {
    const level = this.#bits & 1;
    let run = 0;
    for (; this.#bits > 1 && (this.#bits & 1) === level; run++) this.#bits >>= 1;
    this.#alarm.set(this.#clock.cycle + run * this.#cyclesABit);
    this.#pad.forcedLevel = level === 1;
    this.#pad.update();
  }
}

/**
 * Each bit is the majority of three samples around its middle. Nothing is scheduled a sample: the line's edges are
 * kept, and the samples are read off them in the middle of the start bit and of the stop bit.
 */
export class Receiver {
  readonly #pad: Pad;
  readonly #alarm: Alarm;
  readonly #detector: { start(): void };
  readonly #onStart: () => void;
  readonly #onFrame: (frame: ReceivedFrame) => void;
  #format: FrameFormat | undefined;
  #origin = 0;
  /** The first cycle that sees each edge since the start bit's own, which is the first. */
  #edges: number[] = [];
  /** The cycle of the first sample that saw the start bit. */
  #start = 0;
  #startIsValid = false;

  constructor(core: Core, clock: ClockDomain, pad: Pad, onStart: () => void, onFrame: (frame: ReceivedFrame) => void) {
    this.#pad = pad;
    this.#onStart = onStart;
    this.#onFrame = onFrame;
    this.#alarm = clock.alarm(() => this.#decide(this.#format as FrameFormat));
    this.#detector = core.edgeDetector(pad, (high) => {
      if (!this.#format || !clock.running || (high && this.#edges.length === 0)) return;
      if (this.#edges.push(clock.cycle + 1) === 1) this.#begin(this.#format);
    });
  }

  /** With no format, it is switched off. */
  configure(format: FrameFormat | undefined, origin: number): void {
    this.#format = format;
    this.#origin = origin;
    this.#pad.forcedOutput = format ? false : undefined;
    this.#pad.update();
    if (format) this.#detector.start();
    else {
      this.#edges = [];
      this.#alarm.set(NEVER);
    }
  }

  #sampleCycle({ cyclesASample, samplesABit }: FrameFormat, bit: number, offset: number): number {
    return this.#start + (bit * samplesABit + samplesABit / 2 + offset) * cyclesASample;
  }

  #begin(format: FrameFormat): void {
    const { cyclesASample } = format;
    this.#start = this.#origin + Math.ceil((this.#edges[0] - this.#origin) / cyclesASample) * cyclesASample;
    this.#startIsValid = false;
    this.#alarm.set(this.#sampleCycle(format, 0, 1));
  }

  #edgesBy(cycle: number): number {
    let count = 0;
    while (count < this.#edges.length && this.#edges[count] <= cycle) count++;
    return count;
  }

  #bit(format: FrameFormat, bit: number): number {
    let lows = 0;
    for (let offset = -1; offset <= 1; offset++) lows += this.#edgesBy(this.#sampleCycle(format, bit, offset)) & 1;
    return lows < 2 ? 1 : 0;
  }

  #decide(format: FrameFormat): void {
    const { dataBits, parity } = format;
    const stop = dataBits + (parity === undefined ? 1 : 2);
    this.#pad.pin.sample();
    if (this.#startIsValid) {
      let data = 0;
      for (let bit = 0; bit < dataBits; bit++) data |= this.#bit(format, bit + 1) << bit;
      const parityError = parity !== undefined && this.#bit(format, stop - 1) !== (parityOf(data) ^ parity);
      this.#onFrame({ data, parityError, framingError: this.#bit(format, stop) === 0 });
      this.#huntAfter(format, stop);
    } else if (this.#bit(format, 0) === 0) {
      this.#startIsValid = true;
      this.#alarm.set(this.#sampleCycle(format, stop, 1));
      this.#onStart();
    } else this.#huntAfter(format, 0);
  }

  /** The next start bit may have begun already, if only after the middle of this bit. */
  #huntAfter(format: FrameFormat, bit: number): void {
    const past = this.#edgesBy(this.#sampleCycle(format, bit, 0));
    this.#edges = this.#edges.slice(past + (past & 1));
    if (this.#edges.length > 0) this.#begin(format);
  }
}
