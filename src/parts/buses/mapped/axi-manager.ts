import type { Site } from '../../../kernel/component.ts';
import type { BusWire, Channel, Payload } from '../clocked.ts';
import { spanText } from '../common.ts';
import { type AddressChannel, AxiDecoder, RESPONSES } from './axi-decoder.ts';
import { alignedDown, BURST_KINDS, beatAddress } from './burst.ts';
import {
  type Burst,
  type BusManager,
  type BusManagerOptions,
  type BusOperation,
  Operations,
  type Reach,
} from './manager.ts';
import type { BusPorts } from './ports.ts';

function reachOf({ wires }: AddressChannel, strobes: BusWire | undefined): Reach {
  return {
    addressBits: wires.addr?.width ?? 0,
    partialWords: strobes !== undefined,
    protBits: wires.prot?.width,
    idBits: wires.id?.width,
    longestBurst: 2 ** Math.min(wires.len?.width ?? 0, 8),
    kinds: wires.burst && BURST_KINDS,
    narrow: wires.size !== undefined,
  };
}

/** Offers payloads in turn on one channel. */
class Sender<Field extends string> {
  queue: Payload<Field>[] = [];
  readonly channel: Channel<Field>;
  #next = 0;

  constructor(channel: Channel<Field>) {
    this.channel = channel;
    channel.drive(undefined);
  }

  step(inReset: boolean, operations: Operations): void {
    const { channel } = this;
    if (channel.offer && !channel.taken) return;
    if (channel.taken) operations.progress();
    if (inReset || (channel.taken && ++this.#next === this.queue.length)) [this.queue, this.#next] = [[], 0];
    channel.drive(this.queue.length === 0 || operations.stalls() ? undefined : this.queue[this.#next]);
  }
}

/** The channels run apart, so data may lead its address, and any number of bursts may be outstanding. */
export function attachAxiManager(site: Site, ports: BusPorts, options: BusManagerOptions, lite: boolean): BusManager {
  const decoder = new AxiDecoder(site, ports, options, lite);
  const { bus, wiring, lanes, aw, w, b, ar, r } = decoder;
  wiring.refuseOutput(aw ? 'awvalid' : 'arvalid', lite ? 'axiLiteMemory' : 'axiMemory');
  const operations = new Operations(bus, lanes, options);
  const [writeAddresses, writeData, readAddresses] = [aw && new Sender(aw), w && new Sender(w), ar && new Sender(ar)];
  const senders = [writeAddresses, writeData, readAddresses].filter((sender) => sender !== undefined);
  let writes: Burst[] = [];
  let reads: Burst[] = [];

  const start = (operation: BusOperation): void => {
    operation.started = true;
    for (const burst of operation.bursts) {
      (operation.write ? writes : reads).push(burst);
      (operation.write ? writeAddresses : readAddresses)?.queue.push({
        addr: BigInt(lite ? alignedDown(burst.address, lanes) : burst.address),
        id: BigInt(operation.id),
        len: BigInt(burst.beats - 1),
        size: BigInt(Math.log2(burst.size)),
        burst: BigInt(BURST_KINDS.indexOf(burst.kind)),
        prot: BigInt(operation.prot),
      });
      for (const [beat, data] of burst.data.entries()) {
        writeData?.queue.push({ data, strb: burst.strobes[beat], last: beat === burst.beats - 1 ? 1n : 0n });
      }
    }
  };
  const take = (bursts: Burst[], { id, resp = 0n, data }: Payload<'id' | 'resp' | 'data'>): void => {
    const at = bursts.findIndex(({ operation }) => id === undefined || BigInt(operation.id) === id);
    if (at < 0) return;
    const burst = bursts[at];
    const { operation } = burst;
    operations.answer(operation, beatAddress(burst, operation.write ? 0 : burst.data.length), RESPONSES[Number(resp)]);
    if (data !== undefined && burst.data.push(data) < burst.beats) return;
    bursts.splice(at, 1);
    if (++operation.done === operation.bursts.length) operations.end(operation);
  };

  // Well-used cores do this, and most managers cope. A monitor still reports it.
  decoder.onHasty = (kind, cause, mend) => {
    decoder.onHasty = () => {};
    site.warn(`axi-${kind}`, `${site.name} at ${spanText(site.now)}: ${cause}`, mend);
  };
  // AXI has no way to take a request back.
  operations.abandon = () => false;
  operations.waitingFor = () =>
    senders.find(({ channel }) => channel.offer)?.channel.ready.name ?? (writes.length > 0 ? 'bvalid' : 'rvalid');
  for (const channel of [b, r]) channel?.ready.drive(0);
  bus.onEdge.push(() => {
    if (bus.inReset) [writes, reads] = [[], []];
    if (b?.offer && b.taken) take(writes, b.offer);
    if (r?.offer && r.taken) take(reads, r.offer);
    for (const operation of operations.pending) if (!operation.started && !bus.inReset) start(operation);
    for (const sender of senders) sender.step(bus.inReset, operations);
    for (const channel of [b, r]) channel?.ready.drive(!operations.stalls());
  });
  return operations.handle(decoder.log.monitor, {
    read: ar && reachOf(ar, undefined),
    write: aw && reachOf(aw, w?.wires.strb),
  });
}
