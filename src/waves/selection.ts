import { fault } from '../diagnostics/diagnostic.ts';
import { suggestName } from '../diagnostics/nearest.ts';
import { nameMatcher } from '../values/name-pattern.ts';

const withAndWithoutInstance = (path: string): string[] => [path, path.slice(path.indexOf('.') + 1)];

/** A name, and each scope or array that it is in. */
const withAncestors = (name: string): string[] => [
  name,
  ...Array.from(name.matchAll(/[.[]/g), ({ index }) => name.slice(0, index)),
];

/**
 * Which names a list of patterns asks for. A pattern may leave out the instance's name; a scope takes in all below it.
 * `$dumpvars` lists every variable of a scope, so those without a wildcard are looked up, and not tried in turn.
 */
export class SignalSelection {
  readonly #patterns: ReadonlySet<string> | undefined;
  readonly #wildcards: (readonly [pattern: string, regExp: RegExp])[] = [];
  /** The patterns that end in an index, by what comes before that. */
  readonly #words = new Map<string, { readonly pattern: string; readonly index: number }[]>();
  readonly #used = new Set<string>();
  readonly #offered: string[] = [];

  constructor(patterns: readonly string[] | undefined) {
    this.#patterns = patterns && new Set(patterns);
    for (const pattern of this.#patterns ?? []) {
      if (pattern.includes('*')) this.#wildcards.push([pattern, nameMatcher(pattern)]);
      const [, array, index] = /^(.*)\[(-?\d+)\]$/s.exec(pattern) ?? [];
      const word = { pattern, index: Number(index) };
      if (array !== undefined && !this.#words.get(array)?.push(word)) this.#words.set(array, [word]);
    }
  }

  includes(path: string): boolean {
    const patterns = this.#patterns;
    if (!patterns) return true;
    const names = withAndWithoutInstance(path);
    this.#offered.push(...names);
    const matching = [
      ...names.flatMap(withAncestors).filter((name) => patterns.has(name)),
      ...this.#wildcards.flatMap(([pattern, regExp]) => (names.some((name) => regExp.test(name)) ? pattern : [])),
    ];
    for (const pattern of matching) this.#used.add(pattern);
    return matching.length > 0;
  }

  /** The words of a memory that a pattern names outright, or `all` if one names the memory itself. */
  wordsOf(path: string): number[] | 'all' {
    const names = withAndWithoutInstance(path);
    this.#offered.push(...names);
    const whole = names.filter((name) => this.#patterns?.has(name));
    const words = names.flatMap((name) => this.#words.get(name) ?? []);
    for (const pattern of [...whole, ...words.map((word) => word.pattern)]) this.#used.add(pattern);
    return whole.length > 0 ? 'all' : words.map(({ index }) => index);
  }

  checkAllUsed(): void {
    const unused = [...(this.#patterns ?? [])].find((pattern) => !this.#used.has(pattern));
    if (unused !== undefined)
      throw fault('unknown-signal', `no signal for the waveform matches ${unused}`, suggestName(unused, this.#offered));
  }
}
