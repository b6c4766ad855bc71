/**
 * Nets that an `alias`, a `tran` or an unusual inout port makes one (10.11, 23.3.3, 28.8).
 *
 * A circuit's wires have a direction. So of each set of joined bits one is chosen as its home, which takes all the
 * drivers, and the others copy it.
 */

import type { Driver, ElaboratedDesign, Expression, Link, Scope, Variable } from '../../compiler/design/design.ts';
import { leafOf, vector } from '../../compiler/design/types.ts';
import { baseOf, isStaticSelect, rootOf, targetsIn } from '../../compiler/design/walk.ts';
import { bitsOf, concatenation, partsOf, widthOf } from '../../compiler/elaborate/nodes.ts';
import { groupBy } from '../../values/lists.ts';
import { instanceOf } from './walk.ts';

interface Bit {
  /** A whole vector: a net, or a word of one. */
  readonly word: Expression;
  readonly offset: number;
  /** Shared by all that are joined, itself included. */
  set: Bit[];
}

const depthOf = ({ parent }: Scope): number => (parent ? depthOf(parent) + 1 : 0);
const netOf = ({ word }: Bit): Variable => rootOf(word) as Variable;

function pathTo(node: Expression): string {
  const step = node.kind === 'element' ? node.position.bias : node.kind === 'member' && node.index;
  return node.kind === 'variable' ? '' : `${pathTo(baseOf(node) as Expression)} ${step}`;
}

class Bits {
  readonly #words = new Map<Variable, Map<string, Bit[]>>();

  get all(): Bit[] {
    return [...this.#words.values()].flatMap((words) => [...words.values()].flat());
  }

  /** Whether any of a target is in a net that has been asked for. */
  touches(target: Expression): boolean {
    return targetsIn(target).some((part) => this.#words.has(rootOf(part) as Variable));
  }

  /** Lowest first. */
  of(node: Expression): Bit[] {
    if (node.kind === 'concat' || node.type.kind === 'array')
      return partsOf(node)
        .toReversed()
        .flatMap((part) => this.of(part));
    const length = widthOf(node);
    if (node.kind === 'slice') {
      const whole = this.of(node.base);
      const { bias } = node.offset;
      return Array.from({ length }, (_, at) => whole[bias + at] ?? alone(node.base, bias + at));
    }
    const words = this.#words.get(rootOf(node) as Variable) ?? new Map<string, Bit[]>();
    this.#words.set(rootOf(node) as Variable, words);
    const bits = words.get(pathTo(node)) ?? Array.from({ length }, (_, offset) => alone(node, offset));
    words.set(pathTo(node), bits);
    return bits;
  }

  join({ ends }: Link): void {
    const [these, those] = ends.map((end) => this.of(end));
    for (const [at, bit] of these.slice(0, those.length).entries()) {
      const set = [...new Set([...bit.set, ...those[at].set])];
      for (const member of set) member.set = set;
    }
  }
}

function alone(word: Expression, offset: number): Bit {
  const bit: Bit = { word, offset, set: [] };
  bit.set.push(bit);
  return bit;
}

/** Neighbouring bits become one select. */
function expressionOf(bits: readonly Bit[]): Expression {
  const runs: { first: Bit; width: number }[] = [];
  for (const bit of bits) {
    const [run] = runs;
    if (run?.first.word === bit.word && run.first.offset + run.width === bit.offset) run.width++;
    else runs.unshift({ first: bit, width: 1 });
  }
  const parts = runs.map(({ first: { word, offset }, width }) =>
    offset === 0 && width === widthOf(word) ? word : bitsOf(word, offset, vector(width)),
  );
  return parts.length === 1 ? parts[0] : concatenation(parts, parts[0].at);
}

const isOfVectors = (node: Expression): boolean =>
  targetsIn(node).every((part) => isStaticSelect(part) && leafOf(part.type).kind === 'integral');

/** Lowering takes only the link of an inout port that is one whole vector. */
const isPortLink = ({ ends: [own], scope, switch: gate }: Link): boolean =>
  !gate &&
  own.kind === 'variable' &&
  own.type.kind === 'integral' &&
  own.variable.direction === 'inout' &&
  own.variable.scope !== instanceOf(scope);

/** A design whose links cannot all be built is given back as it is, for lowering to refuse. */
export function withNetsJoined(design: ElaboratedDesign): ElaboratedDesign {
  const plain = design.links.filter(
    ({ ends, switch: gate }) => !gate?.enable && !gate?.isResistive && !gate?.delays && ends.every(isOfVectors),
  );
  const byPort = groupBy(plain, ({ ends: [own] }) => rootOf(own));
  const dissolved = new Set(
    plain.filter((link) => !isPortLink(link) || byPort.get(rootOf(link.ends[0]))?.length !== 1),
  );
  if (dissolved.size === 0) return design;
  const bits = new Bits();
  for (const link of dissolved) {
    bits.join(link);
    // A port that is joined to another net inside its module joins what is outside it too.
    for (const net of link.ends.flatMap(targetsIn).map(rootOf))
      for (const outwards of byPort.get(net) ?? []) dissolved.add(outwards);
  }

  const pins = new Map(design.ports.map(({ variable, direction }) => [variable, direction]));
  const isPlainWire = (net: Variable): boolean => /^(wire|tri|uwire)$/.test(net.netType ?? 'wire');
  const rankOf = (bit: Bit): number => {
    const net = netOf(bit);
    const claims = [pins.get(net) === 'input', pins.get(net) === 'inout', !isPlainWire(net), true];
    return claims.indexOf(true) * 1000 + depthOf(net.scope);
  };
  const homeOf = ({ set }: Bit): Bit => set.reduce((best, bit) => (rankOf(bit) < rankOf(best) ? bit : best));
  const copies = bits.all.filter((bit) => homeOf(bit) !== bit);
  // A device cannot join two of its pins both ways, and a copy has no say in how a net resolves.
  const losesSomething = (bit: Bit): boolean => {
    const [net, home] = [netOf(bit), netOf(homeOf(bit))];
    return (
      (pins.get(net) === 'inout' && pins.get(home) === 'inout') || (!isPlainWire(net) && net.netType !== home.netType)
    );
  };
  if (copies.some(losesSomething)) return design;

  const moved = (target: Expression): Expression => {
    if (!bits.touches(target) || !isOfVectors(target)) return target;
    const { type, at } = target;
    if (type.kind === 'array') return { kind: 'aggregate', type, at, items: partsOf(target).map(moved) };
    const given = bits.of(target);
    return given.every((bit) => homeOf(bit) === bit) ? target : expressionOf(given.map(homeOf));
  };
  const drivers = design.drivers.map((driver): Driver => {
    const target = moved(driver.target);
    if (target === driver.target) return driver;
    return { ...driver, target, port: driver.port?.direction === 'output' ? driver.port : undefined };
  });
  for (const word of groupBy(copies, (bit) => bit.word).values()) {
    const { scope, at } = netOf(word[0]);
    drivers.push({ target: expressionOf(word), value: expressionOf(word.map(homeOf)), scope, at });
  }
  const links = design.links
    .filter((link) => !dissolved.has(link))
    .map((link): Link => ({ ...link, ends: [link.ends[0], moved(link.ends[1])] }));
  return { ...design, drivers, links };
}
