/**
 * The attempts of an assertion that has no automaton, kept as terms while the design runs. The calls that reach it are
 * no logic, so their process stays out of the netlist.
 */
import type { Builtin, Expression } from '../design/design.ts';
import { BIT, type Type, VOID } from '../design/types.ts';
import { builtin, evaluation, read } from '../elaborate/nodes.ts';
import { type AssertionLogic, COUNT, lambda, set, truth } from './logic.ts';
import type { AttemptKeeper, AttemptVerdict, ElaboratedProperty, EndedAttempts, Tick, TickInputs } from './property.ts';
import { type Term, verdictAtEnd } from './terms.ts';

export type Ending = AttemptVerdict | 'unfinished';

/** The calls of one assertion share a `property`. */
export type MonitorCall = Builtin & { readonly property: ElaboratedProperty; readonly ending?: Ending };

const mayOblige = (term: Term): boolean =>
  term.kind === 'not' || verdictAtEnd(term) === false || term.parts.some(mayOblige);

export class Monitor implements AttemptKeeper {
  readonly hasState = true;
  readonly #property: ElaboratedProperty;
  readonly #logic: AssertionLogic;

  constructor(property: ElaboratedProperty, logic: AssertionLogic) {
    this.#property = property;
    this.#logic = logic;
  }

  #call(name: string, args: readonly Expression[], type: Type, ending?: Ending): Expression {
    const { at, names } = this.#logic;
    return { ...builtin(`property.${name}`, args, type, at, names), property: this.#property, ending } as MonitorCall;
  }

  get #captured(): Expression[] {
    const { locals, captured } = this.#property;
    return locals.slice(locals.length - captured).map((variable) => read(variable));
  }

  #tally(ending: Ending): EndedAttempts {
    const count = this.#call('count', [], COUNT, ending);
    const recall = this.#captured.map((target) => set(target, this.#call('recall', [], target.type, ending)));
    return { any: truth(count), count, age: this.#call('age', [], COUNT, ending), recall };
  }

  /** Has an attempt begin at the tick of this time step, or else at the next. */
  queue(): Expression {
    return this.#call('queue', this.#captured, VOID);
  }

  /** Begins an attempt at the tick of a later time step, for `expect`. Gives a number by which to ask about it. */
  expect(): Expression {
    return this.#call('expect', this.#captured, COUNT);
  }

  /** Whether the attempt that `expect` gave this number is over. */
  isOver(ticket: Expression): Expression {
    return this.#call('isOver', [ticket], BIT);
  }

  /** Whether that attempt has failed. Its number may then be used again. */
  hasFailed(ticket: Expression): Expression {
    return this.#call('hasFailed', [ticket], BIT);
  }

  tick({ begins, clears, ticks }: TickInputs): Tick {
    const { conditions, items, locals } = this.#property;
    const functions = [...conditions, ...items.map(({ value }) => value)].map((body) => lambda(body, locals));
    return {
      statements: [evaluation(this.#call('tick', [begins, clears, ...ticks, ...functions], VOID))],
      ended: (verdict) => this.#tally(verdict),
    };
  }

  unfinished(): EndedAttempts | undefined {
    return mayOblige(this.#property.term) ? this.#tally('unfinished') : undefined;
  }
}
