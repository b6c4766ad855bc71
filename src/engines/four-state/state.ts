/** The variables that a netlist has taken over: where it keeps each, and the copying to and from their cells. */
import type { Variable } from '../../compiler/design/design.ts';
import { type Integral, leafCount, leafOf, sizeOf, type Type } from '../../compiler/design/types.ts';
import { runsBackwards, vectorAt } from '../../compiler/lower/storage.ts';
import { RAIL } from '../../compiler/rails/statements.ts';
import { defaultValue, type Value } from '../../compiler/values/value.ts';
import { isSame, type Vector } from '../../compiler/values/vector.ts';
import type { LogicSignal } from '../../kernel/logic.ts';
import { breakLoops } from '../../netlist/loops/break-loops.ts';
import { type Netlist, type NodeId, pathOf } from '../../netlist/netlist.ts';
import { toWord, type Word } from '../../values/bits.ts';
import { fromPlanes, knownPlane, valuePlane, vectorOf } from '../mixed/planes.ts';
import { nameOf } from '../processes/names.ts';
import { Cell, leavesOf } from '../processes/runtime/cell.ts';
import type { ProcessMachine } from '../processes/runtime/machine.ts';
import type { WasmLogic } from '../wasm/runtime/instance.ts';
import { valuesIn } from './look.ts';

/** One vector of the processes: a cell, or a word of the list in one. */
export interface Home {
  get(): Vector;
  set(value: Vector): void;
}

export interface KeptVector {
  readonly variable: Variable;
  readonly width: number;
  readonly home: Home;
  /** The netlist's signal for the value, and then for the rail of known bits if there is one. */
  readonly signals: readonly { readonly name: string; readonly node: NodeId }[];
}

export interface KeptMemory {
  readonly variable: Variable;
  readonly width: number;
  readonly value: number;
  readonly rail: number | undefined;
  readonly words: VariableWords;
}

/** The vectors of a variable, counted from the left. It holds on to a list, which a view may take the place of. */
export class VariableWords {
  readonly #cells: readonly Cell[];
  readonly #list: Value[] | undefined;
  readonly #type: Type;
  readonly #blank: Vector;

  constructor(variable: Variable, machine: ProcessMachine) {
    const cells = machine.cellsOf(variable);
    this.#cells = leavesOf(cells);
    this.#list = cells instanceof Cell && variable.type.kind === 'array' ? (cells.value as Value[]) : undefined;
    this.#type = variable.type;
    this.#blank = defaultValue(leafOf(variable.type), true) as Vector;
  }

  #rowOf(leaf: number): Value[] {
    let row = this.#list as Value[];
    for (let type = this.#type; type.kind === 'array' && type.element.kind === 'array'; type = type.element)
      row = row[Math.floor(leaf / leafCount(type.element)) % sizeOf(type.range)] as Value[];
    return row;
  }

  get(leaf: number): Vector {
    if (!this.#list) return this.#cells[leaf].value as Vector;
    const row = this.#rowOf(leaf);
    return (row[leaf % row.length] as Vector | undefined) ?? this.#blank;
  }

  set(leaf: number, value: Vector): void {
    if (!this.#list) this.#cells[leaf].set(value);
    else if (!isSame(value, this.get(leaf))) {
      const row = this.#rowOf(leaf);
      row[leaf % row.length] = value;
      this.#cells[0].touch();
    }
  }

  /** Puts an array's own list back in its cell, which held a view of the netlist's memory. */
  restoreList(): void {
    if (this.#list) this.#cells[0].value = this.#list;
  }
}

export class KeptState {
  readonly vectors: KeptVector[] = [];
  readonly memories: KeptMemory[] = [];
  /** The variables that cannot be found in the netlist: they have no signal there, or share a name with another. */
  readonly lost = new Set<Variable>();

  constructor(variables: Iterable<Variable>, netlist: Netlist, machine: ProcessMachine) {
    const signals = new Map(netlist.signals.map((signal) => [pathOf(netlist, signal), signal.node]));
    const memories = new Map(netlist.memories.map((memory, index) => [pathOf(netlist, memory), index]));
    const named = new Map<string, Variable>();
    for (const variable of variables) {
      const { type } = variable;
      const { width } = leafOf(type) as Integral;
      const [name, words] = [nameOf(variable, machine.setting.design), new VariableWords(variable, machine)];
      const [value, namesake] = [memories.get(name), named.get(name)];
      if (namesake) this.lost.add(variable).add(namesake);
      named.set(name, variable);
      if (value !== undefined) this.memories.push({ variable, width, value, rail: memories.get(name + RAIL), words });
      for (let leaf = 0; value === undefined && leaf < leafCount(type); leaf++) {
        const { suffix } = vectorAt(type, leaf);
        const names = [name + suffix, name + RAIL + suffix].filter((each) => signals.has(each));
        const home = { get: () => words.get(leaf), set: (vector: Vector) => words.set(leaf, vector) };
        if (!signals.has(name + suffix)) this.lost.add(variable);
        this.vectors.push({
          variable,
          width,
          home,
          signals: names.map((each) => ({ name: each, node: signals.get(each) as NodeId })),
        });
      }
    }
  }

  /** What each named wire is to hold. */
  wires(): Map<NodeId, Word> {
    const wires = new Map<NodeId, Word>();
    for (const { width, home, signals } of this.vectors)
      for (const [plane, { node }] of signals.entries())
        wires.set(node, (plane ? knownPlane : valuePlane)(home.get(), width));
    return wires;
  }

  /** Fills the registers and the memories. */
  load(logic: WasmLogic): void {
    const wires = this.wires();
    for (const { name, node } of this.vectors.flatMap(({ signals }) => signals)) {
      const signal = logic.signal(name) as LogicSignal;
      if (signal.kind === 'stored') signal.write(wires.get(node) as Word);
    }
    for (const memory of this.memories) {
      const { width, value, rail, words } = memory;
      eachWord(memory, (leaf, address) => {
        const word = words.get(leaf);
        logic.machine.writeWord(value, address, valuePlane(word, width));
        if (rail !== undefined) logic.machine.writeWord(rail, address, knownPlane(word, width));
      });
    }
  }

  /** Calls back with each vector that is not in its cell as the netlist has it. */
  eachChange(
    logic: WasmLogic,
    visit: (variable: Variable, home: Home, value: Vector) => void,
    withMemories = true,
  ): void {
    const values = valuesIn(logic.machine, breakLoops(logic.machine.library.netlist));
    for (const { variable, width, home, signals } of this.vectors) {
      const [word, rail] = signals.map(({ node }) => toWord(values[node], width));
      const value = rail === undefined ? vectorOf(word, width) : fromPlanes(word, rail, width);
      if (!isSame(value, home.get())) visit(variable, home, value);
    }
    for (const memory of withMemories ? this.memories : []) {
      const { variable, width, rail, words: list } = memory;
      eachWord(memory, (leaf, address) => {
        const word = logic.machine.readWord(memory.value, address);
        const value =
          rail === undefined ? vectorOf(word, width) : fromPlanes(word, logic.machine.readWord(rail, address), width);
        if (!isSame(value, list.get(leaf)))
          visit(variable, { get: () => list.get(leaf), set: (given) => list.set(leaf, given) }, value);
      });
    }
  }
}

function eachWord({ variable: { type } }: KeptMemory, visit: (leaf: number, address: number) => void): void {
  const [depth, isBackwards] = [leafCount(type), runsBackwards(type)];
  for (let leaf = 0; leaf < depth; leaf++) visit(leaf, isBackwards ? depth - 1 - leaf : leaf);
}
