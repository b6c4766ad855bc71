/**
 * Takes a netlist's sampling and its commit apart, as the standard's regions do (4.4.2).
 *
 * What processes write goes into the netlist at once, where it changes only combinational values. A write that can make
 * an edge opens a batch. The batch is sampled in the active region, ahead of the processes that the same edge wakes, and
 * is committed first thing in the non-blocking region: writes made since the sampling are undone, the netlist takes its
 * step, and they are made again. If every `<=` in the netlist has one delay, the commit waits that long.
 */
import type { LogicSignal } from '../../kernel/logic.ts';
import { toWord, type Word } from '../../values/bits.ts';
import { Reaction, type Scheduler, type Ticks } from '../processes/runtime/scheduler.ts';
import type { WasmLogic } from '../wasm/runtime/instance.ts';
import type { Wiring } from './wiring.ts';
import type { WritePorts } from './write-ports.ts';

type Writable = Pick<LogicSignal, 'read' | 'write' | 'width'>;

/** In the scheduler's fuel: a round of the netlist that the one before has set off. */
const ROUND_COST = 200;
/** A process that is part of an endless loop reports it, with its line, long before this much is owed. */
const OVERDRAFT = 1_000_000;

/** A port that processes write. */
export class Feed {
  readonly signal: LogicSignal;
  /** It can set off a register or a latch. */
  readonly stirs: boolean;
  readonly isClock: boolean;
  readonly feedsOutputs: boolean;
  word: Word;
  /** Its bit in a step of the cycle loop, if that loop may make its edges. */
  toggle = 0;
  hearsFall = true;
  batch: Batch | undefined = undefined;

  constructor(signal: LogicSignal, stirs: boolean, isClock: boolean, feedsOutputs: boolean) {
    this.signal = signal;
    this.stirs = stirs;
    this.isClock = isClock;
    this.feedsOutputs = feedsOutputs;
    this.word = signal.read();
  }
}

class Batch {
  openedAt: Ticks = 0;
  isSampled = false;
  /** Where in the log the writes begin that came after its sampling. */
  end = 0;
  hasClockEdge = false;
  endsPowerUp = false;
  afterwards: (() => void)[] | undefined = undefined;
  next: Batch | undefined = undefined;
}

interface Write {
  readonly target: Writable;
  before: Word;
  after: Word;
  readonly inMemory?: WordOfMemory;
}

/** A word of a memory that the netlist's own `<=` may write too. */
export interface WordOfMemory {
  readonly ports: WritePorts;
  readonly address: number;
}

/** What the netlist has assigned with `<=` lands after what a process wrote before. Later batches undo what is left. */
function redo(write: Write): void {
  const { target, inMemory } = write;
  const landed = target.read();
  const mask = inMemory?.ports.maskAt(inMemory.address);
  if (mask !== undefined) write.after = toWord((BigInt(landed) & mask) | (BigInt(write.after) & ~mask), target.width);
  else if (landed !== write.before) write.after = landed;
  write.before = landed;
  target.write(write.after);
}

export interface CommitOwner {
  /** Sends the netlist the echo of the resets that its registers make. */
  echoResets(): void;
  /** Hands the netlist's outputs to the processes. */
  refresh(): void;
  edgesAreTooClose(): void;
  /** The netlist keeps setting itself off. It throws. */
  neverSettles(): void;
}

export class Commits {
  /** Until then, writes make no edges. */
  isPoweredUp = false;
  readonly #logic: WasmLogic;
  readonly #scheduler: Scheduler;
  readonly #owner: CommitOwner;
  readonly #delay: number;
  /** Registers make clocks, so each round of the netlist takes a non-blocking region of its own. */
  readonly #inRounds: boolean;
  readonly #isOrderSensitive: boolean;
  /** The batches that have yet to be committed, in a list from the oldest. */
  #oldest: Batch | undefined = undefined;
  #newest: Batch | undefined = undefined;
  #log: Write[] = [];
  readonly #sampling: Reaction = new Reaction('before', () => this.#sample());
  #isStale = false;
  /** Deposits that are put off until anything looks at the netlist. */
  readonly #deferred: (() => void)[] = [];
  #clocks: readonly Feed[] = [];
  #pattern: Uint32Array | undefined;
  /** The edges of the only batch that the netlist has not been told of, since its cycle loop is the quicker way. */
  #toggles = 0;
  /** A falling edge that nothing hears is put off, and goes with the next. */
  #owesFall = false;

  constructor(logic: WasmLogic, scheduler: Scheduler, owner: CommitOwner, delay: number, wiring: Wiring) {
    this.#logic = logic;
    this.#scheduler = scheduler;
    this.#owner = owner;
    this.#delay = delay;
    this.#inRounds = wiring.hasLaterClocks;
    this.#isOrderSensitive = wiring.hasLoops;
  }

  get isIdle(): boolean {
    return this.#oldest === undefined && !this.#isStale;
  }

  /** Whether the edges of clocks can bypass the regions, when no process waits for them. */
  get takesLoneEdges(): boolean {
    return this.#delay === 0;
  }

  canTakeEdge(feed: Feed): boolean {
    return !feed.feedsOutputs && this.#delay === 0 && this.isPoweredUp && this.#logic.atRest;
  }

  /** While it is idle: samples and commits at once. */
  takeEdge(feed: Feed, level: number): void {
    feed.word = level;
    if (feed.toggle === 0) {
      this.payFall();
      feed.signal.write(level);
      if (this.#logic.takeRound(true)) {
        this.#open();
        this.outputsChanged();
        return;
      }
    } else if (level === 0 && !feed.hearsFall && this.#pattern === undefined) {
      this.#owesFall = true;
      return;
    } else this.#runEdges(feed.toggle);
    this.#logic.evaluate();
    this.#owner.echoResets();
    this.#owner.refresh();
  }

  /** `bit` is that of each clock in a pattern. */
  bind(clocks: readonly { readonly feed: Feed; readonly bit: number }[]): void {
    this.spill();
    for (const feed of this.#clocks) feed.toggle = 0;
    this.#clocks = clocks.map(({ feed }) => feed);
    this.#pattern = clocks.length > 1 ? new Uint32Array(1) : undefined;
    this.#logic.edges.bind(clocks.map(({ feed, bit }) => ({ signal: feed.signal, clock: bit })));
    const areApart = new Set(clocks.map(({ bit }) => bit)).size === clocks.length;
    for (const { feed, bit } of clocks) if (areApart && !this.#inRounds && !feed.feedsOutputs) feed.toggle = 1 << bit;
  }

  send(feed: Feed, word: Word): void {
    const before = feed.word;
    if (word === before) return;
    if (this.#deferred.length > 0) this.makeDeposits();
    if (feed.toggle !== 0 && this.isPoweredUp && this.#putOff(feed, word)) {
      feed.word = word;
      return;
    }
    const stirs = feed.stirs && this.isPoweredUp;
    if (stirs || feed.toggle !== 0) this.spill();
    feed.word = word;
    const last = this.#newest;
    if (last !== undefined) {
      // Both ends of a pulse of no width are edges. A second clock is sampled with the first, as they land together.
      if (feed.isClock && feed.batch === last && feed.signal.width === 1) this.#close(last);
      else if (feed.isClock && this.#delay === 0) last.isSampled = false;
      this.#log.push({ target: feed.signal, before, after: word });
    }
    feed.signal.write(word);
    if (stirs) this.#join(feed, word);
    if (feed.feedsOutputs) this.outputsChanged();
  }

  /** For the echo of resets. A commit that has withdrawn one before it could land has cut it short. */
  echo(feed: Feed, word: Word): void {
    if (word === feed.word) return;
    for (let batch = this.#oldest; batch !== undefined && this.#delay > 0; batch = batch.next)
      if (batch === feed.batch) this.#owner.edgesAreTooClose();
    this.send(feed, word);
  }

  #putOff(feed: Feed, word: Word): boolean {
    const batch = this.#oldest;
    if (batch !== undefined) {
      if (this.#toggles === 0 || (this.#toggles & feed.toggle) !== 0 || this.#delay > 0) return false;
      if (batch.next !== undefined) return false;
      batch.isSampled = false;
    } else if (!this.#logic.atRest) return false;
    else if (word === 0 && !feed.hearsFall && this.#pattern === undefined) {
      this.#owesFall = true;
      return true;
    }
    this.#toggles |= feed.toggle;
    this.#join(feed, word);
    return true;
  }

  #join(feed: Feed, word: Word): void {
    const batch = this.#open();
    feed.batch = batch;
    if (this.#delay === 0 || !feed.isClock || (word === 0 && !feed.hearsFall)) return;
    for (let other = this.#oldest; other; other = other.next) if (other.hasClockEdge) this.#owner.edgesAreTooClose();
    batch.hasClockEdge = true;
  }

  /** Writes a register or a word of a memory. With `isLate`, an edge that has been sampled does not see it. */
  deposit(target: Writable, word: Word, isLate: boolean, inMemory?: WordOfMemory): void {
    if (target.read() === word) {
      this.outputsChanged();
      return;
    }
    this.payFall();
    if ((isLate || this.#delay > 0) && this.#oldest?.isSampled)
      this.#log.push({ target, before: target.read(), after: word, inMemory });
    target.write(word);
    this.stir();
  }

  /** Puts off a deposit that no edge will see. Gives false, and does nothing, if one might. */
  defer(deposit: () => void): boolean {
    if (this.#newest === undefined || !this.#newest.isSampled) return false;
    this.#deferred.push(deposit);
    this.outputsChanged();
    return true;
  }

  makeDeposits(): void {
    const deferred = this.#deferred;
    while (deferred.length > 0) (deferred.pop() as () => void)();
  }

  /**
   * Whether a delayed commit is pending, so that a write to a memory must go through `deposit`. Otherwise the writer
   * calls `payFall`, writes, and calls `stir`.
   */
  get logsDeposits(): boolean {
    return this.#delay > 0 && this.#oldest?.isSampled === true;
  }

  /** Something in the netlist has changed, which may set off more. */
  stir(): void {
    if (this.isPoweredUp && !this.#logic.atRest) {
      this.spill();
      this.#open();
    }
    this.outputsChanged();
  }

  /** A test may have written the netlist. While a commit is delayed, that takes effect with it. */
  resume(): void {
    if (this.#oldest === undefined) this.stir();
    else this.outputsChanged();
  }

  outputsChanged(): void {
    this.#isStale = true;
    this.#scheduler.wake(this.#sampling);
  }

  /** Asynchronous resets that are active take hold with the next commit. */
  endPowerUp(): void {
    this.spill();
    this.#open().endsPowerUp = true;
  }

  /** Calls back once the edges that have come so far are committed. */
  afterPending(action: () => void): void {
    const last = this.#newest;
    if (last === undefined) action();
    else if (last.afterwards === undefined) last.afterwards = [action];
    else last.afterwards.push(action);
  }

  /** Gives the netlist the falling edge that was put off, if there is one. */
  payFall(): void {
    if (!this.#owesFall) return;
    this.#owesFall = false;
    this.#logic.edges.run(1);
  }

  /** The end of the netlist: commits at once what is delayed, and after each batch says how early that was. */
  drain(committed: (early: number) => void): void {
    const last = this.#newest;
    for (let batch = this.#oldest; batch !== undefined; batch = batch === last ? undefined : batch.next) {
      this.#commitOldest();
      committed(this.#delay - Number(BigInt(this.#scheduler.now) - BigInt(batch.openedAt)));
    }
    this.#oldest = undefined;
    this.#newest = undefined;
  }

  /** Gives the netlist the clock levels that have been put off. */
  spill(): void {
    this.payFall();
    if (this.#toggles === 0) return;
    for (const feed of this.#clocks) if (this.#toggles & feed.toggle) feed.signal.write(feed.word);
    this.#toggles = 0;
  }

  #open(): Batch {
    const last = this.#newest;
    this.#scheduler.wake(this.#sampling);
    if (last !== undefined && !last.isSampled) return last;
    if (this.#delay === 0) this.#scheduler.firstUpdate = this.#commitAll;
    else this.#scheduler.updateAfter(this.#delay, this.#commitOldest);
    const batch = new Batch();
    batch.openedAt = this.#scheduler.now;
    if (last === undefined) this.#oldest = batch;
    else last.next = batch;
    this.#newest = batch;
    return batch;
  }

  #close(batch: Batch): void {
    if (!batch.isSampled) batch.end = this.#log.length;
    batch.isSampled = true;
  }

  #sample(): void {
    if (this.#scheduler.fuel < -OVERDRAFT) this.#owner.neverSettles();
    if (this.#deferred.length > 0) this.makeDeposits();
    if (this.#isStale) this.#owner.echoResets();
    if (this.#newest !== undefined) this.#close(this.#newest);
    if (!this.#isStale) return;
    this.#isStale = false;
    this.#owner.refresh();
  }

  readonly #commitAll = (): void => {
    const last = this.#newest;
    for (let batch = this.#oldest; batch !== undefined; batch = batch === last ? undefined : batch.next)
      this.#commitOldest();
  };

  readonly #commitOldest = (): void => {
    const batch = this.#oldest;
    if (batch === undefined) return;
    if (this.#deferred.length > 0) this.makeDeposits();
    const log = this.#log;
    const { end } = batch;
    for (let at = log.length - 1; at >= end; at--) log[at].target.write(log[at].before);
    for (let at = end; at < log.length; at++) log[at].inMemory?.ports.sample();
    const goesOn = this.#delay > 0 && batch.next !== undefined ? this.#stepAhead(batch) : this.#step(batch);
    for (let at = end; at < log.length; at++) redo(log[at]);
    this.#oldest = batch.next;
    if (batch.next === undefined) this.#newest = undefined;
    if (log.length > 0) this.#log = batch.next === undefined ? [] : log.slice(end);
    for (let later = batch.next; later !== undefined; later = later.next) later.end -= end;
    if (batch.afterwards !== undefined) for (const action of batch.afterwards) action();
    if (goesOn) {
      this.#open();
      this.#scheduler.fuel -= ROUND_COST;
    }
    this.outputsChanged();
  };

  /** A reset that lands while a clock edge is pending would be seen by that edge, which came too soon to see it. */
  #stepAhead(batch: Batch): boolean {
    let isBeforeEdge = false;
    for (let later = batch.next; later !== undefined; later = later.next) isBeforeEdge ||= later.hasClockEdge;
    if (!isBeforeEdge || batch.hasClockEdge) return this.#step(batch);
    const { machine } = this.#logic;
    const { netlist, layout } = machine.library;
    const registers = (): Word[] => netlist.registers.map(({ width }, at) => machine.read(layout.registers[at], width));
    const before = registers();
    const goesOn = this.#step(batch);
    if (registers().some((word, at) => word !== before[at])) this.#owner.edgesAreTooClose();
    return goesOn;
  }

  /** Gives whether the step may have made more edges. */
  #step({ endsPowerUp }: Batch): boolean {
    const logic = this.#logic;
    // What the registers set off must wait for the processes' `<=` of the same region.
    const inRounds = this.#inRounds || (this.#isOrderSensitive && this.#scheduler.hasUpdates);
    if (this.#toggles !== 0 && logic.atRest && !inRounds) this.#runEdges(this.#toggles);
    else this.spill();
    if (endsPowerUp) logic.start();
    else if (inRounds) return logic.takeRound(!this.#scheduler.hasUpdates);
    logic.evaluate();
    return false;
  }

  #runEdges(toggles: number): void {
    const pattern = this.#pattern;
    if (pattern !== undefined) pattern[0] = toggles;
    for (let left = this.#owesFall ? 2 : 1; left > 0; ) left -= this.#logic.edges.run(left, pattern);
    this.#toggles = 0;
    this.#owesFall = false;
  }
}
