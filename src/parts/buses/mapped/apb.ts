/** APB2 to APB4, as in the AMBA APB specification, ARM IHI 0024C: a transfer is one setup cycle, then access cycles. */
import type { Component, Site } from '../../../kernel/component.ts';
import type { BusWire, ClockedBus } from '../clocked.ts';
import { hex } from '../common.ts';
import { addressOf, alignedDown, strobesOf } from './burst.ts';
import { type Burst, type BusManager, type BusManagerOptions, Operations } from './manager.ts';
import { type BusMemory, type BusMemoryOptions, BusMemoryStorage } from './memory.ts';
import { type BusMonitor, type BusResponse, TransferLog } from './monitor.ts';
import { type BusOptions, type BusPorts, BusWiring, busModel } from './ports.ts';

const APB = { code: 'apb', marks: ['penable'] };
const NEEDED = ['psel', 'penable', 'pwrite', 'paddr', 'pwdata', 'prdata'] as const;
const OPTIONAL = ['pready', 'pslverr', 'pstrb', 'pprot'] as const;
/** What stays as it is from the setup cycle to the end (3.1.2). */
const HELD = ['paddr', 'pwrite', 'pwdata', 'pstrb', 'pprot'] as const;

type Wires = { readonly [name in (typeof NEEDED)[number]]: BusWire } & {
  readonly [name in (typeof OPTIONAL)[number]]?: BusWire;
};
type Request = { readonly [name in (typeof HELD)[number]]: bigint };

class ApbDecoder {
  readonly wiring: BusWiring;
  readonly bus: ClockedBus;
  readonly wires: Wires;
  readonly lanes: number;
  readonly log: TransferLog;
  /** The transfer that is under way after the latest edge. */
  request: Request | undefined;
  /** The transfer that the latest edge ended. */
  ended:
    | {
        readonly address: number;
        readonly write: boolean;
        readonly data: bigint;
        readonly strobes: bigint;
        readonly response: BusResponse;
      }
    | undefined;

  constructor(site: Site, ports: BusPorts, options: BusOptions) {
    const wiring = new BusWiring(site, APB, ports, options);
    this.wiring = wiring;
    this.bus = wiring.bus;
    this.wires = Object.fromEntries([
      ...NEEDED.map((name) => [name, wiring.needed(name)]),
      ...OPTIONAL.map((name) => [name, wiring.optional(name)]),
    ]);
    wiring.checkLeftovers();
    this.lanes = wiring.lanesOf([this.wires.pwdata, this.wires.prdata], this.wires.pstrb);
    this.log = new TransferLog(site, this.lanes);
    this.bus.onEdge.push(() => this.#edge());
  }

  #edge(): void {
    const { bus, wires, request: before } = this;
    this.request = this.ended = undefined;
    if (bus.inReset) return;
    // PENABLE is shared with other subordinates, so it means nothing without PSEL.
    const selected = wires.psel.read() !== 0n;
    const enabled = selected && wires.penable.high;
    if (before && !enabled) {
      const cause = `${selected ? 'penable is low' : 'psel falls'} before the transfer at ${hex(before.paddr)} has ended`;
      bus.violate('withdrawn', cause, 'after one setup cycle, hold psel and penable until an edge sees pready (4.1)');
    }
    if (!selected) return;
    const request = this.#sample();
    if (enabled && !before) {
      bus.violate(
        'setup',
        `the transfer at ${hex(request.paddr)} has no setup cycle`,
        'start each with penable low (4.1)',
      );
    }
    if (!enabled && request.pwrite === 0n && request.pstrb !== 0n) {
      bus.violate('strobes', `pstrb is ${hex(request.pstrb)} in a read`, 'drive it low for reads (3.2)');
    }
    const changed = enabled && before && HELD.find((name) => request[name] !== before[name]);
    if (changed) {
      const cause = `${changed} went from ${hex(before[changed])} to ${hex(request[changed])} during a transfer`;
      bus.violate('unstable', cause, 'hold it from the setup cycle until an edge sees pready (3.1.2)');
    }
    if (enabled && (wires.pready?.high ?? true)) this.#end(request);
    else this.request = request;
  }

  #sample(): Request {
    const { paddr, pwrite, pwdata, pstrb, pprot } = this.wires;
    const write = pwrite.read();
    return {
      paddr: paddr.read(),
      pwrite: write,
      pwdata: write ? pwdata.read() : 0n,
      pstrb: pstrb?.read() ?? 0n,
      pprot: pprot?.read() ?? 0n,
    };
  }

  #end({ paddr, pwrite, pwdata, pstrb }: Request): void {
    const { wires } = this;
    const write = pwrite === 1n;
    const response = wires.pslverr?.high ? 'slverr' : 'okay';
    const data = write ? pwdata : response === 'okay' ? wires.prdata.read() : 0n;
    const strobes = write && wires.pstrb ? pstrb : strobesOf(0, this.lanes);
    this.ended = { address: addressOf(paddr, this.bus.site.name), write, data, strobes, response };
    this.log.push(write, this.ended.address, this.ended, response);
  }
}

function attachManager(site: Site, ports: BusPorts, options: BusManagerOptions): BusManager {
  const decoder = new ApbDecoder(site, ports, options);
  const { bus, lanes } = decoder;
  const { psel, penable, pwrite, paddr, pwdata, pstrb, pprot } = decoder.wires;
  decoder.wiring.refuseOutput('psel', 'apbMemory');
  const operations = new Operations(bus, lanes, options);
  let current: Burst | undefined;

  const setUp = (): void => {
    psel.drive(current !== undefined);
    penable.drive(0);
    if (!current) {
      for (const wire of [pwrite, paddr, pwdata, pstrb, pprot]) wire?.driveNoise();
      return;
    }
    const { operation, address, data, strobes } = current;
    operation.started = true;
    paddr.drive(alignedDown(address, lanes));
    pwrite.drive(operation.write);
    pprot?.drive(operation.prot);
    pstrb?.drive(operation.write ? strobes[0] : 0);
    if (operation.write) pwdata.drive(data[0]);
    else pwdata.driveNoise();
  };
  // APB has no way to take a request back.
  operations.abandon = () => false;
  operations.waitingFor = () => 'pready';
  bus.onEdge.push(() => {
    const { ended, request } = decoder;
    if (request) {
      penable.drive(1);
      return;
    }
    if (current && ended) {
      const { operation } = current;
      current.data[0] = ended.data;
      operations.answer(operation, current.address, ended.response);
      if (++operation.done === operation.bursts.length || operation.error) operations.end(operation);
    }
    const next = bus.inReset || operations.stalls() ? undefined : operations.pending.at(0);
    current = next?.bursts[next.done];
    setUp();
  });
  setUp();
  const reach = { addressBits: paddr.width, partialWords: pstrb !== undefined, protBits: pprot?.width };
  return operations.handle(decoder.log.monitor, { read: reach, write: reach });
}

function attachMemory(site: Site, ports: BusPorts, options: BusMemoryOptions): BusMemory {
  const decoder = new ApbDecoder(site, ports, options);
  const { bus } = decoder;
  const { prdata, pready, pslverr } = decoder.wires;
  decoder.wiring.refuseOutput('prdata', 'apbManager');
  const storage = new BusMemoryStorage(site, decoder.lanes, options);

  const step = (): void => {
    const { ended, request } = decoder;
    if (ended?.write && storage.holds(ended.address)) storage.store(ended.address, ended);
    const address = request && !(pready && storage.stalls()) ? addressOf(request.paddr, site.name) : undefined;
    const outside = address !== undefined && !storage.holds(address);
    if (outside && !pslverr) bus.violate('address', ...storage.outside(address));
    // PREADY may have any value while PENABLE is low (3.1.2).
    if (request) pready?.drive(address !== undefined);
    else pready?.driveNoise();
    pslverr?.drive(outside);
    if (address !== undefined && !outside && request?.pwrite === 0n) prdata.drive(storage.load(address));
    else prdata.driveNoise();
  };
  bus.onEdge.push(step);
  step();
  return storage.handle(decoder.log.monitor);
}

export function apbManager(ports: BusPorts, options: BusManagerOptions = {}): Component<BusManager> {
  return busModel('apb_manager', (site) => attachManager(site, ports, options));
}

export function apbMemory(ports: BusPorts, options: BusMemoryOptions = {}): Component<BusMemory> {
  return busModel('apb_memory', (site) => attachMemory(site, ports, options));
}

export function apbMonitor(ports: BusPorts, options: BusOptions = {}): Component<BusMonitor> {
  return busModel('apb_monitor', (site) => new ApbDecoder(site, ports, options).log.monitor);
}
