/** Data types, and the declarations that may stand in any scope (A.2). */
import { words } from '../sources/keywords.ts';
import { argumentList, attributes, TYPE_KEYWORDS, typical } from './expressions.ts';
import { endsList, type Parser } from './parser.ts';
import { delays, strength } from './timing.ts';
import type {
  DataDeclaration,
  DataType,
  Declaration,
  Declarator,
  Dimension,
  Direction,
  EnumMember,
  Expression,
  Import,
  Parameter,
} from './tree.ts';

export const DIRECTIONS = words('input output inout ref');
const NET_TYPES = words('wire tri tri0 tri1 wand wor triand trior trireg supply0 supply1 uwire interconnect');
const QUALIFIERS = words('var const static automatic rand randc');
const CHARGES = words('small medium large');
const KEYWORD_DECLARATIONS = words('parameter localparam specparam typedef import let');

export function dimensions(p: Parser): Dimension[] {
  const found: Dimension[] = [];
  for (let at = p.token; p.accept('['); at = p.token) {
    if (p.text === ']') found.push({ kind: 'dynamic', at });
    else if (p.accept('*')) found.push({ kind: 'wildcard', at });
    else if (p.accept('$')) found.push({ kind: 'queue', at, bound: p.accept(':') ? p.expression() : undefined });
    else {
      const left = p.expression();
      found.push(
        p.accept(':') ? { kind: 'range', at, left, right: p.expression() } : { kind: 'single', at, value: left },
      );
    }
    p.expect(']');
  }
  return found;
}

const signing = (p: Parser): boolean | undefined =>
  p.accept('signed') ? true : p.accept('unsigned') ? false : undefined;

/** Whether a named type comes next: a name, and then the name of what it declares. */
export function startsNamedType(p: Parser): boolean {
  if (!p.isName() && p.text !== '$unit') return false;
  let next = 1;
  for (;;) {
    if (p.peek(next).text === '#' && p.peek(next + 1).text === '(') next = p.past(next + 1);
    if (p.peek(next).text !== '::') break;
    next += 2;
  }
  return p.isName(p.pastDimensions(next));
}

export function typeName(p: Parser): Expression {
  const at = p.token;
  let base: Expression = { kind: 'name', at, name: p.text === '$unit' ? p.word() : p.identifier() };
  for (;;) {
    if (p.accept('#')) base = { kind: 'specialised', at, base, parameters: argumentList(p) };
    else if (p.accept('::')) base = { kind: 'scoped', at, base, name: p.identifier() };
    else if (p.accept('.')) base = { kind: 'member', at, base, name: p.identifier() };
    else return base;
  }
}

export function dataType(p: Parser): DataType {
  const at = p.token;
  if (p.accept('enum')) return enumType(p);
  if (at.text === 'struct' || at.text === 'union') return structType(p);
  if (p.accept('type')) return { kind: 'typeOf', at, operand: p.parenthesised() };
  if (p.accept('virtual')) {
    p.accept('interface');
    const [name, parameters] = [p.identifier(), p.accept('#') ? argumentList(p) : []];
    return { kind: 'interface', at, name, parameters, modport: p.accept('.') ? p.identifier() : undefined };
  }
  if (p.isName() || at.text === '$unit') return { kind: 'named', at, name: typeName(p), dimensions: dimensions(p) };
  const keyword = TYPE_KEYWORDS.has(at.text) && !at.text.endsWith('signed') ? p.take().text : '';
  return { kind: 'builtin', at, keyword, signed: signing(p), dimensions: dimensions(p) };
}

/** A type that may be left out, in which case a name that follows is the one being declared. */
export function typeOrImplicit(p: Parser): DataType {
  if (!p.isName() || startsNamedType(p)) return p.dataType();
  return { kind: 'builtin', at: p.token, keyword: '', dimensions: [] };
}

export const isUntyped = (type: DataType): boolean =>
  type.kind === 'builtin' && type.keyword === '' && type.signed === undefined && type.dimensions.length === 0;

function enumType(p: Parser): DataType {
  const at = p.peek(-1);
  const base = p.text === '{' ? undefined : p.dataType();
  p.expect('{');
  const members = p.list(
    (): EnumMember => ({
      name: p.identifier(),
      range: dimensions(p)[0],
      value: p.accept('=') ? p.expression() : undefined,
    }),
  );
  p.expect('}');
  return { kind: 'enum', at, base, members, dimensions: dimensions(p) };
}

function structType(p: Parser): DataType {
  const at = p.take();
  const isTagged = p.accept('tagged');
  const isPacked = p.accept('packed');
  const signed = signing(p) ?? false;
  p.expect('{');
  const members: DataDeclaration[] = [];
  do {
    attributes(p);
    members.push(data(p));
  } while (p.text !== '}' && !endsList(p.token));
  p.expect('}');
  const isUnion = at.text === 'union';
  return { kind: 'struct', at, isUnion, isTagged, isPacked, signed, members, dimensions: dimensions(p) };
}

export const declarator = (p: Parser): Declarator => ({
  name: p.identifier(),
  dimensions: dimensions(p),
  value: p.accept('=') ? p.expression() : undefined,
});

/** All of a declaration of data that comes before its names. */
export function dataHead(p: Parser, given: readonly string[] = []): Omit<DataDeclaration, 'declarators'> {
  const at = p.token;
  const qualifiers = [...given];
  const takeQualifiers = (): void => {
    while (QUALIFIERS.has(p.text)) qualifiers.push(p.take().text);
  };
  takeQualifiers();
  const direction = p.acceptAny(DIRECTIONS) as Direction | undefined;
  takeQualifiers();
  const netType = p.acceptAny(NET_TYPES);
  if (!netType) return { kind: 'data', at, qualifiers, direction, type: typeOrImplicit(p) };
  if (p.text === '(' && CHARGES.has(p.peek(1).text)) {
    qualifiers.push(p.peek(1).text);
    p.at += p.past(0);
  }
  const early = strength(p);
  if (p.text === 'vectored' || p.text === 'scalared') p.take();
  const type = typeOrImplicit(p);
  return { kind: 'data', at, qualifiers, direction, netType, type, strength: early ?? strength(p), delays: delays(p) };
}

export function withDeclarators(
  { kind, at, qualifiers, direction, netType, type, strength, delays }: Omit<DataDeclaration, 'declarators'>,
  declarators: DataDeclaration['declarators'],
): DataDeclaration {
  return { kind, at, qualifiers, direction, netType, type, strength, delays, declarators, attributes: undefined };
}

export function data(p: Parser, qualifiers: readonly string[] = []): DataDeclaration {
  const declared = withDeclarators(
    dataHead(p, qualifiers),
    p.list(() => declarator(p)),
  );
  p.expect(';');
  return declared;
}

/** The arguments of a routine, each of which takes what it leaves out from the one before (13.3). */
export function formalArguments(p: Parser): DataDeclaration[] {
  if (!p.accept('(')) return [];
  let previous: DataDeclaration | undefined;
  return p.headerList(() => {
    attributes(p);
    const head = dataHead(p);
    const type = previous && !head.direction && isUntyped(head.type) ? previous.type : head.type;
    previous = {
      ...head,
      type,
      direction: head.direction ?? previous?.direction ?? 'input',
      declarators: [declarator(p)],
    };
    return previous;
  });
}

function parameterDeclarator(p: Parser): Declarator {
  return { name: p.identifier(), dimensions: dimensions(p), value: p.accept('=') ? typical(p) : undefined };
}

const parameterType = (p: Parser): DataType | undefined =>
  p.peek(1).text !== '(' && p.accept('type') ? undefined : typeOrImplicit(p);

/** `#(parameter A = 1, B = 2)`, if it comes next. */
export function parameterPorts(p: Parser): Parameter[] | undefined {
  if (!p.accept('#')) return undefined;
  p.expect('(');
  let previous: Parameter | undefined;
  return p.headerList(() => {
    attributes(p);
    const at = p.token;
    const keyword = p.accept('parameter') || p.accept('localparam') ? at.text : undefined;
    const own = parameterType(p);
    const type = previous && !keyword && own && isUntyped(own) ? previous.type : own;
    const isLocal = keyword ? keyword === 'localparam' : (previous?.isLocal ?? false);
    previous = { kind: 'parameter', at, isLocal, type, declarators: [parameterDeclarator(p)] };
    return previous;
  });
}

export function imports(p: Parser): Import[] {
  const at = p.take();
  const nameOrAll = (): Import['name'] => (p.text === '*' ? p.word() : p.identifier());
  const found = p.list((): Import => {
    const source = nameOrAll();
    p.expect('::');
    return { kind: 'import', at, isExport: at.text === 'export', package: source, name: nameOrAll() };
  });
  p.expect(';');
  return found;
}

function typedef(p: Parser): Declaration[] {
  const at = p.take();
  // A forward typedef (6.18) says nothing that the later one does not.
  const keywords = p.text === 'interface' ? 2 : ['enum', 'struct', 'union', 'class'].includes(p.text) ? 1 : 0;
  if (p.isName(keywords) && p.peek(keywords + 1).text === ';') {
    p.at += keywords + 2;
    return [];
  }
  const declared: Declaration = {
    kind: 'typedef',
    at,
    type: p.dataType(),
    name: p.identifier(),
    dimensions: dimensions(p),
  };
  p.expect(';');
  return [declared];
}

export function startsDeclaration(p: Parser): boolean {
  const { text } = p;
  if (TYPE_KEYWORDS.has(text)) return p.peek(1).text !== "'";
  const isKeyword =
    KEYWORD_DECLARATIONS.has(text) || DIRECTIONS.has(text) || NET_TYPES.has(text) || QUALIFIERS.has(text);
  return isKeyword || startsNamedType(p);
}

export function declaration(p: Parser, qualifiers: readonly string[] = []): Declaration[] {
  const at = p.token;
  if (!KEYWORD_DECLARATIONS.has(at.text)) return [data(p, qualifiers)];
  if (at.text === 'typedef') return typedef(p);
  if (at.text === 'import') return imports(p);
  p.take();
  const declared: Declaration =
    at.text === 'let'
      ? { kind: 'let', at, name: p.identifier(), ports: formalArguments(p), value: p.expect('=') && p.expression() }
      : {
          kind: 'parameter',
          at,
          isLocal: at.text !== 'parameter',
          type: parameterType(p),
          declarators: p.list(() => parameterDeclarator(p)),
        };
  p.expect(';');
  return [declared];
}
