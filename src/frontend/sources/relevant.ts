import { basename } from 'node:path';
import type { Files } from './files.ts';

const VERILOG = /\.s?vh?$/i;

/**
 * The files that were read, less the Verilog that the top has no use for, so that a watcher leaves this design alone when
 * its neighbours change. It errs towards keeping: a mention of a file's name, or of one of its macros, is enough.
 */
export function relevantFiles(files: Files, origins: readonly string[]): string[] {
  const all = files.filesRead();
  const others = new Map<string, string[]>();
  for (const path of all.filter((path) => VERILOG.test(path))) {
    const macros = [...files.read(path).text.matchAll(/`(?:define|undef)\s+([\w$]+)/g)].map(([, name]) => name);
    others.set(path, [basename(path), ...macros]);
  }
  const used = new Set(origins);
  for (const path of used) others.delete(path);
  for (const path of used) {
    const { text } = files.read(path);
    others.delete(path);
    if (!text.includes('`')) continue;
    const lower = text.toLowerCase();
    for (const [other, names] of others) if (names.some((name) => lower.includes(name.toLowerCase()))) used.add(other);
  }
  return all.filter((path) => !others.has(path));
}
