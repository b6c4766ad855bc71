/**
 * The cycle loop: `run(steps, first)` takes up to that many steps, each a clock edge, and returns how many are left.
 * It stops after a step that changed a watched signal or had an effect. `first` numbers the steps for taps.
 *
 * A program is compiled for one set of clocks, watched signals and taps, so that it checks nothing else.
 */

import * as wasm from '../../../wasm/opcodes.ts';
import type { Circuit, Probe } from '../circuit/circuit.ts';
import { atLevel, cascade, type Delta, edgesTo, remembering } from '../circuit/deltas.ts';
import { assigning, type Step, writtenBy } from '../circuit/step.ts';
import { type CompiledStep, compileStep } from '../codegen/compile-step.ts';
import type { Signals } from '../codegen/emit-step.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import { hotSlots } from '../codegen/hot-slots.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { coneOf, type Expr, isConst, LOCAL, supportOf } from '../graph/expr.ts';
import * as limbs from '../graph/limbs.ts';
import type { MachineModes } from '../modes/mode.ts';
import { withModes } from '../modes/with-modes.ts';
import type { Style } from '../optimisations.ts';
import { withBanks } from '../vector/with-banks.ts';
import { fromKept, type PartsDetails } from './parts.ts';
import { type BoundClock, cascading, inParts, type Stepper, settling, stagesOf } from './steppers.ts';

/** One of the ways to write a cycle loop. */
export interface Variant {
  readonly style: Style;
  readonly modes?: readonly MachineModes[];
}

export interface RunRequest extends Partial<Variant> {
  readonly clocks: readonly { readonly port: number; readonly clock: number }[];
  /** The steps follow a pattern of several clocks. Otherwise all the inputs toggle at each. */
  readonly patterned: boolean;
  readonly watched: readonly Probe[];
  readonly taps: readonly (readonly Probe[])[];
  /** For the `parts` style: the flags that each clock sets, and where watched logic can find what the parts keep. */
  readonly parts?: { readonly wakes: readonly (readonly number[])[]; readonly kept: PartsDetails['kept'] };
}

/** Offsets of slots in the program's own area. */
export interface RunDetails {
  /** Non-zero after a run that has to go back to the kernel. */
  readonly stop: number;
  /** Non-zero after a run whose last step did not settle. */
  readonly unsettled: number;
  /** For a pattern: the addresses of its next entry, its first and its end. */
  readonly pattern: readonly number[];
  /** Whether any bank runs as SIMD. If not, the `vector` style is the same as `branching`. */
  readonly vectorised: boolean;
}

const STEPS = 0;
const FIRST = 1;
/** Watched logic this small is quicker to recompute than to track. */
const SMALL_CONE = 6;

/** What must end a run when it changes. */
export function watchedBy(circuit: Circuit, watched: readonly Probe[]): Expr[] {
  const g = circuit.graph;
  const settled = circuit.settled.flatMap(({ action: { condition, operands } }) => [
    condition,
    ...operands.map((operand) => g.mux(condition, operand, g.constant(0n, operand.width))),
  ]);
  return [...new Set([...watched.flatMap((probe) => circuit.valueOf(probe)), ...settled])].filter((e) => !isConst(e));
}

export const clockSlots = (circuit: Circuit, { clocks }: Pick<RunRequest, 'clocks'>): Expr[] =>
  clocks.map(({ port }) => circuit.graph.load(circuit.layout.inputs[port], 1));

interface Phase {
  readonly level: 0 | 1;
  readonly stages: readonly { readonly code: CompiledStep; readonly fired: Expr | undefined }[];
  readonly check: CompiledStep | undefined;
  /** Which of a tap's functions to call, if any. */
  readonly log: 'log' | 'logInputs' | undefined;
}

class RunBuilder {
  readonly #module: ModuleBuilder;
  readonly #circuit: Circuit;
  readonly #request: RunRequest;
  readonly #fn = new FunctionBuilder(2, true);
  readonly #clocks: Expr[];
  readonly #watched: Expr[];
  readonly #readsKept: boolean;
  readonly #shadows: Expr[];
  readonly #tapFunctions: Record<'log' | 'logInputs', number>[];
  /** The function of the parts, if they take the steps. */
  readonly #settle: number | undefined;
  readonly #stop: Expr;
  readonly #watchesClock: boolean;
  readonly #tapsClock: boolean;
  readonly #observed: ReturnType<typeof supportOf>;
  readonly #signals: Signals;
  /** In parts with a traced clock: whether more than clocks may have changed since the last log. */
  readonly #stirred: Expr | undefined;
  #vectorised = false;
  /** The number of the step being taken is this less the steps left after it. */
  readonly #lastNumber: number = this.#fn.freshLocal(wasm.I32);
  readonly #logFull: number = this.#fn.freshLocal(wasm.I32);

  constructor(module: ModuleBuilder, circuit: Circuit, request: RunRequest) {
    module.style = request.style ?? 'branching';
    this.#module = module;
    this.#circuit = circuit;
    this.#request = request;
    this.#tapFunctions = request.taps.map((_, i) => ({
      log: module.importFunction(`log${i}`),
      logInputs: module.importFunction(`logInputs${i}`),
    }));
    this.#settle = request.parts && module.importFunction('settle');
    this.#clocks = clockSlots(circuit, request);
    const watched = watchedBy(circuit, request.watched);
    this.#watched = request.parts ? fromKept(circuit, watched, request.parts.kept) : watched;
    this.#readsKept = this.#watched.some((e, i) => e !== watched[i]);
    this.#shadows = this.#watched.map(({ width }) => module.slot(width));
    const watchSupport = supportOf(watched);
    const tapSupport = supportOf(request.taps.flat().flatMap((probe) => circuit.valueOf(probe)));
    this.#watchesClock = this.#clocks.some((clock) => watchSupport.has(clock));
    this.#tapsClock = this.#clocks.some((clock) => tapSupport.has(clock));
    this.#observed = new Set([...watchSupport, ...tapSupport]);
    this.#stop = module.slot(1);
    const tracks =
      !this.#watchesClock && !this.#tapsClock && (request.taps.length > 0 || coneOf(this.#watched).length > SMALL_CONE);
    this.#signals = {
      stop: this.#stop,
      dirty: tracks ? { slot: module.slot(32), storage: this.#observed } : undefined,
    };
    this.#stirred = request.parts && this.#tapsClock ? module.slot(32) : undefined;
  }

  build(): RunDetails {
    const module = this.#module;
    const fn = this.#fn;
    const details = {
      stop: this.#stop.index,
      unsettled: module.slot(1),
      pattern: [module.slot(32), module.slot(32), module.slot(32)],
    };
    for (const slot of [this.#stop, details.unsettled]) fn.setSlot(slot, () => fn.constant(0));
    fn.get(FIRST).get(STEPS).numeric('add').constant(1).numeric('sub').set(this.#lastNumber);
    // A write from outside may have left parts flagged.
    if (this.#readsKept) fn.constant(1).op(wasm.CALL, this.#settle).op(wasm.DROP);
    compileStep(module, assigning(this.#watched.map((value, i) => ({ slot: this.#shadows[i], value })))).emit(fn);
    const known = module.optimisations.cascades && !this.#request.patterned && !this.#request.parts;
    const rise = known ? cascade(this.#circuit, edgesTo(this.#clocks, 1)) : undefined;
    const fall = rise && cascade(this.#circuit, edgesTo(this.#clocks, 0));
    if (rise && fall) this.#cycleLoop(this.#phase(rise, 1), this.#phase(fall, 0));
    else this.#generalLoop(details.unsettled, details.pattern);
    module.add(fn.get(STEPS), 'run');
    return {
      stop: details.stop,
      unsettled: details.unsettled.index,
      pattern: details.pattern.map(({ index }) => index),
      vectorised: this.#vectorised,
    };
  }

  #check(rewrite: (e: Expr) => Expr): CompiledStep | undefined {
    if (this.#watched.length === 0) return undefined;
    const g = this.#circuit.graph;
    const changed = limbs.differs(g, this.#watched.map(rewrite), this.#shadows);
    return compileStep(this.#module, assigning([{ slot: this.#stop, value: g.or(this.#stop, changed) }]));
  }

  #phase(deltas: readonly Delta[], level: 0 | 1): Phase {
    const module = this.#module;
    const stages = stagesOf(module, deltas);
    const stirs = stages.some(({ step }) => [...writtenBy(step)].some((storage) => this.#observed.has(storage)));
    const compile = (step: Step, stage: number): CompiledStep => {
      const modes = this.#request.modes?.filter((each) => each.stage === stage && level === 1);
      if (modes?.length) return withModes(module, this.#circuit.netlist, step, modes, this.#signals);
      const banked =
        stage === 0 &&
        module.style === 'vector' &&
        withBanks(module, this.#circuit, step, this.#clocks, level, this.#signals);
      this.#vectorised ||= Boolean(banked);
      return banked || compileStep(module, step, this.#signals);
    };
    return {
      level,
      stages: stages.map(({ step, flag }, i) => ({ code: compile(step, i), fired: flag })),
      check: stirs || this.#watchesClock ? this.#check(atLevel(this.#circuit, this.#clocks, level)) : undefined,
      log: this.#request.taps.length === 0 ? undefined : stirs ? 'log' : this.#tapsClock ? 'logInputs' : undefined,
    };
  }

  #setClocks(pushLevel: () => void): void {
    for (const clock of this.#clocks) this.#fn.setSlot(clock, pushLevel);
  }

  /** Watches and taps, after a step that `STEPS` no longer counts. */
  #observe({ check, log, level }: Pick<Phase, 'check' | 'log'> & { level?: 0 | 1 }): void {
    const fn = this.#fn;
    const dirty = this.#signals.dirty?.slot;
    const look = (): void => {
      if (dirty) fn.setSlot(dirty, () => fn.constant(0));
      check?.emit(fn);
      if (!log) return;
      // The last step is left to the kernel, since a test may yet change something at that instant.
      fn.get(STEPS).constant(0).numeric('ne').getSlot(this.#stop).numeric('eqz').numeric('and');
      fn.block(wasm.IF, () => {
        fn.spill();
        if (level !== undefined) this.#setClocks(() => fn.constant(level));
        const stirred = this.#stirred;
        if (!stirred) return this.#callTaps(log);
        fn.getSlot(stirred).numeric('eqz');
        fn.block(wasm.IF, () => this.#callTaps('logInputs'));
        fn.getSlot(stirred).block(wasm.IF, () => this.#callTaps('log'));
        fn.setSlot(stirred, () => fn.constant(0));
      });
    };
    if (log) fn.setSlot(this.#stop, () => fn.getSlot(this.#stop).get(this.#logFull).numeric('or'));
    if (!check && !log) return;
    if (dirty) fn.getSlot(dirty).block(wasm.IF, look);
    else look();
  }

  /** A full log ends the run one step later, so that this step is not the last. */
  #callTaps(log: 'log' | 'logInputs'): void {
    const fn = this.#fn;
    for (const tap of this.#tapFunctions) {
      fn.get(this.#lastNumber).get(STEPS).numeric('sub').op(wasm.CALL, tap[log]);
      fn.block(wasm.IF, () => fn.constant(1).set(this.#logFull));
    }
  }

  #countStep(): void {
    this.#fn.get(STEPS).constant(1).numeric('sub').set(STEPS);
  }

  /** Leaves the block that is `depth` blocks out if the run is over. */
  #leaveIfDone(depth: number): void {
    const fn = this.#fn;
    fn.get(STEPS).numeric('eqz').op(wasm.BR_IF, depth);
    if (this.#canStop) fn.getSlot(this.#stop).op(wasm.BR_IF, depth);
  }

  get #canStop(): boolean {
    return (
      this.#watched.length + this.#tapFunctions.length > 0 ||
      this.#circuit.actions.some(({ action }) => action.kind === 'effect')
    );
  }

  #emitPhase(phase: Phase): void {
    const fn = this.#fn;
    fn.block(wasm.BLOCK, () => {
      for (const { code, fired } of phase.stages) {
        code.emit(fn);
        if (fired) fn.getSlot(fired).numeric('eqz').op(wasm.BR_IF, 0);
      }
    });
    this.#countStep();
    this.#observe(phase);
  }

  #cycleLoop(rise: Phase, fall: Phase): void {
    const fn = this.#fn;
    const codes = [rise, fall].flatMap(({ stages, check }) => [
      ...stages.map(({ code }) => code),
      ...(check ? [check] : []),
    ]);
    const plans = codes.flatMap(({ planned }) => planned ?? []);
    if (plans.length === codes.length && this.#module.optimisations.locals) {
      const flags = [rise, fall].flatMap(({ stages }) => stages.flatMap(({ fired }) => fired ?? []));
      const { dirty } = this.#signals;
      for (const slot of [...hotSlots(plans), ...flags, this.#stop, ...(dirty ? [dirty.slot] : [])]) fn.cache(slot);
    }
    // The level at the end follows from the level at the start and the steps taken.
    const parity = fn.freshLocal(wasm.I32);
    fn.getSlot(this.#clocks[0]).get(STEPS).numeric('add').set(parity);
    fn.block(wasm.BLOCK, () => {
      fn.getSlot(this.#clocks[0]).block(wasm.IF, () => {
        this.#emitPhase(fall);
        this.#leaveIfDone(1);
      });
      fn.block(wasm.LOOP, () => {
        this.#emitPhase(rise);
        if (fall.stages.length > 0 || fall.check || fall.log) {
          this.#leaveIfDone(1);
          this.#emitPhase(fall);
          this.#leaveIfDone(1);
          fn.op(wasm.BR, 0);
          return;
        }
        if (this.#canStop) fn.getSlot(this.#stop).op(wasm.BR_IF, 1);
        fn.get(STEPS).constant(1).numeric('sub').tee(STEPS).constant(0).numeric('gts').op(wasm.BR_IF, 0);
        fn.constant(0).set(STEPS);
      });
    });
    fn.spill();
    for (const slot of fn.cached.keys()) if (slot.aux !== LOCAL) fn.cached.delete(slot);
    this.#setClocks(() => fn.get(parity).get(STEPS).numeric('sub').constant(1).numeric('and'));
    compileStep(this.#module, assigning(remembering(this.#circuit))).emit(fn);
  }

  /** With `forgets`, it does not keep the history of edges up to date. */
  #stepper(): { step: Stepper; forgets?: boolean } {
    const [module, circuit, signals] = [this.#module, this.#circuit, this.#signals];
    const { patterned, parts } = this.#request;
    const clocks = this.#clocks.map((slot, i): BoundClock => ({ slot, bit: this.#request.clocks[i].clock }));
    const changed = signals.dirty?.slot ?? this.#stirred;
    if (parts) return { step: inParts(module, this.#settle as number, clocks, parts.wakes, this.#stop, changed) };
    const step = patterned && module.optimisations.cascades ? cascading(module, circuit, clocks, signals) : undefined;
    return step ? { step, forgets: true } : { step: settling(module, circuit, signals) };
  }

  #generalLoop(unsettled: Expr, [next, start, end]: readonly Expr[]): void {
    const fn = this.#fn;
    const { patterned, clocks, taps } = this.#request;
    const { step, forgets } = this.#stepper();
    const toggles = fn.freshLocal(wasm.I32);
    fn.constant(-1).set(toggles);
    if (this.#stirred) fn.setSlot(this.#stirred, () => fn.constant(1));
    fn.block(wasm.BLOCK, () =>
      fn.block(wasm.LOOP, () => {
        if (patterned) {
          fn.getSlot(next).load(4, 0).set(toggles);
          fn.setSlot(next, () => fn.getSlot(next).constant(4).numeric('add'));
          fn.setSlot(next, () =>
            fn.getSlot(start).getSlot(next).getSlot(next).getSlot(end).numeric('eq').op(wasm.SELECT),
          );
        }
        for (const [i, slot] of this.#clocks.entries()) {
          fn.setSlot(slot, () =>
            fn
              .get(toggles)
              .constant(clocks[i].clock)
              .numeric('shru')
              .constant(1)
              .numeric('and')
              .getSlot(slot)
              .numeric('xor'),
          );
        }
        step(fn, toggles);
        fn.block(wasm.IF, () => {
          for (const slot of [unsettled, this.#stop]) fn.setSlot(slot, () => fn.constant(1));
        });
        this.#countStep();
        this.#observe({ check: this.#check((e) => e), log: taps.length > 0 ? 'log' : undefined });
        fn.getSlot(this.#stop).op(wasm.BR_IF, 1);
        fn.get(STEPS).op(wasm.BR_IF, 0);
      }),
    );
    if (forgets) compileStep(this.#module, assigning(remembering(this.#circuit))).emit(fn);
  }
}

export function addRun(module: ModuleBuilder, circuit: Circuit, request: RunRequest): RunDetails {
  return new RunBuilder(module, circuit, request).build();
}
