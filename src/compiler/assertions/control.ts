/** `$assertcontrol` and its kin (20.12). An assertion has a switch only if some call can throw it. */
import type { Expression, Scope, Statement } from '../design/design.ts';
import { BIT, INT, LOGIC } from '../design/types.ts';
import { numberOf } from '../elaborate/constants.ts';
import type { Names } from '../elaborate/names.ts';
import { binary, converted, integer, sequence } from '../elaborate/nodes.ts';
import { resolve, spellPath } from '../elaborate/paths.ts';
import { valueFor } from '../elaborate/targets.ts';
import { illegal } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import { type AssertionLogic, isNever, negated, set, truth } from './logic.ts';

/** Each is a bit. Attempts are killed while `killed` differs from `killSeen`, which the assertion writes. */
export type Switches = Partial<
  Record<'locked' | 'off' | 'passOff' | 'vacuousOff' | 'failOff' | 'killed' | 'killSeen', Expression>
>;

/** Table 20-6. The parser does not tell the two kinds of deferred assertion apart. */
export const TYPES = { concurrent: 1, immediate: 2, deferred: 12, expect: 16, unique: 32, unique0: 64, priority: 128 };
/** Table 20-7. */
const DIRECTIVES: Readonly<Record<string, number>> = { assert: 1, cover: 2, assume: 4 };

/** Table 20-5, from type 1: the switches that each throws, and which way. */
const EFFECTS: readonly (readonly [value: 0 | 1, ...switches: (keyof Switches)[]])[] = [
  [1, 'locked'],
  [0, 'locked'],
  [0, 'off'],
  [1, 'off'],
  [1, 'off', 'killed'],
  [0, 'passOff', 'vacuousOff'],
  [1, 'passOff', 'vacuousOff'],
  [0, 'failOff'],
  [1, 'failOff'],
  [0, 'passOff'],
  [1, 'vacuousOff'],
];
const FIRST_SHORTHAND = 3;
const SHORTHANDS = 'on off kill passon passoff failon failoff nonvacuouson vacuousoff'
  .split(' ')
  .map((name) => `$assert${name}`);

export const isControl = (name: string): boolean => name === '$assertcontrol' || SHORTHANDS.includes(name);

export interface Controlled {
  readonly logic: AssertionLogic;
  readonly type: number;
  readonly verb: string;
  readonly switches: Switches;
}

export class AssertionControl {
  /** What the call does. Its body is filled in once all assertions are known. */
  readonly statement: Statement;
  readonly #body: Statement[] = [];
  readonly #control: Expression;
  readonly #types: Expression;
  readonly #directives: Expression;
  readonly #levels: number;
  readonly #scopes: readonly Scope[];

  constructor({ name, args, at }: Extract<Syntax.Expression, { kind: 'system' }>, names: Names) {
    const shorthand = SHORTHANDS.indexOf(name);
    const [control, types, directives] = shorthand < 0 ? args : [];
    const [levels, ...listed] = args.slice(shorthand < 0 ? 3 : 0);
    const given = (arg: Syntax.Argument | undefined, fallback: number): Expression =>
      arg?.value ? converted(valueFor(arg.value, INT, names), INT) : integer(fallback, at);
    this.#control = given(control, shorthand < 0 ? 0 : FIRST_SHORTHAND + shorthand);
    const { value } = this.#control as { value?: unknown };
    if (this.#control.kind === 'constant' && !EFFECTS[(value as number) - 1])
      throw illegal(at, `$assertcontrol takes a control type from 1 to ${EFFECTS.length}`, 'check its first argument');
    this.#types = given(types, shorthand < 0 ? 255 : shorthand < 3 ? 15 : 31);
    this.#directives = given(directives, 7);
    this.#levels = levels?.value ? numberOf(levels.value, names, 'a count of levels') : 0;
    this.#scopes = listed.flatMap(({ value: path }) => {
      const meaning = path && resolve(path, names, 'scope');
      if (!meaning || meaning.kind === 'scope' || meaning.kind === 'routine') return meaning?.names.scope ?? [];
      throw illegal(path.at, `${spellPath(path)} is not an instance, a block or an assertion`, 'check its name');
    });
    this.statement = sequence(this.#body, at);
  }

  #reaches(innermost: Scope): boolean {
    let depth = 1;
    for (let scope: Scope | undefined = innermost; scope; scope = scope.parent) {
      if (this.#scopes.length > 0 ? this.#scopes.includes(scope) : !scope.parent) return true;
      if (scope.kind === 'instance' && this.#levels === depth++) return false;
    }
    return false;
  }

  #effectsOn({ logic, type, verb }: Controlled): { test: Expression; effect: (typeof EFFECTS)[number] }[] {
    if (!this.#reaches(logic.names.scope)) return [];
    const has = (mask: Expression, bit: number): Expression => truth(binary('&', mask, logic.number(bit, INT)));
    const applies = logic.all(
      has(this.#types, type),
      DIRECTIVES[verb] ? has(this.#directives, DIRECTIVES[verb]) : undefined,
    );
    return EFFECTS.map((effect, index) => ({
      test: logic.all(applies, truth(binary('==', this.#control, logic.number(index + 1, INT), LOGIC))),
      effect,
    })).filter(({ test }) => !isNever(test));
  }

  /** Gives an assertion a register for each switch that this call can set. One that is never set needs no register. */
  equip(target: Controlled): void {
    const { logic, switches } = target;
    for (const { effect } of this.#effectsOn(target))
      for (const name of effect[0] ? (effect.slice(1) as (keyof Switches)[]) : []) switches[name] ??= logic.register();
    if (switches.killed) switches.killSeen ??= logic.register();
  }

  connect(target: Controlled): void {
    const { logic, switches } = target;
    for (const { test, effect } of this.#effectsOn(target)) {
      const [value, ...thrown] = effect;
      const isFree = switches.locked && !thrown.includes('locked') ? negated(switches.locked) : undefined;
      const settings = thrown.flatMap((name) => {
        const bit = switches[name];
        return bit
          ? set(bit, name === 'killed' ? negated(switches.killSeen as Expression) : logic.number(value, BIT))
          : [];
      });
      this.#body.push(...logic.when(logic.all(test, isFree), settings));
    }
  }
}
