//== 7.4.6 a word that was never written is x, and one that has been is not [four]
reg clk = 0; reg [7:0] memory [0:99]; reg [6:0] at = 0; reg [7:0] word;
always #5 clk = ~clk;
always @(posedge clk) begin
  at <= at + 1;
  if (at[0]) memory[at + 1][3:0] <= at[3:0];
  word <= memory[at];
end
initial begin #70 $display("%b", word); #10 $display("%b", word); #1200 $display("%b", word); $finish(0); end
//> xxxx0101
//> xxxxxxxx
//> xxxxxxxx

//== 11.4.2 a division by zero brings an x into a design that had none [four]
reg clk = 0; reg [3:0] n = 9, q = 0;
always #5 clk = ~clk;
always @(posedge clk) begin n <= n - 1; q <= 4'd12 / n; end
initial begin #90 $display("%b", q); #10 $display("%b", q); #10 $display("%b", q); $finish(0); end
//> 1100
//> xxxx
//> 0000

//== 12.4, 11.4.11 an unknown test takes the else of an if, and merges the arms of ?: [four]
reg clk = 0, test = 1; reg [3:0] a, b, c;
always #5 clk = ~clk;
always @(posedge clk) begin
  if (test) a <= 4'b1100; else a <= 4'b1010;
  b <= test ? 4'b1100 : 4'b1010;
  case (test) 1'b0: c <= 0; 1'b1: c <= 1; 1'bx: c <= 2; default: c <= 3; endcase
end
initial begin
  #50 test = 1'bx; #10 $display("%b %b %0d", a, b, c);
  test = 1'bz; #10 $display("%b %b %0d", a, b, c);
  $finish(0);
end
//> 1010 1xx0 2
//> 1010 1xx0 3

//== 7.4.6 a write at an unknown index is dropped [four]
reg clk = 0; reg [1:0] at = 0; reg [3:0] bits = 0;
always #5 clk = ~clk;
always @(posedge clk) bits[at] <= $signed(at) !== 0;
initial begin #50 at = 2'b1x; #10 $display("%b", bits); at = 2; #10 $display("%b", bits); $finish(0); end
//> 0000
//> 0100

//== 10.3 a z passes through wiring and registers, and logic makes an x of it [four]
reg clk = 0; wire [3:0] net; reg [3:0] copied, anded; reg [1:0] n = 0;
assign net[1:0] = n;
always #5 clk = ~clk;
always @(posedge clk) begin n <= n + 1; copied <= net; anded <= net & 4'b0111; end
initial begin #70 $display("%b %b", copied, anded); $finish(0); end
//> zz10 0x10

//== 9.4.2 a clock that passes through x has two rising edges [four]
reg clk = 0; reg [7:0] rises = 0;
always @(posedge clk) rises <= rises + 1;
initial begin
  repeat (5) begin #5 clk = 1; #5 clk = 0; end
  #5 clk = 1'bx; #5 clk = 1; #5 clk = 1'bz; #5 clk = 0; #5 $display("%0d", rises);
end
//> 7

//== 12.7.4 a loop that waits for edges ends when its test is x [four]
reg clk = 0, going = 1; reg [7:0] n = 0;
always #5 clk = ~clk;
always @(posedge clk) begin n <= n + 1; if (n == 30) going <= 1'bx; end
initial begin while (going) @(negedge clk); $display("%0d", n); $finish(0); end
initial #1000 $finish(0);
//> 31

//== 9.4.2 a block runs only as its list says, and a read before its own write is stale [four]
reg clk = 0; reg [3:0] n = 0, partly, held = 0; reg [1:0] pair;
always #5 clk = ~clk;
always @(posedge clk) n <= n + 1;
always @(n[2]) partly = n;
always @(n) begin pair[0] = pair[1]; pair[1] = n[0]; end
always @(n) if (n == 1) held = 5;
initial begin #102 $display("%0d %b %0d", partly, pair, held); $finish(0); end
//> 8 01 5

//== a testbench gives a memory and a register an x, and a block that prints sees it [four]
reg clk = 0; reg [7:0] memory [0:99], few [0:3]; reg [7:0] n = 0, sum = 0;
always #5 clk = ~clk;
always @(posedge clk) begin
  n <= n + 1;
  sum <= memory[n] | few[n[1:0]];
  few[3] <= n;
  if (n == 11 || n == 13) $display("%b", sum);
end
initial begin
  for (int i = 0; i < 100; i++) begin memory[i] = 0; few[i % 4] = 1; end
  #60 memory[10] = 8'b0000_xz1x; few[0] = 8'hx0;
  #100 $finish(0);
end
//> 0000xx11
//> xxxx0000

//== 4.4.2 a thread that a register wakes sees what that register is about to reset [four]
reg clk = 0, clear = 0; reg [7:0] n = 0;
always #5 clk = ~clk;
always @(posedge clk) clear <= n == 20;
always @(posedge clk, posedge clear) if (clear) n <= 0; else n <= n + 1;
initial begin @(posedge clear) $display("%0d", n); #1 $display("%0d", n); $finish(0); end
//> 21
//> 0

//== 10.4.1 an x passes through a variable that its block always leaves known [four]
reg clk = 0; reg [3:0] n = 5, scratch, q = 0;
always #5 clk = ~clk;
always @(posedge clk) begin scratch = 4'd8 / n; q <= scratch; scratch = 0; n <= n - 1; end
initial begin #60 $display("%b", q); $finish(0); end
//> xxxx

//== 10.4.2 two <= to one register make a pulse, which is an edge [four]
reg clk = 0, high = 0; reg [7:0] rises = 0, n = 0;
wire same = high;
always #5 clk = ~clk;
always @(posedge clk) begin high <= 0; if (n < 100) high <= 1; end
always @(posedge same) rises <= rises + 1;
always @(posedge clk) n <= n + 1;
initial begin #100 $display("%0d", rises); $finish(0); end
//> 10
