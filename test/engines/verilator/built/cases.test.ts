import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, run } from 'pinbench';
import { expect } from 'vitest';
import { testWith } from '../../../support/tools.ts';

const test = testWith('verilator');
const CASES = fileURLToPath(new URL('../../../cases', import.meta.url));
const compiled = (file, options) =>
  compile({ sources: [file], cwd: CASES, top: 'top', engine: 'verilator', onProgress() {}, ...options });
const sumOf = async (file) =>
  (await run(await compiled(file), { clocks: { clk: '100MHz' }, cycles: 300, read: ['sum'] })).values.sum;

for (const file of readdirSync(CASES).filter((name) => /\.s?v$/.test(name) && name !== 'two-writers.v')) {
  const [, sum, culprit] = /expect: (?:sum=(\d+)|error naming (\S+))/.exec(readFileSync(join(CASES, file), 'utf8'));
  test(`${file} does what its header says`, async () => {
    if (sum) expect(await sumOf(file)).toBe(BigInt(sum));
    else await expect(sumOf(file)).rejects.toThrow(culprit);
  });
}

test('two blocks that write one register run as the standard says, with a warning that names it', async () => {
  expect((await compiled('two-writers.v')).warnings).toMatchObject([{ message: expect.stringContaining('flag') }]);
});

test('coverage says that it leaves out the lines of a design on Verilator', async () => {
  const { warnings } = await compiled('two-writers.v', { coverage: true });
  expect(warnings.map(({ code }) => code)).toContain('no-line-coverage');
});
