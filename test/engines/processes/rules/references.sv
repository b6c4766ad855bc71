//== 7.10.3 a ref follows its element as others are added and removed [no Icarus]
int q[$] = {10, 11, 12, 13};
task automatic watch(ref int e);
  repeat (5) begin #2 e += 100; $display("%p", q); end
endtask
initial watch(q[2]);
initial begin
  #1 q.push_front(9);
  #2 void'(q.pop_front()); void'(q.pop_front());
  #2 q.insert(1, 5); q.insert(3, 6);
  #2 q.delete(0); q.delete(2);
  #2 q.push_back(7); void'(q.pop_back()); void'(q.pop_back());
end
//> '{9, 10, 11, 112, 13}
//> '{11, 212, 13}
//> '{11, 5, 312, 6, 13}
//> '{5, 412, 13}
//> '{5, 512}

//== 7.10.3, 13.5.2 a ref whose element is removed from a queue keeps it for itself [no Icarus]
int q[$], bounded[$:1] = {1, 2};
task automatic late(ref int e); #2 e += 100; $display("%0d %p %p", e, q, bounded); endtask
task automatic removed(int how, int at);
  q = {1, 2, 3};
  fork
    late(q[at]);
    #1 case (how)
      0: void'(q.pop_front());
      1: begin void'(q.pop_back()); q.push_back(4); end
      2: q.delete(1);
      3: begin q.delete(); q.push_back(8); end
      4: q = {q, 4};
      5: q = q;
    endcase
  join
endtask
initial begin
  removed(0, 0); removed(1, 2); removed(2, 1); removed(3, 0); removed(4, 0); removed(5, 0);
  fork late(bounded[1]); #1 bounded.push_front(0); join
end
//> 101 '{2, 3} '{1, 2}
//> 103 '{1, 2, 4} '{1, 2}
//> 102 '{1, 3} '{1, 2}
//> 101 '{8} '{1, 2}
//> 101 '{1, 2, 3, 4} '{1, 2}
//> 101 '{1, 2, 3} '{1, 2}
//> 102 '{1, 2, 3} '{0, 1}

//== 13.5.2 new[] and delete outdate a ref into a dynamic or an associative array [no Icarus]
int d[] = '{1, 2}, m[string] = '{"a": 1, "b": 2};
task automatic late(ref int e); #2 e += 100; $display("%0d %p %0d %0d", e, d, m.size(), m["a"]); endtask
initial begin
  fork late(d[0]); #1 d[0] = 5; join
  fork late(d[0]); #1 d = new[2](d); join
  fork late(d[1]); #1 d.delete(); join
  fork late(m["a"]); #1 m.delete("b"); join
  fork late(m["a"]); #1 begin m.delete("a"); m["a"] = 7; end join
  fork late(m["a"]); #1 begin m.delete(); m["a"] = 8; end join
end
//> 105 '{105, 2} 2 1
//> 205 '{105, 2} 2 1
//> 102 '{} 2 1
//> 101 '{} 1 101
//> 201 '{} 1 7
//> 107 '{} 1 8

//== 7.8.7 passing a missing entry by ref makes it [no Icarus]
int m[int][int];
function automatic void count(ref int e); $display("%0d", m[1].size()); e++; endfunction
initial begin count(m[1][2]); count(m[1][2]); count(m[1][3]); $display("%0d %0d", m[1][2], m[1][3]); end
//> 1
//> 1
//> 2
//> 2 1

//== 13.5.2 two refs share an outdated element, and a ref reaches into nested arrays, members and objects [no Icarus]
typedef struct { int n; int more[$]; } row;
class holder; row rows[$]; endclass
holder h = new;
function automatic void both(ref int a, ref int b, ref row rows[$]);
  rows.delete(); a = 4; $display("%0d", b);
endfunction
task automatic late(ref int e); #2 e = 50; endtask
task automatic await(ref int e); wait (e == 50) $display("seen at %0t", $time); endtask
initial begin
  h.rows.push_back('{1, {2, 3}});
  fork
    late(h.rows[0].more[1]);
    await(h.rows[0].more[1]);
    late(h.rows[0].n);
    #1 begin h.rows.push_front('{7, {8}}); h.rows[1].more.push_front(0); end
  join
  $display("%p", h.rows);
  both(h.rows[0].n, h.rows[0].n, h.rows);
end
//> seen at 2
//> '{'{n:7, more:'{8}}, '{n:50, more:'{0, 2, 50}}}
//> 4

//== 18.4 randomize keeps the elements of an array whose size it does not choose [no Icarus]
class item; rand int d[] = '{1, 2}; constraint c { foreach (d[i]) d[i] == 20 + i; } endclass
item it = new;
function automatic void draw(ref int e); void'(it.randomize()); e += 100; endfunction
initial begin draw(it.d[1]); $display("%p", it.d); end
//> '{20, 121}

//== 13.5.2 a ref keeps its element in code that runs before time starts, too [no Icarus]
function automatic void shift(ref int e, ref int q[$], ref int at); q.push_front(0); at = 0; e = 9; endfunction
function automatic void step(ref int e, ref int at); at = 0; e = 9; endfunction
function automatic int digits();
  int q[$] = {1, 2}, fixed[2] = '{1, 2}, at = 1;
  shift(q[at], q, at);
  at = 1;
  step(fixed[at], at);
  return 1000 * q[1] + 100 * q[2] + 10 * fixed[0] + fixed[1];
endfunction
localparam DIGITS = digits();
initial $display("%0d %0d", DIGITS, digits());
//> 1919 1919

//== 9.4.3 a method that changes a queue inside a structure wakes a wait on it [no Icarus]
struct { int q[$]; } s;
initial wait (s.q.size() > 0) $display("%0t", $time);
initial #3 s.q.push_back(1);
//> 3
