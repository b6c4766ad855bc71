import { ICEBREAKER } from '../../../synth/boards/icebreaker.ts';
import type { BoardFront, FrontItem } from './front.ts';

const led = (name: string, colour: string): FrontItem => ({ led: name, colour });

const MAIN: FrontItem = {
  column: [
    { row: [led('LEDR_N', 'red'), led('LEDG_N', 'green')] },
    { row: [led('LED_RED_N', 'red'), led('LED_GRN_N', 'green'), led('LED_BLU_N', 'blue')] },
    { button: 'BTN_N', key: '0' },
  ],
};
const SNAP_OFF: FrontItem = {
  column: [
    led('LED4', 'green'),
    { row: [led('LED2', 'green'), led('LED1', 'red'), led('LED3', 'green')] },
    led('LED5', 'green'),
    { row: [1, 2, 3].map((index) => ({ button: `BTN${index}`, key: `${index}` })) },
  ],
};

export const ICEBREAKER_FRONT: BoardFront = {
  board: ICEBREAKER,
  colour: '#1b1d22',
  keys: '0 to 3',
  buttonsBounce: true,
  restsHigh: /^(BTN_N|RX)$/,
  serial: { tx: 'TX', rx: 'RX', baud: 115_200 },
  rows: [{ row: [{ row: [MAIN] }, { row: [SNAP_OFF] }] }],
};
