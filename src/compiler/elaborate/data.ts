/** Declarations of variables, nets, ports, parameters and types (clause 6, 23.2.2). */
import { type Constant, type Expression, pathOf, type Variable } from '../design/design.ts';
import { type Integral, isEquivalent, leafOf, type Type, VOID, vector } from '../design/types.ts';
import { errorAt, illegal } from '../faults.ts';
import { isUntyped } from '../syntax/declarations.ts';
import type * as Syntax from '../syntax/tree.ts';
import { isIdentical } from '../values/value.ts';
import { constantOf } from './constants.ts';
import { declareEnums, randomnessOf, unpacked } from './data-types.ts';
import { isRefusal } from './elaboration.ts';
import type { Meaning, Names } from './names.ts';
import { assignment, builtin, constant, converted, evaluation, read, reference } from './nodes.ts';
import { requireType } from './paths.ts';
import { selfDetermined } from './sizing.ts';
import { valueFor, valueForSignal } from './targets.ts';
import { bindDelays } from './timing.ts';

/** Works a declaration out to find its faults. One that is not implemented is refused only where it is used. */
export function check(names: Names, meaning: () => unknown): void {
  names.work.push(() => {
    try {
      meaning();
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  });
}

export function declareTypedef(
  { name, type, dimensions }: Extract<Syntax.Declaration, { kind: 'typedef' }>,
  names: Names,
): void {
  declareEnums(type, names);
  const meaning = names.declare(name, (): Meaning => {
    const named = unpacked(names.typeOf(type), dimensions, names);
    return { kind: 'type', type: named.kind === 'integral' ? { ...named, name: name.text } : named };
  });
  check(names, meaning);
}

/** 6.20.2: with no type and no range, a parameter takes those of its value. */
function parameterValue(
  syntax: Syntax.DataType,
  declarator: Syntax.Declarator,
  value: Syntax.Expression,
  scope: Names,
  names: Names,
): Constant {
  const purpose = `the value of ${declarator.name.text}`;
  const isOpen = syntax.kind === 'builtin' && syntax.keyword === '' && syntax.dimensions.length === 0;
  if (!isOpen || declarator.dimensions.length > 0) {
    const element = isOpen && isUntyped(syntax) && value.kind === 'pattern' ? vector(32, true) : names.typeOf(syntax);
    const type = unpacked(element, declarator.dimensions, names);
    const given = valueFor(value, type, scope);
    names.elaboration.synthesis?.parameter(declarator.name, given);
    return constant(constantOf(given, scope, purpose).value, type, value.at);
  }
  const own = selfDetermined(scope.bind(value));
  const { width } = own.type as Integral;
  const sized = syntax.signed === undefined ? own : converted(own, vector(width ?? 32, syntax.signed));
  const found = constantOf(sized, scope, purpose);
  return found.fills ? { ...found, fills: false } : found;
}

/** The standard forbids a second declaration (3.13). Other tools let one pass that says the same as the first. */
export function checkRepeat(
  { text, at }: Syntax.Identifier,
  first: Syntax.Identifier,
  isSame: boolean,
  names: Names,
): void {
  // A header that is included twice gives one declaration twice.
  if (at.file === first.at.file && at.line === first.at.line && at.column === first.at.column) return;
  const message = `${text} is declared twice: here and on line ${first.at.line}`;
  if (!isSame) throw errorAt(at, 'declared-twice', message, 'rename one');
  names.elaboration.warn(at, 'declared-twice', message, 'remove one');
}

function isSameConstant(a: Meaning | undefined, b: Meaning): boolean {
  if (a?.kind !== 'value' || b.kind !== 'value' || a.value.kind !== 'constant' || b.value.kind !== 'constant')
    return false;
  return isEquivalent(a.value.type, b.value.type) && isIdentical(a.value.value, b.value.value);
}

export function declareParameters(syntax: Syntax.Parameter, names: Names): void {
  const { type, isLocal } = syntax;
  const { defparams } = names.elaboration;
  declareEnums(type, names);
  for (const declarator of syntax.declarators) {
    const { name } = declarator;
    if (!isLocal) names.settable.add(name.text);
    const earlier = type && names.entries.get(name.text);
    const work = (): Meaning => {
      // 23.10: a defparam wins over the value in the instance.
      const defparam = defparams.size > 0 ? defparams.get(`${pathOf(names.scope)}.${name.text}`) : undefined;
      const override = isLocal ? undefined : (defparam ?? names.overrides?.get(name.text));
      const [value, scope] = override ? [override.value, override.names()] : [declarator.value, names];
      if (!value)
        throw illegal(
          name.at,
          `the parameter ${name.text} has no value`,
          'give it a default, or a value in the instance',
        );
      if (!type) return { kind: 'type', type: requireType(value, scope) };
      const settled = parameterValue(type, declarator, value, scope, names);
      if (!earlier) names.elaboration.parameters.push({ name: name.text, scope: names.scope, value: settled });
      return { kind: 'value', value: settled };
    };
    check(
      names,
      earlier
        ? () => checkRepeat(name, earlier.name, isSameConstant(earlier.meaning(), work()), names)
        : names.declare(name, work),
    );
  }
}

const isImplicit = (type: Syntax.DataType): boolean => type.kind === 'builtin' && type.keyword === '';

/** One name of a declaration. */
interface Declared {
  readonly data: Syntax.DataDeclaration;
  readonly declarator: Syntax.Declarator;
  /** Other declarations of the name, which add nothing to this one. */
  readonly repeats?: readonly Declared[];
  /** For a port whose two parts both give a range, the type of the first part. */
  readonly portType?: Syntax.DataType;
}

/** 23.2.2.1: `output q; reg q;` declares one thing in two parts. Either part may give the range or the sign. */
function merged(port: Declared, other: Declared): Declared {
  const [a, b] = [port.data.type, other.data.type];
  let type = isImplicit(a) ? b : a;
  if (a.kind === 'builtin' && type.kind === 'builtin' && b.kind === 'builtin') {
    const takesRange = ['', 'reg', 'logic', 'bit'].includes(type.keyword) && type.dimensions.length === 0;
    type = {
      ...type,
      signed: a.signed || b.signed || type.signed,
      dimensions: takesRange ? a.dimensions : type.dimensions,
    };
  }
  const qualifiers = other.data.netType ? other.data.qualifiers : [...other.data.qualifiers, 'var'];
  const { dimensions, name } = other.declarator;
  const hasRange = (each: Syntax.DataType): boolean => each.kind === 'builtin' && each.dimensions.length > 0;
  return {
    portType: hasRange(a) && hasRange(b) ? a : undefined,
    data: { ...other.data, type, qualifiers, direction: port.data.direction },
    declarator: {
      ...other.declarator,
      name: name.order < port.declarator.name.order ? name : port.declarator.name,
      dimensions: dimensions.length > 0 ? dimensions : port.declarator.dimensions,
    },
  };
}

function checkPortWidth({ text, at }: Syntax.Identifier, asPort: Type, asSignal: Type): void {
  if (asPort.kind !== 'integral' || asSignal.kind !== 'integral' || asPort.width === asSignal.width) return;
  const message = `${text} is declared twice: with ${asPort.width} bits as a port, and then with ${asSignal.width}`;
  throw errorAt(at, 'declared-twice', message, 'give both the same range');
}

/** Each instance of a module asks for the same. */
const mergedLists = new WeakMap<readonly Syntax.Item[], ReadonlyMap<Syntax.Declarator, Declared>>();

/** The data among some items, by the declarator that stands for each, with the two parts of a port made one. */
export function mergePorts(items: readonly Syntax.Item[]): ReadonlyMap<Syntax.Declarator, Declared> {
  const known = mergedLists.get(items);
  if (known) return known;
  const all = items.flatMap((data) =>
    data.kind === 'data' ? data.declarators.map((declarator) => ({ data, declarator })) : [],
  );
  const result = new Map(all.map((each) => [each.declarator, each]));
  const ports = new Map(all.filter(({ data }) => data.direction).map((port) => [port.declarator.name.text, port]));
  for (const other of ports.size > 0 ? all : []) {
    const port = other.data.direction ? undefined : ports.get(other.declarator.name.text);
    if (!port) continue;
    ports.delete(other.declarator.name.text);
    result.delete(other.declarator);
    result.set(port.declarator, merged(port, other));
  }
  mergedLists.set(items, withoutRepeats(result));
  return result;
}

/** Of several declarations of a name, the one is kept that has a direction or a value, or else that is a variable. */
function withoutRepeats(all: Map<Syntax.Declarator, Declared>): Map<Syntax.Declarator, Declared> {
  const saysMore = ({ data, declarator }: Declared): boolean => Boolean(data.direction || declarator.value);
  const firsts = new Map<string, Syntax.Declarator>();
  for (const [key, later] of all) {
    const name = later.declarator.name.text;
    const firstKey = firsts.get(name);
    const first = firstKey && all.get(firstKey);
    if (!firstKey || !first) firsts.set(name, key);
    else if ([first, later].every(({ data }) => data.type.kind === 'builtin') && ![first, later].every(saysMore)) {
      const isLaterKept = saysMore(later) || (!saysMore(first) && !later.data.netType);
      const [kept, repeat] = isLaterKept ? [later, first] : [first, later];
      all.set(firstKey, { ...kept, repeats: [...(first.repeats ?? []), repeat] });
      all.delete(key);
    }
  }
  return all;
}

/** 6.7.1: a net holds only four-state bits. */
function canBeNet(type: Type): boolean {
  const leaf = leafOf(type);
  return leaf.kind === 'integral' && leaf.fourState;
}

/** 23.2.2.3: a port is a net unless it says `var`, or is an output with a type. */
function netTypeOf(data: Syntax.DataDeclaration, type: Type, names: Names): string | undefined {
  if (!canBeNet(type)) return undefined;
  if (data.netType) return data.netType;
  const isPort = data.direction && data.direction !== 'ref' && names.scope.kind === 'instance';
  if (!isPort || data.qualifiers.includes('var') || (data.direction === 'output' && !isImplicit(data.type)))
    return undefined;
  return names.netType === 'none' ? 'wire' : names.netType;
}

function storageOf({ qualifiers, direction }: Syntax.DataDeclaration, names: Names): Variable['storage'] {
  const { kind } = names.scope;
  if (kind === 'class') return qualifiers.includes('static') ? 'static' : 'property';
  if (kind !== 'routine' && kind !== 'block') return 'static';
  if (direction === 'ref') return 'reference';
  return qualifiers.includes('automatic') || (names.isAutomatic && !qualifiers.includes('static'))
    ? 'automatic'
    : 'static';
}

export function addVariable(variable: Variable, names: Names): Expression {
  if (variable.storage === 'static' && !names.isModel) names.elaboration.variables.push(variable);
  else if (variable.storage === 'automatic' && !variable.direction) names.locals.push(variable);
  return read(variable);
}

/** `slot` gives a property its place in an object. */
export function declareData(
  { data, declarator, repeats = [], portType }: Declared,
  names: Names,
  slot?: () => number,
): () => Meaning {
  const { name, dimensions, value } = declarator;
  const { elaboration, scope } = names;
  declareEnums(data.type, names);
  const storage = storageOf(data, names);
  const meaning = names.declare(name, (): Meaning => {
    const connected = names.connected?.get(name.text);
    if (connected) return connected();
    const type = unpacked(names.typeOf(data.type), dimensions, names);
    if (type === VOID) throw illegal(name.at, `${name.text} cannot be void`, 'give it a type');
    const isConstant = data.qualifiers.includes('const') && (storage !== 'property' || value !== undefined);
    const random = randomnessOf(data);
    const isProperty = storage === 'property';
    const variable: Variable = {
      name: name.text,
      type,
      scope,
      at: name.at,
      storage,
      direction: data.direction,
      isConstant,
      random,
      slot: isProperty ? slot?.() : undefined,
      netType: isProperty ? undefined : netTypeOf(data, type, names),
      delays: isProperty || value ? undefined : bindDelays(data.delays, names),
    };
    return isProperty
      ? { kind: 'property', property: variable }
      : { kind: 'value', value: addVariable(variable, names) };
  });
  const typeOf = (declared: Declared): Type =>
    unpacked(names.typeOf(declared.data.type), declared.declarator.dimensions, names);
  for (const repeat of repeats) {
    const [first, second] = [name, repeat.declarator.name].sort((a, b) => a.order - b.order);
    check(names, () => checkRepeat(second, first, isEquivalent(typeOf({ data, declarator }), typeOf(repeat)), names));
  }
  if (portType) check(names, () => checkPortWidth(name, names.typeOf(portType), names.typeOf(data.type)));
  const memoryFile = data.attributes?.find((attribute) => attribute.name === 'ram_init_file')?.value;
  // The value of a property is assigned by its constructor, and that of an input or an argument is a default.
  const isDefault =
    storage === 'property' || (data.direction && (data.direction !== 'output' || scope.kind === 'routine'));
  if (isDefault || !(value || memoryFile)) {
    check(names, meaning);
    return meaning;
  }
  names.work.push(() => {
    const { value: target } = meaning() as Extract<Meaning, { kind: 'value' }>;
    const { at } = name;
    const initial = value && valueForSignal(names.bind(value, target.type), target.type, names);
    const isNet = data.netType || (target.kind === 'variable' && target.variable.netType);
    // 10.3.1: the value of a net is a continuous assignment, and the delay is then that of the assignment.
    if (initial && isNet)
      elaboration.drivers.push({
        target,
        value: initial,
        delays: bindDelays(data.delays, names),
        strength: data.strength,
        scope,
        at,
      });
    else {
      const load = (file: Syntax.Expression): Expression =>
        builtin('$readmemh', [names.bind(file), reference(target)], VOID, at, names);
      const body = evaluation(initial ? assignment(target, initial) : load(memoryFile as Syntax.Expression));
      if (initial && target.kind === 'variable') elaboration.initials.set(target.variable, initial);
      if (storage === 'static') {
        const initialiser = { kind: 'initial', body, scope, at } as const;
        elaboration.initialisers.push(initialiser);
        elaboration.initialiserOrder.set(initialiser, name.order);
      } else names.prologue.push(body);
    }
  });
  return meaning;
}

/** 6.10: a name that a connection or the left of an `assign` uses with no declaration is a one-bit net. */
export function declareImplicitNets(syntax: Syntax.Expression | undefined, names: Names): void {
  if (syntax?.kind === 'concat') for (const part of syntax.parts) declareImplicitNets(part, names);
  if (syntax?.kind !== 'name' || names.netType === 'none' || syntax.name.text === 'null') return;
  const { name } = syntax;
  if (names.entries.has(name.text) || names.has(name)) return;
  const net: Variable = {
    name: name.text,
    type: vector(1),
    scope: names.scope,
    at: name.at,
    storage: 'static',
    netType: names.netType,
    isImplicit: true,
  };
  check(
    names,
    names.declare(name, () => ({ kind: 'value', value: addVariable(net, names) })),
  );
}
