/** Reads the files that list sources: Quartus projects and `-f` lists. Neither is ever run as a script. */
import { basename, dirname, extname, resolve } from 'node:path';
import { fault, type SourcePlace } from '../../diagnostics/diagnostic.ts';
import type { Files, SourceFile } from './files.ts';
import { tclCommands } from './tcl.ts';

export interface Listed {
  readonly path: string;
  readonly place?: SourcePlace;
  /** It gives a module only if no other file does. */
  readonly library?: boolean;
}

export interface Listing {
  readonly sources: Listed[];
  readonly lists: Listed[];
  /** The files that a project names, and that are not there. */
  readonly missing: Listed[];
  readonly includeDirs: string[];
  readonly defines: Map<string, string>;
  top?: string;
}

export const emptyListing = (): Listing => ({
  sources: [],
  lists: [],
  missing: [],
  includeDirs: [],
  defines: new Map(),
});

function addDefine(listing: Listing, text: string): void {
  const [name, ...value] = text.split('=');
  listing.defines.set(name, value.length > 0 ? value.join('=') : '1');
}

const unquoted = (word: string): string => word.replace(/^"(.*)"$|^\{(.*)\}$/, '$1$2');

const DESIGN_FILES = /^(VERILOG|SYSTEMVERILOG|VHDL|BDF|AHDL|QIP)_FILE$/;
const OTHER_INPUTS = /^(MIF|HEX|SDC|VERILOG_INCLUDE)_FILE$/;

/** A `.qsf` or `.qip` file. As in Quartus, a module that no listed file gives is looked for in the project's folder. */
export function readQuartusProject(file: SourceFile, files: Files): Listing {
  const listing = emptyListing();
  const folder = dirname(file.path);
  const searched = [folder];
  for (const { words, place } of tclCommands(file)) {
    const at = words.indexOf('-name');
    if (words[0] !== 'set_global_assignment' || at < 0 || at + 2 >= words.length) continue;
    const [name, value] = [words[at + 1].toUpperCase(), words[at + 2]];
    if (name === 'TOP_LEVEL_ENTITY') listing.top = value.replace(/^\|/, '');
    else if (name === 'VERILOG_MACRO') addDefine(listing, value);
    else if (name === 'SEARCH_PATH') searched.push(resolve(folder, value.replaceAll('\\', '/')));
    else if (name === 'QSYS_FILE') {
      // Platform Designer generates `system/synthesis/system.qip` from `system.qsys`.
      const generated = value.replace(/([^/\\]+)\.qsys$/i, '$1/synthesis/$1.qip');
      const path = files.find(generated, [folder]);
      if (path === undefined) listing.missing.push({ path: resolve(folder, generated.replaceAll('\\', '/')), place });
      else listing.sources.push({ path, place });
    } else if (DESIGN_FILES.test(name) || OTHER_INPUTS.test(name)) {
      // Projects often go on listing files that are gone, which is no fault unless the design needs one.
      const path = files.find(value, [folder]);
      if (path === undefined) listing.missing.push({ path: resolve(folder, value.replaceAll('\\', '/')), place });
      else if (DESIGN_FILES.test(name)) listing.sources.push({ path, place });
    }
  }
  listing.includeDirs.push(...searched);
  if (extname(file.path).toLowerCase() !== '.qsf') return listing;
  listing.top ??= basename(file.path, extname(file.path));
  for (const place of searched) {
    const found = files.look(place);
    const names =
      found.kind === 'folder' ? found.names.filter((name) => /(?<!_bb|_inst)\.(s?v|vhdl?|bdf)$/i.test(name)) : [];
    for (const name of names)
      listing.sources.push({ path: resolve(place, name), place: file.placeAt(1), library: true });
  }
  return listing;
}

/** `$NAME`, `${NAME}` and `$(NAME)`. One that is not set is a fault at `place`, but in a macro, where it may be Verilog. */
function withVariables(word: string, place: SourcePlace | undefined, files: Files): string {
  return word.replace(/\$(?:([A-Za-z_]\w*)|\{(\w+)\}|\((\w+)\))/g, (written, bare, braced, bracketed) => {
    const name = bare ?? braced ?? bracketed;
    const value = files.variable(name);
    if (value !== undefined || !place || word.includes('=')) return value ?? written;
    throw fault('bad-file-list', `the environment variable ${name} is not set`, 'set it, or write the path out', place);
  });
}

/** Paths in a list start from the working folder or, failing that, from the list's own. */
export function readFileList(file: SourceFile, files: Files): Listing {
  const listing = emptyListing();
  const folders = [files.cwd, dirname(file.path)];
  const locate = (name: string): string => {
    const exact = folders.map((folder) => resolve(folder, name)).find((path) => files.look(path).kind !== 'absent');
    return exact ?? files.find(name, folders) ?? resolve(files.cwd, name);
  };
  // A name that is there as it is written keeps its `$`.
  const expanded = (word: string, place: SourcePlace): string =>
    word.includes('$') && files.look(locate(word)).kind === 'absent' ? withVariables(word, place, files) : word;
  const words = file.text.split('\n').flatMap((line, index) => {
    const place = file.placeAt(index + 1);
    const text = line.replace(/(^|\s)(\/\/|#).*/, '').trim();
    // A line that is the name of a file needs no quotes, even if it holds spaces.
    const whole = /\s/.test(text) && files.look(locate(withVariables(text, undefined, files))).kind === 'file';
    const found = whole ? [text] : (text.match(/"[^"]*"|\S+/g) ?? []);
    return found.map((word) => ({ word: expanded(unquoted(word), place), place }));
  });
  for (let at = 0; at < words.length; at++) {
    const { word, place } = words[at];
    const [, option, attached] =
      /^(-[IDfFvy]|\+incdir\+|\+define\+|\+libext\+|--top(?:-module)?$)(.*)$/.exec(word) ?? [];
    if (!option) {
      if (/^[-+]/.test(word) && files.look(locate(word)).kind === 'absent') {
        const mend = 'a list holds files, -f, -I, -D, -v, -y, --top, +incdir+ and +define+';
        throw fault('bad-file-list', `${word} is not an option of a file list`, mend, place);
      }
      listing.sources.push({ path: locate(word), place });
      continue;
    }
    const value = attached || words[++at]?.word;
    if (!value) throw fault('bad-file-list', `${option} needs a value`, 'add it', place);
    const values = option[0] === '+' ? value.split('+').filter(Boolean) : [value];
    if (option === '-I' || option === '+incdir+') listing.includeDirs.push(...values.map(locate));
    else if (option === '-D' || option === '+define+') for (const text of values) addDefine(listing, text);
    else if (option === '-f' || option === '-F') listing.lists.push({ path: locate(value), place });
    else if (option === '-v' || option === '-y') listing.sources.push({ path: locate(value), place, library: true });
    else if (option.startsWith('--top')) listing.top = value;
  }
  return listing;
}
