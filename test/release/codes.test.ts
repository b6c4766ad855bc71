// The first release had these from Yosys. The expected codes are those that it gave.
import { expect, test } from 'vitest';
import { compiled } from '../support/verilog.ts';

const SUB = 'module sub(input [7:0] i, output [7:0] o); assign o = i; endmodule';
const top = (body) =>
  compiled(`module top(input clk, input [7:0] a, output [7:0] y); ${body} endmodule ${SUB}`, { top: 'top' });

test.each([
  ['reg [7:0] q; always @(posedge clk) q <= 2.5; assign y = q;', ['rounded-real']],
  ['reg [7:0] q = 7 / 2.0; assign y = q;', ['rounded-real']],
  ['sub u(2.5, y);', ['rounded-real']],
  ['assign y = 2.0;', []],
  ['localparam integer P = 2.5; assign y = P;', []],
  ["assign y = int'(2.5);", []],
  ["assign y = 4'hff;", ['yosys']],
  ["assign y = 4'd16;", ['yosys']],
  ["assign y = 5'h2f;", ['yosys']],
  ["assign y = 5'h1f + 4'd15 + 4'b00001 + 3'hx + 7'o177;", []],
])('%s gives the warnings %j', async (body, codes) => {
  expect((await top(body)).warnings.map(({ code }) => code)).toEqual(codes);
});

test.each([
  ["assign y = 4'b2;", 'bad-verilog'],
  ["sub u(a, 8'd3);", 'bad-verilog'],
  ["sub u(a, {y[3:0], 4'd0});", 'bad-verilog'],
  ['localparam C = 3; sub u(a, C);', 'output-on-expression'],
  ['if (1) $fatal(1, "too wide");', 'bad-verilog'],
  ['wire [a:0] w;', 'varying-range'],
  ['input k;', 'bad-port'],
  ['old u(y); endmodule module old(o); output [7:0] o; input k;', 'bad-port'],
  ['old u(y); endmodule module old(o); output [3:0] o; wire [7:0] o;', 'declared-twice'],
])('%s is refused with %s', (body, code) => expect(top(body)).rejects.toMatchObject({ code }));
