import type { Routine } from '../../../compiler/design/design.ts';
import type { ClassType } from '../../../compiler/design/types.ts';
import type { Token } from '../../../compiler/sources/tokens.ts';
import type { ClassObject } from '../../../compiler/values/value.ts';
import type { ProcessMachine } from './machine.ts';

/** Finds the code for one call of a virtual method (8.20), and remembers it by the class of the object. */
export class Dispatch {
  #type: ClassType | undefined = undefined;
  #callee: unknown = undefined;
  readonly #find: (receiver: ClassObject | null) => void;

  constructor(name: string, at: Token, link: (method: Routine) => unknown, machine: ProcessMachine) {
    let callees: Map<ClassType, unknown> | undefined;
    this.#find = (receiver) => {
      const { type } =
        receiver ??
        machine.fail(at, 'design-error', `${name} is called on a null handle`, 'construct the object with new first');
      callees ??= new Map();
      if (!callees.has(type)) callees.set(type, link(type.virtuals.get(name) as Routine));
      this.#type = type;
      this.#callee = callees.get(type);
    };
  }

  on(receiver: ClassObject | null): unknown {
    if (receiver === null || receiver.type !== this.#type) this.#find(receiver);
    return this.#callee;
  }
}
