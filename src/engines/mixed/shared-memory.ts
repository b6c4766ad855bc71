/** A memory of the netlist that processes read and write too, word by word. */
import { type FixedArray, type Integral, leafOf } from '../../compiler/design/types.ts';
import { runsBackwards } from '../../compiler/lower/storage.ts';
import { isIdentical, type Value } from '../../compiler/values/value.ts';
import type { Word } from '../../values/bits.ts';
import type { ForeignWords } from '../processes/accelerator.ts';
import type { WasmLogic } from '../wasm/runtime/instance.ts';
import type { Commits } from './commits.ts';
import { fromPlanes, knownPlane, onlyPlane, valuePlane, vectorOf } from './planes.ts';
import type { Wiring } from './wiring.ts';
import { WritePorts } from './write-ports.ts';

export class SharedMemory implements ForeignWords {
  readonly #logic: WasmLogic;
  readonly #commits: Commits;
  readonly #values: number;
  readonly #rail: number | undefined;
  readonly #width: number;
  readonly #depth: number;
  readonly #isBackwards: boolean;
  readonly #fourState: boolean;
  /** Where its words begin among the machine's, if each is one of those and has no rail. */
  readonly #firstEntry: number | undefined;
  readonly #ports = new Map<number, WritePorts>();

  constructor(
    type: FixedArray,
    { value, rail }: Wiring['memories'][number],
    logic: WasmLogic,
    commits: Commits,
    fourState: boolean,
    writePorts: Wiring['writePorts'],
  ) {
    this.#logic = logic;
    this.#commits = commits;
    this.#values = value;
    this.#rail = rail;
    this.#width = (leafOf(type) as Integral).width;
    this.#depth = logic.memories()[value].depth;
    this.#isBackwards = runsBackwards(type);
    this.#fourState = fourState;
    const { address, stride } = logic.machine.library.layout.memories[value];
    this.#firstEntry = stride === 4 && rail === undefined ? address >>> 2 : undefined;
    for (const [memory, wiring] of writePorts)
      if (memory === value || memory === rail) this.#ports.set(memory, new WritePorts(wiring, this.#width, logic));
  }

  #addressOf(position: number): number {
    return this.#isBackwards ? this.#depth - 1 - position : position;
  }

  get(position: number): Value | undefined {
    if (!(position >= 0 && position < this.#depth)) return undefined;
    const { machine } = this.#logic;
    const address = this.#addressOf(position);
    if (this.#firstEntry !== undefined) return machine.words[this.#firstEntry + address] | 0;
    const word = machine.readWord(this.#values, address);
    const rail = this.#rail;
    if (rail === undefined) return vectorOf(word, this.#width);
    return fromPlanes(word, machine.readWord(rail, address), this.#width);
  }

  put(position: number, value: Value): boolean {
    const before = this.get(position);
    if (before === undefined || isIdentical(before, value)) return false;
    const [address, width, rail] = [this.#addressOf(position), this.#width, this.#rail];
    const word = rail === undefined ? onlyPlane(value, width, this.#fourState) : valuePlane(value, width);
    this.#writePlane(this.#values, address, word);
    if (rail !== undefined) this.#writePlane(rail, address, knownPlane(value, width));
    return true;
  }

  #writePlane(memory: number, address: number, word: Word): void {
    const [logic, commits] = [this.#logic, this.#commits];
    const { machine } = logic;
    if (commits.logsDeposits || machine.forces.length > 0) {
      const ports = this.#ports.get(memory);
      const { firstIndex, word: wordAt } = logic.memories()[memory];
      commits.deposit(wordAt(firstIndex + address), word, false, ports && { ports, address });
      return;
    }
    commits.payFall();
    machine.writeWord(memory, address, word);
    logic.disturbed(logic.isSensitiveTo(machine.library.layout.memories[memory].address));
    commits.stir();
  }
}
