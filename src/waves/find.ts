/** Finds signals by what people type. */
import { suggestName } from '../diagnostics/nearest.ts';
import { nameMatcher } from '../values/name-pattern.ts';
import { partOf, splitSelect } from './buses.ts';
import type { WaveRow } from './draw.ts';
import { type Radix, radixFor } from './format.ts';
import { splitRadix } from './saved-view.ts';
import type { WaveSignal } from './waves.ts';

type Find = (text: string) => WaveSignal[];

/** What `find` gives for the text; or else, if that ends in a bit or a range, those bits of what `findBus` gives. */
function withSelects(text: string, find: Find, findBus = find): WaveSignal[] {
  const [found, select] = [find(text), splitSelect(text)];
  if (found.length > 0 || !select) return found;
  return findBus(select.name).flatMap((bus) => partOf(bus, select.left, select.right) ?? []);
}

/** A pattern may leave out outer scopes: it takes what it matches with the fewest left out. */
export function signalsMatching(signals: readonly WaveSignal[], pattern: string): WaveSignal[] {
  return withSelects(pattern, (text) => {
    const matcher = nameMatcher(text);
    for (let outer = 0; signals.some(({ scopes }) => scopes.length >= outer); outer++) {
      const found = signals.filter(
        ({ scopes, name, range }) =>
          scopes.length >= outer &&
          ['', range].some((select) => matcher.test([...scopes.slice(outer), name].join('.') + select)),
      );
      if (found.length > 0) return found;
    }
    return [];
  });
}

export const suggestSignal = (signals: readonly WaveSignal[], pattern: string): string | undefined =>
  suggestName(pattern, [...new Set(signals.flatMap(({ name, path }) => [name, path]))]);

/** The rows of a saved view, whose paths are exact. A bus keeps its row when its width has changed. */
export function rowsNamed(
  signals: readonly WaveSignal[],
  texts: readonly string[],
  usual: Radix,
): { rows: WaveRow[]; missing: string[] } {
  const byPath = new Map<string, WaveSignal>();
  for (const signal of signals) byPath.set(signal.path, signal).set(keyOf(signal), signal);
  const find: Find = (path) => [byPath.get(path) ?? []].flat();
  const [rows, missing]: [WaveRow[], string[]] = [[], []];
  for (const { name, radix } of texts.map(splitRadix)) {
    const [signal] = withSelects(name, find);
    if (signal) rows.push({ signal, radix: radix ?? radixFor(signal, usual) });
    else missing.push(name);
  }
  return { rows, missing };
}

/** What `rowsNamed` takes. */
export function namesOfRows(signals: readonly WaveSignal[], rows: readonly WaveRow[]): string[] {
  const paths = new Set(rows.map(({ signal }) => signal.path));
  const ranges = new Map<string, Set<string>>();
  for (const { path, range } of signals)
    if (paths.has(path)) ranges.set(path, (ranges.get(path) ?? new Set<string>()).add(range));
  return rows.map(({ signal, radix }) => {
    const name = (ranges.get(signal.path)?.size ?? 0) > 1 ? keyOf(signal) : signal.path;
    return signal.kind === 'bits' && (signal.width > 1 || signal.labels) ? `${name}:${radix}` : name;
  });
}

/** Tells apart two parts of a bus that a file declares under one name. */
export const keyOf = ({ path, range }: WaveSignal): string => path + range;

/** Whether the pieces come in this order, with anything between them. */
function holdsInOrder(text: string, pieces: readonly string[]): boolean {
  let at = 0;
  return pieces.every((piece) => {
    const found = text.indexOf(piece, at);
    at = found + piece.length;
    return found >= 0;
  });
}

/** Each word of the query finds the signals that have it anywhere in their path or range. `*` stands for any text. */
export function searchSignals(signals: readonly WaveSignal[], query: string): WaveSignal[] {
  const find: Find = (word) => {
    const pieces = word.split('*');
    return signals.filter((signal) => holdsInOrder(keyOf(signal).toLowerCase(), pieces));
  };
  const findBus: Find = (word) =>
    find(word).filter(({ path }) => path.toLowerCase().endsWith(word.replace(/.*\*/, '')));
  const words = query
    .toLowerCase()
    .replace(/\s+\[/g, '[')
    .split(/[\s,]+/)
    .filter(Boolean);
  return [...new Set(words.flatMap((word) => withSelects(word, find, findBus)))];
}
