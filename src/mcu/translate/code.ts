/** WebAssembly as values: each function gives the bytes of an expression or a statement on i32. */
import { type Bytes, pushSigned, unsigned } from '../../wasm/encoding.ts';
import * as wasm from '../../wasm/opcodes.ts';

/** A number is a constant. */
export type CodeValue = Bytes | number;

export function bytesOf(value: CodeValue): Bytes {
  if (typeof value !== 'number') return value;
  const bytes = [wasm.I32_CONST];
  pushSigned(bytes, value);
  return bytes;
}

const binary =
  (name: wasm.Numeric) =>
  (a: CodeValue, b: CodeValue): Bytes => [...bytesOf(a), ...bytesOf(b), wasm.NUMERIC[name][0]];

export const [add, sub, mul, and, or, xor] = (['add', 'sub', 'mul', 'and', 'or', 'xor'] as const).map(binary);
export const [shl, shr, sar] = (['shl', 'shru', 'shrs'] as const).map(binary);
export const [equal, less, below] = (['eq', 'lts', 'ltu'] as const).map(binary);
export const not = (value: CodeValue): Bytes => [...bytesOf(value), wasm.NUMERIC.eqz[0]];
export const bit = (value: CodeValue, number: number): Bytes => and(shr(value, number), 1);

export const get = (local: number): Bytes => [wasm.LOCAL_GET, local];
export const set = (local: number, value: CodeValue): Bytes => [...bytesOf(value), wasm.LOCAL_SET, local];

export const load = (size: 1 | 2 | 4, offset: number, index: CodeValue = 0): Bytes => [
  ...bytesOf(index),
  wasm.LOADS[size],
  0,
  ...unsigned(offset),
];

export const store = (size: 1 | 2 | 4, offset: number, value: CodeValue, index: CodeValue = 0): Bytes => [
  ...bytesOf(index),
  ...bytesOf(value),
  wasm.STORES[size],
  0,
  ...unsigned(offset),
];

export const branch = (depth: number): Bytes => [wasm.BR, ...unsigned(depth)];
export const when = (condition: CodeValue, body: Bytes): Bytes => [
  ...bytesOf(condition),
  wasm.IF,
  wasm.NO_RESULT,
  ...body,
  wasm.END,
];
