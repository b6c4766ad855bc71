/** The programs that look at signals. Nothing but state is ever stored, so a look computes the signal afresh. */
import { TEXT_BLOCK_HEAD } from '../../../kernel/logic.ts';
import { entriesFor } from '../../../values/bits.ts';
import * as wasm from '../../../wasm/opcodes.ts';
import type { Circuit, Probe } from '../circuit/circuit.ts';
import { type Action, assigning } from '../circuit/step.ts';
import { compileStep, stepFunction } from '../codegen/compile-step.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { type CodedValue, lineBytes, TEXT_OVERRUN, VcdLines } from '../codegen/vcd-lines.ts';
import { addStamp } from '../codegen/vcd-stamps.ts';
import { dependentsOf, type Expr, PRIVATE } from '../graph/expr.ts';
import { type Limbs, widthOf } from '../graph/limbs.ts';
import { BLOCK_BYTES, groupByActivity, operandsOf, type Region, ungrouped } from './activity.ts';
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
  /** The signals' VCD identifiers, if the program is to write VCD text. */
  readonly codes?: readonly string[];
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

const CALLS_A_BATCH = 8;

type Slots = Record<'end' | 'limit' | 'everything' | 'first' | 'gap', Expr>;

/** How a tap writes down changes. */
interface Format<T> extends Pick<TapDetails, 'shadows' | 'blockBytes'> {
  readonly traced: readonly T[];
  /** The bytes in a block's head, and in each unit of its length. */
  readonly head: number;
  readonly unit: 1 | 4;
  /** The function that writes a time stamp. */
  readonly stamp?: number;
  compile(some: readonly T[]): (fn: FunctionBuilder) => void;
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
  { probes, codes }: TapRequest,
  isQuiet: boolean,
): TapDetails {
  const [end, limit, everything, first, gap] = [32, 32, 1, 64, 64].map((width) => module.slot(width));
  const slots = { end, limit, everything, first, gap };
  const values = probes.map((probe) => circuit.valueOf(probe));
  const coded = codes?.map((code, i) => ({ code, operands: values[i] }));
  const { shadows, blockBytes } = coded
    ? addLogs(module, circuit, asText(module, coded, slots), slots, isQuiet)
    : addLogs(module, circuit, asEntries(module, values, end), slots, isQuiet);
  const offsets = { end: end.index, limit: limit.index, everything: everything.index };
  return { ...offsets, first: first.index, gap: gap.index, shadows, blockBytes };
}

/** Sets the bit in a local of 64 if the region differs from its copy, and brings the copy up to date. */
function emitComparison(module: ModuleBuilder, fn: FunctionBuilder, region: Region, local: number, bit: bigint): void {
  if (typeof region !== 'number') {
    const last = module.graph.load(module.reserve(8, `copy of slot ${region.id}`), region.width, PRIVATE);
    fn.constant(bit, 64).constant(0, 64).getSlot(region).getSlot(last).numeric('ne', region.width).op(wasm.SELECT);
    fn.get(local).numeric('or', 64).set(local);
    fn.setSlot(last, () => fn.getSlot(region));
    return;
  }
  const copy = module.reserve(BLOCK_BYTES, `copy of block ${region}`);
  const offsets = Array.from({ length: BLOCK_BYTES / 16 }, (_, i) => 16 * i);
  for (const at of offsets) {
    fn.constant(0).simd('load', 0, region + at);
    fn.base().simd('load', 0, copy + at);
    fn.simd('ne');
    if (at > 0) fn.simd('or');
  }
  fn.simd('bitmask').block(wasm.IF, () => {
    fn.get(local).constant(bit, 64).numeric('or', 64).set(local);
    for (const at of offsets) {
      fn.base().constant(0);
      fn.simd('load', 0, region + at).simd('store', 0, copy + at);
    }
  });
}

/** Calls each function that has a bit of its mask set in the locals. With `inBatches`, neighbours share a first test. */
function emitCalls(
  fn: FunctionBuilder,
  changed: readonly number[],
  calls: readonly { mask: bigint; index: number }[],
  inBatches: boolean,
): void {
  const size = inBatches && calls.length > CALLS_A_BATCH ? CALLS_A_BATCH : 1;
  for (let start = 0; start < calls.length; start += size) {
    const batch = calls.slice(start, start + size);
    const mask = batch.reduce((all, call) => all | call.mask, 0n);
    fn.constant(0, 64);
    for (const [i, word] of changed.entries()) {
      const own = BigInt.asUintN(64, mask >> BigInt(64 * i));
      if (own) fn.get(word).constant(own, 64).numeric('and', 64).numeric('or', 64);
    }
    fn.constant(0, 64).numeric('ne', 64);
    fn.block(wasm.IF, () => (size > 1 ? emitCalls(fn, changed, batch, false) : fn.op(wasm.CALL, batch[0].index)));
  }
}

function addLogs<T extends { readonly operands: Limbs }>(
  module: ModuleBuilder,
  { netlist, layout, graph }: Circuit,
  format: Format<T>,
  { end, limit, everything, gap }: Slots,
  isQuiet: boolean,
): Format<T> {
  const { traced, head, unit, stamp } = format;
  const inputs = new Set(
    netlist.ports.flatMap(({ direction, width }, port) =>
      direction === 'input' && width === 1 ? graph.load(layout.inputs[port], 1) : [],
    ),
  );
  const { bits, groups, always } = module.optimisations.activity
    ? groupByActivity(traced, inputs, isQuiet)
    : ungrouped(traced);
  const dependents = dependentsOf(operandsOf(always), inputs);
  const isDirect = ({ operands }: T): boolean => operands.some((limb) => dependents.has(limb));
  const direct = format.compile(always.filter(isDirect));
  const indirect = format.compile(always.filter((one) => !isDirect(one)));
  const bodies = groups.map(({ mask, members }) => {
    const body = new FunctionBuilder();
    format.compile(members)(body);
    // A group of constants has no bits, and is looked at only with everything else.
    return { mask: mask || 1n, index: module.add(body) };
  });
  const words = 1 + (Math.max(0, ...bits.values()) >> 6);

  for (const name of ['log', 'logInputs']) {
    const fn = new FunctionBuilder(1, true);
    const [block, body] = [fn.freshLocal(wasm.I32), fn.freshLocal(wasm.I32)];
    const compared = [...bits].filter(([region]) => name === 'log' || inputs.has(region as Expr));
    const reach = name === 'log' ? -1n : compared.reduce((all, [, bit]) => all | (1n << BigInt(bit)), 0n);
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
    const changed = Array.from({ length: words }, () => fn.freshLocal(wasm.I64));
    for (const word of changed) fn.getSlot(everything).convert(32, 64).constant(-1, 64).numeric('mul', 64).set(word);
    for (const [region, bit] of compared) emitComparison(module, fn, region, changed[bit >> 6], 1n << BigInt(bit & 63));
    const reached = bodies.filter(({ mask }) => mask & reach);
    emitCalls(fn, changed, reached, isQuiet);
    direct(fn);
    if (name === 'log') indirect(fn);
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
