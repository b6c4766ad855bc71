// System tasks and functions. test/support/rules.ts gives the form.

//== 21.2.1.3 a number is as wide as its largest value, unless a width is given
logic [11:0] v = 12'h02a; logic signed [7:0] s = -5;
initial begin
  $display("[%d] [%h] [%o] [%b] [%d]", v, v, v, v, s);
  $display("[%0d] [%0h] [%0b] [%6d] [%-6d] [%06d]", v, v, v, v, v, v);
  $display(v,, s, " and ", "%0d%%", 7); $displayh(v); $displayb(s); $writeo(v, "\n");
end
//> [  42] [02a] [0052] [000000101010] [  -5]
//> [42] [2a] [101010] [    42] [42    ] [000042]
//>   42   -5 and 7%
//> 02a
//> 11111011
//> 0052

//== 21.2.1 text, reals, escapes and wide numbers
logic [39:0] word = "abc"; logic [99:0] big = 100'd1 << 99;
initial begin : here
  $display("[%s] [%0s] [%5s] [%c] %m \101\x42\t\"\\", word, word, "hi", 8'd33);
  $display("%f %0.2f %e %g %g [%8.1f] %0d", 1.5, 2.675, 12345.678, 0.0001, 1e10, -0.25, big);
end
//> [  abc] [abc] [   hi] [!] tb.here AB	"\
//> 1.500000 2.67 1.234568e+04 0.0001 1e+10 [    -0.2] 633825300114114700748351602688

//== 21.2.1.4 a digit is x or z if all its bits are, and X or Z if some are [four]
initial $display("%h %o %d %d %d %d", 16'bxxxx_zzzz_01x0_z000, 6'bzzz_1xz, 4'bxxxx, 4'bzzzz, 4'b1x00, 4'b1z00);
//> xzXZ zX  x  z  X  Z

//== 21.2.3 $monitor prints once a step, on a change, while it is on
int a = 0, b = 0;
initial begin
  $monitor("%0d: %0d", $time, a);
  #1 a = 1; a = 2; #1 b = 1; #1 $monitoroff; a = 3; #1 $monitoron; #1 $monitor("b %0d", b); #1 a = 4; #1 b = 2;
end
//> 0: 0
//> 1: 2
//> 4: 3
//> b 1
//> b 2

//== 21.3.3 formats go into strings and vectors
string s; logic [63:0] v; string format = "<%0d>";
initial begin $sformat(s, "%0d-%h", 12, 8'hf); $swrite(v, "n=", 4'd3); $display("%s %0s %s", s, v, $sformatf(format, 5)); end
//> 12-0f n= 3 <5>

//== 21.3.4.3 $sscanf counts what it matched
int n, d, h; real r; string word; logic [7:0] c;
initial begin
  n = $sscanf("-12 ff,2.5 skip name!", "%d %h,%f %*s %4s%c", d, h, r, word, c);
  $display("%0d: %0d %0d %0.1f %s %c", n, d, h, r, word, c);
  $display("%0d", $sscanf("7 up", "%d %d", d, h));
end
//> 5: -12 255 2.5 name !
//> 1

//== 21.3 a file is written, then read by line, character, field and position
int f, n, a, b; logic [79:0] line;
initial begin
  f = $fopen("notes.txt", "w"); $fdisplay(f, "first"); $fwrite(f, "%0d %h\n", 10, 8'h1f); $fclose(f);
  f = $fopen("notes.txt", "r");
  n = $fgets(line, f); $write("%0d %0s", n, line);
  a = $fgetc(f); n = $ungetc(a, f); n = $fscanf(f, "%d %h\n", a, b); $display("%0d %0d %0d %0d", n, a, b, $ftell(f));
  n = $fgetc(f); $display("%0d %0d", n, $feof(f) != 0);
  n = $fseek(f, 2, 0); $write("%c", $fgetc(f)); n = $rewind(f); $display("%c", $fgetc(f)); $fclose(f);
  $display("%0d", $fopen("absent.txt", "r"));
end
//> 6 first
//> 2 10 31 12
//> -1 1
//> rf
//> 0

//== 21.3.1 channels are joined with |, and 1 is the terminal
int log, f, n; logic [15:0] pair [2];
initial begin
  log = $fopen("log.txt"); $fdisplay(log | 1, "abc"); $fstrobe(32'h8000_0001, "strobed"); #1 $fclose(log);
  f = $fopen("log.txt", "rb"); n = $fread(pair, f); $display("%0d %h %h", n, pair[0], pair[1]);
end
//> abc
//> strobed
//> 4 6162 630a

//== 21.3.1 two handles that append to one file both reach it
int f, g, c;
initial begin
  f = $fopen("both.txt", "w"); $fwrite(f, "0"); $fclose(f);
  f = $fopen("both.txt", "a"); g = $fopen("both.txt", "a");
  $fwrite(f, "1"); $fflush(f); $fwrite(g, "2"); $fflush(g); $fwrite(f, "3"); $fclose(f); $fclose(g);
  f = $fopen("both.txt", "r"); for (c = $fgetc(f); c >= 0; c = $fgetc(f)) $write("%c", c); $display;
end
//> 0123

//== 21.4, 21.5 memories are loaded at addresses, backwards, and from what was stored
logic [7:0] m [0:3], n [0:3]; int f;
initial begin
  foreach (m[i]) begin m[i] = 0; n[i] = 0; end
  f = $fopen("m.hex", "w"); $fdisplay(f, "// words\n1_1 /* gap */ @2 33\n44"); $fclose(f);
  $readmemh("m.hex", m); $writememb("m.bin", m, 1, 3); $readmemb("m.bin", n, 2, 0);
  foreach (m[i]) $write("%h/%h ", m[i], n[i]); $display("end");
end
//> 11/44 00/33 33/00 44/00 end

//== 20.15, Annex N $random and the distributions are the standard's sequences
integer seed = 1;
initial begin
  $display("%h", $random); $display("%h", $random); $display("%h", $random);
  $display("%0d", $random(seed)); $display("%0d", seed);
end
//> 12153524
//> c0895e81
//> 8484d609
//> -2147414528
//> 69070

//== 18.13.2 $urandom_range keeps to its bounds, in either order
logic [7:0] seen = 0;
initial begin repeat (100) begin seen[$urandom_range(5, 3)] = 1; seen[$urandom_range(1)] = 1; end $display("%b", seen); end
//> 00111011

//== 20.5, 20.8 maths and conversions
real two = 2.0;
initial begin
  $display("%0.4f %0.4f %0.4f %0.4f %0.4f", $sqrt(two), $ln(two), $exp(two), $pow(two, 0.5), $log10(two));
  $display("%0.4f %0.4f %0.4f %0.1f %0.1f %0.1f", $sin(two), $atan2(two, -two), $tanh(two), $floor(-two / 4), $ceil(two / 4), $hypot(3, 2 * two));
  $display("%h %0.1f %0.1f", $realtobits(two), $bitstoreal(64'hbff8_0000_0000_0000), $itor(-3));
end
//> 1.4142 0.6931 7.3891 1.4142 0.3010
//> 0.9093 2.3562 0.9640 -1.0 1.0 5.0
//> 4000000000000000 -1.5 -3.0

//== 5.6.1, 5.9 names and strings that would be JavaScript are only text
module \});throw`${1}`;// (input [3:0] \a"]; );
  int constructor = 1, __proto__ = 2, \this = 3, arguments = 4, prototype = 5;
  function int toString(int eval); return eval + \a"]; ; endfunction
  initial begin : \*/throw/*
    #1 $display("`${1}` '); throw 1; // */ </script> \\\" %0d", toString(constructor + __proto__ + \this + arguments + prototype));
  end
endmodule
module tb; \});throw`${1}`;// \'; (4'd1); endmodule
//> `${1}` '); throw 1; // */ </script> \" 16

//== 21.3.4.3 a real whose exponent has no digits is not read
real r = 1; integer count;
initial begin count = $sscanf("2.ea", "%f", r); $display("%0d %0.1f", count, r); end
//> 0 1.0

//== 9.2.3 a $finish in a final block ends the others too [no Icarus]
final begin $display("last"); $finish(0); end
final begin $display("last"); $finish(0); end
//> last

//== 21.3.4 a file that is open only for writing cannot be read [no Icarus]
int f;
initial begin f = $fopen("out.txt", "w"); $display("%0d %0d", $ungetc(123, f), $fgetc(f)); end
//> -1 -1

//== 21.2.1.7 %p of a tagged union gives its tag and that member [no Icarus]
union tagged { void invalid; bit [3:0] valid; } u = tagged valid 10;
initial $display("%p", u);
//> '{valid:10}
