/**
 * Adds the changes of structs' members to the text of a VCD, for signals whose tap does not write them. It is done to
 * the lines: each change of a struct is followed by those of its members that differ.
 */

export interface MemberBits {
  readonly low: number;
  readonly width: number;
  readonly code: string;
}

interface Struct {
  readonly members: { readonly low: number; readonly width: number; readonly tail: Uint8Array }[];
  /** Its latest digits, least significant first. All 0 bytes before its first value. */
  readonly digits: Uint8Array;
  /** The most bytes that one change can add. */
  room: number;
}

const [NEWLINE, SPACE, ZERO, ONE, B, X, Z] = [...'\n 01bxz'].map((character) => character.charCodeAt(0));

function keyOf(bytes: Uint8Array, start: number, end: number): number {
  let key = 0;
  for (let at = start; at < end; at++) key = key * 128 + bytes[at];
  return key;
}

export class MemberLines {
  readonly #structs = new Map<number, Struct>();
  #out = new Uint8Array(0);
  #next = new Uint8Array(0);

  add(code: string, width: number, members: readonly MemberBits[]): void {
    if (members.length === 0) return;
    const encoder = new TextEncoder();
    const key = keyOf(encoder.encode(code), 0, code.length);
    const struct = this.#structs.get(key) ?? { members: [], digits: new Uint8Array(width), room: 0 };
    this.#structs.set(key, struct);
    struct.digits.fill(0);
    if (this.#next.length < width) this.#next = new Uint8Array(width);
    for (const member of members) {
      const tail = encoder.encode(`${member.width > 1 ? ' ' : ''}${member.code}\n`);
      struct.members.push({ low: member.low, width: member.width, tail });
      struct.room += 1 + member.width + tail.length;
    }
  }

  remove(code: string): void {
    if (this.#structs.size > 0) this.#structs.delete(keyOf(new TextEncoder().encode(code), 0, code.length));
  }

  /** `lines` are whole. The result is valid until the next call. */
  expand(lines: Uint8Array): Uint8Array {
    if (this.#structs.size === 0) return lines;
    let [length, copied] = [0, 0];
    for (let start = 0, end = 0; start < lines.length; start = end + 1) {
      let space = start + 1;
      const first = lines[start];
      if (first === B) while (lines[space] !== SPACE) space++;
      for (end = space; lines[end] !== NEWLINE; ) end++;
      const isBit = first === ZERO || first === ONE || first === X || first === Z;
      const struct = first === B || isBit ? this.#structs.get(keyOf(lines, isBit ? space : space + 1, end)) : undefined;
      if (!struct) continue;
      const out = this.#reserve(length, lines.length - copied + struct.room);
      while (copied <= end) out[length++] = lines[copied++];
      length = this.#addChanges(struct, lines, isBit ? start : start + 1, space, length);
    }
    this.#reserve(length, lines.length - copied).set(lines.subarray(copied), length);
    return this.#out.subarray(0, length + lines.length - copied);
  }

  #reserve(length: number, more: number): Uint8Array {
    if (length + more > this.#out.length) {
      const larger = new Uint8Array(2 * (length + more));
      larger.set(this.#out.subarray(0, length));
      this.#out = larger;
    }
    return this.#out;
  }

  /** Returns where the text now ends. */
  #addChanges({ members, digits }: Struct, lines: Uint8Array, start: number, end: number, from: number): number {
    const out = this.#out;
    const next = this.#next;
    // IEEE 1364-2005 18.2.2: a short value is extended with 0, unless it starts with x or z.
    const extension = lines[start] === ONE ? ZERO : lines[start];
    const size = digits.length;
    for (let bit = 0; bit < size; bit++) next[bit] = bit < end - start ? lines[end - 1 - bit] : extension;
    let length = from;
    for (const { low, width, tail } of members) {
      let bit = low;
      while (bit < low + width && next[bit] === digits[bit]) bit++;
      if (bit === low + width) continue;
      if (width > 1) out[length++] = B;
      for (bit = low + width - 1; bit >= low; bit--) out[length++] = next[bit];
      for (let at = 0; at < tail.length; at++) out[length++] = tail[at];
    }
    for (let bit = 0; bit < size; bit++) digits[bit] = next[bit];
    return length;
  }
}
