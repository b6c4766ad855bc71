import { firstSignals, ROW_HEIGHT, timeOf, type Viewport } from '../../waves/draw.ts';
import { keyOf, namesOfRows, rowsNamed } from '../../waves/find.ts';
import { formatFemtoseconds, formatRate, parseFemtoseconds, type Radix, radixFor } from '../../waves/format.ts';
import type { SavedView } from '../../waves/saved-view.ts';
import { drawSvg } from '../../waves/svg.ts';
import { type WaveSignal, Waves } from '../../waves/waves.ts';
import { Columns } from './columns.ts';
import { button, download, element } from './dom.ts';
import { listenForGestures } from './gestures.ts';
import { paint } from './paint.ts';
import { RowList } from './row-list.ts';
import { SignalTree } from './signal-tree.ts';
import { STYLE } from './style.ts';
import { snapped, TimeAxis } from './timeline.ts';

export interface ViewerOptions {
  /** The waveform keeps growing, and the view keeps to its end. */
  readonly live?: boolean;
  /** For the files that it saves. */
  readonly name?: string;
  readonly radix?: Radix;
  /** More for the toolbar. */
  readonly tools?: readonly HTMLElement[];
  readonly onRows?: () => void;
  readonly onDraw?: () => void;
}

export const MOST_FIRST_ROWS = 40;
const MOST_NAMED = 5;
const SNAP_PIXELS = 8;
const NARROW = 700;

/** `<pinbench-waves>`: shows a waveform. Give it a height. */
export class WaveViewer extends HTMLElement {
  readonly #options: ViewerOptions;
  readonly #columns = new Columns(this, () => this.redraw());
  readonly #list = new RowList(this.#columns, (rowsChanged) => (rowsChanged ? this.#rowsChanged() : this.redraw()));
  readonly #canvas = element('canvas', { role: 'img', ariaLabel: 'Waveforms' });
  readonly #scroller = element('div', { className: 'scroller', tabIndex: 0 }, this.#list.element, this.#canvas);
  readonly #time = element('input', { ariaLabel: 'Cursor time', placeholder: 'Go to time', spellcheck: false });
  readonly #distance = element('output');
  readonly #notes = element('div', { role: 'status' });
  readonly #said = new Map<string, string>();
  readonly #follow = this.#tool('Live', 'Keep to the newest time', () => this.#timeline.follow());
  readonly #tree = new SignalTree({
    has: (signal) => this.#list.has(signal),
    set: (signals, shown) => (shown ? this.add(signals) : this.#list.remove(signals)),
  });
  #waves = new Waves();
  #timeline = new TimeAxis(this.#waves);
  /** Until the user changes the rows, this keeps any that the waveform lacks. The next one may have them again. */
  #rowNames: readonly string[] = [];
  #sized = false;
  #frame = 0;

  constructor(options: ViewerOptions = {}) {
    super();
    this.#options = options;
    this.#tree.element.append(this.#columns.edge('treeWidth', 'Width of the tree'));
    const main = element('main', {}, this.#tree.element, this.#scroller);
    this.attachShadow({ mode: 'open' }).append(element('style', {}, STYLE), this.#toolbar(), main, this.#notes);
    this.#listen();
  }

  get #view(): Viewport {
    return { from: this.#timeline.from, to: this.#timeline.to, width: this.#canvas.clientWidth };
  }

  get #radix(): Radix {
    return this.#options.radix ?? 'hex';
  }

  /** The waveform's name without its extension. */
  get stem(): string {
    return (this.#options.name ?? 'waveform').replace(/\.(vcd|fst)(\.gz)?$/i, '');
  }

  get signals(): WaveSignal[] {
    return this.#list.rows.map(({ signal }) => signal);
  }

  /** The row that is selected, and the cursor's time in femtoseconds, if it was recorded then. */
  get pointedAt(): { signal: WaveSignal; time: bigint } | undefined {
    const [{ selected }, { cursor }] = [this.#list, this.#timeline];
    return selected && cursor !== undefined && this.#waves.isRecorded(selected.signal.trace(), cursor)
      ? { signal: selected.signal, time: this.#waves.absolute(cursor) }
      : undefined;
  }

  get view(): SavedView {
    return { rows: this.#rowNames, ...this.#timeline.saved, ...this.#columns.widths };
  }

  show(waves: Waves, view: SavedView): void {
    this.#waves = waves;
    this.restore(view);
    this.#tree.show(waves.signals);
  }

  restore(view: SavedView): void {
    const waves = this.#waves;
    const asked = view.rows ?? firstSignals(waves, MOST_FIRST_ROWS).map(keyOf);
    const { rows, missing } = rowsNamed(waves.signals, asked, this.#radix);
    this.#timeline = new TimeAxis(waves, view);
    this.#columns.widths = view;
    this.#list.replace(rows);
    if (missing.length === 0) return;
    this.#rowNames = asked;
    const more = missing.length > MOST_NAMED ? ` and ${missing.length - MOST_NAMED} more` : '';
    this.say('missing', `This waveform has no ${missing.slice(0, MOST_NAMED).join(', ')}${more}.`);
  }

  add(signals: readonly WaveSignal[]): void {
    this.#list.add(signals.map((signal) => ({ signal, radix: radixFor(signal, this.#radix) })));
    this.#list.rows.at(-1)?.element.scrollIntoView({ block: 'nearest' });
  }

  /** Shows a note below the waves, in place of the last on that topic. An empty one shows nothing. */
  say(topic: string, text: string): void {
    this.#said.set(topic, text);
    this.redraw();
  }

  #rowsChanged(): void {
    this.#rowNames = namesOfRows(this.#waves.signals, this.#list.rows);
    this.say('missing', '');
    this.#tree.refresh();
    this.#options.onRows?.();
  }

  #tool(text: string, title: string, action: () => void): HTMLButtonElement {
    return button(text, title, () => {
      action();
      this.redraw();
    });
  }

  #toolbar(): HTMLElement {
    this.#follow.hidden = !this.#options.live;
    return element(
      'header',
      {},
      this.#tool('Signals', 'Signals', () => this.#tree.element.toggleAttribute('hidden')),
      this.#tool('+', 'Zoom in (+)', () => this.#zoom(0.5)),
      this.#tool('−', 'Zoom out (-)', () => this.#zoom(2)),
      this.#tool('Fit', 'Fit everything (0)', () => this.#timeline.fit()),
      this.#tool('‹', 'Previous change (left arrow)', () => this.#step(-1)),
      this.#tool('›', 'Next change (right arrow)', () => this.#step(1)),
      this.#tool('Mark', 'Mark the cursor, to measure from (m)', () => this.#mark()),
      this.#tool('SVG', 'Save this view as SVG', () => this.#save()),
      ...(this.#options.tools ?? []),
      this.#follow,
      this.#time,
      this.#distance,
    );
  }

  #listen(): void {
    new ResizeObserver(() => {
      if (!this.#sized && this.clientWidth > 0) this.#tree.element.hidden = this.clientWidth <= NARROW;
      this.#sized ||= this.clientWidth > 0;
      this.redraw();
    }).observe(this.#canvas);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.redraw());
    this.#scroller.onscroll = () => this.redraw();
    this.#time.onchange = () => this.#goToTyped();
    // Keys that are meant for the viewer must not also play a board beside it.
    this.addEventListener('keydown', (event) => event.stopPropagation());
    this.#scroller.onkeydown = (event) => this.#key(event);
    listenForGestures(this.#canvas, {
      tap: (x, y, shifted) => this.#tap(x, y, shifted),
      pan: (pixels) => {
        this.#timeline.pan((pixels / this.#view.width) * this.#timeline.span);
        this.redraw();
      },
      zoom: (factor, x) => {
        this.#timeline.zoom(factor, timeOf(this.#view, x));
        this.redraw();
      },
    });
  }

  #key(event: KeyboardEvent): void {
    const timeline = this.#timeline;
    const actions: Record<string, (() => void) | undefined> = {
      '+': () => this.#zoom(0.5),
      '=': () => this.#zoom(0.5),
      '-': () => this.#zoom(2),
      '0': () => timeline.fit(),
      m: () => this.#mark(),
      ArrowLeft: () => (event.shiftKey ? timeline.pan(-timeline.span / 4) : this.#step(-1)),
      ArrowRight: () => (event.shiftKey ? timeline.pan(timeline.span / 4) : this.#step(1)),
      ArrowUp: () => this.#list.moveSelection(-1, event.shiftKey),
      ArrowDown: () => this.#list.moveSelection(1, event.shiftKey),
      Home: () => this.#goTo(0),
      End: () => this.#goTo(this.#waves.end),
      Delete: () => this.#list.remove(this.#list.selected ? [this.#list.selected.signal] : []),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    action();
    this.redraw();
  }

  #tap(x: number, y: number, shifted: boolean): void {
    const view = this.#view;
    const row =
      y < ROW_HEIGHT ? undefined : this.#list.rows[Math.floor((y + this.#scroller.scrollTop) / ROW_HEIGHT) - 1];
    const time = snapped(row?.signal.trace(), timeOf(view, x), timeOf(view, SNAP_PIXELS) - view.from);
    this.#holdIfLive();
    if (shifted) this.#timeline.marker = Math.min(time, this.#waves.end);
    else this.#timeline.goTo(time);
    this.#list.selected = row;
    this.redraw();
  }

  /** A cursor would otherwise slide out of view. */
  #holdIfLive(): void {
    if (this.#options.live) this.#timeline.hold();
  }

  #goTo(time: number): void {
    this.#holdIfLive();
    this.#timeline.goTo(time);
  }

  #zoom(factor: number): void {
    const { cursor, from, to, following } = this.#timeline;
    const inView = cursor !== undefined && cursor >= from && cursor <= to;
    const keepsToEnd = this.#options.live && following;
    this.#timeline.zoom(factor, inView ? cursor : keepsToEnd ? undefined : (from + to) / 2);
  }

  #step(direction: 1 | -1): void {
    const { selected, rows } = this.#list;
    const traces = (selected ? [selected] : rows).map(({ signal }) => signal.trace());
    this.#holdIfLive();
    this.#timeline.step(traces, direction);
  }

  #mark(): void {
    const { marker, cursor } = this.#timeline;
    this.#timeline.marker = marker === cursor ? undefined : cursor;
  }

  #goToTyped(): void {
    const time = parseFemtoseconds(this.#time.value);
    if (time === undefined && this.#time.value.trim() !== '') {
      this.#time.setCustomValidity('Give a time with its unit, such as 1.5 us.');
      this.#time.reportValidity();
      this.#time.oninput = () => this.#time.setCustomValidity('');
      return;
    }
    if (time === undefined) this.#timeline.cursor = undefined;
    else this.#goTo(Math.floor(this.#waves.relative(time)));
    this.#scroller.focus();
    this.redraw();
  }

  #save(): void {
    const { from, to, width } = this.#view;
    download(`${this.stem}.svg`, 'image/svg+xml', drawSvg(this.#waves, this.#list.rows, from, to, width));
  }

  /** Call this when a live waveform has grown. */
  redraw(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      const [waves, timeline, view, { rows }] = [this.#waves, this.#timeline, this.#view, this.#list];
      if (view.width > 0) paint(this.#canvas, { waves, rows, timeline, view }, this.#scroller.scrollTop);
      this.#showText();
      this.#options.onDraw?.();
    });
  }

  #showText(): void {
    const waves = this.#waves;
    const { cursor, marker, following, reading } = this.#timeline;
    const time = formatFemtoseconds(waves.absolute(reading));
    const isNow = this.#options.live && cursor === undefined && reading === waves.end;
    this.#list.showValues(waves, reading, isNow ? 'now' : `at ${time}`);
    if (!this.#time.matches(':focus')) this.#time.value = cursor === undefined ? '' : time;
    const span = waves.absolute(cursor ?? 0) - waves.absolute(marker ?? 0);
    const distance = `Δ ${formatFemtoseconds(span)}${span === 0n ? '' : ` (${formatRate(span)})`}`;
    this.#distance.value = cursor === undefined || marker === undefined ? '' : distance;
    this.#follow.ariaPressed = String(following);
    const notes = [...this.#said.values(), ...waves.notes.slice(0, MOST_NAMED)].filter(Boolean).join('\n');
    if (this.#notes.textContent !== notes) this.#notes.textContent = notes;
  }
}

customElements.define('pinbench-waves', WaveViewer);
