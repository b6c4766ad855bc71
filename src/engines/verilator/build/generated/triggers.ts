/**
 * Each of Verilator's triggers has a variable for the last level that it saw. At power-up there are no edges, but for
 * resets that are active. A design with delays has its own initial blocks make its first edges.
 */
import { RESET_MARKERS } from '../verilog/markers.ts';
import { type CppFunction, isCoroutine, ROOT_CLASS, reachable, unfamiliar } from './code.ts';
import type { Roles } from './roles.ts';
import { type PublicName, rootKey, type VerilatedSymbols } from './symbols.ts';

const REMEMBERING = /^(vlSelf->__Vtrig\w*prev\w*) = ((?:(?!__Vtemp).)*);$/;

/** The function that the harness calls once the design has settled for the first time. */
export function armTriggers(
  routines: readonly CppFunction[],
  symbols: VerilatedSymbols,
  roles: Roles,
  hasDelays: boolean,
): string {
  const starting = [...reachable(routines, /root___eval_(static|initial)$/, isCoroutine)]
    .filter(({ self }) => self === ROOT_CLASS)
    .flatMap(({ statements }) => statements);
  const triggers = starting.flatMap((statement) => {
    const [, last, signal] = REMEMBERING.exec(statement) ?? [];
    return last ? [{ statement, last, signal, key: rootKey(signal.replace('vlSelf->', '')) }] : [];
  });
  const named = new Set(starting.flatMap((statement) => statement.match(/__Vtrig\w+/) ?? []));
  const missed = [...symbols.declared].find((name) => /^__Vtrig\w*prev/.test(name) && !named.has(name));
  if (missed) throw unfamiliar(`${missed} is given no first value`);
  const lines = new Set(hasDelays ? [] : triggers.map(({ statement }) => statement));
  for (const { reset, level } of markedResets(symbols)) {
    const holder = roles.holderOf(reset);
    const own = triggers.filter(({ key }) => key === reset.key || key === holder.key);
    // Verilator drops the edge of a constant.
    if (own.length === 0 && roles.changes(holder))
      throw unfamiliar(`there is no trigger for the reset ${reset.scope}.${reset.leaf}`);
    for (const { last, signal } of own) lines.add(`if (${signal} == ${level}) ${last} = ${1 - level};`);
  }
  const head = `PB_COLD static void pb_arm_triggers(${ROOT_CLASS}* vlSelf)`;
  return `${head} {\nVtop__Syms* const vlSymsp = vlSelf->vlSymsp;\n${[...lines].join('\n')}\n}`;
}

/** See verilog/markers.ts. */
function markedResets({ names }: VerilatedSymbols): { reset: PublicName; level: number }[] {
  const byPath = new Map(names.map((name) => [`${name.scope}.${name.leaf}`, name]));
  const visibleFrom = (scope: string, leaf: string): PublicName | undefined =>
    byPath.get(`${scope}.${leaf}`) ??
    (scope.includes('.') ? visibleFrom(scope.slice(0, scope.lastIndexOf('.')), leaf) : undefined);
  return names.flatMap(({ scope, leaf }) => {
    const level = RESET_MARKERS.findIndex((prefix) => leaf.startsWith(prefix));
    const reset = level < 0 ? undefined : visibleFrom(scope, leaf.slice(RESET_MARKERS[level].length));
    return reset ? [{ reset, level }] : [];
  });
}
