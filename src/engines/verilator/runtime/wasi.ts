/** The few system calls that Verilator's library makes. Paths never come this way: `fopen` asks the host itself. */
import type { OpenFiles } from '../../files/open-files.ts';
import type { VerilatorMachine } from './machine.ts';

const [OK, BAD_DESCRIPTOR, INVALID, NOT_SUPPORTED] = [0, 8, 28, 52];
const REGULAR_FILE = 4;

type Call = (...args: never[]) => number;

export function systemCalls(
  module: WebAssembly.Module,
  machine: () => VerilatorMachine,
  files: OpenFiles,
  print: (bytes: Uint8Array) => void,
): WebAssembly.ModuleImports {
  /** Moves bytes to or from each of a list of buffers, and stores how many. */
  const transfer = (list: number, count: number, total: number, move: (buffer: Uint8Array) => number): number => {
    const { words, bytes } = machine();
    let moved = 0;
    for (let at = list >>> 2; at < (list >>> 2) + 2 * count; at += 2)
      moved += move(bytes.subarray(words[at], words[at] + words[at + 1]));
    words[total >>> 2] = moved;
    return OK;
  };
  const nothing = (count: number, size: number): number => {
    machine().words[count >>> 2] = 0;
    machine().words[size >>> 2] = 0;
    return OK;
  };
  const calls: Record<string, Call> = {
    fd_write: (descriptor: number, list: number, count: number, total: number) =>
      transfer(list, count, total, (buffer) => {
        if (descriptor === 1 || descriptor === 2) print(buffer);
        else files.get(descriptor)?.write(buffer);
        return buffer.length;
      }),
    fd_read: (descriptor: number, list: number, count: number, total: number) =>
      transfer(list, count, total, (buffer) => {
        const part = files.get(descriptor)?.read(buffer.length) ?? [];
        buffer.set(part);
        return part.length;
      }),
    fd_seek: (descriptor: number, offset: bigint, whence: number, result: number) => {
      const file = files.get(descriptor);
      if (!file) return BAD_DESCRIPTOR;
      const position = [0, file.position, file.size][whence] + Number(offset);
      if (!(position >= 0)) return INVALID;
      file.position = position;
      machine().view.setBigUint64(result >>> 0, BigInt(position), true);
      return OK;
    },
    fd_close: (descriptor: number) => {
      files.close(descriptor);
      return OK;
    },
    fd_fdstat_get: (_: number, result: number) => {
      machine().bytes.fill(0, result >>> 0, (result >>> 0) + 24)[result >>> 0] = REGULAR_FILE;
      return OK;
    },
    fd_prestat_get: () => BAD_DESCRIPTOR,
    environ_sizes_get: nothing,
    environ_get: () => OK,
    // A run must not depend on when it is made.
    clock_time_get: (_clock: number, _precision: bigint, result: number) => {
      machine().view.setBigUint64(result >>> 0, 0n, true);
      return OK;
    },
    proc_exit: () => {
      throw new WebAssembly.RuntimeError('its library gave up');
    },
  };
  const wanted = WebAssembly.Module.imports(module).filter((entry) => entry.module !== 'host');
  return Object.fromEntries(wanted.map(({ name }) => [name, calls[name] ?? (() => NOT_SUPPORTED)]));
}
