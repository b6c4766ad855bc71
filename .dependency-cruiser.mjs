// Which room of src/ may import which. An import that is not listed here fails `npm run lint`.
// A room is a folder or a file, less the rooms inside it. It may name only rooms that come before it, so rooms form no cycle.

/** Every room may import these. */
const COMMON = ['diagnostics', 'values'];

/** Stands for Node's own modules. What does not reach it runs in a browser. */
const NODE = 'node';

/** The files of platform/ that write to the disk and know no simulation. Each may import those before it. */
const DISK = ['destination', 'write-whole', 'files', 'hang-up', 'background-writer', 'draft'].map(
  (name) => `platform/${name}.ts`,
);

const ROOMS = {
  diagnostics: [],
  values: [],
  wasm: [],
  netlist: [],
  cache: [NODE],
  tools: [NODE],
  ...Object.fromEntries(DISK.map((file, at) => [file, [NODE, ...DISK.slice(0, at)]])),
  kernel: [],
  compiler: ['netlist'],
  frontend: [NODE, 'cache', 'tools', 'netlist', 'compiler'],
  waves: ['kernel'],
  coverage: ['kernel'],
  mcu: ['kernel', 'wasm'],
  parts: ['kernel'],
  models: ['kernel'],
  'engines/files': [],
  'engines/files/spool.ts': [NODE, ...DISK, 'engines/files'],
  'engines/files/disk.ts': [NODE, ...DISK, 'frontend', 'engines/files', 'engines/files/spool.ts'],
  'engines/lockstep': ['kernel'],
  'engines/wasm': ['kernel', 'netlist', 'wasm'],
  'engines/processes': ['kernel', 'compiler', 'frontend', 'engines/files'],
  'engines/mixed': ['kernel', 'netlist', 'compiler', 'engines/files', 'engines/wasm', 'engines/processes'],
  'engines/four-state': [
    ...['kernel', 'netlist', 'compiler', 'engines/files'],
    ...['engines/wasm', 'engines/processes', 'engines/mixed'],
  ],
  'engines/verilator/runtime': ['kernel', 'compiler', 'frontend', 'engines/files'],
  'engines/saved': [
    ...['kernel', 'netlist', 'compiler', 'engines/files'],
    ...['engines/wasm', 'engines/processes', 'engines/mixed', 'engines/four-state', 'engines/verilator/runtime'],
  ],
  'engines/verilator': [
    ...[NODE, 'cache', 'tools', 'kernel', 'compiler', 'frontend'],
    ...['engines/files/disk.ts', 'engines/verilator/runtime', 'engines/saved'],
  ],
  explain: ['kernel', 'netlist', 'compiler', 'waves', 'engines/files', 'engines/processes', 'engines/saved'],
  testbench: ['kernel', 'waves', 'coverage', 'explain'],
  platform: [NODE, 'cache', ...DISK, 'waves', 'coverage', 'frontend', 'testbench'],
  synth: [NODE, 'cache', 'tools', ...DISK, 'platform', 'netlist', 'compiler', 'frontend', 'waves'],
};

/** The files directly in src/ choose an engine and make up the public API, so they may import all of the above. */
const ENTRIES = '*';
const LIBRARY = [NODE, ...Object.keys(ROOMS), ENTRIES];
ROOMS[ENTRIES] = LIBRARY.slice(0, -1);
Object.assign(ROOMS, {
  project: LIBRARY,
  vitest: [...LIBRARY, 'project'],
  web: LIBRARY,
  cli: [...LIBRARY, 'project', 'web'],
});

const names = Object.keys(ROOMS);

function pathOf(room) {
  if (room === ENTRIES) return { path: '^src/[^/]+$' };
  const inside = names.filter((other) => other.startsWith(`${room}/`));
  return { path: `^src/${room}(/|$)`, ...(inside.length > 0 && { pathNot: `^src/(${inside.join('|')})(/|$)` }) };
}

function rulesOf(room) {
  return [room, ...COMMON, ...ROOMS[room]].map((other) => {
    if (other === NODE) return { from: pathOf(room), to: { dependencyTypes: ['core'] } };
    if (!COMMON.includes(other) && !names.slice(0, names.indexOf(room) + 1).includes(other))
      throw new Error(`${room} may not import ${other}, which is not a room before it`);
    return { from: pathOf(room), to: pathOf(other) };
  });
}

export default {
  allowed: [...names.flatMap(rulesOf), { from: {}, to: { path: '^(node_modules/|package\\.json$)' } }],
  allowedSeverity: 'error',
  forbidden: [
    {
      name: 'cycle-in-the-kernel',
      comment: 'Not even of types. Elsewhere Biome forbids the cycles that exist at run time.',
      severity: 'error',
      from: { path: '^src/kernel/' },
      to: { circular: true },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    preserveSymlinks: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'types', 'default'] },
  },
};
