import { bitOf } from '../values/bits.ts';
import { nameMatcher } from '../values/name-pattern.ts';
import { type Coverage, maskOf, nameOfKey, type Toggles } from './data.ts';

export interface Tally {
  readonly covered: number;
  readonly total: number;
}

/** One line of the report: the signals of one scope, or one group of bins. */
export interface SummaryRow extends Tally {
  readonly name: string;
  readonly holes: readonly { readonly name: string; readonly why: string }[];
  /** For a group: each bin and its count. */
  readonly bins: readonly { readonly name: string; readonly hits: number; readonly goal: boolean }[];
}

export interface CoverageSummary extends Tally {
  readonly toggles: readonly SummaryRow[];
  readonly groups: readonly SummaryRow[];
  /** Exclusions that match nothing. */
  readonly unused: readonly string[];
}

const WHY = ['never changes', 'never falls', 'never rises'];

export const sumOf = (tallies: readonly Tally[]): Tally => ({
  covered: tallies.reduce((sum, { covered }) => sum + covered, 0),
  total: tallies.reduce((sum, { total }) => sum + total, 0),
});

/** Rounded down, so that only all of it is 100. */
export const percentOf = ({ covered, total }: Tally): number =>
  total === 0 ? 100 : Math.floor((1000 * covered) / total) / 10;

interface Exclusion {
  readonly text: string;
  readonly matches: RegExp;
  readonly bits: readonly number[] | undefined;
  used: boolean;
}

function parseExclusion(text: string): Exclusion {
  const [, name, left, right = left] = /^(.*?)(?:\[(-?\d+)(?::(-?\d+))?\])?$/s.exec(text) as RegExpExecArray;
  const bits = left === undefined ? undefined : [Number(left), Number(right)].sort((a, b) => a - b);
  return { text, matches: nameMatcher(name, bits !== undefined), bits, used: false };
}

/** For each declared index, from the left: 1 if it has risen, plus 2 if it has fallen, whatever the parameters were. */
function seenByIndex(shapes: readonly Toggles[]): [index: number, seen: number][] {
  const seen = new Map<number, number>();
  for (const { left, right, ...masks } of shapes) {
    const [rose, fell] = [maskOf(masks.rose), maskOf(masks.fell)];
    for (let bit = 0; bit <= Math.abs(left - right); bit++) {
      const index = left >= right ? right + bit : right - bit;
      seen.set(index, (seen.get(index) ?? 0) | bitOf(rose, bit) | (bitOf(fell, bit) << 1));
    }
  }
  const ascending = shapes.some(({ left, right }) => left < right);
  return [...seen].sort(([a], [b]) => (ascending ? a - b : b - a));
}

/** A bit is covered once it has both risen and fallen. Neighbours that miss the same thing make one hole. */
function summariseSignal(
  path: string,
  shapes: readonly Toggles[],
  exclusions: readonly Exclusion[],
): Omit<SummaryRow, 'name' | 'bins'> {
  const indices = seenByIndex(shapes);
  const applying = exclusions.filter(({ matches }) => matches.test(path) || matches.test(path.replace(/^[^.]*\./, '')));
  const runs: { from: number; to: number; seen: number }[] = [];
  for (const [index, toggled] of indices) {
    const excluding = applying.filter(({ bits }) => !bits || (index >= bits[0] && index <= bits[1]));
    for (const exclusion of excluding) exclusion.used = true;
    const seen = excluding.length > 0 ? -1 : toggled;
    if (runs.at(-1)?.seen === seen) runs[runs.length - 1].to = index;
    else runs.push({ from: index, to: index, seen });
  }
  const bitsWhere = (test: (seen: number) => boolean): number =>
    runs.reduce((sum, { from, to, seen }) => sum + (test(seen) ? Math.abs(from - to) + 1 : 0), 0);
  const leaf = path.slice(path.lastIndexOf('.') + 1);
  const select = (from: number, to: number): string =>
    indices.length === 1 ? '' : `[${from}${from === to ? '' : `:${to}`}]`;
  return {
    covered: bitsWhere((seen) => seen === 3),
    total: bitsWhere((seen) => seen >= 0),
    holes: runs.flatMap(({ from, to, seen }) => (WHY[seen] ? [{ name: leaf + select(from, to), why: WHY[seen] }] : [])),
  };
}

const byName = (a: SummaryRow, b: SummaryRow): number => (a.name < b.name ? -1 : 1);

/** `exclude` holds names or scopes as a waveform's list does, each with or without a range of bits. */
export function summarise(coverage: Coverage, exclude: readonly string[] = []): CoverageSummary {
  const exclusions = exclude.map(parseExclusion);
  const scopes = new Map<string, Omit<SummaryRow, 'name' | 'bins'>[]>();
  for (const [design, signals] of Object.entries(coverage.toggles)) {
    const shapes = new Map<string, Toggles[]>();
    for (const key of Object.keys(signals).sort()) {
      shapes.set(nameOfKey(key), [...(shapes.get(nameOfKey(key)) ?? []), signals[key]]);
    }
    for (const [name, toggles] of shapes) {
      const path = `${design}.${name}`;
      const scope = path.slice(0, path.lastIndexOf('.'));
      if (!scopes.has(scope)) scopes.set(scope, []);
      scopes.get(scope)?.push(summariseSignal(path, toggles, exclusions));
    }
  }
  const toggles = [...scopes]
    .map(
      ([name, signals]): SummaryRow => ({
        name,
        ...sumOf(signals),
        holes: signals.flatMap(({ holes }) => holes),
        bins: [],
      }),
    )
    .filter(({ total }) => total > 0);
  const groups = Object.entries(coverage.groups).map(([name, { goals, others, atLeast = 1 }]): SummaryRow => {
    const wanted = Object.entries(goals);
    const holes = wanted
      .filter(([, hits]) => hits < atLeast)
      .map(([bin, hits]) => ({ name: bin, why: hits === 0 ? 'never seen' : `needs ${atLeast}` }));
    const bins = [...wanted, ...Object.entries(others)].map(([bin, hits], i) => ({
      name: bin,
      hits,
      goal: i < wanted.length,
    }));
    return { name, covered: wanted.length - holes.length, total: wanted.length, holes, bins };
  });
  return {
    toggles: toggles.sort(byName),
    groups: groups.sort(byName),
    ...sumOf([...toggles, ...groups]),
    unused: exclusions.filter(({ used }) => !used).map(({ text }) => text),
  };
}
