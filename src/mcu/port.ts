import { formatTime } from '../values/time.ts';
import type { Core } from './core.ts';
import { NEVER } from './cpu-clock.ts';
import type { Pad } from './pad.ts';
import { type Bit, type IoRegister, UNKNOWN } from './registers.ts';

const WHOLE = 0xff;

/** Up to eight pins with their PIN, DDR and PORT registers. */
export class IoPort {
  readonly #core: Core;
  readonly #letter: string;
  readonly #pads: (Pad | undefined)[];
  readonly #detectors: ({ start(): void } | undefined)[];
  readonly #direction: IoRegister;
  readonly #latch: IoRegister;
  readonly #pullUpsOff: Bit | undefined;
  /** The registers as the pads last had them, so that a write touches only the pins that it changes. */
  #driven = { direction: 0, latches: 0, pullUpAllowed: true };
  #warned = 0;

  constructor(core: Core, letter: string) {
    const { registers, cpu, site, chip } = core;
    this.#core = core;
    this.#letter = letter;
    this.#pads = Array.from({ length: 8 }, (_, bit) => core.optionalPad(`P${letter}${bit}`));
    this.#detectors = this.#pads.map((pad) => pad && core.edgeDetector(pad, () => cpu.poke()));
    this.#direction = registers.whole(`DDR${letter}`);
    this.#latch = registers.whole(`PORT${letter}`);
    this.#direction.onlyHolds = this.#latch.onlyHolds = true;
    this.#pullUpsOff = registers.optionalBit('PUD');

    const drive = (): void => this.#drive();
    const update = (): void => site.together(drive);
    for (const register of [this.#direction, this.#latch, this.#pullUpsOff?.register])
      register?.afterWrite.push(update);

    const input = registers.whole(`PIN${letter}`, chip.pinToggles ? 'strobe' : 'status');
    input.afterWrite.push((written) => this.#latch.write(this.#latch.value ^ written));
    if (cpu.synchronisesPins) this.#synchronise(input);
    else input.reader = () => this.sample(WHOLE, true);
  }

  #drive(): void {
    const driven = this.#driven;
    const direction = this.#direction.value;
    const latches = this.#latch.value;
    const pullUpAllowed = !this.#pullUpsOff?.on;
    const changed =
      pullUpAllowed === driven.pullUpAllowed ? (direction ^ driven.direction) | (latches ^ driven.latches) : WHOLE;
    driven.direction = direction;
    driven.latches = latches;
    driven.pullUpAllowed = pullUpAllowed;
    for (let bit = 0; changed >> bit; bit++) {
      const pad = this.#pads[bit];
      if (!pad || !((changed >> bit) & 1)) continue;
      pad.output = ((direction >> bit) & 1) === 1;
      pad.latch = ((latches >> bit) & 1) === 1;
      pad.pullUpAllowed = pullUpAllowed;
      pad.update();
    }
  }

  /** PIN shows a change from the cycle after it, which is why the datasheets put a `nop` between `out` and `in`. */
  #synchronise(input: IoRegister): void {
    const { clock, cpu } = this.#core;
    let [latest, earlier, changedAt] = [0, 0, -1];
    /** The bits that float, those that have been reported, and those that the program has looked at. */
    let [floating, reported, wanted] = [0, 0, 0];
    for (const [bit, pad] of this.#pads.entries()) {
      if (!pad) continue;
      const mask = 1 << bit;
      const follow = (): void => {
        const now = clock.cycle;
        if (now !== changedAt) earlier = latest;
        changedAt = now;
        latest = pad.high ? latest | mask : latest & ~mask;
        floating = pad.digital && pad.pin.level === 'z' ? floating | mask : floating & ~mask;
        if (wanted & mask) cpu.poke();
      };
      follow();
      pad.onDigital = follow;
      this.#core.atHalt(pad.pin.onChange(follow));
    }
    earlier = latest;
    const doubtful = (mask: number): number => {
      const bits = floating & mask & ~reported;
      if (bits === 0 || mask !== WHOLE) return bits;
      return this.#pads.reduce((wired, pad, bit) => (pad?.pin.wired ? wired | (1 << bit) : wired), 0) & bits;
    };
    const valueAt = (cycle: number, mask: number): number => {
      wanted |= mask;
      return cycle > changedAt ? latest : earlier;
    };
    input.forecasts.push((cycle) => (cycle > changedAt ? NEVER : changedAt + 1));
    input.peek = (cycle, mask) => (doubtful(mask) ? UNKNOWN : valueAt(cycle, mask));
    input.reader = (mask) => {
      const bits = doubtful(mask);
      reported |= bits;
      for (let bit = 0; bit < 8; bit++) if ((bits >> bit) & 1) this.#warnOfFloating(bit, this.#core.when(), '');
      return valueAt(clock.cycle, mask);
    };
  }

  /** A read of the whole port says nothing of which bits matter, so there a pin wired to nothing is taken as spare. */
  sample(mask: number, wholePort: boolean): number {
    let value = 0;
    for (let bit = 0; bit < 8; bit++) {
      const pad = this.#pads[bit];
      if (!(mask & (1 << bit)) || !pad?.digital) continue;
      if (this.#core.cpu.testing) this.#detectors[bit]?.start();
      if (!wholePort || pad.pin.level !== 'z') value |= pad.pin.sample() << bit;
      else if (pad.pin.wired && !(this.#warned & (1 << bit))) {
        const otherwise = `, or leave the bit out with avr.sample('PIN${this.#letter}', mask)`;
        this.#warnOfFloating(bit, `at ${formatTime(this.#core.site.now)}`, otherwise);
      }
    }
    return value;
  }

  #warnOfFloating(bit: number, when: string, otherwise: string): void {
    this.#warned |= 1 << bit;
    this.#core.site.warn(
      'floating-input',
      `${this.#pads[bit]?.pin.name} is read as 0 ${when} while its net floats: nothing drives it`,
      `give it a pull-up${otherwise}`,
    );
  }
}
