/** Tasks and functions (clause 13). */

import type { Routine, Statement, Variable } from '../design/design.ts';
import { type ClassType, LOGIC, VOID } from '../design/types.ts';
import { illegal } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import { declareBlocks } from './blocks.ts';
import { addVariable, check, checkRepeat } from './data.ts';
import { declareEnums } from './data-types.ts';
import { foreignBody } from './foreign.ts';
import { hoisted, type Meaning, type Names, type RoutineMeaning } from './names.ts';
import { read } from './nodes.ts';
import { bindContents } from './statements.ts';

export interface MethodOf {
  readonly class: ClassType;
  /** For a constructor, what comes before its statements, and which of those are left. */
  readonly begin?: (body: readonly Syntax.Statement[], names: Names) => [Statement[], readonly Syntax.Statement[]];
}

function signature(syntax: Syntax.Routine, outer: Names, method: MethodOf | undefined): RoutineMeaning {
  const { name, isTask, lifetime } = syntax;
  const { at } = name;
  const names = outer.child('routine', name.text);
  const { scope } = names;
  names.isAutomatic = outer.scope.kind === 'class' || (lifetime ? lifetime === 'automatic' : outer.isAutomatic);
  outer.elaboration.areas.declare(syntax.declarations, names);
  declareBlocks(syntax.body ?? [], names);

  const ports = syntax.declarations.flatMap((each) => (each.kind === 'data' && each.direction ? each.declarators : []));
  const formals = ports.map((port) => {
    const { value } = names.member(port.name.text) as Extract<Meaning, { kind: 'value' }>;
    if (value.kind !== 'variable') throw illegal(port.name.at, `${port.name.text} is declared twice`, 'rename one');
    // 35.5.6.1: an open array has the size of what is given for it, even as an output.
    if (syntax.foreign && value.type.kind === 'dynamic' && value.variable.direction === 'output')
      Object.assign(value.variable, { direction: 'inout' });
    return value.variable;
  });
  const defaults = ports.map(({ value }) => value);
  if (method) {
    formals.unshift({
      name: 'this',
      type: method.class,
      scope,
      at,
      storage: 'automatic',
      direction: 'input',
      isConstant: true,
    });
    defaults.unshift(undefined);
    names.define({ ...name, text: 'this' }, { kind: 'value', value: read(formals[0]) });
  }
  const type = isTask || name.text === 'new' ? VOID : syntax.result ? names.typeOf(syntax.result) : LOGIC;
  const result: Variable | undefined =
    type === VOID
      ? undefined
      : { name: name.text, type, scope, at, storage: names.isAutomatic ? 'automatic' : 'static' };
  if (result?.storage === 'static') addVariable(result, names);
  if (result && !names.entries.has(name.text)) names.define(name, { kind: 'value', value: read(result) });

  const statements: Statement[] = [];
  let body: Statement | undefined;
  const routine: Routine = {
    name: name.text,
    at,
    scope,
    isTask,
    formals,
    result,
    overriders: [],
    overridden: [],
    get body(): Statement {
      if (body) return body;
      // It exists before its statements do, since they may call this routine.
      body = { kind: 'block', at, scope, variables: names.locals, body: statements };
      const { elaboration } = names;
      const { deadDepth } = elaboration;
      elaboration.deadDepth = 0;
      const [start, rest] = (method?.begin && elaboration.attempt(() => method.begin?.(syntax.body ?? [], names))) ?? [
        [],
        syntax.body ?? [],
      ];
      const contents = bindContents(rest, names, { timeless: isTask ? undefined : 'a function' });
      for (const each of [...contents.splice(0, names.prologue.length), ...start, ...contents]) statements.push(each);
      const { foreign } = syntax;
      if (foreign) elaboration.attempt(() => statements.push(foreignBody(foreign, routine, names)));
      elaboration.deadDepth = deadDepth;
      return body;
    },
  };
  names.routine = routine;
  return { kind: 'routine', routine, names, defaults, isMethod: method !== undefined };
}

const withoutPlaces = (syntax: Syntax.Routine): string =>
  JSON.stringify(syntax, (key, value) => (key === 'at' || key === 'order' ? undefined : value));

/** A second copy of a task or a function, word for word, is let pass as a repeated signal is. */
export function repeatsEarlier(syntax: Syntax.Routine, items: readonly Syntax.Item[], names: Names): boolean {
  const { name } = syntax;
  if (syntax.owner || !names.entries.has(name.text)) return false;
  const first = items.find((item): item is Syntax.Routine => item.kind === 'routine' && item.name.text === name.text);
  if (!first || first === syntax || withoutPlaces(first) !== withoutPlaces(syntax)) return false;
  checkRepeat(name, first.name, true, names);
  return true;
}

export function declareRoutine(syntax: Syntax.Routine, names: Names, method?: MethodOf): () => RoutineMeaning {
  declareEnums(syntax.result, names);
  const meaning = names.declare(hoisted(syntax.name), () => signature(syntax, names, method));
  check(names, () => meaning().routine.body);
  return meaning;
}
