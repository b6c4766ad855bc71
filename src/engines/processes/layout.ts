/** How a design's variables are kept, and which of its nets need resolving. It is the same for every run. */
import type { Driver, ElaboratedDesign, Expression, Variable } from '../../compiler/design/design.ts';
import { sourceOf } from '../../compiler/design/hardware.ts';
import { leafCount } from '../../compiler/design/types.ts';
import { isStaticSelect, rootOf, targetsIn, visitDesign } from '../../compiler/design/walk.ts';
import { maskOf } from '../../compiler/values/vector.ts';
import type { Partner } from './accelerator.ts';
import { findAliases } from './aliases.ts';
import { widthOf } from './places.ts';
import { needsResolving } from './runtime/nets.ts';

/** Up to this many words, an array has a cell for each, so that a write wakes only what reads that word. */
const LARGEST_SMALL_ARRAY = 64;
/** One that is driven or forced has them up to this many. */
const LARGEST_SPLIT_ARRAY = 2 ** 20;

/** Constant bits of one cell. For what is not a vector, the widths are 0. */
export interface CellBits {
  readonly variable: Variable;
  /** The positions in an array that has a cell for each element. */
  readonly path: readonly number[];
  readonly cellWidth: number;
  readonly offset: number;
  readonly width: number;
  /** Where its bits begin in the whole expression. */
  readonly from: number;
}

export class CellLayout {
  /** What drivers write. */
  readonly driven = new Set<Variable>();
  readonly resolved = new Set<Variable>();
  /** The ports whose two sides are made one net. */
  readonly joined = new Set<Driver>();
  /** The variables that share the cell of another, and so have no driver to run. */
  readonly aliases: ReadonlyMap<Variable, Variable>;
  readonly partner: Partner | undefined;
  readonly #split = new Set<Variable>();

  /** `floatingPorts` are those of the top that the board must see float. */
  constructor(design: ElaboratedDesign, floatingPorts: readonly Variable[], partner?: Partner) {
    this.partner = partner;
    const forced = new Set<Variable | undefined>();
    visitDesign(design, {
      statement: (statement) => {
        if (statement.kind === 'hold' || statement.kind === 'letGo')
          for (const part of targetsIn(statement.target)) forced.add(rootOf(part));
      },
    });
    for (const { target } of design.drivers)
      for (const part of targetsIn(target)) this.driven.add(rootOf(part) as Variable);
    for (const variable of design.variables) {
      const needsCells = variable.netType || forced.has(variable) || this.driven.has(variable);
      if (partner?.split.has(variable)) this.#split.add(variable);
      else if (
        variable.type.kind === 'array' &&
        !this.isForeign(variable) &&
        leafCount(variable.type) <= (needsCells ? LARGEST_SPLIT_ARRAY : LARGEST_SMALL_ARRAY)
      )
        this.#split.add(variable);
    }
    this.#findResolved(design, floatingPorts);
    this.aliases = findAliases(design, this.resolved, forced);
  }

  /** Whether it has code of its own to run. */
  runs(driver: Driver): boolean {
    return !this.joined.has(driver) && !this.aliases.has(rootOf(driver.target) as Variable);
  }

  /** Whether a netlist keeps its value, and no driver here works it out as well. */
  isForeign(variable: Variable): boolean {
    return (this.partner?.foreign.has(variable) ?? false) && !this.driven.has(variable);
  }

  isSplit(variable: Variable): boolean {
    return this.#split.has(variable);
  }

  /** The cells or bits that a static select names, or nothing if it names part of a value that is not a vector. */
  placesOf(node: Expression): CellBits[] | undefined {
    const places: CellBits[] = [];
    let from = 0;
    for (const part of targetsIn(node).toReversed()) {
      const found = isStaticSelect(part) && part.type.kind !== 'array' ? this.#placeOf(part) : undefined;
      if (!found) return undefined;
      // Bits outside the vector are left out.
      const [low, high] = [Math.max(found.offset, found.low), Math.min(found.offset + widthOf(part), found.high)];
      const { variable, path, cellWidth } = found;
      if (low < high || cellWidth === 0)
        places.push({ variable, path, cellWidth, offset: low, width: high - low, from: from + low - found.offset });
      from += widthOf(part);
    }
    return places;
  }

  #placeOf(node: Expression): (Omit<CellBits, 'width' | 'from'> & { low: number; high: number }) | undefined {
    const whole = { cellWidth: widthOf(node), offset: 0, low: 0, high: widthOf(node) };
    if (node.kind === 'variable') return { variable: node.variable, path: [], ...whole };
    const base = node.kind === 'slice' || node.kind === 'element' ? this.#placeOf(node.base) : undefined;
    if (base && node.kind === 'slice') {
      const offset = base.offset + node.offset.bias;
      return { ...base, offset, low: Math.max(base.low, offset), high: Math.min(base.high, offset + widthOf(node)) };
    }
    const isCell = base && node.kind === 'element' && node.base.type.kind === 'array' && this.isSplit(base.variable);
    return isCell ? { ...base, ...whole, path: [...base.path, node.position.bias] } : undefined;
  }

  #findResolved({ variables, drivers, links, ports }: ElaboratedDesign, floatingPorts: readonly Variable[]): void {
    const { resolved } = this;
    const netsIn = (node: Expression): Variable[] =>
      targetsIn(node).flatMap((part) => (rootOf(part)?.netType ? (rootOf(part) as Variable) : []));
    for (const variable of variables)
      if (variable.netType && (needsResolving(variable.netType) || variable.delays) && !this.isForeign(variable))
        resolved.add(variable);
    for (const net of [...floatingPorts, ...links.flatMap(({ ends }) => ends.flatMap(netsIn))])
      if (net.netType) resolved.add(net);
    const taken = new Map<Variable, Map<string, bigint>>(
      ports.filter(({ direction }) => direction === 'input').map(({ variable }) => [variable, new Map([['', -1n]])]),
    );
    const neighbours = new Map<Variable, Driver[]>();
    for (const driver of drivers) {
      const nets = netsIn(driver.target);
      if (driver.strength || driver.enable) for (const net of nets) resolved.add(net);
      for (const { variable, path, offset, width } of nets.length > 0 ? (this.placesOf(driver.target) ?? []) : []) {
        const masks = taken.get(variable) ?? new Map<string, bigint>();
        const [before = 0n, mask] = [masks.get(path.join()), maskOf(width) << BigInt(offset)];
        if (before & mask && variable.netType) resolved.add(variable);
        taken.set(variable, masks.set(path.join(), before | mask));
      }
      if (!this.#isJoinable(driver)) continue;
      for (const net of [...nets, ...netsIn(sourceOf(driver))])
        neighbours.get(net)?.push(driver) ?? neighbours.set(net, [driver]);
    }
    // 23.3.3: a port between two nets makes them one, which shows only if either has strengths or several drivers.
    for (const net of resolved) {
      for (const driver of neighbours.get(net) ?? []) {
        this.joined.add(driver);
        for (const other of [...netsIn(driver.target), ...netsIn(sourceOf(driver))]) resolved.add(other);
      }
    }
  }

  #isJoinable(driver: Driver): boolean {
    const isOwnNet = (net?: Variable): boolean => !!net?.netType && !net.delays && !this.isForeign(net);
    const isPlainNet = (node: Expression): boolean =>
      node.type.kind === 'integral' && targetsIn(node).every((part) => isStaticSelect(part) && isOwnNet(rootOf(part)));
    return driver.port !== undefined && isPlainNet(driver.target) && isPlainNet(sourceOf(driver));
  }
}
