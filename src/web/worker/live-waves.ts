/** Records signals for the page's waveform view, from whenever it is opened. */
import type { Board, Exhibit } from '../../kernel/board.ts';
import type { LogicSignal } from '../../kernel/logic.ts';
import { boundsOf, membersOf } from '../../values/shapes.ts';
import { recordVcd, SMALL_MEMORY, type VcdRecording } from '../../waves/recorder.ts';
import type { Recordable, Report, Wanted } from '../protocol.ts';

/** Past this the board waits for the page, whose queue of messages would otherwise grow without end. */
const MOST_UNREAD_BYTES = 1 << 20;

/** A clock, and all that moves on each of its cycles, would bring the board to a crawl. With none, nothing would. */
function usualSignals({ kernel, exhibits }: Board): string[] | undefined {
  const { clocks } = kernel.edgeRunner;
  if (clocks.length === 0) return undefined;
  return exhibits.flatMap((exhibit) => {
    if (exhibit.kind !== 'logic') return [];
    const { name, ports } = exhibit.mounted;
    return [...ports.values()]
      .filter(({ existingPins = [] }) => !existingPins.some(({ net }) => clocks.some(({ pin }) => pin.net === net)))
      .filter(({ port }) => !/cl(oc)?k/i.test(port.name))
      .map(({ port }) => `${name}.${port.name}`);
  });
}

function recordablesOf(exhibit: Exhibit): Recordable[] {
  if (exhibit.kind === 'variable') return [{ name: exhibit.name, width: exhibit.width }];
  if (exhibit.kind === 'pins') return [{ name: exhibit.name, width: exhibit.analogue ? 'real' : exhibit.pins.length }];
  const { name: instance, logic } = exhibit.mounted;
  const signals = logic.signalNames().map((name) => logic.signal(name) as LogicSignal);
  const words = (logic.memories?.() ?? []).flatMap(({ firstIndex, depth, word }) =>
    Array.from({ length: depth <= SMALL_MEMORY ? depth : 0 }, (_, i) => word(firstIndex + i)),
  );
  return [...signals, ...words].flatMap((signal) => {
    const [name, shape] = [`${instance}.${signal.name}`, exhibit.mounted.shapeOf(signal)];
    const members = membersOf(shape).map(({ suffix, shape: inner }) => ({
      name: name + suffix,
      width: inner.width,
      range: boundsOf(inner),
      labels: inner.labels,
    }));
    return [
      { name, width: signal.isReal ? 'real' : signal.width, range: signal.range, labels: shape?.labels },
      ...members,
    ];
  });
}

export class LiveWaves {
  readonly #report: (report: Report) => void;
  #known: ReadonlySet<string> | undefined;
  #recording: VcdRecording | undefined;
  /** What is being recorded, for telling whether that is to change. */
  #choice: string | undefined;
  #unread = 0;

  constructor(report: (report: Report) => void) {
    this.#report = report;
  }

  get congested(): boolean {
    return this.#unread > MOST_UNREAD_BYTES;
  }

  /** Each change of signals starts a VCD of its own, which the page joins to those before. */
  record(board: Board, wanted: Wanted): void {
    const signals = wanted && this.#choose(board, wanted);
    const choice = wanted && (signals?.toSorted().join('\n') ?? '**');
    if (choice === this.#choice) return;
    this.#choice = choice;
    this.#recording?.stop();
    this.#recording = undefined;
    if (!wanted) return;
    this.#report({ type: 'recording' });
    const write = (bytes: Uint8Array): void => {
      if (this.#recording !== recording) return;
      this.#unread += bytes.length;
      this.#report({ type: 'waves', bytes: bytes.slice() });
    };
    const recording = recordVcd(board, () => ({ write, close() {} }), { signals });
    this.#recording = recording;
  }

  /** The names of the signals to record. Undefined means all of them. */
  #choose(board: Board, wanted: NonNullable<Wanted>): string[] | undefined {
    const usual = usualSignals(board);
    if (!this.#known) {
      const signals = board.exhibits.flatMap(recordablesOf);
      this.#known = new Set(signals.map(({ name }) => name));
      this.#report({ type: 'signals', signals, usual });
    }
    // The page may ask for what the design had before it was edited, and the recorder would end the run for that.
    return usual && (wanted === 'usual' ? usual : wanted.filter((name) => this.#known?.has(name)));
  }

  /** A board that stands still never ends its instant, so the recorder is shown the present one as far as it has got. */
  flush({ kernel }: Board, still: boolean): void {
    if (!this.#recording) return;
    if (still) {
      for (const mounted of kernel.mounted) mounted.pollTaps();
      kernel.tellObservers();
    }
    this.#recording.flush();
  }

  /** The page has taken this many bytes. */
  read(count: number): void {
    this.#unread -= count;
  }
}
