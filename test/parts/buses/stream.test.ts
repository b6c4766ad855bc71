import { simulate } from 'pinbench';
import { streamMonitor, streamSink, streamSource } from 'pinbench/parts';
import { describe, expect, test } from 'vitest';
import { compilePeer, draw, linesOf } from './support.ts';

/** Draws a character a cycle. The wires change together with the rising edge, which must not see that. */
const monitored = (diagram) =>
  simulate(async (sim) => {
    const wires = linesOf(sim, ...Object.keys(diagram), 'clock');
    const monitor = sim.add(streamMonitor(wires));
    const rows = Object.entries(diagram).map(([name, levels]) => [wires[name], `${levels.replace(/./g, '$&$&')}0`]);
    await draw(sim, '5ns', [...rows, [wires.clock, `${'10'.repeat(diagram.valid.length)}1`]]);
    return monitor.received;
  });

test('a word passes on each edge that sees valid and ready', async () => {
  expect(await monitored({ valid: '0111011', ready: '1001111', data: 'z111z01' })).toEqual([1, 0, 1]);
});

test('an offer may end under reset', async () => {
  expect(await monitored({ valid: '1z01', ready: '0001', data: '1110', resetN: '1011' })).toEqual([0]);
});

test.each([
  [{ valid: '10', ready: '00', data: '11' }, 'stream-withdrawn', /at 20 ns: valid fell before 0x01 was taken/],
  [{ valid: '11', ready: '01', data: '10' }, 'stream-unstable', /data went from 0x01 to 0x00 before it was taken/],
  [{ valid: '1', ready: '1', data: 'z' }, 'stream-undriven', /data\[0\] floats at a clock edge/],
])('the monitor reports %j', (diagram, code, message) =>
  expect(monitored(diagram)).rejects.toMatchObject({ code, message: expect.stringMatching(message) }),
);

describe('against Verilog', async () => {
  const peer = await compilePeer('stream_peer');

  const pipe = ({ bug = 0, idle, stall, seed, big = true }) =>
    simulate(
      async (sim) => {
        const dut = sim.add(peer, { inputs: { bug, rst: 0 } });
        sim.clock(dut.clk, '100MHz');
        const side = (name) => ({
          clock: dut.clk,
          valid: dut[`${name}_valid`],
          ready: dut[`${name}_ready`],
          data: dut[`${name}_data`],
        });
        const source = sim.add(streamSource(side('in'), { idle }));
        const sink = sim.add(streamSink(side('out'), { stall, big }));
        const words = Array.from({ length: 200 }, () => sim.random.big(63));
        await sim.all([source.send(words.slice(0, 50)), source.send(words.slice(50))]);
        expect(await sink.read(200)).toEqual(words.map((word) => word + 1n));
        return Number((sim.now + 5000n) / 10_000n);
      },
      { seed },
    );

  test('with no pauses a word passes each cycle', async () => expect(await pipe({})).toBe(201));

  test('gaps and back-pressure lose nothing, and follow the seed', async () => {
    const cycles = [];
    for (const seed of [1, 1, 2]) cycles.push(await pipe({ idle: 0.3, stall: 0.5, seed }));
    expect(cycles[0]).toBeGreaterThan(350);
    expect([cycles[1] === cycles[0], cycles[2] === cycles[0]]).toEqual([true, false]);
  });

  test('back-pressure shows up a stage that overwrites or withdraws a word', async () => {
    await expect(pipe({ bug: 1, stall: 0.5 })).rejects.toThrow(/stream_sink at .*data went from/);
    await expect(pipe({ bug: 2, stall: 0.5 })).rejects.toThrow(/valid fell before/);
  });

  test('words too wide for a number are refused', () => expect(pipe({ big: false })).rejects.toThrow(/give big: true/));
});
