/** Follows a Wishbone bus, classic or pipelined, and checks it. Rules are those of the Wishbone B4 specification. */
import type { Site } from '../../../kernel/component.ts';
import { oneOf } from '../../options.ts';
import type { BusWire, ClockedBus } from '../clocked.ts';
import { hex } from '../common.ts';
import { addressOf, strobesOf } from './burst.ts';
import { type Beat, type BusResponse, TransferLog } from './monitor.ts';
import { type BusOptions, type BusPorts, BusWiring } from './ports.ts';

export interface WishboneOptions extends BusOptions {
  /** Default: whether the bus has STALL. */
  readonly pipelined?: boolean;
  /** What ADR counts. Default: words if it is declared without its low bits, as in `[31:2]`, and else bytes. */
  readonly addressing?: 'byte' | 'word';
}

export interface WishboneRequest extends Beat {
  readonly write: boolean;
  /** In bytes. */
  readonly address: number;
}

const WISHBONE = { code: 'wishbone', marks: ['cyc'] };
const WRITE_DATA = ['datw', 'wdat', 'wdata', 'datm', 'datms', 'datmosi'];
const READ_DATA = ['datr', 'rdat', 'rdata', 'rdt', 'dats', 'datsm', 'datmiso'];
/** The values of CTI that promise another beat, for which ACK may be raised ahead (4.3). */
const IN_BURST = [1, 2];

export class WishboneDecoder {
  readonly wiring: BusWiring;
  readonly bus: ClockedBus;
  readonly lanes: number;
  readonly log: TransferLog;
  readonly pipelined: boolean;
  /** The bytes that one step of ADR stands for. */
  readonly unit: number;
  readonly cyc: BusWire;
  readonly adr: BusWire;
  readonly ack: BusWire;
  readonly optional: {
    readonly [name in
      | 'stb'
      | 'we'
      | 'sel'
      | 'datW'
      | 'datR'
      | 'err'
      | 'rty'
      | 'stall'
      | 'cti'
      | 'bte'
      | 'lock']?: BusWire;
  };
  /** What the latest edge saw on offer, and whether it took that. A classic request is taken as it is answered. */
  offer: WishboneRequest | undefined;
  taken = false;
  /** The answer that the latest edge saw. */
  answer: { readonly response: BusResponse; readonly data: bigint } | undefined;
  /** Pipelined requests that have been taken and not answered, oldest first. */
  outstanding: WishboneRequest[] = [];
  onAnswer: (request: WishboneRequest) => void = () => {};
  #wasInCycle = false;
  #inBurst = false;
  /** A subordinate with no wait states may tie ACK high (permission 3.35). */
  #ackHasFallen = false;
  #warnedOfAddressing = false;

  constructor(site: Site, ports: BusPorts, options: WishboneOptions) {
    const wiring = new BusWiring(site, WISHBONE, ports, options);
    this.wiring = wiring;
    this.bus = wiring.bus;
    const [cyc, adr] = [wiring.find('cyc'), wiring.find('adr', wiring.portsNamed('adr', 'addr'))];
    if (!cyc || !adr) throw wiring.missing(cyc ? 'adr' : 'cyc');
    // DAT_I and DAT_O are named from the design's side. Write data goes the way that CYC does.
    const data = (names: readonly string[], write: boolean): ReturnType<BusWiring['portsNamed']> => [
      ...wiring.portsNamed(...names),
      ...wiring
        .portsNamed('dat', 'data')
        .filter(({ wire }) => (wiring.isOutput(wire) === wiring.isOutput(cyc)) === write),
    ];
    this.cyc = wiring.needed('cyc');
    this.adr = wiring.needed('adr', wiring.portsNamed('adr', 'addr'));
    this.ack = wiring.needed('ack');
    const plain = (['stb', 'we', 'sel', 'err', 'rty', 'stall', 'cti', 'bte', 'lock'] as const).map((name) => [
      name,
      wiring.optional(name),
    ]);
    const [datW, datR] = [
      wiring.optional('dat_w', data(WRITE_DATA, true)),
      wiring.optional('dat_r', data(READ_DATA, false)),
    ];
    this.optional = { ...Object.fromEntries(plain), datW, datR };
    if (!datW && !datR) throw wiring.missing('dat_r');
    if (!datW && this.optional.we) throw wiring.missing('dat_w');
    wiring.checkLeftovers();
    this.lanes = wiring.lanesOf([datW, datR], this.optional.sel);
    this.log = new TransferLog(site, this.lanes);
    this.pipelined = options.pipelined ?? this.optional.stall !== undefined;
    const declared = site.pinsOf(adr)[0].name.endsWith(`[${Math.log2(this.lanes)}]`) ? 'word' : 'byte';
    const addressing = oneOf(`the addressing of ${site.name}`, options.addressing ?? declared, ['byte', 'word']);
    this.unit = addressing === 'word' ? this.lanes : 1;
    this.#warnedOfAddressing = options.addressing !== undefined;
    this.bus.onEdge.push(() => this.#edge());
  }

  #edge(): void {
    const { bus, optional } = this;
    const waiting = this.taken ? undefined : this.offer;
    const wasInCycle = this.#wasInCycle;
    const inCycle = !bus.inReset && this.cyc.high;
    const strobed = !bus.inReset && (optional.stb?.high ?? inCycle);
    this.#wasInCycle = inCycle;
    this.offer = inCycle && strobed ? this.#request() : undefined;
    this.taken = false;
    this.answer = undefined;
    this.#ackHasFallen ||= this.ack.level === 0;
    if (strobed && !inCycle)
      bus.violate('strobe', 'stb is high while cyc is low', 'raise cyc for the whole cycle (rule 3.25)');
    if (!inCycle) {
      // Lowering CYC abandons a cycle, and an answer may be on its way by then.
      [this.outstanding, this.#inBurst] = [[], false];
      if (!bus.inReset && !wasInCycle) this.#checkSilence();
      return;
    }
    if (waiting) this.#checkHeld(waiting);
    if (this.pipelined && this.offer && !optional.stall?.high) {
      this.taken = true;
      this.outstanding.push(this.offer);
    }
    const request = this.pipelined ? this.outstanding[0] : this.offer;
    if (request) this.#listen(request);
    else if (!this.#inBurst) this.#checkSilence();
  }

  #request(): WishboneRequest {
    const { we, sel, datW, datR } = this.optional;
    const { site } = this.bus;
    const write = we?.high ?? !datR;
    const address = addressOf(this.adr.read() * BigInt(this.unit), site.name);
    const strobes = sel?.read() ?? strobesOf(0, this.lanes);
    if (strobes & strobesOf(0, address % this.lanes) && !this.#warnedOfAddressing) {
      this.#warnedOfAddressing = true;
      const message = `${site.name} sees adr ${hex(address)} with sel ${hex(strobes)}, so adr may count words and not bytes`;
      site.warn('wishbone-addressing', message, "give addressing: 'word' or 'byte'");
    }
    return { write, address, strobes, data: write ? (datW?.read() ?? 0n) : 0n };
  }

  #checkHeld(waiting: WishboneRequest): void {
    const { offer } = this;
    const mend = `hold the request until an edge sees ${this.pipelined ? 'stall low' : 'ack'}, or lower cyc (3.1.3)`;
    const request = `the request for ${hex(waiting.address)}`;
    const names = { address: 'adr', write: 'we', strobes: 'sel', data: 'the write data' } as const;
    const changed = (Object.keys(names) as (keyof typeof names)[]).find((key) => offer?.[key] !== waiting[key]);
    if (!offer) this.bus.violate('withdrawn', `stb fell before ${request} was taken`, mend);
    else if (changed) this.bus.violate('unstable', `${names[changed]} changed before ${request} was taken`, mend);
  }

  #checkSilence(): void {
    const { err, rty } = this.optional;
    const stray = [this.#ackHasFallen ? this.ack : undefined, err, rty].find((wire) => wire?.level === 1);
    if (stray)
      this.bus.violate(
        'unexpected',
        `${stray.name} is high with no request to answer`,
        'answer each request once (rule 3.50)',
      );
  }

  #listen(request: WishboneRequest): void {
    const { err, rty, datR, cti } = this.optional;
    const raised = [this.ack, err, rty].filter((wire) => wire?.high);
    if (raised.length === 0) return;
    if (raised.length > 1) {
      const cause = `${raised.map((wire) => wire?.name).join(' and ')} are high together`;
      this.bus.violate('response', cause, 'raise only one of ack, err and rty (rule 3.45)');
    }
    const response = raised.includes(err) ? 'err' : raised.includes(rty) ? 'rty' : 'okay';
    const data = request.write ? request.data : response === 'okay' ? (datR?.read() ?? 0n) : 0n;
    this.answer = { response, data };
    this.#inBurst = !this.pipelined && IN_BURST.includes(cti?.number ?? 0);
    if (this.pipelined) this.outstanding.shift();
    else this.taken = true;
    this.onAnswer(request);
    this.log.push(request.write, request.address, { data, strobes: request.strobes }, response);
  }
}
