/** What clocked blocks write. Each export declares some, and gives a function that writes their block later. */
import { Aggregate } from './aggregates.ts';
import { clockedBlock } from './clocks.ts';
import { type Code, code, joined, lines } from './code.ts';
import { counter } from './counters.ts';
import { forIcarus } from './dialect.ts';
import type { ModuleDraft } from './draft.ts';
import type { Expressions } from './expressions.ts';
import { block, Statements, type Target } from './statements.ts';
import { plainVariable, randomVariable, type Variable } from './variables.ts';

export function addCounter(draft: ModuleDraft): () => Code {
  const { dice } = draft;
  const width = dice.chance(0.7) ? dice.int(2, 9) : dice.pick([16, 26, 32, 33, 64]);
  const count = draft.declare('reg', plainVariable(draft.name('count'), width), dice.pick(['0', '0', '1', '-3']));
  const earlier = [...draft.strobes];
  const { body, events } = counter(dice, count.name, width, () => draft.event(draft.onlyStored()));
  draft.events.push(...events);
  draft.stored.push(count);
  if (draft.oddity > 0 && dice.chance(0.4)) draft.strobes.push(`${count.name}[${dice.int(0, 1)}]`);
  else draft.writable.push(count);
  return () => clockedBlock(draft, earlier, [count], () => body);
}

function addMemory(draft: ModuleDraft): Variable {
  const { dice } = draft;
  const dimensions = dice.several(1, dice.chance(0.1) ? 2 : 1, () => ({
    first: dice.chance(0.8) ? 0 : dice.int(1, 5),
    depth: dice.pick([2, 3, 4, 4, 6, 8]),
  }));
  const memory = { ...draft.variable('m'), dimensions };
  const ranges = dimensions.map(({ first, depth }) =>
    dice.pick([`[${first}:${first + depth - 1}]`, `[${first + depth - 1}:${first}]`]),
  );
  const loops = dimensions.map(
    ({ first, depth }, i) => `for (j${i} = ${first}; j${i} < ${first + depth}; j${i} = j${i} + 1)`,
  );
  const word = `${memory.name}${dimensions.map((_, i) => `[j${i}]`).join('')}`;
  const fill = `begin : ${draft.name('b')} integer j0, j1; ${loops.join(' ')} ${word} = ${draft.constant(memory)} * (j0 + 1); end`;
  const packed = draft.scope.systemVerilog && !memory.type.startsWith('signed') && dice.chance(0.5);
  const unpacked = `reg ${memory.type} ${memory.name} ${ranges.join('')};`;
  const declaration = packed ? forIcarus(unpacked, `logic ${ranges.join('')}${memory.type} ${memory.name};`) : unpacked;
  draft.declarations.push(`${declaration}\ninitial ${fill}`);
  draft.memories.push({ ...memory, packed });
  return { ...memory, packed };
}

/** The members of a new packed structure. */
function addStructure(draft: ModuleDraft): Variable[] {
  const name = draft.name('r');
  const members = draft.dice.several(1, 3, () => randomVariable(draft.dice, draft.name('e'), draft.width()));
  const width = members.reduce((sum, member) => sum + member.width, 0);
  const whole = plainVariable(`${name}_whole`, width);
  const parts = members.map((member) => ({ ...member, packed: true, name: `${name}.${member.name}` }));
  const fields = members.map((member) => `logic ${member.type} ${member.name};`).join(' ');
  const joint = `{${parts.map((part) => part.name).join(', ')}}`;
  const declared = (block: string, all: string): string =>
    `${block}\ninitial ${all} = ${value};\nwire ${whole.type} ${whole.name} = ${all};`;
  const value = draft.constant(whole);
  draft.declarations.push(
    forIcarus(
      declared(`if (1) begin : ${name} ${fields} end`, joint),
      declared(`typedef struct packed { ${fields} } ${name}_t; ${name}_t ${name};`, name),
    ),
  );
  draft.variables.push(whole, ...parts);
  draft.stored.push(...parts);
  return parts;
}

export function addAggregate(draft: ModuleDraft): () => Code {
  const aggregate = new Aggregate(draft.dice, (prefix) => draft.name(prefix), draft.anything());
  draft.package = code`${draft.package}${lines(aggregate.definitions)}`;
  draft.declarations.push(...aggregate.declarations);
  draft.items.push(...aggregate.items);
  draft.variables.push(...aggregate.variables);
  return () => clockedBlock(draft, draft.strobes, [], (from) => aggregate.update(from));
}

export function addRegisters(draft: ModuleDraft): () => Code {
  const { dice } = draft;
  const { idle, label } = draft.setting;
  const registers = dice.several(1, 2, () => draft.variable('r'));
  for (const register of registers) draft.stored.push(draft.declare('reg', register, draft.constant(register)));
  const memories = dice.chance(0.3) ? [addMemory(draft)] : [];
  const members = draft.scope.systemVerilog && dice.chance(0.3) ? addStructure(draft) : [];
  const temporaries = dice.chance(0.3) ? [draft.variable('t')] : [];
  draft.writable.push(registers[0]);
  const statements = new Statements(dice, [
    ...[...registers, ...members.filter(({ type }) => !type.startsWith('signed')), ...memories, ...memories].map(
      (each): Target => ({ ...each, assign: '<=' }),
    ),
    ...temporaries.map((each): Target => ({ ...each, assign: '=' })),
  ]);
  const body = (outer: Expressions): Code => {
    const from = outer.with(...temporaries);
    const all = statements.some(from, draft.depth());
    // A write to a computed part of a signed member is refused.
    for (const { name, type } of members) if (type.startsWith('signed')) all.push(code`${name} <= ${from.value(1)};`);
    if (label && !draft.printed && dice.chance(0.2)) {
      draft.printed = true;
      const format = dice.pick(['%d', '%0d', '%h', '%0h', '%b', '%o', '%5d']);
      // Icarus leaves no room for the sign of a single signed bit.
      const widened = format === '%d' ? " + 2'sd0" : '';
      all.push(
        code`if (${draft.event(from)}) $display("${label} says ${format} %0d", ${from.value(1)}${widened}, ${from.leaf()});`,
      );
    }
    if (temporaries.length === 0 && dice.chance(0.15)) {
      const [name, input] = [draft.name('job'), draft.variable('a')];
      const own = new Statements(
        dice,
        registers.map((each) => ({ ...each, assign: '<=' })),
      );
      const inner = own.named(draft.name('b'), [], lines(own.some(from.with(input), 1)));
      draft.items.push(code`task ${name}(input ${input.type} ${input.name});\n${inner}\nendtask`);
      all.splice(dice.int(0, all.length), 0, code`${name}(${from.value(1)});`);
    }
    const prelude = temporaries.map(({ name }) => code`${name} = ${outer.value(2)};\n`);
    // All of the first register is assigned somewhere, which makes it writable.
    const whole = code`if (${draft.event(from)} && in0) ${registers[0].name} <= ${from.value(1)};\n`;
    const inner = code`${joined(prelude, '')}${whole}${idle ? code`if (${draft.event(from)}) ${block(all)}\n` : lines(all)}`;
    return statements.named(
      draft.name('b'),
      temporaries.map(({ type, name }) => `reg ${type} ${name};`),
      inner,
    );
  };
  return () => clockedBlock(draft, draft.strobes, registers.slice(0, dice.int(1, 3)), body);
}
