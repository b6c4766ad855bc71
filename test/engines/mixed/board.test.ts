// A design with ports that is only partly static, driven from TypeScript.
import { join } from 'node:path';
import { loadDesign, run } from 'pinbench';
import { describe, expect, test } from 'vitest';
import { pinbench } from '../../support/cli.ts';
import { folderWith } from '../../support/files.ts';
import { ns, quietly } from '../../support/sim.ts';
import { readVcd } from '../../support/vcd.ts';
import { compiled } from '../../support/verilog.ts';

const SOURCE = `module top (input clk, input [7:0] step, output reg [15:0] count = 0, output reg late = 0);
  reg [7:0] words [0:3];
  wire [7:0] word = words[count[1:0]];
  always @(posedge clk) count <= count + step;
  always @(posedge clk) if (count == 500) $display("%0t: %0d", $time, $urandom_range(7, 7));
  initial #2003 words[1] = 8'h5a;
  always @(posedge count[9]) #3 late = 1;
endmodule
`;

const divided = async () => {
  const design = await compiled(SOURCE, { fourState: false, processes: false });
  expect(design.cause, 'why it has no netlist').toBeUndefined();
  expect(design.escapes.map(({ place }) => place.line)).toEqual([5]);
  return design;
};

const WAYS = {
  'beside a netlist': divided,
  'saved and loaded': async () => loadDesign((await divided()).save()),
  'as processes alone': () => compiled(SOURCE, { fourState: false, processes: true }),
};

/** The first rising edge is at 5 ns. */
const edge = (count) => ns(10 * count - 5);

describe.each(Object.entries(WAYS))('%s', (_, designOf) => {
  const onBoard = async (body, options) => {
    const design = await designOf();
    return quietly((sim) => {
      const dut = sim.add(design, { inputs: { step: 1 } });
      return body(sim, dut, sim.clock(dut.clk, '100MHz'));
    }, options);
  };

  test('a long run stops for a message, a back-door write and a delay', async () => {
    let printed = '';
    const onPrint = (text) => {
      printed += text;
    };
    await onBoard(
      async (sim, dut, clk) => {
        await clk.tick(197);
        expect(sim.signal(dut, 'word').value).toBe(0);
        await clk.tick(4);
        expect([dut.count.value, sim.signal(dut, 'word').value]).toEqual([201, 0x5a]);
        await sim.rise(dut.late);
        expect(sim.now).toBe(edge(512) + ns(3));
      },
      { onPrint },
    );
    expect(printed).toBe('5005: 7\n');
  });

  test('a wait ends at the edge that sees its value', () =>
    onBoard(async (sim, dut, clk) => {
      await clk.until(dut.count, 300);
      expect(sim.now).toBe(edge(301));
    }));

  test('inputs, writes and forces reach both halves', () =>
    onBoard(async (sim, dut, clk) => {
      const count = sim.signal(dut, 'count');
      dut.step.value = 3;
      await clk.tick(10);
      expect(count.value).toBe(30);
      count.value = 100;
      await clk.tick(10);
      expect(count.value).toBe(130);
      count.force(512);
      await clk.tick(10);
      expect([count.value, dut.late.value]).toEqual([512, 1]);
      count.release();
      await clk.tick(10);
      expect(count.value).toBe(542);
    }));

  test('a waveform has every change of both halves', async () => {
    const path = join(folderWith(), 'run.vcd');
    await onBoard((_sim, _dut, clk) => clk.tick(600), { vcd: path, onPrint() {} });
    const { changes } = await readVcd(path);
    expect(changes['top.count']).toEqual([
      [0n, 0n],
      ...Array.from({ length: 600 }, (_, at) => [edge(at + 1), BigInt(at + 1)]),
    ]);
    expect(changes['top.late']).toEqual([
      [0n, 0n],
      [edge(512) + ns(3), 1n],
    ]);
  });
});

test('--profile says which lines run as processes, why, and their share of the time', async () => {
  const cwd = folderWith({ 'top.v': SOURCE });
  const { code, stderr } = await pinbench('run top.v --clock clk=100MHz --set step=1 --cycles 600 --profile', { cwd });
  expect(code).toBe(0);
  expect(stderr).toMatch(
    /top runs as a netlist beside processes\nwhat runs as a process, and why:\n {2}top.v:6: a delay\n/,
  );
  expect(stderr).toMatch(/on the edges that reach it:\n {2}top.v:5: \$display\n/);
  expect(stderr).toMatch(/\d% {2}top.v:7, \d+ runs?: always @\(posedge count\[9\]\)/);
  expect(stderr).not.toMatch(/top.v:4/);
});

test.each([
  [14, ['ignored-delay']],
  [12, []],
])('a reset at %i, before a clock edge at 15 whose <= have a delay of 2, gives %j', async (at, expected) => {
  const source = `module tb; reg clk = 0, rst = 0; reg [7:0] n = 0, copy = 0;
    always #5 clk = ~clk;
    always @(posedge clk or posedge rst) if (rst) n <= #2 0; else n <= #2 n + 1;
    always @(posedge clk) copy <= #2 n;
    initial begin #${at} rst = 1; #20 $finish(0); end
  endmodule`;
  const codes = [];
  await run(await compiled(source, { fourState: false, processes: false }), {
    onWarning: ({ code }) => codes.push(code),
  });
  expect(codes).toEqual(expected);
});
