// Files that a design writes: the quick way to lay numbers out, and files too long to be held in memory.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from 'pinbench';
import { expect, test } from 'vitest';
import { folderWith } from '../../support/files.ts';
import { transcriptOf } from '../../support/rules.ts';

async function outcomeOf(body, fourState = false) {
  const cwd = folderWith({ 'tb.sv': `module tb; integer f, g; initial begin\n${body}\nend endmodule` });
  const printed = await transcriptOf(await compile({ sources: ['tb.sv'], cwd, engine: 'wasm', fourState }));
  return { printed, files: readdirSync(cwd).sort(), log: readFileSync(join(cwd, 'log'), 'latin1') };
}

test('a file gets what standard output does, for every radix, width and padding', async () => {
  const formats = ['d', 'h', 'o', 'b'].flatMap((letter) =>
    ['', '0', '1', '3', '03', '12', '012', '-4'].map((how) => `%${how}${letter}`),
  );
  const values = [1, 3, 8, 13, 31, 32, 40].flatMap((width) =>
    ['', 's'].flatMap((sign) =>
      [0n, 1n, 10n, 1n << BigInt(width - 1), -1n, -100n].map(
        (value) => `${width}'${sign}d${BigInt.asUintN(width, value)}`,
      ),
    ),
  );
  const calls = [...values, "8'b1x00_zzzz"].flatMap((value) =>
    formats.map((format) => `$fdisplay(f, "<${format}>", ${value}); $display("<${format}>", ${value});`),
  );
  const { printed, log } = await outcomeOf(`f = $fopen("log", "w");\n${calls.join('\n')}`, true);
  expect(log).toBe(printed);
  expect(log).toContain('<-00000000100>\n');
});

test('text that looks like code, a changing descriptor and a closed file are taken as they come', async () => {
  const { printed, log, files } = await outcomeOf(`f = $fopen("log", "w"); g = $fopen("other", "w");
    for (int i = 0; i < 6; i++) begin
      if (i == 4) $fclose(g);
      $fwrite(i == 5 ? 1 : i % 2 ? g : f, "\\"});\${%0d}\\377 %m\\n", i);
    end`);
  expect(log).toBe([0, 2, 4].map((i) => `"});\${${i}}\xff tb\n`).join(''));
  expect(printed).toContain('{5}');
  expect(files).toContain('other');
});

const LINES = 200_000;
const FILL = `f = $fopen("log", "w"); for (int i = 0; i < ${LINES}; i++) $fdisplay(f, "line %8h of many", i);`;
const TEXT = Array.from({ length: LINES }, (_, at) => `line ${at.toString(16).padStart(8, '0')} of many\n`).join('');
const SECOND_LINE = 'g = $fopen("log", "r"); repeat (2) void\'($fscanf(g, "line %h of many ", f)); $display("%0d", f);';

test.each([
  ['is whole at the end of the run', '', TEXT, ''],
  ['knows its position', '$display("%0d", $ftell(f));', TEXT, `${TEXT.length}\n`],
  ['can be gone back into', 'void\'($rewind(f)); $fwrite(f, "LINE");', `LINE${TEXT.slice(4)}`, ''],
  ['can be read while it is open', SECOND_LINE, TEXT, '1\n'],
  ['can be read once it is closed', `$fclose(f); ${SECOND_LINE}`, TEXT, '1\n'],
  ['takes a second appender', 'g = $fopen("log", "a"); $fwrite(g, "%0d", 7);', `${TEXT}7`, ''],
  ['can be begun again', '$fclose(f); f = $fopen("log", "w"); $fwrite(f, "%0d", 7);', '7', ''],
])('a long file %s', async (_, after, log, printed) => {
  const outcome = await outcomeOf(FILL + after);
  expect(outcome.log === log).toBe(true);
  expect(outcome).toMatchObject({ printed, files: ['log', 'tb.sv'] });
});
