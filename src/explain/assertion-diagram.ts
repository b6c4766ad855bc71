/** A timing diagram of what a concurrent assertion reads, up to its failure. */
import type { AssertionSite } from '../compiler/design/design.ts';
import { pathOf } from '../compiler/design/design.ts';
import { toDigits } from '../compiler/values/format.ts';
import type { Vector } from '../compiler/values/vector.ts';
import type { Change } from '../kernel/replay.ts';
import { type DiagramRow, textDiagram } from '../waves/text-diagram.ts';
import { type Moment, type Past, Unknowable } from './past.ts';
import { bitsFrom, describePlace, type LeafPlace, leafCountIn, leafOf, leavesIn, staticPlaceOf } from './places.ts';
import type { ExplainedDesign } from './subject.ts';

const MOST_ROWS = 14;
const MOST_LEAVES = 4;
const MOST_CHANGES = 32;

const belowTop = (path: string): string => path.split('.').slice(1).join('.');

/** `path` is as its message gave it, where the top may go by another name. */
export const siteAt = ({ design }: ExplainedDesign, line: number, path: string): AssertionSite | undefined =>
  design.assertions?.find(({ at, scope }) => at.line === line && belowTop(pathOf(scope)) === belowTop(path));

/** The vectors that it reads, its clock first. */
export function placesOf({ reads }: AssertionSite, { design }: ExplainedDesign): LeafPlace[] {
  const leaves = reads
    .flatMap((node) => staticPlaceOf(node) ?? [])
    .flatMap((place) => (leafCountIn(place.type) <= MOST_LEAVES ? leavesIn(place) : []))
    .filter(({ width }) => width > 0);
  return [...new Map(leaves.map((leaf) => [describePlace(leaf, design).name, leaf])).values()].slice(0, MOST_ROWS);
}

/** The value at the end of each of the last instants that changed it, and the moment before those. */
function changesOf(place: LeafPlace, past: Past, floor: Moment | undefined): { changes: Change[]; start?: Moment } {
  const changes: Change[] = [];
  for (let moment = past.now; ; ) {
    const whole = past.read(leafOf(place), moment);
    if (whole === undefined) throw new Unknowable('the engine does not show it');
    const digits = toDigits(bitsFrom(whole, leafOf(place), place) as Vector, place.width, 1);
    const change = past.lastChange([place], moment, floor);
    const time = change?.time ?? floor?.time ?? 0n;
    if (time !== changes[0]?.[0] && digits === changes[0]?.[1]) changes.shift();
    if (time !== changes[0]?.[0]) changes.unshift([time, digits]);
    if (!change) return { changes, start: floor };
    moment = past.before(change);
    if (changes.length === MOST_CHANGES) return { changes, start: moment };
  }
}

export function diagramOf(places: readonly LeafPlace[], past: Past, { design }: ExplainedDesign): string[] {
  let floor: Moment | undefined;
  const rows = places.map((place): DiagramRow => {
    const { name, shape } = describePlace(place, design);
    const { changes, start } = changesOf(place, past, floor);
    floor = start;
    return { label: name, labels: shape.kind === 'vector' ? shape.labels : undefined, changes };
  });
  return textDiagram(rows, past.now.time);
}
