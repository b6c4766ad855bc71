/** Modules, interfaces, programs, packages and primitives: their headers, ports and tables (A.1.2, A.1.3, A.5). */
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { diagnosticAt } from '../faults.ts';
import { words } from '../sources/keywords.ts';
import {
  dataHead,
  declarator,
  dimensions,
  imports,
  isUntyped,
  parameterPorts,
  startsDeclaration,
  withDeclarators,
} from './declarations.ts';
import { argument, attributes } from './expressions.ts';
import { endsList, type Parser } from './parser.ts';
import { LIFETIMES } from './routines.ts';
import type { DataDeclaration, Definition, Expression, HeaderPort, Item, TableRow } from './tree.ts';

export const DEFINITION_KEYWORDS = words('module macromodule interface program package primitive');

export const endsDefinition = ({ text }: Parser): boolean =>
  /^(|end(module|interface|program|package|primitive))$/.test(text);

export function definition(p: Parser, isPrototype = false): Definition {
  const outer = { errors: p.errors, uses: p.uses, hasDelay: p.hasDelay };
  const errors: Diagnostic[] = [];
  const uses = new Set<string>();
  Object.assign(p, { errors, uses, hasDelay: false, suspectBegin: undefined });
  const directives = p.directivesAt(p.at);
  const at = p.take();
  const keyword = at.text.replace('macro', '') as Definition['keyword'];
  const lifetime = p.acceptAny(LIFETIMES);
  let name = { text: '', at, order: 0 };
  const items: Item[] = [];
  const ports: HeaderPort[] = [];
  let isAnsi = false;
  let table: TableRow[] | undefined;
  p.recovering(() => {
    name = p.identifier();
    while (p.text === 'import') items.push(...imports(p));
    items.push(...(parameterPorts(p) ?? []));
    if (p.text === '(' && p.peek(1).text === '.' && p.peek(2).text === '*') {
      const prototype = prototypeFor(p, name.text);
      isAnsi = prototype.isAnsi;
      ports.push(...prototype.ports);
      items.push(...prototype.items);
    } else if (p.accept('(')) {
      attributes(p);
      isAnsi = startsDeclaration(p) || startsInterfacePort(p);
      if (isAnsi) ansiPorts(p, ports, items);
      else p.listUntil(')', () => ports.push(plainPort(p)));
    }
    p.expect(';');
  });
  while (!isPrototype && !endsDefinition(p)) {
    p.recovering(() => {
      if (p.text === 'table') table = primitiveTable(p);
      else if (!isAnsi && startsInterfacePort(p) && p.peek(1).text === '.') modportsInBody(p, ports);
      else for (const item of p.item()) items.push(item);
    });
  }
  if (!isPrototype) {
    p.recovering(() => {
      p.close(at, `end${keyword}`);
      p.endLabel(name);
    });
    if (errors.length === 0) errors.push(...unlistedPorts(name.text, ports, items));
  }
  const { hasDelay } = p;
  Object.assign(p, outer);
  if (!isAnsi) interfacesInBody(ports, items);
  return {
    kind: 'definition',
    at,
    keyword,
    name,
    lifetime,
    directives,
    isAnsi,
    ports,
    items,
    table,
    uses,
    hasDelay,
    errors,
  };
}

function namesInPort(value: Expression | undefined): string[] {
  if (value?.kind === 'concat') return value.parts.flatMap(namesInPort);
  if (value?.kind === 'index' || value?.kind === 'range' || value?.kind === 'member') return namesInPort(value.base);
  return value?.kind === 'name' ? [value.name.text] : [];
}

/** 23.2.2.1: only what the header lists may have a direction. */
function unlistedPorts(owner: string, ports: readonly HeaderPort[], items: readonly Item[]): Diagnostic[] {
  const listed = new Set(ports.flatMap(({ value }) => namesInPort(value)));
  return items
    .flatMap((item) => (item.kind === 'data' && item.direction ? item.declarators : []))
    .filter(({ name }) => !listed.has(name.text))
    .map(({ name: { at, text } }) =>
      diagnosticAt('error', at, 'bad-port', `${text} is not among the ports of ${owner}`, 'add it to the header'),
    );
}

const startsInterfacePort = (p: Parser): boolean =>
  p.text === 'interface' || (p.isName() && p.peek(1).text === '.' && p.isName(3));

/** 23.5: `(.*)` stands for the header of an `extern` declaration. */
function prototypeFor(p: Parser, name: string): Definition {
  const prototype = p.prototypes.get(name);
  p.take();
  if (!prototype) p.fail(`the ports of ${name}, which has no extern declaration earlier in this file,`);
  for (const text of '.*)') p.expect(text);
  return prototype;
}

/** 23.2.2.1: `bus_if.target a, b;` in the body. */
function modportsInBody(p: Parser, ports: HeaderPort[]): void {
  const bus = { name: p.word(), modport: p.take() && p.identifier() };
  p.list(() => {
    const at = ports.findIndex(({ name }) => name?.text === p.text);
    if (at < 0) p.fail('a port of this module');
    ports[at] = { ...ports[at], name: p.identifier(), interface: { ...bus, dimensions: dimensions(p) } };
  });
  p.expect(';');
}

/** `bus_if a;` in the body reads as data of a named type, so its port is given both ways and elaboration chooses. */
function interfacesInBody(ports: HeaderPort[], items: readonly Item[]): void {
  const positions = new Map(ports.map(({ name }, at) => [name?.text, at]));
  for (const item of items) {
    if (item.kind !== 'data' || item.direction || item.type.kind !== 'named' || item.type.name.kind !== 'name')
      continue;
    for (const declared of item.declarators) {
      const at = positions.get(declared.name.text);
      const bus = { name: item.type.name.name, dimensions: declared.dimensions };
      if (at !== undefined) ports[at] = { ...ports[at], interface: bus };
    }
  }
}

function plainPort(p: Parser): HeaderPort {
  const { at, name, value } = argument(p);
  return { at, value, name: name ?? (value?.kind === 'name' ? value.name : undefined) };
}

/**
 * A port takes what it leaves out from the one before (23.2.2.3). `bus_if b` may be an interface or data of a named
 * type, so it is given both ways and elaboration chooses.
 */
function ansiPorts(p: Parser, ports: HeaderPort[], items: Item[]): void {
  let head: Omit<DataDeclaration, 'declarators'> | undefined;
  let bus: Omit<NonNullable<HeaderPort['interface']>, 'dimensions'> | undefined;
  p.headerList(() => {
    attributes(p);
    const at = p.token;
    if (startsInterfacePort(p)) {
      bus = { name: p.word(), modport: p.accept('.') ? p.identifier() : undefined };
      head = undefined;
    } else if (p.text !== '.') {
      const own = dataHead(p);
      if (own.direction || own.netType || own.qualifiers.length > 0 || !isUntyped(own.type)) {
        const { type } = own;
        bus =
          !own.direction && type.kind === 'named' && type.name.kind === 'name' ? { name: type.name.name } : undefined;
        head = { ...own, direction: own.direction ?? head?.direction ?? 'inout' };
      }
    }
    if (p.text === '.') {
      ports.push(plainPort(p));
      items.push({ kind: 'unsupported', at, construct: 'a port expression in an ANSI header' });
      return;
    }
    const declared = head ? declarator(p) : { name: p.identifier(), dimensions: dimensions(p) };
    const { name } = declared;
    if (head) items.push(withDeclarators(head, [declared]));
    ports.push({
      at: name.at,
      name,
      value: { kind: 'name', at: name.at, name },
      interface: bus && { ...bus, dimensions: declared.dimensions },
    });
  });
}

const ROW = /^((?:[01xb?rfpn*]|\([01xb?]{2}\))+)(?::([01xb?]))?:([01x-])$/;

function primitiveTable(p: Parser): TableRow[] {
  const opener = p.take();
  const rows: TableRow[] = [];
  while (!endsList(p.token)) {
    const at = p.token;
    let text = '';
    while (p.text !== ';' && !endsList(p.token)) text += p.take().text;
    p.expect(';');
    const [, inputs, state, output] = ROW.exec(text.toLowerCase()) ?? [];
    if (inputs)
      rows.push({
        at,
        state,
        output,
        inputs: Array.from(inputs.matchAll(/\((..)\)|./g), ([all, edge]) => edge ?? all),
      });
    else p.report(at, 'this is not a row of a table', 'write INPUTS : OUTPUT; or INPUTS : STATE : NEXT;');
  }
  p.close(opener, 'endtable');
  return rows;
}
