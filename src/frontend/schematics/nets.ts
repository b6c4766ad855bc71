/** Works out which bits are on each port of a schematic's symbols and blocks. */
import type { Drawing, DrawnInstance, DrawnPort, Refuse, SheetPoint } from './drawing.ts';
import { familyOf, keyOf, membersOf, type NameBit } from './names.ts';
import { append, type Name, Runs, Sets, type WireRun } from './runs.ts';

/** A run with no name, or a signal in a conduit. It is called after what drives it. */
export interface Unnamed {
  readonly hint: string;
  readonly line: number;
  readonly bits: readonly string[];
}

interface Terminal {
  readonly instance: DrawnInstance;
  readonly port: DrawnPort;
  /** Unknown for a primitive, which is as wide as its wires, and for a range that is left open. */
  readonly width: number | undefined;
}

/** Whether a run's names all stand for the same bits. On a bus with branches, each names a part. */
function areAliases({ names, isConduit }: WireRun): boolean {
  const keysOf = ({ members }: Name): string => members.map(keyOf).join();
  const spellings = new Map<string, string>();
  const isConsistent = (name: Name): boolean =>
    name.pin !== undefined ||
    name.members.length === 1 ||
    name.members.every(
      (member) =>
        (spellings.get(familyOf(member)) ?? keysOf(name)) === keysOf(name) &&
        spellings.set(familyOf(member), keysOf(name)),
    );
  return !isConduit && names.every((name) => name.members.length === names[0].members.length && isConsistent(name));
}

/** A bit is known by the key of any member that names it; `root` gives one key for each net. */
export class Nets {
  readonly names: readonly Name[];
  readonly unnamed: Unnamed[] = [];
  readonly #runs: Runs;
  readonly #refuse: Refuse;
  readonly #bits = new Sets<string>();
  readonly #onPorts = new Map<DrawnPort, readonly string[]>();

  constructor(drawing: Drawing, isPrimitive: (instance: DrawnInstance) => boolean, refuse: Refuse) {
    this.#runs = new Runs(drawing, refuse);
    this.#refuse = refuse;
    this.names = this.#runs.names;
    for (const run of this.#runs.all) this.#joinNames(run);
    const nameless = new Map<WireRun, Terminal[]>();
    for (const instance of drawing.instances) {
      for (const port of instance.ports) {
        if (port.at === undefined) continue;
        const width = isPrimitive(instance) ? undefined : membersOf(port.name, instance.parameters)?.length;
        const run = this.#runs.runAt(port.at);
        if (run.names.length === 0) append(nameless, run, { instance, port, width });
        else this.#onPorts.set(port, this.#nameFor(port.at, width).members.map(keyOf));
      }
    }
    this.#joinBlocks(drawing.instances);
    this.#fillNameless(nameless, isPrimitive);
    this.#joinShortSpellings(drawing.instances);
  }

  root(bit: string): string {
    return this.#bits.find(bit);
  }

  /** From the left. Undefined if nothing is joined to the port, or nothing that could drive it. */
  bitsOn(port: DrawnPort): string[] | undefined {
    return this.#onPorts.get(port)?.map((bit) => this.root(bit));
  }

  #join(kept: readonly NameBit[], other: readonly NameBit[]): void {
    for (const [at, member] of kept.entries()) this.#bits.join(keyOf(member), keyOf(other[at]));
  }

  #joinNames(run: WireRun): void {
    if (areAliases(run)) {
      for (const { members } of run.names) this.#join(run.names[0].members, members);
      return;
    }
    if (run.isConduit) return;
    for (const name of run.names) {
      if (!name.pin) continue;
      const isKin = ({ members }: Name): boolean =>
        members.some((member) => familyOf(member) === familyOf(name.members[0]));
      const around = this.#runs.namesFrom(name.pin.at);
      // Labels of its own name have joined it already.
      if (around.some((other) => !other.pin && isKin(other))) continue;
      const others = around.filter((other) => !isKin(other));
      if (others.length === 0) continue;
      const [nearest] = [...others.filter(({ pin }) => !pin), ...others].filter(
        ({ members }) => members.length === name.members.length,
      );
      if (nearest) this.#join(name.members, nearest.members);
      else if (name.pin.direction === 'input' && name.members.length === 1) {
        // A node that feeds a bus goes to each of its bits.
        for (const member of others.flatMap(({ members }) => members)) this.#join(name.members, [member]);
      } else if (others[0].members.length === 1)
        for (const member of name.members) this.#join(others[0].members, [member]);
      else if (others.length === 1 || name.pin.direction === 'output') {
        const message = `the pin ${name.text} is joined to ${others[0].text}, which has another width`;
        throw this.#refuse(name.line, message, 'name the bits that it takes on its line');
      }
    }
  }

  #nameFor(point: SheetPoint, width: number | undefined): Name {
    const run = this.#runs.runAt(point);
    if (areAliases(run)) return run.names[0];
    const names = this.#runs.namesFrom(point);
    return names.find(({ members }) => members.length === width) ?? names[0];
  }

  #fresh(hint: string, line: number, width: number): readonly string[] {
    // No name has a comma.
    const bits = Array.from({ length: width }, (_, at) => `${this.unnamed.length},${at}`);
    this.unnamed.push({ hint, line, bits });
    return bits;
  }

  /** Gives bits to the wires that have no label. Each is as wide as its driver, and a primitive as its widest input. */
  #fillNameless(
    runs: ReadonlyMap<WireRun, readonly Terminal[]>,
    isPrimitive: (instance: DrawnInstance) => boolean,
  ): void {
    const widths = new Map<DrawnPort, number>();
    const widthOn = (port: DrawnPort): number => this.#onPorts.get(port)?.length ?? widths.get(port) ?? 1;
    const driven = [...runs.values()]
      .map((terminals) => ({ terminals, drivers: terminals.filter(({ port }) => port.direction !== 'input') }))
      .filter(({ terminals, drivers }) => terminals.length > 1 && drivers.length > 0);
    for (let grew = true; grew; ) {
      grew = false;
      for (const { terminals, drivers } of driven) {
        const given = drivers.map(({ instance, width }) =>
          isPrimitive(instance)
            ? Math.max(1, ...instance.ports.filter(({ direction }) => direction === 'input').map(widthOn))
            : (width ?? Math.max(1, ...terminals.map((other) => other.width ?? 1))),
        );
        const width = Math.max(...given);
        grew ||= width > widthOn(terminals[0].port);
        for (const { port } of terminals) widths.set(port, width);
      }
    }
    for (const {
      terminals,
      drivers: [{ instance, port }],
    } of driven) {
      const bits = this.#fresh(`${instance.name}_${port.name.replace(/\[.*/s, '')}`, instance.line, widthOn(port));
      for (const terminal of terminals) this.#onPorts.set(terminal.port, bits);
    }
  }

  /** A conduit joins ports of one name, and those that its mappers rename. */
  #joinBlocks(instances: readonly DrawnInstance[]): void {
    const bundles = new Map<unknown, Map<string, { bit: string; direction: string }[]>>();
    for (const instance of instances) {
      for (const port of instance.ports.filter(({ at }) => at === undefined)) {
        const members = membersOf(port.name, instance.parameters);
        if (!members)
          throw this.#refuse(
            instance.line,
            `the width of ${port.name} on ${instance.name} is not known`,
            'give its range in numbers',
          );
        const bits = this.#fresh(`${instance.name}_${members[0].base}`, instance.line, members.length);
        this.#onPorts.set(port, bits);
        const renamed = instance.mappers.filter(({ renames }) => renames.has(port.name.toLowerCase()));
        for (const { at, renames } of renamed.length > 0 ? renamed : instance.mappers) {
          const { id, names } = this.#runs.bundleAt(at);
          const signal = membersOf(renames.get(port.name.toLowerCase()) ?? port.name, instance.parameters);
          if (signal?.length !== members.length) {
            throw this.#refuse(
              instance.line,
              `${port.name} of ${instance.name} is mapped to a signal of another width`,
              'mend the mapping',
            );
          }
          const named = names.flatMap((name) => name.members.map(keyOf));
          const bundle = bundles.get(id) ?? new Map(named.map((bit) => [bit, [{ bit, direction: 'bidir' }]]));
          bundles.set(id, bundle);
          for (const [nth, member] of signal.entries())
            append(bundle, keyOf(member), { bit: bits[nth], direction: port.direction });
        }
      }
    }
    for (const ends of [...bundles.values()].flatMap((bundle) => [...bundle.values()])) {
      const flows =
        ends.some(({ direction }) => direction !== 'input') && ends.some(({ direction }) => direction !== 'output');
      if (flows) for (const { bit } of ends) this.#bits.join(ends[0].bit, bit);
    }
  }

  /** `d3` is another way to write `d[3]`, unless each has a driver of its own. */
  #joinShortSpellings(instances: readonly DrawnInstance[]): void {
    const ports = instances.flatMap((instance) => instance.ports).filter(({ direction }) => direction === 'output');
    const inputs = this.names
      .filter(({ pin }) => pin?.direction === 'input')
      .flatMap(({ members }) => members.map(keyOf));
    const driven = new Set([
      ...ports.flatMap((port) => this.bitsOn(port) ?? []),
      ...inputs.map((bit) => this.root(bit)),
    ]);
    const members = this.names.flatMap((name) => name.members);
    const keys = new Set(members.map(keyOf));
    for (const member of members) {
      const short = `${member.base.toLowerCase()}${member.index}`;
      if (member.index === undefined || !keys.has(short)) continue;
      const [long, other] = [this.root(keyOf(member)), this.root(short)];
      if (!driven.has(other)) this.#bits.join(long, other);
      else if (!driven.has(long)) this.#bits.join(other, long);
    }
  }
}
