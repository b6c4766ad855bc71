/** One instance of a submodule, or a loop of them. */
import { type Code, code, joined, textOf } from './code.ts';
import { forIcarus } from './dialect.ts';
import type { ModuleDraft, Submodule } from './draft.ts';
import { Expressions } from './expressions.ts';
import { busAround } from './nets.ts';
import { plainVariable } from './variables.ts';

export function addInstances(draft: ModuleDraft, { name, inputs, usualW, outputs, bus }: Submodule): void {
  const { dice } = draft;
  const from = draft.anything();
  const count = draft.setting.label && dice.chance(0.4) ? dice.int(4, dice.chance(0.8) ? 8 : 20) : 1;
  const bits = dice.pick([1, 4, 8, 16, 33]);
  const g = draft.name('g');
  const wires = Array.from({ length: outputs }, () =>
    draft.declare('wire', count > 1 ? plainVariable(draft.name('w'), count * bits) : draft.variable('w')),
  );
  const [small, large] = [dice.int(0, 3), dice.int(0, 40)];
  const number = new Expressions(dice, [], { ...draft.scope, constants: [] }).number();
  const [parameters, w] = dice.pick<[string, number]>([
    ['', usualW],
    [`#(.W(${large}))`, large],
    [`#(${small}, ${number})`, small],
    [`#(.P(${number}))`, usualW],
  ]);
  const locals: Code[] = [];
  const given = inputs.map((port) => {
    const { type, name: wire } = draft.variable('p');
    if (dice.chance(0.65)) {
      // A connection is an assignment to the port, but Icarus gives an operation there only its own width, and a
      // memory's word no sign.
      const value = textOf(from.value(dice.pick([0, 0, 1, 2])));
      locals.push(`wire ${port.type.replace('W', String(w))} ${wire} = ${value};\n`);
      return `\n${forIcarus(wire, value)}\n`;
    }
    const varied = count > 1 && dice.chance(0.7) ? ` ${dice.pick(['+', '>>', '*'])} ${g}` : '';
    locals.push(code`wire ${type} ${wire} = ${from.value(1)}${varied};\n`);
    return wire;
  });
  const shared = bus && busAround(dice, bus, draft.name('n'), { count, index: g }, from);
  if (shared) {
    draft.declarations.push(shared.declaration);
    draft.items.push(shared.drivers);
    draft.variables.push(shared.variable);
  }
  const ports = [
    `.clk0(${dice.pick(draft.setting.clocks)})`,
    ...(shared ? [shared.ports] : []),
    ...given.map((value, i) => code`.in${i}(${value})`),
    ...wires.map((wire, i) => `.out${i}(${wire.name}${count > 1 ? `[${g} * ${bits} +: ${bits}]` : ''})`),
    draft.scope.systemVerilog ? dice.pick(['.reset', '.*']) : '.reset(reset)',
  ];
  const instance = code`${joined(locals, '')}${name} ${parameters} ${draft.name('u')} (${joined(ports)});`;
  const loop = `genvar ${g};\nfor (${g} = 0; ${g} < ${count}; ${g} = ${g} + 1) begin : ${draft.name('b')}`;
  draft.items.push(count > 1 ? code`${loop}\n${instance}\nend` : instance);
}
