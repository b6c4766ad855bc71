/** Runs the values of declarations and the `initial` blocks, to find what the design holds and prints at power-up. */
import { fault, PinbenchError } from '../../diagnostics/diagnostic.ts';
import type { Effect } from '../../netlist/netlist.ts';
import type { Builtin, Expression, Position, Process, Statement, Variable } from '../design/design.ts';
import { type FixedArray, type Integral, leafCount, leafOf, sizeOf, type Type } from '../design/types.ts';
import { accessesOf, rootOf, someStatement, visitDesign } from '../design/walk.ts';
import type { Token } from '../sources/tokens.ts';
import { decoded, formatter, textOf } from '../values/format.ts';
import { Interpreter, type InterpreterHost, NotConstant } from '../values/interpreter.ts';
import { defaultValue, toNumber, type Value } from '../values/value.ts';
import { known } from '../values/vector.ts';
import type { Context } from './context.ts';
import { taskOf } from './messages.ts';
import { dynamicConstruct, NotStatic } from './reasons.ts';
import { hasMemberDefaults } from './storage.ts';
import { isZeroDelay } from './survey.ts';

const MOST_MESSAGES = 100_000;
const FINISHED = Symbol('finished');

/** An array starts with holes, which read as the default, so that a word that is given no value is told from a 0. */
function unassigned(type: Type): Value {
  if (type.kind !== 'array' || leafOf(type).kind !== 'integral') return defaultValue(type, false);
  const { range, element } = type;
  return element.kind === 'array'
    ? Array.from({ length: sizeOf(range) }, () => unassigned(element))
    : new Array(sizeOf(range));
}

/** A block's statements, cut at each `#0` that stands in no loop or branch. */
function stagesOf(body: Statement, stages: Statement[][] = [[]]): Statement[][] {
  const hasDelay = body.kind === 'block' && body.variables.length === 0 && someStatement(body, isZeroDelay);
  if (hasDelay) for (const each of body.body) stagesOf(each, stages);
  else if (isZeroDelay(body)) {
    stages.push([]);
    stagesOf(body.body, stages);
  } else stages[stages.length - 1].push(body);
  return stages;
}

export class PowerUp implements InterpreterHost {
  readonly messages: Pick<Effect, 'kind' | 'message' | 'place'>[] = [];
  readonly #context: Context;
  readonly #inputs: ReadonlySet<Variable>;
  #interpreter: Interpreter;
  #declaration: Statement | undefined;
  #running: readonly Statement[] = [];
  #assigned: Set<Variable | undefined> | undefined;
  #uses: Map<Variable, number> | undefined;
  /** What follows each `#0`, and then the `<=` assignments (4.4.2). */
  readonly #inactive: Statement[][][] = [];
  readonly #deferred: Statement[] = [];

  constructor(context: Context) {
    this.#context = context;
    this.#inputs = new Set(context.design.ports.flatMap((port) => (port.direction === 'output' ? [] : port.variable)));
    this.#interpreter = new Interpreter(context.builtins, false, this);
    for (const variable of context.design.variables)
      if (hasMemberDefaults(variable.type)) context.powerUp.set(variable, defaultValue(variable.type, false));
  }

  /** The value in a declaration comes before anything drives the nets that it reads (6.8). */
  declare({ body }: Process): void {
    this.#declaration = body;
    this.#execute([body]);
  }

  start({ body }: Process): void {
    this.#declaration = undefined;
    const [first, ...later] = stagesOf(body);
    this.#execute(first);
    if (later.length > 0) this.#inactive.push(later);
  }

  finish(): void {
    for (const [stage, ...later] of this.#inactive) {
      for (const written of stage.flatMap((each) => accessesOf(each, true).writes)) this.#checkFirstValue(written);
      this.#execute(stage);
      if (later.length > 0) this.#inactive.push(later);
    }
    this.#execute(this.#deferred);
  }

  /** What is assigned after `#0` could make an edge, unless it is only the first value of a register or a memory. */
  #checkFirstValue(target: Expression): void {
    const variable = rootOf(target) as Variable;
    const { storage, survey } = this.#context;
    if (storage.isLocal(variable) || storage.slotOf(variable)?.isMemory) return;
    if (this.#context.powerUp.has(variable) || survey.writersOf(variable).clocked.size === 0)
      throw new NotStatic(target.at, 'a change after #0');
  }

  #execute(statements: readonly Statement[]): void {
    [this.#running, this.#assigned] = [statements, undefined];
    this.#interpreter = new Interpreter(this.#context.builtins, false, this);
    for (const statement of statements) {
      try {
        this.#interpreter.execute(statement);
      } catch (error) {
        if (error === FINISHED) return;
        if (error instanceof NotConstant) throw new NotStatic(error.at, error.what);
        if (!(error instanceof PinbenchError && error.code === 'endless-loop')) throw error;
        throw new NotStatic(statement.at, 'an initial block that takes millions of steps');
      }
    }
  }

  read(variable: Variable, at: Token): Value {
    if (this.#isLive(variable))
      throw new NotStatic(at, `an initial value that depends on ${variable.name}, which is driven`);
    const held = this.#context.powerUp.get(variable);
    if (held !== undefined) return held;
    const value = unassigned(variable.type);
    if (typeof value === 'object') this.#context.powerUp.set(variable, value);
    return value;
  }

  /** Whether logic or the outside may have set a variable by now. What the running code itself assigns is its own. */
  #isLive(variable: Variable): boolean {
    if (this.#declaration) return this.#inputs.has(variable) && this.#isUsed(this.#declaration);
    const isDriven =
      variable.netType || this.#inputs.has(variable) || this.#context.survey.writersOf(variable).continuously;
    if (!isDriven) return false;
    this.#assigned ??= new Set(this.#running.flatMap((each) => accessesOf(each, true).writes).map(rootOf));
    return !this.#assigned.has(variable);
  }

  /** Whether other code names what a declaration declares. Lint waivers are written as `logic unused = input;`. */
  #isUsed(declaration: Statement): boolean {
    if (!this.#uses) {
      const uses = new Map<Variable, number>();
      visitDesign(this.#context.design, {
        expression(node) {
          if (node.kind === 'variable') uses.set(node.variable, (uses.get(node.variable) ?? 0) + 1);
        },
      });
      this.#uses = uses;
    }
    const declared = accessesOf(declaration).writes.map(rootOf) as Variable[];
    return declared.some((variable) => variable.direction || this.#uses?.get(variable) !== 1);
  }

  write(variable: Variable, value: Value): void {
    this.#context.powerUp.set(variable, value);
  }

  run(statement: Statement): void {
    const { at } = statement;
    if (statement.kind !== 'nonBlocking' || statement.timing)
      throw new NotStatic(at, dynamicConstruct(statement) ?? 'a delay');
    const { type } = statement.value;
    const value = { kind: 'constant', type, at, value: this.#interpreter.kept(statement.value) } as const;
    const target = this.#pinned(statement.target);
    this.#deferred.push({ kind: 'evaluate', at, value: { kind: 'assign', type, at, target, value } });
  }

  /** A target with its indices as they are now. */
  #pinned(target: Expression): Expression {
    const fixed = ({ index, scale, bias }: Position): Position => ({
      scale: 1,
      bias: index ? bias + scale * this.#numberOf(index) : bias,
    });
    switch (target.kind) {
      case 'variable':
        return target;
      case 'slice':
        return { ...target, base: this.#pinned(target.base), offset: fixed(target.offset) };
      case 'element':
      case 'subarray':
        return { ...target, base: this.#pinned(target.base), position: fixed(target.position) };
      case 'member':
        return { ...target, base: this.#pinned(target.base) };
      case 'concat':
        return { ...target, parts: target.parts.map((part) => this.#pinned(part)) };
      default:
        throw new NotStatic(target.at, 'this <= in an initial block');
    }
  }

  #numberOf(node: Expression): number {
    return toNumber(this.#interpreter.evaluate(node), node.type);
  }

  call(call: Builtin): Value {
    const { name, args, at, type } = call;
    if (/^\$(s|real)?time$/.test(name)) return defaultValue(type, false);
    if (/^\$readmem[hb]$/.test(name)) return this.#load(call);
    const task = taskOf(call, this.#context);
    if (!task) return null;
    if (this.messages.length === MOST_MESSAGES) throw new NotStatic(at, 'an initial block that prints so much');
    const values = args.map((arg) => this.#interpreter.kept(arg));
    const text = decoded(formatter(call, task.first, task.radix)(values, this.#context.builtins)) || task.fallback;
    this.messages.push({ kind: task.kind, message: [text + task.ending], place: this.#context.placeOf(at) });
    if (task.kind === 'finish' || task.kind === 'fatal') throw FINISHED;
    return null;
  }

  /** 21.4. Addresses count in the first dimension, and each holds all the words of the others. */
  #load({ name: task, args: [file, reference, ...bounds], at }: Builtin): null {
    const { target } = reference as Extract<Expression, { kind: 'reference' }>;
    const { options, placeOf, warn } = this.#context;
    const name = rootOf(target)?.name ?? 'the memory';
    if (target.type.kind !== 'array' || target.kind === 'subarray' || leafOf(target.type).kind !== 'integral')
      throw new NotStatic(at, `${task} into part of an array, or into one of no fixed size`);
    const { range, element } = target.type;
    const [lowest, highest] = [Math.min(range.left, range.right), Math.max(range.left, range.right)];
    const [first = lowest, last = highest] = bounds.map((bound) =>
      bound.type.kind === 'void' ? undefined : this.#numberOf(bound),
    );
    const outside = [first, last].find((address) => !(address >= lowest && address <= highest));
    if (outside !== undefined) {
      const message = `address ${outside} is outside ${name}, whose addresses are ${lowest} to ${highest}`;
      throw fault('bad-memory-range', message, 'mend the range', placeOf(at));
    }
    const row = leafCount(element);
    const { width } = leafOf(element) as Integral;
    const radix = task === '$readmemh' ? 16 : 2;
    const words = {
      name,
      radix,
      width,
      row,
      first: first * row,
      last: last * row + (last < first ? 0 : row - 1),
    } as const;
    const path = decoded(textOf(this.#interpreter.evaluate(file), file)).replaceAll('\0', '');
    const array = this.#interpreter.evaluate(target) as Value[];
    for (const [address, word] of options.readMemory(path, at, words, warn))
      store(array, target.type, address - lowest * row, known(word, width));
    return null;
  }
}

/** `address` counts from the lowest index of each dimension. */
function store(array: Value[], { range, element }: FixedArray, address: number, word: Value): void {
  const row = leafCount(element);
  const index = Math.floor(address / row);
  const position = range.left <= range.right ? index : array.length - 1 - index;
  if (element.kind === 'array') store(array[position] as Value[], element, address % row, word);
  else array[position] = word;
}
