/** The file that `pinbench build` writes, as docs/engines.md lays it out. */
import { fault } from '../../diagnostics/diagnostic.ts';
import { splitHeader, withHeader } from '../../values/framing.ts';
import type { VerilatedLayout } from '../verilator/runtime/model.ts';
import type { SavedSources } from './sources.ts';

const FORMAT = 'pinbench-design';
/**
 * A version covers this file, `VerilatedLayout`, and all that passes between a Verilator module and verilator/runtime. It is read
 * for good, so a change that an old file would notice takes a new one. A netlist has a version of its own.
 */
const VERSIONS = ['1', '2'];

export const SAVED_EXTENSION = '.pinbench';

export type Contents =
  /** One section: the netlist. */
  | { readonly engine: 'wasm'; readonly sources?: undefined; readonly files?: undefined }
  /** Since version 2. Each data file, and then the text of each source. */
  | { readonly engine: 'wasm'; readonly sources: SavedSources; readonly files: readonly string[] }
  /** The module, then each data file. */
  | { readonly engine: 'verilator'; readonly layout: VerilatedLayout; readonly files: readonly string[] };

export interface Saved {
  readonly contents: Contents;
  readonly sections: readonly Uint8Array[];
}

/** FNV-1a. It is there to catch damage, and browsers offer no hash that is always at hand. */
function checksum(bytes: Uint8Array): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

export function encodeSaved({ contents, sections }: Saved): Uint8Array {
  const lengths = sections.map(({ length }) => length);
  const body = withHeader(JSON.stringify({ ...contents, sections: lengths }), ...sections);
  // The oldest version that can hold it, so that as many releases as can may read it.
  const version = contents.engine === 'wasm' && contents.sources ? 2 : 1;
  return withHeader(`${FORMAT} ${version} ${checksum(body)}`, body);
}

export function isSavedDesign(bytes: Uint8Array): boolean {
  return new TextDecoder().decode(bytes.subarray(0, FORMAT.length + 1)) === `${FORMAT} `;
}

/** `name` is what to call the file in a message. */
export function decodeSaved(bytes: Uint8Array, name: string): Saved {
  if (!isSavedDesign(bytes))
    throw fault('not-a-design', `${name} is not a saved design`, 'make one with pinbench build');
  const [, version, sum] = new TextDecoder().decode(bytes.subarray(0, 64)).split('\n')[0].split(' ');
  if (!VERSIONS.includes(version)) {
    throw fault(
      'unknown-format',
      `${name} was saved in format ${version}, and this pinbench reads format ${VERSIONS.join(' or ')}`,
      'update pinbench: it reads every format up to its own',
    );
  }
  const { body } = splitHeader(bytes);
  if (checksum(body) !== sum)
    throw fault('damaged-design', `${name} is damaged or cut short`, 'copy it again, or build it again');
  const head = splitHeader(body);
  let at = 0;
  const { sections, ...contents }: Contents & { sections: number[] } = JSON.parse(head.line);
  const next = (length: number): Uint8Array => {
    at += length;
    return head.body.subarray(at - length, at);
  };
  return { contents, sections: sections.map(next) };
}
