/** Virtual interfaces (25.9): their types, and instances as their values. */
import type { Expression } from '../design/design.ts';
import type { InterfaceType, Type } from '../design/types.ts';
import { errorAt, illegal } from '../faults.ts';
import type { Token } from '../sources/tokens.ts';
import type * as Syntax from '../syntax/tree.ts';
import { definitionFor, scopeFor } from './instances.ts';
import type { Meaning, Names } from './names.ts';
import { aggregate, constant } from './nodes.ts';
import { haveSameParameters, overridesFor, settableParameters } from './overrides.ts';

/** The instances of an interface that have one set of parameters. */
export class InterfaceFamily {
  /** An instance from which to read the types of the members. If the design has none yet, a dummy is made. */
  readonly model: Names;
  readonly #instances: Names[] = [];
  readonly #types = new Map<string | undefined, InterfaceType>();
  #seen = 0;

  constructor(model: Names) {
    this.model = model;
  }

  includes(instance: Names): boolean {
    const { definition } = this.model;
    return (
      instance.definition === definition &&
      haveSameParameters(settableParameters(definition?.items ?? []), instance, this.model)
    );
  }

  get instances(): readonly Names[] {
    const all = this.model.elaboration.instances;
    while (this.#seen < all.length) {
      const instance = all[this.#seen++];
      if (this.includes(instance)) this.#instances.push(instance);
    }
    return this.#instances;
  }

  typeFor(modport?: string): InterfaceType {
    const name = this.model.definition?.name.text ?? '';
    if (!this.#types.has(modport)) this.#types.set(modport, { kind: 'interface', name, family: this, modport });
    return this.#types.get(modport) as InterfaceType;
  }
}

function familyOf(instance: Names): InterfaceFamily {
  const { families } = instance.elaboration;
  const known = families.find((family) => family.includes(instance));
  return known ?? families[families.push(new InterfaceFamily(instance)) - 1];
}

export function virtualInterface(syntax: Extract<Syntax.DataType, { kind: 'interface' }>, names: Names): Type {
  const { name, parameters, modport } = syntax;
  const { syntax: definition, outer } = definitionFor(name, names);
  if (definition.keyword !== 'interface')
    throw illegal(name.at, `${name.text} is a ${definition.keyword}, and not an interface`, 'remove virtual');
  const model = scopeFor(definition, name.text, outer, undefined, name.at, true);
  model.overrides = overridesFor(definition.items, parameters, names, name.text);
  names.elaboration.areas.declare(definition.items, model);
  const family = familyOf(model);
  if (modport && !definition.items.some((item) => item.kind === 'modport' && item.name.text === modport.text))
    throw errorAt(modport.at, 'undeclared-name', `${name.text} has no modport ${modport.text}`, 'check its name');
  return family.typeFor(modport?.text);
}

/** An instance of an interface, a modport of one, or an array of those, as a value. */
export function interfaceValue(meaning: Meaning, at: Token): Expression | undefined {
  if (meaning.kind === 'scopes') {
    const items = Array.from(meaning.members.values(), (member) => interfaceValue(member, at));
    if (!items.every((item) => item !== undefined) || items.length === 0) return undefined;
    const range = { left: 0, right: items.length - 1 };
    return aggregate(items, { kind: 'array', element: items[0].type, range }, at);
  }
  if (meaning.kind !== 'scope') return undefined;
  const { names } = meaning;
  const instance = names.modport === undefined ? names : (names.outer as Names);
  if (instance.definition?.keyword !== 'interface') return undefined;
  const family = familyOf(instance);
  return constant(family.instances.indexOf(instance), family.typeFor(names.modport), at);
}
