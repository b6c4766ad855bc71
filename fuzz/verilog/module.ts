/**
 * Random modules that have one answer in any simulator that keeps to the standard.
 *
 * Logic reads only what was declared before it, so there are no loops. Clocks, `gate`, `open` and `reset` change at
 * times of their own. Whatever a register sets off (a derived clock, a reset, a latch) reads only registers and
 * inputs, as nets may not have caught up by then; and such a register is assigned at most once an edge, as a second
 * assignment would be a glitch.
 */
import { addStrobe } from './clocks.ts';
import { type Code, code, lines } from './code.ts';
import { addAssignment, addCombinationalBlock, addLatch } from './combinational.ts';
import type { ModuleDraft } from './draft.ts';
import { addInstances } from './instances.ts';
import { carryVector, gates, sharedBus } from './nets.ts';
import { Preamble } from './preamble.ts';
import { addAggregate, addCounter, addRegisters } from './registers.ts';

/** Gives the text of its body. */
export function fillModule(draft: ModuleDraft, size: number): Code {
  const { dice } = draft;
  const { idle, submodules, label } = draft.setting;
  const preamble = new Preamble(dice, draft.scope, (prefix) => draft.variable(prefix));
  draft.variables.push(...preamble.parameters);
  if (label && draft.scope.systemVerilog && dice.chance(0.4)) {
    draft.package = code`package ${label}_package;\n${lines(preamble.declarations)}endpackage\n`;
    draft.declarations.push(`import ${label}_package::*;`);
  } else draft.declarations.push(...preamble.declarations);
  const later = [
    ...dice.several(idle ? 1 : 0, idle ? 2 : dice.int(0, 1), () => addCounter(draft)),
    ...dice.several(0, Math.round(2 * draft.oddity), () => addStrobe(draft)),
    ...dice.several(0, label && draft.scope.systemVerilog ? 2 : 0, () => addAggregate(draft)),
    ...dice.several(idle || !label ? 0 : 1, Math.ceil(size / 2), () => addRegisters(draft)),
  ];
  const net = (make: typeof gates) => (): void => {
    const { variable, declaration, drivers } = make(dice, draft.name('n'), draft.width(), draft.anything());
    draft.declarations.push(declaration);
    draft.items.push(drivers);
    draft.variables.push(variable);
  };
  dice.several(1, size, () =>
    dice.weighted(
      [5, () => addAssignment(draft)],
      [3, () => addCombinationalBlock(draft)],
      [label ? 1.2 : 0, () => addLatch(draft)],
      [0.5, net(carryVector)],
      [0.4, net(gates)],
      [0.8, net(sharedBus)],
      [submodules.length > 0 ? 6 : 0, () => addInstances(draft, dice.pick(submodules))],
    ),
  );
  for (const finish of later) draft.items.push(finish());
  return code`${lines(draft.declarations)}${lines(draft.items)}`;
}
