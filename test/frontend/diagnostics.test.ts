import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { elaborated, refusalOf } from '../support/verilog.ts';

const PORTS = 'module top(input clk, input [3:0] a, b, output [3:0] y);';
const SUB = 'module sub #(parameter N = 1) (input [3:0] i, output [3:0] o); assign o = i; endmodule';
/** The body begins on line 2. */
const design = (body) => `${PORTS}\n${body}\nendmodule\n${SUB}\n`;

describe('a mistake is refused as one, with its line, cause and mend', () => {
  test.each([
    ['syntax', 'missing before assign', 'wire w\nassign y = a;'],
    ['syntax', 'has no end', 'reg q; always @* begin q = 1;'],
    ['syntax', 'unexpected', 'assign y = a + ;'],
    ['syntax', 'never ends', 'initial $display("oops);'],
    ['stray-character', 'curly quote ’', 'assign y = 4’d3;'],
    ['stray-character', 'curly quote “', 'initial $display(“hi”);'],
    ['stray-character', 'not a minus', 'assign y = a – b;'],
    ['undefined-macro', '`WIDTH', 'assign y = `WIDTH;'],
    ['missing-file', 'gone.vh', '`include "gone.vh"'],
    ['missing-file', 'gone.hex', 'reg m [0:1]; initial $readmemh("gone.hex", m);'],
    ['bad-memory-range', 'address 2', 'reg m [0:1]; initial $readmemh("top.v", m, 2);'],
    ['missing-module', 'did you mean sub?', 'sbu u(a, y);'],
    ['unknown-port', 'out', 'sub u(.i(a), .out(y));'],
    ['unknown-parameter', 'M', 'sub #(.M(2)) u(a, y);'],
    ['undeclared-name', 'did you mean count?', 'reg count; always @(posedge clk) cuont <= 1;'],
    ['undeclared-name', 'aa', 'sub u(aa, y);'],
    ['undeclared-name', 'did you mean u.o?', 'sub u(a, ); assign y = u.oo;'],
    ['undeclared-name', 'twice', 'assign y = twice(a);'],
    ['endless-loop', 'never ends', 'reg [3:0] i; reg q; always @* for (i = 0; i < 16; i = i + 1) q = a[0];'],
    ['endless-loop', 'never ends', 'reg [3:0] i; reg q; always @* for (i = 3; i >= 0; i = i - 1) q = a[i];'],
    ['endless-loop', 'never ends', 'reg [3:0] i; reg m [0:15]; initial for (i = 0; i <= 15; i++) m[i] = 0;'],
    ['endless-loop', 'never ends', 'integer i; reg q; always @* for (i = 0; i < 4; i = i - 1) q = a[0];'],
    ['endless-loop', 'never ends', 'reg q; always @* for (int i = 3; i >= 0; i++) q = a[0];'],
    ['endless-loop', 'never ends', 'for (genvar g = 0; g < 4; g = g - 1) begin : each wire w; end'],
    ['bad-verilog', 'w is driven at an index', 'wire [3:0] w; assign w[a] = b[0];'],
    ['multiple-drivers', 'y', 'assign y = a; assign y[0] = b[0];'],
    ['multiple-drivers', 'y', 'assign y = a; sub u(b, y);'],
    ['multiple-drivers', 'a', 'assign a = b;'],
    ['multiple-drivers', 'q', 'reg q; always @(posedge clk) q <= 1; always @(negedge clk) q <= 0;'],
    ['multiple-drivers', 'q', 'reg q; always @* q = a[0]; always @* q = b[0]; assign y = q;'],
    ['output-on-expression', 'output o', 'sub u(y, a + b);'],
    ['varying-range', 'b is not', 'assign y = a[b:0];'],
    ['bad-format', '%d', 'initial $display("%d");'],
    ['over-limit', 'too many bits', 'reg [2000000:0] huge;'],
    ['over-limit', 'too many bits', "reg [63:0] huge [0:32'h7fffffe]; assign y = huge[a];"],
    ['over-limit', 'includes nest', '`include "top.v"'],
    ['over-limit', 'nests too deeply', '`define SELF(x) `SELF(x)\r`SELF(1)', 3],
    ['recursive-module', 'contains itself', 'top inner(clk, a, b, y);'],
  ])('%s: %s', async (wanted, named, body, line = 2) => {
    const { code, message, mend, place } = await refusalOf(design(body), { top: 'top' });
    expect({ code, file: place?.file, line: place?.line }, message).toEqual({ code: wanted, file: 'top.v', line });
    expect(`${message} ${mend}`).toContain(named);
    expect(mend).toBeTruthy();
  });

  test('`default_nettype none forbids an implicit wire', async () => {
    const source = '`default_nettype none\nmodule top(input wire a, output wire y);\nassign w = a, y = w;\nendmodule';
    expect(await refusalOf(source)).toMatchObject({ code: 'undeclared-name', place: { line: 3 } });
  });

  test('a fault in an included file names that file and line', async () => {
    const files = { 'top.v': design('`include "parts/body.vh"'), 'parts/body.vh': '\n\nassign y = a +* b;' };
    expect(await refusalOf(files, { top: 'top' })).toMatchObject({
      place: { file: join('parts', 'body.vh'), line: 3 },
    });
  });
});

test('where another simulator would differ, a warning says so, once', async () => {
  const { warnings } = await elaborated(
    design(`reg [3:0] p, q, late, t, u, v; reg slow; wire [3:0] never;
      always @(a) p = a & b;
      always @* begin late = t; t = a; end
      always @(posedge clk) begin q <= #1 a; u <= #(2) b; end
      always @(posedge clk) slow = ~slow;
      always @(posedge slow) v <= 2.5;
      sub open(.o(y), .i());
      wire [3:0] w = never ^ a[4];
      initial $dumpvars;
      sub narrow(a, implied);
      function f(input x); if (x) f = 1; endfunction wire g = f(a[0]);
      reg [3:0] fine; integer i; always @(a or b) for (i = 0; i < 4; i = i + 1) fine[i] = a[i] ^ b[i];`),
  );
  expect(warnings.map(({ place, code }) => `${place.line} ${code}`).sort()).toEqual(
    [
      '2 undriven',
      '2 blocking-clock',
      '3 incomplete-sensitivity',
      '4 read-before-write',
      '5 ignored-delay',
      '7 rounded-real',
      '8 open-input',
      '9 out-of-range',
      '10 ignored-dump',
      '11 implicit-bit',
      '12 unset-in-function',
    ].sort(),
  );
});
