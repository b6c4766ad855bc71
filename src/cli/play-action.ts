import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { PinbenchError } from '../diagnostics/diagnostic.ts';
import { suggestName } from '../diagnostics/nearest.ts';
import { buildBoard, type SiteSubject, siteOf } from '../web/board-site.ts';
import { exportSite } from '../web/export-site.ts';
import { openBrowser } from '../web/open-browser.ts';
import { ownPanels } from '../web/own-files.ts';
import { type SiteFiles, serve } from '../web/server.ts';
import { Watcher } from '../web/watcher.ts';
import { type SourceFlags, sourceOptions } from './options.ts';
import { printDiagnostics, reportFailure, UsageError } from './report.ts';

export interface PlayFlags extends SourceFlags {
  readonly board?: string;
  readonly pins?: string;
  readonly engine?: 'auto' | 'wasm' | 'verilator';
  readonly fourState?: boolean;
  readonly export?: string;
  readonly port?: string;
  readonly open: boolean;
}

const DEFAULT_BOARD = 'lockpick';
const VERILOG_FLAGS = ['top', 'include', 'define', 'parameter', 'fileList', 'board', 'pins'] as const;

function subjectOf(files: readonly string[], flags: PlayFlags): SiteSubject {
  const own = ownPanels();
  const { board, pins, engine, fourState } = flags;
  const stray = VERILOG_FLAGS.find((flag) => flags[flag] !== undefined);
  const names = [...own.keys()];
  const [first] = files;
  if (first === undefined && !stray) {
    process.stderr.write(`No board was named, so this is the ${DEFAULT_BOARD}. There are ${names.join(', ')}.\n`);
    return subjectOf([DEFAULT_BOARD], flags);
  }
  // With --board, a folder of Verilog may have the name of one of our boards.
  const ours = stray && existsSync(first) ? undefined : own.get(first);
  const panel = ours ?? files.find((file) => /\.[cm]?[jt]s$/i.test(file));
  if (panel === undefined) {
    if (files.length === 1 && /^[\w-]+$/.test(first) && !existsSync(first)) {
      throw new UsageError(`there is no board or folder ${first}`, suggestName(first, names));
    }
    return { ...sourceOptions(files, flags), board, pins, engine, fourState };
  }
  if (files.length === 1 && !stray) return { panel, engine, fourState };
  throw new UsageError('a panel names its own Verilog, and takes no other files or options for it', 'give it alone');
}

function portOf({ port = '0' }: PlayFlags): number {
  if (/^\d+$/.test(port) && Number(port) < 65_536) return Number(port);
  throw new UsageError(`--port ${port} is not a port`, 'give a number up to 65535');
}

/** A fault in the sources is shown in the page, to be mended while the command runs. */
async function build(subject: SiteSubject, watcher: Watcher, title: string, isFirst: boolean): Promise<SiteFiles> {
  try {
    const board = await buildBoard(subject, (paths) => watcher.add(paths));
    printDiagnostics([...board.warnings, ...(board.wiringWarnings ?? [])]);
    return await siteOf(board, true);
  } catch (error) {
    const places = error instanceof PinbenchError ? error.diagnostics.flatMap(({ place }) => place ?? []) : [];
    const inCommand =
      places.length === 0 && !(error instanceof PinbenchError && /bundle|panel|-pin$|^pin-/.test(error.code ?? ''));
    if (isFirst && inCommand) throw error;
    reportFailure(error);
    watcher.add(places.map(({ file }) => resolve(file)));
    // The mend may be a new file beside the others.
    watcher.add(watcher.paths.filter((path) => /\.\w+$/.test(path)).map(dirname));
    return siteOf({ title, error: error instanceof Error ? error.message : String(error) }, true);
  }
}

export async function play(files: readonly string[], flags: PlayFlags): Promise<void> {
  const [subject, port] = [subjectOf(files, flags), portOf(flags)];
  if (flags.export !== undefined) {
    const board = await buildBoard(subject);
    printDiagnostics([...board.warnings, ...(board.wiringWarnings ?? [])]);
    exportSite(await siteOf(board, false), flags.export);
    process.stdout.write(`${flags.export}: ${board.title}, for any web server\n`);
    return;
  }
  const [watcher, title] = [new Watcher(), files.join(' ')];
  const server = await serve(await build(subject, watcher, title, true), port);
  process.stdout.write(`${server.url}\n`);
  process.stderr.write('Saving a source reloads the board. Ctrl-C stops.\n');
  if (flags.open) openBrowser(server.url);
  for (;;) {
    await watcher.change();
    await server.rebuilding();
    server.replace(await build(subject, watcher, title, false));
  }
}
