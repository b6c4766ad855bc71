import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { wasmDesign } from '../../../src/engines/wasm/design.ts';
import { DEFAULT_OPTIMISATIONS } from '../../../src/engines/wasm/optimisations.ts';
import { ProgramLibrary } from '../../../src/engines/wasm/programs/library.ts';
import { once } from '../../support/once.ts';
import { quietly } from '../../support/sim.ts';
import { readVcd } from '../../support/vcd.ts';
import { elaborated } from '../../support/verilog.ts';

const GATES = 70;

/** Counter `n` gets a pulse of its gated clock whenever `turn` is `n`. */
const gated = once(() =>
  elaborated(`
  module counter(input clk, enable, input [7:0] step, output reg [7:0] count = 0);
    reg open = 0;
    always @* if (!clk) open = enable;
    wire gated = clk & open;
    always @(posedge gated) count <= count + step;
  endmodule
  module top(input clk, input [7:0] extra, output reg [15:0] total = 0);
    reg [6:0] turn = 0;
    reg [7:0] steps [0:1];
    reg [7:0] bias = 0;
    wire [15:0] sums [0:${GATES}];
    initial steps[0] = 1;
    assign sums[0] = 0;
    for (genvar n = 0; n < ${GATES}; n = n + 1) begin : each
      wire [7:0] count;
      counter u(clk, turn == n, steps[turn[6:0] >= ${GATES}] + bias + extra, count);
      assign sums[n + 1] = sums[n] + count;
    end
    always @(posedge clk) begin
      turn <= turn == ${GATES - 1} ? 0 : turn + 1;
      total <= sums[${GATES}];
      if (turn == 127) {steps[extra[0]], bias} <= 0;
    end
  endmodule`),
);

test.each([
  ['as drafted', { tuning: false }],
  ['tuned', { eager: true }],
])('parts %s follow gated clocks, and see an input, a register and a word written from outside', async (_, more) => {
  const design = wasmDesign((await gated()).netlist, { optimisations: { styles: ['parts'], ...more } });
  const gains = await quietly(async (sim) => {
    const dut = sim.add(design, { inputs: { extra: 0 } });
    const clock = sim.clock(dut.clk, '10ns');
    const sum = sim.signal(dut, `sums[${GATES}]`);
    const found = [];
    for (const name of [undefined, 'extra', 'bias', 'steps[0]']) {
      const before = sum.value;
      if (name) sim.signal(dut, name).value = 3;
      await clock.tick(2 * GATES);
      found.push((sum.value - before) / (2 * GATES));
    }
    return found;
  });
  expect(gains).toEqual([1, 1 + 3, 1 + 3 + 3, 3 + 3 + 3]);
});

/** A store that only notes which kinds of program are made. */
const noting = (kinds) => ({ get() {}, put: (key) => kinds.push(/\w+/.exec(key)[0]) });

test('parts are tuned when the clock is made by hand', async () => {
  const kinds = [];
  const optimisations = { styles: ['parts'], eager: true };
  const design = wasmDesign((await gated()).netlist, { optimisations, store: noting(kinds) });
  const turn = await quietly(async (sim) => {
    const dut = sim.add(design, { inputs: { clk: 0, extra: 0 } });
    for (let edge = 1; edge <= 100; edge++) {
      dut.clk.value = edge % 2;
      await sim.wait('5ns');
    }
    return sim.signal(dut, 'turn').value;
  });
  expect(turn).toBe(50);
  expect(kinds.filter((kind) => kind === 'parts')).toHaveLength(2);
});

test('a design in parts compiles no jump for its short pauses, and does for a long one', async () => {
  const { netlist } = await elaborated(`
    module top(input clk, asleep, output reg [39:0] count = 0);
      reg [31:0] a = 1, b = 2, c = 3, d = 4;
      always @(posedge clk) count <= count + 1;
      always @(posedge clk) if (!asleep && count[7:5] != 0) {a, b, c, d} <= {a * 32'd69069 + 32'd1, a, b, c};
    endmodule`);
  const kinds = [];
  const design = wasmDesign(netlist, { optimisations: { styles: ['parts'] }, store: noting(kinds) });
  await quietly(async (sim) => {
    const dut = sim.add(design, { inputs: { asleep: 0 } });
    const clock = sim.clock(dut.clk, '10ns');
    await clock.tick(500_000);
    expect(kinds).not.toContain('jump');
    dut.asleep.value = 1;
    await clock.tick(1e11);
    expect(dut.count.value).toBe(1e11 + 500_000);
  });
});

test('a design in parts is traced as it is when every signal is looked at', async () => {
  // Many blocks of state, a chain that reads them all, gated clocks, and memories of each size of word.
  const { netlist } = await elaborated(`
    module top(input clk, output [7:0] total);
      reg [6:0] turn = 0;
      wire [7:0] sums [0:80];
      assign {sums[0], total} = {8'd0, sums[80]};
      always @(posedge clk) turn <= turn + 37;
      for (genvar n = 0; n < 80; n = n + 1) begin : each
        reg [511:0] word = n;
        wire [7:0] sum = sums[n] + (word[7:0] ^ word[511:504]);
        always @(posedge clk) if (turn == n) word <= {word[7:0] + 8'd1, word[511:8]};
        assign sums[n + 1] = sum;
        wire gated = clk & (turn == n);
      end
      for (genvar w = 3; w < 100; w = 2 * w + 5) begin : memory
        reg [w-1:0] words [0:6];
        reg [2:0] address = 0;
        wire [w-1:0] chosen = words[address];
        always @(posedge clk) if (turn < 4) address <= address + 1;
        always @(posedge clk) words[turn[2:0]] <= {13{total ^ turn}};
      end
    endmodule`);
  const folder = mkdtempSync(join(tmpdir(), 'parts-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const instants = async (activity) => {
    const vcd = join(folder, `${activity}.vcd`);
    const design = wasmDesign(netlist, { optimisations: { styles: ['parts'], activity } });
    await quietly((sim) => sim.clock(sim.add(design).clk, '10ns').tick(256), { vcd });
    const [, ...blocks] = readFileSync(vcd, 'latin1').split('\n#');
    return blocks.map((block) => block.split('\n').sort());
  };
  const expected = await instants(false);
  expect(expected.flat().length).toBeGreaterThan(5000);
  expect(await instants(true)).toEqual(expected);

  // A part that listens gets the changes as numbers.
  const heard = [];
  await quietly((sim) => {
    const dut = sim.add(wasmDesign(netlist, { optimisations: { styles: ['parts'] } }));
    sim.add({ name: 'ear', attach: (site) => site.record([dut.total], ([total], time) => heard.push([time, total])) });
    return sim.clock(dut.clk, '10ns').tick(256);
  });
  const { changes } = await readVcd(join(folder, 'false.vcd'));
  expect(heard.length).toBeGreaterThan(20);
  expect(heard.join(';')).toBe(changes['top.total'].join(';'));
});

test('instances that differ only in a constant run as SIMD, each with its own', async () => {
  const { netlist } = await elaborated(`
    module lane #(parameter [15:0] K = 0) (input clk, output reg [15:0] x = 1);
      reg [15:0] y = 0;
      always @(posedge clk) {x, y} <= {(x * 16'd5 + K) ^ y, y + (x & K)};
    endmodule
    module top(input clk, output [63:0] all);
      for (genvar n = 0; n < 4; n = n + 1) begin : each
        lane #(77 * n) u(clk, all[16 * n +: 16]);
      end
    endmodule`);
  const optimisations = { ...DEFAULT_OPTIMISATIONS, styles: ['vector'], eager: true, modes: false };
  const request = { clocks: [{ port: 0, clock: 0 }], patterned: false, watched: [], taps: [], style: 'vector' };
  expect(new ProgramLibrary(netlist, optimisations).get('run', request, []).details.vectorised).toBe(true);

  const model = (k) => {
    let [x, y] = [1, 0];
    for (let cycle = 0; cycle < 100; cycle++) [x, y] = [((x * 5 + k) ^ y) & 0xffff, (y + (x & k)) & 0xffff];
    return BigInt(x);
  };
  const all = await quietly(async (sim) => {
    const dut = sim.add(wasmDesign(netlist, { optimisations }));
    await sim.clock(dut.clk, '10ns').tick(100);
    return dut.all.big;
  });
  expect(all).toBe([0, 1, 2, 3].reduce((sum, n) => sum | (model(77 * n) << BigInt(16 * n)), 0n));
});

test('the reset of a large memory is one small loop', async () => {
  const { netlist } = await elaborated(`
    module top(input clk, reset, input [11:0] at, output [15:0] word);
      reg [15:0] words [0:4095];
      always @(posedge clk) if (reset) for (int i = 0; i < 4000; i++) words[i] <= 7; else words[at] <= at;
      assign word = words[at];
    endmodule`);
  const sizes = [];
  const design = wasmDesign(netlist, { store: { get() {}, put: (_, bytes) => sizes.push(bytes.length) } });
  const words = await quietly(async (sim) => {
    const dut = sim.add(design, { inputs: { reset: 1, at: 0 } });
    await sim.clock(dut.clk, '10ns').tick();
    return [0, 3999, 4000].map((at) => sim.signal(dut, `words[${at}]`).value);
  });
  expect(words).toEqual([7, 7, 0]);
  expect(Math.max(...sizes)).toBeLessThan(4000);
});

test('an hour of two clocks that only count is jumped over', async () => {
  const { netlist } = await elaborated(`
    module top(input a, b, output reg [15:0] seconds = 0, output reg [39:0] cycles = 0);
      reg [25:0] divider = 0;
      reg [2:0] heard = 0;
      reg toggle = 0;
      always @(posedge a) divider <= divider == 49_999_999 ? 0 : divider + 1;
      always @(posedge a) if (divider == 49_999_999) toggle <= !toggle;
      always @(posedge b) {heard, cycles} <= {heard[1:0], toggle, cycles + 40'd1};
      always @(posedge b) if (heard[2] != heard[1]) seconds <= seconds + 1;
    endmodule`);
  const counts = await quietly(async (sim) => {
    const dut = sim.add(wasmDesign(netlist));
    sim.clock(dut.a, '50MHz');
    sim.clock(dut.b, '12MHz');
    await sim.wait('3600s');
    await sim.wait('1ms');
    return [dut.seconds.value, dut.cycles.big];
  });
  expect(counts).toEqual([3600, 3_600_001n * 12_000n]);
});
