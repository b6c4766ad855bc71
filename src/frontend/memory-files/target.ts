import type { MemoryTarget } from '../../compiler/lower/context.ts';
import type { SourceFile } from '../../compiler/sources/source-file.ts';
import { type Diagnostic, fault, type PinbenchError } from '../../diagnostics/diagnostic.ts';

export type { MemoryTarget };

/** In `value` an x or a z is 0. A word that has one comes with its digits too. */
export type FileWords = Iterable<readonly [address: number, value: bigint, digits?: string]>;

export type Warn = (warning: Omit<Diagnostic, 'severity'>) => void;

export const holds = ({ first, last }: MemoryTarget, address: number): boolean =>
  address >= Math.min(first, last) && address <= Math.max(first, last);

export const describeRange = ({ name, first, last }: MemoryTarget): string =>
  `${name}, whose addresses here are ${first} to ${last}`;

export const badFile = (file: SourceFile, line: number, message: string, mend: string): PinbenchError =>
  fault('bad-memory-file', message, mend, file.placeAt(line));

export const quoted = (word: string): string => JSON.stringify(word.length > 40 ? `${word.slice(0, 40)}...` : word);

/** The matches of a pattern that are not comments, with their lines. Group 1 of the pattern matches a comment. */
export function* wordsOf(
  file: SourceFile,
  pattern: RegExp,
): Generator<{ readonly text: string; readonly line: number }> {
  let line = 1;
  let lineEnd = file.text.indexOf('\n');
  for (const match of file.text.matchAll(pattern)) {
    for (; lineEnd >= 0 && lineEnd < match.index; line++) lineEnd = file.text.indexOf('\n', lineEnd + 1);
    if (match[1] === undefined) yield { text: match[0], line };
  }
}
