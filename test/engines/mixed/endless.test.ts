// A loop of registers in which no time passes, and no process takes part.
import { run } from 'pinbench';
import { expect, test } from 'vitest';
import { compiled } from '../../support/verilog.ts';

test.each([
  ['clocks', 'always @(posedge same) a <= !a; always @(negedge same) b <= !b;', /never settles at 35 ns.*\ba\b/],
  [
    'resets',
    'always @(posedge clk or posedge same) if (same) a <= !a; always @(posedge clk or posedge differ) if (differ) b <= !b;',
    /never settles at 35 ns/,
  ],
])('registers that keep making the %s of each other stop the run', async (_, blocks, message) => {
  const design = await compiled(`
    module tb;
      reg clk = 0, a = 0, b = 0;
      reg [7:0] n = 0;
      wire same = n == 4 && a == b, differ = a != b;
      always #5 clk = !clk;
      always @(posedge clk) n <= n + 1;
      ${blocks}
      initial #200 $finish;
    endmodule`);
  await expect(run(design)).rejects.toThrow(message);
});
