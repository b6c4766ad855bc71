// What the standard forbids but the first release ran. The expected values are those that it gave.
import { simulate } from 'pinbench';
import { expect, test } from 'vitest';
import { compiled } from '../support/verilog.ts';

const SUB = 'module sub(input [7:0] a, output [7:0] y); assign y = a; endmodule';
const TWICE = 'function [7:0] twice(input [7:0] x); twice = 2 * x; endfunction';
const top = (body) => `module top(output [7:0] y); wire [7:0] a = 8'h35; ${body} endmodule ${SUB}`;

test.each([
  ['assign y = a[0:3];', 5, 'nonstandard'],
  ['wire [0:7] up = a; assign y = up[5:2];', 13, 'nonstandard'],
  ['wire [7:0] w; wire [7:0] w; assign w = a; assign y = w;', 0x35, 'declared-twice'],
  ['wire [7:0] w; wire [7:0] w = a; assign y = w;', 0x35, 'declared-twice'],
  ['wire [7:0] w; reg [7:0] w; always @* w = a; assign y = w;', 0x35, 'declared-twice'],
  ['parameter P = 1; parameter P = 1; assign y = a + P;', 0x36, 'declared-twice'],
  [`${TWICE} ${TWICE} assign y = twice(a);`, 0x6a, 'declared-twice'],
  ['parameter N = 0; assign y = a + {N{a}};', 0x35, 'nonstandard'],
  ['logic [7:0] r; always_comb begin : p r = a; end : q assign y = r;', 0x35, 'nonstandard'],
  ['sub s(.a(a), .a(a), .y(y));', 0x35, 'nonstandard'],
  ['reg [7:0] r; always @* case (a) 0: r = 1; default: r = 2; default: r = 3; endcase assign y = r;', 3, 'nonstandard'],
  ['logic [7:0] r; always_comb begin r = a; logic [7:0] t; t = r; r = t + 1; end assign y = r;', 0x36, 'nonstandard'],
  [
    'reg [7:0] r, q; always @* begin : b r = a; end always @* begin : b q = r; end assign y = q;',
    0x35,
    'declared-twice',
  ],
])('%s runs, with a warning', async (body, value, code) => {
  const design = await compiled(top(body), { top: 'top' });
  expect(design.warnings.map((warning) => warning.code)).toContain(code);
  expect(await simulate((sim) => sim.add(design).y.value, { onWarning() {} })).toBe(value);
});

test.each([
  'wire [7:0] w; wire w;',
  'wire w = 0; wire w = 1;',
  'parameter P = 1; parameter P = 2;',
  `${TWICE} ${TWICE.replace('2', '3')}`,
])('%s is refused, since the two differ', (body) =>
  expect(compiled(top(body), { top: 'top' })).rejects.toMatchObject({ code: 'declared-twice' }),
);

test('a signal is found by the name that it had under unnamed generate blocks, with one warning', async () => {
  const design = await compiled(`module top #(M = 1) (output y);
    if (M == 0) begin wire [3:0] x = 1; end else if (M == 1) begin wire [3:0] x = 6; end
    if (M == 0) begin : a wire q = 0; end else if (M == 1) begin : b wire q = 1; end
  endmodule`);
  const warned = [];
  const values = await simulate(
    (sim) => {
      const dut = sim.add(design);
      expect(() => sim.signal(dut, 'genblk1.genblk1.z')).toThrow('no signal');
      const names = ['genblk1.genblk1.x', 'genblk1.genblk1.x', 'genblk1.genblk1.x[2:1]', 'genblk2.b.q'];
      return names.map((name) => sim.signal(dut, name).value);
    },
    { onWarning: ({ code, message }) => code === 'former-name' && warned.push(message) },
  );
  expect(values).toEqual([6, 6, 3, 1]);
  expect(warned).toHaveLength(3);
  expect(warned[0]).toContain('now named genblk1.x');
});
