/** Reads the names and shapes of a design's variables from Verilator's headers and its table of public names. */
import { fault } from '../../../../diagnostics/diagnostic.ts';
import type { PortShape } from '../../../../kernel/logic.ts';
import type { VerilatedVariable } from '../../runtime/model.ts';
import { type Generated, ROOT_CLASS, unfamiliar } from './code.ts';

export interface PublicName extends Pick<VerilatedVariable, 'width' | 'range' | 'words'> {
  /** Empty for a port of the top. */
  readonly scope: string;
  readonly leaf: string;
  readonly instance: string;
  readonly member: string;
  /** `Class.member`, which is how uses of it are told apart. */
  readonly key: string;
  readonly direction: PortShape['direction'] | undefined;
}

export interface VerilatedSymbols {
  readonly names: readonly PublicName[];
  /** The top's ports, as declared. */
  readonly ports: readonly (PublicName & PortShape)[];
  /** Every name in the headers. */
  readonly declared: ReadonlySet<string>;
  /** The class of each module instance. */
  readonly classes: ReadonlyMap<string, string>;
}

interface Entry {
  readonly scope: string;
  readonly leaf: string;
  readonly instance: string;
  readonly member: string;
  readonly flags: string;
  /** Left and right of each dimension, unpacked ones first. */
  readonly bounds: readonly number[];
}

const STRING = '"((?:[^"\\\\]|\\\\.)*)"';
const all = (text: string, pattern: string): RegExpExecArray[] => [...text.matchAll(new RegExp(pattern, 'g'))];
const numbers = (text: string): number[] => text.match(/-?\d+/g)?.map(Number) ?? [];
const unescaped = (text: string): string => text.replace(/\\(.)/g, '$1').replace(/(?<=^|\.)\\(\S+) ?/g, '$1');

export const symbolsText = (files: Generated): string =>
  [...files].flatMap(([name, text]) => (/^Vtop__Syms.*\.cpp$/.test(name) ? [text] : [])).join('\n');

export function readSymbols(files: Generated, top: string): VerilatedSymbols {
  const instances = all(files.get('Vtop__Syms.h') ?? '', '\\n +(Vtop_\\w+) +(TOP\\w*);');
  const classes = new Map(instances.map(([, type, instance]) => [instance, type]));
  const types = new Map(
    [...new Set(classes.values())].flatMap((type) => membersOf(type, files.get(`${type}.h`) ?? '')),
  );
  const names = entriesOf(symbolsText(files)).flatMap(
    ({ scope, leaf, instance, member, flags, bounds }): PublicName[] => {
      const key = `${classes.get(instance)}.${member}`;
      const shape = shapeOf(types.get(key) ?? '', bounds);
      const direction =
        scope !== 'TOP' ? undefined : /VLVD_INOUT/.test(flags) ? 'inout' : /VLVD_IN/.test(flags) ? 'input' : 'output';
      if (direction && (!shape || shape.words)) {
        const message = `the port ${leaf} of ${top} is not a plain vector, so it cannot go on a board`;
        throw fault('unsupported-port', message, 'put the module inside one whose ports are plain vectors');
      }
      return shape
        ? [
            {
              ...shape,
              scope: direction ? '' : unescaped(scope),
              leaf: unescaped(leaf),
              instance,
              member,
              key,
              direction,
            },
          ]
        : [];
    },
  );
  const ports = names.flatMap(({ direction, ...port }) => (direction ? [{ ...port, name: port.leaf, direction }] : []));
  const declared = new Set(
    [...files].flatMap(([name, text]) => (name.endsWith('.h') ? (text.match(/\w+/g) ?? []) : [])),
  );
  return { names, ports, declared, classes };
}

function membersOf(type: string, header: string): [string, string][] {
  const ports = all(header, '\\n +VL_(?:IN|OUT|INOUT)\\w*\\((\\w+),(-?\\d+),(-?\\d+)');
  const others = all(header, '\\n +(?!static|VL_|struct|class)([^\\n(=]+) (\\w+);');
  return [
    ...ports.map(([, name, high, low]): [string, string] => [`${type}.${name}`, `IData/*${high}:${low}*/`]),
    ...others.map(([, declared, name]): [string, string] => [`${type}.${name}`, declared]),
  ];
}

/** Vectors and one-dimensional arrays of them. Reals, strings, events and the rest have none. */
function shapeOf(
  type: string,
  bounds: readonly number[],
): Pick<VerilatedVariable, 'width' | 'range' | 'words'> | undefined {
  const match = /^(?:VlUnpacked<)?(?:[CSIQ]Data|VlWide<\d+>)\/\*(-?\d+):(-?\d+)\*\/(?:, (\d+)>)?$/.exec(type);
  if (!match) return undefined;
  const width = Math.abs(Number(match[1]) - Number(match[2])) + 1;
  const words = match[3] ? { firstIndex: Math.min(bounds[0], bounds[1]), depth: Number(match[3]) } : undefined;
  if (words && Math.abs(bounds[0] - bounds[1]) + 1 !== words.depth) return undefined;
  const [left, right] = bounds.slice(words ? 2 : 0);
  const plain = Math.abs(left - right) + 1 !== width || (left === width - 1 && right === 0);
  return { width, range: plain ? undefined : { left, right }, words };
}

/** Verilator first wrote a call for each name, with the packed range first. Later it wrote tables. */
function entriesOf(text: string): Entry[] {
  const scopes = new Map(
    [
      ...all(text, `(__Vscope\\w+)\\.configure\\(this, name\\(\\), ${STRING}`),
      ...all(text, `(__Vscope\\w+) = new VerilatedScope[{(]this, ${STRING}`),
      ...all(text, `offsetof\\(Vtop__Syms, (__Vscope\\w+)\\), ${STRING}`),
    ].map(([, variable, scope]) => [variable, scope]),
  );
  const call = `(__Vscope\\w+)(?:\\.|->)varInsert\\((?:__Vfinal,\\s*)?${STRING}, &\\((TOP\\w*)\\.(\\w+)\\), false, \\w+,\\s*([^,]+),([^)]*)\\)`;
  const called = all(text, call).map(([, scope, leaf, instance, member, flags, rest]) => {
    const [, ...listed] = numbers(rest);
    const bounds = listed.length % 2 === 1 ? listed.slice(1) : [...listed.slice(2), ...listed.slice(0, 2)];
    return { scope: scopes.get(scope) ?? '', leaf, instance, member, flags, bounds };
  });
  const tables = new Map(
    all(text, 'VlVarTableEntry (\\w+)\\[\\] = \\{\\n([^]*?)\\n\\};').map(([, name, rows]) => [name, rows]),
  );
  const row = `\\{${STRING}, offsetof\\(\\w+, (\\w+)\\), \\w+, ([^,]+), (\\d+), (\\d+), \\{([^}]*)\\}`;
  const tabled = all(text, '(__Vscope\\w+)->varsInsertFromTable\\((\\w+), \\d+, &\\((TOP\\w*)\\)').flatMap(
    ([, scope, table, instance]) =>
      all(tables.get(table) ?? '', row).map(([, leaf, member, flags, unpacked, packed, rest]) => {
        const bounds = numbers(rest).slice(0, 2 * (Number(unpacked) + Number(packed)));
        return { scope: scopes.get(scope) ?? '', leaf, instance, member, flags, bounds };
      }),
  );
  const entries = [...called, ...tabled];
  if (entries.some(({ scope }) => scope === '') || called.length < all(text, 'varInsert\\(.*\\), false, ').length)
    throw unfamiliar('its list of public names');
  return entries;
}

export const rootKey = (member: string): string => `${ROOT_CLASS}.${member}`;
