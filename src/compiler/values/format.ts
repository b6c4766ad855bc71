/** The text of `$display` and its kin (21.2.1). Where the standard leaves the layout open, it is that of Icarus. */
import { type Builtin, type Expression, pathOf, type Scope } from '../design/design.ts';
import { type Integral, isList, REAL, TIME, type Type, vector } from '../design/types.ts';
import { errorAt } from '../faults.ts';
import { ClassObject, comparerOf, convert, type Dictionary, roundHalfAway, type Value } from './value.ts';
import { fromBytes, isSame, maskOf, onesOf, slice, toBytes, toInteger, Unknown, type Vector } from './vector.ts';

/** As `$timeformat` sets it (20.4.2). `unit` is a power of ten of a second. */
export interface TimeFormat {
  readonly unit: number;
  readonly digits: number;
  readonly suffix: string;
  readonly width: number;
}

export interface FormatContext {
  readonly timeFormat: TimeFormat;
  /** What `%v` prints, if the expression is a net that has strengths. */
  strengthOf?(expression: Expression): string | undefined;
}

export interface Specifier {
  readonly letter: string;
  readonly isLeft: boolean;
  readonly hasPlus: boolean;
  /** It begins with 0: pad with zeros or, with no width, not at all. */
  readonly hasZero: boolean;
  readonly width?: number;
  readonly precision?: number;
}

export const RADIX_BITS: Readonly<Record<string, number>> = { b: 1, o: 3, h: 4, x: 4 };
const SPECIFIER = /%([-+]*)(0*)(\d{0,6})(?:\.(\d{0,3}))?([\s\S]?)/g;
const LETTERS = 'bohxdcsefgtvpuz';

export function parseFormat(text: string): (string | Specifier)[] {
  const pieces: (string | Specifier)[] = [];
  let from = 0;
  for (const { 0: all, 1: flags, 2: zero, 3: width, 4: precision, 5: letter, index } of text.matchAll(SPECIFIER)) {
    pieces.push(text.slice(from, index));
    from = index + all.length;
    pieces.push(
      letter === '%' || letter === ''
        ? '%'
        : {
            letter: 'EG'.includes(letter) ? letter : letter.toLowerCase(),
            isLeft: flags.includes('-'),
            hasPlus: flags.includes('+'),
            hasZero: zero !== '',
            width: width === '' ? undefined : Number(width),
            precision: precision === undefined ? undefined : Number(precision),
          },
    );
  }
  return [...pieces, text.slice(from)].filter((piece) => piece !== '');
}

/** 21.2.1.4: lower case if all the bits are x or z, and upper case if some are. */
function unknownDigit(x: bigint, z: bigint, all: bigint): string {
  return x === all ? 'x' : z === all ? 'z' : x ? 'X' : 'Z';
}

const HEX_PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** Several times quicker than `toString(16)`, which matters to a testbench that logs on every cycle. */
function hexOf(word: number, count: number): string {
  const low = HEX_PAIRS[(word >>> 8) & 255] + HEX_PAIRS[word & 255];
  const digits = count > 4 ? HEX_PAIRS[word >>> 24] + HEX_PAIRS[(word >>> 16) & 255] + low : low;
  return count === digits.length ? digits : digits.slice(-count);
}

export function toDigits(value: Vector, width: number, bits: number): string {
  const count = Math.ceil(width / bits);
  if (typeof value === 'number' && bits === 4 && count <= 8) return hexOf(value, count);
  const digitsOf = (mask: bigint | number): string => mask.toString(2 ** bits).padStart(count, '0');
  if (!(value instanceof Unknown)) return digitsOf(typeof value === 'number' ? value >>> 0 : value);
  const [x, z, all] = [value.x, value.z, maskOf(width)].map(digitsOf);
  const mask = (digit: string): bigint => BigInt(`0x${digit}`);
  return Array.from(digitsOf(value.ones), (digit, at) =>
    x[at] === '0' && z[at] === '0' ? digit : unknownDigit(mask(x[at]), mask(z[at]), mask(all[at])),
  ).join('');
}

function toDecimal(value: Vector, type: Integral): string {
  if (typeof value === 'number' && type.width <= 32)
    return String(type.signed ? (value << (32 - type.width)) >> (32 - type.width) : value >>> 0);
  return value instanceof Unknown ? unknownDigit(value.x, value.z, maskOf(type.width)) : String(toInteger(value, type));
}

/** C rounds an exact tie to even, where JavaScript rounds it up. */
function fixed(size: number, digits: number): string {
  if (size >= 1e21) return `${BigInt(size)}${digits > 0 ? `.${'0'.repeat(digits)}` : ''}`;
  const kept = Math.min(digits, 70);
  const long = size.toFixed(kept + 30);
  const cut = long.slice(0, -30).replace(/\.$/, '');
  return (/^50*$/.test(long.slice(-30)) && /[02468]$/.test(cut) ? cut : size.toFixed(kept)) + '0'.repeat(digits - kept);
}

/** As C's `%e`, `%f` and `%g`. */
export function formatReal(value: number, letter: string, precision = 6, keepsZeros = false): string {
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  const size = Math.abs(value);
  if (!Number.isFinite(size)) return Number.isNaN(size) ? 'nan' : `${sign}inf`;
  const exponential = (digits: number): string =>
    size.toExponential(Math.min(digits, 100)).replace(/([+-])(\d)$/, '$10$2');
  if (letter !== 'g') return sign + (letter === 'f' ? fixed(size, precision) : exponential(precision));
  const digits = Math.max(1, precision);
  const exponent = Number(exponential(digits - 1).split('e')[1]);
  const text = exponent < -4 || exponent >= digits ? exponential(digits - 1) : fixed(size, digits - 1 - exponent);
  if (keepsZeros) return sign + (text.includes('.') ? text : `${text}.`);
  return sign + text.replace(/(\.\d*?)0*(e|$)/, (_, kept: string, rest: string) => (kept === '.' ? '' : kept) + rest);
}

function pad(text: string, { isLeft, hasZero, hasPlus, width }: Specifier, natural: number, isNumber = false): string {
  const signed = isNumber && hasPlus && text[0] !== '-' ? `+${text}` : text;
  const columns = width ?? (hasZero ? 0 : natural);
  if (signed.length >= columns) return signed;
  if (isLeft) return signed.padEnd(columns);
  if (!hasZero || !isNumber) return signed.padStart(columns);
  return /^[-+]/.test(signed) ? signed[0] + signed.slice(1).padStart(columns - 1, '0') : signed.padStart(columns, '0');
}

/** 21.2.1.3: `%d` leaves room for the widest value. */
export const naturalColumns = ({ signed, width }: Integral): number =>
  String(signed ? -(1n << BigInt(width - 1)) : maskOf(width)).length;

/** For `%d`, `%b`, `%o` and `%h`. All that does not depend on the value is worked out once. */
function numberFormatter(type: Integral, specifier: Specifier): (value: Vector) => string {
  const { letter, hasZero, isLeft, width } = specifier;
  if (letter === 'd') {
    const natural = hasZero || width !== undefined ? 0 : naturalColumns(type);
    return (value) => pad(toDecimal(value, type), specifier, natural, true);
  }
  const [bits, unsigned] = [RADIX_BITS[letter], { ...specifier, hasPlus: false }];
  const isTrimmed = hasZero && (width === undefined || isLeft);
  return (value) => {
    const digits = toDigits(value, type.width, bits);
    return pad(isTrimmed ? digits.replace(/^0+(?=.)/, '') : digits, unsigned, 0, true);
  };
}

export function formatVector(value: Vector, type: Integral, specifier: Specifier): string {
  const { letter } = specifier;
  if (letter === 'c') return pad(String.fromCharCode(Number(onesOf(value) & 255n)), specifier, 1);
  if (letter === 's') return pad(toBytes(value).replaceAll('\0', ' '), specifier, Math.ceil(type.width / 8));
  return numberFormatter(type, specifier)(value);
}

function formatTime(value: Value, type: Type, specifier: Specifier, scope: Scope, format: TimeFormat): string {
  const shift = scope.timescale.unit - format.unit;
  const digits = specifier.precision ?? format.digits;
  let text: string;
  if (type.kind !== 'integral')
    text = formatReal(shift < 0 ? (value as number) / 10 ** -shift : (value as number) * 10 ** shift, 'f', digits);
  else if (value instanceof Unknown) text = toDecimal(value, type);
  else {
    const places = shift + digits;
    const whole = toInteger(value as Vector, type);
    const scaled = String(places < 0 ? whole / 10n ** BigInt(-places) : whole * 10n ** BigInt(places)).padStart(
      digits + 1,
      '0',
    );
    text = digits > 0 ? `${scaled.slice(0, -digits)}.${scaled.slice(-digits)}` : scaled;
  }
  return pad(text + format.suffix, specifier, format.width, true);
}

/** `%p` (21.2.1.7). */
function formatPattern(value: Value, type: Type, depth = 0): string {
  const braced = (items: string[]): string => `'{${items.join(', ')}}`;
  const part = (item: Value, of: Type): string => formatPattern(item, of, depth + 1);
  if (isList(type)) return braced((value as Value[]).map((item) => part(item, type.element)));
  if (type.kind === 'associative')
    return braced(
      [...(value as Dictionary)]
        .sort(([a], [b]) => comparerOf(type.key)(a, b))
        .map(([key, item]) => `${part(key, type.key)}:${part(item, type.element)}`),
    );
  if ('tags' in type && type.tags) {
    const { tags } = type;
    const width = Math.ceil(Math.log2(tags.length));
    const bits = (offset: number, count: number): Vector =>
      slice(value as Vector, (type as Integral).width, offset, count);
    const index = type.kind === 'struct' ? (value as number[])[0] : width && bits(type.width - width, width);
    const tag = tags[index as number];
    if (!tag || tag.type.kind === 'void') return braced([tag?.name ?? 'x']);
    const held =
      type.kind === 'struct' ? (value as Value[][])[(index as number) + 1][0] : bits(0, (tag.type as Integral).width);
    return braced([`${tag.name}:${part(held, tag.type)}`]);
  }
  if (type.kind === 'struct')
    return braced(type.members.map((member, at) => `${member.name}:${part((value as Value[])[at], member.type)}`));
  if (value instanceof ClassObject && depth === 0)
    return braced(value.type.properties.map((each, at) => `${each.name}:${part(value.properties[at], each.type)}`));
  if (type.kind === 'string') return `"${value}"`;
  if (type.kind === 'real') return formatReal(value as number, 'g');
  if (type.kind !== 'integral') return value === null ? 'null' : type.kind;
  const field = (offset: number, of: Integral): Value => slice(value as Vector, type.width, offset, of.width);
  if (type.members)
    return braced(
      type.members.map((member) => `${member.name}:${part(field(member.offset, member.type), member.type)}`),
    );
  return (
    type.enumeration?.members.find((member) => isSame(member.value, value as Vector))?.name ??
    toDecimal(value as Vector, type)
  );
}

/** `%u` and `%z`: words of 32 bits, least significant byte first, as VPI lays them out. */
function formatRaw(value: Vector, width: number, withUnknowns: boolean): string {
  const planes =
    value instanceof Unknown
      ? [withUnknowns ? value.ones | value.x : value.ones, value.x | value.z]
      : [onesOf(value), 0n];
  let text = '';
  for (let word = 0; word < width; word += 32) {
    for (const plane of planes.slice(0, withUnknowns ? 2 : 1))
      for (let byte = 0; byte < 32; byte += 8)
        text += String.fromCharCode(Number((plane >> BigInt(word + byte)) & 255n));
  }
  return text;
}

const STRONG: Readonly<Record<string, string>> = { 0: 'St0', 1: 'St1', x: 'StX', z: 'HiZ' };

function formatOne(value: Value, arg: Expression, specifier: Specifier, scope: Scope, context: FormatContext): string {
  const { letter, precision } = specifier;
  const { type } = arg;
  if (letter === 'p' || !['integral', 'real', 'string'].includes(type.kind))
    return pad(formatPattern(value, type), specifier, 0);
  if (type.kind === 'string') {
    const asVector = vector(8 * Math.max(1, (value as string).length));
    return letter === 's'
      ? pad(value as string, specifier, 0)
      : formatOne(fromBytes(value as string, asVector.width), { ...arg, type: asVector }, specifier, scope, context);
  }
  if (letter === 't') return formatTime(value, type, specifier, scope, context.timeFormat);
  if ('efgEG'.includes(letter)) {
    const text = formatReal(convert(value, type, REAL) as number, letter.toLowerCase(), precision);
    return pad(letter < 'a' ? text.toUpperCase() : text, specifier, 0, true);
  }
  if (type.kind !== 'integral') {
    if (letter === 'd') return pad(formatReal(roundHalfAway(value as number), 'f', 0), specifier, 0, true);
    return formatVector(convert(value, type, TIME) as Vector, TIME, { ...specifier, hasZero: true });
  }
  if (letter === 'v')
    return pad(
      context.strengthOf?.(arg) ?? Array.from(toDigits(value as Vector, type.width, 1), (bit) => STRONG[bit]).join('_'),
      specifier,
      0,
    );
  if (letter === 'u' || letter === 'z') return formatRaw(value as Vector, type.width, letter === 'z');
  const member =
    letter === 's' ? type.enumeration?.members.find((each) => isSame(each.value, value as Vector)) : undefined;
  return member ? pad(member.name, specifier, 0) : formatVector(value as Vector, type, specifier);
}

type Formatter = (values: readonly Value[], context: FormatContext) => string;

/** The value at `index`, as `%d`, `%b`, `%o` or `%h`. */
export interface NumberStep {
  readonly index: number;
  readonly type: Integral;
  readonly specifier: Specifier;
}

export type FormatStep = string | NumberStep | Formatter;

const plain = (letter: string): Specifier => ({ letter, isLeft: false, hasPlus: false, hasZero: false });

/**
 * Lays out the arguments of a call from `first` on. With `takesMore`, a string among them is a format for those after it.
 * `radix` is the letter for a value that has no format.
 */
export function formatSteps(
  call: Builtin,
  first: number,
  radix = 'd',
  format?: string,
  takesMore = format === undefined,
): FormatStep[] {
  const { args, scope, at } = call;
  const steps: FormatStep[] = [];
  let next = first;
  const show = (specifier: Specifier): void => {
    const index = next++;
    const { type } = args[index];
    if (type.kind === 'void') steps.push(' ');
    else if (type.kind === 'integral' && 'dbohx'.includes(specifier.letter)) steps.push({ index, type, specifier });
    else steps.push((values, context) => formatOne(values[index], args[index], specifier, scope, context));
  };
  const follow = (text: string): void => {
    for (const piece of parseFormat(text)) {
      if (typeof piece === 'string') steps.push(piece);
      else if (piece.letter === 'm') steps.push(pad(pathOf(scope) || '$unit', piece, 0));
      else if (piece.letter === 'l') steps.push(`work.${moduleOf(scope)}`);
      else if (!LETTERS.includes(piece.letter.toLowerCase()))
        throw errorAt(at, 'bad-format', `%${piece.letter} is not a format`, 'write %% for a per cent sign');
      else if (next < args.length) show(piece);
      else
        throw errorAt(
          at,
          'bad-format',
          `the format has a %${piece.letter} with no value to print`,
          'add a value, or write %% for a per cent sign',
        );
    }
  };
  if (format !== undefined) follow(format);
  while (next < args.length) {
    const arg = args[next];
    if (arg.kind === 'constant' && arg.text !== undefined && takesMore) {
      next++;
      follow(arg.text);
    } else if (arg.type.kind === 'string' && takesMore && next + 1 < args.length) {
      steps.push(varyingFormatter(call, next, radix, true));
      break;
    } else if (arg.type.kind !== 'real') show(plain(arg.type.kind === 'string' ? 's' : radix));
    else if (arg.kind === 'builtin' && arg.name === '$realtime')
      show({ ...plain('f'), precision: scope.timescale.unit - scope.timescale.precision });
    else {
      const index = next++;
      steps.push((values) => formatReal(values[index] as number, 'g', 6, true));
    }
  }
  return steps;
}

export function joined(steps: readonly FormatStep[]): Formatter {
  const pieces = steps.map((step): string | Formatter => {
    if (typeof step !== 'object') return step;
    const formatNumber = numberFormatter(step.type, step.specifier);
    return (values) => formatNumber(values[step.index] as Vector);
  });
  return (values, context) => {
    let text = '';
    for (const piece of pieces) text += typeof piece === 'string' ? piece : piece(values, context);
    return text;
  };
}

export const formatter = (...what: Parameters<typeof formatSteps>): Formatter => joined(formatSteps(...what));

const moduleOf = (scope: Scope): string => scope.definition ?? (scope.parent ? moduleOf(scope.parent) : '$unit');

/** For a call whose format is the value of an argument, as that of `$sformatf` is. */
export function varyingFormatter(call: Builtin, at: number, radix = 'd', takesMore = false): Formatter {
  let last: { text: string; format: Formatter } | undefined;
  return (values, context) => {
    const text = textOf(values[at], call.args[at]);
    if (last?.text !== text) last = { text, format: formatter(call, at + 1, radix, text, takesMore) };
    return last.format(values, context);
  };
}

/** A string, or the text that a vector spells. */
export const textOf = (value: Value, arg: Expression): string =>
  arg.kind === 'constant' && arg.text !== undefined
    ? arg.text
    : typeof value === 'string'
      ? value
      : toBytes(value as Vector);

/** Bytes that a design has printed, as text. */
export const decoded = (bytes: string): string =>
  /[\x80-\xff]/.test(bytes) ? new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))) : bytes;
