/** Which nets have no edges but those of another: its second names, and the outputs of its clock gates. */
import type { ElaboratedDesign, Expression, Process, Statement, Variable } from '../design/design.ts';
import { sourceOf, unwrapped } from '../design/hardware.ts';
import { accessesOf, rootOf, someStatement } from '../design/walk.ts';

/** A variable at a level. */
interface Phase {
  readonly clock: Variable;
  readonly isHigh: boolean;
}

const isBit = ({ type }: Expression): boolean => type.kind === 'integral' && type.width === 1;

const bare = (value: Expression): Expression =>
  value.kind === 'convert' && isBit(value.operand) ? bare(value.operand) : sourceOf({ value });

/** The phase in which a test holds. */
function phaseOf(given: Expression): Phase | undefined {
  const test = bare(given);
  if (test.kind === 'variable') return isBit(test) ? { clock: test.variable, isHigh: true } : undefined;
  if (test.kind === 'unary' && (test.operator === '!' || test.operator === '~')) {
    const inner = isBit(test) ? phaseOf(test.operand) : undefined;
    return inner && { ...inner, isHigh: !inner.isHigh };
  }
  return undefined;
}

const inside = (statement: Statement): Statement =>
  statement.kind === 'block' && statement.body.length === 1 ? inside(statement.body[0]) : statement;

/** The only phase in which a latch or a flip-flop writes. */
function writingPhase({ kind, body }: Process): Phase | undefined {
  let top = unwrapped(body);
  const mayLag = (each: Statement): boolean =>
    each !== top && (each.kind === 'wait' || each.kind === 'fork' || ('timing' in each && each.timing !== undefined));
  if (someStatement(top, mayLag) || [...accessesOf(body).routines].some(({ isTask }) => isTask)) return undefined;
  if (kind === 'always' && top.kind === 'timed' && top.timing.kind !== 'delay') {
    const [term, other] = top.timing.kind === 'event' ? top.timing.terms : [];
    const isFlipFlop = !other && (term?.edge === 'posedge' || term?.edge === 'negedge');
    const phase = isFlipFlop ? phaseOf(term.value) : undefined;
    if (phase) return { ...phase, isHigh: phase.isHigh === (term.edge === 'posedge') };
    top = top.body;
  } else if (kind !== 'combinational') return undefined;
  const latch = inside(top);
  return latch.kind === 'if' && latch.arms.length === 1 && !latch.otherwise ? phaseOf(latch.arms[0].test) : undefined;
}

export class ClockTree {
  /** The value of each variable that has one driver and no other writer. */
  readonly #driven = new Map<Variable, Expression>();
  readonly #phases = new Map<Variable, Phase>();
  readonly #roots = new Map<Variable, Variable>();

  /** `isAlone` says whether a variable has just one writer. */
  constructor({ drivers, processes }: ElaboratedDesign, isAlone: (variable: Variable) => boolean) {
    for (const { target, value, delays, enable } of drivers)
      if (target.kind === 'variable' && !delays && !enable && isAlone(target.variable))
        this.#driven.set(target.variable, bare(value));
    for (const process of processes) {
      const phase = writingPhase(process);
      for (const variable of phase ? accessesOf(process.body).writes.map(rootOf) : [])
        if (variable && phase && isAlone(variable)) this.#phases.set(variable, phase);
    }
  }

  /** The net whose edges are the only cause of this one's, with no assignment between them. */
  rootOf(variable: Variable): Variable {
    if (!this.#roots.has(variable)) {
      // Set first, which ends a loop of drivers.
      this.#roots.set(variable, variable);
      const value = this.#driven.get(variable);
      const parent = value?.kind === 'variable' ? value.variable : value && this.#gatedBy(value);
      if (parent) this.#roots.set(variable, this.rootOf(parent));
    }
    return this.#roots.get(variable) as Variable;
  }

  /** Follows plain copies (`assign a = b`) back to the variable that this one is a copy of. */
  #firstName(variable: Variable): Variable {
    const passed = new Set([variable]);
    for (const each of passed) {
      const value = this.#driven.get(each);
      if (value?.kind === 'variable') passed.add(value.variable);
    }
    return [...passed].at(-1) as Variable;
  }

  /** The clock of `clock & enable` or `clock | enable`, if the enable changes only while the clock decides the result. */
  #gatedBy(gate: Expression): Variable | undefined {
    if (gate.kind !== 'binary' || !['&', '&&', '|', '||'].includes(gate.operator) || !isBit(gate)) return undefined;
    const [left, right] = [bare(gate.left), bare(gate.right)];
    for (const [clock, enable] of [
      [left, right],
      [right, left],
    ]) {
      if (clock.kind !== 'variable') continue;
      const isSafe = (read: Expression): boolean => {
        const phase = this.#phases.get(this.#firstName(rootOf(read) as Variable));
        return (
          phase?.isHigh === (gate.operator[0] === '|') &&
          this.#firstName(phase.clock) === this.#firstName(clock.variable)
        );
      };
      if (accessesOf([enable], true).reads.every(isSafe)) return clock.variable;
    }
    return undefined;
  }
}
