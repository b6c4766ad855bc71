/** Writes a step as a function for each mode, and the tests that choose among them. */

import * as wasm from '../../../wasm/opcodes.ts';
import { expressionsOf, type Step } from '../circuit/step.ts';
import { type CompiledStep, compileWords } from '../codegen/compile-step.ts';
import type { Signals } from '../codegen/emit-step.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { assuming, forModes, type Modes, type SlotField } from './mode.ts';

/** Fewer are quicker to test one by one, the most frequent first. */
const FEWEST_FOR_A_JUMP_TABLE = 6;

/** `general` is how many blocks out the general step begins. The block around that one ends after it. */
type Emit = (fn: FunctionBuilder, general: number) => void;

export function withModes(module: ModuleBuilder, given: Step, root: Modes, signals: Signals): CompiledStep {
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

  const compile = (before: Step, { steady, choice }: Modes): Emit => {
    const step = assuming(g, before, steady);
    const rest = choice ? compileChoice(step, choice) : functionFor(step);
    return (fn, general) => {
      for (const [field, value] of steady) push(fn, field).constant(value).numeric('ne').op(wasm.BR_IF, general);
      if (typeof rest === 'number') fn.op(wasm.CALL, rest).op(wasm.BR, general + 1);
      else rest(fn, general);
    };
  };

  const whole = forModes(g, given, module.optimisations);
  const [dispatch, general] = [compile(whole, root), functionFor(whole)];
  return {
    planned: undefined,
    emit: (fn) => fn.block(wasm.BLOCK, () => fn.block(wasm.BLOCK, () => dispatch(fn, 0)).op(wasm.CALL, general)),
  };
}
