/** The whole of `pinbench synth`, stage by stage. A stage that an earlier error makes meaningless is left out. */
import { extname, resolve } from 'node:path';
import { fault, PinbenchError } from '../diagnostics/diagnostic.ts';
import type { SourceOptions } from '../frontend/options.ts';
import { expandSources } from '../frontend/sources/expand.ts';
import { Files } from '../frontend/sources/files.ts';
import type { FpgaBoard } from './boards/board.ts';
import { checkDesign } from './checks/index.ts';
import { boardFor, chooseBoard, sameDevice } from './choose-board.ts';
import { withBoardTop } from './choose-top.ts';
import type { BitCircuit } from './circuit/circuit.ts';
import { at, type Finding, finding, fromDiagnostic } from './finding.ts';
import { findNextpnr, placeAndRoute } from './ice40.ts';
import { type LoweredLogic, logicOf } from './logic/logic.ts';
import { hopelessMemory, judgeFit } from './mapping/fit.ts';
import { type Mapped, mapDesign } from './mapping/map.ts';
import { netlistVerilog } from './mapping/netlist.ts';
import { effortOf, type SynthOptions, splitSources } from './options.ts';
import { writeOutput, writeQuartusProject } from './outputs.ts';
import { checkPins, constraintsByName, type PlacedPin, type PortToPlace } from './pins/check.ts';
import type { Constraints } from './pins/constraints.ts';
import { isIntel } from './pins/quartus.ts';
import { equivalenceFindings, proveEquivalence } from './proof/equivalence.ts';
import { proveProperties } from './proof/formal.ts';
import type { ProofOptions } from './proof/sat.ts';
import type { SynthReport } from './report.ts';
import { DesignSource } from './source/design.ts';
import type { SourceView } from './source/reading.ts';
import { Waivers } from './waivers.ts';
import { warmYosys } from './yosys-process.ts';

/**
 * Says whether a design will work on a board. What is wrong with the design is in the report; it throws only for what
 * is wrong with the request, such as a board that does not exist.
 */
export async function checkSynthesis(options: SynthOptions): Promise<SynthReport> {
  const check = new Check(options);
  try {
    await check.run();
  } catch (error) {
    if (!(error instanceof PinbenchError)) throw error;
    check.add(error.diagnostics.map(fromDiagnostic));
  }
  return check.report();
}

type Results = {
  -readonly [Key in 'top' | 'fit' | 'pins' | 'equivalence' | 'properties' | 'clocks']?: SynthReport[Key];
};

/** With one of these, Yosys would build some other circuit than was meant, or none. */
const UNMAPPABLE = ['multiple-drivers', 'combinational-loop', 'bad-verilog'];

class Check {
  readonly #options: SynthOptions;
  readonly #sources: SourceOptions;
  readonly #effort: ReturnType<typeof effortOf>;
  readonly #board: FpgaBoard;
  readonly #constraints: Constraints | undefined;
  readonly #waivers = new Waivers();
  readonly #findings: Finding[] = [];
  readonly #results: Results = {};
  readonly #written: string[] = [];
  #counterExamples = 0;

  constructor(options: SynthOptions) {
    const files = new Files(options.cwd);
    const { sources, constraints } = splitSources(options, files);
    this.#options = options;
    this.#sources = sources;
    this.#constraints = constraints;
    this.#effort = effortOf(options);
    this.#board = options.board === undefined ? boardFor(constraints) : chooseBoard(options.board, files);
    if (options.bitstream !== undefined) findNextpnr(this.#board);
    if (options.quartus !== undefined && !isIntel(this.#board)) {
      throw fault('bad-option', `Quartus cannot build for the ${this.#board.name}`, 'choose an Intel board');
    }
    for (const path of files.filesRead()) this.#waivers.add(files.read(path));
  }

  add(findings: readonly Finding[]): void {
    this.#findings.push(...findings);
  }

  #hasError(among?: readonly string[]): boolean {
    return this.#findings.some(
      (one) => one.severity === 'error' && (among?.includes(one.code) ?? true) && !this.#waivers.covers(one),
    );
  }

  async run(): Promise<void> {
    const { fit = true, formal, equivalence, netlist, quartus, bitstream } = this.#options;
    const isMapped = fit || equivalence || netlist !== undefined || bitstream !== undefined;
    if (isMapped || formal) warmYosys();
    this.#checkListedFiles();
    const sources = withBoardTop(this.#sources, this.#board, this.#constraints, { SYNTHESIS: 1 });
    const source = new DesignSource(sources, 'synthesis', this.#board.family);
    const { files } = source;
    for (const path of files.filesRead()) this.#waivers.add(files.read(path));
    this.#results.top = source.top;
    this.add(source.findings);
    if (source.unbuildable) {
      if (this.#hasError()) return;
      throw fault(
        'unbuildable',
        'what was waived leaves no circuit to check',
        'put it inside `ifndef SYNTHESIS instead',
      );
    }
    const design = logicOf(source);
    this.add(checkDesign(design));
    const pins = this.#checkPins(design.circuit);
    if (this.#hasError(UNMAPPABLE)) return;

    const mapped = isMapped ? await this.#map(design) : undefined;
    if (formal) {
      const { properties, findings } = await proveProperties(
        this.#reread('formal', source),
        this.#proofOptions(source),
      );
      this.#results.properties = properties;
      this.add(findings);
    }
    if (equivalence && mapped?.rtlil) {
      this.#results.equivalence = await proveEquivalence(
        () => this.#reread('simulation', source),
        mapped,
        this.#proofOptions(source),
      );
      this.add(equivalenceFindings(this.#results.equivalence));
    }
    if (netlist !== undefined && mapped?.rtlil)
      this.#written.push(writeOutput(netlist, await netlistVerilog(mapped, source.top, this.#effort), source));
    if (this.#hasError()) return;
    if (quartus !== undefined) {
      const { device, settings = [] } = this.#constraints ?? {};
      // A board that is asked for by name wins over the project's own device.
      const isMoved = device !== undefined && this.#options.board !== undefined && !sameDevice(this.#board, device);
      const own = settings.filter(({ name }) => !(isMoved && /^(FAMILY|DEVICE)/.test(name)));
      const board =
        !device || isMoved || sameDevice(this.#board, device) ? this.#board : { ...this.#board, signals: {} };
      this.#written.push(...writeQuartusProject(quartus, design, { board, pins, own }));
    }
    if (bitstream !== undefined && mapped?.json) {
      const routed = await placeAndRoute(
        mapped.json,
        pins,
        this.#constraints?.megahertz ?? new Map(),
        this.#board,
        this.#effort,
      );
      this.#results.clocks = routed.clocks;
      this.add(routed.findings);
      if (!this.#hasError()) this.#written.push(writeOutput(bitstream, routed.bitstream, source));
    }
  }

  /** Before the design is read, since a file that is gone is often why it cannot be. */
  #checkListedFiles(): void {
    if (!this.#sources.sources.some((path) => /\.(qsf|qip|xpr|f)$/i.test(path)) && !this.#sources.fileLists) return;
    const files = new Files(this.#options.cwd);
    this.add(
      expandSources(this.#sources, files).missing.map(({ path, place }) =>
        finding('missing-listed-file', {
          message: `the project lists ${files.shown(path)}, which is not there`,
          mend: 'restore the file, or remove this line',
          place,
        }),
      ),
    );
  }

  #checkPins({ ports }: BitCircuit): readonly PlacedPin[] {
    const needed = (this.#options.quartus ?? this.#options.bitstream) !== undefined;
    const constraints = this.#constraints ?? (needed ? constraintsByName(this.#board) : undefined);
    if (!constraints) return [];
    const { device, file } = constraints;
    const isOurs = !device || sameDevice(this.#board, device);
    if (!isOurs) {
      const message = `${file} is for the device ${device}, but the figures here are for the ${this.#board.name} (${this.#board.device})`;
      this.add([
        finding('other-device', {
          message,
          mend: 'correct the device, or name the board (--board)',
          place: constraints.devicePlace,
        }),
      ]);
    }
    const { placed, findings } = checkPins(
      ports as readonly PortToPlace[],
      constraints,
      isOurs ? this.#board : { ...this.#board, signals: {} },
    );
    this.#results.pins = {
      file: file || undefined,
      assigned: Object.fromEntries(placed.map(({ port, pin }) => [port, pin])),
    };
    this.add(findings);
    return placed;
  }

  async #map(design: LoweredLogic): Promise<Mapped> {
    const { circuit } = design;
    const mapped = hopelessMemory(circuit, this.#board) ?? (await mapDesign(design, this.#board, this.#effort));
    const { fit, findings } = judgeFit(mapped, this.#board, circuit, design.source);
    this.#results.fit = fit;
    this.add(findings);
    return mapped;
  }

  #reread(view: SourceView, { top, family }: DesignSource): LoweredLogic {
    return logicOf(new DesignSource({ ...this.#sources, top }, view, family));
  }

  #proofOptions({ top, files }: DesignSource): ProofOptions {
    const first = this.#options.vcd ?? `waves/${top.replace(/\W/g, '_')}.vcd`;
    const nextVcd = (): string => {
      const stem = first.slice(0, first.length - extname(first).length);
      const path = resolve(
        files.cwd,
        ++this.#counterExamples === 1 ? first : `${stem}-${this.#counterExamples}${extname(first)}`,
      );
      this.#written.push(files.shown(path));
      return files.cwd === process.cwd() ? files.shown(path) : path;
    };
    return { ...this.#effort, nextVcd };
  }

  report(): SynthReport {
    const all = [...this.#findings, ...this.#waivers.faults].sort((a, b) =>
      at(a.place).localeCompare(at(b.place), 'en', { numeric: true }),
    );
    const standing = all.filter((one) => !this.#waivers.covers(one));
    const { name, family, device } = this.#board;
    return {
      version: 1,
      ok: !this.#hasError(),
      board: { name, family, device },
      errors: standing.filter(({ severity }) => severity === 'error'),
      warnings: standing.filter(({ severity }) => severity === 'warning'),
      waived: all.filter((one) => this.#waivers.covers(one)),
      ...this.#results,
      written: this.#written,
    };
  }
}
