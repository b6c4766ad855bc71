import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { pinbench } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { countingVcd } from '../support/waves.ts';

test('--svg draws the chosen rows and window of a cut-off, gzipped file, and names stay text', async () => {
  const cwd = folderWith({ 'a.vcd.gz': gzipSync(`${countingVcd(20)}b101`) });
  const words = 'waves a.vcd.gz --svg a.svg --signal count:signed --signal <* --from 80ns --to 159ns --width 790';
  const { code, stderr } = await pinbench(words, { cwd });
  expect([code, stderr]).toEqual([0, expect.stringContaining('is cut off')]);
  const svg = readFileSync(join(cwd, 'a.svg'), 'utf8');
  const texts = [...svg.matchAll(/<text x="([\d.]+)"[^>]*>(.*)<\/text>/g)].map(([, x, text]) => `${text} at ${x}`);
  expect(texts.filter((text) => !text.includes(' ns'))).toEqual([
    'count[7:0] at 8',
    '&#60;img/src=x&#62;&#38;amp; at 8',
    ...['-2 at 4', '-1 at 204', '0 at 404', '1 at 604'],
  ]);
  expect(texts).toContain('100 ns at 204');
});

test('--view draws the rows and the window of a saved view', async () => {
  const view = readFileSync(new URL('view-1.json', import.meta.url), 'utf8');
  const cwd = folderWith({ 'a.vcd': countingVcd(20), 'a.json': `\uFEFF${view}` });
  expect(await pinbench('waves a.vcd --view a.json --svg a.svg', { cwd })).toMatchObject({ code: 0, stderr: '' });
  const texts = [...readFileSync(join(cwd, 'a.svg'), 'utf8').matchAll(/>([^<\s]+)<\/text>/g)].map(([, text]) => text);
  expect(texts).toEqual(['count[3:0]', '11', '12']);
});

test.each([
  ['a.vcd --svg a.svg --view top.v', 1, /top.v is not a saved view/],
  ['a.vcd --svg a.svg --signal cuont', 2, /no signal matches cuont\n.*count/],
  ['a.vcd --svg a.svg --from 1ms', 2, /choose times from 0 s to 400 ns/],
  ['a.vcd --svg top.v', 2, /ends in .svg/],
  ['top.v --svg a.svg', 1, /top.v is not a VCD file/],
])('waves %s is refused, and writes nothing', async (words, exit, message) => {
  const cwd = folderWith({ 'a.vcd': countingVcd(20), 'top.v': 'module top; endmodule\n' });
  const { code, stderr } = await pinbench(`waves ${words}`, { cwd });
  expect([code, stderr]).toEqual([exit, expect.stringMatching(message)]);
  expect(readdirSync(cwd)).toEqual(['a.vcd', 'top.v']);
});
