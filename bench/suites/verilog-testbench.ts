import { rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { runChild } from '../child.ts';
import { CRC, DESIGNS, type Design } from '../designs/index.ts';
import { buildFolder, ROOT } from '../folders.ts';
import { cachedBuild } from '../peers/cache.ts';
import type { Peer } from '../peers/find.ts';
import { testbenchRunner } from '../peers/icarus.ts';
import { FAST_COMPILATION, FAST_VERILATION } from '../peers/verilator.ts';
import { type CheckingRunner, type Runner, race } from '../race.ts';
import { speedTable } from '../speed-table.ts';
import type { Suite } from '../suite.ts';
import { intoNewFile } from './trace.ts';

const WAIT = 'repeat (cycles) @(posedge clk);\n    #1 folded = sum;';
const VCD = join(buildFolder('testbenches'), 'dump.vcd');

const STYLES = {
  waits: { target: 3, body: WAIT },
  dumps: { target: 1.5, body: `$dumpfile(${JSON.stringify(VCD)});\n    $dumpvars;\n    ${WAIT}` },
  acts: {
    target: 1,
    body: "repeat (cycles) @(negedge clk) begin folded = folded * 31 + sum; data = folded[7:0] ^ 8'h5a; end",
  },
} as const;

type Style = keyof typeof STYLES;

/** Long enough that warming up, which is in our time, is not most of it. */
const SECONDS = 2;

export function testbenchFile(design: Design, style: Style): string {
  const overrides = Object.entries(design.parameters).map(([name, value]) => `.${name}(${value})`);
  const file = join(buildFolder('testbenches'), `${design.name}-${style}.v`);
  const text = `module tb;
  reg clk = 0;
  reg [7:0] data = 0;
  integer cycles;
  reg [31:0] folded = 0;
  wire [31:0] sum;
  ${design.top} ${overrides.length > 0 ? `#(${overrides.join(', ')})` : ''} dut (.clk(clk), .sum(sum)${design === CRC ? ', .data(data)' : ''});
  always #5 clk = ~clk;
  initial begin
    if (!$value$plusargs("cycles=%d", cycles)) cycles = 0;
    ${STYLES[style].body}
    $display("sum=%0d", folded);
    $finish;
  end
endmodule
`;
  writeFileSync(file, text);
  return file;
}

export function ourRunner(design: Design, file: string, flags: readonly string[] = []): CheckingRunner {
  const args = [
    join(ROOT, 'dist', 'cli.js'),
    'run',
    file,
    ...design.sources(),
    '-I',
    design.folder,
    '--top',
    'tb',
    '--no-jump',
  ];
  // A design may write only under the working folder.
  const options = { cwd: dirname(VCD), env: { PINBENCH_CACHE_DIR: buildFolder('pinbench') } };
  const runner = testbenchRunner('pinbench', (cycles) =>
    runChild(process.execPath, [...args, ...flags, '--engine', 'wasm', `+cycles=${cycles}`], options),
  );
  return { ...runner, sumsAt: (stops) => stops.map((stop) => runner.run(stop).sum) };
}

function binaryRunner(peer: Peer, design: Design, style: Style, file: string): Runner {
  const flags = ['--binary', '--timing', '-Wno-fatal', '--top-module', 'tb', ...FAST_VERILATION, ...FAST_COMPILATION];
  if (style === 'dumps') flags.push('--trace', '--no-trace-params');
  const files = [file, ...design.sources()];
  const { folder } = cachedBuild(peer, `${design.name}-${style}`, { files, flags }, (built) =>
    runChild(join(peer.folder, 'verilator'), [...flags, '-j', `${availableParallelism()}`, '-Mdir', built, ...files], {
      env: peer.env,
      timeoutSeconds: 3600,
    }),
  );
  return testbenchRunner(peer.name, (cycles) =>
    runChild(join(folder, 'Vtb'), [`+cycles=${cycles}`], { cwd: design.folder }),
  );
}

function suiteOf(style: Style, title: string, designs: readonly Design[], what: string): Suite {
  const { target } = STYLES[style];
  return {
    name: `testbench-${style}`,
    title,
    designs,
    run(context) {
      const table = speedTable(context, { each: target, mean: target }, (design) => {
        const file = testbenchFile(design, style);
        const runners = context.peers.verilators.map((peer) => binaryRunner(peer, design, style, file));
        const ours = intoNewFile(ourRunner(design, file), VCD);
        const speeds = race(
          ours,
          runners.map((runner) => intoNewFile(runner, VCD)),
          context,
          style === 'dumps' ? 1 : SECONDS,
        );
        rmSync(VCD, { force: true });
        return speeds;
      });
      return {
        method:
          `Cycles a second, with no jumps. One Verilog testbench makes the clock and ${what}. Verilator is built with ` +
          '`--binary --timing -O3 -march=native`. The time of a run of no cycles is taken off. Each sum is checked.',
        ...table,
      };
    },
  };
}

export const SMALLER = DESIGNS.filter(({ name }) => !/^(gates|cores[14]00)$/.test(name));

export const testbenchWaits = suiteOf('waits', 'Under a Verilog testbench that waits', SMALLER, 'waits out the cycles');

export const testbenchDumps = suiteOf(
  'dumps',
  'Under a Verilog testbench with `$dumpvars`',
  SMALLER,
  'waits, with every signal traced',
);

export const testbenchActs = suiteOf(
  'acts',
  'Under a Verilog testbench that acts on every cycle',
  [CRC, ...SMALLER],
  'reads the sum at each falling edge; the CRC is also given a byte',
);
