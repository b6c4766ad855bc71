/**
 * The time of one board, and the events that are to come.
 *
 * Time is `epoch + offset` picoseconds: the offset is a plain number, which is quick, and moves into the bigint epoch
 * long before it could lose a digit.
 */
import { fault } from '../diagnostics/diagnostic.ts';
import { formatTime } from '../values/time.ts';
import { LARGE_ZERO, LONGEST_SPAN } from './clock-source.ts';
import { EventQueue, type Timer } from './event-queue.ts';

const MOST_EVENTS_AN_INSTANT = 1_000_000;

export class Timeline {
  epoch = 0n;
  /** As a number, which is exact for the first two and a half hours. */
  roughEpoch = 0;
  offset: number = LARGE_ZERO;
  /** The event that is running is the first thing to happen at this instant, so no task can have been woken. */
  isFirstEvent = false;
  protected readonly events: EventQueue = new EventQueue();
  /** The deadlines of this instant, which wait until all else has happened. */
  protected readonly deadlinesDue: Set<() => void> = new Set();
  #markers = 0;
  #cachedOffset: number = LARGE_ZERO;
  #cachedNow = 0n;

  /** `now` as a number, which is exact for the first two and a half hours. */
  get roughNow(): number {
    return this.roughEpoch + this.offset;
  }

  get now(): bigint {
    if (this.#cachedOffset !== this.offset) {
      this.#cachedOffset = this.offset;
      this.#cachedNow = this.epoch + BigInt(this.offset);
    }
    return this.#cachedNow;
  }

  after(picoseconds: number | bigint, action: () => void): Timer {
    if (picoseconds <= LONGEST_SPAN) return this.events.add(this.offset + Number(picoseconds), action);
    const event = this.events.add(this.offset + LONGEST_SPAN, action);
    event.beyond = BigInt(picoseconds) - BigInt(LONGEST_SPAN);
    return event;
  }

  /** As `after`, but it does not keep the simulation going. It makes sure that time stops at that instant. */
  marker(picoseconds: number | bigint, action?: () => void): void {
    this.#markers++;
    this.after(picoseconds, () => {
      this.#markers--;
      action?.();
    });
  }

  /** Calls back after a delay, but only once all else that is due then, tasks included, has happened. */
  deadline(picoseconds: number | bigint, action: () => void): Timer {
    const timer = this.after(picoseconds, () => this.deadlinesDue.add(action));
    return {
      cancel: () => {
        timer.cancel();
        this.deadlinesDue.delete(action);
      },
    };
  }

  protected onlyMarkersLeft(): boolean {
    return this.events.size === this.#markers && this.deadlinesDue.size === 0;
  }

  protected runOneDeadline(): void {
    const [action] = this.deadlinesDue;
    this.deadlinesDue.delete(action);
    action();
  }

  /** Runs the events of this instant, in the order in which they were scheduled. */
  protected runEvents(afterAnEdge: boolean): void {
    const { events } = this;
    for (let count = 0; events.nextTime === this.offset; count++) {
      if (count === MOST_EVENTS_AN_INSTANT) {
        const message = `a part keeps scheduling events with no delay at ${formatTime(this.now)}`;
        throw fault('never-settles', message, 'give them a delay');
      }
      const event = events.takeNext();
      this.isFirstEvent = count === 0 && !afterAnEdge;
      if (event.beyond === 0n) event.action();
      else {
        const span = event.beyond > LONGEST_SPAN ? BigInt(LONGEST_SPAN) : event.beyond;
        event.beyond -= span;
        event.time += Number(span);
        events.insert(event);
      }
    }
  }

  protected moveOffsetIntoEpoch(): void {
    this.epoch = this.now;
    this.roughEpoch = Number(this.epoch);
    this.events.shift(this.offset);
    this.offset = 0;
    this.#cachedOffset = 0;
  }
}
