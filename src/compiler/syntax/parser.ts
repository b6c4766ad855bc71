/**
 * The cursor that every area of the grammar reads through, and recovery from errors.
 *
 * The parser never backtracks. It looks ahead over brackets by a table of partners, so it takes linear time.
 */

import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { diagnosticAt } from '../faults.ts';
import { LIMITS } from '../limits.ts';
import { isIdentifier, words } from '../sources/keywords.ts';
import { nameOf, opens, type Token } from '../sources/tokens.ts';
import type { Constraint } from './testbench-tree.ts';
import type { Attribute, DataType, Definition, Directives, Expression, Identifier, Item, Statement } from './tree.ts';

/** The areas of the grammar call each other through this, and so need not import each other. */
export interface Grammar {
  expression(p: Parser): Expression;
  dataType(p: Parser): DataType;
  statement(p: Parser): Statement;
  item(p: Parser): Item[];
  propertyActual(p: Parser): Expression;
  constraints(p: Parser): Constraint[];
}

/** From one index of a file's tokens up to another. */
export type TokenSpan = readonly [start: number, end: number];

/** Where each item, statement, type and outermost expression stands, for a caller that writes the source out again. */
export type Spans = Map<object, TokenSpan>;

/** Unwinds to the nearest list. It is no `Error`, whose stack would cost more than the parse. */
const ABANDON = Symbol('abandon');

/** These never stand inside a block or a routine, so they end one that was left open. */
export const ONLY_BETWEEN_ITEMS = words(`
  always always_comb always_ff always_latch initial generate endgenerate defparam genvar task function endtask endfunction
  module macromodule endmodule endinterface endpackage endprogram endprimitive endclass`);
const CLOSERS = words('end endcase join join_any join_none endspecify endtable endgroup endproperty endsequence');
/** A line that begins with one of these is not the rest of the line before. */
const FRESH_STARTS = words(`
  assign wire reg logic integer input output inout parameter localparam if else case casez casex default for while repeat
  forever begin typedef int bit real`);

export class Parser {
  at = 0;
  errors: Diagnostic[] = [];
  readonly warnings: Diagnostic[] = [];
  /** What the present definition instantiates. */
  uses = new Set<string>();
  /** Whether the present definition has a delay, other than one of `<=`. */
  hasDelay = false;
  /** The checkers that have been passed over. Their instances are refused. */
  readonly checkers = new Set<string>();
  readonly attributes = new Map<Token, readonly Attribute[]>();
  /** The `extern` declarations so far, by name. */
  readonly prototypes = new Map<string, Definition>();
  /** A `begin` whose `end` is indented less than it: the likely culprit if an `end` turns out to be missing. */
  suspectBegin: Token | undefined;
  /** Inside a sequence or a property, an argument may be another, or an event. */
  inProperty = false;
  spans: Spans | undefined;
  readonly directivesAt: (index: number) => Directives;
  readonly #tokens: readonly Token[];
  readonly #end: Token;
  readonly #partners: Int32Array;
  readonly #grammar: Grammar;
  readonly #firstOrder: number;
  #depth = 0;
  #lastErrorAt = -1;

  constructor(tokens: readonly Token[], firstOrder: number, grammar: Grammar, directivesAt: Parser['directivesAt']) {
    const last = tokens[tokens.length - 1];
    this.#tokens = tokens;
    this.#end = { ...last, kind: 'symbol', text: '', fault: undefined, gap: 'line' };
    this.#partners = partnersOf(tokens);
    this.#grammar = grammar;
    this.#firstOrder = firstOrder;
    this.directivesAt = directivesAt;
  }

  get token(): Token {
    return this.peek(0);
  }

  /** Empty at the end of the file. */
  get text(): string {
    return this.peek(0).text;
  }

  peek(ahead: number): Token {
    return this.#tokens[this.at + ahead] ?? this.#end;
  }

  /** How far ahead the token after this one is, counting a bracket and all that it holds as one. */
  past(ahead: number): number {
    const partner = this.#partners[this.at + ahead];
    return partner > 0 ? partner - this.at + 1 : ahead + 1;
  }

  /** How far ahead the first token is that follows any `[...]` there. */
  pastDimensions(ahead: number): number {
    let next = ahead;
    while (this.peek(next).text === '[') next = this.past(next);
    return next;
  }

  take(): Token {
    const { token } = this;
    if (token.fault) this.fail('');
    if (token !== this.#end) this.at++;
    return token;
  }

  accept(text: string): boolean {
    if (this.text !== text) return false;
    this.at++;
    return true;
  }

  acceptAny(choices: ReadonlySet<string>): string | undefined {
    return choices.has(this.text) ? this.take().text : undefined;
  }

  /** Whether these tokens come next with no space between them, as the parts of `|->` do. */
  isJoined(...texts: string[]): boolean {
    return texts.every((text, i) => this.peek(i).text === text && (i === 0 || this.peek(i).gap === 'none'));
  }

  acceptJoined(...texts: string[]): boolean {
    if (!this.isJoined(...texts)) return false;
    this.at += texts.length;
    return true;
  }

  expect(text: string): Token {
    if (this.text === text) return this.take();
    const { token } = this;
    const startsAfresh = FRESH_STARTS.has(token.text) || endsList(token) || token.kind === 'system';
    const isAssignment = this.isName() && ['=', '<='].includes(this.peek(this.pastDimensions(1)).text);
    if (text !== ';' || !(endsList(token) || (token.gap === 'line' && (startsAfresh || isAssignment)))) this.fail(text);
    const before = this.peek(-1);
    const after = before.macro ? before : { ...before, column: before.column + before.text.length };
    this.report(after, `a ; is missing before ${describe(token)}`, 'add it');
    return before;
  }

  isName(ahead = 0): boolean {
    return isIdentifier(this.peek(ahead));
  }

  identifier(): Identifier {
    if (!this.isName()) this.fail('a name');
    return this.word();
  }

  /** The next token as a name, even if it is a keyword. */
  word(): Identifier {
    const order = this.#firstOrder + this.at;
    const at = this.take();
    return { text: nameOf(at), at, order };
  }

  /** `: name` after a closing keyword, which must repeat the name (9.3.4). */
  endLabel(name: Identifier | undefined): void {
    if (!this.accept(':')) return;
    const label = this.text === 'new' ? this.word() : this.identifier();
    if (label.text === name?.text) return;
    const message = `this ends ${name?.text ?? 'a block with no name'}, not ${label.text}`;
    this.warnings.push(diagnosticAt('warning', label.at, 'nonstandard', message, 'mend the label'));
  }

  expression(): Expression {
    return this.nested(this.#grammar.expression);
  }

  dataType(): DataType {
    return this.nested(this.#grammar.dataType);
  }

  statement(): Statement {
    return this.nested(this.#grammar.statement);
  }

  item(): Item[] {
    return this.nested(this.#grammar.item);
  }

  constraints(): Constraint[] {
    return this.#grammar.constraints(this);
  }

  propertyActual(): Expression {
    return this.nested(this.#grammar.propertyActual);
  }

  nested<T>(read: (p: Parser) => T): T {
    if (this.#depth === LIMITS.nesting) {
      const message = `this nests too deeply: the limit is ${LIMITS.nesting.toLocaleString('en-US')}`;
      this.report(this.token, message, 'split it', 'over-limit');
      this.at = this.#tokens.length;
      this.#lastErrorAt = this.at;
      throw ABANDON;
    }
    const start = this.at;
    this.#depth++;
    const result = read(this);
    this.#depth--;
    // What is read twice over, as in parentheses or a generate region, keeps its narrower span.
    if (this.spans)
      for (const node of [result].flat() as object[]) if (!this.spans.has(node)) this.spans.set(node, [start, this.at]);
    return result;
  }

  parenthesised(): Expression {
    this.expect('(');
    const value = this.expression();
    this.expect(')');
    return value;
  }

  /** One or more, parted by commas. */
  list<T>(read: () => T): T[] {
    const items = [read()];
    while (this.accept(',')) items.push(read());
    return items;
  }

  /** Any number, parted by commas, and then the closing bracket. */
  listUntil<T>(closer: string, read: () => T): T[] {
    const items = this.text === closer ? [] : this.list(read);
    this.expect(closer);
    return items;
  }

  /** Declarations in a header, up to its `)`. Synthesisers let a comma follow the last, and designs lean on that. */
  headerList<T>(read: () => T): T[] {
    const items: T[] = [];
    while (this.text !== ')') {
      items.push(read());
      if (!this.accept(',')) break;
    }
    this.expect(')');
    return items;
  }

  /** One error a place: a second is the echo of the first. */
  report(at: Token, message: string, mend: string, code = 'syntax'): void {
    if (this.at > this.#lastErrorAt) this.errors.push(at.fault ?? diagnosticAt('error', at, code, message, mend));
    this.#lastErrorAt = this.at;
  }

  fail(wanted: string): never {
    const { token } = this;
    const isKeyword = token.kind === 'name' && !this.isName() && wanted === 'a name';
    this.report(
      token,
      `unexpected ${describe(token)}, where ${wanted} should be`,
      isKeyword ? `${token.text} is a keyword, so it cannot be a name` : 'check this and what comes just before it',
    );
    throw ABANDON;
  }

  /** Reads one entry of a list. After an error it skips to where the next may begin. */
  recovering(read: () => void): void {
    const [start, depth, inProperty] = [this.at, this.#depth, this.inProperty];
    try {
      read();
    } catch (error) {
      if (error !== ABANDON) throw error;
      [this.#depth, this.inProperty] = [depth, inProperty];
      if (this.at === start && this.text !== '' && this.text !== ';') this.at++;
      let open = 0;
      for (; this.text !== '' && !ONLY_BETWEEN_ITEMS.has(this.text); this.at++) {
        const { text } = this;
        if (CLOSERS.has(text) && open-- === 0) break;
        if (/^(begin|case[xz]?|fork)$/.test(text)) open++;
        const isOver = open === 0 && (text === ';' || CLOSERS.has(text));
        if (!isOver || this.peek(1).text === 'else') continue;
        this.at++;
        return;
      }
      this.#lastErrorAt = Math.max(this.#lastErrorAt, this.at);
    }
  }

  /** Takes the keyword that closes what `opener` began, or says that it is missing and goes on as if it were there. */
  close(opener: Token, closer: string): void {
    if (this.accept(closer)) return;
    const blamed = (closer === 'end' && this.suspectBegin) || opener;
    this.suspectBegin = undefined;
    const next = this.text === '' ? 'the end of the file' : `the ${this.text} on line ${this.token.line}`;
    this.report(blamed, `this ${blamed.text} has no ${closer}`, `add ${closer} somewhere before ${next}`);
  }
}

const describe = ({ text }: Token): string => (text === '' ? 'end of the file' : text.slice(0, 40));

/** Whether no statement, and no item of a block, can begin here. */
export const endsList = ({ text }: Token): boolean => text === '' || CLOSERS.has(text) || ONLY_BETWEEN_ITEMS.has(text);

function partnersOf(tokens: readonly Token[]): Int32Array {
  const partners = new Int32Array(tokens.length);
  const open: number[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const { kind, text } = tokens[at];
    if (kind !== 'symbol') continue;
    if (opens(tokens[at])) open.push(at);
    else if (open.length > 0 && (text === ')' || text === ']' || text === '}')) partners[open.pop() as number] = at;
  }
  return partners;
}
