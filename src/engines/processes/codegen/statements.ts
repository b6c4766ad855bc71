/** JavaScript for statements. One that waits says what for, and yields. */
import type { Delay, Expression, Scope, Statement, Timing } from '../../../compiler/design/design.ts';
import { isAggregate } from '../../../compiler/design/types.ts';
import { accessesOf } from '../../../compiler/design/walk.ts';
import { notImplemented } from '../../../compiler/faults.ts';
import type { Token } from '../../../compiler/sources/tokens.ts';
import type { Value } from '../../../compiler/values/value.ts';
import { known, maskOf, onesOf, unknownOf, type Vector, xOf, zOf } from '../../../compiler/values/vector.ts';
import { widthOf } from '../places.ts';
import { ticksOf } from '../runtime/delays.ts';
import { follow, holds, letGo, seize } from '../runtime/holds.ts';
import { Reaction } from '../runtime/scheduler.ts';
import { Target } from '../runtime/threads.ts';
import {
  cellsText,
  defaultText,
  dependenciesText,
  flattened,
  pin,
  positionText,
  sharesOf,
  store,
  switchText,
} from './access.ts';
import { guarded, sensitivityOf, toChangesOf, triggerFor } from './events.ts';
import { conditionText, effectText, ownedText, patternText, sameText } from './expressions.ts';
import { countedWaitText } from './idling.ts';
import { literal } from './operators.ts';
import { probeText } from './probes.ts';
import type { CodeUnit } from './unit.ts';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

/** The labels that a jump from here can reach. */
export interface JumpLabels {
  readonly loop?: { readonly out: string; readonly next: string };
  readonly routine?: string;
  readonly blocks: ReadonlyMap<Scope, string>;
}

export const NO_EXITS: JumpLabels = { blocks: new Map() };

/** Past this many arms, `else if` would nest too deeply for JavaScript's parser. */
const LONGEST_NESTED_CHAIN = 32;

export const emitStatement = (statement: Statement | undefined, unit: CodeUnit, exits: JumpLabels): string =>
  statement ? unit.briefly(() => probeText(statement, unit) + emit(statement, unit, exits)) : '';

/** Counts a pass of a loop, so that one in which no time passes is stopped. */
export const spendFuel = (at: Token, unit: CodeUnit): string => `if(--S.fuel<0)M.stuck(${unit.fixed(at)});`;

export function delayText(delay: Delay, unit: CodeUnit): string {
  const ticks = ticksOf(delay, unit.around.tick);
  return delay.value.kind === 'constant'
    ? literal(ticks(delay.value.value))
    : `${unit.fixed(ticks)}(${unit.emit(delay.value).text})`;
}

function emit(statement: Statement, unit: CodeUnit, exits: JumpLabels): string {
  const inner = (child: Statement | undefined): string => emitStatement(child, unit, exits);
  switch (statement.kind) {
    case 'block':
      return block(statement, unit, exits);
    case 'evaluate':
      return `${effectText(statement.value, unit)};`;
    case 'nonBlocking':
      return nonBlocking(statement, unit);
    case 'if':
      return chain(
        statement.arms.map(({ test, body }) => [unit.briefly(() => conditionText(test, unit)), inner(body)]),
        inner(statement.otherwise),
        unit,
      );
    case 'case':
      return caseText(statement, unit, exits);
    case 'loop': {
      const loop = { out: unit.fresh('L'), next: unit.fresh('L') };
      const test = statement.test
        ? `${probeText(statement.test, unit)}if(!${unit.briefly(() => conditionText(statement.test as Expression, unit))})break;`
        : '';
      const body = `${loop.next}:{${countedWaitText(statement, unit) ?? emitStatement(statement.body, unit, { ...exits, loop })}}${statement.steps.map((step) => `${probeText(step, unit)}${effectText(step, unit)};`).join('')}`;
      return `${loop.out}:for(;;){${spendFuel(statement.at, unit)}${statement.testFirst ? test + body : body + test}}`;
    }
    case 'break':
      return `break ${exits.loop?.out};`;
    case 'continue':
      return `break ${exits.loop?.next};`;
    case 'return':
      return `break ${exits.routine};`;
    case 'timed':
      return waitText(statement.timing, statement.body, unit) + inner(statement.body);
    case 'wait': {
      const [cells, guard] = [
        dependenciesText([statement.test], unit),
        unit.around.layout.partner?.guards.get(statement),
      ];
      return `while(!${conditionText(statement.test, unit)}){T.waitOn(${cells},${guard});yield}`;
    }
    case 'trigger': {
      const event = unit.emit(statement.event).text;
      if (statement.blocking) return `M.eventState(${event}).fire();`;
      const name = unit.fresh('p');
      return `{const ${name}=${event};${later(statement.timing, `()=>M.eventState(${name}).fire()`, statement, unit)}}`;
    }
    case 'fork': {
      const { branches, join } = statement;
      const needed = Math.min(branches.length, join === 'all' ? branches.length : join === 'any' ? 1 : 0);
      const codes = branches.map((branch) => `${unit.generator(() => emitStatement(branch, unit, NO_EXITS))}()`);
      return `T.fork([${codes.join()}],${needed});${needed > 0 ? 'yield;' : ''}`;
    }
    case 'waitFork':
      return 'if(T.waitFork())yield;';
    case 'disableFork':
      return 'T.disableFork();';
    case 'disable':
      return unit.around.isTarget(statement.target)
        ? `T.disable(${targetLink(statement.target, unit)});`
        : `break ${exits.blocks.get(statement.target)};`;
    case 'hold':
    case 'letGo':
      return hold(statement, unit);
  }
}

const targetLink = (scope: Scope, unit: CodeUnit): string =>
  unit.link((machine) => machine.shared(scope, () => new Target()), scope);

function block({ scope, variables, routines = [], body }: Of<'block'>, unit: CodeUnit, exits: JumpLabels): string {
  const locals = variables
    .map((variable) => `let ${unit.local(variable)}=${defaultText(variable.type, unit)};`)
    .join('');
  for (const routine of routines) unit.nested.set(routine, unit.fresh('r'));
  const nested = routines
    .map((routine) => `const ${unit.nested.get(routine)}={run:${unit.around.routineText(routine, unit)}};`)
    .join('');
  const label = scope && unit.fresh('L');
  const inside = scope && label ? { ...exits, blocks: new Map(exits.blocks).set(scope, label) } : exits;
  const text = `{${locals}${nested}${body.map((each) => emitStatement(each, unit, inside)).join('')}}`;
  if (!scope || !unit.around.isTarget(scope)) return label ? `${label}:${text}` : text;
  const [target, visit] = [targetLink(scope, unit), unit.fresh('p')];
  return `{const ${visit}=T.enter(${target});try${text}catch(thrown){if(thrown!==${target})throw thrown}finally{T.leave(${target},${visit})}}`;
}

function chain(arms: readonly (readonly [test: string, body: string])[], otherwise: string, unit: CodeUnit): string {
  if (arms.length <= LONGEST_NESTED_CHAIN)
    return `${arms.map(([test, body]) => `if(${test}){${body}}else `).join('')}{${otherwise}}`;
  const label = unit.fresh('L');
  return `${label}:{${arms.map(([test, body]) => `if(${test}){${body}break ${label}}`).join('')}${otherwise}}`;
}

function caseText({ subject, items, ignores, otherwise }: Of<'case'>, unit: CodeUnit, exits: JumpLabels): string {
  const value = patternText(subject, unit);
  const inner = (body: Statement | undefined): string => emitStatement(body, unit, exits);
  const isKnown = (label: Expression): boolean => label.kind === 'constant' && typeof label.value !== 'object';
  if ((ignores === 'nothing' || value.isKnown) && items.every(({ labels }) => labels.every(isKnown))) {
    const cases = items.map(
      ({ labels, body }) => `${labels.map((label) => `case ${unit.emit(label).text}:`).join('')}{${inner(body)}break}`,
    );
    return `switch(${value.text}){${cases.join('')}default:{${inner(otherwise)}}}`;
  }
  const held = { ...value, text: unit.temporary() };
  const width = widthOf(subject);
  const fits = (label: Expression): string => {
    const code = patternText(label, unit);
    if (ignores === 'nothing') return sameText(held, code);
    const general = `matches(${held.text},${code.text},${ignores === 'xz'})`;
    if (label.kind !== 'constant' || (ignores === 'z' && xOf(label.value as Vector) !== 0n)) return general;
    const pattern = label.value as Vector;
    const cared = known(maskOf(width) & ~(ignores === 'z' ? zOf(pattern) : unknownOf(pattern)), width);
    return `(typeof ${held.text}==="object"?${general}:(${held.text}&${literal(cared)})===${literal(known(onesOf(pattern), width))})`;
  };
  return `${held.text}=${value.text};${chain(
    items.map(({ labels, body }) => [unit.briefly(() => labels.map(fits).join('||')), inner(body)]),
    inner(otherwise),
    unit,
  )}`;
}

function waitText(timing: Timing, body: Statement, unit: CodeUnit): string {
  if (timing.kind === 'delay') return `T.delay(${delayText(timing, unit)});yield;`;
  const sensitivity = sensitivityOf(timing, body, unit.around);
  if (sensitivity || timing.kind !== 'event')
    return `T.waitAt(${triggerFor(sensitivity ?? toChangesOf([]), unit)});yield;`;
  const { terms } = timing;
  const [{ value: first, edge }] = terms;
  if (terms.length === 1 && first.kind === 'choice' && edge !== 'change')
    return switchText(first, (value) => waitText({ ...timing, terms: [{ ...terms[0], value }] }, body, unit), unit);
  if (terms.length === 1 && terms[0].value.type.kind === 'event') {
    const wait = `T.waitAt(M.eventState(${unit.emit(terms[0].value).text}));yield;`;
    return terms[0].iff ? `do{${wait}}while(!${conditionText(terms[0].iff, unit)});` : wait;
  }
  const plain =
    terms.length === 1 && sensitivityOf({ ...timing, terms: [{ ...terms[0], iff: undefined }] }, body, unit.around);
  if (plain)
    return `do{T.waitAt(${triggerFor(guarded(plain, timing, unit.around), unit)});yield}while(!${conditionText(terms[0].iff as Expression, unit)});`;
  // What is waited on depends on this moment, so each change of anything that it reads is looked at.
  const sample = ({ value }: (typeof terms)[number]): string =>
    value.type.kind === 'event' ? `M.eventState(${unit.emit(value).text}).cell.value` : ownedText(value, unit);
  const names = terms.map(() => unit.fresh('p'));
  const checks = terms.map(
    (term, at) =>
      `(hasHappened(${unit.fixed(term.edge)},${names[at]},${names[at]}=${sample(term)})${term.iff ? `&&${conditionText(term.iff, unit)}` : ''}?1:0)`,
  );
  const cells = dependenciesText(
    terms.map(({ value }) => value),
    unit,
  );
  return `{let ${terms.map((term, at) => `${names[at]}=${sample(term)}`).join()};do{T.waitOn(${cells});yield}while(!(${checks.join('|')}))}`;
}

/** Has `action` run in the non-blocking region, after a timing control that does not hold this process up (9.4.5). */
function later(timing: Timing | undefined, action: string, statement: Statement, unit: CodeUnit): string {
  if (!timing || timing.kind === 'delay') return `S.updateAfter(${timing ? delayText(timing, unit) : 0},${action});`;
  const count =
    timing.kind === 'event' && timing.repeat ? positionText({ index: timing.repeat, scale: 1, bias: 0 }, unit) : '1';
  const waits = unit.body(() => `for(;left>0;left--){${waitText(timing, statement, unit)}}S.updateAfter(0,${action})`);
  return `T.detach((function*(left)${waits})(${count}));`;
}

function nonBlocking(statement: Of<'nonBlocking'>, unit: CodeUnit): string {
  const timing = unit.around.ignoresDelays && statement.timing?.kind === 'delay' ? undefined : statement.timing;
  const schedule = (target: Expression, value: string): string => {
    if (target.kind === 'choice') {
      const held = unit.temporary();
      return `${held}=${value};${switchText(target, (option) => schedule(option, held), unit)}`;
    }
    if (!timing && target.kind === 'concat') {
      const held = unit.temporary();
      return `${held}=${value};${sharesOf(target, held, unit)
        .map(([part, share]) => schedule(part, share))
        .join('')}`;
    }
    const bits = target.kind === 'slice' ? flattened(target) : undefined;
    const cell = timing || isAggregate(target.type) ? undefined : cellsText(bits?.base ?? target, unit);
    if (cell)
      return bits
        ? `S.updateBits(${cell},${value},${widthOf(bits.base)},${positionText(bits.offset, unit)},${widthOf(bits)});`
        : `S.update(${cell},${value});`;
    const name = unit.fresh('p');
    const pinned = pin(target, unit);
    const values = [[name, value], ...pinned.values].map(([each, text]) => `${each}=${text}`);
    return `{const ${values.join()};${later(timing, `()=>${unit.body(() => store(pinned.target, name, unit))}`, statement, unit)}}`;
  };
  return schedule(statement.target, ownedText(statement.value, unit));
}

function hold(statement: Of<'hold' | 'letGo'>, unit: CodeUnit): string {
  const { verb, target, at } = statement;
  const places = unit.around.layout.placesOf(target);
  if (!places) throw notImplemented(at, `${verb} on a whole array, or on a part of an unpacked structure`);
  if (statement.kind === 'letGo') {
    return `${unit.link((machine) => () => {
      for (const span of machine.spansOf(places)) letGo(span, verb);
    })}();`;
  }
  const { reads } = accessesOf([statement.value]);
  const begin = unit.link((machine) => {
    let evaluate: () => Value;
    const spans = machine.spansOf(places);
    const reaction: Reaction = new Reaction(
      'before',
      () => {
        if (!spans.some((span) => holds(span, verb, reaction))) return;
        const value = evaluate();
        for (const span of spans) follow(span, verb, reaction, value, widthOf(target));
      },
      at,
    );
    toChangesOf(reads)(machine, reaction);
    return (value: () => Value): void => {
      evaluate = value;
      for (const span of spans) seize(span, verb, reaction);
      reaction.run();
    };
  });
  return `${begin}(${unit.thunk(() => ownedText(statement.value, unit))});`;
}
