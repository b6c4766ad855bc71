/** `$dumpfile`, `$dumpvars` and their kin (21.7.1), carried out by the recorder that writes every other waveform. */
import type { Builtin, Expression, Scope } from '../../../compiler/design/design.ts';
import { rootOf } from '../../../compiler/design/walk.ts';
import { placedAt } from '../../../compiler/faults.ts';
import { type BuiltinTable, implement } from '../../../compiler/values/builtin-table.ts';
import { decoded, textOf } from '../../../compiler/values/format.ts';
import type { Value } from '../../../compiler/values/value.ts';
import type { WaveControl } from '../../../kernel/logic.ts';
import { isShown, nameOf, wordNameOf } from '../names.ts';
import type { ProcessMachine } from '../runtime/machine.ts';

interface Dump {
  file: string;
  readonly names: Set<string>;
  state: 'unasked' | 'asked' | 'recording';
  isOn: boolean;
  control?: WaveControl;
}

const DUMP = {};
const dumpOf = (machine: ProcessMachine): Dump =>
  machine.shared<Dump>(DUMP, () => ({ file: 'dump.vcd', names: new Set(), state: 'unasked', isOn: true }));

/** How many instances down from `top` a scope is, if it is under it. */
function depthBelow(scope: Scope | undefined, top: Scope): number {
  if (!scope) return Number.NaN;
  return scope === top ? 0 : depthBelow(scope.parent, top) + Number(scope.kind === 'instance');
}

function namesFor(arg: Expression, levels: number, { setting: { design } }: ProcessMachine): string[] {
  if (arg.kind === 'scope') {
    const chosen = design.variables.filter(
      (variable) => isShown(variable) && depthBelow(variable.scope, arg.scope) < (levels || Number.POSITIVE_INFINITY),
    );
    return chosen.map((variable) => nameOf(variable, design));
  }
  const value = arg.kind === 'lambda' ? arg.body : arg;
  const variable = rootOf(value);
  const name = wordNameOf(value, design) ?? (variable && isShown(variable) ? nameOf(variable, design) : undefined);
  return name === undefined ? [] : [name];
}

const tooLate = (call: Builtin, machine: ProcessMachine): void =>
  machine.warn(
    call,
    `the waveform has begun, so this ${call.name} is ignored`,
    'ignored-dump',
    'make all these calls at one time',
  );

/** At the end of the time step, when every call has been made. */
function begin(call: Builtin, machine: ProcessMachine): void {
  const dump = dumpOf(machine);
  const { host, disk, setting } = machine;
  dump.state = 'recording';
  if (dump.names.size === 0) return;
  const path = placedAt(call.at, () => disk.target(dump.file));
  const all = setting.design.variables.filter(isShown).map((variable) => nameOf(variable, setting.design));
  const isEverything = all.length === dump.names.size && all.every((name) => dump.names.has(name));
  dump.control = path === undefined ? undefined : host.record?.(path, isEverything ? undefined : [...dump.names]);
  if (!dump.control)
    machine.warn(
      call,
      '$dumpvars is ignored, since there is nowhere to write',
      'ignored-dump',
      'run the design in Node',
    );
  else if (!dump.isOn) dump.control.setPaused(true);
}

const switching =
  (isOn: boolean): BuiltinTable<ProcessMachine>[string] =>
  (_, machine) =>
    implement(() => {
      dumpOf(machine).isOn = isOn;
      dumpOf(machine).control?.setPaused(!isOn);
    });

export const DUMP_TASKS: BuiltinTable<ProcessMachine> = {
  $dumpfile: (call, machine) =>
    implement((name?: Value) => {
      if (dumpOf(machine).state === 'recording') tooLate(call, machine);
      else if (name !== undefined) dumpOf(machine).file = decoded(textOf(name, call.args[0]));
    }),
  $dumpvars: (call, machine) =>
    implement((levels = 0) => {
      const dump = dumpOf(machine);
      if (dump.state === 'recording') return tooLate(call, machine);
      const tops = machine.setting.design.roots.map((scope): Expression => ({ ...call, kind: 'scope', scope }));
      for (const arg of call.args.length > 1 ? call.args.slice(1) : tops) {
        const names = namesFor(arg, levels, machine);
        if (names.length === 0 && call.args.length > 1)
          machine.warn(
            arg,
            '$dumpvars is given something that holds no signal to record',
            'ignored-dump',
            'name a module, a net, a register or one word of a memory',
          );
        for (const name of names) dump.names.add(name);
      }
      if (dump.state === 'unasked') machine.scheduler.postponed.push(() => begin(call, machine));
      dump.state = 'asked';
      machine.needsHost = true;
    }),
  $dumpoff: switching(false),
  $dumpon: switching(true),
  // Every change is recorded, and the file appears whole at the end, so these two have nothing to add.
  $dumpall: () => implement(() => {}),
  $dumpflush: () => implement(() => {}),
  $dumplimit: (call, machine) =>
    implement(() =>
      machine.warn(call, '$dumplimit is ignored', 'ignored-dump', 'record a window with $dumpoff and $dumpon'),
    ),
};
