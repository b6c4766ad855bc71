// Time, regions and the ways in which processes wait, start and stop. test/support/rules.ts gives the form.

//== 4.5 the regions come in order: active, inactive, nonblocking, postponed
logic [3:0] a = 0;
initial begin
  a = 1; a <= 3;
  $strobe("postponed %0d", a); $display("active %0d", a);
  #0 $display("inactive %0d", a);
  @(a) $display("after the update %0d", a); a <= 4;
end
//> active 1
//> inactive 1
//> after the update 3
//> postponed 4

//== 10.4.2 nonblocking writes take their values and indices at once, and land in order
logic [3:0] a = 1, b = 2, c = 0; logic [3:0] m [2]; int i = 0;
initial begin
  m[0] = 0; m[1] = 0; a <= b; b <= a; c <= 15; c[1:0] <= 0; m[i] <= 7; i = 1;
  #1 $display("%0d %0d %0d %0d %0d", a, b, c, m[0], m[1]);
end
//> 2 1 12 7 0

//== 4.5 a process woken by an edge sees registers as they were, and by a divided clock as they are
module stage(input clk, input [3:0] d, output logic [3:0] q = 0, output logic half = 0);
  always @(posedge clk) begin q <= d; half <= ~half; end
endmodule
module tb;
  logic clk = 0; logic [3:0] d = 7; wire [3:0] q; wire half;
  stage s(.*);
  always #2 clk = ~clk;
  always @(posedge half) $display("%0d half %0d %0d", $time, q, d);
  initial begin repeat (3) begin @(posedge clk) $display("%0d clk %0d", $time, q); d <= d - 1; end #1 $finish(0); end
endmodule
//> 2 clk 0
//> 2 half 7 6
//> 6 clk 7
//> 10 clk 6
//> 10 half 5 4

//== 6.8 an initial block starts from the declared value, and reads what it wrote
logic [7:0] n = 3;
initial begin n = n * 5; n = n + 1; $display("%0d", n); end
//> 16

//== 9.4.5 a delay inside an assignment holds the value from before it
logic [3:0] a = 1, b = 0, c = 0, d = 0; logic clk = 0;
initial begin c <= #4 a; c <= #6 4'd9; d <= repeat (2) @(posedge clk) a; b = #3 a; $display("%0d b=%0d", $time, b); end
initial begin #1 a = 5; repeat (4) #2 clk = ~clk; end
initial begin #1; forever @(c, d) $display("%0d c=%0d d=%0d", $time, c, d); end
//> 3 b=1
//> 4 c=1 d=0
//> 6 c=9 d=0
//> 7 c=9 d=1

//== 10.3.3 a continuous assignment swallows a pulse that is shorter than its delay
logic a = 0; wire y;
assign #3 y = a;
initial begin #10 a = 1; #2 a = 0; #8 a = 1; #4 a = 0; end
initial begin #5; forever @(y) $display("%0d %b", $time, y); end
//> 23 1
//> 27 0

//== 28.16 rise, fall and turn-off delays, a net's own delay, and the typical of three
logic a = 0, en = 1; wire y; wire #2 slow = y;
bufif1 #(1, 2:3:4, 5) (y, a, en);
initial begin #10 a = 1; #10 a = 0; #10 en = 0; end
initial begin #8; forever @(slow) $display("%0d %b", $time, slow); end
//> 13 1
//> 25 0
//> 37 z

//== 3.14 each module counts time in its own unit, and rounds to its own precision
`timescale 1us / 100ns
module slow; initial #0.26 $display("slow %0d %0.2f %0t", $time, $realtime, $realtime); endmodule
`timescale 1ns / 1ps
module tb;
  slow s();
  initial begin
    #1.2346 $display("%0d %0.4f %0t", $time, $realtime, $realtime);
    #2us $timeformat(-6, 3, " us", 12); $display("[%t]", $realtime);
  end
endmodule
//> 1 1.2350 1235
//> slow 0 0.30 300000
//> [    2.001 us]

//== 3.14.2.2 timeunit in femtoseconds, and a time past 32 bits
timeunit 1ps; timeprecision 1fs;
initial begin #0.002 $display("%0.3f", $realtime); #(64'd5_000_000_000) $display("%0d", $time); end
//> 0.002
//> 5000000000

//== 9.4.2 edges are of the lowest bit, and an expression wakes only when its value changes
logic [1:0] v = 0; logic a = 0, b = 0;
initial begin #1 v = 2; #1 v = 3; #1 v = 0; #1 a = 1; #1 b = 1; end
initial @(posedge v) $display("%0d rose", $time);
initial #1 @(negedge v[1] or posedge b) $display("%0d either", $time);
initial #1 @(a & b) $display("%0d both", $time);
//> 2 rose
//> 3 either
//> 5 both

//== 9.4.2.3 iff guards an event, and edge is either edge [no Icarus]
logic clk = 0, en = 0; int edges = 0;
initial begin repeat (6) #2 clk = ~clk; #1 $display("%0d edges", edges); end
initial #7 en = 1;
initial @(posedge clk iff en) $display("%0d", $time);
initial #1 forever @(edge clk) edges++;
//> 10
//> 6 edges

//== 9.2.2.2 always_comb runs at the start, and follows what its functions read
int a = 1, hidden = 10, comb, star = 0;
function int plus(int v); return v + hidden; endfunction
always_comb comb = plus(a);
initial begin #1 $display("%0d", comb); hidden = 20; #1 $display("%0d", comb); end
//> 11
//> 21

//== 9.2.2.2.1 always_comb follows the first link of a chain whose other links it writes [no Icarus]
logic [3:0] bits; int stages [3]; int n = 0;
assign bits[0] = n[0], stages[0] = n;
always_comb for (int i = 1; i < 4; i++) bits[i] = bits[i-1];
always_comb for (int i = 1; i < 3; i++) stages[i] = stages[i-1] * 2;
initial begin #1 n = 3; #1 $display("%b %0d", bits, stages[2]); end
//> 1111 12

//== 15.5 an event wakes those that wait already
event go, done;
initial begin @go $display("%0d woken", $time); #1 -> done; end
initial begin #2 -> go; @(done) $display("%0d done", $time); -> go; end
//> 2 woken
//> 3 done

//== 15.5.2, 15.5.3 triggered lasts for the time step, and ->> waits for the nonblocking region [no Icarus]
event e, later;
initial begin -> e; wait (e.triggered) $display("same step"); #1 $display("%b", e.triggered); ->> later; @later $display("%0d", $time); ->> #2 later; @later $display("%0d", $time); end
//> same step
//> 0
//> 1
//> 3

//== 15.5.5 an event is a handle, which is false once it is null [no Icarus]
event a, b;
initial begin b = a; @b $write("woken "); b = null; if (a) $write("set "); if (!b) $display("null"); end
initial #1 -> a;
//> woken set null

//== 9.4.3 wait passes at once if it can
int n = 0;
initial repeat (5) #1 n++;
initial begin wait (n == 0) $display("%0d", $time); wait (n > 2) $display("%0d", $time); end
//> 0
//> 3

//== 9.3.2 join waits for all, join_any for one and join_none for none
initial begin
  fork #2; #3; join $display("%0d all", $time);
  fork #1; #5 $display("%0d straggler", $time); join_any $display("%0d any", $time);
  fork #2 $display("%0d child", $time); join_none $display("%0d none", $time);
  wait fork; $display("%0d waited", $time);
end
//> 3 all
//> 4 any
//> 4 none
//> 6 child
//> 8 straggler
//> 8 waited

//== 9.3.2 forked processes start when their parent waits, each with its own automatic variables [no Icarus]
initial begin
  for (int i = 1; i <= 3; i++) fork automatic int k = i; #(4 - k) $display("%0d", k); join_none
  fork $display("child"); join_none
  $display("parent");
end
//> parent
//> child
//> 3
//> 2
//> 1

//== 9.6.3 disable fork ends the descendants and no others [no Icarus]
initial begin
  fork #2 $display("first"); begin fork #3 $display("grandchild"); join_none #9 $display("second"); end join_any
  disable fork;
  #20 $display("over");
end
initial #5 $display("stranger");
//> first
//> stranger
//> over

//== 9.6.2 disable leaves a block, skips a pass, and ends another process's task
task automatic long; #10 $display("never"); endtask
initial begin
  begin : loop for (int i = 0; i < 9; i++) begin : pass if (i == 1) disable pass; if (i == 3) disable loop; $write("%0d ", i); end end
  long; $display("%0d freed", $time);
  fork : race #50 $display("never"); #2 disable race; join $display("%0d raced", $time);
end
initial #4 disable long;
//> 0 2 4 freed
//> 6 raced

//== 9.6.2 a disabled always block starts again
always begin : beat #5 $display("%0d", $time); end
initial begin #8 disable beat; #6 $finish(0); end
//> 5
//> 13

//== 13.3 calls of a static task share their arguments, and those of an automatic one do not
task shared(input int n); #2 $display("static %0d", n); endtask
task automatic own(input int n); #2 $display("automatic %0d", n); endtask
initial begin fork shared(1); #1 shared(2); join fork own(1); #1 own(2); join end
//> static 2
//> static 2
//> automatic 1
//> automatic 2

//== 13.3.1 recursion, in a function and in a task that takes time
function automatic longint factorial(int n); return n < 2 ? 1 : n * factorial(n - 1); endfunction
task automatic hanoi(int n, inout int moves); if (n == 0) return; hanoi(n - 1, moves); #1 moves++; hanoi(n - 1, moves); endtask
int moves = 0, n = 20;
initial begin hanoi(4, moves); $display("%0d %0d %0d", factorial(n), moves, $time); end
//> 2432902008176640000 15 15

//== 10.6.2 a released variable keeps its value, and a released net returns to its driver
logic [3:0] v = 1, other = 6; wire [3:0] w = v + 4'd1;
initial begin
  force v = other; v = 2; #1 $display("%0d %0d", v, w);
  other = 8; force w[1:0] = 2'b11; #1 $display("%0d %0d", v, w);
  release v; release w[1:0]; other = 0; #1 $display("%0d %0d", v, w);
end
//> 6 7
//> 8 11
//> 8 9

//== 10.6.1 assign in a block holds a variable, under any force
logic [3:0] v = 0, held = 3;
initial begin
  assign v = held; v = 9; #1 $write("%0d ", v); force v = 12; held = 4; #1 $write("%0d ", v);
  release v; #1 $write("%0d ", v); deassign v; held = 5; #1 $write("%0d ", v); v = 7; $display("%0d", v);
end
//> 3 12 4 4 7

//== 23.6 a testbench reads, writes, calls and waits through the hierarchy
module ram; logic [7:0] words [4]; event written; wire [7:0] first = words[0];
  task put(input int at, v); words[at] = v; -> written; endtask
endmodule
module tb;
  for (genvar i = 0; i < 2; i++) begin : bank ram r(); end
  initial begin : main int local_ = 3; #1 bank[1].r.words[0] = 40; #1 bank[1].r.put(2, bank[1].r.first + 2); end
  initial @(bank[1].r.written) $display("%0d %0d", bank[1].r.words[2], main.local_);
endmodule
//> 42 3

//== 9.2.3 final runs after $finish, and nothing later does
int n = 0;
always #2 n++;
initial #5 $finish(0);
initial #6 $display("never");
final $display("%0d", n);
//> 2

//== 6.12 reals pass through ports, wake processes and round away from zero
module gain(input real x, output real y); assign y = x * 2.5; endmodule
module tb;
  real x = 0.0, y; int n; logic [63:0] big;
  gain g(x, y);
  initial begin #1 x <= -1.0; @(y) n = y; big = 1e15; $display("%0.1f %0d %0d %0d", y, n, $rtoi(y), big); end
endmodule
//> -2.5 -3 -2 1000000000000000

//== 9.4.2 a change in a queue, a string or an object's member ends a wait [no Icarus]
class flag; int n; endclass
int q [$]; string s; flag f = new;
initial begin #1 q.push_back(1); #1 s = "go"; #1 f.n = 2; end
initial begin wait (q.size() > 0) $write("%0d", $time); wait (s == "go") $write("%0d", $time); wait (f.n == 2) $display("%0d", $time); end
//> 123

//== 10.4.2 two <= to one register make a pulse, but in two states none, as in hardware
module tb;
  reg clk = 0, high = 0, on = 1; integer rises = 0;
  always #5 clk = ~clk;
  always @(posedge clk) begin high <= 0; if (on) high <= 1; end
  always @(posedge high) rises = rises + 1;
  initial begin #100 $display("%0d", rises); $finish(0); end
endmodule
//2> 1
//4> 10
