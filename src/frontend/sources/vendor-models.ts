/** Models of vendors' blocks: ours, in `rtl/vendor`, and those of Yosys's libraries that are whole. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Files, SourceFile } from './files.ts';

/** Whose cell a block is. `logic` is no cell: a device builds it as it would any module. */
export type ModelFamily = 'intel' | 'ice40' | 'xilinx-7' | 'logic';

/** One module of a library, with the lines that it has there. */
export class ModelFile extends SourceFile {
  readonly family: ModelFamily;
  /** Intel's own blocks are written in AHDL, where names have no case. */
  override readonly ignoresCase: boolean;

  constructor({ name, path }: SourceFile, text: string, family: ModelFamily) {
    super(name, path, text);
    this.family = family;
    this.ignoresCase = family === 'intel';
  }
}

interface Entry {
  readonly path: string;
  readonly family: ModelFamily;
}

/** Its other modules are empty, or leave something out, as its `SB_IO` does the pull-up. */
const FROM_YOSYS = [
  {
    family: 'ice40',
    path: 'ice40/cells_sim.v',
    names: /^SB_(GB|LUT4|CARRY|DFFN?E?(SR|R|SS|S)?|RAM40_4K(NR)?(NW)?|MAC16)$/,
  },
  {
    family: 'xilinx-7',
    path: 'xilinx/cells_sim.v',
    names: new RegExp(
      '^(VCC|GND|INV|BUFG|IBUFG?|OBUFT?|IOBUF|LUT[1-6]|LUT6_2|CFGLUT5|MUXF[78]|MUXCY|XORCY|CARRY4|FD[RSCP]E(_1)?|LD[CP]E|' +
        'SRLC?16E?|SRLC32E|RAM(16|32|64|128|256)X1S|RAM(16|32|64|128)X1D|RAM(32|64)M|ROM(16|32|64|128|256)X1|DSP48E1)$',
    ),
  },
] as const;

const MODULE = /^module \\?(\w+)/gm;

/** `rtl/vendor` is at a different depth from the source and from the bundle. */
function ownFolder(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'rtl', 'vendor')) && dirname(folder) !== folder) folder = dirname(folder);
  return join(folder, 'rtl', 'vendor');
}

/** A file of Yosys's libraries. */
export const inYosys = (path: string): string =>
  join(dirname(createRequire(import.meta.url).resolve('@yowasp/yosys')), 'share', path);

const modulesIn = (path: string): string[] =>
  Array.from(readFileSync(path, 'utf8').matchAll(MODULE), ([, name]) => name);

let ownModels: Map<string, Entry> | undefined;

/** Intel's lie in the folder itself, and the others in one named after their family. */
function listOwnModels(): Map<string, Entry> {
  const folder = ownFolder();
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.v'));
  return new Map(
    paths.flatMap((path) => {
      const family = (basename(path) === path ? 'intel' : dirname(path)) as ModelFamily;
      return modulesIn(join(folder, path)).map((name): [string, Entry] => [
        name,
        { path: join(folder, path), family: name.startsWith('pinbench_') ? 'logic' : family },
      ]);
    }),
  );
}

function entryOf(name: string): Entry | undefined {
  ownModels ??= listOwnModels();
  const library = FROM_YOSYS.find(({ names }) => names.test(name));
  return ownModels.get(name) ?? (library && { family: library.family, path: inYosys(library.path) });
}

const blank = (text: string): string => text.replace(/.+/g, '');

/** The module alone, after the macros that its file begins with. Timing is left out, since it would only be warned of. */
function cutOut(name: string, text: string): string {
  const starts = [...text.matchAll(MODULE)];
  if (starts.length === 1) return text;
  const start = (starts.find(([, found]) => found === name) as RegExpExecArray).index;
  const end = text.indexOf('\nendmodule', start) + '\nendmodule'.length;
  const head = text.slice(0, starts[0].index).replace(/^(?!`(define|ifn?def|else|endif)\b).*/gm, '');
  const body = text.slice(start, end).replace(/^\s*specify\b.*?\bendspecify\b/gms, blank);
  return `\`undefineall ${head}${blank(text.slice(starts[0].index, start))}${body}\n`;
}

/** The model to use for a module of this name that the sources lack. */
export function modelOf(name: string, files: Files): ModelFile | undefined {
  const entry = entryOf(name);
  if (!entry) return undefined;
  const library = files.read(entry.path);
  return new ModelFile(library, cutOut(name, library.text), entry.family);
}

/** Whose block a module is, to go by its name. */
export function vendorOf(name: string): string | undefined {
  if (/^SB_[A-Z]/.test(name)) return 'Lattice';
  if (/^(lpm_|altera_|alt(ddio|shift|mult|fp|source|dpram|clk|lvds)|cyclone|fiftyfivenm_|74\d\d)/.test(name))
    return 'Intel';
  if (/^xpm_|_v\d+_\d+_\d+$/.test(name)) return 'Xilinx';
  const isPrimitive = (library: string): boolean => modulesIn(inYosys(`xilinx/cells_${library}.v`)).includes(name);
  return /^[A-Z][A-Z\d_]+$/.test(name) && ['sim', 'xtra'].some(isPrimitive) ? 'Xilinx' : undefined;
}
