import { type BinGroup, type Coverage, count, groupOf } from '../coverage/data.ts';
import { fault } from '../diagnostics/diagnostic.ts';
import { checkOptions } from '../diagnostics/known-keys.ts';
import { suggestName } from '../diagnostics/nearest.ts';
import type { ChangeSink } from '../kernel/mounted-logic.ts';
import { ones, readEntries } from '../values/bits.ts';
import { fitValue } from '../values/fit.ts';
import { type ReadonlySignal, SignalView } from './signal.ts';

export interface StateGoals {
  /** What the report calls it, and merges it by. Default: the design's name and the signal's. */
  readonly name?: string;
  /** The value of each state, by name. Default: those of an enumeration, or for up to 8 bits every value. */
  readonly states?: Readonly<Record<string, number | bigint>>;
  /** For each state, those that should be seen to follow it. Any other transition is listed but does not count. */
  readonly transitions?: Readonly<Record<string, readonly string[]>>;
}

/** One value, a range that includes both ends, or a test. */
export type Bin<T> = T | { readonly from: number | bigint; readonly to: number | bigint } | ((value: T) => boolean);

export interface Bins<T> {
  /** Counts the value in every bin that it falls in. */
  sample(value: T): void;
}

/** Coverage goals. They are only checked for mistakes unless coverage is being collected. */
export interface Cover {
  /** Counts each settled value that a signal takes from now on, and each change from one to the next. */
  states(signal: ReadonlySignal, goals?: StateGoals): void;
  /** A group of named bins. Groups of one name are merged across tests. */
  bins<T = number>(name: string, bins: Readonly<Record<string, Bin<NoInfer<T>>>>): Bins<T>;
}

const WIDEST_UNNAMED = 8;
/** A register with many more values than goals must not fill the report, or memory. */
const MOST_OTHERS = 64;

export function createCover(coverage: Coverage | undefined): Cover {
  return {
    states: (signal, goals = {}) => coverStates(coverage, signal, goals),
    bins: (name, bins) => coverBins(coverage, name, bins),
  };
}

/** A group with these goals, and a function that counts a hit. */
function counter(coverage: Coverage, name: string, goals: readonly string[]): (bin: string) => void {
  const group: BinGroup = groupOf(coverage, name);
  for (const goal of goals) count(group.goals, goal, 0);
  let others = Object.keys(group.others).length;
  return (bin) => {
    if (Object.hasOwn(group.goals, bin)) group.goals[bin]++;
    else count(group.others, Object.hasOwn(group.others, bin) || others++ < MOST_OTHERS ? bin : '...', 1);
  };
}

function matcher<T>(bin: Bin<T>): (value: T) => boolean {
  if (typeof bin === 'function') return bin as (value: T) => boolean;
  if (Array.isArray(bin)) throw fault('bad-argument', `[${bin}] is not a bin`, 'write a range as { from, to }');
  const { from, to } = (typeof bin === 'object' && bin !== null ? bin : { from: bin, to: bin }) as { from: T; to: T };
  return (value) => value >= from && value <= to;
}

function coverBins<T>(coverage: Coverage | undefined, name: string, bins: Readonly<Record<string, Bin<T>>>): Bins<T> {
  const matchers = Object.entries(bins).map(([bin, rule]) => ({ bin, matches: matcher(rule) }));
  const hit = coverage && counter(coverage, name, Object.keys(bins));
  return {
    sample(value) {
      if (!hit) return;
      const matching = matchers.filter(({ matches }) => matches(value));
      for (const { bin } of matching) hit(bin);
      if (matching.length === 0) hit('(in no bin)');
    },
  };
}

function stateNames(signal: SignalView, states: StateGoals['states']): Map<bigint, string> {
  if (states) {
    return new Map(Object.entries(states).map(([name, value]) => [fitValue(value, signal.width, signal.name), name]));
  }
  const members = Object.entries(signal.declaredAs.labels ?? {}).filter(([digits]) => /^[01]+$/.test(digits));
  const byValue = members.map(([digits, name]) => [BigInt(`0b${digits}`), name as string] as const);
  if (byValue.length > 0) return new Map(byValue.sort(([a], [b]) => Number(a - b)));
  if (signal.width <= WIDEST_UNNAMED) {
    return new Map(Array.from({ length: 2 ** signal.width }, (_, value) => [BigInt(value), String(value)]));
  }
  throw fault('bad-argument', `${signal.name} has too many values to cover them all`, 'list its states');
}

function coverStates(coverage: Coverage | undefined, signal: ReadonlySignal, goals: StateGoals): void {
  if (!(signal instanceof SignalView)) {
    throw fault('bad-argument', `${String(signal)} is not a signal`, 'pass the signal itself, not its .value');
  }
  checkOptions('cover.states', goals, ['name', 'states', 'transitions']);
  const names = stateNames(signal, goals.states);
  const known = [...names.values()];
  const pairs = Object.entries(goals.transitions ?? {}).flatMap(([from, next]) => next.map((to) => [from, to]));
  const unknown = pairs.flat().find((state) => !known.includes(state));
  if (unknown !== undefined) {
    throw fault('bad-argument', `${signal.name} has no state ${unknown}`, suggestName(unknown, known));
  }
  const loop = pairs.find(([from, to]) => from === to);
  if (loop) throw fault('bad-argument', `staying in ${loop[0]} is not a transition`, 'leave it out');
  if (!coverage) return;

  const { mounted, source, low } = signal.origin;
  const { name = mounted.design.name + signal.name.slice(mounted.name.length) } = goals;
  const enter = counter(coverage, `${name} states`, known);
  const move = counter(
    coverage,
    `${name} transitions`,
    pairs.map((pair) => pair.join(' -> ')),
  );
  let last: string | undefined;
  const sink: ChangeSink = (entries, start) => {
    const value = (BigInt(readEntries(entries, start + 1, source.width)) >> BigInt(low)) & ones(signal.width);
    const state = names.get(value) ?? String(value);
    if (state === last) return;
    enter(state);
    if (last !== undefined) move(`${last} -> ${state}`);
    last = state;
  };
  // The first look waits for power-up to end, so that inputs written after this call are still part of it.
  const { instantObservers, readObservers } = mounted.kernel;
  const begin = (): void => {
    for (const observers of [instantObservers, readObservers]) observers.delete(begin);
    mounted.record([source], sink, { atReads: true });
  };
  for (const observers of [instantObservers, readObservers]) observers.add(begin);
}
