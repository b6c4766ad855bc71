// Modules, interfaces, packages and the names that reach across them. test/support/rules.ts gives the form.

//== 25.5 modports give an interface's signals a direction on each side [no Icarus]
interface link #(parameter W = 4) (input logic clk);
  logic [W-1:0] data = 0; logic valid = 0;
  modport from(input clk, output data, valid);
  modport to(input clk, data, valid);
endinterface
module sender(link.from l); always @(posedge l.clk) begin l.data <= l.data + 3; l.valid <= 1; end endmodule
module taker(link.to l); always @(posedge l.clk) if (l.valid) $display("%0d of %0d", l.data, $bits(l.data)); endmodule
module tb;
  logic clk = 0;
  link #(6) l(clk); sender s(l); taker t(.l(l.to));
  initial repeat (6) #1 clk = !clk;
endmodule
//> 3 of 6
//> 6 of 6

//== 25.3.3 a generic interface port, handed down a level [no Icarus]
interface box; int n = 7; function int twice(); return 2 * n; endfunction endinterface
module leaf(interface b); initial #1 $display("%0d %0d", b.n, b.twice()); endmodule
module middle(interface b); leaf l(.b); endmodule
module tb; box b(); middle m(.b); endmodule
//> 7 14

//== 25.7 a task imported through a modport takes time [no Icarus]
interface port;
  int last;
  task automatic put(int v); #2 last = v; endtask
  modport user(import put, input last);
endinterface
module user(port.user p); initial begin p.put(9); $display("%0d at %0d", p.last, $time); end endmodule
module tb; port p(); user u(p); endmodule
//> 9 at 2

//== 25.5.4 a modport expression renames part of a signal [no Icarus]
interface halves; logic [7:0] r; modport low(output .part(r[3:0])); modport high(output .part(r[7:4])); endinterface
module fill #(parameter V = 0) (interface h); initial h.part = V; endmodule
module tb; halves h(); fill #(5) a(h.low); fill #(10) b(h.high); initial #1 $display("%h", h.r); endmodule
//> a5

//== 25.3 arrays of interfaces, whole and by element [no Icarus]
interface cell_if; logic [3:0] v; endinterface
module one(cell_if c, input [3:0] n); assign c.v = n; endmodule
module all(cell_if c [3]); initial #1 $display("%0d %0d %0d", c[0].v, c[1].v, c[2].v); endmodule
module tb;
  cell_if c [3] ();
  for (genvar i = 0; i < 3; i++) begin : g one o(c[i], 4'(i * 2 + 1)); end
  all a(c);
endmodule
//> 1 3 5

//== 7.4.6 an indexed part of an array of interfaces runs the way that the array does [no Icarus]
interface cell_if; logic [3:0] v; endinterface
module two #(AT = 1) (cell_if c [2]); initial #AT $display("%0d %0d", c[0].v, c[1].v); endmodule
module tb;
  cell_if up [4] (), down [3:0] ();
  for (genvar i = 0; i < 4; i++) begin : g assign up[i].v = i, down[i].v = i; end
  two #(1) a(up[1 +: 2]);
  two #(2) b(up[3 -: 2]);
  two #(3) c(down[1 +: 2]);
  two #(4) d(down[1 -: 2]);
endmodule
//> 1 2
//> 2 3
//> 2 1
//> 1 0

//== 23.2.2.1 an interface port is declared in the body [no Icarus]
interface pair; logic a, b; modport first(output a); endinterface
module old(whole, part); pair whole; pair.first part [2]; assign whole.b = 1; assign part[1].a = 1; endmodule
module tb; pair p(), list [2] (); old o(p, list); initial #1 $display("%b%b", p.b, list[1].a); endmodule
//> 11

//== 25.10 types and parameters are taken from an interface port [no Icarus]
interface typed #(parameter type T = byte, parameter N = 2); typedef T [N-1:0] pair_t; pair_t v; endinterface
module user(typed t);
  typedef t.pair_t mine_t; localparam N = t.N;
  mine_t m;
  initial $display("%0d %0d", $bits(m), N);
endmodule
module tb; typed #(logic [4:0], 3) t(); user u(t); endmodule
//> 15 3

//== 25.3 an interface inside an interface [no Icarus]
interface inner; int v = 4; endinterface
interface outer; inner a(); inner b(); endinterface
module bump(inner i); initial i.v += 10; endmodule
module both(outer o); bump u(o.b); endmodule
module tb; outer o(); both u(o); initial #1 $display("%0d %0d", o.a.v, o.b.v); endmodule
//> 4 14

//== 6.20.3 a type parameter, its default, and one that depends on a value [no Icarus]
module holder #(parameter W = 3, parameter type T = logic [W-1:0], parameter T INIT = '1) ();
  T v = INIT;
endmodule
module tb;
  typedef struct packed { logic [3:0] a; logic [7:0] b; } s_t;
  holder plain(); holder #(.W(5)) wider(); holder #(.T(s_t), .INIT('{a: 1, b: 2})) record(); holder #(.T(shortint)) short_();
  initial $display("%0d %0d %h %0d %0d", plain.v, wider.v, record.v, record.v.b, short_.v);
endmodule
//> 7 31 102 2 -1

//== 6.23 the type operator declares and compares [no Icarus]
module which #(parameter type T = int) (output int n);
  if (type(T) == type(int)) assign n = 1; else if (type(T) == type(logic [7:0])) assign n = 2; else assign n = 3;
endmodule
module tb;
  logic [5:0] a; logic [8:0] b; var type(a + b) c; int x, y, z;
  which u(x); which #(logic [7:0]) v(y); which #(type(a)) w(z);
  initial #1 $display("%0d %0d%0d%0d", $bits(c), x, y, z);
endmodule
//> 9 123

//== 26.3 a local name hides a wildcard import, and :: reaches past it
package p; localparam A = 1, B = 2; int count = 5; function int next(); return ++count; endfunction endpackage
package q; import p::B; export p::B; localparam C = B * 10; endpackage
module tb;
  import p::*; import q::C;
  localparam A = 100;
  initial begin void'(next()); $display("%0d %0d %0d %0d %0d", A, p::A, B, C, p::count); end
endmodule
//> 100 1 2 20 6

//== 26.6 an exported name is imported from the package that exports it
package p; typedef enum { RED, GREEN } colour_t; localparam N = 3; endpackage
package q; import p::*; export *::*; localparam colour_t C = GREEN; localparam M = N; endpackage
module tb; import q::*; colour_t c = C; initial $display("%s %0d", c.name(), N); endmodule
//> GREEN 3

//== 26.4 an import in a module's header serves its ports
package p; localparam W = 5; typedef logic [W-1:0] word_t; endpackage
module inc import p::*; #(parameter word_t STEP = 2) (input word_t a, output word_t y); assign y = a + STEP; endmodule
module tb; wire [4:0] y; inc u(5'd31, y); initial #1 $display("%0d", y); endmodule
//> 1

//== 3.12.1 $unit reaches a name that a local one hides
int n = 3; typedef logic [2:0] t; function int triple(int v); return 3 * v; endfunction
module tb; int n = 4; $unit::t v = '1; initial $display("%0d %0d %0d %0d", n, $unit::n, $unit::triple(n), v); endmodule
//> 4 3 12 7

//== 23.6 $root starts a path at the top [no Icarus]
module leaf; int n = 1; endmodule
module inner; leaf tb(); initial #1 $display("%0d %0d", tb.n, $root.tb.n); endmodule
module tb; int n = 2; inner i(); initial #2 begin $root.tb.i.tb.n = 8; $display("%0d", i.tb.n); end endmodule
//> 1 2
//> 8

//== 23.8 a name is looked for upwards, by instance or by module
module leaf; initial #1 begin $display("%0d %0d", middle.n, sibling.k); hello(); end endmodule
module other; int k = 6; endmodule
module middle; int n = 5; leaf l(); task hello; $display("%m"); endtask endmodule
module tb; middle m(); other sibling(); endmodule
//> 5 6
//> tb.m.hello

//== 23.11 bind puts an instance in every instance of a module, or in one [no Icarus]
module part #(parameter K = 0); int secret = K; endmodule
module spy #(parameter D = 1) (input int seen); initial #D $display("%m %0d", seen); endmodule
module tb;
  part #(1) a(); part #(2) b();
  bind part spy #(.D(K)) every(.seen(secret));
endmodule
bind tb.b spy #(3) only(.seen(secret * 10));
//> tb.a.every 1
//> tb.b.every 2
//> tb.b.only 20

//== 23.11 bind takes a list of instances, an interface and .* [no Icarus]
interface tap(input int secret); function int get(); return secret; endfunction endinterface
module part #(parameter K = 0); int secret = K; endmodule
module tb;
  part #(1) a(); part #(2) b();
  bind part : b tap t(.*);
  initial #1 $display("%0d", b.t.get());
endmodule
//> 2

//== 23.10.1 a defparam wins over an instance's value, and steers a generate
module leaf; parameter V = 1; initial #V $display("%m %0d", V); endmodule
module row; parameter N = 1; for (genvar i = 0; i < N; i++) begin : g leaf #(2) l(); end endmodule
module tb; row r(); defparam r.N = 2, r.g[1].l.V = 7; endmodule
//> tb.r.g[0].l 2
//> tb.r.g[1].l 7

//== 23.3.1 every module that nothing instantiates is a root
module settings; int n = 4; initial #2 $display("%m %0d", tb.k); endmodule
module tb; int k = 9; initial #1 $display("%m %0d", settings.n); endmodule
//> tb 4
//> settings 9

//== 27.6 unnamed generate blocks are numbered
module tb;
  parameter genblk2 = 0;
  if (1) initial #1 $display("%m");
  if (0) ; else if (1) begin initial #2 $display("%m"); end
  for (genvar i = 3; i > 1; i--) initial #(6 - i) $display("%m");
  case (2) 1: ; 2, 3: begin : named initial #5 $display("%m"); end endcase
endmodule
//> tb.genblk1
//> tb.genblk02
//> tb.genblk3[3]
//> tb.genblk3[2]
//> tb.named

//== 27.5 a module instantiates itself until a generate stops it
module ones #(parameter N = 8) (input [N-1:0] a, output [7:0] n);
  if (N == 1) assign n = a;
  else begin wire [7:0] l, h; ones #(N / 2) lo(a[N/2-1:0], l); ones #(N - N / 2) hi(a[N-1:N/2], h); assign n = l + h; end
endmodule
module tb; wire [7:0] n; ones #(11) u(11'b101_1100_0111, n); initial #1 $display("%0d", n); endmodule
//> 7

//== 23.3.3.5 an array of instances shares a narrow connection and splits a wide one [no Icarus]
module gate(input [1:0] a, input en, output [1:0] y); assign y = en ? a : 2'b00; endmodule
module tb;
  wire [5:0] y; wire [1:0] z [3]; logic [1:0] words [3] = '{1, 2, 3};
  gate packed_ [2:0] (6'b11_10_01, 3'b101, y);
  gate unpacked_ [3] (words, 1'b1, z);
  initial #1 $display("%b %0d%0d%0d", y, z[0], z[1], z[2]);
endmodule
//> 110001 123

//== 7.6 unpacked arrays and structures pass through ports, left to left [no Icarus]
typedef struct { int n; logic [3:0] tag [2]; } rec_t;
module flip(input logic [7:0] a [0:2], output logic [7:0] y [2:0], input rec_t r, output rec_t s);
  assign y = a;
  always_comb begin s = r; s.n = r.n + r.tag[1]; end
endmodule
module tb;
  logic [7:0] a [1:3] = '{10, 20, 30}, y [2:0]; rec_t r = '{5, '{1, 2}}, s;
  flip f(.*);
  initial begin #1 $display("%0d %0d %0d", y[2], y[0], s.n); a[3] = 31; r.tag[1] = 4; #1 $display("%0d %0d", y[0], s.n); end
endmodule
//> 10 30 7
//> 31 9

//== 11.4.14.3 an output drives a stream [no Icarus]
module source(output [7:0] y); assign y = 8'h12; endmodule
module tb; wire [3:0] a, b; source s(.y({<<4{a, b}})); initial #1 $display("%h%h", a, b); endmodule
//> 21

//== 23.5 a module takes its ports from its extern declaration [no Icarus]
extern module add #(parameter N = 2) (input [3:0] a, output [3:0] y);
module add(.*); assign y = a + N; endmodule
module tb; wire [3:0] y; add #(3) u(4'd4, y); initial #1 $display("%0d", y); endmodule
//> 7

//== 23.2.2 ports with defaults, expressions and ref [no Icarus]
module odd(.pair({hi, lo}), .top(w[3])); input hi, lo; output [3:0] w; assign w = {hi & !lo, 3'b0}; endmodule
module given(input int n = 42, ref int shared); initial #1 shared += n; endmodule
module tb;
  int total = 1; wire top;
  odd o(.pair(2'b10), .top(top)); given g(.shared(total));
  initial #2 $display("%b %0d", top, total);
endmodule
//> 1 43

//== 23.4 a nested module sees the names round it [no Icarus]
module tb;
  int n = 3;
  module inner(input int k); initial #1 $display("%0d", n * k); endmodule
  inner i(5);
endmodule
//> 15

//== 6.20.2 a parameter takes the type of its value unless it has one [no Icarus]
module p #(parameter A = 0, parameter [3:0] B = 0, parameter signed C = 0, parameter real D = 0, parameter int E = 0, parameter string S = "", parameter int L [2] = '{0, 0});
  initial $display("%0d/%0d %0d %0d %0.1f %0d %s %0d", A, $bits(A), B, C, D, E, S, L[1]);
endmodule
module tb; p #(3'd5, 8'hfe, 4'hf, 3, 2.5, "word", '{4, 6}) u(); endmodule
//> 5/3 14 -1 3.0 3 word 6

//== 13.4.3 a constant function sizes a port and fills a table [no Icarus]
module tb;
  typedef int table_t [4];
  function automatic int digits(int n); return n < 10 ? 1 : 1 + digits(n / 10); endfunction
  function automatic table_t squares(); table_t t; foreach (t[i]) t[i] = i * i; return t; endfunction
  localparam table_t T = squares();
  logic [digits(12345)-1:0] v; logic [T[3]:0] w;
  initial $display("%0d %0d", $bits(v), $bits(w));
endmodule
//> 5 10

//== 10.11 alias joins nets both ways [no Icarus]
wire [7:0] a, b;
alias {a[3:0], a[7:4]} = b;
assign b[3:0] = 4'h1; assign a[3:0] = 4'h2;
initial #1 $display("%h %h", a, b);
//> 12 21

//== 11.12 let stands for an expression [no Icarus]
logic [3:0] v = 9;
let larger(a, b = 4'd12) = a > b ? a : b;
initial $display("%0d %0d", larger(v, 4'd3), larger(v));
//> 9 12

//== 22.5.1 macros take defaults, join tokens and make strings
`define FIELD(name, width = 4) logic [width-1:0] name``_q = '1;
`define SHOW(x) $display(`"x is %0d`", x)
module tb;
  `FIELD(a) `FIELD(b, 6)
  initial begin `SHOW(a_q); `SHOW(b_q); $display("%0d", `__LINE__); end
endmodule
//> a_q is 15
//> b_q is 63
//> 5

//== 22.5.1 the text of a macro can be joined, and an argument can name a macro
`define BUS data
`define SIDE out
`define PORT `BUS``_```SIDE
`define LOW_WIDTH 3
`define WIDTH_OF(KIND) ```KIND``_WIDTH
module tb;
  integer data_out = 7;
  initial $display("%0d %0d", `PORT, `WIDTH_OF(LOW));
endmodule
//> 7 3

//== 22.12 a line directive renumbers and renames what follows
module tb;
`line 500 "made.tpl" 0

  initial $display("%s:%0d", `__FILE__, `__LINE__);
endmodule
//> made.tpl:501

//== 22.6 a condition in brackets joins the names of macros [no Icarus]
`define A
initial begin
  `ifdef (A && !B) $write("1"); `endif
  `ifdef (B || !(A || B)) $write("no"); `elsif (B -> C) $write("2"); `endif
  `ifndef (A <-> B) $display("3"); `endif
end
//> 123

//== 16, 17, 18, 19 properties, constraints and covergroups that nothing uses are read and left [no Icarus]
package checks;
  sequence handshake(req, ack, int n = 3); req ##[1:n] ack[->1] ##1 (!req)[*2:$] within (req throughout ack[=2]); endsequence
  property held(logic clk, logic a); int seen; @(posedge clk) disable iff (!a) (a, seen = 1) |=> s_eventually a until_with not a; endproperty
  class packet;
    rand bit [7:0] size; rand bit [1:0] kind; randc bit turn; rand int body [];
    constraint legal { size inside {[1:9]}; kind dist {0 := 1, [1:3] :/ 2}; kind == 0 -> size < 3; solve kind before size; }
    constraint filled { foreach (body[i]) if (i > 0) body[i] > body[i-1]; else soft body[i] == 0; unique {size, kind}; }
  endclass
endpackage
module tb;
  logic clk; logic [3:0] v, w;
  covergroup values @(posedge clk);
    option.per_instance = 1;
    a: coverpoint v iff (w != 0) { bins low[] = {[0:3]}; bins path = (1 => 2 => 3); illegal_bins top = {15}; bins rest = default; }
    b: coverpoint w;
    cross a, b { ignore_bins some = binsof(a.low) intersect {0}; }
  endgroup
  initial $display("read");
endmodule
//> read

//== 23.3.3, 10.11 an inout port and an alias join arrays of nets, word by word from the left [no Icarus]
module inner(inout wire [3:0] w[2]); assign w[0] = 5; initial #1 $display("%0d", w[1]); endmodule
module tb;
  wire [3:0] outer[3:0], other[4];
  inner u(outer[2:1]);
  alias other = outer;
  assign other[2] = 9;
  initial #2 $display("%0d %0d", outer[2], other[1]);
endmodule
//> 9
//> 5 5
