import { type Diagnostic, fault } from '../diagnostics/diagnostic.ts';
import type { Random } from '../values/random.ts';
import { type Duration, parseDuration } from '../values/time.ts';
import type { Component, Site } from './component.ts';
import type { Timer } from './event-queue.ts';
import type { Kernel } from './kernel.ts';
import type { Design } from './logic.ts';
import { MountedLogic } from './mounted-logic.ts';
import type { Pin, Switch, Wirable } from './pin.ts';
import { type RecordSink, recordWords } from './recording.ts';
import type { Task, TaskScheduler } from './scheduler.ts';
import { BoardPin } from './wiring.ts';

/** Something on the board that a waveform can show. */
export type Exhibit =
  | { readonly kind: 'logic'; readonly mounted: MountedLogic }
  | { readonly kind: 'pins'; readonly name: string; readonly pins: readonly Pin[]; readonly analogue: boolean }
  | {
      readonly kind: 'variable';
      readonly name: string;
      readonly width: number | 'real';
      readonly read: () => number | bigint | boolean;
    };

/** The components of one simulation, by name. */
export class Board {
  readonly kernel: Kernel;
  readonly scheduler: TaskScheduler;
  /** Only ever grows. */
  readonly exhibits: Exhibit[] = [];
  onMount: ((mounted: MountedLogic) => void) | undefined;
  readonly #names = new Set<string>();

  constructor(scheduler: TaskScheduler) {
    this.kernel = scheduler.kernel;
    this.scheduler = scheduler;
  }

  /** The name asked for, which must be free, or else the usual one with a number if that is taken. */
  claimName(asked: string | undefined, usual: string): string {
    if (asked !== undefined && this.#names.has(asked)) {
      throw fault('duplicate-name', `the board already has something named ${asked}`, 'choose another name');
    }
    let name = asked ?? usual;
    for (let count = 2; this.#names.has(name); count++) name = `${usual}_${count}`;
    this.#names.add(name);
    return name;
  }

  attach<Handle>(component: Component<Handle>, name: string): Handle {
    return component.attach(new BoardSite(this, name));
  }

  mount(design: Design, name: string, inputs: ReadonlyMap<string, bigint>): MountedLogic {
    if (!this.kernel.mounted.some((other) => other.design === design)) {
      for (const warning of (design as { warnings?: Diagnostic[] }).warnings ?? []) this.kernel.options.warn(warning);
    }
    const mounted = new MountedLogic(this.kernel, design, name, inputs);
    this.exhibits.push({ kind: 'logic', mounted });
    this.onMount?.(mounted);
    return mounted;
  }

  connect(ends: readonly Wirable[]): void {
    if (ends.length < 2)
      throw fault('bad-argument', 'connect needs two ends or more', 'pass each end as an argument of its own');
    this.kernel.together(() => this.kernel.wiring.connect(ends));
  }
}

function picosecondsOf(delay: Duration | number): number | bigint {
  if (typeof delay !== 'number') return parseDuration(delay);
  if (Number.isInteger(delay) && delay >= 0) return delay;
  throw fault('bad-duration', `${delay} is not a whole number of picoseconds`, 'round it');
}

export class BoardSite implements Site {
  readonly name: string;
  readonly #board: Board;
  readonly #kernel: Kernel;
  #random: Random | undefined;

  constructor(board: Board, name: string) {
    this.#board = board;
    this.#kernel = board.kernel;
    this.name = name;
  }

  get now(): bigint {
    return this.#kernel.now;
  }

  get roughNow(): number {
    return this.#kernel.roughNow;
  }

  get random(): Random {
    this.#random ??= this.#kernel.options.random.fork(this.name);
    return this.#random;
  }

  pin(name: string, { analogue = false }: { readonly analogue?: boolean } = {}): Pin {
    const pin = new BoardPin(this.#kernel.wiring, `${this.name}.${name}`);
    this.#board.exhibits.push({ kind: 'pins', name: pin.name, pins: [pin], analogue });
    return pin;
  }

  bus(name: string, width: number): Pin[] {
    const path = `${this.name}.${name}`;
    const pins = Array.from({ length: width }, (_, bit) => new BoardPin(this.#kernel.wiring, `${path}[${bit}]`));
    this.#board.exhibits.push({ kind: 'pins', name: path, pins, analogue: false });
    return [...pins];
  }

  pinsOf(wirable: Wirable): Pin[] {
    return this.#kernel.wiring.pinsOf(wirable);
  }

  connect(...ends: Wirable[]): void {
    this.#board.connect(ends);
  }

  switch(a: Pin, b: Pin): Switch {
    return this.#kernel.wiring.link(a, b, false);
  }

  diode(anode: Pin, cathode: Pin): void {
    this.#kernel.wiring.link(anode, cathode, true);
  }

  add<Handle>(component: Component<Handle>, name?: string): Handle {
    const path = this.#board.claimName(name && `${this.name}.${name}`, `${this.name}.${component.name}`);
    return this.#board.attach(component, path);
  }

  together(change: () => void): void {
    this.#kernel.together(change);
  }

  after(delay: Duration | number, action: () => void): Timer {
    return this.#kernel.after(picosecondsOf(delay), action);
  }

  atEnd(action: () => void): void {
    this.#kernel.closers.push(action);
  }

  variable(name: string, width: number | 'real', read: () => number | bigint | boolean): void {
    this.#board.exhibits.push({ kind: 'variable', name: `${this.name}.${name}`, width, read });
  }

  record(words: readonly Wirable[], sink: RecordSink): number[] {
    return recordWords(this.#kernel, words, sink);
  }

  warn(code: string, message: string, mend?: string): void {
    this.#kernel.warn(code, message, mend);
  }

  spawn<T>(body: () => T | PromiseLike<T>, name: string = this.name): Task<T> {
    const { scheduler } = this.#board;
    return scheduler.spawn(body, name, scheduler.board);
  }

  wait(delay: Duration | number): Promise<void> {
    return this.#board.scheduler.delay(picosecondsOf(delay));
  }

  waitFor<T = void>(
    description: string,
    arm: (wake: (value: T) => void, fail: (error: unknown) => void) => (() => void) | undefined,
  ): Promise<T> {
    const wait = this.#board.scheduler.wait<T>(description);
    const disarm = arm(
      (value) => wait.wake(value),
      (error) => wait.fail(error),
    );
    if (wait.state === 'pending') wait.disarm = disarm;
    else disarm?.();
    return wait;
  }
}
