import type { Diagnostic, SourcePlace } from '../../diagnostics/diagnostic.ts';
import type { SourceFile } from './source-file.ts';

export type TokenKind = 'name' | 'system' | 'number' | 'string' | 'directive' | 'symbol' | 'bad';

export interface Token {
  readonly kind: TokenKind;
  /** Keywords are names. An escaped name keeps its backslash, so it never equals a keyword. */
  readonly text: string;
  readonly file: SourceFile;
  readonly line: number;
  readonly column: number;
  /** The macro that it came from. Its line and column are then those of the macro's use. */
  readonly macro?: string;
  /** What parts it from the token before. A line end after a backslash counts as a space. */
  readonly gap: 'none' | 'space' | 'line';
  /** What is wrong with a `bad` token. It is raised only if the design uses the token. */
  readonly fault?: Diagnostic;
}

export const placeOf = (token: Token): SourcePlace => token.file.placeAt(token.line);

/** With the column, which a diagnostic shows as a caret. */
export const exactPlaceOf = (token: Token): SourcePlace => ({ ...placeOf(token), column: token.column });

/** The identifier that a name token spells. */
export const nameOf = ({ text }: Token): string => (text[0] === '\\' ? text.slice(1) : text);

export function badToken(at: Token, code: string, message: string, mend: string): Token {
  return { ...at, kind: 'bad', fault: { severity: 'error', code, message, mend, place: exactPlaceOf(at) } };
}

const KINDS: readonly (readonly [TokenKind | 'space' | 'comment', RegExp])[] = [
  ['space', /[\s\u200b-\u200d\u2060\0]+|\\[^\S\n]*\n/],
  ['comment', /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/],
  ['name', /[A-Za-z_][\w$]*|\\[!-~]+/],
  ['system', /\$[\w$]+/],
  ['number', /\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][-+]?\d+)?|'[sS]?[bodhBODH][ \t\u00a0]*[\da-fA-FxXzZ?_]*|'[01xXzZ](?!\w)/],
  ['string', /"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"/],
  ['directive', /`[A-Za-z_][\w$]*|``|`"|`\\`"/],
  ['symbol', /\(\*(?!\s*\))|<<<=?|>>>=?|[=!]==|[=!]=\?|<<=?|>>=?|\*\*|&&|\|\||\+\+|--|::|[-+]:|->|[-+*/%&|^<>=!]=/],
  ['symbol', /[-+*/%&|^~<>=!?:;,.#@'(){}[\]$]/],
  ['bad', /[\s\S]/],
];
const TOKEN = new RegExp(KINDS.map(([, pattern]) => `(${pattern.source})`).join('|'), 'y');
/** What an ASCII character begins, if it alone tells. `PUNCTUATION` is a whole token. */
const [LETTER, IN_NAME, SPACE, LINE_END, PUNCTUATION] = [0, 1, 2, 3, 4];
const STARTS = Uint8Array.from({ length: 128 }, (_, code) =>
  [/[A-Za-z_]/, /[\d$]/, /[ \t\r]/, /\n/, /[;,.#@){}[\]~?]/, /./s].findIndex((kind) =>
    kind.test(String.fromCharCode(code)),
  ),
);
const TRANSLATE = /^\/[/*]\s*(?:synopsys|synthesis|pragma|altera)\s+translate_(on|off)\b/;

const COMMENTED_CODE =
  /(\/\/[ \t]*(?:synopsys|synthesis|pragma|altera)[ \t]+read_comments_as_HDL[ \t]+on\b.*)([\s\S]*?)(?=\/\/[ \t]*\w+[ \t]+read_comments_as_HDL[ \t]+off\b)/g;

/** Quartus reads the comments after `read_comments_as_HDL on` as code. Their marks become spaces, so columns stay. */
const uncommented = (text: string): string =>
  text.replace(
    COMMENTED_CODE,
    (_, opening: string, code: string) =>
      opening + code.replace(/\/\/(.*)|\/\*([\s\S]*?)\*\//g, (_, line, block) => `  ${line ?? `${block}  `}`),
  );

/** Splits text into tokens, dropping comments; for `synthesis`, also what `translate_off` comments hide. */
export function* tokenise(file: SourceFile, given = file.text, synthesis = false): Generator<Token> {
  const text = synthesis ? uncommented(given) : given;
  let line = 1;
  let gap: Token['gap'] = 'line';
  let hidden = false;
  let lineStart = 0;
  for (let at = 0; at < text.length; ) {
    // Most of a source is spaces, names and punctuation, for which the whole pattern is slow.
    const first = STARTS[text.charCodeAt(at)];
    if (first === SPACE || first === LINE_END) {
      at++;
      if (first === LINE_END) {
        gap = 'line';
        line++;
        lineStart = at;
      } else if (gap === 'none') gap = 'space';
      continue;
    }
    if (first === LETTER || first === PUNCTUATION) {
      let end = at + 1;
      if (first === LETTER) while (STARTS[text.charCodeAt(end)] <= IN_NAME) end++;
      const kind = first === LETTER ? 'name' : 'symbol';
      if (!hidden) {
        yield { kind, text: text.slice(at, end), file, line, column: at - lineStart + 1, gap };
        gap = 'none';
      }
      at = end;
      continue;
    }
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(text) as RegExpExecArray;
    const found = match[0];
    let group = 1;
    while (match[group] === undefined) group++;
    const kind = KINDS[group - 1][0];
    const [start, column] = [at, at - lineStart + 1];
    at += found.length;
    if (kind === 'space' || kind === 'comment') {
      if (kind === 'space' && found[0] !== '\\' && found.includes('\n')) gap = 'line';
      else if (gap === 'none') gap = 'space';
      if (found.startsWith('//') && /[ -~]\\$/.test(found) && text[at] === '\n')
        [at, line, lineStart] = [at + 1, line + 1, at + 1];
      if (found.startsWith('/*') && (found.length < 4 || !found.endsWith('*/'))) {
        yield badToken(
          { kind: 'bad', text: '/*', file, line, column, gap },
          'syntax',
          'this comment never ends',
          'add */',
        );
      }
      if (synthesis && kind === 'comment') hidden = (TRANSLATE.exec(found)?.[1] ?? (hidden ? 'off' : 'on')) === 'off';
    } else if (!hidden) {
      const token = { kind, text: kind === 'number' ? found.replace(/\s/g, '') : found, file, line, column, gap };
      yield kind === 'bad' ? stray(token, text.codePointAt(at - 1) ?? 0) : token;
      gap = 'none';
    }
    for (let end = found.indexOf('\n'); end >= 0; end = found.indexOf('\n', end + 1)) {
      line++;
      lineStart = start + end + 1;
    }
  }
}

function stray(token: Token, code: number): Token {
  const character = String.fromCodePoint(code);
  const named = `${code < 0xa0 && (code < 0x20 || code > 0x7e) ? '' : `${character} `}(U+${code.toString(16).toUpperCase().padStart(4, '0')})`;
  const refuse = (message: string, mend: string): Token => badToken(token, 'stray-character', message, mend);
  if (character === '"') return badToken(token, 'syntax', 'this string never ends', 'close it with " on the same line');
  if (/[‘’‚‛′´\x91\x92]/.test(character))
    return refuse(`a curly quote ${named} is not Verilog`, "type a straight ' instead");
  if (/[“”„‟″\x93\x94]/.test(character))
    return refuse(`a curly quote ${named} is not Verilog`, 'type a straight " instead');
  if (/[‐-―−\x96\x97]/.test(character)) return refuse(`a dash ${named} is not a minus sign`, 'type a plain - instead');
  return refuse(`the character ${named} is not Verilog`, 'remove it, or type it again in plain ASCII');
}

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r', v: '\v', f: '\f', a: '\x07', '\n': '' };

/** The text that a string token stands for. */
export function stringValue({ text }: Token): string {
  return text.slice(1, -1).replace(/\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|([\s\S]))/g, (_, octal, hex, other) => {
    if (other !== undefined) return ESCAPES[other] ?? other;
    return String.fromCharCode(octal ? Number.parseInt(octal, 8) : Number.parseInt(hex, 16));
  });
}

/** A string literal that holds this text, whatever is in it. */
export function stringLiteral(text: string): string {
  const spell = (byte: number): string =>
    /[\w .,:+-]/.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, '0')}`;
  return `"${Array.from(new TextEncoder().encode(text), spell).join('')}"`;
}

const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '(*': ')', '[': ']', '{': '}' };

export const opens = ({ kind, text }: Token): boolean => kind === 'symbol' && text in CLOSERS;

const closes = ({ text }: Token): boolean => text === ')' || text === ']' || text === '}';

/** The index just past the token at `at` or, if that opens a bracket, past its partner. */
export function skip(tokens: readonly Token[], at: number): number {
  let depth = 0;
  let next = at;
  while (next < tokens.length) {
    if (opens(tokens[next])) depth++;
    else if (closes(tokens[next])) depth--;
    next++;
    if (depth <= 0) break;
  }
  return Math.max(next, at + 1);
}

/** Splits at each separator that is in no bracket. */
export function splitAt(tokens: readonly Token[], separator: string): Token[][] {
  const parts: Token[][] = [];
  let start = 0;
  for (let at = 0; at < tokens.length; at = skip(tokens, at)) {
    if (tokens[at].text !== separator) continue;
    parts.push(tokens.slice(start, at));
    start = at + 1;
  }
  return [...parts, tokens.slice(start)];
}

/** Tokens as text on one line. */
export const spell = (tokens: readonly Token[]): string =>
  tokens
    .map((token, at) => `${at > 0 && token.gap !== 'none' ? ' ' : ''}${token.text}${token.text[0] === '\\' ? ' ' : ''}`)
    .join('');
