/** The programs that look at signals. Nothing but state is ever stored, so a look computes the signal afresh. */
import { TEXT_BLOCK_HEAD, type TextVariable } from '../../../kernel/logic.ts';
import { entriesFor } from '../../../values/bits.ts';
import * as wasm from '../../../wasm/opcodes.ts';
import type { Circuit, Probe } from '../circuit/circuit.ts';
import { type Action, assigning } from '../circuit/step.ts';
import { compileStep, stepFunction } from '../codegen/compile-step.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { operandsOf, type SignalLog, type Traced } from '../codegen/signal-log.ts';
import { type CodedValue, codedValue, lineBytes, TEXT_OVERRUN, VcdLines } from '../codegen/vcd-lines.ts';
import { addStamp } from '../codegen/vcd-stamps.ts';
import { dependentsOf, type Expr, PRIVATE } from '../graph/expr.ts';
import { type Limbs, slice, widthOf } from '../graph/limbs.ts';
import { TraceParts } from '../partition/trace-parts.ts';
import { groupByActivity, ungrouped } from './activity.ts';
import { fromKept, type PartsDetails } from './parts.ts';

/** Adds `read()`, which leaves the value at the offset returned. */
export function addReader(module: ModuleBuilder, circuit: Circuit, probe: Probe, kept?: PartsDetails['kept']): number {
  const limbs = kept ? fromKept(circuit, circuit.valueOf(probe), kept) : circuit.valueOf(probe);
  const offset = module.reserve(4 * entriesFor(widthOf(limbs)));
  const assigns = limbs.map((value, i) => ({ slot: circuit.graph.load(offset + 4 * i, value.width, PRIVATE), value }));
  stepFunction(module, assigning(assigns), 'read');
  return offset;
}

export interface TapRequest {
  readonly probes: readonly Probe[];
  /** If the program is to write VCD text. Each takes the next probe, and if it may float another that says which bits are driven. */
  readonly lines?: readonly (Omit<TextVariable, 'signal'> & { readonly mayFloat: boolean })[];
}

/** Offsets into a tap program's own area. */
export interface TapDetails {
  /** The slots that hold the address of the log's end, and the address past which the log counts as full. */
  readonly end: number;
  readonly limit: number;
  /** The slot that, while set, has every signal looked at. */
  readonly everything: number;
  /** The slots that hold a `Pace`. While its gap is not 0, a block of text has a time stamp in place of its head. */
  readonly first: number;
  readonly gap: number;
  /** Where the values last logged lie, if every signal is to be logged again by changing them. */
  readonly shadows: readonly [start: number, end: number];
  /** The most that one step can add to the log. */
  readonly blockBytes: number;
}

type Slots = Record<'end' | 'limit' | 'everything' | 'first' | 'gap', Expr>;

/** How a tap writes down changes. */
interface Format<T> extends SignalLog<T>, Pick<TapDetails, 'shadows' | 'blockBytes'> {
  /** The bytes in a block's head, and in each unit of its length. */
  readonly head: number;
  readonly unit: 1 | 4;
  /** The function that writes a time stamp. */
  readonly stamp?: number;
}

function asEntries(module: ModuleBuilder, values: readonly Limbs[], end: Expr): Format<Action> {
  // One signal has many names in a hierarchy, and is compared only once.
  const byValue = new Map<string, { operands: Limbs; signals: number[] }>();
  for (const [signal, operands] of values.entries()) {
    const key = operands.map(({ id }) => id).join();
    if (!byValue.get(key)?.signals.push(signal)) byValue.set(key, { operands, signals: [signal] });
  }
  const bytesOf = (value: Limbs): number => 4 * entriesFor(widthOf(value));
  const bytes = values.reduce((sum, value) => sum + bytesOf(value), 0);
  const start = module.reserve(bytes);
  let shadow = start;
  const traced = [...byValue.values()].map(({ operands, signals }): Action => {
    const action: Action = { kind: 'log', condition: module.graph.bit(1), operands, signals, shadow, end };
    shadow += bytesOf(operands);
    return action;
  });
  return {
    traced,
    head: 8,
    unit: 4,
    shadows: [start, shadow],
    blockBytes: 8 + bytes + 4 * values.length,
    compile(actions) {
      const step = compileStep(module, { assigns: [], actions });
      return (fn) => {
        if (step.planned) fn.cache(end);
        step.emit(fn);
        fn.spill();
        fn.cached.delete(end);
      };
    },
  };
}

function asText(module: ModuleBuilder, traced: readonly CodedValue[], slots: Slots): Format<CodedValue> {
  const lines = new VcdLines(module, slots.end, slots.everything);
  return {
    traced,
    head: TEXT_BLOCK_HEAD,
    unit: 1,
    stamp: addStamp(module, slots),
    shadows: [0, 0],
    blockBytes: traced.reduce((sum, value) => sum + lineBytes(value), TEXT_BLOCK_HEAD + TEXT_OVERRUN),
    compile: (some) => lines.compile(some),
  };
}

/**
 * Adds `log(step)`, which appends a block to the log if any of the signals has changed and returns whether the log is
 * full, and `logInputs(step)`, which does the same when nothing but clock inputs can have changed.
 */
export function addTap(
  module: ModuleBuilder,
  circuit: Circuit,
  { probes, lines }: TapRequest,
  inParts: boolean,
): TapDetails {
  const [end, limit, everything, first, gap] = [32, 32, 1, 64, 64].map((width) => module.slot(width));
  const slots = { end, limit, everything, first, gap };
  const values = probes.map((probe) => circuit.valueOf(probe));
  let next = 0;
  const coded = lines?.map(({ code, low, width, mayFloat }) => {
    const [value, driven] = Array.from({ length: mayFloat ? 2 : 1 }, () =>
      slice(module.graph, values[next++], low, width),
    );
    return codedValue(module.graph, code, value, driven);
  });
  const { shadows, blockBytes } = coded
    ? addLogs(module, circuit, asText(module, coded, slots), slots, inParts)
    : addLogs(module, circuit, asEntries(module, values, end), slots, inParts);
  const offsets = { end: end.index, limit: limit.index, everything: everything.index };
  return { ...offsets, first: first.index, gap: gap.index, shadows, blockBytes };
}

/** Emits the code that logs what has changed. With `onlyInputs`, nothing but clock inputs can have. */
type Look = (fn: FunctionBuilder, onlyInputs: boolean) => void;

function lookInGroups<T extends Traced>(
  module: ModuleBuilder,
  { traced, compile }: Format<T>,
  inputs: ReadonlySet<Expr>,
  everything: Expr,
): Look {
  const { bits, groups, always } = module.optimisations.activity ? groupByActivity(traced) : ungrouped(traced);
  const dependents = dependentsOf(operandsOf(always), inputs);
  const isDirect = ({ operands }: T): boolean => operands.some((limb) => dependents.has(limb));
  const direct = compile(always.filter(isDirect));
  const indirect = compile(always.filter((one) => !isDirect(one)));
  const bodies = groups.map(({ mask, members }) => {
    const body = new FunctionBuilder();
    compile(members)(body);
    // A group of constants has no bits, and is looked at only with everything else.
    return { mask: mask || 1n, index: module.add(body) };
  });
  const copies = new Map([...bits.keys()].map((slot) => [slot, module.slot(slot.width)]));
  return (fn, onlyInputs) => {
    const compared = [...bits].filter(([slot]) => !onlyInputs || inputs.has(slot));
    const reach = onlyInputs ? compared.reduce((all, [, bit]) => all | (1n << BigInt(bit)), 0n) : -1n;
    const changed = fn.freshLocal(wasm.I64);
    fn.getSlot(everything).convert(32, 64).constant(-1, 64).numeric('mul', 64).set(changed);
    for (const [slot, bit] of compared) {
      const copy = copies.get(slot) as Expr;
      fn.constant(1n << BigInt(bit), 64).constant(0, 64);
      fn.getSlot(slot).getSlot(copy).numeric('ne', slot.width).op(wasm.SELECT);
      fn.get(changed).numeric('or', 64).set(changed);
      fn.setSlot(copy, () => fn.getSlot(slot));
    }
    for (const { mask, index } of bodies.filter((body) => body.mask & reach)) {
      fn.get(changed).constant(mask, 64).numeric('and', 64).constant(0, 64).numeric('ne', 64);
      fn.block(wasm.IF, () => fn.op(wasm.CALL, index));
    }
    direct(fn);
    if (!onlyInputs) indirect(fn);
  };
}

function addLogs<T extends Traced>(
  module: ModuleBuilder,
  circuit: Circuit,
  format: Format<T>,
  { end, limit, everything, gap }: Slots,
  inParts: boolean,
): Format<T> {
  const { netlist, layout, graph } = circuit;
  const { head, unit, stamp } = format;
  const inputs = new Set(
    netlist.ports.flatMap(({ direction, width }, port) =>
      direction === 'input' && width === 1 ? graph.load(layout.inputs[port], 1) : [],
    ),
  );
  const look =
    inParts && module.optimisations.activity
      ? new TraceParts(module, circuit, format, inputs, everything).look
      : lookInGroups(module, format, inputs, everything);

  for (const name of ['log', 'logInputs']) {
    const fn = new FunctionBuilder(1, true);
    const [block, body] = [fn.freshLocal(wasm.I32), fn.freshLocal(wasm.I32)];
    fn.setSlot(end, () => fn.getSlot(end).tee(block).constant(head).numeric('add'));
    if (stamp !== undefined) {
      fn.getSlot(gap).constant(0, 64).numeric('ne', 64);
      fn.block(wasm.IF, () =>
        fn
          .setSlot(end, () => fn.get(block))
          .get(0)
          .op(wasm.CALL, stamp),
      );
    }
    fn.getSlot(end).set(body);
    look(fn, name === 'logInputs');
    fn.getSlot(gap).numeric('eqz', 64);
    fn.block(wasm.IF, () => {
      fn.get(block).get(0).store(4, 0);
      fn.get(block).getSlot(end).get(body).numeric('sub').constant(Math.log2(unit)).numeric('shru').store(4, 4);
    });
    fn.setSlot(end, () => fn.getSlot(end).get(block).getSlot(end).get(body).numeric('ne').op(wasm.SELECT));
    module.add(fn.getSlot(limit).getSlot(end).numeric('ltu'), name);
  }
  return format;
}
