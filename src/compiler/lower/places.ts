/** The variables of one process: what it reads from each, and what it has assigned so far. */

import type { Builder } from '../../netlist/builder.ts';
import type { MemoryWrite, NodeId } from '../../netlist/netlist.ts';
import { bitLength, ones } from '../../values/bits.ts';
import type { Variable } from '../design/design.ts';
import { type Integral, leafCount, leafOf } from '../design/types.ts';
import type { Token } from '../sources/tokens.ts';
import { assignedIn, type Bits, between, nodeOf, overwritten, whole } from './bits.ts';
import type { Draft, DraftMemory, DraftNet } from './draft.ts';
import type { Flow, Holder } from './flow.ts';
import {
  candidatesOf,
  chosenBy,
  type Index,
  type Patch,
  patched,
  patchesThrough,
  positionNode,
  type Select,
  selected,
  widened,
} from './indices.ts';
import { bit, both } from './nodes.ts';
import { NotStatic } from './reasons.ts';
import { runsBackwards, type Slot } from './storage.ts';

/** A variable of a call or of a block, whose vectors are made when they are first used. */
export interface Local {
  readonly kind: 'local';
  readonly variable: Variable;
  readonly holders: Holder[];
  start(leaf: number): Bits;
}

/** Some vectors, counted from the left. */
export type Source =
  Local | { readonly kind: 'static'; readonly slot: Slot } | { readonly kind: 'value'; at(leaf: number): NodeId };

/** A dimension of an array that a signal indexes. An element has `stride` vectors. */
export interface Choice {
  readonly index: Index;
  readonly size: number;
  readonly stride: number;
}

/** Bits `low` up of one vector, `width` in all, and then selects of those. With `leaf` NaN it is outside its array. */
export interface Place {
  readonly source: Source;
  readonly leaf: number;
  readonly choices: readonly Choice[];
  readonly low: number;
  readonly width: number;
  readonly selects: readonly Select[];
}

interface WordWrite extends Patch {
  readonly address: NodeId;
  readonly when: NodeId;
}

interface Ports {
  readonly blocking: WordWrite[];
  readonly deferred: WordWrite[];
  /** Positions in `blocking`: of the writes to each constant address, and of the rest. */
  readonly byAddress: Map<bigint | undefined, number[]>;
}

export class Places {
  readonly #draft: Draft;
  readonly #builder: Builder;
  readonly #flow: Flow;
  /** What the process may assign with `=`; if it is missing, anything. */
  readonly #blocking: ReadonlySet<Variable> | undefined;
  readonly #current = new Map<DraftNet, Holder>();
  /** What `<=` has assigned, over a node that stands for what the process leaves with `=`. */
  readonly #deferred = new Map<DraftNet, Holder & { readonly under: NodeId }>();
  readonly #ports = new Map<DraftMemory, Ports>();
  /** The static variables of routines that were read where the call may not have assigned them. */
  readonly readUnset = new Set<Variable>();
  /** If it is set: the bits that have been read where they may not have been assigned, and so may not be now. */
  readEarly: Map<DraftNet, bigint> | undefined;
  staticWrites = 0;

  constructor(draft: Draft, flow: Flow, blocking: ReadonlySet<Variable> | undefined) {
    this.#draft = draft;
    this.#builder = draft.builder;
    this.#flow = flow;
    this.#blocking = blocking;
  }

  read(place: Place): NodeId {
    const builder = this.#builder;
    const { source, leaf, choices, low, width, selects } = place;
    const choose = (at: number, depth: number): NodeId => {
      if (depth === choices.length) return this.#readVector(source, at, low, width);
      const { index, size, stride } = choices[depth];
      return chosenBy(builder, index, size, width, (position) => choose(at + position * stride, depth + 1));
    };
    let node: NodeId;
    if (Number.isNaN(leaf)) node = builder.constant(width, 0n);
    else if (source.kind === 'static' && source.slot.isMemory) node = this.#readWord(source.slot, place);
    else node = choose(leaf, 0);
    return selects.reduce((base, select) => selected(builder, base, select), node);
  }

  write(place: Place, data: NodeId, isDeferred: boolean, at: Token): void {
    const builder = this.#builder;
    const { source, leaf, choices, low, selects } = place;
    if (source.kind === 'value' || (source.kind === 'local' && isDeferred))
      throw new NotStatic(at, 'a <= to a variable of a task or a function');
    if (Number.isNaN(leaf)) return;
    if (source.kind === 'static') this.staticWrites++;
    const patches = selects
      .reduceRight(
        (inner: Patch[], select) => inner.flatMap((patch) => patchesThrough(builder, patch, select)),
        [{ low: 0, data }],
      )
      .map((patch) => (low === 0 ? patch : { ...patch, low: patch.low + low }));
    if (source.kind === 'static' && source.slot.isMemory) {
      for (const patch of patches) this.#writeWord(source.slot, place, patch, isDeferred);
      return;
    }
    const visit = (vector: number, depth: number, when: NodeId | undefined): void => {
      const under = (test: NodeId | undefined): NodeId | undefined =>
        when === undefined || test === undefined ? (when ?? test) : builder.and(when, test);
      if (depth === choices.length) {
        if (this.readEarly && source.kind === 'static' && !isDeferred)
          this.#refuseLate(source.slot, vector, patches, at);
        const holder = this.#holderOf(source, vector, isDeferred);
        for (const { low, data, mask, when } of patches) this.#apply(holder, { low, data, mask, when: under(when) });
        return;
      }
      const { index, size, stride } = choices[depth];
      for (const { position, test } of candidatesOf(builder, index, size))
        visit(vector + position * stride, depth + 1, under(test));
    };
    visit(leaf, 0, undefined);
  }

  /** What the process leaves in each net. */
  *assignments(): Iterable<{ readonly net: DraftNet; readonly low: number; readonly node: NodeId }> {
    const builder = this.#builder;
    for (const net of new Set([...this.#current.keys(), ...this.#deferred.keys()])) {
      const [current, deferred] = [this.#current.get(net)?.bits, this.#deferred.get(net)];
      let bits = current ?? whole(net.node, 'none');
      if (deferred && deferred.under !== net.node) builder.nodes[deferred.under].args = [nodeOf(builder, bits)];
      if (deferred && !current) bits = deferred.bits;
      else
        for (const run of deferred?.bits ?? []) if (run.assigned !== 'none') bits = overwritten(builder, bits, [run]);
      for (const { low, node } of assignedIn(builder, bits)) yield { net, low, node };
    }
  }

  /** In the order in which they land. */
  *memoryWrites(): Iterable<Omit<MemoryWrite, 'triggers'> & { readonly memory: DraftMemory }> {
    const builder = this.#builder;
    for (const [memory, { blocking, deferred }] of this.#ports) {
      for (const { address, data, mask, when } of [...blocking, ...deferred]) {
        const constant = (value: bigint): NodeId => builder.constant(builder.width(data), value);
        yield { memory, address, data, mask: builder.mux(when, mask ?? constant(-1n), constant(0n)) };
      }
    }
  }

  #readVector(source: Source, leaf: number, low: number, width: number): NodeId {
    const builder = this.#builder;
    if (source.kind === 'value') return builder.slice(source.at(leaf), low, width);
    const net = source.kind === 'static' ? this.#draft.netOf(source.slot, leaf) : undefined;
    if (net && this.readEarly) this.#noteEarly(this.readEarly, net, low, width);
    if (net && !this.#current.has(net)) return builder.slice(net.node, low, width);
    const runs = between(builder, this.#holderOf(source, leaf, false).bits, low, low + width);
    if (source.kind === 'local' && runs.some(({ assigned }) => assigned !== 'all')) this.readUnset.add(source.variable);
    return nodeOf(builder, runs);
  }

  #noteEarly(early: Map<DraftNet, bigint>, net: DraftNet, low: number, width: number): void {
    const bits = this.#current.get(net)?.bits ?? whole(net.node, 'none');
    for (const run of between(this.#builder, bits, low, low + width))
      if (run.assigned !== 'all') early.set(net, (early.get(net) ?? 0n) | this.#maskOf(run.low, run.node));
  }

  #refuseLate(slot: Slot, leaf: number, patches: readonly Patch[], at: Token): void {
    const early = this.readEarly?.get(this.#draft.netOf(slot, leaf)) ?? 0n;
    if (patches.some(({ low, data }) => early & this.#maskOf(low, data)))
      throw new NotStatic(at, `a read of ${slot.variable.name} before this block assigns it`);
  }

  #maskOf(low: number, node: NodeId): bigint {
    return ones(this.#builder.width(node)) << BigInt(low);
  }

  #holderOf(source: Exclude<Source, { kind: 'value' }>, leaf: number, isDeferred: boolean): Holder {
    if (source.kind === 'local') {
      source.holders[leaf] ??= { bits: source.start(leaf) };
      return source.holders[leaf];
    }
    const net = this.#draft.netOf(source.slot, leaf);
    const known = (isDeferred ? this.#deferred : this.#current).get(net);
    if (known) return known;
    let under = net.node;
    if (isDeferred && (this.#blocking?.has(source.slot.variable) ?? true)) {
      under = this.#builder.fresh('wire', this.#builder.width(net.node));
      this.#draft.standIns.add(under);
    }
    const holder = { bits: whole(under, 'none'), under };
    (isDeferred ? this.#deferred : this.#current).set(net, holder);
    return holder;
  }

  #apply(holder: Holder, patch: Patch): void {
    const builder = this.#builder;
    const { low, data, mask, when } = patch;
    let runs: Bits = [{ low, node: data, assigned: 'all' }];
    if (mask !== undefined || when !== undefined) {
      const old = between(builder, holder.bits, low, low + builder.width(data));
      const assigned = old.every((run) => run.assigned === 'all') ? 'all' : 'some';
      runs = [{ low, node: patched(builder, nodeOf(builder, old), patch), assigned }];
    }
    this.#flow.set(holder, overwritten(builder, holder.bits, runs));
  }

  /** With one dimension, the memory itself ignores an address past its end. With more, each index is checked. */
  #addressOf({ variable: { type } }: Slot, { leaf, choices }: Place): { address: NodeId; isInside: NodeId } {
    const builder = this.#builder;
    const depth = leafCount(type);
    const width = bitLength(depth);
    const [isBackwards, always] = [runsBackwards(type), bit(builder, true)];
    if (choices.length === 1 && choices[0].size === depth && choices[0].stride === 1) {
      const { index } = choices[0];
      const forwards = isBackwards ? { ...index, scale: -index.scale, bias: depth - 1 - index.bias } : index;
      return { address: positionNode(builder, forwards, depth), isInside: always };
    }
    let [address, isInside] = [builder.constant(width, BigInt(isBackwards ? depth - 1 - leaf : leaf)), always];
    for (const { index, size, stride } of choices) {
      const position = positionNode(builder, index, size);
      const step = builder.binary('mul', builder.resize(position, width), builder.constant(width, BigInt(stride)));
      address = builder.binary('add', address, step);
      if (this.#draft.ranges.of(position)[1] >= size)
        isInside = builder.and(
          isInside,
          builder.ltu(position, builder.constant(builder.width(position), BigInt(size))),
        );
    }
    return { address, isInside };
  }

  #readWord(slot: Slot, place: Place): NodeId {
    const builder = this.#builder;
    const memory = this.#draft.memoryOf(slot);
    const { address, isInside } = this.#addressOf(slot, place);
    const width = wordWidthOf(slot);
    let word = builder.fresh('read', width, [address], memory.index);
    const ports = this.#ports.get(memory);
    let isThere = isInside;
    if (ports && ports.blocking.length > 0) {
      const { blocking, byAddress } = ports;
      const fixed = builder.valueOf(address);
      const rivals = [fixed, undefined].flatMap((key) => byAddress.get(key) ?? []);
      for (const at of fixed === undefined ? blocking.keys() : rivals.sort((a, b) => a - b)) {
        const write = blocking[at];
        const size = Math.max(builder.width(address), builder.width(write.address));
        const isSame = builder.eq(builder.resize(address, size), builder.resize(write.address, size));
        word = patched(builder, word, { ...write, when: both(builder, write.when, isSame) });
      }
      const depth = BigInt(leafCount(slot.variable.type));
      if (this.#draft.ranges.of(address)[1] >= depth)
        isThere = builder.and(isInside, builder.ltu(address, builder.constant(builder.width(address), depth)));
    }
    return builder.slice(builder.mux(isThere, word, builder.constant(width, 0n)), place.low, place.width);
  }

  #writeWord(slot: Slot, place: Place, patch: Patch, isDeferred: boolean): void {
    const builder = this.#builder;
    const memory = this.#draft.memoryOf(slot);
    const { address, isInside } = this.#addressOf(slot, place);
    const ports: Ports = this.#ports.get(memory) ?? { blocking: [], deferred: [], byAddress: new Map() };
    this.#ports.set(memory, ports);
    const when = both(builder, this.#flow.condition(), builder.and(isInside, patch.when ?? isInside));
    const write = { ...widened(builder, patch, wordWidthOf(slot)), address, when };
    if (isDeferred) ports.deferred.push(write);
    else {
      const [key, at] = [builder.valueOf(address), ports.blocking.push(write) - 1];
      if (!ports.byAddress.get(key)?.push(at)) ports.byAddress.set(key, [at]);
    }
  }
}

const wordWidthOf = ({ variable }: Slot): number => (leafOf(variable.type) as Integral).width;
