/** A design, elaborated as a synthesiser reads it, and what the checks need to know of its source. */

import { dirname } from 'node:path';
import {
  type ElaboratedDesign,
  type Expression,
  pathOf as pathOfScope,
  type Scope,
  type Variable,
} from '../../compiler/design/design.ts';
import type { Integral } from '../../compiler/design/types.ts';
import { accessesOf, rootOf, targetsIn } from '../../compiler/design/walk.ts';
import { diagnosticAt } from '../../compiler/faults.ts';
import { isShell } from '../../compiler/shells.ts';
import type { SourceSet } from '../../compiler/sources/source-set.ts';
import { placeOf, type Token } from '../../compiler/sources/tokens.ts';
import type { Definition, Item } from '../../compiler/syntax/tree.ts';
import { decoded } from '../../compiler/values/format.ts';
import { type Diagnostic, PinbenchError, type SourcePlace } from '../../diagnostics/diagnostic.ts';
import type { SourceOptions } from '../../frontend/options.ts';
import { type ReadDesign, readDesign } from '../../frontend/read.ts';
import type { Files } from '../../frontend/sources/files.ts';
import { ModelFile } from '../../frontend/sources/vendor-models.ts';
import { groupBy } from '../../values/lists.ts';
import type { FpgaFamily } from '../boards/board.ts';
import { type CircuitNet, pathOf } from '../circuit/circuit.ts';
import { at, distinct, type Finding } from '../finding.ts';
import { hardwareOf } from './hardware.ts';
import { primitiveOf } from './primitives.ts';
import { type Box, eachNode, type SourceView, SynthesisReading } from './reading.ts';
import { instanceOf } from './walk.ts';

/** An instance of a vendor's cell or of a black box. */
export interface CellInstance extends Box {
  readonly at: Token;
  /** The ports that are not left open. */
  readonly connected: ReadonlySet<string>;
}

interface Write {
  readonly target: Expression;
  /** Its block or `assign`. */
  readonly owner: { readonly at: Token };
}

/** In the report's terms, which were settled before the compiler's. */
function reported(diagnostic: Diagnostic): Diagnostic {
  const { code, message } = diagnostic;
  if (code === 'missing-module' && !/--board/.test(diagnostic.mend ?? '')) {
    const mend = `${diagnostic.mend}; for a vendor's core, give a module of its ports marked (* blackbox *)`;
    return { ...diagnostic, mend };
  }
  if (code === 'unsupported-construct') {
    const construct = message.replace(/^.* cannot simulate /, '');
    const mend = 'put it inside `ifndef SYNTHESIS';
    return /assertion|property|sequence/.test(construct)
      ? { ...diagnostic, code: 'unsupported-property', message: `${construct} cannot be proved here`, mend }
      : { ...diagnostic, code: 'simulation-only', message: `synthesis cannot build ${construct}`, mend };
  }
  const isGrammar = code === 'syntax' && /^unexpected|is missing|has no end(?!module)/.test(message);
  if (code === 'endless-loop')
    return { ...diagnostic, code: 'bad-verilog', mend: 'widen its counter, or mend its bounds' };
  return isGrammar ? { ...diagnostic, code: 'bad-verilog' } : diagnostic;
}

export function inReportTerms<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof PinbenchError ? new PinbenchError(error.diagnostics.map(reported)) : error;
  }
}

function read(options: SourceOptions, reading: SynthesisReading, family: FpgaFamily): ReadDesign {
  const forSynthesis = (set: SourceSet): SourceSet => ({
    ...set,
    synthesis: reading,
    model(name, place) {
      const primitive = primitiveOf(name, family, place);
      const model = primitive ?? set.model?.(name, place);
      if (!model) return undefined;
      reading.models.add(model);
      if (primitive || (model instanceof ModelFile && ['intel', family].includes(model.family)))
        reading.cellFiles.add(model);
      return model;
    },
  });
  try {
    return readDesign(options, false, forSynthesis);
  } catch (error) {
    if (!(error instanceof PinbenchError)) throw error;
    // Where a net cannot stand in for a name that is not declared, the error is only an echo of that.
    const causes = error.diagnostics.map((diagnostic) => {
      const name = reading.undeclaredNames.find((each) => at(placeOf(each.at)) === at(diagnostic.place));
      return name
        ? diagnosticAt('error', name.at, 'undeclared-name', `${name.text} is not declared`, 'declare it')
        : diagnostic;
    });
    throw new PinbenchError(distinct(causes, ({ place, message }) => at(place) + message));
  }
}

export const hasNoBody = (definition: Definition): boolean => definition.ports.length > 0 && isShell({ definition });

export class DesignSource {
  readonly options: SourceOptions;
  readonly family: FpgaFamily;
  readonly reading: SynthesisReading;
  /** The sources, and the design as it was written. */
  readonly read: ReadDesign;
  /** The design without what only a simulator can do. */
  readonly hardware: ElaboratedDesign;
  readonly top: string;
  readonly topPlace: SourcePlace;
  readonly findings: readonly Finding[];
  /** It holds something with no meaning in hardware, so there is no circuit to check further. */
  readonly unbuildable: boolean;
  /** By their paths. */
  readonly cells = new Map<string, CellInstance>();
  readonly #variables: ReadonlyMap<string, Variable>;
  #writes: Map<Variable | undefined, Write[]> | undefined;

  constructor(options: SourceOptions, view: SourceView, family: FpgaFamily) {
    const defines = view === 'formal' ? { FORMAL: 1, ...options.defines } : options.defines;
    this.options = options;
    this.family = family;
    this.reading = new SynthesisReading(view);
    this.read = inReportTerms(() => read({ ...options, defines }, this.reading, family));
    const [root] = this.read.design.roots;
    this.top = root.name;
    this.topPlace = placeOf(root.at as Token);
    const { design, findings, unbuildable } = hardwareOf(this.read.design, this.reading);
    this.hardware = design;
    this.findings = this.usersOwn(findings);
    this.unbuildable = unbuildable;
    this.#variables = new Map(design.variables.map((variable) => [this.pathOf(variable), variable]));
    const ends = [...design.drivers.map(({ port }) => port), ...design.links.map(({ ends }) => rootOf(ends[0]))];
    const ports = groupBy(
      ends.filter((port) => port !== undefined),
      ({ scope }) => scope,
    );
    for (const [scope, box] of this.reading.boxes) {
      const connected = new Set(ports.get(scope)?.map(({ name }) => name));
      if (scope.parent)
        this.cells.set(this.pathOf({ name: scope.name, scope: scope.parent }), {
          ...box,
          connected,
          at: scope.at as Token,
        });
    }
  }

  get files(): Files {
    return this.read.files;
  }

  /** Leaves out the findings that are only about one of our models, such as the latch inside a 74373. */
  usersOwn(findings: readonly Finding[]): Finding[] {
    const ours = new Set(Array.from(this.reading.models, ({ name }) => name));
    const isOfModel = ({ code, place, related }: Finding): boolean =>
      !['multiple-drivers', 'combinational-loop', 'bad-verilog'].includes(code) &&
      place !== undefined &&
      [place, ...related].every(({ file }) => ours.has(file));
    return findings.filter((found) => !isOfModel(found));
  }

  /** From below the top module, as the netlist names it. */
  pathOf({ name, scope }: { readonly name: string; readonly scope: Scope }): string {
    const path = `${pathOfScope(scope)}.${name}`;
    return path.startsWith(`${this.top}.`) ? path.slice(this.top.length + 1) : path.replace(/^\./, '');
  }

  /** The variable that a net of the netlist is, or is a word or a member of. */
  variableAt(path: string): Variable | undefined {
    const whole = path.replace(/(\[-?\d+\]|\.[^.[]+)$/, '');
    return this.#variables.get(path) ?? (whole === path ? undefined : this.variableAt(whole));
  }

  writesOf(path: string): readonly Write[] {
    const { processes, drivers } = this.hardware;
    this.#writes ??= groupBy(
      [
        ...processes.flatMap((owner) =>
          owner.kind === 'initial' ? [] : accessesOf(owner.body, true).writes.map((target) => ({ target, owner })),
        ),
        ...drivers.flatMap((owner) => (owner.port ? [] : targetsIn(owner.target).map((target) => ({ target, owner })))),
      ] as Write[],
      ({ target }) => rootOf(target),
    );
    const variable = this.variableAt(path);
    return (variable && this.#writes.get(variable)) ?? [];
  }

  /** The lines that assign a signal, or the bit at one offset: one for each block or `assign`. */
  driversOf(net: CircuitNet, offset?: number): SourcePlace[] {
    const covers = ({ target }: Write): boolean => {
      if (offset === undefined || target.kind !== 'slice' || target.base.kind !== 'variable') return true;
      return offset >= target.offset.bias && offset < target.offset.bias + (target.type as Integral).width;
    };
    const writes = distinct(this.writesOf(pathOf(net)).filter(covers), ({ owner }) => owner);
    return writes.map(({ target }) => placeOf(target.at)).sort((a, b) => a.line - b.line);
  }

  /** The path of the memory file that a parameter of a vendor's cell names. */
  fileNamedBy({ at, parameters }: CellInstance, parameter: string): string | undefined {
    const text = parameters.get(parameter)?.text;
    if (!text || !/file$/i.test(parameter) || /^(unused|none)$/i.test(text)) return undefined;
    return this.files.find(decoded(text), [dirname(at.file.path), ...this.read.dataDirs]);
  }

  /** Whether the instance of a port names it with no connection, as in `.name()`, and so has not forgotten it. */
  isLeftOpen({ name, instance }: CircuitNet): boolean {
    const port = this.variableAt(instance.prefix + name);
    const holder = port?.scope.parent && this.reading.definitions.get(instanceOf(port.scope.parent));
    let isNamed = false;
    eachNode(holder?.items ?? [], (node) => {
      const item = node as Item;
      const made =
        item.kind === 'instantiation' ? item.instances.find((each) => each.at === port?.scope.at) : undefined;
      isNamed ||= made?.connections.some((connection) => connection.name?.text === name) ?? false;
    });
    return isNamed;
  }

  isAlwaysLatch(net: CircuitNet): boolean {
    return this.writesOf(pathOf(net)).some(({ owner }) => owner.at.text === 'always_latch');
  }
}
