import { readFileSync } from 'node:fs';
import { ATmega328P, ATmega2560 } from 'pinbench/mcu';
import { expect, test } from 'vitest';
import { differenceOnSeed, firstDifference, interpreter, withoutH } from '../../fuzz/avr/compare.ts';
import { avr8js, buildSimavr, hasLibsimavr, pinbench, simavr } from '../../fuzz/avr/cores.ts';
import { AvrMachine } from '../../src/mcu/machine/machine.ts';
import { Runner } from '../../src/mcu/machine/runner.ts';
import { FlashProgram } from '../../src/mcu/program/program.ts';
import { build, inFolder, testWithGcc } from '../support/mcu.ts';
import { testWith } from '../support/tools.ts';

// None of these meets avr8js's wrong Z, so they need no referee.
const SEEDS = [4, 5, 6, 7, 8, 9, 10, 11];
const differences = (judge) => SEEDS.flatMap((seed) => differenceOnSeed(seed, judge) ?? []);

const BUSY = readFileSync(new URL('../../bench/firmware/busy.c', import.meta.url), 'utf8');
const CYCLES = [10_000, 100_003, 700_001];
const PROGRAMS = [
  { chip: ATmega328P, flags: ['-DWORK=formatting', '-lm'] },
  { chip: ATmega2560, flags: ['-DWORK=sorting', '-O0'] },
];

test('translated code agrees with the interpreter on random programs', () => {
  expect(differences(interpreter)).toEqual([]);
});

test('a run that stops just after sei, reti or a write of I holds interrupts off for one more instruction', () => {
  const [CLI, SEI, RETI, NOP, NEXT] = [0x94f8, 0x9478, 0x9518, 0, 0xf000];
  // Each 0xf008 is a branch over one instruction that is never taken, so that a block ends after that one.
  const loop = [0xe800, CLI, 0xf008, SEI, NOP, CLI, 0xf008, 0xbf0f, 0xf008, 0xbf0f, NEXT, 0xd001, 0xcff3, RETI];
  const program = new FlashProgram(
    'loop',
    { segments: [{ address: 0, bytes: new Uint8Array(Uint16Array.from(loop).buffer) }], symbols: [] },
    ATmega328P,
  );
  const runner = new Runner(new AvrMachine(program), { hot: 0, skipLoops: false });
  const shieldedAt = new Set();
  const freeAt = new Set();
  for (let limit = 30; limit < 90; limit++) {
    runner.machine.reset();
    runner.run(limit, limit);
    (runner.machine.shielded ? shieldedAt : freeAt).add(runner.machine.pc);
  }
  expect([...shieldedAt].sort((a, b) => a - b)).toEqual([4, 8, 12]);
  expect([...freeAt].filter((pc) => shieldedAt.has(pc))).toEqual([]);
});

test('random programs agree with avr8js', () => {
  expect(differences(avr8js)).toEqual([]);
});

testWithGcc('compiled programs agree with avr8js', async () => {
  for (const options of PROGRAMS) {
    const flash = await build(BUSY, { ...options, format: 'binary' });
    expect(firstDifference(withoutH(pinbench()), withoutH(avr8js), flash, options.chip, CYCLES)).toBeUndefined();
  }
});

testWith(
  'avr-gcc',
  'simavr',
  'cc',
)('random and compiled programs agree with simavr', (context) =>
  inFolder(async (folder) => {
    if (!process.env.CI && !hasLibsimavr()) context.skip('needs libsimavr-dev');
    const judge = simavr(buildSimavr(folder));
    expect(differences(judge)).toEqual([]);
    for (const options of PROGRAMS) {
      const flash = await build(BUSY, { ...options, format: 'binary' });
      expect(firstDifference(pinbench(), judge, flash, options.chip, CYCLES)).toBeUndefined();
    }
  }),
);
