/**
 * Synthesis proper, in two runs of Yosys.
 *
 * The first simplifies the design word by word. That already shows a design that is far too large, and
 * which cells belong in hard blocks. The second makes LUTs and flip-flops of the rest. For an iCE40 that is Yosys's own
 * flow, which leads to a bitstream. Its Intel flow misses most block RAM and all multipliers, and its Xilinx flow spends
 * seconds on loading; so for those the hard blocks stay as memories, products and sums, and are counted here.
 */
import { fault } from '../../diagnostics/diagnostic.ts';
import type { FpgaBoard } from '../boards/board.ts';
import type { LoweredLogic } from '../logic/logic.ts';
import type { RtlilCell, RtlilModule } from '../rtlil/parse.ts';
import { writeRtlil } from '../rtlil/write.ts';
import { type Effort, topOf, yosys } from '../yosys.ts';
import { type Cost, costOf } from './blocks.ts';
import { FAMILIES } from './families.ts';
import { registerBits } from './flat.ts';

export type Usage = Record<'luts' | 'registers' | 'memoryBlocks' | 'multipliers' | 'largeMemoryBlocks', number>;

export interface Mapped {
  /** Without `rtlil`, the design was too large to go on with, and this is only what was known by then. */
  readonly usage: Usage;
  /** The memories that take most room, and why if that is in logic. */
  readonly memories: readonly { readonly name: string; readonly cost: Cost }[];
  readonly rtlil?: string;
  readonly module?: RtlilModule;
  /** For an iCE40, what nextpnr reads. */
  readonly json?: string;
}

/**
 * An iCE40 has no latch, and its flip-flops have a set or a reset but not both. Yosys makes them of other cells only if
 * they have no initial value. Here a latch is a LUT that feeds itself, and the flip-flop holds its difference from one.
 */
const LACKED_BY_ICE40 = {
  types: /^\$(aldff|dffsr|a?dlatch|sr$)/,
  script: [
    'simplemap t:$aldff* t:$dffsr* t:$*dlatch* t:$sr',
    'dfflegalize -cell $_DFFSR_PPP_ 0 -cell $_DLATCH_P_ 0 t:$_ALDFF* t:$_DFFSR* t:$_DLATCH* t:$_SR_*',
    'techmap -map lacked.v t:$_DFFSR_PPP_ t:$_DLATCH_P_',
  ],
  models: `
    module \\$_DLATCH_P_ (input E, D, output Q);
      wire _TECHMAP_REMOVEINIT_Q_ = 1'b1;
      SB_LUT4 #(.LUT_INIT(16'hcaca)) hold (.I0(Q), .I1(D), .I2(E), .I3(1'b0), .O(Q));
    endmodule
    module \\$_DFFSR_PPP_ (input C, S, R, D, output Q);
      wire _TECHMAP_REMOVEINIT_Q_ = 1'b1;
      wire loaded;
      (* init = 1'b0 *) wire difference;
      SB_LUT4 #(.LUT_INIT(16'h0e0e)) hold (.I0(loaded), .I1(S), .I2(R), .I3(1'b0), .O(loaded));
      \\$_DFF_PP0_ store (.C(C), .R(S | R), .D(D ^ loaded), .Q(difference));
      assign Q = difference ^ loaded;
    endmodule`,
};

const WHOLE = 'pinbench_whole';

export async function mapDesign(logic: LoweredLogic, board: FpgaBoard, effort: Effort): Promise<Mapped> {
  const family = FAMILIES[board.family];
  const isIce40 = board.family === 'ice40';
  // Yosys puts no memory into an iCE40's blocks once its address register, or for the large ones its content, has a value.
  const start = isIce40
    ? [
        'opt -keepdc -nodffe -nosdff',
        'opt -keepdc',
        'memory_dff',
        'opt_clean',
        'setundef -zero -init',
        'memory_collect',
      ]
    : ['memory_collect'];
  const simplify = [
    'opt -fast -nodffe -nosdff',
    'opt',
    'wreduce',
    'peepopt',
    'opt_clean',
    'opt_mem',
    'memory_dff',
    'opt_clean',
    'memory_share -nowiden -nosat',
    'memory_collect',
  ];
  const files = { 'design.il': writeRtlil(logic, isIce40 ? 'late' : 'zero').rtlil };
  const { stdout: coarse } = await yosys(
    ['read_rtlil design.il', 'opt_expr -keepdc', 'opt_clean', ...start, ...simplify, 'write_rtlil'],
    files,
    effort,
  );

  const words = topOf(coarse);
  const stored = new Set(registerBits(words));
  const costs = new Map(
    words.cells.flatMap((cell) => {
      const cost = costOf(cell, family, (bit) => bit.length === 1 || stored.has(bit));
      return cost ? [[cell.name, { cell, cost }] as const] : [];
    }),
  );
  const memories = [...costs.values()].flatMap(({ cell, cost }) =>
    cell.type === '$mem_v2' ? [{ name: cell.name.slice(1), cost }] : [],
  );
  const total = (cells: readonly RtlilCell[], resource: Exclude<keyof Cost, 'note'>): number =>
    Math.ceil(cells.reduce((sum, { name }) => sum + (costs.get(name)?.cost[resource] ?? 0), 0));
  const reckoned = (module: RtlilModule): Usage => ({
    luts: total(module.cells, 'luts') + module.cells.filter(({ type }) => type === '$lut').length,
    registers: total(module.cells, 'registers') + registerBits(module).length,
    memoryBlocks: total(module.cells, 'memoryBlocks'),
    multipliers: total(module.cells, 'multipliers'),
    largeMemoryBlocks: 0,
  });
  const early = reckoned(words);
  // Gates may yet prove some registers constant or alike, hence the margin.
  if (early.registers > 1.5 * board.resources.registers || early.luts > 1.5 * board.resources.luts)
    return { usage: early, memories };

  if (isIce40) {
    const { multipliers, largeMemoryBlocks } = board.resources;
    const flow = `synth_ice40${multipliers ? ' -dsp' : ''}${largeMemoryBlocks ? ' -spram' : ''} -run :check`;
    // Its flip-flops start at 0, so one that is to start at 1 is inverted. Kept, its name still means the same.
    const named = coarse.replace(/^ {2}attribute \\init (\d+'[0x]*1.*|-?[1-9]\d*)$/gm, '  attribute \\keep 1\n$&');
    const out = await yosys(
      [
        'read_rtlil design.il',
        ...(words.cells.some(({ type }) => LACKED_BY_ICE40.types.test(type)) ? LACKED_BY_ICE40.script : []),
        flow,
        'hierarchy -purge_lib -auto-top',
        'blackbox =A:whitebox',
        'write_json out.json',
        'write_rtlil',
      ],
      { 'design.il': named, 'lacked.v': LACKED_BY_ICE40.models },
      effort,
    );
    const module = topOf(out.stdout);
    const count = (type: string): number => module.cells.filter((cell) => cell.type.startsWith(`\\${type}`)).length;
    const usage = {
      luts: count('SB_LUT4'),
      registers: count('SB_DFF'),
      memoryBlocks: count('SB_RAM40'),
      multipliers: count('SB_MAC16'),
      largeMemoryBlocks: count('SB_SPRAM'),
    };
    return { usage, memories, rtlil: out.stdout, module, json: out.json };
  }
  const marked = coarse.replace(/^ {2}cell \S+ (\S+)$/gm, (line, name) =>
    costs.has(name) ? `  attribute \\${WHOLE} 1\n${line}` : line,
  );
  const rest = `a:${WHOLE} %n`;
  const gates = [
    `memory_map ${rest}`,
    'opt -fast -fine -mux_bool',
    `techmap ${rest}`,
    // Under a selection, it leaves some of the cells that it has itself made.
    `techmap ${rest}`,
    'techmap -dont_map $add -dont_map $sub -dont_map $mul',
    'opt -fast',
    `abc -lut ${family.lutInputs}`,
    'opt -fast',
  ];
  const { stdout: rtlil } = await yosys(
    ['read_rtlil design.il', ...gates, 'write_rtlil'],
    { 'design.il': marked },
    effort,
  );
  const module = topOf(rtlil);
  const uncounted = module.cells.find(({ type, name }) => !costs.has(name) && !/^(\\|\$_|\$lut$)/.test(type));
  if (uncounted)
    throw fault(
      'synthesis-failed',
      `Yosys left a ${uncounted.type} cell unmapped, so the fit is not known`,
      'simplify the design',
    );
  return { usage: reckoned(module), memories, rtlil, module };
}
