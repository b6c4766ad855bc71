/** Finds the signals of a bus among a design's ports, by their names. */
import { fault } from '../../../diagnostics/diagnostic.ts';
import { nearest } from '../../../diagnostics/nearest.ts';
import type { Component, Site } from '../../../kernel/component.ts';
import type { Wirable } from '../../../kernel/pin.ts';
import { type BusWire, ClockedBus } from '../clocked.ts';
import type { CheckOptions } from '../common.ts';

/** A design's handle, or any object of wires named as the bus's signals are. */
export type BusPorts = object;

export interface BusOptions extends CheckOptions {
  /** What the names start with, or the name of an interface. Needed only if the design has several such buses. */
  readonly prefix?: string;
  /** Default: the port named `clk`, `clock`, `aclk` or `pclk`, with the prefix or without, or else the only clock. */
  readonly clock?: Wirable;
  /** The defaults are found as the clock is. */
  readonly reset?: Wirable;
  readonly resetN?: Wirable;
  /** Signals whose ports have other names, by the names of the specification. */
  readonly wires?: { readonly [signal: string]: Wirable };
}

export interface Protocol {
  /** Starts the codes of its violations. */
  readonly code: string;
  /** Signals that only this protocol has. */
  readonly marks: readonly string[];
}

interface Port {
  readonly name: string;
  readonly wire: Wirable;
}

const CLOCKS = ['aclk', 'pclk', 'clk', 'clock'];
const RESETS = ['areset', 'preset', 'rst', 'reset'];
const RESETS_N = RESETS.flatMap((name) => [`${name}n`, `${name}ni`, `n${name}`]);

const withoutDirection = (name: string): string => name.replace(/^(i|o|io)_|_(i|o|in|out)$/g, '');
/** `AW_bits_addr_i` is `awaddr`. */
const signalOf = (name: string): string => withoutDirection(name).replace(/_(bits|payload)_|[_.]/g, '');

function portsUnder(ports: BusPorts, prefix: string): Map<string, Port[]> {
  const found = new Map<string, Port[]>();
  for (const [name, wire] of Object.entries(ports)) {
    const lower = name.toLowerCase();
    const rest = [lower, lower.replace(/^(i|o|io)_/, '')].find((form) => form.startsWith(prefix))?.slice(prefix.length);
    if (rest === undefined || wire === undefined) continue;
    const signal = signalOf(rest.replace(/^[_.]/, ''));
    found.set(signal, [...(found.get(signal) ?? []), { name, wire }]);
  }
  return found;
}

function prefixesOf(ports: BusPorts, marks: readonly string[]): string[] {
  const ending = new RegExp(`[_.]?(${marks.map((mark) => [...mark].join('[_.]?')).join('|')})$`);
  const names = Object.keys(ports).map((name) => withoutDirection(name.toLowerCase()));
  return [...new Set(names.filter((name) => ending.test(name)).map((name) => name.replace(ending, '')))];
}

/** One bus of a design, and a model's wires to it. */
export class BusWiring {
  readonly bus: ClockedBus;
  readonly #site: Site;
  readonly #ports: Map<string, Port[]>;
  readonly #given: Map<string, Wirable>;
  /** The signals that have been looked for, and whether each was found. */
  readonly #sought = new Map<string, boolean>();
  readonly #prefix: string;
  readonly #prefixes: readonly string[];

  constructor(site: Site, protocol: Protocol, ports: BusPorts, options: BusOptions) {
    if (Object(ports) !== ports) {
      throw fault('bad-argument', `${site.name} has no ports to join`, 'give what sim.add(design) returned');
    }
    this.#site = site;
    this.#prefixes = prefixesOf(ports, protocol.marks);
    if (options.prefix === undefined && this.#prefixes.length > 1) {
      throw fault('bad-argument', `${site.name} could join several buses`, this.#choosePrefix());
    }
    this.#prefix = options.prefix?.toLowerCase().replace(/[_.]$/, '') ?? this.#prefixes[0] ?? '';
    this.#ports = portsUnder(ports, this.#prefix);
    this.#given = new Map(
      Object.entries(options.wires ?? {}).map(([name, wire]) => [signalOf(name.toLowerCase()), wire]),
    );

    // A lone clock may have a prefix of its own, which its reset then shares.
    const clockPrefixes = prefixesOf(ports, CLOCKS);
    const scopes = [this.#prefix, '', ...(clockPrefixes.length === 1 ? clockPrefixes : [])].map((prefix) =>
      portsUnder(ports, prefix),
    );
    const among = (scope: Map<string, Port[]>, names: readonly string[]): Port[] =>
      names.flatMap((name) => scope.get(name) ?? []);
    const closest = (option: string, names: readonly string[]): Port | undefined =>
      this.#lone(scopes.map((scope) => among(scope, names)).find(({ length }) => length > 0) ?? [], `${option}: ...`);
    const clock = options.clock ?? closest('clock', CLOCKS)?.wire;
    if (!clock) throw fault('bad-argument', `${site.name} finds no clock`, 'give clock: dut.NAME');
    const reset = options.reset || options.resetN ? undefined : closest('reset or resetN', [...RESETS, ...RESETS_N]);
    const activeLow = scopes.some((scope) => reset && among(scope, RESETS_N).includes(reset));
    const resets = reset ? { [activeLow ? 'resetN' : 'reset']: reset.wire } : options;
    this.bus = new ClockedBus(site, protocol.code, { ...resets, clock }, options);
  }

  #choosePrefix(): string {
    return `give prefix: ${this.#prefixes.map((prefix) => `'${prefix}'`).join(' or ')}`;
  }

  #lone(ports: readonly Port[], option: string): Port | undefined {
    if (ports.length < 2) return ports[0];
    const names = ports.map(({ name }) => name).join(' and ');
    throw fault('bad-argument', `${this.#site.name} cannot choose between ${names}`, `give ${option}`);
  }

  /** The ports that go by any of these names. */
  portsNamed(...names: string[]): Port[] {
    return names.flatMap((name) => this.#ports.get(name) ?? []);
  }

  /** The port for a signal, which is among `ports` unless the options give it. */
  find(signal: string, ports: readonly Port[] = this.portsNamed(signal)): Wirable | undefined {
    const key = signalOf(signal);
    const wire = this.#given.get(key) ?? this.#lone(ports, `wires: { ${signal}: ... }`)?.wire;
    this.#sought.set(key, wire !== undefined);
    return wire;
  }

  optional(signal: string, ports?: readonly Port[]): BusWire | undefined {
    const to = this.find(signal, ports);
    if (!to) return undefined;
    return this.#site.pinsOf(to).length === 1 ? this.bus.bit(signal, to) : this.bus.word(signal, to);
  }

  needed(signal: string, ports?: readonly Port[]): BusWire {
    const wire = this.optional(signal, ports);
    if (wire) return wire;
    throw this.missing(signal);
  }

  missing(signal: string): Error {
    const where = this.#prefix === '' ? '' : ` that starts with ${this.#prefix}`;
    const elsewhere = this.#prefixes.length > 0 && !this.#prefixes.includes(this.#prefix);
    const mend = elsewhere ? this.#choosePrefix() : `give wires: { ${signal}: dut.NAME }`;
    return fault('bad-argument', `${this.#site.name} finds no port for ${signal}${where}`, mend);
  }

  /** Whether the port itself drives its net, as a design's output does. */
  isOutput(to: Wirable): boolean {
    return typeof this.#site.pinsOf(to)[0].driving === 'number';
  }

  /** Refuses a model that is at the same end of the bus as the design. */
  refuseOutput(signal: string, otherModel: string): void {
    const to = this.find(signal);
    if (!to || !this.isOutput(to)) return;
    const message = `${this.#site.name} would drive ${this.#site.pinsOf(to)[0].name}, which is an output`;
    throw fault('bad-argument', message, `the design is at this end of the bus: use ${otherModel}`);
  }

  /** Call it once every signal has been looked for. A misnamed strobe, left out in silence, would spoil data. */
  checkLeftovers(): void {
    const { name } = this.#site;
    const unknown = [...this.#given.keys()].find((signal) => !this.#sought.has(signal));
    if (unknown) throw fault('bad-argument', `${name} has no signal ${unknown}`, 'check its name under wires');
    const absent = [...this.#sought.keys()].filter((signal) => !this.#sought.get(signal));
    const given = new Set(this.#given.values());
    for (const [spelling, [port]] of this.#ports) {
      if (this.#sought.has(spelling) || given.has(port.wire)) continue;
      const signal = absent.find(
        (other) =>
          spelling.startsWith(other) || (Math.min(other.length, spelling.length) > 4 && nearest(spelling, [other])),
      );
      if (!signal) continue;
      const message = `${name} has no ${signal}, and leaves ${port.name} unwired`;
      this.#site.warn('bus-port-unwired', message, `if they are the same, give wires: { ${signal}: dut.${port.name} }`);
    }
  }

  /** How many bytes the data wires carry. */
  lanesOf(data: readonly (BusWire | undefined)[], strobes: BusWire | undefined): number {
    const wires = data.filter((wire) => wire !== undefined);
    const lanes = wires[0].width / 8;
    const fits = lanes >= 1 && Number.isInteger(Math.log2(lanes)) && wires.every(({ width }) => width === 8 * lanes);
    if (fits && (!strobes || strobes.width === lanes)) return lanes;
    const widths = [...wires, ...(strobes ? [strobes] : [])].map(({ name, width }) => `${name} has ${width}`);
    const mend = 'data has 8, 16, 32 bits or a higher power of two, with one strobe a byte';
    throw fault('width-mismatch', `the bits of ${this.#site.name} do not agree: ${widths.join(', ')}`, mend);
  }
}

/** A model whose wires are joined and first driven all at once, so that no design sees half a bus. */
export function busModel<Handle>(name: string, attach: (site: Site) => Handle): Component<Handle> {
  return {
    name,
    attach(site) {
      let handle: Handle | undefined;
      site.together(() => {
        handle = attach(site);
      });
      return handle as Handle;
    },
  };
}
