/** Writes the page and the LCOV file of some coverage, and judges it. */
import { readFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { type Coverage, mergeCoverage, withFiles } from '../coverage/data.ts';
import { coveragePage } from '../coverage/page.ts';
import { lcovOf, summariseSource } from '../coverage/source.ts';
import { percentOf, summarise } from '../coverage/summary.ts';
import { coverageTable } from '../coverage/table.ts';
import { decodeText } from '../frontend/sources/decode.ts';
import { writeWhole } from './write-whole.ts';

export interface ReportOptions {
  readonly folder: string;
  readonly exclude?: readonly string[];
  readonly atLeast?: number | { readonly lines?: number; readonly branches?: number; readonly total?: number };
}

function textOf(file: string): string | undefined {
  try {
    return decodeText(readFileSync(file));
  } catch {
    // Shards may be merged where there is no checkout.
    return undefined;
  }
}

/** Each part comes with the working folder that it was taken in. */
export function reportCoverage(
  parts: readonly { readonly coverage: Coverage; readonly cwd?: string }[],
  { folder, exclude, atLeast }: ReportOptions,
): { text: string; warnings: string[]; errors: string[] } {
  const merged = mergeCoverage(
    parts.map(({ coverage, cwd = '.' }) =>
      withFiles(coverage, (file) => relative(cwd, resolve(cwd, file)).replaceAll(sep, '/')),
    ),
  );
  const [summary, source] = [summarise(merged, exclude), summariseSource(merged, textOf, exclude)];
  const page = join(folder, 'index.html');
  writeWhole(page, coveragePage(summary, source));
  writeWhole(join(folder, 'lcov.info'), lcovOf(source));
  const least = typeof atLeast === 'number' ? { total: atLeast } : atLeast;
  const judged = [
    ['design', summary, least?.total],
    ['line', source.lines, least?.lines],
    ['branch', source.branches, least?.branches],
  ] as const;
  return {
    text: `${coverageTable(summary, source)}\n\nDesign coverage in full: ${relative('.', page)}\n`,
    warnings: summary.unused
      .filter((text) => !source.used.has(text))
      .map((text) => `warning: the coverage exclusion ${text} matches no signal, and no line`),
    errors: judged.flatMap(([kind, tally, wanted = 0]) => {
      const isMeasured = kind === 'design' || source.lines.total > 0;
      if (wanted === 0 || (isMeasured && percentOf(tally) >= wanted)) return [];
      return `error: ${kind} coverage ${isMeasured ? `is ${percentOf(tally)}%` : 'was not measured'}, and atLeast asks for ${wanted}%`;
    }),
  };
}
