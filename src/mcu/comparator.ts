import type { ComparatorConfig } from './chip.ts';
import type { Core } from './core.ts';
import { notModelled } from './faults.ts';
import { type Bit, numberOf, registersOf, UNKNOWN } from './registers.ts';

const BANDGAP_VOLTS = 1.1;
const TOGGLE = 0;
const RISING = 3;

/** The analogue comparator. It follows its pins from the first time that firmware uses ACSR. */
export class AnalogueComparator {
  readonly #core: Core;
  readonly #config: ComparatorConfig;
  readonly #onEdge: (high: boolean) => void;
  readonly #output: Bit;
  readonly #flag: Bit;
  readonly #off: Bit;
  readonly #enable: Bit;
  readonly #captures: Bit;
  readonly #sense: Bit[];
  readonly #bandgap: Bit | undefined;
  /** With ACME set and the ADC off, the ADC's multiplexer chooses the negative input. */
  readonly #multiplexed: Bit | undefined;
  readonly #adcOn: Bit | undefined;
  readonly #channel: Bit[];
  readonly #followed = new Set<string>();
  #started = false;

  /** `onEdge` is timer 1's input capture. */
  constructor(core: Core, config: ComparatorConfig, onEdge: (high: boolean) => void) {
    const { registers, cpu, chip } = core;
    this.#core = core;
    this.#config = config;
    this.#onEdge = onEdge;
    this.#output = registers.bit('ACO', 'status');
    this.#flag = registers.bit('ACI', 'flag');
    this.#off = registers.bit('ACD');
    this.#enable = registers.bit('ACIE');
    this.#captures = registers.bit('ACIC');
    this.#sense = registers.field('ACIS');
    this.#bandgap = registers.optionalBit('ACBG');
    this.#multiplexed = chip.adc && registers.optionalBit('ACME');
    this.#adcOn = chip.adc && registers.optionalBit('ADEN');
    this.#channel = chip.adc ? registers.field('MUX') : [];
    cpu.addFlagSource(chip.vectors.includes('ANA_COMP') ? 'ANA_COMP' : 'ANALOG_COMP', this.#enable, this.#flag);

    const status = this.#output.register;
    status.peek = () => (this.#started ? status.value : UNKNOWN);
    status.beforeAccess.push(() => this.#start());
    for (const register of registersOf([this.#off, this.#multiplexed, this.#adcOn, ...this.#channel])) {
      register.afterWrite.push(() => this.#started && this.#compare());
    }
    status.afterWrite.push(() => this.#checkInterrupt());
    for (const [index, pin] of [config.positive, config.negative].entries()) {
      const disable = registers.optionalBit(`AIN${index}D`);
      disable?.register.afterWrite.push(() => core.pad(pin).setDigital(!disable.on));
    }
  }

  #start(): void {
    if (this.#started) return;
    this.#started = true;
    this.#output.on = this.#high;
  }

  get #inputs(): (string | number)[] {
    const { positive, negative } = this.#config;
    const multiplexed = this.#multiplexed?.on && !this.#adcOn?.on;
    // Only MUX5 and MUX2 to MUX0 count here.
    const channel = multiplexed ? this.#core.chip.adc?.channels[numberOf(this.#channel) & 0x27] : undefined;
    return [this.#bandgap?.on ? BANDGAP_VOLTS : positive, channel ?? negative];
  }

  #voltsAt(input: string | number): number | undefined {
    if (typeof input === 'number') return input;
    const { pin } = this.#core.pad(input);
    if (!this.#followed.has(input)) {
      this.#followed.add(input);
      this.#core.atHalt(pin.onChange(() => this.#compare()));
    }
    return pin.volts;
  }

  /** An input with no voltage gives a low output. */
  get #high(): boolean {
    if (this.#off.on) return false;
    const [positive, negative] = this.#inputs.map((input) => this.#voltsAt(input));
    return positive !== undefined && negative !== undefined && positive > negative;
  }

  #compare(): void {
    const high = this.#high;
    if (high === this.#output.on) return;
    this.#output.on = high;
    const sense = numberOf(this.#sense);
    if (!this.#core.power.deeplyAsleep && (sense === TOGGLE || high === (sense === RISING))) this.#flag.on = true;
    if (this.#captures.on) this.#onEdge(high);
    this.#core.cpu.poke();
  }

  #checkInterrupt(): void {
    if (this.#off.on || !(this.#enable.on || this.#captures.on)) return;
    if (numberOf(this.#sense) === 1) throw notModelled('the reserved comparator mode ACIS = 1');
    // Sampling reports a pin that floats.
    for (const input of this.#inputs) if (typeof input === 'string') this.#core.pad(input).pin.sample();
  }
}
