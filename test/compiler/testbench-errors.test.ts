import { expect, test } from 'vitest';
import { asProcesses, transcriptOf } from '../support/rules.ts';

const run = async (body) =>
  transcriptOf(await asProcesses(`interface bus; int x; endinterface\nmodule tb;\n${body}\nendmodule`));

test.each([
  ['class c; local int x; endclass c o = new; initial o.x = 1;', /x is local in c/],
  [
    'class a; virtual task t(int n); endtask endclass class b extends a; task t(); endtask endclass',
    /which has 1 argument/,
  ],
  ['interface class i; pure virtual task t(); endclass class c implements i; endclass', /no virtual method for i::t/],
  ['class c; randc bit x; constraint k { x dist { 0, 1 }; } endclass', /x is randc/],
  ['class c; rand string s; endclass', /cannot be random/],
  ['class c; extern constraint k; endclass', /c::k is never defined/],
  ['bit c, o; clocking cb @(c); output o; endclocking initial $display(cb.o);', /can only be driven/],
  ['initial ##1;', /needs a default clocking block/],
  ['virtual bus v; initial v.y = 1;', /v\.y is not declared/],
  ['virtual bus v; initial v.x = 1;', /this virtual interface is null/],
  ['mailbox m; initial m.put(1);', /this handle is null/],
  ['mailbox m = new; string s; initial begin m.put(1); m.get(s); end', /is taken as string/],
  [
    "class c; rand int x; c next; constraint k { x < next.x; } endclass c o = new; initial void'(o.randomize());",
    /in a constraint, this handle is null/,
  ],
  ['union tagged { int a; int b; } u = tagged a 1; initial $display(u.b);', /not tagged b/],
  ['import "DPI-C" function int f(); initial $display(f());', /DPI function f is called, and has not been given/],
])('%s is an error at its own line', async (body, message) => {
  const { diagnostics } = await run(body).catch((error) => error);
  expect(diagnostics.map((each) => [each.place.line, each.message])).toEqual([[3, expect.stringMatching(message)]]);
});

test('detect_overlap warns of bins that share a value', async () => {
  const design = await asProcesses(`module tb; bit [3:0] v;
    covergroup g; option.detect_overlap = 1;
      apart: coverpoint v { bins low = {[0:3]}; bins high = {[4:9]}; }
      both: coverpoint v { bins low = {[0:4]}; bins high = {[4:9]}; }
    endgroup
    g seen = new;
  endmodule`);
  const warnings = [];
  await transcriptOf(design, { onWarning: ({ message }) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringContaining('the bins low and high of tb.g.both overlap')]);
});
