/** Instances of modules, primitives and gates (A.3, A.4.1, A.5.4). */
import { words } from '../sources/keywords.ts';
import { dimensions } from './declarations.ts';
import { argument, argumentList, attributes } from './expressions.ts';
import type { Parser } from './parser.ts';
import { delays, strength } from './timing.ts';
import type { Argument, Instance, Instantiation } from './tree.ts';

const GATES = words(`
  and nand or nor xor xnor buf not bufif0 bufif1 notif0 notif1 nmos pmos rnmos rpmos cmos rcmos
  tran rtran tranif0 tranif1 rtranif0 rtranif1 pullup pulldown`);
const PULL = 5;

export function startsInstantiation(p: Parser): boolean {
  if (!p.isName()) return GATES.has(p.text);
  let next = 1;
  if (p.peek(next).text === '#') {
    if (p.peek(next + 1).text !== '(') return true;
    next = p.past(next + 1);
  }
  return p.peek(p.isName(next) ? p.pastDimensions(next + 1) : next).text === '(';
}

export function instantiation(p: Parser): Instantiation {
  const isGate = GATES.has(p.text);
  const definition = isGate ? p.word() : p.identifier();
  const drive = strength(p, definition.text.startsWith('pull') ? PULL : undefined);
  const isList = p.text === '#' && p.peek(1).text === '(';
  const parameters = isList && p.take() ? argumentList(p) : (delays(p) ?? []).map((value) => ({ at: value.at, value }));
  if (!isGate) p.uses.add(definition.text);
  else if (isList) p.hasDelay = true;
  const instances = p.list(() => instance(p));
  p.expect(';');
  return { kind: 'instantiation', at: definition.at, definition, isGate, strength: drive, parameters, instances };
}

function instance(p: Parser): Instance {
  const at = p.token;
  const name = p.text === '(' ? undefined : p.identifier();
  const ranges = dimensions(p);
  let wildcard = false;
  p.expect('(');
  const connections = p.listUntil(')', (): Argument[] => {
    attributes(p);
    if (p.text !== '.' || p.peek(1).text !== '*') return [argument(p)];
    p.at += 2;
    wildcard = true;
    return [];
  });
  return { at, name, dimensions: ranges, connections: connections.flat(), wildcard };
}
