/** The `#time` lines of a VCD. With every clock edge traced there are millions a second. */
import { type Schedule, TEXT_BLOCK_HEAD } from '../kernel/logic.ts';

export const LONGEST_STAMP = TEXT_BLOCK_HEAD;

/** The digits of each number under 10,000 as a little-endian word, filled in as they are needed. */
const FOUR_DIGITS = new Uint32Array(10_000);

function fourDigits(value: number): number {
  FOUR_DIGITS[value] ||= [1, 10, 100, 1000].reduce(
    (word, unit) => (word << 8) | (48 + (Math.floor(value / unit) % 10)),
    0,
  );
  return FOUR_DIGITS[value];
}

/** Returns where the line ends. */
export function writeStamp(view: DataView, start: number, epoch: bigint, offset: number): number {
  let at = start;
  view.setUint8(at++, 35);
  if (epoch !== 0n || offset < 1e8) {
    for (const digit of String(epoch === 0n ? offset : epoch + BigInt(offset)))
      view.setUint8(at++, digit.charCodeAt(0));
  } else {
    // Two halves that are small integers, because dividing a double digit by digit is slow.
    const high = Math.floor(offset / 1e8) | 0;
    const low = (offset - high * 1e8) | 0;
    for (let rest = high; rest > 0; rest = (rest / 10) | 0) at++;
    for (let rest = high, digit = at; rest > 0; rest = (rest / 10) | 0) view.setUint8(--digit, 48 + (rest % 10));
    view.setUint32(at, fourDigits((low / 10_000) | 0), true);
    view.setUint32(at + 4, fourDigits(low % 10_000), true);
    at += 8;
  }
  view.setUint8(at, 10);
  return at + 1;
}

/** Turns a `TextTap`'s log into VCD text where it lies, by putting a stamp in place of each block's head. */
export function stampBlocks(log: Uint8Array, schedule: Schedule, epoch: bigint): Uint8Array {
  const view = new DataView(log.buffer, log.byteOffset, log.length);
  let end = 0;
  for (let block = 0; block < log.length; ) {
    const text = block + TEXT_BLOCK_HEAD;
    const step = view.getUint32(block, true);
    block = text + view.getUint32(block + 4, true);
    end = writeStamp(view, end, epoch, schedule.timeOf(step));
    // Calling out costs more than moving a few words.
    if (block - text > 48) log.copyWithin(end, text, block);
    else {
      let moved = 0;
      for (; text + moved + 4 <= block; moved += 4)
        view.setUint32(end + moved, view.getUint32(text + moved, true), true);
      for (; text + moved < block; moved++) log[end + moved] = log[text + moved];
    }
    end += block - text;
  }
  return log.subarray(0, end);
}
