/** The code that runs flagged work, and that sets the flags of whatever reads a value that has changed. */
import { ones } from '../../../values/bits.ts';
import * as wasm from '../../../wasm/opcodes.ts';
import type { Action } from '../circuit/step.ts';
import type { Observer } from '../codegen/emit-step.ts';
import type { FunctionBuilder } from '../codegen/function-builder.ts';
import type { Expr, Storage } from '../graph/expr.ts';
import { type Activity, type Cycles, include, shareOf } from './activity.ts';
import type { NodeInput } from './wiring.ts';

/** A part or a group of transfers. */
export interface Flagged {
  readonly word: Expr;
  readonly bit: number;
  readonly active: Cycles;
  readonly work: number;
  /** It stands for a mode, which any change to what it reads has broken. */
  readonly isAlarm?: boolean;
}

export interface StorageReader {
  readonly flagged: Flagged;
  /** What it reads of the storage; nothing for a memory. */
  readonly ports: NodeInput[];
}

export type Readers = ReadonlyMap<Storage, readonly StorageReader[]>;

/** All that one reader reads must be noted before the next reader's. */
export function noteRead(
  all: Map<Storage, StorageReader[]>,
  flagged: Flagged,
  storage: Storage,
  port?: NodeInput,
): void {
  const readers = all.get(storage) ?? [];
  all.set(storage, readers);
  if (readers.at(-1)?.flagged !== flagged) readers.push({ flagged, ports: [] });
  if (port) readers[readers.length - 1].ports.push(port);
}

/** By word. */
type Flags = Map<Expr, number>;

/** What a change to one slot sets off. */
interface WakePlan {
  readonly rare: boolean;
  /** The flags to set, by the bits that must have changed. */
  readonly byBits: Map<bigint, Flags>;
  /** The bits that modes take as constants, and the flags that end those modes. */
  assumed: bigint;
  readonly alarms: Flags;
}

/** The instructions that it takes to tell whether some bits have changed. */
const COMPARISON = 6;
/** A value that changes in fewer of the times that it is computed is compared with a branch. */
const RARELY = 0.08;

const raise = (flags: Flags, { word, bit }: Flagged): Flags => flags.set(word, (flags.get(word) ?? 0) | bit);

export const flagsOf = (some: readonly Flagged[]): Flags => some.reduce(raise, new Map());

/** For flags of one word. */
export const maskOf = (some: readonly Flagged[]): number => some.reduce((mask, { bit }) => mask | bit, 0);

const bitsOf = (port: NodeInput): bigint => ones(port.width) << BigInt(port.op === 'slice' ? port.index : 0);

/** Sets flags for one part or group, as its step is emitted. */
export class Waker implements Observer {
  readonly #fn: FunctionBuilder;
  readonly #readers: Readers;
  readonly #activity: Activity;
  readonly #active: Cycles;
  readonly #share: number;
  /** Set whatever changes. */
  readonly #always: Flags = new Map();
  readonly #plans = new Map<Expr, WakePlan>();
  /** Locals that gather the flags for each word. */
  readonly #gathered = new Map<Expr, number>();

  constructor(fn: FunctionBuilder, readers: Readers, activity: Activity, active: Cycles) {
    this.#fn = fn;
    this.#readers = readers;
    this.#activity = activity;
    this.#active = active;
    this.#share = shareOf(active);
  }

  /** Whether a reader had better be woken in all these cycles than be asked about. */
  #isDueAnyway({ active, work }: Flagged, cycles: Cycles): boolean {
    if (!this.#activity.measured) return false;
    const wasted = shareOf(cycles, active) - shareOf(active) + 0.004;
    return wasted * work < this.#share * COMPARISON;
  }

  /** `value` is what the slot holds. Unless `exact`, readers may be woken when nothing has changed. */
  expect(slot: Expr, value: Expr, exact: boolean): void {
    const changes = this.#activity.changesOf(value);
    const rare = this.#activity.measured && shareOf(changes) <= RARELY * this.#share;
    const byBits = new Map<bigint, Flags>();
    const plan: WakePlan = { rare, byBits, assumed: 0n, alarms: new Map() };
    for (const { flagged, ports } of this.#readers.get(slot) ?? []) {
      if (flagged.isAlarm) {
        for (const port of ports) plan.assumed |= bitsOf(port);
        raise(plan.alarms, flagged);
        continue;
      }
      if (!exact && this.#isDueAnyway(flagged, this.#active)) {
        raise(this.#always, flagged);
        continue;
      }
      const anyBit = slot.width === 1 || this.#isDueAnyway(flagged, changes);
      const bits = anyBit ? ones(slot.width) : ports.reduce((all, port) => all | bitsOf(port), 0n);
      byBits.set(bits, raise(byBits.get(bits) ?? new Map(), flagged));
    }
    if (byBits.size + plan.alarms.size > 0) this.#plans.set(slot, plan);
  }

  around(body: () => void): void {
    const fn = this.#fn;
    for (const { rare, byBits } of this.#plans.values()) {
      for (const word of rare ? [] : [...byBits.values()].flatMap((flags) => [...flags.keys()])) {
        if (this.#gathered.has(word) || fn.cached.has(word)) continue;
        const local = fn.local(wasm.I32);
        fn.constant(0).set(local);
        this.#gathered.set(word, local);
      }
    }
    body();
    for (const [word, local] of this.#gathered) {
      const always = this.#always.get(word);
      this.#always.delete(word);
      this.#set(word, () => (always ? fn.get(local).constant(always).numeric('or') : fn.get(local)));
      fn.free(local);
    }
    this.#setAll(this.#always);
  }

  assign(slot: Expr, push: () => void): boolean {
    const plan = this.#plans.get(slot);
    if (!plan) return false;
    const fn = this.#fn;
    const { width } = slot;
    push();
    const [value, difference] = [fn.local(wasm.typeFor(width)), fn.local(wasm.typeFor(width))];
    const changed = fn.local(wasm.I32);
    const wake = (): void => {
      fn.setSlot(slot, () => fn.get(value));
      if (plan.rare && plan.assumed === ones(width)) this.#setAll(plan.alarms);
      else if (plan.alarms.size > 0) {
        fn.get(difference).constant(plan.assumed, width).numeric('and', width).constant(0, width).numeric('ne', width);
        fn.block(wasm.IF, () => this.#setAll(plan.alarms));
      }
      for (const [bits, flags] of plan.byBits) {
        const whole = bits === ones(width);
        if (whole && plan.rare) {
          this.#setAll(flags);
          continue;
        }
        fn.get(difference);
        if (!whole) fn.constant(bits, width).numeric('and', width);
        if (width > 1) fn.constant(0, width).numeric('ne', width);
        fn.set(changed);
        for (const [word, mask] of flags) {
          const local = plan.rare ? undefined : this.#gathered.get(word);
          const pushFlags = (): FunctionBuilder => fn.get(changed).constant(mask).numeric('mul');
          if (local === undefined) this.#set(word, pushFlags);
          else pushFlags().get(local).numeric('or').set(local);
        }
      }
    };
    fn.tee(value).getSlot(slot);
    if (plan.rare) {
      fn.numeric('ne', width).block(wasm.IF, () => {
        fn.get(value).getSlot(slot).numeric('xor', width).set(difference);
        wake();
      });
    } else {
      fn.numeric('xor', width).set(difference);
      wake();
    }
    for (const local of [value, difference, changed]) fn.free(local);
    return true;
  }

  acted(action: Action): void {
    const readers = action.kind === 'write' ? this.#readers.get(action.memory) : undefined;
    this.#setAll(flagsOf((readers ?? []).map(({ flagged }) => flagged)));
  }

  #set(word: Expr, pushFlags: () => FunctionBuilder): void {
    this.#fn.setSlot(word, () => pushFlags().getSlot(word).numeric('or'));
  }

  #setAll(flags: Flags): void {
    for (const [word, mask] of flags) this.#set(word, () => this.#fn.constant(mask));
  }
}

/** Runs each whose flag is set in the local. Neighbours that are seldom due share a first test. */
export function emitFlagged<T extends Flagged>(
  fn: FunctionBuilder,
  local: number,
  all: readonly T[],
  emit: (one: T) => void,
  outerShare = 1,
): void {
  const ifAny = (some: readonly T[], body: () => void): unknown =>
    fn.get(local).constant(maskOf(some)).numeric('and').block(wasm.IF, body);
  for (let start = 0, end = 0; start < all.length; start = end) {
    const active = all[start].active.slice();
    const longest = start + Math.ceil(all.length / 2);
    for (end = start + 1; end < Math.min(all.length, longest); end++) {
      if (shareOf(active, all[end].active) > outerShare / 4) break;
      include(active, all[end].active);
    }
    const run = all.slice(start, end);
    if (run.length > 2) ifAny(run, () => emitFlagged(fn, local, run, emit, shareOf(active)));
    else for (const one of run) ifAny([one], () => emit(one));
  }
}
