/**
 * Makes two C++ files of Verilator's: one to optimise, with our harness at its end, and one to compile in haste.
 *
 * The code that runs on each edge is there twice. The fast copy is optimised, with the design at a fixed address.
 * The other applies the forces after every write, is in the second file, and runs only while something is forced.
 */
import { WRAPPED_SCOPE } from '../verilog/pins.ts';
import {
  type CppFunction,
  type Generated,
  isCoroutine,
  isReset,
  isRoutine,
  MEMBER,
  type Piece,
  ROOT_CLASS,
  reachable,
  readPieces,
  targetOf,
  unfamiliar,
} from './code.ts';
import { withInertia } from './inertia.ts';
import type { Roles } from './roles.ts';
import { type PublicName, symbolsText, type VerilatedSymbols } from './symbols.ts';
import { armTriggers } from './triggers.ts';

/** Verilator's own limit of 100 would take a long ripple of gates for a loop. */
export const MOST_ROUNDS = 10_000;

/** Clang optimises a function again each time that it inlines it, and slows down badly on a very long one. */
const MOST_INLINED = 100;

/** At -O0 most operations have a local of their own, and V8 allows a function 50,000. A larger one stays in the first file. */
const MOST_COLD_OPERATIONS = 20_000;

const DECLARATION = /^#include |^extern const [^=]*;$|^\w[^=(]* Vtop_\w+\(.*\);$/;

export interface Woven {
  readonly hot: string;
  readonly cold: string;
}

export function modulePieces(files: Generated): Piece[] {
  const modules = [...files].filter(([name]) => /^Vtop_(?!_(Syms|Dpi)).*\.cpp$/.test(name));
  return modules.flatMap(([, text]) => readPieces(text));
}

export interface Weaving {
  readonly files: Generated;
  readonly pieces: readonly Piece[];
  readonly symbols: VerilatedSymbols;
  readonly roles: Roles;
  /** What the table of offsets lists. */
  readonly slots: readonly PublicName[];
  readonly hasDelays: boolean;
}

export function weave(parts: Weaving): { source: Woven; fastBytes: number } {
  const { files, pieces, slots, hasDelays } = parts;
  const routines = pieces.filter(isRoutine);
  const model = atFixedAddress(files.get('Vtop.cpp') ?? '');
  const { before, after } = housekeeping(model, pieces);
  const separateRegions = model.includes('m_evalLoop');
  const entries = separateRegions ? /root___eval_(sample|ico|act|inact|nba|obs|react|postponed)$/ : /root___eval$/;
  const fast = reachable(routines, entries, isCoroutine);
  const fastNames = new Set([...fast].map(({ name }) => name));
  const renamed = (text: string): string =>
    text.replace(/\bVtop_\w+(?=\()/g, (name) => (fastNames.has(name) ? `pb_fast_${name}` : name));
  const fastHead = ({ head, statements }: CppFunction): string =>
    `static ${statements.length > MOST_INLINED ? 'PB_APART ' : ''}${renamed(bare(head))}`;
  const fastCode = [...fast]
    .map((routine) => `${fastHead(routine)} {\n${renamed(body(routine, parts, ''))}\n}`)
    .join('\n');
  const once = reachable(routines, /root___eval_(settle|stl|static|initial|final)$|___ctor_var_reset$/, isCoroutine);
  const cold: string[] = [];
  const original = (piece: Piece): string => {
    if (!isRoutine(piece)) return piece;
    // Processes that wait stay optimised: clang takes far longer over a long one that is not.
    if (!fast.has(piece) && !once.has(piece))
      return `${piece.head} {\n${body(withInertia(piece), parts, ' PB_HOLD')}\n}`;
    const definition = `PB_COLD ${bare(piece.head)} {\n${body(piece, parts, ' pb_hold();')}\n}`;
    if (definition.split(/[([;]/).length > MOST_COLD_OPERATIONS) return definition;
    cold.push(definition);
    return `${bare(piece.head)};`;
  };
  const hot = [
    '#include "prologue.h"',
    '#pragma clang optimize off',
    withoutPublicNames(symbolsText(files)),
    model,
    '#pragma clang optimize on',
    ...pieces.map(original),
    ...[...fast].map((routine) => `${fastHead(routine)};`),
    fastCode,
    armTriggers(routines, parts.symbols, parts.roles, hasDelays),
    `static const uint32_t pb_offsets[] = {${slots.map(({ instance, member }) => `offsetof(Vtop__Syms, ${instance}.${member}),\n`).join('')}0};`,
    separateRegions ? '#define PB_SEPARATE_REGIONS' : '',
    hasDelays ? '#define PB_DELAYS' : '',
    `#define PB_MOST_ROUNDS ${MOST_ROUNDS}`,
    `#define PB_BEFORE ${before}`,
    `#define PB_AFTER ${after}`,
    '#include "harness.h"\n',
  ];
  const declarations = pieces
    .map((piece) => (isRoutine(piece) ? `${bare(piece.head)};` : piece))
    .filter((line) => DECLARATION.test(line));
  const file = (lines: readonly string[]): string => lines.join('\n').replaceAll(WRAPPED_SCOPE, '');
  const source = { hot: file(hot), cold: file(['#include "prologue.h"', ...declarations, ...cold]) };
  return { source, fastBytes: fastCode.length };
}

function atFixedAddress(model: string): string {
  if (!model.includes('new Vtop__Syms')) throw unfamiliar('the model does not make its state with new');
  return model.replace('new Vtop__Syms', 'new (pb_state) Vtop__Syms');
}

/** What Verilator's own step does round the regions. The harness takes the place of that step, and must do it too. */
function housekeeping(model: string, pieces: readonly Piece[]): { before: string; after: string } {
  const calls = { before: '', after: '' };
  for (const [call] of model.matchAll(/(?<=^ +)vlSymsp->.*\);$/gm)) {
    if (call.includes('clearTriggeredEvents')) calls.before += call;
    else if (call.includes('deleteAll')) calls.before += usesClasses(pieces) ? call : '';
    else if (call.includes('cleanupForevered')) calls.after += call;
    else throw unfamiliar(`its model calls ${call}`);
  }
  return calls;
}

const usesClasses = (pieces: readonly Piece[]): boolean =>
  pieces.some((piece) => isRoutine(piece) && piece.statements.some((statement) => statement.includes('VL_NEW')));

const bare = (head: string): string => head.replace(/^(VL_INLINE_OPT |VL_ATTR_COLD )+/, '');

/** We have read the names, and the design never needs them. */
const withoutPublicNames = (text: string): string =>
  text
    .replace(/^extern const VlVarTableEntry \w+\[\] = \{\n.*?^\};/gms, '')
    .replace(/^ *__Vscope\w+(\.|->)(varInsert|varsInsertFromTable)\w*\(.*\);$/gm, '');

function body(routine: CppFunction, { roles, symbols }: Weaving, hold: string): string {
  const clears = isReset(routine) && [...symbols.classes.values()].includes(routine.self ?? '');
  const lines = routine.statements.map(withSpinLimit).flatMap((statement) => {
    if (statement.startsWith('Vtop__Syms* const __restrict vlSymsp'))
      return 'Vtop__Syms* const vlSymsp = reinterpret_cast<Vtop__Syms*>(pb_state);';
    // The design's memory starts as zeros.
    if (clears && /^(?!for).*(_RESET_\w+\(.*| = 0);$/.test(statement)) return [];
    const target = targetOf(statement);
    if (!target) return statement;
    const key = roles.keyOf(routine, target);
    // Verilator 5.006 gives values to public genvars, which it does not declare.
    if (
      roles.isNeedless(key) ||
      (routine.self === ROOT_CLASS && !symbols.declared.has(key.slice(key.indexOf('.') + 1)))
    )
      return [];
    const kept = /pinbench_driven_/.test(target) ? withoutPortValue(statement, routine, roles) : statement;
    return roles.canBeForced(key) ? kept + hold : kept;
  });
  // With a known address, clang need not keep a pointer to the design.
  return routine.self === ROOT_CLASS ? lines.join('\n').replaceAll('vlSelf->', 'PB_TOP.') : lines.join('\n');
}

/** A loop of the design's that never ends is reported. Verilator's own, over its regions, has a limit already. */
const withSpinLimit = (statement: string): string =>
  statement.replace(/^ ?while \((?!.*Continue).*\{$/gm, '$& PB_SPIN');

/** Leaves `enable` of `enable | value`: see verilog/pins.ts. */
function withoutPortValue(statement: string, routine: CppFunction, roles: Roles): string {
  const value = new RegExp(`(${MEMBER.source})(\\[\\d+U\\])?`, 'g');
  const left = statement.replace(value, (text) => (/pinbench_net_\d+$/.test(roles.keyOf(routine, text)) ? '0U' : text));
  if (left === statement && !/ = [01]U;$/.test(statement)) throw unfamiliar(`the enable of a port is ${statement}`);
  return left;
}
