/** Writes a schematic as a Verilog module. */
import { stringLiteral } from '../../compiler/sources/tokens.ts';
import type { Drawing, DrawnInstance, DrawnParameter, DrawnPort, Refuse } from './drawing.ts';
import { evaluate, keyOf, membersOf, type NameBit, stemOf } from './names.ts';
import { Nets } from './nets.ts';
import { type PrimitiveWires, primitiveNamed, type SchematicPrimitive } from './primitives.ts';
import { append } from './runs.ts';
import { declarationOf, identifier, type Line, SchematicSignals } from './signals.ts';

/** A module that a schematic may use. Quartus finds it, and its ports, in any case. */
export interface KnownModule {
  readonly name: string;
  /** How the module spells a port or a parameter. */
  spell(name: string): string;
  /** The inputs that are high when left open. Only a schematic has any. */
  restsHigh?(port: string): boolean;
}

const KEYWORDS = { input: 'input', output: 'output', bidir: 'inout' };
const RADIXES = new Map(Object.entries({ BIN: 'b', OCT: 'o', HEX: 'h', B: 'b', O: 'o', Q: 'o', H: 'h', X: 'h' }));
const BITS_A_DIGIT: Readonly<Record<string, number>> = { b: 1, o: 3, h: 4 };

function literalOf({ value, type = '' }: DrawnParameter, others: readonly DrawnParameter[]): string {
  const [, mark, marked] = /^([BOQHX])"([\da-f]+)"$/i.exec(value) ?? [];
  const radix = RADIXES.get(mark?.toUpperCase() ?? type.replace(/.*_/, ''));
  const digits = marked ?? value;
  if (radix && /^[\da-f]+$/i.test(digits)) {
    return `${digits.length * BITS_A_DIGIT[radix]}'${type.includes('_SIGNED') ? 's' : ''}${radix}${digits}`;
  }
  const isNumber = /^-?\d+(\.\d+)?(e[-+]?\d+)?$|^\d*'s?[bodh][\da-f_]+$/i.test(value);
  const number = type.endsWith('STRING') ? undefined : isNumber ? value : evaluate(value, others);
  return number === undefined ? stringLiteral(value.replace(/^"(.*)"$/s, '$1')) : `${number}`;
}

export class SchematicWriter {
  readonly #drawing: Drawing;
  readonly #find: (type: string) => KnownModule | undefined;
  readonly #refuse: Refuse;
  readonly #nets: Nets;
  readonly #signals: SchematicSignals;
  /** The nets that VCC or GND drives. */
  readonly #tied = new Map<string, 0 | 1>();
  readonly #driven = new Set<string>();
  readonly #lines: Line[] = [];

  constructor(drawing: Drawing, find: (type: string) => KnownModule | undefined, refuse: Refuse) {
    this.#drawing = drawing;
    this.#find = find;
    this.#refuse = refuse;
    this.#nets = new Nets(drawing, (instance) => this.#primitiveOf(instance) !== undefined, refuse);
    this.#signals = new SchematicSignals(this.#nets, refuse);
    for (const { type, ports } of drawing.instances) {
      const level = ({ VCC: 1, GND: 0 } as const)[type.toUpperCase()];
      for (const net of ports.flatMap((port) => (port.direction === 'input' ? [] : (this.#nets.bitsOn(port) ?? [])))) {
        this.#driven.add(net);
        if (level === 0 || level === 1) this.#tied.set(net, level);
      }
    }
    for (const { pin, members } of this.#nets.names) {
      if (pin && pin.direction !== 'output')
        for (const member of members) this.#driven.add(this.#nets.root(keyOf(member)));
    }
  }

  #primitiveOf({ type, ports }: DrawnInstance): SchematicPrimitive | undefined {
    const primitive = ports.every(({ at }) => at !== undefined) ? primitiveNamed(type) : undefined;
    // Quartus draws its own symbols in capitals, so `and2` may well be the user's.
    return (primitive?.yields || type !== type.toUpperCase()) && this.#find(type) ? undefined : primitive;
  }

  write(name: string): Line[] {
    const { ports, lines } = this.#signals;
    for (const instance of this.#drawing.instances) {
      const primitive = this.#primitiveOf(instance);
      if (primitive) this.#writePrimitive(instance, primitive);
      else this.#writeInstance(instance);
    }
    return [
      [`module ${identifier(name)} (`, 1],
      ...ports.map(
        (port, at): Line => [
          `${KEYWORDS[port.direction ?? 'input']} wire ${declarationOf(port)}${at < ports.length - 1 ? ',' : ''}`,
          port.line,
        ],
      ),
      [');', 1],
      ...lines,
      ...this.#lines,
      ['endmodule', 1],
    ];
  }

  /** The nets on an input, unless nothing drives any of them. */
  #sourceOf(port: DrawnPort | undefined): string[] | undefined {
    const nets = port && this.#nets.bitsOn(port);
    return nets?.some((net) => this.#driven.has(net)) ? nets : undefined;
  }

  #mismatch({ line, type, name }: DrawnInstance, port: DrawnPort, nets: readonly string[], width: number): Error {
    const message = `${stemOf(port.name)} of the ${type} ${name} has ${width} bit${width > 1 ? 's' : ''}, and its wire has ${nets.length}`;
    return this.#refuse(line, message, 'name the bits that it takes on its line');
  }

  #writePrimitive(instance: DrawnInstance, { write, controls = [] }: SchematicPrimitive): void {
    const { line, type, name, ports } = instance;
    const portNamed = (wanted: string): DrawnPort | undefined =>
      ports.find((port) => stemOf(port.name).toUpperCase() === wanted);
    const outputs = ports.filter((port) => port.direction !== 'input' && this.#nets.bitsOn(port));
    // Quartus ignores a primitive that drives nothing.
    if (outputs.length === 0) return;
    const inputs = ports.filter(({ direction }) => direction === 'input');
    const width = Math.max(1, ...inputs.map((port) => this.#sourceOf(port)?.length ?? 1));
    for (const port of [...inputs, ...outputs]) {
      const nets = port.direction === 'input' ? this.#sourceOf(port) : this.#nets.bitsOn(port);
      if (nets && nets.length !== width && (port.direction === 'input' ? nets.length : width) > 1)
        throw this.#mismatch(instance, port, nets, width);
    }
    const byBit = controls.some((control) => (this.#sourceOf(portNamed(control))?.length ?? 1) > 1);
    const emit = (statement: string): void =>
      void this.#lines.push([`${statement} // ${identifier(type)} ${identifier(name)}`, line]);

    for (let lane = 0; lane < (byBit ? width : 1); lane++) {
      const laneWidth = byBit ? 1 : width;
      const inLane = (nets: string[]): string[] => (byBit && nets.length > 1 ? [nets[lane]] : nets);
      const needed = (port: DrawnPort | undefined, wanted: string): string[] => {
        const nets = this.#sourceOf(port);
        if (nets) return inLane(nets);
        const named = port && this.#nets.bitsOn(port) ? 'nothing drives the wire on' : 'no wire reaches';
        throw this.#refuse(
          line,
          `${named} ${wanted} of the ${type} ${name}`,
          'join it to a source, or check the name of its wire',
        );
      };
      const widened = (nets: readonly string[]): string => {
        const text = this.#signals.expression(nets);
        return nets.length < laneWidth ? `{${laneWidth}{${text}}}` : text;
      };
      const isOpen = (wanted: string): boolean => {
        const port = portNamed(wanted);
        return !port || !this.#nets.bitsOn(port);
      };
      const wiring: PrimitiveWires = {
        width: laneWidth,
        inputs: () => inputs.map((port) => widened(needed(port, port.name))),
        input: (port, rest) =>
          rest !== undefined && isOpen(port) ? `{${laneWidth}{1'b${rest}}}` : widened(needed(portNamed(port), port)),
        control: (port, rest) => {
          if (rest !== undefined && isOpen(port)) return undefined;
          const nets = needed(portNamed(port), port);
          return rest !== undefined && this.#tied.get(nets[0]) === rest ? undefined : this.#signals.expression(nets);
        },
        register: () => {
          const state = this.#signals.unique(byBit ? `${name}_${width - 1 - lane}` : name);
          emit(`reg ${declarationOf({ name: state, range: laneWidth > 1 ? [laneWidth - 1, 0] : undefined })} = 0;`);
          return identifier(state);
        },
        drive: (value, wanted) => {
          const port = wanted ? outputs.find((output) => output === portNamed(wanted)) : outputs[0];
          const nets = port ? inLane(this.#nets.bitsOn(port) ?? []) : [];
          // A node that feeds a bus goes to each of its bits.
          const targets = nets.length > laneWidth ? nets.map((net) => [net]) : port ? [nets] : [];
          for (const target of targets) emit(`assign ${this.#signals.expression(target)} = ${value};`);
        },
        emit,
      };
      write(wiring);
    }
  }

  /** A symbol may show one port of its module in pieces, such as `d[7..4]` and `d[3..0]`. */
  #writeInstance(instance: DrawnInstance): void {
    const { line, type, ports, parameters } = instance;
    const known = this.#find(type);
    const spell = (name: string): string => identifier(known?.spell(name) ?? name);
    const byName = new Map<string, DrawnPort[]>();
    for (const port of ports) append(byName, stemOf(port.name).toLowerCase(), port);
    const connections = [...byName.values()].flatMap((pieces) => {
      const name = stemOf(pieces[0].name);
      const value = this.#connection(instance, pieces, known?.restsHigh?.(name) ?? false);
      return value === undefined ? [] : [`.${spell(name)}(${value})`];
    });
    const values = parameters.map((parameter) => `.${spell(parameter.name)}(${literalOf(parameter, parameters)})`);
    const head = `${identifier(known?.name ?? type)} ${values.length > 0 ? `#(${values.join(', ')}) ` : ''}`;
    this.#lines.push([`${head}${identifier(this.#signals.unique(instance.name))} (${connections.join(', ')});`, line]);
  }

  #connection(instance: DrawnInstance, pieces: readonly DrawnPort[], restsHigh: boolean): string | undefined {
    const isInput = pieces[0].direction === 'input';
    const parts = pieces.map((port) => {
      const members = membersOf(port.name, instance.parameters);
      const nets = isInput && port.at === undefined ? this.#sourceOf(port) : this.#nets.bitsOn(port);
      return { port, members, nets, width: members?.length ?? nets?.length ?? 1 };
    });
    if (parts.every(({ nets }) => !nets) && !(isInput && restsHigh)) return isInput ? undefined : '';
    const ascending = parts.some(({ members }) => members?.[0].ascending);
    const indexOf = (members: NameBit[] | undefined): number => (members?.[0].index ?? 0) * (ascending ? 1 : -1);
    const texts = parts
      .sort((a, b) => indexOf(a.members) - indexOf(b.members))
      .map(({ port, nets, width }) => {
        if (!nets && isInput) return `{${width}{1'b${Number(restsHigh)}}}`;
        if (!nets) return this.#spare(instance, port, width);
        const text = this.#signals.expression(nets);
        if (nets.length === width) return text;
        if (isInput && nets.length === 1) return `{${width}{${text}}}`;
        throw this.#mismatch(instance, port, nets, width);
      });
    return texts.length === 1 ? texts[0] : `{${texts.join(', ')}}`;
  }

  #spare({ name, line }: DrawnInstance, port: DrawnPort, width: number): string {
    const wire = this.#signals.unique(`${name}_${stemOf(port.name)}`);
    this.#lines.push([`wire ${declarationOf({ name: wire, range: [width - 1, 0] })};`, line]);
    return identifier(wire);
  }
}
