/** Reads RTLIL, the text in which Yosys writes a design. Names keep their first character: `\` a user's, `$` Yosys's. */

export type Attributes = Readonly<Record<string, string>>;

export interface RtlilWire {
  readonly name: string;
  readonly width: number;
  readonly offset: number;
  readonly upto: boolean;
  readonly signed: boolean;
  readonly port?: { readonly direction: 'input' | 'output' | 'inout'; readonly position: number };
  readonly attributes: Attributes;
}

/** Part of a wire, or a constant whose `bits` (of `01xz-`) begin with the most significant. */
export type Chunk =
  | { readonly wire: RtlilWire; readonly offset: number; readonly width: number }
  | { readonly wire?: undefined; readonly bits: string; readonly width: number };

/** Least significant first. */
export type Sig = readonly Chunk[];

interface Action {
  readonly target: Sig;
  readonly value: Sig;
}

export interface RtlilCell {
  readonly type: string;
  readonly name: string;
  /** As written: a decimal number, a sized constant, or a string without its quotes. */
  readonly parameters: Record<string, string>;
  readonly connections: Map<string, Sig>;
  readonly attributes: Attributes;
}

export interface RtlilModule {
  readonly name: string;
  readonly attributes: Attributes;
  readonly parameters: Record<string, string>;
  readonly wires: Map<string, RtlilWire>;
  readonly cells: RtlilCell[];
  readonly connections: Action[];
}

export const widthOf = (sig: Sig): number => sig.reduce((sum, chunk) => sum + chunk.width, 0);

/** The bits of a signal, most significant first, with `.` for each that is not constant. */
export const bitsIn = (sig: Sig): string =>
  sig.reduce((low, chunk) => (chunk.wire ? '.'.repeat(chunk.width) : chunk.bits) + low, '');

/** A parameter or an attribute as a number. */
export function numberIn(text = '0'): number {
  const quote = text.indexOf("'");
  if (quote < 0) return Number(text);
  const value = BigInt(
    `0b0${text
      .slice(quote + 1)
      .replace('s', '')
      .replace(/[^1]/g, '0')}`,
  );
  return Number(text.startsWith("32'") ? BigInt.asIntN(32, value) : value);
}

function constant(word: string): Chunk {
  const quote = word.indexOf("'");
  if (quote < 0) return { bits: (Number(word) >>> 0).toString(2).padStart(32, '0'), width: 32 };
  const width = Number(word.slice(0, quote));
  return {
    bits: word
      .slice(quote + 1)
      .replace('s', '')
      .padStart(width, 'x'),
    width,
  };
}

/** The words of one line. */
class Words {
  private at = 1;
  readonly words: readonly string[];
  private readonly wires: ReadonlyMap<string, RtlilWire>;

  constructor(line: string, wires: ReadonlyMap<string, RtlilWire>) {
    this.words = line.trim().split(' ');
    this.wires = wires;
  }

  get done(): boolean {
    return this.at >= this.words.length;
  }

  next(): string {
    return this.words[this.at++];
  }

  option(name: string, fallback: number): number {
    const at = this.words.indexOf(name);
    return at < 0 ? fallback : Number(this.words[at + 1]);
  }

  /** The name and value of an attribute or a parameter. */
  setting(): [string, string] {
    while (this.words[this.at] === 'signed' || this.words[this.at] === 'real') this.at++;
    const name = this.next().slice(1);
    return [
      name,
      this.words
        .slice(this.at)
        .join(' ')
        .replace(/^"(.*)"$/, '$1')
        .replaceAll('\\\\', '\\'),
    ];
  }

  sig(): Sig {
    const word = this.next();
    if (word === '{') {
      const parts: Sig[] = [];
      while (this.words[this.at] !== '}') parts.push(this.sig());
      this.at++;
      return parts.reverse().flat();
    }
    const wire = this.wires.get(word);
    if (!wire) return word.startsWith("0'") ? [] : [constant(word)];
    if (this.words[this.at]?.[0] !== '[') return wire.width > 0 ? [{ wire, offset: 0, width: wire.width }] : [];
    const [high, low = high] = this.next().slice(1, -1).split(':').map(Number);
    return [{ wire, offset: low, width: high - low + 1 }];
  }

  action(): Action {
    return { target: this.sig(), value: this.sig() };
  }
}

function readWire(line: Words, attributes: Attributes): RtlilWire {
  const { words } = line;
  const direction = (['input', 'output', 'inout'] as const).find((word) => words.includes(word));
  return {
    name: words[words.length - 1],
    width: line.option('width', 1),
    offset: line.option('offset', 0),
    upto: words.includes('upto'),
    signed: words.includes('signed'),
    port: direction && { direction, position: line.option(direction, 0) },
    attributes,
  };
}

function emptyModule(name: string, attributes: Attributes): RtlilModule {
  return {
    name,
    attributes,
    parameters: {},
    wires: new Map(),
    cells: [],
    connections: [],
  };
}

export function parseRtlil(text: string): Map<string, RtlilModule> {
  const modules = new Map<string, RtlilModule>();
  let module = emptyModule('', {});
  let pending: Record<string, string> = {};
  let cell: RtlilCell | undefined;
  for (const source of text.split('\n')) {
    const line = new Words(source, module.wires);
    const [keyword] = line.words;
    if (keyword === 'attribute' || keyword === 'parameter') {
      const [name, value] = line.setting();
      (keyword === 'attribute' ? pending : (cell ?? module).parameters)[name] = value;
      continue;
    }
    const attributes = pending;
    pending = {};
    switch (keyword) {
      case 'module':
        module = emptyModule(line.next(), attributes);
        modules.set(module.name, module);
        break;
      case 'wire': {
        const wire = readWire(line, attributes);
        module.wires.set(wire.name, wire);
        break;
      }
      case 'cell':
        cell = { type: line.next(), name: line.next(), parameters: {}, connections: new Map(), attributes };
        module.cells.push(cell);
        break;
      case 'connect':
        if (cell) cell.connections.set(line.next().replace(/^\\/, ''), line.sig());
        else module.connections.push(line.action());
        break;
      case 'end':
        cell = undefined;
        break;
    }
  }
  return modules;
}
