/**
 * Follows the five channels of AXI4 or AXI4-Lite, pairs their beats, and checks them. All AXI models are built on it.
 * Sections are those of the AMBA AXI specification, ARM IHI 0022E. A signal that is left out has its default (A10.3).
 */
import { fault } from '../../../diagnostics/diagnostic.ts';
import type { Site } from '../../../kernel/component.ts';
import { type BusWire, Channel, type ClockedBus, type Payload } from '../clocked.ts';
import { hex, type Violate } from '../common.ts';
import {
  addressOf,
  BOUNDARY,
  BURST_KINDS,
  type BurstShape,
  beatAddress,
  beatLanes,
  LONGEST_FIXED,
  strobesOf,
  WRAP_LENGTHS,
} from './burst.ts';
import { type Beat, type BusResponse, TransferLog } from './monitor.ts';
import { type BusOptions, type BusPorts, BusWiring } from './ports.ts';

const AXI = { code: 'axi', marks: ['awvalid', 'arvalid'] };
/** In the order of their codes on BRESP and RRESP. */
export const RESPONSES: readonly BusResponse[] = ['okay', 'exokay', 'slverr', 'decerr'];

const ADDRESS_FIELDS = [
  'addr',
  'id',
  'len',
  'size',
  'burst',
  'lock',
  'cache',
  'prot',
  'qos',
  'region',
  'user',
] as const;
export type AddressChannel = Channel<(typeof ADDRESS_FIELDS)[number]>;

export interface AxiBurst extends BurstShape {
  readonly id: bigint;
  readonly exclusive: boolean;
  /** Those that have passed. */
  readonly passed: Beat[];
}

export class AxiDecoder {
  readonly wiring: BusWiring;
  readonly bus: ClockedBus;
  readonly lanes: number;
  readonly log: TransferLog;
  readonly aw: AddressChannel | undefined;
  readonly w: Channel<'data' | 'strb' | 'last' | 'user'> | undefined;
  readonly b: Channel<'resp' | 'id' | 'user'> | undefined;
  readonly ar: AddressChannel | undefined;
  readonly r: Channel<'data' | 'resp' | 'id' | 'last' | 'user'> | undefined;
  /** Writes whose address and data have all passed, until their response does. Oldest first. */
  writes: AxiBurst[] = [];
  /** Reads whose address has passed, until their last beat does. */
  reads: AxiBurst[] = [];
  onWritten: (burst: AxiBurst) => void = () => {};
  /** A response comes on the edge that takes its request, which is a cycle too soon (A3.3.1). */
  onHasty: Violate;
  /** Writes that lack some data, and data that has come before its address (A3.3.1). */
  #filling: AxiBurst[] = [];
  #leading: Payload<'data' | 'strb' | 'last'>[] = [];
  #wasInReset = false;
  readonly #lite: boolean;

  constructor(site: Site, ports: BusPorts, options: BusOptions, lite: boolean) {
    const wiring = new BusWiring(site, AXI, ports, options);
    this.wiring = wiring;
    this.bus = wiring.bus;
    this.#lite = lite;
    this.onHasty = this.bus.violate;
    if (lite && (wiring.find('awlen') || wiring.find('arlen'))) {
      throw fault(
        'bad-argument',
        `the bus of ${site.name} has bursts, so it is AXI4`,
        'use axiManager, axiMemory or axiMonitor',
      );
    }
    if (wiring.find('awvalid')) {
      this.aw = this.#channel('aw', ADDRESS_FIELDS, 'addr');
      this.w = this.#channel('w', ['data', 'strb', 'last', 'user'], 'data');
      this.b = this.#channel('b', ['resp', 'id', 'user']);
    }
    if (wiring.find('arvalid')) {
      this.ar = this.#channel('ar', ADDRESS_FIELDS, 'addr');
      this.r = this.#channel('r', ['data', 'resp', 'id', 'last', 'user'], 'data');
    }
    if (!this.aw && !this.ar) throw wiring.missing('awvalid');
    wiring.checkLeftovers();
    this.lanes = wiring.lanesOf([this.w?.wires.data, this.r?.wires.data], this.w?.wires.strb);
    this.log = new TransferLog(site, this.lanes);
    this.bus.onEdge.push(() => this.#edge());
  }

  #channel<Field extends string>(name: string, fields: readonly Field[], needed?: Field): Channel<Field> {
    const { wiring } = this;
    const wires: { [field in Field]?: BusWire } = {};
    const [valid, ready] = [wiring.needed(`${name}valid`), wiring.needed(`${name}ready`)];
    for (const field of fields)
      wires[field] = field === needed ? wiring.needed(name + field) : wiring.optional(name + field);
    return new Channel(this.bus, valid, ready, wires);
  }

  #edge(): void {
    const { aw, w, b, ar, r, bus } = this;
    const released = this.#wasInReset;
    this.#wasInReset = bus.inReset;
    if (bus.inReset) {
      [this.writes, this.reads, this.#filling, this.#leading] = [[], [], [], []];
      return;
    }
    const eager = released && [aw, w, b, ar, r].find((channel) => channel?.offer);
    if (eager) {
      bus.violate(
        'reset',
        `${eager.valid.name} is high as the reset ends`,
        'keep it low until an edge has seen no reset (A3.1.2)',
      );
    }
    const [writes, reads] = [this.writes.length, this.reads.length];
    if (aw?.offer && aw.taken) this.#filling.push(this.#burstOf(aw.offer, 'aw', b?.wires.id));
    if (w?.offer && w.taken) this.#leading.push(w.offer);
    if (ar?.offer && ar.taken) this.reads.push(this.#burstOf(ar.offer, 'ar', r?.wires.id));
    while (this.#filling.length > 0 && this.#leading.length > 0) this.#writeData(this.#leading.shift() ?? {});
    if (b?.offer) this.#writeResponse(b.offer, b, writes);
    if (r?.offer) this.#readData(r.offer, r, reads);
  }

  #burstOf(request: NonNullable<AddressChannel['offer']>, channel: string, responseId: BusWire | undefined): AxiBurst {
    const address = addressOf(request.addr ?? 0n, this.bus.site.name);
    const size = request.size === undefined ? this.lanes : 2 ** Number(request.size);
    const beats = Number(request.len ?? 0n) + 1;
    const kind = BURST_KINDS.at(Number(request.burst ?? 1n));
    const id = responseId ? (request.id ?? 0n) : 0n;
    const exclusive = request.lock === 1n;
    const burst = { address, size: Math.min(size, this.lanes), beats, kind: kind ?? 'incr', id, exclusive, passed: [] };
    const crosses = Math.floor(address / BOUNDARY) !== Math.floor(beatAddress(burst, beats - 1) / BOUNDARY);
    const faults: [boolean, string][] = [
      [kind === undefined, `has the reserved ${channel}burst 3`],
      [size > this.lanes, `has beats of ${size} bytes, on a bus of ${this.lanes}`],
      [kind === 'fixed' && beats > LONGEST_FIXED, `is fixed and has ${beats} beats, of ${LONGEST_FIXED} at most`],
      [kind === 'wrap' && !WRAP_LENGTHS.includes(beats), `wraps and has ${beats} beats, not 2, 4, 8 or 16`],
      [kind === 'wrap' && address % size !== 0, `wraps and does not start at a multiple of ${size}`],
      [kind === 'incr' && crosses, `has ${beats} beats of ${size} bytes, and crosses a 4 KB boundary`],
    ];
    const [, cause] = faults.find(([broken]) => broken) ?? [];
    if (cause) {
      const what = `the ${channel === 'aw' ? 'write' : 'read'} burst at ${hex(address)}`;
      this.bus.violate('burst', `${what} ${cause}`, 'see the rules for bursts (A3.4.1)');
    }
    return burst;
  }

  #checkLast(signal: string, last: bigint | undefined, { address, beats, passed }: AxiBurst): void {
    if (last === undefined || (last === 1n) === (passed.length === beats)) return;
    const cause = `${signal} is ${last ? 'high' : 'low'} on beat ${passed.length} of ${beats} of the burst at ${hex(address)}`;
    this.bus.violate('last', cause, 'raise it on the last beat, and on no other (A3.2.2)');
  }

  #writeData({ data = 0n, strb, last }: Payload<'data' | 'strb' | 'last'>): void {
    const [burst] = this.#filling;
    const allowed = this.#strobesFor(burst);
    const strobes = strb ?? allowed;
    if (strobes & ~allowed) {
      const cause = `wstrb is ${hex(strobes)} on the beat at ${hex(beatAddress(burst, burst.passed.length))}, whose lanes are ${hex(allowed)}`;
      this.bus.violate('strobes', cause, 'raise only the strobes that the address and awsize select (A3.4.3)');
    }
    burst.passed.push({ data, strobes });
    this.#checkLast('wlast', last, burst);
    if (burst.passed.length < burst.beats) return;
    this.#filling.shift();
    this.writes.push(burst);
    this.onWritten(burst);
  }

  /** The lanes of the burst's next beat. Every access of AXI4-Lite is to the whole bus (B1.1). */
  #strobesFor(burst: AxiBurst): bigint {
    return this.#lite ? strobesOf(0, this.lanes) : strobesOf(...beatLanes(burst, burst.passed.length, this.lanes));
  }

  /** The oldest burst with the response's ID, since those of one ID are answered in order (A5.3). */
  #answered(
    bursts: readonly AxiBurst[],
    { id = 0n, resp = 0n }: Payload<'id' | 'resp'>,
    { valid, stood, wires }: Pick<Channel<'id'>, 'valid' | 'stood' | 'wires'>,
    awaited: string,
    /** How many of the bursts came before this edge. */
    earlier: number,
  ): AxiBurst | undefined {
    const burst = bursts.find((other) => other.id === id);
    if (stood) return burst;
    const mend = `raise it only after the edge that takes ${awaited} (A3.3.1)`;
    if (!burst) {
      const cause = `${valid.name} is high, and nothing${wires.id ? ` with ID ${id}` : ''} is waiting for a response`;
      this.bus.violate('unexpected', cause, mend);
    } else if (bursts.indexOf(burst) >= earlier) {
      this.onHasty('early', `${valid.name} is high on the edge that takes the request at ${hex(burst.address)}`, mend);
    } else if (RESPONSES[Number(resp)] === 'exokay' && !burst.exclusive) {
      const cause = `the access at ${hex(burst.address)} is answered with EXOKAY, and is not exclusive`;
      this.bus.violate('response', cause, 'answer with OKAY (A3.4.4)');
    }
    return burst;
  }

  #writeResponse(offer: Payload<'id' | 'resp'>, channel: NonNullable<AxiDecoder['b']>, earlier: number): void {
    const burst = this.#answered(this.writes, offer, channel, 'the later of the address and the last data', earlier);
    if (!burst || !channel.taken) return;
    this.writes.splice(this.writes.indexOf(burst), 1);
    const response = RESPONSES[Number(offer.resp ?? 0n)];
    for (const [at, beat] of burst.passed.entries()) this.log.push(true, beatAddress(burst, at), beat, response);
  }

  #readData(
    offer: Payload<'id' | 'resp' | 'data' | 'last'>,
    channel: NonNullable<AxiDecoder['r']>,
    earlier: number,
  ): void {
    const burst = this.#answered(this.reads, offer, channel, 'the address', earlier);
    if (!burst || !channel.taken) return;
    const beat = { data: offer.data ?? 0n, strobes: this.#strobesFor(burst) };
    this.log.push(false, beatAddress(burst, burst.passed.length), beat, RESPONSES[Number(offer.resp ?? 0n)]);
    if (burst.passed.push(beat) === burst.beats) this.reads.splice(this.reads.indexOf(burst), 1);
    this.#checkLast('rlast', offer.last, burst);
  }
}
