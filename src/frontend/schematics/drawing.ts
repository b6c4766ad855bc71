/** Reads a Quartus `.bdf`, which is nested lists, into what bears on its logic. */
import type { SourceFile } from '../../compiler/sources/source-file.ts';
import { fault, type PinbenchError } from '../../diagnostics/diagnostic.ts';

export type DrawnDirection = 'input' | 'output' | 'bidir';
/** As `x,y` on the sheet. */
export type SheetPoint = string;

export interface DrawnPin {
  readonly line: number;
  readonly name: string;
  readonly direction: DrawnDirection;
  readonly at: SheetPoint;
  /** What an input reads if the schematic above leaves it open. */
  readonly restsHigh: boolean;
}

export interface DrawnPort {
  readonly name: string;
  readonly direction: DrawnDirection;
  /** A block's ports have no place: they are joined by name, through its mappers. */
  readonly at?: SheetPoint;
}

export interface Mapper {
  readonly at: SheetPoint;
  /** The signal for each port that does not go by its own name. */
  readonly renames: ReadonlyMap<string, string>;
}

export interface DrawnParameter {
  readonly name: string;
  readonly value: string;
  readonly type?: string;
}

/** A symbol or a block. */
export interface DrawnInstance {
  readonly line: number;
  readonly type: string;
  readonly name: string;
  readonly ports: readonly DrawnPort[];
  readonly mappers: readonly Mapper[];
  readonly parameters: readonly DrawnParameter[];
}

export interface Connector {
  readonly line: number;
  readonly style: 'node' | 'bus' | 'conduit';
  readonly ends: readonly [SheetPoint, SheetPoint];
  readonly label?: string;
}

export interface Drawing {
  readonly pins: readonly DrawnPin[];
  readonly instances: readonly DrawnInstance[];
  readonly connectors: readonly Connector[];
  readonly junctions: readonly SheetPoint[];
}

/** Makes the error for a fault at a line of the file. */
export type Refuse = (line: number, message: string, mend: string) => PinbenchError;

export const refuserFor =
  (file: SourceFile): Refuse =>
  (line, message, mend) =>
    fault('bad-schematic', message, mend, { file: file.name, line });

interface List {
  readonly line: number;
  /** Its words and strings. The first says what it is. */
  readonly atoms: string[];
  readonly lists: List[];
}

const TOKEN = /\/\*[\s\S]*?(?:\*\/|$)|\/\/[^\n]*|[()\n]|"(?:[^"\\]|\\[\s\S])*"?|[^\s()"\0]+/g;
const SAVE_AGAIN = 'open it in Quartus, and save it again';
const DIRECTIONS: readonly DrawnDirection[] = ['input', 'output', 'bidir'];
const ORNAMENTS = ['header', 'properties', 'text', 'line', 'rectangle', 'circle', 'arc', 'title_block', 'alias'];
const PORT_DETAILS = [...DIRECTIONS, 'pt', 'text', 'line', 'unused'];

function listsOf(file: SourceFile, refuse: Refuse): List[] {
  const open: List[] = [{ line: 1, atoms: [], lists: [] }];
  let line = 1;
  for (const [token] of file.text.matchAll(TOKEN)) {
    const inner = open[open.length - 1];
    if (token === '(') open.push({ line, atoms: [], lists: [] });
    else if (token === ')') {
      if (open.length === 1) throw refuse(line, `${file.name} has a bracket too many`, SAVE_AGAIN);
      open[open.length - 2].lists.push(open.pop() as List);
    } else if (token[0] === '"') inner.atoms.push(token.slice(1, -1).replace(/\\(["\\])/g, '$1'));
    else if (!/^(\n|\/[*/])/.test(token)) inner.atoms.push(token);
    line += token.split('\n').length - 1;
  }
  if (open.length > 1) throw refuse(open[1].line, `${file.name} is cut short`, SAVE_AGAIN);
  if (open[0].lists[0]?.atoms[0] !== 'header') throw refuse(1, `${file.name} is not a Quartus schematic`, SAVE_AGAIN);
  return open[0].lists;
}

const all = (list: List, kind: string): List[] => list.lists.filter(({ atoms }) => atoms[0] === kind);
const textsOf = (list: List): string[] => all(list, 'text').map(({ atoms }) => atoms[1]?.trim() ?? '');

export function readDrawing(file: SourceFile): Drawing {
  const refuse = refuserFor(file);
  const needed = <T>(list: List, value: T | undefined, what: string): T => {
    if (value !== undefined) return value;
    throw refuse(list.line, `this ${list.atoms[0]} has no ${what}`, SAVE_AGAIN);
  };
  const directionOf = (list: List): DrawnDirection =>
    needed(
      list,
      DIRECTIONS.find((direction) => all(list, direction).length > 0),
      'direction',
    );
  /** The points of a symbol count from its corner, and are written as they lie once it is turned. */
  const pointOf = (list: List, nth = 0, within?: List): SheetPoint => {
    const corner = within && needed(within, all(within, 'rect').at(0), 'place');
    const { atoms } = needed(list, all(list, 'pt').at(nth), 'place');
    return [1, 2].map((axis) => Number(atoms[axis]) + Number(corner?.atoms[axis] ?? 0)).join();
  };
  const portOf = (port: List, symbol: List): DrawnPort => {
    const name = needed(port, textsOf(port).at(0), 'name');
    const [unknown] = port.lists.map(({ atoms }) => atoms[0]).filter((kind) => !PORT_DETAILS.includes(kind));
    if (unknown)
      throw refuse(
        port.line,
        `the port ${name} has the property ${unknown}, which is unsupported`,
        'draw it with gates',
      );
    return { name, direction: directionOf(port), at: pointOf(port, 0, symbol) };
  };
  const instanceOf = (list: List): DrawnInstance => ({
    line: list.line,
    type: needed(list, textsOf(list).at(0), 'type'),
    name: textsOf(list).at(1) ?? '',
    ports: [
      ...all(list, 'port').map((port) => portOf(port, list)),
      ...all(list, 'block_io').map((port) => ({
        name: needed(port, port.atoms.at(1), 'name'),
        direction: directionOf(port),
      })),
    ],
    mappers: all(list, 'mapper').map((mapper) => ({
      at: pointOf(mapper, 0, list),
      renames: new Map(all(mapper, 'mapping').map(({ atoms }) => [atoms[1]?.toLowerCase(), atoms[2]])),
    })),
    parameters: all(list, 'parameter')
      .map((parameter) => ({
        name: parameter.atoms[1],
        value: parameter.atoms[2]?.trim(),
        type: all(parameter, 'type')[0]?.atoms[1],
      }))
      .filter(({ value }) => value),
  });

  const lists = listsOf(file, refuse);
  // The label of a conduit stands for the list of its signals.
  const aliases = new Map(lists.filter(({ atoms }) => atoms[0] === 'alias').map(({ atoms }) => [atoms[1], atoms[2]]));
  const [pins, instances, connectors, junctions]: [DrawnPin[], DrawnInstance[], Connector[], SheetPoint[]] = [
    [],
    [],
    [],
    [],
  ];
  for (const list of lists) {
    const { line, atoms } = list;
    const texts = textsOf(list);
    if (atoms[0] === 'symbol' || atoms[0] === 'block') instances.push(instanceOf(list));
    else if (atoms[0] === 'junction') junctions.push(pointOf(list));
    else if (atoms[0] === 'pin') {
      const name = needed(list, texts.at(1), 'name');
      pins.push({
        line,
        name,
        direction: directionOf(list),
        at: pointOf(list, 0, list),
        restsHigh: texts[2] === 'VCC',
      });
    } else if (atoms[0] === 'connector') {
      const style = (['conduit', 'bus'] as const).find((kind) => all(list, kind).length > 0) ?? 'node';
      const label = texts[0]?.startsWith('<<') ? aliases.get(texts[0]) : texts[0];
      connectors.push({ line, style, ends: [pointOf(list, 0), pointOf(list, 1)], label: label || undefined });
    } else if (!ORNAMENTS.includes(atoms[0])) {
      const mend = 'give the value in its place, or have Quartus write the schematic as Verilog';
      throw refuse(line, `a schematic's ${atoms[0] ?? 'empty list'} is unsupported`, mend);
    }
  }
  return { pins, instances, connectors, junctions };
}
