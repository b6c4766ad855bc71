/** Covergroups (A.2.11). */
import { words } from '../sources/keywords.ts';
import { dataHead, formalArguments, isUntyped } from './declarations.ts';
import { attributes, conditional, valueOrInterval, valueSet } from './expressions.ts';
import { endsList, type Parser } from './parser.ts';
import { timing } from './timing.ts';
import type { Expression, Item } from './tree.ts';
import type {
  BinContents,
  BinsDeclaration,
  Covergroup,
  CoverItem,
  CoverOption,
  CrossSelection,
  TransitionStep,
} from './verification-tree.ts';

const BINS = words('bins illegal_bins ignore_bins');

const guard = (p: Parser): Expression | undefined => (p.accept('iff') ? p.parenthesised() : undefined);

const startsOption = (p: Parser): boolean => /^(type_)?option$/.test(p.text) && p.peek(1).text === '.';

function option(p: Parser): CoverOption {
  const isOfType = p.take().text === 'type_option';
  const name = p.take() && p.identifier();
  const value = p.expect('=') && p.expression();
  p.expect(';');
  return { isOfType, name, value };
}

/** `(1 => 2, 3 [* 2] => 4)` */
function transition(p: Parser): TransitionStep[] {
  const steps: TransitionStep[] = [];
  p.expect('(');
  do {
    const values = p.list(() => valueOrInterval(p));
    const operator = p.accept('[') && p.take().text;
    const bounds = operator ? [p.expression(), ...(p.accept(':') ? [p.expression()] : [])] : [];
    if (operator) p.expect(']');
    steps.push({ values, repetition: operator ? { operator, bounds } : undefined });
  } while (p.acceptJoined('=', '>'));
  p.expect(')');
  return steps;
}

/** A name that `with` follows would otherwise be read as the call of an array's method. */
function set(p: Parser): Extract<CrossSelection, { kind: 'set' }> {
  const at = p.token;
  const isName = p.isName() && ['with', '&&', '||', 'matches'].includes(p.peek(1).text);
  return { kind: 'set', at, value: isName ? { kind: 'name', at, name: p.word() } : conditional(p) };
}

function selector(p: Parser): CrossSelection {
  const at = p.token;
  if (p.accept('!')) return { kind: '!', at, operands: [p.nested(selector)] };
  if (p.text !== '(' && p.text !== 'binsof') return set(p);
  const isBinsOf = p.accept('binsof');
  p.expect('(');
  if (!isBinsOf) {
    const inner = p.nested(selection);
    return p.expect(')') && inner;
  }
  const [point, bin] = [p.identifier(), p.accept('.') ? p.identifier() : undefined];
  p.expect(')');
  return { kind: 'binsof', at, point, bin, values: p.accept('intersect') ? valueSet(p) : undefined };
}

function selection(p: Parser): CrossSelection {
  const at = p.token;
  const joined = (kind: '&&' | '||', read: () => CrossSelection): CrossSelection => {
    const operands = [read()];
    while (p.accept(kind)) operands.push(read());
    return operands.length === 1 ? operands[0] : { kind, at, operands };
  };
  return joined('||', () =>
    joined('&&', () => {
      const operand = selector(p);
      const test = p.accept('with') ? p.parenthesised() : undefined;
      const matches = p.accept('matches') ? p.expression() : undefined;
      return test ? { kind: 'with', at, operand, test, matches } : operand;
    }),
  );
}

function contentsOf(p: Parser, inCross: boolean): BinContents {
  const at = p.token;
  if (inCross) return { kind: 'selection', at, selection: selection(p) };
  if (p.accept('default')) return { kind: 'default', at, isSequence: p.accept('sequence') };
  if (p.text === '(') return { kind: 'transitions', at, lists: p.list(() => transition(p)) };
  return p.text === '{' ? { kind: 'values', at, values: valueSet(p) } : set(p);
}

function bins(p: Parser, inCross: boolean): BinsDeclaration {
  const isWildcard = p.accept('wildcard');
  const keyword = p.acceptAny(BINS) ?? p.fail('bins or an option');
  const name = p.identifier();
  const size = p.accept('[') ? (p.text === ']' ? 'each' : p.expression()) : undefined;
  if (size) p.expect(']');
  const contents = p.expect('=') && contentsOf(p, inCross);
  const filter = p.accept('with') ? p.parenthesised() : undefined;
  const iff = guard(p);
  if (p.text !== '}') p.expect(';');
  return { keyword, isWildcard, name, size, contents, filter, iff };
}

function coverItem(p: Parser, refuse: (construct: string) => void): CoverItem {
  const at = p.token;
  const isLabelled = p.text !== 'coverpoint' && p.text !== 'cross';
  const type = isLabelled ? dataHead(p).type : undefined;
  const label = isLabelled ? p.identifier() : undefined;
  if (label) p.expect(':');
  const isCross = p.accept('cross');
  if (!isCross) p.expect('coverpoint');
  const values = isCross ? p.list(() => p.expression()) : [p.expression()];
  const item = { at, isCross, label, type: type && isUntyped(type) ? undefined : type, values, iff: guard(p) };
  const [options, all]: [CoverOption[], BinsDeclaration[]] = [[], []];
  if (!p.accept('{')) p.expect(';');
  else {
    while (!p.accept('}')) {
      attributes(p);
      if (p.text === 'function') {
        refuse('a function in a cross');
        p.item();
      } else if (startsOption(p)) options.push(option(p));
      else if (!p.accept(';')) all.push(bins(p, isCross));
    }
  }
  return { ...item, options, bins: all };
}

export function covergroup(p: Parser): Covergroup {
  const at = p.take();
  let refusal: Covergroup['refusal'];
  const refuse = (construct: string): void => {
    refusal ??= { at: p.token, construct };
  };
  if (p.accept('extends')) refuse('a covergroup that extends another');
  const name = p.identifier();
  const formals = formalArguments(p);
  if (p.isJoined('@', '@')) {
    refuse('a covergroup that is sampled at the start or the end of a block');
    p.at += p.past(2);
  }
  const event = p.text === '@' ? timing(p) : undefined;
  const hasSample = p.accept('with') && p.expect('function');
  if (hasSample) p.expect('sample');
  const sampled = hasSample ? formalArguments(p) : [];
  p.expect(';');
  const [options, items]: [CoverOption[], CoverItem[]] = [[], []];
  while (!endsList(p.token)) {
    attributes(p);
    if (startsOption(p)) options.push(option(p));
    else if (!p.accept(';')) items.push(coverItem(p, refuse));
  }
  p.close(at, 'endgroup');
  p.endLabel(name);
  return { kind: 'covergroup', at, name, formals, event, sampled, options, items, refusal };
}

/** 19.4: in a class it declares a variable of its name, whose type has none that a source can spell. */
export function embeddedCovergroup(p: Parser): Item[] {
  const group = covergroup(p);
  const { at, name } = group;
  const typeName = { ...name, text: `${name.text} covergroup` };
  const type = { kind: 'named', at, name: { kind: 'name', at, name: typeName }, dimensions: [] } as const;
  return [
    { ...group, name: typeName },
    { kind: 'data', at, type, qualifiers: [], declarators: [{ name, dimensions: [] }] },
  ];
}
