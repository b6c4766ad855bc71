/** An elaborated design, with the code that can assign each of its variables. */
import type {
  Driver,
  ElaboratedDesign,
  EventTerm,
  Expression,
  Link,
  Process,
  Routine,
  Statement,
  Variable,
} from '../compiler/design/design.ts';
import { unwrapped } from '../compiler/design/hardware.ts';
import {
  accessesOf,
  calleesOf,
  childrenOf,
  expressionsOf,
  rootOf,
  someExpression,
  someStatement,
  targetsIn,
} from '../compiler/design/walk.ts';
import { blockOf } from '../compiler/lower/blocks.ts';
import { NotStatic } from '../compiler/lower/reasons.ts';
import type { Token } from '../compiler/sources/tokens.ts';
import { PURE_BUILTINS } from '../compiler/values/builtins.ts';
import { allZ } from '../compiler/values/vector.ts';
import type { FileSystem } from '../engines/files/open-files.ts';
import { nameOf } from '../engines/processes/names.ts';
import { type LeafPlace, staticPlaceOf, wholeOf, widthIn } from './places.ts';

/** Code that runs with no wait in it. */
export interface Writer {
  /**
   * `driver` and `combinational` follow their inputs, `clocked` runs at the edges in `terms`, and `initial` only at
   * power-up. `probed` is code whose runs were seen, and `hold` and `letGo` are statements of that kind. `obscure` sets
   * its variables at times that cannot be worked out.
   */
  readonly kind: 'driver' | 'combinational' | 'clocked' | 'initial' | 'probed' | 'hold' | 'letGo' | 'obscure';
  readonly at: Token;
  readonly body: Statement;
  /** All that it may assign. */
  readonly places: readonly LeafPlace[];
  readonly driver?: Driver;
  readonly terms?: readonly EventTerm[];
  /** The node at which a rerun notes each run of this code, and the automatic variables to note with it. */
  readonly probe?: { readonly node: Statement | Expression; readonly locals: readonly Variable[] };
  /** The `if` and `case` statements round it, which have waits in them. */
  readonly within?: readonly Writer[];
  /** For an `obscure` writer, a description to show the user. */
  readonly what?: string;
}

type Index = (variable: Variable) => readonly Writer[];

const WAITS: readonly Statement['kind'][] = ['timed', 'wait', 'fork', 'waitFork', 'hold', 'letGo'];

export const isPure = ({ name }: { name: string }): boolean =>
  Object.hasOwn(PURE_BUILTINS, name) && !name.startsWith('object.');

/** Whether its value comes from something that is not a variable. */
const isElusive = (node: Expression): boolean =>
  node.kind === 'property' ||
  (node.kind === 'call' && node.isVirtual) ||
  (node.kind === 'builtin' && node.type.kind !== 'void' && !isPure(node));

/** All that it may assign, the arguments of what it calls included. */
export function placesIn(code: Statement | readonly Expression[]): LeafPlace[] {
  const { writes, routines } = accessesOf(code, true);
  const formals = [...routines].flatMap((routine) => routine.formals.map(wholeOf));
  return [...writes.flatMap((node) => staticPlaceOf(node) ?? []), ...formals];
}

const writer = (kind: Writer['kind'], body: Statement, rest?: Partial<Writer>): Writer => ({
  kind,
  at: body.at,
  body,
  places: placesIn(body),
  ...rest,
});

const assigning = (target: Expression, value: Expression, at: Token): Statement => ({
  kind: 'evaluate',
  at,
  value: { kind: 'assign', type: target.type, at, target, value },
});

const reading = (variable: Variable): Expression => ({
  kind: 'variable',
  type: variable.type,
  at: variable.at,
  variable,
});

function driverWriter(driver: Driver): Writer {
  const { target, value, enable, at } = driver;
  const { type } = value;
  const off: Expression = { kind: 'constant', type, at, value: allZ(widthIn(type) || 1) };
  const driven: Expression = enable
    ? { kind: 'conditional', type, at, test: enable, whenTrue: value, whenFalse: off }
    : value;
  return writer('driver', assigning(target, driven, at), { driver });
}

function indexOf<T>(
  items: readonly T[],
  variablesOf: (item: T) => Iterable<Variable | undefined>,
): (variable: Variable) => T[] {
  const index = new Map<Variable | undefined, T[]>();
  for (const item of items)
    for (const variable of new Set(variablesOf(item))) index.get(variable)?.push(item) ?? index.set(variable, [item]);
  return (variable) => index.get(variable) ?? [];
}

const byVariable = (writers: readonly Writer[]): Index =>
  indexOf(writers, ({ places }) => places.map(({ variable }) => variable));

export class ExplainedDesign {
  readonly design: ElaboratedDesign;
  readonly fourState: boolean;
  readonly disk: FileSystem | undefined;
  /** The variables that an engine can show, by name. */
  readonly variables = new Map<string, Variable>();
  readonly linksOf: (variable: Variable) => readonly Link[];
  readonly #continuous: readonly Writer[];
  readonly #descended = new Set<Routine>();
  readonly #tangled = new Map<Routine, boolean>();
  #hardware: Index | undefined;
  #probed: { readonly writers: readonly Writer[]; readonly index: Index } | undefined;

  constructor(design: ElaboratedDesign, fourState: boolean, disk: FileSystem | undefined) {
    this.design = design;
    this.fourState = fourState;
    this.disk = disk;
    for (const variable of design.variables) {
      // One that is outside any module, or in a block with no name, gives way to another of its name.
      const name = nameOf(variable, design);
      if (variable.name !== '' && (variable.scope.name !== '' || !this.variables.has(name)))
        this.variables.set(name, variable);
    }
    this.linksOf = indexOf(design.links, ({ ends }) => ends.flatMap(targetsIn).map(rootOf));
    this.#continuous = [
      ...design.drivers.map(driverWriter),
      ...design.primitives.map(({ state, at }) =>
        writer('obscure', assigning(reading(state), reading(state), at), { what: 'the table of a primitive' }),
      ),
    ];
  }

  signalName(variable: Variable): string | undefined {
    const name = nameOf(variable, this.design);
    return this.variables.get(name) === variable ? name : undefined;
  }

  /** `input` and `inout` are set from outside. */
  directionOf(variable: Variable): 'input' | 'output' | 'inout' | undefined {
    return this.design.ports.find((port) => port.variable === variable)?.direction;
  }

  /** The writers of a variable as a netlist sees them: one for each whole block. */
  readonly asHardware: Index = (variable) => {
    const { initialisers, processes } = this.design;
    const asBlock = (process: Process): Writer => {
      try {
        const { kind, body, terms } = blockOf(process);
        if (kind === 'initial' || !this.#waits(body, true)) return writer(kind, body, { terms, at: process.at });
      } catch (error) {
        if (!(error instanceof NotStatic)) throw error;
      }
      return writer('obscure', process.body, { what: 'a process that waits', at: process.at });
    };
    this.#hardware ??= byVariable([...this.#continuous, ...[...initialisers, ...processes].map(asBlock)]);
    return this.#hardware(variable);
  };

  /** The writers as processes see them: each process is cut at its waits, and each piece has a probe. */
  get asProcesses(): { readonly writers: readonly Writer[]; readonly index: Index } {
    if (this.#probed) return this.#probed;
    const writers: Writer[] = [];
    for (const { kind, body } of [...this.design.initialisers, ...this.design.processes])
      if (kind !== 'final') this.#descend(body, [], [], writers);
    this.#probed = { writers, index: byVariable([...this.#continuous, ...writers]) };
    return this.#probed;
  }

  #waits(statement: Statement, butForDelays = false): boolean {
    const waits = (each: Statement): boolean =>
      WAITS.includes(each.kind) && !(butForDelays && each.kind === 'timed' && each.timing.kind === 'delay');
    return [statement, ...Array.from(accessesOf(statement, true).routines, ({ body }) => body)].some((body) =>
      someStatement(body, waits),
    );
  }

  /** Whether running it again from the values at its start might not take the same path. */
  #isTangled(statement: Statement): boolean {
    const tangles = (node: Expression): boolean => {
      if (node.kind !== 'call' || !node.routine.isTask) return isElusive(node);
      const { routine } = node;
      if (!this.#tangled.has(routine)) this.#tangled.set(routine, false).set(routine, this.#isTangled(routine.body));
      return node.isVirtual || (this.#tangled.get(routine) as boolean);
    };
    return someStatement(
      statement,
      (each) => WAITS.includes(each.kind) || expressionsOf(each).some((root) => someExpression(root, tangles)),
    );
  }

  #descend(whole: Statement, scope: readonly Variable[], within: readonly Writer[] | undefined, found: Writer[]): void {
    const statement = unwrapped(whole);
    const { at } = statement;
    const probed = (
      kind: Writer['kind'],
      body: Statement,
      node: Statement | Expression = statement,
      inScope = scope,
    ): Writer => {
      const read = new Set(accessesOf(body).reads.map(rootOf));
      const made = writer(kind, body, { within, probe: { node, locals: inScope.filter((each) => read.has(each)) } });
      found.push(made);
      return made;
    };
    const evaluating = (value: Expression): Statement => ({ kind: 'evaluate', at, value });
    const call = statement.kind === 'evaluate' && statement.value.kind === 'call' ? statement.value : undefined;
    if (!this.#isTangled(statement)) probed('probed', statement);
    else if (statement.kind === 'hold' || statement.kind === 'letGo') {
      const value = statement.kind === 'hold' ? statement.value : statement.target;
      probed(statement.kind, assigning(statement.target, value, at));
    } else if (call?.routine.isTask) {
      const { routine, args } = call;
      const copies = args.flatMap(({ value }, index) =>
        value && value.kind !== 'reference' ? assigning(reading(routine.formals[index]), value, at) : [],
      );
      probed('probed', { kind: 'block', at, variables: [], body: copies });
      for (const [index, { value, copyOut }] of args.entries()) {
        const formal = routine.formals[index];
        if (value?.kind === 'reference')
          found.push(writer('obscure', evaluating(value), { what: `the task ${routine.name}` }));
        if (!copyOut) continue;
        const { from, assignment } = copyOut;
        const body = [
          ...(formal.storage === 'static' ? [assigning(reading(from), reading(formal), at)] : []),
          evaluating(assignment),
        ];
        probed('probed', { kind: 'block', at, variables: [], body }, assignment, [...scope, from]);
      }
      for (const callee of calleesOf(call)) {
        if (this.#descended.has(callee)) continue;
        this.#descended.add(callee);
        const formals = callee.formals.filter(({ storage }) => storage === 'automatic');
        // Several threads may be in it at once, so the last test of a condition need not be that of this run.
        this.#descend(callee.body, formals, undefined, found);
      }
    } else if (statement.kind === 'evaluate' || statement.kind === 'nonBlocking') probed('probed', statement);
    else {
      const own = expressionsOf(statement);
      const isChoice = statement.kind === 'if' || statement.kind === 'case';
      const choice = isChoice
        ? [probed('probed', { kind: 'block', at, variables: [], body: own.map(evaluating) })]
        : [];
      if (statement.kind === 'loop') for (const value of own) probed('probed', evaluating(value), value);
      const inner = statement.kind === 'block' ? [...scope, ...statement.variables] : scope;
      const around = statement.kind === 'fork' ? [] : within && [...within, ...choice];
      for (const child of childrenOf(statement)) this.#descend(child, inner, around, found);
    }
  }
}
