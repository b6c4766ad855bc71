/** FPGA boards as plain data. Nothing in this folder needs Node, so that a page can draw a board from it. */

/** It sets the size of a LUT and the shapes of block RAM and multipliers. `cyclone-iv` is also Cyclone 10 LP's. */
export type FpgaFamily = 'cyclone-iv' | 'cyclone-v' | 'max-10' | 'xilinx-7' | 'ice40';

export interface FpgaResources {
  readonly luts: number;
  readonly registers: number;
  /** M9K, M10K, RAMB18 or EBR. */
  readonly memoryBlocks: number;
  /** 18x18 multipliers, DSP48E1 or MAC16. */
  readonly multipliers: number;
  readonly pins: number;
  /** The 256-kbit single-port RAMs of an iCE40 UltraPlus. */
  readonly largeMemoryBlocks?: number;
}

/** Something wired to the FPGA, under the name that the board's maker gives it. */
export interface BoardSignal {
  /** Package pins with spaces between, the lowest bit first. */
  readonly pins: string;
  /** As the FPGA sees it. `input` only where the board drives the pin, so that the FPGA must not. */
  readonly direction?: 'input' | 'output';
  /** The index of the first pin, if it is not 0. */
  readonly firstIndex?: number;
  /** Lit, or pressed, when low. */
  readonly activeLow?: boolean;
  /** For an oscillator. */
  readonly megahertz?: number;
  /** Where it is not the board's usual one: for all pins, or for each. */
  readonly ioStandard?: string | readonly string[];
}

export interface FpgaBoard {
  readonly name: string;
  readonly family: FpgaFamily;
  /** As the vendor's tools spell it. For an iCE40, nextpnr's device and package: `up5k-sg48`. */
  readonly device: string;
  readonly resources: FpgaResources;
  readonly ioStandard?: string;
  readonly signals: Readonly<Record<string, BoardSignal>>;
}

export interface FpgaPin {
  /** Such as `LEDR[3]`, or `CLOCK_50`. */
  readonly name: string;
  readonly signal: string;
  readonly index: number;
  readonly pin: string;
  readonly ioStandard?: string;
}

/** Every bit of every signal. One pin may have several names. */
export function pinsOf(board: FpgaBoard): FpgaPin[] {
  return Object.entries(board.signals).flatMap(([signal, { pins, firstIndex = 0, ioStandard = board.ioStandard }]) =>
    pins.split(' ').map((pin, at, all) => ({
      name: all.length > 1 ? `${signal}[${firstIndex + at}]` : signal,
      signal,
      index: firstIndex + at,
      pin,
      ioStandard: typeof ioStandard === 'object' ? ioStandard[at] : ioStandard,
    })),
  );
}
