// The defaults that the first release documented.
import { compile, simulate } from 'pinbench';
import { expect, test } from 'vitest';
import { sourcesOf } from '../support/verilog.ts';

// Its built-in engine gave such a module 1 ns. A design with a delay went to Verilator, which gave it the top's unit.
test.each([
  ['no delay', '', 5000],
  ['only a delay of <=', 'reg q; always @(posedge clk) q <= #1 !q;', 5000],
  ['a delay in a module that is not used', 'endmodule module unused; initial #1;', 5000],
  ['a delay of a statement', 'initial #1;', 5],
  ['a delay of a net', 'wire #1 w = clk;', 5],
  ['a delay of a gate', 'wire w; not #(1, 1) (w, clk);', 5],
])('a module before any `timescale, in a design with %s', async (_, item, time) => {
  const files = {
    'part.v': `module part(input clk); always @(posedge clk) $write("%0d", $time); ${item} endmodule`,
    'top.v': '`timescale 1us / 1ns\nmodule top(input clk); part p(clk); endmodule',
  };
  const printed = [];
  const design = await compile({ ...sourcesOf(files), sources: ['part.v', 'top.v'], top: 'top' });
  const edgeAt5us = async (sim) => {
    const dut = sim.add(design);
    await sim.wait('5us');
    dut.clk.value = 1;
    await sim.wait('1us');
  };
  await simulate(edgeAt5us, { onPrint: (text) => printed.push(text) });
  expect(printed.join('')).toBe(String(time));
});
