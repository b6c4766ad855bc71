/** Classes (clause 8): properties, methods, constructors, inheritance and parameters. */

import { DESCRIBE } from '../design/constraints.ts';
import type { Routine, Statement, Variable } from '../design/design.ts';
import type { ClassType } from '../design/types.ts';
import { illegal } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import { callConstructor } from './calls.ts';
import { check, declareData, declareParameters } from './data.ts';
import { CLASS_DETAILS, hiddenMembers, override } from './members.ts';
import { type Meaning, type Names, once, type RoutineMeaning } from './names.ts';
import { assignment, evaluation } from './nodes.ts';
import { haveSameParameters, overridesFor } from './overrides.ts';
import { namesOfClass, requireType, spellPath, thisOf } from './paths.ts';
import { declareRandomMembers } from './random-members.ts';
import { declareRoutine, type MethodOf } from './routines.ts';
import { valueFor } from './targets.ts';

/** The arguments of `super.new(...)`, if that is what the statement is. */
function superArguments(statement: Syntax.Statement | undefined): readonly Syntax.Argument[] | undefined {
  if (statement?.kind !== 'expression') return undefined;
  const { value } = statement;
  const callee = value.kind === 'call' ? value.callee : value;
  if (callee.kind !== 'member' || callee.name.text !== 'new') return undefined;
  return value.kind === 'call' ? value.args : [];
}

/** `outside` holds the methods and constraints that are defined after the class. */
function buildClass(syntax: Syntax.Class, names: Names, outside: readonly Syntax.Item[]): ClassType {
  const { name, at } = syntax;
  const own: { meaning: () => Meaning; value?: Syntax.Expression }[] = [];
  const methods: { syntax: Syntax.Routine; meaning: () => RoutineMeaning }[] = [];
  const parent = (path: Syntax.Expression, isInterface: boolean): ClassType => {
    const outer = names.outer?.child() as Names;
    const parameters = syntax.parameters.map(({ declarators }) => declarators[0].name.text);
    for (const [text, entry] of names.entries) if (parameters.includes(text)) outer.entries.set(text, entry);
    const found = requireType(path, outer);
    const wrong = (what: string, mend: string): Error => illegal(path.at, `${spellPath(path)} ${what}`, mend);
    if (found.kind !== 'class') throw wrong('is not a class', 'check the name');
    if (found.isInterface !== isInterface)
      throw isInterface
        ? wrong('is not an interface class', 'extend it')
        : wrong('is an interface class', 'implement it');
    if (isInterface && path.kind === 'name' && parameters.includes(path.name.text))
      throw wrong('is a parameter, which cannot stand for an interface class here', 'name the class');
    void [found.base, found.interfaces];
    return found;
  };
  const base = once(name, () => syntax.base && parent(syntax.base, false));
  const interfaces = once(name, () => syntax.interfaces.map((path) => parent(path, true)));
  const propertyOf = ({ meaning }: (typeof own)[number]): Variable =>
    (meaning() as Extract<Meaning, { kind: 'property' }>).property;
  const properties = once(name, () => [...(base()?.properties ?? []), ...own.map(propertyOf)]);
  const virtuals = once(name, () => {
    const table = new Map<string, Routine>(base()?.virtuals);
    // 8.20: a method that overrides a virtual one is virtual.
    const promised = interfaces().flatMap((each) => [...each.virtuals.values()]);
    for (const { syntax: method, meaning } of methods) {
      const original = table.get(method.name.text);
      if (!original && !method.qualifiers.includes('virtual')) continue;
      const { routine } = meaning();
      if (original) override(routine, original);
      if (method.qualifiers.includes('pure')) PURE.add(routine);
      table.set(routine.name, routine);
    }
    for (const original of promised) {
      const method = table.get(original.name);
      if (method) override(method, original);
      else table.set(original.name, original);
    }
    const description = describe();
    if (description) table.set(DESCRIBE, description);
    const missing = syntax.isVirtual ? undefined : [...table.values()].find((method) => PURE.has(method));
    if (missing)
      throw illegal(
        name.at,
        `${name.text} has no virtual method for ${missing.scope.parent?.name}::${missing.name}, which is pure`,
        'define it, or make the class virtual',
      );
    return table;
  });
  const type: ClassType = {
    kind: 'class',
    name: name.text,
    isAbstract: syntax.isVirtual,
    isInterface: syntax.isInterface,
    isCovergroup: syntax.isCovergroup,
    get interfaces() {
      return interfaces();
    },
    get base() {
      return base();
    },
    get properties() {
      return properties();
    },
    get virtuals() {
      return virtuals();
    },
  };
  names.elaboration.classes.set(type, names);
  names.inherits = () => type.base && namesOfClass(type.base, names);
  if (syntax.isInterface) names.mixins = () => type.interfaces.map((each) => namesOfClass(each, names));
  names.define(name, { kind: 'type', type });
  CLASS_DETAILS.set(names, { type, syntax, hidden: hiddenMembers(syntax) });

  // 8.7: the base is constructed, then the properties take their values, and then the constructor's own code runs.
  const begin: MethodOf['begin'] = (body, inner) => {
    const first = body.findIndex(({ kind }) => kind !== 'empty');
    const given = superArguments(body[first]);
    const object = thisOf(at, inner);
    const start: Statement[] = type.base
      ? [evaluation(callConstructor(type.base, object, given ?? syntax.baseArguments ?? [], at, inner))]
      : [];
    const scope = names.child();
    scope.define({ ...name, text: 'this' }, { kind: 'value', value: object });
    for (const each of own) {
      const property = propertyOf(each);
      if (each.value)
        start.push(
          evaluation(
            assignment(
              { kind: 'property', type: property.type, at, base: object, property },
              valueFor(each.value, property.type, scope),
            ),
          ),
        );
    }
    return [start, given ? body.slice(first + 1) : body];
  };
  const addMethod = (declared: Syntax.Routine): void => {
    const defined = declared.body
      ? declared
      : outside.find(
          (other): other is Syntax.Routine =>
            other.kind === 'routine' && !other.owner && other.name.text === declared.name.text,
        );
    if (!defined && !declared.qualifiers.includes('pure'))
      throw illegal(
        declared.name.at,
        `${name.text}::${declared.name.text} is never defined`,
        'give its body after the class',
      );
    const method = {
      ...declared,
      body: defined?.body,
      declarations: [
        ...declared.declarations,
        ...(defined === declared
          ? []
          : (defined?.declarations ?? []).filter((each) => each.kind !== 'data' || !each.direction)),
      ],
    };
    const isStatic = declared.qualifiers.includes('static');
    const meaning = declareRoutine(
      method,
      names,
      isStatic ? undefined : { class: type, begin: method.name.text === 'new' ? begin : undefined },
    );
    if (!isStatic && method.name.text !== 'new') methods.push({ syntax: method, meaning });
  };
  for (const item of syntax.items) {
    if (item.kind === 'routine') item.owner || addMethod(item);
    else if (item.kind === 'class') declareClass(item, names, definedFor(item, [...syntax.items, ...outside]));
    else if (item.kind !== 'data' || item.qualifiers.includes('static')) names.elaboration.areas.declare([item], names);
    else {
      for (const declarator of item.declarators) {
        const index = own.length;
        own.push({
          value: declarator.value,
          meaning: declareData({ data: item, declarator }, names, () => slotCount(type.base) + index),
        });
      }
    }
  }
  OWN_SLOTS.set(type, own.length);
  const describe = declareRandomMembers(syntax, type, names, outside);
  if (!names.entries.has('new'))
    addMethod({
      kind: 'routine',
      at,
      isTask: false,
      name: { ...name, text: 'new' },
      qualifiers: [],
      declarations: [],
      body: [],
    });
  check(names, () => [type.properties, type.virtuals.get(DESCRIBE)?.body]);
  return type;
}

const PURE = new WeakSet<Routine>();

/** Counted without working out the properties, whose types may be the class itself. */
const OWN_SLOTS = new WeakMap<ClassType, number>();
const slotCount = (type: ClassType | undefined): number =>
  type ? (OWN_SLOTS.get(type) ?? 0) + slotCount(type.base) : 0;

/** The methods and constraints that are defined outside a class (8.24), each with the class taken off its `owner`. */
export function definedFor({ name }: Syntax.Class, items: readonly Syntax.Item[]): Syntax.Item[] {
  return items.flatMap((item) => {
    if ((item.kind !== 'routine' && item.kind !== 'constraint') || !item.owner) return [];
    const [first, ...rest] = item.owner.text.split('::');
    return first === name.text
      ? { ...item, owner: rest.length > 0 ? { ...item.owner, text: rest.join('::') } : undefined }
      : [];
  });
}

export function declareClass(syntax: Syntax.Class, outer: Names, outside: readonly Syntax.Item[]): void {
  const made: { names: Names; type: ClassType }[] = [];
  // 8.25: one set of parameters gives one type, which has static properties of its own.
  const specialise = (args: readonly Syntax.Argument[], from: Names): ClassType => {
    if (made.length > 0 && syntax.parameters.length + args.length === 0) return made[0].type;
    const names = outer.child('class', syntax.name.text);
    names.overrides = overridesFor(syntax.parameters, args, from, syntax.name.text);
    for (const parameter of syntax.parameters) declareParameters(parameter, names);
    const texts = syntax.parameters.map(({ declarators }) => declarators[0].name.text);
    // A parameter may name this class, and so add to the list.
    for (const text of texts) names.member(text);
    const same = made.find((other) => haveSameParameters(texts, names, other.names));
    if (same) return same.type;
    names.count(syntax.at);
    const type = buildClass(syntax, names, outside);
    made.push({ names, type });
    return type;
  };
  outer.declare(syntax.name, () => ({ kind: 'class', specialise }));
  if (syntax.parameters.length === 0) check(outer, () => namesOfClass(specialise([], outer), outer).flush());
}
