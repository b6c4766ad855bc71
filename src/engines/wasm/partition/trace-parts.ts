/**
 * Follows the traced signals of a large design at a cost that follows what changes.
 *
 * Their logic is cut into parts of the tap's own, since those of the simulation leave out whatever the next state does not
 * need. A look compares the state with a copy, flags the parts that read what has changed, and runs those in order. Each
 * then logs the signals that it computes.
 */
import { groupBy, inRunsOf } from '../../../values/lists.ts';
import * as wasm from '../../../wasm/opcodes.ts';
import type { Circuit } from '../circuit/circuit.ts';
import { FunctionBuilder } from '../codegen/function-builder.ts';
import type { ModuleBuilder } from '../codegen/module-builder.ts';
import { operandsOf, type SignalLog, type Traced } from '../codegen/signal-log.ts';
import { coneOf, dependentsOf, type Expr, isConst, type Storage, supportOf } from '../graph/expr.ts';
import type { Graph } from '../graph/graph.ts';
import { Activity } from './activity.ts';
import { emitDraft } from './draft.ts';
import { FLAGS_A_WORD } from './transfers.ts';
import { emitFlagged, type Flagged, maskOf, noteRead, type StorageReader, Waker } from './waking.ts';
import { type NodeInput, NodeWiring, portsOf, sourceOf } from './wiring.ts';

interface TracePart<T> extends Flagged {
  readonly nodes: readonly Expr[];
  readonly traced: T[];
}

const NODES_A_PART = 32;
/** State is compared this many bytes at a time, and slot by slot only where that finds a change. */
const BLOCK_BYTES = 64;

/** A word of a memory at a fixed address is then compared with its copy, as a register is. */
function withWordsAsSlots<T extends Traced>(g: Graph, traced: readonly T[]): T[] {
  const reads = coneOf(operandsOf(traced)).filter((e) => e.op === 'read' && isConst(e.args[0]));
  const slotOf = ({ index, value: stride, args, width }: Expr): Expr => {
    const address = index + Number(args[0].value * stride);
    return stride >= 4 ? g.load(address, width) : g.slice(g.load(address & ~3, 32), 8 * (address & 3), width);
  };
  const rewrite = g.substitution(reads.map((read) => [read, slotOf(read)]));
  return traced.map((one) => ({ ...one, operands: one.operands.map(rewrite) }));
}

/** Logic that a clock input reaches comes last and apart, so that an edge wakes no other. So does each read of a memory. */
function cut(nodes: readonly Expr[], clocks: ReadonlySet<Storage>): Expr[][] {
  const clocked = dependentsOf(nodes, clocks);
  return [false, true].flatMap((isClocked) => {
    const runs: Expr[][] = [];
    for (const node of nodes.filter((each) => clocked.has(each) === isClocked)) {
      const last = runs.at(-1);
      if (last && last.length < NODES_A_PART && (last[0].op === 'read') === (node.op === 'read')) last.push(node);
      else runs.push([node]);
    }
    return runs;
  });
}

const blockOf = ({ index }: Expr): number => index - (index % BLOCK_BYTES);

export class TraceParts<T extends Traced> {
  readonly #module: ModuleBuilder;
  readonly #activity = new Activity();
  readonly #parts: TracePart<T>[] = [];
  readonly #words: { readonly parts: readonly TracePart<T>[]; readonly index: number }[];
  /** The slot of each node that is read outside its part or logged, and that of the copy of each slot of the state. */
  readonly #kept = new Map<Expr, Expr>();
  readonly #copies = new Map<Expr, Expr>();
  readonly #readers = new Map<Storage, StorageReader[]>();
  readonly #inputs: ReadonlySet<Expr>;
  readonly #everything: Expr;
  /** The functions that flag the readers of the slots that have changed: for each block of the state, and for `#inputs`. */
  readonly #blocks = new Map<number, number>();
  readonly #compareInputs: number;

  /** `inputs` are those that may be clocks. While the slot `everything` is set, every part runs. */
  constructor(module: ModuleBuilder, circuit: Circuit, log: SignalLog<T>, inputs: ReadonlySet<Expr>, everything: Expr) {
    this.#module = module;
    this.#inputs = inputs;
    this.#everything = everything;
    const traced = withWordsAsSlots(module.graph, log.traced);
    const wiring = new NodeWiring(operandsOf(traced), []);
    const edges = [...new Set(circuit.assigns.map(({ domain }) => domain))].flat();
    const clocking = supportOf(edges.flatMap((edge) => (edge.asynchronous ? [] : edge.signal)));
    const owners = this.#divide(cut(wiring.nodes, new Set([...inputs].filter((input) => clocking.has(input)))), traced);
    for (const node of wiring.nodes) {
      const isShared = wiring.users[node.id].some((user) => owners.get(user) !== owners.get(node));
      if (isShared || wiring.results.has(node)) this.#kept.set(node, module.slot(node.width));
    }
    for (const part of this.#parts) {
      const ports = [...part.nodes.flatMap(({ id }) => wiring.ports[id]), ...portsOf(operandsOf(part.traced))];
      for (const port of ports) if (owners.get(sourceOf(port)) !== part) this.#notePort(part, port);
    }
    const fromKept = module.graph.substitution(this.#kept);
    this.#words = inRunsOf(FLAGS_A_WORD, this.#parts).map((parts) => ({
      parts,
      index: this.#addWord(parts, log, fromKept),
    }));
    const slots = [...this.#copies.keys()];
    const state = slots.filter((slot) => !inputs.has(slot));
    for (const [block, some] of groupBy(state, blockOf)) this.#blocks.set(block, this.#addComparison(some));
    this.#compareInputs = this.#addComparison(slots.filter((slot) => inputs.has(slot)));
  }

  #addPart(nodes: readonly Expr[]): TracePart<T> {
    const place = this.#parts.length % FLAGS_A_WORD;
    const word = place === 0 ? this.#module.slot(FLAGS_A_WORD) : this.#parts[this.#parts.length - 1].word;
    const part = { nodes, traced: [], word, bit: 1 << place, active: this.#activity.none(), work: nodes.length };
    this.#parts.push(part);
    return part;
  }

  /** A signal is logged by the last part that it needs, or else with its neighbours in the state. Gives each node's part. */
  #divide(runs: readonly (readonly Expr[])[], traced: readonly T[]): Map<Expr, TracePart<T>> {
    const owners = new Map<Expr, TracePart<T>>();
    const places = new Map<Expr, number>();
    for (const [place, nodes] of runs.entries()) {
      const part = this.#addPart(nodes);
      for (const node of nodes) {
        owners.set(node, part);
        places.set(node, place);
      }
    }
    const stored = new Map<number | Expr | undefined, TracePart<T>>();
    for (const one of traced) {
      const sources = portsOf(one.operands).map(sourceOf);
      const last = sources.reduce((place, source) => Math.max(place, places.get(source) ?? -1), -1);
      const [slot] = sources;
      const region = !slot || this.#inputs.has(slot) ? slot : blockOf(slot);
      if (last < 0 && !stored.has(region)) stored.set(region, this.#addPart([]));
      (last < 0 ? (stored.get(region) as TracePart<T>) : this.#parts[last]).traced.push(one);
    }
    return owners;
  }

  #notePort(flagged: Flagged, port: NodeInput): void {
    const source = sourceOf(port);
    if (source.op === 'load' && !this.#copies.has(source)) this.#copies.set(source, this.#module.slot(source.width));
    const slot = (this.#kept.get(source) ?? this.#copies.get(source)) as Expr;
    noteRead(this.#readers, flagged, slot, port);
  }

  #wakerFor(fn: FunctionBuilder, slots: readonly Expr[]): Waker {
    const waker = new Waker(fn, this.#readers, this.#activity, this.#activity.none());
    for (const slot of slots) waker.expect(slot, slot, true);
    return waker;
  }

  #addComparison(slots: readonly Expr[]): number {
    const fn = new FunctionBuilder();
    const copies = slots.map((slot) => this.#copies.get(slot) as Expr);
    const waker = this.#wakerFor(fn, copies);
    waker.around(() => {
      for (const [i, slot] of slots.entries()) waker.assign(copies[i], () => fn.getSlot(slot));
    });
    return this.#module.add(fn);
  }

  /** The function takes the word of flags, and the function of each part gives that back with any that it has set. */
  #addWord(parts: readonly TracePart<T>[], { compile }: SignalLog<T>, fromKept: (e: Expr) => Expr): number {
    const module = this.#module;
    const [{ word }] = parts;
    const fn = new FunctionBuilder(1);
    fn.setSlot(word, () => fn.constant(0));
    emitFlagged(fn, 0, parts, ({ nodes, traced }) => {
      const own = new FunctionBuilder(1, true);
      own.cached.set(word, 0);
      const results = nodes.filter((node) => this.#kept.has(node));
      const waker = this.#wakerFor(
        own,
        results.map((node) => this.#kept.get(node) as Expr),
      );
      waker.around(() => emitDraft(module, own, { nodes, results }, this.#kept, waker));
      const log = new FunctionBuilder();
      compile(traced.map((one) => ({ ...one, operands: one.operands.map(fromKept) })))(log);
      if (traced.length > 0) own.op(wasm.CALL, module.add(log));
      fn.get(0)
        .op(wasm.CALL, module.add(own.get(0)))
        .set(0);
    });
    return module.add(fn);
  }

  /** With `onlyInputs`, nothing else can have changed. */
  readonly look = (fn: FunctionBuilder, onlyInputs: boolean): void => {
    fn.op(wasm.CALL, this.#compareInputs);
    for (const [block, index] of onlyInputs ? [] : this.#blocks) this.#emitBlock(fn, block, index);
    const [flags, all] = [fn.freshLocal(wasm.I32), fn.freshLocal(wasm.I32)];
    fn.constant(0).getSlot(this.#everything).numeric('sub').set(all);
    for (const { parts, index } of this.#words) {
      // A memory is too large to compare.
      const always = onlyInputs ? 0 : maskOf(parts.filter(({ nodes }) => nodes[0]?.op === 'read'));
      fn.getSlot(parts[0].word).get(all).numeric('or').constant(always).numeric('or').tee(flags);
      fn.block(wasm.IF, () => fn.get(flags).op(wasm.CALL, index));
    }
  };

  #emitBlock(fn: FunctionBuilder, block: number, index: number): void {
    const copy = this.#module.reserve(BLOCK_BYTES);
    const offsets = Array.from({ length: BLOCK_BYTES / 16 }, (_, i) => 16 * i);
    for (const at of offsets) {
      fn.constant(0).simd('load', 0, block + at);
      fn.base().simd('load', 0, copy + at);
      fn.simd('ne');
      if (at > 0) fn.simd('or');
    }
    fn.simd('bitmask').block(wasm.IF, () => {
      for (const at of offsets) {
        fn.base().constant(0);
        fn.simd('load', 0, block + at).simd('store', 0, copy + at);
      }
      fn.op(wasm.CALL, index);
    });
  }
}
