import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { simulate } from 'pinbench';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { nodePlatform } from '../../src/platform/node.ts';
import { simulateOn } from '../../src/testbench/simulate.ts';
import { folderWith } from '../support/files.ts';
import { addQuiet, failureOf, fixture, ns, part, quietly } from '../support/sim.ts';
import { readVcd } from '../support/vcd.ts';

const [counter, sampler] = [await fixture('counter'), await fixture('sampler')];

async function recorded(body, options = {}) {
  const path = join(folderWith(), 'new', 'folder', 'a.vcd');
  await quietly(body, { vcd: { path, ...options } });
  return { ...(await readVcd(path)), text: readFileSync(path, 'utf8') };
}

const counting = (sim) => sim.clock(addQuiet(sim, counter, { rst_n: 1, enable: 1 }).clk, '10ns');
const idle = (sim) => sim.clock(addQuiet(sim, sampler).clk, '10ns').tick();

test('a waveform holds every change at its time, in picoseconds', async () => {
  const { changes, timescale, end } = await recorded(async (sim) => counting(sim) && sim.wait('3002ns'));
  const counts = Array.from({ length: 300 }, (_, i) => [ns(5 + 10 * i), BigInt((i + 1) % 256)]);
  expect(changes['counter.count']).toEqual([[0n, 0n], ...counts]);
  expect(changes['counter.clk']).toEqual(Array.from({ length: 601 }, (_, i) => [ns(5 * i), BigInt(i % 2)]));
  expect([timescale, end]).toEqual(['1ps', ns(3002)]);
});

test('any wide value at any time reads back', () =>
  fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(fc.tuple(fc.bigInt(1n, 2n ** 55n), fc.bigInt(1n, 2n ** 70n - 1n), fc.nat(69)), { maxLength: 30 }),
      async (steps) => {
        const written = [[0n, 0n]];
        const { changes } = await recorded(async (sim) => {
          const dut = addQuiet(sim, sampler);
          for (const [delay, value, shift] of steps) {
            await sim.wait((delay >> BigInt(shift % 50)) + 1n);
            dut.wide_in.big = value >> BigInt(shift);
            if (dut.wide_in.big !== written.at(-1)[1]) written.push([sim.now, dut.wide_in.big]);
          }
        });
        expect(changes['sampler.wide_out']).toEqual(written);
      },
    ),
    { seed: 1, numRuns: 8, endOnFailure: true },
  ));

test('it keeps the hierarchy and the declared ranges, and takes small memories but not large ones', async () => {
  const { declared } = await recorded(idle);
  expect(declared['sampler.core.total']).toMatchObject({ size: 8, name: 'total[11:4]' });
  expect(declared['sampler.ascending'].name).toBe('ascending[0:3]');
  expect(Object.keys(declared).filter((name) => name.includes('ram'))).toEqual(
    [4, 5, 6, 7].map((i) => `sampler.ram[${i}]`),
  );
});

test('floating bits show as z, and an inout shows what the board does to it', async () => {
  const { changes } = await recorded(async (sim) => {
    const dut = addQuiet(sim, sampler, { d: 2 });
    await sim.wait('1ns');
    dut.bus.bits = '1z';
    await sim.wait('1ns');
    dut.drive.value = 1;
  });
  expect(changes['sampler.tri_out'].map(([, value]) => value)).toEqual(['zz', 2n]);
  expect(changes['sampler.bus'].map(([, value]) => value)).toEqual(['zz', '1z', 2n]);
});

test("pins, buses, voltages and a component's variables are in it too", async () => {
  const { changes, declared, text } = await recorded(async (sim) => {
    let state = 0;
    const [pin, bus, analogue] = part(sim, (site) => {
      site.variable('state', 4, () => state);
      return [site.pin('my pin'), site.bus('D', 2), site.pin('ADC', { analogue: true })];
    });
    await sim.wait('1ns');
    pin.drive('pullup');
    bus[1].drive(0);
    analogue.drive({ volts: 1.25 });
    state = -1;
  });
  const last = (name) => changes[`part.${name}`].at(-1);
  expect(['my_pin', 'D', 'state'].map(last)).toEqual([1n, '0z', 15n].map((value) => [ns(1), value]));
  expect(text).toContain(`r1.25 ${declared['part.ADC'].link}\n`);
});

describe('a choice of signals', () => {
  test.each([
    [['q'], ['q']],
    [['sampler.core'], ['core.clk', 'core.d', 'core.total']],
    [['wide_*'], ['wide_in', 'wide_out']],
    [['**.d'], ['core.d', 'd']],
    [
      ['big_ram[40]', 'ram[4]'],
      ['big_ram[40]', 'ram[4]'],
    ],
  ])('%j takes %j', async (signals, names) => {
    expect(Object.keys((await recorded(idle, { signals })).declared).sort()).toEqual(
      names.map((name) => `sampler.${name}`),
    );
  });

  test('takes a large memory that it names', async () => {
    for (const signals of [['big_ram'], ['big_ram', 'sampler.big_ram[3]', 'big_ram']])
      expect(Object.keys((await recorded(idle, { signals })).declared)).toHaveLength(64);
  });

  test.each([
    ['no signal for the waveform matches nxet\n  mend: did you mean next?', { signals: ['nxet'] }],
    ['sampler has no word ram[9]', { signals: ['ram[9]'] }],
    ['the waveform ends before it starts', { from: '2ns', to: '1ns' }],
  ])('is checked: %s', async (message, options) => {
    await expect(recorded(idle, options)).rejects.toThrow(message);
  });
});

test('a window starts with the values of its first instant, and takes in its last', async () => {
  const { changes, end } = await recorded((sim) => counting(sim).tick(1000), { from: '1002ns', to: '1015ns' });
  expect(changes['counter.count']).toEqual([1002, 1005, 1015].map((time, i) => [ns(time), BigInt(100 + i)]));
  expect(end).toBe(ns(1015));
});

test('a window that the run never reaches is warned of', async () => {
  const warnings = [];
  const vcd = { path: join(folderWith(), 'a.vcd'), from: '1s' };
  await simulate(idle, { vcd, onWarning: ({ message }) => warnings.push(message) });
  expect(warnings).toEqual(['the run ended at 5 ns, before the waveform was to start, at 1 s']);
});

test('a design that is added after the header has been written is in the waveform', async () => {
  const { changes } = await recorded(async (sim) => {
    await counting(sim).tick(10_000);
    await idle(sim);
  });
  expect(changes['counter.count']).toHaveLength(10_001);
  expect(changes['sampler.clk']).toEqual([
    [ns(99_995), 0n],
    [ns(100_000), 1n],
  ]);
});

test('a long waveform streams out in small pieces, through buffers that do not grow', async () => {
  const [buffers, sizes] = [new Set(), []];
  const write = (bytes) => buffers.add(bytes.buffer) && sizes.push(bytes.length);
  const platform = { ...nodePlatform, openFile: () => ({ write, close: () => {} }) };
  await simulateOn(platform, (sim) => counting(sim).tick(500_000), { vcd: 'unused' });
  expect(sizes.reduce((a, b) => a + b)).toBeGreaterThan(20e6);
  expect(Math.max(...sizes)).toBeLessThan(300e3);
  // The header, the writer's buffer and the design's memory.
  expect(buffers.size).toBeLessThanOrEqual(3);
});

describe('the file', () => {
  test('is whole after a failure, and has no name until then', async () => {
    const folder = folderWith();
    const vcd = join(folder, 'a.vcd');
    const body = async (sim) => {
      await counting(sim).tick(3);
      throw new Error(`there: ${readdirSync(folder).includes('a.vcd')}`);
    };
    expect((await failureOf(body, { vcd })).message).toContain('there: false');
    expect((await readVcd(vcd)).changes['counter.count'].at(-1)).toEqual([ns(25), 3n]);
    expect(readdirSync(folder)).toEqual(['a.vcd']);
  });

  test('replaces an old waveform, but nothing else', async () => {
    const folder = folderWith({ 'old.vcd': 'old', 'top.v': 'module top;' });
    await simulate(idle, { vcd: join(folder, 'old.vcd') });
    expect(statSync(join(folder, 'old.vcd')).size).toBeGreaterThan(100);
    expect((await failureOf(idle, { vcd: join(folder, 'top.v') })).message).toContain('exists and is not a waveform');
    for (const vcd of [folder, join(folder, 'top.v', 'a.vcd')]) {
      expect((await failureOf(idle, { vcd })).code).toBe('cannot-write');
    }
    expect(readFileSync(join(folder, 'top.v'), 'utf8')).toBe('module top;');
  });

  test('is named after its test: with PINBENCH_VCD=1', async () => {
    onTestFinished(() => vi.restoreAllMocks());
    const said = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    const paths = [];
    const platform = {
      ...nodePlatform,
      environment: (name) => ({ PINBENCH_VCD: '1' })[name],
      openFile: (path) => paths.push(path) && { write: () => {}, close: () => {} },
    };
    for (let i = 0; i < 2; i++) await simulateOn(platform, idle);
    const stem = join('waves', 'vcd', 'the-file-is-named-after-its-test-with-PINBENCH-VCD-1');
    expect(paths).toEqual([`${stem}.vcd`, `${stem}-2.vcd`]);
    expect(said).toHaveBeenCalledWith(`waveform: ${stem}.vcd\n`);
  });
});
