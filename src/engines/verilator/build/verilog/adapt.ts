/** From the parsed sources to the one text that Verilator reads, with what later steps need to know of it. */
import { TIME_UNITS } from '../../../../compiler/syntax/literals.ts';
import type { Directives, Timescale } from '../../../../compiler/syntax/tree.ts';
import type { Diagnostic } from '../../../../diagnostics/diagnostic.ts';
import type { SourceOptions } from '../../../../frontend/options.ts';
import { keepFirstDelays } from './delays.ts';
import { guardIndices } from './indices.ts';
import { markRanges, markResets, markUnit } from './markers.ts';
import { baseNameOf, namesOf, ofKind } from './nodes.ts';
import { setParameters } from './parameters.ts';
import { mayFloat } from './pins.ts';
import { dropUniqueChecks, encloseBranches, keepNonBlocking, warnOfProceduralAssigns } from './processes.ts';
import { type DesignText, Rewriter, render } from './rewriter.ts';
import { adaptSystemTasks, declareMonitorCalls } from './system-tasks.ts';
import type { Sources, SourceUnit } from './units.ts';

/** The names that one unit declares. */
export interface DeclaredNames {
  readonly ports: ReadonlySet<string>;
  /** Those that are only ever nets. */
  readonly nets: ReadonlySet<string>;
}

export interface NameSurvey {
  /** By the number in each unit's marker. */
  readonly units: readonly DeclaredNames[];
  readonly top: DeclaredNames;
  readonly mayFloat: boolean;
}

export interface Adapted extends DesignText {
  readonly survey: NameSurvey;
  readonly warnings: readonly Diagnostic[];
}

/** A library of cells would have hundreds. */
const MOST_WARNINGS = 5;
const NANOSECOND: Timescale = { unit: -9, precision: -9 };

/** `initialDelays`: Verilator has said that it would run `<=` in an initial block as `=`. */
export function adaptSources(
  { units, top, spans }: Sources,
  parameters: SourceOptions['parameters'],
  initialDelays: boolean,
): Adapted {
  const nodes = units.flatMap((unit) => unit.nodes);
  const tasks = new Set(ofKind(nodes, 'routine').flatMap(({ isTask, name }) => (isTask ? [name.text] : [])));
  const warnings = warnOfProceduralAssigns(nodes);
  const rewriters = units.map((unit, number) => {
    const rewriter = new Rewriter(unit, spans);
    markUnit(rewriter, number);
    if (unit === top) setParameters(rewriter, top.definition, parameters);
    guardIndices(rewriter);
    markRanges(rewriter);
    markResets(rewriter);
    if (unit === top) declareMonitorCalls(rewriter, nodes);
    adaptSystemTasks(rewriter, top.definition.name.text);
    dropUniqueChecks(rewriter);
    encloseBranches(rewriter);
    warnings.push(...keepFirstDelays(rewriter));
    if (initialDelays) keepNonBlocking(rewriter, tasks);
    return rewriter;
  });
  const fallback = top.definition.directives.timescale ?? NANOSECOND;
  const text = render(rewriters, ({ definition }) => directiveLines(definition?.directives, fallback));
  const survey = { units: units.map(declaredIn), top: declaredIn(top), mayFloat: mayFloat(nodes) };
  return { ...text, survey, warnings: warnings.slice(0, MOST_WARNINGS) };
}

function directiveLines(directives: Directives | undefined, fallback: Timescale): string[] {
  const { unit, precision } = directives?.timescale ?? fallback;
  const openInputs = directives?.openInputs;
  return [
    `\`default_nettype ${directives?.netType === 'none' ? 'none' : 'wire'}`,
    `\`timescale ${timeLiteral(unit)}/${timeLiteral(precision)}`,
    openInputs === undefined ? '`nounconnected_drive' : `\`unconnected_drive pull${openInputs}`,
  ];
}

function timeLiteral(exponent: number): string {
  const [unit, power] = [...TIME_UNITS].find(([, power]) => power <= exponent && exponent < power + 3) ?? ['s', 0];
  return `${10 ** (exponent - power)}${unit}`;
}

function declaredIn({ definition, nodes }: SourceUnit): DeclaredNames {
  const data = ofKind(nodes, 'data');
  const registers = new Set(
    data.filter(({ type }) => type.kind === 'builtin' && ['reg', 'integer'].includes(type.keyword)).flatMap(namesOf),
  );
  const assigned = ofKind(nodes, 'continuous').flatMap(({ assignments }) =>
    assignments.flatMap(({ target }) => baseNameOf(target)?.text ?? []),
  );
  const declared = data.filter(({ netType, direction }) => netType || direction === 'input').flatMap(namesOf);
  return {
    ports: new Set(
      ofKind(definition?.items ?? [], 'data')
        .filter(({ direction }) => direction)
        .flatMap(namesOf),
    ),
    nets: new Set([...declared, ...assigned].filter((name) => !registers.has(name))),
  };
}
