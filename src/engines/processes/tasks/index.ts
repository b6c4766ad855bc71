/** Every system task, system function and built-in method, by name. */

import type { Builtin } from '../../../compiler/design/design.ts';
import { type BuiltinTable, type Implementation, implement } from '../../../compiler/values/builtin-table.ts';
import { PURE_BUILTINS } from '../../../compiler/values/builtins.ts';
import type { EventObject } from '../../../compiler/values/value.ts';
import type { Accelerator } from '../accelerator.ts';
import { COVERGROUP_TASKS } from '../covergroups/tasks.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import { randomizeTasks } from '../solver/randomize.ts';
import { ASSERTION_TASKS } from './assertions.ts';
import { CLOCKING_TASKS } from './clocking.ts';
import { DUMP_TASKS } from './dump.ts';
import { FILE_TASKS } from './files.ts';
import { FOREIGN_TASKS } from './foreign.ts';
import { MEMORY_TASKS } from './memories.ts';
import { OBJECT_TASKS } from './objects.ts';
import { PRINTING_TASKS } from './printing.ts';
import { RANDOM_TASKS } from './random.ts';

/** 20.3: in the unit of the calling scope, rounded. */
function timeIn({ scope }: Builtin, { scheduler, setting }: ProcessMachine): () => bigint {
  const unit = 10n ** BigInt(scope.timescale.unit - setting.tick);
  return () => BigInt.asUintN(64, (BigInt(scheduler.now) + unit / 2n) / unit);
}

const TASKS: BuiltinTable<ProcessMachine> = {
  ...PURE_BUILTINS,
  ...PRINTING_TASKS,
  ...FILE_TASKS,
  ...MEMORY_TASKS,
  ...RANDOM_TASKS,
  ...DUMP_TASKS,
  ...OBJECT_TASKS,
  ...FOREIGN_TASKS,
  ...randomizeTasks((call, machine) => implementationOf(call, machine)),
  ...CLOCKING_TASKS,
  ...ASSERTION_TASKS,
  ...COVERGROUP_TASKS,
  $time: (call, machine) => implement(timeIn(call, machine)),
  $stime: (call, machine) => {
    const time = timeIn(call, machine);
    return implement(() => Number(BigInt.asIntN(32, time())));
  },
  $realtime: ({ scope }, { scheduler, setting }) =>
    implement(() => Number(scheduler.now) / 10 ** (scope.timescale.unit - setting.tick)),
  'event.triggered': (_, machine) =>
    implement((event: EventObject | null) => Number(machine.eventState(event).wasTriggered)),
};

export const implementationOf = (call: Builtin, machine: ProcessMachine): Implementation =>
  TASKS[call.name]?.(call, machine) ?? (machine.accelerator as Accelerator).implement(call);

export const isMonitor = ({ name }: Builtin): boolean => /^\$f?monitor[boh]?$/.test(name);

/** Whether it is given a function that works out its arguments, and not their values. */
export const isDeferred = (call: Builtin): boolean => isMonitor(call) || /^\$f?strobe[boh]?$/.test(call.name);
