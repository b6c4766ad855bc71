import { Adc } from './adc.ts';
import { AnalogueComparator } from './comparator.ts';
import type { Core } from './core.ts';
import { Eeprom } from './eeprom.ts';
import { addExternalInterrupt, addPinChangeInterrupt } from './pin-interrupts.ts';
import { IoPort } from './port.ts';
import { Spi } from './spi.ts';
import { TimerCounter } from './timer.ts';
import { Twi } from './twi.ts';
import { Uart } from './uart.ts';
import { Watchdog } from './watchdog.ts';

export interface Peripherals {
  /** By the name of the PIN register. */
  readonly ports: ReadonlyMap<string, IoPort>;
  readonly watchdog: Watchdog | undefined;
}

/** Bits that change nothing that is modelled: there is no JTAG port and no brown-out detector to switch off. */
const ONLY_HELD = ['JTD', 'BODS', 'BODSE', 'JTRF', 'BORF', 'WDRF'];

/** Gives a fresh core all that its chip lists, the same for both kinds of firmware. */
export function addPeripherals(core: Core, eeprom: Uint8Array, onWatchdogReset: () => void): Peripherals {
  const { chip, registers } = core;
  for (const name of ONLY_HELD) registers.optionalBit(name);
  // The clock prescaler takes only the setting that it has anyway.
  registers.optionalBit('CLKPCE', 'strobe');
  // None of their bits is modelled, but much firmware writes zeros to them.
  for (const name of ['ASSR', 'GTCCR']) registers.byName.get(name)?.claim(0, 'control');
  for (const name of registers.byName.keys()) if (name.startsWith('GPIOR')) registers.whole(name);

  const ports = new Map(chip.ports.map((letter) => [`PIN${letter}`, new IoPort(core, letter)]));
  const timers = new Map(chip.timers.map((timer) => [timer.number, new TimerCounter(core, timer)]));
  for (const uart of chip.uarts) new Uart(core, uart);
  if (chip.adc) new Adc(core, chip.adc);
  for (const [number, pin] of chip.interruptPins.entries()) addExternalInterrupt(core, number, pin);
  for (const [number, port] of chip.pinChangePorts.entries()) addPinChangeInterrupt(core, number, port);

  // A chip that is made from a relative inherits these, but may have registers and vectors of its own that lack them.
  const has = (bit: string, ...vectors: string[]): boolean =>
    registers.hasBit(bit) && (vectors.length === 0 || vectors.some((vector) => chip.vectors.includes(vector)));
  if (chip.spi && has('SPIF', 'SPI_STC')) new Spi(core, chip.spi);
  if (chip.twi && has('TWPS0', 'TWI')) new Twi(core, chip.twi);
  if (chip.comparator && has('ACO', 'ANA_COMP', 'ANALOG_COMP')) {
    new AnalogueComparator(core, chip.comparator, (high) => timers.get(1)?.capture(high));
  }
  if (eeprom.length > 0 && has('EERE') && chip.registers.EEAR === 16) new Eeprom(core, eeprom);
  const watchdog = has('WDTOE') || has('WDCE', 'WDT') ? new Watchdog(core, onWatchdogReset) : undefined;
  return { ports, watchdog };
}
