/**
 * Why a signal has its value. Nothing of this is loaded until somebody asks: the source is then compiled again, and
 * the design's journal gives its earlier values.
 */
import { compileSources } from '../compiler/compile.ts';
import { fault, PinbenchError } from '../diagnostics/diagnostic.ts';
import { sourceOf } from '../engines/saved/source.ts';
import { replaying } from '../engines/saved/sources.ts';
import type { Design } from '../kernel/logic.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import type { UsedSignal } from '../kernel/recent-use.ts';
import { formatTime } from '../values/time.ts';
import { Answer, type Inquiry } from './answer.ts';
import { diagramOf, placesOf, siteAt } from './assertion-diagram.ts';
import { Causes } from './causes.ts';
import { NetlistPast } from './netlist-past.ts';
import { unknownReadIn } from './origin.ts';
import { Budget, type Past, Present, Unknowable } from './past.ts';
import { type LeafPlace, placeOfSignal } from './places.ts';
import { canFail, Rerun } from './rerun.ts';
import { ExplainedDesign } from './subject.ts';
import { Witness } from './witness.ts';

export type { Answer };

const ASKED_MS = 30_000;
/** A failure must not be held up for long, or a test runner's time-out would take its place. */
const UNASKED_MS = 2000;
const UNHURRIED_MS = 10_000;
const MOST_UNASKED = 2;

const subjects = new WeakMap<Design, ExplainedDesign>();

async function compileAgain(design: Design): Promise<ExplainedDesign> {
  const source = await sourceOf(design);
  if (!source)
    throw fault('no-source', `${design.name} does not have its source with it`, 'compile it from its Verilog');
  const { sources, texts, disk } = source;
  return new ExplainedDesign(
    compileSources(replaying(sources, texts), sources).design,
    sources.fourState ?? false,
    disk,
  );
}

async function subjectOf(design: Design): Promise<ExplainedDesign> {
  if (!subjects.has(design)) subjects.set(design, await compileAgain(design));
  return subjects.get(design) as ExplainedDesign;
}

function pastOf(mounted: MountedLogic, subject: ExplainedDesign, budget: Budget, first: readonly LeafPlace[]): Past {
  const { journal } = mounted;
  try {
    if (!journal) throw new Unknowable('no history is kept while `explain` is off');
    if (journal.hasSnapshots) return new NetlistPast(mounted, journal, subject, budget);
    if (!journal.reachesPowerUp) throw new Unknowable('the run is longer than its `history` can hold');
    return new Witness(mounted, journal, subject, budget, first);
  } catch (error) {
    const lack =
      error instanceof PinbenchError
        ? `run again as processes, it fails: ${error.diagnostics[0].message}`
        : (error as Error).message;
    return new Present(mounted, subject, lack);
  }
}

function inquire(
  mounted: MountedLogic,
  subject: ExplainedDesign,
  budget: Budget,
  first: readonly LeafPlace[],
): Inquiry {
  const past = pastOf(mounted, subject, budget, first);
  return { causes: new Causes(subject, past, mounted.birth.settings.powerUp === 'random'), budget, isRenewed: true };
}

function placeOf({ name, width, origin: { source, low } }: UsedSignal, subject: ExplainedDesign): LeafPlace {
  const leaf = placeOfSignal(source.name, subject.variables);
  if (leaf) return leaf.width === 0 ? leaf : { ...leaf, low, width };
  throw fault('unknown-signal', `${name} is the engine's own, and no variable of the source`, 'ask about one that is');
}

/** By default, just now. */
export async function why(signal: UsedSignal, time?: bigint): Promise<Answer> {
  const { mounted } = signal.origin;
  const subject = await subjectOf(mounted.design);
  const [{ now }, born] = [mounted.kernel, mounted.birth.time];
  if (time !== undefined && (time > now || time < born)) {
    const mend = `give a time from ${formatTime(born)} to ${formatTime(now)}`;
    throw fault('bad-argument', `${signal.name} has no value at ${formatTime(time)}`, mend);
  }
  const place = placeOf(signal, subject);
  const inquiry = inquire(mounted, subject, new Budget(ASKED_MS), [place]);
  const { causes } = inquiry;
  try {
    const moment = time === undefined || time === now ? causes.past.now : causes.past.momentAt(time);
    return new Answer(inquiry, causes.reading(place, moment));
  } catch (error) {
    if (!(error instanceof Unknowable)) throw error;
    const reading = { place, moment: { at: 0, time: time ?? now }, value: undefined };
    return new Answer(inquiry, reading, { kind: 'unknown', note: error.message });
  }
}

/** The x that the design's own `$error` or assertion tested or printed. */
function unknownInFailure(inquiry: Inquiry): Answer[] {
  const { past, subject } = inquiry.causes;
  const writer = past instanceof Witness ? past.latest : undefined;
  const run = writer && canFail(writer.body) ? past.lastRun(writer, past.now) : undefined;
  const { failure = [] } = run ? new Rerun(subject, past, run, writer, 'failure') : {};
  const reading = unknownReadIn(failure);
  return reading ? [new Answer(inquiry, reading)] : [];
}

/** Lines for a failure: where the x began in each of these signals, or else in what the design itself failed on. */
export async function originsOf(mounted: MountedLogic, signals: readonly UsedSignal[]): Promise<string[]> {
  try {
    const subject = await subjectOf(mounted.design);
    const places = signals.slice(0, MOST_UNASKED).map((signal) => placeOf(signal, subject));
    const inquiry = { ...inquire(mounted, subject, new Budget(UNASKED_MS), places), isRenewed: false };
    const { causes } = inquiry;
    const answers = places.map((place) => new Answer(inquiry, causes.reading(place, causes.past.now)));
    return (places.length > 0 ? answers : unknownInFailure(inquiry)).flatMap(({ originLines }) => originLines);
  } catch (error) {
    if (error instanceof Unknowable || error instanceof PinbenchError) return [];
    throw error;
  }
}

/** Lines for the failure of the concurrent assertion that has this line and name. None, if its past cannot be had. */
export async function assertionDiagram(
  mounted: MountedLogic,
  line: number,
  path: string,
  isInTest: boolean,
): Promise<string[]> {
  try {
    const subject = await subjectOf(mounted.design);
    const site = siteAt(subject, line, path);
    const places = site ? placesOf(site, subject) : [];
    if (places.length === 0) return [];
    return diagramOf(
      places,
      pastOf(mounted, subject, new Budget(isInTest ? UNASKED_MS : UNHURRIED_MS), places),
      subject,
    );
  } catch (error) {
    if (error instanceof Unknowable || error instanceof PinbenchError) return [];
    throw error;
  }
}
