import { canBe } from '../circuit/can-be.ts';
import { type BitCircuit, type BitNode, byNet, describe, pathOf } from '../circuit/circuit.ts';
import { type Finding, finding } from '../finding.ts';
import type { DesignSource } from '../source/design.ts';

const verdicts = new WeakMap<BitNode, boolean>();

/** Whether a latch ever holds. One that does not is only logic. */
export function canHold({ held }: BitNode): boolean {
  const enable = held?.clock as BitNode;
  if (!verdicts.has(enable)) verdicts.set(enable, canBe(enable, false));
  return verdicts.get(enable) as boolean;
}

export function latches({ nodes }: BitCircuit, source: DesignSource): Finding[] {
  const inferred = nodes.filter((node) => node.kind === 'latch' && node.live && canHold(node));
  return byNet(inferred)
    .filter(([net]) => !source.isAlwaysLatch(net))
    .map(([net, bits]) =>
      finding('latch', {
        message: `${describe(bits)} is a latch: some path through this block does not assign it`,
        mend: 'give it a value at the top of the block, or add the missing else or default; if a latch is meant, write always_latch',
        place: bits[0].place ?? net.place,
        signals: [pathOf(net)],
        related: [...source.driversOf(net), net.place],
      }),
    );
}
