/** A `Hierarchy` as bytes: a line that names the format, a line of JSON, then the words that memories start with. */
import { fault } from '../diagnostics/diagnostic.ts';
import { splitHeader, withHeader } from '../values/framing.ts';
import type { DraftNode, Hierarchy } from './hierarchy.ts';

const FORMAT = 'pinbench-hierarchy';
export const FORMAT_VERSION = 1;

// Nodes are most of a design, so they go as one flat list.
function packNodes(nodes: readonly DraftNode[]): (string | number)[] {
  const packed: (string | number)[] = [];
  for (const { op, width, index, value, args } of nodes) {
    packed.push(op, width, index, value ? value.toString(16) : 0, args.length);
    for (const arg of args) packed.push(arg);
  }
  return packed;
}

function unpackNodes(packed: readonly (string | number)[]): DraftNode[] {
  const nodes: DraftNode[] = [];
  for (let at = 0; at < packed.length; ) {
    const end = at + 5 + (packed[at + 4] as number);
    nodes.push({
      op: packed[at] as DraftNode['op'],
      width: packed[at + 1] as number,
      args: packed.slice(at + 5, end) as number[],
      index: packed[at + 2] as number,
      value: packed[at + 3] ? BigInt(`0x${packed[at + 3]}`) : 0n,
    });
    at = end;
  }
  return nodes;
}

export function encodeHierarchy(hierarchy: Hierarchy): Uint8Array {
  const runs: Uint32Array[] = [];
  let words = 0;
  // A copy, since `JSON.stringify` is several times slower with a replacer.
  const pack = (value: unknown): unknown => {
    if (typeof value === 'bigint') return { $big: value.toString(16) };
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(pack);
    if (value instanceof Uint32Array) {
      runs.push(value);
      words += value.length;
      return { $words: [words - value.length, value.length] };
    }
    const copy: Record<string, unknown> = {};
    for (const key in value) {
      const member = (value as Record<string, unknown>)[key];
      if (member === undefined) continue;
      if (key === 'nodes') copy[key] = { $nodes: packNodes(member as DraftNode[]) };
      else copy[key] = key === 'place' || key === 'range' ? member : pack(member);
    }
    return copy;
  };
  const json = JSON.stringify(pack(hierarchy));
  const tables = runs.map((run) => new Uint8Array(run.buffer, run.byteOffset, run.byteLength));
  return withHeader(`${FORMAT} ${FORMAT_VERSION}`, withHeader(json, ...tables));
}

interface Packed {
  $nodes?: (string | number)[];
  $big?: string;
  $words?: [number, number];
  [key: string]: unknown;
}

function unpack(value: Packed, words: Uint32Array): unknown {
  if (value.$nodes) return unpackNodes(value.$nodes);
  if (value.$big) return BigInt(`0x${value.$big}`);
  if (value.$words) {
    const [start, length] = value.$words;
    if (start + length > words.length) throw new RangeError('cut short');
    return words.subarray(start, start + length);
  }
  for (const key in value) {
    const member = value[key];
    if (typeof member === 'object' && member !== null) value[key] = unpack(member as Packed, words);
  }
  return value;
}

export function decodeHierarchy(bytes: Uint8Array): Hierarchy {
  const head = splitHeader(bytes);
  const [format, version] = head.line.trim().split(' ');
  const rebuild = 'build it again from its sources';
  if (format === FORMAT && version !== String(FORMAT_VERSION)) {
    const message = `this design was saved in format ${version}, and this pinbench reads format ${FORMAT_VERSION}`;
    throw fault('unknown-format', message, 'install a later pinbench');
  }
  try {
    if (format === FORMAT) {
      const { line, body } = splitHeader(head.body);
      return unpack(JSON.parse(line), new Uint32Array(new Uint8Array(body).buffer)) as Hierarchy;
    }
  } catch {}
  throw fault('damaged-design', 'this is not a whole saved design', rebuild);
}
