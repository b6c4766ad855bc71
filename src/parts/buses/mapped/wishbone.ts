import type { Component, Site } from '../../../kernel/component.ts';
import { type Burst, type BusManager, type BusManagerOptions, type BusOperation, Operations } from './manager.ts';
import { type BusMemory, type BusMemoryOptions, BusMemoryStorage } from './memory.ts';
import type { BusMonitor } from './monitor.ts';
import { type BusPorts, busModel } from './ports.ts';
import { WishboneDecoder, type WishboneOptions } from './wishbone-decoder.ts';

/** Each call is one bus cycle, with CYC high throughout. An error or a retry ends it early. */
function attachManager(site: Site, ports: BusPorts, options: WishboneOptions & BusManagerOptions): BusManager {
  const decoder = new WishboneDecoder(site, ports, options);
  const { bus, lanes, unit, cyc, adr, optional } = decoder;
  const { stb, we, sel, datW, datR } = optional;
  decoder.wiring.refuseOutput('cyc', 'wishboneMemory');
  const operations = new Operations(bus, lanes, options);
  let current: BusOperation | undefined;
  let taken = 0;

  const offer = (burst: Burst | undefined): void => {
    cyc.drive(stb ? current !== undefined : burst !== undefined);
    stb?.drive(burst !== undefined);
    if (burst) {
      adr.drive((burst.address - (burst.address % lanes)) / unit);
      we?.drive(burst.operation.write);
      sel?.drive(burst.strobes[0]);
    } else for (const wire of [adr, we, sel]) wire?.driveNoise();
    if (burst?.operation.write) datW?.drive(burst.data[0]);
    else datW?.driveNoise();
  };
  operations.waitingFor = () => (decoder.pipelined && decoder.offer ? 'stall to fall' : 'ack');
  bus.onEdge.push(() => {
    const { answer } = decoder;
    if (current && !operations.pending.includes(current)) current = undefined;
    else if (current) {
      if (decoder.taken) taken++;
      if (answer) {
        const burst = current.bursts[current.done++];
        burst.data[0] = answer.data;
        operations.answer(current, burst.address, answer.response);
      }
      if (current.error || current.done === current.bursts.length) {
        operations.end(current);
        current = undefined;
      } else if (decoder.offer && !decoder.taken) return;
    } else if (!bus.inReset) {
      [current, taken] = [operations.pending.at(0), 0];
      if (current) current.started = true;
    }
    // With no STB, a pause would end the cycle, and with it the requests that are outstanding.
    offer(current && !(operations.stalls() && (stb || !decoder.pipelined)) ? current.bursts.at(taken) : undefined);
  });
  for (const wire of [optional.cti, optional.bte, optional.lock]) wire?.drive(0);
  offer(undefined);
  const reach = { addressBits: adr.width + Math.log2(unit), partialWords: sel !== undefined };
  return operations.handle(decoder.log.monitor, {
    read: datR && reach,
    write: datW && (we || !datR) ? reach : undefined,
  });
}

/** It answers from a register, a cycle after the request at the soonest, and takes a burst as single transfers. */
function attachMemory(site: Site, ports: BusPorts, options: WishboneOptions & BusMemoryOptions): BusMemory {
  const decoder = new WishboneDecoder(site, ports, options);
  const { bus, ack, pipelined } = decoder;
  const { err, rty, stall, datR } = decoder.optional;
  decoder.wiring.refuseOutput('ack', 'wishboneManager');
  const storage = new BusMemoryStorage(site, decoder.lanes, options);

  decoder.onAnswer = (request) => {
    if (request.write && storage.holds(request.address)) storage.store(request.address, request);
  };
  const step = (): void => {
    const due = pipelined ? decoder.outstanding.at(0) : decoder.taken ? undefined : decoder.offer;
    const request = due && !storage.stalls() ? due : undefined;
    const outside = request !== undefined && !storage.holds(request.address);
    if (outside && !err) bus.violate('address', ...storage.outside(request.address));
    ack.drive(request !== undefined && !(outside && err));
    err?.drive(outside);
    stall?.drive(pipelined && storage.stalls());
    if (request && !request.write && !outside) datR?.drive(storage.load(request.address));
    else datR?.driveNoise();
  };
  bus.onEdge.push(step);
  rty?.drive(0);
  step();
  return storage.handle(decoder.log.monitor);
}

export function wishboneManager(
  ports: BusPorts,
  options: WishboneOptions & BusManagerOptions = {},
): Component<BusManager> {
  return busModel('wishbone_manager', (site) => attachManager(site, ports, options));
}

export function wishboneMemory(
  ports: BusPorts,
  options: WishboneOptions & BusMemoryOptions = {},
): Component<BusMemory> {
  return busModel('wishbone_memory', (site) => attachMemory(site, ports, options));
}

export function wishboneMonitor(ports: BusPorts, options: WishboneOptions = {}): Component<BusMonitor> {
  return busModel('wishbone_monitor', (site) => new WishboneDecoder(site, ports, options).log.monitor);
}
