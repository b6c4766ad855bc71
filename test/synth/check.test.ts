import { describe, expect, test } from 'vitest';
import { found, synthesise } from '../support/synth.ts';

test('one run tells of every fault, with the names and lines that the user wrote', async () => {
  const { ok, errors } = await synthesise(`module top(input a, b, output reg [7:4] y, output z, w);
      always @* begin y[5:4] = 0; if (a) y[7:6] = b; end
      wire ready = a;
      assign z = redy;
      wire p = ~(w & a);
      assign w = ~(p & b);
    endmodule`);
  expect(ok).toBe(false);
  expect(errors.map(({ message, mend }) => `${message} / ${mend}`)).toEqual([
    expect.stringContaining('y[7:6] is a latch'),
    expect.stringMatching(/redy is read, but never declared.*did you mean ready\?/),
    expect.stringMatching(/w -> p -> w|p -> w -> p/),
  ]);
});

test.each([
  ['always @(posedge a or posedge b) y <= 1;', 'bad-verilog', 'one clock edge'],
  ['always @(posedge a or b) y <= b;', 'bad-verilog', 'one clock edge'],
  ['always @(posedge a or negedge b) if (b) y <= 0; else y <= !y;', 'bad-verilog', 'one clock edge'],
  ['initial y = a;', 'simulation-only', 'use assign'],
  ['reg [WIDE:0] r;', 'undeclared-name', 'declare it'],
  ['always @(posedge a) while (b) y <= 1;', 'bad-verilog', 'constant'],
  ['reg [2:0] i; always @* for (i = 0; i < 8; i = i + 1) y = a;', 'bad-verilog', 'widen its counter'],
  ['sub u(.inn(a));', 'unknown-port', 'did you mean in?'],
  ['reg m [0:1]; initial $readmemh("none.hex", m);', 'missing-file', 'beside the source'],
])('`%s` is refused with a line and a mend', async (line, code, mend) => {
  const { errors } = await synthesise(
    `module top(input a, b, output reg y);\n\n${line}\nendmodule\nmodule sub(input in); endmodule`,
    { top: 'top' },
  );
  expect(errors).toMatchObject([{ code, place: { line: 3 }, mend: expect.stringContaining(mend) }]);
});

test('a parameter may be a real number', async () => {
  const design =
    'module top(input [15:0] n, output y); localparam HZ = 12E6; localparam integer END = HZ / 1000; assign y = n == END; endmodule';
  expect(found(await synthesise(design))).toEqual([]);
});

test('a testbench given as the design is told what cannot be built', async () => {
  const report = await synthesise(`module top;
      reg clk = 0;
      always #5 clk = ~clk;
      initial begin
        @(posedge clk);
        force clk = 1;
        wait (clk);
      end
    endmodule`);
  expect(found(report)).toEqual([3, 5, 6, 7].map((line) => `simulation-only :${line}`));
});

test('a syntax error and a missing module are errors in the report', async () => {
  expect(found(await synthesise('module top(output y);\nassign y = ;\nendmodule'))).toEqual(['bad-verilog :2']);
  const { errors } = await synthesise('module top(input a, output y);\nSB_GB u(a, y);\nendmodule');
  expect(errors).toMatchObject([
    { code: 'missing-module', place: { line: 2 }, mend: expect.stringContaining('iCE40') },
  ]);
});

describe('a waiver', () => {
  const withLatches = (first, second = '') => `module top(input en, d, output reg p, q);
      ${first}
      always @* if (en) p = d; ${second}
      always @* if (!en) q = d;
    endmodule`;

  test('covers its own line, or the next, and nothing else', async () => {
    for (const design of [
      withLatches('// pinbench waive latch: meant'),
      withLatches('', '// pinbench waive undriven, latch'),
    ]) {
      const report = await synthesise(design);
      expect(found(report)).toEqual(['latch q:4']);
      expect(report.waived).toMatchObject([{ code: 'latch', signals: ['p'] }]);
    }
  });

  test('may cover a whole file', async () => {
    expect(await synthesise(withLatches('/* pinbench waive-file latch */'))).toMatchObject({ ok: true, errors: [] });
  });

  test('that names no check is itself reported', async () => {
    const { errors, warnings } = await synthesise(withLatches('// pinbench waive lacth'));
    expect(errors).toHaveLength(2);
    expect(warnings).toMatchObject([{ code: 'bad-waiver', mend: 'did you mean latch?' }]);
  });
});
