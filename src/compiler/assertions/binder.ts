/** From the syntax of one assertion to its `ElaboratedProperty`, by the derived forms of F.3.4. */
import type { Expression, Statement, Variable } from '../design/design.ts';
import { rewritten, withOperands } from '../design/rewrite.ts';
import type { Type } from '../design/types.ts';
import { accessesOf, someStatement } from '../design/walk.ts';
import { numberOf } from '../elaborate/constants.ts';
import { unpacked } from '../elaborate/data-types.ts';
import { bindEffect } from '../elaborate/loops.ts';
import type { Names } from '../elaborate/names.ts';
import { read, temporary, unary } from '../elaborate/nodes.ts';
import { matchSets } from '../elaborate/operators.ts';
import { asCondition, assignedTo, selfDetermined } from '../elaborate/sizing.ts';
import { bindTarget, valueFor } from '../elaborate/targets.ts';
import { illegal, notImplemented } from '../faults.ts';
import type { Token } from '../sources/tokens.ts';
import type * as Syntax from '../syntax/tree.ts';
import type { Rule } from '../syntax/verification-tree.ts';
import { bindClock, clockOfDeclaration, isSameClock } from './clocks.ts';
import { enter, instanceIn, isDollar, type PropertyInstance, type ScopedSyntax, substituted } from './instances.ts';
import { type AssertionLogic, truth } from './logic.ts';
import type { ClockingEvent, ElaboratedProperty, MatchItem } from './property.ts';
import { automaticsIn, type Sampling } from './sampling.ts';
import * as T from './terms.ts';

/** What the place of an assertion gives it. */
export interface AssertionContext {
  readonly logic: AssertionLogic;
  readonly sampling: Sampling;
  /** The clock of the procedure that the assertion is in, or else the default clocking. */
  clock(): ClockingEvent | undefined;
  readonly disable: ScopedSyntax | undefined;
}

interface Bound {
  readonly term: T.Term;
  readonly isSequence: boolean;
}

const sequenceOf = (term: T.Term): Bound => ({ term, isSequence: true });
const propertyOf = (term: T.Term): Bound => ({ term, isSequence: false });
const either = (a: T.Term, b: T.Term): T.Term => T.junction('or', [a, b]);
const both = (a: T.Term, b: T.Term): T.Term => T.junction('and', [a, b]);

export class Binder {
  /** For each sequence that is used as an event, by the event's variable: whether the sequence ends at this tick. */
  readonly endings = new Map<Variable, Expression>();
  readonly #around: AssertionContext;
  readonly #conditions: Expression[] = [];
  readonly #items: MatchItem[] = [];
  readonly #locals: Variable[] = [];
  readonly #clocks: ClockingEvent[] = [];
  readonly #upkeep: Statement[] = [];
  readonly #entered: object[] = [];
  #disable: Expression | undefined;
  /** The clock that flows to the present operand (16.13.3), and the last that was written anywhere. */
  #flow: ClockingEvent | undefined;
  #written: ClockingEvent | undefined;

  /** `flow` is the clock of an assertion that this is a part of. */
  constructor(around: AssertionContext, flow?: ClockingEvent) {
    this.#around = around;
    this.#flow = flow;
  }

  get flow(): ClockingEvent | undefined {
    return this.#flow ?? this.#around.clock() ?? this.#written;
  }

  /** `isSequence`: every match of a sequence counts. */
  bind(whole: ScopedSyntax | PropertyInstance, isSequence: boolean): ElaboratedProperty {
    const { at } = 'declared' in whole ? whole : whole.syntax;
    const bound = 'declared' in whole ? this.#instance(whole, true) : this.#bind(whole, true);
    const term = isSequence ? T.each(this.#asSequence(bound, at)) : this.#asProperty(bound, at);
    const { disable } = this.#around;
    if (disable) this.#disable ??= this.#disabling(disable);
    if (this.#clocks.length === 0) this.#clock(at);
    const used = [...this.#conditions, ...this.#items.map(({ value }) => value)].flatMap(automaticsIn);
    const locals = [...new Set([...this.#locals, ...used])];
    return {
      term,
      conditions: this.#conditions,
      items: this.#items,
      locals,
      captured: locals.length - this.#locals.length,
      clocks: this.#clocks,
      disable: this.#disable,
      upkeep: this.#upkeep,
    };
  }

  #needed(at: Token): ClockingEvent {
    const { flow } = this;
    if (flow) return flow;
    throw illegal(at, 'this assertion has no clock', 'begin it with @(posedge clk), or declare a default clocking');
  }

  #clock(at: Token): number {
    const clock = this.#needed(at);
    const known = this.#clocks.findIndex((other) => isSameClock(other, clock));
    return known >= 0 ? known : this.#clocks.push(clock) - 1;
  }

  /** The clock of a prefix operator. Call the result after binding the operands: with no clock yet, it takes theirs. */
  #clockBefore(at: Token): () => number {
    const clock = this.flow && this.#clock(at);
    return () => clock ?? this.#clock(at);
  }

  #sampled(value: Expression): Expression {
    const { sampling, logic } = this.#around;
    const ending = (node: Expression): Expression | undefined =>
      node.kind === 'builtin' && node.name === 'event.triggered' && node.args[0].kind === 'variable'
        ? this.endings.get(node.args[0].variable)
        : undefined;
    return sampling.sampled(this.endings.size > 0 ? rewritten(value, ending) : value, logic);
  }

  #condition(value: Expression): number {
    return this.#conditions.push(this.#sampled(truth(value))) - 1;
  }

  #value({ syntax, names }: ScopedSyntax): Expression {
    return asCondition(names.bind(syntax));
  }

  #disabling(written: ScopedSyntax): Expression {
    const { syntax } = substituted(written);
    const { disable, logic } = this.#around;
    if (syntax.kind === 'system' && syntax.name === '$inferred_disable')
      return disable ? this.#disabling(disable) : logic.any();
    const condition = truth(this.#value(written));
    if (automaticsIn(condition).length === 0) return condition;
    throw illegal(syntax.at, 'disable iff cannot read a local or an automatic variable', 'use a signal');
  }

  #asSequence({ term, isSequence }: Bound, at: Token): T.Term {
    if (isSequence) return term;
    throw illegal(at, 'this is a property, and only a sequence can stand here', 'check the parentheses');
  }

  #asProperty({ term, isSequence }: Bound, at: Token, strength: number = T.Strength.unmarked): T.Term {
    if (!isSequence) return term;
    if (!term.isNullable) return T.holds(term, strength);
    throw illegal(at, 'this sequence can match in no ticks, so it cannot be a property', 'repeat it at least once');
  }

  #range({ bounds = [], at }: Rule, names: Names, fallback: readonly [number, number]): readonly [number, number] {
    const [least = fallback[0], most = bounds.length > 0 ? least : fallback[1]] = bounds.map((syntax) =>
      isDollar(substituted({ syntax, names })) ? T.UNBOUNDED : numberOf(syntax, names, 'a count of ticks'),
    );
    if (least >= 0 && least <= most && least < T.UNBOUNDED) return [least, most];
    throw illegal(at, 'this is no range of ticks', 'give a count of 0 or more, and the lower bound first');
  }

  /** `isOutermost`: a `disable iff` may stand here. */
  #bind(given: ScopedSyntax, isOutermost = false): Bound {
    const written = substituted(given);
    const { syntax, names } = written;
    if (syntax.kind === 'rule') return this.#rule(syntax, names, isOutermost);
    const instance = instanceIn(written);
    if (instance) return this.#instance(instance, isOutermost);
    return sequenceOf(T.test(this.#condition(this.#value(written)), true, this.#clock(syntax.at)));
  }

  /** No clock flows out of parentheses, or from one operand of a branching operator to the next. */
  #apart<Result>(work: () => Result): Result {
    const flow = this.#flow;
    const result = work();
    this.#flow = flow;
    return result;
  }

  #local(name: Syntax.Identifier, type: Type, inner: Names): number {
    const variable = { ...temporary(type, name.at, inner), name: name.text };
    inner.define(name, { kind: 'value', value: read(variable) });
    return this.#locals.push(variable) - 1;
  }

  #item(local: number | undefined, value: Expression): number {
    return this.#items.push({ local, value: this.#sampled(value) }) - 1;
  }

  #numberOf(target: Expression): number {
    const local = target.kind === 'variable' ? this.#locals.indexOf(target.variable) : -1;
    if (local >= 0) return local;
    if (automaticsIn(target).length > 0) throw notImplemented(target.at, 'an assignment to a part of a local variable');
    throw illegal(target.at, 'a sequence can assign only to its local variables', 'declare it in the sequence');
  }

  #instance(instance: PropertyInstance, isOutermost: boolean): Bound {
    const { syntax, names: home } = instance.declared;
    // An instance may well be the argument of another of the same name, so only one that holds itself is recursion.
    if (this.#entered.includes(instance.at)) {
      if (!syntax.isSequence) throw notImplemented(instance.at, 'a recursive property');
      throw illegal(instance.at, `${syntax.name.text} is defined in terms of itself`, 'use a repetition');
    }
    const { inner, locals } = enter(instance);
    const [first, last]: [[number, ScopedSyntax][], [ScopedSyntax, number][]] = [[], []];
    for (const [{ name, type, dimensions, direction }, actual] of locals) {
      if (!type) throw illegal(name.at, `the local argument ${name.text} has no type`, 'give it one');
      const local = this.#local(name, unpacked(inner.typeOf(type), dimensions, inner), inner);
      if (direction !== 'output') first.push([local, actual]);
      if (direction !== 'input') last.push([actual, local]);
    }
    for (const { type, declarators } of syntax.locals) {
      for (const { name, dimensions, value } of declarators) {
        const local = this.#local(name, unpacked(inner.typeOf(type), dimensions, inner), inner);
        if (value) first.push([local, { syntax: value, names: inner }]);
      }
    }
    this.#entered.push(instance.at);
    const { term, isSequence } = this.#apart(() => {
      const own = clockOfDeclaration(home, instance.at);
      if (own) [this.#flow, this.#written] = [own, own];
      return this.#bind({ syntax: syntax.body, names: inner }, isOutermost && !syntax.isSequence);
    });
    this.#entered.pop();
    let whole = syntax.isSequence
      ? this.#asSequence({ term, isSequence }, syntax.body.at)
      : this.#asProperty({ term, isSequence }, syntax.body.at);
    for (const [{ syntax: actual, names }, local] of last) {
      const target = bindTarget(actual, names);
      const item = this.#item(this.#numberOf(target), assignedTo(read(this.#locals[local]), target.type, names));
      whole = T.performing('after', item, whole);
    }
    for (const [local, { syntax: value, names }] of first.toReversed())
      whole = T.performing('before', this.#item(local, valueFor(value, this.#locals[local].type, names)), whole);
    return { term: whole, isSequence: syntax.isSequence };
  }

  #matchItem(syntax: Syntax.Expression, names: Names): number {
    const effect = bindEffect(syntax, names);
    if (effect.kind === 'assign') return this.#item(this.#numberOf(effect.target), effect.value);
    if (syntax.kind === 'assign' || syntax.kind === 'step')
      throw notImplemented(syntax.at, 'an assignment to a part of a local variable');
    if (effect.kind !== 'call' && effect.kind !== 'builtin')
      throw illegal(syntax.at, 'this is neither an assignment nor a call', 'check the comma before it');
    for (const { body } of accessesOf([effect], true).routines)
      if (someStatement(body, ({ kind }) => kind === 'timed' || kind === 'wait'))
        throw notImplemented(syntax.at, 'a task that waits, called from a sequence');
    const { sampling, logic } = this.#around;
    const value = withOperands(effect, (operand) => sampling.sampled(operand, logic));
    return this.#items.push({ value }) - 1;
  }

  /** The locals that flow out of a term. */
  #assignedIn(term: T.Term): number[] {
    return [...new Set(T.itemsIn(term).flatMap((item) => this.#items[item].local ?? []))];
  }

  #rule(rule: Rule, names: Names, isOutermost: boolean): Bound {
    const { operator, operands, at } = rule;
    const operand = (index: number): ScopedSyntax => ({ syntax: operands[index], names });
    if (operator === '@') {
      if (operands.length === 0)
        throw illegal(at, 'this event stands where a sequence is wanted', 'check the argument');
      this.#flow = bindClock(rule.clock as Syntax.Timing, names, () => this.#needed(at));
      this.#written = this.#flow;
      return this.#bind(operand(0), isOutermost);
    }
    if (operator === 'disable iff') {
      if (!isOutermost || this.#disable)
        throw illegal(at, 'disable iff stands only once, at the start of an assertion', 'move it there');
      this.#disable = this.#disabling(operand(0));
      return this.#bind(operand(1));
    }
    if (operator === '()' && operands.length === 1) return this.#apart(() => this.#bind(operand(0), isOutermost));
    if (operator === 'and' || operator === 'or') {
      const [a, b] = [0, 1].map((index) => this.#apart(() => this.#bind(operand(index))));
      if (!a.isSequence || !b.isSequence)
        return propertyOf(T.junction(operator, [this.#asProperty(a, at), this.#asProperty(b, at)]));
      return sequenceOf(
        operator === 'or' ? T.either([a.term, b.term]) : T.paired('both', a.term, b.term, this.#assignedIn(b.term)),
      );
    }
    const sequence = this.#sequence(rule, names);
    return sequence ? sequenceOf(sequence) : propertyOf(this.#property(rule, names));
  }

  /** Binds a sequence. Gives undefined if the operator is one of properties. */
  #sequence(rule: Rule, names: Names): T.Term | undefined {
    const { operator, operands, at } = rule;
    const sequence = (index: number): T.Term =>
      this.#asSequence(this.#bind({ syntax: operands[index], names }), operands[index].at);
    const boolean = (): T.Term => {
      const term = sequence(0);
      if (term.kind === 'test') return term;
      throw illegal(
        at,
        `${operator === 'throughout' ? operator : `${operator}]`} takes an expression, and not a sequence`,
        'check the parentheses',
      );
    };
    const overlapping = (a: T.Term, b: T.Term): T.Term => T.paired('intersect', a, b, this.#assignedIn(b));
    switch (operator) {
      case '##': {
        const [least, most] = this.#range(rule, names, [0, 0]);
        const left = operands.length > 1 ? sequence(0) : undefined;
        const clock = left && least === 1 && most === 1 ? () => T.ANY : this.#clockBefore(at);
        const right = sequence(operands.length - 1);
        const delayed = (by: number): T.Term =>
          most < by ? T.NEVER : T.cat(T.repeat(T.tick(clock()), Math.max(least - by, 0), most - by), right);
        if (!left || least > 0) return left ? T.cat(left, delayed(1)) : delayed(0);
        return T.either([T.fuse(left, delayed(0)), left.isNullable ? delayed(1) : T.NEVER]);
      }
      case '[*':
        return T.repeat(sequence(0), ...this.#range(rule, names, [0, T.UNBOUNDED]));
      case '[->':
      case '[=': {
        const hit = boolean();
        const [condition, , clock] = hit.numbers;
        // In four states an x is neither the condition nor its negation.
        const { syntax, names: scope } = substituted({ syntax: operands[0], names });
        const miss = names.elaboration.fourState
          ? T.test(this.#condition(unary('!', this.#value({ syntax, names: scope }))), true, clock)
          : T.test(condition, false, clock);
        const gap = T.repeat(miss, 0, T.UNBOUNDED);
        const hits = T.repeat(T.cat(gap, hit), ...this.#range(rule, names, [1, 1]));
        return operator === '[=' ? T.cat(hits, gap) : hits;
      }
      case 'throughout':
        return overlapping(T.repeat(boolean(), 0, T.UNBOUNDED), sequence(1));
      case 'intersect':
        return overlapping(
          this.#apart(() => sequence(0)),
          sequence(1),
        );
      case 'within': {
        const inner = this.#apart(() => sequence(0));
        const gap = T.repeat(T.tick(this.#clock(at)), 0, T.UNBOUNDED);
        return overlapping(T.cat(gap, T.cat(inner, gap)), sequence(1));
      }
      case '()':
      case 'first_match':
        return this.#apart(() => {
          const inner = operator === '()' ? sequence(0) : T.first(sequence(0));
          if (inner.isNullable && operands.length > 1)
            throw illegal(at, 'a sequence that can match in no ticks cannot assign or call', 'repeat it at least once');
          return operands
            .slice(1)
            .reduce((term, item) => T.performing('after', this.#matchItem(item, names), term), inner);
        });
      default:
        return undefined;
    }
  }

  #property(rule: Rule, names: Names): T.Term {
    const { operator, operands, at } = rule;
    const bound = (syntax: Syntax.Expression): Bound => this.#bind({ syntax, names });
    const property = (syntax: Syntax.Expression): T.Term =>
      this.#asProperty(
        this.#apart(() => bound(syntax)),
        syntax.at,
      );
    const [left, right] = operands;
    switch (operator) {
      case 'strong':
      case 'weak':
        return this.#asProperty(sequenceOf(this.#asSequence(bound(left), at)), at, T.Strength[operator]);
      case 'not':
        return T.not(property(left));
      case '|->':
      case '|=>':
      case '#-#':
      case '#=#': {
        const given = this.#asSequence(bound(left), left.at);
        const antecedent = operator[1] === '=' ? T.cat(given, T.tick(T.ANY)) : given;
        return operator[0] === '|'
          ? T.implies(antecedent, property(right))
          : T.not(T.implies(antecedent, T.not(property(right))));
      }
      case 'implies':
        return either(T.not(property(left)), property(right));
      case 'iff': {
        const [a, b] = operands.map(property);
        return both(either(T.not(a), b), either(T.not(b), a));
      }
      case 'if': {
        const condition = this.#condition(this.#value({ syntax: left, names }));
        const clock = this.#clockBefore(at);
        const [whenTrue, whenFalse = T.TRUE] = operands.slice(1).map(property);
        return this.#choice(condition, clock(), whenTrue, whenFalse);
      }
      case 'case':
        return this.#case(rule, names, property);
      default:
        return operator.endsWith('_on') ? this.#abort(rule, names, property) : this.#temporal(rule, names, property);
    }
  }

  #choice(condition: number, clock: number, whenTrue: T.Term, whenFalse: T.Term): T.Term {
    return both(
      T.implies(T.test(condition, true, clock), whenTrue),
      T.implies(T.test(condition, false, clock), whenFalse),
    );
  }

  /** A `case` property (16.12.16). */
  #case(
    { operands: [subject, ...all], at }: Rule,
    names: Names,
    property: (syntax: Syntax.Expression) => T.Term,
  ): T.Term {
    const clock = this.#clockBefore(at);
    const labelsOf = (item: Syntax.Expression): readonly Syntax.Expression[] => (item as Rule).bounds ?? [];
    const bodyOf = (item: Syntax.Expression | undefined): T.Term =>
      item ? property((item as Rule).operands[0]) : T.TRUE;
    const [items, defaults] = [true, false].map((has) => all.filter((item) => labelsOf(item).length > 0 === has));
    if (defaults.length > 1) throw illegal(defaults[1].at, 'this case has a default already', 'remove one');
    const match = matchSets(names.bind(subject), items.map(labelsOf), '===', names);
    const tests = match.tests(match.subject).map((test) => this.#condition(selfDetermined(test)));
    return items.reduceRight(
      (rest, item, index) => this.#choice(tests[index], clock(), bodyOf(item), rest),
      bodyOf(defaults[0]),
    );
  }

  /** 16.12.14. Those with no `sync_` also see a condition that comes and goes between two ticks. */
  #abort({ operator, operands, at }: Rule, names: Names, property: (syntax: Syntax.Expression) => T.Term): T.Term {
    const { logic } = this.#around;
    const value = truth(this.#value({ syntax: operands[0], names }));
    const clock = this.#clockBefore(at);
    const now = this.#condition(value);
    let later = now;
    if (!operator.startsWith('sync_') && !names.elaboration.synthesis && value.kind !== 'constant') {
      const { hasFired, acknowledge } = logic.latch([{ edge: 'posedge', value }]);
      this.#upkeep.push(acknowledge);
      later = this.#condition(logic.any(value, hasFired));
    }
    const inner = property(operands[1]);
    return operator.includes('accept')
      ? T.accept(inner, now, later, clock())
      : T.not(T.accept(T.not(inner), now, later, clock()));
  }

  /** `nexttime`, `always`, `until` and `eventually` (16.12.10 to 16.12.13). */
  #temporal(rule: Rule, names: Names, property: (syntax: Syntax.Expression) => T.Term): T.Term {
    const { operator, operands, bounds, at } = rule;
    const isStrong = operator.startsWith('s_');
    const name = operator.replace(/^s_/, '');
    const clock = this.#clockBefore(at);
    const [a, b] = operands.map(property);
    if (b) return T.until(a, name === 'until' ? b : both(a, b), isStrong, clock());
    const [least, most] = this.#range(rule, names, name === 'nexttime' ? [1, 1] : [0, T.UNBOUNDED]);
    const mustEnd = name === 'nexttime' || isStrong === (name === 'always');
    if ((mustEnd && most === T.UNBOUNDED) || (name === 'nexttime' && bounds && bounds.length > 1))
      throw illegal(
        at,
        `${operator} takes ${name === 'nexttime' ? 'one count' : 'a range that has an end'}`,
        'give one',
      );
    const ticks = (from: number, to: number): T.Term => T.repeat(T.tick(clock()), from + 1, to + 1);
    const always = (inner: T.Term, isAlwaysStrong: boolean): T.Term => {
      const weak = T.implies(ticks(least, most), inner);
      return isAlwaysStrong ? both(weak, T.not(T.implies(ticks(most, most), T.FALSE))) : weak;
    };
    return name === 'eventually' ? T.not(always(T.not(a), !isStrong)) : always(a, isStrong);
  }
}
