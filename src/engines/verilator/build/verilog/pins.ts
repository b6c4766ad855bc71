/**
 * Lets the top module's ports float. Verilator has two states, and 5.006 keeps a port's enable to itself.
 *
 * Two modules go round the top. The inner asks of each bit whether it is `z`; the outer drives each inout port weakly
 * with the board's level. Verilator makes `bit !== z` into `enable | value`, and weave.ts then strikes the value out.
 */

import { placeOf } from '../../../../compiler/sources/tokens.ts';
import type { Expression, Identifier } from '../../../../compiler/syntax/tree.ts';
import type { Diagnostic } from '../../../../diagnostics/diagnostic.ts';
import type { PortShape } from '../../../../kernel/logic.ts';
import { ones } from '../../../../values/bits.ts';
import type { VerilatedVariable } from '../../runtime/model.ts';
import type { Generated } from '../generated/code.ts';
import { type AnySyntax, baseNameOf, namesOf, ofKind } from './nodes.ts';
import type { Sources, SourceUnit } from './units.ts';

export const OUTER_MODULE = 'pinbench_board';
/** What comes before the top module's name in a hierarchical name. */
export const WRAPPED_SCOPE = `${OUTER_MODULE}.pinbench_pins.`;

/** A level of strength (IEEE 1800, Table 28-7). */
const HIGH_IMPEDANCE = 0;

/** The names of what the wrappers have for the port with this number. */
export const pinName = (role: 'level' | 'net' | 'enable' | 'driven', port: number): string =>
  `pinbench_${role}_${port}`;

/** Whether any of these could leave a port undriven. */
export function mayFloat(nodes: readonly AnySyntax[]): boolean {
  const labels = new Set<AnySyntax>(
    ofKind(nodes, 'case').flatMap(({ items }) => items.flatMap(({ labels }) => labels)),
  );
  return nodes.some((node) => {
    if (node.kind === 'number') return /[z?]/i.test(node.digits) && !labels.has(node);
    if ('strength' in node && node.strength?.includes(HIGH_IMPEDANCE)) return true;
    if (node.kind === 'data') return node.direction === 'inout' || /^tri[01]$/.test(node.netType ?? '');
    return node.kind === 'instantiation' && node.isGate && /if[01]$|mos$|^pull/.test(node.definition.text);
  });
}

/** The numbers of the outputs that never float, going by the C++ that Verilator made of the wrappers. */
export function alwaysDriven(files: Generated, ports: readonly PortShape[]): Set<number> {
  const found = [...files.values()].flatMap((text) => [...text.matchAll(/(pinbench_driven_\w+)\s+= 1U;/g)]);
  const constant = [...new Set(found.map(([, bit]) => bit))];
  const bitsOf = (port: number): number =>
    constant.filter((bit) => bit.startsWith(`${pinName('driven', port)}_`)).length;
  return new Set(
    ports.flatMap(({ direction, width }, at) => (direction === 'output' && bitsOf(at) === width ? [at] : [])),
  );
}

/** The outputs in `plain` get an ordinary net: behind one that can float, Verilator hides the port's own variable. */
export function wrappers(top: string, ports: readonly PortShape[], plain: ReadonlySet<number>): string {
  const inner = { ports: [] as string[], body: [] as string[] };
  const outer = { ports: [] as string[], body: [] as string[] };
  const [toTop, toInner]: string[][] = [[], []];
  for (const [index, { name, direction, width }] of ports.entries()) {
    const [level, net, enable, driven] = (['level', 'net', 'enable', 'driven'] as const).map((role) =>
      pinName(role, index),
    );
    const range = `[${width - 1}:0]`;
    const both = (kind: string, port: string): void => {
      for (const { ports: list } of [inner, outer]) list.push(`${kind} wire ${range} ${port}`);
      toInner.push(port);
    };
    toTop.push(`.\\${name} (${direction === 'input' ? level : net})`);
    if (direction === 'input') {
      both('input', level);
      continue;
    }
    if (plain.has(index)) {
      inner.body.push(`wire ${range} ${net};`);
      continue;
    }
    both('output', enable);
    const bits = Array.from({ length: width }, (_, bit) => `${driven}_${bit}`);
    if (direction === 'output') inner.body.push(`wire ${range} ${net} = 'z;`);
    inner.body.push(...bits.map((bit, at) => `wire ${bit} = ${net}[${at}] !== 1'bz;`));
    inner.body.push(`assign ${enable} = {${bits.reverse().join(', ')}};`);
    if (direction === 'output') continue;
    inner.ports.push(`inout wire ${range} ${net}`);
    outer.ports.push(`input wire ${range} ${level}`);
    outer.body.push(`wire ${range} ${net};`, `assign (weak0, weak1) ${net} = ${level};`);
    toInner.push(net);
  }
  return [
    `module pinbench_pins(${inner.ports.join(',\n')});`,
    ...inner.body,
    `\\${top} \\${top} (${toTop.join(',\n')});`,
    'endmodule',
    `module ${OUTER_MODULE}(${outer.ports.join(',\n')});`,
    ...outer.body,
    `pinbench_pins pinbench_pins(${toInner.join(',\n')});`,
    'endmodule\n',
  ].join('\n');
}

interface Pull {
  readonly up: boolean;
  readonly net: Identifier;
  /** None if the whole net is pulled. */
  readonly index?: Expression;
}

const pullsIn = ({ nodes }: SourceUnit): Pull[] =>
  ofKind(nodes, 'data', 'instantiation').flatMap((node): Pull[] => {
    const kind = node.kind === 'data' ? node.netType : node.isGate && node.definition.text;
    if (!kind || !/^(pullup|pulldown|tri[01])$/.test(kind)) return [];
    const up = kind === 'pullup' || kind === 'tri1';
    if (node.kind === 'data') return node.declarators.map(({ name }) => ({ up, net: name }));
    return node.instances.flatMap(({ connections }) =>
      connections.flatMap(({ value }) => {
        const net = value && baseNameOf(value);
        return net ? [{ up, net, index: value.kind === 'index' ? value.index : undefined }] : [];
      }),
    );
  });

/** The bits of a port that the top module itself pulls up and down, in hex. */
export function pullsOn(
  top: SourceUnit,
  { name, width, range }: VerilatedVariable,
): { pullUp: string; pullDown: string } {
  const masks = [0n, 0n];
  const { left, right } = range ?? { left: width - 1, right: 0 };
  for (const { up, net, index } of pullsIn(top)) {
    if (net.text !== name) continue;
    const number = index?.kind === 'number' && index.base === '' ? Number(index.digits) : Number.NaN;
    const bit = left >= right ? number - right : right - number;
    masks[up ? 1 : 0] |= bit >= 0 ? 1n << BigInt(bit) : ones(width);
  }
  return { pullUp: masks[1].toString(16), pullDown: masks[0].toString(16) };
}

/** Warns of pulls on the ports of lower modules, which work inside the design but cannot be passed on to the board. */
export function unseenPulls({ units, top }: Sources): Diagnostic[] {
  const topName = top.definition.name.text;
  return units.flatMap((unit) => {
    const data = unit === top ? [] : ofKind(unit.nodes, 'data');
    const ports = new Set(
      data.filter(({ direction }) => direction === 'inout' || direction === 'output').flatMap(namesOf),
    );
    return pullsIn(unit)
      .filter(({ net }) => ports.has(net.text))
      .map(({ net }) => ({
        severity: 'warning' as const,
        code: 'unseen-pull',
        message: `if ${net.text} leads to a port of ${topName}, the verilator engine does not pull that pin`,
        mend: `put the pull in ${topName}, or on the board`,
        place: placeOf(net.at),
      }));
  });
}
