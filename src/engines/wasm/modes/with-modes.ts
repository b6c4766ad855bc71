/** Writes a step as code for each mode, and the tests that choose among them. */

import type { Netlist } from '../../../netlist/netlist.ts';
import * as wasm from '../../../wasm/opcodes.ts';
import { type Assign, assigning, expressionsOf, type Step } from '../circuit/step.ts';
import { type CompiledStep, compileWords } from '../codegen/compile-step.ts';
import type { Signals } from '../codegen/emit-step.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { coneOf, supportOf } from '../graph/expr.ts';
import { stepsOf } from './machines.ts';
import { assuming, forModes, type MachineModes, type Modes, type SlotField } from './mode.ts';

/** Fewer are quicker to test one by one, the most frequent first. */
const FEWEST_FOR_A_JUMP_TABLE = 6;
/** In expressions. A call costs more than a small mode's work, and spoils the prediction of the next choice. */
const SMALLEST_CALLED = 60;

/** `general` is how many blocks out the general step begins. The block around that one ends after it. */
type Emit = (fn: FunctionBuilder, general: number) => void;

function compileMachine(module: ModuleBuilder, whole: Step, root: Modes, signals: Signals): CompiledStep['emit'] {
  const g = module.graph;
  const functions = new Map<string, number>();
  const functionFor = (step: Step): number => {
    const targets = [
      step.assigns.map(({ slot }) => slot.id),
      step.actions.map(({ condition, operands, ...target }) => target),
    ];
    const key = JSON.stringify([targets, expressionsOf(step).map(({ id }) => id)]);
    if (!functions.has(key)) {
      const fn = new FunctionBuilder();
      compileWords(module, step, signals).emit(fn);
      functions.set(key, module.add(fn));
    }
    return functions.get(key) as number;
  };

  const push = (fn: FunctionBuilder, [address, slotWidth, low, width]: SlotField): FunctionBuilder => {
    fn.getSlot(g.load(address, slotWidth));
    if (low > 0) fn.constant(low).numeric('shru');
    return low + width < slotWidth ? fn.constant(2 ** width - 1).numeric('and') : fn;
  };

  const compileChoice = (step: Step, { field, cases }: NonNullable<Modes['choice']>): Emit => {
    const values = cases.map(([value]) => value);
    const arms = cases.map(([value, modes]) => compile(assuming(g, step, [[field, value]]), modes));
    if (arms.length < FEWEST_FOR_A_JUMP_TABLE) {
      return (fn, general) => {
        for (const [i, arm] of arms.entries())
          push(fn, field)
            .constant(values[i])
            .numeric('eq')
            .block(wasm.IF, () => arm(fn, general + 1));
        fn.op(wasm.BR, general);
      };
    }
    return (fn, general) => {
      const depthOf = (value: number): number =>
        values.includes(value) ? arms.length - 1 - values.indexOf(value) : general + arms.length;
      const nest = (i: number): void => {
        if (i === arms.length)
          push(fn, field).jump(Array.from({ length: Math.max(...values) + 2 }, (_, value) => depthOf(value)));
        else
          arms[i](
            fn.block(wasm.BLOCK, () => nest(i + 1)),
            general + i,
          );
      };
      nest(0);
    };
  };

  const compileLeaf = (step: Step): Emit => {
    if (coneOf(expressionsOf(step)).length >= SMALLEST_CALLED) {
      const index = functionFor(step);
      return (fn, general) => fn.op(wasm.CALL, index).op(wasm.BR, general + 1);
    }
    const code = compileWords(module, step, signals);
    return (fn, general) => {
      code.emit(fn);
      fn.op(wasm.BR, general + 1);
    };
  };

  const compile = (before: Step, { steady, choice }: Modes): Emit => {
    const step = assuming(g, before, steady);
    const rest = choice ? compileChoice(step, choice) : compileLeaf(step);
    return (fn, general) => {
      for (const [field, value] of steady) push(fn, field).constant(value).numeric('ne').op(wasm.BR_IF, general);
      rest(fn, general);
    };
  };

  const [dispatch, general] = [compile(whole, root), functionFor(whole)];
  return (fn) => fn.block(wasm.BLOCK, () => fn.block(wasm.BLOCK, () => dispatch(fn, 0)).op(wasm.CALL, general));
}

/** The machines take their steps in turn. A register that a later one reads gets its new value only at the end. */
export function withModes(
  module: ModuleBuilder,
  netlist: Netlist,
  given: Step,
  machines: readonly MachineModes[],
  signals: Signals,
): CompiledStep {
  const steps = stepsOf(
    netlist,
    forModes(module.graph, given, module.optimisations),
    machines.map(({ scope }) => scope),
  );
  const supports = steps.map((step) => supportOf(expressionsOf(step)));
  const postponed: Assign[] = [];
  const codes = steps.map((step, i) => {
    const assigns = step.assigns.map((assign) => {
      if (supports.findLastIndex((support) => support.has(assign.slot)) <= i) return assign;
      const aside = module.slot(assign.slot.width);
      postponed.push({ slot: assign.slot, value: aside });
      return { ...assign, slot: aside };
    });
    return compileMachine(module, { ...step, assigns }, machines[i].modes, signals);
  });
  codes.push(compileWords(module, assigning(postponed), signals).emit);
  return {
    planned: undefined,
    emit: (fn) => {
      for (const code of codes) code(fn);
    },
  };
}
