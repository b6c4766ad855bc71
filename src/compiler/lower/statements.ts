/** Runs the body of one process or driver symbolically, with its loops unrolled and its calls inlined. */
import type { Builder } from '../../netlist/builder.ts';
import type { Effect, NodeId } from '../../netlist/netlist.ts';
import type { Arm, Block as BlockStatement, Builtin, Expression, Statement } from '../design/design.ts';
import { someStatement } from '../design/walk.ts';
import { LIMITS } from '../limits.ts';
import type { Token } from '../sources/tokens.ts';
import { delayedAssignment, type SurveyedBlock } from './blocks.ts';
import { decode } from './cases.ts';
import type { Context } from './context.ts';
import type { Draft } from './draft.ts';
import { acts, Expressions } from './expressions.ts';
import { Flow, type GuardedArm, type Label } from './flow.ts';
import { countsAway, endless, type Loop } from './loops.ts';
import { Message, taskOf } from './messages.ts';
import { operandOf } from './operators.ts';
import { Places } from './places.ts';
import { Ranges } from './ranges.ts';
import { dynamicConstruct, NotStatic } from './reasons.ts';
import { vectorCount } from './storage.ts';

/** How many passes of a loop may hang on a signal: while a constant counter bounds it, and otherwise. */
const MOST_UNCERTAIN_PASSES = { counted: 16_384, open: 1024 };
/** A loop that makes more nodes than this is quicker as a process. */
const LARGEST_LOOP = 4_000_000;

export class Executor {
  readonly places: Places;
  readonly expressions: Expressions;
  readonly effects: Omit<Effect, 'when'>[] = [];
  /** In a block that may escape: the conditions under which it reaches what is not static, and the last such thing. */
  readonly escapes: NodeId[] | undefined;
  lastObstacle: NotStatic | undefined;
  readonly #draft: Draft;
  readonly #builder: Builder;
  readonly #context: Context;
  readonly #flow: Flow;
  readonly #isClocked: boolean;

  /** A driver has no block. */
  constructor(draft: Draft, context: Context, block?: SurveyedBlock) {
    this.#draft = draft;
    this.#builder = draft.builder;
    this.#context = context;
    this.#isClocked = block?.kind === 'clocked';
    this.escapes = block && context.options.beside?.escapes.has(block.process) ? [] : undefined;
    this.#flow = new Flow(draft.builder);
    this.places = new Places(draft, this.#flow, block && context.survey.blocking.get(block));
    if (block && !this.#isClocked && context.options.beside?.isStrict) this.places.readEarly = new Map();
    this.expressions = new Expressions(draft, context, this.#flow, this.places, (body) => this.run(body));
  }

  run(statement: Statement | undefined): void {
    if (!statement) return;
    if (this.escapes) this.#escapingFrom(() => this.#run(statement));
    else this.#run(statement);
  }

  #escapingFrom(work: () => void): void {
    const { references } = this.expressions;
    const [{ depth }, { frame, routine }] = [this.#flow, references];
    try {
      work();
    } catch (error) {
      if (!(error instanceof NotStatic)) throw error;
      Object.assign(references, { frame, routine });
      this.escapes?.push(this.#flow.abandon(depth));
      this.lastObstacle = error;
    }
  }

  #run(statement: Statement): void {
    switch (statement.kind) {
      case 'block':
        this.#block(statement);
        break;
      case 'evaluate':
        this.#evaluate(statement.value);
        break;
      case 'nonBlocking':
        if (statement.timing) this.#ignoreDelay(statement.at);
        this.expressions.assign(statement.target, this.expressions.vectors(statement.value), true);
        break;
      case 'if':
        this.#if(statement.arms, 0, statement.otherwise);
        break;
      case 'case':
        this.#case(statement);
        break;
      case 'loop':
        this.#flow.within('break', () => this.#unroll(statement));
        break;
      case 'break':
      case 'continue':
      case 'return':
        this.#jump(statement.kind, statement.at);
        break;
      case 'disable':
        this.#jump(statement.target, statement.at);
        break;
      default:
        throw new NotStatic(statement.at, dynamicConstruct(statement) ?? 'this statement');
    }
  }

  #jump(label: Label, at: Token): void {
    if (!this.#flow.jump(label)) throw new NotStatic(at, 'a disable of another process');
  }

  #ignoreDelay(at: Token): void {
    if (!this.#isClocked) throw new NotStatic(at, 'a delay');
    this.#context.warn({
      code: 'ignored-delay',
      message: 'delays on clocked assignments are ignored',
      mend: 'that changes nothing while each is shorter than its clock period; --four-state keeps them',
      place: this.#context.placeOf(at),
    });
  }

  #block(block: BlockStatement): void {
    const undelayed = this.#context.options.beside ? undefined : delayedAssignment(block);
    if (undelayed) this.#ignoreDelay(block.at);
    const { scope, variables, body } = (undelayed ?? block) as BlockStatement;
    const locals = variables.map((variable) => this.expressions.references.declare(variable));
    const run = (): void => {
      for (let at = 0; at < body.length && !this.#flow.hasEnded; at++) this.run(body[at]);
    };
    if (scope && this.#context.survey.disabled.has(scope)) this.#flow.within(scope, run);
    else run();
    for (const local of locals) this.expressions.forget(local);
  }

  #evaluate(value: Expression): void {
    if (value.kind === 'builtin' && value.name === 'assert.deferred') {
      const [test, pass, fail] = value.args.map((arg) => (arg.kind === 'lambda' ? arg.body : arg));
      const action = (chosen: Expression) => () => void (chosen === test || this.#evaluate(chosen));
      this.#flow.choose([{ test: this.expressions.condition(test), run: action(pass) }], action(fail));
    } else if (value.kind === 'builtin' && value.name === 'array.reverse') this.#reverse(value);
    else if (value.kind === 'builtin' && value.type.kind === 'void') this.#task(value);
    else this.expressions.vectors(value);
  }

  #reverse({ name, at, args: [array] }: Builtin): void {
    if (array.kind !== 'reference' || array.type.kind !== 'array' || acts(array)) throw new NotStatic(at, name);
    const [values, stride] = [this.expressions.vectors(array.target), vectorCount(array.type.element)];
    const mirrored = (leaf: number): number => values.length - stride - leaf + 2 * (leaf % stride);
    this.expressions.assign(
      array.target,
      values.map((_, leaf) => values[mirrored(leaf)]),
      false,
    );
  }

  #task(call: Builtin): void {
    const task = taskOf(call, this.#context);
    // Beside processes, messages keep their order and their settings by being left to them.
    if (this.#context.options.beside && (this.#isClocked || !task || task.kind === 'print' || task.kind === 'finish'))
      throw new NotStatic(call.at, call.name);
    if (!task) return;
    const message = new Message(this.#builder, this.#context, this.expressions, this.#draft.site.scope);
    message.add(call, task.first, task.radix);
    const { parts, args } = message;
    const last = task.ending || (parts.length === 0 ? task.fallback : '');
    const place = this.#context.placeOf(call.at);
    const condition = this.#flow.condition();
    this.effects.push({ kind: task.kind, condition, args, message: last ? [...parts, last] : parts, place });
  }

  /** A test that has effects has them only if the tests before it fail. */
  #if(arms: readonly Arm[], first: number, otherwise: Statement | undefined): void {
    const branches: GuardedArm[] = [];
    let next = first;
    for (; next < arms.length && (next === first || !(this.escapes || acts(arms[next].test))); next++) {
      const { test, body } = arms[next];
      branches.push({ test: this.expressions.condition(test), run: () => this.run(body) });
      if (this.#builder.valueOf(branches[branches.length - 1].test)) break;
    }
    const rest = (): void => (next < arms.length ? this.#if(arms, next, otherwise) : this.run(otherwise));
    this.#flow.choose(branches, this.escapes ? () => this.#escapingFrom(rest) : rest);
  }

  #case({ subject, items, ignores, otherwise }: Extract<Statement, { kind: 'case' }>): void {
    const builder = this.#builder;
    const operand = (node: Expression) => operandOf(builder, node, this.expressions.vector(node));
    const value = operand(subject);
    const before = this.effects.length + this.places.staticWrites;
    const labels = items.map((item) => item.labels.map(operand));
    if (this.effects.length + this.places.staticWrites > before)
      throw new NotStatic(subject.at, 'a case whose labels have side effects');
    const { tests, isExclusive } = decode(builder, value, labels, ignores);
    const branches = items.map(({ body }, at) => ({ test: tests[at], run: () => this.run(body) }));
    this.#flow.choose(branches, () => this.run(otherwise), isExclusive);
  }

  /** A test that hangs on a signal is a `break`. The passes end when the ranges of its operands rule it out. */
  #unroll(loop: Loop): void {
    const { test, testFirst, body, steps, at } = loop;
    const [builder, flow] = [this.#builder, this.#flow];
    const ranges = new Ranges(builder);
    const continues = someStatement(body, ({ kind }) => kind === 'continue');
    const largest = builder.nodes.length + LARGEST_LOOP;
    let uncertain = 0;
    let isCounted = test !== undefined && test.kind !== 'constant';
    for (let pass = 0; ; pass++) {
      if (test && (testFirst || pass > 0)) {
        const goesOn = this.expressions.condition(test);
        const [surely, possibly] = ranges.of(goesOn);
        if (!possibly) return;
        if (pass === 0 && surely && flow.isCertain && countsAway(loop)) throw endless(loop);
        if (!surely) flow.choose([{ test: builder.not(goesOn), run: () => flow.jump('break') }]);
        isCounted &&= surely === 1n;
        ranges.assume(goesOn);
      }
      if (continues) flow.within('continue', () => this.run(body));
      else this.run(body);
      if (flow.hasEnded) return;
      for (const step of steps) this.#evaluate(step);
      if (!flow.isCertain) uncertain++;
      if (uncertain > MOST_UNCERTAIN_PASSES[isCounted ? 'counted' : 'open'])
        throw new NotStatic(at, 'a loop with no small, known bound');
      if (pass === LIMITS.unrolledPasses) throw endless(loop);
      if (builder.nodes.length > largest) throw new NotStatic(at, 'a loop that is too long to unroll');
    }
  }
}
