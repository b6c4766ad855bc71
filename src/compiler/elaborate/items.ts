/** Declares the items of any scope, and queues the work of binding what they do. */

import { PinbenchError } from '../../diagnostics/diagnostic.ts';
import { assertionsOf } from '../assertions/assertions.ts';
import { declareCovergroup } from '../cover/covergroups.ts';
import type { Builtin, Process } from '../design/design.ts';
import { someStatement } from '../design/walk.ts';
import { errorAt, illegal, notImplemented } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import { decoded, formatter } from '../values/format.ts';
import { declareBlocks } from './blocks.ts';
import { declareClass, definedFor } from './classes.ts';
import { declareClocking } from './clocking.ts';
import { checkDrivable, isNetTarget, joinedVectors } from './connections.ts';
import { constantOf } from './constants.ts';
import { check, declareData, declareImplicitNets, declareParameters, declareTypedef, mergePorts } from './data.ts';
import { declareConditional, declareLoop } from './generate.ts';
import { declareInstances, declareModport } from './instances.ts';
import type { Names } from './names.ts';
import { declareRoutine, repeatsEarlier } from './routines.ts';
import { bindStatement } from './statements.ts';
import { bindSides, bindTarget } from './targets.ts';
import { bindDelays } from './timing.ts';

type Of<Kind> = Extract<Syntax.Item, { kind: Kind }>;

const PROCESS_KINDS: Readonly<Record<string, Process['kind']>> = {
  initial: 'initial',
  final: 'final',
  always: 'always',
  assert: 'initial',
  always_ff: 'always',
  always_comb: 'combinational',
  always_latch: 'combinational',
};

export function declareItems(items: readonly Syntax.Item[], names: Names): void {
  const { elaboration } = names;
  const data = mergePorts(items);
  const constructs: Of<'generate' | 'generateIf' | 'generateCase' | 'generateFor'>[] = [];
  for (const item of items) {
    elaboration.attempt(() => {
      if (item.kind === 'data') {
        for (const declarator of item.declarators) {
          const declared = data.get(declarator);
          if (declared && !(names.connected?.has(declarator.name.text) && item.direction !== 'ref'))
            declareData(declared, names);
        }
      } else if (item.kind === 'class') declareClass(item, names, definedFor(item, items));
      else if (item.kind === 'routine' && repeatsEarlier(item, items, names)) return;
      else if (item.kind.startsWith('generate')) constructs.push(item as (typeof constructs)[number]);
      else declareItem(item, names);
    });
  }
  // What is implicit comes last, since it must not take a name that is declared.
  for (const item of items) {
    if (item.kind === 'continuous') for (const { target } of item.assignments) declareImplicitNets(target, names);
    else if (item.kind === 'alias') for (const net of item.nets) declareImplicitNets(net, names);
    else if (item.kind === 'instantiation')
      for (const { connections } of item.instances)
        for (const { value, implicit } of connections) if (!implicit) declareImplicitNets(value, names);
  }
  for (const [index, construct] of constructs.entries()) {
    if (construct.kind === 'generateFor') declareLoop(construct, index + 1, names);
    else declareConditional(construct, index + 1, names);
  }
}

function declareItem(item: Syntax.Item, names: Names): void {
  const { elaboration, scope, work } = names;
  const { at } = item;
  switch (item.kind) {
    case 'parameter':
      declareParameters(item, names);
      return;
    case 'typedef':
      declareTypedef(item, names);
      return;
    case 'instantiation':
      declareInstances(item, names);
      return;
    case 'modport':
      declareModport(item, names);
      return;
    case 'import':
      declareImport(item, names);
      return;
    case 'let':
      names.declare(item.name, () => ({ kind: 'let', syntax: item, names }));
      return;
    case 'genvar':
      for (const name of item.names) names.declare(name, () => ({ kind: 'genvar' }));
      return;
    case 'routine':
      if (!item.owner) declareRoutine(item, names);
      return;
    case 'definition':
      if (scope.kind !== 'unit') declareNested(item, names);
      return;
    case 'process':
      declareBlocks([item.body], names);
      work.push(() => addProcess(item, names));
      return;
    case 'continuous':
      for (const assignment of item.assignments) {
        work.push(() => {
          const { target, value } = bindSides(assignment.target, assignment.value, names, bindTarget);
          checkDrivable(target, 'this assign');
          elaboration.drivers.push({
            target,
            value,
            delays: bindDelays(item.delays, names),
            strength: item.strength,
            scope,
            at: target.at,
          });
        });
      }
      return;
    case 'alias':
      work.push(() => {
        const nets = item.nets.map((net) => names.bind(net));
        if (!nets.every(isNetTarget)) throw illegal(at, 'an alias joins nets', 'declare them as wires');
        for (const ends of nets.slice(1).flatMap((other) => joinedVectors(nets[0], other)))
          elaboration.links.push({ ends, scope, at });
      });
      return;
    case 'defparam':
    case 'bind':
      if (!names.isModel) elaboration.reaching.push({ item, names });
      return;
    case 'elaborationTask':
      work.push(() => runElaborationTask(item.call, names));
      return;
    case 'specify':
      if (![...elaboration.warnings.values()].some(({ code }) => code === 'ignored-specify'))
        elaboration.warn(
          at,
          'ignored-specify',
          'the delays and timing checks of specify blocks are ignored',
          'use a simulator with timing for those',
        );
      return;
    case 'clocking':
      declareClocking(item, names);
      return;
    case 'property':
    case 'defaultDisable':
      assertionsOf(names).declare(item, names);
      return;
    case 'covergroup':
      declareCovergroup(item, names);
      return;
    case 'unsupported':
      throw notImplemented(at, item.construct);
  }
}

function declareImport(item: Syntax.Import, names: Names): void {
  names.imports.push(item);
  const { package: source, name } = item;
  if (source.text === '*' || source.text === 'std') return;
  check(names, () => {
    const from = names.packageNamed(source);
    if (name.text !== '*' && !from.member(name.text))
      throw errorAt(name.at, 'undeclared-name', `the package ${source.text} has no ${name.text}`, 'check its name');
  });
}

/** 23.4: a nested module that has no ports, and that nothing instantiates, is there once by itself. */
function declareNested(definition: Syntax.Definition, names: Names): void {
  const { name, at, ports, errors, keyword } = definition;
  if (errors.length > 0) throw new PinbenchError(errors);
  names.nested.set(name.text, definition);
  if (ports.length > 0 || keyword === 'interface' || names.definition?.uses.has(name.text)) return;
  const instances = [{ at, name, dimensions: [], connections: [], wildcard: false }];
  declareInstances({ kind: 'instantiation', at, definition: name, isGate: false, parameters: [], instances }, names);
}

function addProcess(item: Of<'process'>, names: Names): void {
  const { keyword, body, at } = item;
  const kind = PROCESS_KINDS[keyword];
  const timeless =
    kind === 'final' || kind === 'combinational' ? `${kind === 'final' ? 'a' : 'an'} ${keyword} block` : undefined;
  let owner = names;
  while (!owner.definition && owner.outer) owner = owner.outer;
  const program = kind === 'initial' && owner.definition?.keyword === 'program' ? owner.scope : undefined;
  const bind = (): Process => ({
    kind,
    body: bindStatement(body, names, { timeless }),
    program,
    scope: names.scope,
    at,
  });
  const process = assertionsOf(names).procedure(item, names, bind);
  // An assertion makes processes of its own, and leaves only a refusal here, if it has one.
  if (keyword !== 'assert' || someStatement(process.body, (each) => names.elaboration.refusals.has(each)))
    names.elaboration.processes.push(process);
}

/** 20.11. */
function runElaborationTask(syntax: Syntax.Expression, names: Names): void {
  const call = names.bind(syntax) as Builtin;
  const { name, at, args } = call;
  if (!['$fatal', '$error', '$warning', '$info'].includes(name))
    throw illegal(at, `${name ?? 'this'} cannot stand outside a block`, 'put it in an initial block');
  const values = args.map((arg) => constantOf(arg, names, `an argument of ${name}`).value);
  const first = name === '$fatal' && args[0]?.kind === 'constant' && args[0].text === undefined ? 1 : 0;
  const message =
    decoded(
      formatter(call, first)(values, {
        timeFormat: { unit: names.timescale.precision, digits: 0, suffix: '', width: 20 },
      }),
    ) || name;
  if (name === '$fatal' || name === '$error') throw illegal(at, message);
  names.elaboration.warn(at, 'design-warning', message);
}
