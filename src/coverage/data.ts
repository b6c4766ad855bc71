/** Coverage as plain data, which a test runner can carry between processes and machines. */

/** Which bits of one signal have risen and fallen, as hexadecimal masks. */
export interface Toggles {
  readonly left: number;
  readonly right: number;
  rose: string;
  fell: string;
}

/** Counts by bin. States and transitions are bins too. */
export interface BinGroup {
  /** What should be seen. */
  readonly goals: Record<string, number>;
  /** What was seen, though it is not a goal. */
  readonly others: Record<string, number>;
  /** The hits that cover a goal, if one does not. */
  atLeast?: number;
}

export interface Coverage {
  /** By design, then by signal. */
  readonly toggles: Record<string, Record<string, Toggles>>;
  readonly groups: Record<string, BinGroup>;
  /** By file, then by a `ProbePoint` as JSON, whether it has been reached. */
  readonly code: Record<string, Record<string, boolean>>;
}

export const emptyCoverage = (): Coverage => ({ toggles: {}, groups: {}, code: {} });

export const maskOf = (hex: string): bigint => BigInt(`0x${hex}`);

/** The entry under a name of the user's, which may be `constructor`; made if it is not there. */
function entryOf<T>(table: Record<string, T>, name: string, make: () => T): T {
  if (!Object.hasOwn(table, name)) {
    Object.defineProperty(table, name, { value: make(), enumerable: true, writable: true, configurable: true });
  }
  return table[name];
}

export function count(bins: Record<string, number>, name: string, hits: number): void {
  bins[name] = entryOf(bins, name, () => 0) + hits;
}

export const groupOf = (coverage: Coverage, name: string): BinGroup =>
  entryOf(coverage.groups, name, () => ({ goals: {}, others: {} }));

/** Parameters may give one design's signal several shapes, so the range is part of the key. */
export function togglesOf(coverage: Coverage, design: string, name: string, left: number, right: number): Toggles {
  const signals = entryOf(coverage.toggles, design, () => ({}));
  return entryOf(signals, `${name} ${left}:${right}`, () => ({ left, right, rose: '0', fell: '0' }));
}

export const nameOfKey = (key: string): string => key.slice(0, key.lastIndexOf(' '));

export function addToggles(toggles: Toggles, rose: bigint, fell: bigint): void {
  toggles.rose = (maskOf(toggles.rose) | rose).toString(16);
  toggles.fell = (maskOf(toggles.fell) | fell).toString(16);
}

export function notePoint(coverage: Coverage, file: string, point: string, isReached: boolean): void {
  const points = entryOf(coverage.code, file, (): Record<string, boolean> => ({}));
  points[point] ||= isReached;
}

export function raiseAtLeast(group: BinGroup, atLeast = 1): void {
  if (atLeast > (group.atLeast ?? 1)) group.atLeast = atLeast;
}

/** Shards may have their checkouts in different places, so `renamed` gives each file a name that holds for all. */
export function withFiles(coverage: Coverage, renamed: (file: string) => string): Coverage {
  const files = Object.entries(coverage.code ?? {});
  return { ...coverage, code: Object.fromEntries(files.map(([file, points]) => [renamed(file), points])) };
}

export function mergeCoverage(parts: readonly Coverage[]): Coverage {
  const merged = emptyCoverage();
  for (const { toggles, groups, code } of parts) {
    for (const [file, points] of Object.entries(code))
      for (const [point, isReached] of Object.entries(points)) notePoint(merged, file, point, isReached);
    for (const [design, signals] of Object.entries(toggles)) {
      for (const [key, { left, right, rose, fell }] of Object.entries(signals)) {
        addToggles(togglesOf(merged, design, nameOfKey(key), left, right), maskOf(rose), maskOf(fell));
      }
    }
    for (const [name, group] of Object.entries(groups)) {
      raiseAtLeast(groupOf(merged, name), group.atLeast);
      for (const kind of ['goals', 'others'] as const) {
        for (const [bin, hits] of Object.entries(group[kind])) count(groupOf(merged, name)[kind], bin, hits);
      }
    }
  }
  return merged;
}
