import { Cell } from './cell.ts';
import type { Scheduler, Ticks } from './scheduler.ts';
import { WaitQueue } from './threads.ts';

/** What a run knows of one named event (15.5). */
export class EventState extends WaitQueue {
  readonly #scheduler: Scheduler;
  /** For the event of a clocking block. */
  clocking: object | undefined = undefined;
  #cell: Cell | undefined = undefined;
  #firedAt: Ticks = -1;

  constructor(scheduler: Scheduler) {
    super(scheduler);
    this.#scheduler = scheduler;
  }

  /** It counts the times that the event is triggered, for those who wait on other things too. */
  get cell(): Cell {
    this.#cell ??= new Cell(0, this.#scheduler);
    return this.#cell;
  }

  get wasTriggered(): boolean {
    return this.#firedAt === this.#scheduler.now;
  }

  fire(): void {
    this.#firedAt = this.#scheduler.now;
    if (this.waiting.length > 0) this.reaction.run();
    this.#cell?.set(((this.#cell.value as number) + 1) | 0);
  }
}
