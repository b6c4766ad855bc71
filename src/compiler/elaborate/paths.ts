/** What a name means, with its dots, colons and selects (8.23, 23.6 to 23.8, 26.3). */

import { suggestName } from '../../diagnostics/nearest.ts';
import type { Expression } from '../design/design.ts';
import type { InterfaceType } from '../design/types.ts';
import { type ClassType, describeType, isAggregate, type Type } from '../design/types.ts';
import { errorAt, illegal } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import { type Among, distributed, within } from './choices.ts';
import { numberOf } from './constants.ts';
import type { InterfaceFamily } from './interfaces.ts';
import { checkAccess } from './members.ts';
import type { Meaning, Names } from './names.ts';
import { converted } from './nodes.ts';
import { memberNamesOf, selectElement, selectMember, selectRange } from './selects.ts';
import { STD_CLASSES } from './std.ts';
import { taggedMember } from './tagged.ts';

/** `scope`: something follows a dot, or it is to be disabled or dumped. `call`: it is to be called. */
export type Use = 'any' | 'scope' | 'call';

/** Inside `randomize with`, the name of the object, which `this` then stands for (18.7). No source can spell it. */
export const SUBJECT = 'the object';

export const isPath = ({ kind }: Syntax.Expression): boolean =>
  ['name', 'scoped', 'specialised', 'member', 'index', 'range'].includes(kind);

/** As the user wrote it, less its selects. */
export function spellPath(syntax: Syntax.Expression): string {
  if (syntax.kind === 'name') return syntax.name.text;
  if (syntax.kind === 'member' || syntax.kind === 'scoped')
    return `${spellPath(syntax.base)}${syntax.kind === 'member' ? '.' : '::'}${syntax.name.text}`;
  return 'base' in syntax && typeof syntax.base === 'object' ? spellPath(syntax.base) : 'this';
}

const asValue = (value: Expression): Meaning => ({ kind: 'value', value });

const isScope = ({ kind }: Meaning): boolean => kind === 'scope' || kind === 'scopes' || kind === 'routine';

const hasMembers = (type: Type): boolean =>
  isAggregate(type) ||
  ['class', 'interface', 'string', 'event'].includes(type.kind) ||
  (type.kind === 'integral' && Boolean(type.members ?? type.tags ?? type.enumeration ?? type.element));

/** 23.8: each instance above is tried in turn, by what it holds and then by the name of its module. */
function upwards(name: Syntax.Identifier, names: Names, accepts: (meaning: Meaning) => boolean): Meaning | undefined {
  for (let from: Names | undefined = names; from; from = from.holder ?? from.outer) {
    const held = from.entries.get(name.text)?.name.order === -1 ? from.member(name.text) : undefined;
    if (held && accepts(held)) return held;
    if (from.definition?.name.text === name.text && from.scope.kind === 'instance')
      return { kind: 'scope', names: from };
  }
  const root = names.elaboration.library.root(name.text);
  return root && { kind: 'scope', names: root };
}

function simpleName(name: Syntax.Identifier, names: Names, use: Use): Meaning {
  const accepts = (meaning: Meaning): boolean =>
    use === 'call'
      ? meaning.kind === 'routine' || meaning.kind === 'let'
      : meaning.kind !== 'value' || hasMembers(meaning.value.type);
  const found =
    use === 'any'
      ? (names.lookup(name) ?? upwards(name, names, isScope))
      : (names.lookup(name, accepts) ?? upwards(name, names, isScope) ?? names.lookup(name));
  if (found) return found;
  if (STD_CLASSES.includes(name.text)) return names.elaboration.library.package('std')?.member(name.text) as Meaning;
  if (name.text === 'this') throw illegal(name.at, 'there is no object here', 'use it in a method that is not static');
  const standIn = use === 'any' ? names.elaboration.synthesis?.undeclared(name, names) : undefined;
  if (standIn) return standIn;
  throw errorAt(
    name.at,
    'undeclared-name',
    `${name.text} is not declared`,
    `declare it, or ${suggestName(name.text, names.visibleNames())}`,
  );
}

export const thisOf = (at: Syntax.Identifier['at'], names: Names): Expression =>
  (simpleName({ text: 'this', at, order: 0 }, names, 'any') as Extract<Meaning, { kind: 'value' }>).value;

/** A property or a method that is named inside its class belongs to `this`. */
export function onObject(meaning: Meaning, object: () => Expression): Meaning {
  const needsObject =
    meaning.kind === 'routine' ? meaning.isMethod : meaning.kind === 'constraint' && !meaning.block.isStatic;
  if (needsObject && !('receiver' in meaning)) return { ...meaning, receiver: object() } as Meaning;
  if (meaning.kind !== 'property') return meaning;
  const base = object();
  return asValue({ kind: 'property', type: meaning.property.type, at: base.at, base, property: meaning.property });
}

function memberOf(scope: Names, name: Syntax.Identifier, whole: Syntax.Expression): Meaning {
  const found = scope.member(name.text);
  if (found) return found.kind === 'value' ? asValue({ ...found.value, at: whole.at }) : found;
  const prefix = spellPath(whole).slice(0, -name.text.length);
  const known = [...scope.entries.keys()].map((each) => prefix + each);
  throw errorAt(
    name.at,
    'undeclared-name',
    `${prefix}${name.text} is not declared`,
    suggestName(prefix + name.text, known),
  );
}

export const namesOfClass = (type: ClassType, { elaboration }: Names): Names => elaboration.classes.get(type) as Names;

/** The instances that a virtual interface may hold, each seen through its modport. */
function instancesFor(handle: Expression): Among {
  const { family, modport } = handle.type as InterfaceType;
  const view = (names: Names): Meaning => (modport ? (names.member(modport) as Meaning) : { kind: 'scope', names });
  return {
    kind: 'among',
    handle,
    model: view((family as InterfaceFamily).model),
    members: (family as InterfaceFamily).instances.map(view),
  };
}

function dotted(syntax: Extract<Syntax.Expression, { kind: 'member' }>, names: Names): Meaning {
  const { base, name } = syntax;
  if (base.kind === 'name' && base.name.text === '$root') {
    const root = names.elaboration.library.root(name.text);
    if (root) return { kind: 'scope', names: root };
    throw errorAt(name.at, 'undeclared-name', `there is no top module ${name.text}`, 'check its name');
  }
  if (name.text === 'super') return resolve({ kind: 'name', at: name.at, name }, names);
  const outer = resolve(base, names, 'scope');
  if (outer.kind === 'scope' || (outer.kind === 'routine' && outer.names.entries.has(name.text)))
    return memberOf(outer.names, name, syntax);
  if (outer.kind === 'scopes')
    throw illegal(name.at, `${spellPath(base)} is an array of scopes`, 'select one with an index');
  const inEach = (among: Among): Meaning =>
    within(among, (each) => memberOf((each as Extract<Meaning, { kind: 'scope' }>).names, name, syntax));
  if (outer.kind === 'among' && outer.model.kind === 'scope') return inEach(outer);
  const value = outer.kind === 'value' ? outer.value : names.bind(base);
  const { type } = value;
  if (type.kind === 'interface') return inEach(instancesFor(value));
  if (type.kind === 'class') {
    checkAccess(namesOfClass(type, names), name, names);
    const member = onObject(memberOf(namesOfClass(type, names), name, syntax), () => value);
    return member.kind === 'routine' && spellPath(base).endsWith('super') ? { ...member, isExact: true } : member;
  }
  const member = taggedMember(value, name, names) ?? selectMember(value, name.text);
  if (member) return asValue(distributed(member));
  const members = memberNamesOf(type);
  if (members.length === 0) return { kind: 'method', receiver: value, name };
  throw errorAt(
    name.at,
    'undeclared-name',
    `${spellPath(base)} has no member ${name.text}`,
    suggestName(name.text, members),
  );
}

function colons(syntax: Extract<Syntax.Expression, { kind: 'scoped' }>, names: Names): Meaning {
  const { base, name, at } = syntax;
  const caller = base.kind === 'name' && base.name.text === 'local' ? names.lookup(base.name) : undefined;
  if (caller?.kind === 'scope') return resolve({ kind: 'name', at, name }, caller.names);
  if (base.kind === 'name' && base.name.text === '$unit') {
    let unit = names;
    while (unit.scope.kind !== 'unit') unit = unit.outer as Names;
    return simpleName(name, unit, 'any');
  }
  const isClass = (meaning: Meaning): boolean =>
    meaning.kind === 'class' || (meaning.kind === 'type' && meaning.type.kind === 'class');
  if (base.kind === 'name' && !names.lookup(base.name, isClass) && !STD_CLASSES.includes(base.name.text))
    return memberOf(names.packageNamed(base.name), name, syntax);
  const type = asType(resolve(base, names), names);
  if (type?.kind !== 'class') throw illegal(at, `${spellPath(base)} is not a class or a package`, 'check its name');
  checkAccess(namesOfClass(type, names), name, names);
  const member = onObject(memberOf(namesOfClass(type, names), name, syntax), () => thisOf(at, names));
  return member.kind === 'routine' ? { ...member, isExact: true } : member;
}

export const asType = (meaning: Meaning, names: Names): Type | undefined =>
  meaning.kind === 'type' ? meaning.type : meaning.kind === 'class' ? meaning.specialise([], names) : undefined;

export function resolve(syntax: Syntax.Expression, names: Names, use: Use = 'any'): Meaning {
  const { at } = syntax;
  switch (syntax.kind) {
    case 'name': {
      if (syntax.name.text === 'super') {
        const object = thisOf(at, names);
        const { base } = object.type as ClassType;
        if (!base) throw illegal(at, 'this class extends no other', 'remove super');
        return asValue(converted(object, base));
      }
      if (syntax.name.text === 'null') return asValue(names.bind(syntax));
      const subject = syntax.name.text === 'this' ? names.lookup({ ...syntax.name, text: SUBJECT }) : undefined;
      const meaning = subject ?? simpleName(syntax.name, names, use);
      if (meaning.kind === 'property')
        checkAccess(namesOfClass(thisOf(at, names).type as ClassType, names), syntax.name, names);
      return meaning.kind === 'value' ? asValue({ ...meaning.value, at }) : onObject(meaning, () => thisOf(at, names));
    }
    case 'member':
      return dotted(syntax, names);
    case 'scoped':
      return colons(syntax, names);
    case 'specialised': {
      const generic =
        syntax.base.kind === 'name' ? names.lookup(syntax.base.name, ({ kind }) => kind === 'class') : undefined;
      const meaning = generic ?? resolve(syntax.base, names);
      if (meaning.kind === 'class') return { kind: 'type', type: meaning.specialise(syntax.parameters, names) };
      throw illegal(at, `${spellPath(syntax.base)} is not a class with parameters`, 'remove the #(...)');
    }
    case 'index':
    case 'range':
      return selected(syntax, names, use);
    case 'type':
      return { kind: 'type', type: names.typeOf(syntax.type) };
    default:
      return asValue(names.bind(syntax));
  }
}

function selected(syntax: Extract<Syntax.Expression, { kind: 'index' | 'range' }>, names: Names, use: Use): Meaning {
  const { at } = syntax;
  const base = resolve(syntax.base, names, use === 'scope' ? use : 'any');
  if (base.kind === 'type' && syntax.kind === 'range') {
    const dimensions = [{ kind: 'range', at, left: syntax.left, right: syntax.right } as const];
    return { kind: 'type', type: names.typeOf({ kind: 'named', at, name: syntax.base, dimensions }) };
  }
  if (base.kind === 'among' && base.model.kind === 'scopes')
    return within(base, (each) => selectedScope(each as Scopes, syntax, names));
  if (base.kind === 'scopes') return selectedScope(base, syntax, names);
  const value = base.kind === 'value' ? base.value : names.bind(syntax.base);
  const part = syntax.kind === 'index' ? selectElement(value, syntax.index, names) : selectRange(value, syntax, names);
  return asValue(distributed(part));
}

type Scopes = Extract<Meaning, { kind: 'scopes' }>;

/** Its left and right bounds. It runs the same way as its array (7.4.6). */
function indexedPart({ members }: Scopes, start: number, count: number, mode: '+:' | '-:'): [number, number] {
  const low = mode === '+:' ? start : start - count + 1;
  const [leftmost, next = leftmost] = members.keys();
  return leftmost <= next ? [low, low + count - 1] : [low + count - 1, low];
}

function selectedScope(
  base: Scopes,
  syntax: Extract<Syntax.Expression, { kind: 'index' | 'range' }>,
  names: Names,
): Meaning {
  const { at } = syntax;
  const pick = (index: number): Meaning => {
    const member = base.members.get(index);
    if (member) return member;
    throw errorAt(at, 'undeclared-name', `there is no ${spellPath(syntax)}[${index}]`, 'check the index');
  };
  if (syntax.kind === 'index') return pick(numberOf(syntax.index, names, 'the index of a scope'));
  const [first, second] = [syntax.left, syntax.right].map((bound) => numberOf(bound, names, 'the index of a scope'));
  if (syntax.mode !== ':' && second < 1) throw illegal(at, `this selects ${second} instances`, 'select at least one');
  const [left, right] = syntax.mode === ':' ? [first, second] : indexedPart(base, first, second, syntax.mode);
  const indices = Array.from(
    { length: Math.min(Math.abs(left - right), base.members.size) + 1 },
    (_, step) => left + (left < right ? step : -step),
  );
  return { kind: 'scopes', members: new Map(indices.map((index) => [index, pick(index)])) };
}

/** The type that an expression names, if it names one and is not a value. */
export function typeNamedBy(syntax: Syntax.Expression, names: Names): Type | undefined {
  return isPath(syntax) || syntax.kind === 'type' ? asType(resolve(syntax, names), names) : undefined;
}

export function requireType(syntax: Syntax.Expression, names: Names): Type {
  const type = typeNamedBy(syntax, names);
  if (type) return type;
  const what = isPath(syntax) ? spellPath(syntax) : describeType(names.bind(syntax).type);
  throw illegal(syntax.at, `${what} is not a type`, 'check its name');
}
