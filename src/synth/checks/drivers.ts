/** Signals with no driver, or with several. */

import { nearest } from '../../diagnostics/nearest.ts';
import { groupBy } from '../../values/lists.ts';
import {
  alwaysFloats,
  type BitCircuit,
  type BitNode,
  byNet,
  type CircuitNet,
  describe,
  leafOf,
  mayFloat,
  neverDrivesHigh,
  pathOf,
} from '../circuit/circuit.ts';
import { asWarning, at, distinct, type Finding, finding, listed } from '../finding.ts';
import { type DesignSource, hasNoBody } from '../source/design.ts';

export function multipleDrivers({ nodes }: BitCircuit, source: DesignSource): Finding[] {
  const solid = (driver: BitNode): boolean => driver.net?.direction !== 'inout' && !mayFloat(driver);
  const fought = nodes.filter(({ kind, inputs, live, net, initialised }) => {
    if (kind !== 'wire' || inputs.length < 2 || !live) return false;
    const drivers = inputs.filter((driver) => !isPad(driver, net) && !alwaysFloats(driver));
    // Open drains never fight, even if a parameter holds one low.
    const isOpenDrain = (initialised || drivers.some(mayFloat)) && drivers.every(neverDrivesHigh);
    return drivers.length > 1 && drivers.some(solid) && !isOpenDrain;
  });
  return byNet(fought).map(([net, bits]) => {
    const outputs = bits[0].inputs.flatMap((driver) =>
      driver.net?.instance.parent === net.instance ? [driver.net] : [],
    );
    const places = distinct(
      [...source.driversOf(net, bits[0].offset), ...outputs.flatMap(({ instance }) => instance.place ?? [])],
      at,
    );
    const where = places.length > 1 ? `: ${listed(places.map(at))}` : '';
    const isInput = net.direction === 'input';
    return finding('multiple-drivers', {
      message: isInput
        ? `${describe(bits)} is an input, but is also driven inside its module`
        : `${describe(bits)} has several drivers${where}`,
      mend: isInput
        ? 'make it an output, or drive another signal'
        : 'drive it from one always block, assign or instance only',
      place: places.at(-1) ?? net.place,
      signals: [pathOf(net)],
      related: [...places, net.place],
    });
  });
}

/** The outside of a two-way pin drives it only when the design does not. */
const isPad = ({ kind }: BitNode, net: CircuitNet | undefined): boolean =>
  kind === 'input' && net?.direction === 'inout';

/** Whether a bit is an output, or goes only by wires to the top's. Synthesis ties those low, and warns. */
function isOnlyOutput(bit: BitNode): boolean {
  if (bit.net?.direction === 'output') return true;
  const reached = new Set([bit]);
  for (const { readers } of reached) for (const reader of readers) reached.add(reader);
  return !bit.net?.implicit && bit.net?.direction !== 'input' && [...reached].every(({ kind }) => kind === 'wire');
}

const isOnlyChosen = (bit: BitNode): boolean =>
  bit.readers.every(({ kind, inputs }) => kind === 'mux' && inputs[0] !== bit);

export function undriven({ nodes, nets, memories }: BitCircuit, source: DesignSource): Finding[] {
  const empty = new Set(Array.from(source.reading.definitions.values(), (each) => hasNoBody(each) && each.name.text));
  const open = nodes.filter(
    ({ kind, inputs, live, initialised, net }) =>
      kind === 'wire' && inputs.length === 0 && live && !initialised && !empty.has(net?.instance.module ?? ''),
  );
  const backwards = new Set(nodes.flatMap(({ kind, inputs }) => (kind === 'wire' && inputs.length > 1 ? inputs : [])));
  const arrayOf = (net: CircuitNet): unknown => (net.name.endsWith(']') && source.variableAt(pathOf(net))) || net;
  const words = groupBy(nets, arrayOf);
  const arrays = [...groupBy(byNet(open), ([net]) => arrayOf(net))];
  const signals = arrays.map(([array, group]): Finding => {
    const [[net, bits]] = group;
    const { instance, direction, name } = net;
    const details = { signals: group.map(([word]) => pathOf(word)), related: [net.place] };
    const [names, is] = [
      listed(
        group.map(([, each]) => describe(each)),
        4,
      ),
      group.length > 1 ? 'are' : 'is',
    ];
    if (direction === 'input') {
      const message = `the input ${names} ${is} not connected`;
      const mend = `connect .${name}() to a signal or a constant`;
      const found = finding('undriven', { ...details, message, mend, place: instance.place });
      return source.isLeftOpen(net) ? asWarning(found) : found;
    }
    if (!net.implicit) {
      const message =
        direction === 'output' ? `the output ${names} ${is} never driven` : `${names} ${is} read, but never driven`;
      const mend = backwards.has(bits[0])
        ? 'is the assign that reads it the wrong way round?'
        : 'assign it, if only a constant';
      const found = finding('undriven', { ...details, message, mend, place: net.place });
      const all = group.flatMap(([, each]) => each);
      // A table need not have a word for each index.
      const isSparse = group.length < (words.get(array) as CircuitNet[]).length && all.every(isOnlyChosen);
      return isSparse || all.every(isOnlyOutput) ? asWarning(found) : found;
    }
    const meant = nearest(name, nets.filter((other) => other.instance === instance && other !== net).map(leafOf));
    const mend = meant ? `did you mean ${meant}?` : 'declare it and assign it';
    return finding('undriven', {
      ...details,
      message: `${pathOf(net)} is read, but never declared or driven`,
      mend,
      place: net.place,
    });
  });
  const unfilled = memories.filter(({ live, writes, initialised }) => live && writes.length === 0 && !initialised);
  const contents = distinct(unfilled, ({ place }) => at(place)).map((memory) =>
    finding('undriven', {
      message: `the memory ${pathOf(memory)} is read, but never written or initialised`,
      mend: 'write to it, or fill it with $readmemh',
      place: memory.place,
      signals: [pathOf(memory)],
    }),
  );
  const turned = byNet(nodes.filter(({ isTurned, live }) => isTurned && live)).map(([net, bits]) =>
    finding('undriven', {
      message: `the output ${describe(bits)} is never driven, and is read as if it were an input`,
      mend: 'declare it as an input',
      place: net.place,
      signals: [pathOf(net)],
    }),
  );
  return [...signals, ...contents, ...turned.map(asWarning)];
}

export function noOutputs({ ports }: BitCircuit, source: DesignSource): Finding[] {
  if (ports.some(({ direction }) => direction !== 'input')) return [];
  const message = `${source.top} has no outputs, so synthesis removes all of it and little can be checked`;
  return [
    finding('no-outputs', {
      message,
      mend: 'if it is a testbench, name the design itself as the top (--top)',
      place: source.topPlace,
    }),
  ];
}
