import { BAUD_RATES, type Terminal } from '../panel/terminal.ts';
import type { Shapes, WidgetStates } from '../protocol.ts';

interface TerminalBinding {
  readonly kind: 'terminal';
  readonly shape: Shapes['terminal'];
  read(): WidgetStates['terminal'];
  /** Input 0 is a byte that is typed, and input 1 the rate that is chosen. */
  act(index: number, value: number): void;
}

export const bindTerminal = (part: Terminal): TerminalBinding => ({
  kind: 'terminal',
  shape: { rates: BAUD_RATES },
  read: () => ({ text: part.text, baud: part.baud }),
  act(index, value) {
    if (index === 0) part.type(value);
    else part.chosenBaud = value;
  },
});
