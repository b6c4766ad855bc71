//== a block that waits on one path misses the edges that pass meanwhile
reg clk = 0; reg [7:0] n = 0;
always #5 clk = ~clk;
always @(posedge clk) begin
  n <= n + 1;
  if (n == 20) begin #33 $display("%0t %0d", $time, n); n <= 30; end
end
initial begin #300 $display(n); $finish(0); end
//> 238 21
//>  36

//== a block takes a value from a system function on a rare path
reg clk = 0; reg [15:0] n = 0, stamp = 0; integer sum = 0;
always #5 clk = ~clk;
always @(posedge clk) begin
  sum = sum + n;
  n <= n + 1;
  if (n == 12) stamp[11:0] <= $time + sum;
end
initial begin #1000 $display("%0d %0d", stamp, n); $finish(0); end
//> 203 100

//== a testbench writes and reads a memory, whole and by parts
reg clk = 0; reg [15:0] memory [199:100]; reg [15:0] copy [199:100]; reg [7:0] grid [0:2][3:0]; reg [7:0] at = 100;
reg [15:0] sum = 0;
always @(posedge clk) begin sum <= sum + memory[at] + grid[1][at[1:0]]; memory[at] <= 7; at <= at + 1; end
initial begin
  for (int i = 100; i < 200; i++) memory[i] = i;
  for (int i = 0; i < 4; i++) grid[1][i] = 10 * i;
  memory[101][15:8] = 1;
  repeat (6) #1 clk = ~clk;
  #1 $display("%0d %0d %0d", sum, memory[102], memory[103]);
end
//> 589 7 103

//== a testbench writes a register through the hierarchy
module counter (input clk, output reg [39:0] n = 0);
  always @(posedge clk) n <= n + 1;
endmodule
module tb;
  reg clk = 0; wire [39:0] n;
  counter dut (clk, n);
  always #5 clk = ~clk;
  initial begin #52 dut.n[39:32] = 1; #50 $display("%h", n); $finish(0); end
endmodule
//> 010000000a

//== a force holds a register, which then goes on from there
reg clk = 0; reg [7:0] n = 0, last = 0;
always #5 clk = ~clk;
always @(posedge clk) n <= n + 1;
always @(posedge clk) last <= n;
initial begin #22 force n = 50; #30 release n; #20 $display("%0d %0d", n, last); $finish(0); end
//> 52 51

//== a bus floats between a thread and the hardware
reg clk = 0, on = 0; reg [3:0] mine = 'z, taken = 0;
wire [3:0] bus;
assign bus = mine;
assign bus = on ? 4'd9 : 'z;
always @(posedge clk) begin on <= !on; if (mine !== 'z) taken <= bus; end
initial begin
  #1 $display("%b", bus);
  mine = 5;
  #1 clk = 1; @(on) mine = 'z;
  #1 $display("%b %0d", bus, taken);
  $finish(0);
end
//> zzzz
//> 1001 5

//== a monitor hears a register's first value
reg clk = 0, rst = 0; reg [1:0] state; reg [7:0] n = 0;
always #5 clk = ~clk;
always @(posedge clk) if (rst) state <= 0; else if (n == 9) state <= 2;
always @(posedge clk) n <= n + 1;
always @(state) $display("%0t %0d", $time, state);
initial begin #22 rst = 1; #10 rst = 0; #200 $finish(0); end
//> 25 0
//> 95 2

//== two clocks, one of them uneven, keep their edges through a long wait
reg a = 0, b = 0; reg [31:0] as = 0, bs = 0;
always #5 a = ~a;
always begin #3 b = 1; #4 b = 0; end
always @(posedge a) as <= as + 1;
always @(negedge b) bs <= bs + 1;
initial begin
  #100001 $display("%0d %0d %b%b", as, bs, a, b);
  while (as != 20000) @(posedge b);
  $display("%0t", $time);
  $finish(0);
end
//> 10000 14285 01
//> 200000

//== a thread that a delay wakes at a clock's edge still comes before it
reg clk = 0; reg [15:0] n = 0;
always #5 clk = ~clk;
always @(posedge clk) n <= n + 1;
initial begin #1005 @(posedge clk) $display("%0t %0d", $time, n); $finish(0); end
//> 1005 100

//== 6.8 a value in a declaration is there from the start, so writing it again is no change
reg clk = 0; reg [1:0] state = 1; reg [7:0] n = 0;
always #5 clk = ~clk;
always @(posedge clk) begin n <= n + 1; state <= n < 9 ? 1 : 2; end
always @(state) if ($time > 0) $display("%0t %0d", $time, state);
initial #200 $finish(0);
//> 95 2

//== a block on a divided clock does not run for an edge that came before its rare path opened
reg clk = 0; reg [3:0] divider = 0; reg [7:0] n = 0;
wire slow = divider[1];
always #10 clk = ~clk;
always @(posedge clk) divider <= divider + 1;
always @(posedge slow) begin n <= n + 1; if (n == 30) $display("%0t", $time); end
initial #3000 $finish(0);
//> 2430

//== 6.6 the bits of a net that nothing drives are z
reg clk = 0; reg [3:0] n = 0; wire [7:0] padded;
assign padded[3:0] = n;
always @(posedge clk) n <= n + 1;
initial begin #1 clk = 1; #1 $display("%b", padded); end
//> zzzz0001

//== 23.2.2.1 one net may be two ports
module through (a, a); inout a; endmodule
module tb;
  reg clk = 0, q = 0; wire left, right;
  through joiner (left, right);
  assign right = q;
  always @(posedge clk) q <= 1;
  initial begin #1 clk = 1; #1 $display(left); end
endmodule
//> 1

//== a count of errors that a block keeps with = is there at once for a thread
reg clk = 0; reg [7:0] n = 0; integer errors = 0;
always #5 clk = ~clk;
always @(posedge clk) begin n <= n + 1; if (n % 50 == 49) errors = errors + 1; end
initial begin repeat (100) @(posedge clk); #0 $display("%0d %0d", n, errors); $finish(0); end
//> 99 2

//== 4.4.2 a loop of gates has settled before the inactive region
reg clk = 0, q = 0, set_n = 1, clear_n = 0; wire held, held_n;
nand (held, set_n, held_n);
nand (held_n, clear_n, held);
always @(posedge clk) q <= held;
initial begin #1 clear_n = 1; #1 set_n = 0; #0 $display(held, held_n); #1 clk = 1; #1 $display(q); end
//> 10
//> 1

//== 28.13 a MOS switch passes on the strength of a pulled net
reg clk = 0, strong_one = 1; wire pulled, out;
pullup (pulled);
bufif1 (pulled, 1'b1, strong_one);
pmos (out, pulled, 1'b0);
bufif0 (out, 1'b0, strong_one);
reg ticked = 0; always @(posedge clk) ticked <= 1;
initial begin #1 $display(out); strong_one = 0; #1 $display(out); end
//> 1
//> 0

//== 28.16 the delay of a net or a switch may be read from a register [no Icarus]
reg clk = 0, in = 0, on = 0; reg [3:0] n = 2; wire one = 1, through;
wire [3:0] lag = n + 1;
wire #(lag) late;
assign late = in;
tranif1 #(n) (through, one, on);
always @(posedge clk) n <= n + 1;
initial begin #5 clk = 1; #5 in = 1; on = 1; @(through) $display("%0t", $time); @(late) $display("%0t", $time); end
//> 13
//> 14

//== 6.10 an implicit net that nothing drives floats, and the rest is still a netlist
module inner (input clk, spare, output reg [1:0] n = 0); always @(posedge clk) n <= spare === 1'bz ? n + 1 : 0; endmodule
module tb;
  reg clk = 0; wire [1:0] n;
  inner u (clk, never_declared, n);
  initial begin repeat (4) #1 clk = ~clk; $display(n); end
endmodule
//> 2

//== 6.5 two drivers of a net may agree, and the rest is still a netlist
reg clk = 0; reg [1:0] n = 0; wire low;
assign low = n[0];
assign low = n % 2;
always @(posedge clk) n <= n + 1 + low;
initial begin repeat (4) #1 clk = ~clk; $display(n, low); end
//> 31

//== 12.4 a condition that floats is false
reg clk = 0; reg [2:0] n = 0;
wire [2:0] bus = n[0] ? 3'bzzz : 3'd1;
always @(posedge clk) begin n <= n + 1; if (bus[0]) $display(n); end
initial repeat (8) #1 clk = ~clk;
//> 0
//> 2
