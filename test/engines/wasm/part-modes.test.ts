// Parts that were compiled for selects which never changed must give the right answer once they do.
import { expect, test } from 'vitest';
import { wasmDesign } from '../../../src/engines/wasm/design.ts';
import { quietly } from '../../support/sim.ts';
import { elaborated } from '../../support/verilog.ts';

const STAGES = 40;

/** The mixer is always at work, but counts only while it is opened: by an input, a register or a condition. */
const mixer = (condition) =>
  elaborated(`
  module top(input clk, open, input [15:0] salt, output reg [15:0] total = 0);
    reg [15:0] count = 0;
    reg forced = 0;
    reg [15:0] keys [0:1];
    wire [15:0] mixed [0:${STAGES}];
    assign mixed[0] = count ^ salt ^ keys[count[0]];
    for (genvar n = 0; n < ${STAGES}; n = n + 1) assign mixed[n + 1] = mixed[n] * 16'd5 + (mixed[n] >> 3);
    wire [15:0] taken = open || forced || ${condition} ? mixed[${STAGES}] : 16'd1;
    always @(posedge clk) begin
      {count, total} <= {count + 16'd1, total + taken};
      if (&count) {forced, keys[open]} <= 0;
    end
  endmodule`);

function mixerModel() {
  const state = { count: 0, total: 0, open: 0, forced: 0, salt: 0, 'keys[1]': 0 };
  const mixed = () => {
    let value = state.count ^ state.salt ^ (state.count % 2 ? state['keys[1]'] : 0);
    for (let stage = 0; stage < STAGES; stage++) value = (value * 5 + (value >> 3)) & 0xffff;
    return value;
  };
  const taken = () => (state.open || state.forced || state.count >> 8 === 3 ? mixed() : 1);
  const tick = (cycles) => {
    for (let cycle = 0; cycle < cycles; cycle++) {
      state.total = (state.total + taken()) & 0xffff;
      state.count = (state.count + 1) & 0xffff;
    }
  };
  return { state, mixed, taken, tick };
}

test.each([4, 16, 8000])('logic that was shut out is right when it is let in, in parts of %i', async (size) => {
  const optimisations = { styles: ['parts'], eager: true, largestFunction: size };
  const design = wasmDesign((await mixer('count[15:8] == 3')).netlist, { optimisations });
  const model = mixerModel();
  const writes = [
    ['open', 1],
    ['salt', 77],
    ['keys[1]', 9],
    ['open', 0],
    ['salt', 5],
    ['forced', 1],
    ['forced', 0],
  ];
  await quietly(
    async (sim) => {
      const dut = sim.add(design, { inputs: { open: 0, salt: 0 } });
      const clock = sim.clock(dut.clk, '10ns');
      for (const [name, value] of [...writes, ...writes]) {
        await clock.tick(101);
        model.tick(101);
        sim.signal(dut, name).value = model.state[name] = value;
        await sim.wait('1ns');
        const seen = ['total', 'taken', `mixed[${STAGES}]`].map((each) => sim.signal(dut, each).value);
        expect(seen, `after ${name} = ${value}`).toEqual([model.state.total, model.taken(), model.mixed()]);
      }
    },
    { jump: false },
  );
});

test('an address that was always in range, and a divisor that was never 0, are still tested', async () => {
  const { netlist } = await elaborated(`
    module top(input clk, output reg [31:0] total = 0);
      reg [31:0] count = 0;
      reg [31:0] words [0:2];
      initial for (int i = 0; i < 3; i++) words[i] = 10 ** i;
      wire [31:0] at = count[0] + (count >> 8 << 26), by = (count ^ 300) * 3;
      always @(posedge clk) {count, total} <= {count + 32'd1, total + words[at] + 32'd9000 / by};
      always @(posedge clk) if (&count) words[count[0]] <= 0;
    endmodule`);
  let expected = 0;
  for (let count = 0; count < 400; count++)
    expected += (count < 256 ? 10 ** (count % 2) : 0) + (count === 300 ? 0 : Math.floor(3000 / (count ^ 300)));
  const total = await quietly(
    async (sim) => {
      const dut = sim.add(wasmDesign(netlist, { optimisations: { styles: ['parts'], eager: true } }));
      await sim.clock(dut.clk, '10ns').tick(400);
      return dut.total.value;
    },
    { jump: false },
  );
  expect(total).toBe(expected);
});

test('parts whose modes no longer hold are soon cut again', async () => {
  const tunings = async (open) => {
    let count = 0;
    const store = { get() {}, put: (key) => (count += key.startsWith('["parts"')) };
    const design = wasmDesign((await mixer('0')).netlist, { optimisations: { styles: ['parts'] }, store });
    return quietly(
      async (sim) => {
        const dut = sim.add(design, { inputs: { open: 0, salt: 0 } });
        const clock = sim.clock(dut.clk, '10ns');
        await clock.tick(2_000_000);
        const before = count;
        dut.open.value = open;
        await clock.tick(300_000);
        return count - before;
      },
      { jump: false },
    );
  };
  expect([await tunings(0), await tunings(1)]).toEqual([0, 1]);
});

test('a latch that feeds a part which is out of its mode comes to rest', async () => {
  const { netlist } = await elaborated(`
    module top(input clk, open, output reg [15:0] total = 0);
      reg [15:0] count = 0, held = 0;
      wire [15:0] next = count * 16'd3;
      always @* if (!clk) held = next;
      always @(posedge clk) {count, total} <= {count + 16'd1, open ? held ^ next ^ count : next};
    endmodule`);
  const total = await quietly(
    async (sim) => {
      const dut = sim.add(wasmDesign(netlist, { optimisations: { styles: ['parts'], eager: true } }));
      const clock = sim.clock(dut.clk, '10ns');
      await clock.tick(100);
      dut.open.value = 1;
      await clock.tick(100);
      return dut.total.value;
    },
    { jump: false },
  );
  expect(total).toBe(199);
});
