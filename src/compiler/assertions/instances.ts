/** Named sequences and properties, whose formal arguments stand for what they are given (16.8). */
import { matchArguments } from '../elaborate/calls.ts';
import { unpacked } from '../elaborate/data-types.ts';
import { hoisted, type Intrinsic, type Meaning, type Names } from '../elaborate/names.ts';
import { converted } from '../elaborate/nodes.ts';
import { isPath, resolve } from '../elaborate/paths.ts';
import { selfDetermined } from '../elaborate/sizing.ts';
import { valueFor } from '../elaborate/targets.ts';
import { illegal } from '../faults.ts';
import type { Token } from '../sources/tokens.ts';
import type * as Syntax from '../syntax/tree.ts';
import type { NamedProperty, PropertyFormal } from '../syntax/verification-tree.ts';

/** Some syntax, and the scope that it is written in. */
export interface ScopedSyntax {
  readonly syntax: Syntax.Expression;
  readonly names: Names;
}

export interface DeclaredProperty extends Intrinsic {
  readonly syntax: NamedProperty;
  readonly names: Names;
}

export interface PropertyInstance {
  readonly declared: DeclaredProperty;
  readonly args: readonly Syntax.Argument[];
  readonly at: Token;
  /** Where the arguments are written. */
  readonly names: Names;
}

const ACTUALS = new WeakMap<Names, Map<string, ScopedSyntax>>();

/** What a formal with no type stands for, or else the same again. */
export function substituted(given: ScopedSyntax): ScopedSyntax {
  const { syntax, names } = given;
  const actual = syntax.kind === 'name' ? ACTUALS.get(names)?.get(syntax.name.text) : undefined;
  return actual ? substituted(actual) : given;
}

export const isDollar = ({ syntax }: ScopedSyntax): boolean => syntax.kind === 'name' && syntax.name.text === '$';

/** The use of a named sequence or property that this is, if it is one. */
export function instanceIn({ syntax, names }: ScopedSyntax): PropertyInstance | undefined {
  const [path, args] = syntax.kind === 'call' ? [syntax.callee, syntax.args] : [syntax, []];
  const isName = path.kind === 'name' ? names.has(path.name) : path.kind === 'scoped' || path.kind === 'member';
  // A member of what is called is no declaration, and to resolve it would make the call twice.
  if (!isName || (path.kind === 'member' && ['triggered', 'matched'].includes(path.name.text))) return undefined;
  const meaning = resolve(path, names);
  if (meaning.kind !== 'intrinsic' || !('syntax' in meaning)) return undefined;
  return { declared: meaning as DeclaredProperty, args, at: syntax.at, names };
}

/** F.4.1: an actual that is an expression keeps its own width. */
function meaningOf(actual: ScopedSyntax, formal: PropertyFormal, inner: Names): Meaning {
  const { syntax, names } = actual;
  if (formal.type) {
    const type = unpacked(inner.typeOf(formal.type), formal.dimensions, inner);
    const value = valueFor(syntax, type, names);
    return { kind: 'value', value: type.kind === 'integral' ? converted(value, type) : value };
  }
  if (isPath(syntax)) return resolve(syntax, names);
  const value = names.bind(syntax);
  const isOpen = value.kind === 'constant' || value.type.kind !== 'integral';
  return { kind: 'value', value: isOpen ? value : converted(selfDetermined(value), value.type) };
}

/** The scope inside one instance. Its `local` formals are left for the caller, and are given with their actuals. */
export function enter({ declared, args, at, names }: PropertyInstance): {
  inner: Names;
  locals: [PropertyFormal, ScopedSyntax][];
} {
  const { syntax, names: home } = declared;
  const inner = home.child();
  const actuals = new Map<string, ScopedSyntax>();
  const locals: [PropertyFormal, ScopedSyntax][] = [];
  const given = matchArguments(
    args.length === 1 && !args[0].value && !args[0].name ? [] : args,
    syntax.formals.map(({ name }) => name.text),
    syntax.name.text,
  );
  ACTUALS.set(inner, actuals);
  for (const [index, formal] of syntax.formals.entries()) {
    const { name, value } = formal;
    const actual = given[index] ? { syntax: given[index], names } : value && { syntax: value, names: inner };
    if (!actual)
      throw illegal(
        at,
        `${syntax.name.text} is given no value for ${name.text}`,
        'give every argument that has no default',
      );
    const written = given[index] ? actual : { ...actual, names: home };
    if (formal.direction) locals.push([formal, actual]);
    else {
      if (!formal.type) actuals.set(name.text, written);
      // Each use is bound afresh, since what it samples depends on the clock there.
      inner.entries.set(name.text, { name: hoisted(name), meaning: () => meaningOf(written, formal, inner) });
    }
  }
  return { inner, locals };
}
