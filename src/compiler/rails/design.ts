/** The netlist's half of a four-state design as a two-state design, in which each doubtful variable has a rail. */
import type { Driver, ElaboratedDesign, EventTerm, Expression, Process, Variable } from '../design/design.ts';
import { asynchronousTerms } from '../design/hardware.ts';
import { LOGIC } from '../design/types.ts';
import { bitsOf, evaluation, sequence } from '../elaborate/nodes.ts';
import { blockOf } from '../lower/blocks.ts';
import type { Beside } from '../lower/context.ts';
import { NotStatic } from '../lower/reasons.ts';
import type { DesignItem } from '../partition/uses.ts';
import type { Doubts } from './doubts.ts';
import type { RailAssignment, RailedExpression } from './expressions.ts';
import { and, not, onesIn, type Planes, railOf } from './operators.ts';
import { RailedCode } from './statements.ts';

export interface RailedDesign {
  readonly design: ElaboratedDesign;
  readonly beside: Beside;
  /** For each item and each rail: what it was made from. */
  readonly origins: ReadonlyMap<DesignItem | Variable, DesignItem | Variable>;
}

/** Table 9-2: a rising edge is a change to 1 or from 0. */
function railedTerms(term: EventTerm, code: RailedCode): EventTerm[] {
  if (code.isPlain(term.value)) return [term];
  const level = (test: (bit: Planes) => Expression): Expression =>
    code.expression(LOGIC, (railed) => test(railed.operators.shared(railed.planesOf(bitsOf(term.value, 0, LOGIC)))));
  const [isOne, isZero] = [level(onesIn), level((bit) => and(not(bit.value), railOf(bit)))];
  const opposite = term.edge === 'edge' ? 'edge' : term.edge === 'posedge' ? 'negedge' : 'posedge';
  return [
    { edge: term.edge, value: isOne },
    { edge: opposite, value: isZero },
  ];
}

function railedProcess(process: Process, code: RailedCode): Process {
  const { kind, terms, body: given } = blockOf(process);
  const { at } = process;
  let body = code.statement(given);
  if (kind !== 'clocked') return { ...process, kind: 'combinational', body };
  const groups = terms.map((term) => railedTerms(term, code));
  const [before, after] = [asynchronousTerms(terms, given), asynchronousTerms(groups.flat(), body)];
  if (groups.some((group, index) => !before.includes(terms[index]) && group.some((term) => after.includes(term)))) {
    const refuse = (): never => {
      throw new NotStatic(at, 'a block that reads its clock, which may be unknown');
    };
    body = sequence([evaluation(code.expression(LOGIC, refuse)), body], at);
  }
  return { ...process, body: { kind: 'timed', at, timing: { kind: 'event', terms: groups.flat() }, body } };
}

function railedDrivers(driver: Driver, code: RailedCode): Driver[] {
  const { target, value, port } = driver;
  if (code.isPlain(target) && code.isPlain(value)) return [driver];
  // The planes of a port stay apart, so that each is a port, and equal instances can still share a module.
  let targets = [target];
  const plane = (index: number): Expression =>
    code.expression(target.type, (railed: RailedExpression) => {
      const stores: RailAssignment[] = railed.stores(target, railed.planesOf(value), port !== undefined);
      targets = stores.map((store) => store.target);
      return stores[index].value;
    });
  const first = { ...driver, value: plane(0), target: targets[0] };
  return targets.length === 1
    ? [first]
    : [first, { ...driver, port: port && code.railOf(port), value: plane(1), target: targets[1] }];
}

/** Its `initial` blocks are over, and its ports are the hidden inputs. */
export function withRails(design: ElaboratedDesign, beside: Beside, doubts: Doubts): RailedDesign {
  const code = new RailedCode(doubts, design.roots[0]);
  const origins = new Map<DesignItem | Variable, DesignItem | Variable>();
  const from = <Made extends DesignItem | Variable>(origin: DesignItem | Variable, made: Made): Made => {
    origins.set(made, origin);
    return made;
  };
  const processes = new Map(design.processes.map((each) => [each, from(each, railedProcess(each, code))]));
  const drivers = design.drivers.flatMap((driver) => railedDrivers(driver, code).map((each) => from(driver, each)));
  for (const variable of design.variables) from(variable, code.railOf(variable) ?? variable);
  const inputs = design.ports.filter(({ direction }) => direction === 'input').map(({ variable }) => variable);
  const ports = code
    .withRails(inputs)
    .map((variable) => ({ name: variable.name, direction: 'input', variable }) as const);
  const both = (variables: Iterable<Variable> = []): Set<Variable> => new Set(code.withRails([...variables]));
  return {
    design: {
      ...design,
      ports,
      variables: code.withRails(design.variables),
      processes: [...processes.values()],
      drivers,
    },
    beside: {
      ...beside,
      escapes: new Map(Array.from(beside.escapes, ([process, hatch]) => [processes.get(process) as Process, hatch])),
      memories: both(beside.memories),
      rows: both(beside.rows),
      isStrict: true,
    },
    origins,
  };
}
