/** Instances of modules, interfaces and programs (23.3, 25.3). */
import { suggestName } from '../../diagnostics/nearest.ts';
import type { Direction, Expression, Timescale, Variable } from '../design/design.ts';
import { LOGIC, sizeOf } from '../design/types.ts';
import { rootOf, targetsIn } from '../design/walk.ts';
import { beyondLimit, errorAt, illegal } from '../faults.ts';
import { LIMITS } from '../limits.ts';
import type { Token } from '../sources/tokens.ts';
import type * as Syntax from '../syntax/tree.ts';
import {
  ALONE,
  type ArrayPosition,
  checkDrivable,
  isNetTarget,
  joinedVectors,
  shareFor,
  slotsIn,
} from './connections.ts';
import { rangeOf } from './data-types.ts';
import { addGates, addPrimitives } from './gates.ts';
import { hoisted, type Meaning, Names, once } from './names.ts';
import { converted, integer } from './nodes.ts';
import { overridesFor } from './overrides.ts';
import { resolve, spellPath } from './paths.ts';
import { assignedTo, selfDetermined } from './sizing.ts';
import { unpackInto } from './streams.ts';
import { isWritable, valueFor, valueForSignal } from './targets.ts';

/** 3.14.2.3: what a definition declares comes first, then `` `timescale ``, and then what is round it. */
export function timescaleOf(
  items: readonly Syntax.Item[],
  directive: Timescale | undefined,
  outer: Timescale,
): Timescale {
  return items.reduce((scale, item) => {
    if (item.kind !== 'timeUnits') return scale;
    const unit = item.unit ?? scale.unit;
    return {
      unit,
      precision: Math.min(unit, item.precision ?? scale.precision),
    };
  }, directive ?? outer);
}

/** The scope of one instance, or of a package, with nothing declared in it yet. */
export function scopeFor(
  definition: Syntax.Definition,
  name: string,
  outer: Names,
  holder?: Names,
  at = definition.at,
  isModel = holder?.isModel ?? false,
): Names {
  const { elaboration } = outer;
  const isNested = outer.scope.kind !== 'unit';
  const timescale = timescaleOf(
    definition.items,
    isNested ? undefined : definition.directives.timescale,
    outer.timescale,
  );
  const kind = definition.keyword === 'package' ? 'package' : 'instance';
  const names = new Names(
    elaboration,
    { kind, name, parent: holder?.scope, timescale, definition: definition.name.text, at },
    outer,
  );
  Object.assign(names, {
    holder,
    definition,
    isModel,
    netType: definition.directives.netType,
    isAutomatic: definition.lifetime === 'automatic',
  });
  elaboration.precision = Math.min(elaboration.precision, timescale.precision);
  if (kind === 'instance' && !isModel) elaboration.instances.push(names);
  return names;
}

function checkDepth(definition: Syntax.Definition, holder: Names, at: Token): void {
  let [depth, isRecursive] = [0, false];
  for (let above: Names | undefined = holder; above; above = above.holder ?? above.outer) {
    if (above.definition) depth++;
    isRecursive ||= above.definition === definition;
  }
  if (depth < LIMITS.instanceDepth) return;
  if (isRecursive)
    throw errorAt(
      at,
      'recursive-module',
      `${definition.name.text} contains itself`,
      'end the recursion with a generate if',
    );
  throw beyondLimit(at, 'instances nest too deeply', LIMITS.instanceDepth, 'flatten the hierarchy');
}

/** What each port is given. One that is not named at all is missing, and one that is left empty has no value. */
function connectionsOf(
  { ports, name: owner }: Syntax.Definition,
  instance: Syntax.Instance,
  names: Names,
): Map<Syntax.HeaderPort, Syntax.Argument> {
  const given = new Map<Syntax.HeaderPort, Syntax.Argument>();
  const byName = new Map(
    instance.connections.some(({ name }) => name) ? ports.map((port) => [port.name?.text, port]) : [],
  );
  for (const [position, connection] of instance.connections.entries()) {
    const { name, at } = connection;
    const port = name ? byName.get(name.text) : ports[position];
    if (!port && name)
      throw errorAt(
        name.at,
        'unknown-port',
        `${owner.text} has no port ${name.text}`,
        suggestName(
          name.text,
          ports.flatMap((each) => each.name?.text ?? []),
        ),
      );
    if (!port && connection.value)
      throw errorAt(
        at,
        'unknown-port',
        `${owner.text} has ${ports.length} ports, and is given ${instance.connections.length}`,
        'remove the others',
      );
    if (port && given.has(port) && connection.value)
      names.elaboration.warn(
        at,
        'nonstandard',
        `the port ${name?.text} is connected twice, and the last is taken`,
        'remove one',
      );
    if (port && (connection.value || !given.has(port))) given.set(port, connection);
  }
  for (const port of instance.wildcard ? ports : []) {
    const name = port.name && { ...port.name, at: instance.at, order: instance.name?.order ?? 0 };
    if (name && !given.has(port) && (names.has(name) || !defaultOf(port, owner, names)))
      given.set(port, { at: instance.at, value: { kind: 'name', at: instance.at, name } });
  }
  return given;
}

function defaultOf(port: Syntax.HeaderPort, owner: Syntax.Identifier, names: Names): Syntax.Expression | undefined {
  const declarations = definitionFor(owner, names).syntax.items.flatMap((item) =>
    item.kind === 'data' && item.direction === 'input' ? item.declarators : [],
  );
  return declarations.find(({ name }) => name.text === port.name?.text)?.value;
}

export function isInterfacePort(port: Syntax.HeaderPort, inner: Names): boolean {
  const name = port.interface?.name;
  if (!name) return false;
  return (
    name.text === 'interface' ||
    port.interface?.modport !== undefined ||
    inner.elaboration.library.definition(name)?.syntax.keyword === 'interface'
  );
}

/** The interface that a port stands for, seen through the port's modport if it names one (25.5). */
function interfaceFor(
  port: Syntax.HeaderPort,
  value: Syntax.Expression | undefined,
  slot: ArrayPosition,
  at: Token,
  outer: Names,
  inner: Names,
): Meaning {
  const { name, modport, dimensions } = port.interface as NonNullable<Syntax.HeaderPort['interface']>;
  if (!value)
    throw illegal(at, `the interface port ${port.name?.text} is not connected`, 'connect an instance of the interface');
  const asPort = (meaning: Meaning, depth: number): Meaning => {
    if (meaning.kind === 'scopes' && depth < dimensions.length) {
      const range = rangeOf(dimensions[depth], inner);
      if (sizeOf(range) !== meaning.members.size)
        throw illegal(
          value.at,
          `${meaning.members.size} interfaces are connected to a port of ${sizeOf(range)}`,
          'make the sizes agree',
        );
      const members = [...meaning.members.values()].map(
        (member, position) =>
          [range.left + (range.left <= range.right ? position : -position), asPort(member, depth + 1)] as const,
      );
      return { kind: 'scopes', members: new Map(members) };
    }
    const scope = meaning.kind === 'scope' ? meaning.names : undefined;
    const definition = scope?.definition ?? scope?.inherits?.()?.definition;
    if (
      !scope ||
      definition?.keyword !== 'interface' ||
      ![definition.name.text, 'interface'].includes(name.text) ||
      depth < dimensions.length
    )
      throw illegal(
        value.at,
        `${spellPath(value)} is not ${name.text === 'interface' ? 'an interface' : `an instance of ${name.text}`}`,
        `connect one to ${port.name?.text}`,
      );
    const view = modport ? scope.member(modport.text) : meaning;
    if (view?.kind === 'scope') return view;
    throw illegal(modport?.at ?? at, `${definition.name.text} has no modport ${modport?.text}`, 'check its name');
  };
  let meaning = resolve(value, outer, 'scope');
  const depthOf = (each: Meaning): number => (each.kind === 'scopes' ? 1 + depthOf([...each.members.values()][0]) : 0);
  for (const position of slot.positions)
    if (meaning.kind === 'scopes' && depthOf(meaning) > dimensions.length)
      meaning = [...meaning.members.values()][position];
  return asPort(meaning, 0);
}

/** What a port is inside its module, and which way it goes. */
export function insideOf(
  port: Syntax.HeaderPort,
  inner: Names,
): { value: Expression; direction: Direction; variable: Variable } | undefined {
  if (!port.value) return undefined;
  const name = spellPath(port.value);
  const missing = (): Error =>
    errorAt(port.at, 'bad-port', `the port ${name} has no direction`, `declare it with input, output or inout`);
  if (port.value.kind === 'name' && !inner.entries.has(name)) throw missing();
  const value = inner.bind(port.value);
  const variables = targetsIn(value).map(rootOf);
  const [variable] = variables;
  if (!variable?.direction) throw missing();
  return {
    value,
    variable,
    direction: variables.every((each) => each?.direction === variable.direction) ? variable.direction : 'inout',
  };
}

const hasLiteral = (syntax: Syntax.Expression): boolean =>
  syntax.kind === 'number' || (syntax.kind === 'concat' && syntax.parts.some(hasLiteral));

function connect(
  port: Syntax.HeaderPort,
  given: Syntax.Argument | undefined,
  slot: ArrayPosition,
  at: Token,
  outer: Names,
  inner: Names,
): void {
  const { elaboration, scope } = outer;
  const inside = insideOf(port, inner);
  if (!inside) return;
  const { value: own, direction, variable } = inside;
  const place = given?.at ?? at;
  const drive = (target: Expression, value: Expression): void =>
    void elaboration.drivers.push({ target, value, port: variable, scope, at: place });
  if (!given?.value) {
    const pull = inner.definition?.directives.openInputs;
    // 23.2.2.4: a default stands in only for a port that is not named.
    const fallback =
      !given && direction === 'input' && defaultOf(port, (inner.definition as Syntax.Definition).name, outer);
    if (fallback) drive(own, valueFor(fallback, own.type, inner));
    else if (direction === 'input' && pull !== undefined)
      elaboration.drivers.push({
        target: own,
        value: assignedTo({ ...integer(pull, at, LOGIC), fills: true }, own.type, inner),
        strength: [5, 5],
        scope,
        at,
      });
    else if (direction === 'input') elaboration.openInputs.set(variable, at);
    return;
  }
  const output = `the output ${port.name?.text ?? variable.name}`;
  if (direction === 'output' && hasLiteral(given.value))
    throw illegal(given.value.at, `${output} is connected to a number`, 'connect it to a wire, or leave it open');
  const drivable = (target: Expression): Expression => checkDrivable(target, output);
  if (direction === 'output' && given.value.kind === 'stream' && slot === ALONE) {
    const { target, value } = unpackInto(given.value, own, outer, (part) => drivable(outer.bind(part)));
    drive(target, value);
    return;
  }
  const connected = shareFor(
    outer.bind(given.value, slot === ALONE || given.value.kind === 'pattern' ? own.type : undefined),
    own.type,
    slot,
  );
  if (direction === 'inout' && isNetTarget(connected) && isNetTarget(own))
    for (const ends of joinedVectors(own, connected)) elaboration.links.push({ ends, scope, at: place });
  else if (direction !== 'output') drive(own, valueForSignal(connected, own.type, outer));
  else {
    const target = drivable(connected);
    drive(target, assignedTo({ ...own, at: target.at }, target.type, outer));
  }
}

export function definitionFor(name: Syntax.Identifier, names: Names): { syntax: Syntax.Definition; outer: Names } {
  for (let outer: Names | undefined = names; outer; outer = outer.outer) {
    const nested = outer.nested.get(name.text);
    if (nested) return { syntax: nested, outer };
  }
  const { library } = names.elaboration;
  const found = library.definition(name);
  if (found) return found;
  throw errorAt(name.at, 'missing-module', ...library.missing(name.text));
}

function build(syntax: Syntax.Instantiation, instance: Syntax.Instance, slot: ArrayPosition, outer: Names): Names {
  const { syntax: definition, outer: home } = definitionFor(syntax.definition, outer);
  const { at } = instance;
  outer.count(at);
  checkDepth(definition, outer, syntax.at);
  const overrides = overridesFor(definition.items, syntax.parameters, outer, definition.name.text);
  const given = connectionsOf(definition, instance, outer);
  const inner = scopeFor(definition, (instance.name?.text ?? '') + slot.suffix, home, outer, at);
  const connected = new Map<string, () => Meaning>();
  Object.assign(inner, { overrides, connected });
  const referenced = new Set(
    definition.items.flatMap((item) =>
      item.kind === 'data' && item.direction === 'ref' ? item.declarators.map(({ name }) => name.text) : [],
    ),
  );
  for (const port of definition.ports) {
    const { name } = port;
    const value = given.get(port)?.value;
    if (name && isInterfacePort(port, inner)) {
      const meaning = once(name, () => interfaceFor(port, value, slot, at, outer, inner));
      connected.set(name.text, meaning);
      inner.declare(name, meaning);
      outer.work.push(meaning);
    } else if (name && value && referenced.has(name.text))
      connected.set(name.text, () => ({
        kind: 'value',
        value: checkDrivable(outer.bind(value), `the ref port ${name.text}`),
      }));
    else outer.work.push(() => connect(port, given.get(port), slot, at, outer, inner));
  }
  outer.elaboration.areas.declare(definition.items, inner);
  return inner;
}

const leavesOf = (meaning: Meaning): Names[] =>
  meaning.kind === 'scopes'
    ? [...meaning.members.values()].flatMap(leavesOf)
    : meaning.kind === 'scope'
      ? [meaning.names]
      : [];

export function declareInstances(syntax: Syntax.Instantiation, names: Names): void {
  for (const instance of syntax.instances) {
    if (syntax.isGate) {
      names.work.push(() => addGates(syntax, instance, names));
      continue;
    }
    const expand = (slot: ArrayPosition): Meaning => {
      const dimension = instance.dimensions[slot.sizes.length];
      if (!dimension) return { kind: 'scope', names: build(syntax, instance, slot, names) };
      return {
        kind: 'scopes',
        members: new Map(Array.from(slotsIn(dimension, slot, names), ([index, each]) => [index, expand(each)])),
      };
    };
    const work = (): Meaning | undefined => {
      const { syntax: definition } = definitionFor(syntax.definition, names);
      if (definition.keyword !== 'primitive') return expand(ALONE);
      names.work.push(() => addPrimitives(syntax, instance, definition, names));
      return undefined;
    };
    const meaning = instance.name ? names.declare(hoisted(instance.name), work) : work;
    names.branches.push(() => {
      const built = meaning();
      return built ? leavesOf(built) : [];
    });
  }
}

/** 25.5: a view of an interface. Its ports may be expressions, and it shows the interface's other names too. */
export function declareModport({ name, ports }: Extract<Syntax.Item, { kind: 'modport' }>, names: Names): void {
  names.declare(name, () => {
    const view = names.child();
    view.inherits = () => names;
    view.modport = name.text;
    for (const { name: port, value } of ports) {
      if (value) view.declare(port, () => ({ kind: 'value', value: opaque(names.bind(value)) }));
      else if (!names.member(port.text))
        throw errorAt(port.at, 'undeclared-name', `${port.text} is not declared`, 'declare it in the interface');
    }
    return { kind: 'scope', names: view };
  });
}

const opaque = (value: Expression): Expression =>
  isWritable(value) ? value : converted(selfDetermined(value), value.type);
