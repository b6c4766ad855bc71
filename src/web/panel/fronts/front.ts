/** The front of an FPGA board, as data. Things go by the board's names for its pins, which say too what is active low. */
import type { FpgaBoard } from '../../../synth/boards/board.ts';
import type { Duration } from '../../../values/time.ts';

export type FrontItem =
  | { readonly row: readonly FrontItem[] }
  | { readonly column: readonly FrontItem[] }
  /** `key` is the key of the user's keyboard that presses it. */
  | { readonly button: string; readonly key: string }
  | { readonly switch: string }
  | { readonly led: string; readonly colour: string }
  /** A signal of seven segments from a, and perhaps the point. */
  | { readonly digit: string }
  /** Digits that share their segments. Bit 0 of `anodes` selects the rightmost. */
  | { readonly segments: string; readonly point: string; readonly anodes: string };

export interface BoardFront {
  readonly board: FpgaBoard;
  /** Of the circuit board, in CSS. */
  readonly colour: string;
  /** Tells the player which keys of the keyboard work. */
  readonly keys: string;
  /** Buttons that go through Schmitt triggers do not. */
  readonly buttonsBounce: boolean;
  /** The least time for which a click holds a button down, where it is not the page's usual one. */
  readonly hold?: Duration;
  /** Pins that are pulled up: buttons that are active low, and serial lines with no cable in. */
  readonly restsHigh: RegExp;
  /** Each of these three shows above the rest, if the design uses it. */
  readonly vga?: Readonly<Record<'hsync' | 'vsync' | 'red' | 'green' | 'blue', string>> & { readonly blankN?: string };
  readonly lcd?: Readonly<Record<'rs' | 'rw' | 'e' | 'data', string>>;
  /** As the FPGA sees them. `baud` is the terminal's until the design has sent something. */
  readonly serial?: { readonly tx: string; readonly rx: string; readonly baud: number };
  readonly rows: readonly FrontItem[];
}

/** A row from `high` down to `low`, as they lie from left to right. */
export const across = (high: number, low: number, item: (index: number) => FrontItem): FrontItem => ({
  row: Array.from({ length: high - low + 1 }, (_, at) => item(high - at)),
});
