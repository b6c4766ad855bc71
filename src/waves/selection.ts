import { fault } from '../diagnostics/diagnostic.ts';
import { suggestName } from '../diagnostics/nearest.ts';
import { nameMatcher } from '../values/name-pattern.ts';

/** Which names a list of patterns asks for. A pattern may leave out the instance's name; a scope takes in all below it. */
export class SignalSelection {
  readonly #patterns: { text: string; regExp: RegExp; used: boolean }[] | undefined;
  readonly #offered: string[] = [];

  constructor(patterns: readonly string[] | undefined) {
    this.#patterns = patterns?.map((text) => ({ text, regExp: nameMatcher(text), used: false }));
  }

  includes(path: string): boolean {
    if (!this.#patterns) return true;
    const relative = path.slice(path.indexOf('.') + 1);
    this.#offered.push(path, relative);
    const matching = this.#patterns.filter(({ regExp }) => regExp.test(path) || regExp.test(relative));
    for (const pattern of matching) pattern.used = true;
    return matching.length > 0;
  }

  /** The words of a memory that a pattern names outright, or `all` if one names the memory itself. */
  wordsOf(path: string): number[] | 'all' {
    const names = [path, path.slice(path.indexOf('.') + 1)];
    this.#offered.push(...names);
    const words: number[] = [];
    for (const pattern of this.#patterns ?? []) {
      const [, base, index] = /^(.*?)(?:\[(-?\d+)\])?$/s.exec(pattern.text) as RegExpExecArray;
      if (!names.includes(base)) continue;
      pattern.used = true;
      if (index === undefined) return 'all';
      words.push(Number(index));
    }
    return words;
  }

  checkAllUsed(): void {
    const unused = this.#patterns?.find(({ used }) => !used);
    if (unused)
      throw fault(
        'unknown-signal',
        `no signal for the waveform matches ${unused.text}`,
        suggestName(unused.text, this.#offered),
      );
  }
}
