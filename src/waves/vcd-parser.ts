/**
 * Parses a Value Change Dump (IEEE 1364-2005, clause 18) from pieces that may be cut anywhere.
 *
 * The text is a run of words between white space. A word is taken only once the space after it has come, so a file
 * that was cut off never yields half a value. Damage in the changes ends the reading, and what came before is kept.
 */
import { fault, type PinbenchError } from '../diagnostics/diagnostic.ts';
import type { Labels } from '../values/shapes.ts';
import { labelsOfWords } from './enumerations.ts';
import type { TraceKind } from './trace.ts';

export interface VcdDeclaration {
  /** From the outermost inwards. */
  readonly scopes: readonly string[];
  /** The name, and after a space any range or bit, as in `count [7:0]`. */
  readonly reference: string;
  /** As the file has it: `wire`, `reg`, `real`. */
  readonly type: string;
  readonly kind: TraceKind;
  readonly width: number;
  readonly labels?: Labels;
}

/** Takes what a VCD says. A `Variable` is the listener's own record for one identifier code. */
export interface VcdListener<Variable extends { readonly kind: TraceKind; readonly width: number }> {
  timescale(femtoseconds: bigint): void;
  /** With `sameAs`, this is one more name for that variable. */
  declare(declaration: VcdDeclaration, sameAs: Variable | undefined): Variable;
  /** Comes before any value. In ticks, as a bigint only where a number would not be exact. It may return what is wrong with the time. */
  time(ticks: number | bigint): string | undefined;
  /** A real, or bits that are all 0 or 1 and make a safe integer. */
  number(variable: Variable, value: number): void;
  /** Any other bits, a character each and perhaps fewer than the width, or a string's text. */
  bytes(variable: Variable, bytes: Uint8Array, start: number, end: number): void;
  /** `$dumpoff` and `$dumpon`. */
  dumping(on: boolean): void;
}

const FEMTOSECONDS: Readonly<Record<string, number>> = { fs: 0, ps: 3, ns: 6, us: 9, ms: 12, s: 15 };
const KINDS = new Map<string, TraceKind>([
  ['real', 'real'],
  ['realtime', 'real'],
  ['real_parameter', 'real'],
  ['shortreal', 'real'],
  ['string', 'text'],
  ['event', 'event'],
]);
export const kindOf = (type: string): TraceKind => KINDS.get(type) ?? 'bits';
export const WIDEST = 1 << 20;
const LEVELS = new Uint8Array(256);
for (const level of '01xzuwlh-XZUWLH') LEVELS[level.charCodeAt(0)] = 1;
const [HASH, DOLLAR, ZERO, B, R, S] = [...'#$0brs'].map((character) => character.charCodeAt(0));
const LOWER_CASE = 32;
const decoder = new TextDecoder();

const textOf = (bytes: Uint8Array, start: number, end: number): string => decoder.decode(bytes.subarray(start, end));

/** Below 0 unless the digits are all 0 or 1, and make a safe integer. */
function plainValue(bytes: Uint8Array, start: number, end: number): number {
  let at = start;
  while (at < end - 1 && bytes[at] === ZERO) at++;
  if (at === end || end - at > 53) return -1;
  // Two small integers, which are far quicker to build than one double.
  let high = 0;
  let low = 0;
  let others = 0;
  for (; at < end; at++) {
    const digit = bytes[at] ^ ZERO;
    others |= digit;
    if (end - at > 26) high = (high << 1) | digit;
    else low = (low << 1) | digit;
  }
  return others > 1 ? -1 : high * 2 ** 26 + low;
}

function areLevels(bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (LEVELS[bytes[at]] === 0) return false;
  return start < end;
}

const ESCAPES: Readonly<Record<string, string | undefined>> = { n: '\n', r: '\r', t: '\t' };

/** A string's value has C's escapes, since a space would end it. */
function unescaped(bytes: Uint8Array): Uint8Array {
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte))
    .join('')
    .replace(/\\(?:([0-7]{3})|x(\p{AHex}{2})|(.))/gu, (_, octal, hex, other) =>
      other ? (ESCAPES[other] ?? other) : String.fromCharCode(Number.parseInt(octal ?? hex, octal ? 8 : 16)),
    );
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

/** An identifier code as a key: a number where that is exact, since numbers are quick to look up. */
function keyOf(bytes: Uint8Array, start: number, end: number): number | string {
  if (end - start > 6) return textOf(bytes, start, end);
  let key = 0;
  for (let at = start; at < end; at++) key = key * 256 + bytes[at];
  return key;
}

export class VcdParser<Variable extends { readonly kind: TraceKind; readonly width: number }> {
  /** What was wrong with the file. */
  readonly notes: string[] = [];
  readonly #listener: VcdListener<Variable>;
  readonly #name: string;
  readonly #variables = new Map<number | string, Variable>();
  readonly #codes = new Set<string>();
  #scopes: readonly string[] = [];
  #rest: Uint8Array = new Uint8Array(0);
  /** The words so far of a section that runs to `$end`. */
  #section: string[] | undefined;
  #state: 'start' | 'header' | 'changes' | 'stopped' = 'start';
  /** From a comment, for the next variable. */
  #enumeration: readonly string[] = [];
  #line = 1;
  /** Below 0 until there is a time. */
  #now: number | bigint = -1;

  /** `name` is for messages. */
  constructor(name: string, listener: VcdListener<Variable>) {
    this.#listener = listener;
    this.#name = name;
  }

  /** Whether every signal has been declared. */
  get declared(): boolean {
    return this.#state === 'changes' || this.#state === 'stopped';
  }

  push(piece: Uint8Array): void {
    if (this.#state === 'stopped') return;
    let bytes = piece;
    if (this.#rest.length > 0) {
      bytes = new Uint8Array(this.#rest.length + piece.length);
      bytes.set(this.#rest);
      bytes.set(piece, this.#rest.length);
    }
    this.#rest = Uint8Array.from(bytes.subarray(this.#read(bytes)));
    if (this.#rest.length > 2 * WIDEST) this.#damaged('a word that never ends');
  }

  /** The file is over. */
  finish(): void {
    // With no line end after it, the last code may be the first part of a longer one.
    const last = decoder.decode(this.#rest).trim().split(/\s+/);
    const code = last[1] ?? last[0].slice(1);
    const whole = this.#codes.has(code) && ![...this.#codes].some((other) => other !== code && other.startsWith(code));
    const isStamp = /^#\d+$/.test(last[0]) && BigInt(code) >= this.#now;
    if (last[0] === '$end' || isStamp || (whole && last[0][0] !== '#')) this.push(Uint8Array.of(10));
    if (this.#state === 'start') throw this.#notVcd();
    if (this.#state !== 'stopped' && (!this.declared || this.#section || this.#rest.some((byte) => byte > 32))) {
      const where = this.declared ? 'here, so changes at the last time may be missing' : 'before any value';
      this.notes.push(`${this.#name}:${this.#line}: the file is cut off ${where}`);
    }
    this.#state = 'stopped';
  }

  #notVcd(): PinbenchError {
    return fault('bad-waveform', `${this.#name} is not a VCD file`, 'give a waveform, as VCD or FST');
  }

  #damaged(what: string): void {
    if (this.#state === 'start') throw this.#notVcd();
    if (!this.declared) throw fault('bad-waveform', `the header has ${what}`, 'write the file again', this.#place);
    this.notes.push(`${this.#name}:${this.#line}: the file has ${what}, and is shown only up to there`);
    this.#state = 'stopped';
  }

  get #place(): { file: string; line: number } {
    return { file: this.#name, line: this.#line };
  }

  /** Returns where the part starts that has to wait for more. */
  #read(bytes: Uint8Array): number {
    const { length } = bytes;
    for (let at = 0; this.#state !== 'stopped'; ) {
      for (; at < length && bytes[at] <= 32; at++) if (bytes[at] === 10) this.#line++;
      const start = at;
      while (at < length && bytes[at] > 32) at++;
      if (at === length) return start;
      const letter = bytes[start] | LOWER_CASE;
      if (this.#section || bytes[start] === DOLLAR || this.#state !== 'changes') this.#word(textOf(bytes, start, at));
      else if (bytes[start] === HASH) this.#stamp(bytes, start + 1, at);
      else if (letter !== B && letter !== R && letter !== S) this.#change(bytes, start, start + 1, start + 1, at, B);
      else {
        const end = at;
        while (at < length && bytes[at] <= 32) at++;
        const code = at;
        while (at < length && bytes[at] > 32) at++;
        if (at === length) return start;
        this.#change(bytes, start + 1, end, code, at, letter);
      }
    }
    return length;
  }

  #stamp(bytes: Uint8Array, start: number, end: number): void {
    let time = start < end ? 0 : Number.NaN;
    for (let at = start; at < end; at++)
      time = (bytes[at] - ZERO) >>> 0 < 10 ? 10 * time + (bytes[at] - ZERO) : Number.NaN;
    if (!Number.isFinite(time)) {
      this.#damaged('a time that is not a whole number');
      return;
    }
    const now = time <= Number.MAX_SAFE_INTEGER ? time : BigInt(textOf(bytes, start, end));
    const problem = now < this.#now ? 'a time that is earlier than the one before' : this.#listener.time(now);
    if (problem) this.#damaged(problem);
    this.#now = now;
  }

  #change(bytes: Uint8Array, start: number, end: number, code: number, codeEnd: number, letter: number): void {
    const variable = this.#variables.get(keyOf(bytes, code, codeEnd));
    const listener = this.#listener;
    // Some writers give the first values before any time.
    if (this.#now < 0) {
      this.#now = 0;
      listener.time(0);
    }
    const value = letter === B ? plainValue(bytes, start, end) : -1;
    if (letter === B && value < 0 && !areLevels(bytes, start, end)) this.#damaged('something that is not a value');
    else if (!variable) this.#damaged('a change of a signal that was never declared');
    else if (letter === R) {
      const real = Number(textOf(bytes, start, end).replace(/inf$/i, 'Infinity'));
      if (variable.kind === 'real') listener.number(variable, real);
      else this.#damaged('a real value for a signal that is not real');
    } else if (variable.kind === 'real') listener.number(variable, Number.NaN);
    else if (letter === S && variable.kind !== 'text') this.#damaged('text for a signal that is not a string');
    else if (letter === S) {
      const text = unescaped(bytes.subarray(start, end));
      listener.bytes(variable, text, 0, text.length);
    } else if (value >= 0 && end - start <= variable.width) {
      listener.number(variable, value);
    } else listener.bytes(variable, bytes, start, end);
  }

  #word(word: string): void {
    const section = this.#section;
    // In a $var, the code may be any word at all.
    if (section && (word !== '$end' || (section[0] === '$var' && section.length === 3))) section.push(word);
    else if (section) {
      this.#section = undefined;
      this.#declare(section[0], section.slice(1));
    } else if (word === '$dumpon' || word === '$dumpoff') this.#listener.dumping(word === '$dumpon');
    else if (/^\$(end|dumpvars|dumpall)$/.test(word) || word === '') return;
    else if (!/^\$\w+$/.test(word)) this.#damaged(`'${word.slice(0, 20)}' where a keyword should be`);
    else {
      this.#section = [word];
      if (this.#state === 'start') this.#state = 'header';
    }
  }

  #declare(keyword: string, words: readonly string[]): void {
    if (keyword === '$scope') this.#scopes = [...this.#scopes, words.slice(1).join(' ')];
    else if (keyword === '$upscope') this.#scopes = this.#scopes.slice(0, -1);
    else if (keyword === '$enddefinitions') this.#state = 'changes';
    else if (keyword === '$var') this.#variable(words);
    else if (keyword === '$comment' && words[0] === 'enum') this.#enumeration = words.slice(1);
    else if (keyword === '$timescale') {
      const [, count, unit] = /^([1-9]\d*)(?:\.0*)?([fpnum]?s)$/.exec(words.join('')) ?? [];
      if (unit) this.#listener.timescale(BigInt(count) * 10n ** BigInt(FEMTOSECONDS[unit]));
      else this.#damaged('a $timescale that is not a span of time');
    }
  }

  #variable([type, size, code, ...reference]: readonly string[]): void {
    const width = Number(size);
    if (reference.length === 0 || !Number.isInteger(width) || width < 0 || width > WIDEST) {
      this.#damaged(`a $var that is not TYPE WIDTH CODE NAME, or has more than ${WIDEST} bits`);
      return;
    }
    const encoded = new TextEncoder().encode(code);
    const key = keyOf(encoded, 0, encoded.length);
    const kind = kindOf(type);
    const labels = labelsOfWords(this.#enumeration, width);
    const declaration = {
      scopes: this.#scopes,
      reference: reference.join(' '),
      type,
      kind,
      width: Math.max(1, width),
      labels,
    };
    this.#enumeration = [];
    this.#variables.set(key, this.#listener.declare(declaration, this.#variables.get(key)));
    this.#codes.add(code);
  }
}
