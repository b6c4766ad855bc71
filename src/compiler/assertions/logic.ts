/** Makers of the plain two-state logic that assertions become. */
import type { EventTerm, Expression, Statement, Variable } from '../design/design.ts';
import { BIT, type Integral, type Type, vector } from '../design/types.ts';
import type { Names } from '../elaborate/names.ts';
import {
  assignment,
  binary,
  conditional,
  constant,
  constantTruth,
  converted,
  evaluation,
  integer,
  read,
  sequence,
  temporary,
  unary,
  widthOf,
} from '../elaborate/nodes.ts';
import type { Token } from '../sources/tokens.ts';
import { defaultValue } from '../values/value.ts';

export const bits = (width: number): Integral => vector(width, false, false);
export const COUNT = bits(32);

/** 16.6: x and z are false. */
export const truth = (value: Expression): Expression =>
  value.type === BIT ? value : converted(widthOf(value) === 1 ? value : unary('|', value), BIT);

export const negated = (value: Expression): Expression => unary('~', value);

export const differs = (a: Expression, b: Expression): Expression => binary('^', a, b);

export function byHalves(items: readonly Expression[], join: (a: Expression, b: Expression) => Expression): Expression {
  const middle = items.length >>> 1;
  return middle === 0 ? items[0] : join(byHalves(items.slice(0, middle), join), byHalves(items.slice(middle), join));
}

/** Each takes bits, and leaves out those that are missing. */
function junction(operator: '&' | '|', at: Token, given: readonly (Expression | undefined)[]): Expression {
  const neutral = Number(operator === '&');
  const parts = given.filter((part): part is Expression => part !== undefined && constantTruth(part) !== neutral);
  if (parts.length === 0) return integer(neutral, at, BIT);
  return parts.find(({ kind }) => kind === 'constant') ?? byHalves(parts, (a, b) => binary(operator, a, b, BIT));
}

export const isNever = (value: Expression): boolean => constantTruth(value) === 0;

export const lambda = (body: Expression, parameters: readonly Variable[] = []): Expression => ({
  kind: 'lambda',
  type: body.type,
  at: body.at,
  parameters,
  body,
});

export const set = (target: Expression, value: Expression): Statement => evaluation(assignment(target, value));

export const setLater = (target: Expression, value: Expression): Statement => ({
  kind: 'nonBlocking',
  at: target.at,
  target,
  value,
});

export const toggle = (target: Expression): Statement => setLater(target, negated(target));

export const edgesOf = (value: Expression): EventTerm => ({ edge: 'edge', value });

/** Adds the logic of one assertion to the design. All of it stands at the assertion's line. */
export class AssertionLogic {
  readonly at: Token;
  readonly names: Names;
  /** The module, generate block or package that its registers and processes belong to. */
  readonly home: Names;

  constructor(at: Token, names: Names) {
    this.at = at;
    this.names = names;
    let home = names;
    while (home.outer && (home.scope.kind === 'block' || home.scope.kind === 'routine')) home = home.outer;
    this.home = home;
  }

  all(...parts: (Expression | undefined)[]): Expression {
    return junction('&', this.at, parts);
  }

  any(...parts: (Expression | undefined)[]): Expression {
    return junction('|', this.at, parts);
  }

  number(value: number, type = COUNT): Expression {
    return integer(value, this.at, type);
  }

  /** `value` while the test holds, and otherwise 0. */
  only(test: Expression, value: Expression): Expression {
    return conditional(test, value, this.number(0, value.type as Integral));
  }

  /** A static variable that is not yet part of the design. With no name, it shows nowhere. */
  variable(type: Type, name = ''): Variable {
    return { name, type, scope: this.home.scope, at: this.at, storage: 'static' };
  }

  declare(variable: Variable, initial?: Expression): Expression {
    const { elaboration, scope } = this.home;
    const { type, at } = variable;
    elaboration.variables.push(variable);
    if (type.kind !== 'event') {
      const body = set(read(variable), initial ?? constant(defaultValue(type, elaboration.fourState), type, at));
      elaboration.initialisers.push({ kind: 'initial', body, scope, at });
    }
    return read(variable);
  }

  register(type: Type = BIT, initial?: Expression): Expression {
    return this.declare(this.variable(type), initial);
  }

  /** A block whose `hold` works a value out once, into an automatic variable. */
  block(fill: (hold: (value: Expression) => Expression) => readonly Statement[]): Statement {
    const [variables, start]: [Variable[], Statement[]] = [[], []];
    const rest = fill((value) => {
      if (value.kind === 'constant') return value;
      const variable = temporary(value.type, value.at, this.names);
      variables.push(variable);
      start.push(set(read(variable), value));
      return read(variable);
    });
    return sequence([...start, ...rest], this.at, variables);
  }

  /** `if (test) body`, with a constant test folded away. */
  when(test: Expression, body: readonly Statement[]): Statement[] {
    if (body.length === 0 || test.kind === 'constant') return constantTruth(test) === 1 ? [...body] : [];
    return [{ kind: 'if', at: this.at, arms: [{ test, body: sequence(body, this.at) }] }];
  }

  wait(terms: readonly EventTerm[], body: readonly Statement[] = []): Statement {
    return { kind: 'timed', at: this.at, timing: { kind: 'event', terms }, body: sequence(body, this.at) };
  }

  process(kind: 'always' | 'combinational' | 'final', body: Statement): void {
    this.home.elaboration.processes.push({ kind, body, scope: this.home.scope, at: this.at, isChecker: true });
  }

  always(terms: readonly EventTerm[], body: readonly Statement[]): void {
    if (body.length > 0) this.process('always', this.wait(terms, body));
  }

  /** A bit that follows `source` one round of non-blocking assignments later, when logic has settled from the first. */
  echo(source: Expression): Expression {
    const echo = this.register();
    this.always([edgesOf(source)], [setLater(echo, source)]);
    return echo;
  }

  /** Whether `event` has happened since the last run of `acknowledge`. Each of two registers has one writer. */
  latch(event: readonly EventTerm[]): { readonly hasFired: Expression; readonly acknowledge: Statement } {
    const [fired, seen] = [this.register(), this.register()];
    this.always(event, [setLater(fired, negated(seen))]);
    return { hasFired: differs(fired, seen), acknowledge: setLater(seen, fired) };
  }
}
