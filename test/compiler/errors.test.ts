import { compile, PinbenchError } from 'pinbench';
import { describe, expect, test } from 'vitest';
import { asProcesses, transcriptOf } from '../support/rules.ts';
import { sourcesOf } from '../support/verilog.ts';

/** In these sources, each `§` stands just before what a diagnostic must point at. */
function marked(text) {
  const whole = /\bmodule tb\b/.test(text) ? text : `module tb;\n${text}\nendmodule`;
  const places = whole
    .split('\n')
    .flatMap((line, at) => Array.from(line.matchAll(/§/g), ({ index }, marks) => `${at + 1}:${index + 1 - marks}`));
  return { source: whole.replaceAll('§', ''), places };
}

const placeOf = ({ place }) => `${place?.line}:${place?.column}`;

async function failure(source) {
  const error = await asProcesses(source)
    .then(transcriptOf)
    .then(
      () => expect.unreachable('it ran'),
      (thrown) => thrown,
    );
  if (error instanceof PinbenchError) return error;
  throw error;
}

async function expectErrors(text, code, ...causes) {
  const { source, places } = marked(text);
  const { diagnostics } = await failure(source);
  expect(diagnostics.map((each) => [placeOf(each), each.code, `${each.message}; ${each.mend}`])).toEqual(
    places.map((place, at) => [place, code, expect.stringMatching(causes[at])]),
  );
}

test('an error shows its line, with a caret under the cause', async () => {
  const { message } = await failure('module tb;\n  reg count;\n  initial cuont = 1;\nendmodule');
  expect(message.split('\n')).toEqual([
    'tb.sv:3:11: error: cuont is not declared',
    '  3 |   initial cuont = 1;',
    '    |           ^',
    '  mend: declare it, or did you mean count?',
  ]);
});

describe('syntax', () => {
  test.each([
    ['an end, before an assign', 'reg c; wire y;\nalways @(c) §begin\n  c <= 1;\nassign y = c;', /begin has no end/],
    [
      'the inner of two ends',
      'reg a;\ninitial begin\n  if (a) §begin\n    a = 0;\n  a = 1;\nend\ninitial a = 0;',
      /begin has no end/,
    ],
    ['an endcase', 'reg a;\ninitial begin\n  §case (a)\n    0: a = 1;\nend', /case has no endcase/],
    ['a join', 'initial §fork\n  #1;', /fork has no join/],
    ['an endfunction', '§function f; f = 1;\ninitial;', /function has no endfunction/],
    ['an endmodule', '§module tb;\n  reg a;', /module has no endmodule/],
    ['a semicolon', 'reg a§\nwire b;', /; is missing before wire/],
  ])('the lack of %s is named', (_, text, cause) => expectErrors(text, 'syntax', cause));

  test('several mistakes are found in one run, each once', () =>
    expectErrors(
      'reg a§\nwire b;\ninitial a = (1 + §;\nreg §wire;\nassign b = 1§',
      'syntax',
      /; is missing/,
      /an expression/,
      /keyword/,
      /; is missing/,
    ));

  test('auto does not take a missing end for a reason to try Verilator', async () => {
    const source =
      'module t(input clk, output y);\nreg c;\nalways @(posedge clk) begin\nc <= !c;\nassign y = c;\nendmodule';
    await expect(compile(sourcesOf(source, { engine: 'auto' }))).rejects.toMatchObject({
      code: 'syntax',
      message: expect.not.stringMatching(/verilator/i),
    });
  });
});

describe('meaning', () => {
  const COUNTER = 'module counter #(N = 1) (input clk); endmodule\n';
  const BUSES = 'interface a; endinterface interface b; endinterface module user(a p); endmodule\n';
  test.each([
    ['a misspelt module', `${COUNTER}module tb; §countr u(1); endmodule`, 'missing-module', /did you mean counter/],
    ['a misspelt port', `${COUNTER}module tb; counter u(.§ckl(1)); endmodule`, 'unknown-port', /did you mean clk/],
    ['a misspelt parameter', `${COUNTER}module tb; counter #(.§M(1)) u(1); endmodule`, 'unknown-parameter', /M/],
    ['a misspelt system task', 'initial §$dispaly;', 'undeclared-name', /did you mean \$display/],
    ['a misspelt member', 'struct { int size; } s; initial s.§sise = 1;', 'undeclared-name', /did you mean size/],
    ['a missing package', 'import §absent::*;', 'undeclared-name', /no package/],
    ['a name declared twice', 'int a;\nbyte §a;', 'declared-twice', /twice.*line 2/],
    ['the wrong interface', `${BUSES}module tb; b x(); user u(§x); endmodule`, 'bad-verilog', /not an instance of a/],
    ['arrays of two sizes', 'int a [2], b [3]; initial a = §b;', 'bad-verilog', /cannot be assigned/],
    ['a pattern that is too long', "int a [2] = §'{1, 2, 3};", 'bad-verilog', /3 values.*takes 2/],
    ['a ref of another type', 'task automatic t(ref int r); endtask byte b; initial t(§b);', 'bad-verilog', /ref/],
    ['a delay in a function', 'function int f(); §#1 return 1; endfunction', 'bad-verilog', /cannot wait/],
    ['a variable with two drivers', 'logic v; assign v = 0;\nassign §v = 1;', 'multiple-drivers', /line 2/],
    ['a failed check of a parameter', 'if (1) §$error("width %0d", 3);', 'bad-verilog', /width 3/],
    ['a null handle', 'class c; int n; endclass c h; initial $display(§h.n);', 'design-error', /null/],
    ['a stream that is too long', 'byte q [$] = {1, 2}; byte b; initial b = §{>>{q}};', 'design-error', /16 bits/],
  ])('%s', (_, text, code, cause) => expectErrors(text, code, cause));

  test('faults of several kinds come in the order of the source, and once for all instances', async () => {
    const { source, places } = marked(
      'module part; initial §nope = 1; endmodule\nmodule tb; part a(), b();\n§prat c();\ninitial §break; endmodule',
    );
    expect((await failure(source)).diagnostics.map(placeOf)).toEqual(places);
  });

  test('a wire that is assigned in a block is warned of, and acts as a variable', async () => {
    const { source, places } = marked('wire w; initial begin §w = 1; #1 $display(w); end');
    const design = await asProcesses(source);
    expect(design.warnings.map((each) => [placeOf(each), each.code])).toEqual([[places[0], 'wire-in-block']]);
    expect(await transcriptOf(design)).toBe('1\n');
  });
});

test.each([
  ['a recursive property', 'logic c; property p; 1 |=> §p; endproperty assert property (@(posedge c) p);'],
  ['the method matched', 'logic c; sequence s; @(c) 1; endsequence assert property (@(posedge c) s.§matched);'],
  ['a checker', 'module tb; logic c; §k one (c); endmodule checker k (logic c); endchecker'],
  ['a checker', 'checker k (event e); endchecker module tb; logic c; §k one (posedge c); endmodule'],
  ['a coverpoint of a real', 'real r; covergroup g; §coverpoint r; endgroup g i = new;'],
  ['an unpacked union', 'union { int i; real §r; } u; initial u.i = 1;'],
  ['$system', 'initial §$system("true");'],
])('%s is refused by name and place', (name, text) =>
  expectErrors(text, 'unsupported-construct', `cannot simulate ${name.replace('$', '\\$')}`),
);

describe('a loop in which no time passes is stopped at its line', () => {
  test.each([
    ['always with no wait', 'reg a;\n§always a = ~a;', 'endless-loop'],
    ['forever', 'reg a = 0; initial\n§forever a = ~a;', 'never-settles'],
    ['a block that wakes itself', 'reg a = 0; initial #1 a = 1;\n§always @(a) a <= ~a;', 'never-settles'],
    ['a net that inverts itself', 'reg e = 0; wire a; initial #1 e = 1;\nassign §a = e & ~a;', 'never-settles'],
    ['forks that nothing waits for', 'initial\n§forever fork #1; join_none', 'never-settles'],
    ['a task that calls itself', 'task automatic t(int n); t(n + 1); endtask\n§initial t(0);', 'never-settles'],
    [
      'a constant that calls itself',
      'function automatic f(); return §f(); endfunction localparam K = f();',
      'endless-loop',
    ],
  ])('%s', (_, text, code) => expectErrors(text, code, /./));
});

// Each would take gigabytes or minutes if it were tried.
test.each([
  ['a replication', 'reg a; wire y = §{(1 << 30){a}};'],
  ['a vector', 'reg §[2 ** 21:0] r;'],
  ['a literal', "initial $display(§99999999'd1);"],
  ['a select', 'reg [7:0] a; initial $display(§a[0 +: 1 << 28]);'],
  ['a memory', 'reg [63:0] m §[0:2 ** 30];'],
  ['an array of instances', 'module e; endmodule module tb; e u §[1 << 28] (); endmodule'],
  ['a dynamic array', 'int a []; initial a = §new[1 << 30];'],
  ['a string', 'string s; int n = 1 << 30; initial s = §{n{"ab"}};'],
  ['a macro that uses itself', '`define A `A `A\nmodule tb; int n = §`A; endmodule'],
])('%s past its limit is refused', (_, text) => expectErrors(text, 'over-limit', /the limit is \d/));
