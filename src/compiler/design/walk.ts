/** Traversals of an elaborated design, and what its code reads and writes. */
import type { ElaboratedDesign, Expression, Routine, Statement, Timing, Variable } from './design.ts';

const present = <T>(items: readonly (T | undefined)[]): T[] => items.filter((item) => item !== undefined);

export function operandsOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case 'constant':
    case 'variable':
    case 'scope':
      return [];
    case 'unary':
    case 'replicate':
    case 'convert':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'conditional':
      return [node.test, node.whenTrue, node.whenFalse];
    case 'concat':
      return node.parts;
    case 'slice':
      return node.offset.index ? [node.base, node.offset.index] : [node.base];
    case 'element':
    case 'subarray':
      return node.position.index ? [node.base, node.position.index] : [node.base];
    case 'entry':
      return [node.base, node.key];
    case 'member':
    case 'property':
      return [node.base];
    case 'choice':
      return [node.handle, ...node.options];
    case 'aggregate':
      return node.items;
    case 'call':
      return present(node.args.flatMap(({ value, copyOut }) => [value, copyOut?.assignment]));
    case 'builtin':
      return node.args;
    case 'assign':
      return [node.target, node.value];
    case 'let':
      return [node.value, node.body];
    case 'reference':
      return [node.target];
    case 'lambda':
      return [node.body];
  }
}

export function someExpression(root: Expression, test: (node: Expression) => boolean): boolean {
  let pending: Expression[] | undefined;
  for (let node: Expression | undefined = root; node; ) {
    if (test(node)) return true;
    // The commonest kinds go straight on to their last operand.
    if (node.kind === 'variable' || node.kind === 'constant') node = pending?.pop();
    else if (node.kind === 'unary' || node.kind === 'convert') node = node.operand;
    else if (node.kind === 'slice' && !node.offset.index) node = node.base;
    else {
      pending ??= [];
      if (node.kind === 'binary') pending.push(node.left, node.right);
      else for (const operand of operandsOf(node)) pending.push(operand);
      node = pending.pop();
    }
  }
  return false;
}

export function childrenOf(statement: Statement): readonly Statement[] {
  switch (statement.kind) {
    case 'block':
      return statement.body;
    case 'if':
      return present([...statement.arms.map(({ body }) => body), statement.otherwise]);
    case 'case':
      return present([...statement.items.map(({ body }) => body), statement.otherwise]);
    case 'loop':
    case 'timed':
      return [statement.body];
    case 'fork':
      return statement.branches;
    default:
      return [];
  }
}

export function someStatement(root: Statement, test: (statement: Statement) => boolean): boolean {
  return test(root) || childrenOf(root).some((child) => someStatement(child, test));
}

export function eachStatement(root: Statement, visit: (statement: Statement) => void): void {
  visit(root);
  for (const child of childrenOf(root)) eachStatement(child, visit);
}

export function timingExpressions(timing: Timing | undefined): Expression[] {
  if (timing?.kind === 'delay') return [timing.value];
  return timing?.kind === 'event'
    ? present([...timing.terms.flatMap(({ value, iff }) => [value, iff]), timing.repeat])
    : [];
}

/** Those of the statement itself, without its children's, its timing control's, or what it assigns to. */
export function expressionsOf(statement: Statement): readonly Expression[] {
  switch (statement.kind) {
    case 'evaluate':
    case 'nonBlocking':
    case 'hold':
      return [statement.value];
    case 'if':
      return statement.arms.map(({ test }) => test);
    case 'case':
      return [statement.subject, ...statement.items.flatMap(({ labels }) => labels)];
    case 'loop':
      return present([statement.test, ...statement.steps]);
    case 'wait':
      return [statement.test];
    case 'trigger':
      return [statement.event];
    default:
      return [];
  }
}

/** What a select or a member is part of, if the expression is one. */
export const baseOf = (node: Expression): Expression | undefined =>
  node.kind !== 'property' && 'base' in node ? node.base : undefined;

/** The variable that an expression is, or is a part of. */
export function rootOf(node: Expression): Variable | undefined {
  if (node.kind === 'variable') return node.variable;
  const base = baseOf(node);
  return base && rootOf(base);
}

/** A target as the separate things that it assigns to, most significant first; and for a `choice`, all that it may. */
export function targetsIn(target: Expression): readonly Expression[] {
  if (target.kind === 'choice') return target.options.flatMap(targetsIn);
  return target.kind === 'concat' || target.kind === 'aggregate' ? operandsOf(target).flatMap(targetsIn) : [target];
}

/** The routines that a call may run. */
export function calleesOf({ routine, isVirtual }: Extract<Expression, { kind: 'call' }>): Iterable<Routine> {
  const found = new Set([routine]);
  if (isVirtual) for (const { overriders } of found) for (const each of overriders) found.add(each);
  return found;
}

/** Whether no select in it has an index that varies. */
export function isStaticSelect(node: Expression): boolean {
  const base = baseOf(node);
  return base ? operandsOf(node).length === 1 && isStaticSelect(base) : node.kind === 'variable';
}

export interface Accesses {
  /** Each is a variable, or the longest static prefix of a select of one (11.5.3), in the order of reading. */
  readonly reads: Expression[];
  readonly writes: Expression[];
  /** The writes that have no index that varies, and so surely write all that they name. */
  readonly plainWrites: Expression[];
  /** Reads and writes together, in the order that they happen in straight-line code. */
  readonly sequence: { readonly place: Expression; readonly isWrite: boolean }[];
  readonly routines: Set<Routine>;
  /** The properties that it reads or writes, of whatever objects. */
  readonly properties: Set<Variable>;
}

/** Routines that are called from deeper than this are looked at last, so that a class library cannot fill the stack. */
const DEEPEST_CALL = 32;

/** `intoCalls`: also what the routines that it calls do. */
export function accessesOf(code: Statement | readonly Expression[], intoCalls = false): Accesses {
  const found: Accesses = {
    reads: [],
    writes: [],
    plainWrites: [],
    sequence: [],
    routines: new Set(),
    properties: new Set(),
  };
  const place = (node: Expression, isWrite: boolean, isSure = true): void => {
    let prefix = node;
    for (let base = baseOf(prefix); base && !isStaticSelect(prefix); base = baseOf(prefix)) {
      operandsOf(prefix).slice(1).forEach(read);
      prefix = base;
    }
    if (isStaticSelect(prefix)) {
      (isWrite ? found.writes : found.reads).push(prefix);
      if (isWrite && isSure && prefix === node) found.plainWrites.push(node);
      found.sequence.push({ place: prefix, isWrite });
    } else read(prefix);
  };
  const write = (target: Expression, isSure = true): void => {
    if (target.kind === 'choice') {
      read(target.handle);
      for (const option of target.options) write(option, false);
    } else if (target.kind === 'concat' || target.kind === 'aggregate')
      for (const part of operandsOf(target)) write(part, isSure);
    else place(target, true, isSure);
  };
  const read = (root: Expression): void => {
    let node = root;
    for (; node.kind === 'conditional'; node = node.whenFalse) [node.test, node.whenTrue].forEach(read);
    if (node.kind === 'variable' || baseOf(node)) place(node, false);
    else if (node.kind === 'assign') {
      read(node.value);
      write(node.target);
    } else operandsOf(node).forEach(read);
    if (node.kind === 'reference') write(node.target);
    else if (node.kind === 'property') found.properties.add(node.property);
    else if (node.kind === 'call') {
      for (const routine of calleesOf(node)) {
        if (found.routines.has(routine)) continue;
        found.routines.add(routine);
        if (!intoCalls) continue;
        if (depth === DEEPEST_CALL) postponed.push(routine);
        else enter(routine);
      }
    }
  };
  const postponed: Routine[] = [];
  let depth = 0;
  const enter = ({ body }: Routine): void => {
    depth++;
    eachStatement(body, visit);
    depth--;
  };
  const visit = (statement: Statement): void => {
    expressionsOf(statement).forEach(read);
    if (statement.kind === 'nonBlocking') write(statement.target);
  };
  if ('kind' in code) eachStatement(code, visit);
  else code.forEach(read);
  for (const routine of postponed) enter(routine);
  return found;
}

export interface Visitor {
  /** `owner` is the body of the process or routine that it is in. */
  statement?(statement: Statement, owner: Statement): void;
  expression?(node: Expression): void;
}

/** Visits all the code that can run, each routine once. */
export function visitDesign(design: ElaboratedDesign, visitor: Visitor): void {
  const bodies = new Set([...design.initialisers, ...design.processes].map(({ body }) => body));
  const visit = (node: Expression): boolean => {
    visitor.expression?.(node);
    if (node.kind === 'call') bodies.add(node.routine.body);
    if (node.kind === 'builtin' && node.name === 'object.new' && node.type.kind === 'class')
      for (const { body } of node.type.virtuals.values()) bodies.add(body);
    return false;
  };
  const expression = (root: Expression | undefined): void => {
    if (root) someExpression(root, visit);
  };
  for (const { target, value, enable, delays } of design.drivers) {
    expression(target);
    expression(value);
    expression(enable);
    if (delays) for (const delay of delays) expression(delay.value);
  }
  for (const link of design.links) {
    [...link.ends, link.switch?.enable].forEach(expression);
    for (const delay of link.switch?.delays ?? []) expression(delay.value);
  }
  for (const { inputs } of design.primitives) inputs.forEach(expression);
  for (const body of bodies) {
    eachStatement(body, (statement) => {
      visitor.statement?.(statement, body);
      expressionsOf(statement).forEach(expression);
      if ('timing' in statement) timingExpressions(statement.timing).forEach(expression);
      if ('target' in statement && statement.kind !== 'disable') expression(statement.target);
    });
  }
}
