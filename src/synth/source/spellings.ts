/** Less usual ways to write a flip-flop, a pull or an open drain, put in the way that lowering takes. */
import type { Driver, Expression, Process, Statement } from '../../compiler/design/design.ts';
import { LOGIC } from '../../compiler/design/types.ts';
import { someStatement } from '../../compiler/design/walk.ts';
import {
  anyOf,
  binary,
  bitsOf,
  concatenation,
  conditional,
  constant,
  integer,
  unary,
  widthOf,
} from '../../compiler/elaborate/nodes.ts';
import { Z } from '../../compiler/values/vector.ts';
import { controlOf, isEdgeControl, withChildren } from './walk.ts';

export const [HIGH_Z, PULL, STRONG] = [0, 5, 6];

/** `initial begin ... forever @(posedge clk) ... end` is an `initial` block and an `always` block. */
export function withoutForever(process: Process): Process[] {
  const { kind, body } = process;
  const statements = body.kind === 'block' && body.variables.length === 0 ? body.body : [body];
  const loop = statements.at(-1);
  const isEndless = loop?.kind === 'loop' && loop.at.text === 'forever' && !someStatement(loop, leaves);
  if (!isEndless || !isEdgeControl(controlOf(loop.body))) return [process];
  const start: Statement = { kind: 'block', at: body.at, variables: [], body: statements.slice(0, -1) };
  const clocked: Process = { ...process, kind: 'always', at: loop.at, body: loop.body };
  return kind === 'combinational' ? [process] : [{ ...process, kind: 'initial', body: start }, clocked];
}

export const leaves = ({ kind }: Statement): boolean => kind === 'break' || kind === 'return' || kind === 'disable';

/** In `@(posedge clk iff enable or posedge reset)`, the block acts while it is reset or enabled (9.4.2.3). */
export function withEnable(body: Statement): Statement {
  if (body.kind === 'block' && body.body.length === 1) return withChildren(body, withEnable);
  if (body.kind !== 'timed' || body.timing.kind !== 'event') return body;
  const { terms } = body.timing;
  const [clock, ...others] = terms.filter(({ iff }) => iff);
  const resets = terms.filter(({ iff }) => !iff);
  if (!clock?.iff || others.length > 0 || resets.length === 0 || !terms.every(({ edge }) => /pos|neg/.test(edge)))
    return body;
  const active = resets.map(({ edge, value }) => {
    const level = widthOf(value) === 1 ? value : bitsOf(value, 0, LOGIC);
    return edge === 'posedge' ? level : unary('!', level);
  });
  return {
    ...withChildren(body, (inner) => ({
      kind: 'if',
      at: inner.at,
      arms: [{ test: anyOf([...active, clock.iff as Expression]), body: inner }],
    })),
    timing: { kind: 'event', terms: terms.map(({ edge, value }) => ({ edge, value })) },
  } as Statement;
}

/** The value of a driver with `highz0` or `highz1`, which lets go where it would drive that level (28.11). */
export function withOpenDrain({ value, strength }: Driver): Expression {
  const open = strength?.indexOf(HIGH_Z) ?? -1;
  if (open < 0 || value.type.kind !== 'integral') return value;
  const { at } = value;
  const bits = Array.from({ length: widthOf(value) }, (_, offset) => {
    const bit = bitsOf(value, offset, LOGIC);
    const drives = binary('===', bit, integer(1 - open, at, LOGIC), LOGIC);
    return conditional(drives, integer(1 - open, at, LOGIC), constant(Z, LOGIC, at));
  });
  return concatenation(bits.reverse(), at, value.type);
}
