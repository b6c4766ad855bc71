import type { Diagnostic, SourcePlace } from '../diagnostics/diagnostic.ts';
import { groupBy } from '../values/lists.ts';

/** Every check, and how grave what it finds is. */
export const CHECKS = {
  latch: 'error',
  'combinational-loop': 'error',
  'multiple-drivers': 'error',
  undriven: 'error',
  'simulation-only': 'error',
  'wire-in-block': 'error',
  'does-not-fit': 'error',
  'unassigned-pin': 'error',
  'doubled-pin': 'error',
  'misspelt-pin': 'error',
  'pin-direction': 'error',
  'missing-io-standard': 'error',
  'property-failed': 'error',
  'unsupported-property': 'error',
  'not-equivalent': 'error',
  'too-slow': 'error',
  'logic-clock': 'warning',
  'clock-crossing': 'warning',
  'unsynchronised-input': 'warning',
  truncation: 'warning',
  'incomplete-sensitivity': 'warning',
  'out-of-range': 'warning',
  'no-reset': 'warning',
  'ignored-in-synthesis': 'warning',
  'too-many-ports': 'warning',
  'no-outputs': 'warning',
  'missing-listed-file': 'warning',
  'empty-module': 'warning',
  'output-on-reg': 'warning',
  'nonblocking-in-task': 'warning',
  'other-device': 'warning',
  'unusual-pin': 'warning',
  'unused-assignment': 'warning',
  'not-proved': 'warning',
} as const;

export type CheckCode = keyof typeof CHECKS;

export interface Finding extends Diagnostic {
  /** The signals at fault, by their names from the top module down. */
  readonly signals: readonly string[];
  /** Other lines that have a part in it, such as the second driver. */
  readonly related: readonly SourcePlace[];
}

interface Details {
  readonly message: string;
  readonly mend: string;
  readonly place?: SourcePlace;
  readonly signals?: readonly string[];
  readonly related?: readonly (SourcePlace | undefined)[];
}

export function finding(code: CheckCode, { message, mend, place, signals = [], related = [] }: Details): Finding {
  const others = related.filter((other): other is SourcePlace => other !== undefined && at(other) !== at(place));
  return { severity: CHECKS[code], code, message, mend, place, signals, related: distinct(others, at) };
}

/** For a case of a check that the vendors' tools build as it was simulated. */
export const asWarning = (found: Finding): Finding => ({ ...found, severity: 'warning' });

export const fromDiagnostic = (diagnostic: Diagnostic): Finding => ({ ...diagnostic, signals: [], related: [] });

/** `file:line`. */
export const at = (place: SourcePlace | undefined): string => (place ? `${place.file}:${place.line}` : '');

/** The first item of each key. */
export const distinct = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] =>
  Array.from(groupBy(items, keyOf).values(), ([first]) => first);

/** `a, b and c`, cut short if there are many. */
export function listed(items: Iterable<string>, most = 6): string {
  const all = [...new Set(items)];
  const shown = all.length > most ? [...all.slice(0, most - 1), `${all.length - most + 1} more`] : all;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

/** Some bits of a signal as one would write them: `q`, `q[3]`, or `{q[7:4], q[0]}`. */
export function bitsOf(name: string, indices: readonly number[], width: number): string {
  const sorted = [...new Set(indices)].sort((a, b) => b - a);
  if (sorted.length >= width) return name;
  const runs: [number, number][] = [];
  for (const index of sorted) {
    const last = runs.at(-1);
    if (last?.[1] === index + 1) last[1] = index;
    else runs.push([index, index]);
  }
  const parts = runs.map(([high, low]) => `${name}[${high === low ? high : `${high}:${low}`}]`);
  return parts.length > 1 ? `{${(parts.length > 4 ? [...parts.slice(0, 3), '...'] : parts).join(', ')}}` : parts[0];
}
