/** Compares a design's ports with its pin constraints, and those with the board. */

import type { SourcePlace } from '../../diagnostics/diagnostic.ts';
import { nearest } from '../../diagnostics/nearest.ts';
import { groupBy } from '../../values/lists.ts';
import { type FpgaBoard, pinsOf } from '../boards/board.ts';
import { at, bitsOf, type Finding, finding, listed } from '../finding.ts';
import type { Constraints, PinAssignment } from './constraints.ts';

export interface PortToPlace {
  readonly name: string;
  readonly direction: 'input' | 'output' | 'inout';
  /** As declared, the least significant first. */
  readonly indices: readonly number[];
  readonly place?: SourcePlace;
}

interface PortBit {
  readonly name: string;
  readonly port: PortToPlace;
  readonly index: number;
}

export interface PlacedPin extends PinAssignment {
  readonly direction: PortToPlace['direction'];
}

export interface PinCheck {
  /** The assignments that name a port, under the design's own spelling. */
  readonly placed: readonly PlacedPin[];
  readonly findings: readonly Finding[];
}

const bitsOfPorts = (ports: readonly PortToPlace[]): PortBit[] =>
  ports.flatMap((port) =>
    port.indices.map((index) => ({
      name: port.indices.length > 1 ? `${port.name}[${index}]` : port.name,
      port,
      index,
    })),
  );

/** For a design with no constraints of its own: a port goes where the board has a signal of its name. */
export function constraintsByName(board: FpgaBoard): Constraints {
  const assignments = pinsOf(board).map(({ name, pin }) => ({ port: name, pin, optional: true }));
  return { file: '', format: 'pcf', assignments, withStandard: [], megahertz: new Map() };
}

export function checkPins(ports: readonly PortToPlace[], constraints: Constraints, board: FpgaBoard): PinCheck {
  // Quartus alone takes no notice of case.
  const key = (name: string): string => (constraints.format === 'qsf' ? name.toLowerCase() : name);
  const bits = bitsOfPorts(ports);
  const named = new Map(
    bits.flatMap((bit) => [bit.name, `${bit.port.name}[${bit.index}]`].map((name) => [key(name), bit])),
  );
  const exact = new Map(bits.map((bit) => [bit.name, bit]));
  const placed: PlacedPin[] = [];
  const strays: PinAssignment[] = [];
  for (const assignment of constraints.assignments) {
    const bit = exact.get(assignment.port) ?? named.get(key(assignment.port));
    if (bit) placed.push({ ...assignment, port: bit.name, direction: bit.port.direction });
    else strays.push(assignment);
  }
  const done = new Set(placed.map(({ port }) => port));
  const missing = bits.filter(({ name }) => !done.has(name));
  const findings = [
    ...unmatched(missing, strays, constraints, board),
    ...doubled(placed),
    ...againstBoard(placed, board),
    ...withoutStandard(placed, constraints),
  ];
  return { placed, findings };
}

const stem = (name: string): string => name.replace(/\[\d+\]$/, '');
const subscript = (name: string): string => name.slice(stem(name).length);

/** Ports with no pin and assignments with no port. Where one looks like the other, that is one misspelling. */
function unmatched(
  missing: readonly PortBit[],
  strays: readonly PinAssignment[],
  constraints: Constraints,
  board: FpgaBoard,
): Finding[] {
  const findings: Finding[] = [];
  const left = new Map(missing.map((bit) => [bit.name, bit]));
  const unused: PinAssignment[] = [];
  const boardNames = new Set(Object.keys(board.signals));
  for (const [name, group] of groupBy(strays, ({ port }) => stem(port))) {
    const candidates = [...left.values()].filter((bit) =>
      group.some(({ port }) => subscript(port) === subscript(bit.name)),
    );
    const meant = nearest(
      name,
      candidates.map(({ port }) => port.name).filter((other) => resembles(name, other, boardNames)),
    );
    if (meant === undefined) {
      unused.push(...group.filter(({ optional }) => !optional));
      continue;
    }
    const wrong = group.filter(({ port }) => left.delete(`${meant}${subscript(port)}`));
    findings.push(
      finding('misspelt-pin', {
        message: `the design has no port ${name}, and its port ${meant} has no pin`,
        mend: wrong[0].place
          ? `write ${meant} here, or rename the port`
          : `rename the port to ${name}, as on the ${board.name}`,
        place: wrong[0].place ?? candidates.find(({ port }) => port.name === meant)?.port.place,
        signals: [meant],
      }),
    );
  }
  for (const [port, group] of groupBy(left.values(), (bit) => bit.port)) {
    const which = bitsOf(
      port.name,
      group.map(({ index }) => index),
      port.indices.length,
    );
    const example = {
      qsf: `set_location_assignment PIN_... -to ${group[0].name}`,
      xdc: `set_property PACKAGE_PIN ... [get_ports {${group[0].name}}]`,
      pcf: `set_io ${group[0].name} ...`,
    }[constraints.format];
    const mend = constraints.file
      ? `add ${example} to ${constraints.file}`
      : `name it as on the ${board.name}, or give a file of pins (--pins)`;
    findings.push(
      finding('unassigned-pin', {
        message: `no pin is assigned to ${which}`,
        mend,
        place: port.place,
        signals: [port.name],
      }),
    );
  }
  for (const group of groupBy(unused, ({ port }) => stem(port)).values()) {
    const message = `the design has no port ${listed(
      group.map(({ port }) => port),
      3,
    )}`;
    findings.push(
      finding('unused-assignment', {
        message,
        mend: 'remove the assignment, or correct the name',
        place: group[0].place,
      }),
    );
  }
  return findings;
}

/** A board's own names, such as HEX1 and HEX2 or LEDR and LEDG, are near each other without being slips. */
function resembles(written: string, port: string, boardNames: ReadonlySet<string>): boolean {
  if (written.toLowerCase() === port.toLowerCase()) return true;
  return !(boardNames.has(written) && boardNames.has(port)) && Math.max(written.length, port.length) > 2;
}

function doubled(placed: readonly PlacedPin[]): Finding[] {
  const clashes = (by: 'pin' | 'port', other: 'pin' | 'port'): PlacedPin[][] =>
    [...groupBy(placed, (one) => one[by]).values()].filter((group) =>
      group.some((one) => one[other] !== group[0][other]),
    );
  const report = (group: readonly PlacedPin[], message: string, mend: string): Finding =>
    finding('doubled-pin', {
      message,
      mend,
      place: group.at(-1)?.place,
      signals: [...new Set(group.map(({ port }) => stem(port)))],
      related: group.map(({ place }) => place),
    });
  const where = ({ place }: PlacedPin): string => (place ? ` (${at(place)})` : '');
  return [
    ...clashes('pin', 'port').map((group) =>
      report(
        group,
        `pin ${group[0].pin} is given to ${listed(group.map((one) => one.port + where(one)))}`,
        'give each port a pin of its own',
      ),
    ),
    ...clashes('port', 'pin').map((group) =>
      report(
        group,
        `${group[0].port} is given the pins ${listed(group.map((one) => one.pin + where(one)))}`,
        'keep one assignment',
      ),
    ),
  ];
}

function againstBoard(placed: readonly PlacedPin[], board: FpgaBoard): Finding[] {
  const all = pinsOf(board);
  if (all.length === 0) return [];
  const byPin = groupBy(all, ({ pin }) => pin);
  const byName = new Map(all.map((pin) => [pin.name, pin]));
  return placed.flatMap(({ port, pin, place, direction }) => {
    const [wired, namesake] = [byPin.get(pin), byName.get(port)];
    const details = { place, signals: [stem(port)] };
    const mend = namesake ? `the board's ${port} is on pin ${namesake.pin}` : "check it against the board's manual";
    if (!wired) {
      const message = `${port} is put on pin ${pin}, which the ${board.name} does not offer`;
      return [finding('misspelt-pin', { ...details, message, mend })];
    }
    if (direction === 'output' && wired.every(({ signal }) => board.signals[signal].direction === 'input')) {
      const message = `the output ${port} is put on pin ${pin}, which the board's ${wired[0].name} drives too`;
      return [finding('pin-direction', { ...details, message, mend: 'choose another pin, or make the port an input' })];
    }
    if (!namesake || namesake.pin === pin) return [];
    return [
      finding('unusual-pin', {
        ...details,
        message: `${port} is put on pin ${pin}, which is the board's ${wired[0].name}`,
        mend,
      }),
    ];
  });
}

/** Vivado writes no bitstream while a port lacks an I/O standard. */
function withoutStandard(placed: readonly PlacedPin[], { format, withStandard }: Constraints): Finding[] {
  if (format !== 'xdc') return [];
  const bare = placed.filter(
    ({ port, direction }) =>
      !withStandard.some((given) =>
        typeof given === 'string' ? namesPort(given, port) : direction === given.direction || direction === 'inout',
      ),
  );
  return [...groupBy(bare, ({ port }) => stem(port))].map(([name, group]) =>
    finding('missing-io-standard', {
      message: `no I/O standard is set for ${listed(
        group.map(({ port }) => port),
        3,
      )}, so Vivado will write no bitstream`,
      mend: `add set_property IOSTANDARD LVCMOS33 [get_ports {${group[0].port}}]`,
      place: group[0].place,
      signals: [name],
    }),
  );
}

/** Whether a pattern names one bit of a port, or all of that port. */
export const namesPort = (pattern: string, bit: string): boolean =>
  matches(pattern, bit) || matches(pattern, stem(bit));

/** `*` stands for any text. */
function matches(pattern: string, name: string): boolean {
  const [first, ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined || !name.startsWith(first)) return pattern === name;
  let from = first.length;
  for (const part of parts) {
    const found = name.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return name.slice(from).endsWith(last);
}
