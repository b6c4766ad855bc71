import { BASYS_3 } from '../../../synth/boards/basys-3.ts';
import { across, type BoardFront, type FrontItem } from './front.ts';

const ledOverSwitch = (index: number): FrontItem => ({
  column: [{ led: `led[${index}]`, colour: 'green' }, { switch: `sw[${index}]` }],
});

const BUTTONS: FrontItem = {
  column: [
    { button: 'btnU', key: 'W' },
    {
      row: [
        { button: 'btnL', key: 'A' },
        { button: 'btnC', key: 'C' },
        { button: 'btnR', key: 'D' },
      ],
    },
    { button: 'btnD', key: 'S' },
  ],
};

export const BASYS_3_FRONT: BoardFront = {
  board: BASYS_3,
  colour: '#16457a',
  keys: 'W, A, S, D and C',
  buttonsBounce: true,
  restsHigh: /^(RsRx|PS2)/,
  vga: { hsync: 'Hsync', vsync: 'Vsync', red: 'vgaRed', green: 'vgaGreen', blue: 'vgaBlue' },
  serial: { tx: 'RsTx', rx: 'RsRx', baud: 9600 },
  rows: [
    { row: [{ segments: 'seg', point: 'dp', anodes: 'an' }, { row: [BUTTONS] }] },
    { row: [across(15, 8, ledOverSwitch), across(7, 0, ledOverSwitch)] },
  ],
};
