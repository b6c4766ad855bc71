/**
 * Compiles the commonest formats of `$fwrite` to JavaScript that puts their bytes straight into the file. A testbench that
 * logs on every cycle would otherwise spend most of its time on joining strings. It gives what values/format.ts does.
 *
 * The user's text is in the code only as numbers.
 */
import type { Implementation } from '../../../compiler/values/builtin-table.ts';
import { type FormatStep, type NumberStep, naturalColumns, RADIX_BITS } from '../../../compiler/values/format.ts';
import type { OpenFile } from '../../files/open-files.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import { onlyFileOf, PRINT_COST } from './files.ts';

const [SPACE, MINUS, ZERO] = [32, 45, 48];
const DIGITS = Uint8Array.from('0123456789abcdef', (digit) => digit.charCodeAt(0));
const HEX_PAIRS = Uint16Array.from({ length: 256 }, (_, byte) => DIGITS[byte >> 4] | (DIGITS[byte & 15] << 8));
/** Of a number of up to 32 bits, in any radix. */
const MOST_DIGITS = 32;
/** Text is stored four bytes at a time, and so up to this many past its end. */
const OVERRUN = 3;
/** In bytes. A longer line would be a function too large for V8 to optimise. */
const LONGEST_LINE = 4000;

/** Each gives where it has ended. */
function putDecimal(bytes: DataView, start: number, value: number, columns: number, fill: number): number {
  let size = Math.abs(value) >>> 0;
  let digits = 1;
  for (let power = 10; power <= size; power *= 10) digits++;
  let at = start;
  if (value < 0 && fill === ZERO) bytes.setUint8(at++, MINUS);
  for (let pad = columns - digits - (value < 0 ? 1 : 0); pad > 0; pad--) bytes.setUint8(at++, fill);
  if (value < 0 && fill !== ZERO) bytes.setUint8(at++, MINUS);
  for (let place = at + digits - 1; place >= at; place--, size = (size / 10) >>> 0)
    bytes.setUint8(place, ZERO + (size % 10));
  return at + digits;
}

/** With no leading zeros. `bits` are those of a digit. */
function putTrimmed(bytes: DataView, start: number, value: number, bits: number): number {
  let at = start;
  for (let low = bits * Math.floor((31 - Math.clz32(value | 1)) / bits); low >= 0; low -= bits)
    bytes.setUint8(at++, DIGITS[(value >>> low) & ((1 << bits) - 1)]);
  return at;
}

/** Statements that write a line to `bytes`, from `at` on. */
class LineCode {
  code = '';
  /** The most bytes that they write. */
  most = OVERRUN;
  /** How far past `at` they have come. */
  offset = 0;

  text(text: string): void {
    for (let at = 0; at < text.length; at += 4) {
      const word = [0, 1, 2, 3].reduce((all, byte) => all | ((text.charCodeAt(at + byte) & 255) << (8 * byte)), 0);
      this.code += `bytes.setInt32(at+${this.offset + at},${word},true);`;
    }
    this.offset += text.length;
    this.most += text.length;
  }

  number({ index, type, specifier: { letter, hasZero, width } }: NumberStep): void {
    const [value, bits, fill] = [`v${index}`, RADIX_BITS[letter], hasZero ? ZERO : SPACE];
    if (bits === undefined) {
      const spare = 32 - type.width;
      const columns = width ?? (hasZero ? 0 : naturalColumns(type));
      const number = type.signed ? `${value}<<${spare}>>${spare}` : `${value}>>>0`;
      this.#call('putDecimal', `${number},${columns},${fill}`, columns);
    } else if (hasZero && width === undefined) this.#call('putTrimmed', `${value},${bits}`, 0);
    else {
      const digits = Math.ceil(type.width / bits);
      this.text(String.fromCharCode(fill).repeat(Math.max(0, (width ?? 0) - digits)));
      this.#digits(value, bits, digits);
    }
  }

  #call(name: string, args: string, columns: number): void {
    this.code += `at=${name}(bytes,at+${this.offset},${args});`;
    this.offset = 0;
    this.most += columns + MOST_DIGITS;
  }

  #digits(value: string, bits: number, count: number): void {
    let low = (count - 1) * bits;
    for (; bits === 4 && low >= 4; low -= 8, this.offset += 2)
      this.code += `bytes.setUint16(at+${this.offset},HEX_PAIRS[${value}>>>${low - 4}&255],true);`;
    for (; low >= 0; low -= bits)
      this.code += `bytes.setUint8(at+${this.offset++},DIGITS[${value}>>>${low}&${(1 << bits) - 1}]);`;
    this.most += count;
  }
}

const isPlain = (step: FormatStep): step is string | NumberStep =>
  typeof step === 'string' ||
  (typeof step === 'object' && step.type.width <= 32 && !step.specifier.isLeft && !step.specifier.hasPlus);

const lengthOf = (step: string | NumberStep): number =>
  typeof step === 'string' ? step.length : Math.max(step.specifier.width ?? 0, MOST_DIGITS);

/**
 * `general` takes a call whose values have an x or a z, or that does not add to the end of one file. It is all that
 * there is, unless the steps are text and plain numbers of up to 32 bits.
 */
export function filePrinter(
  steps: readonly FormatStep[],
  argumentCount: number,
  general: Implementation,
  machine: ProcessMachine,
): Implementation {
  if (!steps.every(isPlain) || steps.reduce((sum, step) => sum + lengthOf(step), 0) > LONGEST_LINE) return general;
  const line = new LineCode();
  for (const step of steps) {
    if (typeof step === 'string') line.text(step);
    else line.number(step);
  }
  const values = Array.from({ length: argumentCount }, (_, index) => `v${index}`).join();
  const unknowns = steps.flatMap((step) => (typeof step === 'string' ? [] : `||typeof v${step.index}!=='number'`));
  const fileOf = (descriptor: number): OpenFile | undefined => onlyFileOf(descriptor, machine);
  const links = { machine, general, fileOf, putDecimal, putTrimmed, DIGITS, HEX_PAIRS };
  const source = `"use strict";let descriptor,file;return(${values})=>{
    if(v0!==descriptor||file===undefined||!file.isOpen){descriptor=v0;file=fileOf(v0)}
    if(file===undefined${unknowns.join('')})return general(${values});
    const content=file.roomAtEnd(${line.most});
    if(content===undefined)return general(${values});
    const bytes=content.view;let at=content.length;${line.code}
    file.endAt(at+${line.offset});machine.scheduler.fuel-=${PRINT_COST};machine.stopIfFinished()}`;
  return new Function(...Object.keys(links), source)(...Object.values(links));
}
