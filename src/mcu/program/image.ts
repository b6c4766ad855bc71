import { fault, type PinbenchError } from '../../diagnostics/diagnostic.ts';

/** The GNU linker keeps the memories apart by these offsets, in ELF and in Intel HEX. */
export const SPACES = { data: 0x80_0000, eeprom: 0x81_0000, fuses: 0x82_0000 } as const;

export interface ImageSegment {
  readonly address: number;
  readonly bytes: Uint8Array;
}

export interface ElfSymbol {
  readonly name: string;
  readonly address: number;
  readonly size: number;
  readonly kind: 'function' | 'object' | 'label' | 'constant';
  /** The source file of a static one, where the ELF tells. */
  readonly file?: string;
}

/** What a file holds, before it has met a chip. */
export interface Image {
  readonly segments: readonly ImageSegment[];
  readonly symbols: readonly ElfSymbol[];
  /** The chip that it was built for, as `-mmcu` spells it. */
  readonly device?: string;
  /** The number in `avr5`, `avr51` and so on. */
  readonly architecture?: number;
}

export function damaged(name: string, cause: string, line?: number): PinbenchError {
  const place = line === undefined ? undefined : { file: name, line };
  return fault('damaged-firmware', `${name} is damaged: ${cause}`, 'build or copy it again', place);
}

export const hex = (value: number): string => `0x${value.toString(16).padStart(4, '0')}`;
