/**
 * Ways to write the cycle loop, of which the quickest depends on what the design is doing: SIMD across the instances of
 * a module, a branch wherever it saves work, branches only where they would pay even if half were mispredicted, or
 * parts that run only when their inputs have changed.
 */
export const STYLES = ['vector', 'branching', 'straight', 'parts'] as const;
export type Style = (typeof STYLES)[number];

/** What the code generator may do beyond the plainest code. None changes a result; tests switch each off to show it. */
export interface Optimisations {
  /** Compute logic only under the select or enable that needs it (codegen/plan.ts). */
  readonly branches: boolean;
  /** Look up functions of a few bits in tables (graph/tables.ts). */
  readonly tables: boolean;
  /** Add whole words where one-bit gates form a ripple-carry adder (graph/adders.ts). */
  readonly adders: boolean;
  /** In parts, compare and choose whole words where gates do so bit by bit (graph/gates.ts). */
  readonly gates: boolean;
  /** In parts, let a register's enable trigger its transfer (partition/mesh.ts). */
  readonly enables: boolean;
  /** Read and write a row of registers by its index (codegen/arrays.ts). */
  readonly arrays: boolean;
  /** Write a run of memory words, as a reset does, in one loop (circuit/memories.ts). */
  readonly fills: boolean;
  /** When tracing, skip logic whose inputs have not changed (programs/activity.ts). */
  readonly activity: boolean;
  /** Keep the busiest registers in locals during a run (codegen/hot-slots.ts). */
  readonly locals: boolean;
  /** Work out beforehand what a clock edge sets off (circuit/deltas.ts). */
  readonly cascades: boolean;
  /** Compile a step of its own for each combination of control registers that a long run is seen to use (modes/). */
  readonly modes: boolean;
  /** Compile each part for the usual values of its selects and enables, and rest the logic that they shut out (partition/usual.ts). */
  readonly partModes: boolean;
  /** Cut the parts again to suit the activity that a long run is seen to have (runtime/tuner.ts). */
  readonly tuning: boolean;
  /** The styles that may be tried, the first to begin with unless the design is large (runtime/trials.ts). */
  readonly styles: readonly Style[];
  /** Steps with more expressions than this are split into several functions (codegen/split.ts). */
  readonly largestFunction: number;
  /** Compile specialised code at once, and try a jump on every cycle, rather than when it is likely to pay. */
  readonly eager: boolean;
}

export const DEFAULT_OPTIMISATIONS: Optimisations = {
  branches: true,
  tables: true,
  adders: true,
  gates: true,
  enables: true,
  arrays: true,
  fills: true,
  activity: true,
  locals: true,
  cascades: true,
  modes: true,
  partModes: true,
  tuning: true,
  styles: STYLES,
  largestFunction: 8000,
  eager: false,
};
