/** Follows a schematic's lines. A run is connectors that join, with the names on them. */
import type { Connector, Drawing, DrawnPin, Refuse, SheetPoint } from './drawing.ts';
import { MOST_BITS, membersOf, type NameBit } from './names.ts';

export class Sets<T> {
  readonly #parents = new Map<T, T>();

  find(item: T): T {
    let root = item;
    while (this.#parents.has(root)) root = this.#parents.get(root) as T;
    if (root !== item) this.#parents.set(item, root);
    return root;
  }

  join(kept: T, other: T): void {
    const [a, b] = [this.find(kept), this.find(other)];
    if (a !== b) this.#parents.set(b, a);
  }
}

export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** A label, or a pin. */
export interface Name {
  readonly text: string;
  readonly line: number;
  readonly members: readonly NameBit[];
  readonly pin?: DrawnPin;
}

export interface WireRun {
  readonly names: Name[];
  readonly isConduit: boolean;
}

/** A connector, or a point where symbols or pins meet with none. */
type Piece = Connector | SheetPoint;

const coordinatesOf = (point: SheetPoint): number[] => point.split(',').map(Number);

/** Gives the connectors that pass through a point, along a row or a column, and do not end there. */
function passersOf(connectors: readonly Connector[]): (point: SheetPoint) => Connector[] {
  const tracks = new Map<string, Connector[]>();
  for (const connector of connectors) {
    const [from, to] = connector.ends.map(coordinatesOf);
    for (const axis of [0, 1]) if (from[axis] === to[axis]) append(tracks, `${axis} ${from[axis]}`, connector);
  }
  return (point) =>
    coordinatesOf(point).flatMap((value, axis, both) =>
      (tracks.get(`${axis} ${value}`) ?? []).filter(({ ends }) => {
        const [from, to] = ends.map((end) => coordinatesOf(end)[1 - axis] - both[1 - axis]);
        return from * to < 0;
      }),
    );
}

export class Runs {
  /** In the order of the file, the pins first. */
  readonly names: Name[] = [];
  readonly #meeting = new Map<SheetPoint, Connector[]>();
  readonly #points = new Map<Connector, SheetPoint[]>();
  readonly #labels = new Map<Connector, Name>();
  readonly #pins = new Map<SheetPoint, Name[]>();
  readonly #pieces = new Sets<Piece>();
  /** Runs of any style that touch. */
  readonly #touching = new Sets<Piece>();
  #runs = new Map<Piece, WireRun>();

  constructor({ pins, instances, connectors, junctions }: Drawing, refuse: Refuse) {
    const named = (text: string, line: number, pin?: DrawnPin): Name => {
      const members = membersOf(text);
      if (!members)
        throw refuse(
          line,
          `${text} cannot be read as a name`,
          `write it as a, a[3] or a[3..0], with up to ${MOST_BITS} bits`,
        );
      this.names.push({ text, line, members, pin });
      return this.names[this.names.length - 1];
    };
    const meet = (point: SheetPoint, connector: Connector): void => {
      append(this.#meeting, point, connector);
      append(this.#points, connector, point);
    };
    for (const pin of pins) append(this.#pins, pin.at, named(pin.name, pin.line, pin));
    for (const connector of connectors) {
      if (connector.label) this.#labels.set(connector, named(connector.label, connector.line));
      for (const end of connector.ends) meet(end, connector);
    }
    // A line joins a junction, a pin or a port that it merely passes over.
    const passers = passersOf(connectors);
    const ports = instances.flatMap((instance) => instance.ports.flatMap(({ at }) => at ?? []));
    for (const point of new Set([...junctions, ...this.#pins.keys(), ...ports])) {
      for (const connector of passers(point)) meet(point, connector);
    }
    this.#joinAlike();
    this.#gather();
    this.#joinNodesToBuses();
    this.#gather();
  }

  #joinAlike(): void {
    for (const meeting of this.#meeting.values()) {
      // Two nodes that tap a bus at one point are not joined to each other.
      const isTap = meeting.some(({ style }) => style !== 'node');
      for (const connector of meeting) {
        this.#touching.join(meeting[0], connector);
        const alike = meeting.find(({ style }) => style === connector.style) as Connector;
        if (!isTap || connector.style !== 'node') this.#pieces.join(alike, connector);
      }
    }
  }

  /** A thin line that meets a bus is joined to it by name alone, unless it only carries on the same bits. */
  #joinNodesToBuses(): void {
    const taps = new Map<WireRun, [node: Connector, bus: Connector][]>();
    for (const meeting of this.#meeting.values()) {
      const bus = meeting.find(({ style }) => style === 'bus');
      for (const node of meeting) if (bus && node.style === 'node') append(taps, this.#runOf(bus), [node, bus]);
    }
    for (const [{ names }, pairs] of taps) {
      const named = pairs.filter(([node]) => this.#runOf(node).names.length > 0);
      const isLone = new Set(named.map(([node]) => this.#runOf(node))).size === 1;
      for (const [node, bus] of pairs) {
        const width = this.#runOf(node).names[0]?.members.length;
        const fits = names.length === 0 ? isLone : names.every(({ members }) => members.length === width);
        if (width === undefined || fits) this.#pieces.join(bus, node);
      }
    }
  }

  #gather(): void {
    this.#runs = new Map();
    for (const [point, names] of this.#pins) this.runAt(point).names.push(...names);
    for (const [connector, name] of this.#labels) this.#runOf(connector).names.push(name);
  }

  #runOf(piece: Piece): WireRun {
    const root = this.#pieces.find(piece);
    const run = this.#runs.get(root) ?? { names: [], isConduit: typeof root !== 'string' && root.style === 'conduit' };
    this.#runs.set(root, run);
    return run;
  }

  #pieceAt(point: SheetPoint): Piece {
    const meeting = this.#meeting.get(point);
    return meeting?.find(({ style }) => style === 'bus') ?? meeting?.[0] ?? point;
  }

  runAt(point: SheetPoint): WireRun {
    return this.#runOf(this.#pieceAt(point));
  }

  get all(): WireRun[] {
    return [...this.#runs.values()];
  }

  /** The group of touching lines at a point: an identity for the group, and every name on it. */
  bundleAt(point: SheetPoint): { readonly id: Piece; readonly names: readonly Name[] } {
    const id = this.#touching.find(this.#pieceAt(point));
    const touches = (piece: Piece): boolean => this.#touching.find(piece) === id;
    const pins = [...this.#pins].flatMap(([at, names]) => (touches(this.#pieceAt(at)) ? names : []));
    return {
      id,
      names: [...pins, ...[...this.#labels].flatMap(([connector, name]) => (touches(connector) ? [name] : []))],
    };
  }

  /** The names of the run at a point, the nearest along its lines first. */
  namesFrom(start: SheetPoint): Name[] {
    const run = this.runAt(start);
    const found = new Set<Name>();
    const reached = new Set([start]);
    for (const point of reached) {
      for (const name of this.#pins.get(point) ?? []) found.add(name);
      for (const connector of this.#meeting.get(point) ?? []) {
        if (this.#runOf(connector) !== run) continue;
        const label = this.#labels.get(connector);
        if (label) found.add(label);
        for (const next of this.#points.get(connector) ?? []) reached.add(next);
      }
    }
    return [...found];
  }
}
