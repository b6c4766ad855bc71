/** The `$display`, `$strobe` and `$monitor` families (21.2, 21.3.2), and the tasks that report or end a run (20.2, 20.10). */

import { type Builtin, pathOf, type Scope } from '../../../compiler/design/design.ts';
import { rootOf } from '../../../compiler/design/walk.ts';
import { type BuiltinTable, implement } from '../../../compiler/values/builtin-table.ts';
import { decoded, type FormatStep, formatSteps, formatter, joined, textOf } from '../../../compiler/values/format.ts';
import type { Value } from '../../../compiler/values/value.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import { exitProgram } from '../runtime/programs.ts';
import { Reaction } from '../runtime/scheduler.ts';
import { HALT, type WaitQueue } from '../runtime/threads.ts';
import { filePrinter } from './file-printer.ts';
import { isOpen, PRINT_COST, STANDARD_OUTPUT, writeTo } from './files.ts';

type Table = BuiltinTable<ProcessMachine>;

const MONITOR = {};

/** The one `$monitor` (21.2.3). */
const monitorOf = (machine: ProcessMachine): { current?: { show(): void }; isOn: boolean } =>
  machine.shared(MONITOR, () => ({ isOn: true }));

function printer(
  call: Builtin,
  machine: ProcessMachine,
  toFile: boolean,
  steps: readonly FormatStep[],
): (values: readonly Value[]) => void {
  const format = joined(steps);
  const { scheduler } = machine;
  return (values) => {
    scheduler.fuel -= PRINT_COST;
    const descriptor = toFile ? (values[0] as number) : STANDARD_OUTPUT;
    writeTo(descriptor, format(values, machine), call, machine);
  };
}

function monitoring(
  print: (values: readonly Value[]) => void,
  toFile: boolean,
  machine: ProcessMachine,
): ReturnType<Table[string]> {
  const { scheduler } = machine;
  const state = monitorOf(machine);
  return implement((values: () => Value[], trigger: WaitQueue) => {
    const descriptor = toFile ? values()[0] : undefined;
    const isCurrent = (): boolean => (toFile ? isOpen(descriptor as number, machine) : state.current === monitor);
    let isDue = false;
    const monitor = {
      show(): void {
        if (isDue) return;
        isDue = true;
        scheduler.postponed.push(() => {
          isDue = false;
          if (isCurrent() && (toFile || state.isOn))
            print(toFile ? [descriptor as Value, ...values().slice(1)] : values());
        });
      },
    };
    const listener: Reaction = new Reaction('never', () => {
      if (!isCurrent()) return;
      monitor.show();
      trigger.waiting.push(listener);
    });
    if (!toFile) state.current = monitor;
    listener.run();
    machine.stopIfFinished();
  });
}

const FAMILIES: Table = Object.fromEntries(
  ['display', 'write', 'strobe', 'monitor'].flatMap((task) =>
    ['', 'f'].flatMap((file) =>
      ['', 'b', 'o', 'h'].map((radix): [string, Table[string]] => [
        `$${file}${task}${radix}`,
        (call, machine) => {
          const steps = [...formatSteps(call, file ? 1 : 0, radix || 'd'), task === 'write' ? '' : '\n'];
          const print = printer(call, machine, file !== '', steps);
          if (task === 'monitor') return monitoring(print, file !== '', machine);
          if (task === 'strobe')
            return implement((values: () => Value[]) => void machine.scheduler.postponed.push(() => print(values())));
          const general = implement((...values: Value[]) => {
            print(values);
            machine.stopIfFinished();
          });
          return file ? filePrinter(steps, call.args.length, general, machine) : general;
        },
      ]),
    ),
  ),
);

/** `$fatal` may begin with the number that `$finish` takes. */
function reporting(act: (message: string, call: Builtin, machine: ProcessMachine) => void): Table[string] {
  return (call, machine) => {
    const [first] = call.args;
    const hasNumber =
      call.name === '$fatal' &&
      first?.type.kind === 'integral' &&
      !(first.kind === 'constant' && first.text !== undefined);
    const format = formatter(call, hasNumber ? 1 : 0);
    return implement((...values: Value[]) => act(format(values, machine), call, machine));
  };
}

const failing = reporting((message, { at, name }, machine) =>
  machine.fail(at, 'design-error', decoded(message).trimEnd() || name),
);

const finishing: Table[string] = (_, machine) =>
  implement(() => {
    machine.isFinished = true;
    throw HALT;
  });

function describeUnit(exponent: number): string {
  const thousands = Math.ceil(-exponent / 3);
  return `${10 ** (exponent + 3 * thousands)}${['s', 'ms', 'us', 'ns', 'ps', 'fs'][thousands + 0]}`;
}

const moduleOf = (scope: Scope): Scope => (scope.definition || !scope.parent ? scope : moduleOf(scope.parent));

export const PRINTING_TASKS: Table = {
  ...FAMILIES,
  $monitoroff: (_, machine) =>
    implement(() => {
      monitorOf(machine).isOn = false;
    }),
  $monitoron: (_, machine) =>
    implement(() => {
      monitorOf(machine).isOn = true;
      monitorOf(machine).current?.show();
    }),
  $info: reporting((message, call, machine) => writeTo(STANDARD_OUTPUT, `${message}\n`, call, machine)),
  $warning: reporting((message, call, machine) =>
    machine.report(call.at, 'design-warning', decoded(message).trimEnd() || call.name),
  ),
  $error: failing,
  $fatal: failing,
  $finish: finishing,
  $stop: finishing,
  $exit: (call, machine) =>
    implement(() => {
      exitProgram(machine);
      finishing(call, machine)();
    }),
  $timeformat: (call, machine) =>
    implement((unit = machine.setting.design.precision, digits = 0, suffix?: Value, width = 20) => {
      if (unit > 2 || unit < -15 || digits < 0 || digits > 100 || width > 1000)
        machine.fail(call.at, 'bad-format', '$timeformat takes a unit from 2 to -15, and up to 100 digits');
      machine.timeFormat = { unit, digits, suffix: suffix === undefined ? '' : textOf(suffix, call.args[2]), width };
    }),
  $printtimescale: (call, machine) =>
    implement(() => {
      for (const scope of call.args.length > 0
        ? call.args.map((arg) => (arg.kind === 'scope' ? arg.scope : moduleOf(rootOf(arg)?.scope ?? call.scope)))
        : [moduleOf(call.scope)]) {
        const { unit, precision } = scope.timescale;
        writeTo(
          STANDARD_OUTPUT,
          `Time scale of (${pathOf(scope) || '$unit'}${scope.kind === 'unit' || scope.kind === 'package' ? '::' : ''}) is ${describeUnit(unit)} / ${describeUnit(precision)}\n`,
          call,
          machine,
        );
      }
    }),
};
