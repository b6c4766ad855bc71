/** Whether logic can ever give a level, by a binary decision diagram (Bryant, 1986). */
import type { BitNode } from './circuit.ts';

const MOST_GATES = 50_000;
const MOST_STEPS = 200_000;
const MOST_VARIABLES = 1000;
const [FALSE, TRUE] = [0, 1];

const isGate = ({ kind, inputs, value }: BitNode): boolean =>
  value === undefined &&
  (['not', 'and', 'or', 'xor', 'mux'].includes(kind) || (kind === 'wire' && inputs.length === 1));

class Diagram {
  readonly #nodes: (readonly [variable: number, set: number, clear: number])[] = [
    [Infinity, FALSE, FALSE],
    [Infinity, TRUE, TRUE],
  ];
  readonly #unique = new Map<string, number>();
  readonly #known = new Map<string, number>();

  get isTooLarge(): boolean {
    return this.#known.size > MOST_STEPS;
  }

  node(variable: number, set: number, clear: number): number {
    if (set === clear) return set;
    const key = `${variable} ${set} ${clear}`;
    if (!this.#unique.has(key)) this.#unique.set(key, this.#nodes.push([variable, set, clear]) - 1);
    return this.#unique.get(key) as number;
  }

  choose(test: number, set: number, clear: number): number {
    if (test === TRUE || set === clear || this.isTooLarge) return set;
    if (test === FALSE) return clear;
    const key = `${test} ${set} ${clear}`;
    if (!this.#known.has(key)) {
      const top = Math.min(...[test, set, clear].map((id) => this.#nodes[id][0]));
      const [high, low] = [1, 2].map((side) => {
        const [a, b, c] = [test, set, clear].map((id) => (this.#nodes[id][0] === top ? this.#nodes[id][side] : id));
        return this.choose(a, b, c);
      });
      this.#known.set(key, this.node(top, high, low));
    }
    return this.#known.get(key) as number;
  }

  gate(kind: BitNode['kind'], inputs: readonly number[]): number {
    const [a, b, c] = inputs;
    if (kind === 'and') return inputs.reduce((all, input) => this.choose(input, all, FALSE), TRUE);
    if (kind === 'or') return inputs.reduce((any, input) => this.choose(input, TRUE, any), FALSE);
    if (kind === 'xor') return this.choose(a, this.choose(b, FALSE, TRUE), b);
    return kind === 'mux' ? this.choose(a, b, c) : kind === 'not' ? this.choose(a, FALSE, TRUE) : a;
  }
}

/** With `depth` named signals looked through; the rest count as free. */
function isImpossible(root: BitNode, level: boolean, depth: number): boolean {
  const diagram = new Diagram();
  const values = new Map<BitNode, number>();
  const entered = new Set<BitNode>();
  const stack: [node: BitNode, passed: number][] = [[root, 0]];
  let variables = 0;
  while (stack.length > 0) {
    const [node, passed] = stack[stack.length - 1];
    const isOpen = isGate(node) && (!node.net || passed < depth);
    if (isOpen && !entered.has(node)) {
      entered.add(node);
      for (const input of node.inputs) if (!entered.has(input)) stack.push([input, passed + (node.net ? 1 : 0)]);
      continue;
    }
    stack.pop();
    if (values.has(node)) continue;
    const inputs = node.inputs.map((input) => values.get(input));
    if (node.value !== undefined) values.set(node, Number(node.value));
    else if (isOpen && inputs.every((input) => input !== undefined)) values.set(node, diagram.gate(node.kind, inputs));
    // Bits of one weight lie together, which keeps a comparison of two words small.
    else values.set(node, diagram.node(variables++ - node.offset * MOST_VARIABLES, TRUE, FALSE));
    if (diagram.isTooLarge || variables >= MOST_VARIABLES || entered.size > MOST_GATES) return false;
  }
  return values.get(root) === Number(!level);
}

/** False only if no values of its inputs give it that level, as when an `if` and its `else if` cover every case. */
export const canBe = (root: BitNode, level: boolean): boolean =>
  !isImpossible(root, level, 0) && !isImpossible(root, level, Infinity);
