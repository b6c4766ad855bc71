/** Lines and branches, by file, less what is excluded. */
import type { ProbePoint } from '../values/probes.ts';
import type { Coverage } from './data.ts';
import { type SummaryRow, sumOf, type Tally } from './summary.ts';

export interface SourcePoint {
  readonly line: number;
  /** `block` is the same for the branches of one `if` or `case`. `why` says what is missing while it is not taken. */
  readonly branch?: { readonly block: number; readonly index: number; readonly why: string };
  readonly isReached: boolean;
}

export interface SourceFileSummary {
  readonly name: string;
  readonly text: string | undefined;
  /** In the order of the source, with each line before its branches. */
  readonly points: readonly SourcePoint[];
  readonly lines: SummaryRow;
  readonly branches: SummaryRow;
}

export interface SourceSummary {
  readonly files: readonly SourceFileSummary[];
  readonly lines: Tally;
  readonly branches: Tally;
  /** The exclusions that have matched. */
  readonly used: ReadonlySet<string>;
}

const WHY: Readonly<Record<string, string>> = {
  true: 'never true',
  false: 'never false',
  item: 'never chosen',
  default: 'default never chosen',
};

/** As other tools spell it too. */
const SWITCH = /(?:\/\/|\/\*)\s*(?:(?:verilator|pragma|synopsys|vcs)\s+)?coverage[ _](on|off)\b/i;

function linesSwitchedOff(text: string | undefined): Set<number> {
  const lines = new Set<number>();
  let isOff = false;
  for (const [at, line] of (text?.split(/\r\n?|\n/) ?? []).entries()) {
    const setting = SWITCH.exec(line)?.[1].toLowerCase();
    if (isOff || setting === 'off') lines.add(at + 1);
    if (setting) isOff = setting === 'off';
  }
  return lines;
}

/** `file`, `file:line` or `file:first-last`, where the file is the end of a path and may have `*` and `**` in it. */
function excluder(text: string): (file: string, line: number) => boolean {
  const [, path, first, last = first] = /^(.*?)(?::(\d+)(?:-(\d+))?)?$/s.exec(text) as RegExpExecArray;
  const pattern = path.replace(/\*\*\/?|\*|[^\w/]/g, (part) =>
    part.startsWith('**') ? '.*' : part === '*' ? '[^/]*' : `\\u{${part.charCodeAt(0).toString(16)}}`,
  );
  const matches = new RegExp(`(^|/)${pattern}$`, 'u');
  // A pattern for signals, such as `*`, must not take whole files with it.
  const isPath = /\/|\.s?vh?$/i.test(path);
  return (file, line) => isPath && matches.test(file) && (!first || (line >= Number(first) && line <= Number(last)));
}

function rowOf(name: string, points: readonly SourcePoint[], joinsNeighbours: boolean): SummaryRow {
  const runs: { from: number; to: number }[] = [];
  for (const [at, { line, isReached }] of points.entries()) {
    const last = runs.at(-1);
    if (isReached || last?.to === line) continue;
    if (last && joinsNeighbours && !points[at - 1].isReached) last.to = line;
    else runs.push({ from: line, to: line });
  }
  const holes = runs.map(({ from, to }) => ({ name: from === to ? `${from}` : `${from}-${to}`, why: '' }));
  return { name, covered: points.filter(({ isReached }) => isReached).length, total: points.length, holes, bins: [] };
}

export function summariseSource(
  { code }: Coverage,
  read: (file: string) => string | undefined,
  exclude: readonly string[] = [],
): SourceSummary {
  const exclusions = exclude.map((text) => ({ text, applies: excluder(text) }));
  const used = new Set<string>();
  const files = Object.keys(code)
    .sort()
    .flatMap((name): SourceFileSummary[] => {
      const text = read(name);
      const off = linesSwitchedOff(text);
      const points = Object.entries(code[name])
        .map(([key, isReached]): SourcePoint => {
          const [line, block, index = 0, phrase = '']: ProbePoint = JSON.parse(key);
          return { line, isReached, branch: block === undefined ? undefined : { block, index, why: WHY[phrase] } };
        })
        .filter(({ line }) => {
          const applying = exclusions.filter(({ applies }) => applies(name, line));
          for (const exclusion of applying) used.add(exclusion.text);
          return applying.length === 0 && !off.has(line);
        })
        .sort(
          (a, b) =>
            a.line - b.line ||
            (a.branch?.block ?? 0) - (b.branch?.block ?? 0) ||
            (a.branch?.index ?? 0) - (b.branch?.index ?? 0),
        );
      const [lines, branches] = [true, false].map((isLine) =>
        rowOf(
          name,
          points.filter(({ branch }) => !branch === isLine),
          isLine,
        ),
      );
      return points.length > 0 ? [{ name, text, points, lines, branches }] : [];
    });
  return {
    files,
    lines: sumOf(files.map(({ lines }) => lines)),
    branches: sumOf(files.map(({ branches }) => branches)),
    used,
  };
}

/** The tracefile of `geninfo(1)`. A count is 1 for whatever has been reached. */
export function lcovOf({ files }: SourceSummary): string {
  const records = files.flatMap(({ name, points, lines, branches }) => {
    const taken = points.flatMap(({ line, branch, isReached }) =>
      branch ? `BRDA:${line},${branch.block},${branch.index},${Number(isReached)}` : [],
    );
    return [
      'TN:',
      `SF:${name}`,
      ...taken,
      `BRF:${branches.total}`,
      `BRH:${branches.covered}`,
      ...points.flatMap(({ line, branch, isReached }) => (branch ? [] : `DA:${line},${Number(isReached)}`)),
      `LF:${lines.total}`,
      `LH:${lines.covered}`,
      'end_of_record',
    ];
  });
  return records.map((line) => `${line}\n`).join('');
}
