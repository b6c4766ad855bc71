/** The files that `pinbench init` writes as they are. */

export const STARTER_DESIGN = `\`default_nettype none

// One light runs along eight LEDs, and stands still while KEY[0] is held. The ports are those of a DE2-115.
module chaser #(
    parameter integer STEP_CYCLES = 5_000_000  // 100 ms at 50 MHz
) (
    input  wire       CLOCK_50,
    input  wire [0:0] KEY,       // low when pressed
    output wire [7:0] LEDR
);
  // A key is not in step with the clock, so it goes through two flip-flops first.
  reg [1:0] released = 2'b11;
  reg [31:0] divider = 0;
  reg [2:0] position = 0;

  always @(posedge CLOCK_50) begin
    released <= {released[0], KEY[0]};
    if (released[1]) begin
      if (divider == STEP_CYCLES - 1) begin
        divider  <= 0;
        position <= position + 3'd1;
      end else begin
        divider <= divider + 1;
      end
    end
  end

  assign LEDR = 8'd1 << position;
endmodule

\`default_nettype wire
`;

export const starterTestbench = (opening: string): string => `${opening}

test('the light moves on every 100 ms, and goes round', () =>
  simulate(async (sim) => {
    const dut = sim.add(design);
    sim.clock(dut.CLOCK_50, '50MHz');
    dut.KEY.value = 1;
    for (const lit of [0, 1, 2, 3, 4, 5, 6, 7, 0]) {
      expect(dut.LEDR.value).toBe(1 << lit);
      await sim.wait('100ms');
    }
  }));

test('the light stands still while the key is held', () =>
  simulate(async (sim) => {
    const dut = sim.add(design);
    sim.clock(dut.CLOCK_50, '50MHz');
    dut.KEY.value = 0;
    await sim.wait('250ms');
    expect(dut.LEDR.bits).toBe('00000001');

    dut.KEY.value = 1;
    await sim.within('101ms', sim.change(dut.LEDR));
    expect(dut.LEDR.bits).toBe('00000010');
  }));
`;

export const VITEST_CONFIG = `import { pinbench } from 'pinbench/vitest';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [pinbench({ strict: true, coverage: false })],
});
`;

export const TSCONFIG = `{
  "compilerOptions": {
    "target": "ES2022",
    "module": "preserve",
    "strict": true,
    "noEmit": true,
    "allowArbitraryExtensions": true,
    "allowImportingTsExtensions": true,
    "skipLibCheck": true
  }
}
`;

export const GITIGNORE = `node_modules/
waves/
design-coverage/
.pinbench-cache/
.vitest/
.vitest-reports/
`;
