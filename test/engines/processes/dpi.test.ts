import { join } from 'node:path';
import { expect, test } from 'vitest';
import { declarationsOf } from '../../../src/project/declarations.ts';
import { folderWith } from '../../support/files.ts';
import { asProcesses, transcriptOf } from '../../support/rules.ts';

const SOURCE = `module tb;
  typedef struct { byte low; string name; } pair_t;
  import "DPI-C" function byte negate(byte n);
  import "DPI-C" wide = function longint unsigned twice(longint unsigned n);
  import "DPI-C" function chandle open(string name);
  import "DPI-C" function void next(chandle model, inout int total, output pair_t pair, output int list[]);
  import "DPI-C" function real sin(real x);
  chandle model; int total = 1; pair_t pair; int list[3];
  initial begin
    model = open("né");
    repeat (2) next(model, total, pair, list);
    $display("%0d %h %0d %0d %s %p %0.1f", negate(-5), twice(64'hf000_0000_0000_0001), total, pair.low, pair.name, list, sin(0));
  end
endmodule`;

const MODEL = {
  negate: (n) => -n,
  wide: (n) => 2n * n,
  open: (name) => [name],
  next(model, total, pair, list) {
    total.value += model.push(0);
    pair.value = { low: 255, name: `${model[0]}${model[0].length}` };
    list.value = list.value.map((_, at) => at);
  },
};

test('values cross both ways, and a chandle keeps its object', async () => {
  const expected = "5 e000000000000002 6 -1 né2 '{0, 1, 2} 0.0\n";
  expect(await transcriptOf(await asProcesses(SOURCE, { dpi: MODEL }))).toBe(expected);
  expect(await transcriptOf(await asProcesses(SOURCE, { fourState: true }), { dpi: MODEL })).toBe(expected);
});

test.each([
  [() => undefined, /the result of the DPI function negate is undefined, where byte is wanted/],
  [() => 1.5, /is 1.5, where byte/],
  [() => 0xffffffff * 0xffffffff, /low bits may be lost/],
  [async () => 1, /is a promise/],
  [() => JSON.parse('{'), SyntaxError],
])('a function that misbehaves fails the run: %s', async (negate, error) => {
  await expect(transcriptOf(await asProcesses(SOURCE), { dpi: { ...MODEL, negate } })).rejects.toThrow(error);
});

test('a testbench gets a type for its imports', async () => {
  const cwd = folderWith({ 'tb.sv': `${SOURCE} module other (input a); endmodule` });
  const { declarations } = await declarationsOf({ sources: ['tb.sv'], cwd });
  expect(declarations.map(({ path }) => path)).toEqual([join(cwd, 'tb.d.sv.ts')]);
  expect(declarations[0].text).toContain('declare const design: CompiledDesign<unknown>;');
  expect(declarations[0].text).toContain(`export type TbDpi = {
  negate(n: number): number | bigint;
  next(model: object | null, total: { value: number }, pair: { value: { low: number; name: string } }, list: { value: Array<number> }): void;
  open(name: string): object | null;
  sin(x: number): number;
  wide(n: bigint): number | bigint;
};`);
});
