/** What each process, driver, link and primitive does to the variables that a netlist could hold. */
import type {
  Driver,
  ElaboratedDesign,
  Expression,
  Link,
  Primitive,
  Process,
  Scope,
  Statement,
  Variable,
} from '../design/design.ts';
import { isCombinational, sourceOf, unwrapped } from '../design/hardware.ts';
import { accessesOf, rootOf, someExpression, targetsIn, timingExpressions, visitDesign } from '../design/walk.ts';
import { isInRoutine, vectorCount } from '../lower/storage.ts';

export type DesignItem = Process | Driver | Link | Primitive;

export const isProcess = (item: DesignItem): item is Process => 'body' in item;
export const isDriver = (item: DesignItem): item is Driver => 'target' in item;
export const isLink = (item: DesignItem): item is Link => 'ends' in item;

export interface Uses {
  /** All that it names, written or read. */
  readonly touched: Set<Variable>;
  readonly written: Set<Variable>;
  /** Of a process. One that has none of these waits for all that it reads. */
  readonly details?: Details;
}

export interface Details {
  /** What it waits for. */
  readonly heard: Set<Variable>;
  /** What it waits for any change of, as an `always` block that is not logic. */
  readonly monitored: Set<Variable>;
  readonly forced: Set<Variable>;
  /** What it assigns with `=`, less the counters of its loops. */
  readonly blocking: Set<Variable>;
  /** The named blocks and the tasks that it runs, and those that it disables. */
  readonly scopes: Set<Scope>;
  readonly disabled: Set<Scope>;
}

/** A design of nothing but these items. */
export const designOf = (design: ElaboratedDesign, items: readonly DesignItem[]): ElaboratedDesign => ({
  ...design,
  initialisers: [],
  processes: items.filter(isProcess),
  drivers: items.filter(isDriver),
  links: items.filter(isLink),
  primitives: items.filter((item) => 'table' in item),
});

/** Whether it runs again on any change of what it reads, or may. */
function isLevelSensitive({ kind, body }: Process): boolean {
  const top = unwrapped(body);
  return kind === 'combinational' || (kind === 'always' && (top.kind !== 'timed' || top.timing.kind !== 'event'));
}

function monitoredBy({ kind, body }: Process): Expression[] {
  const top = unwrapped(body);
  if (kind !== 'always' || top.kind !== 'timed' || top.timing.kind !== 'event') return [];
  const { terms } = top.timing;
  return terms.every(({ edge }) => edge === 'change') && !isCombinational(top.body)
    ? terms.map(({ value }) => value)
    : [];
}

export class UseFinder {
  readonly #design: ElaboratedDesign;
  /** The variables of routines that have a value in their declaration. The others do not last from call to call. */
  readonly #lasting: ReadonlySet<Variable | undefined>;

  constructor(design: ElaboratedDesign) {
    this.#design = design;
    this.#lasting = new Set(design.initialisers.flatMap(({ body }) => accessesOf(body).writes.map(rootOf)));
  }

  /** Whether a netlist could keep it. */
  isState(variable: Variable | undefined): variable is Variable {
    return (
      variable?.storage === 'static' &&
      !Number.isNaN(vectorCount(variable.type)) &&
      (!isInRoutine(variable.scope) || this.#lasting.has(variable))
    );
  }

  usesOf(item: DesignItem): Uses {
    const [touched, written] = [new Set<Variable>(), new Set<Variable>()];
    const details = isProcess(item) ? newDetails() : undefined;
    const counters = new Set<Variable>();
    let calls = false;
    const expression = (node: Expression): boolean => {
      if (node.kind === 'variable') this.#add(touched, node.variable);
      else if (node.kind === 'assign' || node.kind === 'reference') {
        this.#addTargets(written, node.target);
        if (details) this.#addTargets(details.blocking, node.target);
      } else if (node.kind === 'call') {
        calls = true;
        // A task may wait on a `ref` argument.
        for (const { value } of node.args)
          if (details && value?.kind === 'reference') this.#addAll(details.heard, value);
      } else if (details && node.kind === 'builtin' && /^\$f?monitor/.test(node.name))
        this.#addAll(details.heard, node);
      return false;
    };
    if (isDriver(item)) {
      this.#addTargets(written, item.target);
      for (const root of [item.target, item.value, item.enable]) if (root) someExpression(root, expression);
    } else if (isLink(item)) for (const end of item.ends) this.#addTargets(written, end);
    else if (!isProcess(item)) for (const set of [touched, written]) this.#add(set, item.state);
    // Whatever drives a net also reads its delays (28.16).
    for (const { delays } of written) for (const { value } of delays ?? []) someExpression(value, expression);
    if (isDriver(item)) {
      // A MOS switch passes on its input's strength (28.13), which only processes know: so that net counts as theirs.
      const source = item.passes && rootOf(sourceOf(item));
      if (source?.netType) this.#add(written, source);
      if (!calls && !item.delays) return { touched, written };
    }
    visitDesign(designOf(this.#design, [item]), {
      expression,
      statement: (statement) => {
        if (statement.kind === 'nonBlocking' || statement.kind === 'hold') this.#addTargets(written, statement.target);
        if (statement.kind === 'loop')
          for (const step of statement.steps) if (step.kind === 'assign') this.#addTargets(counters, step.target);
        if (details) this.#note(statement, details);
      },
    });
    for (const counter of counters) details?.blocking.delete(counter);
    if (details && isLevelSensitive(item as Process)) for (const variable of touched) details.heard.add(variable);
    for (const value of details ? monitoredBy(item as Process) : [])
      this.#addAll((details as Details).monitored, value);
    return { touched, written, details };
  }

  #note(statement: Statement, { heard, forced, scopes, disabled }: Details): void {
    if (statement.kind === 'block' && statement.scope) scopes.add(statement.scope);
    else if (statement.kind === 'disable') disabled.add(statement.target);
    else if (statement.kind === 'wait') this.#addAll(heard, statement.test);
    else if (statement.kind === 'hold' || statement.kind === 'letGo') {
      this.#addTargets(forced, statement.target);
      if (statement.kind === 'hold') this.#addAll(heard, statement.value);
    } else if ('timing' in statement && statement.timing?.kind === 'event')
      for (const value of timingExpressions(statement.timing)) this.#addAll(heard, value);
    else if (statement.kind === 'timed' && statement.timing.kind === 'implicit')
      for (const read of accessesOf(statement.body, true).reads) this.#add(heard, rootOf(read));
  }

  #add(set: Set<Variable>, variable: Variable | undefined): void {
    if (this.isState(variable)) set.add(variable);
  }

  #addTargets(set: Set<Variable>, target: Expression): void {
    for (const part of targetsIn(target)) this.#add(set, rootOf(part));
  }

  #addAll(set: Set<Variable>, value: Expression): void {
    for (const read of accessesOf([value], true).reads) this.#add(set, rootOf(read));
  }
}

const newDetails = (): Details => ({
  heard: new Set(),
  monitored: new Set(),
  forced: new Set(),
  blocking: new Set(),
  scopes: new Set(),
  disabled: new Set(),
});
