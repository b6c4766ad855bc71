/** Checks of the design as it is written, which the circuit keeps no trace of. */
import type { Expression, Process, Scope, Variable } from '../../compiler/design/design.ts';
import { missingFrom } from '../../compiler/design/hardware.ts';
import { accessesOf, baseOf, rootOf, someStatement, targetsIn, visitDesign } from '../../compiler/design/walk.ts';
import { sequence } from '../../compiler/elaborate/nodes.ts';
import { placeOf, type Token } from '../../compiler/sources/tokens.ts';
import type { DataDeclaration } from '../../compiler/syntax/tree.ts';
import { asWarning, at, distinct, type Finding, finding, listed } from '../finding.ts';
import { FAMILIES } from '../mapping/families.ts';
import { type DesignSource, hasNoBody } from '../source/design.ts';
import { controlOf, instanceOf, liveChildrenOf, withChildren } from '../source/walk.ts';
import { truncations } from './widths.ts';

export function statementFindings(source: DesignSource): Finding[] {
  const { read, family } = source;
  const findings = [
    ...truncations(source),
    ...read.design.processes.flatMap(incompleteList),
    ...emptyModules(source),
    ...pulledPins(source),
    // Vivado follows hierarchical names, and Yosys lets pass what the vendors' tools refuse.
    ...(family === 'xilinx-7' ? [] : hierarchicalNames(source)),
    ...(FAMILIES[family].vendorTool
      ? [wiresInBlocks, outputsOnRegs, outOfRange].flatMap((check) => check(source))
      : []),
  ];
  return distinct(findings, ({ code, place, signals }) => `${code} ${at(place)} ${signals[0]?.replace(/^.*\./, '')}`);
}

/** Without its messages, and the branches that parameters turn off. */
function logicIn(statement: Process['body']): Process['body'] {
  if (statement.kind === 'evaluate' && statement.value.kind === 'builtin') return sequence([], statement.at);
  const live = new Set(liveChildrenOf(statement));
  return withChildren(statement, (child) => (live.has(child) ? logicIn(child) : sequence([], child.at)));
}

function incompleteList({ kind, body, at }: Process): Finding[] {
  if (kind !== 'always') return [];
  const common = { mend: 'write always @*', place: placeOf(at) };
  if (!someStatement(body, (statement) => statement.kind === 'timed')) {
    const message = 'this always block has no sensitivity list: synthesis takes it for logic, but a simulator hangs';
    return [finding('incomplete-sensitivity', { ...common, message })];
  }
  const timing = controlOf(body)?.timing;
  if (timing?.kind !== 'event' || timing.terms.some(({ edge }) => edge !== 'change')) return [];
  const signals = missingFrom(timing.terms, logicIn(body)).map(({ name }) => name);
  const message = `the sensitivity list lacks ${listed(signals)}, so a simulator may not do what the circuit does`;
  return signals.length > 0 ? [finding('incomplete-sensitivity', { ...common, message, signals })] : [];
}

function emptyModules({ reading: { definitions, boxes } }: DesignSource): Finding[] {
  return [...definitions].flatMap(([scope, definition]) =>
    hasNoBody(definition) && !boxes.has(scope)
      ? finding('empty-module', {
          message: `${definition.name.text} has ports but no body, so its outputs are 0`,
          mend: "give it a body; if it stands for a vendor's core, mark it (* blackbox *)",
          place: placeOf(definition.at),
          related: [placeOf(scope.at as Token)],
        })
      : [],
  );
}

/** A pin's resistor is set among the constraints. */
function pulledPins({ hardware: { drivers, ports } }: DesignSource): Finding[] {
  const pins = new Set(ports.map(({ variable }) => variable));
  const pulls = [
    ...drivers.flatMap(({ strength, target, at }) => (strength ? [{ pin: rootOf(target) as Variable, at }] : [])),
    ...[...pins].flatMap((pin) => (/^tri[01]$/.test(pin.netType ?? '') ? [{ pin, at: pin.at }] : [])),
  ];
  return pulls
    .filter(({ pin }) => pins.has(pin))
    .map(({ pin: { name }, at }) =>
      finding('ignored-in-synthesis', {
        message: `the pull on the pin ${name} does nothing on the board`,
        mend: 'ask for a resistor in the file of pins',
        place: placeOf(at),
        signals: [name],
      }),
    );
}

function hierarchicalNames(source: DesignSource): Finding[] {
  const { hardware, reading } = source;
  const foreign = (uses: readonly Expression[], scope: Scope, port?: Variable): Finding[] =>
    uses.flatMap((use) => {
      const variable = rootOf(use) as Variable;
      const home = instanceOf(variable.scope);
      const isPort = port !== undefined && home === port.scope && variable.direction !== undefined;
      if (home === instanceOf(scope) || isPort || reading.definitions.get(home)?.keyword !== 'module') return [];
      // A `ref` port, and the ports of an interface, are other names for what is outside.
      if (use.at.text === variable.name || reading.definitions.get(instanceOf(scope))?.keyword !== 'module') return [];
      const name = source.pathOf(variable);
      const message = `the hierarchical name ${name} works only in simulation`;
      return finding('simulation-only', {
        message,
        mend: 'bring the signal out through a port',
        place: placeOf(use.at),
        signals: [name],
      });
    });
  const usesIn = (code: Parameters<typeof accessesOf>[0]): Expression[] =>
    accessesOf(code).sequence.map(({ place }) => place);
  return [
    ...hardware.drivers.flatMap(({ target, value, scope, port }) => foreign(usesIn([target, value]), scope, port)),
    ...hardware.processes.flatMap(({ body, scope }) => foreign(usesIn(logicIn(body)), scope)),
  ];
}

/** The declarations of a variable of a module. A port may have two. */
const declarationsOf = ({ name, scope }: Variable, { reading }: DesignSource): DataDeclaration[] =>
  (reading.definitions.get(scope)?.items ?? []).filter(
    (item): item is DataDeclaration => item.kind === 'data' && item.declarators.some((each) => each.name.text === name),
  );

const isDeclaredReg = (variable: Variable, source: DesignSource): boolean =>
  declarationsOf(variable, source).some(({ type }) => type.kind === 'builtin' && type.keyword === 'reg');

function wiresInBlocks(source: DesignSource): Finding[] {
  const writes = source.hardware.processes.flatMap(({ body }) => accessesOf(body, true).writes);
  const actuals = new Set<Variable | undefined>();
  visitDesign(source.hardware, {
    expression(node) {
      for (const { copyOut } of node.kind === 'call' ? node.args : [])
        for (const target of copyOut ? accessesOf([copyOut.assignment]).writes : []) actuals.add(rootOf(target));
    },
  });
  return distinct(writes, (target) => rootOf(target)?.at).flatMap((target): Finding[] => {
    const variable = rootOf(target) as Variable;
    const { name, netType, isImplicit, direction, at } = variable;
    if (!netType) return [];
    const isReg = direction === 'inout' && isDeclaredReg(variable, source);
    const found = finding('wire-in-block', {
      message: isReg
        ? `${name} is an inout, which the standard makes a wire although it says reg, and a block assigns it`
        : `${name} is ${isImplicit ? 'never declared, so it is ' : ''}a wire, and a block cannot assign one`,
      mend: isReg
        ? `assign a reg in the block, and drive ${name} from that with assign`
        : 'declare it as reg, or use assign outside the block',
      place: placeOf(target.at),
      signals: [name],
    });
    // Quartus takes an `inout reg`, what a task's output goes to, and in SystemVerilog any wire that is declared, for a variable.
    const isTaken =
      FAMILIES[source.family].vendorTool === 'Quartus' &&
      (isReg || actuals.has(variable) || (!isImplicit && source.reading.isSystemVerilog(at.file)));
    return [isTaken ? asWarning(found) : found];
  });
}

/** SystemVerilog lets an output drive a variable (23.3.3.2). Verilog does not, and a `.v` file is read as Verilog. */
function outputsOnRegs(source: DesignSource): Finding[] {
  const { hardware, reading } = source;
  return hardware.drivers.flatMap(({ port, target, at }) =>
    (port?.direction === 'output' && /\.v$/i.test(at.file.path) && !reading.isSystemVerilog(at.file)
      ? targetsIn(target)
      : []
    ).flatMap((part) => {
      const variable = rootOf(part) as Variable;
      if (variable.netType || !isDeclaredReg(variable, source)) return [];
      const what = variable.type.kind === 'array' && baseOf(part) ? 'a word of the reg array' : 'the reg';
      return finding('output-on-reg', {
        message: `the output ${source.pathOf(port as Variable)} is joined to ${what} ${variable.name}; in Verilog it must be a wire, and ${FAMILIES[source.family].vendorTool} may refuse it`,
        mend: `declare ${variable.name} as wire, or name the file .sv`,
        place: placeOf(at),
        signals: [source.pathOf(variable)],
        related: [placeOf(variable.at)],
      });
    }),
  );
}

function outOfRange({ read }: DesignSource): Finding[] {
  return read.design.warnings.flatMap(({ code, message, place }) => {
    if (code !== 'out-of-range') return [];
    const name = /range of (\S+)/.exec(message)?.[1] ?? '';
    return finding(code, { message, mend: `mend the index, or widen ${name}`, place, signals: [name] });
  });
}
