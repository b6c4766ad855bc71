/** `randomize`, and the other methods that every class has (clause 18). */
import {
  type ConstraintBlock,
  type ConstraintSet,
  DESCRIBE,
  type ModeTarget,
} from '../../../compiler/design/constraints.ts';
import type { Builtin, Variable } from '../../../compiler/design/design.ts';
import type { ClassType } from '../../../compiler/design/types.ts';
import { rootOf } from '../../../compiler/design/walk.ts';
import { type BuiltinTable, type Implementation, implement } from '../../../compiler/values/builtin-table.ts';
import type { ClassObject, Reference, Value } from '../../../compiler/values/value.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import { Stream } from '../runtime/stream.ts';
import { restoredStream } from '../tasks/objects.ts';
import { Attempt, type ConstraintSource, LARGEST_SIZE, type Problem, type Root, staticState } from './attempt.ts';
import { Plans } from './plans.ts';
import { TOO_HARD } from './sat.ts';
import { eachObjectIn, pathTo, type RandomState, stateOf, streamOfObject } from './shadows.ts';
import { NoValue, SymbolicReader } from './symbolic.ts';
import type { SolverTerm } from './terms.ts';

type Hook = ((object: ClassObject) => void) | null;
type Describe = (object: ClassObject) => Description;

/** What a class and its bases declare. */
interface Description {
  /** The base first. A block that a later class replaces is left out. */
  readonly levels: readonly Omit<ConstraintSource, 'subject'>[];
  readonly statics: readonly Root[];
  readonly before: Hook;
  readonly after: Hook;
}

const NOTHING: Description = { levels: [], statics: [], before: null, after: null };
/** How often the early choices of a call may lead nowhere, and how many terms all those tries may make. */
const MOST_TRIES = 500;
const MOST_TERMS_TRIED = 1_000_000;

/** What one run keeps for all its calls. */
class Solver {
  plans = new Plans();
  readonly disabledStatics = new Set<ConstraintBlock>();
  readonly implementations = new Map<Builtin, Implementation>();
  readonly #descriptions = new Map<ClassType, Description & { properties: readonly Variable[] }>();

  describe(object: ClassObject, describe: Describe): Description & { properties: readonly Variable[] } {
    const { type } = object;
    let known = this.#descriptions.get(type);
    if (!known) {
      known = {
        ...(type.virtuals.has(DESCRIBE) ? describe(object) : NOTHING),
        properties: type.properties.filter(({ random }) => random),
      };
      this.#descriptions.set(type, known);
    }
    return known;
  }
}

const solverOf = (machine: ProcessMachine): Solver => machine.shared(Solver, () => new Solver());

const required = (object: ClassObject | null, { at, name }: Builtin, machine: ProcessMachine): ClassObject =>
  object ??
  machine.fail(
    at,
    'design-error',
    `${name.replace('random.', '').replace('solve', 'randomize')} is called on a null handle`,
    'construct the object with new first',
  );

const stateFor = ({ variable, holder }: Root, machine: ProcessMachine): RandomState =>
  'get' in holder ? staticState(variable, machine) : stateOf(holder);

/** Gives whether there is a solution, which has then been assigned. */
function search(problem: Problem, call: Builtin): boolean {
  const { machine, plans } = problem;
  const excluded: SolverTerm[] = [];
  const start = plans.terms.count;
  for (let tries = 1; ; tries++) {
    const attempt = new Attempt(problem);
    if (attempt.run(excluded)) {
      attempt.assign();
      return true;
    }
    if (attempt.rounds === 0) return false;
    if (attempt.rounds === 1) excluded.push(attempt.firstChoice as SolverTerm);
    if (tries < MOST_TRIES && plans.terms.count - start < MOST_TERMS_TRIED) continue;
    if (!attempt.isStandard) throw TOO_HARD;
    const message = `randomize gives 0: none of ${tries} choices of sizes and of the arguments of functions, which are solved first, led to a solution`;
    machine.warn(call, message, 'randomize-gave-up', 'constrain those to the values that can work');
    return false;
  }
}

function explained(error: unknown, { at }: Builtin, machine: ProcessMachine): unknown {
  if (error instanceof NoValue)
    machine.fail(error.at, 'design-error', `in a constraint, ${error.message}`, 'guard the constraint with an if');
  if (error !== TOO_HARD) return error;
  const mend = `narrow the variables that are multiplied or divided, keep sizes to ${LARGEST_SIZE.toLocaleString('en-US')}, or work some values out in post_randomize`;
  return machine.fail(at, 'too-hard', 'the constraints of this randomize are too hard to solve', mend);
}

/** `implementationOf` gives the system functions and methods that a constraint may call. */
function randomizer(
  call: Builtin,
  machine: ProcessMachine,
  implementationOf: (call: Builtin, machine: ProcessMachine) => Implementation,
): Implementation {
  const set = call.detail as ConstraintSet;
  const solver = solverOf(machine);
  const implementation = (inner: Builtin): Implementation => {
    if (!solver.implementations.has(inner)) solver.implementations.set(inner, implementationOf(inner, machine));
    return solver.implementations.get(inner) as Implementation;
  };
  return implement((...args: unknown[]) => {
    const describe = args[1] as Describe;
    const subject = set.subject ? required(args[0] as ClassObject | null, call, machine) : null;
    const objects = new Set<ClassObject>();
    const [roots, sources]: [Root[], ConstraintSource[]] = [[], []];
    // 18.5.14.1: the constraints of an object come before, and so give way to, those of the object that holds it.
    const enter = (object: ClassObject): void => {
      if (objects.has(object)) return;
      objects.add(object);
      const { levels, statics, properties, before } = solver.describe(object, describe);
      before?.(object);
      const own =
        object === subject && set.random
          ? []
          : [...properties.map((variable) => ({ variable, holder: object })), ...statics];
      for (const root of own) {
        const { variable, holder } = root;
        const state = stateFor(root, machine);
        const { slot = 0, type } = variable;
        if (state.inactive?.has(`${slot}`)) continue;
        roots.push(root);
        if (type.kind !== 'integral')
          eachObjectIn('get' in holder ? holder.get() : holder.properties[slot], type, state, `${slot}`, enter);
      }
      if (object === subject) enterNamed();
      const { disabled } = stateOf(object);
      const isOn = (block: ConstraintBlock): boolean =>
        !(block.isStatic ? solver.disabledStatics.has(block) : disabled?.has(block.name));
      for (const level of levels)
        sources.push({ set: level.set, args: level.args, subject: object, blocks: level.blocks.filter(isOn) });
    };
    const enterNamed = (): void => {
      for (const place of set.random ?? []) {
        if (place.type.kind === 'integral') continue;
        const reader = new SymbolicReader(
          new Attempt({ ...problem, roots: [], sources: [{ ...own, set: { ...set, random: [] } }] }),
          set,
          args,
        );
        if (set.subject) reader.bound.set(set.subject, subject);
        eachObjectIn(reader.read(place) as Value, place.type, {} as RandomState, '', enter);
      }
    };
    if (solver.plans.isFull) solver.plans = new Plans();
    const own: ConstraintSource = { set, args, subject, blocks: set.blocks };
    const problem = {
      machine,
      plans: solver.plans,
      stream: machine.threads.stream,
      roots,
      sources,
      implementationOf: implementation,
    };
    try {
      if (subject) enter(subject);
      else enterNamed();
      sources.push(own);
      // After pre_randomize, which may seed it.
      problem.stream = subject ? streamOfObject(subject) : machine.threads.stream;
      if (!search(problem, call)) return 0;
    } catch (error) {
      throw explained(error, call, machine);
    }
    for (const object of objects) solver.describe(object, describe).after?.(object);
    return 1;
  });
}

/** Reads a mode if `isOn` is null, and otherwise sets it. */
function switchMode<T>(off: Set<T>, key: T, isOn: number | null): number {
  if (isOn === 0) off.add(key);
  else if (isOn !== null) off.delete(key);
  return Number(!off.has(key));
}

export const randomizeTasks = (
  implementationOf: (call: Builtin, machine: ProcessMachine) => Implementation,
): BuiltinTable<ProcessMachine> => ({
  'random.class': (call) =>
    implement((...args: unknown[]): Description => {
      const [base, before, after] = args as [Description | null, Hook, Hook];
      const set = call.detail as ConstraintSet;
      const { levels, statics } = base ?? NOTHING;
      const isKept = ({ name }: ConstraintBlock): boolean => set.blocks.every((block) => block.name !== name);
      const own = (set.random ?? []).map((place): Root => {
        const variable = rootOf(place) as Variable;
        return { variable, holder: args[set.outside.get(variable) as number] as Reference };
      });
      return {
        levels: [
          ...levels.map((level) => ({ ...level, blocks: level.blocks.filter(isKept) })),
          { set, args, blocks: set.blocks },
        ],
        statics: [...statics, ...own],
        before,
        after,
      };
    }),
  'random.solve': (call, machine) => randomizer(call, machine, implementationOf),
  'random.position': () => implement((index: number, scale: number, bias: number) => bias + scale * index),
  'random.rand_mode': (call, machine) =>
    implement((object: ClassObject | null, describe: Describe, isOn: number | null, ...keys: Value[]) => {
      const { variable } = call.detail as ModeTarget;
      const { properties, statics } = variable
        ? { properties: [variable], statics: [] }
        : solverOf(machine).describe(required(object, call, machine), describe);
      const modes = [...properties, ...statics.map((root) => root.variable)].map((each) => {
        const state = each.storage === 'static' ? staticState(each, machine) : stateOf(required(object, call, machine));
        state.inactive ??= new Set();
        const whole = `${each.slot ?? 0}`;
        const path = keys.reduce(pathTo, whole);
        if (isOn !== null)
          for (const other of state.inactive) if (other.startsWith(`${path}/`)) state.inactive.delete(other);
        // To turn one element on, the array is turned on and its other elements off.
        if (isOn && keys.length === 1 && object && state.inactive.delete(whole))
          for (const key of (object.properties[each.slot as number] as Value[]).keys())
            state.inactive.add(pathTo(whole, key));
        return switchMode(state.inactive, path, isOn) && !state.inactive.has(whole);
      });
      return Number(modes[0] ?? 0);
    }),
  'random.constraint_mode': (call, machine) =>
    implement((object: ClassObject | null, describe: Describe, isOn: number | null) => {
      const { block } = call.detail as ModeTarget;
      const solver = solverOf(machine);
      if (block?.isStatic) return switchMode(solver.disabledStatics, block, isOn);
      const holder = required(object, call, machine);
      const state = stateOf(holder);
      state.disabled ??= new Set();
      const all = solver.describe(holder, describe).levels.flatMap(({ blocks }) => blocks);
      let mode = 1;
      for (const each of all.filter(({ name }) => !block || name === block.name))
        mode = each.isStatic
          ? switchMode(solver.disabledStatics, each, isOn)
          : switchMode(state.disabled, each.name, isOn);
      return mode;
    }),
  'random.srandom': (call, machine) =>
    implement((object: ClassObject | null, seed: number) => {
      stateOf(required(object, call, machine)).stream = new Stream(seed);
    }),
  'random.get_randstate': (call, machine) =>
    implement((object: ClassObject | null) => streamOfObject(required(object, call, machine)).state),
  'random.set_randstate': (call, machine) =>
    implement((object: ClassObject | null, text: string) => {
      stateOf(required(object, call, machine)).stream = restoredStream(text, call, machine);
    }),
});
