/**
 * Control flow, by symbolic execution: every branch runs in turn, and what they leave is merged with multiplexers.
 *
 * A jump (`break`, `continue`, `return`, `disable`) notes its condition and its values with its target, and ends its
 * path. A path that has ended takes no part in later merges, so a loop's counter stays constant on the path that goes on.
 */
import type { Builder } from '../../netlist/builder.ts';
import type { NodeId } from '../../netlist/netlist.ts';
import type { Scope } from '../design/design.ts';
import { type Bits, merged } from './bits.ts';
import { anyOf, bit, both, firstOf } from './nodes.ts';

/** One vector that code assigns. */
export interface Holder {
  bits: Bits;
}

export type Label = 'break' | 'continue' | 'return' | Scope;

export interface GuardedArm {
  readonly test: NodeId;
  run(): void;
}

interface Outcome {
  readonly test: NodeId;
  readonly changes: ReadonlyMap<Holder, Bits>;
}

interface Frame {
  /** What each holder held before this frame first changed it. */
  readonly saved: Map<Holder, Bits>;
  /** The condition for entering it from the frame above. */
  readonly entry: NodeId;
  /** The condition, once in it, that no jump has left it so far. */
  alive: NodeId;
  readonly label?: Label;
  readonly exits?: Outcome[];
  /** A jump has gone to a label outside it. */
  isLeft: boolean;
}

/** Past this many branches, a vector that few of them assign gets no multiplexer for the others. */
const LONGEST_PLAIN_CHAIN = 32;

export class Flow {
  readonly #builder: Builder;
  readonly #frames: Frame[] = [];
  readonly #never: NodeId;
  readonly #always: NodeId;

  constructor(builder: Builder) {
    this.#builder = builder;
    this.#never = bit(builder, false);
    this.#always = bit(builder, true);
    this.#enter(this.#always);
  }

  get #frame(): Frame {
    return this.#frames[this.#frames.length - 1];
  }

  /** Whether a jump has ended the present path. */
  get hasEnded(): boolean {
    return this.#frame.alive === this.#never;
  }

  /** Whether no jump can have left the innermost branch or label so far. */
  get isCertain(): boolean {
    return this.#frame.alive === this.#always;
  }

  /** The condition under which the present code runs, once the frame at this depth has been reached. */
  condition(depth = 0): NodeId {
    let path = this.#always;
    for (let at = this.#frames.length - 1; at >= depth; at--) {
      const { entry, alive } = this.#frames[at];
      path = both(this.#builder, entry, both(this.#builder, alive, path));
    }
    return path;
  }

  set(holder: Holder, bits: Bits): void {
    const { saved } = this.#frame;
    if (!saved.has(holder)) saved.set(holder, holder.bits);
    holder.bits = bits;
  }

  /** For a local variable that has gone out of scope. */
  forget(holder: Holder): void {
    this.#frame.saved.delete(holder);
  }

  /** Runs the first branch whose test holds. `isExclusive`: no two tests can hold at once. */
  choose(given: readonly GuardedArm[], otherwise?: () => void, isExclusive = false): void {
    const builder = this.#builder;
    const certain = given.findIndex(({ test }) => test === this.#always);
    const last = certain < 0 ? otherwise : given[certain].run;
    const branches = (certain < 0 ? given : given.slice(0, certain)).filter(({ test }) => test !== this.#never);
    if (branches.length === 0) {
      last?.();
      return;
    }
    let unmatched = this.#always;
    const results = [...branches, { test: this.#always, run: last }].map(({ test, run }, at) => {
      const isLast = at === branches.length;
      const frame = this.#enter(isExclusive && !isLast ? test : both(builder, unmatched, test));
      if (!isLast) unmatched = both(builder, unmatched, builder.not(test));
      run?.();
      return { test, entry: frame.entry, alive: frame.alive, changes: this.#leave() };
    });
    const going = results.filter(({ alive }) => alive !== this.#never);
    const isLong = !isExclusive && going.length > LONGEST_PLAIN_CHAIN;
    this.#merge(going, isExclusive ? going.map(({ test }) => test) : isLong ? going.map(({ entry }) => entry) : []);
    if (results.every(({ alive }) => alive === this.#always)) return;
    const survivals = results.map(({ alive }) => alive);
    const tests = results.map(({ test }) => test);
    this.#survive(firstOf(builder, tests, survivals, survivals[survivals.length - 1]));
  }

  /** Runs code that may jump to a label, which is its end. */
  within(label: Label, run: () => void): void {
    const exits: Outcome[] = [];
    const frame = this.#enter(this.#always, label, exits);
    run();
    const changes = this.#leave();
    if (frame.alive !== this.#never) exits.push({ test: frame.alive, changes });
    this.#merge(exits, []);
    const tests = exits.map(({ test }) => test);
    if (frame.isLeft) this.#survive(anyOf(this.#builder, tests));
  }

  /** Gives false if the label is not round the present code. */
  jump(label: Label): boolean {
    const depth = this.#frames.findLastIndex((frame) => frame.label === label);
    if (depth < 0) return false;
    const changes = new Map<Holder, Bits>();
    for (const [at, frame] of this.#frames.slice(depth).entries()) {
      for (const holder of frame.saved.keys()) changes.set(holder, holder.bits);
      frame.isLeft ||= at > 0;
    }
    this.#frames[depth].exits?.push({ test: this.condition(depth), changes });
    this.#frame.alive = this.#never;
    return true;
  }

  get depth(): number {
    return this.#frames.length;
  }

  /** Gives up what was entered since `depth`, and ends the present path. Gives the condition for being on it. */
  abandon(depth: number): NodeId {
    while (this.#frames.length > depth) this.#leave();
    const condition = this.condition();
    this.#frame.alive = this.#never;
    return condition;
  }

  #survive(condition: NodeId): void {
    this.#frame.alive = this.#builder.and(this.#frame.alive, condition);
  }

  #enter(entry: NodeId, label?: Label, exits?: Outcome[]): Frame {
    const frame = { saved: new Map(), entry, alive: this.#always, label, exits, isLeft: false };
    this.#frames.push(frame);
    return frame;
  }

  /** Undoes the frame's changes, and gives them. */
  #leave(): Map<Holder, Bits> {
    const { saved } = this.#frames.pop() as Frame;
    for (const [holder, before] of saved) {
      saved.set(holder, holder.bits);
      holder.bits = before;
    }
    return saved;
  }

  /** The last outcome needs no test. `exclusive`, if given, holds a test for each that rules out all the others. */
  #merge(outcomes: readonly Outcome[], exclusive: readonly NodeId[]): void {
    const builder = this.#builder;
    const changers = new Map<Holder, number[]>();
    for (const [at, { changes }] of outcomes.entries())
      for (const holder of changes.keys()) if (!changers.get(holder)?.push(at)) changers.set(holder, [at]);
    const last = outcomes.length - 1;
    const everyOne = [...outcomes.keys()];
    for (const [holder, changing] of changers) {
      const isFew = exclusive.length > 0 && !outcomes[last].changes.has(holder);
      const taken = isFew ? [...changing, last] : everyOne;
      const values = taken.map((at) => outcomes[at].changes.get(holder) ?? holder.bits);
      const choose = (nodes: readonly NodeId[]): NodeId => {
        const otherwise = nodes[nodes.length - 1];
        const isSparse = exclusive.length > 0;
        const kept = [...taken.keys()].filter((at) => at < nodes.length - 1 && !(isSparse && nodes[at] === otherwise));
        const tests = kept.map((at) => (isSparse ? exclusive[taken[at]] : outcomes[taken[at]].test));
        const chosen = kept.map((at) => nodes[at]);
        return firstOf(builder, tests, chosen, otherwise);
      };
      this.set(holder, values.length === 1 ? values[0] : merged(builder, values, choose));
    }
  }
}
