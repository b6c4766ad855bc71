import { fault } from '../diagnostics/diagnostic.ts';
import type { Component } from '../kernel/component.ts';
import type { Pin } from '../kernel/pin.ts';
import { parsePeriod } from '../values/time.ts';
import type { BoardPinName, ChipConfig, PinName, PortName } from './chip.ts';
import { crystalOf } from './cpu-clock.ts';
import { strictly } from './faults.ts';
import type { Firmware } from './firmware.ts';
import type { FirmwareVariable } from './machine/variables.ts';
import { Package } from './package.ts';
import { type CompiledFirmware, imageOf } from './program/load.ts';
import { type FlashProgram, programFor } from './program/program.ts';

export interface McuOptions<C extends ChipConfig> {
  /** The rate that the firmware is written for, such as `'16MHz'`. */
  readonly clock: string;
  /** How far off the crystal is: 0.02 is 2% fast. */
  readonly clockError?: number;
  /** A function, or what `loadFirmware` gives. */
  readonly firmware: Firmware<C> | CompiledFirmware;
}

/** An MCU on the board: each pin (`PB3`), each port as a list of pins (`PB`), and a reset. */
export type Mcu<C extends ChipConfig> = { readonly [P in PinName<C> | BoardPinName<C>]: Pin } & {
  readonly [P in `P${PortName<C>}`]: readonly Pin[];
} & {
  /** As a short pulse on RESET. */
  reset(): void;
  /** The EEPROM's contents, which a test may also write. */
  readonly eeprom: Uint8Array;
  /** A global or static variable of firmware from an ELF file. */
  variable(name: string): FirmwareVariable;
};

function programOf(firmware: CompiledFirmware, chip: ChipConfig): FlashProgram {
  const image = imageOf(firmware);
  if (image) return programFor(firmware.name, image, chip);
  const mend =
    firmware instanceof Promise
      ? 'put await before loadFirmware'
      : "give firmware: async (avr) => { ... }, or firmware: await loadFirmware('app.elf')";
  throw fault('bad-argument', `the ${chip.name} has no firmware`, mend);
}

/** A microcontroller with its firmware, for `sim.add`. */
export function mcu<C extends ChipConfig>(chip: C, options: McuOptions<NoInfer<C>>): Component<Mcu<C>> {
  const { clock, clockError = 0, firmware } = options;
  const crystal = crystalOf(clock, clockError);
  const shortest = parsePeriod(chip.fastestClock);
  if (crystal.nominal.numerator * shortest.denominator < shortest.numerator * crystal.nominal.denominator) {
    throw fault('bad-frequency', `the ${chip.name} cannot run at ${clock}`, `give at most ${chip.fastestClock}`);
  }
  const code = typeof firmware === 'function' ? (firmware as Firmware<ChipConfig>) : programOf(firmware, chip);
  return {
    name: 'mcu',
    attach(site) {
      const body = new Package(site, chip, crystal, code);
      const handle: Record<string, unknown> = Object.fromEntries(body.pins);
      for (const port of chip.ports) {
        handle[`P${port}`] = Array.from({ length: 8 }, (_, bit) => body.pins.get(`P${port}${bit}`) ?? []).flat();
      }
      for (const [name, pin] of Object.entries(chip.pinNames ?? {})) {
        if (body.pins.has(pin)) handle[name] = body.pins.get(pin);
      }
      handle.RESET = body.resetPin;
      handle.reset = () => body.reset();
      handle.eeprom = body.eeprom;
      handle.variable = (name: string) => body.variable(name);
      return strictly(handle, `the ${chip.name} has no pin`) as Mcu<C>;
    },
  };
}
