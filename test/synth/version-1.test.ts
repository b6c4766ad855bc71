// The first release read board.json and wrote report.json. Both must hold for good: do not write them again.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { checkSynthesis } from 'pinbench/synth';
import { expect, test } from 'vitest';

const folder = new URL('version-1/', import.meta.url);

/** Advice may be reworded. */
const withoutAdvice = (key, value) => (key === 'message' || key === 'mend' ? expect.any(String) : value);

test('a board of version 1 is read, and the report has every field of version 1', async () => {
  const report = await checkSynthesis({
    cwd: fileURLToPath(folder),
    sources: ['top.sv'],
    board: 'board.json',
    pins: 'pins.qsf',
    formal: true,
    equivalence: true,
  });
  expect(report).toMatchObject(JSON.parse(readFileSync(new URL('report.json', folder), 'utf8'), withoutAdvice));
});
