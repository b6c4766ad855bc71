/**
 * A design as Yosys is given it: one flat module of cells, with the user's names, lines and attributes.
 *
 * Flattening has turned each `z` into logic, so the only tri-state buffers are at the pins. Only what a pin, a vendor's
 * cell, an assertion or a `keep` attribute needs is written.
 */

import { placeOf } from '../../compiler/sources/tokens.ts';
import type { Attribute } from '../../compiler/syntax/tree.ts';
import { fault, type SourcePlace } from '../../diagnostics/diagnostic.ts';
import { flatten } from '../../netlist/flatten.ts';
import type { Hierarchy, Module } from '../../netlist/hierarchy.ts';
import { type NamedNode, type Netlist, type NodeId, pathOf, type Register } from '../../netlist/netlist.ts';
import { groupBy } from '../../values/lists.ts';
import { canHold } from '../checks/latches.ts';
import { pathOf as pathOfNet } from '../circuit/circuit.ts';
import type { LoweredLogic } from '../logic/logic.ts';
import { loadIn, roleIn } from '../logic/stores.ts';
import type { CellInstance, DesignSource } from '../source/design.ts';
import { FREE_VALUES, LOOK_AHEAD } from '../source/reading.ts';
import { TOP } from '../yosys.ts';
import { withLookAheads } from './look-ahead.ts';
import { MemoryText, registeredReads } from './memories.ts';
import { OperatorWriter } from './operators.ts';
import { attributeLines, bits, joined, ModuleText, parameterLine, part } from './text.ts';
import { traced } from './traced.ts';

export interface WrittenRtlil {
  readonly rtlil: string;
  /** The line of each assertion, by the name of its cell. */
  readonly assertions: ReadonlyMap<string, SourcePlace | undefined>;
  readonly assumes: boolean;
}

/** `zero`: as the device and the simulator start. `free`: a prover's. `late`: registers are zeroed by the script. */
export type PowerUpStyle = 'zero' | 'free' | 'late';

/** An iCE40's large blocks can have no initial content, and Yosys uses them for nothing smaller. */
const SMALLEST_SPRAM_BITS = 65_536;
/** The index of an `input` node that a vendor's cell drives. */
const FROM_CELL = -1;

/** The checks have judged the drivers, and flattening is not to refuse those that they let pass. */
function flatNetlist({ modules, top }: Hierarchy, { cells }: DesignSource): Netlist {
  const boxes = new Set(Array.from(cells.values(), ({ module }) => module));
  const prepared = (module: Module): Module => {
    const nodes = [...module.nodes];
    const outputs = boxes.has(module.name) ? module.ports.filter(({ direction }) => direction === 'output') : [];
    const nets = module.nets.map((net, index) => {
      const lenient = { ...net, implicit: false, wired: net.wired ?? 'or' };
      if (!outputs.some((port) => port.net === index)) return lenient;
      const node = nodes.push({ ...nodes[net.node], op: 'input', index: FROM_CELL }) - 1;
      return { ...lenient, drivers: [{ offset: 0, node }] };
    });
    return { ...module, nodes, nets };
  };
  const { netlist } = flatten({ modules: modules.map(prepared), top });
  const early = netlist.signals.filter(({ name }) => name.includes(`$${LOOK_AHEAD}$`));
  return withLookAheads(
    netlist,
    early.map(({ node }) => node),
  );
}

class Writer {
  readonly assertions = new Map<string, SourcePlace | undefined>();
  assumes = false;
  readonly #text = new ModuleText();
  readonly #netlist: Netlist;
  readonly #source: DesignSource;
  readonly #powerUp: PowerUpStyle;
  readonly #operators: OperatorWriter;
  readonly #named: ReadonlyMap<NodeId, NamedNode>;
  /** The latches that never hold. */
  readonly #transparent: ReadonlySet<string | undefined>;
  readonly #undriven: ReadonlySet<string>;
  readonly #registeredReads: ReadonlySet<NodeId>;
  readonly #signals = new Map<NodeId, string>();
  readonly #pending: (readonly [id: NodeId, place: SourcePlace | undefined])[] = [];
  readonly #memories: MemoryText[] = [];
  /** The name of each port of the top, by its signal's node, and the bits of those that a vendor's cell drives. */
  readonly #pins = new Map<NodeId, string>();
  readonly #pads = new Set<string>();
  readonly #boxes = new Map<string, Map<string, string>>();

  constructor({ hierarchy, source, circuit }: LoweredLogic, powerUp: PowerUpStyle) {
    const netlist = flatNetlist(hierarchy, source);
    const users = new Uint32Array(netlist.nodes.length);
    for (const { args } of netlist.nodes) for (const arg of args) users[arg]++;
    this.#netlist = netlist;
    this.#source = source;
    this.#powerUp = powerUp;
    this.#operators = new OperatorWriter(netlist.nodes, this.#text, this.#signal, users);
    this.#named = new Map(netlist.signals.map((signal) => [signal.node, signal]));
    const open = circuit.nodes.filter((node) => node.kind === 'latch' && node.live && !canHold(node));
    this.#transparent = new Set(open.map(({ held }) => held?.name));
    const loose = circuit.nets.filter(({ nodes }) =>
      nodes.every(({ inputs, initialised }) => inputs.length === 0 && !initialised),
    );
    this.#undriven = new Set(loose.map(pathOfNet));
    this.#registeredReads = registeredReads(netlist);
    this.#ports();
    this.#cells(hierarchy);
    this.#drivePins();
    if (source.reading.keepsAssertions) this.#effects();
    for (const signal of netlist.signals)
      if (this.#attributesOf(signal).some(({ name }) => name === 'keep')) this.#signal(signal.node);
    for (let next = this.#pending.pop(); next; next = this.#pending.pop()) this.#define(...next);
  }

  get rtlil(): string {
    const boxes = Array.from(
      this.#boxes,
      ([name, lines]) => `attribute \\blackbox 1\nmodule \\${name}\n${[...lines.values()].join('\n')}\nend\n`,
    );
    return boxes.join('') + this.#text.text(TOP, ['attribute \\top 1']);
  }

  #attributesOf(item: { name: string; scope: number }): readonly Attribute[] {
    return this.#source.reading.attributesAt(this.#source.variableAt(pathOf(this.#netlist, item))?.at);
  }

  #declare(signal: NamedNode, port = ''): string {
    const { range, node, place } = signal;
    const name = this.#text.claim(pathOf(this.#netlist, signal));
    const shape = `width ${this.#netlist.nodes[node].width}${range.left < range.right ? ' upto' : ''} offset ${Math.min(range.left, range.right)}`;
    const attributes = this.#attributesOf(signal).filter((attribute) => !FREE_VALUES.includes(attribute.name));
    this.#text.declare(`wire ${shape} ${port}${name}`, attributeLines(attributes, place));
    return name;
  }

  /** A node as a signal. What drives it is written later. */
  readonly #signal = (id: NodeId): string => {
    const { op, width, value, args, index } = this.#netlist.nodes[id];
    if (op === 'const') return bits(width, value);
    if (op === 'slice') return part(this.#signal(args[0]), index, width);
    let name = this.#signals.get(id);
    if (name === undefined) {
      const named = this.#named.get(id);
      const start = op === 'register' ? this.#initialValue(this.#netlist.registers[index]) : [];
      name = named && !this.#pins.has(id) ? this.#declare(named) : this.#text.wire(width, start);
      this.#signals.set(id, name);
      this.#pending.push([id, named?.place ?? this.#text.place]);
    }
    return name;
  };

  #initialValue(register: Register): string[] {
    const { width, initial, uninitialised } = register;
    const free = (this.#powerUp === 'zero' ? 0n : uninitialised).toString(2).padStart(width, '0');
    const digits = initial
      .toString(2)
      .padStart(width, '0')
      .replace(/./g, (digit, at) => (free[at] === '1' ? 'x' : digit));
    return this.#isTransparent(register) ? [] : [`attribute \\init ${width}'${digits}`];
  }

  /** Whether it is a latch that never holds. A name's suffix, as on the enable of a register with a `z`, is ignored. */
  #isTransparent({ name, triggers }: Register): boolean {
    return roleIn(triggers, 'enable') !== undefined && this.#transparent.has(name.split(' ')[0]);
  }

  /** A prover may give any value to a signal that nothing drives. */
  #freedomOf(signal: NamedNode): string | undefined {
    const marked = this.#attributesOf(signal).find(({ name }) => FREE_VALUES.includes(name))?.name;
    return marked ?? (this.#undriven.has(pathOf(this.#netlist, signal)) ? 'anyseq' : undefined);
  }

  #define(id: NodeId, place: SourcePlace | undefined): void {
    const [text, Y] = [this.#text, this.#signals.get(id) as string];
    const { op, index, args, width } = this.#netlist.nodes[id];
    const named = this.#named.get(id);
    const isFormal = named && this.#source.reading.keepsAssertions;
    const free = isFormal && this.#freedomOf(named);
    text.place = place;
    if (free) text.cell(`$${free}`, free === 'initstate' ? {} : { WIDTH: width }, { Y });
    else if (op === 'register') this.#register(this.#netlist.registers[index], Y);
    else if (op === 'read') text.connect(Y, this.#memory(index).read(args[0], this.#registeredReads.has(id)));
    else if (op !== 'input') this.#operators.drive(id, Y);
    else if (index !== FROM_CELL)
      text.connect(Y, this.#signal(this.#netlist.signals[this.#netlist.ports[index].signal].node));
  }

  #memory(index: number): MemoryText {
    if (!this.#memories[index]) {
      const memory = this.#netlist.memories[index];
      const path = pathOf(this.#netlist, memory);
      const [variable, attributes] = [this.#source.variableAt(path), this.#attributesOf(memory)];
      const isHuge =
        memory.width * memory.depth >= SMALLEST_SPRAM_BITS ||
        attributes.some(({ value }) => value?.kind === 'string' && value.bytes === 'huge');
      const isZeroed = this.#powerUp === 'zero' || (this.#powerUp === 'late' && (!isHuge || memory.initial.length > 0));
      this.#memories[index] = new MemoryText(
        memory,
        this.#text.claim(path),
        this.#text,
        this.#netlist.nodes,
        this.#signal,
      );
      this.#memories[index].declare(attributeLines(attributes, variable && placeOf(variable.at)), isZeroed);
    }
    return this.#memories[index];
  }

  /** The node that another is a mere copy of. */
  #behind(id: NodeId): NodeId {
    const { op, args } = this.#netlist.nodes[id];
    return op === 'wire' && args.length > 0 && !this.#named.has(id) ? this.#behind(args[0]) : id;
  }

  #register(register: Register, Q: string): void {
    const [text, { nodes }] = [this.#text, this.#netlist];
    const { width: WIDTH, triggers, next } = register;
    if (this.#isTransparent(register)) {
      text.connect(Q, this.#signal(next));
      return;
    }
    const CLK = this.#signal(triggers[0].node);
    const clocked = { WIDTH, CLK_POLARITY: Number(triggers[0].edge === 'rise') };
    const load = loadIn(triggers);
    if (roleIn(triggers, 'enable'))
      text.cell('$dlatch', { WIDTH, EN_POLARITY: 1 }, { EN: CLK, D: this.#signal(next), Q });
    else if (load === undefined) text.cell('$dff', clocked, { CLK, D: this.#signal(next), Q });
    else {
      const { op, args } = nodes[this.#behind(next)];
      const [, loaded, data] = op === 'mux' && args[0] === load ? args : [load, next, next];
      const [ALOAD, AD, D] = [load, loaded, data].map(this.#signal);
      const { op: how } = nodes[this.#behind(loaded)];
      if (how === 'const')
        text.cell(
          '$adff',
          { ...clocked, ARST_POLARITY: 1, ARST_VALUE: this.#signal(this.#behind(loaded)) },
          { CLK, ARST: ALOAD, D, Q },
        );
      else if (how !== 'mux') text.cell('$aldff', { ...clocked, ALOAD_POLARITY: 1 }, { CLK, ALOAD, AD, D, Q });
      else {
        // Several resets, each with its own value.
        const [SET, CLR] = [AD, text.operator('$not', WIDTH, [[AD, WIDTH]])].map((ones) =>
          text.mux(WIDTH, ALOAD, ones, bits(WIDTH, 0n)),
        );
        text.cell('$dffsr', { ...clocked, SET_POLARITY: 1, CLR_POLARITY: 1 }, { CLK, SET, CLR, D, Q });
      }
    }
  }

  /** Logic that reads an input or an inout reads the pin. */
  #ports(): void {
    const { ports, signals } = this.#netlist;
    for (const [position, { direction, signal }] of ports.entries()) {
      const name = this.#declare(signals[signal], `${direction} ${position + 1} `);
      this.#pins.set(signals[signal].node, name);
      if (direction !== 'output') this.#signals.set(signals[signal].node, name);
    }
  }

  #drivePins(): void {
    const [text, { ports, signals, nodes }] = [this.#text, this.#netlist];
    for (const { direction, signal, drive, width } of ports) {
      const { node, place } = signals[signal];
      const pin = this.#pins.get(node) as string;
      text.place = place;
      if (direction === 'output' && !drive) text.connect(pin, this.#signal(node));
      for (let bit = 0; drive && bit < width; bit++) {
        const [Y, A, EN] = [pin, this.#signal(drive.value), this.#signal(drive.enable)].map((whole) =>
          part(whole, bit),
        );
        const [id, at] = traced(nodes, drive.enable, bit);
        const level = nodes[id].op === 'const' ? (nodes[id].value >> BigInt(at)) & 1n : undefined;
        if (level === 1n) text.connect(Y, A);
        else if (level === undefined || (direction === 'output' && !this.#pads.has(Y)))
          text.cell('$tribuf', { WIDTH: 1 }, { A, EN, Y });
      }
    }
  }

  /** A two-way port of a vendor's cell is the pin itself. */
  #pad({ node, name }: NamedNode, cell: CellInstance): string {
    const pins = Array.from({ length: this.#netlist.nodes[node].width }, (_, bit) => {
      const [id, at] = traced(this.#netlist.nodes, node, bit, this.#pins);
      const pin = this.#pins.get(id);
      if (pin) return part(pin, at);
      if (this.#netlist.nodes[id].op === 'const') return this.#text.wire(1);
      const message = `the inout ${name} of ${cell.module} is joined to logic, and inside a device only pins are two-way`;
      throw fault('synthesis-failed', message, 'join it straight to a port of the top module', placeOf(cell.at));
    });
    for (const pin of pins) this.#pads.add(pin);
    return joined(pins);
  }

  #cells({ modules }: Hierarchy): void {
    const [netlist, source] = [this.#netlist, this.#source];
    if (source.cells.size === 0) return;
    const byId = new Map(modules.map((module) => [module.id, module]));
    const signalsIn = groupBy(netlist.signals, ({ scope }) => scope);
    for (const [index, { name, parent, module: id }] of netlist.scopes.entries()) {
      const path = index > 0 ? pathOf(netlist, { name, scope: parent }) : '';
      const [cell, module] = [source.cells.get(path), byId.get(id as string)];
      if (!cell || !module) continue;
      const header = this.#boxes.get(cell.module) ?? new Map<string, string>();
      this.#boxes.set(cell.module, header);
      this.#text.place = placeOf(cell.at);
      const ports: Record<string, string> = {};
      for (const [position, { direction, net }] of module.ports.entries()) {
        const signal = signalsIn.get(index)?.find((each) => each.name === module.nets[net].name) as NamedNode;
        const { width, args } = netlist.nodes[signal.node];
        const widest = Math.max(width, Number(header.get(signal.name)?.split(' ')[2] ?? 0));
        header.set(signal.name, `wire width ${widest} ${direction} ${position + 1} \\${signal.name}`);
        if (!cell.connected.has(signal.name)) continue;
        const isPad =
          direction === 'inout' && netlist.nodes[traced(netlist.nodes, signal.node, 0, this.#pins)[0]].op !== 'input';
        ports[signal.name] = isPad
          ? this.#pad(signal, cell)
          : this.#signal(direction === 'output' ? args[0] : signal.node);
      }
      const parameters = [...cell.parameters].flatMap(([key, value]) => {
        header.set(` ${key}`, `parameter \\${key}`);
        // A simulation of the circuit has to find the file from anywhere.
        return parameterLine(key, { ...value, text: source.fileNamedBy(cell, key) ?? value.text }) ?? [];
      });
      const isSink = module.ports.every(({ direction }) => direction !== 'output');
      const attributes = [...source.reading.attributesAt(cell.at), ...(isSink ? [{ name: 'keep' }] : [])];
      this.#text.instance(
        `\\${cell.module}`,
        this.#text.claim(path),
        attributeLines(attributes, this.#text.place),
        parameters,
        ports,
      );
    }
  }

  /** A clocked assertion is judged on the values from before the edge, and so fails in the step after it. */
  #effects(): void {
    const text = this.#text;
    for (const { kind, when, condition, place } of this.#netlist.effects) {
      if (kind !== 'error' && kind !== 'warning') continue;
      text.place = place;
      let broken = this.#signal(condition);
      const clock = typeof when === 'string' ? undefined : when.find(({ asynchronous }) => !asynchronous);
      if (clock) {
        const Q = text.wire(1, ["attribute \\init 1'0"]);
        text.cell(
          '$dff',
          { WIDTH: 1, CLK_POLARITY: Number(clock.edge === 'rise') },
          { CLK: this.#signal(clock.node), D: broken, Q },
        );
        broken = Q;
      }
      const ports = { A: text.operator('$not', 1, [[broken, 1]]), EN: "1'1" };
      if (kind !== 'error') {
        text.cell('$assume', {}, ports);
        this.assumes = true;
        continue;
      }
      const name = text.claim(`pinbench_property_${this.assertions.size}`);
      this.assertions.set(name.slice(1), place);
      text.cell('$assert', {}, ports, name);
    }
  }
}

export function writeRtlil(logic: LoweredLogic, powerUp: PowerUpStyle): WrittenRtlil {
  const { rtlil, assertions, assumes } = new Writer(logic, powerUp);
  return { rtlil, assertions, assumes };
}
