// The names that programs written against the first release may use. None may go; api-report.txt has the library's.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { ROOT } from '../support/build.ts';

const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => readFileSync(join(ROOT, 'src', file), 'utf8'))
  .join('\n');

/** Each stood for a limit that is gone, as CHANGELOG.md says. */
const CANNOT_ARISE = ['initial-loop', 'lost-tristate'];
/** These are put together from their parts, and are provoked in parts/buses/stream.test.ts. */
const COMPOSED = ['stream-undriven', 'stream-unstable', 'stream-withdrawn'];

test('every code of an error or a warning is still in use', () => {
  const codes = readFileSync(new URL('codes.txt', import.meta.url), 'utf8').match(/\S+/g);
  expect(codes.filter((code) => !sources.includes(`'${code}'`))).toEqual([...CANNOT_ARISE, ...COMPOSED]);
});

test('every variable of the environment is still read', () => {
  const names = 'CACHE_DIR COVERAGE ENGINE EXPLAIN POST_SYNTHESIS SEED SEEDS VCD VERILATOR'.split(' ');
  expect(names.filter((name) => !new RegExp(`\\bPINBENCH_${name}\\b`).test(sources))).toEqual([]);
});

const SOURCE_FLAGS = '--top -I --include -D --define -P --parameter -f --file-list';

test.each([
  ['run', `${SOURCE_FLAGS} --clock --reset --set --cycles --time --print --engine --seed --power-up --no-jump`],
  ['run', '--vcd --vcd-signal --vcd-from --vcd-to'],
  ['synth', `${SOURCE_FLAGS} --board --pins --no-fit --formal --equivalence --depth --time-limit --vcd`],
  ['synth', '--netlist --quartus --bitstream --strict --json'],
  ['waves', '--signal --radix --from --to --svg --width --port --no-open'],
  ['play', `${SOURCE_FLAGS} --board --pins --export --port --no-open --engine`],
  ['types', `${SOURCE_FLAGS} --engine --check`],
  ['init', SOURCE_FLAGS],
  ['build', `${SOURCE_FLAGS} -o --output --engine`],
])('pinbench %s takes %s', (name, flags) => {
  const { options } = createProgram().commands.find((command) => command.name() === name);
  expect(options.flatMap(({ short, long }) => [short, long])).toEqual(expect.arrayContaining(flags.split(' ')));
});
