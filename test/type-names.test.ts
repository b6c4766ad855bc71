import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const SOURCE = join(import.meta.dirname, '..', 'src');
/** Its types mirror the design's, and are used as `Syntax.Expression`. */
const SYNTAX_TREE = /^compiler.syntax.(testbench-)?tree\.ts$/;

test('no two exported types have one name', () => {
  const homes = new Map();
  for (const file of readdirSync(SOURCE, { recursive: true })) {
    if (!file.endsWith('.ts') || SYNTAX_TREE.test(file)) continue;
    const text = readFileSync(join(SOURCE, file), 'utf8');
    for (const [, name] of text.matchAll(/^export (?:abstract class|class|interface|type) (\w+)/gm))
      homes.set(name, [...(homes.get(name) ?? []), file]);
  }
  expect(homes.size).toBeGreaterThan(100);
  expect([...homes].filter(([, files]) => files.length > 1)).toEqual([]);
});
