import { expect, test } from 'vitest';
import { wasmDesign } from '../../../src/engines/wasm/design.ts';
import { DEFAULT_OPTIMISATIONS } from '../../../src/engines/wasm/optimisations.ts';
import { ProgramLibrary } from '../../../src/engines/wasm/programs/library.ts';
import { Trials } from '../../../src/engines/wasm/runtime/trials.ts';
import { once } from '../../support/once.ts';
import { quietly } from '../../support/sim.ts';
import { elaborated } from '../../support/verilog.ts';

const machine = once(() =>
  elaborated(`
    module top (input clk, input rst_n, input [3:0] last, output reg [15:0] total);
      reg [3:0] state;
      reg [15:0] file[0:7];
      integer i;
      always @(posedge clk or negedge rst_n)
        if (!rst_n) begin
          {state, total} <= 1;
          for (i = 0; i < 8; i = i + 1) file[i] <= i;
        end else begin
          state <= state >= last ? 0 : state + 1;
          case (state)
            0, 9: total <= total * 5 + 1;
            1, 4: total <= total + file[total[10:8]];
            2, 11: file[total[6:4]] <= total;
            3: total <= {total[2:0], total[15:3]};
            default: total <= total ^ state;
          endcase
        end
    endmodule`),
);

function model() {
  let [state, total] = [0, 1];
  const file = [0, 1, 2, 3, 4, 5, 6, 7];
  return (cycles, last) => {
    for (let cycle = 0; cycle < cycles; cycle++) {
      if (state === 0 || state === 9) total = total * 5 + 1;
      else if (state === 1 || state === 4) total += file[(total >> 8) & 7];
      else if (state === 2 || state === 11) file[(total >> 4) & 7] = total;
      else total = state === 3 ? (total >> 3) | (total << 13) : total ^ state;
      total &= 0xffff;
      state = state >= last ? 0 : state + 1;
    }
    return total;
  };
}

function memoryStore() {
  const kept = new Map();
  return { kept, get: (key) => kept.get(key), put: (key, bytes) => kept.set(key, bytes) };
}

const machinesIn = ({ kept }) => JSON.parse([...kept.keys()].find((key) => key.includes('"choice"')))[1].modes;

test.each([2, 6])('modes chosen while states 0 to %i were in use hold in the others too', async (first) => {
  const store = memoryStore();
  const optimisations = { ...DEFAULT_OPTIMISATIONS, eager: true };
  const design = wasmDesign((await machine()).netlist, { store, optimisations });
  const expected = model();
  await quietly(
    async (sim) => {
      const dut = sim.add(design);
      const clk = sim.clock(dut.clk, '10ns');
      await sim.wait('1ns');
      dut.rst_n.value = 1;
      for (const last of [first, 15, first, 10]) {
        dut.last.value = last;
        await clk.tick(500);
        expect(dut.total.value).toBe(expected(500, last));
      }
    },
    { jump: false },
  );
  expect(machinesIn(store)[0].modes.choice.cases).toHaveLength(first + 1);
});

test('instances with modes of their own see the registers and memories of the others as they were', async () => {
  const { netlist } = await elaborated(`
    module ring #(parameter LAST = 0) (input clk, input [15:0] from, word, output reg [15:0] x = LAST, output [15:0] first);
      reg [2:0] state = 0;
      reg [15:0] words [0:1];
      assign first = words[x[0]];
      always @(posedge clk) begin
        state <= state == LAST ? 0 : state + 1;
        case (state)
          0: x <= x * 16'd3 + from;
          1: words[x[1]] <= x;
          2: x <= x ^ word;
          default: x <= x + 16'd7;
        endcase
      end
    endmodule
    module top(input clk, output [63:0] all);
      wire [63:0] firsts;
      for (genvar n = 0; n < 4; n = n + 1) begin : each
        ring #(2 + n) u(clk, all[16 * ((n + 3) % 4) +: 16], firsts[16 * (n ^ 1) +: 16], all[16 * n +: 16], firsts[16 * n +: 16]);
      end
    endmodule`);
  let rings = [2, 3, 4, 5].map((last) => ({ last, x: last, state: 0, words: [0, 0] }));
  for (let cycle = 0; cycle < 500; cycle++) {
    rings = rings.map(({ last, x, state, words }, n, old) => ({
      last,
      x: ([x * 3 + old[(n + 3) % 4].x, x, x ^ old[n ^ 1].words[old[n ^ 1].x & 1]][state] ?? x + 7) & 0xffff,
      state: state === last ? 0 : state + 1,
      words: state === 1 ? words.with((x >> 1) & 1, x) : words,
    }));
  }
  const store = memoryStore();
  const all = await quietly(
    async (sim) => {
      const dut = sim.add(wasmDesign(netlist, { store, optimisations: { eager: true } }));
      await sim.clock(dut.clk, '10ns').tick(500);
      return dut.all.big;
    },
    { jump: false },
  );
  expect(all).toBe(rings.reduce((sum, { x }, n) => sum | (BigInt(x) << BigInt(16 * n)), 0n));
  expect(machinesIn(store).filter(({ modes }) => modes.choice)).toHaveLength(4);
});

test('modes that take a mask as all ones, and a latch as open, hold once neither is so', async () => {
  const { netlist } = await elaborated(`
    module top(input clk, input [31:0] given, output reg [31:0] total = 1);
      reg [31:0] mask = -1, held = 0;
      reg [1:0] state = 0;
      always_latch
        if (&mask)
          case (state)
            0: held = total * 3;
            1: held = total >> 1;
            default: held = ~total;
          endcase
      always @(posedge clk) begin
        mask <= ~given;
        state <= state + 1;
        total <= total + (held & mask) + 1;
      end
    endmodule`);
  let [mask, held, state, total] = [-1, 3, 0, 1];
  const store = memoryStore();
  await quietly(
    async (sim) => {
      const dut = sim.add(wasmDesign(netlist, { store, optimisations: { eager: true } }));
      const clk = sim.clock(dut.clk, '10ns');
      for (const given of [0, 0x80000000, 0, 0x100]) {
        dut.given.value = given;
        await clk.tick(201);
        for (let cycle = 0; cycle < 201; cycle++) {
          [mask, state, total] = [~given, (state + 1) % 4, (total + (held & mask) + 1) >>> 0];
          if (mask === -1) held = [Math.imul(total, 3), total >>> 1][state] ?? ~total;
        }
        expect(dut.total.value).toBe(total);
      }
    },
    { jump: false },
  );
  const ofLatch = machinesIn(store).find(({ stage }) => stage === 1).modes;
  expect(ofLatch.steady.map(([, value]) => value)).toContain(0xffffffff);
});

test('modes that a short run had no time to try are tried by the next process', async () => {
  const [{ netlist }, store] = [await machine(), memoryStore()];
  const start = () => new Trials(new ProgramLibrary(netlist, DEFAULT_OPTIMISATIONS, store), 'loop', 100);
  const withModes = { style: 'branching', modes: [{ stage: 0, scope: 0, modes: { steady: [] } }] };
  start().sampled(withModes);
  const trials = start();
  for (let slice = 0; slice < 200; slice++) {
    const variant = trials.next();
    trials.report(variant, variant.modes ? 1 : 2, 1000);
    expect(trials.sampler.due && trials.spentMs < 200).toBe(false);
  }
  expect(trials.best).toEqual(withModes);
});

test('the quickest variant wins the trials, and the next process starts from it', async () => {
  const [{ netlist }, store] = [await machine(), memoryStore()];
  const start = () => new Trials(new ProgramLibrary(netlist, DEFAULT_OPTIMISATIONS, store), 'loop', 100);
  const trials = start();
  const withModes = { style: 'branching', modes: [{ stage: 0, scope: 0, modes: { steady: [[[0, 1, 0, 1], 1]] } }] };
  trials.sampled(withModes);
  for (let slice = 0; slice < 200; slice++) {
    const variant = trials.next();
    trials.report(variant, variant === withModes ? 1 : { vector: 3, branching: 4, straight: 2 }[variant.style], 1000);
  }
  expect([trials.best, start().best]).toEqual([withModes, withModes]);
});

test('a slow variant whose slices come in pieces gets a small share of the time', async () => {
  const optimisations = { ...DEFAULT_OPTIMISATIONS, styles: ['branching', 'parts'] };
  const trials = new Trials(new ProgramLibrary((await machine()).netlist, optimisations), 'loop', 1000);
  const spent = { branching: 0, parts: 0 };
  for (let call = 0; call < 5000; call++) {
    const variant = trials.next();
    const [milliseconds, steps] = variant.style === 'parts' ? [0.5, 100] : [1, 1000];
    spent[variant.style] += milliseconds;
    trials.reportPiece(variant, milliseconds, steps, 1000);
  }
  expect(spent.parts).toBeGreaterThan(0);
  expect(spent.parts).toBeLessThan(spent.branching / 20);
});
