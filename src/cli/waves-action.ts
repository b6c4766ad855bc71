import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { fault, PinbenchError } from '../diagnostics/diagnostic.ts';
import { decodeText } from '../frontend/sources/decode.ts';
import { writeWhole } from '../platform/write-whole.ts';
import { parseDuration } from '../values/time.ts';
import { firstSignals, type WaveRow } from '../waves/draw.ts';
import { namesOfRows, rowsNamed, signalsMatching, suggestSignal } from '../waves/find.ts';
import { formatFemtoseconds, parseFemtoseconds, RADIXES, type Radix, radixFor } from '../waves/format.ts';
import { isFst, readFst } from '../waves/fst/reader.ts';
import { type SavedView, splitRadix, viewFromFile } from '../waves/saved-view.ts';
import { drawSvg } from '../waves/svg.ts';
import { readVcd } from '../waves/vcd-reader.ts';
import type { Waves } from '../waves/waves.ts';
import { Watcher } from '../web/watcher.ts';
import type { PageSettings } from '../web/waves/main.ts';
import { asUsage, printDiagnostics, UsageError } from './report.ts';

export interface WavesFlags {
  readonly signal?: string[];
  readonly radix: Radix;
  readonly from?: string;
  readonly to?: string;
  readonly view?: string;
  readonly svg?: string;
  readonly width: string;
  readonly port?: string;
  readonly open: boolean;
}

const LARGEST_FILE = 2 ** 29;
const MOST_ROWS = 200;

function bytesOf(file: string): Uint8Array {
  const tooLarge = fault(
    'over-limit',
    `${file} holds more than 512 MB`,
    'record fewer signals or less time, or use GTKWave',
  );
  try {
    if (statSync(file).size > LARGEST_FILE) throw tooLarge;
    const stored = readFileSync(file);
    // A file that is cut off gives what there is.
    const options = { maxOutputLength: LARGEST_FILE, finishFlush: 2 };
    const bytes = stored[0] === 0x1f && stored[1] === 0x8b ? gunzipSync(stored, options) : stored;
    return bytes[0] >= 0xfe && !isFst(bytes) ? new TextEncoder().encode(decodeText(bytes)) : bytes;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (error instanceof PinbenchError || code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge;
    if (code === 'ENOENT') throw new UsageError(`there is no file ${file}`, 'check the path');
    throw fault('unreadable-file', `cannot read ${file}: ${message}`, 'check the path and your rights to it');
  }
}

function wholeNumber(option: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new UsageError(`${option} ${text} is not a number from ${least} to ${most}`, 'give one that is');
}

function rowsMatching({ signals }: Waves, text: string, usual: Radix): WaveRow[] {
  const { name: pattern, radix } = splitRadix(text);
  const found = signalsMatching(signals, pattern);
  if (found.length > 0) return found.map((signal) => ({ signal, radix: radix ?? radixFor(signal, usual) }));
  const mend = /:\w+$/.test(pattern) ? `a radix is one of ${RADIXES.join(', ')}` : suggestSignal(signals, pattern);
  throw new UsageError(`no signal matches ${pattern}`, mend);
}

function checkWindow(waves: Waves, from: bigint | undefined, to: bigint | undefined): void {
  const [first, last] = [waves.absolute(0), waves.absolute(waves.end)];
  if ((from === undefined || from < last) && (to === undefined || to > first)) return;
  const mend = `choose times from ${formatFemtoseconds(first)} to ${formatFemtoseconds(last)}`;
  throw new UsageError('the waveform has nothing at those times', mend);
}

/** The saved view, if one is named, with the window of the flags in place of its own. */
function viewOf(flags: WavesFlags): SavedView {
  const saved = flags.view === undefined ? {} : viewFromFile(decodeText(bytesOf(flags.view)), flags.view);
  if ((flags.from ?? flags.to) === undefined) return saved;
  const [from, to] = (['from', 'to'] as const).map((end) => {
    const text = flags[end];
    return text === undefined ? text : formatFemtoseconds(1000n * asUsage(`--${end}`, () => parseDuration(text)));
  });
  return { ...saved, from, to };
}

export async function wavesAction(file: string, flags: WavesFlags): Promise<void> {
  const view = viewOf(flags);
  const [from, to] = [view.from, view.to].map((text = '') => parseFemtoseconds(text));
  if (from !== undefined && to !== undefined && to <= from)
    throw new UsageError('the view ends before it starts', 'give --from before --to');
  const width = wholeNumber('--width', flags.width, 100, 20_000);
  const port = wholeNumber('--port', flags.port ?? '0', 0, 65_535);
  // `--svg a.vcd b.vcd` is an easy slip.
  if (flags.svg !== undefined && !/\.svg$/i.test(flags.svg))
    throw new UsageError(`${flags.svg} is no name for a picture`, 'give one that ends in .svg');
  const watcher = new Watcher();
  watcher.add([file]);
  const bytes = bytesOf(file);
  const waves = (isFst(bytes) ? readFst : readVcd)(bytes, file);
  const printNotes = (): void => {
    for (const message of waves.notes.splice(0))
      printDiagnostics([{ severity: 'warning', code: 'damaged-waveform', message }]);
  };
  printNotes();
  checkWindow(waves, from, to);
  const chosen = flags.signal?.flatMap((pattern) => rowsMatching(waves, pattern, flags.radix));
  if (flags.svg === undefined) {
    const rows = chosen ? namesOfRows(waves.signals, chosen) : view.rows;
    const settings = { name: basename(file), radix: flags.radix, view: { ...view, rows } };
    // Returned and not awaited, so that this copy of the waveform can be freed.
    return serveWaves({ file, bytes, watcher }, settings, port, flags.open);
  }
  const rows = chosen ?? rowsOfView(waves, view, flags.radix);
  if (rows.length > MOST_ROWS)
    throw new UsageError(`a picture takes at most ${MOST_ROWS} signals`, 'choose some with --signal');
  const left = from === undefined ? 0 : waves.relative(from);
  const right = to === undefined ? waves.end + Math.max(1, (waves.end - left) / 50) : waves.relative(to);
  writeWhole(flags.svg, drawSvg(waves, rows, left, right, width));
  // Damage in an FST's signal shows only when that is drawn.
  printNotes();
  console.log(`wrote ${flags.svg}`);
}

function rowsOfView(waves: Waves, view: SavedView, radix: Radix): WaveRow[] {
  if (!view.rows)
    return firstSignals(waves, MOST_ROWS + 1).map((signal) => ({ signal, radix: radixFor(signal, radix) }));
  const { rows, missing } = rowsNamed(waves.signals, view.rows, radix);
  if (missing.length === 0) return rows;
  throw new UsageError(
    `the view has ${missing[0]}, and the waveform does not`,
    suggestSignal(waves.signals, missing[0]),
  );
}

/** Serves the file anew whenever it changes, until the command is stopped. */
async function serveWaves(
  source: { readonly file: string; readonly watcher: Watcher; bytes: Uint8Array },
  settings: Omit<PageSettings, 'readAt'>,
  port: number,
  open: boolean,
): Promise<void> {
  const { wavesSite } = await import('../web/waves/site.ts');
  const { serve } = await import('../web/server.ts');
  const { openBrowser } = await import('../web/open-browser.ts');
  const server = await serve(await wavesSite(source.bytes, { ...settings, readAt: Date.now() }), port);
  console.log(`${settings.name} is at ${server.url} (Ctrl-C stops)`);
  if (open) openBrowser(server.url);
  for (;;) {
    await source.watcher.change();
    let problem: string | undefined;
    try {
      source.bytes = bytesOf(source.file);
    } catch (error) {
      if (!(error instanceof PinbenchError)) throw error;
      problem = error.diagnostics[0].message;
    }
    server.replace(await wavesSite(source.bytes, { ...settings, readAt: Date.now(), problem }));
  }
}
