/** Making objects, and what the classes of the package `std` stand on: see compiler/elaborate/std.ts. */
import type { Builtin } from '../../../compiler/design/design.ts';
import {
  type ClassType,
  describeType,
  extendsClass,
  isAggregate,
  isEquivalent,
  NULL,
  type Type,
} from '../../../compiler/design/types.ts';
import { type BuiltinTable, implement } from '../../../compiler/values/builtin-table.ts';
import {
  Boxed,
  ClassObject,
  convert,
  copyOf,
  defaultValue,
  EventObject,
  type Value,
} from '../../../compiler/values/value.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import { Stream } from '../runtime/stream.ts';
import { type Control, streamOf, type Thread } from '../runtime/threads.ts';

/** `process::state`. */
const [FINISHED, RUNNING, WAITING, SUSPENDED, KILLED] = [0, 1, 2, 3, 4];

class ProcessControl implements Control {
  isSuspended = false;
  isDue = false;
  isKilled = false;
  readonly thread: Thread;
  readonly handle: ClassObject;
  readonly ended = new EventObject();
  readonly resumed = new EventObject();
  readonly onEnd: () => void;

  constructor(thread: Thread, type: ClassType, machine: ProcessMachine) {
    this.thread = thread;
    this.handle = new ClassObject(type, []);
    this.handle.state = this;
    this.onEnd = () => machine.eventState(this.ended).fire();
  }
}

const onProcess =
  (
    act: (control: ProcessControl, machine: ProcessMachine, argument: never, call: Builtin) => unknown,
  ): BuiltinTable<ProcessMachine>[string] =>
  (call, machine) =>
    implement((handle: ClassObject, argument: never) => act(handle.state as ProcessControl, machine, argument, call));

export function restoredStream(text: string, call: Builtin, machine: ProcessMachine): Stream {
  const mend = 'give it what get_randstate gave';
  return (
    Stream.restored(text) ?? machine.fail(call.at, 'design-error', `"${text}" is no state of random numbers`, mend)
  );
}

/** 15.4.9 asks for equivalent types. The sign of a vector is let pass, and so is a class that the object belongs to. */
function fits({ type, value }: Boxed, wanted: Type): boolean {
  if (type.kind === 'integral' && wanted.kind === 'integral') return type.width === wanted.width;
  if (wanted.kind !== 'class') return isEquivalent(type, wanted);
  return (
    type === NULL || (type.kind === 'class' && (value === null || extendsClass((value as ClassObject).type, wanted)))
  );
}

export const OBJECT_TASKS: BuiltinTable<ProcessMachine> = {
  'object.new': (call, { fourState, threads }) => {
    const type = call.type as ClassType;
    const types = type.properties.map((property) => property.type);
    const unshared = [...types.keys()].filter((slot) => isAggregate(types[slot]) || types[slot].kind === 'event');
    const defaults = types.map((each, slot) => (unshared.includes(slot) ? null : defaultValue(each, fourState)));
    return implement(() => {
      const object = new ClassObject(type, defaults.slice());
      for (let at = 0; at < unshared.length; at++)
        object.properties[unshared[at]] = defaultValue(types[unshared[at]], fourState);
      object.seed = threads.stream.next();
      return object;
    });
  },
  /** 8.12: the state of its random numbers and its modes are copied too. */
  'object.copy': (call, machine) =>
    implement((source: ClassObject | null) => {
      if (!source)
        return machine.fail(call.at, 'design-error', 'this copies a null handle', 'construct the object first');
      const copy = new ClassObject(source.type, source.properties.map(copyOf));
      copy.seed = source.seed;
      copy.state = (source.state as { copy?(): object } | undefined)?.copy?.();
      return copy;
    }),
  'object.require': (call, machine) =>
    implement(
      (object: ClassObject | null) =>
        object ?? machine.fail(call.at, 'design-error', 'this handle is null', 'construct the object with new first'),
    ),
  'any.box': ({ args }) => implement((value: Value) => new Boxed(args[0].type, copyOf(value))),
  'any.open': (call, machine) =>
    implement((box: Boxed) => {
      if (fits(box, call.type)) return convert(box.value, box.type, call.type);
      const message = `the message in the mailbox is ${describeType(box.type)}, and is taken as ${describeType(call.type)}`;
      return machine.fail(call.at, 'design-error', message, 'give the mailbox a type, as in mailbox #(int)');
    }),
  $std_fits: () =>
    implement((item: Value, wanted: Boxed) => Number(!(item instanceof Boxed) || fits(item, wanted.type))),
  $std_awaited: (_, machine) =>
    implement((event: EventObject) => Number(machine.eventState(event).waiting.some(({ isBusy }) => !isBusy))),
  $std_self: ({ type }, machine) =>
    implement(() => {
      const thread = machine.threads.current;
      thread.control ??= new ProcessControl(thread, type as ClassType, machine);
      return (thread.control as ProcessControl).handle;
    }),
  $std_status: onProcess(({ thread, isKilled, isSuspended }, { threads }) => {
    if (thread.isOver) return isKilled ? KILLED : FINISHED;
    return isSuspended ? SUSPENDED : thread === threads.current ? RUNNING : WAITING;
  }),
  $std_ended: onProcess(({ ended }) => ended),
  $std_resumed: onProcess(({ resumed }) => resumed),
  $std_kill: onProcess(({ thread }, { threads }) => threads.kill(thread)),
  /** Whether it is the running thread, which then has to wait. */
  $std_suspend: onProcess((control, { threads }) => {
    control.isSuspended = true;
    return Number(control.thread === threads.current);
  }),
  $std_resume: onProcess((control, machine) => {
    control.isSuspended = false;
    if (control.isDue && !control.thread.isOver) machine.scheduler.activate(control.thread.wakeup);
    control.isDue = false;
    machine.eventState(control.resumed).fire();
  }),
  $std_srandom: onProcess(({ thread }, _, seed: number) => {
    thread.stream = new Stream(seed);
  }),
  $std_get_randstate: onProcess(({ thread }) => streamOf(thread).state),
  $std_set_randstate: onProcess(({ thread }, machine, text: string, call) => {
    thread.stream = restoredStream(text, call, machine);
  }),
};
