/** Writes the table by which tests and waveforms know members, enumerations, parameters and interfaces. */
import type { NameEntry, StoredNames } from '../../values/name-table.ts';
import type { Shape } from '../../values/shapes.ts';
import { pathOf, type Scope } from '../design/design.ts';
import { datumOf, shapeOf } from '../design/shapes.ts';
import { leafCount, type Type } from '../design/types.ts';
import type { Elaboration } from './elaboration.ts';
import type { Meaning } from './names.ts';

/** A parameter that is a longer table than this is left out. */
const MOST_PARAMETER_WORDS = 4096;

class Draft {
  readonly entries = new Map<string, NameEntry | Draft>();
  isInterface: true | undefined;
}

/** An engine's signal says all that there is to say of these. */
function isPlain(type: Type): boolean {
  const shape = shapeOf(type);
  if (shape.kind === 'vector') return !shape.element && !shape.members && !shape.labels && !shape.signed;
  return shape.kind === 'real' || shape.kind === 'other';
}

/** Gives each distinct item a number. */
function numbering<T>(list: T[]): (item: T) => number {
  const numbers = new Map<string, number>();
  return (item) => {
    const text = JSON.stringify(item);
    if (!numbers.has(text)) numbers.set(text, list.push(item) - 1);
    return numbers.get(text) as number;
  };
}

/** As JSON. What is outside the top module is named as its signals are: by its package or its own top. */
export function nameTableOf({ variables, parameters, instances, fourState }: Elaboration, top: Scope): string {
  const shapes: Shape[] = [];
  const scopes: StoredNames['scopes'][number][] = [];
  const [shapeNumber, scopeNumber] = [numbering(shapes), numbering(scopes)];
  const numbers = new Map<Type, number>();
  const numberOf = (type: Type): number =>
    numbers.get(type) ?? (numbers.set(type, shapeNumber(shapeOf(type))).get(type) as number);

  const [root, outside] = [new Draft(), new Draft()];
  const drafts = new Map<Scope, Draft>([[top, root]]);
  const draftOf = (scope: Scope | undefined): Draft => {
    if (!scope || scope.kind === 'unit') return outside;
    let draft = drafts.get(scope);
    if (draft) return draft;
    const above = draftOf(scope.parent);
    draft = scope.name ? new Draft() : above;
    if (scope.name) above.entries.set(scope.name, draft);
    drafts.set(scope, draft);
    return draft;
  };

  for (const { name, type, scope } of variables)
    if (name && scope.kind !== 'class' && !isPlain(type)) draftOf(scope).entries.set(name, { shape: numberOf(type) });
  for (const { name, scope, value: constant } of parameters) {
    const { type, value } = constant;
    if (scope.kind === 'class' || leafCount(type) > MOST_PARAMETER_WORDS) continue;
    draftOf(scope).entries.set(name, { shape: numberOf(type), value: datumOf(value, type, fourState) });
  }
  const connect = (holder: Scope, name: string, meaning: Meaning): void => {
    if (meaning.kind === 'scopes') for (const [at, each] of meaning.members) connect(holder, `${name}[${at}]`, each);
    if (meaning.kind !== 'scope') return;
    const path = pathOf(meaning.names.scope);
    draftOf(holder).entries.set(name, {
      alias: path.startsWith(`${top.name}.`) ? path.slice(top.name.length + 1) : path,
    });
  };
  for (const { scope, definition, connected } of instances) {
    if (definition?.keyword === 'interface') draftOf(scope).isInterface = true;
    for (const [name, meaning] of connected ?? []) connect(scope, name, meaning());
  }

  const entriesOf = (draft: Draft): [string, NameEntry][] =>
    Array.from(draft.entries, ([name, entry]) => [
      name,
      entry instanceof Draft ? { scope: scopeNumber(entriesOf(entry)), isInterface: entry.isInterface } : entry,
    ]);
  // Of two entries for one name, the later counts.
  scopes.push([...entriesOf(outside), ...entriesOf(root)]);
  return JSON.stringify({ shapes, scopes } satisfies StoredNames);
}
