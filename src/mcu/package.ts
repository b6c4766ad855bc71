import { fault } from '../diagnostics/diagnostic.ts';
import type { Site } from '../kernel/component.ts';
import type { Pin } from '../kernel/pin.ts';
import type { ChipConfig } from './chip.ts';
import { Core } from './core.ts';
import type { Cpu } from './cpu.ts';
import { type Crystal, NEVER } from './cpu-clock.ts';
import { type Avr, avrOf, type Firmware } from './firmware.ts';
import { AvrMachine } from './machine/machine.ts';
import { ProgramCpu } from './machine/program-cpu.ts';
import { Runner, type RunnerOptions } from './machine/runner.ts';
import { type FirmwareVariable, Variables } from './machine/variables.ts';
import { addPeripherals, type Peripherals } from './peripherals.ts';
import type { FlashProgram } from './program/program.ts';
import { ScriptCpu } from './script-cpu.ts';

type ResetCause = 'PORF' | 'EXTRF' | 'WDRF';

/** What outlasts a reset: the pins, the reset flags, the EEPROM, the RAM and the names of the variables shown. */
export class Package {
  readonly pins = new Map<string, Pin>();
  readonly resetPin: Pin;
  readonly eeprom: Uint8Array;
  readonly #site: Site;
  readonly #chip: ChipConfig;
  readonly #crystal: Crystal;
  readonly #boot: (cause: ResetCause) => void;
  readonly #variables: Variables | undefined;
  readonly #probes = new Map<string, () => number | bigint | boolean>();
  /** The places at which the watchdog has been reported. */
  readonly #bitten = new Set<string>();
  #core: Core | undefined;
  /** MCUSR. */
  #resetFlags = 0;

  constructor(
    site: Site,
    chip: ChipConfig,
    crystal: Crystal,
    firmware: Firmware<ChipConfig> | FlashProgram,
    tuning?: RunnerOptions,
  ) {
    this.#site = site;
    this.#chip = chip;
    this.#crystal = crystal;
    const portPins = chip.ports.flatMap((port) => Array.from({ length: 8 }, (_, bit) => `P${port}${bit}`));
    for (const name of portPins) if (!chip.absentPins?.includes(name)) this.pins.set(name, site.pin(name));
    for (const name of chip.otherPins) this.pins.set(name, site.pin(name, { analogue: /^(AREF|ADC\d)$/.test(name) }));
    this.resetPin = site.pin('RESET');
    this.resetPin.drive('pullup');
    // In an event of its own, so that firmware which pulls its own RESET is stopped at an await.
    this.resetPin.onChange((level) => site.after(0, () => (level === 0 || !this.#core) && this.reset()));
    if (typeof firmware === 'function') {
      this.eeprom = new Uint8Array(chip.eepromBytes ?? 0).fill(0xff);
      this.#boot = (cause) => this.#bootScript(cause, firmware);
    } else {
      const runner = new Runner(new AvrMachine(firmware), tuning);
      this.eeprom = firmware.eeprom.slice();
      this.#variables = new Variables(
        site,
        runner.machine,
        () => (this.#core?.cpu as ProgramCpu | undefined)?.catchUp() ?? NEVER,
      );
      this.#boot = (cause) => this.#bootProgram(cause, runner);
    }
    this.#boot('PORF');
  }

  reset(cause: ResetCause = 'EXTRF'): void {
    const core = this.#core;
    this.#resetFlags = core?.registers.byName.get('MCUSR')?.value ?? this.#resetFlags;
    this.#core = undefined;
    core?.halt();
    if (this.resetPin.level !== 0) this.#boot(cause);
  }

  variable(name: string): FirmwareVariable {
    if (this.#variables) return this.#variables.named(name);
    const message = `${this.#site.name} runs TypeScript, so it has no variable ${name} to look up`;
    throw fault('bad-argument', message, 'share the variable between the firmware and the test');
  }

  #powerUp<Kind extends Cpu>(cause: ResetCause, makeCpu: (core: Core) => Kind): [Core<Kind>, Peripherals] {
    const core = new Core(this.#site, this.#chip, this.#crystal, this.pins, makeCpu);
    const { registers } = core;
    this.#core = core;
    if (registers.byName.has('MCUSR')) {
      registers.whole('MCUSR').value = this.#resetFlags;
      const flag = registers.optionalBit(cause);
      if (flag) flag.on = true;
    }
    return [core, addPeripherals(core, this.eeprom, () => this.#resetByWatchdog(core))];
  }

  #bootScript(cause: ResetCause, firmware: Firmware<ChipConfig>): void {
    const [core, peripherals] = this.#powerUp(cause, (core) => new ScriptCpu(core));
    const avr = avrOf(core, peripherals, (name, width, read) => {
      if (!this.#probes.has(name)) this.#site.variable(name, width, () => this.#probes.get(name)?.() ?? 0);
      this.#probes.set(name, read);
    });
    core.cpu.start(() => this.resetPin.level === 0 || firmware(avr as Avr<ChipConfig>));
  }

  #bootProgram(cause: ResetCause, runner: Runner): void {
    const [{ cpu }] = this.#powerUp(cause, (core) => new ProgramCpu(core, runner));
    cpu.onWatchedWrite = () => this.#variables?.written();
    cpu.start();
  }

  /** Firmware may do this on purpose, so it is a warning, given once for each function. */
  #resetByWatchdog(core: Core): void {
    const place = core.cpu.whereabouts().replace(/ \(0x\w+\)$/, '');
    if (!this.#bitten.has(place)) {
      this.#bitten.add(place);
      const message = `the watchdog resets ${this.#site.name} ${core.when()}`;
      this.#site.warn('watchdog-reset', message, 'if that is not meant, reset the watchdog more often');
    }
    this.reset('WDRF');
  }
}
