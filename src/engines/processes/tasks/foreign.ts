/** Calls of `import "DPI-C"` functions, which are given in TypeScript. docs/classes.md has the table of types. */
import type { Builtin, ForeignFunction } from '../../../compiler/design/design.ts';
import { describeType, isList, sizeOf, type Type } from '../../../compiler/design/types.ts';
import { type BuiltinTable, type Implementation, implement } from '../../../compiler/values/builtin-table.ts';
import { REAL_FUNCTIONS } from '../../../compiler/values/builtins.ts';
import { decoded } from '../../../compiler/values/format.ts';
import { defaultValue, type Reference, type Value } from '../../../compiler/values/value.ts';
import { known, toInteger, Unknown, type Vector } from '../../../compiler/values/vector.ts';
import type { ProcessMachine } from '../runtime/machine.ts';

/** What any C simulator finds in its maths library, with nothing linked. */
const C_MATHS: Readonly<Record<string, (a: number, b: number) => number>> = {
  ...Object.fromEntries(
    Object.entries(REAL_FUNCTIONS).map(([name, compute]) => [name === '$ln' ? 'log' : name.slice(1), compute]),
  ),
  fabs: Math.abs,
  log2: Math.log2,
  fmod: (a, b) => a % b,
};

/** A chandle holds one of these, so that no value of the user's is taken for an array, and copied. */
class Handle {
  readonly held: object;

  constructor(held: object) {
    this.held = held;
  }
}

const handles = new WeakMap<object, Handle>();

type Fail = (problem: string) => never;

function toForeign(value: Value, type: Type, fail: Fail): unknown {
  if (type.kind === 'integral') {
    if (value instanceof Unknown) return fail('has an x or a z');
    if (typeof value !== 'number') return toInteger(value as Vector, type);
    return type.signed ? (value << (32 - type.width)) >> (32 - type.width) : value >>> 0;
  }
  if (isList(type))
    return Array.from(value as Value[], (item) =>
      toForeign(item ?? defaultValue(type.element, false), type.element, fail),
    );
  if (type.kind === 'struct')
    return Object.fromEntries(
      type.members.map((member, at) => [member.name, toForeign((value as Value[])[at], member.type, fail)]),
    );
  return type.kind === 'string' ? decoded(value as string) : value instanceof Handle ? value.held : value;
}

function fromForeign(value: unknown, type: Type, fail: Fail): Value {
  const isObject = typeof value === 'object' && value !== null;
  if (value instanceof Promise) return fail('is a promise, and a DPI function cannot wait');
  if (type.kind === 'void') return null;
  if (type.kind === 'integral' && Number.isInteger(value) && !Number.isSafeInteger(value))
    return fail(`is ${value}, a number so large that its low bits may be lost (use a bigint, or Math.imul)`);
  if (type.kind === 'integral' && (Number.isInteger(value) || typeof value === 'bigint' || typeof value === 'boolean'))
    return typeof value === 'number' && type.width <= 32
      ? (value & (-1 >>> (32 - type.width))) | 0
      : known(BigInt(value as number), type.width);
  if (type.kind === 'real' && typeof value === 'number') return type.isShort ? Math.fround(value) : value;
  if (type.kind === 'string' && typeof value === 'string')
    return Array.from(new TextEncoder().encode(value), (byte) => String.fromCharCode(byte)).join('');
  if (type.kind === 'null' && value === null) return null;
  if (type.kind === 'null' && (isObject || typeof value === 'function'))
    return (handles.get(value as object) ??
      handles.set(value as object, new Handle(value as object)).get(value as object)) as unknown as Value;
  if (type.kind === 'struct' && isObject)
    return type.members.map(({ name, type: inner }) =>
      fromForeign((value as Record<string, unknown>)[name], inner, (problem) =>
        fail(`has a member ${name} that ${problem}`),
      ),
    );
  if (isList(type) && isObject && 'length' in value) {
    if (type.kind === 'array' && value.length !== sizeOf(type.range))
      return fail(`has ${value.length} elements, and not ${sizeOf(type.range)}`);
    return Array.from(value as unknown[], (item) =>
      fromForeign(item, type.element, (problem) => fail(`has an element that ${problem}`)),
    );
  }
  const shown = isObject ? 'an object' : typeof value === 'string' ? 'a string' : String(value);
  return fail(`is ${shown}, where ${describeType(type)} is wanted`);
}

function foreignCall(call: Builtin, machine: ProcessMachine): Implementation {
  const { name, formals, result, at } = call.detail as ForeignFunction;
  const given = machine.host.settings.dpi ?? {};
  const isMaths =
    Object.hasOwn(C_MATHS, name) && [result, ...formals.map(({ type }) => type)].every(({ kind }) => kind === 'real');
  const target = (Object.hasOwn(given, name) ? given[name] : isMaths ? C_MATHS[name] : undefined) as
    | ((...args: unknown[]) => unknown)
    | undefined;
  const failing =
    (what: string): Fail =>
    (problem) =>
      machine.fail(
        at,
        'bad-dpi-value',
        `${what} of the DPI function ${name} ${problem}`,
        'check it against the import',
      );
  const [fails, failResult] = [formals.map((formal) => failing(`the argument ${formal.name}`)), failing('the result')];
  const outputs = [...formals.keys()].filter((index) => formals[index].direction !== 'input');
  return implement((...values: (Value | Reference)[]) => {
    if (typeof target !== 'function')
      return machine.fail(
        at,
        'missing-dpi-function',
        `the DPI function ${name} is called, and has not been given`,
        name.startsWith('uvm_')
          ? 'define UVM_NO_DPI, so that UVM does without its C library'
          : 'give it in the option dpi, or export it from the file that --dpi names',
      );
    const args = formals.map(({ type, direction }, index) => {
      if (direction === 'input') return toForeign(values[index] as Value, type, fails[index]);
      const before = direction === 'output' ? defaultValue(type, false) : (values[index] as Reference).get();
      // An open array that is an output comes as an inout, for its size, and so may hold anything.
      return { value: toForeign(type.kind === 'dynamic' ? withoutUnknowns(before, type) : before, type, fails[index]) };
    });
    // What it prints then comes after what the design has.
    machine.flushPrinted();
    const returned = fromForeign(target.apply(given, args), result, failResult);
    for (const index of outputs)
      (values[index] as Reference).set(
        fromForeign((args[index] as { value: unknown }).value, formals[index].type, fails[index]),
      );
    return returned;
  });
}

const withoutUnknowns = (value: Value, type: Type): Value =>
  isList(type)
    ? Array.from(value as Value[], (item) => withoutUnknowns(item, type.element))
    : value instanceof Unknown
      ? defaultValue(type, false)
      : value;

export const FOREIGN_TASKS: BuiltinTable<ProcessMachine> = { 'foreign.call': foreignCall };
