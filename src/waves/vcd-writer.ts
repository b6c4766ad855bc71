import { entriesFor } from '../values/bits.ts';
import { type Bounds, boundsOf, type Labels, labelsIn, membersOf, type Shape } from '../values/shapes.ts';
import { wordsOfLabels } from './enumerations.ts';
import { type MemberBits, MemberLines } from './members.ts';
import { LONGEST_STAMP, writeStamp } from './stamps.ts';

/** A change to what has been written: `head` in place of the first `replacing` bytes, and the rest through `revise`. */
export interface Rewrite {
  readonly head: Uint8Array;
  readonly replacing: number;
  /** Is given whole lines. */
  readonly revise?: (lines: string) => string;
}

/** Where a file's bytes go. They are only valid during the call. */
export interface ByteSink {
  /** Whether `close` heeds a rewrite. A stream cannot. */
  readonly rewritable?: boolean;
  /** Takes what will close it, should the process end first. */
  readonly ifCutShort?: (close: () => void) => void;
  write(bytes: Uint8Array): void;
  close(rewrite?: Rewrite): void;
}

export interface VcdVariable {
  readonly width: number;
  /** The identifier code and a newline as little-endian bytes, for storing in one go. */
  readonly tailLow: number;
  readonly tailHigh: number;
  readonly tailLength: number;
  readonly code: string;
}

interface Declaration {
  readonly type: string;
  readonly name: string;
  readonly labels: Labels | undefined;
  readonly members: readonly MemberBits[];
  code: string;
}

interface Scope {
  readonly scopes: Map<string, Scope>;
  readonly declarations: Declaration[];
}

const BUFFER_BYTES = 1 << 18;
const encoder = new TextEncoder();
/** Up to four ASCII characters as a little-endian word. */
const asWord = (text: string): number => new DataView(encoder.encode(text.padEnd(4, '\0')).buffer).getUint32(0, true);
const STATES = encoder.encode('01zx');
const NIBBLES = Uint32Array.from({ length: 16 }, (_, nibble) => asWord(nibble.toString(2).padStart(4, '0')));

/** White space ends a name in a VCD, and a reader takes $end for the end of the line. */
const asName = (text: string): string => text.replace(/\s/g, '_').replaceAll('$end', '_end');

/** Value Change Dump text, through one fixed buffer. */
export class VcdWriter {
  readonly #sink: ByteSink;
  readonly #root: Scope = { scopes: new Map(), declarations: [] };
  /** By code. */
  readonly #declarations = new Map<string, Declaration[]>();
  /** For each code that was given up, those that took its place. */
  readonly #successors = new Map<string, string[]>();
  readonly #members = new MemberLines();
  #bytes = new Uint8Array(BUFFER_BYTES);
  #view = new DataView(this.#bytes.buffer);
  #length = 0;
  #head: { length: number; outdated: boolean } | undefined;

  constructor(sink: ByteSink) {
    this.#sink = sink;
    sink.ifCutShort?.(() => this.close());
  }

  /** With `sameAs`, this is one more name for that variable. The members of a packed struct get variables too. */
  declare(
    path: string,
    width: number | 'real',
    { range, shape }: { readonly range?: Bounds; readonly shape?: Shape } = {},
    sameAs?: VcdVariable,
  ): VcdVariable {
    const names = asName(path).split('.');
    const leaf = names.pop();
    let scope = this.#root;
    for (const name of names) {
      if (!scope.scopes.has(name)) scope.scopes.set(name, { scopes: new Map(), declarations: [] });
      scope = scope.scopes.get(name) as Scope;
    }
    const select = width === 'real' || width === 1 ? '' : ` [${range?.left ?? width - 1}:${range?.right ?? 0}]`;
    const variable = sameAs ?? this.#newVariable(width === 'real' ? 64 : width);
    const members = membersOf(shape).map(({ suffix, low, shape: inner }) => {
      const { code } = this.declare(path + suffix, inner.width, { range: boundsOf(inner), shape: inner });
      return { low, width: inner.width, code };
    });
    const type = width === 'real' ? 'real 64' : `wire ${width}`;
    const declaration = { type, name: `${leaf}${select}`, labels: labelsIn(shape), members, code: '' };
    scope.declarations.push(declaration);
    return this.#assign(declaration, variable);
  }

  /** A variable and all the members in it, for a caller that from now on writes their lines too. */
  withMembers({ code, width }: VcdVariable): MemberBits[] {
    this.#members.remove(code);
    const members = (this.#declarations.get(code) as Declaration[]).flatMap(({ members }) => members);
    return [{ code, low: 0, width }, ...members];
  }

  get canSeparate(): boolean {
    return this.#sink.rewritable === true;
  }

  /** Gives each name of a variable one of its own, in the order declared. They all keep its past. */
  separate({ code, width }: VcdVariable): VcdVariable[] {
    const declarations = this.#declarations.get(code) as Declaration[];
    const variables = declarations.map((declaration) => this.#assign(declaration, this.#newVariable(width)));
    this.#successors.set(
      code,
      variables.map((variable) => variable.code),
    );
    return variables;
  }

  #newVariable(width: number): VcdVariable {
    let code = '';
    for (let rest = this.#declarations.size; code === '' || rest > 0; rest = Math.floor(rest / 94))
      code += String.fromCharCode(33 + (rest % 94));
    this.#declarations.set(code, []);
    const tail = `${code}\n`;
    return { width, tailLow: asWord(tail.slice(0, 4)), tailHigh: asWord(tail.slice(4)), tailLength: tail.length, code };
  }

  #assign(declaration: Declaration, variable: VcdVariable): VcdVariable {
    declaration.code = variable.code;
    this.#declarations.get(variable.code)?.push(declaration);
    this.#members.add(variable.code, variable.width, declaration.members);
    if (this.#head) this.#head.outdated = true;
    return variable;
  }

  #header(): Uint8Array {
    const render = (scope: Scope): string[] => [
      ...scope.declarations.flatMap(({ type, code, name, labels }) => [
        ...(labels ? [`$comment enum ${wordsOfLabels(labels).map(asName).join(' ')} $end`] : []),
        `$var ${type} ${code} ${name} $end`,
      ]),
      ...[...scope.scopes].flatMap(([name, inner]) => [
        `$scope module ${name} $end`,
        ...render(inner),
        '$upscope $end',
      ]),
    ];
    return encoder.encode(
      ['$version pinbench $end', '$timescale 1ps $end', ...render(this.#root), '$enddefinitions $end', ''].join('\n'),
    );
  }

  flush(): void {
    if (!this.#head) {
      const head = this.#header();
      this.#head = { length: head.length, outdated: false };
      this.#sink.write(head);
    }
    if (this.#length > 0) this.#sink.write(this.#members.expand(this.#bytes.subarray(0, this.#length)));
    this.#length = 0;
  }

  #reserve(bytes: number): void {
    if (this.#length + bytes <= this.#bytes.length) return;
    this.flush();
    if (bytes <= this.#bytes.length) return;
    this.#bytes = new Uint8Array(2 * bytes);
    this.#view = new DataView(this.#bytes.buffer);
  }

  line(text: string): void {
    this.#reserve(text.length + 1);
    for (let i = 0; i < text.length; i++) this.#bytes[this.#length++] = text.charCodeAt(i);
    this.#bytes[this.#length++] = 10;
  }

  time(epoch: bigint, offset: number): void {
    this.#reserve(LONGEST_STAMP);
    this.#length = writeStamp(this.#view, this.#length, epoch, offset);
  }

  /** Whole lines, ready made. */
  text(lines: Uint8Array): void {
    if (lines.length > BUFFER_BYTES / 8) {
      this.flush();
      this.#sink.write(this.#members.expand(lines));
      return;
    }
    this.#reserve(lines.length);
    this.#bytes.set(lines, this.#length);
    this.#length += lines.length;
  }

  /** A value as a string of `0`, `1`, `z` and `x`. */
  digits(variable: VcdVariable, digits: string): void {
    this.line(variable.width === 1 ? `${digits}${variable.code}` : `b${digits} ${variable.code}`);
  }

  dumpOff(): void {
    this.line('$dumpoff');
    for (const [code, [{ type }]] of this.#declarations)
      if (!this.#successors.has(code))
        this.line(type === 'wire 1' ? `x${code}` : `${type.startsWith('real') ? 'rnan' : 'bx'} ${code}`);
    this.line('$end');
  }

  real(variable: VcdVariable, value: number): void {
    this.line(`r${Number.isNaN(value) ? 'nan' : value} ${variable.code}`);
  }

  /** A two-state value from 32-bit entries, low first. Leading zeros are left out, as the format allows. */
  entries(variable: VcdVariable, entries: Uint32Array, start: number): void {
    this.#reserve(variable.width + 48);
    const view = this.#view;
    let at = this.#length;
    if (variable.width === 1) view.setUint8(at++, 48 + entries[start]);
    else {
      view.setUint8(at++, 98);
      let entry = start + entriesFor(variable.width) - 1;
      while (entry > start && entries[entry] === 0) entry--;
      for (let skip = Math.clz32(entries[entry] | 1); entry >= start; entry--, skip = 0) {
        const end = at + 32 - skip;
        for (let rest = entries[entry] << skip; at < end; at += 8, rest <<= 8) {
          view.setUint32(at, NIBBLES[rest >>> 28], true);
          view.setUint32(at + 4, NIBBLES[(rest >>> 24) & 15], true);
        }
        at = end;
      }
      view.setUint8(at++, 32);
    }
    this.#endLine(variable, at);
  }

  /** The second half of the entries marks the bits that are z, where the first has a 0, or x, where it has a 1. */
  fourStates(variable: VcdVariable, entries: Uint32Array): void {
    const { width } = variable;
    this.#reserve(width + 16);
    const bytes = this.#bytes;
    const size = entries.length >> 1;
    let at = this.#length;
    if (width > 1) bytes[at++] = 98;
    for (let bit = width - 1; bit >= 0; bit--) {
      const entry = bit >> 5;
      bytes[at++] = STATES[((entries[entry] >>> bit) & 1) | (((entries[size + entry] >>> bit) & 1) << 1)];
    }
    if (width > 1) bytes[at++] = 32;
    this.#endLine(variable, at);
  }

  #endLine({ tailLow, tailHigh, tailLength }: VcdVariable, at: number): void {
    this.#view.setUint32(at, tailLow, true);
    if (tailLength > 4) this.#view.setUint32(at + 4, tailHigh, true);
    this.#length = at + tailLength;
  }

  close(): void {
    this.flush();
    const { length, outdated } = this.#head as { length: number; outdated: boolean };
    const revise = this.#reviser();
    // Something was put on the board, or forced, after the header had gone out.
    this.#sink.close(outdated || revise ? { head: this.#header(), replacing: length, revise } : undefined);
  }

  /** Repeats each line of a code that was given up for those that took its place. */
  #reviser(): Rewrite['revise'] {
    if (this.#successors.size === 0) return undefined;
    const codes = [...this.#successors.keys()].map((code) => code.replace(/\W/g, '\\$&'));
    const change = new RegExp(`^([01x]|b[01x]+ )(${codes.join('|')})$`, 'gm');
    const repeat = (_: string, value: string, code: string): string =>
      (this.#successors.get(code) as string[]).map((successor) => value + successor).join('\n');
    return (lines) => lines.replace(change, repeat);
  }
}
