/** Reads the C++ that Verilator writes, as functions that are each a list of statements. */
import { fault } from '../../../../diagnostics/diagnostic.ts';

export const TRY_A_TESTED_VERSION = 'use a version of Verilator that is tested: 5.006, 5.020, 5.032 or 5.052';

/** For C++ that lacks something that we must find in it. To go on would risk a wrong result. */
export const unfamiliar = (what: string): Error =>
  fault('verilator-build', `pinbench cannot read the C++ of this Verilator: ${what}`, TRY_A_TESTED_VERSION);

/** Verilator's files, by name. */
export type Generated = ReadonlyMap<string, string>;

export const ROOT_CLASS = 'Vtop___024root';

export interface CppFunction {
  /** Without the opening brace. */
  readonly head: string;
  readonly name: string;
  /** The class that `vlSelf` points to. */
  readonly self: string | undefined;
  /** Each ends in `;`, or opens a block, or is the `}` that closes one. */
  readonly statements: string[];
}

/** A function, or a line outside any. */
export type Piece = CppFunction | string;

const HEAD = /^(?![\s#/]).*?([\w:~]+)\((?:(\w+)\* vlSelf)?.*\) \{$/;
const NOISE = /^(VL_DEBUG_IF\(|auto& vlSelfRef|\(void\)vlSelf;|;$)/;
const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|\/\/.*|\/\*.*?\*\/|\n#.*|\n *|[(){};]|[^"'/\n(){};]+|./y;
/** After anything else, a brace begins an initialiser. */
const BEFORE_A_BLOCK = /(^|\)|\belse|\bdo|:) ?$/;

export function readPieces(source: string): Piece[] {
  const text = source.replace(/^#ifdef VL_DEBUG\n.*?^#endif.*?\n/gms, '').replaceAll('vlSelfRef.', 'vlSelf->');
  const pieces: Piece[] = [];
  for (let at = 0; at < text.length; ) {
    const newline = text.indexOf('\n', at);
    const line = text.slice(at, newline < 0 ? undefined : newline);
    const head = HEAD.exec(line);
    at += line.length;
    if (head) {
      const statements: string[] = [];
      at = readBody(text, at, statements);
      pieces.push({ head: line.slice(0, -2), name: head[1], self: head[2], statements });
    } else pieces.push(line);
    at += Number(text[at] === '\n');
  }
  return pieces;
}

/**
 * Reads from just inside a function's brace to just past its partner, by tokens, since Verilator's lines and indents do
 * not follow its statements. A lambda is part of the statement that holds it, with a line for each of its own.
 */
function readBody(text: string, start: number, statements: string[]): number {
  let [blocks, brackets, open] = [0, 0, ''];
  const end = (): void => {
    const statement = open.trim();
    if (statement !== '' && !NOISE.test(statement)) statements.push(statement);
    open = '';
  };
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(text)?.[0]; token !== undefined; token = TOKEN.exec(text)?.[0]) {
    if (token.startsWith('//')) continue;
    if (token.startsWith('\n#')) open += `${token}\n`;
    else if (token[0] === '\n') open += /[ \n]/.test(open.at(-1) ?? ' ') || text[TOKEN.lastIndex] === '[' ? '' : ' ';
    else if (brackets === 0 && token === '}') {
      end();
      if (blocks-- === 0) return TOKEN.lastIndex;
      statements.push(token);
    } else if (brackets === 0 && (token === ';' || (token === '{' && BEFORE_A_BLOCK.test(open.slice(-6))))) {
      open += token;
      blocks += Number(token === '{');
      end();
    } else {
      brackets += Number(token === '(' || token === '{') - Number(token === ')' || token === '}');
      open += token === '{' || (token === ';' && text[TOKEN.lastIndex] === '\n') ? `${token}\n` : token;
    }
  }
  throw unfamiliar('a function never ends');
}

export const isRoutine = (piece: Piece): piece is CppFunction => typeof piece !== 'string';

/** The functions that these call, directly or not, and themselves. It does not look into those that `stopsAt`. */
export function reachable(
  routines: readonly CppFunction[],
  entries: RegExp,
  stopsAt: (routine: CppFunction) => boolean = () => false,
): Set<CppFunction> {
  const byName = new Map(routines.map((routine) => [routine.name, routine]));
  const found = new Set(routines.filter(({ name }) => entries.test(name)));
  for (const { statements } of found) {
    for (const [name] of statements.join('\n').matchAll(/\bVtop_\w+(?=\()/g)) {
      const called = byName.get(name);
      if (called && !stopsAt(called)) found.add(called);
    }
  }
  return found;
}

/** Gives every variable a first value. In a large design it comes in numbered parts. */
export const isReset = ({ name }: CppFunction): boolean => /___ctor_var_reset(_\d+)*$/.test(name);

export const isCoroutine = ({ head }: CppFunction): boolean => /\bVlCoroutine [\w:]+\(/.test(head);

/** A member of a module: through `vlSelf`, or through the instance's name. */
export const MEMBER = /\bvlSelf->(\w+)|\bvlSymsp->(TOP\w*)\.(\w+)/g;
const LEADING_MEMBER = new RegExp(`^(?:${MEMBER.source})`);

/** The text of the member that a statement writes, if it writes one. */
export function targetOf(statement: string): string | undefined {
  if (!statement.endsWith(';')) return undefined;
  if (!statement.startsWith('VL_')) return statement.includes(' = ') ? LEADING_MEMBER.exec(statement)?.[0] : undefined;
  // Operations on wide values and on parts write to an argument.
  const wide = /^VL_\w+_W\w*\((?:\s*\d+U?,)*\s*(.*)/.exec(statement)?.[1];
  if (!/^VL_ASSIGN(SEL|BIT)_/.test(statement)) return LEADING_MEMBER.exec(wide ?? '')?.[0];
  return LEADING_MEMBER.exec(argumentsOf(statement).at(/^VL_ASSIGNBIT_\wO/.test(statement) ? -1 : -2) ?? '')?.[0];
}

function argumentsOf(call: string): string[] {
  const found: string[] = [];
  let depth = 0;
  let start = call.indexOf('(') + 1;
  for (let at = start; at < call.length && depth >= 0; at++) {
    if (call[at] === '(') depth++;
    if (call[at] === ')') depth--;
    if (depth > 0 || (depth === 0 && call[at] !== ',')) continue;
    found.push(call.slice(start, at).trim());
    start = at + 1;
  }
  return found;
}
