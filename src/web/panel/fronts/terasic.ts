/** What Terasic's boards name alike. */
import type { FrontItem } from './front.ts';

export const TERASIC_BLUE = '#143a66';
export const TERASIC_VGA = { hsync: 'VGA_HS', vsync: 'VGA_VS', red: 'VGA_R', green: 'VGA_G', blue: 'VGA_B' };

export const hex = (index: number): FrontItem => ({ digit: `HEX${index}` });
export const key = (index: number): FrontItem => ({ button: `KEY[${index}]`, key: `${index}` });
export const ledOverSwitch = (index: number): FrontItem => ({
  column: [{ led: `LEDR[${index}]`, colour: 'red' }, { switch: `SW[${index}]` }],
});
