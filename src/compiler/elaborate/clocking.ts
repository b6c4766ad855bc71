/**
 * Clocking blocks (clause 14). Each becomes one process, which samples its inputs into variables and tells the engine
 * of the edge. A block that nothing samples, drives or waits for, such as one that only clocks assertions, makes none.
 */
import type { Expression, Statement, Timing, Variable } from '../design/design.ts';
import { BIT, EVENT, INT, type Integral, LOGIC, VOID } from '../design/types.ts';
import { baseOf, rootOf, targetsIn } from '../design/walk.ts';
import { illegal, notImplemented } from '../faults.ts';
import type { Token } from '../sources/tokens.ts';
import type { Clocking, Skew } from '../syntax/testbench-tree.ts';
import type * as Syntax from '../syntax/tree.ts';
import { allZ } from '../values/vector.ts';
import { checkDrivable } from './connections.ts';
import { constantOf } from './constants.ts';
import { addVariable, check } from './data.ts';
import { repeatLoop } from './loops.ts';
import { hoisted, type Meaning, type Names, once } from './names.ts';
import {
  assignment,
  binary,
  builtin,
  constant,
  evaluation,
  integer,
  read,
  reference,
  sequence,
  temporary,
  unary,
} from './nodes.ts';
import { isPath, resolve } from './paths.ts';
import { selfDetermined } from './sizing.ts';
import { bindTarget, valueFor } from './targets.ts';
import { bindDelay, bindTiming } from './timing.ts';

export interface ClockingBlock {
  readonly syntax: Clocking;
  /** The scope inside it. */
  readonly names: Names;
  timing(): Timing;
}

/** What happens at one edge of a block's clock. */
interface Tick {
  readonly event: Expression;
  /** Sampling that is done at the clock's edge. */
  readonly samples: Statement[];
  /** Sampling that waits for the observed region of that time step. */
  readonly lateSamples: Expression[];
}

interface Output {
  readonly isInput: boolean;
  /** The call that drives some part of the signal. */
  drive(part: Expression, value: Expression, cycles: Expression): Expression;
}

const BLOCKS = new WeakMap<Names, ClockingBlock>();
const OUTPUTS = new WeakMap<Variable, Output>();
/** No source can spell this name. */
const DEFAULT = 'default clocking';

export const clockingOf = (names: Names): ClockingBlock | undefined => BLOCKS.get(names);

const blockOf = (meaning: Meaning | undefined): ClockingBlock | undefined =>
  meaning?.kind === 'scope' ? BLOCKS.get(meaning.names) : undefined;

export const defaultClocking = (names: Names, at: Token): ClockingBlock | undefined =>
  blockOf(names.lookup({ text: DEFAULT, at, order: 0 }));

export const clockingNamed = (syntax: Syntax.Expression, names: Names): ClockingBlock | undefined =>
  names.elaboration.hasClocking && isPath(syntax) ? blockOf(resolve(syntax, names)) : undefined;

export function globalClock(at: Token, { elaboration }: Names): Expression {
  const event = elaboration.globalClocking?.asValue?.();
  if (event) return event;
  throw illegal(at, 'there is no global clocking block', 'declare one');
}

const staticVariable = (name: string, { type, at }: Pick<Expression, 'type' | 'at'>, { scope }: Names): Variable => ({
  name,
  type,
  scope,
  at,
  storage: 'static',
});

function addTick(timing: Timing, at: Token, names: Names): Tick {
  const event = addVariable(staticVariable('', { type: EVENT, at }, names), names);
  const [samples, lateSamples]: [Statement[], Expression[]] = [[], []];
  const late: Expression = { kind: 'aggregate', type: VOID, at, items: lateSamples };
  const tick = builtin(
    'clocking.tick',
    [event, { kind: 'lambda', type: VOID, at, parameters: [], body: late }],
    VOID,
    at,
    names,
  );
  const body: Statement = { kind: 'timed', at, timing, body: sequence([sequence(samples, at), evaluation(tick)], at) };
  // First, so that other blocks of the same edge see the new samples.
  if (!names.isModel) names.elaboration.processes.unshift({ kind: 'always', body, scope: names.scope, at });
  return { event, samples, lateSamples };
}

/** A select of a clocking variable as the same select of its signal. */
function rebased(part: Expression, signal: Expression): Expression {
  const base = baseOf(part);
  return base ? ({ ...part, base: rebased(base, signal) } as Expression) : signal;
}

/** 14.16: a net gets a driver of its own, which floats until the first drive. */
function drivable(signal: Expression, names: Names): Expression {
  if (!targetsIn(signal).some((part) => rootOf(part)?.netType)) return signal;
  const { elaboration, scope } = names;
  const { type, at } = signal;
  if (type.kind !== 'integral') throw notImplemented(at, 'a clocking output that is an array of nets');
  const driver = addVariable(staticVariable('', signal, names), names);
  if (names.isModel) return driver;
  const body = evaluation(assignment(driver, constant(allZ((type as Integral).width), type, at)));
  elaboration.initialisers.push({ kind: 'initial', body, scope, at });
  elaboration.drivers.push({ target: checkDrivable(signal, 'this clocking output'), value: driver, scope, at });
  return driver;
}

function buildBlock(syntax: Clocking, outer: Names): Names {
  const { at, defaults } = syntax;
  const names = outer.child('block', syntax.name?.text);
  const self = syntax.name ?? { text: DEFAULT, at, order: 0 };
  const timing = once(self, () => bindTiming(syntax.event as Syntax.Timing, outer));
  const ticks = new Map<Skew['edge'], Tick>();
  const tickAt = (edge?: Skew['edge']): Tick => {
    const own = timing();
    const terms = own.kind === 'event' ? own.terms : [];
    const other = terms.every((term) => term.edge === edge) ? undefined : edge;
    const moved: Timing = other ? { kind: 'event', terms: terms.map(({ value }) => ({ value, edge: other })) } : own;
    if (!ticks.has(other)) ticks.set(other, addTick(moved, at, names));
    return ticks.get(other) as Tick;
  };
  const skewOf = (own: Skew, fallback: Skew | undefined): { edge: Skew['edge']; delay?: Expression } => {
    const { edge, delay } = own.edge || own.delay ? own : (fallback ?? own);
    return {
      edge,
      delay: typeof delay === 'object' ? constantOf(bindDelay(delay, outer).value, outer, 'a skew') : undefined,
    };
  };
  const sample = (held: Expression, signal: Expression, skew: Skew): void => {
    const { edge, delay } = skewOf(skew, defaults.input);
    const [main, tick] = [tickAt(), tickAt(edge)];
    const early = tick === main ? held : addVariable(staticVariable('', signal, names), names);
    if (early !== held) main.samples.push(evaluation(assignment(held, early)));
    const past = builtin('clocking.past', delay ? [signal, delay] : [signal], signal.type, signal.at, names);
    // 14.13: an input with an explicit #0 is sampled in the observed region.
    if (delay?.kind === 'constant' && !delay.value) tick.lateSamples.push(assignment(early, signal));
    else tick.samples.push(evaluation(assignment(early, past)));
  };
  for (const { name, value, input, output } of syntax.signals) {
    const path = value ?? { kind: 'name', at: name.at, name };
    check(outer, () => {
      if (input) skewOf(input, defaults.input);
      if (!output) outer.bind(path);
      else for (const part of targetsIn(bindTarget(path, outer))) outer.elaboration.clockedNets.add(rootOf(part));
    });
    names.declare(name, (): Meaning => {
      const signal = output ? bindTarget(path, outer) : selfDetermined(outer.bind(path));
      const variable = { ...staticVariable(name.text, signal, names), isConstant: true };
      if (input) sample(addVariable(variable, names), signal, input);
      if (output) {
        const target = once(name, () => drivable(signal, names));
        const { edge, delay = integer(0, at) } = skewOf(output, defaults.output);
        const drive: Output['drive'] = (part, driven, cycles) => {
          const args = [tickAt().event, tickAt(edge).event, cycles, delay, reference(rebased(part, target())), driven];
          return builtin('clocking.drive', args, VOID, part.at, names);
        };
        OUTPUTS.set(variable, { isInput: input !== undefined, drive });
      }
      return { kind: 'value', value: read(variable) };
    });
  }
  outer.elaboration.areas.declare(syntax.items, names);
  names.asValue = () => tickAt().event;
  BLOCKS.set(names, { syntax, names, timing });
  check(outer, timing);
  return names;
}

export function declareClocking(syntax: Clocking, outer: Names): void {
  const { name, role, at } = syntax;
  const { elaboration } = outer;
  elaboration.hasClocking = true;
  const names = syntax.event && buildBlock(syntax, outer);
  if (names && name) outer.declare(hoisted(name), () => ({ kind: 'scope', names }));
  if (role === 'global' && !outer.isModel) elaboration.globalClocking ??= names;
  if (role !== 'default') return;
  outer.declare({ text: DEFAULT, at, order: -1 }, (): Meaning => {
    const block = names ?? (name && clockingNamed({ kind: 'name', at, name }, outer)?.names);
    if (block) return { kind: 'scope', names: block };
    throw illegal(at, `${name?.text} is not a clocking block`, 'check its name');
  });
}

const outputOf = (place: Expression): Output | undefined => {
  const variable = rootOf(place);
  return variable && OUTPUTS.get(variable);
};

export function checkReadable(value: Expression): Expression {
  const output = targetsIn(value).find((part) => outputOf(part)?.isInput === false);
  if (!output) return value;
  const message = `${rootOf(output)?.name} is an output of its clocking block, so it can only be driven, with <=`;
  throw illegal(value.at, message, 'make it an inout to read it too');
}

/** 14.16: `block.signal <= ##cycles value`, if that is what the assignment is. */
export function clockingDrive(
  syntax: Extract<Syntax.Statement, { kind: 'assignment' }>,
  names: Names,
): Statement | undefined {
  const { at, blocking, cycles, timing } = syntax;
  const meaning =
    names.elaboration.hasClocking && !blocking && isPath(syntax.target) ? resolve(syntax.target, names) : undefined;
  const target = meaning?.kind === 'value' ? meaning.value : undefined;
  const drive = (place: Expression): Expression | undefined => {
    if (place.kind === 'choice') {
      const options = place.options.map(drive);
      const areAll = options.every((option) => option !== undefined) && (options.length > 0 || cycles);
      return areAll ? { ...place, type: VOID, options: options as Expression[] } : undefined;
    }
    const output = outputOf(place);
    if (output && timing)
      throw illegal(timing.at, 'a drive of a clocking block takes only a delay in cycles', 'write ##N');
    return output?.drive(
      place,
      valueFor(syntax.value, place.type, names),
      cycles ? valueFor(cycles, INT, names) : integer(0, at),
    );
  };
  const call = target && drive(target);
  if (!call && cycles)
    throw illegal(at, '## inside an assignment is for an output of a clocking block', 'put it before the statement');
  return call && evaluation(call);
}

/** 14.11: `##0` waits only if the edge has not come in this time step. */
export function cycleDelay(count: Syntax.Expression, at: Token, names: Names): Statement {
  const event = defaultClocking(names, at)?.names.asValue?.();
  if (!event) throw illegal(at, '## needs a default clocking block', 'declare one');
  const wait: Statement = {
    kind: 'timed',
    at,
    timing: { kind: 'event', terms: [{ edge: 'change', value: event }] },
    body: sequence([], at),
  };
  const cycles = temporary(INT, at, names);
  const isLate = unary('!', builtin('event.triggered', [event], BIT, at, names));
  const test = binary('&&', unary('!', read(cycles)), isLate, LOGIC);
  const otherwise = repeatLoop(read(cycles), wait, at, names);
  const start = evaluation(assignment(read(cycles), valueFor(count, INT, names)));
  return sequence([start, { kind: 'if', at, arms: [{ test, body: wait }], otherwise }], at, [cycles]);
}
