// Constructs that lowering for simulation leaves to processes, and that must synthesise all the same.
import { compile, simulate } from 'pinbench';
import { expect, test } from 'vitest';
import { folderWith } from '../support/files.ts';
import { found, synthesise } from '../support/synth.ts';

const swapped = (a) => ((a & 15) << 4) | (a >> 4);
const code = (text, at) => text?.charCodeAt(at) || 0;
const HELPERS = `
  module swap(inout wire [7:0] p, q); alias {p[3:0], p[7:4]} = q; endmodule
  module short_circuit(w, w); inout [7:0] w; endmodule
  module pair(inout wire [7:0] w[2], input [7:0] a); assign w[0] = a, w[1] = ~a; endmodule
  primitive flop(q, c, d, r); output reg q; input c, d, r; initial q = 1;
    table r 0 0 : ? : 0; r 1 0 : ? : 1; ? ? 1 : ? : 0; f ? ? : ? : -; ? * ? : ? : -; ? ? f : ? : -; endtable
  endprimitive
  primitive hold(q, c, d); output reg q; input c, d; initial q = 0;
    table 1 0 : ? : 0; 1 1 : ? : 1; 0 ? : ? : -; endtable
  endprimitive`;

/** Each has a body, and what `y` is after a clock edge, from `a`, `b` and the `y` before. */
const CASES = {
  alias: ['wire [7:0] p, q; alias {p[3:0], p[7:4]} = q; assign p = a, y = q;', swapped],
  alias_of_input: ['wire [7:0] p; alias p = a; assign y = p;', (a) => a],
  alias_through_ports: [
    "wire [7:0] p, q, r; swap u(p, q); short_circuit v(q, r); assign p = b[0] ? a : 'z, r = b[0] ? 'z : b, y = {p, r};",
    (a, b) => (b & 1 ? 256 * a + swapped(a) : 256 * swapped(b) + b),
  ],
  inout_array: ['wire [7:0] p[2]; pair u(p, a); assign y = {p[0], p[1]};', (a) => 256 * a + 255 - a],
  tran: ['wire p, q; tran (p, q); assign p = a[0], y = q;', (a) => a & 1],
  string_parameter: ['parameter string S = "Hello, world"; assign y = S[a[3:0]];', (a) => code('Hello, world', a & 15)],
  string_variable: [
    'string s; initial s = "Hello"; always_ff @(posedge clk) y <= a[2:0] < s.len() ? s.getc(a[2:0]) : " ";',
    (a) => code('Hello   ', a & 7),
  ],
  strings: [
    'localparam string S[3] = \'{"one", "three", "ten"}; assign y = S[b[1:0]][a[2:0]] + 256 * S[b[1:0]].len();',
    (a, b) => code(['one', 'three', 'ten'][b & 3], a & 7) + 256 * [3, 5, 3, 0][b & 3],
  ],
  string_argument: [
    `function automatic byte at(string s, int i); return s[i]; endfunction
     string s; always_comb begin if (b[0]) s = "abc"; else s = $sformatf("%0d", 42 * 100); y = at(s, a[1:0]); end`,
    (a, b) => code(b & 1 ? 'abc' : '4200', a & 3),
  ],
  case_on_string: [
    'parameter string M = "SUB"; always_comb case (M) "ADD": y = a + b; "SUB": y = a - b; default: y = 0; endcase',
    (a, b) => (a - b) & 0xffff,
  ],
  name_for_the_waveform: [
    `enum logic [1:0] {A, B, C} s = A; string name, text; assign name = s.name(), y = s;
     always_ff @(posedge clk) begin s <= s.next(); text <= $sformatf("%0d", a); end`,
    (_a, _b, y) => (y + 1) % 3,
  ],
  name_of_a_member: [
    "typedef enum logic [1:0] {IDLE, GO, STOP} state; state s; string name; always_comb begin s = state'(a); name = s.name(); y = name[b[1:0]]; end",
    (a, b) => code(['IDLE', 'GO', 'STOP'][a & 3], b & 3),
  ],
  reals_in_a_block: [
    `real v, volts; assign volts = a * 3.3 / 256;
     always_comb begin y = 0; for (int i = 0; i < 3; i++) begin v = i * 1.5 + 1; if (a[i]) y += $rtoi(v); end end`,
    (a) => a & 7,
  ],
  sets: [
    `localparam int Q[$] = {1, 5, 6}, M[int] = '{3: 0, 4: 0};
     assign y = (a[2:0] inside {Q}) + 2 * M.exists(b[2:0]) + Q.sum();`,
    (a, b) => Number([1, 5, 6].includes(a & 7)) + 2 * Number([3, 4].includes(b & 7)) + 12,
  ],
  table_made_with_reals: [
    `logic [7:0] rom[8]; real v; const real TOP = 100; assign y = rom[a[2:0]];
     initial for (int i = 0; i < 8; i++) begin v = $sin(i * 0.4); rom[i] = $rtoi(v * TOP); end`,
    (a) => Math.trunc(Math.sin((a & 7) * 0.4) * 100),
  ],
  real_constants: [
    `localparam real K[4] = '{0.5, 0.25, 1.5, 2.0};
     function automatic int fixed(real k); real scaled = k * 16; return int'(scaled); endfunction
     assign y = fixed(K[a[1:0]]) * b;`,
    (a, b) => [8, 4, 24, 32][a & 3] * b,
  ],
  unsized_parameters: [
    `localparam int D[] = '{3, 5, 7}, M[int] = '{3: 1, 5: 2, default: 9};
     typedef struct { string name; int width; } field; localparam field F[2] = '{'{"a", 30}, '{"b", 50}};
     assign y = D[a[1:0]] + 10 * M[b[2:0]] + 10 * F[a[7]].width;`,
    (a, b) => [3, 5, 7, 0][a & 3] + 10 * ({ 3: 1, 5: 2 }[b & 7] ?? 9) + (a >> 7 ? 500 : 300),
  ],
  unpacked_concatenation: [
    "logic [3:0] r[4] = '{default: 0}; always_ff @(posedge clk) r <= {r[1:3], a[3:0]}; assign y = {>>{r}};",
    (a, _, y) => ((y << 4) | (a & 15)) & 0xffff,
  ],
  reverse: [
    "logic [3:0] r[2][2]; always_comb begin r = '{'{a[7:4], a[3:0]}, '{b[7:4], b[3:0]}}; r.reverse(); y = {>>{r}}; end",
    (a, b) => 256 * b + a,
  ],
  member_defaults: [
    `typedef struct { logic [7:0] p = 3; logic [7:0] q; } both;
     function automatic int sum(int v); both s; s.q = v; return s.p + s.q; endfunction assign y = sum(a);`,
    (a) => a + 3,
  ],
  iff_beside_a_reset: [
    'wire rst = b[2:0] == 0; initial y = 0; always @(posedge clk iff a[0] or posedge rst) if (rst) y <= 0; else y <= y + 1;',
    (a, b, y) => (b & 7 ? y + (a & 1) : 0),
  ],
  forever: ['initial begin y = 0; forever @(posedge clk) y <= y + a; end', (a, _, y) => y + a],
  primitive_flip_flop: ['wire q; flop u(q, clk, a[0], b[1:0] == 0); assign y = q;', (a, b) => (b & 3 ? a & 1 : 0)],
  primitive_latch: ['wire q; hold u(q, a[1], b[0]); assign y = q;', (a, b, y) => (a & 2 ? b & 1 : y)],
  open_drain: [
    'wire w; pullup (weak1) (w); assign (strong0, highz1) w = a[0]; buf (strong0, highz1) (w, b[0]); assign y = w;',
    (a, b) => a & b & 1,
  ],
  weak_constant: [
    "wire w; assign (weak0, weak1) w = 1; assign w = a[0] ? b[0] : 'z, y = w;",
    (a, b) => (a & 1 ? b & 1 : 1),
  ],
  name_of_a_memory_file: [
    `logic [7:0] rom[4]; reg [8*6-1:0] file; assign y = rom[a[1:0]];
     initial begin $sformat(file, "m%0d.hex", 1); $readmemh(file, rom); end`,
    (a) => 17 * ((a & 3) + 1),
  ],
  covergroup: [
    'covergroup g @(posedge clk); coverpoint a; endgroup g c = new; always @(posedge clk) begin y <= a; c.sample(); end',
    (a) => a,
  ],
};

const names = Object.keys(CASES);
const DESIGN = [
  HELPERS,
  ...names.map(
    (name) => `module m_${name}(input clk, input [7:0] a, b, output logic [15:0] y); ${CASES[name][0]} endmodule`,
  ),
  `module top(input clk, input [7:0] a, b, output [15:0] ${names.map((name) => `y_${name}`)});`,
  ...names.map((name) => `m_${name} u_${name}(clk, a, b, y_${name});`),
  'endmodule',
].join('\n');

test.each([
  ['source', false],
  ['circuit', true],
])('the %s of each construct gives what the standard says', async (_, postSynthesis) => {
  const cwd = folderWith({
    'top.sv': DESIGN,
    'm1.hex': '11 22 33 44',
  });
  const design = await compile({ sources: ['top.sv'], cwd, top: 'top', postSynthesis, engine: 'wasm' });
  await simulate(
    async (sim) => {
      const dut = sim.add(design);
      const clk = sim.clock(dut.clk, '1MHz');
      let wanted = Object.fromEntries(names.map((name) => [name, 0]));
      for (let cycle = 0; cycle < 64; cycle++) {
        const [a, b] = [(cycle * 37 + 11) & 255, ((cycle * cycle * 5 + cycle * 14) >> 1) & 255];
        [dut.a.value, dut.b.value] = [a, b];
        await clk.tick();
        wanted = Object.fromEntries(names.map((name) => [name, CASES[name][1](a, b, wanted[name])]));
        expect(Object.fromEntries(names.map((name) => [name, dut[`y_${name}`].value]))).toEqual(wanted);
      }
    },
    { onWarning() {} },
  );
});

test.each([
  ['a real that a signal decides', 'assign y = a * 0.5;', /logic on a value of type real/],
  ['a string that is state', 'string s; always @(posedge a[0]) begin y <= s[0]; s <= "x"; end', /string that changes/],
  ['a string made of a signal', 'string s; always_comb begin s = $sformatf("%0d", a); y = s[0]; end', /sformatf/],
  ['two pins joined both ways', 'alias p = q; assign y = p;', /alias/],
  ['two drivers through an alias', 'wire v, w; alias v = w; assign v = a[0], w = a[1], y = v;', /several drivers/],
])('%s is an error', async (_, body, message) => {
  const { errors } = await synthesise(`module top(input [7:0] a, inout p, q, output logic [7:0] y); ${body} endmodule`);
  expect(errors.map((error) => error.message)).toEqual([expect.stringMatching(message)]);
});

test('an inout port of the top may be an array, or have an alias', async () => {
  const design = await compile({
    sources: [
      folderWith({
        'top.sv': `module top(input en, a, inout wire pad, inout wire row[2], output y);
      wire inner; alias inner = pad; assign inner = en ? a : 'z, row[0] = en ? a : 'z, y = inner ^ row[1];
    endmodule`,
      }),
    ],
    postSynthesis: true,
  });
  expect(design.ports.map(({ name, direction }) => `${direction} ${name}`)).toEqual([
    'input en',
    'input a',
    'inout pad',
    'inout row[0]',
    'inout row[1]',
    'output y',
  ]);
});

test('a system from Platform Designer is read as Quartus reads it, with its synchronisers and its link over JTAG', async () => {
  const report = await synthesise(
    {
      'top.qsf': `set_global_assignment -name QSYS_FILE ip/system.qsys
        set_location_assignment PIN_Y2 -to clk
        set_location_assignment PIN_E21 -to y`,
      'top.v': 'module top(input clk, output y); system u(clk, y); endmodule',
      'ip/system/synthesis/system.qip':
        'set_global_assignment -name VERILOG_FILE [file join $::quartus(qip_path) "system.v"]',
      'ip/system/synthesis/system.v': `module system(input clk, output y);
        wire tck, tdi; reg taken = 0;
        //synthesis translate_off
        assign {tck, tdi} = 0;
        //synthesis translate_on
        //synthesis read_comments_as_HDL on
        //  sld_virtual_jtag_basic phy (.tck(tck), // the host's clock
        /*    .tdi(tdi), .tdo(taken)); */
        //  defparam phy.sld_ir_width = 2;
        //synthesis read_comments_as_HDL off
        // assign tdi = 1;
        always @(posedge tck) taken <= tdi;
        altera_std_synchronizer #(.depth(2)) crossing (.clk(clk), .reset_n(1'b1), .din(taken), .dout(y));
      endmodule`,
    },
    { sources: ['top.qsf'] },
  );
  expect(found(report)).toEqual([]);
});
