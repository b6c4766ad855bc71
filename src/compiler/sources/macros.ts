/** What the use of a macro stands for: its body, with the arguments put in and the joins made (IEEE 1800, 22.5.1). */
import { LIMITS } from '../limits.ts';
import { exactPlaceOf, skip, splitAt, type Token, tokenise } from './tokens.ts';

export interface Macro {
  readonly parameters?: readonly { readonly name: string; readonly fallback?: readonly Token[] }[];
  readonly body: readonly Token[];
}

type Macros = ReadonlyMap<string, Macro>;

/** `tokens` are those that follow its name in a `` `define ``. */
export function macroOf(tokens: readonly Token[]): Macro {
  if (tokens[0]?.text !== '(' || tokens[0].gap !== 'none') return { body: tokens };
  const end = skip(tokens, 0) - 1;
  const parameters = splitAt(tokens.slice(1, end), ',')
    .filter((parts) => parts.length > 0)
    .map((parts) => ({ name: parts[0].text, fallback: parts.length > 1 ? parts.slice(2) : undefined }));
  return { parameters, body: tokens.slice(end + 1) };
}

/** The tokens take the place of the use. Macros among them are left for the caller to read again. */
export function expansion(
  macros: Macros,
  use: Token,
  macro: Macro,
  values: ReadonlyMap<string, readonly Token[]>,
): Token[] {
  const placed = (token: Token, gap: Token['gap']): Token => {
    const moved = {
      kind: token.kind,
      text: token.text,
      file: use.file,
      line: use.line,
      column: use.column,
      gap: gap === 'line' ? 'space' : gap,
      macro: use.macro ?? use.text.slice(1),
    };
    return token.fault ? { ...moved, fault: { ...token.fault, place: exactPlaceOf(use) } } : moved;
  };
  const body = macro.body.flatMap((token, at) => {
    const gap = at === 0 ? use.gap : token.gap;
    return substituted(macros, token, values).map((part, index) => placed(part, index === 0 ? gap : part.gap));
  });
  const operands = body.flatMap((token, at) =>
    isPastedMacro(macros, body, at)
      ? renamedText(macros, token).map((part, index) => placed(part, index === 0 ? token.gap : part.gap))
      : [token],
  );
  return pasted(operands);
}

/** An argument may also give the name of a macro, as in `` `define CALL(NAME) `NAME ``. */
function substituted(macros: Macros, token: Token, values: ReadonlyMap<string, readonly Token[]>): readonly Token[] {
  const name = token.text.slice(1);
  const [first, ...rest] = (token.kind === 'directive' && !macros.has(name) && values.get(name)) || [];
  if (first?.kind === 'name') return [{ ...token, text: `\`${first.text}` }, ...rest];
  return values.get(token.text) ?? [token];
}

/** Whether the text of a macro is to be joined to its neighbour, and not its name. */
function isPastedMacro(macros: Macros, body: readonly Token[], at: number): boolean {
  const isJoin = (index: number): boolean => body[index]?.text === '``' && body[index].gap === 'none';
  if (body[at].kind !== 'directive' || !(isJoin(at + 1) || body[at - 1]?.text === '``')) return false;
  let joined = body[at].text.slice(1);
  for (let next = at + 1; isJoin(next) && body[next + 1]; next += 2) joined += body[next + 1].text;
  return !isJoin(at + 1) || !macros.has(joined);
}

/** The text of a macro that has no arguments, through any others that it merely renames. */
function renamedText(macros: Macros, use: Token): readonly Token[] {
  let tokens: readonly Token[] = [use];
  for (let depth = 0; depth < LIMITS.macroDepth && tokens.length === 1 && tokens[0].kind === 'directive'; depth++) {
    const macro = macros.get(tokens[0].text.slice(1));
    if (!macro || macro.parameters || macro.body.length === 0) break;
    tokens = macro.body;
  }
  return tokens;
}

/** Carries out the operator of a macro's body that joins tokens. */
function pasted(tokens: readonly Token[]): Token[] {
  const result: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (token.text === '``') {
      const [left, right] = [result.at(-1), tokens[at + 1]];
      if (
        !left ||
        !right ||
        token.gap !== 'none' ||
        right.gap !== 'none' ||
        right.text === '``' ||
        right.text === '`"' ||
        left.text === '`"'
      )
        continue;
      result.pop();
      at++;
      for (const part of tokenise(left.file, left.text + right.text)) {
        result.push({
          ...left,
          kind: part.kind,
          text: part.text,
          fault: part.fault,
          gap: part.gap === 'line' ? left.gap : part.gap,
        });
      }
    } else result.push(token);
  }
  return result;
}
