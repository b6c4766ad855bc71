/**
 * The processes of one concurrent assertion.
 *
 * The standard evaluates an assertion in the observed region, and acts in the reactive one (16.5, 16.14.1). Here a
 * plain clocked block takes the attempts on, from sampled values. Two things need the values from after the tick: a
 * `disable iff` that the design itself changes, and an action that reads or writes variables. For those the block
 * leaves its results in registers, and wakes a second block, two rounds of non-blocking assignments later. That happens
 * only at ticks that have something to report.
 */
import type { AssertionSite, Expression, Statement } from '../design/design.ts';
import { accessesOf } from '../design/walk.ts';
import { binary, converted, sequence } from '../elaborate/nodes.ts';
import type { Synthesis } from '../synthesis.ts';
import {
  errorCall,
  fatalCallOf,
  needsReactiveRegion,
  performed,
  waits,
  withName,
  withSampledArguments,
} from './actions.ts';
import { automatonOf } from './automaton.ts';
import { AutomatonCircuit } from './circuit.ts';
import type { Switches } from './control.ts';
import { type AssertionLogic, differs, edgesOf, negated, setLater, toggle } from './logic.ts';
import { Monitor } from './monitor.ts';
import type {
  AttemptKeeper,
  AttemptVerdict,
  ClockingEvent,
  ElaboratedProperty,
  EndedAttempts,
  Tick,
} from './property.ts';
import type { Races } from './races.ts';
import type { Sampling } from './sampling.ts';
import { verdictAtEnd } from './terms.ts';

export interface CheckedAssertion {
  readonly verb: string;
  readonly logic: AssertionLogic;
  readonly property: ElaboratedProperty;
  readonly pass?: Statement;
  readonly fail?: Statement;
  /** Counts the attempts that pass and are not vacuous. */
  readonly counter?: Expression;
  /**
   * The condition for an attempt to begin at a tick; or, for an assertion in a procedure, the monitor that queues them.
   */
  readonly begins: Expression | Monitor;
  /** Extra statements to run at each tick. */
  readonly upkeep?: readonly Statement[];
}

export interface CheckerContext {
  readonly sampling: Sampling;
  readonly races: Races;
  readonly switches: Switches;
}

/** For a prover, which knows only ticks: the claim is that no attempt fails now. */
export function addProof({ verb, logic, property, begins, upkeep = [] }: CheckedAssertion, sampling: Sampling): void {
  const { at, names } = logic;
  const synthesis = names.elaboration.synthesis as Synthesis;
  const isCover = verb === 'cover';
  const states = automatonOf(property, logic, { splits: !isCover, tellsVacuous: isCover });
  const isLiveness = states?.some(({ term, isShared }) => isShared && verdictAtEnd(term) === false);
  if (!states || begins instanceof Monitor || property.clocks.length > 1 || (isLiveness && !isCover)) {
    if (!isCover) synthesis.unprovable(at);
    return;
  }
  const circuit = new AutomatonCircuit(states, logic, { counts: false, ages: false });
  const { disable = logic.any() } = property;
  // 16.12: the condition is not sampled, so what counts is its value once the tick has settled.
  const isLate = accessesOf([disable], true).reads.some((read) => !sampling.sourceOf(read));
  const settled = isLate ? synthesis.lookAhead(at, names) : undefined;
  const body = logic.block((hold) => {
    const disabled = hold(disable);
    const inputs = {
      begins: logic.all(begins, negated(settled ?? disabled)),
      clears: logic.any(disabled, settled),
      ticks: [logic.all()],
    };
    const { statements, ended } = circuit.tick(inputs, hold);
    const test = isCover ? ended('passed').any : negated(ended('failed').any);
    const arms = [{ test, body: sequence([], at) }];
    const assertion = verb === 'restrict' ? 'assume' : verb;
    const ahead = settled ? [setLater(settled, disabled)] : [];
    return [...ahead, ...statements, ...upkeep, { kind: 'if', at, arms, assertion }];
  });
  logic.always(property.clocks[0], [sampling.resolved(body, (source) => source)]);
}

export class Checker {
  readonly #assertion: CheckedAssertion;
  readonly #logic: AssertionLogic;
  readonly #setting: CheckerContext;
  readonly #fail: Statement | undefined;
  readonly #evaluator: AttemptKeeper;
  /** Whether a second process gives the verdicts, later in the time step than the one that evaluates the property. */
  readonly #reacts: boolean;

  constructor(assertion: CheckedAssertion, setting: CheckerContext) {
    const { verb, logic, property, pass, fail, counter, begins } = assertion;
    const { sampling, races, switches } = setting;
    const { disable } = property;
    this.#assertion = assertion;
    this.#logic = logic;
    this.#setting = setting;
    const plain = fail ?? (verb === 'assert' || verb === 'assume' ? errorCall(undefined, logic) : undefined);
    const given = plain && withName(plain, this.#noun, logic);
    this.#fail = given && withSampledArguments(given, (value) => sampling.sampled(value, logic));
    const isFatal = given !== undefined && fatalCallOf(given) !== undefined;
    const onlyFails = isFatal && !pass && !switches.failOff;
    const options = { splits: onlyFails, tellsVacuous: Boolean(counter ?? (pass && switches.vacuousOff)) };
    const states = begins instanceof Monitor ? undefined : automatonOf(property, logic, options);
    const circuit = states && new AutomatonCircuit(states, logic, { counts: !onlyFails, ages: isFatal });
    this.#evaluator = circuit ?? (begins instanceof Monitor ? begins : new Monitor(property, logic));
    const actions = [pass, given].filter((action) => action !== undefined);
    this.#reacts = actions.some(needsReactiveRegion) || (disable !== undefined && !races.isExternal(disable));
  }

  /** Where the assertion is and what it reads, for the diagram of a failure. Undefined unless failing ends the run. */
  get site(): AssertionSite | undefined {
    const call = this.#fail && fatalCallOf(this.#fail);
    if (!call) return undefined;
    const { clocks, disable, conditions, items } = this.#assertion.property;
    const edges = clocks.flat().map(({ value }) => value);
    const values = [...edges, ...(disable ? [disable] : []), ...conditions, ...items.map(({ value }) => value)];
    return { at: call.at, scope: call.scope, reads: this.#setting.sampling.signalsIn(values) };
  }

  get #noun(): string {
    return this.#assertion.verb === 'assume' ? 'an assumption' : 'an assertion';
  }

  /** The event that wakes the process which evaluates the property, and for each clock whether it has ticked. */
  #wakening(upkeep: Statement[]): { clock: ClockingEvent; ticks: Expression[]; isDirect: boolean } {
    const logic = this.#logic;
    const { property, begins } = this.#assertion;
    if (property.clocks.length === 1 && !(begins instanceof Monitor))
      return { clock: property.clocks[0], ticks: [logic.all()], isDirect: true };
    // Clocks that tick in one time step are one tick, and a procedure may queue an attempt after its clock.
    const poke = logic.register();
    const latches = property.clocks.map((clock) => logic.latch(clock));
    for (const { acknowledge } of latches) upkeep.push(acknowledge);
    logic.always([{ edge: 'posedge', value: logic.any(...latches.map(({ hasFired }) => hasFired)) }], [toggle(poke)]);
    const clock = [edgesOf(logic.echo(logic.echo(poke)))];
    return { clock, ticks: latches.map(({ hasFired }) => hasFired), isDirect: false };
  }

  add(): void {
    const logic = this.#logic;
    const { property, begins, upkeep: given = [] } = this.#assertion;
    const { sampling, races, switches } = this.#setting;
    const { hasState } = this.#evaluator;
    const disable = property.disable ?? logic.any();
    const upkeep = [...given, ...property.upkeep];
    const { clock, ticks, isDirect } = this.#wakening(upkeep);
    const isTimeless = accessesOf([disable], true).reads.every((read) => sampling.sourceOf(read));
    const isLate = this.#reacts && !isTimeless;
    const pulse = hasState && !isTimeless ? logic.latch([{ edge: 'posedge', value: disable }]) : undefined;
    // Whether it was disabled once the last tick had settled.
    const stayed = hasState && isLate ? logic.register() : undefined;
    const { killed, killSeen } = switches;
    const dropped = logic.any(pulse?.hasFired, stayed, killed && killSeen && differs(killed, killSeen));
    if (pulse) upkeep.push(pulse.acknowledge);
    if (killed && killSeen) upkeep.push(setLater(killSeen, killed));
    const body = logic.block((hold) => {
      const disabled = hold(disable);
      const start =
        begins instanceof Monitor ? logic.any() : logic.all(begins, ticks[0], switches.off && negated(switches.off));
      const inputs = {
        begins: logic.all(start, isLate ? undefined : negated(disabled)),
        clears: logic.any(disabled, dropped),
        ticks,
      };
      const tick = this.#evaluator.tick(inputs, hold);
      const isDue = stayed && logic.any(disabled, stayed, pulse?.hasFired);
      const reports = this.#reacts
        ? this.#reportLater(tick, isLate ? disable : logic.any(), stayed, isDue)
        : logic.when(negated(disabled), this.#report(tick.ended));
      return [...tick.statements, ...upkeep, ...reports];
    });
    const direct = (source: Expression): Expression | undefined => (races.isSteady(source, clock) ? source : undefined);
    logic.always(clock, [isDirect ? sampling.resolved(body, direct) : body]);
    this.#addEnd(logic.any(disable, dropped));
  }

  /** The verdicts that run an action or are counted. The others need not be worked out. */
  get #wanted(): AttemptVerdict[] {
    const { pass, counter } = this.#assertion;
    const wanted: AttemptVerdict[] = pass ? ['passed', 'vacuous'] : counter ? ['passed'] : [];
    return this.#fail ? [...wanted, 'failed'] : wanted;
  }

  #report(ended: Tick['ended'], prepare = (action: Statement): Statement => action): Statement[] {
    const logic = this.#logic;
    const { pass, counter } = this.#assertion;
    const { passOff, vacuousOff, failOff } = this.#setting.switches;
    return this.#wanted.flatMap((verdict) => {
      const tally = ended(verdict);
      const action = verdict === 'failed' ? this.#fail : pass;
      const isOff = { failed: failOff, passed: passOff, vacuous: vacuousOff }[verdict];
      const counts =
        counter && verdict === 'passed'
          ? [setLater(counter, binary('+', counter, converted(tally.count, counter.type)))]
          : [];
      const acts = action
        ? logic.when(isOff ? negated(isOff) : logic.all(), [performed(prepare(action), tally, logic, true)])
        : [];
      return logic.when(tally.any, [...counts, ...acts]);
    });
  }

  /** Adds a process that reports verdicts later in the time step. Returns the statements that pass them to it. */
  #reportLater(
    tick: Tick,
    disable: Expression,
    stayed: Expression | undefined,
    isDue: Expression | undefined,
  ): Statement[] {
    const logic = this.#logic;
    const poke = logic.register();
    const copies: Statement[] = [];
    const kept = (value: Expression): Expression => {
      if (value.kind === 'constant') return value;
      const register = logic.register(value.type);
      copies.push(setLater(register, value));
      return register;
    };
    const tallies = new Map(this.#wanted.map((verdict) => [verdict, tick.ended(verdict)]));
    const ended = (verdict: AttemptVerdict): EndedAttempts => {
      const tally = tallies.get(verdict) as EndedAttempts;
      const isFatal = verdict === 'failed' && fatalCallOf(this.#fail as Statement);
      return { ...tally, any: kept(tally.any), ...(isFatal ? { age: kept(tally.age) } : { count: kept(tally.count) }) };
    };
    const reports = this.#report(ended, (action) =>
      this.#setting.sampling.resolved(action, (_, sample) => kept(sample)),
    );
    logic.always(
      [edgesOf(logic.echo(poke))],
      [...(stayed ? [setLater(stayed, disable)] : []), ...logic.when(negated(disable), reports)],
    );
    const wakes = logic.any(isDue, ...Array.from(tallies.values(), ({ any }) => any));
    return logic.when(wakes, [...copies, toggle(poke)]);
  }

  /** 16.12.2: a strong obligation that is open when the run ends has failed. */
  #addEnd(isDropped: Expression): void {
    const logic = this.#logic;
    const { failOff } = this.#setting.switches;
    const tally = this.#fail && this.#evaluator.unfinished();
    if (!tally) return;
    const own = this.#assertion.fail;
    const action =
      own && !waits(own) ? own : errorCall(`${this.#noun} in %m was still waiting when the run ended`, logic);
    const body = performed(
      this.#setting.sampling.resolved(action, (source) => source),
      tally,
      logic,
      false,
    );
    const test = logic.all(tally.any, negated(isDropped), failOff && negated(failOff));
    logic.process('final', sequence(logic.when(test, [body]), logic.at));
  }
}
