/** File input and output (21.3). */
import type { Builtin } from '../../../compiler/design/design.ts';
import { type FixedArray, type Integral, STRING, vector } from '../../../compiler/design/types.ts';
import { placedAt } from '../../../compiler/faults.ts';
import { type BuiltinTable, implement } from '../../../compiler/values/builtin-table.ts';
import { decoded, textOf } from '../../../compiler/values/format.ts';
import { type Reference, toNumber, type Value } from '../../../compiler/values/value.ts';
import { fromBytes, insert, Unknown, type Vector } from '../../../compiler/values/vector.ts';
import type { OpenFile } from '../../files/open-files.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import { assignTo, type ScanSource, type ScanTarget, scan, sourceOfText } from './scanning.ts';

/** A descriptor with bit 31 set names one file. Any other is a set of channels, of which bit 0 is standard output. */
const SINGLE = 1 << 31;
export const STANDARD_OUTPUT = 1;

/** What printing a line costs, where a pass of a loop costs 1. */
export const PRINT_COST = 50;
const [OUTPUT, ERROR] = [SINGLE | 1, SINGLE | 2];
const LAST_CHANNEL = 30;
const END_OF_FILE = -1;
/** Past this many characters, what has been printed is passed on without waiting for the end of the instant. */
const MOST_HELD = 1 << 16;

/** `channels` holds the descriptor of each open channel, by its bit. `error` is what `$ferror` tells of. */
const newState = (): { channels: Map<number, number>; error: string } => ({ channels: new Map(), error: '' });

const stateOf = (machine: ProcessMachine): ReturnType<typeof newState> => machine.shared(newState, newState);

const fileOf = (descriptor: number, { files }: ProcessMachine): OpenFile | undefined =>
  descriptor < 0 ? files.get(descriptor ^ SINGLE) : undefined;

const channelsIn = (descriptor: number, machine: ProcessMachine): [bit: number, descriptor: number][] =>
  descriptor < 0 ? [] : [...stateOf(machine).channels].filter(([bit]) => (descriptor >> bit) & 1);

const isStandard = (descriptor: number): boolean =>
  descriptor === OUTPUT || descriptor === ERROR || (descriptor > 0 && (descriptor & 1) === 1);

export const isOpen = (descriptor: number, machine: ProcessMachine): boolean =>
  isStandard(descriptor) || fileOf(descriptor, machine) !== undefined || channelsIn(descriptor, machine).length > 0;

/** The file that is open for writing, if the descriptor names one and nothing else. */
export function onlyFileOf(descriptor: number, machine: ProcessMachine): OpenFile | undefined {
  const isChannel = descriptor > STANDARD_OUTPUT && (descriptor & (descriptor - 1)) === 0;
  const [channel] = isChannel ? channelsIn(descriptor, machine) : [];
  const file = channel ? machine.files.get(channel[1]) : fileOf(descriptor, machine);
  return file?.isWritable ? file : undefined;
}

/** Gives whether the descriptor names any file that is open for writing. */
function writeToFiles(descriptor: number, text: string, machine: ProcessMachine): boolean {
  if (descriptor < 0) {
    const file = fileOf(descriptor, machine);
    if (!file?.isWritable) return false;
    file.writeText(text);
    return true;
  }
  const open = stateOf(machine).channels;
  let isWritten = false;
  for (let left = descriptor; left !== 0; left &= left - 1) {
    const channel = open.get(31 - Math.clz32(left & -left));
    if (channel === undefined) continue;
    machine.files.get(channel)?.writeText(text);
    isWritten = true;
  }
  return isWritten;
}

export function writeTo(descriptor: number, text: string, call: Builtin, machine: ProcessMachine): void {
  if (descriptor === ERROR && machine.host.printError) {
    machine.flushPrinted();
    machine.host.printError(decoded(text));
  } else if (isStandard(descriptor)) machine.printed += text;
  if (machine.printed.length > MOST_HELD) machine.flushPrinted();
  if (descriptor === STANDARD_OUTPUT) return;
  const isWritten = writeToFiles(descriptor, text, machine) || isStandard(descriptor);
  if (!isWritten && descriptor !== 0)
    machine.warn(call, `${call.name} is given a file that is not open for writing, so nothing is written`);
}

/** 21.3.4: a read of a file that is open only for writing fails. */
function readable(descriptor: number, call: Builtin, machine: ProcessMachine): OpenFile | undefined {
  const file = fileOf(descriptor, machine);
  if (file && /[r+]/.test(file.mode)) return file;
  if (file || channelsIn(descriptor, machine).length > 0)
    machine.warn(
      call,
      `${call.name} is given a file that is open only for writing, so it fails; open it with "r" or "w+"`,
    );
  return undefined;
}

const sourceOf = (file: OpenFile | undefined): ScanSource => ({
  next: () => file?.readByte() ?? END_OF_FILE,
  putBack: (byte) => void file?.returned.push(byte),
});

const outputsOf = ({ args }: Builtin, first: number, references: readonly Reference[]): ScanTarget[] =>
  references.map((reference, at) => ({ reference, type: args[first + at].type }));

function seek(file: OpenFile | undefined, offset: number, from: number): number {
  const position = file ? [0, file.position - file.returned.length, file.size][from] + offset : Number.NaN;
  if (!file || !(position >= 0)) return END_OF_FILE;
  Object.assign(file, { position, isAtEnd: false });
  file.returned.length = 0;
  return 0;
}

function open(call: Builtin, machine: ProcessMachine, name: string, mode: string | undefined): number {
  const state = stateOf(machine);
  let bit = 1;
  while (state.channels.has(bit)) bit++;
  const isSound = name !== '' && (mode === undefined ? bit <= LAST_CHANNEL : /^[rwa](b?\+?|\+b)$/.test(mode));
  const descriptor = isSound ? placedAt(call.at, () => machine.files.open(name, mode ?? 'w')) : undefined;
  state.error = descriptor === undefined ? 'No such file or directory' : '';
  if (descriptor === undefined) {
    machine.warn(
      call,
      isSound
        ? `$fopen cannot find ${name}`
        : `$fopen cannot open "${name}"${mode === undefined ? '' : ` with the mode "${mode}"`}`,
    );
    return 0;
  }
  if (mode !== undefined) return descriptor | SINGLE;
  state.channels.set(bit, descriptor);
  return 1 << bit;
}

/** 21.3.4.4: big-endian, a whole number of bytes to a word. Gives the word, and how many bytes there were. */
function readWord(file: OpenFile | undefined, before: Vector, { width }: Integral): [Vector, number] {
  const size = Math.ceil(width / 8);
  let bytes = '';
  for (let byte = 0; bytes.length < size && byte >= 0; ) {
    byte = file?.readByte() ?? END_OF_FILE;
    if (byte >= 0) bytes += String.fromCharCode(byte);
  }
  const { length } = bytes;
  return [
    length === 0 ? before : insert(before, width, 8 * (size - length), fromBytes(bytes, 8 * length), 8 * length),
    length,
  ];
}

export const FILE_TASKS: BuiltinTable<ProcessMachine> = {
  $fopen: (call, machine) =>
    implement((name: Value, mode?: Value) =>
      open(
        call,
        machine,
        decoded(textOf(name, call.args[0])),
        mode === undefined ? undefined : textOf(mode, call.args[1]),
      ),
    ),
  $fclose: (_, machine) =>
    implement((descriptor: number) => {
      if (descriptor < 0) machine.files.close(descriptor ^ SINGLE);
      for (const [bit, each] of channelsIn(descriptor, machine)) {
        machine.files.close(each);
        stateOf(machine).channels.delete(bit);
      }
    }),
  $fflush: (_, machine) => implement(() => machine.flushPrinted()),
  $fputc: (call, machine) =>
    implement((byte: number, descriptor: number) => {
      writeTo(descriptor, String.fromCharCode(byte & 255), call, machine);
      return isOpen(descriptor, machine) ? 0 : END_OF_FILE;
    }),
  $fgetc: (call, machine) =>
    implement((descriptor: number) => readable(descriptor, call, machine)?.readByte() ?? END_OF_FILE),
  $ungetc: (call, machine) =>
    implement((byte: number, descriptor: number) => {
      const file = byte === END_OF_FILE ? undefined : readable(descriptor, call, machine);
      if (!file) return END_OF_FILE;
      file.returned.push(byte & 255);
      file.isAtEnd = false;
      return 0;
    }),
  $fgets: (call, machine) =>
    implement((line: Reference, descriptor: number) => {
      const [output] = outputsOf(call, 0, [line]);
      const most = output.type.kind === 'integral' ? output.type.width >> 3 : Number.POSITIVE_INFINITY;
      const source = sourceOf(readable(descriptor, call, machine));
      let text = '';
      for (let byte = 0; text.length < most && byte !== 10 && byte >= 0; ) {
        byte = source.next();
        if (byte >= 0) text += String.fromCharCode(byte);
      }
      if (text !== '') assignTo(output, text, STRING, machine.fourState);
      return text.length;
    }),
  $feof: (_, machine) => implement((descriptor: number) => Number(fileOf(descriptor, machine)?.isAtEnd ?? true)),
  $ftell: (_, machine) =>
    implement((descriptor: number) => {
      const file = fileOf(descriptor, machine);
      return file ? file.position - file.returned.length : END_OF_FILE;
    }),
  $fseek: (_, machine) =>
    implement((descriptor: number, offset: number, from: number) => seek(fileOf(descriptor, machine), offset, from)),
  $rewind: (_, machine) => implement((descriptor: number) => seek(fileOf(descriptor, machine), 0, 0)),
  $ferror: (call, machine) =>
    implement((descriptor: number, message: Reference) => {
      const error = isOpen(descriptor, machine) ? '' : stateOf(machine).error || 'Bad file descriptor';
      assignTo(outputsOf(call, 1, [message])[0], error, STRING, machine.fourState);
      return error === '' ? 0 : error.startsWith('No') ? 2 : 9;
    }),
  $fscanf: (call, machine) =>
    implement((descriptor: number, format: Value, ...references: Reference[]) =>
      format instanceof Unknown
        ? END_OF_FILE
        : scan(
            sourceOf(readable(descriptor, call, machine)),
            textOf(format, call.args[1]),
            outputsOf(call, 2, references),
            settingOf(call, machine),
          ),
    ),
  $sscanf: (call, machine) =>
    implement((text: Value, format: Value, ...references: Reference[]) =>
      text instanceof Unknown || format instanceof Unknown
        ? END_OF_FILE
        : scan(
            sourceOfText(textOf(text, call.args[0])),
            textOf(format, call.args[1]),
            outputsOf(call, 2, references),
            settingOf(call, machine),
          ),
    ),
  $fread: (call, machine) =>
    implement((target: Reference, descriptor: number, start: Value = null, count: Value = null) => {
      const file = readable(descriptor, call, machine);
      const { type } = call.args[0];
      if (type.kind === 'integral') {
        const [word, length] = readWord(file, target.get() as Vector, type);
        target.set(word);
        return length;
      }
      const { range, element } = type as FixedArray;
      if (!range || element?.kind !== 'integral')
        machine.fail(call.at, 'bad-verilog', '$fread reads into a vector, or a memory of vectors');
      const words = target.get() as Vector[];
      const first = start === null ? Math.min(range.left, range.right) : toNumber(start, call.args[2].type);
      const last = Math.min(
        Math.max(range.left, range.right),
        count === null ? Number.POSITIVE_INFINITY : first + toNumber(count, call.args[3].type) - 1,
      );
      let total = 0;
      for (
        let address = first;
        address >= Math.min(range.left, range.right) && address <= last && !file?.isAtEnd;
        address++
      ) {
        const at = Math.abs(address - range.left);
        const [word, length] = readWord(file, words[at], element as Integral);
        words[at] = word;
        total += length;
      }
      target.set(words);
      return total;
    }),
  $test$plusargs: (call, { host }) =>
    implement((prefix: Value) => Number(plusarg(host, textOf(prefix, call.args[0])) !== undefined)),
  $value$plusargs: (call, machine) =>
    implement((format: Value, reference: Reference) => {
      const [, prefix, letter] =
        /^(.*?)%\d*([a-z])$/is.exec(textOf(format, call.args[0])) ??
        machine.fail(call.at, 'bad-format', '$value$plusargs needs a name and one format, as in "seed=%d"');
      const rest = plusarg(machine.host, prefix);
      if (rest === undefined) return 0;
      const [output] = outputsOf(call, 1, [reference]);
      const source = sourceOfText(rest);
      if (rest === '' || letter.toLowerCase() === 's') {
        machine.disk.allow?.(decoded(rest));
        assignTo(
          output,
          rest === '' && output.type.kind !== 'string' ? 0 : rest,
          rest === '' && output.type.kind !== 'string' ? vector(1) : STRING,
          machine.fourState,
        );
      } else if (scan(source, `%${letter}`, [output], settingOf(call, machine)) !== 1 || source.next() >= 0)
        machine.fail(
          call.at,
          'bad-plusarg',
          `+${prefix}${decoded(rest)} is not a value that %${letter} can read`,
          'check its digits',
        );
      return 1;
    }),
};

const settingOf = ({ scope }: Builtin, { timeFormat, fourState }: ProcessMachine): Parameters<typeof scan>[3] => ({
  scope,
  timeFormat,
  fourState,
});

/** The rest of the first plusarg that begins with the prefix, one character a byte. */
function plusarg({ settings }: ProcessMachine['host'], prefix: string): string | undefined {
  const all = (settings.plusargs ?? []).map((text) => String.fromCharCode(...new TextEncoder().encode(text)));
  return all.find((text) => text.startsWith(prefix))?.slice(prefix.length);
}
