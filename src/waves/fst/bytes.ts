/** FST's numbers: big-endian in 64 bits, or in seven bits a byte with the lowest first (LEB128). */

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** Bytes that grow as they are written. */
export class FstByteWriter {
  length = 0;
  #bytes = new Uint8Array(16);

  get written(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }

  #reserve(count: number): void {
    if (this.length + count <= this.#bytes.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.#bytes);
    this.#bytes = larger;
  }

  /** Takes the low eight bits. */
  byte(value: number): this {
    if (this.length === this.#bytes.length) this.#reserve(1);
    this.#bytes[this.length++] = value;
    return this;
  }

  bytes(bytes: Uint8Array): this {
    this.#reserve(bytes.length);
    this.#bytes.set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }

  varint(value: number): this {
    let rest = value;
    for (; rest > 127; rest = Math.floor(rest / 128)) this.byte(128 | (rest & 127));
    return this.byte(rest);
  }

  bigVarint(value: bigint): this {
    let rest = value;
    for (; rest > 127n; rest >>= 7n) this.byte(128 | Number(rest & 127n));
    return this.byte(Number(rest));
  }

  uint64(value: number | bigint): this {
    for (let shift = 56n; shift >= 0n; shift -= 8n) this.byte(Number((BigInt(value) >> shift) & 255n));
    return this;
  }

  /** With a zero after it. */
  text(text: string): this {
    return this.bytes(encoder.encode(text)).byte(0);
  }
}

/** Throws a RangeError where the bytes run out. */
export class FstByteReader {
  readonly bytes: Uint8Array;
  at: number;

  constructor(bytes: Uint8Array, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  /** Gives where the bytes that it passed start. */
  skip(count: number): number {
    if (!(this.at >= 0 && count >= 0 && this.at + count <= this.bytes.length))
      throw new RangeError('a length is wrong');
    this.at += count;
    return this.at - count;
  }

  byte(): number {
    return this.bytes[this.skip(1)];
  }

  take(count = this.bytes.length - this.at): Uint8Array {
    return this.bytes.subarray(this.skip(count), this.at);
  }

  varint(): number {
    for (let [value, scale] = [0, 1]; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  signedVarint(): number {
    const start = this.at;
    const value = this.varint();
    return this.bytes[this.at - 1] & 64 ? value - 128 ** (this.at - start) : value;
  }

  bigVarint(): bigint {
    for (let [value, shift] = [0n, 0n]; ; shift += 7n) {
      const byte = this.byte();
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  bigUint64(): bigint {
    return this.take(8).reduce((value, byte) => (value << 8n) | BigInt(byte), 0n);
  }

  uint64(): number {
    return Number(this.bigUint64());
  }

  /** Up to a zero. */
  text(): string {
    return decoder.decode(this.take(this.bytes.indexOf(0, this.at) + 1 - this.at).subarray(0, -1));
  }
}
