/**
 * Proves a design's assertions by induction, or failing that checks them to a depth.
 *
 * Assertions are proved together, since one often holds only thanks to another. Those that fail, or that defeat the
 * induction, are set aside and the rest are tried again; so each gets a verdict of its own, and none that is called
 * proved leans on one that is not.
 */

import { placeOf } from '../../compiler/sources/tokens.ts';
import type { SourcePlace } from '../../diagnostics/diagnostic.ts';
import { groupBy } from '../../values/lists.ts';
import { multipleDrivers } from '../checks/drivers.ts';
import { loops } from '../checks/loops.ts';
import { type BitCircuit, type BitNode, isClocked, pathOf, sourceOf, traceBack } from '../circuit/circuit.ts';
import { at, counted, type Finding, finding } from '../finding.ts';
import type { LoweredLogic } from '../logic/logic.ts';
import { writeRtlil } from '../rtlil/write.ts';
import { yosys } from '../yosys.ts';
import { induction, type ProofOptions, readVerdict, whyUndecided, writeTrace } from './sat.ts';

export interface Property {
  readonly place?: SourcePlace;
  /** `proved`: for all time. `bounded`: only for `cycles` from power-up. `unknown`: see `reason`. */
  readonly status: 'proved' | 'bounded' | 'failed' | 'unknown';
  /** For `failed`, the length of the counter-example. */
  readonly cycles?: number;
  readonly vcd?: string;
  readonly reason?: string;
}

// `sat` never takes a step of an induction to be the first, so `$initstate` is made an ordinary register.
const MODELS = `
module \\$initstate (output Y);
  (* init = 1'b1 *) wire first;
  \\$ff #(.WIDTH(1)) step (.D(1'b0), .Q(first));
  assign Y = first;
endmodule
module \\$assert (input A, EN);
  (* keep *) wire \\_TECHMAP_REPLACE_.broken = EN & !A;
  pinbench_assert _TECHMAP_REPLACE_ (.A(A), .EN(EN));
endmodule`;

const BEYOND = 'this property is beyond what can be proved here';
const GRAVITY = ['proved', 'bounded', 'unknown', 'failed'];

export async function proveProperties(
  design: LoweredLogic,
  options: ProofOptions,
): Promise<{ properties: Property[]; findings: Finding[] }> {
  const { circuit } = design;
  const { rtlil, assertions: places, assumes } = writeRtlil(design, 'free');
  const clocks = loneClock(circuit);
  // Either is a contradiction to the solver, from which anything would follow.
  const [flaw] = [...multipleDrivers(circuit, design.source), ...loops(circuit, design.source)];
  const prepare = [
    'read_rtlil design.il',
    'tribuf -formal',
    'opt_expr -undriven -keepdc',
    'memory_collect',
    'memory_map',
    'opt_clean',
    clocks ? 'async2sync' : 'clk2fflogic',
    'setundef -anyseq',
    'techmap -map models.v t:$initstate t:$assert',
    'chtype -map pinbench_assert $assert',
    'write_rtlil',
  ];
  const { stdout: model } = await yosys(prepare, { 'design.il': rtlil, 'models.v': MODELS }, options);
  // Without a lone clock, a cycle takes two steps.
  const [steps, cyclesIn] = clocks
    ? [options.depth + 1, (length: number) => length - 1]
    : [2 * options.depth + 1, (length: number) => length >> 1];

  const verdicts = new Map<string, Property>();
  const open = (): string[] => [...places.keys()].filter((name) => !verdicts.has(name));
  let left = options.timeLimitSeconds;
  const spent = (seconds: number): void => {
    left -= seconds;
  };
  const run = async (script: readonly string[]): Promise<string> => {
    const timeLimitSeconds = Math.max(0.01, left);
    return (
      await yosys(['read_rtlil design.il', ...script], { 'design.il': model }, { ...options, timeLimitSeconds, spent })
    ).sat;
  };
  const settle = (names: readonly string[], property: Property): void => {
    for (const name of names) verdicts.set(name, property);
  };
  try {
    if (flaw) settle(open(), { status: 'unknown', reason: flaw.message });
    if (
      assumes &&
      open().length > 0 &&
      (await run([`tee -q -o out.sat sat -seq ${steps} -set-assumes`])).includes('no model found')
    ) {
      settle(open(), {
        status: 'unknown',
        reason: `the assumptions allow no run of ${counted(options.depth, 'cycle')}, so a proof would mean nothing`,
      });
    }
    while (open().length > 0) {
      const { status, trace } = readVerdict(
        await run([...Array.from(verdicts.keys(), (name) => `delete c:${name}`), induction(steps, '-show-public')]),
      );
      const broken = open().filter((name) => trace.at(-1)?.get(`${name}.broken`) === '1');
      const vcd = status === 'failed' ? options.nextVcd() : undefined;
      if (vcd) writeTrace(vcd, design.source.top, trace, clocks);
      const cycles = { proved: undefined, bounded: options.depth, failed: cyclesIn(trace.length) }[status];
      settle(broken.length > 0 ? broken : open(), { status, cycles, vcd });
    }
  } catch (error) {
    settle(open(), { status: 'unknown', reason: whyUndecided(error, options) });
  }

  // An assertion in a module that is used many times is as good as its worst instance.
  const all: Property[] = [
    ...design.source.reading.unprovables.map(
      (token) => ({ status: 'unknown', reason: BEYOND, place: placeOf(token) }) as const,
    ),
    ...Array.from(places, ([name, place]) => ({ ...(verdicts.get(name) as Property), place })),
  ];
  const properties = Array.from(groupBy(all, ({ place }) => at(place)).values(), (group) =>
    group.reduce((a, b) => (GRAVITY.indexOf(b.status) > GRAVITY.indexOf(a.status) ? b : a)),
  ).sort((a, b) => at(a.place).localeCompare(at(b.place), 'en', { numeric: true }));
  const none = finding('not-proved', {
    message: 'the design has no assertions to prove',
    mend: 'write assert (...) in an always block, inside `ifdef FORMAL',
  });
  return { properties, findings: properties.length > 0 ? properties.flatMap(findingFor) : [none] };
}

function findingFor({ status, place, cycles = 0, vcd, reason }: Property): Finding[] {
  if (status === 'proved') return [];
  if (reason === BEYOND) {
    const mend =
      'give it one clock and small bounds, and keep it out of loops; or waive this, and leave it to simulation';
    return [finding('unsupported-property', { message: BEYOND, mend, place })];
  }
  if (status === 'failed') {
    const message = `this assertion fails ${cycles > 0 ? `within ${counted(cycles, 'cycle')} of` : 'at'} power-up; the run is in ${vcd}`;
    return [
      finding('property-failed', {
        message,
        mend: 'mend the design, or assume (...) away inputs and starting states that cannot occur',
        place,
      }),
    ];
  }
  return [
    status === 'bounded'
      ? finding('not-proved', {
          message: `this assertion holds for the first ${counted(cycles, 'cycle')}, but may fail later`,
          mend: 'look deeper (--depth), or add assertions that rule out the states that cannot be reached',
          place,
        })
      : finding('not-proved', {
          message: `this assertion was not decided: ${reason}`,
          mend: 'check the assumptions, try smaller parameters (-P), or allow more time (--time-limit)',
          place,
        }),
  ];
}

/** The names of the clock, if all of the design runs on one edge of one input. */
function loneClock({ nodes, nets }: BitCircuit): Set<string> | undefined {
  const held = nodes.flatMap((node) =>
    isClocked(node) || node.kind === 'latch' || node.kind === 'check' ? [node] : [],
  );
  const clock = held.length > 0 ? sourceOf(held[0].held?.clock as BitNode) : undefined;
  const isClock = (node: BitNode): boolean =>
    sourceOf(node) === clock && traceBack(node).every(({ kind }) => kind !== 'not');
  const alike = held.every(({ kind, held }) => kind !== 'latch' && held?.positive && isClock(held.clock as BitNode));
  if (!alike || (clock && clock.kind !== 'input')) return undefined;
  return new Set(nets.filter(({ nodes }) => nodes.length === 1 && isClock(nodes[0])).map(pathOf));
}
