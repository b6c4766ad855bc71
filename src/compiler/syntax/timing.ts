/** Delays, event controls and strengths (A.2.2.2, A.2.2.3, A.6.5). */
import { words } from '../sources/keywords.ts';
import { typical } from './expressions.ts';
import { numberLiteral } from './literals.ts';
import type { Parser } from './parser.ts';
import type { EventTerm, Expression, Strength, Timing } from './tree.ts';

const EDGES = words('posedge negedge edge');
const STRENGTH = /^(highz|weak|pull|strong|supply)([01])$/;
/** Table 28-7. */
const LEVELS: Readonly<Record<string, number>> = { highz: 0, weak: 3, pull: 5, strong: 6, supply: 7 };

/** A name with no call after it, since what follows a delay or an event may begin with a parenthesis. */
function path(p: Parser): Expression {
  const at = p.token;
  let base: Expression = {
    kind: 'name',
    at,
    name: at.text === '$root' || at.text === 'this' ? p.word() : p.identifier(),
  };
  for (;;) {
    if (p.accept('.')) base = { kind: 'member', at, base, name: p.identifier() };
    else if (p.accept('::')) base = { kind: 'scoped', at, base, name: p.identifier() };
    else if (p.accept('[')) {
      base = { kind: 'index', at, base, index: p.expression() };
      p.expect(']');
    } else return base;
  }
}

/** `#d` or `#(rise, fall, off)`. */
export function delays(p: Parser): Expression[] | undefined {
  if (!p.accept('#')) return undefined;
  p.hasDelay = true;
  if (p.accept('(')) {
    const values = p.list(() => typical(p));
    p.expect(')');
    return values;
  }
  if (p.token.kind !== 'number') return [path(p)];
  const at = p.token;
  const value = numberLiteral(p, p.peek(1).gap !== 'none');
  const isStep = p.token.gap === 'none' && p.accept('step');
  return [isStep ? { kind: 'unsupported', at, construct: '#1step' } : value];
}

export function timing(p: Parser): Timing {
  const at = p.token;
  if (at.text === '#') {
    const [value, extra] = delays(p) as Expression[];
    if (extra) p.report(extra.at, 'a statement takes one delay', 'remove the others');
    return { kind: 'delay', at, value };
  }
  const repeat = p.accept('repeat') ? p.parenthesised() : undefined;
  p.expect('@');
  if (p.accept('*')) return { kind: 'event', at, repeat, terms: [] };
  if (p.text !== '(') return { kind: 'event', at, repeat, terms: [{ value: path(p) }] };
  p.take();
  const terms = p.accept('*') ? [] : eventTerms(p);
  p.expect(')');
  return { kind: 'event', at, repeat, terms };
}

function eventTerms(p: Parser): EventTerm[] {
  const terms: EventTerm[] = [];
  do {
    if (p.text === '(' && ['or', ',', ')'].includes(p.peek(p.past(0)).text)) {
      p.take();
      terms.push(...p.nested(eventTerms));
      p.expect(')');
    } else {
      const edge = p.acceptAny(EDGES) as EventTerm['edge'];
      terms.push({ edge, value: p.expression(), iff: p.accept('iff') ? p.expression() : undefined });
    }
  } while (p.accept('or') || p.accept(','));
  return terms;
}

/** `unnamed` is the level of a value that is left out, as in `pullup (weak1)`. */
export function strength(p: Parser, unnamed = LEVELS.strong): Strength | undefined {
  if (p.text !== '(' || !STRENGTH.test(p.peek(1).text)) return undefined;
  p.take();
  const levels: [number, number] = [unnamed, unnamed];
  p.listUntil(')', () => {
    const [, name, value] = STRENGTH.exec(p.text) ?? p.fail('a strength');
    levels[Number(value)] = LEVELS[name];
    p.take();
  });
  return levels;
}
