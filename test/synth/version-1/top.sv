module top (input CLOCK_50, input [2:1] KEY, output logic [3:0] LEDG = 1);
  always @(posedge CLOCK_50) if (KEY[1]) LEDG <= {LEDG[2:0], LEDG[3]};
  always @(posedge CLOCK_50) assert (LEDG != 0);
endmodule
