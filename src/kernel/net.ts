/**
 * Nets, and how they resolve.
 *
 * Nets that a switch or a diode could join form an island, which resolves as a whole: drivers spread first, then
 * pulls spread over the nets that no driver reached. A closed switch passes any source both ways; a diode passes a
 * high one from anode to cathode and a low one from cathode to anode.
 */
import { type Drive, type Level, SUPPLY_VOLTS } from './pin.ts';

export interface NetPin {
  readonly name: string;
  readonly driving: Drive;
  net: Net;
}

export interface PinLink {
  readonly from: NetPin;
  readonly to: NetPin;
  readonly diode: boolean;
  conducts: boolean;
}

const THRESHOLD = SUPPLY_VOLTS / 2;

export class Net<P extends NetPin = NetPin> {
  readonly pins: P[] = [];
  readonly links: PinLink[] = [];
  level: Level = 'z';
  volts: number | undefined = undefined;
  weak = false;
  /** A clock drives it, in runs of edges for as long as nothing else does. */
  clocked = false;
  /** Waiting to be resolved. */
  stale = false;
  /** The lowest and highest source that reaches it, while it is being resolved. */
  low = 0;
  high = 0;
  strong = false;

  /** Takes the sources of one strength among its own pins. */
  gather(strong: boolean): void {
    this.low = Number.POSITIVE_INFINITY;
    this.high = Number.NEGATIVE_INFINITY;
    for (const { driving } of this.pins) {
      if (driving === 'z' || (typeof driving === 'string') === strong) continue;
      const volts =
        typeof driving === 'object' ? driving.volts : driving === 1 || driving === 'pullup' ? SUPPLY_VOLTS : 0;
      this.reach(volts);
    }
  }

  reach(volts: number): boolean {
    if (volts >= this.low && volts <= this.high) return false;
    if (volts < this.low) this.low = volts;
    if (volts > this.high) this.high = volts;
    return true;
  }

  get reached(): boolean {
    return this.low <= this.high;
  }

  assume(level: 0 | 1): void {
    this.level = level;
    this.volts = level * SUPPLY_VOLTS;
  }

  /** Adopts what was gathered, and says whether that is a change. */
  conclude(): boolean {
    const { low, high, reached, strong } = this;
    const level = !reached ? 'z' : low !== high ? 'x' : low >= THRESHOLD ? 1 : 0;
    // Two pulls that oppose each other make a divider, not a short.
    const volts = !reached || (strong && low !== high) ? undefined : (low + high) / 2;
    const weak = reached && !strong;
    if (level === this.level && volts === this.volts && weak === this.weak) return false;
    this.level = level;
    this.volts = volts;
    this.weak = weak;
    return true;
  }
}

/** The nets that any switch or diode could join to this one, itself included. */
export function islandOf<P extends NetPin>(net: Net<P>, onlyConducting = false): Net<P>[] {
  const island = new Set<Net>([net]);
  for (const member of island) {
    for (const link of member.links) {
      if (link.conducts || !onlyConducting) island.add(link.from.net).add(link.to.net);
    }
  }
  return [...island] as Net<P>[];
}

function spread(island: readonly Net[], strong: boolean): void {
  const pending = island.filter((net) => net.reached && (strong || !net.strong));
  for (let net = pending.pop(); net; net = pending.pop()) {
    for (const link of net.links) {
      if (!link.conducts) continue;
      const forward = link.from.net === net;
      const other = forward ? link.to.net : link.from.net;
      if (!strong && other.strong) continue;
      // A diode whose cathode is above its anode is off.
      const passesHigh = !link.diode || (forward && net.high >= THRESHOLD && !(other.reached && other.low >= net.high));
      const passesLow = !link.diode || (!forward && net.low < THRESHOLD && !(other.reached && other.high <= net.low));
      const raised = passesHigh && other.reach(net.high);
      if ((passesLow && other.reach(net.low)) || raised) pending.push(other);
    }
  }
}

/** Works out what reaches each net of an island; `conclude` then adopts it. */
export function resolveIsland(island: readonly Net[]): void {
  for (const net of island) net.gather(true);
  if (island.length > 1) spread(island, true);
  for (const net of island) {
    net.strong = net.reached;
    if (!net.strong) net.gather(false);
  }
  if (island.length > 1) spread(island, false);
}

export function describeDrive(drive: Drive): string {
  if (typeof drive === 'object') return `drives ${drive.volts} V`;
  return { 0: 'drives 0', 1: 'drives 1', pullup: 'pulls up', pulldown: 'pulls down', z: 'floats' }[drive];
}

export function describeNet(net: Net): string {
  const names = net.pins.map((pin) => pin.name);
  return `the net of ${names.slice(0, 4).join(', ')}${names.length > 4 ? ` and ${names.length - 4} more` : ''}`;
}

export function describeDrivers(net: Net): string {
  const drivers = islandOf(net, true).flatMap((member) => member.pins.filter((pin) => pin.driving !== 'z'));
  return drivers.map((pin) => `${pin.name} ${describeDrive(pin.driving)}`).join(', ') || 'nothing drives it';
}
