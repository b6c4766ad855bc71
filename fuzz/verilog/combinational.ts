/** Logic with no clock. */
import { type Code, code, joined, lines } from './code.ts';
import type { ModuleDraft } from './draft.ts';
import { Statements, type Target } from './statements.ts';

/** How a block starts. */
function alwaysKeyword(draft: ModuleDraft, kind: 'comb' | 'latch'): string {
  return draft.scope.systemVerilog ? `always_${kind}` : 'always @*';
}

export function addAssignment(draft: ModuleDraft): void {
  const value = draft.anything().value(draft.dice.int(1, 4));
  const wires = draft.dice.several(1, draft.dice.chance(0.15) ? 2 : 1, () =>
    draft.declare('wire', draft.variable('w')),
  );
  const names = wires.map(({ name }) => name).join(', ');
  draft.items.push(code`assign ${wires.length > 1 ? `{${names}}` : names} = ${value};`);
  draft.forcible.push(...wires);
}

export function addCombinationalBlock(draft: ModuleDraft): void {
  const { dice } = draft;
  const before = draft.anything();
  const targets = dice.several(1, 2, (): Target => ({ ...draft.declare('reg', draft.variable('c')), assign: '=' }));
  const statements = new Statements(dice, targets);
  // Reading an input makes sure that the block runs at time 0.
  const defaults = targets.map(({ name }, i) => code`${name} = ${i === 0 ? 'in1' : before.value(1)};\n`);
  const body = code`${joined(defaults, '')}${lines(statements.some(before.with(...targets), draft.depth()))}`;
  draft.items.push(code`${alwaysKeyword(draft, 'comb')} ${statements.named(draft.name('b'), [], body)}`);
}

export function addLatch(draft: ModuleDraft): void {
  const { dice } = draft;
  const from = draft.onlyStored();
  const latch = draft.variable('l');
  draft.declare('reg', latch, draft.constant(latch));
  const opener = (): string => dice.pick(['open', '!open', ...draft.strobes]);
  const set = (): Code => code`${latch.name} ${assign} ${from.value(2)};`;
  const assign = dice.pick(['=', '<=']);
  const body = dice.weighted(
    [3, () => code`if (${opener()}) ${set()}`],
    [1, () => code`if (${opener()}) ${set()} else if (${opener()}) ${set()}`],
    [1, () => code`case ({${opener()}, ${opener()}}) 2'd1: ${set()} 2'd3: ${set()} endcase`],
    [1, () => code`if (${opener()}) ${latch.name}[${latch.low}] ${assign} ${from.value(1)};`],
  );
  draft.items.push(code`${alwaysKeyword(draft, 'latch')} ${body}`);
}
