/** Keeps one `Module` for all the instances whose logic is the same. */
import type { Module } from '../../netlist/hierarchy.ts';

type Body = Omit<Module, 'id'>;

function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  if (Array.isArray(a) || a instanceof Uint32Array) {
    const others = b as unknown[];
    if (a.length !== others.length) return false;
    for (let at = 0; at < a.length; at++) if (a[at] !== others[at] && !isSame(a[at], others[at])) return false;
    return true;
  }
  const these = a as Record<string, unknown>;
  const those = b as Record<string, unknown>;
  for (const key in these) if (!isSame(these[key], those[key])) return false;
  for (const key in those) if (those[key] !== undefined && !(key in these)) return false;
  return true;
}

/** It takes in what parameters mostly change, so that few modules that differ are compared. */
function digestOf({ name, nodes, registers, instances, memories }: Body): string {
  let hash = 0;
  const add = (value: number): void => {
    hash = (Math.imul(hash, 31) + value) | 0;
  };
  const low = (value: bigint): number => (value ? Number(BigInt.asUintN(32, value)) : 0);
  for (const { width, index, value } of nodes) add(width + index + low(value));
  for (const { initial } of registers) add(low(initial));
  for (const { module } of instances) add(module);
  for (const { initial } of memories) for (const { words } of initial) words.forEach(add);
  return `${hash} ${name}`;
}

export class Modules {
  readonly list: Module[] = [];
  readonly #byDigest = new Map<string, { readonly body: Body; readonly index: number }[]>();

  indexOf(body: Body): number {
    const digest = digestOf(body);
    const alike = this.#byDigest.get(digest) ?? [];
    const same = alike.find((other) => isSame(other.body, body));
    if (same) return same.index;
    const index = this.list.length;
    this.list.push({ ...body, id: `${body.name}#${index}` });
    this.#byDigest.set(digest, [...alike, { body, index }]);
    return index;
  }
}
