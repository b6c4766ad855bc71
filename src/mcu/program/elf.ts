/** The 32-bit little-endian form of the System V ABI's ELF, as far as a programmer and a debugger's symbols need it. */
import { fault } from '../../diagnostics/diagnostic.ts';
import { damaged, type ElfSymbol, type Image, type ImageSegment } from './image.ts';

const EM_AVR = 83;
const ET_EXEC = 2;
const PT_LOAD = 1;
const [SHT_SYMTAB, SHT_NOTE] = [2, 7];
const [SHN_UNDEF, SHN_ABS] = [0, 0xfff1];
const STT_FILE = 4;
const STB_LOCAL = 0;
/** By a symbol's type. */
const KINDS = ['label', 'object', 'function'] as const;
const SIZES = { header: 52, segment: 32, section: 40, symbol: 16 };

export const isElf = (bytes: Uint8Array): boolean => [0x7f, 0x45, 0x4c, 0x46].every((byte, at) => bytes[at] === byte);

/** A part of the file, whose bounds have been checked. */
class Span {
  readonly bytes: Uint8Array;
  readonly #name: string;

  constructor(bytes: Uint8Array, name: string) {
    this.bytes = bytes;
    this.#name = name;
  }

  part(offset: number, length: number, what: string): Span {
    if (offset + length <= this.bytes.length) return new Span(this.bytes.subarray(offset, offset + length), this.#name);
    throw damaged(this.#name, `it ends before the end of ${what}`);
  }

  table(offset: number, count: number, size: number, what: string): Span[] {
    const whole = this.part(offset, count * size, what);
    return Array.from({ length: count }, (_, index) => whole.part(index * size, size, what));
  }

  half(at: number): number {
    return this.bytes[at] | (this.bytes[at + 1] << 8);
  }

  word(at: number): number {
    return this.half(at) + this.half(at + 2) * 0x1_0000;
  }

  text(at: number): string {
    const end = this.bytes.indexOf(0, at);
    if (end < 0) throw damaged(this.#name, 'a name lies outside its string table');
    return new TextDecoder().decode(this.bytes.subarray(at, end));
  }
}

function symbolsIn(table: Span, names: Span): ElfSymbol[] {
  const symbols: ElfSymbol[] = [];
  let file: string | undefined;
  for (const entry of table.table(0, Math.floor(table.bytes.length / SIZES.symbol), SIZES.symbol, 'its symbols')) {
    const [name, info, section] = [names.text(entry.word(0)), entry.bytes[12], entry.half(14)];
    if ((info & 15) === STT_FILE) file = name || undefined;
    else if (name !== '' && section !== SHN_UNDEF && (info & 15) < KINDS.length) {
      const kind = section === SHN_ABS ? 'constant' : KINDS[info & 15];
      const local = info >> 4 === STB_LOCAL;
      symbols.push({ name, address: entry.word(4), size: entry.word(8), kind, file: local ? file : undefined });
    }
  }
  return symbols;
}

/** avr-libc's start-up code brings a note: six words about the memories, a table of offsets, and the chip's name. */
function deviceIn(note: Span): string | undefined {
  const [OWNER, OFFSETS] = [12, 40];
  if (note.word(0) !== 4 || note.text(OWNER) !== 'AVR') return undefined;
  return note.text(OFFSETS + note.word(OFFSETS) + note.word(OFFSETS + 4));
}

export function readElf(bytes: Uint8Array, name: string): Image {
  const file = new Span(bytes, name);
  const header = file.part(0, SIZES.header, 'its header');
  if (bytes[4] !== 1 || bytes[5] !== 1 || header.half(18) !== EM_AVR) {
    throw fault('wrong-chip', `${name} is a program for another processor than an AVR`, 'build it with avr-gcc');
  }
  if (header.half(16) !== ET_EXEC) {
    throw fault('not-firmware', `${name} is an object file, not a whole program`, 'link it: run avr-gcc without -c');
  }
  const segments = file
    .table(header.word(28), header.half(44), SIZES.segment, 'its table of segments')
    .filter((entry) => entry.word(0) === PT_LOAD && entry.word(16) > 0)
    .map((entry): ImageSegment => {
      const { bytes: contents } = file.part(entry.word(4), entry.word(16), 'its code and data');
      return { address: entry.word(12), bytes: contents.slice() };
    });

  const sections = file.table(header.word(32), header.half(48), SIZES.section, 'its table of sections');
  const contentsOf = (section: Span | undefined): Span => {
    if (section) return file.part(section.word(16), section.word(20), 'a section');
    throw damaged(name, 'its symbols have no string table');
  };
  const ofType = (type: number): Span[] => sections.filter((section) => section.word(4) === type);
  const [table] = ofType(SHT_SYMTAB);
  return {
    segments,
    symbols: table ? symbolsIn(contentsOf(table), contentsOf(sections[table.word(24)])) : [],
    device: ofType(SHT_NOTE)
      .map((note) => deviceIn(contentsOf(note)))
      .find(Boolean),
    architecture: header.word(36) & 0x7f,
  };
}
