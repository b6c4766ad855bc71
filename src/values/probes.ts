/**
 * A probe is a variable that the compiler adds to a design, for coverage. Its name says what it stands for, so every
 * engine, the cache and a saved design carry the whole map with no more ado. No Verilog name has a space in it.
 */
const MARK = ' probe ';

/** A line, or a branch with a phrase for when it is taken. `block` tells the branchings of one line apart. */
export type ProbePoint =
  readonly [line: number] | readonly [line: number, block: number, branch: number, phrase: string];

export type CoverageProbe = { readonly file: string } & (
  | {
      /** A bit of a `record` stays set. A `flag` is set while its code is the path taken. */
      readonly kind: 'record' | 'flag';
      /** What each bit shows to have been reached, from the least significant. A point may stand under several. */
      readonly bits: readonly (readonly ProbePoint[])[];
    }
  /** How often a `cover` statement has matched. In combinational logic, whether it matches now. */
  | { readonly kind: 'counter' | 'match'; readonly line: number; readonly module: string; readonly label: string }
);

/** `serial` keeps apart the probes of one scope that say the same. */
export const probeName = (probe: CoverageProbe, serial: number): string => MARK + JSON.stringify([serial, probe]);

export const isProbe = (name: string): boolean => name.includes(MARK);

export const probeOf = (name: string): CoverageProbe => JSON.parse(name.slice(name.indexOf(MARK) + MARK.length))[1];
