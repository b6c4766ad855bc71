//== 4.4.2 a thread that an edge wakes sees the registers from before it
reg clk = 0; reg [7:0] n = 0;
always #5 clk = ~clk;
always @(posedge clk) n <= n + 1;
initial begin
  repeat (100) @(posedge clk);
  $display("%0t %0d", $time, n);
  #0 $display(n);
  $strobe(n);
  #1 $finish(0);
end
//> 995 99
//>  99
//> 100

//== 10.4.2 a register does not see what a thread assigns with <= at its edge
reg clk = 0; reg [7:0] d = 1, q = 0;
always #5 clk = ~clk;
always @(posedge clk) q <= d;
initial begin
  @(posedge clk) d <= 2;
  @(negedge clk) $display(q);
  @(negedge clk) $display(q);
  $finish(0);
end
//>   1
//>   2

//== of the orders that 4.7 allows, a block runs before a thread of the same edge, as it does with no netlist [no Icarus]
reg clk = 0; reg [7:0] d = 1, q = 0;
wire [7:0] twice = 2 * d;
always #5 clk = ~clk;
always @(posedge clk) q <= d;
initial begin
  #2 @(posedge clk) d = 2;
  #0 $display(twice);
  #1 $display(q);
  $finish(0);
end
//>   4
//>   1

//== 4.5 a clock that a register makes ticks after that instant's <=, and its own have yet to land
reg clk = 0, slow = 0; reg [7:0] fast_count = 0, slow_count = 0, d = 0;
always #5 clk = ~clk;
always @(posedge clk) begin fast_count <= fast_count + 1; slow <= ~slow; end
always @(posedge slow) slow_count <= fast_count + d;
initial begin
  wait (fast_count == 41);
  $display("%0d %0d", fast_count, slow_count);
  #1 $display("%0d", slow_count);
  repeat (2) @(posedge clk);
  d <= 100;
  #1 $display("%0d", slow_count);
  $finish(0);
end
//> 41 39
//> 41
//> 143

//== a second clock that a thread makes with = samples with the first
reg a = 0, b = 0; reg [7:0] first = 0, second = 9;
always @(posedge a) first <= first + 1;
always @(posedge b) second <= first;
initial #1 @(posedge a) b = 1;
initial begin #5 a = 1; #1 $display("%0d %0d", first, second); end
//> 1 0

//== a pulse of no width is an edge
reg clk = 0; reg [7:0] n = 0;
always @(posedge clk) n <= n + 1;
initial begin repeat (3) begin #1 clk = 1; clk = 0; end #1 $display(n); end
//>   3

//== a clock that is assigned with = in a block ticks before that instant's <=
reg clk = 0, slow = 0; reg [7:0] n = 0, seen = 0;
always #5 clk = ~clk;
always @(posedge clk) n <= n + 1;
always @(posedge clk) slow = ~slow;
always @(posedge slow) seen <= n;
initial begin #30 $display(seen); $finish(0); end
//>   2

//== a gated clock wakes a process before its registers change
reg clk = 0, open = 0; reg [7:0] n = 0, m = 0;
always #5 clk = ~clk;
always @(posedge clk) n <= n + 1;
always_latch if (!clk) open = n[2];
wire gated = clk & open;
always @(posedge gated) begin m <= m + 1; if (m == 9) $display("%0t %0d", $time, n); end
initial #400 $finish(0);
//> 215 21

//== 9.4.5 every <= #2 lands two units after its edge
reg clk = 0; reg [7:0] n = 0;
always #5 clk = ~clk;
always @(posedge clk) n <= #2 n + 1;
initial begin
  wait (n == 50) $display("%0t", $time);
  @(posedge clk) #2 $display(n);
  #1 $display(n);
  $finish(0);
end
//> 497
//>  50
//>  51

//== an asynchronous reset that is released at an edge still holds for it
reg clk = 0, rst = 0; reg [7:0] n = 7;
always #5 clk = ~clk;
always @(posedge clk or posedge rst) if (rst) n <= 0; else n <= n + 1;
initial begin
  #2 rst = 1;
  @(posedge clk) rst = 0;
  #1 $display(n);
  #10 $display(n);
  $finish(0);
end
//>   0
//>   1

//== 9.4.5 a divided clock's delayed assignments land a delay after its own edge, whatever else happened with the first
reg clk = 0, half = 0, gate = 0, open = 0; reg [7:0] n = 0, copy = 0, gated = 0;
always #10 clk = ~clk;
always @(posedge clk) half <= #1 ~half;
always @(posedge clk) n <= #1 n + 1;
always @(posedge half) copy <= #1 n;
always @(posedge clk) gate <= ~gate;
always @(clk or gate) if (!clk) open = gate;
always @(posedge clk) gated <= #1 gated + open;
always @(copy) if ($time > 0) $display("%0t %0d", $time, copy);
initial #60 $finish(0);
//> 12 1
//> 52 3

//== 4.4.2.4 a latch that the testbench closes with <= keeps what it had before that edge
reg clk = 0, open = 1; reg [7:0] n = 0, kept;
always #5 clk = ~clk;
always @(posedge clk) n <= n + 1;
always @(open or n) if (open) kept = n;
initial begin repeat (4) @(posedge clk); open <= 0; #20 $display("%0d", kept); $finish(0); end
//> 3

//== 4.4.2.4 a register and a testbench's <= that land together make no pulse on a reset
reg clk = 0, armed = 1; reg [7:0] n = 0, total = 0;
wire clear = armed & n[2];
always #5 clk = ~clk;
always @(posedge clk) n <= n + 1;
always @(posedge clk or posedge clear) if (clear) total <= 0; else total <= total + 1;
initial begin repeat (4) @(posedge clk); armed <= 0; #1 $display("%0d", total); $finish(0); end
//> 4

//== 4.4.2.4 a wait on a clock that is made with <= sees what a clock made with = has clocked at that time [no Icarus]
reg early = 0, late = 0; reg [7:0] n = 0;
always #10 early = ~early;
always #10 late <= ~late;
always @(posedge early) n <= n + 1;
initial begin @(posedge late iff n == 20) $display("%0t", $time); $finish(0); end
//> 390

//== 9.4.5 a reset that lasts only for the delay of <= still acts
reg clk = 0, armed = 0; reg [7:0] n = 0, other = 0, total = 0;
wire clear = armed & n[1];
always #5 clk = ~clk;
always @(posedge clk) begin n <= #1 n + 1; other <= #1 n; end
always @(posedge clk or posedge clear) if (clear) total <= #1 0; else total <= #1 total + 1;
initial begin repeat (4) @(posedge clk); armed <= 1; #3 $display("%0d", total); $finish(0); end
//> 0

//== 9.4.5 a delayed <= lands over a write that was made while it waited, even with the value from before
reg clk = 0; reg [7:0] q = 1, n = 0, m = 0;
always #5 clk = ~clk;
always @(posedge clk) q <= #2 1;
always @(posedge clk) begin n <= #2 n + 1; m <= #2 n; end
initial begin #16 q = 99; #3 $display("%0d", q); $finish(0); end
//> 1

//== 4.5 what a reset that a register makes assigns lands a region after that register
reg clk = 0, clear = 0; reg [7:0] n = 0, count = 0;
always #5 clk = ~clk;
always @(posedge clk) begin n <= n + 1; clear <= n == 50; end
always @(posedge clk or posedge clear) if (clear) count <= 0; else count <= count + 1;
initial begin
  @(posedge clear) $display("%0t %0d", $time, count);
  #1 $display("%0d", count);
  $finish(0);
end
//> 505 51
//> 0

//== 9.4.5 and with delays, a delay after it
reg clk = 0, run = 1; reg [7:0] n = 0, count = 0;
always #5 clk = ~clk;
always @(posedge clk) begin n <= #2 n + 1; run <= #2 n != 50; end
always @(posedge clk or negedge run) if (!run) count <= #2 200; else count <= #2 count + 1;
initial begin
  wait (count == 200) $display("%0t", $time);
  $finish(0);
end
//> 509

//== 9.4.5 a delayed <= of what a word already holds still overwrites what a thread has put there since
reg clk = 0; reg [7:0] mem [0:1999]; reg [10:0] at = 7;
always #5 clk = ~clk;
always @(posedge clk) mem[at][3:0] <= #2 4'h1;
initial begin
  mem[7] = 8'h01;
  #6 mem[7] = 8'hab; mem[8] = 8'hcd;
  #2 $display("%h %h", mem[7], mem[8]);
  $finish(0);
end
//> a1 cd

//== in two states, as in hardware, two <= to one register make no pulse [two]
reg clk = 0, high = 0; reg [7:0] rises = 0; integer seen = 0;
always #5 clk = ~clk;
always @(posedge clk) begin high <= 0; if (rises < 100) high <= 1; end
always @(posedge high) rises <= rises + 1;
initial forever @(posedge high) seen++;
initial begin #100 $display("%0d %0d", rises, seen); $finish(0); end
//> 1 1

//== 9.4.5 a latch takes its data at once, whatever the delay of the registers beside it
reg clk = 0, open = 1; reg [3:0] n = 0, held = 0;
always @(posedge clk) n <= #3 n + 1;
always @* if (open) held = n;
initial begin #5 clk = 1; wait (n == 1) open <= 0; #1 $display("%0d", held); end
//> 1
