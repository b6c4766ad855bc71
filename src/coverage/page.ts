import { escapeMarkup } from '../values/markup.ts';
import type { SourceFileSummary, SourceSummary } from './source.ts';
import { type CoverageSummary, percentOf, type SummaryRow, sumOf, type Tally } from './summary.ts';

const STYLE = `
:root { color-scheme: light dark; --good: #1a7f37; --hole: #cf222e; --rule: #8884; --faint: #888; --part-way: #9a6700; }
@media (prefers-color-scheme: dark) { :root { --good: #3fb950; --hole: #ff7b72; --part-way: #d29922; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
h1 small, h2 small { font-weight: normal; color: var(--faint); }
details { border-top: 1px solid var(--rule); }
summary { display: grid; grid-template-columns: 1em 1fr 6em 4em minmax(3em, 8em); gap: .6em; align-items: center; padding: .3em 0; cursor: pointer; }
summary::before { content: '\\25B8'; color: var(--faint); }
details[open] summary::before { content: '\\25BE'; }
summary span, td.count { text-align: right; font-variant-numeric: tabular-nums; }
code { font: 14px ui-monospace, monospace; overflow-wrap: anywhere; }
.bar { height: .6em; border-radius: .3em; background: linear-gradient(to right, var(--good) var(--part), var(--hole) var(--part)); }
table, details p { margin: 0 0 .8em 1.6em; border-spacing: 0; }
td { padding: 0 1.5em 0 0; }
.hole { color: var(--hole); }
.other { color: var(--faint); }
.file summary { grid-template-columns: 1em 1fr 10em 11em minmax(3em, 8em); }
.source { margin: 0 0 .8em; overflow-x: auto; font: 13px/1.45 ui-monospace, monospace; tab-size: 4; }
.source table { margin: 0; min-width: 100%; }
.source td { padding: 0 .6em; white-space: pre; }
.source td:first-child { width: 1%; text-align: right; color: var(--faint); border-right: 4px solid transparent; user-select: none; }
.source .reached td:first-child { border-color: var(--good); }
.source .missed td:first-child { border-color: var(--hole); }
.source .part-way td:first-child { border-color: var(--part-way); }
.missed { background: color-mix(in srgb, var(--hole) 14%, transparent); }
.part-way { background: color-mix(in srgb, var(--part-way) 16%, transparent); }
.source em { margin-left: 2em; font: italic 13px system-ui, sans-serif; user-select: none; }
.missed em { color: var(--hole); }
.part-way em { color: var(--part-way); }
a { color: inherit; }
@media (max-width: 36rem) { summary { grid-template-columns: 1em 1fr auto 3.5em; } .file summary { grid-template-columns: 1em 1fr auto auto; } .bar { display: none; } }`;

const code = (text: string): string => `<code>${escapeMarkup(text)}</code>`;
const percent = (tally: Tally): string => (tally.total === 0 ? '-' : `${percentOf(tally).toFixed(1)}%`);

function detailsOf({ holes, bins }: SummaryRow): string {
  const whys = new Map(holes.map(({ name, why }) => [name, why]));
  const lines = bins.map(({ name, hits, goal }) => {
    const why = whys.get(name);
    const [kind, remark] = !goal ? ['other', 'not a goal'] : why ? ['hole', why] : ['', ''];
    return `<tr class="${kind}"><td>${code(name)}<td class="count">${hits}<td>${remark}`;
  });
  if (bins.length === 0) lines.push(...holes.map(({ name, why }) => `<tr><td>${code(name)}<td class="hole">${why}`));
  return lines.length > 0 ? `<table>${lines.join('\n')}</table>` : '<p>There are no holes.</p>';
}

function section(title: string, rows: readonly SummaryRow[]): string {
  const line = (row: SummaryRow): string =>
    `<details${row.holes.length > 0 ? ' open' : ''}><summary>${code(row.name)}<span>${row.covered}/${row.total}</span>` +
    `<span>${percent(row)}</span>${row.total > 0 ? `<div class="bar" style="--part: ${percentOf(row)}%"></div>` : ''}` +
    `</summary>${detailsOf(row)}</details>`;
  return rows.length === 0
    ? ''
    : `<h2>${title} <small>${percent(sumOf(rows))}</small></h2>\n${rows.map(line).join('\n')}`;
}

function listing(file: SourceFileSummary, index: number, all: readonly SourceFileSummary[]): string {
  const { name, text, lines, branches, points } = file;
  const marks = new Map<number, { kind: string; remarks: Set<string> }>();
  for (const { line, branch, isReached } of points) {
    const mark = marks.get(line) ?? { kind: 'reached', remarks: new Set() };
    marks.set(line, mark);
    if (isReached || mark.kind === 'missed') continue;
    mark.kind = branch ? 'part-way' : 'missed';
    mark.remarks.add(branch ? branch.why : 'never run');
  }
  const rows = (text?.trimEnd().split(/\r\n?|\n/) ?? []).map((source, at) => {
    const { kind, remarks } = marks.get(at + 1) ?? {};
    const remark = remarks?.size ? `<em>${[...remarks].join(', ')}</em>` : '';
    return `<tr${kind ? ` class="${kind}"` : ''}${remark && ` id="f${index}-${at + 1}"`}><td>${at + 1}<td>${escapeMarkup(source)}${remark}`;
  });
  const holes = [...marks].filter(([line, { remarks }]) => remarks.size > 0 && marks.get(line - 1)?.kind !== 'missed');
  const links = holes.map(([line]) => `<a href="#f${index}-${line}">${line}</a>`).join(' ');
  const both = sumOf([lines, branches]);
  return (
    `<details class="file"${all.length === 1 ? ' open' : ''}><summary>${code(name)}<span>${lines.covered}/${lines.total} lines</span>` +
    `<span>${branches.covered}/${branches.total} branches</span><div class="bar" style="--part: ${percentOf(both)}%"></div></summary>` +
    `<p>${links ? `Holes: ${links}` : 'There are no holes.'}${text === undefined ? ' The file cannot be read here.' : ''}</p>` +
    `<div class="source"><table>${rows.join('\n')}</table></div></details>`
  );
}

function sourceSection({ files, lines, branches }: SourceSummary): string {
  const heading = `<h2>Source <small>${percent(lines)} of lines, ${percent(branches)} of branches</small></h2>`;
  return files.length === 0 ? '' : [heading, ...files.map(listing)].join('\n');
}

/** The report as one page with no script. */
export function coveragePage(summary: CoverageSummary, source?: SourceSummary): string {
  const points = `<p>Toggles, states and bins: ${summary.covered} of ${summary.total} points, ${percent(summary)}. A bit counts once it has both risen and fallen; a state, a transition or a bin once it has been seen.</p>`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Design coverage</title>
<style>${STYLE}</style>
<h1>Design coverage</h1>
${summary.total > 0 ? points : ''}
${source ? sourceSection(source) : ''}
${section('States and bins', summary.groups)}
${section('Toggles', summary.toggles)}
</html>
`;
}
