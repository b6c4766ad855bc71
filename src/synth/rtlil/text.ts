/** Writes RTLIL, the text in which Yosys takes a design. */
import type { Constant } from '../../compiler/design/design.ts';
import type { Attribute } from '../../compiler/syntax/tree.ts';
import { onesOf, type Vector } from '../../compiler/values/vector.ts';
import type { SourcePlace } from '../../diagnostics/diagnostic.ts';

export const bits = (width: number, value: bigint): string => `${width}'${value.toString(2).padStart(width, '0')}`;

/** Users' text stays text. */
export const quoted = (text: string): string =>
  `"${text.replace(/[^ -\uffff]|["\\]/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;

/** Least significant first. */
export const joined = (parts: readonly string[]): string => `{ ${parts.toReversed().join(' ')} }`;

export const part = (signal: string, low: number, width = 1): string =>
  `${signal} [${width > 1 ? `${low + width - 1}:` : ''}${low}]`;

const RADIXES: Readonly<Record<string, string>> = { '': '', d: '', b: '0b', o: '0o', h: '0x' };
/** These would change what Yosys takes the design to be. */
const RESERVED = /^(init|src|top|hdlname|blackbox|whitebox|unused_bits|gclk|ram_init_file)$|^pinbench/;

/** Those whose value is a literal. */
export function attributeLines(given: readonly Attribute[], place?: SourcePlace): string[] {
  const lines = given.flatMap(({ name, value }) => {
    const isNumber = value?.kind === 'number' && /^[\da-f]{1,7}$/.test(value.digits) && value.base in RADIXES;
    const text =
      value?.kind === 'string'
        ? quoted(value.bytes)
        : isNumber
          ? Number(RADIXES[value.base] + value.digits)
          : value
            ? undefined
            : 1;
    return text === undefined || RESERVED.test(name) ? [] : `attribute \\${name} ${text}`;
  });
  return place ? [...lines, `attribute \\src ${quoted(`${place.file}:${place.line}`)}`] : lines;
}

export function parameterLine(name: string, { type, value, text }: Constant): string | undefined {
  if (text !== undefined || typeof value === 'string')
    return `parameter \\${name} ${quoted(text ?? (value as string))}`;
  if (type.kind === 'real') return `parameter real \\${name} "${(value as number).toFixed(9)}"`;
  if (type.kind !== 'integral') return undefined;
  return `parameter ${type.signed ? 'signed ' : ''}\\${name} ${bits(type.width, onesOf(value as Vector))}`;
}

type Settings = Readonly<Record<string, string | number>>;

/** The body of one module. RTLIL wants each wire declared before its use. */
export class ModuleText {
  readonly #declarations: string[] = [];
  readonly #statements: string[] = [];
  readonly #names = new Set<string>();
  /** What cells are given as their source. */
  place: SourcePlace | undefined;

  /** Reserves a name from the source, changed if it is taken. Wires, memories and cells share one namespace. */
  claim(wanted: string): string {
    let name = `\\${wanted}`;
    while (this.#names.has(name)) name += '_';
    this.#names.add(name);
    return name;
  }

  declare(line: string, attributes: readonly string[] = []): void {
    this.#declarations.push(...attributes, line);
  }

  /** Declares a wire with a generated name. */
  wire(width: number, attributes: readonly string[] = []): string {
    const name = `$w${this.#declarations.length}`;
    this.declare(`wire width ${width} ${name}`, attributes);
    return name;
  }

  connect(target: string, value: string): void {
    this.#statements.push(`connect ${target} ${value}`);
  }

  cell(type: string, parameters: Settings, ports: Settings, name = `$c${this.#statements.length}`): void {
    const lines = Object.entries(parameters).map(([key, value]) => `parameter \\${key} ${value}`);
    this.instance(type, name, attributeLines([], this.place), lines, ports);
  }

  instance(
    type: string,
    name: string,
    attributes: readonly string[],
    parameters: readonly string[],
    ports: Settings,
  ): void {
    const connections = Object.entries(ports).map(([port, signal]) => `connect \\${port} ${signal}`);
    this.#statements.push([...attributes, `cell ${type} ${name}`, ...parameters, ...connections, 'end'].join('\n'));
  }

  /** A cell of one or two operands, each with its width. */
  operator(
    type: string,
    width: number,
    operands: readonly (readonly [string, number])[],
    signed = false,
    Y = this.wire(width),
  ): string {
    const parameters: Record<string, number> = { Y_WIDTH: width };
    const ports: Record<string, string> = { Y };
    for (const [at, [signal, size]] of operands.entries()) {
      const port = 'AB'[at];
      ports[port] = signal;
      parameters[`${port}_WIDTH`] = size;
      parameters[`${port}_SIGNED`] = Number(signed && !(at === 1 && /sh[lr]$/.test(type)));
    }
    this.cell(type, parameters, ports);
    return Y;
  }

  mux(width: number, select: string, whenSet: string, whenClear: string, Y = this.wire(width)): string {
    this.cell('$mux', { WIDTH: width }, { S: select, B: whenSet, A: whenClear, Y });
    return Y;
  }

  text(name: string, attributes: readonly string[]): string {
    return `${[...attributes, `module \\${name}`].concat(this.#declarations, this.#statements).join('\n')}\nend\n`;
  }
}
