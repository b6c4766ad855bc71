import { test } from 'vitest';
import { expectTwins } from '../../support/synth.ts';

test.each([
  [
    'an if without an else',
    'latch q:2',
    `module top(input en, input [3:0] d, output reg [3:0] q);
       always @* if (en) q = d; «¦else q = 0;»
     endmodule`,
  ],
  [
    'a case that lacks a value, in a submodule',
    'latch u.y:3',
    `module top(input [1:0] s, output y); pick u(s, y); endmodule
     module pick(input [1:0] s, output reg y);
       always_comb case (s) 0: y = 1; 1: y = 0; 2: y = 0; «¦3: y = 1;» endcase
     endmodule`,
  ],
  [
    'an else if that leaves a case open',
    'latch y:2',
    `module top(input [1:0] s, input a, output reg y);
       always @* if (s == 0) y = a; else if (s[0]) y = 0; else if («s == 3¦s == 2») y = 1;
     endmodule`,
  ],
  [
    'tests with === that leave a value open, in a design that also has a z',
    'latch y:2',
    `module top(input [1:0] s, input a, output reg y, output p); assign p = a ? s[0] : 1'bz;
       always @* if (s === 0) y = a; else if (s[0] === 1) y = 0; else if («s === 3¦s === 2») y = 1;
     endmodule`,
  ],
  [
    'a latch that is not declared as one',
    'latch q:2',
    `module top(input en, d, output logic q);
       «always @*¦always_latch» if (en) q = d;
     endmodule`,
  ],
  [
    'a temporary that is read outside its branch',
    'latch t:3',
    `module top(input s, a, b, output reg y);
       reg t;
       always @* begin y = 0; if (s) begin t = a ^ b; y = t; end «else y = t;¦» end
     endmodule`,
  ],
  [
    'a loop through two modules',
    'combinational-loop x:3',
    `module top(input a, b, output y);
       wire x;
       assign x = a & «y¦b»;
       invert u(x, y);
     endmodule
     module invert(input i, output o); assign o = ~i; endmodule`,
  ],
  [
    'a vector whose bit feeds itself',
    'combinational-loop bin:2',
    `module top(input [3:0] gray, output [3:0] bin);
       assign bin = gray ^ (bin >> «0¦1») & {«3'd0, 1'b1¦4'hf»};
     endmodule`,
  ],
  [
    'a count in a block without a clock',
    'combinational-loop n:2',
    `module top(input clk, output reg [7:0] n «¦= 0»);
       always @(«*¦posedge clk») n «=¦<=» n + 1;
     endmodule`,
  ],
  [
    'two blocks that write one register',
    'multiple-drivers q:3',
    `module top(input clk, output reg [1:0] q = 0);
       always @(posedge clk) q[0] <= !q[1];
       always @(posedge clk) q«¦[1]» <= q[0];
     endmodule`,
  ],
  [
    'a constant and an instance on one wire',
    'multiple-drivers y:3',
    `module top(input a, output y, z);
       assign «{y, z}¦z» = 0;
       invert u(a, y);
     endmodule
     module invert(input i, output o); assign o = ~i; endmodule`,
  ],
  [
    'a bus with a driver that never lets go',
    'multiple-drivers bus:3',
    `module top(input s, a, b, inout bus);
       assign bus = s ? a : 1'bz;
       assign bus = s ? «1'b0¦1'bz» : b;
     endmodule`,
  ],
  [
    'an output that is partly assigned',
    'undriven y:1',
    `module top(input [1:0] a, output [3:0] y);
       assign y«[1:0]¦» = a;
     endmodule`,
  ],
  [
    'a misspelt name',
    'undriven enabel:3',
    `module top(input enable, a, output y);
       wire unused;
       assign y = a & «enabel¦enable»;
     endmodule`,
  ],
  [
    'an open input that matters',
    'undriven u.b:2',
    `module top(input a, output y);
       pick u(.s(«a¦1'b1»), .a(a), .y(y));
     endmodule
     module pick(input s, a, b, output y); assign y = s ? a : b; endmodule`,
  ],
  [
    'two buffers that a constant enables',
    'multiple-drivers y:4',
    `module top(input a, b, output y);
       wire on = 1'b1;
       notif1 (y, a, on);
       «notif1¦notif0» (y, b, on);
     endmodule`,
  ],
  [
    'a memory that nothing fills',
    'undriven rom:2',
    `module top(input [13:0] a, output [7:0] y);
       reg [7:0] rom [0:16383];
       «¦integer i; initial for (i = 0; i < 16384; i = i + 1) rom[i] = 8'h00;»
       assign y = rom[a];
     endmodule`,
  ],
])('%s is reported, and its twin is not', (_, expected, design) => expectTwins(design, expected));
