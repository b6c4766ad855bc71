/**
 * Tagged unions (7.3.2, 11.9) and pattern matching (12.6). A member is reached by a select whose index checks the tag, so
 * that it can be assigned to as any select can.
 */

import type { Expression, Variable } from '../design/design.ts';
import {
  BIT,
  describeType,
  INT,
  type Integral,
  LOGIC,
  STRING,
  type Tag,
  type Type,
  VOID,
  vector,
} from '../design/types.ts';
import { illegal } from '../faults.ts';
import type { Token } from '../sources/tokens.ts';
import type { MatchPattern, Predicate } from '../syntax/testbench-tree.ts';
import type * as Syntax from '../syntax/tree.ts';
import { defaultValue } from '../values/value.ts';
import { known } from '../values/vector.ts';
import type { Names } from './names.ts';
import {
  after,
  aggregate,
  assignment,
  binary,
  bitsOf,
  builtin,
  concatenation,
  constant,
  elementAt,
  integer,
  memberAt,
  read,
  sharing,
  temporary,
} from './nodes.ts';
import { memberNamesOf, selectMember } from './selects.ts';
import { asCondition, assignedTo, comparison, selfDetermined } from './sizing.ts';

const tagsOf = (type: Type): readonly Tag[] | undefined => ('tags' in type ? type.tags : undefined);
const tagWidth = ({ length }: readonly Tag[]): number => Math.max(1, Math.ceil(Math.log2(length)));

export function taggedUnion(tags: readonly Tag[], isPacked: boolean, signed: boolean, at: Token): Type {
  if (!isPacked) {
    const members = tags.map(({ name, type }) => ({
      name,
      type: { kind: 'array', element: type, range: { left: 0, right: 0 } } as const,
    }));
    return { kind: 'struct', tags, members: [{ name: '', type: INT }, ...members] };
  }
  const types = tags.filter(({ type }) => type !== VOID).map(({ type }) => type as Integral);
  const loose = types.find(({ kind }) => kind !== 'integral');
  if (loose) throw illegal(at, `${describeType(loose)} cannot be packed`, 'remove packed');
  const width = Math.max(0, ...types.map((type) => type.width)) + (tags.length > 1 ? tagWidth(tags) : 0);
  return {
    ...vector(
      width,
      signed,
      types.some(({ fourState }) => fourState),
    ),
    tags,
  };
}

function indexOf(type: Type, { text, at }: Syntax.Identifier): number {
  const index = tagsOf(type)?.findIndex(({ name }) => name === text) ?? -1;
  if (index >= 0) return index;
  throw illegal(
    at,
    tagsOf(type) ? `this union has no member ${text}` : `${describeType(type)} is not a tagged union`,
    'check the name',
  );
}

function hasTag(union: Expression, index: number): Expression {
  const { type, at } = union;
  const tags = tagsOf(type) as readonly Tag[];
  if (tags.length === 1) return integer(1, at, LOGIC);
  const tag =
    type.kind === 'integral'
      ? bitsOf(union, type.width - tagWidth(tags), vector(tagWidth(tags), false, type.fourState))
      : memberAt(union, 0, INT);
  return binary('===', tag, integer(index, at, tag.type as Integral), LOGIC);
}

/** `check` gives 0. */
function payload(union: Expression, index: number, check?: Expression): Expression {
  const { type: whole, at } = union;
  const { type } = (tagsOf(whole) as readonly Tag[])[index];
  const position = { index: check, scale: 1, bias: 0 };
  if (whole.kind !== 'struct')
    return check ? { kind: 'slice', type, at, base: union, offset: position } : bitsOf(union, 0, type as Integral);
  const base = memberAt(union, index + 1, whole.members[index + 1].type);
  return check ? { kind: 'element', type, at, base, position } : elementAt(base, 0, type);
}

export function taggedMember(union: Expression, name: Syntax.Identifier, names: Names): Expression | undefined {
  const tags = tagsOf(union.type);
  if (!tags) return undefined;
  const index = indexOf(union.type, name);
  if (tags[index].type === VOID)
    throw illegal(name.at, `${name.text} is void, so it has no value`, 'test for it with matches');
  const test = hasTag(union, index);
  const isSure = test.kind === 'constant' && test.value === 1;
  return payload(
    union,
    index,
    isSure ? undefined : builtin('union.check', [test, constant(name.text, STRING, name.at)], INT, name.at, names),
  );
}

export function taggedValue(
  { at, name, value }: Extract<Syntax.Expression, { kind: 'tagged' }>,
  type: Type | undefined,
  names: Names,
): Expression {
  if (!type) throw illegal(at, 'this tagged value has no type to take', 'assign it to a tagged union, or cast it');
  const index = indexOf(type, name);
  const tags = tagsOf(type) as readonly Tag[];
  const own = tags[index].type;
  if ((own === VOID) === (value !== undefined))
    throw illegal(name.at, `${name.text} takes ${value ? 'no value' : 'a value'}`, value ? 'remove it' : 'give one');
  const held = value ? [assignedTo(names.bind(value, own), own, names)] : [];
  if (type.kind === 'struct') {
    const members = type.members
      .slice(1)
      .map((member, each) =>
        each === index && value
          ? aggregate(held, member.type, at)
          : constant(defaultValue(member.type, false), member.type, at),
      );
    return aggregate([integer(index, at), ...members], type, at);
  }
  const rest = (type as Integral).width - (value ? (own as Integral).width : 0);
  const top =
    rest > 0
      ? [constant(known(BigInt(index) << BigInt(rest - tagWidth(tags)), rest), vector(rest, false, false), at)]
      : [];
  return concatenation([...top, ...held], at, type);
}

/** Binds the tests of patterns, and declares their variables in `names`. */
export class Matcher {
  readonly names: Names;
  readonly variables: Variable[] = [];
  readonly #equality: '===' | '==?';

  /** `keyword` is that of a case. */
  constructor(outer: Names, keyword = 'case') {
    this.names = outer.child('block');
    this.#equality = keyword === 'case' ? '===' : '==?';
  }

  match(value: Expression, pattern: MatchPattern): Expression {
    const { names } = this;
    const { at } = pattern;
    const yes = integer(1, at, BIT);
    switch (pattern.kind) {
      case 'anything': {
        if (!pattern.name) return yes;
        const variable = { ...temporary(value.type, at, names), name: pattern.name.text };
        this.variables.push(variable);
        names.define(pattern.name, { kind: 'value', value: read(variable) });
        return after(assignment(read(variable), value), yes, names);
      }
      case 'equal':
        return comparison(
          value.type.kind === 'integral' ? this.#equality : '==',
          value,
          names.bind(pattern.value, value.type),
          names,
        );
      case 'tagged': {
        const index = indexOf(value.type, pattern.name);
        return binary(
          '&&',
          hasTag(value, index),
          pattern.inner ? this.match(payload(value, index), pattern.inner) : yes,
          LOGIC,
        );
      }
      case 'members': {
        const all = tagsOf(value.type) ? [] : memberNamesOf(value.type);
        if (!pattern.members[0]?.name && pattern.members.length !== all.length)
          throw illegal(
            at,
            `this pattern has ${pattern.members.length} members, and ${describeType(value.type)} has ${all.length}`,
            'give one for each',
          );
        return pattern.members.reduce((test: Expression, { name, pattern: inner }, position) => {
          const member = selectMember(value, name?.text ?? all[position]);
          if (!member) throw illegal(inner.at, `there is no member ${name?.text}`, 'check its name');
          return binary('&&', test, this.match(member, inner), LOGIC);
        }, yes);
      }
    }
  }

  all(predicates: readonly Predicate[]): Expression {
    const { names } = this;
    const tests = predicates.map(({ value, pattern }) =>
      pattern
        ? sharing(selfDetermined(names.bind(value)), names, (shared) => this.match(shared, pattern))
        : asCondition(names.bind(value)),
    );
    return tests.reduce((left, right) => binary('&&', left, right, LOGIC));
  }

  /** Wraps `body` in declarations of the variables that the patterns bind. */
  round(body: Expression): Expression {
    return this.variables.reduce((inner: Expression, variable) => {
      const { type, at } = variable;
      return {
        kind: 'let',
        type: body.type,
        at,
        variable,
        value: constant(defaultValue(type, false), type, at),
        body: inner,
      };
    }, body);
  }
}
