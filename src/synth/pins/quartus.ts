/** The text of a Quartus project. */
import { extname, relative, sep } from 'node:path';
import { fault } from '../../diagnostics/diagnostic.ts';
import { type FpgaBoard, pinsOf } from '../boards/board.ts';
import { namesPort, type PlacedPin } from './check.ts';
import type { QsfSetting } from './constraints.ts';

export interface QuartusProject {
  /** Where it will lie; sources are named from there. */
  readonly folder: string;
  readonly top: string;
  readonly board: FpgaBoard;
  /** Sources, memories' contents and the rest, each with the setting that lists it, if its name does not tell. */
  readonly files: readonly { readonly path: string; readonly kind?: string }[];
  readonly searchPaths: readonly string[];
  readonly hasInitialisedMemory: boolean;
  /** The assignments of the user's own project, which win over ours. */
  readonly own: readonly QsfSetting[];
  readonly defines: ReadonlyMap<string, string>;
  readonly parameters: ReadonlyMap<string, string>;
  readonly pins: readonly PlacedPin[];
}

const FAMILY_NAMES: Readonly<Record<string, string>> = {
  'cyclone-iv': 'Cyclone IV E',
  'cyclone-v': 'Cyclone V',
  'max-10': 'MAX 10',
};

const FILE_KINDS = new Map([
  ['.bdf', 'BDF_FILE'],
  ['.mif', 'MIF_FILE'],
  ['.hex', 'HEX_FILE'],
]);

/** What the check has read from the user's project, and is written anew. */
const WRITTEN_ANEW = /^(TOP_LEVEL_ENTITY|VERILOG_MACRO|SEARCH_PATH|\w+_FILE)$/;
const FLASH_MODE = 'INTERNAL_FLASH_UPDATE_MODE';

export const isIntel = ({ family }: FpgaBoard): boolean => family in FAMILY_NAMES;

/** One Tcl word that is only ever text. */
function word(text: string): string {
  if (/^[\w./+=-]+(\[\d+\])?$/.test(text)) return text;
  if (/[\r\n]/.test(text))
    throw fault('bad-name', `${JSON.stringify(text)} cannot stand in a Quartus project`, 'remove the line break');
  return `"${text.replace(/["$[\]\\]/g, '\\$&')}"`;
}

/** The project's files, by name. */
export function quartusFiles(project: QuartusProject): Map<string, string> {
  const { folder, top, board, files, searchPaths, defines, parameters, pins } = project;
  const name = top.replace(/\W/g, '_');
  const from = (path: string): string => relative(folder, path).replaceAll(sep, '/').replace(/^-/, './-') || '.';
  const global = (setting: string, value: string): string => `set_global_assignment -name ${setting} ${word(value)}`;
  const wired = new Map(pinsOf(board).map((pin) => [pin.pin, pin]));
  const own = project.own.filter(({ name, value, words: [command] }) => {
    if (command === 'set_parameter') return ![...parameters.keys()].some((given) => given.toUpperCase() === name);
    if (name === FLASH_MODE) return /ERAM/i.test(value) || !project.hasInitialisedMemory;
    return command !== 'set_global_assignment' || !WRITTEN_ANEW.test(name);
  });
  const usual = (setting: string, value: string): string[] =>
    own.some(({ name }) => name === setting) ? [] : [global(setting, value)];
  const hasStandard = (port: string): boolean =>
    own.some(
      ({ name, to = '' }) =>
        name === 'STRATIX_DEVICE_IO_STANDARD' ||
        (name === 'IO_STANDARD' && namesPort(to.toLowerCase(), port.toLowerCase())),
    );
  // Of two constraints on one clock Quartus takes only one, so ours must not stand beside the user's.
  const isTimed = files.some(({ kind }) => kind === 'SDC_FILE');
  const settings = [
    `# ${name} on the ${board.name.replace(/\s/g, ' ')}. Written by pinbench synth.`,
    ...usual('FAMILY', FAMILY_NAMES[board.family]),
    ...usual('DEVICE', board.device),
    global('TOP_LEVEL_ENTITY', top),
    ...usual('PROJECT_OUTPUT_DIRECTORY', 'output_files'),
    ...usual('RESERVE_ALL_UNUSED_PINS_WEAK_PULLUP', 'AS INPUT TRI-STATED'),
    // Quartus would otherwise be free to start a register that has no initial value at 1.
    ...usual('ALLOW_POWER_UP_DONT_CARE', 'OFF'),
    // In its default mode a MAX 10 cannot load a memory's content, which is Quartus's error 16031.
    ...(board.family === 'max-10' ? usual(FLASH_MODE, 'SINGLE IMAGE WITH ERAM') : []),
    ...(isTimed ? [] : [global('SDC_FILE', `${name}.sdc`)]),
    '',
    ...new Set(
      files.map(({ path, kind = 'SOURCE_FILE' }) =>
        global(FILE_KINDS.get(extname(path).toLowerCase()) ?? kind, from(path)),
      ),
    ),
    ...[...new Set(searchPaths.map(from))].map((path) => global('SEARCH_PATH', path)),
    ...[...defines].map(([macro, value]) => global('VERILOG_MACRO', `${macro}=${value}`)),
    ...[...parameters].map(([parameter, value]) => `set_parameter -name ${word(parameter)} ${word(value)}`),
    '',
    ...pins.map(({ port, pin }) => `set_location_assignment ${word(`PIN_${pin}`)} -to ${word(port)}`),
    '',
    ...pins.flatMap(({ port, pin }) => {
      const standard = wired.get(pin)?.ioStandard;
      return standard && !hasStandard(port)
        ? [`set_instance_assignment -name IO_STANDARD ${word(standard)} -to ${word(port)}`]
        : [];
    }),
    ...(own.length > 0 ? ['', ...own.map(({ text }) => text)] : []),
  ];

  const signalOf = ({ pin }: PlacedPin): string => wired.get(pin)?.signal ?? '';
  const ports = (group: readonly PlacedPin[]): string =>
    `[get_ports {${[...new Set(group.map(({ port }) => port.replace(/[^\w$[\]]/g, '?').replace(/\[\d+\]$/, '[*]')))].join(' ')}}]`;
  const falsePath = (way: string, signals: RegExp): string[] => {
    const group = pins.filter((pin) => signals.test(signalOf(pin)));
    return group.length > 0 ? [`set_false_path ${way} ${ports(group)}`] : [];
  };
  const timing = [
    ...pins.flatMap((pin) => {
      const megahertz = board.signals[signalOf(pin)]?.megahertz;
      return megahertz
        ? [
            `create_clock -name ${pin.port.replace(/\W/g, '_')} -period ${(1000 / megahertz).toFixed(3)} ${ports([pin])}`,
          ]
        : [];
    }),
    'derive_pll_clocks',
    'derive_clock_uncertainty',
    '',
    '# Hands and eyes keep no time with a clock.',
    ...falsePath('-from', /^(KEY|SW)$/),
    ...falsePath('-to', /^(LED[RG]|HEX\d)$/),
  ];
  const written = new Map([
    [`${name}.qpf`, `PROJECT_REVISION = "${name}"\n`],
    [`${name}.qsf`, `${settings.join('\n')}\n`],
  ]);
  return isTimed ? written : written.set(`${name}.sdc`, `${timing.join('\n')}\n`);
}
