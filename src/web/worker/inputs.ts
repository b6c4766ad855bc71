/**
 * Gives a player's inputs to the board, in order. A click can be over within one frame, which no debouncer would take
 * for a press, so each press and each release lasts its control's `hold` of simulated time before the next input comes.
 */
import type { PanelInput, Pending, PlaySpeed } from '../protocol.ts';

export interface Controls {
  apply(input: PanelInput): void;
  /** How long after this input the next must wait, in picoseconds. 0 for a control that is not held down. */
  holdOf(input: PanelInput): bigint;
}

/** Below this speed a hold takes seconds, so the player works the keys by hand. */
export const BY_HAND_SPEED = 0.1;

const isSameKey = (a: PanelInput | undefined, b: PanelInput): boolean => a?.id === b.id && a.index === b.index;

export class Inputs {
  /** These wait for the session's next turn, since only a task may touch the board. */
  readonly #arrived: { readonly input: PanelInput; readonly pace: PlaySpeed }[] = [];
  readonly #queue: PanelInput[] = [];
  #lastAt = 0n;
  #nextAt = 0n;
  /** A press that let go of a key, and whose own release therefore means nothing. */
  #lettingGo: PanelInput | undefined;

  add(input: PanelInput, pace: PlaySpeed): void {
    this.#arrived.push({ input, pace });
  }

  /** Picoseconds until `apply` has something to do. */
  dueIn(now: bigint): number {
    if (this.#arrived.length > 0) return 0;
    return this.#queue.length > 0 ? Math.max(0, Number(this.#nextAt - now)) : Number.POSITIVE_INFINITY;
  }

  pending(controls: Controls): Pending {
    const [first] = this.#queue;
    return {
      held: first && isRelease(first, controls) ? { id: first.id, index: first.index } : undefined,
      waiting: this.#queue.filter((input) => !isRelease(input, controls)).length,
    };
  }

  apply(now: bigint, controls: Controls): void {
    this.#applyDue(now, controls);
    for (const { input, pace } of this.#arrived.splice(0)) {
      if (isSameKey(this.#lettingGo, input)) this.#lettingGo = undefined;
      else if (pace.paused || pace.speed < BY_HAND_SPEED) this.#takeByHand(input, pace.paused, now, controls);
      else this.#queue.push(input);
      this.#applyDue(now, controls);
    }
  }

  #applyDue(now: bigint, controls: Controls): void {
    while (this.#queue.length > 0 && now >= this.#nextAt) this.#act(this.#queue.shift() as PanelInput, now, controls);
  }

  #act(input: PanelInput, now: bigint, controls: Controls): void {
    controls.apply(input);
    [this.#lastAt, this.#nextAt] = [now, now + controls.holdOf(input)];
  }

  /** A clicked key stays down until its hold is over or it is clicked again. Nothing passes a press that waits. */
  #takeByHand(input: PanelInput, paused: boolean, now: bigint, controls: Controls): void {
    const queue = this.#queue;
    const isPress = input.value !== 0;
    const onlyReleases = queue.every((other) => isRelease(other, controls));
    // A key that was held through a step is down for just as long as the player holds it.
    const wasStepped = paused && now > this.#lastAt;
    if (controls.holdOf(input) === 0n && onlyReleases) controls.apply(input);
    else if (queue.length === 0 && (isPress || wasStepped)) this.#act(input, now, controls);
    else if (isPress && onlyReleases && isSameKey(queue[0], input)) {
      this.#act(queue.shift() as PanelInput, now, controls);
      this.#lettingGo = input;
    } else queue.push(input);
  }
}

const isRelease = (input: PanelInput, controls: Controls): boolean => input.value === 0 && controls.holdOf(input) > 0n;
