/** The WebAssembly binary encodings that the code generators use. */

export const I32 = 0x7f;
export const I64 = 0x7e;
export const V128 = 0x7b;
export type ValueType = typeof I32 | typeof I64 | typeof V128;

export const typeFor = (width: number): ValueType => (width > 32 ? I64 : I32);

export const NO_RESULT = 0x40;
export const BLOCK = 0x02;
export const LOOP = 0x03;
export const IF = 0x04;
export const END = 0x0b;
export const BR = 0x0c;
export const BR_IF = 0x0d;
export const BR_TABLE = 0x0e;
export const RETURN = 0x0f;
export const CALL = 0x10;
export const CALL_INDIRECT = 0x11;
export const DROP = 0x1a;
export const SELECT = 0x1b;
export const LOCAL_GET = 0x20;
export const LOCAL_SET = 0x21;
export const LOCAL_TEE = 0x22;
export const GLOBAL_GET = 0x23;
export const I32_CONST = 0x41;
export const I64_CONST = 0x42;
export const WRAP = 0xa7;
export const EXTEND = 0xad;

/** By the size in bytes. */
export const LOADS: Readonly<Record<number, number>> = { 1: 0x2d, 2: 0x2f, 4: 0x28, 8: 0x29 };
export const STORES: Readonly<Record<number, number>> = { 1: 0x3a, 2: 0x3b, 4: 0x36, 8: 0x37 };

/** These follow the prefix byte 0xfd. Integer lanes are 32 bits wide. */
export const SIMD = {
  load: 0,
  loadSplat: 9,
  store: 11,
  swizzle: 14,
  splat: 17,
  extract: 27,
  replace: 28,
  eqBytes: 35,
  eq: 55,
  ne: 56,
  lts: 57,
  ltu: 58,
  not: 77,
  andNot: 79,
  and: 78,
  or: 80,
  xor: 81,
  select: 82,
  loadLane1: 84,
  loadLane2: 85,
  loadLane4: 86,
  storeLane1: 88,
  storeLane2: 89,
  storeLane4: 90,
  subBytes: 113,
  negate: 161,
  bitmask: 164,
  shl: 171,
  shrs: 172,
  shru: 173,
  add: 174,
  sub: 177,
  mul: 181,
} as const;

/** The i32 and the i64 form of each. */
export const NUMERIC = {
  eqz: [0x45, 0x50],
  eq: [0x46, 0x51],
  ne: [0x47, 0x52],
  lts: [0x48, 0x53],
  ltu: [0x49, 0x54],
  gts: [0x4a, 0x55],
  clz: [0x67, 0x79],
  ctz: [0x68, 0x7a],
  popcnt: [0x69, 0x7b],
  add: [0x6a, 0x7c],
  sub: [0x6b, 0x7d],
  mul: [0x6c, 0x7e],
  divu: [0x6e, 0x80],
  modu: [0x70, 0x82],
  and: [0x71, 0x83],
  or: [0x72, 0x84],
  xor: [0x73, 0x85],
  shl: [0x74, 0x86],
  shrs: [0x75, 0x87],
  shru: [0x76, 0x88],
  rotr: [0x78, 0x8a],
} as const;
export type Numeric = keyof typeof NUMERIC;
