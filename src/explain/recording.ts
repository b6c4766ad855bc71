/** What one silent run of a design notes: the changes of some variables, and the runs of some of its code. */
import type { Process, Statement } from '../compiler/design/design.ts';
import { copyOf, isIdentical, type Value } from '../compiler/values/value.ts';
import { probes } from '../engines/processes/codegen/probes.ts';
import { processDesign } from '../engines/processes/design.ts';
import { storageOf } from '../engines/processes/parts.ts';
import type { ProcessMachine } from '../engines/processes/runtime/machine.ts';
import type { Reaction } from '../engines/processes/runtime/scheduler.ts';
import type { Act } from '../kernel/journal.ts';
import type { Design, Logic, LogicHost } from '../kernel/logic.ts';
import type { Moment } from './past.ts';
import type { LeafPlace } from './places.ts';
import type { ExplainedDesign, Writer } from './subject.ts';
import { lastPassing } from './tape.ts';

export interface TrackEntry {
  /** The recording's count of events when this one happened. Only later moments see it. */
  readonly at: number;
  readonly time: bigint;
  readonly value?: Value;
  readonly locals?: readonly Value[];
  landed?: number;
}

/** The busiest lose their oldest notes. */
export class Track {
  notes: TrackEntry[] = [];
  isWhole = true;
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  add(note: TrackEntry): void {
    if (this.notes.push(note) <= this.#most) return;
    this.notes = this.notes.slice(this.#most >> 1);
    this.isWhole = false;
  }

  /** The index of the last entry before the moment `at`. */
  indexAt(at: number): number {
    return lastPassing(this.notes.length, (index) => this.notes[index].at < at);
  }
}

/** What a track is of: a writer, the time steps, or a leaf by its variable's number and its path. */
export type Key = Writer | 'steps' | string;

const MOST_NOTES = 1 << 20;
const recordings = new WeakMap<LogicHost, Recording>();
const probedDesigns = new WeakMap<ExplainedDesign, Design>();

function probedDesign(subject: ExplainedDesign): Design {
  const { design, fourState, disk } = subject;
  let probed = probedDesigns.get(subject);
  if (probed) return probed;
  const recordingOf = ({ host }: ProcessMachine): Recording => recordings.get(host) as Recording;
  for (const writer of subject.asProcesses.writers) {
    const { node, locals = [] } = writer.probe ?? {};
    if (node) probes.set(node, { locals, link: (machine) => recordingOf(machine).probe(writer, machine) });
  }
  // Its code is linked when the variables are there, and before anything has run.
  const [{ at }] = [...design.variables, ...design.processes, design.roots[0]] as Process[];
  const first: Statement = { kind: 'block', at, variables: [], body: [] };
  probes.set(first, { locals: [], link: (machine) => recordingOf(machine).listen(machine) });
  const initialisers = [{ kind: 'initial', body: first, scope: design.roots[0], at } as const, ...design.initialisers];
  const readOnly = {
    read: (name: string) => disk?.read(name),
    allow: disk?.allow,
    target: () => undefined,
    write() {},
  };
  probed = processDesign({ ...design, initialisers }, fourState, readOnly);
  probedDesigns.set(subject, probed);
  return probed;
}

/** The design as processes, which tell the recording what they do. */
export function instantiateFor(recording: Recording, subject: ExplainedDesign, host: LogicHost): Logic {
  recordings.set(host, recording);
  return probedDesign(subject).instantiate(host);
}

/** One run. */
export class Recording {
  readonly tracks = new Map<Key, Track>();
  readonly acts: (Act & Moment & { readonly name: string })[] = [];
  readonly leaves: ReadonlyMap<string, LeafPlace>;
  count = 0;
  now: bigint;
  /** The writer that ran last. */
  latest: Writer | undefined;
  #pending: TrackEntry[] = [];

  constructor(leaves: ReadonlyMap<string, LeafPlace>, writers: readonly Writer[], now: bigint) {
    const keys = [...leaves.keys(), ...writers, 'steps'];
    for (const key of keys) this.tracks.set(key, new Track(Math.max(1024, Math.floor(MOST_NOTES / keys.length))));
    this.leaves = leaves;
    this.now = now;
  }

  listen(machine: ProcessMachine): () => void {
    for (const [key, leaf] of this.leaves) {
      const { cell, get } = storageOf(leaf, machine);
      const track = this.tracks.get(key) as Track;
      const note = (): true => {
        const value = get();
        if (!isIdentical(track.notes.at(-1)?.value as Value, value))
          track.add({ at: this.count, time: this.now, value: copyOf(value) });
        return true;
      };
      track.add({ at: -1, time: this.now, value: copyOf(get()) });
      // The scheduler asks this at each change, at once. A reaction that it ran might wait its turn behind a reader.
      cell.listen({
        get isBusy() {
          return note();
        },
      } as unknown as Reaction);
    }
    return () => {};
  }

  readonly #land = (): void => {
    for (const note of this.#pending.splice(0)) note.landed = this.count;
  };

  probe(writer: Writer, { scheduler }: ProcessMachine): (...locals: Value[]) => void {
    const track = this.tracks.get(writer);
    return (...locals) => {
      this.count++;
      this.latest = writer;
      if (!track) return;
      const note = { at: this.count, time: this.now, locals: locals.map(copyOf), landed: Number.POSITIVE_INFINITY };
      track.add(note);
      if (this.#pending.push(note) === 1) scheduler.updateAfter(0, this.#land);
    };
  }

  moveTo(time: bigint): void {
    this.now = time;
    this.tracks.get('steps')?.add({ at: ++this.count, time });
  }
}
