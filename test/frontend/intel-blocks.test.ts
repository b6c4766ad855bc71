import { checkSynthesis } from 'pinbench/synth';
import { expect, test } from 'vitest';
import { folderWith } from '../support/files.ts';
import { quietly } from '../support/sim.ts';
import { compiled } from '../support/verilog.ts';

const on = async (source, body) => {
  const design = await compiled(source);
  expect(design.warnings).toEqual([]);
  await quietly((sim) => {
    const dut = sim.add(design);
    const set = (inputs) => {
      for (const [name, value] of Object.entries(inputs)) dut[name].value = value;
    };
    return body({ sim, dut, set, clk: sim.clock(dut.clk, '50MHz') });
  });
};

const ARITHMETIC = `
module top(input clk, add, carry, input [3:0] a, input [2:0] b, output [5:0] sum, carried, output [2:0] order,
           output [6:0] late, divided, floored, output [3:0] high, output [4:0] one_hot, output [1:0] picked);
  wire [3:0] five;
  lpm_constant #(.lpm_width(4), .lpm_cvalue(5)) constant(five);
  lpm_add_sub #(.lpm_width(4)) open_carry(.dataa(a), .datab(five), .add_sub(add), .cin(), .result(sum[3:0]), .cout(sum[4]), .overflow(sum[5]));
  lpm_add_sub #(.lpm_width(4), .lpm_direction("SUB"), .lpm_representation("UNSIGNED"))
    borrow(.dataa(a), .datab(five), .cin(carry), .result(carried[3:0]), .cout(carried[4]), .overflow(carried[5]));
  lpm_compare #(.lpm_width(4), .lpm_representation("SIGNED")) compare(.dataa(a), .datab(five), .alb(order[2]), .aeb(order[1]), .ageb(order[0]));
  lpm_mult #(.lpm_widtha(4), .lpm_widthb(3), .lpm_widthp(7), .lpm_representation("SIGNED"), .lpm_pipeline(2))
    signed_product(.clock(clk), .dataa(a), .datab(b), .result(late));
  lpm_mult #(.lpm_widtha(4), .lpm_widthb(3), .lpm_widthp(4)) top_bits(.dataa(a), .datab(b), .result(high));
  lpm_divide #(4, 3, "SIGNED", "SIGNED", 0, "MAXIMIZE_SPEED=6,LPM_REMAINDERPOSITIVE=FALSE")
    truncating(.numer(a), .denom(b), .quotient(divided[6:3]), .remain(divided[2:0]));
  lpm_divide #(4, 3, "SIGNED", "SIGNED") positive(.numer(a), .denom(b), .quotient(floored[6:3]), .remain(floored[2:0]));
  lpm_decode #(.lpm_width(3), .lpm_decodes(5)) decode(.data(b), .eq(one_hot));
  lpm_mux #(.lpm_width(2), .lpm_size(2), .lpm_widths(1)) mux(.data(a), .sel(add), .result(picked));
endmodule`;

test('the lpm_ functions of arithmetic agree with arithmetic', () =>
  on(ARITHMETIC, async ({ dut, set, clk }) => {
    let before = 0;
    for (let inputs = 0; inputs < 512; inputs++) {
      const [a, b, add, carry] = [inputs & 15, (inputs >> 4) & 7, (inputs >> 7) & 1, inputs >> 8];
      const [x, y] = [(a << 28) >> 28, (b << 29) >> 29];
      set({ a, b, add, carry });
      const [total, difference] = [add ? x + 5 : x - 5, a - 5 - (1 - carry)];
      expect(dut.sum.value).toBe((total & 15) | ((add ? a > 10 : a >= 5) << 4) | ((total > 7 || total < -8) << 5));
      expect(dut.carried.value).toBe((difference & 15) | (difference < 0 ? 32 : 16));
      expect(dut.order.value).toBe(x < 5 ? 4 : x === 5 ? 3 : 1);
      expect([dut.high.value, dut.one_hot.value, dut.picked.value]).toEqual([
        (a * b) >> 3,
        (1 << b) & 31,
        (a >> (2 * add)) & 3,
      ]);
      const positive = ((x % y) + Math.abs(y)) % y;
      if (y !== 0) {
        expect(dut.divided.value).toBe(((Math.trunc(x / y) & 15) << 3) | ((x % y) & 7));
        expect(dut.floored.value).toBe(((((x - positive) / y) & 15) << 3) | positive);
      }
      await clk.tick();
      expect(dut.late.value).toBe(before & 127);
      before = x * y;
    }
  }));

const REGISTERS = `
module top(input clk, up, aclr, aset, aload, sset, input [3:0] data, output [3:0] count, toggled, shifted, output cout, shiftout);
  lpm_counter #(.lpm_width(4), .lpm_modulus(10), .lpm_avalue("7"), .lpm_svalue(9))
    counter(.clock(clk), .updown(up), .aclr(aclr), .aset(aset), .aload(aload), .sset(sset), .data(data), .q(count), .cout(cout));
  lpm_ff #(.lpm_width(4), .lpm_fftype("TFF"), .lpm_pvalue("12")) toggles(.clock(clk), .data(data), .q(toggled));
  lpm_shiftreg #(.lpm_width(4), .lpm_direction("RIGHT")) shifter(.clock(clk), .shiftin(up), .sset(sset), .q(shifted), .shiftout(shiftout));
endmodule`;

test('the lpm_ registers count, toggle and shift, and are set at once or on the edge', () =>
  on(REGISTERS, async ({ dut, set, clk }) => {
    const step = async (inputs, cycles) => {
      set(inputs);
      await clk.tick(cycles);
      return [dut.count, dut.cout, dut.toggled, dut.shifted, dut.shiftout].map(({ value }) => value);
    };
    expect(await step({ up: 1, data: 5 }, 1)).toEqual([1, 0, 9, 8, 0]);
    expect(await step({ sset: 1 }, 1)).toEqual([9, 1, 12, 15, 1]);
    expect(await step({ sset: 0 }, 1)).toEqual([0, 0, 9, 15, 1]);
    expect(await step({ up: 0 }, 1)).toEqual([9, 0, 12, 7, 1]);
    const counts = [];
    for (const inputs of [
      { aload: 1 },
      { data: 3 },
      { aload: 0, data: 1 },
      { aset: 1 },
      { aclr: 1 },
      { aclr: 0 },
      { aset: 0 },
    ]) {
      counts.push((await step(inputs, 0))[0]);
    }
    expect([...counts, (await step({}, 1))[0]]).toEqual([5, 3, 3, 7, 0, 7, 7, 6]);
  }));

const TAPS = `
module top(input clk, clken, aclr, input [3:0] data, output [7:0] taps, output [3:0] last);
  altshift_taps #(.NUMBER_OF_TAPS(2), .tap_distance(3), .width(4))
    line(.clock(clk), .clken(clken), .aclr(aclr), .shiftin(data), .taps(taps), .shiftout(last));
endmodule`;

test('altshift_taps is a shift register with a tap at each distance', () =>
  on(TAPS, async ({ dut, set, clk }) => {
    const words = Array(6).fill(0);
    for (let cycle = 1; cycle < 30; cycle++) {
      const [data, clken, aclr] = [cycle % 16, Number(cycle % 5 !== 0), Number(cycle === 17)];
      set({ data, clken, aclr });
      await clk.tick();
      if (clken) words.unshift(data);
      if (aclr) words.fill(0);
      expect([dut.taps.value, dut.last.value]).toEqual([16 * words[5] + words[2], words[5]]);
    }
  }));

const FIFOS = `
module top(input clk, write, read, input [7:0] data, output [7:0] plain, ahead, crossed, output [3:0] empty, nibble,
           output [1:0] full, output [1:0] used, output locked, output reg [7:0] slow, fast);
  scfifo #(.lpm_width(8), .lpm_widthu(2), .lpm_numwords(4))
    one(.clock(clk), .wrreq(write), .rdreq(read), .data(data), .q(plain), .empty(empty[0]), .full(full[0]), .usedw(used));
  scfifo #(.lpm_width(8), .lpm_widthu(2), .lpm_numwords(4), .lpm_showahead("ON"), .add_ram_output_register("ON"))
    two(.clock(clk), .wrreq(write), .rdreq(read), .data(data), .q(ahead), .empty(empty[1]));
  dcfifo #(.lpm_width(8), .lpm_widthu(2), .lpm_numwords(4), .rdsync_delaypipe(4), .wrsync_delaypipe(4))
    three(.wrclk(clk), .rdclk(clk), .wrreq(write), .rdreq(read), .data(data), .q(crossed), .rdempty(empty[2]), .wrfull(full[1]));
  dcfifo_mixed_widths #(.lpm_width(8), .lpm_widthu(2), .lpm_width_r(4), .lpm_widthu_r(3), .lpm_numwords(4), .rdsync_delaypipe(5))
    four(.wrclk(clk), .rdclk(clk), .wrreq(write), .rdreq(read), .data(data), .q(nibble), .rdempty(empty[3]));
  wire [1:0] clocks;
  altera_pll #(.reference_clock_frequency("50.0 MHz"), .number_of_clocks(2), .output_clock_frequency0("33.333333 MHz"),
               .output_clock_frequency1("100.700000 MHz"), .phase_shift1("-2500 ps"), .pll_type("General"))
    pll(.refclk(clk), .rst(1'b0), .outclk(clocks), .locked(locked), .fbclk(1'b0), .fboutclk());
  always @(posedge clocks[0]) slow <= slow + 1;
  always @(posedge clocks[1]) fast <= fast + 1;
endmodule`;

// The latencies are those of Intel's own models, under Icarus Verilog.
test('the FIFOs keep their order and their latencies, and drop a write when full', () =>
  on(FIFOS, async ({ dut, set, clk }) => {
    const seen = [];
    for (const data of [0x21, 0x43, 0x65, 0x87, 0xa9]) {
      set({ write: 1, data });
      await clk.tick();
      seen.push(`${dut.empty.bits} ${dut.full.bits} ${dut.used.value}`);
    }
    expect(seen).toEqual(['1110 00 1', '1110 00 2', '1100 00 3', '1000 11 0', '0000 11 0']);
    set({ write: 0, read: 1 });
    const words = [];
    for (let count = 0; count < 4; count++) {
      const ahead = dut.ahead.value;
      await clk.tick();
      words.push([ahead, dut.plain.value, dut.crossed.value, dut.nibble.value]);
    }
    expect(words).toEqual([0x21, 0x43, 0x65, 0x87].map((word, at) => [word, word, word, at + 1]));
    expect(dut.empty.bits).toBe('0111');
  }));

test('altera_pll keeps the exact ratio that its rounded frequencies stand for', () =>
  on(FIFOS, async ({ sim, dut, clk }) => {
    await clk.tick(10);
    const [slow, fast] = [dut.slow.value, dut.fast.value];
    await clk.tick(1500);
    expect([(dut.slow.value - slow) & 255, (dut.fast.value - fast) & 255, dut.locked.value]).toEqual([
      1000 & 255,
      3021 & 255,
      1,
    ]);
    await sim.change(dut.slow);
    const start = sim.now;
    await clk.tick(30_000);
    await sim.change(dut.slow);
    expect((sim.now - start) % 30_000n).toBe(0n);
  }));

test.each([
  ['multipliers', 2, ARITHMETIC],
  ['registers', 12, REGISTERS],
  ['memoryBlocks', 4, FIFOS],
])('synthesis finds no fault inside them, and counts their %s', async (resource, used, source) => {
  const { errors, warnings, fit } = await checkSynthesis({ cwd: folderWith({ 'top.v': source }), sources: ['top.v'] });
  expect([...errors, ...warnings.filter(({ place }) => place?.file !== 'top.v')]).toEqual([]);
  expect(fit[resource].used).toBe(used);
});

const SYNCHRONISERS = `
module top(input clk, reset_n, input [3:0] data, output plain, uncut, output [3:0] bundle);
  altera_std_synchronizer one(.clk(clk), .reset_n(reset_n), .din(data[0]), .dout(plain));
  altera_std_synchronizer_nocut #(.depth(2), .rst_value(1)) two(.clk(clk), .reset_n(reset_n), .din(data[1]), .dout(uncut));
  altera_std_synchronizer_bundle #(.width(4), .depth(4)) three(.clk(clk), .reset_n(reset_n), .din(data), .dout(bundle));
endmodule`;

test('a synchroniser delays by its depth, and is reset at once', () =>
  on(SYNCHRONISERS, async ({ sim, dut, set, clk }) => {
    const outputs = () => [dut.plain.value, dut.uncut.value, dut.bundle.value];
    const words = [2, 2, 0, 0];
    for (let cycle = 1; cycle < 16; cycle++) {
      set({ data: cycle, reset_n: 1 });
      await clk.tick();
      words.unshift(cycle);
      expect(outputs()).toEqual([words[2] & 1, (words[1] >> 1) & 1, cycle < 4 ? 0 : words[3]]);
    }
    set({ reset_n: 0 });
    await sim.wait('1ns');
    expect(outputs()).toEqual([0, 1, 0]);
  }));
