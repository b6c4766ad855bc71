/**
 * One power-up of a board, paced to the wall clock.
 *
 * It is an ordinary testbench. Each frame it waits for the simulated time that is owed, in pieces short enough that a
 * slow design still shows frames and takes inputs; it reports what the parts show; and it sleeps in `sim.external`.
 * Time that cannot be made up soon is dropped, and shows as a lower achieved speed.
 */
import { loadDesign, simulate } from '../../browser.ts';
import { fault, formatDiagnostic, PinbenchError } from '../../diagnostics/diagnostic.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Design } from '../../kernel/logic.ts';
import type { Sim } from '../../testbench/sim.ts';
import { World } from '../../testbench/world.ts';
import { parseDuration } from '../../values/time.ts';
import type { Panel } from '../panel/panel.ts';
import { type Command, MOST_PRINTED, type PlaySpeed, type Report, type Start, type Wanted } from '../protocol.ts';
import { Front } from './front.ts';
import { BY_HAND_SPEED, Inputs } from './inputs.ts';
import { LiveWaves } from './live-waves.ts';
import { Questions } from './questions.ts';

const PICOSECONDS_A_MS = 1e9;
const FRAME_MS = 16;
const LONGEST_FRAME_MS = 40;
const MOST_DEBT_MS = 200;
const MEASURE_MS = 1000;
const LONGEST_PIECE = 1000 * PICOSECONDS_A_MS;
const SHORTEST_PIECE = PICOSECONDS_A_MS / 1000;
/** Below this speed, or for a step shorter than this, an eye follows a scanned display. */
const SLOW_MOTION = { speed: 0.5, step: 25 * PICOSECONDS_A_MS };

/** Of each design, for asking why. */
const HISTORY_MB = 64;

async function fetchSource(file: string | undefined): Promise<unknown> {
  if (!file) throw fault('no-source', 'an exported site does not hold the source of this design', 'run pinbench play');
  const response = await fetch(file).catch(() => undefined);
  if (response?.ok) return response.json();
  throw fault('no-source', (await response?.text())?.trim() ?? 'pinbench play has stopped', 'start it again');
}

export class Session {
  readonly #report: (report: Report) => void;
  readonly #inputs = new Inputs();
  readonly #waves: LiveWaves;
  readonly #questions = new Questions();
  #kernel: Kernel | undefined;
  /** A request waits for the session's next turn, since only a task may touch the board. */
  #toRecord: { readonly wanted: Wanted } | undefined;
  #pace: PlaySpeed;
  /** Picoseconds still to be simulated. */
  #owed = 0;
  #stepIsShort = false;
  #piece = SHORTEST_PIECE;
  #printed = '';
  #wake: (() => void) | undefined;
  #measure: { since: number; from: bigint; achieved?: number } | undefined;

  constructor(pace: PlaySpeed, report: (report: Report) => void) {
    this.#pace = pace;
    this.#report = report;
    this.#waves = new LiveWaves(report);
  }

  take(command: Command): void {
    if (command.type === 'why') return void this.#answer(command);
    if (command.type === 'input') this.#inputs.add(command, this.#pace);
    else if (command.type === 'record') this.#toRecord = command;
    else if (command.type === 'read') this.#waves.read(command.count);
    else if (command.type === 'step') {
      const span = Number(parseDuration(command.span));
      this.#owed += span;
      this.#stepIsShort = span < SLOW_MOTION.step;
    } else if (command.type === 'pace') {
      this.#pace = command;
      this.#owed = 0;
      this.#measure = undefined;
    }
    // A paused board that woke for each piece of waveform read would make another.
    if (command.type !== 'read') this.#wake?.();
  }

  async #answer({ id, question }: Extract<Command, { type: 'why' }>): Promise<void> {
    const answer = await this.#questions.answer(this.#kernel, question).catch((error: Error) => {
      console.error(error);
      return { lines: [`Cannot tell: ${error.message}.`], leads: [] };
    });
    this.#report({ type: 'why', id, answer });
  }

  /** Runs until the board fails or finishes, and reports which. */
  async run(panel: Panel, designs: Readonly<Record<string, Uint8Array>>, start: Start): Promise<void> {
    try {
      const loaded: Record<string, Design> = {};
      for (const [name, bytes] of Object.entries(designs))
        loaded[name] = { source: () => fetchSource(start.sources?.[name]), ...(await loadDesign(bytes)) };
      const frontOf = (sim: Sim): Front =>
        new Front(panel.build(sim, loaded, start.chosen), start.switches, () => sim.now);
      await simulate((sim) => this.#play(sim, frontOf(sim)), {
        seed: start.seed,
        history: HISTORY_MB,
        onPrint: (text) => {
          this.#printed += text;
          if (this.#printed.length > 2 * MOST_PRINTED) this.#printed = this.#printed.slice(-MOST_PRINTED);
        },
        onWarning: (warning) => this.#report({ type: 'warning', text: formatDiagnostic(warning) }),
      });
    } catch (error) {
      this.#reportPrinted();
      if (error instanceof PinbenchError) this.#report({ type: 'error', text: error.message });
      else {
        console.error(error);
        this.#report({ type: 'error', text: `error: ${error instanceof Error ? error.message : error}` });
      }
    }
  }

  async #play(sim: Sim, front: Front): Promise<void> {
    this.#kernel = World.boardOf(sim).kernel;
    // The page asks why only of what its waveform shows.
    World.boardOf(sim).kernel.edgeRunner.onlyRecordedIsRecalled = true;
    this.#report({ type: 'built', view: front.view });
    for (let last = performance.now(); ; ) {
      const [began, before] = [performance.now(), sim.now];
      const { speed, paused } = this.#pace;
      if (!paused) {
        const rate = speed * PICOSECONDS_A_MS;
        this.#owed = Math.min(this.#owed + Math.max(began - last, 0.01) * rate, MOST_DEBT_MS * rate);
      }
      last = began;
      this.#startRecording(sim);
      front.eye.open(paused ? this.#stepIsShort : speed < SLOW_MOTION.speed);
      const finished = await this.#advance(sim, front, began + LONGEST_FRAME_MS);
      front.eye.close(sim.now > before);
      this.#waves.flush(World.boardOf(sim), paused || finished);
      this.#reportPrinted();
      this.#reportFrame(sim.now, front, finished);
      if (finished) return this.#report({ type: 'finished', text: 'The design called $finish.' });
      const idle = this.#pace.paused && this.#owed < 1 && this.#inputs.dueIn(sim.now) > 0 && !this.#toRecord;
      await sim.external(this.#sleep(idle ? undefined : began + FRAME_MS - performance.now()));
      if (idle) last = performance.now();
    }
  }

  /** Gives whether a design has ended the run. */
  async #advance(sim: Sim, front: Front, deadline: number): Promise<boolean> {
    do {
      this.#inputs.apply(sim.now, front);
      const span = Math.floor(Math.min(this.#owed, this.#piece, this.#inputs.dueIn(sim.now)));
      if (span < 1 || this.#waves.congested) break;
      const began = performance.now();
      const { index } = await sim.race([sim.wait(BigInt(span)), sim.finished()]);
      if (index === 1) return true;
      this.#owed = Math.max(0, this.#owed - span);
      const taken = performance.now() - began;
      if (taken > FRAME_MS) this.#piece = Math.max(SHORTEST_PIECE, span / 2);
      else if (taken < FRAME_MS / 3) this.#piece = Math.min(LONGEST_PIECE, Math.max(this.#piece, 2 * span));
    } while (performance.now() < deadline);
    return false;
  }

  #reportFrame(now: bigint, front: Front, finished: boolean): void {
    const { paused, speed } = this.#pace;
    const achieved = this.#achieved(now);
    const isSlow = paused || Math.min(speed, achieved ?? speed) < BY_HAND_SPEED;
    const pending = isSlow ? this.#inputs.pending(front) : undefined;
    this.#report({
      type: 'frame',
      now,
      paused,
      achieved,
      pending,
      states: front.changes(finished || (paused && this.#owed < 1)),
    });
  }

  #startRecording(sim: Sim): void {
    if (!this.#toRecord) return;
    this.#waves.record(World.boardOf(sim), this.#toRecord.wanted);
    this.#toRecord = undefined;
    // It may have become a thousand times slower.
    this.#piece = SHORTEST_PIECE;
  }

  #achieved(now: bigint): number | undefined {
    const since = performance.now();
    if (this.#pace.paused) return undefined;
    this.#measure ??= { since, from: now };
    const taken = since - this.#measure.since;
    if (taken >= MEASURE_MS) {
      this.#measure = { since, from: now, achieved: Number(now - this.#measure.from) / PICOSECONDS_A_MS / taken };
    }
    return this.#measure.achieved;
  }

  #reportPrinted(): void {
    if (this.#printed) this.#report({ type: 'printed', text: this.#printed });
    this.#printed = '';
  }

  /** With no time given, until the next command. */
  #sleep(milliseconds: number | undefined): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = milliseconds === undefined ? resolve : undefined;
      if (milliseconds === undefined) return;
      if (milliseconds >= 1) return void setTimeout(resolve, milliseconds);
      // A timer waits at least 4 ms, which a board that is behind cannot spare.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(undefined);
    });
  }
}
