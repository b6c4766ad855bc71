/** The compiler's entry: from sources to an elaborated design. It imports nothing from Node. */
import { fault, PinbenchError } from '../diagnostics/diagnostic.ts';
import { suggestName } from '../diagnostics/nearest.ts';
import { assertionsOf } from './assertions/assertions.ts';
import { multipleDrivers } from './checks/drivers.ts';
import { testForX } from './checks/unknowns.ts';
import { withCoverage } from './cover/lines.ts';
import type { ElaboratedDesign, Process, TopPort } from './design/design.ts';
import { withInoutsJoined } from './design/inout-variables.ts';
import { withoutSpareClocks } from './design/spare-clocks.ts';
import { visitDesign } from './design/walk.ts';
import { type Elaboration, GIVE_UP } from './elaborate/elaboration.ts';
import { type Defparam, type HierarchyOptions, ScopeTree } from './elaborate/hierarchy.ts';
import { insideOf, isInterfacePort } from './elaborate/instances.ts';
import { nameTableOf } from './elaborate/name-table.ts';
import type { Names } from './elaborate/names.ts';
import { settableParameters } from './elaborate/overrides.ts';
import { errorAt } from './faults.ts';
import { SourceLibrary } from './library.ts';
import { overLimit, withinNestingLimit } from './limits.ts';
import { SourceFile } from './sources/source-file.ts';
import type { SourceSet } from './sources/source-set.ts';
import { tokenise } from './sources/tokens.ts';
import { parse } from './syntax/parse.ts';
import type * as Syntax from './syntax/tree.ts';

export interface CompilerOptions {
  readonly top?: string;
  /** For the top module, each as Verilog. */
  readonly parameters?: Readonly<Record<string, string>>;
  readonly fourState?: boolean;
  /** Adds probes for lines, branches and `cover` statements. */
  readonly coverage?: boolean;
}

export interface CompiledSources {
  readonly design: ElaboratedDesign;
  /** The listed files that hold something that the design uses. */
  readonly used: readonly SourceFile[];
}

/** A `defparam` may make instances that hold more of them, so the hierarchy is grown until they are all known. */
const MOST_ROUNDS = 100;

export function compileSources(sources: SourceSet, options: CompilerOptions = {}): CompiledSources {
  return withinNestingLimit(() => {
    const library = new SourceLibrary(sources);
    const design = withoutSpareClocks(withInoutsJoined(elaborate(library, options)));
    const others = new Set(library.sources.filter(({ isLibrary }) => isLibrary).map(({ file }) => file));
    const isOwn = (file: SourceFile): boolean => !others.has(file) && !/\.bdf$/i.test(file.path);
    return {
      design: options.coverage ? withCoverage(design, isOwn) : design,
      used: [...library.used].map(({ file }) => file),
    };
  });
}

function topParameters(
  library: SourceLibrary,
  top: string,
  given: Readonly<Record<string, string>>,
): Syntax.Argument[] {
  return Object.entries(given).map(([text, literal]) => {
    const settable = settableParameters(library.find(top, { file: '', line: 1 })?.definition.items ?? []);
    if (!settable.includes(text))
      throw fault('unknown-parameter', `module ${top} has no parameter ${text}`, suggestName(text, settable));
    const { items, errors } = parse([
      ...tokenise(new SourceFile(`the parameter ${text}`, '', `parameter \\${text} = ${literal};`)),
    ]);
    if (errors.length > 0) throw new PinbenchError(errors);
    const [{ name, value }] = (items[0] as Syntax.Parameter).declarators;
    return { at: name.at, name, value };
  });
}

function unlessGivenUp(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (error !== GIVE_UP) throw error;
  }
}

function grownHierarchy(library: SourceLibrary, options: HierarchyOptions): ScopeTree {
  let defparams = new Map<string, Defparam>();
  for (let round = 0; ; round++) {
    const hierarchy = new ScopeTree(library, options, defparams);
    let found = defparams;
    unlessGivenUp(() => hierarchy.grow());
    unlessGivenUp(() => {
      found = hierarchy.defparams();
    });
    const isSame =
      found.size === defparams.size && [...found].every(([path, { value }]) => defparams.get(path)?.value === value);
    if (isSame) return hierarchy;
    if (round === MOST_ROUNDS)
      throw overLimit('defparams keep changing the hierarchy', MOST_ROUNDS, 'set the parameters in the instances');
    defparams = found;
  }
}

function topPorts(top: Names): TopPort[] {
  return (top.definition?.ports ?? []).flatMap((port): TopPort[] => {
    const refuse = (what: string): Error =>
      errorAt(
        port.at,
        'unsupported-port',
        `the port ${port.name?.text ?? ''} of the top module is ${what}, which a board cannot be wired to`,
        'put a module round it whose ports are vectors',
      );
    if (isInterfacePort(port, top)) throw refuse('an interface');
    const inside = insideOf(port, top);
    // Other ports are still there by name, as any signal is.
    if (!inside || !port.name || inside.value.kind !== 'variable' || inside.value.type.kind !== 'integral') return [];
    return [
      {
        name: port.name.text,
        direction: inside.direction === 'ref' ? 'inout' : inside.direction,
        variable: inside.variable,
      },
    ];
  });
}

/** What is outside any module has its values first, in the order of the source. */
function inStartingOrder({ initialisers, initialiserOrder }: Elaboration): Process[] {
  const order = (process: Process): number => initialiserOrder.get(process) ?? 0;
  const rank = ({ scope }: Process): number => {
    let outermost = scope;
    let depth = 0;
    for (; outermost.parent; outermost = outermost.parent)
      depth += Number(outermost.kind === 'instance' || outermost.kind === 'generate');
    return outermost.kind === 'instance' ? 1 + depth : 0;
  };
  return initialisers.toSorted((a, b) => rank(a) - rank(b) || (rank(a) === 0 ? order(a) - order(b) : 0));
}

function elaborate(
  library: SourceLibrary,
  { top, parameters = {}, fourState = false, coverage = false }: CompilerOptions,
): ElaboratedDesign {
  const roots = library.roots(top);
  const hierarchy = grownHierarchy(library, {
    roots,
    parameters: topParameters(library, roots[0], parameters),
    fourState,
  });
  const { elaboration } = hierarchy;
  const { errors, refusals } = elaboration;
  let design: ElaboratedDesign | undefined;
  unlessGivenUp(() => {
    if (elaboration.hasGivenUp) return;
    const main = hierarchy.roots.get(roots[0]);
    const ports = (main && elaboration.attempt(() => topPorts(main))) ?? [];
    if ([...errors.values()].some(({ code }) => code === 'unsupported-port' || code === 'syntax')) return;
    hierarchy.fill();
    const { variables, processes, drivers, links, primitives, strings } = elaboration;
    design = {
      roots: Array.from(hierarchy.roots.values(), ({ scope }) => scope),
      ports,
      variables,
      initialisers: elaboration.initialisers,
      processes,
      drivers,
      links,
      primitives,
      precision: elaboration.precision,
      foreignFunctions: elaboration.foreignFunctions,
      assertions: assertionsOf(hierarchy).sites,
      isSystemVerilog: library.isSystemVerilog,
      strings,
      warnings: [],
    };
    assertionsOf(hierarchy).finish(elaboration, design, coverage);
    design = { ...design, initialisers: inStartingOrder(elaboration) };
    if (refusals.size > 0) {
      visitDesign(design, {
        statement(statement) {
          const refusal = refusals.get(statement);
          if (refusal) elaboration.report(refusal);
        },
      });
    }
    library.synthesis?.elaborated(elaboration.instances);
    // Synthesis finds these bit by bit, among its other checks.
    if (errors.size === 0 && !library.synthesis) for (const error of multipleDrivers(design)) elaboration.report(error);
  });
  if (errors.size > 0 || !design) throw new PinbenchError(inSourceOrder([...errors.values()]));
  const lookingForX = fourState ? undefined : testForX(design);
  const ofSyntax = [...library.used].flatMap(({ warnings = [] }) => warnings);
  return {
    ...design,
    names: nameTableOf(elaboration, design.roots[0]),
    warnings: inSourceOrder([...ofSyntax, ...elaboration.warnings.values(), ...(lookingForX ? [lookingForX] : [])]),
  };
}

/** Files stay in the order in which they were first complained of. */
function inSourceOrder(diagnostics: PinbenchError['diagnostics']): PinbenchError['diagnostics'] {
  const files = diagnostics.map(({ place }) => place?.file);
  const isEcho = files.length > 0 && diagnostics[0].code === 'missing-file';
  return isEcho
    ? diagnostics.slice(0, 1)
    : diagnostics.toSorted(
        (a, b) =>
          files.indexOf(a.place?.file) - files.indexOf(b.place?.file) || (a.place?.line ?? 0) - (b.place?.line ?? 0),
      );
}
