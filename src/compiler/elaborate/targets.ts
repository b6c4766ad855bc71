/** What can be assigned to, and assignments as expressions (10.4, 11.4.1, 11.4.2). */

import type { Expression } from '../design/design.ts';
import type { Type } from '../design/types.ts';
import { baseOf, someExpression, targetsIn } from '../design/walk.ts';
import { errorAt, illegal, notImplemented } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import { distributed } from './choices.ts';
import type { Names } from './names.ts';
import { assignment, sharing } from './nodes.ts';
import { requireType, spellPath } from './paths.ts';
import { assignedTo, selfDetermined } from './sizing.ts';
import { unpackInto } from './streams.ts';

export function isWritable(node: Expression): boolean {
  return targetsIn(node).every((part) => {
    const base = baseOf(part);
    return base
      ? isWritable(base)
      : part.kind === 'property' || (part.kind === 'variable' && !part.variable.isConstant);
  });
}

/** `source` is the type that a pattern of targets takes apart. */
export function bindTarget(syntax: Syntax.Expression, names: Names, source?: Type): Expression {
  if (syntax.kind === 'cast' && syntax.operand.kind === 'pattern')
    return bindTarget(syntax.operand, names, requireType(syntax.to, names));
  const target = names.bind(syntax, source);
  if (isWritable(target)) return target;
  if (target.kind === 'builtin' && target.name === 'array.range')
    throw notImplemented(syntax.at, 'a range of a queue or a dynamic array as the target of anything but a plain =');
  const what = ['name', 'member', 'scoped', 'index', 'range'].includes(syntax.kind)
    ? `${spellPath(syntax)} is a constant, and`
    : 'this';
  throw illegal(syntax.at, `${what} cannot be assigned to`, 'assign to a variable or a net');
}

/** For a process. The standard forbids a net here (10.4), but synthesisers take it, so it acts as a variable. */
export function proceduralTarget(syntax: Syntax.Expression, names: Names, source?: Type): Expression {
  const target = bindTarget(syntax, names, source);
  for (let part of targetsIn(target)) {
    for (let base = baseOf(part); base; base = baseOf(part)) part = base;
    if (part.kind !== 'variable' || !part.variable.netType) continue;
    const { name, direction } = part.variable;
    if (direction === 'input')
      throw errorAt(
        part.at,
        'multiple-drivers',
        `${name} is an input, and is assigned inside its module`,
        'assign to another variable',
      );
    if (names.elaboration.clockedNets.has(part.variable))
      throw errorAt(
        part.at,
        'multiple-drivers',
        `${name} is a net that a clocking block drives, and is assigned in a block`,
        'declare it as logic',
      );
    names.elaboration.warn(
      part.at,
      'wire-in-block',
      `${name} is a wire, and is assigned in a block; other tools refuse this`,
      'declare it as reg or logic',
    );
  }
  return target;
}

/** Both sides of an assignment, with the value sized for the target. */
export function bindSides(
  targetSyntax: Syntax.Expression,
  valueSyntax: Syntax.Expression,
  names: Names,
  bindOne = proceduralTarget,
): { target: Expression; value: Expression } {
  if (targetSyntax.kind === 'stream')
    return unpackInto(targetSyntax, names.bind(valueSyntax), names, (part) => bindOne(part, names));
  const target = bindOne(
    targetSyntax,
    names,
    targetSyntax.kind === 'pattern' ? names.bind(valueSyntax).type : undefined,
  );
  return { target, value: valueForSignal(names.bind(valueSyntax, target.type), target.type, names) };
}

/** As `assignedTo`, for a variable or a net. A parameter or a cast is meant to round, and gives no warning. */
export function valueForSignal(node: Expression, type: Type, names: Names): Expression {
  const real = node.type.kind === 'real' && type.kind === 'integral' && !names.isModel && selfDetermined(node);
  if (real && real.kind === 'constant' && !Number.isInteger(real.value)) {
    const message = `the real number ${real.value} is rounded to an integer before it is used`;
    names.elaboration.warn(node.at, 'rounded-real', message, "round it yourself, with $rtoi or int'()");
  }
  return assignedTo(node, type, names);
}

export const valueFor = (syntax: Syntax.Expression, type: Type, names: Names): Expression =>
  assignedTo(names.bind(syntax, type), type, names);

const hasEffects = (node: Expression): boolean =>
  someExpression(node, ({ kind }) => kind === 'assign' || kind === 'call' || kind === 'builtin');

/** For a target that is read as well as written: its indices are worked out once (11.4.1). */
export function pinned(target: Expression, names: Names, use: (target: Expression) => Expression): Expression {
  if (!hasEffects(target)) return use(target);
  const index = (given: Expression | undefined, next: (index: Expression | undefined) => Expression): Expression =>
    given ? sharing(given, names, next) : next(given);
  switch (target.kind) {
    case 'slice':
      return pinned(target.base, names, (base) =>
        index(target.offset.index, (at) => use({ ...target, base, offset: { ...target.offset, index: at } })),
      );
    case 'element':
    case 'subarray':
      return pinned(target.base, names, (base) =>
        index(target.position.index, (at) => use({ ...target, base, position: { ...target.position, index: at } })),
      );
    case 'entry':
      return pinned(target.base, names, (base) => sharing(target.key, names, (key) => use({ ...target, base, key })));
    case 'member':
      return pinned(target.base, names, (base) => use({ ...target, base }));
    case 'property':
      return sharing(target.base, names, (base) => use({ ...target, base }));
    case 'choice': {
      const [first] = target.options;
      if (!first || !baseOf(first)) return sharing(target.handle, names, (handle) => use({ ...target, handle }));
      const options = target.options.map((option) => baseOf(option) as Expression);
      const whole = { ...first, base: { ...target, type: options[0].type, options } } as Expression;
      return pinned(whole, names, (place) => use(distributed(place)));
    }
    default:
      return use(target);
  }
}

export const assign = (target: Expression, value: Expression, names: Names): Expression =>
  assignment(target, assignedTo(value, target.type, names));
