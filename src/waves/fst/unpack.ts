/** The four kinds of compression in FST. Each gives exactly `length` bytes, or throws. */
import { gunzipSync, unzlibSync } from 'fflate';
import { FstByteReader } from './bytes.ts';

export type Unpack = (packed: Uint8Array, length: number) => Uint8Array;

/** No sound file has so large a part. */
const LARGEST_PART = 2 ** 31;

/** What has been unpacked so far, which the rest may repeat. */
class Output {
  readonly #bytes: Uint8Array;
  #length = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get written(): Uint8Array {
    return this.#bytes.subarray(0, this.#length);
  }

  add(literals: Uint8Array): void {
    this.#bytes.set(literals, this.#length);
    this.#length += literals.length;
  }

  /** The copy may overlap its source. */
  repeat(distance: number, count: number): void {
    const [bytes, end] = [this.#bytes, this.#length + count];
    if (distance < 1 || distance > this.#length || end > bytes.length) throw new RangeError('a repeat is wrong');
    for (let at = this.#length; at < end; at++) bytes[at] = bytes[at - distance];
    this.#length = end;
  }
}

const checked =
  (unpack: (packed: Uint8Array, out: Uint8Array) => Uint8Array): Unpack =>
  (packed, length) => {
    // None of the four packs tighter than about a thousand to one.
    const bytes = length <= Math.min(LARGEST_PART, 1100 * packed.length) && unpack(packed, new Uint8Array(length));
    if (!bytes || bytes.length !== length) throw new RangeError('a length is wrong');
    return bytes;
  };

/** A count that goes on in further bytes, for as long as they are 255. */
function longCount(input: FstByteReader): number {
  for (let count = 0; ; ) {
    const byte = input.byte();
    count += byte;
    if (byte < 255) return count;
  }
}

export const unzlib = checked((packed, out) => unzlibSync(packed, { out }));
export const gunzip = checked((packed, out) => gunzipSync(packed, { out }));

/** LZ4's block format: a token with two counts, literals, and a repeat. */
export const unlz4 = checked((packed, out) => {
  const [input, output] = [new FstByteReader(packed), new Output(out)];
  const count = (nibble: number): number => (nibble === 15 ? nibble + longCount(input) : nibble);
  while (!input.done) {
    const token = input.byte();
    output.add(input.take(count(token >> 4)));
    if (!input.done) output.repeat(input.byte() + 256 * input.byte(), 4 + count(token & 15));
  }
  return output.written;
});

/** FastLZ. The top of the first byte gives the level; the second has longer and more distant repeats. */
export const unfastlz = checked((packed, out) => {
  const [input, output] = [new FstByteReader(packed), new Output(out)];
  const isSecondLevel = packed[0] >> 5 === 1;
  while (!input.done) {
    const token = input.at === 0 ? input.byte() & 31 : input.byte();
    if (token < 32) output.add(input.take(token + 1));
    else {
      const more = token >> 5 < 7 ? 0 : isSecondLevel ? longCount(input) : input.byte();
      const near = 256 * (token & 31) + input.byte();
      const far = isSecondLevel && near === 8191 ? 256 * input.byte() + input.byte() : 0;
      output.repeat(1 + near + far, 2 + (token >> 5) + more);
    }
  }
  return output.written;
});

/** Frames, widths and times are left as they are where zlib would not shorten them. */
export const stored: Unpack = (packed, length) => (packed.length === length ? packed : unzlib(packed, length));
