/** Turns what Verilator wrote into C++ for clang, and into the description that the run-time half works from. */
import type { SourcePlace } from '../../../diagnostics/diagnostic.ts';
import type { PortShape } from '../../../kernel/logic.ts';
import { DESIGN_FILE, type VerilatedLayout, type VerilatedPort, type VerilatedVariable } from '../runtime/model.ts';
import { type Generated, isRoutine, unfamiliar } from './generated/code.ts';
import { Roles } from './generated/roles.ts';
import { type PublicName, readSymbols, symbolsText } from './generated/symbols.ts';
import { modulePieces, type Woven, weave } from './generated/weave.ts';
import type { Adapted } from './verilog/adapt.ts';
import { RANGE_MARKER } from './verilog/markers.ts';
import { OUTER_MODULE, pinName, pullsOn, WRAPPED_SCOPE } from './verilog/pins.ts';
import type { Sources } from './verilog/units.ts';

export interface VerilatorOutput {
  readonly files: Generated;
  readonly top: Sources['top'];
  readonly adapted: Adapted;
  readonly ports: readonly PortShape[];
  /** The top is inside the modules of verilog/pins.ts. */
  readonly wrapped: boolean;
  /** The numbers of its outputs that never float. */
  readonly plain: ReadonlySet<number>;
  readonly loops: readonly string[];
}

/** What keeps state outside the design's one block of memory. */
const OUTSIDE_STATE =
  /\b(VlQueue|VlAssocArray|VlClassRef|VlCoroutine|VlEvent|VlForceVec|VL_U?RANDOM\w*|pb_random|VL_F(OPEN|CLOSE|WRITE|READ|GET|SCAN|SEEK)\w*|VL_CVT_I_FP|VL_WRITEMEM_N)\b/;
/** The work in a slice, in steps times bytes of C++. */
const SLICE_WORK = 2 ** 29;

export function layOut(verilated: VerilatorOutput): { layout: VerilatedLayout; source: Woven } {
  const { files, top, adapted, wrapped, loops } = verilated;
  const topName = top.definition.name.text;
  const symbols = readSymbols(files, topName);
  const pieces = modulePieces(files);
  const roles = new Roles(pieces.filter(isRoutine), symbols, adapted.survey);
  const slots = new Map<PublicName, number>();
  const slotOf = (name: PublicName): number => {
    const holder = roles.holderOf(name);
    if (!slots.has(holder)) slots.set(holder, slots.size);
    return slots.get(holder) as number;
  };
  const prefix = `${wrapped ? WRAPPED_SCOPE : ''}${topName}.`;
  const variables = new Map<string, VerilatedVariable>();
  const markers = symbols.names.filter(({ leaf, width }) => leaf.startsWith(RANGE_MARKER) && width === 2);
  const ascending = new Set(markers.map(({ scope, leaf }) => `${scope}.${leaf.slice(RANGE_MARKER.length)}`));
  const forcedInVerilog = new Set([...symbols.declared].flatMap((member) => /^(\w+?)__Vforce/.exec(member)?.[1] ?? []));
  const drawn = new Set<number>();
  for (const name of symbols.names) {
    const path = `${name.scope}.${name.leaf}`;
    if (!path.startsWith(prefix) || /^pinbench_|^__V/.test(name.leaf)) continue;
    const { width, words } = name;
    const [left, right] = [name.range?.left ?? width - 1, name.range?.right ?? 0];
    const range = left > right && ascending.has(path) ? { left: right, right: left } : name.range;
    const slot = slotOf(name);
    const { kind, unset } = roles.describe(roles.holderOf(name), prefix.slice(0, -1));
    const relative = path.slice(prefix.length);
    variables.set(relative, {
      name: relative,
      width,
      range,
      words,
      slot,
      kind,
      overridden: [name, roles.holderOf(name)].some(({ member }) => forcedInVerilog.has(member)) || undefined,
      unset: (unset && !drawn.has(slot)) || undefined,
    });
    drawn.add(slot);
  }

  const find = (scope: string, leaf: string): number =>
    slotOf(symbols.names.find((name) => name.scope === scope && name.leaf === leaf) as PublicName);
  const ports = verilated.ports.map(({ name, direction, width }, index): VerilatedPort => {
    const variable = variables.get(name) as VerilatedVariable;
    if (direction === 'input') {
      variables.set(name, {
        ...variable,
        slot: find('', wrapped ? pinName('level', index) : name),
        kind: 'input',
        unset: undefined,
      });
    }
    if (direction === 'input' || !wrapped || verilated.plain.has(index)) return { name, direction, width };
    const drive = { enable: find('', pinName('enable', index)), ...pullsOn(top, variable) };
    if (direction === 'output') return { name, direction, width, drive };
    variables.set(name, {
      ...variable,
      slot: find(OUTER_MODULE, pinName('net', index)),
      kind: 'input',
      unset: undefined,
    });
    return { name, direction, width, drive: { ...drive, outside: find('', pinName('level', index)) } };
  });

  const headers = [...files].flatMap(([name, text]) => (/^Vtop_(?!_Syms).*\.h$/.test(name) ? [text] : [])).join('\n');
  const hasDelays = headers.includes('__VdlySched');
  const { source, fastBytes } = weave({
    files,
    pieces,
    symbols,
    roles,
    slots: [...slots.keys()],
    hasDelays,
  });
  const text = source.hot + source.cold;
  const precision = /timeprecision\((-?\d+)\)/.exec(symbolsText(files))?.[1];
  if (precision === undefined) throw unfamiliar('it sets no precision of time');
  const layout = {
    name: topName,
    ports,
    variables: [...variables.values()],
    precision: Number(precision),
    hasDelays,
    readsTime: /\bVL_TIME_/.test(text),
    selfContained: !OUTSIDE_STATE.test(text + headers) && !/std::string(?:,.*>)? \w+;/.test(headers),
    slice: Math.max(16, Math.min(2 ** 16, Math.round(SLICE_WORK / fastBytes))),
    loops: loops.map((name) => name.replace(prefix, '')),
    places: placesIn(text, adapted),
  };
  return { layout, source };
}

function placesIn(source: string, adapted: Adapted): Record<number, SourcePlace> {
  const lines = source.matchAll(new RegExp(`(?:${DESIGN_FILE}:|_MT\\("${DESIGN_FILE}", )(\\d+)`, 'g'));
  return Object.fromEntries(
    [...lines].flatMap(([, line]) => {
      const place = adapted.placeAt(Number(line));
      return place ? [[line, place]] : [];
    }),
  );
}
