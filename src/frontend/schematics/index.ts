/** Quartus schematics as sources. Each is read as a Verilog module whose lines stand for the lines of its `.bdf`. */
import { basename, extname } from 'node:path';
import { SourceFile } from '../../compiler/sources/source-file.ts';
import { type Diagnostic, PinbenchError, type SourcePlace } from '../../diagnostics/diagnostic.ts';
import { type Drawing, readDrawing, refuserFor } from './drawing.ts';
import { type KnownModule, SchematicWriter } from './module.ts';
import { stemOf } from './names.ts';
import { identifier, type Line } from './signals.ts';

export const isSchematic = (path: string): boolean => /\.bdf$/i.test(path);
export const moduleNameOf = ({ path }: SourceFile): string => basename(path, extname(path));

class SchematicSource extends SourceFile {
  readonly #lines: readonly Line[];

  constructor({ name, path }: SourceFile, lines: readonly Line[], faults: readonly Diagnostic[] = []) {
    super(name, path, lines.map(([text]) => text).join('\n'), faults);
    this.#lines = lines;
  }

  /** The line is the schematic's, and the text is what that was read as. */
  override placeAt(line: number): SourcePlace {
    return { ...super.placeAt(line), line: this.#lines[line - 1]?.[1] ?? 1 };
  }
}

function knownAs(name: string, words: readonly string[]): KnownModule {
  const spell = (wanted: string): string =>
    words.includes(wanted) ? wanted : (words.find((word) => word.toLowerCase() === wanted.toLowerCase()) ?? wanted);
  return { name, spell };
}

/** The modules of some Verilog files. Only their spellings are wanted, so this need not parse them. */
export function modulesIn(files: readonly SourceFile[]): KnownModule[] {
  return files.flatMap(({ text }) =>
    text
      .replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, ' ')
      .split(/\bmodule\s+\\?/)
      .slice(1)
      .map((body) => knownAs(/^[^\s(#;]*/.exec(body)?.[0] ?? '', body.match(/\w+/g)?.slice(1) ?? [])),
  );
}

function attempt<T>(action: () => T): T | PinbenchError {
  try {
    return action();
  } catch (error) {
    if (error instanceof PinbenchError) return error;
    throw error;
  }
}

/** Intel's parameterised functions are drawn in capitals, and written in Verilog in lower case. */
const INTEL_FUNCTION = /^(LPM_\w+|[SD]CFIFO|ALT(SYNCRAM|PLL))$/i;
const SERIES_74 = /^74\d+[a-z]?$/i;

/** Gives the Verilog for each schematic. `verilog` is the other modules that they may use. */
export function readSchematics(files: readonly SourceFile[], verilog: readonly KnownModule[]): SourceFile[] {
  const drawings = files.map((file) => attempt(() => readDrawing(file)));
  const known = [
    ...files.map((file, at): KnownModule => {
      const { pins = [] } = drawings[at] as Partial<Drawing>;
      const restsHigh = (port: string): boolean =>
        pins.some((pin) => pin.restsHigh && stemOf(pin.name).toLowerCase() === port.toLowerCase());
      return {
        ...knownAs(
          moduleNameOf(file),
          pins.map((pin) => stemOf(pin.name)),
        ),
        restsHigh,
      };
    }),
    ...verilog,
  ];
  const find = (type: string): KnownModule | undefined =>
    known.find(({ name }) => name === type) ??
    known.find(({ name }) => name.toLowerCase() === type.toLowerCase()) ??
    (SERIES_74.test(type) ? { name: type.toLowerCase(), spell: (name) => name.toUpperCase() } : undefined) ??
    (INTEL_FUNCTION.test(type) ? { name: type.toLowerCase(), spell: (name) => name.toLowerCase() } : undefined);

  return files.map((file, at) => {
    const [name, drawing] = [moduleNameOf(file), drawings[at]];
    const lines =
      drawing instanceof PinbenchError
        ? drawing
        : attempt(() => new SchematicWriter(drawing, find, refuserFor(file)).write(name));
    if (!(lines instanceof PinbenchError)) return new SchematicSource(file, lines);
    // It still uses its blocks, so that none of them is taken for the top, and it can never pass for a whole module.
    const { instances = [] } = drawing as Partial<Drawing>;
    const uses = instances.map(({ type }, nth) => `${identifier(find(type)?.name ?? type)} u${nth} ();`);
    const text = `module ${identifier(name)} (input a); ${uses.join(' ')} \`this_schematic_cannot_be_read endmodule`;
    return new SchematicSource(file, [[text, 1]], lines.diagnostics);
  });
}
