import { Dice } from '../dice.ts';
import { type Path, randomPath } from '../paths.ts';
import { type Code, code, joined, lines, textOf } from './code.ts';
import { AFTER_POWER_UP, forIcarus } from './dialect.ts';
import { ModuleDraft, type Setting, type Submodule } from './draft.ts';
import { Expressions } from './expressions.ts';
import { fillModule } from './module.ts';
import { busDriver } from './nets.ts';
import { plainVariable, randomVariable, type Variable } from './variables.ts';

export type Change =
  | { readonly kind: 'set' | 'write' | 'force'; readonly name: string; readonly width: number; readonly value: bigint }
  | { readonly kind: 'release'; readonly name: string };

/** Lets this many beats pass, looks at the outputs, makes the changes, and looks again. Clocks toggle on beats. */
export interface Step {
  readonly beats: number;
  readonly changes: readonly Change[];
}

export interface Sample {
  /** The top module. The names of the others begin with it. */
  readonly name: string;
  readonly systemVerilog: boolean;
  /** The reset is active while the input `restart` is low, and so at power-up. */
  readonly startsInReset: boolean;
  readonly clocks: readonly { readonly name: string; readonly beats: number }[];
  readonly inputs: readonly Variable[];
  /** What the top module's outputs show. */
  readonly shown: readonly Pick<Variable, 'name' | 'width'>[];
  readonly submodules: Code;
  readonly body: Code;
  readonly steps: readonly Step[];
  readonly run: Path & { readonly byHand: boolean };
}

export const CONTROLS = ['restart', 'gate', 'open'];
const RESET_N = 'wire reset_n = !reset;';
/** Icarus has no sure edge at time 0, so it is given one before the first clock. */
const ACTIVE_AT_POWER_UP = forIcarus(
  'reg powered = 0; initial #1 powered = 1; wire reset = powered && !restart;',
  'wire reset = !restart;',
);

export const PRELUDE = `\`ifdef __ICARUS__
\`define ${AFTER_POWER_UP.slice(1)} if ($time > 0)
\`else
\`define ${AFTER_POWER_UP.slice(1)}
\`endif
`;

export const portOf = (name: string): string => `out_${name.replace(/\W/g, '_')}`;

export function sourceOf({ name, clocks, inputs, shown, submodules, body, startsInReset }: Sample): string {
  const ports = [
    ...[...clocks.map((clock) => clock.name), ...CONTROLS].map((port) => `input ${port}`),
    ...inputs.map((input) => `input ${input.type} ${input.name}`),
    ...shown.map((each) => `output [${each.width - 1}:0] ${portOf(each.name)}`),
  ];
  const outputs = shown.map((each) => `assign ${portOf(each.name)} = ${each.name};\n`).join('');
  const reset = startsInReset ? ACTIVE_AT_POWER_UP : 'wire reset = restart;';
  return textOf(
    code`${submodules}module ${name}(${ports.join(', ')});\n${reset}\n${RESET_N}\n${body}${outputs}endmodule\n`,
  );
}

function randomInputs(dice: Dice, parameter?: string): Variable[] {
  return dice.several(2, 4, (i) =>
    i === 0
      ? plainVariable('in0', 1)
      : randomVariable(dice, `in${i}`, dice.width(), dice.chance(0.3) ? parameter : undefined),
  );
}

function randomSubmodule(dice: Dice, name: string, setting: Omit<Setting, 'inputs' | 'clocks'>): [Submodule, Code] {
  const inputs = randomInputs(dice, 'W');
  const bus = dice.chance(0.4) ? { width: dice.int(1, 5), openDrain: dice.chance(0.5) } : undefined;
  const read = bus ? [...inputs, plainVariable('bus', bus.width)] : inputs;
  const body = new ModuleDraft(dice, { ...setting, inputs: read, clocks: ['clk0'] });
  const items = fillModule(body, 1);
  const from = new Expressions(dice, body.variables, body.scope);
  const outputs = dice.several(1, 2, (i) =>
    randomVariable(dice, `out${i}`, dice.width(), dice.chance(0.3) ? 'W' : undefined),
  );
  const ports = [
    ...inputs.map((input) => `input ${input.type} ${input.name}`),
    ...outputs.map((output) => `output ${output.type} ${output.name}`),
    ...(bus ? ['input drive', `inout [${bus.width - 1}:0] bus`] : []),
  ];
  const type = dice.pick(['', '', 'integer ', '[7:0] ', 'signed [11:0] ']);
  const usualW = dice.int(0, 8);
  const head = `module ${name} #(parameter W = ${usualW}, parameter ${type}P = ${new Expressions(dice, [], { ...body.scope, constants: [] }).number()})`;
  const assigns = outputs.map((output, i) => {
    const latest = body.variables[i === 0 ? body.variables.length - 1 : 0].name;
    return code`assign ${output.name} = ${latest} ${dice.pick(['+ P +', '^', '+', '- W -'])} ${from.value(1)};\n`;
  });
  if (bus) assigns.push(busDriver(bus, new Expressions(dice, inputs, body.scope)));
  const text = code`${head} (input clk0, input reset, ${ports.join(', ')});\n${RESET_N}\n${items}${joined(assigns, '')}endmodule`;
  return [{ name, inputs, usualW, outputs: outputs.length, bus }, text];
}

function randomSteps(
  dice: Dice,
  inputs: readonly Variable[],
  body: ModuleDraft,
  { idle, startsInReset }: { idle: boolean; startsInReset: boolean },
): Step[] {
  const levels = new Map(CONTROLS.map((name) => [name, 0n]));
  const forced = new Set<string>();
  const meddles = dice.chance(0.25) ? 1 : 0;
  const valued = (kind: 'set' | 'write' | 'force', { name, width }: Variable): Change => ({
    kind,
    name,
    width,
    value: dice.value(width),
  });
  const flip = (name: string): Change[] => {
    levels.set(name, (levels.get(name) ?? 0n) ^ 1n);
    return [{ kind: 'set', name, width: 1, value: levels.get(name) ?? 0n }];
  };
  const forcible = [...body.forcible, ...body.writable];
  const toggleForce = (target: Variable): Change[] => {
    if (forced.delete(target.name)) return [{ kind: 'release', name: target.name }];
    forced.add(target.name);
    return [valued('force', target)];
  };
  const victims = dice.shuffle(forcible).slice(0, 2);
  return dice.several(40, 40, () => ({
    beats: dice.chance(idle ? 0.4 : 0.1) ? dice.magnitude(idle ? 400 : 12) : 1,
    changes: dice.weighted<Change[]>(
      [10, () => inputs.filter(() => dice.chance(0.6)).map((input) => valued('set', input))],
      [3, () => []],
      [Boolean(levels.get('restart')) === startsInReset ? 0.6 : 15, () => flip('restart')],
      [levels.get('open') ? 4 : 1, () => flip('open')],
      [1, () => flip('gate')],
      [body.writable.length > 0 ? meddles : 0, () => [valued('write', dice.pick(body.writable))]],
      [victims.length > 0 ? meddles : 0, () => toggleForce(dice.pick(victims))],
    ),
  }));
}

export function randomSample(seed: number, dice = new Dice(`verilog ${seed}`), fourState = false): Sample {
  const name = `seed${seed}`;
  const idle = dice.chance(0.2);
  const systemVerilog = dice.chance(0.5);
  const startsInReset = dice.chance(0.25);
  const submodules: Submodule[] = [];
  const texts = dice.several(0, dice.pick([0, 0, 0, 0, 0, 1, 1, 2]), (i) => {
    const [submodule, text] = randomSubmodule(dice, `${name}_part${i}`, {
      submodules: [...submodules],
      idle,
      systemVerilog,
      fourState,
    });
    submodules.push(submodule);
    return text;
  });
  const clocks = dice.several(1, dice.chance(0.6) ? 1 : 3, (i) => ({
    name: `clk${i}`,
    beats: i === 0 ? 1 : dice.pick([1, 2, 3, 5]),
  }));
  const inputs = randomInputs(dice);
  const top = new ModuleDraft(dice, {
    inputs,
    clocks: clocks.map((clock) => clock.name),
    submodules,
    label: name,
    idle,
    systemVerilog,
    fourState,
  });
  const body = fillModule(top, idle || texts.length > 0 ? 2 : dice.pick([1, 2, 4]));
  const words = top.memories.flatMap(({ name, width, dimensions = [] }) =>
    dice.several(2, 2, () => ({
      name: name + dimensions.map(({ first, depth }) => `[${first + dice.int(0, depth - 1)}]`).join(''),
      width,
    })),
  );
  const shown = [...new Map([...top.variables, ...words].map((each) => [each.name, each])).values()];
  const steps = randomSteps(dice, inputs, top, { idle, startsInReset });
  const run = {
    ...(dice.chance(0.5) ? { optimisations: { eager: idle }, jump: true } : randomPath(dice)),
    byHand: !idle && dice.chance(0.2),
  };
  return {
    name,
    systemVerilog,
    startsInReset,
    clocks,
    inputs,
    shown,
    submodules: code`${top.package}${lines(texts)}`,
    body,
    steps,
    run,
  };
}
