// $dumpvars in a Verilog testbench, whose netlist writes its own lines and runs ahead between the testbench's steps.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, run } from 'pinbench';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../support/files.ts';
import { readVcd } from '../../support/vcd.ts';

const CYCLES = 30_000;
const [OFF, ON] = [100_002, 200_002];

const sourceWith = (delay, more = '') => `module tb;
  reg clk = 0, flag = 0;
  wire [15:0] count;
  counter dut (clk, flag, count);
  always #5 clk = ~clk;
  initial begin $dumpvars; #50001 flag = 1; #${10 * CYCLES - 50_000} $finish; end
  ${more}
endmodule
module counter (input clock, flag, output reg [15:0] count = 0);
  wire both = flag & count[0];
  always @(posedge clock) count <= ${delay ? `#${delay}` : ''} count + 1;
endmodule`;

/** The changes of each signal, as `nanoseconds:value`. */
async function recorded(source) {
  const cwd = folderWith({ 'tb.v': source });
  const design = await compile({ sources: ['tb.v'], cwd, fourState: false, processes: false });
  expect(design.cause, 'why it has no netlist').toBeUndefined();
  await run(design, { explain: false });
  // The independent reader passes over what is inside these sections, and does not extend an x to the left.
  const flat = readFileSync(join(cwd, 'dump.vcd'), 'latin1')
    .replace(/^\$dumpo(?:n|ff)\n(.*?)^\$end\n/gms, '$1')
    .replaceAll('bx ', `b${'x'.repeat(16)} `);
  const { changes } = await readVcd(join(folderWith({ 'flat.vcd': flat }), 'flat.vcd'));
  return (name) => changes[name].map(([time, value]) => `${time / 1000n}:${String(value).slice(0, 5)}`).join(' ');
}

/** The changes of a function of time in nanoseconds. */
function changesOf(valueAt) {
  const changes = [];
  for (let time = 0; time <= 10 * CYCLES; time++)
    if (time === 0 || valueAt(time) !== valueAt(time - 1)) changes.push(`${time}:${valueAt(time)}`);
  return changes.join(' ');
}

const clockAt = (time) => Math.floor(time / 5) % 2;

describe.each([0, 1])('with a delay of %i on <=', (delay) => {
  const countAt = (time) => Math.floor((time + 5 - delay) / 10);

  test('each name has every change at its time', async () => {
    const of = await recorded(sourceWith(delay));
    for (const name of ['tb.clk', 'tb.dut.clock']) expect(of(name)).toBe(changesOf(clockAt));
    for (const name of ['tb.count', 'tb.dut.count']) expect(of(name)).toBe(changesOf(countAt));
    for (const name of ['tb.flag', 'tb.dut.flag']) expect(of(name)).toBe('0:0 50001:1');
    expect(of('tb.dut.both')).toBe(changesOf((time) => Number(time > 50_000) & countAt(time)));
  });

  test('$dumpoff shows x until $dumpon', async () => {
    const of = await recorded(sourceWith(delay, `initial begin #${OFF} $dumpoff; #${ON - OFF} $dumpon; end`));
    const paused = (valueAt, unknown) => (time) => (time >= OFF && time < ON ? unknown : valueAt(time));
    expect(of('tb.clk')).toBe(changesOf(paused(clockAt, 'x')));
    expect(of('tb.count')).toBe(changesOf(paused(countAt, 'xxxxx')));
  });
});
