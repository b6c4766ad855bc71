/** User-defined primitives (clause 29) as logic. What a table says of `x` is no part of a circuit. */
import type {
  Driver,
  EventTerm,
  Expression,
  Primitive,
  Process,
  Statement,
  TableRow,
} from '../../compiler/design/design.ts';
import { LOGIC } from '../../compiler/design/types.ts';
import {
  anyOf,
  assignment,
  binary,
  constant,
  evaluation,
  integer,
  read,
  sequence,
  unary,
} from '../../compiler/elaborate/nodes.ts';

export interface Built {
  readonly drivers: readonly Driver[];
  readonly processes: readonly Process[];
}

type Edge = 'posedge' | 'negedge';

const isLevel = (symbol: string): boolean => /^[01xb?]$/.test(symbol);

/** Those between 0 and 1 that a symbol of Table 29-1 stands for. */
const edgesOf = (symbol: string): Edge[] => [
  ...(/^([rp*]|[0b?][1b?])$/.test(symbol) ? (['posedge'] as const) : []),
  ...(/^([fn*]|[1b?][0b?])$/.test(symbol) ? (['negedge'] as const) : []),
];

/** Whether any of these rows fits the levels of the inputs and of the state. */
function matches(rows: readonly TableRow[], { inputs, state, at }: Primitive, heedsState = true): Expression {
  const signals = [...inputs, read(state)];
  const fits = (row: TableRow): Expression =>
    [...row.inputs, heedsState && row.state].reduce(
      (all: Expression, symbol, position) =>
        symbol === '0' || symbol === '1'
          ? binary('&&', all, symbol === '1' ? signals[position] : unary('!', signals[position]), LOGIC)
          : all,
      integer(1, at, LOGIC),
    );
  return anyOf([integer(0, at, LOGIC), ...rows.map(fits)]);
}

/** A gate, a latch, or a flip-flop with any set and clear. There is none for a table that has two clock edges. */
export function logicOfPrimitive(primitive: Primitive): Built | undefined {
  const { table, inputs, state, initial, scope, at } = primitive;
  const known = table.filter((row) => !row.inputs.includes('x') && row.state !== 'x');
  const giving = (rows: readonly TableRow[], output: string) => rows.filter((row) => row.output === output);
  if (table[0].state === undefined)
    return {
      drivers: [{ target: read(state), value: matches(giving(known, '1'), primitive), scope, at }],
      processes: [],
    };

  const levels = known.filter((row) => row.inputs.every(isLevel));
  const changes = (row: TableRow): boolean => /[01]/.test(row.output) && row.output !== row.state;
  const ticks = known.filter((row) => changes(row) && row.inputs.flatMap(edgesOf).length > 0);
  const clocks = ticks.flatMap((row) =>
    row.inputs.flatMap((symbol, position) => edgesOf(symbol).map((edge) => ({ edge, value: inputs[position] }))),
  );
  const [clock] = clocks;
  if (clocks.some(({ edge, value }) => edge !== clock.edge || value !== clock.value)) return undefined;

  const becomes = (level: number): Statement => ({
    kind: 'nonBlocking',
    at,
    target: read(state),
    value: integer(level, at, LOGIC),
  });
  const armsOf = (rows: readonly TableRow[], heedsState: boolean) =>
    [0, 1].flatMap((level) => {
      const some = giving(rows, `${level}`);
      return some.length > 0 ? { test: matches(some, primitive, heedsState), body: becomes(level) } : [];
    });
  // 29.9: a row of levels wins over one with an edge.
  const forced = armsOf(levels.filter(changes), false);
  const held = levels.filter((row) => !changes(row) && row.output !== 'x');
  const clocked = clock ? [{ test: matches(held, primitive), body: sequence([], at) }, ...armsOf(ticks, true)] : [];
  const terms: EventTerm[] = [clock, ...forced.map(({ test }) => ({ edge: 'posedge', value: test }) as const)];
  const choice: Statement = { kind: 'if', at, arms: [...forced, ...clocked] };
  const body: Statement = {
    kind: 'timed',
    at,
    timing: clock ? { kind: 'event', terms } : { kind: 'implicit' },
    body: choice,
  };
  const start = evaluation(assignment(read(state), constant(initial ?? 0, LOGIC, at)));
  return {
    drivers: [],
    processes: [
      { kind: 'initial', body: start, scope, at },
      { kind: 'always', body, scope, at },
    ],
  };
}
