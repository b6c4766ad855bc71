/**
 * Assertions (clause 16) as ordinary variables and processes, so that every engine and the prover obey one meaning.
 *
 * Elaboration hands each one over as it is bound. What an assertion becomes depends on the rest of the design: on what
 * can race with its clock, and on which control tasks reach it. So it leaves an empty block in its place, and `finish`
 * fills those in and adds the processes.
 */
import { probeName } from '../../values/probes.ts';
import { COUNTER, coverProbe } from '../cover/probes.ts';
import type { AssertionSite, ElaboratedDesign, Expression, Process, Statement } from '../design/design.ts';
import { rewritten } from '../design/rewrite.ts';
import { EVENT, vector } from '../design/types.ts';
import { visitDesign } from '../design/walk.ts';
import { numberOf } from '../elaborate/constants.ts';
import type { Elaboration } from '../elaborate/elaboration.ts';
import type { Names } from '../elaborate/names.ts';
import { bitsOf, evaluation, read, sequence } from '../elaborate/nodes.ts';
import { asCondition, integralValue, selfDetermined } from '../elaborate/sizing.ts';
import { illegal, notImplemented } from '../faults.ts';
import type { Token } from '../sources/tokens.ts';
import type * as Syntax from '../syntax/tree.ts';
import type { ConcurrentAssertion, NamedProperty } from '../syntax/verification-tree.ts';
import { errorCall } from './actions.ts';
import { automatonOf } from './automaton.ts';
import { Binder } from './binder.ts';
import { addProof, type CheckedAssertion, Checker } from './checker.ts';
import { AutomatonCircuit } from './circuit.ts';
import { bindClock, clockOfProcedure, defaultClock } from './clocks.ts';
import { AssertionControl, type Controlled, isControl, type Switches, TYPES } from './control.ts';
import { immediateCheck, violationCheck } from './immediate.ts';
import { type DeclaredProperty, type PropertyInstance, type ScopedSyntax, substituted } from './instances.ts';
import { AssertionLogic, negated } from './logic.ts';
import { Monitor } from './monitor.ts';
import { enabling, expectation } from './procedural.ts';
import type { ClockingEvent, ElaboratedProperty } from './property.ts';
import { clockOfBlock, Races } from './races.ts';
import { automaticsIn, changeOf, Sampling } from './sampling.ts';

type Actions = Pick<CheckedAssertion, 'pass' | 'fail'>;

interface Procedure {
  readonly syntax: Extract<Syntax.Item, { kind: 'process' }>;
  readonly names: Names;
  process?: Process;
  readsSamples?: boolean;
}

const CHANGES = ['$rose', '$fell', '$stable', '$changed'];

class Assertions {
  readonly sites: AssertionSite[] = [];
  readonly #sampling = new Sampling();
  readonly #disables = new Map<Names, ScopedSyntax>();
  readonly #controls: AssertionControl[] = [];
  readonly #controlled: Controlled[] = [];
  /** Work that waits for the end of elaboration: `#fills` complete statements, and `#additions` add processes. */
  readonly #fills: (() => void)[] = [];
  readonly #additions: ((races: () => Races) => void)[] = [];
  readonly #procedures: Procedure[] = [];
  readonly #counters = new Map<Names, number>();
  #measuresCoverage = false;
  #procedure: Procedure | undefined;
  /** `#binder` is set while a property is being bound, and `#actionClock` while its action block is. */
  #binder: Binder | undefined;
  #actionClock: ClockingEvent | undefined;

  declare(item: Extract<Syntax.Item, { kind: 'property' | 'defaultDisable' }>, names: Names): void {
    if (item.kind === 'property') {
      names.declare({ ...item.name, order: -1 }, () => this.#declared(item, names));
      return;
    }
    if (this.#disables.has(names)) throw illegal(item.at, 'this scope has a default disable iff already', 'remove one');
    this.#disables.set(names, { syntax: item.condition, names });
  }

  #declared(syntax: NamedProperty, home: Names): DeclaredProperty {
    const declared: DeclaredProperty = {
      kind: 'intrinsic',
      syntax,
      names: home,
      use: (args, at, names) => {
        if (syntax.isSequence) return this.#endOf({ declared, args, at, names });
        throw illegal(at, `${syntax.name.text} is a property, and not a value`, 'use it in an assertion');
      },
    };
    return declared;
  }

  procedure(syntax: Procedure['syntax'], names: Names, bind: () => Process): Process {
    const outer = this.#procedure;
    const procedure: Procedure = { syntax, names };
    this.#procedure = procedure;
    try {
      procedure.process = bind();
    } finally {
      this.#procedure = outer;
    }
    if (procedure.readsSamples) this.#procedures.push(procedure);
    return procedure.process;
  }

  /** A routine is bound when it is first needed, which may be in the midst of a procedure. */
  #procedureAt(names: Names): Procedure | undefined {
    return names.routine ? undefined : this.#procedure;
  }

  #inferredClock(at: Token, names: Names): ClockingEvent | undefined {
    const procedure = this.#procedureAt(names);
    return (procedure && clockOfProcedure(procedure.syntax.body, procedure.names)) ?? defaultClock(names, at);
  }

  #bind(
    whole: ScopedSyntax | PropertyInstance,
    isSequence: boolean,
    logic: AssertionLogic,
    isDisabled: boolean,
  ): ElaboratedProperty {
    const { at, names } = logic;
    let disable: ScopedSyntax | undefined;
    for (let scope: Names | undefined = names; isDisabled && scope; scope = scope.outer)
      disable ??= this.#disables.get(scope);
    let inferred: [ClockingEvent | undefined] | undefined;
    const clock = (): ClockingEvent | undefined => {
      inferred ??= [this.#inferredClock(at, names)];
      return inferred[0];
    };
    const outer = this.#binder;
    this.#binder = new Binder({ logic, sampling: this.#sampling, clock, disable }, outer?.flow);
    try {
      return this.#binder.bind(whole, isSequence);
    } finally {
      this.#binder = outer;
    }
  }

  #switchesOf(logic: AssertionLogic, type: number, verb: string): Switches {
    const switches = {};
    this.#controlled.push({ logic, type, verb, switches });
    return switches;
  }

  #add(make: () => CheckedAssertion | undefined, switches: Switches, { elaboration }: Names): void {
    const sampling = this.#sampling;
    this.#additions.push((races) => {
      const assertion = make();
      if (assertion && elaboration.synthesis) addProof(assertion, sampling);
      if (!assertion || elaboration.synthesis) return;
      const checker = new Checker(assertion, { sampling, races: races(), switches });
      checker.add();
      const { site } = checker;
      if (site) this.sites.push(site);
    });
  }

  /** An event that is triggered where a sequence ends (9.4.2.4). Inside a property, its `triggered` is logic (16.9.11). */
  #endOf(instance: PropertyInstance): Expression {
    const { at, names } = instance;
    const logic = new AssertionLogic(at, names);
    const property = this.#bind(instance, true, logic, false);
    const event = logic.variable(EVENT);
    const { clocks } = property;
    if (!this.#binder) {
      const pass: Statement = { kind: 'trigger', at, event: logic.declare(event), blocking: true };
      this.#add(() => ({ verb: 'cover', logic, property, pass, begins: logic.all() }), {}, names);
      return read(event);
    }
    const states = clocks.length === 1 && automatonOf(property, logic, { splits: false, tellsVacuous: false });
    if (!states)
      throw notImplemented(at, 'triggered of a sequence that has several clocks, calls or no bound on its state');
    const inputs = { begins: logic.all(), clears: logic.any(), ticks: [logic.all()] };
    const { statements, ended } = new AutomatonCircuit(states, logic, { counts: false, ages: false }).tick(
      inputs,
      (value) => value,
    );
    this.#binder.endings.set(event, ended('passed').any);
    this.#additions.push((races) =>
      logic.always(clocks[0], [this.#direct(sequence(statements, at), clocks[0], names.elaboration, races)]),
    );
    return read(event);
  }

  /**
   * Rewrites `body` to read a signal directly, in place of its sampled copy, wherever it cannot race with the clock.
   */
  #direct(
    body: Statement,
    clock: ClockingEvent | undefined,
    { synthesis }: Elaboration,
    races: () => Races,
  ): Statement {
    return this.#sampling.resolved(body, (source) =>
      synthesis || (clock && races().isSteady(source, clock)) ? source : undefined,
    );
  }

  concurrent(syntax: ConcurrentAssertion, names: Names, bindActions: () => Actions): Statement {
    const { at, verb } = syntax;
    const { synthesis } = names.elaboration;
    const body: Statement[] = [];
    const place = sequence(body, at);
    if (names.isModel || (synthesis ? !synthesis.keepsAssertions || verb === 'expect' : verb === 'restrict'))
      return place;
    const logic = new AssertionLogic(at, names);
    const procedure = this.#procedureAt(names);
    const property = this.#bind({ syntax: syntax.property, names }, syntax.isSequence, logic, verb !== 'expect');
    this.#actionClock = property.clocks[0];
    let actions: Actions;
    try {
      actions = synthesis ? {} : bindActions();
    } finally {
      this.#actionClock = undefined;
    }
    if (verb === 'cover' && actions.fail) throw illegal(actions.fail.at, 'a cover statement has no else', 'remove it');
    if (verb === 'expect') {
      const monitor = new Monitor(property, logic);
      const { statement, upkeep } = expectation(monitor, actions, logic);
      this.#add(() => ({ verb, logic, property, begins: monitor, upkeep }), {}, names);
      return statement;
    }
    const isSilent =
      verb === 'cover' && !synthesis && !actions.pass && property.items.every(({ local }) => local !== undefined);
    const isWanted = (): boolean => !isSilent || this.#measuresCoverage;
    const switches = this.#switchesOf(logic, TYPES.concurrent, verb);
    let start: Pick<CheckedAssertion, 'begins' | 'upkeep'> = { begins: logic.all() };
    if (procedure?.syntax.keyword !== 'assert') {
      this.#fills.push(() => {
        if (!isWanted()) return;
        const known = procedure?.process && enabling(place, procedure.process, property, logic, this.#sampling);
        start = known ?? { begins: new Monitor(property, logic) };
        if (start.begins instanceof Monitor && !synthesis)
          body.push(
            ...logic.when(switches.off ? negated(switches.off) : logic.all(), [evaluation(start.begins.queue())]),
          );
      });
    }
    const counter = (): Expression | undefined =>
      verb === 'cover' && this.#measuresCoverage ? this.#counter(logic) : undefined;
    this.#add(
      () => (isWanted() ? { verb, logic, property, ...actions, counter: counter(), ...start } : undefined),
      switches,
      names,
    );
    return place;
  }

  #counter(logic: AssertionLogic): Expression {
    const { at, names, home } = logic;
    const serial = this.#counters.get(home) ?? 0;
    this.#counters.set(home, serial + 1);
    return logic.declare(logic.variable(COUNTER, probeName(coverProbe('counter', at, names.scope), serial)));
  }

  immediate(
    { at, verb, deferred, test: condition }: Syntax.Assertion,
    names: Names,
    bindActions: () => Actions,
  ): Statement {
    const { synthesis } = names.elaboration;
    if (synthesis && !synthesis.keepsAssertions) return sequence([], at);
    const logic = new AssertionLogic(at, names);
    const test = asCondition(names.bind(condition));
    const {
      pass,
      fail = verb === 'cover'
        ? undefined
        : errorCall(`an ${verb === 'assume' ? 'assumption' : 'assertion'} failed`, logic),
    } = bindActions();
    const immediate = { verb, deferred: deferred && !synthesis, test, pass, fail };
    const body = [immediateCheck(immediate, {}, logic)];
    if (synthesis) return body[0];
    const switches = this.#switchesOf(logic, deferred ? TYPES.deferred : TYPES.immediate, verb);
    this.#fills.push(() => {
      if (Object.keys(switches).length > 0) body[0] = immediateCheck(immediate, switches, logic);
    });
    return sequence(body, at);
  }

  /**
   * Adds the `unique` or `priority` check to an `if` or a `case`. It is filled in last: constant functions run without
   * it.
   */
  checked(
    { at, check, kind }: Extract<Syntax.Statement, { kind: 'if' | 'case' }>,
    choice: Statement,
    names: Names,
  ): Statement {
    if (!check || names.elaboration.synthesis) return choice;
    const logic = new AssertionLogic(at, names);
    const switches = this.#switchesOf(logic, TYPES[check as 'unique'], check);
    const body = [choice];
    this.#fills.push(() => {
      body[0] = violationCheck(check, kind, choice, switches, logic);
    });
    return sequence(body, at);
  }

  task(call: Syntax.Expression, names: Names): Statement | undefined {
    if (call.kind !== 'system' || !isControl(call.name)) return undefined;
    const control = new AssertionControl(call, names);
    if (!names.elaboration.synthesis) this.#controls.push(control);
    return control.statement;
  }

  sampledFunction(name: string, args: readonly Syntax.Argument[], at: Token, names: Names): Expression | undefined {
    // 16.9.4.
    const plain = /^(\$(?:past|rose|fell|stable|changed))_gclk$/.exec(name)?.[1];
    if (plain && args.length === 1) {
      const clock = { at, value: { kind: 'system', at, name: '$global_clock', args: [] } } as const;
      return this.sampledFunction(plain, [...args, ...(plain === '$past' ? [{ at }, { at }] : []), clock], at, names);
    }
    const most = name === '$sampled' ? 1 : name === '$past' ? 4 : CHANGES.includes(name) ? 2 : 0;
    if (most === 0) return undefined;
    const [operand, ...rest] = args.map(({ value }) => value);
    if (!operand || args.length > most)
      throw illegal(at, `${name} takes from 1 to ${most} arguments`, 'check the call');
    const sampling = this.#sampling;
    const logic = new AssertionLogic(at, names);
    const procedure = this.#procedureAt(names);
    if (procedure) procedure.readsSamples = true;
    // A continuous assignment follows what it reads, and has no moment at which to sample.
    const isContinuous = !procedure && !names.routine && !this.#binder;
    const sampled = (value: Expression): Expression => (isContinuous ? value : sampling.sampled(value, logic));
    const whole = selfDetermined(names.bind(operand));
    if (name === '$sampled') return sampled(whole);
    const value =
      name === '$rose' || name === '$fell'
        ? bitsOf(integralValue(whole, `the argument of ${name}`), 0, vector(1))
        : whole;
    const [count, gate, event] = name === '$past' ? rest : [undefined, undefined, ...rest];
    const ticks = count ? numberOf(count, names, 'the number of ticks of $past') : 1;
    if (ticks < 1) throw illegal(at, '$past looks back by 1 tick or more', 'use $sampled for the present one');
    const clock = this.#clockOfCall(name, event && substituted({ syntax: event, names }), at, names);
    const enable = gate && asCondition(names.bind(gate));
    if (enable && automaticsIn(enable).length > 0)
      throw notImplemented(at, `${name} with a gate that reads a local or an automatic variable`);
    const shifts: (() => Statement)[] = [];
    // 16.5.1: the past value of a local or an automatic variable is its present one.
    const past = rewritten(value, (part) => {
      if (part !== value && part.kind === 'constant') return part;
      if (part.kind === 'lambda' || part.kind === 'reference' || automaticsIn(part).length > 0) return undefined;
      const kept = sampling.past(part, ticks, enable, logic);
      shifts.push(kept.shift);
      return kept.past;
    });
    for (const shift of names.isModel ? [] : shifts)
      this.#additions.push((races) => logic.always(clock, [this.#direct(shift(), clock, names.elaboration, races)]));
    return name === '$past' ? sampled(past) : changeOf(name, sampled(value), sampled(past), logic);
  }

  #clockOfCall(name: string, event: ScopedSyntax | undefined, at: Token, names: Names): ClockingEvent {
    const inferred = (): ClockingEvent => {
      const clock = this.#binder
        ? this.#binder.flow
        : ((names.routine ? undefined : this.#actionClock) ?? this.#inferredClock(at, names));
      if (clock) return clock;
      throw illegal(
        at,
        `${name} has no clock here`,
        'use it in a clocked block or an assertion, or give it @(posedge clk)',
      );
    };
    if (!event) return inferred();
    return bindClock({ kind: 'event', at, terms: [{ value: event.syntax }] }, event.names, inferred);
  }

  /** `design` holds the lists of the elaboration, which this adds to. */
  finish(elaboration: Elaboration, design: ElaboratedDesign, measuresCoverage: boolean): void {
    this.#measuresCoverage = measuresCoverage;
    for (const control of this.#controls) for (const target of this.#controlled) control.equip(target);
    for (const control of this.#controls) for (const target of this.#controlled) control.connect(target);
    for (const fill of this.#fills) elaboration.attempt(fill);
    const own = [...design.processes];
    let analysis: Races | undefined;
    const races = (): Races => {
      analysis ??= new Races({ ...design, processes: own });
      return analysis;
    };
    for (const add of this.#additions) elaboration.attempt(() => add(races));
    const { processes } = elaboration;
    const readers = new Set(this.#procedures.map(({ process }) => process));
    for (const [at, process] of processes.entries()) {
      if (!readers.has(process)) continue;
      const clock = process.kind === 'always' ? clockOfBlock(process.body) : undefined;
      processes[at] = { ...process, body: this.#direct(process.body, clock, elaboration, races) };
    }
    if (this.#sampling.isUsed) visitDesign(design, { expression: (node) => this.#sampling.keep(node) });
  }
}

const BY_ELABORATION = new WeakMap<Elaboration, Assertions>();

export function assertionsOf({ elaboration }: Pick<Names, 'elaboration'>): Assertions {
  if (!BY_ELABORATION.has(elaboration)) BY_ELABORATION.set(elaboration, new Assertions());
  return BY_ELABORATION.get(elaboration) as Assertions;
}
