/** Edits to a unit, made at the nodes of its tree, and the one text that Verilator reads. */
import { placeOf, skip, spell, type Token } from '../../../../compiler/sources/tokens.ts';
import type { Spans, TokenSpan } from '../../../../compiler/syntax/parser.ts';
import type { SourcePlace } from '../../../../diagnostics/diagnostic.ts';
import { type AnySyntax, type NodeOf, ofKind } from './nodes.ts';
import type { SourceUnit } from './units.ts';

/** A design with no macros, includes or comments. Each line comes from one line of one file. */
export interface DesignText {
  readonly text: string;
  /** Where a line of the text, counting from 1, came from. */
  placeAt(line: number): SourcePlace | undefined;
}

interface Wrapping {
  readonly length: number;
  readonly text: string;
}

/** An identifier as Verilog, whatever is in it. */
export const escaped = (name: string): string => `\\${name} `;

export class Rewriter {
  readonly unit: SourceUnit;
  readonly #tokens: readonly Token[];
  readonly #spans: Spans;
  readonly #indices = new Map<Token, number>();
  readonly #before = new Map<number, Wrapping[]>();
  readonly #after = new Map<number, Wrapping[]>();
  readonly #replaced = new Map<number, string>();
  /** The items that are a generate block by themselves, with no `begin`. */
  readonly #bare: Set<AnySyntax>;

  constructor(unit: SourceUnit, spans: Spans) {
    this.unit = unit;
    this.#tokens = unit.source.tokens;
    this.#spans = spans;
    for (let at = unit.span[0]; at < unit.span[1]; at++) this.#indices.set(this.#tokens[at], at);
    this.#bare = new Set(this.all('generate').flatMap(({ bare, items }) => (bare ? items : [])));
  }

  all<Kind extends AnySyntax['kind']>(...kinds: Kind[]): NodeOf<Kind>[] {
    return ofKind(this.unit.nodes, ...kinds).filter(({ at }) => this.#indices.has(at));
  }

  /** Of an item, a statement or a whole expression. */
  spanOf(node: AnySyntax): TokenSpan {
    return this.#spans.get(node) as TokenSpan;
  }

  /** Of the token that is `ahead` of this one. */
  spanAt(token: Token, ahead = 0): TokenSpan {
    const at = (this.#indices.get(token) as number) + ahead;
    return [at, at + 1];
  }

  tokensIn(span: TokenSpan): Token[] {
    return this.#tokens.slice(...span);
  }

  /** As the user wrote it. */
  textOf(span: TokenSpan): string {
    return spell(this.tokensIn(span)).replaceAll('\\\n', '');
  }

  /** Finds the next token that has this text, passing over whatever is in brackets. */
  next(from: Token, text: string): TokenSpan {
    let [at] = this.spanAt(from);
    while (at < this.unit.span[1] - 1 && this.#tokens[at].text !== text) at = skip(this.#tokens, at);
    return [at, at + 1];
  }

  /** The list in parentheses that may follow a token: its entries, and the span from the token to its end. */
  listAfter([head]: TokenSpan): { entries: TokenSpan[]; whole: TokenSpan } {
    if (this.#tokens[head + 1]?.text !== '(') return { entries: [], whole: [head, head + 1] };
    const end = skip(this.#tokens, head + 1);
    const entries: TokenSpan[] = [];
    for (let start = head + 2, at = start; at < end && end > head + 3; at = skip(this.#tokens, at)) {
      if (at < end - 1 && this.#tokens[at].text !== ',') continue;
      entries.push([start, at]);
      start = at + 1;
    }
    return { entries, whole: [head, end] };
  }

  /** Wrappings nest as their spans do, whatever the order in which they are made. */
  wrap([start, end]: TokenSpan, before: string, after: string, length = end - start): void {
    this.#before.set(start, [{ length, text: before }, ...(this.#before.get(start) ?? [])]);
    this.#after.set(end - 1, [...(this.#after.get(end - 1) ?? []), { length, text: after }]);
  }

  replace([start, end]: TokenSpan, text: string): void {
    for (let at = start; at < end; at++) this.#replaced.set(at, at === start ? text : '');
  }

  /** Adds declarations to the scope of an item, before it or after the semicolon that ends it. */
  declareBeside(item: AnySyntax, side: 'before' | 'after', text: string): void {
    if (side === 'before') this.wrap(this.spanOf(item), text, '');
    else this.wrap(this.next(item.at, ';'), '', text);
    if (this.#bare.delete(item)) this.wrap(this.spanOf(item), 'begin', 'end', this.unit.span[1]);
  }

  /** Adds items at the end of a module, an interface or a program. */
  append(text: string): void {
    const closer = this.tokensIn(this.unit.span).findLast((token) =>
      /^end(module|program|interface)$/.test(token.text),
    );
    if (closer && this.unit.definition) this.wrap(this.spanAt(closer), text, '');
  }

  /** The edited text, a line of the source at a time. */
  lines(): { text: string; from: Token }[] {
    const lines: { text: string; from: Token }[] = [];
    const texts = (wrappings: readonly Wrapping[] | undefined, order: 1 | -1): string =>
      wrappings
        ?.toSorted((a, b) => order * (a.length - b.length))
        .map(({ text }) => ` ${text} `)
        .join('') ?? '';
    for (let at = this.unit.span[0]; at < this.unit.span[1]; at++) {
      const token = this.#tokens[at];
      const from = lines.at(-1)?.from;
      if (token.file !== from?.file || token.line !== from.line) lines.push({ text: '', from: token });
      const own = this.#replaced.has(at) ? ` ${this.#replaced.get(at)} ` : this.textOf([at, at + 1]);
      const gap = token.gap === 'none' ? '' : ' ';
      lines[lines.length - 1].text += gap + texts(this.#before.get(at), -1) + own + texts(this.#after.get(at), 1);
    }
    return lines;
  }
}

/** `headOf` gives the lines that come before a unit. */
export function render(rewriters: readonly Rewriter[], headOf: (unit: SourceUnit) => string[]): DesignText {
  const lines = rewriters.flatMap((rewriter): { text: string; from?: Token }[] => [
    ...headOf(rewriter.unit).map((text) => ({ text })),
    ...rewriter.lines(),
  ]);
  return {
    text: lines.map(({ text }) => `${text}\n`).join(''),
    placeAt(line) {
      const from = lines[line - 1]?.from;
      return from && placeOf(from);
    },
  };
}
