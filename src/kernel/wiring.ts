import { fault } from '../diagnostics/diagnostic.ts';
import { formatTime } from '../values/time.ts';
import { describeDrivers, describeNet, islandOf, Net, type PinLink, resolveIsland } from './net.ts';
import type { Drive, Level, Pin, Switch, Wirable } from './pin.ts';

/** What the wiring needs of the kernel. */
export interface WiringHost {
  readonly now: bigint;
  /** Something was driven: settle, unless that is under way or held back. */
  changed(): void;
  warn(code: string, message: string, mend?: string): void;
}

type NetState = Pick<Net, 'level' | 'volts' | 'weak'>;

const DRIVES = new Set<unknown>([0, 1, 'pullup', 'pulldown', 'z']);

export class BoardPin implements Pin {
  readonly name: string;
  net: Net<BoardPin>;
  driving: Drive = 'z';
  /** Replaced and never edited, so that a listener may remove itself. */
  listeners: readonly ((level: Level) => void)[] = [];
  readonly #wiring: BoardWiring;
  #warned = false;

  constructor(wiring: BoardWiring, name: string) {
    this.#wiring = wiring;
    this.name = name;
    this.net = new Net();
    this.net.pins.push(this);
  }

  get level(): Level {
    return this.net.level;
  }

  get volts(): number | undefined {
    return this.net.volts;
  }

  get weak(): boolean {
    return this.net.weak;
  }

  get wired(): boolean {
    return this.net.pins.length > 1 || this.net.links.length > 0;
  }

  belongsTo(wiring: BoardWiring): boolean {
    return wiring === this.#wiring;
  }

  drive(drive: Drive): void {
    if (drive === this.driving) return;
    if (drive !== 0 && drive !== 1 && !DRIVES.has(drive) && !Number.isFinite((drive as { volts: number })?.volts)) {
      throw fault(
        'bad-drive',
        `${this.name} cannot drive ${String(drive)}`,
        "drive 0, 1, 'z', 'pullup', 'pulldown' or { volts }",
      );
    }
    if (this.net.clocked && (drive === 'z' || this.driving === 'z')) this.#wiring.version++;
    this.driving = drive;
    this.#wiring.touch(this.net);
  }

  sample(): 0 | 1 {
    const { level } = this.net;
    if (level === 0 || level === 1) return level;
    if (!this.#warned) {
      this.#warned = true;
      const { host } = this.#wiring;
      const state = level === 'z' ? 'floats' : 'is in contention';
      host.warn(
        level === 'z' ? 'floating-input' : 'contention',
        `${this.name} is read as 0 at ${formatTime(host.now)} while ${describeNet(this.net)} ${state}: ${describeDrivers(this.net)}`,
        level === 'z' ? 'drive the net or give it a pull-up' : 'leave one driver on the net',
      );
    }
    return 0;
  }

  onChange(listener: (level: Level) => void): () => void {
    this.listeners = [...this.listeners, listener];
    this.#wiring.version++;
    return () => {
      const at = this.listeners.indexOf(listener);
      if (at >= 0) this.listeners = this.listeners.toSpliced(at, 1);
      this.#wiring.version++;
    };
  }

  toJSON(): string {
    return `${this.name} = ${this.level}`;
  }

  toString(): string {
    return this.toJSON();
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toJSON();
  }
}

/** All pins and nets of one board. */
export class BoardWiring {
  readonly host: WiringHost;
  /** Rises whenever who is wired to whom, or who listens, changes. */
  version = 0;
  #stale: Net<BoardPin>[] = [];
  readonly #islands = new Map<Net, Net<BoardPin>[]>();
  /** What pins that have just joined another net saw before. They hear of a change only if it is one to them. */
  #moved = new Map<BoardPin, NetState>();
  readonly #contended = new Set<Net>();

  constructor(host: WiringHost) {
    this.host = host;
  }

  get unsettled(): boolean {
    return this.#stale.length > 0;
  }

  get unsettledNames(): string[] {
    return this.#stale.map((net) => net.pins[0].name);
  }

  pinsOf(wirable: Wirable): BoardPin[] {
    if (Array.isArray(wirable)) return wirable.flatMap((part) => this.pinsOf(part));
    if (wirable instanceof BoardPin) {
      if (wirable.belongsTo(this)) return [wirable];
      throw fault(
        'foreign-pin',
        `${wirable.name} belongs to another simulation`,
        'add each part inside its own simulate()',
      );
    }
    const pins = (wirable as { pins?: unknown } | undefined)?.pins;
    if (Array.isArray(pins)) return this.pinsOf(pins);
    throw fault(
      'not-wirable',
      `${String(wirable)} cannot be wired`,
      'give a pin, a port of a design, or a list of them',
    );
  }

  /** Joins bit 0 of each, bit 1 of each, and so on. The caller settles. */
  connect(ends: readonly Wirable[]): void {
    const [first, ...others] = ends.map((end) => this.pinsOf(end));
    for (const pins of others) {
      if (pins.length !== first.length) {
        const describe = (end: BoardPin[]): string =>
          `${end.length} (${end[0]?.name ?? 'none'}${end.length > 1 ? ', ...' : ''})`;
        throw fault(
          'width-mismatch',
          `cannot connect ${describe(first)} pins to ${describe(pins)}`,
          'connect a slice of the wider one',
        );
      }
    }
    for (const pins of others) for (const [i, pin] of pins.entries()) this.#merge(first[i].net, pin.net);
  }

  #merge(kept: Net<BoardPin>, gone: Net<BoardPin>): void {
    if (kept === gone) return;
    for (const pin of gone.pins) {
      if (!this.#moved.has(pin)) this.#moved.set(pin, gone);
      pin.net = kept;
      kept.pins.push(pin);
    }
    kept.clocked ||= gone.clocked;
    kept.links.push(...gone.links);
    this.#contended.delete(gone);
    gone.stale = false;
    this.#rewired(kept);
  }

  link(from: Pin, to: Pin, diode: boolean): Switch {
    const [a, b] = this.pinsOf([from, to]);
    const link: PinLink = { from: a, to: b, diode, conducts: diode };
    a.net.links.push(link);
    b.net.links.push(link);
    this.#rewired(a.net);
    const touch = (): void => this.touch(a.net);
    return {
      get closed(): boolean {
        return link.conducts;
      },
      set closed(closed: boolean) {
        if (link.conducts === closed) return;
        link.conducts = closed;
        touch();
      },
    };
  }

  #rewired(net: Net<BoardPin>): void {
    this.version++;
    this.#islands.clear();
    this.touch(net);
  }

  touch(net: Net<BoardPin>): void {
    if (!net.stale) {
      net.stale = true;
      this.#stale.push(net);
    }
    this.host.changed();
  }

  /** One delta: every stale net takes its new level, and only then do listeners hear of any. */
  propagate(): void {
    const stale = this.#stale;
    const changed: Net<BoardPin>[] = [];
    this.#stale = [];
    for (const net of stale) {
      if (!net.stale) continue;
      const island = net.links.length === 0 ? [net] : this.#islandOf(net);
      resolveIsland(island);
      for (const member of island) {
        member.stale = false;
        if (!member.conclude()) continue;
        changed.push(member);
        if (member.level === 'x' && !member.weak) this.#contended.add(member);
        else if (this.#contended.size > 0) this.#contended.delete(member);
      }
    }
    if (this.#moved.size > 0) this.#tellAfterMoves(changed);
    else {
      for (const net of changed) {
        for (const pin of net.pins) for (const listener of pin.listeners) listener(net.level);
      }
    }
  }

  #tellAfterMoves(changed: readonly Net<BoardPin>[]): void {
    const moved = this.#moved;
    this.#moved = new Map();
    const pins = changed.flatMap((net) => net.pins.filter((pin) => !moved.has(pin)));
    for (const [pin, { level, volts, weak }] of moved) {
      if (pin.level !== level || pin.volts !== volts || pin.weak !== weak) pins.push(pin);
    }
    for (const pin of pins) for (const listener of pin.listeners) listener(pin.level);
  }

  #islandOf(net: Net<BoardPin>): Net<BoardPin>[] {
    let island = this.#islands.get(net);
    if (!island) {
      island = islandOf(net);
      for (const member of island) this.#islands.set(member, island);
    }
    return island;
  }

  /** Contention of no length is ordinary when a bus turns round. Contention that lasts is a short circuit. */
  checkContention(): void {
    if (this.#contended.size === 0) return;
    const [net] = this.#contended;
    throw fault(
      'contention',
      `contention on ${describeNet(net)} at ${formatTime(this.host.now)}: ${describeDrivers(net)}`,
      'let all but one of the drivers float',
    );
  }
}
