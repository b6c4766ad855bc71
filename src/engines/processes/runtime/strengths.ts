/**
 * Values with strengths (28.11 to 28.14).
 *
 * A level is a range on the standard's scale, from -7 (supply 0) through 0 (high impedance) to 7 (supply 1). A value
 * that is ambiguous, such as a strong x or an L, covers several points of it.
 */
import type { Strength } from '../../../compiler/design/design.ts';
import { type Unknown, X, Z } from '../../../compiler/values/vector.ts';

export type DriveLevel = number;
export type WiredLogic = 'plain' | 'and' | 'or';

export const levelOf = (low: number, high: number): DriveLevel => ((low + 7) << 4) | (high + 7);
export const lowOf = (level: DriveLevel): number => (level >> 4) - 7;
export const highOf = (level: DriveLevel): number => (level & 15) - 7;

export const FLOATING = levelOf(0, 0);
export const STRONG: Strength = [6, 6];
export const PULL = 5;
export const SUPPLY = 7;

export function driven(bit: number | Unknown, strength: Strength): DriveLevel {
  const zero = strength[0];
  const one = strength[1];
  return bit === 0 ? levelOf(-zero, -zero) : bit === 1 ? levelOf(one, one) : bit === Z ? FLOATING : levelOf(-zero, one);
}

export function bitOfLevel(level: DriveLevel): number | Unknown {
  return highOf(level) < 0 ? 0 : lowOf(level) > 0 ? 1 : level === FLOATING ? Z : X;
}

/** What a switch passes when its control is unknown. */
export const perhaps = (level: DriveLevel): DriveLevel =>
  levelOf(Math.min(lowOf(level), 0), Math.max(highOf(level), 0));

/** Tables 28-8 and 28-9, by strength. */
const THROUGH_DIRECT = [0, 1, 2, 3, 4, 5, 6, 6];
const THROUGH_RESISTIVE = [0, 1, 1, 2, 2, 3, 5, 5];

export function through(level: DriveLevel, isResistive: boolean): DriveLevel {
  const table = isResistive ? THROUGH_RESISTIVE : THROUGH_DIRECT;
  const reduce = (point: number): number => Math.sign(point) * table[Math.abs(point)];
  return levelOf(reduce(lowOf(level)), reduce(highOf(level)));
}

const tables: Readonly<Record<WiredLogic, Uint8Array>> = {
  plain: new Uint8Array(1 << 16),
  and: new Uint8Array(1 << 16),
  or: new Uint8Array(1 << 16),
};

/** Covers every outcome of every pair of points: the stronger wins, and equal opposites are x unless the net is wired. */
export function combine(a: DriveLevel, b: DriveLevel, wiring: WiredLogic): DriveLevel {
  if (a === FLOATING || b === FLOATING) return a === FLOATING ? b : a;
  const table = tables[wiring];
  const key = (a << 8) | b;
  if (table[key] === 0) {
    const outcomes: number[] = [];
    for (let p = lowOf(a); p <= highOf(a); p++) {
      for (let q = lowOf(b); q <= highOf(b); q++) {
        if (p !== -q) outcomes.push(Math.abs(p) > Math.abs(q) ? p : q);
        else outcomes.push(...(wiring === 'plain' ? [p, q] : [wiring === 'and' ? Math.min(p, q) : Math.max(p, q)]));
      }
    }
    table[key] = 1 + levelOf(Math.min(...outcomes), Math.max(...outcomes));
  }
  return table[key] - 1;
}

const MNEMONICS = ['Hi', 'Sm', 'Me', 'We', 'La', 'Pu', 'St', 'Su'];

/** As `%v` prints it (21.2.1.5). */
export function describeLevel(level: DriveLevel): string {
  const [zero, one] = [-lowOf(level), highOf(level)];
  if (level === FLOATING) return 'HiZ';
  if (one <= 0) return one === 0 ? `${MNEMONICS[zero]}L` : zero === -one ? `${MNEMONICS[zero]}0` : `${zero}${-one}0`;
  if (zero <= 0) return zero === 0 ? `${MNEMONICS[one]}H` : one === -zero ? `${MNEMONICS[one]}1` : `${one}${-zero}1`;
  return zero === one ? `${MNEMONICS[one]}X` : `${zero}${one}X`;
}
