/** Runs a flash image with no peripherals, here and on two other simulators, up to the first instruction at or after a cycle. */
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { avrInstruction, CPU } from 'avr8js';
import type { ChipConfig, MemoryConfig } from '../../src/mcu/chip.ts';
import { DATA, SPL } from '../../src/mcu/machine/layout.ts';
import { AvrMachine } from '../../src/mcu/machine/machine.ts';
import { Runner, type RunnerOptions } from '../../src/mcu/machine/runner.ts';
import { FlashProgram } from '../../src/mcu/program/program.ts';

export interface State {
  readonly cycle: number;
  readonly pc: number;
  readonly status: number;
  readonly stack: number;
  readonly registers: string;
  readonly ram: string;
}

/** Gives the state at each of the cycles, which rise. */
export type Core = (flash: Uint8Array, chip: ChipConfig, cycles: readonly number[]) => State[];

function stateOf(chip: ChipConfig, data: Uint8Array, cycle: number, pc: number, status: number): State {
  const { ramStart, ramBytes } = chip.memory as MemoryConfig;
  const text = (from: number, count: number): string => Buffer.from(data.subarray(from, from + count)).toString('hex');
  const stack = data[SPL] | (data[SPL + 1] << 8);
  return { cycle, pc, status, stack, registers: text(0, 32), ram: text(ramStart, ramBytes) };
}

export const pinbench =
  (options: RunnerOptions = {}): Core =>
  (flash, chip, cycles) => {
    const machine = new AvrMachine(
      new FlashProgram('a stream', { segments: [{ address: 0, bytes: flash }], symbols: [] }, chip),
    );
    const runner = new Runner(machine, options);
    return cycles.map((cycle) => {
      runner.run(cycle, Number.POSITIVE_INFINITY);
      if (machine.stop !== 'limit') throw new Error(`stopped for a ${machine.stop} at word ${machine.lastPc}`);
      return stateOf(chip, machine.state.subarray(DATA), machine.cycle, machine.pc, machine.status);
    });
  };

export const avr8js: Core = (flash, chip, cycles) => {
  const { flashBytes, ramStart, ramBytes } = chip.memory as MemoryConfig;
  const memory = new Uint8Array(flashBytes).fill(0xff);
  memory.set(flash);
  const cpu = new CPU(new Uint16Array(memory.buffer), ramStart + ramBytes - 0x100);
  return cycles.map((cycle) => {
    while (cpu.cycles < cycle) avrInstruction(cpu);
    return stateOf(chip, cpu.data, cpu.cycles, cpu.pc, cpu.SREG);
  });
};

export const hasLibsimavr = (): boolean =>
  spawnSync('cc', ['-E', '-x', 'c', '-'], { input: '#include <simavr/sim_avr.h>', stdio: ['pipe', 'ignore', 'ignore'] })
    .status === 0;

/** Builds simavr.c in a folder, which needs a C compiler and Debian's libsimavr-dev. Returns the program's path. */
export function buildSimavr(folder: string): string {
  const program = join(folder, 'simavr-core');
  execFileSync('cc', ['-O2', join(import.meta.dirname, 'simavr.c'), '-lsimavr', '-o', program]);
  return program;
}

export const simavr =
  (program: string): Core =>
  (flash, chip, cycles) => {
    const options = { input: flash, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
    const printed = execFileSync(program, [chip.name.toLowerCase(), ...cycles.map(String)], options);
    return [...printed.matchAll(/^state (\d+) (\d+) (\d+) (\w+)$/gm)].map(([, cycle, pc, status, data]) =>
      stateOf(chip, Buffer.from(data, 'hex'), Number(cycle), Number(pc), Number(status)),
    );
  };
