import { groupBy } from '../../values/lists.ts';
import {
  type BitCircuit,
  type BitNode,
  byNet,
  coneOf,
  describe,
  isNamedAsReset,
  pathOf,
  sourceOf,
  traceBack,
} from '../circuit/circuit.ts';
import { at, type Finding, finding, listed } from '../finding.ts';

/** One finding a block. A register that a memory is read into is left out: block RAM can have neither. */
export function missingResets({ nodes }: BitCircuit): Finding[] {
  const cones = new Map<BitNode, Set<BitNode>>();
  const cone = (select: BitNode): Set<BitNode> => {
    if (!cones.has(select)) cones.set(select, coneOf([select]));
    return cones.get(select) as Set<BitNode>;
  };
  const registers = nodes.filter(
    ({ kind, live, initialised, held }) => kind === 'register' && live && !initialised && held?.controls.length === 0,
  );
  const bare = byNet(registers.filter((register) => !isReset(register, cone)));
  return Array.from(groupBy(bare, ([, [{ place }]]) => at(place)).values(), (group) => {
    const [[first, [{ place }]]] = group;
    return finding('no-reset', {
      message: `${listed(group.map(([, bits]) => describe(bits)))} ${group.length > 1 ? 'have' : 'has'} neither a reset nor an initial value`,
      mend: `reset ${group.length > 1 ? 'each' : 'it'}, or give it a value where it is declared: reg ${first.name} = 0;`,
      place,
      signals: group.map(([net]) => pathOf(net)),
      related: group.map(([net]) => net.place),
    });
  });
}

/**
 * Whether something other than the register itself can put it into a known state. A flag that is only ever set does
 * not count, since what it reads before then is unknown.
 */
function isReset(register: BitNode, cone: (select: BitNode) => ReadonlySet<BitNode>): boolean {
  const namedAsReset = (node: BitNode): boolean => traceBack(node).some(isNamedAsReset);
  const choices = new Set([sourceOf(register.held?.data[0] as BitNode)]);
  let forced = false;
  for (const { kind, inputs, memory } of choices) {
    if (memory || ((kind === 'and' || kind === 'or') && inputs.some(namedAsReset))) return true;
    if (kind !== 'mux') continue;
    const [select, ...arms] = inputs;
    const makers = arms.map(sourceOf);
    if (makers.some((arm) => arm.value !== undefined)) {
      if (namedAsReset(select)) return true;
      forced ||= !cone(select).has(register);
    }
    for (const arm of makers) choices.add(arm);
  }
  const values = [...choices].filter((node) => node.kind !== 'mux' && node !== register);
  const sticky = values.length === 1 && choices.has(register) && register.net?.nodes.length === 1;
  return (forced && !sticky) || (choices.size === 1 && values[0]?.value !== undefined);
}
