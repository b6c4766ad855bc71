/** The values that a state variable can have: it is only ever assigned constants, or other such variables. */

import type { ElaboratedDesign, Expression, Variable } from '../../compiler/design/design.ts';
import { accessesOf, rootOf, targetsIn, visitDesign } from '../../compiler/design/walk.ts';
import { onesOf, type Vector } from '../../compiler/values/vector.ts';
import { groupBy } from '../../values/lists.ts';
import { controlOf, isEdgeControl } from './walk.ts';

interface Write {
  readonly target: Expression;
  readonly isClocked: boolean;
}

export class StateValues {
  readonly #design: ElaboratedDesign;
  /** What each target is assigned. */
  readonly #values = new Map<Expression, Expression>();
  #writes: Map<Variable | undefined, Write[]> | undefined;

  constructor(design: ElaboratedDesign) {
    this.#design = design;
  }

  #survey(): Write[] {
    const { initialisers, processes, drivers, links } = this.#design;
    for (const { target, value, enable } of drivers) if (!enable) this.#values.set(target, value);
    visitDesign(this.#design, {
      statement: (node) => node.kind === 'nonBlocking' && this.#values.set(node.target, node.value),
      expression: (node) => node.kind === 'assign' && this.#values.set(node.target, node.value),
    });
    return [
      ...[...drivers.map(({ target }) => target), ...links.flatMap(({ ends }) => ends)]
        .flatMap(targetsIn)
        .map((target) => ({ target, isClocked: false })),
      ...[...initialisers, ...processes].flatMap(({ body }) =>
        accessesOf(body, true).writes.map((target) => ({ target, isClocked: isEdgeControl(controlOf(body)) })),
      ),
    ];
  }

  /** Nothing if they are not known. */
  valuesOf(subject: Expression): Set<bigint> | undefined {
    this.#writes ??= groupBy(this.#survey(), ({ target }) => rootOf(target));
    const values = new Set<bigint>();
    /** With how many of its low bits reach the subject. */
    const sources: (readonly [Expression, number])[] = [[subject, Infinity]];
    const followed = new Map<Variable, number>();
    for (const [node, most] of sources) {
      if (node.type.kind !== 'integral') return undefined;
      const bits = Math.min(most, node.type.width);
      if (node.kind === 'constant') values.add(BigInt.asUintN(bits, onesOf(node.value as Vector)));
      else if (node.kind === 'conditional') sources.push([node.whenTrue, bits], [node.whenFalse, bits]);
      else if (node.kind === 'convert') {
        const { type } = node.operand;
        if (type.kind !== 'integral' || (type.signed && type.width < bits)) return undefined;
        sources.push([node.operand, bits]);
      } else if (node.kind !== 'variable' || node.variable.direction === 'inout') return undefined;
      else if (followed.has(node.variable)) {
        if (followed.get(node.variable) !== bits) return undefined;
      } else {
        followed.set(node.variable, bits);
        const writes = this.#writes.get(node.variable);
        if (!writes) return undefined;
        // A register that has no initial value starts at 0.
        if (writes.every(({ isClocked }) => isClocked)) values.add(0n);
        for (const { target } of writes) {
          const value = target.kind === 'variable' && this.#values.get(target);
          if (!value) return undefined;
          sources.push([value, bits]);
        }
      }
    }
    return values;
  }
}
