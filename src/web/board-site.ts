/** Makes the files of a playable board: the same ones whether they are served or exported, but for the sources. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { hashOf } from '../cache/cache.ts';
import { type CompiledDesign, type CompileOptions, compile } from '../compile.ts';
import { type Diagnostic, fault, formatDiagnostic } from '../diagnostics/diagnostic.ts';
import { sourceOf } from '../engines/saved/source.ts';
import { Files } from '../frontend/sources/files.ts';
import { FPGA_BOARDS } from '../synth/boards/index.ts';
import { boardFor, chooseBoard } from '../synth/choose-board.ts';
import { withBoardTop } from '../synth/choose-top.ts';
import { type SynthOptions, splitSources } from '../synth/options.ts';
import { bundle } from './bundle.ts';
import { pageHtml } from './html.ts';
import { webEntry, webFile } from './own-files.ts';
import type { PinFile } from './panel/fpga-pins.ts';
import { FRONTS } from './panel/fronts/index.ts';
import type { Panel } from './panel/panel.ts';
import { otherBoard, wiringFindings } from './pin-warnings.ts';
import type { Manifest } from './protocol.ts';
import type { SiteFiles } from './server.ts';

type Engine = Pick<CompileOptions, 'engine' | 'fourState'>;

/** A module whose default export is a panel, or Verilog for an FPGA board. */
export type SiteSubject = Engine &
  ({ readonly panel: string } | Pick<SynthOptions, (keyof CompileOptions & keyof SynthOptions) | 'board' | 'pins'>);

export interface BuiltBoard extends Pick<Panel, 'title' | 'rules' | 'choices'> {
  readonly worker: string;
  readonly designs: ReadonlyMap<string, CompiledDesign>;
  readonly warnings: readonly Diagnostic[];
  /** For the command line. The page finds them itself, as it wires the board. */
  readonly wiringWarnings?: readonly Diagnostic[];
}

/** Takes each path that the board depends on, as soon as that is known, since the rest of the build may fail. */
type Depend = (paths: readonly string[]) => void;

const NOT_LOADED =
  'Loading. If this stays, give the folder to a web server: a browser runs no worker from a file: address.';

function projectRoot(file: string): string {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'package.json'))) return folder;
  }
  return dirname(file);
}

async function compileWatched(options: CompileOptions, depend: Depend): Promise<CompiledDesign> {
  const named = [options.sources, options.fileLists, options.includeDirs]
    .flat()
    .filter((path) => typeof path === 'string');
  depend(named.map((path) => resolve(options.cwd ?? '.', path)));
  const design = await compile(options);
  depend(design.files);
  return design;
}

const workerImport = (names: string): string => `import { ${names} } from ${JSON.stringify(webEntry('worker'))};`;

/** The script is the one that the worker will run. It needs nothing of Node, nor anything else of a browser. */
async function readPanel(code: string, name: string): Promise<Panel> {
  const module = await import(
    /* @vite-ignore */ `data:text/javascript;base64,${Buffer.from(code).toString('base64')}`
  ).catch((error: unknown) => {
    const mend = 'keep the top level of its files free of Node and of the page';
    throw fault(
      'bad-panel',
      `${name} failed as it was loaded: ${error instanceof Error ? error.message : error}`,
      mend,
    );
  });
  const { panel } = module;
  if (typeof panel?.title === 'string' && typeof panel.build === 'function') return panel;
  throw fault(
    'bad-panel',
    `${name} exports no panel`,
    'write: export default definePanel({ title, build(sim) { ... } })',
  );
}

async function buildPanel(path: string, { engine, fourState }: Engine, depend: Depend): Promise<BuiltBoard> {
  depend([path]);
  if (!existsSync(path)) throw fault('missing-file', `there is no file ${relative('.', path)}`, 'check its name');
  const source = `${workerImport('host')} import * as module from ${JSON.stringify(path)};
    export const panel = { ...module }.default; host(panel);`;
  const { code, files } = await bundle(join(dirname(path), 'pinbench-worker.js'), source);
  depend(files);
  const { title, rules, choices, designs: wanted = {} } = await readPanel(code, relative('.', path));
  const designs = new Map<string, CompiledDesign>();
  for (const [name, options] of Object.entries(wanted)) {
    designs.set(name, await compileWatched({ fourState, ...options, engine, cwd: projectRoot(path) }, depend));
  }
  return {
    title,
    rules,
    choices,
    worker: code,
    designs,
    warnings: [...designs.values()].flatMap(({ warnings }) => warnings),
  };
}

async function buildFpga(options: SynthOptions & Engine, depend: Depend): Promise<BuiltBoard> {
  depend([...options.sources, options.pins ?? []].flat().map((path) => resolve(path)));
  const files = new Files();
  const { sources, constraints } = splitSources(options, files);
  depend(files.filesRead());
  const board = options.board === undefined ? boardFor(constraints) : chooseBoard(options.board, files);
  const front = FRONTS.find((known) => known.board === board);
  if (!front) {
    const mend = `use one of ${Object.keys(FPGA_BOARDS).join(', ')}, or write a panel for it: see docs/play.md`;
    throw fault('unknown-board', `there is no front panel for the ${board.name}`, mend);
  }
  const { board: _board, pins: _pins, ...verilog } = sources as SynthOptions;
  const design = await compileWatched(
    { ...withBoardTop(verilog, board, constraints), engine: options.engine, fourState: options.fourState },
    depend,
  );
  const pins: PinFile | undefined = constraints && {
    file: constraints.file,
    format: constraints.format,
    assignments: constraints.assignments,
  };
  const source = `${workerImport('fpgaPanel, host')} host(fpgaPanel(${JSON.stringify(board.name)}, ${JSON.stringify(pins)}));`;
  const { code } = await bundle(resolve('pinbench-worker.js'), source);
  return {
    title: design.name,
    rules: [
      `This is ${design.name} on the ${board.name}. Click what is on the board, or hold ${front.keys} on your keyboard.`,
    ],
    worker: code,
    designs: new Map([['design', design]]),
    warnings: [...otherBoard(board, constraints), ...design.warnings],
    wiringWarnings: await wiringFindings(design, board, constraints),
  };
}

export function buildBoard(subject: SiteSubject, depend: Depend = () => {}): Promise<BuiltBoard> {
  return 'panel' in subject ? buildPanel(resolve(subject.panel), subject, depend) : buildFpga(subject, depend);
}

let pageScript: Promise<string> | undefined;

/** With an error in place of a board, the page shows that. */
export async function siteOf(board: BuiltBoard | { title: string; error: string }, live: boolean): Promise<SiteFiles> {
  pageScript ??= bundle(webEntry('page')).then(({ code }) => code);
  const {
    title,
    rules = [],
    choices = {},
    worker = '',
    designs = new Map(),
    warnings = [],
  }: Partial<BuiltBoard> = board;
  const saved = [...designs].map(([name, design], at) => ({
    name,
    file: `design-${at + 1}.pinbench`,
    bytes: design.save(),
  }));
  // A netlist is saved without its source, and an export is not to publish that.
  const sources = [...(live ? designs : [])].map(([name, design], at) => ({
    name,
    file: `source-${at + 1}.json`,
    make: async (): Promise<string> => {
      const source = await sourceOf(design);
      if (!source) throw fault('no-source', `${design.name} does not have its source with it`);
      return JSON.stringify({ sources: source.sources, texts: source.texts });
    },
  }));
  const manifest: Manifest = {
    title: title ?? '',
    rules: [rules].flat(),
    choices,
    designs: Object.fromEntries(saved.map(({ name, file }) => [name, file])),
    sources: live ? Object.fromEntries(sources.map(({ name, file }) => [name, file])) : undefined,
    warnings: warnings.map(formatDiagnostic),
    error: 'error' in board ? board.error : undefined,
    live,
    digest: hashOf(worker, ...saved.map(({ bytes }) => bytes)),
  };
  return new Map<string, string | Uint8Array | (() => Promise<string>)>([
    ...sources.map(({ file, make }) => [file, make] as const),
    ...saved.map(({ file, bytes }) => [file, bytes] as const),
    ['worker.js', worker],
    ['page.js', await pageScript],
    ...['page.css', 'board.css'].map((name) => [name, readFileSync(webFile(`page/${name}`))] as const),
    ['board.json', JSON.stringify(manifest)],
    ['index.html', pageHtml(manifest.title, ['page.css', 'board.css'], NOT_LOADED)],
  ]);
}
