/** Reads pin constraints from a Quartus `.qsf`, a Vivado `.xdc` or a nextpnr `.pcf`. None is ever run as a script. */
import { dirname, extname } from 'node:path';
import { fault, type SourcePlace } from '../../diagnostics/diagnostic.ts';
import type { SourceFile } from '../../frontend/sources/files.ts';
import { type TclCommand, tclCommands, tclLine } from '../../frontend/sources/tcl.ts';

export interface PinAssignment {
  /** One bit of a port: `clk`, `LEDR[3]`. */
  readonly port: string;
  readonly pin: string;
  readonly place?: SourcePlace;
  /** The vendor's tool says nothing if the design has no such port, as suits a list of all of a board's pins. */
  readonly optional?: boolean;
  /** Options of `set_io`, passed on to nextpnr. */
  readonly options?: readonly string[];
}

/** An assignment of a `.qsf` other than a pin's location. */
export interface QsfSetting extends TclCommand {
  /** In capitals. */
  readonly name: string;
  readonly value: string;
  readonly to?: string;
  /** Where its paths start from. */
  readonly folder: string;
}

export interface Constraints {
  readonly file: string;
  readonly format: 'qsf' | 'xdc' | 'pcf';
  readonly assignments: PinAssignment[];
  /** The ports that are given an I/O standard: by a name, perhaps with `*`, or by their direction. */
  readonly withStandard: (string | { readonly direction: 'input' | 'output' })[];
  readonly settings?: QsfSetting[];
  readonly megahertz: Map<string, number>;
  device?: string;
  devicePlace?: SourcePlace;
  /** A `.qsf` that names sources or a top module, as against one of pins alone. */
  isProject?: boolean;
}

type Reader = (command: TclCommand, into: Constraints, file: SourceFile) => void;

export const isConstraintFile = (path: string): boolean => /\.(qsf|xdc|pcf)$/i.test(path);

export function readConstraints(file: SourceFile): Constraints {
  if (!isConstraintFile(file.path)) {
    throw fault('bad-pin-file', `${file.name} is not a file of pin constraints`, 'give a .qsf, an .xdc or a .pcf');
  }
  const format = extname(file.path).slice(1).toLowerCase() as Constraints['format'];
  const into: Constraints = {
    file: file.name,
    format,
    assignments: [],
    withStandard: [],
    settings: [],
    megahertz: new Map(),
  };
  const read = { qsf: readQsf, xdc: readXdc, pcf: readPcf }[format];
  for (const command of tclCommands(file)) read(command, into, file);
  return into;
}

const unescaped = (name: string): string => name.replace(/\\([[\]])/g, '$1');

function malformed(place: SourcePlace, form: string): never {
  throw fault('bad-pin-file', 'this constraint cannot be read', `write it as ${form}`, place);
}

const readQsf: Reader = (command, into, file) => {
  const { words, place } = command;
  if (words.includes('-disable') || words.includes('-remove')) return;
  const after = (option: string, skip = 1): string | undefined =>
    words.includes(option) ? words[words.indexOf(option) + skip] : undefined;
  const name = after('-name')?.toUpperCase() ?? '';
  const keep = (): void => {
    into.settings?.push({
      ...command,
      name,
      value: after('-name', 2) ?? '',
      to: after('-to'),
      folder: dirname(file.path),
    });
  };
  if (/^set_(global_assignment|instance_assignment|parameter)$/.test(words[0])) keep();
  if (words[0] === 'set_global_assignment') {
    if (name === 'DEVICE') Object.assign(into, { device: after('-name', 2), devicePlace: place });
    if (/^(TOP_LEVEL_ENTITY|((SYSTEM)?VERILOG|BDF)_FILE)$/.test(name)) into.isProject = true;
  } else if (words[0] === 'set_location_assignment') {
    const port = after('-to');
    const location = words.find((word, at) => at > 0 && word[0] !== '-' && words[at - 1][0] !== '-');
    if (!port || !location) malformed(place, 'set_location_assignment PIN_Y2 -to CLOCK_50');
    // Other locations place logic inside the chip.
    if (/^(?!PIN_)[A-Z]+_/i.test(location)) keep();
    else
      into.assignments.push({
        port: unescaped(port),
        pin: location.toUpperCase().replace(/^PIN_/, ''),
        place,
        optional: true,
      });
  }
};

/** The words of a list, or of a command in brackets. */
const wordsIn = (text: string): string[] => tclLine(text.replace(/^\[(.*)\]$/, '$1')).flatMap(({ words }) => words);

const listIn = (text: string): string[] => (/^\[\s*list\s/.test(text) ? wordsIn(text).slice(1) : wordsIn(text));

/** The ports that a query of Vivado's gives (UG835, `get_ports`), and whether it is `-quiet` if there are none. */
function portsIn(query: string): { ports: Constraints['withStandard']; isQuiet: boolean } {
  const [command, ...words] = query[0] === '[' ? wordsIn(query) : [];
  const isQuiet = words.includes('-quiet');
  if (command === 'all_inputs' || command === 'all_outputs')
    return { ports: [{ direction: command === 'all_inputs' ? 'input' : 'output' }], isQuiet };
  if (command === 'list') return { ports: words.flatMap((word) => portsIn(word).ports), isQuiet };
  if (command !== 'get_ports') return { ports: [], isQuiet };
  const isValue = (at: number): boolean => /^-(filter|of(_objects)?)$/.test(words[at - 1] ?? '');
  const names = words.filter((word, at) => word[0] !== '-' && !isValue(at)).flatMap(listIn);
  const filter = words.find((_, at) => words[at - 1] === '-filter') ?? '';
  const way = /^\s*DIRECTION\s*==\s*"?(IN|OUT)"?\s*$/i.exec(filter)?.[1].toUpperCase();
  if (way) return { ports: [{ direction: way === 'IN' ? 'input' : 'output' }], isQuiet };
  const patterns = words.includes('-regexp')
    ? names.map((name) => name.replaceAll('.*', '*').replace(/^\^|\$$/g, ''))
    : names;
  return {
    ports: patterns.length > 0 ? patterns : [/^\s*NAME\s*=[=~]\s*"?([^\s"]+)"?\s*$/i.exec(filter)?.[1] ?? '*'],
    isQuiet,
  };
}

const readXdc: Reader = ({ words: [command, ...words], place }, into) => {
  if (command !== 'set_property') return;
  const given = words.filter((word) => !/^-(quiet|verbose|dict)$/.test(word));
  const at = given.findIndex((word) => portsIn(word).ports.length > 0);
  if (at < 0) return;
  const { ports, isQuiet } = portsIn(given[at]);
  const optional = isQuiet || words.includes('-quiet');
  const settings = given.toSpliced(at, 1).flatMap(listIn);
  for (let key = 0; key < settings.length; key += 2) {
    const name = settings[key].toUpperCase();
    if (name === 'IOSTANDARD') into.withStandard.push(...ports);
    if (name !== 'PACKAGE_PIN' && name !== 'LOC') continue;
    const pin = settings[key + 1]?.toUpperCase() ?? malformed(place, 'set_property PACKAGE_PIN W5 [get_ports clk]');
    for (const port of ports) if (typeof port === 'string') into.assignments.push({ port, pin, place, optional });
  }
};

const readPcf: Reader = ({ words: [command, ...words], place }, into) => {
  if (command === 'set_frequency') {
    const megahertz = Number(words[1]);
    into.megahertz.set(words[0], megahertz > 0 ? megahertz : malformed(place, 'set_frequency CLK 12'));
  } else if (command === 'set_io') {
    const takesValue = (word: string | undefined): boolean => /^-pullup/.test(word ?? '');
    const options = words.filter((word, at) => takesValue(word) || takesValue(words[at - 1]));
    const [port, pin] = words.filter((word, at) => word[0] !== '-' && !takesValue(words[at - 1]));
    if (!pin) malformed(place, 'set_io CLK 35');
    const optional = words.includes('-nowarn') || words.includes('--warn-no-port');
    into.assignments.push({ port, pin: pin.toUpperCase(), place, optional, options });
  }
};
