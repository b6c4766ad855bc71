import { fault } from '../../diagnostics/diagnostic.ts';
import type { ChipConfig, MemoryConfig } from '../chip.ts';
import { decode, type Instruction } from '../machine/decode.ts';
import { damaged, hex, type Image, SPACES } from './image.ts';
import { ProgramSymbols } from './symbols.ts';

const ERASED = 0xff;
const KILOBYTE = 1024;
/** GCC's number for the ATmegas with up to so many kilobytes of flash. */
const ARCHITECTURES = [
  [8, 4],
  [64, 5],
  [128, 51],
  [256, 6],
];

/** The variants of a chip with these suffixes run the same programs. */
const familyName = (name: string): string => name.toLowerCase().replace(/(pa?|a|v)$/, '');

/** An image as it lies in one kind of chip. All chips of that kind share it. */
export class FlashProgram {
  readonly name: string;
  readonly chip: ChipConfig;
  readonly memory: MemoryConfig;
  readonly flash: Uint8Array;
  readonly eeprom: Uint8Array;
  readonly symbols: ProgramSymbols;
  /** The mask of the program counter, which counts words. */
  readonly lastWord: number;
  /** The bytes of a return address. */
  readonly pcBytes: 2 | 3;
  /** One past the last address of the RAM, and of the variables in it. */
  readonly ramEnd: number;
  readonly dataEnd: number;
  /** Where `malloc` keeps the end of the heap, if the program has it. */
  readonly heapEndAt: number | undefined;
  readonly #instructions: (Instruction | undefined)[];

  constructor(name: string, image: Image, chip: ChipConfig) {
    const { memory } = chip;
    if (!memory) throw fault('bad-chip', `the ${chip.name} cannot run ${name}`, 'give the chip its memory');
    this.name = name;
    this.chip = chip;
    this.memory = memory;
    this.lastWord = memory.flashBytes / 2 - 1;
    this.pcBytes = memory.flashBytes > 128 * KILOBYTE ? 3 : 2;
    this.ramEnd = memory.ramStart + memory.ramBytes;
    this.symbols = new ProgramSymbols(image.symbols, chip.vectors, { start: memory.ramStart, end: this.ramEnd });
    this.dataEnd = Math.max(memory.ramStart, this.symbols.addressOf('_end') ?? 0);
    this.heapEndAt = this.symbols.addressOf('__brkval');
    this.#instructions = new Array(this.lastWord + 1).fill(undefined);

    if (image.device && familyName(image.device) !== familyName(chip.name))
      throw this.#wrongChip(`the ${image.device}`);
    this.flash = this.#lay(image, 'flash', 0, SPACES.data, memory.flashBytes);
    this.eeprom = this.#lay(image, 'EEPROM', SPACES.eeprom, SPACES.fuses, chip.eepromBytes ?? 0);
    if (!image.device) this.#checkArchitecture(image.architecture);
    if (!image.device) this.#checkStartUp();
    if (this.dataEnd > this.ramEnd) throw this.#tooLarge('RAM', this.dataEnd - memory.ramStart, memory.ramBytes);
  }

  at(pc: number): Instruction {
    let instruction = this.#instructions[pc];
    if (!instruction) {
      instruction = decode(this, pc);
      this.#instructions[pc] = instruction;
    }
    return instruction;
  }

  word(pc: number): number {
    const address = 2 * (pc & this.lastWord);
    return this.flash[address] | (this.flash[address + 1] << 8);
  }

  /** A slot holds an `rjmp` where that reaches the whole flash, and a `jmp` elsewhere. */
  vectorAddress(number: number): number {
    return this.memory.flashBytes > 8 * KILOBYTE ? 2 * number : number;
  }

  #jumpTarget(pc: number): number | undefined {
    const { name, k } = this.at(pc);
    return name === 'jmp' ? k : undefined;
  }

  /** avr-libc sends every vector that has no handler to a jump back to the reset vector. */
  handles(vector: number): boolean {
    const slot = this.vectorAddress(vector);
    const target = this.#jumpTarget(slot);
    if (target === undefined) return this.word(slot) !== 0xffff;
    // Where there are names, a handler of the user's that only restarts the program can be told from that.
    const fallback = this.symbols.addressOf('__bad_interrupt') ?? 2 * target;
    return target !== 0 && !(2 * target === fallback && this.#jumpTarget(target) === 0);
  }

  /** `main (0x01a4)`, by the byte address that a listing has. */
  describe(pc: number): string {
    const name = this.symbols.functionAt(2 * pc);
    return name ? `${name} (${hex(2 * pc)})` : `the code at ${hex(2 * pc)}`;
  }

  #wrongChip(builtFor: string): Error {
    const { name } = this.chip;
    const message = `${this.name} is built for ${builtFor}, not the ${name}`;
    return fault('wrong-chip', message, `build it with -mmcu=${name.toLowerCase()}, or put it on that chip`);
  }

  #tooLarge(what: string, needs: number, has: number, detail = ''): Error {
    const message = `${this.name} needs ${needs} bytes of ${what}, and the ${this.chip.name} has ${has}${detail}`;
    return fault('program-too-large', message, 'make it smaller, or use a larger chip');
  }

  #lay(image: Image, what: string, start: number, end: number, size: number): Uint8Array {
    const segments = image.segments.filter(({ address }) => address >= start && address < end);
    const needs = segments.reduce((most, { address, bytes }) => Math.max(most, address + bytes.length - start), 0);
    if (needs > size) {
      const first = start === 0 && this.symbols.functionAt(size);
      throw this.#tooLarge(what, needs, size, first ? `: it runs out in ${first}` : '');
    }
    const contents = new Uint8Array(size).fill(ERASED);
    const written = new Uint8Array(size);
    for (const { address, bytes } of segments) {
      const at = address - start;
      const clash = bytes.findIndex((byte, offset) => written[at + offset] === 1 && contents[at + offset] !== byte);
      if (clash >= 0) throw damaged(this.name, `it has two values for ${hex(at + clash)} of the ${what}`);
      contents.set(bytes, at);
      written.fill(1, at, at + bytes.length);
    }
    return contents;
  }

  /** avr2, which every chip can run, is what the tools assume when they are told nothing. */
  #checkArchitecture(architecture = 2): void {
    const { family, flashBytes } = this.memory;
    const own = family === 'AT90S' ? 2 : ARCHITECTURES.find(([kilobytes]) => flashBytes <= kilobytes * KILOBYTE)?.[1];
    if (architecture > 2 && architecture !== own) throw this.#wrongChip(`an avr${architecture}`);
  }

  /** Intel HEX does not name its chip, but avr-libc's start-up code clears SREG and then puts the stack at its RAM's end. */
  #checkStartUp(): void {
    const JMP = 0x940c;
    if (this.word(0) === JMP && this.at(0).name === 'illegal') throw this.#wrongChip('a chip with more flash');
    const start = this.#jumpTarget(0);
    if (start === undefined || start + 3 > this.lastWord) return;
    const [clear, status, low, high] = [0, 1, 2, 3].map((offset) => this.at(start + offset));
    if ([clear, status, low, high].map(({ name }) => name).join() !== 'eor,store,ldi,ldi') return;
    const top = low.k | (high.k << 8);
    const slots = this.chip.vectors.map((_, index) => this.at(this.vectorAddress(index + 1)));
    const tableFits = slots.every(({ name }) => name === 'jmp');
    // A stack elsewhere is the user's choice if the vector table is this chip's own.
    const next = this.vectorAddress(slots.length + 1);
    const tableEnds = this.#jumpTarget(next) === undefined;
    if (!tableFits || (top !== this.ramEnd - 1 && (!tableEnds || top >= this.ramEnd))) {
      throw this.#wrongChip(`a chip with ${tableFits ? `RAM up to ${hex(top)}` : 'other vectors'}`);
    }
  }
}

const programs = new WeakMap<Image, WeakMap<ChipConfig, FlashProgram>>();

export function programFor(name: string, image: Image, chip: ChipConfig): FlashProgram {
  const byChip = programs.get(image) ?? new WeakMap<ChipConfig, FlashProgram>();
  const program = byChip.get(chip) ?? new FlashProgram(name, image, chip);
  programs.set(image, byChip.set(chip, program));
  return program;
}
