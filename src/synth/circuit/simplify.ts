import type { BitNode } from './circuit.ts';

/** Folds constants, so that logic that a parameter or a tied input turns off raises no alarm. Wires keep their names. */
export function foldConstants(nodes: readonly BitNode[]): void {
  const entered = new Set<BitNode>();
  for (const root of nodes) {
    const stack: [BitNode, number][] = entered.has(root) ? [] : [[root, 0]];
    entered.add(root);
    while (stack.length > 0) {
      const top = stack[stack.length - 1];
      const input = top[0].inputs[top[1]++];
      if (!input) fold((stack.pop() as [BitNode, number])[0]);
      else if (!entered.has(input)) {
        entered.add(input);
        stack.push([input, 0]);
      }
    }
  }
}

function fold(node: BitNode): void {
  const { kind, inputs } = node;
  const [first] = inputs;
  const become = (input: BitNode): void => {
    Object.assign(node, { kind: 'wire', inputs: [input], value: input.value });
  };
  if (kind === 'wire' && inputs.length === 1) node.value = first.value;
  else if (kind === 'not' && first.value !== undefined) node.value = !first.value;
  else if (kind === 'xor' && inputs.every(({ value }) => value !== undefined))
    node.value = first.value !== inputs[1].value;
  else if (kind === 'mux' && first.value !== undefined) become(inputs[first.value ? 1 : 2]);
  else if (kind === 'mux' && inputs[1] === inputs[2]) become(inputs[1]);
  else if (kind === 'and' || kind === 'or') {
    const deciding = inputs.find(({ value }) => value === (kind === 'or'));
    const open = inputs.filter(({ value }) => value === undefined);
    if (deciding || open.length <= 1) become(deciding ?? open[0] ?? first);
  }
}

/** Marks all that these nodes depend on, at any clock, and fills in `readers`. */
export function markLive(roots: Iterable<BitNode>): void {
  const live = new Set(roots);
  for (const node of live) {
    node.live = true;
    const { inputs, held, memory } = node;
    for (const input of held ? held.data : inputs) {
      input.readers.push(node);
      live.add(input);
    }
    if (held) for (const input of [...held.controls, ...(held.clock ? [held.clock] : [])]) live.add(input);
    if (memory && !memory.live) {
      memory.live = true;
      for (const write of memory.writes) live.add(write);
    }
  }
}
