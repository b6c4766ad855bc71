/**
 * Draws from conditions that share variables. As many of them as will fit go into one decision diagram. If all do, every
 * solution is as likely. The rest are met by drawing again, which keeps that, or else by the SAT solver.
 */
import { Stream } from '../runtime/stream.ts';
import { BitBlaster } from './bits.ts';
import { Diagrams, Paths, TOO_LARGE } from './diagram.ts';
import { Clauses, satisfy } from './sat.ts';
import { evaluate, type Solution, type SolverTerm, variablesOf } from './terms.ts';

const STEPS_FOR_ONE = 120_000;
const STEPS_FOR_ALL = 400_000;
/** Work on a diagram recurses once for each input. */
const MOST_LEVELS = 2500;
/** A variable of so few bits most likely chooses between cases, and so goes above the others. */
const NARROW = 5;
const REDRAWS = 40;
const MOST_LISTED = 2 ** 16;

/** For each bit of a variable, the value that it must have, if there is one. */
type Pattern = (number | undefined)[];

/** What conditions on one variable alone, such as a range, say of its bits. That makes much arithmetic small. */
function patternOf(variable: SolverTerm, conditions: readonly SolverTerm[]): Pattern {
  const { width } = variable;
  const pattern: Pattern = new Array(width).fill(undefined);
  if (conditions.length === 0 || width > MOST_LEVELS) return pattern;
  const diagrams = new Diagrams();
  const inputs = pattern.map((_, bit) => diagrams.node(width - bit, 0, 1));
  const { root } = conjoin(conditions, diagrams, new Map([[variable, inputs]]));
  const { levels, lows, highs, root: top } = new Paths(diagrams, root);
  // By level, a bit for each value that some solution gives it.
  const taken = new Uint8Array(width + 1).fill(3, 0, Math.min(levels[top], width + 1));
  for (let node = 2; node < levels.length; node++) {
    for (const [value, next] of [lows[node], highs[node]].entries()) {
      if (next === 0) continue;
      taken[levels[node]] |= 1 << value;
      taken.fill(3, levels[node] + 1, Math.min(levels[next], width + 1));
    }
  }
  return pattern.map((_, bit) => (taken[width - bit] === 3 ? undefined : taken[width - bit] >> 1));
}

function conjoin(
  conditions: readonly SolverTerm[],
  diagrams: Diagrams,
  inputs: Map<SolverTerm, number[]>,
): { root: number; left: SolverTerm[] } {
  const circuit = new BitBlaster(diagrams, inputs);
  const left: SolverTerm[] = [];
  let [root, budget] = [1, STEPS_FOR_ALL];
  for (const condition of conditions) {
    const allowed = Math.min(budget, STEPS_FOR_ONE);
    diagrams.stepsLeft = allowed;
    try {
      if (allowed > 0) root = diagrams.choose(circuit.bitsOf(condition)[0], root, 0);
      else left.push(condition);
    } catch (error) {
      if (error !== TOO_LARGE) throw error;
      left.push(condition);
    }
    budget -= allowed - diagrams.stepsLeft;
  }
  return { root, left };
}

export class SolutionSampler {
  readonly #conditions: readonly SolverTerm[];
  readonly #wanted: readonly SolverTerm[] | undefined;
  readonly #variables: readonly SolverTerm[];
  readonly #patterns: readonly Pattern[];
  /** The bits that are free, by level. */
  readonly #inputs: readonly { readonly variable: number; readonly bit: number }[];
  /** All the variables lie in one row of 32-bit words. */
  readonly #words: Int32Array;
  readonly #firstWords: number[] = [];
  readonly #freeBits: Int32Array;
  readonly #fixedBits: Int32Array;
  readonly #paths: Paths | undefined;
  /** The conditions that are not in the diagram. */
  readonly #left: readonly SolverTerm[];
  #clauses: Clauses | undefined;
  #isSatisfiable: boolean | undefined;

  /** With `wanted`, each value that those variables can take is as likely, and the others are left to chance. */
  constructor(conditions: readonly SolverTerm[], wanted?: readonly SolverTerm[]) {
    const variables = variablesOf(conditions);
    this.#conditions = conditions.toSorted((a, b) => a.variables.length - b.variables.length);
    this.#wanted = wanted;
    this.#variables = variables;
    const alone = new Map(variables.map((variable): [SolverTerm, SolverTerm[]] => [variable, []]));
    if (variables.length > 1)
      for (const each of conditions) if (each.variables.length === 1) alone.get(each.variables[0])?.push(each);
    this.#patterns = variables.map((variable) => patternOf(variable, alone.get(variable) as SolverTerm[]));
    const free = this.#patterns.map((pattern, variable) =>
      [...pattern.keys()]
        .filter((bit) => pattern[bit] === undefined)
        .reverse()
        .map((bit) => ({ variable, bit })),
    );
    const wide = free.filter(({ length }) => length > NARROW).flat();
    this.#inputs = [...free.filter(({ length }) => length <= NARROW).flat(), ...wide.sort((a, b) => b.bit - a.bit)];
    const count = variables.reduce(
      (first, { width }) => this.#firstWords.push(first) && first + Math.ceil(width / 32),
      0,
    );
    [this.#words, this.#freeBits, this.#fixedBits] = [0, 1, 2].map(() => new Int32Array(count));
    for (const [variable, pattern] of this.#patterns.entries())
      for (const [bit, value] of pattern.entries())
        if (value !== 0)
          (value ? this.#fixedBits : this.#freeBits)[this.#firstWords[variable] + (bit >> 5)] |= 1 << bit;
    [this.#paths, this.#left] = this.#inputs.length > MOST_LEVELS ? [undefined, conditions] : this.#diagram();
  }

  #bitsFrom(input: (level: number) => number): Map<SolverTerm, number[]> {
    const bits = this.#patterns.map((pattern) => [...pattern] as number[]);
    for (const [level, { variable, bit }] of this.#inputs.entries()) bits[variable][bit] = input(level);
    return new Map(this.#variables.map((variable, at) => [variable, bits[at]]));
  }

  #isWanted(level: number): boolean {
    return this.#wanted?.includes(this.#variables[this.#inputs[level].variable]) ?? true;
  }

  #diagram(): [Paths | undefined, readonly SolverTerm[]] {
    const diagrams = new Diagrams();
    const { root, left } = conjoin(
      this.#conditions,
      diagrams,
      this.#bitsFrom((level) => diagrams.node(level, 0, 1)),
    );
    if (root === 0 || !this.#wanted) return [new Paths(diagrams, root), root === 0 ? [] : left];
    try {
      diagrams.stepsLeft = STEPS_FOR_ALL;
      if (left.length === 0)
        return [
          new Paths(
            diagrams,
            diagrams.project(root, (level) => this.#isWanted(level)),
          ),
          [],
        ];
    } catch (error) {
      if (error !== TOO_LARGE) throw error;
    }
    return [undefined, this.#conditions];
  }

  get isSatisfiable(): boolean {
    this.#isSatisfiable ??= this.#left.length === 0 ? this.#paths?.root !== 0 : this.draw(new Stream(1), []);
    return this.#isSatisfiable;
  }

  readonly #set = (level: number, value: boolean): void => {
    const { variable, bit } = this.#inputs[level];
    const at = this.#firstWords[variable] + (bit >> 5);
    this.#words[at] = value ? this.#words[at] | (1 << bit) : this.#words[at] & ~(1 << bit);
  };

  #store(solution: Solution): void {
    for (let at = 0; at < this.#variables.length; at++) {
      const { width, index } = this.#variables[at];
      const first = this.#firstWords[at];
      let value = BigInt(this.#words[first + ((width - 1) >> 5)] >>> 0);
      for (let word = ((width - 1) >> 5) - 1; word >= 0; word--)
        value = (value << 32n) | BigInt(this.#words[first + word] >>> 0);
      solution[index] = value;
    }
  }

  /** Whether there is a solution. */
  draw(stream: Stream, solution: Solution): boolean {
    const words = this.#words;
    if (this.#paths?.root === 0) return false;
    for (let tries = this.#paths ? REDRAWS : 0; tries > 0; tries--) {
      for (let at = 0; at < words.length; at++) words[at] = (stream.next() & this.#freeBits[at]) | this.#fixedBits[at];
      this.#paths?.walk(stream, this.#set);
      this.#store(solution);
      if (this.#left.every((condition) => evaluate(condition, solution))) return true;
    }
    this.#clauses ??= this.#asClauses();
    const priorities = [0, ...this.#inputs.map((_, level) => (this.#isWanted(level) ? 2 : 1))];
    const values = satisfy(this.#clauses, priorities, stream);
    if (!values) return false;
    words.set(this.#fixedBits);
    for (let level = 0; level < this.#inputs.length; level++) this.#set(level, values[2 * level + 2] === 1);
    this.#store(solution);
    return true;
  }

  #asClauses(): Clauses {
    const clauses = new Clauses();
    const circuit = new BitBlaster(
      clauses,
      this.#bitsFrom(() => clauses.input()),
    );
    for (const condition of this.#conditions) clauses.add(circuit.bitsOf(condition)[0]);
    return clauses;
  }

  /** Every value of the one wanted variable, if the diagram tells them and they are few enough. */
  listValues(): bigint[] | undefined {
    const paths = this.#paths;
    const levels = [...this.#inputs.keys()].filter((level) => this.#isWanted(level));
    if (!paths || this.#left.length > 0 || 2 ** (paths.shares[paths.root] + levels.length) > MOST_LISTED + 1)
      return undefined;
    const pattern = this.#patterns[this.#variables.indexOf(this.#wanted?.[0] as SolverTerm)];
    const values: bigint[] = [];
    const list = (node: number, depth: number, value: bigint): void => {
      if (node !== 0 && depth === levels.length) values.push(value);
      if (node === 0 || depth === levels.length) return;
      const isHere = paths.levels[node] === levels[depth];
      list(isHere ? paths.lows[node] : node, depth + 1, value);
      list(isHere ? paths.highs[node] : node, depth + 1, value | (1n << BigInt(this.#inputs[levels[depth]].bit)));
    };
    list(
      paths.root,
      0,
      pattern.reduce((sum: bigint, value, bit) => (value ? sum | (1n << BigInt(bit)) : sum), 0n),
    );
    return values;
  }
}
