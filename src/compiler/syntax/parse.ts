/** From a file's preprocessed tokens to its tree. Any tokens give a tree, with diagnostics for what was wrong. */

import { keywordsUsedAsNames, SYSTEMVERILOG_KEYWORDS } from '../sources/keywords.ts';
import { badToken, type Token } from '../sources/tokens.ts';
import { constraints } from './constraints.ts';
import { dataType } from './declarations.ts';
import { expression } from './expressions.ts';
import { item } from './items.ts';
import { TIME_UNITS } from './literals.ts';
import { type Grammar, Parser, type Spans } from './parser.ts';
import { propertyActual } from './properties.ts';
import { statement } from './statements.ts';
import type { Directives, Item, SourceTree } from './tree.ts';

const GRAMMAR: Grammar = { expression, dataType, statement, item, constraints, propertyActual };

export const NO_DIRECTIVES: Directives = { netType: 'wire' };

export interface ParseOptions {
  /** Those in force at the start of the file. */
  readonly directives?: Directives;
  /** The `order` of the file's first token. */
  readonly firstOrder?: number;
  /** The file may be Verilog, in which the keywords of SystemVerilog are names. */
  readonly mayBeVerilog?: boolean;
  /** If given, the parser records here where each node stands among the tokens. */
  readonly spans?: Spans;
}

export interface ParsedFile extends SourceTree {
  /** Those in force at the end of the file. */
  readonly directives: Directives;
  /** What the tree was read from: no directives, and keywords that serve as names escaped. */
  readonly tokens: readonly Token[];
}

export function parse(stream: readonly Token[], options: ParseOptions = {}): ParsedFile {
  const { tokens, changes } = withoutDirectives(stream, options.directives ?? NO_DIRECTIVES);
  const directives = changes[changes.length - 1].directives;
  if (tokens.length === 0) return { items: [], errors: [], directives, tokens };
  const attempt = (names: ReadonlySet<string>): Omit<ParsedFile, 'directives'> => {
    const asNames =
      names.size === 0
        ? tokens
        : tokens.map((token) => (names.has(token.text) ? { ...token, text: `\\${token.text}` } : token));
    let change = 0;
    const p = new Parser(asNames, options.firstOrder ?? 0, GRAMMAR, (index) => {
      while (changes[change + 1]?.index <= index) change++;
      return changes[change].directives;
    });
    p.spans = options.spans;
    const items: Item[] = [];
    while (p.text !== '') p.recovering(() => items.push(...p.item()));
    const { errors, warnings, attributes, checkers } = p;
    return { items, errors, warnings, tokens: asNames, attributes, checkers };
  };
  let best = attempt(new Set());
  if (options.mayBeVerilog && errorCount(best) > 0) {
    // Many `.v` files hold SystemVerilog, and others use its keywords as names: the reading with the fewest errors wins.
    for (const names of [new Set(keywordsUsedAsNames(tokens)), SYSTEMVERILOG_KEYWORDS]) {
      const other = errorCount(best) > 0 && names.size > 0 ? attempt(names) : best;
      if (errorCount(other) < errorCount(best) && (errorCount(other) === 0 || !usesSystemVerilog(best))) best = other;
    }
  }
  return { ...best, directives };
}

const errorCount = ({ items, errors }: SourceTree): number =>
  items.reduce((sum, each) => sum + (each.kind === 'definition' ? each.errors.length : 0), errors.length);

const usesSystemVerilog = ({ items }: Pick<SourceTree, 'items'>): boolean =>
  items.some((each) =>
    each.kind === 'definition' ? usesSystemVerilog(each) : SYSTEMVERILOG_KEYWORDS.has(each.at.text),
  );

interface Change {
  /** Of the first token that it applies to. */
  readonly index: number;
  readonly directives: Directives;
}

function withoutDirectives(stream: readonly Token[], first: Directives): { tokens: Token[]; changes: Change[] } {
  const tokens: Token[] = [];
  const changes: Change[] = [{ index: 0, directives: first }];
  for (const token of stream) {
    const directives = token.kind === 'directive' ? obey(token, changes[changes.length - 1].directives) : undefined;
    if (directives) changes.push({ index: tokens.length, directives });
    else if (token.kind !== 'directive') tokens.push(token);
    else tokens.push(badToken(token, 'syntax', 'this is not a time scale', 'write it as `timescale 1ns / 1ps'));
  }
  return { tokens, changes };
}

function obey({ text }: Token, before: Directives): Directives | undefined {
  const [name, value] = text.split(' ');
  if (name === '`resetall') return NO_DIRECTIVES;
  if (name.endsWith('unconnected_drive'))
    return { ...before, openInputs: value === 'pull1' ? 1 : value === 'pull0' ? 0 : undefined };
  if (name === '`default_nettype') return { ...before, netType: value };
  const match = /^1(0{0,2})([munpf]?s)\/1(0{0,2})([munpf]?s)$/.exec(value.toLowerCase());
  if (!match) return undefined;
  const [unit, precision] = [1, 3].map((at) => match[at].length + (TIME_UNITS.get(match[at + 1]) as number));
  return precision <= unit ? { ...before, timescale: { unit, precision } } : undefined;
}
