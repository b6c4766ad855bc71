import { DE2_115 } from '../../../synth/boards/de2-115.ts';
import { across, type BoardFront, type FrontItem } from './front.ts';
import { hex, key, ledOverSwitch, TERASIC_BLUE, TERASIC_VGA } from './terasic.ts';

const green = (index: number): FrontItem => ({ led: `LEDG[${index}]`, colour: 'green' });
const ledsOverKey = (index: number): FrontItem => ({ column: [across(2 * index + 1, 2 * index, green), key(index)] });

export const DE2_115_FRONT: BoardFront = {
  board: DE2_115,
  colour: TERASIC_BLUE,
  keys: '0 to 3',
  buttonsBounce: false,
  // Longer than the usual debouncer needs, and short enough not to keep a slow design's player waiting.
  hold: '40ms',
  restsHigh: /^(KEY|UART_RXD|IRDA_RXD|PS2_|I2C_|EEP_)/,
  vga: { ...TERASIC_VGA, blankN: 'VGA_BLANK_N' },
  lcd: { rs: 'LCD_RS', rw: 'LCD_RW', e: 'LCD_EN', data: 'LCD_DATA' },
  serial: { tx: 'UART_TXD', rx: 'UART_RXD', baud: 115_200 },
  rows: [
    { row: [{ row: [across(7, 6, hex), across(5, 4, hex), green(8)] }, across(3, 0, hex)] },
    { row: [{ row: [across(17, 9, ledOverSwitch), across(8, 0, ledOverSwitch)] }, across(3, 0, ledsOverKey)] },
  ],
};
