import type { SourceSummary } from './source.ts';
import { type CoverageSummary, percentOf, type SummaryRow, type Tally } from './summary.ts';

const HOLES_COLUMNS = 60;

const cellsOf = (tally: Tally): string[] => [
  `${tally.covered}/${tally.total}`,
  tally.total === 0 ? '-' : `${percentOf(tally).toFixed(1)}%`,
];

/** As many of the holes as fit, and how much was seen that is not a goal. */
function remarksOn({ holes, bins }: SummaryRow): string {
  const shown: string[] = [];
  for (const { name } of holes) {
    if (shown.length > 0 && [...shown, name].join(', ').length > HOLES_COLUMNS) break;
    shown.push(name);
  }
  const more = holes.length > shown.length ? ` and ${holes.length - shown.length} more` : '';
  const others = bins.filter(({ goal }) => !goal).length;
  return `${shown.join(', ')}${more}${others > 0 ? ` (${others} seen besides the goals)` : ''}`.trim();
}

/** The report for a terminal. */
export function coverageTable(summary: CoverageSummary, source?: SourceSummary): string {
  const section = (title: string, rows: readonly SummaryRow[]): string[][] =>
    rows.length === 0
      ? []
      : [[title, 'Covered', '', 'Holes'], ...rows.map((row) => [`  ${row.name}`, ...cellsOf(row), remarksOn(row)])];
  const ofSource = (title: string, kind: 'lines' | 'branches'): string[][] => {
    const rows = source?.files.map((file) => file[kind]).filter(({ total }) => total > 0) ?? [];
    return [...section(title, rows), ...(source && rows.length > 1 ? [['  all', ...cellsOf(source[kind]), '']] : [])];
  };
  const lines = [
    ...ofSource('Lines', 'lines'),
    ...ofSource('Branches', 'branches'),
    ...section('Toggles (bits)', summary.toggles),
    ...section('States and bins', summary.groups),
    ...(summary.total > 0 || !source?.files.length
      ? [[source?.files.length ? 'Toggles, states and bins' : 'Total', ...cellsOf(summary), '']]
      : []),
  ];
  const widths = [0, 1, 2].map((column) => lines.reduce((most, cells) => Math.max(most, cells[column].length), 0));
  const layOut = ([name, counts, percent, holes]: string[]): string =>
    [name.padEnd(widths[0]), counts.padStart(widths[1]), percent.padStart(widths[2]), holes].join('  ').trimEnd();
  return lines.map(layOut).join('\n');
}
