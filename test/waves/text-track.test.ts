/** Waveforms that the wasm engine writes as text by itself. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openFileSink } from '../../src/platform/file-sink.ts';
import { folderWith } from '../support/files.ts';
import { once } from '../support/once.ts';
import { ns, quietly } from '../support/sim.ts';
import { readVcd } from '../support/vcd.ts';
import { compiled } from '../support/verilog.ts';

async function recorded(body, options = {}) {
  const path = join(folderWith(), 'a.vcd');
  await quietly(body, { vcd: { path, ...options } });
  return readVcd(path);
}

const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;
const noise = once(() =>
  compiled(`
  module top (input clk);
    reg [127:0] state = 1;
    always @(posedge clk) state <= state * 128'h${MULTIPLIER.toString(16)} + 1;
    for (genvar i = 1; i <= 100; i = i + 1) begin : at
      wire one = state[i];
      wire [i-1:0] many = state[127-:i] >> state[26:20];
    end
  endmodule`),
);

test.each([
  ['from the start', 0n, 10_000n],
  ['as the times gain a digit', 10n ** 12n - 2_000_000n, 10_002n],
  ['with times of sixteen digits', 1_234_567_890_123_456n, 86n],
  ['after a day', 86_400n * 10n ** 12n, 10_000n],
])('values of every width are right at every edge: %s', async (_, start, period) => {
  const [design, cycles] = [await noise(), 400];
  const { changes } = await recorded(async (sim) => {
    const dut = sim.add(design);
    await sim.wait(start);
    await sim.clock(dut.clk, `${period}ps`).tick(cycles);
  });
  const states = [[0n, 1n]];
  for (let cycle = 0; cycle < cycles; cycle++)
    states.push([
      start + period / 2n + BigInt(cycle) * period,
      BigInt.asUintN(128, states[cycle][1] * MULTIPLIER + 1n),
    ]);
  const changesOf = (read) =>
    states.map(([time, state]) => [time, read(state)]).filter(([, value], i, all) => value !== all[i - 1]?.[1]);
  const expected = { 'top.state': changesOf((state) => state) };
  for (let i = 1n; i <= 100n; i++) {
    expected[`top.at[${i}].one`] = changesOf((state) => (state >> i) & 1n);
    expected[`top.at[${i}].many`] = changesOf((state) => (state >> (128n - i)) >> ((state >> 20n) & 127n));
  }
  for (const name in expected) expect(changes[name].join(';'), name).toBe(expected[name].join(';'));
});

const WIDTHS = [1, 5, 32, 33, 64, 70, 128];

test('bits that float are z, at every width and in the members of a struct', async () => {
  const design = await compiled(`
    module top (input clk);
      reg [127:0] state = 1;
      always @(posedge clk) state <= state * 128'h${MULTIPLIER.toString(16)} + 1;
      ${WIDTHS.map(
        (width) => `wire [${width - 1}:0] bus${width};
          assign bus${width}[0] = state[101] ? state[0] : 1'bz;
          ${width > 1 ? `assign bus${width}[${width - 1}:1] = state[100] ? state[${width - 1}:1] : 'z;` : ''}`,
      ).join('\n')}
      wire struct packed { logic [39:0] high; logic [28:0] low; logic flag; } fields = bus70;
    endmodule`);
  const { changes } = await recorded((sim) => sim.clock(sim.add(design).clk, '10ns').tick(200));
  const states = [1n];
  while (states.length <= 200) states.push(BigInt.asUintN(128, states.at(-1) * MULTIPLIER + 1n));
  const changesOf = (low, width) =>
    states
      .map((state, cycle) => {
        const digit = (bit) => ((state >> (bit ? 100n : 101n)) & 1n ? (state >> BigInt(bit)) & 1n : 'z');
        const digits = Array.from({ length: width }, (_, i) => digit(low + width - 1 - i)).join('');
        return [cycle && ns(10 * cycle - 5), digits.includes('z') ? digits : BigInt(`0b${digits}`)];
      })
      .filter(([, value], i, all) => value !== all[i - 1]?.[1]);
  const expected = [
    ...WIDTHS.map((width) => [`bus${width}`, 0, width]),
    ['fields.high', 30, 40],
    ['fields.low', 1, 29],
    ['fields.flag', 0, 1],
  ];
  for (const [name, low, width] of expected)
    expect(changes[`top.${name}`].join(';'), name).toBe(changesOf(low, width).join(';'));
});

const copies = once(() =>
  compiled(`
  module top (input clk, output [3:0] second);
    reg [3:0] count = 0;
    always @(posedge clk) count <= count + 1;
    wire [3:0] first = count;
    assign second = first;
  endmodule`),
);

/** The value that a signal has after each of the first cycles of 10 ns. */
const byCycle = (changes, cycles) =>
  Array.from({ length: cycles }, (_, i) => Number(changes.findLast(([time]) => time <= ns(10 * i + 5))?.[1]));

test('the names of one net share their lines', async () => {
  const design = await copies();
  const { declared } = await recorded((sim) => sim.clock(sim.add(design).clk, '10ns').tick(3));
  expect(new Set(['count', 'first', 'second'].map((name) => declared[`top.${name}`].link)).size).toBe(1);
});

test.each([
  ['while it is recorded', 0, 3],
  ['before recording starts', 55, 3],
  ['before any time has passed', 0, 0],
])('a force %s shows on that name and what follows from it, and all keep their past', async (_, from, forcedAt) => {
  const design = await copies();
  const { changes } = await recorded(
    async (sim) => {
      const dut = sim.add(design);
      const clk = sim.clock(dut.clk, '10ns');
      if (forcedAt > 0) await clk.tick(forcedAt);
      dut.first.force(15);
      await clk.tick(7 - forcedAt);
      dut.first.release();
      await clk.tick(2);
    },
    { from: ns(from) },
  );
  const counts = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((count) => (10 * count - 5 < from ? Number.NaN : count));
  const forced = counts.map((count) => (count >= forcedAt && count < 7 ? 15 : count));
  expect(['count', 'first', 'second'].map((name) => byCycle(changes[`top.${name}`], 9))).toEqual([
    counts,
    forced,
    forced,
  ]);
});

test('a large file, which another thread helps to write, is whole and can be rewritten', async () => {
  const path = join(folderWith(), 'a.vcd');
  const sink = openFileSink(path);
  const lines = (part) => Array.from({ length: 9000 + part }, (_, line) => `${part} ${line}\n`).join('');
  const parts = Array.from({ length: 150 }, (_, part) => lines(part));
  sink.write(Buffer.from('old\n'));
  for (const [at, part] of parts.entries()) {
    // Time for the thread to start.
    if (at === 50) await new Promise((done) => setTimeout(done, 300));
    sink.write(Buffer.from(part));
  }
  const revise = (text) => text.replace(/^(\d+) 77$/gm, 'found in $1');
  sink.close({ head: Buffer.from('longer\n'), replacing: 4, revise });
  expect(readFileSync(path, 'latin1') === `longer\n${revise(parts.join(''))}`).toBe(true);
});
