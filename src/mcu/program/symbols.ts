import { fault } from '../../diagnostics/diagnostic.ts';
import { suggestName } from '../../diagnostics/nearest.ts';
import { type ElfSymbol, hex, SPACES } from './image.ts';

export interface VariablePlace {
  /** As short as is unique. */
  readonly name: string;
  readonly address: number;
  readonly size: number;
}

/** The identifiers of an Itanium C++ ABI name, without templates or parameters: `_ZN6Stream4readEv` is `Stream::read`. */
function demangled(name: string): string {
  const [, scope, body] = /^_Z(Z?)(.*)/.exec(name) ?? [];
  if (body === undefined) return name;
  const parts: string[] = [];
  const take = (text: string): void => {
    const nested = text.startsWith('N');
    let rest = text.replace(/^(NK?)?L?/, '');
    for (let length = /^\d+/.exec(rest)?.[0]; length; length = nested ? /^\d+/.exec(rest)?.[0] : undefined) {
      parts.push(rest.slice(length.length, length.length + Number(length)));
      rest = rest.slice(length.length + Number(length));
    }
    // A function's static variable follows its parameters.
    const local = scope && /.*E(\d+\D.*)/.exec(rest);
    if (local && text === body) take(local[1]);
  };
  take(body);
  return parts.length > 0 ? parts.join('::') : name;
}

/** GCC adds suffixes such as `.1234`, `.constprop.0` and `.lto_priv.7` to what is not global. */
const sourceName = (name: string): string => demangled(name.replace(/(?<=.)\..*/, ''));

/** The functions and variables of a program, by the names that its source gives them. */
export class ProgramSymbols {
  readonly variables: readonly VariablePlace[];
  readonly #addresses: ReadonlyMap<string, number>;
  readonly #code: readonly ElfSymbol[];
  readonly #vectors: readonly string[];
  readonly #byName = new Map<string, VariablePlace[]>();

  constructor(symbols: readonly ElfSymbol[], vectors: readonly string[], ram: { start: number; end: number }) {
    this.#addresses = new Map(symbols.map(({ name, address }) => [name, address % SPACES.data]));
    this.#vectors = vectors;
    this.#code = symbols
      .filter(({ kind, address }) => (kind === 'function' || kind === 'label') && address < SPACES.data)
      .filter(({ name, size }) => size > 0 || !/^(\.|__vector_|__.*_(start|end)$|_etext)/.test(name))
      .sort((a, b) => a.address - b.address);

    const inRam = symbols
      .filter(({ address, size }) => address >= SPACES.data + ram.start && address + size <= SPACES.data + ram.end)
      .filter(
        ({ kind, name }) => (kind === 'object' || (kind === 'label' && !name.startsWith('_'))) && !/^_Z[TG]/.test(name),
      )
      .sort((a, b) => a.address - b.address);
    const count = new Map<string, number>();
    for (const { name } of inRam) count.set(sourceName(name), (count.get(sourceName(name)) ?? 0) + 1);
    const starts = symbols
      .map(({ address }) => address)
      .filter((address) => address <= SPACES.data + ram.end)
      .sort((a, b) => a - b);
    const taken = new Set<string>();
    this.variables = inRam.map((symbol) => {
      const plain = sourceName(symbol.name);
      const qualified = count.get(plain) === 1 || !symbol.file ? plain : `${symbol.file}:${plain}`;
      const name = taken.has(qualified) ? `${plain}@${hex(symbol.address - SPACES.data)}` : qualified;
      taken.add(name);
      // A label in assembly has no size, so it reaches to the next.
      const size =
        symbol.size || (starts.find((start) => start > symbol.address) ?? symbol.address + 1) - symbol.address;
      const place = { name, address: symbol.address - SPACES.data, size };
      for (const key of new Set([name, plain, plain.replace(/.*::/, ''), symbol.name])) {
        this.#byName.set(key, [...(this.#byName.get(key) ?? []), place]);
      }
      return place;
    });
  }

  /** In its own memory. */
  addressOf(name: string): number | undefined {
    return this.#addresses.get(name);
  }

  /** The function around a byte address in the flash, or else the label before it. */
  functionAt(address: number): string | undefined {
    const symbol =
      this.#code.findLast(
        (candidate) => candidate.address <= address && address < candidate.address + candidate.size,
      ) ?? this.#code.findLast((candidate) => candidate.address <= address);
    if (!symbol || (symbol.size > 0 && address >= symbol.address + symbol.size)) return undefined;
    const vector = this.#vectors[Number(/^__vector_(\d+)$/.exec(symbol.name)?.[1]) - 1];
    return vector ? `${vector}_vect` : sourceName(symbol.name);
  }

  variableAt(address: number): VariablePlace | undefined {
    return this.variables.findLast((variable) => variable.address <= address);
  }

  variable(name: string, program: string): VariablePlace {
    const found = this.#byName.get(name) ?? [];
    const exact = found.length === 1 ? found[0] : found.find((variable) => variable.name === name);
    if (exact) return exact;
    if (found.length > 1) {
      const names = found.map((variable) => variable.name).join(', ');
      throw fault('ambiguous-name', `${program} has ${found.length} variables named ${name}`, `choose from ${names}`);
    }
    if (this.#addresses.size === 0) {
      throw fault('unknown-name', `${program} has no names, so no ${name}`, 'load the ELF, and do not strip it');
    }
    const known = this.variables.map((variable) => variable.name).filter((known) => !known.startsWith('__'));
    const message = `${program} has no variable ${name}: a local has no address, nor has one that was optimised away`;
    throw fault('unknown-name', message, suggestName(name, known));
  }
}
