import { fault } from '../diagnostics/diagnostic.ts';
import type { Board, Exhibit } from '../kernel/board.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { LogicSignal, WaveControl } from '../kernel/logic.ts';
import type { MountedLogic } from '../kernel/mounted-logic.ts';
import type { PortBinding } from '../kernel/port-binding.ts';
import type { WaveformWriter } from '../kernel/settler.ts';
import { NameTable } from '../values/name-table.ts';
import { membersOf } from '../values/shapes.ts';
import { type Duration, formatTime, parseDuration } from '../values/time.ts';
import { EntryTrack } from './entry-track.ts';
import { SignalSelection } from './selection.ts';
import { TextTrack } from './text-track.ts';
import { type ByteSink, VcdWriter } from './vcd-writer.ts';

export type { ByteSink };

export interface WaveOptions {
  /**
   * Names or scopes, with or without the instance's name in front. `*` stands for any part of one name and `**` for
   * any path. Default: everything but memories of more than 32 words.
   */
  readonly signals?: readonly string[];
  /** The window of simulated time to record. Outside it, recording costs nothing. */
  readonly from?: Duration;
  readonly to?: Duration;
}

export const SMALL_MEMORY = 32;
const LARGEST_NAMED_MEMORY = 4096;

/** Starts recording one exhibit, and returns a function that stops it. */
type Track = () => () => void;

export interface VcdRecording extends WaveControl {
  /** Hands the sink everything up to the present time, for a live view. */
  flush(): void;
  stop(): void;
}

/** Streams the board to a VCD, until the simulation ends. */
export function recordVcd(
  board: Board,
  open: () => ByteSink,
  options: WaveOptions,
  wholeAtStart = false,
): VcdRecording {
  const from = parseDuration(options.from ?? 0n);
  const to = options.to === undefined ? undefined : parseDuration(options.to);
  if (to !== undefined && to < from)
    throw fault('bad-argument', 'the waveform ends before it starts', 'give `from` before `to`');
  const { kernel } = board;
  const selection = new SignalSelection(options.signals);
  const recorder = new Recorder(board, new VcdWriter(open()), selection, from, to);
  // No run of clock edges may cross an end of the window.
  for (const time of [from, to]) {
    if (time !== undefined && time > kernel.now) kernel.marker(time - kernel.now);
  }
  kernel.waveforms.push(recorder);
  kernel.closers.push(() => recorder.close());
  const checkNames = (): void => {
    kernel.instantObservers.delete(checkNames);
    selection.checkAllUsed();
  };
  if (wholeAtStart) kernel.instantObservers.add(checkNames);
  return recorder;
}

class Recorder implements VcdRecording, WaveformWriter {
  readonly #board: Board;
  readonly #kernel: Kernel;
  readonly #writer: VcdWriter;
  readonly #selection: SignalSelection;
  readonly #from: bigint;
  readonly #to: bigint | undefined;
  #exhibitsSeen = 0;
  readonly #waiting: Track[] = [];
  readonly #stops: (() => void)[] = [];
  /** Functions that record a component's variable. They are called on every instant. */
  readonly #polled: (() => void)[] = [];
  /** Pins that changed in this instant. */
  readonly #touched = new Set<() => void>();
  /** Every track that has been started, to start again after a pause. */
  readonly #started: Track[] = [];
  #over = false;
  #isPaused = false;
  #wantsPause = false;
  /** Rises at each pause, after which every value must be written again. */
  #pauses = 0;
  #stampedOffset = -1;
  #stampedEpoch = 0n;

  constructor(board: Board, writer: VcdWriter, selection: SignalSelection, from: bigint, to: bigint | undefined) {
    this.#board = board;
    this.#kernel = board.kernel;
    this.#writer = writer;
    this.#selection = selection;
    this.#from = from;
    this.#to = to;
  }

  #stamp(): void {
    const { offset, epoch } = this.#kernel;
    if (offset === this.#stampedOffset && epoch === this.#stampedEpoch) return;
    this.#stampedOffset = offset;
    this.#stampedEpoch = epoch;
    this.#writer.time(epoch, offset);
  }

  get isPassive(): boolean {
    return (
      this.#board.exhibits.every(({ kind }) => kind === 'logic') && this.#exhibitsSeen === this.#board.exhibits.length
    );
  }

  finishInstant(): void {
    const { exhibits } = this.#board;
    while (this.#exhibitsSeen < exhibits.length) {
      const track = this.#declare(exhibits[this.#exhibitsSeen++]);
      if (track) this.#waiting.push(track);
    }
    if (this.#over || (this.#from > 0n && this.#kernel.now < this.#from)) return;
    if (this.#isPaused && !this.#wantsPause) this.#resume();
    if (!this.#isPaused) this.#record();
    if (this.#wantsPause && !this.#isPaused) this.#pause();
    if (this.#to !== undefined && this.#kernel.now >= this.#to) this.stop();
  }

  #record(): void {
    if (this.#waiting.length + this.#polled.length + this.#touched.size === 0) return;
    for (const start of this.#waiting.splice(0)) {
      this.#started.push(start);
      this.#stops.push(start());
    }
    for (const look of this.#polled) look();
    for (const look of this.#touched) look();
    this.#touched.clear();
  }

  setPaused(isPaused: boolean): void {
    this.#wantsPause = isPaused;
  }

  /** IEEE 1800-2017, 21.7.1.3: every variable is x until the dump is turned on again. */
  #pause(): void {
    this.#isPaused = true;
    this.#pauses++;
    for (const stop of this.#stops.splice(0)) stop();
    this.#waiting.unshift(...this.#started.splice(0));
    this.#polled.length = 0;
    this.#stamp();
    this.#writer.dumpOff();
  }

  #resume(): void {
    this.#isPaused = false;
    this.#stamp();
    this.#writer.line('$dumpon');
    this.#record();
    this.#writer.line('$end');
  }

  flush(): void {
    if (this.#stampedOffset < 0) return;
    if (!this.#over) this.#stamp();
    this.#writer.flush();
  }

  stop(): void {
    if (this.#over) return;
    this.#over = true;
    for (const stop of this.#stops) stop();
    // A last time stamp shows how long the last values held.
    if (this.#stampedOffset >= 0) this.#stamp();
  }

  close(): void {
    this.stop();
    this.#writer.close();
    this.#selection.checkAllUsed();
    const [now, from] = [this.#kernel.now, this.#from];
    if (now >= from) return;
    const message = `the run ended at ${formatTime(now)}, before the waveform was to start, at ${formatTime(from)}`;
    this.#kernel.warn('empty-waveform', message, 'start it sooner');
  }

  #declare(exhibit: Exhibit): Track | undefined {
    if (exhibit.kind === 'logic') return this.#declareLogic(exhibit.mounted);
    if (!this.#selection.includes(exhibit.name)) return undefined;
    if (exhibit.kind === 'variable') {
      const { name, width, read } = exhibit;
      const digits = (): string => BigInt.asUintN(width as number, BigInt(read())).toString(2);
      const look = this.#changesOf(name, width, width === 'real' ? () => Number(read()) : digits);
      return () => {
        this.#polled.push(look);
        return () => {};
      };
    }
    const { name, pins, analogue } = exhibit;
    const look = analogue
      ? this.#changesOf(name, 'real', () => pins[0].volts ?? Number.NaN)
      : this.#changesOf(name, pins.length, () => pins.reduce((digits, pin) => pin.level + digits, ''));
    return () => {
      look();
      const stops = pins.map((pin) => pin.onChange(() => this.#touched.add(look)));
      return () => {
        for (const stop of stops) stop();
      };
    };
  }

  /** Declares a variable, and returns a function that writes its value if that has changed. */
  #changesOf(name: string, width: number | 'real', read: () => string | number): () => void {
    const variable = this.#writer.declare(name, width);
    let written: string | number | undefined;
    let pauses = 0;
    return () => {
      const value = read();
      if (Object.is(value, written) && pauses === this.#pauses) return;
      [written, pauses] = [value, this.#pauses];
      this.#stamp();
      if (typeof value === 'number') this.#writer.real(variable, value);
      else this.#writer.digits(variable, value);
    };
  }

  #chosenSignals(mounted: MountedLogic): LogicSignal[] {
    const { name, logic, design } = mounted;
    const selection = this.#selection;
    // A member brings in its whole struct.
    const isWanted = (signal: string): boolean =>
      ['', ...membersOf(NameTable.of(design).shapeOf(signal)).map(({ suffix }) => suffix)]
        .map((suffix) => selection.includes(`${name}.${signal}${suffix}`))
        .includes(true);
    const chosen = logic
      .signalNames()
      .filter(isWanted)
      .map((signal) => logic.signal(signal) as LogicSignal);
    for (const { name: memory, firstIndex, depth, word } of logic.memories?.() ?? []) {
      const named = selection.wordsOf(`${name}.${memory}`);
      const isOfStructs = depth <= SMALL_MEMORY && membersOf(mounted.shapeOf(word(firstIndex))).length > 0;
      for (let index = firstIndex; isOfStructs && named !== 'all' && index < firstIndex + depth; index++)
        if (isWanted(`${memory}[${index}]`)) named.push(index);
      const whole =
        named === 'all' || (depth <= SMALL_MEMORY && named.length === 0 && selection.includes(`${name}.${memory}`));
      if (whole && depth > LARGEST_NAMED_MEMORY) {
        throw fault(
          'over-limit',
          `${memory} has ${depth} words, and a waveform takes at most ${LARGEST_NAMED_MEMORY}`,
          `name words: ${memory}[${firstIndex}]`,
        );
      }
      for (const index of whole ? Array.from({ length: depth }, (_, i) => firstIndex + i) : new Set(named)) {
        if (index < firstIndex || index >= firstIndex + depth) {
          throw fault(
            'bad-index',
            `${name} has no word ${memory}[${index}]`,
            `choose from ${firstIndex} to ${firstIndex + depth - 1}`,
          );
        }
        chosen.push(word(index));
      }
    }
    return chosen;
  }

  #declareLogic(mounted: MountedLogic): Track {
    const { textTap, hasText } = mounted.logic;
    const chosen = this.#chosenSignals(mounted);
    const inoutOf = (signal: LogicSignal): PortBinding | undefined => {
      const port = mounted.ports.get(signal);
      return port?.port.direction === 'inout' ? port : undefined;
    };
    const text = new TextTrack(this.#writer, mounted, () => this.#stamp());
    const entries = new EntryTrack(this.#writer, mounted, () => this.#stamp());
    for (const signal of chosen) {
      const path = `${mounted.name}.${signal.name}`;
      const port = inoutOf(signal);
      // Whether it floats depends on the board as well as on the design.
      if (port)
        this.#waiting.push(this.#declare({ kind: 'pins', name: path, pins: port.pins, analogue: false }) as Track);
      else
        ((hasText?.(signal) ?? textTap !== undefined) ? text : entries).declare(path, signal, mounted.shapeOf(signal));
    }
    return () => {
      const stops = [text.start(), entries.start()];
      return () => {
        for (const stop of stops) stop();
      };
    };
  }
}
