import { join } from 'node:path';
import { compile, run } from 'pinbench';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { elaborated, outputOf, refusalOf, sourcesOf } from '../support/verilog.ts';

describe('a file gives the same design however it was saved', () => {
  const clean = "`define N 8'd 5\nmodule top(output [7:0] y); // COMMENT\n  assign y = `N;\nendmodule\n";
  const commented = (bytes) =>
    Buffer.concat(clean.split('COMMENT').flatMap((part, at) => [Buffer.from(at ? bytes : []), Buffer.from(part)]));
  test.each([
    ['a byte-order mark', `\ufeff${clean}`],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
    ['UTF-16 with no mark', Buffer.from(clean, 'utf16le')],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['Latin-1', commented([0xe9, 0x85, 0xdf])],
    ['Latin-1 after a byte-order mark', Buffer.concat([Buffer.from('\ufeff'), commented([0xe9, 0x85, 0xdf])])],
    ['Cyrillic in Windows-1251', commented([0xf1, 0xf7, 0xb8, 0xf2, 0xff])],
    ['Korean in CP949', commented([0xc7, 0xd1, 0xb1, 0xdb])],
    ['Shift JIS that ends in a backslash byte', commented([0x95, 0x5c])],
    ['no-break spaces', clean.replaceAll(' ', '\u00a0')],
    ['no-break spaces in Latin-1', Buffer.from(clean.replaceAll(' ', '\u00a0'), 'latin1')],
    ['a final Ctrl-Z', `${clean}\x1a`],
  ])('%s', async (_, saved) => {
    expect(await outputOf({ 'top.v': saved })).toBe(5);
  });
});

test.each(['latin1', 'utf8', 'utf16le'] as const)(
  'a string that was saved as %s prints as it was typed',
  async (form) => {
    const source = Buffer.from('module top; initial $write("5 µs at 20 °C"); endmodule', form);
    const printed: string[] = [];
    await run(await compile(sourcesOf({ 'top.v': source })), { onPrint: (text) => printed.push(text) });
    expect(printed.join('')).toBe('5 µs at 20 °C');
  },
);

test('no path, top or parameter can become a command', async () => {
  const name = '-é; !echo "x"/TOP.V';
  const source =
    'module \\a;b #(parameter TEXT = "", WIDE = 0, LOW = 0, SIZED = 0) (output [47:0] y);\nassign y = TEXT[7:0] + WIDE + LOW + SIZED; endmodule';
  const parameters = { TEXT: '"); endmodule\n`include "x\\;', WIDE: 2n ** 40n, LOW: 1, SIZED: "4'hf" };
  expect(await outputOf({ [name]: source }, { top: 'a;b', parameters })).toBe(59 + 2 ** 40 + 1 + 15);
  const refusal = await refusalOf({ [name]: source }, { parameters: { 'TEXT(1));': 1 } });
  expect(refusal).toMatchObject({ code: 'unknown-parameter' });
});

const LEAF = 'module leaf(output [7:0] y); assign y = `VALUE; endmodule';
const TOP = 'module top(output [7:0] y); leaf u(y); endmodule';

test('a folder gives its Verilog in any order, without Quartus stubs, and the lone top is found', async () => {
  const files = {
    'rtl/a/leaf.V': LEAF,
    'rtl/leaf_bb.v': 'module leaf; endmodule',
    'rtl/old/leaf.v': LEAF,
    'rtl/top.sv': TOP,
    'rtl/z.v': '`define VALUE 7',
  };
  expect(await outputOf(files, { sources: ['rtl'] })).toBe(7);
});

test('a Quartus project gives its top, macros and files, written as on Windows', async () => {
  const files = {
    'p/board.qsf': `# set_global_assignment -name TOP_LEVEL_ENTITY wrong\r
set_global_assignment -name TOP_LEVEL_ENTITY top\r
set_global_assignment -name VERILOG_MACRO "VALUE=9"\r
set_global_assignment -name QIP_FILE "..\\My IP\\LEAF.qip"\r
set_global_assignment -name VERILOG_FILE gone.v\r
set_global_assignment -name VHDL_FILE spare.vhd\r
set_location_assignment PIN_Y2 -to y[0]`,
    'My IP/leaf.qip': 'set_global_assignment -name VERILOG_FILE [file join $::quartus(qip_path) "leaf.v"]',
    'My IP/leaf.v': LEAF,
    'p/top.v': TOP,
    'p/spare.vhd': '',
    'p/stale.v': 'module leaf; endmodule',
  };
  expect(await outputOf(files)).toBe(9);
});

test('a file list gives files, lists, defines and include folders', async () => {
  const files = {
    'lists/all.txt': '// sources\n+incdir+../inc\n-D ONE=1\n-f more.f\nmy top.v',
    'lists/more.f': '+define+TWO=2 leaf.v -f all.txt',
    'lists/leaf.v': `\`include "value.vh"\n${LEAF}`,
    'inc/value.vh': '`define VALUE `ONE + `TWO',
    'my top.v': TOP,
  };
  expect(await outputOf(files, { sources: [], fileLists: [join('lists', 'all.txt')] })).toBe(3);
});

test('a file list may name variables of the environment, and the cache notices when one changes', async () => {
  const files = {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the list's own syntax
    'all.f': '$PB_PLACE/leaf.v ${PB_TOP}.v +define+VALUE=$(PB_VALUE)',
    'my rtl/leaf.v': LEAF,
    'top.v': TOP,
  };
  const options = { ...sourcesOf(files), sources: ['all.f'], cache: true };
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(compile(options)).rejects.toThrow(/all.f:1.*PB_PLACE is not set/);
  for (const value of [4n, 5n]) {
    for (const [name, text] of Object.entries({ PB_PLACE: 'my rtl', PB_TOP: 'top', PB_VALUE: `${value}` }))
      vi.stubEnv(name, text);
    expect((await run(await compile(options), { time: '1ns', read: ['y'] })).values).toEqual({ y: value });
  }
});

test.each([
  ['unsupported-language', 'VHDL', { 'top.vhd': '' }],
  ['bad-schematic', 'p.bdf is not a Quartus schematic', { 'p.qsf': '', 'p.bdf': '' }],
  ['unsupported-language', 'leaf.vhd', { 'top.v': TOP, 'leaf.vhd': '' }, { sources: ['.'] }],
  ['ambiguous-top', 'a, b', 'module a(input i); endmodule module b(input i); endmodule'],
  ['missing-module', 'lists leaf.v', { 'top.qsf': 'set_global_assignment -name VERILOG_FILE leaf.v', 'top.v': TOP }],
  ['unknown-top', 'did you mean top?', TOP, { top: 'tpo' }],
  ['missing-file', 'did you mean top.v?', TOP, { sources: ['tpo.v'] }],
  ['duplicate-module', 'top.v:1', `${TOP}\nmodule top; endmodule`],
  ['no-modules', 'no Verilog module', ''],
  ['over-limit', 'too many bytes', { 'top.v': Buffer.alloc(2 ** 25 + 1) }],
])('%s names %s', async (code, named, design, options) => {
  const refusal = await refusalOf(design, options);
  expect(refusal.code).toBe(code);
  expect(`${refusal.message} ${refusal.mend}`).toContain(named);
});

test('a comma may follow the last port, parameter or argument of a header', async () => {
  const source = `module top #(parameter N = 3,) (output [7:0] y,);
    function [7:0] twice(input [7:0] x,); twice = 2 * x; endfunction
    assign y = twice(N);
  endmodule`;
  expect(await outputOf(source)).toBe(6);
});

test('among several unused modules, a lone testbench is the top', async () => {
  const source = 'module spare(input a); endmodule module dut(input a); endmodule module tb; dut d(1); endmodule';
  expect((await elaborated(source)).netlist.name).toBe('tb');
});
