/** Quartus's primitives, and the few functions of its libraries that are as simple. Each works on every bit of a bus. */

/** The wires of a primitive, or of one bit of it. Ports are named in capitals. */
export interface PrimitiveWires {
  readonly width: number;
  /** Every input, for a gate. */
  inputs(): string[];
  /** An input, as wide as the primitive. It is an error for it to be open, unless it has a `rest` level. */
  input(port: string, rest?: 0 | 1): string;
  /** An input of one bit. Undefined if it is open or tied to its `rest` level. */
  control(port: string, rest?: 0 | 1): string | undefined;
  /** Declares a register. */
  register(): string;
  /** Drives the output, or the one of this name. */
  drive(value: string, port?: string): void;
  emit(statement: string): void;
}

export interface SchematicPrimitive {
  write(wiring: PrimitiveWires): void;
  /** Inputs that each bit needs alone. If one is a bus, the primitive is written bit by bit. */
  readonly controls?: readonly string[];
  /** It is from a library, so a module of the user's by its name comes first. */
  readonly yields?: boolean;
}

const GATE = /^(B?)(N?)(AND|OR)(\d+)$/;
const BUFFERS = ['WIRE', 'LCELL', 'SOFT', 'GLOBAL', 'CARRY', 'CASCADE', 'ROW_GLOBAL'];

/** In BAND, BNAND, BOR and BNOR, the B is a bubble on each input. */
const gate = (operator: string, invertsInputs: boolean, inverts: boolean): SchematicPrimitive => ({
  write({ inputs, drive }) {
    const value = inputs()
      .map((input) => (invertsInputs ? `~${input}` : input))
      .join(` ${operator} `);
    drive(inverts ? `~(${value})` : value);
  },
});

const all = (width: number, level: string): string => (width === 1 ? `1'b${level}` : `{${width}{1'b${level}}}`);

/** CLRN wins over PRN, as in the Verilog that Quartus writes. */
function asynchronous({ control, width }: PrimitiveWires, state: string): { edges: string[]; branches: string } {
  const [clear, preset] = [control('CLRN', 1), control('PRN', 1)];
  const actions = [
    [clear, all(width, '0')],
    [preset, all(width, '1')],
  ].filter(([wire]) => wire);
  return {
    edges: actions.map(([wire]) => `negedge ${wire}`),
    branches: actions.map(([wire, value]) => `if (!${wire}) ${state} <= ${value}; else `).join(''),
  };
}

const flipFlop = (next: (wiring: PrimitiveWires, state: string) => string): SchematicPrimitive => ({
  controls: ['CLK', 'CLRN', 'PRN', 'ENA'],
  write(wiring) {
    const state = wiring.register();
    const { edges, branches } = asynchronous(wiring, state);
    const enable = wiring.control('ENA', 1);
    const events = [`posedge ${wiring.control('CLK')}`, ...edges].join(' or ');
    wiring.emit(`always @(${events}) ${branches}${enable ? `if (${enable}) ` : ''}${state} <= ${next(wiring, state)};`);
    wiring.drive(state, 'Q');
    wiring.drive(`~${state}`, 'QN');
  },
});

const setOrReset = (set: string, reset: string): SchematicPrimitive =>
  flipFlop(({ input }, state) => `~${state} & ${input(set, 0)} | ${state} & ~${input(reset, 0)}`);

const D = flipFlop(({ input }) => input('D'));
const T = flipFlop(({ input }, state) => `${state} ^ ${input('T', 1)}`);
const [JK, SR] = [setOrReset('J', 'K'), setOrReset('S', 'R')];

const LATCH: SchematicPrimitive = {
  controls: ['ENA', 'CLRN', 'PRN'],
  write(wiring) {
    const state = wiring.register();
    const { branches } = asynchronous(wiring, state);
    wiring.emit(`always_latch ${branches}if (${wiring.control('ENA', 1) ?? "1'b1"}) ${state} <= ${wiring.input('D')};`);
    wiring.drive(state, 'Q');
  },
};

const multiplexer = (select: string, whenHigh: string, whenLow: string): SchematicPrimitive => ({
  controls: [select],
  yields: true,
  write: ({ control, input, drive }) => drive(`${control(select)} ? ${input(whenHigh)} : ${input(whenLow)}`),
});

const PRIMITIVES = new Map<string, SchematicPrimitive>([
  ...BUFFERS.map((name): [string, SchematicPrimitive] => [name, gate('&', false, false)]),
  ...Object.entries<SchematicPrimitive>({
    ...{
      NOT: gate('&', true, false),
      EXP: gate('&', true, false),
      XOR: gate('^', false, false),
      XNOR: gate('^', false, true),
    },
    ...{ DFF: D, DFFE: D, TFF: T, TFFE: T, JKFF: JK, JKFFE: JK, SRFF: SR, SRFFE: SR, LATCH, DLATCH: LATCH },
    ...{ DFF2: { ...D, yields: true }, TFF2: { ...T, yields: true }, JKFF2: { ...JK, yields: true } },
    VCC: { write: ({ drive, width }) => drive(all(width, '1')) },
    GND: { write: ({ drive, width }) => drive(all(width, '0')) },
    TRI: {
      controls: ['OE'],
      write: ({ control, input, drive, width }) =>
        drive(`${control('OE', 1) ?? "1'b1"} ? ${input('IN')} : ${all(width, 'z')}`),
    },
    OPNDRN: {
      controls: ['IN'],
      write: ({ control, drive, width }) => drive(`${control('IN')} ? ${all(width, 'z')} : ${all(width, '0')}`),
    },
    '21MUX': multiplexer('S', 'A', 'B'),
    BUSMUX: multiplexer('SEL', 'DATAB', 'DATAA'),
  }),
]);

export function primitiveNamed(type: string): SchematicPrimitive | undefined {
  const [isGate, bubbles, inverts, operator] = GATE.exec(type.toUpperCase()) ?? [];
  if (isGate) return gate(operator === 'AND' ? '&' : '|', bubbles !== '', inverts !== '');
  return PRIMITIVES.get(type.toUpperCase());
}
