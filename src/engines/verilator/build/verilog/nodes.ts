/** Walks over the compiler's syntax tree. */
import type * as Syntax from '../../../../compiler/syntax/tree.ts';

export type AnySyntax = Syntax.Item | Syntax.Statement | Syntax.Expression | Syntax.DataType | Syntax.Timing;
export type NodeOf<Kind extends AnySyntax['kind']> = Extract<AnySyntax, { kind: Kind }>;

/** Every node in `root`, once, parents first. The tree is plain data, so this needs no list of each kind's children. */
export function nodesIn(root: unknown): AnySyntax[] {
  const found = new Set<AnySyntax>();
  const pending = [root];
  while (pending.length > 0) {
    const value = pending.pop();
    const isToken = typeof value === 'object' && value !== null && 'gap' in value;
    if (typeof value !== 'object' || value === null || isToken) continue;
    if ('kind' in value) found.add(value as AnySyntax);
    for (const child of Object.values(value).reverse()) pending.push(child);
  }
  return [...found];
}

export const ofKind = <Kind extends AnySyntax['kind']>(nodes: readonly AnySyntax[], ...kinds: Kind[]): NodeOf<Kind>[] =>
  nodes.filter((node): node is NodeOf<Kind> => kinds.includes(node.kind as Kind));

export const namesOf = ({ declarators }: Syntax.DataDeclaration | Syntax.Parameter): string[] =>
  declarators.map(({ name }) => name.text);

/** The name that a chain of selects starts from, if it is a plain one. */
export function baseNameOf(value: Syntax.Expression): Syntax.Identifier | undefined {
  if (value.kind === 'index' || value.kind === 'range') return baseNameOf(value.base);
  return value.kind === 'name' ? value.name : undefined;
}
