/** Procedural statements (A.6). */

import { words } from '../sources/keywords.ts';
import type { Token } from '../sources/tokens.ts';
import { DIRECTIONS, dataHead, declaration, declarator, startsDeclaration, withDeclarators } from './declarations.ts';
import {
  assignmentOrExpression,
  attributes,
  foreachHead,
  matchPattern,
  postfix,
  valueOrInterval,
} from './expressions.ts';
import { endsList, type Parser } from './parser.ts';
import { randomSequence } from './productions.ts';
import { cycleDelay, property } from './properties.ts';
import { timing } from './timing.ts';
import type {
  Assertion,
  Block,
  CaseItem,
  DataDeclaration,
  Declaration,
  Expression,
  Identifier,
  Statement,
} from './tree.ts';
import type { ConcurrentAssertion } from './verification-tree.ts';

export const ASSERTION_VERBS = words('assert assume cover restrict expect');
const CHECKS = words('unique unique0 priority');
const JOINS = new Map<string, Block['join']>([
  ['join', 'all'],
  ['join_any', 'any'],
  ['join_none', 'none'],
]);

const ended = <T>(p: Parser, value: T): T => p.expect(';') && value;

/** Each is called with its keyword already taken. */
const BY_KEYWORD: Readonly<Record<string, (p: Parser, at: Token) => Statement>> = {
  ';': (_, at) => ({ kind: 'empty', at }),
  begin: (p, at) => block(p, at),
  fork: (p, at) => block(p, at),
  if: ifStatement,
  case: caseStatement,
  casez: caseStatement,
  casex: caseStatement,
  for: forLoop,
  foreach: (p, at) => ({ kind: 'foreach', at, ...foreachHead(p), body: p.statement() }),
  forever: (p, at) => ({ kind: 'while', at, testFirst: true, body: p.statement() }),
  while: (p, at) => ({ kind: 'while', at, testFirst: true, test: p.parenthesised(), body: p.statement() }),
  do: (p, at) =>
    ended(p, {
      kind: 'while',
      at,
      testFirst: false,
      body: p.statement(),
      test: p.expect('while') && p.parenthesised(),
    }),
  repeat: (p, at) => ({ kind: 'repeat', at, count: p.parenthesised(), body: p.statement() }),
  break: (p, at) => ended(p, { kind: 'break', at }),
  continue: (p, at) => ended(p, { kind: 'continue', at }),
  return: (p, at) => ended(p, { kind: 'return', at, value: p.text === ';' ? undefined : p.expression() }),
  wait: (p, at) =>
    p.accept('fork')
      ? ended(p, { kind: 'waitFork', at })
      : { kind: 'wait', at, test: p.parenthesised(), body: p.statement() },
  disable: (p, at) =>
    ended(p, p.accept('fork') ? { kind: 'disableFork', at } : { kind: 'disable', at, target: postfix(p) }),
  force: (p, at) =>
    ended(p, { kind: 'hold', at, verb: 'force', target: postfix(p), value: p.expect('=') && p.expression() }),
  assign: (p, at) =>
    ended(p, { kind: 'hold', at, verb: 'assign', target: postfix(p), value: p.expect('=') && p.expression() }),
  release: (p, at) => ended(p, { kind: 'letGo', at, verb: 'release', target: postfix(p) }),
  deassign: (p, at) => ended(p, { kind: 'letGo', at, verb: 'deassign', target: postfix(p) }),
  '->': (p, at) => {
    const blocking = !p.accept('>');
    return ended(p, {
      kind: 'trigger',
      at,
      blocking,
      timing: blocking ? undefined : innerTiming(p),
      event: postfix(p),
    });
  },
  randcase: (p, at) => ({ kind: 'randcase', at, items: caseItems(p, at, () => p.statement()) }),
};

export function statement(p: Parser): Statement {
  attributes(p);
  if (p.isName() && p.peek(1).text === ':') return labelled(p);
  const check = p.acceptAny(CHECKS);
  const at = p.token;
  if (check) p.attributes.set(at, [{ name: check }]);
  if (Object.hasOwn(BY_KEYWORD, at.text)) {
    const read = BY_KEYWORD[at.text](p, p.take());
    return check && (read.kind === 'if' || read.kind === 'case') ? { ...read, check } : read;
  }
  if (ASSERTION_VERBS.has(at.text)) return assertion(p);
  if (p.acceptJoined('#', '#')) return { kind: 'cycleDelay', at, count: cycleDelay(p)[0], body: p.statement() };
  if (at.text === '#' || at.text === '@') return { kind: 'timed', at, timing: timing(p), body: p.statement() };
  if (at.text === 'randsequence' && p.peek(1).text === '(') return randomSequence(p, p.take());
  if (at.text === 'wait_order' && p.peek(1).text === '(') {
    p.at += 2;
    return { kind: 'waitOrder', at, events: p.listUntil(')', () => postfix(p)), ...actions(p) };
  }
  if (at.text === '++' || at.text === '--') return ended(p, { kind: 'expression', at, value: p.expression() });
  if (endsList(at) || at.text === 'else' || at.kind === 'number') p.fail('a statement');
  return ended(p, simple(p, at));
}

function simple(p: Parser, at: Token): Statement {
  const target = postfix(p);
  const blocking = p.text === '=';
  if (!p.accept('=') && !p.accept('<=')) return { kind: 'expression', at, value: assignmentOrExpression(p, target) };
  const cycles = p.acceptJoined('#', '#') ? cycleDelay(p)[0] : undefined;
  const { hasDelay } = p;
  const inner = innerTiming(p);
  if (!blocking) p.hasDelay = hasDelay;
  return { kind: 'assignment', at, target, blocking, cycles, timing: inner, value: p.expression() };
}

const innerTiming = (p: Parser): ReturnType<typeof timing> | undefined =>
  p.text === '#' || p.text === '@' || p.text === 'repeat' ? timing(p) : undefined;

/** 9.3.5: a label names the block that it stands before, or makes one round the statement. */
function labelled(p: Parser): Statement {
  const name = p.word();
  p.take();
  attributes(p);
  if (p.text === 'begin' || p.text === 'fork') return block(p, p.take(), name);
  return { kind: 'block', at: name.at, name, declarations: [], body: [p.statement()] };
}

/**
 * The declarations and statements of a block or a routine, up to whatever closes it. Some tools let a declaration follow a
 * statement, so where statements run in order it opens a block that holds the rest.
 */
export function blockContents(p: Parser, isFork = false): { declarations: Declaration[]; body: Statement[] } {
  const declarations: Declaration[] = [];
  const body: Statement[] = [];
  while (!endsList(p.token)) {
    p.recovering(() => {
      attributes(p);
      const at = p.token;
      if (!startsDeclaration(p)) body.push(p.statement());
      else if (body.every(({ kind }) => kind === 'empty')) declarations.push(...declaration(p));
      else if (!isFork && !DIRECTIONS.has(at.text) && at.text !== 'wire')
        body.push({ kind: 'block', at, isLate: true, ...p.nested(blockContents) });
      else {
        declaration(p);
        const mend = 'move it to the start of its block, or check for a missing end';
        p.report(at, 'this declaration follows a statement', mend);
      }
    });
  }
  return { declarations, body };
}

const indentOf = (token: Token): number => token.file.placeAt(token.line).text?.search(/\S/) ?? 0;

export function closeBlock(p: Parser, opener: Token): void {
  const closer = p.token;
  if (closer.text === 'end' && closer.gap === 'line' && closer.column - 1 < indentOf(opener)) p.suspectBegin ??= opener;
  p.close(opener, 'end');
}

function block(p: Parser, at: Token, label?: Identifier): Block {
  const name = p.accept(':') ? p.identifier() : label;
  const contents = blockContents(p, at.text === 'fork');
  const join = at.text === 'fork' ? (JOINS.get(p.text) ?? 'all') : undefined;
  if (join) p.close(at, JOINS.has(p.text) ? p.text : 'join');
  else closeBlock(p, at);
  p.endLabel(name);
  return { kind: 'block', at, name, join, ...contents };
}

/** A chain of `else if` is read in a loop, so that its length is not a depth. */
function ifStatement(p: Parser, first: Token): Statement {
  const arms: { at: Token; test: Expression; whenTrue: Statement }[] = [];
  let last: Statement | undefined;
  for (let at = first; ; at = p.take()) {
    arms.push({ at, test: p.parenthesised(), whenTrue: p.statement() });
    if (!p.accept('else')) break;
    if (p.text === 'if') continue;
    last = p.statement();
    break;
  }
  return arms.reduceRight((whenFalse, arm): Statement => ({ kind: 'if', ...arm, whenFalse }), last) as Statement;
}

export function caseItems<Body>(
  p: Parser,
  at: Token,
  body: () => Body,
  onSecondDefault?: (at: Token) => void,
): CaseItem<Body>[] {
  const items: CaseItem<Body>[] = [];
  while (!endsList(p.token)) {
    p.recovering(() => {
      const start = p.token;
      const labels = p.accept('default') ? [] : p.list(() => valueOrInterval(p));
      if (labels.length > 0) p.expect(':');
      else {
        p.accept(':');
        const earlier = items.findIndex((item) => item.labels.length === 0);
        if (earlier >= 0 && onSecondDefault) {
          items.splice(earlier, 1);
          onSecondDefault(start);
        } else if (earlier >= 0) p.report(start, 'this case has a default already', 'remove one');
      }
      items.push({ labels, body: body() });
    });
  }
  p.close(at, 'endcase');
  return items;
}

function caseMatches(p: Parser, at: Token, subject: Expression): Statement {
  const items: Extract<Statement, { kind: 'caseMatches' }>['items'][number][] = [];
  while (!endsList(p.token)) {
    const pattern = p.accept('default') ? undefined : matchPattern(p);
    const guard = p.acceptJoined('&&', '&') ? p.expression() : undefined;
    if (pattern || p.text === ':') p.expect(':');
    items.push({ pattern, guard, body: p.statement() });
  }
  p.close(at, 'endcase');
  return { kind: 'caseMatches', at, keyword: at.text, subject, items };
}

function caseStatement(p: Parser, at: Token): Statement {
  const subject = p.parenthesised();
  if (p.accept('matches')) return caseMatches(p, at, subject);
  const inside = p.accept('inside');
  const laterDefaults: Token[] = [];
  const items = caseItems(
    p,
    at,
    () => p.statement(),
    (start) => laterDefaults.push(start),
  );
  return { kind: 'case', at, keyword: at.text, subject, inside, items, secondDefault: laterDefaults[0] };
}

function forLoop(p: Parser, at: Token): Statement {
  p.expect('(');
  let head: Omit<DataDeclaration, 'declarators'> | undefined;
  const start = p.listUntil(';', (): DataDeclaration | Expression => {
    if (startsDeclaration(p)) head = dataHead(p, ['automatic']);
    return head ? withDeclarators(head, [declarator(p)]) : assignmentOrExpression(p);
  });
  const test = p.text === ';' ? undefined : p.expression();
  p.expect(';');
  return {
    kind: 'for',
    at,
    start,
    test,
    steps: p.listUntil(')', () => assignmentOrExpression(p)),
    body: p.statement(),
  };
}

function actions(p: Parser): { pass?: Statement; fail?: Statement } {
  const pass = p.text === 'else' ? undefined : p.statement();
  return { pass, fail: pass?.kind !== 'empty' && p.accept('else') ? p.statement() : undefined };
}

export function assertion(p: Parser): Assertion | ConcurrentAssertion {
  const at = p.take();
  const isSequence = p.accept('sequence');
  if (isSequence || p.accept('property') || at.text === 'expect') {
    p.expect('(');
    const checked = property(p);
    p.expect(')');
    return { kind: 'concurrent', at, verb: at.text, isSequence, property: checked, ...actions(p) };
  }
  const deferred = p.accept('final') || (p.accept('#') && p.expect('0') !== undefined);
  return { kind: 'assertion', at, verb: at.text, deferred, test: p.parenthesised(), ...actions(p) };
}
