/** Sequences and properties (A.2.10), by the precedence of Table 16-3. */
import { words } from '../sources/keywords.ts';
import { DIRECTIONS, data, dimensions, isUntyped, startsDeclaration, typeOrImplicit } from './declarations.ts';
import { assignmentOrExpression, attributes, valueOrInterval } from './expressions.ts';
import { numberLiteral } from './literals.ts';
import type { Parser } from './parser.ts';
import { timing } from './timing.ts';
import type { DataDeclaration, EventTerm, Expression } from './tree.ts';
import type { NamedProperty, PropertyFormal, Rule } from './verification-tree.ts';

const LEVELS = [
  '|-> |=> #-# #=#',
  'until s_until until_with s_until_with implies',
  'iff',
  'or',
  'and',
  'not',
  'intersect',
  'within',
  'throughout',
  '##',
];
const PRECEDENCE = new Map(LEVELS.flatMap((level, index) => level.split(' ').map((text) => [text, index + 1])));
const RIGHT_TO_LEFT = new Set([1, 2, 3, 9]);
const NEGATION = PRECEDENCE.get('not') as number;
const SPELLINGS = [
  ['|', '->'],
  ['|=', '>'],
  ['#', '-', '#'],
  ['#', '=', '#'],
  ['#', '#'],
];
const TIGHT_PREFIXES = words('not nexttime s_nexttime');
const LOOSE_PREFIXES = words('always s_always eventually s_eventually');
const GUARDS = words('accept_on reject_on sync_accept_on sync_reject_on');
const WRAPPERS = words('strong weak first_match');
/** After a parenthesis, these show that it was the start of an expression. */
const CONTINUES_EXPRESSION = /^(\?|&&|\|\||[=!]=[=?]?|[<>]=?|<<<?|>>>?|[-+*/%&^~]|\*\*|->|inside|dist)$/;
const EDGES = words('posedge negedge edge');
const TYPELESS = words('untyped sequence property event');

export function property(p: Parser): Expression {
  const outer = p.inProperty;
  p.inProperty = true;
  const result = p.nested(() => joined(p, 1));
  p.inProperty = outer;
  return result;
}

function joined(p: Parser, lowest: number): Expression {
  let left = prefixed(p, lowest);
  for (;;) {
    const at = p.token;
    const spelling = SPELLINGS.find((parts) => p.isJoined(...parts)) ?? [at.text];
    const operator = spelling.join('');
    const level = PRECEDENCE.get(operator) ?? 0;
    if (level < lowest || level === NEGATION) return left;
    p.at += spelling.length;
    const bounds = operator === '##' ? cycleDelay(p) : undefined;
    const right = p.nested(() => joined(p, RIGHT_TO_LEFT.has(level) ? level : level + 1));
    left = { kind: 'rule', at, operator, bounds, operands: [left, right] };
  }
}

/** What follows an opening bracket: nothing, a count or a range. */
function bounds(p: Parser): Expression[] {
  const found = p.text === ']' ? [] : [p.expression()];
  if (p.accept(':')) found.push(p.expression());
  p.expect(']');
  return found;
}

/** `[*]` and `[+]` as the ranges that they stand for. */
function unbounded(p: Parser): Expression[] {
  const name = { ...p.word(), text: '$' };
  const { at } = name;
  p.expect(']');
  return [
    { kind: 'number', at, signed: true, base: '', digits: at.text === '+' ? '1' : '0' },
    { kind: 'name', at, name },
  ];
}

export function cycleDelay(p: Parser): Expression[] {
  const at = p.token;
  if (p.accept('[')) return p.text === '*' || p.text === '+' ? unbounded(p) : bounds(p);
  if (at.kind === 'number') return [numberLiteral(p)];
  if (at.text === '(') return [p.parenthesised()];
  const base: Expression = { kind: 'name', at, name: p.identifier() };
  return [p.accept('::') ? { kind: 'scoped', at, base, name: p.identifier() } : base];
}

function prefixed(p: Parser, lowest: number): Expression {
  const at = p.token;
  const rest = (level: number): Expression => p.nested(() => joined(p, level));
  const rule = (operator: string, operands: Expression[], more?: Partial<Rule>): Rule => ({
    kind: 'rule',
    at,
    operator,
    operands,
    ...more,
  });
  if (at.text === '@') {
    const clock = timing(p);
    return rule('@', p.text === ')' || p.text === ',' ? [] : [rest(lowest)], { clock });
  }
  if (p.acceptJoined('#', '#')) {
    const delay = cycleDelay(p);
    return rule('##', [rest(LEVELS.length + 1)], { bounds: delay });
  }
  if (p.accept('disable')) return p.expect('iff') && rule('disable iff', [p.parenthesised(), rest(1)]);
  if (p.acceptAny(GUARDS)) return rule(at.text, [p.parenthesised(), rest(1)]);
  if (p.accept('if')) return rule('if', [p.parenthesised(), rest(1), ...(p.accept('else') ? [rest(1)] : [])]);
  if (p.accept('case')) {
    const operands: Expression[] = [p.parenthesised()];
    while (!p.accept('endcase')) {
      const labels = p.accept('default') ? [] : p.list(() => p.expression());
      p.accept(':');
      operands.push(rule('case item', [rest(1)], { bounds: labels }));
      p.expect(';');
    }
    return rule('case', operands);
  }
  if (p.acceptAny(TIGHT_PREFIXES) || p.acceptAny(LOOSE_PREFIXES)) {
    const range = p.accept('[') ? bounds(p) : undefined;
    return rule(at.text, [rest(TIGHT_PREFIXES.has(at.text) ? NEGATION : 1)], { bounds: range });
  }
  let operand: Expression;
  const wrapper = p.acceptAny(WRAPPERS);
  const after = p.past(0);
  const continues =
    CONTINUES_EXPRESSION.test(p.peek(after).text) || (p.peek(after).text === '|' && p.peek(after + 1).text !== '->');
  if (wrapper || (p.text === '(' && !continues)) {
    p.expect('(');
    const operands = [rest(1)];
    while (p.accept(',')) operands.push(assignmentOrExpression(p));
    p.expect(')');
    operand =
      wrapper || operands.length > 1 || operands[0].kind === 'rule' ? rule(wrapper ?? '()', operands) : operands[0];
  } else operand = distribution(p, p.expression());
  while (p.accept('[')) {
    const isOpen = (p.text === '*' || p.text === '+') && p.peek(1).text === ']';
    operand = isOpen
      ? rule('[*', [operand], { bounds: unbounded(p) })
      : rule(`[${p.take().text}`, [operand], { bounds: bounds(p) });
  }
  return operand;
}

/** In an assertion, `value dist {...}` is `value inside {...}` (16.14.2). */
function distribution(p: Parser, subject: Expression): Expression {
  const at = p.token;
  if (!p.accept('dist')) return subject;
  p.expect('{');
  const set = p.listUntil('}', () => {
    const choice = valueOrInterval(p);
    if (p.accept(':') && p.take()) p.expression();
    return choice;
  });
  return { kind: 'inside', at, subject, set };
}

/** An argument of a sequence, a property or a sampled-value function. */
export function propertyActual(p: Parser): Expression {
  const at = p.token;
  if (!EDGES.has(at.text)) return property(p);
  const terms: EventTerm[] = [];
  do {
    const edge = p.acceptAny(EDGES) as EventTerm['edge'];
    terms.push({ edge, value: p.expression(), iff: p.accept('iff') ? p.expression() : undefined });
  } while (p.accept('or'));
  return { kind: 'rule', at, operator: '@', operands: [], clock: { kind: 'event', at, terms } };
}

/** One that gives only its name is like the one before (16.8). */
function formal(p: Parser, previous: PropertyFormal | undefined): PropertyFormal {
  attributes(p);
  const direction = p.accept('local') ? (p.acceptAny(DIRECTIONS) ?? 'input') : undefined;
  p.accept('var');
  const type = p.acceptAny(TYPELESS) ? undefined : typeOrImplicit(p);
  const head = type && isUntyped(type) ? (direction ? { direction } : previous) : { type, direction };
  return {
    ...head,
    name: p.identifier(),
    dimensions: dimensions(p),
    value: p.accept('=') ? propertyActual(p) : undefined,
  };
}

/** A named `sequence` or `property`. */
export function namedProperty(p: Parser): NamedProperty {
  const at = p.take();
  const name = p.identifier();
  const formals: PropertyFormal[] = [];
  if (p.accept('(')) p.listUntil(')', () => formals.push(formal(p, formals.at(-1))));
  p.expect(';');
  const locals: DataDeclaration[] = [];
  while (
    startsDeclaration(p) &&
    !PRECEDENCE.has(p.peek(p.pastDimensions(1)).text) &&
    !LOOSE_PREFIXES.has(p.text) &&
    !TIGHT_PREFIXES.has(p.text)
  )
    locals.push(data(p));
  const body = property(p);
  p.accept(';');
  p.close(at, `end${at.text}`);
  p.endLabel(name);
  return { kind: 'property', at, name, isSequence: at.text === 'sequence', formals, locals, body };
}
