import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from 'pinbench';
import { describe, expect, test } from 'vitest';
import { lcovOf, summariseSource } from '../../src/coverage/source.ts';
import { summarise } from '../../src/coverage/summary.ts';
import { reportCoverage } from '../../src/platform/coverage-report.ts';
import { nodePlatform } from '../../src/platform/node.ts';
import { simulateOn } from '../../src/testbench/simulate.ts';
import { folderWith } from '../support/files.ts';
import { sourcesOf } from '../support/verilog.ts';

const SOURCE = `module top #(parameter WIDE = 0) (input clk, input [1:0] op, output logic [3:0] q = 0, y, output z);
  typedef enum logic [1:0] {IDLE, BUSY, DONE = 3} state_t;
  state_t state = IDLE;
  function automatic parity(input [1:0] v);
    if (v == 3) return 0;
    return ^v;
  endfunction
  assign z = parity(op);
  always @(posedge clk) begin
    if (op == 1)
      q <= q + 1;
    else if (op == 2)
      q <= 0;
    if (WIDE) q <= 9;
    state <= op[0] ? BUSY : IDLE;
    odd: cover (q[0]);
  end
  always_comb
    case (op)
      0: y = 1;
      1: y = q;
      default:
        y = 2; // <b>
    endcase
  twice: cover property (@(posedge clk) op == 1 |=> op == 1);
  never: cover property (@(posedge clk) op == 3);
endmodule
`;

const built = (options, source = SOURCE) =>
  compile(
    sourcesOf({ 'top.sv': source }, { engine: 'wasm', coverage: true, processes: false, fourState: false, ...options }),
  );

async function covered(body) {
  const notes = { files: [] };
  const environment = (name) => ({ PINBENCH_COVERAGE: 'source' })[name];
  await simulateOn({ ...nodePlatform, environment, runningTest: () => ({ notes }) }, body, { onWarning() {} });
  return JSON.parse(JSON.stringify(notes.coverage));
}

const driven = (design, ops, prepare) =>
  covered(async (sim) => {
    const dut = sim.add(design, { inputs: { op: ops[0] } });
    const clock = sim.clock(dut.clk, '10ns');
    prepare?.(sim, dut);
    for (const op of ops) {
      dut.op.value = op;
      await clock.tick();
    }
  });

const sourceOf = (coverage, exclude, text = SOURCE) => summariseSource(coverage, () => text, exclude);
const holesOf = ({ files: [{ points }] }) =>
  points.filter(({ isReached }) => !isReached).map(({ line, branch }) => `${line}${branch ? ` ${branch.why}` : ''}`);
const binsOf = (coverage) =>
  Object.fromEntries(
    summarise(coverage).groups.map(({ name, bins }) => [name, bins.map((bin) => `${bin.name} ${bin.hits}`).sort()]),
  );

describe.each([
  ['a netlist', {}],
  ['processes', { processes: true }],
  ['four states', { fourState: true }],
])('as %s', (_, options) => {
  test('the holes are what never ran, less what a parameter rules out', async () => {
    const coverage = await driven(await built(options), [0, 1, 1, 1, 0]);
    expect(holesOf(sourceOf(coverage))).toEqual([
      '5 never true',
      '12 never true',
      '13',
      '23',
      '23 default never chosen',
    ]);
    expect(binsOf(coverage)).toEqual({ 'top cover statements': ['never 0', 'odd 2', 'twice 2'] });
  });

  test('a branch of combinational logic counts only if it lasts, or is read', async () => {
    const design = await built(options);
    const coverage = await covered(async (sim) => {
      const dut = sim.add(design, { inputs: { op: 0, clk: 0 } });
      await sim.wait('1ns');
      for (const op of [1, 0, 2]) dut.op.value = op;
      expect(dut.y.value).toBe(2);
    });
    expect(holesOf(sourceOf(coverage)).filter((hole) => Number.parseInt(hole, 10) > 18)).toEqual([
      '21',
      '21 never chosen',
    ]);
  });

  test('probes are no signals', async () => {
    const design = await built(options);
    await covered((sim) => expect(() => sim.signal(sim.add(design), 'nothing')).toThrow(/^(?!.*probe)/s));
  });
});

test('a branch that is first taken late in a long run, and for one cycle, is still seen', async () => {
  const source = `module top (input clk, output logic [1:0] y);
    logic [23:0] n = 0;
    always @(posedge clk) n <= n + 1;
    always_comb
      if (n == 1_500_000) y = 0;
      else if (n == 9_000_000) y = 1;
      else if (n[0]) y = 2;
      else y = 3;
  endmodule`;
  const design = await built({}, source);
  const coverage = await covered(async (sim) => {
    const clock = sim.clock(sim.add(design).clk, '10ns');
    for (const cycles of [1_000_000, 1_000_000]) await clock.tick(cycles);
  });
  expect(holesOf(sourceOf(coverage, [], source))).toEqual(['6 never true']);
});

test('a goal for lines is not met by measuring none', async () => {
  const coverage = await driven(
    await compile(sourcesOf({ 'top.sv': SOURCE }, { engine: 'wasm', coverage: false })),
    [0],
  );
  const { errors } = reportCoverage([{ coverage }], { folder: folderWith(), atLeast: { lines: 90 } });
  expect(errors).toEqual(['error: line coverage was not measured, and atLeast asks for 90%']);
});

test('shards from different checkouts merge, into a page and an LCOV file', async () => {
  const parts = [];
  for (const ops of [[0, 1], [2]]) {
    const options = sourcesOf({ 'top.sv': SOURCE }, { engine: 'wasm', coverage: true });
    parts.push({ coverage: await driven(await compile(options), ops), cwd: options.cwd });
  }
  const folder = folderWith();
  const { text, errors } = reportCoverage(parts, { folder, atLeast: { lines: 100, branches: 100 } });
  expect(text).toMatch(/top\.sv +15\/15 +100\.0%\nBranches.*\n {2}top\.sv +7\/8 +87\.5% +5\n/);
  expect(errors).toEqual(['error: branch coverage is 87.5%, and atLeast asks for 100%']);
  expect(readFileSync(join(folder, 'lcov.info'), 'utf8')).toMatch(
    /^TN:\nSF:top\.sv\nBRDA:5,5,0,0\nBRDA:5,5,1,1\n.*BRF:8\nBRH:7\nDA:4,1\nDA:5,1\n.*LF:15\nLH:15\nend_of_record\n$/s,
  );
});

test('lines are excluded by name or by comment, and the page shows source as text', async () => {
  const coverage = await driven(await built(), [0, 1]);
  const switched = SOURCE.replace('default:', 'default: // coverage off').replace(
    'endcase',
    'endcase /* verilator coverage_on */',
  );
  const summary = sourceOf(coverage, ['*.sv:12-13', '*', 'op.sv'], switched);
  expect([holesOf(summary), [...summary.used]]).toEqual([['5 never true'], ['*.sv:12-13']]);
  expect(lcovOf(summary)).not.toContain('DA:13');
  const folder = folderWith();
  reportCoverage([{ coverage }], { folder });
  expect(readFileSync(join(folder, 'index.html'), 'utf8')).toMatch(/class="missed"[^\n]*y = 2; \/\/ &(lt|#60);b/);
});

test('a design that is cached with no probes is not taken for one that has them', async () => {
  const options = sourcesOf({ 'top.sv': SOURCE }, { engine: 'wasm', cache: true });
  const files = [];
  for (const coverage of [false, true, true, false])
    files.push(Object.keys((await driven(await compile({ ...options, coverage }), [0])).code).length);
  expect(files).toEqual([0, 1, 1, 0]);
});

test('states take their names from an enumeration', async () => {
  const coverage = await driven(await built(), [1, 0], (sim, dut) =>
    sim.cover.states(dut.state, { transitions: { IDLE: ['BUSY', 'DONE'] } }),
  );
  expect(binsOf(coverage)).toMatchObject({
    'top.state states': ['BUSY 1', 'DONE 0', 'IDLE 2'],
    'top.state transitions': ['BUSY -> IDLE 1', 'IDLE -> BUSY 1', 'IDLE -> DONE 0'],
  });
});

describe('covergroups', () => {
  const grouped = (bins) => `module top (input clk, input [1:0] op);
    covergroup g @(posedge clk); coverpoint op { option.at_least = 3; ${bins} } endgroup
    g one = new, other = new;
  endmodule`;

  test('join the report, with their instances added up', async () => {
    const coverage = await driven(await built({}, grouped('bins low[] = {0, 1}; bins rest = default;')), [0, 0, 1, 3]);
    expect(binsOf(coverage)).toEqual({ 'top.g.op': ['low[0] 4', 'low[1] 2', 'rest 2'] });
    expect(summarise(coverage).groups[0]).toMatchObject({
      covered: 1,
      total: 2,
      holes: [{ name: 'low[1]', why: 'needs 3' }],
    });
  });

  test('fail the run at an illegal bin', async () => {
    const design = await built({}, grouped('illegal_bins jump = (0 => 3);'));
    await expect(driven(design, [3, 0, 3])).rejects.toThrow(
      'top.g.op is 3, which is in the illegal bin jump (in top at 25 ns)',
    );
  });
});
