/**
 * Makes latches and asynchronous resets explicit.
 *
 * For a simulator a latch is a net that can choose itself, and a reset is only one more edge that runs a block. Here
 * both become registers of one form. Its first trigger is the clock or, for a latch, the enable. If it has an
 * asynchronous trigger, that loads it while high, and `next` is `mux(load, loaded, clocked)`. Flattening then carries
 * them along, and makes the like for the enable of a register that can hold a `z`.
 */
import { Builder } from '../../netlist/builder.ts';
import { bitsOf } from '../../netlist/evaluate.ts';
import type { Module, ModuleNet, ModuleRegister, SliceDriver } from '../../netlist/hierarchy.ts';
import type { MemoryWrite, NodeId, Trigger } from '../../netlist/netlist.ts';
import { ones } from '../../values/bits.ts';
import { distinct } from '../finding.ts';
import { holdsOf } from './holds.ts';

export interface StoreTrigger extends Trigger {
  /** `enable`: of a latch. `ignored`: a reset that this register takes no notice of. `clash`: a second clock. */
  readonly role?: 'enable' | 'ignored' | 'clash';
}

export const ONE_CLOCK = 'a flip-flop has one clock edge: list only that edge and any reset, and test the reset first';

export const roleIn = (triggers: readonly StoreTrigger[], role: StoreTrigger['role']): StoreTrigger | undefined =>
  triggers.find((trigger) => trigger.role === role);

export const loadIn = (triggers: readonly Trigger[]): NodeId | undefined =>
  triggers.find(({ asynchronous }) => asynchronous)?.node;

class Stores {
  readonly builder: Builder;
  readonly registers: ModuleRegister[] = [];
  readonly #module: Module;
  readonly #count: number;

  constructor(module: Module) {
    this.#module = module;
    this.#count = module.nodes.length;
    this.builder = new Builder(module.nodes.map((node) => ({ ...node })));
  }

  driver(net: ModuleNet, driver: SliceDriver, isProcedural: boolean): SliceDriver[] {
    const { op, index } = this.#module.nodes[driver.node];
    if (op === 'register') return this.#flipFlops(net, driver, this.#module.registers[index]);
    const runs = isProcedural ? holdsOf(this.builder, driver.node, net.node, driver.offset) : undefined;
    if (!runs) return [driver];
    const { builder } = this;
    const { value: start } = builder.nodes[net.node];
    return runs.map(({ low, width, holds, data }) => {
      const offset = driver.offset + low;
      if (data !== undefined && builder.valueOf(holds) === 0n) return { ...driver, offset, node: data };
      const enable: StoreTrigger = { node: builder.not(holds), edge: 'rise', asynchronous: false, role: 'enable' };
      const node = this.#add({
        width,
        triggers: [enable],
        next: data ?? builder.constant(width, 0n),
        initial: bitsOf(start, offset, width),
        uninitialised: bitsOf(~(net.kept?.given ?? 0n), offset, width),
        name: `${net.name}[${offset}]`,
        scope: net.scope,
      });
      return { ...driver, offset, node };
    });
  }

  write(write: MemoryWrite): MemoryWrite {
    const { clocks, resets } = this.#sorted(write.triggers);
    if (resets.length === 0) return { ...write, triggers: clocks };
    const { loaded, clocked } = this.#underResets(write.mask, resets);
    if (this.builder.valueOf(loaded) === 0n) return { ...write, triggers: clocks };
    return { ...write, triggers: [...clocks, unheeded(resets[0], loaded === clocked ? 'ignored' : 'clash')] };
  }

  #add(register: ModuleRegister): NodeId {
    return this.builder.fresh('register', register.width, [], this.registers.push(register) - 1);
  }

  #sorted(triggers: readonly Trigger[]): { clocks: StoreTrigger[]; resets: Trigger[] } {
    const once = distinct(triggers, ({ node, edge }) => `${node} ${edge}`);
    const [clock = once[0], ...others] = once.filter(({ asynchronous }) => !asynchronous);
    return {
      clocks: [{ ...clock, asynchronous: false }, ...others.map((other) => unheeded(other, 'clash'))],
      resets: once.filter((trigger) => trigger.asynchronous && trigger !== clock),
    };
  }

  #flipFlops(net: ModuleNet, driver: SliceDriver, register: ModuleRegister): SliceDriver[] {
    const { builder } = this;
    const { clocks, resets } = this.#sorted(register.triggers);
    const whole = (triggers: readonly StoreTrigger[]): SliceDriver[] => [
      { ...driver, node: this.#add({ ...register, triggers }) },
    ];
    if (resets.length === 0) return whole(clocks);
    const { any, loaded, clocked } = this.#underResets(register.next, resets);
    const runs = holdsOf(builder, loaded, net.node, driver.offset);
    if (!runs && loaded === clocked && builder.valueOf(loaded) === undefined)
      return whole([...clocks, unheeded(resets[0], 'ignored')]);
    const never = builder.constant(1, 0n);
    return (runs ?? [{ low: 0, width: register.width, holds: never, data: loaded }]).map(
      ({ low, width, holds, data }) => {
        const part = (value = 0n): bigint => bitsOf(value, low, width);
        const load = builder.and(any, builder.not(holds));
        // Bits that a reset does not assign keep their value at the clock's edges too, while it lasts.
        let next = builder.slice(builder.valueOf(holds) === 0n ? clocked : register.next, low, width);
        let triggers = clocks;
        if (data !== undefined && this.#reads(data, net.node)) {
          next = builder.slice(register.next, low, width);
          triggers = [...clocks, unheeded(resets[0], loaded === clocked ? 'ignored' : 'clash')];
        } else if (data !== undefined && builder.valueOf(load) !== 0n) {
          next = builder.fresh('mux', width, [load, data, next]);
          triggers = [...clocks, { node: load, edge: 'rise', asynchronous: true }];
        }
        const { initial, uninitialised, floatsAtStart } = register;
        const start = {
          initial: part(initial),
          uninitialised: part(uninitialised),
          floatsAtStart: part(floatsAtStart),
        };
        return {
          ...driver,
          offset: driver.offset + low,
          node: this.#add({ ...register, ...start, width, triggers, next }),
        };
      },
    );
  }

  #reads(root: NodeId, net: NodeId): boolean {
    const cone = new Set([root]);
    for (const id of cone) for (const arg of this.builder.nodes[id].args) cone.add(arg);
    return cone.has(net);
  }

  /** Splits a register's next value into what an active reset loads, and what the clock loads when none is active. */
  #underResets(value: NodeId, resets: readonly Trigger[]): { any: NodeId; loaded: NodeId; clocked: NodeId } {
    const { builder } = this;
    const active = resets.map(({ node, edge }) => (edge === 'rise' ? node : builder.not(node)));
    const values: NodeId[] = [];
    let clocked = value;
    for (const { node, edge } of resets) {
      values.push(this.#given(clocked, node, edge === 'rise'));
      clocked = this.#given(clocked, node, edge !== 'rise');
    }
    return {
      any: active.reduce((a, b) => builder.or(a, b)),
      loaded: values.reduceRight((rest, each, at) => builder.mux(active[at], each, rest)),
      clocked,
    };
  }

  /** Simplifies `root` on the assumption that the one-bit `signal` is at `level`. */
  #given(root: NodeId, signal: NodeId, level: boolean): NodeId {
    const { builder } = this;
    const { nodes } = builder;
    const { op, args, index } = nodes[signal];
    if (op === 'not') return this.#given(root, args[0], !level);
    const known = builder.constant(1, level ? 1n : 0n);
    const moved = new Map([[signal, known]]);
    if (op === 'slice') {
      const above = builder.width(args[0]) - index - 1;
      const parts = [
        index > 0 && builder.slice(args[0], 0, index),
        known,
        above > 0 && builder.slice(args[0], index + 1, above),
      ];
      moved.set(args[0], builder.concat(parts.filter((part) => part !== false)));
    }
    const cone = new Set([root]);
    for (const id of cone) if (!moved.has(id)) for (const arg of nodes[id].args) cone.add(arg);
    for (const id of [...cone].sort((a, b) => a - b)) {
      const node = nodes[id];
      if (moved.has(id) || !node.args.some((arg) => moved.has(arg))) continue;
      const given = node.args.map((arg) => moved.get(arg) ?? arg);
      const [a, b, c] = given;
      const isApart = node.op === 'slice' && op === 'slice' && (index < node.index || index >= node.index + node.width);
      if (isApart && node.args[0] === args[0]) continue;
      if (node.op === 'mux') moved.set(id, builder.mux(a, b, c));
      else if (node.op === 'and' || node.op === 'or') moved.set(id, this.#gate(node.op, a, b));
      else if (node.op === 'slice') moved.set(id, builder.slice(a, node.index, node.width));
      else if (node.op === 'concat') moved.set(id, builder.concat(given));
      else if (node.op === 'read') moved.set(id, builder.fresh('read', node.width, given, node.index));
      else moved.set(id, builder.make(node.op, node.width, given, node.index));
    }
    return moved.get(root) ?? root;
  }

  /** It folds only to a constant, since a gate turns a `z` into 0. */
  #gate(op: 'and' | 'or', a: NodeId, b: NodeId): NodeId {
    const { builder } = this;
    const deciding = op === 'and' ? 0n : ones(builder.width(a));
    return [a, b].find((arg) => builder.valueOf(arg) === deciding) ?? builder.binary(op, a, b);
  }

  /** Registers that were replaced leave their nodes behind. */
  finish(): void {
    for (const node of this.builder.nodes.slice(0, this.#count)) if (node.op === 'register') node.op = 'const';
  }
}

const unheeded = (trigger: Trigger, role: 'ignored' | 'clash'): StoreTrigger => ({
  ...trigger,
  asynchronous: false,
  role,
});

/** `isBlock` tells the line of a combinational block from that of an `assign`, whose loop is no latch. */
export function withExplicitStores(module: Module, isBlock: (driver: SliceDriver) => boolean): Module {
  const stores = new Stores(module);
  const nets = module.nets.map((net) => ({
    ...net,
    drivers: net.drivers.flatMap((driver) => stores.driver(net, driver, isBlock(driver))),
  }));
  const memories = module.memories.map((memory) => ({
    ...memory,
    writes: memory.writes.map((write) => stores.write(write)),
  }));
  stores.finish();
  return { ...module, nodes: stores.builder.nodes, nets, memories, registers: stores.registers };
}
