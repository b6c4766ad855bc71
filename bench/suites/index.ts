import type { Suite } from '../suite.ts';
import { boards } from './boards.ts';
import { classes } from './classes.ts';
import { coverage } from './coverage.ts';
import { cycles } from './cycles.ts';
import { edit } from './edit.ts';
import { firmware, firmwareRealTime } from './firmware.ts';
import { firstCycle } from './first-cycle.ts';
import { fourStates } from './four-states.ts';
import { jump } from './jump.ts';
import { longSources } from './long-sources.ts';
import { perCycle } from './per-cycle.ts';
import { play } from './play.ts';
import { processes, testbenchEdit } from './processes.ts';
import { realTime } from './real-time.ts';
import { scale } from './scale.ts';
import { trace } from './trace.ts';
import { verilatorEngine } from './verilator-engine.ts';
import { testbenchActs, testbenchDumps, testbenchWaits } from './verilog-testbench.ts';
import { vgaCapture } from './vga-capture.ts';

export const SUITES: readonly Suite[] = [
  cycles,
  testbenchWaits,
  testbenchActs,
  testbenchDumps,
  processes,
  fourStates,
  testbenchEdit,
  classes,
  perCycle,
  trace,
  coverage,
  edit,
  firstCycle,
  scale,
  longSources,
  realTime,
  jump,
  boards,
  firmware,
  firmwareRealTime,
  vgaCapture,
  play,
  verilatorEngine,
];
