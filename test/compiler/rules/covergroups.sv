//== 19.5 bins of values, arrays of them, filters, wildcards and a default [no Icarus]
bit [3:0] v; int covered, total;
covergroup g;
  each: coverpoint v { bins low[] = {[0:2], 2}; bins rest = default; ignore_bins one = {1}; }
  shared: coverpoint v { bins thirds[3] = {[1:10], 1, 4, 7}; }
  odd: coverpoint v { bins values[] = odd with (item % 2 == 1); }
  masked: coverpoint v { wildcard bins top = {4'b1?0?}; bins open = {[14:$]}; }
endgroup
g it = new;
initial begin
  v = 2; it.sample(); v = 9; it.sample();
  $write("%.1f ", it.each.get_inst_coverage(covered, total)); $display("%0d/%0d", covered, total);
  $write("%.1f ", it.shared.get_inst_coverage(covered, total)); $display("%0d/%0d", covered, total);
  $display("%.1f %.1f %.2f", it.odd.get_inst_coverage(), it.masked.get_inst_coverage(), it.get_inst_coverage());
end
//> 50.0 1/2
//> 66.7 2/3
//> 12.5 50.0 44.79

//== 19.5.3 automatic bins follow an enumeration, or auto_bin_max [no Icarus]
typedef enum bit [2:0] {IDLE, RUN = 5} state_t;
state_t state; byte level; int covered, total;
covergroup g; coverpoint state; coverpoint level { option.auto_bin_max = 3; } endgroup
g it = new;
initial begin
  level = -128; it.sample(); level = -44; it.sample(); level = 127; it.sample();
  void'(it.get_inst_coverage(covered, total));
  $display("%0d/%0d", covered, total);
end
//> 3/5

//== 19.5.2 transitions repeat, go to a value, and spread into an array [no Icarus]
covergroup g with function sample(bit [2:0] v);
  run: coverpoint v { bins thrice = (1 [* 3] => 2); }
  leap: coverpoint v { bins apart = (2 => 3 [-> 2] => 4); }
  pairs: coverpoint v { bins any[] = (1, 3 => 2, 4); }
endgroup
g it = new;
task show(bit [2:0] values[$]);
  foreach (values[i]) it.sample(values[i]);
  $display("%.0f %.0f %.0f", it.run.get_coverage(), it.leap.get_coverage(), it.pairs.get_coverage());
endtask
initial begin show('{1, 1, 2}); show('{0, 3, 0, 3, 4}); show('{1, 1, 1, 1, 2}); end
//> 0 0 25
//> 0 100 50
//> 100 100 50

//== 19.6 a cross keeps the products that no bin selects [no Icarus]
bit [1:0] a; bit b; int covered, total;
covergroup g;
  pa: coverpoint a { bins zero = {0}; bins more[] = {[1:3]}; }
  x: cross pa, b {
    bins zeros = binsof(pa.zero);
    ignore_bins top = binsof(pa) intersect {3} && !binsof(b) intersect {0};
    bins equal = x with (pa == 1 && b == 1);
  }
endgroup
g it = new;
initial begin
  for (int i = 0; i < 8; i += 3) begin {a, b} = 3'(i); it.sample(); end
  {a, b} = 7; it.sample();
  void'(it.x.get_inst_coverage(covered, total));
  $display("%0d/%0d", covered, total);
end
//> 3/6

//== 19.3 and 19.4 an event samples each instance, by its arguments and its class [no Icarus]
bit clk; bit [1:0] n, zero;
covergroup watch(ref bit [1:0] seen, input int most) @(posedge clk); coverpoint seen { bins each[] = {[0:most]}; } endgroup
class holder;
  bit [1:0] own;
  covergroup inner @(posedge clk); coverpoint own iff (n != 1); endgroup
  function new; inner = new; endfunction
endclass
watch counting = new(n, 3), stuck = new(zero, 1);
holder h;
initial begin
  h = new;
  wait fork;
  repeat (3) begin #1 clk = 1; #1 clk = 0; h.own = ++n; end
  $display("%.0f %.0f %.1f %.0f", counting.get_inst_coverage(), stuck.get_inst_coverage(), watch::get_coverage(), h.inner.get_coverage());
end
//> 75 50 62.5 50

//== 19.7 and 19.8 weights, at_least, stop and merged instances [no Icarus]
bit clk, a, b;
covergroup g @(posedge clk);
  type_option.merge_instances = 1;
  option.get_inst_coverage = 1;
  coverpoint a { option.weight = 3; }
  coverpoint b { option.at_least = 2; }
endgroup
g first = new, second = new;
initial begin
  second.stop(); #1 clk = 1; #1 clk = 0;
  first.stop(); second.start(); a = 1; #1 clk = 1; #1;
  $display("%.1f %.1f %.1f", first.get_inst_coverage(), g::get_coverage(), $get_coverage());
  first.option.get_inst_coverage = 0;
  $display("%.1f", first.get_inst_coverage());
end
//> 37.5 75.0 75.0
//> 75.0

//== 19.5.1.1 distribute_first shares the values among the bins before a with sifts them [no Icarus]
covergroup sifted with function sample(bit [2:0] v);
  coverpoint v { bins b[2] = {[0:7]} with (item > 2); }
endgroup
covergroup shared with function sample(bit [2:0] v);
  type_option.distribute_first = 1;
  coverpoint v { bins b[2] = {[0:7]} with (item > 2); }
endgroup
sifted one = new;
shared other = new;
initial begin
  one.sample(3); one.sample(4); other.sample(3); other.sample(4);
  $display("%.0f %.0f", one.get_coverage(), other.get_coverage());
end
//> 50 100
