/** Works out constant expressions, constant functions included (11.2.1, 13.4.3), by walking the typed tree. */
import type { Builtin, Expression, Position, Routine, Scope, Statement, Variable } from '../design/design.ts';
import { type Integral, isResizable, sizeOf } from '../design/types.ts';
import { baseOf, operandsOf } from '../design/walk.ts';
import { errorAt } from '../faults.ts';
import { LIMITS } from '../limits.ts';
import type { Token } from '../sources/tokens.ts';
import { itemAt, setItem } from './array-methods.ts';
import type { BuiltinContext, Lambda } from './builtin-table.ts';
import { PURE_BUILTINS } from './builtins.ts';
import { ElementReference } from './element-reference.ts';
import type { Container } from './markers.ts';
import { mergeArms, operate } from './operators.ts';
import { withCharacter } from './string-methods.ts';
import { copyOf, defaultValue, type Reference, toNumber, type Value } from './value.ts';
import { insert, isSame, matches, slice, toKnown, truthOf, Unknown, type Vector, withoutX } from './vector.ts';

/** The expression needs something that has no value before the simulation starts. */
export class NotConstant {
  readonly at: Token;
  readonly what: string;

  constructor(at: Token, what: string) {
    this.at = at;
    this.what = what;
  }
}

/** How a statement ended, if not by reaching its end. A scope is one that was disabled. */
type Exit = 'break' | 'continue' | 'return' | Scope | undefined;

const widthOf = ({ type }: Expression): number => (type as Integral).width;

const isWithin = (scope: Scope | undefined, outer: Scope | undefined): boolean =>
  scope !== undefined && (scope === outer || isWithin(scope.parent, outer));

/** What lets it run code that is no constant, such as an `initial` block that sets power-up values. */
export interface InterpreterHost {
  /** `read` and `write` reach the static variables. */
  read(variable: Variable, at: Token): Value;
  write(variable: Variable, value: Value): void;
  /** A system task or function that is not pure. */
  call(call: Builtin): Value;
  /** A statement that a function cannot hold. */
  run(statement: Statement): void;
}

export class Interpreter {
  readonly #context: BuiltinContext;
  readonly #startsUnknown: boolean;
  readonly #surroundings: InterpreterHost | undefined;
  readonly #initials: ReadonlyMap<Variable, Expression> | undefined;
  #frame = new Map<Variable, Value | Reference>();
  #routine: Routine | undefined;
  #steps = 0;
  #depth = 0;

  /**
   * `startsUnknown`: whether the variables of a function start as x, and not as 0. `initials` holds the values that its
   * static ones are declared with, which they take afresh in each call of a constant function (13.4.3).
   */
  constructor(
    context: BuiltinContext,
    startsUnknown: boolean,
    surroundings?: InterpreterHost,
    initials?: ReadonlyMap<Variable, Expression>,
  ) {
    this.#initials = initials;
    this.#context = context;
    this.#surroundings = surroundings;
    this.#startsUnknown = startsUnknown;
  }

  evaluate(node: Expression): Value {
    const { fourState } = this.#context;
    switch (node.kind) {
      case 'constant':
        return node.value;
      case 'variable': {
        const held = this.#held(node);
        return node.variable.storage === 'reference' ? (held as Reference).get() : (held as Value);
      }
      case 'conditional': {
        const test = this.#truth(node.test);
        if (typeof test === 'number') return this.evaluate(test ? node.whenTrue : node.whenFalse);
        return mergeArms(this.evaluate(node.whenTrue), this.evaluate(node.whenFalse), node.type);
      }
      case 'binary': {
        const left = this.evaluate(node.left);
        const decided = node.operator === '&&' ? 0 : node.operator === '||' ? 1 : undefined;
        if (decided !== undefined && truthOf(left as Vector) === decided) return decided;
        return operate(node, [left, this.evaluate(node.right)], fourState);
      }
      case 'unary':
      case 'concat':
      case 'replicate':
      case 'convert':
        return operate(
          node,
          operandsOf(node).map((operand) => this.evaluate(operand)),
          fourState,
        );
      case 'slice':
        return operate(node, [this.evaluate(node.base), this.#position(node.offset)], fourState);
      case 'element':
        return itemAt(this.evaluate(node.base), this.#position(node.position), node.type, fourState);
      case 'entry':
        return itemAt(this.evaluate(node.base), this.evaluate(node.key), node.type, fourState);
      case 'member':
        return (this.evaluate(node.base) as Value[])[node.index];
      case 'subarray': {
        const [items, from] = [this.evaluate(node.base), this.#position(node.position)];
        const { range, element } = node.type as Extract<Expression['type'], { kind: 'array' }>;
        return Array.from({ length: sizeOf(range) }, (_, at) => itemAt(items, from + at, element, fourState));
      }
      case 'aggregate':
        return node.items.map((item) => this.kept(item));
      case 'assign': {
        const value = this.kept(node.value);
        this.#store(node.target, value);
        return value;
      }
      case 'let':
        this.#frame.set(node.variable, this.evaluate(node.value));
        return this.evaluate(node.body);
      case 'call':
        return this.#call(node);
      case 'builtin': {
        if (!Object.hasOwn(PURE_BUILTINS, node.name) || node.name.startsWith('object.')) {
          if (this.#surroundings) return this.#surroundings.call(node);
          throw new NotConstant(node.at, node.name);
        }
        return PURE_BUILTINS[node.name](node, this.#context)(...node.args.map((arg) => this.#argument(arg))) ?? null;
      }
      default:
        throw new NotConstant(node.at, 'an object');
    }
  }

  /** A value as a variable holds it: a copy, which in two states has no x. */
  kept(node: Expression): Value {
    const value = copyOf(this.evaluate(node));
    return value instanceof Unknown && !this.#context.fourState ? withoutX(value, widthOf(node)) : value;
  }

  /** Evaluates an operand. In two states its x and z bits read as 0. */
  #level(node: Expression): Value {
    const value = this.evaluate(node);
    return value instanceof Unknown && !this.#context.fourState ? toKnown(value, widthOf(node)) : value;
  }

  /** Runs the body of a process. */
  execute(body: Statement): void {
    this.#run(body);
  }

  /** What holds a variable, if the present call does not. */
  #keeperOf(variable: Variable): InterpreterHost | undefined {
    return variable.storage === 'static' && !this.#frame.has(variable) ? this.#surroundings : undefined;
  }

  #held({ variable, at }: Extract<Expression, { kind: 'variable' }>): Value | Reference {
    const keeper = this.#keeperOf(variable);
    if (keeper) return keeper.read(variable, at);
    if (!this.#frame.has(variable)) {
      if (!isWithin(variable.scope, this.#routine?.scope)) throw new NotConstant(at, variable.name);
      const initial = this.#initials?.get(variable);
      this.#frame.set(
        variable,
        initial ? copyOf(this.evaluate(initial)) : defaultValue(variable.type, this.#startsUnknown),
      );
    }
    return this.#frame.get(variable) as Value;
  }

  #truth(test: Expression): ReturnType<typeof truthOf> {
    return truthOf(this.#level(test) as Vector);
  }

  #position({ index, scale, bias }: Position): number {
    return index ? bias + scale * toNumber(this.#level(index), index.type) : bias;
  }

  #argument(arg: Expression): Value | Reference | Lambda {
    const frame = this.#frame;
    const inFrame = <T>(work: () => T): T => {
      const inner = this.#frame;
      this.#frame = frame;
      const result = work();
      this.#frame = inner;
      return result;
    };
    if (arg.kind === 'reference')
      return {
        get: () => inFrame(() => this.evaluate(arg.target)),
        set: (value) => inFrame(() => this.#store(arg.target, value)),
      } as Reference;
    if (arg.kind !== 'lambda') return this.evaluate(arg);
    return (...values: Value[]) => {
      for (const [at, parameter] of arg.parameters.entries()) frame.set(parameter, values[at]);
      return this.evaluate(arg.body);
    };
  }

  /** What a `ref` argument names, with the indices of this moment (13.5.2). */
  #pinned(node: Expression, formal: Variable): Expression {
    const whole = baseOf(node);
    if (!whole) return node;
    const base = this.#pinned(whole, formal);
    if ((node.kind === 'element' || node.kind === 'entry') && isResizable(whole.type)) {
      const { type, at } = node;
      const position = node.kind === 'entry' ? this.evaluate(node.key) : this.#position(node.position);
      const items = this.evaluate(base) as Container;
      const onWrite = formal.isConstant ? undefined : () => {};
      const variable = { ...formal, type };
      this.#frame.set(variable, new ElementReference(items, position, whole.type, this.#context.fourState, onWrite));
      return { kind: 'variable', type, at, variable };
    }
    const fixed = (position: Position): Position => ({ scale: 1, bias: this.#position(position) });
    if (node.kind === 'slice') return { ...node, base, offset: fixed(node.offset) };
    return 'position' in node ? { ...node, base, position: fixed(node.position) } : ({ ...node, base } as Expression);
  }

  #store(target: Expression, value: Value): void {
    switch (target.kind) {
      case 'variable': {
        const keeper = this.#keeperOf(target.variable);
        const held = keeper ? undefined : this.#held(target);
        if (keeper) keeper.write(target.variable, value);
        else if (target.variable.storage === 'reference') (held as Reference).set(value);
        else this.#frame.set(target.variable, value);
        return;
      }
      case 'slice': {
        const whole = this.evaluate(target.base) as Vector;
        this.#store(
          target.base,
          insert(whole, widthOf(target.base), this.#position(target.offset), value as Vector, widthOf(target)),
        );
        return;
      }
      case 'concat': {
        let offset = widthOf(target);
        for (const part of target.parts) {
          offset -= widthOf(part);
          const bits = slice(value as Vector, widthOf(target), offset, widthOf(part));
          this.#store(part, operate({ kind: 'convert', at: part.at, type: part.type, operand: part }, [bits], true));
        }
        return;
      }
      case 'aggregate':
        for (const [at, item] of target.items.entries()) this.#store(item, (value as Value[])[at]);
        return;
      case 'element':
      case 'entry':
      case 'member':
      case 'subarray': {
        const items = this.evaluate(target.base) as Value[] | string;
        const at =
          target.kind === 'member'
            ? target.index
            : target.kind === 'entry'
              ? this.evaluate(target.key)
              : this.#position(target.position);
        const isText = typeof items === 'string';
        if (target.kind === 'subarray') {
          for (const [offset, item] of (value as Value[]).entries())
            setItem(items as Value[], (at as number) + offset, item, target.base.type);
        } else if (!isText) setItem(items, at, value, target.base.type);
        this.#store(target.base, isText ? withCharacter(items, at as number, value as number) : items);
        return;
      }
      default:
        throw new NotConstant(target.at, 'an object');
    }
  }

  #call({ routine, args, at }: Extract<Expression, { kind: 'call' }>): Value {
    if (routine.isTask && !this.#surroundings) throw new NotConstant(at, `the task ${routine.name}`);
    if (this.#depth === LIMITS.callDepth)
      throw errorAt(
        at,
        'endless-loop',
        `${routine.name} calls itself more than ${LIMITS.callDepth} deep`,
        'give the recursion an end',
      );
    const frame = new Map<Variable, Value | Reference>();
    for (const [index, { value }] of args.entries())
      if (value)
        frame.set(
          routine.formals[index],
          value.kind === 'reference'
            ? (this.#argument({ ...value, target: this.#pinned(value.target, routine.formals[index]) }) as Reference)
            : this.kept(value),
        );
    const [callerFrame, caller] = [this.#frame, this.#routine];
    const { body } = routine;
    [this.#frame, this.#routine] = [frame, routine];
    this.#depth++;
    this.#run(body);
    this.#depth--;
    [this.#frame, this.#routine] = [callerFrame, caller];
    const last = (variable: Variable): Value =>
      (frame.get(variable) as Value) ??
      (variable.storage === 'static' ? this.#surroundings?.read(variable, at) : undefined) ??
      defaultValue(variable.type, this.#startsUnknown);
    for (const [index, { copyOut }] of args.entries()) {
      if (!copyOut) continue;
      this.#frame.set(copyOut.from, last(routine.formals[index]));
      this.evaluate(copyOut.assignment);
    }
    return routine.result ? last(routine.result) : null;
  }

  #run(statement: Statement | undefined): Exit {
    if (!statement) return undefined;
    if (++this.#steps > LIMITS.constantSteps) {
      const mend = 'check which way it counts, and that its variable is wide enough, or signed, to pass the bound';
      throw errorAt(
        statement.at,
        'endless-loop',
        'this constant function never ends, or takes millions of steps',
        mend,
      );
    }
    switch (statement.kind) {
      case 'block':
        for (const variable of statement.variables)
          this.#frame.set(variable, defaultValue(variable.type, this.#startsUnknown));
        for (const each of statement.body) {
          const exit = this.#run(each);
          if (exit) return exit === statement.scope ? undefined : exit;
        }
        return undefined;
      case 'evaluate': {
        const { value } = statement;
        // 13.4.3: a constant function ignores system tasks.
        const isTask = value.kind === 'builtin' && value.name[0] === '$' && value.type.kind === 'void';
        if (!isTask || this.#surroundings) this.evaluate(value);
        return undefined;
      }
      case 'if':
        return this.#run(statement.arms.find(({ test }) => this.#truth(test) === 1)?.body ?? statement.otherwise);
      case 'case': {
        const subject = this.evaluate(statement.subject) as Vector;
        const fits = (label: Expression): boolean => {
          const value = this.evaluate(label) as Vector;
          return statement.ignores === 'nothing'
            ? isSame(subject, value)
            : matches(subject, value, statement.ignores === 'xz');
        };
        return this.#run(statement.items.find(({ labels }) => labels.some(fits))?.body ?? statement.otherwise);
      }
      case 'loop':
        for (
          let tests = statement.testFirst;
          !tests || !statement.test || this.#truth(statement.test) === 1;
          tests = true
        ) {
          const exit = this.#run(statement.body);
          if (exit && exit !== 'continue') return exit === 'break' ? undefined : exit;
          for (const step of statement.steps) this.evaluate(step);
        }
        return undefined;
      case 'break':
      case 'continue':
      case 'return':
        return statement.kind;
      case 'disable':
        return statement.target;
      default:
        if (!this.#surroundings) throw new NotConstant(statement.at, `the statement on line ${statement.at.line}`);
        this.#surroundings.run(statement);
        return undefined;
    }
  }
}
