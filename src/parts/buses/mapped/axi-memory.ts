import type { Site } from '../../../kernel/component.ts';
import type { BusWire, Payload } from '../clocked.ts';
import { type AxiBurst, AxiDecoder, RESPONSES } from './axi-decoder.ts';
import { beatAddress, beatLanes, strobesOf } from './burst.ts';
import { type BusMemory, type BusMemoryOptions, BusMemoryStorage } from './memory.ts';
import type { BusPorts } from './ports.ts';

export interface AxiMemoryOptions extends BusMemoryOptions {
  /** Answers different IDs in an order drawn from the seed, and interleaves their read beats. Default false. */
  readonly reorder?: boolean;
}

export function attachAxiMemory(site: Site, ports: BusPorts, options: AxiMemoryOptions, lite: boolean): BusMemory {
  const decoder = new AxiDecoder(site, ports, options, lite);
  const { bus, wiring, lanes, aw, w, b, ar, r } = decoder;
  wiring.refuseOutput(aw ? 'awready' : 'arready', lite ? 'axiLiteManager' : 'axiManager');
  const storage = new BusMemoryStorage(site, lanes, options);

  const choose = (bursts: readonly AxiBurst[]): AxiBurst | undefined => {
    if (bursts.length === 0 || storage.stalls()) return undefined;
    if (!options.reorder) return bursts[0];
    const { id } = site.random.pick(bursts);
    return bursts.find((burst) => burst.id === id);
  };
  const responseTo = (addresses: readonly number[], wire: BusWire | undefined): bigint => {
    const outside = addresses.find((address) => !storage.holds(address));
    if (outside !== undefined && !wire) bus.violate('address', ...storage.outside(outside));
    return BigInt(RESPONSES.indexOf(outside === undefined ? 'okay' : 'decerr'));
  };
  const writeResponse = (burst: AxiBurst): Payload<'id' | 'resp'> => {
    const addresses = burst.passed.map((_, beat) => beatAddress(burst, beat));
    return { id: burst.id, resp: responseTo(addresses, b?.wires.resp) };
  };
  const readBeat = (burst: AxiBurst): Payload<'id' | 'resp' | 'data' | 'last'> => {
    const beat = burst.passed.length;
    const address = beatAddress(burst, beat);
    const [first, count] = lite ? [0, lanes] : beatLanes(burst, beat, lanes);
    // The lanes that a narrow or unaligned beat leaves out carry noise.
    const used = storage.holds(address) ? strobesOf(8 * first, 8 * count) : 0n;
    const data = (storage.load(address) & used) | (bus.noise.big(8 * lanes) & ~used);
    return { id: burst.id, resp: responseTo([address], r?.wires.resp), data, last: beat === burst.beats - 1 ? 1n : 0n };
  };

  decoder.onWritten = (burst) => {
    for (const [at, beat] of burst.passed.entries()) {
      if (storage.holds(beatAddress(burst, at))) storage.store(beatAddress(burst, at), beat);
    }
  };
  const step = (): void => {
    for (const channel of [aw, w, ar]) channel?.ready.drive(!storage.stalls());
    if (b && (!b.offer || b.taken)) {
      const burst = choose(decoder.writes);
      b.drive(burst && writeResponse(burst));
    }
    if (r && (!r.offer || r.taken)) {
      const burst = choose(decoder.reads);
      r.drive(burst && readBeat(burst));
    }
  };
  bus.onEdge.push(step);
  step();
  return storage.handle(decoder.log.monitor);
}
